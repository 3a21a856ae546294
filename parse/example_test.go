package parse_test

import (
	"fmt"

	"zcc/ast"
	"zcc/frontend"
	"zcc/parse"
)

func ExampleUnit() {
	opts := frontend.DefaultOptions()
	r := frontend.NewReader(&opts)
	if err := r.Open("two.c", []byte("void first(void) {} void second(void) {}")); err != nil {
		panic(err)
	}
	parse.ParseUnit(r.Context, r.Preprocessor, opts.Checker, func(def *ast.FuncDef) { fmt.Println(def.Sym.Name()) })
	// Output:
	// first
	// second
}
