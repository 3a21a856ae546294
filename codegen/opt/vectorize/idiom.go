package vectorize

import (
	"math"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/valuerange"
)

// This file is the vectorizer's pattern recognition. It replaces scalar idioms by single operations,
// which are scalar instructions with the op of the vector operation that they will become.
//
//	x < y ? x : y       =>    vsmin x y
//	(x + y + 1) >> 1    =>    vavg x y

// The idioms that have no dedicated vector op reuse one that is otherwise unused in a loopBody.
const (
	opAbsDiff          = ir.VSumAbsDiff // |x - y| of unsigned operands
	opSaturateSigned   = ir.VNarrowSSat // x clamped to the signed range of Imm bytes
	opSaturateUnsigned = ir.VNarrowUSat // likewise, to the unsigned range
)

// matchIdiom returns the operation that replaces in, or None.
func (b *loopBody) matchIdiom(in *ir.Inst) ir.Value {
	switch {
	case in.Op == ir.Select && in.Type.IsInt():
		if v := b.matchAbs(in); v != ir.None {
			return v
		}
		return b.matchMinMax(in)
	case (in.Op == ir.Shr || in.Op == ir.Sar) && b.EqualsConst(in.Args[1], 1):
		return b.matchAverage(in)
	case (in.Op == ir.Zext8 || in.Op == ir.Zext16) && in.Type == ir.I32:
		return b.matchSaturation(in.Args[0], constfold.ExtensionOf(in.Op).Bits/8, true)
	}
	return ir.None
}

func (b *loopBody) getRange(v ir.Value) valuerange.Range { return b.getNode(v).valueRange }

// fitsUnsigned16 reports whether v is in the range of the widest lane that has an average or a
// saturating subtraction.
func (b *loopBody) fitsUnsigned16(v ir.Value) bool {
	r := b.getRange(v)
	return r.Min >= 0 && r.Max <= math.MaxUint16
}

func (b *loopBody) matchAverage(in *ir.Inst) ir.Value {
	outer := b.getInst(in.Args[0])
	for i := range 2 {
		inner := b.getInst(outer.Args[i])
		if outer.Op != ir.Add || inner.Op != ir.Add {
			continue
		}
		x, y, one := inner.Args[0], inner.Args[1], outer.Args[1-i]
		if b.EqualsConst(y, 1) {
			y, one = one, y
		}
		if b.EqualsConst(one, 1) && b.fitsUnsigned16(x) && b.fitsUnsigned16(y) {
			return b.addNewInst(ir.VAvg, in.Type, x, y)
		}
	}
	return ir.None
}

// A lessThanSelect describes a Select as "x < y ? ifLess : ifNotLess". The comparison may also hold for
// equal operands, if isStrict is false.
type lessThanSelect struct {
	x, y, ifLess, ifNotLess ir.Value
	isUnsigned, isStrict    bool
}

func (b *loopBody) matchLessThan(in *ir.Inst) (s lessThanSelect, ok bool) {
	test := b.getInst(in.Args[0])
	if test.Op != ir.Cmp || test.Cond().IsEquality() || b.TypeOf(test.Args[0]) != in.Type {
		return s, false
	}
	c := test.Cond().ToSigned()
	s = lessThanSelect{test.Args[0], test.Args[1], in.Args[1], in.Args[2], test.Cond().IsUnsigned(), c == ir.Lt || c == ir.Ge}
	if c == ir.Gt || c == ir.Ge {
		s.ifLess, s.ifNotLess = s.ifNotLess, s.ifLess
	}
	return s, true
}

func (b *loopBody) matchAbs(in *ir.Inst) ir.Value {
	s, ok := b.matchLessThan(in)
	if !ok {
		return ir.None
	}
	negative, positive := b.getInst(s.ifLess), b.getInst(s.ifNotLess)
	isSwappedSub := negative.Op == ir.Sub && positive.Op == ir.Sub && negative.Args[0] == positive.Args[1] && negative.Args[1] == positive.Args[0]
	bound, isConst := b.AsConst(s.y)
	testsSign := !s.isUnsigned && s.x == s.ifNotLess && isConst && (bound == 0 || bound == 2*constfold.FromBool(s.isStrict)-1)
	switch {
	case isSwappedSub && b.fitsUnsigned16(positive.Args[0]) && b.fitsUnsigned16(positive.Args[1]) &&
		(testsSign || s.x == positive.Args[0] && s.y == positive.Args[1]):
		return b.addNewInst(opAbsDiff, in.Type, positive.Args[0], positive.Args[1])
	case !testsSign || !isSwappedSub && (negative.Op != ir.Neg || negative.Args[0] != s.x):
		return ir.None
	case positive.Op == ir.Sub && b.fitsUnsigned16(positive.Args[0]) && b.fitsUnsigned16(positive.Args[1]):
		return b.addNewInst(opAbsDiff, in.Type, positive.Args[0], positive.Args[1])
	}
	return b.addNewInst(ir.VAbs, in.Type, s.x)
}

