package vectorize

import (
	"math"
	"math/bits"

	"zcc/codegen/amd64/legalize"
	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/cpu"
)

// A widener is the vectorizer's code generator. It widens each scalar instruction of a loopBody to one
// vectorization factor, on demand, starting from the stores and the reductions.
//
//	v3 = add.i32 v1 v2    =>    v3 = vadd.i16x8 v1 v2    for a factor of 8, if 16 bits are enough
type widener struct {
	builder
	body   *loopBody
	factor int
	index  ir.Value // the number of iterations before the first lane's
	// isFeasible is cleared if the loop has no vector form.
	isFeasible bool

	vectors map[vectorKey]vector
	memory  memoryWidener
	// widenSource returns the vector form of a value with roleSource.
	widenSource func(v ir.Value, s vectorShape) vector
	// carriedVectors lists the vector variables that pass from one iteration to the next.
	carriedVectors []carriedVector
}

// A vectorKey names the vector form of a value at one lane size, or its mask.
type vectorKey struct {
	value            ir.Value
	factor, laneSize int
	rerolledChunk    int
	isMask           bool
}

// A carriedVector is an accumulator of a reduction, or the previous vector of a recurrence.
type carriedVector struct {
	phi         ir.Value
	variable    ir.VarID
	vectorShape     // of one register
	slot        int // distinguishes the accumulators of one reduction
	isSigned    bool
}

func (w *widener) beginLoop(body *loopBody, costModel *legalize.CostModel) {
	w.Editor, w.body, w.costModel, w.registerSize = &body.Editor, body, costModel, 16
	if w.Features.Has(cpu.AVX2) {
		w.registerSize = 32
	}
	if w.vectors == nil {
		w.vectors = map[vectorKey]vector{}
	}
	w.memory.widener = w
}

// widenBody appends to List the vector form of the iterations from index on.
func (w *widener) widenBody(factor int, index ir.Value) {
	w.reset()
	clear(w.vectors)
	w.factor, w.index, w.isFeasible, w.carriedVectors = factor, index, true, w.carriedVectors[:0]
	w.memory.beginSegments()
	w.memory.widenStores()
	for i := range w.body.reductions {
		w.widenReduction(&w.body.reductions[i])
	}
	for _, phi := range w.body.recurrences {
		w.getNaturalWidthVector(phi)
	}
	w.memory.finishSegments()
}

func (w *widener) getShape(v ir.Value, laneSize int) vectorShape {
	return vectorShape{w.factor, laneSize, w.TypeOf(v).IsFloat()}
}

// getInvariant returns the scalar that has an invariant's value before the loop.
func (w *widener) getInvariant(v ir.Value) ir.Value {
	if hoisted := w.body.getNode(v).hoistedValue; hoisted != ir.None {
		v = hoisted
	}
	w.isInvariant[v] = true
	return v
}

// getNaturalWidthVector returns the vector form of a value that varies, at its own lane size.
func (w *widener) getNaturalWidthVector(v ir.Value) vector {
	return w.getVector(v, w.body.getOperandSize(v))
}

