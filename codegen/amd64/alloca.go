package amd64

import (
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/x86"
)

// Dynamic stack allocation, for alloca and variable length arrays.
//
//	v2 = alloca v1    =>    add $15, v1; and $-16, v1; sub v1, %rsp; lea outgoingArgsSize(%rsp), v2

// selectAlloca selects a dynamic stack allocation. It lowers rsp, and sets dst to the address above the outgoing
// argument area.
func (s *selector) selectAlloca(dst vreg, in *ir.Inst) {
	fr := &s.frame
	align, size := int32(in.Imm), s.newReg(ir.I64)
	padding := max(0, align-fr.callAlign)
	// With a multiple of the alignment, equal allocations are evenly spaced, as gcc's are.
	sizeAlign := max(align, fr.callAlign)
	s.selectInto(size, in.Args[0])
	s.emitUseDef(x86.ADD, 8, size, newImmOperand(padding+sizeAlign-1))
	s.emitUseDef(x86.AND, 8, size, newImmOperand(-sizeAlign))
	if s.f.Options.Has(codegen.StackClashProtection) {
		out := s.beginInst(opProbedAlloca, 8)
		out.Form, out.R[0] = x86.FormR, s.addRegOperand(size, useDef)
		s.endInst()
	} else {
		s.emitPhysRegOp(x86.SUB, x86.RSP, size)
	}
	s.emitLEA(dst, 8, newMemOperand(x86.BaseMem(x86.RSP, int32(fr.outgoingArgsSize)+padding)))
	if padding > 0 {
		s.emitUseDef(x86.AND, 8, dst, newImmOperand(-align))
	}
}
