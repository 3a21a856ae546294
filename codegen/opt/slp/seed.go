package slp

import (
	"cmp"
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
)

// This file is seed collection: it finds the instructions from which bundles are grown.
//
//	a[1] = y; a[0] = x; a[3] = w; a[2] = z;    =>    the seed {a[0], a[1], a[2], a[3]}

// A seed is stores to consecutive addresses, phis of a loop, or the root of a reduction tree.
type seed struct {
	kind   seedKind
	values []ir.Value
}

type seedKind uint8

const (
	storeSeed seedKind = iota
	phiSeed
	reductionSeed
)

func (r *region) mayHaveSeeds(b ir.BlockID) bool {
	insts := r.Blocks[b].Insts
	return r.hasSeeds(b, insts[:len(insts)-1])
}

// hasSeeds is a fast filter that rejects most regions. It counts the instructions that seeds consist of.
func (r *region) hasSeeds(b ir.BlockID, insts []ir.Value) bool {
	const minSize = 4
	if len(insts) < minSize {
		return false
	}
	var storeCounts [9]int // by size
	computedStoreCount, chainCount, accumulatorCount := 0, 0, 0
	for _, v := range insts {
		switch in := &r.Insts[v]; {
		case in.Op == ir.Store && isLaneType(r.getAccessType(v)):
			size := r.getAccessSize(v)
			storeCounts[size]++
			if stored := &r.Insts[in.Args[1]]; size == 8 && stored.Op.Is(ir.IntArithmetic|ir.FloatArithmetic) && stored.Flags&ir.InBounds == 0 {
				computedStoreCount++
			}
		case in.Op == ir.Phi:
			if r.isLoopBody(b, insts) && slices.ContainsFunc(r.Args(in), r.isAccumulation) {
				accumulatorCount++
			}
		default:
			if op := r.getReductionOp(in); op != ir.Nop && (r.getReductionOp(&r.Insts[in.Args[0]]) == op || r.getReductionOp(&r.Insts[in.Args[1]]) == op ||
				r.getReductionOp(&r.Insts[in.Args[2]]) == op) {
				chainCount++
			}
		}
	}
	return slices.Max(storeCounts[:]) >= minLaneCount || computedStoreCount >= 2 || accumulatorCount >= 2 || chainCount >= 1 && len(insts) >= 2*minLaneCount-1
}

// isAccumulation reports whether v may be the next value of an accumulator, as opposed to a counter or a pointer.
func (r *region) isAccumulation(v ir.Value) bool {
	in := &r.Insts[v]
	return (in.Op == ir.Select || in.Op.Is(ir.IntArithmetic|ir.FloatArithmetic)) && in.Flags&ir.InBounds == 0 && (in.Op != ir.Add || !r.IsConstant(in.Args[1]))
}

// isStoreWidth reports whether laneCount stores of size bytes each are enough for a seed.
func isStoreWidth(laneCount, size int) bool { return laneCount >= minLaneCount || laneCount*size == 16 }

func (r *region) findStoreSeeds() (seeds []seed) {
	var stores []ir.Value
	for _, s := range r.scalars {
		if r.Insts[s.value].Op == ir.Store && isLaneType(r.getAccessType(s.value)) {
			stores = append(stores, s.value)
		}
	}
	if len(stores) < 2 {
		return nil
	}
	// An address that is stored to repeatedly belongs to one chain per store.
	occurrences := make([]int, len(r.scalars))
	compareStores := func(x, y ir.Value) int {
		return cmp.Or(occurrences[r.getPosition(x)]-occurrences[r.getPosition(y)], compareAddresses(r.getAddress(x), r.getAddress(y)))
	}
	slices.SortStableFunc(stores, compareStores)
	for i, store := range stores[1:] {
		if r.getAddress(store) == r.getAddress(stores[i]) {
			occurrences[r.getPosition(store)] = occurrences[r.getPosition(stores[i])] + 1
		}
	}
	slices.SortStableFunc(stores, compareStores)
	for len(stores) > 0 {
		first, size, length := stores[0], r.getAccessSize(stores[0]), 1
		for length < len(stores) && r.getAddress(stores[length]) == r.getAddress(first).add(length*size) &&
			r.getAccessSize(stores[length]) == size && r.getAccessType(stores[length]) == r.getAccessType(first) {
			length++
		}
		for _, lanes := range splitClass(stores[:length], 2, min(r.registerSize/size, maxLaneCount)) {
			if isStoreWidth(len(lanes), size) {
				seeds = append(seeds, seed{storeSeed, lanes})
			}
		}
		stores = stores[length:]
	}
	return seeds
}

