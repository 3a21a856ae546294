package lower

import (
	"math"
	"math/bits"

	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// Undefined behavior checks of pointers, subscripts and loaded values.
//
//	p->x            =>   checkpointer v1; v2 = load.i32 v1 offset=4
//	int a[4]; a[i]  =>   v2 = cmp.i32 uge v1 4; check v2 v1 0; ...

// An accessKind is libubsan's TypeCheckKind.
type accessKind uint8

const (
	loadAccess   accessKind = 0
	storeAccess  accessKind = 1
	memberAccess accessKind = 3
)

// isDereference reports whether x is the object that a pointer value points to, rather than a part of another.
func isDereference(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Unary:
		return x.Op == ast.Deref
	case *ast.Index:
		return x.X.Type().IsPointer() && ast.GetDecayedArray(x.X) == nil
	}
	return false
}

// needsPointerCheck reports whether x is a dereference whose pointer may be null or misaligned. As in gcc, *&s.m
// and *s.array only name a part of s, which may be packed.
func needsPointerCheck(x ast.Expr) bool {
	if deref, ok := x.(*ast.Unary); ok && deref.Op == ast.Deref {
		return isUncheckedPointer(deref.X)
	}
	return isDereference(x)
}

// isUncheckedPointer reports whether pointer is anything but the address of an object that needs no check.
func isUncheckedPointer(pointer ast.Expr) bool {
	if address, ok := pointer.(*ast.Unary); ok && address.Op == ast.AddrOf {
		return needsPointerCheck(address.X)
	}
	array := ast.GetDecayedArray(pointer)
	return array == nil || needsPointerCheck(array)
}

// findAddressOperand returns x if pointer is &x, after any casts, and otherwise nil.
func findAddressOperand(pointer ast.Expr) ast.Expr {
	switch x := pointer.(type) {
	case *ast.Convert:
		if x.Kind == ast.ByValue {
			return findAddressOperand(x.X)
		}
	case *ast.Unary:
		if x.Op == ast.AddrOf {
			return x.X
		}
	}
	return nil
}

// containsAddressOperand reports whether the object x is, or has as a member or element, f.addressOperand.
// It must be called before the operands of x are lowered.
func (f *funcLowerer) containsAddressOperand(x ast.Expr) bool {
	for part := f.addressOperand; part != x; {
		if member, ok := part.(*ast.Member); ok && !member.Arrow {
			part = member.X
		} else if element, ok := part.(*ast.Index); ok {
			part = ast.GetDecayedArray(element.X)
		} else {
			return false
		}
	}
	return true
}

// unmappedLowMemorySize is the size of the range at address 0 that Linux leaves unmapped. An access whose address
// has wrapped by less raises SIGSEGV, so it needs no pointer overflow check.
const unmappedLowMemorySize = 64 << 10

// checkMember checks the record p before its member x is selected. isAddressOnly says that x is not accessed.
func (f *funcLowerer) checkMember(x *ast.Member, p lvalue, isAddressOnly bool) {
	if x.Arrow && isUncheckedPointer(x.X) || !x.Arrow && needsPointerCheck(x.X) {
		f.checkPointer(x.At, p, memberAccess)
	}
	offset := x.Field.Offset
	if f.checks.Has(codegen.SanitizePointerOverflow) && p.kind == memoryLvalue && (isAddressOnly || offset >= unmappedLowMemorySize) {
		f.checkPointerOverflow(x.At, f.emitAddress(p), f.newI64(offset), f.emitAddress(f.offsetLvalue(p, offset, x.Typ)))
	}
}

// lowerAccessedLvalue is lowerLvalue for an object that is accessed.
func (f *funcLowerer) lowerAccessedLvalue(x ast.Expr, kind accessKind) lvalue {
	p := f.lowerLvalue(x)
	if f.checks == 0 {
		return p
	}
	if needsPointerCheck(x) {
		f.checkPointer(x.Pos(), p, kind)
	}
	if _, isVariable := x.(*ast.Ref); !isVariable && f.checks.Has(codegen.SanitizeObjectSize) {
		f.checkObjectSize(x.Pos(), p, kind)
	}
	return p
}

