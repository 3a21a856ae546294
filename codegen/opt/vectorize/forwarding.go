package vectorize

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
)

// This file detects store-to-load forwarding conflicts between a short loop and its enclosing loop. A load that
// covers a recent narrower store waits until that store retires, which costs more than a short loop gains.
//
//	for (i...) { for (j = 0; j < 8; j++) s += q[j] * y[i-j-1]; y[i] = s; }    =>    stays scalar

// hasStoreForwardingConflict reports whether the analyzed loop is short and loads from just below or above the address to
// which the enclosing loop stores a scalar, and that address advances.
func (p *Vectorizer) hasStoreForwardingConflict(id ir.LoopID) bool {
	const maxDistance, maxOuterBlocks = 128, 16
	b, outer := &p.body, p.loops.Loops[id].Parent
	if b.tripCount == 0 || b.tripCount > maxShortTripCount || p.loops.Loops[id].Depth < 2 || len(p.loops.Blocks(outer)) > maxOuterBlocks {
		return false
	}
	for _, block := range p.loops.Blocks(outer) {
		for _, v := range p.Blocks[block].Insts {
			store := p.Insts[v]
			if store.Op != ir.Store || p.loops.BlockLoop[block] != outer || p.loops.IsInvariant(outer, store.Args[0]) {
				continue
			}
			stored, _ := b.scev.GetAffine(store.Args[0])
			if slices.ContainsFunc(b.memory.groups, func(g accessGroup) bool {
				var terms analysis.AffineTerms
				copy(terms[:], slices.DeleteFunc(g.terms[:], func(t analysis.AffineTerm) bool { return t.Value != ir.None && b.scev.IsInLoop(t.Value) }))
				distance := stored.Const + int64(store.Offset()) - g.bias - g.start
				return terms == stored.Terms && max(distance, -distance) <= maxDistance
			}) {
				return true
			}
		}
	}
	return false
}
