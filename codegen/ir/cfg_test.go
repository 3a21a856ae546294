package ir

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// generateRandomCFG returns a function of n blocks, which may be irreducible or partly unreachable.
func generateRandomCFG(r *rand.Rand, n int) *Func {
	f := new(Func)
	f.Reset()
	for range n {
		f.NewJumpBlock(Entry, 0)
	}
	for b := range f.Blocks {
		f.Blocks[b].Succs = nil
		for _, s := range r.Perm(n - 1)[:1+r.IntN(2)] {
			f.Blocks[b].Succs = append(f.Blocks[b].Succs, BlockID(s+1))
		}
	}
	f.ComputePreds()
	return f
}

// hasPathBypassing reports whether a path, possibly empty, leads from from to to without visiting avoided.
func hasPathBypassing(f *Func, from, to, avoided BlockID, seen map[BlockID]bool) bool {
	if from == avoided || seen[from] {
		return false
	}
	seen[from] = true
	return from == to ||
		slices.ContainsFunc(f.Blocks[from].Succs, func(s BlockID) bool { return hasPathBypassing(f, s, to, avoided, seen) })
}

func TestDominatorsAndLoopsMatchBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var dom DomTree
	var loops LoopInfo
	for range 500 {
		f := generateRandomCFG(r, 3+r.IntN(12))
		dom.Build(f)
		loops.FindLoops(f, &dom)
		for _, a := range dom.RPO {
			for _, b := range dom.RPO {
				dominates := !hasPathBypassing(f, Entry, b, a, map[BlockID]bool{})
				if dom.Dominates(a, b) != dominates {
					t.Fatalf("Dominates(%d, %d) is not %t in\n%s", a, b, dominates, f)
				}
				inLoop := slices.ContainsFunc(f.Blocks[a].Preds, func(p BlockID) bool {
					return dom.RPONumber[p] != 0 && dom.Dominates(a, p) && (a == b || hasPathBypassing(f, b, p, a, map[BlockID]bool{}))
				})
				if actual := loops.IsHeader(a) && loops.Contains(loops.BlockLoop[a], b); actual != inLoop {
					t.Fatalf("b%d in a loop at b%d is not %t in\n%s", b, a, inLoop, f)
				}
			}
		}
	}
}
