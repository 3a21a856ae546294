package warn

import (
	"strings"
	"unicode/utf8"

	"zcc/diag"
	"zcc/source"
)

// This file implements -Wbidi-chars: it matches the explicit directional
// formatting characters of Unicode (UAX #9) on each line with a stack. An unterminated
// one reorders the display of the following code:
//
//	/* <U+202E> } if (isAdmin) { */

const (
	// bidiLeadByte starts the UTF-8 encoding of each of those characters.
	bidiLeadByte = 0xE2

	popDirectionalFormatting = '\u202C'
	popDirectionalIsolate    = '\u2069'
)

func isBidiEmbedding(r rune) bool {
	return '\u202A' <= r && r <= '\u202E' && r != popDirectionalFormatting
}

func isBidiIsolate(r rune) bool { return '\u2066' <= r && r < popDirectionalIsolate }

func (c *Checker) checkBidiCharacters() {
	if !c.isAnyEnabled(diag.WBidiChars) {
		return
	}
	for _, f := range c.files.Files() {
		for offset := 0; !f.System && !f.Synthetic; {
			skip := strings.IndexByte(f.Text[offset:], bidiLeadByte)
			if skip < 0 {
				break
			}
			offset += skip
			line, _, _ := strings.Cut(f.Text[offset:], "\n")
			if i := findUnpairedBidi(line); i >= 0 {
				r, _ := utf8.DecodeRuneInString(line[i:])
				c.diags.Report(warnUnpairedBidi, f.Base+source.Pos(offset+i), r)
			}
			offset += len(line)
		}
	}
}

// findUnpairedBidi returns the offset of the first embedding, override or
// isolate that is open at the end of line or of a comment in it, or -1.
func findUnpairedBidi(line string) int {
	var open, isolateDepths []int // offsets; len(open) before each open isolate
	for i, r := range line {
		depth := -1
		if n := len(isolateDepths); n > 0 {
			depth = isolateDepths[n-1]
		}
		switch {
		case isBidiIsolate(r):
			open, isolateDepths = append(open, i), append(isolateDepths, len(open))
		case isBidiEmbedding(r):
			open = append(open, i)
		case r == popDirectionalFormatting && len(open) > depth+1:
			open = open[:len(open)-1]
		case r == popDirectionalIsolate && depth >= 0:
			open, isolateDepths = open[:depth], isolateDepths[:len(isolateDepths)-1]
		case len(open) > 0 && strings.HasPrefix(line[i:], "*/"):
			return open[0]
		}
	}
	if len(open) > 0 {
		return open[0]
	}
	return -1
}
