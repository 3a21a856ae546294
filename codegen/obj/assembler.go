// Package obj lays out a unit's data and symbols in sections, and writes them as assembly text or as an ELF
// relocatable file.
//
// WriteUnit decides the layout once, against the Assembler interface. Text and ELF implement that interface.
package obj

import (
	"zcc/codegen"
	"zcc/codegen/ir"
)

// An Assembler receives the contents of an object file as a stream of directives, like LLVM's MCStreamer.
type Assembler interface {
	// SwitchSection makes s the current section. The first use of a section name fixes its attributes.
	SwitchSection(s SectionSpec)
	// EmitAlignment pads with zeros to a multiple of n bytes.
	EmitAlignment(n int32)
	// DefineObject defines g as an object at the current offset.
	DefineObject(g *ir.Global)
	// EmitBytes emits b, followed by the given number of zero bytes. It does not retain b.
	EmitBytes(b []byte, zeros int64)
	// EmitAddress emits p+addend as a value of size bytes.
	EmitAddress(size int, p Location, addend int64)
	// EmitDifference emits to-from+addend as a value of size bytes. from and to must be in already emitted
	// code of the same section.
	EmitDifference(size int, from, to Location, addend int64)
	// EmitTLSOffset emits the 8-byte offset of g in its module's thread-local block.
	EmitTLSOffset(g *ir.Global)
	// EmitSectionOffset emits a 4-byte section-relative reference to offset in this file's contribution to s.
	EmitSectionOffset(s SectionSpec, offset int64)
	// DefineLabel returns a label for the current offset.
	DefineLabel() DataLabel
	// EmitLabelOffset is EmitSectionOffset for a label in s. If s is Excluded, the reference has no relocation.
	EmitLabelOffset(s SectionSpec, label DataLabel)
	// EmitULEBDifference is EmitDifference for a ULEB128 value.
	EmitULEBDifference(from, to Location, addend int64)
	// EmitWithLength emits the 4-byte size of what emitContents adds to the current section, and then calls it.
	EmitWithLength(emitContents func())
	// EmitIdent records producer in the .comment section.
	EmitIdent(producer string)

	// GetSymbolStatus returns whether g has been referenced or defined so far.
	GetSymbolStatus(g *ir.Global) SymbolStatus
	// DeclareSymbol sets the binding and visibility of g, and defines g if it is an alias or a common symbol.
	// No reference to g may follow.
	DeclareSymbol(g *ir.Global)
}

// A SymbolStatus records whether the output references or defines a symbol.
type SymbolStatus uint8

const (
	Referenced SymbolStatus = 1 << iota
	Defined
)

// A Location is a symbol, or a position in the code of a function.
type Location struct {
	Global *ir.Global
	InCode bool
	// Mark is the position: a label number for Text, and an offset from the function's entry for ELF.
	Mark int32
}

// Options configure the layout of an object file.
type Options struct {
	codegen.Options
	Source string // the main file's name
}
