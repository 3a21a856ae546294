// Priority-based register assignment with eviction, as in LLVM's greedy allocator.
//
// Webs are assigned in order of descending length. A web takes a free register, preferring a
// hinted one, or evicts interfering webs of lower spill weight, which are queued again. A web that
// can do neither is deferred to live range splitting.
//
//	before: r0 = {a (weight 1)}; b (weight 9) interferes with a
//	after:  r0 = {b}; a takes another register or is split

package regalloc

import (
	"math/bits"
	"slices"
)

const (
	// maxEvictions is the eviction count up to which a web may still evict others.
	maxEvictions = 3
	// minCalleeSavedLossRatio is the fraction of a web's spill cost that is the estimated cost of
	// losing a callee-saved register, even if its calls never execute.
	minCalleeSavedLossRatio = 0.15
)

// assignWebs assigns one register to the whole of each web where possible, and defers the other
// webs.
func (ga *greedyAllocator) assignWebs() {
	ga.sortKeys, ga.deferredWebs, ga.partlyEvictedWebs = ga.sortKeys[:0], ga.deferredWebs[:0], ga.partlyEvictedWebs[:0]
	for v := range ga.webs {
		if w := &ga.webs[v]; w.refs.len() > 0 {
			if length := ga.computeSpillWeight(w); !w.isBlockLocal {
				ga.sortKeys = append(ga.sortKeys, makeDescendingKey(float32(length), int32(v)))
				ga.recordHint(w)
			}
		}
	}
	slices.Sort(ga.sortKeys)
	for _, key := range ga.sortKeys {
		ga.assignWeb(VReg(uint32(key)))
	}
	// Block-local intervals are colored best in order of their start, as in linear scan.
	for k, op := range ga.f.Operands {
		if v := ga.webs[op.VReg].parent; ga.webs[v].isBlockLocal && ga.refs[ga.webs[v].refs.start] == int32(k) {
			ga.assignWeb(v)
		}
	}
}

// computeSpillWeight sets w's costs and spill weight, marks its pinned positions, and returns the
// length of its live range.
func (ga *greedyAllocator) computeSpillWeight(w *web) (length int) {
	chunks := ga.getChunks(w)
	var executedInstCount, calls float64
	for i := range chunks {
		c := &chunks[i]
		c.markedPositions = 0
		length += bits.OnesCount64(c.livePositions)
		for live := c.livePositions; live != 0; {
			start := c.word*wordBits + pos(bits.TrailingZeros64(live))
			after := live + live&-live // carries past the lowest run of set bits
			end := c.word*wordBits + pos(bits.TrailingZeros64(after))
			live &= after
			executedInstCount += ga.freqPrefixSums[(end+writePhase)/phaseCount].all - ga.freqPrefixSums[start/phaseCount].all
			calls += ga.freqPrefixSums[(end+readPhase)/phaseCount].calls - ga.freqPrefixSums[(start+readPhase)/phaseCount].calls
		}
	}
	first, last := chunks[0].getFirstPos(), chunks[len(chunks)-1].getLastPos()
	block := &ga.f.Blocks[ga.blockOf[first/phaseCount]]
	w.isBlockLocal = first > makePos(block.Start, gapPhase) && last < makePos(block.End-1, writePhase)

	var reads, writes float32
	for _, k := range ga.getRefs(w) {
		op, info := &ga.f.Operands[k], ga.operands[k]
		freq := ga.getInstFreq(info.inst)
		if op.Constraint&Use != 0 {
			reads += freq
		}
		if op.Constraint&Def != 0 {
			writes += freq
		}
		start, end := makePos(info.inst, readPhase), makePos(info.inst+1, gapPhase)
		if info.mode == modePrecolored {
			w.hintRegs |= op.Loc.Reg().Set()
			if start, end = start-1, start; op.Constraint&Use == 0 {
				start, end = start+phaseCount, end+phaseCount
			}
		}
		if i := searchChunks(chunks, start>>6); i < len(chunks) && chunks[i].word == start>>6 {
			chunks[i].markedPositions |= chunks[i].livePositions & makeWordMask(start>>6, start, end)
		}
	}
	if w.info.Remat {
		w.spillCost = max(rematCost*(reads-writes*tieBreakFactor), 0)
	} else {
		w.spillCost, w.storeCost = reads+writes, min(3*writes/(reads+writes), 1)
	}
	w.callCost = float32(calls) * (w.getReloadCost() + w.storeCost)
	w.spillWeight = w.spillCost / float32(max(executedInstCount, minFreq))
	return length
}

