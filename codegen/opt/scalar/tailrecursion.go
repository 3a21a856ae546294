package scalar

import (
	"cmp"
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/transform"
)

// tailRecursionEliminator implements tail recursion elimination with accumulator introduction: a self-recursive call
// becomes a jump to the function's entry. Addends or factors that are applied to the result go to an accumulator, which
// wraps, so their order does not matter.
//
//	f(n) { return n ? n * f(n - 1) : 1; }    =>    f(n) { for (a = 1; n; n--) a *= n; return a; }
type tailRecursionEliminator struct {
	*transform.Context
	escapes frameEscapes
}

// A recursiveCall is a call after which the function returns its result, or the sum or product of that and term.
type recursiveCall struct {
	call ir.Value
	op   ir.Op // Add, Mul or Nop
	term ir.Value
}

// NewTailRecursion returns the pass.
func NewTailRecursion(c *transform.Context) transform.Pass {
	return &tailRecursionEliminator{Context: c}
}

func (p *tailRecursionEliminator) Run() bool {
	needsMemory := func(pred ir.ArgLocation) bool { return pred.ByValue || pred.Type == ir.F80 }
	isSelfCall := func(ref ir.Ref) bool { return ref.Global == p.Global }
	if !slices.ContainsFunc(p.Refs, isSelfCall) || p.Interposable || p.AvailableExternally || p.Global.Linkage == ir.Weak ||
		slices.ContainsFunc(p.Sig.Params, needsMemory) {
		return false
	}
	p.EliminateDeadCode()
	var found []recursiveCall
	op := ir.Nop
	for _, b := range p.Order {
		if r, ok := p.matchRecursiveCall(b); ok && (r.op == ir.Nop || op == ir.Nop || r.op == op) {
			found, op = append(found, r), cmp.Or(op, r.op)
		}
	}
	if len(found) == 0 || !p.escapes.analyzeFrame(&p.Func) || slices.Contains(p.escapes.escapedSlots, true) {
		return false
	}
	header, params := p.createLoopHeader()
	var accumulator ir.VarID
	if op != ir.Nop {
		t := p.Sig.Results[0].Type
		accumulator = p.NewVar(ir.Var{Type: t})
		p.BeginList(ir.Entry)
		p.emitAssignment(accumulator, p.Const(t, constfold.FromBool(op == ir.Mul)))
		p.AppendList()
	}
	for _, r := range found {
		b := p.Insts[r.call].Block
		p.BeginList(b)
		p.CurrentLoc = p.Insts[r.call].Loc
		for i := range p.Sig.Params {
			p.emitAssignment(params+ir.VarID(i), p.Operands(r.call)[1+i])
		}
		if r.op != ir.Nop {
			p.emitAssignment(accumulator, p.emitAccumulation(op, accumulator, r.term))
		}
		p.AppendList()
		p.Remove(r.call)
		p.SetJump(b, header)
		p.Blocks[header].Preds = append(p.Blocks[header].Preds, b)
	}
	p.CFG.RemoveUnreachableBlocks()
	for _, b := range p.Order {
		if ret := p.Blocks[b].Last(); op != ir.Nop && p.Insts[ret].Op == ir.Return && len(p.Operands(ret)) > 0 {
			p.BeginList(b)
			p.CurrentLoc = p.Insts[ret].Loc
			result := p.emitAccumulation(op, accumulator, p.Operands(ret)[0])
			p.Operands(ret)[0] = result
			p.AppendList()
		}
	}
	p.SSA.PromoteVars()
	return true
}

func (p *tailRecursionEliminator) emitAssignment(variable ir.VarID, x ir.Value) {
	p.Emit(ir.Inst{Op: ir.SetVar, Args: [3]ir.Value{x}, Imm: int64(variable)})
}

func (p *tailRecursionEliminator) emitAccumulation(op ir.Op, accumulator ir.VarID, term ir.Value) ir.Value {
	t := p.TypeOf(term)
	return p.EmitOp(op, t, p.Emit(ir.Inst{Op: ir.GetVar, Type: t, Imm: int64(accumulator)}), term)
}

func (p *tailRecursionEliminator) matchRecursiveCall(b ir.BlockID) (r recursiveCall, ok bool) {
	exit, ok := findReturnBlock(&p.Editor, b)
	if !ok || len(p.Args(p.Terminator(exit))) > 1 {
		return r, false
	}
	insts, result := p.Blocks[b].Insts, ir.None
	for _, v := range slices.Backward(insts[:len(insts)-1]) {
		if in := &p.Insts[v]; in.Op == ir.Result {
			result = v
		} else if !p.CanSpeculate(in) && !in.Op.Is(ir.Lifetime) {
			r.call = v
			break
		}
	}
	call := &p.Insts[r.call]
	if call.Op != ir.Call || p.AsGlobal(p.Args(call)[0]) != p.Global || !ir.IsCompatibleCall(p.Calls[call.Imm].Sig, p.Sig) {
		return r, false
	}
	if len(p.Args(p.Terminator(exit))) == 0 {
		return r, true
	}
	returned := findReturnedValue(&p.Editor, b, exit, 0)
	if result == ir.None || !p.HasOneUse(result) || len(p.Sig.Results) > 1 {
		return r, false
	}
	if in := &p.Insts[returned]; in.Op == ir.Add || in.Op == ir.Mul {
		r.op, r.term = in.Op, in.Args[constfold.FromBool(in.Args[0] == result)]
		return r, slices.Contains(in.Args[:], result)
	}
	return r, returned == result
}

// createLoopHeader moves the code of the entry block to a new block, which reads the parameters from
// consecutive variables. It returns the block and the first variable.
func (p *tailRecursionEliminator) createLoopHeader() (header ir.BlockID, first ir.VarID) {
	p.UnbindArguments()
	header, first = p.NewBlock(), ir.VarID(len(p.Vars))
	for _, pred := range p.Sig.Params {
		p.NewVar(ir.Var{Type: pred.Type})
	}
	p.Blocks[header], p.Blocks[ir.Entry] = p.Blocks[ir.Entry], ir.Block{Succs: p.NewEdges(header)}
	p.Blocks[header].Preds, p.Order = p.NewEdges(ir.Entry), slices.Insert(p.Order, 1, header)
	for _, succ := range p.Blocks[header].Succs {
		preds := p.Blocks[succ].Preds
		preds[slices.Index(preds, ir.Entry)] = header
	}
	p.BeginList(ir.Entry)
	p.CurrentLoc = 0
	for _, v := range p.Blocks[header].Insts {
		if in := p.Insts[v]; in.Op == ir.Param {
			p.Emit(in)
			p.Insts[v].Op, p.Insts[v].Imm = ir.GetVar, int64(first)+in.Imm
		}
		p.Insts[v].Block = header
	}
	for _, param := range p.List {
		p.emitAssignment(first+ir.VarID(p.Insts[param].Imm), param)
	}
	p.EmitOp(ir.Jump, ir.Void)
	p.CommitList()
	return header, first
}
