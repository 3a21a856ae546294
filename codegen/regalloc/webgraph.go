// Construction of the sparse data-flow graph of one web, on which splitting and spill placement
// compute minimum cuts.
//
//	b0: def v; jump b1     =>     def -> exit(b0) -> entry(b1) -> use
//	b1: use v

package regalloc

import (
	"math/bits"

	"zcc/internal/grow"
)

// A webGraph is the data-flow graph of one web. It has a node for each instruction that references
// the web, and for each block boundary across which the web is live.
type webGraph struct {
	nodes     []webNode
	edges     []webEdge
	defNodes  []int32 // by reference: the node that defines it, or else the node that uses it
	useNodes  []int32 // by reference: the node that uses it
	exitNodes []int32 // by block; valid only where the web is live out

	entryNodes []int32 // the nodes at which the web is live into a block
	blockStart int32   // the first node of the block being built
}

// A webNode is a range of positions in which the web has a single location.
type webNode struct {
	start, end   pos
	freq         float32
	loc          Loc // set during resolution
	hasDef       bool
	hasReference bool

	// Set during splitting:
	interference
	reg          RegSet  // the register chosen so far, if any
	gain         float32 // the gain from being in a register
	hintGain     float32 // the additional gain if that register is in hint
	hint         RegSet
	evictionCost float32 // the cost to an evicted web where this web's range starts or ends
}

// A webEdge connects consecutive nodes, within a block or along a control-flow edge.
type webEdge struct {
	from, to     int32
	freq         float32
	pred         int32 // the index in cfgInfo.preds, or withinBlock
	loc          Loc   // the location between the nodes; set during resolution
	interference       // between the nodes; set during splitting
}

const withinBlock = -1

// getEdgeRange returns the positions between the ends of edge, which are empty for a control-flow
// edge.
func (g *webGraph) getEdgeRange(edge *webEdge) (start, end pos) {
	if edge.pred != withinBlock {
		return 0, 0
	}
	return g.nodes[edge.from].end, g.nodes[edge.to].start
}

// addNode returns the node of the current block that begins at start, and creates it if necessary.
// If reads is set, a new node gets an edge from the previous one.
func (g *webGraph) addNode(start, end pos, freq float32, reads bool) int32 {
	last := int32(len(g.nodes) - 1)
	if last >= g.blockStart {
		prev := &g.nodes[last]
		if prev.start == start {
			prev.end = max(prev.end, end)
			return last
		}
		if reads {
			if prev.end%phaseCount == clobberPhase {
				prev.end += phaseCount - clobberPhase // the value is live after that instruction
			}
			g.edges = append(g.edges, webEdge{from: last, to: last + 1, freq: freq, pred: withinBlock})
		}
	}
	g.nodes = append(g.nodes, webNode{start: start, end: end, freq: freq})
	return last + 1
}

