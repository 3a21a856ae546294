package warn

import (
	"slices"

	"zcc/ast"
	"zcc/diag"
	"zcc/internal/grow"
	"zcc/symtab"
)

// This file implements typestate analysis of local pointer variables, on the
// dataflow pass of flow.go. pointer_use.go reports the invalid uses.
//
//	p = &local;   // p: statePointsToLocal
//	if (failed)
//	    free(q);  // q: freed
//	return *q;    // q: freed, conditionally
//
// A fact that holds on only some paths into a merge point is conditional. It is
// reported only if no branch or opaque call has been visited since it was
// established, because either may make exactly those paths infeasible. As in
// uninitialized.go, a use in a loop stays pending until the loop ends.

// maxPointerFacts bounds the facts of a program point, which keeps each
// transfer function constant-time. The oldest fact is dropped first.
const maxPointerFacts = 16

type pointerState uint8

const (
	stateFreed pointerState = iota + 1
	stateNull
	stateTestedNull // null on this edge of a test; it is dropped at a merge point
	statePointsToLocal
	stateAllocated // by a function that names its deallocators
)

// A pointerFact describes the value of a pointer variable.
type pointerFact struct {
	variable *symtab.Symbol
	// relatedSymbol is the deallocator, the local object or the allocator.
	relatedSymbol *symtab.Symbol
	originExpr    ast.Expr // the expression that established the state
	timestamp     int      // pointerTracker.clock when the fact was established; unique
	state         pointerState
	isConditional bool
}

// pointerFacts has at most one fact per variable. It is immutable, so that
// states share it.
type pointerFacts []pointerFact

func (facts pointerFacts) findFact(variable *symtab.Symbol) (pointerFact, bool) {
	for i := range facts {
		if facts[i].variable == variable {
			return facts[i], true
		}
	}
	return pointerFact{}, false
}

func (facts pointerFacts) removeIf(matches func(pointerFact) bool) pointerFacts {
	if !slices.ContainsFunc(facts, matches) {
		return facts
	}
	return slices.DeleteFunc(slices.Clone(facts), matches)
}

// localState is the flow-insensitive state of a local variable.
type localState struct {
	lastStoreTime int
	isOutOfScope  bool
}

// pointerTracker is the part of a flowAnalysis that tracks pointers.
type pointerTracker struct {
	tracksPointers, tracksNull bool

	clock           int          // counts stores, facts, branches and calls in source order
	lastBarrierTime int          // of the most recent branch or opaque call
	locals          []localState // indexed by Symbol.Index
	scopeStack      []*symtab.Symbol
	pendingUses     []invalidPointerUse
}

func (f *flowAnalysis) resetPointers() {
	c := f.c
	f.tracksNull = c.isAnyEnabled(diag.WNullDereference)
	f.tracksPointers = !c.def.CallsReturnsTwice &&
		(f.tracksNull || c.isAnyEnabled(diag.WUseAfterFree, diag.WDanglingPointer, diag.WMismatchedDealloc, diag.WReturnLocalAddr))
	f.locals = grow.Zeroed(f.locals, len(c.def.Locals))
	f.scopeStack, f.pendingUses = f.scopeStack[:0], f.pendingUses[:0]
}

func (f *flowAnalysis) advanceClock() int {
	f.clock++
	return f.clock
}

// isTrackable reports whether sym, which may be nil, is a pointer that only
// assignments by name can change.
func isTrackable(sym *symtab.Symbol) bool {
	return sym != nil && sym.Storage == symtab.Automatic && sym.Type.IsPointer() && !sym.Is(symtab.AddressTaken) && !sym.Type.IsVolatile()
}

// setFact replaces the fact about variable.
func (f *flowAnalysis) setFact(variable *symtab.Symbol, fact pointerFact) {
	if !f.isReachable || !f.tracksPointers {
		return
	}
	f.removeFact(variable)
	fact.variable, fact.timestamp = variable, f.advanceClock()
	kept := f.pointers[max(0, len(f.pointers)+1-maxPointerFacts):]
	f.pointers = append(slices.Clip(kept), fact)
}

func (f *flowAnalysis) removeFact(variable *symtab.Symbol) {
	f.pointers = f.pointers.removeIf(func(fact pointerFact) bool { return fact.variable == variable })
}

// storePointer records a store to variable, which may be nil. value is nil if
// it is unknown.
func (f *flowAnalysis) storePointer(variable *symtab.Symbol, value ast.Expr) {
	if !isTrackable(variable) {
		return
	}
	fact, isKnown := f.evaluatePointer(value)
	f.locals[variable.Index].lastStoreTime = f.advanceClock()
	if isKnown {
		f.setFact(variable, fact)
	} else {
		f.removeFact(variable)
	}
}

