package warn

import (
	"zcc/ast"
	"zcc/diag"
	"zcc/types"
)

// This file checks implicit conversions (-Wconversion and related options) with
// a syntactic estimate of each operand's integer range.

// checkConversion reports an implicit assignment conversion that may change the
// value of x. x may be nil.
func (c *Checker) checkConversion(x ast.Expr) {
	if x == nil || c.deadCodeDepth > 0 {
		return
	}
	if c.isAnyEnabled(diag.WAddressOfPackedMember) {
		c.checkPackedAddress(x)
	}
	if !c.isAnyEnabled(diag.WConversion, diag.WSignConversion, diag.WFloatConversion) {
		return
	}
	value := ignoreImplicitCasts(x)
	from, to := value.Type(), x.Type()
	if value == x || !from.IsReal() || !to.IsReal() || to.IsBool() || to.Kind == types.Enum || from.Kind == types.Enum {
		return
	}
	var m *diag.Message
	switch {
	case from.IsFloat():
		if !isLosslessFloatConversion(value, to) {
			m = warnFloatNarrowed
		}
	case to.IsFloat():
		if countSignificantBits(value, maxQueryDepth) > to.Format().Precision() && !isConstant(value) {
			m = warnNarrowed
		}
	case to.Width() < from.Width() && !isConstant(value):
		if countSignificantBits(value, maxQueryDepth) > to.Width() {
			m = warnNarrowed
		}
	case to.IsUnsigned() && hasNegativeOperand(value, maxQueryDepth),
		to.IsSigned() && from.IsUnsigned() && countSignificantBits(value, maxQueryDepth) == to.Width():
		m = warnSignChanged
	}
	if m != nil {
		c.reportAt(m, value, formatType(from), formatType(to))
	}
}

// checkOperandSigns checks the usual arithmetic conversions of the operands of
// an unsigned operation.
func (c *Checker) checkOperandSigns(x *ast.Binary) {
	if c.isAnyEnabled(diag.WSignConversion) && x.Op.IsArithmetic() && x.Op != ast.Shl && x.Op != ast.Shr && x.Typ.IsUnsigned() {
		c.checkConversion(x.X)
		c.checkConversion(x.Y)
	}
}

// checkCompoundAssignment reports a right operand that does not fit in the type
// of the left operand.
func (c *Checker) checkCompoundAssignment(x *ast.Assign) {
	if c.deadCodeDepth > 0 || !c.isAnyEnabled(diag.WConversion, diag.WFloatConversion) {
		return
	}
	value, to := ignoreImplicitCasts(x.Y), x.X.Type()
	switch from := value.Type(); {
	case !from.IsReal() || !to.IsReal() || to.IsBool() || to.Kind == types.Enum || from.Kind == types.Enum:
	case from.IsFloat():
		if !isLosslessFloatConversion(value, to) {
			c.reportAt(warnFloatNarrowed, value, formatType(from), formatType(to))
		}
	case x.Op == ast.Shl || x.Op == ast.Shr || x.Op == ast.BitAnd || x.Op == ast.Rem || !to.IsInteger():
	case to.Width() < from.Width() && countSignificantBits(value, maxQueryDepth) > to.Width():
		c.reportAt(warnNarrowed, value, formatType(from), formatType(to))
	}
}

// hasNegativeOperand is like mayBeNegative but, as in gcc, accepts a
// subtraction or negation of non-negative operands.
func hasNegativeOperand(x ast.Expr, depth int) bool {
	switch x := x.(type) {
	case *ast.Unary:
		if x.Op == ast.Neg {
			return x.Typ.IsSigned() && mayBeNegative(x.X, depth)
		}
	case *ast.Binary:
		if x.Op == ast.Sub && x.X.Type().IsInteger() {
			return mayBeNegative(x.X, depth) || mayBeNegative(x.Y, depth)
		}
	}
	return mayBeNegative(x, depth)
}

// isLosslessFloatConversion reports whether converting the floating-point expression x to type
// to always preserves its value.
func isLosslessFloatConversion(x ast.Expr, to *types.Type) bool {
	k, constant := x.(*ast.FloatConst)
	switch format := x.Type().Format(); {
	case !constant:
		return to.IsFloat() && to.Format() >= format
	case to.IsFloat():
		return k.Value.IsNaN() || k.Value.Convert(to.Format()).Convert(format) == k.Value
	default:
		n, _ := k.Value.ToInt(to.Width(), to.IsSigned())
		return k.Value.IsZero() || format.FromInt(n, to.IsSigned()) == k.Value
	}
}

// countSignificantBits estimates the bit width of the value of x. As in gcc,
// arithmetic is assumed to be no wider than its operands.
func countSignificantBits(x ast.Expr, depth int) int {
	width := x.Type().Width()
	if depth--; depth < 0 || isBoolean(x) && !isConstant(x) {
		return 1
	}
	switch x := x.(type) {
	case *ast.IntConst:
		if x.Value.IsNeg(x.Typ.IsSigned()) {
			return x.Value.Not().BitLen() + 1
		}
		return x.Value.BitLen()
	case *ast.Member:
		if x.Field.IsBitField {
			return int(x.Field.Width)
		}
	case *ast.Convert:
		if x.X.Type().IsInteger() {
			return min(width, countSignificantBits(x.X, depth))
		}
	case *ast.Unary:
		if x.Op <= ast.BitNot {
			return countSignificantBits(x.X, depth)
		}
	case *ast.Conditional:
		if x.Then != nil {
			return max(countSignificantBits(x.Then, depth), countSignificantBits(x.Else, depth))
		}
	case *ast.Binary:
		if !x.X.Type().IsInteger() {
			break
		}
		left, right := countSignificantBits(x.X, depth), countSignificantBits(x.Y, depth)
		k, constant := x.Y.(*ast.IntConst)
		switch {
		case x.Op == ast.Shr && constant:
			return max(left-int(min(k.Value.Lo, 128)), 0)
		case x.Op == ast.Shl, x.Op == ast.Shr, x.Op == ast.Div:
			return left
		case x.Op == ast.Rem && constant && k.Value.OnesCount() == 1:
			return min(left, right-1)
		case x.Op == ast.BitAnd, x.Op == ast.Rem:
			return min(left, right)
		}
		return max(left, right)
	}
	return width
}

// checkDoublePromotion reports an implicit conversion from float to double in
// arithmetic or a variadic call.
func (c *Checker) checkDoublePromotion(x ast.Expr) {
	if !c.isAnyEnabled(diag.WDoublePromotion) || c.deadCodeDepth > 0 {
		return
	}
	if n, ok := x.(*ast.Convert); ok && n.Is(ast.Implicit) && n.Typ.Kind == types.Double && n.X.Type().Kind == types.Float {
		c.reportAt(warnDoublePromotion, n.X)
	}
}
