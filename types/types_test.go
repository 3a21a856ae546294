package types_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/lex"
	"zcc/types"
)

var (
	char    = types.Char.Type()
	short   = types.Short.Type()
	integer = types.Int.Type()
	long    = types.Long.Type()
	name    = &lex.Ident{Text: "name"}
)

func newField(t *types.Type) types.Field { return types.Field{Ident: name, Type: t} }

func newBitField(t *types.Type, width uint8) types.Field {
	return types.Field{Ident: name, Type: t, IsBitField: true, Width: width}
}

func newUnnamedBitField(t *types.Type, width uint8) types.Field {
	return types.Field{Type: t, IsBitField: true, Width: width}
}

// The expected layouts are gcc's.
func TestLayout(t *testing.T) {
	type layout struct {
		Size, Align int64
		Bits        []int64
	}
	for _, test := range []struct {
		name     string
		kind     types.Kind
		packed   bool
		rules    types.LayoutRules
		fields   []types.Field
		expected layout
	}{
		{name: "holes", kind: types.Struct, fields: []types.Field{newField(char), newField(long), newField(short)},
			expected: layout{24, 8, []int64{0, 64, 128}}},
		{name: "union", kind: types.Union, fields: []types.Field{newField(char), newBitField(integer, 9)},
			expected: layout{4, 4, []int64{0, 0}}},
		{name: "no straddling", kind: types.Struct, fields: []types.Field{newBitField(integer, 30), newBitField(integer, 3), newBitField(char, 6)},
			expected: layout{8, 4, []int64{0, 32, 40}}},
		{name: "unnamed fields do not align", kind: types.Struct, fields: []types.Field{newField(char), newUnnamedBitField(long, 0), newField(char)},
			expected: layout{9, 1, []int64{0, 64, 64}}},
		{name: "packed", kind: types.Struct, packed: true, fields: []types.Field{newBitField(char, 3), newBitField(integer, 31), newField(long)},
			expected: layout{13, 1, []int64{0, 3, 40}}},
		{name: "pragma pack", kind: types.Struct, rules: types.LayoutRules{Pack: 2}, fields: []types.Field{newField(char), newField(long)},
			expected: layout{10, 2, []int64{0, 16}}},
		{name: "microsoft", kind: types.Struct, rules: types.LayoutRules{Microsoft: true}, fields: []types.Field{newBitField(char, 1), newBitField(integer, 1), newField(char)},
			expected: layout{12, 4, []int64{0, 32, 64}}},
	} {
		var f types.Factory
		tag := f.NewTag(test.kind, nil, 0)
		tag.Packed = test.packed
		f.CompleteRecord(tag, test.fields, test.rules)
		actual := layout{Size: tag.Size, Align: tag.Align}
		for _, field := range tag.Fields {
			actual.Bits = append(actual.Bits, 8*field.Offset+int64(field.BitOffset))
		}
		if diff := cmp.Diff(test.expected, actual); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", test.name, diff)
		}
	}
}

func TestBitFieldAccessRangeExcludesOtherMembers(t *testing.T) {
	var f types.Factory
	tag := f.NewTag(types.Struct, nil, 0)
	f.CompleteRecord(tag, []types.Field{newField(char), newBitField(integer, 9), newBitField(integer, 2), newField(char)}, types.LayoutRules{})
	if last := tag.Fields[2]; last.AccessBytesBefore != 1 || last.AccessBytesAfter != 1 {
		t.Errorf("access range is %d bytes before and %d after, expected 1 and 1", last.AccessBytesBefore, last.AccessBytesAfter)
	}
}

func newFunctionType(f *types.Factory, result *types.Type, params ...*types.Type) *types.Type {
	sig := types.Signature{Prototype: true}
	for _, p := range params {
		sig.Params = append(sig.Params, types.Param{Type: p})
	}
	return f.Function(result, sig)
}

func TestCompatibilityAndComposites(t *testing.T) {
	var f types.Factory
	unprototyped := f.Function(integer, types.Signature{})
	makeArrayPointer := func(n int64) *types.Type { return f.Pointer(f.Array(integer, n)) }
	for _, test := range []struct {
		a, b      *types.Type
		composite string // "" if they are not compatible
	}{
		{f.ApplyTypedef(integer, name, 0), integer, "name"},
		{char, types.SChar.Type(), ""},
		{f.Qualified(integer, types.Const), integer, ""},
		{makeArrayPointer(types.Unknown), makeArrayPointer(3), "int (*)[3]"},
		{makeArrayPointer(2), makeArrayPointer(3), ""},
		{unprototyped, newFunctionType(&f, integer, long), "int (long)"},
		{unprototyped, newFunctionType(&f, integer, short), ""},
		{newFunctionType(&f, integer, f.Qualified(long, types.Const)), newFunctionType(&f, integer, long), "int (const long)"},
		{newFunctionType(&f, char, makeArrayPointer(2), makeArrayPointer(types.Unknown)), newFunctionType(&f, char, makeArrayPointer(types.Unknown), makeArrayPointer(3)), "char (int (*)[2], int (*)[3])"},
		{f.BitInt(7, true), f.BitInt(8, true), ""},
	} {
		actual := ""
		if types.AreCompatible(test.a, test.b) {
			actual = f.GetComposite(test.a, test.b).String()
		}
		if actual != test.composite {
			t.Errorf("%v with %v gives %q, expected %q", test.a, test.b, actual, test.composite)
		}
	}
}

func TestPrinting(t *testing.T) {
	var f types.Factory
	named := f.ApplyTypedef(f.Pointer(char), name, 0)
	handler := f.Qualified(f.Pointer(newFunctionType(&f, named)), types.Const)
	actual := []string{f.Array(handler, 2).Declare("table"), f.Qualified(named, types.Volatile).Quoted(), f.Vector(short, 8).String()}
	expected := []string{"name (*const table[2])(void)", "'volatile name' (aka 'char *volatile')", "__vector(8) short"}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}
