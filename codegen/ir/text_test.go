package ir

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func parseFunc(t *testing.T, text string) *Func {
	t.Helper()
	_, funcs, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return funcs[0]
}

const sampleFunc = `func f inline
  slot $0 16 8
b0:
  v1 = param.i64 #0
  v2 = load.i32 u8 volatile v1 offset=-4 alias=0x1003
  v3 = call pure @g v2 -5L $0+8 1.5D 0.25F @table-1
  v4 = result.i32 v3 #0
  store $0 000102030405060708090a0b0c0d0e0f.v128
  switch v4 case=-1,3,1 -> b1 b2
b1:
  v7 = cmp.i32 ult v2 7
  branch unlikely v7 -> b2 b3
b2:
  v9 = phi.i32 b0:v2 b1:undef.i32
  v10 = add.i32 nsw v9 1
  return v10
b3:
  unreachable
`

func TestParseCloneAndPrintRoundTrip(t *testing.T) {
	var cloner Cloner
	var f Func
	cloner.CloneFunc(&f, parseFunc(t, sampleFunc))
	if err := Verify(&f); err != nil {
		t.Error(err)
	}
	if diff := cmp.Diff(sampleFunc, f.String()); diff != "" {
		t.Error(diff)
	}
}

func TestParseErrors(t *testing.T) {
	for text, expected := range map[string]string{
		"b0:":                             `line 1: "b0:" is outside any function`,
		"func f\nb0:\n frob":              `line 3: "frob" is not an operation`,
		"func f\nb0:\n v1 = add.i32 1":    "line 3: wrong number of operands for add",
		"func f\nb0:\n v1 = neg.i33 1":    `line 3: "i33" is not a type`,
		"func f\nb0:\n jump -> elsewhere": "f has a block that is missing, empty or repeated",
	} {
		if _, _, err := Parse(text); err == nil || err.Error() != expected {
			t.Errorf("%q: actual %v, expected %s", text, err, expected)
		}
	}
}

func TestVerifyRejectsInvalidIR(t *testing.T) {
	for _, c := range []struct{ old, replacement, expected string }{
		{"nsw v9 1", "nsw v9 1L", "invalid operand or result types"},
		{"nsw v9 1", "nsw v9 v7", "does not dominate its use"},
		{"b0:v2", "b0:v7", "does not dominate b0"},
		{"nsw v9 1", "nsw v9 v99", "is in no block"},
		{" b1:undef.i32", "", "lists the predecessors"},
		{"-> b2 b3", "-> b3 b3", "repeated successor"},
		{"  unreachable", "  trap", "must end with its only terminator"},
		{"  v4 =", "  fence\n  v4 =", "must follow its call"},
	} {
		err := Verify(parseFunc(t, strings.Replace(sampleFunc, c.old, c.replacement, 1)))
		if err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("with %q: actual %v, expected %s", c.replacement, err, c.expected)
		}
	}
}
