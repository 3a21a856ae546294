package constant

import (
	"errors"
	"math/big"
	"strconv"
	"strings"
)

// This file implements correctly rounded conversion between floating-point
// values and decimal or hexadecimal text.

// The errors of Format.Parse.
var (
	ErrSyntax    = errors.New("malformed floating constant")
	ErrOverflow  = errors.New("floating constant exceeds the range of its type")
	ErrUnderflow = errors.New("floating constant truncated to zero")
)

// Parse returns the value nearest to a decimal or hexadecimal floating constant
// of C, given without suffix or digit separators. With ErrOverflow the value is
// an infinity, and with ErrUnderflow zero.
func (f Format) Parse(text string) (Float, error) {
	if f == Binary32 || f == Binary64 {
		v, err := strconv.ParseFloat(text, f.Width())
		switch {
		case err != nil || v == 0 && text != "0.0":
			// The slow path distinguishes the errors.
		case f == Binary32:
			return fromFloat32(float32(v)), nil
		default:
			return FromFloat64(v), nil
		}
	}
	mantissa, exponent, hex, ok := splitLiteral(strings.ToLower(text))
	if !ok {
		return f.Zero(), ErrSyntax
	}
	if mantissa.Sign() == 0 {
		return f.Zero(), nil
	}
	var x Float
	if hex {
		x = dyadic{mantissa, exponent}.roundToFormat(f)
	} else {
		x = f.scaleByTen(mantissa, exponent)
	}
	switch {
	case x.IsInf():
		return x, ErrOverflow
	case x.IsZero():
		return x, ErrUnderflow
	}
	return x, nil
}

// splitLiteral returns the digits of a constant as an integer, and the power
// that scales them: of two for a hexadecimal constant, else of ten.
func splitLiteral(text string) (mantissa *big.Int, exponent int, hex, ok bool) {
	base, marker, perDigit := 10, "e", 1
	if text, hex = strings.CutPrefix(text, "0x"); hex {
		base, marker, perDigit = 16, "p", 4
	}
	digits, power, hasPower := strings.Cut(text, marker)
	if hasPower {
		// An out-of-range exponent saturates, which does not change the result.
		n, err := strconv.ParseInt(power, 10, 32)
		if errors.Is(err, strconv.ErrSyntax) {
			return nil, 0, hex, false
		}
		exponent = int(n)
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	mantissa, ok = new(big.Int).SetString(whole+fraction, base)
	return mantissa, exponent - perDigit*len(fraction), hex, ok && (hasPower || !hex)
}

// scaleByTen returns the value nearest to mantissa × 10^exponent.
func (f Format) scaleByTen(mantissa *big.Int, exponent int) Float {
	const maxDecimalExponent = 5000
	exponent = min(max(exponent, -maxDecimalExponent-mantissa.BitLen()), maxDecimalExponent)
	power := big.NewInt(int64(max(exponent, -exponent)))
	scale := dyadic{mantissa: power.Exp(big.NewInt(10), power, nil)}
	if exponent < 0 {
		return dyadic{mantissa: mantissa}.divide(scale, f)
	}
	return dyadic{mantissa: mantissa}.multiply(scale).roundToFormat(f)
}

// String returns the shortest decimal that identifies x within its precision.
func (x Float) String() string {
	sign := ""
	if x.SignBit() {
		sign = "-"
	}
	switch {
	case x.IsNaN():
		return sign + "nan"
	case x.IsInf():
		return sign + "inf"
	case x.format == Binary32 || x.format == Binary64:
		return strconv.FormatFloat(x.Float64(), 'g', -1, x.format.Width())
	}
	value := x.Abs().toDyadic()
	z := new(big.Float).SetPrec(uint(x.format.Precision())).SetInt(value.mantissa)
	return sign + z.SetMantExp(z, value.exponent).Text('g', -1)
}
