package sema

import (
	"slices"

	"zcc/ast"
	"zcc/constant"
	"zcc/lex"
	"zcc/symtab"
	"zcc/types"
)

// This file stores an initializer's values in the subobjects that
// initializer.go selects, and evaluates static initializers.

// maxRepeatedBytes bounds the data that one range designator may produce.
const maxRepeatedBytes = 1 << 28

// recordEntry appends an entry, unless only the data image is needed.
func (b *InitBuilder) recordEntry(e ast.InitEntry) {
	if b.keepsEntries() {
		b.entries = append(b.entries, e)
	}
}

func (b *InitBuilder) keepsEntries() bool {
	return b.sym.Storage == symtab.Automatic || b.c.opts.KeepTree || b.stack[0].typ.IsScalar()
}

// getEndOffset returns the offset just past the subobject.
func (s subobject) getEndOffset() int64 {
	if s.field != nil {
		return s.offset + (int64(s.field.BitOffset)+int64(s.field.Width)+7)/8
	}
	return s.offset + s.typ.Size()
}

// clearSubobject discards the values that earlier initializers stored in sub (C17 6.7.9p19).
func (b *InitBuilder) clearSubobject(sub subobject) {
	if sub.offset >= b.storedExtent || sub.typ.IsInvalid() || sub.field != nil {
		return
	}
	b.dropOverriddenValue(sub)
	if sub.typ.IsComplete() {
		b.recordEntry(ast.InitEntry{Offset: sub.offset, Type: sub.typ})
	}
}

// dropOverriddenValue prepares sub for a new value. As in gcc, an overridden initializer
// expression is not evaluated.
func (b *InitBuilder) dropOverriddenValue(sub subobject) {
	if sub.offset >= b.storedExtent || sub.field != nil {
		return
	}
	if b.requiresConstant {
		b.image.zeroRange(sub.offset, sub.typ.Size())
	}
	// A bounded search keeps long lists in descending order linear.
	const window = 64
	start := max(len(b.entries)-window, 0)
	if slices.ContainsFunc(b.entries[start:], func(e ast.InitEntry) bool { return e.Copies > 0 }) {
		return
	}
	kept := slices.DeleteFunc(b.entries[start:], func(e ast.InitEntry) bool {
		return e.Value != nil && sub.offset <= e.Offset && e.Offset < sub.getEndOffset() && e.Offset+e.Type.Size() <= sub.getEndOffset()
	})
	b.entries = b.entries[:start+len(kept)]
}

func (b *InitBuilder) repeatEntry(e ast.InitEntry, firstReloc int) {
	if e.Type.IsInvalid() {
		return
	}
	b.recordEntry(e)
	if b.requiresConstant {
		if e.Copies*min(e.Stride, max(e.Type.Size(), pageSize)) > maxRepeatedBytes && len(b.image.pages) > 0 {
			b.c.Report(errRepeatLimit, b.sym.Pos, b.sym, maxRepeatedBytes>>20)
			return
		}
		b.image.repeatEntry(e, firstReloc, b.storedExtent)
	}
	b.storedExtent = max(b.storedExtent, subobject{e.Type, e.Offset + e.Copies*e.Stride, e.Field}.getEndOffset())
}

