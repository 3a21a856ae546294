package lower

import (
	"slices"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/types"
)

// Branching through cleanups, with a cleanup destination variable as in Clang. A guard (ast.Guard) is a variable
// that needs code at scope exit: one with a cleanup attribute, or a variable length array. The exit code of a
// guard is emitted at the end of its scope, at most three times, so code size is linear: for falling out of the
// scope, for all jumps out of it, and for exceptions.
//
// A jump stores its target block's number in a selector variable, and enters the shared exit of the innermost
// guard. After each guard's code, a switch on the selector selects among the targets immediately outside that
// guard. Its default is the shared exit of the next guard.
//
//	{ int a CLEANUP; { int b CLEANUP; if (x) break; if (y) return; } }
//
//	break:   selector = loop_end; jump exit_b
//	return:  selector = return;   jump exit_b
//	exit_b:  cleanup(&b); jump exit_a
//	exit_a:  cleanup(&a); switch selector -> loop_end, return

// An activeGuard is a guard whose scope is open. The guard of depth n is bodyState.guards[n-1].
type activeGuard struct {
	*ast.Guard
	sharedExit ir.BlockID   // Entry until a jump leaves the guard
	targets    []ir.BlockID // of the jumps for which this is the outermost guard that they leave
	// minTargetDepth is the least number of guards that stay active after a jump through sharedExit.
	minTargetDepth    int
	hasCleanupInScope bool       // this guard or an outer one has a cleanup
	handler           *ehCleanup // nil unless exceptions run its cleanup
}

func (b *bodyState) getInnermostGuard() *ast.Guard {
	if len(b.guards) == 0 {
		return nil
	}
	return b.guards[len(b.guards)-1].Guard
}

// hasCleanups reports whether a variable with a cleanup is in scope.
func (b *bodyState) hasCleanups() bool {
	return len(b.guards) > 0 && b.guards[len(b.guards)-1].hasCleanupInScope
}

func (f *funcLowerer) pushGuard(g *ast.Guard) {
	active := activeGuard{Guard: g, minTargetDepth: g.Depth, hasCleanupInScope: g.Cleanup != nil || f.hasCleanups()}
	if g.Cleanup != nil && f.def.Unwinds {
		active.handler = f.pushEHCleanup()
	}
	f.guards = append(f.guards, active)
}

// routeJump returns the block to jump to in order to reach to.block: that block itself, or the shared
// exit of the innermost guard.
func (f *funcLowerer) routeJump(to jumpTarget) ir.BlockID {
	// A goto may also enter the scopes of cleanups. Those guards are not active here.
	kept := to.guard
	for kept != nil && (kept.Depth > len(f.guards) || f.guards[kept.Depth-1].Guard != kept) {
		kept = kept.Outer
	}
	depth := 0
	if kept != nil {
		depth = kept.Depth
	}
	if depth == len(f.guards) || !f.HasOpenBlock() {
		return to.block
	}
	if !f.hasExitSelector {
		f.exitSelector, f.hasExitSelector = f.NewVar(ir.Var{Type: ir.I32, Temporary: true}), true
	}
	f.EmitSetVar(f.exitSelector, f.newI32(int64(to.block)))
	f.guards[depth].targets = append(f.guards[depth].targets, to.block)
	return f.enterSharedExit(&f.guards[len(f.guards)-1], depth)
}

// enterSharedExit returns the shared exit of g, for a jump after which targetDepth guards stay active.
func (f *funcLowerer) enterSharedExit(g *activeGuard, targetDepth int) ir.BlockID {
	if g.sharedExit == ir.Entry {
		g.sharedExit = f.NewBlock()
	}
	g.minTargetDepth = min(g.minTargetDepth, targetDepth)
	return g.sharedExit
}

// popGuards ends the scopes of all guards but the outermost depth, and emits their exit code.
func (f *funcLowerer) popGuards(depth int) {
	if len(f.guards) == depth {
		return
	}
	innermostHandler, popped := f.handler, f.guards[depth:]
	for i := range slices.Backward(popped) {
		f.emitGuardExit(&popped[i])
	}
	if slices.ContainsFunc(popped, func(g activeGuard) bool { return g.sharedExit != ir.Entry || g.handler != nil }) {
		after := f.NewBlock()
		f.EmitJump(after)
		f.emitOutOfLineExits(popped, innermostHandler)
		f.StartBlockIfReachable(after)
	}
	f.guards = f.guards[:depth]
}

