package sema

import (
	"strings"

	"zcc/ast"
	"zcc/libc"
	"zcc/symtab"
	"zcc/types"
)

// The memory orders that the __sync functions imply.
const (
	orderAcquire = 2
	orderRelease = 3
	orderSeqCst  = 5
)

// lookupAtomicBuiltin is the table of the __atomic and __sync builtins. Each is
// rewritten into the atomic operations of package ast.
func lookupAtomicBuiltin(name string) builtinSpec {
	rest, sync := strings.CutPrefix(name, "__sync_")
	if !sync {
		rest = strings.TrimPrefix(name, "__atomic_")
	}
	if stem := strings.TrimRight(rest, "12468"); stem != rest && strings.HasSuffix(stem, "_") {
		// A size suffix is redundant with the pointee type.
		if rest = stem[:len(stem)-1]; !sync && !strings.Contains(rest, "fetch") {
			rest += "_n"
		}
	}
	for i, op := range [...]string{"add", "sub", "and", "or", "xor", "nand"} {
		before, after, check, minimum, maximum := "fetch_", "_fetch", (*Checker).checkAtomicOperation, uint8(3), uint8(3)
		if sync {
			before, after, check, minimum, maximum = "fetch_and_", "_and_fetch", (*Checker).checkSyncOperation, 2, unlimitedArgs
		}
		if stem, ok := strings.CutPrefix(rest, before); ok && stem == op {
			return newGenericBuiltin(check, ast.AtomicFetchAdd+ast.Builtin(i), minimum, maximum)
		}
		if stem, ok := strings.CutSuffix(rest, after); ok && stem == op {
			return newGenericBuiltin(check, ast.AtomicAddFetch+ast.Builtin(i), minimum, maximum)
		}
	}
	if sync {
		return lookupSyncBuiltin(rest)
	}
	switch rest {
	case "load_n":
		return newGenericBuiltin((*Checker).checkAtomicOperation, ast.AtomicLoad, 2, 2)
	case "store_n":
		return newGenericBuiltin((*Checker).checkAtomicOperation, ast.AtomicStore, 3, 3)
	case "exchange_n":
		return newGenericBuiltin((*Checker).checkAtomicOperation, ast.AtomicExchange, 3, 3)
	case "compare_exchange_n":
		return newGenericBuiltin((*Checker).checkAtomicCompareExchange, 0, 6, 6)
	case "compare_exchange":
		return newGenericBuiltin((*Checker).checkGenericAtomic, ast.AtomicCompareExchange, 6, 6)
	case "load":
		return newGenericBuiltin((*Checker).checkGenericAtomic, ast.AtomicLoad, 3, 3)
	case "store":
		return newGenericBuiltin((*Checker).checkGenericAtomic, ast.AtomicStore, 3, 3)
	case "exchange":
		return newGenericBuiltin((*Checker).checkGenericAtomic, ast.AtomicExchange, 4, 4)
	case "test_and_set":
		return newGenericBuiltin((*Checker).checkAtomicFlag, ast.AtomicExchange, 2, 2)
	case "clear":
		return newGenericBuiltin((*Checker).checkAtomicFlag, ast.AtomicStore, 2, 2)
	case "thread_fence":
		return newTypedBuiltin(ast.AtomicThreadFence, "vi")
	case "signal_fence":
		return newTypedBuiltin(ast.AtomicSignalFence, "vi")
	case "always_lock_free", "is_lock_free":
		return newGenericBuiltin((*Checker).checkLockFree, 0, 2, 2)
	}
	return builtinSpec{}
}

func lookupSyncBuiltin(name string) builtinSpec {
	switch name {
	case "bool_compare_and_swap":
		return newGenericBuiltin((*Checker).checkSyncCompareSwap, ast.SyncBoolCompareSwap, 3, unlimitedArgs)
	case "val_compare_and_swap":
		return newGenericBuiltin((*Checker).checkSyncCompareSwap, ast.SyncValCompareSwap, 3, unlimitedArgs)
	case "lock_test_and_set":
		return newGenericBuiltin((*Checker).checkSyncOperation, ast.AtomicExchange, 2, unlimitedArgs)
	case "lock_release":
		return newGenericBuiltin((*Checker).checkSyncOperation, ast.AtomicStore, 1, unlimitedArgs)
	case "synchronize":
		return newGenericBuiltin((*Checker).checkSyncFence, ast.AtomicThreadFence, 0, 0)
	}
	return builtinSpec{}
}

