package warn

import (
	"slices"

	"zcc/ast"
	"zcc/diag"
	"zcc/symtab"
)

// This file implements the -Wunused family: unused values, results, labels,
// variables, parameters and static functions.

// visitDiscardedExpr checks a full expression whose value is unused.
func (c *Checker) visitDiscardedExpr(x ast.Expr) {
	if c.isErrorFree(x) {
		c.checkDiscarded(x, warnNoEffect)
		c.visitFullExpr(x)
	}
}

// checkDiscarded checks x, whose value is unused. If x has no side effects, it
// reports noEffectMessage, unless that is nil.
func (c *Checker) checkDiscarded(x ast.Expr, noEffectMessage *diag.Message) {
	if !ast.HasSideEffects(x) {
		if noEffectMessage != nil && c.isAnyEnabled(diag.WUnusedValue) {
			c.reportNoEffect(x, noEffectMessage)
		}
		return
	}
	switch x := x.(type) {
	case *ast.Assign:
		if c.needsExprChecks && x.Op == ast.NoOp {
			c.countStore(getReferencedSymbol(getBaseObject(x.X)))
		}
	case *ast.Call:
		c.checkDiscardedCall(x, noEffectMessage)
		c.checkFormatTruncation(x)
	case *ast.Convert:
		// As in gcc, a cast to void suppresses nodiscard but not
		// warn_unused_result.
		if call, ok := x.X.(*ast.Call); ok && x.Kind == ast.Discard {
			c.checkResultRequired(call)
		}
	case *ast.Conditional:
		if x.Then != nil {
			c.checkDiscarded(x.Then, nil)
		}
		c.checkDiscarded(x.Else, nil)
	case *ast.Binary:
		switch x.Op {
		case ast.Comma:
			if !c.needsExprChecks {
				c.checkDiscarded(x.X, nil)
			}
			if isConstant(x.Y) {
				noEffectMessage = nil // "f(), 0" gives a macro a value
			}
			c.checkDiscarded(x.Y, noEffectMessage)
		case ast.LogAnd, ast.LogOr:
		default:
			c.reportUnusedValue(x, noEffectMessage)
		}
	case *ast.Unary:
		if !x.Op.IsIncrement() && !x.Typ.IsVolatile() {
			c.reportUnusedValue(x, noEffectMessage)
		}
	case *ast.StmtExpr:
		if !c.needsExprChecks {
			c.visitBlock(x.Body)
		}
		if x.Result != nil {
			c.checkDiscarded(x.Result, nil)
		}
	}
}

func (c *Checker) reportNoEffect(x ast.Expr, m *diag.Message) {
	sourceExpr := ast.GetSourceExpr(x)
	if _, builtin := sourceExpr.(*ast.BuiltinCall); builtin || x.Type().IsVoid() || ast.HasSideEffects(sourceExpr) {
		return
	}
	d := c.reportAt(m, x)
	if n, ok := sourceExpr.(*ast.Binary); ok && n.Op == ast.Equal && ast.IsLvalue(ast.GetSourceExpr(n.X)) {
		d.AddNote(noteSuggestAssignment, n.At).AddFixIt(makeTokenRange(n.At, "=="), "=")
	} else if sym := getReferencedSymbol(sourceExpr); sym != nil && sym.Kind == symtab.Function {
		d.AddNote(noteSuggestCall, x.Pos(), sym.Name()).AddInsertion(x.Range().End, "()")
	}
}

// reportUnusedValue reports an operator whose result is unused although its
// operands have side effects.
func (c *Checker) reportUnusedValue(x ast.Expr, noEffectMessage *diag.Message) {
	if noEffectMessage != nil && !x.Pos().InMacro() && !x.Type().IsVoid() {
		c.reportAt(warnUnusedValue, x)
	}
}

func (c *Checker) checkDiscardedCall(x *ast.Call, noEffectMessage *diag.Message) {
	sym := getCalleeSymbol(x)
	switch {
	case x.Typ.IsVoid():
		if sym != nil && sym.Is(symtab.Library) && sym.Name() == "free" {
			c.checkFreeArgument(x.Args[0])
		}
	case x.Typ.Tag != nil && x.Typ.Tag.NoDiscard:
		c.reportAt(warnUnusedTypedResult, x, formatType(x.Typ))
	case sym != nil && sym.Is(symtab.NoDiscard):
		reason := sym.Attrs().Message
		if reason != "" {
			reason = ": " + reason
		}
		if c.deadCodeDepth == 0 {
			c.reportAt(warnUnusedResult, x, describeCallee(x), "nodiscard", reason)
		}
	case c.checkResultRequired(x):
	case sym != nil && sym.Is(symtab.Pure|symtab.Const) && noEffectMessage != nil && !x.At.InMacro():
		c.reportAt(warnUnusedPureResult, x, sym.Name())
	}
}

