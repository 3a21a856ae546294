package instrument

import (
	"slices"

	"zcc/codegen/gcov"
	"zcc/codegen/ir"
)

// The gcov flow graph of a function. gcov counts a line each time control enters it from a node of another
// line, so the graph follows gcc's: a call ends a node, and an empty block has none.

// SourceMarks are the statements of a function that gcov counts although they have no instruction.
type SourceMarks struct {
	Labels map[ir.BlockID]ir.DebugLoc // the first label of a block
	Jumps  map[ir.BlockID]bool        // the blocks that end with break, continue or goto
}

// An arcSite is the position of an arc in the IR: before the instruction inst, or else on an edge of block.
type arcSite struct {
	inst  ir.Value
	block ir.BlockID
	succ  int
}

// A flowGraph is a gcov.Function with its mapping to the IR.
type flowGraph struct {
	*gcov.Function
	f          *ir.Func
	marks      *SourceMarks
	sites      []arcSite   // by arc
	firstNodes []gcov.Node // by BlockID; for an empty block, that of the block to which it leads
	predCounts []int32     // by BlockID
	isVisited  []bool      // by BlockID
}

func buildFlowGraph(function *gcov.Function, f *ir.Func, marks *SourceMarks) *flowGraph {
	g := &flowGraph{Function: function, f: f, marks: marks, firstNodes: make([]gcov.Node, len(f.Blocks)), predCounts: make([]int32, len(f.Blocks))}
	g.Lines, g.isVisited = make([][]gcov.Position, gcov.Exit+1), make([]bool, len(f.Blocks))
	var blocks []ir.BlockID
	var segments [][][]ir.Value
	for _, id := range f.Order {
		for _, succ := range f.Blocks[id].Succs {
			g.predCounts[succ]++
		}
		if !g.isForwarder(id) {
			parts := g.splitAtCalls(id)
			g.firstNodes[id], blocks, segments = gcov.Node(len(g.Lines)), append(blocks, id), append(segments, parts)
			g.Lines = append(g.Lines, make([][]gcov.Position, len(parts))...)
		}
	}
	for _, id := range slices.Backward(f.Order) {
		if g.firstNodes[id] == gcov.Entry {
			g.firstNodes[id] = g.firstNodes[f.Blocks[id].Succs[0]]
		}
	}
	first := g.firstNodes[ir.Entry]
	g.Lines[first] = append(g.Lines[first], g.Start)
	g.addArc(gcov.Entry, first, gcov.FallThrough, 0, arcSite{inst: findFirstUnpinned(f, ir.Entry)})
	for i, id := range blocks {
		for j, insts := range segments[i] {
			if g.returnsTwice(&f.Insts[insts[0]]) {
				g.addArc(gcov.Entry, g.firstNodes[id]+gcov.Node(j), gcov.Fake, 0, arcSite{})
			}
		}
	}
	// gcov attributes no branches to the last node, so the returns go through an empty one.
	returnNode := gcov.Node(len(g.Lines))
	g.Lines = append(g.Lines, nil)
	for i, id := range blocks {
		g.addBlock(id, segments[i], returnNode)
	}
	g.addArc(returnNode, gcov.Exit, 0, uncountableCost, arcSite{})
	return g
}

// uncountableCost keeps the last arc, which has no site, on the spanning tree.
const uncountableCost = 1e30

func (g *flowGraph) addArc(from, to gcov.Node, flags gcov.ArcFlags, cost float32, site arcSite) {
	g.Arcs, g.sites = append(g.Arcs, gcov.Arc{From: from, To: to, Flags: flags, Cost: cost}), append(g.sites, site)
}

// hasLine reports whether an instruction represents source code.
func (g *flowGraph) hasLine(v ir.Value) bool {
	switch in := &g.f.Insts[v]; in.Op {
	case ir.Jump:
		return g.marks.Jumps[in.Block]
	case ir.Result, ir.LifetimeStart, ir.LifetimeEnd, ir.Unreachable:
		return false
	}
	return true
}

