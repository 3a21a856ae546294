// Package cpp is the C preprocessor (translation phase 4): directives, macro
// expansion, header search and -E output.
//
// Tokens are read from a stack of token sources. The bottom entry is the
// lexer's current token run; above it are the macro expansions being rescanned.
// There is no allocation per token or expansion: expansions are stored in
// buffers that grow and shrink with the stack.
package cpp

import (
	"zcc/diag"
	"zcc/lex"
	"zcc/source"
)

// Preprocessor preprocesses one translation unit.
type Preprocessor struct {
	ctx     *lex.Context
	names   *lex.Table
	options Options

	lexer    *lex.Lexer // reads the files
	auxLexer *lex.Lexer // lexes out-of-line text: macro bodies, -D, _Pragma and ##

	expander
	macroTable
	headerSearch
	builtinState

	files          []includeFrame  // the #include stack, innermost last
	forcedIncludes []forcedInclude // files to read before the main one
	conditionals   []conditional
	embed          embedState
	assertions     map[string][]string
	pushedMacros   map[lex.Name][]macroID

	isFinished  bool
	inDirective bool
	inPragma    bool       // Next is returning the tokens of a pragma
	lineStart   source.Pos // start of the most recent text line; the printer clears it
	printer     *printer   // set while printing
	macroEvents []MacroEvent
}

// New returns a preprocessor for the unit of ctx. The caller must call Open or
// OpenText next.
func New(ctx *lex.Context, options Options) *Preprocessor {
	p := &Preprocessor{ctx: ctx, names: ctx.Names, options: options, lexer: lex.NewLexer(ctx), auxLexer: lex.NewLexer(ctx)}
	p.expander.init()
	p.macroTable.init()
	p.headerSearch.init(&p.options)
	p.reserveNames()
	return p
}

// Next returns the next token for the parser. At the end of the unit, or after
// a fatal error, every call returns EOF.
func (p *Preprocessor) Next() lex.Token {
	if i := p.topSource.nextIndex; i < len(p.topSource.tokens) {
		t := p.topSource.tokens[i]
		if t.Kind == lex.Identifier {
			if id := p.names.Ident(t.Name()); id.Macro == 0 && t.Flags&lex.NoExpand == 0 {
				p.topSource.nextIndex = i + 1
				t.Kind = id.Keyword
				return t
			}
		} else if t.Kind.IsPunctuator() || t.Kind.IsLiteral() {
			p.topSource.nextIndex = i + 1
			return t
		}
	}
	return p.readTokenSlowPath()
}

func (p *Preprocessor) readTokenSlowPath() lex.Token {
	for {
		t := p.readExpandedToken()
		switch t.Kind {
		case lex.Identifier:
			if !p.inPragma {
				t.Kind = p.names.Ident(t.Name()).Keyword
			}
		case lex.Pragma, lex.EndOfLine:
			p.inPragma = t.Kind == lex.Pragma
		case lex.Other:
			if t.Kind = p.ctx.ReportStray(t); t.Kind == lex.EOF {
				continue
			}
		}
		return t
	}
}

// Pos returns the position of the token that was read last.
func (p *Preprocessor) Pos() source.Pos {
	if p.topSource.nextIndex == 0 {
		return p.lexer.Pos()
	}
	return p.topSource.tokens[p.topSource.nextIndex-1].Pos
}

func (p *Preprocessor) reportAt(m *diag.Message, pos source.Pos, args ...any) *diag.Diagnostic {
	return p.ctx.Diags.Report(m, pos, args...)
}

// refillInput reads more tokens from the current file, and returns false at the
// end of the input. A macro invocation cannot extend past the end of its file,
// so it returns to the including file only if mayLeaveFile is set.
func (p *Preprocessor) refillInput(mayLeaveFile bool) bool {
	switch {
	case p.isFinished || len(p.files) == 0 || p.ctx.Diags.IsStopped():
		return false
	case p.embed.isActive:
		p.topSource.tokens, p.topSource.nextIndex = p.readEmbedTokens(), 0
		return true
	case len(p.forcedIncludes) > 0 && len(p.files) == 1:
		p.enterForcedInclude()
		return true
	}
	tokens := p.lexer.ReadTokens()
	if last := len(tokens) - 1; tokens[last].Kind == lex.EOF {
		if last == 0 {
			p.topSource.tokens, p.topSource.nextIndex, p.endPos = nil, 0, tokens[0].Pos
			return mayLeaveFile && p.leaveFile()
		}
		tokens = tokens[:last]
	}
	p.topSource.tokens, p.topSource.nextIndex = tokens, 0
	return true
}

// appendSpellings appends the spellings of tokens to text, with one space
// wherever whitespace separated them.
func (p *Preprocessor) appendSpellings(text []byte, tokens []lex.Token) []byte {
	for i, t := range tokens {
		if i > 0 && t.Flags&lex.SpaceBefore != 0 {
			text = append(text, ' ')
		}
		text = append(text, p.ctx.Spelling(t)...)
	}
	return text
}

// describeToken formats t for a diagnostic.
func (p *Preprocessor) describeToken(t lex.Token) string {
	if t.Kind == lex.EOF || t.Kind == lex.EndOfLine {
		return "end of line"
	}
	return "'" + p.ctx.Spelling(t) + "'"
}
