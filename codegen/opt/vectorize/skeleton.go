package vectorize

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
)

// A skeleton builds the control flow of a vectorized loop, by loop versioning with epilogue vectorization.
// Each factor gets a stage, which runs while that many iterations remain:
//
//	preheader -> checks -> stage 16 -> stage 4 -> done? -> exit
//	                |                               |       ^
//	                +-------------------------------+-> scalar loop
//
// The state that passes between them is in variables, which are promoted to SSA values afterwards.
type skeleton struct {
	*widener
	scalarEntry ir.BlockID
	// tripCount is the number of iterations, and vectorCount how many of them the stages may run.
	tripCount, vectorCount ir.Value
	indexVar               ir.VarID              // the iterations that have run
	phiVars                map[ir.Value]ir.VarID // by phi of a reduction or a recurrence
}

// buildSkeleton vectorizes the widener's loop, and records in exitValues the replacements of its live-outs.
func buildSkeleton(w *widener, factors []int, exitValues []ir.Value) {
	s, b, scev := &skeleton{widener: w, phiVars: map[ir.Value]ir.VarID{}}, w.body, &w.body.scev
	s.CurrentLoc, s.scalarEntry = s.Terminator(scev.Latch).Loc, s.NewBlock()
	first := s.NewBlock()
	s.Blocks[scev.Preheader].Succs[0], s.Blocks[scev.Header].Preds[scev.EntryIndex] = first, s.scalarEntry
	s.startBlock(first)
	backedgeCount := scev.EmitBackedgeCount()
	s.tripCount = s.EmitOp(ir.Add, ir.I64, backedgeCount, s.Const(ir.I64, 1))
	if b.tripCount > 0 {
		s.tripCount = s.Const(ir.I64, b.tripCount)
	}
	s.vectorCount = s.EmitOp(ir.Sub, ir.I64, s.tripCount, s.Const(ir.I64, constfold.FromBool(b.needsScalarIteration)))
	s.initializeState()
	s.emitBailout(s.EmitCompare(ir.Lt, s.vectorCount, s.Const(ir.I64, int64(slices.Min(factors)))))
	s.hoistInvariants()
	s.emitRuntimeChecks(factors[0], backedgeCount)
	for i, factor := range factors {
		s.buildStage(factor, i > 0 && factors[i-1] == 2*factor || b.tripCount > 0 && b.tripCount < 2*int64(factor))
	}
	if b.needsScalarIteration {
		s.endWithJump(s.scalarEntry)
	} else {
		s.buildExit(backedgeCount, exitValues)
	}
	s.buildScalarEntry()
	s.Terminator(scev.Latch).Imm |= int64(ir.NoVectorize | ir.IsScalarRemainder)
}

func (s *skeleton) startBlock(b ir.BlockID) {
	s.Order = append(s.Order, b)
	s.BeginList(b)
	clear(s.emittedInsts)
}

func (s *skeleton) endWithJump(to ir.BlockID) {
	s.EmitOp(ir.Jump, ir.Void)
	s.CommitList()
	s.Blocks[s.ListBlock].Succs = s.NewEdges(to)
}

func (s *skeleton) endWithBranch(branch ir.Inst, taken, notTaken ir.BlockID) {
	branch.Op = ir.Branch
	s.Emit(branch)
	s.CommitList()
	s.Blocks[s.ListBlock].Succs = s.NewEdges(taken, notTaken)
}

// emitBailout branches to the scalar loop if condition holds, and otherwise to a new block.
func (s *skeleton) emitBailout(condition ir.Value) {
	next := s.NewBlock()
	s.endWithBranch(ir.Inst{Aux: uint8(ir.Unlikely), Args: [3]ir.Value{condition}}, s.scalarEntry, next)
	s.startBlock(next)
}

func (s *skeleton) initializeState() {
	s.indexVar = s.NewVar(ir.Var{Type: ir.I64})
	s.emitSetVar(s.indexVar, s.Const(ir.I64, 0))
	for _, phi := range s.Phis(s.body.scev.Header) {
		if s.body.getNode(phi).role != roleInduction {
			s.phiVars[phi] = s.NewVar(ir.Var{Type: s.TypeOf(phi)})
			s.emitSetVar(s.phiVars[phi], s.body.scev.GetInitialValue(phi))
		}
	}
}

// hoistInvariants emits the base of each group, and the invariants that the loop itself computes.
func (s *skeleton) hoistInvariants() {
	b := s.body
	for i := range b.memory.groups {
		g := &b.memory.groups[i]
		g.base = b.scev.EmitValueAt(g.address, ir.None)
	}
	for i := range b.nodes {
		if n := &b.nodes[i]; n.role == roleInvariant && n.demandedBits > 0 {
			n.hoistedValue = b.scev.EmitValueAt(n.value, ir.None)
		}
	}
}

