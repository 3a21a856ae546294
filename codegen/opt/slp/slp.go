// Package slp implements the superword-level parallelism (SLP) vectorizer (Larsen and Amarasinghe, 2000),
// bottom-up. It replaces isomorphic scalar instructions of one basic block by vector instructions.
//
//	a[0] = b[0] + c[0]; a[1] = b[1] + c[1];
//	a[2] = b[2] + c[2]; a[3] = b[3] + c[3];    =>    a[0:4] = b[0:4] + c[0:4];
//
// A block is divided into regions at calls and other barriers (region.go). Adjacent stores, reduction trees
// and loop accumulators are the seeds (seed.go, reduction.go), and those that share operands are vectorized together.
// From them a bundler follows the operands (bundle.go, regroup.go), guided by structural hashes (isomorphism.go). A
// plan holds the vector code, which a vectorize.Graph generates (plan.go, emit.go), if the memory accesses may be
// reordered (schedule.go), perhaps after a run-time check (version.go).
//
// A scalar instruction is deleted only when it has no use left. What cannot be vectorized therefore affects
// the cost, and never the result.
package slp

import (
	"fmt"
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/transform"
	"zcc/codegen/opt/vectorize"
	"zcc/cpu"
)

// A vectorizer is the pass.
type vectorizer struct {
	region
	graph       vectorize.Graph
	bundler     bundler
	outputInsts []ir.Value // the new instructions of the block
	hasChanged  bool
	// visitBudget is the remaining number of scalars that the plans for the region may visit.
	visitBudget int

	versioning versioning
}

const (
	maxLaneCount = 16
	// minLaneCount is the minimum number of lanes in a seed. Only stores and phis of 8 bytes are vectorized in pairs.
	minLaneCount = 4
	// maxRegionSize bounds the work that is quadratic in the size of a region.
	maxRegionSize = 4096
	// maxVisitsPerScalar bounds the plans that are made and discarded.
	maxVisitsPerScalar    = 8
	aliasQueriesPerScalar = 4
	// maxRounds bounds the depth of reduction trees that are tried inside seeds that have failed.
	maxRounds = 3
)

// New returns the pass.
func New(c *transform.Context) transform.Pass { return &vectorizer{region: region{Context: c}} }

func (p *vectorizer) Run() bool {
	if !p.Features.Has(cpu.SSE2) {
		return false
	}
	p.hasChanged = false
	p.versioning.reset()
	p.vectorizeBlocks(p.Order)
	if blocks := p.versionRegions(); len(blocks) > 0 {
		p.vectorizeBlocks(blocks)
		return true
	}
	return p.hasChanged
}

func (p *vectorizer) vectorizeBlocks(blocks []ir.BlockID) {
	first := slices.IndexFunc(blocks, p.mayHaveSeeds)
	if first < 0 {
		return
	}
	p.beginFunction()
	for _, b := range blocks[first:] {
		// The remainder of a vectorized loop runs too few iterations to justify code growth.
		if in := p.Terminator(b); p.mayHaveSeeds(b) && (in.Op != ir.Branch || in.LoopHints()&ir.IsScalarRemainder == 0) {
			p.vectorizeBlock(b)
		}
	}
	if p.hasChanged {
		p.EliminateDeadCode()
	}
}

func (p *vectorizer) vectorizeBlock(b ir.BlockID) {
	p.outputInsts = p.outputInsts[:0]
	for rest := p.Blocks[b].Insts; len(rest) > 0; {
		size := slices.IndexFunc(rest[:min(len(rest), maxRegionSize)], p.isBarrier)
		if size < 0 {
			size = maxRegionSize
		}
		if p.hasSeeds(b, rest[:size]) {
			p.beginRegion(b, rest[:size])
			p.vectorizeRegion()
			p.outputInsts = p.appendRegion(p.outputInsts)
		} else {
			p.outputInsts = append(p.outputInsts, rest[:size]...)
		}
		p.outputInsts, rest = append(p.outputInsts, rest[size]), rest[size+1:]
	}
	p.SetInsts(b, p.outputInsts)
}

func (p *vectorizer) vectorizeRegion() {
	seeds := slices.Concat(p.findStoreSeeds(), p.findPhiSeeds(), p.findReductionSeeds())
	p.versioning.deferredSeeds, p.visitBudget = p.versioning.deferredSeeds[:0], maxVisitsPerScalar*len(p.scalars)
	for round := 0; round < maxRounds && len(seeds) > 0; round++ {
		var components [][]seed
		components, seeds = p.findComponents(seeds)
		for _, component := range components {
			if len(component) == 1 || !p.trySeeds(component) {
				for _, s := range component {
					p.trySeedOrHalves(s)
				}
			}
		}
	}
	p.visitBudget = maxVisitsPerScalar * len(p.scalars)
	p.requestVersioning()
}

func (p *vectorizer) trySeedOrHalves(s seed) {
	if half := len(s.values) / 2; !p.trySeeds([]seed{s}) && s.kind == storeSeed && isStoreWidth(half, p.getAccessSize(s.values[0])) {
		p.trySeedOrHalves(seed{storeSeed, s.values[:half]})
		p.trySeedOrHalves(seed{storeSeed, s.values[half:]})
	}
}

// trySeeds vectorizes seeds together, and reports false if that is illegal or unprofitable.
func (p *vectorizer) trySeeds(seeds []seed) bool {
	best := p.choosePlan(seeds)
	if best == nil {
		return false
	}
	if !best.isProfitable() {
		// Wider vectors and more instructions may still be profitable.
		if len(seeds) > 1 {
			p.recordCosts(best.scalarCost, 0)
		}
		return false
	}
	if len(best.conflicts) > 0 {
		return p.deferToVersioning(seeds, best)
	}
	p.Analyses.Alias() // which must not be computed while a block is being rewritten
	p.recordCosts(best.scalarCost, best.getGain())
	if p.Remark != nil {
		p.Remark(best.loc, true, fmt.Sprintf("basic block part vectorized using %d byte vectors", best.vectorSize))
	}
	p.commitPlan(best)
	p.hasChanged = true
	return true
}

func (p *vectorizer) recordCosts(scalarCost, gain int) {
	p.Analyses.Frequency()
	frequency := p.Blocks[p.block].Freq
	p.VectorizableCost += frequency * float32(scalarCost)
	p.VectorGain += frequency * float32(gain)
}

// choosePlan returns the plan with the greatest gain for seeds, or nil. Where lanes have to be regrouped, it
// tries each register size and group size, since the shuffles that a choice leads to cannot be predicted.
func (p *vectorizer) choosePlan(seeds []seed) (best *plan) {
	defer func(size int) { p.registerSize = size }(p.registerSize)
	for p.hasRegrouped = true; p.hasRegrouped && p.registerSize >= 16; p.registerSize /= 2 {
		p.hasRegrouped, p.hasSplitGroup = false, true
		for p.groupSize = minLaneCount; p.hasSplitGroup && p.groupSize <= maxLaneCount/2; p.groupSize *= 2 {
			p.hasSplitGroup = false
			if candidate := p.makePlan(seeds); candidate != nil && (best == nil || candidate.isBetterThan(best)) {
				best = candidate
			}
		}
	}
	return best
}
