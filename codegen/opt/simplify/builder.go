package simplify

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
)

// The methods in this file are a folding instruction builder, for the rewrite rules. Each returns the
// simplest value for an operation, and appends to List only instructions that neither fold nor already exist.

func (s *simplifier) buildOp(op ir.Op, t ir.Type, x, y ir.Value) ir.Value {
	return s.simplifyPureInst(ir.Inst{Op: op, Type: t, Args: [3]ir.Value{x, y}}, ir.None)
}

func (s *simplifier) buildUnary(op ir.Op, t ir.Type, x ir.Value) ir.Value {
	return s.buildOp(op, t, x, ir.None)
}

func (s *simplifier) buildBinary(op ir.Op, x, y ir.Value) ir.Value {
	return s.buildOp(op, s.TypeOf(x), x, y)
}

// buildOffset builds op(x, y), as pointer arithmetic if flags has InBounds.
func (s *simplifier) buildOffset(flags ir.Flags, op ir.Op, x, y ir.Value) ir.Value {
	return s.simplifyPureInst(ir.Inst{Op: op, Type: s.TypeOf(x), Flags: flags & ir.InBounds, Args: [3]ir.Value{x, y}}, ir.None)
}

// buildWithConst builds op(x, n).
func (s *simplifier) buildWithConst(op ir.Op, x ir.Value, n int64) ir.Value {
	t := s.TypeOf(x)
	if op.Is(ir.Shift) {
		return s.buildOp(op, t, x, s.Const(ir.I32, n))
	}
	return s.buildOp(op, t, x, s.Const(t, n))
}

func (s *simplifier) buildCompare(c ir.Cond, x, y ir.Value) ir.Value {
	return s.simplifyPureInst(ir.Inst{Op: ir.Cmp, Type: ir.I32, Aux: uint8(c), Args: [3]ir.Value{x, y}}, ir.None)
}

func (s *simplifier) buildCompareConst(c ir.Cond, x ir.Value, n int64) ir.Value {
	return s.buildCompare(c, x, s.Const(s.TypeOf(x), n))
}

func (s *simplifier) buildSelect(c, x, y ir.Value) ir.Value {
	return s.simplifyPureInst(ir.Inst{Op: ir.Select, Type: s.TypeOf(x), Args: [3]ir.Value{c, x, y}}, ir.None)
}

// buildResize builds the truncation or zero extension of an integer to type t.
func (s *simplifier) buildResize(t ir.Type, x ir.Value) ir.Value {
	switch {
	case t == s.TypeOf(x):
		return x
	case t == ir.I32:
		return s.buildUnary(ir.Trunc, t, x)
	}
	return s.buildUnary(ir.Zext32, t, x)
}

// buildLoadExtension builds the extension that load applies to the low bits of x.
func (s *simplifier) buildLoadExtension(load *ir.Inst, x ir.Value) ir.Value {
	if load.Access() == ir.FullWidth {
		return x
	}
	return s.buildUnary(load.Access().ExtensionOp(), load.Type, s.buildResize(ir.I32, x))
}

// buildLoad loads an integer of a word size, which may alias any C type.
func (s *simplifier) buildLoad(address ir.Value, size int64) ir.Value {
	t, access := edit.AccessOfSize(size)
	return s.simplifyLoad(ir.Inst{Op: ir.Load, Type: t, Aux: uint8(access), Args: [3]ir.Value{address}}, ir.None)
}

// buildStore stores an integer of a word size, which may alias any C type.
func (s *simplifier) buildStore(address, x ir.Value, size int64) {
	t, access := edit.AccessOfSize(size)
	s.simplifyStore(ir.Inst{Op: ir.Store, Aux: uint8(access), Args: [3]ir.Value{address, s.buildResize(t, x)}}, ir.None)
}

// isAvailable reports whether a dominating instruction already computes in.
func (s *simplifier) isAvailable(in *ir.Inst) bool {
	v := *s.valueTable.findSlot(in)
	return v != ir.None && s.dom.Dominates(s.Insts[v].Block, s.ListBlock)
}
