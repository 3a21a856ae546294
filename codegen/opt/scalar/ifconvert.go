package scalar

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/edit"
	"zcc/codegen/opt/transform"
	"zcc/codegen/opt/valuerange"
)

// ifConverter implements if-conversion. It replaces a triangle or diamond that only chooses between
// cheap values by selects, and merges two consecutive branches on one value into a range check.
//
//	b0: branch v1 -> b1 b2
//	b1: jump -> b2                  =>    b0: v4 = select.i32 v1 v2 v3
//	b2: v4 = phi.i32 b1:v2 b0:v3
type ifConverter struct {
	*transform.Context
	loops *analysis.LoopInfo
}

// maxSelectCost bounds the instructions, selects included, that may replace a branch.
const maxSelectCost = 4

// NewIfConvert returns the pass.
func NewIfConvert(c *transform.Context) transform.Pass { return &ifConverter{Context: c} }

func (p *ifConverter) Run() bool {
	changed := false
	for range 3 {
		p.loops = p.Analyses.Loops()
		converted := false
		for _, b := range slices.Backward(p.Analyses.Dominators().RPO) {
			if in := p.Terminator(b); in.Op == ir.Branch && (p.mergeBranches(b) || p.convertBranch(b)) {
				converted = true
			}
		}
		if !converted {
			break
		}
		changed = true
		p.CFG.RemoveUnreachableBlocks()
		p.CFG.Simplify()
	}
	return changed
}

// estimateSpeculationCost returns the cost of executing the instructions of block b unconditionally. The
// result exceeds limit if that is not safe.
func (p *ifConverter) estimateSpeculationCost(b ir.BlockID, limit int) int {
	insts, cost := p.Blocks[b].Insts, 0
	for _, v := range insts[:len(insts)-1] {
		in := &p.Insts[v]
		if cost += p.EstimateSize(in); in.Op == ir.Select {
			cost += int(constfold.FromBool(p.IsConstant(in.Args[1])) + constfold.FromBool(p.IsConstant(in.Args[2])))
		}
		isInteger := in.Type.IsInt() && (in.Op.Is(ir.IntArithmetic) || in.Op == ir.Select || in.Op == ir.ThreadAddr) && p.CanSpeculate(in)
		isSignOperation := (in.Op == ir.FNeg || in.Op == ir.FAbs) && in.Type != ir.F80 // which raises no exception
		if cost > limit || !isInteger && !isSignOperation {
			return limit + 1
		}
	}
	return cost
}

// speculateBlock moves the instructions of block b to the end of its predecessor.
func (p *ifConverter) speculateBlock(b, into ir.BlockID) {
	insts := p.Blocks[b].Insts
	for _, v := range insts[:len(insts)-1] {
		p.InsertBeforeTerminator(into, v)
	}
	p.Blocks[b].Insts = insts[len(insts)-1:]
}

// findArm returns the block where one side of a branch may rejoin the other, and its predecessor on that side.
func (p *ifConverter) findArm(b ir.BlockID, side int) (last, join ir.BlockID) {
	succ := p.Blocks[b].Succs[side]
	if len(p.Blocks[succ].Preds) == 1 && p.Terminator(succ).Op == ir.Jump {
		return succ, p.Blocks[succ].Succs[0]
	}
	return b, succ
}