// getVector returns the vector form of v with lanes of laneSize bytes.
func (w *widener) getVector(v ir.Value, laneSize int) vector {
	key := vectorKey{v, w.factor, laneSize, w.memory.rerolledChunk, false}
	if x, ok := w.vectors[key]; ok {
		return x
	}
	var x vector
	switch n, s := *w.body.getNode(v), w.getShape(v, laneSize); {
	case n.role == roleInvariant:
		x = w.buildSplat(s, w.extendInvariant(v, laneSize))
	case n.role == roleSource && laneSize >= int(n.laneSize):
		x = w.widenSource(v, s)
	case n.role == roleVarying && w.Insts[v].Op == ir.Load && laneSize >= int(n.laneSize):
		x = w.memory.widenLoad(v, laneSize)
	case laneSize > int(n.laneSize) && w.shouldComputeInWideLanes(v, s):
		x = w.widenInst(v, s)
	case laneSize > int(n.laneSize):
		x = w.extendLanes(w.getNaturalWidthVector(v), laneSize, n.valueRange.Min < 0)
	case laneSize < int(n.laneSize):
		x = w.buildNarrowing(selectNarrowing(&n, laneSize), w.getVector(v, 2*laneSize))
	case n.role == roleInduction:
		x = w.widenInduction(v, s)
	case n.role == roleAlternating:
		mask := w.getVector(w.Insts[w.body.scev.GetLatchValue(v)].Args[1], laneSize)
		oddLanes := w.buildConst(s, func(lane int) int64 { return -int64(lane % 2) })
		x = w.buildLanewise(ir.Xor, w.buildSplat(s, w.getInvariant(w.body.scev.GetInitialValue(v))), w.buildLanewise(ir.And, mask, oddLanes))
	case n.role == roleRecurrence:
		x = w.widenRecurrence(v, s)
	default:
		x = w.widenInst(v, s)
	}
	w.vectors[key] = x
	return x
}

// shouldComputeInWideLanes reports whether v is a sum or difference of loads that takes one register with the shape s.
// Loads are extended at no cost, and the result would not be.
func (w *widener) shouldComputeInWideLanes(v ir.Value, s vectorShape) bool {
	in := w.body.getInst(v)
	isLoad := func(a ir.Value) bool { return w.Insts[a].Op == ir.Load }
	return (in.Op == ir.Add || in.Op == ir.Sub) && s.getByteSize() <= w.registerSize && s.laneSize <= in.Type.Size() &&
		isLoad(in.Args[0]) && isLoad(in.Args[1]) && w.Features.Has(cpu.SSE41)
}

// extendInvariant returns an invariant as a scalar that is at least as wide as a lane.
func (w *widener) extendInvariant(v ir.Value, laneSize int) ir.Value {
	x := w.getInvariant(v)
	if laneSize == 8 && w.TypeOf(x) == ir.I32 && !w.IsConstant(x) {
		return w.buildOp(ir.Sext32, ir.I64, x)
	}
	return x
}

func (w *widener) extendLanes(x vector, laneSize int, isSigned bool) vector {
	switch {
	case laneSize == x.laneSize:
		return x
	case isSigned:
		return w.buildConversion(ir.VSext, x, x.withLaneSize(laneSize))
	}
	return w.buildConversion(ir.VZext, x, x.withLaneSize(laneSize))
}

// selectNarrowing returns the cheapest op that narrows n to laneSize. Saturation needs no masking, and
// changes no value that fits.
func selectNarrowing(n *node, laneSize int) ir.Op {
	switch {
	case n.validBits != allBits || laneSize == 4:
	case getSignedSize(n.valueRange) <= laneSize:
		return ir.VNarrowSSat
	case n.valueRange.Min >= 0 && getExactSize(n.valueRange) <= laneSize:
		return ir.VNarrowUSat
	}
	return ir.VTrunc
}

func (w *widener) widenInduction(phi ir.Value, s vectorShape) vector {
	scev, t := &w.body.scev, w.TypeOf(phi)
	induction, _ := scev.GetAffine(phi)
	offset := w.EmitOp(ir.Mul, t, w.EmitCast(t, w.index), w.Const(t, induction.Step))
	first := w.buildSplat(s, w.EmitOp(ir.Add, t, scev.GetInitialValue(phi), offset))
	return w.buildLanewise(ir.VAdd, first, w.buildConst(s, func(lane int) int64 { return int64(lane) * induction.Step }))
}

