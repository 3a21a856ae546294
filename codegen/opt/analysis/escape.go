package analysis

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
	"zcc/internal/grow"
)

// An Object identifies the storage that an address points into: a slot, a global, or the pointee of a
// restrict parameter. The zero Object is unknown.
type Object uint32

// An ObjectKind identifies the table to which an Object's index refers.
type ObjectKind uint8

// The kinds of objects.
const (
	SlotObject     ObjectKind = iota + 1 // Func.Slots
	GlobalObject                         // Func.Refs
	RestrictObject                       // Signature.Params
)

// NewObject returns the object of a kind with an index.
func NewObject(kind ObjectKind, index uint32) Object { return Object(index)<<2 | Object(kind) }

// Kind returns the kind of x, or 0 if x is unknown.
func (x Object) Kind() ObjectKind { return ObjectKind(x & 3) }

// Index returns the index of x in the table of its kind.
func (x Object) Index() uint32 { return uint32(x >> 2) }

// A AccessFlags is the set of ways in which an object is used.
type AccessFlags uint8

// The usages.
const (
	Read AccessFlags = 1 << iota
	Written
	// Escapes indicates that the address flows where it is not tracked, so that any pointer of unknown
	// origin may hold it. Integer arithmetic on an address is such a use.
	Escapes
)

// analyzePointers is an underlying-object and escape analysis. In one pass in reverse postorder it propagates
// objects through pointer arithmetic and phis, and records the usage of each object.
//
//	v1 = add.i64 inbounds $0 v0     v1 points into slot 0
//	store v1 $1                     slot 0 is written, and slot 1 escapes
func (t *Alias) analyzePointers(f *edit.Editor, unit *UnitInfo, dom *ir.DomTree) {
	t.f, t.unit = f, unit
	t.objects, t.pointerDerived = grow.Zeroed(t.objects, len(f.Insts)), grow.Zeroed(t.pointerDerived, len(f.Insts))
	t.slotUsage, t.globalUsage = grow.Zeroed(t.slotUsage, len(f.Slots)), grow.Zeroed(t.globalUsage, len(f.Refs))
	t.restrictUsage, t.phis = grow.Zeroed(t.restrictUsage, len(f.Sig.Params)), t.phis[:0]
	for _, b := range dom.RPO {
		for _, v := range f.Blocks[b].Insts {
			if f.Insts[v].Op == ir.Phi {
				t.objects[v], t.pointerDerived[v] = t.findPhiObject(v), slices.ContainsFunc(f.Operands(v), t.isPointerDerived)
				t.phis = append(t.phis, v)
			} else {
				t.AddInst(v)
			}
		}
	}
	for _, phi := range t.phis {
		for _, a := range f.Operands(phi) {
			if t.ObjectOf(a) != t.objects[phi] {
				t.recordUse(a, Escapes)
			}
		}
	}
}

// findPhiObject returns the object that all the operands of a phi point into, ignoring operands that
// are the phi itself plus offsets.
func (t *Alias) findPhiObject(phi ir.Value) Object {
	if t.f.TypeOf(phi) != ir.I64 {
		return 0
	}
	var common Object
	for _, a := range t.f.Operands(phi) {
		base := a
		for n := 0; n < 4 && t.f.Insts[base].Op == ir.Add && t.isInBoundsArithmetic(&t.f.Insts[base]) && t.isIntegerOffset(t.f.Insts[base].Args[1]); n++ {
			base = t.f.Insts[base].Args[0]
		}
		if base == phi {
			continue
		}
		x := t.ObjectOf(a)
		if x == 0 || common != 0 && x != common {
			return 0
		}
		common = x
	}
	return common
}

// isIntegerOffset reports whether v is provably an integer and not an address.
func (t *Alias) isIntegerOffset(v ir.Value) bool {
	switch t.f.Insts[v].Op {
	case ir.Const, ir.Shl, ir.Mul, ir.Sext8, ir.Zext8, ir.Sext16, ir.Zext16, ir.Sext32, ir.Zext32:
		return !t.isPointerDerived(v)
	}
	return false
}

