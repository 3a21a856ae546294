package vectorize

import (
	"math"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
)

// This file emits the run-time checks of loop versioning: the assumptions of scalar evolution, and the
// pointer overlap checks. A failed check runs the scalar version of the whole loop.
//
//	a[i] = b[i] + 1, 8 ints at a time    =>    if ((size_t)((char *)a - (char *)b - 1) < 31) goto scalar;

func (s *skeleton) emitRuntimeChecks(maxFactor int, backedgeCount ir.Value) {
	scev, model := &s.body.scev, &s.body.memory
	for _, stride := range scev.UnitStrides {
		s.emitBailout(s.EmitCompare(ir.Ne, stride, s.Const(s.TypeOf(stride), 1)))
	}
	if len(scev.NoWraps) > 0 {
		s.emitBailout(s.EmitCompare(ir.UGt, backedgeCount, s.Const(ir.I64, math.MaxUint32)))
	}
	for _, assumption := range scev.NoWraps {
		s.emitNoWrapCheck(assumption, backedgeCount)
	}
	for i := range model.checks {
		check := &model.checks[i]
		first, second := &model.groups[check.first], &model.groups[check.second]
		if check.pairs != nil {
			low, high := model.getConflictInterval(check, maxFactor)
			distance := s.EmitOp(ir.Sub, ir.I64, second.base, first.base)
			s.emitBailout(s.EmitCompare(ir.ULt, s.emitAddConst(distance, -low-1), s.Const(ir.I64, high-low-1)))
			continue
		}
		// Two ranges overlap if the last byte of one is less than both lengths past the start of the other.
		firstStart, firstLength := s.emitExtent(first, backedgeCount)
		secondStart, secondLength := s.emitExtent(second, backedgeCount)
		distance := s.EmitOp(ir.Add, ir.I64, s.EmitOp(ir.Sub, ir.I64, secondStart, firstStart), s.emitAddConst(secondLength, -1))
		s.emitBailout(s.EmitCompare(ir.ULt, distance, s.emitAddConst(s.EmitOp(ir.Add, ir.I64, firstLength, secondLength), -1)))
	}
}

func (s *skeleton) emitAddConst(x ir.Value, n int64) ir.Value {
	return s.EmitOp(ir.Add, ir.I64, x, s.Const(ir.I64, n))
}

func (s *skeleton) emitNoWrapCheck(a analysis.NoWrapAssumption, backedgeCount ir.Value) {
	low, high := int64(0), int64(math.MaxUint32)
	if a.Extension == ir.Sext32 {
		low, high = math.MinInt32, math.MaxInt32
	}
	first := s.EmitOp(a.Extension, ir.I64, s.body.scev.EmitValueAt(a.Value, ir.None))
	last := s.EmitOp(ir.Add, ir.I64, first, s.EmitOp(ir.Mul, ir.I64, backedgeCount, s.Const(ir.I64, a.Step)))
	if a.Step < 0 {
		first, last = last, first
	}
	s.emitBailout(s.EmitCompare(ir.Lt, first, s.Const(ir.I64, low-a.MinOffset)))
	s.emitBailout(s.EmitCompare(ir.Gt, last, s.Const(ir.I64, high-a.MaxOffset)))
}

// emitExtent emits the range of memory that a group accesses in the whole loop.
func (s *skeleton) emitExtent(g *accessGroup, backedgeCount ir.Value) (start, length ir.Value) {
	span := s.EmitOp(ir.Mul, ir.I64, backedgeCount, s.Const(ir.I64, max(g.stride, -g.stride)))
	if start = s.emitAddConst(g.base, g.start); g.stride < 0 {
		start = s.EmitOp(ir.Sub, ir.I64, start, span)
	}
	return start, s.emitAddConst(span, g.end-g.start)
}
