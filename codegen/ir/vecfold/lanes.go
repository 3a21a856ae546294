package vecfold

import "zcc/codegen/ir"

// This file simplifies the operations that move lanes.

func (f Folder) simplifyBitcast(in *ir.Inst) ir.Value {
	t, x := in.Type, f.Insts[in.Args[0]]
	switch {
	case x.Op == ir.Bitcast && t.Size() <= min(x.Type.Size(), f.Insts[x.Args[0]].Type.Size()):
		return f.buildOp(ir.Bitcast, t, x.Args[0], ir.None)
	case !t.IsVector() && x.Op != ir.VShuffle:
		return f.findLane(in.Args[0], ir.VectorType(x.Type.Size(), t.Size(), t.IsFloat()), 0)
	}
	return ir.None
}

// findLane returns a simpler value than a VExtract for the given lane of v, whose lane type is t, or None.
func (f Folder) findLane(v ir.Value, t ir.Type, lane int) ir.Value {
	in := f.Insts[v]
	if in.Type.LaneSize() != t.LaneSize() {
		return ir.None
	}
	switch in.Op {
	case ir.VSplat:
		return f.truncateToLane(f.castScalar(in.Args[0], t.ScalarType()), t)
	case ir.VFromScalar:
		if lane != 0 {
			return f.Const(t.ScalarType(), 0)
		}
		return f.castScalar(in.Args[0], t.ScalarType())
	case ir.VInsert:
		// A loop skips the other lanes, since a chain of insertions is deeper than the Builder recurses.
		for int(in.Imm) != lane {
			v = in.Args[0]
			if in = f.Insts[v]; in.Op != ir.VInsert || in.Type.LaneSize() != t.LaneSize() {
				return f.buildExtract(v, t, lane)
			}
		}
		return f.truncateToLane(f.castScalar(in.Args[1], t.ScalarType()), t)
	case ir.VShuffle:
		source := t.WithSize(f.Insts[in.Args[0]].Type.Size())
		index := int(f.ShuffleMask(&in)[lane])
		return f.buildExtract(in.Args[index/source.LaneCount()], source, index%source.LaneCount())
	}
	return ir.None
}

func (f Folder) buildExtract(v ir.Value, t ir.Type, lane int) ir.Value {
	return f.Build(ir.Inst{Op: ir.VExtract, Type: t.ScalarType(), Aux: uint8(t), Args: [3]ir.Value{v}, Imm: int64(lane)})
}

func (f Folder) castScalar(v ir.Value, t ir.Type) ir.Value {
	if f.Insts[v].Type == t {
		return v
	}
	return f.buildOp(ir.Bitcast, t, v, ir.None)
}

// truncateToLane clears the bits of the scalar v that do not fit in a lane of t.
func (f Folder) truncateToLane(v ir.Value, t ir.Type) ir.Value {
	switch t.LaneSize() {
	case 1:
		return f.buildOp(ir.Zext8, ir.I32, v, ir.None)
	case 2:
		return f.buildOp(ir.Zext16, ir.I32, v, ir.None)
	}
	return v
}

func (f Folder) simplifyInsert(in *ir.Inst) ir.Value {
	base, scalar := f.Insts[in.Args[0]], f.Insts[in.Args[1]]
	switch {
	case scalar.Op == ir.VExtract && scalar.LaneType() == in.Type && scalar.Imm == in.Imm && scalar.Args[0] == in.Args[0],
		base.Op == ir.VSplat && base.Type == in.Type && base.Args[0] == in.Args[1]:
		return in.Args[0]
	case base.Op == ir.VInsert && base.Type == in.Type && base.Imm == in.Imm:
		in.Args[0] = base.Args[0]
	}
	return ir.None
}

