// Package constant is the arithmetic of C's constant expressions: integers of
// up to 128 bits, floating values in each format of the target, and complex
// values. Its values are small, comparable and free of pointers.
package constant

import (
	"math/big"
	"math/bits"
	"strconv"
)

// An Int is a 128-bit two's complement integer. A value of a narrower C type is
// stored sign- or zero-extended, as by Wrap. An Int has no signedness:
// operations that depend on it take it as an argument.
type Int struct{ Lo, Hi uint64 }

// FromInt64 returns v, sign-extended.
func FromInt64(v int64) Int { return Int{uint64(v), uint64(v >> 63)} }

// FromUint64 returns v, zero-extended.
func FromUint64(v uint64) Int { return Int{Lo: v} }

// FromBool returns 1 or 0.
func FromBool(b bool) Int {
	if b {
		return Int{Lo: 1}
	}
	return Int{}
}

// MaxInt returns the greatest value of an integer type of the given width.
func MaxInt(width int, signed bool) Int {
	if signed {
		width--
	}
	return Int{}.Not().Shr(uint(128-width), false)
}

// MinInt returns the least value of an integer type of the given width.
func MinInt(width int, signed bool) Int {
	if !signed {
		return Int{}
	}
	return MaxInt(width, true).Not()
}

// Int64 returns the low 64 bits of x.
func (x Int) Int64() int64 { return int64(x.Lo) }

// IsZero reports whether x is 0.
func (x Int) IsZero() bool { return x.Lo|x.Hi == 0 }

// IsNeg reports whether x is below zero.
func (x Int) IsNeg(signed bool) bool { return signed && int64(x.Hi) < 0 }

// Wrap reduces x to an integer type of the given width, modulo 2^width.
func (x Int) Wrap(width int, signed bool) Int {
	switch {
	case width > 64:
		return x.Shl(uint(128-width)).Shr(uint(128-width), signed)
	case signed:
		return FromInt64(int64(x.Lo) << (64 - width) >> (64 - width))
	}
	return Int{Lo: x.Lo << (64 - width) >> (64 - width)}
}

// Fits reports whether an integer type of the given width and signedness
// (toSigned) can represent x.
func (x Int) Fits(signed bool, width int, toSigned bool) bool {
	return x.Wrap(width, toSigned) == x && x.IsNeg(signed) == x.IsNeg(toSigned)
}

// Cmp returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Int) Cmp(y Int, signed bool) int {
	if signed {
		x.Hi ^= 1 << 63
		y.Hi ^= 1 << 63
	}
	switch {
	case x == y:
		return 0
	case x.Hi < y.Hi || x.Hi == y.Hi && x.Lo < y.Lo:
		return -1
	}
	return 1
}

// Not returns ~x.
func (x Int) Not() Int { return Int{^x.Lo, ^x.Hi} }

// And returns x & y.
func (x Int) And(y Int) Int { return Int{x.Lo & y.Lo, x.Hi & y.Hi} }

// Or returns x | y.
func (x Int) Or(y Int) Int { return Int{x.Lo | y.Lo, x.Hi | y.Hi} }

// Xor returns x ^ y.
func (x Int) Xor(y Int) Int { return Int{x.Lo ^ y.Lo, x.Hi ^ y.Hi} }

// Neg returns -x modulo 2^128.
func (x Int) Neg() Int { return Int{}.Sub(x) }

// Add returns x + y modulo 2^128.
func (x Int) Add(y Int) Int {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	return Int{lo, x.Hi + y.Hi + carry}
}

// Sub returns x - y modulo 2^128.
func (x Int) Sub(y Int) Int {
	lo, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	return Int{lo, x.Hi - y.Hi - borrow}
}

// Mul returns x * y modulo 2^128.
func (x Int) Mul(y Int) Int {
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	return Int{lo, hi + x.Lo*y.Hi + x.Hi*y.Lo}
}

// Shl returns x << n; counts of 128 and more give 0.
func (x Int) Shl(n uint) Int {
	if n >= 64 {
		return Int{0, x.Lo << (n - 64)}
	}
	return Int{x.Lo << n, x.Hi<<n | x.Lo>>(64-n)}
}

