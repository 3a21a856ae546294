package instrument

import (
	"strings"

	"zcc/codegen"
	"zcc/codegen/ir"
)

// AddressSanitizer (Serebryany et al., 2012): each access that may be invalid first tests its shadow memory.
//
//	v2 = load.i32 v1 offset=8   =>   checkaccess v1 (4 bytes at offset 8); v2 = load.i32 v1 offset=8

type addressSanitizer struct {
	*rewriter
	frontend  Frontend
	options   *codegen.SanitizerOptions
	frame     stackFrame
	available availableChecks
}

// maxInlineRange is the largest access that is checked without a call.
const maxInlineRange = 32

func (a *addressSanitizer) instrumentFunction() {
	a.layOutFrame()
	a.available.reset(a.Func)
	a.rewriteBlocks(func(id ir.BlockID, old ir.Block) {
		insts := old.Insts
		if id == ir.Entry {
			insts = a.emitPrologue(insts)
		}
		a.available.enterBlock(id, old.Insts[0])
		for _, v := range insts {
			a.rewriteInst(v)
		}
		a.available.leaveBlock(old.Succs)
	})
}

func (a *addressSanitizer) rewriteInst(v ir.Value) {
	in := a.Insts[v]
	a.Loc = in.Loc
	switch {
	case in.Op == ir.SetVar:
		a.available.invalidateVar(v, ir.VarID(in.Imm))
	case in.Op.Is(ir.Lifetime):
		if a.isProtected(ir.SlotID(in.Imm)) {
			a.emitScopeChange(ir.SlotID(in.Imm), in.Op == ir.LifetimeEnd)
			a.available.invalidateAll(v)
			return
		}
	case in.Op == ir.Alloca && a.frame.hasAllocas:
		a.rewriteAlloca(v)
		return
	case in.Op == ir.StackRestore && a.frame.hasAllocas:
		a.rewriteStackRestore(v)
		a.available.invalidateAll(v)
		return
	case in.Op == ir.Return:
		a.relocateOperands(v)
		a.emitEpilogue()
	case in.Op.Is(ir.ReadsMemory | ir.WritesMemory):
		a.checkAccesses(v, &in)
	}
	a.relocateOperands(v)
	a.Reemit(v)
}

// checkAccesses emits the checks that precede v, of which in is a copy, and accounts for its effects.
func (a *addressSanitizer) checkAccesses(v ir.Value, in *ir.Inst) {
	for access := range a.iterateAccesses(in) {
		address := a.Args(in)[access.operand]
		if !a.isAlwaysValid(&a.Insts[address], access) && a.available.insertIfUnavailable(address, access) {
			a.emitCheck(a.relocateAddress(address), access)
		}
	}
	isCall := in.Op.Is(ir.Calls)
	switch {
	case in.Flags&ir.Atomic != 0: // may synchronize with a thread that frees memory
		a.available.invalidateAll(v)
	case !in.Op.Is(ir.WritesMemory), isCall && strings.HasPrefix(a.getCalleeName(in), "__ubsan_"):
	case in.Op == ir.Store, in.Op == ir.Copy, in.Op == ir.Zero:
		a.available.invalidateLoads(v)
	default:
		a.available.invalidateAll(v)
		if isCall {
			a.preventInlineExpansion(in)
		}
		if in.Op == ir.BuiltinLongjmp || isCall && a.isNonLocalExit(in) {
			a.callRuntime("__asan_handle_no_return") // unpoisons the frames whose epilogues will not run
		}
	}
}

// isNonLocalExit reports whether call is known to leave its caller other than by returning. The runtime intercepts
// _Unwind_RaiseException, but not _Unwind_ForcedUnwind.
func (a *addressSanitizer) isNonLocalExit(call *ir.Inst) bool {
	return a.Calls[call.Imm].Traits&ir.CallNoReturn != 0 || a.getCalleeName(call) == "_Unwind_ForcedUnwind"
}

// isAlwaysValid reports whether access is to a variable by name, within its bounds and its scope.
func (a *addressSanitizer) isAlwaysValid(base *ir.Inst, access memoryAccess) bool {
	switch base.Op {
	case ir.SlotAddr:
		slot := &a.frame.slots[base.Index()]
		return !slot.isOutOfScope && access.isInBounds(base, slot.size)
	case ir.GlobalAddr, ir.ThreadAddr:
		return access.isInBounds(base, a.frontend.GetObjectSize(a.Refs[base.Index()].Global))
	}
	return false
}

func (a *addressSanitizer) emitCheck(address ir.Value, access memoryAccess) {
	isRecoverable := a.options.Recover.Has(codegen.SanitizeAddress)
	if access.size <= maxInlineRange && !isRecoverable {
		a.Emit(ir.Inst{Op: ir.CheckAccess, Aux: uint8(access.kind), Args: [3]ir.Value{address}, Imm: ir.PackImm(uint32(access.size), access.offset)})
		return
	}
	names := [...]string{"__asan_loadN", "__asan_storeN"}
	if isRecoverable {
		names = [...]string{"__asan_loadN_noabort", "__asan_storeN_noabort"}
	}
	a.callRuntime(names[access.kind&ir.CheckWrite], a.emitOffset(address, int64(access.offset)), a.newI64(access.size))
}
