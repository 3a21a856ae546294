package sema

import (
	"zcc/ast"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// An Operand is the operand of sizeof, _Alignof or typeof: the expression X
// or, if that is nil, a type name.
type Operand struct {
	X ast.Expr
	TypeName
}

func (o *Operand) getType() *types.Type {
	if o.X != nil {
		return o.X.Type()
	}
	return o.Type
}

// checkQueryOperand implements C17 6.5.3.4p1.
func (c *Checker) checkQueryOperand(query ast.Query, loc ast.Loc, o *Operand) bool {
	switch t := o.getType(); {
	case t.IsInvalid():
		return false
	case o.X != nil && ast.GetBitField(o.X) != nil:
		c.reportAt(errQueryBitField, o.X, query)
		return false
	case t.IsComplete(), query == ast.Alignof && o.X != nil && (t.IsArray() || t.IsFunction()):
	case t.IsVoid() || t.IsFunction():
		c.Report(pedQueryVoid, loc.At, query, t)
	default:
		addForwardDeclarationNote(c.Report(errQueryIncomplete, loc.At, query, t).AddRange(loc.Range()), t)
		return false
	}
	return true
}

func (c *Checker) newTypeQuery(query ast.Query, loc ast.Loc, of *types.Type, x ast.Expr) *ast.TypeQuery {
	n := c.nodes.queries.New()
	n.Typ, n.Loc, n.Query, n.Of, n.X = getSizeType(), loc, query, of, x
	return n
}

// CheckSizeof checks a sizeof expression.
func (c *Checker) CheckSizeof(loc ast.Loc, o Operand) ast.Expr {
	if !c.checkQueryOperand(ast.Sizeof, loc, &o) {
		return c.NewBadExpr(loc)
	}
	t := o.getType()
	if ref, ok := o.X.(*ast.Ref); ok && ref.Sym.Is(symtab.Adjusted) {
		addDeclarationNote(c.reportAt(warnSizeofParameter, ref, ref.Sym, t), ref.Sym)
	}
	n := c.newTypeQuery(ast.Sizeof, loc, t, o.X)
	if t.IsVLA() {
		c.markOperandEvaluated(o)
		if o.X != nil {
			n.Flags = o.X.Header().Flags & ast.SideEffects
		}
		return prependBounds(o.bounds, n)
	}
	return setOrigin(c.newInt64Const(t.Size(), getSizeType(), loc), n)
}

// CheckCountof checks _Countof, the number of elements of an array (C2y).
func (c *Checker) CheckCountof(loc ast.Loc, o Operand) ast.Expr {
	c.ReportExtension(loc.At, "'_Countof'")
	t := o.getType()
	switch {
	case t.IsInvalid():
		return c.NewBadExpr(loc)
	case !t.IsArray() || !t.IsComplete():
		c.Report(errCountofOperand, loc.At, t)
		return c.NewBadExpr(loc)
	case t.Len >= 0:
		return c.newInt64Const(t.Len, getSizeType(), loc)
	case t.Elem.IsVLA() || t.Elem.Size() == 0:
		c.Report(errCountofElement, loc.At, t)
		return c.NewBadExpr(loc)
	}
	return c.CheckBinary(ast.Div, loc.At, c.CheckSizeof(loc, o), c.newInt64Const(t.Elem.Size(), getSizeType(), loc))
}

// markOperandEvaluated marks the symbols in o as evaluated, once its type is known
// to be variably modified.
func (c *Checker) markOperandEvaluated(o Operand) {
	if c.unevaluatedDepth > 0 {
		return
	}
	if o.X != nil {
		markEvaluated(o.X)
	}
	for _, b := range o.bounds {
		markEvaluated(b.Len)
	}
}

func markEvaluated(x ast.Expr) {
	ast.Inspect(x, func(n ast.Node) bool {
		if ref, ok := n.(*ast.Ref); ok {
			ref.Sym.Flags |= symtab.Evaluated
		}
		query, _ := n.(*ast.TypeQuery)
		return query == nil || query.Of.IsVLA()
	})
}

// CheckAlignof checks _Alignof or __alignof__, as selected by keyword.
func (c *Checker) CheckAlignof(loc ast.Loc, keyword lex.Kind, o Operand) ast.Expr {
	if keyword == lex.KwAlignof {
		if c.RequireEdition(lex.C11, loc.At, "'_Alignof'"); o.X != nil {
			c.ReportExtension(loc.At, "applying '_Alignof' to an expression")
		}
	}
	if !c.checkQueryOperand(ast.Alignof, loc, &o) {
		return c.NewBadExpr(loc)
	}
	align := o.getType().Align()
	switch x := o.X.(type) {
	case *ast.Ref:
		align = x.Sym.Align()
	case *ast.CompoundLit:
		align = x.Sym.Align()
	case *ast.Member:
		align = int64(x.Field.Align)
	case nil:
		if keyword == lex.KwAlignof {
			align = c.getMinimumAlignment(o.Type)
		}
	}
	return setOrigin(c.newInt64Const(align, getSizeType(), loc), c.newTypeQuery(ast.Alignof, loc, o.getType(), o.X))
}

// getMinimumAlignment returns _Alignof(t). In gcc it is less than __alignof__(t) for
// a vector that is wider than the registers, and for a type that contains one.
func (c *Checker) getMinimumAlignment(t *types.Type) int64 {
	if align := t.Align(); align <= defaultAlignment || t.HasExplicitAlign() {
		return align
	}
	return min(t.Align(), c.getBiggestAlignment())
}

// CheckTypeof returns the type that typeof or typeof_unqual names.
func (c *Checker) CheckTypeof(o Operand, unqualified bool) *types.Type {
	t := o.getType()
	if t.IsVariablyModified() {
		c.bounds = append(c.bounds, o.bounds...)
		c.markOperandEvaluated(o)
	}
	if o.X != nil {
		if ast.GetBitField(o.X) != nil {
			c.reportAt(errQueryBitField, o.X, "typeof")
		}
		if t.IsVariablyModified() && ast.HasSideEffects(o.X) {
			c.bounds = append(c.bounds, ast.Bound{Len: c.convertToValue(o.X)})
		}
	}
	if unqualified {
		return c.types.Unqualified(t)
	}
	return t
}

// NewOffsetofBase returns an object of the named type at address 0, to which the
// parser applies the member designator of __builtin_offsetof.
func (c *Checker) NewOffsetofBase(pos source.Pos, name TypeName) ast.Expr {
	loc := ast.Loc{At: pos, Start: pos, End: pos}
	return c.checkDereference(loc, c.newInt64Const(0, c.types.Pointer(name.Type), loc))
}

// CheckOffsetof finishes __builtin_offsetof.
func (c *Checker) CheckOffsetof(loc ast.Loc, name TypeName, member ast.Expr) ast.Expr {
	if f := ast.GetBitField(member); f != nil {
		return c.rejectExpr(errQueryBitField, member, "offsetof")
	}
	member.Header().Typ = member.Type().Unqualified()
	offset := c.convertScalar(c.checkAddressOf(loc, member), getSizeType())
	if k, ok := offset.(*ast.IntConst); ok {
		return setOrigin(c.newIntConst(k.Value, getSizeType(), loc), c.newTypeQuery(ast.Offsetof, loc, name.Type, nil))
	}
	return prependBounds(name.bounds, offset)
}

// CheckTypesCompatible checks __builtin_types_compatible_p.
func (c *Checker) CheckTypesCompatible(loc ast.Loc, a, b TypeName) ast.Expr {
	return c.newTruthConst(types.AreCompatibleUnqualified(a.Type, b.Type), loc)
}

// CheckStaticAssert checks a static assertion; text may be nil.
func (c *Checker) CheckStaticAssert(loc ast.Loc, cond ast.Expr, text *ast.StringLit) {
	c.RequireEdition(lex.C11, loc.At, "'_Static_assert'")
	var reason string
	if text == nil {
		c.RequireEdition(lex.C23, loc.At, "'_Static_assert' without a message")
	} else if text.Typ.Elem.Size() == 1 {
		reason = c.GetNarrowString(text)
	}
	if k := c.requireIntegerConstant(cond, "a static assertion"); k != nil && k.Value.IsZero() {
		d := c.Report(errStaticAssert, loc.At, formatMessageSuffix(reason)).AddRange(cond.Range())
		if b, ok := k.From.(*ast.Binary); ok && b.Op.IsComparison() {
			x, _ := b.X.(*ast.IntConst)
			if y, _ := b.Y.(*ast.IntConst); x != nil && y != nil && (x.From != nil || y.From != nil) {
				d.AddNote(noteComparison, b.At, x.Value.Text(x.Typ.IsSigned()), b.Op, y.Value.Text(y.Typ.IsSigned()))
			}
		}
	}
	if c.opts.KeepTree {
		c.AddStmt(&ast.StaticAssert{StmtHeader: ast.StmtHeader{Loc: loc}, Cond: cond, Message: reason})
	}
}
