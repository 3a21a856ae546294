package ipo

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
)

// FunctionAttrs implements function attribute inference (IPA pure/const analysis). It determines whether a
// function is const, pure or noreturn, and whether it may fail to terminate. The inliner copies the
// results to the calls of the function.
//
//	int f(int *p) { return *p; }    =>    calls of f are pure
type FunctionAttrs struct {
	*transform.Context
	// Node is the function's node, which must have been saved.
	Node *Node
}

// Run changes only the summary.
func (p *FunctionAttrs) Run() bool {
	s, rank, alias := &p.Node.summary, p.Analyses.Dominators().RPONumber, p.Analyses.Alias()
	traits, returns := ir.CallConst|ir.CallPure, false
	for _, b := range p.Order {
		for _, succ := range p.Blocks[b].Succs {
			s.mayLoop = s.mayLoop || rank[succ] <= rank[b]
		}
		returns = returns || p.Terminator(b).Op == ir.Return
		for _, v := range p.Blocks[b].Insts {
			if traits == 0 {
				break
			}
			in := &p.Insts[v]
			traits &= p.getAllowedTraits(in, alias)
			s.mayLoop = s.mayLoop || in.Op == ir.Call && !p.IsSideEffectFree(in)
		}
	}
	if s.traits = traits; !returns {
		s.traits = ir.CallNoReturn
	}
	return false
}

// getAllowedTraits returns which of CallConst and CallPure a function that contains in can have.
func (p *FunctionAttrs) getAllowedTraits(in *ir.Inst, alias *analysis.Alias) ir.CallTraits {
	switch {
	case in.Flags&ir.Volatile != 0:
		return 0
	case in.Op == ir.Load:
		if object := alias.ObjectOf(in.Args[0]); object.Kind() != analysis.SlotObject && !alias.IsReadOnly(object) {
			return ir.CallPure
		}
	case in.Op == ir.Store, in.Op == ir.Zero, in.Op == ir.Copy:
		if alias.ObjectOf(in.Args[0]).Kind() != analysis.SlotObject {
			return 0
		}
		if in.Op == ir.Copy {
			return ir.CallPure
		}
	case in.Op == ir.Call:
		return p.MemoryTraits(in)
	case in.Op.Is(ir.Terminator) && in.Op.Is(ir.WritesMemory), in.Op == ir.FrameAddr, in.Op == ir.ReturnAddr,
		in.HasSideEffect() && !in.Op.Is(ir.Terminator|ir.Lifetime):
		return 0
	}
	return ir.CallConst | ir.CallPure
}
