package amd64

import (
	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
)

// Expansion of __builtin_setjmp and __builtin_longjmp (SjLj), with CET shadow stack support.
//
//	v1 = setjmp buffer    =>    save rbp, rsp and 1f in buffer; xor %eax,%eax; jmp 2f; 1: mov $1,%eax; 2:

// The buffer of __builtin_setjmp has gcc's layout, so that code from the two compilers interoperates. With a
// shadow stack, its pointer precedes the stack pointer.
const (
	jumpBufferFramePointer  = 0
	jumpBufferResumeAddress = 8
	jumpBufferShadowStack   = 16
)

func (m *machineFunc) getJumpBufferSPOffset() int32 {
	if m.opts.ShadowStack {
		return jumpBufferShadowStack + 8
	}
	return jumpBufferShadowStack
}

// selectBuiltinSetjmp fills the buffer. The second return clobbers every allocatable register.
func (s *selector) selectBuiltinSetjmp(dst vreg, in *ir.Inst) {
	buffer, resume := newBaseOperand(s.getReg(in.Args[0])), s.code.NewLabel()
	savePhysReg := func(offset int32, r x86.Reg) {
		value := s.newReg(ir.I64)
		s.emitCopyFromPhysReg(value, r)
		s.emitMemOp(x86.MOV, 8, buffer.addOffset(offset), newRegOperand(value))
	}
	savePhysReg(jumpBufferFramePointer, x86.RBP)
	savePhysReg(s.getJumpBufferSPOffset(), x86.RSP)
	address := s.materializeAddress(newMemOperand(x86.Mem{Kind: x86.LabelRef, Ref: int32(resume), Base: x86.NoReg}))
	s.emitMemOp(x86.MOV, 8, buffer.addOffset(jumpBufferResumeAddress), newRegOperand(address))
	if s.opts.ShadowStack {
		pointer := s.materializeInt(0) // rdssp is a no-op while the shadow stack is disabled
		out := s.beginInst(x86.RDSSP, 8)
		out.Form, out.R[0] = x86.FormR, s.addRegOperand(pointer, useDef)
		s.endInst()
		s.emitMemOp(x86.MOV, 8, buffer.addOffset(jumpBufferShadowStack), newRegOperand(pointer))
	}
	s.beginInst(opSetjmp, 0).Imm = int64(resume)
	s.addRegOperand(dst, def|makeFixedConstraint(x86.RAX))
	clear(s.constantCache[:])
	s.endInstWithClobbers(s.machine.Allocatable, regalloc.IsCall)
}

// emitSetjmpReturns sets eax to 0 on the direct path, and to 1 at the label resume.
func (e *emitter) emitSetjmpReturns(resume x86.Label) {
	done := e.newLabel()
	e.emitRegReg(x86.XOR, 4, x86.RAX, x86.RAX)
	e.emitJump(done)
	e.defineLabel(e.referenceLabel(resume))
	e.emitEndBranch()
	if fr := &e.frame; fr.base != x86.RSP && fr.base != x86.RBP {
		// The buffer does not hold the base register, so repeat the prologue's arithmetic.
		lea := e.appendInst(x86.LEA, x86.FormRM, 8)
		lea.R[0], lea.Mem = fr.base, x86.BaseMem(x86.RBP, 16-fr.getPushedSize())
		e.emitRegImm(x86.AND, fr.base, -fr.align)
		e.emitRegImm(x86.SUB, fr.base, fr.size)
	}
	one := e.appendInst(x86.MOV, x86.FormRI, 4)
	one.R[0], one.Imm = x86.RAX, 1
	e.defineLabel(done)
}

func (s *selector) selectBuiltinLongjmp(in *ir.Inst) {
	s.queueFixedReg(s.getReg(in.Args[0]), x86.RAX)
	s.beginInst(opLongjmp, 0)
	s.addFixedRegOperands(use)
	s.endInstWithClobbers(makeRegSet(x86.RCX)|makeRegSet(x86.RDX), 0)
}

// emitLongjmp jumps through the buffer in rax.
func (e *emitter) emitLongjmp() {
	if e.opts.ShadowStack {
		e.emitShadowStackUnwind()
	}
	e.emitJumpBufferOp(x86.MOV, x86.RCX, jumpBufferResumeAddress)
	e.emitJumpBufferOp(x86.MOV, x86.RBP, jumpBufferFramePointer)
	e.emitJumpBufferOp(x86.MOV, x86.RSP, e.getJumpBufferSPOffset())
	e.emitReg(x86.JMP, x86.RCX)
}

// emitJumpBufferOp emits "op dst, offset(%rax)".
func (e *emitter) emitJumpBufferOp(op x86.Op, dst x86.Reg, offset int32) {
	in := e.appendInst(op, x86.FormRM, 8)
	in.R[0], in.Mem = dst, x86.BaseMem(x86.RAX, offset)
}

// emitShadowStackUnwind pops the return addresses of the unwound frames from the shadow stack. If that
// is disabled, the saved pointer and the current one are both 0.
func (e *emitter) emitShadowStackUnwind() {
	const maxIncrement = 255 // incssp reads the low byte of its operand
	const remaining, increment = x86.RCX, x86.RDX
	loop, done := e.newLabel(), e.newLabel()
	e.emitRegReg(x86.XOR, 4, remaining, remaining)
	e.emitReg(x86.RDSSP, remaining)
	e.emitJumpBufferOp(x86.SUB, remaining, jumpBufferShadowStack)
	e.emitCondJump(x86.CondE, done)
	e.emitReg(x86.NEG, remaining)
	e.emitRegImm(x86.SHR, remaining, 3)
	e.emitRegImm(x86.MOV, increment, maxIncrement)
	e.defineLabel(loop)
	e.emitRegReg(x86.CMP, 8, remaining, increment)
	minimum := e.appendInst(x86.CMOVCC, x86.FormRR, 8)
	minimum.Cond, minimum.R[0], minimum.R[1] = x86.CondB, increment, remaining
	e.emitReg(x86.INCSSP, increment)
	e.emitRegReg(x86.SUB, 8, remaining, increment)
	e.emitCondJump(x86.CondNE, loop)
	e.defineLabel(done)
}
