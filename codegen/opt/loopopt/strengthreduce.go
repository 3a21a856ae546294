package loopopt

import (
	"math/bits"
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
)

// strengthReducer implements loop strength reduction. It replaces the product of an induction variable and
// an invariant by another induction variable. Both use wrapping arithmetic, so overflow preserves the result.
//
//	b1: v1 = phi.i64 b0:0L b1:v3          b1: v2 = phi.i64 b0:0L b1:v4
//	    v2 = mul.i64 v1 v0          =>        v4 = add.i64 v2 v0
//	    v3 = add.i64 v1 1L
type strengthReducer struct {
	*transform.Context
	loops *analysis.LoopInfo
}

// maxInductionVariables bounds the phis of a loop, since each occupies a register throughout.
const maxInductionVariables = 5

// NewStrengthReduce returns the pass.
func NewStrengthReduce(c *transform.Context) transform.Pass { return &strengthReducer{Context: c} }

func (p *strengthReducer) Run() (changed bool) {
	p.loops = p.Analyses.Loops()
	for id := range p.loops.InnerToOuter() {
		loop := &p.loops.Loops[id]
		if loop.Height > 1 || len(p.Blocks[loop.Header].Preds) != 2 {
			continue
		}
		// A multiplication in another block may run less often than the addition would.
		for i := 0; i < len(p.Blocks[loop.Header].Insts); i++ {
			if v := p.Blocks[loop.Header].Insts[i]; p.Insts[v].Op == ir.Mul && p.Insts[v].Type.IsInt() {
				changed = p.reduceProduct(id, v, 0) || p.reduceProduct(id, v, 1) || changed
			}
		}
	}
	if changed {
		p.EliminateDeadCode()
	}
	return changed
}

// reduceProduct replaces a Mul if its operand with index operandIndex is an induction variable.
func (p *strengthReducer) reduceProduct(id ir.LoopID, product ir.Value, operandIndex int) bool {
	in, header := p.Insts[product], p.loops.Loops[id].Header
	phi, factor := p.Resolve(in.Args[operandIndex]), p.Resolve(in.Args[1-operandIndex])
	if p.Insts[phi].Op != ir.Phi || p.Insts[phi].Block != header || !p.loops.IsInvariant(id, factor) ||
		p.isCheapFactor(factor) || len(p.Phis(header)) >= maxInductionVariables {
		return false
	}
	preds := p.Blocks[header].Preds
	latchIndex := slices.IndexFunc(preds, func(pred ir.BlockID) bool { return p.loops.Contains(id, pred) })
	step, ok := p.MatchStep(phi, p.Operands(phi)[latchIndex])
	if !ok || p.loops.Contains(id, preds[1-latchIndex]) {
		return false
	}
	p.BeginList(preds[1-latchIndex])
	p.CurrentLoc = in.Loc
	initial, increment := p.emitProduct(p.Operands(phi)[1-latchIndex], factor), p.emitProduct(p.Const(in.Type, step), factor)
	p.AppendList()
	reduced := p.NewPhi(header, in.Type)
	p.BeginList(preds[latchIndex])
	next := p.EmitOp(ir.Add, in.Type, reduced, increment)
	p.AppendList()
	p.Operands(reduced)[1-latchIndex], p.Operands(reduced)[latchIndex] = initial, next
	p.Replace(product, reduced)
	return true
}

// isCheapFactor reports whether a shift or an address computation multiplies by factor.
func (p *strengthReducer) isCheapFactor(factor ir.Value) bool {
	n, isConst := p.AsConst(factor)
	return isConst && (n == 0 || slices.Contains([]int64{1, 3, 5, 9}, n>>bits.TrailingZeros64(uint64(n))))
}

// emitProduct folds the usual initial values and steps, since no simplification follows this pass.
func (p *strengthReducer) emitProduct(x, factor ir.Value) ir.Value {
	t := p.TypeOf(x)
	m, isConstX := p.AsConst(x)
	n, isConstFactor := p.AsConst(factor)
	switch {
	case isConstX && (isConstFactor || m == 0):
		return p.Const(t, t.Wrap(m*n))
	case isConstX && m == 1:
		return factor
	case isConstX:
		return p.EmitOp(ir.Mul, t, factor, x)
	}
	return p.EmitOp(ir.Mul, t, x, factor)
}
