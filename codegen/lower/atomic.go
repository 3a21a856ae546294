package lower

import (
	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/cpu"
	"zcc/types"
)

// Lowering of _Atomic objects and the __atomic and __sync builtins. A read-modify-write that has no instruction
// becomes a compare-and-swap loop, and a size that is not lock-free becomes a libatomic call.
//
//	a += 1   =>   v2 = atomicadd.i32 v1 1
//	a *= 3   =>   old = load(&a); while (!compare_exchange(&a, &old, old * 3)) {}

// sequentiallyConsistent is __ATOMIC_SEQ_CST. x86 (total store order) reorders only a store with a later load, so
// only sequentially consistent stores and fences need an extra instruction.
const sequentiallyConsistent = 5

// isLockFree reports whether one instruction can access an object of type t atomically.
func isLockFree(t *types.Type) bool {
	size := t.Size()
	return size == 1 || size == 2 || size == 4 || size == 8
}

func (f *funcLowerer) emitAtomicOp(op ir.Op, t *types.Type, args ...ir.Value) ir.Value {
	in := ir.Inst{Op: op, Type: getIntegerType(t.Size()), Aux: uint8(getAccessWidth(t.Size(), false)), Flags: ir.Volatile | ir.Atomic}
	if op == ir.Store {
		in.Type = ir.Void
	}
	copy(in.Args[:], args)
	return f.Emit(in)
}

// callLibatomic calls a generic libatomic function with the size of t, the addresses, and orders sequentially
// consistent memory orders.
func (f *funcLowerer) callLibatomic(name string, t *types.Type, orders int, addresses ...ir.Value) ir.Value {
	args := []operand{makeLongOperand(f.newI64(t.Size()))}
	for _, address := range addresses {
		args = append(args, makeLongOperand(address))
	}
	for range orders {
		args = append(args, operand{intType, makeScalar(f.newI32(sequentiallyConsistent))})
	}
	return f.callRuntime(name, boolType, 0, args...).lo
}

func (f *funcLowerer) emitAtomicLoad(address ir.Value, t *types.Type) value {
	if isLockFree(t) {
		return f.bitcastFromInteger(t, f.emitAtomicOp(ir.Load, t, address))
	}
	if f.isSanitizedWideAtomic(t) {
		return f.callWideAtomicHook("load", t, address)
	}
	p := f.newTemporary(t)
	f.callLibatomic("__atomic_load", t, 1, address, p.base)
	return f.loadLvalue(p)
}

func (f *funcLowerer) emitAtomicStore(address ir.Value, x operand, isSeqCst bool) {
	switch {
	case f.isSanitizedWideAtomic(x.typ):
		f.callWideAtomicHook("store", nil, address, x)
	case !isLockFree(x.typ):
		f.callLibatomic("__atomic_store", x.typ, 1, address, f.spillToMemory(x).base)
	case isSeqCst:
		f.emitAtomicOp(ir.AtomicSwap, x.typ, address, f.bitcastToInteger(x))
	default:
		f.emitAtomicOp(ir.Store, x.typ, address, f.bitcastToInteger(x))
	}
}

func (f *funcLowerer) emitAtomicExchange(address ir.Value, x operand) value {
	if isLockFree(x.typ) {
		return f.bitcastFromInteger(x.typ, f.emitAtomicOp(ir.AtomicSwap, x.typ, address, f.bitcastToInteger(x)))
	}
	if f.isSanitizedWideAtomic(x.typ) {
		return f.callWideAtomicHook("exchange", x.typ, address, x)
	}
	old := f.newTemporary(x.typ)
	f.callLibatomic("__atomic_exchange", x.typ, 1, address, f.spillToMemory(x).base, old.base)
	return f.loadLvalue(old)
}

