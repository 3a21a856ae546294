package link

// This file implements --gc-sections: a mark phase over the graph whose nodes
// are allocated sections and whose edges are relocations.

import (
	"debug/elf"
	"slices"
)

type sectionMarker struct {
	*linker
	worklist      []*inputSection
	markedOutputs map[*outputSection]bool
}

// isGCRoot reports whether s is used without a relocation that refers to it.
func isGCRoot(s *inputSection) bool {
	switch s.output.name {
	case ".init", ".fini", ".init_array", ".fini_array", ".preinit_array", ".jcr":
		return true
	}
	switch elf.SectionType(s.getHeader().Type) {
	case elf.SHT_NOTE, elf.SHT_INIT_ARRAY, elf.SHT_FINI_ARRAY, elf.SHT_PREINIT_ARRAY:
		return true
	}
	return s.flags&shfGNURetain != 0
}

func (l *linker) removeUnreachableSections() {
	m := sectionMarker{linker: l, markedOutputs: make(map[*outputSection]bool)}
	for _, o := range l.outputSections {
		if !o.isAllocated() || o == l.syntheticSections.frames {
			continue
		}
		for _, s := range o.members {
			if s.isLive = false; isGCRoot(s) {
				m.markSection(s)
			}
		}
	}
	for _, name := range slices.Concat(l.requiredSymbols, []string{l.entry}) {
		if sym := l.symbols.findSymbol(name); sym != nil {
			m.markSymbol(sym)
		}
	}
	for _, sym := range l.symbols.orderedSymbols {
		if sym.flags&inDynamicTable != 0 {
			m.markSymbol(sym)
		}
	}
	for len(m.worklist) > 0 {
		s := m.worklist[len(m.worklist)-1]
		m.worklist = m.worklist[:len(m.worklist)-1]
		m.markTargets(s.file, s.relocations)
		// A live function retains its exception table and its personality routine.
		for next := s.lastFDE; next != 0; next = l.frames.records[next-1].previousFDE {
			fde := &l.frames.records[next-1]
			m.markTargets(s.file, fde.getRelocations()[1:])
			m.markTargets(s.file, l.frames.records[fde.cie].getRelocations())
		}
	}
	l.markProbeBaseLive()
}

// markProbeBaseLive retains .stapsdt.base, to which only the unallocated notes of SystemTap probes refer.
func (l *linker) markProbeBaseLive() {
	if o := l.outputsByName[".stapsdt.base"]; o != nil {
		for _, s := range o.members {
			s.isLive = true
		}
	}
}

func (m *sectionMarker) markTargets(f *objectFile, relocations []elf.Rela64) {
	for i := range relocations {
		m.markSymbol(m.getRelocationTarget(f, &relocations[i]))
	}
}

func (m *sectionMarker) markSymbol(sym *symbol) {
	switch s := sym.section; {
	case s == nil || s.output == nil: // absolute, undefined or discarded
	case s.file != nil:
		m.markSection(s)
	case sym.file == nil && !m.markedOutputs[s.output]:
		// __start_NAME and __stop_NAME retain every section called NAME.
		m.markedOutputs[s.output] = true
		for _, member := range s.output.members {
			m.markSection(member)
		}
	}
}

func (m *sectionMarker) markSection(s *inputSection) {
	if !s.isLive {
		s.isLive = true
		m.worklist = append(m.worklist, s)
	}
}
