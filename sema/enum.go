package sema

import (
	"zcc/ast"
	"zcc/constant"
	"zcc/lex"
	"zcc/symtab"
	"zcc/types"
)

// enumState tracks the values of an enumeration being defined.
type enumState struct {
	nextValue, minValue, maxValue constant.Int
	kind                          types.Kind // of the last enumerator
}

// setFixedUnderlyingType gives tag the underlying type that h names (C23 6.7.2.2p4).
func (c *Checker) setFixedUnderlyingType(tag *types.Tag, h *TagHead) {
	c.RequireEdition(lex.C23, h.Pos, "enumerations with a fixed underlying type")
	t := h.Fixed.Unqualified()
	if !t.IsInteger() || t.Kind == types.Enum || t.IsBitInt() {
		if !t.IsInvalid() {
			c.Report(errUnderlyingType, h.Pos, t)
		}
		t = getIntType()
	}
	if tag.Complete && (!tag.FixedType || tag.Underlying.Kind != t.Kind) {
		c.reportAtName(errFixedMismatch, h.Name, tag.Type)
		return
	}
	tag.FixedType = true
	setUnderlyingType(tag, t)
}

func setUnderlyingType(tag *types.Tag, t *types.Type) {
	tag.Underlying, tag.Size, tag.Align, tag.Complete = t, t.Size(), t.Align(), true
}

func fitsInt(v constant.Int) bool { return v.Fits(true, 32, true) }

// getEnumeratorType returns the type of an enumeration constant.
func getEnumeratorType(sym *symtab.Symbol) *types.Type {
	if tag := sym.Type.Tag; tag.FixedType || tag.Complete && tag.ExceedsInt && (tag.Structural || !fitsInt(sym.Value)) {
		return sym.Type
	}
	return sym.ValueKind.Type()
}

// computeEnumeratorKind returns the type of an enumerator with value v and
// initializer type t, until the closing brace (C23 6.7.2.2p11).
func computeEnumeratorKind(v constant.Int, t *types.Type) types.Kind {
	switch t = t.Underlying(); {
	case fitsInt(v):
		return types.Int
	case t.IsBitInt() || !v.Fits(true, t.Width(), t.IsSigned()):
		return types.GetIntegerOfSize(8, t.IsSigned()).Kind
	}
	return t.Kind
}

// DeclareEnumerator checks one enumerator (C23 6.7.2.2); value may be nil.
func (c *Checker) DeclareEnumerator(body *TagBody, name Name, attrs Attributes, value ast.Expr) {
	tag, v, valueType := body.tag, body.nextValue, getIntType()
	if len(tag.Enumerators) > 0 {
		valueType = body.kind.Type()
	}
	if value != nil {
		if k := c.requireIntegerConstant(value, "the value of an enumerator"); k != nil {
			v, valueType = k.Value, k.Typ
		}
	} else if !tag.FixedType && !v.Fits(true, valueType.Width(), valueType.IsSigned()) && (c.dialect.Edition < lex.C23 || valueType.Size() >= 8) {
		c.reportAtName(errEnumeratorOverflow, name, name.Ident)
		v = constant.Int{}
	}
	switch t := tag.Underlying; {
	case tag.FixedType && !v.Fits(true, t.Width(), t.IsSigned()):
		c.reportAtName(errEnumeratorRange, name, name.Ident, t)
		v = constant.Int{}
	case !v.Fits(true, 64, true) && !v.Fits(true, 64, false) && !tag.FixedType:
		c.reportAtName(errEnumeratorOverflow, name, name.Ident)
		v = constant.Int{}
	case !fitsInt(v):
		tag.ExceedsInt = true
		c.RequireEdition(lex.C23, name.Pos, "enumerators outside the range of 'int'")
	}
	if len(tag.Enumerators) == 0 || v.Cmp(body.minValue, true) < 0 {
		body.minValue = v
	}
	if len(tag.Enumerators) == 0 || v.Cmp(body.maxValue, true) > 0 {
		body.maxValue = v
	}
	body.nextValue, body.kind = v.Add(constant.FromInt64(1)), computeEnumeratorKind(v, valueType)
	tag.Enumerators = append(tag.Enumerators, types.Enumerator{Ident: name.Ident, Value: v, Pos: name.Pos})

	sym := c.newSymbol(name, symtab.Enumerator, tag.Type, false)
	sym.Value, sym.ValueKind = v, body.kind
	if attrs.first != nil {
		c.applySymbolAttributes(sym, &Specifiers{}, &Declarator{Attrs: attrs})
	}
	if previous := c.scopes.LookupInCurrentScope(name.Ident); previous != nil && body.redefinedTag != nil && previous.Type.Tag == body.redefinedTag {
		c.scopes.Declare(sym)
	} else {
		c.bindSymbol(sym, name)
	}
}

// completeEnum selects the underlying type as gcc does: unsigned unless a
// value is negative, and no narrower than int unless packed.
func (c *Checker) completeEnum(body *TagBody) {
	tag := body.tag
	if tag.FixedType {
		return
	}
	signed, size := body.minValue.IsNeg(true), int64(4)
	if tag.Packed || c.opts.ShortEnums {
		size = 1
	}
	for size < 8 && !(body.minValue.Fits(true, int(8*size), signed) && body.maxValue.Fits(true, int(8*size), signed)) {
		size *= 2
	}
	if signed && !body.maxValue.Fits(true, 64, true) {
		c.Report(pedEnumRange, tag.Pos, tag.Type)
	}
	for a := range body.Attrs.iterateUnapplied {
		if a.spec.kind == attrMode {
			if t := c.applyMode(getIntType(), a); t.IsInteger() {
				if !body.minValue.Fits(true, t.Width(), signed) || !body.maxValue.Fits(true, t.Width(), signed) {
					c.reportAtName(errEnumMode, a.IdentifierArg, a.IdentifierArg.Ident, tag.Type)
				}
				size = t.Size()
			}
		}
	}
	setUnderlyingType(tag, types.GetIntegerOfSize(size, signed))
}
