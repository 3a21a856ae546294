package analysis

import (
	"iter"

	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
)

// LoopInfo is the natural loops of a function, with queries about their shape.
type LoopInfo struct {
	ir.LoopInfo
	f *edit.Editor
}

// MaxLoopHeight bounds the nest of loops inside a loop that is analyzed, since each level visits the
// blocks of all the levels below it.
const MaxLoopHeight = 8

// IsEmpty reports whether the function has no loop.
func (l *LoopInfo) IsEmpty() bool { return len(l.Loops) == 1 }

// InnerToOuter yields each loop before the loops that contain it.
func (l *LoopInfo) InnerToOuter() iter.Seq[ir.LoopID] {
	return func(yield func(ir.LoopID) bool) {
		for id := ir.LoopID(1); int(id) < len(l.Loops) && yield(id); id++ {
		}
	}
}

// IsInvariant reports whether v is defined outside a loop.
func (l *LoopInfo) IsInvariant(id ir.LoopID, v ir.Value) bool {
	return !l.Contains(id, l.f.Insts[v].Block)
}

// Preheader returns the only block outside a loop that enters it, if that ends in a Jump, or NoBlock.
func (l *LoopInfo) Preheader(id ir.LoopID) ir.BlockID {
	preheader := ir.NoBlock
	for _, pred := range l.f.Blocks[l.Loops[id].Header].Preds {
		if !l.Contains(id, pred) {
			if preheader != ir.NoBlock || l.f.Terminator(pred).Op != ir.Jump {
				return ir.NoBlock
			}
			preheader = pred
		}
	}
	return preheader
}

// MatchExitBranch reports whether block b ends in a Branch with one successor inside a loop and one
// outside it, and returns them.
func (l *LoopInfo) MatchExitBranch(id ir.LoopID, b ir.BlockID) (inside, outside ir.BlockID, ok bool) {
	if l.f.Terminator(b).Op != ir.Branch {
		return ir.NoBlock, ir.NoBlock, false
	}
	inside, outside = l.f.Blocks[b].Succs[0], l.f.Blocks[b].Succs[1]
	if l.Contains(id, outside) {
		inside, outside = outside, inside
	}
	return inside, outside, l.Contains(id, inside) && !l.Contains(id, outside)
}
