package sema

import (
	"strings"

	"zcc/ast"
	"zcc/diag"
	"zcc/internal/grow"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// A Declaration is a declared name whose initializer, if any, has not been
// parsed yet.
type Declaration struct {
	sym    *symtab.Symbol
	bounds []ast.Bound
	loc    ast.Loc
	// isInitializerRejected is set if an initializer is invalid here, and is parsed but
	// discarded.
	isInitializerRejected bool
}

// CheckDeclarator checks one declarator of a declaration, and brings its name into scope.
func (c *Checker) CheckDeclarator(s *Specifiers, d *Declarator, initialized bool) Declaration {
	t := c.buildDeclaredType(s, d, inDeclaration)
	decl := Declaration{loc: ast.Loc{At: d.Name.Pos, Start: s.Start, End: d.End}, bounds: c.popBounds(s.boundsMark)}
	if c.scopes.Depth() == 0 && t.IsVariablyModified() {
		c.reportAtName(errVariableAtFileScope, d.Name, d.Name.Ident)
		t = getInvalidType()
	}
	switch {
	case s.storage == lex.KwTypedef:
		decl.sym = c.declareTypedef(s, d, t)
	case t.IsFunction():
		decl.sym = c.declareFunction(s, d, t, false)
	default:
		decl.sym = c.declareObject(s, d, t, initialized)
	}
	if initialized {
		decl.isInitializerRejected = !c.checkInitializable(decl.sym, d.Name)
	}
	if t.IsVariablyModified() {
		c.enterJumpScope(variablyModifiedScope, d.Name)
	}
	return decl
}

// InferType sets the type of specifiers with auto or __auto_type from the
// initializer x of their declarator, and returns x as a value.
func (c *Checker) InferType(s *Specifiers, d *Declarator, x ast.Expr) ast.Expr {
	if len(d.Derivations) > 0 {
		return x
	}
	if ast.GetBitField(x) != nil {
		c.reportAt(errQueryBitField, x, "auto")
	}
	if outer := c.scopes.Lookup(d.Name.Ident); outer != nil && s.keywords == 0 && c.scopes.LookupInCurrentScope(d.Name.Ident) == nil {
		// Unlike __auto_type, auto shadows the outer name in its initializer
		// (C23 6.7.9).
		ast.Inspect(x, func(n ast.Node) bool {
			if ref, ok := n.(*ast.Ref); ok && ref.Sym == outer {
				c.reportAt(errSelfReferentialInference, ref, outer)
			}
			return true
		})
	}
	x = c.convertToValue(x)
	s.Type, s.Inferred = x.Type().Unqualified(), false
	c.qualifySpecifiers(s)
	return x
}

// newSymbol allocates a symbol, which is recycled with its function unless
// persistent is set.
func (c *Checker) newSymbol(name Name, kind symtab.Kind, t *types.Type, persistent bool) *symtab.Symbol {
	var sym *symtab.Symbol
	if persistent || c.scopes.Depth() == 0 {
		sym = c.globals.New()
	} else {
		sym = c.nodes.symbols.New()
	}
	sym.Ident, sym.Pos, sym.Kind, sym.Type = name.Ident, name.Pos, kind, t
	return sym
}

func (c *Checker) addLocal(sym *symtab.Symbol) {
	sym.Index = int32(len(c.locals))
	c.locals = append(c.locals, sym)
}

// reportRedefinition reports m, which takes the name as its argument, with a
// note at previous.
func (c *Checker) reportRedefinition(m *message, name Name, previous *symtab.Symbol) {
	addPreviousDeclarationNote(c.reportAtName(m, name, name.Ident), previous)
}

func addPreviousDeclarationNote(d *diag.Diagnostic, sym *symtab.Symbol) {
	switch {
	case d == nil || !sym.Pos.IsValid():
	case sym.Kind == symtab.Function && sym.Is(symtab.Implicit):
		d.AddNote(noteImplicitDeclaration, sym.Pos, quoteIdent(sym.Ident))
	case sym.Kind == symtab.Enumerator || sym.Type == nil:
		d.AddNote(notePrevious, sym.Pos)
	case sym.Kind == symtab.Typedef && sym.Type.Typedef != nil:
		d.AddNote(notePreviousType, sym.Pos, sym.Type.Typedef.Type.Quoted())
	default:
		d.AddNote(notePreviousType, sym.Pos, sym.Type.Quoted())
	}
}

func addForwardDeclarationNote(d *diag.Diagnostic, t *types.Type) {
	if tag := t.Innermost().Tag; d != nil && tag != nil && !tag.Complete {
		d.AddNote(noteForwardDeclaration, tag.Pos, tag.Type.Quoted())
	}
}

// bindSymbol brings a new symbol without linkage into scope (C17 6.7p3).
func (c *Checker) bindSymbol(sym *symtab.Symbol, name Name) {
	if previous := c.scopes.LookupInCurrentScope(name.Ident); previous != nil && !previous.Type.IsInvalid() {
		if sym.Type.IsInvalid() {
			return
		}
		switch objects := previous.IsObject() && sym.IsObject(); {
		case objects && !types.AreCompatible(previous.Type, sym.Type):
			addPreviousDeclarationNote(c.reportAtName(errRedefinitionType, name, name.Ident, sym.Type), previous)
		case objects || previous.Kind == sym.Kind:
			c.reportRedefinition(errRedefinition, name, previous)
		default:
			c.reportRedefinition(errDifferentKind, name, previous)
		}
	} else if c.scopes.Depth() > 0 {
		c.checkShadowing(sym)
	}
	c.scopes.Declare(sym)
}

func (c *Checker) checkShadowing(sym *symtab.Symbol) {
	outer := c.scopes.Lookup(sym.Ident)
	if outer == nil || outer.Kind == symtab.Function && !(sym.Type.IsPointer() && sym.Type.Elem.IsFunction()) {
		return
	}
	if c.isDiagnosticEnabled(warnShadow, sym.Pos) && !c.ctx.Files.InSystemHeader(outer.Pos) {
		addDeclarationNote(c.Report(warnShadow, sym.Pos, sym, outer.Kind), outer)
	}
}

func (c *Checker) declareTypedef(s *Specifiers, d *Declarator, t *types.Type) *symtab.Symbol {
	c.rejectFunctionSpecifiers(s)
	c.rejectAlignas(s, "a typedef")
	sym := c.newSymbol(d.Name, symtab.Typedef, t, false)
	if s.Attrs.first != nil || d.Attrs.first != nil {
		c.applySymbolAttributes(sym, s, d)
	}
	if !t.IsInvalid() {
		sym.Type = c.types.ApplyTypedef(sym.Type, d.Name.Ident, d.Name.Pos)
		sym.Type.Typedef.MaybeUnused = sym.Is(symtab.Unused) || t.Typedef != nil && t.Typedef.MaybeUnused
	}
	previous := c.scopes.LookupInCurrentScope(d.Name.Ident)
	switch {
	case previous == nil || previous.Kind != symtab.Typedef:
		c.bindSymbol(sym, d.Name)
		return sym
	case !previous.Pos.IsValid():
	case !types.AreIdentical(previous.Type, t):
		addPreviousDeclarationNote(c.reportAtName(errTypedefConflict, d.Name, d.Name.Ident, t), previous)
	case t.IsVariablyModified():
		c.reportRedefinition(errTypedefVariable, d.Name, previous)
	default:
		if !c.ctx.Files.InSystemHeader(previous.Pos) {
			c.RequireEdition(lex.C11, d.Name.Pos, "redefining a typedef")
		}
		if previous.Type.Align() >= sym.Type.Align() {
			return previous
		}
	}
	c.scopes.Declare(sym)
	return sym
}

func (c *Checker) declareObject(s *Specifiers, d *Declarator, t *types.Type, initialized bool) *symtab.Symbol {
	c.rejectFunctionSpecifiers(s)
	if s.constexprPos.IsValid() {
		t = c.checkConstexprType(t, d.Name, initialized)
	}
	var sym *symtab.Symbol
	if c.scopes.Depth() == 0 || s.storage == lex.KwExtern {
		sym = c.declareLinkedObject(s, d, t, initialized)
	} else {
		sym = c.declareLocal(s, d, t)
	}
	if s.constexprPos.IsValid() {
		sym.Flags |= symtab.Constexpr
	}
	if s.storage == lex.KwRegister {
		c.rejectAlignas(s, "a register variable")
	}
	if align := c.checkAlignas(s, t, d.Name); align != 0 {
		sym.EditAttrs().Align = max(sym.Attrs().Align, align)
	}
	c.applyAsmLabelAndAttributes(sym, s, d)
	return sym
}

// checkConstexprType implements C23 6.7.1p5.
func (c *Checker) checkConstexprType(t *types.Type, name Name, initialized bool) *types.Type {
	quals := t.Quals
	if inner := t.Innermost(); inner.IsRecord() {
		quals |= inner.Tag.MemberQuals
	}
	switch {
	case quals&^types.Const != 0 || t.IsVariablyModified():
		c.reportAtName(errConstexprType, name, t)
	case !initialized:
		c.reportAtName(errConstexprUninitialized, name, name.Ident)
	}
	c.hasConstexpr, c.keepNodes = true, true
	return c.types.Qualified(t, types.Const)
}

// applyAsmLabelAndAttributes applies the asm label and the attributes of a declaration.
func (c *Checker) applyAsmLabelAndAttributes(sym *symtab.Symbol, s *Specifiers, d *Declarator) {
	if d.AsmLabel != nil {
		c.setAsmName(sym, c.GetNarrowString(d.AsmLabel), d.AsmLabel.At)
	}
	if s.Attrs.first != nil || d.Attrs.first != nil {
		c.applySymbolAttributes(sym, s, d)
		// Without a storage class, the declaration of an object is a tentative definition (C17 6.9.2p2).
		if sym.Kind == symtab.Object && s.storage != lex.KwExtern && s.storage != lex.KwStatic &&
			sym.Attrs().Alias != "" && (s.Attrs.hasKind(attrAlias) || d.Attrs.hasKind(attrAlias)) {
			c.reportAtName(errAliasDefined, d.Name, sym)
		}
	}
	c.applyVisibilityPragma(sym)
}

func (c *Checker) setAsmName(sym *symtab.Symbol, name string, pos source.Pos) {
	switch previous := sym.Attrs().AsmName; {
	case sym.Storage == symtab.Automatic && !sym.Is(symtab.Register):
		c.Report(warnAsmLabelIgnored, pos, sym)
	case !sym.Is(symtab.Register) && !isAssemblerName(name):
		c.Report(errAsmLabelText, pos, name)
	case previous != "" && previous != name:
		c.Report(warnAsmLabelConflict, pos, sym, previous)
	default:
		if sym.Is(symtab.Register) && sym.Type.IsVolatile() {
			c.Report(warnVolatileRegister, pos, sym.Name())
		}
		sym.EditAttrs().AsmName = name
	}
}

// isAssemblerName reports whether the assembler accepts name, in quotes, as a
// symbol in every context. It would parse other names as registers, operands
// or statements.
func isAssemblerName(name string) bool {
	return !strings.HasPrefix(name, "%") &&
		!strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || strings.ContainsRune(`"\;,`, r) })
}

