package ipo

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/edit"
	"zcc/codegen/opt/transform"
)

// A functionSummary holds the properties of a body that the inliner's cost model reads.
//
//	int f(int x) { return x ? g() : 0; }    size 4, and parameter 0 is a condition
type functionSummary struct {
	size            int32 // estimated machine instructions
	frameSize       int64 // total bytes of the slots
	traits          ir.CallTraits
	mayLoop         bool
	readsVarargs    bool
	hasIndirectJump bool
	hasDynamicFrame bool // allocates on the stack at run time, or takes the address of its frame
	isRecursive     bool // calls itself directly
	// conditionParams has a bit for each parameter that decides a branch, is a divisor or is called, so
	// that a constant argument would enable folding.
	conditionParams uint32
}

// A globalReference is a function's uses of one global.
type globalReference struct {
	ref       ir.Ref
	callCount int32
	usage     analysis.AccessFlags
}

// computeSummary summarizes f, except for its traits.
func computeSummary(f *edit.Editor) functionSummary {
	var s functionSummary
	for _, slot := range f.Slots {
		s.frameSize += slot.Size
	}
	for _, b := range f.Order {
		for _, v := range f.Blocks[b].Insts {
			in := &f.Insts[v]
			s.size += int32(f.EstimateSize(in))
			switch in.Op {
			case ir.IndirectJump:
				s.hasIndirectJump = true
			case ir.VaStart:
				s.readsVarargs = true
			case ir.Alloca, ir.FrameAddr, ir.ReturnAddr:
				s.hasDynamicFrame = true
			case ir.Call, ir.Invoke:
				callee := f.Args(in)[0]
				s.isRecursive = s.isRecursive || f.AsGlobal(callee) == f.Global
				s.conditionParams |= findParamBit(f, callee)
			case ir.Branch, ir.Switch:
				s.conditionParams |= findParamBit(f, in.Args[0])
			case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
				s.conditionParams |= findParamBit(f, in.Args[1])
			}
		}
	}
	return s
}

// findParamBit returns the bit of the parameter that alone determines v, or 0.
func findParamBit(f *edit.Editor, v ir.Value) uint32 {
	for range 3 {
		in := &f.Insts[v]
		if in.Op == ir.Param {
			return 1 << in.Imm
		}
		if !in.Op.Is(ir.Pure) || in.Op.NumArgs() != 1 && (in.Op.NumArgs() != 2 || !f.IsConstant(in.Args[1])) {
			break
		}
		v = in.Args[0]
	}
	return 0
}

// collectReferences returns the globals that f refers to.
func collectReferences(f *transform.Context) []globalReference {
	const unused = -1
	alias := f.Analyses.Alias()
	list := make([]globalReference, len(f.Refs))
	for i, ref := range f.Refs {
		list[i] = globalReference{ref, unused, alias.UsageOf(analysis.NewObject(analysis.GlobalObject, uint32(i)))}
	}
	for _, b := range f.Order {
		for _, v := range f.Blocks[b].Insts {
			in := &f.Insts[v]
			if in.Op == ir.ThreadAddr {
				list[in.Index()].callCount = 0
			}
			for i, a := range f.Args(in) {
				if operand := &f.Insts[a]; operand.Op == ir.GlobalAddr {
					r := &list[operand.Index()]
					if r.callCount = max(r.callCount, 0); in.Op.Is(ir.Calls) && i == 0 {
						r.callCount++
					}
				}
			}
		}
	}
	return slices.DeleteFunc(list, func(r globalReference) bool { return r.callCount == unused })
}
