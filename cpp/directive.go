package cpp

import (
	"slices"
	"strings"

	"zcc/diag"
	"zcc/lex"
)

// This file dispatches preprocessing directives.

// directive identifies a directive name or the defined operator. It is stored
// in Ident.Reserved.
type directive uint8

const (
	noDirective directive = iota
	ifDirective
	ifdefDirective
	ifndefDirective
	elifDirective
	elifdefDirective
	elifndefDirective
	elseDirective
	endifDirective
	defineDirective
	undefDirective
	includeDirective
	embedDirective
	lineDirective
	errorDirective
	warningDirective
	pragmaDirective
	includeNextDirective // this and the following directives are GNU extensions
	importDirective
	identDirective
	sccsDirective
	assertDirective
	unassertDirective
	definedOperator
)

var directiveNames = [...]string{
	"", "if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "else", "endif", "define", "undef",
	"include", "embed", "line", "error", "warning", "pragma", "include_next", "import", "ident",
	"sccs", "assert", "unassert", "defined",
}

func (d directive) String() string { return directiveNames[d] }

func (p *Preprocessor) reserveNames() {
	dialect := &p.ctx.Dialect
	for d := ifDirective; d <= definedOperator; d++ {
		// A strictly conforming C17 program may have these in a skipped group.
		if (d == elifdefDirective || d == elifndefDirective) && !dialect.GNU && dialect.Edition < lex.C23 {
			continue
		}
		p.names.Ident(p.names.Intern(d.String())).Reserved = uint8(d)
	}
}

func (p *Preprocessor) lookupDirective(t lex.Token) directive {
	if t.Kind != lex.Identifier {
		return noDirective
	}
	return directive(p.names.Ident(t.Name()).Reserved)
}

// handleDirective handles the directive that starts with the token hash.
func (p *Preprocessor) handleDirective(hash lex.Token) {
	name := p.lexer.ReadToken()
	d := p.lookupDirective(name)
	if p.options.Preprocessed && p.handlePreprocessedDirective(hash, name, d) {
		return
	}
	if p.ctx.Dialect.Pedantic {
		p.checkExtension(name, d)
	}
	switch d {
	case defineDirective:
		p.handleDefine(p.lexer, p.getCurrentFile().file.System)
	case ifDirective, ifdefDirective, ifndefDirective:
		p.handleIf(name, d)
	case elifDirective, elifdefDirective, elifndefDirective, elseDirective, endifDirective:
		if p.continueConditional(name, d, false) {
			p.skipGroups()
		}
	case undefDirective:
		p.handleUndef(p.lexer.ReadLine())
	case includeDirective, includeNextDirective, importDirective:
		p.handleInclude(name, d)
	case embedDirective:
		p.handleEmbed()
	case lineDirective:
		p.handleLine()
	case errorDirective:
		p.handleUserDiagnostic(errUser, name)
	case warningDirective:
		p.handleUserDiagnostic(warnUser, name)
	case pragmaDirective:
		p.handlePragma(hash.Pos, p.lexer.ReadLine())
	case identDirective, sccsDirective:
		p.handleIdent(hash, d)
	case assertDirective, unassertDirective:
		p.handleAssertion(d)
	default:
		p.handleUnknownDirective(hash, name)
	}
}

// handlePreprocessedDirective handles the directives that may remain in
// preprocessed input. It returns false if the directive needs normal handling.
func (p *Preprocessor) handlePreprocessedDirective(hash, name lex.Token, d directive) bool {
	switch f := p.getCurrentFile().file; {
	case hash.Pos != f.Base && f.Text[f.Offset(hash.Pos)-1] != '\n':
		p.pushBackAsText(hash, name) // the # came from a macro expansion
	case d == pragmaDirective, d == identDirective, d == lineDirective:
		return false
	case d == defineDirective, d == undefDirective:
		p.lexer.SkipLine() // from -dD or -dN
	default:
		p.handleUnknownDirective(hash, name)
	}
	return true
}

// pushBackAsText pushes back the start of a line that is not a directive.
func (p *Preprocessor) pushBackAsText(hash, name lex.Token) {
	hash.Kind = lex.Hash
	if name.Kind == lex.EndOfLine {
		p.pushTokens(hash)
	} else {
		p.pushTokens(hash, name)
	}
}

