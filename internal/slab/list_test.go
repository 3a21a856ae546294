package slab

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestListMatchesSliceSemantics(t *testing.T) {
	var list List[int]
	var expected []int
	for _, retainedCount := range []int{3 * listBlockSize, listBlockSize + 1, listBlockSize, 1, 0} {
		for range 3*listBlockSize + 7 {
			if i := list.Add(len(expected)); i != len(expected) || *list.At(i) != i {
				t.Fatalf("element %d was added at %d", len(expected), i)
			}
			expected = append(expected, len(expected))
		}
		list.Truncate(retainedCount)
		expected = expected[:retainedCount]
		actual := []int{}
		for n := range list.All {
			actual = append(actual, *n)
		}
		if diff := cmp.Diff(expected, actual); diff != "" || list.Len() != retainedCount {
			t.Errorf("%d elements (-expected +actual):\n%s", list.Len(), diff)
		}
	}
}
