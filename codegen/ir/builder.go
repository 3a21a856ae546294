package ir

import "zcc/internal/grow"

// A Builder appends instructions to a function, one block at a time in layout order. A block is open from
// StartBlock until EndBlock.
type Builder struct {
	*Func
	Loc  DebugLocID // assigned to each new instruction
	Freq float32    // assigned to each block when it is started

	currentBlock   BlockID // NoBlock after a terminator
	start          int     // index in instPool of the current block's first instruction
	hasPredecessor []bool  // by BlockID, grown on demand
	refIndex       []int32 // by Global.Index: index in Refs; stale unless that entry names the same Global
}

// BeginFunc resets f and starts its entry block.
func (b *Builder) BeginFunc(f *Func) {
	f.Reset()
	b.Func, b.Loc, b.Freq, b.currentBlock = f, 0, 1, NoBlock
	b.hasPredecessor = b.hasPredecessor[:0]
	b.StartBlock(f.NewBlock())
}

// CurrentBlock returns the open block, or NoBlock.
func (b *Builder) CurrentBlock() BlockID { return b.currentBlock }

// IsAtBlockStart reports whether a block is open and still empty.
func (b *Builder) IsAtBlockStart() bool { return b.HasOpenBlock() && b.start == len(b.instPool) }

// HasPredecessor reports whether block is a successor of a block that has been terminated.
func (b *Builder) HasPredecessor(block BlockID) bool {
	return int(block) < len(b.hasPredecessor) && b.hasPredecessor[block]
}

// StartBlockIfReachable is StartBlock for a block that will get no further predecessors. It does nothing if block
// has none. It reports whether a block is open afterwards.
func (b *Builder) StartBlockIfReachable(block BlockID) bool {
	if b.HasPredecessor(block) {
		b.StartBlock(block)
	}
	return b.HasOpenBlock()
}

// HasOpenBlock reports whether a block has been started and not terminated.
func (b *Builder) HasOpenBlock() bool { return b.currentBlock != NoBlock }

// StartBlock appends block to the layout order and opens it. An open block first jumps to it.
func (b *Builder) StartBlock(block BlockID) {
	b.EmitJump(block)
	b.currentBlock, b.start = block, len(b.instPool)
	b.Blocks[block].Freq = b.Freq
	b.Order = append(b.Order, block)
}

// Emit appends an instruction. After a terminator it starts a new, unreachable block.
func (b *Builder) Emit(in Inst) Value {
	if b.currentBlock == NoBlock {
		b.StartBlock(b.NewBlock())
	}
	in.Block, in.Loc = b.currentBlock, b.Loc
	v := b.NewInst(in)
	b.instPool = grow.Append(b.instPool, v)
	return v
}

// Reemit appends an existing instruction to the open block, for a pass that rebuilds the function.
func (b *Builder) Reemit(v Value) {
	b.Insts[v].Block = b.currentBlock
	b.instPool = grow.Append(b.instPool, v)
}

// EmitVariadic appends an instruction with any number of operands.
func (b *Builder) EmitVariadic(op Op, t Type, imm int64, args []Value) Value {
	in := Inst{Op: op, Type: t, Imm: imm}
	b.SetArgs(&in, args)
	return b.Emit(in)
}

// EmitUnary appends op(x).
func (b *Builder) EmitUnary(op Op, t Type, x Value) Value {
	return b.Emit(Inst{Op: op, Type: t, Args: [3]Value{x}})
}

// EmitBinary appends op(x, y), with the type of x.
func (b *Builder) EmitBinary(op Op, x, y Value) Value {
	return b.Emit(Inst{Op: op, Type: b.Insts[x].Type, Args: [3]Value{x, y}})
}

// EmitCompare appends a Cmp or an FCmp.
func (b *Builder) EmitCompare(c Cond, x, y Value) Value {
	op := Cmp
	if b.Insts[x].Type.IsFloat() {
		op = FCmp
	}
	return b.Emit(Inst{Op: op, Type: I32, Aux: uint8(c), Args: [3]Value{x, y}})
}

// EmitGetVar appends a read of a variable.
func (b *Builder) EmitGetVar(v VarID) Value {
	return b.Emit(Inst{Op: GetVar, Type: b.Vars[v].Type, Imm: int64(v)})
}

// EmitSetVar appends an assignment to a variable.
func (b *Builder) EmitSetVar(v VarID, x Value) {
	b.Emit(Inst{Op: SetVar, Args: [3]Value{x}, Imm: int64(v)})
}

// InternRef returns the index in Refs of ref.Global, and appends ref if it has none.
func (b *Builder) InternRef(ref Ref) uint32 {
	g := int(ref.Global.Index)
	b.refIndex = grow.EnsureIndex(b.refIndex, g)
	if i := int(b.refIndex[g]); i >= len(b.Refs) || b.Refs[i].Global != ref.Global {
		b.refIndex[g] = int32(len(b.Refs))
		b.Refs = append(b.Refs, ref)
	}
	return uint32(b.refIndex[g])
}

// EndBlock sets the successors of the block whose terminator was just emitted, and closes it.
func (b *Builder) EndBlock(succs ...BlockID) {
	block, first := &b.Blocks[b.currentBlock], len(b.edgePool)
	for _, succ := range succs {
		for int(succ) >= len(b.hasPredecessor) {
			b.hasPredecessor = append(b.hasPredecessor, false)
		}
		b.hasPredecessor[succ] = true
		b.edgePool = append(b.edgePool, succ)
	}
	block.Succs = b.edgePool[first:len(b.edgePool):len(b.edgePool)]
	block.Insts = b.instPool[b.start:len(b.instPool):len(b.instPool)]
	b.currentBlock = NoBlock
}

// EmitJump ends the open block, if there is one, with a jump.
func (b *Builder) EmitJump(to BlockID) {
	if b.HasOpenBlock() {
		b.Emit(Inst{Op: Jump})
		b.EndBlock(to)
	}
}

// EmitBranch ends the block with a conditional branch on cond, or with a jump if the target is known.
func (b *Builder) EmitBranch(cond Value, likelihood Likelihood, ifTrue, ifFalse BlockID) {
	switch in := &b.Insts[cond]; {
	case in.Op == Const && in.Imm == 0:
		b.EmitJump(ifFalse)
	case in.Op == Const || ifTrue == ifFalse:
		b.EmitJump(ifTrue)
	default:
		b.Emit(Inst{Op: Branch, Aux: uint8(likelihood), Args: [3]Value{cond}})
		b.EndBlock(ifTrue, ifFalse)
	}
}
