package simplify

import (
	"zcc/codegen/ir"
	"zcc/codegen/ir/vecfold"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/edit"
)

// This file has the algebraic simplifications and reassociations of instruction combining (InstCombine).
//
//	v2 = add.i32 v1 3
//	v3 = add.i32 v2 4    =>    v3 = add.i32 v1 7
//
// A rule returns a simpler value for an instruction, or None, and may also canonicalize the instruction
// in place. In canonical form a constant is the right operand, and is applied last.

// rewriteInst applies the rules for a pure instruction.
func (s *simplifier) rewriteInst(in *ir.Inst) ir.Value {
	switch {
	case in.Op.Is(ir.IntArithmetic) && in.Type.IsInt():
		return s.rewriteInteger(in)
	case in.Op == ir.Select:
		return s.rewriteSelect(in)
	case vecfold.Applies(&s.Func, in):
		return s.rewriteVector(in)
	case in.Op.Is(ir.FloatArithmetic), in.Op == ir.Bitcast:
		return s.rewriteFloat(in)
	case in.Op == ir.IsConstant, in.Op == ir.ObjectSize:
		return s.FoldQuery(in, false)
	}
	return ir.None
}

func (s *simplifier) rewriteInteger(in *ir.Inst) ir.Value {
	for i, a := range in.Args[:in.Op.NumArgs()] {
		if s.Insts[a].Op == ir.Undef {
			in.Args[i] = s.Const(s.TypeOf(a), 0)
		}
	}
	if x, y := &s.Insts[in.Args[0]], &s.Insts[in.Args[1]]; x.Op == ir.Const {
		switch {
		case y.Op == ir.Const || in.Args[1] == ir.None:
			if n, ok := constfold.EvaluateInt(in, x.Type, x.Imm, y.Imm); ok {
				return s.Const(in.Type, n)
			}
			return ir.None
		case in.Op == ir.Cmp:
			in.Aux = uint8(in.Cond().Swap())
			fallthrough
		case in.Op.Is(ir.Commutative):
			in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
		}
	}
	switch in.Op {
	case ir.Add:
		return s.rewriteAdd(in)
	case ir.Sub:
		return s.rewriteSub(in)
	case ir.Mul:
		return s.rewriteMul(in)
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		return s.rewriteDivision(in)
	case ir.And:
		return s.rewriteAnd(in)
	case ir.Or, ir.Xor:
		return s.rewriteOrXor(in)
	case ir.Shl, ir.Shr, ir.Sar, ir.Rotl, ir.Rotr:
		return s.rewriteShift(in)
	case ir.Neg, ir.Not, ir.Bswap:
		return s.rewriteInvolution(in)
	case ir.Sext8, ir.Zext8, ir.Sext16, ir.Zext16, ir.Sext32, ir.Zext32:
		return s.rewriteExtension(in)
	case ir.Trunc:
		return s.rewriteTrunc(in)
	case ir.Cmp:
		return s.rewriteCompare(in)
	}
	return ir.None
}

func (s *simplifier) rewriteAdd(in *ir.Inst) ir.Value {
	x, y := in.Args[0], in.Args[1]
	defX, defY := s.Insts[x], s.Insts[y]
	if defY.Op == ir.Const {
		return s.rewriteAddConst(in, defY.Imm)
	}
	switch {
	case defY.Op == ir.Neg:
		return s.buildOffset(in.Flags, ir.Sub, x, defY.Args[0])
	case defX.Op == ir.Neg:
		return s.buildBinary(ir.Sub, y, defX.Args[0])
	case defX.Op == ir.Sub && defX.Args[1] == y:
		return defX.Args[0]
	case defY.Op == ir.Sub && defY.Args[1] == x:
		return defY.Args[0]
	}
	a, m := s.SplitFactor(x)
	if b, n := s.SplitFactor(y); a == b && x != y {
		return s.buildWithConst(ir.Mul, a, m+n)
	}
	// Constants move outwards, where they can fold together or become displacements.
	if in.Flags&ir.NoSignedWrap == 0 {
		if a, n, ok := s.MatchConstOperand(x, ir.Add); ok && s.HasOneUse(x) {
			return s.buildWithConst(ir.Add, s.buildOffset(in.Flags, ir.Add, a, y), n)
		}
		if b, n, ok := s.MatchConstOperand(y, ir.Add); ok && s.HasOneUse(y) {
			return s.buildWithConst(ir.Add, s.buildOffset(in.Flags, ir.Add, x, b), n)
		}
	}
	return s.matchRotate(in)
}

