package amd64

import (
	"zcc/codegen/ir"
	"zcc/codegen/x86"
	"zcc/internal/grow"
)

// Phi elimination (SSA destruction). The phis of a block become a parallel copy at the end of each predecessor.
//
//	a: jump b; b: p = phi(q, ...); q = phi(p, ...)    =>    a: t1 = q; t2 = p; p = t1; q = t2; jmp b

// preparePhiElimination fills in predIndex and plans the hoisted phi copies. Each predecessor of a block with phis
// has no other successor.
func (s *selector) preparePhiElimination() {
	s.predIndex = grow.Zeroed(s.predIndex, len(s.f.Blocks))
	for _, b := range s.order {
		if s.f.HasPhis(b) {
			for i, pred := range s.f.Blocks[b].Preds {
				s.predIndex[pred] = int32(i)
			}
			s.planHoistedPhiCopies(b)
		}
	}
}

// emitPhiCopies emits the parallel copy for the edge from the current block to the block to. A phi that is also a
// source is first copied to a temporary.
func (s *selector) emitPhiCopies(to ir.BlockID) {
	if !s.containsOp[ir.Phi] {
		return
	}
	phis, k := s.f.Phis(to), s.predIndex[s.block]
	sources := s.phiRegs[:0]
	for _, phi := range phis {
		arg, source := s.f.Args(&s.f.Insts[phi])[k], noReg
		if s.needsPhiCopy(phi, arg) && !s.f.Insts[arg].Op.Is(ir.Constant) {
			source = s.getPhiSourceReg(phi, arg)
		}
		sources = append(sources, source)
	}
	for i, phi := range phis {
		if sources[i] != noReg {
			s.emitCopy(s.getReg(phi), sources[i])
		}
	}
	// Constants are materialized last, when the registers of the other sources are dead.
	for _, phi := range phis {
		if arg := s.f.Args(&s.f.Insts[phi])[k]; s.f.Insts[arg].Op.Is(ir.Constant) && s.needsPhiCopy(phi, arg) {
			s.setPhiToConstant(phi, arg)
		}
	}
	s.phiRegs = sources
}

// setPhiToConstant materializes operand, a constant, in the register of phi.
func (s *selector) setPhiToConstant(phi, operand ir.Value) {
	switch in := &s.f.Insts[operand]; {
	case s.values[phi].flags&zeroExtended != 0:
		s.emitMoveImm(s.getReg(phi), int64(uint32(in.Imm))) // even an Undef must leave the upper half clear
	case in.Op == ir.Undef:
		s.emitCopy(s.getReg(phi), s.newReg(s.getRegType(phi))) // emits no code, but ends the phi's live range
	default:
		s.selectValue(s.getReg(phi), operand)
	}
}

// getPhiSourceReg returns a register that holds arg for the copy to phi, and that is not the register of any phi
// in the same block.
func (s *selector) getPhiSourceReg(phi, arg ir.Value) vreg {
	source := s.getReg(arg)
	if s.values[phi].flags&^s.values[arg].flags&zeroExtended != 0 {
		extended := s.newReg(ir.I64)
		s.emitDef(x86.MOV, 4, extended, newRegOperand(source))
		return extended
	}
	origin := &s.f.Insts[arg]
	for origin.Op == ir.Trunc || origin.Op == ir.Zext32 {
		origin = &s.f.Insts[origin.Args[0]]
	}
	if origin.Op != ir.Phi || origin.Block != s.f.Insts[phi].Block {
		return source
	}
	saved := s.newReg(s.getRegType(phi))
	s.emitCopy(saved, source)
	return saved
}