// storeString implements C17 6.7.9p14 and p15.
func (b *InitBuilder) storeString(sub subobject, text *ast.StringLit) {
	c, elem, unit := b.c, sub.typ.Elem, text.Typ.Elem
	if !(elem.IsChar() && unit.IsChar()) && !types.AreCompatibleUnqualified(elem, unit) {
		c.reportAt(errStringArray, text, elem, unit)
		b.hasError = true
		return
	}
	if b.sym.Is(symtab.Constexpr) && elem.IsSigned() != unit.IsSigned() &&
		slices.ContainsFunc([]byte(text.Data), func(b byte) bool { return b >= 0x80 }) {
		c.reportAt(errConstexprValue, text, elem.Unqualified())
	}
	if text.Is(ast.Parenthesized) {
		c.ReportExtension(text.At, "initializing an array from a string in parentheses")
	}
	if sub.typ.Len == types.Unknown {
		if sub.typ == b.stack[0].typ {
			b.arrayLength = text.Typ.Len
		}
		sub.typ = c.types.Array(elem, text.Typ.Len)
	} else if text.Typ.Len-1 > sub.typ.Len {
		c.reportAt(pedStringTooLong, text, text.Typ.Len-1, sub.typ)
	}
	b.dropOverriddenValue(sub)
	b.recordEntry(ast.InitEntry{Offset: sub.offset, Type: sub.typ, Value: text})
	if b.requiresConstant {
		writeBytes(&b.image, sub.offset, text.Data[:min(int64(len(text.Data)), sub.typ.Size())])
	}
	b.storedExtent = max(b.storedExtent, sub.getEndOffset())
}

// storeArray handles an expression for a whole array, which GNU C allows if it
// is a compound literal and the array is static.
func (b *InitBuilder) storeArray(sub subobject, x ast.Expr) {
	if decay, ok := x.(*ast.Convert); ok && decay.Kind == ast.Decay && b.requiresConstant {
		if lit, ok := decay.X.(*ast.CompoundLit); ok && types.AreCompatibleUnqualified(lit.Typ, sub.typ) {
			lit.Sym.Flags &^= symtab.AddressTaken
			b.arrayLength, sub.typ = lit.Typ.Len, lit.Typ
			b.storeConstant(sub, lit)
			return
		}
	}
	b.c.reportAt(errArrayInitializer, x)
	b.hasError = true
}

func (b *InitBuilder) storeValue(sub subobject, x ast.Expr) {
	c, original := b.c, x
	x = c.convertForAssignment(x, sub.typ, &assignmentContext{kind: contextInitialization})
	if x.Type().IsInvalid() {
		b.hasError = true
		return
	}
	if sub.field != nil && x == original {
		c.checkConstantConversion(original, x, int(sub.field.Width))
	}
	b.dropOverriddenValue(sub)
	b.recordEntry(ast.InitEntry{Offset: sub.offset, Type: sub.typ, Field: sub.field, Value: x})
	switch {
	case b.sym.Is(symtab.Constexpr):
		errors := c.ctx.Diags.ErrorCount()
		if b.checkConstexpr(sub, c.convertToValue(original), x); c.ctx.Diags.ErrorCount() == errors {
			b.storeConstant(sub, x)
		}
	case b.requiresConstant:
		b.storeConstant(sub, x)
	case c.dialect.Edition < lex.C99 && c.dialect.Pedantic && b.stack[0].typ.IsAggregate() && len(b.stack) > 1:
		if _, ok := (evaluator{c: c}).evaluateStaticAddress(x); !ok && (!isConstant(x) || x.Header().Is(ast.ExtensionConstant)) {
			c.RequireEdition(lex.C99, x.Pos(), "initializing an aggregate with a value that is not constant")
		}
	}
	b.storedExtent = max(b.storedExtent, sub.getEndOffset())
}

// checkConstexpr implements C23 6.7.1p5 and p6: the conversion must preserve
// the value, and a pointer must be null.
func (b *InitBuilder) checkConstexpr(sub subobject, original, converted ast.Expr) {
	c, t := b.c, sub.typ
	switch {
	case t.IsInteger():
		if k := c.requireIntegerConstant(original, "the initializer of a 'constexpr' integer"); k != nil {
			width := t.Width()
			if sub.field != nil {
				width = int(sub.field.Width)
			}
			if !k.Value.Fits(k.Typ.IsSigned(), width, t.IsSigned()) {
				c.reportAt(errConstexprValue, original, t.Unqualified())
			}
		}
	case t.IsPointer() && !isZeroConstant(converted):
		c.reportAt(errConstexprPointer, original)
	case t.IsArithmetic() && isConstant(original):
		roundTrip := c.convertConstant(converted, original.Type())
		same, _ := getTruthValue(c.evaluateBinaryOp(ast.Equal, roundTrip, original, getIntType(), ast.Loc{}))
		if !same && !isNaN(original) || original.Type().IsComplex() && !t.IsComplex() {
			c.reportAt(errConstexprValue, original, t.Unqualified())
		}
	case t.IsArithmetic():
		if !isConstant(evaluator{c: c}.foldExpr(original)) {
			c.reportAt(errNotConstant, original)
		}
	}
}

