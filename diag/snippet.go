package diag

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"zcc/source"
)

// This file renders caret diagnostics: the source line with its caret, range
// underlines and fix-it hints.

const tabStop = 8

// maxContextBytes is the number of bytes shown on each side of the caret.
const maxContextBytes = 160

// writeSnippet writes the source line of pos with its caret, ranges and fix-it
// hints.
func (r *renderer) writeSnippet(d *Diagnostic, f *source.File, pos source.Pos, mapPos func(source.Pos) source.Pos) {
	line, start := f.LineAt(pos)
	line, start = truncateLine(line, start, int(pos-start))
	end := start + source.Pos(len(line))
	getColumn := func(p source.Pos) int { return measureWidthBefore(line, int(min(max(p, start), end)-start)) }

	marks := bytes.Repeat([]byte{' '}, getColumn(end)+1)
	underlineRange := func(span source.Range) {
		if span.Start >= span.End && span.Start.InMacro() == span.End.InMacro() {
			return
		}
		from, to := mapPos(span.Start), mapPos(span.End-1)+1
		if span.End.InMacro() && to-1 == r.files.ExpansionPos(span.End-1) && start < to && to <= end {
			// The range ends in a macro expansion; extend it over the macro's
			// name.
			to += source.Pos(max(0, strings.IndexFunc(line[to-start:]+" ", isIdentifierEnd)))
		}
		if r.files.File(from) == f && r.files.File(to) == f {
			for i := getColumn(from); i < getColumn(to); i++ {
				marks[i] = '~'
			}
		}
	}
	for _, span := range d.Ranges {
		underlineRange(span)
	}
	var fixes string
	for _, fix := range d.Fixes {
		// A fix-it inside a macro would also change its other expansions.
		if at := fix.Range.Start; start <= at && at <= end && !fix.Range.End.InMacro() {
			underlineRange(fix.Range)
			text := strings.TrimSuffix(fix.Text, "\n")
			if text == "" {
				text = strings.Repeat("-", max(0, getColumn(fix.Range.End)-getColumn(at)))
			}
			fixes += strings.Repeat(" ", max(0, getColumn(at)-measureWidth(fixes))) + text
		}
	}
	marks[getColumn(pos)] = '^'

	number := fmt.Sprintf("%5d | ", f.Location(pos).Line)
	gutter := strings.Repeat(" ", len(number)-2) + "| "
	r.WriteString(number + escapeForTerminal(line) + "\n")
	r.writeAnnotation(gutter, severityColors[d.Severity], string(bytes.TrimRight(marks, " ")))
	if strings.TrimSpace(fixes) != "" {
		r.writeAnnotation(gutter, green, escapeForTerminal(fixes))
	}
}

func (r *renderer) writeAnnotation(gutter, color, text string) {
	visible := strings.TrimLeft(text, " ")
	r.WriteString(gutter + text[:len(text)-len(visible)])
	r.writeColored(color, visible)
	r.WriteByte('\n')
}

// truncateLine returns the part of a long line around line[offset], and its
// start position.
func truncateLine(line string, start source.Pos, offset int) (string, source.Pos) {
	from, to := min(max(0, offset-maxContextBytes), len(line)), min(len(line), offset+maxContextBytes)
	for from < to && from > 0 && !utf8.RuneStart(line[from]) {
		from++
	}
	for to < len(line) && to > from && !utf8.RuneStart(line[to]) {
		to--
	}
	return line[from:to], start + source.Pos(from)
}

// getDisplayLocation returns the location of pos with a display column, as in gcc.
func getDisplayLocation(f *source.File, pos source.Pos) source.Location {
	const maxMeasuredColumn = 1 << 10
	location := f.Location(pos)
	if offset := f.Offset(pos); location.Column > 0 && location.Column < maxMeasuredColumn && offset <= len(f.Text) {
		location.Column = 1 + measureWidthBefore(f.Text[offset-location.Column+1:], location.Column-1)
	}
	return location
}

// escapeForTerminal expands tabs, and replaces control characters and invalid
// UTF-8 bytes with their codes.
func escapeForTerminal(text string) string {
	location, _ := escapeAndMeasure(text)
	return location
}

// measureWidth returns the number of columns of escapeForTerminal(text).
func measureWidth(text string) int {
	_, columns := escapeAndMeasure(text)
	return columns
}

// measureWidthBefore returns the number of columns before the character that
// contains text[offset].
func measureWidthBefore(text string, offset int) int {
	for 0 < offset && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return measureWidth(text[:offset])
}

func escapeAndMeasure(text string) (location string, columns int) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text, len(text)
	}
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		replacement, n := text[:size], getRuneWidth(r)
		switch {
		case r == '\t':
			replacement = strings.Repeat(" ", tabStop-columns%tabStop)
		case r == '\f' || r == '\v':
			replacement = " "
		case r == utf8.RuneError && size == 1:
			replacement = fmt.Sprintf("<%02x>", text[0])
		case unicode.IsControl(r) || unicode.Is(unicode.Cf, r):
			replacement = fmt.Sprintf("<%U>", r)
		}
		if replacement != text[:size] {
			n = len(replacement)
		}
		b.WriteString(replacement)
		columns += n
		text = text[size:]
	}
	return b.String(), columns
}

// wideRunes are the main blocks whose Unicode East Asian Width is Wide or
// Fullwidth.
var wideRunes = [...][2]rune{
	{0x1100, 0x115f}, {0x2e80, 0x303e}, {0x3041, 0xa4cf}, {0xa960, 0xa97f}, {0xac00, 0xd7a3},
	{0xf900, 0xfaff}, {0xfe10, 0xfe19}, {0xfe30, 0xfe6f}, {0xff01, 0xff60}, {0xffe0, 0xffe6},
	{0x1f300, 0x1f64f}, {0x1f680, 0x1f6ff}, {0x1f900, 0x1f9ff}, {0x1fa70, 0x1faff}, {0x20000, 0x3fffd},
}

func getRuneWidth(r rune) int {
	if r < 0x300 {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me) {
		return 0
	}
	for _, span := range &wideRunes {
		if span[0] <= r && r <= span[1] {
			return 2
		}
	}
	return 1
}
