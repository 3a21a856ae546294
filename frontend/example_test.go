package frontend_test

import (
	"fmt"

	"zcc/ast"
	"zcc/cpp"
	"zcc/frontend"
	"zcc/lex"
)

func ExampleParse() {
	unit, err := frontend.Parse("area.c", []byte("double area(double r) { return 3.14 * r * r; }"), nil)
	if err != nil {
		panic(err)
	}
	for _, decl := range unit.Decls {
		if def, ok := decl.(*ast.FuncDef); ok && !unit.Files.InSystemHeader(def.Pos()) {
			fmt.Printf("%v: %s\n", unit.Files.Location(def.Pos()), def.Sym.Type.Declare(def.Sym.Name()))
		}
	}
	// Output: area.c:1:8: double area(double)
}

func ExampleParse_diagnostics() {
	unit, _ := frontend.Parse("bad.c", []byte("#error not today\nint understood;"), nil)
	for _, d := range unit.Diagnostics {
		fmt.Printf("%v: %s\n", unit.Files.Location(d.Pos), d.Text)
	}
	fmt.Println(unit.HasErrors(), unit.Symbols.File.Symbols[len(unit.Symbols.File.Symbols)-1].Name())
	// Output:
	// bad.c:1:2: #error not today
	// true understood
}

func ExampleOptions() {
	opts := frontend.DefaultOptions()
	opts.Preprocessor.Macros = []cpp.MacroOption{{Text: "N=3"}}
	unit, _ := frontend.Parse("packet.c", []byte("struct packet { char kind[N]; long sent; };"), &opts)
	tags := unit.Symbols.File.Tags
	for field := range tags[len(tags)-1].Members {
		fmt.Println(field.Offset, field.Type.Declare(field.Name()))
	}
	// Output:
	// 0 char kind[3]
	// 8 long sent
}

func ExampleReader() {
	opts := frontend.DefaultOptions()
	r := frontend.NewReader(&opts)
	r.Open("twice.c", []byte("#define TWICE(x) x + x\nTWICE(n)"))
	for t := r.Preprocessor.Next(); t.Kind != lex.EOF; t = r.Preprocessor.Next() {
		fmt.Printf("[%s]", r.Context.Spelling(t))
	}
	// Output: [n][+][n]
}
