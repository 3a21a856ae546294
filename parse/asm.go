package parse

import (
	"zcc/ast"
	"zcc/lex"
)

// parseAsmStatement parses
//
//	"asm" ("volatile" | "inline" | "goto")* "(" string (":" outputs (":" inputs (":" clobbers (":" labels)?)?)?)? ")" ";"
//
// Outside functions there are no qualifiers or colons.
func (p *parser) parseAsmStatement(atFileScope bool) {
	start := p.consumeToken().Pos
	n := &ast.Asm{Basic: true}
	isGoto := false
	for !atFileScope && (p.isAt(lex.KwVolatile) || p.isAt(lex.KwInline) || p.isAt(lex.KwGoto)) {
		tok, flag := p.consumeToken(), &isGoto
		if tok.Kind == lex.KwVolatile {
			flag = &n.Volatile
		} else if tok.Kind == lex.KwInline {
			flag = &n.Inline
		}
		if *flag {
			p.reportDiagnostic(errAsmQualifier, tok.Pos, tok.Kind)
		}
		*flag = true
	}
	open, ok := p.expectOpenParen()
	if ok {
		n.Template = p.parseNarrowString()
		if !atFileScope {
			p.parseAsmSections(n, isGoto)
		}
		ok = !p.isRecovering
		p.expectClosingBracket(open)
	}
	if p.expectSemicolon(); ok {
		n.Loc = p.makeLocationFrom(start)
		p.sema.CheckAsm(n)
	}
}

// parseNarrowString parses a string literal and returns its characters.
func (p *parser) parseNarrowString() string {
	if s := p.parseStringLiteral(); s != nil {
		return p.sema.GetNarrowString(s)
	}
	return ""
}

func (p *parser) parseAsmSections(n *ast.Asm, isGoto bool) {
	const outputs, inputs, clobbers, labels = 1, 2, 3, 4
	last := clobbers
	if isGoto {
		last = labels
	}
	for section := 0; section < last && !p.isRecovering; {
		if p.isAt(lex.ColonColon) && section+2 <= last {
			section += 2
		} else if p.isAt(lex.Colon) {
			section++
		} else {
			break
		}
		p.readNextToken()
		n.Basic = false
		for hasNext := !p.isAt(lex.Colon) && !p.isAt(lex.ColonColon) && !p.isAt(lex.RParen); hasNext; hasNext = p.consumeIf(lex.Comma) {
			switch section {
			case outputs:
				n.Outputs = p.parseAsmOperand(n.Outputs, true)
			case inputs:
				n.Inputs = p.parseAsmOperand(n.Inputs, false)
			case clobbers:
				n.Clobbers = append(n.Clobbers, p.parseNarrowString())
			default:
				if name, ok := p.expectIdentifier(); ok {
					n.Labels = append(n.Labels, p.sema.CheckAsmLabel(name))
				}
			}
		}
	}
	if isGoto && len(n.Labels) == 0 {
		p.reportExpected("the labels of 'asm goto'")
	}
}

// parseAsmOperand appends to list
//
//	asm-operand: ("[" identifier "]")? string "(" expression ")"
func (p *parser) parseAsmOperand(list []ast.AsmOperand, output bool) []ast.AsmOperand {
	var name string
	if p.isAt(lex.LBracket) {
		open := p.consumeToken()
		if id, ok := p.expectIdentifier(); ok {
			name = id.Ident.Text
		}
		p.expectClosingBracket(open)
	}
	constraint := p.parseStringLiteral()
	if constraint == nil {
		return list
	}
	return append(list, p.sema.CheckAsmOperand(name, constraint, p.parseControllingExpression(), output))
}
