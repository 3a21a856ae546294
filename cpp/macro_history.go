package cpp

import (
	"iter"

	"zcc/lex"
	"zcc/source"
)

// This file records the macro definitions and the inclusions of a unit, for debug information.

// A MacroEventKind is the kind of a MacroEvent.
type MacroEventKind uint8

// The event kinds.
const (
	MacroDefined MacroEventKind = iota
	MacroUndefined
	FileEntered
	FileLeft
)

// A MacroEvent is a #define, an #undef, or the start or end of a file.
type MacroEvent struct {
	Kind MacroEventKind
	Pos  source.Pos // of the directive; NoPos for a predefined macro or a command-line option
	// FileStart is the first position of the file that is entered.
	FileStart source.Pos
	// Text is a definition, as "name(a,b) body", or the name of an #undef.
	Text string

	definition source.Range
}

func (p *Preprocessor) recordMacroEvent(event MacroEvent) {
	if p.options.RecordMacros {
		p.macroEvents = append(p.macroEvents, event)
	}
}

func (p *Preprocessor) recordUndef(name lex.Token) {
	if p.options.RecordMacros {
		p.recordMacroEvent(MacroEvent{Kind: MacroUndefined, Pos: name.Pos, Text: p.ctx.Spelling(name)})
	}
}

// MacroHistory returns the events in order, if Options.RecordMacros is set. The unit must have been read.
func (p *Preprocessor) MacroHistory() iter.Seq[MacroEvent] {
	return func(yield func(MacroEvent) bool) {
		for _, event := range p.macroEvents {
			if event.Kind == MacroDefined {
				event.Pos, event.Text = event.definition.Start, string(p.spellDefinition(nil, &macro{text: event.definition}))
			}
			if f := p.ctx.Files.File(event.Pos); f == nil || f.Synthetic {
				event.Pos = source.NoPos
			}
			if !yield(event) {
				return
			}
		}
	}
}
