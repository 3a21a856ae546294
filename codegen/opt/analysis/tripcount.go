package analysis

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/edit"
	"zcc/codegen/opt/valuerange"
)

// This file is the part of scalar evolution that computes trip counts, and expands affine expressions
// to instructions (SCEVExpander).
//
//	do ...; while ((i += 4) < n);    takes its back edge (n - (i0+4) + 3) / 4 times, if i0+4 < n

// An exitTest repeats a loop while "counter relation bound" holds. The counter moves towards the bound.
type exitTest struct {
	counter, bound ir.Value
	relation       ir.Cond
	step           int64
}

// AnalyzeExitTest reports whether the loop is countable. It must precede the other methods of this file.
func (s *ScalarEvolution) AnalyzeExitTest() bool {
	f := s.f
	condition := f.Terminator(s.Latch).Args[0]
	test := exitTest{counter: condition, relation: ir.Ne, bound: f.Const(f.TypeOf(condition), 0)}
	if in := &f.Insts[condition]; in.Op == ir.Cmp {
		test = exitTest{counter: in.Args[0], relation: in.Cond(), bound: in.Args[1]}
	}
	if f.Blocks[s.Latch].Succs[0] == s.Exit {
		test.relation = test.relation.Negate()
	}
	if !s.IsInvariant(test.bound) {
		test.counter, test.relation, test.bound = test.bound, test.relation.Swap(), test.counter
	}
	counter, ok := s.GetAffine(test.counter)
	if test.step = counter.Step; !ok || test.step == 0 || !edit.IsSmallOffset(test.step) || !s.IsInvariant(test.bound) {
		return false
	}
	s.exitTest = test
	switch test.relation.ToUnsigned() {
	case ir.ULt, ir.ULe:
		return test.step > 0
	case ir.UGt, ir.UGe:
		return test.step < 0
	}
	return test.relation == ir.Ne
}

// GetCounter returns the integer that the exit test compares with its bound.
func (s *ScalarEvolution) GetCounter() ir.Value { return s.exitTest.counter }

// IsTripCountExact reports whether the counter cannot pass its bound by wrapping. Otherwise the loop may take more back
// edges than EmitBackedgeCount computes.
func (s *ScalarEvolution) IsTripCountExact() bool {
	test := &s.exitTest
	isStrict := valuerange.OrdersOf(test.relation)&valuerange.Equal == 0
	hasNoOverflow := s.f.HasNoSignedWrap(test.counter)
	return isStrict && test.step*test.step == 1 || hasNoOverflow && !test.relation.IsUnsigned() && test.relation != ir.Ne
}

// isBoundedCounter reports whether v is a phi that counts up by one from a non-negative constant, and
// that the exit test keeps below an unsigned bound.
func (s *ScalarEvolution) isBoundedCounter(v ir.Value) bool {
	if in := &s.f.Insts[v]; in.Op != ir.Phi || in.Block != s.Header || s.exitTest.step != 1 || s.exitTest.relation != ir.ULt {
		return false
	}
	start, ok := s.f.AsConst(s.GetInitialValue(v))
	return ok && start >= 0 && s.GetLatchValue(v) == s.exitTest.counter
}

// GetConstTripCount returns the number of iterations, if that is an exact constant below 2^31, or 0.
func (s *ScalarEvolution) GetConstTripCount() int64 {
	test, t := &s.exitTest, s.f.TypeOf(s.exitTest.counter)
	first, isFirstAffine := s.getInitialAffine(test.counter)
	bound, _ := s.GetAffine(test.bound)
	if !isFirstAffine || first.Terms != bound.Terms || first.Terms != (AffineTerms{}) && test.relation != ir.Ne {
		return 0
	}
	if !ir.FoldCompare(test.relation, t.Wrap(first.Const), t.Wrap(bound.Const)) {
		return 1
	}
	backedgeCount := (t.Wrap(bound.Const-first.Const) + test.getRoundingBias()*getSign(test.step)) / test.step
	last := t.Wrap(first.Const + backedgeCount*test.step)
	if backedgeCount <= 0 || backedgeCount >= 1<<31 || ir.FoldCompare(test.relation, last, t.Wrap(bound.Const)) {
		return 0
	}
	return backedgeCount + 1
}

func getSign(n int64) int64 { return n>>63 | 1 }

// getRoundingBias returns the bias to add to the distance to the bound before dividing it by the step.
func (test *exitTest) getRoundingBias() int64 {
	return test.step*getSign(test.step) - constfold.FromBool(valuerange.OrdersOf(test.relation)&valuerange.Equal == 0)
}

// getInitialAffine returns the affine form that v has in the first iteration.
func (s *ScalarEvolution) getInitialAffine(v ir.Value) (Affine, bool) {
	if in := &s.f.Insts[v]; in.Op == ir.Trunc {
		initial, ok := s.getInitialAffine(in.Args[0])
		return initial, ok && initial.Terms == AffineTerms{}
	}
	a, ok := s.GetAffine(v)
	initial := Affine{Const: a.Const}
	for _, term := range a.Terms {
		value := term.Value
		if value == ir.None {
			break
		}
		if s.IsInLoop(value) && s.f.Insts[value].Op == ir.Phi {
			value = s.GetInitialValue(value)
		}
		operand, _ := s.getExtendedAffine(value, term.Extension, 0)
		var fits bool
		initial, fits = initial.addScaled(operand, term.Factor)
		ok = ok && fits && s.IsInvariant(value)
	}
	return initial, ok
}

// EmitBackedgeCount emits the number of iterations after the first, as an I64.
func (s *ScalarEvolution) EmitBackedgeCount() ir.Value {
	f, test := s.f, &s.exitTest
	first, bound := s.EmitValueAt(test.counter, ir.None), s.EmitValueAt(test.bound, ir.None)
	low, high := first, bound
	if test.step < 0 {
		low, high = high, low
	}
	distance := f.EmitCast(ir.I64, f.EmitOp(ir.Sub, f.TypeOf(first), high, low))
	count := f.EmitOp(ir.UDiv, ir.I64, f.EmitOp(ir.Add, ir.I64, distance, f.Const(ir.I64, test.getRoundingBias())), f.Const(ir.I64, test.step*getSign(test.step)))
	if test.relation == ir.Ne {
		return count
	}
	return f.EmitOp(ir.Select, ir.I64, f.EmitCompare(test.relation, first, bound), count, f.Const(ir.I64, 0))
}

type emittedKey struct {
	value, iteration ir.Value
	block            ir.BlockID
}

// EmitValueAt emits the value that v has in an iteration: an I64 that counts from 0, or None for the
// first. v must be invariant, affine, or a pure function of such values.
func (s *ScalarEvolution) EmitValueAt(v, iteration ir.Value) ir.Value {
	if !s.IsInLoop(v) {
		return v
	}
	f := s.f
	key := emittedKey{v, iteration, f.ListBlock}
	if result, ok := s.emittedValues[key]; ok {
		return result
	}
	in, result := f.Insts[v], ir.None
	if in.Op != ir.Phi {
		for i := range in.Op.NumArgs() {
			in.Args[i] = s.EmitValueAt(in.Args[i], iteration)
		}
		in.Flags &^= ir.NoSignedWrap // The loop may not compute v in that iteration.
		result = f.Emit(in)
	} else if result = s.GetInitialValue(v); iteration != ir.None {
		induction, _ := s.GetAffine(v)
		offset := f.EmitOp(ir.Mul, in.Type, f.EmitCast(in.Type, iteration), f.Const(in.Type, induction.Step))
		result = f.EmitOffset(result, offset)
	}
	s.emittedValues[key] = result
	return result
}
