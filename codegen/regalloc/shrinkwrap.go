// Register reassignment for shrink-wrapping. On paths that return before any call or loop, values
// are moved out of slots and callee-saved registers, so that the client can sink the prologue past
// them. In this example r5 is callee-saved.
//
//	r5 <- r2                     if (!r2) return
//	if (!r5) return      =>      r5 <- r2
//	call; use r5                 call; use r5

package regalloc

import "zcc/internal/grow"

const (
	// minFramelessRatio is the fraction of invocations that must return early to justify the extra
	// moves.
	minFramelessRatio = 0.1
	// maxDuplicatedExitLength is the largest instruction count of an exit block that the client can
	// duplicate for frameless paths.
	maxDuplicatedExitLength = 4
)

// shrinkWrapper holds the frameless paths: those that return before any call or loop. They need no
// frame if they use no slot and no callee-saved register.
type shrinkWrapper struct {
	state           []frameState // by block
	positions       []chunk      // the positions of the blocks on frameless paths
	predCounts      []int32      // by block: the number of its predecessors that precede the prologue
	worklist        []int32
	intersection    []chunk
	locationChanges []locationChange
	isApplied       bool // the frameless paths use only caller-saved registers
}

type frameState uint8

const (
	afterPrologue frameState = iota
	beforePrologue
	onFramelessPath
)

type locationChange struct {
	web VReg
	to  Reg
}

// findFramelessPaths finds the frameless paths, and scales ga.saveCost by the probability that the
// prologue executes.
func (ga *greedyAllocator) findFramelessPaths() {
	f, sw := ga.f, &ga.shrinkWrap
	sw.state, sw.positions, sw.isApplied = grow.Zeroed(sw.state, len(f.Blocks)), sw.positions[:0], false
	worklist := ga.markBlocksBeforePrologue()
	hasFrame := len(worklist) < len(f.Blocks)
	worklist = worklist[:0]
	var framelessRatio float32
	for b, block := range f.Blocks {
		if block.SuccStart != block.SuccEnd {
			continue
		}
		if freq := ga.computeFramelessFreq(int32(b)); freq > 0 {
			framelessRatio += freq
			sw.state[b], worklist = onFramelessPath, append(worklist, int32(b))
		}
	}
	for i := 0; i < len(worklist); i++ {
		for _, p := range ga.getPreds(worklist[i]) {
			if sw.state[p.block] == beforePrologue {
				sw.state[p.block], worklist = onFramelessPath, append(worklist, p.block)
			}
		}
	}
	sw.worklist, ga.saveCost = worklist, saveRestoreCost
	if !hasFrame || framelessRatio < minFramelessRatio {
		return
	}
	ga.saveCost *= max(1-framelessRatio, minFramelessRatio)
	for b, block := range f.Blocks {
		start, end := makePos(block.Start, gapPhase), makePos(block.End, gapPhase)
		for w := start >> 6; sw.state[b] == onFramelessPath && w <= (end-1)>>6; w++ {
			if n := len(sw.positions); n == 0 || sw.positions[n-1].word != w {
				sw.positions = append(sw.positions, chunk{word: w})
			}
			sw.positions[len(sw.positions)-1].livePositions |= makeWordMask(w, start, end)
		}
	}
}

// markBlocksBeforePrologue marks and returns the blocks that cannot be preceded by a call or a
// loop.
func (ga *greedyAllocator) markBlocksBeforePrologue() []int32 {
	f, sw := ga.f, &ga.shrinkWrap
	sw.predCounts = grow.Zeroed(sw.predCounts, len(f.Blocks))
	list := sw.worklist[:0]
	markIfCallFree := func(b int32) {
		block := &f.Blocks[b]
		end := block.End
		if block.SuccStart == block.SuccEnd {
			end-- // a call that ends the function is a tail call
		}
		if ga.freqPrefixSums[end].calls == ga.freqPrefixSums[block.Start].calls {
			sw.state[b], list = beforePrologue, append(list, b)
		}
	}
	markIfCallFree(0)
	for i := 0; i < len(list); i++ {
		for _, succ := range f.getSuccs(&f.Blocks[list[i]]) {
			if sw.predCounts[succ]++; sw.predCounts[succ] == ga.blocks[succ].preds.len() {
				markIfCallFree(succ)
			}
		}
	}
	return list
}

// computeFramelessFreq returns the frequency with which exit block b is reached without a frame.
// The client can duplicate a short exit block for those paths.
func (ga *greedyAllocator) computeFramelessFreq(b int32) (freq float32) {
	sw, block := &ga.shrinkWrap, &ga.f.Blocks[b]
	if sw.state[b] == beforePrologue {
		return ga.blocks[b].freq
	}
	if block.End-block.Start > maxDuplicatedExitLength || ga.freqPrefixSums[block.End].calls > ga.freqPrefixSums[block.Start].calls {
		return 0
	}
	for _, p := range ga.getPreds(b) {
		if sw.state[p.block] == beforePrologue {
			freq += p.freq
		}
	}
	return freq
}

