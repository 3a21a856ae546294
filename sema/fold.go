package sema

import (
	"zcc/ast"
	"zcc/constant"
	"zcc/lex"
	"zcc/types"
)

// Constant folding. Each operator is folded eagerly, when it is checked. The
// functions here take constant nodes as operands and return a new node, or nil
// if the operation must be evaluated at run time.

// propagatedFlags are the flags that propagate from a constant operand to the folded
// result.
const propagatedFlags = ast.ExtensionConstant | ast.Overflowed | ast.NonInteger

func isConstant(x ast.Expr) bool {
	switch x.(type) {
	case *ast.IntConst, *ast.FloatConst, *ast.ComplexConst:
		return true
	}
	return false
}

// setOrigin records that the new constant k was folded from the expression
// from.
func setOrigin(k, from ast.Expr) ast.Expr {
	k.Header().Loc = from.Header().Loc
	switch k := k.(type) {
	case *ast.IntConst:
		k.From = from
	case *ast.FloatConst:
		k.From = from
	case *ast.ComplexConst:
		k.From = from
	}
	return k
}

// propagateFlags copies the propagatedFlags of operand to k.
func propagateFlags(k, operand ast.Expr) ast.Expr {
	h := operand.Header()
	k.Header().Flags |= h.Flags & propagatedFlags
	if !h.Typ.IsInteger() {
		k.Header().Flags |= ast.NonInteger
	}
	return k
}

// getTruthValue returns whether x is nonzero, if x is a constant.
func getTruthValue(x ast.Expr) (truthValue, known bool) {
	switch k := x.(type) {
	case *ast.IntConst:
		return !k.Value.IsZero(), true
	case *ast.FloatConst:
		return !getExcessPrecisionValue(k).Value.IsZero(), true
	case *ast.ComplexConst:
		re, _ := getTruthValue(k.Re)
		im, _ := getTruthValue(k.Im)
		return re || im, true
	}
	return false, false
}

func (c *Checker) newTruthConst(truthValue bool, loc ast.Loc) *ast.IntConst {
	return c.newIntConst(constant.FromBool(truthValue), getIntType(), loc)
}

func newComplexConst(re, im ast.Expr, t *types.Type, loc ast.Loc) *ast.ComplexConst {
	return &ast.ComplexConst{ExprHeader: ast.ExprHeader{Typ: t, Loc: loc}, Re: re, Im: im}
}

// convertConstant returns the constant x as a constant of the scalar type to.
func (c *Checker) convertConstant(x ast.Expr, to *types.Type) ast.Expr {
	from, loc := x.Type(), x.Header().Loc
	z, isComplex := x.(*ast.ComplexConst)
	var k ast.Expr
	switch {
	case !to.IsScalar():
		return nil
	case to.IsBool():
		truthValue, _ := getTruthValue(x)
		k = c.newIntConst(constant.FromBool(truthValue), to, loc)
	case to.IsComplex() && isComplex:
		k = newComplexConst(c.convertConstant(z.Re, to.Elem), c.convertConstant(z.Im, to.Elem), to, loc)
	case to.IsComplex():
		k = newComplexConst(c.convertConstant(x, to.Elem), c.convertConstant(c.newInt64Const(0, getIntType(), loc), to.Elem), to, loc)
	case isComplex:
		k = c.convertConstant(z.Re, to)
	default:
		k = c.convertRealConstant(x, to)
	}
	h := k.Header()
	h.Flags |= x.Header().Flags & propagatedFlags
	// C17 6.6p6 allows a floating constant as the immediate operand of a cast,
	// and 6.3.2.3p3 an integer cast to void *.
	f, _ := x.(*ast.FloatConst)
	if !from.IsInteger() && (f == nil || f.From != nil) && from.Kind != types.NullPtr ||
		to.IsPointer() && !(to.Elem.IsVoid() && to.Elem.Quals == 0) {
		h.Flags |= ast.NonInteger
	}
	return k
}

