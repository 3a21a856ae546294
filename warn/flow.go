package warn

import (
	"zcc/ast"
	"zcc/source"
	"zcc/symtab"
)

// This file implements a syntax-directed forward dataflow analysis: one pass
// over the AST in source order, without a CFG. The flowState is copied at
// branches and joined at merge points. Back edges come only from loops and
// gotos, and uninitialized.go handles them conservatively. The analysis drives
// -Wreturn-type, -Wimplicit-fallthrough, -Winfinite-recursion,
// -Wuninitialized, and the pointer warnings of pointer_use.go.

// A flowState holds the dataflow facts at a program point. The zero value is
// unreachable.
type flowState struct {
	// uninitialized holds the variables that no path has initialized.
	// maybeUninitialized holds those that some branch left uninitialized, with
	// no later condition that could make that path infeasible.
	uninitialized, maybeUninitialized varSet
	pointers                          pointerFacts
	// lastStmt is the last statement executed since a case label, or nil if
	// there is none or it is the fallthrough attribute.
	lastStmt       ast.Stmt
	branch         branch // the most recent branch taken
	isReachable    bool
	alwaysRecurses bool // every path contains a recursive call
}

// A branch is a condition's true or false edge, or a jump to a case label. The
// zero value is an edge that may be infeasible.
type branch struct {
	pos  source.Pos
	kind branchKind
}

type branchKind uint8

const (
	branchFalse branchKind = iota + 1
	branchTrue
	branchCase
)

func (o branchKind) String() string {
	return [...]string{branchFalse: "this condition is false", branchTrue: "this condition is true", branchCase: "this case is taken"}[o]
}

// labelState holds the dataflow facts of a statement label.
type labelState struct {
	isVisited     bool      // the statement traversal has visited the label
	hasBackEdge   bool      // the label is the target of a backward goto
	incomingState flowState // the join of all forward gotos
}

// flowAnalysis holds the state of the dataflow analysis of one function.
type flowAnalysis struct {
	c *Checker
	flowState
	variableTracker
	pointerTracker

	breakState, continueState flowState // joined over the innermost statement's breaks and continues
	switchEntry               flowState // the state on entry to the innermost switch
	jumpCount                 int       // the number of jumps visited
	branchCount               int       // the number of branch edges visited
	gotoTargetCount           int       // the number of labels visited that a forward goto reaches
	entryTime                 int       // pointerTracker.clock at the start of the function

	recursiveCall       *ast.Call // the most recent recursive call
	hasNonRecursiveExit bool      // some path ends without a recursive call
}

func (c *Checker) analyzeFlow() {
	f, def := &c.flow, c.def
	f.c, f.flowState, f.recursiveCall, f.hasNonRecursiveExit = c, flowState{isReachable: true}, nil, false
	f.entryTime = f.advanceClock()
	f.resetVariables()
	f.resetPointers()
	f.visitStmt(def.Body)
	f.reportUninitialized()
	f.reportPointerUses()
	// An inline wrapper, such as those of _FORTIFY_SOURCE, calls the real function by its own name.
	if f.recursiveCall != nil && !f.hasNonRecursiveExit && (f.alwaysRecurses || !f.isReachable) && !def.Sym.Is(symtab.InlineOnly) {
		c.diags.Report(warnInfiniteRecursion, def.At, def.Sym.Name()).AddNote(noteRecursiveCall, f.recursiveCall.At).AddRange(f.recursiveCall.Range())
	}
	if !f.isReachable || def.Sym.Is(symtab.Naked) {
		return
	}
	if brace := def.Body.End - 1; def.Sym.Is(symtab.NoReturn) {
		c.diags.Report(warnNoReturnReturns, brace, def.Sym.Name())
	} else if !def.Type.Elem.IsVoid() && !def.ReturnsZero {
		c.diags.Report(warnMissingReturn, brace, def.Sym.Name(), formatType(def.Type.Elem))
	}
}

// joinStates returns the state at the merge point of a and b.
func (f *flowAnalysis) joinStates(a, b flowState) flowState {
	if !a.isReachable {
		return b
	}
	if !b.isReachable {
		return a
	}
	a.maybeUninitialized |= b.maybeUninitialized | f.markMaybeUninitialized(a.uninitialized&^b.uninitialized, a.branch) | f.markMaybeUninitialized(b.uninitialized&^a.uninitialized, b.branch)
	a.uninitialized &= b.uninitialized
	a.pointers = f.joinPointers(a.pointers, b.pointers)
	a.alwaysRecurses = a.alwaysRecurses && b.alwaysRecurses
	if a.lastStmt == nil {
		a.lastStmt = b.lastStmt
	}
	if a.branch.kind == 0 {
		a.branch = b.branch
	}
	return a
}

