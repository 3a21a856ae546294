package parse

import (
	"zcc/diag"
	"zcc/lex"
	"zcc/sema"
	"zcc/source"
)

// Panic-mode error recovery, with single-token insertion for missing
// punctuators.

// describeToken names the current token for a message.
func (p *parser) describeToken() string {
	if p.isAt(lex.EOF) || p.isAt(lex.StringLit) {
		return p.tok.Kind.String()
	}
	return "'" + p.ctx.Spelling(p.tok) + "'"
}

// reportSyntaxError reports a syntax error, unless it is probably a cascading one: the
// parser is still recovering, or the previous error is on the same line.
// Diagnostics are then suppressed until resumeDiagnostics.
func (p *parser) reportSyntaxError(m *diag.Message, pos source.Pos, args ...any) (d *diag.Diagnostic) {
	if p.isRecovering {
		return nil
	}
	line := p.ctx.Files.Location(pos)
	line.Column = 0
	isCascading := line == p.lastErrorLine || p.sema.IsEndOfUndeclaredName(p.previousTokenEnd) && p.tok.Flags&lex.LineStart == 0
	if !isCascading || p.ctx.Diags.ErrorCount() == 0 {
		d = p.reportDiagnostic(m, pos, args...)
	}
	p.isRecovering, p.lastErrorLine, p.sema.SuppressDiagnostics = true, line, true
	return d
}

// resumeDiagnostics re-enables diagnostics at the start of an independent construct.
func (p *parser) resumeDiagnostics() { p.sema.SuppressDiagnostics = false }

// resumeOnNewLine re-enables diagnostics at a list item that starts a line.
func (p *parser) resumeOnNewLine() {
	if p.sema.SuppressDiagnostics && !p.isRecovering && p.tok.Flags&lex.LineStart != 0 {
		p.resumeDiagnostics()
	}
}

// skipToken discards a token during error recovery.
func (p *parser) skipToken() lex.Kind {
	if p.isAt(lex.Identifier) {
		p.sema.SuppressUndeclaredError(p.getIdent(p.tok))
	}
	return p.consumeToken().Kind
}

// skipItem skips the rest of an item of a list in parentheses, after a syntax error.
func (p *parser) skipItem() {
	for !p.isAtItemEnd() && !p.isAt(lex.RBrace) && !p.isAt(lex.EOF) {
		p.skipBalanced()
	}
	p.isRecovering = !p.isAt(lex.Comma)
}

// isAtItemEnd reports whether the current token can follow an item of a
// parenthesized list, even one that lacks its closing parenthesis.
func (p *parser) isAtItemEnd() bool {
	return p.isAt(lex.Comma) || p.isAt(lex.RParen) || p.isAt(lex.Semicolon) || p.isAt(lex.LBrace)
}

// reportExpected reports a syntax error at the current token; description names the
// expected construct.
func (p *parser) reportExpected(description string) {
	if p.isAt(lex.EOF) {
		p.reportSyntaxError(errExpected, p.previousTokenEnd, description, p.describeToken())
	} else if !p.isRecovering {
		p.reportSyntaxError(errExpected, p.tok.Pos, description, p.describeToken()).AddRange(p.tok.Range())
	}
}

// reportMissingToken reports a punctuator that should have followed the last token.
func (p *parser) reportMissingToken(kind lex.Kind) *diag.Diagnostic {
	if p.isRecovering {
		return nil
	}
	return p.reportSyntaxError(errExpected, p.previousTokenEnd, "'"+kind.String()+"'", p.describeToken()).AddInsertion(p.previousTokenEnd, kind.String())
}

// expectToken consumes a token of the given kind, or reports that it is missing.
func (p *parser) expectToken(kind lex.Kind) bool {
	if p.consumeIf(kind) {
		return true
	}
	if kind == lex.LBrace || kind.IsKeyword() {
		p.reportExpected("'" + kind.String() + "'")
	} else {
		p.reportMissingToken(kind)
	}
	return false
}

