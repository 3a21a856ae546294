package scalar

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
)

// dse implements dead store elimination (DSE). It deletes a store to a slot that is never read, one that
// writes back the value just loaded, and one whose memory on every path is overwritten or reaches the end
// of its lifetime before any read.
//
//	store v1 1
//	store v1 2    =>    store v1 2
type dse struct {
	*transform.Context
	dom   *ir.DomTree
	alias *analysis.Alias
}

// NewDSE returns the pass.
func NewDSE(c *transform.Context) transform.Pass { return &dse{Context: c} }

func (p *dse) Run() bool {
	const budget = 64 // instructions scanned per store
	p.dom, p.alias = p.Analyses.Dominators(), p.Analyses.Alias()
	removed := false
	for _, b := range p.Order {
		insts := p.Blocks[b].Insts
		for i, v := range insts {
			in := p.Insts[v]
			if len(in.AccessedAddresses()) == 0 || in.Op == ir.Load || in.Flags&ir.Volatile != 0 {
				continue
			}
			l := p.alias.LocationOf(&in)
			isNeverRead := l.Object.Kind() == analysis.SlotObject && p.alias.UsageOf(l.Object)&(analysis.Read|analysis.Escapes) == 0
			if isNeverRead || p.isNoopStore(&in, insts[:i]) || p.findKillingStore(&l, b, insts[i+1:], budget) >= 0 {
				p.Remove(v)
				removed = true
			}
		}
	}
	if removed {
		p.CFG.Simplify()
	}
	return removed
}

// findKillingStore follows control from insts, which end block b. It returns the remaining budget if the
// location is killed before any read on every path, and otherwise -1.
func (p *dse) findKillingStore(l *analysis.Location, b ir.BlockID, insts []ir.Value, budget int) int {
	for _, v := range insts {
		in := &p.Insts[v]
		if budget--; budget < 0 || p.alias.MayRead(in, l) {
			return -1
		}
		switch in.Op {
		case ir.Store, ir.Copy, ir.Zero:
			if in.Op != ir.Store || in.Args[0] == l.Address {
				if target := p.alias.LocationOf(in); target.Covers(l) {
					return budget
				}
			}
		case ir.LifetimeEnd:
			if l.Object == analysis.NewObject(analysis.SlotObject, uint32(in.Imm)) {
				return budget
			}
		case ir.Return, ir.Unreachable:
			if l.Object.Kind() != analysis.SlotObject {
				return -1
			}
		}
	}
	for _, succ := range p.Blocks[b].Succs {
		// Along a back edge, the address could take another value.
		if budget < 0 || p.dom.RPONumber[succ] <= p.dom.RPONumber[b] {
			return -1
		}
		budget = p.findKillingStore(l, succ, p.Blocks[succ].Insts, budget)
	}
	return budget
}

// isNoopStore reports whether a store writes back the value that one of the preceding instructions
// loaded from the same location.
func (p *dse) isNoopStore(store *ir.Inst, preceding []ir.Value) bool {
	const maxDistance = 32
	if store.Op != ir.Store || p.Insts[store.Args[1]].Op != ir.Load || !p.IsMustAlias(&p.Insts[store.Args[1]], store) ||
		p.Insts[store.Args[1]].TBAATag() != store.TBAATag() {
		return false
	}
	l := p.alias.LocationOf(store)
	l.Tag = 0
	for i := len(preceding) - 1; i >= max(len(preceding)-maxDistance, 0) && !p.alias.MayWrite(&p.Insts[preceding[i]], &l); i-- {
		if preceding[i] == store.Args[1] {
			return true
		}
	}
	return false
}
