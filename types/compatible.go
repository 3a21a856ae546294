package types

// Type compatibility by structural comparison, and composite types (C17
// 6.2.7).

// AreCompatible reports whether a and b are compatible types (C17 6.2.7). The
// invalid type is compatible with every other, so that errors do not cascade.
func AreCompatible(a, b *Type) bool {
	return a == b || (a.Quals == b.Quals || a.Kind == Invalid || b.Kind == Invalid) && AreCompatibleUnqualified(a, b)
}

// AreCompatibleUnqualified is like Compatible but ignores the outermost
// qualifiers, which for an array are those of its elements.
func AreCompatibleUnqualified(a, b *Type) bool {
	var c typeComparer
	return c.compareUnqualified(a, b)
}

// AreIdentical reports whether a and b are the same type, as two definitions of a
// typedef name must be.
func AreIdentical(a, b *Type) bool {
	c := typeComparer{requiresIdentical: true}
	return c.compareQualified(a, b)
}

// HaveSameMembers reports whether two complete tags have the same members, which
// makes them the same type in C23 (6.2.7p1).
func HaveSameMembers(a, b *Tag) bool {
	c := typeComparer{requiresIdentical: true}
	return c.compareMembers(a, b)
}

type typeComparer struct {
	requiresIdentical bool
	// assumedTagPairs holds the pairs of tags being compared, to terminate on
	// recursive types.
	assumedTagPairs [][2]*Tag
	// compatibleFunctions memoizes the pairs of function types found compatible. Typedefs
	// can make their number of occurrences exponential.
	compatibleFunctions map[[2]*Signature]bool
	functionCount       int // compared so far
}

func (c *typeComparer) compareQualified(a, b *Type) bool {
	return a == b || a.Kind == Invalid || b.Kind == Invalid || a.Quals == b.Quals && c.compareUnqualified(a, b)
}

func (c *typeComparer) compareUnqualified(a, b *Type) bool {
	if a == b || a.Kind == Invalid || b.Kind == Invalid {
		return true
	}
	if a.Kind != b.Kind {
		enumAndInteger := a.Kind == Enum && a.Tag.Complete || b.Kind == Enum && b.Tag.Complete
		return !c.requiresIdentical && enumAndInteger && c.compareUnqualified(a.Underlying(), b.Underlying())
	}
	switch a.Kind {
	case Pointer:
		return c.compareQualified(a.Elem, b.Elem)
	case Array:
		unknown := a.Len == Unknown || b.Len == Unknown
		same := a.Len == b.Len && (a.Bound == nil) == (b.Bound == nil)
		return (same || unknown && !c.requiresIdentical) && c.compareUnqualified(a.Elem, b.Elem)
	case Complex, Vector:
		return a.Len == b.Len && c.compareUnqualified(a.Elem, b.Elem)
	case BitInt, UBitInt:
		return a.bitIntWidth == b.bitIntWidth
	case Function:
		return c.compareFunctionTypes(a, b)
	case Struct, Union, Enum:
		return a.Tag == b.Tag || c.compareTags(a.Tag, b.Tag)
	}
	return true
}

func (c *typeComparer) compareFunctionTypes(a, b *Type) bool {
	pair := [2]*Signature{a.Signature, b.Signature}
	if a.Signature == b.Signature || c.compatibleFunctions[pair] {
		return true
	}
	if !c.compareParameters(a.Elem, b.Elem) || !c.compareSignatures(a.Signature, b.Signature) {
		return false
	}
	if c.functionCount++; c.functionCount == memoThreshold {
		c.compatibleFunctions = map[[2]*Signature]bool{}
	}
	if c.compatibleFunctions != nil {
		c.compatibleFunctions[pair] = true
	}
	return true
}

// memoThreshold is the number of function types compared before memoization
// starts. Real declarations contain fewer.
const memoThreshold = 16

// compareParameters compares parameter or return types, ignoring top-level qualifiers
// except _Atomic.
func (c *typeComparer) compareParameters(a, b *Type) bool {
	return a.IsAtomic() == b.IsAtomic() && c.compareUnqualified(a, b)
}

func (c *typeComparer) compareSignatures(a, b *Signature) bool {
	if a.Microsoft != b.Microsoft {
		return false
	}
	if a.Prototype != b.Prototype {
		if b.Prototype {
			a, b = b, a
		}
		return !c.requiresIdentical && c.matchesUnprototyped(a, b)
	}
	if !a.Prototype {
		return true
	}
	if len(a.Params) != len(b.Params) || a.Variadic != b.Variadic {
		return false
	}
	for i, p := range a.Params {
		x, y := p.Type, b.Params[i].Type
		if !c.compareParameters(x, y) && !c.matchesTransparentUnion(x, y) && !c.matchesTransparentUnion(y, x) {
			return false
		}
	}
	return true
}

