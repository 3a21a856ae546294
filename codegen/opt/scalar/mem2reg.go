// Package scalar has the passes that work on a function without regard to its loops or its callees.
package scalar

import (
	"zcc/codegen/opt/transform"
)

// mem2reg promotes variables to SSA values, with the SSA construction of Cytron et al.
//
//	setvar v1 #0
//	v2 = getvar.i32 #0    =>    return v1
//	return v2
type mem2reg struct{ *transform.Context }

// NewMem2Reg returns the pass.
func NewMem2Reg(c *transform.Context) transform.Pass { return &mem2reg{Context: c} }

func (p *mem2reg) Run() bool {
	p.SSA.PromoteVars()
	return true
}
