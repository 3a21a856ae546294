package amd64

import (
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/internal/grow"
	"zcc/intrinsic"
)

// Instruction selection by greedy tree covering (maximal munch). markFoldableValues forms the expression trees.
// selectRoot and selectValue cover each tree top-down with machine instructions on virtual registers.
//
//	store q, (add x, (load p))    =>    v1 = copy x; add (p), v1; mov v1, (q)

// A selector selects the instructions of a machineFunc. The label of an IR block is its BlockID.
type selector struct {
	*machineFunc

	order       []ir.BlockID // the reachable blocks
	isReachable []bool       // by block
	values      []valueInfo
	containsOp  [ir.NumOps]bool
	nextSetVar  []int32 // by variable: the position of its next SetVar, during markFoldableValues

	block         ir.BlockID
	debugLoc      ir.DebugLocID
	debugLocStart int32       // the first instruction with the current debugLoc
	scopes        []instRange // the instructions of each scope
	predIndex     []int32     // by block: its index in the Preds of a successor that has phis
	labelToBlock  []int32     // by label: the machine block
	operandCount  x86.Reg     // of the instruction being built

	constantCache    [7]cachedConstant
	multiBlockTemps  []regalloc.Variable
	pendingFixedRegs []fixedRegOperand
	phiRegs          []vreg
	phiCopies        phiCopyHoister
	x87Slots         map[vreg]operand
	scratchSlot      operand // for x87 conversions; created on first use
	regSaveArea      operand // of a variadic function
	switchState      switchState
	increments       incrementInfo
	dom              ir.DomTree
	hasDominators    bool
	hoister          constantHoister
	machineOps       map[intrinsic.ID]machineOp
}

// An instRange is a half-open range of machine instructions. The zero value is empty.
type instRange struct{ start, end int32 }

func (s *instRange) extendToCover(t instRange) {
	if s.end == 0 {
		*s = t
	} else if t.end != 0 {
		s.start, s.end = min(s.start, t.start), max(s.end, t.end)
	}
}

func (s *selector) selectFunction() {
	f := s.f
	s.hasDominators = false
	if s.optimize && !s.optimizeSize {
		s.hoistConstants()
	}
	s.findReachableBlocks()
	s.countUses()
	s.hasInvoke, s.hasAccessChecks = s.containsOp[ir.Invoke], s.containsOp[ir.CheckAccess]
	if s.optimize && s.containsOp[ir.Phi] {
		s.findIncrements()
	}
	s.markFoldableValues()
	s.planFrame()
	s.computeAllocatableRegs()

	s.code.NewLabels(len(f.Blocks))
	s.ra.NewVReg(regalloc.Int, 8) // noReg
	for i := range f.Vars {
		s.newReg(f.Vars[i].Type)
	}
	s.scopes = grow.Zeroed(s.scopes, len(f.Scopes))
	s.debugLoc, s.debugLocStart, s.scratchSlot, s.multiBlockTemps = 0, 0, operand{}, s.multiBlockTemps[:0]
	clear(s.x87Slots)
	s.phiCopies.operands, s.phiCopies.phis = nil, nil
	if s.containsOp[ir.Phi] {
		s.preparePhiElimination()
	}
	for _, b := range s.order {
		s.selectBlock(b)
	}
	s.setDebugLoc(0)
	s.resolveSuccessorLabels()
	if !s.optimize {
		s.computeVariableRanges()
	}
	if s.needsVariableTracking() {
		s.recordValueRegs()
	}
}

func (s *selector) selectBlock(b ir.BlockID) {
	f := s.f
	s.block = b
	s.beginBlock(x86.Label(b))
	s.blocks[len(s.blocks)-1].symbol = f.Blocks[b].Label
	if b == ir.Entry {
		s.selectParameters()
	}
	for _, v := range f.Blocks[b].Insts {
		if s.values[v].mode != selectAtDef {
			continue
		}
		in := &f.Insts[v]
		if in.Loc != s.debugLoc {
			s.setDebugLoc(in.Loc)
		}
		if in.Flags&ir.Tail != 0 && s.canTailCall(in) {
			s.selectCall(v, opTailCall)
			s.endBlock()
			return
		}
		if s.selectRoot(v, in); (in.Op == ir.Call || in.Op == ir.Invoke) && s.needsVariableTracking() {
			s.recordCall(v)
		}
		if b == ir.Entry && in.Op == ir.SetVar && s.isParameter(in.Args[0]) {
			s.bodyStart = int32(len(s.insts))
		}
		s.values[v].flags |= isSelected
	}
}