func (c *Checker) convertRealConstant(x ast.Expr, to *types.Type) ast.Expr {
	if k, ok := x.(*ast.IntConst); ok {
		if to.IsFloat() {
			n := newFloatConst(to.Format().FromInt(k.Value, k.Typ.IsSigned()), to, k.Loc)
			n.Flags = ast.NonInteger
			return n
		}
		v := k.Value
		if k.Typ.IsPointer() {
			v = v.Wrap(64, true) // gcc sign-extends pointers
		}
		return c.newIntConst(v.Wrap(to.Width(), to.IsSigned()), to, k.Loc)
	}
	k := getExcessPrecisionValue(x.(*ast.FloatConst))
	if to.IsFloat() {
		return newFloatConst(k.Value.Convert(to.Format()), to, k.Loc)
	}
	v, inRange := k.Value.ToInt(to.Width(), to.IsSigned())
	n := c.newIntConst(v, to, k.Loc)
	if !inRange {
		n.Flags = ast.Overflowed
	}
	return n
}

// getExcessPrecisionValue returns the value that k has as an operand.
func getExcessPrecisionValue(k *ast.FloatConst) *ast.FloatConst {
	if k.Excess != nil {
		return k.Excess
	}
	return k
}

func (c *Checker) foldUnary(n *ast.Unary) ast.Expr {
	if n.Op == ast.Not {
		truthValue, _ := getTruthValue(n.X)
		return propagateFlags(c.newTruthConst(!truthValue, n.Loc), n.X)
	}
	return propagateFlags(c.evaluateUnaryOp(n.Op, n.X, n.Typ, n.Loc), n.X)
}

func (c *Checker) evaluateUnaryOp(op ast.Op, x ast.Expr, t *types.Type, loc ast.Loc) ast.Expr {
	switch k := x.(type) {
	case *ast.IntConst:
		result := c.newIntConst(k.Value, t, loc)
		if op == ast.BitNot {
			result.Value = k.Value.Not().Wrap(t.Width(), t.IsSigned())
		} else if op == ast.Neg {
			var overflow bool
			result.Value, overflow = constant.Int{}.SubOverflow(k.Value, t.Width(), t.IsSigned())
			c.markOverflow(result, overflow, k.Flags)
		}
		return result
	case *ast.FloatConst:
		result := newFloatConst(k.Value, t, loc)
		if op == ast.Neg {
			result.Value = k.Value.Neg()
		}
		if k.Excess != nil {
			result.Excess = c.evaluateUnaryOp(op, k.Excess, k.Excess.Typ, loc).(*ast.FloatConst)
		}
		return result
	}
	z := x.(*ast.ComplexConst)
	switch op {
	case ast.Real:
		return c.evaluateUnaryOp(ast.Plus, z.Re, t, loc)
	case ast.Imag:
		return c.evaluateUnaryOp(ast.Plus, z.Im, t, loc)
	case ast.BitNot:
		return newComplexConst(z.Re, c.evaluateUnaryOp(ast.Neg, z.Im, t.Elem, loc), t, loc)
	}
	return newComplexConst(c.evaluateUnaryOp(op, z.Re, t.Elem, loc), c.evaluateUnaryOp(op, z.Im, t.Elem, loc), t, loc)
}

func (c *Checker) markOverflow(k *ast.IntConst, overflow bool, operands ast.ExprFlags) {
	if !overflow || !k.Typ.IsSigned() {
		return
	}
	k.Flags |= ast.Overflowed
	if operands&ast.Overflowed == 0 && c.isEvaluated() {
		c.reportAt(warnOverflow, k, k.Typ, k.Value.Text(true))
	}
}

// foldBinary folds n, whose left operand is constant. Unless required is set,
// it does not fold operations that would raise a floating-point exception, or
// _Float16 arithmetic, whose rounding depends on its use.
func (c *Checker) foldBinary(n *ast.Binary, required bool) ast.Expr {
	if n.Op == ast.LogAnd || n.Op == ast.LogOr {
		return c.foldLogical(n)
	}
	if n.Op == ast.Comma || !isConstant(n.Y) {
		return nil
	}
	k := c.evaluateBinaryOp(n.Op, n.X, n.Y, n.Typ, n.Loc)
	if k == nil {
		return nil
	}
	if !required && !n.Typ.IsInteger() && !n.Typ.IsPointer() {
		if c.hasDynamicRounding() || n.Typ.Kind == types.Float16 || !isFinite(k) && !(isNaN(n.X) || isNaN(n.Y)) {
			return nil
		}
	}
	return propagateFlags(propagateFlags(k, n.X), n.Y)
}

