package parse

import (
	"zcc/ast"
	"zcc/lex"
	"zcc/sema"
	"zcc/source"
)

// parseBlockItems parses the braces and contents of the block that mark began.
//
//	compound-statement: "{" ("__label__" identifier ("," identifier)* ";")* (label | declaration | statement)* "}"
func (p *parser) parseBlockItems(mark sema.BlockMark) {
	open := p.consumeToken()
	p.isRecovering = false
	for p.isAt(lex.KwLabel) {
		p.sema.ReportExtension(p.consumeToken().Pos, "label declarations")
		for hasNext := true; hasNext; hasNext = p.consumeIf(lex.Comma) {
			if name, ok := p.expectIdentifier(); ok {
				p.sema.DeclareLocalLabel(mark, name)
			}
		}
		p.expectSemicolon()
	}
	afterStatement, afterLabel := false, false
	for !p.isAt(lex.RBrace) && !p.isAt(lex.EOF) && !p.unwindingBlocks {
		if !p.isAt(lex.KwElse) {
			p.resumeDiagnostics()
		}
		var attrs sema.Attributes
		if p.isAt(lex.LBracket) {
			p.parseStandardAttributes(&attrs)
		}
		if p.parseLabel(&attrs) {
			afterLabel = true
			continue
		}
		start := p.tok.Pos
		isDeclaration := p.parseBlockItem(&attrs)
		if isDeclaration && afterLabel {
			p.sema.RequireEdition(lex.C23, start, "a label before a declaration")
		} else if isDeclaration && afterStatement {
			p.sema.RequireEdition(lex.C99, start, "declarations after statements")
			p.reportDiagnostic(warnLateDeclaration, start)
		}
		afterStatement, afterLabel = !isDeclaration, false
	}
	if afterLabel {
		p.sema.RequireEdition(lex.C23, p.previousTokenEnd, "a label at the end of a block")
	}
	p.closeBlock(open)
}

// parseBlockItem parses a declaration or an unlabeled statement.
func (p *parser) parseBlockItem(attrs *sema.Attributes) (isDeclaration bool) {
	if p.isAt(lex.KwExtension) && (p.isAtExtensionDeclaration() || p.peekToken(1).Kind == lex.KwExtension) {
		p.enterExtension()
		p.parseStandardAttributes(attrs)
		isDeclaration = p.parseBlockItem(attrs)
		p.sema.LeaveExtension()
		return isDeclaration
	}
	hadAttributes := p.isAt(lex.KwAttribute)
	if p.parseGNUAttributes(attrs); p.startsDeclaration() || hadAttributes && p.isAt(lex.Identifier) {
		start := p.tok.Pos
		p.parseDeclaration(inBlock, *attrs)
		p.lastLocal = start
		return true
	}
	p.parseStatement(attrs)
	return false
}

// isAtExtensionDeclaration reports whether a declaration follows the current token, "__extension__".
func (p *parser) isAtExtensionDeclaration() bool {
	next := p.peekToken(1)
	return p.startsSpecifiers(next) || next.Kind == lex.KwStaticAssert || next.Kind == lex.LBracket
}

func (p *parser) startsDeclaration() bool {
	if p.isAt(lex.Identifier) {
		return p.sema.IsTypeName(p.getIdent(p.tok)) || p.isAtUnknownType(inBlock)
	}
	return isSpecifier(p.tok.Kind) || p.isAt(lex.KwStaticAssert)
}

