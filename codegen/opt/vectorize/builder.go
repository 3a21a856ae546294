package vectorize

import (
	"slices"

	"zcc/codegen/amd64/legalize"
	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
)

// A vector is any power-of-two number of lanes, held in one or more registers (type splitting).
// One of less than 16 bytes is in the low lanes of a register whose other lanes are unspecified.
//
//	16 lanes of 4 bytes with AVX2    =>    two i32x8 parts
type vector struct {
	parts []ir.Value
	vectorShape
}

type vectorShape struct {
	laneCount, laneSize int
	isFloat             bool
}

func (s vectorShape) getByteSize() int { return s.laneCount * s.laneSize }

func (s vectorShape) withLaneSize(size int) vectorShape {
	return vectorShape{s.laneCount, size, s.isFloat}
}

// A builder emits operations on vectors, with local value numbering, and accumulates their cost.
type builder struct {
	*edit.Editor
	costModel    *legalize.CostModel
	registerSize int
	cost         int

	emittedInsts map[ir.Inst]ir.Value
	// isInvariant holds the values that LICM will hoist, and which therefore have zero cost.
	isInvariant map[ir.Value]bool
}

func (b *builder) reset() {
	if b.emittedInsts == nil {
		b.emittedInsts, b.isInvariant = map[ir.Inst]ir.Value{}, map[ir.Value]bool{}
	}
	clear(b.emittedInsts)
	clear(b.isInvariant)
	b.cost = 0
}

// getPartType returns the type of the parts of a vector.
func (b *builder) getPartType(s vectorShape) ir.Type {
	return ir.VectorType(min(max(s.getByteSize(), 16), b.registerSize), s.laneSize, s.isFloat)
}

// buildParts returns the vector whose part with each index is given by buildPart.
func (b *builder) buildParts(s vectorShape, buildPart func(t ir.Type, index int) ir.Value) vector {
	t := b.getPartType(s)
	parts := make([]ir.Value, max(s.getByteSize()/t.Size(), 1))
	for i := range parts {
		parts[i] = buildPart(t, i)
	}
	return vector{parts, s}
}

// buildInst emits a pure instruction, unless it exists already.
func (b *builder) buildInst(in ir.Inst) ir.Value {
	if v, ok := b.emittedInsts[in]; ok {
		return v
	}
	v := b.Emit(in)
	b.emittedInsts[in] = v
	isVarying := func(a ir.Value) bool { return !b.IsConstant(a) && !b.isInvariant[a] }
	switch {
	case !slices.ContainsFunc(in.Args[:], isVarying) && !in.Op.Is(ir.FloatEnv):
		b.isInvariant[v] = true
	case in.Op == ir.VShuffle:
		b.cost += b.costModel.GetShuffleCost(in.Type, b.ShuffleMask(&in))
	case in.Type.IsVector() || in.Op.Is(ir.Vector):
		b.cost += b.costModel.GetCost(in)
	}
	return v
}

func (b *builder) buildOp(op ir.Op, t ir.Type, args ...ir.Value) ir.Value {
	in := ir.Inst{Op: op, Type: t}
	copy(in.Args[:], args)
	return b.buildInst(in)
}

// buildLanewise applies an operation to the corresponding parts of its operands, which have one shape.
func (b *builder) buildLanewise(op ir.Op, operands ...vector) vector {
	return b.buildLanewiseAs(ir.Inst{Op: op}, operands[len(operands)-1].vectorShape, operands...)
}

// buildLanewiseAs is buildLanewise for an instruction with other fields, or a result of another shape.
func (b *builder) buildLanewiseAs(in ir.Inst, s vectorShape, operands ...vector) vector {
	return b.buildParts(s, func(t ir.Type, i int) ir.Value {
		in.Type = t
		for j, operand := range operands {
			in.Args[j] = operand.parts[i]
		}
		return b.buildInst(in)
	})
}

// buildShift shifts every lane by a scalar count.
func (b *builder) buildShift(op ir.Op, x vector, count ir.Value) vector {
	if b.EqualsConst(count, 0) {
		return x
	}
	return b.buildLanewiseAs(ir.Inst{Op: op, Args: [3]ir.Value{1: count}}, x.vectorShape, x)
}

// buildConst returns the constant whose lane with each index has the bits that getLane gives.
func (b *builder) buildConst(s vectorShape, getLane func(index int) int64) vector {
	return b.buildParts(s, func(t ir.Type, part int) ir.Value {
		var bytes [32]byte
		for i := range t.LaneCount() {
			ir.SetLane(&bytes, s.laneSize, i, uint64(getLane(part*t.LaneCount()+i)))
		}
		return b.WideConst(t, bytes)
	})
}

func (b *builder) buildSplatConst(s vectorShape, bits int64) vector {
	return b.buildConst(s, func(int) int64 { return bits })
}

// buildSplat returns a vector with a scalar, which is at least as wide as a lane, in every lane.
func (b *builder) buildSplat(s vectorShape, x ir.Value) vector {
	if bits, isConst := b.AsConst(x); isConst {
		return b.buildSplatConst(s, bits)
	}
	return b.buildParts(s, func(t ir.Type, _ int) ir.Value {
		if b.TypeOf(x) == ir.I64 && t.ScalarType() == ir.I32 {
			return b.buildOp(ir.VSplat, t, b.buildOp(ir.Trunc, ir.I32, x))
		}
		return b.buildOp(ir.VSplat, t, x)
	})
}

