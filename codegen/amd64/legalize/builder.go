package legalize

import (
	"zcc/codegen/ir"
	"zcc/codegen/ir/vecfold"
	"zcc/cpu"
	"zcc/intrinsic"
)

// This file has the helpers with which expansions are written. Those that take a generic operation
// legalize it.

// emitLegalInst appends an instruction that the selector handles.
func (l *legalizer) emitLegalInst(in ir.Inst) ir.Value {
	in.Block, in.Loc, in.Flags = l.block, l.debugLoc, 0
	if in.Op == ir.Intrinsic || in.Op.Is(ir.FloatEnv) {
		in.Flags = l.flags
	}
	v := l.NewInst(in)
	l.emittedInsts = append(l.emittedInsts, v)
	return v
}

func (l *legalizer) emitScalar(op ir.Op, t ir.Type, x, y ir.Value) ir.Value {
	return l.emitLegalInst(ir.Inst{Op: op, Type: t, Args: [3]ir.Value{x, y}})
}

// hasInstruction reports whether the intrinsic stem is one enabled instruction on size-byte vectors.
func (l *legalizer) hasInstruction(stem string, size int) bool {
	id, ok := intrinsic.Find(stem, size == 32, l.features)
	return ok && id.IsPure()
}

// emitInstruction emits the instruction of the intrinsic stem on size-byte vectors, with a result of type t.
func (l *legalizer) emitInstruction(stem string, size int, t ir.Type, immediate int, args ...ir.Value) ir.Value {
	id, ok := intrinsic.Find(stem, size == 32, l.features)
	if !ok || !id.IsPure() {
		panic("legalize: no instruction for " + stem + " with result type " + t.String())
	}
	in := ir.Inst{Op: ir.Intrinsic, Type: t, Imm: ir.PackImm(uint32(id), int32(immediate))}
	l.SetArgs(&in, args)
	return l.emitLegalInst(in)
}

// tryInstruction is emitInstruction on vectors of type t. It returns None if there is no such instruction.
func (l *legalizer) tryInstruction(stem string, t ir.Type, immediate int, args ...ir.Value) ir.Value {
	if !l.hasInstruction(stem, t.Size()) {
		return ir.None
	}
	return l.emitInstruction(stem, t.Size(), t, immediate, args...)
}

// emitInDomain emits one of two equivalent instructions, or returns None if neither is enabled. It prefers
// the execution domain of t's lanes, which avoids a bypass delay.
func (l *legalizer) emitInDomain(t ir.Type, intStem, floatStem string, immediate int, args ...ir.Value) ir.Value {
	if l.hasInstruction(floatStem, t.Size()) && (t.HasFloatLanes() || !l.hasInstruction(intStem, t.Size())) {
		return l.tryInstruction(floatStem, t, immediate, args...)
	}
	return l.tryInstruction(intStem, t, immediate, args...)
}

// mustSplit reports whether integer instructions on vectors of type t need AVX2, which is disabled.
func (l *legalizer) mustSplit(t ir.Type) bool { return t.Size() == 32 && !l.features.Has(cpu.AVX2) }

func (l *legalizer) getSize(v ir.Value) int { return l.Insts[v].Type.Size() }

// getConstant returns the size-byte constant with the given bytes. Equal constants share a value, and so a register.
func (l *legalizer) getConstant(size int, bytes [32]byte) ir.Value {
	key := constantKey{size, bytes}
	if l.constants[key] == ir.None {
		l.constants[key] = l.NewWideConst(ir.RawVectorType(size), bytes)
	}
	return l.constants[key]
}

func (l *legalizer) getSplat(t ir.Type, bits uint64) ir.Value {
	return l.getConstant(t.Size(), ir.SplatBytes(t, bits))
}

func (l *legalizer) getZero(t ir.Type) ir.Value { return l.getConstant(t.Size(), [32]byte{}) }

func (l *legalizer) isZero(v ir.Value) bool {
	bits, ok := vecfold.GetSplatBits(l.Func, v, 1)
	return ok && bits == 0
}

// emitBitcast returns the low bits of v as a value of type t.
func (l *legalizer) emitBitcast(t ir.Type, v ir.Value) ir.Value {
	in := ir.Inst{Op: ir.Bitcast, Type: t, Args: [3]ir.Value{v}}
	if l.Insts[v].Type.IsCompatible(t) {
		return v
	}
	if bytes, ok := vecfold.Fold(l.Func, &in, false); ok && t.IsVector() {
		return l.getConstant(t.Size(), bytes)
	}
	return l.emitLegalInst(in)
}

func (l *legalizer) emitBinary(op ir.Op, t ir.Type, x, y ir.Value) ir.Value {
	return l.legalizeInst(ir.Inst{Op: op, Type: t, Args: [3]ir.Value{x, y}})
}

// emitBinaryConst applies op to x and a vector that has bits in every lane.
func (l *legalizer) emitBinaryConst(op ir.Op, t ir.Type, x ir.Value, bits uint64) ir.Value {
	return l.emitBinary(op, t, x, l.getSplat(t, bits))
}

func (l *legalizer) emitComplement(t ir.Type, x ir.Value) ir.Value {
	return l.emitBinaryConst(ir.Xor, t, x, ^uint64(0))
}

func (l *legalizer) emitShift(op ir.Op, t ir.Type, x ir.Value, count int) ir.Value {
	return l.emitBinary(op, t, x, l.NewConst(ir.I32, int64(count)))
}

func (l *legalizer) emitCompare(c ir.Cond, t ir.Type, x, y ir.Value) ir.Value {
	return l.legalizeInst(ir.Inst{Op: ir.VCmp, Type: t, Aux: uint8(c), Args: [3]ir.Value{x, y}})
}

func (l *legalizer) selectLanes(t ir.Type, mask, x, y ir.Value) ir.Value {
	return l.legalizeInst(ir.Inst{Op: ir.VSelect, Type: t, Args: [3]ir.Value{mask, x, y}})
}

// extractHalf returns the low (0) or high (1) 128 bits of v.
func (l *legalizer) extractHalf(v ir.Value, half int) ir.Value {
	switch in := &l.Insts[v]; {
	case half == 0:
		return l.emitBitcast(ir.V128, v)
	case in.Op == ir.WideConst:
		var bytes [32]byte
		copy(bytes[:], l.WideConsts[in.Imm][16:])
		return l.getConstant(16, bytes)
	case l.features.Has(cpu.AVX2) && !in.Type.HasFloatLanes():
		return l.emitInstruction("extracti128_si256", 32, ir.V128, 1, v)
	}
	return l.emitInstruction("extractf128_ps", 32, ir.V128, 1, v)
}

// insertHalf returns v, of type t, with its low (0) or high (1) 128 bits replaced by part.
func (l *legalizer) insertHalf(t ir.Type, v, part ir.Value, half int) ir.Value {
	return l.emitInDomain(t, "inserti128_si256", "insertf128_ps", half, v, part)
}

func (l *legalizer) concatenateHalves(t ir.Type, low, high ir.Value) ir.Value {
	return l.insertHalf(t, l.emitBitcast(t, low), high, 1)
}

// getIntTypeWithLaneSize returns the integer lane type of t's size whose lanes have laneSize bytes.
func getIntTypeWithLaneSize(t ir.Type, laneSize int) ir.Type {
	return ir.VectorType(t.Size(), laneSize, false)
}

func getLaneWidth(t ir.Type) int  { return 8 * t.LaneSize() }
func getSignBit(t ir.Type) uint64 { return 1 << (getLaneWidth(t) - 1) }
