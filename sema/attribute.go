package sema

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"zcc/ast"
	"zcc/codegen"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// An Attribute is one GNU or standard attribute. It is valid until the end of
// its external declaration.
type Attribute struct {
	Name Name
	// IdentifierArg is the first argument, if the attribute takes an
	// identifier there.
	IdentifierArg Name
	args          []ast.Expr
	next          *Attribute
	spec          attributeSpec
	// isStandard marks a C23 standard attribute, whose misplacement violates a
	// constraint.
	isStandard bool
	isApplied  bool // consumed by a pointer type, so not applied to the declaration
}

// Attributes is a list of attributes.
type Attributes struct {
	first, last *Attribute
	changesType bool
	hasStandard bool
}

// IsEmpty reports whether the list has no attributes.
func (l *Attributes) IsEmpty() bool { return l.first == nil }

// Append moves the attributes of other to the end of l.
func (l *Attributes) Append(other Attributes) {
	if other.first == nil {
		return
	}
	if l.first == nil {
		l.first = other.first
	} else {
		l.last.next = other.first
	}
	l.last = other.last
	l.changesType = l.changesType || other.changesType
	l.hasStandard = l.hasStandard || other.hasStandard
}

// HasConvention reports whether the list contains a calling-convention
// attribute.
func (l *Attributes) HasConvention() bool { return l.hasKind(attrMSABI) || l.hasKind(attrNoCFCheck) }

func (l *Attributes) hasKind(kind attributeKind) bool {
	for a := l.first; a != nil; a = a.next {
		if a.spec.kind == kind {
			return true
		}
	}
	return false
}

func (l *Attributes) iterateUnapplied(yield func(*Attribute) bool) {
	for a := l.first; a != nil; a = a.next {
		if !a.isApplied && !yield(a) {
			return
		}
	}
}

// BeginAttribute looks up an attribute. bracketed is set for the "[[ ]]"
// syntax, where scope is the attribute's prefix or nil. It returns nil if the
// attribute must be skipped.
func (c *Checker) BeginAttribute(scope *lex.Ident, name Name, bracketed bool) *Attribute {
	var spec attributeSpec
	text, standard := normalizeAttributeName(name.Ident.Text), bracketed && scope == nil
	if standard {
		spec, _ = lookupStandardAttribute(text)
	} else if scope == nil || normalizeAttributeName(scope.Text) == "gnu" {
		spec = lookupGNUAttribute(text)
	}
	switch spec.kind {
	case attrUnknown:
		c.reportAtName(warnUnknownAttribute, name, name.Ident)
		return nil
	case attrUnsupported:
		c.reportAtName(errUnsupportedAttribute, name, name.Ident)
		return nil
	}
	a := c.scratch.attributes.New()
	a.Name, a.spec, a.isStandard = name, spec, standard
	return a
}

// TakesIdentifier reports whether the attribute's first argument is an identifier.
func (a *Attribute) TakesIdentifier() bool {
	kind := a.spec.kind
	return kind == attrMode || kind == attrFormat || kind == attrCleanup || kind == attrAccess
}

// EndAttribute adds a to the list, with a copy of its arguments.
func (c *Checker) EndAttribute(list *Attributes, a *Attribute, args []ast.Expr, parenthesized bool) {
	n := len(args)
	if a.IdentifierArg.Ident != nil {
		n++
	}
	switch {
	case n < int(a.spec.minArgs) || n > int(a.spec.maxArgs) || a.isStandard && parenthesized && n == 0:
		c.reportAtName(errAttributeArguments, a.Name, a.Name.Ident)
	case a.TakesIdentifier() && a.IdentifierArg.Ident == nil:
		c.reportAtName(errAttributeIdentifier, a.Name, a.Name.Ident)
	case a.spec.kind == attrMSABI && list.hasKind(attrSysVABI), a.spec.kind == attrSysVABI && list.hasKind(attrMSABI):
		c.reportAtName(errConflictingConventions, a.Name)
	default:
		if a.args = c.nodes.exprLists.Clone(args); a.spec.kind == attrWarnIfNotAligned {
			c.getAlignedArgument(a)
		}
		kind := a.spec.kind
		list.Append(Attributes{a, a, kind == attrMode || kind == attrVectorSize || kind == attrMayAlias || kind == attrMSABI || kind == attrNoCFCheck, a.isStandard})
	}
}

func (c *Checker) reportMisplacedAttribute(a *Attribute, description string) {
	if a.isStandard {
		c.reportAtName(pedMisplacedAttribute, a.Name, a.Name.Ident, description)
	} else {
		c.reportAtName(warnMisplacedAttribute, a.Name, a.Name.Ident, description)
	}
}

