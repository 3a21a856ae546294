package transform

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
)

// InsertPreheaders is the part of loop canonicalization (LoopSimplify) that gives each loop a preheader:
// a block that only jumps to the header, and through which alone the loop is entered. It returns the loops.
//
//	b0: branch v1 -> b1 b2         b0: branch v1 -> b3 b2
//	b1: branch v2 -> b1 b2    =>   b3: jump -> b1
//	                               b1: branch v2 -> b1 b2
func (c *Context) InsertPreheaders() *analysis.LoopInfo {
	loops, blockCount := c.Analyses.Loops(), len(c.Blocks)
	for id := range loops.InnerToOuter() {
		if loops.Preheader(id) == ir.NoBlock {
			c.insertPreheader(loops, id)
		}
	}
	if len(c.Blocks) > blockCount {
		c.MarkCFGChanged()
	}
	return c.Analyses.Loops()
}

func (c *Context) insertPreheader(loops *analysis.LoopInfo, id ir.LoopID) {
	header := loops.Loops[id].Header
	phis := c.Phis(header)
	preheader := c.NewJumpBlock(header, c.Insts[c.Blocks[header].Insts[0]].Loc)
	for _, phi := range slices.Backward(phis) {
		c.NewPhi(preheader, c.TypeOf(phi))
	}
	for i := len(c.Blocks[header].Preds) - 1; i >= 0; i-- {
		if pred := c.Blocks[header].Preds[i]; !loops.Contains(id, pred) {
			c.RedirectEdgeAt(i, header, preheader)
		}
	}
	c.Blocks[header].Preds = append(c.Blocks[header].Preds, preheader)
	for i, phi := range phis {
		merged := c.Blocks[preheader].Insts[i]
		if len(c.Blocks[preheader].Preds) == 1 {
			merged = c.Operands(merged)[0]
		}
		c.AppendArg(&c.Insts[phi], merged)
	}
	if len(c.Blocks[preheader].Preds) == 1 {
		c.Blocks[preheader].Insts = c.Blocks[preheader].Insts[len(phis):]
	}
}
