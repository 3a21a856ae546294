package parse

import (
	"zcc/ast"
	"zcc/lex"
	"zcc/sema"
	"zcc/source"
)

// Expression parsing: recursive descent, with precedence climbing for the
// binary operators.

// An infixOperator is a binary operator or, with precedence 0, a compound
// assignment.
type infixOperator struct {
	op         ast.Op
	precedence uint8
}

var infixOperators = [lex.KindCount]infixOperator{
	lex.OrOr: {ast.LogOr, 1}, lex.AndAnd: {ast.LogAnd, 2},
	lex.Pipe: {ast.BitOr, 3}, lex.Caret: {ast.BitXor, 4}, lex.Amp: {ast.BitAnd, 5},
	lex.Eq: {ast.Equal, 6}, lex.NotEq: {ast.NotEqual, 6},
	lex.Less: {ast.Less, 7}, lex.Greater: {ast.Greater, 7}, lex.LessEq: {ast.LessEq, 7}, lex.GreaterEq: {ast.GreaterEq, 7},
	lex.Shl: {ast.Shl, 8}, lex.Shr: {ast.Shr, 8},
	lex.Plus: {ast.Add, 9}, lex.Minus: {ast.Sub, 9},
	lex.Star: {ast.Mul, 10}, lex.Slash: {ast.Div, 10}, lex.Percent: {ast.Rem, 10},

	lex.StarAssign: {op: ast.Mul}, lex.SlashAssign: {op: ast.Div}, lex.PercentAssign: {op: ast.Rem},
	lex.PlusAssign: {op: ast.Add}, lex.MinusAssign: {op: ast.Sub}, lex.ShlAssign: {op: ast.Shl}, lex.ShrAssign: {op: ast.Shr},
	lex.AmpAssign: {op: ast.BitAnd}, lex.CaretAssign: {op: ast.BitXor}, lex.PipeAssign: {op: ast.BitOr},
}

var prefixOperators = [lex.KindCount]ast.Op{
	lex.Plus: ast.Plus, lex.Minus: ast.Neg, lex.Tilde: ast.BitNot, lex.Not: ast.Not, lex.Star: ast.Deref, lex.Amp: ast.AddrOf,
	lex.KwReal: ast.Real, lex.KwImag: ast.Imag, lex.Inc: ast.PreInc, lex.Dec: ast.PreDec,
}

// parseExpression parses
//
//	expression: assignment ("," assignment)*
func (p *parser) parseExpression() ast.Expr {
	siblingHeight := p.beginSubtree()
	x := p.parseAssignment()
	for p.isAt(lex.Comma) {
		x = p.sema.CheckBinary(ast.Comma, p.consumeToken().Pos, x, p.parseAssignment())
		p.addTreeHeight(1)
	}
	p.endSubtree(siblingHeight)
	return x
}

// parseAssignment parses
//
//	assignment: conditional (assignment-operator assignment)?
func (p *parser) parseAssignment() ast.Expr {
	x := p.parseConditional()
	if kind := p.tok.Kind; lex.Assign <= kind && kind <= lex.PipeAssign {
		p.enterNesting()
		x = p.sema.CheckAssignment(infixOperators[kind].op, p.consumeToken().Pos, x, p.parseAssignment())
		p.leaveNesting()
	}
	return x
}

// parseConditional parses
//
//	conditional: binary ("?" expression? ":" conditional)?
func (p *parser) parseConditional() ast.Expr {
	siblingHeight := p.beginSubtree()
	x := p.parseCast()
	if infixOperators[p.tok.Kind].precedence > 0 {
		x = p.parseBinary(x, 1)
	}
	if p.isAt(lex.Question) {
		x = p.parseConditionalArms(x)
	}
	p.endSubtree(siblingHeight)
	return x
}

func (p *parser) parseConditionalArms(cond ast.Expr) ast.Expr {
	p.enterNesting()
	defer p.leaveNesting()
	questionToken := p.consumeToken()
	var then ast.Expr
	if p.isAt(lex.Colon) {
		p.sema.ReportExtension(p.tok.Pos, "omitting the middle operand of '?:'")
	} else {
		skipped := p.sema.EnterBranch(cond, true)
		then = p.parseExpression()
		p.sema.LeaveBranch(skipped)
	}
	if !p.consumeIf(lex.Colon) {
		p.reportMissingToken(lex.Colon).AddNote(noteOpening, questionToken.Pos, questionToken.Kind)
		return p.newBadExpr(questionToken.Pos)
	}
	skipped := p.sema.EnterBranch(cond, false)
	elseExpr := p.parseConditional()
	p.sema.LeaveBranch(skipped)
	return p.sema.CheckConditional(questionToken.Pos, cond, then, elseExpr)
}

