package ir

import "zcc/internal/grow"

// A Cloner copies functions and compacts them: deleted instructions and blocks are dropped.
type Cloner struct {
	values    []Value
	blocks    []BlockID
	constants []Value
	bindings  []Binding
}

// CloneFunc makes dst a copy of src whose blocks and instructions are renumbered in layout order, with the
// constants last. It reuses the memory of dst, and allocates the exact size where that is too small.
func (c *Cloner) CloneFunc(dst, src *Func) {
	insts, operands, edges := c.renumberFunc(src)
	*dst = Func{
		Global: src.Global, Sig: src.Sig, Pos: src.Pos, Attrs: src.Attrs, Files: src.Files,
		Insts:  grow.Reserve(dst.Insts[:0], insts+len(c.constants)),
		Blocks: grow.Reserve(dst.Blocks[:0], len(src.Order)), Order: grow.Reserve(dst.Order[:0], len(src.Order)),
		Vars: append(dst.Vars[:0], src.Vars...), Slots: append(dst.Slots[:0], src.Slots...),
		Refs: append(dst.Refs[:0], src.Refs...), Calls: append(dst.Calls[:0], src.Calls...),
		Asms: append(dst.Asms[:0], src.Asms...), Switches: append(dst.Switches[:0], src.Switches...),
		WideConsts: append(dst.WideConsts[:0], src.WideConsts...), Labels: append(dst.Labels[:0], src.Labels...),
		DebugLocs: append(dst.DebugLocs[:0], src.DebugLocs...), Scopes: append(dst.Scopes[:0], src.Scopes...),
		Locals: append(dst.Locals[:0], src.Locals...), bindingPool: dst.bindingPool[:0],
		operandPool: grow.Reserve(dst.operandPool[:0], operands), instPool: grow.Reserve(dst.instPool[:0], insts), edgePool: grow.Reserve(dst.edgePool[:0], edges),
	}
	dst.Insts = append(dst.Insts, Inst{Block: NoBlock})
	for i, b := range src.Order {
		block := &src.Blocks[b]
		start := len(dst.instPool)
		for _, v := range block.Insts {
			dst.instPool = append(dst.instPool, Value(len(dst.Insts)))
			dst.Insts = append(dst.Insts, src.Insts[v])
			in := &dst.Insts[len(dst.Insts)-1]
			in.Block = BlockID(i)
			if in.Op.Is(Variadic) {
				dst.SetArgs(in, src.Args(in))
			}
			args := dst.Args(in)
			for j, a := range args {
				args[j] = c.values[a]
			}
		}
		dst.Order = append(dst.Order, BlockID(i))
		dst.Blocks = append(dst.Blocks, Block{
			Insts: dst.instPool[start:len(dst.instPool):len(dst.instPool)],
			Succs: c.copyEdges(dst, block.Succs), Preds: c.copyEdges(dst, block.Preds),
			Freq: block.Freq, Label: block.Label,
		})
	}
	for _, v := range c.constants {
		dst.Insts = append(dst.Insts, src.Insts[v])
	}
	if len(src.BindingSets) > 0 {
		c.cloneBindings(dst, src)
	}
}

// renumberFunc assigns the new numbers of the blocks and values of f, and returns the sizes of the copy's pools.
func (c *Cloner) renumberFunc(f *Func) (insts, operands, edges int) {
	c.values, c.blocks, c.constants = grow.Zeroed(c.values, len(f.Insts)), grow.Zeroed(c.blocks, len(f.Blocks)), c.constants[:0]
	insts = 1
	for i, b := range f.Order {
		c.blocks[b] = BlockID(i)
		block := &f.Blocks[b]
		edges += len(block.Succs) + len(block.Preds)
		for _, v := range block.Insts {
			c.values[v] = Value(insts)
			insts++
		}
	}
	for _, b := range f.Order {
		for _, v := range f.Blocks[b].Insts {
			in := &f.Insts[v]
			args := f.Args(in)
			if in.Op.Is(Variadic) {
				operands += len(args)
			}
			for _, a := range args {
				if c.values[a] == None {
					c.values[a] = Value(insts + len(c.constants))
					c.constants = append(c.constants, a)
				}
			}
		}
	}
	return insts, operands, edges
}

func (c *Cloner) copyEdges(dst *Func, blocks []BlockID) []BlockID {
	edges := dst.NewEdges(blocks...)
	for i, b := range edges {
		edges[i] = c.blocks[b]
	}
	return edges
}