func (s *selector) beginBlock(label x86.Label) {
	s.blocks = grow.Append(s.blocks, machineBlock{label: label})
	clear(s.constantCache[:])
}

// endBlock completes a machine block whose terminator has been emitted.
func (s *selector) endBlock(succs ...x86.Label) {
	for _, label := range succs {
		s.ra.AddSucc(int32(label))
	}
	s.ra.EndBlock(s.f.Blocks[s.block].Freq)
}

// endIRBlock completes a machine block that has the successors of the current IR block.
func (s *selector) endIRBlock() {
	for _, b := range s.f.Blocks[s.block].Succs {
		s.ra.AddSucc(int32(b))
	}
	s.endBlock()
}

func (s *selector) emitJump(to x86.Label) {
	s.emitNullary(opJump)
	s.endBlock(to)
}

// resolveSuccessorLabels replaces the labels of successors by the indices of their blocks.
func (s *selector) resolveSuccessorLabels() {
	s.labelToBlock = grow.Zeroed(s.labelToBlock, int(s.code.NewLabels(0)))
	for i := range s.blocks {
		s.labelToBlock[s.blocks[i].label] = int32(i)
	}
	for i, label := range s.ra.Succs {
		s.ra.Succs[i] = s.labelToBlock[label]
	}
}

// setDebugLoc assigns the current source location to the instructions emitted since the last call, and makes
// debugLoc current.
func (s *selector) setDebugLoc(debugLoc ir.DebugLocID) {
	end := int32(len(s.insts))
	if end > s.debugLocStart {
		s.scopes[s.f.DebugLocs[s.debugLoc].Scope].extendToCover(instRange{s.debugLocStart, end})
	}
	for s.opts.TracksLocations() && len(s.debugLocs) < len(s.insts) {
		s.debugLocs = grow.Append(s.debugLocs, s.debugLoc)
	}
	s.debugLoc, s.debugLocStart = debugLoc, end
}

// markMultiBlockTemp declares the temporary r, which is live across blocks from instruction start to the current
// one, as a variable. AllocateFast would otherwise spill it.
func (s *selector) markMultiBlockTemp(r vreg, start int) {
	s.multiBlockTemps = append(s.multiBlockTemps, regalloc.Variable{VReg: r, Start: int32(start), End: int32(len(s.insts))})
}

// computeVariableRanges computes the live range of each variable for AllocateFast. It covers all uses and
// definitions, and the variable's whole scope, so that a debugger can read it there.
func (s *selector) computeVariableRanges() {
	f := s.f
	for i := len(f.Scopes) - 1; i > 0; i-- {
		s.scopes[f.Scopes[i].Parent].extendToCover(s.scopes[i])
	}
	for i := range f.Vars {
		v := regalloc.Variable{VReg: getVarReg(ir.VarID(i))}
		if scope := s.scopes[f.Vars[i].Scope]; !f.Vars[i].Temporary {
			v.Start, v.End = scope.start, scope.end
		}
		s.ra.Variables = append(s.ra.Variables, v)
	}
	for i, in := range s.ra.Insts {
		for _, o := range s.ra.Operands[in.Start:in.End] {
			if s.isVar(o.VReg) {
				v := &s.ra.Variables[o.VReg-1]
				liveRange := instRange{v.Start, v.End}
				liveRange.extendToCover(instRange{int32(i), int32(i) + 1})
				v.Start, v.End = liveRange.start, liveRange.end
			}
		}
	}
	if s.opts.Debug == codegen.DebugFull {
		s.keepLocalsInMemory()
	}
	s.ra.Variables = append(s.ra.Variables, s.multiBlockTemps...)
}

