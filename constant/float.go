package constant

import "math"

// This file implements IEEE 754 arithmetic in software (soft-float), rounding
// to nearest, ties to even.

// A Float is a floating value, held as its encoding. Operations round to
// nearest, and both operands of one must have the same format.
type Float struct {
	bits   Int
	format Format
}

// FromFloat64 returns v in Binary64.
func FromFloat64(v float64) Float { return Float{Int{Lo: math.Float64bits(v)}, Binary64} }

func fromFloat32(v float32) Float { return Float{Int{Lo: uint64(math.Float32bits(v))}, Binary32} }

// Format returns the format of x.
func (x Float) Format() Format { return x.format }

// Bits returns the encoding of x.
func (x Float) Bits() Int { return x.bits }

// Float64 returns the float64 nearest to x.
func (x Float) Float64() float64 { return math.Float64frombits(x.Convert(Binary64).bits.Lo) }

func (x Float) getBiasedExponent() int {
	return int(x.bits.Shr(uint(formats[x.format].fieldBits), false).Lo) & x.format.getMaxBiasedExponent()
}

func (x Float) getFraction() Int { return x.bits.Wrap(x.format.Precision()-1, false) }

// unpackMagnitude returns the magnitude of a finite x as significand × 2^exponent.
func (x Float) unpackMagnitude() (significand Int, exponent int) {
	biased := x.getBiasedExponent()
	if biased == 0 {
		return x.getFraction(), x.format.getMinExponent()
	}
	return x.getFraction().Or(x.format.getLeadingBitMask()), x.format.getMinExponent() + biased - 1
}

// SignBit reports whether x is negative, counting -0 and NaNs with the sign set.
func (x Float) SignBit() bool { return x.bits.BitLen() == x.format.Width() }

// IsZero reports whether x is +0 or -0.
func (x Float) IsZero() bool { return x.Abs().bits.IsZero() }

// IsFinite reports whether x is neither infinite nor a NaN.
func (x Float) IsFinite() bool { return x.getBiasedExponent() != x.format.getMaxBiasedExponent() }

// IsNormal reports whether x is finite, and neither zero nor subnormal.
func (x Float) IsNormal() bool { return x.IsFinite() && x.getBiasedExponent() != 0 }

// IsInf reports whether x is an infinity.
func (x Float) IsInf() bool { return !x.IsFinite() && x.getFraction().IsZero() }

// IsNaN reports whether x is a NaN.
func (x Float) IsNaN() bool { return !x.IsFinite() && !x.getFraction().IsZero() }

func (x Float) replaceSign(negative bool) Float {
	if x.SignBit() != negative {
		return x.Neg()
	}
	return x
}

// Neg returns -x.
func (x Float) Neg() Float { return Float{x.bits.Xor(makeBitMask(x.format.Width() - 1)), x.format} }

// Abs returns |x|.
func (x Float) Abs() Float { return x.replaceSign(false) }

// CopySign returns x with the sign of y.
func (x Float) CopySign(y Float) Float { return x.replaceSign(y.SignBit()) }

// Convert returns the value of format f nearest to x.
func (x Float) Convert(f Format) Float {
	switch {
	case f == x.format:
		return x
	case x.IsInf():
		return f.Inf().CopySign(x)
	case x.IsNaN():
		// The payload keeps its high bits.
		payload := x.getFraction().Shl(uint(128-x.format.Precision())).Shr(uint(128-f.Precision()), false)
		return f.NaN(payload, false).CopySign(x)
	}
	significand, exponent := x.unpackMagnitude()
	return f.roundToNearest(x.SignBit(), significand, exponent)
}

