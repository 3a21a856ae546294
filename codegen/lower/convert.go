package lower

import (
	"math"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/types"
)

// Lowering of scalar conversions (C17 6.3.1). Those that have no instruction become libgcc calls.
//
//	(short)i       =>   v2 = sext16.i32 v1
//	(_Float128)d   =>   v2 = call const @__extenddftf2 v1

// convertValue converts v between two scalar types. It returns a value of any other type unchanged.
func (f *funcLowerer) convertValue(v value, from, to *types.Type) value {
	if from.Kind == to.Kind && from.Kind != types.Enum && from.Kind != types.Complex && !from.IsBitInt() {
		return v
	}
	source, target := f.getValueKind(from), f.getValueKind(to)
	switch {
	case target == voidKind:
		return value{}
	case to.IsBool():
		return makeScalar(f.compareWithZero(ast.NotEqual, operand{from, v}))
	case source == integerKind && target == integerKind:
		return makeScalar(f.convertInteger(v.lo, from, to))
	case source == complexKind && target == complexKind:
		return value{f.convertValue(makeScalar(v.lo), from.Elem, to.Elem).lo, f.convertValue(makeScalar(v.hi), from.Elem, to.Elem).lo}
	case source == complexKind:
		return f.convertValue(makeScalar(v.lo), from.Elem, to)
	case target == complexKind:
		return value{f.convertValue(v, from, to.Elem).lo, f.newArithmeticConst(to.Elem, 0).lo}
	case from.IsFloat() && to.IsFloat():
		return makeScalar(f.convertFloat(v.lo, from, to))
	case from.IsFloat():
		return f.convertFloatToInteger(v.lo, from, to)
	case to.IsFloat():
		return makeScalar(f.convertIntegerToFloat(v, from, to))
	case target == integerKind:
		return makeScalar(f.wrapToType(f.resizeInteger(v.lo, f.getIRType(to), false), to))
	case source == integerKind:
		// Like gcc, sign-extend a pointer.
		return f.wrapInt128(f.extendToInt128(v.lo, !from.IsUnsigned()), to)
	case target == int128Kind:
		return f.wrapInt128(v, to)
	}
	return v
}

func (f *funcLowerer) convertInteger(v ir.Value, from, to *types.Type) ir.Value {
	size := to.Size()
	if size >= 4 && !to.IsBitInt() {
		if t := getIntegerType(size); t != f.getValueType(v) {
			return f.resizeInteger(v, t, from.IsSigned())
		}
		return v
	}
	v = f.resizeInteger(v, getIntegerType(size), from.IsSigned())
	if canRepresent(to, from) {
		return v
	}
	return f.wrapToType(v, to)
}

// canRepresent reports whether the integer type outer can represent every value of the integer type inner.
func canRepresent(outer, inner *types.Type) bool {
	if outer.IsSigned() == inner.IsSigned() {
		return inner.Width() <= outer.Width()
	}
	return outer.IsSigned() && inner.Width() < outer.Width()
}

// resizeInteger truncates or extends v to t, which is I32 or I64.
func (f *funcLowerer) resizeInteger(v ir.Value, t ir.Type, signed bool) ir.Value {
	switch n, isConst := f.getConstant(v); {
	case f.getValueType(v) == t:
		return v
	case isConst && (signed || t == ir.I32):
		return f.NewConst(t, n)
	case isConst:
		return f.newI64(int64(uint32(n)))
	case t == ir.I32:
		return f.EmitUnary(ir.Trunc, t, v)
	case signed:
		return f.EmitUnary(ir.Sext32, t, v)
	}
	return f.EmitUnary(ir.Zext32, t, v)
}

// wrapToType truncates v to the width of the integer type t, and sign-extends or zero-extends the result.
func (f *funcLowerer) wrapToType(v ir.Value, t *types.Type) ir.Value {
	return f.extendLowBits(v, t.Width(), t.IsSigned())
}

// extendABIValue is wrapToType for an incoming argument or call result, where a _Bool has 8 significant bits.
func (f *funcLowerer) extendABIValue(v ir.Value, t *types.Type) ir.Value {
	switch {
	case t.Size() >= 4 && !t.IsBitInt():
		return v
	case t.IsBool():
		return f.extendLowBits(v, 8, false)
	}
	return f.wrapToType(v, t)
}

func (f *funcLowerer) extendLowBits(v ir.Value, width int, signed bool) ir.Value {
	t := f.getValueType(v)
	unusedBits := int64(8*t.Size() - width)
	switch _, isConst := f.getConstant(v); {
	case unusedBits <= 0:
		return v
	case !isConst && t == ir.I32 && (width == 8 || width == 16):
		op := [...]ir.Op{ir.Zext8, ir.Zext16}[width/16]
		if signed {
			op = [...]ir.Op{ir.Sext8, ir.Sext16}[width/16]
		}
		return f.EmitUnary(op, t, v)
	case signed:
		return f.emitIntOpImm(ir.Sar, f.emitIntOpImm(ir.Shl, v, unusedBits), unusedBits)
	}
	return f.emitIntOpImm(ir.And, v, makeLowMask(int64(width)))
}

// wrapToWidth sign-extends or zero-extends the low width bits of an integerKind or int128Kind value.
func (f *funcLowerer) wrapToWidth(v value, width int, signed bool) value {
	switch {
	case v.hi == ir.None:
		return makeScalar(f.extendLowBits(v.lo, width, signed))
	case width <= 64:
		return f.extendToInt128(f.extendLowBits(v.lo, width, signed), signed)
	}
	return value{v.lo, f.extendLowBits(v.hi, width-64, signed)}
}

