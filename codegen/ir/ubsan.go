package ir

// A Check or CheckPointer is a conditional call of a sanitizer's handler that has no effect on control flow or on
// registers. Its Imm is CheckTraps, CheckAborts, or the offset of its entry in the unit's CheckTables.Sites.
//
//	v3 = overflows.i32 v1 v2; check v3 v1 v2

// The Imm of a check that has no handler.
const (
	CheckTraps  = -1 // raises SIGILL
	CheckAborts = -2 // calls abort; only for a Check
)

// A PointerTest is the Aux of a CheckPointer: the conditions under which it fails.
type PointerTest uint8

// FailsIfNull is set if a null address fails. The other bits are the base 2 logarithm of the required alignment.
const FailsIfNull PointerTest = 1 << 7

// AlignmentMask returns the bits of the address that must be zero.
func (t PointerTest) AlignmentMask() int64 { return 1<<(t&^FailsIfNull) - 1 }

// CheckTables hold the static arguments of libubsan's handlers. Most checks differ only in their position, so
// each has a small entry without relocations, from which the report routine builds libubsan's descriptor.
type CheckTables struct {
	// Sites has an entry of CheckSiteSize bytes per check: its line, its column, and the offset of its template,
	// plus CheckIsFatal. The report routine sets the column to -1, to report each check once.
	Sites *Global
	// Templates has an entry of CheckTemplateSize bytes per distinct descriptor: the address of the handler, and
	// the descriptor. That starts with the address of the file name, and 8 bytes for the line and the column.
	Templates *Global
}

// The layout of CheckTables.
const (
	CheckSiteSize     = 12
	CheckTemplateSize = 48
	CheckIsFatal      = 1 // the handler does not return
)