// checkAtomicPointer returns the type that the first argument points to, which must be
// an integer or pointer unless anyType is set. After an error it returns nil.
func (c *Checker) checkAtomicPointer(call *builtinCall, anyType bool) *types.Type {
	pointer, op := c.convertToValues(call.args)[0].Type(), call.spec.op
	switch t := pointer.Elem; {
	case !pointer.IsPointer() || !t.IsComplete() || t.IsVLA() || t.Size() == 0:
		c.rejectArgument(call, 0, "a pointer to an object of constant size")
	case !anyType && !t.IsInteger() && !t.IsPointer():
		c.rejectArgument(call, 0, "a pointer to an integer or pointer")
	case t.IsBool() && op >= ast.AtomicFetchAdd:
		c.rejectArgument(call, 0, "a pointer to an integer other than '_Bool'")
	default:
		return t.Unqualified()
	}
	return nil
}

// convertAtomicOperand converts argument i to t as a cast would, since gcc's builtins
// take every value as an integer.
func (c *Checker) convertAtomicOperand(call *builtinCall, i int, t *types.Type) ast.Expr {
	if x := call.args[i]; x.Type().IsInteger() || x.Type().IsPointer() {
		return c.convertScalar(x, t)
	}
	return c.convertArgument(call, i, t)
}

func (c *Checker) convertMemoryOrder(call *builtinCall, i int) ast.Expr {
	if !call.args[i].Type().IsInteger() {
		return c.rejectArgument(call, i, "a memory order")
	}
	return c.convertScalar(call.args[i], getIntType())
}

func getAtomicResultType(op ast.Builtin, t *types.Type) *types.Type {
	if op == ast.AtomicStore {
		return getVoidType()
	}
	return t
}

// checkAtomicOperation checks the forms that take a pointer, an optional value and a
// memory order.
func (c *Checker) checkAtomicOperation(call *builtinCall) ast.Expr {
	t, op := c.checkAtomicPointer(call, false), call.spec.op
	if t == nil {
		return c.NewBadExpr(call.loc)
	}
	if op == ast.AtomicLoad {
		return c.newBuiltinCall(call, op, t, call.args[0], c.convertMemoryOrder(call, 1))
	}
	return c.newBuiltinCall(call, op, getAtomicResultType(op, t), call.args[0], c.convertAtomicOperand(call, 1, t), c.convertMemoryOrder(call, 2))
}

func (c *Checker) checkAtomicCompareExchange(call *builtinCall) ast.Expr {
	t := c.checkAtomicPointer(call, false)
	if t == nil {
		return c.NewBadExpr(call.loc)
	}
	return c.newCompareExchange(call, t, c.convertAtomicOperand(call, 2, t))
}

func (c *Checker) newCompareExchange(call *builtinCall, t *types.Type, desired ast.Expr) ast.Expr {
	return c.newBuiltinCall(call, ast.AtomicCompareExchange, types.Bool.Type(), call.args[0], c.convertPointerArgument(call, 1, t), desired,
		c.convertArgument(call, 3, types.Bool.Type()), c.convertMemoryOrder(call, 4), c.convertMemoryOrder(call, 5))
}

// convertPointerArgument converts argument i to a pointer to t. Its pointee must have
// the size of t.
func (c *Checker) convertPointerArgument(call *builtinCall, i int, t *types.Type) ast.Expr {
	if p := call.args[i].Type(); !p.IsPointer() || !p.Elem.IsVoid() && p.Elem.Size() != t.Size() {
		return c.rejectArgument(call, i, "a pointer to an object of the same size as the first's")
	}
	return c.convertScalar(call.args[i], c.types.Pointer(t))
}

// checkGenericAtomic checks the forms that pass every value through a pointer.
func (c *Checker) checkGenericAtomic(call *builtinCall) ast.Expr {
	t, op, last := c.checkAtomicPointer(call, true), call.spec.op, len(call.args)-1
	if t == nil {
		return c.NewBadExpr(call.loc)
	}
	if t.IsArray() {
		return c.rejectArgument(call, 0, "a pointer to something other than an array")
	}
	dereferenceArgument := func(i int) ast.Expr {
		return c.checkDereference(call.loc, c.convertPointerArgument(call, i, c.types.WithMayAlias(t)))
	}
	var value ast.Expr
	switch op {
	case ast.AtomicCompareExchange:
		return c.newCompareExchange(call, t, dereferenceArgument(2))
	case ast.AtomicLoad:
		value = c.newBuiltinCall(call, op, t, call.args[0], c.convertMemoryOrder(call, last))
	default:
		value = c.newBuiltinCall(call, op, getAtomicResultType(op, t), call.args[0], dereferenceArgument(1), c.convertMemoryOrder(call, last))
	}
	if op == ast.AtomicStore {
		return value
	}
	return c.newImplicitConversion(ast.Discard, c.newImplicitAssignment(call.loc, dereferenceArgument(last-1), value), getVoidType())
}