// IgnoreAttributes diagnoses each attribute of list as misplaced; description
// names the construct that they precede.
func (c *Checker) IgnoreAttributes(list *Attributes, description string) {
	for a := range list.iterateUnapplied {
		c.reportMisplacedAttribute(a, description)
	}
}

// CheckTypeAttributes diagnoses the standard attributes of list that cannot
// appertain to a type, and returns the list.
func (c *Checker) CheckTypeAttributes(list Attributes) Attributes {
	for a := range list.iterateUnapplied {
		if a.isStandard && a.spec.targets&onFunctionType == 0 {
			c.reportMisplacedAttribute(a, "a type")
			a.isApplied = true
		}
	}
	return list
}

// checkAttributeTarget reports whether a applies to an entity of the given target and type
// t, and diagnoses a misplaced attribute. One that appertains to a function
// pointer's type returns false without a diagnostic.
func (c *Checker) checkAttributeTarget(a *Attribute, target attributeTargets, t *types.Type, description string) bool {
	if a.spec.kind == attrDesignatedInit && (t == nil || t.Kind != types.Struct && !t.IsInvalid()) {
		c.reportAtName(errDesignatedInit, a.Name)
	}
	if a.spec.targets&target != 0 {
		return true
	}
	for t != nil && (t.IsPointer() || t.IsArray()) {
		t = t.Elem
	}
	if t == nil || !t.IsInvalid() && (a.spec.targets&onFunctionType == 0 || !t.IsFunction()) {
		c.reportMisplacedAttribute(a, description)
	}
	return false
}

func classifyAttributeTarget(sym *symtab.Symbol) (attributeTargets, string) {
	switch {
	case sym.Kind == symtab.Function:
		return onFunction, "a function"
	case sym.Kind == symtab.Parameter:
		return onParameter, "a parameter"
	case sym.Kind == symtab.Typedef:
		return onTypedef, "a typedef"
	case sym.Kind == symtab.Enumerator:
		return onEnumerator, "an enumerator"
	case sym.Storage == symtab.Automatic:
		return onLocal, "an automatic variable"
	}
	return onStatic, "a static variable"
}

// applySymbolAttributes applies the attributes of a declaration to the declared
// symbol.
func (c *Checker) applySymbolAttributes(sym *symtab.Symbol, s *Specifiers, d *Declarator) {
	target, description := classifyAttributeTarget(sym)
	for _, first := range [...]*Attribute{s.Attrs.first, d.Attrs.first} {
		for a := first; a != nil; a = a.next {
			if a.spec.kind == attrSection && sym.Storage == symtab.Automatic && sym.IsObject() {
				c.reportAtName(errSectionAutomatic, a.Name, sym)
				continue
			}
			if a.spec.kind == attrAligned && sym.Kind == symtab.Parameter && !a.isApplied {
				c.reportAtName(errAlignedParameter, a.Name)
				continue
			}
			if a.isApplied || !c.checkAttributeTarget(a, target, sym.Type, description) {
				continue
			}
			if sym.Flags |= a.spec.flag; a.spec.kind != attrPlain {
				c.applyAttributeArguments(sym, a)
			}
		}
	}
	switch {
	case sym.Is(symtab.Weak) && sym.Linkage != symtab.External:
		c.Report(errWeakLinkage, d.Name.Pos, sym)
		sym.Flags &^= symtab.Weak
	case sym.Is(symtab.WeakRef) && sym.Linkage == symtab.Internal:
		sym.Flags &^= symtab.Defined
	case sym.Is(symtab.WeakRef):
		c.Report(errWeakRefLinkage, d.Name.Pos, sym)
	}
}

