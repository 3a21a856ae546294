package driver

import (
	"fmt"
	"strings"

	"zcc/codegen"
)

// setUnlistedOption is the action of the -f options that have no row of their own.
func setUnlistedOption(c *config, a argument) error {
	option := "-f" + a.value
	err := c.unitOptions.Code.Function.SetOption(a.value)
	switch {
	case err == nil, codegen.ContainsWord(noOpOptions, option):
		return nil
	case codegen.ContainsWord(cPlusPlusOptions, strings.TrimPrefix(a.value, "no-")):
		return c.ignoreForCPlusPlus(option)
	}
	return newUnrecognizedOptionError(option)
}

// setFunctionOption is the action of the -f options that an optimize attribute can override.
func setFunctionOption(c *config, a argument) error {
	option := strings.TrimPrefix(a.formatArgs()[0], "-f")
	if name, negated := strings.CutPrefix(option, "no-"); name == "strict-aliasing" {
		c.unitOptions.Warnings.NoStrictAliasing = negated
	}
	if c.unitOptions.Code.Function.SetOption(option) != nil {
		return fmt.Errorf("unrecognized argument '%s' to '%s'", a.value, a.option.name)
	}
	return nil
}

// ignoreForCPlusPlus warns with gcc's message, which build systems match when they probe an option.
func (c *config) ignoreForCPlusPlus(optionText string) error {
	c.optionWarnings = append(c.optionWarnings, fmt.Errorf("command-line option '%s' is valid for C++/ObjC++ but not for C", optionText))
	return nil
}

// cPlusPlusOptions have no effect in C, but appear in makefiles that share flags between C and C++.
const cPlusPlusOptions = "check-new nonansi-builtins permissive rtti sized-deallocation threadsafe-statics use-cxa-atexit visibility-inlines-hidden"

// noOpOptions select behavior that zcc always has, permit an optimization, or only affect the
// format of diagnostics and debugging information. Their opposites are rejected unless listed too.
// Package codegen lists the options of this kind that an optimize attribute accepts.
const noOpOptions = `
-fdiagnostics-show-line-numbers -fdiagnostics-show-option -fdollars-in-identifiers -fextended-identifiers
-fno-analyzer -fno-canonical-system-headers -fno-diagnostics-show-option
-fno-keep-static-consts -fno-keep-static-functions
-fno-leading-underscore -fno-openmp -fno-plan9-extensions
-fno-record-gcc-switches -fno-split-stack -fno-stack-limit
-fno-trampolines -fno-unsigned-bitfields -fno-working-directory -fshow-column -fsigned-bitfields
-fzero-call-used-regs=skip -gcolumn-info -gno-column-info -gno-record-gcc-switches
-gno-strict-dwarf -gno-variable-location-views -grecord-gcc-switches -gstrict-dwarf
-m128bit-long-double -m64 -mabi=sysv -maccumulate-outgoing-args -malign-stringops -masm=att
-mavx256-split-unaligned-load -mavx256-split-unaligned-store -mfpmath=sse -mfunction-return=keep -mglibc
-mhard-float -mharden-sls=none -mieee-fp -mincoming-stack-boundary=4 -mindirect-branch=keep
-minline-all-stringops -mlong-double-80 -mno-accumulate-outgoing-args -mno-align-stringops
-mno-avx256-split-unaligned-load -mno-avx256-split-unaligned-store -mno-fentry -mno-ms-bitfields
-mno-omit-leaf-frame-pointer -mno-push-args -mno-stackrealign -momit-leaf-frame-pointer -mprefer-avx128
-mprefer-vector-width=128 -mprefer-vector-width=256 -mpreferred-stack-boundary=4 -mpush-args -msahf
-mskip-rax-setup -mtls-dialect=gnu -mtls-direct-seg-refs
`