// selectRoot selects v, the root of an expression tree, at its own position.
func (s *selector) selectRoot(v ir.Value, in *ir.Inst) {
	x := in.Args[0]
	switch in.Op {
	case ir.Param, ir.Phi:
		// Defined by opEntry or by the copies in the predecessors.
	case ir.SetVar:
		s.selectSetVar(getVarReg(ir.VarID(in.Imm)), x)
	case ir.Store:
		s.selectStore(in)
	case ir.Call:
		s.selectCall(v, opCall)
	case ir.Invoke:
		s.selectCall(v, opInvoke)
	case ir.BuiltinLongjmp:
		s.selectBuiltinLongjmp(in)
	case ir.Jump:
		to := s.f.Blocks[s.block].Succs[0]
		s.emitPhiCopies(to)
		if s.emitJump(x86.Label(to)); in.Flags&ir.DebugStop != 0 {
			s.getLastInst().Imm = isDebugStop
		}
	case ir.Branch:
		s.emitHoistedPhiCopies()
		succs := s.f.Blocks[s.block].Succs
		s.emitBranch(s.selectCondition(x), x86.Label(succs[0]), x86.Label(succs[1]))
	case ir.Return:
		s.selectReturn(in)
	case ir.Switch:
		s.emitHoistedPhiCopies()
		s.selectSwitch(in)
	case ir.IndirectJump:
		s.emitHoistedPhiCopies()
		s.emitUnary(opIndirectJump, 8, s.selectRegOrMem(x))
		s.endIRBlock()
	case ir.Unreachable:
		s.emitNullary(opUnreachable)
		s.endBlock()
	case ir.Asm, ir.AsmGoto:
		s.selectInlineAsm(v, in)
	case ir.Copy:
		s.emitMemcpy(s.selectAddress(x, 0), s.selectAddress(in.Args[1], 0), in.Imm)
	case ir.Zero:
		s.emitMemzero(s.selectAddress(x, 0), in.Imm)
	case ir.Prefetch:
		s.emitUnary(prefetchOps[in.Aux], 0, s.selectAddress(x, 0))
	case ir.CheckAccess:
		s.selectCheckAccess(in)
	case ir.Fence:
		s.emitNullary(x86.MFENCE)
	case ir.Barrier, ir.LifetimeStart, ir.LifetimeEnd:
	case ir.Trap:
		s.emitNullary(x86.UD2)
	case ir.Check:
		s.selectCheck(in)
	case ir.CheckPointer:
		s.selectPointerCheck(in)
	case ir.SetReg:
		s.emitPhysRegOp(getRegMoveOp(x86.Reg(in.Aux)), x86.Reg(in.Aux), s.getReg(x))
	case ir.StackRestore:
		s.emitPhysRegOp(x86.MOV, x86.RSP, s.getReg(x))
	case ir.VaStart:
		s.selectVaStart(s.selectAddress(x, 0))
	default:
		switch in.Type {
		case ir.F80:
			s.selectX87Value(in)
			s.emitUnary(x86.FSTP80, 0, s.getX87Slot(s.getReg(v)))
		case ir.Void:
			s.selectValue(noReg, v)
		default:
			s.selectValue(s.getReg(v), v)
		}
	}
}

// selectSetVar assigns v to dst, the register of a variable. Only a single instruction computes directly into dst,
// because the variable may be in memory and v may read it. Other values are copied, and the allocator elides the
// copy if it can.
func (s *selector) selectSetVar(dst vreg, v ir.Value) {
	in := s.getFoldableInst(v)
	inPlace := in.Op == ir.Const
	if integerOps[in.Op] != 0 || scalarOps[in.Op][0] != 0 {
		_, _, first, _ := s.orderOperands(dst, in)
		inPlace = first == rankDestination
	}
	if inPlace {
		s.selectValue(dst, v)
	} else {
		s.emitCopy(dst, s.getReg(v))
	}
	if state := &s.values[v]; state.mode == selectAtUse {
		state.reg, state.mode = dst, selectAtDef
	}
}

