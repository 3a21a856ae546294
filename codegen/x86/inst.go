// Package x86 represents x86-64 machine instructions, and converts a function's instructions to assembly text
// or machine code. One table of instruction descriptors, indexed by Op, drives both the printer and the
// encoder, which keeps them consistent.
package x86

import (
	"math"

	"zcc/codegen/ir"
)

// An Inst is one machine instruction or pseudo-instruction.
type Inst struct {
	Op   Op
	Form Form
	// Size is the operand size in bytes: 1, 2, 4 or 8 for integer operations and
	// for the integer side of a conversion, 32 for ymm operands. An operation
	// with only one size (PUSH, SETCC, ADDSD, any on xmm) ignores it.
	Size  uint8
	Cond  Cond // condition of JCC, SETCC and CMOVCC
	Flags Flags
	// R holds the register operands in Intel order, skipping a memory operand: the source of a store is R[0].
	R   [4]Reg
	Mem Mem
	// Imm is truncated to the operand size. Only MOV to a register takes a
	// value that does not fit in a sign-extended 32 bits.
	Imm int64
}

// Flags select an instruction's prefixes and encoding.
type Flags uint8

const (
	Lock Flags = 1 << iota
	Rep
	NoTrack
	// VEX selects the AVX encoding of an SSE operation; Size 32 implies it.
	// In a two-operand form the destination is also the first source, as in
	// SSE. Operations that have no such encoding ignore it.
	VEX
)

// A Reg is a register: 0 to 15 are general, in hardware order, and 16 to 31 are
// xmm or ymm.
type Reg uint8

// The register numbers match the IR's.
const (
	RAX, RCX, RDX, RBX = Reg(ir.RAX), Reg(ir.RCX), Reg(ir.RDX), Reg(ir.RBX)
	RSP, RBP, RSI, RDI = Reg(ir.RSP), Reg(ir.RBP), Reg(ir.RSI), Reg(ir.RDI)
	R8, R9, R10, R11   = Reg(ir.R8), Reg(ir.R9), Reg(ir.R10), Reg(ir.R11)
	R12, R13, R14, R15 = Reg(ir.R12), Reg(ir.R13), Reg(ir.R14), Reg(ir.R15)
)

const (
	XMM0 = Reg(ir.XMM0) + iota
	XMM1
	XMM2
	XMM3
	XMM4
	XMM5
	XMM6
	XMM7
	XMM8
	XMM9
	XMM10
	XMM11
	XMM12
	XMM13
	XMM14
	XMM15

	NoReg Reg = 0xff
)

// IsXMM reports whether r is a vector register.
func (r Reg) IsXMM() bool { return r&^15 == XMM0 }

// A Cond is a condition code, numbered as in the hardware.
type Cond uint8

const (
	CondO Cond = iota
	CondNO
	CondB
	CondAE
	CondE
	CondNE
	CondBE
	CondA
	CondS
	CondNS
	CondP
	CondNP
	CondL
	CondGE
	CondLE
	CondG
)

// Invert returns the inverse condition.
func (c Cond) Invert() Cond { return c ^ 1 }

// SwapOperands returns the equivalent condition for a CMP with swapped operands.
func (c Cond) SwapOperands() Cond {
	switch c {
	case CondB, CondAE, CondBE, CondA:
		return c ^ (CondB ^ CondA)
	case CondL, CondGE, CondLE, CondG:
		return c ^ (CondL ^ CondG)
	}
	return c
}

// A Label is a position in one function's code; see Code.NewLabel.
type Label int32

// A Sym is an index in Code.Syms.
type Sym int32

// A Mem is a memory operand: Ref + Disp + Base + Index*Scale.
type Mem struct {
	Disp  int32
	Ref   int32 // a Sym, a Label, or an index in Code.Tables or Code.Consts, depending on Kind
	Base  Reg   // or NoReg; ignored by the %rip-relative kinds
	Index Reg   // ignored if Scale is 0
	Scale uint8 // 0, 1, 2, 4 or 8
	Kind  MemKind
}

// A MemKind selects the meaning and relocation of a memory operand's Ref. FS or GS may be ORed with any kind.
type MemKind uint8

const (
	Plain    MemKind = iota // no Ref
	Abs                     // sym(base,index), for code that is not position-independent
	TPOff                   // sym@tpoff(base,index)
	RIP                     // sym(%rip)
	GOTPCRel                // sym@GOTPCREL(%rip)
	GOTTPOff                // sym@gottpoff(%rip)
	LabelRef                // label(%rip)
	TableRef                // a jump table, relative to %rip
	ConstRef                // a pooled constant, relative to %rip

	FS MemKind = 1 << 6
	GS MemKind = 1 << 7
)

