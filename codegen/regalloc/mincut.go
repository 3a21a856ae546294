// Minimum s-t cut by a pseudoflow algorithm: excess is pushed along breadth-first search trees.
//
//	a (+5) --2--> b (-9)    =>    a (+3) | b (-7)    the source side is {a}, with gain 3

package regalloc

import "slices"

// infiniteCapacity is large enough to absorb any sum of frequencies.
const infiniteCapacity = 1e30

// A flowNetwork computes a minimum cut of a webGraph. A node with positive excess is connected to
// the source, and one with negative excess (a deficit) to the sink.
//
// It stores no flow. Instead it pushes excess along arcs, which preserves the cost of every cut. A
// breadth-first search from a node with excess finds deficits, which are usually close, and the
// excesses and deficits of the search tree are then pushed to its root, where they cancel. If a
// search finds no deficit, its nodes are permanently on the source side, and later searches skip
// them.
type flowNetwork struct {
	nodes       []networkNode
	arcs        []arc // edge i has the forward arc 2i and the reverse arc 2i+1
	queue       []int32
	searchStamp int32 // identifies the current search
	// stepCount is the number of nodes visited by all cuts. Once it exceeds stepLimit, the current cut
	// is approximated.
	stepCount, stepLimit int
}

type networkNode struct {
	excess      float32
	firstArc    int32
	parentArc   int32 // the arc by which the search reached it
	searchStamp int32 // the last search that reached it, or onSourceSide
}

type arc struct {
	capacity float32
	to, next int32
}

const (
	noArc        = -1
	onSourceSide = 1<<31 - 1
	// stepsPerArc bounds the searches, which keeps the time linear. Beyond it, the cut is valid but
	// may not be minimum.
	stepsPerArc = 6
)

// buildArcs creates the nodes and arcs of n from g.
func (n *flowNetwork) buildArcs(g *webGraph) {
	n.nodes, n.arcs = n.nodes[:0], n.arcs[:0]
	for range g.nodes {
		n.nodes = append(n.nodes, networkNode{firstArc: noArc})
	}
	for i := range g.edges {
		edge := &g.edges[i]
		from, to := &n.nodes[edge.from], &n.nodes[edge.to]
		n.arcs = append(n.arcs, arc{to: edge.to, next: from.firstArc})
		from.firstArc = int32(2 * i)
		n.arcs = append(n.arcs, arc{to: edge.from, next: to.firstArc})
		to.firstArc = int32(2*i + 1)
	}
}

// setCapacities sets the capacities of edge i: the cost of having only its start on the source
// side, and the cost of having only its end there.
func (n *flowNetwork) setCapacities(i int, forward, backward float32) {
	n.arcs[2*i].capacity, n.arcs[2*i+1].capacity = forward, backward
}

// isOnSourceSide reports whether the last cut put node on the source side.
func (n *flowNetwork) isOnSourceSide(node int32) bool {
	return n.nodes[node].searchStamp == onSourceSide
}

// appendSourceSide appends to list the nodes on the source side of the last cut.
func (n *flowNetwork) appendSourceSide(list []int32) []int32 {
	for i := range int32(len(n.nodes)) {
		if n.isOnSourceSide(i) {
			list = append(list, i)
		}
	}
	return list
}

// computeMinCut finds the minimum cut with the smallest source side, and returns its gain over an
// empty source side. It overwrites the excesses and capacities.
func (n *flowNetwork) computeMinCut() (gain float32) {
	n.stepCount += len(n.nodes)
	n.searchStamp, n.stepLimit = 0, n.stepCount+stepsPerArc*(len(n.arcs)+8)
	maxExcessNode := 0
	for i := range n.nodes {
		n.nodes[i].searchStamp = 0
		if n.nodes[i].excess > n.nodes[maxExcessNode].excess {
			maxExcessNode = i
		}
	}
	gain = n.dischargeNode(int32(maxExcessNode)) // the most likely to assign many nodes to a side
	for converged := false; !converged; {
		converged = true
		for i := range n.nodes {
			if x := &n.nodes[i]; x.excess > 0 && x.searchStamp != onSourceSide {
				gain += n.dischargeNode(int32(i))
				converged = false
			}
		}
	}
	return gain
}

// dischargeNode cancels the excess of source against deficits. If excess remains, it puts the
// nodes reachable from source on the source side, and returns their total excess.
func (n *flowNetwork) dischargeNode(source int32) (remainingExcess float32) {
	for n.nodes[source].excess > 0 && !n.isOnSourceSide(source) {
		if n.buildSearchTree(source) {
			n.pushAlongTree()
			continue
		}
		for _, i := range n.queue {
			n.nodes[i].searchStamp = onSourceSide
			remainingExcess += n.nodes[i].excess
		}
	}
	return remainingExcess
}

// buildSearchTree lists in n.queue a breadth-first tree of the nodes reachable from source, until
// its deficit exceeds its excess. It reports whether the tree contains a deficit.
func (n *flowNetwork) buildSearchTree(source int32) (found bool) {
	n.searchStamp++
	nodes, arcs, search, isOverLimit := n.nodes, n.arcs, n.searchStamp, n.stepCount > n.stepLimit
	nodes[source].searchStamp = search
	queue, netExcess := append(n.queue[:0], source), nodes[source].excess
	for i := 0; i < len(queue) && (netExcess > 0 || !found); i++ {
		if nodes[queue[i]].excess < 0 {
			continue
		}
		for a := nodes[queue[i]].firstArc; a != noArc; a = arcs[a].next {
			arc := &arcs[a]
			next := &nodes[arc.to]
			if arc.capacity <= 0 || next.searchStamp >= search || isOverLimit && next.excess < 0 {
				continue
			}
			next.searchStamp, next.parentArc = search, a
			queue = append(queue, arc.to)
			if next.excess < 0 {
				netExcess -= min(-next.excess, arc.capacity)
				found = true
			} else {
				netExcess += next.excess
			}
		}
	}
	n.queue = queue
	n.stepCount += len(queue)
	return found
}

// pushAlongTree pushes excesses and deficits toward the root of the tree in n.queue, up to the
// capacities of its arcs.
func (n *flowNetwork) pushAlongTree() {
	for _, i := range slices.Backward(n.queue[1:]) {
		x := &n.nodes[i]
		if x.excess == 0 {
			continue
		}
		treeArc, reverseArc := &n.arcs[x.parentArc], &n.arcs[x.parentArc^1]
		amount := min(-x.excess, treeArc.capacity)
		if x.excess > 0 {
			amount = -min(x.excess, reverseArc.capacity)
		}
		treeArc.capacity -= amount
		reverseArc.capacity += amount
		x.excess += amount
		n.nodes[reverseArc.to].excess -= amount
	}
}
