package include_test

import (
	"fmt"

	"zcc/include"
)

func ExampleLookupHeader() {
	for _, name := range []string{"stddef.h", "stdio.h"} {
		_, own := include.LookupHeader(name)
		fmt.Println(name, own)
	}
	// Output:
	// stddef.h true
	// stdio.h false
}
