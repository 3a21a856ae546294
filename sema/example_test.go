package sema_test

import (
	"fmt"

	"zcc/sema"
)

func ExampleHasBuiltin() {
	fmt.Println(sema.HasBuiltin("__builtin_clzll"), sema.HasBuiltin("__builtin_apply"))
	// Output: true false
}
