// Package types represents C types, checks their compatibility, and computes
// record layout as gcc does for x86-64 System V.
//
// A typedef or a qualifier copies the underlying type, so Kind, Elem and the
// other fields can be read from any Type without desugaring. Types are
// therefore not uniqued: compare them with [Compatible].
package types

import (
	"zcc/constant"
	"zcc/lex"
	"zcc/source"
)

// A Type is a possibly qualified C type. It is immutable, though the Tag that
// it refers to may be completed later.
type Type struct {
	Kind Kind
	// Quals of an array are those of its elements.
	Quals Quals
	// MayAlias exempts accesses through the type from the aliasing rules.
	// See also Tag.MayAlias and the AliasesAll method.
	MayAlias bool

	isPredeclared       bool   // predeclared: holds no caches
	variablyModified    bool   // a variable length array, or derived from one
	bitIntWidth         uint8  // the width of a _BitInt
	isBitFieldType      bool   // a _BitInt that represents the type of a wide bit-field
	hasAlignedAttribute bool   // align comes from an attribute
	isTransparent       bool   // a union named by a typedef with transparent_union
	depth               uint16 // see Depth
	align               int32
	size                int64

	// Elem is the pointee of a pointer, the element of an array or vector, the
	// part of a complex number, or the result of a function.
	Elem *Type
	// Len counts the elements of an array or vector. It is Unknown for "[]"
	// and for a variable length array.
	Len int64
	// Bound is set for an array whose own length is computed at run time.
	Bound *Bound
	// Tag describes a structure, union or enumeration.
	Tag *Tag
	// Signature describes a function's parameters.
	Signature *Signature
	// Typedef is the name that the program used for this type, if any.
	Typedef *Typedef

	unqualified           *Type // nil if the type itself is unqualified or an array
	cachedPointer         *Type // caches Factory.Pointer
	variants, nextVariant *Type // cache Factory.Qualified, as a list
}

// Unknown is the Len of an array without a constant length.
const Unknown = -1

// A Bound is the length of a variable length array.
type Bound struct {
	// Var is the *symtab.Symbol of an unnamed local of type size_t that holds
	// the number of elements, once an ast.Bound has been evaluated. It is nil
	// for "[*]".
	Var Variable
}

// A Variable is a *symtab.Symbol, which this package cannot import.
type Variable interface{ Name() string }

// A Typedef is a name for a type.
type Typedef struct {
	Ident *lex.Ident
	Type  *Type // the type as declared, without this name
	Pos   source.Pos
	// MaybeUnused exempts variables of this type from warnings that they are unused.
	MaybeUnused bool
}

// A Signature holds the parameters and attributes of a function type.
type Signature struct {
	Params    []Param
	Prototype bool // false for "f()" before C23, and for old-style definitions
	Variadic  bool
	// OldStyle marks the type of an old-style definition. It is not a
	// prototype, but Params holds the promoted types that callers must pass.
	OldStyle bool
	// Microsoft is set by the ms_abi attribute, which selects that calling convention.
	Microsoft bool
	// NoCFCheck is the nocf_check attribute: indirect calls are exempt from
	// branch tracking. It does not affect compatibility.
	NoCFCheck bool
	// NoReturn is the noreturn attribute of a function pointer. It affects
	// only warnings, not compatibility.
	NoReturn bool
	Checks   CallChecks
}

// A Param is a parameter of a function type.
type Param struct {
	Type  *Type      // arrays and functions are adjusted to pointers
	Ident *lex.Ident // may be nil
	Pos   source.Pos
	Bound DeclaredBound
}

// A DeclaredBound is the length in a parameter's array declarator, or one of the constants below.
// It is used only for warnings, and does not affect compatibility.
type DeclaredBound int32

const (
	NoBound       DeclaredBound = 0  // a pointer, or "[]"
	VariableBound DeclaredBound = -1 // "[n]" or "[*]"
	UnknownBound  DeclaredBound = -2 // an array type named by a typedef
)

