package cpu

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTarget(t *testing.T) {
	const base = "80387,mmx,fxsr,sse,sse2"
	for spec, expected := range map[string]string{
		"default":           base,
		"ssse3":             base + ",sse3,ssse3",
		"sse4.2, no-popcnt": base + ",sse3,ssse3,sse4.1,crc32,sse4.2",
		"avx2,no-ssse3":     base + ",sse3,crc32,popcnt,xsave",
		"aes,no-sse2":       "80387,mmx,fxsr,sse",
		"arch=nocona":       base + ",sse3",
		"avx2,arch=x86-64":  base,
		"arch=x86-64,sse3":  base + ",sse3",
		"no-avx512f":        base,
		"general-regs-only": "fxsr",
	} {
		actual, err := Baseline.ApplyTarget(spec)
		if err != nil {
			t.Errorf("%s: %v", spec, err)
		}
		if diff := cmp.Diff(expected, actual.String()); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", spec, diff)
		}
	}
}

func TestUnknownTarget(t *testing.T) {
	for _, spec := range []string{"avx512f", "arch=z80", "no-such", ""} {
		if _, err := Baseline.ApplyTarget(spec); err == nil {
			t.Errorf("target %q was accepted", spec)
		}
	}
}

func TestProcessorsAreClosed(t *testing.T) {
	for _, p := range processors {
		if missing := p.features.With(p.features) &^ p.features; missing != 0 {
			t.Errorf("%s lacks %v", p.names, missing)
		}
	}
}

func TestDecodeCPUID(t *testing.T) {
	registers := cpuidRegisters{leaf1ECX / 32: 1<<0 | 1<<28, leafExt1ECX / 32: 1 << 5}
	if actual, expected := registers.decodeFeatures(false), Baseline|SSE3|LZCNT; actual != expected {
		t.Errorf("without AVX state: actual %v, expected %v", actual, expected)
	}
	if !registers.decodeFeatures(true).Has(AVX) {
		t.Error("with AVX state: AVX is missing")
	}
}
