package legalize

import (
	"zcc/codegen/ir"
	"zcc/cpu"
)

// legalizeLanewise legalizes an operation whose result has independent 128-bit halves.
func (l *legalizer) legalizeLanewise(in *ir.Inst) ir.Value {
	t, x, y := in.Type, in.Args[0], in.Args[1]
	if v := l.tryInstruction(getStem(in), t, 0, l.Args(in)...); v != ir.None {
		return v
	}
	if l.mustSplit(t) {
		return l.splitHalves(in)
	}
	switch in.Op {
	case ir.VMul:
		return l.expandMul(t, x, y)
	case ir.VSMulHigh, ir.VUMulHigh:
		return l.expandMulHigh(in)
	case ir.VSMulEven:
		// The signed product is the unsigned one minus 2^32 times each operand if the other one is negative.
		narrow := getIntTypeWithLaneSize(t, 4)
		excess := l.emitBinary(ir.VAdd, narrow, l.emitBinary(ir.And, t, l.emitSignMask(narrow, x), y), l.emitBinary(ir.And, t, l.emitSignMask(narrow, y), x))
		return l.emitBinary(ir.VSub, t, l.emitBinary(ir.VUMulEven, t, x, y), l.emitShift(ir.VShl, t, excess, 32))
	case ir.VSMin, ir.VSMax, ir.VUMin, ir.VUMax:
		return l.expandMinMax(in.Op, t, x, y)
	case ir.VAbs:
		return l.expandAbs(t, x)
	case ir.VUAddSat:
		return l.emitBinary(ir.VAdd, t, x, l.emitBinary(ir.VUMin, t, y, l.emitComplement(t, x)))
	case ir.VUSubSat:
		return l.emitBinary(ir.VSub, t, l.emitBinary(ir.VUMax, t, x, y), y)
	case ir.VSAddSat, ir.VSSubSat:
		return l.expandSignedSaturation(in.Op, t, x, y)
	case ir.VAvg:
		return l.emitBinary(ir.VSub, t, l.emitBinary(ir.Or, t, x, y), l.emitShift(ir.VShr, t, l.emitBinary(ir.Xor, t, x, y), 1))
	case ir.VShl, ir.VShr:
		return l.expandByteShift(in.Op, t, x, y)
	case ir.VSar:
		return l.expandArithmeticShift(t, x, y)
	case ir.VShlLanes, ir.VShrLanes, ir.VSarLanes:
		return l.expandShiftByVector(in)
	case ir.VCmp:
		return l.expandCompare(in.Cond(), t, x, y)
	}
	panic("legalize: no expansion for " + in.Op.String() + "." + t.String())
}

// splitHalves applies a 256-bit operation to each 128-bit half of its vector operands.
func (l *legalizer) splitHalves(in *ir.Inst) ir.Value {
	var halves [2]ir.Value
	for half := range halves {
		part := *in
		part.Type = in.Type.WithSize(16)
		for i, a := range l.Args(in) {
			if l.Insts[a].Type.IsVector() {
				part.Args[i] = l.extractHalf(a, half)
			}
		}
		halves[half] = l.legalizeInst(part)
	}
	return l.concatenateHalves(in.Type, halves[0], halves[1])
}

// scalarOps gives the scalar form of the operations that are scalarized for 32-bit or 64-bit lanes.
var scalarOps = [ir.NumOps]ir.Op{
	ir.VSMulHigh: ir.SMulHigh, ir.VUMulHigh: ir.UMulHigh,
	ir.VShlLanes: ir.Shl, ir.VShrLanes: ir.Shr, ir.VSarLanes: ir.Sar,
	ir.VIntToFloat: ir.IntToFloat, ir.VFloatToInt: ir.FloatToInt,
}

// scalarizeBinary computes a binary operation one lane at a time.
func (l *legalizer) scalarizeBinary(in *ir.Inst) ir.Value {
	t, op := in.Type, scalarOps[in.Op]
	lanes := make([]ir.Value, t.LaneCount())
	for i := range lanes {
		var y ir.Value
		if op.Is(ir.Commutative) {
			y = l.extractLane(t, in.Args[1], i)
		} else { // A shift count is an I32.
			y = l.extractLane(getIntTypeWithLaneSize(t, 4), in.Args[1], i*t.LaneSize()/4)
		}
		lanes[i] = l.emitScalar(op, t.ScalarType(), l.extractLane(t, in.Args[0], i), y)
	}
	return l.buildVector(t, lanes, [32]byte{})
}

func (l *legalizer) expandMul(t ir.Type, x, y ir.Value) ir.Value {
	if t.LaneSize() == 1 {
		words := getIntTypeWithLaneSize(t, 2)
		even := l.emitBinaryConst(ir.And, words, l.emitBinary(ir.VMul, words, x, y), 0x00ff)
		odd := l.emitBinary(ir.VMul, words, l.emitShift(ir.VShr, words, x, 8), l.emitBinaryConst(ir.And, words, y, 0xff00))
		return l.emitBinary(ir.Or, t, even, odd)
	}
	wide := getIntTypeWithLaneSize(t, 8)
	highX, highY, low := l.emitShift(ir.VShr, wide, x, 32), l.emitShift(ir.VShr, wide, y, 32), l.emitBinary(ir.VUMulEven, wide, x, y)
	if t.LaneSize() == 4 {
		return l.interleaveEvenOdd(t, low, l.emitBinary(ir.VUMulEven, wide, highX, highY), 0)
	}
	cross := l.emitBinary(ir.VUMulEven, t, highX, y)
	if !l.isZero(highY) {
		cross = l.emitBinary(ir.VAdd, t, cross, l.emitBinary(ir.VUMulEven, t, x, highY))
	}
	return l.emitBinary(ir.VAdd, t, low, l.emitShift(ir.VShl, t, cross, 32))
}