// parseLabel parses a label, if one is next; attrs are its leading attributes.
//
//	label: identifier ":" gnu-attributes | "case" conditional ("..." conditional)? ":" | "default" ":"
func (p *parser) parseLabel(attrs *sema.Attributes) bool {
	start, previousEnd := p.tok.Pos, p.previousTokenEnd
	var low, high ast.Expr
	switch {
	case p.isAt(lex.Identifier) && p.peekToken(1).Kind == lex.Colon:
		name := p.consumeName()
		end := p.consumeToken().End()
		if p.isAt(lex.KwAttribute) {
			p.parseGNUAttributes(attrs)
		}
		p.sema.DefineLabel(name, attrs, end)
		p.recordLabel(name.Ident, previousEnd)
		return true
	case p.consumeIf(lex.KwCase):
		if low = p.parseConditional(); p.consumeIf(lex.Ellipsis) {
			high = p.parseConditional()
		}
	case !p.consumeIf(lex.KwDefault):
		return false
	}
	if !p.expectToken(lex.Colon) {
		p.isRecovering = !p.consumeIf(lex.Semicolon) && p.tok.Flags&lex.LineStart == 0
	}
	p.sema.IgnoreAttributes(attrs, "a case label")
	p.sema.CheckCase(p.makeLocationFrom(start), low, high)
	if previousEnd == p.labelsEnd {
		p.labelsEnd = p.previousTokenEnd
	}
	return true
}

// parseSubstatement parses the body of a selection or iteration statement.
//
//	statement: label* unlabeled-statement
func (p *parser) parseSubstatement() ast.Stmt {
	start := p.tok.Pos
	if p.isAt(lex.LBrace) {
		return p.parseCompoundStatement()
	}
	p.resumeOnNewLine()
	mark := p.sema.OpenImplicitScope(start)
	var attrs sema.Attributes
	for p.parseStandardAttributes(&attrs); p.parseLabel(&attrs); p.parseStandardAttributes(&attrs) {
		attrs = sema.Attributes{}
	}
	if pos := p.tok.Pos; p.parseBlockItem(&attrs) {
		p.reportDiagnostic(errDeclarationAsStatement, pos)
	}
	return p.sema.EndSubstatement(mark, p.makeLocationFrom(start))
}

func (p *parser) parseCompoundStatement() *ast.Block {
	start := p.tok.Pos
	mark := p.sema.OpenScope(start)
	p.enterNesting()
	p.parseBlockItems(mark)
	p.leaveNesting()
	return p.sema.EndBlock(mark, p.makeLocationFrom(start))
}

// parseStatement parses a statement without labels, and adds it to the open block.
func (p *parser) parseStatement(attrs *sema.Attributes) {
	start := p.tok.Pos
	if p.consumeIf(lex.Semicolon) {
		p.isRecovering = false
		p.sema.CheckNullStmt(p.makeLocationFrom(start), attrs)
		return
	}
	if !attrs.IsEmpty() && !p.isAt(lex.KwReturn) {
		p.sema.IgnoreAttributes(attrs, "this statement")
	}
	switch p.tok.Kind {
	case lex.LBrace:
		p.sema.AddStmt(p.parseCompoundStatement())
	case lex.KwIf, lex.KwSwitch, lex.KwWhile, lex.KwDo, lex.KwFor:
		p.parseControlStatement(ast.LoopPragmas{})
	case lex.LoopPragma:
		if pragmas, precedesLoop := p.parseLoopPragmas(); precedesLoop {
			p.parseControlStatement(pragmas)
		}
	case lex.KwGoto:
		p.parseGotoStatement()
	case lex.KwBreak:
		keyword := p.consumeToken()
		if p.isAtLoopName() {
			p.parseNamedJump(keyword)
			return
		}
		p.expectSemicolon()
		p.sema.CheckBreak(p.makeLocationFrom(start), keyword.Flags&lex.LineStart != 0)
	case lex.KwContinue:
		keyword := p.consumeToken()
		if p.isAtLoopName() {
			p.parseNamedJump(keyword)
			return
		}
		p.expectSemicolon()
		p.sema.CheckContinue(p.makeLocationFrom(start), keyword.Flags&lex.LineStart != 0)
	case lex.KwReturn:
		var x ast.Expr
		if p.readNextToken(); !p.isAt(lex.Semicolon) && !p.isAt(lex.RBrace) {
			x = p.parseExpression()
		}
		p.expectSemicolon()
		p.sema.CheckReturn(p.makeLocationFrom(start), x, attrs)
	case lex.KwAsm:
		p.parseAsmStatement(false)
	case lex.KwElse:
		if d := p.reportDiagnostic(errStrayElse, p.consumeToken().Pos); p.emptyThenBody.IsValid() {
			d.AddNote(noteEmptyThen, p.emptyThenBody)
		}
	case lex.RBrace:
		p.reportExpected("a statement")
	default:
		x := p.parseExpression()
		p.expectSemicolon()
		p.sema.CheckExprStmt(x, p.previousTokenEnd)
	}
}

