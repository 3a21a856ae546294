// Package constfold implements constant folding: it evaluates scalar IR operations on constants.
//
//	v1 = shl.i32 3 4   =>   48
package constfold

import (
	"math/bits"

	"zcc/codegen/ir"
)

// FromBool returns 1 for true and 0 for false.
func FromBool(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// LowBits returns a mask of the low n bits, for n up to 64.
func LowBits(n int64) uint64 { return 1<<n - 1 }

// Log2 returns the exponent of n, and whether n is a power of two.
func Log2(n uint64) (int64, bool) { return int64(bits.TrailingZeros64(n)), n != 0 && n&(n-1) == 0 }

// An Extension describes an op that sign-extends or zero-extends the low bits of its operand.
type Extension struct {
	Bits   int64 // 0 for any other op
	Signed bool
}

var extensionTable = [ir.NumOps]Extension{
	ir.Sext8: {8, true}, ir.Zext8: {8, false}, ir.Sext16: {16, true}, ir.Zext16: {16, false},
	ir.Sext32: {32, true}, ir.Zext32: {32, false},
}

// ExtensionOf returns the extension that op performs, or the zero Extension.
func ExtensionOf(op ir.Op) Extension { return extensionTable[op] }

// Apply extends n.
func (e Extension) Apply(n int64) int64 {
	if e.Signed {
		return n << (64 - e.Bits) >> (64 - e.Bits)
	}
	return n & int64(LowBits(e.Bits))
}

// EvaluateInt computes an instruction on integer constants of type t. The result is not yet reduced to
// the instruction's type. It fails for an operation that would trap or is undefined.
func EvaluateInt(in *ir.Inst, t ir.Type, x, y int64) (int64, bool) {
	ux := t.ZeroExtend(x)
	switch in.Op {
	case ir.SMulHigh, ir.UMulHigh:
		return multiplyHigh(t, x, y, in.Op == ir.SMulHigh), true
	case ir.Neg:
		return -x, true
	case ir.Not:
		return ^x, true
	case ir.Clz:
		return t.Bits() - int64(bits.Len64(ux)), x != 0
	case ir.Ctz:
		return int64(bits.TrailingZeros64(ux)), x != 0
	case ir.Popcount:
		return int64(bits.OnesCount64(ux)), true
	case ir.Bswap:
		return int64(bits.ReverseBytes64(ux) >> (64 - t.Bits())), true
	case ir.Sext8, ir.Zext8, ir.Sext16, ir.Zext16, ir.Sext32, ir.Zext32:
		return ExtensionOf(in.Op).Apply(x), true
	case ir.Trunc:
		return x, true
	case ir.Cmp:
		return FromBool(ir.FoldCompare(in.Cond(), x, y)), true
	case ir.Overflows:
		return FromBool(Overflows(ir.OverflowOp(in.Aux), t, x, y)), true
	}
	return ir.FoldBinary(in.Op, t, x, y)
}

func multiplyHigh(t ir.Type, x, y int64, signed bool) int64 {
	high, low := bits.Mul64(t.ZeroExtend(x), t.ZeroExtend(y))
	if t == ir.I32 {
		high = low >> 32
	}
	if signed {
		return t.Wrap(int64(high) - x>>63&y - y>>63&x)
	}
	return t.Wrap(int64(high))
}

// Overflows reports whether an operation on x and y of type t overflows.
func Overflows(kind ir.OverflowOp, t ir.Type, x, y int64) bool {
	switch kind {
	case ir.SignedAdd:
		return (t.Wrap(x+y) < x) != (y < 0)
	case ir.SignedSub:
		return (t.Wrap(x-y) > x) != (y < 0)
	case ir.UnsignedAdd:
		return t.ZeroExtend(x+y) < t.ZeroExtend(x)
	case ir.UnsignedSub:
		return t.ZeroExtend(x) < t.ZeroExtend(y)
	case ir.SignedMul:
		return multiplyHigh(t, x, y, true) != t.Wrap(x*y)>>63
	}
	return multiplyHigh(t, x, y, false) != 0
}
