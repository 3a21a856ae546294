package amd64

import (
	"cmp"
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/internal/grow"
)

// Block layout after register allocation: edge splitting for the allocator's moves, forwarding of empty blocks
// (branch folding), and tail duplication of returns and indirect jumps.
//
//	a: jne b; ...; b: jmp c            =>    a: jne c
//	a: jmp r; ...; r: pop %rbx; ret    =>    a: pop %rbx; ret

// A layoutBlock is a basic block of the final code: a machine block, or an edge block that the emitter inserts.
type layoutBlock struct {
	start, end int32           // the instruction range; an edge block has none, and jumps to its only successor
	moves      []regalloc.Move // the allocator's moves in this block
	succs      []int32
	symbol     *ir.Global // defined at the start of the block
	label      x86.Label
	freq       float32
	sortKey    int32 // the initial layout order

	replacement int32 // the block that replaces this one if it is empty, and otherwise its own index
	predCount   int32 // the number of incoming edges

	usesFrame           bool // according to the register allocator
	hasFrame            bool // the frame is set up on entry
	hasPrologue         bool // the block starts with the prologue
	duplicatesSuccessor bool // a copy of the successor replaces the final jump
	isLoopHeader        bool
	isLandingPad        bool
}

// isMoreLikelySuccessor estimates whether from branches to n more often than to other. Backward branches are
// predicted taken.
func (n *layoutBlock) isMoreLikelySuccessor(other, from *layoutBlock) bool {
	if back := n.sortKey <= from.sortKey; back != (other.sortKey <= from.sortKey) {
		return back
	}
	return n.freq > other.freq
}

// sortKeysPerBlock reserves keys for a preceding edge block, the machine block, and a following edge block.
const sortKeysPerBlock = 3

// The maximum instruction counts of blocks for tail duplication.
const (
	maxIndirectJumpDupSize = 12
	maxReturnDupSize       = 4
)

// layOutBlocks builds e.layout, and lists in e.order the blocks to emit.
func (e *emitter) layOutBlocks(allocation *regalloc.Result) {
	e.createLayoutBlocks(allocation.Moves)
	for i, needs := range allocation.NeedsFrame {
		e.layout[i].usesFrame = needs
	}
	e.splitEdgesWithMoves(allocation)
	e.forwardEmptyBlocks()
	if !e.optimize || e.hasAccessChecks || e.callsMcount() || !e.shrinkWrap() {
		for i := range e.layout {
			e.layout[i].hasFrame = i > 0
		}
		e.layout[0].hasPrologue = true
	}
	e.order = e.order[:0]
	for i := range e.layout {
		if e.layout[i].replacement == int32(i) {
			e.order = append(e.order, int32(i))
		}
	}
	if len(e.layout) > len(e.blocks) {
		slices.SortStableFunc(e.order, func(a, b int32) int { return cmp.Compare(e.layout[a].sortKey, e.layout[b].sortKey) })
	}
	if e.optimize {
		e.mergeChains()
	}
	e.countPredecessors()
	if e.hasInvoke {
		e.markLandingPads()
	}
	e.order = slices.DeleteFunc(e.order, func(i int32) bool {
		return i != 0 && e.layout[i].predCount == 0 && e.layout[i].symbol == nil
	})
}

func (e *emitter) createLayoutBlocks(moves []regalloc.Move) {
	e.layout = grow.Zeroed(e.layout, len(e.blocks))
	for i := range e.layout {
		b, n := &e.ra.Blocks[i], &e.layout[i]
		count := 0
		for count < len(moves) && moves[count].Before < b.End {
			count++
		}
		n.start, n.end, n.moves, moves = b.Start, b.End, moves[:count], moves[count:]
		n.succs = e.ra.Succs[b.SuccStart:b.SuccEnd]
		n.symbol, n.label, n.freq = e.blocks[i].symbol, e.blocks[i].label, b.Freq
		n.sortKey, n.replacement = int32(i)*sortKeysPerBlock+1, int32(i)
	}
}

// newEdgeBlock adds a block that only jumps to the block to, and returns its index.
func (e *emitter) newEdgeBlock(to, sortKey int32, freq float32) int32 {
	id := int32(len(e.layout))
	e.layout = append(e.layout, layoutBlock{succs: []int32{to}, label: e.code.NewLabel(), freq: freq, sortKey: sortKey, replacement: id})
	return id
}

// chooseEdgeSortKey positions an edge block: directly after from, if that saves a taken branch on the more likely
// path, and otherwise at the end of the function.
func (e *emitter) chooseEdgeSortKey(from, to int32) int32 {
	source, target := &e.layout[from], &e.layout[to]
	if e.getTerminator(source) == opInvoke && to == source.succs[0] || e.getTerminator(source) == opBranch && (to == from+1 || int(from)+1 >= len(e.blocks) || target.freq > e.layout[from+1].freq) {
		return source.sortKey + 1
	}
	return int32(len(e.blocks)) * sortKeysPerBlock
}

