package amd64

import (
	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/cpu"
	"zcc/internal/chain"
	"zcc/internal/grow"
)

// Code emission, the counterpart of LLVM's AsmPrinter. It walks the blocks in layout order, expands terminators,
// and omits jumps to the next block.
//
//	a: opBranch ne, b, c; b: ...    =>    a: je c; b: ...

// An emitter writes the final instructions of a machineFunc after register allocation.
type emitter struct {
	*machineFunc

	layout      []layoutBlock
	order       []int32
	chains      chain.Set[int32] // of layout blocks
	jumpSources []int32

	encodingFlags     x86.Flags // added to every instruction
	debugLoc          ir.DebugLocID
	unwind            unwindState
	tracker           variableTracker
	tracksVariables   bool
	isLabelReferenced []bool  // by label
	labelDefs         []int32 // the indices of the DefineLabel instructions
	shadowStubs       []shadowStub

	checkStubs []checkStub

	// At -O0 and -Os, all returns share the epilogue of the last return block.
	lastReturn     *layoutBlock
	sharedEpilogue x86.Label
}

const (
	noBlock = -1

	functionAlign  = 16
	loopAlignShift = 4
	maxLoopPadding = 10
)

func (e *emitter) emitFunction(allocation *regalloc.Result) {
	e.layOutFrame(allocation)
	if e.tracksVariables = e.needsVariableTracking(); e.tracksVariables {
		e.tracker.computeLiveIn(e.machineFunc, allocation) // before layOutBlocks redirects the edges
	}
	e.layOutBlocks(allocation)
	e.beginFunction(allocation)
	for i, id := range e.order {
		next := int32(noBlock)
		if i+1 < len(e.order) {
			next = e.order[i+1]
		}
		e.emitBlock(&e.layout[id], next)
	}
	if e.hasAccessChecks {
		e.emitShadowStubs()
	}
	e.finalizeLabels()
	if e.tracksVariables {
		e.code.InsertDebugValues()
	}
}

func (e *emitter) shouldAlignCode() bool { return !e.optimizeSize && !e.f.Cold }

// chooseFunctionAlignment applies -falign-functions, which an aligned attribute overrides.
func (e *emitter) chooseFunctionAlignment() int32 {
	switch f := e.f; {
	case f.Align == 0 && f.Options.Alignment != 0:
		return f.Options.Alignment
	case e.shouldAlignCode():
		return max(f.Align, functionAlign)
	default:
		return f.Align
	}
}

func (e *emitter) beginFunction(allocation *regalloc.Result) {
	e.encodingFlags, e.debugLoc, e.unwind, e.labelDefs, e.lastReturn = 0, 0, unwindState{}, e.labelDefs[:0], nil
	e.code.Insts = grow.Reserve(e.code.Insts, len(e.insts)+2*len(e.layout))
	e.isLabelReferenced = grow.Zeroed(e.isLabelReferenced, int(e.code.NewLabels(0)))
	if e.hasFeatures(cpu.AVX) {
		e.encodingFlags = x86.VEX
	}
	e.code.Align = e.chooseFunctionAlignment()
	if (!e.optimize || e.optimizeSize) && len(e.frame.savedRegs) > 0 {
		for _, id := range e.order {
			if n := &e.layout[id]; e.getTerminator(n) == opReturn {
				e.lastReturn = n
			}
		}
		e.sharedEpilogue = e.newLabel()
	}
	if e.opts.TracksLocations() {
		e.emitDebugLoc(ir.PrologueLoc)
		e.recordLocalLocations()
	}
	if e.tracksVariables {
		e.beginTracking()
	}
	if !e.f.NoCFCheck {
		e.emitEndBranch()
	}
	if e.f.Dispatch != nil {
		e.emitDispatch(e.f.Dispatch)
	}
}

// finalizeLabels deletes unreferenced labels, and defines the symbols of address-taken blocks that were removed.
func (e *emitter) finalizeLabels() {
	e.emitCheckStubs()
	for _, i := range e.labelDefs {
		if in := &e.code.Insts[i]; !e.isLabelReferenced[in.Mem.Ref] {
			in.Op = x86.Deleted
		}
	}
	if len(e.f.Labels) == 0 {
		return
	}
	defined := map[*ir.Global]bool{}
	for _, id := range e.order {
		defined[e.layout[id].symbol] = true
	}
	for _, symbol := range e.f.Labels {
		if !defined[symbol] {
			e.defineSymbol(symbol)
		}
	}
}

