package lower

import (
	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// Insertion of lifetime markers, which let stack coloring share memory between slots.
//
//	{ int a[4]; g(a); }   =>   lifetime_start #0; call @g $0; lifetime_end #0

// A lifetimeTracker emits the lifetime markers of the stack slots of inner scopes (C17 6.2.4p6).
//
// A slot starts at its declaration, and again at each label that can bypass the declaration. It ends
// where control falls out of its scope, and at the target of a jump out of it, which is after any
// cleanup has run. Both markers are idempotent. A missing LifetimeEnd only costs frame space.
type lifetimeTracker struct {
	slots         []scopedSlot // slots[0] is the null entry
	innermostSlot int32        // index in slots of the most recent slot whose scope is still open
	// forwardJumps has, by target block, the value of innermostSlot at each jump to it.
	forwardJumps map[ir.BlockID][]int32
	// labelScopeCounts has, by the block of a label that has been lowered, len(Scopes) at that time.
	labelScopeCounts []ir.ScopeID
}

type scopedSlot struct {
	id    ir.SlotID
	scope ir.ScopeID
	// outerSlot and outerNamedSlot link to the slots that were open, or open and named, at the declaration.
	outerSlot, outerNamedSlot int32
	// startCount and endCount count the markers for jumps, which maxJumpMarkers limits.
	startCount, endCount uint8
	isNamed, isClosed    bool
}

// maxJumpMarkers keeps the number of markers linear in the number of slots.
const maxJumpMarkers = 16

func (t *lifetimeTracker) reset() {
	t.slots, t.innermostSlot, t.labelScopeCounts = append(t.slots[:0], scopedSlot{}), 0, t.labelScopeCounts[:0]
	clear(t.forwardJumps)
}

// findNamedSlot returns the innermost open slot that belongs to a named variable, or 0.
func (t *lifetimeTracker) findNamedSlot() int32 {
	if slot := &t.slots[t.innermostSlot]; !slot.isNamed {
		return slot.outerNamedSlot
	}
	return t.innermostSlot
}

// newScopedSlot adds a slot that is live until the end of scope. In a function that calls setjmp no slot
// is scoped, since longjmp can return into a scope along an edge that the CFG lacks.
func (f *funcLowerer) newScopedSlot(slot ir.Slot, scope ir.ScopeID, isNamed bool) ir.SlotID {
	// A temporary that is created while no block is open, as for the arms of "?:", has no point for its
	// LifetimeStart.
	slot.Scoped = scope != 0 && scope == f.scope && !f.CallsSetjmp && (isNamed || f.HasOpenBlock())
	id, t := f.NewSlot(slot), &f.lifetimes
	if slot.Scoped {
		t.slots = append(t.slots, scopedSlot{id: id, scope: scope, outerSlot: t.innermostSlot, outerNamedSlot: t.findNamedSlot(), isNamed: isNamed})
		t.innermostSlot = int32(len(t.slots) - 1)
		f.emitLifetimeMarker(ir.LifetimeStart, id)
	}
	return id
}

func (f *funcLowerer) emitLifetimeMarker(op ir.Op, id ir.SlotID) {
	if f.HasOpenBlock() {
		f.Emit(ir.Inst{Op: op, Imm: int64(id)})
	}
}

// endScopeLifetimes ends the slots of the current scope, which is being closed.
func (f *funcLowerer) endScopeLifetimes() {
	for t := &f.lifetimes; t.slots[t.innermostSlot].scope == f.scope; t.innermostSlot = t.slots[t.innermostSlot].outerSlot {
		t.slots[t.innermostSlot].isClosed = true
		f.emitLifetimeMarker(ir.LifetimeEnd, t.slots[t.innermostSlot].id)
	}
}

// restartLifetimes starts the variables whose declarations a jump to this point can bypass: the open ones
// with an index above outer. One that exceeds maxJumpMarkers becomes unscoped.
func (f *funcLowerer) restartLifetimes(outer int32) {
	t := &f.lifetimes
	for link := new(t.findNamedSlot()); *link > outer; {
		if slot := &t.slots[*link]; slot.startCount < maxJumpMarkers {
			slot.startCount++
			f.emitLifetimeMarker(ir.LifetimeStart, slot.id)
			link = &slot.outerNamedSlot
		} else {
			f.Slots[slot.id].Scoped, *link = false, slot.outerNamedSlot
		}
	}
}

// recordJump records a jump to target that may leave the scopes of open slots. If hasCleanups is set,
// those slots are still needed after this point.
func (f *funcLowerer) recordJump(target ir.BlockID, hasCleanups bool) {
	t := &f.lifetimes
	switch {
	case t.innermostSlot == 0:
	case int(target) >= len(t.labelScopeCounts) || t.labelScopeCounts[target] == 0:
		if t.forwardJumps == nil {
			t.forwardJumps = map[ir.BlockID][]int32{}
		}
		t.forwardJumps[target] = append(t.forwardJumps[target], t.innermostSlot)
	case !hasCleanups:
		// A backward jump leaves the scopes that were opened after its label.
		for i := t.innermostSlot; t.slots[i].scope >= t.labelScopeCounts[target] && t.slots[i].endCount < maxJumpMarkers; i = t.slots[i].outerSlot {
			t.slots[i].endCount++
			f.emitLifetimeMarker(ir.LifetimeEnd, t.slots[i].id)
		}
	}
}

// endJumpLifetimes ends the slots whose scopes were left by the forward jumps to target, which has
// just been started.
func (f *funcLowerer) endJumpLifetimes(target ir.BlockID) {
	t := &f.lifetimes
	if len(t.forwardJumps) == 0 {
		return
	}
	// Jumps are recorded in source order, so the slots up to the previous jump's innermostSlot are ended.
	done := int32(0)
	for _, innermost := range t.forwardJumps[target] {
		for i := innermost; i > done && t.slots[i].isClosed && t.slots[i].endCount < maxJumpMarkers; i = t.slots[i].outerSlot {
			t.slots[i].endCount++
			f.emitLifetimeMarker(ir.LifetimeEnd, t.slots[i].id)
		}
		done = max(done, innermost)
	}
	delete(t.forwardJumps, target)
}

// startExitBlock is StartBlockIfReachable for the target of break, continue or an inlined return.
func (f *funcLowerer) startExitBlock(target ir.BlockID) bool {
	isOpen := f.StartBlockIfReachable(target)
	f.endJumpLifetimes(target)
	return isOpen
}

// enterLabel emits the markers of a named label whose block has just been started.
func (f *funcLowerer) enterLabel(block ir.BlockID) {
	t := &f.lifetimes
	t.labelScopeCounts = grow.EnsureIndex(t.labelScopeCounts, int(block))
	t.labelScopeCounts[block] = ir.ScopeID(len(f.Scopes))
	f.endJumpLifetimes(block)
	f.restartLifetimes(0)
}