// recordHint records w's hinted registers over its live range, so that interfering webs avoid
// them.
func (ga *greedyAllocator) recordHint(w *web) {
	if w.hintRegs != 0 && w.callCost == 0 {
		for _, c := range ga.getChunks(w) {
			ga.hintedRegs[c.word] |= w.hintRegs
		}
	}
}

// assignWeb assigns a register to v, and then to each web that this evicts.
func (ga *greedyAllocator) assignWeb(v VReg) {
	for ga.queue = append(ga.queue[:0], v); len(ga.queue) > 0; {
		v = ga.queue[len(ga.queue)-1]
		ga.queue = ga.queue[:len(ga.queue)-1]
		w := &ga.webs[v]
		free := ga.findFreeRegs(ga.classRegs[w.info.Class], ga.getChunks(w))
		if w.spillCost == 0 || !ga.tryAssignFreeReg(v, free) && (free != 0 || w.evictionCount > maxEvictions || !ga.tryEvict(v)) {
			ga.deferredWebs = append(ga.deferredWebs, v)
		}
	}
}

// tryAssignFreeReg assigns v the best register in free, and reports whether it did. It fails if
// the only candidates are unused callee-saved registers whose save cost exceeds the benefit.
func (ga *greedyAllocator) tryAssignFreeReg(v VReg, free RegSet) bool {
	w := &ga.webs[v]
	if noSaveRegs := free &^ ga.getUnusedCalleeSaved(); noSaveRegs != 0 {
		free = noSaveRegs
	} else if free == 0 || w.spillCost < ga.saveCost || w.callCost > 0 && w.callCost < ga.saveCost {
		return false
	}
	ga.assignWholeWeb(v, ga.selectBestReg(w, free))
	return true
}

// selectBestReg returns the register in free that eliminates the most moves for w.
func (ga *greedyAllocator) selectBestReg(w *web, free RegSet) Reg {
	var score [MaxRegs]float32
	var best RegSet
	var bestScore float32
	for _, k := range ga.getRefs(w) {
		regs, weight := ga.getOperandHint(k)
		for s := regs & free; s != 0; s &= s - 1 {
			r := s.First()
			if score[r] += weight * ga.getInstFreq(ga.operands[k].inst); score[r] > bestScore {
				best, bestScore = r.Set(), score[r]
			}
		}
	}
	if best != 0 {
		return best.First()
	}
	if !w.isBlockLocal {
		unhintedRegs := free
		for _, c := range ga.getChunks(w) {
			unhintedRegs &^= ga.hintedRegs[c.word]
		}
		if unhintedRegs != 0 {
			free = unhintedRegs
		}
	}
	return ga.pickPreferredReg(w.info.Class, free)
}

