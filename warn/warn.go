// Package warn finds likely bugs in valid C. It analyzes the typed AST, so its
// warnings do not depend on the optimization level.
//
// The default warnings need only a traversal of statements. The expression
// traversal and the dataflow analysis run only after an option or a pragma
// enables a warning that needs them. Each is linear in the size of the
// function.
package warn

import (
	"zcc/ast"
	"zcc/diag"
	"zcc/internal/grow"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
)

// A Checker reports the warnings of one translation unit.
type Checker struct {
	diags   *diag.Reporter
	files   *source.Set
	dialect lex.Dialect

	enabledFlags      diag.FlagSet // the flags enabled anywhere, as of the last selectAnalyses
	needsExprChecks   bool         // run the expression traversal
	needsFlowAnalysis bool         // run the dataflow analysis

	def *ast.FuncDef
	// errorLines holds the sorted line numbers of the function's errors.
	// scannedDiagnosticCount is the number of the unit's diagnostics already
	// searched for errors.
	errorLines             []int
	scannedDiagnosticCount int
	// deadCodeDepth is positive in code that a constant condition or sizeof
	// leaves unevaluated.
	deadCodeDepth int
	// declaredLocals lists the function's named locals, and storeCounts counts for
	// each the statements that only assign to it.
	declaredLocals []*symtab.Symbol
	storeCounts    map[*symtab.Symbol]uint16
	// modifiedVariables lists the variables that the current full expression changes.
	modifiedVariables []*symtab.Symbol
	// elementStores holds the arrays and pointers to whose elements the function
	// assigns. It is nil until hasElementStore needs it.
	elementStores          map[*symtab.Symbol]bool
	returnsPointerVariable bool // the function has a "return p" of a trackable pointer

	labels []labelState // indexed by Label.Index
	flow   flowAnalysis
}

// New returns a checker that reports to ctx.Diags.
func New(ctx *lex.Context) *Checker {
	return &Checker{diags: ctx.Diags, files: ctx.Files, dialect: ctx.Dialect}
}

// expressionFlags are the warnings that need the expression traversal.
var expressionFlags = [...]diag.Flag{
	diag.WAbsoluteValue, diag.WAddress, diag.WArrayBounds, diag.WArrayCompare, diag.WBoolCompare,
	diag.WBoolOperation, diag.WCastFunctionType, diag.WCharSubscripts, diag.WConversion, diag.WDoublePromotion,
	diag.WEnumCompare, diag.WEnumConversion, diag.WFloatConversion, diag.WFloatEqual, diag.WFormat,
	diag.WIntInBoolContext, diag.WLogicalNotParentheses, diag.WMemsetTransposedArgs, diag.WNonnull,
	diag.WParentheses, diag.WSequencePoint, diag.WShiftNegativeValue, diag.WSignCompare, diag.WSignConversion,
	diag.WSizeofArrayDiv, diag.WSizeofPointerDiv, diag.WSizeofPointerMemaccess, diag.WStringopOverflow,
	diag.WTautologicalCompare, diag.WTypeLimits, diag.WUnusedButSetParameter, diag.WUnusedButSetVariable,
	diag.WUnusedLocalTypedefs, diag.WUnusedParameter, diag.WUnusedValue, diag.WUnusedVariable,
	diag.WAddressOfPackedMember, diag.WCastAlign, diag.WDuplicatedBranches, diag.WFormatOverflow,
	diag.WFormatTruncation, diag.WLogicalOp, diag.WMemsetEltSize, diag.WNonnullCompare, diag.WRestrict,
	diag.WStrictAliasing, diag.WStringCompare, diag.WStringopOverread, diag.WStringopTruncation,
	diag.WAllocSizeLargerThan, diag.WFrameAddress, diag.WInvalidMemoryModel, diag.WZeroLengthBounds,
}

// flowFlags are the warnings that need the dataflow analysis.
var flowFlags = [...]diag.Flag{
	diag.WImplicitFallthrough, diag.WInfiniteRecursion, diag.WMaybeUninitialized, diag.WReturnType, diag.WUninitialized,
	diag.WDanglingPointer, diag.WMismatchedDealloc, diag.WNullDereference, diag.WUseAfterFree,
}