func (c *Checker) applyAttributeArguments(sym *symtab.Symbol, a *Attribute) {
	switch a.spec.kind {
	case attrNonNull:
		c.applyNonNull(sym, a)
	case attrAccess:
		c.checkAccess(sym, a)
	case attrAligned:
		c.applyAligned(sym, a)
	case attrAlias:
		c.applyAlias(sym, a)
	case attrMessage:
		if len(a.args) > 0 {
			sym.EditAttrs().Message = c.getStringArgument(a, 0)
		}
	case attrCallError:
		sym.EditAttrs().CallError = c.getStringArgument(a, 0)
	case attrCallWarning:
		sym.EditAttrs().CallWarning = c.getStringArgument(a, 0)
	case attrSymver:
		sym.EditAttrs().SymbolVersions = append(sym.Attrs().SymbolVersions, c.getStringArgument(a, 0))
	case attrSection:
		name := c.getStringArgument(a, 0)
		if previous := sym.Attrs().Section; previous != "" && previous != name {
			c.reportAtName(errSectionConflict, a.Name, sym, previous)
		} else {
			sym.EditAttrs().Section = name
		}
	case attrReturnsNonNull:
		c.checkPointerResult(sym, a, errResultNotPointer)
	case attrAllocAlign:
		c.checkPointerResult(sym, a, warnResultNotPointer)
		c.getParameterIndexArgument(sym, a, 0)
	case attrAllocSize:
		c.checkPointerResult(sym, a, warnResultNotPointer)
		for i := range a.args {
			sym.EditAttrs().AllocSize[i] = c.getParameterIndexArgument(sym, a, i)
		}
	case attrFormatArg:
		c.applyFormatArg(sym, a)
	case attrFormat:
		c.applyFormat(sym, a)
	case attrSentinel:
		if sym.EditAttrs().Sentinel = 1 + c.getOptionalUint16Argument(a); !sym.Type.Signature.Variadic {
			c.reportMisplacedAttribute(a, "a function without '...'")
			sym.EditAttrs().Sentinel = 0
		}
	case attrConstructor:
		c.applyPriority(sym, a)
	case attrCleanup:
		c.applyCleanup(sym, a)
	case attrCopy:
		copyAttributes(sym, a.args[0])
	case attrVisibility:
		c.applyVisibility(sym, a)
	case attrTLSModel:
		c.applyTLSModel(sym, a)
	case attrTarget:
		if spec := c.joinOptionArguments(a); c.checkTarget(spec, a.Name.Pos) && !strings.HasSuffix(sym.Attrs().Target, spec) {
			sym.EditAttrs().Target = joinOptions(sym.Attrs().Target, spec)
		}
	case attrTargetClones:
		// Only the default clone is emitted: the others differ only in
		// tuning, and the default runs on every CPU.
		if !slices.Contains(strings.Split(c.joinOptionArguments(a), ","), "default") {
			c.reportAtName(errNoDefaultClone, a.Name)
		}
	case attrNoSanitize:
		c.applyNoSanitize(sym, a)
	case attrOptimize:
		spec := c.joinOptionArguments(a)
		c.checkOptimize(spec, a.Name.Pos)
		sym.EditAttrs().Optimize = joinOptions(sym.Attrs().Optimize, spec)
	case attrDeallocator:
		c.checkDeallocator(sym, a)
	case attrTransparentUnion:
		if c.checkTransparentUnion(sym.Type, a.Name.Pos) {
			sym.Type = c.types.MakeTransparent(sym.Type)
		}
	case attrStorageOrder:
		if c.isBigEndian(a) {
			c.reportAtName(errTypedefOrder, a.Name)
		}
	}
}

func (c *Checker) getStringArgument(a *Attribute, i int) string {
	text, ok := a.args[i].(*ast.StringLit)
	if !ok {
		c.rejectExpr(errAttributeString, a.args[i], a.Name.Ident)
		return ""
	}
	if a.spec.kind == attrMessage && text.Typ.Elem.Size() != 1 {
		return ""
	}
	return c.GetNarrowString(text)
}

// getOptionalUint16Argument returns the optional 16-bit argument of a, or 0.
func (c *Checker) getOptionalUint16Argument(a *Attribute) uint16 {
	if len(a.args) == 0 {
		return 0
	}
	return c.getUint16Argument(a, 0)
}

func (c *Checker) getUint16Argument(a *Attribute, i int) uint16 {
	k := c.requireIntegerConstant(a.args[i], "this argument of an attribute")
	if k == nil {
		return 0
	}
	if !k.Value.Fits(k.Typ.IsSigned(), 16, false) {
		c.reportAt(errAttributeRange, k, a.Name.Ident)
	}
	return uint16(k.Value.Lo)
}

// applyPriority records the argument of a constructor or destructor attribute.
// Without one, the priority of an earlier declaration remains.
func (c *Checker) applyPriority(sym *symtab.Symbol, a *Attribute) {
	if len(a.args) == 0 {
		return
	}
	errorCount := c.ctx.Diags.ErrorCount()
	value := c.getUint16Argument(a, 0)
	if value <= maxReservedPriority && c.ctx.Diags.ErrorCount() == errorCount {
		c.Report(warnReservedPriority, a.Name.Pos, maxReservedPriority)
	}
	// As in gcc, the maximum is the priority of a function that has none.
	priority := symtab.Priority{Value: value, IsSet: value != math.MaxUint16}
	if a.spec.flag == symtab.Constructor {
		sym.EditAttrs().ConstructorPriority = priority
	} else {
		sym.EditAttrs().DestructorPriority = priority
	}
}

