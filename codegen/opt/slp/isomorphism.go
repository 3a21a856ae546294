package slp

import (
	"cmp"
	"math/bits"
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
	"zcc/internal/grow"
)

// isomorphism finds expressions of the same structure by color refinement (Weisfeiler-Leman): the hash of a
// value at one depth combines its op with the hashes of its operands at the depth below. The hashes only
// guide the search; a bundle is checked instruction by instruction.
//
//	a+b, (c<<1)+d, e+f, (g<<1)+h    =>    one class at depth 1; {a+b, e+f} and {(c<<1)+d, (g<<1)+h} at depth 2
type isomorphism struct {
	summaries      []expressionSummary // by position
	valuesByAnchor map[anchorKey]ir.Value
	hasAnchors     bool // whether valuesByAnchor is filled

	// groupSize is the least size to which refinement may reduce a class. hasSplitGroup indicates that it has
	// made classes which twice that size would not allow.
	groupSize     int
	hasSplitGroup bool
	// hasRegrouped indicates that a bundle has been formed from the lanes of others.
	hasRegrouped bool
}

const maxHashDepth = 8

// A hashKind selects whether a hash distinguishes constants, and values from outside the region.
type hashKind uint8

const (
	exactHash hashKind = iota
	shapeHash
)

// An expressionSummary caches the description of the expression that ends at one instruction.
type expressionSummary struct {
	hashes [2][maxHashDepth]uint32 // by hashKind, and depth minus one; 0 until computed
	// anchor is the expression's load with the lowest address, or None. Expressions of one shape whose anchors
	// are consecutive are likely to have consecutive loads throughout.
	anchor ir.Value
	height uint8 // 1 for a load; 0 until computed
}

type anchorKey struct {
	hash    uint32
	address address
}

func (m *isomorphism) reset(size int) {
	m.summaries, m.hasAnchors = grow.Zeroed(m.summaries, size), false
}

// isOperation reports whether v is an instruction of the region that has a lane-wise form.
func (r *region) isOperation(v ir.Value) bool {
	in := &r.Insts[v]
	switch in.Op {
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem, ir.SMulHigh, ir.UMulHigh, ir.Clz, ir.Ctz, ir.Popcount, ir.Bswap, ir.Overflows:
		return false
	case ir.Bitcast:
		if r.TypeOf(in.Args[0]).Size() != in.Type.Size() {
			return false
		}
	case ir.Select:
	default:
		if !in.Op.Is(ir.IntArithmetic | ir.FloatArithmetic) {
			return false
		}
	}
	return isLaneType(in.Type) && isLaneType(r.TypeOf(in.Args[0])) && r.getScalar(v) != nil
}

// isLoad reports whether v is a scalar load of the region.
func (r *region) isLoad(v ir.Value) bool {
	return r.Insts[v].Op == ir.Load && isLaneType(r.TypeOf(v)) && r.getScalar(v) != nil
}

func mixHash(hash uint32, n uint64) uint32 {
	return uint32((bits.RotateLeft64(n, 17)^n^uint64(hash)<<7)*edit.HashMultiplier>>32) | 1
}

func (r *region) getHash(v ir.Value, kind hashKind, depth int) uint32 {
	in := &r.Insts[v]
	isOperation := r.isOperation(v)
	switch {
	case isOperation && depth > 0:
	case isOperation:
		return 1
	case r.isLoad(v):
		return mixHash(3, uint64(in.Type)<<8|uint64(in.Aux))
	case kind == exactHash && r.getPosition(v) < 0:
		return mixHash(5, uint64(v))
	default:
		return mixHash(7, uint64(in.Op))
	}
	cached := &r.summaries[r.getPosition(v)].hashes[kind][depth-1]
	if *cached == 0 {
		var operands [3]uint32
		for i, a := range r.Args(in) {
			operands[i] = r.getHash(a, kind, depth-1)
		}
		if in.Op.Is(ir.Commutative) {
			slices.Sort(operands[:2])
		}
		*cached = mixHash(9, uint64(in.Op)<<16|uint64(in.Type)<<8|uint64(in.Aux))
		for _, operand := range operands {
			*cached = mixHash(*cached, uint64(operand))
		}
	}
	return *cached
}

