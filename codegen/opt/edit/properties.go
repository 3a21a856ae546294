package edit

import (
	"slices"

	"zcc/codegen/ir"
)

// CallTraits returns the declared and the inferred traits of a call.
func (e *Editor) CallTraits(call *ir.Inst) ir.CallTraits {
	return e.Calls[call.Imm].Traits | ir.CallTraits(call.Aux)
}

// MemoryTraits returns CallPure if a call writes no memory, with CallConst if it reads none either.
func (e *Editor) MemoryTraits(call *ir.Inst) ir.CallTraits {
	switch traits := e.CallTraits(call); {
	case traits&(ir.CallConst|ir.CallPure) == 0 || traits&ir.CallNoReturn != 0:
		return 0
	case traits&ir.CallConst == 0 || e.Calls[call.Imm].Sig.StackSize > 0:
		return ir.CallPure // Arguments passed by value are read from memory.
	}
	return ir.CallConst | ir.CallPure
}

// IsSideEffectFree reports whether a Call or an Asm can be deleted if its results are unused.
func (e *Editor) IsSideEffectFree(in *ir.Inst) bool {
	if in.Op == ir.Call {
		traits := e.CallTraits(in)
		return traits&(ir.CallConst|ir.CallPure) != 0 && traits&ir.CallNoReturn == 0 && in.Flags&ir.MayLoop == 0
	}
	return !e.Asms[in.Imm].Volatile && !e.AsmAccessesMemory(in)
}

// AsmAccessesMemory reports whether an Asm has a memory operand or clobbers memory.
func (e *Editor) AsmAccessesMemory(in *ir.Inst) bool {
	asm := e.Asms[in.Imm]
	return asm.ClobbersMemory ||
		slices.ContainsFunc(asm.Operands, func(op ir.AsmOperand) bool { return op.Kind == ir.AsmMemory })
}

// HasUnknownSideEffects reports whether v runs code that may not return, or may free memory.
func (e *Editor) HasUnknownSideEffects(v ir.Value) bool {
	in := &e.Insts[v]
	return in.Op.Is(ir.Calls|ir.Assembly) && (in.Op.Is(ir.Terminator) || !e.IsSideEffectFree(in))
}

// CanSpeculate reports whether in is pure and may execute where the program would not have executed it.
// Floating-point arithmetic may not, since it can raise an exception.
func (e *Editor) CanSpeculate(in *ir.Inst) bool {
	switch {
	case in.Op.Is(ir.MayTrap) && in.Op.Is(ir.Pure):
		n, ok := e.AsConst(in.Args[1])
		return ok && n > 0
	case in.Op.Is(ir.FloatEnv), in.Op == ir.Intrinsic:
		return false
	}
	return in.Op.Is(ir.Pure)
}

// CanRedirectEdges reports whether the edges that leave block b may be split or retargeted.
func (e *Editor) CanRedirectEdges(b ir.BlockID) bool {
	return !e.Terminator(b).Op.Is(ir.FixedEdges)
}

// EstimateSize returns the approximate number of machine instructions that in becomes.
func (e *Editor) EstimateSize(in *ir.Inst) int {
	switch in.Op {
	case ir.Nop, ir.Phi, ir.Param, ir.Result, ir.Jump, ir.Trunc, ir.Zext32, ir.Sext32, ir.Unreachable, ir.IsConstant, ir.Bounded,
		ir.LifetimeStart, ir.LifetimeEnd:
		return 0
	case ir.Call, ir.Invoke:
		return len(e.Args(in)) + 1
	case ir.Switch:
		return 2 + len(e.Blocks[in.Block].Succs)
	case ir.Copy, ir.Zero, ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		return 3
	}
	return 1
}

// EstimateCloneSize returns the estimated size of a copy of block b. The result exceeds limit if the
// block cannot be cloned.
func (e *Editor) EstimateCloneSize(b ir.BlockID, limit int) int {
	size := 0
	for _, v := range e.Blocks[b].Insts {
		in := &e.Insts[v]
		if in.Op.Is(ir.NoDuplicate) || in.Op == ir.Result && e.Insts[in.Args[0]].Block != b {
			return limit + 1
		}
		if size += e.EstimateSize(in); size > limit || in.Type == ir.F80 { // which no phi can have
			return limit + 1
		}
	}
	if e.Blocks[b].Label != nil {
		return limit + 1
	}
	return size
}
