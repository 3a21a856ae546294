package codegen

import (
	"errors"
	"math/bits"
	"strconv"
	"strings"
)

// The errors of SetLevel, SetOption and SetAttributeOption.
var (
	ErrUnknownOption     = errors.New("unknown optimization option")
	ErrUnsupportedOption = errors.New("unsupported optimization option")
	ErrInvalidArgument   = errors.New("invalid argument")
)

// SetLevel applies the option -O with the given argument.
func (o *FunctionOptions) SetLevel(argument string) error {
	switch argument {
	case "":
		o.Level = O1
	case "g":
		o.Level = Og
	case "s", "z":
		o.Level = Os
	case "fast":
		o.Level = O3
	default:
		number, err := strconv.ParseUint(argument, 10, 32)
		if err != nil {
			return ErrInvalidArgument
		}
		o.Level = [...]Level{O0, O1, O2, O3}[min(number, 3)]
	}
	o.isOfast = argument == "fast"
	return nil
}

// SetOption applies an -f option, spelled without the -f.
func (o *FunctionOptions) SetOption(option string) error {
	name, negated := strings.CutPrefix(option, "no-")
	name, argument, hasArgument := strings.Cut(name, "=")
	flags, inverted := lookupFlags(name)
	switch {
	case flags|inverted != 0 && !hasArgument:
		o.Set(flags, !negated)
		o.Set(inverted, negated)
		if !negated && (flags == Trapv || flags == Wrapv) {
			o.Set((Trapv|Wrapv)&^flags, false) // the last of the two options applies
		}
	case name == "align-functions" && !negated:
		return o.setAlignment(argument)
	case option == "no-align-functions":
		o.Alignment = 1
	case option == "stack-protector":
		o.StackProtector = ProtectBuffers
	case option == "stack-protector-strong":
		o.StackProtector = ProtectStrong
	case option == "stack-protector-all":
		o.StackProtector = ProtectAll
	case option == "no-stack-protector", option == "stack-protector-explicit":
		o.StackProtector = ProtectNone // the stack_protect attribute applies in every mode
	case ContainsWord(tuningOptions, name), ContainsWord(defaultOptions, option):
	default:
		return ErrUnknownOption
	}
	return nil
}

// lookupFlags returns the flags that -fNAME turns on, and those that it turns off.
func lookupFlags(name string) (flags, inverted Flags) {
	switch name {
	case "associative-math":
		return AssociativeMath, 0
	case "delete-null-pointer-checks":
		return DeleteNullPointerChecks, 0
	case "fast-math":
		return fastMathEnables, fastMathDisables
	case "finite-math-only":
		return FiniteMathOnly, 0
	case "inline":
		return Inline, 0
	case "jump-tables":
		return JumpTables, 0
	case "math-errno":
		return MathErrno, 0
	case "omit-frame-pointer":
		return OmitFramePointer, 0
	case "optimize-sibling-calls":
		return SiblingCalls, 0
	case "plt":
		return PLT, 0
	case "rounding-math":
		return RoundingMath, 0
	case "signed-zeros":
		return SignedZeros, 0
	case "stack-clash-protection":
		return StackClashProtection, 0
	case "strict-aliasing":
		return StrictAliasing, 0
	case "strict-overflow":
		return 0, Wrapv | WrapvPointer
	case "trapping-math":
		return TrappingMath, 0
	case "trapv":
		return Trapv, 0
	case "tree-loop-distribute-patterns":
		return LoopDistributePatterns, 0
	case "tree-loop-vectorize":
		return LoopVectorize, 0
	case "tree-slp-vectorize":
		return SLPVectorize, 0
	case "tree-vectorize":
		return LoopVectorize | SLPVectorize, 0
	case "unroll-loops", "unroll-all-loops":
		return PeelLoops | UnrollLoops, 0
	case "unsafe-math-optimizations":
		return AssociativeMath | UnsafeMath, SignedZeros | TrappingMath
	case "wrapv":
		return Wrapv, 0
	case "wrapv-pointer":
		return WrapvPointer, 0
	}
	return 0, 0
}

// setAlignment applies -falign-functions=N[:M[:N2[:M2]]]. The values after N only permit less
// alignment where the padding would be long, so they are validated and ignored.
func (o *FunctionOptions) setAlignment(argument string) error {
	const maxAlignment, maxValues = 1 << 16, 4
	o.Alignment = 0
	if argument == "" {
		return nil
	}
	for i, text := range strings.Split(argument, ":") {
		value, err := strconv.ParseUint(text, 10, 32)
		if err != nil || value > maxAlignment || i >= maxValues {
			return ErrInvalidArgument
		}
		if i == 0 && value > 0 {
			o.Alignment = 1 << bits.Len64(value-1)
		}
	}
	return nil
}

// SetAttributeOption applies one argument of an optimize attribute or pragma: "2", "O2", "-O2",
// "no-inline" or "-fno-inline".
func (o *FunctionOptions) SetAttributeOption(option string) error {
	if name, ok := strings.CutPrefix(option, "-f"); ok {
		option = name
	} else if level, ok := strings.CutPrefix(strings.TrimPrefix(option, "-"), "O"); ok {
		return o.SetLevel(level)
	} else if option == "s" || option != "" && '0' <= option[0] && option[0] <= '9' {
		return o.SetLevel(option)
	}
	err := o.SetOption(option)
	if err == ErrUnknownOption {
		switch name, _, _ := strings.Cut(option, "="); {
		case ContainsWord(unsupportedAttributeOptions, name):
			return ErrUnsupportedOption
		case ContainsWord(ignoredAttributeOptions, name):
			return nil
		}
	}
	return err
}

// SetAttributeOptions applies a comma-separated list, whose errors the front end has reported.
func (o *FunctionOptions) SetAttributeOptions(options string) {
	if options == "" {
		return
	}
	for option := range strings.SplitSeq(options, ",") {
		_ = o.SetAttributeOption(option)
	}
}

// ContainsWord reports whether word is among the space-separated words of list. Option lists are
// string constants so that they need no initialization at start-up.
func ContainsWord(list, word string) bool {
	for candidate := range strings.FieldsSeq(list) {
		if candidate == word {
			return true
		}
	}
	return false
}
