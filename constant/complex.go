package constant

// This file implements complex multiplication and division, with the infinity
// and NaN rules of C17 Annex G.

// A Complex is a complex floating value. Both parts have the same format.
type Complex struct{ Re, Im Float }

// Convert returns the value of format f nearest to x.
func (x Complex) Convert(f Format) Complex { return Complex{x.Re.Convert(f), x.Im.Convert(f)} }

// IsZero reports whether both parts are zero.
func (x Complex) IsZero() bool { return x.Re.IsZero() && x.Im.IsZero() }

// Conj returns the conjugate of x.
func (x Complex) Conj() Complex { return Complex{x.Re, x.Im.Neg()} }

// Mul returns x * y, with each part rounded once.
func (x Complex) Mul(y Complex) Complex {
	naive := x.mulNaive(y)
	switch {
	case x.isFinite() && y.isFinite():
		re, im := x.mulExact(y)
		f := x.Re.format
		return Complex{re.roundToFormat(f), im.roundToFormat(f)}.copyZeroSigns(naive)
	case naive.isNaN() && (x.isInf() || y.isInf()):
		// An infinite factor gives an infinite product (C17 G.5.1p4).
		return x.boxInfinities().mulNaive(y.boxInfinities()).mulScalar(x.Re.format.Inf())
	}
	return naive
}

// Quo returns x / y, with each part rounded once. Zeros and infinities follow
// C17 G.5.1p4.
func (x Complex) Quo(y Complex) Complex {
	f := x.Re.format
	switch {
	case y.IsZero():
		return x.mulScalar(f.Inf().CopySign(y.Re))
	case x.isFinite() && y.isFinite():
		re, im := x.mulExact(y.Conj())
		norm, _ := y.mulExact(y.Conj())
		return Complex{re.divide(norm, f), im.divide(norm, f)}.copyZeroSigns(x.mulNaive(y.Conj()))
	case x.isInf() && y.isFinite():
		return x.boxInfinities().mulNaive(y.Conj()).mulScalar(f.Inf())
	case x.isFinite() && y.isInf():
		return x.mulNaive(y.boxInfinities().Conj()).mulScalar(f.Zero())
	}
	return Complex{f.NaN(Int{}, false), f.NaN(Int{}, false)}
}

func (x Complex) isFinite() bool { return x.Re.IsFinite() && x.Im.IsFinite() }
func (x Complex) isInf() bool    { return x.Re.IsInf() || x.Im.IsInf() }
func (x Complex) isNaN() bool    { return x.Re.IsNaN() && x.Im.IsNaN() }

func (x Complex) mulScalar(by Float) Complex { return Complex{x.Re.Mul(by), x.Im.Mul(by)} }

func (x Complex) mulNaive(y Complex) Complex {
	return Complex{x.Re.Mul(y.Re).Sub(x.Im.Mul(y.Im)), x.Re.Mul(y.Im).Add(x.Im.Mul(y.Re))}
}

func (x Complex) mulExact(y Complex) (re, im dyadic) {
	a, b, c, d := x.Re.toDyadic(), x.Im.toDyadic(), y.Re.toDyadic(), y.Im.toDyadic()
	return a.multiply(c).add(b.multiply(d).negate()), a.multiply(d).add(b.multiply(c))
}

// copyZeroSigns restores the signs of zero parts, which exact arithmetic loses.
func (x Complex) copyZeroSigns(naive Complex) Complex {
	if x.Re.IsZero() && naive.Re.IsZero() {
		x.Re = naive.Re
	}
	if x.Im.IsZero() && naive.Im.IsZero() {
		x.Im = naive.Im
	}
	return x
}

// boxInfinities maps an infinite value to parts of ±1 and ±0, and NaN parts to
// zero (C17 G.5.1).
func (x Complex) boxInfinities() Complex {
	boxPart := func(p Float) Float {
		if x.isInf() || p.IsNaN() {
			return p.format.FromInt(FromBool(p.IsInf()), false).CopySign(p)
		}
		return p
	}
	return Complex{boxPart(x.Re), boxPart(x.Im)}
}
