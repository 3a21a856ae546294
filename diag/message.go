// Package diag collects, filters and renders a compiler's messages.
//
// Each package declares its messages once, as static data:
//
//	var errUndeclared = &diag.Message{Class: diag.Error, Format: "'%s' undeclared"}
//
// and reports them with optional ranges and notes:
//
//	r.Report(errUndeclared, pos, name).AddRange(span).AddNote(noteDidYouMean, at, other)
package diag

import (
	"fmt"

	"zcc/source"
)

// Class is the default severity of a message, before options are applied.
type Class uint8

const (
	Error    Class = iota
	Fatal          // an error after which nothing more is reported
	Warning        // enabled unless its Flag is disabled
	Pedwarn        // a warning that the standard requires: an error under -pedantic-errors
	Pedantic       // a Pedwarn that only -pedantic enables
	Note
)

// Message is the static definition of a diagnostic.
type Message struct {
	Class  Class
	Flag   Flag   // the -W option that controls it, if any
	Format string // for package fmt

	// InSystemHeaders keeps a warning enabled in system headers.
	InSystemHeaders bool
	// InSystemMacros keeps a warning enabled in user code's expansions of
	// system header macros, as when NULL is converted to an integer.
	InSystemMacros bool
}

// Severity is the level of a diagnostic after options are applied.
type Severity uint8

const (
	Ignored Severity = iota
	SeverityNote
	SeverityWarning
	SeverityError
	SeverityFatal
)

func (s Severity) String() string {
	return [...]string{"ignored", "note", "warning", "error", "fatal error"}[s]
}

// Diagnostic is one reported message. Its methods do nothing on a nil receiver,
// which is what Report returns for a message that is turned off.
type Diagnostic struct {
	Severity Severity
	Pos      source.Pos
	Text     string
	Option   string // such as "-Wformat" or "-Werror=format"; may be empty
	Ranges   []source.Range
	Fixes    []Fix
	Notes    []*Diagnostic
}

// Fix is a fix-it hint: an edit that is known to correct the problem. An empty
// range is an insertion.
type Fix struct {
	Range source.Range
	Text  string
}

// AddRange underlines r.
func (d *Diagnostic) AddRange(r source.Range) *Diagnostic {
	if d != nil {
		d.Ranges = append(d.Ranges, r)
	}
	return d
}

// AddFixIt suggests replacing r with text.
func (d *Diagnostic) AddFixIt(r source.Range, text string) *Diagnostic {
	if d != nil {
		d.Fixes = append(d.Fixes, Fix{r, text})
	}
	return d
}

// AddInsertion suggests inserting text before pos.
func (d *Diagnostic) AddInsertion(pos source.Pos, text string) *Diagnostic {
	return d.AddFixIt(source.Range{Start: pos, End: pos}, text)
}

// AddNote attaches a note and returns it, so that subsequent chained calls
// apply to the note. pos may be NoPos.
func (d *Diagnostic) AddNote(m *Message, pos source.Pos, args ...any) *Diagnostic {
	if d == nil {
		return nil
	}
	note := &Diagnostic{Severity: SeverityNote, Pos: pos, Text: fmt.Sprintf(m.Format, args...)}
	d.Notes = append(d.Notes, note)
	return note
}
