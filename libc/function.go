// Package libc describes the functions of the C library that the compiler recognizes, and folds calls of them.
//
// The type checker, lowering and the optimizer each find different constants among a call's arguments.
// All three pass their view to Fold, and the last two emit its result through Expand.
package libc

import (
	"strings"

	"zcc/symtab"
	"zcc/types"
)

// A Function describes a library function, which also has a __builtin_ form.
type Function struct {
	// Signature has a letter for the result and one for each parameter:
	//
	//	v void    i int     u unsigned  l long     z size_t   q long long   Q unsigned long long
	//	b _Bool   h unsigned short      T unsigned __int128   e long double
	//	s char *  S const char *        p void *   P const void *           I int *
	//	F FILE *, taken as void *
	//	a va_list . "..."   R the real type of a family       r R *         C _Complex R
	Signature string
	Flags     symtab.Flags // the attributes that its declaration has implicitly
	Real      types.Kind   // the type that R denotes in Signature
	Operation Operation
	Traits    Traits
	// AllocSize is the implicit alloc_size attribute: the one-based indices of the arguments whose
	// product is the size of the returned block.
	AllocSize [2]uint16
}

// An Operation identifies what a function computes, for constant folding and inline expansion.
type Operation uint8

// The operations.
const (
	Opaque Operation = iota
	MemoryCopy
	MemoryMove
	MemorySet
	MemoryCompare
	StringCopy
	StringLength
	StringCompare
	StringDuplicate // strdup, and strndup with its length limit
	IntegerAbs
	FloatAbs
	CopySign
	RealPart
	ImaginaryPart
	Conjugate
	RoundToIntegral
	SquareRoot
)

// Traits are the properties that distinguish the variants of an Operation.
type Traits uint8

const (
	// ReturnsFirstArgument marks a function that returns its destination. Other copies return its end.
	ReturnsFirstArgument Traits = 1 << iota
	// Fortified marks a function whose last argument is the size of its destination.
	Fortified
)

// Is reports whether f has any of the traits.
func (f Function) Is(traits Traits) bool { return f.Traits&traits != 0 }

// Lookup returns the library function with the given name.
func Lookup(name string) (Function, bool) {
	if f := lookupGeneral(name); f.Signature != "" {
		return f, true
	}
	if signature := lookupStdio(name); signature != "" {
		return Function{Signature: signature}, true
	}
	switch name { // the type suffix of these is not at the end
	case "lgamma_r", "gamma_r":
		return Function{Signature: "RRI", Real: types.Double}, true
	case "lgammaf_r", "gammaf_r":
		return Function{Signature: "RRI", Real: types.Float}, true
	case "lgammal_r", "gammal_r":
		return Function{Signature: "RRI", Real: types.LongDouble}, true
	}
	family, kind, ok := SplitFamily(name, IsMathFamily)
	f := Function{Signature: lookupMathSignature(family), Real: kind}
	if kind == types.Float || kind == types.Double || kind == types.LongDouble {
		f.Operation = lookupMathOperation(family)
	}
	return f, ok
}

// IsMathFamily reports whether family is a function of <math.h> or <complex.h>, without a type suffix.
func IsMathFamily(family string) bool { return lookupMathSignature(family) != "" }

var familySuffixes = [...]struct {
	suffix string
	kind   types.Kind
}{
	{"", types.Double}, {"f", types.Float}, {"l", types.LongDouble}, {"q", types.Float128},
	{"f16", types.Float16}, {"f32", types.Float32}, {"f64", types.Float64}, {"f128", types.Float128},
	{"f32x", types.Float32x}, {"f64x", types.Float64x},
}

// SplitFamily splits name into a family that isFamily accepts and the floating type of its suffix.
func SplitFamily(name string, isFamily func(family string) bool) (family string, kind types.Kind, ok bool) {
	for _, s := range &familySuffixes {
		if family, ok := strings.CutSuffix(name, s.suffix); ok && isFamily(family) {
			return family, s.kind, true
		}
	}
	return "", types.Invalid, false
}
