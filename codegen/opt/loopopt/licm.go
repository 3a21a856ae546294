package loopopt

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/transform"
)

// licm implements loop-invariant code motion (LICM). It hoists invariant arithmetic, loads, and const and
// pure calls to the preheader.
//
//	b0: jump -> b1                    b0: v3 = mul.i32 v1 v2
//	b1: v3 = mul.i32 v1 v2      =>        jump -> b1
//	    branch v4 -> b1 b2            b1: branch v4 -> b1 b2
type licm struct{ loopSafety }

// NewLICM returns the pass.
func NewLICM(c *transform.Context) transform.Pass { return &licm{loopSafety{Context: c}} }

func (p *licm) Run() bool {
	changed := false
	for range p.analyzeLoops {
		for _, b := range p.loops.Blocks(p.loop) {
			if p.loops.BlockLoop[b] == p.loop && p.Blocks[b].Freq > p.Blocks[p.preheader].Freq {
				changed = p.hoistFromBlock(b) || changed
			}
		}
	}
	return changed
}

func (p *licm) hoistFromBlock(b ir.BlockID) bool {
	keptCount := 0
	insts := p.Blocks[b].Insts
	for _, v := range insts {
		if p.canHoist(v) {
			p.InsertBeforeTerminator(p.preheader, v)
		} else {
			insts[keptCount] = v
			keptCount++
		}
	}
	p.Blocks[b].Insts = insts[:keptCount]
	return keptCount < len(insts)
}

func (p *licm) canHoist(v ir.Value) bool {
	in := &p.Insts[v]
	if !in.Op.Is(ir.Pure) && in.Op != ir.Load && in.Op != ir.Call && in.Op != ir.Result || in.Flags&ir.Volatile != 0 {
		return false
	}
	for _, a := range p.Args(in) {
		if !p.isInvariant(a) {
			return false
		}
	}
	switch in.Op {
	case ir.Load:
		l := p.alias.LocationOf(in)
		return p.canSpeculateLoad(&l) && (p.alias.IsReadOnly(l.Object) ||
			!p.hasTooManyWriters && !slices.ContainsFunc(p.writers, func(writer ir.Value) bool { return p.alias.MayWrite(&p.Insts[writer], &l) }))
	case ir.Result:
		return p.Insts[in.Args[0]].Op == ir.Call
	case ir.Call:
		return p.canHoistCall(in)
	}
	return p.CanSpeculate(in) || p.isGuaranteedToExecute(in.Block) && (len(p.writers) == 0 || in.Op.Is(ir.FloatEnv) && !p.hasUnknownEffects)
}

// canHoistCall accepts only a call that is guaranteed to execute: even a const function may trap.
func (p *licm) canHoistCall(in *ir.Inst) bool {
	traits := p.MemoryTraits(in)
	canCrossStores := traits&ir.CallConst != 0 && p.IsSideEffectFree(in) // unless it may never return
	return traits != 0 && p.isGuaranteedToExecute(in.Block) && !slices.ContainsFunc(p.writers, func(writer ir.Value) bool {
		other := &p.Insts[writer]
		isIndependent := other == in || other.Op == ir.Call && p.IsSideEffectFree(other) || other.Op == ir.Store && canCrossStores ||
			other.Op.Is(ir.Lifetime) && canCrossStores
		return !isIndependent
	})
}
