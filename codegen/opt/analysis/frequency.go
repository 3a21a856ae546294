package analysis

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
	"zcc/internal/grow"
)

// BlockFrequency is static branch probability and block frequency estimation. The heuristics of Ball
// and Larus give each branch a probability, and frequencies are propagated loop by loop, as Wu and
// Larus describe. A frequency is the expected number of executions per call of the function.
//
//	b1: branch v1 -> b1 b2     the back edge has probability 0.92, so b1 has frequency 12.5
type BlockFrequency struct {
	f     *edit.Editor
	dom   *ir.DomTree
	loops *LoopInfo

	blocks        []blockEstimate
	loopEstimates []loopEstimate
}

type blockEstimate struct {
	// probability is that of a Branch's first successor, or of each successor of a switch that is not cold.
	probability float32
	isCold      bool // every path from the block reaches a cold or noreturn call, or unreachable code
	hasCall     bool
}

type loopEstimate struct {
	exitCount int32
	tripCount float32 // executions of the header per entry
}

const (
	// ColdFrequency is the frequency below which a block justifies no code growth.
	ColdFrequency   = 0.004
	coldProbability = 0.0005
	maxFrequency    = 1e12
	maxTripCount    = 200
	// maxSearchedPreds bounds linear searches of Preds.
	maxSearchedPreds = 500
)

func (e *BlockFrequency) computeFrequencies(f *edit.Editor, dom *ir.DomTree, loops *LoopInfo) {
	e.f, e.dom, e.loops = f, dom, loops
	e.blocks, e.loopEstimates = grow.Zeroed(e.blocks, len(e.f.Blocks)), grow.Zeroed(e.loopEstimates, len(e.loops.Loops))
	for _, b := range slices.Backward(e.dom.RPO) {
		e.classifyBlock(b)
	}
	for _, b := range e.f.Order {
		if e.f.Terminator(b).Op == ir.Branch {
			e.blocks[b].probability = e.estimateBranch(b)
		}
	}
	for id := 1; id < len(e.loopEstimates); id++ {
		e.loopEstimates[id].tripCount = 2
		if e.loops.Loops[id].Height <= MaxLoopHeight {
			e.loopEstimates[id].tripCount = 1 / max(1-e.propagateFrequencies(ir.LoopID(id)), 1.0/maxTripCount)
		}
	}
	e.propagateFrequencies(0)
}

func (e *BlockFrequency) classifyBlock(b ir.BlockID) {
	estimate, succs, nonColdCount := &e.blocks[b], e.f.Blocks[b].Succs, 0
	for _, s := range succs {
		if !e.blocks[s].isCold {
			nonColdCount++
		}
		if loop := e.loops.BlockLoop[b]; !e.loops.Contains(loop, s) {
			e.loopEstimates[loop].exitCount++
		}
	}
	if estimate.isCold = nonColdCount == 0 && e.f.Terminator(b).Op != ir.Return; estimate.isCold {
		nonColdCount = len(succs)
	}
	estimate.probability = 1 / float32(max(nonColdCount, 1))
	for _, v := range e.f.Blocks[b].Insts {
		if in := &e.f.Insts[v]; in.Op.Is(ir.Calls) {
			estimate.hasCall = true
			estimate.isCold = estimate.isCold || e.f.CallTraits(in)&(ir.CallCold|ir.CallNoReturn) != 0
		}
	}
}

// EdgeProbability returns the probability that block b branches to its successor with index i.
func (e *BlockFrequency) EdgeProbability(b ir.BlockID, i int) float32 {
	blocks, succs := e.blocks, e.f.Blocks[b].Succs
	switch {
	case len(succs) == 1:
		return 1
	case e.f.Terminator(b).Op == ir.Branch && i == 1:
		return 1 - blocks[b].probability
	case e.f.Terminator(b).Op != ir.Branch && blocks[succs[i]].isCold && !blocks[b].isCold:
		return coldProbability * blocks[b].probability
	}
	return blocks[b].probability
}

// IsCold reports whether block b is rarely executed.
func (e *BlockFrequency) IsCold(b ir.BlockID) bool {
	return e.f.Blocks[b].Freq < ColdFrequency || e.blocks[b].isCold && !e.blocks[ir.Entry].isCold
}

// selectProbability returns p if only x holds, 1-p if only y holds, and otherwise 0.5.
func selectProbability(x, y bool, p float32) float32 {
	switch {
	case x == y:
		return 0.5
	case x:
		return p
	}
	return 1 - p
}

// combineEvidence merges two independent estimates of a probability, by the Dempster-Shafer rule.
func combineEvidence(p, q float32) float32 { return p * q / (p*q + (1-p)*(1-q)) }