// newImplicitAssignment creates "x = y" without the modifiability checks, which a const
// member would fail.
func (c *Checker) newImplicitAssignment(loc ast.Loc, x, y ast.Expr) ast.Expr {
	n := c.nodes.assigns.New()
	n.Typ, n.Loc, n.Flags, n.X, n.Y = y.Type(), loc, ast.SideEffects|ast.Implicit, x, y
	return n
}

// checkAtomicFlag checks __atomic_test_and_set and __atomic_clear, which act on a byte.
func (c *Checker) checkAtomicFlag(call *builtinCall) ast.Expr {
	if !c.convertToValues(call.args)[0].Type().IsPointer() {
		return c.rejectArgument(call, 0, "a pointer")
	}
	op, flag := call.spec.op, types.UChar.Type()
	pointer := c.convertScalar(call.args[0], c.types.Pointer(flag))
	if op == ast.AtomicStore {
		return c.newBuiltinCall(call, op, getVoidType(), pointer, c.newInt64Const(0, flag, call.loc), c.convertMemoryOrder(call, 1))
	}
	return c.convertScalar(c.newBuiltinCall(call, op, flag, pointer, c.newInt64Const(1, flag, call.loc), c.convertMemoryOrder(call, 1)), types.Bool.Type())
}

// checkLockFree folds the lock-free queries for aligned objects of up to 8 bytes.
// Other uses of __atomic_is_lock_free call libatomic.
func (c *Checker) checkLockFree(call *builtinCall) ast.Expr {
	size := c.convertArgument(call, 0, getSizeType())
	object := c.convertToValue(call.args[1])
	call.result = types.Bool.Type()
	free := false
	k, constantSize := size.(*ast.IntConst)
	if constantSize && k.Value.OnesCount() == 1 && k.Value.Lo <= 8 {
		t := object.Type()
		if address, ok := object.(*ast.IntConst); ok {
			free = address.Value.Lo%k.Value.Lo == 0
		} else {
			free = t.IsPointer() && t.Elem.Align() >= k.Value.Int64()
		}
	}
	if isAlwaysQuery := strings.Contains(call.name, "always"); isAlwaysQuery && !constantSize {
		return c.rejectArgument(call, 0, "a constant")
	} else if isAlwaysQuery || free {
		return c.convertScalar(c.newTruthConst(free, call.loc), call.result)
	}
	id := c.internIdent(call.name)
	function := c.builtins[id]
	if function == nil {
		function = c.declareExternalFunction(id, call.name, libc.Function{Signature: "bzP", Flags: symtab.Pure})
	}
	call.args[1] = c.CheckCast(call.loc.Start, TypeName{Type: c.types.Pointer(getVoidType())}, object)
	return c.newExternalCall(call, function)
}

func (c *Checker) checkSyncOperation(call *builtinCall) ast.Expr {
	t, op := c.checkAtomicPointer(call, false), call.spec.op
	if t == nil {
		return c.NewBadExpr(call.loc)
	}
	order := int64(orderSeqCst)
	if op == ast.AtomicStore {
		zero := c.convertScalar(c.newInt64Const(0, getIntType(), call.loc), t)
		return c.newBuiltinCall(call, op, getVoidType(), call.args[0], zero, c.newInt64Const(orderRelease, getIntType(), call.loc))
	} else if op == ast.AtomicExchange {
		order = orderAcquire
	}
	return c.newBuiltinCall(call, op, t, call.args[0], c.convertAtomicOperand(call, 1, t), c.newInt64Const(order, getIntType(), call.loc))
}

func (c *Checker) checkSyncCompareSwap(call *builtinCall) ast.Expr {
	t := c.checkAtomicPointer(call, false)
	if t == nil {
		return c.NewBadExpr(call.loc)
	}
	result := t
	if call.spec.op == ast.SyncBoolCompareSwap {
		result = types.Bool.Type()
	}
	return c.newBuiltinCall(call, call.spec.op, result, call.args[0], c.convertAtomicOperand(call, 1, t), c.convertAtomicOperand(call, 2, t))
}

func (c *Checker) checkSyncFence(call *builtinCall) ast.Expr {
	return c.newBuiltinCall(call, ast.AtomicThreadFence, getVoidType(), c.newInt64Const(orderSeqCst, getIntType(), call.loc))
}
