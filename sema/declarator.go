package sema

import (
	"slices"

	"zcc/ast"
	"zcc/constant"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// A Declarator is a name, absent if abstract, and the derivations of its type.
type Declarator struct {
	Name Name
	// Derivations run from the name outwards: in "*a[3]", the array is first.
	Derivations []Derivation
	Attrs       Attributes
	AsmLabel    *ast.StringLit
	End         source.Pos
}

// A Derivation is one "*", "[]" or "()" of a declarator.
type Derivation struct {
	Kind  types.Kind // Pointer, Array or Function
	Quals types.Quals
	// Static and Star are set for "[static n]" and "[*]".
	Static, Star bool
	// Prototype is false for "()" and for a list of identifiers, whose Params
	// have no type.
	Prototype, Variadic bool
	Pos                 source.Pos

	Len    ast.Expr
	Attrs  Attributes // those after a "*", or a function's calling convention
	Params []*symtab.Symbol
	// declarations is set if the parameter list also declares tags, enumerators or VLA bounds.
	declarations *prototypeDeclarations
}

// prototypeDeclarations holds the declarations of a parameter list other than its parameters,
// which a function definition needs.
type prototypeDeclarations struct {
	bounds      []ast.Bound
	tags        []*types.Tag
	enumerators []*symtab.Symbol
	starPos     source.Pos // of a "[*]"
}

// IsFunction reports whether the name itself is followed by parameters.
func (d *Declarator) IsFunction() bool {
	return len(d.Derivations) > 0 && d.Derivations[0].Kind == types.Function
}

// HasIdentifierList reports whether d has an old-style (K&R) identifier list.
func (d *Declarator) HasIdentifierList() bool {
	return d.IsFunction() && !d.Derivations[0].Prototype && len(d.Derivations[0].Params) > 0
}

// A TypeName is a checked type name (C17 6.7.7).
type TypeName struct {
	Type   *types.Type
	bounds []ast.Bound
}

// A declaratorUse is the construct that a declarator is part of.
type declaratorUse uint8

const (
	inDeclaration declaratorUse = iota
	inDefinition
	inParameter
	inMember
	inTypeName
)

// buildDeclaredType builds the type that s and d declare. VLA bounds are pushed on
// c.bounds.
func (c *Checker) buildDeclaredType(s *Specifiers, d *Declarator, use declaratorUse) *types.Type {
	t := s.Type
	if s.Inferred {
		c.Report(errInferredTypeNotAllowed, s.Start)
		return getInvalidType()
	}
	if !s.hasSpecifier && use == inDeclaration {
		c.reportAtName(pedNoSpecifiers, d.Name, d.Name.Ident)
	} else if s.implicitInt && c.dialect.Edition >= lex.C99 {
		c.reportImplicitInt(s, d)
	}
	for i := len(d.Derivations) - 1; i >= 0; i-- {
		derivation := &d.Derivations[i]
		switch derivation.Kind {
		case types.Pointer:
			if t = c.types.Pointer(t); derivation.Quals != 0 {
				t = c.applyQualifiers(t, derivation.Quals, derivation.Pos)
			}
		case types.Array:
			t = c.buildArrayType(t, derivation, d.Name, use, i == 0)
		default:
			t = c.buildFunctionType(t, derivation, use == inDefinition && i == 0)
		}
		if derivation.Attrs.first != nil {
			t = c.applyTypeAttributes(t, &derivation.Attrs, true)
			d.Attrs.Append(derivation.Attrs)
		}
	}
	if s.Attrs.changesType || d.Attrs.changesType {
		t = c.applyTypeAttributes(c.applyTypeAttributes(t, &d.Attrs, false), &s.Attrs, false)
	}
	if !s.Attrs.IsEmpty() || !d.Attrs.IsEmpty() {
		if t.IsPointer() && t.Elem.IsFunction() {
			t = c.types.Qualified(c.types.Pointer(c.addCallAttributes(t.Elem, s, d)), t.Quals)
		} else if t.IsFunction() && s.storage == lex.KwTypedef {
			t = c.addCallAttributes(t, s, d)
		}
	}
	if c.SuppressDiagnostics && use != inDefinition {
		return getInvalidType()
	}
	if t.Depth() > types.MaxDepth {
		c.Report(fatalTypeTooDeep, s.Start, types.MaxDepth)
		return getInvalidType()
	}
	return t
}

func (c *Checker) reportImplicitInt(s *Specifiers, d *Declarator) {
	if d.Name.Ident == nil {
		c.Report(pedImplicitIntUnnamed, s.Start)
	} else {
		c.reportAtName(pedImplicitInt, d.Name, d.Name.Ident)
	}
}

// buildArrayType implements C17 6.7.6.2.
func (c *Checker) buildArrayType(elem *types.Type, derivation *Derivation, name Name, use declaratorUse, outermost bool) *types.Type {
	if derivation.Static || derivation.Quals != 0 {
		if use != inParameter || !outermost {
			c.Report(errArrayQualifiers, derivation.Pos)
		}
		c.RequireEdition(lex.C99, derivation.Pos, "'static' or qualifiers in '[]'")
	}
	switch {
	case elem.IsInvalid():
		return elem
	case !elem.IsComplete():
		addForwardDeclarationNote(c.Report(errArrayElement, derivation.Pos, describeIncompleteType(elem), elem), elem)
		return getInvalidType()
	case elem.IsRecord() && elem.Tag.Flexible:
		c.ReportExtension(derivation.Pos, "an array of structures that have a flexible array member")
	case elem.Size()%elem.Align() != 0:
		c.Report(errArrayAlignment, derivation.Pos, elem)
		return getInvalidType()
	}
	if derivation.Star {
		c.RequireEdition(lex.C99, derivation.Pos, "'[*]'")
		if c.scopes.Kind() != symtab.PrototypeScope {
			c.Report(errStarOutsidePrototype, derivation.Pos)
			return getInvalidType()
		}
		c.function.starPos = derivation.Pos
		return c.types.VariableArray(elem, &types.Bound{})
	}
	if derivation.Len == nil {
		return c.types.Array(elem, types.Unknown)
	}
	length := c.convertToValue(derivation.Len)
	if !length.Type().IsInteger() {
		c.rejectExpr(errNotInteger, length, "the size of an array", length.Type())
		return getInvalidType()
	}
	// Where a VLA is not allowed, gcc folds the length as an extension.
	fixed := c.scopes.Depth() == 0 || use == inMember
	if fixed {
		length = evaluator{c: c}.foldExpr(length)
	}
	if k, ok := length.(*ast.IntConst); ok {
		if k.Is(ast.ExtensionConstant) && c.unevaluatedDepth == 1 {
			// By the standard this array is a VLA, so sizeof evaluates its
			// length.
			markEvaluated(k)
		}
		return c.buildConstantArrayType(elem, k, name, fixed)
	}
	c.Report(warnVLA, derivation.Pos)
	c.RequireEdition(lex.C99, derivation.Pos, "variable length arrays")
	// The type outlives the function, so its variable is not recycled.
	boundVariable := &symtab.Symbol{Type: getSizeType(), Pos: derivation.Pos, Storage: symtab.Automatic, Flags: symtab.Implicit | symtab.Referenced}
	c.addLocal(boundVariable)
	c.bounds = append(c.bounds, ast.Bound{Var: boundVariable, Len: c.convertScalar(length, getSizeType())})
	return c.types.VariableArray(elem, &types.Bound{Var: boundVariable})
}

func describeIncompleteType(t *types.Type) string {
	if t.IsFunction() {
		return "function"
	}
	return "incomplete"
}

func (c *Checker) buildConstantArrayType(elem *types.Type, k *ast.IntConst, name Name, fixed bool) *types.Type {
	description := "an unnamed array"
	if name.Ident != nil {
		description = name.Ident.Text
	}
	switch {
	case k.Value.IsNeg(k.Typ.IsSigned()):
		c.reportAt(errArrayNegative, k, description)
		return getInvalidType()
	case k.Value.Hi != 0 || k.Value.Lo > uint64(types.MaxSize/max(elem.Size(), 1)):
		c.reportAt(errArrayTooLarge, k, description, int64(types.MaxSize))
		return getInvalidType()
	case k.Is(ast.ExtensionConstant|ast.NonInteger) && fixed:
		c.reportAt(pedFoldedArray, k, description)
	case k.Is(ast.ExtensionConstant | ast.NonInteger):
		c.RequireEdition(lex.C99, k.At, "variable length arrays")
	case k.Is(ast.Overflowed):
		c.reportAt(extConstantOverflow, k)
	case k.Value.IsZero():
		c.ReportExtension(k.At, "arrays of size zero")
	}
	return c.types.Array(elem, k.Value.Int64())
}

// buildFunctionType implements C17 6.7.6.3.
func (c *Checker) buildFunctionType(result *types.Type, derivation *Derivation, defining bool) *types.Type {
	if result.IsArray() || result.IsFunction() {
		c.Report(errResultKind, derivation.Pos, result.Kind, result)
		result = getInvalidType()
	}
	if quals := result.Quals &^ types.Atomic; quals != 0 {
		if defining && result.IsVoid() {
			c.Report(pedQualifiedVoidResult, derivation.Pos)
		}
		c.Report(warnResultQualifiers, derivation.Pos, quals)
		result = c.types.Qualified(result.Unqualified(), result.Quals&types.Atomic)
	}
	sig := types.Signature{Prototype: derivation.Prototype, Variadic: derivation.Variadic}
	switch {
	case derivation.Prototype:
		c.params = c.params[:0]
		for _, p := range derivation.Params {
			c.params = append(c.params, types.Param{Type: p.Type, Ident: p.Ident, Pos: p.Pos, Bound: types.DeclaredBound(p.Value.Int64())})
		}
		sig.Params = c.params
	case len(derivation.Params) > 0 && !defining:
		c.Report(pedIdentifierList, derivation.Params[0].Pos)
	case !defining:
		c.Report(warnNotPrototype, derivation.Pos)
	}
	return c.types.Function(result, sig)
}

// popBounds removes and returns the VLA bounds pushed since mark.
func (c *Checker) popBounds(mark int32) []ast.Bound {
	if int(mark) >= len(c.bounds) {
		return nil
	}
	bounds := slices.Clone(c.bounds[mark:])
	c.bounds = c.bounds[:mark]
	return bounds
}

// CheckTypeName checks a type name.
func (c *Checker) CheckTypeName(s *Specifiers, d *Declarator) TypeName {
	c.rejectStorage(s, 0, "a type name")
	c.rejectAlignas(s, "a type name")
	return c.CheckCompoundLiteralType(s, d)
}

// CheckCompoundLiteralType checks the type name of a compound literal, which may have an
// alignment and storage classes.
func (c *Checker) CheckCompoundLiteralType(s *Specifiers, d *Declarator) TypeName {
	c.rejectFunctionSpecifiers(s)
	t := c.buildDeclaredType(s, d, inTypeName)
	if s.Attrs.first != nil || d.Attrs.first != nil {
		t = c.applyTypeNameAttributes(c.applyTypeNameAttributes(t, &s.Attrs), &d.Attrs)
	}
	return TypeName{Type: t, bounds: c.popBounds(s.boundsMark)}
}

// A ParameterList is the state of a parameter list being parsed.
type ParameterList struct {
	boundsMark   int32
	outerStarPos source.Pos
	tagsMark     int
}

// BeginParameters opens the scope of a parameter list.
func (c *Checker) BeginParameters(pos source.Pos) ParameterList {
	c.scopes.Open(symtab.PrototypeScope, pos, nil)
	list := ParameterList{int32(len(c.bounds)), c.function.starPos, c.tagCount}
	c.function.starPos = source.NoPos
	return list
}

// DeclareParameter checks a parameter declaration.
func (c *Checker) DeclareParameter(s *Specifiers, d *Declarator) *symtab.Symbol {
	sym := c.nodes.symbols.New()
	sym.Ident, sym.Pos, sym.Kind, sym.Storage = d.Name.Ident, d.Name.Pos, symtab.Parameter, symtab.Automatic
	c.setParameterType(sym, s, d)
	if sym.Ident == nil {
		sym.Pos = s.Start
		return sym
	}
	if previous := c.scopes.LookupInCurrentScope(sym.Ident); previous != nil && !sym.Type.IsInvalid() {
		c.reportRedefinition(errDuplicateParameter, d.Name, previous)
	}
	c.scopes.Declare(sym)
	return sym
}

// setParameterType gives sym the adjusted type and the attributes of its declaration.
func (c *Checker) setParameterType(sym *symtab.Symbol, s *Specifiers, d *Declarator) {
	if s.storagePos|s.threadPos|s.constexprPos|s.inlinePos|s.noreturnPos|s.alignasPos != source.NoPos {
		c.rejectStorage(s, lex.KwRegister, "a parameter")
		c.rejectFunctionSpecifiers(s)
		c.rejectAlignas(s, "a parameter")
		if s.storage == lex.KwRegister {
			sym.Flags |= symtab.Register
		}
	}
	switch t := c.buildDeclaredType(s, d, inParameter); t.Kind {
	case types.Array:
		sym.Type, sym.Value = c.types.Pointer(t.Elem), constant.FromInt64(int64(getDeclaredBound(t, d)))
		if sym.Flags |= symtab.Adjusted; len(d.Derivations) > 0 {
			sym.Type = c.types.Qualified(sym.Type, d.Derivations[0].Quals)
		}
	case types.Function:
		sym.Type = c.types.Pointer(t)
	default:
		sym.Type = t
	}
	if s.Attrs.first != nil || d.Attrs.first != nil {
		c.applySymbolAttributes(sym, s, d)
	}
}

// NewOldStyleParameter returns the parameter for a name in an old-style list.
func (c *Checker) NewOldStyleParameter(name Name) *symtab.Symbol {
	sym := c.nodes.symbols.New()
	sym.Ident, sym.Pos, sym.Kind, sym.Storage = name.Ident, name.Pos, symtab.Parameter, symtab.Automatic
	return sym
}

// EndParameters closes the list's scope, and stores a copy of params in
// derivation.
func (c *Checker) EndParameters(list ParameterList, derivation *Derivation, params []*symtab.Symbol) {
	if derivation.Prototype {
		params = c.checkVoidParameters(params, derivation.Variadic)
	}
	derivation.Params = c.nodes.symbolLists.Clone(params)
	if bounds := c.popBounds(list.boundsMark); bounds != nil || c.function.starPos.IsValid() || c.tagCount != list.tagsMark {
		derivation.declarations = c.collectPrototypeDeclarations(bounds)
	}
	c.function.starPos = list.outerStarPos
	c.scopes.Close()
}

func (c *Checker) collectPrototypeDeclarations(bounds []ast.Bound) *prototypeDeclarations {
	extras := &prototypeDeclarations{bounds: bounds, starPos: c.function.starPos}
	for sym, tag := range c.scopes.IterateDeclared {
		if tag != nil {
			extras.tags = append(extras.tags, tag)
			if !tag.Structural || !tag.Complete {
				c.Report(warnTagInParameters, tag.Pos, tag.Type)
			}
		} else if sym.Kind == symtab.Enumerator {
			extras.enumerators = append(extras.enumerators, sym)
		}
	}
	return extras
}

// checkVoidParameters implements C17 6.7.6.3p10.
func (c *Checker) checkVoidParameters(params []*symtab.Symbol, variadic bool) []*symtab.Symbol {
	for _, p := range params {
		switch {
		case !p.Type.IsVoid():
			continue
		case p.Ident != nil:
			c.Report(warnVoidParameter, p.Pos, p)
			continue
		case len(params) > 1 || variadic:
			c.Report(errVoidWithOtherParameters, p.Pos)
		case p.Type.Quals != 0 || p.Is(symtab.Register):
			c.Report(errVoidQualified, p.Pos)
			return nil
		default:
			return nil
		}
		p.Type = getInvalidType()
	}
	return params
}
