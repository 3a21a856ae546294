// Package lower translates the typed syntax tree to IR, like Clang's CodeGen.
//
// It runs on the parser's goroutine, one function at a time. No optimization follows it at -O0, so it avoids
// redundant code itself: conditions become branches, constant offsets are folded into accesses, and unreachable
// code is skipped. It expands what the IR cannot represent: 128-bit integers and complex numbers into pairs of
// values, _Float16 and _Float128 operations into libgcc calls, unsupported vector operations into scalar ones, and
// bit-field accesses and va_arg into loads, stores and arithmetic.
package lower

import (
	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/internal/slab"
	"zcc/lex"
	"zcc/symtab"
	"zcc/types"
)

// A Sink allocates functions, and receives each when it has been lowered.
type Sink interface {
	NewFunc() *ir.Func
	Emit(*ir.Func)
}

// A Unit lowers one translation unit.
type Unit struct {
	ctx         *lex.Context
	options     *codegen.Options
	sink        Sink
	output      ir.Unit
	funcLowerer funcLowerer

	symbolTable           *symtab.Table // the parser's, which grows during lowering
	unrenamedLibraryNames []*lex.Ident  // of library functions that had no asm name when they were looked up

	types           types.Factory
	globalSlab      slab.Slab[ir.Global]
	symbolSlab      slab.Slab[symbolState]
	symbols         []*symbolState // by Symbol.Index; nil for unreferenced declarations
	globals         []globalState  // by Global.Index
	strings         map[stringKey]*ir.Global
	labels          map[*ast.Label]*ir.Global
	files           map[string]int32
	lastFile        fileNumber
	uniqueNameCount int64 // for makeUniqueName
	dataSize        int64 // in bytes, checked against maxDataSize

	checkTables *checkTableBuilder // nil until a check calls libubsan
	profile     *profileState      // nil without coverage or profile options

	inlineDefinitions []*ast.FuncDef // every inline definition, in order
	deferredFunctions []*ast.FuncDef // the inline definitions that are referenced and not yet lowered
	pendingStatics    []*ast.Object  // of the bodies lowered so far, and not yet defined
}

// NewUnit returns a Unit that reports its errors to ctx.
func NewUnit(ctx *lex.Context, options *codegen.Options, sink Sink) *Unit {
	u := &Unit{
		ctx: ctx, options: options, sink: sink,
		strings: map[stringKey]*ir.Global{},
		labels:  map[*ast.Label]*ir.Global{},
		files:   map[string]int32{},
	}
	u.funcLowerer.unit = u
	if options.Profile.NeedsFlowGraph() {
		u.profile = u.newProfileState()
	}
	return u
}

// LowerFunction lowers a function definition. An inline function is deferred until it is referenced.
func (u *Unit) LowerFunction(def *ast.FuncDef) {
	if def.HasErrors || u.ctx.Diags.ErrorCount() > 0 {
		return
	}
	u.symbolTable = def.Symbols
	state := u.getSymbolState(def.Sym)
	state.body, state.isQueued, state.areStaticsQueued = nil, false, false
	if def.Sym.Is(symtab.Inline | symtab.AlwaysInline) {
		state.body = def
		u.inlineDefinitions = append(u.inlineDefinitions, def)
		if state.global != nil && def.Sym.Linkage == symtab.Internal {
			u.queueDeferredFunction(state)
		}
	} else {
		u.funcLowerer.lowerFunction(def)
	}
	u.lowerDeferredFunctions()
}

// queueDeferredFunction queues the inline definition of a symbol for lowering, if it has one.
func (u *Unit) queueDeferredFunction(state *symbolState) {
	if state.body != nil && !state.isQueued {
		state.isQueued = true
		u.deferredFunctions = append(u.deferredFunctions, state.body)
	}
}

func (u *Unit) lowerDeferredFunctions() {
	for i := 0; i < len(u.deferredFunctions); i++ {
		u.funcLowerer.lowerFunction(u.deferredFunctions[i])
	}
	u.deferredFunctions = u.deferredFunctions[:0]
}

// Finish defines the unit's objects, lowers the remaining inline functions that must be emitted, and resolves the
// linkage of every symbol.
func (u *Unit) Finish(unit *ast.Unit) *ir.Unit {
	if u.ctx.Diags.ErrorCount() > 0 {
		return &u.output
	}
	u.symbolTable = unit.Symbols
	u.updateLibraryRoutines()
	for _, asm := range unit.Asm {
		u.output.Asm = append(u.output.Asm, asm.Template)
	}
	u.pendingStatics = append(u.pendingStatics, unit.Objects...)
	for _, object := range unit.Objects {
		if sym := object.Sym; sym.Ident != nil && !sym.Is(symtab.Register) {
			u.describeGlobal(sym, u.getGlobal(sym))
		}
	}
	u.defineAliases(unit.Symbols.Globals)
	u.aliasRenamedLibraryFunctions()
	for more := true; more; more = len(u.pendingStatics) > 0 || len(u.deferredFunctions) > 0 {
		u.lowerDeferredFunctions()
		for _, object := range u.pendingStatics {
			u.defineObject(object)
		}
		u.pendingStatics = u.pendingStatics[:0]
		for _, def := range u.inlineDefinitions {
			if state := u.getSymbolState(def.Sym); state.body == def && !state.isQueued && u.mustEmitInlineDefinition(def) {
				u.queueDeferredFunction(state)
			}
		}
	}
	u.finishCheckTables()
	u.resolveLinkage(unit.Symbols.Globals)
	if u.profile != nil && u.ctx.Diags.ErrorCount() == 0 {
		for _, f := range u.profile.FinishUnit(&u.output) {
			u.sink.Emit(f)
		}
	}
	return &u.output
}

// mustEmitInlineDefinition reports whether an inline function must be lowered, given all of its declarations.
func (u *Unit) mustEmitInlineDefinition(def *ast.FuncDef) bool {
	sym := def.Sym
	switch {
	case sym.Is(symtab.InlineOnly):
		state := u.getSymbolState(sym)
		return (u.options.Optimize() || state.needsInliner) && state.global != nil && !def.UsesVaArgPack
	case sym.Linkage == symtab.External:
		return !def.UsesVaArgPack
	}
	return sym.Is(symtab.Used|symtab.Constructor|symtab.Destructor) || u.getLinkName(sym).Global != 0
}
