// Package loopopt has the passes that transform loops.
package loopopt

import (
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
)

// rotator implements loop rotation (loop header copying). It clones the exit tests at the top of a loop
// into its entry, so that the loop ends with its test, and its body is guaranteed to execute.
//
//	while (i < n) body;    =>    if (i < n) do body; while (i < n);
type rotator struct {
	*transform.Context
	loops  *analysis.LoopInfo
	blocks []ir.BlockID // to clone, for all loops
}

// NewRotate returns the pass.
func NewRotate(c *transform.Context) transform.Pass { return &rotator{Context: c} }

func (p *rotator) Run() bool {
	// All blocks are selected before any is cloned, while the loop analysis is still valid.
	p.loops, p.blocks = p.Analyses.Loops(), p.blocks[:0]
	for id := range p.loops.InnerToOuter() {
		p.selectExitTests(id)
	}
	if len(p.blocks) == 0 {
		return false
	}
	p.Cloner.Begin()
	previous := ir.NoBlock
	for _, b := range p.blocks {
		clone := p.Cloner.CloneBlock(b)
		p.Cloner.LinkSuccessors(b, clone)
		p.Terminator(clone).SetLoopHints(0) // the clone is outside the loop
		if p.loops.IsHeader(b) {
			p.redirectEntries(b, clone)
		} else {
			p.RedirectEdge(previous, b, clone)
		}
		previous = clone
	}
	p.Cloner.Finish()
	return true
}

// redirectEntries redirects the edges that enter a loop to the clone of its header.
func (p *rotator) redirectEntries(header, clone ir.BlockID) {
	for i := len(p.Blocks[header].Preds) - 1; i >= 0; i-- {
		if !p.loops.Contains(p.loops.BlockLoop[header], p.Cloner.OriginalOf(p.Blocks[header].Preds[i])) {
			p.RedirectEdgeAt(i, header, clone)
		}
	}
}

// selectExitTests appends to blocks the exit tests that begin a loop, up to the size budget for cloning.
func (p *rotator) selectExitTests(id ir.LoopID) {
	const maxTests = 3
	budget := 16
	if p.Options.Level == codegen.Os {
		budget = 3
	}
	header := p.loops.Loops[id].Header
	for _, pred := range p.Blocks[header].Preds {
		if _, _, isExiting := p.loops.MatchExitBranch(id, pred); isExiting && p.loops.Contains(id, pred) && len(p.Blocks[header].Preds) == 2 {
			return // The latch already has the exit test.
		}
	}
	b := header
	for range maxTests {
		next, _, isExiting := p.loops.MatchExitBranch(id, b)
		if budget -= p.EstimateCloneSize(b, budget); !isExiting || budget < 0 || next == header || p.loops.BlockLoop[b] != id {
			return
		}
		if p.blocks, b = append(p.blocks, b), next; len(p.Blocks[b].Preds) > 1 {
			return
		}
	}
}
