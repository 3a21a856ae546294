package lex

import "strings"

// This file skips comments, whitespace and excluded conditional groups without
// producing tokens.

// skipComment returns the end of the comment that starts at i, or i if none does.
func (l *Lexer) skipComment(i int) int {
	slash, next := l.peekChar(i)
	if slash != '/' {
		return i
	}
	switch c, body := l.peekChar(next); {
	case c == '*':
		return l.skipBlockComment(i, body)
	case c == '/' && l.isLineComment(i, body):
		return l.skipLineComment(i, body)
	}
	return i
}

// isLineComment reports whether the // at start begins a comment. Strict C89
// has no line comments, but outside directives and "//*" no other reading is
// valid.
func (l *Lexer) isLineComment(start, body int) bool {
	d := &l.ctx.Dialect
	switch {
	case d.Edition >= C99 || l.ctx.Files.InSystemHeader(l.Pos()):
		return true
	case d.GNU:
		if !l.sawLineComment {
			l.sawLineComment = l.reportAt(pedanticLineComment, start) != nil
		}
		return true
	}
	if next, _ := l.peekChar(body); next == '*' || l.inDirective || l.SuppressDiagnostics {
		return false
	}
	if !l.sawLineComment {
		l.sawLineComment = l.reportAt(errLineComment, start) != nil
	}
	return true
}

// skipBlockComment returns the end of the comment whose text starts at body.
func (l *Lexer) skipBlockComment(start, body int) int {
	// Search for '/', which is rarer in comments than '*'.
	for i := body; ; i++ {
		n := strings.IndexByte(l.text[i:], '/')
		if n < 0 {
			quiet := l.SuppressDiagnostics
			l.SuppressDiagnostics = false // this is an error in skipped text too
			l.reportAt(errUnterminatedComment, start)
			l.SuppressDiagnostics = quiet
			return len(l.text)
		}
		i += n
		if before := l.skipSplicesBackward(i); before > body && l.text[before-1] == '*' {
			return i + 1
		}
		if strings.HasPrefix(l.text[i+1:], "*") && !strings.HasPrefix(l.text[i+2:], "/") {
			l.reportAt(warnNestedComment, i)
		}
	}
}

// skipSplicesBackward returns the start of the line splices that end at i.
func (l *Lexer) skipSplicesBackward(i int) int {
	for i > 0 && l.text[i-1] == '\n' {
		start := l.findSpliceStart(i - 1)
		if start < 0 {
			break
		}
		i = start
	}
	return i
}

