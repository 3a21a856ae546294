package legalize

import (
	"math/bits"

	"zcc/codegen/ir"
	"zcc/cpu"
)

// legalizePermute legalizes a VPermute, whose indices are not constant.
func (l *legalizer) legalizePermute(t ir.Type, x, y, indices ir.Value) ir.Value {
	fromX := l.permuteOneSource(t, x, indices)
	switch intVectorType := getIntTypeWithLaneSize(t, t.LaneSize()); {
	case fromX == ir.None:
		return l.permuteThroughMemory(t, x, y, indices)
	case x != y:
		isFromX := l.emitCompare(ir.Eq, intVectorType, l.emitBinaryConst(ir.And, intVectorType, indices, uint64(t.LaneCount())), l.getZero(t))
		return l.selectLanes(t, isFromX, fromX, l.permuteOneSource(t, y, indices))
	}
	return fromX
}

// permuteOneSource permutes x by indices modulo its lane count, or returns None if no instruction does.
func (l *legalizer) permuteOneSource(t ir.Type, x, indices ir.Value) ir.Value {
	size := t.LaneSize()
	switch {
	case t.Size() == 32 && size == 4:
		return l.emitInDomain(t, "permute_dwords", "permute_floats", 0, indices, x)
	case t.Size() == 32 || !l.features.Has(cpu.SSSE3):
		return ir.None
	case size == 4 && l.features.Has(cpu.AVX):
		return l.tryInstruction("permutevar_ps", t, 0, x, indices)
	}
	integers := getIntTypeWithLaneSize(t, size)
	control := l.emitBinaryConst(ir.And, integers, indices, uint64(t.LaneCount()-1))
	if size > 1 { // Expand each lane index to the indices of that lane's bytes.
		const byteOffsets = 0x0706050403020100
		control = l.emitShift(ir.VShl, integers, control, bits.TrailingZeros(uint(size)))
		control = l.shuffleLanes(ir.I8x16, control, ir.None, func(i int) int { return i - i%size })
		control = l.emitBinaryConst(ir.Or, integers, control, byteOffsets)
	}
	return l.tryInstruction("shuffle_epi8", t, 0, x, control)
}

// permuteThroughMemory stores x, y and indices in a stack slot, and loads each lane of the result.
func (l *legalizer) permuteThroughMemory(t ir.Type, x, y, indices ir.Value) ir.Value {
	size, laneSize := int64(t.Size()), int64(t.LaneSize())
	slot := l.NewConstantOperand(ir.SlotAddr, ir.I64, ir.PackImm(uint32(l.NewSlot(ir.Slot{Size: 3 * size, Align: 16})), 0))
	for i, v := range []ir.Value{x, y, indices} {
		l.emitLegalInst(ir.Inst{Op: ir.Store, Args: [3]ir.Value{slot, v}, Imm: int64(i) * size})
	}
	access := [...]ir.Access{1: ir.U8, 2: ir.U16, 4: ir.FullWidth, 8: ir.FullWidth}[laneSize]
	lanes := make([]ir.Value, t.LaneCount())
	for i := range lanes {
		index := l.emitLegalInst(ir.Inst{Op: ir.Load, Type: ir.I64, Aux: uint8(ir.U8), Args: [3]ir.Value{slot}, Imm: 2*size + int64(i)*laneSize})
		offset := l.emitScalar(ir.And, ir.I64, index, l.NewConst(ir.I64, int64(2*len(lanes)-1)))
		if laneSize > 1 {
			offset = l.emitScalar(ir.Shl, ir.I64, offset, l.NewConst(ir.I32, int64(bits.TrailingZeros64(uint64(laneSize)))))
		}
		address := l.emitScalar(ir.Add, ir.I64, slot, offset)
		lanes[i] = l.emitLegalInst(ir.Inst{Op: ir.Load, Type: t.ScalarType(), Aux: uint8(access), Args: [3]ir.Value{address}})
	}
	return l.buildVector(t, lanes, [32]byte{})
}
