package cpp

import (
	"slices"
	"strings"

	"zcc/lex"
)

// This file parses the parameter list and replacement list of a #define.

func startsParameterList(t lex.Token) bool {
	return t.Kind == lex.LParen && t.Flags&lex.SpaceBefore == 0
}

// readDefinitionWithComments reads the rest of a #define after the name, for
// -CC. It keeps comments unless they are in the parameter list or adjacent to #
// or ##.
func (p *Preprocessor) readDefinitionWithComments(l *lex.Lexer) []lex.Token {
	l.KeepAllComments = true
	line := l.ReadLine()
	l.KeepAllComments = false
	isOperator := func(t lex.Token) bool { return t.Kind == lex.Hash || t.Kind == lex.HashHash }
	inParameters := startsParameterList(line[0])
	var kept []lex.Token
	for i, t := range line {
		switch {
		case t.Kind != lex.Comment:
			for t.Kind == lex.HashHash && len(kept) > 0 && kept[len(kept)-1].Kind == lex.Comment {
				kept = kept[:len(kept)-1]
			}
			inParameters = inParameters && t.Kind != lex.RParen
		case inParameters || len(kept) > 0 && isOperator(kept[len(kept)-1]):
			line[i+1].Flags |= lex.SpaceBefore
			continue
		default:
			t = p.convertToBlockComment(t)
			t.Flags |= lex.SpaceBefore
		}
		kept = append(kept, t)
	}
	return kept
}

// convertToBlockComment converts a line comment to a block comment, so that it
// does not comment out the rest of the line where its macro is expanded.
func (p *Preprocessor) convertToBlockComment(t lex.Token) lex.Token {
	text, ok := strings.CutPrefix(p.ctx.Spelling(t), "//")
	if !ok {
		return t
	}
	return p.ctx.NewToken(lex.Comment, t.Pos, []byte("/*"+strings.ReplaceAll(text, "*/", "*|")+"*/"))
}

// parseDefinition fills in m from line, the tokens after the macro name
// including the EndOfLine. It returns false after an error.
func (p *Preprocessor) parseDefinition(m *macro, line []lex.Token) bool {
	m.flags = macroParsed
	m.bodyStart = uint32(len(p.bodies))
	p.parameterNames, p.parameterIndexes = p.parameterNames[:0], nil
	if first := line[0]; startsParameterList(first) {
		if line = p.parseParameters(m, line[1:]); line == nil {
			return false
		}
	} else if first.Flags&lex.SpaceBefore == 0 && first.Kind != lex.EndOfLine && p.ctx.Dialect.Edition >= lex.C99 {
		p.reportAt(warnNoSpaceAfterName, first.Pos)
	}
	if !p.parseBody(m, line[:len(line)-1], false) {
		p.bodies = p.bodies[:m.bodyStart]
		return false
	}
	if m.bodyLength = uint32(len(p.bodies)) - m.bodyStart; m.bodyLength > 0 {
		p.bodies[m.bodyStart].Flags &^= lex.SpaceBefore
	}
	return true
}

// parseParameters returns the tokens after the parameter list, or nil after an error.
func (p *Preprocessor) parseParameters(m *macro, line []lex.Token) []lex.Token {
	m.flags |= macroFunctionLike
	if line[0].Kind == lex.RParen {
		return line[1:]
	}
	for ; ; line = line[2:] {
		t := line[0]
		name := t.Name()
		switch {
		case t.Kind == lex.Ellipsis:
			m.flags |= macroVariadic
			name = p.vaArgsName
			if p.ctx.Dialect.Edition < lex.C99 {
				p.reportAt(pedanticVariadic, t.Pos)
			}
		case t.Kind != lex.Identifier:
			p.reportAt(errParameterName, t.Pos, p.describeToken(t))
			return nil
		case line[1].Kind == lex.Ellipsis:
			m.flags |= macroVariadic
			line = line[1:]
			p.reportAt(pedanticNamedVariadic, t.Pos)
		}
		if t.Kind == lex.Identifier {
			p.checkNameInBody(t)
		}
		if !p.addParameter(name, t) {
			return nil
		}
		switch after := line[1]; {
		case after.Kind == lex.RParen:
			m.parameterCount = uint16(len(p.parameterNames))
			return line[2:]
		case m.flags&macroVariadic != 0:
			p.reportAt(errAfterParameter, after.Pos, "')'", p.describeToken(after))
			return nil
		case after.Kind != lex.Comma:
			p.reportAt(errAfterParameter, after.Pos, "',' or ')'", p.describeToken(after))
			return nil
		}
	}
}

// maxLinearSearch is the number of parameters that are searched linearly; the
// rest are in a map.
const maxLinearSearch = 32

