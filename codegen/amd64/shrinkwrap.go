package amd64

import (
	"slices"

	"zcc/codegen"
	"zcc/codegen/x86"
)

// Shrink-wrapping: the prologue moves from the entry to the paths that need the frame.
//
//	push %rbx; test %rdi,%rdi; je 1f; call g; 1: pop %rbx; ret
//	=>    test %rdi,%rdi; je 1f; push %rbx; call g; pop %rbx; ret; 1: ret

// maxPrologues bounds the copies of the prologue that shrink-wrapping may make.
const maxPrologues = 3

// shrinkWrap inserts the prologue on the edges into the region that has the frame: the blocks that need it, and
// all blocks reachable from them. If no path returns without the frame, it inserts nothing and returns false.
func (e *emitter) shrinkWrap() bool {
	fr := &e.frame
	if fr.isEmpty() || fr.hasDynamicAlloca || fr.isRealigned || e.f.CallsSetjmp || len(e.f.Labels) > 0 || e.optimizeSize {
		return false
	}
	if e.f.Options.Has(codegen.StackClashProtection) && fr.size > maxUnrolledProbes*pageSize {
		return false // the probe loop uses r11, which is known to be free only at the entry
	}
	e.propagateFrameUse()
	if e.layout[0].hasFrame {
		return false
	}
	// A short return block that needs no frame is tail-duplicated into its predecessors that have none.
	isFramelessReturn := func(id int32) bool { return e.isShortReturn(&e.layout[id]) && !e.needsFrame(id) }
	var entries []int32
	isProfitable := false
	for id := range e.layout {
		n := &e.layout[id]
		if n.hasFrame || n.replacement != int32(id) {
			continue
		}
		isProfitable = isProfitable || e.getTerminator(n) == opReturn || e.getTerminator(n) == opTailCall
		for _, succ := range n.succs {
			switch {
			case !e.layout[succ].hasFrame:
			case isFramelessReturn(succ):
				isProfitable = true
			case !slices.Contains(entries, succ):
				if entries = append(entries, succ); len(entries) > maxPrologues {
					return false
				}
			}
		}
	}
	if isProfitable {
		e.insertPrologues(entries)
	}
	return isProfitable
}

func (e *emitter) propagateFrameUse() {
	worklist := e.order[:0]
	for id := range int32(len(e.layout)) {
		if e.needsFrame(id) {
			worklist = append(worklist, id)
		}
	}
	for len(worklist) > 0 {
		n := &e.layout[worklist[len(worklist)-1]]
		worklist = worklist[:len(worklist)-1]
		if !n.hasFrame {
			n.hasFrame = true
			worklist = append(worklist, n.succs...)
		}
	}
}

func (e *emitter) needsFrame(id int32) bool {
	n := &e.layout[id]
	return n.usesFrame || slices.ContainsFunc(e.insts[n.start:n.end], func(in x86.Inst) bool {
		base := in.Mem.Base
		return in.Op == opCall || in.Op == opInvoke || in.Op == opAsm || in.Op == x86.TLSGD || in.Op == opCheck || in.Op == opCheckPointer ||
			base == frameIndexBase || base == incomingArgsBase || base == x86.RSP || in.R[1] == x86.RSP || in.R[1] == x86.RBP
	})
}

// insertPrologues inserts a prologue block before each of entries. Any other edge from a block without the frame
// to one with it leads to a return block, which is tail-duplicated.
func (e *emitter) insertPrologues(entries []int32) {
	count := int32(len(e.layout))
	for _, id := range entries {
		prologue := e.newEdgeBlock(id, e.layout[id].sortKey-1, e.layout[id].freq)
		e.layout[prologue].hasPrologue = true
	}
	for id := range count {
		n := e.layout[id]
		if n.hasFrame || n.replacement != id {
			continue
		}
		for k, succ := range n.succs {
			if i := slices.Index(entries, succ); i >= 0 {
				n.succs[k] = count + int32(i)
			} else if e.layout[succ].hasFrame && e.getTerminator(&n) != opJump {
				n.succs[k] = e.newEdgeBlock(succ, e.chooseEdgeSortKey(id, succ), n.freq)
			}
		}
	}
}