// getAnchor returns the anchor of v and the height of its expression.
func (r *region) getAnchor(v ir.Value) (anchor ir.Value, height int) {
	if r.isLoad(v) {
		return v, 1
	}
	if !r.isOperation(v) {
		return ir.None, 0
	}
	s := &r.summaries[r.getPosition(v)]
	if s.height == 0 {
		for _, a := range r.Operands(v) {
			candidate, operandHeight := r.getAnchor(a)
			if height = max(height, operandHeight); candidate != ir.None &&
				(s.anchor == ir.None || compareAddresses(r.getAddress(candidate), r.getAddress(s.anchor)) < 0) {
				s.anchor = candidate
			}
		}
		s.height = uint8(min(height, maxHashDepth) + 1)
	}
	if !r.isLoad(s.anchor) { // It may have been deleted since.
		return ir.None, int(s.height)
	}
	return s.anchor, int(s.height)
}

func compareAddresses(a, b address) int {
	return cmp.Or(cmp.Compare(a.base, b.base), cmp.Compare(a.offset, b.offset))
}

// getAnchorKey returns the key of v in valuesByAnchor, and the size of its anchor, or 0 if it has none.
func (r *region) getAnchorKey(v ir.Value) (key anchorKey, elementSize int) {
	anchor, height := r.getAnchor(v)
	if anchor == ir.None || height > maxHashDepth {
		return key, 0
	}
	return anchorKey{r.getHash(v, shapeHash, maxHashDepth), r.getAddress(anchor)}, r.getAccessSize(anchor)
}

// areAdjacent reports whether the anchors of x and y are neighboring elements.
func (r *region) areAdjacent(x, y ir.Value) bool {
	a, _ := r.getAnchor(x)
	b, _ := r.getAnchor(y)
	if a == ir.None || b == ir.None {
		return false
	}
	size := r.getAccessSize(a)
	return r.getAddress(a).add(size) == r.getAddress(b) || r.getAddress(a).add(-size) == r.getAddress(b)
}

// findRow returns v among values of its shape whose anchors are consecutive: a power of two of them, up to
// maxLength. The rows of the members of one run do not overlap, except at its end.
func (r *region) findRow(v ir.Value, maxLength int) []ir.Value {
	const maxRunLength = 4 * maxLaneCount
	if !r.hasAnchors {
		r.indexAnchors()
	}
	key, size := r.getAnchorKey(v)
	getNeighbor := func(distance int) ir.Value {
		neighbor := r.valuesByAnchor[anchorKey{key.hash, key.address.add(distance * size)}]
		if distance == 0 {
			return v
		} else if in := &r.Insts[neighbor]; in.Op != r.Insts[v].Op || in.Type != r.TypeOf(v) || in.Aux != r.Insts[v].Aux {
			return ir.None
		}
		return neighbor
	}
	before, after := 0, 1
	for size > 0 && before < maxRunLength && getNeighbor(-before-1) != ir.None {
		before++
	}
	for size > 0 && after < maxLength && getNeighbor(after) != ir.None {
		after++
	}
	row := make([]ir.Value, roundDownToPowerOfTwo(min(before+after, maxLength)))
	first := min(-(before % len(row)), after-len(row))
	for i := range row {
		row[i] = getNeighbor(first + i)
	}
	return row
}

func (r *region) indexAnchors() {
	if r.valuesByAnchor == nil {
		r.valuesByAnchor = map[anchorKey]ir.Value{}
	}
	clear(r.valuesByAnchor)
	for _, s := range r.scalars {
		if key, size := r.getAnchorKey(s.value); size > 0 && r.valuesByAnchor[key] == ir.None {
			r.valuesByAnchor[key] = s.value
		}
	}
	r.hasAnchors = true
}

func roundDownToPowerOfTwo(n int) int { return 1 << bits.Len(uint(n)) >> 1 }

