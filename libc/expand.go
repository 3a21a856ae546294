package libc

import (
	"iter"
	"math/bits"
)

// An Emitter builds the code of a Replacement for one compiler stage. V is that stage's value type.
type Emitter[V any] interface {
	// Int returns a constant of type int.
	Int(n int64) V
	AddOffset(address V, offset int64) V
	Subtract(x, y V) V
	// SplatByte returns a 64-bit integer with the low byte of x in every byte.
	SplatByte(x V) V
	// Load and Store access an unsigned integer of 1, 2, 4 or 8 bytes, which may alias any type.
	Load(address V, offset, size int64) V
	Store(address V, offset, size int64, x V)
	Copy(destination, source V, size int64)
	Zero(destination V, size int64)
}

// Expand emits a replacement other than a Constant, and returns the result of the call, whose first
// two arguments are first and second.
func Expand[V any, E Emitter[V]](e E, r Replacement, first, second V) V {
	switch r.Kind {
	case Compare:
		if r.Size == 0 {
			return e.Int(0)
		}
		return e.Subtract(e.Load(first, 0, 1), e.Load(second, 0, 1))
	case Copy:
		e.Copy(first, second, r.Size)
	case Zero:
		e.Zero(first, r.Size)
	case Move:
		words := make([]V, 0, MaxInlineMove/8)
		for offset, size := range SplitIntoWords(r.Size) {
			words = append(words, e.Load(second, offset, size))
		}
		for offset, size := range SplitIntoWords(r.Size) {
			e.Store(first, offset, size, words[0])
			words = words[1:]
		}
	case Fill:
		pattern := e.SplatByte(second)
		for offset, size := range SplitIntoWords(r.Size) {
			e.Store(first, offset, size, pattern)
		}
	}
	if r.Value == 0 {
		return first
	}
	return e.AddOffset(first, r.Value)
}

// SplitIntoWords yields the offsets and sizes of the fewest equal accesses that cover totalSize bytes.
// The last may overlap the one before it.
func SplitIntoWords(totalSize int64) iter.Seq2[int64, int64] {
	return func(yield func(offset, size int64) bool) {
		for offset := int64(0); offset < totalSize; {
			size := int64(1) << (bits.Len64(uint64(min(totalSize, 8))) - 1)
			if !yield(min(offset, totalSize-size), size) {
				return
			}
			offset += size
		}
	}
}
