package lower

import (
	"math"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/cpu"
	"zcc/types"
)

// Lowering of GNU vector operators to the IR's generic vector operations, with vector splitting and scalarization.
// A vector that is wider than a register is processed one register-sized part at a time. An operator without a
// generic operation, or on an element type without a lane type, is scalarized.
//
//	a + b for 8 ints, without AVX   =>   v5 = vadd.i32x4 v1 v3; v6 = vadd.i32x4 v2 v4

// reinterpretValue bitcasts x to the type t, which has the same size.
func (f *funcLowerer) reinterpretValue(x operand, t *types.Type) value {
	if f.getValueKind(x.typ) == vectorKind && f.getValueKind(t) == vectorKind {
		return x.value
	}
	return f.loadLvalue(f.offsetLvalue(f.spillToMemory(x), 0, t))
}

// getPartType returns the lane type of the register-sized parts of t, for which hasLaneType holds.
func (f *funcLowerer) getPartType(t *types.Type) ir.Type {
	size, isFloat := 16, t.Elem.IsFloat()
	if t.Size() >= 32 && f.signatures.AVX && (t.Size() == 32 || isFloat || f.Features.Has(cpu.AVX2)) {
		size = 32
	}
	return ir.VectorType(size, int(t.Elem.Size()), isFloat)
}

// vectorOps gives the generic operation of each arithmetic operator, by element type. Nop means scalarize.
var vectorOps = map[ast.Op]struct{ signed, unsigned, float ir.Op }{
	ast.Add:    {ir.VAdd, ir.VAdd, ir.VFAdd},
	ast.Sub:    {ir.VSub, ir.VSub, ir.VFSub},
	ast.Mul:    {ir.VMul, ir.VMul, ir.VFMul},
	ast.Div:    {float: ir.VFDiv},
	ast.BitAnd: {ir.And, ir.And, ir.And},
	ast.BitOr:  {ir.Or, ir.Or, ir.Or},
	ast.BitXor: {ir.Xor, ir.Xor, ir.Xor},
	ast.Shl:    {signed: ir.VShlLanes, unsigned: ir.VShlLanes},
	ast.Shr:    {signed: ir.VSarLanes, unsigned: ir.VShrLanes},
}

// getVectorOp returns the instruction, without operands, that applies op to the parts of vectors of type t.
// Its Op is Nop if there is none.
func (f *funcLowerer) getVectorOp(op ast.Op, t *types.Type) ir.Inst {
	if !f.hasLaneType(t) {
		return ir.Inst{}
	}
	in, element := ir.Inst{Type: f.getPartType(t)}, t.Elem
	switch {
	case op.IsComparison():
		in.Op, in.Aux = ir.VCmp, uint8(getCond(op, !element.IsUnsigned()))
		if element.IsFloat() {
			in.Op = ir.VFCmp
		}
	case op == ast.Div && t.Size() < 16:
		// The unused lanes would divide zero by zero, and raise an exception.
	case element.IsFloat():
		in.Op = vectorOps[op].float
	case element.IsSigned():
		in.Op = vectorOps[op].signed
	default:
		in.Op = vectorOps[op].unsigned
	}
	return in
}

// emitVectorBinary applies op to each pair of lanes, and returns a vector of type t.
func (f *funcLowerer) emitVectorBinary(op ast.Op, t *types.Type, x, y operand) value {
	if f.getValueKind(t) == vectorKind && (op == ast.BitAnd || op == ast.BitOr || op == ast.BitXor) {
		return makeScalar(f.EmitBinary(vectorOps[op].signed, x.lo, y.lo))
	}
	in := f.getVectorOp(op, x.typ)
	if in.Op == ir.Nop {
		return f.scalarizeBinary(op, t, x, y)
	}
	count := ir.None
	if uniformOp := in.Op.UniformShift(); uniformOp != ir.Nop && y.lo == f.lastSplat.vector {
		in.Op, count = uniformOp, f.resizeInteger(f.lastSplat.lane, ir.I32, false)
	}
	return f.joinParts(t, in.Type, func(offset int64) ir.Value {
		if in.Args[0], in.Args[1] = f.getPart(x, in.Type, offset), count; count == ir.None {
			in.Args[1] = f.getPart(y, in.Type, offset)
		}
		return f.Emit(in)
	})
}

func (f *funcLowerer) scalarizeBinary(op ast.Op, t *types.Type, x, y operand) value {
	a, b := f.spillVector(x), f.spillVector(y)
	return f.buildVector(t, func(i int64) value {
		if op.IsComparison() {
			truth := f.emitComparison(op, f.loadLane(a, i), f.loadLane(b, i))
			return f.convertValue(makeScalar(f.EmitUnary(ir.Neg, ir.I32, truth)), intType, t.Elem)
		}
		return f.emitArithmetic(op, t.Elem, f.loadLane(a, i), f.loadLane(b, i))
	})
}

// getPart returns the register-sized part of x that starts at offset.
func (f *funcLowerer) getPart(x operand, partType ir.Type, offset int64) ir.Value {
	switch {
	case x.typ.Size() < 16:
		return f.widenShortVector(x)
	case f.getValueKind(x.typ) == aggregateKind:
		return f.emitLoad(f.offsetLvalue(makeUntypedLvalue(x.lo, x.typ), offset, x.typ), partType, ir.FullWidth)
	}
	return x.lo
}

