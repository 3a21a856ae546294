package parse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/ast"
	"zcc/cpp"
	"zcc/diag"
	"zcc/lex"
	"zcc/parse"
	"zcc/sema"
)

func parseText(t *testing.T, text string, opts sema.Options, onFunction func(*ast.FuncDef)) (*ast.Unit, []*diag.Diagnostic) {
	t.Helper()
	ctx := lex.NewContext(lex.DefaultDialect(), diag.Policy{NoWarnings: true})
	pp := cpp.New(ctx, cpp.Options{})
	if err := pp.OpenText("test.c", []byte(text)); err != nil {
		t.Fatal(err)
	}
	return parse.ParseUnit(ctx, pp, opts, onFunction), ctx.Diags.Diagnostics()
}

func TestDeclarators(t *testing.T) {
	for text, expected := range map[string]string{
		"int *x[2]":                      "int *[2]",
		"int (*(*x)(char))[2]":           "int (*(*)(char))[2]",
		"char *const *volatile x":        "char *const *volatile",
		"void x(int a[const 3], int ())": "void (int *const, int (*)())",
		"void x(int (T), int (y))":       "void (int (*)(T), int)",
		"long T, x":                      "",
		"T typedef x":                    "x",
		"unsigned long const long x":     "const unsigned long long",
		"typeof(1.0f) (x)":               "float",
	} {
		unit, errors := parseText(t, "typedef int T; "+text+";", sema.Options{KeepTree: true}, nil)
		actual := unit.Decls[len(unit.Decls)-1].(*ast.Decl).Sym.Type.String()
		if len(errors) > 0 {
			actual = ""
		}
		if actual != expected {
			t.Errorf("%s declares %q, expected %q", text, actual, expected)
		}
	}
}

func formatGrouping(x ast.Expr) string {
	switch x := ast.GetSourceExpr(x).(type) {
	case *ast.Binary:
		return fmt.Sprintf("(%s %v %s)", formatGrouping(x.X), x.Op, formatGrouping(x.Y))
	case *ast.Assign:
		return fmt.Sprintf("(%s %v= %s)", formatGrouping(x.X), x.Op, formatGrouping(x.Y))
	case *ast.Conditional:
		return fmt.Sprintf("(%s ? %s : %s)", formatGrouping(x.Cond), formatGrouping(x.Then), formatGrouping(x.Else))
	case *ast.Unary:
		return fmt.Sprintf("(%v%s)", x.Op, formatGrouping(x.X))
	}
	return "a"
}

func TestPrecedence(t *testing.T) {
	for text, expected := range map[string]string{
		"a - a - a":           "((a - a) - a)",
		"a + a * a << a":      "((a + (a * a)) << a)",
		"a | a ^ a & a == a":  "(a | (a ^ (a & (a == a))))",
		"a || a && !a < a":    "(a || (a && ((!a) < a)))",
		"a = a += a, a":       "((a = (a += a)) , a)",
		"a ? a, a : a ? a: a": "(a ? (a , a) : (a ? a : a))",
	} {
		parseText(t, "void f(int a) { "+text+"; }", sema.Options{}, func(def *ast.FuncDef) {
			if actual := formatGrouping(def.Body.Stmts[0].(*ast.ExprStmt).X); actual != expected {
				t.Errorf("%s groups as %s, expected %s", text, actual, expected)
			}
		})
	}
}

func TestInlineBodiesAreNotRecycled(t *testing.T) {
	var defs []*ast.FuncDef
	parseText(t, `int a(void) { return 1; } inline int b(void) { return 2; } int c(void) { return 3; }`, sema.Options{},
		func(def *ast.FuncDef) { defs = append(defs, def) })
	if actual := defs[1].Body.Stmts[0].(*ast.Return).X.(*ast.IntConst).Value.Lo; actual != 2 {
		t.Errorf("b returns %d after c was parsed", actual)
	}
}

func TestNestingDepthLimit(t *testing.T) {
	const n = 20000
	limit := []string{"nesting depth exceeds the maximum of 16384 levels"}
	for _, test := range []struct {
		before, repeated, after string
		expected                []string
	}{
		{"int x = ", "(", "1", limit},
		{"int x = ", "-!", "1;", limit},
		{"int ", "*", "x;", limit},
		{"int x", "[1]", ";", limit},
		{"int x = ", "{", "1", limit},
		{"void f(void) ", "{", "", limit},
		{"void f(void) { ", "for (;;) ", "; }", limit},
		{"", "struct { ", "", limit},
		{"void f(int a) { ", "if (a) ; else ", "; }", nil},
		{"int f(int a) { return a", " + a", "; }", nil},
	} {
		_, errors := parseText(t, test.before+strings.Repeat(test.repeated, n)+test.after, sema.Options{}, nil)
		var actual []string
		for _, d := range errors {
			actual = append(actual, d.Text)
		}
		if diff := cmp.Diff(test.expected, actual); diff != "" {
			t.Errorf("%q repeated (-expected +actual):\n%s", test.repeated, diff)
		}
	}
}

func TestTreeHeightLimit(t *testing.T) {
	const limit = 1 << 18
	const prelude = "struct s { struct s *n; struct { struct s *m; }; } *p; void f(int a) { "
	for _, test := range []struct {
		first, link, last string
		maxLength         int
	}{
		{"a", " + a * a", ";", limit - 1},
		{"a", ", a", ";", limit},
		{"p", "->n", ";", limit},
		{"p", "->m", ";", limit / 2},
		{"(a + a + a)", " && a", ";", limit - 2},
		{"if (a) ;", " else if (a) ;", "", limit},
	} {
		for chainLength, errors := range map[int]int{test.maxLength: 0, test.maxLength + 1: 1} {
			text := prelude + test.first + strings.Repeat(test.link, chainLength) + test.last + "}"
			_, actual := parseText(t, text, sema.Options{}, nil)
			if len(actual) != errors || errors > 0 && !strings.HasSuffix(actual[0].Text, "chain length exceeds the maximum of 262144") {
				t.Errorf("%d of %q: %d errors, expected %d", chainLength, test.link, len(actual), errors)
			}
		}
	}
}

func TestSiblingTreeHeightsDoNotAccumulate(t *testing.T) {
	sum := "1" + strings.Repeat("+1", 100_000)
	text := fmt.Sprintf("int a[] = {%s, %[1]s, %[1]s}; enum { A = %[1]s, B = %[1]s, C = %[1]s };", sum)
	if _, errors := parseText(t, text, sema.Options{}, nil); len(errors) > 0 {
		t.Error(errors[0].Text)
	}
}
