package sema

import (
	"zcc/ast"
	"zcc/lex"
	"zcc/source"
	"zcc/types"
)

// Type checking of the binary and conditional operators (C17 6.5.5 to 6.5.15).

// A binaryOperation holds the operands of a binary operator during type
// checking.
type binaryOperation struct {
	x, y       ast.Expr
	result     *types.Type
	pos        source.Pos
	op         ast.Op
	isCompound bool // x is the target of a compound assignment, and is not converted
}

// CheckBinary checks "x op y".
func (c *Checker) CheckBinary(op ast.Op, pos source.Pos, x, y ast.Expr) ast.Expr {
	loc := ast.Loc{At: pos, Start: x.Header().Start, End: y.Header().End}
	o := binaryOperation{op: op, pos: pos, x: c.convertToValue(x), y: y}
	// In C89 a non-lvalue array does not decay, which is observable only
	// through sizeof.
	if op != ast.Comma || c.dialect.Edition >= lex.C99 || c.unevaluatedDepth == 0 || ast.IsLvalue(y) || !y.Type().IsArray() {
		o.y = c.convertToValue(y)
	}
	if !c.checkBinaryOperands(&o) {
		return c.NewBadExpr(loc)
	}
	n := c.nodes.binaries.New()
	n.Typ, n.Loc, n.Flags = o.result, loc, (o.x.Header().Flags|o.y.Header().Flags)&ast.SideEffects
	n.Op, n.X, n.Y = op, o.x, o.y
	if isConstant(o.x) {
		if k := c.foldBinary(n, false); k != nil {
			return setOrigin(k, n)
		}
	}
	return n
}

// checkBinaryOperands converts the operands and sets o.result, or diagnoses invalid
// operands and returns false.
func (c *Checker) checkBinaryOperands(o *binaryOperation) bool {
	a, b := o.x.Type(), o.y.Type()
	switch {
	case a.IsInvalid() || b.IsInvalid():
		return false
	case o.op == ast.Comma:
		o.result = b.Unqualified()
	case o.op == ast.LogAnd || o.op == ast.LogOr:
		if a.IsScalar() && b.IsScalar() {
			o.result = getIntType()
		}
	case a.IsArithmetic() && b.IsArithmetic():
		c.checkArithmeticOperands(o, a, b)
	case a.IsVector() || b.IsVector():
		c.checkVectorOperands(o)
	case o.op.IsComparison():
		c.checkPointerComparison(o, a, b)
	case o.op == ast.Add || o.op == ast.Sub:
		c.checkPointerArithmetic(o, a, b)
	}
	if o.result == nil {
		c.rejectOperands(o)
		return false
	}
	return !o.result.IsInvalid()
}

func (c *Checker) rejectOperands(o *binaryOperation) {
	a, b := o.x.Type(), o.y.Type()
	switch {
	case a.IsVoid():
		c.reportAt(errVoidValue, o.x)
	case b.IsVoid():
		c.reportAt(errVoidValue, o.y)
	default:
		c.Report(errOperands, o.pos, o.op, a.Unqualified(), b.Unqualified()).
			AddRange(o.x.Range()).AddRange(o.y.Range())
	}
}

func needsIntegers(op ast.Op) bool { return op == ast.Rem || ast.Shl <= op && op <= ast.BitOr }

func isRelational(op ast.Op) bool { return ast.Less <= op && op <= ast.GreaterEq }

func (c *Checker) checkArithmeticOperands(o *binaryOperation, a, b *types.Type) {
	if needsIntegers(o.op) && !(a.IsInteger() && b.IsInteger()) || isRelational(o.op) && (a.IsComplex() || b.IsComplex()) {
		return
	}
	var common *types.Type
	switch {
	case o.op == ast.Shl || o.op == ast.Shr:
		common, o.y = c.getPromotedType(o.x), c.promoteInteger(o.y)
		c.checkShiftCount(o, common)
	case a.Kind == types.Int && b.Kind == types.Int:
		common = getIntType()
	default:
		common = c.computeCommonType(o.x, o.y)
		o.y = c.convertOperand(o.y, common, o.op)
	}
	if !o.isCompound {
		o.x = c.convertOperand(o.x, common, o.op)
	}
	if k, ok := o.y.(*ast.IntConst); ok && (o.op == ast.Div || o.op == ast.Rem) && k.Value.IsZero() && c.isEvaluated() {
		c.Report(warnDivisionByZero, o.pos).AddRange(k.Range())
	}
	if o.result = common; o.op.IsComparison() {
		o.result = getIntType()
	}
}

// convertOperand converts x to the common type. A real operand stays real in
// complex arithmetic, which matters for infinities and signed zeros (C17 G.5).
func (c *Checker) convertOperand(x ast.Expr, common *types.Type, op ast.Op) ast.Expr {
	if common.IsComplex() && common.Elem.IsFloat() && !x.Type().IsComplex() && !op.IsComparison() {
		common = common.Elem
	}
	return c.convertScalar(x, common)
}