// buildExtract returns a lane as a scalar, zero-extended if it has less than 32 bits.
func (b *builder) buildExtract(x vector, lane int) ir.Value {
	t := b.getPartType(x.vectorShape)
	part := x.parts[lane/t.LaneCount()]
	return b.buildInst(ir.Inst{Op: ir.VExtract, Type: t.ScalarType(), Aux: uint8(t), Args: [3]ir.Value{part}, Imm: int64(lane % t.LaneCount())})
}

// buildFromScalars returns the vector of the scalars that getLane gives.
func (b *builder) buildFromScalars(s vectorShape, getLane func(index int) ir.Value) vector {
	return b.buildParts(s, func(t ir.Type, part int) ir.Value {
		v := b.ZeroConst(t)
		for i := range min(t.LaneCount(), s.laneCount) {
			v = b.buildInst(ir.Inst{Op: ir.VInsert, Type: t, Args: [3]ir.Value{v, getLane(part*t.LaneCount() + i)}, Imm: int64(i)})
		}
		return v
	})
}

// buildShuffle returns laneCount lanes of sources, which have one shape. getSource gives, for each lane of
// the result, the index of its source and its lane there.
func (b *builder) buildShuffle(laneCount int, sources []vector, getSource func(lane int) (source, sourceLane int)) vector {
	s := sources[0].vectorShape
	sourceLanes := b.getPartType(s).LaneCount()
	s.laneCount = laneCount
	return b.buildParts(s, func(t ir.Type, part int) ir.Value {
		var registers, distinct []ir.Value // the former by lane
		var indices []int
		for i := range min(t.LaneCount(), laneCount) {
			source, lane := getSource(part*t.LaneCount() + i)
			register := sources[source].parts[lane/sourceLanes]
			if registers, indices = append(registers, register), append(indices, lane%sourceLanes); !slices.Contains(distinct, register) {
				distinct = append(distinct, register)
			}
		}
		// The first shuffle takes two registers, and each later one merges another into the result.
		result := b.shuffleRegisters(t, distinct[0], distinct[min(1, len(distinct)-1)], len(registers), func(i int) int {
			return indices[i] + sourceLanes*max(min(slices.Index(distinct, registers[i]), 2)%2, 0)
		})
		for _, register := range distinct[min(2, len(distinct)):] {
			placed := b.shuffleRegisters(t, register, register, len(registers), func(i int) int { return indices[i] })
			result = b.shuffleRegisters(t, result, placed, len(registers), func(i int) int {
				if registers[i] == register {
					return t.LaneCount() + i
				}
				return i
			})
		}
		return result
	})
}

// shuffleRegisters emits one VShuffle, of which only the first laneCount lanes matter.
func (b *builder) shuffleRegisters(t ir.Type, x, y ir.Value, laneCount int, getIndex func(lane int) int) ir.Value {
	var mask [32]byte
	sourceLanes := b.TypeOf(x).Size() / t.LaneSize()
	for i := range t.LaneCount() {
		// The other lanes continue the pattern, so that it still matches one instruction.
		index := getIndex(i % laneCount)
		if i >= laneCount && laneCount > 1 && getIndex(1) >= sourceLanes && getIndex(0) < sourceLanes {
			index = index/sourceLanes*sourceLanes + (index+i/laneCount*laneCount/2)%sourceLanes
		}
		mask[i] = byte(index)
	}
	return b.buildOp(ir.VShuffle, t, x, y, b.WideConst(ir.V256, mask))
}

// buildConversion applies VSext, VZext or a floating-point conversion.
func (b *builder) buildConversion(op ir.Op, x vector, s vectorShape) vector {
	source := b.getPartType(x.vectorShape)
	convertPart := func(t ir.Type, part ir.Value, firstLane int) ir.Value {
		return b.buildInst(ir.Inst{Op: op, Type: t, Aux: uint8(source), Args: [3]ir.Value{part}, Imm: int64(firstLane)})
	}
	if s.laneSize >= x.laneSize {
		return b.buildParts(s, func(t ir.Type, part int) ir.Value {
			lane := part * t.LaneCount()
			return convertPart(t, x.parts[lane/source.LaneCount()], lane%source.LaneCount())
		})
	}
	// Each part gives half a register, and the halves are then concatenated.
	halves, half := make([]vector, len(x.parts)), vectorShape{source.LaneCount(), s.laneSize, s.isFloat}
	for i, part := range x.parts {
		halves[i] = vector{[]ir.Value{convertPart(b.getPartType(half), part, 0)}, half}
	}
	if len(halves) == 1 {
		return halves[0]
	}
	return b.buildShuffle(s.laneCount, halves, func(lane int) (int, int) { return lane / half.laneCount, lane % half.laneCount })
}

// buildNarrowing halves the lanes of x by VTrunc, VNarrowSSat or VNarrowUSat.
func (b *builder) buildNarrowing(op ir.Op, x vector) vector {
	return b.buildParts(x.withLaneSize(x.laneSize/2), func(t ir.Type, part int) ir.Value {
		switch whole := x.parts[0]; {
		case len(x.parts) > 1:
			return b.buildOp(op, t, x.parts[2*part], x.parts[2*part+1])
		case x.getByteSize() == 32:
			low := b.shuffleRegisters(ir.I64x2, whole, whole, 2, func(i int) int { return i })
			return b.buildOp(op, t, low, b.shuffleRegisters(ir.I64x2, whole, whole, 2, func(i int) int { return 2 + i }))
		default:
			return b.buildOp(op, t, whole, whole)
		}
	})
}
