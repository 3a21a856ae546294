// Zcc is a C compiler for x86-64 Linux that takes gcc's command line.
package main

import (
	"os"

	"zcc/driver"
	"zcc/internal/heap"
)

func main() {
	os.Exit(heap.Supervise(func() int { return driver.Main(os.Args[1:]) }))
}
