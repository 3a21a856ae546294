package amd64

import (
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
)

// Virtual register rewriting. Each placeholder becomes its allocated register or a folded spill slot, and the
// allocator's moves and the pseudo-instructions are expanded.
//
//	add v1, v2    # v1 in spill slot 0, v2 in rbx    =>    add 8(%rsp), %rbx

func (e *emitter) getOperands(i int32) []regalloc.Operand {
	in := &e.ra.Insts[i]
	return e.ra.Operands[in.Start:in.End]
}

func getPhysReg(loc regalloc.Loc) x86.Reg { return x86.Reg(loc.Reg()) }

// emitInstruction emits the machine instruction i, which is not a terminator.
func (e *emitter) emitInstruction(i int32) {
	in := &e.insts[i]
	switch in.Op {
	case opCopy:
		operands := e.getOperands(i)
		dst, src := &operands[0], &operands[1]
		e.emitCopy(dst.Loc, src.Loc, min(e.ra.VRegs[dst.VReg].Size, e.ra.VRegs[src.VReg].Size))
		return
	case opEntry:
		return
	case opCall:
		e.emitCall(i)
		return
	case opCheck, opCheckPointer:
		e.emitCheck(i)
		return
	case opSetjmp:
		e.emitSetjmpReturns(x86.Label(in.Imm))
		return
	case opLongjmp:
		e.emitLongjmp()
		return
	case opAsm:
		e.emitInlineAsm(i, nil)
		return
	case opCheckAccess:
		e.emitCheckAccess(i)
		return
	case opProbedAlloca:
		e.emitProbeLoop(getPhysReg(e.getOperands(i)[0].Loc))
		return
	case x86.DIV:
		e.emitRegReg(x86.XOR, 4, x86.RDX, x86.RDX)
	case x86.IDIV:
		if in.Size == 4 {
			e.appendInst(x86.CDQ, x86.FormNone, 0)
		} else {
			e.appendInst(x86.CQO, x86.FormNone, 0)
		}
	}
	if in.Flags&deferredCommute != 0 {
		e.emitTwoAddress(in, e.getOperands(i))
		return
	}
	e.code.Insts = append(e.code.Insts, *in)
	out := &e.code.Insts[len(e.code.Insts)-1]
	out.Flags |= e.encodingFlags
	e.rewriteOperands(out, i)
	e.applyPeepholes(out, i+1)
}

func (e *emitter) emitCall(i int32) {
	e.emitVZeroUpper(i)
	e.emitCallOrJump(x86.CALL, i)
	if callFlags(e.insts[i].Imm)&returnsTwice != 0 {
		e.emitEndBranch()
	}
}

// rewriteOperands replaces the placeholders of in by the locations of the operands of machine instruction i.
func (e *emitter) rewriteOperands(in *x86.Inst, i int32) {
	operands := e.getOperands(i)
	if in.Form.HasMem() {
		e.rewriteMemoryOperand(&in.Mem, operands)
	}
	spilled, slot := 0, regalloc.NoLoc
	for k := range in.R {
		if r := in.R[k]; r >= firstOperand {
			loc := operands[r-firstOperand].Loc
			if in.R[k] = getPhysReg(loc); loc.IsSlot() {
				spilled, slot = k, loc
			}
		}
	}
	if slot != regalloc.NoLoc {
		e.foldSpillSlot(in, spilled, slot)
	}
}

func (e *emitter) foldSpillSlot(in *x86.Inst, k int, slot regalloc.Loc) {
	if !in.FoldMemoryOperand(k, e.frame.getSpillAddress(slot)) {
		panic("amd64: an operand has the allowSlot constraint, but its instruction cannot fold a spill slot")
	}
}

func (e *emitter) rewriteMemoryOperand(mem *x86.Mem, operands []regalloc.Operand) {
	switch base := mem.Base; {
	case base == frameIndexBase || base == incomingArgsBase:
		e.frame.eliminateFrameIndex(mem)
	case base >= firstOperand && base != x86.NoReg:
		mem.Base = getPhysReg(operands[base-firstOperand].Loc)
	}
	if mem.Scale != 0 {
		mem.Index = getPhysReg(operands[mem.Index-firstOperand].Loc)
	}
}

// emitTwoAddress converts an instruction with the deferredCommute flag to its two-address form, and emits it.
func (e *emitter) emitTwoAddress(in *x86.Inst, operands []regalloc.Operand) {
	dst, x, y, cond := operands[0].Loc, operands[1].Loc, operands[2].Loc, in.Cond
	if y == dst || x != dst && y.IsSlot() {
		x, y, cond = y, x, cond.Invert()
	}
	if in.Op == x86.ADD && x != dst && x.IsReg() && y.IsReg() {
		out := e.appendInst(x86.LEA, x86.FormRM, in.Size)
		out.R[0], out.Mem = getPhysReg(dst), x86.Mem{Base: getPhysReg(x), Index: getPhysReg(y), Scale: 1}
		return
	}
	e.emitCopy(dst, x, in.Size)
	out := e.appendInst(in.Op, x86.FormRR, in.Size)
	out.R[0], out.R[1] = getPhysReg(dst), getPhysReg(y)
	if in.Op == x86.CMOVCC {
		out.Cond = cond
	}
	if y.IsSlot() {
		e.foldSpillSlot(out, 1, y)
	}
}

// emitMove emits m, a move that the allocator has inserted before machine instruction next.
func (e *emitter) emitMove(m *regalloc.Move, next int32) {
	switch m.Kind {
	case regalloc.Transfer:
		e.emitCopy(m.To, m.From, m.Size)
	case regalloc.Swap:
		a, b := getPhysReg(m.From), getPhysReg(m.To)
		if !a.IsXMM() {
			e.emitRegReg(x86.XCHG, 8, a, b)
			return
		}
		size := uint8(16)
		if e.usesYMM {
			size = 32
		}
		e.emitRegReg(x86.XORPS, size, a, b)
		e.emitRegReg(x86.XORPS, size, b, a)
		e.emitRegReg(x86.XORPS, size, a, b)
	case regalloc.Remat:
		out := e.appendInst(0, 0, 0)
		*out = e.insts[e.rematDefs[m.VReg]]
		out.Flags |= e.encodingFlags
		for k, r := range out.R {
			if r == firstOperand {
				out.R[k] = getPhysReg(m.To)
			}
		}
		if out.Form.HasMem() {
			e.rewriteMemoryOperand(&out.Mem, nil)
		}
		e.applyPeepholes(out, next)
	}
}

// emitCopy moves size bytes between two locations, of which at most one is a spill slot.
func (e *emitter) emitCopy(to, from regalloc.Loc, size uint8) {
	switch {
	case to == from:
	case to.IsSlot():
		in := e.appendInst(getSpillOp(getPhysReg(from), size), x86.FormMR, size)
		in.R[0], in.Mem = getPhysReg(from), e.frame.getSpillAddress(to)
	case from.IsSlot():
		in := e.appendInst(getSpillOp(getPhysReg(to), size), x86.FormRM, size)
		in.R[0], in.Mem = getPhysReg(to), e.frame.getSpillAddress(from)
	default:
		e.emitRegReg(getRegMoveOp(getPhysReg(to)), size, getPhysReg(to), getPhysReg(from))
	}
}

func getSpillOp(r x86.Reg, size uint8) x86.Op {
	switch {
	case !r.IsXMM():
		return x86.MOV
	case size == 4:
		return x86.MOVSS
	case size == 8:
		return x86.MOVSD
	}
	return x86.MOVUPS
}
