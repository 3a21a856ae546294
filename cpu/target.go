package cpu

import (
	"errors"
	"slices"
	"strings"
)

const (
	levelV2  = Baseline | SSE3 | SSSE3 | SSE41 | SSE42 | CRC32 | POPCNT | CX16
	levelV3  = levelV2 | XSAVE | AVX | AVX2 | BMI | BMI2 | FMA | LZCNT | MOVBE
	haswell  = levelV3 | PCLMUL
	skylake  = haswell | AES
	goldmont = levelV2 | MOVBE | PCLMUL | AES | SHA | XSAVE
)

// processors maps each -march name to the subset of its extensions that zcc
// supports.
var processors = [...]struct {
	features Features
	names    string
}{
	{Baseline, "x86-64 k8 opteron athlon64"},
	{Baseline | SSE3, "nocona k8-sse3"},
	{Baseline | SSE3 | SSSE3 | CX16, "core2"},
	{Baseline | SSE3 | SSSE3 | CX16 | MOVBE, "atom bonnell"},
	{Baseline | SSE3 | POPCNT | LZCNT | CX16, "amdfam10 barcelona"},
	{levelV2, "x86-64-v2 nehalem corei7"},
	{levelV2 | PCLMUL, "westmere"},
	{levelV2 | PCLMUL | MOVBE, "silvermont"},
	{goldmont, "goldmont goldmont-plus tremont"},
	{levelV2 | PCLMUL | XSAVE | AVX, "sandybridge corei7-avx ivybridge core-avx-i"},
	{levelV3, "x86-64-v3"},
	{haswell, "haswell core-avx2 broadwell"},
	{skylake, "skylake"},
	{skylake | SHA, "alderlake znver1 znver2 znver3"},
}

// LookupArch returns the extensions of the processor that -march=name selects.
func LookupArch(name string) (Features, bool) {
	for _, p := range processors {
		if slices.Contains(strings.Fields(p.names), name) {
			return p.features, true
		}
	}
	return 0, false
}

// unusedExtensions lists the name prefixes of extensions that zcc never uses,
// so disabling one is a no-op.
const unusedExtensions = "3dnow abm adx amx avx512 avxvnni f16c fma4 gfni rdrnd rdseed rtm sse4a vaes vpclmulqdq xop"

// ApplyOption returns f modified by the option -mNAME: name is an extension,
// with or without "no-", or "general-regs-only". It also reports whether name
// is known.
func (f Features) ApplyOption(name string) (Features, bool) {
	switch name {
	case "general-regs-only":
		return f.Without(nonGPRFeatures), true
	case "sse4":
		return f.With(SSE42), true
	case "no-sse4":
		return f.Without(SSE41), true
	case "abm":
		return f.With(LZCNT | POPCNT), true
	}
	name, off := strings.CutPrefix(name, "no-")
	g, ok := Lookup(name)
	if !off {
		return f.With(g), ok
	}
	for prefix := range strings.FieldsSeq(unusedExtensions) {
		ok = ok || strings.HasPrefix(name, prefix)
	}
	return f.Without(g), ok
}

// ApplyTarget returns f modified by the string of a target attribute or pragma:
// a comma-separated list such as "avx2,no-bmi" or "arch=haswell".
func (f Features) ApplyTarget(spec string) (Features, error) {
	for item := range strings.SplitSeq(spec, ",") {
		item = strings.TrimSpace(item)
		ok := true
		switch key, value, _ := strings.Cut(item, "="); {
		case key == "arch":
			f, ok = LookupArch(value) // as in gcc, this discards the extensions enabled so far
		case key == "tune", key == "prefer-vector-width", item == "fpmath=sse", item == "default":
		default:
			f, ok = f.ApplyOption(item)
		}
		if !ok {
			return f, errors.New("target '" + item + "' is not supported")
		}
	}
	return f, nil
}
