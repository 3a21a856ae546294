package lower

import (
	"slices"

	"zcc/ast"
	"zcc/codegen/amd64/legalize"
	"zcc/codegen/ir"
	"zcc/constant"
	"zcc/intrinsic"
	"zcc/source"
)

// Lowering of x86 intrinsics: to a generic IR operation if there is one, by expanding a formula of other
// intrinsics, or to an opaque machine operation.
//
//	_mm_add_epi32(a, b)   =>   v3 = vadd.i32x4 v1 v2

func (f *funcLowerer) lowerIntrinsic(call *ast.BuiltinCall) value {
	id := intrinsic.ID(call.Intrinsic)
	if missing := id.RequiredFeatures() &^ f.Features; missing != 0 {
		f.reportDiagnostic(errIntrinsicTarget, call.Start, call.Name, missing)
		return f.newUndef(call.Typ)
	}
	sig := id.Signature()
	args := make([]ir.Value, len(call.Args))
	for i, arg := range call.Args {
		x, t := f.lowerOperand(arg), sig.Params[i]
		args[i] = x.lo
		switch n, isConst := f.getConstant(x.lo); {
		case t.Kind == intrinsic.M64 && !t.Pointer:
			args[i] = f.widenShortVector(x)
		case t.IsImmediate() && (isConst && !t.IsInRange(n) || !isConst && !f.isOptimized()):
			f.reportDiagnostic(errImmediate, arg.Pos(), i+1, call.Name, t.DescribeRange())
			return f.newUndef(call.Typ)
		}
	}
	result := f.expandIntrinsic(id, call.Start, args)
	switch kind := sig.Result.Kind; kind {
	case intrinsic.Void:
		return value{}
	case intrinsic.M64:
		return f.narrowToShortVector(call.Typ, result)
	case intrinsic.UChar, intrinsic.UShort:
		return makeScalar(f.wrapToType(result, call.Typ))
	}
	return makeScalar(result)
}

func getIntrinsicIRType(t intrinsic.Type) ir.Type {
	switch kind := t.Kind; {
	case t.Pointer:
		return ir.I64
	case kind == intrinsic.Void:
		return ir.Void
	case kind == intrinsic.Float:
		return ir.F32
	case kind == intrinsic.Double:
		return ir.F64
	case kind.IsVector():
		return ir.RawVectorType(kind.Size())
	default:
		return getIntegerType(int64(kind.Size()))
	}
}

// coerceType converts v to t as an intrinsic formula does: integers are resized, and other values are bitcast.
func (f *funcLowerer) coerceType(v ir.Value, t ir.Type) ir.Value {
	switch from := f.getValueType(v); {
	case from.IsCompatible(t) || t == ir.Void:
		return v
	case from.IsInt() && t.IsInt():
		return f.resizeInteger(v, t, false)
	}
	return f.EmitUnary(ir.Bitcast, t, v)
}

// callIntrinsic emits the intrinsic with the given C name, whose extensions the function must have.
func (f *funcLowerer) callIntrinsic(name string, args ...ir.Value) ir.Value {
	id, ok := intrinsic.Lookup(name)
	if !ok {
		panic("lower: unknown intrinsic " + name)
	}
	return f.expandIntrinsic(id, f.Pos, args)
}

// expandIntrinsic emits an intrinsic that is called at pos. It may change args.
func (f *funcLowerer) expandIntrinsic(id intrinsic.ID, pos source.Pos, args []ir.Value) ir.Value {
	sig := id.Signature()
	for i, t := range sig.Params {
		args[i] = f.coerceType(args[i], getIntrinsicIRType(t))
	}
	t := getIntrinsicIRType(sig.Result)
	switch valueKind := id.Shape(); valueKind {
	case intrinsic.Formula:
		return f.coerceType(f.expandTerm(id.Formula(), t, pos, args), t)
	case intrinsic.IROp:
		return f.emitScalarIntrinsic(id, t, args)
	case intrinsic.Load, intrinsic.AlignedLoad:
		return f.emitUntypedAccess(ir.Load, t, sig.Result.Kind, valueKind == intrinsic.AlignedLoad, args[0], ir.None)
	case intrinsic.Store, intrinsic.AlignedStore:
		return f.emitUntypedAccess(ir.Store, ir.Void, sig.Params[1].Kind, valueKind == intrinsic.AlignedStore, args[0], args[1])
	case intrinsic.BuildHighFirst:
		slices.Reverse(args)
		fallthrough
	case intrinsic.BuildLowFirst:
		return f.insertLanes(getSetLaneType(sig), args)
	case intrinsic.Splat:
		return f.emitSplat(getSetLaneType(sig), args[0])
	case intrinsic.StackTemporary:
		return f.newTemporary(longType).base
	case intrinsic.Prefetch:
		const maxLocality = 3
		hint, isConst := f.getConstant(args[1])
		if !isConst {
			hint = maxLocality
		}
		return f.Emit(ir.Inst{Op: ir.Prefetch, Aux: uint8(hint & maxLocality), Args: [3]ir.Value{args[0]}})
	case intrinsic.CarryChain:
		return f.lowerCarry(id, args)
	case intrinsic.CPUInit:
		return f.callRuntime(intrinsic.CPUInitFunction, voidType, 0).lo
	case intrinsic.CPUTest:
		return f.lowerCPUFeatureTest(intrinsic.CPUProperty(f.Insts[args[0]].Imm))
	}
	if in, ok := legalize.FindGenericOp(id); ok {
		f.SetArgs(&in, args)
		return f.Emit(in)
	}
	return f.emitMachineIntrinsic(id, sig, pos, args)
}