func (s *simplifier) rewriteAddConst(in *ir.Inst, n int64) ir.Value {
	x := in.Args[0]
	defX := s.Insts[x]
	in.Flags &^= ir.InBounds // A constant offset needs no flag, and equal sums then have one form.
	switch {
	case n == 0:
		return x
	case defX.Op == ir.SlotAddr || defX.Op == ir.GlobalAddr:
		if sum := n + int64(defX.Offset()); edit.IsSmallOffset(sum) {
			return s.Intern(defX.Op, ir.I64, ir.PackImm(defX.Index(), int32(sum)))
		}
	case defX.Op == ir.Not:
		return s.buildBinary(ir.Sub, s.Const(in.Type, n-1), defX.Args[0])
	case defX.Op == ir.Sub && s.Insts[defX.Args[0]].Op == ir.Const:
		return s.buildBinary(ir.Sub, s.Const(in.Type, n+s.Insts[defX.Args[0]].Imm), defX.Args[1])
	}
	if a, m, ok := s.MatchConstOperand(x, ir.Add); ok {
		if !s.HasNoSignedWrap(x) || constfold.Overflows(ir.SignedAdd, in.Type, m, n) {
			in.Flags = 0
		}
		in.Args[0], in.Args[1] = a, s.Const(in.Type, m+n)
		return s.rewriteAddConst(in, in.Type.Wrap(m+n))
	}
	return ir.None
}

func (s *simplifier) rewriteSub(in *ir.Inst) ir.Value {
	x, y := in.Args[0], in.Args[1]
	defX, defY := s.Insts[x], s.Insts[y]
	switch {
	case defY.Op == ir.Const:
		if defY.Imm == in.Type.MinSigned() {
			in.Flags = 0
		}
		in.Op, in.Args[1] = ir.Add, s.Const(in.Type, -defY.Imm)
		return s.rewriteAdd(in)
	case s.EqualsConst(x, 0):
		return s.buildUnary(ir.Neg, in.Type, y)
	case s.EqualsConst(x, -1):
		return s.buildUnary(ir.Not, in.Type, y)
	case defY.Op == ir.Neg:
		return s.buildOffset(in.Flags, ir.Add, x, defY.Args[0])
	case defX.Op == ir.Add && defX.Args[0] == y:
		return defX.Args[1]
	case defX.Op == ir.Add && defX.Args[1] == y:
		return defX.Args[0]
	case defY.Op == ir.Sub && defY.Args[0] == x:
		return defY.Args[1]
	case defY.Op == ir.Add && defY.Args[0] == x:
		return s.buildUnary(ir.Neg, in.Type, defY.Args[1])
	case defX.Op == ir.Add && defY.Op == ir.Add && defX.Args[0] == defY.Args[0]:
		return s.buildBinary(ir.Sub, defX.Args[1], defY.Args[1])
	case defX.Op == ir.Const && defY.Op == ir.Sub && s.Insts[defY.Args[0]].Op == ir.Const:
		return s.buildWithConst(ir.Add, defY.Args[1], defX.Imm-s.Insts[defY.Args[0]].Imm)
	}
	a, m := s.SplitAddend(x)
	b, n := s.SplitAddend(y)
	switch {
	case a == b:
		return s.Const(in.Type, m-n)
	case defX.Op == ir.Const && defY.Op == ir.Add && n != 0:
		return s.buildBinary(ir.Sub, s.Const(in.Type, defX.Imm-n), b)
	}
	a, m = s.SplitFactor(x)
	if b, n = s.SplitFactor(y); a == b {
		return s.buildWithConst(ir.Mul, a, m-n)
	}
	return ir.None
}

func (s *simplifier) rewriteMul(in *ir.Inst) ir.Value {
	x := in.Args[0]
	n, ok := s.AsConst(in.Args[1])
	switch {
	case !ok:
		return ir.None
	case n == 0:
		return in.Args[1]
	case n == 1:
		return x
	case n == -1:
		return s.buildUnary(ir.Neg, in.Type, x)
	}
	if a, m := s.SplitFactor(x); a != x {
		return s.buildWithConst(ir.Mul, a, m*n)
	}
	if shift, ok := constfold.Log2(in.Type.ZeroExtend(n)); ok {
		if n < 0 {
			in.Flags = 0
		}
		in.Op, in.Args[1] = ir.Shl, s.Const(ir.I32, shift)
		return s.rewriteShift(in)
	}
	return ir.None
}

// rewriteInvolution handles the operations that are their own inverse.
func (s *simplifier) rewriteInvolution(in *ir.Inst) ir.Value {
	switch defX := s.Insts[in.Args[0]]; {
	case defX.Op == in.Op:
		return defX.Args[0]
	case in.Op == ir.Neg && defX.Op == ir.Sub:
		return s.buildBinary(ir.Sub, defX.Args[1], defX.Args[0])
	case in.Op == ir.Not && defX.Op == ir.Neg:
		return s.buildWithConst(ir.Add, defX.Args[0], -1)
	}
	return ir.None
}
