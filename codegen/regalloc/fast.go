// Fast local register allocation for unoptimized code, by a backward scan as in LLVM's
// RegAllocFast.
//
//	t = copy y           r3 = copy r4    x is assigned to r3 and y to r4;
//	t += 1          =>   r3 += 1         t borrows the register of x
//	x = copy t

package regalloc

import (
	"slices"

	"zcc/internal/grow"
)

// fastAllocator is the allocator for unoptimized code.
//
// A forward scan (fast_variables.go) assigns a location to each variable, and finds the
// temporaries that are live across blocks, which are assigned to slots. Variables in slots may be
// cached in unused registers (fast_caching.go). A backward scan then allocates the other
// temporaries. It reaches a value's uses before its definition, so arguments are computed directly
// in their registers, and a value is dead exactly when it has no location.
//
// The scan's state records where the following code expects each value. Each change of state
// emits, before that code, the move that restores it: evicting a temporary emits its reload, and
// its definition later emits the spill. Moves are therefore generated in reverse order.
//
// A temporary that is copied to a variable borrows the variable's register, back to the nearest
// call or reference to the variable, so that x = y + z is computed in place.
type fastAllocator struct {
	registerInfo
	f     *Func
	res   *Result
	vregs []fastVReg

	constrainedInsts  []constrainedInst
	constrainedRegs   RegSet // required by any instruction
	variablesByWeight []uint64
	intervals         [MaxRegs][]interval // by register; sorted and disjoint
	variableRegs      RegSet              // the registers that have intervals
	eligibleRegs      RegSet              // may be assigned to variables
	cacheRegs         RegSet              // the eligible registers reserved for caching
	events            []intervalEvent
	blocks            []blockSummary
	cacheIntervals    []cacheInterval
	cachedVariables   []cachedVariable

	currentInst      int32  // the instruction being allocated
	liveVariableRegs RegSet // assigned to the variables in scope
	occupiedRegs     RegSet // assigned to temporaries
	regOwner         [MaxRegs]VReg
	lockedRegs       RegSet // used by the current instruction's operands
	hasSlotOperand   bool   // an operand of the current instruction is a slot
	pendingLoads     []Move // to insert before the current instruction
	freedSlots       []Loc  // slots that are free before the current instruction
	pool             slotPool
	err              error
}

type fastVReg struct {
	// reg and slot are where the following code expects the value. If isAssigned is set they hold its
	// assigned location, and both are set while it is cached.
	reg, slot  Loc
	hint       RegSet // the register in which it is defined
	weight     float32
	firstDef   int32 // 1 + the index of its first defining instruction
	variable   int32 // its index in Func.Variables, if it is a variable
	cacheIndex int32 // 1 + its index in fastAllocator.cachedVariables, or 0
	isAssigned bool
}

func (fa *fastAllocator) allocateFunc(m *Machine, f *Func, res *Result) error {
	fa.loadMachine(m)
	fa.f, fa.res, fa.err = f, res, nil
	fa.vregs = grow.Zeroed(fa.vregs, len(f.VRegs))
	fa.constrainedRegs, fa.liveVariableRegs, fa.occupiedRegs = 0, 0, 0
	fa.pool.reset()
	if fa.scanOperands(); fa.err != nil {
		return fa.err
	}
	fa.assignVariables()
	for b := len(f.Blocks) - 1; b >= 0; b-- {
		block := &f.Blocks[b]
		for i := block.End - 1; i >= block.Start; i-- {
			fa.currentInst = i
			if n := len(fa.events); n > 0 && fa.events[n-1].getInst() > i {
				fa.processEvents()
			}
			firstMove := len(res.Moves)
			fa.allocateInst(&f.Insts[i])
			if i == block.End-1 && len(res.Moves) > firstMove {
				fa.transferMovesToEdges(int32(b), firstMove)
			}
			if len(fa.pendingLoads) > 0 {
				res.Moves = append(res.Moves, fa.pendingLoads...)
				fa.pendingLoads = fa.pendingLoads[:0]
			}
		}
	}
	slices.Reverse(res.Moves)
	slices.Reverse(res.Edges)
	return fa.err
}

