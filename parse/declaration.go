package parse

import (
	"zcc/ast"
	"zcc/lex"
	"zcc/sema"
	"zcc/source"
)

// parseDeclaration parses a declaration after its leading attributes or, at file
// scope, a function definition, which it returns.
//
//	declaration: attributes specifiers (init-declarator ("," init-declarator)*)? ";" | static-assertion
//	function-definition: attributes specifiers declarator declaration* compound-statement
func (p *parser) parseDeclaration(declContext declarationContext, leading sema.Attributes) *ast.FuncDef {
	if p.isAt(lex.KwStaticAssert) {
		p.parseStaticAssertion()
		return nil
	}
	s := sema.Specifiers{Attrs: leading}
	if p.isAt(lex.LBracket) {
		p.parseStandardAttributes(&s.Attrs)
	}
	p.parseSpecifiers(&s, declContext)
	switch {
	case s.IsEmpty() && p.isAt(lex.Semicolon):
		p.sema.IgnoreAttributes(&s.Attrs, "an empty declaration")
		p.expectSemicolon()
		return nil
	case s.IsEmpty() && !p.isAt(lex.Identifier) && !p.isAt(lex.Star) && !p.isAt(lex.LParen):
		p.rejectNonDeclaration()
		return nil
	case p.isAt(lex.Semicolon), s.EndsInDefinition() && (p.isMissingSemicolonAfterTag() || p.isAt(lex.EOF) || p.isAt(lex.RBrace)):
		p.sema.CheckEmptyDeclaration(&s, p.tok.End())
		p.expectSemicolon()
		return nil
	}
	for first := true; first || p.consumeIf(lex.Comma); first = false {
		var d sema.Declarator
		p.parseGNUAttributes(&d.Attrs)
		mark := p.parseDeclarator(&d, namedDeclarator)
		if d.Name.Ident == nil {
			p.popDerivations(mark)
			break
		}
		oldStyle := d.HasIdentifierList() && p.startsOldStyleDeclaration() && !p.isAt(lex.KwAttribute)
		p.parseDeclaratorSuffix(&d)
		if first && d.IsFunction() && (p.isAt(lex.LBrace) || oldStyle) {
			def := p.parseFunctionDefinition(&s, &d, declContext)
			p.popDerivations(mark)
			return def
		}
		if !p.isAt(lex.Semicolon) && !p.isAt(lex.Comma) && !p.isAt(lex.Assign) {
			p.reportUnterminatedDeclarator(s.Start, first && d.IsFunction() && declContext == atFileScope)
		}
		p.parseInitDeclarator(&s, &d)
		p.popDerivations(mark)
	}
	p.expectSemicolon()
	return nil
}

// reportUnterminatedDeclarator diagnoses an unexpected token after a declarator, which
// marks the declarator as malformed.
func (p *parser) reportUnterminatedDeclarator(start source.Pos, mayHaveBody bool) {
	if mayHaveBody && p.isAtIndentedLine(start) {
		p.reportMissingToken(lex.LBrace)
	} else if !p.canInsertSemicolon() {
		p.reportMissingToken(lex.Semicolon)
	}
}

// parseDeclaratorSuffix parses
//
//	("asm" "(" string ")")? gnu-attributes
func (p *parser) parseDeclaratorSuffix(d *sema.Declarator) {
	if p.consumeIf(lex.KwAsm) {
		if open, ok := p.expectOpenParen(); ok {
			d.AsmLabel = p.parseStringLiteral()
			p.expectClosingBracket(open)
		}
	}
	p.parseGNUAttributes(&d.Attrs)
}

// parseInitDeclarator parses what follows the declarator in
//
//	init-declarator: declarator ("=" initializer)?
func (p *parser) parseInitDeclarator(s *sema.Specifiers, d *sema.Declarator) {
	if p.sema.SuppressDiagnostics {
		// The declaration is malformed, so any earlier declaration of the name
		// stays in effect.
		p.sema.SuppressUndeclaredError(d.Name.Ident)
		p.isRecovering = true
		return
	}
	if !p.consumeIf(lex.Assign) {
		decl := p.sema.CheckDeclarator(s, d, false)
		p.sema.EndDeclaration(&decl, nil, ast.Loc{})
		return
	}
	start := p.tok.Pos
	var inferred ast.Expr
	if s.Inferred && !p.isAt(lex.LBrace) {
		inferred = p.sema.InferType(s, d, p.parseAssignment())
		if p.isAt(lex.Comma) {
			p.reportDiagnostic(errInferredList, p.tok.Pos)
		}
	}
	decl := p.sema.CheckDeclarator(s, d, true)
	b := p.sema.BeginInitializer(&decl)
	if inferred != nil {
		b.AddValue(inferred)
	} else {
		p.parseInitializer(b)
	}
	p.sema.EndDeclaration(&decl, b, p.makeLocationFrom(start))
}

