package constant_test

import (
	"fmt"

	"zcc/constant"
)

func ExampleFormat_Parse() {
	x, err := constant.Binary16.Parse("0.1")
	if err != nil {
		panic(err)
	}
	fmt.Printf("%#x %v\n", x.Bits().Lo, x.Float64())
	// Output: 0x2e66 0.0999755859375
}
