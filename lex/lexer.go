package lex

import (
	"math/bits"
	"strings"

	"zcc/diag"
	"zcc/source"
)

// Lexer splits files into preprocessing tokens (translation phases 1 to 3).
//
// It is a hand-written scanner with a fast and a slow path. The fast path, in
// this file, scans common tokens directly from the text. The slow path handles
// every token that may contain a line splice, trigraph, digraph, encoding
// prefix or non-ASCII character, and the last few bytes of a file.
type Lexer struct {
	Cursor
	KeepComments bool // return comments outside directives as tokens
	// KeepAllComments also returns comments in directives. It requires
	// KeepComments.
	KeepAllComments     bool
	SuppressDiagnostics bool // suppress diagnostics: the text is skipped or is being rescanned

	ctx         *Context
	inDirective bool // a newline ends the input
	spelling    []byte
	longLine    []Token
	lookaheadBuffer
	cacheState
}

// action identifies a lexer operation.
type action uint8

const (
	scanText action = iota
	scanLine
	scanSingleToken
	skipLine
	skipToConditional
)

// Cursor is the lexer's position and state in one file. An #include only has to
// save and restore it.
type Cursor struct {
	text         string
	base         source.Pos
	offset       int
	pendingFlags Flags // flags of the next token
	tokenCount   int
	replay       *replayCursor // non-nil if the file uses a TokenCache

	sawLineComment bool // a // comment has been diagnosed in C89 mode
}

// NewLexer returns a lexer that has no input yet.
func NewLexer(ctx *Context) *Lexer { return &Lexer{ctx: ctx} }

// NewCursor returns a cursor at the start of f.
func NewCursor(f *source.File) Cursor {
	return Cursor{text: f.Text, base: f.Base, pendingFlags: LineStart | SpaceBefore}
}

// NewCursorAt returns a cursor at pos in f, which must not be the start of a
// line.
func NewCursorAt(f *source.File, pos source.Pos) Cursor {
	return Cursor{text: f.Text, base: f.Base, offset: f.Offset(pos)}
}

// Pos returns the position of the next character to scan. After ReadLine or
// SkipLine, that is the newline.
func (p *Cursor) Pos() source.Pos { return p.base + source.Pos(p.offset) }

// TokenCount returns the number of tokens scanned in this file.
func (p *Cursor) TokenCount() int { return p.tokenCount }

// Tokenize returns the tokens of the synthesized text, as ReadLine does.
func (l *Lexer) Tokenize(text []byte) []Token {
	l.Cursor = Cursor{}
	if at, ok := l.ctx.appendScratch(text); ok {
		l.Cursor = NewCursorAt(l.ctx.scratch, at)
	}
	return l.ReadLine()
}

func (l *Lexer) reportAt(m *diag.Message, offset int, args ...any) *diag.Diagnostic {
	l.isUncacheable = true
	if l.SuppressDiagnostics {
		return nil
	}
	return l.ctx.Diags.Report(m, l.base+source.Pos(offset), args...)
}

// runAction executes or replays a, and returns the number of tokens written to
// out.
func (l *Lexer) runAction(a action, out []Token) (n int) {
	if l.replay != nil {
		n = l.recordOrReplay(a, out)
	} else {
		n = l.executeAction(a, out)
	}
	l.tokenCount += n
	return n
}

func (l *Lexer) executeAction(a action, out []Token) int {
	switch a {
	case skipLine:
		l.offset = l.findLineEnd(l.offset)
	case skipToConditional:
		l.offset, l.pendingFlags = l.findNextConditional(), 0
	default:
		l.inDirective = a != scanText
		return l.scanTokens(out)
	}
	return 0
}

// scanTokens fills out with tokens and returns their count. It stops early
// after a Directive, EndOfLine or EOF.
func (l *Lexer) scanTokens(out []Token) int {
	n := 0
	for n < len(out) {
		if n += l.scanFastPath(out[n:]); n == len(out) {
			break
		}
		t, ok := l.scanOneToken()
		if !ok {
			continue
		}
		out[n] = t
		n++
		if t.Kind == Directive || t.Kind == EndOfLine || t.Kind == EOF {
			break
		}
	}
	return n
}

// scanOneToken continues where scanFastPath stopped. It returns the next token,
// or skips whitespace and returns false.
func (l *Lexer) scanOneToken() (Token, bool) {
	if rest := l.text[l.offset:]; len(rest) > 1 {
		switch {
		case rest[0] == '\n' && l.inDirective:
			return Token{Pos: l.Pos(), TokenInfo: TokenInfo{Kind: EndOfLine}}, true
		case rest[0] == '#' && l.pendingFlags&LineStart != 0 && (rest[1] == ' ' || isLetter(rest[1])):
			t := Token{Pos: l.Pos(), TokenInfo: TokenInfo{Directive, l.pendingFlags, 1}}
			l.offset++
			l.pendingFlags = 0
			return t, true
		case rest[0] == '/' && rest[1] == '*' && !l.KeepComments:
			l.offset = l.skipBlockComment(l.offset, l.offset+2)
			l.pendingFlags |= SpaceBefore
			return Token{}, false
		}
	}
	return l.scanSlowPath()
}

// maxLookahead is the number of bytes that scanFastPath may read past a
// bounds-checked offset.
const maxLookahead = 8

// needsSlowPath reports whether c, directly after a token, may continue it in a
// way that only the slow path handles.
func needsSlowPath(c byte) bool { return c >= 0x80 || slowPathBytes[c] }

var slowPathBytes = [0x80]bool{'\\': true, '?': true, '$': true, '"': true, '\'': true}

