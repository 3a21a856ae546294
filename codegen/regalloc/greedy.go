// Greedy (priority-based) global register allocation with live range splitting, for optimized
// code.
//
//	def a                   def a:r0
//	loop: use a             s0 <- r0
//	      if (rare) call    loop: use a:r0
//	                              if (rare) { call; r0 <- s0 }

package regalloc

import "zcc/internal/grow"

// greedyAllocator is the allocator for optimized code.
//
// # Positions
//
// Each instruction has four positions: the gap before it, its reads, its clobbers and its writes.
// A live range is a sparse bit set of positions (liveness.go), and each register's assignments are
// a bit set too (live_reg_matrix.go), so interference is tested sixteen instructions at a time.
// Moves are inserted only on either side of a gap, as parallel moves.
//
// An ordinary operand uses the location of its web. A precolored operand (precolor.go) has its own
// register for that instruction only: the value is live as far as the adjacent gap, and is moved
// to or from the register there. Fixed operands are precolored, so they constrain no live range
// and only provide a hint. An operand of a spilled value that cannot be a slot gets a scratch
// register in the same way.
//
// # Webs
//
// Copies are coalesced in order of descending frequency (coalesce.go). The resulting webs are the
// only unit of allocation: splitting creates no new live ranges. Instead a web has segments, each
// of which assigns a register to a part of its range, and it is in memory wherever it has no
// segment. Coalescing can therefore be aggressive, since split points do not depend on where the
// copies were.
//
// # Assignment
//
// Most webs get one register throughout (assign.go). The longest are assigned first, which reduces
// fragmentation. A web with no free register evicts webs of lower spill weight, which is the spill
// cost divided by the number of instructions executed while the web is live.
//
// # Splitting
//
// The remaining webs are split in order of descending spill weight (split.go, split_regions.go).
// The region in which a web gets a given register is a minimum cut (mincut.go) of the graph of its
// references and block boundaries (webgraph.go). A reference is connected to the source with the
// cost of a memory access, an edge's capacity is the cost of a spill or reload on it, and nodes
// where the register is clobbered or pinned are connected to the sink. This one model splits
// around calls, loops and cold paths, within and between blocks, and needs no loop analysis. It is
// repeated for further registers while the gain is positive, and these may replace earlier ones.
//
// A segment is pinned where its web is referenced. Elsewhere another web may evict it, if the gain
// covers the spill and reload of both webs. A value that is only live through a loop is thus
// evicted by one that is used in it. Partly evicted webs are split again at the end, with eviction
// disabled.
//
// If enough registers are free, paths that return before any call or loop are then reassigned to
// use no slot or callee-saved register, so that they need no frame (shrinkwrap.go).
//
// # Resolution
//
// Segments are then turned into moves (resolve.go, parallel_moves.go). Spills are placed by a
// second minimum cut, between a web's definitions and the points where it must be in memory, so a
// value is stored no more often than any path requires. Finally, redundant moves are eliminated
// (copy_propagation.go).
type greedyAllocator struct {
	registerInfo
	f   *Func
	res *Result

	cfgInfo
	operands []operandInfo
	webs     []web   // by virtual register; only union-find roots are meaningful
	refs     []int32 // the operand indices of each web, in order
	chunks   []chunk
	liveRegMatrix
	rangeBuilder liveRangeBuilder
	graph        webGraph
	network      flowNetwork

	usedCalleeSaved RegSet  // callee-saved registers assigned so far
	saveCost        float32 // the cost of using one more callee-saved register
	visitStamp      int32   // marks the webs that the current search has visited

	sortKeys          []uint64 // scratch buffer
	queue             []VReg
	deferredWebs      []VReg // webs to split
	partlyEvictedWebs []VReg // webs evicted from part of a segment
	regionNodes       []int32
	spilledWebs       []VReg
	pool              slotPool
	moves             moveList
	shrinkWrap        shrinkWrapper
	propagator        copyPropagator
}

