package legalize

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/cpu"
)

// This file moves values between scalars and lanes.

func (l *legalizer) legalizeFromScalar(t ir.Type, x ir.Value) ir.Value {
	switch {
	case t.Size() == 32:
		return l.insertHalf(t, l.getZero(t), l.legalizeFromScalar(t.WithSize(16), x), 0)
	case t.HasIntLanes() || l.Insts[x].Op == ir.Load:
		// The selector folds a load into movd or movq.
		integers := getIntTypeWithLaneSize(t, t.LaneSize())
		return l.tryInstruction(getStem(&ir.Inst{Op: ir.VFromScalar, Type: integers}), t, 0, l.emitBitcast(integers.ScalarType(), x))
	case t == ir.F64x2:
		return l.tryInstruction("move_epi64", t, 0, l.emitBitcast(t, x))
	}
	return l.tryInstruction("move_ss", t, 0, l.getZero(t), l.emitBitcast(t, x))
}

// legalizeStoredValue returns the value for a Store. A vector's low 4 or 8 bytes are stored as a floating
// scalar, directly from the vector register.
func (l *legalizer) legalizeStoredValue(store *ir.Inst) ir.Value {
	in := l.Insts[store.Args[1]]
	isLowLane := in.Op == ir.VExtract && in.Imm == 0 && in.LaneType().LaneSize() >= 4 ||
		in.Op == ir.Bitcast && l.Insts[in.Args[0]].Type.IsVector()
	switch {
	case !isLowLane || store.Access() != ir.FullWidth:
	case in.Type == ir.I32:
		return l.emitBitcast(ir.F32, in.Args[0])
	case in.Type == ir.I64:
		return l.emitBitcast(ir.F64, in.Args[0])
	}
	return store.Args[1]
}

func (l *legalizer) extractLane(t ir.Type, x ir.Value, lane int) ir.Value {
	if t.Size() == 32 {
		t = t.WithSize(16)
		x, lane = l.extractHalf(x, lane/t.LaneCount()), lane%t.LaneCount()
	}
	switch stem := "extract_" + getLaneName(t); {
	case lane == 0 && t.LaneSize() >= 4:
		return l.emitBitcast(t.ScalarType(), x)
	case t.HasIntLanes() && l.hasInstruction(stem, 16):
		return l.emitInstruction(stem, 16, t.ScalarType(), lane, x)
	case t == ir.I8x16 && lane%2 == 0:
		return l.emitScalar(ir.Zext8, ir.I32, l.extractLane(ir.I16x8, x, lane/2), ir.None)
	case t == ir.I8x16:
		return l.emitScalar(ir.Shr, ir.I32, l.extractLane(ir.I16x8, x, lane/2), l.NewConst(ir.I32, 8))
	}
	return l.emitBitcast(t.ScalarType(), l.shuffleLanes(t, x, ir.None, func(int) int { return lane }))
}

func (l *legalizer) hasInsertInstruction(t ir.Type) bool {
	return l.hasInstruction("insert_"+getLaneName(t), 16)
}

// insertLane inserts a scalar into a 128-bit vector.
func (l *legalizer) insertLane(t ir.Type, x, scalar ir.Value, lane int) ir.Value {
	switch {
	case t.HasIntLanes() && l.hasInsertInstruction(t):
		return l.tryInstruction("insert_"+getLaneName(t), t, lane, x, scalar)
	case t == ir.F32x4 && l.hasInsertInstruction(t):
		return l.tryInstruction("insert_ps", t, lane<<4, x, l.emitBitcast(t, scalar))
	case t == ir.I8x16:
		shift := int64(8 * (lane % 2))
		kept := l.emitScalar(ir.And, ir.I32, l.extractLane(ir.I16x8, x, lane/2), l.NewConst(ir.I32, 0xff00>>shift))
		inserted := l.emitScalar(ir.Zext8, ir.I32, scalar, ir.None)
		if shift != 0 {
			inserted = l.emitScalar(ir.Shl, ir.I32, scalar, l.NewConst(ir.I32, shift))
		}
		return l.insertLane(ir.I16x8, x, l.emitScalar(ir.Or, ir.I32, kept, inserted), lane/2)
	}
	return l.shuffleLanes(t, x, l.emitBitcast(t, scalar), func(i int) int {
		if i == lane {
			return t.LaneCount()
		}
		return i
	})
}

// findInsertChains marks each VInsert whose only use is as the vector operand of another VInsert of the
// same type and block.
func (l *legalizer) findInsertChains() {
	l.interiorInserts = make([]bool, len(l.Insts))
	isUsed := make([]bool, len(l.Insts))
	for _, b := range l.Order {
		for _, v := range l.Blocks[b].Insts {
			user := &l.Insts[v]
			for _, a := range l.Args(user) {
				if in := &l.Insts[a]; in.Op == ir.VInsert {
					l.interiorInserts[a] = !isUsed[a] && user.Op == ir.VInsert && user.Type == in.Type && in.Block == b
					isUsed[a] = true
				}
			}
		}
	}
}

func (l *legalizer) isInteriorInsert(v ir.Value) bool {
	return int(v) < len(l.interiorInserts) && l.interiorInserts[v]
}

