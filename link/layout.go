package link

// This file orders the output sections, groups them into segments, and assigns
// their addresses and file offsets. As with GNU ld's -z separate-code, there are
// four loadable segments: tables, code, constants and variables.

import (
	"cmp"
	"debug/elf"
	"slices"
)

// A sectionRank orders the output sections.
type sectionRank uint8

const (
	rankInterpreter sectionRank = iota
	rankNote
	rankDynamicTable

	rankInit
	rankPLT
	rankText
	rankFini

	rankConstant
	rankUnwindTable

	// These are read-only after relocation (RELRO).
	rankTLSData
	rankTLSBSS
	rankRelro

	rankData
	rankBSS

	rankUnallocated
	rankSymbolTable
)

const (
	fixedBaseAddress = 0x400000
	maxImageSize     = 1 << 32
)

type imageLayout struct {
	isComplete    bool
	baseAddress   uint64
	segments      []elf.Prog64
	loadedSize    uint64 // the file offset at which the last segment ends
	tlsStart      uint64
	threadPointer uint64 // the address that corresponds to %fs:0
}

func (l *linker) computeRank(o *outputSection) sectionRank {
	s := &l.syntheticSections
	switch {
	case o == s.symtab || o == s.strtab || o == s.shstrtab:
		return rankSymbolTable
	case !o.isAllocated():
		return rankUnallocated
	case o.flags&elf.SHF_TLS != 0 && o.sectionType == elf.SHT_NOBITS:
		return rankTLSBSS
	case o.flags&elf.SHF_TLS != 0:
		return rankTLSData
	case o.flags&elf.SHF_EXECINSTR != 0:
		switch o.name {
		case ".init":
			return rankInit
		case ".plt":
			return rankPLT
		case ".fini":
			return rankFini
		}
		return rankText
	case o.sectionType == elf.SHT_NOBITS:
		return rankBSS
	case o.flags&elf.SHF_WRITE != 0:
		switch o.name {
		case ".preinit_array", ".init_array", ".fini_array", ".data.rel.ro", ".dynamic", ".got":
			return rankRelro
		}
		if o == s.gotPLT && l.bindNow {
			return rankRelro
		}
		return rankData
	case o == s.interp:
		return rankInterpreter
	case o.sectionType == elf.SHT_NOTE:
		return rankNote
	case o.link != nil || o == s.dynstr:
		return rankDynamicTable
	case o == s.frameIndex || o == s.frames || o.name == ".gcc_except_table":
		return rankUnwindTable
	}
	return rankConstant
}

// sortOutputSections removes the unused output sections, and numbers the rest.
func (l *linker) sortOutputSections() {
	s := &l.syntheticSections
	s.symtab.isRequired, s.strtab.isRequired, s.shstrtab.isRequired = !l.stripSymbols, !l.stripSymbols, true
	l.outputSections = slices.DeleteFunc(l.outputSections, func(o *outputSection) bool { return o.size == 0 && len(o.members) == 0 && !o.isRequired })
	if len(l.outputSections) >= int(elf.SHN_LORESERVE)-1 {
		abortUnsupported("an output with %d sections", len(l.outputSections))
	}
	for _, o := range l.outputSections {
		o.sortRank = l.computeRank(o)
	}
	slices.SortStableFunc(l.outputSections, func(a, b *outputSection) int { return cmp.Compare(a.sortRank, b.sortRank) })
	for i, o := range l.outputSections {
		o.index = uint16(i + 1)
	}
	s.relaPLT.info = uint32(s.gotPLT.index)
}

// getSections returns the output sections whose ranks are from first to last.
func (l *linker) getSections(first, last sectionRank) []*outputSection {
	findStart := func(rank sectionRank) int {
		index, _ := slices.BinarySearchFunc(l.outputSections, rank, func(o *outputSection, rank sectionRank) int { return cmp.Compare(o.sortRank, rank) })
		return index
	}
	return l.outputSections[findStart(first):findStart(last+1)]
}

func getMaxAlignment(sections []*outputSection, minimum uint64) uint64 {
	for _, o := range sections {
		minimum = max(minimum, o.alignment)
	}
	return minimum
}

// assignSectionAddresses lays out sections from address, and returns the address after them.
func assignSectionAddresses(sections []*outputSection, address uint64) uint64 {
	// .tbss is only a size in the TLS template, so the following sections overlap it.
	tlsEnd := address
	for _, o := range sections {
		if o.sortRank == rankTLSBSS {
			o.address = alignUp(tlsEnd, o.alignment)
		} else {
			o.address = alignUp(address, o.alignment)
			address = o.address + o.size
		}
		tlsEnd = o.address + o.size
	}
	return address
}

// assignAddresses lays out the allocated sections.
func (l *linker) assignAddresses() {
	l.buildNotes()
	l.sortOutputSections()
	layout := &l.layout
	tls := l.getSections(rankTLSData, rankTLSBSS)
	if len(tls) > 0 {
		tls[0].alignment = getMaxAlignment(tls, 1)
	}
	if !l.isPositionIndependent() {
		layout.baseAddress = alignUp(fixedBaseAddress, getMaxAlignment(l.outputSections, pageSize))
	}
	// The number of segments does not depend on addresses, so a first pass counts them.
	for range 2 {
		headersSize := uint64(fileHeaderSize + len(layout.segments)*programHeaderSize)
		layout.segments = l.buildSegments(headersSize)
	}
	if len(tls) > 0 {
		last := tls[len(tls)-1]
		layout.tlsStart, layout.threadPointer = tls[0].address, alignUp(last.address+last.size, tls[0].alignment)
	}
	l.resolveAnchors()
	layout.isComplete = true
}

