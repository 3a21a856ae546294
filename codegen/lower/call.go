package lower

import (
	"fmt"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/internal/grow"
	"zcc/symtab"
	"zcc/types"
)

// Lowering of calls by the System V calling convention: each argument is split into its ABI parts, and the result
// is joined from its parts.
//
//	struct { long a; double b; } s;
//	n = g(s);   =>   v1 = load.i64 $0; v2 = load.f64 $0 offset=8; v3 = call @g v1 v2; v4 = result.i32 v3 #0

// A callSite is a call whose arguments are at the top of the funcLowerer.operands stack.
type callSite struct {
	callee        ir.Value
	firstArg      int // index in funcLowerer.operands
	namedArgCount int // the arguments that do not match "..."
	variadic      bool
	mustTail      bool
	traits        ir.CallTraits
	diagnostic    *ir.DeferredDiagnostic
	allocSize     [2]uint8
	resultType    *types.Type
	resultAddress ir.Value // where to construct an aggregate result, or None
}

// lowerCall lowers a call. An aggregate result may be constructed at destination, unless that is None.
func (f *funcLowerer) lowerCall(x *ast.Call, destination ir.Value) value {
	sym := x.Callee()
	var inlined *ast.FuncDef
	if sym != nil && sym.Is(symtab.AlwaysInline) {
		if inlined = f.findInlinableBody(sym, x); inlined == nil {
			f.deferToInliner(sym)
		}
	}
	if sym != nil && sym.Is(symtab.Library) && inlined == nil {
		if v, ok := f.expandLibraryCall(sym, x); ok {
			return v
		}
	}
	signature := x.Fun.Type().Elem.Signature
	site := callSite{namedArgCount: len(signature.Params), resultType: x.Typ, resultAddress: destination, mustTail: x == f.mustTailCall}
	if sym == nil && !f.isInvariantOperand(x.Fun) && x.Is(ast.SideEffects) && anyHasSideEffects(x.Args) {
		site.callee = f.lowerScalar(x.Fun)
	}
	site.firstArg = f.lowerArguments(x.Args)
	f.setPosition(x.Start)
	if f.checks != 0 {
		f.checkNonnullArguments(x, f.operands[site.firstArg:])
	}
	if inlined != nil {
		return f.inlineCall(inlined, site)
	}
	if site.callee == ir.None {
		site.callee = f.lowerScalar(x.Fun)
	}
	count := len(f.operands) - site.firstArg
	site.variadic = signature.Variadic || !signature.Prototype || count > site.namedArgCount
	if !signature.Prototype {
		site.namedArgCount = count
	}
	if sym != nil {
		site.traits, site.diagnostic = getCallTraits(sym), f.diagnoseCall(sym, x)
		if x.Typ.IsPointer() && f.isOptimized() {
			site.allocSize = f.findAllocSize(sym, f.operands[site.firstArg:])
		}
	}
	if signature.NoCFCheck {
		site.traits |= ir.CallNoCFCheck
	}
	if signature.Microsoft {
		return f.emitMicrosoftCall(site)
	}
	return f.emitCall(site)
}

func anyHasSideEffects(list []ast.Expr) bool {
	for _, x := range list {
		if ast.HasSideEffects(x) {
			return true
		}
	}
	return false
}

var traitFlags = [...]struct {
	flag  symtab.Flags
	trait ir.CallTraits
}{
	{symtab.Const, ir.CallConst}, {symtab.Pure, ir.CallPure}, {symtab.NoReturn, ir.CallNoReturn},
	{symtab.ReturnsTwice, ir.CallReturnsTwice}, {symtab.Cold, ir.CallCold}, {symtab.Library, ir.CallLibrary},
	{symtab.NoThrow, ir.CallNoThrow},
}

func getCallTraits(sym *symtab.Symbol) (traits ir.CallTraits) {
	const anyTrait = symtab.Const | symtab.Pure | symtab.NoReturn | symtab.ReturnsTwice | symtab.Cold | symtab.Library | symtab.NoThrow
	if !sym.Is(anyTrait) {
		return 0
	}
	for i := range traitFlags {
		if sym.Is(traitFlags[i].flag) {
			traits |= traitFlags[i].trait
		}
	}
	return traits
}

