package ir

import "slices"

// checkVectorTypes reports whether the types and immediates of a Vector operation are valid.
func (c *verifier) checkVectorTypes(in *Inst) bool {
	t, lanes := in.Type, in.LaneType()
	if !lanes.HasLanes() {
		return false
	}
	x, y := c.Insts[in.Args[0]].Type, c.Insts[in.Args[1]].Type
	uniform := !slices.ContainsFunc(c.Args(in), func(a Value) bool { return !c.Insts[a].Type.IsCompatible(lanes) })
	isLaneIndex := in.Imm >= 0 && in.Imm < int64(lanes.LaneCount())
	switch in.Op {
	case VShl, VShr, VSar:
		return t.HasIntLanes() && x.IsCompatible(t) && y == I32
	case VMulAddPairs:
		return uniform && t.HasIntLanes() && t.LaneSize() == 4
	case VSumAbsDiff, VSMulEven, VUMulEven:
		return uniform && t.HasIntLanes() && t.LaneSize() == 8
	case VTrunc, VNarrowSSat, VNarrowUSat:
		return uniform && t.HasIntLanes() && t.LaneSize() < 8
	case VSext, VZext, VIntToFloat, VFloatToInt, VFloatConv:
		return uniform && t.HasLanes() && isLaneIndex && int(in.Imm)%t.LaneCount() == 0 && IsValidConversion(in.Op, t, lanes)
	case VSelect, VAndNot, VPermute:
		return uniform
	case VSplat:
		return x == t.ScalarType()
	case VFromScalar:
		return x == t.ScalarType() && t.LaneSize() >= 4
	case VInsert:
		return x.IsCompatible(t) && y == t.ScalarType() && isLaneIndex
	case VExtract:
		return uniform && t == lanes.ScalarType() && isLaneIndex
	case VReduce:
		return uniform && t == lanes.ScalarType() && t.IsInt() &&
			slices.Contains([]Op{VAdd, VMul, VSMin, VSMax, VUMin, VUMax, And, Or, Xor}, in.ReductionOp())
	case VFReduce:
		return uniform && t == lanes.ScalarType() && t.IsFloat() && slices.Contains([]Op{VFAdd, VFMul, VFMin, VFMax}, in.ReductionOp())
	case VShuffle:
		return x.IsVector() && x.IsCompatible(y) && c.Insts[in.Args[2]].Op == WideConst &&
			int(slices.Max(c.ShuffleMask(in))) < 2*x.Size()/t.LaneSize()
	}
	return uniform && t.HasFloatLanes() == in.Op.Is(FloatEnv)
}

// IsValidConversion reports whether the vector conversion op is defined between two lane types.
func IsValidConversion(op Op, to, from Type) bool {
	switch op {
	case VIntToFloat:
		return to.HasFloatLanes() && from.HasIntLanes() && from.LaneSize() >= 4
	case VFloatToInt:
		return from.HasFloatLanes() && to.HasIntLanes() && to.LaneSize() >= 4
	case VFloatConv:
		return to.HasFloatLanes() && from.HasFloatLanes() && to.LaneSize() != from.LaneSize()
	}
	return to.HasIntLanes() && from.HasIntLanes() && to.LaneSize() > from.LaneSize()
}
