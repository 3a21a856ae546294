package ast_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/ast"
	"zcc/frontend"
)

func parseSource(source string) *ast.Unit {
	unit, err := frontend.Parse("example.c", []byte(source), nil)
	if err != nil {
		panic(err)
	}
	return unit.Unit
}

func TestInspectVisitsInSourceOrder(t *testing.T) {
	var actual []string
	ast.Inspect(parseSource(`void f(long *p) { for (int i = 0; i; ) if (*p) p[i] = 1 + 2; }`).Decls[0], func(n ast.Node) bool {
		actual = append(actual, strings.TrimPrefix(fmt.Sprintf("%T", n), "*ast."))
		return true
	})
	expected := strings.Fields(`FuncDef Block For Decl Initializer IntConst Ref If Unary Ref ExprStmt Assign
		Index Ref Convert Ref IntConst IntConst Binary IntConst IntConst`)
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func ExampleInspect() {
	unit := parseSource(`int a(void), b(int); int main(void) { return b(a()); }`)
	for _, decl := range unit.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			if call, ok := n.(*ast.Call); ok {
				fmt.Println(call.Callee().Name(), "returns", call.Type())
			}
			return true
		})
	}
	// Output:
	// b returns int
	// a returns int
}
