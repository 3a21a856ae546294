package valuerange

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
	"zcc/internal/grow"
)

// A Tracker holds the range of each value during a preorder walk of the dominator tree, as in
// dominator-based value range propagation (VRP). Entering a block along an edge refines the operands of
// the branch condition, and an undo log restores them when the walk leaves the dominated region.
//
//	v2 = cmp.i32 ult v1 10
//	branch v2 -> b1 b2        in b1 and the blocks that it dominates, v1 is in [0, 9]
type Tracker struct {
	f *edit.Editor
	// isNonNull reports whether the address of a global is known not to be null.
	isNonNull func(ir.Ref) bool

	ranges     []Range // by value, once it has been set
	relations  []relation
	undoLog    []undoRecord
	caseRanges []caseRange // by block
}

// A relation records the orders that a value can have with another value.
type relation struct {
	otherValue ir.Value
	orders     OrderSet
	next       int32
}

// An undoRecord holds the range that a value had before the condition of block refined it.
type undoRecord struct {
	value    ir.Value
	block    ir.BlockID
	oldRange Range
}

// A caseRange bounds the values for which the switch in block from goes to a successor.
type caseRange struct {
	from     ir.BlockID
	min, max int64
}

// NewTracker returns a tracker for the functions of f.
func NewTracker(f *edit.Editor, isNonNull func(ir.Ref) bool) Tracker {
	return Tracker{f: f, isNonNull: isNonNull}
}

// Reset starts a walk of the current function.
func (k *Tracker) Reset() {
	k.ranges, k.caseRanges = grow.EnsureIndex(k.ranges, len(k.f.Insts)), grow.EnsureIndex(k.caseRanges, len(k.f.Blocks))
	k.relations, k.undoLog = append(k.relations[:0], relation{}), k.undoLog[:0]
}

// Set gives an instruction its range at its definition.
func (k *Tracker) Set(v ir.Value, r Range) {
	r.firstRelation = 0
	k.ranges = grow.EnsureIndex(k.ranges, int(v))
	k.ranges[v] = r
}

// Get returns the range of an integer in the current block.
func (k *Tracker) Get(v ir.Value) Range {
	switch in := &k.f.Insts[v]; {
	case in.Block != ir.NoBlock:
		return k.ranges[v]
	case in.Op == ir.Const:
		return NewExactRange(in.Type, in.Imm)
	case in.Op == ir.SlotAddr, in.Op == ir.GlobalAddr && k.isNonNull(k.f.Refs[in.Index()]):
		r := NewFullRange(ir.I64)
		r.NonZero = true
		return r
	case in.Type.IsInt():
		return NewFullRange(in.Type)
	}
	return NewFullRange(ir.I64)
}

// MatchConst reports whether an integer instruction has a single possible value, and returns it.
func (k *Tracker) MatchConst(v ir.Value) (int64, bool) {
	r := &k.ranges[v]
	return r.Min, r.Min == r.Max
}

// Compare returns the orders that x and y can have in the current block.
func (k *Tracker) Compare(x, y ir.Value) OrderSet {
	const maxRelations = 8
	if x == y {
		return Equal
	}
	rangeX, relations := k.Get(x), k.relations
	set := Compare(rangeX, k.Get(y))
	for i, count := rangeX.firstRelation, 0; i != 0 && count < maxRelations; i, count = relations[i].next, count+1 {
		if relations[i].otherValue == y {
			set &= relations[i].orders
		}
	}
	return set
}

// AssumeEdge refines ranges by the condition under which control passes between two blocks.
func (k *Tracker) AssumeEdge(from, to ir.BlockID) {
	succs := k.f.Blocks[from].Succs
	switch in := k.f.Terminator(from); in.Op {
	case ir.Branch:
		k.assumeTruth(to, in.Args[0], to == succs[0], 0)
	case ir.Switch:
		if r := k.caseRanges[to]; to != succs[0] && r.from == from {
			t := k.f.TypeOf(in.Args[0])
			k.refineRange(to, in.Args[0], k.Get(in.Args[0]).Constrain(t, ir.Eq, New(t, r.min, r.max, t.AllOnes())))
		}
	}
}

// assumeTruth records that v is non-zero, or zero, in the blocks that b dominates.
func (k *Tracker) assumeTruth(b ir.BlockID, v ir.Value, truth bool, depth int) {
	const maxDepth = 3
	in, c := k.f.Insts[v], ir.Eq
	if truth {
		c = ir.Ne
	}
	k.refineRange(b, v, k.Get(v).Constrain(in.Type, c, Range{}))
	x, y := in.Args[0], in.Args[1]
	switch {
	case in.Op == ir.Cmp && truth:
		k.assumeRelation(b, x, in.Cond(), y)
	case in.Op == ir.Cmp:
		k.assumeRelation(b, x, in.Cond().Negate(), y)
	case depth == maxDepth:
	case in.Op == ir.And && truth, in.Op == ir.Or && !truth:
		k.assumeTruth(b, x, truth, depth+1)
		k.assumeTruth(b, y, truth, depth+1)
	}
}

func (k *Tracker) assumeRelation(b ir.BlockID, x ir.Value, c ir.Cond, y ir.Value) {
	t, rangeX, rangeY := k.f.TypeOf(x), k.Get(x), k.Get(y)
	refined := rangeX.Constrain(t, c, rangeY)
	k.relations = grow.Append(k.relations, relation{y, condOrders[c], rangeX.firstRelation})
	refined.firstRelation = int32(len(k.relations) - 1)
	k.refineRange(b, x, refined)
	if !k.f.IsConstant(y) {
		refined = rangeY.Constrain(t, c.Swap(), rangeX)
		k.relations = append(k.relations, relation{x, condOrders[c.Swap()], rangeY.firstRelation})
		refined.firstRelation = int32(len(k.relations) - 1)
		k.refineRange(b, y, refined)
	}
}

func (k *Tracker) refineRange(b ir.BlockID, v ir.Value, r Range) {
	if !k.f.IsConstant(v) {
		k.undoLog = grow.Append(k.undoLog, undoRecord{v, b, k.ranges[v]})
		k.ranges[v] = r
	}
}

// Checkpoint returns the state to pass to Rollback.
func (k *Tracker) Checkpoint() int { return len(k.undoLog) }

// Rollback undoes the refinements made since a Checkpoint.
func (k *Tracker) Rollback(count int) {
	for i := len(k.undoLog) - 1; i >= count; i-- {
		k.ranges[k.undoLog[i].value] = k.undoLog[i].oldRange
	}
	k.undoLog = k.undoLog[:count]
}

// EnterBlock undoes the refinements that do not hold in block b.
func (k *Tracker) EnterBlock(b ir.BlockID, dom *ir.DomTree) {
	list := k.undoLog
	count := len(list)
	for count > 0 && !dom.Dominates(list[count-1].block, b) {
		count--
	}
	k.Rollback(count)
}

// RecordCases computes the range of a Switch's operand in each of its successors, for AssumeEdge.
func (k *Tracker) RecordCases(in *ir.Inst) {
	ranges, succs := k.caseRanges, k.f.Blocks[in.Block].Succs
	for _, b := range succs {
		ranges[b].from = ir.NoBlock
	}
	for _, c := range k.f.Switches[in.Imm] {
		r := &ranges[succs[c.Succ]]
		if r.from != in.Block {
			r.from, r.min = in.Block, c.Low
		}
		r.max = c.High
	}
}