// ToInt truncates x to an integer type of the given width. Out of that type's
// range it reports false and saturates, as gcc does; a NaN gives 0.
func (x Float) ToInt(width int, signed bool) (Int, bool) {
	if x.IsNaN() {
		return Int{}, false
	}
	limit := MaxInt(width, signed)
	if x.SignBit() {
		limit = MinInt(width, signed)
	}
	magnitude, exponent := x.unpackMagnitude()
	switch {
	case x.IsInf() || magnitude.BitLen()+exponent > 128:
		return limit, false
	case exponent < 0:
		magnitude = magnitude.Shr(uint(-exponent), false)
	default:
		magnitude = magnitude.Shl(uint(exponent))
	}
	switch {
	case magnitude.Cmp(limit.getMagnitude(signed), false) > 0:
		return limit, false
	case x.SignBit():
		return magnitude.Neg(), true
	}
	return magnitude, true
}

// Cmp returns -1, 0 or 1 as x is less than, equal to or greater than y. If
// either is a NaN, they are not ordered.
func (x Float) Cmp(y Float) (order int, ordered bool) {
	if x.IsNaN() || y.IsNaN() {
		return 0, false
	}
	return x.computeOrderKey().Cmp(y.computeOrderKey(), true), true
}

// computeOrderKey maps the non-NaN values of a format to integers with the same order.
func (x Float) computeOrderKey() Int {
	if x.SignBit() {
		return x.Abs().bits.Neg()
	}
	return x.bits
}

// propagateNaN returns the result of an invalid operation: the first NaN
// operand, or else gcc's default NaN.
func propagateNaN(x, y Float, negative bool) Float {
	for _, operand := range [...]Float{x, y} {
		if operand.IsNaN() {
			return x.format.NaN(operand.getFraction(), false).CopySign(operand)
		}
	}
	return x.format.NaN(Int{}, false).replaceSign(negative)
}

// canUseHostFloat reports whether the host's float64 arithmetic is exact for
// x's format. It has more than twice the precision of the narrower formats, so
// double rounding is harmless.
func (x Float) canUseHostFloat() bool { return x.format <= Binary64 }

// Add returns x + y.
func (x Float) Add(y Float) Float {
	switch {
	case x.IsNaN() || y.IsNaN() || x.IsInf() && x == y.Neg():
		return propagateNaN(x, y, false)
	case x.canUseHostFloat():
		return FromFloat64(x.Float64() + y.Float64()).Convert(x.format)
	case x.IsInf():
		return x
	case y.IsInf():
		return y
	case x.IsZero() && y.IsZero():
		return x.replaceSign(x.SignBit() && y.SignBit())
	}
	return x.toDyadic().add(y.toDyadic()).roundToFormat(x.format)
}

// Sub returns x - y.
func (x Float) Sub(y Float) Float {
	if y.IsNaN() {
		return propagateNaN(x, y, false)
	}
	return x.Add(y.Neg())
}

// Mul returns x * y.
func (x Float) Mul(y Float) Float {
	negative := x.SignBit() != y.SignBit()
	switch {
	case x.IsNaN() || y.IsNaN() || x.IsInf() && y.IsZero() || x.IsZero() && y.IsInf():
		return propagateNaN(x, y, negative)
	case x.canUseHostFloat():
		return FromFloat64(x.Float64() * y.Float64()).Convert(x.format)
	case x.IsInf() || y.IsInf():
		return x.format.Inf().replaceSign(negative)
	}
	return x.toDyadic().multiply(y.toDyadic()).roundToFormat(x.format).replaceSign(negative)
}

// Quo returns x / y.
func (x Float) Quo(y Float) Float {
	negative := x.SignBit() != y.SignBit()
	switch {
	case x.IsNaN() || y.IsNaN() || x.IsInf() && y.IsInf() || x.IsZero() && y.IsZero():
		return propagateNaN(x, y, negative)
	case x.canUseHostFloat():
		return FromFloat64(x.Float64() / y.Float64()).Convert(x.format)
	case x.IsInf() || y.IsZero():
		return x.format.Inf().replaceSign(negative)
	case y.IsInf():
		return x.format.Zero().replaceSign(negative)
	}
	return x.toDyadic().divide(y.toDyadic(), x.format).replaceSign(negative)
}
