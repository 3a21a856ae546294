// Package sema implements semantic analysis for C. The parser calls a
// [Checker] for each construct that it recognizes, and the Checker checks the
// constraints, inserts implicit conversions, folds constants and builds the
// AST.
//
// An erroneous expression has the invalid type, which every check accepts
// without a diagnostic, so that errors do not cascade.
package sema

import (
	"zcc/ast"
	"zcc/cpu"
	"zcc/diag"
	"zcc/internal/slab"
	"zcc/intrinsic"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// Options are the checker's options that are not in lex.Dialect.
type Options struct {
	// KeepTree retains the whole AST in Unit.Decls, and the scope tree.
	KeepTree bool
	// KeepBodies prevents the nodes and local symbols of a function from being
	// recycled after the parser's callback returns. Inline functions are
	// always retained.
	KeepBodies bool
	// OnStaticValue, if set, is called with each expression in the initializer
	// of a static object, which the AST does not retain.
	OnStaticValue func(ast.Expr)

	PackStruct               bool  // -fpack-struct
	MaxMemberAlign           int64 // -fpack-struct=N, or 0
	SinglePrecisionConstants bool  // -fsingle-precision-constant
	LaxVectorConversions     bool  // -flax-vector-conversions
	KeepInlineFunctions      bool  // -fkeep-inline-functions

	ShortEnums   bool     // -fshort-enums
	MSExtensions bool     // -fms-extensions
	NoBuiltin    bool     // -fno-builtin
	NoBuiltins   []string // -fno-builtin-NAME
	Freestanding bool     // -ffreestanding
	Exceptions   bool     // -fexceptions
	RoundingMath bool     // -frounding-math
	WriteStrings bool     // -Wwrite-strings
	Optimize     bool     // optimization is enabled
	Features     cpu.Features
}

// A Checker checks one translation unit.
type Checker struct {
	ctx     *lex.Context
	dialect lex.Dialect
	opts    Options

	types     types.Factory
	scopes    *symtab.Table
	unit      *ast.Unit
	globals   slab.Slab[symtab.Symbol]
	labels    slab.Slab[ast.Label]
	nodes     arena
	scratch   scratchArena
	keepNodes bool // the nodes of the current external declaration must not be recycled

	unrecycledCount int // external declarations since the nodes were last recycled

	// stringTypes caches the types of short plain string literals, by length.
	stringTypes                     [64]*types.Type
	charType, wcharType, vaListType *types.Type

	// Stacks shared by nested constructs, each of which uses the entries above
	// its saved length.
	stmts  []ast.Stmt
	fields []types.Field
	bounds []ast.Bound

	function     functionState
	locals       []*symtab.Symbol // of the current external declaration
	params       []types.Param    // a buffer for building one signature
	stringBuffer []byte           // a buffer for decoding one string
	openTags     []*types.Tag     // the tags being defined

	freeBuilders     []*InitBuilder               // a free list
	objects          []*ast.Object                // those at file scope, by Symbol.Index
	constantData     map[*symtab.Symbol]*ast.Data // the data of the objects that constant expressions may read
	builtins         map[*lex.Ident]*symtab.Symbol
	intrinsics       map[*symtab.Symbol]intrinsic.ID
	intrinsicSymbols map[*lex.Ident]*symtab.Symbol
	errorRecovery
	undeclaredNames map[*lex.Ident]bool // reported in the current external declaration
	// visibleTypes holds the types of the BlockDeclared symbols in the current
	// scope, and shadowedTypes the types to restore at block exit.
	visibleTypes      map[*symtab.Symbol]*types.Type
	shadowedTypes     []shadowedType
	pragmas           pragmaState
	memberMark        uint32 // the last value given to Ident.Member
	tagCount          int
	registerGlobals   []*symtab.Symbol
	suggestionCount   int
	initialErrorCount int // the error count when the current external declaration began
	inlineBodies      []inlineBody
	pendingInlines    []*symtab.Symbol // always_inline functions that are called before their definition

	hasConstexpr     bool
	unevaluatedDepth int // nesting depth of unevaluated operands, such as sizeof's
	deadBranchDepth  int // nesting depth of operands that a constant condition skips
}

// A Name is an identifier and its source position.
type Name struct {
	Ident *lex.Ident
	Pos   source.Pos
}

func (n Name) getEndPos() source.Pos {
	if n.Ident == nil {
		return n.Pos
	}
	return n.Pos + source.Pos(len(n.Ident.Text))
}

func (n Name) getLoc() ast.Loc              { return ast.Loc{At: n.Pos, Start: n.Pos, End: n.getEndPos()} }
func (n Name) getSourceRange() source.Range { return source.Range{Start: n.Pos, End: n.getEndPos()} }

// Shorthands for the most frequently used types.
func getInvalidType() *types.Type { return types.Invalid.Type() }
func getVoidType() *types.Type    { return types.Void.Type() }
func getIntType() *types.Type     { return types.Int.Type() }
func getLongType() *types.Type    { return types.Long.Type() }
func getSizeType() *types.Type    { return types.ULong.Type() }

// NewChecker starts a translation unit.
func NewChecker(ctx *lex.Context, opts Options) *Checker {
	c := &Checker{
		ctx: ctx, dialect: ctx.Dialect, opts: opts, scopes: symtab.NewTable(opts.KeepTree),
		charType: types.Char.Type(), wcharType: getIntType(),
		constantData: map[*symtab.Symbol]*ast.Data{},
		visibleTypes: map[*symtab.Symbol]*types.Type{},
		builtins:     map[*lex.Ident]*symtab.Symbol{},

		undeclaredNames: map[*lex.Ident]bool{},
		errorRecovery:   errorRecovery{suppressedNames: map[*lex.Ident]bool{}, localSuppressedNames: map[*lex.Ident]bool{}},
	}
	c.unit = &ast.Unit{Symbols: c.scopes}
	if c.dialect.UnsignedChar {
		c.charType = types.CharU.Type()
	}
	if c.dialect.ShortWchar {
		c.wcharType = types.UShort.Type()
	}
	c.declareBuiltinTypes()
	return c
}

func (c *Checker) internIdent(text string) *lex.Ident {
	return c.ctx.Names.Ident(c.ctx.Names.Intern(text))
}

// declareBuiltinTypes declares the typedef names that gcc predefines.
func (c *Checker) declareBuiltinTypes() {
	pointer := c.types.Pointer(getVoidType())
	tag := c.types.NewTag(types.Struct, c.internIdent("__va_list_tag"), source.NoPos)
	c.types.CompleteRecord(tag, []types.Field{
		{Ident: c.internIdent("gp_offset"), Type: types.UInt.Type()},
		{Ident: c.internIdent("fp_offset"), Type: types.UInt.Type()},
		{Ident: c.internIdent("overflow_arg_area"), Type: pointer},
		{Ident: c.internIdent("reg_save_area"), Type: pointer},
	}, types.LayoutRules{})
	c.vaListType = c.types.Array(tag.Type, 1)

	declareTypedef := func(name string, t *types.Type) {
		sym := c.globals.New()
		sym.Ident, sym.Type, sym.Kind, sym.Flags = c.internIdent(name), t, symtab.Typedef, symtab.Implicit
		c.scopes.Declare(sym)
	}
	declareTypedef("__builtin_va_list", c.vaListType)
	declareTypedef("__builtin_sysv_va_list", c.vaListType)
	declareTypedef("__int128_t", types.Int128.Type())
	declareTypedef("__uint128_t", types.UInt128.Type())
	declareTypedef("__float128", types.Float128.Type())
	declareTypedef("__float80", types.LongDouble.Type())
}

// Report is like diag.Reporter.Report, but honors __extension__. It formats a
// type with its typedef names resolved, and an identifier or symbol in quotes.
func (c *Checker) Report(m *diag.Message, pos source.Pos, args ...any) *diag.Diagnostic {
	if !c.isDiagnosticEnabled(m, pos) {
		return nil
	}
	return c.ctx.Diags.Report(m, pos, formatDiagnosticArgs(args)...)
}

func (c *Checker) isDiagnosticEnabled(m *diag.Message, pos source.Pos) bool {
	suppressed := c.ctx.InExtension > 0 && (m.Class == diag.Pedantic || m.Flag == diag.WPointerArith)
	suppressed = suppressed || c.SuppressDiagnostics && m.Class != diag.Fatal
	return !suppressed && c.ctx.Diags.Enabled(m, pos)
}

func formatDiagnosticArgs(args []any) []any {
	out := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case *types.Type:
			out[i] = arg.Quoted()
		case *lex.Ident:
			out[i] = quoteIdent(arg)
		case *symtab.Symbol:
			out[i] = quoteIdent(arg.Ident)
		default:
			out[i] = arg
		}
	}
	return out
}

