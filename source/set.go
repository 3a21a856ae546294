package source

import (
	"slices"
	"sort"
	"strings"
)

// This file is the source manager: it assigns each file a range of the position
// space and maps positions back to files.

// Files start on page boundaries of the position space, so finding the file of
// a position is one table lookup.
const pageShift = 10

// Set is the position space of one translation unit.
type Set struct {
	files []*File
	pages []uint32 // index in files, by Pos >> pageShift
	expansionTable
}

// NewSet returns an empty set.
func NewSet() *Set {
	// Page 0 holds NoPos, and belongs to no file.
	return &Set{files: make([]*File, 1, 128), pages: make([]uint32, 1, 1024)}
}

// Add assigns f its Base. It returns false if the unit's 2 GB position space is
// exhausted.
func (s *Set) Add(f *File) bool { return s.Reserve(f, len(f.Text)) }

// Reserve is Add for a file whose Text will grow to at most size bytes.
func (s *Set) Reserve(f *File, size int) bool {
	first := len(s.pages)
	// The end of the file, and a missing last newline, need positions too.
	count := (size+2)>>pageShift + 1
	if (first+count)<<pageShift > int(firstMacroPos) {
		return false
	}
	f.Base = Pos(first << pageShift)
	for range count {
		s.pages = append(s.pages, uint32(len(s.files)))
	}
	s.files = append(s.files, f)
	return true
}

// Files returns the files in the order in which they were added.
func (s *Set) Files() []*File { return s.files[1:] }

// File returns the file that contains ExpansionPos(p), or nil if there is none.
func (s *Set) File(p Pos) *File {
	if page := int(s.ExpansionPos(p) >> pageShift); page < len(s.pages) {
		return s.files[s.pages[page]]
	}
	return nil
}

// Text returns n bytes of text at p, which must be a position in a file.
func (s *Set) Text(p Pos, n int) string {
	f := s.files[s.pages[p>>pageShift]]
	return f.Text[p-f.Base:][:n]
}

// Location returns the presumed location of p. For a position in a macro's
// body, that is the location of the outermost invocation.
func (s *Set) Location(p Pos) Location {
	p = s.ExpansionPos(p)
	if f := s.File(p); f != nil {
		return f.Location(p)
	}
	return Location{}
}

// RecordMacroCall records a macro invocation whose closing parenthesis is at a
// file position. Only outermost invocations may be recorded, in source order.
func (s *Set) RecordMacroCall(name, closing Pos) {
	f, name := s.File(closing), s.ExpansionPos(name)
	if f.Base <= name && name < closing && strings.IndexByte(f.Text[name-f.Base:closing-f.Base], '\n') >= 0 {
		f.multilineCalls = append(f.multilineCalls, Range{name, closing})
	}
}

// DebugLocation is Location for a debug line table: a multi-line macro
// invocation maps entirely to the macro's name, so that a debugger steps over
// it in one step.
func (s *Set) DebugLocation(p Pos) Location {
	p = s.ExpansionPos(p)
	f := s.File(p)
	if f == nil {
		return Location{}
	}
	calls := f.multilineCalls
	if i := sort.Search(len(calls), func(i int) bool { return calls[i].End >= p }); i < len(calls) {
		p = min(p, calls[i].Start)
	}
	return f.Location(p)
}

// InSystemHeader reports whether ExpansionPos(p) is in a system header.
func (s *Set) InSystemHeader(p Pos) bool {
	p = s.ExpansionPos(p)
	f := s.File(p)
	return f != nil && f.findLineMark(f.Offset(p)).isSystem
}

// SpelledInSystemHeader reports whether SpellingPos(p) is in a system header,
// even if user code invoked the macro.
func (s *Set) SpelledInSystemHeader(p Pos) bool { return s.InSystemHeader(s.SpellingPos(p)) }

// IsBefore reports whether a comes before b in the preprocessed unit.
func (s *Set) IsBefore(a, b Pos) bool {
	var bufA, bufB [16]Pos
	return slices.Compare(s.appendLocationChain(bufA[:0], a), s.appendLocationChain(bufB[:0], b)) < 0
}

// appendLocationChain appends the inclusions and macro invocations that lead to
// p, outermost first, and then p.
func (s *Set) appendLocationChain(steps []Pos, p Pos) []Pos {
	for p != NoPos {
		steps = append(steps, p)
		if p.InMacro() {
			p = s.findExpansion(p).call
		} else if f := s.File(p); f != nil {
			p = f.IncludedAt
		} else {
			break
		}
	}
	slices.Reverse(steps)
	return steps
}