// checkResultRequired reports a discarded call of a warn_unused_result
// function, and returns whether the callee has that attribute.
func (c *Checker) checkResultRequired(x *ast.Call) bool {
	required := !x.Typ.IsVoid() && collectCallChecks(x).WarnUnusedResult
	if required && c.deadCodeDepth == 0 {
		c.reportAt(warnUnusedResult, x, describeCallee(x), "warn_unused_result", "")
	}
	return required
}

// countStore records a reference to sym that only assigns to it.
func (c *Checker) countStore(sym *symtab.Symbol) {
	if sym == nil || sym.Linkage != symtab.NoLinkage || c.def == nil {
		return
	}
	if c.storeCounts == nil {
		c.storeCounts = map[*symtab.Symbol]uint16{}
	}
	c.storeCounts[sym]++
}

func (c *Checker) checkUnusedLocals() {
	if c.isAnyEnabled(diag.WUnusedLabel) {
		for _, label := range c.def.Labels {
			if label.Defined && !label.Referenced && !label.MaybeUnused {
				c.diags.Report(warnUnusedLabel, label.Pos, label.Name).AddRange(makeTokenRange(label.Pos, label.Name))
			}
		}
	}
	if !c.needsExprChecks {
		return
	}
	if !c.def.Sym.Is(symtab.Naked) {
		for _, sym := range c.def.Params {
			c.checkUsed(sym, warnUnusedParameter, warnUnusedButSetParameter)
		}
	}
	for _, sym := range c.declaredLocals {
		if sym.Kind == symtab.Typedef {
			c.checkUsed(sym, warnUnusedTypedef, nil)
		} else {
			c.checkUsed(sym, warnUnusedVariable, warnUnusedButSetVariable)
		}
	}
}

func (c *Checker) resetStoreCounts() {
	// The cost of clear is proportional to the map's peak size.
	if len(c.storeCounts) > 64 {
		c.storeCounts = nil
	}
	clear(c.storeCounts)
}

func (c *Checker) checkUsed(sym *symtab.Symbol, unused, setButUnused *diag.Message) {
	switch {
	case mayBeUnused(sym):
	case !sym.Is(symtab.Referenced):
		c.reportAtSymbol(unused, sym)
	case sym.ReferenceCount != 0 && c.storeCounts[sym] == sym.ReferenceCount && !sym.Type.IsVolatile() && sym.Attrs().Cleanup == nil:
		c.reportAtSymbol(setButUnused, sym)
	}
}

func mayBeUnused(sym *symtab.Symbol) bool {
	const exemptFlags = symtab.Unused | symtab.Used | symtab.Retain | symtab.Implicit | symtab.Constructor | symtab.Destructor
	tag, name := sym.Type.Tag, sym.Type.Typedef
	return sym.Ident == nil || sym.Is(exemptFlags) || tag != nil && tag.MaybeUnused || name != nil && name.MaybeUnused
}

// CheckUnit reports oversized objects with linkage, and unused static functions and variables.
func (c *Checker) CheckUnit(unit *ast.Unit) {
	c.selectAnalyses()
	c.checkGlobalSizes(unit)
	c.checkBidiCharacters()
	c.checkAliasAttributes(unit)
	if !c.isAnyEnabled(diag.WUnusedFunction, diag.WUnusedVariable, diag.WUnusedConstVariable) || slices.ContainsFunc(c.diags.Diagnostics(), isError) {
		return
	}
	aliased := map[string]bool{}
	for _, sym := range unit.Symbols.Globals {
		if target := sym.Attrs().Alias; target != "" {
			aliased[target] = true
		}
	}
	for _, sym := range unit.Symbols.Globals {
		switch {
		case sym.Linkage != symtab.Internal, sym.Is(symtab.Referenced | symtab.Inline | symtab.WeakRef | symtab.Register | symtab.Constexpr):
		case mayBeUnused(sym), aliased[sym.LinkName()], sym.Type.IsVolatile(), sym.Type.IsInvalid():
		case sym.Kind == symtab.Function && sym.Is(symtab.Defined):
			c.reportAtSymbol(warnUnusedFunction, sym)
		case sym.Kind == symtab.Function:
			c.reportAtSymbol(warnUndefinedFunction, sym)
		case !sym.Type.IsConst():
			c.reportAtSymbol(warnUnusedVariable, sym)
		case !c.files.File(sym.Pos).IncludedAt.IsValid():
			// A constant defined in a header may be used by other translation
			// units.
			c.reportAtSymbol(warnUnusedConstant, sym)
		}
	}
}
