package lower

import (
	"slices"

	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/abi"
	"zcc/codegen/instrument"
	"zcc/codegen/ir"
	"zcc/cpu"
	"zcc/diag"
	"zcc/internal/grow"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// Lowering of a function definition: its attributes, incoming parameters and return statements.
//
//	int f(short x) { return x; }   =>   v1 = param.i32 #0; v2 = sext16.i32 v1; setvar v2 #0
//	                                    v3 = getvar.i32 #0; return v3

// A funcLowerer holds the state for lowering one function definition, like Clang's CodeGenFunction. A Unit has a
// single one, so that its buffers are reused.
type funcLowerer struct {
	ir.Builder
	bodyState
	unit           *Unit
	signatures     abi.Builder
	signatureCache integerSignatureCache
	mustTailCall   *ast.Call                // the operand of the musttail return being lowered, or nil
	instrumenter   *instrument.Instrumenter // created on first use

	scope                ir.ScopeID
	noWrapFlags          ir.Flags // NoSignedWrap, unless signed overflow is defined
	emitsTBAATags        bool     // whether strict aliasing applies
	inlineBudgetExceeded bool     // some function of the unit has exceeded maxInlinedSize
	// annotatesBounds is set if member addresses get Bounded annotations, for __builtin_object_size.
	annotatesBounds bool
	resultABI       abi.ArgInfo
	// resultAddress holds the address of a result that is returned in memory.
	resultAddress   ir.VarID
	lifetimes       lifetimeTracker
	computedGotos   computedGotoState
	calleeSavedVars []ir.VarID // hold the registers that only ms_abi makes callee-saved

	handler       *ehCleanup // the innermost, or nil
	exception     ir.VarID   // holds the exception object in handlers, if hasException
	hasException  bool
	sharedReturns [2]sharedReturn // without and with results

	checkEliminator checkEliminator

	// Stacks that nested expressions share. Each pops what it has pushed.
	operands      []operand
	abiValues     []ir.Value
	operatorChain []*ast.Binary // for lowerOperatorChain
}

// A bodyState is the state of one function body: the function's own, or one that is being inlined into it.
type bodyState struct {
	checkState
	def            *ast.FuncDef
	locals         []localStorage // by Symbol.Index
	labels         []ir.BlockID   // by Label.Index; Entry until first used
	outermostScope ir.ScopeID
	guards         []activeGuard // outermost first
	breakTarget    jumpTarget
	continueTarget jumpTarget
	currentSwitch  *switchState
	lastSplat      splatRecord
	inlined        *inlinedCall // nil for the function's own body

	exitSelector    ir.VarID // the cleanup destination: the target of a jump through shared exits, if hasExitSelector
	hasExitSelector bool
}

// reset prepares b for lowering def, and reuses its buffers.
func (b *bodyState) reset(def *ast.FuncDef, scope ir.ScopeID) {
	*b = bodyState{
		def: def, outermostScope: scope,
		locals: grow.Zeroed(b.locals, len(def.Locals)),
		labels: grow.Zeroed(b.labels, len(def.Labels)),
	}
}

func (f *funcLowerer) reportDiagnostic(m *diag.Message, pos source.Pos, args ...any) {
	f.unit.ctx.Diags.Report(m, pos, args...)
}

func (f *funcLowerer) lowerFunction(def *ast.FuncDef) {
	u := f.unit
	g := u.getGlobal(def.Sym)
	f.BeginFunc(u.sink.NewFunc())
	f.Global, f.Pos, f.scope, f.computedGotos = g, def.At, 0, computedGotoState{}
	f.handler, f.hasException, f.sharedReturns, f.calleeSavedVars = nil, false, [2]sharedReturn{}, nil
	f.bodyState.reset(def, 0)
	f.lifetimes.reset()
	if u.profile != nil {
		clear(u.profile.marks.Labels)
		clear(u.profile.marks.Jumps)
	}
	f.setAttrs(def)
	f.setPrologueAndEpilogueLocs(def.Body)
	f.queueStatics(def)
	f.lowerParameters()
	if f.annotatesBounds = def.Sym.Attrs().QueriesBounds && f.isOptimized(); f.annotatesBounds {
		f.annotateAccessedParameters()
	}
	f.lowerVLABounds(def.Bounds)
	f.lowerStmts(def.Body.Stmts)
	f.setPosition(def.Body.End - 1)
	f.popGuards(0)
	switch {
	case !f.HasOpenBlock():
	case f.Naked:
		f.emitUnreachable()
	default:
		f.emitDefaultReturn()
	}
	f.finishSharedReturns()
	f.finishComputedGotos()
	if f.checks.Has(codegen.SanitizeNull | codegen.SanitizeAlignment) {
		f.checkEliminator.eliminateRedundantChecks(f.Func, u.checkTables)
	}
	if def.AccessesFloatEnv {
		f.constrainFloatOperations(0)
	}
	f.describeVLABounds()
	u.describeGlobal(def.Sym, g)
	f.Files = u.output.Debug.Files

	// An extern inline body that calls its own symbol through an asm name is a wrapper of the external definition.
	// Inlining it would recurse.
	if f.AvailableExternally && slices.ContainsFunc(f.Refs, func(r ir.Ref) bool { return r.Global == g }) {
		return
	}
	if !f.AvailableExternally {
		g.Defined = true
	}
	if u.ctx.Diags.ErrorCount() == 0 {
		if u.profile != nil {
			f.profileFunction()
		}
		if f.Options.Has(codegen.EntryExitHooks) && !f.AvailableExternally {
			instrument.AddEntryExitHooks(&f.Builder, sanitizerFrontend{f})
		}
		if f.Options.Sanitizers.Has(instrument.Sanitizers) {
			f.instrumentFunction()
		}
		u.sink.Emit(f.Func)
	}
}

// queueStatics queues the static locals of def for definition, once, however often def is inlined.
func (f *funcLowerer) queueStatics(def *ast.FuncDef) {
	if state := f.unit.getSymbolState(def.Sym); !state.areStaticsQueued {
		state.areStaticsQueued = true
		f.unit.pendingStatics = append(f.unit.pendingStatics, def.Statics...)
	}
}

func (f *funcLowerer) setAttrs(def *ast.FuncDef) {
	sym, attrs, options := def.Sym, def.Sym.Attrs(), f.unit.options
	f.Attrs = ir.Attrs{
		Section: attrs.Section, Align: int32(attrs.Align), Features: options.Features,
		Options: f.unit.resolveOptions(sym),
		Cold:    sym.Is(symtab.Cold), Naked: sym.Is(symtab.Naked),
		Library: f.unit.updateLibraryRoutines(), NoCFCheck: sym.Is(symtab.NoCFCheck) || def.Type.Signature.NoCFCheck,
		RealignStack: sym.Is(symtab.RealignStack),
		CallsSetjmp:  def.CallsReturnsTwice, AvailableExternally: sym.Is(symtab.InlineOnly),
	}
	f.NeedsInliner = f.unit.getSymbolState(sym).needsInliner
	f.Interposable = sym.Is(symtab.Weak|symtab.NoIPA) ||
		!sym.Is(symtab.Inline|symtab.AlwaysInline) && !options.NoSemanticInterposition &&
			!f.unit.bindsLocally(sym) && f.unit.getVisibility(sym) == ir.VisibilityDefault
	switch {
	case sym.Is(symtab.NoInline | symtab.Naked):
		f.Inline = ir.InlineNever
	case sym.Is(symtab.AlwaysInline):
		f.Inline = ir.InlineAlways
	case sym.Is(symtab.Inline):
		f.Inline = ir.InlineHinted
	}
	if f.HasTarget = attrs.Target != ""; f.HasTarget {
		var err error
		if f.Features, err = options.Features.ApplyTarget(attrs.Target); err != nil {
			f.reportDiagnostic(errTarget, def.At, err)
		}
	}
	for _, variable := range def.RegisterGlobals {
		f.Reserved |= 1 << f.getGlobalRegister(variable)
	}
	f.signatures.AVX = f.Features.Has(cpu.AVX)
	f.emitsTBAATags, f.noWrapFlags = f.isOptimized(), ir.NoSignedWrap
	f.restrictAssumptions(&f.Options)
}

func (f *funcLowerer) lowerParameters() {
	signature := f.def.Type.Signature
	if signature.Microsoft {
		f.lowerMicrosoftParameters()
		return
	}
	f.resultABI = f.signatures.BeginSignature(f.getResultType(), signature.Variadic)
	var buffer [16]abi.ArgInfo
	argABIs := buffer[:0]
	for i := range f.def.Params {
		argABIs = append(argABIs, f.signatures.AddArgument(signature.Params[i].Type, true))
	}
	f.Sig = f.signatures.EndSignature()
	if f.Naked {
		return
	}
	abiValues := f.bindResultAddress(f.emitParams())
	for i, sym := range f.def.Params {
		t, argABI := signature.Params[i].Type, &argABIs[i]
		switch {
		case argABI.InMemory && f.needsRedzones(sym):
			f.declareLocal(sym, f.scope)
			f.emitCopy(f.emitAddress(f.getLocalLvalue(sym)), abiValues[0], t.Size(), 0)
			abiValues = abiValues[1:]
		case argABI.InMemory:
			f.EmitSetVar(f.declareIndirect(sym), abiValues[0])
			abiValues = abiValues[1:]
		case f.getValueKind(t) == aggregateKind:
			f.declareLocal(sym, f.scope)
			f.storeParts(f.emitAddress(f.getLocalLvalue(sym)), t, argABI, abiValues)
		default:
			f.bindParameter(sym, operand{t, f.joinABIValue(t, argABI, abiValues, ir.None)})
		}
		abiValues = abiValues[len(argABI.Parts()):]
	}
}

func (f *funcLowerer) emitParams() []ir.Value {
	f.abiValues = f.abiValues[:0]
	for i := range f.Sig.Params {
		f.abiValues = append(f.abiValues, f.Emit(ir.Inst{Op: ir.Param, Type: f.Sig.Params[i].Type, Imm: int64(i)}))
	}
	return f.abiValues
}

// bindResultAddress saves the hidden result address (sret), if there is one, and returns the remaining parameters.
func (f *funcLowerer) bindResultAddress(abiValues []ir.Value) []ir.Value {
	if f.resultABI.InMemory {
		f.resultAddress = f.NewVar(ir.Var{Type: ir.I64})
		f.EmitSetVar(f.resultAddress, abiValues[0])
		abiValues = abiValues[1:]
	}
	return abiValues
}

func (f *funcLowerer) bindParameter(sym *symtab.Symbol, argument operand) {
	v := f.convertValue(argument.value, argument.typ, sym.Type)
	if f.inlined != nil && f.isImmutable(sym) && f.canUseVariable(sym) && f.getValueKind(sym.Type) == integerKind {
		if n, isConst := f.getConstant(v.lo); isConst {
			f.locals[sym.Index] = localStorage{kind: constantOnly, constant: v.lo}
			f.describeLocal(sym, ir.Local{Scope: f.scope, Storage: ir.ConstantValue, Value: n})
			return
		}
	}
	f.declareLocal(sym, f.scope)
	f.storeNonAtomic(f.getLocalLvalue(sym), v)
}

func (f *funcLowerer) getResultType() *types.Type {
	if t := f.def.Type.Elem; !t.IsVoid() || !f.def.ReturnsZero {
		return t
	}
	return types.Int.Type()
}

func (f *funcLowerer) lowerReturn(x ast.Expr) {
	if x != nil && x.Type().IsVoid() {
		f.lowerIgnoredExpr(x)
		x = nil
	}
	switch {
	case f.inlined != nil:
		f.lowerInlinedReturn(x)
	case x == nil:
		f.emitFunctionExit()
	case f.resultABI.InMemory:
		f.lowerExprInto(makeLvalue(f.EmitGetVar(f.resultAddress), x.Type()), x)
		f.emitFunctionExit()
	case f.calleeSavedVars != nil:
		f.emitFunctionExit(f.convertToMicrosoftABI(f.lowerReturnOperand(x), f.Sig.Results[0].Type))
	default:
		stackBase := len(f.abiValues)
		f.splitABIValue(f.prepareABIOperand(f.lowerReturnOperand(x)), &f.resultABI)
		f.emitFunctionExit(f.abiValues[stackBase:]...)
		f.abiValues = f.abiValues[:stackBase]
	}
}

// emitFunctionExit runs the cleanups in scope and returns results. The epilogue releases variable length arrays.
func (f *funcLowerer) emitFunctionExit(results ...ir.Value) {
	if f.hasCleanups() && f.HasOpenBlock() {
		f.returnThroughCleanups(results)
	} else {
		f.returnResults(results)
	}
}

func (f *funcLowerer) returnResults(results []ir.Value) {
	if len(results) == 0 {
		f.emitDefaultReturn()
	} else {
		f.emitReturn(results...)
	}
}

// emitDefaultReturn emits a return that has no value, or whose value is already in memory.
func (f *funcLowerer) emitDefaultReturn() {
	switch {
	case f.resultABI.InMemory && !f.Naked:
		f.emitReturn(f.EmitGetVar(f.resultAddress))
	case f.def.ReturnsZero:
		f.emitReturn(f.newI32(0))
	case len(f.Sig.Results) > 0 && f.Sig.Results[0].Type == ir.F80:
		// The caller pops the x87 stack whether or not it uses the result.
		zero := f.newFloat64Const(types.LongDouble.Type(), 0)
		f.emitReturn([]ir.Value{zero, zero}[:len(f.Sig.Results)]...)
	default:
		f.emitReturn()
	}
}

func (f *funcLowerer) emitReturn(results ...ir.Value) {
	if f.HasOpenBlock() {
		if f.calleeSavedVars != nil {
			results = f.appendCalleeSavedResults(results)
		}
		f.EmitVariadic(ir.Return, ir.Void, 0, results)
		f.EndBlock()
	}
}

func (f *funcLowerer) emitUnreachable() {
	f.Emit(ir.Inst{Op: ir.Unreachable})
	f.EndBlock()
}