// isForwarder reports whether a block only jumps to one that is later in the layout, which excludes cycles.
func (g *flowGraph) isForwarder(id ir.BlockID) bool {
	block := &g.f.Blocks[id]
	_, hasLabel := g.marks.Labels[id]
	isEmpty := id != ir.Entry && !hasLabel && g.f.Insts[block.Last()].Op == ir.Jump && !slices.ContainsFunc(block.Insts, g.hasLine)
	g.isVisited[id] = true
	return isEmpty && !g.isVisited[block.Succs[0]]
}

func (g *flowGraph) returnsTwice(in *ir.Inst) bool {
	return in.Op == ir.BuiltinSetjmp || in.Op == ir.Call && g.f.Calls[in.Imm].Traits&ir.CallReturnsTwice != 0
}

// mayNotReturn reports whether in is a call after which execution may not continue.
func (g *flowGraph) mayNotReturn(in *ir.Inst) bool {
	const alwaysReturns = ir.CallConst | ir.CallPure | ir.CallLibrary
	return in.Op == ir.Invoke || in.Op == ir.Call && g.f.Calls[in.Imm].Traits&alwaysReturns == 0
}

// splitAtCalls returns the instructions of each node of a block. A call that returns twice starts a node.
func (g *flowGraph) splitAtCalls(id ir.BlockID) (segments [][]ir.Value) {
	insts, start, followsCall := g.f.Blocks[id].Insts, 0, false
	for i, v := range insts {
		in := &g.f.Insts[v]
		if i > start && (followsCall && g.hasLine(v) || g.returnsTwice(in)) {
			segments, start, followsCall = append(segments, insts[start:i]), i, false
		}
		followsCall = followsCall || g.mayNotReturn(in) || g.returnsTwice(in)
	}
	return append(segments, insts[start:])
}

func (g *flowGraph) addBlock(id ir.BlockID, segments [][]ir.Value, returnNode gcov.Node) {
	block, node := &g.f.Blocks[id], g.firstNodes[id]
	g.addLine(node, g.marks.Labels[id])
	for i, insts := range segments {
		mayExit := false
		for _, v := range insts {
			in := &g.f.Insts[v]
			if in.Loc != ir.PrologueLoc && g.hasLine(v) {
				g.addLine(node, g.f.DebugLocs[in.Loc])
			}
			mayExit = mayExit || g.mayNotReturn(in)
		}
		switch {
		case i+1 < len(segments):
			g.addArc(node, node+1, gcov.FallThrough, block.Freq, arcSite{inst: segments[i+1][0]})
		case g.f.Insts[block.Last()].Op == ir.Return:
			g.addArc(node, returnNode, 0, block.Freq, arcSite{inst: block.Last()})
		case len(block.Succs) == 0:
			mayExit = true
		default:
			g.addEdges(id, node)
		}
		if mayExit && !g.returnsTwice(&g.f.Insts[insts[0]]) {
			g.addArc(node, gcov.Exit, gcov.Fake, 0, arcSite{})
		}
		node++
	}
}

// addEdges adds an arc for each successor of the block id, whose last node is node.
func (g *flowGraph) addEdges(id ir.BlockID, node gcov.Node) {
	block := &g.f.Blocks[id]
	op := g.f.Insts[block.Last()].Op
	for i, succ := range block.Succs {
		site, cost := arcSite{block: id, succ: i}, min(block.Freq, g.f.Blocks[succ].Freq)
		if op == ir.Jump {
			site.inst = block.Last()
		} else if g.predCounts[succ] > 1 {
			cost *= 2 // a counter needs a new block
		} else {
			cost /= 2
		}
		var flags gcov.ArcFlags
		if i == 0 && op != ir.Switch && op != ir.IndirectJump {
			flags = gcov.FallThrough
		}
		g.addArc(node, g.firstNodes[succ], flags, cost, site)
	}
}

func (g *flowGraph) addLine(node gcov.Node, loc ir.DebugLoc) {
	if loc.Line == 0 {
		return
	}
	line := gcov.Position{File: g.f.Files[loc.File-1], Line: loc.Line}
	lines := g.Lines[node]
	if n := len(lines); n == 0 || lines[n-1].Line != line.Line || lines[n-1].File != line.File {
		g.Lines[node] = append(lines, line)
	}
}
