package instrument

import (
	"math/bits"
	"strconv"

	"zcc/codegen/ir"
)

// ThreadSanitizer (Serebryany and Iskhodzhanov, 2009): the runtime records each access to memory that may be
// shared, performs the atomic operations, and keeps a shadow call stack.
//
//	store v1 v2               =>   call @__tsan_write4 v1; store v1 v2
//	v3 = atomicadd.i32 v1 1   =>   v4 = call @__tsan_atomic32_fetch_add v1 1 5; v3 = result.i32 v4

// The values of __ATOMIC_RELAXED and the other memory orders.
const (
	relaxed = iota
	consume
	acquire
	release
	acquireRelease
	sequentiallyConsistent
)

// SetMemoryOrder records the memory order of an atomic instruction, which otherwise defaults to sequentially
// consistent. It reuses the TBAA tag, since the instruction is replaced before any pass reads that.
func SetMemoryOrder(in *ir.Inst, order uint64) {
	if order < sequentiallyConsistent {
		in.Imm = ir.PackImm(uint32(sequentiallyConsistent-order), in.Offset())
	}
}

// CombineMemoryOrders returns an order for a compare-and-swap that is as strong as both success and failure.
func CombineMemoryOrders(success, failure uint64) uint64 {
	if success == release && (failure == consume || failure == acquire) {
		return acquireRelease
	}
	return max(success, failure)
}

func getMemoryOrder(in *ir.Inst) int64 { return sequentiallyConsistent - int64(in.Index()) }

// getLoadOrder returns order without its release semantics.
func getLoadOrder(order int64) int64 {
	return [...]int64{relaxed, consume, acquire, relaxed, acquire, sequentiallyConsistent}[order]
}

// accessHooks is indexed by ir.CheckWrite, and by the base 2 logarithm of the size.
var accessHooks = [2][4]string{
	{"__tsan_read1", "__tsan_read2", "__tsan_read4", "__tsan_read8"},
	{"__tsan_write1", "__tsan_write2", "__tsan_write4", "__tsan_write8"},
}

var rangeHooks = [2]string{"__tsan_read_range", "__tsan_write_range"}

func (r *rewriter) addThreadHooks() {
	isExposed := r.findExposedSlots(nil)
	r.rewriteBlocks(func(id ir.BlockID, old ir.Block) {
		insts := r.emitLeadingInsts(old.Insts)
		if id == ir.Entry {
			r.Loc = ir.PrologueLoc
			r.callRuntime("__tsan_func_entry", r.Emit(ir.Inst{Op: ir.ReturnAddr, Type: ir.I64}))
		}
		for _, v := range insts {
			in := r.Insts[v]
			r.Loc = in.Loc
			switch {
			case in.Flags&ir.Atomic != 0:
				r.replaceAtomic(v, &in)
				continue
			case in.Op == ir.Return, in.Op == ir.Call && r.getCalleeName(&in) == "_Unwind_Resume":
				r.callRuntime("__tsan_func_exit")
			default:
				r.emitAccessHooks(&in, isExposed)
			}
			r.Reemit(v)
		}
	})
}

func (r *rewriter) emitAccessHooks(in *ir.Inst, isExposed []bool) {
	if in.Op.Is(ir.Calls) {
		r.preventInlineExpansion(in)
	}
	for access := range r.iterateAccesses(in) {
		address := r.Args(in)[access.operand]
		if base := &r.Insts[address]; base.Op == ir.SlotAddr && !isExposed[base.Index()] {
			continue
		}
		address = r.emitOffset(address, int64(access.offset))
		if direction := access.kind & ir.CheckWrite; access.kind&ir.CheckRange != 0 {
			r.callRuntime(rangeHooks[direction], address, r.newI64(access.size))
		} else {
			r.callRuntime(accessHooks[direction][bits.TrailingZeros64(uint64(access.size))], address)
		}
	}
}

// replaceAtomic emits the runtime's version of the atomic instruction v, of which in is a copy.
func (r *rewriter) replaceAtomic(v ir.Value, in *ir.Inst) {
	t := in.Type
	if in.Op == ir.Store {
		t = r.Insts[in.Args[1]].Type
	}
	size, order := in.Access().Size(t), getMemoryOrder(in)
	args := append([]ir.Value{r.emitOffset(in.Args[0], int64(in.Offset()))}, r.Args(in)[1:]...)
	var operation string
	switch in.Op {
	case ir.Load:
		operation, order = "load", getLoadOrder(order)
	case ir.Store:
		if operation = "store"; order != relaxed && order != release {
			order = sequentiallyConsistent
		}
	case ir.AtomicSwap:
		operation = "exchange"
	case ir.AtomicAdd:
		operation = "fetch_add"
	case ir.AtomicCAS:
		operation, args, order = "compare_exchange_val", append(args, r.newI32(order)), getLoadOrder(order)
	}
	call := r.emitCall("__tsan_atomic"+strconv.Itoa(8*size)+"_"+operation, in.Type, append(args, r.newI32(order))...)
	if in.Op == ir.Store {
		r.Insts[v] = ir.Inst{}
		return
	}
	result := ir.Inst{Op: ir.Result, Type: t, Args: [3]ir.Value{call}, Loc: in.Loc}
	if size < 4 {
		extension := [...]ir.Op{1: ir.Zext8, 2: ir.Zext16}[size]
		result = ir.Inst{Op: extension, Type: t, Args: [3]ir.Value{r.Emit(result)}, Loc: in.Loc}
	}
	r.Insts[v] = result
	r.Reemit(v)
}