// takeBranch returns the current state on the edge b.
func (f *flowAnalysis) takeBranch(b branch) flowState {
	s := f.flowState
	s.branch, s.maybeUninitialized = b, 0
	f.branchCount++
	f.lastBarrierTime = f.advanceClock()
	return s
}

// endPath makes the current point unreachable and returns the previous state.
func (f *flowAnalysis) endPath() flowState {
	s := f.flowState
	f.flowState = flowState{}
	f.jumpCount++
	return s
}

// exitFunction ends a path that leaves the function.
func (f *flowAnalysis) exitFunction() {
	if s := f.endPath(); s.isReachable && !s.alwaysRecurses {
		f.hasNonRecursiveExit = true
	}
}

func (f *flowAnalysis) visitStmt(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.Block:
		f.visitBlock(s, nil)
	case *ast.Decl:
		f.visitDecl(s)
	case *ast.Empty:
		if s.Fallthrough {
			f.lastStmt = nil
		}
	case *ast.ExprStmt:
		if ast.HasSideEffects(s.X) {
			f.lastStmt = s
		}
		f.visitExpr(s.X)
	case *ast.If:
		f.visitIfChain(s)
	case *ast.While:
		f.visitLoop(s, s.Cond, s.Body, nil, nil)
	case *ast.DoWhile:
		f.visitLoop(s, nil, s.Body, nil, s.Cond)
	case *ast.For:
		live, scopeDepth := f.liveVariables, len(f.scopeStack)
		for _, init := range s.Init {
			f.visitStmt(init)
		}
		f.visitLoop(s, s.Cond, s.Body, s.Post, nil)
		f.retainVariables(live)
		f.closeScope(scopeDepth)
	case *ast.Switch:
		f.visitSwitch(s)
	case *ast.Case:
		f.lastStmt = nil
		chosen := f.switchEntry
		chosen.branch = branch{s.At, branchCase}
		f.flowState = f.joinStates(f.flowState, chosen)
	case *ast.LabelStmt:
		f.visitLabel(s.Label)
	case *ast.Goto:
		if f.visitExpr(s.Target); s.Label != nil {
			f.jumpTo(s.Label)
		}
		f.endPath()
	case *ast.Break:
		f.breakState = f.joinStates(f.breakState, f.endPath())
	case *ast.Continue:
		f.continueState = f.joinStates(f.continueState, f.endPath())
	case *ast.Return:
		f.visitExpr(s.X)
		f.checkPointerUse(s.X, useReturn)
		f.exitFunction()
	case *ast.Asm:
		f.visitAsm(s)
	}
}

// visitBlock analyzes b and then, within its scope, result.
func (f *flowAnalysis) visitBlock(b *ast.Block, result ast.Expr) {
	live, scopeDepth := f.liveVariables, len(f.scopeStack)
	for i, s := range b.Stmts {
		if label, ok := s.(*ast.Case); ok && f.isReachable && f.lastStmt != nil {
			f.checkFallthrough(label, b.Stmts[i+1:])
		}
		f.visitStmt(s)
	}
	if f.visitExpr(result); !b.Implicit {
		f.retainVariables(live)
		f.closeScope(scopeDepth)
	}
}

// checkFallthrough reports a fallthrough into label, unless the statements in
// rest only jump.
func (f *flowAnalysis) checkFallthrough(label *ast.Case, rest []ast.Stmt) {
	if c := f.c; c.diags.Enabled(warnFallthrough, label.At) && hasEffectsBeforeJump(rest) && !c.hasFallthroughComment(f.lastStmt, label.Start) {
		d := c.diags.Report(warnFallthrough, label.At)
		d.AddNote(noteFallthroughSource, f.lastStmt.Pos())
		d.AddNote(noteFallthrough, label.At)
	}
}

// hasEffectsBeforeJump reports whether list has a side effect before its first
// jump or its end.
func hasEffectsBeforeJump(list []ast.Stmt) bool {
	for _, s := range list {
		switch s := s.(type) {
		case *ast.Case, *ast.LabelStmt, *ast.Empty:
			continue
		case *ast.Break, *ast.Continue, *ast.Goto:
			return false
		case *ast.While:
			// gcc lowers a loop to a jump to its condition and does not warn;
			// programs rely on that.
			return false
		case *ast.For:
			return len(s.Init) > 0 || s.Cond == nil
		case *ast.Return:
			return s.X != nil
		case *ast.Block:
			if len(s.Stmts) == 0 {
				continue
			}
			return hasEffectsBeforeJump(s.Stmts)
		case *ast.ExprStmt:
			if !ast.HasSideEffects(s.X) {
				continue
			}
		}
		return true
	}
	return false
}

func (f *flowAnalysis) visitIfChain(s *ast.If) {
	before := f.beginConditional()
	var merged flowState
	for {
		f.lastStmt = s
		onTrue, onFalse := f.visitCondition(s.Cond)
		f.flowState = onTrue
		f.visitStmt(s.Then)
		merged, f.flowState = f.joinStates(merged, f.flowState), onFalse
		next, chained := s.Else.(*ast.If)
		if !chained {
			break
		}
		s = next
	}
	f.visitStmt(s.Else)
	f.flowState = f.joinStates(merged, f.flowState)
	f.endConditional(before)
}

