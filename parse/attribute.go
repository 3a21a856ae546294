package parse

import (
	"zcc/lex"
	"zcc/sema"
)

// parseGNUAttributes adds to list any number of
//
//	gnu-attributes: "__attribute__" "(" "(" attribute? ("," attribute?)* ")" ")"
func (p *parser) parseGNUAttributes(list *sema.Attributes) {
	for p.isAt(lex.KwAttribute) {
		p.parseGNUAttributeSpecifier(list)
	}
}

func (p *parser) parseGNUAttributeSpecifier(list *sema.Attributes) {
	p.readNextToken()
	outer, ok := p.expectOpenParen()
	if !ok {
		return
	}
	if inner, ok := p.expectOpenParen(); ok {
		for hasNext := true; hasNext; hasNext = p.consumeIf(lex.Comma) {
			if p.tok.Kind.IsName() {
				p.parseAttribute(list, nil, p.consumeName(), false)
			}
		}
		p.expectClosingBracket(inner)
	}
	p.expectClosingBracket(outer)
}

func (p *parser) isAtStandardAttributes() bool {
	return p.isAt(lex.LBracket) && p.peekToken(1).Kind == lex.LBracket
}

// parseStandardAttributes adds to list any number of
//
//	attribute-specifier: "[" "[" scoped-attribute? ("," scoped-attribute?)* "]" "]"
//	scoped-attribute: (name "::")? attribute
func (p *parser) parseStandardAttributes(list *sema.Attributes) {
	for p.isAtStandardAttributes() {
		outer := p.consumeToken()
		inner := p.consumeToken()
		p.sema.RequireEdition(lex.C23, outer.Pos, "'[[]]' attributes")
		for hasNext := true; hasNext; hasNext = p.consumeIf(lex.Comma) {
			if !p.tok.Kind.IsName() {
				continue
			}
			var scope *lex.Ident
			name := p.consumeName()
			if p.isAt(lex.ColonColon) && p.peekToken(1).Kind.IsName() {
				p.readNextToken()
				scope, name = name.Ident, p.consumeName()
			}
			p.parseAttribute(list, scope, name, true)
		}
		p.expectClosingBracket(inner)
		p.expectClosingBracket(outer)
	}
}

// parseTypeAttributes adds to list the bracketed attributes that belong to a type.
func (p *parser) parseTypeAttributes(list *sema.Attributes) {
	if p.isAtStandardAttributes() {
		var typeAttrs sema.Attributes
		p.parseStandardAttributes(&typeAttrs)
		list.Append(p.sema.CheckTypeAttributes(typeAttrs))
	}
}

// parseAttribute parses what follows the name in
//
//	attribute: name ("(" (identifier | assignment)? ("," assignment)* ")")?
func (p *parser) parseAttribute(list *sema.Attributes, scope *lex.Ident, name sema.Name, bracketed bool) {
	a := p.sema.BeginAttribute(scope, name, bracketed)
	if a == nil {
		if p.isAt(lex.LParen) {
			p.skipArguments()
		}
		return
	}
	mark, parenthesized := len(p.args), p.isAt(lex.LParen)
	if parenthesized {
		open := p.consumeToken()
		hasNext := !p.isAt(lex.RParen)
		if a.TakesIdentifier() && p.isAt(lex.Identifier) {
			a.IdentifierArg, hasNext = p.consumeName(), p.consumeIf(lex.Comma)
		}
		for ; hasNext; hasNext = p.consumeIf(lex.Comma) {
			x := p.parseAssignment()
			p.args = append(p.args, x)
		}
		p.expectClosingBracket(open)
	}
	p.sema.EndAttribute(list, a, p.args[mark:], parenthesized)
	p.args = p.args[:mark]
}

// skipArguments skips a balanced sequence of any tokens (C23 6.7.12.1).
func (p *parser) skipArguments() {
	p.enterNesting()
	open := p.consumeToken()
	for !p.isAt(lex.EOF) && !p.isAt(lex.RParen) && !p.isAt(lex.RBracket) && !p.isAt(lex.RBrace) {
		if p.isAt(lex.LParen) || p.isAt(lex.LBracket) || p.isAt(lex.LBrace) {
			p.skipArguments()
		} else {
			p.readNextToken()
		}
	}
	p.expectClosingBracket(open)
	p.leaveNesting()
}
