// Priority-based assignment of variables to registers, for the fast allocator. Lexical scopes
// approximate live ranges, so that a debugger finds each variable in one location throughout its
// scope.
//
//	a: scope [0, 9),  weight 20         a: r3
//	b: scope [9, 15), weight 10    =>   b: r3
//	c: scope [0, 15), weight 1          c: s0

package regalloc

import (
	"slices"
	"sort"

	"zcc/internal/grow"
)

const (
	// scratchRegCount is the number of registers per class that are never assigned to variables. An
	// instruction that needs more records them in its constrainedInst.
	scratchRegCount = 3
	// minCalleeSavedWeight is the number of references per function invocation that justifies saving
	// and restoring a callee-saved register.
	minCalleeSavedWeight = 1.5
	// maxConstraintScan bounds the number of constrained instructions examined in an interval. An
	// interval with more is assumed to need every caller-saved register.
	maxConstraintScan = 256
)

// A constrainedInst records the specific registers that an instruction requires.
type constrainedInst struct {
	operandRequirements
	inst int32
	// requiredRegs holds the fixed and clobbered registers, plus one for each operand that is not
	// fixed.
	requiredRegs RegSet
}

// An interval is a half-open range of instructions in which a register is assigned to a variable.
type interval struct{ start, end int32 }

// scanOperands computes each virtual register's weight, finds the temporaries that are live across
// blocks, and lists the constrained instructions.
func (fa *fastAllocator) scanOperands() {
	f, vregs := fa.f, fa.vregs
	fa.constrainedInsts = fa.constrainedInsts[:0]
	fa.blocks = grow.Zeroed(fa.blocks, len(f.Blocks))
	for id, b := range f.Blocks {
		for i := b.Start; i < b.End; i++ {
			in := &f.Insts[i]
			ops := f.getOperands(in)
			var constraintUnion Constraint
			for k := range ops {
				op := &ops[k]
				v := &vregs[op.VReg]
				constraintUnion |= op.Constraint
				if v.weight += b.Freq; op.Constraint&UseDef == UseDef {
					v.weight += 2 * b.Freq // a read-modify-write of a slot is a load and a store, which the next one depends on
				}
				switch {
				case v.firstDef == 0 && op.Constraint&Use == 0:
					v.firstDef = i + 1
				case v.firstDef <= b.Start || v.firstDef == i+1:
					v.isAssigned = true
				}
			}
			if constraintUnion&(fixedBit|earlyClobberBit) != 0 || in.Clobbers != 0 || len(ops) > scratchRegCount || in.Flags&IsCall != 0 {
				fa.addConstrainedInst(i, in)
				fa.blocks[id].hasCall = fa.blocks[id].hasCall || in.Flags&IsCall != 0
			} else if in.Flags&IsCopy != 0 {
				if dst := &vregs[ops[0].VReg]; dst.firstDef == i+1 && vregs[ops[1].VReg].firstDef == 1 {
					dst.hint = vregs[ops[1].VReg].hint // the register in which the parameter is passed
				}
			}
		}
	}
}

func (fa *fastAllocator) addConstrainedInst(i int32, in *Inst) {
	constrained := constrainedInst{inst: i}
	if !constrained.collectFixedRegs(fa.f, in) {
		fa.err = &ConstraintError{i}
	}
	for _, op := range fa.f.getOperands(in) {
		if op.Constraint&(Def|fixedBit) == Def|fixedBit {
			fa.vregs[op.VReg].hint = op.Constraint.getFixedReg().Set()
		}
	}
	usedRegs := constrained.fixedUses | constrained.fixedDefs
	fa.res.UsedCalleeSaved |= (usedRegs | in.Clobbers) & fa.calleeSaved
	constrained.requiredRegs = usedRegs | in.Clobbers
	if in.Flags&IsCall == 0 || in.Flags&AvoidClobbers != 0 {
		usedRegs = constrained.requiredRegs
	}
	for c, n := range constrained.unfixedCount {
		for freeRegs := fa.classRegs[c] &^ usedRegs; n > 0 && freeRegs != 0; n-- {
			r := fa.pickPreferredReg(Class(c), freeRegs)
			freeRegs &^= r.Set()
			constrained.requiredRegs |= r.Set()
		}
	}
	fa.constrainedRegs |= constrained.requiredRegs
	fa.constrainedInsts = grow.Append(fa.constrainedInsts, constrained)
}

// assignVariables assigns a location to each variable by descending weight, and builds the sorted
// interval events of those in registers.
func (fa *fastAllocator) assignVariables() {
	f := fa.f
	fa.variablesByWeight = fa.variablesByWeight[:0]
	for i, variable := range f.Variables {
		fa.variablesByWeight = append(fa.variablesByWeight, makeDescendingKey(fa.vregs[variable.VReg].weight, int32(i)))
	}
	slices.Sort(fa.variablesByWeight)

	fa.eligibleRegs = 0
	for _, order := range fa.order {
		for _, r := range order[min(scratchRegCount, len(order)):] {
			fa.eligibleRegs |= r.Set()
		}
	}
	for ; fa.variableRegs != 0; fa.variableRegs &= fa.variableRegs - 1 {
		r := fa.variableRegs.First()
		fa.intervals[r] = fa.intervals[r][:0]
	}
	fa.events = fa.events[:0]
	fa.cacheRegs = fa.selectCacheRegs()
	var hasSpilledVariables [numClasses]bool
	for _, key := range fa.variablesByWeight {
		i := int32(uint32(key))
		variable := &f.Variables[i]
		v, info := &fa.vregs[variable.VReg], f.VRegs[variable.VReg]
		v.isAssigned, v.variable = true, i
		isCandidate := v.weight > 0 && variable.Start < variable.End && !f.CallsSetjmp && !variable.InMemory
		if isCandidate {
			v.reg = fa.selectVariableReg(i)
		}
		if variable.AssignedLocation = v.reg; v.reg == NoLoc {
			v.slot = fa.res.newSlot(info.Size)
			variable.AssignedLocation = v.slot
			hasSpilledVariables[info.Class] = hasSpilledVariables[info.Class] || isCandidate
			continue
		}
		fa.events = append(fa.events,
			newIntervalEvent(variable.Start, scopeStart, v.reg.Reg(), 0),
			newIntervalEvent(variable.End, scopeEnd, v.reg.Reg(), 0))
	}
	if hasSpilledVariables != [numClasses]bool{} && len(f.Variables) < 1<<eventVariableBits {
		fa.planRegisterCaching(hasSpilledVariables)
	}
	slices.Sort(fa.events)
}

