package legalize

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/cpu"
)

// undefinedIndex in a shuffle mask allows any value in that position.
const undefinedIndex = -1

// A shuffle selects the bytes of a result from the concatenation of x and y.
type shuffle struct {
	t    ir.Type // of the result; its lanes only choose between integer and floating instructions
	x, y ir.Value
	mask []int // by result byte: a source byte, or undefinedIndex
}

// makeMask returns the mask of count elements that getIndex describes.
func makeMask(count int, getIndex func(i int) int) []int {
	mask := make([]int, count)
	for i := range mask {
		mask[i] = getIndex(i)
	}
	return mask
}

// mapMask applies convert to each defined index of mask, with its position.
func mapMask(mask []int, convert func(i, index int) int) []int {
	return makeMask(len(mask), func(i int) int {
		if mask[i] == undefinedIndex {
			return undefinedIndex
		}
		return convert(i, mask[i])
	})
}

// matchesAllIndices reports whether each defined index of mask, with its position, satisfies predicate.
func matchesAllIndices(mask []int, predicate func(i, index int) bool) bool {
	for i, index := range mask {
		if index != undefinedIndex && !predicate(i, index) {
			return false
		}
	}
	return true
}

// widenMask returns the equivalent of a byte mask for lanes of laneSize bytes, or nil if there is none.
func widenMask(mask []int, laneSize int) []int {
	lanes := slices.Repeat([]int{undefinedIndex}, len(mask)/laneSize)
	isValid := matchesAllIndices(mask, func(i, index int) bool {
		previous := lanes[i/laneSize]
		lanes[i/laneSize] = index / laneSize
		return index%laneSize == i%laneSize && (previous == undefinedIndex || previous == index/laneSize)
	})
	if !isValid {
		return nil
	}
	return lanes
}

// listGroups returns the distinct values of index/groupSize in mask, in order of first use.
func listGroups(mask []int, groupSize int) (groups []int) {
	for _, index := range mask {
		if index != undefinedIndex && !slices.Contains(groups, index/groupSize) {
			groups = append(groups, index/groupSize)
		}
	}
	return groups
}

// encodeSelector returns the immediate of pshufd, shufps or vpermq for four lanes.
func encodeSelector(lanes []int) (immediate int) {
	for i, index := range lanes {
		if index == undefinedIndex {
			index = i
		}
		immediate |= index % 4 << (2 * i)
	}
	return immediate
}

// shuffleLanes returns the vector of type t whose lane i is lane getIndex(i) of x and y, concatenated.
// y may be None.
func (l *legalizer) shuffleLanes(t ir.Type, x, y ir.Value, getIndex func(i int) int) ir.Value {
	size := t.LaneSize()
	return l.shuffleBytes(shuffle{t, x, y, makeMask(t.Size(), func(i int) int {
		if index := getIndex(i / size); index != undefinedIndex {
			return index*size + i%size
		}
		return undefinedIndex
	})})
}

func (l *legalizer) shuffleBytes(s shuffle) ir.Value {
	s = l.canonicalizeShuffle(s)
	size, sourceSize := len(s.mask), l.getSize(s.x)
	if size <= sourceSize && matchesAllIndices(s.mask, func(i, index int) bool { return index == i }) {
		return l.emitBitcast(s.t, s.x)
	}
	if v := l.matchBroadcast(s); v != ir.None {
		return v
	}
	switch {
	case size < sourceSize:
		return l.shuffleFromHalves(s)
	case size > sourceSize:
		return l.shuffleEachHalf(s)
	case size == 32:
		return l.shuffle256(s)
	}
	if v := l.matchWithinHalves(s); v != ir.None {
		return v
	}
	return l.expandShuffle128(s)
}

// canonicalizeShuffle makes y None if one source suffices, and otherwise makes a zero source y, and
// selects each of its bytes at the byte's own position.
func (l *legalizer) canonicalizeShuffle(s shuffle) shuffle {
	size := l.getSize(s.x)
	if sources := listGroups(s.mask, size); len(sources) < 2 || s.x == s.y {
		if slices.Equal(sources, []int{1}) {
			s.x = s.y
		}
		return shuffle{s.t, s.x, ir.None, mapMask(s.mask, func(_, index int) int { return index % size })}
	}
	if l.isZero(s.x) {
		s = s.swapSources(size)
	}
	if l.isZero(s.y) {
		s.mask = mapMask(s.mask, func(i, index int) int {
			if index >= size {
				return size + i%size
			}
			return index
		})
	}
	return s
}

