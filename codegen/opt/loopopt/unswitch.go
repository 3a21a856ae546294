package loopopt

import (
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/transform"
	"zcc/internal/grow"
)

// unswitcher implements loop unswitching. It copies a small innermost loop that branches on an invariant,
// and tests the invariant once, to choose between the copies.
//
//	do { if (c) x; else y; } while (d);    =>    if (c) do x; while (d); else do y; while (d);
type unswitcher struct {
	unroller
	candidates []unswitchCandidate
}

type unswitchCandidate struct {
	loop ir.LoopID
	// branch ends with the invariant branch, and guard comes before the loop's two entries.
	branch, guard, cloneEntry ir.BlockID
}

// maxUnswitchedSize bounds the size of a loop. -O3 doubles it.
const maxUnswitchedSize = 40

// NewUnswitch returns the pass.
func NewUnswitch(c *transform.Context) transform.Pass {
	return &unswitcher{unroller: unroller{Context: c}}
}

func (p *unswitcher) Run() bool {
	p.loops, p.candidates = p.InsertPreheaders(), p.candidates[:0]
	for id := range p.loops.InnerToOuter() {
		if branch := p.findInvariantBranch(id); branch != ir.NoBlock {
			p.candidates = append(p.candidates, unswitchCandidate{loop: id, branch: branch, guard: p.loops.Preheader(id)})
		}
	}
	if len(p.candidates) == 0 {
		return false
	}
	for i := range p.candidates {
		p.insertGuard(&p.candidates[i])
	}
	p.Cloner.Begin()
	p.clones = grow.EnsureIndex(p.clones, len(p.Blocks))
	for _, c := range p.candidates {
		p.cloneLoop(c)
	}
	p.Cloner.Finish()
	return true
}

// findInvariantBranch returns the block on whose branch a loop should be unswitched, or NoBlock.
func (p *unswitcher) findInvariantBranch(id ir.LoopID) ir.BlockID {
	if p.loops.Loops[id].Height > 1 || p.loops.Preheader(id) == ir.NoBlock {
		return ir.NoBlock
	}
	budget, blocks := maxUnswitchedSize, p.loops.Blocks(id)
	if p.Options.Level == codegen.O3 {
		budget *= 2
	}
	i := slices.IndexFunc(blocks, func(b ir.BlockID) bool {
		in := p.Terminator(b)
		return in.Op == ir.Branch && !p.IsConstant(in.Args[0]) && p.loops.IsInvariant(id, in.Args[0])
	})
	// Relative to a call, the cost of a predictable branch does not justify cloning the loop.
	hasCall := func(b ir.BlockID) bool {
		return slices.ContainsFunc(p.Blocks[b].Insts, func(v ir.Value) bool { return p.Insts[v].Op.Is(ir.Calls) })
	}
	if i < 0 || slices.ContainsFunc(blocks, hasCall) || p.collectHints(id) != 0 || p.estimateLoopSize(id, budget) > budget {
		return ir.NoBlock
	}
	return blocks[i]
}

// insertGuard makes the preheader branch on the invariant, to two blocks that both enter the loop.
func (p *unswitcher) insertGuard(c *unswitchCandidate) {
	header, branch := p.loops.Loops[c.loop].Header, *p.Terminator(c.branch)
	index := slices.Index(p.Blocks[header].Preds, c.guard)
	entry := p.SplitEdge(header, index, 0)
	c.cloneEntry = p.NewJumpBlock(header, branch.Loc)
	p.DuplicatePred(header, c.cloneEntry, index)
	p.Blocks[c.cloneEntry].Preds, p.Blocks[c.guard].Succs = p.NewEdges(c.guard), p.NewEdges(entry, c.cloneEntry)
	branch.Block = c.guard
	*p.Terminator(c.guard) = branch
}

// cloneLoop specializes the original loop for a true condition, and a clone for a false one.
func (p *unswitcher) cloneLoop(c unswitchCandidate) {
	header := p.loops.Loops[c.loop].Header
	p.cloneBody(c.loop)
	for _, b := range p.loops.Blocks(c.loop) {
		if slices.Contains(p.Blocks[b].Succs, header) {
			p.RedirectEdge(p.clones[b], header, p.clones[header])
		}
	}
	p.RedirectEdge(c.cloneEntry, header, p.clones[header])
	whenTrue, whenFalse := p.Bool(true), p.Bool(false)
	p.Terminator(c.branch).Args[0], p.Terminator(p.clones[c.branch]).Args[0] = whenTrue, whenFalse
}
