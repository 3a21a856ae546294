package loopopt

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
)

// A loopSafety is the loop safety analysis behind code motion: it lists the memory accesses of a loop,
// and determines which blocks are guaranteed to execute and which loads can be speculated in the preheader.
//
//	do { x = *p; if (c) y = *q; } while (...);    *p may be loaded before the loop, and *q may not
type loopSafety struct {
	*transform.Context
	dom   *ir.DomTree
	loops *analysis.LoopInfo
	alias *analysis.Alias

	loop      ir.LoopID
	preheader ir.BlockID
	// mustExecuteBlock is the nearest common dominator of the loop's latches and exiting blocks. It and
	// its dominators execute in every iteration.
	mustExecuteBlock      ir.BlockID
	writers, readers      []ir.Value
	hasTooManyWriters     bool
	hasUnknownEffects     bool
	dereferencedLocations []analysis.Location // accessed whenever the loop is entered
}

// maxLoopAccesses bounds the writers against which each access is tested.
const maxLoopAccesses = 96

// analyzeLoops inserts preheaders, and yields after analyzing each loop, from the innermost outwards.
func (p *loopSafety) analyzeLoops(yield func() bool) {
	if p.loops = p.InsertPreheaders(); p.loops.IsEmpty() {
		return
	}
	p.Analyses.Frequency()
	p.dom, p.alias = p.Analyses.Dominators(), p.Analyses.Alias()
	for id := range p.loops.InnerToOuter() {
		if p.loops.Loops[id].Height > analysis.MaxLoopHeight {
			continue
		}
		p.loop, p.preheader = id, p.loops.Preheader(id)
		if p.collectAccesses(); !yield() {
			return
		}
	}
}

func (p *loopSafety) collectAccesses() {
	blocks := p.loops.Blocks(p.loop)
	p.writers, p.readers, p.dereferencedLocations, p.mustExecuteBlock = p.writers[:0], p.readers[:0], p.dereferencedLocations[:0], ir.NoBlock
	for _, b := range blocks {
		for _, v := range p.Blocks[b].Insts {
			in := &p.Insts[v]
			if in.Op.Is(ir.WritesMemory) || in.Flags&ir.Atomic != 0 {
				p.writers = append(p.writers, v)
			}
			if in.Op.Is(ir.ReadsMemory) {
				p.readers = append(p.readers, v)
			}
		}
		for _, succ := range p.Blocks[b].Succs {
			if succ != blocks[0] && p.loops.Contains(p.loop, succ) {
				continue
			}
			if p.mustExecuteBlock == ir.NoBlock {
				p.mustExecuteBlock = b
			}
			p.mustExecuteBlock = p.dom.FindCommonDominator(p.mustExecuteBlock, b)
		}
	}
	p.hasTooManyWriters = len(p.writers) > maxLoopAccesses
	p.hasUnknownEffects = slices.ContainsFunc(p.writers, p.HasUnknownSideEffects)
	p.collectDereferencedLocations()
}

// collectDereferencedLocations lists the accesses at invariant addresses that are guaranteed to execute in the loop,
// or just before it. A call between such an access and the preheader might not return, or might free the memory.
func (p *loopSafety) collectDereferencedLocations() {
	const maxLocations, maxBlocks = 24, 8
	b := p.mustExecuteBlock
	if p.hasUnknownEffects {
		b = p.preheader
	}
	for n := 0; b != ir.NoBlock && n < maxBlocks; b, n = p.dom.Idom[b], n+1 {
		for _, v := range slices.Backward(p.Blocks[b].Insts) {
			if p.HasUnknownSideEffects(v) || len(p.dereferencedLocations) == maxLocations {
				return
			}
			if in := &p.Insts[v]; (in.Op == ir.Load || in.Op == ir.Store) && p.isInvariant(in.Args[0]) {
				p.dereferencedLocations = append(p.dereferencedLocations, p.alias.LocationOf(in))
			}
		}
		if len(p.Blocks[b].Preds) > 1 && !p.loops.Contains(p.loop, b) {
			return
		}
	}
}

func (p *loopSafety) isInvariant(v ir.Value) bool { return p.loops.IsInvariant(p.loop, v) }

func (p *loopSafety) isGuaranteedToExecute(b ir.BlockID) bool {
	return p.dom.Dominates(b, p.mustExecuteBlock)
}

// canSpeculateLoad reports whether a location may be read in the preheader.
func (p *loopSafety) canSpeculateLoad(l *analysis.Location) bool {
	return p.Analyses.IsDereferenceable(l.Address, l.Offset, l.Size) || slices.ContainsFunc(p.dereferencedLocations, func(other analysis.Location) bool { return other.Covers(l) })
}
