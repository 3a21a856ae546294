package scalar

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/transform"
	"zcc/internal/grow"
)

// edgeSplitter implements critical edge splitting, so that each phi copy has an insertion block. It splits
// every edge from a block that does not end in a Jump to one with phis. The code generator removes the
// new blocks that stay empty.
//
//	b0: branch v1 -> b1 b2               b0: branch v1 -> b1 b3
//	b2: v4 = phi.i32 b0:v2 b1:v3   =>    b3: jump -> b2
type edgeSplitter struct {
	*transform.Context
	criticalEdges   []criticalEdge // linked lists, in which 0 is the end
	firstCritical   []int32        // by source block
	succIndices     []int32        // by block: its index among the successors of the current source
	blockOrder      []ir.BlockID
	outOfLineBlocks []ir.BlockID
	sharedBlocks    []ir.BlockID // the blocks with a NoBlock among their predecessors
}

// A criticalEdge names an edge by its target, and its index among the target's predecessors.
type criticalEdge struct {
	to          ir.BlockID
	index, next int32
}

// NewSplitCriticalEdges returns the pass.
func NewSplitCriticalEdges(c *transform.Context) transform.Pass { return &edgeSplitter{Context: c} }

func (p *edgeSplitter) Run() bool {
	frequency, dom := p.Analyses.Frequency(), p.Analyses.Dominators()
	p.criticalEdges, p.firstCritical = append(p.criticalEdges[:0], criticalEdge{}), grow.Zeroed(p.firstCritical, len(p.Blocks))
	for _, b := range p.Order {
		for i, from := range p.Blocks[b].Preds {
			if p.HasPhis(b) && p.Terminator(from).Op != ir.Jump {
				p.criticalEdges = append(p.criticalEdges, criticalEdge{b, int32(i), p.firstCritical[from]})
				p.firstCritical[from] = int32(len(p.criticalEdges) - 1)
			}
		}
	}
	p.succIndices = grow.EnsureIndex(p.succIndices, len(p.Blocks))
	order, outOfLine := p.blockOrder[:0], p.outOfLineBlocks[:0]
	for n, from := range p.Order {
		order = append(order, from)
		if p.firstCritical[from] == 0 {
			continue
		}
		for j, succ := range p.Blocks[from].Succs {
			p.succIndices[succ] = int32(j)
		}
		hasFallThrough := false
		for e := p.criticalEdges[p.firstCritical[from]]; e.to != ir.Entry; e = p.criticalEdges[e.next] {
			freq := p.Blocks[from].Freq * frequency.EdgeProbability(from, int(p.succIndices[e.to]))
			// A fall-through is preserved, and a back edge costs no more than one taken jump.
			fallsThrough := !hasFallThrough && (n+1 < len(p.Order) && p.Order[n+1] == e.to || dom.Dominates(e.to, from))
			if !fallsThrough && p.shareEdgeBlock(from, e, freq, outOfLine) {
				continue
			}
			middle := p.SplitEdge(e.to, int(e.index), int(p.succIndices[e.to]))
			if p.Blocks[middle].Freq = freq; fallsThrough {
				order, hasFallThrough = append(order, middle), true
			} else {
				outOfLine = append(outOfLine, middle)
			}
		}
	}
	for _, b := range p.sharedBlocks {
		for i := len(p.Blocks[b].Preds) - 1; i >= 0; i-- {
			if p.Blocks[b].Preds[i] == ir.NoBlock {
				p.RemovePred(b, i)
			}
		}
	}
	p.Order, p.sharedBlocks = append(append(p.Order[:0], order...), outOfLine...), p.sharedBlocks[:0]
	p.blockOrder, p.outOfLineBlocks = order, outOfLine
	p.MarkCFGChanged()
	return len(p.criticalEdges) > 1
}

// shareEdgeBlock redirects a branch to the latest out-of-line block, if that has the same target and needs the same phi
// copies. A sequence of checks with one failure block then needs one copy of them.
func (p *edgeSplitter) shareEdgeBlock(from ir.BlockID, e criticalEdge, freq float32, outOfLine []ir.BlockID) bool {
	const maxPreds = 16
	if len(outOfLine) == 0 || p.Terminator(from).Op != ir.Branch || len(p.Blocks[e.to].Preds) > maxPreds {
		return false
	}
	middle := outOfLine[len(outOfLine)-1]
	index := slices.Index(p.Blocks[e.to].Preds, middle)
	hasDifferentOperand := func(phi ir.Value) bool { return p.Operands(phi)[index] != p.Operands(phi)[e.index] }
	if index < 0 || p.Terminator(p.Blocks[middle].Preds[0]).Op != ir.Branch || slices.ContainsFunc(p.Phis(e.to), hasDifferentOperand) {
		return false
	}
	p.Blocks[from].Succs[p.succIndices[e.to]], p.Blocks[e.to].Preds[e.index] = middle, ir.NoBlock
	p.Blocks[middle].Preds = append(slices.Clip(p.Blocks[middle].Preds), from)
	p.Blocks[middle].Freq += freq
	p.sharedBlocks = append(p.sharedBlocks, e.to)
	return true
}
