package sema

import (
	"strings"

	"zcc/lex"
	"zcc/symtab"
	"zcc/types"
)

// Redeclaration merging: linkage (C17 6.2.2), composite types (6.2.7) and
// inline semantics (6.7.4).

// declareWithLinkage finds or creates the symbol of a declaration with linkage, and brings
// it into scope. It merges t into the symbol's type.
func (c *Checker) declareWithLinkage(name Name, kind symtab.Kind, t *types.Type, linkage symtab.Linkage) (sym *symtab.Symbol, isNew bool) {
	sym = c.scopes.LookupLinked(name.Ident)
	inScope := c.scopes.LookupInCurrentScope(name.Ident)
	if sym != nil {
		c.checkParameterBounds(sym, t)
	}
	switch {
	case inScope != nil && inScope != sym && !inScope.Type.IsInvalid():
		if inScope.IsObject() && kind == symtab.Object {
			c.reportRedefinition(errLinkageAfterNone, name, inScope)
		} else {
			c.reportRedefinition(errDifferentKind, name, inScope)
		}
	case sym == nil || sym.Type.IsInvalid():
	case sym.Kind != kind:
		c.reportRedefinition(errDifferentKind, name, sym)
	case c.mergeScopedType(sym, name, t):
		c.mergeLinkage(sym, name, linkage)
		sym.Flags &^= symtab.Implicit
		c.scopes.Declare(sym)
		return sym, false
	}
	sym = c.newSymbol(name, kind, t, true)
	sym.Linkage, sym.Storage = linkage, symtab.Static
	if c.scopes.Depth() > 0 {
		c.setVisibleType(sym, nil, t)
	}
	c.scopes.AddGlobal(sym)
	c.scopes.Declare(sym)
	if linkage == symtab.External {
		c.applyPragmas(sym)
	}
	return sym, true
}

// getInheritedLinkage returns the linkage that extern gives name (C17 6.2.2p4).
func (c *Checker) getInheritedLinkage(name Name) symtab.Linkage {
	if prior := c.scopes.Lookup(name.Ident); prior != nil && prior.Linkage != symtab.NoLinkage {
		return prior.Linkage
	}
	return symtab.External
}

// A shadowedType is the type that a symbol has outside the block that
// redeclares it.
type shadowedType struct {
	sym   *symtab.Symbol
	typ   *types.Type
	depth int
}

// getVisibleType returns the type that the declarations in scope give sym.
func (c *Checker) getVisibleType(sym *symtab.Symbol) *types.Type {
	if sym.Is(symtab.BlockDeclared) {
		if t := c.visibleTypes[sym]; t != nil {
			return t
		}
	}
	return sym.Type
}

func (c *Checker) setVisibleType(sym *symtab.Symbol, outer, t *types.Type) {
	if depth := c.scopes.Depth(); depth > 0 {
		c.shadowedTypes = append(c.shadowedTypes, shadowedType{sym, outer, depth})
	}
	sym.Flags |= symtab.BlockDeclared
	c.visibleTypes[sym] = t
}

// closeScope leaves the innermost scope.
func (c *Checker) closeScope() {
	c.scopes.Close()
	for n := len(c.shadowedTypes); n > 0 && c.shadowedTypes[n-1].depth > c.scopes.Depth(); n-- {
		h := c.shadowedTypes[n-1]
		c.visibleTypes[h.sym], c.shadowedTypes = h.typ, c.shadowedTypes[:n-1]
	}
}

// mergeScopedType is like mergeType, but limits the composite type of a
// block-scope declaration to that block (C17 6.2.7p4).
func (c *Checker) mergeScopedType(sym *symtab.Symbol, name Name, t *types.Type) bool {
	outer := c.getVisibleType(sym)
	if !c.mergeType(sym, name, t) {
		return false
	}
	if c.scopes.Depth() == 0 && t.IsFunction() {
		// As in gcc, the function has the composite type of all its
		// declarations from here on.
		sym.Flags &^= symtab.BlockDeclared
	} else if c.scopes.Depth() > 0 || sym.Is(symtab.BlockDeclared) {
		if c.scopes.Lookup(name.Ident) == sym && types.AreCompatible(outer, t) {
			t = c.types.GetComposite(outer, t)
		}
		c.setVisibleType(sym, outer, t)
	}
	return true
}

func (c *Checker) mergeType(sym *symtab.Symbol, name Name, t *types.Type) bool {
	if types.AreCompatible(sym.Type, t) {
		if !t.IsInvalid() {
			sym.Type = c.types.GetComposite(sym.Type, t)
		}
		return true
	}
	implicit := sym.Is(symtab.Implicit)
	if implicit && (sym.Is(symtab.Library) || t.Elem.IsVoid() && types.AreCompatible(sym.Type, c.types.Function(getIntType(), *t.Signature))) {
		addPreviousDeclarationNote(c.reportAtName(warnConflictingTypes, name, sym, t), sym)
		sym.Type, sym.Flags = t, sym.Flags&^(symtab.Library|symtab.LibraryChecked)
		return true
	}
	addPreviousDeclarationNote(c.reportAtName(errConflictingTypes, name, sym, t), sym)
	return false
}

