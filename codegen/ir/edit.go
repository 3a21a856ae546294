package ir

import "slices"

// NewInstList returns a copy of values in the function's pool, for use as Block.Insts.
func (f *Func) NewInstList(values ...Value) []Value {
	start := len(f.instPool)
	f.instPool = append(f.instPool, values...)
	return f.instPool[start:len(f.instPool):len(f.instPool)]
}

// NewEdges returns a copy of blocks in the function's pool, for use as Succs or Preds.
func (f *Func) NewEdges(blocks ...BlockID) []BlockID {
	start := len(f.edgePool)
	f.edgePool = append(f.edgePool, blocks...)
	return f.edgePool[start:len(f.edgePool):len(f.edgePool)]
}

// SetInsts replaces the instructions of b with a copy of values.
func (f *Func) SetInsts(b BlockID, values []Value) {
	block := &f.Blocks[b]
	if len(values) > cap(block.Insts) {
		block.Insts = f.NewInstList(values...)
		return
	}
	block.Insts = append(block.Insts[:0], values...)
}

// InsertInst inserts v at index i of block b.
func (f *Func) InsertInst(b BlockID, i int, v Value) {
	block := &f.Blocks[b]
	if n := len(block.Insts); n == cap(block.Insts) {
		start := len(f.instPool)
		f.instPool = append(f.instPool, make([]Value, 2*n+2)...)
		block.Insts = append(f.instPool[start:start:len(f.instPool)], block.Insts...)
	}
	block.Insts = slices.Insert(block.Insts, i, v)
	f.Insts[v].Block = b
}

// InsertBeforeTerminator inserts v directly before the terminator of b.
func (f *Func) InsertBeforeTerminator(b BlockID, v Value) {
	f.InsertInst(b, len(f.Blocks[b].Insts)-1, v)
}

// Terminator returns the last instruction of a block.
func (f *Func) Terminator(b BlockID) *Inst { return &f.Insts[f.Blocks[b].Last()] }

// Phis returns the phis at the start of a block.
func (f *Func) Phis(b BlockID) []Value {
	list := f.Blocks[b].Insts
	n := 0
	for f.Insts[list[n]].Op == Phi {
		n++
	}
	return list[:n]
}

// HasPhis reports whether a block begins with a phi.
func (f *Func) HasPhis(b BlockID) bool { return f.Insts[f.Blocks[b].Insts[0]].Op == Phi }

// ReserveArgs gives a variadic instruction n operands, all None.
func (f *Func) ReserveArgs(in *Inst, n int) {
	start := len(f.operandPool)
	f.operandPool = append(f.operandPool, make([]Value, n)...)
	in.Args = [3]Value{Value(start), Value(start + n)}
}

// TruncateArgs keeps the first n operands of a variadic instruction.
func (in *Inst) TruncateArgs(n int) { in.Args[1] = in.Args[0] + Value(n) }

// AppendArg appends an operand to a variadic instruction. Args[2], unless it is None, is the end of the
// instruction's capacity in the operand pool.
func (f *Func) AppendArg(in *Inst, v Value) {
	if in.Args[1] >= in.Args[2] {
		old := f.Args(in)
		f.ReserveArgs(in, 2*len(old)+1)
		copy(f.Args(in), old)
		in.Args[2] = in.Args[1]
		in.TruncateArgs(len(old))
	}
	f.operandPool[in.Args[1]] = v
	in.Args[1]++
}

// ComputePreds recomputes the Preds of the blocks in Order. Blocks with phis keep theirs, since the operand order
// depends on them.
func (f *Func) ComputePreds() {
	// The first pass counts the edges in the slice lengths, and the second fills the slices.
	total := 0
	for _, b := range f.Order {
		total += len(f.Blocks[b].Succs)
	}
	start := len(f.edgePool)
	f.edgePool = append(f.edgePool, make([]BlockID, total)...)
	pool := f.edgePool[start:]
	for _, b := range f.Order {
		if !f.HasPhis(b) {
			f.Blocks[b].Preds = pool[:0]
		}
	}
	for _, b := range f.Order {
		for _, s := range f.Blocks[b].Succs {
			if !f.HasPhis(s) {
				f.Blocks[s].Preds = pool[:len(f.Blocks[s].Preds)+1]
			}
		}
	}
	for _, b := range f.Order {
		if !f.HasPhis(b) {
			n := len(f.Blocks[b].Preds)
			f.Blocks[b].Preds, pool = pool[:0:n], pool[n:]
		}
	}
	for _, b := range f.Order {
		for _, s := range f.Blocks[b].Succs {
			if !f.HasPhis(s) {
				f.Blocks[s].Preds = append(f.Blocks[s].Preds, b)
			}
		}
	}
}

// RemovePred removes predecessor i from b and from its phis. The last predecessor moves to index i.
func (f *Func) RemovePred(b BlockID, i int) {
	block := &f.Blocks[b]
	last := len(block.Preds) - 1
	block.Preds[i] = block.Preds[last]
	block.Preds = block.Preds[:last]
	for _, phi := range f.Phis(b) {
		in := &f.Insts[phi]
		args := f.Args(in)
		args[i] = args[last]
		in.TruncateArgs(last)
	}
}

// DuplicatePred adds the predecessor p to b, with the same phi operands as predecessor i.
func (f *Func) DuplicatePred(b, p BlockID, i int) {
	f.Blocks[b].Preds = append(f.Blocks[b].Preds, p)
	for _, phi := range f.Phis(b) {
		in := &f.Insts[phi]
		f.AppendArg(in, f.Args(in)[i])
	}
}

// ReplaceSucc replaces the successor old of b. It does not update Preds.
func (f *Func) ReplaceSucc(b, old, replacement BlockID) {
	succs := f.Blocks[b].Succs
	succs[slices.Index(succs, old)] = replacement
}

// NewJumpBlock appends to Order a block that only jumps to the block to. It does not update Preds.
func (f *Func) NewJumpBlock(to BlockID, loc DebugLocID) BlockID {
	b := f.NewBlock()
	f.Blocks[b].Insts = f.NewInstList(f.NewInst(Inst{Op: Jump, Block: b, Loc: loc}))
	f.Blocks[b].Succs = f.NewEdges(to)
	f.Order = append(f.Order, b)
	return b
}

// SplitEdge inserts a new block on the edge from predecessor i of b. j is the index of b in that block's Succs.
func (f *Func) SplitEdge(b BlockID, i, j int) BlockID {
	p := f.Blocks[b].Preds[i]
	middle := f.NewJumpBlock(b, f.Terminator(p).Loc)
	f.Blocks[middle].Preds = f.NewEdges(p)
	f.Blocks[middle].Freq = min(f.Blocks[p].Freq, f.Blocks[b].Freq)
	f.Blocks[b].Preds[i], f.Blocks[p].Succs[j] = middle, middle
	return middle
}

// SetJump replaces the terminator of b with a jump. It does not update Preds.
func (f *Func) SetJump(b, to BlockID) {
	in := f.Terminator(b)
	*in = Inst{Op: Jump, Block: b, Loc: in.Loc}
	f.Blocks[b].Succs = append(f.Blocks[b].Succs[:0], to)
}
