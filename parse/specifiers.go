package parse

import (
	"zcc/ast"
	"zcc/lex"
	"zcc/sema"
	"zcc/types"
)

// A declarationContext is the syntactic context of a declaration.
type declarationContext uint8

const (
	atFileScope declarationContext = iota
	inBlock
	inParameters
	inMembers
	inTypeName
)

func isSpecifier(kind lex.Kind) bool { return lex.KwTypedef <= kind && kind <= lex.KwAttribute }

func isQualifier(kind lex.Kind) bool { return lex.KwConst <= kind && kind <= lex.KwAtomic }

// startsSpecifiers reports whether tok can begin declaration specifiers.
func (p *parser) startsSpecifiers(tok lex.Token) bool {
	return isSpecifier(tok.Kind) || tok.Kind == lex.Identifier && p.sema.IsTypeName(p.getIdent(tok))
}

// isAtUnknownType reports whether the current token is an undeclared identifier
// that can only be intended as a type.
func (p *parser) isAtUnknownType(declContext declarationContext) bool {
	if p.sema.IsDeclared(p.getIdent(p.tok)) {
		return false
	}
	switch next := p.peekToken(1).Kind; {
	case next == lex.Identifier, next == lex.Star, lex.KwConst <= next && next <= lex.KwEnum:
		return true
	case declContext == inMembers:
		return next == lex.LParen
	}
	return declContext == inTypeName || declContext == inParameters && p.peekToken(1).Kind == lex.LParen
}

// parseSpecifiers parses
//
//	specifiers: (storage-class | type-specifier | qualifier | function-specifier | alignment | gnu-attributes)*
func (p *parser) parseSpecifiers(s *sema.Specifiers, declContext declarationContext) {
	p.sema.BeginSpecifiers(s, p.tok.Pos)
	for p.parseSpecifier(s, declContext) {
		if s.EndsInDefinition() && declContext <= inBlock && p.isMissingSemicolonAfterTag() {
			break
		}
	}
	if p.isAt(lex.LBracket) && !s.IsEmpty() {
		p.parseTypeAttributes(&s.Attrs)
	}
	p.sema.FinishSpecifiers(s)
}

// isMissingSemicolonAfterTag reports whether another declaration starts on the line after
// the definition of a tag.
func (p *parser) isMissingSemicolonAfterTag() bool {
	if p.tok.Flags&lex.LineStart == 0 {
		return false
	}
	tok, n := p.tok, 0
	if lex.KwTypedef <= tok.Kind && tok.Kind <= lex.KwVolatile {
		tok, n = p.peekToken(1), 1
	}
	if tok.Kind == lex.Identifier && p.startsSpecifiers(tok) {
		next := p.peekToken(n + 1).Kind
		return next == lex.Identifier || next == lex.Star
	}
	return lex.KwVoid <= tok.Kind && tok.Kind <= lex.KwAutoType
}

// parseSpecifier parses one specifier, if one is next.
func (p *parser) parseSpecifier(s *sema.Specifiers, declContext declarationContext) bool {
	switch kind := p.tok.Kind; kind {
	case lex.Identifier:
		if s.HasType() || !p.sema.IsTypeName(p.getIdent(p.tok)) && !p.isAtUnknownType(declContext) {
			return false
		}
		p.sema.AddTypeName(s, p.consumeName())
	case lex.KwAttribute:
		p.parseGNUAttributes(&s.Attrs)
	case lex.KwStruct, lex.KwUnion, lex.KwEnum:
		p.parseTagSpecifier(s)
	case lex.KwTypeof, lex.KwTypeofUnqual, lex.KwAlignas, lex.KwBitInt:
		p.parseSpecifierWithOperand(s)
	default:
		if !isSpecifier(kind) {
			return false
		}
		if kind == lex.KwAtomic && p.peekToken(1).Kind == lex.LParen {
			p.parseSpecifierWithOperand(s)
		} else {
			p.sema.AddKeyword(s, p.consumeToken())
		}
	}
	return true
}

// parseSpecifierWithOperand parses
//
//	("typeof" | "typeof_unqual" | "_Alignas") "(" (type-name | expression) ")"
//	"_Atomic" "(" type-name ")" | "_BitInt" "(" conditional ")"
func (p *parser) parseSpecifierWithOperand(s *sema.Specifiers) {
	p.enterNesting()
	defer p.leaveNesting()
	keyword := p.consumeToken()
	open, ok := p.expectOpenParen()
	if !ok {
		p.sema.AddTypeof(s, keyword.Pos, types.Invalid.Type())
		return
	}
	switch keyword.Kind {
	case lex.KwAtomic:
		p.sema.AddAtomic(s, keyword.Pos, p.parseTypeName())
	case lex.KwBitInt:
		p.sema.AddBitInt(s, keyword.Pos, p.parseConditional())
	case lex.KwAlignas:
		operand := p.parseTypeOrExpression(p.parseConditional)
		p.sema.AddAlignas(s, p.makeLocationFrom(keyword.Pos), operand)
	default:
		p.sema.AddTypeof(s, keyword.Pos, p.sema.CheckTypeof(p.parseTypeOrExpression(p.parseExpression), keyword.Kind == lex.KwTypeofUnqual))
	}
	p.expectClosingBracket(open)
}