// evaluatePointer returns the fact that the expression x, which may be nil,
// establishes. Facts are not copied between variables: a later store in an
// enclosing loop could invalidate the copy.
func (f *flowAnalysis) evaluatePointer(x ast.Expr) (fact pointerFact, isKnown bool) {
	switch x := ignorePointerCasts(x).(type) {
	case *ast.IntConst:
		return pointerFact{state: stateNull, originExpr: x}, f.tracksNull && x.Value.IsZero()
	case *ast.Call:
		sym := x.Callee()
		return pointerFact{state: stateAllocated, relatedSymbol: sym, originExpr: x}, sym != nil && len(sym.Attrs().Deallocators) > 0
	case *ast.Unary, *ast.Convert:
		var object *symtab.Symbol
		switch base := getBaseObject(getAddressedOperand(x)).(type) {
		case *ast.Ref:
			object = base.Sym
		case *ast.CompoundLit:
			object = base.Sym
		}
		return pointerFact{state: statePointsToLocal, relatedSymbol: object, originExpr: x}, object != nil && object.Storage == symtab.Automatic
	}
	return pointerFact{}, false
}

// joinPointers returns the facts at the merge point of a and b.
func (f *flowAnalysis) joinPointers(a, b pointerFacts) pointerFacts {
	if len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) {
		return a
	}
	var joined pointerFacts
	for side, facts := range [...]pointerFacts{a, b} {
		for _, fact := range facts {
			other, found := [...]pointerFacts{b, a}[side].findFact(fact.variable)
			isCommon := found && other.timestamp == fact.timestamp
			fact.isConditional = fact.isConditional || !isCommon || other.isConditional
			if fact.isConditional && (fact.timestamp < f.lastBarrierTime || fact.state == stateTestedNull) {
				continue
			}
			if _, isDuplicate := joined.findFact(fact.variable); !isDuplicate && len(joined) < maxPointerFacts {
				joined = append(joined, fact)
			}
		}
	}
	return joined
}

// isOverwritten reports whether a store to the variable of fact follows it in
// source order, and so may reach its uses through a back edge.
func (f *flowAnalysis) isOverwritten(fact pointerFact) bool {
	return f.locals[fact.variable.Index].lastStoreTime > fact.timestamp
}

// endPointerLoop accounts for the back edge of a loop that began at entryTime,
// when there were useCount pending uses.
func (f *flowAnalysis) endPointerLoop(entryTime, useCount int) {
	isStale := func(fact pointerFact) bool { return fact.timestamp <= entryTime && f.isOverwritten(fact) }
	kept := slices.DeleteFunc(f.pendingUses[useCount:], func(use invalidPointerUse) bool { return isStale(use.fact) })
	f.pendingUses = f.pendingUses[:useCount+len(kept)]
	f.pointers = f.pointers.removeIf(isStale)
}

// closeScope ends the lifetime of the locals after the first depth.
func (f *flowAnalysis) closeScope(depth int) {
	for _, sym := range f.scopeStack[depth:] {
		f.locals[sym.Index].isOutOfScope = true
		if sym.Type.IsPointer() {
			f.removeFact(sym)
		}
	}
	f.scopeStack = f.scopeStack[:depth]
}

// refinePointers updates the states on the edges of the condition x.
func (f *flowAnalysis) refinePointers(x ast.Expr, onTrue, onFalse *flowState) {
	onNull, onNonNull := onFalse, onTrue
	if comparison, ok := x.(*ast.Binary); ok && isEquality(comparison.Op) {
		if comparison.Op == ast.Equal {
			onNull, onNonNull = onTrue, onFalse
		}
		if x = comparison.X; isZero(x) {
			x = comparison.Y
		} else if !isZero(comparison.Y) {
			return
		}
	}
	variable := getReferencedSymbol(ignorePointerCasts(x))
	if !isTrackable(variable) {
		return
	}
	saved := f.flowState
	if fact, _ := f.pointers.findFact(variable); fact.state == stateNull || fact.state == stateTestedNull {
		f.flowState = *onNonNull
		f.removeFact(variable)
		*onNonNull = f.flowState
	}
	f.flowState = *onNull
	if f.removeFact(variable); f.tracksNull && !x.Pos().InMacro() {
		f.setFact(variable, pointerFact{state: stateTestedNull, originExpr: x})
	}
	*onNull, f.flowState = f.flowState, saved
}

// invalidateComparedLocals drops the statePointsToLocal facts of the operands of the
// comparison x, whose result may guard their uses: "if (p != buffer) return p".
func (f *flowAnalysis) invalidateComparedLocals(x *ast.Binary) {
	left, right := getReferencedSymbol(ignorePointerCasts(x.X)), getReferencedSymbol(ignorePointerCasts(x.Y))
	f.pointers = f.pointers.removeIf(func(fact pointerFact) bool {
		return fact.state == statePointsToLocal && (fact.variable == left || fact.variable == right)
	})
}