// parseBinary parses, by precedence climbing, the operators after x that have at
// least minPrecedence.
//
//	binary: cast (binary-operator cast)*
func (p *parser) parseBinary(x ast.Expr, minPrecedence uint8) ast.Expr {
	for {
		operator := infixOperators[p.tok.Kind]
		if operator.precedence < minPrecedence {
			return x
		}
		pos := p.consumeToken().Pos
		skipped := operator.op >= ast.LogAnd && p.sema.EnterBranch(x, operator.op == ast.LogAnd)
		siblingHeight := p.beginSubtree()
		y := p.parseCast()
		if infixOperators[p.tok.Kind].precedence > operator.precedence {
			y = p.parseBinary(y, operator.precedence+1)
		}
		p.endSubtree(siblingHeight)
		p.sema.LeaveBranch(skipped)
		x = p.sema.CheckBinary(operator.op, pos, x, y)
		p.addTreeHeight(1)
	}
}

func (p *parser) newBadExpr(start source.Pos) ast.Expr {
	return p.sema.NewBadExpr(p.makeLocationFrom(start))
}

// parseCast parses
//
//	cast: "(" type-name ")" cast | prefix-operator cast | postfix
func (p *parser) parseCast() ast.Expr {
	switch p.tok.Kind {
	case lex.Identifier:
		return p.parsePostfix(p.parseIdentifierExpression())
	case lex.Number:
		return p.parsePostfix(p.sema.CheckNumber(p.consumeToken()))
	}
	p.enterNesting()
	x := p.parseUnary()
	p.leaveNesting()
	return x
}

func (p *parser) parseUnary() ast.Expr {
	start := p.tok.Pos
	if op := prefixOperators[p.tok.Kind]; op != ast.NoOp {
		p.readNextToken()
		x := p.parseCast()
		return p.sema.CheckUnary(op, p.makeLocationFrom(start), x)
	}
	switch p.tok.Kind {
	case lex.LParen:
		open := p.consumeToken()
		if !p.startsCastType() {
			return p.parsePostfix(p.parseParenthesized(open))
		}
		name, literal := p.parseTypeNameOrCompoundLiteral(open)
		if literal != nil {
			return literal
		}
		return p.sema.CheckCast(start, name, p.parseCast())
	case lex.KwSizeof:
		p.readNextToken()
		operand := p.parseSizeofOperand()
		return p.sema.CheckSizeof(p.makeLocationFrom(start), operand)
	case lex.KwCountof:
		p.readNextToken()
		operand := p.parseSizeofOperand()
		return p.sema.CheckCountof(p.makeLocationFrom(start), operand)
	case lex.KwAlignof, lex.KwGNUAlignof:
		keyword := p.consumeToken().Kind
		operand := p.parseSizeofOperand()
		return p.sema.CheckAlignof(p.makeLocationFrom(start), keyword, operand)
	case lex.KwExtension:
		p.readNextToken()
		p.sema.EnterExtension()
		x := p.parseCast()
		p.sema.LeaveExtension()
		return x
	case lex.AndAnd:
		p.readNextToken()
		if name, ok := p.expectIdentifier(); ok {
			return p.sema.CheckLabelAddress(p.makeLocationFrom(start), name)
		}
		return p.newBadExpr(start)
	}
	return p.parsePostfix(p.parsePrimary())
}

// startsCastType reports whether a type name follows an opening parenthesis.
func (p *parser) startsCastType() bool {
	if !p.isAt(lex.Identifier) {
		return isSpecifier(p.tok.Kind)
	}
	id := p.getIdent(p.tok)
	if p.sema.IsDeclared(id) {
		return p.sema.IsTypeName(id)
	}
	// The tokens after an undeclared name may show that it was intended as a
	// type.
	if p.peekToken(1).Kind == lex.RParen {
		next := p.peekToken(2)
		return (next.Kind == lex.Identifier || next.Kind == lex.Number || next.Kind == lex.KwSizeof) && next.Flags&lex.LineStart == 0
	}
	return p.peekToken(1).Kind == lex.Star && (p.peekToken(2).Kind == lex.RParen || p.peekToken(2).Kind == lex.Star && p.peekToken(3).Kind == lex.RParen)
}