// declareLocal declares an object without linkage.
func (c *Checker) declareLocal(s *Specifiers, d *Declarator, t *types.Type) *symtab.Symbol {
	static := s.storage == lex.KwStatic || s.threadPos.IsValid()
	sym := c.newSymbol(d.Name, symtab.Object, t, static)
	sym.Flags = symtab.Defined
	if !static {
		sym.Storage = symtab.Automatic
		if c.addLocal(sym); s.storage == lex.KwRegister {
			sym.Flags |= symtab.Register
		}
		c.bindSymbol(sym, d.Name)
		return sym
	}
	if sym.Storage = symtab.Static; s.threadPos.IsValid() {
		sym.Storage = symtab.Thread
	}
	switch {
	case s.storage != lex.KwStatic:
		c.reportAtName(errThreadLocalBlock, d.Name, d.Name.Ident)
	case t.IsVLA():
		c.reportAtName(errStaticVLA, d.Name, d.Name.Ident)
		sym.Type = getInvalidType()
	case c.function.inlineDefinition && !t.IsConst():
		c.function.staticDefinitions = append(c.function.staticDefinitions, d.Name)
	}
	c.scopes.AddGlobal(sym)
	c.bindSymbol(sym, d.Name)
	return sym
}

// checkInitializable implements C17 6.7.9p3 and p5.
func (c *Checker) checkInitializable(sym *symtab.Symbol, name Name) bool {
	switch t := sym.Type; {
	case sym.Kind != symtab.Object:
		c.reportAtName(errInitializeKind, name, sym.Kind, sym)
	case sym.Attrs().Alias != "":
		c.reportAtName(errAliasDefined, name, sym)
	case c.scopes.Depth() > 0 && sym.Linkage != symtab.NoLinkage:
		c.reportAtName(errInitializeExtern, name, sym)
	case !t.IsComplete() && !t.IsArray():
		addForwardDeclarationNote(c.reportAtName(errIncompleteObject, name, sym, t), t)
		sym.Type = getInvalidType()
	default:
		sym.Flags |= symtab.Initialized
		return true
	}
	return false
}

