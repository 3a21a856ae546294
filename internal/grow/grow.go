// Package grow resizes the slices that are reused from one function to the
// next.
//
// The built-in append grows a long slice by a quarter, which copies it and
// faults in its pages five times over. These functions double the capacity. A
// table that is sized in one step gets a quarter of spare capacity, since it is
// often extended slightly.
package grow

// Append is the built-in append, for a slice that may become very long.
func Append[T any](s []T, v T) []T {
	if len(s) == cap(s) {
		s = growCapacity(s, 1)
	}
	s = s[:len(s)+1]
	s[len(s)-1] = v
	return s
}

// Reserve returns s with capacity for n more elements.
func Reserve[T any](s []T, n int) []T {
	if n > cap(s)-len(s) {
		return growCapacity(s, n)
	}
	return s
}

// EnsureIndex returns s, extended with zero elements if index i is out of
// range.
func EnsureIndex[T any](s []T, i int) []T {
	if i < len(s) {
		return s
	}
	return appendZeros(s, i+1-len(s))
}

// Zeroed returns n zero elements, reusing the storage of s if it is large
// enough.
func Zeroed[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, max(n+n/4, 2*cap(s)))
	}
	s = s[:n]
	clear(s)
	return s
}

func appendZeros[T any](s []T, n int) []T {
	s = Reserve(s, n+n/4)[:len(s)+n]
	clear(s[len(s)-n:])
	return s
}

//go:noinline
func growCapacity[T any](s []T, n int) []T {
	const minCapacity = 8
	grown := make([]T, len(s), max(len(s)+n, 2*cap(s), minCapacity))
	copy(grown, s)
	return grown
}
