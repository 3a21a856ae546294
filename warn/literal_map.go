package warn

import (
	"strings"

	"zcc/ast"
	"zcc/source"
)

// A literalByteMap maps each byte of a string literal to its source range. It
// is computed lazily, and covers the prefix that is spelled contiguously,
// without macros, line splices or universal character names.
type literalByteMap struct {
	byteRanges []source.Range
	isComputed bool
}

func (p *literalByteMap) findRange(c *Checker, literal *ast.StringLit, start, end int) (source.Range, bool) {
	if !p.isComputed {
		p.isComputed = true
		if f := c.files.File(literal.Start); f != nil && !literal.Start.InMacro() && !literal.Is(ast.Parenthesized) {
			p.scanLiterals(f.Text[f.Offset(literal.Start):], literal.Start, len(literal.Data))
		}
	}
	if end > len(p.byteRanges) {
		return source.Range{}, false
	}
	return source.Range{Start: p.byteRanges[start].Start, End: p.byteRanges[end-1].End}, true
}

// scanLiterals maps up to limit bytes of the adjacent string literals at the
// start of text, whose position is base.
func (p *literalByteMap) scanLiterals(text string, base source.Pos, limit int) {
	quoted := false
	for i := 0; i+1 < len(text) && len(p.byteRanges) < limit; {
		size := 1
		switch b := text[i]; {
		case b == '"':
			quoted = !quoted
		case !quoted && b > ' ', b == '\\' && strings.IndexByte("uU\r\n", text[i+1]) >= 0:
			return
		case quoted:
			if b == '\\' {
				size = getEscapeLength(text[i:])
			}
			p.byteRanges = append(p.byteRanges, makeTokenRange(base+source.Pos(i), text[i:i+size]))
		}
		i += size
	}
}

// getEscapeLength returns the length of the escape sequence at the start of
// text.
func getEscapeLength(text string) int {
	if text[1] == 'x' {
		return len(text) - len(strings.TrimLeft(text[2:], "0123456789abcdefABCDEF"))
	}
	return min(max(len(text)-len(strings.TrimLeft(text[1:], "01234567")), 2), 4)
}