// swapSources returns the same shuffle with its sources, of sourceSize bytes each, swapped.
func (s shuffle) swapSources(sourceSize int) shuffle {
	return shuffle{s.t, s.y, s.x, mapMask(s.mask, func(_, index int) int { return index ^ sourceSize })}
}

// matchBroadcast uses the AVX2 instructions that copy lane 0 to every lane.
func (l *legalizer) matchBroadcast(s shuffle) ir.Value {
	if !l.features.Has(cpu.AVX2) {
		return ir.None
	}
	for log, stem := range [...]string{"broadcastb_epi8", "broadcastw_epi16", "broadcastd_epi32", "broadcastq_epi64"} {
		if matchesAllIndices(s.mask, func(i, index int) bool { return index == i%(1<<log) }) {
			if log == 2 && s.t.HasFloatLanes() {
				stem = "broadcastss_ps"
			}
			return l.tryInstruction(stem, s.t, 0, l.emitBitcast(ir.V128, s.x))
		}
	}
	return ir.None
}

// shuffleFromHalves computes a 128-bit result from the halves of 256-bit sources.
func (l *legalizer) shuffleFromHalves(s shuffle) ir.Value {
	halves := listGroups(s.mask, 16)
	if len(halves) > 2 {
		return l.shuffleSourcesAndBlend(s)
	}
	var sources [2]ir.Value
	for i, half := range halves {
		sources[i] = l.extractHalf([...]ir.Value{s.x, s.y}[half/2], half%2)
	}
	return l.shuffleBytes(shuffle{s.t, sources[0], sources[1], mapMask(s.mask, func(_, index int) int {
		return 16*slices.Index(halves, index/16) + index%16
	})})
}

// shuffleEachHalf computes the halves of a 256-bit result separately.
func (l *legalizer) shuffleEachHalf(s shuffle) ir.Value {
	low := l.shuffleBytes(shuffle{s.t.WithSize(16), s.x, s.y, s.mask[:16]})
	if slices.Equal(s.mask[:16], s.mask[16:]) {
		return l.concatenateHalves(s.t, low, low)
	}
	return l.concatenateHalves(s.t, low, l.shuffleBytes(shuffle{s.t.WithSize(16), s.x, s.y, s.mask[16:]}))
}

// getSourceMask returns the part of s.mask that selects from x (0) or y (1), of sourceSize bytes each.
func (s shuffle) getSourceMask(source, sourceSize int) []int {
	return mapMask(s.mask, func(_, index int) int {
		if index/sourceSize != source {
			return undefinedIndex
		}
		return index % sourceSize
	})
}

// shuffleSourcesAndBlend moves the bytes of each source to their final positions, and merges the two.
func (l *legalizer) shuffleSourcesAndBlend(s shuffle) ir.Value {
	size := l.getSize(s.x)
	x := l.shuffleBytes(shuffle{s.t, s.x, ir.None, s.getSourceMask(0, size)})
	y := l.shuffleBytes(shuffle{s.t, s.y, ir.None, s.getSourceMask(1, size)})
	blend := shuffle{s.t, x, y, mapMask(s.mask, func(i, index int) int { return i + index/size*len(s.mask) })}
	if v := l.matchBlend(blend); v != ir.None {
		return v
	}
	return l.selectLanes(getIntTypeWithLaneSize(s.t, 1), l.getByteMask(blend.mask, func(i, index int) bool { return index == i }), x, y)
}

// getByteMask returns the constant whose byte is all ones where mask is defined and satisfies predicate.
func (l *legalizer) getByteMask(mask []int, predicate func(i, index int) bool) ir.Value {
	var bytes [32]byte
	for i, index := range mask {
		if index != undefinedIndex && predicate(i, index) {
			bytes[i] = 0xff
		}
	}
	return l.getConstant(len(mask), bytes)
}

