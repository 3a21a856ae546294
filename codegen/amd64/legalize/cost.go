package legalize

import (
	"zcc/codegen/ir"
	"zcc/cpu"
	"zcc/intrinsic"
)

// IllegalCost is the cost of an operation on vectors for which the extensions have no registers.
const IllegalCost = 1 << 16

// A CostModel estimates the reciprocal throughput of vector operations, in units of one simple instruction.
// It legalizes each operation once and sums the instruction costs. It is not safe for concurrent use.
type CostModel struct {
	features    cpu.Features
	costs       map[costKey]int
	scratchFunc ir.Func
}

type costKey struct {
	in   ir.Inst
	mask [32]byte
}

// NewCostModel returns the cost model for the given extensions.
func NewCostModel(features cpu.Features) *CostModel {
	return &CostModel{features: features, costs: map[costKey]int{}}
}

// GetCost returns the cost of in, which is And, Or, Xor or a vector operation other than VShuffle. It uses
// only the Op, Type, Aux and Imm of in, and assumes a constant count for VShl, VShr and VSar.
func (m *CostModel) GetCost(in ir.Inst) int {
	return m.getCachedCost(costKey{in: ir.Inst{Op: in.Op, Type: in.Type, Aux: in.Aux, Imm: in.Imm}})
}

// GetShuffleCost returns the cost of a VShuffle whose operands and result have type t.
func (m *CostModel) GetShuffleCost(t ir.Type, mask []byte) int {
	key := costKey{in: ir.Inst{Op: ir.VShuffle, Type: t}}
	copy(key.mask[:], mask)
	return m.getCachedCost(key)
}

func (m *CostModel) getCachedCost(key costKey) int {
	cost, ok := m.costs[key]
	if !ok {
		cost = m.computeCost(key.in, key.mask)
		m.costs[key] = cost
	}
	return cost
}

func (m *CostModel) computeCost(in ir.Inst, mask [32]byte) (cost int) {
	size := max(in.Type.Size(), in.LaneType().Size())
	if !m.features.Has(cpu.SSE2) || size == 32 && !m.features.Has(cpu.AVX) {
		return IllegalCost
	}
	f := &m.scratchFunc
	f.Reset()
	f.Features = m.features
	for i := range in.Op.NumArgs() {
		in.Args[i] = f.NewInst(ir.Inst{Op: ir.Param, Type: in.LaneType()})
	}
	switch in.Op {
	case ir.VSplat, ir.VFromScalar, ir.VInsert:
		f.Insts[in.Args[in.Op.NumArgs()-1]].Type = in.Type.ScalarType()
	case ir.VShl, ir.VShr, ir.VSar:
		in.Args[1] = f.NewConst(ir.I32, 1)
	case ir.VShuffle:
		in.Args[2] = f.NewWideConst(ir.V256, mask)
	}
	l := newLegalizer(f)
	l.legalizeInst(in)
	for _, v := range l.emittedInsts {
		cost += getInstructionCost(f, &f.Insts[v])
	}
	return cost
}

// slowInstructions gives the cost of the instructions that have several micro-operations or are not pipelined.
var slowInstructions = map[string]int{
	"pmulld": 2, "pblendvb": 2, "blendvps": 2,
	"pinsrb": 2, "pinsrw": 2, "pinsrd": 2, "pinsrq": 2, "pextrb": 2, "pextrw": 2, "pextrd": 2, "pextrq": 2,
	"cvtdq2pd": 2, "cvttpd2dq": 2, "cvtps2pd": 2, "cvtpd2ps": 2,
	"divps": 8, "divpd": 12, "sqrtps": 10, "sqrtpd": 16,
}

func getInstructionCost(f *ir.Func, in *ir.Inst) int {
	switch in.Op {
	case ir.Bitcast:
		if in.Type.IsInt() == f.Insts[in.Args[0]].Type.IsInt() {
			return 0 // The value stays in its register.
		}
	case ir.Intrinsic:
		mnemonic, _ := intrinsic.ID(in.Index()).Operation()
		return max(1, slowInstructions[mnemonic])
	}
	return 1
}