// intersectFramelessPaths returns the intersection of w's live range with the frameless paths.
func (ga *greedyAllocator) intersectFramelessPaths(w *web) []chunk {
	sw := &ga.shrinkWrap
	sw.intersection = sw.intersection[:0]
	for _, c := range ga.getChunks(w) {
		i := searchChunks(sw.positions, c.word)
		if i == len(sw.positions) {
			break
		}
		if p := sw.positions[i]; p.word == c.word && p.livePositions&c.livePositions != 0 {
			sw.intersection = append(sw.intersection, chunk{p.livePositions & c.livePositions, p.livePositions & c.markedPositions, c.word})
		}
	}
	return sw.intersection
}

// needsFrameIn reports whether w is in a slot or a callee-saved register anywhere in intersection.
func (ga *greedyAllocator) needsFrameIn(w *web, intersection []chunk) bool {
	if w.wholeReg != NoLoc {
		return ga.calleeSaved.Has(w.wholeReg.Reg())
	}
	if !w.info.Remat {
		return true
	}
	for i := w.firstSegment; i != 0; i = ga.segments[i].nextInWeb {
		seg := &ga.segments[i]
		if j := searchChunks(intersection, seg.word); ga.calleeSaved.Has(seg.reg) && j < len(intersection) && intersection[j].word == seg.word && intersection[j].livePositions&seg.mask != 0 {
			return true
		}
	}
	return false
}

// reassignFramelessPaths reassigns the webs on the frameless paths to caller-saved registers along
// those paths, provided that there is a register for each of them.
func (ga *greedyAllocator) reassignFramelessPaths() {
	sw := &ga.shrinkWrap
	if len(sw.positions) == 0 {
		return
	}
	sw.locationChanges = sw.locationChanges[:0]
	usedRegs := ga.calleeSaved
	// Webs with a register hint are assigned first.
	for _, hasHint := range [...]bool{true, false} {
		for v := range ga.webs {
			w := &ga.webs[v]
			if w.refs.len() == 0 || (w.hintRegs != 0) != hasHint {
				continue
			}
			intersection := ga.intersectFramelessPaths(w)
			if len(intersection) == 0 || !ga.needsFrameIn(w, intersection) {
				continue
			}
			free := ga.findAvailableRegs(VReg(v), ga.classRegs[w.info.Class]&^usedRegs, intersection)
			if free == 0 {
				return
			}
			r := ga.selectFramelessReg(w, free)
			usedRegs |= r.Set()
			sw.locationChanges = append(sw.locationChanges, locationChange{VReg(v), r})
		}
	}
	for _, m := range sw.locationChanges {
		ga.reassignOnFramelessPaths(m.web, m.to)
	}
	sw.isApplied = true
}

// findAvailableRegs returns the registers in regs that, throughout intersection, are free or
// assigned only to v.
func (ga *greedyAllocator) findAvailableRegs(v VReg, regs RegSet, intersection []chunk) RegSet {
	free := ga.findFreeRegs(regs, intersection)
	for s := ga.webs[v].assignedRegs & regs &^ free; s != 0; s &= s - 1 {
		r := s.First()
		isOnlyOwner := ga.forEachInterferingWeb(r, intersection, func(other VReg) bool { return other == v })
		for _, c := range intersection {
			isOnlyOwner = isOnlyOwner && *ga.reserved.getCell(c.word, r)&c.livePositions == 0
		}
		if isOnlyOwner {
			free |= r.Set()
		}
	}
	return free
}

// selectFramelessReg returns a register in free for w, preferring the hint of its first reference.
func (ga *greedyAllocator) selectFramelessReg(w *web, free RegSet) Reg {
	if hint, _ := ga.getOperandHint(ga.refs[w.refs.start]); hint&free != 0 {
		free &= hint
	}
	return ga.pickPreferredReg(w.info.Class, free)
}

// reassignOnFramelessPaths assigns r to v on the frameless paths.
func (ga *greedyAllocator) reassignOnFramelessPaths(v VReg, r Reg) {
	w, sw := &ga.webs[v], &ga.shrinkWrap
	w.wholeReg = NoLoc
	for i := w.firstSegment; i != 0; i = ga.segments[i].nextInWeb {
		c := &ga.segments[i]
		if j := searchChunks(sw.positions, c.word); j < len(sw.positions) && sw.positions[j].word == c.word {
			*ga.busy.getCell(c.word, c.reg) &^= c.mask & sw.positions[j].livePositions
			c.mask &^= sw.positions[j].livePositions
		}
	}
	for _, c := range ga.intersectFramelessPaths(w) {
		ga.assignSegment(v, r, c.word, c.livePositions, c.markedPositions, false)
	}
	for _, k := range ga.getRefs(w) {
		if info := &ga.operands[k]; info.mode != modePrecolored && ga.isOnFramelessPath(info.inst) {
			info.mode, ga.f.Operands[k].Loc = modeWeb, RegLoc(r)
		}
	}
}

func (ga *greedyAllocator) isOnFramelessPath(inst int32) bool {
	return ga.shrinkWrap.state[ga.blockOf[inst]] == onFramelessPath
}