// isInBoundsArithmetic reports whether an Add or Sub is pointer arithmetic, or has a constant offset.
func (t *Alias) isInBoundsArithmetic(in *ir.Inst) bool {
	return in.Flags&ir.InBounds != 0 || t.f.Insts[in.Args[1]].Op == ir.Const
}

func (t *Alias) isPointerDerived(v ir.Value) bool {
	return int(v) < len(t.pointerDerived) && t.pointerDerived[v]
}

// ObjectOf returns the object that v points into.
func (t *Alias) ObjectOf(v ir.Value) Object {
	switch in := &t.f.Insts[v]; {
	case in.Op == ir.SlotAddr:
		return NewObject(SlotObject, in.Index())
	case in.Op == ir.GlobalAddr:
		return NewObject(GlobalObject, in.Index())
	case int(v) < len(t.objects):
		return t.objects[v]
	}
	return 0
}

// UsageOf returns the ways in which the function uses a known object.
func (t *Alias) UsageOf(x Object) AccessFlags { return *t.lookupUsage(x) }

func (t *Alias) lookupUsage(x Object) *AccessFlags {
	i := int(x.Index())
	switch x.Kind() {
	case SlotObject:
		return &t.slotUsage[i]
	case GlobalObject:
		t.globalUsage = grow.EnsureIndex(t.globalUsage, i)
		return &t.globalUsage[i]
	}
	return &t.restrictUsage[i]
}

func (t *Alias) recordUse(address ir.Value, usage AccessFlags) {
	if x := t.ObjectOf(address); x != 0 {
		*t.lookupUsage(x) |= usage
	}
}

// AddInst records the uses of addresses by an instruction other than a phi. A pass that queries the
// analysis while it adds instructions must call it for each.
func (t *Alias) AddInst(v ir.Value) {
	in := &t.f.Insts[v]
	x, y := in.Args[0], in.Args[1]
	var result Object
	switch {
	case in.Op == ir.Load && in.Flags&ir.Volatile == 0:
		t.recordUse(x, Read)
	case in.Op == ir.Store && in.Flags&ir.Volatile == 0:
		t.recordUse(x, Written)
		t.recordUse(y, Escapes)
	case in.Op == ir.Copy && in.Flags&ir.Volatile == 0:
		t.recordUse(x, Written)
		t.recordUse(y, Read)
	case in.Op == ir.Zero && in.Flags&ir.Volatile == 0:
		t.recordUse(x, Written)
	case in.Op == ir.Cmp, in.Op == ir.Branch, in.Op == ir.Prefetch:
	case in.Op == ir.Add && t.isInBoundsArithmetic(in) && (t.ObjectOf(x) == 0 || t.ObjectOf(y) == 0) && !t.isPointerDerived(x) && !t.isPointerDerived(y):
		result = t.ObjectOf(x) | t.ObjectOf(y)
	case in.Op == ir.Sub && t.isInBoundsArithmetic(in) && t.isIntegerOffset(y) && !t.isPointerDerived(x):
		result = t.ObjectOf(x)
	case in.Op == ir.ThreadAddr:
		result = NewObject(GlobalObject, in.Index())
	case in.Op == ir.Param && t.f.Sig.Params[in.Imm].Restrict:
		result = NewObject(RestrictObject, uint32(in.Imm))
	default:
		args := t.f.Args(in)
		if in.Op.Is(ir.Calls) && t.f.AsGlobal(args[0]) != nil {
			args = args[1:]
		}
		for _, a := range args {
			t.recordUse(a, Escapes)
			if in.Op.Is(ir.Pure) && (t.ObjectOf(a) != 0 || t.isPointerDerived(a)) {
				t.pointerDerived = grow.EnsureIndex(t.pointerDerived, int(v))
				t.pointerDerived[v] = true
			}
		}
	}
	if result != 0 {
		t.objects = grow.EnsureIndex(t.objects, int(v))
		t.objects[v] = result
	}
}
