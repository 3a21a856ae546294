package vectorize

import (
	"math/bits"

	"zcc/codegen/ir"
)

// A plan is the result of the vectorizer's cost model: the vectorization factor of the main loop, which
// includes its interleaving, and those of the vector epilogues.
//
//	bytes with AVX2    =>    32 iterations at a time, then 16, 8 and 4 once each, then the scalar loop
type plan struct {
	factors []int
	// The estimated costs of one scalar iteration, before and after.
	scalarCost, vectorCost float32
}

const (
	loopOverhead = 2
	// minSpeedup accounts for the checks and epilogues, and for the error of the estimates.
	minSpeedup = 1.3
	// A vector body above largeBodySize gets one epilogue at most, and must gain more in a version that few
	// processors run.
	largeBodySize           = 40
	minLargeFallbackSpeedup = 2
)

var scalarCosts = [ir.NumOps]uint8{
	ir.FDiv: 7, ir.Sqrt: 9, ir.Select: 1, ir.SDiv: 3, ir.IntToFloat: 1, ir.FloatToInt: 1, ir.FloatConv: 1,
	ir.VSMin: 1, ir.VSMax: 1, ir.VUMin: 1, ir.VUMax: 1, ir.VAbs: 2, ir.VAvg: 1, opAbsDiff: 3, opSaturateSigned: 3, opSaturateUnsigned: 3,
}

// A bodyProfile summarizes the instructions that have a vector form.
type bodyProfile struct {
	cost                     int // of one scalar iteration
	minLaneSize, maxLaneSize int
	minFactor                int
}

func (b *loopBody) computeProfile() bodyProfile {
	p := bodyProfile{minLaneSize: 8, maxLaneSize: 1, minFactor: 2}
	recordLaneSize := func(size int) { p.minLaneSize, p.maxLaneSize = min(p.minLaneSize, size), max(p.maxLaneSize, size) }
	for _, v := range b.insts {
		in, n := &b.Insts[v], b.getNode(v)
		if in.Op == ir.Store {
			recordLaneSize(int(b.memory.accesses[n.access].size))
			p.cost++
		} else if n.demandedBits > 0 && n.role == roleVarying {
			recordLaneSize(int(n.laneSize))
			p.cost += b.EstimateSize(in) + int(scalarCosts[in.Op])
		}
	}
	for _, r := range b.reductions {
		p.cost += len(r.terms) * (1 + int(scalarCosts[r.op]))
	}
	// Floating-point lanes fill their registers, so that no unspecified lane can raise an exception.
	if p.minLaneSize < 8 {
		p.minFactor = 4
	}
	return p
}

// choosePlan returns the plan for the widener's loop. Its scalarCost is 0 if no factor is legal.
func choosePlan(w *widener) (plan, rejectionReason) {
	b := w.body
	profile := b.computeProfile()
	factor := min(chooseMaxFactor(w, &profile), roundDownToPowerOfTwo(int64(b.memory.maxSafeFactor)))
	available := b.tripCount
	if b.needsScalarIteration {
		available--
	}
	if b.tripCount > 0 {
		factor = min(factor, roundDownToPowerOfTwo(available))
	}
	if factor < profile.minFactor || profile.cost == 0 {
		return plan{}, "too few iterations are independent"
	}
	p := plan{scalarCost: float32(profile.cost + loopOverhead)}
	if b.tripCount > 0 && b.tripCount <= maxShortTripCount {
		p.scalarCost = float32(profile.cost) // It would be unrolled.
	}
	maxStageCount := chooseStageCount(b, &profile)
	for ; factor >= profile.minFactor && len(p.factors) < maxStageCount; factor /= 2 {
		// With few stages available, the epilogues are the smallest factors, and the first of them loops.
		isSkipped := len(p.factors) > 0 && b.tripCount == 0 && factor > profile.minFactor<<(maxStageCount-len(p.factors)-1) && (factor*profile.minLaneSize > 8 || maxStageCount > 2)
		if isSkipped || b.tripCount > 0 && available < int64(factor) {
			continue
		}
		cost, isFeasible := estimateVectorCost(w, factor)
		if !isFeasible {
			return plan{}, "a value from the previous iteration, or an operation, has no vector form"
		}
		size, requiredSpeedup := int(cost*float32(factor)), float32(minSpeedup)
		if b.IsFallback && size > largeBodySize {
			requiredSpeedup = minLargeFallbackSpeedup
		}
		if cost*requiredSpeedup < p.scalarCost {
			if p.factors = append(p.factors, factor); len(p.factors) == 1 {
				p.vectorCost = cost
				if size > largeBodySize {
					maxStageCount = min(maxStageCount, 2)
				}
			}
			available %= int64(factor)
		} else if len(p.factors) > 0 || factor*profile.minLaneSize < 32 {
			break
		}
	}
	if len(p.factors) == 0 {
		return p, "vectorization is not profitable"
	}
	return p, ""
}

func roundDownToPowerOfTwo(n int64) int { return 1 << bits.Len64(uint64(n)) >> 1 }

// chooseMaxFactor fills a register with the narrowest lanes, unless the widest would then need too many.
// It interleaves a small body, to amortize the loop's overhead and to hide the latency of its reductions.
func chooseMaxFactor(w *widener, profile *bodyProfile) int {
	const maxFactor = 32
	registersPerValue := 1
	switch {
	case profile.cost <= 16:
		registersPerValue = 4
	case profile.cost <= 64:
		registersPerValue = 2
	}
	factor := min(w.registerSize/profile.minLaneSize, registersPerValue*w.registerSize/profile.maxLaneSize)
	if factor*profile.maxLaneSize == w.registerSize && profile.cost <= 10 && !w.body.IsFallback {
		factor *= 2
	}
	return min(max(factor, profile.minFactor), maxFactor)
}

// chooseStageCount bounds the copies of the vector body, by its size.
func chooseStageCount(b *loopBody, profile *bodyProfile) int {
	switch {
	case b.IsFallback && b.tripCount == 0, profile.cost > 80:
		return 1
	case profile.cost <= 12 && profile.minLaneSize == 1:
		return 4
	case profile.cost <= 32 && profile.minLaneSize <= 2:
		return 3
	}
	return 2
}

// estimateVectorCost widens the body into a list that it then discards, and returns the cost per scalar iteration.
func estimateVectorCost(w *widener, factor int) (cost float32, isFeasible bool) {
	varCount := len(w.Vars)
	w.BeginList(w.body.scev.Header)
	w.widenBody(factor, w.EmitOp(ir.GetVar, ir.I64))
	cost = float32(w.cost + loopOverhead)
	if tripCount := w.body.tripCount; tripCount > 0 {
		w.cost = 0
		for i := range w.body.reductions {
			r := &w.body.reductions[i]
			w.emitFinalValue(r, r.phi)
		}
		const checkCost = 2
		overhead := w.cost + checkCost*len(w.body.memory.checks)
		if tripCount < 2*int64(factor) {
			cost -= float32(loopOverhead + len(w.carriedVectors))
		}
		cost += float32(overhead*factor) / float32(tripCount)
	}
	w.Vars = w.Vars[:varCount]
	return cost / float32(factor), w.isFeasible
}
