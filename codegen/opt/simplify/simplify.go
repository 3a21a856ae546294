// Package simplify is the main scalar optimization. One preorder walk of the dominator tree combines
// constant folding, instruction combining, global value numbering (GVN), value range propagation,
// conditional constant propagation, redundant load elimination and jump threading. Each uses the results of the others,
// so one run nearly reaches a fixed point.
//
//	v2 = and.i32 v1 7                 v2 = and.i32 v1 7
//	v3 = cmp.i32 lt v2 8         =>   v4 = shl.i32 v2 1
//	branch v3 -> b1 b2                return v4
//	b1: v4 = mul.i32 v2 2; return v4
package simplify

import (
	"sort"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/transform"
	"zcc/codegen/opt/valuerange"
	"zcc/internal/grow"
)

// A simplifier is the pass. It visits a block after all its predecessors except those of back edges.
type simplifier struct {
	*transform.Context
	dom          *ir.DomTree
	ranges       valuerange.Tracker
	valueTable   valueTable
	reachability reachability

	loadElim       loadEliminator
	threader       jumpThreader
	callResults    []ir.Value // by const call in the table: its Result
	rewriteDepth   int        // of rules that build instructions to which rules apply
	hasFoldedEdges bool
}

// New returns the pass, which runs load elimination and jump threading as sub-passes.
func New(c *transform.Context, loadElim, jumpThreading *transform.PassState) transform.Pass {
	s := &simplifier{Context: c}
	s.ranges, s.valueTable.f, s.reachability.f = valuerange.NewTracker(&c.Editor, s.isNonNull), &c.Func, &c.Func
	s.loadElim = loadEliminator{Context: c, PassState: loadElim, builder: s, reachability: &s.reachability}
	s.threader = jumpThreader{Context: c, PassState: jumpThreading, builder: s, ranges: &s.ranges, reachability: &s.reachability}
	return s
}

// Run reports whether it changed the CFG, so that another run may simplify further.
func (s *simplifier) Run() bool {
	instCount := 0
	for _, b := range s.Order {
		instCount += len(s.Blocks[b].Insts)
	}
	s.dom, s.hasFoldedEdges = s.Analyses.Dominators(), false
	s.ranges.Reset()
	s.reachability.reset(s.dom)
	s.valueTable.reset(instCount)
	s.loadElim.reset(instCount)
	s.threader.reset()
	for _, b := range s.dom.Preorder {
		s.simplifyBlock(b)
	}
	s.ranges.Rollback(0)
	if s.threader.threadPaths() {
		return true
	}
	if s.hasFoldedEdges {
		s.CFG.RemoveUnreachableBlocks()
	}
	return s.CFG.Simplify()
}

// isNonNull reports whether the address of a global is known not to be null.
func (s *simplifier) isNonNull(ref ir.Ref) bool {
	return s.Analyses.Unit != nil && !ref.Weak && ref.Global.Linkage != ir.Weak && ref.Global.Target == nil &&
		s.Options.Has(codegen.DeleteNullPointerChecks)
}

func (s *simplifier) simplifyBlock(b ir.BlockID) {
	if b != ir.Entry {
		entryCount, backEdgeCount, from := s.reachability.countLivePreds(b)
		if entryCount == 0 || s.reachability.states[s.dom.Idom[b]] == unreachable {
			s.reachability.states[b] = unreachable
			return
		}
		s.ranges.EnterBlock(b, s.dom)
		// In a loop header, a phi no longer has the value for which the condition was tested.
		if entryCount == 1 && s.reachability.states[from] == visited && (backEdgeCount == 0 || from == s.dom.Idom[b]) {
			s.ranges.AssumeEdge(from, b)
		}
	}
	s.BeginList(b)
	for _, v := range s.Blocks[b].Insts {
		in := s.Insts[v]
		s.CurrentLoc = in.Loc
		if in.Op == ir.Phi {
			s.simplifyPhi(v)
			continue
		}
		args := s.Args(&in)
		for i, a := range args {
			args[i] = s.resolveOperand(a)
		}
		s.Insts[v].Args = in.Args
		if in.Op.Is(ir.Terminator) {
			s.simplifyTerminator(v)
		} else if replacement := s.simplifyInst(in, v); replacement != v {
			s.Replace(v, replacement)
		}
	}
	s.CommitList()
	s.reachability.states[b] = visited
	if s.threader.Enabled {
		s.threader.findPaths(b)
	}
}

