package sema

import (
	"slices"

	"zcc/ast"
	"zcc/codegen"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// functionState is the state of the function definition being checked.
type functionState struct {
	def *ast.FuncDef // nil outside functions
	// previousType is the type that the function had before an old-style
	// definition.
	previousType   *types.Type
	oldStyleParams map[*lex.Ident]*symtab.Symbol
	// funcNameSymbol is the object that __func__ designates, created at its first use.
	funcNameSymbol *symtab.Symbol
	starPos        source.Pos // of a "[*]" in the innermost parameter list

	// roundingMath is set by optimize("rounding-math").
	roundingMath bool

	labelState
	switches  []switchState
	loopDepth int // loop nesting depth
	// breakableDepth is the nesting depth of loops and switches. labelCount
	// counts the labels of any kind so far.
	breakableDepth, labelCount int

	// An inline definition must not use or define these (C17 6.7.4p3).
	inlineDefinition              bool
	staticUses, staticDefinitions []Name
}

// BeginFunction declares a function whose body, or whose old-style parameter
// declarations, come next.
func (c *Checker) BeginFunction(s *Specifiers, d *Declarator) {
	name, list := d.Name, &d.Derivations[0]
	if s.storage == lex.KwTypedef {
		c.Report(errStorageClassNotAllowed, s.storagePos, "a function definition", s.storage)
		s.storage = 0
	}
	t := c.buildDeclaredType(s, d, inDefinition)
	if !t.IsFunction() {
		t = c.buildFunctionType(getInvalidType(), list, true)
	}
	if result := t.Elem; !result.IsVoid() && !result.IsComplete() {
		addForwardDeclarationNote(c.reportAtName(errIncompleteDefinition, name, name.Ident, result), result)
		t = c.types.Function(getInvalidType(), *t.Signature)
	}
	if previous := c.scopes.LookupLinked(name.Ident); previous != nil && previous.Type.IsFunction() && !previous.Is(symtab.Implicit) {
		c.function.previousType = previous.Type
	}
	declared := t
	if preceding := c.function.previousType; preceding != nil && preceding.Signature.Prototype && !list.Prototype {
		// The parameters are compared later, when their types are known.
		declared = c.types.Function(t.Elem, *preceding.Signature)
	} else if !list.Prototype {
		c.Report(warnNotPrototype, list.Pos)
	}
	sym := c.declareFunction(s, d, declared, true)
	sym.Flags, sym.Pos = sym.Flags|symtab.Defined, name.Pos

	def := &ast.FuncDef{Loc: ast.Loc{At: name.Pos, Start: s.Start}, Sym: sym, Type: t, Params: list.Params, RegisterGlobals: c.registerGlobals, Symbols: c.scopes}
	c.function.def, c.function.inlineDefinition = def, sym.Is(symtab.InlineOnly)
	if c.opts.KeepInlineFunctions && sym.Linkage == symtab.Internal && sym.Flags&(symtab.Inline|symtab.AlwaysInline) == symtab.Inline {
		sym.Flags |= symtab.Used
	}
	c.applyOptimizeAttribute(sym)
	def.LeadingAsm, c.unit.Asm = c.unit.Asm, nil
	c.keepNodes = c.keepNodes || sym.Is(symtab.Inline|symtab.AlwaysInline)
	c.bounds = c.bounds[:0]
	c.scopes.Open(symtab.FunctionScope, name.Pos, sym)
	if list.declarations != nil {
		c.importPrototypeDeclarations(list.declarations)
	}
	for _, p := range list.Params {
		c.addLocal(p)
		if list.Prototype && p.Ident != nil {
			c.checkShadowing(p)
			c.scopes.Declare(p)
		} else if list.Prototype {
			c.RequireEdition(lex.C23, p.Pos, "omitting a parameter's name in a definition")
		}
	}
}

// importPrototypeDeclarations declares the tags, enumerators and VLA bounds of the parameter
// list in the function's scope.
func (c *Checker) importPrototypeDeclarations(extras *prototypeDeclarations) {
	if extras.starPos.IsValid() {
		c.Report(errStarOutsidePrototype, extras.starPos)
	}
	c.bounds = append(c.bounds, extras.bounds...)
	for _, tag := range extras.tags {
		c.scopes.DeclareTag(tag)
	}
	for _, sym := range extras.enumerators {
		c.scopes.Declare(sym)
	}
}

// DeclareOldStyleParameter checks a declarator between ")" and "{" (C17 6.9.1p6).
func (c *Checker) DeclareOldStyleParameter(s *Specifiers, d *Declarator) {
	if c.function.oldStyleParams == nil {
		c.function.oldStyleParams = map[*lex.Ident]*symtab.Symbol{}
		for _, p := range slices.Backward(c.function.def.Params) {
			c.function.oldStyleParams[p.Ident] = p
		}
	}
	switch p := c.function.oldStyleParams[d.Name.Ident]; {
	case p == nil:
		c.reportAtName(errNoSuchParameter, d.Name, d.Name.Ident)
	case p.Type != nil:
		c.reportRedefinition(errDuplicateParameter, d.Name, p)
	default:
		p.Pos = d.Name.Pos
		c.setParameterType(p, s, d)
		c.scopes.Declare(p)
	}
}

// BeginBody completes the parameters when the function's opening brace is seen.
func (c *Checker) BeginBody() {
	def := c.function.def
	if !def.Type.Signature.Prototype {
		c.completeOldStyleParameters(def)
	}
	for _, p := range def.Params {
		if p.Flags |= symtab.Defined; !p.Type.IsComplete() {
			addForwardDeclarationNote(c.Report(errIncompleteParameterType, p.Pos, p, p.Type), p.Type)
			p.Type = getInvalidType()
		}
	}
	def.Bounds = c.popBounds(0)
	if c.isMain(def.Sym) {
		c.checkMain(def)
	}
}

func (c *Checker) checkMain(def *ast.FuncDef) {
	result := def.Type.Elem
	def.ReturnsZero = result.Kind == types.Int || result.IsVoid() && c.dialect.ZC
	if !def.ReturnsZero && !result.IsInvalid() {
		c.Report(pedMainResult, def.At)
	}
	if len(def.Params) > 0 && def.Params[0].Type.Kind != types.Int && !def.Params[0].Type.IsInvalid() {
		c.Report(pedMainParameter, def.Params[0].Pos)
	}
}

// completeOldStyleParameters gives the parameters of an old-style definition their default
// types, and decides how they are passed.
func (c *Checker) completeOldStyleParameters(def *ast.FuncDef) {
	if c.dialect.Edition >= lex.C23 {
		c.Report(pedOldStyle, def.At)
	} else {
		c.Report(warnOldStyle, def.At)
	}
	c.params = c.params[:0]
	for _, p := range def.Params {
		if p.Type == nil {
			p.Type = getIntType()
			if previous := c.scopes.LookupInCurrentScope(p.Ident); previous != nil {
				c.reportRedefinition(errDuplicateParameter, Name{p.Ident, p.Pos}, previous)
			} else if c.dialect.Edition >= lex.C99 {
				c.Report(pedImplicitInt, p.Pos, p)
			} else {
				c.Report(warnMissingParameterType, p.Pos, p.Name())
			}
			c.scopes.Declare(p)
		}
		c.params = append(c.params, types.Param{Type: p.Type.PromotedArgument(), Ident: p.Ident, Pos: p.Pos})
	}
	def.Type = c.types.Function(def.Type.Elem, types.Signature{Params: c.params, OldStyle: true, Microsoft: def.Type.Signature.Microsoft})
	if preceding := c.function.previousType; preceding == nil || !preceding.Signature.Prototype {
		def.Sym.Type = def.Type
	} else if c.matchPrototype(def, preceding.Signature) {
		def.Type = c.types.Function(def.Type.Elem, *preceding.Signature)
	}
}

// matchPrototype checks an old-style definition against an earlier prototype.
// As in gcc, the prototype may name a parameter's type without promoting it.
func (c *Checker) matchPrototype(def *ast.FuncDef, sig *types.Signature) bool {
	if len(sig.Params) != len(def.Params) {
		c.Report(errPrototypeCount, def.At, def.Sym, len(def.Params), len(sig.Params))
		return false
	}
	for i, p := range def.Params {
		switch declared := sig.Params[i]; {
		case types.AreCompatibleUnqualified(declared.Type, p.Type.PromotedArgument()):
		case types.AreCompatibleUnqualified(declared.Type, p.Type):
			c.ReportExtension(p.Pos, "a promoted parameter that does not match the prototype")
		default:
			c.Report(errPrototypeMismatch, p.Pos, p, declared.Type).
				AddNote(noteParameter, declared.Pos)
			return false
		}
	}
	return true
}

// EndFunction finishes a definition. Unless the options retain it, the result
// is valid until EndExternalDeclaration.
func (c *Checker) EndFunction(body *ast.Block) *ast.FuncDef {
	def := c.function.def
	c.closeScope()
	c.finishLabels()
	if len(c.function.staticUses)+len(c.function.staticDefinitions) > 0 && !c.usesGNUInline(def.Sym) {
		c.inlineBodies = append(c.inlineBodies, inlineBody{def.Sym, c.function.staticUses, c.function.staticDefinitions})
	}
	def.Body, def.End, def.Locals = body, body.End, c.nodes.symbolLists.Clone(c.locals)
	def.AccessesFloatEnv = c.hasDynamicRounding()
	// One undefined callee is sufficient, so only the top of the stack is examined.
	for n := len(c.pendingInlines); n > 0 && c.pendingInlines[n-1].Is(symtab.Defined); n-- {
		c.pendingInlines = c.pendingInlines[:n-1]
	}
	def.HasPendingInlineCallee = len(c.pendingInlines) > 0
	c.keepNodes = c.keepNodes || def.HasPendingInlineCallee
	def.HasErrors = c.ctx.Diags.ErrorCount() > c.initialErrorCount
	c.function = functionState{labelState: labelState{gotos: c.function.gotos[:0], targets: c.function.targets[:0]}, switches: c.function.switches[:0]}
	if c.opts.KeepTree {
		c.flushDecls()
		c.unit.Decls = append(c.unit.Decls, def)
	}
	return def
}

// applyOptimizeAttribute applies the options of the function sym that affect constant folding.
func (c *Checker) applyOptimizeAttribute(sym *symtab.Symbol) {
	var options codegen.FunctionOptions
	options.SetAttributeOptions(sym.Attrs().Optimize)
	c.function.roundingMath = options.Has(codegen.RoundingMath)
}

// hasDynamicRounding reports whether the rounding mode may differ from the default at run time.
func (c *Checker) hasDynamicRounding() bool { return c.opts.RoundingMath || c.function.roundingMath }
