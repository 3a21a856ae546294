package scalar

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
	"zcc/codegen/opt/transform"
)

// findReturnBlock returns b if it ends in a Return, or the block to which it jumps if that only returns.
func findReturnBlock(f *edit.Editor, b ir.BlockID) (exit ir.BlockID, ok bool) {
	if exit = b; f.Terminator(b).Op == ir.Jump {
		exit = f.Blocks[b].Succs[0]
	}
	return exit, f.Terminator(exit).Op == ir.Return && len(f.Blocks[exit].Preds) <= 4*transform.MaxSearchedPreds &&
		(exit == b || len(f.Blocks[exit].Insts) == len(f.Phis(exit))+1)
}

// findReturnedValue returns the function's result with index i when control passes from b to exit.
func findReturnedValue(f *edit.Editor, b, exit ir.BlockID, i int) ir.Value {
	result := f.Args(f.Terminator(exit))[i]
	if in := &f.Insts[result]; in.Op == ir.Phi && in.Block == exit && exit != b {
		return f.Args(in)[slices.Index(f.Blocks[exit].Preds, b)]
	}
	return result
}