// widenRecurrence splices the last lane of the previous iteration's vector before this one's.
func (w *widener) widenRecurrence(phi ir.Value, s vectorShape) vector {
	// The placeholder is reached only if the phi depends on itself.
	placeholder := vectorKey{value: phi}
	if _, isCyclic := w.vectors[placeholder]; isCyclic {
		w.isFeasible = false
		return w.buildSplatConst(s, 0)
	}
	w.vectors[placeholder] = vector{}
	next := w.getVector(w.body.getReplacement(w.body.scev.GetLatchValue(phi)), s.laneSize)
	t := w.getPartType(s)
	register := vectorShape{min(t.LaneCount(), s.laneCount), s.laneSize, s.isFloat}
	variable := w.NewVar(ir.Var{Type: t})
	w.carriedVectors = append(w.carriedVectors, carriedVector{phi: phi, variable: variable, vectorShape: register})
	previous := w.emitGetVar(variable)
	w.emitSetVar(variable, next.parts[len(next.parts)-1])
	return w.buildParts(s, func(t ir.Type, part int) ir.Value {
		pair := []vector{{[]ir.Value{previous}, register}, {next.parts[part : part+1], register}}
		previous = next.parts[part]
		return w.buildShuffle(register.laneCount, pair, func(lane int) (int, int) {
			return min(lane, 1), (lane + register.laneCount - 1) % register.laneCount
		}).parts[0]
	})
}

func (w *widener) emitGetVar(variable ir.VarID) ir.Value {
	return w.Emit(ir.Inst{Op: ir.GetVar, Type: w.Vars[variable].Type, Imm: int64(variable)})
}

func (w *widener) emitSetVar(variable ir.VarID, x ir.Value) {
	w.Emit(ir.Inst{Op: ir.SetVar, Args: [3]ir.Value{x}, Imm: int64(variable)})
}

// widenInst returns the vector form of a varying instruction, other than a Load.
func (w *widener) widenInst(v ir.Value, s vectorShape) vector {
	in := w.body.getInst(v)
	getOperand := func(i int) vector { return w.getVector(in.Args[i], s.laneSize) }
	signBit := int64(1) << (8*s.laneSize - 1)
	if w.isUniform(v, 0) {
		return w.buildSplat(s, w.getUniformValue(v))
	}
	switch in.Op {
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FMin, ir.FMax:
		return w.buildLanewise(vectorOps[in.Op], getOperand(0), getOperand(1))
	case ir.VAvg:
		return w.buildLanewise(in.Op, getOperand(0), getOperand(1))
	case ir.VAbs:
		return w.buildLanewise(in.Op, getOperand(0))
	case ir.Sqrt:
		return w.buildLanewise(ir.VSqrt, getOperand(0))
	case ir.Mul:
		return w.widenMultiply(&in, s)
	case ir.Neg:
		return w.buildLanewise(ir.VSub, w.buildSplatConst(s, 0), getOperand(0))
	case ir.Not:
		return w.buildLanewise(ir.Xor, getOperand(0), w.buildSplatConst(s, -1))
	case ir.FNeg:
		return w.buildLanewise(ir.Xor, getOperand(0), w.buildSplatConst(s, signBit))
	case ir.FAbs:
		return w.buildLanewise(ir.And, getOperand(0), w.buildSplatConst(s, signBit-1))
	case ir.Trunc:
		return getOperand(0)
	case ir.Sext8, ir.Zext8, ir.Sext16, ir.Zext16, ir.Sext32, ir.Zext32:
		return w.widenExtension(&in, getOperand(0))
	case ir.Shl, ir.Shr, ir.Sar:
		return w.widenShift(&in, getOperand(0))
	case ir.Rotl, ir.Rotr, ir.SDiv:
		return w.widenByShifts(&in, getOperand(0))
	case ir.Cmp, ir.FCmp:
		return w.buildLanewise(ir.VSub, w.buildSplatConst(s, 0), w.getMask(v, s.laneSize))
	case ir.Select:
		return w.widenSelect(&in, s)
	case ir.VSMin, ir.VSMax, ir.VUMin, ir.VUMax:
		return w.buildLanewise(w.selectMinMax(&in), getOperand(0), getOperand(1))
	case opAbsDiff:
		return w.buildLanewise(ir.Or, w.buildLanewise(ir.VUSubSat, getOperand(0), getOperand(1)), w.buildLanewise(ir.VUSubSat, getOperand(1), getOperand(0)))
	case opSaturateSigned, opSaturateUnsigned:
		x := w.getVector(in.Args[0], max(2*s.laneSize, getSignedSize(w.body.getRange(in.Args[0])), w.body.getOperandSize(in.Args[0])))
		for x.laneSize > 2*s.laneSize {
			x = w.buildNarrowing(ir.VNarrowSSat, x)
		}
		return w.buildNarrowing(in.Op, x)
	case ir.IntToFloat, ir.FloatToInt, ir.FloatConv:
		return w.widenConversion(&in, s)
	case ir.Bitcast:
		if w.TypeOf(in.Args[0]).Size() == s.laneSize {
			return vector{getOperand(0).parts, s}
		}
	}
	w.isFeasible = false
	return w.buildSplatConst(s, 0)
}

