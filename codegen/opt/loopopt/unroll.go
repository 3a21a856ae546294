package loopopt

import (
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/transform"
	"zcc/cpu"
	"zcc/internal/grow"
)

// unroller implements complete loop unrolling, by peeling every iteration of a small loop with a constant
// trip count. The loop remains after the copies, until simplification proves it unreachable.
//
//	for (i = 0; i < 2; i++) a[i] = i;    =>    a[0] = 0; a[1] = 1;
type unroller struct {
	*transform.Context
	loops  *analysis.LoopInfo
	clones []ir.BlockID // by block: its clone in the latest iteration
}

// The limits on a loop that is unrolled completely.
const (
	maxUnrolledTripCount   = 16
	maxUnrolledSize        = 180
	maxMatrixTransformSize = 800
	maxRequestedSize       = 8192 // under "#pragma GCC unroll"
)

// NewUnroll returns the pass.
func NewUnroll(c *transform.Context) transform.Pass { return &unroller{Context: c} }

func (p *unroller) Run() bool {
	if p.loops = p.InsertPreheaders(); p.loops.IsEmpty() {
		return false
	}
	p.Cloner.Begin()
	candidates := p.selectLoops(p.choosePeelCount)
	p.clones = grow.EnsureIndex(p.clones, len(p.Blocks))
	for _, c := range candidates {
		for range c.copyCount {
			p.peelIteration(c.loop)
		}
	}
	if len(candidates) > 0 {
		p.Cloner.Finish()
	}
	return len(candidates) > 0
}

// An unrollCandidate is a loop, and the number of copies of its body to make.
type unrollCandidate struct {
	loop      ir.LoopID
	copyCount int
}

// selectLoops returns the innermost loops among those for which chooseUnrollCount is positive.
func (p *unroller) selectLoops(chooseCount func(ir.LoopID) int) (candidates []unrollCandidate) {
	for id := range p.loops.InnerToOuter() {
		count := chooseCount(id)
		isNested := func(c unrollCandidate) bool { return p.loops.Contains(id, p.loops.Loops[c.loop].Header) }
		if count > 0 && (p.loops.Loops[id].Height == 1 || !slices.ContainsFunc(candidates, isNested)) {
			candidates = append(candidates, unrollCandidate{id, count})
		}
	}
	return candidates
}

// collectHints returns the hints on the branches of a loop, without those of its inner loops.
func (p *unroller) collectHints(id ir.LoopID) (hints ir.LoopHints) {
	if p.loops.Loops[id].Height > analysis.MaxLoopHeight {
		return 0
	}
	for _, b := range p.loops.Blocks(id) {
		if in := p.Terminator(b); in.Op == ir.Branch && p.loops.BlockLoop[b] == id {
			hints = max(hints, in.LoopHints())
		}
	}
	return hints
}

// estimateLoopSize returns a positive size, which exceeds limit if the loop cannot be cloned.
func (p *unroller) estimateLoopSize(id ir.LoopID, limit int) int {
	size := 0
	for _, b := range p.loops.Blocks(id) {
		size += p.EstimateCloneSize(b, limit)
	}
	return max(size, 1)
}

// choosePeelCount returns the trip count of a loop that should be unrolled completely, or else 0.
func (p *unroller) choosePeelCount(id ir.LoopID) int {
	hints := p.collectHints(id)
	switch requested := hints.UnrollCount(); {
	case hints&ir.IsScalarRemainder != 0:
	case requested > 0:
		tripCount, _ := p.computeTripCount(id, min(requested, maxRequestedSize/p.estimateLoopSize(id, maxRequestedSize)))
		return tripCount
	case p.loops.Loops[id].Height == 1 && p.Options.Has(codegen.PeelLoops):
		if tripCount, counter := p.computeTripCount(id, maxUnrolledTripCount); tripCount > 0 && p.shouldUnroll(id, tripCount, counter) {
			return tripCount
		}
	}
	return 0
}

func (p *unroller) shouldUnroll(id ir.LoopID, tripCount int, counter ir.Value) bool {
	const smallTripCount = 4 // for which branches and calls may be copied
	budget, blocks := maxUnrolledSize, p.loops.Blocks(id)
	if p.Options.Level == codegen.O3 {
		budget *= 2
	}
	if len(blocks) == 1 && p.isMatrixTransformLoop(blocks[0], tripCount) {
		budget = maxMatrixTransformSize
	}
	if len(blocks) > 1 && (tripCount > smallTripCount || len(blocks)*tripCount > 24) {
		return false
	}
	size := 0
	for _, b := range blocks {
		if size += p.EstimateCloneSize(b, budget); size > budget {
			return false
		}
		for _, v := range p.Blocks[b].Insts {
			if p.Insts[v].Op == ir.Call && tripCount > smallTripCount/2 {
				return false
			}
			if _, folds := p.evaluateForPhiValue(v, counter, 1, 0); folds {
				size -= p.EstimateSize(&p.Insts[v])
			}
		}
	}
	return (size-1)*tripCount <= budget
}

