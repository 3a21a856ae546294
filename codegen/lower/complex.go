package lower

import (
	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/types"
)

// Lowering of complex arithmetic to operations on the real and imaginary parts (C17 Annex G).
//
//	(a+bi) * (c+di)   =>   re = ac - bd; im = ad + bc; if (isunordered(re, im)) __muldc3(a, b, c, d)

func getRealPart(z operand) operand {
	if !z.typ.IsComplex() {
		return z
	}
	return operand{z.typ.Elem, makeScalar(z.lo)}
}

func getImagPart(z operand) operand { return operand{z.typ.Elem, makeScalar(z.hi)} }

// emitComplexArithmetic applies +, -, * or /. A real operand is not converted to complex, since a zero imaginary
// part would change the signs of zeros and turn infinities into NaNs (C17 G.5).
func (f *funcLowerer) emitComplexArithmetic(op ast.Op, t *types.Type, x, y operand) value {
	part := t.Elem
	applyOp := func(op ast.Op, a, b operand) operand { return operand{part, f.emitArithmetic(op, part, a, b)} }
	additive := op == ast.Add || op == ast.Sub
	a, c := getRealPart(x), getRealPart(y)
	switch {
	case !y.typ.IsComplex() && additive:
		return value{applyOp(op, a, c).lo, x.hi}
	case !y.typ.IsComplex():
		return value{applyOp(op, a, c).lo, applyOp(op, getImagPart(x), c).lo}
	case x.typ.IsComplex():
	case op == ast.Add:
		return value{applyOp(op, a, c).lo, y.hi}
	case op == ast.Sub:
		return value{applyOp(op, a, c).lo, f.emitNegation(getImagPart(y)).lo}
	case op == ast.Mul:
		return value{applyOp(op, a, c).lo, applyOp(op, a, getImagPart(y)).lo}
	default:
		x = operand{t, f.convertValue(x.value, x.typ, t)}
	}

	b, d := getImagPart(x), getImagPart(y)
	multiplyParts := func(a, b operand) operand { return applyOp(ast.Mul, a, b) }
	switch {
	case additive:
		return value{applyOp(op, a, c).lo, applyOp(op, b, d).lo}
	case part.Kind == types.Float16 || part.Size() < 4:
		return f.emitPromotedComplexArithmetic(op, t, x, y)
	case op == ast.Div && part.IsFloat():
		return f.callRuntime("__div"+f.getLibgccMode(part)[:1]+"c3", t, ir.CallConst, a, b, c, d)
	case op == ast.Div:
		return f.divideComplexIntegers(t, a, b, c, d)
	}
	product := value{applyOp(ast.Sub, multiplyParts(a, c), multiplyParts(b, d)).lo, applyOp(ast.Add, multiplyParts(a, d), multiplyParts(b, c)).lo}
	if !part.IsFloat() {
		return product
	}
	// A NaN in the result may represent an infinite product, which libgcc recomputes (C17 G.5.1).
	return f.emitIfElse(t, f.compareFloats(ir.Unordered, part, product.lo, product.hi), ir.Unlikely,
		func() value {
			return f.callRuntime("__mul"+f.getLibgccMode(part)[:1]+"c3", t, ir.CallConst, a, b, c, d)
		},
		func() value { return product })
}

// divideComplexIntegers computes (a+bi)/(c+di) as gcc does: by Smith's algorithm, with each division
// truncated. Unlike the direct formula, it squares no part, so large divisors do not overflow.
func (f *funcLowerer) divideComplexIntegers(t *types.Type, a, b, c, d operand) value {
	part := t.Elem
	applyOp := func(op ast.Op, x, y operand) operand { return operand{part, f.emitArithmetic(op, part, x, y)} }
	emitAbs := func(x operand) operand {
		isNegative := f.emitComparison(ast.Less, x, operand{part, f.newArithmeticConst(part, 0)})
		return operand{part, f.emitIfElse(part, isNegative, ir.Unknown, func() value { return f.emitNegation(x) }, func() value { return x.value })}
	}
	return f.emitIfElse(t, f.emitComparison(ast.Less, emitAbs(c), emitAbs(d)), ir.Unknown,
		func() value {
			ratio := applyOp(ast.Div, c, d)
			divisor := applyOp(ast.Add, applyOp(ast.Mul, c, ratio), d)
			re, im := applyOp(ast.Add, applyOp(ast.Mul, a, ratio), b), applyOp(ast.Sub, applyOp(ast.Mul, b, ratio), a)
			return value{applyOp(ast.Div, re, divisor).lo, applyOp(ast.Div, im, divisor).lo}
		},
		func() value {
			ratio := applyOp(ast.Div, d, c)
			divisor := applyOp(ast.Add, applyOp(ast.Mul, d, ratio), c)
			re, im := applyOp(ast.Add, applyOp(ast.Mul, b, ratio), a), applyOp(ast.Sub, b, applyOp(ast.Mul, a, ratio))
			return value{applyOp(ast.Div, re, divisor).lo, applyOp(ast.Div, im, divisor).lo}
		})
}

// emitPromotedComplexArithmetic multiplies or divides operands whose parts are narrower than int or float, in the
// promoted type.
func (f *funcLowerer) emitPromotedComplexArithmetic(op ast.Op, t *types.Type, x, y operand) value {
	promoted := f.unit.types.Complex(promoteHalfType(t.Elem).Promoted())
	return f.convertValue(f.emitComplexArithmetic(op, promoted, operand{promoted, x.value}, operand{promoted, y.value}), promoted, t)
}