// lowerUpdatedLvalue is lowerLvalue for the target of the compound assignment, increment or decrement at pos.
func (f *funcLowerer) lowerUpdatedLvalue(x ast.Expr, pos source.Pos) lvalue {
	p := f.lowerAccessedLvalue(x, loadAccess)
	if f.checks != 0 {
		if f.updatePos = pos; needsPointerCheck(x) && f.unit.options.Sanitizer.Recover.Has(codegen.SanitizeAlignment) {
			f.checkPointer(pos, p, storeAccess)
		}
	}
	return p
}

func (f *funcLowerer) lowerCheckedLoad(x ast.Expr) value {
	p := f.lowerAccessedLvalue(x, loadAccess)
	v := f.loadLvalue(p)
	if t := x.Type(); t.IsBool() && f.checks.Has(codegen.SanitizeBool) && p.kind == memoryLvalue && p.field == nil {
		f.emitCheck(codegen.SanitizeBool, x.Pos(), f.emitFoldedCompare(ir.UGt, v.lo, f.newI32(1)),
			checkDescriptor{handler: invalidValueHandler, types: [2]*types.Type{t}}, operand{t, v})
	}
	return v
}

// getKnownAlignment returns an alignment of address if that is within a local or a global that cannot be null, and
// otherwise 0.
func (f *funcLowerer) getKnownAlignment(address ir.Value) int64 {
	switch in := &f.Insts[address]; {
	case in.Op == ir.SlotAddr:
		return 1 << bits.TrailingZeros32(uint32(f.Slots[in.Index()].Align|in.Offset()))
	case in.Op == ir.GlobalAddr && !f.Refs[in.Index()].Weak:
		return 1
	}
	return 0
}

// checkPointer checks that the address of p is not null, and is aligned for its type.
func (f *funcLowerer) checkPointer(pos source.Pos, p lvalue, kind accessKind) {
	const pointerChecks = codegen.SanitizeNull | codegen.SanitizeAlignment
	t := p.typ
	if !f.checks.Has(pointerChecks) || p.kind != memoryLvalue || !f.HasOpenBlock() || t.IsVoid() || t.IsFunction() || !t.IsComplete() ||
		t.IsArray() && kind != memberAccess {
		return
	}
	address := f.emitAddress(p)
	knownAlignment := f.getKnownAlignment(address)
	var test ir.PointerTest
	if f.checks.Has(codegen.SanitizeAlignment) && t.Align() > knownAlignment {
		test = ir.PointerTest(bits.TrailingZeros64(uint64(t.Align())))
	}
	descriptor := checkDescriptor{handler: typeMismatchHandler, types: [2]*types.Type{t}, trailingField: uint32(test) | uint32(kind)<<8}
	if f.checks.Has(codegen.SanitizeNull) && knownAlignment == 0 {
		test |= ir.FailsIfNull
	}
	emitTest := func(sanitizers codegen.Sanitizers, test ir.PointerTest) {
		if test != 0 {
			f.Emit(ir.Inst{Op: ir.CheckPointer, Aux: uint8(test), Args: [3]ir.Value{address}, Imm: f.addCheckSite(sanitizers, pos, descriptor)})
		}
	}
	if f.hasUniformRecovery(pointerChecks) {
		emitTest(pointerChecks, test)
	} else {
		emitTest(codegen.SanitizeNull, test&ir.FailsIfNull)
		emitTest(codegen.SanitizeAlignment, test&^ir.FailsIfNull)
	}
}

