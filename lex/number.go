package lex

import (
	"math/bits"
	"strings"
)

// This file parses integer and floating constants from preprocessing numbers.

// ParseNumber decodes a token of kind Number (C17 6.4.4.1, 6.4.4.2).
func (c *Context) ParseNumber(t Token) NumberValue {
	text := c.Spelling(t)
	if value, ok := parseSmallDecimal(text); ok {
		return NumberValue{Low: value, NumberForm: NumberForm{Kind: Integer, Decimal: value != 0}}
	}
	radix, start := uint(10), 0
	if len(text) > 2 && text[0] == '0' {
		switch {
		case text[1]|0x20 == 'x' && (getDigitValue(text[2]) < 16 || text[2] == '.'):
			radix, start = 16, 2
		case text[1]|0x20 == 'b' && getDigitValue(text[2]) < 2:
			radix, start = 2, 2
		}
	}
	end := skipDigits(text, start, max(radix, 10))
	if end < len(text) && (text[end] == '.' || text[end]|0x20 == getExponentLetter(radix)) {
		return c.parseFloating(t, text, radix, end)
	}
	if radix == 10 && text[0] == '0' {
		radix = 8
	}
	return c.parseInteger(t, text[start:end], text[end:], radix)
}

// parseSmallDecimal is the fast path for short decimal integers without a
// suffix.
func parseSmallDecimal(text string) (value uint64, ok bool) {
	if len(text) > 18 || text[0] == '0' && len(text) > 1 {
		return 0, false
	}
	for i := range len(text) {
		if !isDigit(text[i]) {
			return 0, false
		}
		value = value*10 + uint64(text[i]-'0')
	}
	return value, true
}

func getExponentLetter(radix uint) byte {
	if radix == 16 {
		return 'p'
	}
	return 'e'
}

// skipDigits returns the offset after the digits, and separators between
// digits, at start.
func skipDigits(text string, start int, radix uint) int {
	i := start
	for i < len(text) && (getDigitValue(text[i]) < radix ||
		text[i] == '\'' && i > start && i+1 < len(text) && getDigitValue(text[i+1]) < radix) {
		i++
	}
	return i
}

func (c *Context) parseInteger(t Token, digits, suffix string, radix uint) NumberValue {
	form, ok := parseIntegerSuffix(suffix)
	if !ok {
		c.Diags.Report(errInvalidSuffix, t.Pos, suffix, "integer").AddRange(t.Range())
		return NumberValue{}
	}
	form.Decimal = radix == 10
	n := NumberValue{NumberForm: form}
	overflow := false
	for i := range len(digits) {
		if digits[i] == '\'' {
			continue
		}
		digit := getDigitValue(digits[i])
		if digit >= radix {
			c.Diags.Report(errInvalidDigit, t.Pos, digits[i], getRadixName(radix)).AddRange(t.Range())
			return NumberValue{}
		}
		overflowBits, high := bits.Mul64(n.High, uint64(radix))
		lowCarry, low := bits.Mul64(n.Low, uint64(radix))
		var carry uint64
		n.Low, carry = bits.Add64(low, uint64(digit), 0)
		n.High, carry = bits.Add64(high, lowCarry, carry)
		overflow = overflow || overflowBits|carry != 0
	}
	switch {
	case n.Suffix == SuffixBitInt && overflow:
		c.Diags.Report(errBitIntTooLarge, t.Pos).AddRange(t.Range())
		return NumberValue{}
	case n.Suffix != SuffixBitInt && (overflow || n.High != 0):
		c.Diags.Report(warnIntegerTooLarge, t.Pos).AddRange(t.Range())
		n.High = 0
	}
	if c.Dialect.Pedantic {
		c.checkExtensions(t, n.NumberForm, radix)
	}
	return n
}

func getRadixName(radix uint) string {
	if radix == 2 {
		return "binary"
	}
	return "octal"
}

// checkExtensions reports a number that is an extension in the selected
// standard.
func (c *Context) checkExtensions(t Token, n NumberForm, radix uint) {
	edition := c.Dialect.Edition
	switch {
	case c.InExtension > 0:
	case n.Imaginary:
		c.Diags.Report(pedanticImaginary, t.Pos)
	case radix == 2 && edition < C23:
		c.Diags.Report(pedanticBinary, t.Pos)
	case n.Suffix == SuffixLongLong && edition < C99:
		c.Diags.Report(pedanticLongLong, t.Pos)
	case n.Kind == Floating && radix == 16 && edition < C99:
		c.Diags.Report(pedanticHexFloat, t.Pos)
	case n.Suffix == SuffixBitInt && edition < C23, n.Suffix >= SuffixFloat16:
		c.Diags.Report(pedanticSuffix, t.Pos)
	}
}

