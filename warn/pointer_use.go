package warn

import (
	"slices"

	"zcc/ast"
	"zcc/diag"
	"zcc/symtab"
)

// This file checks the uses of pointers against the facts of pointer_state.go:
// -Wuse-after-free, -Wdangling-pointer, -Wnull-dereference,
// -Wmismatched-dealloc and -Wreturn-local-addr.

type pointerUseKind uint8

const (
	useDereference pointerUseKind = iota
	useArgument
	useReturn
)

// An invalidPointerUse is a warning that a back edge may still cancel.
type invalidPointerUse struct {
	message     *diag.Message
	use         ast.Expr
	fact        pointerFact
	deallocator *symtab.Symbol // for warnMismatchedDealloc
}

// getBasePointer strips pointer casts and pointer arithmetic from x.
func getBasePointer(x ast.Expr) ast.Expr {
	for range maxQueryDepth {
		x = ignorePointerCasts(x)
		sum, ok := x.(*ast.Binary)
		if !ok || sum.Op != ast.Add && sum.Op != ast.Sub || !sum.Typ.IsPointer() {
			break
		}
		x = sum.X
	}
	return x
}

// findReportableFact returns the fact about the variable x, unless every path
// on which it holds may be infeasible.
func (f *flowAnalysis) findReportableFact(x ast.Expr) (pointerFact, bool) {
	fact, found := f.pointers.findFact(getReferencedSymbol(x))
	return fact, found && (!fact.isConditional || fact.timestamp > f.lastBarrierTime)
}

// checkPointerUse checks a use of the value of x, which may be nil.
func (f *flowAnalysis) checkPointerUse(x ast.Expr, kind pointerUseKind) {
	if len(f.pointers) == 0 || x == nil || !x.Type().IsPointer() {
		return
	}
	x = getBasePointer(x)
	fact, found := f.findReportableFact(x)
	if !found {
		return
	}
	var m *diag.Message
	switch {
	case fact.state == stateFreed:
		m = warnUseAfterFree
	case fact.state == statePointsToLocal && kind == useReturn:
		m = warnReturnsLocalPointer
	case fact.state == statePointsToLocal && f.locals[fact.relatedSymbol.Index].isOutOfScope:
		m = warnDanglingPointer
	case (fact.state == stateNull || fact.state == stateTestedNull) && kind == useDereference && !x.Pos().InMacro():
		m = warnNullDereference
	default:
		return
	}
	f.pendingUses = append(f.pendingUses, invalidPointerUse{message: m, use: x, fact: fact})
	f.removeFact(fact.variable)
}

// checkAccess checks the pointer, if any, through which a read or a store
// reaches the lvalue x.
func (f *flowAnalysis) checkAccess(x ast.Expr) {
	if len(f.pointers) == 0 {
		return
	}
	switch base := getBaseObject(x).(type) {
	case *ast.Member:
		f.checkPointerUse(base.X, useDereference)
	case *ast.Index:
		f.checkPointerUse(base.X, useDereference)
	case *ast.Unary:
		if base.Op == ast.Deref {
			f.checkPointerUse(base.X, useDereference)
		}
	}
}

// getDeallocatedArgument returns the argument of x that its callee sym
// deallocates, or nil.
func getDeallocatedArgument(x *ast.Call, sym *symtab.Symbol) ast.Expr {
	number := int(sym.Attrs().DeallocatedArg)
	if isLibraryDeallocator(sym) {
		number = 1
	}
	if number == 0 || number > len(x.Args) {
		return nil
	}
	return ignorePointerCasts(x.Args[number-1])
}

func isLibraryDeallocator(sym *symtab.Symbol) bool {
	name := sym.LinkName()
	return sym.Linkage == symtab.External && (name == "free" || name == "realloc") && (sym.Is(symtab.Library) || !sym.Is(symtab.LibraryChecked))
}

// visitCallPointers checks the arguments of x and records a deallocation.
func (f *flowAnalysis) visitCallPointers(x *ast.Call) {
	sym := x.Callee()
	// A function defined here may only compare a pointer, or ignore it.
	if sym == nil || sym.Is(symtab.Library) || sym.Linkage == symtab.External && !sym.Is(symtab.Defined) {
		for _, arg := range x.Args {
			f.checkPointerUse(arg, useArgument)
		}
	}
	var pointer ast.Expr
	if sym != nil {
		pointer = getDeallocatedArgument(x, sym)
	}
	if pointer != nil && f.isReachable {
		f.checkDeallocator(pointer, sym)
	}
	if sym == nil || !sym.Is(symtab.Library) {
		f.lastBarrierTime = f.advanceClock()
	}
	if variable := getReferencedSymbol(pointer); isTrackable(variable) {
		// A reallocation that fails leaves its argument valid.
		f.setFact(variable, pointerFact{state: stateFreed, relatedSymbol: sym, originExpr: x, isConditional: x.Typ.IsPointer()})
	}
}

// checkDeallocator checks that the allocator of pointer accepts deallocator.
func (f *flowAnalysis) checkDeallocator(pointer ast.Expr, deallocator *symtab.Symbol) {
	fact, found := f.findReportableFact(pointer)
	if !found {
		fact, found = f.evaluatePointer(pointer)
	}
	// Another reallocator may share a deallocator with the allocator.
	if !found || fact.state != stateAllocated || deallocator.Type.Elem.IsPointer() && !isLibraryDeallocator(deallocator) {
		return
	}
	if !slices.ContainsFunc(fact.relatedSymbol.Attrs().Deallocators, func(accepted *symtab.Symbol) bool {
		return accepted.LinkName() == deallocator.LinkName() || isLibraryDeallocator(accepted) && isLibraryDeallocator(deallocator)
	}) {
		f.pendingUses = append(f.pendingUses, invalidPointerUse{warnMismatchedDealloc, pointer, fact, deallocator})
	}
}

func (f *flowAnalysis) reportPointerUses() {
	for _, use := range f.pendingUses {
		fact, verb := use.fact, "is"
		if fact.isConditional {
			verb = "may be"
		}
		var d *diag.Diagnostic
		note := notePointerAssigned
		switch m := use.message; m {
		case warnUseAfterFree:
			d, note = f.c.reportAt(m, use.use, fact.variable.Name(), verb, fact.relatedSymbol.Name()), noteDeallocated
		case warnMismatchedDealloc:
			d, note = f.c.reportAt(m, use.use, use.deallocator.Name(), fact.relatedSymbol.Name()), noteAllocated
		case warnNullDereference:
			if d = f.c.reportAt(m, use.use, fact.variable.Name(), verb); fact.state == stateTestedNull {
				note = notePointerTested
			}
		default:
			d = f.c.reportAt(m, use.use, fact.variable.Name(), verb, describeLocal(fact.relatedSymbol))
		}
		d.AddNote(note, fact.originExpr.Pos()).AddRange(fact.originExpr.Range())
	}
}

func describeLocal(sym *symtab.Symbol) string {
	if sym.Ident == nil {
		return "a compound literal"
	}
	return "local " + sym.Kind.String() + " '" + sym.Name() + "'"
}

// mayReturnLocalPointer reports whether the function needs the dataflow
// analysis for -Wreturn-local-addr, which is enabled by default. The back
// edges in statement expressions are available only after the expression
// traversal, so a function with labels is excluded.
func (c *Checker) mayReturnLocalPointer() bool {
	return c.returnsPointerVariable && len(c.def.Labels) == 0 && c.isAnyEnabled(diag.WReturnLocalAddr) &&
		slices.ContainsFunc(c.def.Locals, func(sym *symtab.Symbol) bool { return sym.Is(symtab.AddressTaken) })
}
