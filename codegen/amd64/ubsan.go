package amd64

import (
	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
)

// Out-of-line slow paths for sanitizer checks. A check is a conditional jump to a stub after the function's last
// block. The stub calls a routine that preserves every register, so the allocator models neither a call nor an edge.
//
//	check v3 v1 v2   =>        jo 2f
//	                       1:  ...
//	                       2:  push %rcx; push %rax; push $site; call __zcc_ubsan_report2; jmp 1b

// maxCheckOperands is the number of values that a check can pass to its handler.
const maxCheckOperands = 2

var abortFunction = ir.Global{Name: "abort", Index: -1, Kind: ir.Function}

// A checkStub is the slow path of the machine instruction inst.
type checkStub struct {
	inst          int32
	entry, resume x86.Label
}

// selectCheck selects a Check as an opCheck. R[k] is operand k of the handler. If that is NoReg, the operand is
// the constant in Mem.Disp.
func (s *selector) selectCheck(check *ir.Inst) {
	if n, isConst := s.matchIntConst(check.Args[0]); isConst && n == 0 {
		return
	}
	var registers [maxCheckOperands]vreg
	var immOperand operand
	values := check.Args[1 : 1+check.Aux]
	for k, v := range values {
		if n, isConst := s.matchImm32(v); isConst && immOperand.kind == registerOperand {
			immOperand = newImmOperand(n)
		} else {
			registers[k] = s.getReg(v)
		}
	}
	failure := s.selectCondition(check.Args[0])
	if failure.withParity {
		truth := s.newReg(ir.I32)
		s.materializeCondition(truth, failure)
		s.emitRegReg(x86.TEST, 4, truth, use, truth)
		failure = condition{code: x86.CondNE}
	}
	in := s.beginInst(opCheck, check.Aux)
	in.Cond, in.Imm, in.Mem.Disp = failure.code, check.Imm, immOperand.mem.Disp
	for k := range values {
		if in.R[k] = x86.NoReg; registers[k] != noReg {
			in.R[k] = s.addRegOperand(registers[k], use|allowSlot)
		}
	}
	s.endCheck(check)
}

// selectPointerCheck selects a CheckPointer as an opCheckPointer, with the ir.PointerTest in Mem.Disp.
func (s *selector) selectPointerCheck(check *ir.Inst) {
	address := s.getReg(check.Args[0])
	in := s.beginInst(opCheckPointer, 1)
	in.Imm, in.Mem.Disp, in.R[0] = check.Imm, int32(check.Aux), s.addRegOperand(address, use)
	s.endCheck(check)
}

func (s *selector) endCheck(check *ir.Inst) {
	s.endInst()
	// The stub's pushes would overwrite the red zone.
	s.frame.adjustsStack = s.frame.adjustsStack || check.Imm != ir.CheckTraps
}

// emitCheck emits the fast path of the opCheck or opCheckPointer i, and queues its stub.
func (e *emitter) emitCheck(i int32) {
	in, stub := &e.insts[i], checkStub{inst: i, entry: e.newLabel(), resume: e.newLabel()}
	if in.Op == opCheck {
		e.emitCondJump(in.Cond, stub.entry)
	} else {
		address, test := getPhysReg(e.getOperands(i)[0].Loc), ir.PointerTest(in.Mem.Disp)
		if test&ir.FailsIfNull != 0 {
			e.emitRegReg(x86.TEST, 8, address, address)
			e.emitCondJump(x86.CondE, stub.entry)
		}
		if mask := test.AlignmentMask(); mask != 0 {
			out := e.appendInst(x86.TEST, x86.FormRI, 4)
			if out.R[0], out.Imm = address, mask; mask < 128 {
				out.Size = 1
			}
			e.emitCondJump(x86.CondNE, stub.entry)
		}
	}
	e.defineLabel(stub.resume)
	e.checkStubs = append(e.checkStubs, stub)
}

// emitCheckStubs emits the slow paths of the function's checks.
func (e *emitter) emitCheckStubs() {
	for _, stub := range e.checkStubs {
		in := &e.insts[stub.inst]
		e.fixUpCFI(true)
		e.defineLabel(stub.entry)
		if e.opts.TracksLocations() && e.debugLocs[stub.inst] != e.debugLoc {
			e.emitDebugLoc(e.debugLocs[stub.inst])
		}
		if in.Imm == ir.CheckAborts {
			e.appendInst(x86.CALL, x86.FormSym, 8).Mem.Ref = int32(e.code.AddSym(&abortFunction))
		}
		if in.Imm == ir.CheckTraps || in.Imm == ir.CheckAborts {
			e.appendInst(x86.UD2, x86.FormNone, 0)
			continue
		}
		operands, count := e.getOperands(stub.inst), int(in.Size)
		for pushed := range count {
			if r := in.R[count-1-pushed]; r == x86.NoReg {
				e.appendInst(x86.PUSH, x86.FormI, 8).Imm = int64(in.Mem.Disp)
			} else {
				e.pushLocation(operands[r-firstOperand].Loc, int32(8*pushed))
			}
		}
		e.appendInst(x86.PUSH, x86.FormI, 8).Imm = in.Imm
		e.appendInst(x86.CALL, x86.FormSym, 0).Mem.Ref = int32(e.code.AddSym(&reportRoutines[count]))
		e.emitJump(stub.resume)
	}
	e.checkStubs = e.checkStubs[:0]
}

// pushLocation pushes 8 bytes from loc, when rsp is pushedBytes below its value in the body.
func (e *emitter) pushLocation(loc regalloc.Loc, pushedBytes int32) {
	if loc.IsReg() {
		e.emitReg(x86.PUSH, getPhysReg(loc))
		return
	}
	slot := e.frame.getSpillAddress(loc)
	if slot.Base == x86.RSP {
		slot.Disp += pushedBytes
	}
	e.appendInst(x86.PUSH, x86.FormM, 8).Mem = slot
}