// isUniform reports whether v is an invariant, or floating-point arithmetic on invariants. The latter
// cannot be computed before the loop's checks, since it may raise an exception.
func (w *widener) isUniform(v ir.Value, depth int) bool {
	const maxDepth = 4
	in := w.body.getInst(v)
	return v == ir.None || w.body.getNode(v).role == roleInvariant ||
		depth < maxDepth && in.Op.Is(ir.FloatArithmetic) && in.Type.IsFloat() && w.isUniform(in.Args[0], depth+1) && w.isUniform(in.Args[1], depth+1)
}

func (w *widener) getUniformValue(v ir.Value) ir.Value {
	in := w.body.getInst(v)
	if in.Op == ir.Nop {
		return w.getInvariant(v)
	}
	for i := range in.Op.NumArgs() {
		in.Args[i] = w.getUniformValue(in.Args[i])
	}
	return w.buildOp(in.Op, in.Type, in.Args[:]...)
}

// selectMinMax returns the op of a minimum or maximum for the size and signedness of its lanes.
func (w *widener) selectMinMax(in *ir.Inst) ir.Op {
	size, isSigned := w.body.getCompareLanes(in.Args[0], in.Args[1])
	isNonNegative := min(w.body.getRange(in.Args[0]).Min, w.body.getRange(in.Args[1]).Min) >= 0
	ops := [2]ir.Op{ir.VSMax, ir.VUMax}
	if in.Op == ir.VSMin || in.Op == ir.VUMin {
		ops = [2]ir.Op{ir.VSMin, ir.VUMin}
	}
	if !isNonNegative {
		return in.Op
	}
	// Signed and unsigned order agree for small non-negative values. SSE2 has unsigned bytes and signed words.
	return ops[constfold.FromBool(!isSigned || size == 1)]
}

func (w *widener) widenMultiply(in *ir.Inst, s vectorShape) vector {
	x, y := in.Args[0], in.Args[1]
	if w.body.getNode(x).role == roleInvariant {
		x, y = y, x
	}
	union := w.body.getRange(x).Union(w.body.getRange(y))
	left, right := w.getVector(x, s.laneSize), w.getVector(y, s.laneSize)
	switch {
	case s.laneSize == 4 && getSignedSize(union) <= 2:
		// The upper halves add nothing if one of them is zero. A range proves that only if all bits are valid.
		if union.Min < 0 || w.body.getNode(x).validBits != allBits && w.body.getNode(y).validBits != allBits {
			right = w.buildLanewise(ir.And, right, w.buildSplatConst(s, 0xffff))
		}
		return w.buildLanewise(ir.VMulAddPairs, left, right)
	case s.laneSize == 8 && union.Min >= 0 && getExactSize(union) <= 4:
		return w.buildLanewise(ir.VUMulEven, left, right)
	case s.laneSize == 8 && getSignedSize(union) <= 4:
		return w.buildLanewise(ir.VSMulEven, left, right)
	}
	// Multiplication of these lanes is slow, and a factor of 2^n+1 or 2^n-1 needs none.
	if n, isConst := w.AsConst(y); isConst && s.laneSize >= 4 && n > 2 {
		if bits.OnesCount64(uint64(n+1)) == 1 && n < math.MaxInt64 {
			return w.buildLanewise(ir.VSub, w.buildShift(ir.VShl, left, w.Const(ir.I32, int64(bits.Len64(uint64(n))))), left)
		} else if bits.OnesCount64(uint64(n-1)) == 1 {
			return w.buildLanewise(ir.VAdd, w.buildShift(ir.VShl, left, w.Const(ir.I32, int64(bits.Len64(uint64(n))-1))), left)
		}
	}
	return w.buildLanewise(ir.VMul, left, right)
}

