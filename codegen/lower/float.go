package lower

import (
	"math"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/constant"
	"zcc/types"
)

// Lowering of floating-point comparisons, the classification and sign builtins, and _Float16 excess precision.
//
//	__builtin_isinf(x)   =>   fabs(x) > DBL_MAX, as a quiet comparison

// quadComparisons are libgcc's _Float128 comparison functions. Comparing the result with zero by the same
// predicate gives the comparison of x with y.
var quadComparisons = [...]string{
	ir.Eq: "__eqtf2", ir.Ne: "__netf2", ir.Lt: "__lttf2", ir.Le: "__letf2", ir.Gt: "__gttf2", ir.Ge: "__getf2",
	ir.Unordered: "__unordtf2",
}

// compareFloats returns 0 or 1. c is one of C's six comparison predicates, or Unordered.
func (f *funcLowerer) compareFloats(c ir.Cond, t *types.Type, x, y ir.Value) ir.Value {
	if t.Kind != types.Float128 {
		return f.EmitCompare(c, x, y)
	}
	order := f.callRuntime(quadComparisons[c], intType, ir.CallConst, operand{t, makeScalar(x)}, operand{t, makeScalar(y)}).lo
	if c == ir.Unordered {
		c = ir.Ne
	}
	return f.EmitCompare(c, order, f.newI32(0))
}

func (f *funcLowerer) emitFabs(x operand) ir.Value {
	if x.typ.Kind == types.Float128 {
		return f.EmitBinary(ir.And, x.lo, f.newRepeatedWideConst(ir.F128, constant.MaxInt(128, true)))
	}
	return f.EmitUnary(ir.FAbs, f.getValueType(x.lo), x.lo)
}

func (f *funcLowerer) emitSignBit(x operand) ir.Value {
	x.typ = promoteHalfType(x.typ)
	var top ir.Value
	if x.typ.Size() <= 8 {
		top = f.bitcastToInteger(x)
	} else {
		lastByte := int64(x.typ.Format().Width()/8 - 1)
		top = f.loadLvalue(f.offsetLvalue(f.spillToMemory(x), lastByte, types.SChar.Type())).lo
	}
	return f.EmitCompare(ir.Lt, top, f.newConstLike(top, 0))
}

func (f *funcLowerer) emitCopySign(x, y operand) value {
	t := promoteHalfType(x.typ)
	magnitude := operand{t, makeScalar(f.emitFabs(x))}
	if t.Size() > 8 {
		return f.emitIfElse(t, f.emitSignBit(y), ir.Unknown,
			func() value { return f.emitNegation(magnitude) },
			func() value { return magnitude.value })
	}
	sign := f.emitIntOpImm(ir.And, f.bitcastToInteger(operand{t, y.value}), math.MinInt64>>(64-8*t.Size()))
	return f.bitcastFromInteger(t, f.emitIntOp(ir.Or, f.bitcastToInteger(magnitude), sign))
}

// lowerFloatBuiltin lowers the builtins that take real floating arguments.
func (f *funcLowerer) lowerFloatBuiltin(call *ast.BuiltinCall) value {
	if call.Op == ast.FPClassify {
		return makeScalar(f.lowerFPClassify(call.Args))
	}
	x := f.lowerOperand(call.Args[0])
	switch call.Op {
	case ast.Fabs:
		return makeScalar(f.emitFabs(x))
	case ast.Copysign:
		return f.emitCopySign(x, f.lowerOperand(call.Args[1]))
	case ast.Signbit:
		return makeScalar(f.emitSignBit(x))
	case ast.IsNaN, ast.IsInf, ast.IsFinite, ast.IsNormal:
		return makeScalar(f.emitFloatClassTest(call.Op, x))
	case ast.IsInfSign:
		return makeScalar(f.emitSelect(f.emitFloatClassTest(ast.IsInf, x), f.emitSelect(f.emitSignBit(x), f.newI32(-1), f.newI32(1)), f.newI32(0)))
	}
	y := f.lowerScalar(call.Args[1])
	if call.Op == ast.IsLessGreater {
		return makeScalar(f.emitIntOp(ir.Or, f.emitQuietComparison(ir.Lt, x, y), f.emitQuietComparison(ir.Gt, x, y)))
	}
	return makeScalar(f.emitQuietComparison([...]ir.Cond{
		ast.IsGreater: ir.Gt, ast.IsGreaterEqual: ir.Ge, ast.IsLess: ir.Lt, ast.IsLessEqual: ir.Le, ast.IsUnordered: ir.Unordered,
	}[call.Op], x, y))
}

