package libc

import "strings"

// Size limits of inline expansion, in bytes. Above them the C library is faster.
const (
	maxInlineCopy = 256
	maxInlineFill = 64
	// MaxInlineMove limits the expansions that hold all the bytes in registers at once.
	MaxInlineMove = 32
)

// Arguments is a compiler stage's view of the arguments of a call.
type Arguments interface {
	Len() int
	// ConstantInt returns the value of an argument that is an integer constant.
	ConstantInt(index int) (int64, bool)
	// ConstantString returns the bytes before the first zero, for an argument that points to constant data.
	ConstantString(index int) (string, bool)
}

// A ReplacementKind is the operation that replaces a call.
type ReplacementKind uint8

// The kinds after Constant operate on the first two arguments of the call.
const (
	NoReplacement ReplacementKind = iota
	Constant                      // the result is Replacement.Value; no argument has side effects
	Copy                          // between disjoint ranges
	Move                          // between ranges that may overlap
	Zero
	Fill    // with the byte in the second argument
	Compare // at most one byte
)

// A Replacement describes the code that is equivalent to a call.
type Replacement struct {
	Kind ReplacementKind
	// Value is the result of a Constant. For a copy or a fill it is the offset of the result from the destination.
	Value int64
	Size  int64 // in bytes
}

// Fold returns the replacement for a call of f, given its constant arguments.
//
//	strlen("abc")              => 3
//	__memcpy_chk(d, s, 40, 64) => copy 40 bytes, result d
//	stpcpy(d, "abc")           => move 4 bytes, result d + 3
func Fold[A Arguments](f Function, args A) Replacement {
	if f.Operation == Opaque || args.Len() != len(f.Signature)-1 {
		return Replacement{}
	}
	var r Replacement
	switch f.Operation {
	case StringLength:
		if text, ok := args.ConstantString(0); ok {
			r = Replacement{Kind: Constant, Value: int64(len(text))}
		}
	case StringCompare:
		if x, ok := args.ConstantString(0); ok {
			if y, ok := args.ConstantString(1); ok {
				r = Replacement{Kind: Constant, Value: int64(strings.Compare(x, y))}
			}
		}
	case StringCopy:
		if text, ok := args.ConstantString(1); ok {
			r = foldMemoryOperation(MemoryCopy, int64(len(text))+1, false)
			if !f.Is(ReturnsFirstArgument) {
				r.Value = int64(len(text))
			}
		}
	case MemoryCopy, MemoryMove, MemorySet, MemoryCompare:
		if size, ok := args.ConstantInt(2); ok && size >= 0 {
			fill, isConstant := args.ConstantInt(1)
			r = foldMemoryOperation(f.Operation, size, isConstant && fill == 0)
			if !f.Is(ReturnsFirstArgument) {
				r.Value = size
			}
		}
	}
	if f.Is(Fortified) {
		if capacity, ok := args.ConstantInt(args.Len() - 1); !ok || uint64(capacity) < uint64(r.Size) {
			return Replacement{}
		}
	}
	return r
}

func foldMemoryOperation(op Operation, size int64, fillsWithZero bool) Replacement {
	r := Replacement{Size: size}
	switch isWord := size <= 8 && size&(size-1) == 0; {
	case op == MemoryMove && size <= MaxInlineMove, op == MemoryCopy && isWord:
		r.Kind = Move
	case op == MemoryCopy && size <= maxInlineCopy:
		r.Kind = Copy
	case op == MemorySet && fillsWithZero && size <= maxInlineCopy:
		r.Kind = Zero
	case op == MemorySet && (size <= MaxInlineMove || size <= maxInlineFill && size%8 == 0):
		r.Kind = Fill
	case op == MemoryCompare && size <= 1:
		r.Kind = Compare
	}
	return r
}
