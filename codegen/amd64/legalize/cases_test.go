package legalize_test

import (
	"fmt"
	"math"
	"math/rand/v2"

	"zcc/codegen/ir"
	"zcc/codegen/ir/vecfold"
)

// A testCase is one generic operation.
type testCase struct {
	in       ir.Inst
	operands []operand
}

// An operand is loaded from memory, or is a constant.
type operand struct {
	t        ir.Type
	constant *[32]byte
}

func (c testCase) String() string {
	text := fmt.Sprintf("%s.%s aux=%d imm=%d", c.in.Op, c.in.Type, c.in.Aux, c.in.Imm)
	for _, o := range c.operands {
		if text += " " + o.t.String(); o.constant != nil {
			text += fmt.Sprint(*o.constant)
		}
	}
	return text
}

func (c testCase) isWide() bool { return c.in.Type.Size() == 32 || c.operands[0].t.Size() == 32 }

// listCases returns each operation on each lane type for which it is valid.
func listCases(random *rand.Rand) (cases []testCase) {
	addCase := func(in ir.Inst, operands ...operand) {
		if c := (testCase{in, operands[:in.Op.NumArgs()]}); ir.Verify(buildFunc(c, nil)) == nil {
			cases = append(cases, c)
		}
	}
	for t := ir.I8x16; t < ir.NumTypes; t++ {
		vector, scalar := operand{t: t}, operand{t: t.ScalarType()}
		for op := range ir.NumOps {
			switch in := (ir.Inst{Op: op, Type: t}); op {
			case ir.VCmp, ir.VFCmp:
				for c := ir.Eq; c <= ir.ULe || op == ir.VFCmp && c <= ir.Ordered; c++ {
					addCase(ir.Inst{Op: op, Type: t, Aux: uint8(c)}, vector, vector)
				}
			case ir.VShl, ir.VShr, ir.VSar:
				addCase(in, vector, operand{t: ir.I32})
				for _, count := range []int{0, 3, 8*t.LaneSize() - 1, 8 * t.LaneSize(), 200} {
					addCase(in, vector, operand{ir.I32, &[32]byte{byte(count)}})
				}
			case ir.VSext, ir.VZext, ir.VIntToFloat, ir.VFloatToInt, ir.VFloatConv:
				for source := ir.I8x16; source < ir.NumTypes; source++ {
					for first := 0; first < source.LaneCount(); first += t.LaneCount() {
						addCase(ir.Inst{Op: op, Type: t, Aux: uint8(source), Imm: int64(first)}, operand{t: source})
					}
				}
			case ir.VSplat, ir.VFromScalar:
				addCase(in, scalar)
			case ir.VInsert:
				for lane := range int64(t.LaneCount()) {
					in.Imm = lane
					addCase(in, vector, scalar)
					addCase(in, operand{t, new(ir.SplatBytes(t, uint64(lane%2*77)))}, scalar)
				}
			case ir.VExtract:
				for lane := range int64(t.LaneCount()) {
					addCase(ir.Inst{Op: op, Type: scalar.t, Aux: uint8(t), Imm: lane}, vector)
				}
			case ir.VReduce, ir.VFReduce:
				for combine := range ir.NumOps {
					addCase(ir.Inst{Op: op, Type: scalar.t, Aux: uint8(t), Imm: int64(combine)}, vector)
				}
			case ir.VShuffle:
				for _, source := range []ir.Type{t.WithSize(16), t.WithSize(32)} {
					for _, mask := range generateMasks(random, t.LaneCount(), source.LaneCount()) {
						addCase(in, operand{t: source}, operand{t: source}, operand{ir.V256, &mask})
						if source == t {
							operands := []operand{vector, vector, {ir.V256, &mask}}
							operands[random.IntN(2)].constant = new([32]byte)
							addCase(in, operands...)
						}
					}
				}
			default:
				if op.Is(ir.Vector) {
					addCase(in, vector, vector, vector)
				}
				if op.Is(ir.Vector) && t.HasIntLanes() {
					addCase(in, vector, operand{t, new(ir.SplatBytes(t, 5))}, vector)
				}
			}
		}
	}
	return cases
}

