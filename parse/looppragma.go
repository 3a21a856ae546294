package parse

import (
	"zcc/ast"
	"zcc/lex"
)

// parseLoopPragmas parses the pragmas before a loop, and reports whether a loop follows.
//
//	loop-pragma: "#pragma" "GCC" ("ivdep" | "novector" | "unroll" assignment) end-of-line
func (p *parser) parseLoopPragmas() (pragmas ast.LoopPragmas, precedesLoop bool) {
	var name lex.Token
	for p.consumeIf(lex.LoopPragma) {
		switch name = p.consumeToken(); p.ctx.Spelling(name) {
		case "ivdep":
			pragmas.IgnoresDependences = true
		case "novector":
			pragmas.NoVector = true
		default:
			pragmas.UnrollCount = p.sema.CheckUnrollCount(p.parseAssignment())
		}
		if !p.isAt(lex.EndOfLine) {
			p.reportExpected("end of line")
		}
		for !p.isAt(lex.EOF) && !p.consumeIf(lex.EndOfLine) {
			p.readNextToken()
		}
		p.resumeDiagnostics()
	}
	if precedesLoop = p.isAt(lex.KwFor) || p.isAt(lex.KwWhile) || p.isAt(lex.KwDo); !precedesLoop {
		p.reportDiagnostic(errMisplacedLoopPragma, name.Pos, p.ctx.Spelling(name))
	}
	return pragmas, precedesLoop
}