func (c *Checker) checkShiftCount(o *binaryOperation, shifted *types.Type) {
	k, ok := o.y.(*ast.IntConst)
	switch {
	case !ok || !c.isEvaluated():
	case k.Value.IsNeg(k.Typ.IsSigned()):
		c.Report(warnNegativeShift, o.pos).AddRange(k.Range())
	case k.Value.Hi != 0 || k.Value.Lo >= uint64(shifted.Width()):
		c.Report(warnWideShift, o.pos,
			k.Value.Text(false), shifted.Width(), shifted).AddRange(k.Range())
	}
}

// checkPointerArithmetic implements C17 6.5.6 for pointers.
func (c *Checker) checkPointerArithmetic(o *binaryOperation, a, b *types.Type) {
	if o.op == ast.Add && a.IsInteger() && b.IsPointer() && !o.isCompound {
		o.x, o.y, a, b = o.y, o.x, b, a
	}
	switch {
	case !a.IsPointer():
		return
	case b.IsInteger():
		o.y, o.result = c.convertScalar(o.y, getLongType()), a.Unqualified()
	case o.op == ast.Sub && b.IsPointer() && arePointeesCompatible(a.Elem, b.Elem):
		c.checkArrayQualifiers(o.pos, a.Elem, b.Elem)
		if o.result = getLongType(); a.Elem.IsComplete() && !c.checkPointeeHasSize(o.y, o.pos) {
			o.result = getInvalidType()
		} else if a.Elem.IsRecord() && a.Elem.IsComplete() && a.Elem.Size() == 0 {
			c.Report(errEmptyDifference, o.pos, a.Elem)
		}
	default:
		return
	}
	if !c.checkPointeeHasSize(o.x, o.pos) {
		o.result = getInvalidType()
	}
}

// checkPointeeHasSize diagnoses arithmetic on a pointer x whose pointee type has no
// size.
func (c *Checker) checkPointeeHasSize(x ast.Expr, pos source.Pos) bool {
	switch elem := x.Type().Elem; {
	case elem.IsComplete():
	case elem.IsVoid(), elem.IsFunction():
		c.Report(pedVoidArithmetic, pos, x.Type()).AddRange(x.Range())
	default:
		addForwardDeclarationNote(c.Report(errIncompleteArithmetic, pos, elem).AddRange(x.Range()), elem)
		return false
	}
	return true
}

func (c *Checker) checkArrayQualifiers(pos source.Pos, a, b *types.Type) {
	if a.IsArray() && a.Quals != b.Quals {
		c.RequireEdition(lex.C23, pos, "mixing pointers to arrays with different qualifiers")
	}
}

// checkPointerComparison implements C17 6.5.8 and 6.5.9 for pointers.
func (c *Checker) checkPointerComparison(o *binaryOperation, a, b *types.Type) {
	switch {
	case a.IsPointer() && b.IsPointer():
		c.checkComparedPointers(o, a.Elem, b.Elem)
	case a.IsPointer() && b.IsInteger():
		c.checkComparedInteger(o, o.x, o.y)
		o.y = c.convertScalar(o.y, a)
	case a.IsInteger() && b.IsPointer():
		c.checkComparedInteger(o, o.y, o.x)
		o.x = c.convertScalar(o.x, b)
	case isRelational(o.op):
		return
	case (a.IsPointer() || a.Kind == types.NullPtr) && (b.Kind == types.NullPtr || isNullPointerConstant(o.y)):
		o.y = c.convertScalar(o.y, a)
	case (b.IsPointer() || b.Kind == types.NullPtr) && (a.Kind == types.NullPtr || isNullPointerConstant(o.x)):
		o.x = c.convertScalar(o.x, b)
	default:
		return
	}
	o.result = getIntType()
}

func (c *Checker) checkComparedInteger(o *binaryOperation, pointer, integer ast.Expr) {
	if !isNullPointerConstant(integer) {
		d := c.Report(pedComparePointerInteger, o.pos, o.x.Type(), o.y.Type())
		suggestFixIt(d.AddRange(o.x.Range()).AddRange(o.y.Range()), pointer, integer.Type())
	} else if isRelational(o.op) {
		c.ReportExtension(o.pos, "ordered comparison of a pointer with zero")
	} else if c.isCharacterConstant(integer) {
		c.Report(warnPointerCompare, o.pos).AddRange(o.x.Range()).AddRange(o.y.Range()).AddNote(notePointerCompare, pointer.Pos())
	}
}

// isCharacterConstant reports whether x is spelled as a character constant.
// The AST does not record this, so it reads the source.
func (c *Checker) isCharacterConstant(x ast.Expr) bool {
	k, ok := x.(*ast.IntConst)
	return ok && k.From == nil && k.At.IsValid() && c.ctx.Files.Text(c.ctx.Files.SpellingPos(k.At), 1) == "'"
}

