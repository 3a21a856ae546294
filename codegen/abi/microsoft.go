// The Microsoft x64 calling convention, selected by the ms_abi attribute. Each argument occupies one 8-byte
// stack slot. The first four are passed in registers, and their slots are the callee's shadow space.

package abi

import (
	"zcc/codegen/ir"
	"zcc/types"
)

var microsoftArgumentRegs = [...]ir.Reg{ir.RCX, ir.RDX, ir.R8, ir.R9}

// ClassifyMicrosoftArgument returns the IR type in which an argument of type t is passed, or ir.Void if the
// caller passes the address of a copy.
func ClassifyMicrosoftArgument(t *types.Type) ir.Type {
	switch size := t.Size(); {
	case size != 1 && size != 2 && size != 4 && size != 8:
		return ir.Void
	case t.IsFloat() && size >= 4:
		return selectTypeBySize(size, ir.F32, ir.F64)
	default:
		return selectTypeBySize(size, ir.I32, ir.I64)
	}
}

// ClassifyMicrosoftResult is like ClassifyMicrosoftArgument, for a non-void result.
func ClassifyMicrosoftResult(t *types.Type) ir.Type {
	if t.Size() == 16 && (t.IsInteger() || t.IsVector()) {
		return ir.V128
	}
	return ClassifyMicrosoftArgument(t)
}

// A MicrosoftBuilder builds a signature in the Microsoft x64 convention.
type MicrosoftBuilder struct {
	ir.Signature
	// Indirect is set if the result is returned in memory: its address is the first parameter and the only
	// result.
	Indirect  bool
	slotCount int
}

// NewMicrosoftBuilder starts the signature of a function that returns result.
func NewMicrosoftBuilder(result *types.Type) *MicrosoftBuilder {
	m := &MicrosoftBuilder{Signature: ir.Signature{StackSize: 8 * int64(len(microsoftArgumentRegs))}}
	if result.IsVoid() {
		return m
	}
	location := ir.ArgLocation{Type: ClassifyMicrosoftResult(result), Reg: ir.RAX}
	if m.Indirect = location.Type == ir.Void; m.Indirect {
		location.Type = ir.I64
		m.AddArgument(ir.I64)
	} else if !location.Type.IsInt() {
		location.Reg = ir.XMM0
	}
	m.Results = append(m.Results, location)
	return m
}

// AddArgument appends an argument passed as type t. ir.Void means an argument passed by address.
func (m *MicrosoftBuilder) AddArgument(t ir.Type) {
	if t == ir.Void {
		t = ir.I64
	}
	location := ir.ArgLocation{Type: t, Reg: ir.XMM0 + ir.Reg(m.slotCount)}
	if m.slotCount >= len(microsoftArgumentRegs) {
		location.Reg, location.Offset = ir.OnStack, m.StackSize
		m.StackSize += 8
	} else if t.IsInt() {
		location.Reg = microsoftArgumentRegs[m.slotCount]
	}
	m.Params = append(m.Params, location)
	m.slotCount++
}

// DuplicateInGeneralRegister also passes the last argument in its general register if it is in a vector
// register, and reports whether it did. A variadic callee reads only the general register.
func (m *MicrosoftBuilder) DuplicateInGeneralRegister() bool {
	last := m.Params[len(m.Params)-1]
	if last.Type.IsInt() || last.Reg == ir.OnStack {
		return false
	}
	m.Params = append(m.Params, ir.ArgLocation{Type: selectTypeBySize(int64(last.Type.Size()), ir.I32, ir.I64), Reg: microsoftArgumentRegs[m.slotCount-1]})
	return true
}

// AddCalleeSavedRegisters appends the registers that are callee-saved in this convention but not in System V,
// both as trailing parameters and as trailing results, and returns their count.
func (m *MicrosoftBuilder) AddCalleeSavedRegisters(vectors bool) int {
	calleeSaved := []ir.ArgLocation{{Type: ir.I64, Reg: ir.RSI}, {Type: ir.I64, Reg: ir.RDI}}
	for r := ir.XMM0 + 6; vectors && r < ir.XMM0+16; r++ {
		calleeSaved = append(calleeSaved, ir.ArgLocation{Type: ir.V128, Reg: r})
	}
	m.Params, m.Results = append(m.Params, calleeSaved...), append(m.Results, calleeSaved...)
	return len(calleeSaved)
}
