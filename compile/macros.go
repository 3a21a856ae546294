package compile

import (
	"slices"
	"strconv"

	"zcc/codegen"
)

// buildPredefinedMacros returns the predefined macros, plus those that reflect code generation options.
func (o *Options) buildPredefinedMacros() []string {
	macros := slices.Grow(slices.Clip(o.Preprocessor.Predefined), 16)
	defineMacroIf := func(isEnabled bool, macro string) {
		if isEnabled {
			macros = append(macros, macro)
		}
	}
	code := &o.Code
	defineMacroIf(code.Function.Level == codegen.Os, "__OPTIMIZE_SIZE__")
	defineMacroIf(code.Optimize() && !code.Function.Has(codegen.Inline), "__NO_INLINE__")
	defineMacroIf(!code.Function.Has(codegen.MathErrno), "__NO_MATH_ERRNO__")
	defineMacroIf(code.Function.HasFastMath(), "__FAST_MATH__")
	defineMacroIf(code.Function.Has(codegen.FiniteMathOnly), "__FINITE_MATH_ONLY__=1")
	if code.Function.Has(codegen.FiniteMathOnly) {
		// The C library derives __STDC_IEC_559__ and __STDC_IEC_559_COMPLEX__ from these.
		macros = append(macros, "__GCC_IEC_559=0", "__GCC_IEC_559_COMPLEX=0")
	}
	defineMacroIf(!code.Function.Has(codegen.TrappingMath), "__NO_TRAPPING_MATH__")
	defineMacroIf(code.Function.Has(codegen.RoundingMath), "__ROUNDING_MATH__")
	defineMacroIf(code.KernelCodeModel, "__code_model_kernel__")
	defineMacroIf(!code.KernelCodeModel, "__code_model_small__")
	defineMacroIf(!code.NoUnwindTables, "__GCC_HAVE_DWARF2_CFI_ASM")
	defineMacroIf(code.Function.StackProtector == codegen.ProtectBuffers, "__SSP__=1")
	defineMacroIf(code.Function.StackProtector == codegen.ProtectAll, "__SSP_ALL__=2")
	defineMacroIf(code.Function.StackProtector == codegen.ProtectStrong, "__SSP_STRONG__=3")
	defineMacroIf(code.Function.Sanitizers.Has(codegen.SanitizeAddress), "__SANITIZE_ADDRESS__")
	defineMacroIf(code.Function.Sanitizers.Has(codegen.SanitizeThread), "__SANITIZE_THREAD__")

	cet := 0
	if code.BranchTracking {
		cet |= 1
	}
	if code.ShadowStack {
		cet |= 2
	}
	defineMacroIf(cet != 0, "__CET__="+strconv.Itoa(cet))
	return macros
}