// parseTypeNameOrCompoundLiteral parses the rest of a type name in parentheses and, if braces
// follow, of a compound literal with its postfix operators.
//
//	compound-literal: "(" storage-class* type-name ")" braced-initializer
func (p *parser) parseTypeNameOrCompoundLiteral(open lex.Token) (sema.TypeName, ast.Expr) {
	var s sema.Specifiers
	var d sema.Declarator
	p.parseSpecifiers(&s, inTypeName)
	mark := p.parseDeclarator(&d, abstractDeclarator)
	defer p.popDerivations(mark)
	if p.expectClosingBracket(open); !p.isAt(lex.LBrace) {
		return p.sema.CheckTypeName(&s, &d), nil
	}
	name := p.sema.CheckCompoundLiteralType(&s, &d)
	b := p.sema.BeginCompoundLiteral(open.Pos, &s, name)
	p.parseInitializer(b)
	return name, p.parsePostfix(p.sema.EndCompoundLiteral(b, name, p.makeLocationFrom(open.Pos)))
}

// parseSizeofOperand parses the operand of sizeof or _Alignof.
//
//	operand: "(" type-name ")" | unary
func (p *parser) parseSizeofOperand() (o sema.Operand) {
	p.sema.EnterUnevaluated()
	if !p.isAt(lex.LParen) {
		o.X = p.parseCast()
	} else if open := p.consumeToken(); p.startsCastType() {
		o.TypeName, o.X = p.parseTypeNameOrCompoundLiteral(open)
	} else {
		o.X = p.parsePostfix(p.parseParenthesized(open))
	}
	p.sema.LeaveUnevaluated()
	return o
}

// parseParenthesized parses what follows the parenthesis of
//
//	primary: "(" expression ")" | "(" compound-statement ")"
func (p *parser) parseParenthesized(open lex.Token) ast.Expr {
	if !p.isAt(lex.LBrace) {
		x := p.parseExpression()
		p.expectClosingBracket(open)
		return p.sema.MarkParenthesized(x, open.Pos, p.previousTokenEnd)
	}
	mark, isAllowed := p.sema.BeginStmtExpr(open.Pos)
	if !isAllowed {
		p.skipBalanced()
		p.expectClosingBracket(open)
		return p.newBadExpr(open.Pos)
	}
	p.parseBlockItems(mark)
	p.expectClosingBracket(open)
	return p.sema.EndStmtExpr(mark, p.makeLocationFrom(open.Pos))
}

// parsePostfix parses the operators after x.
//
//	postfix: primary ("[" expression "]" | "(" arguments ")" | ("." | "->") identifier | "++" | "--")*
func (p *parser) parsePostfix(x ast.Expr) ast.Expr {
	for {
		switch p.tok.Kind {
		case lex.Dot, lex.Arrow:
			op := p.consumeToken()
			name, ok := p.expectIdentifier()
			if !ok {
				return p.newBadExpr(op.Pos)
			}
			x = p.sema.CheckMemberAccess(x, op, name)
			p.addTreeHeight(countAnonymousMembers(x))
		case lex.LParen:
			mark := p.parseArguments()
			h := x.Header()
			x = p.sema.CheckCall(ast.Loc{At: h.At, Start: h.Start, End: p.previousTokenEnd}, x, p.args[mark:])
			p.args = p.args[:mark]
		case lex.LBracket:
			if p.peekToken(1).Kind == lex.LBracket {
				return x
			}
			open := p.consumeToken()
			p.enterNesting()
			index := p.parseExpression()
			p.leaveNesting()
			p.expectClosingBracket(open)
			x = p.sema.CheckSubscript(ast.Loc{At: open.Pos, Start: x.Header().Start, End: p.previousTokenEnd}, x, index)
		case lex.Inc, lex.Dec:
			tok, op := p.consumeToken(), ast.PostInc
			if tok.Kind == lex.Dec {
				op = ast.PostDec
			}
			x = p.sema.CheckUnary(op, ast.Loc{At: tok.Pos, Start: x.Header().Start, End: p.previousTokenEnd}, x)
		default:
			return x
		}
		p.addTreeHeight(1)
	}
}

