package amd64

import (
	"slices"

	"zcc/codegen"
	"zcc/codegen/dwarf"
	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/internal/grow"
)

// This file implements variable tracking for optimized code. As the emitter writes each instruction, it combines
// the bindings of the instruction's source location with the live debug values, and records what has changed.
//
//	call f    # x = v1+4, v1 is in %rbx    =>    x: DW_OP_breg3 4, DW_OP_stack_value

// A variableTracker produces the location changes and the call site descriptions of a function.
type variableTracker struct {
	liveValues
	bindings, recordedBindings []ir.Binding // the current bindings, and those at the last recordLocations
	recordedCopies             []valueCopy  // the live debug values at the last recordLocations
	locals                     []trackedLocal
	inBody                     bool
	// hasTailCall forbids entry values: a chain of tail calls could reenter the function with other arguments
	// than its call site passed.
	hasTailCall bool
}

// A trackedLocal is the last recorded location of a local, with the inputs from which it was computed.
type trackedLocal struct {
	binding  ir.Binding
	inputs   valueFilter // the values that were looked up
	location dwarf.Location
	isBound  bool // only within recordLocations
}

// needsVariableTracking reports whether the function has locations or calls to describe.
func (m *machineFunc) needsVariableTracking() bool {
	return m.opts.Debug == codegen.DebugFull && (m.optimize || len(m.f.BindingSets) > 0) && len(m.f.DebugLocs) > int(ir.EpilogueLoc)
}

// recordCall records that the IR call v has just been selected.
func (s *selector) recordCall(v ir.Value) {
	for i := len(s.insts) - 1; i >= int(s.debugLocStart); i-- {
		if op := s.insts[i].Op; op == opCall || op == opInvoke {
			s.irCalls = grow.EnsureIndex(s.irCalls, i)
			s.irCalls[i] = v
			return
		}
	}
}

// recordValueRegs fills in valueRegs.
func (s *selector) recordValueRegs() {
	s.valueRegs = grow.Zeroed(s.valueRegs, len(s.f.Insts))
	for v := range min(len(s.values), len(s.valueRegs)) {
		s.valueRegs[v] = s.values[v].reg
		if in := &s.f.Insts[v]; in.Op == ir.Result && s.valueRegs[v] == noReg {
			if call := in.Args[0]; s.f.Insts[call].Op == ir.Call && s.values[call].reg != noReg {
				s.valueRegs[v] = s.getResultReg(in)
			}
		}
	}
}

func (e *emitter) beginTracking() {
	t := &e.tracker
	t.locals, t.recordedBindings, t.inBody = grow.Zeroed(t.locals, len(e.f.Locals)), nil, false
	t.hasTailCall = slices.ContainsFunc(e.insts, func(in x86.Inst) bool { return in.Op == opTailCall })
	e.trackBlock(&e.layout[0])
}

// trackBlock initializes the tracker for the start of n.
func (e *emitter) trackBlock(n *layoutBlock) {
	if !e.tracksVariables {
		return
	}
	t := &e.tracker
	if n.start == n.end {
		t.copies, t.bindings = t.copies[:0], nil
	} else {
		block, _ := slices.BinarySearchFunc(e.ra.Blocks, n.start, func(b regalloc.Block, i int32) int { return int(b.Start - i) })
		t.enterBlock(int32(block))
		e.selectBindings(n.start)
	}
	e.recordLocations(len(e.code.Insts), false)
}

// selectBindings makes the bindings of instruction i current. In the body, PrologueLoc marks code without a source
// location.
func (e *emitter) selectBindings(i int32) {
	t, debugLoc := &e.tracker, e.debugLocs[i]
	t.inBody = t.inBody || debugLoc != ir.PrologueLoc && e.ra.Insts[i].Flags&regalloc.Omit == 0 || i >= e.ra.Blocks[0].End
	if t.bindings = e.f.GetBindings(debugLoc); debugLoc == ir.PrologueLoc && t.inBody {
		t.bindings = nil
	}
}

// emitMoveBefore emits a move that precedes instruction i.
func (e *emitter) emitMoveBefore(m *regalloc.Move, i int32) {
	if e.tracksVariables {
		e.selectBindings(i)
		e.recordLocations(len(e.code.Insts), false)
		e.tracker.transferMove(m)
	}
	e.emitMove(m, i)
}

// trackInstruction updates the tracker for instruction i, whose emitted code begins at index start.
func (e *emitter) trackInstruction(i int32, start int) {
	t, op := &e.tracker, e.insts[i].Op
	emitted := e.code.Insts[min(start, len(e.code.Insts)):]
	if e.selectBindings(i); len(emitted) > 0 {
		e.recordLocations(start, false)
	}
	if t.killOverwritten(i); op == opReturn || op == opTailCall {
		t.copies = t.copies[:0] // the epilogue restores registers
	}
	// In a caller's frame, a debugger queries the last byte of the call.
	call := slices.IndexFunc(emitted, func(in x86.Inst) bool { return in.Op == x86.CALL })
	if len(emitted) > 1 || len(emitted) == 1 && e.ra.Insts[i].Clobbers != 0 {
		e.recordLocations(start, true)
	}
	if call >= 0 && int(i) < len(e.irCalls) && e.irCalls[i] != ir.None {
		e.describeCall(&e.f.Insts[e.irCalls[i]], start+call+1)
	}
	t.defineResults(i)
}

