package amd64

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// Post-increment rewriting of induction variable uses, like the post-inc uses of LLVM's loop strength reduction.
// An increment is p + constant, where p is a phi and the sum becomes its next value, as in "*p++". The two can be
// coalesced only if nothing reads p after the increment. So the increment is sunk toward the end of its block, and
// later uses of p read the sum and subtract the constant.
//
//	q = add p, 8; use q; load p    =>    q = add p, 8; use q; load q-8

// Limits on the search for an increment: the depth in the dominator tree, and the count per block.
const (
	maxIncrementSearchDepth = 8
	maxIncrementsPerBlock   = 64
)

type incrementInfo struct {
	parent         []ir.Value // a union-find forest of phi webs: each phi is united with its operands
	firstIncrement []ir.Value // by block: the head of the linked list of its increments
	nextIncrement  []ir.Value // by increment: the next one in that list
}

func (t *incrementInfo) findRoot(v ir.Value) ir.Value {
	for t.parent[v] != ir.None {
		if grandparent := t.parent[t.parent[v]]; grandparent != ir.None {
			t.parent[v] = grandparent
		}
		v = t.parent[v]
	}
	return v
}

// findIncrements records the increments of each block, and sinks them.
func (s *selector) findIncrements() {
	f, t := s.f, &s.increments
	t.parent, t.nextIncrement = grow.Zeroed(t.parent, len(f.Insts)), grow.Zeroed(t.nextIncrement, len(f.Insts))
	t.firstIncrement = grow.Zeroed(t.firstIncrement, len(f.Blocks))
	for _, b := range s.order {
		for _, phi := range f.Phis(b) {
			for _, arg := range f.Args(&f.Insts[phi]) {
				if op := f.Insts[arg].Op; op == ir.Phi || op == ir.Add {
					if x, y := t.findRoot(phi), t.findRoot(arg); x != y {
						t.parent[y] = x
					}
				}
			}
		}
	}
	for _, b := range s.order {
		insts, count := f.Blocks[b].Insts, 0
		for i, v := range slices.Backward(insts) {
			in := &f.Insts[v]
			if in.Op != ir.Add || f.Insts[in.Args[0]].Op != ir.Phi || t.findRoot(v) != t.findRoot(in.Args[0]) {
				continue
			}
			if n, ok := s.matchIntConst(in.Args[1]); ok && isSymbolOffsetInRange(n) && count < maxIncrementsPerBlock {
				count++
				s.values[in.Args[0]].flags |= hasIncrement
				t.firstIncrement[b], t.nextIncrement[v] = v, t.firstIncrement[b]
				s.sinkIncrement(insts[i:])
			}
		}
	}
}

// sinkIncrement moves insts[0] down its block, to just before its first user, a call or an asm statement.
func (s *selector) sinkIncrement(insts []ir.Value) {
	const maxDistance = 64
	v, n := insts[0], 1
	for ; n < min(len(insts)-1, maxDistance); n++ {
		in := &s.f.Insts[insts[n]]
		if in.Op == ir.Call || in.Op == ir.Asm || slices.Contains(s.f.Args(in), v) {
			break
		}
	}
	copy(insts, insts[1:n])
	insts[n-1] = v
}

// findPostIncrementValue returns an available increment of v and its constant addend, or v and 0.
func (s *selector) findPostIncrementValue(v ir.Value) (ir.Value, int64) {
	if s.values[v].flags&hasIncrement == 0 {
		return v, 0
	}
	defBlock, b := s.f.Insts[v].Block, s.block
	for range maxIncrementSearchDepth {
		found := ir.None
		for increment := s.increments.firstIncrement[b]; increment != ir.None; increment = s.increments.nextIncrement[increment] {
			if s.f.Insts[increment].Args[0] == v && s.values[increment].mode == selectAtDef && (b != s.block || s.values[increment].flags&isSelected != 0) {
				found = increment
			}
		}
		if found != ir.None {
			return found, s.f.Insts[s.f.Insts[found].Args[1]].Imm
		}
		if b == defBlock {
			break
		}
		b = s.getDomTree().Idom[b]
	}
	return v, 0
}

func (s *selector) getDomTree() *ir.DomTree {
	if !s.hasDominators {
		s.dom.Build(s.f)
		s.hasDominators = true
	}
	return &s.dom
}
