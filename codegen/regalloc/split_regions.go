// Region splitting by minimum cut, the counterpart of SpillPlacement in LLVM's greedy allocator.
// Each round chooses a register and the set of graph nodes with the highest gain from it.
//
//	loop1: use v            loop1: use v:r0
//	call             =>     call                v is in memory
//	loop2: use v            loop2: use v:r0

package regalloc

// maxRegions is the largest number of distinct registers assigned to a split web.
const maxRegions = 6

// splitIntoRegions assigns v one register region after another while the gain is positive.
func (ga *greedyAllocator) splitIntoRegions(v VReg, allowEviction bool) {
	w, g := &ga.webs[v], &ga.graph
	ga.buildGraph(w, true)
	ga.computeSplitCosts(w, allowEviction)
	ga.network.buildArcs(g)
	regs := ga.classRegs[w.info.Class]
	for round := range maxRegions {
		r, ok := ga.findBestRegion(w, &regs, round > 0)
		if !ok {
			break
		}
		for _, i := range ga.regionNodes {
			g.nodes[i].reg = r.Set()
		}
		regs &^= r.Set()
		ga.usedCalleeSaved |= r.Set() & ga.calleeSaved
		if ga.network.stepCount > ga.getSplitBudget()/2 {
			break
		}
	}
	ga.commitRegions(v)
	for i, k := range ga.getRefs(w) {
		if reg := g.nodes[g.defNodes[i]].reg; reg != 0 && ga.operands[k].mode == modeWeb {
			ga.f.Operands[k].Loc = RegLoc(reg.First())
		}
	}
}

// computeSplitCosts computes each graph node's gain from a register, and the interference of each
// node and edge.
func (ga *greedyAllocator) computeSplitCosts(w *web, allowEviction bool) {
	g, regs := &ga.graph, ga.classRegs[w.info.Class]
	queryRange := func(start, end pos) interference {
		o := ga.queryInterference(regs, start, end)
		if !allowEviction {
			o.pinned = o.busy
		}
		return o
	}
	for i := range g.nodes {
		n := &g.nodes[i]
		n.interference, n.evictionCost = queryRange(n.start, n.end), n.freq
		if n.hasDef {
			n.evictionCost += n.freq / 2
		}
	}
	for i := range g.edges {
		edge := &g.edges[i]
		edge.interference = queryRange(g.getEdgeRange(edge))
		from := &g.nodes[edge.from]
		from.evictionCost -= edge.freq
	}
	for i, k := range ga.getRefs(w) {
		c, info := ga.f.Operands[k].Constraint, ga.operands[k]
		precoloredDef := info.mode == modePrecolored || ga.f.Insts[info.inst].Flags&IsCopy != 0
		hint, hintGain := ga.getOperandHint(k)
		addGain := func(n *webNode, gain float32) {
			if precoloredDef {
				gain -= moveCost
			}
			n.gain += gain * n.freq * tieBreakFactor
			if hint != 0 {
				n.hint, n.hintGain = hint, hintGain*n.freq*tieBreakFactor
			}
		}
		if c&Use != 0 {
			gain := w.getReloadCost()
			if !precoloredDef && ga.canFoldSlot(k) {
				gain = foldedCost
			}
			addGain(&g.nodes[g.useNodes[i]], gain)
		}
		switch {
		case c&Def == 0 || info.isDiscarded():
		case w.info.Remat:
			addGain(&g.nodes[g.defNodes[i]], -rematCost*tieBreakFactor)
		case c&Use != 0:
			addGain(&g.nodes[g.defNodes[i]], w.storeCost+updateCost)
		default:
			addGain(&g.nodes[g.defNodes[i]], w.storeCost)
		}
	}
}

