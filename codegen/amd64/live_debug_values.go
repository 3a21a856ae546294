package amd64

import (
	"math"
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/internal/grow"
)

// This file implements live debug value analysis, as in LLVM's instruction-referencing LiveDebugValues: a forward
// data-flow analysis of the allocated code that finds the registers and spill slots that hold each SSA value on
// every path. A value remains available after its last use, until its locations are overwritten.
//
//	mov %rdi,%rbx    # v1 is in %rdi
//	call f           # v1 is in %rdi and %rbx
//	xor %eax,%eax    # v1 is in %rbx

// A valueID identifies the value in a location. The first IDs are the virtual registers. An equal number follow
// for the values of phis, whose registers are overwritten before their blocks are reentered. The last IDs are the
// arguments.
type valueID int32

// A valueCopy records that a location holds a value.
type valueCopy uint64

func makeValueCopy(id valueID, loc regalloc.Loc) valueCopy { return valueCopy(id)<<32 | valueCopy(loc) }

func (c valueCopy) getValue() valueID         { return valueID(c >> 32) }
func (c valueCopy) getLocation() regalloc.Loc { return regalloc.Loc(uint32(c)) }

// A valueFilter is a Bloom filter of valueIDs.
type valueFilter uint64

func makeValueFilter(id valueID) valueFilter { return 1 << (uint32(id) % 64) }

// findMovedValues returns a superset of the values whose locations differ between two facts. It is most precise if
// after results from deleting from and appending to before.
func findMovedValues(before, after []valueCopy) (moved valueFilter) {
	for _, c := range before {
		if len(after) > 0 && after[0] == c {
			after = after[1:]
		} else {
			moved |= makeValueFilter(c.getValue())
		}
	}
	for _, c := range after {
		moved |= makeValueFilter(c.getValue())
	}
	return moved
}

// maxValueCopies bounds the data-flow fact, and with that the time per instruction.
const maxValueCopies = 192

// liveValues holds the state of the analysis.
type liveValues struct {
	*machineFunc
	copies    []valueCopy   // the fact at the current point
	liveIn    [][]valueCopy // by block
	isReached []bool        // by block
	// lastDefs is, by virtual register, the instruction that completes its value. A phi's register has
	// everyDef.
	lastDefs []int32
	queried  valueFilter // accumulates the arguments of findLocation
}

const everyDef = -1

func (l *liveValues) getPhiID(r vreg) valueID { return valueID(len(l.ra.VRegs)) + valueID(r) }

func (l *liveValues) getArgumentID(index int32) valueID {
	return valueID(2*len(l.ra.VRegs)) + valueID(index)
}

func (l *liveValues) getSize(id valueID) uint8 {
	count := len(l.ra.VRegs)
	if int(id) < 2*count {
		return l.ra.VRegs[int(id)%count].Size
	}
	return uint8(l.f.Sig.Params[int(id)-2*count].Type.Size())
}

// computeLiveIn computes liveIn.
func (l *liveValues) computeLiveIn(m *machineFunc, allocation *regalloc.Result) {
	l.machineFunc = m
	l.findLastDefs()
	blocks := l.ra.Blocks
	l.liveIn, l.isReached = grow.Zeroed(l.liveIn, len(blocks)), grow.Zeroed(l.isReached, len(blocks))
	for i, location := range l.f.Sig.Params {
		if location.Reg != ir.OnStack && !isX87(location.Reg) {
			l.liveIn[0] = append(l.liveIn[0], makeValueCopy(l.getArgumentID(int32(i)), regalloc.RegLoc(regalloc.Reg(location.Reg))))
		}
	}
	edgeMoves := make(map[[2]int32][]regalloc.Move, len(allocation.Edges))
	for _, edge := range allocation.Edges {
		edgeMoves[[2]int32{edge.From, edge.To}] = allocation.EdgeMoves[edge.Start:edge.End]
	}
	isPending := make([]bool, len(blocks))
	isPending[0], l.isReached[0] = true, true
	var liveOut []valueCopy
	for slices.Contains(isPending, true) {
		for id, b := range blocks {
			if !isPending[id] {
				continue
			}
			isPending[id] = false
			l.transferBlock(int32(id), allocation.Moves)
			slices.Sort(l.copies)
			liveOut = append(liveOut[:0], l.copies...)
			for _, succ := range l.ra.Succs[b.SuccStart:b.SuccEnd] {
				incoming := liveOut
				if moves := edgeMoves[[2]int32{int32(id), succ}]; len(moves) > 0 {
					l.copies = append(l.copies[:0], liveOut...)
					for i := range moves {
						l.transferMove(&moves[i])
					}
					slices.Sort(l.copies)
					incoming = l.copies
				}
				isPending[succ] = l.meetLiveIn(succ, incoming) || isPending[succ]
			}
		}
	}
}

