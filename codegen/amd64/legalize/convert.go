package legalize

import (
	"zcc/codegen/ir"
	"zcc/cpu"
)

// legalizeNarrow legalizes VTrunc, VNarrowSSat and VNarrowUSat.
func (l *legalizer) legalizeNarrow(in *ir.Inst) ir.Value {
	op, t, x, y := in.Op, in.Type, in.Args[0], in.Args[1]
	if l.mustSplit(t) {
		narrowHalves := func(v ir.Value) ir.Value {
			return l.emitBinary(op, t.WithSize(16), l.extractHalf(v, 0), l.extractHalf(v, 1))
		}
		return l.concatenateHalves(t, narrowHalves(x), narrowHalves(y))
	}
	v := l.packWithinHalves(op, t, x, y)
	if t.Size() == 32 {
		return l.shuffleLanes(ir.I64x4, v, ir.None, func(i int) int { return i%2*2 + i/2 })
	}
	return v
}

// packWithinHalves narrows as the pack instructions do: each 128-bit half of the result has the lanes of
// that half of x, and then of y.
func (l *legalizer) packWithinHalves(op ir.Op, t ir.Type, x, y ir.Value) ir.Value {
	if v := l.tryInstruction(getStem(&ir.Inst{Op: op, Type: t}), t, 0, x, y); v != ir.None {
		return v
	}
	wide, unsignedMax := getIntTypeWithLaneSize(t, 2*t.LaneSize()), 2*getSignBit(t)-1
	packOperands := func(op ir.Op, prepare func(v ir.Value) ir.Value) ir.Value {
		preparedX := prepare(x)
		if x == y {
			return l.packWithinHalves(op, t, preparedX, preparedX)
		}
		return l.packWithinHalves(op, t, preparedX, prepare(y))
	}
	switch {
	case op != ir.VTrunc:
		low, high := uint64(0), unsignedMax
		if op == ir.VNarrowSSat {
			low, high = -getSignBit(t), getSignBit(t)-1
		}
		return packOperands(ir.VTrunc, func(v ir.Value) ir.Value {
			return l.emitBinaryConst(ir.VSMin, wide, l.emitBinaryConst(ir.VSMax, wide, v, low), high)
		})
	case t.LaneSize() == 4:
		return l.tryInstruction("shuffle_ps", t, encodeSelector([]int{0, 2, 0, 2}), x, y)
	case t.LaneSize() == 1 || l.features.Has(cpu.SSE41):
		return packOperands(ir.VNarrowUSat, func(v ir.Value) ir.Value { return l.emitBinaryConst(ir.And, wide, v, unsignedMax) })
	}
	return packOperands(ir.VNarrowSSat, func(v ir.Value) ir.Value { return l.emitShift(ir.VSar, wide, l.emitShift(ir.VShl, wide, v, 16), 16) })
}

func (l *legalizer) emitConversion(op ir.Op, t, source ir.Type, x ir.Value, firstLane int) ir.Value {
	return l.legalizeInst(ir.Inst{Op: op, Type: t, Aux: uint8(source), Args: [3]ir.Value{x}, Imm: int64(firstLane)})
}

// extractBytes returns a 128-bit vector that starts with size bytes of x from offset, which are in one half.
func (l *legalizer) extractBytes(x ir.Value, offset, size int) ir.Value {
	return l.shuffleLanes(ir.I8x16, x, ir.None, func(i int) int {
		if i >= size {
			return undefinedIndex
		}
		return offset + i
	})
}

// legalizeExtend legalizes VSext and VZext.
func (l *legalizer) legalizeExtend(in *ir.Inst) ir.Value {
	op, t, source, x, first := in.Op, in.Type, in.LaneType(), in.Args[0], int(in.Imm)
	if l.mustSplit(t) {
		half := t.WithSize(16)
		return l.concatenateHalves(t, l.emitConversion(op, half, source, x, first), l.emitConversion(op, half, source, x, first+half.LaneCount()))
	}
	if source.Size() == 32 {
		source = source.WithSize(16)
		x, first = l.extractHalf(x, first/source.LaneCount()), first%source.LaneCount()
	}
	doubled := getIntTypeWithLaneSize(source, 2*source.LaneSize())
	isSingleUnpack := t == doubled && op == ir.VZext && first != 0
	if stem := getStem(in); l.hasInstruction(stem, t.Size()) && !isSingleUnpack {
		return l.tryInstruction(stem, t, 0, l.extractBytes(x, first*source.LaneSize(), t.LaneCount()*source.LaneSize()))
	}
	if t != doubled {
		remainder := first % doubled.LaneCount()
		return l.emitConversion(op, t, doubled, l.emitConversion(op, doubled, source, x, first-remainder), remainder)
	}
	stem := [...]string{"unpacklo_", "unpackhi_"}[first/t.LaneCount()] + getLaneName(source)
	switch {
	case op == ir.VZext:
		return l.tryInstruction(stem, t, 0, x, l.getZero(t))
	case t.LaneSize() == 8:
		return l.tryInstruction(stem, t, 0, x, l.emitSignMask(source, x))
	}
	return l.emitShift(ir.VSar, t, l.tryInstruction(stem, t, 0, x, x), getLaneWidth(source))
}

// legalizeFloatConversion legalizes VIntToFloat, VFloatToInt and VFloatConv.
func (l *legalizer) legalizeFloatConversion(in *ir.Inst) ir.Value {
	t, source, x, first := in.Type, in.LaneType(), in.Args[0], int(in.Imm)
	count := min(t.LaneCount(), source.LaneCount()-first)
	sourceSize, resultSize := count*source.LaneSize(), max(16, count*t.LaneSize())
	stem, size := getStem(in), max(sourceSize, resultSize)
	if !l.hasInstruction(stem, size) { // for 64-bit integers
		lanes := make([]ir.Value, t.LaneCount())
		for i := range count {
			lanes[i] = l.emitScalar(scalarOps[in.Op], t.ScalarType(), l.extractLane(source, x, first+i), ir.None)
		}
		return l.buildVector(t, lanes, [32]byte{})
	}
	if sourceSize < 32 {
		x = l.extractBytes(x, first*source.LaneSize(), sourceSize)
	}
	v := l.emitInstruction(stem, size, t.WithSize(resultSize), 0, x)
	if resultSize < t.Size() {
		return l.insertHalf(t, l.getZero(t), v, 0)
	}
	return v
}
