package vecfold

import (
	"math/rand/v2"
	"testing"

	"zcc/codegen/ir"
)

// An interpreter is a Builder that records the value of every instruction. Param represents an unknown value.
type interpreter struct {
	*ir.Func
	values map[ir.Value]Constant
}

func newInterpreter() *interpreter {
	p := &interpreter{Func: new(ir.Func), values: map[ir.Value]Constant{}}
	p.Reset()
	return p
}

func (p *interpreter) defineValue(v ir.Value, bytes [32]byte) ir.Value {
	c := Constant{Size: p.Insts[v].Type.Size()}
	copy(c.Bytes[:c.Size], bytes[:])
	p.values[v] = c
	return v
}

func (p *interpreter) Const(t ir.Type, bits int64) ir.Value {
	return p.defineValue(p.NewConst(t, bits), ir.SplatBytes(ir.I64x2, uint64(bits)))
}

func (p *interpreter) WideConst(t ir.Type, bytes [32]byte) ir.Value {
	return p.defineValue(p.NewWideConst(t, bytes), bytes)
}

func (p *interpreter) evaluateInst(in ir.Inst) (result [32]byte) {
	operands := [3]Constant{p.values[in.Args[0]], p.values[in.Args[1]], p.values[in.Args[2]]}
	if size := map[ir.Op]int{ir.Zext8: 1, ir.Zext16: 2, ir.Trunc: 4}[in.Op]; size != 0 {
		copy(result[:size], operands[0].Bytes[:])
		return result
	}
	result, _ = Evaluate(&in, &operands, false)
	return result
}

func (p *interpreter) Build(in ir.Inst) ir.Value {
	if Applies(p.Func, &in) {
		if v := (Folder{Func: p.Func, Builder: p}).Simplify(&in); v != ir.None {
			return v
		}
	}
	return p.defineValue(p.NewInst(in), p.evaluateInst(in))
}

// generateInst returns a random integer operation. Its vector operands come from getVector.
func generateInst(random *rand.Rand, p *interpreter, getVector func(size int) ir.Value) ir.Inst {
	ops := []ir.Op{
		ir.And, ir.Or, ir.Xor, ir.VAndNot, ir.VAdd, ir.VSub, ir.VMul, ir.VSMin, ir.VUMax, ir.VAvg, ir.VSAddSat, ir.VUSubSat,
		ir.VCmp, ir.VSelect, ir.VShl, ir.VShr, ir.VSar, ir.VShlLanes, ir.VSarLanes, ir.VSplat, ir.VInsert, ir.VInsert,
		ir.VShuffle, ir.VShuffle, ir.VShuffle, ir.VExtract, ir.VExtract, ir.Bitcast, ir.VPermute,
	}
	t := ir.VectorType(16<<random.IntN(2), 1<<random.IntN(4), false)
	in := ir.Inst{Op: ops[random.IntN(len(ops))], Type: t}
	for i := range in.Op.NumArgs() {
		in.Args[i] = getVector(t.Size())
	}
	extract := ir.Inst{Op: ir.VExtract, Type: t.ScalarType(), Aux: uint8(t), Args: [3]ir.Value{in.Args[0]}, Imm: int64(random.IntN(2))}
	switch in.Op {
	case ir.VCmp:
		in.Aux = uint8(random.IntN(int(ir.Unordered)))
	case ir.VShl, ir.VShr, ir.VSar:
		in.Args[1] = p.Const(ir.I32, int64(8*random.IntN(9)))
	case ir.VSplat:
		in.Args[0] = p.Build(extract)
	case ir.VInsert:
		in.Args[1], in.Imm = p.Build(extract), int64(random.IntN(2))
	case ir.VExtract:
		return extract
	case ir.Bitcast:
		in.Type = t.ScalarType()
	case ir.VShuffle:
		var mask [32]byte
		source := t.WithSize(16 << random.IntN(2))
		flipped := random.IntN(2 * source.LaneCount())
		for i := range t.LaneCount() {
			mask[i] = byte(i ^ flipped)
		}
		in.Args = [3]ir.Value{getVector(source.Size()), getVector(source.Size()), p.WideConst(ir.V256, mask)}
	}
	return in
}

func TestSimplificationPreservesValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		p, vectors := newInterpreter(), map[int][]ir.Value{}
		getVector := func(size int) ir.Value {
			raw := ir.RawVectorType(size)
			switch recent := vectors[size]; {
			case random.IntN(5) == 0:
				return p.WideConst(raw, ir.SplatBytes(ir.VectorType(size, 1<<random.IntN(4), false), uint64(random.IntN(4)-1)))
			case len(recent) > 0 && random.IntN(8) != 0:
				return recent[max(0, len(recent)-1-random.IntN(2))]
			}
			var bytes [32]byte
			for i := range 4 {
				ir.SetLane(&bytes, 8, i, random.Uint64())
			}
			return p.defineValue(p.NewInst(ir.Inst{Op: ir.Param, Type: raw}), bytes)
		}
		for range 20 {
			in := generateInst(random, p, getVector)
			if in.Op.UniformShift() != ir.Nop && in.Type.LaneSize() == 8 && p.Insts[in.Args[1]].Op == ir.VSplat {
				continue // The result is unspecified for most 64-bit counts.
			}
			expected, v := p.evaluateInst(in), p.Build(in)
			if p.values[v].Bytes != expected || !p.Insts[v].Type.IsCompatible(in.Type) {
				t.Fatalf("%s became %s:\n  actual %x\nexpected %x", p.FormatInst(p.NewInst(in)), p.FormatInst(v), p.values[v].Bytes, expected)
			}
			if size := in.Type.Size(); in.Type.IsVector() {
				vectors[size] = append(vectors[size], v)
			}
		}
	}
}

func TestUnsafeFloatFoldsAreNotApplied(t *testing.T) {
	makeSplat := func(x float64) Constant { return Constant{ir.SplatBytes(ir.F32x4, encodeFloat(ir.F32x4, x)), 16} }
	for name, test := range map[string]struct {
		op           ir.Op
		x, y         float64
		roundingMath bool
	}{
		"unknown rounding mode": {ir.VFDiv, 1, 3, true},
		"division by zero":      {ir.VFDiv, 1, 0, false},
		"invalid operation":     {ir.VSqrt, -1, 0, false},
		"overflow":              {ir.VFMul, 1e30, 1e30, false},
	} {
		if _, ok := Evaluate(&ir.Inst{Op: test.op, Type: ir.F32x4}, &[3]Constant{makeSplat(test.x), makeSplat(test.y)}, test.roundingMath); ok {
			t.Errorf("%s: %v of %g and %g was folded", name, test.op, test.x, test.y)
		}
	}
}