// splitEdgesWithMoves inserts an edge block on each edge for which the allocator has moves.
func (e *emitter) splitEdgesWithMoves(allocation *regalloc.Result) {
	if len(allocation.Edges) == 0 {
		return
	}
	succIndex := make([]int32, len(e.blocks)) // by block: its index among the successors of from
	from := int32(-1)
	for _, edge := range allocation.Edges {
		if edge.From != from {
			from = edge.From
			for i, succ := range e.layout[from].succs {
				succIndex[succ] = int32(i)
			}
		}
		id := e.newEdgeBlock(edge.To, e.chooseEdgeSortKey(from, edge.To), min(e.layout[from].freq, e.layout[edge.To].freq))
		edgeBlock, target := &e.layout[id], &e.layout[edge.To]
		edgeBlock.moves, edgeBlock.usesFrame = allocation.EdgeMoves[edge.Start:edge.End], edge.NeedsFrame
		e.layout[from].succs[succIndex[edge.To]] = id
		if e.getTerminator(&e.layout[from]) == opIndirectJump {
			edgeBlock.symbol, target.symbol = target.symbol, nil
		}
	}
}

func (e *emitter) getTerminator(n *layoutBlock) x86.Op {
	if n.start == n.end {
		return opJump
	}
	return e.insts[n.end-1].Op
}

// endsInDebugStop reports whether n ends in a jump that must be kept as a breakpoint location.
func (e *emitter) endsInDebugStop(n *layoutBlock) bool {
	return n.start < n.end && e.insts[n.end-1].Imm == isDebugStop
}

// countInstructions counts the instructions of n before its terminator. It stops once the count exceeds limit.
func (e *emitter) countInstructions(n *layoutBlock, limit int) int {
	length := len(n.moves)
	for i := n.start; i < n.end-1 && length <= limit; i++ {
		if op := e.insts[i].Op; op == opAsm || op == opSetjmp {
			return limit + 1 // it may define a label, and so must not be duplicated
		}
		if e.ra.Insts[i].Flags&regalloc.Omit == 0 {
			length++
		}
	}
	return length
}

// forwardEmptyBlocks redirects the edges into each block that contains only a jump to that jump's target.
func (e *emitter) forwardEmptyBlocks() {
	resolveTarget := func(id int32) int32 {
		for n := &e.layout[id]; n.replacement != id; n = &e.layout[id] {
			n.replacement = e.layout[n.replacement].replacement
			id = n.replacement
		}
		return id
	}
	for id := int32(len(e.layout)) - 1; id > 0; id-- {
		n := &e.layout[id]
		if e.getTerminator(n) != opJump || e.endsInDebugStop(n) || e.countInstructions(n, 0) > 0 {
			continue
		}
		to := resolveTarget(n.succs[0])
		if n.symbol == nil {
			n.replacement = to
		} else if target := &e.layout[to]; target.symbol == nil {
			n.replacement, target.symbol, n.symbol = to, n.symbol, nil
		}
	}
	for i := range e.layout {
		succs := e.layout[i].succs
		for k, succ := range succs {
			succs[k] = resolveTarget(succ)
		}
	}
}

func (e *emitter) isShortReturn(n *layoutBlock) bool {
	return e.getTerminator(n) == opReturn && e.countInstructions(n, maxReturnDupSize) <= maxReturnDupSize
}

// shouldTailDuplicate reports whether to replace the jump from n to target by a copy of target. Duplicating the
// indirect jump of computed gotos also gives each copy its own branch predictor history.
func (e *emitter) shouldTailDuplicate(n, target *layoutBlock, adjacent bool) bool {
	switch {
	case !n.hasFrame && !n.hasPrologue && target.hasFrame:
		return true // shrinkWrap requires a copy of this return without an epilogue
	case adjacent || e.optimizeSize || target.hasPrologue:
		return false
	case e.getTerminator(target) == opIndirectJump:
		return e.countInstructions(target, maxIndirectJumpDupSize) <= maxIndirectJumpDupSize
	}
	return e.optimize && n.freq*16 >= e.layout[0].freq && e.isShortReturn(target)
}

// countPredecessors sets predCount, duplicatesSuccessor and isLoopHeader of each block.
func (e *emitter) countPredecessors() {
	for i, id := range e.order {
		n := &e.layout[id]
		if e.getTerminator(n) == opJump {
			adjacent := i+1 < len(e.order) && e.order[i+1] == n.succs[0]
			if n.duplicatesSuccessor = e.shouldTailDuplicate(n, &e.layout[n.succs[0]], adjacent); n.duplicatesSuccessor {
				continue
			}
		}
		for _, succ := range n.succs {
			target := &e.layout[succ]
			target.predCount++
			if target.sortKey <= n.sortKey && min(n.freq, target.freq) >= 2*e.layout[0].freq && 2*n.freq >= target.freq {
				target.isLoopHeader = true
			}
		}
	}
}
