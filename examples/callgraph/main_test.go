package main

import (
	"os"

	"zcc/frontend"
)

func Example() {
	unit, _ := frontend.Parse("../gcd.c", nil, nil)
	printGraph(os.Stdout, unit)
	// Output:
	// digraph calls {
	// 	"gcd" -> "gcd"
	// }
}
