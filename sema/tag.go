package sema

import (
	"cmp"

	"slices"

	"zcc/ast"
	"zcc/lex"
	"zcc/source"
	"zcc/types"
)

// A TagHead is a structure, union or enumeration specifier up to its braces.
type TagHead struct {
	Kind  types.Kind
	Pos   source.Pos // of the keyword
	Name  Name
	Attrs Attributes
	// Fixed is the type after the colon of an enumeration, or nil.
	Fixed *types.Type
}

func (c *Checker) declareTag(h *TagHead) *types.Tag {
	pos := h.Name.Pos
	if h.Name.Ident == nil {
		pos = h.Pos
	}
	tag := c.types.NewTag(h.Kind, h.Name.Ident, pos)
	tag.Structural = c.dialect.Edition >= lex.C23
	c.scopes.DeclareTag(tag)
	c.tagCount++
	return tag
}

// findTag returns the visible tag of h's name if it is of h's kind (C17 6.7.2.3p2).
func (c *Checker) findTag(h *TagHead, currentScopeOnly bool) *types.Tag {
	if h.Name.Ident == nil {
		return nil
	}
	tag, inScope := c.scopes.LookupTag(h.Name.Ident)
	if tag == nil || currentScopeOnly && !inScope {
		return nil
	}
	if tag.Kind != h.Kind {
		c.reportAtName(errTagKind, h.Name, h.Name.Ident, tag.Type).AddNote(notePrevious, tag.Pos)
		return nil
	}
	return tag
}

// CheckTagReference adds a tag specifier without a body; standalone is set if ";"
// follows.
func (c *Checker) CheckTagReference(s *Specifiers, h *TagHead, standalone bool) {
	isForwardDeclaration := standalone && !s.hasSpecifier && (h.Kind != types.Enum || h.Fixed != nil)
	tag := c.findTag(h, isForwardDeclaration)
	if s.tagUse = tagReferenced; tag == nil {
		tag, s.tagUse = c.declareTag(h), tagDeclared
	}
	switch {
	case h.Fixed != nil:
		if s.tagUse = tagDeclared; !isForwardDeclaration {
			c.reportAtName(errFixedReference, h.Name)
		}
		c.setFixedUnderlyingType(tag, h)
	case h.Kind == types.Enum && !tag.Complete:
		c.ReportExtension(h.Name.Pos, "forward references to enumerations")
	}
	if isForwardDeclaration {
		c.applyTagAttributes(tag, &h.Attrs, nil)
	} else if h.Attrs.hasStandard {
		c.reportAtName(pedTagAttributes, h.Name)
	}
	if tag.Deprecated != nil && !isForwardDeclaration {
		c.reportDeprecated(h.Name, *tag.Deprecated, tag.Pos)
	}
	c.addTypeSpecifier(s, keywordBase, tag.Type, h.Pos, h.Kind.String())
}

// A TagBody is the state of a tag whose body is being parsed.
type TagBody struct {
	TagHead
	tag *types.Tag
	// redefinedTag is the tag that this one redefines, as C23 allows.
	redefinedTag *types.Tag
	fieldsMark   int
	enumState
}

// BeginTag handles the opening brace of a tag specifier.
func (c *Checker) BeginTag(head TagHead) TagBody {
	body, h := TagBody{TagHead: head, fieldsMark: len(c.fields)}, &head
	switch tag := c.findTag(h, true); {
	case tag == nil:
	case slices.Contains(c.openTags, tag):
		c.reportAtName(errNestedRedefinition, h.Name, tag.Type).AddNote(notePrevious, tag.Pos)
	case !tag.Complete || tag.FixedType && tag.Enumerators == nil:
		body.tag, tag.Pos = tag, h.Name.Pos
	case tag.Structural:
		body.redefinedTag = tag
	default:
		c.reportAtName(errRedefinition, h.Name, tag.Type).AddNote(notePrevious, tag.Pos)
	}
	if body.tag == nil {
		body.tag = c.declareTag(h)
	}
	if h.Fixed != nil {
		c.setFixedUnderlyingType(body.tag, h)
	} else if body.tag.FixedType {
		c.reportAtName(errFixedMismatch, h.Name, body.tag.Type)
	}
	c.openTags = append(c.openTags, body.tag)
	return body
}

