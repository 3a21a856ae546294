package slab

import "testing"

func TestEndRegionRetainsOrZeroesValues(t *testing.T) {
	var s Slab[int]
	var retained []*int
	for i := range 10000 {
		p := s.New()
		if *p != 0 {
			t.Fatalf("allocation %d has the initial value %d, expected 0", i, *p)
		}
		*p = i
		if i%3 == 0 {
			retained = append(retained, p)
		}
		s.EndRegion(i%3 == 0)
	}
	for i, p := range retained {
		if *p != 3*i {
			t.Fatalf("retained value %d changed to %d", 3*i, *p)
		}
	}
}

func TestAppendDoesNotOverwriteNextSlice(t *testing.T) {
	var s Slab[int]
	a, b := s.Clone([]int{1}), s.Clone([]int{2})
	if a = append(a, 3); a[1] != 3 || b[0] != 2 {
		t.Errorf("slices are %v and %v, expected [1 3] and [2]", a, b)
	}
}

func TestFreeFrom(t *testing.T) {
	var s Slab[int]
	retained, first := s.New(), s.New()
	if s.IsLastAllocated(retained) || !s.IsLastAllocated(first) {
		t.Error("IsLastAllocated must be true only for the most recent allocation")
	}
	*retained, *first, *s.New() = 1, 2, 3
	s.FreeFrom(first)
	if reallocated := s.New(); reallocated != first || *reallocated != 0 || *s.New() != 0 || *retained != 1 {
		t.Error("New did not reuse and zero the values that FreeFrom freed")
	}
}
