package types_test

import (
	"fmt"

	"zcc/types"
)

func ExampleFactory() {
	var f types.Factory
	row := f.Array(types.Int.Type(), 3)
	fmt.Println(f.Pointer(row).Declare("p"), row.Size())
	fmt.Println(types.AreCompatible(row, f.Array(types.Int.Type(), types.Unknown)))
	// Output:
	// int (*p)[3] 12
	// true
}