// emitOutOfLineExits emits the shared exits and the handlers of the popped guards. Each kind of exit starts
// with innermostHandler active, and pops the handlers as it passes their guards.
func (f *funcLowerer) emitOutOfLineExits(popped []activeGuard, innermostHandler *ehCleanup) {
	f.handler = innermostHandler
	for i := range slices.Backward(popped) {
		f.emitSharedExit(&popped[i])
	}
	f.handler = innermostHandler
	for i := range slices.Backward(popped) {
		if popped[i].handler != nil {
			f.popAndEmitEHCleanup(&popped[i])
		}
	}
}

// emitGuardExit calls the cleanup of g and releases its stack space, if the current point is reachable. After it,
// an exception does not run that cleanup.
func (f *funcLowerer) emitGuardExit(g *activeGuard) {
	if g.handler != nil {
		f.handler = g.handler.outer
	}
	if g.Cleanup != nil && f.HasOpenBlock() {
		f.lowerIgnoredExpr(g.Cleanup)
	}
	if r := f.locals[g.Var.Index].stackRestore; r != nil && !r.isCanceled && f.HasOpenBlock() {
		r.restores = append(r.restores, f.EmitUnary(ir.StackRestore, ir.Void, f.EmitGetVar(r.savedStackPointer)))
	}
}

// emitSharedExit emits the exit code of g for jumps, and dispatches on the selector. No block is open.
func (f *funcLowerer) emitSharedExit(g *activeGuard) {
	if g.sharedExit != ir.Entry {
		f.StartBlockIfReachable(g.sharedExit)
	}
	if f.emitGuardExit(g); !f.HasOpenBlock() {
		return
	}
	slices.Sort(g.targets)
	succs := slices.Compact(g.targets)
	if outerDepth := g.Depth - 1; g.minTargetDepth < outerDepth {
		succs = slices.Insert(succs, 0, f.enterSharedExit(&f.guards[outerDepth-1], g.minTargetDepth))
	}
	if len(succs) == 1 {
		f.EmitJump(succs[0])
		return
	}
	cases := make([]ir.Case, 0, len(succs)-1)
	for i, target := range succs[1:] {
		cases = append(cases, ir.Case{Low: int64(target), High: int64(target), Succ: int32(i + 1)})
	}
	f.Emit(ir.Inst{Op: ir.Switch, Args: [3]ir.Value{f.EmitGetVar(f.exitSelector)}, Imm: int64(len(f.Switches))})
	f.Switches = append(f.Switches, cases)
	f.EndBlock(succs...)
}

// A sharedReturn is the block that returns from the function after its cleanups have run.
type sharedReturn struct {
	block   ir.BlockID       // Entry until a return statement needs it
	results []mergeTemporary // hold the parts of the result while the cleanups run
}

// returnThroughCleanups lowers a return of results, which may be empty, from the scope of a cleanup.
func (f *funcLowerer) returnThroughCleanups(results []ir.Value) {
	shared := &f.sharedReturns[min(len(results), 1)]
	if shared.block == ir.Entry {
		shared.block = f.NewBlock()
		for _, result := range results {
			shared.results = append(shared.results, f.newResultTemporary(f.getValueType(result)))
		}
	}
	for i, result := range results {
		f.assignMerge(shared.results[i], makeScalar(result))
	}
	f.EmitJump(f.routeJump(jumpTarget{block: shared.block}))
}

// newResultTemporary returns a temporary for a value of type t that outlives every scope.
func (f *funcLowerer) newResultTemporary(t ir.Type) mergeTemporary {
	if t == ir.F80 {
		typ := types.LongDouble.Type()
		return mergeTemporary{typ: typ, slot: f.newSlotAddress(f.NewSlot(ir.Slot{Size: typ.Size(), Align: int32(typ.Align())}))}
	}
	return mergeTemporary{typ: longType, variable: f.NewVar(ir.Var{Type: t, Temporary: true})}
}

// finishSharedReturns emits the blocks that returnThroughCleanups has used. No block is open.
func (f *funcLowerer) finishSharedReturns() {
	for _, shared := range f.sharedReturns {
		if shared.block == ir.Entry || !f.StartBlockIfReachable(shared.block) {
			continue
		}
		var results []ir.Value
		for _, result := range shared.results {
			results = append(results, f.readMerge(result).lo)
		}
		f.returnResults(results)
	}
}