// Costs, relative to a reload from a stack slot.
const (
	moveCost        = 0.45
	foldedCost      = 0.7 // reading a slot as a memory operand
	rematCost       = 0.5
	updateCost      = 0.5 // the latency that a read-modify-write of a slot adds to its load and store
	saveRestoreCost = 1.4 // saving and restoring a register
	// trampolineCost scales the frequency of an edge whose moves need a jump.
	trampolineCost = 2
	// tieBreakFactor scales a gain down so that ties are resolved against it.
	tieBreakFactor = 0.98
)

// A pos is a program point: phaseCount times an instruction's index, plus a phase.
type pos = int32

const (
	gapPhase = iota
	readPhase
	clobberPhase
	writePhase
	phaseCount
)

func makePos(inst int32, phase pos) pos { return inst*phaseCount + phase }

// inMemory is the placeholder for a web's slot or rematerialization until slots are assigned.
const inMemory = firstSlot

type operandInfo struct {
	inst   int32
	mode   operandMode
	isDead bool // a definition with no use
}

// isDiscarded reports whether the operand is a dead definition that is never moved to its web.
func (o operandInfo) isDiscarded() bool { return o.isDead && o.mode == modePrecolored }

type operandMode uint8

const (
	modeWeb        operandMode = iota
	modePrecolored             // in a register reserved before assignment
	modeScratch                // in a temporary register, because its web is in memory
	modeIgnored                // not part of any web
)

// A web is a set of virtual registers connected by coalesced copies.
type web struct {
	parent          VReg
	chunks          span // range of greedyAllocator.chunks
	chunkCap        int32
	refs            span  // range of greedyAllocator.refs
	firstSegment    int32 // the head of its segment list
	visitStamp      int32
	spillCost       float32 // the cost of keeping it in memory
	callCost        float32 // the cost of spilling and reloading it around the calls that it crosses
	spillWeight     float32
	storeCost       float32 // the cost of one spill; lower when few definitions reach many uses
	assignedRegs    RegSet  // every register assigned to one of its segments
	hintRegs        RegSet  // the registers of its precolored operands
	wholeReg        Loc     // the register assigned to its whole range, or NoLoc
	slot            Loc
	info            VRegInfo
	evictionCount   uint8
	hasDef          bool
	isBlockLocal    bool // live within a single block
	isPartlyEvicted bool // listed in greedyAllocator.partlyEvictedWebs
}

type span struct{ start, end int32 }

func (s span) len() int32 { return s.end - s.start }

func (ga *greedyAllocator) allocateFunc(m *Machine, f *Func, res *Result) error {
	ga.loadMachine(m)
	ga.f, ga.res = f, res
	res.NeedsFrame = grow.Zeroed(res.NeedsFrame, len(f.Blocks))
	ga.moves.reset()
	ga.cfgInfo.analyzeCFG(f)
	if err := ga.classifyOperands(); err != nil {
		return err
	}
	ga.findFramelessPaths()
	if err := ga.computeLiveRanges(); err != nil {
		return err
	}
	ga.coalesceCopies()
	ga.assignWebs()
	ga.splitWebs()
	ga.reassignFramelessPaths()
	ga.resolveAssignments()
	return nil
}

func (ga *greedyAllocator) getRefs(w *web) []int32 { return ga.refs[w.refs.start:w.refs.end] }

func (ga *greedyAllocator) getChunks(w *web) []chunk { return ga.chunks[w.chunks.start:w.chunks.end] }

// getUnusedCalleeSaved returns the callee-saved registers whose first use would add a save and a
// restore.
func (ga *greedyAllocator) getUnusedCalleeSaved() RegSet { return ga.calleeSaved &^ ga.usedCalleeSaved }

// getReloadCost returns the cost of reloading or rematerializing w.
func (w *web) getReloadCost() float32 {
	if w.info.Remat {
		return rematCost
	}
	return 1
}
