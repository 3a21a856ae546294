package ipo

import (
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
)

// An Inliner is the bottom-up inlining pass and its cost model. It inlines the calls of always_inline
// functions and, as a sub-pass, those of small functions and of static functions that are called once.
//
//	static int f(int x) { return x + 1; }
//	int g(int y) { return f(y); }            =>    int g(int y) { return y + 1; }
type Inliner struct {
	*transform.Context
	graph *CallGraph
	// heuristicPass is the sub-pass for the calls of functions that are not always_inline.
	heuristicPass *transform.PassState
	cloner        calleeCloner
	// HonorsAlwaysInline is cleared only to debug the compiler.
	HonorsAlwaysInline bool

	caller                *Node
	callerSize, sizeLimit int32 // of the caller
	roundCount            int
}

// The limits of inlining, in estimated instructions. Growth is the callee's size minus the call's.
const (
	defaultGrowthLimit = 14
	hintedGrowthLimit  = 70 // for a function declared inline
	// largeCallerSize is the size past which only always_inline functions and very small functions are inlined.
	largeCallerSize = 6000
	// smallFrameSize is in bytes. A callee's frame is allocated on every path through the caller.
	smallFrameSize = 512
	// maxCalledOnceDepth bounds a chain of functions that are called once, since each caller in the
	// chain optimizes the inlined code again.
	maxCalledOnceDepth = 6
	// maxExtraScopes bounds the scopes of inlined calls, which remain even if their code is eliminated, and
	// could double at each level.
	maxExtraScopes = 400
	// maxAlwaysInlineSize bounds the size plus scopes of an always_inline function. Those that each call
	// the next twice grow exponentially.
	maxAlwaysInlineSize = 1 << 17
)

// NewInliner returns the pass.
func NewInliner(c *transform.Context, graph *CallGraph, heuristic *transform.PassState) *Inliner {
	return &Inliner{Context: c, graph: graph, heuristicPass: heuristic, cloner: calleeCloner{Editor: &c.Editor, graph: graph}}
}

// Begin starts the rounds of inlining into caller.
func (p *Inliner) Begin(caller *Node) {
	p.caller, p.cloner.caller, p.roundCount = caller, caller, 0
	p.callerSize, p.sizeLimit = caller.summary.size, max(largeCallerSize, 2*caller.summary.size)
}

// Run does one round of inlining, and gives the remaining calls the inferred traits of their callees.
func (p *Inliner) Run() bool {
	if p.heuristicPass.Enabled {
		start := p.heuristicPass.StartTimer()
		p.Analyses.Frequency()
		p.heuristicPass.StopTimer(start)
	}
	changed := p.cloner.inlineCalls(p.selectBody)
	p.roundCount++
	if changed {
		p.CFG.RemoveUnreachableBlocks()
		p.CFG.Simplify()
	}
	return changed
}

// findCallee returns the function that a call is known to reach, or nil.
func (p *Inliner) findCallee(call ir.Value) *Node {
	g := p.AsGlobal(p.Operands(call)[0])
	if g == nil {
		return nil
	}
	if callee := p.graph.symbols[g.Index].node; callee != nil && callee != p.caller && callee.rank != 0 {
		return callee
	}
	return nil
}

// selectBody returns the body to inline at a call, or nil.
func (p *Inliner) selectBody(call ir.Value) *ir.Func {
	callee := p.findCallee(call)
	if callee == nil {
		return nil
	}
	body, s := callee.earlyBody, &callee.earlySummary
	isFinished := callee.rank < p.caller.rank
	if isFinished {
		callee.finishedSignal.Wait()
		body, s = callee.Body, &callee.summary
	}
	if body == nil {
		return nil
	}
	isAlwaysInline := body.Inline == ir.InlineAlways
	if !isAlwaysInline && (body.Interposable || callee.Global.Linkage == ir.Weak) {
		return nil
	}
	if in := &p.Insts[call]; isFinished && !body.AvailableExternally {
		if in.Aux = uint8(s.traits); s.mayLoop && p.Calls[in.Imm].Traits&(ir.CallConst|ir.CallPure) == 0 {
			in.Flags |= ir.MayLoop
		}
	}
	isSelected := isAlwaysInline && p.HonorsAlwaysInline && int(s.size)+len(body.Scopes) <= maxAlwaysInlineSize && (!s.isRecursive || p.roundCount == 0) ||
		p.shouldInline(call, callee, body, s)
	if !isSelected || !p.canInline(call, body, s) {
		return nil
	}
	p.callerSize += s.size
	return body
}

