package vectorize

import "zcc/codegen/ir"

// This file implements loop rerolling, for interleaved stores whose members are one computation on
// successive elements. The first member is then widened for all of them, with no shuffles.
//
//	y[i] += a*x[i]; y[i+1] += a*x[i+1]; i += 2    =>    y[i:2*factor] += a * x[i:2*factor]

// widenRerolledStores returns the consecutive vectors that interleaved stores write, or nil if they cannot be rerolled.
func (m *memoryWidener) widenRerolledStores(members []int) []vector {
	accesses, count := m.body.memory.accesses, len(members)
	getValue := func(member int) ir.Value { return m.body.getNode(accesses[members[member]].inst).replacement }
	for member := 1; member < count; member++ {
		if budget := 8 * len(m.body.insts); !m.isShiftedCopy(getValue(0), getValue(member), member, count, &budget) {
			return nil
		}
	}
	scale := count & -count // A vector's lane count is a power of two.
	chunks := make([]vector, count/scale)
	m.factor *= scale
	for i := range chunks {
		m.rerolledChunk = i + 1
		chunks[i] = m.getVector(getValue(0), int(accesses[members[0]].size))
	}
	m.factor, m.rerolledChunk = m.factor/scale, 0
	return chunks
}

// isShiftedCopy reports whether y is x with each load advanced by shift elements, of count per stride.
func (m *memoryWidener) isShiftedCopy(x, y ir.Value, shift, count int, budget *int) bool {
	b := m.body
	if x == ir.None || b.getNode(x).role == roleInvariant {
		return x == y
	}
	first, second := b.getInst(x), b.getInst(y)
	if *budget--; *budget < 0 || first.Op == ir.Nop || first.Op != second.Op || first.Type != second.Type ||
		first.Aux != second.Aux || first.Flags != second.Flags {
		return false
	}
	if first.Op == ir.Load {
		p, q := &b.memory.accesses[b.getNode(x).access], &b.memory.accesses[b.getNode(y).access]
		return p.group != noGroup && p.group == q.group && b.memory.groups[p.group].stride == int64(count)*p.size &&
			q.offset == p.offset+int64(shift)*p.size && m.findSegment(p) == m.findSegment(q)
	}
	isShiftedOperand := func(i, j int) bool { return m.isShiftedCopy(first.Args[i], second.Args[j], shift, count, budget) }
	return first.Imm == second.Imm && isShiftedOperand(2, 2) &&
		(isShiftedOperand(0, 0) && isShiftedOperand(1, 1) || first.Op.Is(ir.Commutative) && isShiftedOperand(0, 1) && isShiftedOperand(1, 0))
}
