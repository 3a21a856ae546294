package analysis

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/edit"
)

// ScalarEvolution is predicated scalar evolution (SCEV) for one rotated loop. It describes integers as
// affine functions of the iteration number, computes the trip count, and emits the value that an
// integer has in a given iteration.
//
//	b1: v1 = phi.i64 b0:0L b1:v3
//	    v2 = shl.i64 v1 2         v2 is {0, +, 4}
//	    v3 = add.i64 v1 1L
//	    v4 = cmp.i32 ne v3 v0     the back edge is taken v0-1 times
//	    branch v4 -> b1 b2
//
// A result may depend on the assumptions in NoWraps and UnitStrides, which the client must check at run time.
type ScalarEvolution struct {
	f     *edit.Editor
	loops *LoopInfo
	loop  ir.LoopID

	// Latch is the loop's only latch and only exiting block.
	Header, Preheader, Latch, Exit ir.BlockID
	// EntryIndex is the index of Preheader in the header's Preds.
	EntryIndex int

	// IsHoistableLoad, if set, selects the loads from invariant addresses that are treated as invariant.
	IsHoistableLoad func(load ir.Value) bool
	// AssumesUnitStrides permits the assumption that an invariant step of an induction variable is 1.
	AssumesUnitStrides bool

	NoWraps     []NoWrapAssumption
	UnitStrides []ir.Value // invariants that are assumed to be 1

	exitTest      exitTest
	isInvariant   map[ir.Value]bool
	affineCache   map[affineKey]affineResult
	emittedValues map[emittedKey]ir.Value
}

// A NoWrapAssumption asserts that adding any offset from MinOffset to MaxOffset to the I32 Value, which
// grows by Step, does not wrap in any iteration. Extension selects signed or unsigned wrapping.
type NoWrapAssumption struct {
	Value                      ir.Value
	Extension                  ir.Op
	Step, MinOffset, MaxOffset int64
}

type affineKey struct {
	value     ir.Value
	extension ir.Op
}

type affineResult struct {
	Affine
	isAffine bool
}

// maxExpressionDepth bounds the recursion into operands.
const maxExpressionDepth = 16

// ResetWithoutLoop prepares to decompose values as straight-line code, in which all of them are invariant.
func (s *ScalarEvolution) ResetWithoutLoop(f *edit.Editor) {
	if s.affineCache == nil {
		s.isInvariant, s.affineCache, s.emittedValues = map[ir.Value]bool{}, map[affineKey]affineResult{}, map[emittedKey]ir.Value{}
	}
	clear(s.isInvariant)
	clear(s.affineCache)
	clear(s.emittedValues)
	s.f, s.loops, s.exitTest, s.AssumesUnitStrides = f, nil, exitTest{}, false
	s.NoWraps, s.UnitStrides = s.NoWraps[:0], s.UnitStrides[:0]
}

// Reset prepares to analyze a loop that has a preheader. It reports false unless the loop has a single
// latch, which is its only exiting block.
func (s *ScalarEvolution) Reset(loops *LoopInfo, id ir.LoopID) bool {
	f, header := loops.f, loops.Loops[id].Header
	preds := f.Blocks[header].Preds
	if len(preds) != 2 {
		return false
	}
	entryIndex := int(constfold.FromBool(loops.Contains(id, preds[0])))
	latch := preds[1-entryIndex]
	_, exit, isExiting := loops.MatchExitBranch(id, latch)
	isOutside := func(b ir.BlockID) bool { return !loops.Contains(id, b) }
	if !isExiting || slices.ContainsFunc(loops.Blocks(id), func(b ir.BlockID) bool {
		return b != latch && slices.ContainsFunc(f.Blocks[b].Succs, isOutside)
	}) {
		return false
	}
	s.ResetWithoutLoop(f)
	s.loops, s.loop, s.EntryIndex = loops, id, entryIndex
	s.Header, s.Preheader, s.Latch, s.Exit = header, preds[entryIndex], latch, exit
	return true
}

// IsInLoop reports whether v is defined inside the loop.
func (s *ScalarEvolution) IsInLoop(v ir.Value) bool {
	return s.loops != nil && !s.loops.IsInvariant(s.loop, v)
}

// IsInvariant reports whether v has one value throughout the loop, and can be computed before it.
func (s *ScalarEvolution) IsInvariant(v ir.Value) bool {
	if !s.IsInLoop(v) {
		return true
	}
	isInvariant, isCached := s.isInvariant[v]
	if !isCached {
		in := &s.f.Insts[v]
		isLoad := in.Op == ir.Load && s.IsHoistableLoad != nil
		isInvariant = (isLoad || s.f.CanSpeculate(in)) &&
			!slices.ContainsFunc(s.f.Args(in), func(a ir.Value) bool { return !s.IsInvariant(a) }) &&
			(!isLoad || s.IsHoistableLoad(v))
		s.isInvariant[v] = isInvariant
	}
	return isInvariant
}

// GetInitialValue returns the operand of a header phi on entry to the loop.
func (s *ScalarEvolution) GetInitialValue(phi ir.Value) ir.Value {
	return s.f.Operands(phi)[s.EntryIndex]
}

// GetLatchValue returns the operand of a header phi on the back edge.
func (s *ScalarEvolution) GetLatchValue(phi ir.Value) ir.Value {
	return s.f.Operands(phi)[1-s.EntryIndex]
}

// GetAffine returns the affine form of an integer, if it has one.
func (s *ScalarEvolution) GetAffine(v ir.Value) (Affine, bool) {
	a, ok := s.getExtendedAffine(v, ir.Nop, 0)
	a.Step = s.f.TypeOf(v).Wrap(a.Step)
	return a, ok
}