// selectValue selects the instruction v, with its result in dst.
func (s *selector) selectValue(dst vreg, v ir.Value) {
	in := &s.f.Insts[v]
	switch in.Op {
	case ir.Const, ir.WideConst, ir.Undef:
		s.materializeConstant(dst, in)
	case ir.GlobalAddr, ir.SlotAddr, ir.ThreadAddr:
		s.selectSymbolAddress(dst, in)
	case ir.GetVar:
		s.emitCopy(dst, getVarReg(ir.VarID(in.Imm)))
	case ir.Result, ir.Trunc:
		s.emitCopy(dst, s.getReg(v))
	case ir.Param:
		s.emitLEA(dst, 8, s.getStackParameter(in))
	case ir.Load:
		s.emitLoad(dst, in.Type, in.Access(), s.selectAccessAddress(in))
	case ir.Add:
		s.selectAdd(dst, in)
	case ir.Sub, ir.And, ir.Or, ir.Xor:
		s.selectSubOrBitwise(dst, in)
	case ir.Mul:
		s.selectMul(dst, in)
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem, ir.SMulHigh, ir.UMulHigh:
		s.selectDivOrMulHigh(dst, in)
	case ir.Shl, ir.Shr, ir.Sar, ir.Rotl, ir.Rotr:
		s.selectShift(dst, in)
	case ir.Neg, ir.Not, ir.Bswap:
		s.selectUnary(dst, in)
	case ir.Clz, ir.Ctz, ir.Popcount:
		s.selectBitCount(dst, in)
	case ir.Sext8, ir.Zext8, ir.Sext16, ir.Zext16, ir.Sext32, ir.Zext32:
		s.selectExtension(dst, in)
	case ir.Cmp, ir.FCmp, ir.Overflows:
		s.materializeCondition(dst, s.selectComparison(in))
	case ir.Select:
		s.selectCMov(dst, in)
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FMin, ir.FMax:
		s.selectSSEBinary(dst, getScalarOp(in.Op, in.Type), in)
	case ir.FNeg, ir.FAbs:
		s.selectSignBitOp(dst, in)
	case ir.Sqrt:
		s.emitDef(getScalarOp(in.Op, in.Type), 0, dst, s.selectRegOrMem(in.Args[0]))
	case ir.IntToFloat, ir.FloatToInt, ir.FloatConv:
		s.selectConversion(dst, in)
	case ir.Bitcast:
		s.selectBitcast(dst, in)
	case ir.AtomicSwap, ir.AtomicAdd, ir.AtomicCAS:
		s.selectAtomicRMW(dst, in)
	case ir.AtomicCASPair:
		s.selectAtomicCASPair(dst, in)
	case ir.BuiltinSetjmp:
		s.selectBuiltinSetjmp(dst, in)
	case ir.ThreadPointer:
		s.emitDef(x86.MOV, 8, dst, newTCBOperand(0))
	case ir.Intrinsic, ir.IntrinsicEffect:
		s.selectIntrinsic(dst, in)
	case ir.Alloca:
		s.selectAlloca(dst, in)
	case ir.StackSave:
		s.emitCopyFromPhysReg(dst, x86.RSP)
	case ir.FrameAddr:
		s.emitCopyFromPhysReg(dst, x86.RBP)
	case ir.GetReg:
		s.emitCopyFromPhysReg(dst, x86.Reg(in.Aux))
	case ir.ReturnAddr:
		s.emitDef(x86.MOV, 8, dst, newMemOperand(x86.BaseMem(incomingArgsBase, -8)))
	case ir.IsConstant:
		s.emitMoveImm(dst, 0)
	case ir.ObjectSize:
		s.emitMoveImm(dst, int64(in.Aux>>1)-1) // the unknown size: -1 for types 0 and 1, and 0 for types 2 and 3
	default:
		panic("amd64: cannot select " + in.Op.String())
	}
}
