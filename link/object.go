package link

// This file reads the sections and COMDAT groups of relocatable objects.

import (
	"debug/elf"
	"math/bits"
	"strings"
)

const (
	maxAlignment   = 1 << 24
	maxSectionSize = 1 << 40
)

type objectFile struct {
	elfFile
	sections []inputSection // parallel to headers

	elfSymbols  []elf.Sym64
	symbolNames string
	firstGlobal int
	symbols     []*symbol // parallel to elfSymbols; a local one is nil until a relocation refers to it

	isExcluded bool // --exclude-libs hides its definitions
}

// An inputSection is a section of an object, or a position that the linker has
// reserved in an output section, in which case file is nil.
type inputSection struct {
	file        *objectFile
	name        string
	flags       elf.SectionFlag
	relocations []elf.Rela64
	expressions []relocationExpr // how to apply each relocation of an allocated section

	output *outputSection
	offset uint64       // in output; for a mergeable section, that of the merged data
	pieces []mergePiece // nil unless it is mergeable

	replacement *inputSection // the counterpart of a discarded COMDAT member, or nil
	lastFDE     int32         // one more than the index of the last FDE that describes it, or 0
	index       uint16
	isLive      bool // it is included in the output
}

func (s *inputSection) getHeader() *elf.Section64 { return &s.file.headers[s.index] }
func (s *inputSection) getContents() []byte       { return s.file.getContents(s.getHeader()) }
func (s *inputSection) getAlignment() uint64      { return max(s.getHeader().Addralign, 1) }
func (s *inputSection) isAllocated() bool         { return s.flags&elf.SHF_ALLOC != 0 }

// getAddress returns the output address of the byte at offset in s.
func (s *inputSection) getAddress(offset uint64) uint64 {
	if s.pieces != nil {
		offset = translateMergedOffset(s.pieces, offset)
	}
	return s.output.address + s.offset + offset
}

// A comdatGroup is the first group that has some signature.
type comdatGroup struct {
	file    *objectFile
	members []uint32
}

// addObject parses an object, and adds its sections and symbols to the link.
func (l *linker) addObject(name string, data []byte, isExcluded bool) {
	f := &objectFile{elfFile: parseELF(name, data), isExcluded: isExcluded}
	if fileType := elf.Type(getFileHeader(data).Type); fileType != elf.ET_REL {
		abortf("%s: cannot link an ELF file of type %v", name, fileType)
	}
	l.objects = append(l.objects, f)
	f.readSymbolTable()
	l.readSections(f)
	for i := range f.headers {
		switch h := &f.headers[i]; elf.SectionType(h.Type) {
		case elf.SHT_RELA:
			f.attachRelocations(h)
		case elf.SHT_GROUP:
			l.addGroup(f, h)
		}
	}
	l.addSymbols(f)
}

func (f *objectFile) readSymbolTable() {
	for i := len(f.headers) - 1; i > 0; i-- {
		if h := &f.headers[i]; elf.SectionType(h.Type) == elf.SHT_SYMTAB {
			f.elfSymbols, f.symbolNames, f.firstGlobal = castSlice[elf.Sym64](f.getContents(h)), f.getStringTable(h.Link), int(h.Info)
			if f.firstGlobal == 0 || f.firstGlobal > len(f.elfSymbols) {
				abortMalformed(f.name, "the index of the first global symbol, %d, is out of range", f.firstGlobal)
			}
			return
		}
	}
}

// readSections decides which of f's sections go into the output.
func (l *linker) readSections(f *objectFile) {
	f.sections = make([]inputSection, len(f.headers))
	hasStackNote := false
	var features uint32
	for i := range f.headers {
		h, s := &f.headers[i], &f.sections[i]
		s.file, s.index, s.flags = f, uint16(i), elf.SectionFlag(h.Flags)
		switch sectionType := elf.SectionType(h.Type); sectionType {
		case elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_STRTAB, elf.SHT_RELA, elf.SHT_GROUP:
			continue
		case elf.SHT_PROGBITS, elf.SHT_NOBITS, elf.SHT_NOTE, elf.SHT_INIT_ARRAY, elf.SHT_FINI_ARRAY, elf.SHT_PREINIT_ARRAY, shtX8664Unwind:
		default:
			if s.flags&shfExclude == 0 {
				abortUnsupported("the section type %v (%s)", sectionType, f.name)
			}
		}
		switch s.name = f.getString(f.sectionNames, h.Name); {
		case s.name == ".note.GNU-stack":
			hasStackNote = true
			if s.flags&elf.SHF_EXECINSTR != 0 && l.stackPolicy == stackFromInputs {
				l.stackPolicy = stackExecutable
				l.recordWarningf("%s requires an executable stack, because its .note.GNU-stack section is executable", f.name)
			}
		case s.name == ".note.gnu.property":
			features = l.properties.mergeNote(s)
		case s.name == ".note.gnu.build-id":
		case strings.HasPrefix(s.name, ".gnu.lto_"):
			abortUnsupported("gcc's link-time optimization (%s)", f.name)
		case s.flags&shfExclude != 0:
		case l.stripDebug && !s.isAllocated() && strings.HasPrefix(s.name, ".debug"):
		default:
			checkSection(s)
			s.isLive = true
		}
	}
	l.properties.missingFeatures |= ^features
	if !hasStackNote && l.stackPolicy == stackFromInputs {
		abortUnsupported("an object without a .note.GNU-stack section (%s)", f.name)
	}
}

