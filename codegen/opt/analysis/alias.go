package analysis

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
)

// Alias is the alias analysis, which evaluates may-alias and mod/ref queries. It combines base plus
// offset disambiguation, type-based alias analysis (TBAA), distinct underlying objects, and escape
// analysis: a pointer of unknown origin cannot point to an object whose address does not escape.
//
//	store v1 0 offset=4    does not alias    load.i32 v1          disjoint offsets
//	store $0 0             does not alias    load.i32 @g          distinct objects
type Alias struct {
	f    *edit.Editor
	unit *UnitInfo // nil until the unit has ended

	objects []Object // by value
	// pointerDerived records, by value, whether it is an integer computed from an object's address, such as
	// the distance between two buffers. Programs add such distances to pointers, although C forbids it.
	pointerDerived                        []bool
	slotUsage, globalUsage, restrictUsage []AccessFlags
	phis                                  []ir.Value
}

// A Location is Size bytes of memory at Address plus Offset.
type Location struct {
	Address      ir.Value
	Object       Object
	Tag          ir.TBAATag
	Offset, Size int64
}

// Covers reports whether all of b is known to lie in a.
func (a *Location) Covers(b *Location) bool {
	return a.Address == b.Address && a.Offset <= b.Offset && b.Offset+b.Size <= a.Offset+a.Size
}

// LocationOf returns the memory that a Load reads, or that a Store, Copy or Zero writes.
func (t *Alias) LocationOf(in *ir.Inst) Location {
	switch in.Op {
	case ir.Load:
		return t.NewLocation(in.Args[0], int64(in.Offset()), int64(in.Access().Size(in.Type)), in.TBAATag())
	case ir.Store:
		return t.NewLocation(in.Args[0], int64(in.Offset()), int64(in.Access().Size(t.f.TypeOf(in.Args[1]))), in.TBAATag())
	}
	return t.NewLocation(in.Args[0], 0, in.Imm, 0)
}

// NewLocation returns a location, with the constant part of address moved to its offset.
func (t *Alias) NewLocation(address ir.Value, offset, size int64, tag ir.TBAATag) Location {
	address = t.f.Resolve(address)
	switch in := &t.f.Insts[address]; {
	case in.Op == ir.Add && t.f.Insts[in.Args[1]].Op == ir.Const:
		address, offset = t.f.Resolve(in.Args[0]), offset+t.f.Insts[in.Args[1]].Imm
	case (in.Op == ir.SlotAddr || in.Op == ir.GlobalAddr) && in.Offset() != 0:
		offset += int64(in.Offset())
		address = t.f.Intern(in.Op, ir.I64, ir.PackImm(in.Index(), 0))
	}
	return Location{address, t.ObjectOf(address), tag, offset, size}
}

// lookupGlobal returns the unit's summary of x, or nil if x is no global or the unit has not ended.
func (t *Alias) lookupGlobal(x Object) *GlobalInfo {
	if x.Kind() != GlobalObject || t.unit == nil {
		return nil
	}
	return t.unit.Lookup(t.f.Refs[x.Index()].Global)
}

// isNonEscaping reports whether ObjectOf identifies every pointer into x.
func (t *Alias) isNonEscaping(x Object) bool {
	if x == 0 || *t.lookupUsage(x)&Escapes != 0 {
		return false
	}
	global := t.lookupGlobal(x)
	return x.Kind() != GlobalObject || global != nil && global.Usage&Escapes == 0
}

// IsLocal reports whether x is a non-escaping slot, which other functions and threads cannot access.
func (t *Alias) IsLocal(x Object) bool { return x.Kind() == SlotObject && t.isNonEscaping(x) }

// IsReadOnly reports whether x is a global that is never modified.
func (t *Alias) IsReadOnly(x Object) bool {
	return x.Kind() == GlobalObject && t.unit.IsReadOnly(t.f.Refs[x.Index()].Global)
}

// MayAlias reports whether two locations can overlap. If both use one Address, it must have the
// same dynamic value in both.
func (t *Alias) MayAlias(a, b *Location) bool {
	switch {
	case a.Address == b.Address:
		return a.Offset < b.Offset+b.Size && b.Offset < a.Offset+a.Size
	case !a.Tag.MayAlias(b.Tag):
		return false
	case a.Object == b.Object:
		return true
	case a.Object == 0:
		return t.mayPointTo(a.Address, b.Object)
	case b.Object == 0:
		return t.mayPointTo(b.Address, a.Object)
	case a.Object.Kind() == GlobalObject && b.Object.Kind() == GlobalObject:
		return t.unit == nil || t.lookupGlobal(a.Object).HasAlias && t.lookupGlobal(b.Object).HasAlias
	}
	return false
}

// mayPointTo reports whether an address of unknown origin can point into x.
func (t *Alias) mayPointTo(address ir.Value, x Object) bool {
	// A parameter is defined before any slot is allocated, and is not based on a restrict parameter.
	return !t.isNonEscaping(x) && (x.Kind() == GlobalObject || t.f.Insts[address].Op != ir.Param)
}

// MayWrite reports whether an instruction can modify a location, or is a barrier to loads of it.
func (t *Alias) MayWrite(in *ir.Inst, l *Location) bool {
	switch {
	case in.Flags&ir.Atomic != 0:
	case !in.Op.Is(ir.WritesMemory):
		return false
	case in.Op.Is(ir.Lifetime):
		slot := NewObject(SlotObject, uint32(in.Imm))
		return l.Object == slot || l.Object == 0 && t.mayPointTo(l.Address, slot)
	case in.Op == ir.Store:
		if in.Args[0] != l.Address && !in.TBAATag().MayAlias(l.Tag) {
			return false // the common case, which needs no Location
		}
		fallthrough
	case in.Op == ir.Copy, in.Op == ir.Zero:
		target := t.LocationOf(in)
		return t.MayAlias(&target, l)
	case in.Op == ir.Call && t.f.MemoryTraits(in) != 0, in.Op == ir.Asm && !t.f.AsmAccessesMemory(in):
		return false
	}
	return !t.IsLocal(l.Object)
}

// MayRead reports whether an instruction can read a location, or is a barrier to stores to it.
func (t *Alias) MayRead(in *ir.Inst, l *Location) bool {
	switch {
	case in.Flags&ir.Atomic != 0:
	case !in.Op.Is(ir.ReadsMemory):
		return false
	case in.Op == ir.Load:
		source := t.LocationOf(in)
		return t.MayAlias(&source, l)
	case in.Op == ir.Copy:
		source := t.NewLocation(in.Args[1], 0, in.Imm, 0)
		return t.MayAlias(&source, l)
	}
	return !t.IsLocal(l.Object)
}