func (t *Type) IsInvalid() bool  { return t.Kind == Invalid }
func (t *Type) IsVoid() bool     { return t.Kind == Void }
func (t *Type) IsPointer() bool  { return t.Kind == Pointer }
func (t *Type) IsArray() bool    { return t.Kind == Array }
func (t *Type) IsFunction() bool { return t.Kind == Function }
func (t *Type) IsComplex() bool  { return t.Kind == Complex }
func (t *Type) IsVector() bool   { return t.Kind == Vector }
func (t *Type) IsConst() bool    { return t.Quals&Const != 0 }
func (t *Type) IsVolatile() bool { return t.Quals&Volatile != 0 }
func (t *Type) IsAtomic() bool   { return t.Quals&Atomic != 0 }

// IsInteger includes _Bool, enumerations and _BitInt.
func (t *Type) IsInteger() bool { return t.Kind-Bool <= Enum-Bool }

// IsFloat reports whether t is a real floating type.
func (t *Type) IsFloat() bool { return t.Kind-Float16 <= Float128-Float16 }

// IsReal reports whether t is an integer or real floating type.
func (t *Type) IsReal() bool { return t.Kind-Bool <= Float128-Bool }

// IsArithmetic reports whether t is a real or complex type.
func (t *Type) IsArithmetic() bool { return t.Kind-Bool <= Complex-Bool }

// IsScalar reports whether t is an arithmetic type, a pointer or nullptr_t.
func (t *Type) IsScalar() bool { return t.Kind-Bool <= NullPtr-Bool }

// IsRecord reports whether t is a structure or union.
func (t *Type) IsRecord() bool { return t.Kind >= Struct }

// IsAggregate reports whether t is an array, structure or union.
func (t *Type) IsAggregate() bool { return t.Kind == Array || t.Kind >= Struct }

// IsPlainChar reports whether t is char, whether the dialect makes it signed or unsigned.
func (t *Type) IsPlainChar() bool { return t.Kind == Char || t.Kind == CharU }

// IsChar reports whether t is one of the three character types.
func (t *Type) IsChar() bool { return t.Kind-Char <= UChar-Char }

// IsBitInt reports whether t is a bit-precise integer type.
func (t *Type) IsBitInt() bool { return t.Kind == BitInt || t.Kind == UBitInt }

// IsBool reports whether t is _Bool, or an enumeration based on it.
func (t *Type) IsBool() bool { return t.Underlying().Kind == Bool }

// IsUnsigned reports whether t is an unsigned integer type.
func (t *Type) IsUnsigned() bool { return unsignedKinds&(uint64(1)<<t.Underlying().Kind) != 0 }

// IsSigned reports whether t is a signed integer type.
func (t *Type) IsSigned() bool { return t.IsInteger() && !t.IsUnsigned() }

// Underlying returns the integer type of an enumeration, or else t.
func (t *Type) Underlying() *Type {
	if t.Kind == Enum {
		return t.Tag.Underlying
	}
	return t
}

// Unqualified returns t without qualifiers, _Atomic included. An array is
// returned as it is.
func (t *Type) Unqualified() *Type {
	if t.unqualified != nil {
		return t.unqualified
	}
	return t
}

// Width returns the number of value and sign bits of an integer or pointer.
func (t *Type) Width() int {
	switch t = t.Underlying(); t.Kind {
	case Bool:
		return 1
	case BitInt, UBitInt:
		return int(t.bitIntWidth)
	}
	return int(t.size) * 8
}

// Size returns the size in bytes of a complete type other than a variable
// length array. As in GNU C, it is 1 for void and for functions.
func (t *Type) Size() int64 {
	if t.Tag != nil {
		return t.Tag.Size
	}
	return t.size
}

// Align returns the alignment in bytes.
func (t *Type) Align() int64 {
	align := int64(t.align)
	if t.Tag != nil && !t.hasAlignedAttribute {
		align = t.Tag.Align
	}
	if t.Quals&Atomic != 0 && t.Kind != Array {
		// Aligning to the size allows one instruction to access the whole object.
		if size := t.Size(); size <= 16 && size&(size-1) == 0 {
			align = max(align, size)
		}
	}
	return align
}

// HasExplicitAlign reports whether an attribute or _Alignas specifies the
// alignment of t, or of a member or element at any depth.
func (t *Type) HasExplicitAlign() bool {
	for !t.hasAlignedAttribute && t.Kind == Array {
		t = t.Elem
	}
	return t.hasAlignedAttribute || t.Tag != nil && t.Tag.hasExplicitAlign
}

