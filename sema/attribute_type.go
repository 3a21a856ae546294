package sema

import (
	"strconv"
	"strings"

	"zcc/ast"
	"zcc/cpu"
	"zcc/symtab"
	"zcc/types"
)

// defaultAlignment is the value of the aligned attribute without an argument,
// regardless of target features.
const defaultAlignment = 16

// ComputeBiggestAlignment returns the value of __BIGGEST_ALIGNMENT__: the size of the widest vector register.
func ComputeBiggestAlignment(features cpu.Features) int64 {
	if features.Has(cpu.AVX) {
		return 32
	}
	return defaultAlignment
}

// getBiggestAlignment returns ComputeBiggestAlignment for the target features of the current function, or of the file scope.
func (c *Checker) getBiggestAlignment() int64 {
	if c.function.def == nil {
		return ComputeBiggestAlignment(c.Features())
	}
	// The attribute was validated when it was parsed.
	features := c.opts.Features
	if target := c.function.def.Sym.Attrs().Target; target != "" {
		features, _ = features.ApplyTarget(target)
	}
	return ComputeBiggestAlignment(features)
}

func (c *Checker) getAlignedArgument(a *Attribute) int64 {
	if len(a.args) == 0 {
		return defaultAlignment
	}
	return c.evaluateAlignment(a.args[0])
}

func (c *Checker) applyAligned(sym *symtab.Symbol, a *Attribute) {
	switch align := c.getAlignedArgument(a); {
	case align == 0:
	case sym.Kind == symtab.Typedef:
		sym.Type = c.types.ApplyAlignment(sym.Type, align)
	default:
		sym.EditAttrs().Align = max(sym.Attrs().Align, align)
	}
}

// applyTypeAttributes applies the attributes that change a declared type. After a "*",
// aligned is one of them.
func (c *Checker) applyTypeAttributes(t *types.Type, list *Attributes, afterStar bool) *types.Type {
	for a := range list.iterateUnapplied {
		switch kind := a.spec.kind; {
		case t.IsInvalid():
			return t
		case kind == attrMode:
			t = c.types.Qualified(c.applyMode(t.Unqualified(), a), t.Quals)
		case kind == attrVectorSize:
			t = c.applyVectorSize(t, a)
		case kind == attrMayAlias:
			t = c.types.WithMayAlias(t)
		case kind == attrMSABI, kind == attrNoCFCheck:
			plain := t
			t = c.types.WithSignature(t, func(sig *types.Signature) {
				sig.Microsoft = sig.Microsoft || kind == attrMSABI
				sig.NoCFCheck = sig.NoCFCheck || kind == attrNoCFCheck
			})
			if t == plain {
				continue // after a "*", it may still apply to the declared function
			}
		case kind == attrAligned && afterStar:
			t = c.types.ApplyAlignment(t, max(c.getAlignedArgument(a), 1))
		default:
			continue
		}
		a.isApplied = afterStar
	}
	return t
}

// addCallAttributes returns the function type t of a pointer or typedef,
// extended with the declaration's attributes that call-site warnings use.
func (c *Checker) addCallAttributes(t *types.Type, s *Specifiers, d *Declarator) *types.Type {
	sig := *t.Signature
	// The attributes are applied as they would be to a function of that type.
	function := symtab.Symbol{Kind: symtab.Function, Type: t}
	for _, list := range [...]*Attributes{&s.Attrs, &d.Attrs} {
		for a := range list.iterateUnapplied {
			switch function.Flags |= a.spec.flag; a.spec.kind {
			case attrFormat, attrNonNull, attrReturnsNonNull, attrAccess:
				c.applyAttributeArguments(&function, a)
			}
		}
	}
	if format := function.Attrs().Format; format.Kind != types.NoFormat {
		sig.Checks.Format = format
	}
	sig.Checks.NonNull |= function.NonNull
	sig.Checks.WarnUnusedResult = sig.Checks.WarnUnusedResult || function.Is(symtab.WarnUnusedResult)
	sig.NoReturn = sig.NoReturn || function.Is(symtab.NoReturn)
	if sig.Checks == t.Signature.Checks && sig.NoReturn == t.Signature.NoReturn {
		return t
	}
	return c.types.Function(t.Elem, sig)
}