// withoutSegment returns k without its segment override.
func (k MemKind) withoutSegment() MemKind { return k &^ (FS | GS) }

// isRIPRelative reports whether m is %rip-relative, and so has no base or index register.
func (m Mem) isRIPRelative() bool { return m.Kind.withoutSegment() >= RIP }

// hasSym reports whether Ref is a Sym.
func (m *Mem) hasSym() bool {
	return m.Kind.withoutSegment() != Plain && m.Kind.withoutSegment() < LabelRef
}

// BaseMem returns the operand disp(base).
func BaseMem(base Reg, disp int32) Mem { return Mem{Base: base, Disp: disp} }

// SymMem returns the operand that refers to s+disp, with no register.
func SymMem(kind MemKind, s Sym, disp int32) Mem {
	return Mem{Kind: kind, Ref: int32(s), Disp: disp, Base: NoReg}
}

// A Form lists the kinds of an instruction's operands in Intel order:
// R for a register, M for Mem, I for Imm.
type Form uint8

const (
	FormNone Form = iota
	FormI
	FormLabel // the Label in Mem.Ref
	FormSym   // the Sym in Mem.Ref; the linker routes the branch through the PLT if necessary
	FormR
	FormM
	FormRI
	FormMI
	FormRR
	FormRM
	FormMR
	FormRRI
	FormRMI
	FormMRI
	FormRRR
	FormRRM
	FormRMR
	FormMRR
	FormRRRI
	FormRRMI
	FormRRRR
	FormRRMR
	numForms
)

// A formInfo describes the operands of a Form.
type formInfo struct {
	operandCount int8 // number of register and memory operands
	memIndex     int8 // index of the memory operand, or noMemory
	hasImm       bool
}

const noMemory = 4 // greater than every operand index

var formInfos = [numForms]formInfo{
	FormNone: {0, noMemory, false}, FormI: {0, noMemory, true},
	FormLabel: {0, noMemory, false}, FormSym: {0, noMemory, false},
	FormR: {1, noMemory, false}, FormM: {1, 0, false},
	FormRI: {1, noMemory, true}, FormMI: {1, 0, true},
	FormRR: {2, noMemory, false}, FormRM: {2, 1, false}, FormMR: {2, 0, false},
	FormRRI: {2, noMemory, true}, FormRMI: {2, 1, true}, FormMRI: {2, 0, true},
	FormRRR: {3, noMemory, false}, FormRRM: {3, 2, false}, FormRMR: {3, 1, false}, FormMRR: {3, 0, false},
	FormRRRI: {3, noMemory, true}, FormRRMI: {3, 2, true},
	FormRRRR: {4, noMemory, false}, FormRRMR: {4, 2, false},
}

// memoryForms maps a register form and an operand index to the form with that operand in memory.
var memoryForms = [numForms][4]Form{
	FormR:    {FormM},
	FormRI:   {FormMI},
	FormRR:   {FormMR, FormRM},
	FormRRI:  {FormMRI, FormRMI},
	FormRRR:  {FormMRR, FormRMR, FormRRM},
	FormRRRI: {2: FormRRMI},
	FormRRRR: {2: FormRRMR},
}

// HasMem reports whether the form has a memory operand.
func (f Form) HasMem() bool { return formInfos[f].memIndex != noMemory }

// FoldMemoryOperand replaces the register operand R[k] with m if the instruction has an equivalent memory
// form, and reports whether it did.
//
// The access has the operand's width, so a 4-byte result does not clear the rest of an 8-byte slot, and a
// packed SSE operand needs 16 aligned bytes.
func (in *Inst) FoldMemoryOperand(k int, m Mem) bool {
	r := in.Op.getDesc()
	folded := *in
	folded.Form = memoryForms[in.Form][k]
	if folded.Form == FormNone || r.flags&hasDistinctMemoryForm != 0 && !formInfos[in.Form].hasImm {
		return false
	}
	if r.flags&crossesRegisterFiles != 0 && !in.R[1-k].IsXMM() {
		return false
	}
	if !folded.IsValid() {
		return false
	}
	copy(folded.R[k:], in.R[k+1:])
	folded.Mem = m
	*in = folded
	return true
}

// FitsInt32 reports whether v can be a sign-extended immediate or displacement.
func FitsInt32(v int64) bool { return math.MinInt32 <= v && v <= math.MaxInt32 }
