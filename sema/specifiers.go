package sema

import (
	"zcc/ast"
	"zcc/lex"
	"zcc/source"
	"zcc/types"
)

// Specifiers collects the declaration specifiers of one declaration (C17 6.7).
type Specifiers struct {
	// IsIdentifierOnly is set if the whole parameter declaration is one
	// undeclared identifier.
	IsIdentifierOnly bool
	// Type is set by a typedef name, tag or typeof, and in any case once the
	// specifiers are finished.
	Type  *types.Type
	Attrs Attributes
	Start source.Pos

	alignas    int64
	boundsMark int32
	keywords   typeKeywords

	// Each of these is the position of its keyword, if present.
	storagePos, threadPos, constexprPos, inlinePos, noreturnPos, alignasPos, restrictPos, atomicPos, complexPos source.Pos

	storage lex.Kind // KwTypedef to KwRegister, or 0
	quals   types.Quals
	tagUse  tagUse
	// Inferred is set if the type is inferred from the initializer.
	Inferred      bool
	implicitInt   bool
	hasSpecifier  bool // there is a specifier besides attributes
	isFromTypedef bool // Type comes from a typedef name or typeof
}

// tagUse describes how the specifiers refer to a tag.
type tagUse uint8

const (
	noTag tagUse = iota
	tagReferenced
	tagDeclared // for the first time
	tagDefined
)

// typeKeywords is a set of the keywords that combine into an arithmetic type.
type typeKeywords uint16

const (
	keywordBase typeKeywords = 1 << iota // one that sets Specifiers.Type
	keywordChar
	keywordShort
	keywordInt
	keywordLong
	keywordLongLong
	keywordDouble
	keywordSigned
	keywordUnsigned
	keywordSized // __int128 or _BitInt, which set Type and take a sign
	keywordComplex
	keywordFloat // a floating type other than double, which sets Type

	keywordSign = keywordSigned | keywordUnsigned
)

// getCombinableKeywords returns the keywords that may be combined with w.
func (w typeKeywords) getCombinableKeywords() typeKeywords {
	switch w {
	case keywordChar, keywordSized:
		return keywordSign | keywordComplex
	case keywordShort:
		return keywordSign | keywordInt | keywordComplex
	case keywordInt:
		return keywordSign | keywordShort | keywordLong | keywordLongLong | keywordComplex
	case keywordLong:
		return keywordSign | keywordInt | keywordDouble | keywordComplex
	case keywordLongLong:
		return keywordSign | keywordInt | keywordLong | keywordComplex
	case keywordDouble:
		return keywordLong | keywordComplex
	case keywordSigned, keywordUnsigned:
		return keywordChar | keywordShort | keywordInt | keywordLong | keywordLongLong | keywordSized | keywordComplex
	case keywordComplex:
		return ^(keywordBase | keywordComplex)
	case keywordFloat:
		return keywordComplex
	}
	return 0
}

// BeginSpecifiers starts the specifiers of a declaration at pos.
func (c *Checker) BeginSpecifiers(s *Specifiers, pos source.Pos) {
	s.Start, s.boundsMark = pos, int32(len(c.bounds))
}

// HasType reports whether a type specifier has been seen, after which a
// typedef name is parsed as the declarator.
func (s *Specifiers) HasType() bool { return s.keywords != 0 }

// IsEmpty reports whether there are no specifiers other than attributes.
func (s *Specifiers) IsEmpty() bool { return !s.hasSpecifier }

// EndsInDefinition reports whether the specifiers define a tag.
func (s *Specifiers) EndsInDefinition() bool { return s.tagUse == tagDefined }

func (c *Checker) addTypeSpecifier(s *Specifiers, w typeKeywords, t *types.Type, pos source.Pos, spelling string) {
	if s.keywords&^w.getCombinableKeywords() != 0 {
		if s.keywords == keywordBase && s.Type.IsInvalid() && !s.Inferred {
			return // the preceding specifier was already diagnosed
		}
		c.Report(errSpecifierCombination, pos, spelling)
		return
	}
	if s.keywords, s.hasSpecifier = s.keywords|w, true; t != nil {
		s.Type = t
	}
}

