package parse

import (
	"zcc/ast"
	"zcc/lex"
	"zcc/sema"
)

// isAtSelectionDeclaration reports whether the header of an "if" or a "switch" starts with a declaration.
func (p *parser) isAtSelectionDeclaration() bool {
	return p.isAt(lex.LParen) && p.startsSpecifiers(p.peekToken(1))
}

// parseSelectionWithDeclaration parses what follows keyword in a selection statement of C2y. It returns a block
// of the declaration and the statement.
//
//	selection-header: declaration expression | specifiers declarator "=" initializer
func (p *parser) parseSelectionWithDeclaration(keyword lex.Token) *ast.Block {
	p.enterNesting()
	defer p.leaveNesting()
	scope, open := p.sema.OpenScope(keyword.Pos), p.consumeToken()
	p.sema.ReportExtension(p.tok.Pos, "a declaration in 'if' or 'switch'")
	var specifiers sema.Specifiers
	p.parseSpecifiers(&specifiers, inBlock)
	var object sema.Name // set if exactly one object is declared, with an initializer
	for first := true; first || p.consumeIf(lex.Comma); first = false {
		var d sema.Declarator
		mark := p.parseDeclarator(&d, namedDeclarator)
		if object = (sema.Name{}); d.Name.Ident != nil {
			if p.parseDeclaratorSuffix(&d); first && p.isAt(lex.Assign) {
				object = d.Name
			}
			p.parseInitDeclarator(&specifiers, &d)
		}
		p.popDerivations(mark)
	}
	var control ast.Expr
	switch {
	case p.consumeIf(lex.Semicolon):
		control = p.parseExpression()
	case object.Ident != nil:
		control = p.sema.CheckIdentifier(object, false)
	default:
		p.reportDiagnostic(errSelectionDeclaration, open.Pos)
		control = p.newBadExpr(open.Pos)
	}
	p.expectClosingBracket(open)
	p.parseSelectionBody(keyword, control)
	return p.sema.EndBlock(scope, p.makeLocationFrom(keyword.Pos))
}