// matchesTransparentUnion reports whether union is a transparent union with a member of
// type t.
func (c *typeComparer) matchesTransparentUnion(union, t *Type) bool {
	if union.IsTransparentUnion() {
		for i := range union.Tag.Fields {
			if c.compareUnqualified(union.Tag.Fields[i].Type, t) {
				return true
			}
		}
	}
	return false
}

// matchesUnprototyped reports whether calls made without a prototype pass the
// argument types that the prototype expects (C17 6.7.6.3p15).
func (c *typeComparer) matchesUnprototyped(proto, other *Signature) bool {
	if proto.Variadic || other.OldStyle && len(proto.Params) != len(other.Params) {
		return false
	}
	for i, p := range proto.Params {
		promoted := p.Type.PromotedArgument()
		if other.OldStyle {
			promoted = other.Params[i].Type
		}
		if !c.compareUnqualified(p.Type, promoted) {
			return false
		}
	}
	return true
}

func (c *typeComparer) compareTags(a, b *Tag) bool {
	for _, pair := range c.assumedTagPairs {
		if pair == [2]*Tag{a, b} {
			return true
		}
	}
	// Anonymous tags can match only as members of another tag.
	named := a.Ident != nil || len(c.assumedTagPairs) > 0
	return a.Structural && named && a.Ident == b.Ident && a.Complete && b.Complete && c.compareMembers(a, b)
}

func (c *typeComparer) compareMembers(a, b *Tag) bool {
	if a.Size != b.Size || a.Align != b.Align || len(a.Fields) != len(b.Fields) {
		return false
	}
	c.assumedTagPairs = append(c.assumedTagPairs, [2]*Tag{a, b})
	for i := range a.Fields {
		x, y := &a.Fields[i], &b.Fields[i]
		if x.Ident != y.Ident || x.Offset != y.Offset || x.Width != y.Width || !c.compareQualified(x.Type, y.Type) {
			return false
		}
	}
	return a.Kind != Enum || haveSameEnumerators(a, b)
}

func haveSameEnumerators(a, b *Tag) bool {
	if len(a.Enumerators) != len(b.Enumerators) || a.Underlying.Kind != b.Underlying.Kind || a.FixedType != b.FixedType {
		return false
	}
	values := make(map[Enumerator]bool, len(a.Enumerators))
	for _, e := range a.Enumerators {
		values[Enumerator{Ident: e.Ident, Value: e.Value}] = true
	}
	for _, e := range b.Enumerators {
		if !values[Enumerator{Ident: e.Ident, Value: e.Value}] {
			return false
		}
	}
	return true
}

// GetComposite returns the composite type of two compatible types (C17 6.2.7p3).
// The result has the qualifiers of a, and is a itself if b adds no
// information.
func (f *Factory) GetComposite(a, b *Type) *Type {
	if a == b || a.Kind != b.Kind {
		return a
	}
	switch a.Kind {
	case Pointer:
		if elem := f.GetComposite(a.Elem, b.Elem); elem != a.Elem {
			return f.Qualified(f.Pointer(elem), a.Quals)
		}
	case Array:
		elem, sized := f.GetComposite(a.Elem, b.Elem), a
		if a.Len == Unknown && (b.Len != Unknown || b.Bound != nil && (a.Bound == nil || a.Bound.Var == nil)) {
			sized = b
		}
		switch {
		case sized == a && elem == a.Elem:
		case sized.Bound != nil:
			return f.VariableArray(elem, sized.Bound)
		default:
			return f.Array(elem, sized.Len)
		}
	case Function:
		if !AreIdentical(a, b) {
			return f.getCachedComposite(a, b)
		}
	}
	return a
}

func (f *Factory) getCachedComposite(a, b *Type) *Type {
	if f.composites == nil {
		f.composites = map[[2]*Type]*Type{}
	}
	pair := [2]*Type{a, b}
	if f.composites[pair] == nil {
		f.composites[pair] = f.buildCompositeFunction(a, b)
	}
	return f.composites[pair]
}

func (f *Factory) buildCompositeFunction(a, b *Type) *Type {
	result, sig, other := f.GetComposite(a.Elem, b.Elem), *a.Signature, b.Signature
	changed := result != a.Elem
	switch {
	case !sig.Prototype && (other.Prototype || other.OldStyle):
		sig, changed = *other, true
	case sig.Prototype && other.Prototype:
		for i, p := range a.Signature.Params {
			t := f.GetComposite(p.Type, other.Params[i].Type)
			if t == p.Type {
				continue
			}
			if &sig.Params[0] == &a.Signature.Params[0] {
				sig.Params = f.params.Clone(sig.Params)
			}
			sig.Params[i].Type, changed = t, true
		}
	}
	if !changed {
		return a
	}
	return f.Function(result, sig)
}
