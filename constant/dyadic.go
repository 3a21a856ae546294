package constant

import "math/big"

// A dyadic is the dyadic rational mantissa × 2^exponent. Formats that the host
// lacks are computed exactly in this form and rounded once.
type dyadic struct {
	mantissa *big.Int
	exponent int
}

// workingBits holds any format's significand, a round bit and a sticky bit.
const workingBits = 120

// toDyadic returns the exact value of a finite x.
func (x Float) toDyadic() dyadic {
	significand, exponent := x.unpackMagnitude()
	if x.SignBit() {
		significand = significand.Neg()
	}
	return dyadic{significand.Big(true), exponent}
}

func (x dyadic) negate() dyadic { return dyadic{new(big.Int).Neg(x.mantissa), x.exponent} }

func (x dyadic) add(y dyadic) dyadic {
	if x.exponent < y.exponent {
		x, y = y, x
	}
	sum := new(big.Int).Lsh(x.mantissa, uint(x.exponent-y.exponent))
	return dyadic{sum.Add(sum, y.mantissa), y.exponent}
}

func (x dyadic) multiply(y dyadic) dyadic {
	return dyadic{new(big.Int).Mul(x.mantissa, y.mantissa), x.exponent + y.exponent}
}

// divide returns the value of format f nearest to x / y.
func (x dyadic) divide(y dyadic, f Format) Float {
	shift := max(0, workingBits+y.mantissa.BitLen()-x.mantissa.BitLen())
	quo := new(big.Int).Lsh(x.mantissa, uint(shift))
	_, rem := quo.QuoRem(quo, y.mantissa, new(big.Int))
	quo.Lsh(quo, 1)
	if rem.Sign() != 0 {
		quo.Add(quo, big.NewInt(int64(quo.Sign())))
	}
	return dyadic{quo, x.exponent - y.exponent - shift - 1}.roundToFormat(f)
}

// roundToFormat returns the value of format f nearest to x.
func (x dyadic) roundToFormat(f Format) Float {
	magnitude := new(big.Int).Abs(x.mantissa)
	droppedBits := uint(max(0, magnitude.BitLen()-workingBits))
	inexact := magnitude.TrailingZeroBits() < droppedBits
	significand := FromBig(magnitude.Rsh(magnitude, droppedBits)).Or(FromBool(inexact))
	return f.roundToNearest(x.mantissa.Sign() < 0, significand, x.exponent+int(droppedBits))
}
