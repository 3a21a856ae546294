package sema

import (
	"zcc/ast"
	"zcc/constant"
)

func (c *Checker) checkObjectSize(call *builtinCall) ast.Expr {
	if !c.checkConstantArgument(call, 1, 0, 3) {
		return c.NewBadExpr(call.loc)
	}
	pointer, kind := call.args[0], call.args[1].(*ast.IntConst).Value.Lo
	if !ast.HasSideEffects(pointer) {
		if size, ok := c.computeRemainingSize(pointer, kind&1 != 0); ok {
			return c.newInt64Const(size, getSizeType(), call.loc)
		}
		if c.opts.Optimize {
			if kind&1 != 0 || call.name == ast.DynamicObjectSizeName {
				c.markBoundsQuery()
			}
			return c.newBuiltinCall(call, ast.ObjectSize, getSizeType(), call.args...)
		}
	}
	return c.newUnknownObjectSize(kind, call.loc)
}

func (c *Checker) newUnknownObjectSize(kind uint64, loc ast.Loc) ast.Expr {
	if kind&2 != 0 {
		return c.newInt64Const(0, getSizeType(), loc)
	}
	return c.newIntConst(constant.MaxInt(64, false), getSizeType(), loc)
}

// computeRemainingSize returns the bytes from a constant pointer to the end of its object
// or, if ofSubobject is set, of the member that it points into.
func (c *Checker) computeRemainingSize(pointer ast.Expr, ofSubobject bool) (int64, bool) {
	e := evaluator{c: c}
	a, ok := e.evaluatePointer(pointer)
	var end int64
	switch {
	case ok && a.String != nil:
		end = int64(len(a.String.Data))
	case ok && c.findObjectDefinition(a.Sym) != nil && c.findObjectDefinition(a.Sym).Data != nil:
		end = c.findObjectDefinition(a.Sym).Data.Size
	case ok && a.Sym != nil && a.Sym.IsObject() && a.Sym.Type.IsComplete() && !a.Sym.Type.IsVLA() &&
		!(a.Sym.Type.IsRecord() && a.Sym.Type.Tag.Flexible):
		end = a.Sym.Type.Size()
	default:
		return 0, false
	}
	if member := findBoundedSubobject(pointer); ofSubobject && member != nil {
		// An address outside the member was derived to reach the enclosing object, as in container_of.
		if start, ok := e.evaluateLvalue(member); ok && a.Addend >= start.Addend {
			if memberEnd := start.Addend + member.Type().Size(); member.Type().IsArray() || a.Addend < memberEnd {
				end = min(end, memberEnd)
			}
		}
	}
	if a.Addend < 0 {
		return 0, true
	}
	return max(end-a.Addend, 0), true
}

// findBoundedSubobject returns the innermost member or matrix row that a pointer was derived from. It
// returns nil if there is none, or if that may extend past its type.
func findBoundedSubobject(x ast.Expr) ast.Expr {
	for {
		switch n := x.(type) {
		case *ast.Member:
			if ast.MayExtendPastType(n) {
				return nil
			}
			return n
		case *ast.Convert:
			if row, ok := ast.GetDecayedArray(n).(*ast.Index); ok && ast.GetDecayedArray(row.X) != nil && !row.Typ.IsVLA() {
				return row
			}
			x = n.X
		case *ast.Unary:
			x = n.X
		case *ast.Index:
			x = n.X
		case *ast.Binary:
			x = n.X
		default:
			return nil
		}
	}
}

// markBoundsQuery records that the current function needs the bounds of the members whose address it takes.
func (c *Checker) markBoundsQuery() {
	if c.function.def != nil {
		c.function.def.Sym.EditAttrs().QueriesBounds = true
	}
}
