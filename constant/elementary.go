package constant

import "math/big"

// This file folds elementary functions by argument reduction and Taylor series
// in multiple precision.

// The elementary functions are computed with seriesBits of precision, far more
// than any format has. Rounding to accurateBits first removes the accumulated
// error, so that an exact result such as pow(2, 3) stays exact.
const (
	seriesBits   = 512
	accurateBits = 256
	// Beyond 2^±maxScale, argument reduction or cancellation could corrupt the
	// first accurateBits bits.
	maxScale = 64
	// e^maxPower exceeds the range of every format.
	maxPower = 12000
)

// EvaluateElementary returns the correctly rounded value of the function of <math.h> that has the given name,
// at x or, if it takes two arguments, at x and y. It reports false for other functions, for a result
// that is not finite, and for extreme arguments.
func EvaluateElementary(name string, x, y Float) (Float, bool) {
	if !x.IsFinite() || !y.IsFinite() {
		return x, false
	}
	a, b := x.toBigFloat(), y.toBigFloat()
	z := evaluateOnPositive(name, a, b)
	if scale := a.MantExp(nil); z == nil && -maxScale < scale && scale < maxScale {
		z = evaluateOnBounded(name, a, b)
	}
	if z == nil {
		return x, false
	}
	if z.Sign() == 0 {
		return x.format.Zero().CopySign(x), true
	}
	exponent := z.SetPrec(accurateBits).MantExp(z) - accurateBits
	mantissa, _ := z.SetMantExp(z, accurateBits).Int(nil)
	result := dyadic{mantissa, exponent}.roundToFormat(x.format)
	return result, result.IsFinite()
}

// evaluateOnPositive evaluates the functions that accept a positive x of any
// magnitude. Otherwise it returns nil.
func evaluateOnPositive(name string, x, y *big.Float) *big.Float {
	if x.Sign() <= 0 {
		return nil
	}
	switch name {
	case "sqrt":
		return computeBigSqrt(x)
	case "cbrt":
		return computeExp(divideBig(computeLog(x), newBigFloat(3)))
	case "log":
		return computeLog(x)
	case "log2":
		return divideBig(computeLog(x), computeLog(newBigFloat(2)))
	case "log10":
		return divideBig(computeLog(x), computeLog(newBigFloat(10)))
	case "pow":
		return computeExp(multiplyBig(y, computeLog(x)))
	}
	return nil
}

// evaluateOnBounded evaluates the functions that need the exponent of x within
// ±maxScale. Otherwise it returns nil.
func evaluateOnBounded(name string, x, y *big.Float) *big.Float {
	one := newBigFloat(1)
	switch name {
	case "sqrt", "cbrt":
		if x.Sign() == 0 {
			return x
		}
	case "exp":
		return computeExp(x)
	case "exp2":
		return computeExp(multiplyBig(x, computeLog(newBigFloat(2))))
	case "exp10":
		return computeExp(multiplyBig(x, computeLog(newBigFloat(10))))
	case "ldexp", "scalbn":
		if n, _ := y.Int64(); -2*maxPower < n && n < 2*maxPower {
			return x.SetMantExp(x, int(n))
		}
	case "hypot":
		if x.Sign() != 0 || y.Sign() != 0 {
			return computeBigSqrt(addBig(multiplyBig(x, x), multiplyBig(y, y)))
		}
	case "sin":
		return computeSin(x)
	case "cos":
		return computeCos(x)
	case "tan":
		return divideBig(computeSin(x), computeCos(x))
	case "atan":
		return computeAtan(x)
	case "atan2":
		if x.Sign() != 0 || y.Sign() > 0 {
			return computeAtan2(x, y)
		}
	case "asin", "acos":
		rest := subtractBig(one, multiplyBig(x, x))
		switch {
		case rest.Sign() < 0:
		case name == "asin":
			return computeAtan2(x, computeBigSqrt(rest))
		default:
			return computeAtan2(computeBigSqrt(rest), x)
		}
	}
	return nil
}

func (x Float) toBigFloat() *big.Float {
	d := x.toDyadic()
	z := newBigFloat(0).SetInt(d.mantissa)
	return z.SetMantExp(z, d.exponent)
}

