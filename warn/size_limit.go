package warn

import (
	"math/bits"

	"zcc/ast"
	"zcc/diag"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

var (
	warnAlloca         = &diag.Message{Class: diag.Warning, Flag: diag.WAlloca, InSystemMacros: true, Format: "use of 'alloca'"}
	warnAllocaTooLarge = &diag.Message{Class: diag.Warning, Flag: diag.WAllocaLargerThan, InSystemMacros: true, Format: "the argument of 'alloca' %s the limit of %d bytes"}
	warnVLATooLarge    = &diag.Message{Class: diag.Warning, Flag: diag.WVLALargerThan, Format: "the size of the variable length array %s the limit of %d bytes"}
	warnObjectTooLarge = &diag.Message{Class: diag.Warning, Flag: diag.WLargerThan, Format: "size of '%s' is %d bytes, which exceeds the limit of %d bytes"}
)

// A sizeChecker enforces the size limits on one function's objects and dynamic stack allocations.
// It has no value ranges. To avoid false positives, it assumes that a variable that the function
// compares or assigns is within the limit.
type sizeChecker struct {
	*Checker
	constrainedVariables map[*symtab.Symbol]bool
}

func (c *Checker) checkFunctionSizes(def *ast.FuncDef) {
	if !c.isAnyEnabled(diag.WAlloca, diag.WAllocaLargerThan, diag.WVLALargerThan, diag.WLargerThan) {
		return
	}
	s := sizeChecker{c, map[*symtab.Symbol]bool{}}
	ast.Inspect(def.Body, s.findConstraints)
	ast.Inspect(def.Body, s.checkNode)
}

func (c *Checker) checkGlobalSizes(unit *ast.Unit) {
	if c.isAnyEnabled(diag.WLargerThan) {
		for _, sym := range unit.Symbols.Globals {
			c.checkObjectSize(sym)
		}
	}
}

func (c *Checker) checkObjectSize(sym *symtab.Symbol) {
	if !sym.IsObject() || !sym.Type.IsComplete() || sym.Type.IsVLA() {
		return
	}
	if size, limit := sym.Type.Size(), c.diags.SizeLimit(warnObjectTooLarge, sym.Pos); size > limit {
		c.diags.Report(warnObjectTooLarge, sym.Pos, sym.Name(), size, limit)
	}
}

func (s *sizeChecker) findConstraints(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Binary:
		if n.Op.IsComparison() {
			ast.Inspect(n, s.markConstrained)
			return false
		}
	case *ast.Assign:
		s.markConstrained(n.X)
	case *ast.Decl:
		s.constrainedVariables[n.Sym] = n.Init != nil
	case *ast.Switch:
		ast.Inspect(n.Tag, s.markConstrained)
	}
	return true
}

func (s *sizeChecker) markConstrained(node ast.Node) bool {
	if ref, ok := node.(*ast.Ref); ok {
		s.constrainedVariables[ref.Sym] = true
	}
	return true
}

func (s *sizeChecker) checkNode(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.IntConst:
		return false // the operand of sizeof is not evaluated
	case *ast.BuiltinCall:
		if n.Op == ast.Alloca {
			s.diags.Report(warnAlloca, n.Pos())
			s.checkAllocation(warnAllocaTooLarge, n.Pos(), s.computeUpperBound(n.Args[0]), isConstant(n.Args[0]))
		}
	case *ast.Decl:
		if n.Sym.IsObject() && n.Sym.Type.IsVLA() {
			s.checkAllocation(warnVLATooLarge, n.Sym.Pos, s.computeArrayBound(n.Sym.Type, n.Bounds), false)
		} else if n.Sym.Linkage == symtab.NoLinkage {
			s.checkObjectSize(n.Sym)
		}
	}
	return true
}

func (s *sizeChecker) checkAllocation(m *diag.Message, pos source.Pos, size uint64, isExact bool) {
	limit := s.diags.SizeLimit(m, pos)
	switch {
	case limit == diag.NoSizeLimit || size <= uint64(limit):
	case isExact:
		s.diags.Report(m, pos, "exceeds", limit)
	default:
		s.diags.Report(m, pos, "may exceed", limit)
	}
}

// computeArrayBound returns an upper bound in bytes for a type whose variable lengths are in bounds.
func (s *sizeChecker) computeArrayBound(t *types.Type, bounds []ast.Bound) uint64 {
	size := uint64(1)
	for ; t.IsVLA(); t = t.Elem {
		if t.Bound == nil {
			size = multiplySaturating(size, uint64(t.Len))
			continue
		}
		for _, bound := range bounds {
			if bound.Var != nil && t.Bound.Var == bound.Var {
				size = multiplySaturating(size, s.computeUpperBound(bound.Len))
			}
		}
	}
	return multiplySaturating(size, uint64(t.Size()))
}

// computeUpperBound returns the largest value of the integer x, counting a constrained variable as 1.
func (s *sizeChecker) computeUpperBound(x ast.Expr) uint64 {
	typeBound := ^uint64(0)
	if t := x.Type(); t.IsInteger() && t.IsUnsigned() && t.Size() < 8 {
		typeBound = 1<<(8*t.Size()) - 1
	}
	switch n := x.(type) {
	case *ast.IntConst:
		return n.Value.Lo
	case *ast.Convert:
		return min(typeBound, s.computeUpperBound(n.X))
	case *ast.Conditional:
		return 1 // the condition is assumed to clamp the value
	case *ast.Binary:
		left, right := s.computeUpperBound(n.X), s.computeUpperBound(n.Y)
		switch n.Op {
		case ast.Add:
			return min(typeBound, max(left+right, left, right))
		case ast.Mul:
			return min(typeBound, multiplySaturating(left, right))
		case ast.BitAnd, ast.Rem:
			return min(left, right)
		case ast.Div:
			return left / max(right, 1)
		case ast.Shr:
			return left >> right
		}
		return left
	}
	bound := typeBound
	ast.Inspect(x, func(node ast.Node) bool {
		if ref, ok := node.(*ast.Ref); ok && s.constrainedVariables[ref.Sym] {
			bound = 1
		}
		return true
	})
	return bound
}

func multiplySaturating(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return ^uint64(0)
}
