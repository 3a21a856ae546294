package abi

import (
	"zcc/codegen/ir"
	"zcc/types"
)

// A Part is the register-sized portion of a value.
type Part struct {
	Type   ir.Type
	Offset uint8 // byte offset within the value
}

// An ArgInfo describes how a value is passed: InMemory as a whole, or split into Parts that are either all in
// registers or all on the stack.
type ArgInfo struct {
	parts     [2]Part
	partCount uint8
	InMemory  bool
}

// Parts returns the parts in offset order. Padding has no part.
func (p *ArgInfo) Parts() []Part { return p.parts[:p.partCount] }

// CountRegisters returns the number of general and vector registers that the parts need.
func (p *ArgInfo) CountRegisters() (general, vector int) {
	for _, part := range p.Parts() {
		switch {
		case part.Type.IsInt():
			general++
		case part.Type != ir.F80:
			vector++
		}
	}
	return general, vector
}

func (p *ArgInfo) addPart(t ir.Type, offset int) {
	p.parts[p.partCount] = Part{t, uint8(offset)}
	p.partCount++
}

// ClassifyValue returns how a value of type t is passed. avx permits a ymm register, which a variadic argument
// never uses.
func ClassifyValue(t *types.Type, avx bool) (p ArgInfo) {
	switch {
	case t.IsVoid():
		return p
	case t.IsPointer() || t.IsInteger() && t.Size() <= 8:
		p.addPart(selectTypeBySize(t.Size(), ir.I32, ir.I64), 0)
		return p
	case t.IsComplex() && isX87(t.Elem):
		p.addPart(ir.F80, 0)
		p.addPart(ir.F80, 16)
		return p
	}
	c := new(classifier).classifyType(t, 0)
	if c.isInMemory() || c.eightbyteCount > 2 && !avx {
		return ArgInfo{InMemory: !t.IsEmptyRecord()}
	}
	for i, class := range c.eightbytes[:c.eightbyteCount] {
		remaining := t.Size() - 8*int64(i)
		switch {
		case class == integerClass:
			p.addPart(selectTypeBySize(remaining, ir.I32, ir.I64), 8*i)
		case class == x87Class:
			p.addPart(ir.F80, 0)
		case class != sseClass:
		case c.eightbyteCount > 2:
			p.addPart(ir.V256, 0)
		case c.eightbytes[i+1] == sseUpClass:
			p.addPart(ir.V128, 0)
		default:
			p.addPart(selectTypeBySize(remaining, ir.F32, ir.F64), 8*i)
		}
	}
	return p
}

func selectTypeBySize(size int64, fourBytes, eightBytes ir.Type) ir.Type {
	if size <= 4 {
		return fourBytes
	}
	return eightBytes
}

// ComputeStackLayout returns the size and alignment of a stack argument of type t. As in gcc, a record that
// holds only padding has size 0.
func ComputeStackLayout(t *types.Type) (size, align int64) {
	if t.IsEmptyRecord() {
		return 0, 8
	}
	return (t.Size() + 7) &^ 7, max(t.NaturalAlign(), 8)
}

// The layout of a va_list, and of the register save area that it points to
// (psABI 3.5.7).
const (
	VaGeneralOffset = 0
	VaVectorOffset  = 4
	VaOverflowArea  = 8
	VaSaveArea      = 16
	VaListSize      = 24

	GeneralSaveEnd = 8 * len(generalArgumentRegs)
	VectorSaveEnd  = GeneralSaveEnd + 16*vectorArgumentRegCount
)
