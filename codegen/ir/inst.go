// Package ir is the intermediate representation that every optimization level shares.
//
// A function is a flat array of fixed-size instructions, identified by index, and basic blocks that list those
// indices. An instruction is also the value that it computes, and is defined once (SSA). Lowering creates no phis:
// a mutable variable is a Var or a Slot, and mem2reg and SROA promote those. Constants and constant addresses
// belong to no block, and dominate every use.
//
// Calls are already lowered to the ABI's argument locations. There are no aggregate or sub-word values: C's narrow
// integers are I32 values, sign-extended or zero-extended according to their type.
package ir

// A Value identifies an instruction of a Func, and its result.
type Value int32

// None is the null Value.
const None Value = 0

// Flags qualify an instruction.
type Flags uint8

const (
	// NoSignedWrap on Add, Sub, Mul, Neg or Shl asserts that there is no signed overflow.
	NoSignedWrap Flags = 1 << iota
	// Volatile on a memory operation forbids removing, merging or resizing it, and reordering it with other
	// volatile operations. It means the same on a FloatEnv operation, in code that accesses the floating-point
	// environment.
	Volatile
	// Atomic, with Volatile, makes a Load or Store a barrier to all other memory operations.
	Atomic
	// Aligned on a vector Load or Store asserts that the address is a multiple of its size.
	Aligned
	// Tail marks a tail call: only the return of its results follows, and the callee cannot access the caller's
	// frame.
	Tail
	// MayLoop marks a Call that may not terminate, and so must not be removed even if it is const or pure.
	MayLoop
	// DebugStop on a Jump forces an instruction even for a fallthrough, so that a breakpoint can be set there.
	DebugStop
	// InBounds on an Add or Sub marks pointer arithmetic: the result points into the same object as the
	// pointer operand (C17 6.5.6p8). Arithmetic on integers can yield the address of another object.
	InBounds
)

// An Inst is one instruction. The comment on each Op specifies its Aux and Imm.
type Inst struct {
	Op    Op
	Type  Type // of the result
	Aux   uint8
	Flags Flags
	// Args holds the operands, padded with None. For a variadic op it holds their range in the function's operand
	// pool instead. Func.Args handles both cases.
	Args  [3]Value
	Block BlockID // NoBlock for a constant
	Loc   DebugLocID
	Imm   int64
}

// PackImm returns the Imm of an instruction that has both an Index (or a TBAATag) and an Offset.
func PackImm(index uint32, offset int32) int64 { return int64(index)<<32 | int64(uint32(offset)) }

// Offset returns the displacement of a Load, Store, GlobalAddr, ThreadAddr or SlotAddr.
func (in *Inst) Offset() int32 { return int32(in.Imm) }

// SetOffset replaces the displacement that Offset returns.
func (in *Inst) SetOffset(offset int32) { in.Imm = PackImm(in.Index(), offset) }

// Index returns the index in Func.Refs or Func.Slots of an address constant.
func (in *Inst) Index() uint32 { return uint32(in.Imm >> 32) }

// TBAATag returns the alias tag of a Load or Store.
func (in *Inst) TBAATag() TBAATag { return TBAATag(in.Index()) }

// Cond returns the predicate of a Cmp or FCmp.
func (in *Inst) Cond() Cond { return Cond(in.Aux) }

// Access returns the width of a memory operation.
func (in *Inst) Access() Access { return Access(in.Aux) }

// An Access is the width of a memory operation, and the extension that a load applies.
type Access uint8

// The access widths. Stores use only FullWidth and the unsigned ones.
const (
	FullWidth Access = iota // the size of the value's type
	S8
	U8
	S16
	U16
	S32
	U32
)

// Size returns the size in bytes of the access for a value of type t.
func (a Access) Size(t Type) int {
	if a == FullWidth {
		return t.Size()
	}
	return 1 << ((a - 1) / 2)
}

// IsSigned reports whether a load sign-extends.
func (a Access) IsSigned() bool { return a&1 != 0 }

