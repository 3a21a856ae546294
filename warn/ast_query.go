package warn

import (
	"zcc/ast"
	"zcc/symtab"
	"zcc/types"
)

// This file holds the AST queries that several checks share.

// maxQueryDepth bounds the recursion of a query. Queries run at every node, so
// the bound keeps the traversal linear.
const maxQueryDepth = 12

// getUnparenthesized returns x without implicit conversions and constant
// folding, or nil if x is parenthesized.
func getUnparenthesized(x ast.Expr) ast.Expr {
	for !x.Header().Is(ast.Parenthesized) {
		inner := getFoldedFrom(x)
		if n, ok := x.(*ast.Convert); ok && n.Is(ast.Implicit) {
			inner = n.X
		}
		if inner == nil {
			return x
		}
		x = inner
	}
	return nil
}

// getFoldedFrom returns the expression that the constant x was folded from, or
// nil.
func getFoldedFrom(x ast.Expr) ast.Expr {
	switch k := x.(type) {
	case *ast.IntConst:
		return k.From
	case *ast.FloatConst:
		return k.From
	}
	return nil
}

// ignoreImplicitCasts strips implicit value conversions from x. It preserves
// decay and constant folding.
func ignoreImplicitCasts(x ast.Expr) ast.Expr {
	for x.Header().Is(ast.Implicit) {
		if n, ok := x.(*ast.Convert); ok && n.Kind == ast.ByValue {
			x = n.X
		} else if from := getFoldedFrom(x); from != nil {
			x = from
		} else {
			break
		}
	}
	return x
}

// ignorePointerCasts strips implicit and explicit pointer-to-pointer
// conversions from x.
func ignorePointerCasts(x ast.Expr) ast.Expr {
	for {
		n, ok := x.(*ast.Convert)
		if !ok || n.Kind != ast.ByValue || !n.X.Type().IsPointer() {
			return x
		}
		x = n.X
	}
}

// getDecayedOperand returns the array or function that decays to x, or nil.
func getDecayedOperand(x ast.Expr) ast.Expr {
	if n, ok := x.(*ast.Convert); ok && n.Kind == ast.Decay {
		return n.X
	}
	return nil
}

// getAddressedOperand returns the lvalue or function whose address x is, or
// nil.
func getAddressedOperand(x ast.Expr) ast.Expr {
	if n, ok := x.(*ast.Unary); ok && n.Op == ast.AddrOf {
		return n.X
	}
	return getDecayedOperand(x)
}

// getEnclosingObject returns the object that directly contains the lvalue x, or
// nil if x is accessed through a pointer or is not a subobject.
func getEnclosingObject(x ast.Expr) ast.Expr {
	switch x := x.(type) {
	case *ast.Member:
		if !x.Arrow {
			return x.X
		}
	case *ast.Index:
		if x.X.Type().IsVector() {
			return x.X
		}
		return getDecayedOperand(x.X)
	case *ast.Unary:
		if x.Op == ast.Real || x.Op == ast.Imag {
			return x.X
		}
	}
	return nil
}

// getBaseObject returns the outermost object that contains the lvalue x.
func getBaseObject(x ast.Expr) ast.Expr {
	for outer := getEnclosingObject(x); outer != nil; outer = getEnclosingObject(x) {
		x = outer
	}
	return x
}

// getReferencedSymbol returns the symbol that the identifier x refers to, or
// nil.
func getReferencedSymbol(x ast.Expr) *symtab.Symbol {
	if ref, ok := x.(*ast.Ref); ok {
		return ref.Sym
	}
	return nil
}

func isZero(x ast.Expr) bool {
	k, ok := x.(*ast.IntConst)
	return ok && k.Value.IsZero()
}

func isConstant(x ast.Expr) bool {
	switch x.(type) {
	case *ast.IntConst, *ast.FloatConst, *ast.ComplexConst:
		return true
	}
	return false
}

// evaluateCondition returns the value of the condition x, if it is trivially
// constant.
func evaluateCondition(x ast.Expr) (value, isKnown bool) {
	switch x := x.(type) {
	case *ast.IntConst:
		return !x.Value.IsZero(), true
	case *ast.FloatConst:
		return !x.Value.IsZero(), true
	case *ast.Ref:
		return !x.Sym.Value.IsZero(), x.Sym.Is(symtab.KnownValue)
	}
	_, isString := getDecayedOperand(x).(*ast.StringLit)
	return true, isString
}

// isBoolean reports whether x, before implicit conversions, can only be 0 or 1.
func isBoolean(x ast.Expr) bool {
	switch x := ast.GetSourceExpr(x).(type) {
	case *ast.Binary:
		return x.Typ.IsInteger() && (x.Op.IsComparison() || x.Op == ast.LogAnd || x.Op == ast.LogOr)
	case *ast.Unary:
		return x.Op == ast.Not || x.Typ.IsBool()
	default:
		return x.Type().IsBool()
	}
}

// getEnumTag returns the enumeration type of x before implicit conversions, or
// nil. An enumerator counts as having its enumeration's type, although C gives
// it type int.
func getEnumTag(x ast.Expr) *types.Tag {
	x = ast.GetSourceExpr(x)
	t := x.Type()
	if sym := getReferencedSymbol(x); sym != nil {
		t = sym.Type
	}
	if t.Kind != types.Enum {
		return nil
	}
	return t.Tag
}

// isSameExpr reports whether a and b are structurally equal and free of side
// effects.
func isSameExpr(a, b ast.Expr, depth int) bool {
	a, b = ast.GetSourceExpr(a), ast.GetSourceExpr(b)
	if depth == 0 || ast.HasSideEffects(a) || a.Pos().InMacro() || b.Pos().InMacro() {
		return false
	}
	switch a := a.(type) {
	case *ast.Ref:
		return a.Sym == getReferencedSymbol(b)
	case *ast.IntConst:
		b, ok := b.(*ast.IntConst)
		return ok && a.Value == b.Value
	case *ast.Member:
		b, ok := b.(*ast.Member)
		return ok && a.Field == b.Field && isSameExpr(a.X, b.X, depth-1)
	case *ast.Index:
		b, ok := b.(*ast.Index)
		return ok && isSameExpr(a.X, b.X, depth-1) && isSameExpr(a.Index, b.Index, depth-1)
	case *ast.Unary:
		b, ok := b.(*ast.Unary)
		return ok && a.Op == b.Op && isSameExpr(a.X, b.X, depth-1)
	case *ast.Binary:
		b, ok := b.(*ast.Binary)
		return ok && a.Op == b.Op && isSameExpr(a.X, b.X, depth-1) && isSameExpr(a.Y, b.Y, depth-1)
	}
	return false
}

// asSizeof returns x if it is a sizeof expression, or nil.
func asSizeof(x ast.Expr) *ast.TypeQuery {
	if q, ok := ast.GetSourceExpr(x).(*ast.TypeQuery); ok && q.Query == ast.Sizeof {
		return q
	}
	return nil
}

// getCalleeSymbol returns the function or function pointer variable that x
// calls by name, or nil.
func getCalleeSymbol(x *ast.Call) *symtab.Symbol {
	if sym := x.Callee(); sym != nil {
		return sym
	}
	return getReferencedSymbol(x.Fun)
}

// formatType returns the quoted, unqualified name of t for a diagnostic.
func formatType(t *types.Type) string { return t.Unqualified().Quoted() }
