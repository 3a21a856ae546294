package lower

import (
	"math/bits"

	"zcc/codegen/ir"
	"zcc/types"
)

// Loads and stores of lvalues. Each C type is accessed as the IR values of its valueKind.
//
//	short s = p->s;   =>   v2 = load.i32 s16 v1 offset=4
//	p->i128 = x;      =>   store v1 x.lo offset=16; store v1 x.hi offset=24

// loadLvalue converts an lvalue to its value (C17 6.3.2.1p2). The value of an aggregate is its address.
func (f *funcLowerer) loadLvalue(p lvalue) value {
	switch {
	case p.kind == variableLvalue:
		return makeScalar(f.EmitGetVar(ir.VarID(p.base)))
	case p.kind == registerLvalue:
		return makeScalar(f.wrapToType(f.Emit(ir.Inst{Op: ir.GetReg, Type: f.getIRType(p.typ), Aux: uint8(p.base)}), p.typ))
	case p.field != nil:
		return f.loadBitField(p)
	case p.typ.IsAtomic() && !p.typ.IsArray():
		return f.emitAtomicLoad(f.emitAddress(p), p.typ.Unqualified())
	case isByteSwapped(p.typ):
		bytes := f.castToRawInteger(p)
		return f.reinterpretValue(operand{bytes.typ, f.emitByteSwap(operand{bytes.typ, f.loadLvalue(bytes)})}, p.typ.Unqualified())
	}
	t := p.typ
	switch f.getValueKind(t) {
	case voidKind:
		return value{}
	case integerKind:
		size := t.Size()
		v := f.emitLoad(p, getIntegerType(size), getAccessWidth(size, size < 4 && t.IsSigned()))
		if t.IsBitInt() {
			// The psABI leaves the bits above the width unspecified.
			v = f.wrapToType(v, t)
		}
		return makeScalar(v)
	case halfKind:
		return makeScalar(f.extendHalf(f.EmitUnary(ir.Bitcast, ir.F32, f.emitLoad(p, ir.I32, ir.U16))))
	case int128Kind:
		return f.wrapInt128(value{f.emitLoad(p, ir.I64, ir.FullWidth), f.emitLoad(f.offsetLvalue(p, 8, t), ir.I64, ir.FullWidth)}, t)
	case complexKind:
		re, im := f.getComplexParts(p)
		return value{f.loadLvalue(re).lo, f.loadLvalue(im).lo}
	case aggregateKind:
		return makeScalar(f.emitAddress(p))
	}
	return makeScalar(f.emitLoad(p, f.getIRType(t), ir.FullWidth))
}

// storeLvalue stores v in p, and returns the stored value, which is truncated for a bit-field.
func (f *funcLowerer) storeLvalue(p lvalue, v value) value {
	switch {
	case p.field != nil:
		f.storeBitField(p, v)
		return f.wrapToWidth(v, int(p.field.Width), p.typ.IsSigned())
	case p.typ.IsAtomic() && !p.typ.IsArray():
		f.emitAtomicStore(f.emitAddress(p), operand{p.typ.Unqualified(), v}, true)
	default:
		f.storeNonAtomic(p, v)
	}
	return v
}

// storeNonAtomic is storeLvalue that ignores _Atomic, as an initializer may.
func (f *funcLowerer) storeNonAtomic(p lvalue, v value) {
	switch {
	case p.kind == variableLvalue:
		f.EmitSetVar(ir.VarID(p.base), v.lo)
		return
	case p.kind == registerLvalue:
		f.Emit(ir.Inst{Op: ir.SetReg, Aux: uint8(p.base), Args: [3]ir.Value{v.lo}})
		return
	case p.field != nil:
		f.storeBitField(p, v)
		return
	case isByteSwapped(p.typ):
		bytes := f.castToRawInteger(p)
		v = f.reinterpretValue(operand{p.typ.Unqualified(), v}, bytes.typ.Unqualified())
		f.storeNonAtomic(bytes, f.emitByteSwap(operand{bytes.typ, v}))
		return
	}
	switch t := p.typ; f.getValueKind(t) {
	case voidKind:
	case integerKind:
		f.emitStore(p, v.lo, getAccessWidth(t.Size(), false))
	case halfKind:
		f.emitStore(p, f.EmitUnary(ir.Bitcast, ir.I32, f.truncateToHalf(v.lo, floatType)), ir.U16)
	case int128Kind:
		f.emitStore(p, v.lo, ir.FullWidth)
		f.emitStore(f.offsetLvalue(p, 8, t), v.hi, ir.FullWidth)
	case complexKind:
		re, im := f.getComplexParts(p)
		f.storeNonAtomic(re, makeScalar(v.lo))
		f.storeNonAtomic(im, makeScalar(v.hi))
	case aggregateKind:
		f.emitCopy(f.emitAddress(p), v.lo, t.Size(), getVolatileFlags(t))
	default:
		f.emitStore(p, v.lo, ir.FullWidth)
	}
}

// isByteSwapped reports whether t is a multi-byte real type with scalar_storage_order("big-endian").
func isByteSwapped(t *types.Type) bool {
	return t.Quals&types.BigEndian != 0 && t.IsReal() && t.Size() > 1
}

// castToRawInteger returns p as an lvalue of a native-endian unsigned integer type of the same size.
func (f *funcLowerer) castToRawInteger(p lvalue) lvalue {
	p.typ, p.mayAlias = f.unit.types.Qualified(types.GetIntegerOfSize(p.typ.Size(), false), p.typ.Quals&types.Volatile), true
	return p
}

