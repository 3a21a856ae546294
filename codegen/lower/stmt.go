package lower

import (
	"zcc/ast"
	"zcc/codegen/ir"
)

// Lowering of statements to a control-flow graph. Loops are tested at the bottom, and unreachable statements are
// skipped.
//
//	while (c) S   =>   b0: jump -> b2
//	                   b1: S; jump -> b2
//	                   b2: branch c -> b1 b3

// A jumpTarget is the destination of a jump, with the innermost guard that is active there.
type jumpTarget struct {
	block ir.BlockID
	guard *ast.Guard
}

// Each level of loop nesting multiplies a block's estimated frequency by loopFrequency, up to maxFrequency.
const (
	loopFrequency = 8
	maxFrequency  = 1 << 18
)

func (f *funcLowerer) lowerStmts(list []ast.Stmt) {
	for _, s := range list {
		f.lowerStmt(s)
	}
}

func (f *funcLowerer) lowerStmt(s ast.Stmt) {
	if !f.HasOpenBlock() && !mustLowerUnreachable(s) {
		return
	}
	switch s := s.(type) {
	case *ast.ExprStmt:
		f.setPosition(s.Start)
		f.lowerIgnoredExpr(s.X)
	case *ast.Decl:
		f.lowerDecl(s)
	case *ast.Block:
		f.lowerBlock(s)
	case *ast.If:
		f.lowerIf(s)
	case *ast.While:
		f.lowerLoop(s.Pragmas, s.Cond, nil, s.Body, true)
	case *ast.DoWhile:
		f.lowerLoop(s.Pragmas, s.Cond, nil, s.Body, false)
	case *ast.For:
		f.lowerFor(s)
	case *ast.Switch:
		f.lowerSwitch(s)
	case *ast.Case:
		f.lowerCaseLabel(s)
		f.markLabel(s.Pos())
	case *ast.LabelStmt:
		f.lowerLabel(s.Label)
		f.markLabel(s.Pos())
	case *ast.Goto:
		f.setPosition(s.At)
		f.lowerGoto(s)
	case *ast.Break:
		f.setPosition(s.At)
		f.lowerJumpStmt(f.breakTarget, s.StartsLine)
	case *ast.Continue:
		f.setPosition(s.At)
		f.lowerJumpStmt(f.continueTarget, s.StartsLine)
	case *ast.Return:
		f.setPosition(s.At)
		if s.MustTail && f.isReturnOfFunction() {
			f.lowerMustTailReturn(s.X.(*ast.Call))
		} else {
			f.lowerReturn(s.X)
		}
	case *ast.Asm:
		f.setPosition(s.At)
		f.lowerAsm(s)
	}
}

// mustLowerUnreachable reports whether s must be lowered even if its start is unreachable: it contains a label, or
// is a declaration.
func mustLowerUnreachable(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.Decl, *ast.Case, *ast.LabelStmt:
		return true
	case *ast.Block:
		return s.HasLabels || s.Implicit
	case *ast.If:
		return mustLowerUnreachable(s.Then) || mustLowerUnreachable(s.Else)
	case *ast.While:
		return mustLowerUnreachable(s.Body)
	case *ast.DoWhile:
		return mustLowerUnreachable(s.Body)
	case *ast.For:
		return mustLowerUnreachable(s.Body)
	case *ast.Switch:
		return mustLowerUnreachable(s.Body)
	}
	return false
}

func hasDeclarations(list []ast.Stmt) bool {
	for _, s := range list {
		if _, ok := s.(*ast.Decl); ok {
			return true
		}
	}
	return false
}

func (f *funcLowerer) lowerBlock(b *ast.Block) {
	if b.Implicit || !hasDeclarations(b.Stmts) {
		f.lowerStmts(b.Stmts)
		return
	}
	outer := f.openScope()
	f.lowerStmts(b.Stmts)
	f.closeScope(outer, b.End-1)
}

func (f *funcLowerer) emitJumpThroughCleanups(to jumpTarget) {
	f.recordJump(to.block, f.getInnermostGuard() != to.guard)
	f.EmitJump(f.routeJump(to))
}

// lowerJumpStmt is emitJumpThroughCleanups for break, continue and goto. In unoptimized code, one that starts a
// line always gets an instruction, for breakpoints.
func (f *funcLowerer) lowerJumpStmt(to jumpTarget, startsLine bool) {
	f.recordJump(to.block, f.getInnermostGuard() != to.guard)
	if next := f.routeJump(to); f.HasOpenBlock() {
		in := ir.Inst{Op: ir.Jump}
		if startsLine && !f.isOptimized() {
			in.Flags = ir.DebugStop
		}
		f.markJump()
		f.Emit(in)
		f.EndBlock(next)
	}
}

// lowerIf lowers a chain of else-if statements iteratively, with a single join block.
func (f *funcLowerer) lowerIf(s *ast.If) {
	end := f.NewBlock()
	for s != nil {
		then, otherwise := f.NewBlock(), end
		if s.Else != nil {
			otherwise = f.NewBlock()
		}
		f.lowerStmtCondition(s.Cond, then, otherwise)
		f.StartBlockIfReachable(then)
		f.lowerStmt(s.Then)
		if s.Else == nil {
			break
		}
		f.EmitJump(end)
		f.StartBlockIfReachable(otherwise)
		next, chained := s.Else.(*ast.If)
		if !chained {
			f.lowerStmt(s.Else)
		}
		s = next
	}
	f.StartBlockIfReachable(end)
}

