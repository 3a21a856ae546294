package lower

import (
	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/types"
)

// Integer expansion: 128-bit operations are lowered to operations on pairs of I64 values. Division calls libgcc.
//
//	x + y   =>   lo = x.lo + y.lo; hi = x.hi + y.hi + (lo < x.lo)

// extendToInt128 sign-extends or zero-extends an I32 or I64 to 128 bits.
func (f *funcLowerer) extendToInt128(v ir.Value, signed bool) value {
	v = f.resizeInteger(v, ir.I64, signed)
	if signed {
		return value{v, f.emitIntOpImm(ir.Sar, v, 63)}
	}
	return value{v, f.newI64(0)}
}

func (f *funcLowerer) wrapInt128(v value, t *types.Type) value {
	return f.wrapToWidth(v, t.Width(), t.IsSigned())
}

// isSignExtended reports whether the high half of v is known to be the sign extension of the low half.
func (f *funcLowerer) isSignExtended(v value) bool {
	hi := &f.Insts[v.hi]
	if n, isConst := f.getConstant(v.lo); isConst {
		return hi.Op == ir.Const && hi.Imm == n>>63
	}
	count, isConst := f.getConstant(hi.Args[1])
	return hi.Op == ir.Sar && hi.Args[0] == v.lo && isConst && count == 63
}

// emitBorrow returns the unsigned comparison x < y as an I64, 0 or 1.
func (f *funcLowerer) emitBorrow(x, y ir.Value) ir.Value {
	return f.resizeInteger(f.EmitCompare(ir.ULt, x, y), ir.I64, false)
}

func (f *funcLowerer) addInt128(x, y value) value {
	lo := f.emitIntOp(ir.Add, x.lo, y.lo)
	return value{lo, f.emitIntOp(ir.Add, f.emitIntOp(ir.Add, x.hi, y.hi), f.emitBorrow(lo, x.lo))}
}

func (f *funcLowerer) subtractInt128(x, y value) value {
	return value{f.emitIntOp(ir.Sub, x.lo, y.lo), f.emitIntOp(ir.Sub, f.emitIntOp(ir.Sub, x.hi, y.hi), f.emitBorrow(x.lo, y.lo))}
}

func (f *funcLowerer) negateInt128(x value) value {
	return f.subtractInt128(value{f.newI64(0), f.newI64(0)}, x)
}

func (f *funcLowerer) multiplyInt128(x, y value) value {
	lo := f.emitIntOp(ir.Mul, x.lo, y.lo)
	if f.isSignExtended(x) && f.isSignExtended(y) {
		return value{lo, f.emitIntOp(ir.SMulHigh, x.lo, y.lo)}
	}
	crossProducts := f.emitIntOp(ir.Add, f.emitIntOp(ir.Mul, x.lo, y.hi), f.emitIntOp(ir.Mul, x.hi, y.lo))
	return value{lo, f.emitIntOp(ir.Add, f.emitIntOp(ir.UMulHigh, x.lo, y.lo), crossProducts)}
}

func (f *funcLowerer) emitInt128Arithmetic(op ast.Op, t *types.Type, x, y value) value {
	switch op {
	case ast.Add:
		return f.addInt128(x, y)
	case ast.Sub:
		return f.subtractInt128(x, y)
	case ast.Mul:
		return f.multiplyInt128(x, y)
	case ast.Shl, ast.Shr:
		return f.shiftInt128(op, t.IsSigned(), x, f.resizeInteger(y.lo, ir.I32, false))
	case ast.Div, ast.Rem:
		name := [...]string{ast.Div: "__udivti3", ast.Rem: "__umodti3"}[op]
		if t.IsSigned() {
			name = [...]string{ast.Div: "__divti3", ast.Rem: "__modti3"}[op]
		}
		t = getLibgccIntegerType(t)
		return f.callRuntime(name, t, ir.CallPure, operand{t, x}, operand{t, y})
	}
	bitwise := arithmeticOps[op].signed
	return value{f.emitIntOp(bitwise, x.lo, y.lo), f.emitIntOp(bitwise, x.hi, y.hi)}
}

// shiftInt128 shifts both halves by count modulo 64, and then selects the halves according to bit 6 of count.
func (f *funcLowerer) shiftInt128(op ast.Op, signed bool, x value, count ir.Value) value {
	// source is the half whose bits are shifted into the other half.
	source, other, shiftOp, unsignedShiftOp, reverseShiftOp := x.lo, x.hi, ir.Shl, ir.Shl, ir.Shr
	fillBits := f.newI64(0)
	if op == ast.Shr {
		source, other, shiftOp, unsignedShiftOp, reverseShiftOp = x.hi, x.lo, ir.Shr, ir.Shr, ir.Shl
		if signed {
			shiftOp, fillBits = ir.Sar, f.emitIntOpImm(ir.Sar, x.hi, 63)
		}
	}
	var carriedBits ir.Value
	isLargeCount := f.emitIntOpImm(ir.And, count, 64)
	switch n, isConst := f.getConstant(count); {
	case !isConst:
		carriedBits = f.emitIntOp(reverseShiftOp, f.emitIntOpImm(reverseShiftOp, source, 1), f.EmitUnary(ir.Not, ir.I32, count))
	case n%64 == 0:
		count, carriedBits = f.newI32(0), f.newI64(0)
	default:
		count, carriedBits = f.newI32(n&63), f.emitIntOpImm(reverseShiftOp, source, -n&63)
	}
	shifted := f.emitIntOp(shiftOp, source, count)
	other = f.emitSelect(isLargeCount, shifted, f.emitIntOp(ir.Or, f.emitIntOp(unsignedShiftOp, other, count), carriedBits))
	source = f.emitSelect(isLargeCount, fillBits, shifted)
	if op == ast.Shr {
		return value{other, source}
	}
	return value{source, other}
}

func (f *funcLowerer) compareInt128(op ast.Op, signed bool, x, y value) ir.Value {
	if op == ast.Equal || op == ast.NotEqual {
		difference := f.emitIntOp(ir.Or, f.emitIntOp(ir.Xor, x.lo, y.lo), f.emitIntOp(ir.Xor, x.hi, y.hi))
		return f.compareWithZero(op, makeLongOperand(difference))
	}
	low, high := f.EmitCompare(getCond(op, false), x.lo, y.lo), f.EmitCompare(getCond(op, signed), x.hi, y.hi)
	return f.emitSelect(f.EmitCompare(ir.Eq, x.hi, y.hi), low, high)
}
