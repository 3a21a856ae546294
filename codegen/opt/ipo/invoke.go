package ipo

import (
	"slices"

	"zcc/codegen/ir"
)

// This file implements inline expansion through an Invoke. The Invoke becomes a Call, which is inlined as usual, and then
// each call in the inlined body that may unwind becomes an Invoke that leads to the original landing pad.
//
//	b0: v1 = invoke @callee -> b1 b2        b0: v3 = invoke @inner -> b1 b3
//	b2: v2 = result.i64 v1 #0         =>    b3: v4 = result.i64 v3 #0; jump -> b2
//	                                        b2: v2 = phi.i64 b3:v4
//
// The callee's own landing pads end in a call of _Unwind_Resume, which is converted like any other.

// An inlinedInvoke is an Invoke that has been replaced by the blocks Order[start:end].
type inlinedInvoke struct {
	landingPad ir.BlockID
	start, end int
}

// convertInvokeToCall turns an Invoke into a Call, its Results and a Jump. It returns the landing pad,
// which starts with a phi for the exception object and keeps its stale predecessor until
// connectLandingPad.
func (c *calleeCloner) convertInvokeToCall(invoke ir.Value) ir.BlockID {
	b, site := c.Insts[invoke].Block, c.Insts[invoke].Loc
	normal, pad := c.Blocks[b].Succs[0], c.Blocks[b].Succs[1]
	c.Insts[invoke].Op = ir.Call
	for _, result := range c.detachResults(invoke, normal) {
		c.InsertInst(b, len(c.Blocks[b].Insts), result)
	}
	c.InsertInst(b, len(c.Blocks[b].Insts), c.NewInst(ir.Inst{Op: ir.Jump, Loc: site}))
	c.Blocks[b].Succs = c.NewEdges(normal)

	phi := ir.Inst{Op: ir.Phi, Type: ir.I64, Loc: site}
	c.SetArgs(&phi, []ir.Value{c.Undef(ir.I64)})
	exception := c.NewInst(phi)
	for _, result := range c.detachResults(invoke, pad) {
		c.Replace(result, exception)
	}
	c.InsertInst(pad, 0, exception)
	return pad
}

// detachResults removes the Results of invoke from block b, and returns them.
func (c *calleeCloner) detachResults(invoke ir.Value, b ir.BlockID) (results []ir.Value) {
	c.Blocks[b].Insts = slices.DeleteFunc(c.Blocks[b].Insts, func(v ir.Value) bool {
		isResult := c.Insts[v].Op == ir.Result && c.Insts[v].Args[0] == invoke
		if isResult {
			results = append(results, v)
		}
		return isResult
	})
	return results
}

// connectLandingPad makes the calls of an inlined body unwind to the landing pad of its Invoke.
func (c *calleeCloner) connectLandingPad(invoke inlinedInvoke) {
	for _, b := range c.Order[invoke.start:invoke.end] {
		// Splitting from the end moves each instruction once.
		for i, v := range slices.Backward(c.Blocks[b].Insts) {
			if in := &c.Insts[v]; in.Op == ir.Call && c.CallTraits(in)&ir.CallNoThrow == 0 {
				c.convertCallToInvoke(b, i, invoke.landingPad)
			}
		}
	}
	c.RemovePred(invoke.landingPad, 0)
}

// convertCallToInvoke splits block b after the Call at index, which becomes an Invoke whose landing pad
// jumps to handler.
func (c *calleeCloner) convertCallToInvoke(b ir.BlockID, index int, handler ir.BlockID) {
	insts, normal := c.Blocks[b].Insts, c.NewBlock()
	call := insts[index]
	c.Order = append(c.Order, normal)
	c.Blocks[normal] = ir.Block{Insts: insts[index+1:], Succs: c.Blocks[b].Succs, Preds: c.NewEdges(b), Freq: c.Blocks[b].Freq}
	for _, v := range insts[index+1:] {
		c.Insts[v].Block = normal
	}
	for _, succ := range c.Blocks[normal].Succs {
		preds := c.Blocks[succ].Preds
		preds[slices.Index(preds, b)] = normal
	}

	site, info := c.Insts[call].Loc, &c.Calls[c.Insts[call].Imm]
	pad := c.NewJumpBlock(handler, site)
	exception := c.NewInst(ir.Inst{Op: ir.Result, Type: ir.I64, Args: [3]ir.Value{call}, Loc: site, Imm: info.ExceptionIndex()})
	c.InsertInst(pad, 0, exception)
	c.Blocks[pad].Preds = c.NewEdges(b)
	c.DuplicatePred(handler, pad, 0)
	incoming := c.Operands(c.Blocks[handler].Insts[0])
	incoming[len(incoming)-1] = exception

	c.Insts[call].Op = ir.Invoke
	c.Blocks[b].Insts, c.Blocks[b].Succs = insts[:index+1:index+1], c.NewEdges(normal, pad)
}
