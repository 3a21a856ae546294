package link

// This file groups input sections into output sections, as GNU ld's default script does.

import (
	"cmp"
	"debug/elf"
	"slices"
	"strconv"
	"strings"
)

type outputSection struct {
	name        string
	sectionType elf.SectionType
	flags       elf.SectionFlag
	alignment   uint64
	entrySize   uint64
	size        uint64
	link        *outputSection // sh_link
	info        uint32         // sh_info

	members      []*inputSection
	mergedGroups []*mergedData
	contents     []byte // of a synthetic section
	isRequired   bool   // it is kept even if it has no members and no size

	sortRank   sectionRank
	index      uint16 // in the section header table
	address    uint64
	fileOffset uint64
}

func (o *outputSection) isAllocated() bool { return o.flags&elf.SHF_ALLOC != 0 }

// allocateBytes extends o by size bytes, and returns their offset.
func (o *outputSection) allocateBytes(size, alignment uint64) uint64 {
	offset := alignUp(o.size, alignment)
	o.size, o.alignment = offset+size, max(o.alignment, alignment)
	return offset
}

// reserveSpace is allocateBytes for a symbol that has no section in an object.
func (o *outputSection) reserveSpace(size, alignment uint64) *inputSection {
	o.isRequired = true
	return &inputSection{output: o, offset: o.allocateBytes(size, alignment), flags: o.flags, isLive: true}
}

// setContents defines a synthetic section whose contents do not depend on addresses.
func (o *outputSection) setContents(contents []byte) {
	o.contents, o.size = contents, uint64(len(contents))
}

// syntheticSections are those whose contents the linker generates. An empty one is omitted.
type syntheticSections struct {
	interp, properties, buildID               *outputSection
	gnuHash, dynsym, dynstr, dynamic          *outputSection
	versionIDs, versionsDefined, versionsUsed *outputSection
	relaDyn, relaPLT, plt, got, gotPLT        *outputSection
	frameIndex, frames                        *outputSection
	symtab, strtab, shstrtab                  *outputSection
}

func (l *linker) addOutputSection(name string, sectionType elf.SectionType, flags elf.SectionFlag, alignment, entrySize uint64) *outputSection {
	o := &outputSection{name: name, sectionType: sectionType, flags: flags, alignment: alignment, entrySize: entrySize}
	l.outputSections = append(l.outputSections, o)
	l.outputsByName[name] = o
	return o
}

// createSyntheticSections creates them in their order within each rank.
func (l *linker) createSyntheticSections() {
	const alloc, writable = elf.SHF_ALLOC, elf.SHF_ALLOC | elf.SHF_WRITE
	s := &l.syntheticSections
	s.interp = l.addOutputSection(".interp", elf.SHT_PROGBITS, alloc, 1, 0)
	s.properties = l.addOutputSection(".note.gnu.property", elf.SHT_NOTE, alloc, 8, 0)
	s.buildID = l.addOutputSection(".note.gnu.build-id", elf.SHT_NOTE, alloc, 4, 0)
	s.gnuHash = l.addOutputSection(".gnu.hash", elf.SHT_GNU_HASH, alloc, 8, 0)
	s.dynsym = l.addOutputSection(".dynsym", elf.SHT_DYNSYM, alloc, 8, elf.Sym64Size)
	s.dynstr = l.addOutputSection(".dynstr", elf.SHT_STRTAB, alloc, 1, 0)
	s.versionIDs = l.addOutputSection(".gnu.version", elf.SHT_GNU_VERSYM, alloc, 2, 2)
	s.versionsDefined = l.addOutputSection(".gnu.version_d", elf.SHT_GNU_VERDEF, alloc, 8, 0)
	s.versionsUsed = l.addOutputSection(".gnu.version_r", elf.SHT_GNU_VERNEED, alloc, 8, 0)
	s.relaDyn = l.addOutputSection(".rela.dyn", elf.SHT_RELA, alloc, 8, relocationSize)
	s.relaPLT = l.addOutputSection(".rela.plt", elf.SHT_RELA, alloc|elf.SHF_INFO_LINK, 8, relocationSize)
	s.plt = l.addOutputSection(".plt", elf.SHT_PROGBITS, alloc|elf.SHF_EXECINSTR, pltEntrySize, pltEntrySize)
	s.frameIndex = l.addOutputSection(".eh_frame_hdr", elf.SHT_PROGBITS, alloc, 4, 0)
	s.frames = l.addOutputSection(".eh_frame", elf.SHT_PROGBITS, alloc, 8, 0)
	s.dynamic = l.addOutputSection(".dynamic", elf.SHT_DYNAMIC, writable, 8, dynamicEntrySize)
	s.got = l.addOutputSection(".got", elf.SHT_PROGBITS, writable, wordSize, wordSize)
	s.gotPLT = l.addOutputSection(".got.plt", elf.SHT_PROGBITS, writable, wordSize, wordSize)
	s.symtab = l.addOutputSection(".symtab", elf.SHT_SYMTAB, 0, 8, elf.Sym64Size)
	s.strtab = l.addOutputSection(".strtab", elf.SHT_STRTAB, 0, 1, 0)
	s.shstrtab = l.addOutputSection(".shstrtab", elf.SHT_STRTAB, 0, 1, 0)

	s.gnuHash.link, s.versionIDs.link, s.relaDyn.link, s.relaPLT.link = s.dynsym, s.dynsym, s.dynsym, s.dynsym
	s.dynsym.link, s.versionsDefined.link, s.versionsUsed.link, s.dynamic.link = s.dynstr, s.dynstr, s.dynstr, s.dynstr
	s.symtab.link = s.strtab
}

