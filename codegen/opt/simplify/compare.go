package simplify

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/valuerange"
)

// This file has the instruction combining rules for comparisons and selects.
//
//	v2 = add.i32 v1 5
//	v3 = cmp.i32 eq v2 7    =>    v3 = cmp.i32 eq v1 2

// stripZeroTests returns the simplest value that is zero exactly when v is, or exactly when v is not if
// inverted is set.
func (s *simplifier) stripZeroTests(v ir.Value) (_ ir.Value, inverted bool) {
	for {
		in := s.Insts[v]
		switch {
		case in.Op == ir.Cmp && in.Cond().IsEquality() && s.EqualsConst(in.Args[1], 0):
			inverted = inverted != (in.Cond() == ir.Eq)
		case in.Op == ir.Xor && s.EqualsConst(in.Args[1], 1) && s.ranges.Get(in.Args[0]).IsBoolean():
			inverted = !inverted
		case in.Op == ir.Sext32, in.Op == ir.Zext32, in.Op == ir.Neg, in.Op == ir.Bswap:
		case in.Op == ir.Select && s.EqualsConst(in.Args[2], 0) && s.ranges.Get(in.Args[1]).NonZero:
		case in.Op == ir.Select && s.EqualsConst(in.Args[1], 0) && s.ranges.Get(in.Args[2]).NonZero:
			inverted = !inverted
		default:
			return v, inverted
		}
		v = in.Args[0]
	}
}

// isNegatable reports whether in is a comparison whose negation is a comparison too. A floating-point
// ordering is not: it raises an exception for a NaN, and its negation does not.
func isNegatable(in *ir.Inst) bool {
	return in.Op == ir.Cmp || in.Op == ir.FCmp && (in.Cond().IsEquality() || in.Cond() == ir.Unordered || in.Cond() == ir.Ordered)
}

// buildNegation builds the truth value that is 1 if v is zero.
func (s *simplifier) buildNegation(v ir.Value) ir.Value {
	if in := s.Insts[v]; isNegatable(&in) {
		in.Aux = uint8(in.Cond().Negate())
		return s.simplifyPureInst(in, ir.None)
	}
	return s.buildCompareConst(ir.Eq, v, 0)
}

func (s *simplifier) rewriteCompare(in *ir.Inst) ir.Value {
	x, y, c := in.Args[0], in.Args[1], in.Cond()
	possible := s.ranges.Compare(x, y)
	if holds, isKnown := possible.EvaluateRelation(c); isKnown {
		return s.Bool(holds)
	}
	defX, defY := s.Insts[x], s.Insts[y]
	if defY.Op == ir.Const {
		if !c.IsEquality() && defY.Imm == 0 && possible&valuerange.OrdersOf(c) == possible&^valuerange.Equal {
			return s.buildCompare(ir.Ne, x, y)
		}
		if !c.IsEquality() && possible&valuerange.OrdersOf(c) == valuerange.Equal {
			return s.buildCompare(ir.Eq, x, y)
		}
		return s.rewriteCompareConst(in, defY.Imm)
	}
	a, m := s.SplitAddend(x)
	b, n := s.SplitAddend(y)
	isExactSigned := !c.IsUnsigned() && (m == 0 || s.HasNoSignedWrap(x)) && (n == 0 || s.HasNoSignedWrap(y))
	switch {
	case a == b && (c.IsEquality() || isExactSigned):
		return s.Bool(ir.FoldCompare(c, m, n))
	case a == b && s.isInBounds(a, m, true) && s.isInBounds(a, n, true):
		return s.Bool(ir.FoldCompare(c, m, n))
	case c.IsEquality() && s.isInBounds(a, m, false) && s.isInBounds(b, n, false) && (defX.Op == ir.SlotAddr || defY.Op == ir.SlotAddr) &&
		defX.Op != defY.Op:
		return s.Bool(c == ir.Ne)
	case m == n && defX.Op == ir.Add && defY.Op == ir.Add && m != 0 && (c.IsEquality() || isExactSigned):
		return s.buildCompare(c, a, b)
	case defX.Op == ir.Sext32 && defY.Op == ir.Sext32:
		return s.buildCompare(c, defX.Args[0], defY.Args[0])
	case defX.Op == ir.Zext32 && defY.Op == ir.Zext32:
		return s.buildCompare(c.ToUnsigned(), defX.Args[0], defY.Args[0])
	}
	return ir.None
}

// isInBounds reports whether a constant address plus offset points into its object, or one past its end
// if allowEnd is set.
func (s *simplifier) isInBounds(address ir.Value, offset int64, allowEnd bool) bool {
	return s.Analyses.IsDereferenceable(address, offset, 1-constfold.FromBool(allowEnd))
}

func (s *simplifier) rewriteCompareConst(in *ir.Inst, n int64) ir.Value {
	x, c := in.Args[0], in.Cond()
	defX := s.Insts[x]
	switch {
	case c == ir.ULt && n == 1:
		return s.buildCompareConst(ir.Eq, x, 0)
	case c == ir.UGe && n == 1:
		return s.buildCompareConst(ir.Ne, x, 0)
	case defX.Op == ir.Sext32 && n == int64(int32(n)):
		return s.buildCompareConst(c, defX.Args[0], n)
	case defX.Op == ir.Zext32 && n == int64(uint32(n)):
		return s.buildCompareConst(c.ToUnsigned(), defX.Args[0], n)
	case defX.Op == ir.Select && s.IsConstant(defX.Args[1]) && s.IsConstant(defX.Args[2]):
		ifTrue, ifFalse := s.buildCompare(c, defX.Args[1], in.Args[1]), s.buildCompare(c, defX.Args[2], in.Args[1])
		if s.IsConstant(ifTrue) && s.IsConstant(ifFalse) {
			return s.buildSelect(defX.Args[0], ifTrue, ifFalse)
		}
	case c.IsEquality():
		return s.rewriteEquality(in, n)
	}
	if a, m, ok := s.MatchConstOperand(x, ir.Add); ok && !c.IsUnsigned() && s.HasNoSignedWrap(x) && s.HasOneUse(x) &&
		!constfold.Overflows(ir.SignedSub, defX.Type, n, m) {
		return s.buildCompareConst(c, a, n-m)
	}
	return ir.None
}

