package warn

import (
	"zcc/ast"
	"zcc/diag"
	"zcc/symtab"
)

// This file holds the AST traversal that dispatches the statement checks, and
// -Wempty-body, -Wdangling-else and -Wreturn-local-addr.

// visitStmt checks s and its substatements.
func (c *Checker) visitStmt(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.ExprStmt:
		c.visitDiscardedExpr(s.X)
	case *ast.Block:
		c.visitBlock(s)
	case *ast.Decl:
		if c.needsExprChecks {
			c.visitDecl(s)
		}
	case *ast.If:
		c.checkDuplicatedCondAndBranches(s)
		c.visitIfChain(s)
	case *ast.While:
		c.visitCondition(s.Cond)
		c.visitStmt(s.Body)
	case *ast.DoWhile:
		c.checkEmptyBody(s.Body, "do")
		c.visitStmt(s.Body)
		c.visitCondition(s.Cond)
	case *ast.For:
		c.checkLoopBounds(s)
		for _, init := range s.Init {
			c.visitStmt(init)
		}
		c.visitCondition(s.Cond)
		if s.Post != nil {
			c.visitDiscardedExpr(s.Post)
		}
		c.visitStmt(s.Body)
	case *ast.Switch:
		c.visitFullExpr(s.Tag)
		if !c.hasParseErrors() {
			c.checkSwitch(s)
		}
		c.visitStmt(s.Body)
	case *ast.Return:
		if s.X != nil && s.X.Type().IsPointer() && c.deadCodeDepth == 0 && c.isErrorFree(s.X) {
			c.checkReturnedAddress(s.X)
			c.returnsPointerVariable = c.returnsPointerVariable || isTrackable(getReferencedSymbol(getBasePointer(s.X)))
		}
		c.visitAssignedValue(s.X)
	case *ast.LabelStmt:
		c.labels[s.Label.Index].isVisited = true
	case *ast.Goto:
		if s.Label != nil {
			c.recordJump(s.Label)
		}
		c.visitFullExpr(s.Target)
	case *ast.Asm:
		for _, label := range s.Labels {
			c.recordJump(label)
		}
		ast.EachChild(s, func(operand ast.Node) { c.visitFullExpr(operand.(ast.Expr)) })
	}
}

func (c *Checker) recordJump(to *ast.Label) {
	if label := &c.labels[to.Index]; label.isVisited {
		label.hasBackEdge = true
	}
}

func (c *Checker) visitBlock(b *ast.Block) {
	indentation := c.isAnyEnabled(diag.WMisleadingIndentation) && !c.hasParseErrors()
	macros := c.isAnyEnabled(diag.WMultistatementMacros) && !c.hasParseErrors()
	for i, s := range b.Stmts {
		c.visitStmt(s)
		if macros && i+1 < len(b.Stmts) {
			c.checkMultistatementMacro(s, b.Stmts[i+1])
		}
		if indentation && i+1 < len(b.Stmts) {
			c.checkIndentation(s, b.Stmts[i+1])
		}
	}
}

func (c *Checker) visitDecl(s *ast.Decl) {
	if s.Sym.Linkage == symtab.NoLinkage {
		c.declaredLocals = append(c.declaredLocals, s.Sym)
	}
	for _, bound := range s.Bounds {
		c.visitFullExpr(bound.Len)
	}
	if s.Init != nil && s.Sym.Storage == symtab.Automatic {
		c.visitInitializer(s.Init)
	}
}

func (c *Checker) visitInitializer(init *ast.Initializer) {
	c.visitAssignedValue(init.Value)
	for i := range init.Entries {
		c.visitAssignedValue(init.Entries[i].Value)
	}
}

// visitAssignedValue checks a full expression that is converted as if by
// assignment.
func (c *Checker) visitAssignedValue(x ast.Expr) {
	if x != nil && c.isErrorFree(x) {
		c.checkConversion(x)
		c.visitFullExpr(x)
	}
}

