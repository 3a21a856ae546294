package types

import (
	"zcc/constant"
	"zcc/lex"
	"zcc/source"
)

// A Tag is the declaration of a structure, union or enumeration.
type Tag struct {
	Ident *lex.Ident // nil if anonymous
	Type  *Type      // the unqualified type
	Size  int64
	Align int64

	// Fields lists the members in order, with unnamed bit-fields and anonymous
	// structures and unions.
	Fields []Field

	Enumerators []Enumerator
	// Underlying is the integer type of an enumeration.
	Underlying *Type

	// Deprecated is set by the deprecated and unavailable attributes.
	Deprecated *Deprecation

	Pos  source.Pos
	Kind Kind // Struct, Union or Enum
	// MemberQuals is the union of the qualifiers of the members at any depth.
	MemberQuals Quals
	Complete    bool
	// Flexible marks a structure that ends in a flexible array member, or a
	// union that holds such a structure.
	Flexible bool
	// Structural makes the tag compatible with others of the same name and
	// members, as in C23.
	Structural  bool
	FixedType   bool // an enumeration declared with ": type"
	ExceedsInt  bool // an enumeration with a value outside the range of int
	Packed      bool
	Aligned     bool // it has an explicit alignment
	Transparent bool
	MayAlias    bool
	NoDiscard   bool
	MaybeUnused bool
	// DesignatedInit requires initializers to use designators.
	DesignatedInit bool

	hasExplicitAlign bool                  // see Type.HasExplicitAlign
	hasData          bool                  // some member is neither padding nor an empty record
	depth            uint16                // one more than the greatest Depth of a member
	fieldsByName     map[*lex.Ident]*Field // speeds up Lookup in large records
}

// A Field is a member of a structure or union.
type Field struct {
	Ident *lex.Ident // nil for an unnamed bit-field or an anonymous member
	Type  *Type
	// Offset is in bytes; for a bit-field, that of the byte with its lowest bit.
	Offset int64
	// Deprecated is set by the deprecated and unavailable attributes.
	Deprecated *Deprecation
	Pos        source.Pos
	// Align is the alignment specified by _Alignas or an attribute, or 0.
	// Layout replaces it with the member's actual alignment.
	Align int32
	index int32

	// A store to a bit-field may rewrite the bytes from
	// Offset-AccessBytesBefore up to Offset+AccessBytesAfter, and no others:
	// they hold only adjacent bit-fields and padding (C17 3.14). Both are
	// capped at 32.
	AccessBytesBefore, AccessBytesAfter uint8

	IsBitField bool
	BitOffset  uint8 // from 0 to 7, counted from the least significant bit
	Width      uint8
	Packed     bool
}

// A Deprecation is the deprecated or unavailable attribute of a tag or member.
type Deprecation struct {
	Message     string
	Unavailable bool // using it is an error
}

// An Enumerator is a constant of an enumeration.
type Enumerator struct {
	Ident *lex.Ident
	Value constant.Int
	Pos   source.Pos
}

// Name returns the tag's name, or "".
func (t *Tag) Name() string { return getIdentText(t.Ident) }

// Name returns the member's name, or "".
func (f *Field) Name() string { return getIdentText(f.Ident) }

// Name returns the enumerator's name.
func (e *Enumerator) Name() string { return getIdentText(e.Ident) }

// Name returns the parameter's name, or "".
func (p *Param) Name() string { return getIdentText(p.Ident) }

// Name returns the typedef's name.
func (t *Typedef) Name() string { return getIdentText(t.Ident) }

func getIdentText(id *lex.Ident) string {
	if id == nil {
		return ""
	}
	return id.Text
}

// IsAnonymous reports whether f is an anonymous structure or union (C17 6.7.2.1p13).
func (f *Field) IsAnonymous() bool { return f.Ident == nil && !f.IsBitField && f.Type.IsRecord() }

// IsPadding reports whether f is an unnamed bit-field.
func (f *Field) IsPadding() bool { return f.Ident == nil && f.IsBitField }

// indexThreshold is the member count above which a map is faster than a linear
// search.
const indexThreshold = 128

// Lookup returns the member with that name, or the anonymous member that holds
// it at some depth, or nil.
func (t *Tag) Lookup(name *lex.Ident) *Field {
	if t.fieldsByName != nil {
		return t.fieldsByName[name]
	}
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Ident == name {
			return f
		}
	}
	for i := range t.Fields {
		if f := &t.Fields[i]; f.IsAnonymous() && f.Type.Tag.Lookup(name) != nil {
			return f
		}
	}
	return nil
}

// IndexOf returns the index of f in t.Fields.
func (t *Tag) IndexOf(f *Field) int { return int(f.index) }

// Members yields the named members, those of anonymous members included.
func (t *Tag) Members(yield func(*Field) bool) { t.yieldMembers(yield) }

func (t *Tag) yieldMembers(yield func(*Field) bool) bool {
	for i := range t.Fields {
		f := &t.Fields[i]
		if f.Ident != nil && !yield(f) || f.IsAnonymous() && !f.Type.Tag.yieldMembers(yield) {
			return false
		}
	}
	return true
}

func (t *Tag) buildIndex() {
	t.fieldsByName = make(map[*lex.Ident]*Field, len(t.Fields))
	for i := range t.Fields {
		switch f := &t.Fields[i]; {
		case f.Ident != nil:
			t.fieldsByName[f.Ident] = f
		case f.IsAnonymous():
			for inner := range f.Type.Tag.Members {
				t.fieldsByName[inner.Ident] = f
			}
		}
	}
}
