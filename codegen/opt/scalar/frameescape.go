package scalar

import (
	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// frameEscapes is an escape analysis of a function's frame. Unlike alias analysis it covers the incoming
// stack arguments, and does not treat passing an object by value as an escape.
type frameEscapes struct {
	escapedSlots            []bool // by slot: its address may escape to a callee
	hasEscapedStackArgument bool   // likewise, for any incoming stack argument
	visited                 []bool // by value
	worklist                []ir.Value
}

// analyzeFrame walks back from each operand that leaves the function's SSA values to the addresses that it was
// computed from. It reports false if the frame has other contents that a callee may use.
func (e *frameEscapes) analyzeFrame(f *ir.Func) bool {
	e.escapedSlots, e.visited = grow.Zeroed(e.escapedSlots, len(f.Slots)), grow.Zeroed(e.visited, len(f.Insts))
	e.hasEscapedStackArgument, e.worklist = false, e.worklist[:0]
	for _, b := range f.Order {
		for _, v := range f.Blocks[b].Insts {
			switch in := &f.Insts[v]; {
			case in.Op == ir.Alloca, in.Op == ir.FrameAddr, in.Op == ir.VaStart:
				return false
			case in.Op == ir.Store:
				e.worklist = append(e.worklist, in.Args[1])
			case in.Op == ir.Call:
				for i, piece := range f.Calls[in.Imm].Sig.Params {
					if !piece.ByValue {
						e.worklist = append(e.worklist, f.Args(in)[1+i])
					}
				}
			case in.Op.Is(ir.Pure), in.Op == ir.Phi, in.Op == ir.Branch, in.Op == ir.Prefetch, in.Op == ir.Check,
				in.Op == ir.CheckPointer, in.AccessedAddresses() != nil:
			default:
				e.worklist = append(e.worklist, f.Args(in)...)
			}
		}
	}
	for len(e.worklist) > 0 {
		v := e.worklist[len(e.worklist)-1]
		if e.worklist = e.worklist[:len(e.worklist)-1]; e.visited[v] {
			continue
		}
		e.visited[v] = true
		switch in := &f.Insts[v]; {
		case in.Op == ir.SlotAddr:
			e.escapedSlots[in.Index()] = true
		case in.Op == ir.Param:
			e.hasEscapedStackArgument = e.hasEscapedStackArgument || f.Sig.Params[in.Imm].ByValue
		case in.Op == ir.Phi, in.Op.Is(ir.Pure) && in.Op != ir.Cmp:
			e.worklist = append(e.worklist, f.Args(in)...)
		}
	}
	return true
}
