package simplify

import (
	"math/bits"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/transform"
)

// This file has the instruction combining rules for bitwise operations, shifts, rotates and extensions,
// with demanded-bits simplification.
//
//	v2 = shl.i32 v1 24
//	v3 = sar.i32 v2 24    =>    v3 = sext8.i32 v1

// simplifyDemandedBits returns a value, cheaper than v if possible, that equals v in the bits of mask.
func (s *simplifier) simplifyDemandedBits(v ir.Value, mask uint64) ir.Value {
	for {
		in := &s.Insts[v]
		_, keptBits, isMask := s.MatchConstOperand(v, ir.And)
		switch e := constfold.ExtensionOf(in.Op); {
		case e.Bits != 0 && in.Type == ir.I32 && mask&^constfold.LowBits(e.Bits) == 0,
			isMask && mask&^uint64(keptBits) == 0,
			(in.Op == ir.Or || in.Op == ir.Xor) && mask&s.ranges.Get(in.Args[1]).PossibleOnes == 0:
			v = in.Args[0]
		case (in.Op == ir.Or || in.Op == ir.Xor) && mask&s.ranges.Get(in.Args[0]).PossibleOnes == 0:
			v = in.Args[1]
		default:
			return v
		}
	}
}

func (s *simplifier) rewriteAnd(in *ir.Inst) ir.Value {
	x, y := in.Args[0], in.Args[1]
	n, isConst := s.AsConst(y)
	if !isConst {
		defX, defY := &s.Insts[x], &s.Insts[y]
		switch {
		case x == y, defX.Op == ir.And && (defX.Args[0] == y || defX.Args[1] == y):
			return x
		case defX.Op == ir.Not && defX.Args[0] == y, defY.Op == ir.Not && defY.Args[0] == x:
			return s.Const(in.Type, 0)
		case defX.Op == ir.Cmp && defY.Op == ir.Cmp:
			return s.mergeComparisons(x, y, false)
		}
		return ir.None
	}
	mask := in.Type.ZeroExtend(n)
	x = s.simplifyDemandedBits(x, mask)
	in.Args[0] = x
	defX := s.Insts[x]
	if s.ranges.Get(x).PossibleOnes&^mask == 0 {
		return x
	}
	if a, m, ok := s.MatchConstOperand(x, ir.And); ok {
		return s.buildWithConst(ir.And, a, m&n)
	}
	if _, m, ok := s.MatchConstOperand(x, ir.Or); ok && m&n == n {
		return y
	}
	if a, count, ok := s.MatchConstOperand(x, ir.Sar); ok && mask&^(in.Type.AllOnes()>>count) == 0 && s.HasOneUse(x) {
		return s.buildWithConst(ir.And, s.buildWithConst(ir.Shr, a, count), n)
	}
	switch {
	case (defX.Op == ir.Sext32 || defX.Op == ir.Zext32) && mask < 1<<32:
		return s.buildResize(ir.I64, s.buildWithConst(ir.And, defX.Args[0], n))
	case mask == 0xff:
		return s.buildUnary(ir.Zext8, in.Type, s.buildResize(ir.I32, x))
	case mask == 0xffff:
		return s.buildUnary(ir.Zext16, in.Type, s.buildResize(ir.I32, x))
	case mask == 0xffffffff:
		return s.buildResize(ir.I64, s.buildResize(ir.I32, x))
	}
	return ir.None
}

func (s *simplifier) rewriteOrXor(in *ir.Inst) ir.Value {
	x, y, isOr := in.Args[0], in.Args[1], in.Op == ir.Or
	defX, defY := s.Insts[x], s.Insts[y]
	switch {
	case x == y && isOr, s.EqualsConst(y, 0):
		return x
	case x == y:
		return s.Const(in.Type, 0)
	case defY.Op == ir.Const && isOr && s.ranges.Get(x).PossibleOnes&^uint64(defY.Imm) == 0:
		return y
	case s.EqualsConst(y, -1):
		return s.buildUnary(ir.Not, in.Type, x)
	case !isOr && s.EqualsConst(y, 1) && isNegatable(&defX):
		return s.buildNegation(x)
	case !isOr && defX.Op == ir.Xor && defX.Args[1] == y:
		return defX.Args[0]
	case !isOr && defX.Op == ir.Xor && defX.Args[0] == y:
		return defX.Args[1]
	case !isOr && defY.Op == ir.Xor && defY.Args[0] == x:
		return defY.Args[1]
	case !isOr && defY.Op == ir.Xor && defY.Args[1] == x:
		return defY.Args[0]
	case isOr && defX.Op == ir.Cmp && defY.Op == ir.Cmp:
		return s.mergeComparisons(x, y, true)
	case defY.Op == ir.Const:
		if a, m, ok := s.MatchConstOperand(x, in.Op); ok {
			return s.buildBinary(in.Op, a, s.buildBinary(in.Op, s.Const(in.Type, m), y))
		}
		if isOr {
			in.Args[0] = s.simplifyDemandedBits(x, in.Type.AllOnes()&^uint64(defY.Imm))
		}
		return ir.None
	case defX.Op == ir.And && defY.Op == ir.And && defX.Args[0] == defY.Args[0] && s.HasOneUse(x) && s.HasOneUse(y):
		return s.buildBinary(ir.And, defX.Args[0], s.buildBinary(in.Op, defX.Args[1], defY.Args[1]))
	}
	return s.matchRotate(in)
}

