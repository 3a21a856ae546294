// Package ipo has the interprocedural optimizations: the call graph, inlining, function attribute
// inference and global dead code elimination.
package ipo

import (
	"slices"
	"sync"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
	"zcc/internal/grow"
	"zcc/source"
)

// A CallGraph holds the functions of one translation unit until the unit ends. Its edges are the
// references of each function, calls or not.
type CallGraph struct {
	nodes   []*Node      // in source order
	symbols []symbolNode // by Global.Index
	// IsPartial indicates that some of the unit's functions are not in the graph, and may use any symbol.
	IsPartial bool
	// Unit is complete once Analyze has returned.
	Unit analysis.UnitInfo
}

type symbolNode struct {
	node   *Node // the definition, if the symbol is a function that has one
	isLive bool
}

// A Node is a function of the call graph.
type Node struct {
	Global *ir.Global
	Pos    source.Pos
	Body   *ir.Func
	// IsUnoptimized restricts the function to the passes that its semantics require.
	IsUnoptimized bool

	summary    functionSummary // of Body
	references []globalReference
	// earlyBody is the body before inlining, if it is small enough to inline within a cycle of calls.
	earlyBody    *ir.Func
	earlySummary functionSummary
	newLabels    []*ir.Global // created by inlining into the function

	rank            int32 // in the bottom-up order, from 1; 0 for a dead function
	height          int32 // of the call graph below it
	calledOnceDepth int32 // of the chain of functions that were inlined into it for being called once
	finishedSignal  sync.WaitGroup
}

// Add creates the node of a function that has just been lowered.
func (c *CallGraph) Add(f *ir.Func) *Node {
	node := &Node{Global: f.Global, Pos: f.Pos}
	c.nodes = append(c.nodes, node)
	c.symbols = grow.EnsureIndex(c.symbols, int(f.Global.Index))
	if symbol := &c.symbols[f.Global.Index]; symbol.node == nil || !f.AvailableExternally {
		symbol.node = node
	}
	return node
}

// Len returns the number of functions.
func (c *CallGraph) Len() int { return len(c.nodes) }

// Save summarizes the function of ctx, and stores a copy of it as the node's Body.
func (n *Node) Save(ctx *transform.Context, copier *ir.Cloner) {
	isFirst := n.Body == nil
	n.summary, n.references = computeSummary(&ctx.Editor), collectReferences(ctx)
	if n.Body == n.earlyBody {
		n.Body = new(ir.Func)
	}
	copier.CloneFunc(n.Body, &ctx.Func)
	if isFirst && (ctx.Inline == ir.InlineAlways || n.summary.size <= 2*getInlineThreshold(ctx.Inline)) {
		n.earlyBody, n.earlySummary = n.Body, n.summary
	}
}

// Analyze fills in Unit, once the unit has ended and every node has been saved.
func (c *CallGraph) Analyze(unit *ir.Unit) {
	c.symbols = grow.EnsureIndex(c.symbols, len(unit.Globals))
	c.Unit.Globals = make([]analysis.GlobalInfo, len(c.symbols))
	c.markLiveSymbols(unit, false)
	for _, g := range unit.Globals {
		if c.symbols[g.Index].isLive {
			c.recordUses(g)
		}
	}
	for _, init := range slices.Concat(unit.Constructors, unit.Destructors) {
		c.Unit.Lookup(init.Func).Usage |= analysis.Escapes
	}
}

// recordUses adds to Unit the uses of symbols by the definition of g.
func (c *CallGraph) recordUses(g *ir.Global) {
	info := c.Unit.Lookup(g)
	if c.IsPartial || g.Used || g.Linkage > ir.Internal || g.Section != "" {
		info.Usage |= analysis.Escapes
	}
	if g.Target != nil {
		for _, alias := range [...]*analysis.GlobalInfo{info, c.Unit.Lookup(g.Target)} {
			alias.Usage, alias.HasAlias = alias.Usage|analysis.Escapes, true
		}
	}
	for _, reloc := range g.Relocs {
		target := c.Unit.Lookup(reloc.Target)
		target.Usage, target.IsInInitializers = target.Usage|analysis.Escapes, true
	}
	if node := c.symbols[g.Index].node; node != nil {
		for _, r := range node.references {
			target := c.Unit.Lookup(r.ref.Global)
			target.Ref, target.CallCount, target.Usage = r.ref, target.CallCount+r.callCount, target.Usage|r.usage
		}
	}
}