// findSpliceStart returns the offset of the backslash that escapes newline, or
// -1.
func (l *Lexer) findSpliceStart(newline int) int {
	i := newline
	for i > 0 && isBlank(l.text[i-1]) {
		i--
	}
	switch line := l.text[:i]; {
	case strings.HasSuffix(line, `\`):
		return i - 1
	case l.ctx.Dialect.Trigraphs && strings.HasSuffix(line, "??/"):
		return i - 3
	}
	return -1
}

// skipLineComment returns the offset of the newline that ends the comment.
func (l *Lexer) skipLineComment(start, body int) int {
	for i := body; ; i++ {
		n := strings.IndexByte(l.text[i:], '\n')
		if n < 0 {
			return len(l.text)
		}
		if l.findSpliceStart(i+n) < 0 {
			return i + n
		}
		if i == body {
			l.reportAt(warnContinuedComment, start)
		}
		i += n
	}
}

// skipBlanks returns the first offset at or after i that starts neither
// whitespace nor a comment.
func (l *Lexer) skipBlanks(i int) int {
	for i < len(l.text) {
		switch c := l.text[i]; {
		case c == ' ':
			i++
		case c > ' ' && c != '/' && c != '\\' && c != '?', c == '\n':
			return i
		case isBlank(c) || c == 0:
			i++
		default:
			next := l.skipComment(i)
			if c, after := l.peekChar(i); isBlank(c) {
				next = after
			}
			if next == i {
				return i
			}
			i = next
		}
	}
	return i
}

// lineScanStopBytes marks the bytes that can affect where a line ends.
var lineScanStopBytes = [256]bool{'\n': true, '/': true, '"': true, '\'': true, '\\': true, '?': true}

// findLineEnd returns the offset of the newline that ends the logical line
// containing i, or the length of the text.
func (l *Lexer) findLineEnd(i int) int {
	text := l.text
	for {
		for uint(i) < uint(len(text)) && !lineScanStopBytes[text[i]] {
			i++
		}
		if i == len(text) || text[i] == '\n' {
			return i
		}
		c, next := l.peekPhysicalChar(i)
		switch c {
		case '\\':
			next = max(next, l.skipSplice(next))
		case '/':
			next = max(next, l.skipComment(i))
		case '"':
			next = l.findStringEnd(i, next)
		case '\'':
			if !l.isDigitSeparator(i) {
				next = l.findQuotedEnd(c, next)
			}
		}
		i = next
	}
}

// findStringEnd returns the end offset of the ordinary or raw string literal
// whose opening quote is at quote and whose contents start at body.
func (l *Lexer) findStringEnd(quote, body int) int {
	if before, ok := strings.CutSuffix(l.text[:quote], "R"); ok {
		start := len(before)
		for start > 0 && (isLetter(before[start-1]) || isDigit(before[start-1])) {
			start--
		}
		if l.ctx.Dialect.isRawPrefix(before[start:]) {
			if n, message := measureRawString(l.text[body:]); message != errRawDelimiter {
				return body + n
			}
		}
	}
	return l.findQuotedEnd('"', body)
}

// isDigitSeparator reports whether the quote at i is a digit separator.
func (l *Lexer) isDigitSeparator(i int) bool {
	if l.ctx.Dialect.Edition < C23 {
		return false
	}
	const longestNumber = 300
	start := i
	for start > max(0, i-longestNumber) && (isDigit(l.text[start-1]) || isLetter(l.text[start-1]) || l.text[start-1] == '\'') {
		start--
	}
	return isDigit(l.text[start])
}

// findQuotedEnd returns the end offset of the literal whose contents start at
// i, or of the line if it is unterminated.
func (l *Lexer) findQuotedEnd(quote byte, i int) int {
	for escaped := false; ; {
		c, next := l.peekChar(i)
		if c == '\n' {
			return i
		}
		if c == quote && !escaped {
			return next
		}
		escaped, i = !escaped && c == '\\', next
	}
}

// SkipLine skips the rest of the line without producing tokens.
func (l *Lexer) SkipLine() { l.runAction(skipLine, nil) }

// SkipToConditional skips the rest of the line, and then whole lines up to a
// directive whose name may start with "if", "el" or "en". It stops before the
// name, and returns false at the end of the file.
func (l *Lexer) SkipToConditional() bool {
	l.runAction(skipToConditional, nil)
	return l.offset < len(l.text)
}

func (l *Lexer) findNextConditional() int {
	text := l.text
	for i := l.findLineEnd(l.offset); i < len(text); i = l.findLineEnd(i) {
		i = l.skipBlanks(i + 1)
		if i < len(text) && (isLetter(text[i]) || text[i] == '\n') {
			continue
		}
		name, ok := l.skipHash(i)
		if !ok {
			continue
		}
		i = l.skipBlanks(name)
		if i < len(text) && (text[i] == 'i' || text[i] == 'e' || !isLetter(text[i])) {
			return i
		}
	}
	return len(text)
}

// skipHash returns the offset after the # or %: at i, if there is one.
func (l *Lexer) skipHash(i int) (next int, ok bool) {
	c, next := l.peekChar(i)
	if d := &l.ctx.Dialect; c == '%' && (d.GNU || d.Edition > C89) {
		c, next = l.peekChar(next)
		return next, c == ':'
	}
	return next, c == '#'
}
