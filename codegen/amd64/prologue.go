package amd64

import (
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/x86"
)

// Prologue and epilogue insertion, with their call frame information (CFI) and stack probes.
//
//	body; opReturn    =>    push %rbx; sub $16, %rsp; body; add $16, %rsp; pop %rbx; ret

// unwindState is the state of the CFI at the current emission point. CFI directives apply in layout order and not
// along control flow, so a block may need fixUpCFI.
type unwindState struct {
	hasFrame     bool // the CFA rule is that after the prologue
	hasSavedRegs bool // the callee-saved registers are described as saved in the frame
}

// mcount records a call for gprof. It finds the caller through rbp, and preserves the argument registers.
var mcount = ir.Global{Name: "mcount", Index: -1, Kind: ir.Function, Linkage: ir.External}

func (e *emitter) callsMcount() bool { return e.f.Options.Has(codegen.CallsMcount) }

func (e *emitter) emitCFI(op x86.Op, r x86.Reg, offset int32) {
	in := e.appendInst(op, x86.FormNone, 0)
	in.R[0], in.Imm = r, int64(offset)
}

func (e *emitter) emitReg(op x86.Op, r x86.Reg) { e.appendInst(op, x86.FormR, 8).R[0] = r }

func (e *emitter) emitRegImm(op x86.Op, r x86.Reg, n int32) {
	in := e.appendInst(op, x86.FormRI, 8)
	in.R[0], in.Imm = r, int64(n)
}

func (e *emitter) emitPrologue() {
	fr := &e.frame
	depth := int32(8)
	recordGrowth := func(n int32) {
		if depth += n; !fr.hasFramePointer {
			e.emitCFI(x86.CFIDefCFAOffset, 0, depth)
		}
	}
	if fr.hasFramePointer {
		e.emitReg(x86.PUSH, x86.RBP)
		e.emitCFI(x86.CFIDefCFAOffset, 0, 16)
		e.emitCFI(x86.CFIOffset, x86.RBP, -16)
		e.emitRegReg(x86.MOV, 8, x86.RBP, x86.RSP)
		e.emitCFI(x86.CFIDefCFARegister, x86.RBP, 0)
		depth = 16
	}
	if e.callsMcount() {
		e.appendInst(x86.CALL, x86.FormSym, 8).Mem.Ref = int32(e.code.AddSym(&mcount))
	}
	for _, r := range fr.savedRegs {
		e.emitReg(x86.PUSH, r)
		recordGrowth(8)
	}
	e.emitSavedRegsCFI()
	if fr.isRealigned {
		e.emitRegImm(x86.AND, x86.RSP, -fr.align)
	}
	remaining := fr.size
	if e.f.Options.Has(codegen.StackClashProtection) && fr.hasFramePointer && remaining > maxUnrolledProbes*pageSize {
		e.emitRegImm(x86.MOV, x86.R11, remaining) // r11 is not an argument register
		e.emitProbeLoop(x86.R11)
		remaining = 0
	}
	for ; e.f.Options.Has(codegen.StackClashProtection) && remaining >= pageSize; remaining -= pageSize {
		e.emitRegImm(x86.SUB, x86.RSP, pageSize)
		recordGrowth(pageSize)
		e.emitStackProbe()
	}
	if remaining > 0 {
		e.emitRegImm(x86.SUB, x86.RSP, remaining)
		recordGrowth(remaining)
	}
	if fr.base != x86.RSP && fr.base != x86.RBP {
		e.emitRegReg(x86.MOV, 8, fr.base, x86.RSP)
	}
	e.unwind = unwindState{hasFrame: true, hasSavedRegs: true}
}

// emitSavedRegsCFI describes the save slots of the callee-saved registers. The registers keep their values until
// the body starts, so the directives can follow the last push.
func (e *emitter) emitSavedRegsCFI() {
	fr := &e.frame
	for i, r := range fr.savedRegs {
		e.emitCFI(x86.CFIOffset, r, -fr.getPushedSize()+8*int32(len(fr.savedRegs)-1-i))
	}
}

