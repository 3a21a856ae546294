package legalize

import (
	"zcc/codegen/ir"
	"zcc/cpu"
)

// expandByteShift shifts 16-bit lanes, and clears the bits that cross from one byte to the other.
func (l *legalizer) expandByteShift(op ir.Op, t ir.Type, x, count ir.Value) ir.Value {
	words := getIntTypeWithLaneSize(t, 2)
	shifted := l.emitBinary(op, words, x, count)
	if l.Insts[count].Op == ir.Const {
		mask := uint8(0xff) << uint32(l.Insts[count].Imm)
		if op == ir.VShr {
			mask = 0xff >> uint32(l.Insts[count].Imm)
		}
		return l.emitBinaryConst(ir.And, t, shifted, uint64(mask))
	}
	// One byte of each word already has its result. The other is masked and shifted again.
	validByteMask := uint64(0x00ff)
	if op == ir.VShr {
		validByteMask = 0xff00
	}
	other := l.emitBinary(op, words, l.emitBinaryConst(ir.And, words, x, ^validByteMask), count)
	return l.emitBinary(ir.Or, t, l.emitBinaryConst(ir.And, words, shifted, validByteMask), other)
}

// expandArithmeticShift builds VSar of 8-bit or 64-bit lanes from VShr.
func (l *legalizer) expandArithmeticShift(t ir.Type, x, count ir.Value) ir.Value {
	if l.Insts[count].Op != ir.Const {
		return l.shiftMagnitude(ir.VShr, t, x, count)
	}
	n := uint32(l.Insts[count].Imm)
	if n >= uint32(getLaneWidth(t)-1) {
		return l.emitSignMask(t, x)
	}
	sign := getSignBit(t) >> n
	return l.emitBinaryConst(ir.VSub, t, l.emitBinaryConst(ir.Xor, t, l.emitBinary(ir.VShr, t, x, count), sign), sign)
}

// shiftMagnitude makes the logical right shift op arithmetic, by complementing negative lanes before and after.
func (l *legalizer) shiftMagnitude(op ir.Op, t ir.Type, x, count ir.Value) ir.Value {
	sign := l.emitSignMask(t, x)
	return l.emitBinary(ir.Xor, t, l.emitBinary(op, t, l.emitBinary(ir.Xor, t, x, sign), count), sign)
}

func (l *legalizer) expandShiftByVector(in *ir.Inst) ir.Value {
	op, t, x, counts := in.Op, in.Type, in.Args[0], in.Args[1]
	switch hasAVX2 := l.features.Has(cpu.AVX2); {
	case t.LaneSize() == 8 && hasAVX2:
		return l.shiftMagnitude(ir.VShrLanes, t, x, counts)
	case t.LaneSize() == 2 && hasAVX2:
		return l.shiftWordsAsDwords(op, t, x, counts)
	case t.LaneSize() >= 4:
		return l.scalarizeBinary(in)
	}
	// A barrel shifter: one conditional shift for each bit of the count.
	for bit := 1; bit < getLaneWidth(t); bit *= 2 {
		isClear := l.emitCompare(ir.Eq, t, l.emitBinaryConst(ir.And, t, counts, uint64(bit)), l.getZero(t))
		x = l.selectLanes(t, isClear, x, l.emitShift(op.UniformShift(), t, x, bit))
	}
	return x
}

// shiftWordsAsDwords shifts the even and the odd 16-bit lanes separately, within 32-bit lanes.
func (l *legalizer) shiftWordsAsDwords(op ir.Op, t ir.Type, x, counts ir.Value) ir.Value {
	wide := getIntTypeWithLaneSize(t, 4)
	evenCounts, oddCounts := l.emitBinaryConst(ir.And, wide, counts, 0xffff), l.emitShift(ir.VShr, wide, counts, 16)
	var even, odd ir.Value
	if op == ir.VShlLanes {
		even = l.emitBinary(op, wide, x, evenCounts)
		odd = l.emitBinary(op, wide, l.emitBinaryConst(ir.And, wide, x, 0xffff0000), oddCounts)
	} else {
		even = l.emitShift(ir.VShr, wide, l.emitBinary(op, wide, l.emitShift(ir.VShl, wide, x, 16), evenCounts), 16)
		odd = l.emitBinary(op, wide, x, oddCounts)
	}
	return l.shuffleLanes(t, even, odd, func(i int) int { return i + i%2*t.LaneCount() })
}