func (l *liveValues) findLastDefs() {
	l.lastDefs = grow.Zeroed(l.lastDefs, len(l.ra.VRegs))
	for i, in := range l.ra.Insts {
		for _, o := range l.ra.Operands[in.Start:in.End] {
			if o.Constraint&regalloc.Def != 0 {
				l.lastDefs[o.VReg] = int32(i)
			}
		}
	}
	for _, b := range l.f.Order {
		for _, phi := range l.f.Phis(b) {
			l.lastDefs[l.valueRegs[phi]] = everyDef
		}
	}
}

// meetLiveIn intersects the fact at the start of block with incoming, which is sorted, and reports whether it changed.
func (l *liveValues) meetLiveIn(block int32, incoming []valueCopy) bool {
	if !l.isReached[block] {
		l.isReached[block], l.liveIn[block] = true, slices.Clone(incoming)
		return true
	}
	count := len(l.liveIn[block])
	l.liveIn[block] = slices.DeleteFunc(l.liveIn[block], func(c valueCopy) bool {
		for len(incoming) > 0 && incoming[0] < c {
			incoming = incoming[1:]
		}
		return len(incoming) == 0 || incoming[0] != c
	})
	return len(l.liveIn[block]) < count
}

// enterBlock loads the live-in fact of a machine block, and defines its phis.
func (l *liveValues) enterBlock(block int32) {
	l.copies = append(l.copies[:0], l.liveIn[block]...)
	if b := ir.BlockID(l.blocks[block].label); int(b) < len(l.f.Blocks) {
		for _, phi := range l.f.Phis(b) {
			if r := l.valueRegs[phi]; r != noReg {
				l.assignValue(l.getPhiID(r), valueID(r))
			}
		}
	}
}

func (l *liveValues) transferBlock(block int32, moves []regalloc.Move) {
	b := &l.ra.Blocks[block]
	next, _ := slices.BinarySearchFunc(moves, b.Start, func(m regalloc.Move, i int32) int { return int(m.Before - i) })
	l.enterBlock(block)
	for i := b.Start; i < b.End; i++ {
		for ; next < len(moves) && moves[next].Before == i; next++ {
			l.transferMove(&moves[next])
		}
		l.killOverwritten(i)
		l.defineResults(i)
	}
}

func (l *liveValues) transferMove(m *regalloc.Move) {
	switch m.Kind {
	case regalloc.Transfer:
		l.copyLocation(m.To, m.From, m.Size)
	case regalloc.Swap:
		for i, c := range l.copies {
			if loc := c.getLocation(); loc == m.From || loc == m.To {
				l.copies[i] = makeValueCopy(c.getValue(), m.From+m.To-loc)
			}
		}
	case regalloc.Remat:
		l.killLocation(m.To)
		l.addCopy(valueID(m.VReg), m.To)
	}
}