// parseControlStatement parses a selection or iteration statement, which is a scope.
func (p *parser) parseControlStatement(pragmas ast.LoopPragmas) {
	p.enterNesting()
	named := p.beginNamedStatement()
	keyword := p.consumeToken()
	start, mark := keyword.Pos, p.sema.OpenImplicitScope(keyword.Pos)
	switch keyword.Kind {
	case lex.KwIf, lex.KwSwitch:
		if p.isAtSelectionDeclaration() {
			p.sema.AddStmt(p.parseSelectionWithDeclaration(keyword))
		} else {
			p.parseSelectionBody(keyword, p.parseControllingExpression())
		}
	case lex.KwWhile:
		// "while" "(" expression ")" statement
		n := &ast.While{Pragmas: pragmas, Cond: p.sema.CheckCondition(p.parseControllingExpression())}
		n.Body = p.parseLoopBody(named)
		n.Loc = p.makeLocationFrom(start)
		p.sema.AddStmt(n)
	case lex.KwDo:
		// "do" statement "while" "(" expression ")" ";"
		n := &ast.DoWhile{Pragmas: pragmas, Body: p.parseLoopBody(named)}
		if !p.unwindingBlocks && p.expectToken(lex.KwWhile) {
			n.Cond = p.sema.CheckCondition(p.parseControllingExpression())
			p.expectSemicolon()
		} else if n.Cond = p.newBadExpr(start); !p.unwindingBlocks {
			p.skipStatement()
		}
		n.Loc = p.makeLocationFrom(start)
		p.sema.AddStmt(n)
	default:
		p.parseForStatement(keyword, pragmas, named)
	}
	p.sema.CloseScope(mark)
	if named != nil {
		p.endNamedStatement(named)
	}
	p.leaveNesting()
}

// parseControllingExpression parses an expression in parentheses.
func (p *parser) parseControllingExpression() ast.Expr {
	p.resumeDiagnostics()
	open, ok := p.expectOpenParen()
	x := p.parseExpression()
	if ok {
		p.expectClosingBracket(open)
	} else {
		p.consumeIf(lex.RParen)
		p.isRecovering = false
	}
	return x
}

// parseSelectionBody parses what follows the controlling expression of "if" or "switch".
func (p *parser) parseSelectionBody(keyword lex.Token, control ast.Expr) {
	if keyword.Kind == lex.KwIf {
		p.parseIfStatement(keyword, control)
		return
	}
	p.sema.BeginSwitch(keyword.Pos, control)
	body := p.parseSubstatement()
	p.sema.EndSwitch(body, p.previousTokenEnd)
}

// parseLoopBody parses the body of a loop. named is nil if the loop has no label.
func (p *parser) parseLoopBody(named *namedStatement) ast.Stmt {
	p.sema.EnterLoop()
	body := p.parseSubstatement()
	p.sema.LeaveLoop()
	if named != nil && named.continueLabel != nil {
		return p.appendContinueLabel(body, named)
	}
	return body
}

