package lower

import (
	"math/bits"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/constant"
	"zcc/types"
)

// Lowering of arithmetic operators, with strength reduction of divisions by constants.
//
//	int i, *p, *q;
//	i + 1   =>   v2 = add.i32 nsw v1 1
//	p - q   =>   v3 = sub.i64 v1 v2; v4 = sar.i64 v3 2

var arithmeticOps = [...]struct{ signed, unsigned, floating ir.Op }{
	ast.Mul: {ir.Mul, ir.Mul, ir.FMul}, ast.Div: {ir.SDiv, ir.UDiv, ir.FDiv}, ast.Rem: {ir.SRem, ir.URem, 0},
	ast.Add: {ir.Add, ir.Add, ir.FAdd}, ast.Sub: {ir.Sub, ir.Sub, ir.FSub},
	ast.Shl: {ir.Shl, ir.Shl, 0}, ast.Shr: {ir.Sar, ir.Shr, 0},
	ast.BitAnd: {ir.And, ir.And, 0}, ast.BitXor: {ir.Xor, ir.Xor, 0}, ast.BitOr: {ir.Or, ir.Or, 0},
}

// emitArithmetic applies the arithmetic, shift or bitwise operator op to scalars. The result has type t.
func (f *funcLowerer) emitArithmetic(op ast.Op, t *types.Type, x, y operand) value {
	if x.typ.IsPointer() {
		return makeScalar(f.emitPointerArithmetic(op, x, y))
	}
	switch f.getValueKind(t) {
	case integerKind:
		return makeScalar(f.emitIntegerArithmetic(op, t, x.lo, y.lo))
	case floatKind:
		return makeScalar(f.EmitBinary(arithmeticOps[op].floating, x.lo, y.lo))
	case halfKind:
		return makeScalar(f.roundToHalf(f.EmitBinary(arithmeticOps[op].floating, x.lo, y.lo), floatType))
	case float128Kind:
		name := [...]string{ast.Mul: "__multf3", ast.Div: "__divtf3", ast.Add: "__addtf3", ast.Sub: "__subtf3"}[op]
		return f.callRuntime(name, t, ir.CallConst, x, y)
	case int128Kind:
		return f.wrapInt128(f.emitInt128Arithmetic(op, t, x.value, y.value), t)
	}
	return f.emitComplexArithmetic(op, t, x, y)
}

func (f *funcLowerer) emitIntegerArithmetic(op ast.Op, t *types.Type, x, y ir.Value) ir.Value {
	irOp, flags := arithmeticOps[op].unsigned, ir.Flags(0)
	narrow := t.Size() < 4 || t.IsBitInt()
	if t.IsSigned() {
		irOp = arithmeticOps[op].signed
		// GNU C defines a left shift into the sign bit.
		if !narrow && (op == ast.Add || op == ast.Sub || op == ast.Mul) {
			flags = f.noWrapFlags
		}
	}
	if op == ast.Shl || op == ast.Shr {
		y = f.resizeInteger(y, ir.I32, false)
	}
	var v ir.Value
	if d, isConst := f.getConstant(y); isConst && d > 1 && (op == ast.Div || op == ast.Rem) && !f.unit.options.Optimize() {
		v = f.divideByConstant(irOp, x, d)
	} else {
		v = f.emitIntOpWithFlags(irOp, flags, x, y)
	}
	if narrow {
		v = f.wrapToType(v, t)
	}
	return v
}

// divideByConstant strength-reduces a division or remainder by d > 1 in unoptimized code, as gcc does.
func (f *funcLowerer) divideByConstant(op ir.Op, x ir.Value, d int64) ir.Value {
	expander := ir.DivisionExpander{Type: f.getValueType(x), EmitUnary: f.EmitUnary, EmitBinary: f.emitIntOp, EmitWithConst: f.emitIntOpImm}
	signed, power := op == ir.SDiv || op == ir.SRem, d&(d-1) == 0
	var quotient ir.Value
	switch _, isConst := f.getConstant(x); {
	case isConst:
		return f.emitIntOpImm(op, x, d)
	case power && op == ir.URem:
		return f.emitIntOpImm(ir.And, x, d-1)
	case power && signed:
		quotient = f.emitIntOpImm(ir.SDiv, x, d) // instruction selection expands this to shifts
	case power:
		quotient = f.emitIntOpImm(ir.Shr, x, int64(bits.TrailingZeros64(uint64(d))))
	case signed:
		quotient = expander.ExpandSigned(x, d)
	default:
		quotient = expander.ExpandUnsigned(x, int64(8*expander.Type.Size()), uint64(d))
	}
	if op == ir.SDiv || op == ir.UDiv {
		return quotient
	}
	return f.emitIntOp(ir.Sub, x, f.emitIntOpImm(ir.Mul, quotient, d))
}