// killOverwritten removes the values in the locations that instruction i writes.
func (l *liveValues) killOverwritten(i int32) {
	in := &l.ra.Insts[i]
	if in.Flags&(regalloc.Omit|regalloc.IsCopy) != 0 {
		return
	}
	if in.Clobbers != 0 {
		l.copies = slices.DeleteFunc(l.copies, func(c valueCopy) bool {
			return c.getLocation().IsReg() && in.Clobbers.Has(c.getLocation().Reg())
		})
	}
	for _, o := range l.ra.Operands[in.Start:in.End] {
		if o.Constraint&regalloc.Def != 0 && l.insts[i].Op != opEntry {
			l.killLocation(o.Loc)
		}
	}
}

// defineResults adds the values that instruction i defines.
func (l *liveValues) defineResults(i int32) {
	in := &l.ra.Insts[i]
	operands, isOmitted := l.ra.Operands[in.Start:in.End], in.Flags&regalloc.Omit != 0
	isComplete := func(r vreg) bool { return l.lastDefs[r] == i || l.lastDefs[r] == everyDef }
	if in.Flags&regalloc.IsCopy != 0 {
		dst, src := operands[0], operands[1]
		if !isOmitted {
			l.copyLocation(dst.Loc, src.Loc, min(l.ra.VRegs[dst.VReg].Size, l.ra.VRegs[src.VReg].Size))
		}
		if !isComplete(dst.VReg) {
			l.killValue(valueID(dst.VReg))
		} else if l.assignValue(valueID(dst.VReg), valueID(src.VReg)); !isOmitted {
			l.addCopy(valueID(dst.VReg), dst.Loc)
		}
		return
	}
	for _, o := range operands {
		if o.Constraint&regalloc.Def != 0 {
			if l.killValue(valueID(o.VReg)); !isOmitted && isComplete(o.VReg) {
				l.addCopy(valueID(o.VReg), o.Loc)
			}
		}
	}
}

// assignValue makes the locations of src those of dst.
func (l *liveValues) assignValue(dst, src valueID) {
	if dst == src {
		return
	}
	l.killValue(dst)
	for _, c := range l.copies {
		if c.getValue() == src {
			l.addCopy(dst, c.getLocation())
		}
	}
}

// copyLocation applies a move of size bytes.
func (l *liveValues) copyLocation(to, from regalloc.Loc, size uint8) {
	if to == from {
		// A narrow move of a register to itself may clear its upper half.
		l.copies = slices.DeleteFunc(l.copies, func(c valueCopy) bool { return c.getLocation() == to && l.getSize(c.getValue()) > size })
		return
	}
	l.killLocation(to)
	for _, c := range l.copies {
		if c.getLocation() == from && l.getSize(c.getValue()) <= size {
			l.addCopy(c.getValue(), to)
		}
	}
}

func (l *liveValues) addCopy(id valueID, loc regalloc.Loc) {
	if c := makeValueCopy(id, loc); loc != regalloc.NoLoc && len(l.copies) < maxValueCopies && !slices.Contains(l.copies, c) {
		l.copies = append(l.copies, c)
	}
}

func (l *liveValues) killValue(id valueID) { l.killCopies(makeValueCopy(id, 0), makeValueCopy(-1, 0)) }

func (l *liveValues) killLocation(loc regalloc.Loc) {
	l.killCopies(makeValueCopy(0, loc), math.MaxUint32)
}

// killCopies removes the copies that equal pattern in the bits of mask.
func (l *liveValues) killCopies(pattern, mask valueCopy) {
	copies, count := l.copies, 0
	for _, c := range copies {
		if copies[count] = c; c&mask != pattern {
			count++
		}
	}
	l.copies = copies[:count]
}

// findLocation returns a location of a value, or NoLoc. It prefers those that calls preserve.
func (l *liveValues) findLocation(id valueID) (best regalloc.Loc) {
	l.queried |= makeValueFilter(id)
	getRank := func(loc regalloc.Loc) regalloc.Loc {
		if loc.IsReg() && calleeSaved.Has(loc.Reg()) {
			return loc + regalloc.MaxRegs/2
		}
		return loc
	}
	for _, c := range l.copies {
		if c.getValue() == id && getRank(c.getLocation()) > getRank(best) {
			best = c.getLocation()
		}
	}
	return best
}
