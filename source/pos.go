// Package source maps the 32-bit positions that tokens and trees carry back to
// files, lines, and the chains of inclusions and macro expansions that produced them.
//
// A Set belongs to one translation unit and is not safe for concurrent use.
package source

import "strconv"

// Pos identifies a byte of a file in a Set, or a byte of a macro's body in one
// expansion. The tokens of macro arguments keep their spelling positions. Use
// Set.Before to order two positions.
type Pos uint32

// NoPos is the invalid position.
const NoPos Pos = 0

// firstMacroPos separates file positions from macro expansion positions.
const firstMacroPos Pos = 1 << 31

// IsValid reports whether p is not NoPos.
func (p Pos) IsValid() bool { return p != NoPos }

// InMacro reports whether p is in the expansion of a macro's body.
func (p Pos) InMacro() bool { return p >= firstMacroPos }

// Range is the text from Start up to, but not including, End.
type Range struct {
	Start, End Pos
}

// Location is a presumed location: a file, line and column after #line is
// applied.
type Location struct {
	File   string
	Line   int // 1-based; 0 if the position is not in a file
	Column int // 1-based, in bytes
}

// String returns "file:line:column", omitting the parts that are unknown.
func (l Location) String() string {
	if l.Line == 0 {
		return l.File
	}
	return l.File + ":" + strconv.Itoa(l.Line) + ":" + strconv.Itoa(l.Column)
}