func (c *Checker) checkComparedPointers(o *binaryOperation, a, b *types.Type) {
	null := isNullPointerConstant(o.x) || isNullPointerConstant(o.y)
	switch ordering := isRelational(o.op); {
	case arePointeesCompatible(a, b):
		c.checkArrayQualifiers(o.pos, a, b)
		if !ordering {
			return
		}
		if a.IsFunction() {
			c.ReportExtension(o.pos, "ordered comparison of pointers to functions")
		} else if null {
			c.ReportExtension(o.pos, "ordered comparison of a pointer with a null pointer")
		} else if a.IsComplete() != b.IsComplete() {
			c.RequireEdition(lex.C11, o.pos, "comparing pointers to complete and incomplete types")
		}
	case !ordering && null:
	case !ordering && (isPlainVoid(a) || isPlainVoid(b)):
		if a.IsFunction() || b.IsFunction() {
			c.ReportExtension(o.pos, "comparing 'void *' with a function pointer")
		}
	default:
		c.Report(pedCompareDistinct, o.pos, o.x.Type(), o.y.Type()).
			AddRange(o.x.Range()).AddRange(o.y.Range())
	}
}

// CheckConditional checks "cond ? then : otherwise". then is nil for GNU's "?:".
func (c *Checker) CheckConditional(pos source.Pos, cond, then, elseExpr ast.Expr) ast.Expr {
	loc := ast.Loc{At: pos, Start: cond.Header().Start, End: elseExpr.Header().End}
	cond = c.CheckCondition(cond)
	x, y := cond, c.convertToValue(elseExpr)
	if then != nil {
		x = c.convertToValue(then)
	}
	t := c.computeConditionalType(pos, x, y)
	if t.IsInvalid() || cond.Type().IsInvalid() {
		return c.NewBadExpr(loc)
	}
	n := c.nodes.conditionals.New()
	n.Typ, n.Loc, n.Flags = t, loc, (cond.Header().Flags|x.Header().Flags|y.Header().Flags)&ast.SideEffects
	n.Cond, n.Else = cond, c.convertArm(y, t)
	if then != nil || isConstant(cond) {
		n.Then = c.convertArm(x, t)
	}
	if k := c.foldConditional(n); k != nil {
		return setOrigin(k, n)
	}
	return n
}

func (c *Checker) convertArm(x ast.Expr, t *types.Type) ast.Expr {
	switch {
	case t.IsScalar():
		return c.convertScalar(x, t)
	case t.IsVoid() && !x.Type().IsVoid():
		return c.newImplicitConversion(ast.Discard, x, t)
	}
	return x
}

// computeConditionalType implements C17 6.5.15p3 to p6.
func (c *Checker) computeConditionalType(pos source.Pos, x, y ast.Expr) *types.Type {
	a, b := x.Type().Unqualified(), y.Type().Unqualified()
	switch {
	case a.IsInvalid() || b.IsInvalid():
		return getInvalidType()
	case a.IsArithmetic() && b.IsArithmetic():
		return c.computeCommonType(x, y)
	case a.IsVoid() || b.IsVoid():
		if a.Kind != b.Kind {
			c.ReportExtension(pos, "a conditional expression with only one void side")
		}
		return getVoidType()
	case a.IsPointer() && (b.Kind == types.NullPtr || isNullPointerConstant(y)):
		return a
	case b.IsPointer() && (a.Kind == types.NullPtr || isNullPointerConstant(x)):
		return b
	case a.IsPointer() && b.IsPointer():
		return c.computeConditionalPointerType(pos, a, b)
	case a.IsPointer() && b.IsInteger(), a.IsInteger() && b.IsPointer():
		c.Report(pedConditionalInteger, pos, a, b).
			AddRange(x.Range()).AddRange(y.Range())
		if a.IsPointer() {
			return a
		}
		return b
	case types.AreCompatible(a, b):
		return a
	}
	c.Report(errConditionalTypes, pos, a, b).AddRange(x.Range()).AddRange(y.Range())
	return getInvalidType()
}

func (c *Checker) computeConditionalPointerType(pos source.Pos, p, q *types.Type) *types.Type {
	a, b := p.Elem, q.Elem
	quals := a.Quals | b.Quals
	switch {
	case a == b:
		return p
	case arePointeesCompatible(a, b):
		c.checkArrayQualifiers(pos, a, b)
		return c.types.Pointer(c.types.Qualified(c.types.GetComposite(a, b), quals))
	case isPlainVoid(a) || isPlainVoid(b):
		if a.IsFunction() || b.IsFunction() {
			c.ReportExtension(pos, "a conditional expression between 'void *' and a function pointer")
		}
		if c.dialect.Edition < lex.C23 && (a.IsArray() || b.IsArray()) {
			// Before C23, qualifiers apply to the element type and not to the
			// array.
			if quals = a.Quals; a.IsArray() {
				quals = b.Quals
			}
		}
		return c.types.Pointer(c.types.Qualified(getVoidType(), quals&^types.Atomic))
	}
	c.Report(pedConditionalPointers, pos, p, q)
	return c.types.Pointer(getVoidType())
}