// parseTagSpecifier parses
//
//	("struct" | "union") attributes identifier? ("{" member-declaration* "}")?
//	"enum" attributes identifier? (":" specifiers)? ("{" enumerator ("," enumerator)* ","? "}")?
func (p *parser) parseTagSpecifier(s *sema.Specifiers) {
	keyword := p.consumeToken()
	head := sema.TagHead{Pos: keyword.Pos, Kind: [...]types.Kind{types.Struct, types.Union, types.Enum}[keyword.Kind-lex.KwStruct]}
	p.parseStandardAttributes(&head.Attrs)
	p.parseGNUAttributes(&head.Attrs)
	if head.Name.Pos = keyword.Pos; p.isAt(lex.Identifier) {
		head.Name = p.consumeName()
	}
	p.enterNesting()
	defer p.leaveNesting()
	if head.Kind == types.Enum && p.isAt(lex.Colon) && p.startsSpecifiers(p.peekToken(1)) {
		p.readNextToken()
		var underlying sema.Specifiers
		p.parseSpecifiers(&underlying, inTypeName)
		head.Fixed = p.sema.CheckTypeName(&underlying, &sema.Declarator{}).Type
	}
	switch {
	case p.isAt(lex.LBrace):
	case head.Name.Ident == nil:
		p.reportExpected("an identifier or '{'")
		p.sema.AddTypeof(s, keyword.Pos, types.Invalid.Type())
		return
	default:
		p.sema.CheckTagReference(s, &head, p.isAt(lex.Semicolon))
		return
	}
	open := p.consumeToken()
	body := p.sema.BeginTag(head)
	if head.Kind == types.Enum {
		p.parseEnumerators(&body)
	} else {
		for !p.isAt(lex.RBrace) && !p.isAt(lex.EOF) && !p.isAtExternalDeclaration() {
			p.parseMemberDeclaration()
			p.resumeDiagnostics()
		}
	}
	if p.isAtExternalDeclaration() {
		p.reportMissingToken(lex.RBrace).AddNote(noteOpening, open.Pos, open.Kind)
		p.isRecovering = false
	} else {
		p.expectClosingBracket(open)
	}
	end := p.previousTokenEnd
	p.parseGNUAttributes(&body.Attrs)
	p.sema.EndTag(s, &body, end)
}

// parseEnumerators parses a list of
//
//	enumerator: identifier attributes ("=" conditional)?
func (p *parser) parseEnumerators(body *sema.TagBody) {
	for {
		name, ok := p.expectIdentifier()
		if !ok {
			return
		}
		var attrs sema.Attributes
		p.parseStandardAttributes(&attrs)
		p.parseGNUAttributes(&attrs)
		var value ast.Expr
		if p.consumeIf(lex.Assign) {
			value = p.parseConditional()
		}
		p.sema.DeclareEnumerator(body, name, attrs, value)
		switch comma := p.tok.Pos; {
		case p.isAt(lex.Identifier), p.isAt(lex.Semicolon) && (p.peekToken(1).Kind == lex.RBrace || p.peekToken(1).Kind == lex.Identifier):
			p.reportMissingToken(lex.Comma)
			p.consumeIf(lex.Semicolon)
			if p.isRecovering = false; p.isAt(lex.RBrace) {
				return
			}
		case !p.consumeIf(lex.Comma):
			return
		case p.isAt(lex.RBrace):
			p.sema.RequireEdition(lex.C99, comma, "a comma at the end of an enumerator list")
			return
		}
	}
}

// parseMemberDeclaration parses
//
//	member-declaration: attributes specifiers (member ("," member)*)? ";" | static-assertion
//	member: declarator | declarator? ":" conditional
func (p *parser) parseMemberDeclaration() {
	switch p.tok.Kind {
	case lex.Semicolon:
		p.sema.ReportExtension(p.consumeToken().Pos, "an extra ';' in a structure or union")
		return
	case lex.KwExtension:
		p.enterExtension()
		defer p.sema.LeaveExtension()
	}
	if p.isAt(lex.KwStaticAssert) {
		p.parseStaticAssertion()
		return
	}
	var s sema.Specifiers
	p.parseStandardAttributes(&s.Attrs)
	if p.parseSpecifiers(&s, inMembers); s.IsEmpty() && s.Attrs.IsEmpty() {
		p.reportExpected("the type of a member")
		p.skipStatement()
		return
	}
	if p.isAt(lex.Semicolon) || p.isAt(lex.RBrace) {
		p.sema.DeclareAnonymousField(&s)
	} else {
		for p.parseMemberDeclarator(&s); p.consumeIf(lex.Comma); {
			p.parseMemberDeclarator(&s)
		}
	}
	switch {
	case p.isAt(lex.RBrace) && !p.isRecovering:
		p.reportDiagnostic(pedMemberSemicolon, p.previousTokenEnd).AddInsertion(p.previousTokenEnd, ";")
	case p.isAt(lex.Assign):
		p.reportSyntaxError(errMemberInitializer, p.tok.Pos)
		fallthrough
	default:
		p.expectSemicolon()
	}
}

func (p *parser) parseMemberDeclarator(s *sema.Specifiers) {
	d := sema.Declarator{Name: sema.Name{Pos: p.tok.Pos}}
	p.parseGNUAttributes(&d.Attrs)
	mark := len(p.derivations)
	defer p.popDerivations(mark)
	if !p.isAt(lex.Colon) {
		if p.parseDeclarator(&d, namedDeclarator); d.Name.Ident == nil {
			return
		}
	}
	var width ast.Expr
	if p.consumeIf(lex.Colon) {
		width = p.parseConditional()
	}
	p.parseGNUAttributes(&d.Attrs)
	p.sema.DeclareField(s, &d, width)
}
