// Package gcov implements the flow graphs of gcov 12 and its two file formats: notes (.gcno), which
// describe the graphs, and counts (.gcda), which libgcov writes when the program exits.
//
// Only the arcs outside a spanning tree get a counter. Flow conservation determines the others (Knuth and
// Stevenson, "Optimal measurement points for program frequency counts").
package gcov

import (
	"cmp"
	"hash/crc32"
	"slices"
)

// A Node is a basic block of a Function. A call that may not return ends its node.
type Node int32

// The two nodes that have no code.
const (
	Entry Node = iota
	Exit
)

// ArcFlags qualify an arc. The values are those of the notes file.
type ArcFlags uint32

// The flags.
const (
	OnTree      ArcFlags = 1 << iota // has no counter
	Fake                             // from a call that does not return, or to a second return of setjmp
	FallThrough                      // taken unless the node branches
)

// An Arc is an edge of the flow graph.
type Arc struct {
	From, To Node
	Flags    ArcFlags
	Cost     float32 // estimates the run-time cost of a counter
}

// A Position is a source location.
type Position struct {
	File         string
	Line, Column int32
}

// A Function is the flow graph of a function.
type Function struct {
	Name       string
	ID         uint32 // unique in its unit
	Start, End Position
	Arcs       []Arc        // sorted by From; a node other than Entry and Exit has at most one Fake arc
	Lines      [][]Position // has an element for each Node
}

// Checksum identifies the shape of the graph and the positions of its counters.
func (f *Function) Checksum() uint32 {
	var e encoder
	for _, arc := range f.Arcs {
		e.appendWords(uint32(arc.From), uint32(arc.To), uint32(arc.Flags))
	}
	return crc32.ChecksumIEEE(e)
}

// SelectSpanningTree sets OnTree in a spanning tree of maximum cost that includes the Fake arcs. It returns
// the indices of the other arcs, in the order of their counters.
func (f *Function) SelectSpanningTree() (counted []int) {
	parents, order := make([]Node, len(f.Lines)), make([]int, len(f.Arcs))
	for n := range parents {
		parents[n] = Node(n)
	}
	parents[Exit] = Entry // an implicit arc closes the flow
	findRoot := func(n Node) Node {
		for ; parents[n] != n; n = parents[n] {
			parents[n] = parents[parents[n]]
		}
		return n
	}
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := &f.Arcs[i], &f.Arcs[j]
		return cmp.Or(cmp.Compare(b.Flags&Fake, a.Flags&Fake), cmp.Compare(b.Cost, a.Cost))
	})
	for _, i := range order {
		arc := &f.Arcs[i]
		if from, to := findRoot(arc.From), findRoot(arc.To); from != to {
			parents[from] = to
			arc.Flags |= OnTree
		} else {
			counted = append(counted, i)
		}
	}
	slices.Sort(counted)
	return counted
}

// SolveCounts returns the count of every arc, given a counter for each arc that is not OnTree.
func (f *Function) SolveCounts(counters []int64) []int64 {
	type balance struct {
		excess       int64 // known inflow minus known outflow
		unknownCount int
		unknownSum   int // of the indices of the unknown arcs
	}
	counts, nodes := make([]int64, len(f.Arcs)), make([]balance, len(f.Lines))
	update := func(i, unknown int) {
		from, to := &nodes[f.Arcs[i].From], &nodes[f.Arcs[i].To]
		*from = balance{from.excess - counts[i], from.unknownCount + unknown, from.unknownSum + unknown*i}
		*to = balance{to.excess + counts[i], to.unknownCount + unknown, to.unknownSum + unknown*i}
	}
	for i, arc := range f.Arcs {
		if arc.Flags&OnTree != 0 {
			update(i, 1)
		} else {
			counts[i], counters = counters[0], counters[1:]
			update(i, 0)
		}
	}
	// Remove the leaves of the tree, whose root is Entry and Exit.
	for leaf := range Node(len(nodes)) {
		for n := leaf; n > Exit && nodes[n].unknownCount == 1; {
			i := nodes[n].unknownSum
			if arc := f.Arcs[i]; arc.From == n {
				counts[i], n = nodes[n].excess, arc.To
			} else {
				counts[i], n = -nodes[n].excess, arc.From
			}
			update(i, -1)
		}
	}
	return counts
}
