package simplify

import (
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/transform"
	"zcc/codegen/opt/valuerange"
)

// A jumpThreader implements jump threading. Where an edge determines the outcome of later branches, it
// redirects the edge to their target, through clones of the small blocks in between.
//
//	b0: jump -> b2                       b0: jump -> b3
//	b2: v1 = phi.i32 b0:1 b1:v0    =>    b2: branch v0 -> b3 b4
//	    branch v1 -> b3 b4
//
// Paths are found at the end of each block of the simplifier's walk, where its ranges are most precise,
// and are cloned after the walk.
type jumpThreader struct {
	*transform.Context
	*transform.PassState
	builder      *simplifier
	ranges       *valuerange.Tracker
	reachability *reachability

	paths       []threadPath
	firstClones map[blockSequence]ir.BlockID // paths that differ only in their source share their clones
	currentPath threadPath
}

// A blockSequence is consecutive blocks, the first of which is a join, and the block that follows them.
type blockSequence struct {
	blocks [4]ir.BlockID
	length int
	target ir.BlockID
}

// A threadPath is a sequence that control always follows when it enters from a given block.
type threadPath struct {
	from ir.BlockID
	blockSequence
}

// maxDuplicatedSize bounds the estimated size of the blocks of a path.
const maxDuplicatedSize = 12

func (t *jumpThreader) reset() { t.paths = t.paths[:0] }

// endsInRedirectableBranch reports whether block b has successors, and its edges can be redirected.
func (t *jumpThreader) endsInRedirectableBranch(b ir.BlockID) bool {
	return len(t.Blocks[b].Succs) > 0 && t.CanRedirectEdges(b)
}

// findPaths searches for paths from a block that has just been simplified.
func (t *jumpThreader) findPaths(from ir.BlockID) {
	defer t.StopTimer(t.StartTimer())
	if !t.endsInRedirectableBranch(from) || len(t.Blocks[from].Succs) > transform.MaxSearchedPreds {
		return
	}
	for _, join := range t.Blocks[from].Succs {
		if len(t.Blocks[join].Preds) < 2 || !t.endsInRedirectableBranch(join) {
			continue
		}
		checkpoint := t.ranges.Checkpoint()
		t.ranges.AssumeEdge(from, join)
		t.extendPath(from, join)
		t.ranges.Rollback(checkpoint)
	}
}

// extendPath follows control from an edge for as long as it is determined and cheap to clone.
func (t *jumpThreader) extendPath(from, b ir.BlockID) {
	p := &t.currentPath
	*p = threadPath{from: from}
	var best threadPath
	budget := maxDuplicatedSize
	if t.Options.Level < codegen.O2 {
		budget = 3
	}
	for p.length < len(p.blocks) && t.canThreadThrough(b) {
		if budget -= t.EstimateCloneSize(b, budget); budget < 0 {
			break
		}
		p.blocks[p.length] = b
		p.length++
		in, next := t.Terminator(b), t.Blocks[b].Succs[0]
		if in.Op != ir.Jump {
			if next = t.builder.findTakenSucc(b, t.evaluateOnPath(in.Args[0], p.length, 0)); next == ir.NoBlock {
				break
			}
			best, best.target = *p, next
			budget++
		}
		b = next
	}
	if best.length > 0 {
		t.paths = append(t.paths, best)
	}
}

// canThreadThrough rejects loop headers, whose clones would make the loop irreducible.
func (t *jumpThreader) canThreadThrough(b ir.BlockID) bool {
	preds := t.Blocks[b].Preds
	return t.endsInRedirectableBranch(b) && t.reachability.states[b] == unvisited && len(preds) <= transform.MaxSearchedPreds &&
		!slices.ContainsFunc(preds, func(p ir.BlockID) bool { return t.reachability.dom.RPONumber[p] >= t.reachability.dom.RPONumber[b] })
}

