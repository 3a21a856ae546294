package slp

import (
	"slices"

	"zcc/codegen/ir"
)

// This file vectorizes the lanes of bundles that are not isomorphic. It pools the lanes of all such
// bundles and regroups them into isomorphic ones, of which the former are then shuffles. That finds the
// transposition between the passes of a separable transform.
//
//	{a0+b0, a0-b0} and {a1+b1, a1-b1}    =>    shuffles of {a0+b0, a1+b1} and {a0-b0, a1-b1}
//
// The remaining lanes are made isomorphic by alternating opcodes, or by padding with an identity.

// resolvePendingShuffles bundles the lanes of the pending shuffles, and then those of their operands.
func (b *bundler) resolvePendingShuffles() {
	for len(b.pendingShuffles) > 0 {
		pending, alternations := b.pendingShuffles, b.alternations
		b.pendingShuffles, b.alternations = nil, nil
		for _, class := range b.findClasses(b.collectUnbundledLanes(pending)) {
			b.hasRegrouped = true
			b.bundleClass(class)
		}
		for _, x := range pending {
			isIndependent := !hasDuplicates(x.lanes) && !slices.ContainsFunc(x.lanes, func(v ir.Value) bool { return b.findBundle(v) != nil })
			if isIndependent && !b.bundleAlternation(x) {
				b.bundlePaddedLanes(x)
			}
		}
		for _, x := range alternations {
			b.bundleButterflies(x.operands[0], x.operands[1])
		}
	}
}

// collectUnbundledLanes returns the distinct operations among the lanes of shuffles that no bundle computes.
func (b *bundler) collectUnbundledLanes(shuffles []*bundle) (pool []ir.Value) {
	for _, x := range shuffles {
		for _, v := range x.lanes {
			if b.isOperation(v) && b.findBundle(v) == nil {
				pool = append(pool, v)
			}
		}
	}
	slices.SortFunc(pool, func(x, y ir.Value) int { return b.getPosition(x) - b.getPosition(y) })
	return slices.Compact(pool)
}

func (b *bundler) bundleClass(class []ir.Value) {
	// The operands of an earlier class may have included some of this one.
	class = slices.DeleteFunc(class, func(v ir.Value) bool { return b.findBundle(v) != nil })
	if len(class) == 0 {
		return
	}
	for _, lanes := range splitClass(class, minLaneCount, b.getMaxLaneCount(class[0])) {
		if x, isNew := b.internBundle(lanes); (isNew || x.kind == shuffleBundle) && !b.transposeRows(x) {
			b.bundleOperations(x)
		}
	}
}

// bundleButterflies applies to the operands of an alternation that is a stage of a butterfly network. They
// have each lane of the previous stage twice, and become shuffles of one bundle of that stage.
func (b *bundler) bundleButterflies(x, y *bundle) {
	pool := b.collectUnbundledLanes([]*bundle{x, y})
	if x.kind != shuffleBundle || y.kind != shuffleBundle || len(pool) != len(x.lanes) {
		return
	}
	if stage, isNew := b.internBundle(pool); isNew {
		b.bundleAlternation(stage)
	}
}

// getAdditionOp returns the addition of which op is either that or the inverse, or else Nop.
func getAdditionOp(op ir.Op) ir.Op {
	return [ir.NumOps]ir.Op{ir.Add: ir.Add, ir.Sub: ir.Add, ir.FAdd: ir.FAdd, ir.FSub: ir.FAdd}[op]
}

// bundleAlternation applies if each lane of x is an addition or a subtraction.
func (b *bundler) bundleAlternation(x *bundle) bool {
	insts, op := make([]ir.Inst, len(x.lanes)), getAdditionOp(b.Insts[x.lanes[0]].Op)
	for i, v := range x.lanes {
		if insts[i] = b.Insts[v]; op == ir.Nop || getAdditionOp(insts[i].Op) != op || !b.isOperation(v) || insts[i].Type != insts[0].Type {
			return false
		}
	}
	b.bundleInsts(x, alternationBundle, insts)
	x.inst.Op, x.inst.Flags = op, 0
	if x.kind == alternationBundle {
		b.alternations = append(b.alternations, x)
	}
	return true
}

// bundlePaddedLanes applies if half the lanes of x or more have one integer op with a constant operand. Any other
// lane becomes that op with its identity element, which simplification had removed. A left shift counts as a
// multiplication.
func (b *bundler) bundlePaddedLanes(x *bundle) {
	t := b.TypeOf(x.lanes[0])
	if !t.IsInt() {
		return
	}
	for _, op := range [...]ir.Op{ir.Add, ir.Shl, ir.Mul, ir.Shr, ir.Sar, ir.Xor, ir.Or, ir.And} {
		insts, matchCount := make([]ir.Inst, len(x.lanes)), 0
		for i, v := range x.lanes {
			operand, n, isMatch := b.MatchConstOperand(v, op)
			if op == ir.Mul {
				operand, n = b.SplitFactor(v)
				isMatch = operand != v
			}
			if isMatch && b.isOperation(v) {
				matchCount++
			} else {
				operand, n = v, [ir.NumOps]int64{ir.Mul: 1, ir.And: -1}[op]
			}
			insts[i] = ir.Inst{Op: op, Type: t, Args: [3]ir.Value{operand, b.Const(t, n)}}
			if op.Is(ir.Shift) {
				insts[i].Args[1] = b.Const(ir.I32, n)
			}
		}
		hasProduct := op == ir.Shl && slices.ContainsFunc(x.lanes, func(v ir.Value) bool { return b.Insts[v].Op == ir.Mul })
		if 2*matchCount >= len(x.lanes) && !hasProduct {
			b.bundleInsts(x, operationBundle, insts)
			return
		}
	}
}