func (f *funcLowerer) emitPointerArithmetic(op ast.Op, x, y operand) ir.Value {
	element := x.typ.Elem
	if y.typ.IsPointer() {
		return f.emitExactDivision(f.EmitBinary(ir.Sub, x.lo, y.lo), element)
	}
	byteOffset := f.scaleIndex(y.lo, element)
	n, isConst := f.getConstant(byteOffset)
	switch {
	case isConst && op == ast.Sub:
		return f.emitAddress(f.offsetLvalue(makeLvalue(x.lo, element), -n, element))
	case isConst:
		return f.emitAddress(f.offsetLvalue(makeLvalue(x.lo, element), n, element))
	}
	return f.offsetPointer(arithmeticOps[op].signed, x.lo, byteOffset)
}

// offsetPointer emits an in-bounds Add or Sub of byteOffset to pointer.
func (f *funcLowerer) offsetPointer(op ir.Op, pointer, byteOffset ir.Value) ir.Value {
	return f.Emit(ir.Inst{Op: op, Type: ir.I64, Flags: ir.InBounds, Args: [3]ir.Value{pointer, byteOffset}})
}

// emitExactDivision divides the pointer difference byteOffset by the size of element. The division is exact, so
// dividing by the odd factor is multiplying by its modular inverse modulo 2^64.
func (f *funcLowerer) emitExactDivision(byteOffset ir.Value, element *types.Type) ir.Value {
	size := uint64(element.Size())
	if size == 0 {
		return f.EmitBinary(ir.SDiv, byteOffset, f.emitSizeof(element))
	}
	trailingZeros := bits.TrailingZeros64(size)
	odd := size >> trailingZeros
	inverse := odd
	for odd*inverse != 1 {
		inverse *= 2 - odd*inverse // each Newton iteration doubles the number of correct bits
	}
	return f.emitIntOpImm(ir.Mul, f.emitIntOpImm(ir.Sar, byteOffset, int64(trailingZeros)), int64(inverse))
}

func (f *funcLowerer) emitNegation(x operand) value {
	t := x.typ
	switch f.getValueKind(t) {
	case integerKind:
		in := ir.Inst{Op: ir.Neg, Type: f.getValueType(x.lo), Args: [3]ir.Value{x.lo}}
		if t.IsSigned() {
			in.Flags = f.noWrapFlags
		}
		return makeScalar(f.wrapToType(f.Emit(in), t))
	case floatKind, halfKind:
		return makeScalar(f.EmitUnary(ir.FNeg, f.getValueType(x.lo), x.lo))
	case float128Kind:
		return makeScalar(f.EmitBinary(ir.Xor, x.lo, f.newRepeatedWideConst(ir.F128, constant.MinInt(128, true))))
	case int128Kind:
		return f.wrapInt128(f.negateInt128(x.value), t)
	case complexKind:
		return value{f.emitNegation(getRealPart(x)).lo, f.emitNegation(getImagPart(x)).lo}
	}
	return f.negateVector(x)
}

// emitComplement applies the ~ operator, which conjugates a complex operand.
func (f *funcLowerer) emitComplement(x operand) value {
	t := x.typ
	switch f.getValueKind(t) {
	case integerKind:
		return makeScalar(f.wrapToType(f.EmitUnary(ir.Not, f.getValueType(x.lo), x.lo), t))
	case int128Kind:
		return f.wrapInt128(value{f.EmitUnary(ir.Not, ir.I64, x.lo), f.EmitUnary(ir.Not, ir.I64, x.hi)}, t)
	case complexKind:
		return value{x.lo, f.emitNegation(getImagPart(x)).lo}
	case vectorKind:
		return makeScalar(f.EmitBinary(ir.Xor, x.lo, f.newRepeatedWideConst(f.getValueType(x.lo), constant.FromInt64(-1))))
	}
	return f.mapLanes(t, x, f.emitComplement)
}
