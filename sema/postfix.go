package sema

import (
	"zcc/ast"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// CheckSubscript checks "x[index]" (C17 6.5.2.1).
func (c *Checker) CheckSubscript(loc ast.Loc, x, index ast.Expr) ast.Expr {
	x, index = c.convertSubscriptOperand(x), c.convertSubscriptOperand(index)
	if index.Type().IsPointer() && !x.Type().IsPointer() {
		x, index = index, x
	}
	t := x.Type()
	switch {
	case t.IsInvalid() || index.Type().IsInvalid():
		return c.NewBadExpr(loc)
	case !t.IsPointer() && !t.IsVector():
		c.Report(errSubscripted, loc.At, t).AddRange(x.Range())
		return c.NewBadExpr(loc)
	case !index.Type().IsInteger():
		return c.rejectOperand(errSubscript, index)
	case t.Elem.IsFunction():
		return c.rejectExpr(errSubscriptFunction, x)
	case t.IsPointer() && !c.checkPointeeHasSize(x, loc.At):
		return c.NewBadExpr(loc)
	}
	n := c.nodes.indexes.New()
	n.Typ, n.Loc, n.Flags = t.Elem, loc, (x.Header().Flags|index.Header().Flags)&ast.SideEffects
	n.X, n.Index = x, c.convertScalar(index, getLongType())
	if t.IsVector() {
		n.Typ = c.types.Qualified(t.Elem, t.Quals&^types.Atomic)
		n.Flags |= x.Header().Flags & ast.Lvalue
		if !isConstant(index) {
			c.markAddressTaken(findBaseObject(x))
		}
	} else if !t.Elem.IsVoid() {
		n.Flags |= getLvalueFlags(t.Elem)
	}
	return n
}

// convertSubscriptOperand is like convertToValue, but allows a register array, as GNU
// C does.
func (c *Checker) convertSubscriptOperand(x ast.Expr) ast.Expr {
	if x.Type().IsArray() {
		if sym := findBaseObject(x); sym != nil && sym.Is(symtab.Register) {
			c.ReportExtension(x.Pos(), "subscripting a register array")
			c.markAddressTaken(sym)
			return c.newImplicitConversion(ast.Decay, x, c.types.Pointer(x.Type().Elem))
		}
	}
	return c.convertToValue(x)
}

// CheckMemberAccess checks "x.name", or "x->name" (C17 6.5.2.3); op is the operator.
func (c *Checker) CheckMemberAccess(x ast.Expr, op lex.Token, name Name) ast.Expr {
	loc := ast.Loc{At: op.Pos, Start: x.Header().Start, End: name.getEndPos()}
	arrow := op.Kind == lex.Arrow
	if arrow {
		x = c.convertToValue(x)
	}
	record := x.Type()
	if arrow && record.IsPointer() {
		record = record.Elem
	} else if arrow {
		record = nil
	}
	if record == nil || !record.IsRecord() {
		c.rejectMemberBase(x, op, name)
		return c.NewBadExpr(loc)
	}
	if !record.Tag.Complete {
		addForwardDeclarationNote(c.Report(errMemberOfIncomplete, op.Pos, name.Ident, record).AddRange(x.Range()), record)
		return c.NewBadExpr(loc)
	}
	if record.IsAtomic() {
		c.Report(warnAtomicMember, op.Pos, name.Ident)
	}
	for {
		field := record.Tag.Lookup(name.Ident)
		if field == nil {
			c.reportNoMember(record, name)
			return c.NewBadExpr(loc)
		}
		n := c.newMember(loc, x, record, field, arrow)
		if field.Ident != nil {
			if field.Deprecated != nil {
				c.reportDeprecated(name, *field.Deprecated, field.Pos)
			}
			return n
		}
		n.Flags |= ast.Implicit
		x, record, arrow = n, n.Typ, false
	}
}

func (c *Checker) newMember(loc ast.Loc, x ast.Expr, record *types.Type, field *types.Field, arrow bool) *ast.Member {
	n := c.nodes.members.New()
	flags := x.Header().Flags
	n.Typ, n.Loc, n.Flags = c.types.Qualified(field.Type, record.Quals&(types.Const|types.Volatile)), loc, flags&ast.SideEffects
	n.X, n.Field, n.Arrow = x, field, arrow
	if arrow || flags&ast.Lvalue != 0 {
		n.Flags |= getLvalueFlags(n.Typ)
	} else {
		n.Typ = n.Typ.Unqualified()
	}
	return n
}

func (c *Checker) rejectMemberBase(x ast.Expr, op lex.Token, name Name) {
	switch t := x.Type(); {
	case t.IsInvalid(), t.IsPointer() && t.Elem.IsInvalid():
	case t.IsRecord():
		c.Report(errArrowOnRecord, op.Pos, t).AddRange(x.Range()).AddFixIt(op.Range(), ".")
	case op.Kind == lex.Dot && t.IsPointer() && t.Elem.IsRecord():
		c.Report(errDotOnPointer, op.Pos, t).AddRange(x.Range()).AddFixIt(op.Range(), "->")
	case op.Kind == lex.Arrow:
		c.Report(errArrowOperand, op.Pos, name.Ident, t).AddRange(x.Range())
	default:
		c.Report(errDotOperand, op.Pos, name.Ident, t).AddRange(x.Range())
	}
}

func (c *Checker) reportNoMember(record *types.Type, name Name) {
	c.reportWithTypoCorrection(errNoMember, name, func(yield func(string) bool) {
		record.Tag.Members(func(f *types.Field) bool { return yield(f.Name()) })
	}, record.Unqualified())
}

// CheckCall checks a call (C17 6.5.2.2). It keeps no reference to args.
func (c *Checker) CheckCall(loc ast.Loc, fun ast.Expr, args []ast.Expr) ast.Expr {
	var callee *symtab.Symbol
	if ref, ok := fun.(*ast.Ref); ok && ref.Sym.Kind == symtab.Function {
		callee = ref.Sym
		if x := c.expandLibraryCall(loc, callee, args); x != nil {
			return x
		}
	}
	named := fun
	if fun = c.convertToValue(fun); !fun.Type().IsPointer() || !fun.Type().Elem.IsFunction() {
		if !fun.Type().IsInvalid() {
			addDeclarationNote(c.reportAt(errNotCallable, fun, fun.Type()), findBaseObject(named))
		}
		return c.NewBadExpr(loc)
	}
	t := fun.Type().Elem
	n := c.nodes.calls.New()
	n.Typ, n.Loc, n.Flags = t.Elem.Unqualified(), loc, ast.SideEffects
	n.Fun, n.Args = fun, c.nodes.exprLists.Clone(args)
	if !c.convertArguments(loc, callee, t.Signature, n.Args) {
		return c.NewBadExpr(loc)
	}
	if id, ok := c.intrinsics[callee]; ok {
		return c.checkIntrinsicCall(id, n)
	}
	if !n.Typ.IsVoid() && !n.Typ.IsComplete() {
		return c.rejectIncomplete(errIncompleteResult, n, n.Typ)
	}
	if callee != nil && callee.Is(symtab.ReturnsTwice) && c.function.def != nil {
		c.function.def.CallsReturnsTwice = true
	}
	if callee != nil && callee.Attrs().QueriesBounds {
		c.markBoundsQuery()
	}
	if callee != nil && callee.Flags&(symtab.AlwaysInline|symtab.Defined) == symtab.AlwaysInline && c.isEvaluated() {
		c.pendingInlines = append(c.pendingInlines, callee)
	}
	return n
}

// convertArguments converts args in place, and reports whether their count is valid.
func (c *Checker) convertArguments(loc ast.Loc, callee *symtab.Symbol, sig *types.Signature, args []ast.Expr) bool {
	var params []types.Param
	if sig.Prototype {
		params = sig.Params
		if len(args) < len(params) || len(args) > len(params) && !sig.Variadic && !c.dialect.ZC {
			if len(args) == 0 || !args[0].Type().IsInvalid() {
				c.reportArgumentCount(loc, callee, sig, args)
			}
			return false
		}
	}
	t := assignmentContext{kind: contextArgument, callee: callee}
	for i, arg := range args {
		if i >= len(params) {
			if arg = c.convertToValue(arg); arg.Type().IsVoid() {
				arg = c.rejectExpr(errVoidValue, arg)
			}
			args[i] = c.promoteArgument(arg)
			continue
		}
		t.param, t.argument = &params[i], i+1
		if to := t.param.Type; to.IsVoid() || to.Tag != nil && !to.IsComplete() {
			args[i] = c.rejectIncomplete(errIncompleteParameter, arg, to)
		} else {
			args[i] = c.convertForAssignment(arg, to, &t)
		}
	}
	return true
}

func (c *Checker) reportArgumentCount(loc ast.Loc, callee *symtab.Symbol, sig *types.Signature, args []ast.Expr) {
	name, atLeast, expected := "the function", "", len(sig.Params)
	if callee != nil {
		name = quoteIdent(callee.Ident)
	}
	if sig.Variadic {
		atLeast = "at least "
	}
	if len(args) < expected {
		addDeclarationNote(c.Report(errTooFewArguments, loc.At, name, atLeast, expected, len(args)).
			AddRange(loc.Range()), callee)
		return
	}
	excessRange := source.Range{Start: args[expected].Range().Start, End: args[len(args)-1].Range().End}
	addDeclarationNote(c.Report(errTooManyArguments, loc.At, name, expected, len(args)).AddRange(excessRange), callee)
}
