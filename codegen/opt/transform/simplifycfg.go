package transform

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// A CFGSimplifier implements control-flow graph simplification (SimplifyCFG). It removes unreachable
// blocks, trivial phis and empty blocks, and merges straight-line chains of blocks.
//
//	b0: branch v1 -> b1 b2
//	b1: jump -> b2           =>   b0: return
//	b2: return
type CFGSimplifier struct {
	*Context
	dfs          ir.DFS
	markedBlocks BlockSet
	blockMap     []ir.BlockID // by block
	firstIndex   []int32      // by block: its index among the distinct successors of a terminator
	succIndices  []int32      // by old successor index: the new one
}

// RemoveUnreachableBlocks deletes the unreachable blocks, and removes from Preds the edges that no
// longer exist, as after SetJump.
func (s *CFGSimplifier) RemoveUnreachableBlocks() {
	s.MarkCFGChanged()
	s.dfs.ComputeOrder(&s.Func)
	rank := s.dfs.RPONumber
	s.Order = slices.DeleteFunc(s.Order, func(b ir.BlockID) bool { return rank[b] == 0 })
	for _, b := range s.Order {
		block := &s.Blocks[b]
		for i := len(block.Preds) - 1; i >= 0; i-- {
			pred := block.Preds[i]
			if succs := s.Blocks[pred].Succs; rank[pred] == 0 || len(succs) == 0 || len(succs) == 1 && succs[0] != b {
				s.RemovePred(b, i)
			}
		}
	}
}

// IsReachable reports whether b survived the last RemoveUnreachableBlocks.
func (s *CFGSimplifier) IsReachable(b ir.BlockID) bool { return s.dfs.RPONumber[b] != 0 }

// Simplify removes trivial phis, dead code, empty blocks and redundant jumps. Every block must be
// reachable. It reports whether it removed a phi or a branch, which may enable further folding.
func (s *CFGSimplifier) Simplify() bool {
	changed := s.removeTrivialPhis()
	for range 3 {
		s.EliminateDeadCode()
		removedBranch := s.bypassEmptyBlocks()
		s.mergePhiBlocks()
		s.mergeChains()
		if !removedBranch {
			break
		}
		changed = true
	}
	return changed
}

// removeTrivialPhis replaces each phi that can have only one value.
func (s *CFGSimplifier) removeTrivialPhis() bool {
	const maxRounds = 8
	round := 0
	for ; round < maxRounds; round++ {
		removed := false
		for _, b := range s.Order {
			for _, v := range s.Blocks[b].Insts {
				if op := s.Insts[v].Op; op == ir.Nop {
					continue
				} else if op != ir.Phi {
					break
				}
				if unique := s.findUniqueOperand(v); unique != ir.None {
					s.Replace(v, unique)
					removed = true
				}
			}
		}
		if !removed {
			break
		}
	}
	return round > 0
}

// findUniqueOperand returns the only operand of a phi other than the phi itself, or None if it has several.
func (s *CFGSimplifier) findUniqueOperand(phi ir.Value) ir.Value {
	unique := ir.None
	for _, a := range s.Operands(phi) {
		if a = s.Resolve(a); a != phi && a != unique {
			if unique != ir.None {
				return ir.None
			}
			unique = a
		}
	}
	if unique == ir.None {
		return s.Undef(s.TypeOf(phi))
	}
	return unique
}

// isEmpty reports whether a block contains only a Jump.
func (s *CFGSimplifier) isEmpty(b ir.BlockID) bool {
	return s.Insts[s.Blocks[b].Insts[0]].Op == ir.Jump
}

