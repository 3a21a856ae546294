package grow

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAppendDoublesCapacity(t *testing.T) {
	const n = 1 << 20
	var s []int
	allocated := 0
	for i := range n {
		before := cap(s)
		if s = Append(s, i); cap(s) != before {
			allocated += cap(s)
		}
	}
	if allocated > 2*n || len(s) != n || s[n/3] != n/3 {
		t.Errorf("appending %d elements allocated a total capacity of %d", len(s), allocated)
	}
}

func TestReusedMemoryIsCleared(t *testing.T) {
	newNonZeroSlice := func() []int { return []int{1, 2, 3, 4} }
	for _, test := range []struct{ actual, expected []int }{
		{Zeroed(newNonZeroSlice(), 2), []int{0, 0}},
		{Zeroed(newNonZeroSlice(), 5), []int{0, 0, 0, 0, 0}},
		{EnsureIndex(newNonZeroSlice()[:1], 2), []int{1, 0, 0}},
		{EnsureIndex(newNonZeroSlice()[:3], 4), []int{1, 2, 3, 0, 0}},
		{EnsureIndex(newNonZeroSlice(), 1), []int{1, 2, 3, 4}},
	} {
		if diff := cmp.Diff(test.expected, test.actual); diff != "" {
			t.Error(diff)
		}
	}
}

func TestReservePreservesElements(t *testing.T) {
	if s := Reserve([]int{1, 2}, 100); cap(s) < 102 || !cmp.Equal(s, []int{1, 2}) {
		t.Errorf("Reserve returned %v with capacity %d, expected [1 2] with at least 102", s, cap(s))
	}
}
