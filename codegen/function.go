package codegen

// FunctionOptions are the options that an attribute or pragma can override for one function.
type FunctionOptions struct {
	Level          Level
	StackProtector StackProtector
	isOfast        bool  // Level is O3, and -ffast-math is the default
	Alignment      int32 // -falign-functions, in bytes; 0 for the default
	Sanitizers     Sanitizers
	// A flag that is in neither set has the default of Level.
	enabledFlags, disabledFlags Flags
}

// A Level is the argument of -O. Each level runs the passes of the levels below it.
type Level uint8

// The optimization levels.
const (
	O0 Level = iota
	Og
	O1
	Os
	O2
	O3
)

// A StackProtector selects the frames that get a stack canary.
type StackProtector uint8

// The stack protector modes.
const (
	ProtectNone    StackProtector = iota
	ProtectBuffers                // frames with a character array or alloca
	ProtectStrong                 // frames with any stack object
	ProtectAll
)

// Flags is a set of gcc's boolean -f options.
type Flags uint32

// The flags, each named after its option.
const (
	AssociativeMath Flags = 1 << iota
	CallsMcount           // -pg
	DeleteNullPointerChecks
	EntryExitHooks // -finstrument-functions
	FiniteMathOnly
	Inline // always_inline applies regardless
	JumpTables
	LoopDistributePatterns // replace loops by calls to memset and memcpy
	LoopVectorize
	MathErrno
	OmitFramePointer
	PeelLoops // unroll loops with a small constant trip count completely
	PLT
	RoundingMath
	SiblingCalls
	SignedZeros
	SLPVectorize
	StackClashProtection
	StrictAliasing
	TrappingMath
	Trapv
	UnrollLoops
	UnsafeMath
	Wrapv
	WrapvPointer
)

const (
	defaultsO0 = DeleteNullPointerChecks | Inline | JumpTables | MathErrno | PeelLoops | PLT | SignedZeros | TrappingMath
	defaultsO1 = defaultsO0 | OmitFramePointer
	defaultsOs = defaultsO1 | SiblingCalls | StrictAliasing
	defaultsO2 = defaultsOs | LoopDistributePatterns | LoopVectorize | SLPVectorize
)

const (
	fastMathEnables  = AssociativeMath | FiniteMathOnly | UnsafeMath
	fastMathDisables = MathErrno | SignedZeros | TrappingMath
)

var defaultFlags = [...]Flags{O0: defaultsO0, Og: defaultsO1, O1: defaultsO1, Os: defaultsOs, O2: defaultsO2, O3: defaultsO2}

// Has reports whether any of flags is on, explicitly or by default.
func (o *FunctionOptions) Has(flags Flags) bool { return o.resolveFlags()&flags != 0 }

// HasFastMath reports whether every flag that -ffast-math implies is in effect. As in gcc, AssociativeMath is not
// required.
func (o *FunctionOptions) HasFastMath() bool {
	return (o.resolveFlags()|AssociativeMath)&(fastMathEnables|fastMathDisables) == fastMathEnables
}

// CanReassociate reports whether floating-point arithmetic may be reordered. As in gcc, -fassociative-math
// also needs -fno-signed-zeros and -fno-trapping-math.
func (o *FunctionOptions) CanReassociate() bool {
	return o.resolveFlags()&(AssociativeMath|SignedZeros|TrappingMath) == AssociativeMath
}

func (o *FunctionOptions) resolveFlags() Flags {
	defaults := defaultFlags[o.Level]
	if o.isOfast {
		defaults = defaults&^fastMathDisables | fastMathEnables
	}
	return defaults&^o.disabledFlags | o.enabledFlags
}

// Set turns flags on or off. The choice overrides the default of any level, also one that is set later.
func (o *FunctionOptions) Set(flags Flags, on bool) {
	if on {
		o.enabledFlags, o.disabledFlags = o.enabledFlags|flags, o.disabledFlags&^flags
	} else {
		o.enabledFlags, o.disabledFlags = o.enabledFlags&^flags, o.disabledFlags|flags
	}
}

// CanInline reports whether the body of a function with the options callee preserves its semantics and its hardening
// when it is compiled with o. Wrapv, StrictAliasing and MathErrno do not matter, because lowering records them in the
// instructions.
func (o *FunctionOptions) CanInline(callee *FunctionOptions) bool {
	return o.StackProtector == callee.StackProtector && (callee.CanReassociate() || !o.CanReassociate()) &&
		callee.getConstraints()&^o.getConstraints() == 0
}

// getConstraints returns the flags whose state restricts the code that may be generated.
func (o *FunctionOptions) getConstraints() Flags {
	const (
		whenDisabled = DeleteNullPointerChecks | JumpTables | LoopDistributePatterns | PLT | SiblingCalls
		whenEnabled  = RoundingMath | StackClashProtection
	)
	return o.disabledFlags&whenDisabled | o.enabledFlags&whenEnabled | o.resolveFlags()&TrappingMath
}
