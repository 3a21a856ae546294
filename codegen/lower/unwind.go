package lower

import "zcc/codegen/ir"

// Cleanup landing pads for zero-cost exception handling (Itanium ABI). Under -fexceptions, an exception or a
// thread's cancellation runs the cleanups of the frames that it unwinds. A call that may throw in the scope of a
// cleanup is an Invoke. Its landing pad saves the exception object and jumps to the handler of the innermost
// cleanup. Each handler calls its cleanup and jumps to the next, and the outermost resumes unwinding.
//
//	{ int a CLEANUP; g(); }   =>   b0: invoke @g -> b1 b2
//	                               b1: cleanup(&a)
//	                               b2: cleanup(&a); call @_Unwind_Resume exception

// An ehCleanup is the code that runs one cleanup during unwinding.
type ehCleanup struct {
	block       ir.BlockID
	outer       *ehCleanup   // or nil
	landingPads []landingPad // that lead to block, and are emitted just before it
}

type landingPad struct {
	block  ir.BlockID
	invoke ir.Value
}

// pushEHCleanup makes a new handler the innermost.
func (f *funcLowerer) pushEHCleanup() *ehCleanup {
	if !f.hasException {
		f.exception, f.hasException = f.NewVar(ir.Var{Type: ir.I64, Temporary: true}), true
	}
	f.handler = &ehCleanup{block: f.NewBlock(), outer: f.handler}
	return f.handler
}

// emitInvoke calls Calls[index] with the innermost handler active, and continues in a new block.
func (f *funcLowerer) emitInvoke(index int64, abiValues []ir.Value) ir.Value {
	invoke, normal, pad := f.EmitVariadic(ir.Invoke, ir.Void, index, abiValues), f.NewBlock(), f.NewBlock()
	f.handler.landingPads = append(f.handler.landingPads, landingPad{pad, invoke})
	f.EndBlock(normal, pad)
	f.StartBlock(normal)
	return invoke
}

// popAndEmitEHCleanup pops the innermost handler, which is that of g, and emits it if it is reachable. No block is open.
func (f *funcLowerer) popAndEmitEHCleanup(g *activeGuard) {
	handler := g.handler
	for _, pad := range handler.landingPads {
		f.StartBlock(pad.block)
		index := f.Calls[f.Insts[pad.invoke].Imm].ExceptionIndex()
		f.EmitSetVar(f.exception, f.emitResult(pad.invoke, int(index), ir.I64))
		f.EmitJump(handler.block)
	}
	if f.handler = handler.outer; f.StartBlockIfReachable(handler.block) {
		f.lowerIgnoredExpr(g.Cleanup)
	}
	switch {
	case !f.HasOpenBlock():
	case handler.outer != nil:
		f.EmitJump(handler.outer.block)
	default:
		f.callLibrary("_Unwind_Resume", voidType, ir.CallNoReturn, makeLongOperand(f.EmitGetVar(f.exception)))
	}
}