// checkObjectSize checks that p ends within the object that the optimizer finds at its address.
func (f *funcLowerer) checkObjectSize(pos source.Pos, p lvalue, kind accessKind) {
	t := p.typ
	if p.kind != memoryLvalue || p.field != nil || t.IsArray() || t.IsFunction() || t.IsVoid() || !t.IsComplete() {
		return
	}
	address := f.emitAddress(p)
	size := f.Emit(ir.Inst{Op: ir.ObjectSize, Type: ir.I64, Aux: uint8(ir.SizeDynamic), Args: [3]ir.Value{address}})
	f.emitCheck(codegen.SanitizeObjectSize, pos, f.EmitCompare(ir.ULt, size, f.newI64(t.Size())),
		checkDescriptor{handler: typeMismatchHandler, types: [2]*types.Type{t}, trailingField: uint32(kind) << 8}, makeLongOperand(address))
}

// An elementUse says what is done with the result of a subscript.
type elementUse uint8

const (
	elementAccess  elementUse = iota // a[i], a[i].m
	elementAddress                   // &a[i]
	partAddress                      // &a[i].m
)

// beginCheckedSubscript returns the use of x. It must be called before the operands of x are lowered.
func (f *funcLowerer) beginCheckedSubscript(x *ast.Index) (use elementUse) {
	if f.addressOperand == x {
		use = elementAddress
	} else if f.containsAddressOperand(x) {
		use = partAddress
	}
	if operand := findAddressOperand(x.X); operand != nil {
		f.addressOperand = operand // (&a[n])[-1] does not access a[n]
	}
	return use
}

// lowerCheckedSubscript returns the element x of the array or vector p, or relative to the object p.
func (f *funcLowerer) lowerCheckedSubscript(x *ast.Index, p lvalue, use elementUse) lvalue {
	isAddressOnly := use == elementAddress
	array := ast.GetDecayedArray(x.X)
	if x.X.Type().IsVector() {
		array = x.X
	}
	if array != nil && needsPointerCheck(array) && !isAddressOnly {
		f.checkPointer(x.At, p, memberAccess)
	}
	index := f.lowerScalar(x.Index)
	isBounded := array != nil && f.checkBounds(x, array, index, isAddressOnly)
	byteOffset := f.scaleIndex(index, x.Typ)
	element := p
	if n, isConst := f.getConstant(byteOffset); isConst {
		element = f.offsetLvalue(p, n, x.Typ)
	} else {
		element.typ, element.base = x.Typ, f.offsetPointer(ir.Add, p.base, byteOffset)
	}
	// The bounds check covers an array in a variable, and an access to a small array faults if its address wraps.
	isCovered := isBounded && (f.getKnownAlignment(p.base) != 0 ||
		use == elementAccess && !array.Type().IsVLA() && array.Type().Size() < unmappedLowMemorySize)
	if !isCovered && f.checks.Has(codegen.SanitizePointerOverflow) {
		f.checkPointerOverflow(x.At, f.emitAddress(p), byteOffset, f.emitAddress(element))
	}
	return element
}

// checkBounds checks index against the length of array, and reports whether that is known. The address of the
// element after the last is valid (C17 6.5.6p8).
func (f *funcLowerer) checkBounds(x *ast.Index, array ast.Expr, index ir.Value, isAddressOnly bool) bool {
	t := array.Type()
	member, isMember := array.(*ast.Member)
	var length ir.Value
	switch {
	case !f.checks.Has(codegen.SanitizeBounds):
		return false
	case t.IsArray() && t.Bound != nil && t.Bound.Var != nil:
		length = f.loadLvalue(f.getLocalLvalue(t.Bound.Var.(*symtab.Symbol))).lo
	case t.Len <= 0, isMember && t.IsArray() && !f.checks.Has(codegen.SanitizeBoundsStrict) && isTrailingArray(member):
		return false
	case f.isKnownBelow(index, t.Len):
		return true
	default:
		length = f.newI64(t.Len)
	}
	cond, indexType := ir.UGe, longType
	if isAddressOnly {
		cond = ir.UGt
	}
	if conversion, ok := x.Index.(*ast.Convert); ok && conversion.Is(ast.Implicit) && conversion.X.Type().Size() == 8 {
		indexType = conversion.X.Type()
	}
	f.emitCheck(codegen.SanitizeBounds, x.At, f.emitFoldedCompare(cond, index, length),
		checkDescriptor{handler: boundsHandler, types: [2]*types.Type{t, indexType}}, makeLongOperand(index))
	return true
}

