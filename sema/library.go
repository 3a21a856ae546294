package sema

import (
	"slices"
	"strings"

	"zcc/ast"
	"zcc/lex"
	"zcc/libc"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// lookupLibraryFunction is libc.Lookup for a name without __builtin_, unless
// -fno-builtin or -ffreestanding disables it.
func (c *Checker) lookupLibraryFunction(name string) (libc.Function, bool) {
	if c.opts.NoBuiltin || c.opts.Freestanding || slices.Contains(c.opts.NoBuiltins, name) {
		return libc.Function{}, false
	}
	return libc.Lookup(name)
}

func (c *Checker) decodeSignature(f libc.Function) *types.Type {
	letters, variadic := strings.CutSuffix(f.Signature, ".")
	var params [8]types.Param
	for i := range len(letters) - 1 {
		params[i].Type = c.decodeTypeLetter(letters[i+1], f.Real)
	}
	sig := types.Signature{Params: params[:len(letters)-1], Prototype: true, Variadic: variadic}
	return c.types.Function(c.decodeTypeLetter(letters[0], f.Real), sig)
}

func (c *Checker) decodeTypeLetter(letter byte, real types.Kind) *types.Type {
	if i := strings.IndexByte("viulzqQbhTe", letter); i >= 0 {
		return [...]types.Kind{
			types.Void, types.Int, types.UInt, types.Long, types.ULong, types.LongLong, types.ULongLong,
			types.Bool, types.UShort, types.UInt128, types.LongDouble,
		}[i].Type()
	}
	var target *types.Type
	switch letter {
	case 'R':
		return real.Type()
	case 'C':
		return c.types.Complex(real.Type())
	case 'r':
		target = real.Type()
	case 's':
		target = c.charType
	case 'S':
		target = c.types.Qualified(c.charType, types.Const)
	case 'p', 'F':
		target = getVoidType()
	case 'P':
		target = c.types.Qualified(getVoidType(), types.Const)
	case 'I':
		target = getIntType()
	case 'a':
		target = c.vaListType.Elem
	}
	return c.types.Pointer(target)
}

// lookupLibraryBuiltin returns the function for __builtin_NAME, where NAME is a C
// library function, or nil.
func (c *Checker) lookupLibraryBuiltin(id *lex.Ident) *symtab.Symbol {
	name, ok := strings.CutPrefix(id.Text, builtinPrefix)
	if sym := c.builtins[id]; sym != nil || !ok {
		return sym
	}
	f, ok := libc.Lookup(name)
	if !ok {
		return nil
	}
	plain := c.internIdent(name)
	sym := c.declareExternalFunction(id, name, f)
	if declared := c.scopes.LookupLinked(plain); declared != nil && declared.Linkage == symtab.External {
		sym.EditAttrs().AsmName = declared.LinkName()
	}
	sym.EditAttrs().Format = getImplicitFormat(name, f.Signature)
	return sym
}

// declareExternalFunction declares, outside any scope, a function with the source
// name id and the link name name.
func (c *Checker) declareExternalFunction(id *lex.Ident, name string, f libc.Function) *symtab.Symbol {
	sym := c.newSymbol(Name{id, source.NoPos}, symtab.Function, c.decodeSignature(f), true)
	sym.Linkage, sym.Storage = symtab.External, symtab.Static
	sym.Flags = f.Flags | symtab.Builtin | symtab.Library | symtab.LibraryChecked | symtab.Implicit
	sym.EditAttrs().AsmName = name
	c.scopes.AddGlobal(sym)
	c.builtins[id] = sym
	return sym
}

// getImplicitFormat returns the implicit format attribute of a C library
// function.
func getImplicitFormat(name, signature string) types.Format {
	if name == "strftime" {
		return types.Format{Kind: types.Strftime, String: 3}
	}
	kind := types.Printf
	if strings.Contains(name, "scanf") {
		kind = types.Scanf
	} else if !strings.Contains(name, "printf") {
		return types.Format{}
	}
	format := types.Format{Kind: kind, String: uint16(len(signature) - 2)}
	if strings.HasSuffix(signature, ".") {
		format.FirstArg = format.String + 1
	}
	return format
}

// recognizeLibraryFunction determines, at the first call of sym, whether it is a C library
// function.
func (c *Checker) recognizeLibraryFunction(sym *symtab.Symbol) {
	sym.Flags |= symtab.LibraryChecked
	if sym.Linkage != symtab.External {
		return
	}
	name := sym.Name()
	switch strings.TrimLeft(name, "_") {
	case "setjmp", "sigsetjmp", "savectx", "vfork", "getcontext":
		sym.Flags |= symtab.ReturnsTwice
	}
	f, ok := c.lookupLibraryFunction(name)
	// A program may define its own function with a library name, unless the
	// name is reserved.
	replaced := sym.Is(symtab.Defined) && !sym.Is(symtab.InlineOnly) && !strings.HasPrefix(name, "__")
	if !ok || replaced || !matchesLibrarySignature(sym.Type, c.decodeSignature(f)) {
		return
	}
	sym.Flags |= symtab.Library | f.Flags
	if format := getImplicitFormat(name, f.Signature); format.Kind != types.NoFormat && sym.Attrs().Format.Kind == types.NoFormat {
		sym.EditAttrs().Format = format
	}
}

// checkLibraryDeclaration warns about a user declaration that conflicts with
// the type of a library function. Without GNU extensions, many names in the
// table are not reserved.
func (c *Checker) checkLibraryDeclaration(name Name, t *types.Type) {
	if !c.dialect.GNU || c.ctx.Files.InSystemHeader(name.Pos) || t.Elem.IsInvalid() || c.ctx.Diags.ErrorCount() > c.initialErrorCount {
		return
	}
	f, ok := c.lookupLibraryFunction(name.Ident.Text)
	if !ok || !slices.Contains([]types.Kind{types.Invalid, types.Float, types.Double, types.LongDouble}, f.Real) {
		return // gcc reserves few of the names for the other floating types
	}
	if library := c.decodeSignature(f); !isPassedIdentically(t.Elem, library.Elem) || t.Signature.Prototype && !matchesLibrarySignature(t, library) {
		c.reportAtName(warnLibraryMismatch, name, name.Ident, library)
	}
}

// isPassedIdentically reports whether values of the two types are passed in the same way.
func isPassedIdentically(a, b *types.Type) bool {
	return a.Size() == b.Size() && (a.Kind == b.Kind || a.IsInteger() && b.IsInteger())
}

// matchesLibrarySignature reports whether a declared prototype passes its arguments and
// result as the library function does.
func matchesLibrarySignature(declared, library *types.Type) bool {
	a, b := declared.Signature, library.Signature
	return isPassedIdentically(declared.Elem, library.Elem) && a.Prototype && a.Variadic == b.Variadic && !a.Microsoft &&
		slices.EqualFunc(a.Params, b.Params, func(p, q types.Param) bool { return isPassedIdentically(p.Type, q.Type) })
}

// expandLibraryCall returns the expansion of a library call that gcc always
// expands inline, or nil.
func (c *Checker) expandLibraryCall(loc ast.Loc, callee *symtab.Symbol, args []ast.Expr) ast.Expr {
	if !callee.Is(symtab.LibraryChecked) {
		c.recognizeLibraryFunction(callee)
	}
	name := callee.Name()
	if !callee.Is(symtab.Library) && name != "alloca" && !isBuiltinName(name) {
		return nil
	}
	name = strings.TrimPrefix(name, builtinPrefix)
	if f, ok := libc.Lookup(name); ok {
		if r := libc.Fold(f, ast.ConstantArguments(args)); r.Kind == libc.Constant {
			return c.markFoldedLibraryCall(c.newInt64Const(r.Value, c.decodeTypeLetter(f.Signature[0], f.Real), loc), callee)
		}
	}
	if name == "alloca" && (len(args) != 1 || callee.Linkage != symtab.External || callee.Is(symtab.Defined)) {
		return nil
	}
	if spec := lookupBuiltin(name); spec.isDefined() && (spec.expandsPlainName || isBuiltinName(callee.Name())) {
		return c.markFoldedLibraryCall(c.checkBuiltin(&builtinCall{name: callee.Name(), loc: loc, args: args, spec: spec}), callee)
	}
	return nil
}

// markFoldedLibraryCall marks the folded call of a library function as not a
// standard constant expression.
func (c *Checker) markFoldedLibraryCall(x ast.Expr, callee *symtab.Symbol) ast.Expr {
	if x != nil && isConstant(x) && !callee.Is(symtab.Builtin) {
		return markExtensionConstant(x)
	}
	return x
}
