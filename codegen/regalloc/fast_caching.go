// Write-through register caching of spilled variables, for the fast allocator.
//
// A variable assigned to a stack slot may be cached in an unused register during a call-free loop.
// A floating-point variable may also be cached from an assignment to the following uses in its
// block, because forwarding it through memory has three times the latency of computing it.
//
//	                           r3 <- s0
//	loop: use x:s0        =>   loop: use x:r3
//	                           s0 <- r3
//
// Each assignment in a cache range is also stored to the slot. A variable that is visible to a debugger is
// InMemory and is not cached, since the debugger could not assign to both copies.

package regalloc

import (
	"cmp"
	"slices"

	"zcc/internal/grow"
)

const (
	// maxLoopBlocks keeps the time linear, since every loop of a nest may be examined.
	maxLoopBlocks = 256
	// cacheRegCount is the number of floating-point registers reserved for caching under high register
	// pressure.
	cacheRegCount = 4
)

// A blockSummary holds the properties of a block that loop detection needs.
type blockSummary struct {
	firstPred, lastPred int32 // 1 + the lowest and highest predecessor index
	hasCall             bool
}

// A cacheInterval is a contiguous range of instructions in which a variable is cached.
type cacheInterval struct {
	interval
	endKind eventKind
}

// A cachedVariable is a caching candidate in the loop or block being examined.
type cachedVariable struct {
	variable   int32
	weight     float32 // the total frequency of its uses there
	start, end int32   // in a block: its first assignment, and 1 + the last use after that
}

// selectCacheRegs returns the floating-point registers to reserve for caching. It reserves some
// only if the variables in scope at the function's end outnumber the eligible registers.
func (fa *fastAllocator) selectCacheRegs() (cacheRegs RegSet) {
	free := fa.eligibleRegs & fa.classRegs[Float]
	if len(fa.f.Variables) <= free.Len() {
		return 0
	}
	candidateCount, end := 0, int32(0)
	for _, variable := range fa.f.Variables {
		end = max(end, variable.End)
	}
	for _, variable := range fa.f.Variables {
		if fa.f.VRegs[variable.VReg].Class == Float && variable.End == end {
			candidateCount++
		}
	}
	if candidateCount <= free.Len() {
		return 0
	}
	for range min(cacheRegCount, free.Len()) {
		r := fa.pickPreferredReg(Float, free).Set()
		cacheRegs, free = cacheRegs|r, free&^r
	}
	return cacheRegs
}

func (fa *fastAllocator) computePredBounds() {
	for b := range fa.f.Blocks {
		for _, succ := range fa.f.getSuccs(&fa.f.Blocks[b]) {
			s := &fa.blocks[succ]
			if s.lastPred = int32(b) + 1; s.firstPred == 0 {
				s.firstPred = s.lastPred
			}
		}
	}
}

// planRegisterCaching runs after variables are assigned. It examines each outermost call-free
// loop, and the blocks outside those loops.
func (fa *fastAllocator) planRegisterCaching(hasSpilledVariables [numClasses]bool) {
	fa.computePredBounds()
	for b := int32(0); int(b) < len(fa.f.Blocks); b++ {
		if last := fa.blocks[b].lastPred - 1; last >= b && last-b < maxLoopBlocks && fa.computeLoopIntervals(b, last) {
			fa.cacheLoopVariables(b, last)
			b = last
		} else if hasSpilledVariables[Float] {
			fa.cacheBlockVariables(&fa.f.Blocks[b])
		}
	}
}

// computeLoopIntervals reports whether variables can be cached in the blocks from first to last,
// and sets fa.cacheIntervals to the instruction ranges in which they would be.
//
// The loop's only entry must be from the preceding block. An exit may be a jump or a return, which
// ends an interval; a branch to the following block, if that has no predecessor outside the loop;
// or a branch to a block with a call and no successor, as in a failed assert.
func (fa *fastAllocator) computeLoopIntervals(first, last int32) bool {
	f := fa.f
	isInLoop := func(b int32) bool { return first <= b && b <= last }
	if entries := f.getSuccs(&f.Blocks[first-1]); len(entries) != 1 || !isInLoop(entries[0]) {
		return false
	}
	exitIsDedicated := int(last)+1 < len(f.Blocks) && isInLoop(fa.blocks[last+1].firstPred-1) && isInLoop(fa.blocks[last+1].lastPred-1)
	isLoopExit := func(b int32) bool { return !isInLoop(b) && !(exitIsDedicated && b == last+1) }
	start := f.Blocks[first].Start - 1
	fa.cacheIntervals = fa.cacheIntervals[:0]
	for b := first; b <= last; b++ {
		block, summary := &f.Blocks[b], fa.blocks[b]
		succs := f.getSuccs(block)
		isExiting := len(succs) == 0 || slices.ContainsFunc(succs, isLoopExit)
		switch {
		case summary.firstPred < first || summary.lastPred-1 > last, isExiting && len(succs) > 1, summary.hasCall && len(succs) > 0:
			return false
		case summary.hasCall:
			fa.cacheIntervals, start = append(fa.cacheIntervals, cacheInterval{interval{start, block.Start}, cacheEndWithStore}), block.End
		case isExiting:
			fa.cacheIntervals, start = append(fa.cacheIntervals, cacheInterval{interval{start, block.End - 1}, cacheEndWithStore}), block.End
		case b == last && exitIsDedicated:
			fa.cacheIntervals = append(fa.cacheIntervals, cacheInterval{interval{start, block.End}, cacheEndWithStore})
		case b == last:
			fa.cacheIntervals = append(fa.cacheIntervals, cacheInterval{interval{start, block.End}, cacheEndWithoutStore})
		}
	}
	return true
}

