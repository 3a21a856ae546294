package lex

import "unicode"

// This file holds the character classification tables and predicates.

// loadUint64 returns the first eight bytes of s as a little-endian word, in one load.
func loadUint64(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

const (
	lowBits  = 0x0101010101010101
	highBits = 0x80 * lowBits
)

// findIdentifierEnd uses SWAR (SIMD within a register) to set the high bit of
// the first byte of w that is not an ASCII letter, digit or underscore, and of
// no earlier byte. Adding 0x80-n to a byte sets its high bit if it is at least
// n; only a non-ASCII byte can carry into the next.
func findIdentifierEnd(w uint64) uint64 {
	lower := w | 0x20*lowBits
	letter := (lower + (0x80-'a')*lowBits) &^ (lower + (0x7f-'z')*lowBits)
	digit := (w + (0x80-'0')*lowBits) &^ (w + (0x7f-'9')*lowBits)
	notUnderscore := (w ^ '_'*lowBits) + 0x7f*lowBits
	return (notUnderscore&^(letter|digit) | w) & highBits
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 || c == '_' }

// isBlank reports whether c is whitespace other than a newline. It includes the
// carriage return, so CRLF needs no special handling.
func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v' }

// getDigitValue returns the value of the hexadecimal digit c, or 16 if c is not
// one.
func getDigitValue(c byte) uint {
	switch {
	case isDigit(c):
		return uint(c - '0')
	case c|0x20-'a' < 6:
		return uint(c|0x20-'a') + 10
	}
	return 16
}

// punctuators maps each one-character punctuator to its kind.
var punctuators = [256]Kind{
	'(': LParen, ')': RParen, '[': LBracket, ']': RBracket, '{': LBrace, '}': RBrace,
	',': Comma, ';': Semicolon, '~': Tilde, '?': Question, ':': Colon, '.': Dot,
	'!': Not, '*': Star, '/': Slash, '%': Percent, '+': Plus, '-': Minus, '<': Less,
	'>': Greater, '&': Amp, '^': Caret, '|': Pipe, '=': Assign, '#': Hash,
}

var (
	withEqualsSuffix = [256]Kind{
		Not: NotEq, Star: StarAssign, Slash: SlashAssign, Percent: PercentAssign,
		Plus: PlusAssign, Minus: MinusAssign, Shl: ShlAssign, Shr: ShrAssign, Less: LessEq,
		Greater: GreaterEq, Amp: AmpAssign, Caret: CaretAssign, Pipe: PipeAssign, Assign: Eq,
	}
	doubledPunctuators = [256]Kind{
		Plus: Inc, Minus: Dec, Less: Shl, Greater: Shr, Amp: AndAnd, Pipe: OrOr, Hash: HashHash,
	}
)

// extendPunctuator returns the punctuator that k followed by c forms in every
// dialect, or EOF.
func extendPunctuator(k Kind, c byte) Kind {
	switch {
	case c == '=':
		return withEqualsSuffix[k]
	case punctuators[c] == k:
		return doubledPunctuators[k]
	case k == Minus && c == '>':
		return Arrow
	}
	return EOF
}

// trigraphs maps c to the replacement of the trigraph ??c.
var trigraphs = [256]byte{
	'=': '#', '(': '[', '/': '\\', ')': ']', '\'': '^', '<': '{', '!': '|', '>': '}', '-': '~',
}

// identifierRuneRanges are the characters below U+10000 that C17 D.1 allows in
// identifiers, except the byte-order mark and full-width punctuation, which are
// always typing errors and which C23 forbids.
var identifierRuneRanges = [...][2]rune{
	{0xa8, 0xa8}, {0xaa, 0xaa}, {0xad, 0xad}, {0xaf, 0xaf}, {0xb2, 0xb5}, {0xb7, 0xba},
	{0xbc, 0xbe}, {0xc0, 0xd6}, {0xd8, 0xf6}, {0xf8, 0x167f}, {0x1681, 0x180d},
	{0x180f, 0x1fff}, {0x200b, 0x200d}, {0x202a, 0x202e}, {0x203f, 0x2040}, {0x2054, 0x2054},
	{0x2060, 0x218f}, {0x2460, 0x24ff}, {0x2776, 0x2793}, {0x2c00, 0x2dff}, {0x2e80, 0x2fff},
	{0x3004, 0x3007}, {0x3021, 0x302f}, {0x3031, 0xd7ff}, {0xf900, 0xfd3d}, {0xfd40, 0xfdcf},
	{0xfdf0, 0xfe44}, {0xfe47, 0xfefe}, {0xff10, 0xff19}, {0xff21, 0xff3a}, {0xff3f, 0xff3f},
	{0xff41, 0xff5a}, {0xff65, 0xfffc},
}

// isIdentifierRune reports whether the non-ASCII character r is valid in an
// identifier.
func isIdentifierRune(r rune) bool {
	if r > 0xffff {
		return r < 0xf0000 && r&0xffff <= 0xfffd
	}
	for _, span := range &identifierRuneRanges {
		if r <= span[1] {
			return r >= span[0]
		}
	}
	return false
}

// isCombining reports whether r is a combining character, which cannot start an
// identifier (C17 D.2).
func isCombining(r rune) bool {
	return 0x300 <= r && r <= 0x36f || 0x1dc0 <= r && r <= 0x1dff ||
		0x20d0 <= r && r <= 0x20ff || 0xfe20 <= r && r <= 0xfe2f
}

// isValidUCN reports whether a universal character name may designate r (C17
// 6.4.3p2).
func isValidUCN(r rune) bool {
	return (r >= 0xa0 || r == '$' || r == '@' || r == '`') && (r < 0xd800 || r > 0xdfff) && r <= unicode.MaxRune
}