func (w *widener) widenExtension(in *ir.Inst, x vector) vector {
	e, operand := constfold.ExtensionOf(in.Op), *w.body.getNode(in.Args[0])
	excessBits := int64(8*x.laneSize) - e.Bits
	switch {
	case excessBits <= 0, operand.validBits == allBits && operand.valueRange.FitsIn(e):
		return x
	case e.Signed:
		count := w.Const(ir.I32, excessBits)
		return w.buildShift(ir.VSar, w.buildShift(ir.VShl, x, count), count)
	}
	return w.buildLanewise(ir.And, x, w.buildSplatConst(x.vectorShape, int64(constfold.LowBits(e.Bits))))
}

func (w *widener) widenShift(in *ir.Inst, x vector) vector {
	uniformOp, laneOp := ir.VShl, ir.VShlLanes
	if in.Op == ir.Sar && w.body.getRange(in.Args[0]).Min < 0 {
		uniformOp, laneOp = ir.VSar, ir.VSarLanes
	} else if in.Op != ir.Shl {
		uniformOp, laneOp = ir.VShr, ir.VShrLanes
	}
	count, mask := in.Args[1], in.Type.Bits()-1
	if w.body.getNode(count).role == roleInvariant {
		if n, isConst := w.AsConst(count); isConst {
			return w.buildShift(uniformOp, x, w.Const(ir.I32, n&mask))
		}
		return w.buildShift(uniformOp, x, w.buildOp(ir.And, ir.I32, w.getInvariant(count), w.Const(ir.I32, mask)))
	}
	counts := w.getVector(count, x.laneSize)
	if r := w.body.getRange(count); r.Min < 0 || r.Max > mask {
		counts = w.buildLanewise(ir.And, counts, w.buildSplatConst(x.vectorShape, mask))
	}
	return w.buildLanewise(laneOp, x, counts)
}

// widenByShifts expands a rotate by a constant, or a signed division by a power of two.
func (w *widener) widenByShifts(in *ir.Inst, x vector) vector {
	width := in.Type.Bits()
	n, isConst := w.AsConst(in.Args[1])
	buildConstShift := func(op ir.Op, x vector, count int64) vector { return w.buildShift(op, x, w.Const(ir.I32, count)) }
	switch in.Op {
	case ir.SDiv:
		count := int64(bits.TrailingZeros64(uint64(n)))
		return buildConstShift(ir.VSar, w.buildLanewise(ir.VAdd, x, buildConstShift(ir.VShr, buildConstShift(ir.VSar, x, width-1), width-count)), count)
	case ir.Rotr:
		n = -n
	}
	w.isFeasible = w.isFeasible && isConst
	n &= width - 1
	return w.buildLanewise(ir.Or, buildConstShift(ir.VShl, x, n), buildConstShift(ir.VShr, x, width-n))
}

