package warn

import (
	"zcc/ast"
	"zcc/source"
	"zcc/symtab"
)

// This file checks operator precedence (-Wparentheses) and expressions in
// boolean contexts (-Wint-in-bool-context, -Waddress).

// checkPrecedence reports operands of x whose precedence is commonly misread.
func (c *Checker) checkPrecedence(x *ast.Binary) {
	if x.Op < ast.Shl || x.Op == ast.LogAnd || x.Op == ast.Comma {
		return
	}
	for _, operand := range [...]ast.Expr{x.X, x.Y} {
		inner, ok := getUnparenthesized(operand).(*ast.Binary)
		if !ok || !needsParentheses(x.Op, inner.Op) {
			continue
		}
		m := warnPrecedence
		if x.Op.IsComparison() {
			m = warnChainedComparison
		}
		d := c.reportAt(m, inner, inner.Op, x.Op)
		suggestParentheses(d.AddNote(noteParenthesize, inner.At, inner.Op), inner.Range())
	}
	not, ok := getUnparenthesized(x.X).(*ast.Unary)
	if !ok || not.Op != ast.Not || isBoolean(x.Y) {
		return
	}
	m := warnNotOperand
	switch {
	case x.Op == ast.BitAnd || x.Op == ast.BitOr:
	case x.Op.IsComparison() && !isBoolean(not.X) && !isZero(x.Y):
		m = warnNotCompared
	default:
		return
	}
	d := c.reportAt(m, not, x.Op)
	suggestParentheses(d.AddNote(noteParenthesizeNegation, not.At), source.Range{Start: not.X.Range().Start, End: x.Y.Range().End})
}

// needsParentheses reports whether inner, as an operand of outer, should be
// parenthesized for clarity.
func needsParentheses(outer, inner ast.Op) bool {
	additive := inner == ast.Add || inner == ast.Sub
	switch outer {
	case ast.Shl, ast.Shr:
		return additive
	case ast.BitAnd, ast.BitXor, ast.BitOr:
		return additive || inner.IsComparison() || ast.BitAnd <= inner && inner < outer
	case ast.LogOr:
		return inner == ast.LogAnd
	}
	return inner.IsComparison()
}

// checkTruthValue checks an expression that is compared with zero.
func (c *Checker) checkTruthValue(x ast.Expr) {
	if assign, ok := getUnparenthesized(x).(*ast.Assign); ok && assign.Op == ast.NoOp {
		d := c.reportAt(warnAssignmentAsCondition, assign)
		d.AddNote(noteSuggestComparison, assign.At).AddFixIt(makeTokenRange(assign.At, "="), "==")
		suggestParentheses(d.AddNote(noteParenthesize, assign.At, "="), assign.Range())
		return
	}
	if x.Pos().InMacro() || x.Range().Start.InMacro() {
		return
	}
	switch n := x.(type) {
	case *ast.Ref, *ast.Call:
		c.checkZeroTest(x)
	case *ast.Binary:
		if n.Op == ast.Mul {
			c.reportAtOperator(warnIntInBoolContext, n, n.Op, ast.LogAnd)
		} else if n.Op == ast.Shl && n.Typ.IsSigned() {
			c.reportAtOperator(warnIntInBoolContext, n, n.Op, ast.Less)
		}
	case *ast.Conditional:
		a, _ := n.Then.(*ast.IntConst)
		if b, _ := n.Else.(*ast.IntConst); a != nil && b != nil && min(a.Value.Lo, b.Value.Lo) > 0 && max(a.Value.Lo, b.Value.Lo) > 1 {
			c.reportAt(warnConditionalAlwaysTrue, n)
		}
	case *ast.Convert, *ast.Unary:
		// A macro may legitimately test any argument.
		if !c.isMacroArgument(x) {
			c.checkNeverNull(x, true)
		}
	}
}

// checkZeroTest checks an operand that is tested for equality with zero.
func (c *Checker) checkZeroTest(x ast.Expr) {
	c.checkNonNullComparison(x)
	c.checkStringComparison(x)
}

// checkNeverNull reports a null test of an address that is never null. outcome
// is the test's constant result.
func (c *Checker) checkNeverNull(x ast.Expr, outcome bool) {
	switch object := getAddressedOperand(x).(type) {
	case *ast.Ref:
		if sym := object.Sym; !sym.Is(symtab.Weak | symtab.WeakRef) {
			d := c.reportAt(warnNeverNull, x, sym.Name(), outcome)
			if sym.Kind == symtab.Function && getDecayedOperand(x) != nil {
				d.AddNote(noteSuggestCall, x.Pos(), sym.Name()).AddInsertion(object.End, "()")
			}
		}
	case *ast.Member:
		if object.Typ.IsArray() {
			c.reportAt(warnNeverNull, x, object.Field.Name(), outcome)
		}
	}
}
