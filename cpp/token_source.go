package cpp

import (
	"zcc/lex"
	"zcc/source"
)

// This file holds the context stack of macro expansion: the token sources that
// are being read, and the loop that rescans them.

// tokenSource is one entry of the macro expansion context stack.
type tokenSource struct {
	tokens    []lex.Token
	nextIndex int
	stackBase int32   // the length of expander.replacements before this entry was pushed
	macro     macroID // disabled while this entry is on the stack
	isBarrier bool    // reading stops at its end, as for an argument or a directive
}

// expander is the state of macro expansion.
type expander struct {
	topSource    tokenSource   // the top of the stack
	outerSources []tokenSource // the other entries; if there are none, top is the lexer's token run
	endPos       source.Pos    // the position at which the input last ended

	// These three are stacks. A subslice stays valid after reallocation,
	// because the old array is never written again.
	replacements   []lex.Token // the tokens of the token sources
	argumentTokens []lex.Token // arguments, copied or expanded
	arguments      []argument

	hoistedPragmas []lex.Token // pragmas found in macro arguments, emitted before the expansion

	argumentDepth      int  // the nesting depth of argument prescan
	expandedTokenCount int  // tokens produced since the last top-level invocation
	isAborted          bool // an expansion has exceeded a limit, which is fatal
	text               []byte
}

func (x *expander) init() {
	x.outerSources = make([]tokenSource, 0, 32)
	x.replacements = make([]lex.Token, 0, 1024)
	x.argumentTokens = make([]lex.Token, 0, 512)
	x.arguments = make([]argument, 0, 32)
}

// pushSource pushes replacements[mark:] as the top token source.
func (x *expander) pushSource(mark int, macro macroID) {
	x.outerSources = append(x.outerSources, x.topSource)
	x.topSource = tokenSource{tokens: x.replacements[mark:], stackBase: int32(mark), macro: macro}
}

// pushTokens pushes a copy of tokens as the top token source.
func (x *expander) pushTokens(tokens ...lex.Token) {
	mark := len(x.replacements)
	x.replacements = append(x.replacements, tokens...)
	x.pushSource(mark, 0)
}

// pushBarrier makes tokens the only readable input until popBarrier is called
// with the returned depth.
func (x *expander) pushBarrier(tokens []lex.Token) (depth int) {
	x.outerSources = append(x.outerSources, x.topSource)
	x.topSource = tokenSource{tokens: tokens, stackBase: int32(len(x.replacements)), isBarrier: true}
	return len(x.outerSources)
}

// popBarrier pops the barrier token source at depth and all entries above it.
func (p *Preprocessor) popBarrier(depth int) {
	for len(p.outerSources) >= depth {
		p.popSource()
	}
}

func (p *Preprocessor) popSource() {
	p.macros[p.topSource.macro].isDisabled = false
	p.replacements = p.replacements[:p.topSource.stackBase]
	last := len(p.outerSources) - 1
	p.topSource, p.outerSources = p.outerSources[last], p.outerSources[:last]
}

// ensureToken makes a token available in p.top, or returns false if there is
// none. See refillInput for mayLeaveFile.
func (p *Preprocessor) ensureToken(mayLeaveFile bool) bool {
	for p.topSource.nextIndex == len(p.topSource.tokens) {
		switch {
		case p.topSource.isBarrier:
			return false
		case len(p.outerSources) > 0:
			p.popSource()
		case !p.refillInput(mayLeaveFile):
			return false
		}
	}
	return true
}

// peekToken returns the next token, unexpanded, without consuming it. It drops
// preceding placemarkers and comments and transfers their whitespace to the
// token.
func (p *Preprocessor) peekToken() lex.Token {
	var space lex.Flags
	for ; p.ensureToken(false); p.topSource.nextIndex++ {
		t := &p.topSource.tokens[p.topSource.nextIndex]
		t.Flags |= space
		if t.Kind != lex.Comment && t.Kind != lex.Placemarker {
			return *t
		}
		space = t.Flags & lex.SpaceBefore
	}
	return lex.Token{Pos: p.endPos}
}

// readUnexpandedToken consumes the next token without macro expansion, handling any
// directives before it.
func (p *Preprocessor) readUnexpandedToken() lex.Token {
	for {
		t := p.peekToken()
		if t.Kind == lex.EOF {
			return t
		}
		p.topSource.nextIndex++
		if t.Kind != lex.Directive {
			return t
		}
		p.reportAt(pedanticDirectiveInCall, t.Pos)
		p.handleDirective(t)
	}
}

// readExpandedToken consumes the next token after handling directives and expanding
// macros.
func (p *Preprocessor) readExpandedToken() lex.Token {
	var space lex.Flags // leading whitespace of the invocations that the token replaces or follows
	for {
		if p.topSource.nextIndex == len(p.topSource.tokens) && !p.ensureToken(true) {
			return lex.Token{Pos: p.endPos, TokenInfo: lex.TokenInfo{Flags: space}}
		}
		t := p.topSource.tokens[p.topSource.nextIndex]
		p.topSource.nextIndex++
		if t.Flags&lex.LineStart != 0 && len(p.outerSources) == 0 {
			p.lineStart = t.Pos
		}
		t.Flags |= space
		switch t.Kind {
		case lex.Identifier:
			id := macroID(p.names.Ident(t.Name()).Macro)
			switch {
			case id == 0 || t.Flags&lex.NoExpand != 0:
			case p.macros[id].isDisabled:
				t.Flags |= lex.NoExpand
			case p.expandMacro(t, id):
				space = t.Flags & lex.SpaceBefore
				continue
			}
		case lex.Directive:
			p.handleDirective(t)
			continue
		case lex.Placemarker:
			space = t.Flags & lex.SpaceBefore
			continue
		case lex.Comment:
			if p.inDirective { // from a macro, under -CC
				space = lex.SpaceBefore
				continue
			}
		}
		return t
	}
}
