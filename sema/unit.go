package sema

import (
	"slices"

	"zcc/ast"
	"zcc/symtab"
)

const recycleInterval = 8

// EndExternalDeclaration follows each external declaration, and recycles its nodes.
func (c *Checker) EndExternalDeclaration(wasFunction bool) {
	c.flushDecls()
	retainNodes := c.keepNodes || c.opts.KeepTree || c.opts.KeepBodies && wasFunction
	// Most declarations are prototypes, which allocate too few nodes to justify
	// recycling after each.
	if c.unrecycledCount++; retainNodes || wasFunction || c.unrecycledCount == recycleInterval {
		c.nodes.endExpressionRegion(retainNodes)
		c.scratch.releaseAll()
		c.unrecycledCount = 0
	}
	if wasFunction {
		c.nodes.endStatementRegion(retainNodes)
	}
	if len(c.undeclaredNames)+len(c.localSuppressedNames) > 0 {
		clear(c.undeclaredNames)
		clear(c.localSuppressedNames)
	}
	c.keepNodes, c.locals, c.bounds, c.initialErrorCount = false, c.locals[:0], c.bounds[:0], c.ctx.Diags.ErrorCount()
}

// flushDecls moves the pending file-scope declarations to the unit.
func (c *Checker) flushDecls() {
	if c.opts.KeepTree {
		for _, s := range c.stmts {
			c.unit.Decls = append(c.unit.Decls, s)
		}
	}
	c.stmts = c.stmts[:0]
}

// An inlineBody lists the uses and definitions of static objects in a
// function, which are invalid if its body is only an inline definition.
type inlineBody struct {
	function                      *symtab.Symbol
	staticUses, staticDefinitions []Name
}

// FinishUnit runs the end-of-translation-unit checks, and returns the unit.
func (c *Checker) FinishUnit() *ast.Unit {
	c.finishPragmas()
	c.unit.Objects = slices.DeleteFunc(c.unit.Objects, func(o *ast.Object) bool {
		// A compound literal may have been used only to initialize another
		// object.
		unused := o.Sym.Is(symtab.Implicit) && !o.Sym.Is(symtab.AddressTaken)
		return unused || o.Sym.Attrs().Alias != ""
	})
	if c.ctx.Diags.IsStopped() {
		return c.unit
	}
	for _, o := range c.unit.Objects {
		c.completeTentativeDefinition(o.Sym)
	}
	var defined map[string]*symtab.Symbol
	for _, sym := range c.scopes.Globals {
		switch {
		case sym.Attrs().Alias != "" && !sym.Is(symtab.WeakRef):
			if defined == nil {
				defined = c.collectDefinedNames()
			}
			c.checkAlias(sym, defined)
		case sym.Kind != symtab.Function || sym.Is(symtab.Defined|symtab.WeakRef):
		case sym.Linkage == symtab.Internal && sym.Is(symtab.Evaluated):
			c.Report(pedNeverDefined, sym.Pos, sym)
		case sym.Linkage == symtab.External && sym.Is(symtab.Inline) && !c.usesGNUInline(sym):
			c.Report(pedInlineNeverDefined, sym.Pos, sym)
		}
	}
	for _, body := range c.inlineBodies {
		c.checkInlineBody(body)
	}
	return c.unit
}

// maxAliasChain bounds the length of an alias chain, and so the cycle search.
const maxAliasChain = 256

func (c *Checker) checkAlias(sym *symtab.Symbol, defined map[string]*symtab.Symbol) {
	target := defined[sym.Attrs().Alias]
	if target == nil {
		c.Report(errAliasUndefined, sym.Pos, sym, sym.Attrs().Alias)
	} else if target.Kind != sym.Kind {
		c.Report(errAliasKind, sym.Pos, sym, target.Kind, sym.Attrs().Alias)
	}
	for n := 0; target != nil; n++ {
		switch {
		case target == sym:
			c.Report(errAliasCycle, sym.Pos, sym)
			return
		case n == maxAliasChain:
			c.Report(errAliasChain, sym.Pos, sym, maxAliasChain)
			return
		}
		target = defined[target.Attrs().Alias]
	}
}

func (c *Checker) collectDefinedNames() map[string]*symtab.Symbol {
	names := map[string]*symtab.Symbol{}
	for _, sym := range c.scopes.Globals {
		if sym.Is(symtab.Defined) && !sym.Is(symtab.InlineOnly) && sym.Ident != nil {
			names[sym.LinkName()] = sym
		}
	}
	return names
}

// completeTentativeDefinition implements C17 6.9.2p2.
func (c *Checker) completeTentativeDefinition(sym *symtab.Symbol) {
	switch t := sym.Type; {
	case t.IsComplete():
	case t.IsArray():
		c.Report(warnTentativeArrayLength, sym.Pos, sym)
		sym.Type = c.types.Array(t.Elem, 1)
	default:
		addForwardDeclarationNote(c.Report(errIncompleteObject, sym.Pos, sym, t), t)
	}
}

func (c *Checker) checkInlineBody(body inlineBody) {
	if !body.function.Is(symtab.InlineOnly) {
		return
	}
	for _, name := range body.staticUses {
		c.reportAtName(pedInlineUsesStatic, name, name.Ident, body.function)
	}
	for _, name := range body.staticDefinitions {
		c.reportAtName(pedInlineDefinesStatic, name, name.Ident, body.function)
	}
}
