package sema

import (
	"math"
	"slices"
	"strings"

	"zcc/ast"
	"zcc/symtab"
	"zcc/types"
)

// This file checks the attributes that refer to a function's parameters and
// return value.

// getParameterIndexArgument returns argument i of a as a one-based parameter index of
// sym, or 0 if it is invalid.
func (c *Checker) getParameterIndexArgument(sym *symtab.Symbol, a *Attribute, i int) uint16 {
	k, _ := evaluator{c: c}.foldExpr(a.args[i]).(*ast.IntConst)
	sig := sym.Type.Signature
	if k == nil || k.Value.Hi != 0 || k.Value.Lo-1 >= math.MaxUint16 || sig.Prototype && int(k.Value.Lo) > len(sig.Params) {
		c.reportAt(warnAttributeParameter, a.args[i], a.Name.Ident)
		return 0
	}
	return uint16(k.Value.Lo)
}

func (c *Checker) applyNonNull(sym *symtab.Symbol, a *Attribute) {
	sig := sym.Type.Signature
	if len(a.args) == 0 {
		if !sig.Prototype {
			c.reportAtName(errNonNullPrototype, a.Name)
		}
		for i, p := range sig.Params {
			if p.Type.IsPointer() {
				sym.NonNull |= 1 << i
			}
		}
	}
	for i := range a.args {
		switch n := c.getParameterIndexArgument(sym, a, i); {
		case n == 0:
		case sig.Prototype && sig.Params[n-1].Type.IsArithmetic():
			c.reportAt(warnNonNullNotPointer, a.args[i], sig.Params[n-1].Type)
		default:
			sym.NonNull |= 1 << (n - 1)
		}
	}
}

func (c *Checker) applyFormat(sym *symtab.Symbol, a *Attribute) {
	var kind types.FormatKind
	switch strings.TrimPrefix(normalizeAttributeName(a.IdentifierArg.Ident.Text), "gnu_") {
	case "printf":
		kind = types.Printf
	case "scanf":
		kind = types.Scanf
	case "strftime":
		kind = types.Strftime
	case "strfmon":
		kind = types.Strfmon
	default:
		c.reportAtName(warnFormatKind, a.IdentifierArg, a.IdentifierArg.Ident)
		return
	}
	format := types.Format{Kind: kind, String: c.getFormatParameterIndex(sym, a), FirstArg: c.getUint16Argument(a, 1)}
	switch sig := sym.Type.Signature; {
	case format.String == 0:
	case sig.Prototype && format.FirstArg != 0 && (!sig.Variadic || int(format.FirstArg) != len(sig.Params)+1):
		c.reportAt(errFormatArguments, a.args[1])
	default:
		sym.EditAttrs().Format = format
	}
}

func isCharPointer(t *types.Type) bool {
	return t.IsInvalid() || t.IsPointer() && (t.Elem.IsPlainChar() || t.Elem.IsInvalid())
}

// getFormatParameterIndex returns the one-based index of the format string parameter
// that a names, or 0.
func (c *Checker) getFormatParameterIndex(sym *symtab.Symbol, a *Attribute) uint16 {
	n, sig := c.getParameterIndexArgument(sym, a, 0), sym.Type.Signature
	if n != 0 && sig.Prototype && !isCharPointer(sig.Params[n-1].Type) {
		c.reportAt(errFormatParameter, a.args[0])
		return 0
	}
	return n
}

func (c *Checker) applyFormatArg(sym *symtab.Symbol, a *Attribute) {
	if n := c.getFormatParameterIndex(sym, a); n != 0 && !isCharPointer(sym.Type.Elem) {
		c.reportAtName(errFormatResult, a.Name)
	} else {
		sym.EditAttrs().FormatArg = n
	}
}

func (c *Checker) checkPointerResult(sym *symtab.Symbol, a *Attribute, m *message) {
	if t := sym.Type.Elem; !t.IsPointer() && !t.IsInvalid() {
		c.reportAtName(m, a.Name, a.Name.Ident, t)
	}
}

// checkDeallocator checks the arguments of the malloc attribute.
func (c *Checker) checkDeallocator(sym *symtab.Symbol, a *Attribute) {
	c.checkPointerResult(sym, a, warnResultNotPointer)
	if len(a.args) == 0 {
		sym.Flags |= symtab.Malloc
		return
	}
	x := a.args[0]
	if address, ok := x.(*ast.Unary); ok && address.Op == ast.AddrOf {
		x = address.X
	}
	if ref, ok := x.(*ast.Ref); !ok || ref.Sym.Kind != symtab.Function {
		c.rejectExpr(errDeallocator, x)
	} else if sig := ref.Typ.Signature; len(a.args) == 1 && (len(sig.Params) == 0 || !sig.Params[0].Type.IsPointer()) {
		c.rejectExpr(errDeallocatorPointer, x, ref.Sym)
	} else {
		recordDeallocator(sym, ref.Sym, a)
	}
}

// recordDeallocator pairs allocator with the deallocator that its malloc attribute a names.
func recordDeallocator(allocator, deallocator *symtab.Symbol, a *Attribute) {
	attrs := allocator.EditAttrs()
	attrs.Deallocators = append(attrs.Deallocators, deallocator)
	if len(a.args) == 1 {
		deallocator.EditAttrs().DeallocatedArg = 1
	} else if k, ok := a.args[1].(*ast.IntConst); ok && k.Value.Lo <= uint64(len(deallocator.Type.Signature.Params)) {
		deallocator.EditAttrs().DeallocatedArg = uint16(k.Value.Lo)
	}
}

// checkAccess checks access(mode, pointer, size), and records it if it has a size.
func (c *Checker) checkAccess(sym *symtab.Symbol, a *Attribute) {
	expected, writes := "a pointer to an object", false
	switch normalizeAttributeName(a.IdentifierArg.Ident.Text) {
	case "read_only", "none":
	case "read_write", "write_only":
		expected, writes = "a pointer to an object that is not const", true
	default:
		c.reportAtName(errAccessMode, a.IdentifierArg, a.IdentifierArg.Ident)
		return
	}
	sig := sym.Type.Signature
	var indices [2]uint16
	for i, arg := range a.args {
		k, _ := evaluator{c: c}.foldExpr(arg).(*ast.IntConst)
		isValidIndex := k != nil && k.Value.Hi == 0 && k.Value.Lo > 0 && (!sig.Prototype || k.Value.Lo <= uint64(len(sig.Params)))
		if isValidIndex && sig.Prototype {
			t := sig.Params[k.Value.Lo-1].Type
			isValidIndex = t.IsInvalid() || i == 1 && t.IsInteger() ||
				i == 0 && t.IsPointer() && !t.Elem.IsFunction() && !(writes && t.Elem.IsConst())
		}
		if !isValidIndex {
			c.rejectExpr(errAccessParameter, arg, expected)
		} else {
			indices[i] = uint16(k.Value.Lo)
		}
		expected = "an integer"
	}
	if access := (symtab.Access{Pointer: indices[0], Count: indices[1]}); access.Pointer != 0 && access.Count != 0 &&
		!slices.Contains(sym.Attrs().Accesses, access) {
		sym.EditAttrs().Accesses = append(sym.Attrs().Accesses, access)
	}
}
