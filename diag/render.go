package diag

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"zcc/source"
)

// This file renders diagnostics as gcc-style text, with include stacks and
// macro expansion backtraces.

// RenderOptions control the format of diagnostics.
type RenderOptions struct {
	Color   bool
	JSON    bool   // gcc's -fdiagnostics-format=json
	NoCaret bool   // omit source snippets
	Program string // the prefix for diagnostics without a location
}

// Render writes all the diagnostics.
func (r *Reporter) Render(w io.Writer, options RenderOptions) error {
	if options.JSON {
		return r.renderJSON(w)
	}
	if len(r.diagnostics) == 0 {
		return nil
	}
	out := renderer{files: r.files, RenderOptions: options}
	for _, d := range r.diagnostics {
		out.writeDiagnostic(d)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

type renderer struct {
	strings.Builder
	RenderOptions
	files    *source.Set
	lastFile *source.File // the file whose include stack was printed last
}

// ANSI SGR (select graphic rendition) parameters, matching gcc's colors.
const (
	bold  = "01"
	green = "32"
)

var severityColors = [...]string{
	SeverityNote: "01;36", SeverityWarning: "01;35", SeverityError: "01;31", SeverityFatal: "01;31",
}

func (r *renderer) writeColored(color, text string) {
	if r.Color && text != "" {
		text = "\x1b[" + color + "m" + text + "\x1b[m"
	}
	r.WriteString(text)
}

func (r *renderer) writeDiagnostic(d *Diagnostic) {
	r.writeMessage(d, r.files.ExpansionPos)
	for _, note := range buildMacroBacktrace(r.files, d) {
		r.writeMessage(note, r.files.SpellingPos)
	}
	for _, note := range d.Notes {
		r.writeDiagnostic(note)
	}
}

// buildMacroBacktrace returns a note for each macro expansion from the
// outermost invocation to d's position. The caller must map their positions to
// spelling positions.
func buildMacroBacktrace(files *source.Set, d *Diagnostic) []*Diagnostic {
	const notesAtEachEnd = 3
	var chain []source.Pos // innermost first
	for p := d.Pos; p.InMacro(); p, _ = files.ImmediateCaller(p) {
		chain = append(chain, p)
	}
	var notes []*Diagnostic
	for i := len(chain) - 1; i >= 0; i-- {
		_, name := files.ImmediateCaller(chain[i])
		f := files.File(name)
		if f.Synthetic || i >= notesAtEachEnd && i < len(chain)-notesAtEachEnd {
			continue
		}
		text := f.Text[f.Offset(name):]
		if end := strings.IndexFunc(text, isIdentifierEnd); end >= 0 {
			text = text[:end]
		}
		notes = append(notes, &Diagnostic{
			Severity: SeverityNote, Pos: chain[i], Text: "expanded from macro '" + text + "'", Ranges: d.Ranges,
		})
	}
	return notes
}

func isIdentifierEnd(r rune) bool {
	return r < utf8.RuneSelf && r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// writeMessage writes d without its notes. mapPos maps its positions to file
// positions.
func (r *renderer) writeMessage(d *Diagnostic, mapPos func(source.Pos) source.Pos) {
	pos := mapPos(d.Pos)
	f := r.files.File(pos)
	location := r.Program
	if f != nil {
		r.writeIncludeStack(f)
		location = getDisplayLocation(f, pos).String()
	}
	if location != "" {
		r.writeColored(bold, escapeForTerminal(location)+":")
		r.WriteByte(' ')
	}
	r.writeColored(severityColors[d.Severity], d.Severity.String()+":")
	r.WriteString(" " + escapeForTerminal(d.Text))
	if d.Option != "" {
		r.WriteString(" [")
		r.writeColored(severityColors[d.Severity], d.Option)
		r.WriteByte(']')
	}
	r.WriteByte('\n')
	if f != nil && !f.Synthetic && !r.NoCaret {
		r.writeSnippet(d, f, pos, mapPos)
	}
}

func (r *renderer) writeIncludeStack(f *source.File) {
	if f == r.lastFile {
		return
	}
	r.lastFile = f
	prefix := "In file included from "
	for at := f.IncludedAt; at.IsValid(); prefix = "                 from " {
		location := r.files.Location(at)
		r.WriteString(prefix)
		r.writeColored(bold, fmt.Sprintf("%s:%d", escapeForTerminal(location.File), location.Line))
		if at = r.files.File(at).IncludedAt; at.IsValid() {
			r.WriteString(",\n")
		} else {
			r.WriteString(":\n")
		}
	}
}
