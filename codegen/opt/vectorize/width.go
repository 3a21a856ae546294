package vectorize

import (
	"math/bits"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/valuerange"
)

// This file is the minimal bit width analysis. C computes in int, but a lane need only hold the bits that
// users demand, or the range of the value, whichever is less. Ranges flow forwards, demanded bits flow
// backwards, and then each value gets a lane size that is no less than those of its operands.
//
//	out8[i] = (a8[i] * k + 32) >> 6;    8 bits of the shift need 14 of the sum: 16-bit lanes

// allBits, as validBits, indicates that the lanes hold the whole value, and may be extended according to its range.
const allBits = 64

// estimateRange returns the range of v from its operands, up to maxDepth levels.
func (b *loopBody) estimateRange(v ir.Value, depth int) valuerange.Range {
	const maxDepth = 6
	switch in := &b.Insts[v]; {
	case !in.Type.IsInt():
		return valuerange.Range{}
	case in.Op == ir.Const:
		return valuerange.NewExactRange(in.Type, in.Imm)
	case in.Op == ir.Load:
		return valuerange.ComputeResultRange(in, valuerange.Range{}, valuerange.Range{})
	case depth >= maxDepth, v >= b.firstNewValue:
		return valuerange.NewFullRange(in.Type)
	case in.Op == ir.Phi && len(b.Args(in)) == 2:
		return b.estimateRange(b.Args(in)[0], depth+1).Union(b.estimateRange(b.Args(in)[1], depth+1))
	case in.Op.Is(ir.IntArithmetic):
		return valuerange.ComputeResultRange(in, b.estimateRange(in.Args[0], depth+1), b.estimateRange(in.Args[1], depth+1))
	default:
		return valuerange.NewFullRange(in.Type)
	}
}

// computeRange returns the range of a varying instruction, whose operands are resolved.
func (b *loopBody) computeRange(in *ir.Inst) valuerange.Range {
	if !in.Type.IsInt() {
		return valuerange.Range{}
	}
	x, y := b.getRange(in.Args[0]), b.getRange(in.Args[1])
	makeRange := func(low, high int64) valuerange.Range { return valuerange.New(in.Type, low, high, in.Type.AllOnes()) }
	switch isNonNegative := x.Min >= 0 && y.Min >= 0; {
	case in.Op == ir.Select:
		return y.Union(b.getRange(in.Args[2]))
	case in.Op == ir.VSMin, in.Op == ir.VUMin && isNonNegative:
		return makeRange(min(x.Min, y.Min), min(x.Max, y.Max))
	case in.Op == ir.VSMax, in.Op == ir.VUMax && isNonNegative:
		return makeRange(max(x.Min, y.Min), max(x.Max, y.Max))
	case isMinMax(in.Op):
		return x.Union(y)
	case in.Op == ir.VAvg, in.Op == opAbsDiff:
		return makeRange(0, max(x.Max, y.Max))
	case in.Op == ir.VAbs && x.Min > in.Type.MinSigned():
		return makeRange(0, max(x.Max, -x.Min))
	case in.Op == opSaturateUnsigned:
		return makeRange(0, 1<<(8*in.Imm)-1)
	case in.Op == opSaturateSigned:
		return makeRange(-1<<(8*in.Imm-1), 1<<(8*in.Imm-1)-1)
	}
	return valuerange.ComputeResultRange(in, x, y)
}

// getSizeForBits returns the least lane size that has a number of bits.
func getSizeForBits(bitCount int) int { return 1 << bits.Len(uint(max(bitCount, 8)-1)/8) }

// getSignedSize returns the least lane size that holds a range as a signed number.
func getSignedSize(r valuerange.Range) int {
	return getSizeForBits(bits.Len64(uint64(max(r.Max, ^r.Min))) + 1)
}

// getExactSize returns the least lane size that holds a range: unsigned unless it has negative values.
func getExactSize(r valuerange.Range) int {
	if r.Min < 0 {
		return getSignedSize(r)
	}
	return getSizeForBits(bits.Len64(uint64(r.Max)))
}

