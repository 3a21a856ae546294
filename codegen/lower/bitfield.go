package lower

import (
	"math/bits"

	"zcc/codegen/ir"
	"zcc/types"
)

// Lowering of bit-field accesses to loads, stores, shifts and masks.
//
//	struct { unsigned a : 3, b : 4; } *p;
//	p->b       =>   (load.u8(p) >> 3) & 15
//	p->b = x   =>   store.u8(p, load.u8(p) & ~(15 << 3) | (x & 15) << 3)

// An accessUnit is one integer load or store that covers some bits of a bit-field.
type accessUnit struct {
	offset, size int64 // in bytes, from the field's first byte
	shift, width int64 // of those bits within the accessed integer
}

// findAccessUnit returns the access that covers as many as possible of the width bits that start at bit first of
// field. It stays within the bytes that a store may modify, and is aligned where possible, so that adjacent fields
// share it.
func findAccessUnit(field *types.Field, first, width int64) accessUnit {
	if field.Type.Quals&types.BigEndian != 0 {
		// Bits are numbered from the most significant bit of each byte, and the field's least significant bit
		// comes last. This case is rare, so it accesses one byte at a time.
		bit := int64(field.BitOffset) + int64(field.Width) - 1 - first
		return accessUnit{offset: bit / 8, size: 1, shift: 7 - bit%8, width: min(width, bit%8+1)}
	}
	bit := int64(field.BitOffset) + first
	start, end := bit/8, (bit+width+7)/8
	before, after := -int64(field.AccessBytesBefore), int64(field.AccessBytesAfter)
	w := accessUnit{offset: start, size: 1 << bits.Len64(uint64(min(end-start, 8)-1))}
	switch aligned := (field.Offset+start)&^(w.size-1) - field.Offset; {
	case aligned >= before && aligned+w.size >= end && aligned+w.size <= after:
		w.offset = aligned
	case start+w.size <= after:
	case after-w.size >= before:
		w.offset = after - w.size
	default:
		w.size /= 2
	}
	w.shift = bit - 8*w.offset
	w.width = min(width, 8*w.size-w.shift)
	return w
}

func (f *funcLowerer) loadBitField(p lvalue) value {
	width, signed := int64(p.field.Width), p.typ.IsSigned()
	switch {
	case p.typ.Size() <= 8:
		return makeScalar(f.loadBits(p, 0, width, signed, getIntegerType(p.typ.Size())))
	case width <= 64:
		return f.extendToInt128(f.loadBits(p, 0, width, signed, ir.I64), signed)
	}
	return value{f.loadBits(p, 0, 64, false, ir.I64), f.loadBits(p, 64, width-64, signed, ir.I64)}
}

// loadBits loads width bits, at most 64, from bit first of the bit-field p, extended to type t.
func (f *funcLowerer) loadBits(p lvalue, first, width int64, signed bool, t ir.Type) ir.Value {
	w := findAccessUnit(p.field, first, width)
	v := f.emitLoad(f.getAccessUnitLvalue(p, w), getIntegerType(w.size), getAccessWidth(w.size, false))
	if signed && w.width == width {
		top := int64(8 * f.getValueType(v).Size())
		return f.resizeInteger(f.emitIntOpImm(ir.Sar, f.emitIntOpImm(ir.Shl, v, top-w.shift-width), top-width), t, true)
	}
	v = f.emitIntOpImm(ir.Shr, v, w.shift)
	if w.shift+w.width < 8*w.size {
		v = f.emitIntOpImm(ir.And, v, makeLowMask(w.width))
	}
	v = f.resizeInteger(v, t, false)
	if w.width < width {
		v = f.emitIntOp(ir.Or, v, f.emitIntOpImm(ir.Shl, f.loadBits(p, first+w.width, width-w.width, signed, t), w.width))
	}
	return v
}

func (f *funcLowerer) storeBitField(p lvalue, v value) {
	width := int64(p.field.Width)
	f.storeBits(p, 0, min(width, 64), v.lo)
	if width > 64 {
		f.storeBits(p, 64, width-64, v.hi)
	}
}

func (f *funcLowerer) storeBits(p lvalue, first, width int64, v ir.Value) {
	w := findAccessUnit(p.field, first, width)
	at, t, access := f.getAccessUnitLvalue(p, w), getIntegerType(w.size), getAccessWidth(w.size, false)
	stored := f.resizeInteger(v, t, false)
	if w.width < 8*w.size {
		mask := makeLowMask(w.width)
		kept := f.emitIntOpImm(ir.And, f.emitLoad(at, t, access), ^(mask << w.shift))
		stored = f.emitIntOp(ir.Or, kept, f.emitIntOpImm(ir.Shl, f.emitIntOpImm(ir.And, stored, mask), w.shift))
	}
	f.emitStore(at, stored, access)
	if w.width < width {
		f.storeBits(p, first+w.width, width-w.width, f.emitIntOpImm(ir.Shr, v, w.width))
	}
}

func (f *funcLowerer) getAccessUnitLvalue(p lvalue, w accessUnit) lvalue {
	p.mayAlias = true
	return f.offsetLvalue(p, w.offset, p.typ)
}

func makeLowMask(n int64) int64 { return int64(^uint64(0) >> (64 - n)) }
