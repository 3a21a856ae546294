// Aggressive copy coalescing with union-find, in order of descending frequency. Interference is
// Chaitin's: one range is defined while the other is live.
//
//	v1 = load            w = load
//	v2 = copy v1    =>
//	use v1, v2           use w, w

package regalloc

import (
	"math/bits"
	"slices"

	"zcc/internal/grow"
)

func (ga *greedyAllocator) findRoot(v VReg) VReg {
	for ga.webs[v].parent != v {
		ga.webs[v].parent = ga.webs[ga.webs[v].parent].parent
		v = ga.webs[v].parent
	}
	return v
}

// coalesceCopies merges the source and destination webs of each copy where they do not interfere.
// Afterwards every virtual register's parent is the root of its web.
func (ga *greedyAllocator) coalesceCopies() {
	f := ga.f
	copies := ga.sortKeys[:0]
	for i := range f.Insts {
		// After longjmp, a slot must still hold the value that it had at setjmp.
		if in := &f.Insts[i]; in.Flags&(IsCopy|Omit) == IsCopy && ga.operands[in.Start+1].mode != modeIgnored &&
			(!f.CallsSetjmp || f.Operands[in.Start].VReg == f.Operands[in.Start+1].VReg) {
			copies = append(copies, makeDescendingKey(ga.getInstFreq(int32(i)), int32(i)))
		}
	}
	slices.Sort(copies)
	ga.sortKeys = copies
	// A merge can prove that two webs that interfered hold the same value.
	for range 2 {
		copies = slices.DeleteFunc(copies, func(key uint64) bool { return ga.coalesceCopy(&f.Insts[uint32(key)]) })
	}
	for i := range f.Insts {
		if in := &f.Insts[i]; in.Flags&Omit != 0 {
			for k := in.Start; k < in.End; k++ {
				ga.operands[k].mode = modeIgnored
			}
		}
	}
	for v := range ga.webs {
		ga.webs[v].parent = ga.findRoot(VReg(v))
	}
	ga.indexOperands()
}

// coalesceCopy merges the webs of a copy unless they interfere, and reports whether it did.
func (ga *greedyAllocator) coalesceCopy(in *Inst) bool {
	larger, smaller := ga.findRoot(ga.f.Operands[in.Start].VReg), ga.findRoot(ga.f.Operands[in.Start+1].VReg)
	if ga.webs[larger].chunks.len() < ga.webs[smaller].chunks.len() {
		larger, smaller = smaller, larger
	}
	if larger != smaller {
		extra, ok := ga.canCoalesce(larger, smaller)
		if !ok {
			return false
		}
		ga.mergeRanges(&ga.webs[larger], &ga.webs[smaller], extra)
		ga.webs[smaller].parent = larger
	}
	in.Flags |= Omit
	return true
}

// searchChunks returns the index of the first chunk whose word index is at least word.
func searchChunks(chunks []chunk, word int32) int {
	lo, hi := 0, len(chunks)
	for lo < hi {
		if mid := (lo + hi) / 2; chunks[mid].word < word {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// canCoalesce reports whether webs a and b can be merged, and the number of words that only b has.
// Overlap alone is not interference: webs interfere only where one is defined while the other is
// live, other than by a copy between them.
func (ga *greedyAllocator) canCoalesce(a, b VReg) (extraWordCount int32, ok bool) {
	rest := ga.getChunks(&ga.webs[a])
	for _, y := range ga.getChunks(&ga.webs[b]) {
		rest = rest[searchChunks(rest, y.word):]
		if len(rest) == 0 || rest[0].word != y.word {
			extraWordCount++
			continue
		}
		x := rest[0]
		for conflicts := x.markedPositions&y.livePositions | y.markedPositions&x.livePositions; conflicts != 0; conflicts &= conflicts - 1 {
			p := y.word*wordBits + pos(bits.TrailingZeros64(conflicts))
			in := &ga.f.Insts[p/phaseCount]
			if p%phaseCount != writePhase || in.Flags&IsCopy == 0 {
				return 0, false
			}
			if src := ga.findRoot(ga.f.Operands[in.Start+1].VReg); src != a && src != b {
				return 0, false
			}
		}
	}
	return extraWordCount, true
}

// mergeRanges adds the live range of from to that of into. extraWordCount is the number of words that only
// from has.
func (ga *greedyAllocator) mergeRanges(into, from *web, extraWordCount int32) {
	into.info.Size = max(into.info.Size, from.info.Size)
	n := into.chunks.len()
	if n+extraWordCount > into.chunkCap {
		start := int32(len(ga.chunks))
		into.chunkCap = 2 * (n + extraWordCount)
		ga.chunks = grow.Reserve(ga.chunks, int(into.chunkCap))[:start+into.chunkCap]
		copy(ga.chunks[start:], ga.getChunks(into))
		into.chunks = span{start, start + n}
	}
	into.chunks.end += extraWordCount
	dst := ga.getChunks(into)
	// dst[:old] is not yet merged, and dst[done:] is final.
	old, done := int(n), len(dst)
	for _, y := range slices.Backward(ga.getChunks(from)) {
		i := searchChunks(dst[:old], y.word)
		shared := i < old && dst[i].word == y.word
		if shared {
			dst[i].livePositions |= y.livePositions
			dst[i].markedPositions |= y.markedPositions
		}
		if done -= old - i; done != i {
			copy(dst[done:], dst[i:old])
		}
		if old = i; !shared {
			done--
			dst[done] = y
		}
	}
	from.chunks = span{}
}
