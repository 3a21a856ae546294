package valuerange

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/edit"
)

// An Interval is a wrapped interval: the values of Value from Low up to Low+Span, modulo the width of
// its type. It never covers the whole type. Two comparisons whose intervals have a contiguous union
// merge into one range check:
//
//	x < 48 || x > 57   =>   (unsigned)(x - 48) > 9
type Interval struct {
	Value     ir.Value // None if there is no interval
	Type      ir.Type
	Low, Span uint64
}

// IntervalOf returns the interval for which the condition cond has the given truth value.
func IntervalOf(f *edit.Editor, cond ir.Value, truth bool) Interval {
	x, c, n := cond, ir.Ne, int64(0)
	if in := &f.Insts[cond]; in.Op == ir.Cmp && f.Insts[in.Args[1]].Op == ir.Const {
		x, c, n = in.Args[0], in.Cond(), f.Insts[in.Args[1]].Imm
	}
	if !truth {
		c = c.Negate()
	}
	t := f.TypeOf(x)
	minimum := int64(0)
	if !c.IsUnsigned() {
		minimum = t.MinSigned()
	}
	low, high := n, n
	switch c.ToUnsigned() {
	case ir.Ne:
		low, high = n+1, n-1
	case ir.ULt, ir.ULe:
		low, high = minimum, n-constfold.FromBool(c.ToUnsigned() == ir.ULt)
	case ir.UGt, ir.UGe:
		low, high = n+constfold.FromBool(c.ToUnsigned() == ir.UGt), minimum-1
	}
	if t.ZeroExtend(high-low) == t.AllOnes() {
		return Interval{} // The interval is empty or full, so the comparison folds.
	}
	// The addition is assumed to wrap, since the merged test also runs for values that never reached it.
	if a, m, ok := f.MatchConstOperand(x, ir.Add); ok {
		x, low, high = a, low-m, high-m
	}
	return Interval{x, t, t.ZeroExtend(low), t.ZeroExtend(high - low)}
}

// Union returns the union of two intervals of the same value, if that is an interval.
func (a Interval) Union(b Interval) (Interval, bool) {
	if a.Value != b.Value || a.Value == ir.None {
		return Interval{}, false
	}
	limit := a.Type.AllOnes()
	for range 2 {
		if start := (b.Low - a.Low) & limit; start <= a.Span+1 && b.Span < limit-start {
			return Interval{a.Value, a.Type, a.Low, max(a.Span, start+b.Span)}, true
		}
		a, b = b, a
	}
	return Interval{}, false
}

// RangeCheck returns the test "Value + addend c limit" that holds inside the interval, or outside it. It
// uses the shorter of the interval and its complement.
func (r Interval) RangeCheck(inside bool) (addend int64, c ir.Cond, limit int64) {
	if all := r.Type.AllOnes(); r.Span > all/2 {
		r.Low, r.Span, inside = r.Low+r.Span+1, all-r.Span-1, !inside
	}
	if inside {
		return -int64(r.Low), ir.ULe, int64(r.Span)
	}
	return -int64(r.Low), ir.UGt, int64(r.Span)
}
