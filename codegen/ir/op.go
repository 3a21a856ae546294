package ir

// An Op is an opcode.
type Op uint8

// The opcodes. Operands have the result's type unless a comment specifies otherwise.
const (
	Nop Op = iota // a deleted instruction

	Undef      // any value
	Const      // Imm: an integer, sign-extended from its type; or the bits of an F32 or F64
	WideConst  // Imm indexes Func.WideConsts: an F80 or a vector
	GlobalAddr // Refs[Index] + Offset
	SlotAddr   // Slots[Index] + Offset

	Param         // Imm indexes Sig.Params; these come first in the entry block
	Result        // (call or asm) Imm is the result index; directly follows its operand, or starts a successor if that is a terminator
	Phi           // one operand for each of the block's Preds; these come first in their block
	GetVar        // Imm is the VarID
	SetVar        // (x) Imm is the VarID
	GetReg        // Aux is a Reg that a global register variable reserves
	SetReg        // (x) as for GetReg
	ThreadAddr    // this thread's Refs[Index] + Offset
	ThreadPointer // the base of this thread's local storage

	Add
	Sub
	Mul
	SDiv
	UDiv
	SRem
	URem
	SMulHigh // the upper half of the full product
	UMulHigh
	And // And, Or and Xor also take vectors
	Or
	Xor
	Shl // (x, count I32) the count is taken modulo the width, here and in the next four
	Shr
	Sar
	Rotl
	Rotr
	Neg
	Not
	Clz // undefined for zero
	Ctz // undefined for zero
	Popcount
	Bswap

	Sext8 // (I32) to I32 or I64, as are the next three
	Zext8
	Sext16
	Zext16
	Sext32 // (I32) to I64
	Zext32
	Trunc // (I64) to I32

	Cmp       // (x, y integers) I32, 0 or 1; Aux is the Cond
	FCmp      // (x, y floats) likewise
	Overflows // (x, y integers) likewise; Aux is the OverflowOp
	Select    // (c, x, y integers) x if c is not zero, else y

	FAdd
	FSub
	FMul
	FDiv
	FMin // x < y ? x : y; not for F80
	FMax // x > y ? x : y; not for F80
	FNeg
	FAbs
	Sqrt       // does not set errno
	IntToFloat // from a signed I32 or I64
	FloatToInt // to a signed I32 or I64, towards zero
	FloatConv  // between two floating types
	Bitcast    // keeps the low bits, between any two types but F80; a vector's other bits are undefined

	Load     // (address) Aux is the Access; Imm packs TBAATag and Offset
	Store    // (address, x) likewise
	Copy     // (to, from) Imm bytes, which are disjoint or coincide
	Zero     // (to) Imm bytes
	Prefetch // (address) Aux is the locality, 0 to 3
	// CheckAccess (address) ends the program with a report if the address sanitizer's shadow memory forbids an
	// access of Index bytes at Offset. Aux is the CheckKind.
	CheckAccess

	AtomicSwap // (address, x) the old value, zero-extended; Aux is the Access, here and in the next two
	AtomicAdd  // (address, x)
	AtomicCAS  // (address, expected, x)
	// AtomicCASPair (address, expected, low, high) stores the two I64 halves if the 16 bytes at address
	// equal those at expected, and otherwise copies them to expected. The I32 result is 1 if it stored.
	AtomicCASPair
	Fence   // orders earlier stores before later loads
	Barrier // a compiler barrier: emits no code, but no memory operation moves across it

	// A scoped slot is live from a LifetimeStart to a LifetimeEnd, and may share its memory while it is
	// dead. Both count as writes to the slot, and emit no code. Imm is the SlotID.
	LifetimeStart // preserves the contents of a slot that is already live
	LifetimeEnd

	Alloca       // (size I64) Imm is the alignment
	StackSave    // the stack pointer
	StackRestore // (result of StackSave)
	FrameAddr    // the frame pointer
	ReturnAddr
	VaStart // (address of a va_list)
	Trap
	BuiltinSetjmp  // (buffer) I32: 0, and 1 on each return through BuiltinLongjmp; needs Attrs.CallsSetjmp
	BuiltinLongjmp // (buffer) an Unreachable follows

	Check        // (failure, x, y integers) reports undefined behavior, with the first Aux of x and y, if failure is not zero
	CheckPointer // (address) likewise if the address fails the PointerTest in Aux

	IsConstant // (x) I32: __builtin_constant_p; 0 unless the optimizer proves x constant
	ObjectSize // (address) __builtin_object_size; Aux is the SizeQuery
	Bounded    // (address, size) the address, annotated for ObjectSize until inlining ends; Aux is the BoundKind

	Call            // (callee, arguments...) Imm indexes Func.Calls; Aux holds CallTraits that were inferred
	Asm             // (inputs...) Imm indexes Func.Asms
	Intrinsic       // (operands...) a pure machine operation: Index names it, Offset is its immediate
	IntrinsicEffect // likewise, but it may read and write memory

	// Lane-wise operations on the lane type Type. Integer arithmetic wraps around.
	VAdd
	VSub
	VMul
	VSMulHigh // the upper half of the full product
	VUMulHigh
	VSMin
	VSMax
	VUMin
	VUMax
	VAbs
	VSAddSat // saturating, as are the next three
	VUAddSat
	VSSubSat
	VUSubSat
	VAvg    // (x + y + 1) >> 1, unsigned and without overflow
	VAndNot // ^x & y
	VShl    // (x, count I32) an unsigned count of the lane width or more shifts out every bit, here and in the next two
	VShr
	VSar
	VShlLanes // (x, counts) a lane is unspecified if its count is the lane width or more, here and in the next two
	VShrLanes
	VSarLanes
	VCmp    // a mask: each lane is all ones or zero; Aux is the Cond
	VFCmp   // likewise
	VSelect // (mask, x, y) x where the mask is all ones, y where it is zero
	VFAdd
	VFSub
	VFMul
	VFDiv
	VFMin // as FMin
	VFMax // as FMax
	VSqrt

	// Operations whose operands have the result's size, but narrower or wider lanes.
	VSMulEven // 64-bit products of the even 32-bit lanes
	VUMulEven
	VMulAddPairs // 32-bit sums of two adjacent products of signed 16-bit lanes
	VSumAbsDiff  // 64-bit sums of eight adjacent absolute differences of unsigned bytes
	VTrunc       // the lanes of x and then of y, truncated to half their width
	VNarrowSSat  // likewise, but signed lanes saturate to the signed range
	VNarrowUSat  // likewise, but signed lanes saturate to the unsigned range

	// Conversions from the lane type Aux, of either size. They start at source lane Imm, a multiple of the
	// result's lane count. Result lanes beyond the source's are zero.
	VSext
	VZext
	VIntToFloat // from signed 32-bit or 64-bit lanes
	VFloatToInt // to such lanes, towards zero
	VFloatConv

	// Lane movement. A scalar has the lane type's ScalarType; an 8-bit or 16-bit lane is truncated from it,
	// and zero-extended to it.
	VSplat      // (scalar) in every lane
	VFromScalar // (scalar) in lane 0, of 32 or 64 bits, and zero in the others; of a Load, it is a partial load
	VInsert     // (x, scalar) x with lane Imm replaced
	VExtract    // (x) lane Imm; Aux is the lane type; a Store of lane 0 is a partial store
	VShuffle    // (x, y, mask WideConst) see Func.ShuffleMask; x and y have one size, which need not be the result's
	VPermute    // (x, y, indices) the lanes of x and y, concatenated, at the indices modulo their total count
	VReduce     // (x) combines the low and high halves by the Op Imm until one lane is left; Aux is the lane type
	VFReduce    // likewise

	Jump
	Branch       // (integer) to Succs[0] if it is not zero, else Succs[1]; Aux is the Likelihood
	Switch       // (integer) Imm indexes Func.Switches; Succs[0] is the default
	IndirectJump // (address) Succs are the blocks that have a Label, and have no other predecessor
	AsmGoto      // as Asm; Succs[0] is where it falls through, and the rest are its labels
	// Invoke is a Call that returns to Succs[0], or unwinds to the landing pad Succs[1], where the Result
	// after those of the signature is the exception object. Neither block has another predecessor.
	Invoke
	Return // (one operand for each of Sig.Results, or none)
	Unreachable

	NumOps
)

