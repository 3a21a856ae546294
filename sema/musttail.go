package sema

import "zcc/ast"

// applyReturnAttributes applies the attributes of the return statement n.
func (c *Checker) applyReturnAttributes(n *ast.Return, attrs *Attributes) {
	for a := range attrs.iterateUnapplied {
		if a.spec.kind != attrMustTail {
			c.reportMisplacedAttribute(a, "this statement")
		} else if reason := c.findTailCallObstacle(n.X); reason == "" {
			n.MustTail = true
		} else if n.X == nil || !n.X.Type().IsInvalid() {
			c.Report(errMustTail, n.At, reason)
		}
	}
}

// findTailCallObstacle returns the reason why returning x cannot be a tail call, or "".
func (c *Checker) findTailCallObstacle(x ast.Expr) string {
	call, isCall := x.(*ast.Call)
	switch {
	case !isCall:
		return "the operand of 'return' is not a call with the result type of the caller"
	case c.function.def.Type.Signature.Microsoft || call.Fun.Type().Elem.Signature.Microsoft:
		return "the caller or the callee has the attribute 'ms_abi'"
	}
	for guard := c.function.guard; guard != nil; guard = guard.Outer {
		if guard.Cleanup != nil {
			return "a 'cleanup' function must run after the call"
		}
	}
	return ""
}