func quoteIdent(id *lex.Ident) string {
	if id == nil {
		return "<unnamed>"
	}
	return "'" + id.Text + "'"
}

// reportAt reports m at x and underlines x.
func (c *Checker) reportAt(m *diag.Message, x ast.Node, args ...any) *diag.Diagnostic {
	return c.Report(m, x.Pos(), args...).AddRange(x.Range())
}

// reportAtName reports m at name and underlines it.
func (c *Checker) reportAtName(m *diag.Message, name Name, args ...any) *diag.Diagnostic {
	return c.Report(m, name.Pos, args...).AddRange(name.getSourceRange())
}

// rejectExpr reports m at x, unless x already has an error, and returns a BadExpr.
func (c *Checker) rejectExpr(m *diag.Message, x ast.Expr, args ...any) ast.Expr {
	if !x.Type().IsInvalid() {
		c.reportAt(m, x, args...)
	}
	return c.NewBadExpr(x.Header().Loc)
}

// NewBadExpr returns the placeholder for an expression whose error has been reported.
func (c *Checker) NewBadExpr(loc ast.Loc) ast.Expr {
	return &ast.BadExpr{ExprHeader: ast.ExprHeader{Typ: getInvalidType(), Loc: loc, Flags: ast.Lvalue | ast.SideEffects}}
}

