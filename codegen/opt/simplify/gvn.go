package simplify

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
	"zcc/internal/grow"
)

// A valueTable is the hash table of dominator-based global value numbering (GVN). It holds the pure
// instructions visited so far, with open addressing.
//
//	v3 = add.i32 v1 v2          v3 = add.i32 v1 v2
//	v4 = add.i32 v2 v1    =>    return v3
//	return v4
type valueTable struct {
	f          *ir.Func
	slots      []ir.Value
	entryCount int
}

func (t *valueTable) reset(instCount int) {
	size := 32
	for size < 2*instCount {
		size *= 2
	}
	t.slots, t.entryCount = grow.Zeroed(t.slots, size), 0
}

// findSlot returns the slot that holds an instruction congruent to in, or the empty slot where one belongs.
// The entry need not dominate the current block; if it does not, it dominates no later block either.
func (t *valueTable) findSlot(in *ir.Inst) *ir.Value {
	hash := uint64(in.Op) + uint64(in.Aux)<<8
	if in.Op != ir.Call {
		hash += uint64(in.Imm) << 16
	}
	for _, a := range t.f.Args(in) {
		hash += uint64(a) * uint64(a+77) << 5
	}
	slots := t.slots
	for i := hash * edit.HashMultiplier >> 32; ; i++ {
		slot := &slots[i&uint64(len(slots)-1)]
		if other := &t.f.Insts[*slot]; *slot == ir.None || other.Op == in.Op && t.isCongruent(other, in) {
			return slot
		}
	}
}

// insertValue stores v in a slot that find returned, unless the table is full.
func (t *valueTable) insertValue(slot *ir.Value, v ir.Value) {
	if *slot == ir.None {
		if 4*t.entryCount >= 3*len(t.slots) {
			return
		}
		t.entryCount++
	}
	*slot = v
}

// isCongruent reports whether old can replace in, which has the same op.
func (t *valueTable) isCongruent(old, in *ir.Inst) bool {
	if old.Type != in.Type || old.Aux != in.Aux || old.Flags&^in.Flags != 0 {
		return false
	}
	if !in.Op.Is(ir.Variadic) {
		return old.Imm == in.Imm && (old.Args == in.Args ||
			in.Op.Is(ir.Commutative) && old.Args[0] == in.Args[1] && old.Args[1] == in.Args[0])
	}
	x, y := t.f.Args(old), t.f.Args(in)
	if len(x) != len(y) || in.Op == ir.Intrinsic && old.Imm != in.Imm || in.Op == ir.Phi && old.Block != in.Block {
		return false
	}
	return slices.Equal(x, y)
}
