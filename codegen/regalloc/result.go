package regalloc

import "fmt"

// A Loc is a register or a stack slot. The zero Loc is neither.
type Loc int32

// NoLoc is the absence of a location.
const NoLoc Loc = 0

const firstSlot Loc = 1 + MaxRegs

// RegLoc returns the location of a register.
func RegLoc(r Reg) Loc { return Loc(r) + 1 }

// SlotLoc returns the location of the slot with the given index in Result.Slots.
func SlotLoc(slot int) Loc { return firstSlot + Loc(slot) }

// IsReg reports whether l is a register.
func (l Loc) IsReg() bool { return uint32(l-1) < MaxRegs }

// IsSlot reports whether l is a stack slot.
func (l Loc) IsSlot() bool { return l >= firstSlot }

// Reg returns the register of l, which must be a register.
func (l Loc) Reg() Reg { return Reg(l-1) % MaxRegs }

// Slot returns the index in Result.Slots of l, which must be a slot.
func (l Loc) Slot() int { return int(l - firstSlot) }

func (l Loc) String() string {
	switch {
	case l.IsReg():
		return fmt.Sprintf("r%d", l.Reg())
	case l.IsSlot():
		return fmt.Sprintf("s%d", l.Slot())
	}
	return "-"
}

// A MoveKind is the operation of a Move.
type MoveKind uint8

const (
	Transfer MoveKind = iota // copy From to To; at most one is a slot
	Swap                     // exchange the registers From and To
	Remat                    // repeat the definition of VReg into the register To
)

// A Move is an instruction inserted by the allocator. It can come between any two instructions, so
// it must preserve state that the allocator does not model, such as condition codes.
type Move struct {
	Before   int32 // the instruction that it precedes; unused on an edge
	From, To Loc
	VReg     VReg
	Kind     MoveKind
	Class    Class
	Size     uint8
}

// An Edge is a control-flow edge, from block From to block To, on which
// Result.EdgeMoves[Start:End] execute.
type Edge struct {
	From, To   int32
	Start, End int32
	NeedsFrame bool // the moves access a slot or a callee-saved register; set by AllocateGreedy
}

// A Result is the output of allocation, besides Operand.Loc, Variable.AssignedLocation and the
// Omit flag. It is valid until the Allocator's next use.
type Result struct {
	// Moves execute sequentially, and are sorted by Before.
	Moves []Move
	// Edges lists, sorted by From, the edges whose moves cannot be inserted in either block and so
	// need a trampoline.
	Edges     []Edge
	EdgeMoves []Move
	// Slots holds the size of each stack slot.
	Slots []uint8
	// UsedCalleeSaved holds the callee-saved registers that are written or clobbered.
	UsedCalleeSaved RegSet
	// NeedsFrame records, by block, whether it accesses a slot, or accesses or keeps a value in a
	// register of UsedCalleeSaved. AllocateFast leaves it empty.
	NeedsFrame []bool
}

func (r *Result) reset() {
	*r = Result{
		Moves: r.Moves[:0], Edges: r.Edges[:0], EdgeMoves: r.EdgeMoves[:0],
		Slots: r.Slots[:0], NeedsFrame: r.NeedsFrame[:0],
	}
}

// A ConstraintError reports an instruction that needs more registers than exist, or has
// conflicting constraints on one register. Only an asm statement can cause it.
type ConstraintError struct{ Inst int32 }

func (e *ConstraintError) Error() string {
	return fmt.Sprintf("the operands of instruction %d have impossible constraints", e.Inst)
}
