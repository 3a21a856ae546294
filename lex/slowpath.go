package lex

import (
	"strings"
	"unicode/utf8"

	"zcc/diag"
	"zcc/source"
)

// This file is the lexer's slow path: a character-at-a-time, maximal-munch
// scanner that handles line splices, trigraphs, digraphs, encoding prefixes and
// universal character names.

// peekChar returns the character at offset i after trigraph replacement and
// line splicing, and the offset that follows it. At or past the end of the file
// it returns a newline.
func (l *Lexer) peekChar(i int) (c byte, next int) {
	for i < len(l.text) {
		c, next = l.peekPhysicalChar(i)
		if c != '\\' {
			return c, next
		}
		if i = l.skipSplice(next); i < 0 {
			return c, next
		}
	}
	return '\n', i
}

// peekPhysicalChar is peekChar without line splicing.
func (l *Lexer) peekPhysicalChar(i int) (c byte, next int) {
	if c = l.text[i]; c == '?' && l.ctx.Dialect.Trigraphs && l.isTrigraph(i) {
		return trigraphs[l.text[i+2]], i + 3
	}
	return c, i + 1
}

func (l *Lexer) isTrigraph(i int) bool {
	return i+2 < len(l.text) && l.text[i] == '?' && l.text[i+1] == '?' && trigraphs[l.text[i+2]] != 0
}

// skipSplice returns the start of the next line if only whitespace separates
// offset i, which follows a backslash, from the newline. Otherwise it returns
// -1.
func (l *Lexer) skipSplice(i int) int {
	for i < len(l.text) && isBlank(l.text[i]) {
		i++
	}
	if i < len(l.text) && l.text[i] == '\n' {
		return i + 1
	}
	return -1
}

// checkSpelling warns about ignored trigraphs and suspicious line splices in
// l.text[start:end].
func (l *Lexer) checkSpelling(start, end int) {
	for i := start; i < end; i++ {
		switch {
		case l.isTrigraph(i) && !l.ctx.Dialect.Trigraphs:
			l.reportAt(warnTrigraphIgnored, i, l.text[i+2])
		case l.text[i] == '\\':
			next := l.skipSplice(i + 1)
			if next >= 0 && strings.Trim(l.text[i+1:next], "\r\n") != "" {
				l.reportAt(warnSpliceSpace, i)
			}
			if next == len(l.text) {
				l.reportAt(warnSpliceAtEnd, i)
			}
		}
	}
}

// scanSlowPath scans one token of any kind, or skips one comment, line splice
// or whitespace character and returns false.
func (l *Lexer) scanSlowPath() (Token, bool) {
	start := l.offset
	if start == len(l.text) {
		if l.inDirective {
			return Token{Pos: l.Pos(), TokenInfo: TokenInfo{Kind: EndOfLine}}, true
		}
		return Token{Pos: l.Pos()}, true
	}
	c, next := l.peekPhysicalChar(start)
	switch {
	case c == '\\' && l.skipSplice(next) >= 0:
		l.offset = l.skipSplice(next)
		l.checkSpelling(start, l.offset)
		return Token{}, false
	case c == '\n' && l.inDirective:
		return Token{Pos: l.Pos(), TokenInfo: TokenInfo{Kind: EndOfLine}}, true
	case c == '\n':
		l.offset, l.pendingFlags = next, LineStart|SpaceBefore
		return Token{}, false
	case isBlank(c), c == 0:
		if c == 0 && (start == 0 || l.text[start-1] != 0) {
			l.reportAt(warnNullCharacter, start)
		} else if l.inDirective && (c == '\f' || c == '\v') {
			l.reportAt(pedanticDirectiveSpace, start)
		}
		l.offset, l.pendingFlags = next, l.pendingFlags|SpaceBefore
		return Token{}, false
	case c == '/':
		if end := l.skipComment(start); end != start {
			return l.finishComment(start, end)
		}
	}
	l.spelling = append(l.spelling[:0], c)
	l.offset = next
	t := l.scanToken(c, start)
	l.checkSpelling(start, l.offset)
	t.Flags |= l.pendingFlags
	l.pendingFlags = 0
	return t, true
}

// finishComment skips the comment l.text[start:end], or returns it as a token
// if comments are kept.
func (l *Lexer) finishComment(start, end int) (Token, bool) {
	l.offset = end
	if !l.KeepComments || l.inDirective && !l.KeepAllComments {
		l.pendingFlags |= SpaceBefore
		return Token{}, false
	}
	pos := l.base + source.Pos(start)
	t := l.ctx.makeSpelledToken(Comment, pos, pos, end-start)
	t.Flags = l.pendingFlags
	l.pendingFlags &= LineStart // a directive may still follow
	return t, true
}

