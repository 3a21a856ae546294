package vecfold

import (
	"math/bits"

	"zcc/codegen/ir"
)

// simplifyArithmetic applies the identities of lane-wise arithmetic. A constant operand of a
// commutative operation is on the right.
func (f Folder) simplifyArithmetic(in *ir.Inst) ir.Value {
	t, x, y := in.Type, in.Args[0], in.Args[1]
	switch in.Op {
	case ir.VAdd, ir.VSAddSat, ir.VUAddSat:
		if f.isZero(y) {
			return x
		}
		if inner := f.Insts[x]; in.Op == ir.VAdd && inner.Op == ir.VAdd && inner.Type == t {
			return f.reassociateConstants(in, &inner)
		}
	case ir.VSub, ir.VSSubSat, ir.VUSubSat:
		if f.isZero(y) {
			return x
		}
		if x == y {
			return f.buildZero(t)
		}
	case ir.VMul:
		if n, ok := GetSplatBits(f.Func, y, t.LaneSize()); ok && n == 0 {
			return y
		} else if ok && bits.OnesCount64(n) == 1 {
			return f.buildOp(ir.VShl, t, x, f.Const(ir.I32, int64(bits.TrailingZeros64(n))))
		}
	case ir.VSMin, ir.VSMax, ir.VUMin, ir.VUMax, ir.VAvg:
		if x == y {
			return x
		}
	case ir.VCmp:
		if x == y {
			return f.WideConst(t, ir.SplatBytes(t, toMask(compareInts(in.Cond(), 0, 0))))
		}
	case ir.VFMul, ir.VFDiv:
		if f.isSplatOf(y, t.LaneSize(), encodeFloat(t, 1)) {
			return x
		}
	case ir.VFSub:
		// When rounding downwards, 0 - 0 is -0.
		if f.isZero(y) && !f.RoundingMath {
			return x
		}
	}
	return ir.None
}

// reassociateConstants rewrites (x op c1) op c2 as x op (c1 op c2).
func (f Folder) reassociateConstants(outer, inner *ir.Inst) ir.Value {
	if f.Insts[outer.Args[1]].Op != ir.WideConst || f.Insts[inner.Args[1]].Op != ir.WideConst {
		return ir.None
	}
	return f.buildOp(outer.Op, outer.Type, inner.Args[0], f.buildOp(outer.Op, outer.Type, inner.Args[1], outer.Args[1]))
}

// matchNot returns x if v is ^x, and otherwise None.
func (f Folder) matchNot(v ir.Value) ir.Value {
	if in := &f.Insts[v]; in.Op == ir.Xor && f.isAllOnes(in.Args[1]) {
		return in.Args[0]
	}
	return ir.None
}

func (f Folder) simplifyBitwise(in *ir.Inst) ir.Value {
	op, x, y := in.Op, in.Args[0], in.Args[1]
	if op == ir.VAndNot {
		switch {
		case f.isZero(x), f.isZero(y):
			return y
		case x == y, f.isAllOnes(x):
			return f.buildZero(in.Type)
		}
		return ir.None
	}
	switch {
	case x == y && op == ir.Xor:
		return f.buildZero(in.Type)
	case x == y, op == ir.And && f.isAllOnes(y), op != ir.And && f.isZero(y):
		return x
	case op == ir.And && f.isZero(y), op == ir.Or && f.isAllOnes(y):
		return y
	case op == ir.And && f.matchNot(x) != ir.None:
		return f.buildOp(ir.VAndNot, ir.I64x2.WithSize(in.Type.Size()), f.matchNot(x), y)
	case op == ir.And && f.matchNot(y) != ir.None:
		return f.buildOp(ir.VAndNot, ir.I64x2.WithSize(in.Type.Size()), f.matchNot(y), x)
	}
	if inner := f.Insts[x]; inner.Op == op {
		return f.reassociateConstants(in, &inner)
	}
	return ir.None
}

func (f Folder) simplifySelect(in *ir.Inst) ir.Value {
	mask, x, y := in.Args[0], in.Args[1], in.Args[2]
	switch {
	case x == y, f.isAllOnes(mask):
		return x
	case f.isZero(mask):
		return y
	case f.isZero(y):
		return f.buildOp(ir.And, in.Type, mask, x)
	case f.isZero(x):
		return f.buildOp(ir.VAndNot, in.Type, mask, y)
	case f.isAllOnes(x):
		return f.buildOp(ir.Or, in.Type, mask, y)
	case f.matchNot(mask) != ir.None:
		in.Args = [3]ir.Value{f.matchNot(mask), y, x}
	}
	return ir.None
}

func (f Folder) simplifyShift(in *ir.Inst) ir.Value {
	t, x, count := in.Type, in.Args[0], f.Insts[in.Args[1]]
	width, uniformOp := int64(8*t.LaneSize()), in.Op.UniformShift()
	switch {
	case f.isZero(x), count.Op == ir.Const && count.Imm == 0:
		return x
	case count.Op == ir.Const && uint64(count.Imm) >= uint64(width) && in.Op != ir.VSar:
		return f.buildZero(t)
	case count.Op == ir.VSplat && count.Type == t:
		n := count.Args[0]
		if t.LaneSize() == 8 {
			n = f.buildOp(ir.Trunc, ir.I32, n, ir.None)
		}
		return f.buildOp(uniformOp, t, x, f.truncateToLane(n, t))
	}
	if n, ok := GetSplatBits(f.Func, in.Args[1], t.LaneSize()); ok {
		return f.buildOp(uniformOp, t, x, f.Const(ir.I32, int64(min(n, uint64(width)))))
	}
	return ir.None
}
