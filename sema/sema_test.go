package sema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/ast"
	"zcc/frontend"
	"zcc/sema"
	"zcc/symtab"
)

func checkSource(t *testing.T, source string) *ast.Unit {
	t.Helper()
	unit, err := frontend.Parse("test.c", []byte(source), nil)
	if err != nil {
		t.Fatal(err)
	}
	if unit.HasErrors() {
		t.Fatalf("%s: %s", source, unit.Diagnostics[0].Text)
	}
	return unit.Unit
}

// checkExpression checks text as a statement of a function with parameters of various types.
func checkExpression(t *testing.T, text string) ast.Expr {
	t.Helper()
	decls := checkSource(t, `struct s { unsigned narrow : 3, full : 32; long wide : 40; int a[2]; };
		void f(char c, unsigned u, long l, float x, _Complex float z, const struct s *s, volatile void *v) { `+text+`; }`).Decls
	return decls[len(decls)-1].(*ast.FuncDef).Body.Stmts[0].(*ast.ExprStmt).X
}

func TestTypesOfExpressions(t *testing.T) {
	for text, expected := range map[string]string{
		"+c": "int", "c + u": "unsigned int", "u + l": "long", "1ul + 1ll": "unsigned long long",
		"c << l": "int", "x + l": "float", "z + 1.0": "_Complex double",
		"2147483648": "long", "0x80000000": "unsigned int", "'a'": "int", `u"a"`: "unsigned short *",
		"+s->narrow": "int", "+s->full": "unsigned int", "s->wide + 1": "long:40", "s->a": "const int *",
		"s - s": "long", "c = l": "char", "c ? s : v": "const volatile void *", "c ? s : (void *)0": "const struct s *",
		"(c, s->a)": "const int *", "&*v": "volatile void *", "sizeof(int[c])": "unsigned long",
	} {
		if actual := checkExpression(t, text).Type().String(); actual != expected {
			t.Errorf("%s has type %s, expected %s", text, actual, expected)
		}
	}
}

func TestConstantFolding(t *testing.T) {
	for text, expected := range map[string]string{
		"-7 / 2": "-3", "-7 % 2": "-1", "-1 < 0u": "0", "-1 >> 1": "-1", "1u - 2": "4294967295",
		"(char)300": "44", "(int)2.9": "2", "(_Bool)0.1": "1", "0 && c": "0", "1 ? 2 : c": "2",
		"0.1f == 0.1": "0", "(__int128)1 << 64": "18446744073709551616", "1.0i * 1.0i == -1": "1",
		"__builtin_offsetof(struct s, a[1])": "20", "__builtin_clz(1)": "31", "__builtin_isnan(__builtin_nan(\"\"))": "1",
		"__builtin_add_overflow_p(100, 100, c)": "1", "__builtin_object_size(\"abc\" + 1, 0)": "3",
		// These are evaluated at run time.
		"1 / 0": "", "1.0 / 0.0 > 0": "", "(1, 2)": "", "c && 0": "",
	} {
		actual := ""
		if k, ok := checkExpression(t, text).(*ast.IntConst); ok {
			actual = k.Value.Text(k.Typ.IsSigned())
		}
		if actual != expected {
			t.Errorf("%s folds to %q, expected %q", text, actual, expected)
		}
	}
}

func TestImagesAreSparse(t *testing.T) {
	objects := checkSource(t, `int x; struct { char gap[1 << 30]; int *p; short s; } big = {.s = 0x102, .p = &x + 1, .gap[1] = 7};`).Objects
	data := objects[1].Data
	var actual []string
	for _, chunk := range data.Chunks {
		actual = append(actual, fmt.Sprintf("%d: %x", chunk.Offset, chunk.Bytes))
	}
	for _, r := range data.Relocs {
		actual = append(actual, fmt.Sprintf("%d: %s+%d", r.Offset, r.Sym.Name(), r.Addend))
	}
	if diff := cmp.Diff([]string{"0: 0007", "1073741824: 00000000000000000201", "1073741824: x+4"}, actual); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func TestInlineOnlyFlag(t *testing.T) {
	const gnu = "__attribute__((gnu_inline)) "
	for source, inlineOnly := range map[string]bool{
		"inline void f(void) {}":                             true,
		"extern inline void f(void) {}":                      false,
		"inline void f(void) {} void f(void);":               false,
		"static inline void f(void) {}":                      false,
		gnu + "inline void f(void) {}":                       false,
		"void f(void); " + gnu + "extern inline void f() {}": true,
		gnu + "extern inline void f(void) {} void f() {}":    false,
	} {
		if actual := checkSource(t, source).Symbols.Globals[0].Is(symtab.InlineOnly); actual != inlineOnly {
			t.Errorf("%s: InlineOnly is %v", source, actual)
		}
	}
}

func TestFeatureQueries(t *testing.T) {
	for _, name := range strings.Fields("__builtin_smull_overflow __builtin_umulll_overflow __builtin_clzll __builtin_fabsf128 " +
		"__builtin_memcpy __builtin_offsetof __sync_fetch_and_add_4 __atomic_load_8 memcpy") {
		if !sema.HasBuiltin(name) {
			t.Errorf("%s should be a builtin", name)
		}
	}
	for _, name := range strings.Fields("__builtin_ __builtin_clzlll __builtin_apply __atomic_fetch clz") {
		if sema.HasBuiltin(name) {
			t.Errorf("%s should not be a builtin", name)
		}
	}
	actual := []int{
		sema.HasAttribute("", "__packed__", false), sema.HasAttribute("", "packed", true), sema.HasAttribute("gnu", "packed", true),
		sema.HasAttribute("", "nodiscard", true), sema.HasAttribute("", "interrupt", false),
	}
	if diff := cmp.Diff([]int{1, 0, 1, 202003, 0}, actual); diff != "" {
		t.Errorf("attributes (-expected +actual):\n%s", diff)
	}
}