// shuffle256 legalizes a shuffle whose sources and result have 256 bits.
func (l *legalizer) shuffle256(s shuffle) ir.Value {
	isWithinHalves := matchesAllIndices(s.mask, func(i, index int) bool { return index&16 == i&16 })
	if isWithinHalves {
		if v := l.matchWithinHalves(s); v != ir.None {
			return v
		}
	}
	if halves := widenMask(s.mask, 16); halves != nil {
		return l.permuteHalves(s, halves[0], halves[1])
	}
	hasAVX2, qwords, dwords := l.features.Has(cpu.AVX2), widenMask(s.mask, 8), widenMask(s.mask, 4)
	lowSources, highSources := listGroups(s.mask[:16], 16), listGroups(s.mask[16:], 16)
	switch {
	case hasAVX2 && s.y == ir.None && qwords != nil:
		return l.emitInDomain(s.t, "permute4x64_epi64", "permute4x64_pd", encodeSelector(qwords), s.x)
	case s.y == ir.None && dwords != nil && isWithinHalves:
		return l.tryInstruction("permutevar_ps", s.t, 0, s.x, l.getDwordIndices(dwords))
	case hasAVX2 && s.y == ir.None && dwords != nil:
		return l.emitInDomain(s.t, "permute_dwords", "permute_floats", 0, l.getDwordIndices(dwords), s.x)
	case !hasAVX2 && dwords == nil:
		return l.shuffleEachHalf(s)
	case isWithinHalves && dwords == nil:
		return l.shuffleWithPshufb(s)
	case isWithinHalves || len(lowSources) > 2 || len(highSources) > 2:
		return l.shuffleSourcesAndBlend(s)
	case s.y != ir.None && matchesAllIndices(s.mask, func(_, index int) bool { return index&16 == slices.Max(s.mask)&16 }):
		return l.shuffleOneHalfTwice(s, slices.Max(s.mask)/16%2)
	}
	// Move the source halves into the result halves that use them. The remaining shuffle is within halves.
	sources := [2][]int{slices.Concat(lowSources, []int{undefinedIndex, undefinedIndex}), slices.Concat(highSources, []int{undefinedIndex, undefinedIndex})}
	x, y := l.permuteHalves(s, sources[0][0], sources[1][0]), ir.None
	if len(lowSources) > 1 || len(highSources) > 1 {
		y = l.permuteHalves(s, sources[0][1], sources[1][1])
	}
	return l.shuffleBytes(shuffle{s.t, x, y, mapMask(s.mask, func(i, index int) int {
		return 32*slices.Index(sources[i/16], index/16) + i&16 + index%16
	})})
}

// shuffleOneHalfTwice legalizes a 256-bit shuffle, such as an interleave, that reads only the low (0) or only
// the high (1) half of its sources. It computes each half of the result there, and then concatenates them.
func (l *legalizer) shuffleOneHalfTwice(s shuffle, half int) ir.Value {
	computeHalf := func(indices []int) ir.Value {
		mask := slices.Repeat([]int{undefinedIndex}, 32)
		copy(mask[16*half:], indices)
		return l.shuffleBytes(shuffle{s.t, s.x, s.y, mask})
	}
	return l.permuteHalves(shuffle{t: s.t, x: computeHalf(s.mask[:16]), y: computeHalf(s.mask[16:])}, half, 2+half)
}

func (l *legalizer) getDwordIndices(dwords []int) ir.Value {
	var bytes [32]byte
	for i, index := range dwords {
		bytes[4*i] = byte(max(index, 0))
	}
	return l.getConstant(32, bytes)
}

// permuteHalves returns the vector made of two of the four halves of s.x and s.y. One may be undefinedIndex.
func (l *legalizer) permuteHalves(s shuffle, low, high int) ir.Value {
	if low == undefinedIndex {
		low = high &^ 1
	} else if high == undefinedIndex {
		high = low | 1
	}
	sources := [...]ir.Value{s.x, s.y}
	x, y := sources[low/2], sources[high/2]
	switch {
	case low%2 == 0 && high == low+1:
		return x
	case low%2 == 0 && high%2 == 0:
		return l.insertHalf(s.t, x, l.extractHalf(y, 0), 1)
	}
	return l.emitInDomain(s.t, "permute2x128_si256", "permute2f128_ps", low%2|(2+high%2)<<4, x, y)
}

// shuffleWithPshufb applies pshufb to each source, clearing the bytes that come from the other.
// s moves no byte between halves.
func (l *legalizer) shuffleWithPshufb(s shuffle) ir.Value {
	shuffleSource := func(source int, v ir.Value) ir.Value {
		const clearByte = 0x80
		var control [32]byte
		for i, index := range s.getSourceMask(source, len(s.mask)) {
			if control[i] = clearByte; index != undefinedIndex {
				control[i] = byte(index % 16)
			}
		}
		return l.tryInstruction("shuffle_epi8", s.t, 0, v, l.getConstant(len(s.mask), control))
	}
	x := shuffleSource(0, s.x)
	if s.y == ir.None || l.isZero(s.y) {
		return x
	}
	return l.emitBinary(ir.Or, s.t, x, shuffleSource(1, s.y))
}
