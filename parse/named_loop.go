package parse

import (
	"slices"

	"zcc/ast"
	"zcc/lex"
	"zcc/sema"
	"zcc/source"
)

// Named loops (C2y). "break name" and "continue name" become a goto to a generated label.

type namedLoopState struct {
	labels         []*lex.Ident // the most recent sequence of adjacent labels
	labelsEnd      source.Pos   // the end of its last token
	innermostNamed *namedStatement
}

// A namedStatement is a labeled loop or switch that is being parsed.
type namedStatement struct {
	outer                     *namedStatement
	names                     []*lex.Ident
	isLoop                    bool
	breakLabel, continueLabel *lex.Ident // nil until a jump needs them
}

// recordLabel records the label just parsed. previousEnd is the end of the token before it.
func (p *parser) recordLabel(name *lex.Ident, previousEnd source.Pos) {
	if previousEnd != p.labelsEnd {
		p.labels = p.labels[:0]
	}
	p.labels, p.labelsEnd = append(p.labels, name), p.previousTokenEnd
}

// beginNamedStatement is called at the keyword of a control statement. It returns nil unless that is a labeled loop
// or switch.
func (p *parser) beginNamedStatement() *namedStatement {
	if p.previousTokenEnd != p.labelsEnd || p.isAt(lex.KwIf) {
		return nil
	}
	p.innermostNamed = &namedStatement{outer: p.innermostNamed, names: slices.Clone(p.labels), isLoop: !p.isAt(lex.KwSwitch)}
	return p.innermostNamed
}

func (p *parser) endNamedStatement(named *namedStatement) {
	if p.innermostNamed = named.outer; named.breakLabel != nil {
		p.defineGeneratedLabel(named.breakLabel)
	}
}

// appendContinueLabel returns a block of body and the target of "continue name".
func (p *parser) appendContinueLabel(body ast.Stmt, named *namedStatement) ast.Stmt {
	mark := p.sema.MarkBlock()
	p.sema.AddStmt(body)
	p.defineGeneratedLabel(named.continueLabel)
	return p.sema.EndSubstatement(mark, p.makeLocationFrom(body.Range().Start))
}

func (p *parser) defineGeneratedLabel(label *lex.Ident) {
	p.sema.DefineLabel(sema.Name{Ident: label, Pos: p.previousTokenEnd - 1}, &sema.Attributes{}, p.previousTokenEnd)
}

// isAtLoopName distinguishes the operand of "break" or "continue" from a statement after a missing semicolon.
func (p *parser) isAtLoopName() bool {
	return p.isAt(lex.Identifier) && p.peekToken(1).Kind == lex.Semicolon
}

// parseNamedJump parses what follows keyword in
//
//	("break" | "continue") identifier ";"
func (p *parser) parseNamedJump(keyword lex.Token) {
	name, isBreak := p.consumeName(), keyword.Kind == lex.KwBreak
	p.expectSemicolon()
	p.sema.ReportExtension(name.Pos, "named loops")
	named := p.innermostNamed
	for named != nil && !slices.Contains(named.names, name.Ident) {
		named = named.outer
	}
	switch {
	case isBreak && named == nil:
		p.reportDiagnostic(errLoopName, name.Pos, name.Ident, "loop or 'switch'")
	case isBreak:
		p.sema.CheckNamedJump(p.makeLocationFrom(keyword.Pos), name, &named.breakLabel)
	case named == nil || !named.isLoop:
		p.reportDiagnostic(errLoopName, name.Pos, name.Ident, "loop")
	default:
		p.sema.CheckNamedJump(p.makeLocationFrom(keyword.Pos), name, &named.continueLabel)
	}
}