// processEvents applies, in reverse, the interval events that follow the current instruction.
func (fa *fastAllocator) processEvents() {
	for n := len(fa.events) - 1; n >= 0 && fa.events[n].getInst() > fa.currentInst; n-- {
		event := fa.events[n]
		fa.events = fa.events[:n]
		r, kind := event.getReg(), event.getKind()
		if kind < cacheEndWithStore || kind > scopeEnd {
			fa.liveVariableRegs &^= r.Set()
		} else if fa.liveVariableRegs |= r.Set(); fa.occupiedRegs.Has(r) {
			fa.lockedRegs = 0
			fa.evictReg(r, 0)
		}
		if kind == scopeStart || kind == scopeEnd {
			continue
		}
		id := fa.f.Variables[event.getVariable()].VReg
		v := &fa.vregs[id]
		switch v.reg = NoLoc; kind {
		case cacheEndWithStore:
			v.reg = RegLoc(r)
			fa.insertMoveAfter(id, v.reg, v.slot)
		case cacheEndWithoutStore:
			v.reg = RegLoc(r)
		case cacheStartWithLoad:
			fa.insertMoveAfter(id, v.slot, RegLoc(r))
		}
	}
}

// transferMovesToEdges transfers res.Moves[firstMove:], which follow the terminator of block b, to
// each outgoing edge.
func (fa *fastAllocator) transferMovesToEdges(b int32, firstMove int) {
	res := fa.res
	start := len(res.EdgeMoves)
	res.EdgeMoves = append(res.EdgeMoves, res.Moves[firstMove:]...)
	res.Moves = res.Moves[:firstMove]
	slices.Reverse(res.EdgeMoves[start:])
	for _, succ := range fa.f.getSuccs(&fa.f.Blocks[b]) {
		res.Edges = append(res.Edges, Edge{From: b, To: succ, Start: int32(start), End: int32(len(res.EdgeMoves))})
	}
}

// allocateInst allocates the operands of the current instruction.
func (fa *fastAllocator) allocateInst(in *Inst) {
	ops := fa.f.getOperands(in)
	fa.lockedRegs, fa.hasSlotOperand = 0, false
	if fa.occupiedRegs&fa.liveVariableRegs != 0 {
		fa.releaseBorrowedRegisters(in)
	}
	switch n := len(fa.constrainedInsts) - 1; {
	case len(ops) == 1 && ops[0].Constraint&Def != 0 && fa.f.VRegs[ops[0].VReg].Remat:
		in.Flags |= Omit // rematerialized at each use
		if n >= 0 && fa.constrainedInsts[n].inst == fa.currentInst {
			fa.constrainedInsts = fa.constrainedInsts[:n]
		}
	case n >= 0 && fa.constrainedInsts[n].inst == fa.currentInst:
		fa.allocateConstrainedInst(in, fa.constrainedInsts[n])
		fa.constrainedInsts = fa.constrainedInsts[:n]
	case in.Flags&IsCopy != 0:
		fa.allocateCopy(in, &ops[0], &ops[1])
	default:
		var hint, spanningRegs RegSet
		for k := range ops {
			if op := &ops[k]; op.Constraint&Def != 0 {
				r := fa.allocateDef(op, 0)
				if op.Constraint&Use != 0 {
					spanningRegs |= r
				}
				hint |= r
			}
		}
		fa.lockedRegs = spanningRegs
		for k := range ops {
			if op := &ops[k]; op.Constraint&Def == 0 {
				fa.allocateUse(op, 0, hint)
			}
		}
	}
	if len(fa.freedSlots) > 0 {
		for _, slot := range fa.freedSlots {
			fa.pool.freeSlot(fa.res, slot)
		}
		fa.freedSlots = fa.freedSlots[:0]
	}
}

func (fa *fastAllocator) allocateCopy(in *Inst, dst, src *Operand) {
	to, from := &fa.vregs[dst.VReg], &fa.vregs[src.VReg]
	if !to.isAssigned && to.reg == NoLoc && to.slot == NoLoc {
		in.Flags |= Omit
		return
	}
	r := fa.allocateDef(dst, 0)
	fa.lockedRegs = 0
	switch {
	case r != 0 && fa.f.VRegs[src.VReg].Remat:
		src.Loc = dst.Loc
		fa.insertLoad(src.VReg, src.Loc)
	case r != 0 && from.reg == NoLoc && !from.isAssigned:
		src.Loc = dst.Loc
		fa.assignTemporary(src.VReg, src.Loc.Reg())
	default:
		fa.allocateUse(src, 0, 0)
	}
	if dst.Loc == src.Loc {
		in.Flags |= Omit
	}
}