// generateMasks returns common and random shuffle masks of count lanes, for sources of n lanes each.
func generateMasks(random *rand.Rand, count, n int) (masks [][32]byte) {
	k, half := random.IntN(n), max(n/2, 1)
	repeated := random.Perm(half)
	patterns := []func(i int) int{
		func(int) int { return 0 },
		func(int) int { return k },
		func(i int) int { return i },
		func(i int) int { return i + half },
		func(i int) int { return i + k },
		func(i int) int { return i + n - 1 },
		func(i int) int { return (i + k) % n },
		func(i int) int { return i ^ 1 },
		func(i int) int { return i ^ 3 },
		func(i int) int { return i ^ half },
		func(i int) int { return i ^ (n - 1) },
		func(i int) int { return i / 2 },
		func(i int) int { return 2 * i },
		func(i int) int { return 2*i + 1 },
		func(i int) int { return 3*i + 1 },
		func(i int) int { return i/2 + i%2*n },
		func(i int) int { return half + i/2 + i%2*n },
		func(i int) int { return i + i%2*n },
		func(i int) int { return i + random.IntN(2)*n },
		func(i int) int { return i/half*half + repeated[i%half] },
		func(i int) int { return i/half*half + repeated[i%half] + i%2*n },
		func(i int) int { return i/half*half + random.IntN(half) },
		func(i int) int { return i/half*half + random.IntN(half) + random.IntN(2)*n },
		func(i int) int { return i/half*half + (i%half+1)%half + (i%half+1)/half*n },
	}
	for range 3 {
		patterns = append(patterns, func(int) int { return random.IntN(n) }, func(int) int { return random.IntN(2 * n) })
	}
	for _, getIndex := range patterns {
		var mask [32]byte
		for i := range count {
			mask[i] = byte(getIndex(i) % (2 * n))
		}
		masks = append(masks, mask)
	}
	return masks
}

// generateOperands returns operands for c that are often equal, or at the limits of their range.
func generateOperands(random *rand.Rand, c testCase) (operands [3]vecfold.Constant) {
	t := c.in.LaneType()
	size, width := t.LaneSize(), 8*t.LaneSize()
	switch c.in.Op {
	case ir.VTrunc, ir.VNarrowSSat, ir.VNarrowUSat:
		size *= 2
	case ir.VSMulEven, ir.VUMulEven, ir.VMulAddPairs:
		size /= 2
	}
	for k, o := range c.operands {
		operands[k].Size = o.t.Size()
		if o.constant != nil {
			operands[k].Bytes = *o.constant
			continue
		}
		for i := range o.t.Size() / min(size, o.t.Size()) {
			bits := random.Uint64()
			switch choice := random.IntN(8); {
			case c.in.Op == ir.VSelect && k == 0:
				bits = -(bits & 1)
			case c.in.Op.UniformShift() != ir.Nop && k == 1:
				bits %= uint64(width)
			case t.HasFloatLanes():
				x := float64(random.IntN(64)-8) * [...]float64{1, 0.37}[choice%2]
				if c.in.Op == ir.VSqrt || c.in.Op == ir.VFDiv {
					x += 9
				} else if c.in.Op == ir.VFCmp {
					x = [...]float64{math.NaN(), 0, 1, -1}[choice%4]
				}
				if bits = math.Float64bits(x); size == 4 {
					bits = uint64(math.Float32bits(float32(x)))
				}
			case choice == 0:
				bits = 1<<(8*size-1) - bits%2
			case choice < 3:
				bits = uint64(int64(bits) >> random.IntN(64))
			case choice < 5 && k > 0:
				bits = ir.GetLane(&operands[0].Bytes, size, i) ^ bits>>32*uint64(choice-3)
			}
			ir.SetLane(&operands[k].Bytes, min(size, o.t.Size()), i, bits)
		}
		if k == 1 && !o.t.IsVector() && c.in.Op != ir.VInsert {
			operands[k].Bytes = [32]byte{byte(random.IntN(width + 3))} // a shift count
		}
	}
	return operands
}
