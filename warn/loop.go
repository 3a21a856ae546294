package warn

import (
	"zcc/ast"
	"zcc/diag"
	"zcc/symtab"
)

// This file recognizes counted loops, and implements
// -Waggressive-loop-optimizations for those with a constant trip count:
//
//	int values[10];
//	for (int i = 0; i <= 10; i++)
//	    values[i] = 0;  // undefined when i is 10

// A countedLoop is "for (counter = start; counter < limit; ...)", or the same
// with "<=".
type countedLoop struct {
	counter     *symtab.Symbol
	start       *ast.IntConst
	limit       ast.Expr
	isInclusive bool
}

func matchCountedLoop(s ast.Stmt) (loop countedLoop, ok bool) {
	header, ok := s.(*ast.For)
	if !ok || len(header.Init) != 1 {
		return loop, false
	}
	switch init := header.Init[0].(type) {
	case *ast.Decl:
		if loop.counter = init.Sym; init.Init != nil {
			loop.start, _ = init.Init.Value.(*ast.IntConst)
		}
	case *ast.ExprStmt:
		if assign, ok := init.X.(*ast.Assign); ok && assign.Op == ast.NoOp {
			loop.counter = getReferencedSymbol(assign.X)
			loop.start, _ = assign.Y.(*ast.IntConst)
		}
	}
	test, ok := header.Cond.(*ast.Binary)
	if !ok || test.Op != ast.Less && test.Op != ast.LessEq || loop.counter == nil || loop.start == nil {
		return loop, false
	}
	loop.limit, loop.isInclusive = test.Y, test.Op == ast.LessEq
	return loop, getReferencedSymbol(ast.GetSourceExpr(test.X)) == loop.counter
}

// checkLoopBounds reports a loop whose counter always runs past the end of an
// array that it indexes.
func (c *Checker) checkLoopBounds(s *ast.For) {
	if !c.isAnyEnabled(diag.WAggressiveLoopOptimizations) || c.deadCodeDepth > 0 || c.hasParseErrors() || s.At.InMacro() {
		return
	}
	loop, ok := matchCountedLoop(s)
	step, _ := s.Post.(*ast.Unary)
	if !ok || step == nil || step.Op != ast.PreInc && step.Op != ast.PostInc || getReferencedSymbol(step.X) != loop.counter {
		return
	}
	end := getConstantSize(loop.limit)
	if loop.isInclusive && end > 0 {
		end++
	}
	if loop.start.Value.Lo >= end || loop.counter.Storage != symtab.Automatic || loop.counter.Is(symtab.AddressTaken) {
		return
	}
	// Any other kind of node may skip the access, end the loop or change the counter.
	var overrun *ast.Index
	isStraightLine := true
	ast.Inspect(s.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.IntConst, *ast.FloatConst, *ast.TypeQuery:
			return false
		case *ast.Block, *ast.ExprStmt, *ast.Decl, *ast.Initializer, *ast.Ref, *ast.Member, *ast.Convert, *ast.StringLit:
		case *ast.Index:
			array := getDecayedOperand(n.X)
			if array != nil && getReferencedSymbol(ast.GetSourceExpr(n.Index)) == loop.counter && !isTrailingArray(array) &&
				array.Type().Len > 0 && end > uint64(array.Type().Len) && !n.Typ.IsArray() {
				overrun = n
			}
		case *ast.Unary:
			isStraightLine = isStraightLine && n.Op != ast.AddrOf && !(n.Op.IsIncrement() && getReferencedSymbol(n.X) == loop.counter)
		case *ast.Assign:
			isStraightLine = isStraightLine && getReferencedSymbol(n.X) != loop.counter
		case *ast.Binary:
			isStraightLine = isStraightLine && n.Op != ast.LogAnd && n.Op != ast.LogOr
		case *ast.Call:
			sym := n.Callee()
			isStraightLine = isStraightLine && sym != nil && sym.Is(symtab.Library) && !sym.Is(symtab.NoReturn)
		default:
			isStraightLine = false
		}
		return isStraightLine
	})
	if overrun != nil && isStraightLine {
		c.reportAt(warnLoopOverrun, overrun, loop.counter.Name(), end-1, getDecayedOperand(overrun.X).Type().Quoted())
	}
}