// applyTypeNameAttributes applies the attributes of a type name that applyTypeAttributes has
// not consumed.
func (c *Checker) applyTypeNameAttributes(t *types.Type, list *Attributes) *types.Type {
	for a := range list.iterateUnapplied {
		if c.checkAttributeTarget(a, onTypedef, t, "a type") && a.spec.kind == attrAligned {
			t = c.types.ApplyAlignment(t, max(c.getAlignedArgument(a), 1))
		}
	}
	return t
}

func (c *Checker) applyVectorSize(t *types.Type, a *Attribute) *types.Type {
	elem := t
	for elem.IsPointer() || elem.IsArray() || elem.IsFunction() {
		elem = elem.Elem
	}
	k := c.requireIntegerConstant(a.args[0], "the size of a vector")
	switch {
	case k == nil:
	case !elem.IsReal() || elem.IsBool() || elem.IsBitInt():
		c.reportAtName(errVectorElement, a.Name, elem)
	case k.Value.OnesCount() != 1 || k.Value.Hi != 0 || k.Value.Lo < uint64(elem.Size()) || k.Value.Lo > types.MaxAlign:
		c.reportAt(errVectorSize, k, elem)
	default:
		return c.types.ReplaceBaseType(t, c.types.Vector(elem.Unqualified(), k.Value.Int64()/elem.Size()))
	}
	return getInvalidType()
}

// applyMode returns the type of t's class that has one of gcc's machine modes.
func (c *Checker) applyMode(t *types.Type, a *Attribute) *types.Type {
	name, lanes := normalizeAttributeName(a.IdentifierArg.Ident.Text), 0
	if rest, ok := strings.CutPrefix(name, "V"); ok && len(rest) > 2 {
		lanes, _ = strconv.Atoi(rest[:len(rest)-2])
		name = rest[len(rest)-2:]
	}
	part := lookupModeType(name, !t.IsUnsigned())
	if len(name) == 2 && name[1] == 'C' && t.IsComplex() {
		if part = lookupModeType(name[:1]+"F", true); part != nil {
			return c.types.Complex(part)
		}
	}
	switch {
	case part == nil || lanes&(lanes-1) != 0:
		c.reportAtName(errUnknownMode, a.IdentifierArg, a.IdentifierArg.Ident)
	case t.IsPointer() && part.IsInteger() && part.Size() == 8 && lanes == 0:
	case !t.IsReal() || t.IsBool() || t.IsFloat() != part.IsFloat():
		c.reportAtName(errModeType, a.IdentifierArg, a.IdentifierArg.Ident, t)
	case lanes > 0:
		return c.types.Vector(part, int64(lanes))
	default:
		return part
	}
	return t
}

func lookupModeType(name string, signed bool) *types.Type {
	switch name {
	case "QI", "byte":
		return types.GetIntegerOfSize(1, signed)
	case "HI":
		return types.GetIntegerOfSize(2, signed)
	case "SI":
		return types.GetIntegerOfSize(4, signed)
	case "DI", "word", "pointer", "unwind_word", "libgcc_cmp_return", "libgcc_shift_count":
		return types.GetIntegerOfSize(8, signed)
	case "TI":
		return types.GetIntegerOfSize(16, signed)
	case "HF":
		return types.Float16.Type()
	case "SF":
		return types.Float.Type()
	case "DF":
		return types.Double.Type()
	case "XF":
		return types.LongDouble.Type()
	case "TF":
		return types.Float128.Type()
	}
	return nil
}

func (c *Checker) newDeprecation(a *Attribute) *types.Deprecation {
	d := &types.Deprecation{Unavailable: a.spec.flag == symtab.Unavailable}
	if len(a.args) > 0 {
		d.Message = c.getStringArgument(a, 0)
	}
	return d
}

func (c *Checker) applyFieldAttributes(f *types.Field, s *Specifiers, d *Declarator) {
	for _, list := range [...]*Attributes{&s.Attrs, &d.Attrs} {
		for a := range list.iterateUnapplied {
			if !c.checkAttributeTarget(a, onField, f.Type, "a member") {
				continue
			}
			switch a.spec.kind {
			case attrAligned:
				f.Align = max(f.Align, int32(c.getAlignedArgument(a)))
			case attrPacked:
				f.Packed = true
			case attrCopy:
				align, packed := getCopiedLayout(a.args[0])
				f.Align, f.Packed = max(f.Align, int32(align)), f.Packed || packed
			case attrMessage:
				f.Deprecated = c.newDeprecation(a)
			}
		}
	}
}

