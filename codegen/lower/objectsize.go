package lower

import (
	"math"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/libc"
	"zcc/symtab"
)

// Annotation of addresses with the subobject bounds that __builtin_object_size needs. Only a function that contains
// such a query, or calls one that does, gets Bounded annotations.
//
//	s->name, a char[16]   =>   v2 = bounded.i64 v1 16L

func (f *funcLowerer) lowerObjectSize(call *ast.BuiltinCall) ir.Value {
	query := ir.SizeQuery(getConstantArgument(call.Args[1]))
	if !f.isOptimized() {
		return f.newI64(query.GetUnknownSize())
	}
	if call.Name == ast.DynamicObjectSizeName {
		query |= ir.SizeDynamic
	}
	return f.Emit(ir.Inst{Op: ir.ObjectSize, Type: ir.I64, Aux: uint8(query), Args: [3]ir.Value{f.lowerScalar(call.Args[0])}})
}

// lowerAddressOf returns the address of the lvalue x, for the & operator or an array-to-pointer conversion.
func (f *funcLowerer) lowerAddressOf(x ast.Expr, isDecay bool) ir.Value {
	if f.checks != 0 {
		f.addressOperand = x
	}
	if !f.annotatesBounds {
		return f.emitAddress(f.lowerLvalue(x))
	}
	// &a[i] points into a, whereas the row a[i] of a matrix decays to a pointer into that row.
	element, isElement := x.(*ast.Index)
	if isElement && !isDecay && element.X.Type().IsPointer() && !element.Typ.IsVLA() {
		if f.checks != 0 {
			return f.emitAddress(f.lowerCheckedSubscript(element, makeLvalue(f.lowerScalar(element.X), element.Typ), elementAddress))
		}
		return f.offsetPointer(ir.Add, f.lowerScalar(element.X), f.scaleIndex(f.lowerScalar(element.Index), element.Typ))
	}
	address, t := f.emitAddress(f.lowerLvalue(x)), x.Type()
	member, isMember := x.(*ast.Member)
	_, isVariable := x.(*ast.Ref)
	switch {
	case isMember && ast.MayExtendPastType(member):
		return f.annotateBound(address, ir.BoundTrailingArray, f.newI64(0))
	case !t.IsComplete() || t.IsVLA() || t.Size() == 0:
	case t.IsArray() && (isMember || isVariable || isElement && ast.GetDecayedArray(element.X) != nil):
		return f.annotateBound(address, ir.BoundArray, f.newI64(t.Size()))
	case isMember:
		return f.annotateBound(address, ir.BoundMember, f.newI64(t.Size()))
	}
	return address
}

func (f *funcLowerer) annotateBound(address ir.Value, kind ir.BoundKind, size ir.Value) ir.Value {
	return f.Emit(ir.Inst{Op: ir.Bounded, Type: ir.I64, Aux: uint8(kind), Args: [3]ir.Value{address, size}})
}

// annotateAccessedParameters applies the function's access attributes to its pointer parameters.
func (f *funcLowerer) annotateAccessedParameters() {
	params := f.def.Params
	for _, access := range f.def.Sym.Attrs().Accesses {
		if f.Naked || int(max(access.Pointer, access.Count)) > len(params) {
			continue
		}
		pointer, count := params[access.Pointer-1], params[access.Count-1]
		if !pointer.Type.IsPointer() || !count.Type.IsInteger() || pointer.Type.Elem.IsVLA() ||
			!pointer.Type.Elem.IsComplete() && !pointer.Type.Elem.IsVoid() {
			continue
		}
		size := f.scaleIndex(f.convertValue(f.loadLvalue(f.getLocalLvalue(count)), count.Type, longType).lo, pointer.Type.Elem)
		parameter := f.getLocalLvalue(pointer)
		f.storeNonAtomic(parameter, makeScalar(f.annotateBound(f.loadLvalue(parameter).lo, ir.BoundAccess, size)))
	}
}

// findAllocSize returns the CallInfo.AllocSize for a call of sym with the given arguments.
func (f *funcLowerer) findAllocSize(sym *symtab.Symbol, args []operand) (indices [2]uint8) {
	attribute := sym.Attrs().AllocSize
	if attribute[0] == 0 && sym.Is(symtab.Library) {
		callee, _ := libc.Lookup(sym.LinkName())
		attribute = callee.AllocSize
	}
	last := int(max(attribute[0], attribute[1]))
	if attribute[0] == 0 || last > min(len(args), math.MaxUint8) || sym.Type.Signature.Microsoft {
		return indices
	}
	// The indices count operands of the Call, so each argument up to the last must be exactly one.
	for i, x := range args[:last] {
		isFactor := i+1 == int(attribute[0]) || i+1 == int(attribute[1])
		if valueKind := f.getValueKind(x.typ); valueKind != integerKind && (isFactor || valueKind != floatKind) {
			return indices
		}
	}
	return [2]uint8{uint8(attribute[0]), uint8(attribute[1])}
}