// AddKeyword adds a specifier that is a single keyword.
func (c *Checker) AddKeyword(s *Specifiers, tok lex.Token) {
	var w typeKeywords
	var t *types.Type
	switch tok.Kind {
	case lex.KwVoid:
		w, t = keywordBase, getVoidType()
	case lex.KwBool:
		c.RequireEdition(lex.C99, tok.Pos, "'_Bool'")
		w, t = keywordBase, types.Bool.Type()
	case lex.KwChar:
		w = keywordChar
	case lex.KwShort:
		w = keywordShort
	case lex.KwInt:
		w = keywordInt
	case lex.KwLong:
		if w = keywordLong; s.keywords&keywordLong != 0 {
			if w = keywordLongLong; c.dialect.Edition < lex.C99 {
				c.Report(extLongLong, tok.Pos)
			}
		}
	case lex.KwFloat:
		w, t = keywordFloat, types.Float.Type()
	case lex.KwDouble:
		w = keywordDouble
	case lex.KwSigned:
		w = keywordSigned
	case lex.KwUnsigned:
		w = keywordUnsigned
	case lex.KwComplex:
		c.RequireEdition(lex.C99, tok.Pos, "complex types")
		w, s.complexPos = keywordComplex, tok.Pos
	case lex.KwInt128:
		c.ReportExtension(tok.Pos, "'__int128'")
		w, t = keywordSized, types.Int128.Type()
	case lex.KwFloat16, lex.KwFloat32, lex.KwFloat64, lex.KwFloat128, lex.KwFloat32x, lex.KwFloat64x:
		c.RequireEdition(lex.C23, tok.Pos, "the '_FloatN' types")
		kinds := [...]types.Kind{types.Float16, types.Float32, types.Float64, types.Float128, types.Float32x, types.Float64x}
		w, t = keywordFloat, kinds[tok.Kind-lex.KwFloat16].Type()
	case lex.KwDecimal32, lex.KwDecimal64, lex.KwDecimal128, lex.KwImaginary:
		c.Report(errUnsupportedType, tok.Pos, tok.Kind)
		s.keywords, s.Type, s.hasSpecifier = keywordBase, getInvalidType(), true
		return
	case lex.KwAutoType:
		w, t, s.Inferred = keywordBase, getInvalidType(), s.keywords == 0
	default:
		c.addModifier(s, tok)
		return
	}
	c.addTypeSpecifier(s, w, t, tok.Pos, c.ctx.Names.Text(tok.Name()))
}

// addModifier adds a storage class, function specifier or qualifier.
func (c *Checker) addModifier(s *Specifiers, tok lex.Token) {
	if (s.keywords != 0 || s.quals != 0) && tok.Kind <= lex.KwRegister {
		c.Report(warnStorageClassNotFirst, tok.Pos, tok.Kind)
	}
	s.hasSpecifier = true
	recordUniqueSpecifier := func(pos *source.Pos) {
		if pos.IsValid() {
			c.Report(errDuplicateSpecifier, tok.Pos, tok.Kind)
		}
		*pos = tok.Pos
	}
	switch tok.Kind {
	case lex.KwThreadLocal:
		if c.ctx.Names.Text(tok.Name()) != "__thread" {
			c.RequireEdition(lex.C11, tok.Pos, "'_Thread_local'")
		}
		recordUniqueSpecifier(&s.threadPos)
	case lex.KwConstexpr:
		recordUniqueSpecifier(&s.constexprPos)
	case lex.KwInline:
		s.inlinePos = tok.Pos
	case lex.KwNoreturn:
		c.RequireEdition(lex.C11, tok.Pos, "'_Noreturn'")
		s.noreturnPos = tok.Pos
	case lex.KwConst, lex.KwVolatile, lex.KwRestrict, lex.KwAtomic:
		if s.quals = c.AddQualifier(s.quals, tok); tok.Kind == lex.KwRestrict {
			s.restrictPos = tok.Pos
		} else if tok.Kind == lex.KwAtomic {
			s.atomicPos = tok.Pos
		}
	default:
		c.addStorageClass(s, tok)
	}
}

