// Operand assignment for the fast allocator's backward scan. A use allocates a register, the
// definition frees it, and a temporary is spilled when none is free.
//
//	                        def t:r0
//	def t                   s0 <- r0
//	call           =>       call
//	use t                   r0 <- s0
//	                        use t:r0

package regalloc

import "zcc/internal/grow"

// allocateDef allocates a definition that is not fixed, excluding the registers in avoid. It
// returns the assigned register as a set, which is empty for a slot.
func (fa *fastAllocator) allocateDef(op *Operand, avoid RegSet) RegSet {
	v := &fa.vregs[op.VReg]
	if op.Constraint&earlyClobberBit != 0 {
		avoid |= fa.liveVariableRegs // the variable may also be an input
	}
	if v.reg != NoLoc && !avoid.Has(v.reg.Reg()) {
		return fa.assignDefReg(op, v.reg.Reg())
	}
	if v.isAssigned {
		fa.ensureSlot(op.VReg)
	}
	if v.reg == NoLoc && v.slot != NoLoc && op.Constraint&Mem != 0 && !fa.hasSlotOperand {
		op.Loc, fa.hasSlotOperand = v.slot, true
		if op.Constraint&Use == 0 && !v.isAssigned {
			fa.releaseSlot(v)
		}
		return 0
	}
	return fa.assignDefReg(op, fa.allocateReg(op.VReg, avoid, 0))
}

func (fa *fastAllocator) allocateFixedDef(op *Operand, busy RegSet) {
	r := op.Constraint.getFixedReg()
	if fa.occupiedRegs.Has(r) && fa.regOwner[r] != op.VReg {
		fa.evictReg(r, busy)
	}
	if fa.vregs[op.VReg].isAssigned {
		fa.ensureSlot(op.VReg)
	}
	fa.assignDefReg(op, r)
}

// assignDefReg assigns r to a definition, and inserts moves from r to the locations where the
// following code expects the value.
func (fa *fastAllocator) assignDefReg(op *Operand, r Reg) RegSet {
	v := &fa.vregs[op.VReg]
	op.Loc = RegLoc(r)
	fa.lockedRegs |= r.Set()
	if v.reg != NoLoc && v.reg != op.Loc {
		fa.insertMoveAfter(op.VReg, op.Loc, v.reg)
	}
	if v.slot != NoLoc {
		fa.insertMoveAfter(op.VReg, op.Loc, v.slot)
	}
	if v.isAssigned {
		if op.Constraint&Use != 0 && v.reg != op.Loc {
			fa.insertLoad(op.VReg, op.Loc)
		}
		return r.Set()
	}
	if v.slot != NoLoc {
		fa.releaseSlot(v)
	}
	if v.reg != NoLoc {
		fa.occupiedRegs &^= v.reg.Reg().Set()
		v.reg = NoLoc
	}
	if op.Constraint&Use != 0 {
		fa.assignTemporary(op.VReg, r)
	}
	return r.Set()
}

// allocateUse allocates a use that is not fixed, excluding the registers in avoid. defs holds the
// registers of the instruction's definitions.
func (fa *fastAllocator) allocateUse(op *Operand, avoid, defs RegSet) {
	v := &fa.vregs[op.VReg]
	if v.reg != NoLoc && !avoid.Has(v.reg.Reg()) {
		op.Loc = v.reg
		fa.lockedRegs |= v.reg.Reg().Set()
		return
	}
	if v.isAssigned {
		fa.ensureSlot(op.VReg)
	}
	if v.slot != NoLoc && op.Constraint&Mem != 0 && !fa.hasSlotOperand {
		op.Loc, fa.hasSlotOperand = v.slot, true
		return
	}
	if op.Constraint&Hint == 0 {
		defs = 0
	}
	r := fa.allocateReg(op.VReg, avoid, defs)
	fa.lockedRegs |= r.Set()
	fa.assignUseReg(op, r)
}

func (fa *fastAllocator) allocateFixedUse(op *Operand) {
	r := op.Constraint.getFixedReg()
	if op.Loc = RegLoc(r); fa.vregs[op.VReg].reg == op.Loc {
		return
	}
	if fa.vregs[op.VReg].isAssigned {
		fa.ensureSlot(op.VReg)
	}
	fa.assignUseReg(op, r)
}