func (p *Preprocessor) addParameter(name lex.Name, at lex.Token) bool {
	switch {
	case p.findParameter(name) >= 0:
		p.reportAt(errDuplicateParameter, at.Pos, p.names.Text(name))
		return false
	case len(p.parameterNames) == maxParameters:
		p.reportAt(errTooManyParameters, at.Pos, maxParameters)
		return false
	}
	p.parameterNames = append(p.parameterNames, name)
	if len(p.parameterNames) > maxLinearSearch {
		if p.parameterIndexes == nil {
			p.parameterIndexes = map[lex.Name]int{}
		}
		p.parameterIndexes[name] = len(p.parameterNames) - 1
	}
	return true
}

// findParameter returns the index of a parameter of the macro being parsed, or
// -1.
func (p *Preprocessor) findParameter(name lex.Name) int {
	if p.parameterIndexes != nil {
		if i, ok := p.parameterIndexes[name]; ok {
			return i
		}
	}
	return slices.Index(p.parameterNames[:min(len(p.parameterNames), maxLinearSearch)], name)
}

// parseBody appends a replacement list, or the contents of a __VA_OPT__, to
// p.bodies. The operators # and ## become flags on their operands.
func (p *Preprocessor) parseBody(m *macro, tokens []lex.Token, inVAOpt bool) bool {
	operand := -1 // index in p.bodies of the most recent operand
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.Kind == lex.HashHash {
			if operand < 0 || i == len(tokens)-1 {
				p.reportAt(errPasteAtEnd, t.Pos)
				return false
			}
			p.bodies[operand].Flags |= lex.PasteAfter
			continue
		}
		if t.Kind == lex.Hash && m.flags&macroFunctionLike != 0 {
			if i+1 < len(tokens) && p.isParameter(m, tokens[i+1]) {
				i++
				t.Value, t.Kind = tokens[i].Value, lex.Identifier
				t.Flags = t.Flags&lex.SpaceBefore | lex.Stringify
			} else if !p.ctx.Dialect.Assembler {
				p.reportAt(errStringifyOperand, t.Pos)
				return false
			}
		}
		operand = len(p.bodies)
		p.bodies = append(p.bodies, t)
		if t.Kind != lex.Identifier {
			continue
		}
		if index := p.findParameter(t.Name()); index >= 0 {
			p.bodies[operand].Kind, p.bodies[operand].Value = lex.Parameter, uint32(index)
		} else if t.Name() != p.vaOptName || m.flags&macroVariadic == 0 {
			p.checkNameInBody(t)
		} else if n := p.parseVAOpt(m, tokens[i:], inVAOpt); n > 0 {
			i += n - 1
		} else {
			return false
		}
	}
	return true
}

func (p *Preprocessor) isParameter(m *macro, t lex.Token) bool {
	return t.Kind == lex.Identifier &&
		(p.findParameter(t.Name()) >= 0 || t.Name() == p.vaOptName && m.flags&macroVariadic != 0)
}

// parseVAOpt parses the __VA_OPT__ at tokens[0], which is also the last token
// of p.bodies. It returns the number of tokens consumed, or 0 after an error.
func (p *Preprocessor) parseVAOpt(m *macro, tokens []lex.Token, nested bool) int {
	at := tokens[0].Pos
	if p.ctx.Dialect.Edition < lex.C23 && !p.ctx.Dialect.GNU {
		p.reportAt(pedanticVAOpt, at)
	}
	n := 1 + measureParenthesized(tokens[1:])
	if nested || n == 1 {
		p.reportAt(errVAOptSyntax, at)
		return 0
	}
	vaOptIndex := len(p.bodies) - 1
	if !p.parseBody(m, tokens[2:n-1], true) {
		return 0
	}
	p.bodies[vaOptIndex].Kind, p.bodies[vaOptIndex].Value = lex.Parameter, vaOptBase+uint32(len(p.bodies)-vaOptIndex-1)
	return n
}

// measureParenthesized returns the length of the balanced "( ... )" at the
// start of tokens, or 0.
func measureParenthesized(tokens []lex.Token) int {
	depth := 0
	for i, t := range tokens {
		if t.Kind == lex.LParen {
			depth++
		} else if depth == 0 {
			break
		} else if t.Kind == lex.RParen {
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// checkNameInBody reports a poisoned or reserved identifier in a new
// definition.
func (p *Preprocessor) checkNameInBody(name lex.Token) {
	switch m := p.lookupMacro(name); {
	case m.builtin == variadicOnly:
		p.reportAt(warnMisplacedVariadic, name.Pos, p.ctx.Spelling(name))
	case m.builtin == poisoned && !p.ctx.Files.InSystemHeader(name.Pos):
		p.reportAt(errPoisoned, name.Pos, p.ctx.Spelling(name))
	}
}