// Shr returns x >> n, copying the sign bit if x is signed.
func (x Int) Shr(n uint, signed bool) Int {
	switch {
	case x.IsNeg(signed):
		return x.Not().Shr(n, false).Not()
	case n >= 64:
		return Int{Lo: x.Hi >> (n - 64)}
	}
	return Int{x.Lo>>n | x.Hi<<(64-n), x.Hi >> n}
}

// QuoRem divides as C does, truncating towards zero. y must not be zero.
func (x Int) QuoRem(y Int, signed bool) (quo, rem Int) {
	quo, rem = x.getMagnitude(signed).quoRemUnsigned(y.getMagnitude(signed))
	if x.IsNeg(signed) != y.IsNeg(signed) {
		quo = quo.Neg()
	}
	if x.IsNeg(signed) {
		rem = rem.Neg()
	}
	return quo, rem
}

func (x Int) quoRemUnsigned(y Int) (quo, rem Int) {
	if y.Hi == 0 {
		lo, r := bits.Div64(x.Hi%y.Lo, x.Lo, y.Lo)
		return Int{lo, x.Hi / y.Lo}, Int{Lo: r}
	}
	for shift := x.BitLen() - y.BitLen(); shift >= 0; shift-- {
		if step := y.Shl(uint(shift)); x.Cmp(step, false) >= 0 {
			x = x.Sub(step)
			quo.Lo |= 1 << shift
		}
	}
	return quo, x
}

func (x Int) getMagnitude(signed bool) Int {
	if x.IsNeg(signed) {
		return x.Neg()
	}
	return x
}

// AddOverflow returns x + y in a type of the given width, which holds both
// operands, and whether the exact sum lies outside that type.
func (x Int) AddOverflow(y Int, width int, signed bool) (Int, bool) {
	r := x.Add(y).Wrap(width, signed)
	return r, (r.Cmp(x, signed) < 0) != y.IsNeg(signed)
}

// SubOverflow is like AddOverflow, for x - y.
func (x Int) SubOverflow(y Int, width int, signed bool) (Int, bool) {
	r := x.Sub(y).Wrap(width, signed)
	return r, (r.Cmp(x, signed) > 0) != y.IsNeg(signed)
}

// MulOverflow is like AddOverflow, for x * y.
func (x Int) MulOverflow(y Int, width int, signed bool) (Int, bool) {
	r := x.Mul(y).Wrap(width, signed)
	if x.IsZero() || y.IsZero() {
		return r, false
	}
	limit := MaxInt(width, signed)
	if x.IsNeg(signed) != y.IsNeg(signed) {
		limit = limit.Add(Int{Lo: 1})
	}
	maxFactor, _ := limit.quoRemUnsigned(y.getMagnitude(signed))
	return r, x.getMagnitude(signed).Cmp(maxFactor, false) > 0
}

// BitLen returns the position of the highest set bit, counting from 1.
func (x Int) BitLen() int {
	if x.Hi != 0 {
		return 64 + bits.Len64(x.Hi)
	}
	return bits.Len64(x.Lo)
}

// TrailingZeros returns the number of zero bits below the lowest set bit.
func (x Int) TrailingZeros() int {
	if x.Lo == 0 {
		return 64 + bits.TrailingZeros64(x.Hi)
	}
	return bits.TrailingZeros64(x.Lo)
}

// OnesCount returns the number of set bits.
func (x Int) OnesCount() int { return bits.OnesCount64(x.Lo) + bits.OnesCount64(x.Hi) }

// Big returns x as an integer of unbounded width.
func (x Int) Big(signed bool) *big.Int {
	magnitude := x.getMagnitude(signed)
	z := new(big.Int).SetUint64(magnitude.Hi)
	z.Lsh(z, 64).Or(z, new(big.Int).SetUint64(magnitude.Lo))
	if x.IsNeg(signed) {
		z.Neg(z)
	}
	return z
}

// FromBig returns z modulo 2^128.
func FromBig(z *big.Int) Int {
	magnitude := new(big.Int).Abs(z)
	x := Int{Lo: magnitude.Uint64()}
	x.Hi = magnitude.Rsh(magnitude, 64).Uint64()
	if z.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// Text returns x in decimal.
func (x Int) Text(signed bool) string {
	switch {
	case x.Hi == 0:
		return strconv.FormatUint(x.Lo, 10)
	case signed && x == FromInt64(x.Int64()):
		return strconv.FormatInt(x.Int64(), 10)
	}
	return x.Big(signed).String()
}
