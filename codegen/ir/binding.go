package ir

import (
	"slices"

	"zcc/internal/grow"
)

// This file implements debug value records, and their salvaging when a value is deleted. The records are
// attached to source locations instead of being instructions or uses, so no pass visits them: an instruction
// that is moved retains the bindings of its source position, and deleting one invalidates no binding.
//
//	v2 = add.i32 v1 4                     call @f v1    ; x = v1+4
//	call @f v1    ; x = v2          =>

// A Binding records that, at a source location, a local equals a base plus Offset. Only as many low bytes count as
// the local has. A base Value is valid only where its definition dominates; the back end checks that.
// Bindings are most of the memory that -g adds, so the type is small and has no pointers.
type Binding struct {
	Local  int32 // index in Func.Locals
	Kind   BindingKind
	Index  int32
	Offset int32
}

// GetAddend returns the number that is added to the base.
func (b Binding) GetAddend() int64 {
	if b.Kind == BoundConstant {
		return int64(b.Index)<<32 | int64(uint32(b.Offset))
	}
	return int64(b.Offset)
}

// rebase returns b with its base replaced by another plus addend. The result is Unbound if Offset overflows.
func (b Binding) rebase(kind BindingKind, index int32, addend int64) Binding {
	addend += int64(b.Offset)
	if kind == BoundConstant {
		index = int32(addend >> 32)
	} else if addend != int64(int32(addend)) {
		kind = Unbound
	}
	return Binding{b.Local, kind, index, int32(addend)}
}

// A BindingKind is the kind of a Binding's base.
type BindingKind uint8

// The binding kinds.
const (
	Unbound       BindingKind = iota
	BoundValue                // the Value in Index
	BoundConstant             // zero; Index extends Offset to 64 bits
	BoundArgument             // the argument for Sig.Params[Index]
	BoundSlot                 // the address of Slots[Index]
	BoundRef                  // the address of Refs[Index].Global
	BoundGlobal               // the address of BoundGlobals[Index]
)

// GetBoundGlobal returns the base of a BoundRef or BoundGlobal binding.
func (f *Func) GetBoundGlobal(b Binding) *Global {
	if b.Kind == BoundRef {
		return f.Refs[b.Index].Global
	}
	return f.BoundGlobals[b.Index]
}

// A BindingSetID is an index in Func.BindingSets plus one. Zero is the empty set.
type BindingSetID int32

// MaxBindings bounds the bindings that one transformation creates. Beyond it, variables are optimized out.
const MaxBindings = 1 << 20

// GetBindings returns the bindings that hold at loc. Locations may share them.
func (f *Func) GetBindings(loc DebugLocID) []Binding {
	if id := f.DebugLocs[loc].Bindings; id != 0 {
		return f.BindingSets[id-1]
	}
	return nil
}

// NewBindingSet adds a set, which retains bindings.
func (f *Func) NewBindingSet(bindings []Binding) BindingSetID {
	if len(bindings) == 0 {
		return 0
	}
	f.BindingSets = append(f.BindingSets, bindings)
	return BindingSetID(len(f.BindingSets))
}

// SetBindings gives the instruction v a location with the same position and the bindings id. The prologue and the
// epilogue are recognized by their IDs, and keep theirs.
func (f *Func) SetBindings(v Value, id BindingSetID) {
	in := &f.Insts[v]
	loc := f.DebugLocs[in.Loc]
	if in.Loc <= EpilogueLoc || loc.Bindings == id {
		return
	}
	loc.Bindings = id
	if last := len(f.DebugLocs) - 1; last <= int(EpilogueLoc) || f.DebugLocs[last] != loc {
		f.DebugLocs = grow.Append(f.DebugLocs, loc)
	}
	in.Loc = DebugLocID(len(f.DebugLocs) - 1)
}

// SalvageBinding expresses a BoundValue binding without its value: by the instruction's operand or constant. The
// result is Unbound if that is not possible.
func (f *Func) SalvageBinding(b Binding) Binding {
	in := &f.Insts[b.Index]
	getOperand := func(i int) *Inst {
		v := in.Args[i]
		for f.Insts[v].Op == Nop && v != None {
			v = f.Insts[v].Args[0]
		}
		return &f.Insts[v]
	}
	switch {
	case in.Op == Nop && in.Args[0] != None, in.Op == Trunc:
		b.Index = int32(in.Args[0])
	case in.Op == Add && getOperand(1).Op == Const:
		b = b.rebase(BoundValue, int32(in.Args[0]), getOperand(1).Imm)
	case in.Op == Sub && getOperand(1).Op == Const:
		b = b.rebase(BoundValue, int32(in.Args[0]), -getOperand(1).Imm)
	case in.Op == Const && in.Type.Size() <= 8:
		b = b.rebase(BoundConstant, 0, in.Imm)
	case in.Op == Param && !f.Sig.Params[in.Imm].ByValue:
		b = b.rebase(BoundArgument, int32(in.Imm), 0)
	case in.Op == SlotAddr:
		b = b.rebase(BoundSlot, int32(in.Index()), int64(in.Offset()))
	case in.Op == GlobalAddr && f.Refs[in.Index()].Global.Kind != CodeLabel:
		b = b.rebase(BoundRef, int32(in.Index()), int64(in.Offset()))
	default:
		b.Kind = Unbound
	}
	return b
}

