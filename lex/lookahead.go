package lex

// This file buffers tokens in token runs, a linked list of fixed-size arrays as
// in GCC's cpplib.

// runLength keeps a tokenRun well within the L1 cache.
const runLength = 256

// A tokenRun is one block in a linked list of token buffers.
type tokenRun struct {
	tokens  [runLength]Token
	nextRun *tokenRun
}

// lookaheadBuffer holds tokens that are scanned but not yet consumed. Scanning
// in batches keeps the scanner's state in registers. Ordinary text is scanned
// one run at a time; a directive is scanned completely, into as many runs as
// needed. The list is reused from its head whenever it is empty.
type lookaheadBuffer struct {
	firstRun      tokenRun
	currentRun    *tokenRun // the run that holds the next token
	bufferedCount int       // tokens scanned but not yet consumed
}

// readAhead refills the lookahead buffer, which must be empty.
func (l *Lexer) readAhead(a action) {
	l.currentRun = &l.firstRun
	for r := l.currentRun; ; r = r.nextRun {
		n := l.runAction(a, r.tokens[:])
		l.bufferedCount += n
		if a == scanText || r.tokens[n-1].Kind == EndOfLine {
			return
		}
		if r.nextRun == nil {
			r.nextRun = new(tokenRun)
		}
	}
}

// ReadTokens returns at least one token. The slice is valid until the next
// method call on l. A Directive or EOF is always last: the lexer never reads
// past a directive, because the preprocessor selects how the following text is
// scanned.
func (l *Lexer) ReadTokens() []Token {
	if l.bufferedCount == 0 {
		l.readAhead(scanText)
	}
	tokens := l.currentRun.tokens[:min(l.bufferedCount, runLength)]
	l.bufferedCount -= len(tokens)
	l.currentRun = l.currentRun.nextRun
	return tokens
}

// ReadLine returns the rest of the line, ending with EndOfLine. The slice is
// valid until the next method call on l.
func (l *Lexer) ReadLine() []Token {
	l.readAhead(scanLine)
	line := l.ReadTokens()
	if l.bufferedCount > 0 {
		l.longLine = append(l.longLine[:0], line...)
		for l.bufferedCount > 0 {
			l.longLine = append(l.longLine, l.ReadTokens()...)
		}
		line = l.longLine
	}
	return line
}

// ReadToken returns the next token of the line, or EndOfLine. The lookahead
// buffer must be empty, as it is after a Directive.
func (l *Lexer) ReadToken() Token {
	l.runAction(scanSingleToken, l.firstRun.tokens[:1])
	return l.firstRun.tokens[0]
}
