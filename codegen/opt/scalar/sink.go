package scalar

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
	"zcc/internal/grow"
)

// sinker implements code sinking, the "schedule late" half of global code motion. It moves each
// computation to the least frequent block between its definition and its uses.
//
//	b0: v2 = mul.i32 v1 v1          b0: branch v0 -> b1 b2
//	    branch v0 -> b1 b2    =>    b1: v2 = mul.i32 v1 v1
//	b1: return v2                       return v2
type sinker struct {
	*transform.Context
	dom   *ir.DomTree
	loops *analysis.LoopInfo

	latestBlocks  []ir.BlockID // by value: the nearest common dominator of its uses so far, plus one
	firstSunkInst []int32      // by block: the list in sunkInsts of the instructions that sink into it
	sunkInsts     []sunkInst
}

type sunkInst struct {
	value ir.Value
	next  int32
}

// NewSink returns the pass.
func NewSink(c *transform.Context) transform.Pass { return &sinker{Context: c} }

func (p *sinker) Run() bool {
	p.Analyses.Frequency()
	p.dom, p.loops = p.Analyses.Dominators(), p.Analyses.Loops()
	p.latestBlocks, p.firstSunkInst = grow.Zeroed(p.latestBlocks, len(p.Insts)), grow.Zeroed(p.firstSunkInst, len(p.Blocks))
	p.sunkInsts = append(p.sunkInsts[:0], sunkInst{})
	for _, b := range p.Order {
		for _, phi := range p.Phis(b) {
			for i, a := range p.Operands(phi) {
				p.recordUse(a, p.Blocks[b].Preds[i])
			}
		}
	}
	// In postorder, all the users of an instruction are placed before it is.
	for _, b := range slices.Backward(p.dom.RPO) {
		isClobbered := false
		for _, v := range slices.Backward(p.Blocks[b].Insts) {
			in := &p.Insts[v]
			if in.Op == ir.Phi {
				break
			}
			if isClobbered = isClobbered || in.Op.Is(ir.WritesMemory) || in.Flags&ir.Atomic != 0; p.latestBlocks[v] > 0 && p.latestBlocks[v]-1 != b {
				if to := p.findLeastFrequentBlock(in, p.latestBlocks[v]-1, isClobbered); to != b {
					p.sunkInsts = append(p.sunkInsts, sunkInst{v, p.firstSunkInst[to]})
					in.Block, p.firstSunkInst[to] = to, int32(len(p.sunkInsts)-1)
				}
			}
			for _, a := range p.Args(in) {
				p.recordUse(a, in.Block)
			}
		}
	}
	if len(p.sunkInsts) == 1 {
		return false
	}
	for _, b := range p.Order {
		p.BeginList(b)
		next := p.firstSunkInst[b]
		for _, v := range p.Blocks[b].Insts {
			if in := &p.Insts[v]; in.Block != b {
				continue
			} else if !in.Op.Is(ir.Pinned) {
				for ; next != 0; next = p.sunkInsts[next].next {
					p.List = append(p.List, p.sunkInsts[next].value)
				}
			}
			p.List = append(p.List, v)
		}
		p.CommitList()
	}
	return true
}

func (p *sinker) recordUse(v ir.Value, b ir.BlockID) {
	switch latest := &p.latestBlocks[v]; {
	case p.IsConstant(v) || *latest == b+1:
	case *latest == 0:
		*latest = b + 1
	default:
		*latest = p.dom.FindCommonDominator(*latest-1, b) + 1
	}
}

// findLeastFrequentBlock returns the best block for an instruction, from its own down to latest.
// isClobbered indicates that memory may change in the rest of its block.
func (p *sinker) findLeastFrequentBlock(in *ir.Inst, latest ir.BlockID, isClobbered bool) ir.BlockID {
	const maxSteps = 24
	origin := in.Block
	if !in.IsPure() && (in.Op != ir.Load || isClobbered || in.Flags&ir.Volatile != 0) {
		return origin
	}
	// Sinking extends the live ranges of the operands, so with two of them it needs a larger gain.
	best, limit := origin, p.Blocks[origin].Freq*0.95
	if args := p.Args(in); len(args) > 1 && !p.IsConstant(args[0]) && !p.IsConstant(args[1]) {
		limit = p.Blocks[origin].Freq * 0.55
	}
	for b, n := latest, 0; b != origin && n < maxSteps; b, n = p.dom.Idom[b], n+1 {
		isAdjacent := len(p.Blocks[b].Preds) == 1 && p.dom.Idom[b] == origin
		if freq := p.Blocks[b].Freq; freq < limit && p.loops.Contains(p.loops.BlockLoop[b], origin) && (in.Op != ir.Load || isAdjacent) &&
			(isAdjacent || freq < p.Blocks[origin].Freq*0.3) {
			best, limit = b, freq
		}
	}
	return best
}
