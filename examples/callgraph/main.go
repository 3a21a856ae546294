// Callgraph prints the call graph of a C file, for Graphviz:
//
//	go run ./examples/callgraph sqlite3.c [include-dir...] | dot -Tsvg >calls.svg
package main

import (
	"fmt"
	"io"
	"log"
	"os"

	"zcc/ast"
	"zcc/frontend"
	"zcc/symtab"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: callgraph file.c [include-dir...]")
	}
	opts := frontend.DefaultOptions()
	opts.Preprocessor.IncludeDirs = os.Args[2:]
	unit, err := frontend.Parse(os.Args[1], nil, &opts)
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range unit.Diagnostics {
		log.Printf("%v: %s", unit.Files.Location(d.Pos), d.Text)
	}
	if unit.HasErrors() {
		os.Exit(1)
	}
	printGraph(os.Stdout, unit)
}

func printGraph(w io.Writer, unit *frontend.Unit) {
	fmt.Fprintln(w, "digraph calls {")
	for _, decl := range unit.Decls {
		def, ok := decl.(*ast.FuncDef)
		if !ok || unit.Files.InSystemHeader(def.Pos()) {
			continue
		}
		seen := make(map[*symtab.Symbol]bool)
		ast.Inspect(def, func(n ast.Node) bool {
			if call, ok := n.(*ast.Call); ok && call.Callee() != nil && !seen[call.Callee()] {
				seen[call.Callee()] = true
				fmt.Fprintf(w, "\t%q -> %q\n", def.Sym.Name(), call.Callee().Name())
			}
			return true
		})
	}
	fmt.Fprintln(w, "}")
}
