package lower

import (
	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/types"
)

// Lowering of checked arithmetic. Operands of the result's type use the Overflows instruction. Mixed types are
// computed exactly in 192 bits, and compared with the truncated result.
//
//	__builtin_add_overflow(a, b, &r)   =>   v3 = add.i32 v1 v2; v4 = overflows.i32 v1 v2; store $0 v3

var overflowBuiltins = [...]struct {
	op               ast.Op
	signed, unsigned ir.OverflowOp
	storesResult     bool
}{
	ast.AddOverflow:  {ast.Add, ir.SignedAdd, ir.UnsignedAdd, true},
	ast.SubOverflow:  {ast.Sub, ir.SignedSub, ir.UnsignedSub, true},
	ast.MulOverflow:  {ast.Mul, ir.SignedMul, ir.UnsignedMul, true},
	ast.AddOverflowP: {ast.Add, ir.SignedAdd, ir.UnsignedAdd, false},
	ast.SubOverflowP: {ast.Sub, ir.SignedSub, ir.UnsignedSub, false},
	ast.MulOverflowP: {ast.Mul, ir.SignedMul, ir.UnsignedMul, false},
}

// lowerOverflowBuiltin lowers __builtin_add_overflow, __builtin_sub_overflow, __builtin_mul_overflow and their _p
// forms.
func (f *funcLowerer) lowerOverflowBuiltin(call *ast.BuiltinCall) ir.Value {
	kind := overflowBuiltins[call.Op]
	x, y, third := f.lowerOperand(call.Args[0]), f.lowerOperand(call.Args[1]), call.Args[2]
	t := third.Type()
	var target lvalue
	if kind.storesResult {
		t = t.Elem
		target = f.lowerDerefLvalue(third, t)
	} else {
		f.lowerIgnoredExpr(third)
	}
	width := t.Width()
	if field := ast.GetBitField(third); field != nil {
		width = int(field.Width)
	}

	var result value
	var overflows ir.Value
	if (width == 32 || width == 64) && width == int(8*t.Size()) && f.fitsInType(x, t) && f.fitsInType(y, t) {
		a, b := f.convertInteger(x.lo, x.typ, t), f.convertInteger(y.lo, y.typ, t)
		test := kind.unsigned
		if t.IsSigned() {
			test = kind.signed
		}
		result = makeScalar(f.EmitBinary(arithmeticOps[kind.op].signed, a, b))
		overflows = f.emitOverflows(test, a, b)
	} else {
		result, overflows = f.emitExactOverflowTest(kind.op, width, t.IsSigned(), x, y)
		result = f.convertValue(result, types.Int128.Type(), t)
	}
	if kind.storesResult {
		f.storeLvalue(target, result)
	}
	return overflows
}

func (f *funcLowerer) emitOverflows(test ir.OverflowOp, x, y ir.Value) ir.Value {
	return f.Emit(ir.Inst{Op: ir.Overflows, Type: ir.I32, Aux: uint8(test), Args: [3]ir.Value{x, y}})
}

// emitExactOverflowTest returns "x op y", wrapped to width bits and extended to 128, and 1 if that is not exact.
func (f *funcLowerer) emitExactOverflowTest(op ast.Op, width int, signed bool, x, y operand) (wrapped value, overflows ir.Value) {
	exactResult := f.emitInt192Arithmetic(op, f.extendToInt192(x), f.extendToInt192(y))
	wrapped = f.wrapToWidth(exactResult.value, width, signed)
	sign := f.extendToInt192(operand{types.GetIntegerOfSize(16, signed), wrapped}).highWord
	return wrapped, f.emitIntOp(ir.Or, f.compareInt128(ast.NotEqual, false, wrapped, exactResult.value), f.EmitCompare(ir.Ne, exactResult.highWord, sign))
}

// fitsInType reports whether the integer type t, of at most 64 bits, is known to represent the value of x.
func (f *funcLowerer) fitsInType(x operand, t *types.Type) bool {
	n, isConst := f.getConstant(x.lo)
	return canRepresent(t, x.typ) || isConst && x.typ.Size() <= 8 && 0 <= n && n < 1<<31
}

// An int192 is a signed 192-bit integer, as three I64 values.
type int192 struct {
	value
	highWord ir.Value
}

func (f *funcLowerer) extendToInt192(x operand) int192 {
	if x.typ.Size() <= 8 {
		x.value = f.extendToInt128(x.lo, x.typ.IsSigned())
	}
	if x.typ.IsSigned() {
		return int192{x.value, f.emitIntOpImm(ir.Sar, x.hi, 63)}
	}
	return int192{x.value, f.newI64(0)}
}

// emitInt192Arithmetic returns "x op y". If a product does not fit in 129 bits, its top word is neither 0 nor -1.
func (f *funcLowerer) emitInt192Arithmetic(op ast.Op, x, y int192) int192 {
	computeCarry := func(a, b value) ir.Value {
		return f.resizeInteger(f.compareInt128(ast.Less, false, a, b), ir.I64, false)
	}
	switch op {
	case ast.Add:
		sum := f.addInt128(x.value, y.value)
		return int192{sum, f.emitIntOp(ir.Add, f.emitIntOp(ir.Add, x.highWord, y.highWord), computeCarry(sum, x.value))}
	case ast.Sub:
		return int192{f.subtractInt128(x.value, y.value), f.emitIntOp(ir.Sub, f.emitIntOp(ir.Sub, x.highWord, y.highWord), computeCarry(x.value, y.value))}
	}
	product := f.multiplyInt128(x.value, y.value)
	negative := f.emitSelect(f.compareWithZero(ast.NotEqual, makeLongOperand(f.emitIntOp(ir.Or, product.lo, product.hi))), f.emitIntOp(ir.Xor, x.highWord, y.highWord), f.newI64(0))
	return int192{product, f.emitSelect(f.emitMul128Overflow(f.emitInt192Abs(x), f.emitInt192Abs(y)), f.newI64(1), negative)}
}

func (f *funcLowerer) emitInt192Abs(x int192) value {
	return f.subtractInt128(value{f.emitIntOp(ir.Xor, x.lo, x.highWord), f.emitIntOp(ir.Xor, x.hi, x.highWord)}, value{x.highWord, x.highWord})
}

// emitMul128Overflow returns 1 if the product of two unsigned 128-bit integers overflows, and otherwise 0.
func (f *funcLowerer) emitMul128Overflow(x, y value) ir.Value {
	emitIsNonzero := func(v ir.Value) ir.Value { return f.compareWithZero(ast.NotEqual, makeLongOperand(v)) }
	crossProducts := f.emitIntOp(ir.Add, f.emitIntOp(ir.Mul, x.lo, y.hi), f.emitIntOp(ir.Mul, x.hi, y.lo))
	carry := f.emitBorrow(f.emitIntOp(ir.Add, crossProducts, f.emitIntOp(ir.UMulHigh, x.lo, y.lo)), crossProducts)
	highBits := f.emitIntOp(ir.Or, f.emitIntOp(ir.UMulHigh, x.lo, y.hi), f.emitIntOp(ir.UMulHigh, x.hi, y.lo))
	return f.emitIntOp(ir.Or, f.emitIntOp(ir.And, emitIsNonzero(x.hi), emitIsNonzero(y.hi)), emitIsNonzero(f.emitIntOp(ir.Or, highBits, carry)))
}
