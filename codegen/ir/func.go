package ir

import (
	"zcc/codegen"
	"zcc/cpu"
	"zcc/internal/grow"
	"zcc/source"
)

// A Func is a function body. It reads only the immutable fields of a Global, so it can be compiled while the rest
// of its unit is still being parsed.
type Func struct {
	Global *Global
	Sig    *Signature
	Pos    source.Pos
	Attrs

	Insts  []Inst    // Insts[None] is a Nop
	Blocks []Block   // Blocks[Entry] has no predecessor
	Order  []BlockID // the live blocks in layout order; Entry is first

	Vars       []Var
	Slots      []Slot
	Refs       []Ref
	Calls      []CallInfo
	Asms       []*InlineAsm
	Switches   [][]Case
	WideConsts [][32]byte
	Labels     []*Global // every Block.Label; data may refer to one whose block has been deleted

	DebugLocs []DebugLoc // DebugLocs[0] is PrologueLoc
	Scopes    []Scope    // a parent comes before its children; Scopes[0] is the function's
	Locals    []Local    // only with debug information
	// BindingSets likewise has the values of the locals that SSA construction has removed from Vars.
	BindingSets [][]Binding
	Files       []string // likewise: the unit's files so far, indexed by DebugLoc.File - 1
	// BoundGlobals has the globals in the bindings of inlined calls. Adding them to Refs could change the code.
	BoundGlobals []*Global
	bindingPool  []Binding // backs the sets of a clone

	operandPool []Value   // of variadic instructions
	instPool    []Value   // backs the Insts of the blocks that a Builder makes
	edgePool    []BlockID // backs their Succs
}

// Attrs are the attributes of a function definition that affect code generation.
type Attrs struct {
	Section  string // empty for the default
	Align    int32  // 0 for the default
	Features cpu.Features
	Library  *LibraryRoutines // as declared before the function is lowered
	Reserved RegSet           // by global register variables
	Inline   InlinePolicy
	Options  codegen.FunctionOptions
	Dispatch *Dispatch // nil if the function has one version

	HasTarget           bool // a target attribute or pragma has selected Features
	Cold                bool
	NoCFCheck           bool // the entry is not marked for branch tracking
	NeedsInliner        bool // is the caller or the callee of an always_inline call that lowering did not inline
	Naked               bool // no prologue and no epilogue
	RealignStack        bool // its caller may not have aligned the stack
	CallsSetjmp         bool // calls a function that returns twice
	AvailableExternally bool // the body is for inlining; the symbol is defined elsewhere
	Interposable        bool // the linker or loader may substitute another definition
}

// InlinePolicy is the inlining that a function's specifiers and attributes request.
type InlinePolicy uint8

// The policies.
const (
	InlineDefault InlinePolicy = iota
	InlineHinted
	InlineAlways
	InlineNever
)

// A BlockID indexes Func.Blocks.
type BlockID int32

// Entry is a function's first block. NoBlock is the null BlockID.
const (
	Entry   BlockID = 0
	NoBlock BlockID = -1
)

// A Block is a basic block. Its last instruction, and no other, is a terminator.
type Block struct {
	Insts []Value
	Succs []BlockID // distinct
	Preds []BlockID // set by the optimizer, and by any other code that creates phis
	Freq  float32   // estimated executions per call of the function
	Label *Global   // the symbol for its address, if that is taken
}

// Last returns the block's terminator.
func (b *Block) Last() Value { return b.Insts[len(b.Insts)-1] }

// A VarID indexes Func.Vars.
type VarID int32

// A Var is a mutable scalar variable without an address: a virtual register that is not in SSA form.
type Var struct {
	Type Type
	// Temporary marks a compiler-generated variable that is live only between its first and last reference in
	// layout order. Any other variable is live throughout Scope.
	Temporary bool
	Scope     ScopeID
}

// A SlotID indexes Func.Slots.
type SlotID int32

// A Slot is a stack slot: an object in the frame.
type Slot struct {
	Size      int64
	Align     int32
	Scoped    bool // is live only between its lifetime markers; those of any other slot are ignored
	Array     bool // is or holds an array
	CharArray bool // is or holds an array of 8 or more characters
}

// A Case maps the values Low to High of a Switch to Succs[Succ]. The cases of a switch are disjoint and sorted as
// signed numbers, sign-extended from the operand's type.
type Case struct {
	Low, High int64
	Succ      int32
}

// Inst returns the instruction v. The pointer is valid until the next instruction is added.
func (f *Func) Inst(v Value) *Inst { return &f.Insts[v] }

// Args returns the operands of an instruction, which may be assigned through the slice.
func (f *Func) Args(in *Inst) []Value {
	if info := &opInfo[in.Op]; info.traits&Variadic == 0 {
		return in.Args[:info.args]
	}
	start, end := in.Args[0], in.Args[1]
	return f.operandPool[start:end:end]
}

// SetArgs replaces the operands of an instruction with a copy of args.
func (f *Func) SetArgs(in *Inst, args []Value) {
	var fixed [3]Value
	if in.Op.Is(Variadic) {
		fixed[0] = Value(len(f.operandPool))
		f.operandPool = append(f.operandPool, args...)
		fixed[1] = Value(len(f.operandPool))
	} else {
		copy(fixed[:], args)
	}
	in.Args = fixed
}

// NewInst adds an instruction to the function, but to no block's list.
func (f *Func) NewInst(in Inst) Value {
	f.Insts = grow.Append(f.Insts, in)
	return Value(len(f.Insts) - 1)
}

// NewConstantOperand adds an instruction whose op has the Constant trait.
func (f *Func) NewConstantOperand(op Op, t Type, imm int64) Value {
	return f.NewInst(Inst{Op: op, Type: t, Block: NoBlock, Imm: imm})
}

// NewConst adds an integer constant, truncated to t and sign-extended.
func (f *Func) NewConst(t Type, n int64) Value {
	if t == I32 {
		n = int64(int32(n))
	}
	return f.NewConstantOperand(Const, t, n)
}

// NewBlock adds an empty block, which is not yet in Order.
func (f *Func) NewBlock() BlockID {
	f.Blocks = grow.Append(f.Blocks, Block{})
	return BlockID(len(f.Blocks) - 1)
}

// NewVar adds a variable.
func (f *Func) NewVar(v Var) VarID {
	f.Vars = append(f.Vars, v)
	return VarID(len(f.Vars) - 1)
}

// NewSlot adds a slot.
func (f *Func) NewSlot(s Slot) SlotID {
	f.Slots = append(f.Slots, s)
	return SlotID(len(f.Slots) - 1)
}

// Reset clears the function for reuse, and keeps its memory.
func (f *Func) Reset() {
	*f = Func{
		Insts: append(f.Insts[:0], Inst{Block: NoBlock}), Blocks: f.Blocks[:0], Order: f.Order[:0],
		bindingPool: f.bindingPool[:0],
		Vars:        f.Vars[:0], Slots: f.Slots[:0], Refs: f.Refs[:0], Calls: f.Calls[:0], Asms: f.Asms[:0],
		Switches: f.Switches[:0], WideConsts: f.WideConsts[:0], Labels: f.Labels[:0],
		DebugLocs: append(f.DebugLocs[:0], DebugLoc{}), Scopes: append(f.Scopes[:0], Scope{Parent: NoScope}), Locals: f.Locals[:0],
		operandPool: f.operandPool[:0], instPool: f.instPool[:0], edgePool: f.edgePool[:0],
	}
}
