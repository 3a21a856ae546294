// Resolution: spill code insertion and stack slot coloring. A move is inserted wherever a web's
// location changes, and spills are placed by a minimum cut.
//
//	                                   def v:r0
//	def v     (v in r0)                s0 <- r0
//	call      (v in memory)     =>     call
//	use v     (v in r1)                r1 <- s0
//	                                   use v:r1

package regalloc

import "slices"

// framelessStoreCost scales the cost of a spill that would force a frame on a frameless path.
const framelessStoreCost = 64

// resolveAssignments converts the segments into the Result.
func (ga *greedyAllocator) resolveAssignments() {
	f := ga.f
	ga.spilledWebs = ga.spilledWebs[:0]
	for v := range ga.webs {
		if w := &ga.webs[v]; w.refs.len() > 0 && !ga.resolveUnsplitWeb(VReg(v)) {
			ga.resolveSplitWeb(VReg(v))
		}
	}
	ga.assignStackSlots()
	for i := range f.Insts {
		in := &f.Insts[i]
		if in.Flags&(IsCopy|Omit) != IsCopy {
			continue
		}
		dst, src := f.Operands[in.Start], f.Operands[in.Start+1]
		w := &ga.webs[src.VReg]
		if w.info.Remat && w.hasDef {
			ga.moves.addMove(makePos(int32(i), clobberPhase), newMove(0, src.VReg, w.info, NoLoc, dst.Loc))
		}
		if dst.Loc == src.Loc || ga.operands[in.Start+1].mode == modeIgnored {
			in.Flags |= Omit
		}
	}
	ga.emitMoves()
	ga.eliminateRedundantMoves()
	ga.computeFrameUsage()
}

// resolveUnsplitWeb inserts the moves of v if it has a single location, and reports whether it
// has.
func (ga *greedyAllocator) resolveUnsplitWeb(v VReg) bool {
	w := &ga.webs[v]
	loc := w.wholeReg
	switch {
	case loc != NoLoc && w.hintRegs == 0:
		return true
	case w.assignedRegs == 0 && !w.info.Remat:
		loc = inMemory
	case loc == NoLoc:
		return false
	}
	firstMove := len(ga.moves.blockMoves)
	for _, k := range ga.getRefs(w) {
		op, info := &ga.f.Operands[k], ga.operands[k]
		if info.mode == modeWeb {
			continue
		}
		if op.Constraint&Use != 0 {
			ga.insertMove(v, makePos(info.inst, readPhase), loc, op.Loc)
		}
		if op.Constraint&Def != 0 && !info.isDead {
			if ga.isTerminator(info.inst) {
				ga.moves.blockMoves = ga.moves.blockMoves[:firstMove]
				return false // the moves belong on the outgoing edges
			}
			ga.insertMove(v, makePos(info.inst+1, gapPhase), op.Loc, loc)
		}
	}
	if loc == inMemory {
		ga.spilledWebs = append(ga.spilledWebs, v)
	}
	return true
}

func (ga *greedyAllocator) isTerminator(inst int32) bool {
	return inst == ga.f.Blocks[ga.blockOf[inst]].End-1
}

// resolveSplitWeb inserts the moves of v in the general case.
func (ga *greedyAllocator) resolveSplitWeb(v VReg) {
	w, g := &ga.webs[v], &ga.graph
	ga.buildGraph(w, !w.isPartlyEvicted && len(ga.shrinkWrap.positions) == 0)
	for i := range g.nodes {
		n := &g.nodes[i]
		n.loc = ga.findLocation(v, n.start, n.end)
	}
	for i, k := range ga.getRefs(w) {
		op, info := &ga.f.Operands[k], ga.operands[k]
		if info.mode == modeWeb {
			if w.info.Remat && op.Loc == inMemory {
				ga.f.Insts[info.inst].Flags |= Omit
			}
			continue
		}
		if op.Constraint&Use != 0 {
			ga.insertMove(v, makePos(info.inst, readPhase), g.nodes[g.useNodes[i]].loc, op.Loc)
		}
		switch {
		case op.Constraint&Def == 0 || info.isDead:
		case ga.isTerminator(info.inst):
			g.nodes[g.defNodes[i]].loc = op.Loc
		default:
			ga.insertMove(v, makePos(info.inst+1, gapPhase), op.Loc, g.nodes[g.defNodes[i]].loc)
		}
	}
	needsSlot := ga.computeEdgeLocations(v)
	if needsSlot {
		ga.spilledWebs = append(ga.spilledWebs, v)
		ga.placeSpills()
	}
	for i := range g.edges {
		edge := &g.edges[i]
		from, to := &g.nodes[edge.from], &g.nodes[edge.to]
		if needsSlot && ga.network.isOnSourceSide(edge.from) && (edge.loc == inMemory || !to.hasDef && !ga.network.isOnSourceSide(edge.to)) {
			ga.insertEdgeMove(v, edge, from.end, from.loc, inMemory)
		}
		if edge.loc != inMemory {
			ga.insertEdgeMove(v, edge, from.end, from.loc, edge.loc)
		}
		if to.loc != inMemory {
			ga.insertEdgeMove(v, edge, to.start, edge.loc, to.loc)
		}
	}
}

