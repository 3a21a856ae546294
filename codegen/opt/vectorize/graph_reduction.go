package vectorize

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
)

// This file emits the horizontal reductions of a Graph: the terms are combined vertically into one register
// of each shape, and then the lanes of each register.
//
//	a0 + a1 + a2 + a3 + b0 + b1 + b2 + b3    =>    vreduce (vadd a b)

// A Term is a node, all of whose lanes are operands of a reduction.
type Term struct {
	Node
	IsSubtracted bool
}

// A PartialResult is a register whose lanes have yet to be combined.
type PartialResult struct {
	Register ir.Value
	shape    vectorShape
}

// EmitPartialResults combines terms by op, which is a scalar op or a minimum or maximum of vectors.
func (g *Graph) EmitPartialResults(op ir.Op, terms []Term) (results []PartialResult) {
	w := &g.widener
	for _, term := range terms {
		w.factor = term.LaneCount
		x, ok := w.widenPartialSums(&reduction{phi: term.Value, op: op}, term.Value)
		if !ok {
			x = w.getVector(term.Value, w.TypeOf(term.Value).Size())
		}
		register, vectorOp := x.vectorShape, vectorOps[op]
		register.laneCount /= len(x.parts)
		if term.IsSubtracted {
			vectorOp = [...]ir.Op{ir.VSub, ir.VFSub}[constfold.FromBool(x.isFloat)]
		}
		for _, part := range x.parts {
			t := w.getPartType(register)
			switch i := slices.IndexFunc(results, func(r PartialResult) bool { return r.shape == register }); {
			case i >= 0:
				results[i].Register = w.buildOp(vectorOp, t, results[i].Register, part)
			case term.IsSubtracted:
				results = append(results, PartialResult{w.buildOp(vectorOp, t, w.ZeroConst(t), part), register})
			default:
				results = append(results, PartialResult{part, register})
			}
		}
	}
	return results
}

// GetType returns the lane type of a partial result.
func (g *Graph) GetType(r PartialResult) ir.Type { return g.widener.getPartType(r.shape) }

// EmitAccumulation combines the lanes of r with those of accumulator, by op.
func (g *Graph) EmitAccumulation(op ir.Op, r PartialResult, accumulator ir.Value) PartialResult {
	return PartialResult{g.widener.buildOp(vectorOps[op], g.GetType(r), accumulator, r.Register), r.shape}
}

// EmitHorizontal combines the lanes of r by op, into a scalar of type t.
func (g *Graph) EmitHorizontal(op ir.Op, t ir.Type, r PartialResult) ir.Value {
	return g.widener.EmitCast(t, g.widener.buildHorizontalReduction(vectorOps[op], vector{[]ir.Value{r.Register}, r.shape}))
}

// EmitScalarOp combines two scalars by the op of a reduction.
func (g *Graph) EmitScalarOp(op ir.Op, x, y ir.Value) ir.Value {
	return g.widener.emitScalarOp(op, x, y)
}
