package amd64

import (
	"fmt"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/cpu"
	"zcc/source"
)

// A machineFunc is a function in machine IR, between instruction selection and emission: x86 instructions with
// placeholder registers, and the register allocator's description of the same instructions.
type machineFunc struct {
	opts         *codegen.Options
	f            *ir.Func
	optimize     bool
	optimizeSize bool
	code         x86.Code
	err          *Error // the first error

	machine   regalloc.Machine
	ra        regalloc.Func
	insts     []x86.Inst      // parallel to ra.Insts
	debugLocs []ir.DebugLocID // parallel to ra.Insts, if source locations are tracked
	blocks    []machineBlock  // parallel to ra.Blocks
	asms      []asmStatement
	rematDefs []int32 // by virtual register: its defining instruction, if it is rematerializable

	// These are set only if needsVariableTracking.
	valueRegs []vreg     // by IR value
	irCalls   []ir.Value // by machine instruction: the IR of a call

	bodyStart       int32 // the first instruction after the copies of the parameters to their variables
	frame           frame
	hasAccessChecks bool // address sanitizer checks, whose stubs need the frame
	hasInvoke       bool
	usesYMM         bool // a ymm register is used
}

// A machineBlock holds the properties of a block that regalloc.Block lacks.
type machineBlock struct {
	label  x86.Label
	symbol *ir.Global // if its address is taken
}

// Placeholders that a register field of an instruction may hold until emission.
const (
	// firstOperand+k denotes the location of the instruction's k-th regalloc.Operand.
	firstOperand x86.Reg = 0x40
	// As a base register, frameIndexBase denotes the address of the ir.Slot in Mem.Ref, and incomingArgsBase that
	// of the incoming stack arguments.
	frameIndexBase   x86.Reg = 0x80
	incomingArgsBase x86.Reg = 0x81
)

// Pseudo-instructions, which the emitter expands.
const (
	opCopy         x86.Op = 0x8000 + iota
	opEntry               // defines the parameters that are passed in registers
	opCall                // as x86.CALL; Imm holds callFlags
	opAsm                 // Imm indexes asms; a terminator if it is the last of its block
	opProbedAlloca        // subtracts R[0] from rsp, and probes each page
	opSetjmp              // both returns of __builtin_setjmp; Imm is the label of the second
	opLongjmp             // through the buffer in rax
	opCheckAccess         // tests the shadow of Mem, with the scratch register R[0]; Imm packs the size and the ir.CheckKind

	opCheck        // reports to libubsan, with Size operands, if Cond holds; Imm is that of the ir.Check
	opCheckPointer // as opCheck, for an ir.CheckPointer

	opJump         // emits at least a nop if Imm is isDebugStop
	opBranch       // to the first successor if Cond holds, or if Imm is branchOnParity and PF is set
	opJumpTable    // through R[0]; Imm indexes Code.Tables, whose entries are indices of successors until emission
	opIndirectJump // as x86.JMP
	opReturn       // Imm holds callFlags
	opTailCall     // as opCall
	opInvoke       // as opCall; the second successor is its landing pad
	opUnreachable
)

const (
	branchOnParity = 1
	isDebugStop    = 1
)

// callFlags describe a call or a return.
type callFlags int64

const (
	passesWideVector callFlags = 1 << iota
	returnsTwice
)

// deferredCommute marks a commutative instruction that still has three operands: R[0] = R[1] op R[2]. The source
// that is tied to the destination is chosen after register allocation.
const deferredCommute x86.Flags = 1 << 7

const (
	calleeSaved regalloc.RegSet = 1<<x86.RBX | 1<<x86.RBP | 1<<x86.R12 | 1<<x86.R13 | 1<<x86.R14 | 1<<x86.R15
	callerSaved                 = ^(calleeSaved | 1<<x86.RSP)

	highByteRegs regalloc.RegSet = 1<<x86.RAX | 1<<x86.RBX | 1<<x86.RCX | 1<<x86.RDX // those with ah, bh, ch and dh
	vectorRegs                   = ^regalloc.RegSet(1<<x86.XMM0 - 1)
)

// Allocation orders. Registers that need no REX prefix come first; among them, argument registers and those with
// special uses come last.
var (
	generalOrder = [...]regalloc.Reg{0, 2, 1, 6, 7, 8, 9, 10, 11, 3, 5, 14, 15, 12, 13}
	vectorOrder  = [...]regalloc.Reg{16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31}
	// AllocateFast reserves the first three for temporaries. This order lets parameters remain in their incoming
	// registers.
	fastVectorOrder = [...]regalloc.Reg{24, 25, 26, 27, 28, 29, 30, 31, 23, 22, 21, 20, 19, 18, 17, 16}
)

// getRegName returns the name of r without the percent sign.
func getRegName(r x86.Reg) string { return string(x86.AppendReg(nil, r, 8)[1:]) }

func makeRegSet(r x86.Reg) regalloc.RegSet { return regalloc.Reg(r).Set() }

func makeFixedConstraint(r x86.Reg) regalloc.Constraint { return regalloc.Fixed(regalloc.Reg(r)) }

func (m *machineFunc) reset(f *ir.Func) {
	m.f, m.err, m.usesYMM = f, nil, false
	m.optimize, m.optimizeSize = f.Options.Level != codegen.O0, f.Options.Level == codegen.Os
	m.irCalls = nil
	m.code.Reset(f)
	m.ra.Reset()
	m.ra.CallsSetjmp = f.CallsSetjmp
	m.insts, m.debugLocs, m.blocks, m.asms, m.rematDefs = m.insts[:0], m.debugLocs[:0], m.blocks[:0], m.asms[:0], m.rematDefs[:0]
}

// computeAllocatableRegs sets m.machine. It excludes the registers reserved by the frame and by global register
// variables.
func (m *machineFunc) computeAllocatableRegs() {
	m.machine = regalloc.Machine{
		Allocatable: ^(m.frame.getReservedRegs() | regalloc.RegSet(m.f.Reserved)),
		CalleeSaved: calleeSaved,
	}
	m.machine.Order[regalloc.Int] = generalOrder[:]
	m.machine.Order[regalloc.Float] = fastVectorOrder[:]
	if m.optimize {
		m.machine.Order[regalloc.Float] = vectorOrder[:]
	}
}

func (m *machineFunc) hasFeatures(features cpu.Features) bool { return m.f.Features.Has(features) }

// reportError records an error at pos, unless the function already has one.
func (m *machineFunc) reportError(pos source.Pos, format string, args ...any) {
	if m.err == nil {
		m.err = &Error{pos, fmt.Sprintf(format, args...)}
	}
}

func alignUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }
