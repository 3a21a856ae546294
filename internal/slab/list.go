package slab

// A List is a segmented array: it grows by fixed-size blocks. A long slice
// built by append touches five times its final size in new memory; a List
// touches it once. The zero value is empty.
type List[T any] struct {
	blocks [][]T // all but the last have listBlockSize elements
	count  int
}

const listBlockSize = 256

// Len returns the number of elements.
func (l *List[T]) Len() int { return l.count }

// At returns the element at index i. The pointer is valid until the next Add.
func (l *List[T]) At(i int) *T { return &l.blocks[uint(i)/listBlockSize][uint(i)%listBlockSize] }

// Add appends v, and returns its index.
func (l *List[T]) Add(v T) int {
	if l.count == len(l.blocks)*listBlockSize {
		// The first block grows as needed, since most lists are short.
		l.blocks = append(l.blocks, make([]T, 0, min(l.count, listBlockSize)))
	}
	block := &l.blocks[uint(l.count)/listBlockSize]
	*block = append(*block, v)
	l.count++
	return l.count - 1
}

// Truncate drops all but the first n elements.
func (l *List[T]) Truncate(n int) {
	l.count, l.blocks = n, l.blocks[:(n+listBlockSize-1)/listBlockSize]
	if rest := n % listBlockSize; rest != 0 {
		l.blocks[n/listBlockSize] = l.blocks[n/listBlockSize][:rest]
	}
}

// All yields the elements in order.
func (l *List[T]) All(yield func(*T) bool) {
	for _, block := range l.blocks {
		for i := range block {
			if !yield(&block[i]) {
				return
			}
		}
	}
}
