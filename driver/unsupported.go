package driver

import (
	"strings"

	"zcc/codegen"
)

// isGCCOption reports whether gcc accepts optionText, an option that zcc does not accept.
func isGCCOption(optionText string) bool {
	if arch, ok := strings.CutPrefix(optionText, "-march="); ok {
		return codegen.ContainsWord(unsupportedArchitectures, arch)
	}
	name, _, _ := strings.Cut(optionText, "=")
	if codegen.ContainsWord(unsupportedOptions, optionText) {
		return true
	}
	name = removeNegation(name)
	for candidate := range strings.FieldsSeq(unsupportedOptions) {
		if prefix, isPattern := strings.CutSuffix(candidate, "*"); candidate == name || isPattern && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	// The opposite of an entry of noOpOptions, or the same option with another argument.
	for candidate := range strings.FieldsSeq(noOpOptions) {
		if candidate, _, _ = strings.Cut(candidate, "="); removeNegation(candidate) == name {
			return true
		}
	}
	return false
}

// removeNegation turns -fno-name into -fname, and likewise for -m and -g.
func removeNegation(option string) string {
	if len(option) > 5 && option[2:5] == "no-" {
		return option[:2] + option[5:]
	}
	return option
}

// unsupportedOptions are gcc 12's options for C on x86-64 that zcc rejects. An entry with "=" matches
// only that argument; one without matches any argument and the negated form. "*" matches any suffix.
const unsupportedOptions = `
-A* -Q -aux-info -dumpbase -dumpbase-ext -dumpdir -dumpspecs -imultiarch -imultilib -iprefix*
-iwithprefix* -no-integrated-cpp -pass-exit-codes -remap -specs
-symbolic -time -traditional -traditional-cpp -wrapper --specs --target-help

-fallow-parameterless-variadic-functions -fanalyzer* -fasan-shadow-offset -fauto-profile
-fbranch-probabilities -fcall-saved-* -fcall-used-* -fcallgraph-info -fcf-protection=check
-fcompare-debug* -fcond-mismatch -fdbg-cnt* -fdebug-cpp -fdiagnostics-column-* -fdiagnostics-escape-format
-fdiagnostics-generate-patch -fdiagnostics-minimum-margin-width -fdiagnostics-parseable-fixits
-fdiagnostics-path-format -fdiagnostics-show-* -fdiagnostics-urls=always -fdirectives-only -fdisable-*
-fdump-* -fenable-* -fexec-charset -ffixed-* -ffp-int-builtin-inexact -fgimple -fgnu-tm -fharden-compares
-fharden-conditional-branches -finhibit-size-directive -finput-charset -finstrument-functions-*
-fkeep-gc-roots-live -flive-patching -flto-report* -fmax-include-depth -fmem-report* -fnon-call-exceptions
-foffload* -fopenacc* -fopt-info* -fpatchable-function-entry -fpcc-struct-return -fpch-deps
-fpermitted-flt-eval-methods -fplugin* -fprofile-abs-path -fprofile-exclude-files -fprofile-filter-files
-fprofile-info-section -fprofile-note -fprofile-partial-training -fprofile-prefix-* -fprofile-re* -fprofile-values
-fprofile -freg-struct-return -freport-bug -fsanitize-sections
-fsave-optimization-record -fsignaling-nans -fsso-struct -fstack-check
-fstack-limit-* -fstack-reuse -fstrict-volatile-bitfields -fsync-libcalls -ftime-report-details
-ftoplevel-reorder -ftree-parallelize-loops -ftrivial-auto-var-init -funconstrained-commons
-funit-at-a-time -fvpt -fwide-exec-charset

-gas-loc* -gbtf -gctf* -gdescribe-dies -gdwarf32 -gdwarf64 -ggnu-pubnames -ginline-points -gpubnames
-gstabs* -gstatement-frontiers -gtoggle

-m16 -m32 -m3dnow -m3dnowa -m8bit-idiv -m96bit-long-double -maddress-mode -madx -malign-data -malign-double
-mamx-* -mavx512* -mavxvnni -mbranch-cost -mcall-ms2sysv-xlogues -mcet-switch -mcld -mcldemote -mclflushopt
-mclwb -mclzero -mcmodel=large -mcmodel=medium -mdirect-extern-access -menqcmd -mf16c -mfancy-math-387
-mfentry-* -mfma4 -mforce-drap -mforce-indirect-call -mfp-ret-in-387 -mfsgsbase -mgfni -mhle -mhreset
-mindirect-branch-* -minline-stringops-dynamically -minstrument-return -mkl -mlarge-data-threshold
-mlong-double-* -mlwp -mmanual-endbr -mmemcpy-strategy -mmemset-strategy -mmovdir* -mmove-max -mmusl -mmwait*
-mneeded -mnop-mcount -mpc32 -mpc64 -mpc80 -mpconfig -mpku -mprefetchwt1 -mprfchw -mptwrite -mrdpid -mrdrnd
-mrdseed -mrecip -mrecord-* -mregparm -mrelax-cmpxchg-loop -mrtd -mrtm -mserialize -msgx -mshstk -msse2avx
-msse4a -msseregparm -mstack-arg-probe -mstack-protector-guard* -mstore-max -mstringop-strategy -mstv -mtbm
-mtsxldtrk -mtune-ctrl -muclibc -muintr -mvaes -mveclibabi -mvpclmulqdq -mwaitpkg -mwbnoinvd -mwidekl -mx32
-mxop -mxsavec -mxsaveopt -mxsaves
`

// unsupportedArchitectures are gcc 12's 64-bit values of -march that cpu.Arch lacks.
const unsupportedArchitectures = `
x86-64-v4 athlon-fx athlon64-sse3 bdver1 bdver2 bdver3 bdver4 btver1 btver2 cannonlake cascadelake cooperlake
eden-x2 eden-x4 icelake-client icelake-server knl knm nano nano-1000 nano-2000 nano-3000 nano-x2 nano-x4
opteron-sse3 rocketlake sapphirerapids skylake-avx512 slm tigerlake
`