func (f Folder) simplifyPermute(in *ir.Inst) ir.Value {
	mask, ok := GetPermuteMask(f.Func, in)
	if !ok {
		return ir.None
	}
	return f.Build(ir.Inst{Op: ir.VShuffle, Type: in.Type, Args: [3]ir.Value{in.Args[0], in.Args[1], f.WideConst(ir.RawVectorType(in.Type.Size()), mask)}})
}

// GetPermuteMask returns the mask of the VShuffle that equals the VPermute in, if its indices are constant.
func GetPermuteMask(f *ir.Func, in *ir.Inst) (mask [32]byte, ok bool) {
	indices, ok := getConstant(f, in.Args[2])
	for i := range in.Type.LaneCount() {
		mask[i] = indices.Bytes[i*in.Type.LaneSize()] % byte(2*in.Type.LaneCount())
	}
	return mask, ok
}

// A byteSource locates one byte of a shuffle's result.
type byteSource struct {
	vector ir.Value
	offset int
}

// getByteSource returns the operand byte that the VShuffle in moves to the given offset.
func (f Folder) getByteSource(in *ir.Inst, offset int) byteSource {
	laneSize, operandSize := in.Type.LaneSize(), f.Insts[in.Args[0]].Type.Size()
	index := int(f.ShuffleMask(in)[offset/laneSize])*laneSize + offset%laneSize
	return byteSource{in.Args[index/operandSize], index % operandSize}
}

func (f Folder) simplifyShuffle(in *ir.Inst) ir.Value {
	var direct, composed [32]byteSource
	size, hasInnerShuffle := in.Type.Size(), false
	for i := range size {
		direct[i] = f.getByteSource(in, i)
		composed[i] = direct[i]
		if inner := &f.Insts[direct[i].vector]; inner.Op == ir.VShuffle {
			composed[i], hasInnerShuffle = f.getByteSource(inner, direct[i].offset), true
		}
	}
	if hasInnerShuffle && isSingleSource(composed[:size], 1) {
		if f.isIdentity(composed[:size]) {
			return composed[0].vector
		}
		// A permutation of narrower lanes can cost more than the two shuffles together.
		if laneSize := max(in.Type.LaneSize(), 4); isSingleSource(composed[:size], laneSize) {
			return f.buildPermutation(ir.VectorType(size, laneSize, in.Type.HasFloatLanes()), composed[:size])
		}
	}
	if !isSingleSource(direct[:size], 1) {
		return ir.None
	}
	switch source := f.Insts[direct[0].vector]; {
	case f.isIdentity(direct[:size]):
		return direct[0].vector
	case source.Op == ir.VSplat && source.Type.LaneSize() <= in.Type.LaneSize():
		return f.buildOp(ir.VSplat, source.Type.WithSize(size), source.Args[0], ir.None)
	case in.Args[0] != in.Args[1]:
		return f.buildPermutation(in.Type, direct[:size])
	}
	return ir.None
}

// isSingleSource reports whether sources consists of whole laneSize-byte lanes of one vector.
func isSingleSource(sources []byteSource, laneSize int) bool {
	for i, s := range sources {
		first := sources[i-i%laneSize].offset
		if s.vector != sources[0].vector || first%laneSize != 0 || s.offset != first+i%laneSize {
			return false
		}
	}
	return true
}

// isIdentity reports whether sources, which name one vector, are all of its bytes in order.
func (f Folder) isIdentity(sources []byteSource) bool {
	return f.Insts[sources[0].vector].Type.Size() == len(sources) && isSingleSource(sources, len(sources))
}

// buildPermutation returns the shuffle of type t that has the bytes sources, which name one vector.
func (f Folder) buildPermutation(t ir.Type, sources []byteSource) ir.Value {
	var mask [32]byte
	for i := range t.LaneCount() {
		mask[i] = byte(sources[i*t.LaneSize()].offset / t.LaneSize())
	}
	x := sources[0].vector
	return f.Build(ir.Inst{Op: ir.VShuffle, Type: t, Args: [3]ir.Value{x, x, f.WideConst(ir.RawVectorType(t.Size()), mask)}})
}