func (c *Checker) mergeLinkage(sym *symtab.Symbol, name Name, linkage symtab.Linkage) {
	switch {
	case sym.Linkage == linkage:
	case linkage == symtab.External:
		c.reportRedefinition(errExternAfterStatic, name, sym)
	case sym.Is(symtab.InlineOnly) && c.usesGNUInline(sym):
		sym.Linkage = linkage
	default:
		c.reportRedefinition(errStaticAfterExtern, name, sym)
		sym.Linkage = linkage
	}
}

// declareLinkedObject declares an object at file scope, or an extern one.
func (c *Checker) declareLinkedObject(s *Specifiers, d *Declarator, t *types.Type, initialized bool) *symtab.Symbol {
	name, linkage := d.Name, symtab.External
	switch {
	case s.storage == lex.KwExtern:
		linkage = c.getInheritedLinkage(name)
	case s.storage == lex.KwStatic || s.constexprPos.IsValid():
		linkage = symtab.Internal
	case s.storage == lex.KwRegister && d.AsmLabel != nil:
		return c.declareGlobalRegister(d, t, initialized)
	case s.storage != 0:
		c.Report(errStorageClassNotAllowed, s.storagePos, "a variable at file scope", s.storage)
	}
	if t.IsVariablyModified() {
		c.reportAtName(errVariableLinkage, name, name.Ident)
		t = getInvalidType()
	}
	sym, isNew := c.declareWithLinkage(name, symtab.Object, t, linkage)
	if thread := s.threadPos.IsValid(); isNew && thread {
		sym.Storage = symtab.Thread
	} else if thread != (sym.Storage == symtab.Thread) {
		c.reportRedefinition(errThreadMismatch, name, sym)
	}
	if c.scopes.Depth() > 0 || s.storage == lex.KwExtern && !initialized {
		return sym
	}
	switch {
	case initialized && sym.Is(symtab.Initialized), !isNew && (sym.Is(symtab.Constexpr) || s.constexprPos.IsValid()):
		c.reportRedefinition(errRedefinition, name, sym)
	case s.storage == lex.KwExtern && !t.IsConst():
		c.reportAtName(warnExternInitialized, name, sym)
	case !initialized && linkage == symtab.Internal && !sym.Type.IsComplete():
		c.ReportExtension(name.Pos, "a static tentative definition with an incomplete type")
	}
	if !sym.Is(symtab.Initialized) {
		sym.Pos = name.Pos
	}
	sym.Flags |= symtab.Defined
	return sym
}

// declareGlobalRegister declares a GNU global register variable, which has no storage.
func (c *Checker) declareGlobalRegister(d *Declarator, t *types.Type, initialized bool) *symtab.Symbol {
	sym, isNew := c.declareWithLinkage(d.Name, symtab.Object, t, symtab.External)
	if initialized || !t.IsInteger() && !t.IsPointer() || t.Size() > 8 {
		c.reportAtName(errGlobalRegister, d.Name)
	}
	if sym.Flags |= symtab.Register; isNew {
		c.registerGlobals = append(c.registerGlobals, sym)
	}
	return sym
}

