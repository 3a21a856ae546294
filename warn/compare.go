package warn

import (
	"zcc/ast"
	"zcc/constant"
	"zcc/diag"
	"zcc/symtab"
	"zcc/types"
)

// This file checks comparisons: -Wsign-compare, -Wenum-compare, -Wfloat-equal,
// -Waddress, and tautological comparisons (-Wtautological-compare,
// -Wtype-limits, -Wbool-compare).

func (c *Checker) checkComparison(x *ast.Binary) {
	if isEquality(x.Op) && !x.At.InMacro() {
		if isZero(x.Y) {
			c.checkZeroTest(x.X)
		} else if isZero(x.X) {
			c.checkZeroTest(x.Y)
		}
	}
	switch t := x.X.Type(); {
	case t.IsInteger():
		c.checkSignCompare(x)
		c.checkEnumCompare(x)
		if k, ok := x.Y.(*ast.IntConst); ok {
			c.checkAgainstConstant(x, x.X, x.Op, k)
		} else if k, ok := x.X.(*ast.IntConst); ok {
			c.checkAgainstConstant(x, x.Y, swapComparison(x.Op), k)
		}
	case t.IsPointer():
		c.checkAddressCompare(x)
	default:
		if isEquality(x.Op) && (t.IsFloat() || t.IsComplex()) {
			c.reportAtOperator(warnFloatEqual, x, x.Op)
		}
		return
	}
	if !x.At.InMacro() && !isConstant(x.X) && isSameExpr(x.X, x.Y, maxQueryDepth) {
		c.reportAtOperator(warnSelfComparison, x, x.Op.EvaluateComparison(0))
	}
}

func isEquality(op ast.Op) bool { return op == ast.Equal || op == ast.NotEqual }

// swapComparison returns the equivalent of op for swapped operands.
func swapComparison(op ast.Op) ast.Op {
	switch op {
	case ast.Less:
		return ast.Greater
	case ast.Greater:
		return ast.Less
	case ast.LessEq:
		return ast.GreaterEq
	case ast.GreaterEq:
		return ast.LessEq
	}
	return op
}

// checkSignCompare reports a comparison that converts a possibly negative
// operand to an unsigned type.
func (c *Checker) checkSignCompare(x *ast.Binary) {
	common := x.X.Type()
	if !common.IsUnsigned() || !c.isAnyEnabled(diag.WSignCompare) {
		return
	}
	left, right := ignoreImplicitCasts(x.X), ignoreImplicitCasts(x.Y)
	signed, unsigned := left, right
	if !signed.Type().IsSigned() {
		signed, unsigned = right, left
	}
	if !mayBeNegative(signed, maxQueryDepth) {
		return
	}
	if isEquality(x.Op) {
		// A converted negative value never equals a constant whose sign bit is
		// clear.
		if k, ok := unsigned.(*ast.IntConst); ok && k.Value.BitLen() < common.Width() {
			return
		}
	}
	c.reportAtOperator(warnSignCompare, x, formatType(left.Type()), formatType(right.Type()))
}

func (c *Checker) checkConditionalSigns(x *ast.Conditional) {
	if !x.Typ.IsUnsigned() || x.Then == nil || c.deadCodeDepth > 0 || !c.isAnyEnabled(diag.WSignCompare) || isConstant(x.Cond) {
		return
	}
	for _, operand := range [...]ast.Expr{x.Then, x.Else} {
		if operand = ignoreImplicitCasts(operand); mayBeNegative(operand, maxQueryDepth) && c.diags.Enabled(warnConditionalSign, x.At) {
			c.reportAt(warnConditionalSign, operand, formatType(operand.Type()), formatType(x.Typ))
		}
	}
}

// mayBeNegative reports whether the integer x is not known to be non-negative.
// It descends at most depth levels.
func mayBeNegative(x ast.Expr, depth int) bool {
	if depth--; depth < 0 || !x.Type().IsSigned() {
		return false
	}
	switch x := x.(type) {
	case *ast.IntConst:
		return x.Value.IsNeg(true)
	case *ast.Ref:
		return !x.Sym.Is(symtab.KnownValue) || x.Sym.Value.IsNeg(true)
	case *ast.Convert:
		from := x.X.Type()
		widens := from.IsInteger() && (from.Width() < x.Typ.Width() || from.IsSigned() && from.Width() == x.Typ.Width())
		return !widens && !x.Is(ast.Implicit) || mayBeNegative(x.X, depth)
	case *ast.Unary:
		return x.Op != ast.Not && (x.Op != ast.Plus || mayBeNegative(x.X, depth))
	case *ast.Assign:
		return x.Op != ast.NoOp || mayBeNegative(x.Y, depth)
	case *ast.Conditional:
		return x.Then == nil || mayBeNegative(x.Then, depth) || mayBeNegative(x.Else, depth)
	case *ast.StmtExpr:
		return mayBeNegative(x.Result, depth)
	case *ast.BuiltinCall:
		return x.Op < ast.Clz || x.Op > ast.Parity
	case *ast.Call:
		sym := x.Callee()
		return sym == nil || !sym.Is(symtab.Library) || !returnsNonNegative(sym.LinkName())
	case *ast.Binary:
		switch x.Op {
		case ast.Sub:
			return true
		case ast.BitAnd:
			return mayBeNegative(x.X, depth) && mayBeNegative(x.Y, depth)
		case ast.Add, ast.Mul, ast.Div, ast.BitOr, ast.BitXor:
			return mayBeNegative(x.X, depth) || mayBeNegative(x.Y, depth)
		case ast.Rem, ast.Shl, ast.Shr:
			return mayBeNegative(x.X, depth)
		}
		return x.Op == ast.Comma && mayBeNegative(x.Y, depth)
	}
	return true
}

