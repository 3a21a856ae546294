package warn

import (
	"zcc/ast"
	"zcc/diag"
	"zcc/symtab"
	"zcc/types"
)

// This file holds the AST traversal that dispatches the expression checks, and
// the checks of subscripts (-Warray-bounds), sizeof divisions and casts.

// visitFullExpr checks a full expression (C17 6.8p4), which may be nil.
func (c *Checker) visitFullExpr(x ast.Expr) {
	if c.needsExprChecks && x != nil && c.isErrorFree(x) {
		startIndex := len(c.modifiedVariables)
		c.visitExpr(x)
		c.checkSequencing(x, c.modifiedVariables[startIndex:])
		c.modifiedVariables = c.modifiedVariables[:startIndex]
	}
}

// visitExpr checks x and its subexpressions.
func (c *Checker) visitExpr(x ast.Expr) {
	switch x := x.(type) {
	case *ast.IntConst:
		if x.From != nil {
			c.checkEnumConversion(x, x.From)
			c.visitExpr(x.From)
		}
	case *ast.FloatConst:
		c.visitExpr(x.From)
	case *ast.Convert:
		c.checkEnumConversion(x, x.X)
		c.checkFunctionCast(x)
		c.checkCastAlignment(x)
		c.visitExpr(x.X)
	case *ast.Member:
		c.visitExpr(x.X)
	case *ast.Index:
		c.visitIndex(x, false)
	case *ast.Unary:
		c.visitUnary(x)
	case *ast.Binary:
		c.visitBinary(x)
	case *ast.Assign:
		if c.recordModification(x.X); x.Op == ast.NoOp {
			c.checkConversion(x.Y)
		} else {
			c.checkCompoundAssignment(x)
		}
		c.visitExpr(x.X)
		c.visitExpr(x.Y)
	case *ast.Conditional:
		// In "a * b ?: c" the product is also the result.
		if _, isBinary := x.Cond.(*ast.Binary); x.Then != nil || !isBinary {
			c.checkTruthValue(x.Cond)
		}
		c.checkDuplicatedArms(x)
		c.checkConditionalSigns(x)
		c.visitExpr(x.Cond)
		value, isKnown := evaluateCondition(x.Cond)
		c.visitBranch(isKnown && !value, func() { c.visitExpr(x.Then) })
		c.visitBranch(isKnown && value, func() { c.visitExpr(x.Else) })
	case *ast.Call:
		c.checkCall(x)
		c.visitExpr(x.Fun)
		c.visitExprs(x.Args)
	case *ast.BuiltinCall:
		c.checkBuiltinCall(x)
		c.visitExprs(x.Args)
	case *ast.CompoundLit:
		if x.Sym.Storage == symtab.Automatic {
			c.visitInitializer(x.Init)
		}
	case *ast.StmtExpr:
		if c.def != nil {
			c.visitBlock(x.Body)
			c.visitFullExpr(x.Result)
		}
	case *ast.WithBounds:
		c.visitExpr(x.X)
	case *ast.TypeQuery:
		c.visitBranch(true, func() { c.visitExpr(x.X) })
	}
}

func (c *Checker) visitExprs(list []ast.Expr) {
	for _, x := range list {
		c.visitExpr(x)
	}
}

func (c *Checker) visitUnary(x *ast.Unary) {
	switch {
	case x.Op == ast.Not:
		c.checkTruthValue(x.X)
	case x.Op == ast.BitNot && isBoolean(x.X):
		c.reportAt(warnBoolComplement, x).AddNote(noteSuggestLogicalNot, x.At).AddFixIt(makeTokenRange(x.At, "~"), "!")
	case x.Op.IsIncrement():
		if c.recordModification(x.X); x.Typ.IsBool() {
			c.reportAt(warnBoolIncrement, x, x.Op)
		}
	case x.Op == ast.Deref:
		c.checkTypePunning(x.X)
	case x.Op == ast.AddrOf:
		if element, ok := x.X.(*ast.Index); ok {
			c.visitIndex(element, true)
			return
		}
	}
	c.visitExpr(x.X)
}

