// Package chain links the nodes of a graph into disjoint chains, as in the basic block placement of
// Pettis and Hansen: each node of a chain falls through to the next.
//
//	Link(1, 3); Link(0, 1)    gives the chains 0-1-3 and 2
package chain

import "zcc/internal/grow"

// A Set is a partition of nodes into chains. Node 0 is the entry, to which nothing may be linked.
type Set[Node ~int32] struct{ links []link[Node] }

type link[Node ~int32] struct {
	next Node // or 0
	// oppositeEndpoint is the tail of the chain for its head, and the head for its tail.
	oppositeEndpoint Node
	hasPrev          bool
}

// Reset makes each of nodeCount nodes a chain of its own.
func (s *Set[Node]) Reset(nodeCount int) {
	s.links = grow.Zeroed(s.links, nodeCount)
	for i := range s.links {
		s.links[i].oppositeEndpoint = Node(i)
	}
}

// IsHead reports whether n is the first node of its chain.
func (s *Set[Node]) IsHead(n Node) bool { return !s.links[n].hasPrev }

// CanLink reports whether tail ends one chain and head begins another.
func (s *Set[Node]) CanLink(tail, head Node) bool {
	return s.links[tail].next == 0 && s.IsHead(head) && s.links[tail].oppositeEndpoint != head
}

// Link concatenates two chains, for which CanLink must hold.
func (s *Set[Node]) Link(tail, head Node) {
	first, last := s.links[tail].oppositeEndpoint, s.links[head].oppositeEndpoint
	s.links[tail].next, s.links[head].hasPrev = head, true
	s.links[first].oppositeEndpoint, s.links[last].oppositeEndpoint = last, first
}

// AppendChain appends to order the chain that begins at head.
func (s *Set[Node]) AppendChain(order []Node, head Node) []Node {
	order = append(order, head)
	for n := s.links[head].next; n != 0; n = s.links[n].next {
		order = append(order, n)
	}
	return order
}