func isFinite(x ast.Expr) bool {
	switch k := x.(type) {
	case *ast.FloatConst:
		return k.Value.IsFinite()
	case *ast.ComplexConst:
		return isFinite(k.Re) && isFinite(k.Im)
	}
	return true
}

func isNaN(x ast.Expr) bool {
	k, ok := x.(*ast.FloatConst)
	return ok && k.Value.IsNaN()
}

func (c *Checker) evaluateBinaryOp(op ast.Op, x, y ast.Expr, t *types.Type, loc ast.Loc) ast.Expr {
	if x.Type().IsComplex() || y.Type().IsComplex() {
		return c.evaluateComplexOp(op, x, y, t, loc)
	}
	if a, ok := x.(*ast.IntConst); ok {
		if k := c.evaluateIntegerOp(op, a, y.(*ast.IntConst), t, loc); k != nil {
			return k
		}
		return nil
	}
	if op.IsComparison() && x.Type().Kind == types.Float16 {
		x, y = c.convertRealConstant(x, types.Float.Type()), c.convertRealConstant(y, types.Float.Type())
	}
	a, b := x.(*ast.FloatConst).Value, y.(*ast.FloatConst).Value
	switch op {
	case ast.Add:
		return newFloatConst(a.Add(b), t, loc)
	case ast.Sub:
		return newFloatConst(a.Sub(b), t, loc)
	case ast.Mul:
		return newFloatConst(a.Mul(b), t, loc)
	case ast.Div:
		return newFloatConst(a.Quo(b), t, loc)
	}
	order, ordered := a.Cmp(b)
	return c.newTruthConst(ordered && op.EvaluateComparison(order) || !ordered && op == ast.NotEqual, loc)
}

func (c *Checker) evaluateIntegerOp(op ast.Op, x, y *ast.IntConst, t *types.Type, loc ast.Loc) *ast.IntConst {
	a, b := x.Value, y.Value
	width, signed := x.Typ.Width(), x.Typ.IsSigned()
	if op.IsComparison() {
		return c.newTruthConst(op.EvaluateComparison(a.Cmp(b, signed)), loc)
	}
	if x.Typ.IsPointer() {
		return c.evaluatePointerOp(op, x, y, t, loc)
	}
	var v constant.Int
	var overflow bool
	switch op {
	case ast.Add:
		v, overflow = a.AddOverflow(b, width, signed)
	case ast.Sub:
		v, overflow = a.SubOverflow(b, width, signed)
	case ast.Mul:
		v, overflow = a.MulOverflow(b, width, signed)
	case ast.Div, ast.Rem:
		if b.IsZero() {
			return nil
		}
		quo, rem := a.QuoRem(b, signed)
		if v = quo.Wrap(width, signed); op == ast.Rem {
			v = rem
		}
		overflow = a == constant.MinInt(width, true) && b == constant.FromInt64(-1)
	case ast.BitAnd:
		v = a.And(b)
	case ast.BitOr:
		v = a.Or(b)
	case ast.BitXor:
		v = a.Xor(b)
	default:
		return c.evaluateShift(op, x, y, t, loc)
	}
	k := c.newIntConst(v, t, loc)
	c.markOverflow(k, overflow, x.Flags|y.Flags)
	return k
}

func (c *Checker) evaluateShift(op ast.Op, x, y *ast.IntConst, t *types.Type, loc ast.Loc) *ast.IntConst {
	if y.Value.IsNeg(y.Typ.IsSigned()) {
		return nil
	}
	width, signed, count := t.Width(), t.IsSigned(), uint(min(y.Value.Lo, 128))
	k := c.newIntConst(x.Value.Shr(count, signed), t, loc)
	if int(count) >= width {
		k.Flags = ast.ExtensionConstant
	}
	if op == ast.Shr {
		return k
	}
	k.Value = x.Value.Shl(count).Wrap(width, signed)
	if !signed || k.Is(ast.ExtensionConstant) {
		return k
	}
	// Left shifts of negative values, and into the sign bit, are defined in
	// C89 but undefined since C99.
	negative, requiredBits := x.Value.IsNeg(true), x.Value.BitLen()+int(count)
	if (negative || requiredBits >= width) && c.dialect.Edition >= lex.C99 {
		k.Flags = ast.ExtensionConstant
		if !negative && requiredBits > width && c.isEvaluated() {
			c.reportAt(warnShiftOverflow, k, requiredBits+1, t, width)
		}
	}
	return k
}

