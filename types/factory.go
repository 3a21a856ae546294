package types

import (
	"math/bits"

	"zcc/internal/slab"
	"zcc/lex"
	"zcc/source"
)

// A Factory creates the derived types of one translation unit. The zero
// Factory is ready for use.
type Factory struct {
	types      slab.Slab[Type]
	signatures slab.Slab[Signature]
	params     slab.Slab[Param]
	typedefs   slab.Slab[Typedef]
	tags       slab.Slab[Tag]
	fields     slab.Slab[Field]

	composites map[[2]*Type]*Type // of function types that differ

	// Per-unit caches for the predeclared types, which are shared between
	// units.
	pointers, variants [numKinds]*Type
}

// cloneType returns a modifiable copy of t.
func (f *Factory) cloneType(t *Type) *Type {
	v := f.types.New()
	*v = *t
	v.isPredeclared, v.cachedPointer, v.variants, v.nextVariant = false, nil, nil, nil
	return v
}

// Pointer returns the type "pointer to elem".
func (f *Factory) Pointer(elem *Type) *Type {
	cache := &elem.cachedPointer
	if elem.isPredeclared {
		cache = &f.pointers[elem.Kind]
	}
	if *cache == nil {
		t := f.types.New()
		t.Kind, t.Elem, t.size, t.align = Pointer, elem, 8, 8
		t.variablyModified, t.depth = elem.variablyModified, incrementDepth(int(elem.depth))
		*cache = t
	}
	return *cache
}

// Qualified returns t with the qualifiers q added.
func (f *Factory) Qualified(t *Type, q Quals) *Type {
	if q&^t.Quals == 0 || t.Kind == Invalid {
		return t
	}
	cache := &t.variants
	if t.isPredeclared {
		cache = &f.variants[t.Kind]
	}
	// The list holds t's own variants only, so that each keeps t's typedef name.
	for ; *cache != nil; cache = &(*cache).nextVariant {
		if (*cache).Quals == t.Quals|q {
			return *cache
		}
	}
	*cache = f.newQualifiedVariant(t, q)
	return *cache
}

func (f *Factory) newQualifiedVariant(t *Type, q Quals) *Type {
	v := f.cloneType(t)
	v.Quals |= q
	if t.Kind == Array {
		v.Elem = f.Qualified(t.Elem, q)
	} else {
		v.unqualified = t.Unqualified()
	}
	return v
}

// Unqualified is like [Type.Unqualified], and also strips an array's elements.
func (f *Factory) Unqualified(t *Type) *Type {
	if t.Kind != Array || t.Quals == 0 {
		return t.Unqualified()
	}
	v := f.cloneType(t)
	v.Elem, v.Quals, v.Typedef = f.Unqualified(t.Elem), 0, nil
	return v
}

// Array returns the type "array of n elem". The length may be Unknown.
func (f *Factory) Array(elem *Type, n int64) *Type {
	t := f.types.New()
	t.Kind, t.Quals, t.Elem, t.Len = Array, elem.Quals, elem, n
	// In gcc's ABI, _Atomic raises the alignment of an object but not of an array of them.
	t.size, t.align = elem.Size()*max(n, 0), int32(elem.Unqualified().Align())
	t.variablyModified, t.depth = elem.variablyModified, incrementDepth(elem.Depth())
	return t
}

// VariableArray returns the type of a variable length array of elem.
func (f *Factory) VariableArray(elem *Type, bound *Bound) *Type {
	t := f.Array(elem, Unknown)
	t.Bound, t.variablyModified = bound, true
	return t
}

// Function returns a function type. It copies the signature and its parameters.
func (f *Factory) Function(result *Type, sig Signature) *Type {
	t := f.types.New()
	t.Kind, t.Elem, t.size, t.align = Function, result, 1, 1
	t.variablyModified, t.depth = result.variablyModified, incrementDepth(int(result.depth))
	for i := range sig.Params {
		t.depth = max(t.depth, incrementDepth(int(sig.Params[i].Type.depth)))
	}
	t.Signature = f.signatures.New()
	*t.Signature = sig
	t.Signature.Params = f.params.Clone(sig.Params)
	return t
}

// Complex returns the complex type whose parts have the given real type.
func (f *Factory) Complex(part *Type) *Type {
	t := f.types.New()
	t.Kind, t.Elem, t.size, t.align = Complex, part, 2*part.Size(), int32(part.Align())
	return t
}

// Vector returns the type of a GNU vector, whose size must be a power of two.
func (f *Factory) Vector(elem *Type, lanes int64) *Type {
	t := f.types.New()
	t.Kind, t.Elem, t.Len, t.size = Vector, elem, lanes, lanes*elem.Size()
	t.align = int32(min(t.size, MaxAlign))
	return t
}

// MaxAlign is the greatest alignment that a type or object may have.
const MaxAlign = 1 << 28

