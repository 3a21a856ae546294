package regalloc

import (
	"fmt"
	"strings"
)

// formatAllocation returns a listing of f as allocated by res, for test failures. Instructions are
// numbered as in the errors of [Check].
func formatAllocation(f *Func, res *Result) string {
	var w strings.Builder
	moves, edges := res.Moves, res.Edges
	for b, block := range f.Blocks {
		fmt.Fprintf(&w, "b%d: freq %g, to %v\n", b, block.Freq, f.getSuccs(&block))
		for i := block.Start; i < block.End; i++ {
			for ; len(moves) > 0 && moves[0].Before == i; moves = moves[1:] {
				fmt.Fprintf(&w, "\t%v\n", moves[0])
			}
			fmt.Fprintf(&w, "%d\t", i)
			formatInst(&w, f, &f.Insts[i])
		}
		for ; len(edges) > 0 && edges[0].From == int32(b); edges = edges[1:] {
			fmt.Fprintf(&w, "\tto b%d: %v\n", edges[0].To, res.EdgeMoves[edges[0].Start:edges[0].End])
		}
	}
	return w.String()
}

func formatInst(w *strings.Builder, f *Func, in *Inst) {
	var fields []string
	for bit, name := range [...]string{"copy", "call", "avoid", "omit"} {
		if in.Flags&(1<<bit) != 0 {
			fields = append(fields, name)
		}
	}
	for _, op := range f.getOperands(in) {
		fields = append(fields, fmt.Sprintf("%vv%d:%v", op.Constraint, op.VReg, op.Loc))
	}
	if in.Clobbers != 0 {
		fields = append(fields, fmt.Sprintf("clobbers %#x", in.Clobbers))
	}
	fmt.Fprintln(w, strings.Join(fields, " "))
}