func (c *Checker) visitBinary(x *ast.Binary) {
	c.checkPrecedence(x)
	c.checkDoublePromotion(x.X)
	c.checkDoublePromotion(x.Y)
	c.checkOperandSigns(x)
	skipsRight := false
	switch x.Op {
	case ast.Comma:
		c.checkDiscarded(x.X, warnCommaNoEffect)
	case ast.LogAnd, ast.LogOr:
		c.checkTruthValue(x.X)
		c.checkTruthValue(x.Y)
		c.checkLogicalOperands(x)
		value, isKnown := evaluateCondition(x.X)
		skipsRight = isKnown && value == (x.Op == ast.LogOr)
	case ast.Div:
		c.checkSizeofDivision(x)
	case ast.Shl:
		if k, ok := x.X.(*ast.IntConst); ok && k.Value.IsNeg(k.Typ.IsSigned()) && c.deadCodeDepth == 0 {
			c.reportAtOperator(warnShiftNegative, x)
		}
	default:
		if x.Op.IsComparison() && c.deadCodeDepth == 0 {
			c.checkComparison(x)
		}
	}
	c.visitExpr(x.X)
	c.visitBranch(skipsRight, func() { c.visitExpr(x.Y) })
}

// visitIndex checks a subscript. If addressOnly is set, the index may be one
// past the end.
func (c *Checker) visitIndex(x *ast.Index, addressOnly bool) {
	c.visitExpr(x.X)
	c.visitExpr(x.Index)
	k, constant := ignoreImplicitCasts(x.Index).(*ast.IntConst)
	if !constant {
		if ast.GetSourceExpr(x.Index).Type().IsPlainChar() {
			c.reportAt(warnCharSubscript, x.Index)
		}
		return
	}
	array := getDecayedOperand(x.X)
	if array == nil || c.deadCodeDepth > 0 || array.Type().Len < 0 || x.At.InMacro() {
		return
	}
	if array.Type().Len == 0 {
		if member, ok := array.(*ast.Member); ok && !addressOnly && !x.Typ.IsArray() && isInteriorMember(member) {
			c.reportAt(warnZeroLengthIndex, x, member.Field.Name()).AddNote(noteDeclaredHere, member.Field.Pos, member.Field.Name())
		}
		return
	}
	var d *diag.Diagnostic
	switch t, n := array.Type(), k.Value.Lo; {
	case k.Value.IsNeg(k.Typ.IsSigned()):
		d = c.reportAt(warnIndexBelow, k, k.Value.Text(true), t.Quoted())
	case (n > uint64(t.Len) || n == uint64(t.Len) && !addressOnly) && !isTrailingArray(array):
		d = c.reportAt(warnIndexAbove, k, k.Value.Text(false), t.Quoted())
	}
	if sym := getReferencedSymbol(array); sym != nil {
		addDeclarationNote(d, sym)
	} else if member, ok := array.(*ast.Member); ok {
		d.AddNote(noteDeclaredHere, member.Field.Pos, member.Field.Name())
	}
}

// getRecordType returns the structure or union type of which x is a member.
func getRecordType(x *ast.Member) *types.Type {
	if x.Arrow {
		return x.X.Type().Elem
	}
	return x.X.Type()
}

// isInteriorMember reports whether a member that occupies storage follows x in
// its structure.
func isInteriorMember(x *ast.Member) bool {
	record := getRecordType(x)
	last := &record.Tag.Fields[len(record.Tag.Fields)-1]
	return record.Kind == types.Struct && last != x.Field && last.Offset+last.Type.Size() > x.Field.Offset
}

