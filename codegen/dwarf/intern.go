// Interning of the DIEs that other DIEs reference: types and abstract subprograms.

package dwarf

import (
	"encoding/binary"

	"zcc/codegen/ir"
	"zcc/internal/slab"
	"zcc/types"
)

// An entryID identifies a referenced DIE: a type, or the abstract instance of an inlined function.
type entryID int32

// voidEntry is the ID of void, which DWARF represents by omitting DW_AT_type.
const voidEntry entryID = 0

// A sharedEntry receives its ID on first reference and is written after the functions, so recursive types need
// no special handling.
type sharedEntry struct {
	tag      tag
	offset   uint32  // offset in .debug_info, once written
	baseType entryID // base type of a pointer, qualified type, typedef or array
	// derivedTypes caches the types derived from this one, indexed like derivations.
	derivedTypes [len(derivations)]entryID
	// countLocation is the location of a variable length array's element count.
	countLocation Location

	typ      *types.Type
	function *ir.Global
}

// derivations lists the type modifiers whose only operand is a base type.
var derivations = [...]struct {
	tag  tag
	qual types.Quals
}{{tagPointerType, 0}, {tagAtomicType, types.Atomic}, {tagRestrictType, types.Restrict}, {tagVolatileType, types.Volatile}, {tagConstType, types.Const}}

const pointerDerivation = 0

// sharedEntries interns entries, so that equivalent types share one DIE.
type sharedEntries struct {
	list       slab.List[sharedEntry]
	references slab.List[reference]

	basicTypes [types.Complex]entryID
	tags       map[*types.Tag]entryID
	typedefs   map[*types.Typedef]entryID
	otherTypes map[*types.Type]entryID
	functions  map[*ir.Global]entryID
	callees    map[*ir.Global]entryID
}

type reference struct {
	offset int32 // offset in .debug_info
	target entryID
}

func (s *sharedEntries) initTables() {
	s.addEntry(sharedEntry{}) // void
	s.tags = make(map[*types.Tag]entryID)
	s.typedefs = make(map[*types.Typedef]entryID)
	s.otherTypes = make(map[*types.Type]entryID)
	s.callees = make(map[*ir.Global]entryID)
	s.functions = make(map[*ir.Global]entryID)
}

func (s *sharedEntries) addEntry(e sharedEntry) entryID { return entryID(s.list.Add(e)) }

func (s *sharedEntries) getEntry(id entryID) *sharedEntry { return s.list.At(int(id)) }

// internEntry returns m[key], first adding e as that entry if key is absent.
func internEntry[K comparable](s *sharedEntries, m map[K]entryID, key K, e sharedEntry) entryID {
	id, ok := m[key]
	if !ok {
		id = s.addEntry(e)
		m[key] = id
	}
	return id
}

func (s *sharedEntries) internDerivedType(from entryID, derivation int) entryID {
	if s.getEntry(from).derivedTypes[derivation] == voidEntry {
		id := s.addEntry(sharedEntry{tag: derivations[derivation].tag, baseType: from})
		s.getEntry(from).derivedTypes[derivation] = id
	}
	return s.getEntry(from).derivedTypes[derivation]
}

func (w *writer) internAbstractSubprogram(g *ir.Global) entryID {
	return internEntry(&w.sharedEntries, w.sharedEntries.functions, g, sharedEntry{tag: tagSubprogram, function: g})
}

// internCallee returns a declaration of g, which a debugger resolves by name.
func (w *writer) internCallee(g *ir.Global) entryID {
	return internEntry(&w.sharedEntries, w.sharedEntries.callees, g, sharedEntry{tag: tagCallSite, function: g})
}

