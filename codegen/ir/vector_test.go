package ir

import (
	"strings"
	"testing"
)

// parseVectorFunc parses a function whose value v4 is defined by instruction.
func parseVectorFunc(t *testing.T, instruction string) *Func {
	t.Helper()
	_, funcs, err := Parse("func f\nb0:\nv1 = param.v128 #0\nv2 = param.f32x8 #1\nv3 = param.i32 #2\nv4 = " + instruction + "\nreturn v4\n")
	if err != nil {
		t.Fatalf("%s: %v", instruction, err)
	}
	return funcs[0]
}

func TestVectorInstructionsRoundTrip(t *testing.T) {
	for _, instruction := range []string{
		"vadd.i16x8 v1 v1",
		"vcmp.i32x8 ult v2 v2",
		"vshl.i8x16 v1 v3",
		"vsext.i32x8 i8x16 v1 #8",
		"vinsert.i8x16 v1 v3 #0",
		"vextract.f32 f32x8 v2 #7",
		"vreduce.i32 i16x8 v1 op=vsmax",
		"vshuffle.i64x2 v2 v2 07000000000000000000000000000000.v128",
	} {
		f := parseVectorFunc(t, instruction)
		if err := Verify(f); err != nil {
			t.Error(err)
		}
		if text := f.String(); !strings.Contains(text, " = "+instruction+"\n") {
			t.Errorf("%s was printed as:\n%s", instruction, text)
		}
	}
}

func TestInvalidVectorInstructions(t *testing.T) {
	for defect, instruction := range map[string]string{
		"scalar operation":          "add.i32x4 v1 v1",
		"no lane type":              "vadd.v128 v1 v1",
		"operand size":              "vadd.i32x4 v1 v2",
		"floating lanes":            "vadd.f32x4 v1 v1",
		"integer lanes":             "vfadd.i32x4 v1 v1",
		"scalar type":               "vsplat.f32x4 v3",
		"lane index":                "vextract.i32 i32x4 v1 #4",
		"unaligned first lane":      "vsext.i32x4 i8x16 v1 #2",
		"narrowing extension":       "vzext.i16x8 i32x4 v1",
		"non-associative reduction": "vreduce.i32 i32x4 v1 op=vsub",
		"variable shuffle mask":     "vshuffle.i32x4 v1 v1 v1",
		"shuffle index":             "vshuffle.i64x2 v1 v1 04000000000000000000000000000000.v128",
	} {
		if Verify(parseVectorFunc(t, instruction)) == nil {
			t.Errorf("%s: the verifier accepted %s", defect, instruction)
		}
	}
}
