package lower

import (
	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/symtab"
)

// Lowering of the musttail attribute. Without optimization the call is marked as a tail call here. Otherwise the
// tail-call pass marks it, after the passes that move code. Instruction selection rejects one that is not a jump.

// isReturnOfFunction reports whether a return statement leaves the function, and not only an inlined body.
func (f *funcLowerer) isReturnOfFunction() bool { return f.inlined == nil || f.inlined.mustTail }

// lowerMustTailReturn lowers "return x" with the musttail attribute.
func (f *funcLowerer) lowerMustTailReturn(x *ast.Call) {
	outer := f.mustTailCall
	f.mustTailCall = x
	if sym := x.Callee(); f.resultABI.InMemory && (sym == nil || !sym.Is(symtab.AlwaysInline|symtab.Library)) {
		// The callee constructs its result in the memory of the caller's caller.
		f.lowerCall(x, f.EmitGetVar(f.resultAddress))
		f.emitFunctionExit()
	} else {
		f.lowerReturn(x)
	}
	f.mustTailCall = outer
}

// markMustTail records that call must become a jump.
func (f *funcLowerer) markMustTail(call ir.Value) {
	// In an inlined copy of the function, the call would not be in tail position.
	f.Inline = ir.InlineNever
	f.Options.Set(codegen.SiblingCalls, true)
	// These sanitizers insert code between the call and the return.
	if f.HasOpenBlock() && !f.isOptimized() && !f.Options.Sanitizers.Has(codegen.SanitizeThread|codegen.SanitizeAddress) {
		f.Insts[call].Flags |= ir.Tail
	}
}