// Traits are the properties of an opcode. Passes test traits, never ranges of opcodes.
type Traits uint32

const (
	Constant        Traits = 1 << iota // a constant operand, which is in no block
	Pure                               // the result depends on the operands alone
	Commutative                        // the two operands can be exchanged
	MayTrap                            // must not be executed speculatively
	ReadsMemory                        // memory
	WritesMemory                       // memory
	SideEffect                         // must not be removed, even if its result is unused
	Variadic                           // any number of operands
	Terminator                         // ends a block
	Lifetime                           // a lifetime marker
	FloatEnv                           // may depend on the rounding mode, or raise a floating-point exception
	Vector                             // a generic vector operation
	TypeInAux                          // Aux is the lane type of the operand
	Calls                              // operand 0 is a callee, and Imm indexes Func.Calls
	Assembly                           // Imm indexes Func.Asms
	FixedEdges                         // a terminator whose edges cannot be split or redirected
	NoDuplicate                        // its block must not be cloned within a function
	Pinned                             // must stay at the start of its block, or directly after its call
	IntArithmetic                      // computes an integer from one or two integers
	FloatArithmetic                    // a scalar floating-point operation, comparison or conversion
	Shift                              // a shift or rotate, whose second operand is an I32 count
)

const (
	unknownEffects   = ReadsMemory | WritesMemory | SideEffect
	terminatorTraits = Terminator | SideEffect
)

