package lower

import (
	"zcc/codegen/abi"
	"zcc/codegen/ir"
	"zcc/types"
)

// ABI coercion: conversion between C values and the register-sized parts in which the System V ABI passes them.
//
//	struct { int a, b; float c; } s   <=>   v1 = load.i64 $0; v2 = load.f32 $0 offset=8

// isCoercedThroughMemory reports whether the ABI parts of t differ from its IR values, and so must be loaded from
// memory.
func (f *funcLowerer) isCoercedThroughMemory(t *types.Type) bool {
	valueKind := f.getValueKind(t)
	return valueKind == aggregateKind || valueKind == complexKind && (t.Size() <= 8 || t.Elem.Kind == types.Float128)
}

// prepareABIOperand prepares x for splitABIValue. A value that isCoercedThroughMemory is replaced by its address.
func (f *funcLowerer) prepareABIOperand(x operand) operand {
	switch {
	case x.typ.Kind == types.Float16:
		x.lo = f.truncateToHalf(x.lo, floatType)
	case x.typ.IsComplex() && f.isCoercedThroughMemory(x.typ):
		x.value = makeScalar(f.spillToMemory(x).base)
	}
	return x
}

// splitABIValue pushes the ABI parts of x, a result of prepareABIOperand, on f.abiValues.
func (f *funcLowerer) splitABIValue(x operand, argABI *abi.ArgInfo) {
	switch {
	case f.isCoercedThroughMemory(x.typ):
		if argABI.InMemory {
			f.abiValues = append(f.abiValues, x.lo)
		}
		for _, part := range argABI.Parts() {
			f.abiValues = append(f.abiValues, f.loadPart(x, part))
		}
	case argABI.InMemory:
		f.abiValues = append(f.abiValues, f.spillToMemory(x).base)
	case len(argABI.Parts()) == 2:
		f.abiValues = append(f.abiValues, x.lo, x.hi)
	default:
		f.abiValues = append(f.abiValues, x.lo)
	}
}

// joinABIValue is the inverse of splitABIValue, for a value that was passed in registers. An aggregate is stored
// at destination, unless that is None.
func (f *funcLowerer) joinABIValue(t *types.Type, argABI *abi.ArgInfo, abiValues []ir.Value, destination ir.Value) value {
	switch valueKind := f.getValueKind(t); {
	case valueKind == integerKind:
		return makeScalar(f.extendABIValue(abiValues[0], t))
	case valueKind == voidKind:
		return value{}
	case f.isCoercedThroughMemory(t):
		if destination == ir.None {
			destination = f.newTemporary(t).base
		}
		f.storeParts(destination, t, argABI, abiValues)
		return f.loadLvalue(makeUntypedLvalue(destination, t.Unqualified()))
	case valueKind == halfKind:
		return makeScalar(f.extendHalf(abiValues[0]))
	case valueKind == int128Kind:
		return f.wrapInt128(value{abiValues[0], abiValues[1]}, t)
	case valueKind == complexKind:
		return value{abiValues[0], abiValues[1]}
	}
	return makeScalar(abiValues[0])
}

func getPartSize(t *types.Type, part abi.Part) int64 {
	return min(t.Size()-int64(part.Offset), int64(part.Type.Size()))
}

func (f *funcLowerer) loadPart(x operand, part abi.Part) ir.Value {
	p, size := f.offsetLvalue(makeUntypedLvalue(x.lo, x.typ), int64(part.Offset), x.typ), getPartSize(x.typ, part)
	switch {
	case size == int64(part.Type.Size()):
		return f.emitLoad(p, part.Type, ir.FullWidth)
	case part.Type.IsInt():
		return f.loadBytes(p, size, part.Type)
	}
	return f.EmitUnary(ir.Bitcast, part.Type, f.loadBytes(p, size, getIntegerType(size)))
}

func (f *funcLowerer) storeParts(address ir.Value, t *types.Type, argABI *abi.ArgInfo, abiValues []ir.Value) {
	for i, part := range argABI.Parts() {
		p, size := f.offsetLvalue(makeUntypedLvalue(address, t), int64(part.Offset), t), getPartSize(t, part)
		switch {
		case size == int64(part.Type.Size()):
			f.emitStore(p, abiValues[i], ir.FullWidth)
		case part.Type.IsInt():
			f.storeBytes(p, size, abiValues[i])
		default:
			f.storeBytes(p, size, f.EmitUnary(ir.Bitcast, getIntegerType(size), abiValues[i]))
		}
	}
}
