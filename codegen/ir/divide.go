package ir

import "math/bits"

// Division by invariant integers using multiplication (Granlund and Montgomery, 1994).
//
//	v2 = udiv.i32 v1 10   =>   v2 = zext32.i64 v1
//	                           v3 = mul.i64 v2 3435973837L
//	                           v4 = shr.i64 v3 35
//	                           v5 = trunc.i32 v4

// A DivisionExpander expands a division by a constant. It emits instructions through its client's callbacks.
type DivisionExpander struct {
	Type          Type // of the dividend
	EmitUnary     func(Op, Type, Value) Value
	EmitBinary    func(Op, Value, Value) Value
	EmitWithConst func(Op, Value, int64) Value
}

// findMagicMultiplier returns the smallest shift, at least minShift, and the multiplier for which
// x*multiplier>>shift equals x/d for every x of precision bits. It fails if the multiplier does not fit in limit
// bits.
func findMagicMultiplier(d uint64, precision, minShift, limit int64) (multiplier uint64, shift int64, ok bool) {
	for shift = minShift; shift < 128; shift++ {
		high, low := uint64(0), uint64(1)<<shift
		if shift >= 64 {
			high = 1 << (shift - 64)
		}
		if high >= d {
			break
		}
		quotient, remainder := bits.Div64(high, low, d)
		if quotient >= 1<<limit-1 {
			break
		}
		if excess := d - remainder; shift >= precision && excess-1 <= 1<<(shift-precision)-1 {
			return quotient + 1, shift, true
		}
	}
	return 0, 0, false
}

// emitWideMultiply returns op(x, n)>>shift. An I32 x is first extended to 64 bits.
func (b DivisionExpander) emitWideMultiply(extension, op Op, x Value, n uint64, shiftOp Op, shift int64) Value {
	if b.Type == I64 {
		return b.EmitWithConst(shiftOp, b.EmitWithConst(op, x, int64(n)), shift)
	}
	product := b.EmitWithConst(op, b.EmitUnary(extension, I64, x), int64(n))
	return b.EmitUnary(Trunc, I32, b.EmitWithConst(shiftOp, product, shift))
}

// ExpandUnsigned emits x/d for an x of precision bits. d is not a power of two, and its top bit is clear.
func (b DivisionExpander) ExpandUnsigned(x Value, precision int64, d uint64) Value {
	if m, shift, ok := findMagicMultiplier(d, precision, precision, 64-precision); ok && shift < 64 {
		return b.emitWideMultiply(Zext32, Mul, x, m, Shr, shift)
	}
	if m, shift, ok := findMagicMultiplier(d, precision, 64, 64); ok {
		return b.emitWideMultiply(Zext32, UMulHigh, x, m, Shr, shift-64)
	}
	if zeros := int64(bits.TrailingZeros64(d)); zeros > 0 {
		return b.ExpandUnsigned(b.EmitWithConst(Shr, x, zeros), precision-zeros, d>>zeros)
	}
	// The multiplier has 65 bits. Its top bit is applied by an addition that cannot overflow.
	length := int64(bits.Len64(d))
	m, _ := bits.Div64(1<<length-d, 0, d)
	high := b.EmitWithConst(UMulHigh, x, int64(m+1))
	half := b.EmitWithConst(Shr, b.EmitBinary(Sub, x, high), 1)
	return b.EmitWithConst(Shr, b.EmitBinary(Add, half, high), length-1)
}

// ExpandSigned emits x/d for a positive d that is not a power of two.
func (b DivisionExpander) ExpandSigned(x Value, d int64) Value {
	width := int64(8 * b.Type.Size())
	sign := b.EmitWithConst(Sar, x, width-1)
	// The product is rounded down, so a negative quotient must be incremented by 1.
	m, shift, _ := findMagicMultiplier(uint64(d), width-1, width, width)
	if b.Type == I32 {
		return b.EmitBinary(Sub, b.emitWideMultiply(Sext32, Mul, x, m, Sar, shift), sign)
	}
	high := b.EmitWithConst(SMulHigh, x, int64(m))
	if int64(m) < 0 {
		high = b.EmitBinary(Add, high, x)
	}
	return b.EmitBinary(Sub, b.EmitWithConst(Sar, high, shift-64), sign)
}