// declareFunction declares a function, or begins its definition.
func (c *Checker) declareFunction(s *Specifiers, d *Declarator, t *types.Type, defining bool) *symtab.Symbol {
	name, linkage := d.Name, symtab.Internal
	inBlock := c.scopes.Depth() > 0
	if s.storage != lex.KwStatic || inBlock {
		linkage = c.getInheritedLinkage(name)
	}
	if s.storage == lex.KwStatic && !inBlock {
		c.rejectStorage(s, lex.KwStatic, "a function")
	} else if s.storage == lex.KwStatic {
		c.rejectStorage(s, 0, "a function in a block")
	} else {
		c.rejectStorage(s, lex.KwExtern, "a function")
	}
	c.rejectAlignas(s, "a function")
	if t.IsVariablyModified() {
		c.reportAtName(errVariableLinkage, name, name.Ident)
	}
	if inBlock {
		c.reportAtName(warnNestedExtern, name, name.Ident)
	}
	sym, isNew := c.declareWithLinkage(name, symtab.Function, t, linkage)
	if isNew && linkage == symtab.External {
		c.checkLibraryDeclaration(name, t)
	}
	if defining && linkage == symtab.External && !s.inlinePos.IsValid() && name.Ident.Text != "main" {
		c.checkMissingPrototype(sym, name, isNew)
	}
	if !isNew && !defining && !sym.Is(symtab.Defined) && !inBlock && !s.Attrs.hasKind(attrAlias) && !d.Attrs.hasKind(attrAlias) {
		addDeclarationNote(c.reportAtName(warnRedundantDeclaration, name, sym), sym)
	}
	if s.noreturnPos.IsValid() {
		sym.Flags |= symtab.NoReturn
	}
	if c.pragmas.target != "" && (isNew || defining) && sym.Attrs().Target == "" {
		sym.EditAttrs().Target = c.pragmas.target
	}
	if c.pragmas.optimize != "" && defining {
		sym.EditAttrs().Optimize = joinOptions(c.pragmas.optimize, sym.Attrs().Optimize)
	}
	replaceable := sym.Is(symtab.InlineOnly) && c.usesGNUInline(sym)
	if defining && (sym.Is(symtab.Defined) || sym.Attrs().Alias != "") && (!replaceable || s.inlinePos.IsValid() && s.storage == lex.KwExtern) {
		c.reportRedefinition(errRedefinition, name, sym)
	} else if defining && replaceable {
		sym.Flags &^= symtab.Inline | symtab.AlwaysInline | symtab.GNUInline
	}
	if defining && (s.Attrs.hasKind(attrAlias) || d.Attrs.hasKind(attrAlias)) {
		c.reportAtName(errAliasDefined, name, sym)
	}
	c.applyAsmLabelAndAttributes(sym, s, d)
	if !inBlock {
		c.updateInlineState(sym, s, defining)
	}
	if len(name.Ident.Text) == 4 && c.isMain(sym) && s.inlinePos|s.noreturnPos != 0 {
		c.reportAtName(pedMainSpecifier, name)
	}
	return sym
}

func (c *Checker) checkMissingPrototype(sym *symtab.Symbol, name Name, isNew bool) {
	if !isNew {
		return
	}
	if c.reportAtName(warnMissingPrototype, name, sym) == nil {
		c.reportAtName(warnMissingDeclaration, name, sym)
	}
}

func (c *Checker) isMain(sym *symtab.Symbol) bool {
	return sym.Name() == "main" && sym.Linkage == symtab.External && !c.opts.Freestanding
}

func (c *Checker) usesGNUInline(sym *symtab.Symbol) bool {
	return c.dialect.GNU89Inline || sym.Is(symtab.GNUInline)
}

// updateInlineState determines, after a file-scope declaration, whether the
// function's body is also its external definition. In C99 it is, unless every
// declaration has inline and none has extern. In GNU C89 it is, unless the
// definition has both and no declaration has inline alone.
func (c *Checker) updateInlineState(sym *symtab.Symbol, s *Specifiers, defining bool) {
	inline, extern := s.inlinePos.IsValid(), s.storage == lex.KwExtern
	if inline {
		sym.Flags |= symtab.Inline
	}
	if inline && !extern {
		sym.Flags |= symtab.DeclaredInline
	} else {
		sym.Flags |= symtab.DeclaredExternal
	}
	isInlineOnly := sym.Is(symtab.InlineOnly)
	if defining {
		isInlineOnly = inline
	}
	if c.usesGNUInline(sym) {
		isInlineOnly = isInlineOnly && !sym.Is(symtab.DeclaredInline)
	} else {
		isInlineOnly = isInlineOnly && !sym.Is(symtab.DeclaredExternal)
	}
	if sym.Flags &^= symtab.InlineOnly; isInlineOnly && sym.Linkage == symtab.External {
		sym.Flags |= symtab.InlineOnly
	}
}

// declareImplicitly declares a function that is called without a declaration
// (C89 3.3.2.2). As in gcc, a library function gets its real prototype.
func (c *Checker) declareImplicitly(name Name) *symtab.Symbol {
	sym := c.scopes.LookupLinked(name.Ident)
	if sym != nil && sym.Kind != symtab.Function || isBuiltinName(name.Ident.Text) {
		return nil
	}
	if sym == nil || !sym.Is(symtab.Implicit) {
		c.reportImplicitFunction(name)
	}
	entry, isLibrary := c.lookupLibraryFunction(name.Ident.Text)
	if sym != nil && !sym.Is(symtab.Implicit) && !isLibrary && !types.AreCompatible(sym.Type.Elem, getIntType()) {
		addDeclarationNote(c.reportAtName(errImplicitConflicts, name, name.Ident, sym.Type.Elem), sym)
	}
	if sym == nil {
		sym = c.newSymbol(name, symtab.Function, nil, true)
		sym.Linkage, sym.Storage, sym.Flags = symtab.External, symtab.Static, symtab.Implicit
		if isLibrary && !strings.Contains(entry.Signature, "F") {
			sym.Type, sym.Flags = c.decodeSignature(entry), sym.Flags|entry.Flags|symtab.Library
		} else {
			sym.Type = c.types.Function(getIntType(), types.Signature{})
		}
		c.scopes.AddGlobal(sym)
		c.applyPragmas(sym)
		c.applyVisibilityPragma(sym)
	}
	c.scopes.Declare(sym)
	return sym
}