// combinedNames are the output sections that also take the inputs named NAME.SUFFIX.
var combinedNames = [...]string{".text", ".rodata", ".data.rel.ro", ".data", ".bss", ".tdata", ".tbss", ".init_array", ".fini_array", ".gcc_except_table"}

func hasSectionPrefix(name, prefix string) bool {
	return strings.HasPrefix(name, prefix) && (len(name) == len(prefix) || name[len(prefix)] == '.')
}

func getOutputName(name string) string {
	for _, prefix := range combinedNames {
		if hasSectionPrefix(name, prefix) {
			return prefix
		}
	}
	return name
}

// getOutputSection returns the output section called name, which takes on the given type and flags.
func (l *linker) getOutputSection(name string, sectionType elf.SectionType, flags elf.SectionFlag) *outputSection {
	flags &= elf.SHF_ALLOC | elf.SHF_WRITE | elf.SHF_EXECINSTR | elf.SHF_TLS
	if sectionType == elf.SHT_NOBITS && flags&elf.SHF_WRITE == 0 {
		sectionType = elf.SHT_PROGBITS // only the writable segment has a zero-filled end
	}
	o := l.outputsByName[name]
	if o == nil {
		o = l.addOutputSection(name, sectionType, flags, 1, 0)
	}
	if o.sectionType == elf.SHT_NOBITS {
		o.sectionType = sectionType
	}
	const writableCode = elf.SHF_WRITE | elf.SHF_EXECINSTR
	isConsistent := (o.flags^flags)&(elf.SHF_ALLOC|elf.SHF_TLS) == 0
	if o.flags |= flags; !isConsistent || o.flags&writableCode == writableCode || flags&elf.SHF_TLS != 0 && flags != elf.SHF_TLS|elf.SHF_ALLOC|elf.SHF_WRITE {
		abortUnsupported("the combination of flags in the section %s", name)
	}
	return o
}

// createOutputSections makes each live input section a member of an output section.
func (l *linker) createOutputSections() {
	l.createSyntheticSections()
	// A sentinel rank marks the synthetic sections until sortOutputSections.
	for _, o := range l.outputSections {
		o.sortRank = rankSymbolTable
	}
	for _, f := range l.objects {
		for i := range f.sections {
			s := &f.sections[i]
			if !s.isLive {
				continue
			}
			if s.name == ".eh_frame" && s.isAllocated() {
				s.output = l.syntheticSections.frames
			} else if s.output = l.getOutputSection(getOutputName(s.name), elf.SectionType(s.getHeader().Type), s.flags); s.output.sortRank == rankSymbolTable {
				abortUnsupported("an input section named %s (%s)", s.name, f.name)
			}
			s.output.members = append(s.output.members, s)
		}
	}
}

// assignSectionOffsets orders the members of each output section, and gives each its offset.
func (l *linker) assignSectionOffsets() {
	for _, o := range l.outputSections {
		o.members = slices.DeleteFunc(o.members, func(s *inputSection) bool { return !s.isLive })
		switch o.name {
		case ".eh_frame":
			l.assignFrameOffsets()
			continue
		case ".text":
			sortByPriority(o.members, getTextPriority)
		case ".init_array", ".fini_array":
			sortByPriority(o.members, getInitPriority)
		}
		for _, s := range o.members {
			if l.isMergeable(s) {
				o.addMergeable(s)
			} else {
				s.offset = o.allocateBytes(s.getHeader().Size, s.getAlignment())
			}
		}
		o.allocateMergedData()
	}
}

func sortByPriority(sections []*inputSection, getPriority func(name string) int) {
	slices.SortStableFunc(sections, func(a, b *inputSection) int { return cmp.Compare(getPriority(a.name), getPriority(b.name)) })
}

// getTextPriority separates cold and run-once code from the rest.
func getTextPriority(name string) int {
	prefixes := [...]string{".text.unlikely", ".text.exit", ".text.startup", ".text.hot"}
	for i, prefix := range prefixes {
		if hasSectionPrefix(name, prefix) {
			return i
		}
	}
	return len(prefixes)
}

// getInitPriority returns N for .init_array.N. A section without a priority sorts last.
func getInitPriority(name string) int {
	const noPriority = 1 << 16
	_, digits, hasSuffix := strings.Cut(name[1:], ".")
	if !hasSuffix {
		return noPriority
	}
	priority, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		abortUnsupported("the priority of the section %s", name)
	}
	return int(priority)
}
