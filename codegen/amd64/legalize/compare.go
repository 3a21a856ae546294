package legalize

import "zcc/codegen/ir"

// expandCompare reduces an integer comparison to the instructions for "equal" and signed "greater".
func (l *legalizer) expandCompare(c ir.Cond, t ir.Type, x, y ir.Value) ir.Value {
	dwords := getIntTypeWithLaneSize(t, 4)
	switch c {
	case ir.Eq: // 64-bit lanes without SSE4.1
		equal := l.emitCompare(ir.Eq, dwords, x, y)
		return l.emitBinary(ir.And, t, equal, l.shuffleLanes(dwords, equal, ir.None, func(i int) int { return i ^ 1 }))
	case ir.Gt: // 64-bit lanes without SSE4.2
		// Where the high halves are equal, y - x borrows if the low half of x is the greater.
		borrow := l.emitBinary(ir.And, t, l.emitCompare(ir.Eq, dwords, x, y), l.emitBinary(ir.VSub, t, y, x))
		return l.duplicateHighHalves(t, l.emitBinary(ir.Or, t, l.emitCompare(ir.Gt, dwords, x, y), borrow))
	case ir.Lt, ir.ULt, ir.UGe:
		return l.emitCompare(c.Swap(), t, y, x)
	case ir.UGt:
		return l.emitCompare(ir.Gt, t, l.emitBinaryConst(ir.Xor, t, x, getSignBit(t)), l.emitBinaryConst(ir.Xor, t, y, getSignBit(t)))
	case ir.ULe:
		if l.hasInstruction(getStem(&ir.Inst{Op: ir.VUMin, Type: t}), t.Size()) {
			return l.emitCompare(ir.Eq, t, l.emitBinary(ir.VUMin, t, x, y), x)
		}
		if t.LaneSize() == 2 {
			return l.emitCompare(ir.Eq, t, l.emitBinary(ir.VUSubSat, t, x, y), l.getZero(t))
		}
	}
	return l.emitComplement(t, l.emitCompare(c.Negate(), t, x, y))
}

// floatPredicates gives the immediate of cmpps and cmppd. The missing relations swap their operands.
var floatPredicates = map[ir.Cond]int{
	ir.Eq: 0, ir.Lt: 1, ir.Le: 2, ir.Unordered: 3, ir.Ne: 4, ir.UGe: 5, ir.UGt: 6, ir.Ordered: 7,
}

func (l *legalizer) legalizeFloatCompare(in *ir.Inst) ir.Value {
	t, x, y := in.Type, in.Args[0], in.Args[1]
	predicate, ok := floatPredicates[in.Cond()]
	if !ok {
		predicate, x, y = floatPredicates[in.Cond().Swap()], y, x
	}
	return l.emitInstruction("compare_"+getLaneName(t), t.Size(), t, predicate, x, y)
}

func (l *legalizer) legalizeSelect(in *ir.Inst) ir.Value {
	t, mask, x, y := in.Type, in.Args[0], in.Args[1], in.Args[2]
	// Swapping x and y avoids the final complement of these comparisons.
	if m := l.Insts[mask]; m.Op == ir.VCmp && m.Block == l.block && (m.Cond() == ir.Ne || m.Cond() == ir.Le || m.Cond() == ir.Ge) {
		mask, x, y = l.emitCompare(m.Cond().Negate(), m.Type, m.Args[0], m.Args[1]), y, x
	}
	floatStem := "blendv_ps"
	if t.LaneSize() < 4 {
		floatStem = ""
	}
	if v := l.emitInDomain(t, "blendv_epi8", floatStem, 0, y, x, mask); v != ir.None {
		return v
	}
	return l.emitBinary(ir.Or, t, l.emitBinary(ir.And, t, mask, x), l.emitBinary(ir.VAndNot, t, mask, y))
}
