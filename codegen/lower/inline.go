package lower

import (
	"slices"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/symtab"
	"zcc/types"
)

// Early inlining of always_inline functions from the syntax tree. Constant arguments are propagated while
// the body is lowered, so its dead branches are never emitted, and __builtin_va_arg_pack gets its arguments
// before they are assigned to ABI locations. The always-inline pass handles the calls that remain.
//
//	int f(int x, int negate) { return negate ? -x : x; }
//	f(y, 1)   =>   v2 = neg.i32 nsw v1

// An inlinedCall is a call of an always_inline function whose body is being lowered at the call site.
type inlinedCall struct {
	mustTail     bool // a return from this body is a return from the function
	caller       bodyState
	depth        int
	argumentPack []operand // the arguments that match "..."
	result       mergeTemporary
	resultMemory lvalue // used instead of result for an aggregate
	exitBlock    ir.BlockID
	hasReturn    bool // a return statement jumps to exitBlock
}

// Beyond these limits a call in an inlined body is not inlined. A chain of bodies that each call the next twice
// grows exponentially.
const (
	maxInlineDepth = 64
	maxInlinedSize = 1 << 20 // instructions and blocks in the caller
)

// findInlinableBody returns the definition to inline for call, or nil.
func (f *funcLowerer) findInlinableBody(sym *symtab.Symbol, call *ast.Call) *ast.FuncDef {
	def := f.unit.getSymbolState(sym).body
	switch {
	case def == nil || def.HasLabelAddress || def.CallsReturnsTwice || sym.Is(symtab.Naked):
		return nil
	case def.Type.Signature.Variadic && !def.UsesVaArgPack:
		return nil
	case !call.Fun.Type().Elem.Signature.Prototype && len(def.Params) > 0:
		return nil
	case f.inlined == nil:
	case f.inlined.depth == maxInlineDepth || f.inlineBudgetExceeded && !def.UsesVaArgPack:
		return nil
	case len(f.Insts)+len(f.Blocks) > maxInlinedSize:
		f.inlineBudgetExceeded = true
	}
	for b := &f.bodyState; b.def != def; b = &b.inlined.caller {
		if b.inlined == nil {
			f.checkTargetFeatures(sym, call)
			return def
		}
	}
	return nil
}

// deferToInliner leaves a call of the always_inline function sym to the always-inline pass.
func (f *funcLowerer) deferToInliner(sym *symtab.Symbol) {
	if state := f.unit.getSymbolState(sym); state.body != nil {
		f.NeedsInliner, state.needsInliner = true, true
	}
}

func (f *funcLowerer) checkTargetFeatures(sym *symtab.Symbol, call *ast.Call) {
	if target := sym.Attrs().Target; target != "" {
		if needed, err := f.Features.ApplyTarget(target); err == nil && !f.Features.Has(needed) {
			f.reportDiagnostic(errInlineTarget, call.Start, sym.Name(), needed&^f.Features)
		}
	}
}

// inlineCall lowers the body of def with the arguments of site, and pops them.
func (f *funcLowerer) inlineCall(def *ast.FuncDef, site callSite) value {
	args := slices.Clone(f.operands[site.firstArg:])
	f.operands = f.operands[:site.firstArg]
	call := &inlinedCall{argumentPack: args[len(def.Params):], exitBlock: f.NewBlock(), mustTail: site.mustTail}
	if f.inlined != nil {
		call.depth = f.inlined.depth + 1
	}
	if f.getValueKind(site.resultType) == aggregateKind {
		call.resultMemory, call.result = f.newTemporary(site.resultType), mergeTemporary{typ: voidType}
	} else {
		call.result = f.newMergeTemporary(site.resultType)
	}
	f.queueStatics(def)

	outer := f.openScope()
	f.describeInlinedScope(def.Sym, outer.loc)
	call.caller, f.bodyState = f.bodyState, bodyState{}
	f.bodyState.reset(def, f.scope)
	f.inlined = call
	aliasing, noWrap := f.emitsTBAATags, f.noWrapFlags
	f.restrictAssumptions(new(f.unit.resolveOptions(def.Sym)))
	for i, sym := range def.Params {
		if !f.aliasParameterToVariable(sym, args[i]) {
			f.bindParameter(sym, args[i])
		}
	}
	f.lowerVLABounds(def.Bounds)
	first, handler := ir.Value(len(f.Insts)), f.handler
	if def.Sym.Is(symtab.NoThrow) {
		f.handler = nil
	}
	v, direct := f.lowerInlinedBody(def.Body.Stmts, site.resultType)
	f.handler = handler
	if def.AccessesFloatEnv {
		f.constrainFloatOperations(first)
	}
	f.describeVLABounds()
	f.bodyState, f.emitsTBAATags, f.noWrapFlags = call.caller, aliasing, noWrap
	f.closeScope(outer, def.Body.End-1)
	f.Loc = outer.loc

	f.startExitBlock(call.exitBlock)
	switch {
	case direct:
		return v
	case call.resultMemory.typ != nil:
		return makeScalar(call.resultMemory.base)
	}
	return f.readMerge(call.result)
}

