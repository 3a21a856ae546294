package sema

import "zcc/symtab"

// applyVisibilityPragma gives a symbol with external linkage the visibility of
// the active pragma, unless this declaration or an earlier one has specified
// another.
func (c *Checker) applyVisibilityPragma(sym *symtab.Symbol) {
	if n := len(c.pragmas.visibility); n > 0 && sym.Linkage == symtab.External && sym.Visibility == symtab.VisibilityUnset {
		sym.Visibility = c.pragmas.visibility[n-1]
	}
}

// applyVisibility applies a visibility attribute. As in gcc, the first visibility stated for a symbol remains.
func (c *Checker) applyVisibility(sym *symtab.Symbol, a *Attribute) {
	switch visibility := parseVisibility(c.getStringArgument(a, 0)); {
	case visibility == symtab.VisibilityUnset:
		c.rejectExpr(errVisibility, a.args[0])
	case sym.Visibility == symtab.VisibilityUnset:
		sym.Visibility = visibility
	case sym.Visibility != visibility:
		c.reportAtName(warnVisibilityConflict, a.Name, sym)
	}
}
