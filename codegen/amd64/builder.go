package amd64

import (
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/internal/grow"
)

// The machine instruction builder. The operands added between beginInst and endInst belong to one instruction, so
// they must all be selected before beginInst.
//
//	beginInst(ADD); addRegOperand(v2, useDef); addRegOperand(v1, use); endInst()    =>    add v1, v2

// addRegOperand adds r to the current instruction with constraint c, and returns its placeholder register.
func (s *selector) addRegOperand(r vreg, c regalloc.Constraint) x86.Reg {
	s.ra.AddOperand(r, c)
	s.operandCount++
	return firstOperand + s.operandCount - 1
}

// addMemOperand adds the base and index of o to the current instruction, and returns the address with their
// placeholders.
func (s *selector) addMemOperand(o *operand) x86.Mem {
	mem := o.mem
	if o.reg != noReg {
		mem.Base = s.addRegOperand(o.reg, use)
	}
	if o.index != noReg {
		mem.Index = s.addRegOperand(o.index, use)
	}
	return mem
}

// addSourceOperand adds src as the last operand of in, after k register operands.
func (s *selector) addSourceOperand(in *x86.Inst, k int, src *operand, c regalloc.Constraint) {
	in.Form = sourceForms[k][src.kind]
	switch src.kind {
	case registerOperand:
		in.R[k] = s.addRegOperand(src.reg, use|c)
	case immediateOperand:
		in.Imm = int64(src.mem.Disp)
	case memoryOperand:
		in.Mem = s.addMemOperand(src)
	}
}

var sourceForms = [...][3]x86.Form{
	{registerOperand: x86.FormR, immediateOperand: x86.FormI, memoryOperand: x86.FormM},
	{registerOperand: x86.FormRR, immediateOperand: x86.FormRI, memoryOperand: x86.FormRM},
	{registerOperand: x86.FormRRR, immediateOperand: x86.FormRRI, memoryOperand: x86.FormRRM},
}

// beginInst begins an instruction, which endInst or endInstWithClobbers completes.
func (s *selector) beginInst(op x86.Op, size uint8) *x86.Inst {
	s.insts = grow.Append(s.insts, x86.Inst{})
	in := &s.insts[len(s.insts)-1]
	in.Op, in.Size = op, size
	return in
}

func (s *selector) endInst() { s.endInstWithClobbers(0, 0) }

func (s *selector) endInstWithClobbers(clobbers regalloc.RegSet, flags regalloc.InstFlags) {
	s.ra.EndInst(clobbers&s.machine.Allocatable, flags)
	s.operandCount = 0
}

// getLastInst returns the most recently begun instruction.
func (s *selector) getLastInst() *x86.Inst { return &s.insts[len(s.insts)-1] }

func (s *selector) emitCopy(dst, src vreg) {
	if dst != src {
		s.beginInst(opCopy, 0)
		s.ra.AddCopy(dst, src)
	}
}

// emitNullary emits an instruction without operands.
func (s *selector) emitNullary(op x86.Op) {
	s.beginInst(op, 0)
	s.endInst()
}

// emitUnary emits "op src".
func (s *selector) emitUnary(op x86.Op, size uint8, src operand) {
	s.addSourceOperand(s.beginInst(op, size), 0, &src, allowSlot)
	s.endInst()
}

// emitRegOp emits "op dst, src" with the constraint c on dst. The source may be a spill slot.
func (s *selector) emitRegOp(op x86.Op, size uint8, dst vreg, c regalloc.Constraint, src operand) {
	in := s.beginInst(op, size)
	in.R[0] = s.addRegOperand(dst, c)
	if c == def {
		s.addSourceOperand(in, 1, &src, allowSlot|hint)
	} else {
		s.addSourceOperand(in, 1, &src, allowSlot)
	}
	s.endInst()
}

// emitRegReg emits "op dst, src" for a src that must not be a spill slot.
func (s *selector) emitRegReg(op x86.Op, size uint8, dst vreg, c regalloc.Constraint, src vreg) {
	in := s.beginInst(op, size)
	in.Form, in.R[0], in.R[1] = x86.FormRR, s.addRegOperand(dst, c), s.addRegOperand(src, use)
	s.endInst()
}

// emitDef emits "op dst, src" for an op that only writes dst.
func (s *selector) emitDef(op x86.Op, size uint8, dst vreg, src operand) {
	s.emitRegOp(op, size, dst, def, src)
}

// emitUseDef emits "op dst, src" for an integer op that reads and writes dst, and accepts a memory destination.
func (s *selector) emitUseDef(op x86.Op, size uint8, dst vreg, src operand) {
	c := useDef
	if src.kind != memoryOperand {
		c |= s.getSlotConstraint(dst, size)
	}
	s.emitRegOp(op, size, dst, c, src)
}

// getSlotConstraint returns allowSlot for a write of size bytes to dst, unless the write must also zero the upper
// half of dst.
func (s *selector) getSlotConstraint(dst vreg, size uint8) regalloc.Constraint {
	if s.ra.VRegs[dst].Size == size {
		return allowSlot
	}
	return 0
}

// emitMemOp emits "op dst, src" for a memory operand dst, and a register or immediate src.
func (s *selector) emitMemOp(op x86.Op, size uint8, dst, src operand) {
	in := s.beginInst(op, size)
	in.Mem = s.addMemOperand(&dst)
	if src.kind == immediateOperand {
		in.Form, in.Imm = x86.FormMI, int64(src.mem.Disp)
	} else {
		in.Form, in.R[0] = x86.FormMR, s.addRegOperand(src.reg, use)
	}
	s.endInst()
}

// emitMoveImm emits "mov dst, n".
func (s *selector) emitMoveImm(dst vreg, n int64) {
	c, size := def, s.ra.VRegs[dst].Size
	if x86.FitsInt32(n) {
		c |= allowSlot
	}
	in := s.beginInst(x86.MOV, size)
	in.Form, in.R[0], in.Imm = x86.FormRI, s.addRegOperand(dst, c), n
	s.endInst()
}

// getImmOrReg returns n as an immediate, or in a register if it does not fit 32 bits.
func (s *selector) getImmOrReg(n int64) operand {
	if x86.FitsInt32(n) {
		return newImmOperand(int32(n))
	}
	return newRegOperand(s.materializeInt(n))
}

// emitCopyFromPhysReg emits "mov dst, r" for a reserved register r.
func (s *selector) emitCopyFromPhysReg(dst vreg, r x86.Reg) {
	in := s.beginInst(getRegMoveOp(r), 8)
	in.Form, in.R[0], in.R[1] = x86.FormRR, s.addRegOperand(dst, def), r
	s.endInst()
}

// emitPhysRegOp emits "op r, src" for a reserved register r.
func (s *selector) emitPhysRegOp(op x86.Op, r x86.Reg, src vreg) {
	in := s.beginInst(op, 8)
	in.Form, in.R[0], in.R[1] = x86.FormRR, r, s.addRegOperand(src, use)
	s.endInst()
}

func getRegMoveOp(r x86.Reg) x86.Op {
	if r.IsXMM() {
		return x86.MOVAPS
	}
	return x86.MOV
}