// findPhiSeeds groups the accumulators of a loop whose updates are isomorphic.
func (r *region) findPhiSeeds() (seeds []seed) {
	const depth = 2
	if !r.isLoop {
		return nil
	}
	phis := slices.DeleteFunc(slices.Clone(r.Phis(r.block)), func(phi ir.Value) bool {
		return !r.isOperation(r.getLatchValue(phi)) || !r.isAccumulation(r.getLatchValue(phi)) ||
			r.multipliesPhi(r.getLatchValue(phi), phi, false, 0)
	})
	for _, class := range partitionByKey(phis, func(phi ir.Value) uint32 { return r.getHash(r.getLatchValue(phi), shapeHash, depth) }) {
		t := r.TypeOf(class[0])
		class = slices.DeleteFunc(class, func(phi ir.Value) bool { return r.TypeOf(phi) != t })
		r.sortLanes(class, r.getLatchValue)
		for _, lanes := range splitClass(class, 16/t.Size(), r.registerSize/t.Size()) {
			seeds = append(seeds, seed{phiSeed, lanes})
		}
	}
	return seeds
}

// multipliesPhi reports whether v depends on phi through an integer multiplication, which has a far longer
// latency in a vector. isMultiplied indicates that one lies between v and the value at depth 0.
func (r *region) multipliesPhi(v, phi ir.Value, isMultiplied bool, depth int) bool {
	const maxDepth = 5
	if depth == maxDepth || !r.isOperation(v) {
		return v == phi && isMultiplied
	}
	return slices.ContainsFunc(r.Operands(v), func(a ir.Value) bool {
		return r.multipliesPhi(a, phi, isMultiplied || r.Insts[v].Op == ir.Mul, depth+1)
	})
}

// getSeedOperands returns the values whose expressions a store or phi seed covers, or a reduction's root.
func (r *region) getSeedOperands(s seed) []ir.Value {
	operands := slices.Clone(s.values)
	for i, v := range operands {
		switch s.kind {
		case storeSeed:
			operands[i] = r.Insts[v].Args[1]
		case phiSeed:
			operands[i] = r.getLatchValue(v)
		}
	}
	return operands
}

// getRowSignature returns a hash of the lanes of a store seed that should be vectorized with similar seeds,
// since its lanes are not isomorphic or read a column. For any other seed it returns 0.
func (r *region) getRowSignature(s seed) (signature uint32) {
	const depth = 3
	if s.kind != storeSeed || len(s.values) < minLaneCount {
		return 0
	}
	lanes := r.getSeedOperands(s)
	first, _ := r.getAnchor(lanes[0])
	second, _ := r.getAnchor(lanes[1])
	isRegular := first == second || r.areAdjacent(lanes[0], lanes[1])
	for _, v := range lanes {
		hash := r.getHash(v, shapeHash, depth)
		signature, isRegular = mixHash(signature, uint64(hash)), isRegular && hash == r.getHash(lanes[0], shapeHash, depth)
	}
	if isRegular || first == ir.None {
		return 0
	}
	return signature
}

// findComponents groups the seeds whose expressions share an instruction, or that are rows of one matrix, by
// union-find. It returns separately the reductions that lie inside the expression of an earlier seed.
func (r *region) findComponents(seeds []seed) (components [][]seed, nested []seed) {
	owners := make([]int32, len(r.scalars)) // by position: the index of a seed, plus one
	parents := make([]int32, len(seeds)+1)
	rows := map[uint32]int32{} // by signature: the first owner
	findRepresentative := func(owner int32) int32 {
		for ; parents[owner] != owner; owner = parents[owner] {
			parents[owner] = parents[parents[owner]]
		}
		return owner
	}
	for i, s := range seeds {
		owner := int32(i + 1)
		if s.kind == reductionSeed && owners[r.getPosition(s.values[0])] != 0 {
			nested = append(nested, s)
			continue
		}
		parents[owner] = owner
		if signature := r.getRowSignature(s); signature != 0 {
			if rows[signature] == 0 {
				rows[signature] = owner
			}
			parents[owner] = findRepresentative(rows[signature])
		}
		for worklist := r.getSeedOperands(s); len(worklist) > 0; {
			v := worklist[len(worklist)-1]
			worklist = worklist[:len(worklist)-1]
			switch {
			case !r.isOperation(v) && !r.isLoad(v):
			case owners[r.getPosition(v)] != 0:
				parents[findRepresentative(owners[r.getPosition(v)])] = findRepresentative(owner)
			default:
				owners[r.getPosition(v)] = owner
				worklist = append(worklist, r.Operands(v)[constfold.FromBool(r.isLoad(v)):]...)
			}
		}
	}
	indices := make([]int, len(parents)) // by representative: its index in components, plus one
	for i, s := range seeds {
		if root := findRepresentative(int32(i + 1)); root != 0 {
			if indices[root] == 0 {
				components = append(components, nil)
				indices[root] = len(components)
			}
			components[indices[root]-1] = append(components[indices[root]-1], s)
		}
	}
	return components, nested
}