// partitionByKey splits values by a key, and keeps their order within each class.
func partitionByKey(values []ir.Value, getKey func(ir.Value) uint32) (classes [][]ir.Value) {
	sorted := slices.Clone(values)
	slices.SortStableFunc(sorted, func(x, y ir.Value) int { return cmp.Compare(getKey(x), getKey(y)) })
	for len(sorted) > 0 {
		size := 1
		for size < len(sorted) && getKey(sorted[size]) == getKey(sorted[0]) {
			size++
		}
		classes, sorted = append(classes, sorted[:size:size]), sorted[size:]
	}
	return classes
}

// findClasses returns the classes of at least minLaneCount isomorphic operations or loads among values, each
// in the lane order of sortLanes.
func (r *region) findClasses(values []ir.Value) (classes [][]ir.Value) {
	getOp := func(v ir.Value) uint32 {
		if in := &r.Insts[v]; r.isOperation(v) || r.isLoad(v) {
			return uint32(in.Op)<<24 | uint32(in.Type)<<16 | uint32(in.Aux)<<8 | uint32(r.TypeOf(in.Args[0]))
		}
		return 0
	}
	for _, class := range partitionByKey(values, getOp) {
		if len(class) >= minLaneCount && getOp(class[0]) != 0 {
			classes = r.refineClass(classes, class, 1)
		}
	}
	for _, class := range classes {
		r.sortLanes(class, func(v ir.Value) ir.Value { return v })
	}
	slices.SortFunc(classes, func(a, b []ir.Value) int { return r.getPosition(a[0]) - r.getPosition(b[0]) })
	return classes
}

// refineClass appends to classes the parts of class at the greatest depth at which all still fill vectors.
func (r *region) refineClass(classes [][]ir.Value, class []ir.Value, depth int) [][]ir.Value {
	for kind := exactHash; kind <= shapeHash && depth <= maxHashDepth && len(class) >= 2*r.groupSize; kind++ {
		parts := partitionByKey(class, func(v ir.Value) uint32 { return r.getHash(v, kind, depth) })
		if len(parts) > 1 && slices.ContainsFunc(parts, func(part []ir.Value) bool { return len(part)%r.groupSize != 0 }) {
			continue
		}
		for _, part := range parts {
			r.hasSplitGroup = r.hasSplitGroup || len(parts) > 1 && len(part) < 2*r.groupSize
			classes = r.refineClass(classes, part, depth+1)
		}
		return classes
	}
	return append(classes, class)
}

// sortLanes orders lanes by the anchors of their expressions if that makes the first two adjacent, and
// otherwise as they are computed, which in unrolled code is by iteration.
func (r *region) sortLanes(lanes []ir.Value, getExpression func(ir.Value) ir.Value) {
	slices.SortFunc(lanes, func(x, y ir.Value) int { return r.getPosition(getExpression(x)) - r.getPosition(getExpression(y)) })
	getAddress := func(v ir.Value) address {
		if anchor, _ := r.getAnchor(getExpression(v)); anchor != ir.None {
			return r.getAddress(anchor)
		}
		return address{}
	}
	sorted := slices.Clone(lanes)
	slices.SortStableFunc(sorted, func(x, y ir.Value) int { return compareAddresses(getAddress(x), getAddress(y)) })
	if len(lanes) > 1 && r.areAdjacent(getExpression(sorted[0]), getExpression(sorted[1])) {
		copy(lanes, sorted)
	}
}

// splitClass divides a class into vectors of a power of two lanes, from minLength to maxLength.
func splitClass(class []ir.Value, minLength, maxLength int) (vectors [][]ir.Value) {
	for len(class) >= minLength {
		length := roundDownToPowerOfTwo(min(len(class), maxLength))
		vectors, class = append(vectors, class[:length:length]), class[length:]
	}
	return vectors
}

// getMaxLaneCount returns how many values like v to put in a vector: as many as fill a register with the
// elements from which v is computed, or with its own type.
func (r *region) getMaxLaneCount(v ir.Value) int {
	size := r.TypeOf(v).Size()
	if anchor, _ := r.getAnchor(v); anchor != ir.None {
		size = min(size, r.getAccessSize(anchor))
	}
	return min(max(r.registerSize/size, minLaneCount), maxLaneCount)
}
