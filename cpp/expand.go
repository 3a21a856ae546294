package cpp

import (
	"zcc/diag"
	"zcc/lex"
	"zcc/source"
)

// This file implements macro expansion (C17 6.10.3): argument collection,
// argument prescan, and rescanning. As in GCC and Clang, recursion is prevented
// by disabling a macro during its expansion and marking ("painting blue") its
// name, rather than by hide sets.
//
//	#define f(x) x + f(x)
//	f(1)  =>  1 + f(1)

// argument is one argument of a macro invocation.
type argument struct {
	unexpandedTokens []lex.Token
	expandedTokens   []lex.Token
	isExpanded       bool
	isOmitted        bool // the variadic argument is absent, as opposed to empty
}

// invocation is one expansion of a macro.
type invocation struct {
	name      lex.Token
	arguments []argument
	variadic  bool

	// A position in the macro body maps to pos&posMask + posOffset in the
	// expansion.
	posMask, posOffset source.Pos
}

// expandMacro pushes the expansion of the macro id, invoked by the token name.
// It returns false if name is not a valid invocation.
func (p *Preprocessor) expandMacro(name lex.Token, id macroID) bool {
	m := &p.macros[id]
	if m.flags&macroParsed == 0 {
		if m.builtin != notBuiltin {
			return p.expandBuiltin(name, m.builtin)
		}
		if !p.parseDefinition(m, p.relexDefinition(m)[1:]) {
			p.names.Ident(name.Name()).Macro = 0
			return false
		}
	}
	m.isUsed = true
	if len(p.outerSources) == 0 {
		p.expandedTokenCount = 0
	}
	workMark, argumentMark := len(p.argumentTokens), len(p.arguments)
	c := invocation{name: name, variadic: m.flags&macroVariadic != 0}
	isCall := m.flags&macroFunctionLike == 0 || p.peekToken().Kind == lex.LParen && p.readArguments(&c, id)
	if isCall {
		p.pushReplacement(&c, id)
	}
	p.argumentTokens, p.arguments = p.argumentTokens[:workMark], p.arguments[:argumentMark]
	if len(p.hoistedPragmas) > 0 && p.argumentDepth == 0 && !p.inDirective {
		p.pushTokens(p.hoistedPragmas...)
		p.hoistedPragmas = p.hoistedPragmas[:0]
	}
	return isCall
}

// pushReplacement pushes the expansion of c, whose arguments have been read.
func (p *Preprocessor) pushReplacement(c *invocation, id macroID) {
	m := &p.macros[id]
	if m.bodyLength == 0 {
		return
	}
	c.posOffset = c.name.Pos
	if !p.inDirective {
		if shift, ok := p.ctx.Files.AddExpansion(m.text, c.name.Pos); ok {
			c.posMask, c.posOffset = ^source.Pos(0), shift
		}
	}
	mark := len(p.replacements)
	p.substituteArguments(c, p.getBody(m))
	p.expandedTokenCount += len(p.replacements) - mark
	if p.expandedTokenCount > maxExpandedTokens {
		p.abortExpansion(c.name, fatalExpansionTooLong, maxExpandedTokens)
	}
	if p.isAborted {
		p.replacements = p.replacements[:mark]
		return
	}
	p.pushSource(mark, id)
	p.macros[id].isDisabled = true
}

// abortExpansion reports that an expansion exceeded a limit and discards all
// pending input.
func (p *Preprocessor) abortExpansion(name lex.Token, limit *diag.Message, value int) {
	p.reportAt(limit, p.ctx.Files.ExpansionPos(name.Pos), value)
	p.isAborted = true
	p.topSource.nextIndex = len(p.topSource.tokens)
	for i := range p.outerSources {
		p.outerSources[i].nextIndex = len(p.outerSources[i].tokens)
	}
}

// readArguments reads the parenthesized argument list that follows. It returns
// false after an error.
func (p *Preprocessor) readArguments(c *invocation, id macroID) bool {
	p.topSource.nextIndex++
	// Commas do not split the variadic argument.
	last := -1
	if c.variadic {
		last = int(p.macros[id].parameterCount) - 1
	}
	mark := len(p.arguments)
	if !p.sliceArguments(last) {
		p.arguments = p.arguments[:mark]
		if !p.copyArguments(last) {
			p.reportUnterminated(c.name)
			return false
		}
	}
	if !p.checkArguments(c, &p.macros[id], mark) {
		return false
	}
	if len(p.outerSources) == 0 {
		p.ctx.Files.RecordMacroCall(c.name.Pos, p.Pos())
	}
	c.arguments = p.arguments[mark:]
	return true
}

func (p *Preprocessor) reportUnterminated(name lex.Token) {
	if p.topSource.isBarrier {
		p.reportAt(errUnterminatedCall, name.Pos, p.ctx.Spelling(name))
		return
	}
	// Report at the file's final newline, which is on the last visible line.
	p.reportAt(errUnterminatedCall, p.endPos-1, p.ctx.Spelling(name)).AddNote(noteInvocationStart, name.Pos)
}

// sliceArguments collects the arguments without copying if they are all in the
// top token source. That source stays on the stack while they are in use, so
// the macros that they must not expand stay disabled.
func (p *Preprocessor) sliceArguments(last int) bool {
	tokens := p.topSource.tokens
	start, depth, count := p.topSource.nextIndex, 0, 0
	for i := start; i < len(tokens); i++ {
		switch tokens[i].Kind {
		case lex.LParen:
			depth++
		case lex.RParen:
			if depth == 0 {
				p.arguments = append(p.arguments, argument{unexpandedTokens: tokens[start:i]})
				p.topSource.nextIndex = i + 1
				return true
			}
			depth--
		case lex.Comma:
			if depth == 0 && count != last {
				p.arguments = append(p.arguments, argument{unexpandedTokens: tokens[start:i]})
				start, count = i+1, count+1
			}
		case lex.Comment, lex.Placemarker:
			return false
		}
	}
	return false
}

