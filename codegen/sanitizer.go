package codegen

import "strings"

// Sanitizers is a set of gcc's run-time checks for C.
type Sanitizers uint32

// The sanitizers, each named after its argument of -fsanitize=.
const (
	SanitizeAddress Sanitizers = 1 << iota
	SanitizeKernelAddress
	SanitizePointerCompare
	SanitizePointerSubtract
	SanitizeThread
	SanitizeLeak

	SanitizeAlignment
	SanitizeBool
	SanitizeBounds
	SanitizeBoundsStrict // also checks trailing arrays; implies SanitizeBounds
	SanitizeBuiltin
	SanitizeEnum // no effect in C, like SanitizeReturn and SanitizeVptr
	SanitizeFloatCastOverflow
	SanitizeFloatDivideByZero
	SanitizeIntegerDivideByZero
	SanitizeNonnullAttribute
	SanitizeNull
	SanitizeObjectSize
	SanitizePointerOverflow
	SanitizeReturn
	SanitizeReturnsNonnullAttribute
	SanitizeShiftBase
	SanitizeShiftExponent
	SanitizeSignedIntegerOverflow
	SanitizeUnreachable
	SanitizeVLABound
	SanitizeVptr

	// The arguments of -fsanitize-coverage=.
	SanitizeTracePC
	SanitizeTraceCmp
)

// Groups of sanitizers.
const (
	// SanitizeUndefined is the set that -fsanitize=undefined enables.
	SanitizeUndefined = SanitizeAlignment | SanitizeBool | SanitizeBounds | SanitizeBuiltin | SanitizeEnum |
		SanitizeIntegerDivideByZero | SanitizeNonnullAttribute | SanitizeNull | SanitizeObjectSize |
		SanitizePointerOverflow | SanitizeReturn | SanitizeReturnsNonnullAttribute | SanitizeShiftBase |
		SanitizeShiftExponent | SanitizeSignedIntegerOverflow | SanitizeUnreachable | SanitizeVLABound | SanitizeVptr
	// SanitizeAnyUndefined is every check whose runtime is libubsan.
	SanitizeAnyUndefined = SanitizeUndefined | SanitizeBoundsStrict | SanitizeFloatCastOverflow | SanitizeFloatDivideByZero
	SanitizeCoverage     = SanitizeTracePC | SanitizeTraceCmp
	// SanitizeAll is the set that the argument "all" selects.
	SanitizeAll = SanitizeTracePC - 1

	// RecoverableSanitizers can continue after a report, and DefaultRecoveringSanitizers do so by default.
	RecoverableSanitizers       = SanitizeAll &^ (SanitizeThread | SanitizeLeak | SanitizeReturn | SanitizeUnreachable)
	DefaultRecoveringSanitizers = RecoverableSanitizers & (SanitizeAnyUndefined | SanitizeKernelAddress)
)

// Has reports whether s contains any of others.
func (s Sanitizers) Has(others Sanitizers) bool { return s&others != 0 }

// SanitizerOptions are the sanitizer options that apply to a whole unit.
type SanitizerOptions struct {
	// Recover is the sanitizers that continue after a report.
	Recover          Sanitizers
	TrapsOnUndefined bool // -fsanitize-undefined-trap-on-error
	NoUseAfterScope  bool // -fno-sanitize-address-use-after-scope
	NoUseAfterReturn bool // --param asan-use-after-return=0
	NoStackRedzones  bool // --param asan-stack=0
	NoGlobalRedzones bool // --param asan-globals=0
}

var sanitizerNames = [...]struct {
	name string
	set  Sanitizers
}{
	{"address", SanitizeAddress},
	{"alignment", SanitizeAlignment},
	{"all", SanitizeAll},
	{"bool", SanitizeBool},
	{"bounds", SanitizeBounds},
	{"bounds-strict", SanitizeBounds | SanitizeBoundsStrict},
	{"builtin", SanitizeBuiltin},
	{"enum", SanitizeEnum},
	{"float-cast-overflow", SanitizeFloatCastOverflow},
	{"float-divide-by-zero", SanitizeFloatDivideByZero},
	{"integer-divide-by-zero", SanitizeIntegerDivideByZero},
	{"kernel-address", SanitizeKernelAddress},
	{"leak", SanitizeLeak},
	{"nonnull-attribute", SanitizeNonnullAttribute},
	{"null", SanitizeNull},
	{"object-size", SanitizeObjectSize},
	{"pointer-compare", SanitizePointerCompare},
	{"pointer-overflow", SanitizePointerOverflow},
	{"pointer-subtract", SanitizePointerSubtract},
	{"return", SanitizeReturn},
	{"returns-nonnull-attribute", SanitizeReturnsNonnullAttribute},
	{"shift", SanitizeShiftBase | SanitizeShiftExponent},
	{"shift-base", SanitizeShiftBase},
	{"shift-exponent", SanitizeShiftExponent},
	{"signed-integer-overflow", SanitizeSignedIntegerOverflow},
	{"thread", SanitizeThread},
	{"undefined", SanitizeUndefined},
	{"unreachable", SanitizeUnreachable},
	{"vla-bound", SanitizeVLABound},
	{"vptr", SanitizeVptr},
}

// LookupSanitizer returns the sanitizers that an argument of -fsanitize= names, or none.
func LookupSanitizer(name string) Sanitizers {
	for _, entry := range sanitizerNames {
		if entry.name == name {
			return entry.set
		}
	}
	return 0
}

// ExcludeSanitizers applies the comma-separated names of symtab.Attributes.NoSanitize.
func (o *FunctionOptions) ExcludeSanitizers(names string) {
	if o.Sanitizers == 0 {
		return
	}
	for name := range strings.SplitSeq(names, ",") {
		switch name {
		case "coverage":
			o.Sanitizers &^= SanitizeCoverage
		case "undefined":
			o.Sanitizers &^= SanitizeAnyUndefined
		default:
			o.Sanitizers &^= LookupSanitizer(name)
		}
	}
}