// BeginInitializer returns the builder for the initializer of decl.
func (c *Checker) BeginInitializer(decl *Declaration) *InitBuilder {
	if decl.isInitializerRejected {
		return c.newInitBuilder(&symtab.Symbol{Type: getInvalidType(), Storage: symtab.Automatic}, getInvalidType())
	}
	return c.newInitBuilder(decl.sym, decl.sym.Type)
}

// EndDeclaration finishes decl. b is nil if there is no initializer; otherwise
// loc is the initializer's location.
func (c *Checker) EndDeclaration(decl *Declaration, b *InitBuilder, loc ast.Loc) {
	sym := decl.sym
	var init *ast.Initializer
	if b != nil {
		if init, decl.loc.End = b.buildInitializer(loc), loc.End; decl.isInitializerRejected {
			init = nil
		}
	}
	if init != nil {
		sym.Flags &^= symtab.BlockDeclared
	}
	var guard *ast.Guard
	if sym.Kind == symtab.Object {
		guard = c.finishObject(sym, init, Name{sym.Ident, decl.loc.At})
	}
	if c.scopes.Depth() > 0 || c.opts.KeepTree {
		n := c.nodes.decls.New()
		n.Loc, n.Sym, n.Bounds, n.Init, n.Guard = decl.loc, sym, decl.bounds, init, guard
		c.AddStmt(n)
	}
}

