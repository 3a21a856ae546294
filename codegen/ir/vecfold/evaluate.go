package vecfold

import (
	"math"

	"zcc/codegen/ir"
)

// A Constant is the bits of a vector or scalar operand.
type Constant struct {
	Bytes [32]byte
	Size  int
}

func (c *Constant) getUnsigned(laneSize, i int) uint64 { return ir.GetLane(&c.Bytes, laneSize, i) }

func (c *Constant) getSigned(laneSize, i int) int64 {
	return signExtend(c.getUnsigned(laneSize, i), laneSize)
}

func signExtend(bits uint64, laneSize int) int64 {
	return int64(bits) << (64 - 8*laneSize) >> (64 - 8*laneSize)
}

// Evaluate computes in on the given operands, and ignores in.Args. A scalar result is in the low bytes.
// Like scalar folding, it fails where a floating operation gives a NaN, overflows, or depends on an
// unknown rounding mode.
func Evaluate(in *ir.Inst, operands *[3]Constant, roundingMath bool) (result [32]byte, ok bool) {
	e := evaluator{in: in, x: &operands[0], y: &operands[1], z: &operands[2], roundingMath: roundingMath}
	t := in.Type
	switch in.Op {
	case ir.Bitcast:
		copy(result[:t.Size()], e.x.Bytes[:])
		return result, true
	case ir.VExtract:
		ir.SetLane(&result, t.Size(), 0, e.x.getUnsigned(in.LaneType().LaneSize(), int(in.Imm)))
		return result, true
	case ir.VReduce, ir.VFReduce:
		ir.SetLane(&result, t.Size(), 0, e.reduceLanes())
		return result, !e.hasFailed
	case ir.And, ir.Or, ir.Xor, ir.VAndNot, ir.VSelect:
		t = ir.I64x2.WithSize(t.Size())
	}
	for i := range t.LaneCount() {
		ir.SetLane(&result, t.LaneSize(), i, e.evaluateLane(t, i))
	}
	return result, !e.hasFailed
}

type evaluator struct {
	in           *ir.Inst
	x, y, z      *Constant
	roundingMath bool
	hasFailed    bool
}

// evaluateLane returns lane i of a result of type t. Bits beyond the lane are ignored.
func (e *evaluator) evaluateLane(t ir.Type, i int) uint64 {
	x, y, size := e.x, e.y, t.LaneSize()
	switch op := e.in.Op; op {
	case ir.VSplat:
		return x.getUnsigned(size, 0)
	case ir.VFromScalar:
		return x.getUnsigned(size, i) // zero beyond the scalar
	case ir.VInsert:
		if i == int(e.in.Imm) {
			return y.getUnsigned(size, 0)
		}
		return x.getUnsigned(size, i)
	case ir.VShuffle:
		return e.getConcatenatedLane(size, int(e.z.Bytes[i]))
	case ir.VPermute:
		return e.getConcatenatedLane(size, int(e.z.Bytes[i*size])%(2*t.LaneCount()))
	case ir.VSelect:
		mask := x.getUnsigned(size, i)
		return mask&y.getUnsigned(size, i) | ^mask&e.z.getUnsigned(size, i)
	case ir.VShl, ir.VShr, ir.VSar:
		return evaluateInt(op, size, x.getUnsigned(size, i), y.getUnsigned(4, 0))
	case ir.VCmp:
		return toMask(compareInts(e.in.Cond(), x.getSigned(size, i), y.getSigned(size, i)))
	case ir.VFCmp:
		return toMask(compareFloats(e.in.Cond(), decodeFloat(t, x.getUnsigned(size, i)), decodeFloat(t, y.getUnsigned(size, i))))
	case ir.VSMulEven:
		return uint64(x.getSigned(4, 2*i) * y.getSigned(4, 2*i))
	case ir.VUMulEven:
		return x.getUnsigned(4, 2*i) * y.getUnsigned(4, 2*i)
	case ir.VMulAddPairs:
		return uint64(x.getSigned(2, 2*i)*y.getSigned(2, 2*i) + x.getSigned(2, 2*i+1)*y.getSigned(2, 2*i+1))
	case ir.VSumAbsDiff:
		var sum uint64
		for j := 8 * i; j < 8*i+8; j++ {
			sum += uint64(max(x.Bytes[j], y.Bytes[j]) - min(x.Bytes[j], y.Bytes[j]))
		}
		return sum
	case ir.VTrunc, ir.VNarrowSSat, ir.VNarrowUSat:
		return narrowLane(op, size, signExtend(e.getConcatenatedLane(2*size, i), 2*size))
	case ir.VSext, ir.VZext, ir.VIntToFloat, ir.VFloatToInt, ir.VFloatConv:
		return e.convertLane(t, int(e.in.Imm)+i)
	default:
		return e.evaluateLanewise(op, t, x.getUnsigned(size, i), y.getUnsigned(size, i))
	}
}

// getConcatenatedLane returns lane i of the first two operands, concatenated.
func (e *evaluator) getConcatenatedLane(laneSize, i int) uint64 {
	if count := e.x.Size / laneSize; i >= count {
		return e.y.getUnsigned(laneSize, i-count)
	}
	return e.x.getUnsigned(laneSize, i)
}

func (e *evaluator) evaluateLanewise(op ir.Op, t ir.Type, x, y uint64) uint64 {
	if !op.Is(ir.FloatEnv) {
		return evaluateInt(op, t.LaneSize(), x, y)
	}
	a := decodeFloat(t, x)
	return e.roundFloat(t, evaluateFloat(op, a, decodeFloat(t, y)), a)
}

func (e *evaluator) reduceLanes() uint64 {
	t, lanes := e.in.LaneType(), *e.x
	size := t.LaneSize()
	for half := t.LaneCount() / 2; half > 0; half /= 2 {
		for i := range half {
			ir.SetLane(&lanes.Bytes, size, i, e.evaluateLanewise(e.in.ReductionOp(), t, lanes.getUnsigned(size, i), lanes.getUnsigned(size, i+half)))
		}
	}
	return lanes.getUnsigned(size, 0)
}

// convertLane converts lane i of the operand to a lane of type t.
func (e *evaluator) convertLane(t ir.Type, i int) uint64 {
	source := e.in.LaneType()
	if i >= source.LaneCount() {
		return 0
	}
	bits := e.x.getUnsigned(source.LaneSize(), i)
	switch n := signExtend(bits, source.LaneSize()); e.in.Op {
	case ir.VZext:
		return bits
	case ir.VSext:
		return uint64(n)
	case ir.VIntToFloat:
		if t.LaneSize() == 4 {
			return e.roundFloat(t, float64(float32(n)), 0) // Rounding through float64 would round twice.
		}
		return e.roundFloat(t, float64(n), 0)
	}
	x := decodeFloat(source, bits)
	if e.in.Op == ir.VFloatConv {
		return e.roundFloat(t, x, x)
	}
	if math.Abs(x) < math.Ldexp(1, 8*t.LaneSize()-1) {
		return uint64(int64(x))
	}
	e.hasFailed = true
	return 0
}

// roundFloat returns result as a lane of t. operand is the operation's first operand.
func (e *evaluator) roundFloat(t ir.Type, result, operand float64) uint64 {
	bits := encodeFloat(t, result)
	rounded := decodeFloat(t, bits)
	e.hasFailed = e.hasFailed || e.roundingMath || math.IsNaN(rounded) || math.IsInf(rounded, 0) && !math.IsInf(operand, 0)
	return bits
}