// parseArguments pushes a list of expressions on p.args, and returns the index of
// the first.
//
//	arguments: "(" (assignment ("," assignment)*)? ")"
func (p *parser) parseArguments() (mark int) {
	mark = len(p.args)
	open := p.consumeToken()
	p.enterNesting()
	for hasNext := !p.isAt(lex.RParen); hasNext; hasNext = p.consumeIf(lex.Comma) {
		x := p.parseAssignment()
		p.args = append(p.args, x)
	}
	p.leaveNesting()
	if !p.isAt(lex.RParen) && !p.isAt(lex.Semicolon) && len(p.args) > mark {
		// The argument count is unknown, so it must not be diagnosed.
		p.args[mark] = p.newBadExpr(open.Pos)
		p.reportExpected("',' or ')'")
	}
	p.expectClosingBracket(open)
	return mark
}

func (p *parser) parseIdentifierExpression() ast.Expr {
	name := p.consumeName()
	called := p.isAt(lex.LParen)
	if called {
		if syntax := p.sema.LookupBuiltinSyntax(name.Ident); syntax != sema.NotBuiltin {
			return p.parseBuiltinCall(name, syntax)
		}
	}
	return p.sema.CheckIdentifier(name, called)
}

// parsePrimary parses the primary expressions that parseCast does not handle.
//
//	primary: character-constant | string+ | "true" | "false" | "nullptr" | "__func__" | generic-selection
func (p *parser) parsePrimary() ast.Expr {
	switch p.tok.Kind {
	case lex.CharLit:
		return p.sema.CheckCharConstant(p.consumeToken())
	case lex.StringLit:
		return p.parseStringLiteral()
	case lex.KwTrue, lex.KwFalse, lex.KwNullptr:
		return p.sema.CheckPredefinedConstant(p.consumeToken())
	case lex.KwFuncName:
		return p.sema.CheckFuncName(p.consumeName())
	case lex.KwGeneric:
		return p.parseGenericSelection()
	}
	p.reportExpected("an expression")
	bad := p.sema.NewBadExpr(ast.Loc{At: p.tok.Pos, Start: p.tok.Pos, End: p.tok.End()})
	if p.isAt(lex.LBrace) && p.peekToken(1).Flags&lex.LineStart == 0 {
		p.skipBalanced() // a braced initializer where none is allowed
	}
	return bad
}

// parseStringLiteral parses adjacent string literals, or reports that there is none
// and returns nil.
func (p *parser) parseStringLiteral() *ast.StringLit {
	if !p.isAt(lex.StringLit) {
		p.reportExpected("a string literal")
		return nil
	}
	for p.literals = p.literals[:0]; p.isAt(lex.StringLit); {
		p.literals = append(p.literals, p.consumeToken())
	}
	return p.sema.CheckStringLiteral(p.literals)
}

// expectOpenParen consumes an opening parenthesis, or reports that it is missing.
func (p *parser) expectOpenParen() (lex.Token, bool) {
	open := p.tok
	return open, p.expectToken(lex.LParen)
}

// parseGenericSelection parses
//
//	generic-selection: "_Generic" "(" (assignment | type-name) ("," (type-name | "default") ":" assignment)+ ")"
func (p *parser) parseGenericSelection() ast.Expr {
	start := p.consumeToken().Pos
	open, ok := p.expectOpenParen()
	if !ok {
		return p.newBadExpr(start)
	}
	control := p.parseTypeOrExpression(func() ast.Expr { return p.sema.CheckValue(p.parseAssignment()) })
	var list []sema.Association
	for ok = p.expectToken(lex.Comma); ok && (list == nil || p.consumeIf(lex.Comma)); {
		a := sema.Association{Pos: p.tok.Pos}
		if !p.consumeIf(lex.KwDefault) {
			a.Type = p.parseTypeName().Type
		}
		if ok = p.expectToken(lex.Colon); ok {
			skipped := p.sema.EnterAssociation(control, a, list)
			a.X = p.parseAssignment()
			p.sema.LeaveBranch(skipped)
			list = append(list, a)
		}
	}
	if p.expectClosingBracket(open); !ok {
		return p.newBadExpr(start)
	}
	return p.sema.CheckGenericSelection(p.makeLocationFrom(start), control, list)
}
