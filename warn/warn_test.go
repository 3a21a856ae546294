package warn

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The warnings themselves are tested by tests/diagnostics/warn_*.c.

func TestParseDirective(t *testing.T) {
	for _, test := range []struct {
		format   string
		scanf    bool
		expected directive
	}{
		{"%d apples", false, directive{end: 2, verb: 'd'}},
		{"%2$-08.*3$lld", false, directive{
			end: 13, argument: 2, flags: "-0", length: "ll", verb: 'd',
			width: optionalAmount{isPresent: true, value: 8}, precision: optionalAmount{isPresent: true, isAsterisk: true, argument: 3},
		}},
		{"%.f", false, directive{end: 3, precision: optionalAmount{isPresent: true}, verb: 'f'}},
		{"%5l", false, directive{end: 3, width: optionalAmount{isPresent: true, value: 5}, length: "l"}},
		{"%*9m[^]%]x", true, directive{end: 9, flags: "*", allocates: true, verb: '['}},
		{"%[]", true, directive{end: 3}},
	} {
		actual := parseDirective(test.format, 0, test.scanf, false)
		if diff := cmp.Diff(test.expected, actual, cmp.AllowUnexported(directive{}, optionalAmount{})); diff != "" {
			t.Errorf("%s:\n%s", test.format, diff)
		}
	}
}

func TestIsFallthroughComment(t *testing.T) {
	for comment, expected := range map[string]bool{
		"FALLTHROUGH": true, "-fallthrough": true, "else, falls thru - to the next": true, "Fall-Through.": true,
		"fall back": false, "through the fall": false, "": false,
	} {
		if actual := isFallthroughComment(comment); actual != expected {
			t.Errorf("%q: actual %t", comment, actual)
		}
	}
}

func TestGetEscapeLength(t *testing.T) {
	for text, expected := range map[string]int{`\n1`: 2, `\0"`: 2, `\1234`: 4, `\x1fg`: 4, `\\"`: 2} {
		if actual := getEscapeLength(text); actual != expected {
			t.Errorf("%s: actual %d, expected %d", text, actual, expected)
		}
	}
}
