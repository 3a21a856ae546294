package lex

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"zcc/diag"
	"zcc/source"
)

// This file decodes string literals and character constants: escape sequences,
// encoding conversion and concatenation (translation phases 5 and 6).

// splitPrefix returns the encoding of a literal, and its spelling from the opening
// quote, or from the R of a raw string.
func splitPrefix(spelling string) (Encoding, string) {
	switch spelling[0] {
	case 'L':
		return Wide, spelling[1:]
	case 'U':
		return UTF32, spelling[1:]
	case 'u':
		if spelling[1] == '8' {
			return UTF8, spelling[2:]
		}
		return UTF16, spelling[1:]
	}
	return Plain, spelling
}

// DecodeString appends to dst the concatenation of adjacent string literals, as
// little-endian code units without a terminator (C17 6.4.5p5).
func (c *Context) DecodeString(dst []byte, tokens []Token) ([]byte, Encoding) {
	encoding := Plain
	for _, t := range tokens {
		switch e, _ := splitPrefix(c.Spelling(t)); {
		case encoding == Plain:
			encoding = e
		case e != Plain && e != encoding:
			c.Diags.Report(errMixedEncodings, t.Pos).AddRange(tokens[0].Range()).AddRange(t.Range())
		}
	}
	for _, t := range tokens {
		dst = c.decodeLiteral(dst, t, encoding)
	}
	return dst, encoding
}

// DecodeChar returns the value of a character constant (C17 6.4.4.4).
func (c *Context) DecodeChar(t Token) (int64, Encoding) {
	encoding, _ := splitPrefix(c.Spelling(t))
	size := c.Dialect.getCodeUnitSize(encoding)
	units := c.decodeLiteral(c.charUnits[:0], t, encoding)
	count := len(units) / size
	switch {
	case count == 0:
		c.Diags.Report(errEmptyChar, t.Pos).AddRange(t.Range())
		return 0, encoding
	case count == 1:
	case encoding == UTF8, encoding != Plain && encoding != Wide && c.Dialect.Edition >= C23:
		c.Diags.Report(errCharTooLong, t.Pos).AddRange(t.Range())
	case encoding != Plain || count > 4:
		c.Diags.Report(warnCharTooLong, t.Pos).AddRange(t.Range())
	default:
		c.Diags.Report(warnMultichar, t.Pos).AddRange(t.Range())
	}
	switch last := units[len(units)-size:]; {
	case size == 2:
		return int64(binary.LittleEndian.Uint16(last)), encoding
	case encoding == UTF32:
		return int64(binary.LittleEndian.Uint32(last)), encoding
	case encoding == Wide:
		return int64(int32(binary.LittleEndian.Uint32(last))), encoding
	case encoding == UTF8, count == 1 && c.Dialect.UnsignedChar:
		return int64(last[0]), encoding
	case count == 1:
		return int64(int8(last[0])), encoding
	}
	var value int32
	for _, unit := range units {
		value = value<<8 | int32(unit)
	}
	return int64(value), encoding
}

// A literalDecoder converts the contents of one literal to code units.
type literalDecoder struct {
	ctx      *Context
	token    Token
	text     string // the remaining input, without the closing quote
	unitSize int    // in bytes
	out      []byte
}

func (c *Context) decodeLiteral(dst []byte, t Token, encoding Encoding) []byte {
	_, quoted := splitPrefix(c.Spelling(t))
	d := literalDecoder{ctx: c, token: t, text: quoted[1 : len(quoted)-1], unitSize: c.Dialect.getCodeUnitSize(encoding), out: dst}
	if quoted[0] == 'R' {
		delimiter := strings.IndexByte(d.text, '(')
		d.text = d.text[delimiter+1 : len(d.text)-delimiter]
		d.decodeUnescaped(len(d.text))
	}
	for d.text != "" {
		n := strings.IndexByte(d.text, '\\')
		if n < 0 {
			d.decodeUnescaped(len(d.text))
			break
		}
		d.decodeUnescaped(n)
		d.decodeEscape()
	}
	return d.out
}

