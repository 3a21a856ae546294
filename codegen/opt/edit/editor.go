// Package edit holds the function that passes transform, with the primitive operations on it:
// replacing and emitting instructions, interning constants, and dead code elimination.
//
// There are no use lists. Replace turns an instruction into a Nop that forwards to its replacement, and
// EliminateDeadCode, with which a pass ends, resolves the operands. Between passes every block is
// reachable, Preds are correct, and equal constants are the same Value.
package edit

import (
	"slices"

	"zcc/codegen/ir"
)

// An Editor holds one function at a time, and reuses its memory for the next.
type Editor struct {
	ir.Func

	// List is the instruction list under construction, for ListBlock. Emit appends to it, with Site.
	List       []ir.Value
	ListBlock  ir.BlockID
	CurrentLoc ir.DebugLocID

	cfgVersion uint64
	constants  constantTable
	refIndex   []int32 // by Global.Index; valid only if that entry of Refs matches
	dce        deadCodeState
}

// Begin prepares to edit the function that has just been stored in Func.
func (e *Editor) Begin() {
	e.dce.useCounts = e.dce.useCounts[:0]
	e.MarkCFGChanged()
	for i, ref := range e.Refs {
		e.recordRef(ref.Global, i)
	}
	e.constants.reset()
	for v := range ir.Value(len(e.Insts)) {
		if e.Insts[v].Op.Is(ir.Constant) {
			if first := e.constants.insertConstant(&e.Func, v); first != v {
				e.Replace(v, first)
			}
		}
	}
}

// MarkCFGChanged invalidates the analyses of the control-flow graph.
func (e *Editor) MarkCFGChanged() { e.cfgVersion++ }

// CFGVersion returns a number that changes with each call of MarkCFGChanged.
func (e *Editor) CFGVersion() uint64 { return e.cfgVersion }

// Replace deletes v. Its uses become uses of replacement as they are resolved.
func (e *Editor) Replace(v, replacement ir.Value) {
	in := &e.Insts[v]
	*in = ir.Inst{Op: ir.Nop, Type: in.Type, Args: [3]ir.Value{replacement}, Block: in.Block}
}

// Remove deletes an instruction that has no uses.
func (e *Editor) Remove(v ir.Value) { e.Replace(v, ir.None) }

// Resolve returns the value that has replaced v, or else v.
func (e *Editor) Resolve(v ir.Value) ir.Value {
	if e.Insts[v].Op != ir.Nop {
		return v
	}
	return e.followReplacements(v)
}

// followReplacements resolves a deleted instruction, with path compression.
func (e *Editor) followReplacements(v ir.Value) ir.Value {
	end := v
	for e.Insts[end].Op == ir.Nop && end != ir.None {
		end = e.Insts[end].Args[0]
	}
	for v != end {
		v, e.Insts[v].Args[0] = e.Insts[v].Args[0], end
	}
	return end
}

// Operands returns the operands of v.
func (e *Editor) Operands(v ir.Value) []ir.Value { return e.Args(&e.Insts[v]) }

// TypeOf returns the type of v.
func (e *Editor) TypeOf(v ir.Value) ir.Type { return e.Insts[v].Type }

// BeginList starts an empty List for block b.
func (e *Editor) BeginList(b ir.BlockID) { e.List, e.ListBlock = e.List[:0], b }

// Emit appends a new instruction to List.
func (e *Editor) Emit(in ir.Inst) ir.Value {
	in.Block, in.Loc = e.ListBlock, e.CurrentLoc
	v := e.NewInst(in)
	e.List = append(e.List, v)
	return v
}

// EmitOp appends to List a new instruction that has only operands.
func (e *Editor) EmitOp(op ir.Op, t ir.Type, args ...ir.Value) ir.Value {
	in := ir.Inst{Op: op, Type: t}
	copy(in.Args[:], args)
	return e.Emit(in)
}

// EmitCompare emits an integer comparison.
func (e *Editor) EmitCompare(c ir.Cond, x, y ir.Value) ir.Value {
	return e.Emit(ir.Inst{Op: ir.Cmp, Type: ir.I32, Aux: uint8(c), Args: [3]ir.Value{x, y}})
}

// EmitOffset emits base plus offset, which stays in the same object if base is a pointer.
func (e *Editor) EmitOffset(base, offset ir.Value) ir.Value {
	in := ir.Inst{Op: ir.Add, Type: e.TypeOf(base), Args: [3]ir.Value{base, offset}}
	if in.Type == ir.I64 {
		in.Flags = ir.InBounds
	}
	return e.Emit(in)
}

// EmitCast emits x as a value of type t with the same low bits. An integer is zero-extended.
func (e *Editor) EmitCast(t ir.Type, x ir.Value) ir.Value {
	switch from := e.TypeOf(x); {
	case from == t:
		return x
	case t == ir.I64 && from.Size() == 4:
		return e.EmitOp(ir.Zext32, t, e.EmitCast(ir.I32, x))
	case from == ir.I64 && t.Size() == 4:
		return e.EmitCast(t, e.EmitOp(ir.Trunc, ir.I32, x))
	}
	return e.EmitOp(ir.Bitcast, t, x)
}

// CommitList makes List the instructions of its block.
func (e *Editor) CommitList() { e.SetInsts(e.ListBlock, e.List) }

// AppendList inserts List before the terminator of its block.
func (e *Editor) AppendList() {
	for _, v := range e.List {
		e.InsertBeforeTerminator(e.ListBlock, v)
	}
}

// NewPhi adds a phi to a block, with every operand None.
func (e *Editor) NewPhi(b ir.BlockID, t ir.Type) ir.Value {
	in := ir.Inst{Op: ir.Phi, Type: t, Loc: e.Insts[e.Blocks[b].Insts[0]].Loc}
	e.ReserveArgs(&in, len(e.Blocks[b].Preds))
	v := e.NewInst(in)
	e.InsertInst(b, 0, v)
	return v
}

// RedirectEdge redirects the edge from pred to b to target, which has a phi for each of b's.
func (e *Editor) RedirectEdge(pred, b, target ir.BlockID) {
	e.RedirectEdgeAt(slices.Index(e.Blocks[b].Preds, pred), b, target)
}

// RedirectEdgeAt is RedirectEdge for the edge from the predecessor of b with index i.
func (e *Editor) RedirectEdgeAt(i int, b, target ir.BlockID) {
	pred := e.Blocks[b].Preds[i]
	targetInsts := e.Blocks[target].Insts
	for n, phi := range e.Phis(b) {
		e.AppendArg(&e.Insts[targetInsts[n]], e.Operands(phi)[i])
	}
	e.Blocks[target].Preds = append(e.Blocks[target].Preds, pred)
	e.RemovePred(b, i)
	e.ReplaceSucc(pred, b, target)
}
