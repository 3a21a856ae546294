package warn

import (
	"strings"

	"zcc/ast"
	"zcc/diag"
	"zcc/symtab"
	"zcc/types"
)

// This file checks function calls: -Wnonnull, missing sentinels,
// -Wabsolute-value, -Wsizeof-pointer-memaccess, -Wmemset-transposed-args and
// -Wfree-nonheap-object.

func (c *Checker) checkCall(x *ast.Call) {
	params := x.Fun.Type().Elem.Signature.Params
	for i, arg := range x.Args {
		if i < len(params) {
			c.checkConversion(arg)
		} else {
			c.checkDoublePromotion(arg)
		}
	}
	checks := collectCallChecks(x)
	if c.deadCodeDepth == 0 && c.isAnyEnabled(diag.WNonnull) {
		c.checkNonNull(x, checks.NonNull)
	}
	if c.isAnyEnabled(diag.WFormat) {
		c.checkFormat(x, checks.Format)
	}
	// A macro may be expanded with other operands, for which a run-time test selects this call.
	checksBuffers := c.deadCodeDepth == 0 && !x.At.InMacro()
	if checksBuffers && c.isAnyEnabled(diag.WRestrict) {
		c.checkRestrict(x)
	}
	sym := getCalleeSymbol(x)
	if sym == nil {
		return
	}
	c.checkSentinel(x, sym)
	if sym.Is(symtab.Library) {
		function := strings.TrimPrefix(sym.Name(), "__builtin_")
		c.checkSizeArgument(x, function)
		c.checkAbsoluteValue(x, function)
		if checksBuffers && c.checkLibraryBuffers(x, function) {
			return
		}
	}
	if checksBuffers {
		c.checkAccessAttributes(x, sym)
		c.checkAllocationSize(x, sym)
	}
}

// collectCallChecks merges the check attributes of the callee's type and
// declaration.
func collectCallChecks(x *ast.Call) types.CallChecks {
	checks := x.Fun.Type().Elem.Signature.Checks
	sym := getCalleeSymbol(x)
	if sym == nil {
		return checks
	}
	checks.NonNull |= sym.NonNull
	checks.WarnUnusedResult = checks.WarnUnusedResult || sym.Is(symtab.WarnUnusedResult)
	if format := sym.Attrs().Format; format.Kind != types.NoFormat {
		if checks.Format = format; sym.Is(symtab.Library) {
			checks.NonNull |= 1 << (format.String - 1)
		}
	}
	return checks
}

// describeCallee names the callee of x for a diagnostic.
func describeCallee(x *ast.Call) string {
	if sym := getCalleeSymbol(x); sym != nil {
		return "'" + sym.Name() + "'"
	}
	if member, ok := x.Fun.(*ast.Member); ok {
		return "'" + member.Field.Name() + "'"
	}
	return "this function"
}

// checkAbsoluteValue reports an abs, labs or llabs call with an unsuitable
// argument type.
func (c *Checker) checkAbsoluteValue(x *ast.Call, function string) {
	if function != "abs" && function != "labs" && function != "llabs" || c.deadCodeDepth > 0 {
		return
	}
	arg, param := ignoreImplicitCasts(x.Args[0]), x.Args[0].Type()
	switch t := arg.Type(); {
	case t.IsFloat(), t.IsSigned() && t.Size() > param.Size():
		c.reportAt(warnAbsoluteNarrows, arg, function, formatType(param), formatType(t))
	case t.IsUnsigned() && t.Kind != types.Enum && t.Size() >= param.Size():
		c.reportAt(warnAbsoluteUnsigned, arg, formatType(t))
	}
}

func (c *Checker) checkNonNull(x *ast.Call, required uint16) {
	for i, arg := range x.Args {
		if required>>i&1 != 0 && arg.Type().IsPointer() && isZero(arg) {
			addDeclarationNote(c.diags.Report(warnNullArgument, x.At, i+1, describeCallee(x)).AddRange(arg.Range()), getCalleeSymbol(x))
		}
	}
}

func (c *Checker) checkSentinel(x *ast.Call, sym *symtab.Symbol) {
	positionFromEnd := int(sym.Attrs().Sentinel)
	if positionFromEnd == 0 {
		return
	}
	i := len(x.Args) - positionFromEnd
	if i >= len(x.Fun.Type().Elem.Signature.Params) {
		arg := x.Args[i]
		if builtin, ok := arg.(*ast.BuiltinCall); ok && builtin.Op == ast.VaArgPack || isZero(arg) && !arg.Type().IsInteger() {
			return
		}
	}
	addDeclarationNote(c.reportAt(warnMissingSentinel, x, sym.Name()), sym)
}

// findSizeArgument returns the index of a library function's size argument and
// the number of leading buffer arguments, or zeros for other functions.
func findSizeArgument(function string) (size, buffers int) {
	switch function {
	case "memcpy", "memmove", "mempcpy", "memcmp", "bcmp", "bcopy", "strncpy", "stpncpy", "strncat", "strncmp", "strncasecmp":
		return 2, 2
	case "memset", "memchr":
		return 2, 1
	case "bzero", "strndup", "snprintf", "vsnprintf":
		return 1, 1
	}
	return 0, 0
}

// checkSizeArgument reports a size argument that is the sizeof of the pointer
// instead of the buffer, and transposed memset arguments.
func (c *Checker) checkSizeArgument(x *ast.Call, function string) {
	sizeIndex, buffers := findSizeArgument(function)
	if buffers == 0 {
		return
	}
	size := x.Args[sizeIndex]
	if function == "memset" && isZero(ast.GetSourceExpr(size)) && !size.Pos().InMacro() && !isZero(x.Args[1]) {
		c.reportAt(warnMemsetTransposed, size).AddRange(x.Args[1].Range())
	}
	query := asSizeof(size)
	if query == nil || !query.Of.IsPointer() {
		return
	}
	for _, buffer := range x.Args[:buffers] {
		if t := ignorePointerCasts(buffer).Type(); t.IsPointer() && types.AreCompatibleUnqualified(t.Elem, query.Of) {
			return // the pointer itself is copied or compared
		}
	}
	for _, buffer := range x.Args[:buffers] {
		t := ignoreImplicitCasts(buffer).Type()
		if !types.AreCompatibleUnqualified(t, query.Of) || t.Elem.IsVoid() && (query.X == nil || !isSameExpr(buffer, query.X, maxQueryDepth)) {
			continue
		}
		d := c.reportAt(warnSizeofPointer, size, function, formatType(t)).AddRange(buffer.Range())
		if t.Elem.Size() > 1 && getReferencedSymbol(query.X) != nil {
			d.AddNote(noteSuggestDereference, query.X.Pos()).AddInsertion(query.X.Pos(), "*")
		}
		return
	}
}

// checkFreeArgument reports an argument of free that is not a heap pointer.
func (c *Checker) checkFreeArgument(x ast.Expr) {
	if c.deadCodeDepth > 0 || c.isMacroArgument(x) {
		return
	}
	switch object := getBaseObject(getAddressedOperand(ignorePointerCasts(x))).(type) {
	case *ast.Ref:
		addDeclarationNote(c.reportAt(warnFreeNonHeap, x, "'"+object.Sym.Name()+"'"), object.Sym)
	case *ast.StringLit:
		c.reportAt(warnFreeNonHeap, x, "a string literal")
	}
}
