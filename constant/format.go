package constant

// A Format is a binary floating-point format.
type Format uint8

// The formats, by increasing precision.
const (
	Binary16  Format = iota // _Float16
	Binary32                // float
	Binary64                // double
	Extended                // long double: the x87's 80 bits
	Binary128               // _Float128
)

var formats = [...]struct {
	precision    int // significand bits, the leading one included
	fieldBits    int // significand bits stored: only the x87 stores the leading one
	exponentBits int
}{
	Binary16:  {11, 10, 5},
	Binary32:  {24, 23, 8},
	Binary64:  {53, 52, 11},
	Extended:  {64, 64, 15},
	Binary128: {113, 112, 15},
}

// Precision returns the number of bits in the significand.
func (f Format) Precision() int { return formats[f].precision }

// Width returns the number of bits in the encoding.
func (f Format) Width() int { return formats[f].fieldBits + formats[f].exponentBits + 1 }

func (f Format) getMaxBiasedExponent() int { return 1<<formats[f].exponentBits - 1 }

// getMinExponent is the binary exponent of the least subnormal value.
func (f Format) getMinExponent() int { return 2 - f.getMaxBiasedExponent()/2 - f.Precision() }

func (f Format) getLeadingBitMask() Int { return makeBitMask(f.Precision() - 1) }
func (f Format) getQuietBitMask() Int   { return makeBitMask(f.Precision() - 2) }

func makeBitMask(n int) Int { return Int{Lo: 1}.Shl(uint(n)) }

// packFields encodes a value whose significand includes its leading one.
func (f Format) packFields(negative bool, biasedExponent int, significand Int) Float {
	field := formats[f].fieldBits
	bits := significand.Wrap(field, false).Or(Int{Lo: uint64(biasedExponent)}.Shl(uint(field)))
	return Float{bits, f}.replaceSign(negative)
}

// Zero returns +0.
func (f Format) Zero() Float { return Float{format: f} }

// Inf returns positive infinity.
func (f Format) Inf() Float {
	return f.packFields(false, f.getMaxBiasedExponent(), f.getLeadingBitMask())
}

// Max returns the greatest finite value.
func (f Format) Max() Float { return f.packFields(false, f.getMaxBiasedExponent()-1, Int{}.Not()) }

// MinNormal returns the least positive normal value.
func (f Format) MinNormal() Float { return f.packFields(false, 1, f.getLeadingBitMask()) }

// NaN returns a NaN that carries the low bits of payload. As in gcc, a
// signaling NaN with a zero payload gets the highest payload bit, since it
// would otherwise encode an infinity.
func (f Format) NaN(payload Int, signaling bool) Float {
	payload = payload.Wrap(f.Precision()-2, false)
	switch {
	case !signaling:
		payload = payload.Or(f.getQuietBitMask())
	case payload.IsZero():
		payload = makeBitMask(f.Precision() - 3)
	}
	return f.packFields(false, f.getMaxBiasedExponent(), payload.Or(f.getLeadingBitMask()))
}

// FromBits returns the value with the given encoding.
func (f Format) FromBits(bits Int) Float { return Float{bits.Wrap(f.Width(), false), f} }

// FromInt returns the value nearest to x.
func (f Format) FromInt(x Int, signed bool) Float {
	return f.roundToNearest(x.IsNeg(signed), x.getMagnitude(signed), 0)
}

// roundToNearest returns the value nearest to significand × 2^exponent, ties to even.
func (f Format) roundToNearest(negative bool, significand Int, exponent int) Float {
	if significand.IsZero() {
		return f.Zero().replaceSign(negative)
	}
	droppedBits := max(significand.BitLen()-f.Precision(), f.getMinExponent()-exponent)
	if droppedBits <= 0 {
		significand = significand.Shl(uint(-droppedBits))
	} else {
		roundBit := significand.Shr(uint(droppedBits-1), false).Lo&1 != 0
		stickyBit := significand.TrailingZeros() < droppedBits-1
		significand = significand.Shr(uint(droppedBits), false)
		if roundBit && (stickyBit || significand.Lo&1 != 0) {
			significand = significand.Add(Int{Lo: 1})
		}
	}
	biased := exponent + droppedBits - f.getMinExponent() + 1
	switch length := significand.BitLen(); {
	case length < f.Precision():
		biased = 0
	case length > f.Precision():
		significand = f.getLeadingBitMask()
		biased++
	}
	if biased >= f.getMaxBiasedExponent() {
		return f.Inf().replaceSign(negative)
	}
	return f.packFields(negative, biased, significand)
}