// emitCompareExchange stores desired at address if the object there equals the one at expected, and otherwise
// copies the object to expected. The result is 1 if it stored, else 0.
func (f *funcLowerer) emitCompareExchange(address, expected ir.Value, desired operand) ir.Value {
	t := desired.typ
	if f.isSanitizedWideAtomic(t) {
		return f.callWideCompareExchangeHook(address, expected, desired)
	}
	if f.getValueKind(t) == int128Kind && t.NaturalAlign() == 16 && f.Features.Has(cpu.CX16) {
		return f.EmitVariadic(ir.AtomicCASPair, ir.I32, 0, []ir.Value{address, expected, desired.lo, desired.hi})
	}
	if !isLockFree(t) {
		return f.callLibatomic("__atomic_compare_exchange", t, 2, address, expected, f.spillToMemory(desired).base)
	}
	p := makeUntypedLvalue(expected, t)
	expectedBits := f.loadBytes(p, t.Size(), getIntegerType(t.Size()))
	actualBits := f.emitAtomicOp(ir.AtomicCAS, t, address, expectedBits, f.bitcastToInteger(desired))
	failed, end := f.NewBlock(), f.NewBlock()
	stored := f.EmitCompare(ir.Eq, actualBits, expectedBits)
	f.EmitBranch(stored, ir.Likely, end, failed)
	f.StartBlock(failed)
	f.storeBytes(p, t.Size(), actualBits)
	f.StartBlock(end)
	return stored
}

// emitCompareExchangeLoop atomically applies update to the object at address, and returns its old and new values.
// beforeRetry, unless it is nil, emits the code that follows a failed exchange.
func (f *funcLowerer) emitCompareExchangeLoop(address ir.Value, t *types.Type, update func(operand) value, beforeRetry func()) (old, updated value) {
	// The expected value is kept as raw bytes, since the exchange compares padding too. The first read may tear.
	expected := f.newTemporary(t)
	if isLockFree(t) {
		f.storeBytes(expected, t.Size(), f.emitAtomicOp(ir.Load, t, address))
	} else if f.isSanitizedWideAtomic(t) {
		f.storeLvalue(makeUntypedLvalue(expected.base, wideAtomicType), f.emitAtomicLoad(address, wideAtomicType))
	} else {
		f.emitCopy(expected.base, address, t.Size(), ir.Volatile)
	}
	retry, end := f.NewBlock(), f.NewBlock()
	f.StartBlock(retry)
	old = f.loadLvalue(expected)
	updated = update(operand{t, old})
	stored := f.emitCompareExchange(address, expected.base, operand{t, updated})
	if beforeRetry == nil {
		f.EmitBranch(stored, ir.Likely, end, retry)
	} else {
		failed := f.NewBlock()
		f.EmitBranch(stored, ir.Likely, end, failed)
		f.StartBlock(failed)
		beforeRetry()
		f.EmitJump(retry)
	}
	f.StartBlock(end)
	return old, updated
}

// emitAtomicAdd adds amount to, or subtracts it from, an integer or pointer, without scaling. The result wraps.
func (f *funcLowerer) emitAtomicAdd(address ir.Value, t *types.Type, op ast.Op, amount ir.Value) (old, updated value) {
	amount = f.resizeInteger(amount, getIntegerType(t.Size()), true)
	if op == ast.Sub {
		amount = f.emitIntOp(ir.Sub, f.newConstLike(amount, 0), amount)
	}
	old = f.bitcastFromInteger(t, f.emitAtomicOp(ir.AtomicAdd, t, address, amount))
	return old, makeScalar(f.wrapToType(f.emitIntOp(ir.Add, old.lo, amount), t))
}

// emitAtomicCompoundAssign is emitCompoundAssign for an _Atomic object.
func (f *funcLowerer) emitAtomicCompoundAssign(p lvalue, op ast.Op, opType *types.Type, y operand) (old, updated value) {
	address, t := f.emitAddress(p), p.typ.Unqualified()
	switch {
	case op != ast.Add && op != ast.Sub:
	case t.IsPointer():
		return f.emitAtomicAdd(address, t, op, f.scaleIndex(y.lo, t.Elem))
	case f.getValueKind(opType) == integerKind && f.getValueKind(t) == integerKind && !t.IsBool() && !t.IsBitInt():
		return f.emitAtomicAdd(address, t, op, y.lo)
	}
	// The exceptions that a failed attempt raised are discarded (C17 6.5.16.2p3 and its footnote): each attempt
	// starts from the status flags that were set before the first.
	var restoreFlags func()
	if getRealPart(operand{typ: opType}).typ.IsFloat() && f.Features.Has(cpu.SSE) {
		saved := f.callIntrinsic("_mm_getcsr")
		restoreFlags = func() { f.callIntrinsic("_mm_setcsr", saved) }
	}
	return f.emitCompareExchangeLoop(address, t, func(x operand) value { return f.computeCompoundValue(x, op, opType, y) }, restoreFlags)
}