// matchRotate recognizes a rotate in an Or, Xor or Add of two shifts.
func (s *simplifier) matchRotate(in *ir.Inst) ir.Value {
	left, right := s.Insts[in.Args[0]], s.Insts[in.Args[1]]
	if left.Op == ir.Shr {
		left, right = right, left
	}
	if left.Op != ir.Shl || right.Op != ir.Shr || left.Args[0] != right.Args[0] {
		return ir.None
	}
	x, leftCount, rightCount := left.Args[0], left.Args[1], right.Args[1]
	m, isLeftConst := s.AsConst(leftCount)
	n, isRightConst := s.AsConst(rightCount)
	switch {
	case isLeftConst && isRightConst && m+n == in.Type.Bits():
		return s.buildBinary(ir.Rotl, x, leftCount)
	case in.Op != ir.Or: // With counts of zero, only Or gives x.
	case s.isNegatedModulo(rightCount, leftCount, in.Type.Bits()):
		return s.buildBinary(ir.Rotl, x, leftCount)
	case s.isNegatedModulo(leftCount, rightCount, in.Type.Bits()):
		return s.buildBinary(ir.Rotr, x, rightCount)
	}
	return ir.None
}

// isNegatedModulo reports whether x is -y modulo a power of two.
func (s *simplifier) isNegatedModulo(x, y ir.Value, modulus int64) bool {
	in := &s.Insts[x]
	if in.Op == ir.Neg {
		return s.simplifyDemandedBits(in.Args[0], uint64(modulus-1)) == y
	}
	if in.Op != ir.Sub {
		return false
	}
	n, ok := s.AsConst(in.Args[0])
	return ok && n%modulus == 0 && s.simplifyDemandedBits(in.Args[1], uint64(modulus-1)) == y
}

func (s *simplifier) rewriteShift(in *ir.Inst) ir.Value {
	x, t := in.Args[0], in.Type
	if in.Op == ir.Sar && s.ranges.Get(x).Min >= 0 {
		in.Op = ir.Shr
	}
	in.Args[1] = s.simplifyDemandedBits(in.Args[1], uint64(t.Bits()-1))
	n, isConst := s.AsConst(in.Args[1])
	n &= t.Bits() - 1
	switch {
	case s.EqualsConst(x, 0), in.Op != ir.Shl && in.Op != ir.Shr && s.EqualsConst(x, -1), isConst && n == 0:
		return x
	case !isConst:
		return ir.None
	case in.Op == ir.Rotr:
		return s.buildWithConst(ir.Rotl, x, -n)
	}
	if in.Args[1] = s.Const(ir.I32, n); in.Op == ir.Shl {
		return s.rewriteShiftLeft(in, n)
	}
	if a, m, ok := s.MatchConstOperand(x, in.Op); ok {
		switch {
		case in.Op == ir.Sar:
			return s.buildWithConst(ir.Sar, a, min(m+n, t.Bits()-1))
		case in.Op == ir.Rotl || m+n < t.Bits():
			return s.buildWithConst(in.Op, a, m+n)
		}
	}
	if in.Op == ir.Rotl {
		return ir.None
	}
	if a, m, ok := s.MatchConstOperand(x, ir.Shl); ok {
		return s.rewriteShiftPair(in, a, m, n)
	}
	if a := s.simplifyDemandedBits(x, t.AllOnes()>>n<<n); a != x {
		return s.buildWithConst(in.Op, a, n)
	}
	return ir.None
}