// MaxBitIntWidth is the greatest width of a _BitInt.
const MaxBitIntWidth = 128

// BitInt returns a bit-precise integer type.
func (f *Factory) BitInt(width int, signed bool) *Type {
	t := f.types.New()
	t.Kind, t.bitIntWidth = UBitInt, uint8(width)
	if signed {
		t.Kind = BitInt
	}
	t.size = 1 << bits.Len(uint(width-1)/8)
	t.align = int32(min(t.size, 8))
	return t
}

// GetBitFieldValueType returns the type of a bit-field that is wider than int but
// narrower than its declared type: as in gcc, an integer of exactly that
// width.
func (f *Factory) GetBitFieldValueType(field *Field) *Type {
	t := f.BitInt(int(field.Width), field.Type.IsSigned())
	t.isBitFieldType = true
	return t
}

// Unsigned returns the unsigned type that corresponds to the integer type t.
func (f *Factory) Unsigned(t *Type) *Type {
	switch t = t.Underlying(); {
	case t.IsUnsigned():
		return t
	case t.Kind == Char:
		return UChar.Type()
	case t.Kind == BitInt:
		return f.BitInt(t.Width(), false)
	}
	return (t.Kind + 1).Type()
}

// ApplyTypedef returns t under a typedef name.
func (f *Factory) ApplyTypedef(t *Type, name *lex.Ident, pos source.Pos) *Type {
	v := f.cloneType(t)
	v.Typedef, v.depth = f.typedefs.New(), incrementDepth(int(t.depth))
	*v.Typedef = Typedef{Ident: name, Type: t, Pos: pos}
	return v
}

// ApplyAlignment returns t with the alignment align, which may be less than its
// natural one.
func (f *Factory) ApplyAlignment(t *Type, align int64) *Type {
	v := f.cloneType(t)
	v.align, v.hasAlignedAttribute = int32(align), true
	if t.unqualified != nil {
		v.unqualified = f.ApplyAlignment(t.unqualified, align)
	}
	return v
}

// RemoveAlignment returns the unqualified type t without the aligned attribute of a typedef.
func (f *Factory) RemoveAlignment(t *Type) *Type {
	if !t.hasAlignedAttribute {
		return t
	}
	v := f.cloneType(t)
	v.align, v.hasAlignedAttribute, v.Typedef = int32(t.NaturalAlign()), false, nil
	return v
}

// WithMayAlias returns t with the may_alias attribute.
func (f *Factory) WithMayAlias(t *Type) *Type {
	v := f.cloneType(t)
	v.MayAlias = true
	return v
}

// NewTag declares an incomplete structure, union or enumeration.
func (f *Factory) NewTag(kind Kind, name *lex.Ident, pos source.Pos) *Tag {
	tag := f.tags.New()
	tag.Kind, tag.Ident, tag.Pos, tag.Align = kind, name, pos, 1
	if kind == Enum {
		tag.Underlying, tag.Size, tag.Align = UInt.Type(), 4, 4
	}
	tag.Type = f.types.New()
	tag.Type.Kind, tag.Type.Tag = kind, tag
	return tag
}

// MakeTransparent returns a version of the union t that has the transparent_union
// attribute.
func (f *Factory) MakeTransparent(t *Type) *Type {
	v := f.cloneType(t)
	v.isTransparent = true
	if t.unqualified != nil {
		v.unqualified = f.MakeTransparent(t.unqualified)
	}
	return v
}

// WithSignature returns t with edit applied to the signature of its function
// type, looking through pointers and arrays. It returns t if there is no
// function type.
func (f *Factory) WithSignature(t *Type, edit func(*Signature)) *Type {
	switch t.Kind {
	case Function:
		sig := *t.Signature
		edit(&sig)
		return f.Function(t.Elem, sig)
	case Pointer, Array:
		if elem := f.WithSignature(t.Elem, edit); elem != t.Elem {
			return f.reapplyDerivation(t, elem)
		}
	}
	return t
}

// ReplaceBaseType returns t with its innermost type, below all pointer, array and
// function derivations, replaced by base.
func (f *Factory) ReplaceBaseType(t, base *Type) *Type {
	if t.Kind == Pointer || t.Kind == Array || t.Kind == Function {
		return f.reapplyDerivation(t, f.ReplaceBaseType(t.Elem, base))
	}
	return f.Qualified(base, t.Quals)
}

// reapplyDerivation applies the outermost derivation of t (pointer, array or
// function) to elem.
func (f *Factory) reapplyDerivation(t, elem *Type) *Type {
	switch {
	case t.Kind == Pointer:
		return f.Qualified(f.Pointer(elem), t.Quals)
	case t.Kind == Function:
		return f.Function(elem, *t.Signature)
	case t.Bound != nil:
		return f.VariableArray(elem, t.Bound)
	}
	return f.Array(elem, t.Len)
}
