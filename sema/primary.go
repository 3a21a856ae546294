package sema

import (
	"errors"
	"math"
	"slices"

	"zcc/ast"
	"zcc/constant"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

func getTokenLoc(tok lex.Token) ast.Loc { return ast.Loc{At: tok.Pos, Start: tok.Pos, End: tok.End()} }

// CheckIdentifier checks a name in an expression; called is set if "(" follows.
func (c *Checker) CheckIdentifier(name Name, called bool) ast.Expr {
	sym := c.scopes.Lookup(name.Ident)
	if sym == nil {
		if sym = c.lookupLibraryBuiltin(name.Ident); sym == nil {
			sym = c.lookupIntrinsicFunction(name, called)
		}
		if sym == nil && called && !c.isUndeclaredErrorSuppressed(name.Ident) {
			sym = c.declareImplicitly(name)
		}
		if sym == nil {
			c.reportUndeclared(name)
			return c.NewBadExpr(name.getLoc())
		}
	}
	if sym.Kind == symtab.Typedef {
		c.reportAtName(errTypeAsValue, name, name.Ident)
		return c.NewBadExpr(name.getLoc())
	}
	c.markReferenced(sym, name)
	n := c.newRef(sym, name.getLoc())
	switch sym.Kind {
	case symtab.Enumerator:
		return setOrigin(c.newIntConst(sym.Value, getEnumeratorType(sym), n.Loc), n)
	case symtab.Object, symtab.Parameter:
		if !sym.Type.IsVoid() || sym.Type.Quals != 0 || sym.Linkage != symtab.NoLinkage {
			n.Flags = getLvalueFlags(sym.Type)
		}
	}
	if sym.Linkage == symtab.Internal && c.function.inlineDefinition {
		c.function.staticUses = append(c.function.staticUses, name)
	}
	return n
}

func (c *Checker) newRef(sym *symtab.Symbol, loc ast.Loc) *ast.Ref {
	n := c.nodes.refs.New()
	n.Typ, n.Loc, n.Sym = c.getVisibleType(sym), loc, sym
	return n
}

// markReferenced records a reference to sym, and diagnoses it if sym is deprecated or
// unavailable.
func (c *Checker) markReferenced(sym *symtab.Symbol, name Name) {
	sym.Flags |= symtab.Referenced
	sym.ReferenceCount++
	if c.unevaluatedDepth == 0 {
		sym.Flags |= symtab.Evaluated
	}
	if sym.Is(symtab.Deprecated | symtab.Unavailable) {
		c.reportDeprecated(name, types.Deprecation{Message: sym.Attrs().Message, Unavailable: sym.Is(symtab.Unavailable)}, sym.Pos)
	}
}

func (c *Checker) reportDeprecated(name Name, deprecation types.Deprecation, declared source.Pos) {
	m := warnDeprecated
	if deprecation.Unavailable {
		m = errUnavailable
	} else if c.function.def != nil && c.function.def.Sym.Is(symtab.Deprecated) {
		return
	}
	c.reportAtName(m, name, name.Ident, formatMessageSuffix(deprecation.Message)).AddNote(noteDeclaredHere, declared, quoteIdent(name.Ident))
}

func formatMessageSuffix(text string) string {
	if text == "" {
		return ""
	}
	return ": " + text
}

func (c *Checker) newIntConst(v constant.Int, t *types.Type, loc ast.Loc) *ast.IntConst {
	n := c.nodes.ints.New()
	n.Typ, n.Loc, n.Value = t, loc, v
	return n
}

func (c *Checker) newInt64Const(v int64, t *types.Type, loc ast.Loc) *ast.IntConst {
	return c.newIntConst(constant.FromInt64(v), t, loc)
}

func newFloatConst(v constant.Float, t *types.Type, loc ast.Loc) *ast.FloatConst {
	return &ast.FloatConst{ExprHeader: ast.ExprHeader{Typ: t, Loc: loc}, Value: v}
}

// CheckPredefinedConstant returns true, false or nullptr.
func (c *Checker) CheckPredefinedConstant(tok lex.Token) ast.Expr {
	if tok.Kind == lex.KwNullptr {
		return c.newInt64Const(0, types.NullPtr.Type(), getTokenLoc(tok))
	}
	return c.newIntConst(constant.FromBool(tok.Kind == lex.KwTrue), types.Bool.Type(), getTokenLoc(tok))
}

// CheckNumber checks an integer or floating constant.
func (c *Checker) CheckNumber(tok lex.Token) ast.Expr {
	v, loc := c.ctx.ParseNumber(tok), getTokenLoc(tok)
	var x ast.Expr
	switch v.Kind {
	case lex.Integer:
		value := constant.Int{Lo: v.Low, Hi: v.High}
		x = c.newIntConst(value, c.selectIntegerConstantType(value, v.NumberForm, tok.Pos), loc)
	case lex.Floating:
		x = c.checkFloatingConstant(v, loc)
	default:
		return c.NewBadExpr(loc)
	}
	if !v.Imaginary {
		return x
	}
	zero := c.convertConstant(c.newInt64Const(0, getIntType(), loc), x.Type())
	return newComplexConst(zero, x, c.types.Complex(x.Type()), loc)
}

// selectIntegerConstantType returns the first type of the list in C23 6.4.4.1p6 that
// can hold v.
func (c *Checker) selectIntegerConstantType(v constant.Int, form lex.NumberForm, pos source.Pos) *types.Type {
	if v.Lo <= math.MaxInt32 && form.Suffix == lex.NoSuffix && !form.Unsigned {
		return getIntType()
	}
	kind, bits := types.Int, v.BitLen()
	switch form.Suffix {
	case lex.SuffixBitInt:
		if !form.Unsigned {
			bits = max(bits+1, 2)
		}
		if bits > types.MaxBitIntWidth {
			c.Report(errConstantTooWide, pos)
		}
		return c.types.BitInt(min(max(bits, 1), types.MaxBitIntWidth), !form.Unsigned)
	case lex.SuffixLong:
		kind = types.Long
	case lex.SuffixLongLong:
		kind = types.LongLong
	}
	for ; kind <= types.LongLong; kind += 2 {
		width := int(kind.Type().Size()) * 8
		if !form.Unsigned && bits < width {
			return kind.Type()
		}
		mayBeUnsigned := form.Unsigned || !form.Decimal || kind == types.Long && c.dialect.Edition < lex.C99
		if mayBeUnsigned && bits <= width {
			return (kind + 1).Type()
		}
	}
	c.Report(pedConstantUnsigned, pos)
	return types.Int128.Type()
}

var floatSuffixKinds = [...]types.Kind{
	lex.NoSuffix: types.Double, lex.SuffixLong: types.LongDouble, lex.SuffixFloat: types.Float,
	lex.SuffixFloat16: types.Float16, lex.SuffixFloat32: types.Float32, lex.SuffixFloat64: types.Float64,
	lex.SuffixFloat128: types.Float128, lex.SuffixFloat32x: types.Float32x, lex.SuffixFloat64x: types.Float64x,
	lex.SuffixFloat80: types.LongDouble,
}

func (c *Checker) checkFloatingConstant(v lex.NumberValue, loc ast.Loc) ast.Expr {
	t := floatSuffixKinds[v.Suffix].Type()
	if c.opts.SinglePrecisionConstants && t.Kind == types.Double {
		t = types.Float.Type()
	}
	value, err := t.Format().Parse(v.Digits)
	if errors.Is(err, constant.ErrSyntax) {
		c.Report(errFloatSyntax, loc.At, err)
	} else if err != nil {
		c.Report(warnFloatRange, loc.At, err, t)
	}
	k := newFloatConst(value, t, loc)
	if t.Kind == types.Float16 {
		// The range was checked above, against the narrower format.
		excess, _ := constant.Binary32.Parse(v.Digits)
		k.Excess = newFloatConst(excess, types.Float.Type(), loc)
	}
	return k
}

// getCodeUnitType returns the element type of a literal with a prefix.
func (c *Checker) getCodeUnitType(e lex.Encoding) *types.Type {
	switch {
	case e == lex.UTF8 && c.dialect.Edition >= lex.C23:
		return types.UChar.Type()
	case e == lex.UTF16:
		return types.UShort.Type()
	case e == lex.UTF32:
		return types.UInt.Type()
	case e == lex.Wide:
		return c.wcharType
	}
	return c.charType
}

// CheckCharConstant checks a character constant.
func (c *Checker) CheckCharConstant(tok lex.Token) ast.Expr {
	v, encoding := c.ctx.DecodeChar(tok)
	t := getIntType()
	if encoding != lex.Plain {
		t = c.getCodeUnitType(encoding)
	}
	return c.newIntConst(constant.FromInt64(v).Wrap(t.Width(), t.IsSigned()), t, getTokenLoc(tok))
}

// CheckStringLiteral checks a sequence of adjacent string literals.
func (c *Checker) CheckStringLiteral(toks []lex.Token) *ast.StringLit {
	var encoding lex.Encoding
	c.stringBuffer, encoding = c.ctx.DecodeString(c.stringBuffer[:0], toks)
	unit := c.getCodeUnitType(encoding)
	c.stringBuffer = append(c.stringBuffer, "\x00\x00\x00\x00"[:unit.Size()]...)
	if c.opts.WriteStrings {
		unit = c.types.Qualified(unit, types.Const)
	}
	return c.newStringLit(string(c.stringBuffer), unit, ast.Loc{At: toks[0].Pos, Start: toks[0].Pos, End: toks[len(toks)-1].End()})
}

func (c *Checker) newStringLit(data string, unit *types.Type, loc ast.Loc) *ast.StringLit {
	n := c.nodes.strings.New()
	n.Loc, n.Flags, n.Data = loc, ast.Lvalue, data
	if unit != c.charType || len(data) >= len(c.stringTypes) {
		n.Typ = c.types.Array(unit, int64(len(data))/unit.Size())
	} else if n.Typ = c.stringTypes[len(data)]; n.Typ == nil {
		n.Typ = c.types.Array(unit, int64(len(data)))
		c.stringTypes[len(data)] = n.Typ
	}
	return n
}

// GetNarrowString returns the contents of a string literal that must be narrow, as in an
// asm statement or an attribute.
func (c *Checker) GetNarrowString(s *ast.StringLit) string {
	if s.Typ.Elem.Size() != 1 {
		c.reportAt(errWideString, s)
		return ""
	}
	return s.Data[:len(s.Data)-1]
}

// CheckFuncName returns __func__, or one of its GNU spellings.
func (c *Checker) CheckFuncName(name Name) ast.Expr {
	if name.Ident.Text == "__func__" {
		c.RequireEdition(lex.C99, name.Pos, "'__func__'")
	} else {
		c.ReportExtension(name.Pos, quoteIdent(name.Ident))
	}
	char := c.types.Qualified(c.charType, types.Const)
	if c.function.def == nil {
		c.reportAtName(pedFunctionNameAtFileScope, name, name.Ident)
		return c.newStringLit("\x00", char, name.getLoc())
	}
	if c.function.funcNameSymbol == nil {
		// A separate object, distinct from any string literal (C17 6.4.2.2).
		text := c.function.def.Sym.Name()
		sym := c.newSymbol(name, symtab.Object, c.types.Array(char, int64(len(text)+1)), true)
		sym.Storage, sym.Flags = symtab.Static, symtab.Implicit|symtab.Defined|symtab.Initialized
		c.scopes.AddGlobal(sym)
		c.constantData[sym] = &ast.Data{Size: sym.Type.Size(), Chunks: []ast.Chunk{{Bytes: []byte(text)}}}
		c.defineObject(sym, &ast.Initializer{Data: c.constantData[sym]})
		c.function.funcNameSymbol = sym
	}
	c.markReferenced(c.function.funcNameSymbol, name)
	n := c.newRef(c.function.funcNameSymbol, name.getLoc())
	n.Flags = ast.Lvalue
	return n
}

// An Association is one arm of a generic selection.
type Association struct {
	Pos  source.Pos
	Type *types.Type // nil for default
	X    ast.Expr
}

// EnterAssociation is like EnterBranch for the expression of a. control.X has
// been converted by CheckValue.
func (c *Checker) EnterAssociation(control Operand, a Association, preceding []Association) (skipped bool) {
	isMatch := func(a Association) bool {
		return a.Type != nil && types.AreCompatible(a.Type, c.getControllingType(control))
	}
	if skipped = !isMatch(a) && (a.Type != nil || slices.ContainsFunc(preceding, isMatch)); skipped {
		c.deadBranchDepth++
	}
	return skipped
}

// CheckGenericSelection checks a generic selection (C17 6.5.1.1) and returns the selected arm.
func (c *Checker) CheckGenericSelection(loc ast.Loc, control Operand, list []Association) ast.Expr {
	c.RequireEdition(lex.C11, loc.At, "'_Generic'")
	if control.X == nil {
		c.ReportExtension(loc.At, "a type as the operand of '_Generic'")
	}
	const maxAssociations = 4096 // each is compared with all the others
	if len(list) > maxAssociations {
		c.Report(errGenericLimit, list[maxAssociations].Pos, maxAssociations)
		return c.NewBadExpr(loc)
	}
	selector := c.getControllingType(control)
	var chosen, fallback *Association
	for i := range list {
		a := &list[i]
		switch {
		case a.Type == nil:
			if fallback != nil {
				c.Report(errGenericDefaults, a.Pos).AddNote(notePrevious, fallback.Pos)
			}
			fallback = a
		case a.Type.IsInvalid():
			selector = a.Type
		case !a.Type.IsComplete() && control.X != nil || a.Type.IsVariablyModified():
			c.Report(errGenericType, a.Pos, a.Type)
		default:
			c.checkDistinctAssociation(a, list[:i])
			if chosen == nil && types.AreCompatible(a.Type, selector) {
				chosen = a
			}
		}
	}
	switch {
	case selector.IsInvalid():
		return c.NewBadExpr(loc)
	case chosen != nil:
		return c.MarkParenthesized(chosen.X, loc.Start, loc.End)
	case fallback != nil:
		return c.MarkParenthesized(fallback.X, loc.Start, loc.End)
	}
	if control.X == nil {
		c.Report(errGenericUnmatched, loc.At, selector)
		return c.NewBadExpr(loc)
	}
	return c.rejectExpr(errGenericUnmatched, control.X, selector)
}

// getControllingType returns the type by which _Generic selects. As in gcc, a bit-field
// that does not fill its declared type has an integer type of its own width.
func (c *Checker) getControllingType(control Operand) *types.Type {
	if control.X == nil {
		return control.Type
	}
	t, field := control.X.Type().Unqualified(), findSourceBitField(control.X)
	if field == nil || !t.IsInteger() || t.IsBitInt() || int(field.Width) == t.Width() {
		return t
	}
	if standard := types.GetIntegerOfSize(int64(field.Width/8), t.IsSigned()); standard != nil && field.Width%8 == 0 {
		return standard
	}
	return c.types.GetBitFieldValueType(field)
}

func (c *Checker) checkDistinctAssociation(a *Association, preceding []Association) {
	for _, b := range preceding {
		if b.Type != nil && !b.Type.IsInvalid() && types.AreCompatible(a.Type, b.Type) {
			c.Report(errGenericDuplicate, a.Pos, a.Type).AddNote(notePrevious, b.Pos)
			return
		}
	}
}
