package parse

import (
	"strings"

	"zcc/diag"
	"zcc/lex"
	"zcc/sema"
	"zcc/source"
)

// Indentation-based error recovery for unbalanced braces. A missing or extra
// brace is detected much later, and then causes an error on every line. Once
// an error is detected, the parser uses indentation to locate the brace and
// resynchronize.

// braceRecovery is the state of that recovery.
type braceRecovery struct {
	closedBlocks         []source.Range // the brace pairs of the current function's closed blocks
	lastLocal            source.Pos     // the start of the function's latest declaration
	reportedMissingBrace bool           // a missing closing brace has been reported
	unwindingBlocks      bool           // the function's open blocks are treated as closed

	lastFunction source.Range // from the start of the latest definition to its closing brace
}

// measureIndentation measures the white space that begins the line of pos.
func (p *parser) measureIndentation(pos source.Pos) int {
	pos = p.ctx.Files.ExpansionPos(pos)
	before := max(p.ctx.Files.Location(pos).Column-1, 0) // built-in text has no columns
	return before - len(strings.TrimLeft(p.ctx.Files.Text(pos-source.Pos(before), before), " \t"))
}

func (p *parser) isInFirstColumn(pos source.Pos) bool {
	return p.ctx.Files.Location(pos).Column == 1
}

// isAtIndentedLine reports whether the current token begins a line that is indented more than that of pos.
func (p *parser) isAtIndentedLine(pos source.Pos) bool {
	return p.tok.Flags&lex.LineStart != 0 && !p.isAt(lex.EOF) && p.measureIndentation(p.tok.Pos) > p.measureIndentation(pos)
}

// isAtExternalDeclaration reports whether the current token is a storage class in
// column 1, which cannot start a member declaration.
func (p *parser) isAtExternalDeclaration() bool {
	return (p.isAt(lex.KwStatic) || p.isAt(lex.KwExtern) || p.isAt(lex.KwTypedef)) && p.isInFirstColumn(p.tok.Pos)
}

// closeBlock consumes the brace that ends a compound statement.
func (p *parser) closeBlock(open lex.Token) {
	p.resumeDiagnostics()
	switch {
	case p.unwindingBlocks:
	case p.isAt(lex.RBrace):
		p.closedBlocks = append(p.closedBlocks, source.Range{Start: open.Pos, End: p.tok.Pos})
		p.expectClosingBracket(open)
	case !p.reportedMissingBrace:
		p.isRecovering, p.reportedMissingBrace = false, true
		d := p.reportMissingToken(lex.RBrace)
		d.AddNote(noteOpening, open.Pos, open.Kind)
		p.addIndentationNote(d)
	}
}

// addIndentationNote adds a note at the first block whose closing brace is indented
// less than the line that opens it, which is likely where a brace is missing.
func (p *parser) addIndentationNote(d *diag.Diagnostic) {
	for _, b := range p.closedBlocks {
		if d != nil && !b.Start.InMacro() && !b.End.InMacro() && p.measureIndentation(b.End) < p.measureIndentation(b.Start) {
			d.AddNote(noteUnclosed, b.Start)
			break
		}
	}
	p.closedBlocks = p.closedBlocks[:0]
}

// rejectNestedFunction diagnoses a function definition in a block. One in column 1
// means that the previous function lacks a closing brace. The parser then
// returns to file scope, unless that would lose declarations that were
// intended for file scope.
func (p *parser) rejectNestedFunction(start source.Pos, name sema.Name) {
	inFirstColumn := p.isInFirstColumn(start)
	if !inFirstColumn {
		p.reportDiagnostic(errNestedFunction, name.Pos, name.Ident)
	} else if !p.reportedMissingBrace {
		p.addIndentationNote(p.reportDiagnostic(errNestedFunction, name.Pos, name.Ident))
		p.reportedMissingBrace, p.unwindingBlocks = true, !p.isInFirstColumn(p.lastLocal)
	}
	p.sema.SuppressUndeclaredErrorInUnit(name.Ident)
	for !p.isAt(lex.LBrace) && !p.isAt(lex.EOF) {
		p.readNextToken()
	}
	p.skipArguments()
}

// skipIndentedLines recovers from an error in the external declaration at start.
// It skips the indented lines that continue that declaration, or a function
// that was closed prematurely.
func (p *parser) skipIndentedLines(start source.Pos, first *diag.Diagnostic) {
	if f := p.lastFunction; f.End.IsValid() && p.measureIndentation(f.Start) < min(p.measureIndentation(f.End), p.measureIndentation(start)) {
		first.AddNote(noteEndsFunction, f.End)
		start, p.lastFunction = f.Start, source.Range{}
	} else if !p.sema.SuppressDiagnostics || !p.isAtIndentedLine(start) {
		return
	}
	for !p.isAt(lex.EOF) && (p.tok.Flags&lex.LineStart == 0 || p.isAtIndentedLine(start) || p.peekToken(1).Kind == lex.Colon) {
		p.skipToken()
	}
	if p.consumeIf(lex.RBrace) && p.tok.Flags&lex.LineStart == 0 {
		p.skipStatement()
	}
	p.isRecovering = false
}

func findFirstError(list []*diag.Diagnostic) *diag.Diagnostic {
	for _, d := range list {
		if d.Severity == diag.SeverityError {
			return d
		}
	}
	return nil
}
