// Precoloring of constrained operands. A fixed operand's register is reserved for its instruction
// only, and the value is copied to or from it, so the constraint does not extend over the live
// range.
//
//	                             r2 <- v
//	call v (fixed r2)     =>     call r2

package regalloc

import "zcc/internal/grow"

// classifyOperands sets the mode of each operand, and reserves the registers that instructions
// require.
func (ga *greedyAllocator) classifyOperands() error {
	f := ga.f
	ga.operands = grow.Zeroed(ga.operands, len(f.Operands))
	ga.webs = grow.Zeroed(ga.webs, len(f.VRegs))
	ga.liveRegMatrix.reset(len(f.Insts), ga.allocatable)
	for v, info := range f.VRegs {
		ga.webs[v].parent, ga.webs[v].info = VReg(v), info
	}
	for _, op := range f.Operands {
		if op.Constraint&Def != 0 {
			ga.webs[op.VReg].hasDef = true
		}
	}
	for i := range int32(len(f.Insts)) {
		in := &f.Insts[i]
		var constraintUnion Constraint
		for k := in.Start; k < in.End; k++ {
			op := &f.Operands[k]
			ga.operands[k].inst = i
			constraintUnion |= op.Constraint
			if !ga.webs[op.VReg].hasDef {
				ga.assignUndefOperand(in, k)
			}
		}
		switch {
		case in.Flags&IsCopy != 0:
			// Rematerializing is as cheap as copying.
			if src := &ga.webs[f.Operands[in.Start+1].VReg]; src.info.Remat {
				ga.operands[in.Start+1].mode = modeIgnored
			}
		case constraintUnion&(fixedBit|earlyClobberBit) != 0 || in.Clobbers != 0 || in.Flags&IsCall != 0 || in.End-in.Start > ga.minClassSize:
			if !ga.reserveInstRegs(i, in, constraintUnion) {
				return &ConstraintError{i}
			}
		}
	}
	ga.liveRegMatrix.finishReservations()
	ga.usedCalleeSaved = ga.res.UsedCalleeSaved
	return nil
}

// assignUndefOperand assigns an arbitrary register to operand k, whose virtual register has no
// definition.
func (ga *greedyAllocator) assignUndefOperand(in *Inst, k int32) {
	op := &ga.f.Operands[k]
	ga.operands[k].mode = modeIgnored
	class := ga.f.VRegs[op.VReg].Class
	choice := ga.classRegs[class]
	if in.Flags&AvoidClobbers != 0 && choice&^in.Clobbers != 0 {
		choice &^= in.Clobbers
	}
	r := ga.pickPreferredReg(class, choice)
	op.Loc = RegLoc(r)
	if ga.calleeSaved.Has(r) {
		ga.res.UsedCalleeSaved |= r.Set()
		ga.res.NeedsFrame[ga.blockOf[ga.operands[k].inst]] = true
	}
}

// reserveInstRegs reserves the fixed and clobbered registers of instruction i, and reports whether
// its constraints are satisfiable. constraintUnion is the union of its operands' constraints.
func (ga *greedyAllocator) reserveInstRegs(i int32, in *Inst, constraintUnion Constraint) bool {
	f := ga.f
	var required operandRequirements
	if !required.collectFixedRegs(f, in) {
		return false
	}
	ga.res.UsedCalleeSaved |= (required.fixedUses | required.fixedDefs | in.Clobbers) & ga.calleeSaved
	clobbers := in.Clobbers
	if in.Flags&IsCall != 0 && f.CallsSetjmp {
		clobbers = ^RegSet(0)
	}
	ga.reserveRegs(clobbers&ga.allocatable, makePos(i, clobberPhase), makePos(i, writePhase))
	if in.Flags&AvoidClobbers != 0 {
		required.fixedUses |= in.Clobbers
		required.fixedDefs |= in.Clobbers
		ga.reserveRegs(in.Clobbers&ga.allocatable, makePos(i, readPhase), makePos(i+1, gapPhase))
	}
	usedRegs := required.fixedUses | required.fixedDefs
	for k := in.Start; k < in.End; k++ {
		switch c := f.Operands[k].Constraint; {
		case c&fixedBit != 0:
			ga.precolorOperand(k, c.getFixedReg())
		case spansInstruction(c):
			usedRegs |= clobbers
		}
	}
	// Assignment always succeeds if there is a distinct free register for each operand. Otherwise the
	// operands are precolored here, the most constrained first.
	exceedsFreeRegs := false
	for class, count := range required.unfixedCount {
		exceedsFreeRegs = exceedsFreeRegs || int(count) > (ga.classRegs[class]&^usedRegs).Len()
	}
	if !exceedsFreeRegs && constraintUnion&earlyClobberBit == 0 {
		return true
	}
	for _, spanning := range [...]bool{true, false} {
		for k := in.Start; k < in.End; k++ {
			op := f.Operands[k]
			if ga.operands[k].mode == modeWeb && spansInstruction(op.Constraint) == spanning && (exceedsFreeRegs || readsEarlyClobber(f.getOperands(in), op)) {
				if !ga.precolorWithFreeReg(k, in, &required) {
					return false
				}
			}
		}
	}
	return true
}