// interleaveEvenOdd alternates the low (0) or high (1) halves of the double-width lanes of even and odd.
func (l *legalizer) interleaveEvenOdd(t ir.Type, even, odd ir.Value, half int) ir.Value {
	return l.shuffleLanes(t, even, odd, func(i int) int { return i&^1 + half + i%2*t.LaneCount() })
}

// expandMulHigh multiplies the even and the odd lanes at double width.
func (l *legalizer) expandMulHigh(in *ir.Inst) ir.Value {
	t, x, y := in.Type, in.Args[0], in.Args[1]
	multiply, shiftRight := ir.VUMulEven, ir.VShr
	if in.Op == ir.VSMulHigh {
		multiply, shiftRight = ir.VSMulEven, ir.VSar
	}
	switch wide := getIntTypeWithLaneSize(t, 2*t.LaneSize()); t.LaneSize() {
	case 1:
		multiplyOdd := func(x, y ir.Value) ir.Value {
			return l.emitBinary(ir.VMul, wide, l.emitShift(shiftRight, wide, x, 8), l.emitShift(shiftRight, wide, y, 8))
		}
		even := multiplyOdd(l.emitShift(ir.VShl, wide, x, 8), l.emitShift(ir.VShl, wide, y, 8))
		return l.emitBinary(ir.Or, t, l.emitShift(ir.VShr, wide, even, 8), l.emitBinaryConst(ir.And, wide, multiplyOdd(x, y), 0xff00))
	case 4:
		odd := l.emitBinary(multiply, wide, l.emitShift(ir.VShr, wide, x, 32), l.emitShift(ir.VShr, wide, y, 32))
		return l.interleaveEvenOdd(t, l.emitBinary(multiply, wide, x, y), odd, 1)
	}
	return l.scalarizeBinary(in)
}

func (l *legalizer) expandMinMax(op ir.Op, t ir.Type, x, y ir.Value) ir.Value {
	switch {
	case op == ir.VUMin && t.LaneSize() == 2:
		return l.emitBinary(ir.VSub, t, x, l.emitBinary(ir.VUSubSat, t, x, y))
	case op == ir.VUMax && t.LaneSize() == 2:
		return l.emitBinary(ir.VAdd, t, y, l.emitBinary(ir.VUSubSat, t, x, y))
	}
	greater := ir.Gt
	if op == ir.VUMin || op == ir.VUMax {
		greater = ir.UGt
	}
	mask := l.emitCompare(greater, t, x, y)
	if op == ir.VSMin || op == ir.VUMin {
		return l.selectLanes(t, mask, y, x)
	}
	return l.selectLanes(t, mask, x, y)
}

func (l *legalizer) expandAbs(t ir.Type, x ir.Value) ir.Value {
	switch t.LaneSize() {
	case 1:
		return l.emitBinary(ir.VUMin, t, x, l.emitBinary(ir.VSub, t, l.getZero(t), x))
	case 2:
		return l.emitBinary(ir.VSMax, t, x, l.emitBinary(ir.VSub, t, l.getZero(t), x))
	}
	sign := l.emitSignMask(t, x)
	return l.emitBinary(ir.VSub, t, l.emitBinary(ir.Xor, t, x, sign), sign)
}

// emitSignMask returns a vector whose lanes are all ones where x is negative, and otherwise zero.
func (l *legalizer) emitSignMask(t ir.Type, x ir.Value) ir.Value {
	switch size := t.LaneSize(); {
	case size == 1, size == 8 && l.features.Has(cpu.SSE42):
		return l.emitCompare(ir.Gt, t, l.getZero(t), x)
	case size == 8:
		return l.duplicateHighHalves(t, l.emitSignMask(getIntTypeWithLaneSize(t, 4), x))
	}
	return l.emitShift(ir.VSar, t, x, getLaneWidth(t)-1)
}

// duplicateHighHalves copies the high 32 bits of each 64-bit lane to its low 32 bits.
func (l *legalizer) duplicateHighHalves(t ir.Type, x ir.Value) ir.Value {
	return l.shuffleLanes(getIntTypeWithLaneSize(t, 4), x, ir.None, func(i int) int { return i | 1 })
}

func (l *legalizer) expandSignedSaturation(op ir.Op, t ir.Type, x, y ir.Value) ir.Value {
	// The result overflows if its sign differs from x's, and y's sign is equal to x's in a sum or
	// different in a difference.
	arithmetic, combine := ir.VAdd, ir.VAndNot
	if op == ir.VSSubSat {
		arithmetic, combine = ir.VSub, ir.And
	}
	wrapped := l.emitBinary(arithmetic, t, x, y)
	overflow := l.emitBinary(combine, t, l.emitBinary(ir.Xor, t, x, y), l.emitBinary(ir.Xor, t, x, wrapped))
	limit := l.emitBinaryConst(ir.Xor, t, l.emitSignMask(t, x), getSignBit(t)-1)
	return l.selectLanes(t, l.emitSignMask(t, overflow), limit, wrapped)
}
