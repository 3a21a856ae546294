// Live range splitting and spilling: the driver for webs that have no single register. An operand
// outside every register region becomes a memory operand or gets a scratch register.
//
//	use v (memory allowed)            use s0
//	use v (register only)      =>     r1 <- s0; use r1

package regalloc

import "slices"

// getSplitBudget returns the step limit for all minimum cuts of a function. After half of it each
// web gets at most one register, and after all of it webs stay in memory. The affected webs are
// those of lowest spill weight.
func (ga *greedyAllocator) getSplitBudget() int {
	const baseSteps, stepsPerInst = 1 << 18, 300
	return baseSteps + stepsPerInst*len(ga.f.Insts)
}

// splitWebs splits the deferred webs, and then those that were partly evicted.
func (ga *greedyAllocator) splitWebs() {
	ga.sortKeys, ga.network.stepCount = ga.sortKeys[:0], 0
	for _, v := range ga.deferredWebs {
		ga.sortKeys = append(ga.sortKeys, makeDescendingKey(ga.webs[v].spillWeight, int32(v)))
	}
	slices.Sort(ga.sortKeys)
	for _, key := range ga.sortKeys {
		ga.splitWeb(VReg(uint32(key)), true)
	}
	for _, v := range ga.partlyEvictedWebs { // excludes webs that this loop evicts for a scratch register
		if w := &ga.webs[v]; w.isPartlyEvicted && ga.network.stepCount < ga.getSplitBudget() {
			ga.unassignWeb(w)
			ga.splitWeb(v, false)
		}
	}
}

// splitWeb assigns registers to the regions of v where that is profitable. v must have no
// segments.
func (ga *greedyAllocator) splitWeb(v VReg, allowEviction bool) {
	w := &ga.webs[v]
	w.isPartlyEvicted = false
	if w.spillCost > 0 && ga.tryAssignFreeReg(v, ga.findFreeRegs(ga.classRegs[w.info.Class], ga.getChunks(w))) {
		return
	}
	if ga.network.stepCount < ga.getSplitBudget() {
		ga.splitIntoRegions(v, allowEviction)
	}
	for _, k := range ga.getRefs(w) {
		switch op := &ga.f.Operands[k]; {
		case op.Loc != NoLoc: // precolored, or in a register region
		case ga.canFoldSlot(k) || w.info.Remat && op.Constraint&Def != 0:
			op.Loc = inMemory
		default:
			ga.assignScratchReg(v, k)
		}
	}
}

// assignScratchReg assigns a scratch register to operand k of v, which is in memory there.
// reserveInstRegs guarantees that some register is not pinned by another operand.
func (ga *greedyAllocator) assignScratchReg(v VReg, k int32) {
	w, op, inst := &ga.webs[v], &ga.f.Operands[k], ga.operands[k].inst
	start, end := getOperandRange(inst, op.Constraint)
	regs := ga.classRegs[w.info.Class]
	found := ga.queryInterference(regs, start, end)
	extent := []chunk{{livePositions: makeWordMask(start>>6, start, end), word: start >> 6}}
	free, unusedRegs := regs&^found.busy, found.busy&^found.pinned
	if noSaveRegs := free &^ ga.getUnusedCalleeSaved(); noSaveRegs != 0 || unusedRegs != 0 && 2*ga.getInstFreq(inst) < ga.saveCost {
		free = noSaveRegs
	}
	if hint, _ := ga.getOperandHint(k); free&hint != 0 {
		free &= hint
	}
	if free == 0 {
		minCost := float32(infiniteCapacity)
		for ; unusedRegs != 0; unusedRegs &= unusedRegs - 1 {
			ga.forEachInterferingWeb(unusedRegs.First(), extent, func(other VReg) bool {
				if spillWeight := ga.webs[other].spillWeight; spillWeight < minCost {
					free, minCost = unusedRegs.First().Set(), spillWeight
				}
				return true
			})
		}
	}
	r := ga.pickPreferredReg(w.info.Class, free)
	ga.assignSegment(v, r, extent[0].word, extent[0].livePositions, extent[0].livePositions, true)
	op.Loc, ga.operands[k].mode = RegLoc(r), modeScratch
}