// copyArguments collects arguments that span several token sources. It returns
// false if the input ends first.
func (p *Preprocessor) copyArguments(last int) bool {
	start, depth, count := len(p.argumentTokens), 0, 0
	for {
		t := p.readUnexpandedToken()
		switch t.Kind {
		case lex.EOF:
			return false
		case lex.Pragma, lex.LoopPragma:
			p.hoistedPragmas = append(append(p.hoistedPragmas, t), p.topSource.tokens[p.topSource.nextIndex:]...)
			p.topSource.nextIndex = len(p.topSource.tokens)
			continue
		case lex.Identifier:
			if p.lookupMacro(t).isDisabled {
				t.Flags |= lex.NoExpand
			}
		case lex.LParen:
			depth++
		case lex.RParen:
			if depth == 0 {
				p.arguments = append(p.arguments, argument{unexpandedTokens: p.argumentTokens[start:]})
				return true
			}
			depth--
		case lex.Comma:
			if depth == 0 && count != last {
				p.arguments = append(p.arguments, argument{unexpandedTokens: p.argumentTokens[start:]})
				start, count = len(p.argumentTokens), count+1
				continue
			}
		}
		p.argumentTokens = append(p.argumentTokens, t)
	}
}

// checkArguments matches p.arguments[mark:] with the parameters of m.
func (p *Preprocessor) checkArguments(c *invocation, m *macro, mark int) bool {
	d := &p.ctx.Dialect
	argumentCount, expected := len(p.arguments)-mark, int(m.parameterCount)
	isEmptyList := argumentCount == 1 && len(p.arguments[mark].unexpandedTokens) == 0
	switch {
	case isEmptyList && expected == 0:
	case argumentCount == expected:
		// f() is ambiguous; GNU C treats it as omitting the variadic argument.
		p.arguments[mark].isOmitted = isEmptyList && c.variadic && d.GNU
	case argumentCount == expected-1 && c.variadic:
		p.arguments = append(p.arguments, argument{isOmitted: true})
		if d.Pedantic && !d.GNU && d.Edition < lex.C23 && !p.ctx.Files.InSystemHeader(m.text.Start) {
			p.reportAt(pedanticNoVariadicArgument, c.name.Pos)
		}
	default:
		message := errTooFewArguments
		if argumentCount > expected {
			message = errTooManyArguments
		}
		closing := p.topSource.tokens[p.topSource.nextIndex-1]
		p.reportAt(message, closing.Pos, p.ctx.Spelling(c.name), argumentCount, expected).AddRange(c.name.Range()).
			AddNote(noteDefinedHere, m.text.Start, p.ctx.Spelling(c.name))
		return false
	}
	return true
}

// expandArgument returns the fully macro-expanded argument a (argument prescan,
// C17 6.10.3.1).
func (p *Preprocessor) expandArgument(c *invocation, a *argument) []lex.Token {
	if a.isExpanded {
		return a.expandedTokens
	}
	a.expandedTokens, a.isExpanded = a.unexpandedTokens, true
	plain := p.countUnexpandable(a.unexpandedTokens)
	if plain == len(a.unexpandedTokens) {
		return a.expandedTokens
	}
	if p.argumentDepth == maxNesting {
		p.abortExpansion(c.name, fatalCallsTooDeep, maxNesting)
	}
	if p.isAborted {
		return nil
	}
	start := len(p.argumentTokens)
	p.argumentDepth++
	depth := p.pushBarrier(a.unexpandedTokens)
	var t lex.Token
	for {
		p.argumentTokens = append(p.argumentTokens, p.topSource.tokens[p.topSource.nextIndex:][:plain]...)
		p.topSource.nextIndex += plain
		if t = p.readExpandedToken(); t.Kind == lex.EOF {
			break
		}
		if p.argumentTokens = append(p.argumentTokens, t); len(p.argumentTokens) > maxLiveTokens {
			p.abortExpansion(c.name, fatalExpansionTooLarge, maxLiveTokens)
		}
		plain = p.countUnexpandable(p.topSource.tokens[p.topSource.nextIndex:])
	}
	if t.Flags&lex.SpaceBefore != 0 {
		p.argumentTokens = append(p.argumentTokens, makePlacemarker(t))
	}
	p.popBarrier(depth)
	p.argumentDepth--
	a.expandedTokens = p.argumentTokens[start:]
	return a.expandedTokens
}

// countUnexpandable returns the length of the prefix of tokens that macro
// expansion leaves unchanged.
func (p *Preprocessor) countUnexpandable(tokens []lex.Token) int {
	for i := range tokens {
		t := &tokens[i]
		if t.Kind == lex.Placemarker || t.Kind == lex.Identifier && p.names.Ident(t.Name()).Macro != 0 {
			return i
		}
	}
	return len(tokens)
}

// makePlacemarker returns a placemarker token that carries the leading
// whitespace of t.
func makePlacemarker(t lex.Token) lex.Token {
	return lex.Token{Pos: t.Pos, TokenInfo: lex.TokenInfo{Kind: lex.Placemarker, Flags: t.Flags & lex.SpaceBefore}}
}