// selectAnalyses enables the analyses that the options and the pragmas seen so
// far require.
func (c *Checker) selectAnalyses() {
	if enabled := c.diags.EnabledAnywhere(); enabled != c.enabledFlags {
		c.enabledFlags = enabled
		c.needsFlowAnalysis = c.isAnyEnabled(flowFlags[:]...)
		c.needsExprChecks = c.needsFlowAnalysis || c.isAnyEnabled(expressionFlags[:]...)
	}
}

// isAnyEnabled reports whether any of flags may be enabled.
func (c *Checker) isAnyEnabled(flags ...diag.Flag) bool {
	for _, flag := range flags {
		if c.enabledFlags.Has(flag) {
			return true
		}
	}
	return false
}

// isSuppressedAt reports whether all warnings are suppressed for the definition
// at pos.
func (c *Checker) isSuppressedAt(pos source.Pos) bool {
	return c.enabledFlags == diag.FlagSet{} || !c.isAnyEnabled(diag.WSystemHeaders) && c.files.InSystemHeader(pos)
}

// CheckFunction checks a function definition. If it has errors, the AST may be
// incomplete, so only valid expressions on error-free lines are checked, and
// the dataflow and unused-declaration checks are skipped.
func (c *Checker) CheckFunction(def *ast.FuncDef) {
	if c.selectAnalyses(); c.isSuppressedAt(def.At) {
		return
	}
	startIndex := len(c.diags.Diagnostics())
	c.def, c.declaredLocals = def, c.declaredLocals[:0]
	c.labels = grow.Zeroed(c.labels, len(def.Labels))
	c.collectErrorLines()
	c.visitStmt(def.Body)
	if !c.hasParseErrors() {
		if c.needsFlowAnalysis || def.Sym.Is(symtab.NoReturn) || c.mayReturnLocalPointer() {
			c.analyzeFlow()
		}
		c.checkClobbered()
		c.checkUnusedLocals()
		c.checkFunctionSizes(def)
	}
	c.resetStoreCounts()
	c.def, c.errorLines, c.elementStores, c.returnsPointerVariable = nil, c.errorLines[:0], nil, false
	c.diags.SortFrom(startIndex)
}

// CheckStaticInitializer checks an expression in the initializer of a static
// object. Such expressions are not kept in the AST.
func (c *Checker) CheckStaticInitializer(x ast.Expr) {
	if c.selectAnalyses(); c.needsExprChecks {
		c.visitExpr(x)
	}
}

// reportAt reports m at x and highlights its range.
func (c *Checker) reportAt(m *diag.Message, x ast.Node, args ...any) *diag.Diagnostic {
	return c.diags.Report(m, x.Pos(), args...).AddRange(x.Range())
}

// reportAtOperator reports m at the operator of x and highlights the operands.
func (c *Checker) reportAtOperator(m *diag.Message, x *ast.Binary, args ...any) *diag.Diagnostic {
	return c.diags.Report(m, x.At, args...).AddRange(x.X.Range()).AddRange(x.Y.Range())
}

// reportAtSymbol reports m, whose argument is the symbol's name, at the
// declaration of sym.
func (c *Checker) reportAtSymbol(m *diag.Message, sym *symtab.Symbol) {
	if c.diags.Enabled(m, sym.Pos) {
		c.diags.Report(m, sym.Pos, sym.Name()).AddRange(makeTokenRange(sym.Pos, sym.Name()))
	}
}

func makeTokenRange(pos source.Pos, text string) source.Range {
	return source.Range{Start: pos, End: pos + source.Pos(len(text))}
}

func addDeclarationNote(d *diag.Diagnostic, sym *symtab.Symbol) {
	if d != nil && sym != nil && sym.Pos.IsValid() {
		d.AddNote(noteDeclaredHere, sym.Pos, sym.Name()).AddRange(makeTokenRange(sym.Pos, sym.Name()))
	}
}

// suggestParentheses adds a fix-it hint that parenthesizes r.
func suggestParentheses(d *diag.Diagnostic, r source.Range) {
	if !r.Start.InMacro() && !r.End.InMacro() {
		d.AddInsertion(r.Start, "(").AddInsertion(r.End, ")")
	}
}
