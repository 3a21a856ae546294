// Package lex turns C source text into tokens, interns identifiers, and decodes
// literals.
package lex

import "zcc/source"

// Token is a preprocessing token. It holds no pointer: Context.Spelling gives its
// text.
type Token struct {
	Pos source.Pos
	// Value is the Name of an identifier or keyword, the position of the spelling
	// of a literal, comment or stray character, or the index of a Parameter.
	Value uint32
	TokenInfo
}

// TokenInfo holds the remaining fields of a Token. It is a separate struct
// because the Go compiler keeps a struct in registers only if it has at most
// four fields.
type TokenInfo struct {
	Kind  Kind
	Flags Flags
	Len   uint16 // spelling length, or longSpelling if that does not fit
}

const longSpelling = 1<<16 - 1

// Flags describe a token's surrounding whitespace and its preprocessing state.
type Flags uint8

const (
	SpaceBefore Flags = 1 << iota // white space precedes it
	LineStart                     // it is the first token of its line
	Digraph                       // it was spelled as a digraph
	NoExpand                      // it names a macro but must not be expanded (C17 6.10.3.4p2)
	PasteAfter                    // in a replacement list, ## follows it
	Stringify                     // in a replacement list, # precedes it
)

// Name returns the name of an identifier or keyword.
func (t Token) Name() Name { return Name(t.Value) }

// End returns the position just past t.
func (t Token) End() source.Pos { return t.Pos + source.Pos(t.Len) }

// Range returns the text that t covers.
func (t Token) Range() source.Range { return source.Range{Start: t.Pos, End: t.End()} }
