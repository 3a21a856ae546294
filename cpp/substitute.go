package cpp

import (
	"slices"

	"zcc/lex"
)

// This file implements macro argument substitution, stringification (#) and
// token pasting (##).
//
//	#define f(a, b) #a a ## b
//	f(x, 1)  =>  "x" x1

// substituteArguments appends body to p.replacements, substituting the
// arguments of c and applying # and ## (C17 6.10.3.1 to 6.10.3.3). An empty
// operand becomes a placemarker, which carries its whitespace until the
// expansion is rescanned.
func (p *Preprocessor) substituteArguments(c *invocation, body []lex.Token) {
	pasting := false // the previous operand is followed by ##
	for i := 0; i < len(body); i++ {
		if !pasting {
			if i += p.copyPlainTokens(c, body[i:]); i == len(body) {
				return
			}
		}
		t := body[i]
		t.Pos = t.Pos&c.posMask + c.posOffset
		start := len(p.replacements)
		pasteAfter := t.Flags&lex.PasteAfter != 0
		t.Flags &^= lex.PasteAfter
		switch {
		case t.Kind != lex.Parameter:
			if !pasteAfter || !c.isGNUComma(t, body[i+1]) || !c.arguments[len(c.arguments)-1].isOmitted {
				p.replacements = append(p.replacements, t)
			} else {
				t.Flags = 0
			}
		case t.Value >= vaOptBase:
			vaOptBody := body[i+1:][:t.Value-vaOptBase]
			i += len(vaOptBody)
			if p.hasVariableArgument(c) {
				p.substituteArguments(c, vaOptBody)
			}
		case pasting && c.isGNUComma(body[i-1], t):
			pasting = false
			t.Flags = 0
			if a := &c.arguments[t.Value]; len(a.unexpandedTokens) > 0 {
				t.Flags = a.unexpandedTokens[0].Flags
				p.replacements = append(p.replacements, a.unexpandedTokens...)
			}
		case pasting || pasteAfter || t.Flags&lex.Stringify != 0:
			p.replacements = append(p.replacements, c.arguments[t.Value].unexpandedTokens...)
		default:
			a := &c.arguments[t.Value]
			expanded := p.expandArgument(c, a)
			if len(expanded) > 0 {
				// Preserve leading whitespace that the argument's expansion
				// introduced.
				t.Flags |= expanded[0].Flags &^ a.unexpandedTokens[0].Flags & lex.SpaceBefore
			}
			p.replacements = append(p.replacements, expanded...)
		}
		if len(p.replacements) > maxLiveTokens {
			p.abortExpansion(c.name, fatalExpansionTooLarge, maxLiveTokens)
		}
		if p.isAborted || p.expandedTokenCount > maxExpandedTokens {
			return
		}
		if len(p.replacements) == start && p.ctx.Dialect.Edition < lex.C99 {
			p.checkEmptyArgument(c, t)
		}
		p.finishOperand(t, start)
		if pasting {
			p.pasteTokens(start, t)
		}
		pasting = pasteAfter
	}
}

// copyPlainTokens appends the tokens of body that precede the first parameter
// or left operand of ##, and returns their count.
func (p *Preprocessor) copyPlainTokens(c *invocation, body []lex.Token) int {
	start := len(p.replacements)
	if cap(p.replacements)-start < len(body) {
		p.replacements = slices.Grow(p.replacements, len(body))
	}
	out := p.replacements[start:][:len(body)]
	posMask, shift := c.posMask, c.posOffset
	n := 0
	for ; n < len(body) && body[n].Kind != lex.Parameter && body[n].Flags&lex.PasteAfter == 0; n++ {
		out[n] = body[n]
		out[n].Pos = out[n].Pos&posMask + shift
	}
	p.replacements = p.replacements[:start+n]
	return n
}

// checkEmptyArgument reports a use of an empty argument, a C99 feature.
func (p *Preprocessor) checkEmptyArgument(c *invocation, t lex.Token) {
	if t.Kind == lex.Parameter && t.Value < vaOptBase && t.Flags&lex.Stringify == 0 && !p.ctx.Files.SpelledInSystemHeader(t.Pos) {
		p.reportAt(pedanticEmptyArgument, c.name.Pos, t.Value+1, p.ctx.Spelling(c.name))
	}
}

// finishOperand applies # to p.replacements[start:], the replacement of t,
// ensures that it has at least one token, and gives it the leading whitespace
// of t.
func (p *Preprocessor) finishOperand(t lex.Token, start int) {
	switch {
	case t.Flags&lex.Stringify != 0:
		p.replacements = append(p.replacements[:start], p.stringifyTokens(t, p.replacements[start:]))
	case len(p.replacements) == start:
		p.replacements = append(p.replacements, makePlacemarker(t))
	}
	first := &p.replacements[start]
	first.Flags = first.Flags&^lex.SpaceBefore | t.Flags&lex.SpaceBefore
}

