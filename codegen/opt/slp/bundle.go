package slp

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/vectorize"
)

// A bundler builds the SLP graph. Given scalars that are needed in the lanes of one vector, it decides how
// to compute that vector, and recurses into the operands.
//
//	{a0 + b0, b1 + a1}    =>    Add of {a0, a1} and {b0, b1}
type bundler struct {
	*region
	bundles map[[maxLaneCount]ir.Value]*bundle
	// pendingShuffles are the shuffles whose lanes are not yet in any bundle.
	pendingShuffles []*bundle
	// alternations are the bundles of that kind whose operands may be pending.
	alternations []*bundle
	// members are the scalars with a planState.
	members []*scalar
}

// A bundle is a vector whose lanes have the values of some scalars.
type bundle struct {
	kind  bundleKind
	lanes []ir.Value
	// inst has the op, type and flags of an operation. That of an alternation is its addition.
	inst     ir.Inst
	operands []*bundle
	// sources gives, by lane of a shuffle, the bundle that has it. If it is nil, each lane comes from the
	// bundle that computes it, if there is one, and otherwise from the scalar.
	sources []*bundle

	// position is that of the first root which needs the bundle, once node is set.
	position   int
	node       vectorize.Node
	isVisiting bool
}

type bundleKind uint8

const (
	gatherBundle bundleKind = iota // of scalars, which includes constants and splats
	loadBundle                     // of consecutive elements
	operationBundle
	alternationBundle // addition in some lanes, and subtraction in the others
	shuffleBundle
	phiBundle
)

// A planState is the state of a scalar in the plan under construction.
type planState struct {
	isMember bool
	bundle   *bundle // the first that computes it
	// storePosition is where a store moves to, or 0.
	storePosition int
	// isRoot marks a scalar that the plan deletes or replaces, regardless of its uses.
	isRoot       bool
	isGathered   bool // the vector code uses the scalar
	isDead       bool
	deadUseCount int32
	// firstUse is the least position of a use that remains in the region, or 0.
	firstUse int
}

func (b *bundler) reset(r *region) {
	if b.region = r; b.bundles == nil {
		b.bundles = map[[maxLaneCount]ir.Value]*bundle{}
	}
	clear(b.bundles)
	for _, s := range b.members {
		s.planState = planState{}
	}
	b.pendingShuffles, b.alternations, b.members = nil, nil, b.members[:0]
}

// getState returns the entry of v, whose planState the caller will change, or nil if it has none.
func (b *bundler) getState(v ir.Value) *scalar {
	s := b.getScalar(v)
	if s != nil && !s.isMember {
		s.isMember, b.members = true, append(b.members, s)
	}
	return s
}

// findBundle returns the bundle that computes v, or nil.
func (b *bundler) findBundle(v ir.Value) *bundle {
	if s := b.getScalar(v); s != nil {
		return s.bundle
	}
	return nil
}

// recordLane makes x the bundle that computes v, unless there is one.
func (b *bundler) recordLane(x *bundle, v ir.Value) {
	if s := b.getState(v); s.bundle == nil {
		s.bundle = x
	}
}

// setKind makes x a bundle that computes all its lanes.
func (b *bundler) setKind(x *bundle, kind bundleKind) {
	x.kind = kind
	for _, v := range x.lanes {
		b.recordLane(x, v)
	}
}

// internBundle returns the bundle with lanes, and whether it has just been created, as a gather.
func (b *bundler) internBundle(lanes []ir.Value) (x *bundle, isNew bool) {
	var key [maxLaneCount]ir.Value
	copy(key[:], lanes)
	if x = b.bundles[key]; x != nil {
		return x, false
	}
	x = &bundle{lanes: lanes}
	b.bundles[key] = x
	return x, true
}

// getBundle returns a bundle with lanes, which it retains.
func (b *bundler) getBundle(lanes []ir.Value) *bundle {
	x, isNew := b.internBundle(lanes)
	isAvailable := func(v ir.Value) bool { return b.findBundle(v) != nil }
	switch {
	case !isNew, isUniform(lanes):
	case b.areIsomorphic(lanes, b.isLoad):
		b.bundleLoads(x)
	case !slices.ContainsFunc(lanes, b.isOperation) && !slices.ContainsFunc(lanes, isAvailable):
		x.kind = shuffleBundle // Some lanes may be extracted from vectors.
	case !b.areIsomorphic(lanes, b.isOperation) || hasDuplicates(lanes) || slices.ContainsFunc(lanes, isAvailable):
		x.kind, b.pendingShuffles = shuffleBundle, append(b.pendingShuffles, x)
	case !b.transposeRows(x):
		b.bundleOperations(x)
	}
	return x
}

func isUniform(lanes []ir.Value) bool {
	return !slices.ContainsFunc(lanes, func(v ir.Value) bool { return v != lanes[0] })
}

func hasDuplicates(lanes []ir.Value) bool {
	for i, v := range lanes {
		if slices.Contains(lanes[:i], v) {
			return true
		}
	}
	return false
}

// areIsomorphic reports whether lanes all satisfy isEligible and have one op on the same types.
func (b *bundler) areIsomorphic(lanes []ir.Value, isEligible func(ir.Value) bool) bool {
	first := &b.Insts[lanes[0]]
	return !slices.ContainsFunc(lanes, func(v ir.Value) bool {
		in := &b.Insts[v]
		return in.Op != first.Op || !isEligible(v) || in.Type != first.Type || in.Aux != first.Aux || b.TypeOf(in.Args[0]) != b.TypeOf(first.Args[0])
	})
}