func (f *funcLowerer) getComplexParts(p lvalue) (re, im lvalue) {
	part := f.unit.types.Qualified(p.typ.Elem, p.typ.Quals&(types.Volatile|types.BigEndian))
	return f.offsetLvalue(p, 0, part), f.offsetLvalue(p, part.Size(), part)
}

func getAccessWidth(size int64, signed bool) ir.Access {
	switch {
	case size >= 4:
		return ir.FullWidth
	case signed:
		return ir.Access(2*size - 1)
	}
	return ir.Access(2 * size)
}

func getVolatileFlags(t *types.Type) ir.Flags {
	if t.IsVolatile() {
		return ir.Volatile
	}
	return 0
}

// packAccessImm returns the Imm of a Load or Store of p: its TBAA tag and offset. The tag depends only on the
// type's size and class, so signed and unsigned types alias, and so do all pointer types.
func (f *funcLowerer) packAccessImm(p lvalue) int64 {
	t := p.typ
	if !f.emitsTBAATags || p.mayAlias || p.field != nil || t.MayAlias || !t.IsScalar() {
		return ir.PackImm(0, p.offset)
	}
	const floats, pointers = 32, 64
	scalar := uint32(t.Size())
	switch {
	case scalar == 1:
		scalar = 0
	case t.IsFloat():
		scalar += floats
	case !t.IsInteger():
		scalar = pointers
	}
	return ir.PackImm(uint32(ir.MakeTBAATag(scalar, p.tbaaMember)), p.offset)
}

func (f *funcLowerer) emitLoad(p lvalue, t ir.Type, access ir.Access) ir.Value {
	return f.Emit(ir.Inst{Op: ir.Load, Type: t, Aux: uint8(access), Flags: getVolatileFlags(p.typ), Args: [3]ir.Value{p.base}, Imm: f.packAccessImm(p)})
}

func (f *funcLowerer) emitStore(p lvalue, v ir.Value, access ir.Access) {
	// A narrow store does not need its operand extended.
	if in := &f.Insts[v]; access == ir.U8 && (in.Op == ir.Sext8 || in.Op == ir.Zext8) ||
		access == ir.U16 && (in.Op == ir.Sext16 || in.Op == ir.Zext16) {
		v = in.Args[0]
	}
	f.Emit(ir.Inst{Op: ir.Store, Aux: uint8(access), Flags: getVolatileFlags(p.typ), Args: [3]ir.Value{p.base, v}, Imm: f.packAccessImm(p)})
}

func (f *funcLowerer) emitCopy(to, from ir.Value, size int64, flags ir.Flags) {
	if size > 0 {
		f.Emit(ir.Inst{Op: ir.Copy, Flags: flags, Args: [3]ir.Value{to, from}, Imm: size})
	}
}

func (f *funcLowerer) emitZeroFill(p lvalue, size int64) {
	if size > 0 {
		f.Emit(ir.Inst{Op: ir.Zero, Flags: getVolatileFlags(p.typ), Args: [3]ir.Value{f.emitAddress(p)}, Imm: size})
	}
}

// getLargestAccessSize returns the largest power of two that does not exceed size, which is at most 8.
func getLargestAccessSize(size int64) int64 { return 1 << (bits.Len64(uint64(size)) - 1) }

// loadBytes loads exactly size bytes from p, zero-extended to the integer type t.
func (f *funcLowerer) loadBytes(p lvalue, size int64, t ir.Type) ir.Value {
	n := getLargestAccessSize(size)
	v := f.resizeInteger(f.emitLoad(p, getIntegerType(n), getAccessWidth(n, false)), t, false)
	if n < size {
		v = f.emitIntOp(ir.Or, v, f.emitIntOpImm(ir.Shl, f.loadBytes(f.offsetLvalue(p, n, p.typ), size-n, t), 8*n))
	}
	return v
}

// storeBytes writes the low size bytes of an integer.
func (f *funcLowerer) storeBytes(p lvalue, size int64, v ir.Value) {
	n := getLargestAccessSize(size)
	f.emitStore(p, f.resizeInteger(v, getIntegerType(n), false), getAccessWidth(n, false))
	if n < size {
		f.storeBytes(f.offsetLvalue(p, n, p.typ), size-n, f.emitIntOpImm(ir.Shr, v, 8*n))
	}
}

// bitcastToInteger returns the object representation of x, which has at most 8 bytes, as an integer.
func (f *funcLowerer) bitcastToInteger(x operand) ir.Value {
	size := x.typ.Size()
	switch f.getValueKind(x.typ) {
	case integerKind:
		return x.lo
	case floatKind:
		return f.EmitUnary(ir.Bitcast, getIntegerType(size), x.lo)
	}
	return f.loadBytes(f.spillToMemory(x), size, getIntegerType(size))
}

// bitcastFromInteger is the inverse of bitcastToInteger. It ignores the bits of v beyond the size of t.
func (f *funcLowerer) bitcastFromInteger(t *types.Type, v ir.Value) value {
	switch f.getValueKind(t) {
	case integerKind:
		return makeScalar(f.extendABIValue(v, t))
	case floatKind:
		return makeScalar(f.EmitUnary(ir.Bitcast, f.getIRType(t), v))
	}
	p := f.newTemporary(t)
	f.storeBytes(p, t.Size(), v)
	return f.loadLvalue(p)
}
