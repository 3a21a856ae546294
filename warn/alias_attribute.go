package warn

import (
	"zcc/ast"
	"zcc/diag"
	"zcc/symtab"
)

// This file implements -Wmissing-attributes: an alias that lacks an attribute
// of its target makes its callers less efficient.

var aliasAttributes = [...]struct {
	flag symtab.Flags
	name string
}{
	{symtab.Cold, "cold"}, {symtab.Const, "const"}, {symtab.Hot, "hot"}, {symtab.Malloc, "malloc"},
	{symtab.NoReturn, "noreturn"}, {symtab.Pure, "pure"}, {symtab.ReturnsNonNull, "returns_nonnull"},
}

func (c *Checker) checkAliasAttributes(unit *ast.Unit) {
	if !c.isAnyEnabled(diag.WMissingAttributes) {
		return
	}
	aliases := map[string][]*symtab.Symbol{}
	for _, sym := range unit.Symbols.Globals {
		if target := sym.Attrs().Alias; target != "" && sym.Kind == symtab.Function && !sym.Is(symtab.WeakRef|symtab.IFunc) {
			aliases[target] = append(aliases[target], sym)
		}
	}
	if len(aliases) == 0 {
		return
	}
	for _, target := range unit.Symbols.Globals {
		// The attributes of a library function may be implicit.
		if !target.Is(symtab.Defined) || target.Is(symtab.Library) {
			continue
		}
		for _, alias := range aliases[target.LinkName()] {
			for _, attribute := range aliasAttributes {
				if target.Is(attribute.flag) && !alias.Is(attribute.flag) && !(attribute.flag == symtab.Pure && alias.Is(symtab.Const)) {
					addDeclarationNote(c.diags.Report(warnMissingAttribute, alias.Pos, alias.Name(), attribute.name, target.Name()), target)
				}
			}
		}
	}
}