// ResolveBindings rebuilds the sets of the locations in use, so that they refer only to instructions that are in
// blocks. It discards the other sets.
func (f *Func) ResolveBindings() {
	if len(f.BindingSets) > 0 {
		f.BindingSets = f.compactBindings(f.DebugLocs, func(v Value) Value { return v }, func(set []Binding) []Binding { return set })
	}
}

// cloneBindings gives dst, which has a copy of src.DebugLocs, the sets that src uses.
func (c *Cloner) cloneBindings(dst, src *Func) {
	c.bindings = c.bindings[:0]
	dst.BindingSets = src.compactBindings(dst.DebugLocs, func(v Value) Value { return c.values[v] }, func(set []Binding) []Binding {
		c.bindings = append(c.bindings, set...)
		return c.bindings[len(c.bindings)-len(set):]
	})
	count := 0
	for _, set := range dst.BindingSets {
		count += len(set)
	}
	dst.bindingPool = grow.Reserve(dst.bindingPool, count)
	for i, set := range dst.BindingSets {
		start := len(dst.bindingPool)
		dst.bindingPool = append(dst.bindingPool, set...)
		dst.BindingSets[i] = slices.Clip(dst.bindingPool[start:])
	}
	dst.BoundGlobals = slices.Clone(src.BoundGlobals)
}

// compactBindings returns the sets in use, and makes locs, which are f.DebugLocs or a copy, refer to them. It
// renumbers the values that are in blocks, and salvages the bindings of the others. getWritable returns the memory
// in which a set is rewritten: the set itself or a copy.
func (f *Func) compactBindings(locs []DebugLoc, renumber func(Value) Value, getWritable func([]Binding) []Binding) (sets [][]Binding) {
	isUsed, values := make([]bool, len(locs)), make([]Value, len(f.Insts))
	isUsed[PrologueLoc] = true
	for _, b := range f.Order {
		for _, v := range f.Blocks[b].Insts {
			in := &f.Insts[v]
			if isUsed[in.Loc] = true; in.Op != Nop && in.Block != NoBlock {
				values[v] = renumber(v)
			}
		}
	}
	newIDs := make([]BindingSetID, len(f.BindingSets)+1)
	for i := range locs {
		id := &locs[i].Bindings
		if *id != 0 && isUsed[i] && newIDs[*id] == 0 {
			set := f.renumberBindings(getWritable(f.BindingSets[*id-1]), values)
			// Consecutive blocks often have equal sets. The first set may be the prologue's, which is not shared.
			if len(sets) <= 1 || !slices.Equal(set, sets[len(sets)-1]) {
				sets = append(sets, set)
			}
			newIDs[*id] = BindingSetID(len(sets))
		}
		*id = newIDs[*id]
	}
	return sets
}

// renumberBindings rewrites set in place, and returns it without the bindings that are lost.
func (f *Func) renumberBindings(set []Binding, values []Value) []Binding {
	const maxSteps = 64 // unreachable code may have cycles without phis
	kept := set[:0]
	for _, b := range set {
		for step := 0; b.Kind == BoundValue; step++ {
			if v := values[b.Index]; v != None {
				b.Index = int32(v)
				break
			}
			if b = f.SalvageBinding(b); step == maxSteps {
				b.Kind = Unbound
			}
		}
		if b.Kind != Unbound {
			kept = append(kept, b)
		}
	}
	return kept
}

// UnbindArguments removes the bindings to the arguments from the function's body, before that becomes a loop.
func (f *Func) UnbindArguments() {
	f.ResolveBindings()
	for i, set := range f.BindingSets {
		for j := range set {
			if set[j].Kind == BoundArgument && BindingSetID(i+1) != f.DebugLocs[PrologueLoc].Bindings {
				set[j].Kind = Unbound
			}
		}
	}
}