// evaluatePointerOp does arithmetic on pointers that were cast from integers.
func (c *Checker) evaluatePointerOp(op ast.Op, x, y *ast.IntConst, t *types.Type, loc ast.Loc) *ast.IntConst {
	elem := x.Typ.Elem
	if elem.IsVLA() || elem.Size() == 0 {
		return nil
	}
	if y.Typ.IsPointer() {
		return c.newInt64Const((x.Value.Int64()-y.Value.Int64())/elem.Size(), t, loc)
	}
	step := y.Value.Int64() * elem.Size()
	if op == ast.Sub {
		step = -step
	}
	return c.newIntConst(constant.FromUint64(uint64(x.Value.Int64()+step)), t, loc)
}

func (c *Checker) evaluateComplexOp(op ast.Op, x, y ast.Expr, t *types.Type, loc ast.Loc) ast.Expr {
	part := getRealType(x.Type())
	applyOperator := func(op ast.Op, a, b ast.Expr) ast.Expr { return c.evaluateBinaryOp(op, a, b, part, loc) }
	a, aComplex := x.(*ast.ComplexConst)
	b, bComplex := y.(*ast.ComplexConst)
	scales := op == ast.Mul || op == ast.Div
	switch {
	case !bComplex && scales:
		return newComplexConst(applyOperator(op, a.Re, y), applyOperator(op, a.Im, y), t, loc)
	case !bComplex:
		return newComplexConst(applyOperator(op, a.Re, y), a.Im, t, loc)
	case !aComplex && op == ast.Sub:
		return newComplexConst(applyOperator(op, x, b.Re), c.evaluateUnaryOp(ast.Neg, b.Im, part, loc), t, loc)
	case !aComplex && op == ast.Div:
		return c.evaluateComplexOp(op, c.convertConstant(x, t), y, t, loc)
	case !aComplex:
		return c.evaluateComplexOp(op, y, x, t, loc)
	case op.IsComparison():
		re, _ := getTruthValue(applyOperator(ast.Equal, a.Re, b.Re))
		im, _ := getTruthValue(applyOperator(ast.Equal, a.Im, b.Im))
		return c.newTruthConst((re && im) == (op == ast.Equal), loc)
	case !scales:
		return newComplexConst(applyOperator(op, a.Re, b.Re), applyOperator(op, a.Im, b.Im), t, loc)
	case part.IsFloat():
		z, w := getComplexValue(a), getComplexValue(b)
		if op == ast.Mul {
			z = z.Mul(w)
		} else {
			z = z.Quo(w)
		}
		return newComplexConst(newFloatConst(z.Re, part, loc), newFloatConst(z.Im, part, loc), t, loc)
	}
	if op == ast.Mul {
		return newComplexConst(
			applyOperator(ast.Sub, applyOperator(op, a.Re, b.Re), applyOperator(op, a.Im, b.Im)),
			applyOperator(ast.Add, applyOperator(op, a.Re, b.Im), applyOperator(op, a.Im, b.Re)), t, loc)
	}
	return c.divideComplexIntegers(a, b, t, loc)
}