// translatePhis resolves v through the phis of the path's first n blocks. It also returns how many of
// those blocks lead up to and include the result's definition: zero if that precedes the path.
func (t *jumpThreader) translatePhis(v ir.Value, n int) (ir.Value, int) {
	p := &t.currentPath
	for {
		v = t.Resolve(v)
		in := &t.Insts[v]
		if n = slices.Index(p.blocks[:n], in.Block) + 1; n == 0 || in.Op != ir.Phi {
			return v, n
		}
		pred := p.from
		if n--; n > 0 {
			pred = p.blocks[n-1]
		}
		v = t.Operands(v)[slices.Index(t.Blocks[in.Block].Preds, pred)]
	}
}

// evaluateOnPath returns the range of an integer after the first n blocks of the path.
func (t *jumpThreader) evaluateOnPath(v ir.Value, n, depth int) valuerange.Range {
	const maxDepth = 4
	if v, n = t.translatePhis(v, n); n == 0 {
		return t.ranges.Get(v)
	}
	in := t.Insts[v]
	if !in.Op.Is(ir.IntArithmetic) || in.Op == ir.Overflows || depth == maxDepth {
		return valuerange.NewFullRange(in.Type)
	}
	x, y := t.evaluateOnPath(in.Args[0], n, depth+1), valuerange.Range{}
	if in.Op.NumArgs() == 2 {
		y = t.evaluateOnPath(in.Args[1], n, depth+1)
	}
	if x.IsConst() && y.IsConst() {
		if result, ok := constfold.EvaluateInt(&in, t.TypeOf(in.Args[0]), x.Min, y.Min); ok {
			return valuerange.NewExactRange(in.Type, in.Type.Wrap(result))
		}
	}
	a, depthA := t.translatePhis(in.Args[0], n)
	b, depthB := t.translatePhis(in.Args[1], n)
	if in.Op == ir.Cmp {
		possible := valuerange.Compare(x, y)
		if depthA == 0 && depthB == 0 {
			possible = t.ranges.Compare(a, b)
		}
		if holds, isKnown := possible.EvaluateRelation(in.Cond()); isKnown {
			return valuerange.NewExactRange(ir.I32, constfold.FromBool(holds))
		}
	} else if in.Args[0], in.Args[1] = a, b; depthA == 0 && depthB == 0 && t.builder.isAvailable(&in) {
		return t.ranges.Get(*t.builder.valueTable.findSlot(&in))
	}
	return valuerange.ComputeResultRange(&in, x, y)
}

// threadPaths clones the paths that have been found, and reports whether there were any.
func (t *jumpThreader) threadPaths() bool {
	if len(t.paths) == 0 {
		return false
	}
	defer t.StopTimer(t.StartTimer())
	t.CFG.RemoveUnreachableBlocks()
	t.Cloner.Begin()
	if t.firstClones == nil {
		t.firstClones = map[blockSequence]ir.BlockID{}
	}
	clear(t.firstClones)
	for i := range t.paths {
		p := &t.paths[i]
		if !t.hasAllEdges(p) {
			continue
		}
		first, ok := t.firstClones[p.blockSequence]
		if !ok {
			first = t.cloneSequence(&p.blockSequence)
			t.firstClones[p.blockSequence] = first
		}
		t.RedirectEdge(p.from, p.blocks[0], first)
	}
	t.Cloner.Finish()
	return true
}

// hasAllEdges reports whether all the edges of a path still exist.
func (t *jumpThreader) hasAllEdges(p *threadPath) bool {
	from := p.from
	for _, b := range append(p.blocks[:p.length:p.length], p.target) {
		preds := t.Blocks[b].Preds
		if !t.CFG.IsReachable(b) || len(preds) > 4*transform.MaxSearchedPreds || !slices.Contains(preds, from) {
			return false
		}
		from = b
	}
	return true
}

func (t *jumpThreader) cloneSequence(sequence *blockSequence) ir.BlockID {
	first, last := ir.NoBlock, ir.NoBlock
	for i, b := range sequence.blocks[:sequence.length] {
		next := sequence.target
		if i+1 < sequence.length {
			next = sequence.blocks[i+1]
		}
		clone := t.Cloner.CloneBlock(b)
		t.SetJump(clone, next)
		t.Cloner.LinkSuccessors(b, clone)
		if i == 0 {
			first = clone
		} else {
			t.RedirectEdge(last, b, clone)
		}
		last = clone
	}
	return first
}