// joinParts returns the vector of type t whose parts computePart returns.
func (f *funcLowerer) joinParts(t *types.Type, partType ir.Type, computePart func(offset int64) ir.Value) value {
	switch {
	case t.Size() < 16:
		return f.narrowToShortVector(t, computePart(0))
	case f.getValueKind(t) == aggregateKind:
		result := f.newTemporary(t)
		for offset := int64(0); offset < t.Size(); offset += int64(partType.Size()) {
			f.emitStore(f.offsetLvalue(result, offset, result.typ), computePart(offset), ir.FullWidth)
		}
		return f.loadLvalue(result)
	}
	return makeScalar(computePart(0))
}

// widenShortVector puts a vector of up to 8 bytes in the low bytes of a register whose other bytes are zero.
func (f *funcLowerer) widenShortVector(x operand) ir.Value {
	return f.EmitUnary(ir.VFromScalar, ir.I64x2, f.resizeInteger(f.bitcastToInteger(x), ir.I64, false))
}

// narrowToShortVector is the inverse of widenShortVector.
func (f *funcLowerer) narrowToShortVector(t *types.Type, v ir.Value) value {
	return f.bitcastFromInteger(t, f.coerceType(v, ir.I64))
}

func (f *funcLowerer) negateVector(x operand) value {
	t := x.typ
	switch {
	case !f.hasLaneType(t):
		return f.mapLanes(t, x, f.emitNegation)
	case t.Elem.IsFloat():
		signs := f.splatVector(t, makeScalar(f.newFloat64Const(t.Elem, math.Copysign(0, -1))))
		return f.emitVectorBinary(ast.BitXor, t, x, operand{t, signs})
	}
	return f.emitVectorBinary(ast.Sub, t, operand{t, f.splatVector(t, f.newArithmeticConst(t.Elem, 0))}, x)
}

// convertVector lowers __builtin_convertvector.
func (f *funcLowerer) convertVector(x operand, t *types.Type) value {
	from, to := x.typ.Elem, t.Elem
	if f.hasLaneType(x.typ) && f.hasLaneType(t) {
		if from.Size() == to.Size() && from.IsFloat() == to.IsFloat() {
			return f.reinterpretValue(x, t)
		}
		fitsInRegister := func(t *types.Type) bool { return t.Size() <= int64(f.getPartType(t).Size()) }
		if fitsInRegister(x.typ) && fitsInRegister(t) && hasVectorConversion(from, to) {
			v := f.convertLanes(f.getPart(x, f.getPartType(x.typ), 0), from, to, int(t.Len))
			return f.joinParts(t, f.getPartType(t), func(int64) ir.Value { return v })
		}
	}
	return f.mapLanes(t, x, func(x operand) value { return f.convertValue(x.value, x.typ, to) })
}

// hasVectorConversion reports whether the generic operations convert between two element types. They
// convert floating lanes to and from signed integers only, and int holds every narrower integer.
func hasVectorConversion(from, to *types.Type) bool {
	isSignedOrNarrow := func(t *types.Type) bool { return !t.IsUnsigned() || t.Size() < 4 }
	return from.IsFloat() == to.IsFloat() || isSignedOrNarrow(from) && isSignedOrNarrow(to)
}

// convertLanes converts the first count lanes of v between two element types.
func (f *funcLowerer) convertLanes(v ir.Value, from, to *types.Type, count int) ir.Value {
	getLaneType := func(laneSize int64, isFloat bool) ir.Type {
		return ir.VectorType(max(16, count*int(laneSize)), int(laneSize), isFloat)
	}
	source, target := getLaneType(from.Size(), from.IsFloat()), getLaneType(to.Size(), to.IsFloat())
	op := ir.VZext
	switch {
	case from.IsFloat() != to.IsFloat() && min(from.Size(), to.Size()) < 4:
		return f.convertLanes(f.convertLanes(v, from, intType, count), intType, to, count)
	case from.IsFloat() && to.IsFloat():
		op = ir.VFloatConv
	case from.IsFloat():
		op = ir.VFloatToInt
	case to.IsFloat():
		op = ir.VIntToFloat
	case to.Size() < from.Size():
		return f.truncateLanes(v, source, target)
	case from.IsSigned():
		op = ir.VSext
	}
	return f.Emit(ir.Inst{Op: op, Type: target, Aux: uint8(source), Args: [3]ir.Value{v}})
}

// truncateLanes narrows the lanes of v from the type source to target, which has 128 bits.
func (f *funcLowerer) truncateLanes(v ir.Value, source, target ir.Type) ir.Value {
	high := v
	if source.Size() == 32 {
		v, high = f.coerceType(v, ir.V128), f.emitShuffle(ir.I64x2, v, v, [32]byte{2, 3})
	}
	for size := source.LaneSize() / 2; size >= target.LaneSize(); size /= 2 {
		v = f.Emit(ir.Inst{Op: ir.VTrunc, Type: ir.VectorType(16, size, false), Args: [3]ir.Value{v, high}})
		high = v
	}
	return v
}