func (b *loopBody) matchMinMax(in *ir.Inst) ir.Value {
	s, ok := b.matchLessThan(in)
	if !ok {
		return ir.None
	}
	minOp, maxOp := ir.VSMin, ir.VSMax
	if s.isUnsigned {
		minOp, maxOp = ir.VUMin, ir.VUMax
	}
	// A constant bound may be written on either side of the boundary: x < 256 is x <= 255.
	isBound := func(v ir.Value) bool {
		n, isConst := b.AsConst(v)
		bound, isBoundConst := b.AsConst(s.y)
		isExtreme := bound == in.Type.MinSigned() || bound == in.Type.MaxSigned() || s.isUnsigned && (bound == 0 || bound == -1)
		return v == s.y || isConst && isBoundConst && !isExtreme && n == bound+1-2*constfold.FromBool(s.isStrict)
	}
	// In a clamp, the other arm is x already limited on the opposite side.
	isClamped := func(v, bound ir.Value, op ir.Op, c ir.Cond) bool {
		inner := b.getInst(v)
		limit, isLimitConst := b.AsConst(inner.Args[1])
		n, isConst := b.AsConst(bound)
		return v == s.x || !s.isUnsigned && inner.Op == op && inner.Args[0] == s.x && isLimitConst && isConst && ir.FoldCompare(c, limit, n)
	}
	switch {
	case isBound(s.ifNotLess) && isClamped(s.ifLess, s.ifNotLess, ir.VSMax, ir.Le):
		return b.addNewInst(minOp, in.Type, s.ifLess, s.ifNotLess)
	case isBound(s.ifLess) && isClamped(s.ifNotLess, s.ifLess, ir.VSMin, ir.Ge):
		return b.addNewInst(maxOp, in.Type, s.ifNotLess, s.ifLess)
	}
	return ir.None
}

// matchSaturation returns a saturating narrowing whose low size bytes equal those of v, or None.
func (b *loopBody) matchSaturation(v ir.Value, size int64, isUnsignedOnly bool) ir.Value {
	if size > 2 || b.TypeOf(v) != ir.I32 {
		return ir.None
	}
	unsignedMax := int64(constfold.LowBits(8 * size))
	op, x := opSaturateUnsigned, b.matchClamp(v, 0, unsignedMax)
	if x == ir.None {
		x = b.matchMaskedClamp(v, unsignedMax)
	}
	if x == ir.None && !isUnsignedOnly {
		op, x = opSaturateSigned, b.matchClamp(v, ^(unsignedMax>>1), unsignedMax>>1)
	}
	if x == ir.None {
		return ir.None
	}
	return b.addInst(b.NewInst(ir.Inst{Op: op, Type: ir.I32, Block: b.scev.Header, Args: [3]ir.Value{x}, Imm: size}))
}

// matchClamp returns x if v is x limited to the bounds low and high, of which at least one is explicit.
func (b *loopBody) matchClamp(v ir.Value, low, high int64) ir.Value {
	x, hasLow, hasHigh := v, false, false
	for range 2 {
		switch in := b.getInst(x); {
		case in.Op == ir.VSMax && b.EqualsConst(in.Args[1], low):
			x, hasLow = in.Args[0], true
		case in.Op == ir.VSMin && b.EqualsConst(in.Args[1], high):
			x, hasHigh = in.Args[0], true
		}
	}
	if r := b.getRange(x); x == v || !hasLow && r.Min < low || !hasHigh && r.Max > high {
		return ir.None
	}
	return x
}

// matchMaskedClamp returns x if v is "x outside [0, high] ? -x >> 31 : x", or the same with ~x. The low
// bits of that are those of x clamped. The first form needs x not to be the most negative integer.
func (b *loopBody) matchMaskedClamp(v ir.Value, high int64) ir.Value {
	in := b.getInst(v)
	if in.Op != ir.Select {
		return ir.None
	}
	test, outside, x := b.getInst(in.Args[0]), b.getInst(in.Args[1]), in.Args[2]
	if e := constfold.ExtensionOf(outside.Op); e.Bits > 0 && int64(constfold.LowBits(e.Bits)) >= high {
		outside = b.getInst(outside.Args[0]) // The extension keeps the low bits.
	}
	negated := b.getInst(outside.Args[0])
	isRangeTest := test.Op == ir.And && b.EqualsConst(test.Args[1], ^high) || test.Op == ir.Cmp && test.Cond() == ir.UGt && b.EqualsConst(test.Args[1], high)
	isNegation := negated.Op == ir.Not || negated.Op == ir.Neg && (negated.Flags&ir.NoSignedWrap != 0 || b.getRange(x).Min > math.MinInt32)
	if isRangeTest && test.Args[0] == x && outside.Op == ir.Sar && b.EqualsConst(outside.Args[1], 31) && isNegation && negated.Args[0] == x {
		return x
	}
	return ir.None
}
