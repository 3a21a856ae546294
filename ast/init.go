package ast

import (
	"zcc/symtab"
	"zcc/types"
)

// An Initializer is the initial value of an object, with braces, designators
// and elision resolved.
type Initializer struct {
	Loc
	// Value initializes the whole object and has its type. If it is nil, the
	// object is zeroed and then Entries are applied in order. An array is never
	// given by Value, and a scalar always is, unless it is "{}".
	Value Expr
	// Entries may be dropped once Data is set, unless sema.Options.KeepTree is
	// set.
	Entries []InitEntry
	// Data is the result for an object of static or thread storage.
	Data *Data
}

// An InitEntry acts on the subobject of type Type at Offset bytes into the object.
type InitEntry struct {
	Offset int64
	Type   *types.Type
	// Field is set for a bit-field, whose lowest bit is in the byte at Offset.
	Field *types.Field
	// Value is stored in the subobject. It has the subobject's type, except
	// that for an array it is a *StringLit, truncated or zero-padded to fit.
	//
	// If Value is nil and Copies is 0, the subobject is zeroed. If Copies is
	// positive, the subobject is copied to that many further offsets, Stride
	// bytes apart.
	Value          Expr
	Copies, Stride int64
}

// Data is the image of a static object. It is never recycled.
type Data struct {
	// Size exceeds the type's if a flexible array member is initialized.
	Size int64
	// Chunks are sorted and disjoint. All other bytes are zero.
	Chunks []Chunk
	// Relocs are sorted. Each overlays bytes that are zero.
	Relocs []Reloc
}

// A Chunk is a run of bytes in Data.
type Chunk struct {
	Offset int64
	Bytes  []byte
}

// A Reloc is a value in Data that the assembler or linker computes.
type Reloc struct {
	Offset int64
	Size   int64 // 8, or less for a difference of labels
	Address
}

// An Address is the address of Sym, String or Label, whichever is set, plus
// Addend, minus the address of Base if that is set.
type Address struct {
	Sym         *symtab.Symbol
	String      *StringLit
	Label, Base *Label
	Addend      int64
}
