package legalize

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/cpu"
)

// expandShuffle128 legalizes a 128-bit shuffle that no single instruction with an immediate implements.
func (l *legalizer) expandShuffle128(s shuffle) ir.Value {
	if dwords := widenMask(s.mask, 4); dwords != nil {
		return l.expandDwordShuffle(s, dwords)
	}
	if l.features.Has(cpu.SSSE3) {
		return l.shuffleWithPshufb(s)
	}
	if v := l.expandDeinterleave(s); v != ir.None {
		return v
	}
	if s.y != ir.None {
		return l.shuffleSourcesAndBlend(s)
	}
	if words := widenMask(s.mask, 2); words != nil {
		return l.expandWordPermutation(s.x, words)
	}
	return l.expandBytePermutation(s)
}

// expandDwordShuffle takes two or three shufps, which selects two lanes from each of its operands.
func (l *legalizer) expandDwordShuffle(s shuffle, dwords []int) ir.Value {
	sources := [...]ir.Value{s.x, s.y}
	emitShufps := func(x, y ir.Value, lanes ...int) ir.Value {
		return l.tryInstruction("shuffle_ps", s.t, encodeSelector(lanes), x, y)
	}
	// gatherPair returns a vector that holds both lanes of pair, and their indices in it.
	gatherPair := func(pair []int) (ir.Value, int, int) {
		if len(listGroups(pair, 4)) < 2 {
			return sources[max(pair[0], pair[1], 0)/4], pair[0], pair[1]
		}
		return emitShufps(sources[pair[0]/4], sources[pair[1]/4], pair[0], pair[0], pair[1], pair[1]), 0, 2
	}
	var bySource [2][]int
	for _, index := range listGroups(dwords, 1) {
		bySource[index/4] = append(bySource[index/4], index)
	}
	if fromX, fromY := bySource[0], bySource[1]; len(fromX) <= 2 && len(fromY) <= 2 {
		lanes := []int{fromX[0], fromX[len(fromX)-1], fromY[0], fromY[len(fromY)-1]}
		return l.shuffleLanes(ir.VectorType(16, 4, s.t.HasFloatLanes()), emitShufps(s.x, s.y, lanes...), ir.None, func(i int) int {
			return slices.Index(lanes, dwords[i]) // undefinedIndex if absent
		})
	}
	low, a, b := gatherPair(dwords[:2])
	high, c, d := gatherPair(dwords[2:])
	return emitShufps(low, high, a, b, c, d)
}

// expandDeinterleave matches the even or the odd 8-bit or 16-bit lanes, which a pack instruction selects.
func (l *legalizer) expandDeinterleave(s shuffle) ir.Value {
	for size := 1; size <= 2; size++ {
		narrow, wide := getIntTypeWithLaneSize(s.t, size), getIntTypeWithLaneSize(s.t, 2*size)
		getEvenIndex := func(i int) int { return i/size*2*size + i%size }
		switch x, y := s.x, s.getSecondSource(); {
		case l.matchesPattern(s, getEvenIndex):
			return l.emitBinary(ir.VTrunc, narrow, x, y)
		case l.matchesPattern(s, func(i int) int { return getEvenIndex(i) + size }):
			return l.emitBinary(ir.VNarrowSSat, narrow, l.emitShift(ir.VSar, wide, x, 8*size), l.emitShift(ir.VSar, wide, y, 8*size))
		}
	}
	return ir.None
}

// expandWordPermutation permutes the 16-bit lanes of x with SSE2.
func (l *legalizer) expandWordPermutation(x ir.Value, words []int) ir.Value {
	const t = ir.I16x8
	emitPermute := func(t ir.Type, x ir.Value, mask []int) ir.Value {
		return l.shuffleLanes(t, x, ir.None, func(i int) int { return mask[i] })
	}
	if used := listGroups(words, 1); len(used) == 1 { // a splat: fill one 32-bit lane, and then copy that
		pair := used[0] / 2
		filled := slices.Repeat([]int{undefinedIndex}, 8)
		filled[2*pair], filled[2*pair+1] = used[0], used[0]
		return emitPermute(ir.I32x4, emitPermute(t, x, filled), []int{pair, pair, pair, pair})
	}
	if low, high := listGroups(words[:4], 2), listGroups(words[4:], 2); len(low) <= 2 && len(high) <= 2 {
		// pshufd moves the words into the 64-bit half that uses them; pshuflw and pshufhw order each half.
		if !matchesAllIndices(words, func(i, index int) bool { return index/4 == i/4 }) {
			dwords := slices.Repeat([]int{undefinedIndex}, 4)
			copy(dwords, low)
			copy(dwords[2:], high)
			x = emitPermute(ir.I32x4, x, dwords)
			words = mapMask(words, func(i, index int) int { return i&4 + 2*slices.Index(dwords[i/4*2:], index/2) + index%2 })
		}
		x = emitPermute(t, x, slices.Concat(words[:4], []int{4, 5, 6, 7}))
		return emitPermute(t, x, slices.Concat([]int{0, 1, 2, 3}, words[4:]))
	}
	result := x
	for i, index := range words {
		if index != undefinedIndex && index != i {
			result = l.insertLane(t, result, l.extractLane(t, x, index), i)
		}
	}
	return result
}

// expandBytePermutation permutes the bytes of s.x with SSE2, by permutations of 16-bit lanes.
func (l *legalizer) expandBytePermutation(s shuffle) ir.Value {
	const t = ir.I16x8
	// If each word of the result repeats one byte, it is a word of x unpacked with itself.
	halves := listGroups(s.mask, 8)
	if len(halves) == 1 && matchesAllIndices(s.mask, func(i, index int) bool { return index == s.mask[i^1] }) {
		doubled := l.shuffleLanes(ir.I8x16, s.x, ir.None, func(i int) int { return 8*halves[0] + i/2 })
		return l.shuffleLanes(t, doubled, ir.None, func(i int) int { return s.mask[2*i] % 8 })
	}
	var result, gathered ir.Value
	var previous []int
	for parity, shiftOp := range [...]ir.Op{ir.VShr, ir.VShl} {
		// Gather the words that hold the even, or the odd, bytes of the result.
		words := mapMask(makeMask(8, func(i int) int { return s.mask[2*i+parity] }), func(_, index int) int { return index / 2 })
		if !slices.Equal(words, previous) {
			gathered, previous = l.shuffleLanes(t, s.x, ir.None, func(i int) int { return words[i] }), words
		}
		for sourceParity := range 2 {
			mask := l.getByteMask(s.mask, func(i, index int) bool { return i%2 == parity && index%2 == sourceParity })
			if l.isZero(mask) {
				continue
			}
			term := gathered
			if sourceParity != parity {
				term = l.emitShift(shiftOp, t, term, 8)
			}
			if sourceParity == parity || mask != l.getSplat(t, 0xff<<(8*parity)) {
				term = l.emitBinary(ir.And, t, term, mask)
			}
			if result != ir.None {
				term = l.emitBinary(ir.Or, t, result, term)
			}
			result = term
		}
	}
	return result
}