// EndTag handles the closing brace, which ends at end, and the attributes that
// the parser has added to body after it.
func (c *Checker) EndTag(s *Specifiers, body *TagBody, end source.Pos) {
	tag, h := body.tag, &body.TagHead
	c.openTags = c.openTags[:len(c.openTags)-1]
	rules := types.LayoutRules{Pack: cmp.Or(c.pragmas.packAlignment, c.opts.MaxMemberAlign), BigEndian: c.pragmas.bigEndian}
	if c.opts.PackStruct && tag.Kind != types.Enum {
		tag.Packed, rules.Pack = true, c.opts.MaxMemberAlign // as in gcc, #pragma pack has no effect
	}
	c.applyTagAttributes(tag, &h.Attrs, &rules)
	tag.DesignatedInit = h.Attrs.hasKind(attrDesignatedInit)
	if tag.Kind == types.Enum {
		c.completeEnum(body)
	} else {
		c.completeRecord(body, rules)
	}
	if body.redefinedTag != nil && !types.HaveSameMembers(body.redefinedTag, tag) {
		c.reportAtName(errTagMismatch, h.Name, tag.Type).AddNote(notePrevious, body.redefinedTag.Pos)
	}
	if c.opts.KeepTree {
		c.AddStmt(&ast.TagDecl{StmtHeader: ast.StmtHeader{Loc: ast.Loc{At: tag.Pos, Start: h.Pos, End: end}}, Tag: tag})
	}
	s.tagUse = tagDefined
	c.addTypeSpecifier(s, keywordBase, tag.Type, h.Pos, h.Kind.String())
}

// DeclareField checks a member declarator (C17 6.7.2.1); width is nil except for a
// bit-field.
func (c *Checker) DeclareField(s *Specifiers, d *Declarator, width ast.Expr) {
	c.rejectStorage(s, 0, "a member")
	c.rejectFunctionSpecifiers(s)
	t, name := c.buildDeclaredType(s, d, inMember), d.Name
	switch {
	case t.IsVLA(), t.IsVariablyModified() && c.scopes.Depth() == 0:
		c.reportAtName(errVariableMember, name, name.Ident)
		t = getInvalidType()
	case t.IsVariablyModified():
		c.Report(pedVariableMember, name.Pos)
	case !t.IsComplete() && !t.IsArray():
		addForwardDeclarationNote(c.reportAtName(errMemberType, name, name.Ident, describeIncompleteType(t), t), t)
		t = getInvalidType()
	}
	f := types.Field{Ident: name.Ident, Type: t, Pos: name.Pos}
	if width != nil {
		c.rejectAlignas(s, "a bit-field")
		c.checkBitField(&f, width)
	} else {
		f.Align = int32(c.checkAlignas(s, t, name))
	}
	c.fields = append(c.fields, f)
	if s.Attrs.first != nil || d.Attrs.first != nil {
		c.applyFieldAttributes(&c.fields[len(c.fields)-1], s, d)
	}
}

func (c *Checker) checkBitField(f *types.Field, width ast.Expr) {
	f.IsBitField, f.Width = true, 1
	t, k := f.Type, c.requireIntegerConstant(width, "the width of a bit-field")
	switch {
	case t.IsInvalid():
	case !t.IsInteger() || t.IsAtomic():
		c.Report(errBitFieldType, f.Pos, f.Ident, t)
		f.Type = getInvalidType()
	case k == nil:
	case k.Value.IsNeg(k.Typ.IsSigned()):
		c.reportAt(errBitFieldNegative, width, f.Ident)
	case k.Value.Hi != 0 || k.Value.Lo > uint64(t.Width()):
		c.reportAt(errBitFieldWide, width, f.Ident, t.Width())
	case k.Value.IsZero() && f.Ident != nil:
		c.reportAt(errBitFieldZero, width, f.Ident)
	default:
		if f.Width = uint8(k.Value.Lo); t.Kind != types.Int && t.Kind != types.UInt && t.Kind != types.Bool {
			c.RequireEdition(lex.C99, f.Pos, "bit-fields of types other than 'int'")
		}
	}
}