// unsupportedPrefixes begin the names of sections that need more than concatenation.
var unsupportedPrefixes = [...]string{".ctors", ".dtors", ".gnu.linkonce.", ".gnu.warning", ".stabstr", ".sframe", ".zdebug", ".ctf", ".note.GNU-split-stack"}

// checkSection aborts the link unless s can be copied to the output.
func checkSection(s *inputSection) {
	const supportedFlags = elf.SHF_WRITE | elf.SHF_ALLOC | elf.SHF_EXECINSTR | elf.SHF_MERGE | elf.SHF_STRINGS | elf.SHF_GROUP | elf.SHF_TLS | shfGNURetain
	h := s.getHeader()
	switch {
	case bits.OnesCount64(h.Addralign) > 1:
		abortMalformed(s.file.name, "the alignment of section %s, %d, is not a power of two", s.name, h.Addralign)
	case h.Size > maxSectionSize:
		abortMalformed(s.file.name, "the size of section %s, %#x, exceeds the maximum of %#x", s.name, h.Size, maxSectionSize)
	case h.Addralign > maxAlignment:
		abortUnsupported("an alignment of %#x (%s in %s)", h.Addralign, s.name, s.file.name)
	case s.flags&shfX8664Large != 0:
		abortUnsupported("a large data section (%s in %s)", s.name, s.file.name)
	case s.flags&^supportedFlags != 0:
		abortUnsupported("the section flag %v (%s in %s)", s.flags&^supportedFlags, s.name, s.file.name)
	case s.name == ".stab":
		abortUnsupported("the section %s (%s)", s.name, s.file.name)
	}
	for _, prefix := range unsupportedPrefixes {
		if strings.HasPrefix(s.name, prefix) {
			abortUnsupported("the section %s (%s)", s.name, s.file.name)
		}
	}
}

func (f *objectFile) getSection(index uint32) *inputSection {
	f.getSectionHeader(index)
	return &f.sections[index]
}

func (f *objectFile) attachRelocations(h *elf.Section64) {
	target := f.getSection(h.Info)
	if h.Size%relocationSize != 0 {
		abortMalformed(f.name, "the relocation table of section %s has a partial entry", target.name)
	}
	if target.relocations != nil {
		abortUnsupported("a section with two relocation tables (%s in %s)", target.name, f.name)
	}
	target.relocations = castSlice[elf.Rela64](f.getContents(h))
}

// addGroup discards the members of a COMDAT group if an earlier one has the same signature.
func (l *linker) addGroup(f *objectFile, h *elf.Section64) {
	words := castSlice[uint32](f.getContents(h))
	if len(words) == 0 || int(h.Info) >= len(f.elfSymbols) {
		abortMalformed(f.name, "a section group has no flags or no signature")
	}
	if words[0]&groupFlagComdat == 0 {
		return
	}
	signature := f.getSymbolName(h.Info)
	prevailing, isDuplicate := l.comdatGroups[signature]
	if !isDuplicate {
		if l.comdatGroups == nil {
			l.comdatGroups = make(map[string]comdatGroup)
		}
		l.comdatGroups[signature] = comdatGroup{f, words[1:]}
		return
	}
	for _, index := range words[1:] {
		s := f.getSection(index)
		if s.isLive && !s.isAllocated() {
			// The .debug_macro section of each unit refers to groups that units share.
			for _, prevailingIndex := range prevailing.members {
				if other := prevailing.file.getSection(prevailingIndex); other.name == s.name && other.getHeader().Size == s.getHeader().Size {
					s.replacement = other
				}
			}
		}
		s.isLive = false
	}
}

// getSymbolSection returns the section that defines s, or nil if s is undefined, absolute or common.
func (f *objectFile) getSymbolSection(s *elf.Sym64) *inputSection {
	switch index := elf.SectionIndex(s.Shndx); {
	case index == elf.SHN_UNDEF || index == elf.SHN_ABS || index == elf.SHN_COMMON:
		return nil
	case index >= elf.SHN_LORESERVE:
		abortUnsupported("the special section index %#x (%s)", s.Shndx, f.name)
	}
	return f.getSection(uint32(s.Shndx))
}

// getSymbolName returns the name of a symbol, or for a section symbol that of its section.
func (f *objectFile) getSymbolName(index uint32) string {
	s := &f.elfSymbols[index]
	if elf.ST_TYPE(s.Info) == elf.STT_SECTION {
		return f.getString(f.sectionNames, f.getSectionHeader(uint32(s.Shndx)).Name)
	}
	return f.getString(f.symbolNames, s.Name)
}

// getRelocationTarget returns the symbol that a relocation of f refers to.
func (l *linker) getRelocationTarget(f *objectFile, r *elf.Rela64) *symbol {
	index := f.getSymbolIndex(r)
	if sym := f.symbols[index]; sym != nil {
		return sym
	}
	s, sym := &f.elfSymbols[index], l.symbols.storage.New()
	sym.kind, sym.file, sym.elfIndex, sym.info = definedSymbol, f, index, s.Info
	sym.section, sym.value, sym.size = f.getSymbolSection(s), s.Value, s.Size
	f.symbols[index] = sym
	return sym
}

func (f *objectFile) getSymbolIndex(r *elf.Rela64) uint32 {
	index := elf.R_SYM64(r.Info)
	if int(index) >= len(f.elfSymbols) {
		abortMalformed(f.name, "a relocation's symbol index, %d, is out of range", index)
	}
	return index
}
