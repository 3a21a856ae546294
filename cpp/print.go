package cpp

import (
	"io"
	"strconv"
	"strings"

	"zcc/lex"
	"zcc/source"
)

// This file prints preprocessed output (-E) with line markers, inserting spaces
// where adjacent tokens would otherwise paste.

// MacroDump selects the macro definitions that Print writes.
type MacroDump uint8

const (
	DumpNone   MacroDump = iota
	DumpOnly             // -dM: only the definitions in effect at the end
	DumpInline           // -dD: each definition at its position in the output
	DumpNames            // -dN: like -dD, but only the names
)

// PrintOptions control the output of -E.
type PrintOptions struct {
	NoLineMarkers bool // -P
	KeepComments  bool // -C
	MacroComments bool // -CC: also keep comments in macro bodies
	KeepIncludes  bool // -dI
	Macros        MacroDump
}

// printer writes preprocessed text, keeping each token on its presumed line.
type printer struct {
	p *Preprocessor
	PrintOptions

	w      io.Writer
	err    error
	buffer []byte

	file          string    // presumed file of the current output line
	line          int       // presumed number of the current output line
	previousToken lex.Token // the last token on that line, or EOF if it is empty
}

// Print preprocesses the whole unit into w; it is an alternative to calling
// Next. It returns only write errors: errors in the source go to the context's
// reporter.
func (p *Preprocessor) Print(w io.Writer, options PrintOptions) error {
	if len(p.files) == 0 {
		return nil
	}
	out := &printer{p: p, PrintOptions: options, w: w, buffer: make([]byte, 0, 2*flushSize)}
	if options.Macros == DumpOnly {
		for p.readExpandedToken().Kind != lex.EOF {
		}
		out.writeAllDefinitions()
	} else {
		p.printer, p.lexer.KeepComments = out, options.KeepComments || options.MacroComments
		out.writePreamble()
		out.writeTokens()
	}
	out.flushBuffer()
	return out.err
}

const flushSize = 32 << 10

func (out *printer) flushBuffer() {
	if out.err == nil {
		_, out.err = out.w.Write(out.buffer)
	}
	out.buffer = out.buffer[:0]
}

// writePreamble writes the line markers that start gcc's output. Tools read the
// source file name from the first one.
func (out *printer) writePreamble() {
	main := out.p.files[0].file
	out.writeMarker(main.Name, 0, "", false)
	if !out.p.options.Preprocessed {
		out.writeMarker(builtinFileName, 0, "", false)
		if out.Macros != DumpNone {
			out.writeAllDefinitions()
		}
		out.writeMarker(commandLineFileName, 0, "", false)
	}
	out.writeMarkerAt(main.Base, "")
}

func (out *printer) writeTokens() {
	p := out.p
	for out.err == nil {
		t := p.readExpandedToken()
		if t.Kind == lex.EOF {
			break
		}
		// After a multi-line invocation, resynchronize with the source line.
		if out.previousToken.Pos.InMacro() && len(p.outerSources) == 0 && !p.lineStart.IsValid() && !out.NoLineMarkers && !p.ctx.Dialect.Assembler {
			out.moveToLine(t.Pos)
		}
		if p.lineStart.IsValid() {
			out.startLine(p.lineStart)
			p.lineStart = source.NoPos
		}
		out.writeToken(t)
	}
	out.endLine()
}

func (out *printer) writeToken(t lex.Token) {
	spelling := out.p.ctx.Spelling(t)
	switch previous := out.previousToken; {
	case previous.Kind == lex.EOF:
		if t.Kind == lex.Hash && !out.p.ctx.Dialect.Assembler {
			out.buffer = append(out.buffer, ' ') // otherwise it would start a directive
		}
	case t.Flags&lex.SpaceBefore != 0,
		(previous.End() != t.Pos || len(out.p.outerSources) > 0) && wouldPaste(previous.Kind, out.getLastByte(), spelling[0]):
		out.buffer = append(out.buffer, ' ')
	}
	if len(out.buffer) >= flushSize {
		out.flushBuffer()
	}
	out.buffer = append(out.buffer, spelling...)
	out.previousToken = t
	if t.Kind == lex.Comment || t.Kind == lex.StringLit && spelling[0] != '"' {
		out.line += strings.Count(spelling, "\n")
	}
}

func (out *printer) getLastByte() byte { return out.buffer[len(out.buffer)-1] }

// wouldPaste reports whether a token of the given kind and last byte may lex
// differently when directly followed by the byte next.
func wouldPaste(kind lex.Kind, last, next byte) bool {
	digit := '0' <= next && next <= '9'
	word := digit || 'a' <= next|0x20 && next|0x20 <= 'z' || next == '_' || next == '$' || next == '\\' || next >= 0x80
	switch kind {
	case lex.Identifier:
		return word || next == '"' || next == '\''
	case lex.Number:
		return word || next == '.' || next == '\'' || next == '+' || next == '-'
	case lex.Other:
		return last == '\\' && word
	case lex.Dot:
		return next == '.' || digit
	case lex.Slash:
		return next == '=' || next == '/' || next == '*'
	case lex.Minus:
		return next == '=' || next == '-' || next == '>'
	case lex.Less:
		return next == '=' || next == '<' || next == '%' || next == ':'
	case lex.Percent:
		return next == '=' || next == '>' || next == ':'
	case lex.Colon:
		return next == ':' || next == '>'
	case lex.Hash:
		return next == '#' || next == '%'
	case lex.Plus, lex.Greater, lex.Amp, lex.Pipe:
		return next == '=' || next == last
	case lex.Not, lex.Star, lex.Caret, lex.Assign, lex.Shl, lex.Shr:
		return next == '='
	}
	return false
}