// applyTagAttributes applies a tag's attributes. rules is nil unless the tag is being
// defined; layout attributes take effect only then.
func (c *Checker) applyTagAttributes(tag *types.Tag, list *Attributes, rules *types.LayoutRules) {
	for a := range list.iterateUnapplied {
		switch kind := a.spec.kind; {
		case !c.checkAttributeTarget(a, onTag, tag.Type, "a structure, union or enumeration"):
		case a.spec.flag == symtab.NoDiscard:
			tag.NoDiscard = true
		case a.spec.flag == symtab.Unused:
			tag.MaybeUnused = true
		case kind == attrMessage:
			tag.Deprecated = c.newDeprecation(a)
		case kind == attrMayAlias:
			tag.MayAlias = true
		case rules == nil:
		case kind == attrStorageOrder:
			rules.BigEndian = c.isBigEndian(a)
		case kind == attrPacked:
			tag.Packed = true
		case kind == attrAligned:
			rules.Align = max(rules.Align, c.getAlignedArgument(a))
		case kind == attrCopy:
			align, packed := getCopiedLayout(a.args[0])
			rules.Align, tag.Packed = max(rules.Align, align), tag.Packed || packed
		case kind == attrMSStruct, kind == attrGCCStruct:
			rules.Microsoft = kind == attrMSStruct
		case kind == attrTransparentUnion:
			tag.Transparent = true
		}
	}
}

// getCopiedLayout returns the aligned and packed attributes that copy(x) copies:
// those of the variable or member that x names, and of its type or pointee
// type.
func getCopiedLayout(x ast.Expr) (align int64, packed bool) {
	t := x.Type()
	if u, ok := x.(*ast.Unary); ok && u.Op == ast.AddrOf {
		x = u.X
	}
	switch x := x.(type) {
	case *ast.Ref:
		align = x.Sym.Attrs().Align
	case *ast.Member:
		align, packed = int64(x.Field.Align), x.Field.Packed
	}
	if t.IsPointer() {
		t = t.Elem
	}
	if t.IsComplete() && (t.Align() != t.NaturalAlign() || t.IsRecord() && t.Tag.Aligned) {
		align = max(align, t.Align())
	}
	return align, packed || t.Tag != nil && t.Tag.Packed
}

func (c *Checker) isBigEndian(a *Attribute) bool {
	order := c.getStringArgument(a, 0)
	if order != "big-endian" && order != "little-endian" {
		c.rejectExpr(errStorageOrder, a.args[0])
	}
	return order == "big-endian"
}

// HasAttributeOn evaluates __builtin_has_attribute for the attributes that are
// recorded on a symbol or type.
func (c *Checker) HasAttributeOn(o Operand, list *Attributes) bool {
	a, t, sym := list.first, o.getType(), &symtab.Symbol{}
	if a == nil {
		return false
	}
	if o.X != nil && findBaseObject(o.X) != nil {
		sym = findBaseObject(o.X)
	}
	switch a.spec.kind {
	case attrAligned:
		explicit := sym.Attrs().Align != 0 || t.Align() != t.NaturalAlign()
		return explicit && (len(a.args) == 0 || c.getAlignedArgument(a) == max(sym.Attrs().Align, t.Align()))
	case attrPacked:
		return t.Tag != nil && t.Tag.Packed
	case attrVectorSize:
		return t.IsVector()
	case attrMayAlias:
		return t.AliasesAll() && !t.IsChar()
	case attrSection:
		return sym.Attrs().Section != ""
	case attrNonNull:
		return sym.NonNull != 0
	case attrFormat:
		return sym.Attrs().Format.Kind != types.NoFormat
	case attrVisibility:
		return sym.Visibility != symtab.VisibilityUnset
	case attrAlias:
		return sym.Attrs().Alias != ""
	}
	if a.spec.flag == 0 {
		c.reportAtName(errHasAttribute, a.Name, a.Name.Ident)
	}
	return sym.Flags&a.spec.flag == a.spec.flag
}