func newBigFloat(n int64) *big.Float         { return new(big.Float).SetPrec(seriesBits).SetInt64(n) }
func addBig(x, y *big.Float) *big.Float      { return newBigFloat(0).Add(x, y) }
func subtractBig(x, y *big.Float) *big.Float { return newBigFloat(0).Sub(x, y) }
func multiplyBig(x, y *big.Float) *big.Float { return newBigFloat(0).Mul(x, y) }
func divideBig(x, y *big.Float) *big.Float   { return newBigFloat(0).Quo(x, y) }
func computeBigSqrt(x *big.Float) *big.Float { return newBigFloat(0).Sqrt(x) }

// sumSeries sums a series until its terms are negligible. Term n is the
// previous term times factor(n).
func sumSeries(first *big.Float, factor func(n int64) *big.Float) *big.Float {
	total, term := first, first
	for n := int64(1); term.Sign() != 0 && term.MantExp(nil) > first.MantExp(nil)-seriesBits; n++ {
		term = multiplyBig(term, factor(n))
		total = addBig(total, term)
	}
	return total
}

// sumOddPowers returns x + x·step/3 + x·step²/5 + ..., which is atanh(x) if
// step is x², and atan(x) if it is -x².
func sumOddPowers(x, step *big.Float) *big.Float {
	return sumSeries(x, func(n int64) *big.Float { return divideBig(multiplyBig(step, newBigFloat(2*n-1)), newBigFloat(2*n+1)) })
}

// computeExp returns e^x, or nil if |x| exceeds maxPower.
func computeExp(x *big.Float) *big.Float {
	if n, _ := x.Int64(); n < -maxPower || n > maxPower {
		return nil
	}
	const squarings = 24
	reduced := divideBig(x, newBigFloat(1<<squarings))
	z := sumSeries(newBigFloat(1), func(n int64) *big.Float { return divideBig(reduced, newBigFloat(n)) })
	for range squarings {
		z = multiplyBig(z, z)
	}
	return z
}

func computeLog(x *big.Float) *big.Float {
	const roots = 20
	for range roots {
		x = computeBigSqrt(x)
	}
	t := divideBig(subtractBig(x, newBigFloat(1)), addBig(x, newBigFloat(1)))
	return multiplyBig(sumOddPowers(t, multiplyBig(t, t)), newBigFloat(2<<roots))
}

func computeAtan(x *big.Float) *big.Float {
	const halvings = 8
	for range halvings {
		x = divideBig(x, addBig(newBigFloat(1), computeBigSqrt(addBig(newBigFloat(1), multiplyBig(x, x)))))
	}
	return multiplyBig(sumOddPowers(x, multiplyBig(x, subtractBig(newBigFloat(0), x))), newBigFloat(1<<halvings))
}

// multiplyQuarterPi returns n·π/4.
func multiplyQuarterPi(n int) *big.Float {
	return multiplyBig(computeAtan(newBigFloat(1)), newBigFloat(int64(n)))
}

// computeAtan2 returns the angle of (x, y), which must not be the origin.
func computeAtan2(y, x *big.Float) *big.Float {
	sign := 1
	if y.Sign() < 0 {
		sign = -1
	}
	switch x.Sign() {
	case 0:
		return multiplyQuarterPi(2 * sign)
	case -1:
		return addBig(computeAtan(divideBig(y, x)), multiplyQuarterPi(4*sign))
	}
	return computeAtan(divideBig(y, x))
}

func computeSin(x *big.Float) *big.Float {
	twoPi := multiplyQuarterPi(8)
	periods, _ := divideBig(x, twoPi).Int(nil)
	x = subtractBig(x, multiplyBig(twoPi, newBigFloat(0).SetInt(periods)))
	square := multiplyBig(x, x)
	return sumSeries(x, func(n int64) *big.Float { return divideBig(square, newBigFloat(-2*n*(2*n+1))) })
}

func computeCos(x *big.Float) *big.Float { return computeSin(addBig(x, multiplyQuarterPi(2))) }
