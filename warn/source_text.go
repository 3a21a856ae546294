package warn

import (
	"strings"

	"zcc/ast"
	"zcc/source"
)

// This file holds the checks that inspect whitespace and comments:
// -Wmisleading-indentation, -Wmultistatement-macros and the fallthrough
// comments of -Wimplicit-fallthrough.

// getTextBetween returns the source text in [from, to), or false unless both
// are in the same file and in order.
func (c *Checker) getTextBetween(from, to source.Pos) (string, bool) {
	if from.InMacro() || to.InMacro() || from > to {
		return "", false
	}
	f := c.files.File(to)
	if f == nil || from < f.Base {
		return "", false
	}
	return f.Text[f.Offset(from):f.Offset(to)], true
}

// getIndentation returns the 0-based column of the token at pos, and whether it
// is the first on its line.
func (c *Checker) getIndentation(pos source.Pos) (column int, first bool) {
	const tabStop = 8
	f := c.files.File(pos)
	if f == nil || pos.InMacro() {
		return 0, false
	}
	before := f.Text[:f.Offset(pos)]
	rest := strings.TrimRight(before, " \t")
	for _, blank := range []byte(before[len(rest):]) {
		if column++; blank == '\t' {
			column += -column & (tabStop - 1)
		}
	}
	return column, strings.HasSuffix(rest, "\n")
}

// isMacroArgument reports whether x appears to be a complete macro argument.
// Argument tokens keep their spelling locations, so this is a heuristic on the
// source text.
func (c *Checker) isMacroArgument(x ast.Expr) bool {
	r := x.Range()
	if r.Start.InMacro() || r.End.InMacro() {
		return true
	}
	f := c.files.File(r.Start)
	before := strings.TrimRight(f.Text[:f.Offset(r.Start)], " \t\r\n")
	prefix, isCall := strings.CutSuffix(before, "(")
	if !isCall {
		return strings.HasSuffix(before, ",")
	}
	prefix = strings.TrimRight(prefix, " \t")
	switch prefix[len(strings.TrimRightFunc(prefix, isNameChar)):] {
	case "", "if", "while", "return", "free":
		return false
	}
	return true
}

func isNameChar(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
}

// checkIndentation reports next if it is indented as though the preceding
// statement s guarded it.
func (c *Checker) checkIndentation(s, next ast.Stmt) {
	guard := s
	body, keyword := getTrailingBody(s)
	if body == nil {
		return
	}
	switch next.(type) {
	case *ast.Empty, *ast.Case, *ast.LabelStmt:
		return
	}
	start := next.Range().Start
	gap, plain := c.getTextBetween(s.Range().End, start)
	outer, first := c.getIndentation(s.Range().Start)
	if !plain || !first || strings.Contains(gap, "#") {
		return
	}
	column, startsLine := c.getIndentation(start)
	_, nextIsBlock := next.(*ast.Block)
	for body != nil {
		if _, braced := body.(*ast.Block); braced {
			return
		}
		inner, innerKeyword := getTrailingBody(body)
		bodyColumn, bodyStartsLine := c.getIndentation(body.Range().Start)
		_, empty := body.(*ast.Empty)
		var misleading bool
		switch {
		case bodyStartsLine && startsLine:
			misleading = column == bodyColumn && column > outer
		case empty && startsLine:
			misleading = guard == s && (column > outer || column == outer && nextIsBlock)
		case inner == nil:
			misleading = strings.Trim(gap, " \t") == "" && !body.Range().Start.InMacro()
		}
		if misleading {
			c.diags.Report(warnIndentation, start, keyword).AddNote(noteGuardedBody, body.Range().Start, keyword).AddRange(body.Range())
			return
		}
		guard, body, keyword = body, inner, innerKeyword
	}
}

// hasFallthroughComment reports whether a comment between last and label marks
// the fallthrough as intentional.
func (c *Checker) hasFallthroughComment(last ast.Stmt, label source.Pos) bool {
	level := c.diags.FallthroughLevel()
	if level == 5 {
		return false
	}
	end := last.Range().End - 1
	text, ok := c.getTextBetween(c.files.ExpansionPos(end), c.files.ExpansionPos(label))
	if text == "" {
		text, ok = c.getTextBetween(c.files.SpellingPos(end), c.files.SpellingPos(label))
	}
	// If the text is unavailable, assume that it has such a comment.
	return !ok || containsFallthroughComment(text, level) || label.InMacro() && containsFallthroughComment(c.getMacroTextBefore(label), level)
}

// getMacroTextBefore returns the text of the macro definition that contains
// token, up to token.
func (c *Checker) getMacroTextBefore(token source.Pos) string {
	pos := c.files.SpellingPos(token)
	text, _ := c.getTextBetween(c.files.File(pos).Base, pos)
	if i := strings.LastIndex(text, "define"); i >= 0 {
		return text[i:]
	}
	return ""
}

// containsFallthroughComment reports whether text has a comment accepted by
// -Wimplicit-fallthrough=level.
func containsFallthroughComment(text string, level int) bool {
	for {
		_, rest, found := strings.Cut(text, "/")
		switch {
		case !found:
			return false
		case strings.HasPrefix(rest, "*"):
			text, rest, _ = strings.Cut(rest, "*/")
		case strings.HasPrefix(rest, "/"):
			text, rest, _ = strings.Cut(rest, "\n")
		default:
			text = rest
			continue
		}
		if level == 1 || isFallthroughComment(text) {
			return true
		}
		text = rest
	}
}

// isFallthroughComment reports whether comment contains "fall through",
// "FALLTHRU" or a variant.
func isFallthroughComment(comment string) bool {
	for _, rest := range strings.Split(strings.ToLower(comment), "fall")[1:] {
		if strings.HasPrefix(strings.TrimLeft(rest, "s \t-"), "thr") {
			return true
		}
	}
	return false
}

// checkMultistatementMacro reports a macro that expands to both the unbraced
// body of s and the statement next, which s does not guard.
func (c *Checker) checkMultistatementMacro(s, next ast.Stmt) {
	end := s.Range().End - 1
	if !end.InMacro() {
		return
	}
	call := c.files.ExpansionPos(end)
	var keyword string
	guard := s
	for s != nil && !s.Pos().InMacro() && s.Pos() < call {
		body, bodyKeyword := getTrailingBody(s)
		if body == nil {
			break
		}
		guard, s, keyword = s, body, bodyKeyword
	}
	if _, isBraced := s.(*ast.Block); isBraced || keyword == "" {
		return
	}
	pos := next.Pos()
	switch next := next.(type) {
	case *ast.Empty, *ast.Case, *ast.LabelStmt:
		return
	case *ast.ExprStmt:
		pos = next.X.Pos()
	}
	if pos.InMacro() && c.files.ExpansionPos(pos) == call {
		c.diags.Report(warnMultistatementMacro, call, keyword).AddNote(noteGuardHere, guard.Pos())
	}
}