// storeConstant evaluates x into the image, or reports that it cannot.
func (b *InitBuilder) storeConstant(sub subobject, x ast.Expr) {
	if !b.evaluateInto(sub, x) {
		b.c.reportAt(errNotConstant, x)
		b.hasError = true
	}
	b.storedExtent = max(b.storedExtent, sub.getEndOffset())
}

func (b *InitBuilder) evaluateInto(sub subobject, x ast.Expr) bool {
	if !sub.typ.IsScalar() {
		return b.evaluateAggregate(sub, x)
	}
	e := evaluator{c: b.c, readsObjects: true}
	if k := e.foldExpr(x); isConstant(k) {
		if k.Header().Is(ast.ExtensionConstant) {
			b.c.reportAt(extNotConstant, x)
		} else if k.Header().Is(ast.Overflowed) {
			b.c.reportAt(extConstantOverflow, x)
		}
		b.writeScalar(sub, k)
		return true
	}
	a, ok := e.evaluateStaticAddress(x)
	if !ok || sub.field != nil || sub.typ.Quals&types.BigEndian != 0 || sub.typ.Size() != 8 && (a.Base == nil || sub.typ.Size() > 8) {
		return false
	}
	if isAbsolute(a) {
		b.image.writeInt(sub.offset, sub.typ, constant.FromInt64(a.Addend))
	} else {
		b.image.addRelocation(ast.Reloc{Offset: sub.offset, Size: sub.typ.Size(), Address: a})
	}
	return true
}

func (b *InitBuilder) writeScalar(sub subobject, x ast.Expr) {
	switch k := x.(type) {
	case *ast.IntConst:
		if sub.field != nil {
			b.image.writeBitField(sub.offset, sub.field, k.Value)
		} else if !k.Value.IsZero() {
			b.image.writeInt(sub.offset, sub.typ, k.Value)
		}
	case *ast.FloatConst:
		b.image.writeInt(sub.offset, sub.typ, k.Value.Bits())
	case *ast.ComplexConst:
		part := b.c.types.Qualified(sub.typ.Elem, sub.typ.Quals&types.BigEndian)
		b.writeScalar(subobject{typ: part, offset: sub.offset}, k.Re)
		b.writeScalar(subobject{typ: part, offset: sub.offset + part.Size()}, k.Im)
	}
}

func (b *InitBuilder) evaluateAggregate(sub subobject, x ast.Expr) bool {
	if sub.typ.IsVector() && !ast.IsLvalue(x) {
		if n, ok := x.(*ast.Convert); !ok || n.Kind == ast.Splat {
			return b.evaluateLanes(sub, x)
		}
	}
	switch n := x.(type) {
	case *ast.StringLit:
		writeBytes(&b.image, sub.offset, n.Data[:min(int64(len(n.Data)), sub.typ.Size())])
		return true
	case *ast.Convert:
		return b.evaluateInto(subobject{typ: n.X.Type(), offset: sub.offset}, n.X)
	case *ast.Conditional:
		arm := evaluator{c: b.c, readsObjects: true}.selectConditionalArm(n)
		return arm != nil && b.evaluateInto(sub, arm)
	case *ast.CompoundLit:
		if n.Sym.Storage == symtab.Automatic {
			return b.evaluateCompoundLiteral(sub, n.Init)
		}
	}
	data, offset := b.c.findConstantData(x)
	if data != nil {
		b.image.copyFrom(sub.offset, data, offset, sub.typ.Size())
	}
	if data != nil && !isConstexpr(x) && !sub.typ.IsVector() {
		b.c.reportAt(extNotConstant, x)
	}
	return data != nil || sub.typ.Size() == 0
}

