package dwarf

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/obj"
	"zcc/lex"
	"zcc/types"
)

const codeSize = 100

// buildDebugInfo returns the debug information of a unit whose only function is f, with the given scope runs.
func buildDebugInfo(t *testing.T, f *ir.Func, runs []ScopeRun) *dwarf.Data {
	t.Helper()
	var factory types.Factory
	f.Global = &ir.Global{Name: "f", Kind: ir.Function, Linkage: ir.External}
	unit := &ir.Unit{Globals: []*ir.Global{f.Global}}
	signature := factory.Function(types.Void.Type(), types.Signature{Prototype: true})
	unit.Debug.Definitions = []ir.Definition{{Decl: ir.Decl{Name: "f", Type: signature}, Global: f.Global}}

	file := obj.NewELF(&obj.Options{})
	text := file.GetOrCreateSection(obj.GetTextSection())
	text.AppendZeros(codeSize)
	file.DefineSymbol(f.Global, text, 0, codeSize)
	d := NewFunc(f, codegen.DebugFull)
	d.End, d.ScopeRuns = codeSize, runs
	u := Unit{Options: Options{Debug: codegen.DebugFull}}
	u.AddFunc(d, ".text")
	u.WriteSections(file, unit)

	var out bytes.Buffer
	if err := file.WriteFile(&out); err != nil {
		t.Fatal(err)
	}
	read, err := elf.NewFile(bytes.NewReader(out.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	data, err := read.DWARF()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// walkEntries calls visit with each DIE and its depth.
func walkEntries(t *testing.T, data *dwarf.Data, visit func(e *dwarf.Entry, depth int)) {
	t.Helper()
	for r, depth := data.Reader(), 0; ; {
		switch e, err := r.Next(); {
		case err != nil:
			t.Fatal(err)
		case e == nil:
			return
		case e.Tag == 0:
			depth--
		default:
			if visit(e, depth); e.Children {
				depth++
			}
		}
	}
}

func TestScopes(t *testing.T) {
	f := new(ir.Func)
	f.Reset()
	f.Scopes = append(f.Scopes, ir.Scope{Parent: 0}, ir.Scope{Parent: 1}, ir.Scope{Parent: 2}, ir.Scope{Parent: 0}, ir.Scope{Parent: 0})
	for name, scope := range map[string]ir.ScopeID{"outer": 1, "inner": 3, "beside": 4, "without code": 5} {
		f.Locals = append(f.Locals, ir.Local{Decl: ir.Decl{Name: name, Type: types.Int.Type()}, Scope: scope})
	}
	data := buildDebugInfo(t, f, []ScopeRun{{10, 3}, {20, 1}, {30, 4}, {40, 2}, {50, 3}, {60, 0}, {70, 4}})
	var actual []string
	walkEntries(t, data, func(e *dwarf.Entry, depth int) {
		if ranges, _ := data.Ranges(e); len(ranges) > 0 {
			actual = append(actual, fmt.Sprint(strings.Repeat(" ", depth), ranges))
		} else if e.Tag == dwarf.TagVariable {
			actual = append(actual, fmt.Sprint(strings.Repeat(" ", depth), e.Val(dwarf.AttrName)))
		}
	})
	expected := []string{
		"[[0 100]]", " [[0 100]]",
		"  [[10 30] [40 60]]", "   outer", "   [[10 20] [50 60]]", "    inner",
		"  [[30 40] [70 100]]", "   beside",
		"  [[0 0]]", "   without code",
	}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("entries (-expected +actual):\n%s", diff)
	}
}

// TestTypes decodes types with debug/dwarf, as cgo does.
func TestTypes(t *testing.T) {
	var factory types.Factory
	list := factory.NewTag(types.Struct, &lex.Ident{Text: "list"}, 0)
	factory.CompleteRecord(list, []types.Field{
		{Ident: &lex.Ident{Text: "next"}, Type: factory.Pointer(list.Type)},
		{Ident: &lex.Ident{Text: "flag"}, Type: types.UInt.Type(), IsBitField: true, Width: 3},
	}, types.LayoutRules{})
	constChar := factory.Qualified(types.Char.Type(), types.Const)
	cases := map[string]*types.Type{
		"long unsigned int":            types.ULong.Type(),
		"complex double":               factory.Complex(types.Double.Type()),
		"*void":                        factory.Pointer(types.Void.Type()),
		"[2]*const char":               factory.Array(factory.Pointer(constChar), 2),
		"volatile letter":              factory.Qualified(factory.ApplyTypedef(constChar, &lex.Ident{Text: "letter"}, 0), types.Volatile),
		"*func(const char, ...) float": factory.Pointer(factory.Function(types.Float.Type(), types.Signature{Params: []types.Param{{Type: constChar}}, Prototype: true, Variadic: true})),
		"struct list {next *struct list@0; flag unsigned int@0 : 3@64}": list.Type,
	}
	f := new(ir.Func)
	f.Reset()
	for name, typ := range cases {
		f.Locals = append(f.Locals, ir.Local{Decl: ir.Decl{Name: name, Type: typ}})
	}
	data, seen := buildDebugInfo(t, f, nil), 0
	walkEntries(t, data, func(e *dwarf.Entry, _ int) {
		if e.Tag != dwarf.TagVariable {
			return
		}
		seen++
		typ, err := data.Type(e.Val(dwarf.AttrType).(dwarf.Offset))
		if err != nil {
			t.Fatal(err)
		}
		actual := typ.String()
		if s, ok := typ.(*dwarf.StructType); ok {
			actual = s.Defn()
		}
		if expected := e.Val(dwarf.AttrName); actual != expected {
			t.Errorf("actual %s, expected %s", actual, expected)
		}
	})
	if seen != len(cases) {
		t.Errorf("%d variables, expected %d", seen, len(cases))
	}
}