// canWiden reports whether laneCount operations like in leave no unused lane that could raise a
// floating-point exception.
func (b *bundler) canWiden(in *ir.Inst, laneCount int) bool {
	return !in.Op.Is(ir.FloatEnv) || laneCount >= 4 || in.Type == ir.F64 || b.TypeOf(in.Args[0]) == ir.F64
}

// bundleOperations makes x, whose lanes are isomorphic, an operation.
func (b *bundler) bundleOperations(x *bundle) {
	insts := make([]ir.Inst, len(x.lanes))
	for i, v := range x.lanes {
		insts[i] = b.Insts[v]
	}
	b.bundleInsts(x, operationBundle, insts)
}

// bundleInsts makes x the lane-wise form of insts, which compute its lanes.
func (b *bundler) bundleInsts(x *bundle, kind bundleKind, insts []ir.Inst) {
	if x.inst = insts[0]; !b.canWiden(&x.inst, len(insts)) {
		return
	}
	x.kind = kind
	operands := make([][]ir.Value, x.inst.Op.NumArgs())
	for i := range insts {
		in := &insts[i]
		if in.Args[0] != x.lanes[i] { // Padding passes its lane through.
			b.recordLane(x, x.lanes[i])
		}
		x.inst.Flags &= in.Flags & ir.NoSignedWrap
		if i > 0 && in.Op.Is(ir.Commutative) {
			left, right := operands[0][i-1], operands[1][i-1]
			if b.scorePair(left, in.Args[1])+b.scorePair(right, in.Args[0]) > b.scorePair(left, in.Args[0])+b.scorePair(right, in.Args[1]) {
				in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
			}
		}
		for j := range operands {
			operands[j] = append(operands[j], in.Args[j])
		}
	}
	for _, lanes := range operands {
		x.operands = append(x.operands, b.getBundle(lanes))
	}
}

// scorePair is the look-ahead heuristic of operand reordering: it rates y as the lane after x.
func (b *bundler) scorePair(x, y ir.Value) (score int) {
	const lookAheadDepth, scorePerLevel = 3, 4 // The other criteria only break ties.
	if x == y {
		return (lookAheadDepth + 1) * scorePerLevel
	}
	for depth := 1; depth <= lookAheadDepth && b.getHash(x, shapeHash, depth) == b.getHash(y, shapeHash, depth); depth++ {
		score += scorePerLevel
	}
	if shared := b.findBundle(x); shared != nil && shared == b.findBundle(y) {
		score++
	}
	anchorX, height := b.getAnchor(x)
	if anchorY, _ := b.getAnchor(y); anchorX != ir.None && anchorX == anchorY {
		score += 2
	} else if height <= maxHashDepth && b.areAdjacent(x, y) {
		score++
	}
	return score
}

// bundleLoads makes x a load, a shuffle of loads, or else leaves it a gather.
func (b *bundler) bundleLoads(x *bundle) {
	size := b.getAccessSize(x.lanes[0])
	for length := len(x.lanes); length >= 2 && length*size >= 4; length /= 2 {
		var rows [][]ir.Value
		for piece := range slices.Chunk(x.lanes, length) {
			rows = append(rows, b.sortConsecutive(piece))
		}
		switch {
		case slices.Equal(rows[0], x.lanes):
			b.setKind(x, loadBundle)
		case slices.ContainsFunc(rows, func(row []ir.Value) bool { return row == nil }):
			continue
		default:
			b.shuffleRows(x, func(lane int) []ir.Value { return rows[lane/length] })
		}
		return
	}
	maxLength := min(max(len(x.lanes), 16/size), maxLaneCount)
	rows := make([][]ir.Value, len(x.lanes))
	for i, v := range x.lanes {
		if rows[i] = b.findRow(v, maxLength); len(rows[i]) < 2 || len(rows[i])*size < 4 {
			return
		}
	}
	b.shuffleRows(x, func(lane int) []ir.Value { return rows[lane] })
}

// sortConsecutive returns loads in the order of their addresses, or nil if those are not consecutive.
func (b *bundler) sortConsecutive(loads []ir.Value) []ir.Value {
	sorted := slices.SortedFunc(slices.Values(loads), func(x, y ir.Value) int { return compareAddresses(b.getAddress(x), b.getAddress(y)) })
	for i, v := range sorted {
		if b.getAddress(v) != b.getAddress(sorted[0]).add(i*b.getAccessSize(v)) {
			return nil
		}
	}
	return sorted
}

// shuffleRows makes x a shuffle that takes each lane from the bundle of its row.
func (b *bundler) shuffleRows(x *bundle, getRow func(lane int) []ir.Value) {
	x.kind = shuffleBundle
	for i := range x.lanes {
		x.sources = append(x.sources, b.getBundle(getRow(i)))
	}
}

// transposeRows applies if the lanes of x read a column of a matrix, and each has isomorphic neighbors that read
// the rest of its row. It computes the rows, whose loads are consecutive, and transposes the results.
func (b *bundler) transposeRows(x *bundle) bool {
	if len(x.lanes) < minLaneCount {
		return false
	}
	rows, previous := make([][]ir.Value, len(x.lanes)), address{}
	for i, v := range x.lanes {
		key, size := b.getAnchorKey(v)
		if size == 0 || i > 0 && key.address.base == previous.base && max(key.address.offset-previous.offset, previous.offset-key.address.offset) <= int64(size) {
			return false
		}
		previous, rows[i] = key.address, b.findRow(v, min(len(x.lanes), b.getMaxLaneCount(v)))
		if len(rows[i]) < minLaneCount || i == 0 && slices.Contains(rows[0], x.lanes[len(x.lanes)-1]) {
			return false
		}
	}
	b.shuffleRows(x, func(lane int) []ir.Value { return rows[lane] })
	return true
}
