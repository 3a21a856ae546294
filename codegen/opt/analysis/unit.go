package analysis

import (
	"zcc/codegen/ir"
)

// UnitInfo is the result of the mod/ref and escape analysis of a translation unit's globals. Once it
// exists, all the fields of an ir.Global may be read.
type UnitInfo struct {
	Globals []GlobalInfo // by Global.Index
	// Memset and Memcpy are the library functions to which passes may add calls.
	Memset, Memcpy LibraryFunction
}

// A LibraryFunction is a function of the C library. Its Ref has no Global if it must not be called.
type LibraryFunction struct {
	Ref ir.Ref
	Sig *ir.Signature
}

// GlobalInfo summarizes the uses of a global in the live part of the unit.
type GlobalInfo struct {
	Ref              ir.Ref // how some function addresses it; the zero Ref if none does
	CallCount        int32  // of direct calls, before inlining
	Usage            AccessFlags
	HasAlias         bool
	IsInInitializers bool // a static initializer holds its address
}

// Lookup returns the summary of g.
func (u *UnitInfo) Lookup(g *ir.Global) *GlobalInfo { return &u.Globals[g.Index] }

// IsReadOnly reports whether g is provably never modified. u may be nil.
func (u *UnitInfo) IsReadOnly(g *ir.Global) bool {
	return u != nil && (g.ReadOnly || u.Lookup(g).Usage&(Escapes|Written) == 0)
}

// HasExactDefinition reports whether g is known to be an object whose definition in this unit is the
// one that the program uses. u may be nil.
func (u *UnitInfo) HasExactDefinition(g *ir.Global) bool {
	return u != nil && g.Kind == ir.Object && g.Defined && g.Target == nil && g.Linkage <= ir.External
}