func (out *printer) endLine() {
	if out.previousToken.Kind != lex.EOF {
		out.buffer = append(out.buffer, '\n')
		out.line++
		out.previousToken = lex.Token{}
	}
}

// startLine moves to the line that starts at pos and reproduces its
// indentation.
func (out *printer) startLine(pos source.Pos) {
	if out.previousToken.Kind == lex.Comment && !out.NoLineMarkers && out.p.ctx.Files.Location(pos).Line == out.line {
		return // the line's first token, after a comment
	}
	out.endLine()
	for range out.moveToLine(pos).Column - 1 {
		out.buffer = append(out.buffer, ' ')
	}
}

// moveToLine advances the output to the presumed line of pos.
func (out *printer) moveToLine(pos source.Pos) source.Location {
	const maxBlankLines = 8
	location := out.p.ctx.Files.Location(pos)
	if out.NoLineMarkers || location.Line == out.line && location.File == out.file {
		return location
	}
	out.endLine()
	if location.File != out.file || location.Line < out.line || location.Line >= out.line+maxBlankLines {
		out.writeMarkerAt(pos, "")
	}
	for ; out.line < location.Line; out.line++ {
		out.buffer = append(out.buffer, '\n')
	}
	return location
}

// writeMarkerAt writes a line marker for pos. transition is "1" on entering a
// file, "2" on returning to one, and otherwise empty.
func (out *printer) writeMarkerAt(pos source.Pos, transition string) {
	files := out.p.ctx.Files
	location := files.Location(pos)
	out.writeMarker(location.File, location.Line, transition, files.InSystemHeader(pos))
}

func (out *printer) writeMarker(file string, line int, transition string, system bool) {
	out.endLine()
	out.file, out.line = file, line
	if out.NoLineMarkers {
		return
	}
	if strings.HasPrefix(file, embeddedPrefix) {
		// Scripts that collect dependencies from line markers ignore this name.
		file = "<built-in>"
	}
	b := strconv.AppendInt(append(out.buffer, "# "...), int64(line), 10)
	b = appendQuoted(append(b, ' '), file)
	if transition != "" {
		b = append(append(b, ' '), transition...)
	}
	if system {
		b = append(b, " 3 4"...)
	}
	out.buffer = append(b, '\n')
}

func (out *printer) enterFile(f *source.File) {
	if f.IncludedAt.IsValid() {
		out.moveToLine(f.IncludedAt)
	}
	out.writeMarkerAt(f.Base, "1")
	out.p.lineStart = source.NoPos
}

// leaveFile writes the marker for the return from f. The lexer is at the end of
// the #include.
func (out *printer) leaveFile(f *source.File) {
	pos := out.p.lexer.Pos()
	location := out.p.ctx.Files.Location(pos)
	if f.IncludedAt.IsValid() {
		location.Line++
	}
	out.writeMarker(location.File, location.Line, "2", out.p.ctx.Files.InSystemHeader(pos))
	out.p.lineStart = source.NoPos
}

// writeDirective writes the directive at pos on a separate line.
func (out *printer) writeDirective(pos source.Pos, text []byte) {
	out.endLine()
	out.moveToLine(pos)
	out.buffer = append(append(out.buffer, text...), '\n')
	out.line++
	// Tokens after a _Pragma are on the same source line.
	out.p.lineStart = pos
}

// writeInclude echoes an #include, #include_next or #import, for -dI.
func (out *printer) writeInclude(pos source.Pos, d directive, name headerName) {
	if !out.KeepIncludes {
		return
	}
	operand := `"` + name.text + `"`
	if name.isAngled {
		operand = "<" + name.text + ">"
	}
	out.writeDirective(pos, []byte("#"+d.String()+" "+operand))
}

func (out *printer) writeDefine(name lex.Token, m *macro) {
	if out.Macros != DumpNone {
		out.writeDirective(name.Pos, out.appendDefinition(nil, out.p.ctx.Spelling(name), m))
	}
}

func (out *printer) writeUndef(name lex.Token) {
	if out.Macros != DumpNone {
		out.writeDirective(name.Pos, []byte("#undef "+out.p.ctx.Spelling(name)))
	}
}

func (out *printer) writeAllDefinitions() {
	for _, id := range out.p.names.All() {
		if m := &out.p.macros[id.Macro]; id.Macro != 0 && m.builtin == notBuiltin {
			out.buffer = append(out.appendDefinition(out.buffer, id.Text, m), '\n')
		}
	}
}

func (out *printer) appendDefinition(text []byte, name string, m *macro) []byte {
	if text = append(text, "#define "...); out.Macros == DumpNames {
		return append(text, name...)
	}
	return out.p.spellDefinition(text, m)
}