// maxAutomaticSize keeps every frame offset within 32 bits.
const maxAutomaticSize = 1<<31 - 1<<20

func (c *Checker) finishObject(sym *symtab.Symbol, init *ast.Initializer, name Name) *ast.Guard {
	t := sym.Type
	if sym.Linkage == symtab.NoLinkage && !t.IsComplete() {
		addForwardDeclarationNote(c.reportAtName(errIncompleteObject, name, sym, t), t)
		sym.Type = getInvalidType()
		return nil
	}
	if sym.Storage != symtab.Automatic {
		if sym.Is(symtab.Defined) && (c.scopes.Depth() == 0 || sym.Linkage == symtab.NoLinkage) {
			c.defineObject(sym, init)
		}
		return nil
	}
	if t.Size() > maxAutomaticSize {
		c.reportAtName(errLocalTooLarge, name, sym, maxAutomaticSize)
	}
	if init != nil && t.Quals == types.Const && t.IsInteger() {
		if k, ok := init.Value.(*ast.IntConst); ok {
			sym.Value, sym.Flags = k.Value, sym.Flags|symtab.KnownValue
		}
	}
	if t.IsVLA() || sym.Attrs().Cleanup != nil {
		return c.enterGuard(sym, name)
	}
	return nil
}

// defineObject adds a static object to those to be emitted, unless it is
// already listed.
func (c *Checker) defineObject(sym *symtab.Symbol, init *ast.Initializer) {
	object := c.findObjectDefinition(sym)
	if object == nil {
		object = &ast.Object{Sym: sym}
		if c.function.def != nil {
			c.function.def.Statics = append(c.function.def.Statics, object)
		} else {
			c.objects = grow.EnsureIndex(c.objects, int(sym.Index))
			c.objects[sym.Index] = object
			c.unit.Objects = grow.Append(c.unit.Objects, object)
		}
	}
	if init != nil {
		object.Data = init.Data
	}
}

// findObjectDefinition returns the definition of sym at file scope, if there is one so far.
func (c *Checker) findObjectDefinition(sym *symtab.Symbol) *ast.Object {
	if sym == nil || sym.Storage == symtab.Automatic || int(sym.Index) >= len(c.objects) {
		return nil
	}
	return c.objects[sym.Index]
}

func (c *Checker) isTagInCurrentScope(tag *types.Tag) bool {
	_, inScope := c.scopes.LookupTag(tag.Ident)
	return inScope
}