func (p *Preprocessor) checkExtension(name lex.Token, d directive) {
	switch {
	case d >= includeNextDirective && d != definedOperator:
		p.reportAt(pedanticDirective, name.Pos, d)
	case (d == embedDirective || d == warningDirective) && p.ctx.Dialect.Edition < lex.C23:
		p.reportAt(pedanticC23Directive, name.Pos, d)
	}
}

// handleUnknownDirective handles a # that is not followed by a known directive
// name.
func (p *Preprocessor) handleUnknownDirective(hash, name lex.Token) {
	switch {
	case name.Kind == lex.EndOfLine:
	case p.ctx.Dialect.Assembler:
		p.pushBackAsText(hash, name) // an assembler comment
	case name.Kind == lex.Number:
		p.handleLineMarker(name)
	default:
		spelling := p.ctx.Spelling(name)
		if suggestion := diag.FindClosest(spelling, slices.Values(directiveNames[ifDirective:importDirective])); suggestion != "" {
			p.reportAt(errMisspelledDirective, name.Pos, spelling, suggestion).AddFixIt(name.Range(), suggestion)
		} else {
			p.reportAt(errInvalidDirective, name.Pos, spelling).AddRange(name.Range())
		}
		p.lexer.SkipLine()
	}
}

// checkEndOfDirective reports extra tokens unless t ends the line.
func (p *Preprocessor) checkEndOfDirective(t lex.Token, d directive) {
	if t.Kind == lex.EndOfLine || t.Kind == lex.EOF {
		return
	}
	message := warnExtraTokens
	if d == elseDirective || d == endifDirective {
		message = warnEndifLabel
	}
	p.reportAt(message, t.Pos, d)
}

// beginLine makes a directive's line the only token source, with macro
// expansion, until endLine is called with the returned depth.
func (p *Preprocessor) beginLine(line []lex.Token) (depth int) {
	last := len(line) - 1
	p.inDirective, p.endPos, p.expandedTokenCount = true, line[last].Pos, 0
	return p.pushBarrier(line[:last])
}

func (p *Preprocessor) endLine(depth int) {
	p.popBarrier(depth)
	p.inDirective = false
}

// expandLine returns a copy of line with its macros expanded.
func (p *Preprocessor) expandLine(line []lex.Token) []lex.Token {
	end := line[len(line)-1]
	defer p.endLine(p.beginLine(slices.Clone(line)))
	var result []lex.Token
	for t := p.readExpandedToken(); t.Kind != lex.EOF; t = p.readExpandedToken() {
		if result = append(result, t); len(result) > maxLiveTokens {
			p.abortExpansion(t, fatalExpansionTooLarge, maxLiveTokens)
		}
	}
	return append(result, end)
}

// handleUserDiagnostic handles #error or #warning.
func (p *Preprocessor) handleUserDiagnostic(m *diag.Message, name lex.Token) {
	p.lexer.SuppressDiagnostics = true // the text may contain unmatched apostrophes
	line := p.lexer.ReadLine()
	p.lexer.SuppressDiagnostics = false
	p.reportAt(m, name.Pos, strings.TrimSpace(string(p.appendSpellings(nil, line))))
}

// decodePlainString returns the value of t if it is a string literal without an
// encoding prefix.
func (p *Preprocessor) decodePlainString(t lex.Token) (string, bool) {
	if t.Kind != lex.StringLit || p.ctx.Spelling(t)[0] != '"' {
		return "", false
	}
	value, _ := p.ctx.DecodeString(nil, []lex.Token{t})
	return string(value), true
}

// handleIdent handles #ident, which has no semantic effect.
func (p *Preprocessor) handleIdent(hash lex.Token, d directive) {
	line := p.expandLine(p.lexer.ReadLine())
	if _, ok := p.decodePlainString(line[0]); !ok {
		p.reportAt(errIdentOperand, line[0].Pos, d)
		return
	}
	p.checkEndOfDirective(line[1], d)
	if p.printer != nil {
		p.printer.writeDirective(hash.Pos, p.appendSpellings([]byte("#ident "), line[:1]))
	}
}