// parseIfStatement parses what follows the condition of
//
//	"if" "(" expression ")" statement ("else" statement)?
//
// A chain of "else if" is read in a loop, so that it does not count as nesting.
func (p *parser) parseIfStatement(keyword lex.Token, condition ast.Expr) {
	siblingHeight, chainLength := p.beginSubtree(), 0
	first := p.sema.BeginIf(keyword.Pos, condition)
	if p.emptyThenBody = source.NoPos; p.isAt(lex.Semicolon) {
		p.emptyThenBody = p.tok.Pos
	}
	first.Then = p.parseSubstatement()
	for last := first; chainLength <= maxTreeHeight && p.consumeIf(lex.KwElse); chainLength++ {
		if !p.isAt(lex.KwIf) {
			last.Else = p.parseSubstatement()
			break
		}
		nextKeyword := p.consumeToken()
		if p.isAtSelectionDeclaration() {
			last.Else = p.parseSelectionWithDeclaration(nextKeyword)
			break
		}
		next := p.sema.BeginIf(nextKeyword.Pos, p.parseControllingExpression())
		next.Then = p.parseSubstatement()
		last.Else, last = next, next
	}
	for n := first; n != nil && !n.End.IsValid(); n, _ = n.Else.(*ast.If) {
		n.End = p.previousTokenEnd
	}
	p.addTreeHeight(chainLength)
	p.endSubtree(siblingHeight)
	p.sema.AddStmt(first)
}

// parseForStatement parses
//
//	"for" "(" (declaration | expression? ";") expression? ";" expression? ")" statement
func (p *parser) parseForStatement(keyword lex.Token, pragmas ast.LoopPragmas, named *namedStatement) {
	open, ok := p.expectOpenParen()
	if !ok {
		p.skipStatement()
		return
	}
	n, mark := &ast.For{Pragmas: pragmas}, p.sema.MarkBlock()
	var attrs sema.Attributes
	p.parseStandardAttributes(&attrs)
	switch start := p.tok.Pos; {
	case p.startsDeclaration() || p.isAt(lex.KwExtension) && p.isAtExtensionDeclaration():
		p.parseBlockItem(&attrs)
		p.sema.CheckForDeclaration(start)
	case !p.consumeIf(lex.Semicolon):
		x := p.parseExpression()
		if list, ok := x.(*ast.Binary); ok && list.Op == ast.Comma && p.isAt(lex.RParen) {
			p.reportSyntaxError(errCommasInFor, list.At)
		}
		p.expectForClauseEnd()
		p.sema.CheckExprStmt(x, p.previousTokenEnd)
	}
	n.Init = p.sema.PopStmts(mark)
	if !p.isAt(lex.Semicolon) {
		n.Cond = p.sema.CheckCondition(p.parseExpression())
	}
	if n.Cond == nil && (pragmas.IgnoresDependences || pragmas.UnrollCount != 0) {
		p.reportDiagnostic(errLoopPragmaWithoutCondition, p.tok.Pos)
	}
	if p.expectForClauseEnd() && !p.isAt(lex.RParen) {
		n.Post = p.sema.CheckValue(p.parseExpression())
	}
	if p.isAt(lex.Semicolon) && p.peekToken(1).Flags&lex.LineStart == 0 {
		p.reportMissingToken(lex.RParen).AddNote(noteOpening, open.Pos, open.Kind)
		p.readNextToken()
	}
	p.expectClosingBracket(open)
	n.Body = p.parseLoopBody(named)
	n.Loc = p.makeLocationFrom(keyword.Pos)
	p.sema.AddStmt(n)
}

// expectForClauseEnd consumes the semicolon after a clause of "for", skipping to it if
// necessary.
func (p *parser) expectForClauseEnd() bool {
	if p.expectToken(lex.Semicolon) {
		return true
	}
	for p.skipItem(); p.consumeIf(lex.Comma); {
		p.skipItem()
	}
	return p.consumeIf(lex.Semicolon)
}

// parseGotoStatement parses
//
//	"goto" (identifier | "*" expression) ";"
func (p *parser) parseGotoStatement() {
	keyword := p.consumeToken()
	start := keyword.Pos
	if p.consumeIf(lex.Star) {
		x := p.parseExpression()
		p.expectSemicolon()
		p.sema.CheckComputedGoto(p.makeLocationFrom(start), x)
		return
	}
	name, ok := p.expectIdentifier()
	if p.expectSemicolon(); ok {
		p.sema.CheckGoto(p.makeLocationFrom(start), name, keyword.Flags&lex.LineStart != 0)
	}
}
