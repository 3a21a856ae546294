package link

// This file defines the symbols that the linker provides, such as _end and __start_NAME.

import (
	"debug/elf"
	"strings"
)

// An linkerSymbolAnchor is the position of a linker-defined symbol, which is known only after layout.
type linkerSymbolAnchor struct {
	section  *inputSection
	position anchorPosition
}

type anchorPosition uint8

const (
	sectionStart anchorPosition = iota
	sectionEnd
	imageStart
	textEnd
	dataEnd
	imageEnd
)

var linkerSymbols = [...]struct {
	name, section string
	position      anchorPosition
	visibility    elf.SymVis
}{
	{"_GLOBAL_OFFSET_TABLE_", ".got.plt", sectionStart, elf.STV_HIDDEN},
	{"_DYNAMIC", ".dynamic", sectionStart, elf.STV_HIDDEN},
	{"__GNU_EH_FRAME_HDR", ".eh_frame_hdr", sectionStart, elf.STV_HIDDEN},
	{"__preinit_array_start", ".preinit_array", sectionStart, elf.STV_HIDDEN},
	{"__preinit_array_end", ".preinit_array", sectionEnd, elf.STV_HIDDEN},
	{"__init_array_start", ".init_array", sectionStart, elf.STV_HIDDEN},
	{"__init_array_end", ".init_array", sectionEnd, elf.STV_HIDDEN},
	{"__fini_array_start", ".fini_array", sectionStart, elf.STV_HIDDEN},
	{"__fini_array_end", ".fini_array", sectionEnd, elf.STV_HIDDEN},
	{"__tdata_start", ".tdata", sectionStart, elf.STV_HIDDEN},
	{"__ehdr_start", "", imageStart, elf.STV_HIDDEN},
	{"__executable_start", "", imageStart, elf.STV_DEFAULT},
	{"__etext", "", textEnd, elf.STV_DEFAULT},
	{"_etext", "", textEnd, elf.STV_DEFAULT},
	{"etext", "", textEnd, elf.STV_DEFAULT},
	{"_edata", "", dataEnd, elf.STV_DEFAULT},
	{"edata", "", dataEnd, elf.STV_DEFAULT},
	{"__bss_start", "", dataEnd, elf.STV_DEFAULT},
	{"_end", "", imageEnd, elf.STV_DEFAULT},
	{"end", "", imageEnd, elf.STV_DEFAULT},
}

// defineLinkerSymbols defines those that are referred to, and that no object defines.
func (l *linker) defineLinkerSymbols() {
	if l.exportAll && l.kind != sharedObject {
		// GNU ld always defines these, so a library that is loaded later may refer to them.
		for _, name := range [...]string{"_edata", "__bss_start", "_end"} {
			l.symbols.internSymbol(name)
		}
	}
	for i := range linkerSymbols {
		s := &linkerSymbols[i]
		// A shared library's definition takes precedence for a name that is not reserved.
		if sym := l.symbols.findSymbol(s.name); sym != nil && (s.name[0] == '_' || sym.kind == undefinedSymbol) {
			l.defineAnchor(sym, l.outputsByName[s.section], s.position, s.visibility)
		}
	}
	for _, o := range l.outputSections {
		if o.isAllocated() && !strings.Contains(o.name, ".") {
			l.defineAnchor(l.symbols.findSymbol("__start_"+o.name), o, sectionStart, elf.STV_PROTECTED)
			l.defineAnchor(l.symbols.findSymbol("__stop_"+o.name), o, sectionEnd, elf.STV_PROTECTED)
		}
	}
}

func (l *linker) defineAnchor(sym *symbol, o *outputSection, position anchorPosition, visibility elf.SymVis) {
	if sym == nil || sym.kind >= commonSymbol {
		return
	}
	if o != nil {
		o.isRequired = true
	} else if position <= sectionEnd {
		position = imageStart // the bounds of an absent array need only be equal
	}
	sym.kind, sym.file, sym.library, sym.size = definedSymbol, nil, nil, 0
	sym.section, sym.info = &inputSection{output: o, isLive: true}, elf.ST_INFO(elf.STB_GLOBAL, elf.STT_NOTYPE)
	l.restrictVisibility(sym, visibility)
	l.anchors = append(l.anchors, linkerSymbolAnchor{sym.section, position})
}

// resolveAnchors gives the linker-defined symbols their values.
func (l *linker) resolveAnchors() {
	for _, a := range l.anchors {
		s := a.section
		switch a.position {
		case sectionStart:
			continue
		case imageStart:
			s.output = l.outputSections[0]
			s.offset = l.layout.baseAddress - s.output.address
			continue
		case textEnd:
			s.output = l.findLastSection(rankFini)
		case dataEnd:
			s.output = l.findLastSection(rankData)
		case imageEnd:
			s.output = l.findLastSection(rankBSS)
		}
		s.offset = s.output.size
	}
}

// findLastSection returns the last output section whose rank is at most rank.
func (l *linker) findLastSection(rank sectionRank) (last *outputSection) {
	for _, o := range l.outputSections {
		if o.sortRank <= rank {
			last = o
		}
	}
	return last
}