// allocateConstrainedInst allocates the operands of an instruction with fixed or clobbered
// registers.
func (fa *fastAllocator) allocateConstrainedInst(in *Inst, constrained constrainedInst) {
	ops := fa.f.getOperands(in)
	var avoid RegSet
	var spanningRegs, earlyClobberRegs RegSet // in use throughout the instruction; the subset that no use may share
	if in.Flags&AvoidClobbers != 0 {
		avoid = in.Clobbers
	}
	clobbered := in.Clobbers | constrained.fixedDefs
	if in.Flags&IsCall != 0 && fa.f.CallsSetjmp {
		clobbered = ^RegSet(0)
	}
	busy := clobbered | constrained.fixedUses
	for k := range ops {
		op := &ops[k]
		if c := op.Constraint; c&(Def|fixedBit) == Def|fixedBit {
			fa.allocateFixedDef(op, busy)
			if c&(Use|earlyClobberBit) != 0 {
				spanningRegs |= c.getFixedReg().Set()
			}
			if c&earlyClobberBit != 0 {
				earlyClobberRegs |= c.getFixedReg().Set()
			}
		}
	}
	// Operands that span the instruction are the most constrained, so they are allocated first.
	for k := range ops {
		switch op := &ops[k]; op.Constraint & (EarlyClobber | Use | fixedBit) {
		case EarlyClobber, EarlyClobber | Use:
			r := fa.allocateDef(op, constrained.fixedDefs|constrained.fixedUses|in.Clobbers)
			spanningRegs, earlyClobberRegs = spanningRegs|r, earlyClobberRegs|r
		case UseDef:
			spanningRegs |= fa.allocateDef(op, constrained.fixedDefs|constrained.fixedUses|avoid)
		}
	}
	for k := range ops {
		if op := &ops[k]; op.Constraint&(EarlyClobber|Use|fixedBit) == Def {
			fa.allocateDef(op, constrained.fixedDefs|avoid)
		}
	}
	for s := fa.occupiedRegs & busy &^ fa.lockedRegs; s != 0; s &= s - 1 {
		if r := s.First(); clobbered.Has(r) || !hasFixedUse(ops, fa.regOwner[r], r) {
			fa.evictReg(r, busy)
		}
	}
	for k := range ops {
		if op := &ops[k]; op.Constraint&(Def|fixedBit) == fixedBit {
			fa.allocateFixedUse(op)
		}
	}
	fa.lockedRegs = spanningRegs | constrained.fixedUses
	for k := range ops {
		if op := &ops[k]; op.Constraint&(Def|fixedBit) == 0 {
			fa.allocateUse(op, avoid|earlyClobberRegs, 0)
		}
	}
}

// hasFixedUse reports whether one of ops is a use of v fixed to r.
func hasFixedUse(ops []Operand, v VReg, r Reg) bool {
	return slices.ContainsFunc(ops, func(op Operand) bool {
		return op.VReg == v && op.Constraint&^(Mem|Hint) == Use|Fixed(r)
	})
}

// releaseBorrowedRegisters evicts each temporary that cannot stay in a variable's register before
// the current instruction.
func (fa *fastAllocator) releaseBorrowedRegisters(in *Inst) {
	var read, written, defined RegSet
	for _, op := range fa.f.getOperands(in) {
		v := &fa.vregs[op.VReg]
		if v.reg == NoLoc {
			continue
		}
		switch r := v.reg.Reg().Set(); {
		case v.isAssigned && op.Constraint&Def != 0:
			written |= r
		case v.isAssigned:
			read |= r
		case op.Constraint&(EarlyClobber|Use) == Def:
			defined |= r
		}
	}
	if in.Clobbers != 0 || in.Flags&IsCall != 0 || fa.currentInst == 0 {
		read = fa.liveVariableRegs // a debugger stopped in the callee may read the variables
	}
	for s := fa.occupiedRegs & fa.liveVariableRegs & (written | read&^defined); s != 0; s &= s - 1 {
		fa.evictReg(s.First(), in.Clobbers)
	}
}