// isTrailingArray reports whether array is the last member of a union or of an
// object of unknown size, and so may be used as a flexible array member.
func isTrailingArray(array ast.Expr) bool {
	for x := array; ; {
		member, ok := x.(*ast.Member)
		if !ok {
			return x != array && getReferencedSymbol(x) == nil
		}
		record := getRecordType(member)
		if fields := record.Tag.Fields; record.Kind == types.Struct && member.Field != &fields[len(fields)-1] {
			return false
		}
		if x = member.X; member.Arrow || record.Kind == types.Union {
			return true
		}
	}
}

// checkSizeofDivision reports the "sizeof a / sizeof a[0]" idiom applied to a
// pointer or with the wrong element type.
func (c *Checker) checkSizeofDivision(x *ast.Binary) {
	dividend, divisor := asSizeof(x.X), asSizeof(x.Y)
	if dividend == nil || divisor == nil || c.deadCodeDepth > 0 {
		return
	}
	// Byte arrays and multidimensional arrays are often divided by another size
	// intentionally.
	if elem := dividend.Of.Elem; dividend.Of.IsArray() && dividend.X != nil && !elem.IsArray() && elem.Size() > 1 {
		if divisor.Of.Size() != elem.Size() && getUnparenthesized(x.Y) != nil && !x.At.InMacro() {
			c.reportAtOperator(warnSizeofElement, x, formatType(elem), formatType(divisor.Of))
		}
	}
	if !dividend.Of.IsPointer() || !types.AreCompatibleUnqualified(dividend.Of.Elem, divisor.Of) {
		return
	}
	// An array parameter is already reported by -Wsizeof-array-argument.
	if sym := getReferencedSymbol(dividend.X); sym == nil {
		c.reportAtOperator(warnSizeofDivision, x, formatType(dividend.Of))
	} else if !sym.Is(symtab.Adjusted) {
		addDeclarationNote(c.reportAtOperator(warnSizeofDivision, x, formatType(dividend.Of)), sym)
	}
}

// checkEnumConversion reports result if it is an implicit conversion of x to a
// different enumeration type.
func (c *Checker) checkEnumConversion(result, x ast.Expr) {
	if to := result.Type(); to.Kind == types.Enum && result.Header().Is(ast.Implicit) {
		if from := getEnumTag(x); from != nil && from != to.Tag {
			c.reportAt(warnEnumConversion, x, formatType(from.Type), formatType(to))
		}
	}
}

// checkFunctionCast reports a cast between function pointer types with
// incompatible parameter or return types. As in gcc, void (*)(void) matches any
// function type, and all pointer types match.
func (c *Checker) checkFunctionCast(x *ast.Convert) {
	from, to := x.X.Type(), x.Typ
	if x.Is(ast.Implicit) || !from.IsPointer() || !to.IsPointer() || !from.Elem.IsFunction() || !to.Elem.IsFunction() {
		return
	}
	if !isGenericFunction(from.Elem) && !isGenericFunction(to.Elem) && !areCallCompatible(from.Elem, to.Elem) {
		c.reportAt(warnFunctionCast, x, formatType(from), formatType(to))
	}
}

func isGenericFunction(t *types.Type) bool {
	return t.Elem.IsVoid() && t.Signature.Prototype && len(t.Signature.Params) == 0
}

func areCallCompatible(f, g *types.Type) bool {
	a, b := f.Signature, g.Signature
	if !areABICompatible(f.Elem, g.Elem) {
		return false
	}
	if !a.Prototype || !b.Prototype {
		return true
	}
	for i := range min(len(a.Params), len(b.Params)) {
		if !areABICompatible(a.Params[i].Type, b.Params[i].Type) {
			return false
		}
	}
	return len(a.Params) == len(b.Params) || a.Variadic && len(a.Params) < len(b.Params) || b.Variadic && len(b.Params) < len(a.Params)
}

func areABICompatible(a, b *types.Type) bool {
	return a.IsPointer() && b.IsPointer() || a.IsInteger() && b.IsInteger() && a.Size() == b.Size() || types.AreCompatibleUnqualified(a, b)
}