// divideComplexIntegers folds x/y as gcc does: by Smith's algorithm, with each
// division truncated. It returns nil if y is zero.
func (c *Checker) divideComplexIntegers(x, y *ast.ComplexConst, t *types.Type, loc ast.Loc) ast.Expr {
	part := t.Elem
	applyOperator := func(op ast.Op, a, b ast.Expr) ast.Expr { return c.evaluateBinaryOp(op, a, b, part, loc) }
	getMagnitude := func(k ast.Expr) constant.Int {
		if k.(*ast.IntConst).Value.IsNeg(part.IsSigned()) {
			k = c.evaluateUnaryOp(ast.Neg, k, part, loc)
		}
		return k.(*ast.IntConst).Value
	}
	if nonzero, _ := getTruthValue(y); !nonzero {
		return nil
	}
	var re, im, divisor ast.Expr
	if getMagnitude(y.Re).Cmp(getMagnitude(y.Im), false) < 0 {
		ratio := applyOperator(ast.Div, y.Re, y.Im)
		divisor = applyOperator(ast.Add, applyOperator(ast.Mul, y.Re, ratio), y.Im)
		re, im = applyOperator(ast.Add, applyOperator(ast.Mul, x.Re, ratio), x.Im), applyOperator(ast.Sub, applyOperator(ast.Mul, x.Im, ratio), x.Re)
	} else {
		ratio := applyOperator(ast.Div, y.Im, y.Re)
		divisor = applyOperator(ast.Add, applyOperator(ast.Mul, y.Im, ratio), y.Re)
		re, im = applyOperator(ast.Add, applyOperator(ast.Mul, x.Im, ratio), x.Re), applyOperator(ast.Sub, x.Im, applyOperator(ast.Mul, x.Re, ratio))
	}
	if nonzero, _ := getTruthValue(divisor); !nonzero {
		return nil // the sum has wrapped around
	}
	return newComplexConst(applyOperator(ast.Div, re, divisor), applyOperator(ast.Div, im, divisor), t, loc)
}

func getComplexValue(z *ast.ComplexConst) constant.Complex {
	return constant.Complex{Re: z.Re.(*ast.FloatConst).Value, Im: z.Im.(*ast.FloatConst).Value}
}

func (c *Checker) foldLogical(n *ast.Binary) ast.Expr {
	left, _ := getTruthValue(n.X)
	if left == (n.Op == ast.LogOr) {
		k := c.newTruthConst(left, n.Loc)
		k.Flags = c.getUnevaluatedOperandFlags(n.Y)
		return propagateFlags(k, n.X)
	}
	if right, known := getTruthValue(n.Y); known {
		return propagateFlags(propagateFlags(c.newTruthConst(right, n.Loc), n.X), n.Y)
	}
	return nil
}

func (c *Checker) foldConditional(n *ast.Conditional) ast.Expr {
	truthValue, known := getTruthValue(n.Cond)
	chosen, other := n.Then, n.Else
	if !truthValue {
		chosen, other = other, chosen
	}
	if !known || !isConstant(chosen) {
		return nil
	}
	k := c.evaluateUnaryOp(ast.Plus, chosen, n.Typ, n.Loc)
	k.Header().Flags = c.getUnevaluatedOperandFlags(other)
	return propagateFlags(propagateFlags(k, n.Cond), chosen)
}

// getUnevaluatedOperandFlags returns the flags that the unevaluated operand x contributes
// to a folded constant. It may divide by zero or, since C99, contain a comma
// operator (C17 6.6p3).
func (c *Checker) getUnevaluatedOperandFlags(x ast.Expr) ast.ExprFlags {
	switch n := x.(type) {
	case *ast.IntConst:
		if b, ok := n.From.(*ast.Binary); ok && (b.Op == ast.Shl || b.Op == ast.Shr) {
			return c.getUnevaluatedOperandFlags(b)
		}
		return n.Flags & (ast.ExtensionConstant | ast.NonInteger)
	case *ast.FloatConst, *ast.ComplexConst:
		return ast.NonInteger
	case *ast.Binary:
		if n.Op != ast.Comma || c.dialect.Edition >= lex.C99 {
			return c.getUnevaluatedOperandFlags(n.X) | c.getUnevaluatedOperandFlags(n.Y)
		}
	case *ast.Unary:
		if n.Op <= ast.Not {
			return c.getUnevaluatedOperandFlags(n.X)
		}
	case *ast.Convert:
		if n.Kind == ast.ByValue {
			return c.getUnevaluatedOperandFlags(n.X)
		}
		if n.Kind == ast.Decay {
			return ast.NonInteger
		}
	case *ast.Conditional:
		if n.Then != nil {
			return c.getUnevaluatedOperandFlags(n.Cond) | c.getUnevaluatedOperandFlags(n.Then) | c.getUnevaluatedOperandFlags(n.Else)
		}
	}
	return ast.ExtensionConstant
}
