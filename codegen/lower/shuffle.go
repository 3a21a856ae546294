package lower

import (
	"zcc/ast"
	"zcc/codegen/ir"
)

// Lowering of the vector shuffle builtins, to VPermute or VShuffle, or lane by lane through memory.
//
//	__builtin_shufflevector(a, b, 0, 4, 1, 5)   =>   v3 = vshuffle.i32x4 v1 v2 {0, 4, 1, 5}

// lowerShuffle lowers __builtin_shuffle.
func (f *funcLowerer) lowerShuffle(call *ast.BuiltinCall) value {
	t, count := call.Typ, int64(len(call.Args)-1)
	sources := make([]operand, count)
	for i := range sources {
		x := f.lowerOperand(call.Args[i])
		sources[i] = operand{t, f.copyAggregateValue(x)}
	}
	mask := f.lowerOperand(call.Args[count])
	if f.isRegisterVector(t) {
		return makeScalar(f.Emit(ir.Inst{Op: ir.VPermute, Type: f.getPartType(t), Args: [3]ir.Value{sources[0].lo, sources[count-1].lo, mask.lo}}))
	}
	// Store the sources contiguously, and load each lane by its index.
	buffer := f.newTemporary(f.unit.types.Array(t, count))
	for i, x := range sources {
		f.storeNonAtomic(f.offsetLvalue(buffer, int64(i)*t.Size(), t.Unqualified()), x.value)
	}
	indices := f.spillVector(mask)
	return f.buildVector(t, func(i int64) value {
		index := f.emitIntOpImm(ir.And, f.resizeInteger(f.loadLane(indices, i).lo, ir.I64, false), t.Len*count-1)
		return f.loadLvalue(makeUntypedLvalue(f.offsetPointer(ir.Add, buffer.base, f.scaleIndex(index, t.Elem)), t.Elem))
	})
}

func (f *funcLowerer) emitShuffle(t ir.Type, x, y ir.Value, indices [32]byte) ir.Value {
	return f.Emit(ir.Inst{Op: ir.VShuffle, Type: t, Args: [3]ir.Value{x, y, f.NewWideConst(ir.RawVectorType(t.Size()), indices)}})
}

// lowerShuffleVector lowers __builtin_shufflevector.
func (f *funcLowerer) lowerShuffleVector(call *ast.BuiltinCall) value {
	t, x := call.Typ, f.lowerOperand(call.Args[0])
	x.value = f.copyAggregateValue(x)
	y := f.lowerOperand(call.Args[1])
	getIndex := func(i int64) int64 { return max(getConstantArgument(call.Args[2+i]), 0) } // -1 allows any lane
	if f.isRegisterVector(t) && f.isRegisterVector(x.typ) && y.typ.Len == x.typ.Len {
		var indices [32]byte
		for i := range t.Len {
			indices[i] = byte(getIndex(i))
		}
		return makeScalar(f.emitShuffle(f.getPartType(t), x.lo, y.lo, indices))
	}
	a, b := f.spillVector(x), f.spillVector(y)
	return f.buildVector(t, func(i int64) value {
		if index := getIndex(i); index >= a.typ.Len {
			return f.loadLane(b, index-a.typ.Len).value
		}
		return f.loadLane(a, getIndex(i)).value
	})
}