// evaluateCompoundLiteral evaluates the initializer of an automatic compound literal into sub.
func (b *InitBuilder) evaluateCompoundLiteral(sub subobject, init *ast.Initializer) bool {
	if init.Value != nil {
		return b.evaluateInto(sub, init.Value)
	}
	firstReloc := len(b.image.relocs)
	for _, e := range init.Entries {
		e.Offset += sub.offset
		if e.Copies > 0 {
			b.image.repeatEntry(e, firstReloc, sub.getEndOffset())
			continue
		}
		if e.Field == nil {
			b.image.zeroRange(e.Offset, e.Type.Size())
		}
		if e.Value != nil && !b.evaluateInto(subobject{e.Type, e.Offset, e.Field}, e.Value) {
			return false
		}
	}
	return true
}

// evaluateLanes folds arithmetic on constant vectors.
func (b *InitBuilder) evaluateLanes(sub subobject, x ast.Expr) bool {
	lanes := b.c.evaluateVectorLanes(x)
	for i, k := range lanes {
		b.writeScalar(subobject{typ: sub.typ.Elem, offset: sub.offset + int64(i)*sub.typ.Elem.Size()}, k)
	}
	return lanes != nil
}

// evaluateVectorLanes returns the lanes of a constant vector, or nil.
func (c *Checker) evaluateVectorLanes(x ast.Expr) []ast.Expr {
	t, loc := x.Type(), x.Header().Loc
	var lane func(i int64) ast.Expr
	switch n := x.(type) {
	case *ast.Unary:
		if a := c.evaluateVectorLanes(n.X); a != nil && n.Op < ast.Not {
			lane = func(i int64) ast.Expr { return c.evaluateUnaryOp(n.Op, a[i], t.Elem, loc) }
		}
	case *ast.Binary:
		if n.Op == ast.Comma {
			return nil
		}
		if a, b := c.evaluateVectorLanes(n.X), c.evaluateVectorLanes(n.Y); a != nil && b != nil {
			lane = func(i int64) ast.Expr {
				k := c.evaluateBinaryOp(n.Op, a[i], b[i], t.Elem, loc)
				if n.Op.IsComparison() {
					return c.evaluateUnaryOp(ast.Neg, k, t.Elem, loc)
				}
				return k
			}
		}
	case *ast.Convert:
		if n.Kind == ast.Splat {
			lane = func(int64) ast.Expr { return evaluator{c: c, readsObjects: true}.foldExpr(n.X) }
		}
	}
	if _, isConvert := x.(*ast.Convert); lane == nil && (ast.IsLvalue(x) || isConvert) {
		temporary := c.newInitBuilder(&symtab.Symbol{Storage: symtab.Static}, t)
		if temporary.evaluateInto(subobject{typ: t}, x) {
			data := temporary.image.buildData(t.Size())
			lane = func(i int64) ast.Expr {
				return c.decodeConstant(readInt(data, i*t.Elem.Size(), t.Elem.Size()), t.Elem, loc)
			}
		}
	}
	if lane == nil {
		return nil
	}
	lanes := make([]ast.Expr, t.Len)
	for i := range t.Len {
		if lanes[i] = lane(i); !isConstant(lanes[i]) {
			return nil
		}
	}
	return lanes
}

// decodeConstant returns the real or pointer constant that has the given bits.
func (c *Checker) decodeConstant(bits constant.Int, t *types.Type, loc ast.Loc) ast.Expr {
	if t.IsFloat() {
		return newFloatConst(t.Format().FromBits(bits), t, loc)
	}
	k := c.newIntConst(bits.Wrap(t.Width(), t.IsSigned()), t, loc)
	if t.IsPointer() {
		k.Flags = ast.NonInteger
	}
	return k
}