// cacheLoopVariables assigns the unused registers to the spilled variables that the loop reads
// most often.
func (fa *fastAllocator) cacheLoopVariables(first, last int32) {
	f := fa.f
	loopRange := interval{fa.cacheIntervals[0].start, fa.cacheIntervals[len(fa.cacheIntervals)-1].end}
	for _, block := range f.Blocks[first : last+1] {
		for _, op := range f.Operands[f.Insts[block.Start].Start:f.Insts[block.End-1].End] {
			if v := &fa.vregs[op.VReg]; v.slot != NoLoc && op.Constraint&Use != 0 {
				fa.getCachedVariable(v).weight += block.Freq
			}
		}
	}
	unusedRegs := fa.eligibleRegs & (^fa.calleeSaved | fa.res.UsedCalleeSaved)
	for _, cached := range fa.cacheIntervals {
		unusedRegs = fa.findUnconstrainedRegs(cached.interval, unusedRegs, 0)
	}
	for _, candidate := range fa.popCachedVariables() {
		if f.Variables[candidate.variable].Start > loopRange.start {
			continue
		}
		r := fa.reserveInterval(candidate.variable, loopRange, unusedRegs)
		if r == NoLoc {
			continue
		}
		for i, cached := range fa.cacheIntervals {
			kind := cacheResume
			if i == 0 {
				kind = cacheStartWithLoad
			}
			fa.addCacheRange(candidate.variable, r, kind, cached)
		}
	}
}

// cacheBlockVariables plans the caching of floating-point variables within block.
func (fa *fastAllocator) cacheBlockVariables(block *Block) {
	f := fa.f
	for i := block.Start; i < block.End; i++ {
		in := &f.Insts[i]
		if in.Flags&IsCall != 0 || i == block.End-1 {
			if len(fa.cachedVariables) > 0 {
				fa.assignPendingCacheRegs()
			}
			continue
		}
		for _, op := range f.getOperands(in) {
			switch v := &fa.vregs[op.VReg]; {
			case v.slot == NoLoc || f.VRegs[op.VReg].Class != Float:
			case v.cacheIndex == 0 && op.Constraint&Def != 0:
				candidate := fa.getCachedVariable(v)
				candidate.start, candidate.end = i, 0
			case v.cacheIndex != 0 && op.Constraint&Use != 0 && fa.getCachedVariable(v).start < i:
				fa.getCachedVariable(v).end = i + 1
			}
		}
	}
}

// assignPendingCacheRegs assigns registers to the candidates of a call-free instruction sequence,
// in the order of their assignments.
func (fa *fastAllocator) assignPendingCacheRegs() {
	for _, candidate := range fa.popCachedVariables() {
		if candidate.end == 0 {
			continue
		}
		span, v := interval{candidate.start, candidate.end}, fa.f.Variables[candidate.variable].VReg
		if r := fa.reserveInterval(candidate.variable, span, fa.findUnconstrainedRegs(span, fa.eligibleRegs&^fa.calleeSaved, 0)); r != NoLoc {
			kind := cacheStartWithDef
			if slices.ContainsFunc(fa.f.getOperands(&fa.f.Insts[candidate.start]), func(op Operand) bool { return op.VReg == v && op.Constraint&Use != 0 }) {
				kind = cacheStartWithLoad
			}
			fa.addCacheRange(candidate.variable, r, kind, cacheInterval{span, cacheEndWithStore})
		}
	}
}

func (fa *fastAllocator) getCachedVariable(v *fastVReg) *cachedVariable {
	if v.cacheIndex == 0 {
		fa.cachedVariables = append(fa.cachedVariables, cachedVariable{variable: v.variable})
		v.cacheIndex = int32(len(fa.cachedVariables))
	}
	return &fa.cachedVariables[v.cacheIndex-1]
}

// popCachedVariables returns the candidates by descending weight, and clears the list.
func (fa *fastAllocator) popCachedVariables() []cachedVariable {
	list := fa.cachedVariables
	for _, candidate := range list {
		fa.vregs[fa.f.Variables[candidate.variable].VReg].cacheIndex = 0
	}
	list = slices.DeleteFunc(list, func(candidate cachedVariable) bool { return fa.f.Variables[candidate.variable].InMemory })
	slices.SortStableFunc(list, func(a, b cachedVariable) int { return cmp.Compare(b.weight, a.weight) })
	fa.cachedVariables = list[:0]
	return list
}

// addCacheRange caches variable in register r during the interval s.
func (fa *fastAllocator) addCacheRange(variable int32, r Loc, startKind eventKind, s cacheInterval) {
	fa.events = grow.Append(fa.events, newIntervalEvent(s.start, startKind, r.Reg(), variable))
	fa.events = grow.Append(fa.events, newIntervalEvent(s.end, s.endKind, r.Reg(), variable))
}