// visitIfChain checks an if statement and, iteratively, its else-if chain.
func (c *Checker) visitIfChain(s *ast.If) {
	dead := c.deadCodeDepth
	for {
		c.visitCondition(s.Cond)
		value, isKnown := evaluateCondition(s.Cond)
		c.visitBranch(isKnown && !value, func() { c.visitStmt(s.Then) })
		if s.Else == nil {
			c.checkEmptyBody(s.Then, "if")
			c.checkDanglingElse(s)
			break
		}
		if isKnown && value {
			c.deadCodeDepth++
		}
		next, chained := s.Else.(*ast.If)
		if !chained {
			c.checkEmptyBody(s.Else, "else")
			c.visitStmt(s.Else)
			break
		}
		s = next
	}
	c.deadCodeDepth = dead
}

// visitBranch calls check, treating the code as unreachable if dead is set.
func (c *Checker) visitBranch(dead bool, check func()) {
	saved := c.deadCodeDepth
	if dead {
		c.deadCodeDepth++
	}
	check()
	c.deadCodeDepth = saved
}

// visitCondition checks the controlling expression of a statement, which may be
// nil.
func (c *Checker) visitCondition(x ast.Expr) {
	if c.needsExprChecks && x != nil && c.isErrorFree(x) {
		c.checkTruthValue(x)
		c.visitFullExpr(x)
	}
}

func (c *Checker) checkEmptyBody(body ast.Stmt, keyword string) {
	if empty, ok := body.(*ast.Empty); ok && !empty.Fallthrough && c.isAnyEnabled(diag.WEmptyBody) && !c.hasParseErrors() {
		c.diags.Report(warnEmptyBody, empty.At, keyword).AddNote(noteEmptyBody, empty.At).AddFixIt(empty.Range(), "{}")
	}
}

// checkDanglingElse reports an else, nested in the body of outer, that could be
// misread as belonging to outer.
func (c *Checker) checkDanglingElse(outer *ast.If) {
	if !c.isAnyEnabled(diag.WDanglingElse) || c.hasParseErrors() {
		return
	}
	for s := outer.Then; s != nil; s, _ = getTrailingBody(s) {
		if inner, ok := s.(*ast.If); ok {
			if inner.Else != nil {
				c.diags.Report(warnDanglingElse, outer.At).AddNote(noteDanglingElse, inner.At).
					AddInsertion(inner.Start, "{ ").AddInsertion(inner.End, " }")
			}
			return
		}
	}
}

// getTrailingBody returns the last substatement of an if statement or loop s,
// and the keyword that guards it.
func getTrailingBody(s ast.Stmt) (body ast.Stmt, keyword string) {
	switch s := s.(type) {
	case *ast.If:
		if s.Else != nil {
			return s.Else, "else"
		}
		return s.Then, "if"
	case *ast.While:
		return s.Body, "while"
	case *ast.For:
		return s.Body, "for"
	}
	return nil, ""
}

// checkReturnedAddress reports a returned pointer into the function's stack
// frame.
func (c *Checker) checkReturnedAddress(x ast.Expr) {
	switch n := ignorePointerCasts(x).(type) {
	case *ast.Conditional:
		if n.Then != nil {
			c.checkReturnedAddress(n.Then)
		}
		c.checkReturnedAddress(n.Else)
	case *ast.Binary:
		if n.Op == ast.Add || n.Op == ast.Sub {
			c.checkReturnedAddress(n.X)
		}
	case *ast.BuiltinCall:
		if n.Op == ast.Alloca {
			c.reportAt(warnReturnsTemporary, n, "memory from 'alloca'")
		}
	case *ast.Unary, *ast.Convert:
		switch object := getBaseObject(getAddressedOperand(n)).(type) {
		case *ast.Ref:
			if sym := object.Sym; sym.Storage == symtab.Automatic {
				addDeclarationNote(c.reportAt(warnReturnsLocal, n, sym.Kind, sym.Name()), sym)
			}
		case *ast.CompoundLit:
			if object.Sym.Storage == symtab.Automatic {
				c.reportAt(warnReturnsTemporary, n, "a compound literal")
			}
		}
	}
}