// visitLoop analyzes the loop s, whose condition is preCond or postCond. Any
// expression may be nil.
func (f *flowAnalysis) visitLoop(s ast.Stmt, preCond ast.Expr, body ast.Stmt, post, postCond ast.Expr) {
	breaks, continues, entry := f.breakState, f.continueState, f.beginLoop()
	f.breakState, f.continueState = flowState{}, flowState{}
	entryTime, useCount, maySkipBody := f.clock, len(f.pendingUses), f.maySkipBody(s)
	var exitState flowState
	if preCond != nil {
		f.flowState, exitState = f.visitCondition(preCond)
	}
	if postCond == nil {
		f.lastStmt = nil // a case label at the start of the body is a coroutine's resume point
	}
	enteredByJump := !f.isReachable
	f.visitStmt(body)
	f.flowState = f.joinStates(f.flowState, f.continueState)
	if f.visitExpr(post); postCond != nil {
		f.flowState, exitState = f.visitCondition(postCond)
	}
	hasBackEdge := f.isReachable
	if value, isKnown := evaluateCondition(preCond); enteredByJump && hasBackEdge && preCond != nil && !(isKnown && value) {
		exitState = flowState{isReachable: true}
	}
	f.flowState = f.joinStates(exitState, f.breakState)
	if f.endLoop(entry, hasBackEdge); hasBackEdge {
		f.endPointerLoop(entryTime, useCount)
		if maySkipBody {
			f.maybeUninitialized |= f.markMaybeUninitialized(exitState.uninitialized&^f.uninitialized&entry.live, exitState.branch)
		}
		f.lastStmt = s
		f.hasNonRecursiveExit = f.hasNonRecursiveExit || !f.isReachable // an infinite loop is assumed to be intentional
	}
	f.breakState, f.continueState = breaks, continues
}

func (f *flowAnalysis) visitSwitch(s *ast.Switch) {
	f.visitExpr(s.Tag)
	breaks, dispatch := f.breakState, f.switchEntry
	f.lastStmt = nil
	f.breakState, f.switchEntry = flowState{}, f.takeBranch(branch{})
	f.endPath()
	f.visitStmt(s.Body)
	if f.flowState = f.joinStates(f.flowState, f.breakState); !isExhaustive(s) {
		f.flowState = f.joinStates(f.flowState, f.switchEntry)
	}
	f.breakState, f.switchEntry, f.lastStmt = breaks, dispatch, s
}

// isExhaustive reports whether s has a label for every value of its controlling
// expression. An enumeration can hold values other than its enumerators.
func isExhaustive(s *ast.Switch) bool {
	if k, ok := s.Tag.(*ast.IntConst); s.Default != nil || ok && findCase(s, k.Value) != nil {
		return true
	}
	tag := ignoreImplicitCasts(s.Tag)
	width := tag.Type().Width()
	if field := ast.GetBitField(tag); field != nil {
		width = int(field.Width)
	} else if isBoolean(tag) {
		width = 1
	}
	var covered uint64
	for _, label := range s.Cases {
		covered += label.High.Value.Lo - label.Low.Value.Lo + 1
	}
	return width < 64 && covered >= 1<<width
}

func (f *flowAnalysis) jumpTo(label *ast.Label) {
	incoming, s := &f.c.labels[label.Index].incomingState, f.flowState
	s.lastStmt = nil
	*incoming = f.joinStates(*incoming, s)
}

func (f *flowAnalysis) visitLabel(label *ast.Label) {
	info := &f.c.labels[label.Index]
	if info.incomingState.isReachable {
		f.gotoTargetCount++
	}
	info.incomingState.pointers = info.incomingState.pointers.removeIf(f.isOverwritten)
	info.incomingState.uninitialized &^= f.loopCarried
	info.incomingState.maybeUninitialized &^= f.loopCarried
	if f.flowState = f.joinStates(f.flowState, info.incomingState); info.hasBackEdge || label.AddressTaken {
		f.flowState, f.hasNonRecursiveExit = flowState{isReachable: true, lastStmt: f.lastStmt}, true
	}
}

func (f *flowAnalysis) visitAsm(s *ast.Asm) {
	f.lastStmt = s
	ast.EachChild(s, func(operand ast.Node) {
		f.visitWrite(operand.(ast.Expr))
		f.storePointer(getReferencedSymbol(operand.(ast.Expr)), nil)
	})
	f.lastBarrierTime = f.advanceClock()
	if len(s.Labels) > 0 {
		f.flowState = f.takeBranch(branch{})
	}
	for _, label := range s.Labels {
		f.jumpTo(label)
	}
}
