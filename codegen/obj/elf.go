package obj

import (
	"encoding/binary"

	"zcc/codegen/ir"
	"zcc/internal/grow"
	"zcc/internal/slab"
)

// ELF is the Assembler that builds a relocatable file in memory.
type ELF struct {
	sourceName     string
	sections       []*Section
	sectionsByName map[string]*Section
	currentSection *Section

	symbols slab.List[symbol] // indexed by SymbolID; entry 0 is unused
	// symbolsByGlobal maps Global.Index to a SymbolID, or to 0 before the first use of the global.
	symbolsByGlobal []SymbolID
	// externalSymbols holds the symbols that code references by name only, such as runtime routines.
	externalSymbols []SymbolID
}

// A SymbolID identifies the symbol or section that a relocation targets.
type SymbolID int32

type symbol struct {
	global  *ir.Global // nil for a section symbol
	section *Section   // nil while undefined
	value   int64
	size    int64
	status  SymbolStatus
	kind    symbolKind
	// forwardTo is the symbol to which references to this one resolve, or 0.
	forwardTo   SymbolID
	usedInReloc bool   // a remaining relocation references it
	index       uint32 // index in the symbol table
}

// A symbolKind is the type in an ELF symbol's st_info.
type symbolKind uint8

const (
	untypedSymbol  symbolKind = 0
	objectSymbol   symbolKind = 1
	functionSymbol symbolKind = 2
	sectionSymbol  symbolKind = 3
	fileSymbol     symbolKind = 4
	tlsSymbol      symbolKind = 6
	indirectSymbol symbolKind = 10
)

// NewELF returns an empty file.
func NewELF(o *Options) *ELF {
	e := &ELF{sourceName: o.Source, sectionsByName: make(map[string]*Section)}
	e.newSymbol(symbol{})
	return e
}

func (e *ELF) newSymbol(s symbol) SymbolID { return SymbolID(e.symbols.Add(s)) }

// getSymbol returns a pointer that is valid until the next symbol is added.
func (e *ELF) getSymbol(id SymbolID) *symbol { return e.symbols.At(int(id)) }

// ReferenceSymbol returns the symbol for g, and marks it as referenced.
func (e *ELF) ReferenceSymbol(g *ir.Global) SymbolID {
	id := e.getOrCreateSymbol(g)
	e.getSymbol(id).status |= Referenced
	return id
}

func (e *ELF) getOrCreateSymbol(g *ir.Global) SymbolID {
	if g.Index < 0 {
		for _, id := range e.externalSymbols {
			if e.getSymbol(id).global.Name == g.Name {
				return id
			}
		}
		id := e.newSymbol(symbol{global: g})
		e.externalSymbols = append(e.externalSymbols, id)
		return id
	}
	e.symbolsByGlobal = grow.EnsureIndex(e.symbolsByGlobal, int(g.Index))
	if e.symbolsByGlobal[g.Index] == 0 {
		e.symbolsByGlobal[g.Index] = e.newSymbol(symbol{global: g})
	}
	return e.symbolsByGlobal[g.Index]
}

// GetOrCreateSection returns the section named by spec, creating it on first use.
func (e *ELF) GetOrCreateSection(spec SectionSpec) *Section {
	s := e.sectionsByName[spec.Name]
	if s == nil {
		s = &Section{spec: spec, align: 1}
		s.symbol = e.newSymbol(symbol{section: s, kind: sectionSymbol})
		e.sections = append(e.sections, s)
		e.sectionsByName[spec.Name] = s
	}
	return s
}

// DefineSymbol defines g as size bytes at offset in s.
func (e *ELF) DefineSymbol(g *ir.Global, s *Section, offset, size int64) {
	id := e.getOrCreateSymbol(g)
	sym := e.getSymbol(id)
	sym.section, sym.value, sym.size = s, offset, size
	sym.status |= Defined
	switch {
	case s.spec.Flags&tlsFlag != 0:
		sym.kind = tlsSymbol
	case g.Kind == ir.Function:
		sym.kind = functionSymbol
	case g.Kind == ir.Object && g.Linkage != ir.Private:
		sym.kind = objectSymbol
	}
}