// findBestRegion returns the register in regs with the highest gain, and lists the nodes of its
// region in ga.regionNodes. hasRegions is set if some nodes already have a register. If the
// caller-saved or the callee-saved registers have no gain, they are removed from regs.
//
// One cut per register would be slow, so only the best candidate of each kind is evaluated. To
// choose the caller-saved candidate, a first cut for an ideal register, which is free wherever any
// is, identifies the profitable ranges between calls.
func (ga *greedyAllocator) findBestRegion(w *web, regs *RegSet, hasRegions bool) (best Reg, ok bool) {
	if !ga.hasUnassignedReference() {
		return 0, false
	}
	var maxGain float32
	considerCandidate := func(kind RegSet, r Reg, gain float32) {
		if gain <= 0 {
			*regs &^= kind
		}
		if gain > maxGain {
			best, maxGain, ok = r, gain, true
			ga.regionNodes = ga.network.appendSourceSide(ga.regionNodes[:0])
		}
	}
	if kind := *regs &^ ga.calleeSaved; kind != 0 {
		r, gain := kind.First(), ga.computeRegionCut(w, kind, false)
		if gain > 0 {
			var exact bool
			if r, exact = ga.findLeastInterferingReg(w, kind, true); !exact || hasRegions {
				gain = ga.computeRegionCut(w, r.Set(), true)
			}
		}
		considerCandidate(kind, r, gain)
	}
	kind := *regs & ga.calleeSaved
	if w.spillCost-maxGain < ga.saveCost {
		kind &= ga.usedCalleeSaved
	}
	if kind != 0 {
		r, _ := ga.findLeastInterferingReg(w, kind, false)
		gain := ga.computeRegionCut(w, r.Set(), true)
		if !ga.usedCalleeSaved.Has(r) {
			gain -= ga.saveCost
		}
		considerCandidate(kind, r, gain)
	}
	return best, ok
}

// hasUnassignedReference reports whether some node with a reference has no register yet.
func (ga *greedyAllocator) hasUnassignedReference() bool {
	for i := range ga.graph.nodes {
		if n := &ga.graph.nodes[i]; n.hasReference && n.reg == 0 {
			return true
		}
	}
	return false
}

// containsAll reports whether s contains every register in regs.
func (s RegSet) containsAll(regs RegSet) bool { return regs&^s == 0 }

// computeGain returns the gain of assigning n the best register in regs.
func (n *webNode) computeGain(regs RegSet) float32 {
	gain := n.gain
	if n.hint&regs&^n.pinned != 0 {
		gain += n.hintGain
	}
	if n.busy.containsAll(regs) {
		gain -= max(n.evictionCost, 0)
	}
	return gain
}

// An edgeCostModel gives the cost of the moves on an edge, given the registers at its ends. The empty set
// represents memory.
type edgeCostModel struct {
	*webEdge
	fromBusy, toBusy    RegSet
	storeCost, loadCost float32
}

// getExitCost returns the cost of leaving register a, including the reload of any web that was
// evicted from it.
func (model *edgeCostModel) getExitCost(a RegSet) float32 {
	if model.fromBusy.containsAll(a) {
		return model.storeCost + model.freq
	}
	return model.storeCost
}

// getEntryCost returns the cost of entering register b, including the expected spill of any web
// that is evicted from it.
func (model *edgeCostModel) getEntryCost(b RegSet) float32 {
	if model.toBusy.containsAll(b) {
		return model.loadCost + model.freq/2
	}
	return model.loadCost
}

func (model *edgeCostModel) getTransitionCost(a, b RegSet) float32 {
	switch {
	case a == b && (a == 0 || !model.pinned.containsAll(a)):
		return 0
	case b == 0:
		return model.getExitCost(a)
	case a == 0:
		return model.getEntryCost(b)
	case a != b && !model.busy.containsAll(a|b):
		return model.getExitCost(a) + model.getEntryCost(b) - model.storeCost - model.loadCost + moveCost*model.freq
	}
	return model.getExitCost(a) + model.getEntryCost(b)
}

// computeRegionCut finds the nodes to assign to an ideal register that is available wherever one
// of regs is, and returns the gain. Nodes that already have a register are candidates only if
// replace is set.
func (ga *greedyAllocator) computeRegionCut(w *web, regs RegSet, replace bool) float32 {
	g, net := &ga.graph, &ga.network
	for i := range g.nodes {
		switch n := &g.nodes[i]; {
		case n.pinned.containsAll(regs) || n.reg != 0 && !replace:
			net.nodes[i].excess = -infiniteCapacity
		case n.reg != 0:
			net.nodes[i].excess = n.computeGain(regs) - n.computeGain(n.reg)
		default:
			net.nodes[i].excess = n.computeGain(regs)
		}
	}
	loadCost := w.getReloadCost()
	for i := range g.edges {
		edge := &g.edges[i]
		from, to := &g.nodes[edge.from], &g.nodes[edge.to]
		model := edgeCostModel{edge, from.busy, to.busy, w.storeCost * edge.freq, loadCost * edge.freq}
		if from.reg|to.reg == 0 && !edge.pinned.containsAll(regs) {
			net.setCapacities(i, model.getExitCost(regs), model.getEntryCost(regs))
			continue
		}
		// Decompose the pairwise cost into a term per node and a nonnegative remainder for separating the
		// ends, which becomes the arc capacities.
		currentCost := model.getTransitionCost(from.reg, to.reg)
		fromDelta, toDelta := model.getTransitionCost(regs, to.reg)-currentCost, model.getTransitionCost(from.reg, regs)-currentCost
		slack := max(fromDelta+toDelta-(model.getTransitionCost(regs, regs)-currentCost), 0)
		forwardCapacity := min(max(fromDelta, 0), slack)
		net.setCapacities(i, forwardCapacity, slack-forwardCapacity)
		net.nodes[edge.from].excess -= fromDelta - forwardCapacity
		net.nodes[edge.to].excess -= toDelta - (slack - forwardCapacity)
	}
	return net.computeMinCut()
}

