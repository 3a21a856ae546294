package transform

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// A Cloner implements basic block cloning with SSA reconstruction, for jump threading, loop rotation and
// loop peeling.
//
//	b1: v1 = add.i32 v0 1         b1: v1 = add.i32 v0 1     b3: v2 = add.i32 v0 1
//	b2: return v1           =>    b2: v3 = phi.i32 b1:v1 b3:v2; return v3
//
// The operands of a clone still reference the original values, except for those that the clone defines.
// Once all edges are linked, Finish treats each value and its clones as the definitions of one
// variable, and rebuilds SSA for the uses in other blocks.
type Cloner struct {
	*Context
	variables  []int32      // by original value: its variable in the SSAUpdater, plus one
	lastClones []ir.Value   // by original value
	originals  []ir.BlockID // by block, minus firstClone
	firstClone ir.BlockID
}

// Begin starts a batch of clones.
func (c *Cloner) Begin() {
	c.variables = grow.Zeroed(c.variables, len(c.Insts))
	c.lastClones = grow.EnsureIndex(c.lastClones, len(c.Insts))
	c.originals, c.firstClone = c.originals[:0], ir.BlockID(len(c.Blocks))
	c.SSA.reset()
	c.ResolveBindings()
}

// OriginalOf returns the block of which b is a clone, or else b.
func (c *Cloner) OriginalOf(b ir.BlockID) ir.BlockID {
	if b < c.firstClone {
		return b
	}
	return c.originals[b-c.firstClone]
}

// CloneBlock copies an original block. The clone has no predecessors yet, and is not in the Preds of
// its successors until LinkSuccessors.
func (c *Cloner) CloneBlock(b ir.BlockID) ir.BlockID {
	clone := c.NewBlock()
	c.Order, c.originals = append(c.Order, clone), append(c.originals, b)
	c.BeginList(clone)
	for _, v := range c.Blocks[b].Insts {
		in := c.Insts[v]
		switch {
		case in.Op == ir.Nop:
			continue
		case in.Op == ir.Phi:
			c.ReserveArgs(&in, 0)
		case in.Op.Is(ir.Variadic):
			c.SetArgs(&in, c.Args(&in))
		}
		args := c.Args(&in)
		for i, a := range args {
			if args[i] = c.Resolve(a); c.Insts[args[i]].Block == b {
				args[i] = c.lastClones[args[i]]
			}
		}
		c.CurrentLoc = in.Loc
		c.lastClones[v] = c.Emit(in)
		if in.Type != ir.Void {
			if c.variables[v] == 0 {
				c.variables[v] = c.SSA.newVariable(in.Type) + 1
				c.SSA.addDef(c.variables[v]-1, b, v)
			}
			c.SSA.addDef(c.variables[v]-1, clone, c.lastClones[v])
		}
	}
	c.CommitList()
	if len(c.BindingSets) > 0 {
		c.rebindClone(b, clone)
	}
	c.Blocks[clone].Succs, c.Blocks[clone].Freq = c.NewEdges(c.Blocks[b].Succs...), c.Blocks[b].Freq
	return clone
}

// LinkSuccessors makes a clone of b a predecessor of its successors, which must be successors of b too.
func (c *Cloner) LinkSuccessors(b, clone ir.BlockID) {
	for _, succ := range c.Blocks[clone].Succs {
		c.DuplicatePred(succ, clone, slices.Index(c.Blocks[succ].Preds, b))
	}
}

// Finish gives each use of a cloned value its reaching definition, and simplifies the CFG.
func (c *Cloner) Finish() {
	c.CFG.RemoveUnreachableBlocks()
	variables := c.variables
	for _, b := range c.Order {
		for _, v := range c.Blocks[b].Insts {
			in := &c.Insts[v]
			for i, a := range c.Args(in) {
				if a = c.Resolve(a); int(a) >= len(variables) || variables[a] == 0 {
					continue
				}
				if in.Op == ir.Phi || c.Insts[a].Block != b {
					c.SSA.addUse(variables[a]-1, v, int32(i))
				}
			}
		}
	}
	if len(c.BindingSets) > 0 {
		c.addDebugUses()
	}
	c.SSA.rewriteUses()
	c.CFG.Simplify()
}