// addDeclarationNote adds to d a note at the declaration of sym.
func addDeclarationNote(d *diag.Diagnostic, sym *symtab.Symbol) {
	if d != nil && sym != nil && sym.Pos.IsValid() {
		d.AddNote(noteDeclaredHere, sym.Pos, quoteIdent(sym.Ident))
	}
}

// RequireEdition diagnoses, under -pedantic, a feature that needs the given edition of
// the standard if an earlier one is selected.
func (c *Checker) RequireEdition(edition lex.Edition, pos source.Pos, feature string) {
	if c.dialect.Edition < edition && c.dialect.Pedantic {
		c.reportEdition(edition, pos, feature)
	}
}

func (c *Checker) reportEdition(edition lex.Edition, pos source.Pos, feature string) {
	names := [...]string{lex.C99: "C99", lex.C11: "C11", lex.C23: "C23"}
	c.Report(extEdition, pos, feature, names[edition])
}

// ReportExtension diagnoses, under -pedantic, the use of a GNU extension.
func (c *Checker) ReportExtension(pos source.Pos, feature string) {
	if c.dialect.Pedantic {
		c.Report(extGNU, pos, feature)
	}
}

// EnterExtension and LeaveExtension delimit the operand of __extension__.
func (c *Checker) EnterExtension() { c.ctx.InExtension++ }
func (c *Checker) LeaveExtension() { c.ctx.InExtension-- }

// EnterUnevaluated and LeaveUnevaluated delimit an unevaluated operand, such
// as sizeof's.
func (c *Checker) EnterUnevaluated() { c.unevaluatedDepth++ }
func (c *Checker) LeaveUnevaluated() { c.unevaluatedDepth-- }

// EnterBranch precedes an operand that is evaluated only if the truth value of
// cond equals takenIf. Its result must be passed to LeaveBranch.
func (c *Checker) EnterBranch(cond ast.Expr, takenIf bool) (skipped bool) {
	if truthValue, known := getTruthValue(cond); known && truthValue != takenIf {
		c.deadBranchDepth++
		return true
	}
	return false
}

// LeaveBranch ends the operand that EnterBranch began.
func (c *Checker) LeaveBranch(skipped bool) {
	if skipped {
		c.deadBranchDepth--
	}
}

// isEvaluated reports whether the current expression is potentially evaluated.
func (c *Checker) isEvaluated() bool { return c.unevaluatedDepth == 0 && c.deadBranchDepth == 0 }

// IsTypeName reports whether id is a typedef name in the current scope.
func (c *Checker) IsTypeName(id *lex.Ident) bool {
	sym := c.scopes.Lookup(id)
	return sym != nil && sym.Kind == symtab.Typedef
}

// IsDeclared reports whether id is declared as an ordinary identifier in the
// current scope.
func (c *Checker) IsDeclared(id *lex.Ident) bool { return c.scopes.Lookup(id) != nil }
