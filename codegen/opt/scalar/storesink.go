package scalar

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/transform"
)

// storeSinker implements merged store motion (common code sinking). Where every predecessor of a block
// in a loop ends by storing to the same location, one store in that block replaces them. The remaining branch can then
// be if-converted, or vectorized.
//
//	if (c) *p = x; else *p = y;    =>    *p = c ? x : y;
type storeSinker struct {
	*transform.Context
	stores []ir.Value // by predecessor
}

// NewStoreSink returns the pass.
func NewStoreSink(c *transform.Context) transform.Pass { return &storeSinker{Context: c} }

func (p *storeSinker) Run() bool {
	const maxPreds = 4
	loops, changed := p.Analyses.Loops(), false
	if loops.IsEmpty() {
		return false
	}
	for _, b := range p.Analyses.Dominators().RPO {
		if count := len(p.Blocks[b].Preds); count < 2 || count > maxPreds || loops.BlockLoop[b] == 0 || loops.IsHeader(b) {
			continue
		}
		for p.collectStores(b) {
			p.sinkStores(b)
			changed = true
		}
		changed = p.sinkFloatOperation(b) || changed
	}
	if changed {
		p.CFG.Simplify()
	}
	return changed
}

// collectStores reports whether the last memory operations of all the predecessors of b are equivalent stores.
func (p *storeSinker) collectStores(b ir.BlockID) bool {
	p.stores = p.stores[:0]
	for _, pred := range p.Blocks[b].Preds {
		insts := p.Blocks[pred].Insts
		i := len(insts) - 2
		for i >= 0 && (p.Insts[insts[i]].Op == ir.Nop || p.CanSpeculate(&p.Insts[insts[i]])) {
			i--
		}
		if p.Terminator(pred).Op != ir.Jump || i < 0 {
			return false
		}
		p.stores = append(p.stores, insts[i])
		store, first := &p.Insts[insts[i]], &p.Insts[p.stores[0]]
		if store.Op != ir.Store || store.Imm != first.Imm || store.Flags != 0 || p.TypeOf(store.Args[1]) == ir.F80 ||
			store.Aux != first.Aux || p.TypeOf(store.Args[1]) != p.TypeOf(first.Args[1]) || !p.isSameValue(store.Args[0], first.Args[0], 0) {
			return false
		}
	}
	return true
}

// isSameValue reports whether x and y are the same value, or the same short computation from equal values.
func (p *storeSinker) isSameValue(x, y ir.Value, depth int) bool {
	const maxDepth = 4
	a, b := &p.Insts[x], &p.Insts[y]
	return x == y || depth < maxDepth && a.Op == b.Op && a.Op.Is(ir.IntArithmetic) && a.Type == b.Type && a.Aux == b.Aux && a.Flags == b.Flags &&
		p.isSameValue(a.Args[0], b.Args[0], depth+1) && p.isSameValue(a.Args[1], b.Args[1], depth+1)
}

func (p *storeSinker) sinkStores(b ir.BlockID) {
	store := p.Insts[p.stores[0]]
	phi := p.NewPhi(b, p.TypeOf(store.Args[1]))
	for i, v := range p.stores {
		p.Operands(phi)[i] = p.Insts[v].Args[1]
	}
	p.BeginList(b)
	p.CurrentLoc = store.Loc
	store.Args[0], store.Args[1] = p.emitInJoin(store.Args[0], b), phi
	p.Emit(store)
	phiCount := len(p.Phis(b))
	for i, v := range slices.Clone(p.List) {
		p.InsertInst(b, phiCount+i, v)
	}
	for _, v := range p.stores {
		p.Remove(v)
	}
}

// emitInJoin returns an address, recomputed as far as its definitions do not dominate join.
func (p *storeSinker) emitInJoin(v ir.Value, join ir.BlockID) ir.Value {
	in := p.Insts[v]
	if p.IsConstant(v) || p.Analyses.Dominators().Dominates(in.Block, join) {
		return v
	}
	for i := range in.Op.NumArgs() {
		in.Args[i] = p.emitInJoin(in.Args[i], join)
	}
	return p.Emit(in)
}
