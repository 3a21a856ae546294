package transform

import (
	"math"
	"slices"

	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// An SSAUpdater implements SSA construction: it gives each use of a variable its reaching definition,
// and inserts the phis that this needs. A client lists the definitions and uses, and calls rewriteUses.
//
//	b1: setvar 1 #0; jump -> b3          b1: jump -> b3
//	b2: setvar 2 #0; jump -> b3    =>    b2: jump -> b3
//	b3: v1 = getvar.i32 #0               b3: v1 = phi.i32 b1:1 b2:2
//
// A variable can need a phi only in the iterated dominance frontier of its definitions (Cytron et al.).
// A use searches up the dominator tree for the nearest block that is in that frontier or has a
// definition, and a phi is created only when a use reaches it. The result is pruned SSA without a
// liveness analysis, and the cost of a variable is close to the number of its occurrences.
//
// In a deep loop nest or a long sequence of gotos, frontiers are as large as the function. Then a use
// creates a phi at every join that it reaches, and CFG simplification removes the trivial ones.
type SSAUpdater struct {
	*Context
	dom *ir.DomTree

	variables []ssaVariable
	defs      []ssaDef // linked lists, in which 0 is the end
	uses      []ssaUse
	debugUses [][]debugUse // by variable; nil without debug information
	// operandBudget is the number of phi operands that may still be created. Once it is exhausted, variables
	// that might need phis are demoted to memory.
	operandBudget int

	frontierHeads []int32 // by block: a list in frontiers
	frontiers     []frontierLink

	// The remaining fields describe the current variable.
	defBlocks, phiBlocks, cachedBlocks BlockSet
	phiAtEveryJoin                     bool         // phiBlocks is incomplete
	liveOut, liveIn                    []ir.Value   // by block, if it is in defBlocks or in cachedBlocks
	defOrPhiBlocks                     []ir.BlockID // the union of defBlocks and phiBlocks
	searchPath                         []ir.BlockID
	incompletePhis                     []ir.Value
}

// An ssaVariable has the heads of its lists of definitions and uses.
type ssaVariable struct {
	typ        ir.Type
	defs, uses int32
}

// An ssaDef is the value that a variable has at the end of a block.
type ssaDef struct {
	block ir.BlockID
	value ir.Value
	next  int32
}

// An ssaUse needs the variable's value, as an operand of user or to replace user. An operand of a phi is
// read at the end of a predecessor, and any other use at the start of its own block.
type ssaUse struct {
	user    ir.Value
	operand int32 // or wholeInst
	next    int32
}

const wholeInst = -1

// maxLinksPerBlock is well above the mean size of a dominance frontier in hand-written code.
const maxLinksPerBlock = 32

type frontierLink struct {
	block ir.BlockID
	next  int32
}

func (s *SSAUpdater) reset() {
	s.variables, s.defs, s.uses = s.variables[:0], append(s.defs[:0], ssaDef{}), append(s.uses[:0], ssaUse{})
	s.operandBudget, s.debugUses = math.MaxInt, nil
}

func (s *SSAUpdater) newVariable(t ir.Type) int32 {
	s.variables = append(s.variables, ssaVariable{typ: t})
	return int32(len(s.variables) - 1)
}

// addDef sets a variable in block b. The definitions in one block must be added together, in order.
func (s *SSAUpdater) addDef(variable int32, b ir.BlockID, value ir.Value) {
	x := &s.variables[variable]
	if x.defs != 0 && s.defs[x.defs].block == b {
		s.defs[x.defs].value = value
		return
	}
	s.defs = grow.Append(s.defs, ssaDef{b, value, x.defs})
	x.defs = int32(len(s.defs) - 1)
}

func (s *SSAUpdater) addUse(variable int32, user ir.Value, operand int32) {
	x := &s.variables[variable]
	s.uses = append(s.uses, ssaUse{user, operand, x.uses})
	x.uses = int32(len(s.uses) - 1)
}

// maxPhiOperands is the base of operandBudget. Thousands of variables that are assigned in thousands of
// cases of one loop would otherwise take gigabytes.
const maxPhiOperands = 1 << 16

// PromoteVars replaces the function's Vars by SSA values.
func (s *SSAUpdater) PromoteVars() {
	s.collectVars()
	s.operandBudget = maxPhiOperands + 2*len(s.Insts)
	s.rewriteUses()
	s.Vars = s.Vars[:0]
	s.CFG.Simplify()
}

// DemoteVars replaces the function's Vars by stack slots, wherever they are live between blocks.
func (s *SSAUpdater) DemoteVars() {
	s.collectVars()
	for _, x := range s.variables {
		if x.uses != 0 {
			s.demoteToMemory(x)
		}
	}
	s.Vars = s.Vars[:0]
	s.CFG.Simplify()
}

// collectVars lists the definitions and uses of the Vars, and resolves those within a block.
func (s *SSAUpdater) collectVars() {
	s.reset()
	binder := s.newLocalBinder()
	for _, x := range s.Vars {
		s.newVariable(x.Type)
	}
	for _, b := range s.Order {
		for _, v := range s.Blocks[b].Insts {
			if binder != nil {
				binder.visitInst(b, v)
			}
			switch in := &s.Insts[v]; in.Op {
			case ir.SetVar:
				s.addDef(int32(in.Imm), b, in.Args[0])
				s.Remove(v)
			case ir.GetVar:
				if last := s.variables[in.Imm].defs; last != 0 && s.defs[last].block == b {
					s.Replace(v, s.defs[last].value)
				} else {
					s.addUse(int32(in.Imm), v, wholeInst)
				}
			}
		}
	}
}

// rewriteUses resolves the uses that have been added. Every block must be reachable.
func (s *SSAUpdater) rewriteUses() {
	if len(s.uses) == 1 && s.debugUses == nil {
		return
	}
	s.dom = s.Analyses.Dominators()
	hasFrontiers := s.computeFrontiers()
	s.liveOut, s.liveIn = grow.EnsureIndex(s.liveOut, len(s.Blocks)), grow.EnsureIndex(s.liveIn, len(s.Blocks))
	for variable, x := range s.variables {
		debugUses := s.getDebugUses(variable)
		if x.uses == 0 && len(debugUses) == 0 {
			continue
		}
		s.markDefinitions(x)
		region := s.findRegionRoot(x)
		s.phiAtEveryJoin = !hasFrontiers || !s.markPhiBlocks(region)
		if s.operandBudget < 0 && (s.phiAtEveryJoin || len(s.defOrPhiBlocks) > 1) {
			if x.uses != 0 {
				s.demoteToMemory(x)
			}
			continue
		}
		for i := x.uses; i != 0; i = s.uses[i].next {
			use := s.uses[i]
			var value ir.Value
			if b, atEnd := s.locateUse(use); atEnd {
				value = s.findLiveOut(x.typ, b)
			} else {
				value = s.findLiveIn(x.typ, b)
			}
			if use.operand == wholeInst {
				s.Replace(use.user, value)
			} else {
				s.Operands(use.user)[use.operand] = value
			}
		}
		for len(s.incompletePhis) > 0 {
			phi := s.incompletePhis[len(s.incompletePhis)-1]
			s.incompletePhis = s.incompletePhis[:len(s.incompletePhis)-1]
			for i, p := range s.Blocks[s.Insts[phi].Block].Preds {
				value := s.findLiveOut(x.typ, p)
				s.Operands(phi)[i] = value
			}
		}
		s.resolveDebugUses(debugUses, region)
	}
}

// demoteToMemory gives a slot to x, all of whose uses are whole instructions. The accesses are
// volatile, so that no pass promotes the slot again.
func (s *SSAUpdater) demoteToMemory(x ssaVariable) {
	size := x.typ.Size()
	slot := s.NewSlot(ir.Slot{Size: int64(size), Align: int32(size)})
	address := s.SlotAddress(slot)
	for i := x.defs; i != 0; i = s.defs[i].next {
		def := s.defs[i]
		store := ir.Inst{Op: ir.Store, Flags: ir.Volatile, Args: [3]ir.Value{address, def.value}, Loc: s.Terminator(def.block).Loc}
		s.InsertBeforeTerminator(def.block, s.NewInst(store))
	}
	for i := x.uses; i != 0; i = s.uses[i].next {
		in := &s.Insts[s.uses[i].user]
		*in = ir.Inst{Op: ir.Load, Type: x.typ, Flags: ir.Volatile, Args: [3]ir.Value{address}, Block: in.Block, Loc: in.Loc}
	}
}

// locateUse returns the block at whose start or end a use reads its variable.
func (s *SSAUpdater) locateUse(use ssaUse) (b ir.BlockID, atEnd bool) {
	in := &s.Insts[use.user]
	if in.Op == ir.Phi && use.operand != wholeInst {
		return s.Blocks[in.Block].Preds[use.operand], true
	}
	return in.Block, false
}

// computeFrontiers computes the dominance frontiers, and reports false if they are too large.
func (s *SSAUpdater) computeFrontiers() bool {
	idom := s.dom.Idom
	s.frontierHeads, s.frontiers = grow.Zeroed(s.frontierHeads, len(s.Blocks)), append(s.frontiers[:0], frontierLink{})
	for _, b := range s.Order {
		for _, p := range s.Blocks[b].Preds {
			for ; p != idom[b] && s.frontiers[s.frontierHeads[p]].block != b; p = idom[p] {
				s.frontiers = append(s.frontiers, frontierLink{b, s.frontierHeads[p]})
				s.frontierHeads[p] = int32(len(s.frontiers) - 1)
			}
		}
		if len(s.frontiers) > maxLinksPerBlock*len(s.Order) {
			return false
		}
	}
	return true
}

// markDefinitions finds the blocks that define a variable.
func (s *SSAUpdater) markDefinitions(x ssaVariable) {
	s.defBlocks.Reset(len(s.Blocks))
	s.phiBlocks.Reset(len(s.Blocks))
	s.cachedBlocks.Reset(len(s.Blocks))
	s.defOrPhiBlocks = s.defOrPhiBlocks[:0]
	for i := x.defs; i != 0; i = s.defs[i].next {
		if def := s.defs[i]; s.dom.RPONumber[def.block] != 0 {
			s.defBlocks.Add(def.block)
			s.liveOut[def.block] = def.value
			s.defOrPhiBlocks = append(s.defOrPhiBlocks, def.block)
		}
	}
}

// findRegionRoot returns the block of the first definition of x if that dominates every use, so that
// phis are needed only below it. Otherwise it returns Entry.
func (s *SSAUpdater) findRegionRoot(x ssaVariable) ir.BlockID {
	if len(s.defOrPhiBlocks) == 0 {
		return ir.Entry
	}
	first := slices.MinFunc(s.defOrPhiBlocks, func(a, b ir.BlockID) int { return int(s.dom.RPONumber[a] - s.dom.RPONumber[b]) })
	for i := x.uses; i != 0; i = s.uses[i].next {
		if b, atEnd := s.locateUse(s.uses[i]); !s.dom.Dominates(first, b) || b == first && !atEnd {
			return ir.Entry
		}
	}
	return first
}

// markPhiBlocks computes the iterated dominance frontier of the definitions, below region. It reports
// false if that exceeds its budget.
func (s *SSAUpdater) markPhiBlocks(region ir.BlockID) bool {
	budget := 256 + maxLinksPerBlock*len(s.defOrPhiBlocks)
	for n := 0; n < len(s.defOrPhiBlocks); n++ {
		for i := s.frontierHeads[s.defOrPhiBlocks[n]]; i != 0; i = s.frontiers[i].next {
			if budget--; budget < 0 {
				return false
			}
			if b := s.frontiers[i].block; !s.phiBlocks.Has(b) && b != region && s.dom.Dominates(region, b) {
				s.phiBlocks.Add(b)
				if !s.defBlocks.Has(b) {
					s.defOrPhiBlocks = append(s.defOrPhiBlocks, b)
				}
			}
		}
	}
	return true
}

func (s *SSAUpdater) findLiveOut(t ir.Type, b ir.BlockID) ir.Value {
	if s.defBlocks.Has(b) {
		return s.liveOut[b]
	}
	return s.findLiveIn(t, b)
}

func (s *SSAUpdater) findLiveIn(t ir.Type, b ir.BlockID) ir.Value {
	path, value := s.searchPath[:0], ir.None
	for value == ir.None {
		path = append(path, b)
		switch {
		case s.cachedBlocks.Has(b):
			value = s.liveIn[b]
		case s.phiBlocks.Has(b) || s.phiAtEveryJoin && len(s.Blocks[b].Preds) > 1:
			value = s.NewPhi(b, t)
			s.incompletePhis, s.operandBudget = append(s.incompletePhis, value), s.operandBudget-len(s.Blocks[b].Preds)
		default:
			if b = s.findNextDominator(b); b == ir.NoBlock {
				value = s.Undef(t)
			} else if s.defBlocks.Has(b) {
				value = s.liveOut[b]
			}
		}
	}
	for _, b := range path {
		s.cachedBlocks.Add(b)
		s.liveIn[b] = value
	}
	s.searchPath = path
	return value
}

// findNextDominator returns a strict dominator of b with none of defOrPhiBlocks between the two, or NoBlock.
func (s *SSAUpdater) findNextDominator(b ir.BlockID) ir.BlockID {
	const maxScannedBlocks = 12 // scanning these is faster than walking up a deep dominator tree
	if len(s.defOrPhiBlocks) > maxScannedBlocks || s.phiAtEveryJoin {
		return s.dom.Idom[b]
	}
	best, rank := ir.NoBlock, int32(0)
	for _, d := range s.defOrPhiBlocks {
		if s.dom.RPONumber[d] > rank && d != b && s.dom.Dominates(d, b) {
			best, rank = d, s.dom.RPONumber[d]
		}
	}
	return best
}