func (c *Checker) addStorageClass(s *Specifiers, tok lex.Token) {
	switch {
	case s.storage == 0:
	case s.storage == tok.Kind:
		c.Report(errDuplicateSpecifier, tok.Pos, tok.Kind)
		return
	case c.dialect.Edition >= lex.C23 && !s.Inferred && (s.storage == lex.KwAuto || tok.Kind == lex.KwAuto):
		// With another storage class, auto only requests type inference.
		if s.Inferred = true; tok.Kind == lex.KwAuto {
			return
		}
	default:
		c.Report(errStorageClasses, tok.Pos, s.storage, tok.Kind)
		return
	}
	s.storage, s.storagePos = tok.Kind, tok.Pos
}

// AddQualifier returns quals with that of the keyword tok.
func (c *Checker) AddQualifier(quals types.Quals, tok lex.Token) types.Quals {
	q := types.Const << (tok.Kind - lex.KwConst)
	if q == types.Atomic {
		c.RequireEdition(lex.C11, tok.Pos, "'_Atomic'")
	}
	if quals&q != 0 {
		c.RequireEdition(lex.C99, tok.Pos, "repeating a qualifier")
		c.Report(warnDuplicateQualifier, tok.Pos, q)
	}
	return quals | q
}

// AddTypeName adds a typedef name. An undeclared name is diagnosed as an
// unknown type name.
func (c *Checker) AddTypeName(s *Specifiers, name Name) {
	var t *types.Type
	if sym := c.scopes.Lookup(name.Ident); sym != nil {
		c.markReferenced(sym, name)
		t = sym.Type
	} else {
		t = c.reportUnknownType(name, s.IsIdentifierOnly)
	}
	s.isFromTypedef = true
	c.addTypeSpecifier(s, keywordBase, t, name.Pos, name.Ident.Text)
}

// AddTypeof adds the type that typeof gives.
func (c *Checker) AddTypeof(s *Specifiers, pos source.Pos, t *types.Type) {
	s.isFromTypedef = true
	c.addTypeSpecifier(s, keywordBase, t, pos, "typeof")
}

// AddAtomic adds "_Atomic(name)" (C17 6.7.2.4).
func (c *Checker) AddAtomic(s *Specifiers, pos source.Pos, name TypeName) {
	c.RequireEdition(lex.C11, pos, "'_Atomic'")
	if name.Type.Quals != 0 {
		c.Report(errAtomicQualified, pos, name.Type)
	}
	c.bounds = append(c.bounds, name.bounds...)
	s.isFromTypedef = true
	c.addTypeSpecifier(s, keywordBase, c.applyQualifiers(name.Type, types.Atomic, pos), pos, "_Atomic")
}

// AddBitInt adds "_BitInt(width)".
func (c *Checker) AddBitInt(s *Specifiers, pos source.Pos, width ast.Expr) {
	c.RequireEdition(lex.C23, pos, "'_BitInt'")
	bits := 32
	if k := c.requireIntegerConstant(width, "the width of a '_BitInt'"); k != nil {
		if k.Value.Hi != 0 || k.Value.Lo < 1 || k.Value.Lo > types.MaxBitIntWidth {
			c.reportAt(errBitIntWidth, width, types.MaxBitIntWidth)
		} else {
			bits = int(k.Value.Lo)
		}
	}
	c.addTypeSpecifier(s, keywordSized, c.types.BitInt(bits, true), pos, "_BitInt")
}