func returnsNonNegative(function string) bool {
	switch function {
	case "abs", "labs", "llabs", "imaxabs", "ffs":
		return true
	}
	return false
}

func (c *Checker) checkEnumCompare(x *ast.Binary) {
	if a := getEnumTag(x.X); a != nil {
		if b := getEnumTag(x.Y); b != nil && a != b {
			c.reportAtOperator(warnEnumCompare, x, formatType(a.Type), formatType(b.Type))
		}
	}
}

// checkAgainstConstant reports a comparison x, of the form "operand op k",
// whose result is independent of operand. Macro expansions are exempt, because
// macros are generic over types and values.
func (c *Checker) checkAgainstConstant(x *ast.Binary, operand ast.Expr, op ast.Op, k *ast.IntConst) {
	if operand = ignoreImplicitCasts(operand); x.At.InMacro() || isConstant(operand) {
		return
	}
	t, signed := operand.Type(), k.Typ.IsSigned()
	if masked, ok := operand.(*ast.Binary); ok && isEquality(op) && !k.Pos().InMacro() && maskExcludesValue(masked, k.Value) {
		c.reportAtOperator(warnBitwiseComparison, x, op == ast.NotEqual)
		return
	}
	boolean := isBoolean(operand)
	low, high := constant.MinInt(t.Width(), t.IsSigned()), constant.MaxInt(t.Width(), t.IsSigned())
	switch {
	case boolean:
		low, high = constant.Int{}, constant.FromInt64(1)
	case t.Kind == types.Enum, t.IsSigned() && !signed:
		return
	case t.Width() >= k.Typ.Width() && (signed || !k.Value.IsZero()):
		return
	}
	atLow, atHigh := low.Cmp(k.Value, signed), high.Cmp(k.Value, signed)
	outcome := op.EvaluateComparison(atLow)
	if outcome != op.EvaluateComparison(atHigh) || isEquality(op) && atLow != atHigh {
		return
	}
	switch {
	case boolean:
		c.reportAtOperator(warnBoolCompare, x, k.Value.Text(signed), outcome)
	case k.Value.IsZero():
		c.reportAtOperator(warnUnsignedSign, x, formatType(t), outcome)
	default:
		c.reportAtOperator(warnLimitedRange, x, formatType(t), low.Text(signed), high.Text(signed), outcome)
	}
}

// maskExcludesValue reports whether x is an AND or OR with a constant mask that
// can never yield value.
func maskExcludesValue(x *ast.Binary, value constant.Int) bool {
	mask, ok := x.Y.(*ast.IntConst)
	if !ok {
		mask, ok = x.X.(*ast.IntConst)
	}
	if !ok || mask.Pos().InMacro() {
		return false
	}
	return x.Op == ast.BitAnd && value.And(mask.Value) != value || x.Op == ast.BitOr && value.Or(mask.Value) != value
}

func (c *Checker) checkAddressCompare(x *ast.Binary) {
	if x.At.InMacro() {
		return
	}
	left, right := ignoreImplicitCasts(x.X), ignoreImplicitCasts(x.Y)
	a, b := getDecayedOperand(left), getDecayedOperand(right)
	_, leftIsString := a.(*ast.StringLit)
	_, rightIsString := b.(*ast.StringLit)
	switch {
	case isZero(left) || isZero(right):
		if isZero(left) {
			left = right
		}
		if isEquality(x.Op) && !left.Pos().InMacro() {
			c.checkNeverNull(left, x.Op == ast.NotEqual)
		}
	case leftIsString || rightIsString:
		c.reportAtOperator(warnStringCompare, x)
	case a != nil && b != nil && a.Type().IsArray() && b.Type().IsArray():
		c.reportAtOperator(warnArrayCompare, x)
	}
}
