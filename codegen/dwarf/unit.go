// Package dwarf writes DWARF 5 or 4 debug information and the unwind tables of .eh_frame.
//
// Each function's information is collected in a Func, on the goroutine that compiles it. A type may be
// completed anywhere in a unit, so all debugging information entries (DIEs) are written at the unit's end.
//
// The GNU assembler builds the line table from .loc directives, so only direct ELF output uses LineProgram.
package dwarf

import (
	"cmp"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/obj"
	"zcc/source"
	"zcc/types"
)

// Options configure a unit's debug information.
type Options struct {
	obj.Options
	Dir string // the compilation directory
}

// RemapPath applies the debug prefix map to the file name.
func (o *Options) RemapPath(name string) string {
	return cmp.Or(o.MapDebugPath(name), ".") // an empty name would terminate the file table
}

// A Unit collects the debug information of a translation unit's functions.
type Unit struct {
	Options
	funcs []*Func
	// codeRanges are the unit's address ranges. Each covers consecutive functions in one section.
	codeRanges  []codeRange
	lastSection string
}

type codeRange struct{ start, end obj.Location }

// AddFunc records f, whose code has just been written to the named section.
func (u *Unit) AddFunc(f *Func, section string) {
	u.funcs = append(u.funcs, f)
	if section != u.lastSection {
		u.codeRanges = append(u.codeRanges, codeRange{start: makeCodeLocation(f.global, f.Start)})
		u.lastSection = section
	}
	u.codeRanges[len(u.codeRanges)-1].end = makeCodeLocation(f.global, f.End)
}

type section uint8

const (
	infoSection section = iota
	abbrevSection
	rangesSection
	arangesSection
	lineSection
	locationSection
	macroSection
	addressSection
	numSections
)

var sectionNames = [numSections]string{
	".debug_info", ".debug_abbrev", ".debug_rnglists", ".debug_aranges", ".debug_line", ".debug_loclists", ".debug_macro", ".debug_addr",
}

var version4SectionNames = [numSections]string{rangesSection: ".debug_ranges", locationSection: ".debug_loc"}

func (w *writer) getSpec(s section) obj.SectionSpec {
	spec := obj.SectionSpec{Name: sectionNames[s], Type: obj.ProgBits}
	if w.DWARF4 {
		spec.Name = cmp.Or(version4SectionNames[s], spec.Name)
	}
	if w.inDWO {
		spec.Name, spec.Flags = spec.Name+".dwo", obj.Excluded
	}
	return spec
}

func (o *Options) getVersion() uint16 {
	if o.DWARF4 {
		return 4
	}
	return 5
}

const (
	addressSize = 8
	languageC99 = 0x0c
	languageC11 = 0x1d // since DWARF 5
)

// Unit types (DWARF 5, 7.5.1).
const (
	unitCompile      = 1
	unitSkeleton     = 4
	unitSplitCompile = 5
)

// A writer holds the state of Unit.WriteSections.
type writer struct {
	*Unit
	out               obj.Assembler
	info              dieBuilder
	ranges, locations buffer
	addresses         buffer // of a split unit
	inDWO             bool   // the current unit goes to the .dwo sections
	labels            [numSections][]obj.DataLabel
	debug             *ir.DebugInfo
	// definitions is indexed by Global.Index.
	definitions   []*ir.Definition
	sharedEntries sharedEntries

	// State of the current function.
	fn           *Func
	scopeTree    []scopeNode
	scopeRanges  []scopeRange
	nextVariable []int32 // next link in a scope's variable list, indexed by local
	bounds       map[*types.Bound]Location
	isDescribed  map[*ir.Global]bool // the functions whose variables have DIEs
}

// WriteSections emits the unit's debug sections to a, except for the contents of .debug_line. The unit's code and data
// must already be written.
func (u *Unit) WriteSections(a obj.Assembler, unit *ir.Unit) {
	w := &writer{Unit: u, out: a, debug: &unit.Debug, inDWO: u.SplitDWARFFile != "", definitions: make([]*ir.Definition, len(unit.Globals))}
	w.info.bytes = make([]byte, 0, 1024+256*len(u.funcs))
	w.bounds, w.isDescribed = make(map[*types.Bound]Location), make(map[*ir.Global]bool)
	w.sharedEntries.initTables()
	for i := range unit.Debug.Definitions {
		d := &unit.Debug.Definitions[i]
		w.definitions[d.Global.Index] = d
	}

	w.beginUnit()
	for _, f := range u.funcs {
		w.writeSubprogram(f)
	}
	if u.Debug == codegen.DebugFull {
		for _, d := range w.definitions {
			if d != nil && d.Global.Kind == ir.Object {
				w.writeGlobalVariable(d)
			}
		}
		for _, t := range unit.Debug.Types {
			w.internType(t)
		}
	}
	w.writeSharedEntries()
	w.info.endChildren()
	if len(unit.Debug.Macros) > 0 {
		w.writeMacros(&unit.Debug)
	}
	w.flushLists(&w.locations, locationSection)
	if w.isSplit() {
		id := w.finishSplitUnit()
		w.flushUnit()
		w.writeSkeleton(id)
	} else {
		w.flushUnit()
	}
	a.SwitchSection(w.getSpec(lineSection))
	w.writeAddressRanges()
}

