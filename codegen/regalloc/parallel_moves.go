// Parallel move sequentialization. Spills are emitted first, reloads last; register copies are ordered
// topologically, and cycles are broken with swaps.
//
//	(r0, r1, r2) <- (r1, r0, r0)    =>    r2 <- r0; r0 <-> r1

package regalloc

import (
	"slices"

	"zcc/internal/grow"
)

// A moveList collects moves in any order. Until they are emitted, Move.Before holds a key, and the
// moves with equal keys form a parallel move.
type moveList struct {
	blockMoves         []Move // keyed by the position that they precede
	edgeMoves          []Move // keyed by index in Func.Succs
	parallelMove       []Move
	movesByDestination [MaxRegs]Move // scratch buffer of sequentializeMoves
}

func (l *moveList) reset() { l.blockMoves, l.edgeMoves = l.blockMoves[:0], l.edgeMoves[:0] }

func (l *moveList) addMove(p pos, m Move) {
	m.Before = p
	l.blockMoves = grow.Append(l.blockMoves, m)
}

// isMoveRedundant reports whether moving w between the two locations needs no instruction.
func (w *web) isMoveRedundant(from, to Loc) bool { return from == to || to == inMemory && w.info.Remat }

// insertMove inserts a move of web v before position p.
func (ga *greedyAllocator) insertMove(v VReg, p pos, from, to Loc) {
	if w := &ga.webs[v]; !w.isMoveRedundant(from, to) {
		ga.moves.addMove(p, newMove(0, v, w.info, from, to))
	}
}

// insertEdgeMove inserts a move of web v on edge if that is a control-flow edge, and otherwise
// before position p.
func (ga *greedyAllocator) insertEdgeMove(v VReg, l *webEdge, p pos, from, to Loc) {
	w := &ga.webs[v]
	if w.isMoveRedundant(from, to) {
		return
	}
	if l.pred != withinBlock {
		switch pred := &ga.preds[l.pred]; pred.insertionPoint {
		case inSource:
			p = makePos(ga.f.Blocks[pred.block].End-1, clobberPhase)
		case inTarget:
			p = ga.graph.nodes[l.to].start
		case inTrampoline:
			ga.moves.edgeMoves = append(ga.moves.edgeMoves, newMove(pred.edge, v, w.info, from, to))
			return
		}
	}
	ga.moves.addMove(p, newMove(0, v, w.info, from, to))
}

// emitMoves sequentializes the collected moves into the Result.
func (ga *greedyAllocator) emitMoves() {
	f, res := ga.f, ga.res
	ga.forEachParallelMove(ga.moves.blockMoves, func(p pos, group []Move) {
		start := len(res.Moves)
		res.Moves = ga.moves.sequentializeMoves(res.Moves, group)
		for i := range res.Moves[start:] {
			res.Moves[start+i].Before = p / phaseCount
		}
		if ga.requiresFrame(res.Moves[start:]) {
			res.NeedsFrame[ga.blockOf[p/phaseCount]] = true
		}
	})
	var from int32
	ga.forEachParallelMove(ga.moves.edgeMoves, func(edge int32, group []Move) {
		for f.Blocks[from].SuccEnd <= edge {
			from++
		}
		start := len(res.EdgeMoves)
		res.EdgeMoves = ga.moves.sequentializeMoves(res.EdgeMoves, group)
		res.Edges = append(res.Edges, Edge{from, f.Succs[edge], int32(start), int32(len(res.EdgeMoves)), ga.requiresFrame(res.EdgeMoves[start:])})
	})
}

// forEachParallelMove calls visit with the moves of each key in ascending order, after replacing
// inMemory with slots.
func (ga *greedyAllocator) forEachParallelMove(moves []Move, visit func(key int32, group []Move)) {
	ga.sortKeys = ga.sortKeys[:0]
	for i := range moves {
		ga.sortKeys = append(ga.sortKeys, uint64(moves[i].Before)<<32|uint64(i))
	}
	slices.Sort(ga.sortKeys)
	group := ga.moves.parallelMove[:0]
	for i, key := range ga.sortKeys {
		m := moves[uint32(key)]
		switch w := &ga.webs[m.VReg]; {
		case m.To == inMemory:
			m.To = w.slot
		case m.From == inMemory:
			m = newMove(m.Before, m.VReg, w.info, w.slot, m.To)
		}
		group = append(group, m)
		if i+1 == len(ga.sortKeys) || ga.sortKeys[i+1]>>32 != key>>32 {
			visit(m.Before, group)
			group = group[:0]
		}
	}
	ga.moves.parallelMove = group
}

func (ga *greedyAllocator) requiresFrame(moves []Move) bool {
	isFrameLocation := func(l Loc) bool { return l.IsSlot() || l.IsReg() && ga.calleeSaved.Has(l.Reg()) }
	return slices.ContainsFunc(moves, func(m Move) bool { return isFrameLocation(m.From) || isFrameLocation(m.To) })
}

// sequentializeMoves appends to out a sequence of moves equivalent to the parallel move group. No
// slot may be both read and written by group.
func (l *moveList) sequentializeMoves(out, group []Move) []Move {
	if len(group) == 1 {
		return grow.Append(out, group[0])
	}
	into := &l.movesByDestination
	var pending RegSet // the destinations of the register copies not yet emitted
	for _, m := range group {
		switch {
		case m.To.IsSlot():
			out = append(out, m)
		case m.From.IsReg():
			into[m.To.Reg()] = m
			pending |= m.To.Reg().Set()
		}
	}
	for pending != 0 {
		ready := pending
		for s := pending; s != 0; s &= s - 1 {
			ready &^= into[s.First()].From.Reg().Set()
		}
		for s := ready; s != 0; s &= s - 1 {
			out = append(out, into[s.First()])
		}
		if pending &^= ready; ready != 0 {
			continue
		}
		// Only cycles remain. A swap completes one move and shortens its cycle.
		swap := into[pending.First()]
		pending &= pending - 1
		for s := pending; s != 0; s &= s - 1 {
			if m := &into[s.First()]; m.From == swap.To {
				swap.Kind, swap.Size = Swap, max(swap.Size, m.Size)
				if m.From = swap.From; m.From == m.To {
					pending &^= m.To.Reg().Set()
				}
			}
		}
		out = append(out, swap)
	}
	for _, m := range group {
		if !m.To.IsSlot() && !m.From.IsReg() {
			out = append(out, m)
		}
	}
	return out
}