// computeEdgeLocations sets the location of v along each edge of its graph, and reports whether v
// needs a slot.
func (ga *greedyAllocator) computeEdgeLocations(v VReg) (spilled bool) {
	g := &ga.graph
	for i := range g.edges {
		edge := &g.edges[i]
		from, to := g.nodes[edge.from].loc, g.nodes[edge.to].loc
		switch start, end := g.getEdgeRange(edge); {
		case from == inMemory || to == inMemory:
			edge.loc = inMemory
		case ga.isAssignedTo(v, from.Reg(), start, end):
			edge.loc = from
		case ga.isAssignedTo(v, to.Reg(), start, end):
			edge.loc = to
		default:
			edge.loc, spilled = inMemory, true
		}
	}
	for i := range g.nodes {
		spilled = spilled || g.nodes[i].loc == inMemory
	}
	return spilled && !ga.webs[v].info.Remat
}

// placeSpills computes the minimum cut between the definitions into registers and the edges that
// pass through memory. The slot may be stale at the nodes on the source side, so each edge that
// leaves that side gets a store.
func (ga *greedyAllocator) placeSpills() {
	g, net := &ga.graph, &ga.network
	net.buildArcs(g)
	for i := range g.nodes {
		if n := &g.nodes[i]; n.hasDef && n.loc != inMemory {
			net.nodes[i].excess = infiniteCapacity
		}
	}
	for i := range g.edges {
		edge := &g.edges[i]
		cost := edge.freq
		if ga.shrinkWrap.isApplied && ga.isOnFramelessPath(g.nodes[edge.to].start/phaseCount) {
			cost *= framelessStoreCost
		}
		switch {
		case g.nodes[edge.from].loc == inMemory:
		case edge.loc == inMemory:
			net.nodes[edge.from].excess -= cost
		case !g.nodes[edge.to].hasDef:
			net.setCapacities(i, cost, 0)
		}
	}
	net.computeMinCut()
}

// assignStackSlots assigns a slot to each spilled web by linear scan. Two webs share a slot if one
// ends, in layout order, before the other starts.
func (ga *greedyAllocator) assignStackSlots() {
	const isStart = 1 << 31
	ga.sortKeys = ga.sortKeys[:0]
	for _, v := range ga.spilledWebs {
		chunks := ga.getChunks(&ga.webs[v])
		ga.sortKeys = append(ga.sortKeys, uint64(chunks[0].getFirstPos())<<32|isStart|uint64(v))
		if !ga.f.CallsSetjmp {
			ga.sortKeys = append(ga.sortKeys, uint64(chunks[len(chunks)-1].getLastPos()+1)<<32|uint64(v))
		}
	}
	slices.Sort(ga.sortKeys)
	ga.pool.reset()
	for _, key := range ga.sortKeys {
		w := &ga.webs[key%isStart]
		if key&isStart == 0 {
			ga.pool.freeSlot(ga.res, w.slot)
			continue
		}
		w.slot = ga.pool.allocateSlot(ga.res, w.info.Size)
		for _, k := range ga.getRefs(w) {
			if op := &ga.f.Operands[k]; op.Loc == inMemory {
				op.Loc = w.slot
				ga.res.NeedsFrame[ga.blockOf[ga.operands[k].inst]] = true
			}
		}
	}
}

// computeFrameUsage completes Result.UsedCalleeSaved and Result.NeedsFrame from the live register
// matrix.
func (ga *greedyAllocator) computeFrameUsage() {
	res := ga.res
	for i := range ga.segments {
		if seg := &ga.segments[i]; seg.mask != 0 {
			res.UsedCalleeSaved |= seg.reg.Set() & ga.calleeSaved
		}
	}
	for b, block := range ga.f.Blocks {
		if !res.NeedsFrame[b] {
			res.NeedsFrame[b] = ga.queryInterference(res.UsedCalleeSaved, makePos(block.Start, gapPhase), makePos(block.End, gapPhase)).busy != 0
		}
	}
}
