package scalar

import (
	"math"
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
)

// This file extends common code sinking to floating-point arithmetic, which if-conversion may not execute
// speculatively because it can raise exceptions.
//
//	x < 0 ? x - 0.5 : x + 0.5    =>    x + (x < 0 ? -0.5 : 0.5)

// sinkFloatOperation merges into join the arithmetic operations that are all that its two predecessors do.
func (p *storeSinker) sinkFloatOperation(join ir.BlockID) bool {
	phis := p.Phis(join)
	if len(p.Blocks[join].Preds) != 2 || len(phis) != 1 {
		return false
	}
	phi := phis[0]
	var operations [2]ir.Inst
	for i, pred := range p.Blocks[join].Preds {
		v, insts := p.Operands(phi)[i], p.Blocks[pred].Insts
		in := p.Insts[v]
		if len(insts) != 2 || insts[0] != v || len(p.Blocks[pred].Succs) != 1 || in.Type != ir.F32 && in.Type != ir.F64 ||
			!slices.Contains([]ir.Op{ir.FAdd, ir.FSub, ir.FMul, ir.FDiv}, in.Op) {
			return false
		}
		operations[i] = p.rewriteSubtraction(v)
	}
	merged, other := operations[0], operations[1]
	if merged.Op != other.Op || merged.Flags != other.Flags {
		return false
	}
	for i := range 2 {
		if x, y := merged.Args[i], other.Args[i]; x != y {
			merged.Args[i] = p.NewPhi(join, merged.Type)
			copy(p.Operands(merged.Args[i]), []ir.Value{x, y})
		}
	}
	// Neither predecessor dominates a block, so the phi was the only use of each operation.
	for _, v := range p.Operands(phi) {
		p.Remove(v)
	}
	sunk := p.NewInst(merged)
	p.Blocks[join].Insts = slices.DeleteFunc(p.Blocks[join].Insts, func(v ir.Value) bool { return v == phi })
	p.InsertInst(join, len(p.Phis(join)), sunk)
	p.Replace(phi, sunk)
	return true
}

// rewriteSubtraction returns the instruction v, as an addition if it subtracts a constant.
func (p *storeSinker) rewriteSubtraction(v ir.Value) ir.Inst {
	in := p.Insts[v]
	in.Args[0], in.Args[1] = p.Resolve(in.Args[0]), p.Resolve(in.Args[1])
	if subtrahend := p.Insts[in.Args[1]]; in.Op == ir.FSub && subtrahend.Op == ir.Const &&
		!math.IsNaN(constfold.FloatValue(&subtrahend)) { // whose sign the result takes
		signBit := int64(1) << (8*in.Type.Size() - 1)
		in.Op, in.Args[1] = ir.FAdd, p.Const(in.Type, subtrahend.Imm^signBit)
	}
	return in
}
