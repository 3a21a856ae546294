package link

// This file builds the global offset table (GOT), the procedure linkage table
// (PLT), the copies of imported variables, and the dynamic relocations.

import (
	"debug/elf"
	"math/bits"
	"slices"
)

type gotEntryKind uint8

const (
	gotAddress  gotEntryKind = iota
	gotTPOffset              // the offset from the thread pointer
	gotTLSIndex              // two words, the argument of __tls_get_addr: a module ID and an offset
	gotEntryKindCount
)

const (
	pltEntrySize = 16
	// The first words of .got.plt hold the address of .dynamic, the link map and the lazy resolver.
	reservedGOTPLTWords = 3
)

type indirectionTables struct {
	gotEntries      []gotEntry
	imports         []*symbol // the PLT entries of preemptible functions
	ifuncs          []*symbol // the remaining PLT entries, whose resolvers may call the former
	tlsModuleSymbol symbol    // represents the start of the output's TLS block

	relativeRelocations    []dynamicRelocation
	nonRelativeRelocations []dynamicRelocation
	usesStaticTLS          bool
}

type gotEntry struct {
	target *symbol
	kind   gotEntryKind
}

// A dynamicRelocation names its target if that is preemptible. Otherwise the target's value is added to the addend.
type dynamicRelocation struct {
	section        *outputSection
	offset         uint64
	target         *symbol
	addend         int64
	relocationType elf.R_X86_64
}

func (l *linker) addDynamicRelocation(r dynamicRelocation) {
	if r.relocationType == elf.R_X86_64_RELATIVE {
		l.indirectionTables.relativeRelocations = append(l.indirectionTables.relativeRelocations, r)
		return
	}
	if r.target.isPreemptible() {
		r.target.flags |= inDynamicTable
	}
	l.indirectionTables.nonRelativeRelocations = append(l.indirectionTables.nonRelativeRelocations, r)
}

// addPointerRelocation adds a dynamic relocation that stores the address of sym, plus addend.
func (l *linker) addPointerRelocation(section *outputSection, offset uint64, sym *symbol, addend int64) {
	r := dynamicRelocation{section, offset, sym, addend, elf.R_X86_64_RELATIVE}
	if sym.isPreemptible() && section == l.syntheticSections.got {
		r.relocationType = elf.R_X86_64_GLOB_DAT
	} else if sym.isPreemptible() {
		r.relocationType = elf.R_X86_64_64
	}
	l.addDynamicRelocation(r)
}

func (l *linker) addGOTEntry(sym *symbol, kind gotEntryKind) {
	if sym.gotSlots[kind] != 0 {
		return
	}
	got := l.syntheticSections.got
	offset := got.allocateBytes(wordSize, wordSize)
	sym.gotSlots[kind] = uint32(offset/wordSize + 1)
	l.indirectionTables.gotEntries = append(l.indirectionTables.gotEntries, gotEntry{sym, kind})
	switch kind {
	case gotAddress:
		if sym.isPreemptible() || l.isPositionIndependent() && !sym.isAbsolute() {
			l.addPointerRelocation(got, offset, sym, 0)
		}
	case gotTPOffset:
		if sym.isPreemptible() || l.kind == sharedObject {
			l.addDynamicRelocation(dynamicRelocation{got, offset, sym, 0, elf.R_X86_64_TPOFF64})
		}
		l.indirectionTables.usesStaticTLS = true
	case gotTLSIndex:
		l.addDynamicRelocation(dynamicRelocation{got, offset, sym, 0, elf.R_X86_64_DTPMOD64})
		if offset = got.allocateBytes(wordSize, wordSize); sym.isPreemptible() {
			l.addDynamicRelocation(dynamicRelocation{got, offset, sym, 0, elf.R_X86_64_DTPOFF64})
		}
	}
}

func (l *linker) getGOTAddress(sym *symbol, kind gotEntryKind) uint64 {
	return l.syntheticSections.got.address + uint64(sym.gotSlots[kind]-1)*wordSize
}

