package ir

import (
	"zcc/source"
	"zcc/types"
)

// A DebugLocID indexes Func.DebugLocs.
type DebugLocID int32

// With debug information, a function's first two locations are its opening and closing braces. The prologue and
// the epilogue are attributed to them.
const (
	PrologueLoc DebugLocID = iota
	EpilogueLoc
)

// A DebugLoc is the source location of an instruction. Without debug information only Scope is set, and one
// DebugLoc per scope suffices. Generated code must not depend on the other fields.
type DebugLoc struct {
	Scope    ScopeID
	File     int32 // file number within the unit, from 1
	Line     int32
	Column   int32
	Bindings BindingSetID
}

// A ScopeID indexes Func.Scopes.
type ScopeID int32

// NoScope is the parent of a function's outermost scope.
const NoScope ScopeID = -1

// A Scope is a lexical block that has declarations, or the body of an inlined call.
type Scope struct {
	Parent  ScopeID
	Inlined *Global    // the inlined function, or nil
	CallLoc DebugLocID // of the inlined call
}

// A Decl is the debug information of a declaration. The tags in its Type may be read only after the unit has been
// parsed.
type Decl struct {
	Name               string
	Type               *types.Type
	File, Line, Column int32
}

// A Local is the debug information of a parameter or block-scope object. The locals of one scope are listed in
// declaration order.
type Local struct {
	Decl
	Scope   ScopeID
	Index   int32 // the VarID or the SlotID
	Storage LocalStorage
	// Indirect is set if the storage holds the object's address.
	Indirect bool
	Param    bool
	// Global is the object, if Storage is InGlobal.
	Global *Global
	// Value is the constant, if Storage is ConstantValue.
	Value int64
	// Bound is set for an artificial local that holds the length of a variable length array.
	Bound *types.Bound
}

// A LocalStorage is the kind of location that a Local has.
type LocalStorage uint8

// The storage kinds.
const (
	OptimizedOut LocalStorage = iota // it has a value only where a Binding gives it one
	InVar
	InSlot
	InGlobal
	ConstantValue // a constant, which has no storage
)

// DebugInfo is the unit-level debug information. The rest is in each Func.
type DebugInfo struct {
	Files []string // file number 1 is Files[0]
	// Definitions has each function that was lowered and each object defined at file scope.
	Definitions []Definition
	// Types are described even if no variable has them: enumerations whose constants are used, and
	// the targets of casts. One may be listed many times.
	Types  []*types.Type
	Macros []Macro
	// ResolvePosition, if set, finds the position of a type's declaration, and may extend Files. It may be called
	// only after the unit has been parsed.
	ResolvePosition func(source.Pos) DebugLoc
}

// A Macro is an entry of the unit's macro information.
type Macro struct {
	Kind MacroKind
	Line int32  // of the directive; 0 for a predefined macro and for the main file
	File int32  // that a MacroStartFile enters
	Text string // a definition, as "name(a,b) body", or the name of an #undef
}

// A MacroKind is the DWARF opcode of a Macro.
type MacroKind uint8

// The macro entry kinds.
const (
	MacroDefine MacroKind = iota + 1
	MacroUndef
	MacroStartFile
	MacroEndFile
)

// A Definition is the declaration that defines a Global.
type Definition struct {
	Decl
	Global *Global
}
