package loopopt

import (
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/transform"
	"zcc/internal/grow"
)

// partialUnroller implements partial loop unrolling, for "#pragma GCC unroll" and -funroll-loops. Each
// copy of the body keeps its exit tests, so the trip count need not be known and no remainder loop is needed.
//
//	do body; while (c);    =>    do { body; if (!c) break; body; } while (c);
type partialUnroller struct{ unroller }

// The defaults of -funroll-loops.
const (
	defaultUnrollCount       = 4
	maxPartiallyUnrolledSize = 160
)

// NewPartialUnroll returns the pass.
func NewPartialUnroll(c *transform.Context) transform.Pass {
	return &partialUnroller{unroller{Context: c}}
}

func (p *partialUnroller) Run() bool {
	if !p.Options.Has(codegen.UnrollLoops) && !p.hasUnrollPragma() {
		return false
	}
	p.loops = p.InsertPreheaders()
	candidates := p.selectLoops(p.chooseUnrollCount)
	if len(candidates) == 0 {
		return false
	}
	p.Cloner.Begin()
	p.clones = grow.EnsureIndex(p.clones, len(p.Blocks))
	for _, c := range candidates {
		p.replicateBody(c.loop, c.copyCount)
	}
	p.Cloner.Finish()
	return true
}

func (p *partialUnroller) hasUnrollPragma() bool {
	for _, b := range p.Order {
		if in := p.Terminator(b); in.Op == ir.Branch && in.LoopHints().UnrollCount() > 1 {
			return true
		}
	}
	return false
}

// chooseUnrollCount returns the number of copies of the body that a loop should have, or 0 if it is not to be unrolled.
func (p *partialUnroller) chooseUnrollCount(id ir.LoopID) int {
	loop, hints := &p.loops.Loops[id], p.collectHints(id)
	count, budget := hints.UnrollCount(), maxRequestedSize
	if count == 0 && p.Options.Has(codegen.UnrollLoops) && loop.Height == 1 && hints&ir.NoVectorize == 0 {
		count, budget = defaultUnrollCount, maxPartiallyUnrolledSize
	}
	if count < 2 || hints&ir.IsScalarRemainder != 0 || len(p.Blocks[loop.Header].Preds) != 2 {
		return 0
	}
	if count = min(count, budget/p.estimateLoopSize(id, budget)); count < 2 {
		return 0
	}
	return count
}

// replicateBody chains count-1 clones of a loop's body into its only back edge.
func (p *partialUnroller) replicateBody(id ir.LoopID, count int) {
	header := p.loops.Loops[id].Header
	latch := p.Blocks[header].Preds[0]
	if !p.loops.Contains(id, latch) {
		latch = p.Blocks[header].Preds[1]
	}
	// The original back edge is redirected last, since each clone copies it.
	p.cloneBody(id)
	firstHeader := p.clones[header]
	for range count - 2 {
		previousLatch := p.clones[latch]
		p.cloneBody(id)
		p.RedirectEdge(previousLatch, header, p.clones[header])
	}
	p.RedirectEdge(latch, header, firstHeader)
}
