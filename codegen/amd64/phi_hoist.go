package amd64

import (
	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// Phi copy hoisting, a part of phi elimination.
//
// The join after an interpreter's switch has a predecessor per case and a phi per variable, and most
// cases leave most variables unchanged. One copy per phi operand would make the machine function
// quadratic. So the copy of each phi's majority operand is emitted once, at the end of the join's
// immediate dominator, and only the predecessors with another operand overwrite it:
//
//	head:  switch ...                       head:  q = x; switch ...
//	case1: jump join                        case1: jump join
//	case2: jump join                   =>   case2: jump join
//	case3: y = x + 1; jump join             case3: y = x + 1; q = y; jump join
//	join:  q = phi(x, x, y)                 join:
//
// This is valid if every cycle through the join also passes through that dominator.

// Smaller joins keep one copy per operand, which gives the shortest live ranges.
const (
	minHoistPredCount    = 16
	minHoistOperandCount = 1024
)

// A phiCopyHoister records the phi copies that are emitted in a dominator.
type phiCopyHoister struct {
	operands      map[ir.Value]ir.Value     // by phi: the operand whose copy is hoisted
	phis          map[ir.BlockID][]ir.Value // by dominator: the phis that it assigns
	visitedByJoin []ir.BlockID              // by block: the last join whose search reached it
}

// planHoistedPhiCopies selects the phis of join whose majority operand is copied in its immediate dominator.
func (s *selector) planHoistedPhiCopies(join ir.BlockID) {
	f, hoister := s.f, &s.phiCopies
	predCount := len(f.Blocks[join].Preds)
	// A second return from setjmp is an edge that the control-flow graph lacks.
	if predCount < minHoistPredCount || !s.optimize || f.CallsSetjmp {
		return
	}
	phis := f.Phis(join)
	operandCount := predCount * len(phis)
	if operandCount < minHoistOperandCount || s.getDomTree().RPONumber[join] == 0 {
		return
	}
	if hoister.operands == nil {
		hoister.operands, hoister.phis = map[ir.Value]ir.Value{}, map[ir.BlockID][]ir.Value{}
		hoister.visitedByJoin = grow.Zeroed(hoister.visitedByJoin, len(f.Blocks))
	}
	dominator := s.dom.Idom[join]
	if op := f.Terminator(dominator).Op; op != ir.Switch && op != ir.Branch && op != ir.IndirectJump ||
		s.mayHaveCycleBypassing(join, dominator, operandCount) {
		return
	}
	for _, phi := range phis {
		operand, ok := findMajorityValue(f.Args(&f.Insts[phi]))
		if !ok || s.values[phi].mode != selectAtDef {
			continue
		}
		if in := &f.Insts[operand]; in.Op.Is(ir.Constant) || s.dom.Dominates(in.Block, dominator) {
			hoister.operands[phi] = operand
			hoister.phis[dominator] = append(hoister.phis[dominator], phi)
		}
	}
}

// mayHaveCycleBypassing reports whether join may reach itself without passing through dominator. To keep the
// time linear, it returns true once the search has visited maxBlockCount blocks.
func (s *selector) mayHaveCycleBypassing(join, dominator ir.BlockID, maxBlockCount int) bool {
	visited := s.phiCopies.visitedByJoin
	visited[dominator] = join
	worklist := []ir.BlockID{join}
	for i := 0; i < len(worklist); i++ {
		for _, pred := range s.f.Blocks[worklist[i]].Preds {
			if pred == join || len(worklist) > maxBlockCount {
				return true
			}
			if visited[pred] != join {
				visited[pred], worklist = join, append(worklist, pred)
			}
		}
	}
	return false
}

// findMajorityValue returns the value that accounts for more than half of values (Boyer-Moore majority vote).
func findMajorityValue(values []ir.Value) (majority ir.Value, ok bool) {
	votes := 0
	for _, v := range values {
		switch {
		case votes == 0:
			majority, votes = v, 1
		case v == majority:
			votes++
		default:
			votes--
		}
	}
	count := 0
	for _, v := range values {
		if v == majority {
			count++
		}
	}
	return majority, 2*count > len(values)
}

// emitHoistedPhiCopies emits the copies that were hoisted to the current block, before its terminator.
func (s *selector) emitHoistedPhiCopies() {
	for _, phi := range s.phiCopies.phis[s.block] {
		if operand := s.phiCopies.operands[phi]; s.f.Insts[operand].Op.Is(ir.Constant) {
			s.setPhiToConstant(phi, operand)
		} else {
			s.emitCopy(s.getReg(phi), s.getPhiSourceReg(phi, operand))
		}
	}
}

// needsPhiCopy reports whether a predecessor that passes operand to phi must emit a copy.
func (s *selector) needsPhiCopy(phi, operand ir.Value) bool {
	return s.values[phi].mode == selectAtDef && operand != phi && (s.phiCopies.operands == nil || s.phiCopies.operands[phi] != operand)
}