func (l *linker) addPLTEntry(sym *symbol) {
	switch {
	case sym.flags&inPLT != 0:
	case sym.isPreemptible():
		sym.flags |= inPLT | inDynamicTable
		l.indirectionTables.imports = append(l.indirectionTables.imports, sym)
	case sym.section == nil:
		abortUnsupported("the absolute or undefined indirect function %s", sym.describeSymbol())
	default:
		sym.flags |= inPLT
		l.indirectionTables.ifuncs = append(l.indirectionTables.ifuncs, sym)
	}
}

func (l *linker) getPLTAddress(sym *symbol) uint64 {
	return l.syntheticSections.plt.address + uint64(sym.pltIndex+1)*pltEntrySize
}

// addCopyRelocation moves a library's variable into the executable. Its aliases,
// such as environ and __environ, must move with it.
func (l *linker) addCopyRelocation(sym *symbol) {
	lib := sym.library
	definition := &lib.symbols[sym.elfIndex]
	if elf.SectionIndex(definition.Shndx) >= elf.SHN_LORESERVE {
		abortUnsupported("a copy relocation against the absolute symbol '%s'", sym.name)
	}
	h := lib.getSectionHeader(uint32(definition.Shndx))
	aliases, largest := []*symbol{sym}, sym
	for i := range lib.symbols {
		s := &lib.symbols[i]
		if s.Value != definition.Value || s.Shndx != definition.Shndx || !isGlobalDefinition(s) || elf.ST_TYPE(s.Info) != elf.STT_OBJECT {
			continue
		}
		name := lib.getString(lib.symbolNames, s.Name)
		version, isDefault := lib.getVersion(uint32(i))
		candidates := []*symbol{l.symbols.findSymbol(name + "@" + version)}
		if isDefault {
			candidates = append(candidates, l.symbols.internSymbol(name))
		}
		for _, alias := range candidates {
			if alias != nil && (alias.kind != undefinedSymbol || alias.bindToLibrary(l.libraries)) && alias.library == lib {
				if aliases = append(aliases, alias); alias.size > largest.size {
					largest = alias
				}
			}
		}
	}
	if largest.size > maxSectionSize {
		abortMalformed(lib.name, "the size of '%s', %#x, exceeds the maximum of %#x", largest.name, largest.size, maxSectionSize)
	}
	name, sectionType := ".bss", elf.SHT_NOBITS
	if elf.SectionFlag(h.Flags)&elf.SHF_WRITE == 0 || lib.getString(lib.sectionNames, h.Name) == ".data.rel.ro" {
		name, sectionType = ".data.rel.ro", elf.SHT_PROGBITS
	}
	alignment := uint64(1) << bits.TrailingZeros64(definition.Value|max(h.Addralign, 1)|maxAlignment)
	storage := l.getOutputSection(name, sectionType, elf.SHF_ALLOC|elf.SHF_WRITE).reserveSpace(largest.size, alignment)
	for _, alias := range aliases {
		alias.section = storage
		alias.flags |= preemptible | inDynamicTable
	}
	l.addDynamicRelocation(dynamicRelocation{storage.output, storage.offset, largest, 0, elf.R_X86_64_COPY})
}

func (l *linker) computeIndirectionTableSizes() {
	t, s := &l.indirectionTables, &l.syntheticSections
	entries := slices.Concat(t.imports, t.ifuncs)
	for i, sym := range entries {
		sym.pltIndex = uint32(i)
	}
	count := uint64(len(entries))
	if count > 0 {
		s.plt.size = (1 + count) * pltEntrySize
	}
	s.gotPLT.size = (reservedGOTPLTWords + count) * wordSize
	s.relaPLT.size = count * relocationSize
	s.relaDyn.size = uint64(len(t.relativeRelocations)+len(t.nonRelativeRelocations)) * relocationSize
}

