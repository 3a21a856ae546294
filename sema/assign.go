package sema

import (
	"fmt"
	"strconv"

	"zcc/ast"
	"zcc/diag"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// Type checking of assignment, and of conversions as if by assignment (C17
// 6.5.16).

// An assignmentContext describes a conversion "as if by assignment", for
// diagnostics.
type assignmentContext struct {
	kind     assignmentKind
	pos      source.Pos     // diagnostic position; if invalid, that of the value
	callee   *symtab.Symbol // may be nil
	param    *types.Param
	argument int // one-based
}

type assignmentKind uint8

const (
	contextAssignment assignmentKind = iota
	contextInitialization
	contextReturn
	contextArgument
)

func (t *assignmentContext) describeConversion(to, from *types.Type) string {
	switch t.kind {
	case contextAssignment:
		return fmt.Sprintf("assigning to %s from %s", to.Quoted(), from.Quoted())
	case contextInitialization:
		return fmt.Sprintf("initializing %s with %s", to.Quoted(), from.Quoted())
	case contextReturn:
		return fmt.Sprintf("returning %s from a function with return type %s", from.Quoted(), to.Quoted())
	}
	of := ""
	if t.callee != nil {
		of = " of " + quoteIdent(t.callee.Ident)
	}
	return fmt.Sprintf("passing %s as %s in argument %d%s", from.Quoted(), to.Quoted(), t.argument, of)
}

// reportAssignment reports m, whose first format argument describes the
// conversion.
func (c *Checker) reportAssignment(m *message, t *assignmentContext, x ast.Expr, to *types.Type, args ...any) {
	pos := t.pos
	if !pos.IsValid() {
		pos = x.Range().Start
	}
	if !c.isDiagnosticEnabled(m, pos) {
		return
	}
	d := c.Report(m, pos, append([]any{t.describeConversion(to, x.Type().Unqualified())}, args...)...).AddRange(x.Range())
	suggestFixIt(d, x, to)
	if t.param != nil && t.param.Pos.IsValid() {
		d.AddNote(noteParameter, t.param.Pos)
	}
}

// suggestFixIt adds to d a fix-it hint, if there is one, that would give x the
// type to.
func suggestFixIt(d *diag.Diagnostic, x ast.Expr, to *types.Type) {
	if d == nil {
		return
	}
	from, start := x.Type(), x.Range().Start
	text, _ := ast.GetSourceExpr(x).(*ast.StringLit)
	switch {
	case text != nil && len(text.Data) == 2 && to.IsInteger():
		char := strconv.QuoteRuneToASCII(rune(text.Data[0]))
		d.AddFixIt(x.Range(), char).Text += "; did you mean " + char + "?"
	case from.IsPointer() && !from.Elem.IsChar() && types.AreCompatibleUnqualified(from.Elem, to):
		d.AddInsertion(start, "*").Text += "; dereference it with '*'"
	case to.IsPointer() && ast.IsLvalue(x) && types.AreCompatibleUnqualified(to.Elem, from):
		d.AddInsertion(start, "&").Text += "; take its address with '&'"
	}
}

// convertForAssignment converts x to the type to under the constraints of simple
// assignment (C17 6.5.16.1).
func (c *Checker) convertForAssignment(x ast.Expr, to *types.Type, t *assignmentContext) ast.Expr {
	x, to = c.convertToValue(x), to.Unqualified()
	from := x.Type()
	switch {
	case from.IsInvalid(), to.IsInvalid():
		return c.NewBadExpr(x.Header().Loc)
	case from.IsVoid():
		return c.rejectExpr(errVoidValue, x)
	case hasSameRepresentation(from, to):
		return x
	case to.IsArithmetic() && from.IsArithmetic():
		converted := c.convertScalar(x, to)
		c.checkConstantConversion(x, converted, to.Width())
		return converted
	case to.IsPointer() && from.IsPointer():
		c.checkPointerAssignment(x, to, t)
		return c.convertScalar(x, to)
	case to.IsPointer() && from.Kind == types.NullPtr,
		(to.IsPointer() || to.Kind == types.NullPtr) && isNullPointerConstant(x),
		to.IsBool() && (from.IsPointer() || from.Kind == types.NullPtr):
		return c.convertScalar(x, to)
	case to.IsPointer() && from.IsInteger() && !from.IsBool() && from.Kind != types.Enum:
		c.reportAssignment(pedPointerFromInteger, t, x, to)
		return c.convertScalar(x, to)
	case to.IsInteger() && to.Kind != types.Enum && from.IsPointer():
		c.reportAssignment(pedIntegerFromPointer, t, x, to)
		return c.convertScalar(x, to)
	case types.AreCompatibleUnqualified(from, to):
		return x
	case to.IsVector() && from.IsVector() && c.isImplicitVectorConversion(x, to):
		return c.newImplicitConversion(ast.Reinterpret, x, to)
	case t.kind == contextArgument && to.IsTransparentUnion():
		if member := findTransparentUnionMember(x, to); member != nil {
			if t.callee == nil || !c.ctx.Files.InSystemHeader(t.callee.Pos) {
				c.ReportExtension(x.Pos(), "converting an argument to a union")
			}
			return c.newImplicitConversion(ast.ToUnion, c.convertForAssignment(x, member, t), to)
		}
	}
	c.reportAssignment(errIncompatibleAssignment, t, x, to)
	return c.NewBadExpr(x.Header().Loc)
}

// isImplicitVectorConversion reports whether the vector x converts implicitly to the
// type to. The result of a comparison converts to any vector of the same size.
func (c *Checker) isImplicitVectorConversion(x ast.Expr, to *types.Type) bool {
	from := x.Type()
	if from.Size() != to.Size() {
		return false
	}
	if b, ok := x.(*ast.Binary); ok && b.Op.IsComparison() {
		return true
	}
	a, b := from.Elem, to.Elem
	if c.opts.LaxVectorConversions {
		return a.IsInteger() == b.IsInteger() && (a.IsInteger() || from.Len == to.Len)
	}
	return from.Len == to.Len && a.IsInteger() && b.IsInteger() && a.IsSigned() == b.IsSigned()
}

// findTransparentUnionMember returns the type of the member of union that accepts x.
func findTransparentUnionMember(x ast.Expr, union *types.Type) *types.Type {
	from := x.Type()
	var fallback *types.Type
	for i := range union.Tag.Fields {
		t := union.Tag.Fields[i].Type
		switch {
		case types.AreCompatibleUnqualified(t, from):
			return t
		case !t.IsPointer():
		case isNullPointerConstant(x):
			return t
		case from.IsPointer() && (t.Elem.IsVoid() || from.Elem.IsVoid() || types.AreCompatibleUnqualified(t.Elem, from.Elem)):
			if from.Elem.Quals&^t.Elem.Quals == 0 {
				return t
			}
			fallback = t
		}
	}
	return fallback
}

func (c *Checker) checkPointerAssignment(x ast.Expr, to *types.Type, t *assignmentContext) {
	a, b := to.Elem, x.Type().Elem
	switch {
	case isPlainVoid(a) || isPlainVoid(b):
		if (a.IsFunction() || b.IsFunction()) && !isNullPointerConstant(x) {
			c.reportAssignment(extFunctionVoidPointer, t, x, to)
		}
	case arePointeesCompatible(a, b):
		if a.IsArray() && a.Quals != b.Quals && c.dialect.Edition < lex.C23 {
			c.RequireEdition(lex.C23, x.Pos(), "mixing pointers to arrays with different qualifiers")
		}
	case a.IsInteger() && b.IsInteger() && a.IsAtomic() == b.IsAtomic() && !a.IsBool() && !b.IsBool() &&
		types.AreCompatibleUnqualified(c.types.Unsigned(a), c.types.Unsigned(b)) ||
		a.IsChar() && b.IsChar() && a.IsAtomic() == b.IsAtomic():
		if b.Quals&^a.Quals == 0 {
			c.reportAssignment(pedPointerSign, t, x, to)
		}
	default:
		c.reportAssignment(pedIncompatiblePointers, t, x, to)
		return
	}
	switch discarded := b.Quals &^ a.Quals &^ types.Atomic; {
	case discarded == 0:
	case b.IsArray() && c.dialect.Edition < lex.C23:
		c.reportAssignment(warnDiscardedArrayQualifiers, t, x, to, discarded)
	default:
		c.reportAssignment(pedDiscardedQualifiers, t, x, to, discarded)
	}
}

func isPlainVoid(t *types.Type) bool { return t.IsVoid() && !t.IsAtomic() }

// arePointeesCompatible reports whether pointers to a and b are compatible,
// ignoring qualifiers other than _Atomic.
func arePointeesCompatible(a, b *types.Type) bool {
	return a.IsAtomic() == b.IsAtomic() && types.AreCompatibleUnqualified(a, b)
}

// checkConstantConversion warns if an implicit conversion to an integer of the given
// width truncates a constant. A change of sign alone is too common to
// diagnose.
func (c *Checker) checkConstantConversion(x, converted ast.Expr, width int) {
	result, ok := converted.(*ast.IntConst)
	if !ok || result.Typ.IsBool() || !c.isEvaluated() || x.Header().Is(ast.Overflowed) {
		return
	}
	var before string
	switch k := x.(type) {
	case *ast.IntConst:
		signed := k.Typ.IsSigned()
		if k.Value.Fits(signed, width, true) || k.Value.Fits(signed, width, false) {
			return
		}
		before = k.Value.Text(signed)
	case *ast.FloatConst:
		if !result.Is(ast.Overflowed) {
			return
		}
		before = k.Value.String()
	default:
		return
	}
	signed := result.Typ.IsSigned()
	c.reportAt(warnValueChanged, x,
		x.Type(), result.Typ, before, result.Value.Wrap(width, signed).Text(signed))
}

// checkModifiable diagnoses an x that is not a modifiable lvalue (C17
// 6.3.2.1p1). Otherwise it marks the base object as Modified.
func (c *Checker) checkModifiable(x ast.Expr, pos source.Pos, action string) bool {
	var d *diag.Diagnostic
	switch t := x.Type(); {
	case t.IsInvalid():
		// Already reported.
	case t.IsArray():
		d = c.Report(errModifyArray, pos, action, t)
	case !ast.IsLvalue(x):
		d = c.Report(errNotLvalue, pos, action)
	case !t.IsComplete():
		d = c.Report(errModifyIncomplete, pos, action, t)
	case t.IsConst():
		d = c.reportReadOnly(x, pos, action)
	case t.HasConstMember():
		d = c.Report(errModifyConstMember, pos, action, t)
	default:
		if sym := findBaseObject(x); sym != nil {
			sym.Flags |= symtab.Modified
		}
		return true
	}
	d.AddRange(x.Range())
	return false
}

func (c *Checker) reportReadOnly(x ast.Expr, pos source.Pos, action string) *diag.Diagnostic {
	switch n := x.(type) {
	case *ast.Ref:
		d := c.Report(errModifyConstName, pos, action, n.Sym.Kind, n.Sym, n.Typ)
		addDeclarationNote(d, n.Sym)
		return d
	case *ast.Member:
		if !n.Field.Type.IsConst() {
			return c.Report(errModifyInConst, pos, action, n.Field.Ident)
		}
		d := c.Report(errModifyConstName, pos, action, "member", n.Field.Ident, n.Typ)
		d.AddNote(noteDeclaredHere, n.Field.Pos, quoteIdent(n.Field.Ident))
		return d
	}
	return c.Report(errModifyConst, pos, action, x.Type())
}

// CheckAssignment checks "x = y", or "x op= y" unless op is NoOp.
func (c *Checker) CheckAssignment(op ast.Op, pos source.Pos, x, y ast.Expr) ast.Expr {
	loc := ast.Loc{At: pos, Start: x.Header().Start, End: y.Header().End}
	if !c.checkModifiable(x, pos, "assign to") {
		return c.NewBadExpr(loc)
	}
	t := x.Type().Unqualified()
	var opType *types.Type
	if op == ast.NoOp {
		original := y
		y = c.convertForAssignment(y, t, &assignmentContext{kind: contextAssignment, pos: pos})
		if f := ast.GetBitField(x); f != nil && y == original {
			c.checkConstantConversion(original, y, int(f.Width))
		}
	} else {
		o := binaryOperation{op: op, pos: pos, x: x, y: c.convertToValue(y), isCompound: true}
		if !c.checkBinaryOperands(&o) {
			return c.NewBadExpr(loc)
		}
		y, opType = o.y, o.result
		if !(opType.IsArithmetic() && t.IsArithmetic()) && !types.AreCompatibleUnqualified(opType, t) || o.x != x {
			c.rejectOperands(&o)
			return c.NewBadExpr(loc)
		}
		if opType.Kind == types.Float16 {
			// The right operand keeps its excess precision; only the assignment rounds.
			opType = types.Float.Type()
			y = c.convertScalar(y, opType)
		}
	}
	n := c.nodes.assigns.New()
	n.Typ, n.Loc, n.Flags = t, loc, ast.SideEffects
	n.Op, n.X, n.Y, n.OpType = op, x, y, opType
	return n
}
