// Debug information for machine code: variable locations, and the source locations that produce line table
// rows and scope ranges.

package x86

import (
	"slices"

	"zcc/codegen"
	"zcc/codegen/dwarf"
	"zcc/codegen/ir"
)

// dwarfRegs is from the psABI, "DWARF Register Number Mapping".
var dwarfRegs = [...]dwarf.Reg{
	0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15,
	17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32,
}

// DWARFNumber returns the number of r in debug and unwind information.
func (r Reg) DWARFNumber() dwarf.Reg { return dwarfRegs[r] }

// newDebugFunc creates the debug information of c, and normalizes its DebugLoc instructions.
func newDebugFunc(c *Code, level codegen.DebugLevel) *dwarf.Func {
	normalizeDebugLocs(c)
	d := dwarf.NewFunc(c.Func, level)
	copy(d.Locations, c.Locations)
	d.LocationChanges = append(d.LocationChanges, c.LocationChanges...)
	d.Calls = c.DebugCalls
	return d
}

// InsertDebugValues inserts a DebugValue for each of c.LocationChanges, whose At fields are ascending instruction
// indices. It drops the changes that would cover no code.
func (c *Code) InsertDebugValues() {
	changes, insts := c.LocationChanges, c.Insts
	// By local: the index of the first code after its next change, doubled, plus 1 for PlusOne.
	nextPositions := make([]int, len(c.Func.Locals))
	kept, nextCode, scanned := len(changes), len(insts), len(insts)
	for _, change := range slices.Backward(changes) {
		for ; scanned > int(change.At); scanned-- {
			if c.emitsCode(&insts[scanned-1]) {
				nextCode = scanned - 1
			}
		}
		if change.Local != dwarf.ReturnAddress {
			position, next := 2*(nextCode+1), &nextPositions[change.Local]
			if change.PlusOne {
				position++
			}
			if nextCode == len(insts) || *next != 0 && *next <= position {
				continue
			}
			*next = position
		}
		kept--
		changes[kept] = change
	}
	c.LocationChanges = changes[:copy(changes, changes[kept:])]
	end := len(insts)
	c.Insts = append(insts, make([]Inst, len(c.LocationChanges))...)
	for k, change := range slices.Backward(c.LocationChanges) {
		i := min(int(change.At), end)
		copy(c.Insts[i+k+1:], c.Insts[i:end])
		c.Insts[i+k], end = Inst{Op: DebugValue, Imm: int64(k)}, i
	}
}

// normalizeDebugLocs moves each DebugLoc directly before the first instruction that it covers, and deletes one
// that covers none. A debugger would stop at such a location, and an empty range would terminate a scope's
// range list.
func normalizeDebugLocs(c *Code) {
	pending := false // whether the previous instruction is a DebugLoc
	joined := false  // whether a label follows that DebugLoc
	for i := range c.Insts {
		switch in := &c.Insts[i]; {
		case in.Op == DebugLoc && pending && !joined && in.Imm == int64(ir.EpilogueLoc) && c.Insts[i-1].Imm != int64(ir.PrologueLoc):
			// A return statement that generates no code is attributed the epilogue, so that a debugger can
			// stop at it.
			c.Insts[i-1], *in = Inst{}, c.Insts[i-1]
		case in.Op == DebugLoc:
			if pending {
				c.Insts[i-1].Op = Deleted
			}
			pending, joined = true, false
		case !pending:
		case c.emitsCode(in):
			pending = false
		default:
			joined = joined || in.Op == DefineLabel
			c.Insts[i-1], *in = *in, c.Insts[i-1]
		}
	}
	if pending {
		c.Insts[len(c.Insts)-1].Op = Deleted
	}
}

// A debugLocTracker determines how each new source location affects the line table and the scope ranges.
type debugLocTracker struct {
	row    ir.DebugLoc // source location of the latest row
	scope  ir.ScopeID
	inBody bool
}

// A debugLocChange is the set of effects of a new source location.
type debugLocChange uint8

const (
	newRow debugLocChange = 1 << iota
	endsPrologue
	newScope
)

// advanceTo starts a row for each new line, and one at the first location after the function's opening, which
// debuggers treat as the end of the prologue.
func (t *debugLocTracker) advanceTo(id ir.DebugLocID, s ir.DebugLoc) (change debugLocChange) {
	switch {
	case s.Line <= 0 || id == ir.PrologueLoc && !t.inBody:
	case !t.inBody:
		change, t.row, t.inBody = newRow|endsPrologue, s, true
	case s.Line != t.row.Line || s.File != t.row.File:
		change, t.row = newRow, s
	}
	if s.Scope != t.scope {
		change, t.scope = change|newScope, s.Scope
	}
	return change
}