// diagnoseCall handles the error and warning attributes of sym, and an always_inline call that was not inlined.
// Without optimization it reports immediately. Otherwise it returns the diagnostic to report if the call remains, or
// nil.
func (f *funcLowerer) diagnoseCall(sym *symtab.Symbol, x *ast.Call) *ir.DeferredDiagnostic {
	attrs := sym.Attrs()
	message, text := errNotInlined, ""
	switch {
	case attrs.CallError != "":
		message, text = errCallAttribute, attrs.CallError
	case attrs.CallWarning != "":
		message, text = warnCallAttribute, attrs.CallWarning
	case !sym.Is(symtab.AlwaysInline):
		return nil
	case !sym.Is(symtab.Defined):
		text = "function body not available"
	case f.inlined != nil && f.inlined.depth == maxInlineDepth:
		text = fmt.Sprintf("inlining depth exceeds the maximum of %d", maxInlineDepth)
	case f.inlined != nil && f.inlineBudgetExceeded:
		text = fmt.Sprintf("function size exceeds the maximum of %d instructions", maxInlinedSize)
	default:
		return nil
	}
	c := &ir.DeferredDiagnostic{Message: message, Pos: x.Start, Callee: sym.Name(), Text: text}
	if f.isOptimized() {
		return c
	}
	c.Report(f.unit.ctx.Diags)
	return nil
}

// lowerArguments pushes the values of args on f.operands, and returns the index of the first. They are evaluated
// from right to left, as in gcc.
func (f *funcLowerer) lowerArguments(args []ast.Expr) int {
	var pack []operand
	if n := len(args); n > 0 && isVaArgPack(args[n-1]) {
		args, pack = args[:n-1], f.getArgumentPack(args[n-1].(*ast.BuiltinCall))
	}
	first := len(f.operands)
	for range args {
		f.operands = append(f.operands, operand{})
	}
	for i := len(args) - 1; i >= 0; i-- {
		if x := args[i]; !f.isInvariantOperand(x) {
			v := f.lowerOperand(x)
			f.operands[first+i] = v
		}
	}
	for i, x := range args {
		if f.operands[first+i].typ == nil {
			f.operands[first+i] = f.lowerOperand(x)
		}
	}
	f.operands = append(f.operands, pack...)
	return first
}

// callRuntime is callLibrary for a function that never throws.
func (f *funcLowerer) callRuntime(name string, result *types.Type, traits ir.CallTraits, args ...operand) value {
	return f.callLibrary(name, result, traits|ir.CallNoThrow, args...)
}

// callLibrary calls a function of libgcc, libatomic or the C library.
func (f *funcLowerer) callLibrary(name string, result *types.Type, traits ir.CallTraits, args ...operand) value {
	site := callSite{
		callee:   f.emitGlobalAddress(f.unit.getRuntimeRef(name)),
		firstArg: len(f.operands), namedArgCount: len(args), traits: traits, resultType: result,
	}
	f.operands = append(f.operands, args...)
	return f.emitCall(site)
}

// An integerSignatureCache holds the signatures of the most common calls: those with only integer register
// arguments and at most one integer result. The first index is the ir.Type of the result. The second is a 1 bit
// followed by one bit per argument, which is set for I64.
type integerSignatureCache [ir.I64 + 1][2 << maxCachedArguments]*ir.Signature

const maxCachedArguments = 6