// AddAlignas adds an alignment specifier (C17 6.7.5).
func (c *Checker) AddAlignas(s *Specifiers, loc ast.Loc, o Operand) {
	c.RequireEdition(lex.C11, loc.At, "'_Alignas'")
	s.hasSpecifier, s.alignasPos = true, loc.At
	if o.X != nil {
		s.alignas = max(s.alignas, c.evaluateAlignment(o.X))
	} else if c.checkQueryOperand(ast.Alignof, loc, &o) {
		s.alignas = max(s.alignas, c.getMinimumAlignment(o.Type))
	}
}

// evaluateAlignment returns the value of a requested alignment, or 0.
func (c *Checker) evaluateAlignment(x ast.Expr) int64 {
	k := c.requireIntegerConstant(x, "an alignment")
	switch {
	case k == nil:
	case k.Value.OnesCount() > 1:
		c.reportAt(errAlignmentPower, x, k.Value.Text(k.Typ.IsSigned()))
	case k.Value.Hi != 0 || k.Value.Lo > types.MaxAlign:
		c.reportAt(errAlignmentLimit, x, k.Value.Text(false), types.MaxAlign)
	default:
		return k.Value.Int64()
	}
	return 0
}

// FinishSpecifiers computes s.Type.
func (c *Checker) FinishSpecifiers(s *Specifiers) {
	if s.threadPos.IsValid() || s.constexprPos.IsValid() || s.Inferred {
		c.checkStorageCombination(s)
	}
	switch {
	case s.keywords == 0 && c.dialect.Edition >= lex.C23 && (s.storage == lex.KwAuto || s.Inferred):
		if s.Inferred = true; s.storage == lex.KwAuto {
			s.storage = 0
		}
	case s.keywords == 0:
		s.Type, s.implicitInt = getIntType(), true
	case s.keywords != keywordBase:
		s.Type = c.buildArithmeticType(s)
	}
	if !s.Inferred {
		c.qualifySpecifiers(s)
	}
}

func (c *Checker) checkStorageCombination(s *Specifiers) {
	if s.threadPos.IsValid() && s.storage != 0 && s.storage != lex.KwExtern && s.storage != lex.KwStatic &&
		(s.storage != lex.KwAuto || s.keywords != 0) {
		c.Report(errStorageClasses, s.threadPos, s.storage, lex.KwThreadLocal)
		s.threadPos = source.NoPos
	}
	switch {
	case s.constexprPos.IsValid() && s.threadPos.IsValid():
		c.Report(errStorageClasses, s.constexprPos, lex.KwThreadLocal, lex.KwConstexpr)
	case s.constexprPos.IsValid() && (s.storage == lex.KwExtern || s.storage == lex.KwTypedef):
		c.Report(errStorageClasses, s.constexprPos, s.storage, lex.KwConstexpr)
		s.constexprPos = source.NoPos
	case s.Inferred && s.keywords != 0 && (s.Type == nil || !s.Type.IsInvalid()):
		c.Report(errStorageClasses, s.storagePos, s.storage, lex.KwAuto)
		s.Inferred = false
	}
}

func (c *Checker) qualifySpecifiers(s *Specifiers) {
	if s.quals == 0 {
		return
	}
	if s.quals&s.Type.Quals != 0 {
		c.RequireEdition(lex.C99, s.Start, "repeating a qualifier")
	}
	pos := s.Start
	if s.restrictPos.IsValid() {
		pos = s.restrictPos
	} else if s.atomicPos.IsValid() {
		pos = s.atomicPos
	}
	s.Type = c.applyQualifiers(s.Type, s.quals, pos)
}

