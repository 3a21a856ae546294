package sema

import (
	"zcc/ast"
	"zcc/lex"
	"zcc/symtab"
	"zcc/types"
)

// Implicit conversions (C17 6.3): decay, the integer promotions and the usual
// arithmetic conversions.

// convertToValue applies array-to-pointer and function-to-pointer decay to x (C17
// 6.3.2.1), and requires an object to have a complete type. The result may
// still be an lvalue with a qualified type.
func (c *Checker) convertToValue(x ast.Expr) ast.Expr {
	t := x.Type()
	if t.Kind < types.Array && t.Kind != types.Enum && !c.hasConstexpr {
		return x
	}
	switch {
	case t.IsArray():
		return c.decayArray(x)
	case t.IsFunction():
		return c.newImplicitConversion(ast.Decay, x, c.types.Pointer(t))
	case t.Tag != nil && !t.Tag.Complete && !t.Tag.FixedType:
		return c.rejectIncomplete(errIncompleteValue, x, t)
	case c.hasConstexpr && t.IsScalar() && isConstexpr(x):
		if k := c.loadConstant(x); k != nil {
			return setOrigin(k, x)
		}
	}
	return x
}

// isConstexpr reports whether x is a named constant or compound literal
// constant (C23 6.6).
func isConstexpr(x ast.Expr) bool {
	for {
		switch n := x.(type) {
		case *ast.Ref:
			return n.Sym.Is(symtab.Constexpr)
		case *ast.CompoundLit:
			return n.Sym.Is(symtab.Constexpr)
		case *ast.Member:
			if x = n.X; !n.Arrow {
				continue
			}
		}
		return false
	}
}

func (c *Checker) decayArray(x ast.Expr) ast.Expr {
	if !ast.IsLvalue(x) {
		c.RequireEdition(lex.C99, x.Pos(), "using an array that is not an lvalue")
	} else if sym := findBaseObject(x); sym != nil {
		if sym.Is(symtab.Register) {
			addDeclarationNote(c.reportAt(errRegisterAddress, x, sym), sym)
		}
		c.markAddressTaken(sym)
	}
	n := c.newImplicitConversion(ast.Decay, x, c.types.Pointer(x.Type().Elem))
	return c.foldAbsoluteAddress(n, x)
}

// findBaseObject returns the variable that the lvalue x is part of, or nil.
func findBaseObject(x ast.Expr) *symtab.Symbol {
	for {
		switch n := x.(type) {
		case *ast.Ref:
			return n.Sym
		case *ast.CompoundLit:
			return n.Sym
		case *ast.Member:
			if x = n.X; !n.Arrow {
				continue
			}
		case *ast.Index:
			if x = n.X; x.Type().IsVector() {
				continue
			}
		case *ast.Unary:
			if x = n.X; n.Op == ast.Real || n.Op == ast.Imag {
				continue
			}
		}
		return nil
	}
}

func (c *Checker) markAddressTaken(sym *symtab.Symbol) {
	if sym != nil && sym.IsObject() {
		sym.Flags |= symtab.AddressTaken
	}
}

// newImplicitConversion creates an implicit Convert node.
func (c *Checker) newImplicitConversion(kind ast.ConvertKind, x ast.Expr, to *types.Type) *ast.Convert {
	h := x.Header()
	n := c.nodes.converts.New()
	n.Typ, n.Loc, n.Flags = to, h.Loc, h.Flags&ast.SideEffects|ast.Implicit
	n.Kind, n.X = kind, x
	return n
}

// convertScalar converts the value x to the scalar type to. The caller has checked
// that the conversion is valid.
func (c *Checker) convertScalar(x ast.Expr, to *types.Type) ast.Expr {
	from := x.Type()
	if to = to.Unqualified(); hasSameRepresentation(from, to) || from.IsInvalid() || to.IsInvalid() {
		return x
	}
	if isConstant(x) && !c.dependsOnRoundingMode(from, to) {
		if k := c.convertConstant(x, to); k != nil {
			k.Header().Flags |= ast.Implicit
			return setOrigin(k, x)
		}
	}
	return c.newImplicitConversion(ast.ByValue, x, to)
}

// dependsOnRoundingMode reports whether the result of a conversion may depend on the
// dynamic rounding mode.
func (c *Checker) dependsOnRoundingMode(from, to *types.Type) bool {
	return c.hasDynamicRounding() && c.function.def != nil && to.IsFloat() && from.IsReal() && from.Size() >= to.Size()
}

