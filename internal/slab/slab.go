// Package slab is a typed bump (arena) allocator: it allocates many small
// values from a few large blocks, and can free the most recent ones for reuse.
package slab

import "unsafe"

// Blocks start small and double up to a limit, because most slabs of a small
// compilation are nearly empty and every new page costs a page fault.
const (
	firstBlockBytes = 512
	maxBlockBytes   = 64 << 10
)

// A Slab allocates zeroed values of type T. The zero Slab is ready for use.
type Slab[T any] struct {
	block         []T
	usedCount     int
	retainedCount int // values below this index are never freed
}

// New returns a pointer to a zero T.
func (s *Slab[T]) New() *T {
	if s.usedCount == len(s.block) {
		s.allocateBlock(1)
	}
	s.usedCount++
	return &s.block[s.usedCount-1]
}

// Make returns n zero values, or nil if n is 0.
func (s *Slab[T]) Make(n int) []T {
	if n == 0 {
		return nil
	}
	if n > len(s.block)-s.usedCount {
		s.allocateBlock(n)
	}
	s.usedCount += n
	return s.block[s.usedCount-n : s.usedCount : s.usedCount]
}

// Clone returns a copy of values.
func (s *Slab[T]) Clone(values []T) []T {
	out := s.Make(len(values))
	copy(out, values)
	return out
}

//go:noinline
func (s *Slab[T]) allocateBlock(minCount int) {
	var value T
	size := int(unsafe.Sizeof(value))
	n := min(max(2*len(s.block), firstBlockBytes/size), maxBlockBytes/size)
	s.block, s.usedCount, s.retainedCount = make([]T, max(n, minCount)), 0, 0
}

// IsLastAllocated reports whether p is the most recently allocated value.
func (s *Slab[T]) IsLastAllocated(p *T) bool {
	return s.usedCount > s.retainedCount && p == &s.block[s.usedCount-1]
}

// FreeFrom frees p and the values allocated after it, as far as they are in the
// current block. They must no longer be referenced.
func (s *Slab[T]) FreeFrom(p *T) {
	for s.usedCount > s.retainedCount {
		s.usedCount--
		last := &s.block[s.usedCount]
		if *last = *new(T); last == p {
			return
		}
	}
}

// EndRegion retains the values allocated since the previous call if shouldRetain is
// set, and otherwise frees them. Freed values must no longer be referenced.
func (s *Slab[T]) EndRegion(shouldRetain bool) {
	if shouldRetain {
		s.retainedCount = s.usedCount
	} else if s.usedCount > s.retainedCount {
		clear(s.block[s.retainedCount:s.usedCount])
		s.usedCount = s.retainedCount
	}
}