// assignUseReg assigns the free register r to a use.
func (fa *fastAllocator) assignUseReg(op *Operand, r Reg) {
	op.Loc = RegLoc(r)
	if v := &fa.vregs[op.VReg]; v.isAssigned || v.reg != NoLoc || fa.f.VRegs[op.VReg].Remat {
		fa.insertLoad(op.VReg, op.Loc)
	} else {
		fa.assignTemporary(op.VReg, r)
	}
}

// allocateReg returns a free register for v, evicting a temporary if necessary.
func (fa *fastAllocator) allocateReg(v VReg, avoid, hint RegSet) Reg {
	class := fa.f.VRegs[v].Class
	usable := fa.classRegs[class] &^ (avoid | fa.lockedRegs | fa.liveVariableRegs)
	free := usable &^ fa.occupiedRegs
	if s := free & hint; s != 0 {
		return s.First()
	}
	if s := free & fa.vregs[v].hint; s != 0 {
		return s.First()
	}
	if s := free &^ (fa.calleeSaved &^ fa.res.UsedCalleeSaved); s != 0 {
		return fa.pickPreferredReg(class, s)
	}
	if free != 0 {
		r := fa.pickPreferredReg(class, free)
		fa.res.UsedCalleeSaved |= r.Set()
		return r
	}
	if usable == 0 {
		fa.err = &ConstraintError{fa.currentInst}
		return 0
	}
	// Evicting the temporary with the earliest definition frees a register for the longest range.
	r := usable.First()
	for s := usable; s != 0; s &= s - 1 {
		if fa.vregs[fa.regOwner[s.First()]].firstDef < fa.vregs[fa.regOwner[r]].firstDef {
			r = s.First()
		}
	}
	fa.evictReg(r, ^RegSet(0))
	for i := range fa.pendingLoads {
		if m := &fa.pendingLoads[i]; m.From == RegLoc(r) {
			m.From = fa.vregs[m.VReg].slot
		}
	}
	return r
}

// evictReg frees r before the current point. Its temporary moves to a register outside avoid if
// one is free without a callee save, and otherwise to a slot.
func (fa *fastAllocator) evictReg(r Reg, avoid RegSet) {
	id := fa.regOwner[r]
	v, info := &fa.vregs[id], fa.f.VRegs[id]
	free := fa.classRegs[info.Class] &^ (avoid | fa.lockedRegs | fa.liveVariableRegs | fa.occupiedRegs | fa.calleeSaved&^fa.res.UsedCalleeSaved)
	fa.occupiedRegs &^= r.Set()
	v.reg = NoLoc
	if v.slot == NoLoc && free != 0 {
		if free&v.hint != 0 {
			free &= v.hint
		}
		fa.assignTemporary(id, fa.pickPreferredReg(info.Class, free))
		fa.insertMoveAfter(id, v.reg, RegLoc(r))
		return
	}
	if v.slot == NoLoc {
		v.slot = fa.pool.allocateSlot(fa.res, info.Size)
	}
	fa.insertMoveAfter(id, v.slot, RegLoc(r))
}

func (fa *fastAllocator) assignTemporary(v VReg, r Reg) {
	fa.vregs[v].reg = RegLoc(r)
	fa.regOwner[r%MaxRegs] = v
	fa.occupiedRegs |= r.Set()
}

// ensureSlot allocates a slot for id, whose isAssigned is set, unless it has a location or is
// rematerializable.
func (fa *fastAllocator) ensureSlot(id VReg) {
	if v := &fa.vregs[id]; v.reg|v.slot == NoLoc && !fa.f.VRegs[id].Remat {
		v.slot = fa.res.newSlot(fa.f.VRegs[id].Size)
	}
}

// releaseSlot frees the slot of a temporary that the current instruction defines.
func (fa *fastAllocator) releaseSlot(v *fastVReg) {
	if !fa.f.CallsSetjmp {
		fa.freedSlots = append(fa.freedSlots, v.slot)
	}
	v.slot = NoLoc
}

// insertLoad loads id into the register to, before the current instruction.
func (fa *fastAllocator) insertLoad(id VReg, to Loc) {
	from := fa.vregs[id].reg
	if from == NoLoc {
		from = fa.vregs[id].slot
	}
	fa.pendingLoads = append(fa.pendingLoads, newMove(fa.currentInst, id, fa.f.VRegs[id], from, to))
}

func (fa *fastAllocator) insertMoveAfter(v VReg, from, to Loc) {
	fa.res.Moves = grow.Append(fa.res.Moves, newMove(fa.currentInst+1, v, fa.f.VRegs[v], from, to))
}
