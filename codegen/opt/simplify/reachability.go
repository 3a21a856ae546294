package simplify

import (
	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// reachability tracks which blocks and edges are executable, as in conditional constant propagation.
// An edge becomes dead when its branch folds to a Jump, and a block when all its incoming edges are dead.
//
//	b0: branch 0 -> b1 b2    =>    b1 is unreachable, and the phis of b2 ignore its edge
type reachability struct {
	f      *ir.Func
	dom    *ir.DomTree
	states []blockState // by block
}

type blockState uint8

const (
	unvisited blockState = iota
	visited
	unreachable
)

func (r *reachability) reset(dom *ir.DomTree) {
	r.dom, r.states = dom, grow.Zeroed(r.states, len(r.f.Blocks))
}

// isLiveEdge reports whether control may still pass from pred to b.
func (r *reachability) isLiveEdge(pred, b ir.BlockID) bool {
	succs := r.f.Blocks[pred].Succs
	return r.states[pred] != unreachable && (len(succs) > 1 || len(succs) == 1 && succs[0] == b)
}

// countLivePreds counts the live edges that enter b from outside and its live back edges, and returns
// the source of one of the former.
func (r *reachability) countLivePreds(b ir.BlockID) (entryCount, backEdgeCount int, from ir.BlockID) {
	for _, pred := range r.f.Blocks[b].Preds {
		switch {
		case !r.isLiveEdge(pred, b):
		case r.states[pred] == unvisited && r.dom.Dominates(b, pred):
			backEdgeCount++
		default:
			entryCount, from = entryCount+1, pred
		}
	}
	return entryCount, backEdgeCount, from
}
