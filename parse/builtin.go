package parse

import (
	"zcc/ast"
	"zcc/lex"
	"zcc/sema"
)

// parseBuiltinCall parses the arguments of a built-in function.
func (p *parser) parseBuiltinCall(name sema.Name, syntax sema.BuiltinSyntax) ast.Expr {
	if syntax == sema.CallSyntax || syntax == sema.UnevaluatedSyntax {
		if syntax == sema.UnevaluatedSyntax {
			p.sema.EnterUnevaluated()
			defer p.sema.LeaveUnevaluated()
		}
		mark := p.parseArguments()
		x := p.sema.CheckBuiltinCall(p.makeLocationFrom(name.Pos), name, p.args[mark:])
		p.args = p.args[:mark]
		return x
	}
	p.enterNesting()
	defer p.leaveNesting()
	open := p.consumeToken()
	switch syntax {
	case sema.VaArgSyntax, sema.ConvertVectorSyntax:
		x := p.parseAssignment()
		p.expectToken(lex.Comma)
		t := p.parseTypeName()
		if p.expectClosingBracket(open); syntax == sema.VaArgSyntax {
			return p.sema.CheckVaArg(p.makeLocationFrom(name.Pos), x, t)
		}
		return p.sema.CheckConvertVector(p.makeLocationFrom(name.Pos), x, t)
	case sema.ChooseSyntax:
		cond := p.parseAssignment()
		then, elseExpr := p.parseChooseExprArm(cond, true), p.parseChooseExprArm(cond, false)
		p.expectClosingBracket(open)
		return p.sema.CheckChooseExpr(p.makeLocationFrom(name.Pos), cond, then, elseExpr)
	case sema.TypesCompatibleSyntax:
		a := p.parseTypeName()
		p.expectToken(lex.Comma)
		b := p.parseTypeName()
		p.expectClosingBracket(open)
		return p.sema.CheckTypesCompatible(p.makeLocationFrom(name.Pos), a, b)
	case sema.OffsetofSyntax:
		t := p.parseTypeName()
		p.expectToken(lex.Comma)
		member := p.parseMemberDesignator(p.sema.NewOffsetofBase(name.Pos, t))
		p.expectClosingBracket(open)
		return p.sema.CheckOffsetof(p.makeLocationFrom(name.Pos), t, member)
	}
	operand := p.parseTypeOrExpression(p.parseAssignment)
	var attrs sema.Attributes
	if p.expectToken(lex.Comma) && p.tok.Kind.IsName() {
		p.parseAttribute(&attrs, nil, p.consumeName(), false)
	}
	p.expectClosingBracket(open)
	return p.sema.NewTruthConstant(p.sema.HasAttributeOn(operand, &attrs), p.makeLocationFrom(name.Pos))
}

// parseChooseExprArm parses a comma and the argument that is selected if the truth value
// of cond equals takenIf.
func (p *parser) parseChooseExprArm(cond ast.Expr, takenIf bool) ast.Expr {
	p.expectToken(lex.Comma)
	defer p.sema.LeaveBranch(p.sema.EnterBranch(cond, takenIf))
	return p.parseAssignment()
}

// parseMemberDesignator applies the second argument of offsetof to base.
//
//	member-designator: identifier ("." identifier | "[" expression "]")*
func (p *parser) parseMemberDesignator(base ast.Expr) ast.Expr {
	dot := lex.Token{Pos: p.tok.Pos, TokenInfo: lex.TokenInfo{Kind: lex.Dot}}
	name, ok := p.expectIdentifier()
	if !ok {
		return p.newBadExpr(dot.Pos)
	}
	return p.parsePostfix(p.sema.CheckMemberAccess(base, dot, name))
}

// parseTypeOrExpression parses an unevaluated operand: a type name, or else an
// expression, by calling expression.
func (p *parser) parseTypeOrExpression(expression func() ast.Expr) (o sema.Operand) {
	p.sema.EnterUnevaluated()
	if p.startsSpecifiers(p.tok) {
		o.TypeName = p.parseTypeName()
	} else {
		o.X = expression()
	}
	p.sema.LeaveUnevaluated()
	return o
}
