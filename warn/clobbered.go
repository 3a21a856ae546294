package warn

import (
	"zcc/ast"
	"zcc/diag"
	"zcc/symtab"
)

// This file implements -Wclobbered, with gcc's rule: a scalar that has several
// definitions and is live across a call of setjmp. Liveness is approximated in
// source order: the variable is defined before the call, and its first reference
// after the call is a read.
//
//	int count = 0;
//	if (setjmp(context)) return count;  // indeterminate (C17 7.13.2.1p3)
//	count = 1;

func (c *Checker) checkClobbered() {
	if !c.def.CallsReturnsTwice || !c.isAnyEnabled(diag.WClobbered) {
		return
	}
	type variableUsage struct {
		definitionCount int
		isLive          bool
		definedAtCall   int // callCount at the most recent definition
	}
	usages, callCount := make([]variableUsage, len(c.def.Locals)), 0
	recordDefinition := func(sym *symtab.Symbol) {
		if sym != nil && sym.Storage == symtab.Automatic {
			usages[sym.Index].definitionCount++
			usages[sym.Index].definedAtCall = callCount
		}
	}
	for _, param := range c.def.Params {
		recordDefinition(param)
	}
	var visit func(ast.Node)
	visit = func(n ast.Node) {
		if assign, ok := n.(*ast.Assign); ok && assign.Op == ast.NoOp && getReferencedSymbol(assign.X) != nil {
			visit(assign.Y)
		} else if _, isFolded := n.(*ast.IntConst); !isFolded {
			ast.EachChild(n, visit)
		}
		switch n := n.(type) {
		case *ast.Ref:
			if n.Sym.Storage == symtab.Automatic {
				usage := &usages[n.Sym.Index]
				usage.isLive = usage.isLive || usage.definitionCount > 0 && usage.definedAtCall < callCount
			}
		case *ast.Decl:
			if n.Init != nil {
				recordDefinition(n.Sym)
			}
		case *ast.Assign:
			recordDefinition(getReferencedSymbol(n.X))
		case *ast.Unary:
			if n.Op.IsIncrement() {
				recordDefinition(getReferencedSymbol(n.X))
			}
		case *ast.Call:
			if sym := n.Callee(); sym != nil && sym.Is(symtab.ReturnsTwice) {
				callCount++
			}
		}
	}
	visit(c.def.Body)
	for i, sym := range c.def.Locals {
		if usages[i].isLive && usages[i].definitionCount > 1 && sym.Type.IsScalar() && !sym.Type.IsVolatile() && !sym.Is(symtab.AddressTaken) {
			c.reportAtSymbol(warnClobbered, sym)
		}
	}
}
