package ipo

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// RemoveDeadSymbols implements global dead code elimination (GlobalDCE), after inlining. It marks the
// symbols that are reachable from outside the unit, and clears Defined on the other functions and
// objects. It returns the functions to emit, in source order.
//
//	static int f(void) { return 1; }
//	int g(void) { return 1; }           =>    int g(void) { return 1; }
func (c *CallGraph) RemoveDeadSymbols(unit *ir.Unit) (live []*Node) {
	c.markLiveSymbols(unit, true)
	for _, g := range unit.Globals {
		if symbol := &c.symbols[g.Index]; !symbol.isLive && (symbol.node != nil || g.Kind == ir.Object || g.Target != nil) {
			g.Defined, g.Target = false, nil
		}
	}
	for _, node := range c.nodes {
		if !c.symbols[node.Global.Index].isLive || node.Body.AvailableExternally {
			node.Body = nil
		} else {
			live = append(live, node)
		}
		node.earlyBody = nil
	}
	return live
}

// markLiveSymbols sets isLive. After inlining, a body that is only for inlining keeps nothing live.
func (c *CallGraph) markLiveSymbols(unit *ir.Unit, isAfterInlining bool) {
	var worklist []*ir.Global
	markLive := func(g *ir.Global) {
		if g != nil && !c.symbols[g.Index].isLive {
			c.symbols[g.Index].isLive = true
			worklist = append(worklist, g)
		}
	}
	labelOwners := map[*ir.Global]*ir.Global{}
	for _, node := range c.nodes {
		for _, label := range node.Body.Labels {
			labelOwners[label] = node.Global
		}
	}
	for _, g := range unit.Globals {
		symbol := &c.symbols[g.Index]
		isRoot := c.IsPartial || g.Used || g.Linkage > ir.Internal && (symbol.node == nil || !symbol.node.Body.AvailableExternally)
		if symbol.isLive = isRoot; isRoot {
			worklist = grow.Append(worklist, g)
		}
	}
	for _, init := range slices.Concat(unit.Constructors, unit.Destructors) {
		markLive(init.Func)
	}
	for len(worklist) > 0 {
		g := worklist[len(worklist)-1]
		worklist = worklist[:len(worklist)-1]
		markLive(g.Target)
		if g.Kind == ir.CodeLabel {
			markLive(labelOwners[g])
		}
		for _, r := range g.Relocs {
			markLive(r.Target)
			markLive(r.Subtrahend)
		}
		if node := c.symbols[g.Index].node; node != nil && !(isAfterInlining && node.Body.AvailableExternally) {
			for _, r := range node.references {
				markLive(r.ref.Global)
			}
		}
	}
}