// expectIdentifier consumes an identifier, or reports that it is missing.
func (p *parser) expectIdentifier() (sema.Name, bool) {
	if !p.isAt(lex.Identifier) {
		p.reportExpected("an identifier")
		return sema.Name{Pos: p.tok.Pos}, false
	}
	return p.consumeName(), true
}

// expectClosingBracket consumes the bracket that matches open. If that is not next, it skips
// to it, but not beyond the end of the statement.
func (p *parser) expectClosingBracket(open lex.Token) {
	kind := open.Kind + 1
	if p.tok.Kind == kind {
		p.readNextToken()
		p.isRecovering = false
		return
	}
	isOmitted := !p.isRecovering && (p.isAt(lex.Semicolon) || p.isAt(lex.LBrace))
	p.reportMissingToken(kind).AddNote(noteOpening, open.Pos, open.Kind)
	if isOmitted && kind != lex.RBrace {
		p.isRecovering = false
		return
	}
	for !p.isAt(lex.EOF) && !p.isAt(kind) && !p.isAt(lex.RBrace) && !p.isAt(lex.Semicolon) && (kind == lex.RBrace || !p.isAt(lex.LBrace)) {
		p.skipBalanced()
	}
	if p.consumeIf(kind) || p.isAt(lex.LBrace) {
		p.isRecovering = false
	}
}

// skipBalanced skips one token or, if it is an opening bracket, all tokens
// through the matching one. A semicolon outside braces ends the skip.
func (p *parser) skipBalanced() {
	for depth, braces := 0, 0; !p.isAt(lex.EOF); {
		switch p.skipToken() {
		case lex.LBrace:
			depth, braces = depth+1, braces+1
		case lex.RBrace:
			depth, braces = depth-1, braces-1
		case lex.LParen, lex.LBracket:
			depth++
		case lex.RParen, lex.RBracket:
			depth--
		}
		if depth <= 0 || braces <= 0 && (p.isAt(lex.Semicolon) || p.isAt(lex.RBrace)) {
			return
		}
	}
}

// expectSemicolon consumes the semicolon that ends a statement or declaration, and
// ends error recovery.
func (p *parser) expectSemicolon() {
	if p.tok.Kind == lex.Semicolon {
		p.readNextToken()
		p.isRecovering = false
		return
	}
	isOmitted, wasSuppressed := p.canInsertSemicolon(), p.sema.SuppressDiagnostics
	if p.reportMissingToken(lex.Semicolon); isOmitted {
		p.isRecovering, p.sema.SuppressDiagnostics = p.isAt(lex.EOF), wasSuppressed
	} else {
		p.skipStatement()
	}
}

// canInsertSemicolon reports whether a semicolon was most likely omitted here,
// as at the end of a line.
func (p *parser) canInsertSemicolon() bool {
	return !p.isRecovering && (p.tok.Flags&lex.LineStart != 0 && !p.isAt(lex.LBrace) || p.isAt(lex.RBrace) || p.tok.Kind.IsKeyword())
}

// skipStatement skips past the next semicolon or block, but not past the brace
// that closes the enclosing block.
func (p *parser) skipStatement() {
	for !p.isAt(lex.EOF) && !p.isAt(lex.RBrace) && !p.consumeIf(lex.Semicolon) {
		block := p.isAt(lex.LBrace)
		if p.skipBalanced(); block && !p.isAt(lex.Comma) && !p.isAt(lex.Semicolon) && !p.isAt(lex.RParen) {
			break
		}
	}
	p.isRecovering = p.isAt(lex.EOF)
}

// rejectNonDeclaration diagnoses and skips a construct where a declaration is
// required.
func (p *parser) rejectNonDeclaration() {
	switch kind := p.tok.Kind; {
	case kind == lex.LBrace:
		p.reportSyntaxError(errStrayBlock, p.tok.Pos)
	case lex.KwIf <= kind && kind <= lex.KwReturn:
		p.reportSyntaxError(errStrayStatement, p.tok.Pos, kind)
		if p.readNextToken(); p.isAt(lex.LParen) {
			p.skipArguments()
		}
	default:
		p.reportExpected("a declaration")
	}
	p.skipStatement()
}