// getOperandHint returns the registers that operand k prefers for its web, and the cost that a
// match saves per execution of the instruction.
func (ga *greedyAllocator) getOperandHint(k int32) (RegSet, float32) {
	f := ga.f
	op, info := &f.Operands[k], ga.operands[k]
	if info.mode == modePrecolored {
		return op.Loc.Reg().Set(), moveCost
	}
	in := &f.Insts[info.inst]
	isCopy := in.Flags&IsCopy != 0
	var partnerRole Constraint // the constraint of the operand that should share a register with k
	switch {
	case op.Constraint&(Use|Def) == Def && isCopy:
		partnerRole = Use
	case op.Constraint&(Use|Def) == Def:
		partnerRole = Hint
	case isCopy || op.Constraint&Hint != 0:
		partnerRole = Def
	default:
		return 0, 0
	}
	weight := float32(moveCost)
	if !isCopy {
		weight /= 4
	}
	var assignedRegs, hintedRegs RegSet
	for j := in.Start; j < in.End; j++ {
		switch other := &f.Operands[j]; {
		case other.Constraint&partnerRole == 0 || ga.operands[j].mode == modeIgnored:
		case other.Loc.IsReg():
			assignedRegs |= other.Loc.Reg().Set()
		case other.Loc == NoLoc:
			hintedRegs |= ga.webs[ga.webs[other.VReg].parent].hintRegs
		}
	}
	if assignedRegs != 0 {
		return assignedRegs, weight
	}
	return hintedRegs, weight / 2
}

// assignWholeWeb assigns r to the whole live range of v.
func (ga *greedyAllocator) assignWholeWeb(v VReg, r Reg) {
	w := &ga.webs[v]
	w.wholeReg = RegLoc(r)
	for _, c := range ga.getChunks(w) {
		ga.assignSegment(v, r, c.word, c.livePositions, c.markedPositions, false)
	}
	for _, k := range ga.getRefs(w) {
		if ga.operands[k].mode == modeWeb {
			ga.f.Operands[k].Loc = w.wholeReg
		}
	}
}

// canEvict reports whether w may evict other.
func (w *web) canEvict(other *web) bool {
	if w.callCost == 0 || other.callCost == 0 {
		return w.spillWeight > other.spillWeight
	}
	// Both webs cross calls, and the evicted one can be split around them.
	computePriority := func(w *web) float32 { return w.spillWeight * min(1, minCalleeSavedLossRatio+w.callCost/w.spillCost) }
	return computePriority(w) > computePriority(other)
}

// tryEvict assigns v the register whose interfering webs have the least total spill weight,
// provided that v can evict all of them. It reports whether it did.
func (ga *greedyAllocator) tryEvict(v VReg) bool {
	w := &ga.webs[v]
	chunks := ga.getChunks(w)
	regs := ga.classRegs[w.info.Class]
	for i := 0; i < len(chunks) && regs != 0; i++ {
		regs &^= findOverlappingRegs(ga.reserved.getRow(chunks[i].word), regs, chunks[i].livePositions)
	}
	var best RegSet
	var minCost float32
	for ; regs != 0; regs &= regs - 1 {
		var penalty float32
		ok := ga.forEachInterferingWeb(regs.First(), chunks, func(other VReg) bool {
			penalty += ga.webs[other].spillWeight
			return w.canEvict(&ga.webs[other]) && (best == 0 || penalty < minCost)
		})
		if ok {
			best, minCost = regs.First().Set(), penalty
		}
	}
	if best == 0 {
		return false
	}
	r := best.First()
	evicted := len(ga.queue)
	ga.forEachInterferingWeb(r, chunks, func(other VReg) bool {
		ga.queue = append(ga.queue, other)
		return true
	})
	for _, other := range ga.queue[evicted:] {
		ga.unassignWeb(&ga.webs[other])
		ga.webs[other].evictionCount++
	}
	ga.assignWholeWeb(v, r)
	return true
}

// forEachInterferingWeb calls visit once for each web that is assigned r within chunks. It stops
// and returns false when visit does.
func (ga *greedyAllocator) forEachInterferingWeb(r Reg, chunks []chunk, visit func(VReg) bool) bool {
	ga.visitStamp++
	for _, ch := range chunks {
		for i := *ga.segmentHeads.getCell(ch.word, r); i != 0; i = ga.segments[i].next {
			seg := &ga.segments[i]
			if w := &ga.webs[seg.web]; seg.mask&ch.livePositions != 0 && w.visitStamp != ga.visitStamp {
				if w.visitStamp = ga.visitStamp; !visit(seg.web) {
					return false
				}
			}
		}
	}
	return true
}
