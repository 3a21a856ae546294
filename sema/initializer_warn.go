package sema

import (
	"zcc/ast"
	"zcc/diag"
	"zcc/source"
	"zcc/types"
)

// The warnings about an initializer's braces and designators are emitted
// during parsing, since the AST does not retain them.

var (
	warnMissingBraces         = &message{Class: diag.Warning, Flag: diag.WMissingBraces, Format: "missing braces around the initializer of %s"}
	warnMissingField          = &message{Class: diag.Warning, Flag: diag.WMissingFieldInitializers, Format: "no initializer for member '%s' of %s"}
	warnPositionalInitializer = &message{Class: diag.Warning, Flag: diag.WDesignatedInit, Format: "positional initialization of a member of %s, which has the attribute 'designated_init'"}
	warnOverridden            = &message{Class: diag.Warning, Flag: diag.WOverrideInit, Format: "this initializer overrides a previous initializer"}
	warnOverriddenSideEffects = &message{Class: diag.Warning, Flag: diag.WOverrideInitSideEffects, Format: "this initializer overrides one that has side effects"}
	noteOverridden            = &message{Class: diag.Note, Format: "the previous initializer is here"}
)

// initWarningState is the per-initializer state of those warnings.
type initWarningState struct {
	// valueScore increases by 1 for each zero and by 2 for any other value, so a
	// braced list that adds at most 1 is the idiom "{0}".
	valueScore int
	// elidedType is the first aggregate whose braces were elided, at elisionPos.
	elidedType         *types.Type
	elisionPos         source.Pos
	hasReportedElision bool // missing braces
	// hasDesignators is set after the first designator. From then on,
	// valuePositions maps the bit offset of each scalar to the position of its
	// value.
	hasDesignators bool
	valuePositions map[int64]source.Pos
	// sideEffectPositions is the same for the values that have side effects.
	sideEffectPositions map[int64]source.Pos
}

// recordValue records the value x of sub.
func (b *InitBuilder) recordValue(sub subobject, x ast.Expr) {
	s := &b.warningState
	if k, ok := x.(*ast.IntConst); ok && k.Value.IsZero() {
		s.valueScore++
	} else {
		s.valueScore += 2
	}
	pos := x.Header().Start
	if !s.hasDesignators || !sub.typ.IsScalar() {
		return
	}
	bit := sub.offset * 8
	if sub.field != nil {
		bit += int64(sub.field.BitOffset)
	}
	preceding, overridesSideEffects := s.sideEffectPositions[bit]
	if overridesSideEffects {
		b.c.reportAt(warnOverriddenSideEffects, x).AddNote(noteOverridden, preceding)
		delete(s.sideEffectPositions, bit)
	}
	if ast.HasSideEffects(x) {
		if s.sideEffectPositions == nil {
			s.sideEffectPositions = map[int64]source.Pos{}
		}
		s.sideEffectPositions[bit] = pos
	}
	if !b.c.isDiagnosticEnabled(warnOverridden, pos) {
		return
	}
	if preceding, ok := s.valuePositions[bit]; ok && !overridesSideEffects {
		b.c.reportAt(warnOverridden, x).AddNote(noteOverridden, preceding)
	} else if s.valuePositions == nil {
		s.valuePositions = map[int64]source.Pos{}
	}
	s.valuePositions[bit] = pos
}

// recordBraceElision records that the value at pos starts an aggregate of type t without a brace.
func (s *initWarningState) recordBraceElision(t *types.Type, pos source.Pos) {
	if s.elidedType == nil && !t.IsVector() {
		s.elidedType, s.elisionPos = t, pos
	}
}

// checkBracesAndFields warns about missing braces and missing field initializers in f,
// which ends at pos.
func (b *InitBuilder) checkBracesAndFields(f *initFrame, pos source.Pos) {
	s := &b.warningState
	if s.valueScore-f.valueScore <= 1 || b.hasError {
		if s.elidedType != nil && b.c.ctx.Files.IsBefore(f.openBrace, s.elisionPos) {
			s.elidedType = nil
		}
		return
	}
	if s.elidedType != nil && !s.hasReportedElision {
		s.hasReportedElision = true
		b.c.Report(warnMissingBraces, s.elisionPos, s.elidedType)
	}
	if f.typ.Kind != types.Struct || s.hasDesignators || s.elidedType != nil || !b.c.isDiagnosticEnabled(warnMissingField, pos) {
		return
	}
	if sub, ok := f.getCurrentSubobject(); ok && sub.typ.IsComplete() && sub.typ.Size() > 0 {
		if field := &f.typ.Tag.Fields[f.index]; field.Ident != nil {
			b.c.Report(warnMissingField, pos, field.Name(), f.typ.Unqualified()).AddNote(noteDeclaredHere, field.Pos, quoteIdent(field.Ident))
		}
	}
}
