package regalloc

import (
	"math"
	"slices"
)

// An Allocator allocates registers for one function at a time and reuses its buffers. The zero
// value is ready to use.
type Allocator struct {
	result Result
	fast   fastAllocator
	greedy greedyAllocator
}

// AllocateFast allocates f in two linear scans, with no liveness analysis, and sets the
// AssignedLocation of each of f.Variables. The error is a *ConstraintError.
func (a *Allocator) AllocateFast(m *Machine, f *Func) (*Result, error) {
	a.result.reset()
	return &a.result, a.fast.allocateFunc(m, f, &a.result)
}

// AllocateGreedy allocates f for run-time performance. It falls back to AllocateFast for a very large
// function that keeps hundreds of values live throughout, whose live ranges would grow
// quadratically. The error is a *ConstraintError.
func (a *Allocator) AllocateGreedy(m *Machine, f *Func) (*Result, error) {
	a.result.reset()
	if err := a.greedy.allocateFunc(m, f, &a.result); err != errLiveRangeLimit {
		return &a.result, err
	}
	for i := range f.Insts {
		f.Insts[i].Flags &^= Omit
	}
	res, err := a.AllocateFast(m, f)
	for range f.Blocks {
		res.NeedsFrame = append(res.NeedsFrame, true)
	}
	for i := range res.Edges {
		res.Edges[i].NeedsFrame = true
	}
	return res, err
}

// registerInfo caches the allocation order and register sets of a Machine.
type registerInfo struct {
	order        [numClasses][]Reg // allocatable registers only
	classRegs    [numClasses]RegSet
	allocatable  RegSet // the union of class
	calleeSaved  RegSet
	minClassSize int32 // the register count of the smallest class
}

func (info *registerInfo) loadMachine(m *Machine) {
	info.allocatable, info.minClassSize = 0, MaxRegs
	for c, order := range m.Order {
		list, set := slices.Grow(info.order[c][:0], len(order)), RegSet(0)
		for _, r := range order {
			if m.Allocatable.Has(r) {
				list = append(list, r)
				set |= r.Set()
			}
		}
		info.order[c], info.classRegs[c] = list, set
		info.allocatable, info.minClassSize = info.allocatable|set, min(info.minClassSize, int32(len(list)))
	}
	info.calleeSaved = m.CalleeSaved & info.allocatable
}

// pickPreferredReg returns the register of s that comes first in the allocation order. s must be a
// nonempty set of class c.
func (info *registerInfo) pickPreferredReg(c Class, s RegSet) Reg {
	for _, r := range info.order[c] {
		if s.Has(r) {
			return r
		}
	}
	panic("regalloc: pickPreferredReg called with an empty register set")
}

// makeDescendingKey returns a key that sorts by descending weight, which must not be negative, and
// then by ascending index.
func makeDescendingKey(weight float32, index int32) uint64 {
	return uint64(^math.Float32bits(weight))<<32 | uint64(index)
}

// newSlot adds a stack slot.
func (r *Result) newSlot(size uint8) Loc {
	r.Slots = append(r.Slots, size)
	return SlotLoc(len(r.Slots) - 1)
}

// A slotPool holds the free lists of stack slots, by size.
type slotPool [4][]Loc

func (p *slotPool) reset() {
	for i := range p {
		p[i] = p[i][:0]
	}
}

func (p *slotPool) getFreeList(size uint8) *[]Loc { return &p[min(size/8, 3)] }

func (p *slotPool) allocateSlot(res *Result, size uint8) Loc {
	list := p.getFreeList(size)
	last := len(*list) - 1
	if last < 0 {
		return res.newSlot(size)
	}
	slot := (*list)[last]
	*list = (*list)[:last]
	return slot
}

func (p *slotPool) freeSlot(res *Result, slot Loc) {
	list := p.getFreeList(res.Slots[slot.Slot()])
	*list = append(*list, slot)
}

// newMove returns a move of v between two locations. If from is NoLoc, the move is a
// rematerialization.
func newMove(before int32, v VReg, info VRegInfo, from, to Loc) Move {
	m := Move{Before: before, From: from, To: to, VReg: v, Class: info.Class, Size: info.Size}
	if from == NoLoc {
		m.Kind = Remat
	}
	return m
}

// operandRequirements summarizes the register constraints of an instruction.
type operandRequirements struct {
	fixedUses, fixedDefs RegSet            // an early-clobber definition is in both
	unfixedCount         [numClasses]int32 // the number of operands without a fixed register
}

// collectFixedRegs fills required from the operands of in, and reports whether their fixed registers are
// compatible.
func (required *operandRequirements) collectFixedRegs(f *Func, in *Inst) bool {
	ops := f.getOperands(in)
	for k, op := range ops {
		c := op.Constraint
		if c&fixedBit == 0 {
			required.unfixedCount[f.VRegs[op.VReg].Class]++
			continue
		}
		r := c.getFixedReg()
		if c&(Use|earlyClobberBit) != 0 {
			if required.fixedUses.Has(r) && (c&Def != 0 || !hasFixedUse(ops[:k], op.VReg, r)) {
				return false
			}
			required.fixedUses |= r.Set()
		}
		if c&Def != 0 {
			if required.fixedDefs.Has(r) {
				return false
			}
			required.fixedDefs |= r.Set()
		}
	}
	return true
}