// applyQualifiers adds qualifiers to t under the constraints of C17 6.7.3.
func (c *Checker) applyQualifiers(t *types.Type, quals types.Quals, pos source.Pos) *types.Type {
	if quals&types.Restrict != 0 {
		if p := t.Innermost(); !p.IsInvalid() && (!p.IsPointer() || p.Elem.IsFunction()) {
			c.Report(errRestrict, pos, t)
			quals &^= types.Restrict
		}
	}
	if quals&types.Atomic != 0 && (t.IsArray() || t.IsFunction()) {
		c.Report(errAtomicKind, pos, t.Kind, t)
		quals &^= types.Atomic
	}
	if t.IsFunction() && quals != 0 {
		c.ReportExtension(pos, "qualified function types")
		return t
	}
	return c.types.Qualified(t, quals)
}

func (c *Checker) buildArithmeticType(s *Specifiers) *types.Type {
	w, t := s.keywords, s.Type
	switch {
	case t != nil:
	case w&keywordDouble != 0 && w&keywordLong != 0:
		t = types.LongDouble.Type()
	case w&keywordDouble != 0:
		t = types.Double.Type()
	case w == keywordComplex:
		c.ReportExtension(s.complexPos, "'_Complex' without 'double'")
		t = types.Double.Type()
	case w&keywordChar != 0 && w&keywordSigned != 0:
		t = types.SChar.Type()
	case w&keywordChar != 0:
		t = c.charType
	case w&keywordShort != 0:
		t = types.Short.Type()
	case w&keywordLongLong != 0:
		t = types.LongLong.Type()
	case w&keywordLong != 0:
		t = getLongType()
	default:
		t = getIntType()
	}
	switch {
	case w&keywordUnsigned != 0 && w&keywordChar != 0:
		t = types.UChar.Type()
	case w&keywordUnsigned != 0:
		t = c.types.Unsigned(t)
	case t.Kind == types.BitInt && t.Width() == 1:
		c.Report(errBitIntSign, s.Start)
	}
	if w&keywordComplex == 0 {
		return t
	}
	if t.IsBitInt() || t.IsInteger() && t.Size() > 8 {
		c.Report(errSpecifierCombination, s.complexPos, "_Complex")
	} else if t.IsInteger() {
		c.ReportExtension(s.complexPos, "complex integer types")
	}
	return c.types.Complex(t)
}

// rejectFunctionSpecifiers diagnoses inline or _Noreturn on a non-function.
func (c *Checker) rejectFunctionSpecifiers(s *Specifiers) {
	if s.inlinePos.IsValid() {
		c.Report(pedFunctionSpecifier, s.inlinePos, "inline")
	}
	if s.noreturnPos.IsValid() {
		c.Report(pedFunctionSpecifier, s.noreturnPos, "_Noreturn")
	}
}

// rejectAlignas diagnoses an alignment specifier where it is not allowed (C17
// 6.7.5p2).
func (c *Checker) rejectAlignas(s *Specifiers, description string) {
	if s.alignasPos.IsValid() {
		c.Report(errAlignasNotAllowed, s.alignasPos, description)
	}
}

// checkAlignas returns the alignment that _Alignas specifies for an object of
// type t, or 0.
func (c *Checker) checkAlignas(s *Specifiers, t *types.Type, name Name) int64 {
	if s.alignas != 0 && s.alignas < t.Align() && !t.IsInvalid() {
		c.Report(errAlignasReduces, s.alignasPos, name.Ident, t.Align())
		return 0
	}
	return s.alignas
}

// rejectStorage diagnoses any storage class in s other than allowed.
func (c *Checker) rejectStorage(s *Specifiers, allowed lex.Kind, description string) {
	switch {
	case s.storage != 0 && s.storage != allowed:
		c.Report(errStorageClassNotAllowed, s.storagePos, description, s.storage)
	case s.threadPos.IsValid():
		c.Report(errStorageClassNotAllowed, s.threadPos, description, lex.KwThreadLocal)
	case s.constexprPos.IsValid():
		c.Report(errStorageClassNotAllowed, s.constexprPos, description, lex.KwConstexpr)
	}
}
