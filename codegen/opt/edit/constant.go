package edit

import (
	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// A constantTable is an open-addressing hash set of a function's constants, for hash consing.
type constantTable struct {
	slots, spareSlots []ir.Value
	entryCount        int
}

// HashMultiplier is 2^64 divided by the golden ratio, for Fibonacci hashing.
const HashMultiplier = 0x9e3779b97f4a7c15

func (t *constantTable) reset() { t.slots, t.entryCount = grow.Zeroed(t.slots, 64), 0 }

// findSlot returns the slot that holds a constant, or the empty slot where it belongs.
func (t *constantTable) findSlot(f *ir.Func, op ir.Op, typ ir.Type, imm int64) *ir.Value {
	hash := (uint64(imm) ^ uint64(imm)>>29 ^ uint64(op)<<20 ^ uint64(typ)<<24) * HashMultiplier >> 32
	for ; ; hash++ {
		slot := &t.slots[hash&uint64(len(t.slots)-1)]
		if in := &f.Insts[*slot]; *slot == ir.None || in.Imm == imm && in.Op == op && in.Type == typ {
			return slot
		}
	}
}

// insertConstant adds v unless an equal constant is present, and returns the one in the table.
func (t *constantTable) insertConstant(f *ir.Func, v ir.Value) ir.Value {
	in := &f.Insts[v]
	slot := t.findSlot(f, in.Op, in.Type, in.Imm)
	if *slot != ir.None {
		return *slot
	}
	*slot = v
	if t.entryCount++; 2*t.entryCount > len(t.slots) {
		t.spareSlots, t.slots = t.slots, grow.Zeroed(t.spareSlots, 4*len(t.slots))
		for _, old := range t.spareSlots {
			if in := &f.Insts[old]; old != ir.None {
				*t.findSlot(f, in.Op, in.Type, in.Imm) = old
			}
		}
	}
	return v
}

// Intern returns the function's unique constant with these fields.
func (e *Editor) Intern(op ir.Op, t ir.Type, imm int64) ir.Value {
	if v := *e.constants.findSlot(&e.Func, op, t, imm); v != ir.None {
		return v
	}
	return e.constants.insertConstant(&e.Func, e.NewConstantOperand(op, t, imm))
}

// Const returns n reduced to an integer type, or the F32 or F64 constant with the bits n.
func (e *Editor) Const(t ir.Type, n int64) ir.Value {
	if t == ir.F32 {
		return e.Intern(ir.Const, t, int64(uint32(n)))
	}
	return e.Intern(ir.Const, t, t.Wrap(n))
}

// Bool returns the I32 constant 0 or 1.
func (e *Editor) Bool(b bool) ir.Value {
	if b {
		return e.Const(ir.I32, 1)
	}
	return e.Const(ir.I32, 0)
}

// Undef returns the undefined value of a type.
func (e *Editor) Undef(t ir.Type) ir.Value { return e.Intern(ir.Undef, t, 0) }

// WideConst returns the constant, of a type wider than 8 bytes, with these bytes.
func (e *Editor) WideConst(t ir.Type, bytes [32]byte) ir.Value {
	const maxSearched = 16
	for i := len(e.WideConsts) - 1; i >= max(len(e.WideConsts)-maxSearched, 0); i-- {
		if e.WideConsts[i] == bytes {
			return e.Intern(ir.WideConst, t, int64(i))
		}
	}
	e.WideConsts = append(e.WideConsts, bytes)
	return e.Intern(ir.WideConst, t, int64(len(e.WideConsts)-1))
}

// ZeroConst returns the constant of type t whose bits are all zero.
func (e *Editor) ZeroConst(t ir.Type) ir.Value {
	if t.Size() > 8 {
		return e.WideConst(t, [32]byte{})
	}
	return e.Const(t, 0)
}

// SlotAddress returns the address of a stack slot.
func (e *Editor) SlotAddress(id ir.SlotID) ir.Value {
	return e.Intern(ir.SlotAddr, ir.I64, ir.PackImm(uint32(id), 0))
}

func (e *Editor) recordRef(g *ir.Global, i int) {
	e.refIndex = grow.EnsureIndex(e.refIndex, int(g.Index))
	e.refIndex[g.Index] = int32(i)
}

// InternRef returns the index in Refs of a global, and appends ref if it has none.
func (e *Editor) InternRef(ref ir.Ref) uint32 {
	g := ref.Global
	if int(g.Index) < len(e.refIndex) {
		if i := e.refIndex[g.Index]; int(i) < len(e.Refs) && e.Refs[i].Global == g {
			return uint32(i)
		}
	}
	e.recordRef(g, len(e.Refs))
	e.Refs = append(e.Refs, ref)
	return uint32(len(e.Refs) - 1)
}