// bypassEmptyBlocks redirects edges past empty blocks whose successors have no phis. It reports whether
// a branch was left with one successor.
func (s *CFGSimplifier) bypassEmptyBlocks() (removedBranch bool) {
	s.blockMap = grow.Zeroed(s.blockMap, len(s.Blocks))
	target, found := s.blockMap, false // Entry means "not bypassed"
	for _, b := range slices.Backward(s.Order) {
		block := &s.Blocks[b]
		if b == ir.Entry || !s.isEmpty(b) || s.HasPhis(block.Succs[0]) || !s.CanRedirectEdges(block.Preds[0]) {
			continue
		}
		if end := findFinalTarget(target, block.Succs[0]); end != b {
			target[b], found = end, true
		}
	}
	if !found {
		return false
	}
	s.Order = slices.DeleteFunc(s.Order, func(b ir.BlockID) bool { return target[b] != ir.Entry })
	for _, b := range s.Order {
		succs, redirected := s.Blocks[b].Succs, false
		for i, succ := range succs {
			if target[succ] != ir.Entry {
				succs[i], redirected = findFinalTarget(target, succ), true
			}
		}
		if redirected && len(succs) > 1 && s.deduplicateSuccs(b) {
			removedBranch = true
		}
	}
	s.ComputePreds()
	s.MarkCFGChanged()
	return removedBranch
}

// findFinalTarget follows next from b to a block that it maps to Entry, with path compression.
func findFinalTarget(next []ir.BlockID, b ir.BlockID) ir.BlockID {
	end := b
	for next[end] != ir.Entry {
		end = next[end]
	}
	for b != end {
		b, next[b] = next[b], end
	}
	return end
}

// deduplicateSuccs makes the successors of a Branch or a Switch distinct again, and reports whether only
// one is left.
func (s *CFGSimplifier) deduplicateSuccs(b ir.BlockID) bool {
	block := &s.Blocks[b]
	s.markedBlocks.Reset(len(s.Blocks))
	s.firstIndex, s.succIndices = grow.EnsureIndex(s.firstIndex, len(s.Blocks)), s.succIndices[:0]
	distinct := block.Succs[:0]
	for _, succ := range block.Succs {
		if !s.markedBlocks.Has(succ) {
			s.markedBlocks.Add(succ)
			s.firstIndex[succ] = int32(len(distinct))
			distinct = append(distinct, succ)
		}
		s.succIndices = append(s.succIndices, s.firstIndex[succ])
	}
	switch len(distinct) {
	case len(block.Succs):
		return false
	case 1:
		s.SetJump(b, distinct[0])
		return true
	}
	// Copies of the function share its lists of cases, so this one is not edited in place.
	block.Succs = distinct
	in := s.Terminator(b)
	cases := make([]ir.Case, 0, len(s.Switches[in.Imm]))
	for _, c := range s.Switches[in.Imm] {
		c.Succ = s.succIndices[c.Succ]
		if n := len(cases) - 1; n >= 0 && cases[n].Succ == c.Succ && cases[n].High+1 == c.Low {
			cases[n].High = c.High
		} else if c.Succ != 0 {
			cases = append(cases, c)
		}
	}
	in.Imm, s.Switches = int64(len(s.Switches)), append(s.Switches, cases)
	return false
}

// mergePhiBlocks merges into each block with phis the predecessors that contain only phis for it.
func (s *CFGSimplifier) mergePhiBlocks() {
	merged := false
	for _, b := range slices.Backward(s.Order) {
		if len(s.Blocks[b].Insts) == 0 || !s.HasPhis(b) {
			continue
		}
		s.markedBlocks.Reset(len(s.Blocks))
		for _, pred := range s.Blocks[b].Preds {
			s.markedBlocks.Add(pred)
		}
		for i := 0; i < len(s.Blocks[b].Preds); i++ {
			if s.canMergePhiBlock(b, i) {
				s.mergePhiBlock(b, i)
				merged = true
			}
		}
	}
	if merged {
		s.removeMergedBlocks()
	}
}

// removeMergedBlocks removes from Order the blocks that have no instructions.
func (s *CFGSimplifier) removeMergedBlocks() {
	s.Order = slices.DeleteFunc(s.Order, func(b ir.BlockID) bool { return len(s.Blocks[b].Insts) == 0 })
	s.MarkCFGChanged()
}

