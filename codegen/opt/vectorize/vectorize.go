// Package vectorize implements the loop vectorizer. It runs several consecutive iterations of an
// innermost loop at once, one in each lane, and leaves the rest to the scalar loop.
//
//	for (i = 0; i < n; i++)          if (a and b do not overlap)
//	    a[i] += b[i];          =>        for (; i + 4 <= n; i += 4) a[i:4] += b[i:4];
//	                                 for (; i < n; i++) a[i] += b[i];
//
// A loopBody if-converts the loop and classifies its phis (body.go, idiom.go, reduction.go), a
// memoryModel tests its dependences (access.go, dependence.go), and width.go narrows the lanes. A widener
// emits the vector form for one factor (widen*.go): first to measure its cost, and then into the blocks
// that a skeleton builds (skeleton.go, runtimecheck.go).
package vectorize

import (
	"fmt"
	"slices"

	"zcc/codegen"
	"zcc/codegen/amd64/legalize"
	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
	"zcc/cpu"
	"zcc/internal/grow"
)

// A Scope selects the loops that a run of the vectorizer processes.
type Scope uint8

// The scopes.
const (
	// ShortLoops have a constant trip count for which they would be unrolled completely.
	ShortLoops Scope = iota
	AllLoops
)

const (
	minShortTripCount, maxShortTripCount = 8, 16
	// maxBlocks and maxInsts bound the size of a loop body.
	maxBlocks, maxInsts = 24, 600
)

// A Vectorizer is the pass.
type Vectorizer struct {
	*transform.Context
	Scope Scope

	loops      *analysis.LoopInfo
	candidates []ir.LoopID
	isLiveOut  []bool     // by value: whether it is used outside its innermost loop
	exitValues []ir.Value // by live-out value of a vectorized loop: its replacement after the loop
	body       loopBody
	widener    widener
	costModels map[cpu.Features]*legalize.CostModel
}

// A rejectionReason describes why a loop is not vectorized. The empty string means success.
type rejectionReason string

// Run reports whether it vectorized any loop.
func (p *Vectorizer) Run() bool {
	if !p.Features.Has(cpu.SSE2) || !p.findCandidates() {
		return false
	}
	p.Analyses.Frequency()
	p.body.beginFunction(p.Context, p.loops)
	p.findLiveOuts()
	changed := false
	for _, id := range p.candidates {
		changed = p.vectorizeLoop(id) || changed
	}
	if changed {
		p.replaceLiveOuts()
		p.ComputePreds()
		p.CFG.RemoveUnreachableBlocks()
		p.SSA.PromoteVars()
	}
	return changed
}

// findCandidates lists the innermost loops that have only vectorizable kinds of instructions.
func (p *Vectorizer) findCandidates() bool {
	p.loops, p.candidates = p.InsertPreheaders(), p.candidates[:0]
	for id := range p.loops.InnerToOuter() {
		if p.loops.Loops[id].Height > 1 {
			continue
		}
		if reason := p.checkShape(id); reason != "" {
			p.reportMissed(id, reason)
		} else if p.Scope == AllLoops || p.isShortLoop() {
			p.candidates = append(p.candidates, id)
		}
	}
	return len(p.candidates) > 0
}

func (p *Vectorizer) checkShape(id ir.LoopID) rejectionReason {
	blocks, instCount := p.loops.Blocks(id), 0
	for _, b := range blocks {
		instCount += len(p.Blocks[b].Insts)
		for _, v := range p.Blocks[b].Insts {
			switch in := &p.Insts[v]; {
			case in.Op == ir.Branch && in.LoopHints()&ir.NoVectorize != 0:
				return disabledByHint
			case in.Op.Is(ir.Calls):
				return "the loop contains a call"
			case in.Flags&ir.Volatile != 0:
				return "the loop contains a volatile or atomic operation"
			case in.Type.Size() > 8 || in.Op == ir.Store && p.TypeOf(in.Args[1]).Size() > 8:
				return "the loop contains a vector or long double operation"
			case (!in.Op.Is(ir.Pure) || in.Op.Is(ir.Variadic|ir.Vector)) && !slices.Contains([]ir.Op{ir.Phi, ir.Load, ir.Store, ir.Jump, ir.Branch}, in.Op):
				return "the loop contains an unsupported statement"
			}
		}
	}
	if len(blocks) > maxBlocks || instCount > maxInsts {
		return "the loop body is too large"
	}
	if !p.body.scev.Reset(p.loops, id) {
		return "the loop has several exits, or does not end with its exit test"
	}
	return ""
}

// disabledByHint is not reported, since the hint also marks the loops that the vectorizer creates.
const disabledByHint rejectionReason = "disabled"

// isShortLoop reports whether the loop that checkShape has just accepted is in the scope ShortLoops.
func (p *Vectorizer) isShortLoop() bool {
	scev := &p.body.scev
	if scev.IsHoistableLoad = nil; !scev.AnalyzeExitTest() {
		return false
	}
	tripCount := scev.GetConstTripCount()
	return minShortTripCount <= tripCount && tripCount <= maxShortTripCount
}

