package vectorize

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
)

// This file widens reductions. Terms are added to vector accumulators, which are combined horizontally after the
// loop. Sums of narrow terms use the instructions that add adjacent lanes as they widen.
//
//	sum += abs(a8[i] - b8[i])    =>    acc = vadd acc (vsumabsdiff a b)
//	sum += a16[i] * b16[i]       =>    acc = vadd acc (vmuladdpairs a b)

// maxAccumulators bounds the registers of one shape that a reduction takes.
const maxAccumulators = 4

func (w *widener) widenReduction(r *reduction) {
	for _, term := range r.terms {
		op, isSigned := vectorOps[r.op], r.op == ir.VSMin || r.op == ir.VSMax
		if term.isSubtracted {
			op = [...]ir.Op{ir.VSub, ir.VFSub}[constfold.FromBool(r.op == ir.FAdd)]
		}
		x, ok := w.widenPartialSums(r, term.value)
		if !ok {
			size := w.TypeOf(r.phi).Size()
			if r.extension != ir.Nop {
				size = max(int(constfold.ExtensionOf(r.extension).Bits/8), 2*int(constfold.FromBool(r.op == ir.Mul)))
			} else if valueRange := w.body.getRange(term.value); isMinMax(r.op) && (isSigned || valueRange.Min >= 0) {
				size, isSigned = getExactSize(valueRange), valueRange.Min < 0
				op = selectExtremum(r.op, isSigned)
			}
			x = w.getVector(term.value, size)
		}
		register := x.vectorShape
		register.laneCount /= len(x.parts)
		for i, part := range x.parts {
			variable := w.findAccumulator(carriedVector{phi: r.phi, vectorShape: register, slot: i % maxAccumulators, isSigned: isSigned})
			w.emitSetVar(variable, w.buildOp(op, w.getPartType(register), w.emitGetVar(variable), part))
		}
	}
}

// selectExtremum returns the signed or the unsigned form of a minimum or maximum.
func selectExtremum(op ir.Op, isSigned bool) ir.Op {
	if op == ir.VSMin || op == ir.VUMin {
		return [...]ir.Op{ir.VUMin, ir.VSMin}[constfold.FromBool(isSigned)]
	}
	return [...]ir.Op{ir.VUMax, ir.VSMax}[constfold.FromBool(isSigned)]
}

// findAccumulator returns the variable of the accumulator that key describes, and creates it if necessary.
func (w *widener) findAccumulator(key carriedVector) ir.VarID {
	i := slices.IndexFunc(w.carriedVectors, func(c carriedVector) bool {
		c.variable = 0
		return c == key
	})
	if i < 0 {
		key.variable = w.NewVar(ir.Var{Type: w.getPartType(key.vectorShape)})
		i, w.carriedVectors = len(w.carriedVectors), append(w.carriedVectors, key)
	}
	return w.carriedVectors[i].variable
}

// widenPartialSums returns fewer, wider lanes whose total is that of a narrow term of a sum, if there is an
// instruction for that.
func (w *widener) widenPartialSums(r *reduction, term ir.Value) (vector, bool) {
	b, sumSize := w.body, w.TypeOf(r.phi).Size()
	if r.op != ir.Add || r.extension != ir.Nop {
		return vector{}, false
	}
	in := b.getInst(term)
	for (in.Op == ir.Sext32 || in.Op == ir.Zext32) && b.getRange(in.Args[0]).Min >= 0 {
		term = in.Args[0]
		in = b.getInst(term)
	}
	isNarrow := func(v ir.Value, size int) bool { return b.getOperandSize(v) <= size }
	fitsWord := func(v ir.Value) bool { return getSignedSize(b.getRange(v)) <= 2 && isNarrow(v, 2) }
	bytes, words := vectorShape{w.factor, 1, false}, vectorShape{w.factor, 2, false}
	var x, y vector
	op := ir.VSumAbsDiff
	switch valueRange := b.getRange(term); {
	case in.Op == opAbsDiff && b.getOperandSize(term) == 1:
		x, y = w.getVector(in.Args[0], 1), w.getVector(in.Args[1], 1)
	case valueRange.Min >= 0 && getExactSize(valueRange) == 1 && isNarrow(term, 1):
		x, y = w.getVector(term, 1), w.buildSplatConst(bytes, 0)
	case sumSize == 4 && in.Op == ir.Mul && fitsWord(in.Args[0]) && fitsWord(in.Args[1]):
		op, x, y = ir.VMulAddPairs, w.getVector(in.Args[0], 2), w.getVector(in.Args[1], 2)
	case sumSize == 4 && fitsWord(term):
		op, x, y = ir.VMulAddPairs, w.getVector(term, 2), w.buildSplatConst(words, 1)
	default:
		return vector{}, false
	}
	if op == ir.VMulAddPairs {
		return w.buildLanewiseAs(ir.Inst{Op: op}, vectorShape{w.factor / 2, 4, false}, x, y), true
	}
	if w.factor < 8 { // The unspecified lanes of the first sum must add nothing.
		mask := w.buildConst(bytes, func(lane int) int64 { return -constfold.FromBool(lane < w.factor) })
		x, y = w.buildLanewise(ir.And, x, mask), w.buildLanewise(ir.And, y, mask)
	}
	sums := w.buildLanewiseAs(ir.Inst{Op: op}, vectorShape{max(w.factor/8, 1), 8, false}, x, y)
	if sumSize == 4 && w.factor > 8 {
		sums.vectorShape = vectorShape{w.factor / 4, 4, false} // The upper halves are zero.
	}
	return sums, true
}