// hasSameRepresentation reports whether a and b differ at most by typedef names
// and qualifiers. It is conservative: false negatives are possible.
func hasSameRepresentation(a, b *types.Type) bool {
	for a.Kind == b.Kind && a.Tag == b.Tag && a.Len == b.Len && a.Bound == b.Bound {
		if a.Signature != b.Signature {
			return false
		}
		if a.Elem == b.Elem {
			return !a.IsBitInt() || a.Width() == b.Width()
		}
		if a.Elem.Quals != b.Elem.Quals {
			return false
		}
		a, b = a.Elem, b.Elem
	}
	return false
}

// getPromotedType returns the type of the value x after the integer promotions.
func (c *Checker) getPromotedType(x ast.Expr) *types.Type {
	t := x.Type()
	if !t.IsInteger() {
		return t.Unqualified()
	}
	if f := findSourceBitField(x); f != nil && !t.IsBitInt() {
		switch {
		case f.Width < 32, f.Width == 32 && t.IsSigned():
			return getIntType()
		case f.Width == 32:
			return types.UInt.Type()
		case f.Width == 64 && t.Width() > 64:
			return types.GetIntegerOfSize(8, t.IsSigned())
		case int(f.Width) < t.Width():
			return c.types.GetBitFieldValueType(f)
		}
	}
	return t.Promoted()
}

// findSourceBitField returns the bit-field whose value x yields, or nil.
func findSourceBitField(x ast.Expr) *types.Field {
	switch n := x.(type) {
	case *ast.Member:
		return ast.GetBitField(n)
	case *ast.Assign:
		return ast.GetBitField(n.X)
	case *ast.Unary:
		if n.Op.IsIncrement() {
			return ast.GetBitField(n.X)
		}
	case *ast.Binary:
		if n.Op == ast.Comma {
			return findSourceBitField(n.Y)
		}
	}
	return nil
}

// promoteInteger applies the integer promotions to the value x (C17 6.3.1.1p2).
func (c *Checker) promoteInteger(x ast.Expr) ast.Expr {
	if t := x.Type(); !t.IsInteger() || t.Kind == types.Int {
		return x
	}
	return c.convertScalar(x, c.getPromotedType(x))
}

// promoteArgument applies the default argument promotions.
func (c *Checker) promoteArgument(x ast.Expr) ast.Expr {
	if t := x.Type(); t.IsReal() && t.Kind != types.Int {
		return c.convertScalar(x, c.getPromotedType(x).PromotedArgument())
	}
	return x
}

// computeCommonType returns the type that the usual arithmetic conversions give two
// arithmetic values (C17 6.3.1.8).
func (c *Checker) computeCommonType(x, y ast.Expr) *types.Type {
	a, b := c.getPromotedType(x), c.getPromotedType(y)
	if !a.IsComplex() && !b.IsComplex() {
		return c.computeCommonRealType(a, b)
	}
	part := c.computeCommonRealType(getRealType(a), getRealType(b))
	if a.IsComplex() && a.Elem == part {
		return a
	}
	return c.types.Complex(part)
}

func getRealType(t *types.Type) *types.Type {
	if t.IsComplex() {
		return t.Elem
	}
	return t
}

func (c *Checker) computeCommonRealType(a, b *types.Type) *types.Type {
	if a.Kind == b.Kind && !a.IsBitInt() {
		return a
	}
	if a.IsFloat() || b.IsFloat() {
		if a.Kind < b.Kind {
			return b
		}
		return a
	}
	if a.Rank() < b.Rank() {
		a, b = b, a
	}
	if a.IsSigned() && b.IsUnsigned() && a.Width() == b.Width() {
		return c.types.Unsigned(a)
	}
	return a
}

// CheckCondition checks a controlling expression, which must be a scalar.
func (c *Checker) CheckCondition(x ast.Expr) ast.Expr {
	if c.dialect.Edition >= lex.C99 || ast.IsLvalue(x) || !x.Type().IsArray() {
		x = c.convertToValue(x)
	}
	if !x.Type().IsScalar() {
		return c.rejectOperand(errNotScalar, x)
	}
	return x
}

// rejectOperand reports that x has the wrong type, which m takes as its argument.
func (c *Checker) rejectOperand(m *message, x ast.Expr) ast.Expr {
	if x.Type().IsVoid() {
		return c.rejectExpr(errVoidValue, x)
	}
	return c.rejectExpr(m, x, x.Type())
}

// rejectIncomplete reports m, which takes the incomplete type t as its argument.
func (c *Checker) rejectIncomplete(m *message, x ast.Expr, t *types.Type) ast.Expr {
	addForwardDeclarationNote(c.reportAt(m, x, t), t)
	return c.NewBadExpr(x.Header().Loc)
}

// isNullPointerConstant implements C23 6.3.2.3p3.
func isNullPointerConstant(x ast.Expr) bool {
	k, ok := x.(*ast.IntConst)
	return ok && k.Value.IsZero() && !k.Is(ast.ExtensionConstant|ast.NonInteger|ast.Overflowed)
}
