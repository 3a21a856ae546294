package parse

import (
	"zcc/lex"
	"zcc/sema"
	"zcc/types"
)

// A declaratorKind specifies whether a declarator contains an identifier.
type declaratorKind uint8

const (
	namedDeclarator declaratorKind = iota
	abstractDeclarator
	namedOrAbstractDeclarator
)

// parseDeclarator parses a declarator into d, whose derivations stay on the parser's
// stack until the returned mark is passed to popDerivations.
func (p *parser) parseDeclarator(d *sema.Declarator, declKind declaratorKind) (mark int) {
	mark = len(p.derivations)
	d.Name.Pos = p.tok.Pos
	p.parsePointerDeclarator(d, declKind)
	d.Derivations, d.End = p.derivations[mark:], p.previousTokenEnd
	return mark
}

func (p *parser) popDerivations(mark int) { p.derivations = p.derivations[:mark] }

// parsePointerDeclarator parses
//
//	declarator: "*" attributes (qualifier | gnu-attributes)* declarator | direct-declarator
func (p *parser) parsePointerDeclarator(d *sema.Declarator, declKind declaratorKind) {
	if !p.isAt(lex.Star) {
		p.parseDirectDeclarator(d, declKind)
		return
	}
	pos := p.consumeToken().Pos
	var attrs sema.Attributes
	if p.isAt(lex.LBracket) {
		p.parseTypeAttributes(&attrs)
	}
	quals := p.parseQualifiers(0, &attrs)
	p.enterNesting()
	p.parsePointerDeclarator(d, declKind)
	p.leaveNesting()
	p.derivations = append(p.derivations, sema.Derivation{Kind: types.Pointer, Pos: pos, Quals: quals, Attrs: attrs})
}

func (p *parser) parseQualifiers(quals types.Quals, attrs *sema.Attributes) types.Quals {
	for {
		switch {
		case isQualifier(p.tok.Kind):
			quals = p.sema.AddQualifier(quals, p.consumeToken())
		case p.isAt(lex.KwAttribute):
			p.parseGNUAttributes(attrs)
		default:
			return quals
		}
	}
}

// parseDirectDeclarator parses
//
//	direct-declarator: (identifier attributes | "(" gnu-attributes declarator ")")? (array | parameters)*
func (p *parser) parseDirectDeclarator(d *sema.Declarator, declKind declaratorKind) {
	switch {
	case p.isAt(lex.Identifier) && declKind != abstractDeclarator:
		if d.Name = p.consumeName(); p.isAt(lex.LBracket) {
			p.parseStandardAttributes(&d.Attrs)
		}
	case p.isAt(lex.LParen):
		open := p.consumeToken()
		var attrs sema.Attributes
		p.parseGNUAttributes(&attrs)
		if declKind != namedDeclarator && (p.isAt(lex.RParen) || p.isAt(lex.Ellipsis) || p.startsSpecifiers(p.tok) || p.isAtStandardAttributes()) {
			p.parseParameterList(d, open, attrs)
			break
		}
		p.enterNesting()
		p.parsePointerDeclarator(d, declKind)
		p.leaveNesting()
		p.expectClosingBracket(open)
		if attrs.HasConvention() && p.isAt(lex.LParen) {
			// The convention applies to this parameter list, even if the
			// declared name is another function.
			p.parseParameterList(d, p.consumeToken(), sema.Attributes{})
			p.derivations[len(p.derivations)-1].Attrs = attrs
		} else {
			d.Attrs.Append(attrs)
		}
	case declKind == namedDeclarator:
		p.reportExpected("an identifier or '('")
		return
	}
	for count := 0; count < maxNesting; count++ {
		switch {
		case p.isAt(lex.LParen):
			p.parseParameterList(d, p.consumeToken(), sema.Attributes{})
		case p.isAt(lex.LBracket) && !p.isAtStandardAttributes():
			p.parseArrayDeclarator(d)
		default:
			return
		}
	}
	p.reportLimitExceeded(fatalNesting, maxNesting)
}

// parseArrayDeclarator parses
//
//	array: "[" "static"? qualifier* "static"? (assignment | "*")? "]" attributes
func (p *parser) parseArrayDeclarator(d *sema.Declarator) {
	open := p.consumeToken()
	derivation := sema.Derivation{Kind: types.Array, Pos: open.Pos, Static: p.consumeIf(lex.KwStatic)}
	var ignored sema.Attributes
	derivation.Quals = p.parseQualifiers(0, &ignored)
	p.sema.IgnoreAttributes(&ignored, "an array declarator")
	derivation.Static = derivation.Static || p.consumeIf(lex.KwStatic)
	if p.isAt(lex.Star) && p.peekToken(1).Kind == lex.RBracket && !derivation.Static {
		derivation.Star = p.consumeIf(lex.Star)
	} else if !p.isAt(lex.RBracket) || derivation.Static {
		derivation.Len = p.parseAssignment()
	}
	p.expectClosingBracket(open)
	p.parseTypeAttributes(&d.Attrs)
	p.derivations = append(p.derivations, derivation)
}

