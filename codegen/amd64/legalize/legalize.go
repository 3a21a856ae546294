// Package legalize rewrites generic vector operations as x86 instructions of the enabled extensions.
//
// It runs just before instruction selection, at every optimization level. An operation that has an
// instruction becomes an ir.Intrinsic. Any other is expanded into simpler generic operations, which are
// legalized in turn; scalarization is the fallback. With SSE2 only:
//
//	v3 = vumin.i16x8 v1 v2   =>   v4 = intrinsic.v128 v1 v2   ; psubusw
//	                              v3 = intrinsic.v128 v1 v4   ; psubw
//
// Afterwards the only vector types are V128 and V256. A CostModel counts the instructions of the same
// expansions. Every 128-bit operation is legalized with SSE2, and every 256-bit one with AVX.
package legalize

import (
	"zcc/codegen/ir"
	"zcc/codegen/ir/vecfold"
	"zcc/cpu"
)

// Run legalizes the vector operations of f.
func Run(f *ir.Func) {
	if !hasGenericVectors(f) {
		return
	}
	l := newLegalizer(f)
	// Replacements are applied last, so that expansions can match the generic operations of their operands.
	replacements := make([]ir.Value, len(f.Insts))
	l.findInsertChains()
	for _, b := range f.Order {
		l.block, l.emittedInsts = b, l.emittedInsts[:0]
		for _, v := range f.Blocks[b].Insts {
			in := f.Insts[v]
			l.debugLoc, l.flags = in.Loc, in.Flags&ir.Volatile
			switch {
			case l.isInteriorInsert(v):
			case in.Op.Is(ir.Vector):
				replacements[v] = l.legalizeInst(in)
			case in.Op == ir.Store:
				stored := l.legalizeStoredValue(&in)
				f.Insts[v].Args[1] = stored
				fallthrough
			default:
				l.emittedInsts = append(l.emittedInsts, v)
			}
		}
		f.SetInsts(b, l.emittedInsts)
	}
	replaceOperands(f, replacements)
	eraseLaneTypes(f)
}

func hasGenericVectors(f *ir.Func) bool {
	for i := range f.Insts {
		if in := &f.Insts[i]; in.Type > ir.V256 || in.Op.Is(ir.Vector) {
			return true
		}
	}
	return false
}

func replaceOperands(f *ir.Func, replacements []ir.Value) {
	for _, b := range f.Order {
		for _, v := range f.Blocks[b].Insts {
			args := f.Args(&f.Insts[v])
			for i := range args {
				for int(args[i]) < len(replacements) && replacements[args[i]] != ir.None {
					args[i] = replacements[args[i]]
				}
			}
		}
	}
}

func eraseLaneTypes(f *ir.Func) {
	eraseLaneType := func(t *ir.Type) {
		if t.IsVector() {
			*t = ir.RawVectorType(t.Size())
		}
	}
	for i := range f.Insts {
		eraseLaneType(&f.Insts[i].Type)
	}
	for i := range f.Vars {
		eraseLaneType(&f.Vars[i].Type)
	}
}

// A legalizer emits the instructions that replace generic operations.
type legalizer struct {
	*ir.Func
	features  cpu.Features
	constants map[constantKey]ir.Value
	// interiorInserts marks, by original value, each VInsert that is legalized as part of the next one.
	interiorInserts []bool

	block        ir.BlockID
	debugLoc     ir.DebugLocID
	flags        ir.Flags   // of the operation being legalized
	emittedInsts []ir.Value // the block's instructions so far
}

type constantKey struct {
	size  int
	bytes [32]byte
}

func newLegalizer(f *ir.Func) *legalizer {
	// Without SSE2 the selector reports the error.
	return &legalizer{Func: f, features: f.Features | cpu.Baseline, constants: map[constantKey]ir.Value{}}
}

// legalizeInst emits machine operations that compute the vector or bitwise operation in, and returns the result.
func (l *legalizer) legalizeInst(in ir.Inst) ir.Value {
	if in.Type.IsVector() && !in.Op.Is(ir.FloatEnv) {
		if bytes, ok := vecfold.Fold(l.Func, &in, false); ok {
			return l.getConstant(in.Type.Size(), bytes)
		}
	}
	switch in.Op {
	case ir.And, ir.Or, ir.Xor:
		return l.emitLegalInst(in)
	case ir.VAndNot:
		return l.emitInDomain(in.Type, "andnot_si128", "andnot_ps", 0, in.Args[0], in.Args[1])
	case ir.VSelect:
		return l.legalizeSelect(&in)
	case ir.VFCmp:
		return l.legalizeFloatCompare(&in)
	case ir.VTrunc, ir.VNarrowSSat, ir.VNarrowUSat:
		return l.legalizeNarrow(&in)
	case ir.VSext, ir.VZext:
		return l.legalizeExtend(&in)
	case ir.VIntToFloat, ir.VFloatToInt, ir.VFloatConv:
		return l.legalizeFloatConversion(&in)
	case ir.VSplat:
		return l.shuffleLanes(in.Type, l.emitBitcast(ir.V128, in.Args[0]), ir.None, func(int) int { return 0 })
	case ir.VFromScalar:
		return l.legalizeFromScalar(in.Type, in.Args[0])
	case ir.VInsert:
		return l.legalizeInsertChain(in)
	case ir.VExtract:
		return l.extractLane(in.LaneType(), in.Args[0], int(in.Imm))
	case ir.VShuffle:
		mask := l.ShuffleMask(&in)
		return l.shuffleLanes(in.Type, in.Args[0], in.Args[1], func(i int) int { return int(mask[i]) })
	case ir.VPermute:
		if mask, ok := vecfold.GetPermuteMask(l.Func, &in); ok {
			return l.shuffleLanes(in.Type, in.Args[0], in.Args[1], func(i int) int { return int(mask[i]) })
		}
		return l.legalizePermute(in.Type, in.Args[0], in.Args[1], in.Args[2])
	case ir.VReduce, ir.VFReduce:
		return l.legalizeReduction(in.ReductionOp(), in.LaneType(), in.Args[0])
	}
	return l.legalizeLanewise(&in)
}
