package symtab_test

import (
	"fmt"

	"zcc/frontend"
	"zcc/symtab"
)

func ExampleScope() {
	unit, err := frontend.Parse("count.c", []byte("static int count; int next(void);"), nil)
	if err != nil {
		panic(err)
	}
	for _, sym := range unit.Symbols.File.Symbols {
		if sym.Kind != symtab.Typedef {
			fmt.Println(sym.Name(), sym.Linkage == symtab.External)
		}
	}
	// Output:
	// count false
	// next true
}
