package scalar

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/transform"
)

// reg2mem assigns each Var a separate stack slot. It replaces mem2reg in the -O0 pipeline: no Vars remain for later
// passes, and a debugger can still read and assign every variable.
//
//	setvar v1 #0              store $0 v1
//	v2 = getvar.i32 #0   =>   v2 = load.i32 $0
type reg2mem struct{ *transform.Context }

// NewReg2Mem returns the pass.
func NewReg2Mem(c *transform.Context) transform.Pass { return reg2mem{c} }

func (p reg2mem) Run() bool {
	firstSlot := ir.SlotID(len(p.Slots))
	for _, variable := range p.Vars {
		size := variable.Type.Size()
		p.NewSlot(ir.Slot{Size: int64(size), Align: int32(min(size, 16))})
	}
	for _, b := range p.Order {
		for _, v := range p.Blocks[b].Insts {
			in := p.Insts[v]
			if in.Op != ir.GetVar && in.Op != ir.SetVar {
				continue
			}
			address := p.SlotAddress(firstSlot + ir.SlotID(in.Imm))
			if in.Op == ir.GetVar {
				in.Op, in.Args = ir.Load, [3]ir.Value{address}
			} else {
				in.Op, in.Args = ir.Store, [3]ir.Value{address, in.Args[0]}
			}
			in.Imm = 0
			p.Insts[v] = in
		}
	}
	for i := range p.Locals {
		if local := &p.Locals[i]; local.Storage == ir.InVar {
			local.Storage, local.Index = ir.InSlot, int32(firstSlot)+local.Index
		}
	}
	p.Vars = p.Vars[:0]
	p.EliminateDeadCode()
	return true
}