// recordLocations records the locals whose locations change at the emitted instruction with index at, or at its
// second byte if plusOne is set. It locates a local again only if its binding or one of its inputs has changed.
func (e *emitter) recordLocations(at int, plusOne bool) {
	t := &e.tracker
	moved := findMovedValues(t.recordedCopies, t.copies)
	if moved != 0 {
		t.recordedCopies = append(t.recordedCopies[:0], t.copies...)
	}
	isSameSet := len(t.bindings) == len(t.recordedBindings) && (len(t.bindings) == 0 || &t.bindings[0] == &t.recordedBindings[0])
	if isSameSet && moved == 0 {
		return
	}
	updateLocation := func(b ir.Binding) {
		local := &t.locals[b.Local]
		t.queried = 0
		if to := e.locateBinding(b, e.f.Locals[b.Local].Scope); to != local.location {
			local.location = to
			e.code.LocationChanges = append(e.code.LocationChanges, dwarf.LocationChange{Local: b.Local, At: int32(at), PlusOne: plusOne, To: to})
		}
		local.binding, local.inputs = b, t.queried
	}
	for _, b := range t.bindings {
		local := &t.locals[b.Local]
		if local.isBound = !isSameSet; local.inputs&moved != 0 || local.binding != b {
			updateLocation(b)
		}
	}
	if isSameSet {
		return
	}
	for _, b := range t.recordedBindings {
		if !t.locals[b.Local].isBound {
			updateLocation(ir.Binding{Local: b.Local})
		}
	}
	for _, b := range t.bindings {
		t.locals[b.Local].isBound = false
	}
	t.recordedBindings = t.bindings
}

// locateBinding returns the DWARF location of the value of b at the current point, in the frame of scope.
func (e *emitter) locateBinding(b ir.Binding, scope ir.ScopeID) (l dwarf.Location) {
	const maxSalvageDepth = 8
	t := &e.tracker
	for depth := 0; b.Kind == ir.BoundValue && depth < maxSalvageDepth; depth++ {
		if r := e.valueRegs[b.Index]; r != noReg && e.f.Insts[b.Index].Type != ir.F80 {
			id := valueID(r)
			if t.lastDefs[r] == everyDef {
				id = t.getPhiID(r)
			}
			if l = e.frame.describeLocation(t.findLocation(id)); l.Kind != dwarf.NoLocation {
				l.Addend = b.GetAddend()
				return l
			}
		}
		b = e.f.SalvageBinding(b)
	}
	switch b.Kind {
	case ir.BoundConstant:
		l.Kind = dwarf.Constant
	case ir.BoundRef, ir.BoundGlobal:
		l = dwarf.Location{Kind: dwarf.Constant, Global: e.f.GetBoundGlobal(b)}
	case ir.BoundSlot:
		if e.frame.isSlotUsed[b.Index] {
			l = e.frame.locateSlot(b.Index)
			l.IsAddress = true
		}
	case ir.BoundArgument:
		l = e.frame.describeLocation(t.findLocation(t.getArgumentID(b.Index)))
		if location := &e.f.Sig.Params[b.Index]; l.Kind == dwarf.NoLocation && location.Reg != ir.OnStack && location.Type.IsInt() && e.allowsEntryValues(scope) {
			l = dwarf.Location{Kind: dwarf.EntryValue, Reg: x86.Reg(location.Reg).DWARFNumber()}
		}
	}
	if l.Kind != dwarf.NoLocation {
		l.Addend = b.GetAddend()
	}
	return l
}

// allowsEntryValues reports whether a debugger computes entry values correctly in the frame of scope. In that of an
// inlined call, gdb 13 evaluates the call site's expression with the registers of the wrong frame.
func (e *emitter) allowsEntryValues(scope ir.ScopeID) bool {
	for ; scope != ir.NoScope; scope = e.f.Scopes[scope].Parent {
		if e.f.Scopes[scope].Inlined != nil {
			return false
		}
	}
	return !e.tracker.hasTailCall
}

// describeCall records the arguments of a call that outlive it, from which a debugger computes the callee's entry
// values. The call returns to the emitted instruction with index returnIndex.
func (e *emitter) describeCall(call *ir.Inst, returnIndex int) {
	locateValue := func(v ir.Value) dwarf.Location {
		return e.locateBinding(ir.Binding{Kind: ir.BoundValue, Index: int32(v)}, e.f.DebugLocs[call.Loc].Scope)
	}
	args := e.f.Args(call)
	debugLoc := dwarf.CallSite{Target: locateValue(args[0])}
	for i, location := range e.f.Calls[call.Imm].Sig.Params {
		if location.Reg == ir.OnStack || !location.Type.IsInt() {
			continue
		}
		if value := locateValue(args[1+i]); value.Kind != dwarf.NoLocation {
			debugLoc.Arguments = append(debugLoc.Arguments, dwarf.CallArgument{Reg: x86.Reg(location.Reg).DWARFNumber(), Value: value})
		}
	}
	if debugLoc.Target.Kind != dwarf.NoLocation && len(debugLoc.Arguments) > 0 {
		e.code.DebugCalls = append(e.code.DebugCalls, debugLoc)
		e.code.LocationChanges = append(e.code.LocationChanges, dwarf.LocationChange{Local: dwarf.ReturnAddress, At: int32(returnIndex)})
	}
}
