package source

import (
	"cmp"
	"sort"
)

// This file implements macro expansion locations ("virtual locations" in GCC):
// each expansion gets its own range of positions, which maps back to a spelling
// and an expansion position.

const (
	expansionsPerBlock = 1024

	// maxExpansions bounds the memory used to record expansions. Later
	// expansions lose only their backtrace.
	maxExpansions = 1 << 21
)

// expansion assigns a range of positions to one expansion of a macro's
// definition.
type expansion struct {
	base          Pos // the position of the macro's name in this expansion
	definition    Pos // the position of the macro's name in its #define
	call          Pos
	outermostCall Pos // cached ExpansionPos(call)
}

type expansionTable struct {
	blocks          []*[expansionsPerBlock]expansion
	expansionCount  int // number of expansions, sorted by base
	positionCount   Pos // number of positions allocated
	lastLookupIndex int // index of the most recent lookup result
}

func (t *expansionTable) getEntry(i int) *expansion {
	return &t.blocks[uint(i)/expansionsPerBlock][uint(i)%expansionsPerBlock]
}

// AddExpansion records an invocation at call of the macro whose definition
// spans from its name to the end of its body. Adding shift to a position in the
// definition gives the position in this expansion. If ok is false, the table is
// full and the caller must use call for the whole expansion.
func (t *expansionTable) AddExpansion(definition Range, call Pos) (shift Pos, ok bool) {
	size := definition.End - definition.Start + 1
	if t.expansionCount == maxExpansions || size >= firstMacroPos-t.positionCount {
		return 0, false
	}
	if t.expansionCount == len(t.blocks)*expansionsPerBlock {
		t.blocks = append(t.blocks, new([expansionsPerBlock]expansion))
	}
	base := firstMacroPos + t.positionCount
	*t.getEntry(t.expansionCount) = expansion{base: base, definition: definition.Start, call: call}
	t.expansionCount++
	t.positionCount += size
	return base - definition.Start, true
}

// findExpansion returns the expansion that contains the macro position p.
func (t *expansionTable) findExpansion(p Pos) *expansion {
	if i := t.lastLookupIndex; t.getEntry(i).base > p || i+1 < t.expansionCount && t.getEntry(i+1).base <= p {
		// Most lookups are for recent expansions.
		const recentCount = 64
		from := max(0, t.expansionCount-recentCount)
		to := t.expansionCount
		if t.getEntry(from).base > p {
			from, to = 0, from
		}
		t.lastLookupIndex = from + sort.Search(to-from, func(i int) bool { return t.getEntry(from+i).base > p }) - 1
	}
	return t.getEntry(t.lastLookupIndex)
}

// ExpansionPos returns p if it is a file position, and otherwise the position
// of the outermost macro invocation.
func (t *expansionTable) ExpansionPos(p Pos) Pos {
	if p.InMacro() {
		return t.findOutermostCall(p)
	}
	return p
}

// findOutermostCall follows the chain of invocations with path compression, so
// that no chain is traversed twice.
func (t *expansionTable) findOutermostCall(p Pos) Pos {
	call := p
	for call.InMacro() {
		e := t.findExpansion(call)
		call = cmp.Or(e.outermostCall, e.call)
	}
	for p.InMacro() {
		e := t.findExpansion(p)
		p, e.outermostCall = cmp.Or(e.outermostCall, e.call), call
	}
	return call
}

// SpellingPos returns the file position at which the text of p is written: p
// itself, or a position in a #define.
func (t *expansionTable) SpellingPos(p Pos) Pos {
	if !p.InMacro() {
		return p
	}
	e := t.findExpansion(p)
	return e.definition + (p - e.base)
}

// ImmediateCaller returns the position of the invocation that produced the
// macro position p, and that of the macro's name in its #define.
func (t *expansionTable) ImmediateCaller(p Pos) (call, name Pos) {
	e := t.findExpansion(p)
	return e.call, e.definition
}