func (l *linker) writeGOT(image []byte) {
	words := castSlice[uint64](l.syntheticSections.got.getImageRange(image))
	for _, entry := range l.indirectionTables.gotEntries {
		sym := entry.target
		if sym.isPreemptible() || sym == &l.indirectionTables.tlsModuleSymbol {
			continue
		}
		switch index, address := sym.gotSlots[entry.kind]-1, l.getAddress(sym, 0); entry.kind {
		case gotAddress:
			words[index] = address
		case gotTPOffset:
			words[index] = address - l.layout.threadPointer
		case gotTLSIndex:
			words[index+1] = address - l.layout.tlsStart
		}
	}
}

// writePLT writes .plt, .got.plt and .rela.plt, for lazy binding (x86-64 psABI, 5.2).
func (l *linker) writePLT(image []byte) {
	s := &l.syntheticSections
	code, slots := s.plt.getImageRange(image), castSlice[uint64](s.gotPLT.getImageRange(image))
	relocations := castSlice[elf.Rela64](s.relaPLT.getImageRange(image))
	if slots[0] = s.dynamic.address; len(code) == 0 {
		return
	}
	// putDistance stores the operand that ends at code[end].
	storeDisplacement := func(end, target uint64) {
		displacement := int64(target - (s.plt.address + end))
		if littleEndian.PutUint32(code[end-4:], uint32(displacement)); displacement != int64(int32(displacement)) {
			abortUnsupported("a distance of more than 2 GB between .plt and .got.plt")
		}
	}
	copy(code, "\xff\x35....\xff\x25....\x0f\x1f\x40\x00") // push GOT+8(%rip); jmp *GOT+16(%rip); nop
	storeDisplacement(6, s.gotPLT.address+wordSize)
	storeDisplacement(12, s.gotPLT.address+2*wordSize)
	for i, sym := range slices.Concat(l.indirectionTables.imports, l.indirectionTables.ifuncs) {
		start, slotAddress := uint64(i+1)*pltEntrySize, s.gotPLT.address+uint64(reservedGOTPLTWords+i)*wordSize
		copy(code[start:], "\xff\x25....\x68....\xe9....") // jmp *slot(%rip); push $i; jmp .plt
		storeDisplacement(start+6, slotAddress)
		littleEndian.PutUint32(code[start+7:], uint32(i))
		storeDisplacement(start+16, s.plt.address)
		slots[reservedGOTPLTWords+i] = s.plt.address + start + 6
		if sym.isPreemptible() {
			relocations[i] = elf.Rela64{Off: slotAddress, Info: elf.R_INFO(sym.dynsymIndex, uint32(elf.R_X86_64_JMP_SLOT))}
		} else {
			relocations[i] = elf.Rela64{Off: slotAddress, Info: uint64(elf.R_X86_64_IRELATIVE), Addend: int64(sym.section.getAddress(sym.value))}
		}
	}
}

// writeDynamicRelocations writes .rela.dyn. The relative relocations come first, for DT_RELACOUNT.
func (l *linker) writeDynamicRelocations(image []byte) {
	entries := castSlice[elf.Rela64](l.syntheticSections.relaDyn.getImageRange(image))[:0]
	for _, list := range [...][]dynamicRelocation{l.indirectionTables.relativeRelocations, l.indirectionTables.nonRelativeRelocations} {
		for _, r := range list {
			entry := elf.Rela64{Off: r.section.address + r.offset, Info: uint64(r.relocationType)}
			switch {
			case r.target.isPreemptible():
				entry.Info, entry.Addend = elf.R_INFO(r.target.dynsymIndex, uint32(r.relocationType)), r.addend
			case r.relocationType == elf.R_X86_64_RELATIVE:
				entry.Addend = int64(l.getAddress(r.target, r.addend))
			case r.relocationType == elf.R_X86_64_TPOFF64:
				entry.Addend = int64(l.getAddress(r.target, r.addend) - l.layout.tlsStart)
			}
			entries = append(entries, entry)
		}
	}
}