// getLibgccMode returns GCC's machine mode name for t, as it appears in the names of libgcc's functions.
func (f *funcLowerer) getLibgccMode(t *types.Type) string {
	switch f.getValueKind(t) {
	case integerKind:
		return "di"
	case int128Kind:
		return "ti"
	case float128Kind:
		return "tf"
	}
	return [...]string{"sf", "df", "xf"}[t.Size()/8]
}

// extendHalf converts the _Float16 in the low 16 bits of the F32 bits to float.
func (f *funcLowerer) extendHalf(bits ir.Value) ir.Value {
	return f.callRuntime("__extendhfsf2", floatType, ir.CallConst, operand{floatType, makeScalar(bits)}).lo
}

// truncateToHalf returns an F32 whose low bits are the _Float16 nearest to v.
func (f *funcLowerer) truncateToHalf(v ir.Value, from *types.Type) ir.Value {
	return f.callRuntime("__trunc"+f.getLibgccMode(from)+"hf2", floatType, ir.CallConst, operand{from, makeScalar(v)}).lo
}

func (f *funcLowerer) roundToHalf(v ir.Value, from *types.Type) ir.Value {
	return f.extendHalf(f.truncateToHalf(v, from))
}

// promoteHalfType returns float for _Float16, whose IR values are F32, and otherwise t.
func promoteHalfType(t *types.Type) *types.Type {
	if t.Kind == types.Float16 {
		return floatType
	}
	return t
}

func (f *funcLowerer) convertFloat(v ir.Value, from, to *types.Type) ir.Value {
	from = promoteHalfType(from)
	switch {
	case to.Kind == types.Float16:
		return f.roundToHalf(v, from)
	case f.getIRType(to) == f.getValueType(v):
		return v
	case to.Kind == types.Float128:
		return f.callRuntime("__extend"+f.getLibgccMode(from)+"tf2", to, ir.CallConst, operand{from, makeScalar(v)}).lo
	case from.Kind == types.Float128:
		return f.callRuntime("__trunctf"+f.getLibgccMode(to)+"2", to, ir.CallConst, operand{from, makeScalar(v)}).lo
	}
	return f.EmitUnary(ir.FloatConv, f.getIRType(to), v)
}

// getLibgccIntegerType returns the type that libgcc's routines use for values of the integer type t.
func getLibgccIntegerType(t *types.Type) *types.Type {
	return types.GetIntegerOfSize(max(t.Size(), 8), t.IsSigned())
}

func (f *funcLowerer) convertFloatToInteger(v ir.Value, from, to *types.Type) value {
	from = promoteHalfType(from)
	if from.Kind == types.Float128 || to.Size() > 8 {
		name, libgccType := "__fixuns", getLibgccIntegerType(to)
		if to.IsSigned() {
			name = "__fix"
		}
		return f.convertValue(f.callRuntime(name+f.getLibgccMode(from)+f.getLibgccMode(libgccType), libgccType, ir.CallConst, operand{from, makeScalar(v)}), libgccType, to)
	}
	switch {
	case canRepresent(intType, to):
		return makeScalar(f.wrapToType(f.EmitUnary(ir.FloatToInt, ir.I32, v), to))
	case canRepresent(longType, to):
		return makeScalar(f.convertInteger(f.EmitUnary(ir.FloatToInt, ir.I64, v), longType, to))
	}
	// x86-64 has only a signed conversion instruction.
	limit := f.newFloat64Const(from, 1<<63)
	return f.emitIfElse(to, f.EmitCompare(ir.Ge, v, limit), ir.Unlikely,
		func() value {
			return makeScalar(f.emitIntOpImm(ir.Xor, f.EmitUnary(ir.FloatToInt, ir.I64, f.EmitBinary(ir.FSub, v, limit)), math.MinInt64))
		},
		func() value { return makeScalar(f.EmitUnary(ir.FloatToInt, ir.I64, v)) })
}

func (f *funcLowerer) convertIntegerToFloat(v value, from, to *types.Type) ir.Value {
	t := f.getIRType(to)
	switch {
	case to.Kind == types.Float16:
		// Every integer in the range of _Float16 is exact as a double.
		return f.roundToHalf(f.convertIntegerToFloat(v, from, doubleType), doubleType)
	case to.Kind == types.Float128 || from.Size() > 8:
		name, libgccType := "__floatun", getLibgccIntegerType(from)
		if from.IsSigned() {
			name = "__float"
		}
		return f.callRuntime(name+f.getLibgccMode(libgccType)+f.getLibgccMode(to), to, ir.CallConst, operand{libgccType, f.convertValue(v, from, libgccType)}).lo
	case canRepresent(intType, from):
		return f.EmitUnary(ir.IntToFloat, t, v.lo)
	case canRepresent(longType, from):
		return f.EmitUnary(ir.IntToFloat, t, f.resizeInteger(v.lo, ir.I64, from.IsSigned()))
	}
	return f.emitIfElse(to, f.EmitCompare(ir.Lt, v.lo, f.newI64(0)), ir.Unlikely,
		func() value {
			if t == ir.F80 {
				return makeScalar(f.EmitBinary(ir.FAdd, f.EmitUnary(ir.IntToFloat, t, v.lo), f.newFloat64Const(to, 1<<64)))
			}
			// Bit 0 is kept as a sticky bit, so that the halved value rounds as the original would.
			halved := f.EmitUnary(ir.IntToFloat, t, f.emitIntOp(ir.Or, f.emitIntOpImm(ir.Shr, v.lo, 1), f.emitIntOpImm(ir.And, v.lo, 1)))
			return makeScalar(f.EmitBinary(ir.FAdd, halved, halved))
		},
		func() value { return makeScalar(f.EmitUnary(ir.IntToFloat, t, v.lo)) }).lo
}
