// Derivation of each stage's options from the options of the whole compilation.

package compile

import (
	"os"
	"slices"

	"zcc/codegen"
	"zcc/codegen/obj"
	"zcc/codegen/opt"
	"zcc/codegen/x86"
	"zcc/frontend"
)

func (opts *Options) buildFrontendOptions() *frontend.Options {
	o := opts.Options
	o.Preprocessor.Predefined = opts.buildPredefinedMacros()
	o.Preprocessor.RecordMacros = opts.Code.DebugMacros
	o.Checker.Optimize = opts.Code.Optimize()
	o.Checker.Features = opts.Code.Features
	o.Checker.KeepTree = opts.Dump.Tree || opts.Dump.Symbols
	o.Checker.RoundingMath = opts.Code.Function.Has(codegen.RoundingMath)
	return &o
}

// isBuiltin reports whether the C library function name may be assumed to have its standard semantics.
func (opts *Options) isBuiltin(name string) bool {
	return !opts.Preprocessor.Freestanding && !opts.Checker.NoBuiltin && !slices.Contains(opts.Checker.NoBuiltins, name)
}

func (c *compilation) buildOptimizerOptions() *opt.Options {
	code := &c.opts.Code
	o := &opt.Options{
		Options:      code,
		LibraryCalls: c.opts.isBuiltin("memset") && c.opts.isBuiltin("memcpy"),
		Timed:        c.opts.TimeReport,
		Dump:         c.printIR,
	}
	for _, name := range code.DisabledPasses {
		pass, _ := opt.LookupPass(name)
		o.Disabled |= pass
	}
	if name := c.opts.Dump.IR; name != "" {
		o.DumpAfter, _ = opt.LookupPass(name)
	}
	return o
}

func (c *compilation) buildWriterOptions() x86.Options {
	o := x86.Options{AssemblerOnly: c.AssemblerOnly}
	o.Options.Options = obj.Options{Options: c.opts.Code, Source: c.reader.Preprocessor.SourceName()}
	if o.Debug != codegen.NoDebug {
		o.Dir, _ = os.Getwd()
	}
	return o
}
