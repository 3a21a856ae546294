package warn

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"zcc/ast"
	"zcc/diag"
	"zcc/symtab"
	"zcc/types"
)

// This file compares the constant sizes in calls with the sizes of the objects
// that their arguments point to: -Wstringop-overflow, -Wstringop-overread,
// -Wstringop-truncation, -Wstring-compare and -Wmemset-elt-size.

// A buffer is the part of an object from a pointer to the object's end.
type buffer struct {
	object ast.Expr // a *Ref, *Member or *StringLit
	size   uint64
}

// A bufferExtent selects the object that bounds an access.
type bufferExtent uint8

const (
	wholeObject bufferExtent = iota // for raw memory
	memberArray                     // for strings, which stay within a member
)

// splitConstantOffset returns the pointer and the constant number of bytes
// whose sum is x.
func splitConstantOffset(x ast.Expr) (base ast.Expr, offset int64) {
	for range maxQueryDepth {
		x = ignorePointerCasts(x)
		var pointer, index ast.Expr
		if sum, ok := x.(*ast.Binary); ok && sum.Op == ast.Add {
			pointer, index = sum.X, sum.Y
		} else if element, ok := getAddressedOperand(x).(*ast.Index); ok && element.X.Type().IsPointer() {
			pointer, index = element.X, element.Index
		}
		k, ok := index.(*ast.IntConst)
		if !ok || k.Value.Lo > math.MaxInt32 || !hasConstantSize(pointer.Type().Elem) || pointer.Type().Elem.Size() > math.MaxInt16 {
			break
		}
		x, offset = pointer, offset+k.Value.Int64()*pointer.Type().Elem.Size()
	}
	return x, offset
}

func hasConstantSize(t *types.Type) bool {
	return t.IsComplete() && !t.IsVLA() && !t.IsFunction() && t.Size() > 0 && !(t.IsRecord() && t.Tag.Flexible)
}

// findBuffer returns the buffer that the pointer x points to, if it is known.
func findBuffer(x ast.Expr, extent bufferExtent) (buffer, bool) {
	base, offset := splitConstantOffset(x)
	object := getAddressedOperand(base)
	for {
		member, ok := object.(*ast.Member)
		if !ok || extent == memberArray && member.Typ.IsArray() && member.Typ.Len > 1 && !ast.MayExtendPastType(member) {
			break
		}
		if member.Arrow {
			return buffer{}, false
		}
		object, offset = member.X, offset+member.Field.Offset
	}
	switch object := object.(type) {
	case *ast.Member, *ast.StringLit:
	case *ast.Ref:
		// An undefined scalar may be a linker symbol that marks a region.
		if sym := object.Sym; sym.Linkage == symtab.External && !sym.Is(symtab.Defined) && !object.Typ.IsArray() {
			return buffer{}, false
		}
	default:
		return buffer{}, false
	}
	if t := object.Type(); hasConstantSize(t) && offset <= t.Size() {
		return buffer{object, uint64(t.Size() - offset)}, true
	}
	return buffer{}, false
}

// reportBuffer reports m, whose arguments are the callee's name, byteCount, and
// the name and size of b.
func (c *Checker) reportBuffer(m *diag.Message, x *ast.Call, byteCount uint64, b buffer) {
	function := getCalleeSymbol(x).Name()
	switch object := b.object.(type) {
	case *ast.Ref:
		addDeclarationNote(c.reportAt(m, x, function, byteCount, "'"+object.Sym.Name()+"'", b.size), object.Sym)
	case *ast.Member:
		name := object.Field.Name()
		c.reportAt(m, x, function, byteCount, "'"+name+"'", b.size).AddNote(noteDeclaredHere, object.Field.Pos, name)
	default:
		c.reportAt(m, x, function, byteCount, "a string literal", b.size)
	}
}

// checkBufferSize reports m if pointer has fewer than byteCount bytes.
func (c *Checker) checkBufferSize(m *diag.Message, x *ast.Call, pointer ast.Expr, extent bufferExtent, byteCount uint64) {
	if byteCount == 0 {
		return
	}
	if b, isKnown := findBuffer(pointer, extent); isKnown && byteCount > b.size {
		c.reportBuffer(m, x, byteCount, b)
	}
}

// getConstantSize returns the value of x, or 0 unless it is a positive constant.
func getConstantSize(x ast.Expr) uint64 {
	if k, ok := x.(*ast.IntConst); ok && !k.Value.IsNeg(k.Typ.IsSigned()) {
		return k.Value.Lo
	}
	return 0
}

// getConstantString returns the string that x points to, if it is a literal.
func getConstantString(x ast.Expr) (string, bool) {
	return ast.ConstantArguments{x}.ConstantString(0)
}