// aliasParameterToVariable binds an unmodified parameter to the caller's variable that is its argument, without a
// copy, and reports whether it could. The inlined body cannot modify that variable.
func (f *funcLowerer) aliasParameterToVariable(sym *symtab.Symbol, argument operand) bool {
	if !f.isImmutable(sym) || !f.canUseVariable(sym) || !types.AreCompatibleUnqualified(argument.typ, sym.Type) {
		return false
	}
	getVar := &f.Insts[argument.lo]
	if getVar.Op != ir.GetVar || f.Vars[getVar.Imm].Temporary || !f.HasOpenBlock() || getVar.Block != f.CurrentBlock() {
		return false
	}
	for _, in := range f.Insts[argument.lo:] {
		if in.Op == ir.SetVar && in.Imm == getVar.Imm { // as in f(x++)
			return false
		}
	}
	// The value of a statement expression outlives the scope of its variable.
	scope := f.scope
	for scope > f.Vars[getVar.Imm].Scope {
		scope = f.Scopes[scope].Parent
	}
	if scope != f.Vars[getVar.Imm].Scope {
		return false
	}
	f.locals[sym.Index] = localStorage{kind: inVariable, variable: ir.VarID(getVar.Imm)}
	f.describeLocal(sym, ir.Local{Scope: f.scope, Storage: ir.InVar, Index: int32(getVar.Imm)})
	return true
}

// lowerInlinedBody lowers the statements of an inlined body. If the last is the only return statement, its value
// is returned directly, without a merge temporary, so that a constant stays constant.
func (f *funcLowerer) lowerInlinedBody(list []ast.Stmt, result *types.Type) (v value, direct bool) {
	if n := len(list); n > 0 && f.inlined.resultMemory.typ == nil {
		f.lowerStmts(list[:n-1])
		list = list[n-1:]
		if last, ok := list[0].(*ast.Return); ok && last.X != nil && !last.MustTail && f.HasOpenBlock() && !f.inlined.hasReturn {
			f.setPosition(last.At)
			v = f.lowerExpr(last.X)
			if direct = !f.inlined.hasReturn; !direct {
				f.assignMerge(f.inlined.result, v)
			}
			f.popGuards(0)
			return v, direct
		}
	}
	f.lowerStmts(list)
	f.popGuards(0)
	if f.inlined.resultMemory.typ == nil {
		f.assignMerge(f.inlined.result, f.newUndef(result))
	}
	return value{}, false
}

func (f *funcLowerer) lowerInlinedReturn(x ast.Expr) {
	switch call := f.inlined; {
	case x == nil:
	case call.resultMemory.typ != nil:
		f.lowerExprInto(call.resultMemory, x)
	default:
		f.assignMerge(call.result, f.lowerReturnOperand(x).value)
	}
	f.inlined.hasReturn = f.inlined.hasReturn || f.HasOpenBlock()
	f.emitJumpThroughCleanups(jumpTarget{block: f.inlined.exitBlock})
}

func isVaArgPack(x ast.Expr) bool {
	call, ok := x.(*ast.BuiltinCall)
	return ok && call.Op == ast.VaArgPack
}

// getArgumentPack returns the arguments that __builtin_va_arg_pack expands to.
func (f *funcLowerer) getArgumentPack(x *ast.BuiltinCall) []operand {
	if f.inlined == nil {
		f.reportDiagnostic(errPackNotInlined, x.At, x.Name)
		return nil
	}
	return f.inlined.argumentPack
}