// resolveOperand returns the simplest equivalent of v in the current block.
func (s *simplifier) resolveOperand(v ir.Value) ir.Value {
	v = s.Resolve(v)
	if in := &s.Insts[v]; in.Block != ir.NoBlock && in.Type.IsInt() {
		if n, ok := s.ranges.MatchConst(v); ok {
			return s.Const(in.Type, n)
		}
	}
	return v
}

// simplifyInst returns the value of an instruction, or None if it has none and is not needed. A needed
// instruction is appended to List, as v, or as a new value if v is None.
func (s *simplifier) simplifyInst(in ir.Inst, v ir.Value) ir.Value {
	switch {
	case in.IsPure():
		return s.simplifyPureInst(in, v)
	case in.Op == ir.Load:
		return s.simplifyLoad(in, v)
	case in.Op == ir.Store:
		return s.simplifyStore(in, v)
	case in.Op == ir.Copy, in.Op == ir.Zero:
		return s.simplifyBlockAccess(in, v)
	case in.Op == ir.Check && s.Insts[in.Args[0]].Op == ir.Const && s.Insts[in.Args[0]].Imm == 0:
		return ir.None
	case in.Op == ir.Call:
		return s.simplifyCall(v)
	case in.Op == ir.Result:
		return s.simplifyResult(v)
	}
	return s.appendInst(in, v, valuerange.NewFullRange(in.Type))
}

// appendInst appends an instruction with the range r to List, as v, or as a new value if v is None.
func (s *simplifier) appendInst(in ir.Inst, v ir.Value, r valuerange.Range) ir.Value {
	if v == ir.None {
		v = s.Emit(in)
		s.loadElim.addInst(v)
	} else {
		s.Insts[v] = in
		s.List = grow.Append(s.List, v)
	}
	s.ranges.Set(v, r)
	return v
}

// simplifyPureInst applies the rewrite rules, then value numbering, then range analysis.
func (s *simplifier) simplifyPureInst(in ir.Inst, v ir.Value) ir.Value {
	const maxDepth = 12
	if s.rewriteDepth < maxDepth {
		s.rewriteDepth++
		replacement := s.rewriteInst(&in)
		s.rewriteDepth--
		if replacement != ir.None {
			return replacement
		}
	}
	slot := s.valueTable.findSlot(&in)
	if *slot != ir.None && s.dom.Dominates(s.Insts[*slot].Block, s.ListBlock) {
		return s.resolveOperand(*slot)
	}
	r := valuerange.NewFullRange(in.Type)
	switch {
	case !in.Type.IsInt() || in.Op.Is(ir.Variadic):
	case in.Op == ir.Select:
		r = s.ranges.Get(in.Args[1]).Union(s.ranges.Get(in.Args[2]))
	default:
		if r = valuerange.ComputeResultRange(&in, s.ranges.Get(in.Args[0]), s.ranges.Get(in.Args[1])); r.IsConst() {
			return s.Const(in.Type, r.Min)
		}
	}
	v = s.appendInst(in, v, r)
	s.valueTable.insertValue(slot, v)
	return v
}

