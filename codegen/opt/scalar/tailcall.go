package scalar

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/transform"
	"zcc/internal/grow"
)

// tailCallMarker implements sibling call optimization. It marks each call after which the function only
// returns the call's results, and that can use nothing in the caller's frame. The call gets a separate Return, and
// instruction selection turns the pair into a jump.
//
//	b1: v1 = call @g; v2 = result.i32 v1 #0          b1: v1 = call tail @g
//	    v3 = sext8.i32 v2; jump -> b2          =>        v2 = result.i32 v1 #0
//	b2: v4 = phi.i32 b0:0 b1:v3; return v4               return v2          (for a char result)
type tailCallMarker struct {
	*transform.Context
	path     returnPath
	escapes  frameEscapes
	liveness ir.SlotLiveness
	// candidates holds, by block, the position of its tail call plus one, or 0.
	candidates []int32
	predIndex  []int32 // by block that ends in a Jump: its index in the Preds of its successor
}

// NewTailCall returns the pass.
func NewTailCall(c *transform.Context) transform.Pass { return &tailCallMarker{Context: c} }

func (p *tailCallMarker) Run() bool {
	p.candidates, p.predIndex = grow.Zeroed(p.candidates, len(p.Blocks)), grow.Zeroed(p.predIndex, len(p.Blocks))
	for _, b := range p.Order {
		for i, pred := range p.Blocks[b].Preds {
			p.predIndex[pred] = int32(i)
		}
	}
	found := false
	for _, b := range p.Order {
		if position := p.findLastCall(b); position >= 0 && p.isTailCall(b, position) {
			p.candidates[b], found = int32(position)+1, true
		}
	}
	if found && (!p.escapes.analyzeFrame(&p.Func) || !p.rejectFrameAccessingCalls()) {
		clear(p.candidates)
	}
	if slices.ContainsFunc(p.Calls, func(call ir.CallInfo) bool { return call.MustTail }) {
		p.addMustTailCalls()
	}
	changed := false
	for _, b := range p.Order {
		if p.candidates[b] != 0 {
			p.markTailCall(b, int(p.candidates[b]-1))
			changed = true
		}
	}
	if changed {
		p.MarkCFGChanged()
		p.CFG.RemoveUnreachableBlocks()
		p.CFG.Simplify()
	}
	return changed
}

// addMustTailCalls adds the musttail calls to the candidates, even if the frame escapes: the attribute ends the
// lifetime of the caller's objects before the call.
func (p *tailCallMarker) addMustTailCalls() {
	for _, b := range p.Order {
		for position, v := range p.Blocks[b].Insts {
			if in := &p.Insts[v]; in.Op == ir.Call && p.Calls[in.Imm].MustTail &&
				(p.Terminator(b).Op == ir.Unreachable || p.findLastCall(b) == position && p.isTailCall(b, position)) {
				p.candidates[b] = int32(position) + 1
			}
		}
	}
}

// findLastCall returns the position of a call that only removable instructions follow in block b, or -1.
func (p *tailCallMarker) findLastCall(b ir.BlockID) int {
	if op := p.Terminator(b).Op; op != ir.Return && op != ir.Jump {
		return -1
	}
	insts := p.Blocks[b].Insts
	for i := len(insts) - 2; i >= max(len(insts)-maxReturnPathLength, 0); i-- {
		if in := &p.Insts[insts[i]]; in.Op == ir.Call {
			return i
		} else if !isRemovableBeforeReturn(&p.Func, in) {
			break
		}
	}
	return -1
}

func (p *tailCallMarker) isTailCall(b ir.BlockID, position int) bool {
	call := p.Blocks[b].Insts[position]
	info := &p.Calls[p.Insts[call].Imm]
	return info.Traits&ir.CallReturnsTwice == 0 && info.Sig.FitsArgumentsOf(p.Sig) &&
		p.path.traceToReturn(&p.Editor, call, p.Blocks[b].Insts[position+1:], p.predIndex) && p.path.returnsCallResults()
}

// rejectFrameAccessingCalls removes the candidates whose callee may access memory that a tail call frees or
// overwrites. It reports false if that holds for all of them.
func (p *tailCallMarker) rejectFrameAccessingCalls() bool {
	isCollected := false
	for id, isEscaped := range p.escapes.escapedSlots {
		if !isEscaped {
			continue
		}
		if !p.Slots[id].Scoped {
			return false
		}
		if !isCollected {
			p.liveness.CollectMarkers(&p.Func)
			isCollected = true
		}
		for segment := range p.liveness.Segments(ir.SlotID(id)) {
			if position := p.candidates[segment.Block] - 1; segment.Start <= position && position < segment.End {
				p.candidates[segment.Block] = 0
			}
		}
	}
	for _, b := range p.Order {
		if position := p.candidates[b] - 1; position >= 0 && p.escapes.hasEscapedStackArgument &&
			p.Calls[p.Insts[p.Blocks[b].Insts[position]].Imm].Sig.StackSize > 0 {
			p.candidates[b] = 0
		}
	}
	return true
}

// markTailCall replaces the instructions after the call at position in block b with a return of its results.
func (p *tailCallMarker) markTailCall(b ir.BlockID, position int) {
	insts := p.Blocks[b].Insts
	call := insts[position]
	p.Insts[call].Flags |= ir.Tail
	p.CurrentLoc = p.Terminator(b).Loc
	p.BeginList(b)
	p.List = append(p.List, insts[:position+1]...)
	callee := p.Calls[p.Insts[call].Imm].Sig
	ret := ir.Inst{Op: ir.Return}
	var buffer [2]ir.Value
	results := buffer[:0]
	// Instruction selection may still emit an ordinary call, so the Return must be correct for that too.
	for _, piece := range p.Sig.Results {
		index := slices.IndexFunc(callee.Results, func(r ir.ArgLocation) bool { return r.Reg == piece.Reg })
		if index < 0 {
			results = append(results, p.Undef(piece.Type))
			continue
		}
		results = append(results, p.Emit(ir.Inst{Op: ir.Result, Type: callee.Results[index].Type, Args: [3]ir.Value{call}, Imm: int64(index)}))
	}
	for i, piece := range p.Sig.Results {
		results[i] = p.EmitCast(piece.Type, results[i])
	}
	p.SetArgs(&ret, results)
	p.Emit(ret)
	p.CommitList()
	p.Blocks[b].Succs = nil
}