// isMatrixTransformLoop reports whether a loop with one block b matches a pass of a small separable transform, which is
// SLP-vectorizable once it is unrolled: 4 or 8 iterations, each of which stores a row or a column, or indexes a local
// array.
func (p *unroller) isMatrixTransformLoop(b ir.BlockID, tripCount int) bool {
	if tripCount != 4 && tripCount != 8 || !p.Options.Has(codegen.SLPVectorize) || !p.Features.Has(cpu.SSE2) {
		return false
	}
	storeCount, indexesSlot := 0, false
	for _, v := range p.Blocks[b].Insts {
		switch in := &p.Insts[v]; {
		case in.Op == ir.Store && in.Flags&ir.Volatile == 0:
			storeCount++
		case in.HasSideEffect() && !in.Op.Is(ir.Terminator|ir.Lifetime), in.Op.Is(ir.MayTrap) && in.Op != ir.Load && !p.CanSpeculate(in):
			return false
		case in.Op == ir.Mul && in.Type == ir.I64 && !p.Features.Has(cpu.AVX2):
			return false // Two lanes do not amortize the emulation of a 64-bit product.
		case in.Op == ir.Add:
			indexesSlot = indexesSlot || p.Insts[in.Args[0]].Op == ir.SlotAddr || p.Insts[in.Args[1]].Op == ir.SlotAddr
		}
	}
	return indexesSlot || storeCount >= tripCount
}

// computeTripCount returns the maximum number of times that a loop's header executes, or 0 if that is
// unknown or above limit, and the induction variable that determines it.
func (p *unroller) computeTripCount(id ir.LoopID, limit int) (int, ir.Value) {
	header := p.loops.Loops[id].Header
	preds := p.Blocks[header].Preds
	if len(preds) != 2 {
		return 0, ir.None
	}
	latchIndex := int(constfold.FromBool(p.loops.Contains(id, preds[1])))
	inside, _, ok := p.loops.MatchExitBranch(id, preds[latchIndex])
	if !ok {
		return 0, ir.None
	}
	test, continuesIfTrue := p.Terminator(preds[latchIndex]).Args[0], inside == p.Blocks[preds[latchIndex]].Succs[0]
	for _, phi := range p.Phis(header) {
		n, ok := p.AsConst(p.Operands(phi)[1-latchIndex])
		for tripCount := 1; ok && p.TypeOf(phi).IsInt() && tripCount <= limit; tripCount++ {
			var condition int64
			if condition, ok = p.evaluateForPhiValue(test, phi, n, 0); ok && (condition != 0) != continuesIfTrue {
				return tripCount, phi
			} else if ok {
				n, ok = p.evaluateForPhiValue(p.Operands(phi)[latchIndex], phi, n, 0)
			}
		}
	}
	return 0, ir.None
}

// evaluateForPhiValue computes v for the value n of a phi, if v depends on nothing else.
func (p *unroller) evaluateForPhiValue(v, phi ir.Value, n int64, depth int) (int64, bool) {
	in := &p.Insts[v]
	switch {
	case v == phi:
		return n, true
	case in.Op == ir.Const, v == ir.None:
		return in.Imm, true
	case !in.Op.Is(ir.IntArithmetic) || in.Op == ir.Overflows || !in.Type.IsInt() || depth > 4:
		return 0, false
	}
	x, okX := p.evaluateForPhiValue(in.Args[0], phi, n, depth+1)
	y, okY := p.evaluateForPhiValue(in.Args[1], phi, n, depth+1)
	if !okX || !okY {
		return 0, false
	}
	result, ok := constfold.EvaluateInt(in, p.TypeOf(in.Args[0]), x, y)
	return in.Type.Wrap(result), ok
}

// peelIteration inserts a copy of a loop's body between the loop and its only entry.
func (p *unroller) peelIteration(id ir.LoopID) {
	header := p.loops.Loops[id].Header
	entry := slices.IndexFunc(p.Blocks[header].Preds, func(pred ir.BlockID) bool { return !p.loops.Contains(id, pred) })
	from := p.Blocks[header].Preds[entry]
	p.cloneBody(id)
	p.RedirectEdge(from, header, p.clones[header])
}

// cloneBody sets clones to a copy of a loop's body that has no entry yet. Its back edges go to the original
// header.
func (p *unroller) cloneBody(id ir.LoopID) {
	blocks, clones := p.loops.Blocks(id), p.clones
	for _, b := range blocks {
		clones[b] = p.Cloner.CloneBlock(b)
		p.Cloner.LinkSuccessors(b, clones[b])
		if in := p.Terminator(clones[b]); in.Op == ir.Branch && p.loops.BlockLoop[b] == id {
			in.SetLoopHints(0) // which would otherwise apply to the enclosing loop
		}
	}
	for _, b := range blocks {
		for _, succ := range p.Blocks[b].Succs {
			if succ != p.loops.Loops[id].Header && p.loops.Contains(id, succ) {
				p.RedirectEdge(clones[b], succ, clones[succ])
			}
		}
	}
}