// getSetLaneType returns the lane type of an intrinsic that builds a vector from scalars.
func getSetLaneType(sig intrinsic.Signature) ir.Type {
	lane := sig.Params[0]
	return ir.VectorType(getIntrinsicIRType(sig.Result).Size(), lane.Kind.Size(), getIntrinsicIRType(lane).IsFloat())
}

// expandTerm evaluates part of a formula. expectedType applies only to a literal.
func (f *funcLowerer) expandTerm(x intrinsic.Term, expectedType ir.Type, pos source.Pos, operands []ir.Value) (v ir.Value) {
	switch x.Kind {
	case intrinsic.Operand:
		return operands[x.Value]
	case intrinsic.Literal:
		if expectedType.IsVector() {
			return f.newRepeatedWideConst(expectedType, constant.Int{Lo: uint64(x.Value), Hi: uint64(x.Value)})
		}
		return f.NewConst(max(expectedType, ir.I32), x.Value)
	case intrinsic.Forward:
		return f.expandIntrinsic(x.Callee, pos, slices.Clone(operands))
	case intrinsic.Sequence:
		for _, step := range x.Args {
			v = f.expandTerm(step, expectedType, pos, operands)
		}
		return v
	}
	args := make([]ir.Value, len(x.Args))
	for i, t := range x.Callee.Signature().Params {
		args[i] = f.expandTerm(x.Args[i], getIntrinsicIRType(t), pos, operands)
	}
	return f.expandIntrinsic(x.Callee, pos, args)
}

func getIntrinsicOp(id intrinsic.ID) (op ir.Op) {
	for name, _ := id.Operation(); op.String() != name; {
		op++
	}
	return op
}

func (f *funcLowerer) emitScalarIntrinsic(id intrinsic.ID, t ir.Type, args []ir.Value) ir.Value {
	if len(args) == 1 {
		return f.EmitUnary(getIntrinsicOp(id), t, args[0])
	}
	return f.emitIntOp(getIntrinsicOp(id), args[0], args[1])
}

// emitUntypedAccess loads or stores a value whose bytes may belong to an object of any type.
func (f *funcLowerer) emitUntypedAccess(op ir.Op, t ir.Type, kind intrinsic.Kind, aligned bool, address, x ir.Value) ir.Value {
	in := ir.Inst{Op: op, Type: t, Aux: uint8(getAccessWidth(int64(kind.Size()), false)), Args: [3]ir.Value{address, x}}
	if aligned {
		in.Flags = ir.Aligned
	}
	return f.Emit(in)
}

// emitMachineIntrinsic emits a machine operation. A constant immediate becomes its Offset. An immediate that is
// not yet constant stays an operand, and Offset is then the source position for the error message.
func (f *funcLowerer) emitMachineIntrinsic(id intrinsic.ID, sig intrinsic.Signature, pos source.Pos, args []ir.Value) ir.Value {
	op, offset := ir.IntrinsicEffect, int32(0)
	if id.IsPure() {
		op = ir.Intrinsic
	}
	if last := len(args) - 1; last >= 0 && sig.Params[last].IsImmediate() {
		offset = int32(pos)
		if n, isConst := f.getConstant(args[last]); isConst {
			offset, args = int32(n), args[:last]
		}
	}
	return f.EmitVariadic(op, getIntrinsicIRType(sig.Result), ir.PackImm(uint32(id), offset), args)
}

// lowerCarry lowers _addcarry and _subborrow.
func (f *funcLowerer) lowerCarry(id intrinsic.ID, args []ir.Value) ir.Value {
	op, x, y := getIntrinsicOp(id), args[1], args[2]
	partial := f.emitIntOp(op, x, y)
	total := f.emitIntOp(op, partial, f.resizeInteger(f.EmitCompare(ir.Ne, args[0], f.newI32(0)), f.getValueType(x), false))
	f.emitStore(makeUntypedLvalue(args[3], voidType), total, ir.FullWidth)
	wrapped := ir.ULt
	if op == ir.Sub {
		wrapped = ir.UGt
	}
	return f.emitIntOp(ir.Or, f.EmitCompare(wrapped, partial, x), f.EmitCompare(wrapped, total, partial))
}

func (f *funcLowerer) lowerCPUFeatureTest(property intrinsic.CPUProperty) ir.Value {
	symbol, offset := property.GetLocation()
	f.unit.getOrCreateGlobal(f.unit.internName(symbol), ir.Object)
	word := f.loadLvalue(f.offsetLvalue(makeUntypedLvalue(f.emitGlobalAddress(f.unit.getRuntimeRef(symbol)), intType), int64(offset), intType)).lo
	n, isBit := property.GetExpectedValue()
	if isBit {
		return f.emitIntOpImm(ir.And, f.emitIntOpImm(ir.Shr, word, n), 1)
	}
	return f.EmitCompare(ir.Eq, word, f.newI32(n))
}