// parseParameterList parses what follows the parenthesis of
//
//	parameters: "(" (parameter ("," parameter)* ("," "...")? | "..." | identifier ("," identifier)*)? ")" attributes
func (p *parser) parseParameterList(d *sema.Declarator, open lex.Token, leading sema.Attributes) {
	derivation := sema.Derivation{Kind: types.Function, Pos: open.Pos, Prototype: true}
	list, mark := p.sema.BeginParameters(open.Pos), len(p.params)
	p.enterNesting()
	p.parseGNUAttributes(&leading)
	switch {
	case p.isAt(lex.RParen):
		derivation.Prototype = p.ctx.Dialect.Edition >= lex.C23
	case p.isAt(lex.Identifier) && !p.startsSpecifiers(p.tok) && (p.peekToken(1).Kind == lex.Comma || p.peekToken(1).Kind == lex.RParen):
		derivation.Prototype = false
		p.parseIdentifierList()
	default:
		for hasNext := true; hasNext; hasNext = p.consumeIf(lex.Comma) {
			if p.isAt(lex.Ellipsis) {
				if len(p.params) == mark && p.ctx.Dialect.Edition < lex.C23 {
					p.reportDiagnostic(errEllipsisWithoutParameter, p.tok.Pos)
				}
				derivation.Variadic = p.consumeIf(lex.Ellipsis)
				break
			}
			if p.parseParameter(leading); p.isRecovering {
				p.skipItem()
			}
			leading = sema.Attributes{}
		}
	}
	p.leaveNesting()
	if p.isAt(lex.Semicolon) && p.peekToken(1).Flags&lex.LineStart == 0 && p.startsSpecifiers(p.peekToken(1)) {
		p.reportSyntaxError(errParameterSemicolon, p.tok.Pos).AddFixIt(p.consumeToken().Range(), ",")
	}
	if !p.isAt(lex.RParen) && !p.isAt(lex.Semicolon) && !p.isAt(lex.LBrace) {
		p.reportExpected("',' or ')'")
	}
	// If parameters were skipped, treat the function as variadic to avoid
	// cascading errors at calls.
	derivation.Variadic = derivation.Variadic || p.sema.SuppressDiagnostics && derivation.Prototype
	p.sema.EndParameters(list, &derivation, p.params[mark:])
	p.params = p.params[:mark]
	if p.expectClosingBracket(open); p.isAt(lex.LBracket) {
		p.parseTypeAttributes(&d.Attrs)
	}
	p.derivations = append(p.derivations, derivation)
}

func (p *parser) parseIdentifierList() {
	for hasNext := true; hasNext; hasNext = p.consumeIf(lex.Comma) {
		if !p.isAt(lex.Identifier) || p.startsSpecifiers(p.tok) {
			p.reportExpected("a parameter name")
			return
		}
		p.params = append(p.params, p.sema.NewOldStyleParameter(p.consumeName()))
	}
}

// parseParameter parses
//
//	parameter: attributes specifiers declarator? gnu-attributes
func (p *parser) parseParameter(leading sema.Attributes) {
	s := sema.Specifiers{Attrs: leading}
	if p.isAt(lex.LBracket) {
		p.parseStandardAttributes(&s.Attrs)
	}
	declContext, first := inParameters, p.tok
	if p.isAt(lex.Identifier) && s.Attrs.IsEmpty() {
		// A parameter declaration cannot start with the parameter's name.
		declContext = inTypeName
		s.IsIdentifierOnly = !p.sema.IsDeclared(p.getIdent(first)) && (p.peekToken(1).Kind == lex.Comma || p.peekToken(1).Kind == lex.RParen)
	}
	if p.parseSpecifiers(&s, declContext); s.IsEmpty() && s.Attrs.IsEmpty() {
		p.reportExpected("a parameter declaration")
		return
	}
	var d sema.Declarator
	mark := p.parseDeclarator(&d, namedOrAbstractDeclarator)
	p.parseGNUAttributes(&d.Attrs)
	if !p.isAtItemEnd() {
		p.reportExpected("',' or ')'")
	}
	if s.IsIdentifierOnly {
		// A single unknown type name may be a parameter name without a type.
		d.Name = sema.Name{Ident: p.getIdent(first), Pos: first.Pos}
	}
	p.params = append(p.params, p.sema.DeclareParameter(&s, &d))
	p.popDerivations(mark)
}

// parseTypeName parses
//
//	type-name: specifiers abstract-declarator?
func (p *parser) parseTypeName() sema.TypeName {
	var s sema.Specifiers
	if p.parseSpecifiers(&s, inTypeName); s.IsEmpty() {
		p.reportExpected("a type")
		return sema.TypeName{Type: types.Invalid.Type()}
	}
	var d sema.Declarator
	defer p.popDerivations(p.parseDeclarator(&d, abstractDeclarator))
	return p.sema.CheckTypeName(&s, &d)
}