func (s *simplifier) rewriteShiftLeft(in *ir.Inst, n int64) ir.Value {
	x, t := in.Args[0], in.Type
	if a := s.simplifyDemandedBits(x, t.AllOnes()>>n); a != x {
		return s.buildWithConst(ir.Shl, a, n)
	}
	if a, m := s.SplitFactor(x); a != x {
		return s.buildWithConst(ir.Mul, a, m<<n)
	}
	if op := s.Insts[x].Op; op == ir.Shr || op == ir.Sar {
		if a, m, ok := s.MatchConstOperand(x, op); ok && m == n && (s.HasOneUse(x) || s.ranges.Get(a).TrailingZeros() >= int(n)) {
			return s.buildWithConst(ir.And, a, -1<<n)
		}
	}
	return ir.None
}

// rewriteShiftPair rewrites a shift of a, left by m and then right by n.
func (s *simplifier) rewriteShiftPair(in *ir.Inst, a ir.Value, m, n int64) ir.Value {
	t, r := in.Type, s.ranges.Get(a)
	isLossless := in.Op == ir.Shr && int64(bits.Len64(r.PossibleOnes))+m <= t.Bits() ||
		in.Op == ir.Sar && (s.HasNoSignedWrap(in.Args[0]) || r.Min >= t.MinSigned()>>m && r.Max <= t.MaxSigned()>>m)
	switch keptBits := t.Bits() - n; {
	case isLossless && m >= n:
		return s.buildWithConst(ir.Shl, a, m-n)
	case isLossless:
		return s.buildWithConst(in.Op, a, n-m)
	case in.Op == ir.Shr && m <= n && keptBits <= 32 && (m == n || s.HasOneUse(in.Args[0])):
		return s.buildWithConst(ir.And, s.buildWithConst(ir.Shr, a, n-m), int64(constfold.LowBits(keptBits)))
	case in.Op == ir.Sar && m == n && (keptBits == 8 || keptBits == 16 || keptBits == 32):
		return s.buildUnary([...]ir.Op{ir.Sext8, ir.Sext16, ir.Sext32}[keptBits/16], t, s.buildResize(ir.I32, a))
	}
	return ir.None
}

func (s *simplifier) rewriteExtension(in *ir.Inst) ir.Value {
	x, e := in.Args[0], constfold.ExtensionOf(in.Op)
	if e.Bits < 32 {
		// A narrow extension to I64 is done in two steps, which lets the first be shared or dropped.
		if in.Type == ir.I64 {
			return s.buildUnary(ir.Sext32, ir.I64, s.buildUnary(in.Op, ir.I32, x))
		}
		if s.ranges.Get(x).FitsIn(e) {
			return x
		}
		if x = s.simplifyDemandedBits(x, constfold.LowBits(e.Bits)); s.ranges.Get(x).FitsIn(e) {
			return x
		}
		in.Args[0] = x
		if a, m, ok := s.MatchConstOperand(x, ir.And); ok && !e.Signed {
			return s.buildWithConst(ir.And, a, e.Apply(m))
		}
		return ir.None
	}
	if defX := &s.Insts[x]; defX.Op == ir.Trunc && s.ranges.Get(defX.Args[0]).FitsIn(e) {
		return defX.Args[0]
	}
	if s.Stage == transform.Lowering && e.Signed && s.ranges.Get(x).Min >= 0 && !s.isAvailable(in) {
		in.Op = ir.Zext32 // which usually needs no machine instruction
		return s.rewriteExtension(in)
	}
	return ir.None
}

func (s *simplifier) rewriteTrunc(in *ir.Inst) ir.Value {
	x := s.simplifyDemandedBits(in.Args[0], constfold.LowBits(32))
	in.Args[0] = x
	defX := s.Insts[x]
	isExtension := func(v ir.Value) bool { return constfold.ExtensionOf(s.Insts[v].Op).Bits != 0 }
	switch defX.Op {
	case ir.Const:
		return s.Const(ir.I32, defX.Imm)
	case ir.Sext32, ir.Zext32:
		return defX.Args[0]
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor:
		if s.HasOneUse(x) && (isExtension(defX.Args[0]) || isExtension(defX.Args[1])) {
			return s.buildBinary(defX.Op, s.buildResize(ir.I32, defX.Args[0]), s.buildResize(ir.I32, defX.Args[1]))
		}
	case ir.Shl, ir.Shr:
		n, ok := s.AsConst(defX.Args[1])
		if ok && n < 32 && s.HasOneUse(x) && isExtension(defX.Args[0]) && (defX.Op == ir.Shl || s.Insts[defX.Args[0]].Op == ir.Zext32) {
			return s.buildWithConst(defX.Op, s.buildResize(ir.I32, defX.Args[0]), n)
		}
	}
	return ir.None
}
