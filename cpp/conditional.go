package cpp

import (
	"zcc/lex"
	"zcc/source"
)

// This file implements conditional inclusion (C17 6.10.1) with a stack of open
// conditionals, and detects include guards for the multiple-include
// optimization.

// conditional is an entry in the stack of open #if directives.
type conditional struct {
	startPos         source.Pos
	lastDirective    directive
	hasSelectedGroup bool     // a group has been selected, or none can be
	inSkippedGroup   bool     // the conditional is inside a skipped group
	guardMacro       lex.Name // the controlling macro, while this may be an include guard
}

// handleIf handles #if, #ifdef or #ifndef.
func (p *Preprocessor) handleIf(name lex.Token, d directive) {
	c := conditional{startPos: name.Pos, lastDirective: d}
	opensFile := p.lexer.TokenCount() == 2
	line := p.lexer.ReadLine()
	if opensFile {
		c.guardMacro = p.findGuardMacro(line, d)
	}
	c.hasSelectedGroup = p.evaluateCondition(line, d)
	p.conditionals = append(p.conditionals, c)
	if !c.hasSelectedGroup {
		p.skipGroups()
	}
}

// findGuardMacro returns the X of "#ifndef X", "#if !defined X" or "#if
// !defined(X)".
func (p *Preprocessor) findGuardMacro(line []lex.Token, d directive) lex.Name {
	if d == ifDirective && line[0].Kind == lex.Not && p.lookupDirective(line[1]) == definedOperator {
		if line = line[2:]; len(line) == 4 && measureParenthesized(line) == 3 {
			line = line[1:3]
		}
	} else if d != ifndefDirective {
		return lex.NoName
	}
	if len(line) != 2 || line[0].Kind != lex.Identifier {
		return lex.NoName
	}
	return line[0].Name()
}

// evaluateCondition evaluates the condition of any #if or #elif variant.
func (p *Preprocessor) evaluateCondition(line []lex.Token, d directive) bool {
	if d == ifDirective || d == elifDirective {
		return p.evaluateExpression(line, d).bits != 0
	}
	if !p.checkMacroName(line[0], d) {
		return false
	}
	p.checkEndOfDirective(line[1], d)
	return p.isDefined(line[0]) == (d == ifdefDirective || d == elifdefDirective)
}

// continueConditional handles an #elif variant, #else or #endif, and reports
// whether the following group is skipped.
func (p *Preprocessor) continueConditional(name lex.Token, d directive, skipping bool) (skip bool) {
	last := len(p.conditionals) - 1
	if last < p.getCurrentFile().conditionalDepth {
		p.reportAt(errWithoutIf, name.Pos, d)
		p.lexer.SkipLine()
		return false
	}
	c := &p.conditionals[last]
	if c.inSkippedGroup {
		p.lexer.SkipLine()
	} else if d == elseDirective || d == endifDirective {
		p.checkEndOfDirective(p.lexer.ReadToken(), d)
		p.lexer.SkipLine()
	}
	if d == endifDirective {
		if c.guardMacro != lex.NoName {
			p.getCurrentFile().guardMacro, p.getCurrentFile().guardEnd = c.guardMacro, p.lexer.TokenCount()
		}
		p.conditionals = p.conditionals[:last]
		return c.inSkippedGroup
	}
	if c.lastDirective == elseDirective {
		p.reportAt(errAfterElse, name.Pos, d).AddNote(noteConditionalStart, c.startPos)
	}
	c.lastDirective, c.guardMacro = d, lex.NoName
	isSelected := !c.hasSelectedGroup && (d == elseDirective || p.evaluateCondition(p.lexer.ReadLine(), d))
	c.hasSelectedGroup = c.hasSelectedGroup || isSelected
	// Between two skipped groups, the directive behaves like an unknown one.
	if (d == elifdefDirective || d == elifndefDirective) && p.ctx.Dialect.Edition < lex.C23 && (isSelected || !skipping) {
		p.reportAt(pedanticC23Directive, name.Pos, d)
	}
	return !isSelected
}

// skipGroups skips excluded groups, without tokenizing them, up to the next
// included text.
func (p *Preprocessor) skipGroups() {
	for skip := true; skip; {
		p.lexer.SuppressDiagnostics = true
		found := p.lexer.SkipToConditional()
		name := p.lexer.ReadToken()
		p.lexer.SuppressDiagnostics = false
		switch d := p.lookupDirective(name); {
		case !found:
			return
		case ifDirective <= d && d <= ifndefDirective:
			p.conditionals = append(p.conditionals, conditional{startPos: name.Pos, lastDirective: d, hasSelectedGroup: true, inSkippedGroup: true})
		case elifDirective <= d && d <= endifDirective:
			skip = p.continueConditional(name, d, true)
		}
	}
}

// closeConditionals reports and pops the conditionals that the current file
// leaves unterminated.
func (p *Preprocessor) closeConditionals() {
	open := p.getCurrentFile().conditionalDepth
	for i := len(p.conditionals) - 1; i >= open; i-- {
		p.reportAt(errUnterminatedConditional, p.conditionals[i].startPos, p.conditionals[i].lastDirective)
	}
	p.conditionals = p.conditionals[:open]
}
