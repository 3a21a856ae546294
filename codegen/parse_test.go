package codegen

import "testing"

func parseOptions(list string) *FunctionOptions {
	options := new(FunctionOptions)
	options.SetAttributeOptions(list)
	return options
}

func TestFlagResolution(t *testing.T) {
	for _, test := range []struct {
		options  string
		flag     Flags
		expected bool
	}{
		{"O1", StrictAliasing, false},
		{"Os", StrictAliasing, true},
		{"strict-aliasing,O1", StrictAliasing, true},
		{"no-strict-aliasing,O3", StrictAliasing, false},
		{"2,0", OmitFramePointer, false},
		{"Ofast", MathErrno, false},
		{"Ofast,O2", MathErrno, true},
		{"math-errno,Ofast", MathErrno, true},
		{"fast-math,O2", TrappingMath, false},
		{"no-strict-overflow,no-wrapv", WrapvPointer, true},
		{"wrapv,strict-overflow", Wrapv, false},
	} {
		if actual := parseOptions(test.options).Has(test.flag); actual != test.expected {
			t.Errorf("%s: Has(%#x) = %v, expected %v", test.options, test.flag, actual, test.expected)
		}
	}
}

func TestAttributeOptionErrors(t *testing.T) {
	for option, expected := range map[string]error{
		"-fno-tree-tail-merge":    nil,
		"no-trapv":                nil,
		"align-functions=32:7:8":  nil,
		"align-functions=65537":   ErrInvalidArgument,
		"Obest":                   ErrInvalidArgument,
		"stack-reuse=none":        ErrUnsupportedOption,
		"wrapv=1":                 ErrUnknownOption,
		"no-stack-protector-most": ErrUnknownOption,
	} {
		if actual := new(FunctionOptions).SetAttributeOption(option); actual != expected {
			t.Errorf("%s: error is %v, expected %v", option, actual, expected)
		}
	}
}

func TestCanInline(t *testing.T) {
	for _, test := range []struct {
		caller, callee string
		expected       bool
	}{
		{"O2", "O1", true},
		{"O2", "O2,wrapv,no-strict-aliasing", true},
		{"O2", "O2,stack-protector", false},
		{"O2,stack-protector", "O2", false},
		{"O2", "O2,stack-clash-protection", false},
		{"O2", "O2,no-tree-loop-distribute-patterns", false},
		{"O2,no-tree-loop-distribute-patterns", "O2", true},
		{"O2", "O2,rounding-math", false},
		{"Ofast", "O2", false},
		{"O2", "Ofast", true},
	} {
		if actual := parseOptions(test.caller).CanInline(parseOptions(test.callee)); actual != test.expected {
			t.Errorf("caller %s, callee %s: CanInline = %v, expected %v", test.caller, test.callee, actual, test.expected)
		}
	}
}
