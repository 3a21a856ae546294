package sema

import (
	"zcc/ast"
	"zcc/source"
	"zcc/types"
)

// CheckCast checks "(name) x" (C17 6.5.4); open is the position of the opening
// parenthesis.
func (c *Checker) CheckCast(open source.Pos, name TypeName, x ast.Expr) ast.Expr {
	loc := ast.Loc{At: open, Start: open, End: x.Header().End}
	x = c.convertToValue(x)
	from, to := x.Type(), c.types.RemoveAlignment(name.Type.Unqualified())
	if from.IsInvalid() || to.IsInvalid() {
		return c.NewBadExpr(loc)
	}
	kind, ok := c.classifyCast(loc, x, to)
	if !ok {
		return c.NewBadExpr(loc)
	}
	n := c.newImplicitConversion(kind, x, to)
	n.Loc, n.Flags = loc, n.Flags&^ast.Implicit
	var result ast.Expr = n
	if kind == ast.ByValue && isConstant(x) && !c.dependsOnRoundingMode(x.Type(), to) {
		if k := c.convertConstant(x, to); k != nil {
			result = setOrigin(k, n)
		}
	}
	return prependBounds(name.bounds, result)
}

// prependBounds returns x, preceded by the evaluation of the VLA bounds.
func prependBounds(bounds []ast.Bound, x ast.Expr) ast.Expr {
	if len(bounds) == 0 {
		return x
	}
	h := ast.ExprHeader{Typ: x.Type().Unqualified(), Loc: x.Header().Loc, Flags: ast.SideEffects}
	return &ast.WithBounds{ExprHeader: h, Bounds: bounds, X: x}
}

func (c *Checker) classifyCast(loc ast.Loc, x ast.Expr, to *types.Type) (ast.ConvertKind, bool) {
	from := x.Type()
	switch {
	case to.IsVoid():
		return ast.Discard, true
	case from.IsVoid():
		c.reportAt(errVoidValue, x)
		return 0, false
	case to.Tag != nil && !to.IsComplete():
		addForwardDeclarationNote(c.Report(errCastIncomplete, loc.At, to), to)
		return 0, false
	case to.IsScalar() && from.IsScalar():
		if c.checkScalarCast(loc.At, x, to) {
			return ast.ByValue, true
		}
	case to.IsVector() && (from.IsVector() || from.IsInteger()), from.IsVector() && to.IsInteger():
		if from.Size() == to.Size() {
			return ast.Reinterpret, true
		}
	case to.IsRecord() && types.AreCompatibleUnqualified(from, to):
		c.ReportExtension(loc.At, "casting a structure or union to its own type")
		return ast.ByValue, true
	case to.Kind == types.Union:
		for i := range to.Tag.Fields {
			if f := &to.Tag.Fields[i]; !f.IsBitField && types.AreCompatibleUnqualified(f.Type, from) {
				c.ReportExtension(loc.At, "casts to a union type")
				return ast.ToUnion, true
			}
		}
	}
	c.Report(errCast, loc.At, from.Unqualified(), to).AddRange(x.Range())
	return 0, false
}

func (c *Checker) checkScalarCast(pos source.Pos, x ast.Expr, to *types.Type) bool {
	switch from := x.Type(); {
	case to.Kind == types.NullPtr:
		return from.Kind == types.NullPtr || isNullPointerConstant(x)
	case from.Kind == types.NullPtr:
		return to.IsPointer() || to.IsBool()
	case from.IsPointer() && to.IsPointer():
		if from.Elem.IsFunction() != to.Elem.IsFunction() && c.dialect.Pedantic && !isNullPointerConstant(x) {
			c.ReportExtension(pos, "conversion between function pointers and object pointers")
		}
		if discarded := from.Elem.Quals &^ to.Elem.Quals &^ types.Atomic; discarded != 0 && !from.Elem.IsArray() && c.isDiagnosticEnabled(warnCastQualifiers, pos) {
			c.Report(warnCastQualifiers, pos, discarded).AddRange(x.Range())
		}
	case from.IsPointer():
		if to.IsInteger() && to.Size() != 8 && !to.IsBool() && to.Kind != types.Enum {
			c.Report(warnPointerToInteger, pos, to).AddRange(x.Range())
		}
		return to.IsInteger()
	case to.IsPointer():
		if from.IsInteger() && from.Size() != 8 && !isConstant(x) && !from.IsBool() && from.Kind != types.Enum {
			c.Report(warnIntegerToPointer, pos, from).AddRange(x.Range())
		}
		return from.IsInteger()
	}
	return true
}
