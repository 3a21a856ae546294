package slp

import (
	"cmp"
	"slices"

	"zcc/codegen/ir"
)

// versioning is code versioning on run-time overlap checks, for straight-line code. The instructions that
// plans need to reorder become a separate block, which is vectorized in a second pass, and a scalar
// clone of it runs where the accesses overlap.
//
//	a[0] = b[0] + 1; ... a[7] = b[7] + 1;    =>    if (a[0:8] and b[0:8] are disjoint) a[0:8] = b[0:8] + 1;
//	                                               else { a[0] = b[0] + 1; ... a[7] = b[7] + 1; }
type versioning struct {
	// isAllowed is set in the first pass, and checkedConflicts holds the conflicts that the second may ignore.
	isAllowed        bool
	checkedConflicts map[memoryConflict]bool
	deferredSeeds    [][]seed // of the current region
	requests         []versionRequest
}

// A versionRequest selects the instructions from first to last of a block for versioning.
type versionRequest struct {
	first, last ir.Value
	checks      []overlapCheck
	conflicts   []memoryConflict // which the checks disprove
}

// An overlapCheck tests that two ranges of bytes are disjoint.
type overlapCheck [2]byteRange

// A byteRange is the bytes between two offsets from a base.
type byteRange struct {
	pointer    ir.Value
	address    address // of pointer
	start, end int64
}

const (
	// checkCost is that of one overlapCheck.
	checkCost = 3
	// minVersionedGain is the minimum gain net of the checks, which offsets the size of the clone.
	minVersionedGain = 10
	maxCheckCount    = 16
	maxAddressDepth  = 6
)

func (v *versioning) reset() {
	if v.checkedConflicts == nil {
		v.checkedConflicts = map[memoryConflict]bool{}
	}
	clear(v.checkedConflicts)
	v.isAllowed, v.requests = true, v.requests[:0]
}

// deferToVersioning keeps seeds, whose plan has conflicts, for requestVersioning if the checks are profitable.
func (p *vectorizer) deferToVersioning(seeds []seed, candidate *plan) bool {
	checks := p.mergeChecks(nil, candidate.conflicts)
	if len(checks) > maxCheckCount || candidate.getGain()-checkCost*len(checks) < minVersionedGain/2 {
		return false
	}
	p.versioning.deferredSeeds = append(p.versioning.deferredSeeds, seeds)
	return true
}

// mergeChecks adds conflicts to checks, which have one entry for each pair of bases.
func (r *region) mergeChecks(checks []overlapCheck, conflicts []memoryConflict) []overlapCheck {
	for _, c := range conflicts {
		var check overlapCheck
		for i, v := range [...]ir.Value{c.first, c.second} {
			a := r.getAddress(v)
			check[i] = byteRange{r.Resolve(r.Insts[v].Args[0]), a.add(-int(r.Insts[v].Offset())), a.offset, a.offset + int64(r.getAccessSize(v))}
		}
		slices.SortFunc(check[:], func(a, b byteRange) int { return cmp.Compare(a.address.base, b.address.base) })
		i := slices.IndexFunc(checks, func(other overlapCheck) bool {
			return other[0].address.base == check[0].address.base && other[1].address.base == check[1].address.base
		})
		if i < 0 {
			checks = append(checks, check)
			continue
		}
		for j, added := range check {
			checks[i][j].start, checks[i][j].end = min(checks[i][j].start, added.start), max(checks[i][j].end, added.end)
		}
	}
	return checks
}

// requestVersioning plans the deferred seeds again, now that the rest of the region is final, and requests
// one version for all of them.
func (p *vectorizer) requestVersioning() {
	var checks []overlapCheck
	var conflicts []memoryConflict
	first, last, gain := len(p.scalars), 0, 0
	for _, seeds := range p.versioning.deferredSeeds {
		if candidate := p.choosePlan(seeds); candidate != nil && candidate.isProfitable() && len(candidate.phis) == 0 && len(checks) <= maxCheckCount {
			checks, conflicts = p.mergeChecks(checks, candidate.conflicts), append(conflicts, candidate.conflicts...)
			first, last, gain = min(first, candidate.firstPosition), max(last, candidate.lastPosition), gain+candidate.getGain()
		}
	}
	if gain -= checkCost * len(checks); len(checks) == 0 || len(checks) > maxCheckCount || gain < minVersionedGain {
		return
	}
	// The clone size must be proportional to the gain, and first and last must be in the block's list.
	maxSizePerGain := 3
	if p.Analyses.Frequency(); p.Blocks[p.block].Freq > 1 {
		maxSizePerGain *= 2
	}
	if last-first > maxSizePerGain*gain || slices.ContainsFunc(p.scalars[first:last+1], func(s scalar) bool {
		return p.Insts[s.value].Op.Is(ir.NoDuplicate|ir.Pinned) || p.TypeOf(s.value) == ir.F80
	}) || p.Insts[p.scalars[first].value].Op == ir.Nop {
		return
	}
	for _, check := range checks {
		if !p.isComputableAt(check[0].pointer, first, 0) || !p.isComputableAt(check[1].pointer, first, 0) {
			return
		}
	}
	p.versioning.requests = append(p.versioning.requests, versionRequest{p.scalars[first].value, p.scalars[last].value, checks, conflicts})
}