// legalizeInsertChain legalizes the VInsert in together with the interior insertions before it.
func (l *legalizer) legalizeInsertChain(in ir.Inst) ir.Value {
	lanes := make([]ir.Value, in.Type.LaneCount())
	for {
		if lanes[in.Imm] == ir.None {
			lanes[in.Imm] = in.Args[1]
		}
		if !l.isInteriorInsert(in.Args[0]) {
			break
		}
		in = l.Insts[in.Args[0]]
	}
	switch base := &l.Insts[in.Args[0]]; {
	case base.Op == ir.WideConst:
		return l.buildVector(in.Type, lanes, l.WideConsts[base.Imm])
	case base.Op == ir.Undef && in.Type.Size() == 16 && !hasScalar(lanes[len(lanes)/2:]) && !l.hasInsertInstruction(in.Type):
		return l.buildByUnpacking(in.Type, lanes[:len(lanes)/2], [32]byte{})
	case base.Op == ir.Undef, !slices.Contains(lanes, ir.None):
		return l.buildVector(in.Type, lanes, [32]byte{})
	}
	return l.insertLanes(in.Type, in.Args[0], lanes)
}

// insertLanes inserts into x each of lanes that is not None.
func (l *legalizer) insertLanes(t ir.Type, x ir.Value, lanes []ir.Value) ir.Value {
	if t.Size() == 32 {
		original := x
		for half, part := range [][]ir.Value{lanes[:len(lanes)/2], lanes[len(lanes)/2:]} {
			if hasScalar(part) {
				x = l.insertHalf(t, x, l.insertLanes(t.WithSize(16), l.extractHalf(original, half), part), half)
			}
		}
		return x
	}
	for i, scalar := range lanes {
		if scalar != ir.None {
			x = l.insertLane(t, x, scalar, i)
		}
	}
	return x
}

func hasScalar(lanes []ir.Value) bool { return slices.Max(lanes) != ir.None }

// buildVector returns the vector of type t with the given lanes. A lane that is None comes from defaults.
func (l *legalizer) buildVector(t ir.Type, lanes []ir.Value, defaults [32]byte) ir.Value {
	if t.Size() == 32 {
		half, count := t.WithSize(16), len(lanes)/2
		return l.concatenateHalves(t, l.buildVector(half, lanes[:count], sliceBytes(defaults, 0, 16)), l.buildVector(half, lanes[count:], sliceBytes(defaults, 16, 16)))
	}
	for i, scalar := range lanes {
		if scalar != ir.None {
			ir.SetLane(&defaults, t.LaneSize(), i, 0)
		}
	}
	isComplete, canInsert := !slices.Contains(lanes, ir.None), t.HasIntLanes() && l.hasInsertInstruction(t)
	rest := slices.Concat([]ir.Value{ir.None}, lanes[1:])
	switch {
	case canInsert && isComplete:
		return l.insertLanes(t, l.emitBitcast(t, lanes[0]), rest)
	case lanes[0] != ir.None && defaults == [32]byte{} && t.LaneSize() >= 4 && (canInsert || !hasScalar(rest)):
		return l.insertLanes(t, l.legalizeFromScalar(t, lanes[0]), rest)
	case canInsert:
		return l.insertLanes(t, l.getConstant(16, sliceBytes(defaults, 0, 16)), lanes)
	}
	return l.buildByUnpacking(t, lanes, defaults)
}

// buildByUnpacking returns a 128-bit vector that starts with lanes, by a tree of unpack instructions.
func (l *legalizer) buildByUnpacking(t ir.Type, lanes []ir.Value, defaults [32]byte) ir.Value {
	count := len(lanes) / 2
	size := count * t.LaneSize()
	switch {
	case !hasScalar(lanes):
		return l.getConstant(16, sliceBytes(defaults, 0, len(lanes)*t.LaneSize()))
	case len(lanes) == 1:
		return l.emitBitcast(t, lanes[0])
	}
	low := l.buildByUnpacking(t, lanes[:count], defaults)
	high := l.buildByUnpacking(t, lanes[count:], sliceBytes(defaults, size, size))
	return l.tryInstruction("unpacklo_"+getLaneName(ir.VectorType(16, size, t.HasFloatLanes())), t, 0, low, high)
}

// sliceBytes returns a constant that has size bytes of bytes from offset, followed by zeros.
func sliceBytes(bytes [32]byte, offset, size int) (result [32]byte) {
	copy(result[:size], bytes[offset:])
	return result
}

// legalizeReduction combines the lanes of x by op.
func (l *legalizer) legalizeReduction(op ir.Op, t ir.Type, x ir.Value) ir.Value {
	if t.Size() == 32 {
		t = t.WithSize(16)
		x = l.emitBinary(op, t, l.extractHalf(x, 0), l.extractHalf(x, 1))
	}
	switch {
	case op == ir.VUMin && t == ir.I16x8 && l.features.Has(cpu.SSE41):
		return l.extractLane(t, l.tryInstruction("minpos_epu16", t, 0, x), 0)
	case op == ir.VAdd && t == ir.I8x16:
		sums := l.emitBinary(ir.VSumAbsDiff, ir.I64x2, x, l.getZero(t))
		return l.extractLane(t, l.emitBinary(ir.VAdd, t, sums, l.exchangeLanes(ir.I64x2, sums, 1)), 0)
	}
	for distance := t.LaneCount() / 2; distance > 0; distance /= 2 {
		if size := distance * t.LaneSize(); size < 4 {
			x = l.emitBinary(op, t, x, l.emitShift(ir.VShr, ir.I32x4, x, 8*size))
		} else {
			// Every lane repeats a computation of the result, so none raises a spurious floating exception.
			x = l.emitBinary(op, t, x, l.exchangeLanes(t, x, distance))
		}
	}
	return l.extractLane(t, x, 0)
}

// exchangeLanes swaps adjacent groups of distance lanes.
func (l *legalizer) exchangeLanes(t ir.Type, x ir.Value, distance int) ir.Value {
	return l.shuffleLanes(t, x, ir.None, func(i int) int { return i ^ distance })
}
