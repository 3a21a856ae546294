package scalar

import (
	"cmp"
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
	"zcc/internal/chain"
	"zcc/internal/grow"
)

// blockPlacer implements the basic block placement of Pettis and Hansen. It links blocks into chains
// along the most frequent edges first, so that those become fall-throughs, and puts cold chains last.
//
//	b0: branch unlikely v1 -> b1 b2; b1: ...; b2: ...    =>    b0, b2, b1
type blockPlacer struct {
	*transform.Context
	edges  []weightedEdge
	chains chain.Set[ir.BlockID]
}

type weightedEdge struct {
	weight   float32
	from, to ir.BlockID
}

// NewBlockPlacement returns the pass.
func NewBlockPlacement(c *transform.Context) transform.Pass { return &blockPlacer{Context: c} }

func (p *blockPlacer) Run() bool {
	frequency, blocks := p.Analyses.Frequency(), p.Analyses.Loops().Blocks(0)
	p.collectEdges(blocks, frequency)
	slices.SortStableFunc(p.edges, func(a, b weightedEdge) int { return cmp.Compare(b.weight, a.weight) })
	p.chains.Reset(len(p.Blocks))
	for _, e := range p.edges {
		if p.chains.CanLink(e.from, e.to) {
			p.chains.Link(e.from, e.to)
		}
	}
	p.Order = p.Order[:0]
	for _, isCold := range [...]bool{false, true} {
		for _, b := range blocks {
			if p.chains.IsHead(b) && frequency.IsCold(b) == isCold {
				p.Order = p.chains.AppendChain(p.Order, b)
			}
		}
	}
	return true
}

// collectEdges lists the edges that may become fall-throughs.
func (p *blockPlacer) collectEdges(blocks []ir.BlockID, frequency *analysis.BlockFrequency) {
	rank := p.Analyses.Dominators().RPONumber
	p.edges = p.edges[:0]
	for _, b := range blocks {
		block := &p.Blocks[b]
		if len(block.Succs) > 2 || p.Terminator(b).Op == ir.IndirectJump {
			continue
		}
		for i, succ := range block.Succs {
			// An unconditional back edge is a candidate: that rotates the loop to end in one of its branches.
			if rank[succ] <= rank[b] && len(block.Succs) > 1 || frequency.IsCold(b) != frequency.IsCold(succ) {
				continue
			}
			weight := block.Freq * frequency.EdgeProbability(b, i)
			if len(block.Succs) == 1 {
				weight *= 2 // A jump that does not fall through also costs an instruction.
			}
			p.edges = grow.Append(p.edges, weightedEdge{weight, b, succ})
		}
	}
}