// selectVariableReg reserves a register for the whole scope of variable, or returns NoLoc.
func (fa *fastAllocator) selectVariableReg(variable int32) Loc {
	x := &fa.f.Variables[variable]
	v, s := &fa.vregs[x.VReg], interval{x.Start, x.End}
	eligible := fa.eligibleRegs & fa.classRegs[fa.f.VRegs[x.VReg].Class] &^ fa.cacheRegs
	noSaveRegs := fa.findUnconstrainedRegs(s, eligible&^fa.calleeSaved, v.hint)
	saved := eligible & fa.calleeSaved &^ fa.constrainedRegs
	choices := [...]RegSet{noSaveRegs & v.hint, noSaveRegs, saved & fa.res.UsedCalleeSaved, 0}
	if v.weight > minCalleeSavedWeight*fa.f.Blocks[0].Freq {
		choices[3] = saved &^ fa.res.UsedCalleeSaved
	}
	for _, set := range choices {
		if set == 0 {
			continue
		}
		if r := fa.reserveInterval(variable, s, set); r != NoLoc {
			return r
		}
	}
	return NoLoc
}

// reserveInterval reserves for variable a register in set that is free throughout s, or returns
// NoLoc.
func (fa *fastAllocator) reserveInterval(variable int32, s interval, set RegSet) Loc {
	class := fa.f.VRegs[fa.f.Variables[variable].VReg].Class
	for set &= fa.classRegs[class]; set != 0; {
		r := fa.pickPreferredReg(class, set)
		set &^= r.Set()
		intervals := fa.intervals[r]
		index := sort.Search(len(intervals), func(i int) bool { return intervals[i].end > s.start })
		if index == len(intervals) || intervals[index].start >= s.end {
			fa.intervals[r] = slices.Insert(intervals, index, s)
			fa.variableRegs |= r.Set()
			fa.res.UsedCalleeSaved |= r.Set() & fa.calleeSaved
			return RegLoc(r)
		}
	}
	return NoLoc
}

// findUnconstrainedRegs returns the registers in set that no instruction in s requires. Receiving
// a parameter in parameterReg does not count.
func (fa *fastAllocator) findUnconstrainedRegs(s interval, set, parameterReg RegSet) RegSet {
	first := sort.Search(len(fa.constrainedInsts), func(i int) bool { return fa.constrainedInsts[i].inst >= s.start })
	for n, constrained := range fa.constrainedInsts[first:] {
		switch {
		case constrained.inst >= s.end || set == 0:
			return set
		case n == maxConstraintScan:
			return 0
		case constrained.inst == 0 && constrained.requiredRegs == constrained.fixedDefs && constrained.fixedUses == 0:
			set &^= constrained.requiredRegs &^ parameterReg
		default:
			set &^= constrained.requiredRegs
		}
	}
	return set
}

// An intervalEvent is a point where a variable acquires or releases a register. Events sort by
// instruction, then by kind.
type intervalEvent uint64

// An eventKind is the type of an intervalEvent.
type eventKind uint8

const (
	cacheResume          eventKind = iota // a cache range resumes after a loop exit
	cacheEndWithStore                     // a cache range ends with a store
	cacheEndWithoutStore                  // a cache range ends after the loop's back edge
	scopeEnd                              // the scope of a variable in a register ends
	scopeStart                            // the scope of a variable in a register starts
	cacheStartWithLoad                    // a cache range starts with a load
	cacheStartWithDef                     // a cache range starts with an assignment
)

// The bit widths of an intervalEvent's fields, from the lowest. The instruction index takes the
// remaining bits.
const (
	eventVariableBits = 24 // a function with more variables gets no caching
	eventRegBits      = 6
	eventKindBits     = 3
)

func newIntervalEvent(inst int32, kind eventKind, r Reg, variable int32) intervalEvent {
	return ((intervalEvent(inst)<<eventKindBits|intervalEvent(kind))<<eventRegBits|intervalEvent(r))<<eventVariableBits | intervalEvent(variable)
}

func (event intervalEvent) getInst() int32 {
	return int32(event >> (eventVariableBits + eventRegBits + eventKindBits))
}

func (event intervalEvent) getKind() eventKind {
	return eventKind(event>>(eventVariableBits+eventRegBits)) & (1<<eventKindBits - 1)
}

func (event intervalEvent) getReg() Reg        { return Reg(event>>eventVariableBits) % MaxRegs }
func (event intervalEvent) getVariable() int32 { return int32(event & (1<<eventVariableBits - 1)) }