// canMergePhiBlock reports whether the predecessors of b's predecessor with index i can branch directly to b. The
// predecessors of b must be marked.
func (s *CFGSimplifier) canMergePhiBlock(b ir.BlockID, i int) bool {
	const maxPreds = 256 // so that nested joins are not copied repeatedly
	pred := s.Blocks[b].Preds[i]
	block, phis := &s.Blocks[pred], s.Phis(pred)
	if pred == ir.Entry || pred == b || len(block.Insts) != len(phis)+1 || s.Terminator(pred).Op != ir.Jump ||
		len(block.Preds) > maxPreds {
		return false
	}
	for _, outerPred := range block.Preds {
		if s.markedBlocks.Has(outerPred) || s.Terminator(outerPred).Op != ir.Jump && s.Terminator(outerPred).Op != ir.Branch {
			return false
		}
	}
	// Each phi of p must have its one use in a phi of b.
	forwardedCount := 0
	for _, phi := range s.Phis(b) {
		if a := s.Operands(phi)[i]; s.Insts[a].Block == pred {
			if forwardedCount++; s.UseCount(a) != 1 {
				return false
			}
		}
	}
	return forwardedCount == len(phis)
}

func (s *CFGSimplifier) mergePhiBlock(b ir.BlockID, i int) {
	pred := s.Blocks[b].Preds[i]
	preds := s.Blocks[pred].Preds
	for _, phi := range s.Phis(b) {
		in := &s.Insts[phi]
		old := s.Args(in)[i]
		for j := range preds {
			a := old
			if s.Insts[old].Block == pred {
				a = s.Operands(old)[j]
			} else if j > 0 {
				s.AddUse(a)
			}
			if j == 0 {
				s.Args(in)[i] = a
			} else {
				s.AppendArg(in, a)
			}
		}
	}
	s.Blocks[b].Preds[i] = preds[0]
	s.Blocks[b].Preds = append(s.Blocks[b].Preds, preds[1:]...)
	for _, outerPred := range preds {
		s.markedBlocks.Add(outerPred)
		s.ReplaceSucc(outerPred, pred, b)
	}
	s.Blocks[pred].Insts = nil
}

// mergeChains appends to each block that ends in a Jump its successor, if that has no other predecessor.
func (s *CFGSimplifier) mergeChains() {
	s.blockMap = grow.Zeroed(s.blockMap, len(s.Blocks))
	mergedInto, merged := s.blockMap, false // holds the block plus one
	for _, b := range s.Order {
		block := &s.Blocks[b]
		if len(block.Insts) == 0 || !s.canMergeWithSucc(b) || s.canMergeWithPred(b) {
			continue
		}
		s.BeginList(b)
		last := b
		for ; s.canMergeWithSucc(last); last = s.Blocks[last].Succs[0] {
			s.List = append(s.List, s.Blocks[last].Insts[:len(s.Blocks[last].Insts)-1]...)
			s.Blocks[last].Insts = s.Blocks[last].Insts[:0]
		}
		s.List = append(s.List, s.Blocks[last].Insts...)
		s.Blocks[last].Insts = nil
		for _, v := range s.List {
			s.Insts[v].Block = b
		}
		s.CommitList()
		block.Succs, mergedInto[last], merged = s.Blocks[last].Succs, b+1, true
	}
	if merged {
		s.removeMergedBlocks()
		s.renamePreds(mergedInto)
	}
}

func (s *CFGSimplifier) canMergeWithSucc(b ir.BlockID) bool {
	if s.Terminator(b).Op != ir.Jump {
		return false
	}
	next := s.Blocks[b].Succs[0]
	return len(s.Blocks[next].Preds) == 1 && !s.HasPhis(next)
}

func (s *CFGSimplifier) canMergeWithPred(b ir.BlockID) bool {
	preds := s.Blocks[b].Preds
	return len(preds) == 1 && len(s.Blocks[preds[0]].Insts) > 0 && s.canMergeWithSucc(preds[0])
}

// renamePreds replaces each predecessor p for which names[p] is not zero by the block names[p]-1.
func (s *CFGSimplifier) renamePreds(names []ir.BlockID) {
	for _, b := range s.Order {
		for i, pred := range s.Blocks[b].Preds {
			if int(pred) < len(names) && names[pred] != 0 {
				s.Blocks[b].Preds[i] = names[pred] - 1
			}
		}
	}
}