// buildGraph builds the graph of w in ga.graph. If mergeEmptyBlocks is set, a block with no
// reference and no call is a single node.
func (ga *greedyAllocator) buildGraph(w *web, mergeEmptyBlocks bool) {
	g := &ga.graph
	refs, chunks := ga.getRefs(w), ga.getChunks(w)
	g.nodes, g.edges, g.entryNodes = g.nodes[:0], g.edges[:0], g.entryNodes[:0]
	g.defNodes, g.useNodes = grow.Zeroed(g.defNodes, len(refs)), grow.Zeroed(g.useNodes, len(refs))
	if len(g.exitNodes) < len(ga.f.Blocks) {
		g.exitNodes = grow.Zeroed(g.exitNodes, len(ga.f.Blocks))
	}
	next := 0 // the first operand that has no node yet
	for p := chunks[0].getFirstPos(); len(chunks) > 0; {
		b := ga.blockOf[p/phaseCount]
		block, freq := &ga.f.Blocks[b], ga.blocks[b].freq
		g.blockStart = int32(len(g.nodes))
		if p == makePos(block.Start, gapPhase) {
			g.entryNodes = append(g.entryNodes, g.addNode(p, p+1, freq, true))
		}
		first, terminatorDefines := next, false
		for next < len(refs) && ga.operands[refs[next]].inst < block.End {
			next, terminatorDefines = ga.addInstNodes(refs, next, block, freq)
		}
		last := makePos(block.End, gapPhase) - 1
		for len(chunks) > 0 && chunks[0].word < last>>6 {
			chunks = chunks[1:]
		}
		if len(chunks) == 0 {
			break
		}
		rest := chunks[0].livePositions
		if chunks[0].word == last>>6 {
			switch {
			case rest&makeBitMask(last) == 0 || terminatorDefines:
			case mergeEmptyBlocks && next == first && ga.freqPrefixSums[block.Start].calls == ga.freqPrefixSums[block.End].calls:
				g.nodes[g.blockStart].end = last + 1
			default:
				g.addNode(makePos(block.End-1, readPhase), last+1, freq, true)
			}
			rest &= -(makeBitMask(last) << 1)
		}
		g.exitNodes[b] = int32(len(g.nodes) - 1)
		if rest != 0 {
			p = chunks[0].word*wordBits + pos(bits.TrailingZeros64(rest))
		} else if chunks = chunks[1:]; len(chunks) > 0 {
			p = chunks[0].getFirstPos()
		}
	}
	for _, entry := range g.entryNodes {
		preds := ga.blocks[ga.blockOf[g.nodes[entry].start/phaseCount]].preds
		for i := preds.start; i < preds.end; i++ {
			p := &ga.preds[i]
			g.edges = append(g.edges, webEdge{from: g.exitNodes[p.block], to: entry, freq: p.freq, pred: i})
		}
	}
}

// addInstNodes adds the nodes for the instruction of refs[first]. It returns the index in refs of
// the next instruction's first reference, and whether this instruction is a terminator that
// defines the web.
func (ga *greedyAllocator) addInstNodes(refs []int32, first int, block *Block, freq float32) (end int, terminatorDefines bool) {
	g := &ga.graph
	inst := ga.operands[refs[first]].inst
	for end = first; end < len(refs) && ga.operands[refs[end]].inst == inst; end++ {
		if ga.f.Operands[refs[end]].Constraint&Use != 0 && ga.operands[refs[end]].mode != modeWeb {
			g.recordUse(end, g.addNode(makePos(inst, gapPhase), makePos(inst, readPhase), freq, true))
		}
	}
	for i := first; i < end; i++ {
		if ga.f.Operands[refs[i]].Constraint&Use != 0 && ga.operands[refs[i]].mode == modeWeb {
			g.recordUse(i, g.addNode(makePos(inst, readPhase), makePos(inst, clobberPhase), freq, true))
		}
	}
	isTerminator, precoloredDef := inst == block.End-1, -1
	for i := first; i < end; i++ {
		c, info := ga.f.Operands[refs[i]].Constraint, ga.operands[refs[i]]
		if c&Def == 0 || info.isDiscarded() {
			continue
		}
		terminatorDefines = isTerminator
		if info.mode == modeWeb {
			start, stop := getOperandRange(inst, c)
			g.recordDef(i, g.addNode(start, stop, freq, false))
		} else if !info.isDead {
			precoloredDef = i
		}
	}
	switch next := makePos(inst+1, gapPhase); {
	case precoloredDef < 0:
	case isTerminator:
		g.recordDef(precoloredDef, g.addNode(next-1, next, freq, false))
		g.nodes[g.defNodes[precoloredDef]].hasReference = false // the operand is precolored, and must not pin a second register
	default:
		g.recordDef(precoloredDef, g.addNode(next, next+1, freq, false))
	}
	return end, terminatorDefines
}

func (g *webGraph) recordDef(ref int, n int32) {
	g.defNodes[ref] = n
	g.nodes[n].hasDef, g.nodes[n].hasReference = true, true
}

func (g *webGraph) recordUse(ref int, n int32) {
	g.defNodes[ref], g.useNodes[ref] = n, n
	g.nodes[n].hasReference = true
}
