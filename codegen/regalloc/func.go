// Package regalloc assigns registers and stack slots to the virtual registers of a function. It is
// target-independent: an instruction is a list of operands and a set of clobbered registers.
//
// The client fills a [Func] in layout order, calls [Allocator.AllocateFast] or
// [Allocator.AllocateGreedy], and emits each instruction with the locations in its operands, after
// the moves that the [Result] inserts before it. [Check] verifies an allocation.
package regalloc

import "zcc/internal/grow"

// A VReg is a virtual register: an index into Func.VRegs. It may have many definitions, and may be
// used where it is undefined.
type VReg int32

// VRegInfo describes a virtual register.
type VRegInfo struct {
	Class Class
	// Size is the number of bytes that a move preserves: 4, 8, 16 or 32.
	Size uint8
	// Remat marks a rematerializable register: it has one definition, which is its instruction's only
	// operand, and the client can repeat that instruction into any register of the class. It never
	// gets a slot.
	Remat bool
}

// A Constraint is an operand's role, ORed with any modifiers.
type Constraint uint16

// An instruction writes its early-clobber definitions, reads its uses, overwrites its clobbers and
// writes its definitions, in that order. It writes nothing else, not even a register whose value
// is dead.
const (
	Use          Constraint = 1 << 0
	Def          Constraint = 1 << 1
	UseDef                  = Use | Def             // read and written in one location
	EarlyClobber            = Def | earlyClobberBit // shares a location with no use; may be ORed with Use

	// Mem allows the operand to be a stack slot. At most one operand of an instruction is.
	Mem Constraint = 1 << 3
	// Hint marks a use that should share a register with the instruction's first definition.
	Hint Constraint = 1 << 4

	earlyClobberBit Constraint = 1 << 2
	fixedBit        Constraint = 1 << 5
	fixedShift                 = 8
)

// Fixed returns the modifier that constrains an operand to r, which must be allocatable.
func Fixed(r Reg) Constraint { return fixedBit | Constraint(r)<<fixedShift }

func (c Constraint) getFixedReg() Reg { return Reg(c>>fixedShift) % MaxRegs }

// An Operand is one reference to a virtual register. An instruction may read a register through
// several operands, and writes it through at most one.
type Operand struct {
	VReg       VReg
	Loc        Loc // set by allocation
	Constraint Constraint
}

// InstFlags describe an instruction.
type InstFlags uint8

const (
	// IsCopy marks an instruction made by [Func.AddCopy].
	IsCopy InstFlags = 1 << iota
	// IsCall marks a call. If Func.CallsSetjmp is set, no value stays in a register across it.
	IsCall
	// AvoidClobbers excludes the clobbered registers for operands that are not fixed, as an asm
	// statement requires.
	AvoidClobbers
	// Omit is set by allocation on a copy or a rematerializable definition that must not be emitted.
	// Its operands' locations are meaningless, but the moves before it must still be emitted.
	Omit
)

// An Inst is an instruction. Its operands are Func.Operands[Start:End].
type Inst struct {
	Start, End int32
	Clobbers   RegSet
	Flags      InstFlags
}

// A Block is the instructions Func.Insts[Start:End], of which the last is its
// terminator. Its successors are Func.Succs[SuccStart:SuccEnd], each listed once.
type Block struct {
	Start, End         int32
	SuccStart, SuccEnd int32
	Freq               float32 // estimated execution count, in any unit
}

// A Variable is a virtual register that [Allocator.AllocateFast] keeps in one location throughout
// Func.Insts[Start:End]. The range covers every instruction that can execute while the variable
// holds a value. AllocateGreedy ignores variables.
type Variable struct {
	VReg             VReg
	Start, End       int32
	InMemory         bool // it must have a slot, and is never cached in a register
	AssignedLocation Loc  // set by allocation
}

// A Func is a function to allocate. Blocks are in layout order; the first is
// the entry and has no predecessor. Unreachable blocks are allowed.
type Func struct {
	VRegs     []VRegInfo
	Operands  []Operand
	Insts     []Inst
	Blocks    []Block
	Succs     []int32
	Variables []Variable
	// CallsSetjmp keeps values out of registers across calls, and disables slot sharing.
	CallsSetjmp bool

	// The indices of the first operand, instruction and successor that EndInst or EndBlock has not yet
	// consumed.
	openOperand, openInst, openSucc int32
}

// Reset empties f and keeps its storage.
func (f *Func) Reset() {
	*f = Func{
		VRegs: f.VRegs[:0], Operands: f.Operands[:0], Insts: f.Insts[:0],
		Blocks: f.Blocks[:0], Succs: f.Succs[:0], Variables: f.Variables[:0],
	}
}

// NewVReg adds a virtual register.
func (f *Func) NewVReg(class Class, size uint8) VReg {
	f.VRegs = append(f.VRegs, VRegInfo{Class: class, Size: size})
	return VReg(len(f.VRegs) - 1)
}

// AddOperand adds an operand to the instruction being built, and returns its index in f.Operands.
func (f *Func) AddOperand(v VReg, c Constraint) int32 {
	f.Operands = grow.Append(f.Operands, Operand{VReg: v, Constraint: c})
	return int32(len(f.Operands) - 1)
}

// EndInst appends an instruction with the operands added since the previous one.
func (f *Func) EndInst(clobbers RegSet, flags InstFlags) {
	end := int32(len(f.Operands))
	f.Insts = grow.Append(f.Insts, Inst{f.openOperand, end, clobbers, flags})
	f.openOperand = end
}

// AddCopy adds an instruction that copies src, its second operand, to dst, its first. They have
// the same class, and either may get a slot. If their sizes differ, the low bytes are copied and
// the rest of dst is undefined.
func (f *Func) AddCopy(dst, src VReg) {
	f.AddOperand(dst, Def|Mem)
	f.AddOperand(src, Use|Mem)
	f.EndInst(0, IsCopy)
}

// AddSucc adds a successor, by index in f.Blocks, to the block being built.
func (f *Func) AddSucc(block int32) { f.Succs = append(f.Succs, block) }

// EndBlock appends a block with the instructions and successors added since the previous one.
func (f *Func) EndBlock(freq float32) {
	b := Block{f.openInst, int32(len(f.Insts)), f.openSucc, int32(len(f.Succs)), freq}
	f.Blocks = grow.Append(f.Blocks, b)
	f.openInst, f.openSucc = b.End, b.SuccEnd
}

func (f *Func) getOperands(in *Inst) []Operand { return f.Operands[in.Start:in.End] }

func (f *Func) getSuccs(b *Block) []int32 { return f.Succs[b.SuccStart:b.SuccEnd] }