func (s *simplifier) simplifyPhi(v ir.Value) {
	t, preds := s.TypeOf(v), s.Blocks[s.ListBlock].Preds
	args, unique, count, isComplete := s.Operands(v), ir.None, 0, true
	var r valuerange.Range
	for i, p := range preds {
		a := s.Resolve(args[i])
		if args[i] = a; a == v || !s.reachability.isLiveEdge(p, s.ListBlock) {
			continue
		}
		operandRange := valuerange.NewFullRange(t)
		if s.reachability.states[p] != visited {
			isComplete = false
			if step, ok := s.MatchStep(v, a); ok && s.Insts[a].Flags&ir.NoSignedWrap != 0 && count == 1 && len(preds) == 2 {
				operandRange = valuerange.NewMonotonicRange(t, r, step)
			}
		} else if t.IsInt() {
			operandRange = s.ranges.Get(a)
		}
		if count == 0 {
			r = operandRange
		}
		if r = r.Union(operandRange); a != unique {
			unique, count = a, count+1
		}
	}
	switch {
	case count == 1 && (s.IsConstant(unique) || s.reachability.states[s.Insts[unique].Block] == visited):
		s.Replace(v, unique)
	case t.IsInt() && count > 0 && r.IsConst():
		s.Replace(v, s.Const(t, r.Min))
	case !isComplete || count == 0:
		if count == 0 {
			r = valuerange.NewFullRange(t)
		}
		s.appendInst(s.Insts[v], v, r)
	default:
		if slot := s.valueTable.findSlot(&s.Insts[v]); *slot != ir.None {
			s.Replace(v, *slot)
		} else {
			s.valueTable.insertValue(slot, s.appendInst(s.Insts[v], v, r))
		}
	}
}

func (s *simplifier) simplifyTerminator(v ir.Value) {
	target := ir.NoBlock
	switch s.Insts[v].Op {
	case ir.Branch:
		target = s.simplifyBranch(v)
	case ir.Switch:
		if target = s.findTakenSucc(s.ListBlock, s.ranges.Get(s.Insts[v].Args[0])); target == ir.NoBlock {
			s.ranges.RecordCases(&s.Insts[v])
		}
	}
	if target != ir.NoBlock {
		s.SetJump(s.ListBlock, target)
		s.hasFoldedEdges = true
	}
	s.List = append(s.List, v)
}

// simplifyBranch strips the zero tests from a condition. It returns the successor if only one can be
// taken, and otherwise NoBlock.
func (s *simplifier) simplifyBranch(v ir.Value) ir.BlockID {
	cond, inverted := s.stripZeroTests(s.Insts[v].Args[0])
	in, succs := &s.Insts[v], s.Blocks[s.ListBlock].Succs
	if in.Args[0] = cond; inverted {
		succs[0], succs[1] = succs[1], succs[0]
		in.Aux = uint8(ir.Likelihood(in.Aux).Invert())
	}
	for i, succ := range succs {
		// Until Lowering, the test before __builtin_unreachable is kept for the ranges that it implies.
		if s.Stage == transform.Lowering && s.Insts[s.Blocks[succ].Insts[0]].Op == ir.Unreachable {
			return succs[1-i]
		}
	}
	return s.findTakenSucc(s.ListBlock, s.ranges.Get(cond))
}

// findTakenSucc returns the successor that the Branch or Switch of block b takes for every operand in
// the range r, or NoBlock.
func (s *simplifier) findTakenSucc(b ir.BlockID, r valuerange.Range) ir.BlockID {
	in, succs := s.Terminator(b), s.Blocks[b].Succs
	switch {
	case in.Op == ir.Switch:
		cases := s.Switches[in.Imm]
		i := sort.Search(len(cases), func(i int) bool { return cases[i].High >= r.Min })
		if i == len(cases) || cases[i].Low > r.Max {
			return succs[0]
		}
		if cases[i].Low <= r.Min && r.Max <= cases[i].High {
			return succs[cases[i].Succ]
		}
	case r.NonZero:
		return succs[0]
	case r.IsConst():
		return succs[1]
	}
	return ir.NoBlock
}
