package legalize

import (
	"strconv"
	"sync"

	"zcc/codegen/ir"
	"zcc/cpu"
	"zcc/intrinsic"
)

// stemPrefixes names the intrinsics that implement each operation exactly. The stem ends in the width of
// an operand's lanes for integers, as in "add_epi32", and in "s" or "d" for floating lanes.
var stemPrefixes = [ir.NumOps]string{
	ir.VAdd: "add_epi", ir.VSub: "sub_epi", ir.VMul: "mullo_epi", ir.VAbs: "abs_epi", ir.VAvg: "avg_epu",
	ir.VSMulHigh: "mulhi_epi", ir.VUMulHigh: "mulhi_epu", ir.VSMulEven: "mul_epi", ir.VUMulEven: "mul_epu",
	ir.VSMin: "min_epi", ir.VSMax: "max_epi", ir.VUMin: "min_epu", ir.VUMax: "max_epu",
	ir.VSAddSat: "adds_epi", ir.VUAddSat: "adds_epu", ir.VSSubSat: "subs_epi", ir.VUSubSat: "subs_epu",
	ir.VShl: "slli_epi", ir.VShr: "srli_epi", ir.VSar: "srai_epi",
	ir.VShlLanes: "sllv_epi", ir.VShrLanes: "srlv_epi", ir.VSarLanes: "srav_epi",
	ir.VMulAddPairs: "madd_epi", ir.VSumAbsDiff: "sad_epu", ir.VNarrowSSat: "packs_epi", ir.VNarrowUSat: "packus_epi",
	ir.VFAdd: "add_p", ir.VFSub: "sub_p", ir.VFMul: "mul_p", ir.VFDiv: "div_p",
	ir.VFMin: "min_p", ir.VFMax: "max_p", ir.VSqrt: "sqrt_p",
}

var comparisonPrefixes = [ir.Ordered + 1]string{ir.Eq: "cmpeq_epi", ir.Gt: "cmpgt_epi"}

var conversionPrefixes = [ir.NumOps]string{
	ir.VSext: "cvt", ir.VZext: "cvt", ir.VIntToFloat: "cvt", ir.VFloatConv: "cvt", ir.VFloatToInt: "cvtt",
}

// getStem returns the stem that the intrinsic for in would have. There may be no such intrinsic.
func getStem(in *ir.Inst) string {
	t, prefix := in.Type, stemPrefixes[in.Op]
	switch in.Op {
	case ir.VCmp:
		prefix = comparisonPrefixes[in.Cond()]
	case ir.VZext:
		return conversionPrefixes[in.Op] + "epu" + getLaneSuffix(in.LaneType()) + "_" + getLaneName(t)
	case ir.VSext, ir.VIntToFloat, ir.VFloatToInt, ir.VFloatConv:
		return conversionPrefixes[in.Op] + getLaneName(in.LaneType()) + "_" + getLaneName(t)
	case ir.VFromScalar:
		return "cvtsi" + getLaneSuffix(t) + "_si128"
	case ir.VSMulEven, ir.VUMulEven, ir.VMulAddPairs:
		t = getIntTypeWithLaneSize(t, t.LaneSize()/2)
	case ir.VSumAbsDiff:
		t = getIntTypeWithLaneSize(t, 1)
	case ir.VNarrowSSat, ir.VNarrowUSat:
		t = getIntTypeWithLaneSize(t, 2*t.LaneSize())
	}
	return prefix + getLaneSuffix(t)
}

func getLaneSuffix(t ir.Type) string {
	switch t.ScalarType() {
	case ir.F32:
		return "s"
	case ir.F64:
		return "d"
	}
	return strconv.Itoa(getLaneWidth(t))
}

// getLaneName returns the name of t's lanes in intrinsics, such as "epi16" or "ps".
func getLaneName(t ir.Type) string {
	if t.HasFloatLanes() {
		return "p" + getLaneSuffix(t)
	}
	return "epi" + getLaneSuffix(t)
}

// FindGenericOp returns the generic operation, without operands, that is equivalent to the intrinsic id
// and that legalizes to its instruction. The optimizer can fold that operation.
func FindGenericOp(id intrinsic.ID) (ir.Inst, bool) {
	in, ok := getGenericOps()[id]
	return in, ok
}

// getGenericOps inverts getStem.
var getGenericOps = sync.OnceValue(func() map[intrinsic.ID]ir.Inst {
	ops := map[intrinsic.ID]ir.Inst{}
	add := func(in ir.Inst, stem string, size int) {
		if id, ok := intrinsic.Find(stem, size == 32, cpu.All); ok && id.IsPure() {
			ops[id] = in
		}
	}
	for t := ir.I8x16; t < ir.NumTypes; t++ {
		for op := range ir.NumOps {
			if in := (ir.Inst{Op: op, Type: t}); stemPrefixes[op] != "" && isEquivalentToInstruction(op, t) {
				add(in, getStem(&in), t.Size())
			}
		}
		if t.HasIntLanes() {
			for _, in := range []ir.Inst{
				{Op: ir.VCmp, Type: t, Aux: uint8(ir.Eq)}, {Op: ir.VCmp, Type: t, Aux: uint8(ir.Gt)}, {Op: ir.VFromScalar, Type: t},
			} {
				add(in, getStem(&in), t.Size())
			}
			add(ir.Inst{Op: ir.VAndNot, Type: t}, "andnot_si128", t.Size())
		}
		for source := ir.I8x16; source < ir.NumTypes; source++ {
			// An instruction's operand and result are the smallest vectors that hold the converted lanes.
			count := min(t.LaneCount(), source.LaneCount())
			if max(16, count*t.LaneSize()) != t.Size() || max(16, count*source.LaneSize()) != source.Size() {
				continue
			}
			for _, op := range []ir.Op{ir.VSext, ir.VZext, ir.VIntToFloat, ir.VFloatToInt, ir.VFloatConv} {
				if in := (ir.Inst{Op: op, Type: t, Aux: uint8(source)}); ir.IsValidConversion(op, t, source) {
					add(in, getStem(&in), max(t.Size(), source.Size()))
				}
			}
		}
	}
	return ops
})

// isEquivalentToInstruction reports whether op is defined for the lane type t, and gives the same result as
// the instruction that getStem names for all operands.
func isEquivalentToInstruction(op ir.Op, t ir.Type) bool {
	switch op {
	case ir.VShlLanes, ir.VShrLanes, ir.VSarLanes:
		return false // The instructions define the result for large counts.
	case ir.VNarrowSSat, ir.VNarrowUSat:
		return t == ir.I8x16 || t == ir.I16x8 // The 256-bit instructions interleave the halves of their operands.
	case ir.VSMulEven, ir.VUMulEven, ir.VSumAbsDiff:
		return t.ScalarType() == ir.I64
	case ir.VMulAddPairs:
		return t.HasIntLanes() && t.LaneSize() == 4
	}
	return t.HasFloatLanes() == op.Is(ir.FloatEnv)
}