// assignLoadSegments returns the PT_LOAD segments, and the end of the RELRO region.
func (l *linker) assignLoadSegments(headersSize uint64) (segments []elf.Prog64, relroEnd uint64) {
	address, offset := l.layout.baseAddress, uint64(0)
	for _, group := range [...]struct {
		first, last sectionRank
		flags       elf.ProgFlag
	}{
		{rankInterpreter, rankDynamicTable, elf.PF_R},
		{rankInit, rankFini, elf.PF_R | elf.PF_X},
		{rankConstant, rankUnwindTable, elf.PF_R},
		{rankTLSData, rankBSS, elf.PF_R | elf.PF_W},
	} {
		sections := l.getSections(group.first, group.last)
		alignment := getMaxAlignment(sections, pageSize)
		start := alignUp(address, alignment)
		fileEnd := start
		switch group.first {
		case rankInterpreter:
			address = assignSectionAddresses(sections, start+headersSize)
		case rankTLSData:
			// Protection applies to whole pages, so the RELRO region is moved up to end at a page boundary.
			relro := l.getSections(rankTLSData, rankRelro)
			padding := -assignSectionAddresses(relro, start) % pageSize
			start += padding &^ (getMaxAlignment(relro, 1) - 1)
			relroEnd = alignUp(assignSectionAddresses(relro, start), pageSize)
			address, fileEnd = assignSectionAddresses(sections[len(relro):], relroEnd), relroEnd
		default:
			address = assignSectionAddresses(sections, start)
		}
		if len(sections) == 0 {
			continue
		}
		if address == start {
			address, fileEnd = start+1, start+1 // an empty segment cannot be mapped
		}
		// A segment's file offset must be congruent to its address. Code shares no page of the file with data.
		if n := len(segments); n > 0 && elf.ProgFlag(segments[n-1].Flags)&elf.PF_X != 0 {
			offset = alignUp(offset, pageSize)
		}
		offset += (start - offset) % alignment
		for _, o := range sections {
			if o.sectionType != elf.SHT_NOBITS {
				fileEnd = max(fileEnd, o.address+o.size)
			}
			o.fileOffset = offset + min(o.address, fileEnd) - start
		}
		segments = append(segments, elf.Prog64{
			Type: uint32(elf.PT_LOAD), Flags: uint32(group.flags), Align: alignment,
			Off: offset, Vaddr: start, Paddr: start, Filesz: fileEnd - start, Memsz: address - start,
		})
		offset += fileEnd - start
	}
	l.layout.loadedSize = offset
	return segments, relroEnd
}

// buildSegments assigns addresses, and returns the program header table.
func (l *linker) buildSegments(headersSize uint64) []elf.Prog64 {
	loads, relroEnd := l.assignLoadSegments(headersSize)
	s, segments := &l.syntheticSections, l.layout.segments[:0]
	addSegment := func(segmentType elf.ProgType, flags elf.ProgFlag, sections ...*outputSection) *elf.Prog64 {
		first := sections[0]
		p := elf.Prog64{Type: uint32(segmentType), Flags: uint32(flags), Align: first.alignment, Off: first.fileOffset, Vaddr: first.address, Paddr: first.address}
		for _, o := range sections {
			if p.Memsz = o.address + o.size - first.address; o.sectionType != elf.SHT_NOBITS {
				p.Filesz = p.Memsz
			}
		}
		segments = append(segments, p)
		return &segments[len(segments)-1]
	}
	if l.kind != sharedObject {
		table := outputSection{address: l.layout.baseAddress + fileHeaderSize, fileOffset: fileHeaderSize, size: headersSize - fileHeaderSize, alignment: wordSize}
		addSegment(elf.PT_PHDR, elf.PF_R, &table)
		addSegment(elf.PT_INTERP, elf.PF_R, s.interp)
	}
	segments = append(segments, loads...)
	addSegment(elf.PT_DYNAMIC, elf.PF_R|elf.PF_W, s.dynamic)
	for notes := l.getSections(rankNote, rankNote); len(notes) > 0; {
		count := 1
		for count < len(notes) && notes[count].alignment == notes[0].alignment {
			count++
		}
		addSegment(elf.PT_NOTE, elf.PF_R, notes[:count]...)
		notes = notes[count:]
	}
	if tls := l.getSections(rankTLSData, rankTLSBSS); len(tls) > 0 {
		addSegment(elf.PT_TLS, elf.PF_R, tls...)
	}
	if s.properties.size != 0 {
		addSegment(elf.PT_GNU_PROPERTY, elf.PF_R, s.properties)
	}
	if s.frameIndex.size != 0 {
		addSegment(elf.PT_GNU_EH_FRAME, elf.PF_R, s.frameIndex)
	}
	if stack := addSegment(elf.PT_GNU_STACK, elf.PF_R|elf.PF_W, &outputSection{alignment: 16}); l.stackPolicy == stackExecutable {
		stack.Flags |= uint32(elf.PF_X)
	}
	if !l.noRelro {
		variables := &loads[len(loads)-1]
		addSegment(elf.PT_GNU_RELRO, elf.PF_R, &outputSection{address: variables.Vaddr, fileOffset: variables.Off, size: relroEnd - variables.Vaddr, alignment: 1})
	}
	return segments
}
