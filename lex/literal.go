package lex

// NumberKind classifies a preprocessing number.
type NumberKind uint8

const (
	InvalidNumber NumberKind = iota // already reported
	Integer
	Floating
)

// Suffix is the part of a number's suffix that selects its size.
type Suffix uint8

const (
	NoSuffix       Suffix = iota
	SuffixLong            // l: long, or long double
	SuffixLongLong        // ll
	SuffixBitInt          // wb
	SuffixFloat           // f
	SuffixFloat16         // f16
	SuffixFloat32         // f32
	SuffixFloat64         // f64
	SuffixFloat128        // f128, or GNU's q
	SuffixFloat32x        // f32x
	SuffixFloat64x        // f64x
	SuffixFloat80         // GNU's w
)

// NumberValue is a decoded integer or floating constant.
type NumberValue struct {
	Low, High uint64 // an integer's value; High is 0 without SuffixBitInt
	Digits    string // a floating constant without suffix or separators: "1.5e3", "0x1p-2"
	NumberForm
}

// NumberForm holds the properties that determine a number's type.
type NumberForm struct {
	Kind      NumberKind
	Suffix    Suffix
	Decimal   bool // not octal, hexadecimal or binary
	Unsigned  bool
	Imaginary bool
}

// Encoding is the prefix of a character constant or string literal.
type Encoding uint8

const (
	Plain Encoding = iota
	UTF8           // u8
	UTF16          // u
	UTF32          // U
	Wide           // L
)

// getCodeUnitSize returns the size in bytes of a code unit in encoding e.
func (d *Dialect) getCodeUnitSize(e Encoding) int {
	switch {
	case e == Plain, e == UTF8:
		return 1
	case e == UTF16, e == Wide && d.ShortWchar:
		return 2
	}
	return 4
}