// lowerStmtCondition branches on the controlling expression of a statement, if that is reachable.
func (f *funcLowerer) lowerStmtCondition(cond ast.Expr, ifTrue, ifFalse ir.BlockID) {
	if f.HasOpenBlock() {
		f.setPosition(cond.Pos())
		f.lowerCondition(cond, ir.Unknown, ifTrue, ifFalse)
	}
}

func (f *funcLowerer) lowerFor(s *ast.For) {
	if !hasDeclarations(s.Init) {
		f.lowerStmts(s.Init)
		f.lowerLoop(s.Pragmas, s.Cond, s.Post, s.Body, true)
		return
	}
	outer := f.openScope()
	f.lowerStmts(s.Init)
	f.lowerLoop(s.Pragmas, s.Cond, s.Post, s.Body, true)
	f.closeScope(outer, s.End-1)
}

// lowerLoop lowers any loop, with its test at the bottom. cond and post may be nil.
func (f *funcLowerer) lowerLoop(pragmas ast.LoopPragmas, cond, post ast.Expr, body ast.Stmt, testFirst bool) {
	constant, isConstant := cond.(*ast.IntConst)
	isInfinite := cond == nil || isConstant && !constant.Value.IsZero()
	repeats := isInfinite || !isConstant
	top, next, test, end := f.NewBlock(), f.NewBlock(), f.NewBlock(), f.NewBlock()
	if testFirst && !isInfinite {
		f.setPosition(cond.Pos())
		f.EmitJump(test)
	}
	frequency, bodyStart := f.Freq, len(f.Order)
	if repeats {
		f.Freq = min(frequency*loopFrequency, maxFrequency)
		f.StartBlock(top)
	}

	breakTarget, continueTarget := f.breakTarget, f.continueTarget
	f.breakTarget, f.continueTarget = jumpTarget{end, f.getInnermostGuard()}, jumpTarget{next, f.getInnermostGuard()}
	f.lowerStmt(body)
	f.breakTarget, f.continueTarget = breakTarget, continueTarget

	if f.startExitBlock(next) && post != nil {
		f.setPosition(post.Pos())
		f.lowerIgnoredExpr(post)
	}
	f.StartBlockIfReachable(test)
	testStart := len(f.Order) - 1
	if isInfinite {
		f.EmitJump(top)
		pragmas.IgnoresDependences = false // an exit in the body may belong to an inner loop
		f.attachLoopHints(pragmas, f.Order[bodyStart:], end)
	} else if repeats {
		f.lowerStmtCondition(cond, top, end)
		f.attachLoopHints(pragmas, f.Order[testStart:], end)
	}
	f.Freq = frequency
	f.startExitBlock(end)
}

func (f *funcLowerer) getLabelBlock(label *ast.Label) ir.BlockID {
	if f.labels[label.Index] == ir.Entry {
		f.labels[label.Index] = f.NewBlock()
	}
	return f.labels[label.Index]
}

// A computedGotoState factors all of a function's computed gotos through one dispatch block, which keeps the
// number of edges linear. The back end tail-duplicates that block into its predecessors.
type computedGotoState struct {
	dispatchBlock ir.BlockID // Entry if there is none
	target        ir.VarID
	labelBlocks   []ir.BlockID // a block for each label whose address is taken
}

func (f *funcLowerer) lowerLabel(label *ast.Label) {
	block := f.getLabelBlock(label)
	if label.AddressTaken {
		f.EmitJump(block)
		addressTakenBlock := f.NewBlock()
		f.Blocks[addressTakenBlock].Label = f.unit.getLabelGlobal(label)
		f.computedGotos.labelBlocks = append(f.computedGotos.labelBlocks, addressTakenBlock)
		f.StartBlock(addressTakenBlock)
	}
	f.StartBlock(block)
	f.enterLabel(block)
}

func (f *funcLowerer) lowerGoto(s *ast.Goto) {
	if s.Label != nil {
		f.lowerJumpStmt(jumpTarget{f.getLabelBlock(s.Label), s.Label.Guard}, s.StartsLine)
		return
	}
	target := f.lowerScalar(s.Target)
	if f.computedGotos.dispatchBlock == ir.Entry {
		f.computedGotos.dispatchBlock, f.computedGotos.target = f.NewBlock(), f.NewVar(ir.Var{Type: ir.I64})
	}
	f.EmitSetVar(f.computedGotos.target, target)
	f.EmitJump(f.computedGotos.dispatchBlock)
}

func (f *funcLowerer) finishComputedGotos() {
	if f.def.HasLabelAddress {
		for _, label := range f.def.Labels {
			if label.AddressTaken {
				f.Labels = append(f.Labels, f.unit.getLabelGlobal(label))
			}
		}
	}
	if f.computedGotos.dispatchBlock != ir.Entry {
		f.Freq = loopFrequency * loopFrequency
		f.StartBlock(f.computedGotos.dispatchBlock)
		f.EmitUnary(ir.IndirectJump, ir.Void, f.EmitGetVar(f.computedGotos.target))
		f.EndBlock(f.computedGotos.labelBlocks...)
	}
}