// getAccumulatorOp returns the scalar op, or idiom, by which an accumulator of r combines its lanes.
func getAccumulatorOp(r *reduction, c *carriedVector) ir.Op {
	if isMinMax(r.op) {
		return selectExtremum(r.op, c.isSigned)
	}
	return r.op
}

// emitFinalValue emits the result of a reduction, given its value before the vector loop.
func (w *widener) emitFinalValue(r *reduction, result ir.Value) ir.Value {
	t := w.TypeOf(r.phi)
	for i, c := range w.carriedVectors {
		if c.phi != r.phi || c.slot > 0 {
			continue
		}
		op, partType := vectorOps[getAccumulatorOp(r, &c)], w.getPartType(c.vectorShape)
		total := w.emitGetVar(c.variable)
		for _, other := range w.carriedVectors[i+1:] {
			if other.phi == c.phi && other.vectorShape == c.vectorShape && other.isSigned == c.isSigned {
				total = w.buildOp(op, partType, total, w.emitGetVar(other.variable))
			}
		}
		x := w.buildHorizontalReduction(op, vector{[]ir.Value{total}, c.vectorShape})
		result = w.emitScalarOp(r.op, result, w.emitLaneExtension(t, x, c.laneSize, c.isSigned))
	}
	if r.extension != ir.Nop {
		return w.EmitOp(r.extension, t, result)
	}
	return result
}

// emitLaneExtension returns an extracted lane as a value of type t.
func (w *widener) emitLaneExtension(t ir.Type, x ir.Value, laneSize int, isSigned bool) ir.Value {
	if isSigned && laneSize < 4 {
		x = w.EmitOp([...]ir.Op{1: ir.Sext8, 2: ir.Sext16}[laneSize], ir.I32, x)
	}
	if isSigned && t == ir.I64 && laneSize < 8 {
		return w.EmitOp(ir.Sext32, t, x)
	}
	return w.EmitCast(t, x)
}

// buildHorizontalReduction combines the lanes of a vector that is in one register.
func (w *widener) buildHorizontalReduction(op ir.Op, x vector) ir.Value {
	t, part := w.getPartType(x.vectorShape), x.parts[0]
	if x.laneCount == t.LaneCount() {
		reduce := [...]ir.Op{ir.VReduce, ir.VFReduce}[constfold.FromBool(x.isFloat)]
		return w.buildInst(ir.Inst{Op: reduce, Type: t.ScalarType(), Aux: uint8(t), Args: [3]ir.Value{part}, Imm: int64(op)})
	}
	for half := x.laneCount / 2; half > 0; half /= 2 {
		part = w.buildOp(op, t, part, w.shuffleRegisters(t, part, part, t.LaneCount(), func(i int) int { return i ^ half }))
	}
	return w.buildExtract(vector{[]ir.Value{part}, x.vectorShape}, 0)
}

func (w *widener) emitScalarOp(op ir.Op, x, y ir.Value) ir.Value {
	if !isMinMax(op) {
		return w.EmitOp(op, w.TypeOf(x), x, y)
	}
	c := [ir.NumOps]ir.Cond{ir.VSMin: ir.Lt, ir.VSMax: ir.Gt, ir.VUMin: ir.ULt, ir.VUMax: ir.UGt}[op]
	return w.EmitOp(ir.Select, w.TypeOf(x), w.EmitCompare(c, x, y), x, y)
}
