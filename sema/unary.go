package sema

import (
	"zcc/ast"
	"zcc/constant"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// CheckUnary checks a prefix or postfix operator; loc covers it and its operand.
func (c *Checker) CheckUnary(op ast.Op, loc ast.Loc, x ast.Expr) ast.Expr {
	switch {
	case op == ast.AddrOf:
		return c.checkAddressOf(loc, x)
	case op == ast.Deref:
		return c.checkDereference(loc, x)
	case op == ast.Real || op == ast.Imag:
		return c.checkComplexPart(op, loc, x)
	case op.IsIncrement():
		return c.checkIncrement(op, loc, x)
	}
	x = c.convertToValue(x)
	t := x.Type()
	var ok bool
	switch op {
	case ast.Not:
		ok = t.IsScalar()
	case ast.BitNot:
		if ok = t.IsInteger() || t.IsComplex() || t.IsVector() && t.Elem.IsInteger(); t.IsComplex() {
			c.ReportExtension(loc.At, "'~' for complex conjugation")
		}
	default:
		ok = t.IsArithmetic() || t.IsVector()
	}
	if !ok {
		return c.rejectUnary(op, loc, x)
	}
	if t = getIntType(); op != ast.Not {
		x = c.promoteInteger(x)
		t = x.Type().Unqualified()
	}
	return c.foldUnaryIfConstant(c.newUnary(op, loc, x, t))
}

func (c *Checker) newUnary(op ast.Op, loc ast.Loc, x ast.Expr, t *types.Type) *ast.Unary {
	n := c.nodes.unaries.New()
	n.Typ, n.Loc, n.Flags = t, loc, x.Header().Flags&ast.SideEffects
	n.Op, n.X = op, x
	return n
}

func (c *Checker) foldUnaryIfConstant(n *ast.Unary) ast.Expr {
	if isConstant(n.X) {
		return setOrigin(c.foldUnary(n), n)
	}
	return n
}

func (c *Checker) rejectUnary(op ast.Op, loc ast.Loc, x ast.Expr) ast.Expr {
	if t := x.Type(); !t.IsInvalid() {
		c.Report(errUnaryOperand, loc.At, op, t).AddRange(x.Range())
	}
	return c.NewBadExpr(loc)
}

// getLvalueFlags returns the flags of an lvalue of type t.
func getLvalueFlags(t *types.Type) ast.ExprFlags {
	if t.Quals&(types.Volatile|types.Atomic) != 0 {
		return ast.Lvalue | ast.SideEffects
	}
	return ast.Lvalue
}

func (c *Checker) checkDereference(loc ast.Loc, x ast.Expr) ast.Expr {
	if x = c.convertToValue(x); !x.Type().IsPointer() {
		if t := x.Type(); !t.IsInvalid() {
			c.Report(errDereference, loc.At, t).AddRange(x.Range())
		}
		return c.NewBadExpr(loc)
	}
	t := x.Type().Elem
	n := c.newUnary(ast.Deref, loc, x, t)
	if !t.IsFunction() && !t.IsVoid() {
		n.Flags |= getLvalueFlags(t)
	}
	return n
}

// checkAddressOf implements C17 6.5.3.2p1.
func (c *Checker) checkAddressOf(loc ast.Loc, x ast.Expr) ast.Expr {
	t := x.Type()
	sym := findBaseObject(x)
	switch {
	case t.IsInvalid():
		return c.NewBadExpr(loc)
	case !ast.IsLvalue(x) && !t.IsFunction() && !isIndirection(x):
		c.Report(errAddressOfValue, loc.At).AddRange(x.Range())
		return c.NewBadExpr(loc)
	case ast.GetBitField(x) != nil:
		c.Report(errAddressOfBitField, loc.At, ast.GetBitField(x).Ident).AddRange(x.Range())
		return c.NewBadExpr(loc)
	case t.Quals&types.BigEndian != 0 && !t.IsArray():
		c.Report(errAddressOfReversed, loc.At).AddRange(x.Range())
		return c.NewBadExpr(loc)
	case sym != nil && sym.Is(symtab.Register):
		addDeclarationNote(c.Report(errRegisterAddress, loc.At, sym).AddRange(x.Range()), sym)
	case sym != nil && t.IsVoid() && t.Quals == 0:
		c.Report(pedAddressOfVoid, loc.At)
	}
	c.markAddressTaken(sym)
	return c.foldAbsoluteAddress(c.newUnary(ast.AddrOf, loc, x, c.types.Pointer(t)), x)
}

func isIndirection(x ast.Expr) bool {
	switch n := x.(type) {
	case *ast.Unary:
		return n.Op == ast.Deref
	case *ast.Index:
		return n.X.Type().IsPointer()
	}
	return false
}

func (c *Checker) checkIncrement(op ast.Op, loc ast.Loc, x ast.Expr) ast.Expr {
	action := "increment"
	if op == ast.PreDec || op == ast.PostDec {
		action = "decrement"
	}
	t := x.Type()
	switch {
	case !c.checkModifiable(x, loc.At, action), t.IsPointer() && !c.checkPointeeHasSize(x, loc.At):
		return c.NewBadExpr(loc)
	case t.IsComplex():
		c.ReportExtension(loc.At, "'++' and '--' on complex types")
	case !t.IsReal() && !t.IsPointer() && !t.IsVector():
		return c.rejectUnary(op, loc, x)
	}
	n := c.newUnary(op, loc, x, t.Unqualified())
	n.Flags |= ast.SideEffects
	return n
}

// checkComplexPart checks __real__ and __imag__, which accept real operands too.
func (c *Checker) checkComplexPart(op ast.Op, loc ast.Loc, x ast.Expr) ast.Expr {
	x = c.convertToValue(x)
	switch t := x.Type(); {
	case t.IsComplex():
		n := c.newUnary(op, loc, x, c.types.Qualified(t.Elem, t.Quals&^types.Atomic))
		n.Flags |= x.Header().Flags & ast.Lvalue
		return c.foldUnaryIfConstant(n)
	case !t.IsReal():
		return c.rejectUnary(op, loc, x)
	case op == ast.Real:
		return x
	}
	zero := c.convertScalar(c.newIntConst(constant.Int{}, getIntType(), loc), x.Type())
	if ast.HasSideEffects(x) {
		return c.CheckBinary(ast.Comma, loc.At, x, zero)
	}
	return zero
}

// MarkParenthesized records that x is parenthesized.
func (c *Checker) MarkParenthesized(x ast.Expr, start, end source.Pos) ast.Expr {
	h := x.Header()
	h.Flags |= ast.Parenthesized
	h.Start, h.End = start, end
	if isConstant(x) {
		ast.GetSourceExpr(x).Header().Flags |= ast.Parenthesized
	}
	return x
}