// hasVariableArgument reports whether __VA_OPT__ expands to its contents (C23
// 6.10.5.2).
func (p *Preprocessor) hasVariableArgument(c *invocation) bool {
	expanded := p.expandArgument(c, &c.arguments[len(c.arguments)-1])
	return slices.ContainsFunc(expanded, func(t lex.Token) bool { return t.Kind != lex.Placemarker })
}

// isGNUComma recognizes ", ## __VA_ARGS__", which does not paste, and deletes
// the comma if the variadic argument is omitted.
func (c *invocation) isGNUComma(left, right lex.Token) bool {
	return c.variadic && left.Kind == lex.Comma && right.Kind == lex.Parameter &&
		int(right.Value) == len(c.arguments)-1 && right.Flags&lex.Stringify == 0
}

// bytesPerToken is the number of bytes of synthesized text that count as one
// token toward maxExpandedTokens.
const bytesPerToken = 8

// stringifyTokens applies the # operator at position at.Pos (C17 6.10.3.2).
func (p *Preprocessor) stringifyTokens(at lex.Token, tokens []lex.Token) lex.Token {
	text := append(p.text[:0], '"')
	space := false
	for _, t := range tokens {
		space = space || t.Flags&lex.SpaceBefore != 0
		if t.Kind == lex.Placemarker {
			continue
		}
		if space && len(text) > 1 {
			text = append(text, ' ')
		}
		space = false
		// A literal that lacks its closing quote is of the kind Other.
		if spelling := p.ctx.Spelling(t); t.Kind == lex.StringLit || t.Kind == lex.CharLit || t.Kind == lex.Other && spelling != `\` {
			text = appendEscaped(text, spelling)
		} else {
			text = append(text, spelling...)
		}
		if len(text) > maxSpelling {
			p.abortExpansion(at, fatalSpellingTooLong, maxSpelling)
			return makePlacemarker(at)
		}
	}
	backslashes := 0
	for text[len(text)-1-backslashes] == '\\' {
		backslashes++
	}
	if backslashes%2 != 0 {
		p.reportAt(warnFinalBackslash, at.Pos)
		text = text[:len(text)-1]
	}
	p.text = append(text, '"')
	p.expandedTokenCount += len(text) / bytesPerToken
	return p.ctx.NewToken(lex.StringLit, at.Pos, p.text)
}

// appendEscaped appends s, escaped for use in a string literal.
func appendEscaped(text []byte, s string) []byte {
	for i := range len(s) {
		switch c := s[i]; c {
		case '"', '\\':
			text = append(text, '\\', c)
		case '\n':
			text = append(text, `\n`...)
		case '\r':
			text = append(text, `\r`...)
		default:
			text = append(text, c)
		}
	}
	return text
}

// pasteTokens concatenates p.replacements[right] with the preceding token (C17
// 6.10.3.3p3).
func (p *Preprocessor) pasteTokens(right int, at lex.Token) {
	a, b := p.replacements[right-1], p.replacements[right]
	joined := a
	switch {
	case b.Kind == lex.Placemarker:
	case a.Kind == lex.Placemarker:
		joined = b
	default:
		var ok bool
		if joined, ok = p.concatenateTokens(a, b, at); !ok {
			if !p.ctx.Dialect.Assembler {
				p.reportAt(errInvalidPaste, at.Pos, p.ctx.Spelling(a), p.ctx.Spelling(b))
			}
			p.replacements[right].Flags &^= lex.SpaceBefore
			return
		}
	}
	joined.Flags = joined.Flags&^lex.SpaceBefore | a.Flags&lex.SpaceBefore
	p.replacements[right-1] = joined
	p.replacements = append(p.replacements[:right], p.replacements[right+1:]...)
}

// concatenateTokens returns the token spelled as a followed by b, at the
// position of at, and whether it is valid.
func (p *Preprocessor) concatenateTokens(a, b, at lex.Token) (lex.Token, bool) {
	p.text = append(append(p.text[:0], p.ctx.Spelling(a)...), p.ctx.Spelling(b)...)
	if len(p.text) > maxSpelling {
		p.abortExpansion(at, fatalSpellingTooLong, maxSpelling)
		return lex.Token{}, false
	}
	p.expandedTokenCount += len(p.text) / bytesPerToken
	if a.Kind == lex.Identifier && (b.Kind == lex.Identifier || b.Kind == lex.Number && b.Len == 1) {
		name := p.names.InternBytes(p.text)
		return lex.Token{Pos: at.Pos, Value: uint32(name), TokenInfo: lex.TokenInfo{Kind: lex.Identifier, Len: at.Len}}, true
	}
	if a.Kind == lex.Slash && b.Kind != lex.Assign {
		return lex.Token{}, false // not a token, and perhaps the start of a comment
	}
	line := p.auxLexer.Tokenize(p.text)
	t := line[0]
	t.Pos = at.Pos
	return t, len(line) == 2 && t.Kind != lex.Other
}
