package chain

import (
	"slices"
	"testing"
)

func TestLinkConcatenatesChainsWithoutCycles(t *testing.T) {
	var s Set[int32]
	s.Reset(5)
	s.Link(1, 3)
	s.Link(3, 4)
	for _, pair := range [][2]int32{{4, 1}, {1, 2}, {2, 3}, {2, 2}} {
		if s.CanLink(pair[0], pair[1]) {
			t.Errorf("CanLink(%d, %d) = true, expected false", pair[0], pair[1])
		}
	}
	s.Link(0, 1)
	if order, expected := s.AppendChain(s.AppendChain(nil, 0), 2), []int32{0, 1, 3, 4, 2}; !slices.Equal(order, expected) {
		t.Errorf("order = %v, expected %v", order, expected)
	}
}
