package sema

import (
	"zcc/ast"
	"zcc/internal/grow"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// Statements are not returned to the parser. They are pushed on a stack, from
// which each enclosing construct pops those above its BlockMark.

// A BlockMark is the checker's state at the start of a block or substatement.
type BlockMark struct {
	guard       *ast.Guard
	jumpScope   *jumpScope
	stmtCount   int32
	labelCount  int32
	localLabels int32
	hasScope    bool
}

// AddStmt appends a finished statement to the innermost block.
func (c *Checker) AddStmt(s ast.Stmt) { c.stmts = grow.Append(c.stmts, s) }

// MarkBlock starts a statement sequence that has no scope of its own.
func (c *Checker) MarkBlock() BlockMark {
	return BlockMark{
		guard: c.function.guard, jumpScope: c.function.scope,
		stmtCount: int32(len(c.stmts)), labelCount: int32(c.function.labelCount), localLabels: int32(len(c.function.shadowedLabels)),
	}
}

// OpenScope starts a block.
func (c *Checker) OpenScope(pos source.Pos) BlockMark {
	c.scopes.Open(symtab.BlockScope, pos, nil)
	m := c.MarkBlock()
	m.hasScope = true
	return m
}

// OpenImplicitScope starts the block that, since C99, is formed by a selection
// or iteration statement and by each of its substatements.
func (c *Checker) OpenImplicitScope(pos source.Pos) BlockMark {
	if c.dialect.Edition < lex.C99 {
		return c.MarkBlock()
	}
	return c.OpenScope(pos)
}

// CloseScope closes the scope that m began, and leaves its statements on the
// stack.
func (c *Checker) CloseScope(m BlockMark) {
	if m.hasScope {
		c.closeScope()
	}
	c.function.guard = m.guard
	c.leaveJumpScopes(m.jumpScope)
	c.closeLocalLabels(int(m.localLabels))
}

// PopStmts removes and returns the statements added since m.
func (c *Checker) PopStmts(m BlockMark) []ast.Stmt {
	list := c.nodes.stmtLists.Clone(c.stmts[m.stmtCount:])
	c.stmts = c.stmts[:m.stmtCount]
	return list
}

// EndBlock closes the scope that m began, and returns its statements as a block.
func (c *Checker) EndBlock(m BlockMark, loc ast.Loc) *ast.Block {
	c.CloseScope(m)
	n := c.nodes.blocks.New()
	n.Loc, n.Stmts, n.HasLabels = loc, c.PopStmts(m), c.function.labelCount > int(m.labelCount)
	return n
}

// EndSubstatement closes the scope that m began, and returns its statement with
// any labels.
func (c *Checker) EndSubstatement(m BlockMark, loc ast.Loc) ast.Stmt {
	if len(c.stmts) != int(m.stmtCount)+1 {
		n := c.EndBlock(m, loc)
		n.Implicit = true
		return n
	}
	c.CloseScope(m)
	s := c.stmts[m.stmtCount]
	c.stmts = c.stmts[:m.stmtCount]
	return s
}

// CheckValue checks an expression that is used as a value, without converting it
// beyond the decay of an array or function.
func (c *Checker) CheckValue(x ast.Expr) ast.Expr { return c.convertToValue(x) }

// CheckExprStmt adds an expression statement that ends at end.
func (c *Checker) CheckExprStmt(x ast.Expr, end source.Pos) {
	n := c.nodes.exprStmts.New()
	n.Loc, n.X = ast.Loc{At: x.Pos(), Start: x.Header().Start, End: end}, c.convertToValue(x)
	c.AddStmt(n)
}

// CheckNullStmt adds a null statement, which may have attributes.
func (c *Checker) CheckNullStmt(loc ast.Loc, attrs *Attributes) {
	n := &ast.Empty{StmtHeader: ast.StmtHeader{Loc: loc}}
	for a := range attrs.iterateUnapplied {
		if a.spec.kind != attrFallthrough {
			c.reportMisplacedAttribute(a, "a statement")
		} else if n.Fallthrough = true; len(c.function.switches) == 0 {
			c.Report(errFallthroughOutsideSwitch, a.Name.Pos)
		} else {
			c.function.switches[len(c.function.switches)-1].hasFallthrough = true
		}
	}
	c.AddStmt(n)
}

// BeginIf returns an if statement. The caller sets its branches and end position.
func (c *Checker) BeginIf(pos source.Pos, cond ast.Expr) *ast.If {
	n := c.nodes.ifs.New()
	n.At, n.Start, n.Cond = pos, pos, c.CheckCondition(cond)
	return n
}

// EnterLoop and LeaveLoop delimit the body of a loop.
func (c *Checker) EnterLoop() { c.function.loopDepth++; c.function.breakableDepth++ }
func (c *Checker) LeaveLoop() { c.function.loopDepth--; c.function.breakableDepth-- }

// CheckForDeclaration implements C17 6.8.5p3 for the declarations in the first clause of
// a for statement.
func (c *Checker) CheckForDeclaration(pos source.Pos) {
	if c.dialect.Edition < lex.C99 {
		c.Report(errForDeclaration, pos)
	}
	if c.dialect.Edition >= lex.C23 {
		return
	}
	for sym, tag := range c.scopes.IterateDeclared {
		if tag != nil {
			c.Report(errForNonLocal, tag.Pos, tag.Type)
		} else if sym.Storage != symtab.Automatic && !sym.Is(symtab.Implicit) {
			c.Report(errForNonLocal, sym.Pos, sym)
		}
	}
}

// CheckBreak adds a break statement.
func (c *Checker) CheckBreak(loc ast.Loc, startsLine bool) {
	if c.function.breakableDepth == 0 {
		c.Report(errBreakOutsideLoop, loc.At)
		return
	}
	n := c.nodes.breaks.New()
	n.Loc, n.StartsLine = loc, startsLine
	c.AddStmt(n)
}

// CheckContinue adds a continue statement.
func (c *Checker) CheckContinue(loc ast.Loc, startsLine bool) {
	if c.function.loopDepth == 0 {
		c.Report(errContinueOutsideLoop, loc.At)
		return
	}
	c.AddStmt(&ast.Continue{StmtHeader: ast.StmtHeader{Loc: loc}, StartsLine: startsLine})
}

// CheckReturn adds a return statement (C17 6.8.6.4); x may be nil.
func (c *Checker) CheckReturn(loc ast.Loc, x ast.Expr, attrs *Attributes) {
	def := c.function.def
	if def == nil {
		return
	}
	switch result := def.Type.Elem; {
	case result.IsInvalid():
	case x == nil && !result.IsVoid() && c.dialect.Edition >= lex.C99:
		addDeclarationNote(c.Report(pedReturnNoValue, loc.At, def.Sym, result), def.Sym)
	case x == nil:
	case !result.IsVoid():
		x = c.convertForAssignment(x, result, &assignmentContext{kind: contextReturn})
	case x.Type().IsVoid():
		c.ReportExtension(loc.At, "'return' with an expression in a function that returns 'void'")
	case !x.Type().IsInvalid():
		addDeclarationNote(c.reportAt(pedReturnValue, x, def.Sym), def.Sym)
		x = c.newImplicitConversion(ast.Discard, c.convertToValue(x), getVoidType())
	}
	if def.Sym.Is(symtab.NoReturn) {
		c.Report(warnNoReturnReturns, loc.At, def.Sym)
	}
	n := c.nodes.returns.New()
	n.Loc, n.X = loc, x
	if !attrs.IsEmpty() {
		c.applyReturnAttributes(n, attrs)
	}
	c.AddStmt(n)
}

// BeginStmtExpr starts a statement expression, if one is allowed in the
// current context.
func (c *Checker) BeginStmtExpr(pos source.Pos) (m BlockMark, allowed bool) {
	if c.function.def == nil {
		c.Report(errStmtExprOutsideFunction, pos)
		return m, false
	}
	c.ReportExtension(pos, "statement expressions")
	m = c.OpenScope(pos)
	c.enterJumpScope(stmtExprScope, Name{Pos: pos})
	return m, true
}

// EndStmtExpr finishes a statement expression, whose last statement gives its value.
func (c *Checker) EndStmtExpr(m BlockMark, loc ast.Loc) ast.Expr {
	n := &ast.StmtExpr{ExprHeader: ast.ExprHeader{Typ: getVoidType(), Loc: loc, Flags: ast.SideEffects}, Body: c.EndBlock(m, loc)}
	list := n.Body.Stmts
	for len(list) > 0 {
		if _, empty := list[len(list)-1].(*ast.Empty); !empty {
			break
		}
		list = list[:len(list)-1]
	}
	if len(list) > 0 {
		if last, ok := list[len(list)-1].(*ast.ExprStmt); ok {
			n.Body.Stmts, n.Result, n.Typ = list[:len(list)-1], last.X, last.X.Type().Unqualified()
			if ast.GetBitField(last.X) != nil && c.getPromotedType(last.X).Kind == types.Int {
				n.Result = c.promoteInteger(last.X)
				n.Typ = getIntType()
			}
		}
	}
	return n
}