func (p *Vectorizer) findLiveOuts() {
	p.isLiveOut, p.exitValues = grow.Zeroed(p.isLiveOut, len(p.Insts)), grow.Zeroed(p.exitValues, len(p.Insts))
	for _, b := range p.Order {
		for _, v := range p.Blocks[b].Insts {
			for _, a := range p.Operands(v) {
				if def := p.Insts[a].Block; def != ir.NoBlock && p.loops.BlockLoop[def] != p.loops.BlockLoop[b] {
					p.isLiveOut[a] = true
				}
			}
		}
	}
}

// replaceLiveOuts makes the uses after each vectorized loop read the merge of its vector and scalar exits.
func (p *Vectorizer) replaceLiveOuts() {
	for _, b := range p.Order {
		for _, v := range p.Blocks[b].Insts {
			args := p.Operands(v)
			for i, a := range args {
				if int(a) < len(p.exitValues) && p.exitValues[a] != ir.None && !p.loops.Contains(p.loops.BlockLoop[p.Insts[a].Block], b) {
					args[i] = p.exitValues[a]
				}
			}
		}
	}
}

func (p *Vectorizer) vectorizeLoop(id ir.LoopID) bool {
	body, w := &p.body, &p.widener
	if reason := body.analyzeLegality(id, p.isLiveOut); reason != "" {
		p.reportMissed(id, reason)
		return false
	}
	if p.Scope == ShortLoops && p.shouldDeferToSLP() {
		return false
	}
	if p.hasStoreForwardingConflict(id) {
		p.reportMissed(id, "a vector load would wait for a scalar store of the enclosing loop")
		return false
	}
	w.beginLoop(body, p.getCostModel())
	plan, reason := choosePlan(w)
	frequency := p.Blocks[body.scev.Header].Freq
	if body.tripCount > 0 {
		frequency = p.Blocks[body.scev.Preheader].Freq * float32(body.tripCount)
	}
	p.VectorizableCost += frequency * plan.scalarCost
	if reason != "" {
		p.reportMissed(id, reason)
		return false
	}
	p.VectorGain += frequency * (plan.scalarCost - plan.vectorCost)
	p.HasReassociated = p.HasReassociated || slices.ContainsFunc(body.reductions, func(r reduction) bool { return p.TypeOf(r.phi).IsFloat() })
	if p.Remark != nil {
		p.Remark(p.Terminator(body.scev.Latch).Loc, true,
			fmt.Sprintf("loop vectorized using %d byte vectors, %d iterations at a time", w.registerSize, plan.factors[0]))
	}
	buildSkeleton(w, plan.factors, p.exitValues)
	return true
}

// shouldDeferToSLP reports whether the analyzed loop should be unrolled and deferred to the SLP vectorizer, which keeps
// arrays in registers and tracks the ranges of their elements from one loop to the next. That holds if it covers a
// whole local array, or is a pass over a matrix with 8 rows: one that is a local array, or of which each iteration
// takes a row.
func (p *Vectorizer) shouldDeferToSLP() bool {
	const rowCount = 8
	b := &p.body
	return len(b.blocks) == 1 && p.Options.Has(codegen.SLPVectorize) && p.Options.Has(codegen.PeelLoops) &&
		slices.ContainsFunc(b.memory.accesses, func(a access) bool {
			if object := b.memory.alias.ObjectOf(p.Insts[a.inst].Args[0]); b.memory.alias.IsLocal(object) {
				columnCount := p.Slots[object.Index()].Size / (b.tripCount * a.size)
				return columnCount == 1 || b.tripCount == rowCount && (columnCount == 4 || columnCount == 8)
			}
			if a.group == noGroup || b.tripCount != rowCount {
				return false
			}
			g := &b.memory.groups[a.group]
			return g.stride == rowCount*a.size && g.end-g.start == g.stride
		})
}

func (p *Vectorizer) getCostModel() *legalize.CostModel {
	if p.costModels == nil {
		p.costModels = map[cpu.Features]*legalize.CostModel{}
	}
	if p.costModels[p.Features] == nil {
		p.costModels[p.Features] = legalize.NewCostModel(p.Features)
	}
	return p.costModels[p.Features]
}

func (p *Vectorizer) reportMissed(id ir.LoopID, reason rejectionReason) {
	if p.Remark != nil && p.Scope == AllLoops && reason != disabledByHint {
		p.Remark(p.locateLoop(id), false, "not vectorized: "+string(reason))
	}
}

// locateLoop returns the source location of a loop's last back edge, which is that of its condition.
func (p *Vectorizer) locateLoop(id ir.LoopID) (loc ir.DebugLocID) {
	for _, pred := range p.Blocks[p.loops.Loops[id].Header].Preds {
		if p.loops.Contains(id, pred) {
			loc = p.Terminator(pred).Loc
		}
	}
	return loc
}