// appendInst appends an instruction, whose operands the caller fills in.
func (e *emitter) appendInst(op x86.Op, form x86.Form, size uint8) *x86.Inst {
	e.code.Insts = grow.Append(e.code.Insts, x86.Inst{})
	in := &e.code.Insts[len(e.code.Insts)-1]
	in.Op, in.Form, in.Size, in.Flags = op, form, size, e.encodingFlags
	return in
}

// emitRegReg emits "op dst, src".
func (e *emitter) emitRegReg(op x86.Op, size uint8, dst, src x86.Reg) {
	in := e.appendInst(op, x86.FormRR, size)
	in.R[0], in.R[1] = dst, src
}

func (e *emitter) newLabel() x86.Label {
	e.isLabelReferenced = append(e.isLabelReferenced, false)
	return e.code.NewLabel()
}

func (e *emitter) defineLabel(label x86.Label) {
	e.labelDefs = append(e.labelDefs, int32(len(e.code.Insts)))
	e.appendInst(x86.DefineLabel, x86.FormLabel, 0).Mem.Ref = int32(label)
}

func (e *emitter) defineSymbol(symbol *ir.Global) {
	e.appendInst(x86.DefineLabel, x86.FormSym, 0).Mem.Ref = int32(e.code.AddSym(symbol))
}

// referenceLabel marks label as referenced, so that finalizeLabels keeps it, and returns it.
func (e *emitter) referenceLabel(label x86.Label) x86.Label {
	e.isLabelReferenced[label] = true
	return label
}

func (e *emitter) emitJump(label x86.Label) {
	e.appendInst(x86.JMP, x86.FormLabel, 0).Mem.Ref = int32(e.referenceLabel(label))
}

func (e *emitter) emitCondJump(cond x86.Cond, label x86.Label) {
	in := e.appendInst(x86.JCC, x86.FormLabel, 0)
	in.Cond, in.Mem.Ref = cond, int32(e.referenceLabel(label))
}

func (e *emitter) emitDebugLoc(debugLoc ir.DebugLocID) {
	e.debugLoc = debugLoc
	e.appendInst(x86.DebugLoc, x86.FormNone, 0).Imm = int64(debugLoc)
}

// emitEndBranch marks the target of an indirect branch.
func (e *emitter) emitEndBranch() {
	if e.opts.BranchTracking {
		e.appendInst(x86.ENDBR64, x86.FormNone, 0)
	}
}

// emitBlock emits n. next is the index of the following block in the layout, or noBlock.
func (e *emitter) emitBlock(n *layoutBlock, next int32) {
	e.fixUpCFI(n.hasFrame)
	if n.isLoopHeader && e.shouldAlignCode() {
		e.appendInst(x86.Align, x86.FormNone, maxLoopPadding).Imm = loopAlignShift
	}
	e.defineLabel(n.label)
	e.trackBlock(n)
	if n.symbol != nil {
		e.defineSymbol(n.symbol)
	}
	if n.symbol != nil || n.isLandingPad {
		e.emitEndBranch()
	}
	if n.hasPrologue {
		e.emitPrologue()
	}
	e.emitBlockBody(n)
	if n.duplicatesSuccessor {
		n = &e.layout[n.succs[0]]
		e.trackBlock(n)
		e.emitBlockBody(n)
	}
	start := len(e.code.Insts)
	if e.emitTerminator(n, next); e.tracksVariables && n.start < n.end {
		e.trackInstruction(n.end-1, start)
	}
}

// emitBlockBody emits the instructions and moves of n, except its terminator.
func (e *emitter) emitBlockBody(n *layoutBlock) {
	moves := n.moves
	for i := n.start; i < n.end; i++ {
		if e.opts.TracksLocations() && e.debugLocs[i] != e.debugLoc && e.ra.Insts[i].Flags&regalloc.Omit == 0 {
			for range e.countWriteBackMoves(moves, i) {
				e.emitMoveBefore(&moves[0], i)
				moves = moves[1:]
			}
			e.emitDebugLoc(e.debugLocs[i])
		}
		for ; len(moves) > 0 && moves[0].Before == i; moves = moves[1:] {
			e.emitMoveBefore(&moves[0], i)
		}
		if i == n.end-1 {
			break
		}
		start := len(e.code.Insts)
		if e.ra.Insts[i].Flags&regalloc.Omit == 0 {
			e.emitInstruction(i)
		}
		if e.tracksVariables {
			e.trackInstruction(i, start)
		}
	}
	for i := range moves {
		e.emitMove(&moves[i], 0) // the flags are dead on an edge, as they are before instruction 0
	}
}