// CheckEmptyDeclaration checks specifiers without a declarator (C17 6.7p2).
func (c *Checker) CheckEmptyDeclaration(s *Specifiers, end source.Pos) {
	if bounds := c.popBounds(s.boundsMark); bounds != nil && c.function.def != nil {
		loc := ast.Loc{At: s.Start, Start: s.Start, End: end}
		c.CheckExprStmt(prependBounds(bounds, c.newInt64Const(0, getIntType(), loc)), end)
	}
	hasIgnoredSpecifier := s.storage != 0 || s.quals != 0 || s.threadPos.IsValid() || s.alignasPos.IsValid()
	switch {
	case s.Inferred:
		c.Report(errInferredTypeNotAllowed, s.Start)
	case s.Type.IsInvalid():
	case s.inlinePos.IsValid() || s.noreturnPos.IsValid() || s.constexprPos.IsValid(),
		c.scopes.Depth() == 0 && (s.storage == lex.KwAuto || s.storage == lex.KwRegister):
		c.Report(errEmptySpecifier, max(s.inlinePos, s.noreturnPos, s.constexprPos, s.storagePos))
	case s.tagUse == noTag, s.Type.Tag == nil, s.Type.Kind != types.Enum && s.Type.Tag.Ident == nil,
		s.tagUse == tagReferenced && (hasIgnoredSpecifier || s.Type.Kind == types.Enum && !c.isTagInCurrentScope(s.Type.Tag)):
		c.Report(pedEmptyDeclaration, s.Start)
	case hasIgnoredSpecifier:
		c.Report(warnIgnoredSpecifier, s.Start)
	}
	c.IgnoreAttributes(&s.Attrs, "a declaration without a name")
}

// BeginCompoundLiteral returns the builder for the braces of a compound literal
// (C23 6.5.2.5), whose specifiers are s.
func (c *Checker) BeginCompoundLiteral(open source.Pos, s *Specifiers, name TypeName) *InitBuilder {
	c.RequireEdition(lex.C99, open, "compound literals")
	t, literalName := name.Type, Name{Pos: open}
	if t.IsVLA() || !t.IsComplete() && !t.IsArray() {
		addForwardDeclarationNote(c.Report(errLiteralType, open, t), t)
		t = getInvalidType()
	}
	if s.storage != 0 || s.threadPos.IsValid() {
		if c.RequireEdition(lex.C23, s.Start, "storage classes in compound literals"); s.storage != lex.KwStatic &&
			(s.storage != lex.KwRegister || c.scopes.Depth() == 0) && (s.storage != 0 || c.scopes.Depth() > 0) {
			c.rejectStorage(s, 0, "this compound literal")
		}
	}
	if s.constexprPos.IsValid() {
		t = c.checkConstexprType(t, literalName, true)
	}
	static := c.scopes.Depth() == 0 || s.storage == lex.KwStatic
	sym := c.newSymbol(literalName, symtab.Object, t, static)
	sym.Storage, sym.Flags = symtab.Automatic, symtab.Implicit|symtab.Defined|symtab.Initialized|symtab.Referenced
	if static {
		if sym.Storage = symtab.Static; s.threadPos.IsValid() {
			sym.Storage = symtab.Thread
		}
		c.scopes.AddGlobal(sym)
	} else {
		c.addLocal(sym)
	}
	if s.constexprPos.IsValid() {
		sym.Flags |= symtab.Constexpr
	}
	if s.storage == lex.KwRegister {
		sym.Flags |= symtab.Register
	}
	if align := c.checkAlignas(s, t, literalName); align != 0 {
		sym.EditAttrs().Align = align
	}
	return c.newInitBuilder(sym, t)
}

// EndCompoundLiteral finishes a compound literal; loc is the location of the
// whole literal.
func (c *Checker) EndCompoundLiteral(b *InitBuilder, name TypeName, loc ast.Loc) ast.Expr {
	sym, failed := b.sym, b.hasError
	init := b.buildInitializer(loc)
	if failed || sym.Type.IsInvalid() {
		return c.NewBadExpr(loc)
	}
	n := &ast.CompoundLit{ExprHeader: ast.ExprHeader{Typ: sym.Type, Loc: loc, Flags: getLvalueFlags(sym.Type)}, Sym: sym, Init: init}
	if sym.Storage != symtab.Automatic {
		c.defineObject(sym, init)
		return c.prependLiteralBounds(name.bounds, n)
	}
	if init.Value != nil {
		init.Value = prependBounds(name.bounds, init.Value)
		n.Flags |= init.Value.Header().Flags & ast.SideEffects
		return n
	}
	for _, e := range init.Entries {
		if e.Value != nil {
			n.Flags |= e.Value.Header().Flags & ast.SideEffects
		}
	}
	return c.prependLiteralBounds(name.bounds, n)
}

// prependLiteralBounds evaluates the VLA bounds before n, which remains an lvalue.
func (c *Checker) prependLiteralBounds(bounds []ast.Bound, n *ast.CompoundLit) ast.Expr {
	if len(bounds) == 0 {
		return n
	}
	c.markAddressTaken(n.Sym)
	return c.checkDereference(n.Loc, prependBounds(bounds, c.newUnary(ast.AddrOf, n.Loc, n, c.types.Pointer(n.Typ))))
}