// lowerMemoryOrder evaluates order for its side effects, and reports whether it may be sequentially consistent.
func (f *funcLowerer) lowerMemoryOrder(order ast.Expr) bool {
	f.lowerIgnoredExpr(order)
	return getMemoryOrder(order) >= sequentiallyConsistent
}

func (f *funcLowerer) lowerAtomicBuiltin(call *ast.BuiltinCall) value {
	args := call.Args
	if call.Op == ast.AtomicThreadFence || call.Op == ast.AtomicSignalFence {
		op := ir.Barrier
		if f.lowerMemoryOrder(args[0]) && call.Op == ast.AtomicThreadFence {
			op = ir.Fence
		}
		f.Emit(ir.Inst{Op: op})
		return value{}
	}
	address, t := f.lowerScalar(args[0]), args[0].Type().Elem.Unqualified()
	if f.Options.Sanitizers.Has(codegen.SanitizeThread) {
		defer f.recordMemoryOrder(call, address, len(f.Insts))
	}
	if call.Op == ast.AtomicLoad {
		f.lowerIgnoredExpr(args[1])
		return f.emitAtomicLoad(address, t)
	}
	x := operand{t, f.lowerExpr(args[1])}
	switch call.Op {
	case ast.AtomicStore:
		f.emitAtomicStore(address, x, f.lowerMemoryOrder(args[2]))
		return value{}
	case ast.AtomicCompareExchange:
		desired := operand{t, f.lowerExpr(args[2])}
		for _, arg := range args[3:] {
			f.lowerIgnoredExpr(arg)
		}
		return makeScalar(f.emitCompareExchange(address, x.lo, desired))
	case ast.SyncBoolCompareSwap, ast.SyncValCompareSwap:
		expected := f.spillToMemory(x)
		stored := f.emitCompareExchange(address, expected.base, operand{t, f.lowerExpr(args[2])})
		if call.Op == ast.SyncBoolCompareSwap {
			return makeScalar(stored)
		}
		return f.loadLvalue(expected)
	}
	f.lowerIgnoredExpr(args[2])
	if call.Op == ast.AtomicExchange {
		return f.emitAtomicExchange(address, x)
	}
	return f.emitAtomicFetch(call.Op, address, x)
}

// atomicFetchBuiltins gives the operator of each read-modify-write builtin. BitNot denotes NAND.
var atomicFetchBuiltins = [...]struct {
	op         ast.Op
	returnsOld bool
}{
	ast.AtomicFetchAdd: {ast.Add, true}, ast.AtomicAddFetch: {ast.Add, false},
	ast.AtomicFetchSub: {ast.Sub, true}, ast.AtomicSubFetch: {ast.Sub, false},
	ast.AtomicFetchAnd: {ast.BitAnd, true}, ast.AtomicAndFetch: {ast.BitAnd, false},
	ast.AtomicFetchOr: {ast.BitOr, true}, ast.AtomicOrFetch: {ast.BitOr, false},
	ast.AtomicFetchXor: {ast.BitXor, true}, ast.AtomicXorFetch: {ast.BitXor, false},
	ast.AtomicFetchNand: {ast.BitNot, true}, ast.AtomicNandFetch: {ast.BitNot, false},
}

// emitAtomicFetch lowers the __atomic_fetch_OP and __atomic_OP_fetch builtins.
func (f *funcLowerer) emitAtomicFetch(builtin ast.Builtin, address ir.Value, y operand) value {
	op, t := atomicFetchBuiltins[builtin].op, y.typ
	// Unsigned arithmetic neither scales nor overflows.
	unsigned := types.GetIntegerOfSize(t.Size(), false)
	y.typ = unsigned
	var old, updated value
	if isLockFree(t) && (op == ast.Add || op == ast.Sub) {
		old, updated = f.emitAtomicAdd(address, unsigned, op, y.lo)
	} else {
		old, updated = f.emitCompareExchangeLoop(address, unsigned, func(x operand) value {
			if op == ast.BitNot {
				return f.emitComplement(operand{unsigned, f.emitArithmetic(ast.BitAnd, unsigned, x, y)})
			}
			return f.emitArithmetic(op, unsigned, x, y)
		}, nil)
	}
	if atomicFetchBuiltins[builtin].returnsOld {
		return f.convertValue(old, unsigned, t)
	}
	return f.convertValue(updated, unsigned, t)
}
