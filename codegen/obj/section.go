package obj

import (
	"strings"

	"zcc/codegen/ir"
)

// A SectionSpec is a section's name and attributes.
type SectionSpec struct {
	Name      string
	Type      SectionType
	Flags     SectionFlags
	EntrySize uint8 // element size of a mergeable section
}

// A SectionType is an ELF section's sh_type.
type SectionType uint32

const (
	ProgBits          SectionType = 1
	symbolTable       SectionType = 2
	stringTable       SectionType = 3
	relocationSection SectionType = 4
	noteSection       SectionType = 7
	noBits            SectionType = 8
	initArray         SectionType = 14
	finiArray         SectionType = 15
	preinitArray      SectionType = 16
	sectionIndex      SectionType = 18
)

// SectionFlags are an ELF section's sh_flags.
type SectionFlags uint32

const (
	writableFlag   SectionFlags = 0x1
	Allocated      SectionFlags = 0x2
	executableFlag SectionFlags = 0x4
	mergeableFlag  SectionFlags = 0x10
	stringsFlag    SectionFlags = 0x20
	infoLinkFlag   SectionFlags = 0x40
	tlsFlag        SectionFlags = 0x400
	retainFlag     SectionFlags = 0x200000   // SHF_GNU_RETAIN: the linker may not discard the section
	Excluded       SectionFlags = 0x80000000 // SHF_EXCLUDE: the linker omits the section
)

// specialSections lists the names that imply attributes, alone or with a suffix that starts with a dot (System
// V gABI, "Special Sections").
var specialSections = [...]SectionSpec{
	{Name: ".text", Type: ProgBits, Flags: Allocated | executableFlag},
	{Name: ".data", Type: ProgBits, Flags: Allocated | writableFlag},
	{Name: ".rodata", Type: ProgBits, Flags: Allocated},
	{Name: ".bss", Type: noBits, Flags: Allocated | writableFlag},
	{Name: ".noinit", Type: noBits, Flags: Allocated | writableFlag},
	{Name: ".tdata", Type: ProgBits, Flags: Allocated | writableFlag | tlsFlag},
	{Name: ".tbss", Type: noBits, Flags: Allocated | writableFlag | tlsFlag},
	{Name: ".init_array", Type: initArray, Flags: Allocated | writableFlag},
	{Name: ".fini_array", Type: finiArray, Flags: Allocated | writableFlag},
	{Name: ".preinit_array", Type: preinitArray, Flags: Allocated | writableFlag},
	{Name: ".note", Type: noteSection},
}

// makeSectionSpec returns the section called name, with flags added to those that the name implies.
func makeSectionSpec(name string, flags SectionFlags) SectionSpec {
	if s, ok := parseSectionDirective(name); ok {
		return s
	}
	for i := range specialSections {
		s := &specialSections[i]
		if rest, ok := strings.CutPrefix(name, s.Name); ok && (rest == "" || rest[0] == '.') {
			return SectionSpec{Name: name, Type: s.Type, Flags: s.Flags | flags}
		}
	}
	return SectionSpec{Name: name, Type: ProgBits, Flags: flags}
}

// parseSectionDirective parses a section attribute of the form `name,"flags",@type#`. gcc copies the attribute into
// its .section directive, where "#" comments out the flags that gcc appends.
func parseSectionDirective(text string) (s SectionSpec, ok bool) {
	text, ok = strings.CutSuffix(text, "#")
	if !ok {
		return s, false
	}
	operands := strings.Split(strings.Join(strings.Fields(text), ""), ",")
	if len(operands) < 2 || len(operands) > 3 {
		return s, false
	}
	s = makeSectionSpec(operands[0], 0)
	letters := strings.Trim(operands[1], `"`)
	for _, f := range sectionFlagLetters {
		if before, after, found := strings.Cut(letters, string(f.letter)); found && f.flag != mergeableFlag {
			s.Flags, letters = s.Flags|f.flag, before+after
		}
	}
	if len(operands) == 3 {
		switch strings.TrimLeft(operands[2], "@%") {
		case "progbits":
			s.Type = ProgBits
		case "nobits":
			s.Type = noBits
		case "note":
			s.Type = noteSection
		default:
			return s, false
		}
	}
	return s, letters == ""
}

// SelectCodeSection returns the section for f's instructions.
func (o *Options) SelectCodeSection(f *ir.Func) SectionSpec {
	s := GetTextSection()
	if explicit, ok := parseSectionDirective(f.Section); ok {
		return explicit
	} else if f.Section != "" {
		s.Name = f.Section
	} else if o.FunctionSections {
		s.Name += "." + f.Global.Name
	}
	return s
}

// GetTextSection returns the default section for code.
func GetTextSection() SectionSpec { return makeSectionSpec(".text", 0) }

// SelectPoolSection returns the section for the jump tables and constant pool of fn. A jump table references
// its function, so a shared section would prevent the linker from discarding any function that has one.
func (o *Options) SelectPoolSection(fn *ir.Global) SectionSpec {
	name := ".rodata"
	if o.FunctionSections {
		name += "." + fn.Name
	}
	return SectionSpec{Name: name, Type: ProgBits, Flags: Allocated}
}

// computeDataFlags returns the section flags that g requires.
func (o *Options) computeDataFlags(g *ir.Global) SectionFlags {
	switch {
	case g.ThreadLocal:
		return Allocated | writableFlag | tlsFlag
	case !g.ReadOnly || o.PositionIndependent() && hasAbsoluteRelocation(g):
		return Allocated | writableFlag
	}
	return Allocated
}

var stringSections = [...]string{1: ".rodata.str1.1", 2: ".rodata.str2.2", 4: ".rodata.str4.4"}

// selectDataSection returns the section for an object without a section attribute.
func (o *Options) selectDataSection(g *ir.Global) SectionSpec {
	s := SectionSpec{Type: ProgBits, Flags: o.computeDataFlags(g)}
	switch {
	case g.StringWidth != 0 && g.Align <= int32(g.StringWidth) && g.ReadOnly && !o.NoMergeConstants:
		return SectionSpec{stringSections[g.StringWidth], ProgBits, Allocated | mergeableFlag | stringsFlag, g.StringWidth}
	case s.Flags&writableFlag == 0:
		s.Name = ".rodata"
	case g.ThreadLocal && g.IsZero():
		s.Name, s.Type = ".tbss", noBits
	case g.ThreadLocal:
		s.Name = ".tdata"
	case g.ReadOnly:
		s.Name = ".data.rel.ro"
	case g.IsZero():
		s.Name, s.Type = ".bss", noBits
	default:
		s.Name = ".data"
	}
	if o.DataSections {
		s.Name += "." + g.Name
	}
	return s
}

func hasAbsoluteRelocation(g *ir.Global) bool {
	for i := range g.Relocs {
		if g.Relocs[i].Subtrahend == nil {
			return true
		}
	}
	return false
}
