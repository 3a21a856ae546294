package scalar

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/transform"
)

// builtinFolder lowers the calls of __builtin_constant_p that remain after inlining.
//
//	v2 = isconstant.i32 v1    =>    0
type builtinFolder struct{ *transform.Context }

// NewFoldBuiltins returns the pass.
func NewFoldBuiltins(c *transform.Context) transform.Pass { return &builtinFolder{Context: c} }

func (p *builtinFolder) Run() bool {
	changed := false
	for _, b := range p.Order {
		for _, v := range p.Blocks[b].Insts {
			if in := p.Insts[v]; in.Op == ir.IsConstant {
				in.Args[0] = p.Resolve(in.Args[0])
				p.Replace(v, p.FoldQuery(&in, true))
				changed = true
			}
		}
	}
	if changed {
		p.EliminateDeadCode()
	}
	return changed
}
