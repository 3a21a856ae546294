package cpp

import (
	"strings"

	"zcc/lex"
	"zcc/source"
)

// This file holds #line and line markers (C17 6.10.4).

// handleLine handles #line (C17 6.10.4).
func (p *Preprocessor) handleLine() {
	line := p.expandLine(p.lexer.ReadLine())
	location, rest, ok := p.parseLineOperands(line)
	if !ok {
		return
	}
	limit := 1<<31 - 1
	if p.ctx.Dialect.Edition < lex.C99 {
		limit = 1<<15 - 1
	}
	if location.Line == 0 || location.Line > limit {
		p.reportAt(pedanticLineRange, line[0].Pos)
	}
	p.checkEndOfDirective(rest[0], lineDirective)
	p.setPresumedLocation(location, p.ctx.Files.InSystemHeader(p.lexer.Pos()), "")
}

// handleLineMarker handles the `# 1 "file" flags` of preprocessed text.
func (p *Preprocessor) handleLineMarker(number lex.Token) {
	line := append([]lex.Token{number}, p.lexer.ReadLine()...)
	if !p.options.Preprocessed {
		p.reportAt(pedanticLineMarker, number.Pos)
		line = p.expandLine(line)
	}
	location, flags, ok := p.parseLineOperands(line)
	if !ok {
		return
	}
	system := len(line) == 2 && p.ctx.Files.InSystemHeader(p.lexer.Pos())
	transition := ""
	for _, t := range flags[:len(flags)-1] {
		switch flag := p.ctx.Spelling(t); flag {
		case "1", "2":
			transition = flag
		case "3", "4":
			system = true
		default:
			p.reportAt(errLineFlag, t.Pos, flag)
			return
		}
	}
	p.setPresumedLocation(location, system, transition)
}

// parseLineOperands parses a line number and an optional file name.
func (p *Preprocessor) parseLineOperands(line []lex.Token) (location source.Location, rest []lex.Token, ok bool) {
	const maxLine = 1<<32 - 1
	digits := strings.ReplaceAll(p.ctx.Spelling(line[0]), "'", "")
	if line[0].Kind != lex.Number || strings.Trim(digits, "0123456789") != "" {
		p.reportAt(errLineNumber, line[0].Pos, p.describeToken(line[0]))
		return location, nil, false
	}
	for _, digit := range digits {
		location.Line = min(location.Line*10+int(digit-'0'), maxLine+1)
	}
	if location.Line > maxLine {
		p.reportAt(warnLineRange, line[0].Pos)
		location.Line = maxLine
	}
	if line[1].Kind == lex.EndOfLine {
		location.File = p.ctx.Files.Location(p.lexer.Pos()).File
		return location, line[1:], true
	}
	if location.File, ok = p.decodePlainString(line[1]); !ok {
		p.reportAt(errLineFile, line[1].Pos, p.describeToken(line[1]))
	}
	return location, line[2:], ok
}

// setPresumedLocation sets the presumed location of the next line.
func (p *Preprocessor) setPresumedLocation(location source.Location, system bool, transition string) {
	f := p.getCurrentFile().file
	next := min(p.lexer.Pos()+1, f.Base+source.Pos(len(f.Text)))
	f.SetPresumedLine(next, location.File, location.Line, system)
	if p.printer != nil {
		p.printer.writeMarkerAt(next, transition)
	}
}
