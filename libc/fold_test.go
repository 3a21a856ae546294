package libc

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A testArgument is a constant integer, a constant string, or neither.
type testArgument struct {
	number          int64
	text            string
	isInt, isString bool
}

type testArguments []testArgument

func (a testArguments) Len() int                            { return len(a) }
func (a testArguments) ConstantInt(i int) (int64, bool)     { return a[i].number, a[i].isInt }
func (a testArguments) ConstantString(i int) (string, bool) { return a[i].text, a[i].isString }

func TestFold(t *testing.T) {
	var variable testArgument
	makeIntArgument := func(n int64) testArgument { return testArgument{number: n, isInt: true} }
	makeStringArgument := func(s string) testArgument { return testArgument{text: s, isString: true} }
	for _, c := range []struct {
		name     string
		args     testArguments
		expected Replacement
	}{
		{"strlen", testArguments{makeStringArgument("abc")}, Replacement{Kind: Constant, Value: 3}},
		{"strlen", testArguments{variable}, Replacement{}},
		{"strlen", testArguments{}, Replacement{}},
		{"strcmp", testArguments{makeStringArgument("a"), makeStringArgument("\xff")}, Replacement{Kind: Constant, Value: -1}},
		{"strcpy", testArguments{variable, makeStringArgument("abcd")}, Replacement{Kind: Copy, Size: 5}},
		{"stpcpy", testArguments{variable, makeStringArgument("abc")}, Replacement{Kind: Move, Size: 4, Value: 3}},
		{"mempcpy", testArguments{variable, variable, makeIntArgument(40)}, Replacement{Kind: Copy, Size: 40, Value: 40}},
		{"memcpy", testArguments{variable, variable, makeIntArgument(-1)}, Replacement{}},
		{"memmove", testArguments{variable, variable, makeIntArgument(33)}, Replacement{}},
		{"memset", testArguments{variable, makeIntArgument(0), makeIntArgument(100)}, Replacement{Kind: Zero, Size: 100}},
		{"memset", testArguments{variable, variable, makeIntArgument(12)}, Replacement{Kind: Fill, Size: 12}},
		{"__memcpy_chk", testArguments{variable, variable, makeIntArgument(40), makeIntArgument(-1)}, Replacement{Kind: Copy, Size: 40}},
		{"__memcpy_chk", testArguments{variable, variable, makeIntArgument(40), makeIntArgument(39)}, Replacement{}},
		{"__strcpy_chk", testArguments{variable, makeStringArgument("abcd"), makeIntArgument(4)}, Replacement{}},
		{"__strcpy_chk", testArguments{variable, makeStringArgument("abcd"), variable}, Replacement{}},
	} {
		f, ok := Lookup(c.name)
		if !ok {
			t.Fatalf("%s is not in the table", c.name)
		}
		actual := Fold(f, c.args)
		if actual.Kind == NoReplacement {
			actual = Replacement{}
		}
		if diff := cmp.Diff(c.expected, actual); diff != "" {
			t.Errorf("%s%v (-expected +actual):\n%s", c.name, c.args, diff)
		}
	}
}