func parseIntegerSuffix(s string) (form NumberForm, ok bool) {
	form.Kind = Integer
	for s != "" {
		size := 1
		switch c := s[0] | 0x20; {
		case c == 'u' && !form.Unsigned:
			form.Unsigned = true
		case (c == 'i' || c == 'j') && !form.Imaginary:
			form.Imaginary = true
		case form.Suffix != NoSuffix:
			return form, false
		case strings.HasPrefix(s, "ll"), strings.HasPrefix(s, "LL"):
			form.Suffix, size = SuffixLongLong, 2
		case strings.HasPrefix(s, "wb"), strings.HasPrefix(s, "WB"):
			form.Suffix, size = SuffixBitInt, 2
		case c == 'l':
			form.Suffix = SuffixLong
		default:
			return form, false
		}
		s = s[size:]
	}
	return form, true
}

// parseFloating validates a floating constant whose integer part ends at offset
// end.
func (c *Context) parseFloating(t Token, text string, radix uint, end int) NumberValue {
	if text[end] == '.' {
		end = skipDigits(text, end+1, max(radix, 10))
	}
	errorDetail := ""
	hasExponent := end < len(text) && text[end]|0x20 == getExponentLetter(radix)
	switch {
	case radix == 2:
		errorDetail = "a floating constant cannot be binary"
	case radix == 16 && text[2:end] == ".":
		errorDetail = "no digits in hexadecimal floating constant"
	case radix == 16 && !hasExponent:
		errorDetail = "hexadecimal floating constants require an exponent"
	case hasExponent:
		start := end + 1
		if start < len(text) && (text[start] == '+' || text[start] == '-') {
			start++
		}
		if end = skipDigits(text, start, 10); end == start {
			errorDetail = "exponent has no digits"
		}
	}
	form, ok := parseFloatingSuffix(text[end:])
	switch {
	case errorDetail != "":
		c.Diags.Report(errMalformedFloat, t.Pos, errorDetail).AddRange(t.Range())
	case !ok && isDecimalFloatSuffix(text[end:]):
		c.Diags.Report(errDecimalFloat, t.Pos).AddRange(t.Range())
	case !ok:
		c.Diags.Report(errInvalidSuffix, t.Pos, text[end:], "floating").AddRange(t.Range())
	default:
		form.Decimal = radix == 10
		if c.Dialect.Pedantic {
			c.checkExtensions(t, form, radix)
		}
		return NumberValue{Digits: strings.ReplaceAll(text[:end], "'", ""), NumberForm: form}
	}
	return NumberValue{}
}

func isDecimalFloatSuffix(s string) bool {
	return strings.EqualFold(s, "df") || strings.EqualFold(s, "dd") || strings.EqualFold(s, "dl")
}

func parseFloatingSuffix(s string) (form NumberForm, ok bool) {
	form.Kind = Floating
	if s != "" && strings.IndexByte("iIjJ", s[0]) >= 0 {
		form.Imaginary, s = true, s[1:]
	} else if s != "" && strings.IndexByte("iIjJ", s[len(s)-1]) >= 0 {
		form.Imaginary, s = true, s[:len(s)-1]
	}
	switch s {
	case "", "d", "D":
	case "f", "F":
		form.Suffix = SuffixFloat
	case "l", "L":
		form.Suffix = SuffixLong
	case "w", "W":
		form.Suffix = SuffixFloat80
	case "f16", "F16":
		form.Suffix = SuffixFloat16
	case "f32", "F32":
		form.Suffix = SuffixFloat32
	case "f64", "F64":
		form.Suffix = SuffixFloat64
	case "f128", "F128", "q", "Q":
		form.Suffix = SuffixFloat128
	case "f32x", "F32x":
		form.Suffix = SuffixFloat32x
	case "f64x", "F64x":
		form.Suffix = SuffixFloat64x
	default:
		return form, false
	}
	return form, true
}
