package warn

import (
	"slices"
	"strings"

	"zcc/ast"
	"zcc/diag"
	"zcc/symtab"
	"zcc/types"
)

// This file checks the aliasing and alignment of pointers: -Wrestrict,
// -Wstrict-aliasing, -Wcast-align=strict and -Waddress-of-packed-member.

// checkRestrict reports an argument that aliases a restrict-qualified parameter
// through which the callee may store (C17 6.7.3.1).
func (c *Checker) checkRestrict(x *ast.Call) {
	if asLibraryCall(x, "memcpy") != nil || asLibraryCall(x, "mempcpy") != nil {
		c.checkCopyOverlap(x)
		return
	}
	params := x.Fun.Type().Elem.Signature.Params
	for i, param := range params[:min(len(params), len(x.Args))] {
		if t := param.Type; t.Quals&types.Restrict == 0 || !t.IsPointer() || t.Elem.IsConst() || isConstant(x.Args[i]) {
			continue
		}
		for j, other := range x.Args {
			if j != i && other.Type().IsPointer() && isSameExpr(x.Args[i], other, maxQueryDepth) && (j < len(params) || !mayPrintPointer(x, len(params))) {
				c.reportAt(warnRestrict, x.Args[i], i+1, describeCallee(x), j+1).AddRange(other.Range())
				return
			}
		}
	}
}

// mayPrintPointer reports whether the variadic call x, whose format is the last of
// its paramCount named arguments, may print a pointer without accessing memory.
func mayPrintPointer(x *ast.Call, paramCount int) bool {
	format, isLiteral := getConstantString(x.Args[paramCount-1])
	return !isLiteral || strings.Contains(format, "%p")
}

// checkCopyOverlap reports a memcpy between ranges at constant offsets from one
// pointer that overlap.
func (c *Checker) checkCopyOverlap(x *ast.Call) {
	destination, destinationOffset := splitConstantOffset(x.Args[0])
	source, sourceOffset := splitConstantOffset(x.Args[1])
	distance := uint64(max(destinationOffset-sourceOffset, sourceOffset-destinationOffset))
	overlaps := distance < getConstantSize(x.Args[2]) || distance == 0 && !isConstant(x.Args[2])
	if overlaps && !isConstant(source) && isSameExpr(destination, source, maxQueryDepth) {
		c.reportAt(warnCopyOverlap, x.Args[0], describeCallee(x)).AddRange(x.Args[1].Range())
	}
}

// checkTypePunning reports a dereference of pointer that accesses a scalar
// variable, or a member of a variable, as another scalar type (C17 6.5p7).
func (c *Checker) checkTypePunning(pointer ast.Expr) {
	cast, ok := pointer.(*ast.Convert)
	if !ok || cast.Kind != ast.ByValue || c.deadCodeDepth > 0 || cast.At.InMacro() || !cast.Typ.IsPointer() {
		return
	}
	address, ok := cast.X.(*ast.Unary)
	if !ok || address.Op != ast.AddrOf {
		return
	}
	from, to := address.X.Type(), cast.Typ.Elem
	switch {
	case !from.IsScalar() || !to.IsScalar() || from.IsComplex() || to.IsComplex():
	case from.Size() == 1 || to.Size() == 1 || from.AliasesAll() || to.AliasesAll():
	case from.Size() == to.Size() && from.IsInteger() == to.IsInteger() && from.IsFloat() == to.IsFloat():
	case isVariableOrStructMember(address.X):
		c.reportAt(warnTypePunning, cast, formatType(from), formatType(to))
	}
}

// isVariableOrStructMember reports whether x is a variable, or a member of one
// that is in no union.
func isVariableOrStructMember(x ast.Expr) bool {
	for {
		member, ok := x.(*ast.Member)
		if !ok || member.X.Type().Kind != types.Struct {
			return getReferencedSymbol(x) != nil
		}
		x = member.X
	}
}

// checkCastAlignment reports a cast to a pointer to a more strictly aligned type.
func (c *Checker) checkCastAlignment(x *ast.Convert) {
	from, to := x.X.Type(), x.Typ
	if !c.isAnyEnabled(diag.WCastAlign) || x.Is(ast.Implicit) || !from.IsPointer() || !to.IsPointer() {
		return
	}
	if from.Elem.IsComplete() && to.Elem.IsComplete() && !from.Elem.IsFunction() && to.Elem.Align() > from.Elem.Align() {
		c.reportAt(warnCastAlignment, x, formatType(from), formatType(to), from.Elem.Align(), to.Elem.Align())
	}
}

// checkPackedAddress reports the address of a packed member that is assigned to
// a pointer whose type requires a greater alignment.
func (c *Checker) checkPackedAddress(x ast.Expr) {
	if !x.Type().IsPointer() {
		return
	}
	target := x.Type().Elem
	for object := getAddressedOperand(ignoreImplicitCasts(x)); object != nil; object = getEnclosingObject(object) {
		member, ok := object.(*ast.Member)
		if !ok {
			continue
		}
		record := getRecordType(member)
		if !member.Field.Packed && !record.Tag.Packed || !target.IsComplete() {
			continue
		}
		if align := target.Align(); record.Align() < align || member.Field.Offset%align != 0 {
			c.reportAt(warnPackedAddress, x, formatType(record), formatType(x.Type()))
			return
		}
	}
}

// checkNonNullComparison reports a null test of x if it is a parameter that is
// declared nonnull, since the optimizer may remove the test.
func (c *Checker) checkNonNullComparison(x ast.Expr) {
	if c.def == nil || c.def.Sym.NonNull == 0 {
		return
	}
	sym := getReferencedSymbol(ignorePointerCasts(x))
	if !isTrackable(sym) || sym.Is(symtab.Modified) || c.isMacroArgument(x) {
		return
	}
	if i := slices.Index(c.def.Params, sym); i >= 0 && c.def.Sym.NonNull>>i&1 != 0 {
		c.reportAt(warnNonNullCompared, x, sym.Name())
	}
}