// getExtendedAffine returns the affine form of extension(v).
func (s *ScalarEvolution) getExtendedAffine(v ir.Value, extension ir.Op, depth int) (Affine, bool) {
	if n, ok := s.f.AsConst(v); ok {
		if extension != ir.Nop {
			n = constfold.ExtensionOf(extension).Apply(n)
		}
		return Affine{Const: n}, true
	}
	key := affineKey{v, extension}
	result, isCached := s.affineCache[key]
	if !isCached {
		if depth < maxExpressionDepth {
			result.Affine, result.isAffine = s.decomposeValue(v, extension, depth+1)
		}
		switch {
		case result.isAffine:
		case s.IsInvariant(v):
			result = affineResult{newOpaqueAffine(v, extension, 0), true}
		case extension != ir.Nop:
			result.Affine, result.isAffine = s.assumeNoWrap(v, extension, depth+1)
		}
		s.affineCache[key] = result
	}
	return result.Affine, result.isAffine
}

// decomposeValue expresses extension(v) by the affine forms of its operands.
func (s *ScalarEvolution) decomposeValue(v ir.Value, extension ir.Op, depth int) (Affine, bool) {
	in := s.f.Insts[v]
	// An extension distributes only over arithmetic that does not wrap.
	distributes := extension == ir.Nop || extension == ir.Sext32 && in.Flags&ir.NoSignedWrap != 0
	combineOperands := func(x, y ir.Value, factor int64) (Affine, bool) {
		a, okA := s.getExtendedAffine(x, extension, depth)
		b, okB := s.getExtendedAffine(y, extension, depth)
		sum, fits := a.addScaled(b, factor)
		if !fits {
			sum = newOpaqueAffine(v, extension, sum.Step)
		}
		return sum, okA && okB
	}
	switch {
	case in.Op == ir.Phi:
		step, isExact, ok := s.findInductionStep(v)
		return newOpaqueAffine(v, extension, step), ok && (extension == ir.Nop || extension == ir.Sext32 && isExact)
	case !distributes:
	case in.Op == ir.SlotAddr, in.Op == ir.GlobalAddr:
		base, offset := s.f.SplitAddend(v)
		return Affine{Terms: newOpaqueAffine(base, ir.Nop, 0).Terms, Const: offset}, true
	case in.Op == ir.Add:
		return combineOperands(in.Args[0], in.Args[1], 1)
	case in.Op == ir.Sub:
		return combineOperands(in.Args[0], in.Args[1], -1)
	case in.Op == ir.Neg:
		return combineOperands(s.f.Const(in.Type, 0), in.Args[0], -1)
	case in.Op == ir.Sext32, in.Op == ir.Zext32:
		return s.getExtendedAffine(in.Args[0], in.Op, depth)
	case in.Op == ir.Trunc, in.Op == ir.Not:
		a, ok := s.getExtendedAffine(in.Args[0], ir.Nop, depth)
		if in.Op == ir.Not {
			a.Step = -a.Step
		}
		return newOpaqueAffine(v, ir.Nop, a.Step), ok
	default:
		if x, factor := s.f.SplitFactor(v); x != v {
			return combineOperands(s.f.Const(in.Type, 0), x, factor)
		}
	}
	return Affine{}, false
}

// findInductionStep returns the step of a header phi that is a basic induction variable, and whether
// its increments are free of signed overflow.
func (s *ScalarEvolution) findInductionStep(phi ir.Value) (step int64, isExact, ok bool) {
	const maxIncrements = 8
	if !s.IsInLoop(phi) || s.f.Insts[phi].Block != s.Header || !s.f.TypeOf(phi).IsInt() {
		return 0, false, false
	}
	v, stride := s.GetLatchValue(phi), ir.None
	isExact = true
	for range maxIncrements {
		in := &s.f.Insts[v]
		if v == phi || in.Op != ir.Add {
			break
		}
		base, increment := in.Args[0], in.Args[1]
		if s.IsInLoop(increment) {
			base, increment = increment, base
		}
		if n, isConst := s.f.AsConst(increment); isConst {
			step += n
		} else if s.AssumesUnitStrides && stride == ir.None && !s.IsInLoop(increment) {
			step, stride = step+1, increment
		} else {
			break
		}
		v, isExact = base, isExact && s.f.HasNoSignedWrap(v)
	}
	if v == phi && stride != ir.None && !slices.Contains(s.UnitStrides, stride) {
		s.UnitStrides = append(s.UnitStrides, stride)
	}
	return step, isExact, v == phi
}

// assumeNoWrap returns the affine form of extension(v), for an I32 that may wrap.
func (s *ScalarEvolution) assumeNoWrap(v ir.Value, extension ir.Op, depth int) (Affine, bool) {
	base, offset := s.f.SplitAddend(v)
	narrow, ok := s.getExtendedAffine(base, ir.Nop, depth)
	step := ir.I32.Wrap(narrow.Step)
	if !ok || !edit.IsSmallOffset(step) {
		return Affine{}, false
	}
	result := newOpaqueAffine(base, extension, step)
	if result.Const = offset; offset == 0 && extension == ir.Zext32 && s.isBoundedCounter(base) {
		return result, true
	}
	i := slices.IndexFunc(s.NoWraps, func(a NoWrapAssumption) bool { return a.Value == base && a.Extension == extension })
	if i < 0 {
		i, s.NoWraps = len(s.NoWraps), append(s.NoWraps, NoWrapAssumption{Value: base, Extension: extension, Step: step})
	}
	assumption := &s.NoWraps[i]
	assumption.MinOffset, assumption.MaxOffset = min(assumption.MinOffset, offset), max(assumption.MaxOffset, offset)
	return result, true
}
