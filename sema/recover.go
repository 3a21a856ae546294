package sema

import (
	"zcc/lex"
	"zcc/source"
)

// errorRecovery suppresses cascading diagnostics.
type errorRecovery struct {
	// SuppressDiagnostics drops all diagnostics except fatal ones. The parser sets it for
	// the rest of a construct after a syntax error.
	SuppressDiagnostics bool

	suppressedNames, localSuppressedNames map[*lex.Ident]bool // the second is cleared after each external declaration
	lastUndeclaredEnd                     source.Pos          // the end of the latest undeclared name
}

// SuppressUndeclaredError records an identifier that the parser skipped during error recovery.
// Its declaration may have been skipped, so later uses are not diagnosed as
// undeclared.
func (c *Checker) SuppressUndeclaredError(id *lex.Ident) {
	if c.scopes.Depth() == 0 {
		c.SuppressUndeclaredErrorInUnit(id)
	} else {
		c.localSuppressedNames[id] = true
	}
}

// SuppressUndeclaredErrorInUnit is like SuppressUndeclaredError, for the rest of the
// translation unit.
func (c *Checker) SuppressUndeclaredErrorInUnit(id *lex.Ident) { c.suppressedNames[id] = true }

func (r *errorRecovery) isUndeclaredErrorSuppressed(id *lex.Ident) bool {
	return r.suppressedNames[id] || r.localSuppressedNames[id]
}

// IsEndOfUndeclaredName reports whether an undeclared name, possibly a misspelled
// keyword, ends at pos.
func (r *errorRecovery) IsEndOfUndeclaredName(pos source.Pos) bool {
	return r.lastUndeclaredEnd == pos && pos.IsValid()
}
