package amd64

import (
	"cmp"
	"slices"
)

// mergeChains performs machine block placement by Pettis-Hansen chain merging. It removes jumps that the
// optimizer's block placement could not, because edge moves and empty blocks are known only after register
// allocation. If a block ends in a jump to the head of a chain, that chain is placed after it.
//
//	a: jmp c; b: ...; c: ...    =>    a: c: ...; b: ...
func (e *emitter) mergeChains() {
	chains, jumpSources := &e.chains, e.jumpSources[:0]
	chains.Reset(len(e.layout))
	for i, id := range e.order {
		n := &e.layout[id]
		switch op := e.getTerminator(n); {
		case op != opJump && op != opBranch:
		case i+1 < len(e.order) && slices.Contains(n.succs, e.order[i+1]):
			chains.Link(id, e.order[i+1])
		default:
			jumpSources = append(jumpSources, id)
		}
	}
	slices.SortStableFunc(jumpSources, func(a, b int32) int { return cmp.Compare(e.layout[b].freq, e.layout[a].freq) })
	for _, id := range jumpSources {
		best := int32(0)
		for _, succ := range e.layout[id].succs {
			// A hot chain is not placed after a cold block.
			canMove := chains.CanLink(id, succ) && e.layout[succ].freq <= 4*e.layout[id].freq
			if canMove && (best == 0 || e.layout[succ].freq > e.layout[best].freq) {
				best = succ
			}
		}
		if best != 0 {
			chains.Link(id, best)
		}
	}
	order := jumpSources[:0]
	for _, id := range e.order {
		if chains.IsHead(id) {
			order = chains.AppendChain(order, id)
		}
	}
	for sortKey, id := range order {
		e.layout[id].sortKey = int32(sortKey)
	}
	e.order, e.jumpSources = order, e.order
}
