package lower

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/lex"
	"zcc/symtab"
)

// Renaming of compiler-generated library calls to the asm names that the unit declares.
//
//	void *memcpy(void *, const void *, size_t) asm("__memcpy");
//	*p = *q;   =>   call @__memcpy

// findLibraryLinkName returns the asm name that the unit has so far declared for a function, or else name.
func (u *Unit) findLibraryLinkName(name *lex.Ident) *lex.Ident {
	if sym := u.symbolTable.LookupLinked(name); sym != nil && sym.Kind == symtab.Function && sym.Linkage == symtab.External {
		return u.getLinkName(sym)
	}
	return name
}

// useLibraryLinkName is findLibraryLinkName for a function that generated code may call.
func (u *Unit) useLibraryLinkName(name *lex.Ident) *lex.Ident {
	linkName := u.findLibraryLinkName(name)
	if linkName == name && !slices.Contains(u.unrenamedLibraryNames, name) {
		u.unrenamedLibraryNames = append(u.unrenamedLibraryNames, name)
	}
	return linkName
}

// updateLibraryRoutines returns the routines that later stages call, under their current link names.
func (u *Unit) updateLibraryRoutines() *ir.LibraryRoutines {
	memcpy, memset := u.useLibraryLinkName(u.internName("memcpy")).Text, u.useLibraryLinkName(u.internName("memset")).Text
	if isConst := u.output.Library; isConst == nil || isConst.Memcpy.Name != memcpy || isConst.Memset.Name != memset {
		u.output.Library = ir.NewLibraryRoutines(memcpy, memset)
	}
	return u.output.Library
}

// aliasRenamedLibraryFunctions handles an asm name that is declared after code that may call the function
// has been emitted: the plain name becomes a local alias, unless a declaration refers to that symbol.
func (u *Unit) aliasRenamedLibraryFunctions() {
	for _, name := range u.unrenamedLibraryNames {
		linkName := u.findLibraryLinkName(name)
		if linkName == name {
			continue
		}
		if alias := u.getOrCreateGlobal(name, ir.Function); u.globals[alias.Index] == (globalState{}) {
			alias.Target, alias.Linkage = u.getOrCreateGlobal(linkName, ir.Function), ir.Internal
			alias.Defined, alias.Used = true, true
		}
	}
}
