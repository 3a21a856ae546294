// Post-allocation copy propagation and redundant move elimination, by value numbering over
// extended basic blocks.
//
//	r3 <- r2             r3 <- r2
//	s0 <- r3             s0 <- r3
//	r2 <- r3        =>
//	r1 <- s0             r1 <- r3

package regalloc

import "zcc/internal/grow"

// A knownValue describes the contents of a register.
type knownValue struct {
	id   int32 // the value number
	slot Loc   // a slot that holds the same value, or NoLoc
	size uint8 // the number of bytes for which id and slot are valid
}

// knownValues is the state of all registers at one point of straight-line code.
type knownValues struct {
	regs      [MaxRegs]knownValue
	validRegs RegSet // the registers whose entries are valid
}

// A copyPropagator finds moves whose destination already holds the value, such as a parameter's
// move back to its register for the first call. It also turns a reload into a register copy where
// a register holds the slot's value.
type copyPropagator struct {
	knownValues
	lastID      int32
	savedValues []knownValue // the valid entries of the saved states, in register order
	exitStates  []exitState  // by block
}

// An exitState is the knownValues saved at the end of a block.
type exitState struct {
	validRegs RegSet
	start     int32 // index in copyPropagator.savedValues
}

func (cp *copyPropagator) saveState(block int32) {
	cp.exitStates[block] = exitState{cp.validRegs, int32(len(cp.savedValues))}
	for regs := cp.validRegs; regs != 0; regs &= regs - 1 {
		cp.savedValues = grow.Append(cp.savedValues, cp.regs[regs.First()])
	}
}

func (cp *copyPropagator) restoreState(block int32) {
	state := cp.exitStates[block]
	cp.validRegs = state.validRegs
	for regs, i := cp.validRegs, state.start; regs != 0; regs, i = regs&(regs-1), i+1 {
		cp.regs[regs.First()] = cp.savedValues[i]
	}
}

// eliminateRedundantMoves scans each block. A block with a single predecessor starts from that
// predecessor's exit state.
func (ga *greedyAllocator) eliminateRedundantMoves() {
	f, cp := ga.f, &ga.propagator
	cp.lastID, cp.savedValues, cp.exitStates = 0, cp.savedValues[:0], grow.Zeroed(cp.exitStates, len(f.Blocks))
	moves, kept := ga.res.Moves, ga.res.Moves[:0]
	for b := range int32(len(f.Blocks)) {
		block := &f.Blocks[b]
		switch preds := ga.getPreds(b); {
		case len(preds) == 1 && preds[0].block == b-1:
		case len(preds) == 1:
			cp.restoreState(preds[0].block)
		default:
			cp.validRegs = 0
		}
		for i := block.Start; i < block.End; i++ {
			for ; len(moves) > 0 && moves[0].Before == i; moves = moves[1:] {
				if m := moves[0]; cp.simulateMove(&m, ga.classRegs[m.Class]) {
					kept = append(kept, m)
				}
			}
			if in := &f.Insts[i]; in.Flags&Omit == 0 {
				cp.simulateInst(f, in, &ga.registerInfo)
			}
		}
		for _, succ := range f.getSuccs(block) {
			if cp.validRegs != 0 && succ > b+1 && ga.blocks[succ].preds.len() == 1 {
				cp.saveState(b)
				break
			}
		}
	}
	ga.res.Moves = kept
}

func (cp *copyPropagator) simulateInst(f *Func, in *Inst, regs *registerInfo) {
	ops := f.getOperands(in)
	if in.Flags&IsCopy != 0 {
		// A copy between different sizes defines a new value.
		if size := f.VRegs[ops[0].VReg].Size; size == f.VRegs[ops[1].VReg].Size {
			m := Move{From: ops[1].Loc, To: ops[0].Loc, Size: size}
			if !cp.simulateMove(&m, regs.classRegs[f.VRegs[ops[0].VReg].Class]) {
				in.Flags |= Omit
			}
			ops[1].Loc = m.From
			return
		}
	}
	if cp.validRegs &^= in.Clobbers; in.Flags&IsCall != 0 && f.CallsSetjmp {
		cp.validRegs = 0
	}
	for k := 0; k < len(ops) && cp.validRegs != 0; k++ {
		if op := &ops[k]; op.Constraint&Def != 0 {
			cp.invalidateLocation(op.Loc)
		}
	}
}

// invalidateLocation records that l is overwritten.
func (cp *copyPropagator) invalidateLocation(l Loc) {
	if l.IsReg() {
		cp.validRegs &^= l.Reg().Set()
		return
	}
	for s := cp.validRegs; s != 0; s &= s - 1 {
		if v := &cp.regs[s.First()]; v.slot == l {
			v.slot = NoLoc
		}
	}
}

// getRegValue returns the value in the low size bytes of r, and numbers it if it is unknown.
func (cp *copyPropagator) getRegValue(r Reg, size uint8) knownValue {
	if !cp.validRegs.Has(r) || cp.regs[r].size != size {
		cp.lastID++
		cp.regs[r] = knownValue{id: cp.lastID, size: size}
		cp.validRegs |= r.Set()
	}
	return cp.regs[r]
}

// simulateMove applies m to the state, and reports whether m has any effect. It may rewrite a
// reload to read one of the registers in class.
func (cp *copyPropagator) simulateMove(m *Move, class RegSet) bool {
	switch {
	case m.Kind != Transfer:
		cp.invalidateLocation(m.From)
		cp.invalidateLocation(m.To)
		return true
	case m.To.IsSlot():
		if cp.getRegValue(m.From.Reg(), m.Size).slot == m.To {
			return false
		}
		cp.invalidateLocation(m.To)
		cp.regs[m.From.Reg()].slot = m.To
		return true
	}
	to := m.To.Reg()
	for s := cp.validRegs; s != 0 && m.From.IsSlot(); s &= s - 1 {
		if v := cp.regs[s.First()]; v.slot == m.From && v.size == m.Size && class.Has(s.First()) {
			m.From = RegLoc(s.First())
		}
	}
	if m.From.IsSlot() {
		cp.invalidateLocation(m.To)
		cp.getRegValue(to, m.Size)
		cp.regs[to].slot = m.From
		return true
	}
	value := cp.getRegValue(m.From.Reg(), m.Size)
	if cp.validRegs.Has(to) && cp.regs[to].id == value.id {
		return false
	}
	cp.regs[to] = value
	cp.validRegs |= to.Set()
	return true
}
