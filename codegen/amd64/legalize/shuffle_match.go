package legalize

import (
	"slices"

	"zcc/codegen/ir"
)

// This file matches shuffles that one instruction implements. A matcher returns None if it does not apply.

// matchWithinHalves matches a shuffle whose sources have the result's size, and that moves no byte between
// 128-bit halves.
func (l *legalizer) matchWithinHalves(s shuffle) ir.Value {
	if v := l.matchBlend(s); v != ir.None {
		return v
	}
	// The other instructions apply one pattern to each half.
	size, pattern := len(s.mask), slices.Repeat([]int{undefinedIndex}, 16)
	isRepeated := matchesAllIndices(s.mask, func(i, index int) bool {
		previous := pattern[i%16]
		pattern[i%16] = index/size*16 + index%16
		return previous == undefinedIndex || previous == pattern[i%16]
	})
	if !isRepeated {
		return ir.None
	}
	s.mask = pattern
	if s.y == ir.None {
		if v := l.matchPermute(s); v != ir.None {
			return v
		}
	}
	for _, match := range [...]func(shuffle) ir.Value{l.matchUnpack, l.matchMoveLow, l.matchShufps, l.matchRotate} {
		if v := match(s); v != ir.None {
			return v
		}
		if s.y != ir.None {
			if v := match(s.swapSources(16)); v != ir.None {
				return v
			}
		}
	}
	return ir.None
}

// matchesPattern reports whether the 16-byte mask of s has the same result as the one that getIndex describes.
func (l *legalizer) matchesPattern(s shuffle, getIndex func(i int) int) bool {
	sources := [...]ir.Value{s.x, s.getSecondSource()}
	isZero := [...]bool{l.isZero(sources[0]), l.isZero(sources[1])}
	return matchesAllIndices(s.mask, func(i, index int) bool {
		expected := getIndex(i)
		return sources[index/16] == sources[expected/16] && (index%16 == expected%16 || isZero[index/16])
	})
}

// getSecondSource returns the second operand for a binary instruction.
func (s shuffle) getSecondSource() ir.Value {
	if s.y == ir.None {
		return s.x
	}
	return s.y
}

// matchBlend matches a shuffle that keeps each byte at its position.
func (l *legalizer) matchBlend(s shuffle) ir.Value {
	size := len(s.mask)
	if s.y == ir.None || !matchesAllIndices(s.mask, func(i, index int) bool { return index%size == i }) {
		return ir.None
	}
	if l.isZero(s.y) {
		return l.emitBinary(ir.And, s.t, s.x, l.getByteMask(s.mask, func(i, index int) bool { return index == i }))
	}
	encodeBlend := func(lanes []int) (immediate int) {
		for i, index := range lanes {
			if index >= len(lanes) {
				immediate |= 1 << i
			}
		}
		return immediate
	}
	if dwords := widenMask(s.mask, 4); dwords != nil {
		return l.emitInDomain(s.t, "blend_epi32", "blend_ps", encodeBlend(dwords), s.x, s.y)
	}
	// pblendw applies its 8-bit immediate to each half.
	if words := widenMask(s.mask, 2); words != nil {
		if immediate := encodeBlend(words); size == 16 || immediate>>8 == immediate&0xff {
			return l.tryInstruction("blend_epi16", s.t, immediate&0xff, s.x, s.y)
		}
	}
	return ir.None
}

// matchPermute matches pshufd, pshuflw and pshufhw, which have one source.
func (l *legalizer) matchPermute(s shuffle) ir.Value {
	if dwords := widenMask(s.mask, 4); dwords != nil {
		if v := l.emitInDomain(s.t, "shuffle_epi32", "permute_ps", encodeSelector(dwords), s.x); v != ir.None {
			return v
		}
	}
	switch words := widenMask(s.mask, 2); {
	case words == nil:
	case matchesAllIndices(words, func(i, index int) bool { return index == i || i < 4 && index < 4 }):
		return l.tryInstruction("shufflelo_epi16", s.t, encodeSelector(words[:4]), s.x)
	case matchesAllIndices(words, func(i, index int) bool { return index == i || i >= 4 && index >= 4 }):
		return l.tryInstruction("shufflehi_epi16", s.t, encodeSelector(words[4:]), s.x)
	}
	return ir.None
}

func (l *legalizer) matchUnpack(s shuffle) ir.Value {
	for size := 8; size > 0; size /= 2 {
		for half, prefix := range [...]string{"unpacklo_", "unpackhi_"} {
			if !l.matchesPattern(s, func(i int) int { return 8*half + i/size/2*size + i%size + i/size%2*16 }) {
				continue
			}
			floatStem := ""
			if size >= 4 {
				floatStem = prefix + getLaneName(ir.VectorType(16, size, true))
			}
			return l.emitInDomain(s.t, prefix+getLaneName(ir.VectorType(16, size, false)), floatStem, 0, s.x, s.getSecondSource())
		}
	}
	return ir.None
}

// matchMoveLow matches movss, which replaces the low 4 bytes of x by those of y.
func (l *legalizer) matchMoveLow(s shuffle) ir.Value {
	if !l.matchesPattern(s, func(i int) int {
		if i < 4 {
			return 16 + i
		}
		return i
	}) {
		return ir.None
	}
	return l.tryInstruction("move_ss", s.t, 0, s.x, s.getSecondSource())
}

// matchShufps matches any two 32-bit lanes of x followed by any two of y.
func (l *legalizer) matchShufps(s shuffle) ir.Value {
	dwords := widenMask(s.mask, 4)
	if dwords == nil || !matchesAllIndices(dwords, func(i, index int) bool { return index/4 == i/2 }) {
		return ir.None
	}
	return l.tryInstruction("shuffle_ps", s.t, encodeSelector(dwords), s.x, s.getSecondSource())
}

// matchRotate matches 16 consecutive bytes of x and y. Without SSSE3 that can take three instructions.
func (l *legalizer) matchRotate(s shuffle) ir.Value {
	if l.mustSplit(s.t) {
		return ir.None
	}
	for count := 1; count < 16; count++ {
		if !l.matchesPattern(s, func(i int) int { return i + count }) {
			continue
		}
		shiftLow := func() ir.Value { return l.tryInstruction("srli_si128", s.t, count, s.x) }
		shiftHigh := func() ir.Value { return l.tryInstruction("slli_si128", s.t, 16-count, s.getSecondSource()) }
		switch {
		case l.isZero(s.y) || slices.Max(s.mask[16-count:]) == undefinedIndex:
			return shiftLow()
		case l.isZero(s.x) || slices.Max(s.mask[:16-count]) == undefinedIndex:
			return shiftHigh()
		case l.hasInstruction("alignr_epi8", s.t.Size()):
			return l.tryInstruction("alignr_epi8", s.t, count, s.getSecondSource(), s.x)
		}
		return l.emitBinary(ir.Or, s.t, shiftLow(), shiftHigh())
	}
	return ir.None
}
