package ir

import (
	"slices"

	"zcc/internal/grow"
)

// Depth-first search, and dominator tree construction by the Semi-NCA algorithm (Georgiadis, 2005).
//
//	b0 -> b1 b2        Idom[b1] = b0
//	b1 -> b3      =>   Idom[b2] = b0
//	b2 -> b3           Idom[b3] = b0

// A DFS is a depth-first search of a function's CFG. Like the other analyses, it reuses its memory between
// functions.
type DFS struct {
	RPO       []BlockID // the reachable blocks in reverse postorder
	RPONumber []int32   // by block: its position in RPO plus one, or 0 if it is unreachable

	preorder       []BlockID // the reachable blocks in preorder, from index 1
	preorderNumber []int32   // by block: its index in preorder
	parent         []int32   // by number
	stack          []dfsFrame
}

type dfsFrame struct {
	block          BlockID
	remainingSuccs int32 // number of successors not yet visited
}

// ComputeOrder computes the reverse postorder of f, in which a block's first successor tends to follow it. It does
// not use Preds.
func (w *DFS) ComputeOrder(f *Func) {
	w.RPONumber, w.preorderNumber = grow.Zeroed(w.RPONumber, len(f.Blocks)), grow.Zeroed(w.preorderNumber, len(f.Blocks))
	w.RPO, w.preorder, w.parent = w.RPO[:0], append(w.preorder[:0], NoBlock, Entry), append(w.parent[:0], 0, 0)
	w.preorderNumber[Entry] = 1
	stack := append(w.stack[:0], dfsFrame{Entry, int32(len(f.Blocks[Entry].Succs))})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.remainingSuccs == 0 {
			w.RPO = grow.Append(w.RPO, top.block)
			stack = stack[:len(stack)-1]
			continue
		}
		top.remainingSuccs--
		if s := f.Blocks[top.block].Succs[top.remainingSuccs]; w.preorderNumber[s] == 0 {
			w.preorderNumber[s] = int32(len(w.preorder))
			w.preorder, w.parent = grow.Append(w.preorder, s), grow.Append(w.parent, w.preorderNumber[top.block])
			stack = grow.Append(stack, dfsFrame{s, int32(len(f.Blocks[s].Succs))})
		}
	}
	w.stack = stack
	slices.Reverse(w.RPO)
	for i, b := range w.RPO {
		w.RPONumber[b] = int32(i + 1)
	}
}

// A DomTree is the dominator tree of a function.
type DomTree struct {
	DFS
	Idom []BlockID // by block; NoBlock for Entry
	// Preorder is a preorder of the tree in which each block also follows its predecessors, except along back
	// edges.
	Preorder []BlockID

	spans []domSpan // by block
	nodes []domNode // by number
	path  []int32
}

// A domSpan is the range of Preorder that a block dominates.
type domSpan struct{ start, size, nextChildStart int32 }

type domNode struct {
	semidominator, label, ancestor, idom int32
	// jumpPointer is a skew-binary jump pointer to a dominator (Myers, 1983), which makes ancestor queries logarithmic.
	jumpPointer, depth int32
}

// Build computes the dominator tree of f, whose Preds must be set.
func (d *DomTree) Build(f *Func) {
	d.ComputeOrder(f)
	n := int32(len(d.preorder))
	d.nodes = grow.Zeroed(d.nodes, int(n))
	nodes := d.nodes
	for i := int32(1); i < n; i++ {
		nodes[i] = domNode{semidominator: i, label: i, ancestor: d.parent[i], idom: d.parent[i]}
	}
	for i := n - 1; i > 1; i-- {
		semi := d.parent[i]
		for _, p := range f.Blocks[d.preorder[i]].Preds {
			if j := d.preorderNumber[p]; j > i {
				semi = min(semi, d.evalMinSemidominator(j, i))
			} else if j != 0 {
				semi = min(semi, j)
			}
		}
		nodes[i].semidominator, nodes[i].label = semi, semi
	}
	d.Idom = grow.Zeroed(d.Idom, len(f.Blocks))
	d.Idom[Entry] = NoBlock
	nodes[1].jumpPointer = 1
	for i := int32(2); i < n; i++ {
		idom := nodes[i].idom
		for semi := nodes[i].semidominator; idom > semi; {
			if dominator := &nodes[idom]; dominator.jumpPointer > semi {
				idom = dominator.jumpPointer
			} else {
				idom = dominator.idom
			}
		}
		dominator, jump := &nodes[idom], idom
		if jumpTarget := &nodes[dominator.jumpPointer]; dominator.depth-jumpTarget.depth == jumpTarget.depth-nodes[jumpTarget.jumpPointer].depth {
			jump = jumpTarget.jumpPointer
		}
		nodes[i].idom, nodes[i].jumpPointer, nodes[i].depth = idom, jump, dominator.depth+1
		d.Idom[d.preorder[i]] = d.preorder[idom]
	}
	d.computePreorder(len(f.Blocks))
}

// evalMinSemidominator is Lengauer and Tarjan's EVAL with path compression. It returns the minimum semidominator
// of v and its ancestors that are numbered above limit.
func (d *DomTree) evalMinSemidominator(v, limit int32) int32 {
	nodes, path := d.nodes, d.path[:0]
	for ; nodes[v].ancestor > limit; v = nodes[v].ancestor {
		path = append(path, v)
	}
	for _, u := range slices.Backward(path) {
		nodes[u].label, nodes[u].ancestor = min(nodes[u].label, nodes[v].label), nodes[v].ancestor
		v = u
	}
	d.path = path
	return nodes[v].label
}

func (d *DomTree) computePreorder(blocks int) {
	d.spans, d.Preorder = grow.Zeroed(d.spans, blocks), grow.Zeroed(d.Preorder, len(d.RPO))
	spans := d.spans
	for _, b := range slices.Backward(d.RPO[1:]) {
		spans[b].size++
		spans[d.Idom[b]].size += spans[b].size
	}
	spans[Entry].size++
	spans[Entry].nextChildStart = 1
	for _, b := range d.RPO[1:] {
		parent := &spans[d.Idom[b]]
		spans[b].start, spans[b].nextChildStart = parent.nextChildStart, parent.nextChildStart+1
		parent.nextChildStart += spans[b].size
		d.Preorder[spans[b].start] = b
	}
}

// Dominates reports whether every path from the entry to b, which is reachable, goes through a.
func (d *DomTree) Dominates(a, b BlockID) bool {
	return uint32(d.spans[b].start-d.spans[a].start) < uint32(d.spans[a].size)
}

// FindCommonDominator returns the nearest common dominator of a and b.
func (d *DomTree) FindCommonDominator(a, b BlockID) BlockID {
	for !d.Dominates(a, b) {
		a = d.Idom[a]
	}
	return a
}