// isComputableAt reports whether v is available before a position, or is integer arithmetic on such values.
func (r *region) isComputableAt(v ir.Value, position, depth int) bool {
	in := &r.Insts[v]
	return r.getPosition(v) < position || depth < maxAddressDepth && in.Op.Is(ir.IntArithmetic) && r.CanSpeculate(in) &&
		r.isComputableAt(in.Args[0], position, depth+1) && r.isComputableAt(in.Args[1], position, depth+1)
}

// versionRegions applies the requests, and returns the blocks that the checks guard.
func (p *vectorizer) versionRegions() (blocks []ir.BlockID) {
	v := &p.versioning
	v.isAllowed = false
	var checkBlocks [][]ir.BlockID
	v.requests = slices.DeleteFunc(v.requests, func(request versionRequest) bool {
		guarded := p.extractBlock(request.first, request.last)
		if guarded != ir.NoBlock {
			blocks, checkBlocks = append(blocks, guarded), append(checkBlocks, p.emitChecks(guarded, request.checks))
		}
		return guarded == ir.NoBlock
	})
	if len(blocks) == 0 {
		return nil
	}
	p.Cloner.Begin()
	for i, guarded := range blocks {
		fallback := p.Cloner.CloneBlock(guarded)
		p.Cloner.LinkSuccessors(guarded, fallback)
		p.Blocks[fallback].Preds = p.NewEdges(checkBlocks[i]...)
		for _, b := range checkBlocks[i] {
			p.Blocks[b].Succs = p.NewEdges(p.Blocks[b].Succs[0], fallback)
		}
		for _, c := range v.requests[i].conflicts {
			v.checkedConflicts[c] = true
		}
	}
	p.MarkCFGChanged()
	p.Cloner.Finish()
	for i, request := range v.requests {
		blocks[i] = p.Insts[request.last].Block
	}
	return slices.DeleteFunc(blocks, func(b ir.BlockID) bool { return !slices.Contains(p.Order, b) })
}

// extractBlock makes the instructions from first to last a block, or returns NoBlock if either is deleted.
func (p *vectorizer) extractBlock(first, last ir.Value) ir.BlockID {
	b := p.Insts[first].Block
	start, end := slices.Index(p.Blocks[b].Insts, first), slices.Index(p.Blocks[b].Insts, last)
	if start < 0 || end < start {
		return ir.NoBlock
	}
	p.splitBlock(b, end+1)
	return p.splitBlock(b, start)
}

// splitBlock moves the instructions of b from an index on to a new block, to which b then jumps.
func (p *vectorizer) splitBlock(b ir.BlockID, index int) ir.BlockID {
	tail, insts := p.NewBlock(), p.Blocks[b].Insts
	p.Order = slices.Insert(p.Order, slices.Index(p.Order, b)+1, tail)
	p.Blocks[tail] = ir.Block{Insts: p.NewInstList(insts[index:]...), Succs: p.Blocks[b].Succs, Preds: p.NewEdges(b), Freq: p.Blocks[b].Freq}
	for _, v := range insts[index:] {
		p.Insts[v].Block = tail
	}
	for _, succ := range p.Blocks[tail].Succs {
		preds := p.Blocks[succ].Preds
		preds[slices.Index(preds, b)] = tail
	}
	p.Blocks[b].Insts = append(insts[:index], p.NewInst(ir.Inst{Op: ir.Jump, Block: b, Loc: p.Insts[insts[index]].Loc}))
	p.Blocks[b].Succs = p.NewEdges(tail)
	return tail
}

// emitChecks puts a block for each check before guarded. Their branches still lack the edge for failure.
func (p *vectorizer) emitChecks(guarded ir.BlockID, checks []overlapCheck) (blocks []ir.BlockID) {
	var emitCopy func(v ir.Value) ir.Value
	emitCopy = func(v ir.Value) ir.Value {
		in := p.Insts[p.Resolve(v)]
		if in.Block != guarded {
			return p.Resolve(v)
		}
		in.Args[0], in.Args[1] = emitCopy(in.Args[0]), emitCopy(in.Args[1])
		return p.Emit(in)
	}
	p.CurrentLoc = p.Terminator(guarded).Loc
	for _, check := range checks {
		b := p.SplitEdge(guarded, 0, 0)
		p.BeginList(b)
		x, y := check[0], check[1]
		// The ranges overlap if the last byte of x is at most both their lengths, less two, after the first of y.
		distance := p.EmitOp(ir.Sub, ir.I64, emitCopy(x.pointer), emitCopy(y.pointer))
		distance = p.EmitOp(ir.Add, ir.I64, distance, p.Const(ir.I64, (x.end-1-x.address.offset)-(y.start-y.address.offset)))
		isDisjoint := p.EmitCompare(ir.UGt, distance, p.Const(ir.I64, x.end-x.start+y.end-y.start-2))
		p.Emit(ir.Inst{Op: ir.Branch, Aux: uint8(ir.Likely), Args: [3]ir.Value{isDisjoint}})
		p.CommitList()
		blocks = append(blocks, b)
	}
	return blocks
}