// emitProbeLoop subtracts r from rsp, and probes every page in between.
func (e *emitter) emitProbeLoop(r x86.Reg) {
	loop, done := e.newLabel(), e.newLabel()
	e.defineLabel(loop)
	e.emitRegImm(x86.CMP, r, pageSize)
	e.emitCondJump(x86.CondB, done)
	e.emitRegImm(x86.SUB, x86.RSP, pageSize)
	e.emitStackProbe()
	e.emitRegImm(x86.SUB, r, pageSize)
	e.emitJump(loop)
	e.defineLabel(done)
	e.emitRegReg(x86.SUB, 8, x86.RSP, r)
	e.emitStackProbe()
}

func (e *emitter) emitStackProbe() { e.appendInst(x86.OR, x86.FormMI, 8).Mem = x86.BaseMem(x86.RSP, 0) }

// emitEpilogue releases the frame and restores the callee-saved registers. The popped slots remain valid in the
// red zone, so no .cfi_restore is needed.
func (e *emitter) emitEpilogue() {
	fr := &e.frame
	if !e.unwind.hasFrame || fr.isEmpty() {
		return
	}
	depth := fr.getPushedSize()
	switch moved := fr.hasDynamicAlloca || fr.isRealigned; {
	case fr.hasFramePointer && len(fr.savedRegs) == 0:
	case moved:
		in := e.appendInst(x86.LEA, x86.FormRM, 8)
		in.R[0], in.Mem = x86.RSP, x86.BaseMem(x86.RBP, 16-depth)
	case fr.size > 0:
		e.emitRegImm(x86.ADD, x86.RSP, fr.size)
		if !fr.hasFramePointer {
			e.emitCFI(x86.CFIDefCFAOffset, 0, depth)
		}
	}
	for _, r := range slices.Backward(fr.savedRegs) {
		e.emitReg(x86.POP, r)
		if depth -= 8; !fr.hasFramePointer {
			e.emitCFI(x86.CFIDefCFAOffset, 0, depth)
		}
	}
	if fr.hasFramePointer {
		if len(fr.savedRegs) == 0 && (fr.size > 0 || fr.hasDynamicAlloca || fr.isRealigned) {
			e.appendInst(x86.LEAVE, x86.FormNone, 0)
		} else {
			e.emitReg(x86.POP, x86.RBP)
		}
		e.emitCFI(x86.CFIDefCFA, x86.RSP, 8)
	}
	e.unwind.hasFrame = false
}

// fixUpCFI emits the directives that make the CFI correct for a block that runs with the frame, if hasFrame is
// set, or without it.
func (e *emitter) fixUpCFI(hasFrame bool) {
	fr, previous := &e.frame, e.unwind
	if previous == (unwindState{hasFrame, hasFrame}) {
		return
	}
	e.unwind = unwindState{hasFrame, hasFrame}
	switch {
	case previous.hasFrame == hasFrame || fr.isEmpty():
	case !hasFrame:
		e.emitCFI(x86.CFIDefCFA, x86.RSP, 8)
	case fr.hasFramePointer:
		e.emitCFI(x86.CFIDefCFA, x86.RBP, 16)
	default:
		e.emitCFI(x86.CFIDefCFAOffset, 0, fr.getPushedSize()+fr.size)
	}
	switch {
	case previous.hasSavedRegs == hasFrame:
	case hasFrame:
		if fr.hasFramePointer {
			e.emitCFI(x86.CFIOffset, x86.RBP, -16)
		}
		e.emitSavedRegsCFI()
	default:
		if fr.hasFramePointer {
			e.emitCFI(x86.CFIRestore, x86.RBP, 0)
		}
		for _, r := range fr.savedRegs {
			e.emitCFI(x86.CFIRestore, r, 0)
		}
	}
}