// isTrailingArray reports whether the array member ends a record that is reached through a pointer, so that the
// program may use it as a flexible array member.
func isTrailingArray(member *ast.Member) bool {
	record := member.X.Type()
	if member.Arrow {
		record = record.Elem
	}
	if fields := record.Tag.Fields; record.Kind == types.Struct && member.Field != &fields[len(fields)-1] {
		return false
	}
	if member.Arrow {
		return true
	}
	for x := member.X; ; {
		switch outer := x.(type) {
		case *ast.Member:
			if x == member.X {
				return isTrailingArray(outer)
			} else if outer.Arrow {
				return true
			}
			x = outer.X
		case *ast.Index:
			if x = ast.GetDecayedArray(outer.X); x == nil {
				return true
			}
		default:
			return isDereference(x)
		}
	}
}

// emitCheckedPointerArithmetic returns the pointer x plus or minus the integer y.
func (f *funcLowerer) emitCheckedPointerArithmetic(pos source.Pos, op ast.Op, x, y operand) ir.Value {
	if !f.checks.Has(codegen.SanitizePointerOverflow) {
		return f.emitPointerArithmetic(op, x, y)
	}
	byteOffset := f.scaleIndex(y.lo, x.typ.Elem)
	if op == ast.Sub {
		byteOffset = f.emitIntOp(ir.Sub, f.newI64(0), byteOffset)
	}
	var result ir.Value
	if n, isConst := f.getConstant(byteOffset); isConst {
		result = f.emitAddress(f.offsetLvalue(makeLvalue(x.lo, x.typ.Elem), n, x.typ.Elem))
	} else {
		result = f.offsetPointer(ir.Add, x.lo, byteOffset)
	}
	f.checkPointerOverflow(pos, x.lo, byteOffset, result)
	return result
}

// maxNonWrappingOffsetBits bounds the offsets whose sum with a canonical address is below 2^63.
const maxNonWrappingOffsetBits = 60

// checkPointerOverflow checks that result, the sum of the unsigned base and the signed byteOffset, has not wrapped.
func (f *funcLowerer) checkPointerOverflow(pos source.Pos, base, byteOffset, result ir.Value) {
	n, isConst := f.getConstant(byteOffset)
	offsetBits, isNonNegative := f.getValueBits(byteOffset, 0)
	isBaseInObject := f.getKnownAlignment(base) != 0 // and so below 2^63
	var failure ir.Value
	switch {
	case isConst && n == 0, isBaseInObject && isNonNegative:
		return
	case isNonNegative:
		failure = f.emitFoldedCompare(ir.ULt, result, base)
	case isConst:
		failure = f.emitFoldedCompare(ir.UGt, result, base)
	case offsetBits <= maxNonWrappingOffsetBits && isBaseInObject:
		failure = f.EmitCompare(ir.Lt, result, f.newI64(0))
	case offsetBits <= maxNonWrappingOffsetBits:
		// Wrapping changes the sign. So does crossing 2^63, but no object is within this offset of that address.
		failure = f.EmitCompare(ir.Lt, f.EmitBinary(ir.Xor, result, base), f.newI64(0))
	default:
		// Inverting the sign bit maps the unsigned range to the signed one.
		failure = f.emitOverflows(ir.SignedAdd, f.emitIntOp(ir.Xor, base, f.newI64(math.MinInt64)), byteOffset)
	}
	f.emitCheck(codegen.SanitizePointerOverflow, pos, failure, checkDescriptor{handler: pointerOverflowHandler},
		makeLongOperand(base), makeLongOperand(result))
}
