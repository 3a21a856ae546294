package lower

import (
	"slices"

	"zcc/ast"
	"zcc/codegen/ir"
)

// attachLoopHints records pragmas on those of a loop's blocks that branch to its end, directly or through
// a break statement.
func (f *funcLowerer) attachLoopHints(pragmas ast.LoopPragmas, blocks []ir.BlockID, end ir.BlockID) {
	if pragmas == (ast.LoopPragmas{}) {
		return
	}
	hints := ir.NewUnrollHint(int(pragmas.UnrollCount))
	if pragmas.IgnoresDependences {
		hints |= ir.IgnoreDependences
	}
	if pragmas.NoVector {
		hints |= ir.NoVectorize
	}
	reachesLoopExit := func(b ir.BlockID) bool { return b == end || slices.Equal(f.Blocks[b].Succs, []ir.BlockID{end}) }
	for _, b := range blocks {
		if block := &f.Blocks[b]; slices.ContainsFunc(block.Succs, reachesLoopExit) {
			if in := &f.Insts[block.Insts[len(block.Insts)-1]]; in.Op == ir.Branch && in.LoopHints() == 0 {
				in.SetLoopHints(hints)
			}
		}
	}
}
