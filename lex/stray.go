package lex

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// ReportStray reports a token of kind Other that remains after preprocessing.
// For error recovery, it returns the punctuator that the token resembles, or
// EOF.
func (c *Context) ReportStray(t Token) Kind {
	text := c.Spelling(t)
	if i := strings.IndexAny(text, `"'`); i >= 0 {
		c.Diags.Report(errUnterminatedQuote, t.Pos, text[i]).AddRange(t.Range())
		return EOF
	}
	r, size := utf8.DecodeRuneInString(text)
	switch description, ascii := lookupHomoglyph(r); {
	case r == utf8.RuneError && size == 1:
		c.Diags.Report(errStrayByte, t.Pos, text[0])
	case description != "":
		c.Diags.Report(errHomoglyph, t.Pos, description, r, ascii).AddFixIt(t.Range(), string(ascii))
		return punctuators[ascii]
	case r == '\ufeff':
		c.Diags.Report(errStrayByteOrderMark, t.Pos).AddFixIt(t.Range(), "")
	case r < utf8.RuneSelf && unicode.IsGraphic(r):
		c.Diags.Report(errStray, t.Pos, text)
	default:
		c.Diags.Report(errStrayRune, t.Pos, r)
	}
	return EOF
}

// lookupHomoglyph describes a character that word processors, web pages and
// input methods substitute for an ASCII one, and returns that ASCII character.
func lookupHomoglyph(r rune) (description string, ascii rune) {
	switch {
	case r == '“', r == '”', r == '„':
		return "smart quote", '"'
	case r == '‘', r == '’', r == '‚':
		return "smart quote", '\''
	case '！' <= r && r <= '～':
		return "full-width punctuation", r - '！' + '!'
	case r == '。':
		return "full-width punctuation", '.'
	case r == '、':
		return "full-width punctuation", ','
	case r == '【':
		return "full-width punctuation", '['
	case r == '】':
		return "full-width punctuation", ']'
	case '\u2010' <= r && r <= '\u2015', r == '\u2212':
		return "typographic dash", '-'
	case r == '×':
		return "multiplication sign", '*'
	case r >= utf8.RuneSelf && unicode.IsSpace(r):
		return "non-ASCII space", ' '
	}
	return "", 0
}
