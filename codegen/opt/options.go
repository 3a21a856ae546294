// Package opt is the optimizer's pass manager and pipeline. The passes and analyses are in the packages
// below it.
//
// A function goes through three stages, which pipeline.go lists. Prepare runs as soon as the function
// has been lowered, and needs nothing else. Once the unit has ended, Finish inlines bottom-up over the
// call graph, and deletes dead symbols. Complete then optimizes the loops of each remaining function,
// and places its blocks for the code generator.
package opt

import (
	"zcc/codegen"
	"zcc/codegen/ir"
)

// Options control the optimization of a unit.
type Options struct {
	*codegen.Options
	LibraryCalls bool // memset and memcpy exist, and have their standard semantics

	// The remaining options are for debugging the compiler.
	Disabled  PassSet
	DumpAfter PassSet
	Dump      func(pass string, f *ir.Func)
	Timed     bool
}