func (w *widener) widenConversion(in *ir.Inst, s vectorShape) vector {
	x := in.Args[0]
	sourceSize := w.TypeOf(x).Size()
	if in.Op == ir.IntToFloat && getSignedSize(w.body.getRange(x)) <= 4 {
		sourceSize = 4
	}
	op := [ir.NumOps]ir.Op{ir.IntToFloat: ir.VIntToFloat, ir.FloatToInt: ir.VFloatToInt, ir.FloatConv: ir.VFloatConv}[in.Op]
	if w.body.getInst(x).Op == ir.Load && sourceSize < s.laneSize {
		if a := &w.body.memory.accesses[w.body.getNode(x).access]; int(a.size) == sourceSize && w.memory.isConsecutive(a) {
			return w.memory.convertLoad(a, s, func(piece vector) vector {
				return w.buildConversion(op, piece, vectorShape{piece.laneCount, s.laneSize, s.isFloat})
			})
		}
	}
	return w.buildConversion(op, w.getVector(x, sourceSize), s)
}

func (w *widener) widenSelect(in *ir.Inst, s vectorShape) vector {
	mask, x, y := w.getMask(in.Args[0], s.laneSize), w.getVector(in.Args[1], s.laneSize), w.getVector(in.Args[2], s.laneSize)
	switch {
	case w.EqualsConst(in.Args[2], 0):
		return w.buildLanewise(ir.And, mask, x)
	case w.EqualsConst(in.Args[1], 0):
		return w.buildLanewise(ir.VAndNot, mask, y)
	}
	return w.buildLanewise(ir.VSelect, mask, x, y)
}

// getMask returns lanes that are all ones where an integer is not zero.
func (w *widener) getMask(v ir.Value, laneSize int) vector {
	key := vectorKey{v, w.factor, laneSize, w.memory.rerolledChunk, true}
	if mask, ok := w.vectors[key]; ok {
		return mask
	}
	in, ownSize := w.body.getInst(v), w.body.getOperandSize(v)
	if ownSize == 0 {
		ownSize = max(laneSize, getExactSize(w.body.getRange(v)))
	}
	var mask vector
	switch s := (vectorShape{w.factor, laneSize, false}); {
	case laneSize > ownSize:
		mask = w.extendLanes(w.getMask(v, ownSize), laneSize, true)
	case laneSize < ownSize && laneSize == 4:
		mask = w.buildNarrowing(ir.VTrunc, w.getMask(v, 8))
	case laneSize < ownSize:
		mask = w.buildNarrowing(ir.VNarrowSSat, w.getMask(v, 2*laneSize))
	case in.Op == ir.FCmp:
		mask = w.buildLanewiseAs(ir.Inst{Op: ir.VFCmp, Aux: in.Aux}, vectorShape{w.factor, laneSize, true}, w.getVector(in.Args[0], laneSize), w.getVector(in.Args[1], laneSize))
		mask.vectorShape = s
	case in.Op == ir.Cmp:
		c := in.Cond()
		if _, isSigned := w.body.getCompareLanes(in.Args[0], in.Args[1]); !isSigned {
			c = c.ToUnsigned()
		} else if min(w.body.getRange(in.Args[0]).Min, w.body.getRange(in.Args[1]).Min) >= 0 {
			c = c.ToSigned() // which has an instruction
		}
		mask = w.buildLanewiseAs(ir.Inst{Op: ir.VCmp, Aux: uint8(c)}, s, w.getVector(in.Args[0], laneSize), w.getVector(in.Args[1], laneSize))
	case (in.Op == ir.And || in.Op == ir.Or || in.Op == ir.Xor) && w.isComparison(in.Args[0]) && w.isComparison(in.Args[1]):
		mask = w.buildLanewise(in.Op, w.getMask(in.Args[0], laneSize), w.getMask(in.Args[1], laneSize))
	default:
		mask = w.buildLanewiseAs(ir.Inst{Op: ir.VCmp, Aux: uint8(ir.Ne)}, s, w.getVector(v, laneSize), w.buildSplatConst(s, 0))
	}
	w.vectors[key] = mask
	return mask
}

func (w *widener) isComparison(v ir.Value) bool {
	op := w.body.getInst(v).Op
	return op == ir.Cmp || op == ir.FCmp
}
