package intrinsic

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/cpu"
)

func TestLookupFindsEveryName(t *testing.T) {
	for id := range All() {
		if actual, ok := Lookup(id.Name()); !ok || actual != id {
			t.Errorf("Lookup(%q) = %#x, %v; expected %#x", id.Name(), actual, ok, id)
		}
	}
	for _, name := range []string{"", "_mm_", "add_epi32", "_mm256_and_si128", "_mm_and_si256", "_mm_mullo_epi8", "_mm256_move_ss"} {
		if id, ok := Lookup(name); ok {
			t.Errorf("Lookup(%q) finds %s", name, id.Name())
		}
	}
}

// A formula must not use an instruction outside the extensions that its intrinsic requires.
func TestFormulasAreWellFormed(t *testing.T) {
	for id := range iterateIDs {
		if id.Shape() == Formula {
			checkTerm(t, id, id.Formula())
		}
	}
}

func checkTerm(t *testing.T, id ID, x Term) {
	operands := len(id.Signature().Params)
	switch x.Kind {
	case Operand:
		if int(x.Value) >= operands {
			t.Errorf("%s has no operand %d", id.Name(), x.Value)
		}
	case Apply, Forward:
		if x.Kind == Apply {
			operands = len(x.Args)
		}
		if expected := len(x.Callee.Signature().Params); operands != expected {
			t.Errorf("%s gives %s %d operands, not %d", id.Name(), x.Callee.Name(), operands, expected)
		}
		if !cpu.Baseline.With(id.RequiredFeatures()).Has(x.Callee.RequiredFeatures()) {
			t.Errorf("%s calls %s, which needs %v", id.Name(), x.Callee.Name(), x.Callee.RequiredFeatures())
		}
	}
	for _, arg := range x.Args {
		checkTerm(t, id, arg)
	}
}

func TestSignatures(t *testing.T) {
	for name, expected := range map[string]Signature{
		"_mm_blend_pd":      {Type{Kind: M128d}, []Type{{Kind: M128d}, {Kind: M128d}, {Kind: Immediate, Bits: 2}}},
		"_mm256_blend_pd":   {Type{Kind: M256d}, []Type{{Kind: M256d}, {Kind: M256d}, {Kind: Immediate, Bits: 4}}},
		"_mm256_cvtpd_ps":   {Type{Kind: M128}, []Type{{Kind: M256d}}},
		"_mm256_load_si256": {Type{Kind: M256i}, []Type{{Kind: M256i, Pointer: true, Const: true}}},
		"_mm_set_pi32":      {Type{Kind: M64}, []Type{{Kind: Int}, {Kind: Int}}},
	} {
		id, _ := Lookup(name)
		if diff := cmp.Diff(expected, id.Signature()); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", name, diff)
		}
	}
}

func TestFindChecksFeatures(t *testing.T) {
	for features, expected := range map[cpu.Features]bool{cpu.Baseline: false, cpu.All: true} {
		if _, ok := Find("mullo_epi32", false, features); ok != expected {
			t.Errorf("with %v, Find(mullo_epi32) = %v; expected %v", features, ok, expected)
		}
	}
	if _, ok := Find("add_epi32", true, cpu.Baseline.With(cpu.AVX)); ok {
		t.Error("Find returned a 256-bit add_epi32 without AVX2")
	}
}