// computeWidths finds the values that need a vector form, and their lane sizes.
func (b *loopBody) computeWidths() {
	for _, a := range b.memory.accesses {
		if a.isStore {
			value := b.getReplacement(b.Insts[a.inst].Args[1])
			if saturation := b.matchSaturation(value, a.size, false); saturation != ir.None {
				value = saturation
			}
			b.getNode(a.inst).replacement = value
			b.demandBits(value, int(8*a.size))
		}
	}
	for _, r := range b.reductions {
		for _, term := range r.terms {
			b.demandBits(term.value, allBits)
		}
	}
	for _, phi := range b.recurrences {
		// The scalar loop resumes with the value in the last lane, and a live-out may need all of it.
		if len(b.liveOuts) > 0 || b.getNode(phi).demandedBits == 0 {
			b.demandBits(phi, allBits)
		}
	}
	for _, phi := range b.Phis(b.scev.Header) {
		n := b.getNode(phi)
		n.laneSize = uint8(getSizeForBits(int(n.demandedBits)))
		if size := getExactSize(n.valueRange); b.TypeOf(phi).IsInt() && 8*size <= int(n.demandedBits) {
			n.laneSize = uint8(size)
		} else if int64(n.demandedBits) < b.TypeOf(phi).Bits() {
			n.validBits = n.demandedBits
		}
	}
	for _, v := range b.insts {
		if n := b.getNode(v); n.demandedBits > 0 && n.role == roleVarying {
			laneSize, validBits := b.chooseLaneSize(v)
			n = b.getNode(v)
			n.laneSize, n.validBits = uint8(laneSize), uint8(validBits)
		}
	}
}

// demandBits records that a user needs the low count bits of v, and propagates that to its operands.
func (b *loopBody) demandBits(v ir.Value, count int) {
	n := b.getNode(v)
	if count = min(max(count, 1), int(b.TypeOf(v).Bits())); count <= int(n.demandedBits) {
		return
	}
	n.demandedBits = uint8(count)
	switch n.role {
	case roleReduction:
		b.rejectLoop("the loop uses a partial result of a reduction")
	case roleRecurrence:
		b.demandBits(b.getReplacement(b.scev.GetLatchValue(v)), count)
	case roleVarying:
		b.demandOperands(v, count)
	}
}

func (b *loopBody) demandOperands(v ir.Value, count int) {
	in := b.getInst(v)
	x, y := in.Args[0], in.Args[1]
	constant, hasConst := b.AsConst(y)
	switch in.Op {
	case ir.Load:
		if b.memory.accesses[b.getNode(v).access].group == noGroup {
			b.demandAddress(x, 0)
		}
	case ir.And:
		if hasConst {
			count = min(count, bits.Len64(uint64(constant)))
		}
		fallthrough
	case ir.Add, ir.Sub, ir.Mul, ir.Or, ir.Xor:
		b.demandBits(y, count)
		fallthrough
	case ir.Neg, ir.Not, ir.Trunc:
		b.demandBits(x, count)
	case ir.Sext8, ir.Zext8, ir.Sext16, ir.Zext16, ir.Sext32, ir.Zext32:
		b.demandBits(x, min(count, int(constfold.ExtensionOf(in.Op).Bits)))
	case ir.Shl, ir.Shr, ir.Sar:
		if in.Op != ir.Shl {
			count = b.getShiftOperandBits(&in, count)
		}
		b.demandBits(x, count)
		b.demandBits(y, allBits)
	case ir.Select:
		b.demandBits(x, allBits)
		b.demandBits(y, count)
		b.demandBits(in.Args[2], count)
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem, ir.SMulHigh, ir.UMulHigh, ir.Clz, ir.Ctz, ir.Popcount, ir.Bswap, ir.Overflows:
		if in.Op != ir.SDiv || !hasConst || constant < 2 || constant&(constant-1) != 0 {
			b.rejectLoop(rejectionReason("the operation " + in.Op.String() + " has no vector form"))
		}
		fallthrough
	default:
		for _, a := range in.Args {
			if a != ir.None {
				b.demandBits(a, allBits)
			}
		}
	}
}

// getShiftOperandBits returns how many low bits of its operand give the low count bits of a right shift.
func (b *loopBody) getShiftOperandBits(in *ir.Inst, count int) int {
	width := in.Type.Bits()
	if shift, isConst := b.AsConst(in.Args[1]); isConst {
		return int(min(int64(count)+shift&(width-1), width))
	}
	return int(width)
}

// isScalarAddressOp reports whether an instruction of a gathered address is repeated for each lane. The
// depth is bounded because shared operands are visited once for each path to them.
func isScalarAddressOp(in *ir.Inst, depth int) bool {
	const maxDepth = 8
	return depth < maxDepth && in.Type == ir.I64 && (in.Op == ir.Add || in.Op == ir.Shl || in.Op == ir.Mul || in.Op == ir.Sext32 || in.Op == ir.Zext32)
}

// demandAddress demands the indices from which the address of a gathered load is computed.
func (b *loopBody) demandAddress(v ir.Value, depth int) {
	in := b.getInst(v)
	if !isScalarAddressOp(&in, depth) {
		b.demandBits(v, allBits)
		return
	}
	for _, a := range in.Args[:in.Op.NumArgs()] {
		b.demandAddress(a, depth+1)
	}
}

