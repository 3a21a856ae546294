package sema

import (
	"zcc/ast"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// Initializer list checking: designators and brace elision (C17 6.7.9).

// An InitBuilder checks one initializer (C17 6.7.9) as it is parsed, resolving
// designators and brace elision.
//
// It keeps a stack of the aggregates that enclose the current subobject. A
// frame is pushed for each opening brace, and for each aggregate that a
// designator or a value enters without one. A static object's values are
// written directly to its dataImage, so that a long list needs no more memory
// than its result.
type InitBuilder struct {
	c            *Checker
	sym          *symtab.Symbol
	stack        []initFrame
	entries      []ast.InitEntry
	image        dataImage
	warningState initWarningState

	// activeMembers records the member of each union that a designator has selected.
	activeMembers map[unionKey]int64
	storedExtent  int64  // nothing has been stored from this offset on
	arrayLength   int64  // of the array so far, if the object is one of unknown length
	valueCount    uint32 // parsed so far, in this and earlier initializers

	requiresConstant bool // the values must be constants, and are written to image
	isDesignated     bool // a designator has selected the current subobject
	hasError         bool
}

// A subobject is a part of the object being initialized, or all of it.
type subobject struct {
	typ    *types.Type
	offset int64
	field  *types.Field // if it is a bit-field
}

type initFrame struct {
	subobject
	index             int64      // of the current element or member
	copyCount         int64      // further elements that a range designator covers
	firstReloc        int        // len(image.relocs) when that designator was read
	openBrace         source.Pos // of its brace
	valueScore        int        // warningState.valueScore at that brace
	isSingleValue     bool       // the frame's only element is the subobject itself
	isBraced          bool
	hasReportedExcess bool // about excess elements
}

type unionKey struct {
	tag    *types.Tag
	offset int64
}

// valuesPerArena is the number of values after which a long static initializer
// starts a new arena. The nodes of a value may span two blocks, which would
// keep every block reachable from the current one and prevent garbage
// collection.
const valuesPerArena = 1 << 15

// pastEndIndex is an index beyond the end of any aggregate.
const pastEndIndex = 1 << 62

func (c *Checker) newInitBuilder(sym *symtab.Symbol, t *types.Type) *InitBuilder {
	var b *InitBuilder
	if n := len(c.freeBuilders); n > 0 {
		b, c.freeBuilders = c.freeBuilders[n-1], c.freeBuilders[:n-1]
	} else {
		b = &InitBuilder{c: c, image: dataImage{alloc: &c.scratch.pages}}
	}
	b.sym, b.requiresConstant = sym, sym.Storage != symtab.Automatic || sym.Is(symtab.Constexpr)
	b.stack = append(b.stack[:0], initFrame{subobject: subobject{typ: t}, isSingleValue: true, isBraced: true})
	b.entries, b.activeMembers, b.storedExtent, b.arrayLength, b.isDesignated, b.hasError = b.entries[:0], nil, 0, 0, false, false
	b.warningState = initWarningState{}
	return b
}

func (b *InitBuilder) getTopFrame() *initFrame { return &b.stack[len(b.stack)-1] }

// getCurrentSubobject returns the current subobject of f, if there is one left.
func (f *initFrame) getCurrentSubobject() (subobject, bool) {
	switch t := f.typ; {
	case t.IsInvalid():
		return f.subobject, true
	case f.isSingleValue:
		return f.subobject, f.index == 0
	case !t.IsRecord():
		inBounds := f.index < t.Len || t.Len == types.Unknown && t.Bound == nil && f.index < pastEndIndex
		return subobject{typ: t.Elem, offset: f.offset + f.index*t.Elem.Size()}, inBounds
	}
	fields := f.typ.Tag.Fields
	for f.index < int64(len(fields)) && fields[f.index].IsPadding() {
		f.index++
	}
	if f.index >= int64(len(fields)) {
		return subobject{}, false
	}
	field := &fields[f.index]
	sub := subobject{typ: field.Type, offset: f.offset + field.Offset}
	if field.IsBitField {
		sub.field = field
	}
	return sub, true
}

func (f *initFrame) advanceIndex() {
	if f.index++; f.typ.Kind == types.Union {
		f.index = pastEndIndex
	}
}

// findNextSubobject returns the subobject that the next value or braced list initializes.
func (b *InitBuilder) findNextSubobject(pos source.Pos) subobject {
	for {
		f := b.getTopFrame()
		if sub, ok := f.getCurrentSubobject(); ok {
			if tag := f.typ.Tag; tag != nil && tag.DesignatedInit && !f.isSingleValue && !b.isDesignated {
				b.c.Report(warnPositionalInitializer, pos, f.typ.Unqualified())
			}
			return sub
		}
		if f.isBraced {
			b.reportExcess(f, pos)
			return subobject{typ: getInvalidType()}
		}
		b.stack = b.stack[:len(b.stack)-1]
		b.getTopFrame().advanceIndex()
	}
}

func (b *InitBuilder) reportExcess(f *initFrame, pos source.Pos) {
	switch {
	case f.hasReportedExcess:
	case f.index >= pastEndIndex && f.typ.IsArray():
		b.c.Report(errExcessString, pos, f.typ)
	default:
		b.c.Report(pedExcessElements, pos, f.typ)
	}
	f.hasReportedExcess = true
}

// enterSubobject pushes a frame for the elements or members of sub.
func (b *InitBuilder) enterSubobject(sub subobject, pos source.Pos, braced bool) {
	if b.isFlexibleMember(sub) && !b.checkFlexibleArrayInit(pos, false) {
		sub.typ = getInvalidType()
	}
	if sub.typ.Kind == types.Union && braced {
		delete(b.activeMembers, unionKey{sub.typ.Tag, sub.offset}) // it has been cleared
	} else if sub.typ.Kind == types.Union && !b.isDesignated {
		b.setActiveUnionMember(sub, 0)
	}
	isSingleValue := !sub.typ.IsAggregate() && !sub.typ.IsVector()
	b.stack = append(b.stack, initFrame{subobject: sub, openBrace: pos, valueScore: b.warningState.valueScore, isSingleValue: isSingleValue, isBraced: braced})
}

func (b *InitBuilder) isFlexibleMember(sub subobject) bool {
	return sub.typ.IsArray() && !sub.typ.IsComplete() && !b.getTopFrame().isSingleValue
}

func (b *InitBuilder) checkFlexibleArrayInit(pos source.Pos, fromString bool) bool {
	switch {
	case b.sym.Storage == symtab.Automatic:
		b.c.Report(errFlexibleAutomatic, pos)
	case len(b.stack) > 2 && (!fromString || b.stack[0].typ.IsArray()):
		b.c.Report(errFlexibleNested, pos)
	default:
		b.c.ReportExtension(pos, "initializing a flexible array member")
		return true
	}
	b.hasError = true
	return false
}

// OpenBrace handles an opening brace; empty is set if the closing brace follows.
func (b *InitBuilder) OpenBrace(pos source.Pos, empty bool) {
	sub := b.findNextSubobject(pos)
	if empty {
		b.c.RequireEdition(lex.C23, pos, "empty initializer braces")
		if b.isFlexibleMember(sub) {
			sub.typ = getInvalidType()
		}
	} else if sub.typ.IsVLA() {
		b.rejectVLA(pos)
		sub.typ = getInvalidType()
	}
	if sub.typ.IsScalar() && len(b.stack) > 1 {
		b.c.Report(warnScalarBraces, pos)
	}
	b.clearSubobject(sub)
	b.isDesignated = false
	b.enterSubobject(sub, pos, true)
}

func (b *InitBuilder) rejectVLA(pos source.Pos) {
	b.c.Report(errInitializeVLA, pos)
	b.hasError = true
}

// CloseBrace handles a closing brace.
func (b *InitBuilder) CloseBrace(pos source.Pos) {
	b.popImplicitFrames()
	b.checkBracesAndFields(b.getTopFrame(), pos)
	sub := b.getTopFrame().subobject
	b.stack = b.stack[:len(b.stack)-1]
	b.finishSubobject(sub)
}

// popImplicitFrames pops frames down to that of the innermost explicit brace.
func (b *InitBuilder) popImplicitFrames() {
	for !b.getTopFrame().isBraced {
		b.stack = b.stack[:len(b.stack)-1]
	}
}

// AddValue handles an initializer expression.
func (b *InitBuilder) AddValue(x ast.Expr) {
	if b.valueCount++; b.valueCount%valuesPerArena == 0 && b.requiresConstant {
		b.c.nodes = arena{}
	}
	// Recycling the nodes of a constant and its conversions avoids garbage in
	// long tables.
	k, _ := x.(*ast.IntConst)
	reusable := b.requiresConstant && !b.keepsEntries() && b.c.nodes.ints.IsLastAllocated(k)
	if b.initializeNextSubobject(x); reusable {
		b.c.nodes.ints.FreeFrom(k)
	}
}

// initializeNextSubobject stores x in the next subobject that accepts its type, eliding braces
// as needed.
func (b *InitBuilder) initializeNextSubobject(x ast.Expr) {
	pos := x.Header().Start
	text, _ := x.(*ast.StringLit)
	if f := b.getTopFrame(); text != nil && f.isBraced && !f.isSingleValue && f.index == 0 && !b.isDesignated && isStringInitializable(f.typ) {
		b.storeString(f.subobject, text)
		b.recordValue(f.subobject, text)
		f.index = pastEndIndex
		return
	}
	if text == nil {
		x = b.c.convertToValue(x)
	}
	if callback := b.c.opts.OnStaticValue; callback != nil && b.sym.Storage != symtab.Automatic && !x.Type().IsInvalid() {
		callback(x)
	}
	sub := b.findNextSubobject(pos)
	b.isDesignated = false
	for ; ; b.enterSubobject(sub, pos, false) {
		if len(b.stack) > 1 {
			var ok bool
			if sub, ok = b.getTopFrame().getCurrentSubobject(); !ok {
				b.reportExcess(b.getTopFrame(), pos)
				return
			}
		}
		t := sub.typ
		switch {
		case t.IsInvalid() || x.Type().IsInvalid():
			b.hasError = b.hasError || x.Type().IsInvalid()
		case t.IsVLA():
			b.rejectVLA(pos)
		case text != nil && isStringInitializable(t):
			if !b.isFlexibleMember(sub) || b.checkFlexibleArrayInit(pos, true) {
				b.storeString(sub, text)
			}
		case t.IsArray() && len(b.stack) == 1:
			b.storeArray(sub, x)
		case len(b.stack) == 1, !t.IsAggregate() && !t.IsVector(),
			t.IsVector() && x.Type().IsVector(), t.IsRecord() && types.AreCompatibleUnqualified(t, x.Type()):
			b.storeValue(sub, x)
		default:
			b.warningState.recordBraceElision(t, pos)
			continue
		}
		b.recordValue(sub, x)
		b.finishSubobject(sub)
		return
	}
}

func isStringInitializable(t *types.Type) bool { return t.IsArray() && t.Elem.IsInteger() }

// finishSubobject advances past sub, after copying it for any range designators.
func (b *InitBuilder) finishSubobject(sub subobject) {
	for i := len(b.stack) - 1; ; i-- {
		if b.stack[i].copyCount > 0 {
			b.expandRangeDesignators(sub, i)
			break
		}
		if b.stack[i].isBraced {
			break
		}
	}
	if len(b.stack) > 1 && b.stack[1].index < pastEndIndex {
		b.arrayLength = max(b.arrayLength, b.stack[1].index+1)
	}
	if len(b.stack) > 2 {
		// A flexible array member's size includes each partially initialized
		// element in full.
		if f := &b.stack[2]; f.typ.IsArray() && f.typ.Len == types.Unknown && f.index < pastEndIndex {
			b.storedExtent = max(b.storedExtent, f.offset+(f.index+1)*f.typ.Elem.Size())
		}
	}
	b.getTopFrame().advanceIndex()
}

// expandRangeDesignators expands the range designators from frame innermost outwards, and
// leaves each frame at the last element of its range.
func (b *InitBuilder) expandRangeDesignators(sub subobject, innermost int) {
	offsets := []int64{sub.offset}
	var last ast.InitEntry
	for i := innermost; ; i-- {
		f := &b.stack[i]
		if f.copyCount > 0 {
			for _, offset := range offsets {
				for n := range last.Copies {
					offsets = append(offsets, offset+(n+1)*last.Stride)
				}
			}
			last = ast.InitEntry{Type: sub.typ, Field: sub.field, Copies: f.copyCount, Stride: f.typ.Elem.Size()}
			for _, last.Offset = range offsets {
				b.repeatEntry(last, f.firstReloc)
			}
			for j := i + 1; j < len(b.stack); j++ {
				b.stack[j].offset += f.copyCount * last.Stride
			}
			f.index, f.copyCount = f.index+f.copyCount, 0
		}
		if f.isBraced {
			return
		}
	}
}

// beginDesignator returns the frame that a designator applies to.
func (b *InitBuilder) beginDesignator(pos source.Pos) *initFrame {
	if b.isDesignated {
		sub, _ := b.getTopFrame().getCurrentSubobject()
		b.enterSubobject(sub, pos, false)
	} else {
		b.c.RequireEdition(lex.C99, pos, "designated initializers")
		b.popImplicitFrames()
	}
	b.isDesignated, b.warningState.hasDesignators = true, true
	return b.getTopFrame()
}

// discardDesignatedValue discards the value after an invalid designator.
func (b *InitBuilder) discardDesignatedValue() {
	b.hasError = true
	b.stack = append(b.stack, initFrame{subobject: subobject{typ: getInvalidType()}, isSingleValue: true})
}

// DesignateMember handles the designator ".name".
func (b *InitBuilder) DesignateMember(name Name) {
	for f := b.beginDesignator(name.Pos); !f.typ.IsInvalid(); f = b.beginDesignator(name.Pos) {
		if !f.typ.IsRecord() {
			b.c.reportAtName(errMemberDesignator, name, f.typ)
			b.discardDesignatedValue()
			return
		}
		field := f.typ.Tag.Lookup(name.Ident)
		if field == nil {
			b.c.reportNoMember(f.typ, name)
			b.discardDesignatedValue()
			return
		}
		if f.index = int64(f.typ.Tag.IndexOf(field)); f.typ.Kind == types.Union {
			b.setActiveUnionMember(f.subobject, f.index)
		}
		if field.Ident != nil {
			return
		}
	}
}

// setActiveUnionMember selects a member of the union, and clears the value of any
// other member.
func (b *InitBuilder) setActiveUnionMember(union subobject, index int64) {
	key := unionKey{union.typ.Tag, union.offset}
	if b.activeMembers[key] == index {
		return
	}
	if b.activeMembers == nil {
		b.activeMembers = map[unionKey]int64{}
	}
	b.activeMembers[key] = index
	b.clearSubobject(union)
}

// DesignateIndex handles the designator "[first]", or "[first ... last]".
func (b *InitBuilder) DesignateIndex(pos source.Pos, first, last ast.Expr) {
	f := b.beginDesignator(pos)
	if f.typ.IsInvalid() {
		return
	}
	if !f.typ.IsArray() {
		b.c.Report(errIndexDesignator, pos, f.typ)
		b.discardDesignatedValue()
		return
	}
	low, ok := b.evaluateDesignatorIndex(first, f.typ)
	high := low
	if last != nil && ok {
		b.c.ReportExtension(pos, "ranges in designators")
		if high, ok = b.evaluateDesignatorIndex(last, f.typ); ok && high < low {
			b.c.reportAt(errEmptyDesignator, last)
			ok = false
		}
	}
	if !ok {
		b.discardDesignatedValue()
		return
	}
	f.index, f.copyCount, f.firstReloc = low, high-low, len(b.image.relocs)
}

func (b *InitBuilder) evaluateDesignatorIndex(x ast.Expr, array *types.Type) (int64, bool) {
	k := b.c.requireIntegerConstant(x, "an array designator")
	if k == nil {
		return 0, false
	}
	limit := array.Len
	if limit == types.Unknown {
		limit = types.MaxSize / max(array.Elem.Size(), 1)
	}
	if k.Value.Hi != 0 || k.Value.Lo >= uint64(limit) {
		b.c.reportAt(errDesignatorRange, x, k.Value.Text(k.Typ.IsSigned()), array)
		return 0, false
	}
	return k.Value.Int64(), true
}

// buildInitializer completes the object's type if it is an array of unknown length, and
// returns the initializer.
func (b *InitBuilder) buildInitializer(loc ast.Loc) *ast.Initializer {
	c, sym, t := b.c, b.sym, b.stack[0].typ
	if t.IsArray() && !t.IsComplete() {
		if sym.Type = c.types.Array(t.Elem, b.arrayLength); b.arrayLength == 0 && b.hasError {
			sym.Type = getInvalidType()
		} else if b.arrayLength == 0 {
			c.ReportExtension(loc.At, "arrays of size zero")
		}
	}
	init := c.nodes.initializers.New()
	init.Loc = loc
	if e := b.entries; len(e) == 1 && e[0].Value != nil && !t.IsArray() && e[0].Type == t {
		init.Value = e[0].Value
	} else {
		init.Entries = c.nodes.initEntries.Clone(e)
	}
	if b.requiresConstant {
		data := b.image.buildData(max(sym.Type.Size(), b.storedExtent))
		if sym.Storage != symtab.Automatic {
			init.Data = data
		}
		if (t.IsConst() || sym.Is(symtab.Implicit)) && !b.hasError && !sym.Is(symtab.Weak) {
			c.constantData[sym] = data
		}
	}
	c.freeBuilders = append(c.freeBuilders, b)
	return init
}
