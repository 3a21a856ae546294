package ir

import (
	"slices"

	"zcc/internal/grow"
)

// Natural loop detection: each back edge to a dominator defines a loop, whose body is found by a backward search
// from the latches. Inner loops are found first, and merged by union-find, as in LLVM's LoopInfo.
//
//	b0 -> b1
//	b1 -> b2            loop 2: header b1, blocks b1 b2 b3, depth 1
//	b2 -> b2 b3    =>   loop 1: header b2, blocks b2, depth 2
//	b3 -> b1 b4

// A LoopID indexes LoopInfo.Loops. Loop 0 is the whole function, the root of the loop tree.
type LoopID int32

// A Loop is a natural loop: a header, and the blocks that it dominates and that can reach it.
type Loop struct {
	Header BlockID
	Parent LoopID
	Depth  int32 // 1 for an outermost loop
	Height int32 // 1 for an innermost loop

	start, size, nextBodyIndex int32  // range in LoopInfo.body
	unionFindParent            LoopID // union-find parent, during FindLoops
}

// LoopInfo is the tree of a function's natural loops. An irreducible cycle is not a loop.
type LoopInfo struct {
	Loops     []Loop   // after loop 0, inner loops come before outer ones
	BlockLoop []LoopID // by block: the innermost loop that contains it

	body     []BlockID
	position []int32 // by block, in body
	stack    []BlockID
}

// FindLoops computes the loop tree of f.
func (l *LoopInfo) FindLoops(f *Func, dom *DomTree) {
	l.Loops, l.BlockLoop = append(l.Loops[:0], Loop{}), grow.Zeroed(l.BlockLoop, len(f.Blocks))
	for _, header := range slices.Backward(dom.RPO) {
		for _, p := range f.Blocks[header].Preds {
			if dom.RPONumber[p] >= dom.RPONumber[header] && dom.Dominates(header, p) {
				l.stack = append(l.stack, p)
			}
		}
		if len(l.stack) > 0 {
			l.discoverLoop(f, dom, header)
		}
	}
	l.orderBlocks(f, dom)
}

// discoverLoop creates the loop of header, by a backward search from the latches that are on l.stack.
func (l *LoopInfo) discoverLoop(f *Func, dom *DomTree, header BlockID) {
	id := LoopID(len(l.Loops))
	l.Loops = append(l.Loops, Loop{Header: header, Height: 1, unionFindParent: id})
	l.BlockLoop[header] = id
	for len(l.stack) > 0 {
		b := l.stack[len(l.stack)-1]
		l.stack = l.stack[:len(l.stack)-1]
		if dom.RPONumber[b] == 0 {
			continue
		}
		if l.BlockLoop[b] == 0 {
			l.BlockLoop[b] = id
		} else if inner := l.findOutermost(l.BlockLoop[b]); inner != id {
			l.Loops[inner].Parent, l.Loops[inner].unionFindParent = id, id
			l.Loops[id].Height = max(l.Loops[id].Height, l.Loops[inner].Height+1)
			b = l.Loops[inner].Header
		} else {
			continue
		}
		l.stack = append(l.stack, f.Blocks[b].Preds...)
	}
}

func (l *LoopInfo) findOutermost(id LoopID) LoopID {
	for l.Loops[id].unionFindParent != id {
		loop := &l.Loops[id]
		loop.unionFindParent = l.Loops[loop.unionFindParent].unionFindParent
		id = loop.unionFindParent
	}
	return id
}

// orderBlocks fills l.body so that the blocks of each loop are contiguous.
func (l *LoopInfo) orderBlocks(f *Func, dom *DomTree) {
	for _, b := range dom.RPO {
		l.Loops[l.BlockLoop[b]].size++
	}
	for _, loop := range l.Loops[1:] {
		l.Loops[loop.Parent].size += loop.size
	}
	l.body, l.position = grow.Zeroed(l.body, len(dom.RPO)), grow.Zeroed(l.position, len(f.Blocks))
	for _, b := range dom.RPO {
		loop := &l.Loops[l.BlockLoop[b]]
		if l.IsHeader(b) {
			parent := &l.Loops[loop.Parent]
			loop.start, loop.nextBodyIndex, loop.Depth = parent.nextBodyIndex, parent.nextBodyIndex, parent.Depth+1
			parent.nextBodyIndex += loop.size
		}
		l.body[loop.nextBodyIndex], l.position[b] = b, loop.nextBodyIndex
		loop.nextBodyIndex++
	}
}

// IsHeader reports whether b is the header of a loop.
func (l *LoopInfo) IsHeader(b BlockID) bool {
	return l.BlockLoop[b] != 0 && l.Loops[l.BlockLoop[b]].Header == b
}

// Blocks returns the blocks of a loop. Each follows its dominators, and those of an inner loop are contiguous.
func (l *LoopInfo) Blocks(id LoopID) []BlockID {
	loop := &l.Loops[id]
	return l.body[loop.start : loop.start+loop.size]
}

// Contains reports whether b is in the loop. It is false for NoBlock, and for a block created after FindLoops.
func (l *LoopInfo) Contains(id LoopID, b BlockID) bool {
	loop := &l.Loops[id]
	return uint(b) < uint(len(l.position)) && uint32(l.position[b]-loop.start) < uint32(loop.size)
}