// spansInstruction reports whether an operand with constraint c occupies its register throughout
// the instruction.
func spansInstruction(c Constraint) bool { return c&Def != 0 && c&(Use|earlyClobberBit) != 0 }

// readsEarlyClobber reports whether use reads a virtual register that one of ops defines as an
// early clobber, so that the old and new values are live together.
func readsEarlyClobber(ops []Operand, use Operand) bool {
	for _, op := range ops {
		if op.Constraint&earlyClobberBit != 0 && op.VReg == use.VReg && use.Constraint&Def == 0 {
			return true
		}
	}
	return false
}

// precolorWithFreeReg precolors operand k with a register that is not in required, and adds that register
// to required. It reports whether one was free.
func (ga *greedyAllocator) precolorWithFreeReg(k int32, in *Inst, required *operandRequirements) bool {
	op := ga.f.Operands[k]
	class := ga.f.VRegs[op.VReg].Class
	reads, writes := op.Constraint&(Use|earlyClobberBit) != 0, op.Constraint&Def != 0
	free := ga.classRegs[class]
	if reads {
		free &^= required.fixedUses
	}
	if writes {
		free &^= required.fixedDefs
	}
	if op.Constraint&earlyClobberBit != 0 {
		free &^= in.Clobbers
	}
	if free == 0 {
		return false
	}
	r := ga.pickPreferredReg(class, free)
	if reads {
		required.fixedUses |= r.Set()
	}
	if writes {
		required.fixedDefs |= r.Set()
	}
	ga.res.UsedCalleeSaved |= r.Set() & ga.calleeSaved
	ga.precolorOperand(k, r)
	return true
}

// precolorOperand assigns r to operand k for the duration of its instruction.
func (ga *greedyAllocator) precolorOperand(k int32, r Reg) {
	op, info := &ga.f.Operands[k], &ga.operands[k]
	w := &ga.webs[op.VReg]
	op.Loc = RegLoc(r)
	start, end := getOperandRange(info.inst, op.Constraint)
	ga.reserveRegs(r.Set()&ga.allocatable, start, end)
	switch {
	case info.mode == modeIgnored:
	case w.info.Remat && op.Constraint&Def == 0:
		info.mode = modeIgnored
		ga.moves.addMove(start, newMove(0, op.VReg, w.info, NoLoc, op.Loc))
	default:
		info.mode = modePrecolored
	}
}

// getOperandRange returns the positions at which an operand occupies its register.
func getOperandRange(inst int32, c Constraint) (start, end pos) {
	start, end = makePos(inst, writePhase), makePos(inst, clobberPhase)
	if c&(Use|earlyClobberBit) != 0 {
		start = makePos(inst, readPhase)
	}
	if c&Def != 0 {
		end = makePos(inst+1, gapPhase)
	}
	return start, end
}

// indexOperands builds the operand list of each web. Every parent must be a union-find root.
func (ga *greedyAllocator) indexOperands() {
	ops := ga.f.Operands
	for v := range ga.webs {
		ga.webs[v].refs = span{}
	}
	for k := range ops {
		if ga.operands[k].mode != modeIgnored {
			ga.webs[ga.webs[ops[k].VReg].parent].refs.end++
		}
	}
	var next int32
	for v := range ga.webs {
		refs := &ga.webs[v].refs
		*refs, next = span{next, next}, next+refs.end
	}
	ga.refs = grow.Zeroed(ga.refs, int(next))
	for k := range ops {
		if ga.operands[k].mode != modeIgnored {
			refs := &ga.webs[ga.webs[ops[k].VReg].parent].refs
			ga.refs[refs.end] = int32(k)
			refs.end++
		}
	}
}

// canFoldSlot reports whether operand k, which is in modeWeb, can still become a memory operand.
func (ga *greedyAllocator) canFoldSlot(k int32) bool {
	f := ga.f
	if f.Operands[k].Constraint&Mem == 0 || f.VRegs[f.Operands[k].VReg].Remat {
		return false
	}
	in := &f.Insts[ga.operands[k].inst]
	for j := in.Start; j < in.End; j++ {
		if j != k && f.Operands[j].Loc == inMemory {
			return false
		}
	}
	return in.Flags&IsCopy == 0 || !f.VRegs[f.Operands[in.Start+1].VReg].Remat
}
