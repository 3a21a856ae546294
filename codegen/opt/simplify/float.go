package simplify

import (
	"math"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
)

// rewriteFloat has the instruction combining rules for floating-point operations, all of which preserve
// signed zeros and NaNs.
//
//	v2 = fdiv.f64 v1 4D    =>    v2 = fmul.f64 v1 0.25D
func (s *simplifier) rewriteFloat(in *ir.Inst) ir.Value {
	x, y := in.Args[0], in.Args[1]
	defX, defY := s.Insts[x], s.Insts[y]
	if defX.Op == ir.Const && (y == ir.None || defY.Op == ir.Const) {
		return s.foldFloat(in, &defX, &defY)
	}
	if defX.Op == ir.Const && in.Op.Is(ir.Commutative) {
		x, y, defX, defY = y, x, defY, defX
		in.Args[0], in.Args[1] = x, y
	}
	switch {
	case in.Op == ir.Bitcast:
		return s.rewriteBitcast(in)
	case in.Op == ir.FloatConv && defX.Type == in.Type:
		return x
	case in.Op == ir.FloatConv && defX.Op == ir.FloatConv && s.TypeOf(defX.Args[0]).Size() < defX.Type.Size():
		return s.buildUnary(ir.FloatConv, in.Type, defX.Args[0])
	case in.Op == ir.FloatConv && in.Type == ir.F32 && (defX.Op == ir.FAdd || defX.Op == ir.FSub || defX.Op == ir.FMul || defX.Op == ir.FDiv) && s.HasOneUse(x):
		// F64 has more than twice the precision of F32, so double rounding is exact.
		if a, b := s.matchFloat32(defX.Args[0]), s.matchFloat32(defX.Args[1]); a != ir.None && b != ir.None {
			return s.buildBinary(defX.Op, a, b)
		}
	case in.Op == ir.FCmp && (s.isNaN(x) || s.isNaN(y)):
		return s.Bool(constfold.CompareFloats(in.Cond(), math.NaN(), 0))
	case in.Op == ir.FCmp && in.Cond() == ir.Lt && defX.Op == ir.FAbs && defY.Op == ir.Const && constfold.FloatValue(&defY) <= 0:
		return s.Bool(false)
	case in.Op == ir.FCmp && defX.Type == ir.F64:
		if a, b := s.matchFloat32(x), s.matchFloat32(y); a != ir.None && b != ir.None {
			in.Args[0], in.Args[1] = a, b
		}
	case in.Op == ir.FNeg && defX.Op == ir.FNeg:
		return defX.Args[0]
	case in.Op == ir.FAbs && (defX.Op == ir.FNeg || defX.Op == ir.FAbs):
		return s.buildUnary(ir.FAbs, in.Type, defX.Args[0])
	case in.Op == ir.IntToFloat && defX.Op == ir.Sext32:
		in.Args[0] = defX.Args[0]
	case in.Op == ir.FloatToInt && defX.Op == ir.FloatConv && s.TypeOf(defX.Args[0]).Size() < defX.Type.Size():
		in.Args[0] = defX.Args[0]
	case defY.Op == ir.Const:
		return s.rewriteFloatConst(in, constfold.FloatValue(&defY))
	}
	return ir.None
}

func (s *simplifier) rewriteFloatConst(in *ir.Inst, n float64) ir.Value {
	x := in.Args[0]
	fraction, exponent := math.Frexp(n)
	switch {
	case (in.Op == ir.FMul || in.Op == ir.FDiv) && n == 1:
		return x
	case in.Op == ir.FMul && n == 2:
		return s.buildBinary(ir.FAdd, x, x)
	case in.Op == ir.FDiv && math.Abs(fraction) == 0.5 && exponent > -100 && exponent < 100:
		return s.buildBinary(ir.FMul, x, s.Const(in.Type, constfold.FloatBits(in.Type, 1/n)))
	case in.Op == ir.FSub && n == 0 && !math.Signbit(n) && !s.Options.Has(codegen.RoundingMath):
		return x
	}
	return ir.None
}

func (s *simplifier) isNaN(v ir.Value) bool {
	return s.Insts[v].Op == ir.Const && math.IsNaN(constfold.FloatValue(&s.Insts[v]))
}

// matchFloat32 returns an F32 that equals the F64 v, or None.
func (s *simplifier) matchFloat32(v ir.Value) ir.Value {
	switch in := &s.Insts[v]; {
	case in.Op == ir.FloatConv && s.TypeOf(in.Args[0]) == ir.F32:
		return in.Args[0]
	case in.Op == ir.Const && float64(float32(constfold.FloatValue(in))) == constfold.FloatValue(in):
		return s.Const(ir.F32, constfold.FloatBits(ir.F32, constfold.FloatValue(in)))
	}
	return ir.None
}

func (s *simplifier) rewriteBitcast(in *ir.Inst) ir.Value {
	x := in.Args[0]
	switch defX := s.Insts[x]; {
	case defX.Type == in.Type:
		return x
	case defX.Op == ir.Undef:
		return s.Undef(in.Type)
	case defX.Type.IsInt() && in.Type.IsInt():
		return s.buildResize(in.Type, x)
	case defX.Op == ir.Bitcast && in.Type.Size() <= min(defX.Type.Size(), s.TypeOf(defX.Args[0]).Size()):
		return s.buildUnary(ir.Bitcast, in.Type, defX.Args[0])
	}
	return ir.None
}

// foldFloat computes an operation on constants, unless it would raise an exception other than inexact.
func (s *simplifier) foldFloat(in, defX, defY *ir.Inst) ir.Value {
	t, x, y := in.Type, constfold.FloatValue(defX), constfold.FloatValue(defY)
	sign := int64(1) << (8*t.Size() - 1)
	switch {
	case t.Size() > 8:
		return ir.None
	case in.Op == ir.Bitcast:
		return s.Const(t, int64(defX.Type.ZeroExtend(defX.Imm)))
	case in.Op == ir.FCmp:
		return s.Bool(constfold.CompareFloats(in.Cond(), x, y))
	case in.Op == ir.FNeg:
		return s.Const(t, defX.Imm^sign)
	case in.Op == ir.FAbs:
		return s.Const(t, defX.Imm&^sign)
	case in.Op == ir.FloatToInt:
		if x > float64(t.MinSigned()) && x < float64(t.MaxSigned()) {
			return s.Const(t, int64(x))
		}
		return ir.None
	case s.Options.Has(codegen.RoundingMath):
		return ir.None
	case in.Op == ir.IntToFloat && t == ir.F32:
		return s.Const(t, constfold.FloatBits(t, float64(float32(defX.Imm))))
	case in.Op == ir.IntToFloat:
		return s.Const(t, constfold.FloatBits(t, float64(defX.Imm)))
	}
	result := ir.Inst{Type: t, Imm: constfold.FloatBits(t, constfold.EvaluateFloat(in.Op, x, y))}
	if n := constfold.FloatValue(&result); math.IsNaN(n) || math.IsInf(n, 0) && !math.IsInf(x, 0) {
		return ir.None
	}
	return s.Const(t, result.Imm)
}