// scanToken scans the token at start, whose first character, c, is already
// consumed.
func (l *Lexer) scanToken(c byte, start int) Token {
	switch next, _ := l.peekChar(l.offset); {
	case isDigit(c), c == '.' && isDigit(next):
		return l.scanNumber(start)
	case c == '"', c == '\'':
		return l.scanQuoted(c, start)
	case punctuators[c] != EOF:
		return l.scanPunctuator(punctuators[c], start)
	}
	afterFirst := l.offset
	l.offset, l.spelling = start, l.spelling[:0]
	if l.consumeIdentifierChar() {
		return l.scanIdentifier(start)
	}
	l.offset, l.spelling = afterFirst, append(l.spelling, c)
	if _, size := utf8.DecodeRuneInString(l.text[start:]); size > 1 {
		l.spelling = append(l.spelling, l.text[start+1:start+size]...)
		l.offset = start + size
	}
	return l.makeLiteralToken(Other, start)
}

// consumeChar appends the next character to the spelling if it equals c.
func (l *Lexer) consumeChar(c byte) bool {
	actual, next := l.peekChar(l.offset)
	if actual == c {
		l.spelling, l.offset = append(l.spelling, c), next
	}
	return actual == c
}

// consumePair appends the next two characters to the spelling if they equal a
// and b.
func (l *Lexer) consumePair(a, b byte) bool {
	first, next := l.peekChar(l.offset)
	second, _ := l.peekChar(next)
	return first == a && second == b && l.consumeChar(a) && l.consumeChar(b)
}

// consumeIdentifierChar appends the next character to the spelling, as UTF-8,
// if it is valid in an identifier.
func (l *Lexer) consumeIdentifierChar() bool {
	d := &l.ctx.Dialect
	c, next := l.peekChar(l.offset)
	r := rune(c)
	switch {
	case isLetter(c), isDigit(c):
	case c == '$' && !d.Assembler:
	case d.Edition < C99:
		return false
	case c >= utf8.RuneSelf:
		var size int
		if r, size = utf8.DecodeRuneInString(l.text[next-1:]); !isIdentifierRune(r) {
			return false
		}
		next += size - 1
	case c == '\\' && !d.Assembler:
		var ok bool
		if r, next, ok = l.parseUCN(next); !ok {
			return false
		}
		if r != '$' && !isIdentifierRune(r) {
			l.reportAt(errUCNInIdentifier, l.offset, l.text[l.offset:next])
			r = '_'
		}
	default:
		return false
	}
	if len(l.spelling) == 0 && isCombining(r) {
		l.reportAt(errCombiningStartsName, l.offset, r)
	}
	l.spelling, l.offset = utf8.AppendRune(l.spelling, r), next
	return true
}

// parseUCN parses the uXXXX or UXXXXXXXX of a universal character name at
// offset i.
func (l *Lexer) parseUCN(i int) (r rune, next int, ok bool) {
	c, next := l.peekChar(i)
	if c != 'u' && c != 'U' {
		return 0, 0, false
	}
	for range getUCNDigitCount(c) {
		if c, next = l.peekChar(next); getDigitValue(c) > 15 {
			return 0, 0, false
		}
		r = r<<4 | rune(getDigitValue(c))
	}
	return r, next, true
}

func getUCNDigitCount(letter byte) int {
	if letter == 'u' {
		return 4
	}
	return 8
}

func (l *Lexer) scanIdentifier(start int) Token {
	for l.consumeIdentifierChar() {
	}
	if quote, _ := l.peekChar(l.offset); quote == '"' || quote == '\'' {
		d := &l.ctx.Dialect
		prefix, raw := strings.CutSuffix(string(l.spelling), "R")
		switch {
		case raw && quote == '"' && d.isRawPrefix(prefix):
			return l.scanRawString(start)
		case !raw && d.isEncodingPrefix(prefix, quote):
			l.consumeChar(quote)
			return l.scanQuoted(quote, start)
		}
	}
	name := l.ctx.Names.InternBytes(l.spelling)
	return Token{l.base + source.Pos(start), uint32(name), TokenInfo{Kind: Identifier, Len: uint16(min(l.offset-start, longSpelling))}}
}

// isEncodingPrefix reports whether prefix is an encoding prefix for a literal
// delimited by quote.
func (d *Dialect) isEncodingPrefix(prefix string, quote byte) bool {
	unicode := d.Edition >= C11 || d.GNU && d.Edition >= C99
	switch prefix {
	case "u", "U":
		return unicode
	case "u8":
		return d.Edition >= C23 || unicode && quote == '"'
	}
	return prefix == "L"
}

// scanNumber scans a preprocessing number (C17 6.4.8).
func (l *Lexer) scanNumber(start int) Token {
	d := &l.ctx.Dialect
	for {
		last := l.spelling[len(l.spelling)-1] | 0x20
		signed := last == 'e' || last == 'p' && (d.GNU || d.Edition >= C99)
		if l.consumeIdentifierChar() || l.consumeChar('.') || signed && (l.consumeChar('+') || l.consumeChar('-')) {
			continue
		}
		_, next := l.peekChar(l.offset)
		after, _ := l.peekChar(next)
		if d.Edition < C23 || !isDigit(after) && !isLetter(after) || !l.consumePair('\'', after) {
			return l.makeLiteralToken(Number, start)
		}
		if after|0x20 == 'e' || after|0x20 == 'p' {
			// No exponent sign may follow a digit separator and a letter.
			if sign, _ := l.peekChar(l.offset); sign == '+' || sign == '-' {
				return l.makeLiteralToken(Number, start)
			}
		}
	}
}