// NaturalAlign returns the alignment of t without the aligned attribute of a
// typedef. The calling convention uses this alignment.
func (t *Type) NaturalAlign() int64 {
	switch {
	case !t.hasAlignedAttribute:
		return t.Unqualified().Align()
	case t.Tag != nil:
		return t.Tag.Align
	case t.Kind == Array || t.Kind == Complex:
		return t.Elem.NaturalAlign()
	case t.IsBitInt():
		return min(t.size, 8)
	}
	return t.size
}

// IsComplete reports whether t is an object type whose size is known, if only at run time.
func (t *Type) IsComplete() bool {
	switch t.Kind {
	case Void, Function:
		return false
	case Array:
		return t.Len != Unknown || t.Bound != nil
	case Struct, Union, Enum:
		return t.Tag.Complete
	}
	return true
}

// IsVLA reports whether t is an array whose size is known only at run time, through its own
// Bound or that of its elements.
func (t *Type) IsVLA() bool {
	if !t.variablyModified {
		return false
	}
	for ; t.Kind == Array; t = t.Elem {
		if t.Bound != nil {
			return true
		}
	}
	return false
}

// IsVariablyModified reports whether t is a type that involves a variable length array
// (C17 6.7.6p3).
func (t *Type) IsVariablyModified() bool { return t.variablyModified }

// MaxDepth is the maximum Depth of a type in a program. It bounds the
// recursion of type traversals.
const MaxDepth = 1 << 15

// Depth counts the derivations and typedefs between t and a basic type or tag.
// For a structure or union it includes the depth of the members. It saturates
// just above MaxDepth.
func (t *Type) Depth() int {
	if t.IsRecord() {
		return int(t.depth) + int(t.Tag.depth)
	}
	return int(t.depth)
}

func incrementDepth(depth int) uint16 { return uint16(min(depth, MaxDepth) + 1) }

// Innermost returns the element type of an array of any rank, or else t.
func (t *Type) Innermost() *Type {
	for t.Kind == Array {
		t = t.Elem
	}
	return t
}

// IsEmptyRecord reports whether t is an aggregate that contains only padding.
func (t *Type) IsEmptyRecord() bool {
	for ; t.Kind == Array; t = t.Elem {
		if t.Len <= 0 {
			return true
		}
	}
	return t.IsRecord() && !t.Tag.hasData
}

// HasConstMember reports whether t is a structure or union with a const member at any depth.
func (t *Type) HasConstMember() bool { return t.IsRecord() && t.Tag.MemberQuals&Const != 0 }

// AliasesAll reports whether an access through t may alias an object of any
// type.
func (t *Type) AliasesAll() bool {
	return t.MayAlias || t.IsChar() || t.Tag != nil && t.Tag.MayAlias
}

// Rank orders the integer types for conversion (C23 6.3.1.1p1).
func (t *Type) Rank() int {
	t = t.Underlying()
	rank := t.Width() * 4
	switch t.Kind {
	case BitInt, UBitInt:
		return rank
	case LongLong, ULongLong:
		return rank + 2
	}
	return rank + 1
}

// Promoted returns the type that the integer promotions give a value of type t.
func (t *Type) Promoted() *Type {
	if t.Kind == Enum {
		t = t.Tag.Underlying
	}
	if t.Kind-Bool < Int-Bool {
		return Int.Type()
	}
	return t.Unqualified()
}

// PromotedArgument applies the default argument promotions (C17 6.5.2.2p6).
func (t *Type) PromotedArgument() *Type {
	if t.Kind == Float {
		return Double.Type()
	}
	if t.isBitFieldType {
		return GetIntegerOfSize(t.size, t.IsSigned())
	}
	return t.Promoted()
}

// IsTransparentUnion reports whether t is a union that, as a parameter, accepts a value of
// the type of any of its members.
func (t *Type) IsTransparentUnion() bool {
	return t.Kind == Union && (t.isTransparent || t.Tag.Transparent)
}

// Format returns the format of a real floating type.
func (t *Type) Format() constant.Format {
	switch t.Kind {
	case Float16:
		return constant.Binary16
	case Float, Float32:
		return constant.Binary32
	case LongDouble, Float64x:
		return constant.Extended
	case Float128:
		return constant.Binary128
	}
	return constant.Binary64
}
