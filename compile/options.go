package compile

import (
	"zcc/codegen"
	"zcc/codegen/opt"
	"zcc/cpp"
	"zcc/cpu"
	"zcc/diag"
	"zcc/dump"
	"zcc/frontend"
)

// Options configure a compilation. Start from [DefaultOptions]. This package never modifies them, so
// concurrent compilations may share them.
type Options struct {
	frontend.Options
	Code codegen.Options

	Print             cpp.PrintOptions // for the output kind Preprocess
	Render            diag.RenderOptions
	Dump              DumpOptions
	Remarks           RemarkOptions // with Code.ReportsVectorization
	ShowIncludes      bool          // -H
	TimeReport        bool          // -ftime-report
	ReportsStackUsage bool          // -fstack-usage

	// Workers is the maximum number of threads. It does not affect the output.
	Workers int
}

// DefaultOptions returns the options of an empty command line.
func DefaultOptions() Options {
	return Options{Options: frontend.DefaultOptions(), Code: codegen.Options{Features: cpu.Baseline}, Workers: 1}
}

// DumpOptions select the stages to dump, and the format.
type DumpOptions struct {
	dump.Options
	Tokens bool
	IR     string // the pass after which to dump the IR; "" for none
}

// IsEnabled reports whether any dump is requested.
func (o *DumpOptions) IsEnabled() bool { return o.Tree || o.Symbols || o.Tokens || o.IR != "" }

// ListPasses returns the names of the optimizer's passes. It omits those that cannot be disabled unless
// withRequired is set.
func ListPasses(withRequired bool) []string { return opt.PassNames(withRequired) }