// getOperandSize returns the lane size of v, or 0 for an invariant, which is splatted at any size.
func (b *loopBody) getOperandSize(v ir.Value) int { return int(b.getNode(v).laneSize) }

// getCompareLanes returns the lane size at which to compare two whole values, and whether they are then
// signed numbers.
func (b *loopBody) getCompareLanes(x, y ir.Value) (size int, isSigned bool) {
	union := b.getRange(x).Union(b.getRange(y))
	size = max(getExactSize(union), b.getOperandSize(x), b.getOperandSize(y))
	return size, getSignedSize(union) <= size
}

// chooseLaneSize returns the laneSize and validBits of a varying instruction.
func (b *loopBody) chooseLaneSize(v ir.Value) (size, validBits int) {
	in, n := b.getInst(v), *b.getNode(v)
	x, y, typeSize := in.Args[0], in.Args[1], in.Type.Size()
	switch in.Op {
	case ir.Load:
		a := &b.memory.accesses[n.access]
		if b.memory.isLoadedAsPackedLanes(a) {
			return min(int(b.memory.groups[a.group].stride), typeSize), allBits
		}
		return int(a.size), allBits
	case ir.Cmp, ir.VSMin, ir.VSMax, ir.VUMin, ir.VUMax:
		size, _ = b.getCompareLanes(x, y)
		return size, allBits
	case ir.FCmp:
		return b.TypeOf(x).Size(), allBits
	case ir.VAvg, opAbsDiff:
		return max(getExactSize(n.valueRange), min(max(b.getOperandSize(x), b.getOperandSize(y)), 2)), allBits
	case ir.VAbs:
		return max(getSignedSize(b.getRange(x)), b.getOperandSize(x)), allBits
	case opSaturateSigned, opSaturateUnsigned:
		return int(in.Imm), allBits
	case ir.Shr, ir.Sar:
		return b.chooseShiftSize(&in, int(n.demandedBits))
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Neg, ir.Not, ir.Trunc, ir.Shl, ir.Select,
		ir.Sext8, ir.Zext8, ir.Sext16, ir.Zext16, ir.Sext32, ir.Zext32:
		if in.Type.IsInt() {
			return b.chooseWrappingSize(&in, &n)
		}
	}
	return typeSize, allBits
}

// chooseWrappingSize handles the operations whose low bits depend only on the low bits of the operands.
func (b *loopBody) chooseWrappingSize(in *ir.Inst, n *node) (size, validBits int) {
	operands := in.Args[:in.Op.NumArgs()]
	size, validBits = min(getSizeForBits(int(n.demandedBits)), getExactSize(n.valueRange)), allBits
	neededBits := allBits // of the operands, for the whole result to be valid
	switch constant, hasConst := b.AsConst(in.Args[1]); {
	case in.Op == ir.Select:
		operands = operands[1:]
	case in.Op == ir.Shl && b.getNode(in.Args[1]).role != roleInvariant:
		size, operands = in.Type.Size(), operands[:1]
	case in.Op == ir.Shl, in.Op == ir.Mul:
		size = max(size, 2) // There are no such operations on bytes.
	case in.Op == ir.And && hasConst:
		neededBits = bits.Len64(uint64(constant))
	case constfold.ExtensionOf(in.Op).Bits != 0:
		neededBits = int(constfold.ExtensionOf(in.Op).Bits)
	}
	for _, a := range operands {
		size, validBits = max(size, b.getOperandSize(a)), min(validBits, int(b.getNode(a).validBits))
	}
	size = min(size, in.Type.Size())
	if validBits >= min(neededBits, 8*size) {
		validBits = 8 * size
	}
	if validBits == 8*size && size >= getExactSize(n.valueRange) {
		validBits = allBits
	}
	return size, validBits
}

func (b *loopBody) chooseShiftSize(in *ir.Inst, demandedBits int) (size, validBits int) {
	operand, typeSize := *b.getNode(in.Args[0]), in.Type.Size()
	exactSize := getExactSize(operand.valueRange)
	if in.Op == ir.Shr && operand.valueRange.Min < 0 || b.getNode(in.Args[1]).role != roleInvariant {
		exactSize = typeSize
	}
	size = max(int(operand.laneSize), min(getSizeForBits(b.getShiftOperandBits(in, demandedBits)), exactSize))
	if operand.validBits == allBits && size >= exactSize {
		return size, allBits
	}
	shift, _ := b.AsConst(in.Args[1])
	return size, max(min(int(operand.validBits), 8*size)-int(shift&(in.Type.Bits()-1)), demandedBits)
}
