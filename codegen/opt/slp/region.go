package slp

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
	"zcc/cpu"
	"zcc/internal/grow"
)

// A region is a scheduling region: consecutive instructions of a block, none of which is a call or another
// barrier. If one of them executes then all do, so that a load may move within it. An instruction keeps its
// position while the region is vectorized: new ones are listed before a position, and deleted ones become Nops.
//
//	store v1 v2; v3 = load.i32 v1; call @f; store v1 v3    =>    two regions
type region struct {
	*transform.Context
	block    ir.BlockID
	scalars  []scalar // by position
	phiCount int
	// newPhis precede the region's phis, and newExtracts follow them.
	newPhis, newExtracts []ir.Value
	// isLoop indicates that the region is the whole body of a loop.
	isLoop       bool
	registerSize int

	// ordinals gives, by value, firstOrdinal plus its position. It is less for a value of another region.
	ordinals     []int32
	firstOrdinal int32
	useCounts    []int32 // by value

	scev  analysis.ScalarEvolution
	bases map[analysis.AffineTerms]int32
	isomorphism
}

// A scalar holds the analysis results for the instruction at a position.
type scalar struct {
	value         ir.Value
	insertedInsts []ir.Value // the new instructions that precede it
	address       address    // of a Load or Store, once it has been computed
	planState
}

// An address is a constant offset from a sum of variable terms. Bases are numbered from 1.
type address struct {
	base   int32
	offset int64
}

func (a address) add(n int) address { return address{a.base, a.offset + int64(n)} }

func (r *region) beginFunction() {
	r.EliminateDeadCode()
	r.ordinals, r.firstOrdinal, r.scalars = grow.Zeroed(r.ordinals, len(r.Insts)), 1, r.scalars[:0]
	r.useCounts = grow.Zeroed(r.useCounts, len(r.Insts))
	for v := range r.useCounts {
		r.useCounts[v] = r.UseCount(ir.Value(v))
	}
	if r.registerSize = 16; r.Features.Has(cpu.AVX2) {
		r.registerSize = 32
	}
	if r.bases == nil {
		r.bases = map[analysis.AffineTerms]int32{}
	}
}

func (r *region) beginRegion(b ir.BlockID, insts []ir.Value) {
	r.firstOrdinal += int32(len(r.scalars)) + 1
	// The extra position is that of the barrier which ends the region.
	r.block, r.scalars, r.isLoop = b, grow.Zeroed(r.scalars, len(insts)+1), r.isLoopBody(b, insts)
	r.newPhis, r.newExtracts, r.phiCount = r.newPhis[:0], r.newExtracts[:0], 0
	for position, v := range insts {
		r.scalars[position].value = v
		if r.setPosition(v, position); r.Insts[v].Op == ir.Phi {
			r.phiCount++
		}
	}
	r.resolveOperands()
	r.scev.ResetWithoutLoop(&r.Editor)
	clear(r.bases)
	r.isomorphism.reset(len(r.scalars))
}

func (r *region) resolveOperands() {
	for _, s := range r.scalars {
		args := r.Operands(s.value)
		for i, a := range args {
			args[i] = r.Resolve(a)
		}
	}
}

// isLoopBody reports whether insts are all of a loop with one block and one entry, but for its terminator.
func (r *region) isLoopBody(b ir.BlockID, insts []ir.Value) bool {
	preds := r.Blocks[b].Preds
	return len(insts) == len(r.Blocks[b].Insts)-1 && len(preds) == 2 && (preds[0] == b || preds[1] == b) && r.Terminator(b).Op == ir.Branch
}

// getLatchIndex returns the index of the back edge in the operands of the loop's phis.
func (r *region) getLatchIndex() int {
	if r.Blocks[r.block].Preds[0] == r.block {
		return 0
	}
	return 1
}

func (r *region) getLatchValue(phi ir.Value) ir.Value { return r.Operands(phi)[r.getLatchIndex()] }

func (r *region) getInitialValue(phi ir.Value) ir.Value {
	return r.Resolve(r.Operands(phi)[1-r.getLatchIndex()])
}

// isBarrier reports whether nothing may move past v.
func (r *region) isBarrier(v ir.Value) bool {
	switch in := &r.Insts[v]; in.Op {
	case ir.Load, ir.Store, ir.Copy, ir.Zero, ir.LifetimeStart, ir.LifetimeEnd, ir.Prefetch:
		return in.Flags&ir.Volatile != 0
	default:
		return in.HasSideEffect()
	}
}

// appendRegion appends the instructions of the region, as they now are, to list.
func (r *region) appendRegion(list []ir.Value) []ir.Value {
	list = append(list, r.newPhis...)
	for position, s := range r.scalars {
		if position == r.phiCount {
			list = append(list, r.newExtracts...)
		}
		if list = append(list, s.insertedInsts...); r.Insts[s.value].Op != ir.Nop {
			list = append(list, s.value)
		}
	}
	return list
}

func (r *region) setPosition(v ir.Value, position int) {
	r.ordinals = grow.EnsureIndex(r.ordinals, int(v))
	r.ordinals[v] = r.firstOrdinal + int32(position)
}

// getPosition returns the position at or before which v is listed. It is negative outside the region.
func (r *region) getPosition(v ir.Value) int {
	if int(v) >= len(r.ordinals) {
		return -1
	}
	return int(r.ordinals[v] - r.firstOrdinal)
}

// getScalar returns the entry of v if that is one of the region's original instructions, and else nil.
func (r *region) getScalar(v ir.Value) *scalar {
	if position := r.getPosition(v); position >= 0 && r.scalars[position].value == v {
		return &r.scalars[position]
	}
	return nil
}

// getAddress returns the address of the first byte that a Load or Store of the region accesses.
func (r *region) getAddress(v ir.Value) address {
	s := r.getScalar(v)
	if s == nil {
		return r.computeAddress(v)
	}
	if s.address.base == 0 {
		s.address = r.computeAddress(v)
	}
	return s.address
}

func (r *region) computeAddress(v ir.Value) address {
	affine, _ := r.scev.GetAffine(r.Resolve(r.Insts[v].Args[0]))
	base := r.bases[affine.Terms]
	if base == 0 {
		base = int32(len(r.bases) + 1)
		r.bases[affine.Terms] = base
	}
	return address{base, affine.Const + int64(r.Insts[v].Offset())}
}

// getAccessType returns the type of the value that a Load or Store transfers.
func (r *region) getAccessType(v ir.Value) ir.Type {
	if in := &r.Insts[v]; in.Op == ir.Store {
		return r.TypeOf(in.Args[1])
	}
	return r.TypeOf(v)
}

func (r *region) getAccessSize(v ir.Value) int { return r.Insts[v].Access().Size(r.getAccessType(v)) }

func isLaneType(t ir.Type) bool { return t.IsInt() || t == ir.F32 || t == ir.F64 }
