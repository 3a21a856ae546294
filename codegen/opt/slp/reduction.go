package slp

import (
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
)

// This file is horizontal reduction matching. A tree of one associative and commutative operation is
// flattened into its terms, so that isomorphic terms can share a vector.
//
//	((s + a0) - b0) + (a1 - b1)    =>    Add of s, a0 and a1, less b0 and b1

// A reductionTree is the flattened form of an expression.
type reductionTree struct {
	// op is a scalar op, or the vector op of an integer minimum or maximum.
	op                   ir.Op
	addends, subtrahends []ir.Value
}

// getReductionOp returns the op of the reduction that in can be a part of, or Nop.
func (r *region) getReductionOp(in *ir.Inst) ir.Op {
	switch in.Op {
	case ir.Add, ir.Sub:
		if in.Flags&ir.InBounds == 0 {
			return ir.Add
		}
	case ir.And, ir.Or, ir.Xor:
		if in.Type.IsInt() {
			return in.Op
		}
	case ir.Select:
		return r.matchExtremum(in)
	case ir.FAdd, ir.FSub:
		if r.canReassociate(in) {
			return ir.FAdd
		}
	case ir.FMul:
		if r.canReassociate(in) {
			return in.Op
		}
	case ir.FMin, ir.FMax:
		if r.canReassociate(in) && r.Options.Has(codegen.FiniteMathOnly) {
			return in.Op
		}
	}
	return ir.Nop
}

func (r *region) canReassociate(in *ir.Inst) bool {
	return r.Options.CanReassociate() && isLaneType(in.Type)
}

// matchExtremum returns the op of a Select that is the minimum or maximum of its arms, or Nop.
func (r *region) matchExtremum(in *ir.Inst) ir.Op {
	test := &r.Insts[in.Args[0]]
	if test.Op != ir.Cmp || test.Cond().IsEquality() {
		return ir.Nop
	}
	c := test.Cond()
	if test.Args[0] == in.Args[2] && test.Args[1] == in.Args[1] {
		c = c.Swap()
	} else if test.Args[0] != in.Args[1] || test.Args[1] != in.Args[2] {
		return ir.Nop
	}
	return [...]ir.Op{
		ir.Lt: ir.VSMin, ir.Le: ir.VSMin, ir.Gt: ir.VSMax, ir.Ge: ir.VSMax,
		ir.ULt: ir.VUMin, ir.ULe: ir.VUMin, ir.UGt: ir.VUMax, ir.UGe: ir.VUMax,
	}[c]
}

// getReductionOperands returns the two values that a node of a reduction tree combines.
func getReductionOperands(in *ir.Inst) (x, y ir.Value) {
	if in.Op == ir.Select {
		return in.Args[1], in.Args[2]
	}
	return in.Args[0], in.Args[1]
}

// countTreeUses returns the number of uses that a node of a tree makes of each operand.
func countTreeUses(in *ir.Inst) int32 {
	if in.Op == ir.Select {
		return 2
	}
	return 1
}

// isInnerNode reports whether v, an operand of a node of a tree with op, is used by that node alone.
func (r *region) isInnerNode(v ir.Value, op ir.Op) bool {
	in := &r.Insts[v]
	return r.getScalar(v) != nil && r.getReductionOp(in) == op && r.useCounts[v] == countTreeUses(in)
}

// findReductionSeeds returns the roots of the trees with enough terms, outermost first.
func (r *region) findReductionSeeds() (seeds []seed) {
	termCounts := make([]int32, len(r.scalars)) // by position; 0 unless it is a root
	for position, s := range r.scalars {
		in := &r.Insts[s.value]
		op := r.getReductionOp(in)
		if op == ir.Nop {
			continue
		}
		x, y := getReductionOperands(in)
		for _, operand := range [...]ir.Value{x, y} {
			if r.isInnerNode(operand, op) {
				termCounts[position] += termCounts[r.getPosition(operand)]
				termCounts[r.getPosition(operand)] = 0
			} else if !r.IsConstant(operand) {
				termCounts[position]++
			}
		}
	}
	for position, count := range slices.Backward(termCounts) {
		if count >= minLaneCount {
			seeds = append(seeds, seed{reductionSeed, []ir.Value{r.scalars[position].value}})
		}
	}
	return seeds
}

// flattenTree returns the terms of the tree with a root.
func (r *region) flattenTree(root ir.Value) (tree reductionTree) {
	tree.op = r.getReductionOp(&r.Insts[root])
	var collectTerms func(v ir.Value, isSubtracted bool)
	collectTerms = func(v ir.Value, isSubtracted bool) {
		in := &r.Insts[v]
		x, y := getReductionOperands(in)
		switch {
		case v == root || r.isInnerNode(v, tree.op):
			collectTerms(x, isSubtracted)
			collectTerms(y, isSubtracted != (in.Op == ir.Sub || in.Op == ir.FSub))
		case isSubtracted:
			tree.subtrahends = append(tree.subtrahends, v)
		default:
			tree.addends = append(tree.addends, v)
		}
	}
	if tree.op != ir.Nop {
		collectTerms(root, false)
	}
	return tree
}

// groupTerms returns vectors of isomorphic terms, and the terms that are left.
func (r *region) groupTerms(terms []ir.Value) (vectors [][]ir.Value, rest []ir.Value) {
	if len(terms) < minLaneCount {
		return nil, terms
	}
	groupedCounts := map[ir.Value]int{}
	for _, class := range r.findClasses(terms) {
		for _, lanes := range splitClass(class, minLaneCount, r.getMaxLaneCount(class[0])) {
			vectors = append(vectors, lanes)
			for _, v := range lanes {
				groupedCounts[v]++
			}
		}
	}
	for _, v := range terms {
		if groupedCounts[v]--; groupedCounts[v] < 0 {
			rest = append(rest, v)
		}
	}
	return vectors, rest
}

// findAccumulatorPhi returns the term that is a phi of the loop, takes root on the back edge and has no
// other use, or None. Its vector form stays in a register from one iteration to the next.
func (r *region) findAccumulatorPhi(root ir.Value, op ir.Op, terms []ir.Value) ir.Value {
	if !r.isLoop || op != ir.Add && op != ir.Or && op != ir.Xor && op != ir.FAdd { // whose identity is zero
		return ir.None
	}
	for _, v := range terms {
		if r.Insts[v].Op == ir.Phi && r.getScalar(v) != nil && r.getLatchValue(v) == root && r.useCounts[v] == 1 {
			return v
		}
	}
	return ir.None
}