func (c *Checker) applyAlias(sym *symtab.Symbol, a *Attribute) {
	switch {
	case len(a.args) == 0:
	case c.scopes.Depth() > 0:
		c.reportMisplacedAttribute(a, "a declaration in a block")
	case sym.Is(symtab.Initialized) || sym.Kind == symtab.Function && sym.Is(symtab.Defined) && !sym.Is(symtab.InlineOnly) && sym.Attrs().Alias == "":
		c.reportAtName(errAliasDefined, a.Name, sym)
	default:
		sym.Flags |= symtab.Defined
		if sym.EditAttrs().Alias = c.getStringArgument(a, 0); sym.Attrs().Alias == "" && a.args[0].Type().IsArray() {
			c.reportAt(errAliasEmpty, a.args[0], a.Name.Ident)
		} else if a.spec.flag == symtab.WeakRef && sym.Attrs().Alias == sym.LinkName() {
			c.reportAtName(errAliasCycle, a.Name, sym)
		}
	}
}

func (c *Checker) applyCleanup(sym *symtab.Symbol, a *Attribute) {
	if function := c.scopes.Lookup(a.IdentifierArg.Ident); function == nil || function.Kind != symtab.Function {
		c.reportAtName(errCleanupFunction, a.IdentifierArg, a.IdentifierArg.Ident)
	} else {
		sym.EditAttrs().Cleanup = function
	}
}

func (c *Checker) applyTLSModel(sym *symtab.Symbol, a *Attribute) {
	name := c.getStringArgument(a, 0)
	for i, model := range [...]string{"global-dynamic", "local-dynamic", "initial-exec", "local-exec"} {
		if name == model {
			sym.EditAttrs().TLSModel = symtab.GlobalDynamic + symtab.TLSModel(i)
			return
		}
	}
	c.rejectExpr(errTLSModel, a.args[0], name)
}

// copyAttributes implements the copy attribute: sym gets the attributes of the
// symbol that x names, except those for linkage and inlining.
func copyAttributes(sym *symtab.Symbol, x ast.Expr) {
	if address, ok := x.(*ast.Unary); ok {
		x = address.X
	}
	ref, ok := x.(*ast.Ref)
	if !ok || ref.Sym.Kind != sym.Kind {
		return
	}
	const copied = symtab.Cold | symtab.Hot | symtab.Const | symtab.Pure | symtab.Malloc | symtab.NoReturn |
		symtab.ReturnsTwice | symtab.ReturnsNonNull | symtab.WarnUnusedResult | symtab.Used | symtab.Unused |
		symtab.Constructor | symtab.Destructor | symtab.Retain | symtab.Common | symtab.NoCommon | symtab.NoPLT |
		symtab.StackProtect | symtab.NoStackProtector | symtab.RealignStack
	sym.Flags, sym.NonNull = sym.Flags|ref.Sym.Flags&copied, sym.NonNull|ref.Sym.NonNull
	from, to := ref.Sym.Attrs(), sym.EditAttrs()
	to.Align, to.Format, to.AllocSize = max(to.Align, from.Align), from.Format, from.AllocSize
	to.Section, to.Target, to.TLSModel = cmp.Or(to.Section, from.Section), cmp.Or(to.Target, from.Target), cmp.Or(to.TLSModel, from.TLSModel)
	to.ConstructorPriority = cmp.Or(to.ConstructorPriority, from.ConstructorPriority)
	to.DestructorPriority = cmp.Or(to.DestructorPriority, from.DestructorPriority)
}

func parseVisibility(name string) symtab.Visibility {
	for i, candidate := range [...]string{"default", "hidden", "protected", "internal"} {
		if name == candidate {
			return symtab.VisibilityDefault + symtab.Visibility(i)
		}
	}
	return symtab.VisibilityUnset
}

// joinOptionArguments joins the arguments of a target or optimize attribute.
func (c *Checker) joinOptionArguments(a *Attribute) string {
	var options string
	for i, arg := range a.args {
		if k, ok := arg.(*ast.IntConst); ok && a.spec.kind == attrOptimize {
			options = joinOptions(options, k.Value.Text(true))
		} else {
			options = joinOptions(options, c.getStringArgument(a, i))
		}
	}
	return options
}

func joinOptions(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "," + b
}

func (c *Checker) checkTarget(spec string, pos source.Pos) bool {
	_, err := c.opts.Features.ApplyTarget(spec)
	if err != nil {
		c.Report(errTarget, pos, err)
	}
	return err == nil
}

// checkOptimize validates the arguments of an optimize attribute or pragma.
func (c *Checker) checkOptimize(spec string, pos source.Pos) {
	for option := range strings.SplitSeq(spec, ",") {
		switch err := new(codegen.FunctionOptions).SetAttributeOption(option); {
		case err == codegen.ErrUnsupportedOption:
			c.Report(errOptimizeOption, pos, option)
		case err != nil && option != "":
			c.Report(warnOptimizeOption, pos, err, option)
		}
	}
}
