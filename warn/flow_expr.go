package warn

import (
	"zcc/ast"
	"zcc/symtab"
)

// This file holds the transfer functions for expressions of the dataflow
// analysis in flow.go.

// visitCondition analyzes the condition x and returns the states on its true
// and false edges.
func (f *flowAnalysis) visitCondition(x ast.Expr) (onTrue, onFalse flowState) {
	if value, isKnown := evaluateCondition(x); isKnown && value {
		return f.flowState, flowState{}
	} else if isKnown {
		return flowState{}, f.flowState
	}
	switch x := x.(type) {
	case *ast.Unary:
		if x.Op == ast.Not {
			onFalse, onTrue = f.visitCondition(x.X)
			return onTrue, onFalse
		}
	case *ast.Convert:
		if x.Kind == ast.ByValue && isBoolean(x.X) {
			return f.visitCondition(x.X)
		}
	case *ast.BuiltinCall:
		if x.Op == ast.Expect {
			return f.visitCondition(x.Args[0])
		}
	case *ast.Binary:
		var shortCircuit flowState
		switch x.Op {
		case ast.LogAnd:
			f.flowState, shortCircuit = f.visitCondition(x.X)
			onTrue, onFalse = f.visitCondition(x.Y)
			return onTrue, f.joinStates(shortCircuit, onFalse)
		case ast.LogOr:
			shortCircuit, f.flowState = f.visitCondition(x.X)
			onTrue, onFalse = f.visitCondition(x.Y)
			return f.joinStates(shortCircuit, onTrue), onFalse
		case ast.Comma:
			f.visitExpr(x.X)
			return f.visitCondition(x.Y)
		}
	}
	f.visitExpr(x)
	onTrue, onFalse = f.takeBranch(branch{x.Pos(), branchTrue}), f.takeBranch(branch{x.Pos(), branchFalse})
	if f.tracksNull || len(f.pointers) > 0 {
		f.refinePointers(x, &onTrue, &onFalse)
	}
	return onTrue, onFalse
}

// visitExpr analyzes the evaluation of x, which may be nil.
func (f *flowAnalysis) visitExpr(x ast.Expr) {
	switch x := x.(type) {
	case *ast.Ref, *ast.Member, *ast.Index:
		f.recordRead(f.visitLvalue(x))
		f.checkAccess(x)
	case *ast.Convert:
		if x.Kind == ast.Decay {
			f.visitWrite(x.X)
		} else if x.Kind != ast.Discard || getReferencedSymbol(x.X) == nil {
			f.visitExpr(x.X)
		}
	case *ast.Unary:
		f.visitUnary(x)
	case *ast.Assign:
		f.visitAssign(x)
	case *ast.Binary:
		if x.Op == ast.LogAnd || x.Op == ast.LogOr {
			before := f.beginConditional()
			f.flowState = f.joinStates(f.visitCondition(x))
			f.endConditional(before)
		} else {
			f.visitExpr(x.X)
			f.visitExpr(x.Y)
			if len(f.pointers) > 0 && x.Op.IsComparison() {
				f.invalidateComparedLocals(x)
			}
		}
	case *ast.Conditional:
		before := f.beginConditional()
		onTrue, onFalse := f.visitCondition(x.Cond)
		f.flowState = onTrue
		f.visitExpr(x.Then)
		onTrue, f.flowState = f.flowState, onFalse
		f.visitExpr(x.Else)
		f.flowState = f.joinStates(onTrue, f.flowState)
		f.endConditional(before)
	case *ast.Call:
		f.visitExpr(x.Fun)
		f.visitExprs(x.Args)
		f.visitCallPointers(x)
		f.visitCall(x)
	case *ast.BuiltinCall:
		if x.Op != ast.ConstantP && x.Op != ast.ObjectSize {
			f.visitExprs(x.Args)
		}
		if x.Op == ast.Trap || x.Op == ast.Unreachable || x.Op == ast.Longjmp {
			f.exitFunction()
		}
	case *ast.CompoundLit:
		if f.visitInitializer(x.Init); x.Sym.Storage == symtab.Automatic {
			f.scopeStack = append(f.scopeStack, x.Sym)
		}
	case *ast.StmtExpr:
		f.visitBlock(x.Body, x.Result)
	case *ast.WithBounds:
		f.visitBounds(x.Bounds)
		f.visitExpr(x.X)
	}
}

func (f *flowAnalysis) visitUnary(x *ast.Unary) {
	if x.Op == ast.AddrOf {
		f.visitWrite(x.X)
		return
	}
	if f.visitExpr(x.X); x.Op == ast.Deref {
		f.checkAccess(x)
	} else if x.Op.IsIncrement() {
		f.storePointer(getReferencedSymbol(x.X), nil)
	}
}

// visitCall ends the current path at a noreturn call, and records a recursive
// call.
func (f *flowAnalysis) visitCall(x *ast.Call) {
	switch sym := x.Callee(); {
	case sym != nil && sym.Is(symtab.NoReturn), x.Fun.Type().Elem.Signature.NoReturn:
		f.exitFunction()
	case sym == f.c.def.Sym && f.isReachable:
		f.alwaysRecurses, f.recursiveCall = true, x
	}
}

func (f *flowAnalysis) visitExprs(list []ast.Expr) {
	for _, x := range list {
		f.visitExpr(x)
	}
}

func (f *flowAnalysis) visitBounds(list []ast.Bound) {
	for _, bound := range list {
		f.visitExpr(bound.Len)
	}
}

func (f *flowAnalysis) visitInitializer(init *ast.Initializer) {
	f.visitExpr(init.Value)
	for i := range init.Entries {
		f.visitExpr(init.Entries[i].Value)
	}
}