// checkLibraryBuffers checks the buffers in a call of a library function. It
// returns false if it does not recognize the function.
func (c *Checker) checkLibraryBuffers(x *ast.Call, function string) bool {
	checkWrite := func(index int, extent bufferExtent, byteCount uint64) {
		c.checkBufferSize(warnBufferOverflow, x, x.Args[index], extent, byteCount)
	}
	checkRead := func(index int, byteCount uint64) {
		c.checkBufferSize(warnBufferOverread, x, x.Args[index], wholeObject, byteCount)
	}
	switch function {
	case "memcpy", "memmove", "mempcpy":
		checkWrite(0, wholeObject, getConstantSize(x.Args[2]))
		checkRead(1, getConstantSize(x.Args[2]))
	case "memcmp", "bcmp":
		checkRead(0, getConstantSize(x.Args[2]))
		checkRead(1, getConstantSize(x.Args[2]))
	case "memset":
		checkWrite(0, wholeObject, getConstantSize(x.Args[2]))
		c.checkMemsetElementCount(x)
	case "bzero":
		checkWrite(0, wholeObject, getConstantSize(x.Args[1]))
	case "strncpy", "stpncpy":
		checkWrite(0, memberArray, getConstantSize(x.Args[2]))
		c.checkStringTruncation(x)
	case "strncat":
		// strncat appends a terminator after the bounded copy.
		_, isLiteral := getConstantString(x.Args[1])
		if b, isKnown := findBuffer(x.Args[0], memberArray); isKnown && !isLiteral && b.size > 0 && b.size == getConstantSize(x.Args[2]) {
			c.reportBuffer(warnBufferBound, x, b.size+1, b)
		}
	case "strcpy", "stpcpy", "strcat":
		if text, ok := getConstantString(x.Args[1]); ok {
			checkWrite(0, memberArray, uint64(len(text)+1))
		}
	case "snprintf", "vsnprintf":
		c.checkBufferSize(warnBufferBound, x, x.Args[0], memberArray, getConstantSize(x.Args[1]))
	case "sprintf":
		c.checkFormatOverflow(x)
	default:
		return false
	}
	return true
}

// checkAccessAttributes checks the buffers that the access attributes of the
// callee sym describe.
func (c *Checker) checkAccessAttributes(x *ast.Call, sym *symtab.Symbol) {
	accesses := sym.Attrs().Accesses
	for i, access := range accesses {
		// Each declaration may repeat the attribute.
		if int(max(access.Pointer, access.Count)) > len(x.Args) || slices.Contains(accesses[:i], access) {
			continue
		}
		pointer, m := x.Args[access.Pointer-1], warnBufferBound
		if !pointer.Type().IsPointer() {
			continue
		}
		element := pointer.Type().Elem
		if element.IsConst() {
			m = warnBufferOverread
		}
		if overflow, byteCount := bits.Mul64(getConstantSize(x.Args[access.Count-1]), uint64(max(element.Size(), 1))); overflow == 0 {
			c.checkBufferSize(m, x, pointer, wholeObject, byteCount)
		}
	}
}

// checkMemsetElementCount reports a memset whose size is the length of its
// array instead of the array's size.
func (c *Checker) checkMemsetElementCount(x *ast.Call) {
	array := getDecayedOperand(ignorePointerCasts(x.Args[0]))
	if array == nil || asSizeof(x.Args[2]) != nil {
		return
	}
	if t := array.Type(); t.Len > 1 && t.Elem.Size() > 1 && getConstantSize(x.Args[2]) == uint64(t.Len) {
		c.reportAt(warnMemsetElementCount, x.Args[2], t.Quoted())
	}
}

// asLibraryCall returns x if it calls the named library function, or nil.
func asLibraryCall(x ast.Expr, function string) *ast.Call {
	if call, ok := x.(*ast.Call); ok {
		if sym := call.Callee(); sym != nil && sym.Is(symtab.Library) && strings.TrimPrefix(sym.Name(), "__builtin_") == function {
			return call
		}
	}
	return nil
}

// checkStringTruncation reports a strncpy that may leave its destination
// without a terminator, in a function that does not store one.
func (c *Checker) checkStringTruncation(x *ast.Call) {
	destination, source, bound := getReferencedSymbol(ast.GetSourceExpr(x.Args[0])), x.Args[1], x.Args[2]
	if destination == nil || destination.Is(symtab.NonString) || c.def == nil || !c.diags.Enabled(warnUnterminatedCopy, x.At) {
		return
	}
	var m *diag.Message
	if length := asLibraryCall(bound, "strlen"); length != nil && isSameExpr(length.Args[0], source, maxQueryDepth) {
		m = warnUnterminatedCopy
	} else if t := destination.Type; t.IsArray() && t.Len > 0 && getConstantSize(bound) == uint64(t.Size()) && c.isUnboundedString(source) {
		m = warnBoundEqualsSize
	}
	if m != nil && !c.hasElementStore(destination) {
		c.reportAt(m, x, x.Callee().Name(), destination.Name())
	}
}

// isUnboundedString reports whether nothing in the unit can bound the length of
// the string x.
func (c *Checker) isUnboundedString(x ast.Expr) bool {
	sym := getReferencedSymbol(ast.GetSourceExpr(x))
	// Another reference may be a test of the length.
	return sym != nil && sym.Kind == symtab.Parameter && sym.ReferenceCount == 1 && c.def.Sym.Linkage == symtab.External
}

// hasElementStore reports whether the function assigns to an element of sym.
func (c *Checker) hasElementStore(sym *symtab.Symbol) bool {
	if c.elementStores == nil {
		c.elementStores = map[*symtab.Symbol]bool{}
		ast.Inspect(c.def.Body, func(n ast.Node) bool {
			if assign, ok := n.(*ast.Assign); ok {
				var pointer ast.Expr
				switch target := assign.X.(type) {
				case *ast.Index:
					pointer = target.X
				case *ast.Unary:
					pointer = target.X
				}
				c.elementStores[getReferencedSymbol(ast.GetSourceExpr(getBasePointer(pointer)))] = true
			}
			return true
		})
	}
	return c.elementStores[sym]
}

// checkStringComparison reports x, which is tested against zero, if it is a
// strcmp of an array with a literal that does not fit in it.
func (c *Checker) checkStringComparison(x ast.Expr) {
	call := asLibraryCall(x, "strcmp")
	if call == nil || c.deadCodeDepth > 0 || call.At.InMacro() {
		return
	}
	for i, arg := range call.Args {
		text, isLiteral := getConstantString(arg)
		if _, bothLiterals := getConstantString(call.Args[1-i]); isLiteral && !bothLiterals {
			c.checkBufferSize(warnStringNeverEqual, call, call.Args[1-i], memberArray, uint64(len(text)+1))
		}
	}
}