// findLeastInterferingReg returns the register in regs with the least interference at the
// unassigned nodes, or only those on the source side of the last cut if withinCut is set. exact
// reports that its only interference is common to all of regs.
func (ga *greedyAllocator) findLeastInterferingReg(w *web, regs RegSet, withinCut bool) (best Reg, exact bool) {
	g := &ga.graph
	isCandidate := func(i int32) bool { return g.nodes[i].reg == 0 && (!withinCut || ga.network.isOnSourceSide(i)) }
	var penalty [MaxRegs]float32
	var interferingRegs RegSet
	addPenalty := func(s RegSet, amount float32) {
		if s &= regs; s != regs {
			for interferingRegs |= s; s != 0; s &= s - 1 {
				penalty[s.First()] += amount
			}
		}
	}
	for i := range g.nodes {
		if n := &g.nodes[i]; isCandidate(int32(i)) {
			addPenalty(n.pinned, 2*n.freq)
			addPenalty(n.busy, max(n.evictionCost, n.freq/16))
			if n.hint&regs != 0 {
				addPenalty(^n.hint, n.hintGain)
			}
		}
	}
	for i := range g.edges {
		edge := &g.edges[i]
		switch from, to := isCandidate(edge.from), isCandidate(edge.to); {
		case from && to:
			addPenalty(edge.pinned, 2*edge.freq)
		case from:
			addPenalty(g.nodes[edge.from].busy, edge.freq)
		case to:
			addPenalty(g.nodes[edge.to].busy, edge.freq/2)
		}
	}
	minCost := float32(infiniteCapacity)
	for _, r := range ga.order[w.info.Class] {
		if ga.getUnusedCalleeSaved().Has(r) {
			penalty[r] += ga.saveCost
		}
		if regs.Has(r) && penalty[r] < minCost {
			best, minCost = r, penalty[r]
		}
	}
	return best, !interferingRegs.Has(best)
}

// commitRegions creates v's segments for the registers chosen for the nodes, and for the ranges
// between nodes where a register is available.
func (ga *greedyAllocator) commitRegions(v VReg) {
	g := &ga.graph
	// Adjacent ranges in the same register are merged into one.
	var reg RegSet
	var start, end pos
	extendSegment := func(r RegSet, from, to pos) {
		if r != reg || from != end {
			if reg != 0 {
				ga.assignRange(v, reg.First(), start, end)
			}
			reg, start = r, from
		}
		end = to
	}
	edges := g.edges // edges within blocks come first, in order
	for i := range g.nodes {
		n := &g.nodes[i]
		extendSegment(n.reg, n.start, n.end)
		if len(edges) == 0 || edges[0].pred != withinBlock || edges[0].from != int32(i) {
			continue
		}
		edge, next := &edges[0], &g.nodes[i+1]
		switch edges = edges[1:]; {
		case n.reg == 0 || next.reg == 0:
		case n.reg == next.reg && edge.pinned&n.reg == 0, edge.busy&n.reg == 0:
			extendSegment(n.reg, n.end, next.start)
		case edge.busy&next.reg == 0:
			extendSegment(next.reg, n.end, next.start)
		}
	}
	extendSegment(0, 0, 0)
	for i := range g.nodes {
		if n := &g.nodes[i]; n.hasReference && n.reg != 0 {
			*ga.pinned.getCell(n.start>>6, n.reg.First()) |= makeWordMask(n.start>>6, n.start, n.end)
		}
	}
}