// rewriteEquality handles a test of whether a value equals the constant n.
func (s *simplifier) rewriteEquality(in *ir.Inst, n int64) ir.Value {
	x, c := in.Args[0], in.Cond()
	defX, r := s.Insts[x], s.ranges.Get(x)
	if _, isSingleBit := constfold.Log2(r.PossibleOnes); isSingleBit && n != 0 {
		return s.buildCompareConst(c.Negate(), x, 0)
	}
	if n == 0 {
		if truth, inverted := s.stripZeroTests(x); inverted {
			return s.buildCompareConst(c.Negate(), truth, 0)
		} else if truth != x {
			return s.buildCompareConst(c, truth, 0)
		}
		switch {
		case c == ir.Ne && r.IsBoolean():
			return s.buildResize(ir.I32, x)
		case isNegatable(&defX):
			return s.buildNegation(x)
		case (defX.Op == ir.Sub || defX.Op == ir.Xor) && s.HasOneUse(x):
			return s.buildCompare(c, defX.Args[0], defX.Args[1])
		}
		if a, m, ok := s.MatchConstOperand(x, ir.SRem); ok && m > 0 && m&(m-1) == 0 {
			return s.buildCompareConst(c, s.buildWithConst(ir.And, a, m-1), 0)
		}
	}
	if !s.HasOneUse(x) {
		return ir.None
	}
	if a, m, ok := s.MatchConstOperand(x, ir.Add); ok {
		return s.buildCompareConst(c, a, n-m)
	}
	if a, m, ok := s.MatchConstOperand(x, ir.Xor); ok {
		return s.buildCompareConst(c, a, n^m)
	}
	return ir.None
}

// mergeComparisons builds one range check for the conjunction or disjunction of two comparisons, or
// returns None.
func (s *simplifier) mergeComparisons(x, y ir.Value, isOr bool) ir.Value {
	r, ok := valuerange.IntervalOf(&s.Editor, x, isOr).Union(valuerange.IntervalOf(&s.Editor, y, isOr))
	if !ok {
		return ir.None
	}
	addend, c, limit := r.RangeCheck(isOr)
	return s.buildCompareConst(c, s.buildWithConst(ir.Add, r.Value, addend), limit)
}

func (s *simplifier) rewriteSelect(in *ir.Inst) ir.Value {
	cond, inverted := s.stripZeroTests(in.Args[0])
	x, y := in.Args[1], in.Args[2]
	if inverted {
		x, y = y, x
	}
	if defX := &s.Insts[x]; defX.Op == ir.Select && defX.Args[0] == cond {
		x = defX.Args[1]
	}
	if defY := &s.Insts[y]; defY.Op == ir.Select && defY.Args[0] == cond {
		y = defY.Args[2]
	}
	in.Args = [3]ir.Value{cond, x, y}
	defCond := s.Insts[cond]
	switch r := s.ranges.Get(cond); {
	case r.NonZero, x == y, s.Insts[y].Op == ir.Undef:
		return x
	case r.IsConst(), s.Insts[x].Op == ir.Undef:
		return y
	case x == cond && s.EqualsConst(y, 0):
		return x
	case defCond.Op == ir.Cmp && defCond.Cond().IsEquality() && (defCond.Args[0] == x && defCond.Args[1] == y || defCond.Args[0] == y && defCond.Args[1] == x):
		return in.Args[1+constfold.FromBool(defCond.Cond() == ir.Eq)]
	}
	// A choice between values that differ by one is an addition of the condition.
	a, m := s.SplitAddend(x)
	b, n := s.SplitAddend(y)
	if s.Insts[x].Op == ir.Const && s.Insts[y].Op == ir.Const {
		a, b, m, n = y, y, s.Insts[x].Imm, s.Insts[y].Imm
	}
	if a != b || s.IsConstant(a) && s.Insts[a].Op != ir.Const {
		return ir.None
	}
	// The operand that is kept is recomputed without NoSignedWrap, which may have held only when it was selected.
	rebuildOperand := func(v ir.Value, addend int64) ir.Value {
		if s.IsConstant(v) {
			return v
		}
		return s.buildWithConst(ir.Add, a, addend)
	}
	flags := ir.InBounds * ir.Flags(constfold.FromBool(in.Type == ir.I64)) // as both operands have the same object
	switch difference := in.Type.Wrap(m - n); {
	case difference == 1:
		return s.buildOffset(flags, ir.Add, rebuildOperand(y, n), s.buildResize(in.Type, s.buildCompareConst(ir.Ne, cond, 0)))
	case difference == -1 && (m == 0 || s.IsConstant(x) && n != 0):
		return s.buildOffset(flags, ir.Add, rebuildOperand(x, m), s.buildResize(in.Type, s.buildNegation(cond)))
	case difference == -1:
		return s.buildOffset(flags, ir.Sub, rebuildOperand(y, n), s.buildResize(in.Type, s.buildCompareConst(ir.Ne, cond, 0)))
	}
	return ir.None
}