// SwitchSection implements Assembler.
func (e *ELF) SwitchSection(s SectionSpec) {
	if e.currentSection == nil || e.currentSection.spec.Name != s.Name {
		e.currentSection = e.GetOrCreateSection(s)
	}
}

// EmitAlignment implements Assembler.
func (e *ELF) EmitAlignment(n int32) {
	e.currentSection.AppendZeros(e.currentSection.RequireAlignment(n))
}

// DefineObject implements Assembler.
func (e *ELF) DefineObject(g *ir.Global) {
	e.DefineSymbol(g, e.currentSection, e.currentSection.size, g.Size)
}

// EmitBytes implements Assembler.
func (e *ELF) EmitBytes(b []byte, zeros int64) {
	e.currentSection.AppendBytes(b)
	e.currentSection.AppendZeros(zeros)
}

func (e *ELF) emitInteger(size int, n int64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], uint64(n))
	e.currentSection.AppendBytes(word[:size])
}

func (e *ELF) emitRelocatedField(size int, t RelocType, target SymbolID, addend int64) {
	e.currentSection.AddRelocation(e.currentSection.size, t, target, addend)
	e.currentSection.AppendZeros(int64(size))
}

// EmitAddress implements Assembler.
func (e *ELF) EmitAddress(size int, p Location, addend int64) {
	id := e.ReferenceSymbol(p.Global)
	if sym := e.getSymbol(id); p.InCode {
		id, addend = sym.section.symbol, addend+sym.value+int64(p.Mark)
	}
	e.emitRelocatedField(size, absoluteRelocs[size], id, addend)
}

// EmitDifference implements Assembler.
func (e *ELF) EmitDifference(size int, from, to Location, addend int64) {
	e.emitInteger(size, e.getSectionOffset(to)-e.getSectionOffset(from)+addend)
}

func (e *ELF) getSectionOffset(p Location) int64 {
	id := e.getOrCreateSymbol(p.Global)
	return e.getSymbol(id).value + int64(p.Mark)
}

// EmitTLSOffset implements Assembler.
func (e *ELF) EmitTLSOffset(g *ir.Global) { e.emitRelocatedField(8, dtpOff64, e.ReferenceSymbol(g), 0) }

// EmitSectionOffset implements Assembler.
func (e *ELF) EmitSectionOffset(s SectionSpec, offset int64) {
	e.emitRelocatedField(4, Abs32, e.GetOrCreateSection(s).symbol, offset)
}

// EmitIdent implements Assembler.
func (e *ELF) EmitIdent(producer string) {
	e.GetOrCreateSection(SectionSpec{".comment", ProgBits, mergeableFlag | stringsFlag, 1}).AppendBytes([]byte("\x00" + producer + "\x00"))
}

// GetSymbolStatus implements Assembler.
func (e *ELF) GetSymbolStatus(g *ir.Global) SymbolStatus {
	if int(g.Index) < len(e.symbolsByGlobal) {
		return e.getSymbol(e.symbolsByGlobal[g.Index]).status
	}
	return 0
}

// DeclareSymbol implements Assembler. Binding and visibility are read from g when the file is written.
func (e *ELF) DeclareSymbol(g *ir.Global) {
	id := e.getOrCreateSymbol(g)
	for _, f := range e.externalSymbols {
		if e.getSymbol(f).global.Name == g.Name {
			e.getSymbol(f).forwardTo = id
		}
	}
	if g.Linkage == ir.Common {
		sym := e.getSymbol(id)
		sym.kind, sym.value, sym.size = objectSymbol, int64(g.Align), g.Size
	}
	if g.Target == nil {
		return
	}
	target, indirect := g, false
	for ; target.Target != nil; target = target.Target {
		indirect = indirect || target.IndirectFunc
	}
	targetID := e.getOrCreateSymbol(target)
	sym, to := e.getSymbol(id), e.getSymbol(targetID)
	sym.section, sym.value, sym.size, sym.kind = to.section, to.value, to.size, to.kind
	if indirect {
		sym.kind = indirectSymbol
	}
	if to.section == nil {
		sym.forwardTo = targetID
	}
}
