package sema

import (
	"zcc/ast"
	"zcc/internal/slab"
	"zcc/symtab"
)

// An arena is the region allocator for common AST nodes. The nodes of one
// external declaration are recycled for the next unless they are retained.
// Rare nodes are heap-allocated.
type arena struct {
	ints         slab.Slab[ast.IntConst]
	strings      slab.Slab[ast.StringLit]
	refs         slab.Slab[ast.Ref]
	unaries      slab.Slab[ast.Unary]
	binaries     slab.Slab[ast.Binary]
	assigns      slab.Slab[ast.Assign]
	conditionals slab.Slab[ast.Conditional]
	converts     slab.Slab[ast.Convert]
	calls        slab.Slab[ast.Call]
	members      slab.Slab[ast.Member]
	builtins     slab.Slab[ast.BuiltinCall]
	indexes      slab.Slab[ast.Index]
	queries      slab.Slab[ast.TypeQuery]
	exprLists    slab.Slab[ast.Expr]

	blocks       slab.Slab[ast.Block]
	decls        slab.Slab[ast.Decl]
	exprStmts    slab.Slab[ast.ExprStmt]
	ifs          slab.Slab[ast.If]
	returns      slab.Slab[ast.Return]
	breaks       slab.Slab[ast.Break]
	cases        slab.Slab[ast.Case]
	stmtLists    slab.Slab[ast.Stmt]
	initializers slab.Slab[ast.Initializer]
	initEntries  slab.Slab[ast.InitEntry]

	symbols     slab.Slab[symtab.Symbol]
	symbolLists slab.Slab[*symtab.Symbol]
}

// endExpressionRegion ends the allocation region of the nodes that any external
// declaration may use. It recycles them unless keep is set.
func (a *arena) endExpressionRegion(keep bool) {
	a.ints.EndRegion(keep)
	a.strings.EndRegion(keep)
	a.refs.EndRegion(keep)
	a.unaries.EndRegion(keep)
	a.binaries.EndRegion(keep)
	a.assigns.EndRegion(keep)
	a.conditionals.EndRegion(keep)
	a.converts.EndRegion(keep)
	a.calls.EndRegion(keep)
	a.members.EndRegion(keep)
	a.builtins.EndRegion(keep)
	a.indexes.EndRegion(keep)
	a.queries.EndRegion(keep)
	a.exprLists.EndRegion(keep)
	a.initializers.EndRegion(keep)
	a.initEntries.EndRegion(keep)
	a.symbols.EndRegion(keep)
	a.symbolLists.EndRegion(keep)
}

// endStatementRegion ends the allocation region of the nodes that occur only in
// function bodies.
func (a *arena) endStatementRegion(keep bool) {
	a.blocks.EndRegion(keep)
	a.decls.EndRegion(keep)
	a.exprStmts.EndRegion(keep)
	a.ifs.EndRegion(keep)
	a.returns.EndRegion(keep)
	a.breaks.EndRegion(keep)
	a.cases.EndRegion(keep)
	a.stmtLists.EndRegion(keep)
}

// A scratchArena holds the nodes that never outlive their external declaration.
type scratchArena struct {
	attributes slab.Slab[Attribute]
	pages      slab.Slab[page]
}

func (a *scratchArena) releaseAll() {
	a.attributes.EndRegion(false)
	a.pages.EndRegion(false)
}
