package ipo

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// VisitBottomUp is the parallel bottom-up traversal of the call graph. It calls visit for every live
// function on workerCount goroutines, callees before callers except within cycles. A function reads only
// those of lower rank, and waits for them, so the result does not depend on scheduling.
//
//	main calls f and g, and f calls g    =>    g, f, main
func (c *CallGraph) VisitBottomUp(unit *ir.Unit, workerCount int, visit func(worker int, node *Node)) {
	order := c.rankNodes()
	for _, node := range order {
		node.finishedSignal.Add(1)
	}
	var next atomic.Int32
	var firstPanic atomic.Pointer[WorkerPanic]
	visitNode := func(worker int, node *Node) {
		defer func() {
			if cause := recover(); cause != nil {
				firstPanic.CompareAndSwap(nil, &WorkerPanic{node, fmt.Sprint(cause), debug.Stack()})
			}
			node.finishedSignal.Done()
		}()
		if firstPanic.Load() == nil {
			visit(worker, node)
		}
	}
	var workers sync.WaitGroup
	for worker := range workerCount {
		workers.Go(func() {
			for i := next.Add(1); int(i) <= len(order); i = next.Add(1) {
				visitNode(worker, order[i-1])
			}
		})
	}
	workers.Wait()
	if p := firstPanic.Load(); p != nil {
		panic(p)
	}
	for _, node := range order {
		for _, g := range node.newLabels {
			g.Index = int32(len(unit.Globals))
			unit.Globals = append(unit.Globals, g)
		}
	}
	c.symbols, c.Unit.Globals = grow.EnsureIndex(c.symbols, len(unit.Globals)), grow.EnsureIndex(c.Unit.Globals, len(unit.Globals))
}

// A WorkerPanic is a panic on a goroutine of VisitBottomUp, which raises it again on its caller's.
type WorkerPanic struct {
	Node    *Node
	Message string
	Stack   []byte
}

func (p *WorkerPanic) Error() string {
	return fmt.Sprintf("%s, while inlining into %s\n%s", p.Message, p.Node.Global.Name, p.Stack)
}

// rankNodes returns the live functions sorted by their height in a depth-first search, so that adjacent
// ones rarely depend on each other, and sets their ranks.
func (c *CallGraph) rankNodes() []*Node {
	type frame struct {
		node *Node
		next int
	}
	var order []*Node
	var stack []frame
	pushNode := func(node *Node) {
		if node != nil && node.height == 0 && c.symbols[node.Global.Index].isLive {
			node.height = 1
			stack = append(stack, frame{node: node})
		}
	}
	for _, root := range c.nodes {
		for pushNode(root); len(stack) > 0; {
			top := &stack[len(stack)-1]
			node := top.node
			if top.next < len(node.references) {
				top.next++
				pushNode(c.symbols[node.references[top.next-1].ref.Global.Index].node)
				continue
			}
			for _, r := range node.references {
				if callee := c.symbols[r.ref.Global.Index].node; callee != nil && callee.rank != 0 {
					node.height = max(node.height, callee.height+1)
				}
			}
			order, stack = append(order, node), stack[:len(stack)-1]
			node.rank = int32(len(order))
		}
	}
	slices.SortStableFunc(order, func(a, b *Node) int { return cmp.Compare(a.height, b.height) })
	for i, node := range order {
		node.rank = int32(i + 1)
	}
	return order
}
