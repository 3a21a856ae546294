package valuerange

import (
	"math"
	"math/bits"
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
)

// ComputeResultRange is the transfer function of value range analysis. It returns the range of an instruction's
// result, given those of its first two operands.
func ComputeResultRange(in *ir.Inst, x, y Range) Range {
	t := in.Type
	switch in.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Neg:
		return transferArithmetic(in, x, y)
	case ir.And:
		high := t.MaxSigned()
		if x.Min >= 0 {
			high = x.Max
		}
		return boundBitwise(t, x, y, high, x.PossibleOnes&y.PossibleOnes)
	case ir.Or:
		r := boundBitwise(t, x, y, t.MaxSigned(), x.PossibleOnes|y.PossibleOnes)
		r.NonZero = x.NonZero || y.NonZero
		return r
	case ir.Xor:
		return boundBitwise(t, x, y, t.MaxSigned(), x.PossibleOnes|y.PossibleOnes)
	case ir.Not:
		return New(t, ^x.Max, ^x.Min, t.AllOnes())
	case ir.Shl, ir.Shr, ir.Sar:
		return transferShift(in, x, y)
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		return transferDivision(in, x, y)
	case ir.Clz, ir.Ctz, ir.Popcount:
		// Programs compute clz(0) and test for zero afterwards, so a zero operand remains possible.
		if in.Op == ir.Popcount || x.NonZero {
			return New(t, 0, t.Bits()-constfold.FromBool(in.Op != ir.Popcount), t.AllOnes())
		}
	case ir.Sext8, ir.Zext8, ir.Sext16, ir.Zext16, ir.Sext32, ir.Zext32:
		e := constfold.ExtensionOf(in.Op)
		r := getExtensionRange(t, e)
		if x.FitsIn(e) {
			r = New(t, x.Min, x.Max, uint64(int64(int32(x.PossibleOnes))))
		} else if !e.Signed {
			r = FromBits(t, x.PossibleOnes&r.PossibleOnes)
		}
		r.NonZero = r.NonZero || x.NonZero && e.Bits == 32
		return r
	case ir.Trunc:
		if x.FitsIn(constfold.ExtensionOf(ir.Sext32)) {
			return New(t, x.Min, x.Max, x.PossibleOnes)
		}
		return FromBits(t, x.PossibleOnes)
	case ir.Cmp, ir.FCmp, ir.Overflows:
		return Range{Max: 1, PossibleOnes: 1}
	case ir.Load:
		if in.Access() != ir.FullWidth {
			return getExtensionRange(t, constfold.ExtensionOf(in.Access().ExtensionOp()))
		}
	}
	return NewFullRange(t)
}

func getExtensionRange(t ir.Type, e constfold.Extension) Range {
	if e.Signed {
		return New(t, -1<<(e.Bits-1), 1<<(e.Bits-1)-1, t.AllOnes())
	}
	return FromBits(t, constfold.LowBits(e.Bits))
}

func transferArithmetic(in *ir.Inst, x, y Range) Range {
	t, trailingZeros := in.Type, min(x.TrailingZeros(), y.TrailingZeros())
	var low, high int64
	var minOverflows, maxOverflows bool
	switch in.Op {
	case ir.Neg:
		x, y, trailingZeros = Range{}, x, x.TrailingZeros()
		fallthrough
	case ir.Sub:
		low, minOverflows = x.Min-y.Max, constfold.Overflows(ir.SignedSub, t, x.Min, y.Max)
		high, maxOverflows = x.Max-y.Min, constfold.Overflows(ir.SignedSub, t, x.Max, y.Min)
	case ir.Add:
		low, minOverflows = x.Min+y.Min, constfold.Overflows(ir.SignedAdd, t, x.Min, y.Min)
		high, maxOverflows = x.Max+y.Max, constfold.Overflows(ir.SignedAdd, t, x.Max, y.Max)
	default:
		trailingZeros = x.TrailingZeros() + y.TrailingZeros()
		minOverflows, maxOverflows = true, true
		if isHalfWidth(t, x) && isHalfWidth(t, y) {
			corners := [...]int64{x.Min * y.Min, x.Min * y.Max, x.Max * y.Min, x.Max * y.Max}
			low, high, minOverflows, maxOverflows = slices.Min(corners[:]), slices.Max(corners[:]), false, false
		} else if x.Min >= 0 && y.Min >= 0 {
			low, minOverflows = x.Min*y.Min, constfold.Overflows(ir.SignedMul, t, x.Min, y.Min)
			high, maxOverflows = x.Max*y.Max, constfold.Overflows(ir.SignedMul, t, x.Max, y.Max)
		}
	}
	wraps := (minOverflows || maxOverflows) && in.Flags&ir.NoSignedWrap == 0
	if minOverflows || wraps {
		low = t.MinSigned()
	}
	if maxOverflows || wraps {
		high = t.MaxSigned()
	}
	return New(t, low, high, math.MaxUint64<<trailingZeros)
}

// isHalfWidth reports whether r fits in half the bits of t as a signed number, so that no product of two
// such values overflows.
func isHalfWidth(t ir.Type, r Range) bool {
	return r.FitsIn(constfold.Extension{Bits: t.Bits() / 2, Signed: true})
}

// boundBitwise returns the range of a bitwise operation that has no other bits than possibleOnes, and
// is at most high. Sign bits that both operands repeat are repeated in the result too.
func boundBitwise(t ir.Type, x, y Range, high int64, possibleOnes uint64) Range {
	limit := int64(constfold.LowBits(int64(bits.Len64(uint64(max(x.Max, ^x.Min, y.Max, ^y.Min))))))
	return New(t, ^limit, min(high, limit), possibleOnes)
}

func transferShift(in *ir.Inst, x, y Range) Range {
	t, count := in.Type, y.Min&(in.Type.Bits()-1)
	switch {
	case !y.IsConst() && in.Op == ir.Shl:
		return FromBits(t, math.MaxUint64<<x.TrailingZeros())
	case !y.IsConst() && (in.Op == ir.Sar || x.Min >= 0):
		return New(t, min(x.Min, 0), max(x.Max, 0), t.AllOnes())
	case !y.IsConst():
		return NewFullRange(t)
	case in.Op == ir.Shl && x.Min >= t.MinSigned()>>count && x.Max <= t.MaxSigned()>>count:
		return New(t, x.Min<<count, x.Max<<count, x.PossibleOnes<<count)
	case in.Op == ir.Shl:
		return FromBits(t, x.PossibleOnes<<count)
	case in.Op == ir.Sar || x.Min >= 0:
		return New(t, x.Min>>count, x.Max>>count, uint64(t.Wrap(int64(x.PossibleOnes))>>count))
	}
	return FromBits(t, x.PossibleOnes>>count)
}

func transferDivision(in *ir.Inst, x, y Range) Range {
	t := in.Type
	switch {
	case y.Min <= 0:
		if x.Min >= 0 && (in.Op != ir.SDiv || y.Min == 0) {
			return New(t, 0, x.Max, t.AllOnes())
		}
	case in.Op == ir.URem || in.Op == ir.SRem && x.Min >= 0:
		return New(t, 0, y.Max-1, t.AllOnes())
	case in.Op == ir.SRem:
		return New(t, 1-y.Max, y.Max-1, t.AllOnes())
	case in.Op == ir.SDiv || x.Min >= 0:
		return New(t, min(x.Min/y.Min, 0), max(x.Max/y.Min, 0), t.AllOnes())
	case y.Min > 1:
		return New(t, 0, int64(t.AllOnes()/uint64(y.Min)), t.AllOnes())
	}
	return NewFullRange(t)
}
