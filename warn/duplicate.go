package warn

import (
	"slices"

	"zcc/ast"
	"zcc/constant"
	"zcc/diag"
	"zcc/types"
)

// This file finds repeated code by structural comparison: -Wduplicated-cond,
// -Wduplicated-branches and -Wlogical-op.

// maxComparedConditions is the number of earlier conditions of an else-if chain
// with which each is compared, which keeps the check linear.
const maxComparedConditions = 64

// checkDuplicatedCondAndBranches checks the else-if chain that starts at s.
func (c *Checker) checkDuplicatedCondAndBranches(s *ast.If) {
	if !c.isAnyEnabled(diag.WDuplicatedCond, diag.WDuplicatedBranches) || c.hasParseErrors() {
		return
	}
	var earlier []ast.Expr
	for ; s != nil; s, _ = s.Else.(*ast.If) {
		if isSameStmt(s.Then, s.Else, maxQueryDepth) && !s.At.InMacro() {
			c.diags.Report(warnDuplicatedBranches, s.At, "if")
		}
		if ast.HasSideEffects(s.Cond) {
			earlier = nil
		} else if !isConstant(s.Cond) {
			if i := slices.IndexFunc(earlier, func(x ast.Expr) bool { return isSameExpr(x, s.Cond, maxQueryDepth) }); i >= 0 {
				c.reportAt(warnDuplicatedCondition, s.Cond).AddNote(notePreviousCondition, earlier[i].Pos()).AddRange(earlier[i].Range())
			}
			earlier = append(earlier[max(0, len(earlier)+1-maxComparedConditions):], s.Cond)
		}
	}
}

func (c *Checker) checkDuplicatedArms(x *ast.Conditional) {
	if c.isAnyEnabled(diag.WDuplicatedBranches) && x.Then != nil && !x.At.InMacro() && isSameExprWithSideEffects(x.Then, x.Else, maxQueryDepth) {
		c.reportAt(warnDuplicatedBranches, x, "?:")
	}
}

// isSameStmt reports whether a and b are equal, non-empty sequences of simple
// statements.
func isSameStmt(a, b ast.Stmt, depth int) bool {
	if depth == 0 {
		return false
	}
	switch a := a.(type) {
	case *ast.Block:
		b, ok := b.(*ast.Block)
		return ok && len(a.Stmts) > 0 && slices.EqualFunc(a.Stmts, b.Stmts, func(a, b ast.Stmt) bool { return isSameStmt(a, b, depth-1) })
	case *ast.ExprStmt:
		b, ok := b.(*ast.ExprStmt)
		return ok && isSameExprWithSideEffects(a.X, b.X, depth)
	case *ast.Return:
		b, ok := b.(*ast.Return)
		return ok && a.X != nil && b.X != nil && isSameExprWithSideEffects(a.X, b.X, depth)
	}
	return false
}

// isSameExprWithSideEffects is isSameExpr extended to assignments, increments and calls.
func isSameExprWithSideEffects(a, b ast.Expr, depth int) bool {
	a, b = ast.GetSourceExpr(a), ast.GetSourceExpr(b)
	if depth == 0 || a.Pos().InMacro() || b.Pos().InMacro() {
		return false
	}
	isSame := func(a, b ast.Expr) bool { return isSameExprWithSideEffects(a, b, depth-1) }
	switch a := a.(type) {
	case *ast.Assign:
		b, ok := b.(*ast.Assign)
		return ok && a.Op == b.Op && isSame(a.X, b.X) && isSame(a.Y, b.Y)
	case *ast.Unary:
		b, ok := b.(*ast.Unary)
		return ok && a.Op == b.Op && isSame(a.X, b.X)
	case *ast.Call:
		b, ok := b.(*ast.Call)
		return ok && isSame(a.Fun, b.Fun) && slices.EqualFunc(a.Args, b.Args, isSame)
	case *ast.StringLit:
		b, ok := b.(*ast.StringLit)
		return ok && a.Data == b.Data
	}
	return isSameExpr(a, b, depth)
}

// checkLogicalOperands reports a && or || whose operands are equal, whose right
// operand is a constant bit mask, or whose result is constant.
func (c *Checker) checkLogicalOperands(x *ast.Binary) {
	if !c.isAnyEnabled(diag.WLogicalOp) || x.At.InMacro() || isConstant(x.X) {
		return
	}
	if k, ok := x.Y.(*ast.IntConst); ok {
		if k.Value.Lo > 1 && !k.At.InMacro() && !isBoolean(x.X) {
			c.reportAtOperator(warnLogicalConstant, x, x.Op)
		}
		return
	}
	if isSameExpr(x.X, x.Y, maxQueryDepth) {
		c.reportAtOperator(warnLogicalEqualOperands, x, x.Op)
		return
	}
	left, leftBound := asConstantComparison(x.X)
	right, rightBound := asConstantComparison(x.Y)
	if left == nil || right == nil || !types.AreCompatibleUnqualified(leftBound.Typ, rightBound.Typ) || !isSameExpr(left.X, right.X, maxQueryDepth) {
		return
	}
	// Both comparisons are constant between their bounds, so the bounds and
	// their neighbors cover every outcome.
	t, isOr := leftBound.Typ, x.Op == ast.LogOr
	for _, bound := range [...]constant.Int{leftBound.Value, rightBound.Value} {
		for delta := int64(-1); delta <= 1; delta++ {
			value := bound.Add(constant.FromInt64(delta)).Wrap(t.Width(), t.IsSigned())
			if left.Op.EvaluateComparison(value.Cmp(leftBound.Value, t.IsSigned())) != isOr && right.Op.EvaluateComparison(value.Cmp(rightBound.Value, t.IsSigned())) != isOr {
				return
			}
		}
	}
	c.reportAtOperator(warnLogicalTautology, x, x.Op, isOr)
}

// asConstantComparison returns x and its right operand if x compares an integer
// with a constant, or else nils.
func asConstantComparison(x ast.Expr) (*ast.Binary, *ast.IntConst) {
	if comparison, ok := x.(*ast.Binary); ok && comparison.Op.IsComparison() {
		if k, ok := comparison.Y.(*ast.IntConst); ok && k.Typ.IsInteger() {
			return comparison, k
		}
	}
	return nil, nil
}