// shouldInline is the cost model.
func (p *Inliner) shouldInline(call ir.Value, callee *Node, body *ir.Func, s *functionSummary) bool {
	defer p.heuristicPass.StopTimer(p.heuristicPass.StartTimer())
	in := &p.Insts[call]
	if !p.heuristicPass.Enabled || !p.Options.CanInline(&body.Options) ||
		body.Inline == ir.InlineNever || callee.IsUnoptimized ||
		s.hasDynamicFrame || s.isRecursive || body.Section != "" && body.Section != p.Section ||
		s.frameSize > max(smallFrameSize, 4*p.caller.summary.frameSize) || len(body.Scopes) > maxExtraScopes+int(s.size) {
		return false
	}
	growth := int(s.size) - p.EstimateSize(in) - 1
	if growth <= 0 {
		return true
	}
	if p.callerSize+s.size > p.sizeLimit || body.Cold || s.traits&ir.CallNoReturn != 0 {
		return false
	}
	if info := p.graph.Unit.Lookup(callee.Global); info.CallCount == 1 && callee.rank < p.caller.rank && info.Usage&analysis.Escapes == 0 &&
		p.roundCount == 0 && callee.calledOnceDepth < maxCalledOnceDepth && !p.isLikelyDuplicated() {
		p.caller.calledOnceDepth = max(p.caller.calledOnceDepth, callee.calledOnceDepth+1)
		return true
	}
	freq := p.Blocks[in.Block].Freq
	if p.Options.Level <= codegen.Os && body.Inline != ir.InlineHinted || p.Options.Level == codegen.Os || p.Cold || freq < analysis.ColdFrequency {
		return false
	}
	growthLimit := defaultGrowthLimit
	if body.Inline == ir.InlineHinted {
		growthLimit = hintedGrowthLimit
	}
	if p.Options.Level == codegen.O3 {
		growthLimit *= 2
	}
	hasBonus := freq > 2
	for i, a := range p.Operands(call)[1:] {
		hasBonus = hasBonus || s.conditionParams&(1<<i) != 0 && p.IsConstant(a)
	}
	if hasBonus {
		growthLimit *= 2
	}
	return growth <= growthLimit
}

// isLikelyDuplicated reports whether the caller will probably be inlined at several call sites, provided
// that it stays small.
func (p *Inliner) isLikelyDuplicated() bool {
	if p.graph.Unit.Lookup(p.Global).CallCount < 2 || p.Inline == ir.InlineNever {
		return false
	}
	return p.Inline == ir.InlineAlways || p.caller.summary.size <= getInlineThreshold(p.Inline)
}

// getInlineThreshold returns the size up to which a function is usually inlined.
func getInlineThreshold(request ir.InlinePolicy) int32 {
	const callCost = 6
	if request == ir.InlineHinted {
		return hintedGrowthLimit + callCost
	}
	return defaultGrowthLimit + callCost
}

// canInline reports whether it is legal to replace a call by a body.
func (p *Inliner) canInline(call ir.Value, callee *ir.Func, s *functionSummary) bool {
	sig := p.Calls[p.Insts[call].Imm].Sig
	switch {
	case !ir.IsCompatibleCall(sig, callee.Sig):
	case s.readsVarargs, callee.CallsSetjmp, callee.Naked, callee.RealignStack: // It requires a separate stack frame.
	case s.hasIndirectJump, slices.ContainsFunc(callee.Labels, p.isInInitializers): // Its labels cannot be duplicated.
	case sig.ReturnsF80() && countReturns(callee) != 1: // No phi can have that type.
	default:
		return p.Features.Has(callee.Features) && p.Reserved&callee.Reserved == callee.Reserved
	}
	return false
}

func (p *Inliner) isInInitializers(g *ir.Global) bool { return p.graph.Unit.Lookup(g).IsInInitializers }

func countReturns(f *ir.Func) int {
	n := 0
	for _, b := range f.Order {
		if f.Terminator(b).Op == ir.Return {
			n++
		}
	}
	return n
}