// A TBAATag is the type-based alias analysis tag of a memory access (C17 6.5p7). It combines a scalar type number
// and a structure member number; zero in either is a wildcard.
type TBAATag uint32

// The largest numbers that a TBAATag can hold. Lowering uses zero for larger ones.
const (
	MaxTBAAScalar = 1<<tbaaScalarBits - 1
	MaxTBAAMember = 1<<(32-tbaaScalarBits) - 1

	tbaaScalarBits = 12
)

// MakeTBAATag returns the tag for an access to a scalar type through a structure member.
func MakeTBAATag(scalar, member uint32) TBAATag { return TBAATag(member<<tbaaScalarBits | scalar) }

// MayAlias reports whether accesses with the tags a and b can refer to the same object.
func (a TBAATag) MayAlias(b TBAATag) bool {
	mayMatch := func(x, y TBAATag) bool { return x == y || x == 0 || y == 0 }
	return mayMatch(a&MaxTBAAScalar, b&MaxTBAAScalar) && mayMatch(a>>tbaaScalarBits, b>>tbaaScalarBits)
}

// A Cond is a comparison predicate. Each integer predicate differs from its negation in bit 0.
type Cond uint8

// The predicates. For FCmp, Eq, Lt, Le, Gt and Ge are false if an operand is a NaN, and the U forms mean
// "unordered or ...", as does Ne.
const (
	Eq Cond = iota
	Ne
	Lt
	Ge
	Gt
	Le
	ULt
	UGe
	UGt
	ULe
	Unordered
	Ordered
)

// Negate returns the inverse of the integer predicate c.
func (c Cond) Negate() Cond { return c ^ 1 }

// NegateFloat returns the inverse of the floating-point predicate c.
func (c Cond) NegateFloat() Cond {
	return [...]Cond{Ne, Eq, UGe, ULt, ULe, UGt, Ge, Lt, Le, Gt, Ordered, Unordered}[c]
}

// Swap returns the predicate that gives the same result when the operands are swapped.
func (c Cond) Swap() Cond {
	return [...]Cond{Eq, Ne, Gt, Le, Lt, Ge, UGt, ULe, ULt, UGe, Unordered, Ordered}[c]
}

// An OverflowOp is the operation that an Overflows instruction tests.
type OverflowOp uint8

// The operations that can be tested for overflow.
const (
	SignedAdd OverflowOp = iota
	UnsignedAdd
	SignedSub
	UnsignedSub
	SignedMul
	UnsignedMul
)

// A Likelihood is the __builtin_expect hint for a Branch's condition, or its measured probability.
type Likelihood uint8

// The likelihoods.
const (
	Unknown Likelihood = iota
	Likely
	Unlikely
	// The remaining values are probabilities from a profile, in equal steps from 0 to 1.
	neverTaken
	alwaysTaken Likelihood = 255
)

// MakeMeasuredLikelihood returns the Likelihood that is nearest to probability.
func MakeMeasuredLikelihood(probability float64) Likelihood {
	return neverTaken + Likelihood(probability*float64(alwaysTaken-neverTaken)+0.5)
}

// IsMeasured reports whether l comes from a profile.
func (l Likelihood) IsMeasured() bool { return l >= neverTaken }

// Probability returns the probability that a measured l represents.
func (l Likelihood) Probability() float32 {
	return float32(l-neverTaken) / float32(alwaysTaken-neverTaken)
}

// IsPredictable reports whether the condition is known to have the same value nearly every time.
func (l Likelihood) IsPredictable() bool {
	const maxMispredictionRate = 0.03
	if l.IsMeasured() {
		return min(l.Probability(), 1-l.Probability()) < maxMispredictionRate
	}
	return l != Unknown
}

// Invert returns the Likelihood of the negated condition.
func (l Likelihood) Invert() Likelihood {
	if l.IsMeasured() {
		return alwaysTaken - (l - neverTaken)
	}
	return [...]Likelihood{Likely: Unlikely, Unlikely: Likely}[l]
}
