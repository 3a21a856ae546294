package intrinsic

import (
	"slices"
	"strings"
)

// A CPUProperty is a feature or model that __builtin_cpu_supports or __builtin_cpu_is tests. It packs the
// index of a 32-bit word in libgcc's __cpu_model and __cpu_features2, and a bit index or value.
type CPUProperty int32

// CPUInitFunction is the function that initializes those two objects.
const CPUInitFunction = "__cpu_indicator_init"

// The indices of the words, which continue from the first object to the second.
const (
	vendorWord = iota
	typeWord
	subtypeWord
	firstFeatureWord // the last of __cpu_model
)

// GetLocation returns the symbol and the offset of the word that holds the property.
func (f CPUProperty) GetLocation() (symbol string, offset int32) {
	word := int32(f >> 8)
	if word > firstFeatureWord {
		return "__cpu_features2", 4 * (word - firstFeatureWord - 1)
	}
	return "__cpu_model", 4 * word
}

// GetExpectedValue returns the index of the bit that must be set in the word, or else the value that it must equal.
func (f CPUProperty) GetExpectedValue() (n int64, isBit bool) {
	return int64(f & 0xff), f>>8 >= firstFeatureWord
}

// featureBits names the bits of the feature words, in order.
const featureBits = `cmov mmx popcnt sse sse2 sse3 ssse3 sse4.1 sse4.2 avx avx2 sse4a fma4 xop fma avx512f
	bmi bmi2 aes pclmul avx512vl avx512bw avx512dq avx512cd avx512er avx512pf avx512vbmi avx512ifma
	avx5124vnniw avx5124fmaps avx512vpopcntdq avx512vbmi2
	gfni vpclmulqdq avx512vnni avx512bitalg avx512bf16 avx512vp2intersect 3dnow 3dnowp adx abm cldemote
	clflushopt clwb clzero cmpxchg16b cmpxchg8b enqcmd f16c fsgsbase fxsave hle ibt lahf_lm lm lwp lzcnt
	movbe movdir64b movdiri mwaitx osxsave pconfig
	pku prefetchwt1 prfchw ptwrite rdpid rdrnd rdseed rtm serialize sgx sha shstk tbm tsxldtrk vaes waitpkg
	wbnoinvd xsave xsavec xsaveopt xsaves amx-tile amx-int8 amx-bf16 uintr hreset kl aeskle widekl avxvnni
	avx512fp16 x86-64
	x86-64-v2 x86-64-v3 x86-64-v4`

// modelNames lists the values of each word from 1, with synonyms joined by "/".
var modelNames = [...]string{
	vendorWord: "intel amd",
	typeWord: `atom/bonnell core2 corei7 amdfam10h amdfam15h slm/silvermont knl btver1 btver2 amdfam17h knm
		goldmont goldmont-plus tremont amdfam19h`,
	subtypeWord: `nehalem westmere sandybridge barcelona shanghai istanbul bdver1 bdver2 bdver3 bdver4 znver1
		ivybridge haswell broadwell skylake skylake-avx512 cannonlake icelake-client icelake-server znver2
		cascadelake tigerlake cooperlake sapphirerapids alderlake znver3 rocketlake`,
}

// LookupFeature returns the property that __builtin_cpu_supports(name) tests.
func LookupFeature(name string) (CPUProperty, bool) {
	i := slices.Index(strings.Fields(featureBits), name)
	return CPUProperty((firstFeatureWord+i/32)<<8 | i%32), i >= 0
}

// LookupModel returns the property that __builtin_cpu_is(name) tests.
func LookupModel(name string) (CPUProperty, bool) {
	for word, list := range modelNames {
		for i, synonyms := range strings.Fields(list) {
			if slices.Contains(strings.Split(synonyms, "/"), name) {
				return CPUProperty(word<<8 | (i + 1)), true
			}
		}
	}
	return 0, false
}