// reportError reports m at the current input position if the token's spelling
// is in the source file, and otherwise at the token.
func (d *literalDecoder) reportError(m *diag.Message, args ...any) {
	pos := d.token.Pos
	if d.token.Value == uint32(pos) && d.token.Len != longSpelling {
		pos = d.token.End() - source.Pos(len(d.text)+1)
	}
	d.ctx.Diags.Report(m, pos, args...)
}

// decodeUnescaped consumes n bytes that contain no escape sequence. A narrow
// string copies them unchanged, regardless of the file's encoding.
func (d *literalDecoder) decodeUnescaped(n int) {
	if d.unitSize == 1 {
		d.out = append(d.out, d.text[:n]...)
	} else {
		if !utf8.ValidString(d.text[:n]) {
			d.reportError(errWideNotUTF8)
		}
		for _, r := range d.text[:n] {
			d.appendRune(r)
		}
	}
	d.text = d.text[n:]
}

func (d *literalDecoder) appendCodeUnit(value uint32) {
	for range d.unitSize {
		d.out = append(d.out, byte(value))
		value >>= 8
	}
}

func (d *literalDecoder) appendRune(r rune) {
	switch {
	case d.unitSize == 1:
		d.out = utf8.AppendRune(d.out, r)
	case d.unitSize == 2 && r > 0xffff:
		high, low := utf16.EncodeRune(r)
		d.appendCodeUnit(uint32(high))
		d.appendCodeUnit(uint32(low))
	default:
		d.appendCodeUnit(uint32(r))
	}
}

var simpleEscapes = [256]byte{
	'a': '\a', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v',
	'\\': '\\', '\'': '\'', '"': '"', '?': '?',
}

// decodeEscape consumes the escape sequence at the start of d.text.
func (d *literalDecoder) decodeEscape() {
	end := 2
	switch c := d.text[1]; {
	case simpleEscapes[c] != 0:
		d.appendCodeUnit(uint32(simpleEscapes[c]))
	case getDigitValue(c) < 8:
		end = d.decodeNumericEscape(1, min(4, len(d.text)), 3, "octal")
	case c == 'x':
		if end = d.decodeNumericEscape(2, len(d.text), 4, "hex"); end == 2 {
			d.reportError(errEmptyHexEscape)
		}
	case c == 'u', c == 'U':
		end = d.decodeUCN()
	case c == 'e', c == 'E':
		d.reportError(pedanticEscape, c)
		d.appendCodeUnit(0x1b)
	case c == '(', c == '{', c == '[', c == '%':
		d.reportError(pedanticEscape, c)
		d.appendCodeUnit(uint32(c))
	default:
		_, size := utf8.DecodeRuneInString(d.text[1:])
		d.reportError(warnUnknownEscape, d.text[1:1+size])
		end = 1
	}
	d.text = d.text[end:]
}

// decodeNumericEscape decodes the digits, of digitBits bits each, in
// d.text[start:limit], and returns their end offset.
func (d *literalDecoder) decodeNumericEscape(start, limit, digitBits int, radixName string) int {
	var value uint64
	overflow := false
	i := start
	for ; i < limit && getDigitValue(d.text[i]) < 1<<digitBits; i++ {
		value = value<<digitBits | uint64(getDigitValue(d.text[i]))
		overflow = overflow || value>>(8*d.unitSize) != 0
	}
	if overflow {
		d.reportError(warnEscapeRange, radixName)
	}
	d.appendCodeUnit(uint32(value))
	return i
}

// decodeUCN decodes a universal character name and returns its end offset.
func (d *literalDecoder) decodeUCN() int {
	expected := 2 + getUCNDigitCount(d.text[1])
	var r rune
	end := 2
	for ; end < min(expected, len(d.text)) && getDigitValue(d.text[end]) < 16; end++ {
		r = r<<4 | rune(getDigitValue(d.text[end]))
	}
	switch edition := d.ctx.Dialect.Edition; {
	case end < expected:
		d.reportError(errIncompleteUCN, d.text[:end])
	case !isValidUCN(r) && !(edition >= C23 && uint32(r) < 0xa0):
		d.reportError(errInvalidUCN, d.text[:end])
	case edition < C99:
		d.reportError(warnUCNInC89)
	}
	d.appendRune(r)
	return end
}