// estimateBranch returns the probability that the Branch of block b takes its first successor.
func (e *BlockFrequency) estimateBranch(b ir.BlockID) float32 {
	in, loop := e.f.Terminator(b), e.loops.BlockLoop[b]
	taken, notTaken := e.f.Blocks[b].Succs[0], e.f.Blocks[b].Succs[1]
	exitCount := e.loopEstimates[loop].exitCount
	takenExits, notTakenExits := !e.loops.Contains(loop, taken), !e.loops.Contains(loop, notTaken)
	switch {
	case ir.Likelihood(in.Aux).IsMeasured():
		return min(max(ir.Likelihood(in.Aux).Probability(), coldProbability), 1-coldProbability)
	case e.blocks[taken].isCold != e.blocks[notTaken].isCold && (takenExits == notTakenExits || exitCount > 1):
		return selectProbability(e.blocks[taken].isCold, e.blocks[notTaken].isCold, coldProbability)
	case ir.Likelihood(in.Aux) != ir.Unknown:
		return selectProbability(in.Aux == uint8(ir.Unlikely), in.Aux == uint8(ir.Likely), 0.04)
	case takenExits != notTakenExits:
		return selectProbability(takenExits, notTakenExits, max(0.08/float32(exitCount), 0.015))
	}
	isGuardedCall := func(s ir.BlockID) bool { return e.blocks[s].hasCall && len(e.f.Blocks[s].Preds) == 1 }
	p := combineEvidence(e.estimateCondition(in.Args[0]), selectProbability(isGuardedCall(taken), isGuardedCall(notTaken), 0.38))
	p = combineEvidence(p, selectProbability(e.entersLoop(b, taken), e.entersLoop(b, notTaken), 0.7))
	return combineEvidence(p, selectProbability(e.returnsError(b, taken), e.returnsError(b, notTaken), 0.2))
}

// estimateCondition returns the probability that v is not zero.
func (e *BlockFrequency) estimateCondition(v ir.Value) float32 {
	in := &e.f.Insts[v]
	switch {
	case in.Op == ir.Overflows:
		return 0.05
	case in.Op != ir.Cmp && in.Op != ir.FCmp:
		if in.Type == ir.I64 && in.Op != ir.And {
			return 0.7 // Pointer heuristic: a pointer is unlikely to be null.
		}
	case in.Cond().IsEquality():
		return selectProbability(in.Cond() == ir.Eq, in.Cond() == ir.Ne, 0.34)
	case in.Cond() == ir.Unordered, in.Cond() == ir.Ordered:
		return selectProbability(in.Cond() == ir.Unordered, in.Cond() == ir.Ordered, 0.05)
	case in.Op == ir.Cmp && e.f.EqualsConst(in.Args[1], 0):
		return selectProbability(in.Cond() == ir.Lt || in.Cond() == ir.Le, in.Cond() == ir.Gt || in.Cond() == ir.Ge, 0.36)
	}
	return 0.5
}

func (e *BlockFrequency) entersLoop(from, b ir.BlockID) bool {
	if succs := e.f.Blocks[b].Succs; len(succs) == 1 && len(e.f.Blocks[b].Preds) == 1 && !e.loops.IsHeader(b) {
		b = succs[0]
	}
	return e.loops.IsHeader(b) && !e.loops.Contains(e.loops.BlockLoop[b], from)
}

// returnsError reports whether an edge leads directly to the return of a negative constant or of null.
func (e *BlockFrequency) returnsError(from, b ir.BlockID) bool {
	in := e.f.Terminator(b)
	if in.Op != ir.Return || len(e.f.Args(in)) != 1 {
		return false
	}
	result, preds := e.f.Args(in)[0], e.f.Blocks[b].Preds
	if phi := &e.f.Insts[result]; phi.Op == ir.Phi && phi.Block == b && len(preds) <= maxSearchedPreds {
		result = e.f.Args(phi)[slices.Index(preds, from)]
	}
	n, ok := e.f.AsConst(result)
	return ok && e.f.TypeOf(result).IsInt() && (n < 0 || n == 0 && e.f.TypeOf(result) == ir.I64)
}

// propagateFrequencies sets the frequencies in a loop for one execution of its header, and returns the
// probability of returning to the header.
func (e *BlockFrequency) propagateFrequencies(id ir.LoopID) (cyclicProbability float32) {
	blocks := e.loops.Blocks(id)
	if id == 0 {
		blocks = e.dom.RPO
	}
	for _, b := range blocks {
		e.f.Blocks[b].Freq = 0
	}
	header := blocks[0]
	e.f.Blocks[header].Freq = 1
	for _, b := range blocks {
		block := &e.f.Blocks[b]
		if b != header && e.loops.IsHeader(b) {
			block.Freq *= e.loopEstimates[e.loops.BlockLoop[b]].tripCount
		}
		block.Freq = min(max(block.Freq, 1/maxFrequency), maxFrequency)
		for i, s := range block.Succs {
			if flow := block.Freq * e.EdgeProbability(b, i); s == header {
				cyclicProbability += flow
			} else if e.dom.RPONumber[s] > e.dom.RPONumber[b] {
				e.f.Blocks[s].Freq += flow
			}
		}
	}
	return cyclicProbability
}
