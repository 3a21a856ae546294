// Package parse is a recursive descent parser for C, with four tokens of
// lookahead and syntax error recovery. Package sema performs semantic analysis
// and builds the AST.
package parse

import (
	"zcc/ast"
	"zcc/cpp"
	"zcc/cpu"
	"zcc/diag"
	"zcc/lex"
	"zcc/sema"
	"zcc/source"
	"zcc/symtab"
)

// ParseUnit parses and checks the translation unit that pp has open. Messages go to
// ctx.Diags.
//
// If onFunction is not nil, it is called with each function definition as soon
// as it ends, even if it has errors. Unless the options or the inline keyword keep
// it, the definition's tree is recycled when onFunction returns.
func ParseUnit(ctx *lex.Context, pp *cpp.Preprocessor, opts sema.Options, onFunction func(*ast.FuncDef)) *ast.Unit {
	p := &parser{ctx: ctx, pp: pp, sema: sema.NewChecker(ctx, opts), onFunction: onFunction}
	p.parseTranslationUnit()
	return p.sema.FinishUnit()
}

const maxLookahead = 4

type parser struct {
	namedLoopState
	ctx        *lex.Context
	pp         *cpp.Preprocessor
	sema       *sema.Checker
	onFunction func(*ast.FuncDef)

	// The lookahead buffer is tok and the first buffered tokens of ahead.
	tok              lex.Token
	lookaheadTokens  [maxLookahead - 1]lex.Token
	lookaheadCount   int
	previousTokenEnd source.Pos // of the token last consumed

	// isRecovering is set from a syntax error until the parser has resynchronized.
	// Syntax errors in between are cascading errors, and are suppressed.
	isRecovering  bool
	lastErrorLine source.Location // of the latest syntax error, without a column
	// nestingDepth counts towards maxNesting, and height towards maxTreeHeight.
	nestingDepth, treeHeight int
	braceRecovery
	// emptyThenBody is the ";" that was the whole body of the latest if statement.
	emptyThenBody source.Pos

	// Stacks shared by nested constructs, each of which uses the entries above
	// its saved length.
	derivations []sema.Derivation
	params      []*symtab.Symbol
	args        []ast.Expr

	literals []lex.Token // a buffer for adjacent strings
}

// consumeToken returns the current token and advances to the next.
func (p *parser) consumeToken() lex.Token {
	tok := p.tok
	p.readNextToken()
	return tok
}

func (p *parser) readNextToken() {
	p.previousTokenEnd = p.tok.End()
	if p.lookaheadCount == 0 {
		if p.tok = p.pp.Next(); p.tok.Kind == lex.Pragma {
			p.tok = p.handlePragmas(p.tok)
		}
		return
	}
	p.tok = p.lookaheadTokens[0]
	if p.lookaheadCount--; p.lookaheadCount > 0 {
		p.lookaheadTokens[0], p.lookaheadTokens[1] = p.lookaheadTokens[1], p.lookaheadTokens[2]
	}
}

// peekToken returns the nth token after the current one, for n below lookahead.
func (p *parser) peekToken(n int) lex.Token {
	for ; p.lookaheadCount < n; p.lookaheadCount++ {
		p.lookaheadTokens[p.lookaheadCount] = p.handlePragmas(p.pp.Next())
	}
	return p.lookaheadTokens[n-1]
}

// handlePragmas executes the pragmas that start at tok, and returns the token after
// them. They may occur between any two tokens, so they are not part of the
// grammar.
func (p *parser) handlePragmas(tok lex.Token) lex.Token {
	for ; tok.Kind == lex.Pragma; tok = p.pp.Next() {
		var tokens []lex.Token
		for token := p.pp.Next(); token.Kind != lex.EndOfLine && token.Kind != lex.EOF; token = p.pp.Next() {
			tokens = append(tokens, token)
		}
		before := p.sema.Features()
		if p.sema.HandlePragma(tok.Pos, tokens); p.sema.Features() != before {
			p.updateFeatureMacros(before, p.sema.Features())
		}
	}
	return tok
}

func (p *parser) updateFeatureMacros(before, after cpu.Features) {
	for e := range (before ^ after).Extensions() {
		switch {
		case e.Macro == "":
		case after.Has(e.Feature):
			p.pp.Define(e.Macro + "=1")
		default:
			p.pp.Undefine(e.Macro)
		}
	}
}

func (p *parser) isAt(kind lex.Kind) bool { return p.tok.Kind == kind }

// consumeIf consumes the current token if it is of the given kind.
func (p *parser) consumeIf(kind lex.Kind) bool {
	if p.tok.Kind != kind {
		return false
	}
	p.readNextToken()
	return true
}

func (p *parser) getIdent(tok lex.Token) *lex.Ident { return p.ctx.Names.Ident(tok.Name()) }

// consumeName consumes an identifier or keyword.
func (p *parser) consumeName() sema.Name {
	tok := p.consumeToken()
	return sema.Name{Ident: p.getIdent(tok), Pos: tok.Pos}
}

// makeLocationFrom returns the location of a construct that extends from start to the
// last consumed token.
func (p *parser) makeLocationFrom(start source.Pos) ast.Loc {
	return ast.Loc{At: start, Start: start, End: p.previousTokenEnd}
}

// enterExtension consumes "__extension__", which macros may have repeated.
func (p *parser) enterExtension() {
	for p.consumeIf(lex.KwExtension) {
	}
	p.sema.EnterExtension()
}

// reportDiagnostic reports a diagnostic that needs no error recovery.
func (p *parser) reportDiagnostic(m *diag.Message, pos source.Pos, args ...any) *diag.Diagnostic {
	return p.sema.Report(m, pos, args...)
}

// parseTranslationUnit parses
//
//	translation-unit: external-declaration*
func (p *parser) parseTranslationUnit() {
	if p.readNextToken(); p.isAt(lex.EOF) {
		p.sema.ReportExtension(p.tok.Pos, "an empty translation unit")
	}
	for !p.isAt(lex.EOF) && !p.ctx.Diags.IsStopped() {
		start, reported := p.tok.Pos, len(p.ctx.Diags.Diagnostics())
		def := p.parseExternalDeclaration()
		if def != nil {
			p.braceRecovery = braceRecovery{closedBlocks: p.closedBlocks[:0], lastFunction: source.Range{Start: start, End: p.previousTokenEnd - 1}}
		} else if d := findFirstError(p.ctx.Diags.Diagnostics()[reported:]); d != nil {
			p.skipIndentedLines(start, d)
		}
		p.resumeDiagnostics()
		if def != nil && p.onFunction != nil {
			p.onFunction(def)
		}
		p.sema.EndExternalDeclaration(def != nil)
	}
}

// parseExternalDeclaration returns the definition if it parses one.
//
//	external-declaration: function-definition | declaration | "asm" "(" string ")" ";" | ";"
func (p *parser) parseExternalDeclaration() *ast.FuncDef {
	switch p.tok.Kind {
	case lex.Semicolon:
		p.sema.ReportExtension(p.consumeToken().Pos, "an extra ';' outside a function")
	case lex.RBrace:
		p.reportSyntaxError(errExtraBrace, p.consumeToken().Pos)
		p.isRecovering = false
	case lex.KwAsm:
		p.parseAsmStatement(true)
	case lex.LoopPragma:
		p.parseLoopPragmas() // reports the error, unless a statement follows, which is also an error
	case lex.KwExtension:
		p.enterExtension()
		defer p.sema.LeaveExtension()
		return p.parseExternalDeclaration()
	default:
		return p.parseDeclaration(atFileScope, sema.Attributes{})
	}
	return nil
}