// DeclareAnonymousField checks member specifiers that no declarator follows.
func (c *Checker) DeclareAnonymousField(s *Specifiers) {
	t := s.Type
	switch {
	case s.Inferred || t.IsInvalid():
	case t.IsRecord() && (s.tagUse == tagDefined && t.Tag.Ident == nil || c.opts.MSExtensions):
		c.RequireEdition(lex.C11, s.Start, "anonymous structures and unions")
		c.DeclareField(s, &Declarator{Name: Name{Pos: s.Start}}, nil)
	default:
		c.Report(pedEmptyDeclaration, s.Start)
	}
}

func (c *Checker) completeRecord(body *TagBody, rules types.LayoutRules) {
	tag, fields := body.tag, c.fields[body.fieldsMark:]
	c.memberMark++
	named := 0
	for i := range fields {
		f := &fields[i]
		if f.Type.IsArray() && !f.Type.IsComplete() {
			c.checkFlexibleMember(tag, f, named, i == len(fields)-1)
		} else if tag.Kind == types.Struct && f.Type.IsRecord() && f.Type.Tag.Flexible {
			c.ReportExtension(f.Pos, "a member that is a structure with a flexible array member")
		}
		if !f.IsPadding() {
			named++
		}
		if f.Ident != nil {
			c.checkDuplicateMember(f, fields[:i])
		} else if f.IsAnonymous() {
			for inner := range f.Type.Tag.Members {
				c.checkDuplicateMember(inner, fields[:i])
			}
		}
	}
	if named == 0 {
		c.ReportExtension(tag.Pos, "a structure or union without named members")
	}
	if !c.types.CompleteRecord(tag, fields, rules) {
		c.Report(errTypeTooLarge, tag.Pos, tag.Type, int64(types.MaxSize))
	} else if tag.Packed {
		c.checkPackedAlignment(tag)
	}
	if tag.Transparent && !c.checkTransparentUnion(tag.Type, tag.Pos) {
		tag.Transparent = false
	}
	c.fields = c.fields[:body.fieldsMark]
}

// checkDuplicateMember diagnoses f if its name is already marked for the current record,
// and then marks it.
func (c *Checker) checkDuplicateMember(f *types.Field, preceding []types.Field) {
	if f.Ident.Member == c.memberMark {
		// The mark may be stale, from an earlier record.
		if first := (&types.Tag{Fields: preceding}).Lookup(f.Ident); first != nil {
			c.reportAtName(errDuplicateMember, Name{f.Ident, f.Pos}, f.Ident).AddNote(notePrevious, first.Pos)
		}
	}
	f.Ident.Member = c.memberMark
}

// checkFlexibleMember implements C17 6.7.2.1p3 and p18.
func (c *Checker) checkFlexibleMember(tag *types.Tag, f *types.Field, namedBefore int, last bool) {
	switch name := (Name{f.Ident, f.Pos}); {
	case tag.Kind == types.Union:
		c.ReportExtension(f.Pos, "a flexible array member in a union")
		return
	case !last:
		c.reportAtName(errFlexibleNotLast, name, f.Ident)
	case namedBefore == 0:
		c.reportAtName(errFlexibleOnlyMember, name, f.Ident)
	default:
		c.RequireEdition(lex.C99, f.Pos, "flexible array members")
		return
	}
	f.Type = getInvalidType()
}

// checkTransparentUnion reports whether the union t is passed like its first
// member, and warns if not.
func (c *Checker) checkTransparentUnion(t *types.Type, pos source.Pos) bool {
	if t.Kind == types.Union && len(t.Tag.Fields) > 0 {
		if first := t.Tag.Fields[0].Type; first.Size() == t.Size() && !first.IsFloat() && !first.IsComplex() && !first.IsVector() {
			return true
		}
	}
	c.Report(warnNotTransparent, pos, t)
	return false
}