// countWriteBackMoves counts the leading moves before instruction i that belong to the previous source location,
// because they write a variable back to its assigned location.
func (e *emitter) countWriteBackMoves(moves []regalloc.Move, i int32) (count int) {
	variables := e.ra.Variables
	for k := 0; k < len(moves) && moves[k].Before == i; k++ {
		if v := int(moves[k].VReg) - 1; v >= 0 && v < min(len(variables), len(e.f.Vars)) && moves[k].To == variables[v].AssignedLocation {
			count = k + 1
		}
	}
	return count
}

// emitTerminator emits the terminator of n.
func (e *emitter) emitTerminator(n *layoutBlock, next int32) {
	emitJumpUnlessNext := func(id int32) {
		if id != next {
			e.emitJump(e.layout[id].label)
		}
	}
	last := n.end - 1
	switch e.getTerminator(n) {
	case opJump:
		if emitJumpUnlessNext(n.succs[0]); n.succs[0] == next && e.endsInDebugStop(n) {
			e.appendInst(x86.NOP, x86.FormNone, 0)
		}
	case opBranch:
		emitJumpUnlessNext(e.emitBranch(n, next))
	case opAsm:
		e.emitInlineAsm(last, n.succs)
		emitJumpUnlessNext(n.succs[0])
	case opInvoke:
		e.emitInvoke(n)
		emitJumpUnlessNext(n.succs[0])
	case opJumpTable:
		entries := e.code.Tables[e.insts[last].Imm]
		for i, k := range entries {
			entries[i] = e.referenceLabel(e.layout[n.succs[k]].label)
		}
		if in := e.emitCallOrJump(x86.JMP, last); e.opts.BranchTracking {
			in.Flags |= x86.NoTrack
		}
	case opIndirectJump:
		e.emitCallOrJump(x86.JMP, last)
	case opTailCall:
		e.emitVZeroUpper(last)
		e.emitEpilogue()
		e.emitCallOrJump(x86.JMP, last)
	case opReturn:
		e.emitReturn(n)
	case opUnreachable:
		// Keep a return address or a label within the function and its frame's unwind rules.
		if next == noBlock || !e.layout[next].hasFrame {
			e.appendInst(x86.UD2, x86.FormNone, 0)
		}
	}
}

// emitBranch emits the conditional jump to one successor of n, and returns the other.
func (e *emitter) emitBranch(n *layoutBlock, next int32) int32 {
	in, ifTrue, ifFalse := &e.insts[n.end-1], n.succs[0], n.succs[1]
	if ifTrue == ifFalse {
		return ifFalse
	}
	cond := in.Cond
	if in.Imm == branchOnParity {
		e.emitCondJump(x86.CondP, e.layout[ifTrue].label)
	}
	if ifTrue == next || ifFalse != next && e.layout[ifFalse].isMoreLikelySuccessor(&e.layout[ifTrue], n) {
		cond, ifTrue, ifFalse = cond.Invert(), ifFalse, ifTrue
	}
	e.emitCondJump(e.eliminateRedundantTest(n.end-1, cond), e.layout[ifTrue].label)
	return ifFalse
}

func (e *emitter) emitReturn(n *layoutBlock) {
	if e.f.Naked {
		e.appendInst(x86.UD2, x86.FormNone, 0)
		return
	}
	e.emitVZeroUpper(n.end - 1)
	if n == e.lastReturn {
		e.defineLabel(e.sharedEpilogue)
	} else if e.lastReturn != nil {
		e.emitJump(e.sharedEpilogue)
		return
	}
	if e.opts.TracksLocations() {
		e.emitDebugLoc(ir.EpilogueLoc)
	}
	e.emitEpilogue()
	e.appendInst(x86.RET, x86.FormNone, 0)
}

// emitCallOrJump emits machine instruction i with the opcode op, CALL or JMP.
func (e *emitter) emitCallOrJump(op x86.Op, i int32) *x86.Inst {
	in := e.appendInst(op, 0, 0)
	*in = e.insts[i]
	in.Op, in.Imm = op, 0
	e.rewriteOperands(in, i)
	return in
}

// emitVZeroUpper emits vzeroupper before the call or return i, to avoid the AVX-SSE transition penalty in other
// functions.
func (e *emitter) emitVZeroUpper(i int32) {
	if e.usesYMM && !e.opts.NoVZeroUpper && callFlags(e.insts[i].Imm)&passesWideVector == 0 {
		e.appendInst(x86.VZEROUPPER, x86.FormNone, 0)
	}
}
