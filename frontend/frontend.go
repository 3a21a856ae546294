// Package frontend reads C for Go programs. [Parse] takes a file, or text in
// memory, and returns its typed syntax tree, its symbols and its diagnostics.
//
// The package never prints or exits, and any number of goroutines may parse at once.
package frontend

import (
	"fmt"
	"slices"
	"strconv"

	"zcc/ast"
	"zcc/cpp"
	"zcc/cpu"
	"zcc/diag"
	"zcc/lex"
	"zcc/parse"
	"zcc/sema"
	"zcc/source"
	"zcc/warn"
)

// Options configure parsing. Start from [DefaultOptions]. They are never
// modified, so concurrent parses may share them.
type Options struct {
	Dialect      lex.Dialect
	Preprocessor cpp.Options // search paths and macros
	Checker      sema.Options
	Warnings     diag.Policy
}

// DefaultOptions returns the options of an empty command line.
func DefaultOptions() Options {
	return Options{Dialect: lex.DefaultDialect(), Checker: sema.Options{Features: cpu.Baseline}}
}

// A Unit is a parsed translation unit. Its Decls and Symbols include what its headers declare.
type Unit struct {
	*ast.Unit
	Files       *source.Set // maps positions to files and lines
	Diagnostics []*diag.Diagnostic
}

// HasErrors reports whether the source is invalid. The tree then holds the
// parts that could be parsed.
func (u *Unit) HasErrors() bool {
	return slices.ContainsFunc(u.Diagnostics, func(d *diag.Diagnostic) bool { return d.Severity >= diag.SeverityError })
}

// Parse parses a translation unit: text, or if that is nil, the file at path. A
// nil opts selects the defaults. Errors in the source are in the unit's
// Diagnostics; err reports an unreadable file or an internal compiler error.
func Parse(path string, text []byte, opts *Options) (unit *Unit, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			unit, err = nil, fmt.Errorf("%s: internal compiler error: %v", path, cause)
		}
	}()
	o := DefaultOptions()
	if opts != nil {
		o = *opts
	}
	o.Checker.KeepTree = true
	r := NewReader(&o)
	if err := r.Open(path, text); err != nil {
		return nil, err
	}
	tree := r.Parse(nil)
	return &Unit{tree, r.Context.Files, r.Context.Diags.Diagnostics()}, nil
}

// A Reader exposes the steps of [Parse], for programs that need tokens, or each
// function as soon as it is parsed.
type Reader struct {
	Context      *lex.Context
	Preprocessor *cpp.Preprocessor
	checker      sema.Options
}

// NewReader returns a reader for one translation unit.
func NewReader(opts *Options) *Reader {
	ctx := lex.NewContext(opts.Dialect, opts.Warnings)
	pp := opts.Preprocessor
	pp.Predefined = opts.collectPredefinedMacros()
	pp.Features = cpp.Features{HasBuiltin: sema.HasBuiltin, HasAttribute: sema.HasAttribute}
	checker := opts.Checker
	checker.Freestanding = pp.Freestanding
	checker.WriteStrings = checker.WriteStrings || opts.Warnings.Enabled(diag.WWriteStrings)
	return &Reader{Context: ctx, Preprocessor: cpp.New(ctx, pp), checker: checker}
}

// Open sets the source: text, or if that is nil, the file at path.
func (r *Reader) Open(path string, text []byte) error {
	if text == nil {
		return r.Preprocessor.Open(path)
	}
	return r.Preprocessor.OpenText(path, text)
}

// Parse reads the source to its end, and calls onFunction, if it is not nil,
// with each function definition. Unless the options keep the tree, that
// definition is valid only during the call.
func (r *Reader) Parse(onFunction func(*ast.FuncDef)) *ast.Unit {
	warnings, opts := warn.New(r.Context), r.checker
	opts.OnStaticValue = warnings.CheckStaticInitializer
	unit := parse.ParseUnit(r.Context, r.Preprocessor, opts, func(def *ast.FuncDef) {
		if warnings.CheckFunction(def); onFunction != nil {
			onFunction(def)
		}
	})
	warnings.CheckUnit(unit)
	return unit
}

// collectPredefinedMacros returns the macros that depend on the options. The
// preprocessor adds those that are fixed or depend on the dialect.
func (o *Options) collectPredefinedMacros() []string {
	macros := slices.Grow(slices.Clip(o.Preprocessor.Predefined), 8)
	features := o.Checker.Features
	for e := range features.Extensions() {
		if e.Macro != "" {
			macros = append(macros, e.Macro)
		}
	}
	if features.Has(cpu.SSE2) {
		macros = append(macros, "__SSE_MATH__", "__SSE2_MATH__")
	}
	macros = append(macros, "__BIGGEST_ALIGNMENT__="+strconv.FormatInt(sema.ComputeBiggestAlignment(features), 10))
	if o.Checker.Exceptions {
		macros = append(macros, "__EXCEPTIONS")
	}
	if o.Checker.Optimize {
		return append(macros, "__OPTIMIZE__")
	}
	return append(macros, "__NO_INLINE__")
}
