package instrument

import (
	"math/bits"

	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// Redundant check elimination by available expressions, in one forward pass over the layout order.
//
//	check p->n; load; if (c) check p->n; store   =>   check p->n; load; if (c) store
//
// A check is available if it has passed on every path, and nothing since can have changed its address or the
// shadow memory. No check is available along a back edge. Lowering numbers values in layout order, so
// comparing two values determines which was computed first.
type availableChecks struct {
	f              *ir.Func
	checks         [windowSize]availableCheck // a ring buffer of the latest checks
	insertionCount int                        // the total number of checks inserted
	availableMask  uint64                     // a bit for each element of checks that is available
	blocks         []blockAvailability

	lastAssignment []ir.Value // by variable
	lastWrite      ir.Value   // the latest instruction that may write memory
	loopStart      ir.Value   // the first value of the latest target of a back edge
}

const (
	windowSize = 64
	// maxAddressDepth bounds the address expressions that are compared.
	maxAddressDepth = 5
)

type availableCheck struct {
	address ir.Value
	access  memoryAccess
	inputs  inputSet
}

// An inputSet is a Bloom filter of the variables that an expression reads, with one bit for memory.
type inputSet uint64

const memoryInput inputSet = 1 << 63

func getVarInput(v ir.VarID) inputSet { return 1 << (uint32(v) % 63) }

type blockAvailability struct {
	availableMask      uint64 // the intersection over the visited predecessors
	insertionCount     int    // availableChecks.insertionCount when availableMask was computed
	unvisitedPredCount int32
	hasVisitedPred     bool
}

func (c *availableChecks) reset(f *ir.Func) {
	c.f, c.insertionCount, c.availableMask, c.lastWrite, c.loopStart = f, 0, 0, ir.None, ir.None
	c.blocks, c.lastAssignment = grow.Zeroed(c.blocks, len(f.Blocks)), grow.Zeroed(c.lastAssignment, len(f.Vars))
	for _, b := range f.Order {
		for _, succ := range f.Blocks[b].Succs {
			c.blocks[succ].unvisitedPredCount++
		}
	}
}

// getAvailableMask returns b.availableMask without the checks that the ring buffer has since overwritten.
func (c *availableChecks) getAvailableMask(b *blockAvailability) uint64 {
	overwritten := uint64(1)<<(c.insertionCount-b.insertionCount) - 1
	return b.availableMask &^ bits.RotateLeft64(overwritten, b.insertionCount%windowSize)
}

func (c *availableChecks) enterBlock(id ir.BlockID, first ir.Value) {
	if b := &c.blocks[id]; b.unvisitedPredCount > 0 {
		c.availableMask, c.loopStart = 0, first
	} else {
		c.availableMask = c.getAvailableMask(b)
	}
}

func (c *availableChecks) leaveBlock(succs []ir.BlockID) {
	for _, succ := range succs {
		b, live := &c.blocks[succ], c.availableMask
		if b.hasVisitedPred {
			live &= c.getAvailableMask(b)
		}
		*b = blockAvailability{live, c.insertionCount, b.unvisitedPredCount - 1, true}
	}
}

func (c *availableChecks) invalidateAll(write ir.Value) { c.availableMask, c.lastWrite = 0, write }

func (c *availableChecks) invalidateLoads(write ir.Value) {
	c.lastWrite = write
	c.invalidateInput(memoryInput)
}

func (c *availableChecks) invalidateVar(set ir.Value, v ir.VarID) {
	c.lastAssignment[v] = set
	c.invalidateInput(getVarInput(v))
}

func (c *availableChecks) invalidateInput(input inputSet) {
	for remainingMask := c.availableMask; remainingMask != 0; remainingMask &= remainingMask - 1 {
		if i := bits.TrailingZeros64(remainingMask); c.checks[i].inputs&input != 0 {
			c.availableMask &^= 1 << i
		}
	}
}

// insertIfUnavailable records the check of access, and reports whether no available check subsumes it.
func (c *availableChecks) insertIfUnavailable(address ir.Value, access memoryAccess) bool {
	inputs, ok := c.findInputs(address, maxAddressDepth)
	if !ok {
		return true
	}
	for remainingMask := c.availableMask; remainingMask != 0; remainingMask &= remainingMask - 1 {
		existing := &c.checks[bits.TrailingZeros64(remainingMask)]
		if existing.inputs == inputs && existing.access.subsumesAccess(access) && c.isSameExpression(existing.address, address) {
			return false
		}
	}
	i := c.insertionCount % windowSize
	c.checks[i], c.availableMask = availableCheck{address, access, inputs}, c.availableMask|1<<i
	c.insertionCount++
	return true
}

// subsumesAccess reports whether the check of other passes whenever that of access does, for the same base address.
func (access memoryAccess) subsumesAccess(other memoryAccess) bool {
	if (access.kind|other.kind)&ir.CheckRange != 0 {
		return access.offset == other.offset && access.size == other.size && access.kind&ir.CheckRange != 0
	}
	return access.offset == other.offset && access.size >= other.size
}

// findInputs returns the inputs of the expression v. ok is false unless re-evaluating v yields the same value.
func (c *availableChecks) findInputs(v ir.Value, depth int) (inputs inputSet, ok bool) {
	switch in := &c.f.Insts[v]; {
	case in.Op.Is(ir.Constant):
		return 0, in.Op != ir.Undef
	case depth == 0 || v < c.loopStart:
		return 0, false
	case in.Op == ir.GetVar:
		return getVarInput(ir.VarID(in.Imm)), int(in.Imm) < len(c.lastAssignment) && v > c.lastAssignment[in.Imm]
	case in.Op == ir.Load && in.Flags&ir.Volatile == 0 && v > c.lastWrite:
		inputs = memoryInput
	case !in.Op.Is(ir.IntArithmetic):
		return 0, false
	}
	for _, arg := range c.f.Args(&c.f.Insts[v]) {
		operandInputs, ok := c.findInputs(arg, depth-1)
		if !ok {
			return 0, false
		}
		inputs |= operandInputs
	}
	return inputs, true
}

func (c *availableChecks) isSameExpression(v, w ir.Value) bool {
	x, y := &c.f.Insts[v], &c.f.Insts[w]
	return v == w || x.Op == y.Op && x.Type == y.Type && x.Aux == y.Aux && x.Imm == y.Imm &&
		c.isSameExpression(x.Args[0], y.Args[0]) && c.isSameExpression(x.Args[1], y.Args[1])
}