func (p *parser) parseFunctionDefinition(s *sema.Specifiers, d *sema.Declarator, declContext declarationContext) *ast.FuncDef {
	if declContext != atFileScope {
		p.rejectNestedFunction(s.Start, d.Name)
		return nil
	}
	p.sema.BeginFunction(s, d)
	for p.startsOldStyleDeclaration() {
		p.parseOldStyleDeclaration()
	}
	p.sema.BeginBody()
	mark, start := p.sema.MarkBlock(), p.tok.Pos
	if p.isAt(lex.LBrace) {
		p.parseBlockItems(mark)
	} else {
		p.reportExpected("'{'")
		p.skipStatement()
	}
	return p.sema.EndFunction(p.sema.EndBlock(mark, p.makeLocationFrom(start)))
}

func (p *parser) startsOldStyleDeclaration() bool {
	return p.startsDeclaration() && !p.isAt(lex.KwStaticAssert)
}

// parseOldStyleDeclaration parses a declaration of parameters before a function's body.
func (p *parser) parseOldStyleDeclaration() {
	var s sema.Specifiers
	p.parseSpecifiers(&s, inBlock)
	if p.isAt(lex.Semicolon) {
		p.sema.CheckEmptyDeclaration(&s, p.tok.End())
	}
	for hasNext := !p.isAt(lex.Semicolon); hasNext; hasNext = p.consumeIf(lex.Comma) {
		var d sema.Declarator
		mark := p.parseDeclarator(&d, namedDeclarator)
		if p.parseGNUAttributes(&d.Attrs); d.Name.Ident != nil {
			p.sema.DeclareOldStyleParameter(&s, &d)
		}
		p.popDerivations(mark)
	}
	if p.isAt(lex.LBrace) {
		p.reportMissingToken(lex.Semicolon)
		p.isRecovering = false
	} else {
		p.expectSemicolon()
	}
}

// parseStaticAssertion parses
//
//	static-assertion: "_Static_assert" "(" conditional ("," string)? ")" ";"
func (p *parser) parseStaticAssertion() {
	start := p.consumeToken().Pos
	if open, ok := p.expectOpenParen(); ok {
		cond := p.parseConditional()
		var text *ast.StringLit
		if p.consumeIf(lex.Comma) {
			text = p.parseStringLiteral()
		}
		ok = !p.isRecovering
		if p.expectClosingBracket(open); ok {
			p.sema.CheckStaticAssert(p.makeLocationFrom(start), cond, text)
		}
	}
	p.expectSemicolon()
}

// parseInitializer parses
//
//	initializer: assignment | "{" (designation? initializer ("," designation? initializer)* ","?)? "}"
func (p *parser) parseInitializer(b *sema.InitBuilder) {
	if !p.isAt(lex.LBrace) {
		b.AddValue(p.parseAssignment())
		return
	}
	p.enterNesting()
	open := p.consumeToken()
	b.OpenBrace(open.Pos, p.isAt(lex.RBrace))
	for !p.isAt(lex.RBrace) {
		p.resumeOnNewLine()
		if p.isAt(lex.Dot) || p.isAt(lex.LBracket) || p.isAt(lex.Identifier) && p.peekToken(1).Kind == lex.Colon {
			p.parseDesignation(b)
		}
		if p.parseInitializer(b); !p.consumeIf(lex.Comma) {
			break
		}
	}
	if !p.isAt(lex.RBrace) && !p.isAt(lex.Semicolon) {
		p.reportExpected("',' or '}'")
	} else if p.isAt(lex.Semicolon) && p.peekToken(1).Kind == lex.RBrace && p.peekToken(2).Kind == lex.Semicolon {
		p.reportExpected("'}'")
		p.readNextToken()
	}
	p.expectClosingBracket(open)
	b.CloseBrace(p.previousTokenEnd - 1)
	p.leaveNesting()
}

// parseDesignation parses
//
//	designation: ("." identifier | "[" conditional ("..." conditional)? "]")+ "="
//
// and the older GNU forms "identifier :" and "[index]" without the "=".
func (p *parser) parseDesignation(b *sema.InitBuilder) {
	if p.isAt(lex.Identifier) {
		p.sema.ReportExtension(p.tok.Pos, "the designator 'name:'")
		b.DesignateMember(p.consumeName())
		p.readNextToken()
		return
	}
	needsAssign := false
	for count := 0; p.isAt(lex.Dot) || p.isAt(lex.LBracket); count++ {
		open := p.consumeToken()
		if needsAssign = count > 0 || open.Kind == lex.Dot; open.Kind == lex.Dot {
			if name, ok := p.expectIdentifier(); ok {
				b.DesignateMember(name)
			}
			continue
		}
		first := p.parseConditional()
		var last ast.Expr
		if p.consumeIf(lex.Ellipsis) {
			last = p.parseConditional()
		}
		p.expectClosingBracket(open)
		b.DesignateIndex(open.Pos, first, last)
	}
	if needsAssign {
		p.expectToken(lex.Assign)
	} else if !p.consumeIf(lex.Assign) {
		p.sema.ReportExtension(p.tok.Pos, "a designator without '='")
	}
}