var opInfo = [NumOps]struct {
	name   string
	args   uint8
	traits Traits
}{
	Nop: {"nop", 0, 0},

	Undef:      {"undef", 0, Constant | Pure},
	Const:      {"const", 0, Constant | Pure},
	WideConst:  {"wideconst", 0, Constant | Pure},
	GlobalAddr: {"globaladdr", 0, Constant | Pure},
	SlotAddr:   {"slotaddr", 0, Constant | Pure},

	Param:         {"param", 0, NoDuplicate | Pinned},
	Result:        {"result", 1, Pinned},
	Phi:           {"phi", 0, Variadic | Pinned},
	GetVar:        {"getvar", 0, 0},
	SetVar:        {"setvar", 1, SideEffect},
	GetReg:        {"getreg", 0, SideEffect},
	SetReg:        {"setreg", 1, SideEffect},
	ThreadAddr:    {"threadaddr", 0, Pure},
	ThreadPointer: {"threadpointer", 0, Pure},

	Add:      {"add", 2, Pure | Commutative | IntArithmetic},
	Sub:      {"sub", 2, Pure | IntArithmetic},
	Mul:      {"mul", 2, Pure | Commutative | IntArithmetic},
	SDiv:     {"sdiv", 2, Pure | MayTrap | IntArithmetic},
	UDiv:     {"udiv", 2, Pure | MayTrap | IntArithmetic},
	SRem:     {"srem", 2, Pure | MayTrap | IntArithmetic},
	URem:     {"urem", 2, Pure | MayTrap | IntArithmetic},
	SMulHigh: {"smulhigh", 2, Pure | Commutative | IntArithmetic},
	UMulHigh: {"umulhigh", 2, Pure | Commutative | IntArithmetic},
	And:      {"and", 2, Pure | Commutative | IntArithmetic},
	Or:       {"or", 2, Pure | Commutative | IntArithmetic},
	Xor:      {"xor", 2, Pure | Commutative | IntArithmetic},
	Shl:      {"shl", 2, Pure | IntArithmetic | Shift},
	Shr:      {"shr", 2, Pure | IntArithmetic | Shift},
	Sar:      {"sar", 2, Pure | IntArithmetic | Shift},
	Rotl:     {"rotl", 2, Pure | IntArithmetic | Shift},
	Rotr:     {"rotr", 2, Pure | IntArithmetic | Shift},
	Neg:      {"neg", 1, Pure | IntArithmetic},
	Not:      {"not", 1, Pure | IntArithmetic},
	Clz:      {"clz", 1, Pure | IntArithmetic},
	Ctz:      {"ctz", 1, Pure | IntArithmetic},
	Popcount: {"popcount", 1, Pure | IntArithmetic},
	Bswap:    {"bswap", 1, Pure | IntArithmetic},

	Sext8:  {"sext8", 1, Pure | IntArithmetic},
	Zext8:  {"zext8", 1, Pure | IntArithmetic},
	Sext16: {"sext16", 1, Pure | IntArithmetic},
	Zext16: {"zext16", 1, Pure | IntArithmetic},
	Sext32: {"sext32", 1, Pure | IntArithmetic},
	Zext32: {"zext32", 1, Pure | IntArithmetic},
	Trunc:  {"trunc", 1, Pure | IntArithmetic},

	Cmp:       {"cmp", 2, Pure | IntArithmetic},
	FCmp:      {"fcmp", 2, Pure | FloatEnv | FloatArithmetic},
	Overflows: {"overflows", 2, Pure | IntArithmetic},
	Select:    {"select", 3, Pure},

	FAdd:       {"fadd", 2, Pure | Commutative | FloatEnv | FloatArithmetic},
	FSub:       {"fsub", 2, Pure | FloatEnv | FloatArithmetic},
	FMul:       {"fmul", 2, Pure | Commutative | FloatEnv | FloatArithmetic},
	FDiv:       {"fdiv", 2, Pure | FloatEnv | FloatArithmetic},
	FMin:       {"fmin", 2, Pure | FloatEnv | FloatArithmetic},
	FMax:       {"fmax", 2, Pure | FloatEnv | FloatArithmetic},
	FNeg:       {"fneg", 1, Pure | FloatArithmetic},
	FAbs:       {"fabs", 1, Pure | FloatArithmetic},
	Sqrt:       {"sqrt", 1, Pure | FloatEnv | FloatArithmetic},
	IntToFloat: {"inttofloat", 1, Pure | FloatEnv | FloatArithmetic},
	FloatToInt: {"floattoint", 1, Pure | FloatEnv | FloatArithmetic},
	FloatConv:  {"floatconv", 1, Pure | FloatEnv | FloatArithmetic},
	Bitcast:    {"bitcast", 1, Pure},

	Load:     {"load", 1, ReadsMemory | MayTrap},
	Store:    {"store", 2, WritesMemory | SideEffect},
	Copy:     {"copy", 2, unknownEffects},
	Zero:     {"zero", 1, WritesMemory | SideEffect},
	Prefetch: {"prefetch", 1, SideEffect},

	CheckAccess: {"checkaccess", 1, ReadsMemory | SideEffect},

	AtomicSwap:    {"atomicswap", 2, unknownEffects},
	AtomicAdd:     {"atomicadd", 2, unknownEffects},
	AtomicCAS:     {"atomiccas", 3, unknownEffects},
	AtomicCASPair: {"atomiccaspair", 0, Variadic | unknownEffects},
	Fence:         {"fence", 0, unknownEffects},
	Barrier:       {"barrier", 0, unknownEffects},

	LifetimeStart: {"lifetime_start", 0, Lifetime | WritesMemory | SideEffect},
	LifetimeEnd:   {"lifetime_end", 0, Lifetime | WritesMemory | SideEffect},

	Alloca:       {"alloca", 1, SideEffect},
	StackSave:    {"stacksave", 0, 0},
	StackRestore: {"stackrestore", 1, unknownEffects},
	FrameAddr:    {"frameaddr", 0, Pure},
	ReturnAddr:   {"returnaddr", 0, Pure},
	VaStart:      {"vastart", 1, WritesMemory | SideEffect},
	Trap:         {"trap", 0, ReadsMemory | SideEffect},

	BuiltinSetjmp:  {"builtin_setjmp", 1, unknownEffects | NoDuplicate},
	BuiltinLongjmp: {"builtin_longjmp", 1, unknownEffects},

	Check:        {"check", 3, ReadsMemory | SideEffect},
	CheckPointer: {"checkpointer", 1, ReadsMemory | SideEffect},

	IsConstant: {"isconstant", 1, Pure},
	ObjectSize: {"objectsize", 1, Pure},
	Bounded:    {"bounded", 2, Pure},

	Call:            {"call", 0, Variadic | unknownEffects | Calls},
	Asm:             {"asm", 0, Variadic | unknownEffects | Assembly | NoDuplicate},
	Intrinsic:       {"intrinsic", 0, Variadic | Pure},
	IntrinsicEffect: {"intrinsiceffect", 0, Variadic | unknownEffects},

	VAdd:      {"vadd", 2, Pure | Vector | Commutative},
	VSub:      {"vsub", 2, Pure | Vector},
	VMul:      {"vmul", 2, Pure | Vector | Commutative},
	VSMulHigh: {"vsmulhigh", 2, Pure | Vector | Commutative},
	VUMulHigh: {"vumulhigh", 2, Pure | Vector | Commutative},
	VSMin:     {"vsmin", 2, Pure | Vector | Commutative},
	VSMax:     {"vsmax", 2, Pure | Vector | Commutative},
	VUMin:     {"vumin", 2, Pure | Vector | Commutative},
	VUMax:     {"vumax", 2, Pure | Vector | Commutative},
	VAbs:      {"vabs", 1, Pure | Vector},
	VSAddSat:  {"vsaddsat", 2, Pure | Vector | Commutative},
	VUAddSat:  {"vuaddsat", 2, Pure | Vector | Commutative},
	VSSubSat:  {"vssubsat", 2, Pure | Vector},
	VUSubSat:  {"vusubsat", 2, Pure | Vector},
	VAvg:      {"vavg", 2, Pure | Vector | Commutative},
	VAndNot:   {"vandnot", 2, Pure | Vector},
	VShl:      {"vshl", 2, Pure | Vector},
	VShr:      {"vshr", 2, Pure | Vector},
	VSar:      {"vsar", 2, Pure | Vector},
	VShlLanes: {"vshllanes", 2, Pure | Vector},
	VShrLanes: {"vshrlanes", 2, Pure | Vector},
	VSarLanes: {"vsarlanes", 2, Pure | Vector},
	VCmp:      {"vcmp", 2, Pure | Vector},
	VFCmp:     {"vfcmp", 2, Pure | Vector | FloatEnv},
	VSelect:   {"vselect", 3, Pure | Vector},
	VFAdd:     {"vfadd", 2, Pure | Vector | Commutative | FloatEnv},
	VFSub:     {"vfsub", 2, Pure | Vector | FloatEnv},
	VFMul:     {"vfmul", 2, Pure | Vector | Commutative | FloatEnv},
	VFDiv:     {"vfdiv", 2, Pure | Vector | FloatEnv},
	VFMin:     {"vfmin", 2, Pure | Vector | FloatEnv},
	VFMax:     {"vfmax", 2, Pure | Vector | FloatEnv},
	VSqrt:     {"vsqrt", 1, Pure | Vector | FloatEnv},

	VSMulEven:    {"vsmuleven", 2, Pure | Vector | Commutative},
	VUMulEven:    {"vumuleven", 2, Pure | Vector | Commutative},
	VMulAddPairs: {"vmuladdpairs", 2, Pure | Vector | Commutative},
	VSumAbsDiff:  {"vsumabsdiff", 2, Pure | Vector | Commutative},
	VTrunc:       {"vtrunc", 2, Pure | Vector},
	VNarrowSSat:  {"vnarrowssat", 2, Pure | Vector},
	VNarrowUSat:  {"vnarrowusat", 2, Pure | Vector},

	VSext:       {"vsext", 1, Pure | Vector | TypeInAux},
	VZext:       {"vzext", 1, Pure | Vector | TypeInAux},
	VIntToFloat: {"vinttofloat", 1, Pure | Vector | TypeInAux | FloatEnv},
	VFloatToInt: {"vfloattoint", 1, Pure | Vector | TypeInAux | FloatEnv},
	VFloatConv:  {"vfloatconv", 1, Pure | Vector | TypeInAux | FloatEnv},

	VSplat:      {"vsplat", 1, Pure | Vector},
	VFromScalar: {"vfromscalar", 1, Pure | Vector},
	VInsert:     {"vinsert", 2, Pure | Vector},
	VExtract:    {"vextract", 1, Pure | Vector | TypeInAux},
	VShuffle:    {"vshuffle", 3, Pure | Vector},
	VPermute:    {"vpermute", 3, Pure | Vector},
	VReduce:     {"vreduce", 1, Pure | Vector | TypeInAux},
	VFReduce:    {"vfreduce", 1, Pure | Vector | TypeInAux | FloatEnv},

	Jump:         {"jump", 0, terminatorTraits},
	Branch:       {"branch", 1, terminatorTraits},
	Switch:       {"switch", 1, terminatorTraits},
	IndirectJump: {"indirectjump", 1, terminatorTraits | FixedEdges | NoDuplicate},
	AsmGoto:      {"asmgoto", 0, Variadic | unknownEffects | terminatorTraits | Assembly | FixedEdges | NoDuplicate},
	Invoke:       {"invoke", 0, Variadic | unknownEffects | terminatorTraits | Calls | FixedEdges | NoDuplicate},
	Return:       {"return", 0, Variadic | terminatorTraits},
	Unreachable:  {"unreachable", 0, terminatorTraits},
}

func (op Op) String() string { return opInfo[op].name }

// Is reports whether the op has any of the traits.
func (op Op) Is(traits Traits) bool { return opInfo[op].traits&traits != 0 }

// NumArgs returns the number of operands of an op that is not variadic.
func (op Op) NumArgs() int { return int(opInfo[op].args) }

// IsPure reports whether the instruction's result depends only on its operands, and it has no side effect.
func (in *Inst) IsPure() bool { return in.Op.Is(Pure) && in.Flags&Volatile == 0 }

// AccessedAddresses returns the address operands of a Load, Store, Copy or Zero, and otherwise none.
func (in *Inst) AccessedAddresses() []Value {
	switch in.Op {
	case Load, Store, Zero:
		return in.Args[:1]
	case Copy:
		return in.Args[:2]
	}
	return nil
}

// HasSideEffect reports whether the instruction must not be removed even if its result is unused.
func (in *Inst) HasSideEffect() bool { return in.Op.Is(SideEffect) || in.Flags&Volatile != 0 }
