package constfold

import (
	"math"

	"zcc/codegen/ir"
)

// FloatValue returns the number that an F32 or F64 constant holds.
func FloatValue(in *ir.Inst) float64 {
	if in.Type == ir.F32 {
		return float64(math.Float32frombits(uint32(in.Imm)))
	}
	return math.Float64frombits(uint64(in.Imm))
}

// FloatBits rounds x to F32 or F64. Double rounding is exact for the basic operations on F32 operands.
func FloatBits(t ir.Type, x float64) int64 {
	if t == ir.F32 {
		return int64(math.Float32bits(float32(x)))
	}
	return int64(math.Float64bits(x))
}

// CompareFloats reports whether a floating-point relation holds.
func CompareFloats(c ir.Cond, x, y float64) bool {
	switch c {
	case ir.Eq:
		return x == y
	case ir.Lt:
		return x < y
	case ir.Le:
		return x <= y
	case ir.Gt:
		return x > y
	case ir.Ge:
		return x >= y
	case ir.Unordered:
		return math.IsNaN(x) || math.IsNaN(y)
	}
	return !CompareFloats(c.NegateFloat(), x, y)
}

// EvaluateFloat computes a floating-point operation in double precision, rounding to nearest.
func EvaluateFloat(op ir.Op, x, y float64) float64 {
	switch {
	case op == ir.FAdd:
		return x + y
	case op == ir.FSub:
		return x - y
	case op == ir.FMul:
		return x * y
	case op == ir.FDiv:
		return x / y
	case op == ir.Sqrt:
		return math.Sqrt(x)
	case op == ir.FloatConv, op == ir.FMin && x < y, op == ir.FMax && x > y:
		return x
	}
	return y
}