// buildStage builds the vector loop for one factor. If runsOnce is set, it needs no back edge.
func (s *skeleton) buildStage(factor int, runsOnce bool) {
	setup, loop, finish, next := s.NewBlock(), s.NewBlock(), s.NewBlock(), s.NewBlock()
	start, step := s.emitGetVar(s.indexVar), s.Const(ir.I64, int64(factor))
	remaining := s.EmitOp(ir.Sub, ir.I64, s.vectorCount, start)
	count := step
	if !runsOnce {
		count = s.EmitOp(ir.And, ir.I64, remaining, s.Const(ir.I64, -int64(factor)))
	}
	limit := s.EmitOp(ir.Add, ir.I64, start, count)
	s.endWithBranch(ir.Inst{Args: [3]ir.Value{s.EmitCompare(ir.Ge, remaining, step)}}, setup, next)

	s.startBlock(loop)
	index := s.emitGetVar(s.indexVar)
	s.widenBody(factor, index)
	if runsOnce {
		s.endWithJump(finish)
	} else {
		following := s.Emit(ir.Inst{Op: ir.Add, Type: ir.I64, Flags: ir.NoSignedWrap, Args: [3]ir.Value{index, step}})
		s.emitSetVar(s.indexVar, following)
		s.endWithBranch(ir.Inst{Args: [3]ir.Value{s.EmitCompare(ir.Ne, following, limit)}, Imm: int64(ir.NoVectorize)}, loop, finish)
	}

	s.startBlock(setup) // only now are the carried vectors known
	s.initializeCarriedVectors()
	s.endWithJump(loop)

	s.startBlock(finish)
	s.emitSetVar(s.indexVar, limit)
	s.finalizeCarriedVectors()
	s.endWithJump(next)
	s.startBlock(next)
}

func (s *skeleton) findReduction(phi ir.Value) *reduction {
	return s.body.findReductionByResult(s.body.scev.GetLatchValue(phi))
}

func (s *skeleton) initializeCarriedVectors() {
	for _, c := range s.carriedVectors {
		if s.body.getNode(c.phi).role == roleReduction {
			identity := getIdentity(getAccumulatorOp(s.findReduction(c.phi), &c), c.laneSize)
			s.emitSetVar(c.variable, s.buildSplatConst(c.vectorShape, identity).parts[0])
		} else {
			s.emitSetVar(c.variable, s.buildSplat(c.vectorShape, s.emitGetVar(s.phiVars[c.phi])).parts[0])
		}
	}
}

func (s *skeleton) finalizeCarriedVectors() {
	for i := range s.body.reductions {
		r := &s.body.reductions[i]
		s.emitSetVar(s.phiVars[r.phi], s.emitFinalValue(r, s.emitGetVar(s.phiVars[r.phi])))
	}
	for _, c := range s.carriedVectors {
		if s.body.getNode(c.phi).role == roleRecurrence {
			last := s.buildExtract(vector{[]ir.Value{s.emitGetVar(c.variable)}, c.vectorShape}, c.laneCount-1)
			isSigned := s.body.getRange(c.phi).Min < 0
			s.emitSetVar(s.phiVars[c.phi], s.emitLaneExtension(s.TypeOf(c.phi), last, c.laneSize, isSigned))
		}
	}
}

// buildExit leaves the loop if the stages have run all of its iterations.
func (s *skeleton) buildExit(backedgeCount ir.Value, exitValues []ir.Value) {
	scev, bypass := &s.body.scev, s.NewBlock()
	isDone := s.EmitCompare(ir.Eq, s.emitGetVar(s.indexVar), s.tripCount)
	s.endWithBranch(ir.Inst{Args: [3]ir.Value{isDone}}, bypass, s.scalarEntry)
	join := s.SplitEdge(scev.Exit, slices.Index(s.Blocks[scev.Exit].Preds, scev.Latch), slices.Index(s.Blocks[scev.Latch].Succs, scev.Exit))
	s.startBlock(bypass)
	for _, v := range s.body.liveOuts {
		variable := s.NewVar(ir.Var{Type: s.TypeOf(v)})
		if r := s.body.findReductionByResult(v); r != nil {
			s.emitSetVar(variable, s.emitGetVar(s.phiVars[r.phi]))
		} else {
			s.emitSetVar(variable, scev.EmitValueAt(v, backedgeCount))
		}
		s.InsertBeforeTerminator(scev.Latch, s.NewInst(ir.Inst{Op: ir.SetVar, Args: [3]ir.Value{v}, Imm: int64(variable), Loc: s.CurrentLoc}))
		exitValues[v] = s.NewInst(ir.Inst{Op: ir.GetVar, Type: s.TypeOf(v), Imm: int64(variable), Loc: s.CurrentLoc})
		s.InsertBeforeTerminator(join, exitValues[v])
	}
	s.endWithJump(join)
}

// buildScalarEntry resumes the scalar loop after the iterations that the stages have run.
func (s *skeleton) buildScalarEntry() {
	scev := &s.body.scev
	s.startBlock(s.scalarEntry)
	index := s.emitGetVar(s.indexVar)
	for _, phi := range s.Phis(scev.Header) {
		var value ir.Value
		if variable, ok := s.phiVars[phi]; ok {
			value = s.emitGetVar(variable)
		} else {
			value = scev.EmitValueAt(phi, index)
		}
		s.Operands(phi)[scev.EntryIndex] = value
	}
	s.endWithJump(scev.Header)
}