// flushUnit emits the entries in w.info, with their range lists and abbreviations.
func (w *writer) flushUnit() {
	w.info.patchUnitLength()
	w.flushLists(&w.ranges, rangesSection)
	w.flushSection(w.encodeAbbreviations(), abbrevSection)
	w.flushSection(&w.info.buffer, infoSection)
}

func (w *writer) appendUnitHeader(unitType byte) {
	e := &w.info
	e.appendUint32(0)
	if e.appendUint16(w.getVersion()); w.DWARF4 {
		e.appendSectionOffset(abbrevSection, 0)
		e.appendByte(addressSize)
	} else {
		e.bytes = append(e.bytes, unitType, addressSize)
		e.appendSectionOffset(abbrevSection, 0)
	}
}

func (w *writer) beginUnit() {
	e := &w.info
	if w.isSplit() {
		w.appendUnitHeader(unitSplitCompile)
		e.appendUint64(0) // for finishSplitUnit
	} else {
		w.appendUnitHeader(unitCompile)
	}
	language := uint64(languageC11)
	if w.DWARF4 {
		language = languageC99
	}
	e.beginDIE(tagCompileUnit)
	e.addAttribute(atProducer).appendString(w.Producer)
	e.addAttribute(atLanguage).appendULEB(language)
	e.addAttribute(atName).appendString(w.RemapPath(w.Source))
	if len(w.debug.Macros) > 0 {
		e.addAttribute(atMacros).appendSectionOffset(macroSection, 0)
	}
	if !w.isSplit() {
		w.addCodeAttributes()
	}
	e.endDIE(withChildren)
}

// addCodeAttributes adds the attributes of a unit that stay in the object when it is split.
func (w *writer) addCodeAttributes() {
	e := &w.info
	e.addAttribute(atCompDir).appendString(w.RemapPath(w.Dir))
	e.addAttribute(atStmtList).appendSectionOffset(lineSection, 0)
	if len(w.codeRanges) == 0 {
		return
	}
	e.addAttribute(atLowPC).appendUint64(0)
	w.beginList(atRanges, &w.ranges, rangesSection)
	for _, s := range w.codeRanges {
		if !w.DWARF4 {
			w.ranges.appendByte(rangeStartEnd)
		}
		w.ranges.appendCodeAddress(s.start.Global, s.start.Mark)
		w.ranges.appendCodeAddress(s.end.Global, s.end.Mark)
	}
	w.endList(&w.ranges)
}

// writeAddressRanges writes .debug_aranges, which profilers use to map an address to its unit.
func (w *writer) writeAddressRanges() {
	const indexVersion, pairSize = 2, 2 * addressSize
	var header buffer
	header.appendUint32(uint32(pairSize*(len(w.codeRanges)+2) - 4))
	header.appendUint16(indexVersion)
	header.appendSectionOffset(infoSection, 0)
	header.appendUint16(addressSize) // address size, then a segment selector size of 0
	header.appendUint32(0)           // pads the header to pairSize
	w.flushSection(&header, arangesSection)
	for _, s := range w.codeRanges {
		w.out.EmitAddress(addressSize, s.start, 0)
		w.out.EmitDifference(addressSize, s.start, s.end, 0)
	}
	w.out.EmitBytes(nil, pairSize)
}

// writeGlobalVariable writes the DIE of a file-scope variable.
func (w *writer) writeGlobalVariable(d *ir.Definition) {
	e := &w.info
	e.beginDIE(tagVariable)
	w.addDeclAttributes(&d.Decl)
	w.addTypeAttribute(d.Type)
	w.addExternalFlag(d.Global)
	w.addStaticLocation(d.Global)
	e.endDIE(noChildren)
}

func (w *writer) addDeclAttributes(d *ir.Decl) {
	w.info.addName(d.Name)
	w.addDeclCoordinates(ir.DebugLoc{File: d.File, Line: d.Line, Column: d.Column})
}

// addDeclPosition adds the declaration coordinates of a type or a member.
func (w *writer) addDeclPosition(pos source.Pos) {
	if w.debug.ResolvePosition != nil {
		w.addDeclCoordinates(w.debug.ResolvePosition(pos))
	}
}

func (w *writer) addDeclCoordinates(loc ir.DebugLoc) {
	w.info.addAttribute(atDeclFile).appendULEB(uint64(loc.File))
	w.info.addAttribute(atDeclLine).appendULEB(uint64(max(loc.Line, 0)))
	w.info.addAttribute(atDeclColumn).appendULEB(uint64(max(loc.Column, 0)))
}

func (w *writer) addExternalFlag(g *ir.Global) {
	if g.Linkage != ir.Private && g.Linkage != ir.Internal {
		w.info.addAttribute(atExternal)
	}
}
