package vecfold

import (
	"cmp"
	"math"
	"math/bits"

	"zcc/codegen/ir"
)

// This file evaluates operations on single lanes.

// evaluateInt applies a lane-wise integer operation to zero-extended lanes of laneSize bytes.
// Bits of the result beyond the lane are unspecified.
func evaluateInt(op ir.Op, laneSize int, x, y uint64) uint64 {
	// With the lanes shifted to the top of 64 bits, overflow is the same for every laneSize.
	padding := 64 - 8*laneSize
	sx, sy := signExtend(x, laneSize), signExtend(y, laneSize)
	switch op {
	case ir.And:
		return x & y
	case ir.Or:
		return x | y
	case ir.Xor:
		return x ^ y
	case ir.VAndNot:
		return ^x & y
	case ir.VAdd:
		return x + y
	case ir.VSub:
		return x - y
	case ir.VMul:
		return x * y
	case ir.VUMulHigh:
		high, _ := bits.Mul64(x<<padding, y)
		return high
	case ir.VSMulHigh:
		high, _ := bits.Mul64(x<<padding, y)
		return high - y&toMask(sx < 0) - x&toMask(sy < 0)
	case ir.VSMin:
		return uint64(min(sx, sy))
	case ir.VSMax:
		return uint64(max(sx, sy))
	case ir.VUMin:
		return min(x, y)
	case ir.VUMax:
		return max(x, y)
	case ir.VAbs:
		return uint64(max(sx, -sx))
	case ir.VUAddSat:
		_, carry := bits.Add64(x<<padding, y<<padding, 0)
		return (x + y) | -carry
	case ir.VUSubSat:
		return max(x, y) - y
	case ir.VSAddSat:
		return saturateSigned(x+y, (sx < 0) == (sy < 0), sx, laneSize)
	case ir.VSSubSat:
		return saturateSigned(x-y, (sx < 0) != (sy < 0), sx, laneSize)
	case ir.VAvg:
		return (x | y) - (x^y)>>1
	case ir.VShl, ir.VShlLanes:
		return x << y
	case ir.VShr, ir.VShrLanes:
		return x >> y
	case ir.VSar, ir.VSarLanes:
		return uint64(sx >> y)
	}
	panic("vecfold: cannot evaluate " + op.String())
}

// saturateSigned returns the wrapped sum or difference whose first operand is x, or the limit that it
// exceeded. canOverflow is set if the signs of the operands allow an overflow.
func saturateSigned(wrapped uint64, canOverflow bool, x int64, laneSize int) uint64 {
	if canOverflow && (signExtend(wrapped, laneSize) < 0) != (x < 0) {
		return (1<<(8*laneSize-1) - 1) ^ toMask(x < 0)
	}
	return wrapped
}

// narrowLane converts n to a lane of laneSize bytes, which is at most 4.
func narrowLane(op ir.Op, laneSize int, n int64) uint64 {
	limit := int64(1) << (8*laneSize - 1)
	switch op {
	case ir.VNarrowSSat:
		n = min(max(n, -limit), limit-1)
	case ir.VNarrowUSat:
		n = min(max(n, 0), 2*limit-1)
	}
	return uint64(n)
}

func evaluateFloat(op ir.Op, x, y float64) float64 {
	switch {
	case op == ir.VFAdd:
		return x + y
	case op == ir.VFSub:
		return x - y
	case op == ir.VFMul:
		return x * y
	case op == ir.VFDiv:
		return x / y
	case op == ir.VSqrt:
		return math.Sqrt(x)
	case op == ir.VFMin && x < y, op == ir.VFMax && x > y:
		return x
	}
	return y
}

// decodeFloat returns the value of a lane of t. A float64 has over twice the precision of a float32, so
// rounding its arithmetic to float32 gives the correctly rounded result.
func decodeFloat(t ir.Type, bits uint64) float64 {
	if t.LaneSize() == 4 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func encodeFloat(t ir.Type, x float64) uint64 {
	if t.LaneSize() == 4 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func toMask(b bool) uint64 {
	if b {
		return math.MaxUint64
	}
	return 0
}

func isUnsignedOrUnordered(c ir.Cond) bool {
	return c == ir.ULt || c == ir.ULe || c == ir.UGt || c == ir.UGe
}

// compareInts compares sign-extended lanes. Sign extension preserves the unsigned order too.
func compareInts(c ir.Cond, x, y int64) bool {
	if isUnsignedOrUnordered(c) {
		return evaluateCond(c, cmp.Compare(uint64(x), uint64(y)))
	}
	return evaluateCond(c, cmp.Compare(x, y))
}

func compareFloats(c ir.Cond, x, y float64) bool {
	if math.IsNaN(x) || math.IsNaN(y) {
		return c == ir.Ne || c == ir.Unordered || isUnsignedOrUnordered(c)
	}
	return evaluateCond(c, cmp.Compare(x, y))
}

// evaluateCond reports whether c holds for ordered operands whose cmp.Compare is order.
func evaluateCond(c ir.Cond, order int) bool {
	switch c {
	case ir.Eq:
		return order == 0
	case ir.Ne:
		return order != 0
	case ir.Lt, ir.ULt:
		return order < 0
	case ir.Le, ir.ULe:
		return order <= 0
	case ir.Gt, ir.UGt:
		return order > 0
	case ir.Ge, ir.UGe:
		return order >= 0
	}
	return c == ir.Ordered
}