// emitQuietComparison is compareFloats without the invalid-operation exception that C's relational operators raise
// for a NaN. It negates the inverse, unordered predicate, which is quiet.
func (f *funcLowerer) emitQuietComparison(c ir.Cond, x operand, y ir.Value) ir.Value {
	switch {
	case c == ir.Unordered:
		return f.compareFloats(c, x.typ, x.lo, y)
	case x.typ.Kind != types.Float128:
		return f.EmitCompare(ir.Eq, f.EmitCompare(c.NegateFloat(), x.lo, y), f.newI32(0))
	}
	return f.emitIfElse(intType, f.compareFloats(ir.Unordered, x.typ, x.lo, y), ir.Unlikely,
		func() value { return makeScalar(f.newI32(0)) },
		func() value { return makeScalar(f.compareFloats(c, x.typ, x.lo, y)) }).lo
}

func (f *funcLowerer) emitFloatClassTest(class ast.Builtin, x operand) ir.Value {
	if class == ast.IsNaN {
		return f.emitQuietComparison(ir.Unordered, x, x.lo)
	}
	format, magnitude := x.typ.Format(), operand{x.typ, makeScalar(f.emitFabs(x))}
	maxValue := f.newFloatConst(x.typ, format.Max())
	if class == ast.IsInf {
		return f.emitQuietComparison(ir.Gt, magnitude, maxValue)
	}
	finite := f.emitQuietComparison(ir.Le, magnitude, maxValue)
	if class == ast.IsFinite {
		return finite
	}
	return f.emitIntOp(ir.And, finite, f.emitQuietComparison(ir.Ge, magnitude, f.newFloatConst(x.typ, format.MinNormal())))
}

// lowerFPClassify lowers __builtin_fpclassify.
func (f *funcLowerer) lowerFPClassify(args []ast.Expr) ir.Value {
	nan, infinite, normal, subnormal, zero := args[0], args[1], args[2], args[3], args[4]
	x := f.lowerOperand(args[5])
	class := f.emitSelect(f.compareWithZero(ast.Equal, x), f.lowerScalar(zero), f.lowerScalar(subnormal))
	class = f.emitSelect(f.emitFloatClassTest(ast.IsNormal, x), f.lowerScalar(normal), class)
	class = f.emitSelect(f.emitFloatClassTest(ast.IsInf, x), f.lowerScalar(infinite), class)
	return f.emitSelect(f.emitFloatClassTest(ast.IsNaN, x), f.lowerScalar(nan), class)
}

// lowerExcessPrecisionHalf lowers an operand of type _Float16. As in gcc, arithmetic keeps the precision of float
// until its result is cast or assigned.
func (f *funcLowerer) lowerExcessPrecisionHalf(x ast.Expr) ir.Value {
	switch x := x.(type) {
	case *ast.FloatConst:
		if x.Excess != nil {
			return f.lowerScalar(x.Excess)
		}
	case *ast.Unary:
		if x.Op == ast.Neg {
			return f.emitNegation(operand{floatType, makeScalar(f.lowerExcessPrecisionHalf(x.X))}).lo
		} else if x.Op == ast.Plus {
			return f.lowerExcessPrecisionHalf(x.X)
		}
	case *ast.Conditional:
		if x.Then != nil {
			return f.emitIfElse(floatType, f.emitTruthValue(f.lowerOperand(x.Cond)), ir.Unknown,
				func() value { return makeScalar(f.lowerExcessPrecisionHalf(x.Then)) },
				func() value { return makeScalar(f.lowerExcessPrecisionHalf(x.Else)) }).lo
		}
	case *ast.Binary:
		if x.Op.IsArithmetic() && x.Typ.Kind == types.Float16 {
			a, b := f.lowerBinaryOperands(x)
			return f.EmitBinary(arithmeticOps[x.Op].floating, a.lo, b.lo)
		}
	}
	return f.lowerScalar(x)
}