// emitCall emits a call, and pops its arguments.
func (f *funcLowerer) emitCall(site callSite) value {
	args, valueKind := f.operands[site.firstArg:], f.getValueKind(site.resultType)
	if site.variadic || len(args) > maxCachedArguments || valueKind > integerKind {
		return f.emitGeneralCall(site)
	}
	abiValues, key := [1 + maxCachedArguments]ir.Value{site.callee}, 1
	for i := range args {
		if f.getValueKind(args[i].typ) != integerKind {
			return f.emitGeneralCall(site)
		}
		abiValues[1+i], key = args[i].lo, key<<1|int(f.getValueType(args[i].lo)-ir.I32)
	}
	t := f.getIRType(site.resultType)
	signature := f.signatureCache[t][key]
	if signature == nil {
		v := f.emitGeneralCall(site)
		f.signatureCache[t][key] = f.Calls[len(f.Calls)-1].Sig
		return v
	}
	f.operands = f.operands[:site.firstArg]
	call := f.emitCallInst(signature, &site, abiValues[:1+len(args)])
	if valueKind == voidKind || !f.HasOpenBlock() {
		return f.newUndef(site.resultType)
	}
	return makeScalar(f.extendABIValue(f.emitResult(call, 0, t), site.resultType))
}

// emitCallInst emits the Call or Invoke instruction, and ends the block if the callee does not return.
func (f *funcLowerer) emitCallInst(signature *ir.Signature, site *callSite, abiValues []ir.Value) ir.Value {
	f.Calls = grow.Append(f.Calls, ir.CallInfo{
		Sig: signature, Traits: site.traits, Diagnostic: site.diagnostic,
		ReturnsBool: site.resultType.IsBool(), AllocSize: site.allocSize, MustTail: site.mustTail,
	})
	var call ir.Value
	if index := int64(len(f.Calls) - 1); f.handler != nil && site.traits&ir.CallNoThrow == 0 {
		call = f.emitInvoke(index, abiValues)
	} else {
		call = f.EmitVariadic(ir.Call, ir.Void, index, abiValues)
	}
	if site.mustTail {
		f.markMustTail(call)
	}
	if site.traits&ir.CallNoReturn != 0 {
		f.emitUnreachable()
	}
	return call
}

func (f *funcLowerer) emitGeneralCall(site callSite) value {
	// These conversions may emit libgcc calls, so they must precede BeginSignature.
	for i := site.firstArg; i < len(f.operands); i++ {
		if k := f.operands[i].typ.Kind; k == types.Float16 || k == types.Complex {
			x := f.prepareABIOperand(f.operands[i])
			f.operands[i] = x
		}
	}
	stackBase := len(f.abiValues)
	f.abiValues = append(f.abiValues, site.callee)
	resultABI := f.signatures.BeginSignature(site.resultType, site.variadic)
	if resultABI.InMemory {
		if site.resultAddress == ir.None {
			site.resultAddress = f.newTemporary(site.resultType).base
		}
		f.abiValues = append(f.abiValues, site.resultAddress)
	}
	for i, x := range f.operands[site.firstArg:] {
		argABI := f.signatures.AddArgument(x.typ, i < site.namedArgCount)
		f.splitABIValue(x, &argABI)
		if argABI.InMemory && site.traits&ir.CallConst != 0 {
			site.traits = site.traits&^ir.CallConst | ir.CallPure
		}
	}
	f.operands = f.operands[:site.firstArg]
	if resultABI.InMemory {
		site.traits &^= ir.CallConst | ir.CallPure
	}
	call := f.emitCallInst(f.signatures.EndSignature(), &site, f.abiValues[stackBase:])
	f.abiValues = f.abiValues[:stackBase]

	switch {
	case !f.HasOpenBlock():
		return f.newUndef(site.resultType)
	case resultABI.InMemory:
		return f.loadLvalue(makeUntypedLvalue(site.resultAddress, site.resultType.Unqualified()))
	}
	var results [2]ir.Value
	for i, part := range resultABI.Parts() {
		results[i] = f.emitResult(call, i, part.Type)
	}
	return f.joinABIValue(site.resultType, &resultABI, results[:], site.resultAddress)
}

func (f *funcLowerer) emitResult(of ir.Value, index int, t ir.Type) ir.Value {
	return f.Emit(ir.Inst{Op: ir.Result, Type: t, Args: [3]ir.Value{of}, Imm: int64(index)})
}
