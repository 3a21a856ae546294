// Package compile runs the compiler's stages on one translation unit.
package compile

import (
	"cmp"
	"errors"
	"io"

	"zcc/ast"
	"zcc/codegen/amd64"
	"zcc/codegen/lower"
	"zcc/cpp"
	"zcc/frontend"
	"zcc/lex"
	"zcc/symtab"
)

// An OutputKind selects what a compilation produces.
type OutputKind uint8

// The output kinds.
const (
	Preprocess OutputKind = iota // preprocessed text
	Check                        // diagnostics only
	Assembly                     // text for the GNU assembler
	Object                       // an ELF object
)

func (g OutputKind) String() string {
	return [...]string{"preprocess", "preprocess, parse", "preprocess, parse, generate assembly", "preprocess, parse, generate an object"}[g]
}

// A Unit is a source file, and the destinations of its outputs.
type Unit struct {
	Path       string
	Text       []byte // the source; if nil, it is read from Path
	OutputKind OutputKind

	// AssemblerOnly is set if only the assembler reads the output, which then takes the form that assembles
	// fastest.
	AssemblerOnly bool

	Output   io.Writer // may receive part of the output before an error
	Dumps    io.Writer
	Messages io.Writer
}

// A Result holds the auxiliary outputs of a compilation.
type Result struct{ c *compilation }

// ListHeaders returns the files that the source included.
func (r Result) ListHeaders() []cpp.Dependency {
	files := r.c.reader.Preprocessor.Dependencies()
	if r.c.Text == nil {
		return files[1:] // skip the main file
	}
	return files
}

// CoverageNotes returns the contents of the .gcno file, or nil if there is none.
func (r Result) CoverageNotes() []byte { return r.c.coverageNotes }

// StackUsageReport returns the contents of the .su file, or nil if there is none.
func (r Result) StackUsageReport() []byte { return r.c.stackUsageReport }

// A compilation is the state of one call of Run.
type compilation struct {
	*Unit
	opts   *Options
	reader *frontend.Reader
	ctx    *lex.Context
	timer  *stageTimer // nil without a time report

	coverageNotes    []byte
	stackUsageReport []byte

	// currentFunction is the function being lowered, for internal error reports.
	currentFunction *symtab.Symbol
}

// Run compiles u. The error is [ErrDiagnosed], [ErrNeedsAssembler], an
// [*InternalError], or one from reading the source or writing the results.
func Run(u *Unit, opts *Options) (Result, error) {
	c := &compilation{Unit: u, opts: opts}
	if opts.TimeReport {
		c.timer = newStageTimer()
	}
	c.reader = frontend.NewReader(opts.buildFrontendOptions())
	c.ctx = c.reader.Context

	err := c.runWithRecovery(c.runStages)
	if errors.Is(err, ErrNeedsAssembler) {
		return Result{}, err
	}
	if opts.ShowIncludes {
		c.reader.Preprocessor.WriteIncludeTree(u.Messages)
	}
	c.ctx.Diags.Render(u.Messages, opts.Render)
	if c.timer != nil {
		c.timer.writeReport(u.Messages, u.Path, c.ctx.Names)
	}
	if err == nil && c.ctx.Diags.ErrorCount() > 0 {
		err = ErrDiagnosed
	}
	return Result{c}, err
}

// runStages runs the stages that the output kind requires.
func (c *compilation) runStages() error {
	if c.opts.Dump.Tokens {
		if err := c.dumpTokens(); err != nil {
			return err
		}
	}
	if err := c.reader.Open(c.Path, c.Text); err != nil {
		return err
	}
	switch c.OutputKind {
	case Preprocess:
		return c.reader.Preprocessor.Print(c.Output, c.opts.Print)
	case Check:
		return c.dumpTree(c.reader.Parse(nil))
	}

	if c.opts.ReportsStackUsage {
		c.stackUsageReport = []byte{}
	}
	generator := c.newBackend()
	defer generator.tasks.waitForTasks()
	lowerer := lower.NewUnit(c.ctx, &c.opts.Code, generator)
	var queue []*ast.FuncDef
	tree := c.reader.Parse(func(def *ast.FuncDef) {
		if queue = append(queue, def); !def.HasPendingInlineCallee {
			c.timer.enterStage(stageLower)
			c.lowerFunctions(queue, lowerer, generator)
			queue = queue[:0]
			c.timer.enterStage(stageParse)
		}
	})
	if err := c.dumpTree(tree); err != nil {
		return err
	}
	c.timer.enterStage(stageLower)
	c.lowerFunctions(queue, lowerer, generator)
	lowered := lowerer.Finish(tree)
	c.coverageNotes = lowered.CoverageNotes
	if lowered.Debug.ResolvePosition = lowerer.ResolvePosition; c.opts.Code.DebugMacros {
		c.describeMacros(&lowered.Debug)
	}
	if lowered.Checks != nil {
		lowered.Asm = append(lowered.Asm, amd64.FormatReportRoutines(lowered.Checks))
	}
	return generator.finishUnit(lowered)
}

// lowerFunctions lowers consecutive definitions. Those with always_inline come
// first, so that their bodies are available to callers that precede them.
func (c *compilation) lowerFunctions(defs []*ast.FuncDef, lowerer *lower.Unit, generator *backend) {
	for _, def := range defs {
		if c.currentFunction = def.Sym; def.Sym.Is(symtab.AlwaysInline) {
			lowerer.LowerFunction(def)
		}
	}
	for _, def := range defs {
		generator.emitAsm(def.LeadingAsm)
		if c.currentFunction = def.Sym; !def.Sym.Is(symtab.AlwaysInline) {
			lowerer.LowerFunction(def)
		}
	}
	c.currentFunction = nil
}

// runWithRecovery runs f, converting a panic to an InternalError.
func (c *compilation) runWithRecovery(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil && c.currentFunction != nil {
			err = newInternalError(cause, c.currentFunction.Pos, c.currentFunction.Name())
		} else if cause != nil {
			err = newInternalError(cause, c.reader.Preprocessor.Pos(), "")
		}
		if internal, ok := err.(*InternalError); ok {
			internal.Location = c.ctx.Files.Location(internal.pos)
			internal.Location.File = cmp.Or(internal.Location.File, c.Path)
		}
	}()
	return f()
}
