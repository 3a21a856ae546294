package ast

// A Builtin is a compiler built-in operation. Several spellings share one, and
// are distinguished by their argument types. Builtins that only query types or
// constants are folded, and the __builtin_ forms of library functions are
// ordinary calls.
type Builtin uint8

// The comment on each gives its Args. A va_list is passed as a pointer to its
// one element.
const (
	VaStart      Builtin = iota + 1 // (list)
	VaEnd                           // (list)
	VaCopy                          // (to, from)
	VaArg                           // (list), of the result's type
	VaArgPack                       // (), only as the last argument of a call
	VaArgPackLen                    // ()

	Alloca        // (size, constant alignment in bytes)
	FrameAddress  // (constant level)
	ReturnAddress // (constant level)
	Setjmp        // (buffer of five words)
	Longjmp       // (buffer)
	Trap          // ()
	Unreachable   // ()
	Expect        // (long value, long expected)
	Prefetch      // (address, constant for writing, constant locality)
	// ConstantP takes a side-effect-free argument that is not yet constant. It
	// is not evaluated, and the result may be 0.
	ConstantP
	// ObjectSize takes (pointer without effects, constant kind), where the size
	// is not known yet. The result may be -1 for kinds 0 and 1, and else 0.
	ObjectSize
	ThreadPointer // ()

	// Each of these takes one integer of 32 or 64 bits, or 16 to 128 for Bswap.

	Clz
	Ctz
	Clrsb
	Ffs
	Popcount
	Parity
	Bswap

	// These take (a, b, pointer to the result), each of its own integer type,
	// and return whether the exact result overflows. The forms that end in P
	// take a value of the result's type instead, which may be a bit-field.

	AddOverflow
	SubOverflow
	MulOverflow
	AddOverflowP
	SubOverflowP
	MulOverflowP

	// These take real floating arguments, all of one type.

	Fabs
	Copysign
	Signbit
	IsNaN
	IsInf
	IsInfSign // -1, 0 or 1
	IsFinite
	IsNormal
	FPClassify // (int results for NaN, infinite, normal, subnormal and zero, x)
	IsGreater
	IsGreaterEqual
	IsLess
	IsLessEqual
	IsLessGreater
	IsUnordered

	MakeComplex // (real part, imaginary part)

	// The __atomic and __sync families. The first argument points to an object
	// of any type T, values have type T, and an order is an int that need not be
	// constant. Arithmetic on a pointer is not scaled.

	AtomicLoad     // (p, order)
	AtomicStore    // (p, value, order)
	AtomicExchange // (p, value, order)
	// AtomicCompareExchange takes (p, pointer to expected, desired, weak, order,
	// order on failure) and gives a _Bool.
	AtomicCompareExchange
	SyncBoolCompareSwap // (p, expected, desired)
	SyncValCompareSwap  // (p, expected, desired), giving the old value
	AtomicFetchAdd      // (p, value, order), giving the old value
	AtomicFetchSub
	AtomicFetchAnd
	AtomicFetchOr
	AtomicFetchXor
	AtomicFetchNand
	AtomicAddFetch // (p, value, order), giving the new value
	AtomicSubFetch
	AtomicAndFetch
	AtomicOrFetch
	AtomicXorFetch
	AtomicNandFetch
	AtomicThreadFence // (order)
	AtomicSignalFence // (order)

	// Shuffle takes (a, mask) or (a, b, mask), with lanes chosen modulo their number.
	Shuffle
	// ShuffleVector takes (a, b, a constant for each lane of the result); -1
	// leaves a lane undefined. The lengths of a and b may differ.
	ShuffleVector
	ConvertVector // (vector), converted lane by lane to the result's type

	// Intrinsic is a machine operation; see BuiltinCall.Intrinsic.
	Intrinsic
)