func (w *writer) internType(t *types.Type) entryID {
	id, quals := voidEntry, t.Quals
	switch {
	case t.Typedef != nil:
		id, quals = w.internTypedef(t), quals&^t.Typedef.Type.Quals
	case t.IsArray():
		id, quals = w.internArrayType(t), 0
	default:
		id = w.internUnqualifiedType(t)
	}
	if w.DWARF4 {
		quals &^= types.Atomic // it has no tag
	}
	for i := 0; quals != 0 && i < len(derivations); i++ {
		if quals&derivations[i].qual != 0 {
			id = w.sharedEntries.internDerivedType(id, i)
		}
	}
	return id
}

// internTypedef returns the entry of the typedef t. A variably modified type gets a new entry at each use,
// since each inlined copy of its function stores the bounds in different locations.
func (w *writer) internTypedef(t *types.Type) entryID {
	s := &w.sharedEntries
	if id, ok := s.typedefs[t.Typedef]; ok {
		return id
	}
	id := s.addEntry(sharedEntry{tag: tagTypedef, typ: t, baseType: w.internType(t.Typedef.Type)})
	if !t.IsVariablyModified() {
		s.typedefs[t.Typedef] = id
	}
	return id
}

func (w *writer) internArrayType(t *types.Type) entryID {
	e := sharedEntry{tag: tagArrayType, typ: t, baseType: w.internType(t.Elem)}
	if t.IsVariablyModified() {
		e.countLocation = w.bounds[t.Bound]
		return w.sharedEntries.addEntry(e)
	}
	return internEntry(&w.sharedEntries, w.sharedEntries.otherTypes, t, e)
}

func (w *writer) internUnqualifiedType(t *types.Type) entryID {
	s := &w.sharedEntries
	switch t.Kind {
	case types.Void, types.Invalid:
		return voidEntry
	case types.Pointer:
		return s.internDerivedType(w.internType(t.Elem), pointerDerivation)
	case types.NullPtr:
		return s.internDerivedType(voidEntry, pointerDerivation)
	case types.Struct:
		return internEntry(s, s.tags, t.Tag, sharedEntry{tag: tagStructureType, typ: t})
	case types.Union:
		return internEntry(s, s.tags, t.Tag, sharedEntry{tag: tagUnionType, typ: t})
	case types.Enum:
		return internEntry(s, s.tags, t.Tag, sharedEntry{tag: tagEnumerationType, typ: t})
	case types.Vector:
		return w.internArrayType(t)
	case types.Function:
		return internEntry(s, s.otherTypes, t, sharedEntry{tag: tagSubroutineType, typ: t})
	case types.Complex, types.BitInt, types.UBitInt:
		return internEntry(s, s.otherTypes, t, sharedEntry{tag: tagBaseType, typ: t})
	}
	if s.basicTypes[t.Kind] == voidEntry {
		s.basicTypes[t.Kind] = s.addEntry(sharedEntry{tag: tagBaseType, typ: t})
	}
	return s.basicTypes[t.Kind]
}

// addReference adds attribute a as a reference to entry id, unless id is voidEntry.
func (w *writer) addReference(a attribute, id entryID) {
	if id != voidEntry {
		w.sharedEntries.references.Add(reference{int32(len(w.info.bytes)), id})
		w.info.addAttribute(a).appendUint32(0)
	}
}

func (w *writer) addTypeAttribute(t *types.Type) { w.addReference(atType, w.internType(t)) }

// writeSharedEntries writes the referenced entries and patches the references to them.
func (w *writer) writeSharedEntries() {
	s := &w.sharedEntries
	clear(w.bounds)
	// Writing an entry may append to the list.
	for id := voidEntry + 1; int(id) < s.list.Len(); id++ {
		s.getEntry(id).offset = uint32(len(w.info.bytes))
		switch e := *s.getEntry(id); e.tag {
		case tagSubprogram:
			w.writeAbstractSubprogram(e.function)
		case tagCallSite:
			w.writeCallee(e.function)
		default:
			w.writeType(&e)
		}
	}
	for r := range s.references.All {
		binary.LittleEndian.PutUint32(w.info.bytes[r.offset:], s.getEntry(r.target).offset)
	}
}