// scanQuoted scans the rest of a quoted literal. As in gcc, an unterminated
// literal becomes an Other token that extends to the end of the line.
func (l *Lexer) scanQuoted(quote byte, start int) Token {
	for escaped := false; ; {
		c, next := l.peekChar(l.offset)
		if c == '\n' {
			if !l.ctx.Dialect.Assembler && l.inDirective {
				l.reportAt(warnUnterminatedQuote, start, quote)
			}
			return l.makeLiteralToken(Other, start)
		}
		l.spelling, l.offset = append(l.spelling, c), next
		switch {
		case escaped || c != quote:
			escaped = !escaped && c == '\\'
		case quote == '"':
			return l.makeLiteralToken(StringLit, start)
		default:
			return l.makeLiteralToken(CharLit, start)
		}
	}
}

// isRawPrefix reports whether prefix followed by R" starts a GNU raw string
// literal.
func (d *Dialect) isRawPrefix(prefix string) bool {
	return d.GNU && d.Edition >= C99 && !d.Assembler && (prefix == "" || d.isEncodingPrefix(prefix, '"'))
}

// measureRawString returns the length of the delimiter(text)delimiter" at the
// start of rest. If it is malformed, it returns the diagnostic and the number
// of bytes to skip.
func measureRawString(rest string) (n int, problem *diag.Message) {
	const maxDelimiter = 16
	open := strings.IndexAny(rest[:min(len(rest), maxDelimiter+1)], "() \\\t\n")
	if open < 0 || rest[open] != '(' {
		return 0, errRawDelimiter
	}
	closeDelimiter := ")" + rest[:open] + `"`
	if n = strings.Index(rest, closeDelimiter); n < 0 {
		return len(rest), errUnterminatedRaw
	}
	return n + len(closeDelimiter), nil
}

// scanRawString scans a raw string from its opening quote.
func (l *Lexer) scanRawString(start int) Token {
	l.consumeChar('"')
	rest := l.text[l.offset:]
	n, message := measureRawString(rest)
	if l.offset += n; message != nil {
		l.reportAt(message, start)
		return l.makeLiteralToken(Other, start)
	}
	l.spelling = append(l.spelling, strings.ReplaceAll(rest[:n], "\r\n", "\n")...)
	return l.makeLiteralToken(StringLit, start)
}

func (l *Lexer) scanPunctuator(kind Kind, start int) Token {
	d := &l.ctx.Dialect
	var flags Flags
	if digraph := l.consumeDigraph(kind); digraph != EOF {
		kind, flags = digraph, Digraph
	} else if kind == Dot && l.consumePair('.', '.') {
		kind = Ellipsis
	} else if kind == Colon && (d.GNU || d.Edition >= C23) && l.consumeChar(':') {
		kind = ColonColon
	} else {
		for c, _ := l.peekChar(l.offset); extendPunctuator(kind, c) != EOF; c, _ = l.peekChar(l.offset) {
			kind = extendPunctuator(kind, c)
			l.consumeChar(c)
		}
	}
	if kind == Hash && l.pendingFlags&LineStart != 0 {
		kind = Directive
	}
	return Token{Pos: l.base + source.Pos(start), TokenInfo: TokenInfo{kind, flags, uint16(len(l.spelling))}}
}

// consumeDigraph consumes the rest of the digraph that starts with first, or
// returns EOF.
func (l *Lexer) consumeDigraph(first Kind) Kind {
	switch d := &l.ctx.Dialect; {
	case !d.GNU && d.Edition == C89:
	case first == Less && l.consumeChar(':'):
		return LBracket
	case first == Less && l.consumeChar('%'):
		return LBrace
	case first == Colon && l.consumeChar('>'):
		return RBracket
	case first == Percent && l.consumeChar('>'):
		return RBrace
	case first == Percent && l.consumeChar(':'):
		if l.consumePair('%', ':') {
			return HashHash
		}
		return Hash
	}
	return EOF
}

// makeLiteralToken returns a token for l.spelling, which was scanned from
// l.text[start:l.offset].
func (l *Lexer) makeLiteralToken(kind Kind, start int) Token {
	pos := l.base + source.Pos(start)
	inPlace := string(l.spelling) == l.text[start:l.offset]
	l.isUncacheable = l.isUncacheable || !inPlace || len(l.spelling) >= longSpelling
	if inPlace {
		return l.ctx.makeSpelledToken(kind, pos, pos, len(l.spelling))
	}
	return l.ctx.NewToken(kind, pos, l.spelling)
}
