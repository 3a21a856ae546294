package symtab_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/lex"
	"zcc/symtab"
	"zcc/types"
)

func newObject(id *lex.Ident) *symtab.Symbol {
	return &symtab.Symbol{Ident: id, Type: types.Int.Type()}
}

func TestCloseRestoresShadowedBindings(t *testing.T) {
	table, id := symtab.NewTable(false), &lex.Ident{Text: "x"}
	outer, inner, tag := newObject(id), newObject(id), &types.Tag{Ident: id}
	table.Declare(outer)
	table.Open(symtab.BlockScope, 0, nil)
	if table.Lookup(id) != outer || table.LookupInCurrentScope(id) != nil {
		t.Error("the outer symbol should be visible, and not in this scope")
	}
	table.Declare(inner)
	table.DeclareTag(tag)
	if found, inCurrentScope := table.LookupTag(id); found != tag || !inCurrentScope || table.LookupInCurrentScope(id) != inner {
		t.Error("the tag and the symbol should both be in this scope")
	}
	table.Close()
	if found, _ := table.LookupTag(id); found != nil || table.LookupInCurrentScope(id) != outer {
		t.Error("expected only the outer symbol to remain")
	}
}

func TestLinkedSymbolPersistsAfterBlock(t *testing.T) {
	table, id := symtab.NewTable(false), &lex.Ident{Text: "x"}
	sym := newObject(id)
	sym.Linkage = symtab.External
	table.Open(symtab.BlockScope, 0, nil)
	table.AddGlobal(sym)
	table.Declare(sym)
	table.Close()
	if table.Lookup(id) != nil || table.LookupLinked(id) != sym {
		t.Error("the symbol should be out of scope but still linked")
	}
}

func TestScopeTreeOmitsEmptyBlocks(t *testing.T) {
	table := symtab.NewTable(true)
	table.Open(symtab.FunctionScope, 0, nil)
	table.Open(symtab.BlockScope, 0, nil)
	table.Open(symtab.BlockScope, 0, nil)
	table.Declare(newObject(&lex.Ident{Text: "x"}))
	for range 3 {
		table.Close()
	}
	var kinds []symtab.ScopeKind
	for s := table.File; len(s.Children) > 0; s = s.Children[0] {
		kinds = append(kinds, s.Children[0].Kind)
	}
	if diff := cmp.Diff([]symtab.ScopeKind{symtab.FunctionScope, symtab.BlockScope}, kinds); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}