func (p *ifConverter) convertBranch(b ir.BlockID) bool {
	branch := *p.Terminator(b)
	thenBlock, join := p.findArm(b, 0)
	elseBlock, other := p.findArm(b, 1)
	if join != other || ir.Likelihood(branch.Aux).IsPredictable() || len(p.Blocks[join].Preds) > transform.MaxSearchedPreds {
		return false
	}
	cost, cond := 0, branch.Args[0]
	for _, arm := range [...]ir.BlockID{thenBlock, elseBlock} {
		if arm != b {
			cost += p.estimateSpeculationCost(arm, maxSelectCost)
		}
	}
	i, j := slices.Index(p.Blocks[join].Preds, thenBlock), slices.Index(p.Blocks[join].Preds, elseBlock)
	for _, phi := range p.Phis(join) {
		switch x, y := p.Operands(phi)[i], p.Operands(phi)[j]; {
		case x == y:
		case p.TypeOf(phi).IsInt() || p.matchMinMax(cond, x, y).Op != ir.Nop:
			cost++
		case p.TypeOf(phi).Size() <= 8 && p.Insts[cond].Op == ir.FCmp && !p.loops.IsHeader(join) && p.IsConstant(x) == p.IsConstant(y):
			cost += 2 // A floating-point comparison is poorly predicted, which offsets the moves to integer registers.
		default:
			return false
		}
	}
	if cost > maxSelectCost {
		return false
	}
	for _, arm := range [...]ir.BlockID{thenBlock, elseBlock} {
		if arm != b {
			p.speculateBlock(arm, b)
		}
	}
	p.BeginList(b)
	p.CurrentLoc = branch.Loc
	for _, phi := range p.Phis(join) {
		if x, y := p.Operands(phi)[i], p.Operands(phi)[j]; x != y {
			selected := p.emitSelect(cond, x, y)
			p.Operands(phi)[i] = selected
		}
	}
	p.AppendList()
	p.Blocks[join].Preds[i] = b
	p.RemovePred(join, j)
	p.SetJump(b, join)
	return true
}

func (p *ifConverter) emitSelect(cond, x, y ir.Value) ir.Value {
	t := p.TypeOf(x)
	if in := p.matchMinMax(cond, x, y); in.Op != ir.Nop {
		return p.Emit(in)
	}
	bits := edit.IntTypeFor(t)
	return p.EmitCast(t, p.EmitOp(ir.Select, bits, cond, p.EmitCast(bits, x), p.EmitCast(bits, y)))
}

// matchMinMax returns the FMin or FMax that gives x if cond holds and otherwise y, or else a Nop.
func (p *ifConverter) matchMinMax(cond, x, y ir.Value) ir.Inst {
	test := &p.Insts[cond]
	if test.Op != ir.FCmp || p.TypeOf(x) == ir.F80 {
		return ir.Inst{}
	}
	c := test.Cond()
	if test.Args == [3]ir.Value{y, x} {
		c = c.Swap()
	} else if test.Args != [3]ir.Value{x, y} {
		return ir.Inst{}
	}
	return ir.Inst{Op: [ir.Ordered + 1]ir.Op{ir.Lt: ir.FMin, ir.Gt: ir.FMax}[c], Type: p.TypeOf(x), Args: [3]ir.Value{x, y}}
}

// mergeBranches finds a branch that leads either to some block or to a second branch to that block, and
// merges the two if together they are a range check.
func (p *ifConverter) mergeBranches(b ir.BlockID) bool {
	for side, second := range p.Blocks[b].Succs {
		shared := p.Blocks[b].Succs[1-side]
		secondSide := slices.Index(p.Blocks[second].Succs[:min(len(p.Blocks[second].Succs), 2)], shared)
		if secondSide < 0 || p.Terminator(second).Op != ir.Branch || len(p.Blocks[second].Preds) > 1 || second == b ||
			len(p.Blocks[shared].Preds) > transform.MaxSearchedPreds {
			continue
		}
		first := valuerange.IntervalOf(&p.Editor, p.Terminator(b).Args[0], side == 1)
		r, ok := first.Union(valuerange.IntervalOf(&p.Editor, p.Terminator(second).Args[0], secondSide == 0))
		if !ok || p.estimateSpeculationCost(second, 2) > 2 {
			continue
		}
		i, j := slices.Index(p.Blocks[shared].Preds, b), slices.Index(p.Blocks[shared].Preds, second)
		if slices.ContainsFunc(p.Phis(shared), func(phi ir.Value) bool { return p.Operands(phi)[i] != p.Operands(phi)[j] }) {
			continue
		}
		t := r.Type
		p.speculateBlock(second, b)
		p.BeginList(b)
		p.CurrentLoc = p.Terminator(b).Loc
		addend, c, limit := r.RangeCheck(side == 1)
		offset := p.EmitOp(ir.Add, t, r.Value, p.Const(t, addend))
		test := p.Emit(ir.Inst{Op: ir.Cmp, Type: ir.I32, Aux: uint8(c), Args: [3]ir.Value{offset, p.Const(t, limit)}})
		p.AppendList()
		p.Terminator(b).Args[0] = test
		p.RemovePred(shared, j)
		p.SetJump(second, p.Blocks[second].Succs[1-secondSide])
		return true
	}
	return false
}
