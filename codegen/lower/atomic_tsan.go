package lower

import (
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/types"
)

// ThreadSanitizer's 16-byte atomic operations. The IR has no such instructions for package instrument to replace,
// and the runtime does not see those of libatomic. All are sequentially consistent.
//
//	__atomic_load_n(p, order)   =>   __tsan_atomic128_load(p, 5)

var wideAtomicType = types.GetIntegerOfSize(16, false)

func (f *funcLowerer) isSanitizedWideAtomic(t *types.Type) bool {
	return f.Options.Sanitizers.Has(codegen.SanitizeThread) && t.Size() == wideAtomicType.Size()
}

func (f *funcLowerer) encodeWideAtomic(x operand) operand {
	return operand{wideAtomicType, f.reinterpretValue(x, wideAtomicType)}
}

func (f *funcLowerer) newSeqCstOperand() operand {
	return operand{intType, makeScalar(f.newI32(sequentiallyConsistent))}
}

// callWideAtomicHook performs operation on the object at address. It returns the old value as resultType, unless
// that is nil.
func (f *funcLowerer) callWideAtomicHook(operation string, resultType *types.Type, address ir.Value, operands ...operand) value {
	args := []operand{makeLongOperand(address)}
	for _, x := range operands {
		args = append(args, f.encodeWideAtomic(x))
	}
	old := f.callRuntime("__tsan_atomic128_"+operation, wideAtomicType, 0, append(args, f.newSeqCstOperand())...)
	if resultType == nil {
		return value{}
	}
	return f.reinterpretValue(operand{wideAtomicType, old}, resultType)
}

// callWideCompareExchangeHook is emitCompareExchange through the runtime.
func (f *funcLowerer) callWideCompareExchangeHook(address, expected ir.Value, desired operand) ir.Value {
	return f.callRuntime("__tsan_atomic128_compare_exchange_strong", intType, 0, makeLongOperand(address), makeLongOperand(expected),
		f.encodeWideAtomic(desired), f.newSeqCstOperand(), f.newSeqCstOperand()).lo
}
