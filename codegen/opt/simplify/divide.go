package simplify

import (
	"math/bits"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/transform"
)

// rewriteDivision is the strength reduction of division and remainder. A power of two becomes a shift or
// a mask, and in the Lowering stage any other constant becomes a multiplication by a magic number.
//
//	v2 = urem.i32 v1 8    =>    v2 = and.i32 v1 7
func (s *simplifier) rewriteDivision(in *ir.Inst) ir.Value {
	x, y, t := in.Args[0], in.Args[1], in.Type
	rangeX, rangeY, isRemainder := s.ranges.Get(x), s.ranges.Get(y), in.Op == ir.SRem || in.Op == ir.URem
	if rangeX.Min >= 0 && rangeY.Min >= 0 {
		in.Op = selectDivisionOp(false, isRemainder)
	}
	isSigned := in.Op == ir.SDiv || in.Op == ir.SRem
	quotientOp := selectDivisionOp(isSigned, false)
	if defY := s.Insts[y]; !isSigned && defY.Op == ir.Shl && s.EqualsConst(defY.Args[0], 1) {
		if isRemainder {
			return s.buildBinary(ir.And, x, s.buildWithConst(ir.Add, y, -1))
		}
		return s.buildBinary(ir.Shr, x, defY.Args[1])
	}
	n, isConst := s.AsConst(y)
	shift, isPowerOfTwo := constfold.Log2(t.ZeroExtend(n))
	switch {
	case !isConst && !isSigned && t == ir.I64 && rangeX.PossibleOnes|rangeY.PossibleOnes < 1<<32:
		return s.buildResize(t, s.buildBinary(in.Op, s.buildResize(ir.I32, x), s.buildResize(ir.I32, y)))
	case !isConst && isRemainder && s.isAvailable(&ir.Inst{Op: quotientOp, Type: t, Args: in.Args}):
		return s.buildBinary(ir.Sub, x, s.buildBinary(ir.Mul, s.buildBinary(quotientOp, x, y), y))
	case !isConst || n == 0:
		return ir.None
	case isRemainder && (n == 1 || isSigned && n == -1):
		return s.Const(t, 0)
	case n == 1, isRemainder && !isSigned && rangeX.Min >= 0 && uint64(rangeX.Max) < t.ZeroExtend(n):
		return x
	case isSigned && n == -1:
		return s.buildUnary(ir.Neg, t, x)
	case !isSigned && isPowerOfTwo && isRemainder:
		return s.buildWithConst(ir.And, x, n-1)
	case !isSigned && isPowerOfTwo:
		return s.buildWithConst(ir.Shr, x, shift)
	}
	if a, m := s.SplitFactor(x); in.Op == ir.SDiv && m > 1 && m%n == 0 && s.HasNoSignedWrap(x) && t.Wrap(m) == m {
		return s.buildWithConst(ir.Mul, a, m/n)
	}
	switch {
	case s.Stage != transform.Lowering || s.Options.Level == codegen.Os && !isPowerOfTwo || isSigned && n == t.MinSigned():
		return ir.None
	case isRemainder:
		return s.buildBinary(ir.Sub, x, s.buildBinary(ir.Mul, s.buildBinary(quotientOp, x, y), y))
	case isSigned && n < 0:
		return s.buildUnary(ir.Neg, t, s.buildWithConst(ir.SDiv, x, -n))
	case isSigned && isPowerOfTwo:
		return ir.None // instruction selection expands it to shifts
	case isSigned:
		return s.newDivider(t).ExpandSigned(x, n)
	case n < 0:
		return s.buildResize(t, s.buildCompareConst(ir.UGe, x, n))
	}
	return s.newDivider(t).ExpandUnsigned(x, int64(bits.Len64(rangeX.PossibleOnes)), uint64(n))
}

func selectDivisionOp(isSigned, isRemainder bool) ir.Op {
	return [...][2]ir.Op{{ir.UDiv, ir.URem}, {ir.SDiv, ir.SRem}}[constfold.FromBool(isSigned)][constfold.FromBool(isRemainder)]
}

func (s *simplifier) newDivider(t ir.Type) ir.DivisionExpander {
	return ir.DivisionExpander{Type: t, EmitUnary: s.buildUnary, EmitBinary: s.buildBinary, EmitWithConst: s.buildWithConst}
}
