package diag

import (
	"encoding/json"
	"io"

	"zcc/source"
)

// The types in this file follow the schema of gcc's -fdiagnostics-format=json.

type jsonDiagnostic struct {
	Kind         string           `json:"kind"`
	Message      string           `json:"message"`
	Option       string           `json:"option,omitempty"`
	ColumnOrigin int              `json:"column-origin"`
	Locations    []jsonRange      `json:"locations"`
	Fixes        []jsonFix        `json:"fixits,omitempty"`
	Children     []jsonDiagnostic `json:"children"`
}

type jsonRange struct {
	Caret  jsonPoint `json:"caret"`
	Start  jsonPoint `json:"start,omitzero"`
	Finish jsonPoint `json:"finish,omitzero"` // the last character, not one past it
}

type jsonFix struct {
	Start  jsonPoint `json:"start"`
	Next   jsonPoint `json:"next"`
	String string    `json:"string"`
}

type jsonPoint struct {
	File          string `json:"file"`
	Line          int    `json:"line"`
	Column        int    `json:"column"`
	DisplayColumn int    `json:"display-column"`
	ByteColumn    int    `json:"byte-column"`
}

func (r *Reporter) renderJSON(w io.Writer) error {
	all := []jsonDiagnostic{}
	for _, d := range r.diagnostics {
		all = append(all, r.convertToJSON(d))
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(all)
}

func (r *Reporter) convertToJSON(d *Diagnostic) jsonDiagnostic {
	j := jsonDiagnostic{
		Kind: d.Severity.String(), Message: d.Text, Option: d.Option, ColumnOrigin: 1,
		Locations: []jsonRange{}, Children: []jsonDiagnostic{},
	}
	if d.Pos.IsValid() {
		j.Locations = append(j.Locations, jsonRange{Caret: r.makeJSONPoint(d.Pos)})
	}
	for _, span := range d.Ranges {
		if !span.Start.IsValid() || !span.End.IsValid() || span.Start == span.End {
			continue
		}
		start, finish := r.makeJSONPoint(span.Start), r.makeJSONPoint(span.End-1)
		if span.Start <= d.Pos && d.Pos < span.End {
			j.Locations[0].Start, j.Locations[0].Finish = start, finish
		} else {
			j.Locations = append(j.Locations, jsonRange{start, start, finish})
		}
	}
	for _, fix := range d.Fixes {
		if !fix.Range.Start.InMacro() && !fix.Range.End.InMacro() {
			j.Fixes = append(j.Fixes, jsonFix{r.makeJSONPoint(fix.Range.Start), r.makeJSONPoint(fix.Range.End), fix.Text})
		}
	}
	for _, note := range buildMacroBacktrace(r.files, d) {
		note.Pos, note.Ranges = r.files.SpellingPos(note.Pos), nil
		j.Children = append(j.Children, r.convertToJSON(note))
	}
	for _, note := range d.Notes {
		j.Children = append(j.Children, r.convertToJSON(note))
	}
	return j
}

func (r *Reporter) makeJSONPoint(pos source.Pos) jsonPoint {
	pos = r.files.ExpansionPos(pos)
	f := r.files.File(pos)
	if f == nil {
		return jsonPoint{}
	}
	location := getDisplayLocation(f, pos)
	return jsonPoint{location.File, location.Line, location.Column, location.Column, f.Location(pos).Column}
}