// scanFastPath fills out until it reaches input that needs the slow path.
func (l *Lexer) scanFastPath(out []Token) int {
	text, i, flags := l.text, l.offset, l.pendingFlags
	n := 0
scanning:
	for uint(n) < uint(len(out)) && i < len(text)-maxLookahead {
		c := text[i]
		kind, end := punctuators[c], i+1
		var value uint32
		switch {
		case kind-LParen <= Semicolon-LParen:
			// A bracket, comma or semicolon never starts a longer token.
		case isLetter(c):
			var hash, word, endMask uint64
			for end = i; ; end += 8 {
				if end >= len(text)-maxLookahead {
					break scanning
				}
				word = loadUint64(text[end : end+8])
				if endMask = findIdentifierEnd(word); endMask != 0 {
					break
				}
				hash = mixHash(hash, word)
			}
			end += bits.TrailingZeros64(endMask) >> 3
			if needsSlowPath(text[end]) || end-i >= longSpelling {
				break scanning
			}
			identifierMask := (endMask ^ (endMask - 1)) >> 8
			kind, value = Identifier, uint32(l.ctx.Names.internHashed(text[i:end], mixHash(hash, word&identifierMask)))
		case c <= ' ':
			if c == '\n' && !l.inDirective {
				flags = LineStart
			} else if c != ' ' && c != '\t' && c != '\r' {
				break scanning
			}
			// Skip up to seven spaces of indentation at a time.
			nonSpaces := loadUint64(text[end:end+8]) ^ ' '*lowBits | 1<<56
			i, flags = end+bits.TrailingZeros64(nonSpaces)>>3, flags|SpaceBefore
			continue
		case kind != EOF:
			if text[end] == ' ' && kind != Hash {
				break
			}
			if kind, end = scanPunctuatorFast(text, kind, end); kind == EOF {
				break scanning
			}
		default:
			if kind, end = scanLiteralFast(text, i); kind == EOF || end-i >= longSpelling {
				break scanning
			}
			value = uint32(l.base) + uint32(i)
		}
		t := &out[n]
		t.Pos, t.Value = l.base+source.Pos(i), value
		t.Kind, t.Flags, t.Len = kind, flags, uint16(end-i)
		n++
		// Branchless, because a branch here would be mispredicted about half
		// the time.
		flags = 0
		if text[end] == ' ' {
			flags = SpaceBefore
		}
		i = end + int(flags/SpaceBefore)
	}
	l.offset, l.pendingFlags = i, flags
	return n
}

// scanPunctuatorFast scans the rest of the punctuator whose first character has
// the given kind and ends at end. It returns EOF if the slow path is needed.
func scanPunctuatorFast(text string, kind Kind, end int) (Kind, int) {
	next := text[end]
	if kind == Hash || kind == Dot && (next == '.' || isDigit(next)) {
		return EOF, 0
	}
	for punctuators[next] != EOF {
		extendedKind := extendPunctuator(kind, next)
		if extendedKind == EOF {
			mayContinue := kind == Slash && (next == '*' || next == '/') ||
				next == ':' || next == '%' || next == '>' || next == '?'
			if mayContinue {
				return EOF, 0
			}
			break
		}
		end++
		kind, next = extendedKind, text[end]
	}
	if next == '\\' {
		return EOF, 0
	}
	return kind, end
}

// scanLiteralFast scans the number, string literal or character constant at
// start. It returns EOF if there is none or the slow path is needed.
func scanLiteralFast(text string, start int) (Kind, int) {
	first := text[start]
	if isDigit(first) {
		for i := start + 1; i < len(text); i++ {
			if c := text[i]; !isDigit(c) && !isLetter(c) && c != '.' {
				if needsSlowPath(c) || (c == '+' || c == '-') && !isDigit(text[i-1]) {
					break
				}
				return Number, i
			}
		}
	} else if first == '"' || first == '\'' {
		for i := start + 1; i < len(text)-1; i++ {
			switch c := text[i]; {
			case c == first && c == '"':
				return StringLit, i + 1
			case c == first:
				return CharLit, i + 1
			case c == '\n', c == '?' && text[i+1] == '?':
				return EOF, 0
			case c == '\\':
				if i++; text[i] <= ' ' || text[i] == '\\' && !isNeverSplice(text[i+1:]) || text[i] == '?' {
					return EOF, 0
				}
			}
		}
	}
	return EOF, 0
}

// isNeverSplice reports whether a backslash followed by rest cannot be a line
// splice.
func isNeverSplice(rest string) bool { return rest != "" && rest[0] > ' ' }

// ScanHeaderName scans a header name in quotes or angle brackets, if one is
// next on the line (C17 6.4.7).
func (l *Lexer) ScanHeaderName() (Token, bool) {
	start := l.skipBlanks(l.offset)
	openDelimiter, i := l.peekChar(start)
	closeDelimiter := openDelimiter
	if openDelimiter == '<' {
		closeDelimiter = '>'
	} else if openDelimiter != '"' {
		return Token{}, false
	}
	l.spelling = append(l.spelling[:0], openDelimiter)
	for c := byte(0); c != closeDelimiter; l.spelling = append(l.spelling, c) {
		if c, i = l.peekChar(i); c == '\n' {
			return Token{}, false
		}
	}
	l.offset = i
	return l.makeLiteralToken(HeaderName, start), true
}

// SkipShebang skips a first line that starts with #!.
func (l *Lexer) SkipShebang() {
	if strings.HasPrefix(l.text, "#!") {
		line, _, _ := strings.Cut(l.text, "\n")
		l.offset = len(line)
	}
}
