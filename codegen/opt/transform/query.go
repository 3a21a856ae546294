package transform

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/objectsize"
)

// FoldQuery returns the value of __builtin_constant_p or __builtin_object_size, or None if it may yet
// become known. With isFinal, an operand that is not constant yet makes __builtin_constant_p false.
func (c *Context) FoldQuery(in *ir.Inst, isFinal bool) ir.Value {
	if in.Op == ir.IsConstant {
		op := c.Insts[in.Args[0]].Op
		if known := op == ir.Const || op == ir.WideConst; known || isFinal {
			return c.Bool(known)
		}
		return ir.None
	}
	q := c.NewSizeQuery(in)
	if size, ok := q.EvaluateExact(); ok {
		return c.Const(ir.I64, size)
	}
	return ir.None
}

// NewSizeQuery returns the query for an ObjectSize instruction.
func (c *Context) NewSizeQuery(in *ir.Inst) objectsize.Query {
	return objectsize.Query{Editor: &c.Editor, Unit: c.Analyses.Unit, Kind: ir.SizeQuery(in.Aux), Address: in.Args[0]}
}
