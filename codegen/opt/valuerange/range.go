// Package valuerange implements value range analysis: an abstract domain of signed intervals with known
// zero bits, its transfer functions, and a tracker that refines ranges by branch conditions.
//
//	v2 = and.i32 v1 15       v2 is in [0, 15]
//	v3 = shl.i32 v2 2        v3 is in [0, 60], and its low 2 bits are zero
//	v4 = cmp.i32 lt v3 64    v4 is 1
package valuerange

import (
	"math/bits"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
)

// A Range bounds an integer value.
type Range struct {
	Min, Max      int64  // as signed numbers
	PossibleOnes  uint64 // the bits that are not known to be zero
	firstRelation int32  // the head of the value's list in Tracker.relations
	NonZero       bool
}

// NewFullRange returns the range of all values of a type.
func NewFullRange(t ir.Type) Range {
	return Range{Min: t.MinSigned(), Max: t.MaxSigned(), PossibleOnes: t.AllOnes()}
}

// NewExactRange returns the range of the constant n.
func NewExactRange(t ir.Type, n int64) Range {
	return Range{Min: n, Max: n, PossibleOnes: t.ZeroExtend(n), NonZero: n != 0}
}

// New returns the range with these bounds and possible one bits, each of which tightens the other.
func New(t ir.Type, low, high int64, possibleOnes uint64) Range {
	possibleOnes &= t.AllOnes()
	if possibleOnes <= uint64(t.MaxSigned()) {
		low = max(low, 0)
	}
	high = min(high, int64(possibleOnes)&t.MaxSigned())
	if low > high {
		return NewFullRange(t) // The code is unreachable, or its result is unused.
	}
	if low == high {
		return NewExactRange(t, low)
	}
	if low >= 0 {
		possibleOnes &= constfold.LowBits(int64(bits.Len64(uint64(high))))
	}
	return Range{Min: low, Max: high, PossibleOnes: possibleOnes, NonZero: low > 0 || high < 0}
}

// FromBits returns the range of the values that have no other bits than possibleOnes.
func FromBits(t ir.Type, possibleOnes uint64) Range {
	return New(t, t.MinSigned(), t.MaxSigned(), possibleOnes)
}

// NewMonotonicRange returns the range of an induction variable that has a constant step and does not wrap.
func NewMonotonicRange(t ir.Type, start Range, step int64) Range {
	if step > 0 {
		return New(t, start.Min, t.MaxSigned(), t.AllOnes())
	}
	return New(t, t.MinSigned(), start.Max, t.AllOnes())
}

// IsConst reports whether the range has a single value, which is Min.
func (a Range) IsConst() bool { return a.Min == a.Max }

// IsBoolean reports whether the value is 0 or 1.
func (a Range) IsBoolean() bool { return a.PossibleOnes <= 1 }

// FitsIn reports whether an extension leaves the value unchanged.
func (a Range) FitsIn(e constfold.Extension) bool {
	if e.Signed {
		return a.Min >= -1<<(e.Bits-1) && a.Max < 1<<(e.Bits-1)
	}
	return a.Min >= 0 && a.Max < 1<<e.Bits
}

// Union returns a range that includes both.
func (a Range) Union(b Range) Range {
	return Range{Min: min(a.Min, b.Min), Max: max(a.Max, b.Max), PossibleOnes: a.PossibleOnes | b.PossibleOnes, NonZero: a.NonZero && b.NonZero}
}

// TrailingZeros returns the number of low bits that are known to be zero.
func (a Range) TrailingZeros() int { return bits.TrailingZeros64(a.PossibleOnes) }

// Constrain returns the range of x, given that the relation "x c y" holds.
func (x Range) Constrain(t ir.Type, c ir.Cond, y Range) Range {
	low, high, possibleOnes, nonZero := x.Min, x.Max, x.PossibleOnes, x.NonZero
	if c.IsUnsigned() && y.Min >= 0 && (c == ir.ULt || c == ir.ULe || x.Min >= 0) {
		low, c = max(low, 0), c.ToSigned()
	}
	switch {
	case c == ir.Eq:
		low, high, possibleOnes, nonZero = max(low, y.Min), min(high, y.Max), possibleOnes&y.PossibleOnes, nonZero || y.NonZero
	case c == ir.Ne && y.IsConst() && !x.IsConst():
		low, high, nonZero = low+constfold.FromBool(low == y.Min), high-constfold.FromBool(high == y.Min), nonZero || y.Min == 0
	case c == ir.Lt && y.Max > t.MinSigned():
		high = min(high, y.Max-1)
	case c == ir.Le:
		high = min(high, y.Max)
	case c == ir.Gt && y.Min < t.MaxSigned():
		low = max(low, y.Min+1)
	case c == ir.Ge:
		low = max(low, y.Min)
	case c == ir.UGt:
		nonZero = true
	}
	r := New(t, low, high, possibleOnes)
	r.firstRelation, r.NonZero = x.firstRelation, r.NonZero || nonZero
	return r
}
