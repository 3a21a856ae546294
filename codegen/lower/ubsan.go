package lower

import (
	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// UndefinedBehaviorSanitizer instrumentation, and -ftrapv. Each check computes a failure condition, and passes it
// to a Check instruction, which adds no block. This file has the dispatch, and the checks of calls and declarations.
//
//	__builtin_ctz(x)   =>   v2 = cmp.i32 eq v1 0; check v2 0 0; v3 = ctz.i32 v1

// A checkState selects the undefined behavior checks of a function body.
type checkState struct {
	checks         codegen.Sanitizers
	trappingChecks codegen.Sanitizers // those that trap instead of calling libubsan
	abortingChecks codegen.Sanitizers // those that call abort instead, for -ftrapv
	// updatePos is the position of the compound assignment, increment or decrement that is being emitted.
	updatePos source.Pos
	// addressOperand is the operand of the innermost & or array-to-pointer conversion.
	addressOperand ast.Expr
}

// selectChecks sets the checks of a body that has the given options. An inlined body also inherits the no_sanitize
// attribute of the function that contains it.
func (f *funcLowerer) selectChecks(options *codegen.FunctionOptions) {
	checks := options.Sanitizers & f.Options.Sanitizers & codegen.SanitizeAnyUndefined
	if f.unit.options.Sanitizer.TrapsOnUndefined {
		f.trappingChecks = checks
	}
	if options.Has(codegen.Trapv) && !checks.Has(codegen.SanitizeSignedIntegerOverflow) {
		checks |= codegen.SanitizeSignedIntegerOverflow
		f.abortingChecks = codegen.SanitizeSignedIntegerOverflow
	}
	if checks == 0 || f.Naked {
		return
	}
	if options.Has(codegen.Wrapv) {
		checks &^= codegen.SanitizeSignedIntegerOverflow | codegen.SanitizeShiftBase
	}
	if options.Has(codegen.WrapvPointer) {
		checks &^= codegen.SanitizePointerOverflow
	}
	if !f.isOptimized() {
		checks &^= codegen.SanitizeObjectSize
	}
	if checks.Has(codegen.SanitizeSignedIntegerOverflow | codegen.SanitizePointerOverflow) {
		f.noWrapFlags = 0 // execution may continue after an overflow
	}
	f.checks = checks
}

// addCheckSite returns the Imm of a check that belongs to sanitizers.
func (f *funcLowerer) addCheckSite(sanitizers codegen.Sanitizers, pos source.Pos, descriptor checkDescriptor) int64 {
	if f.abortingChecks.Has(sanitizers) {
		return ir.CheckAborts
	}
	if f.trappingChecks.Has(sanitizers) {
		return ir.CheckTraps
	}
	return f.unit.addCheckSite(pos, descriptor, !f.unit.options.Sanitizer.Recover.Has(sanitizers))
}

// hasUniformRecovery reports whether all or none of sanitizers continue after a report, so that they can share a
// check.
func (f *funcLowerer) hasUniformRecovery(sanitizers codegen.Sanitizers) bool {
	recovering := f.unit.options.Sanitizer.Recover & sanitizers
	return recovering == 0 || recovering == sanitizers
}

// emitCheck emits a check that fails if failure is nonzero, and then passes operands to the handler.
func (f *funcLowerer) emitCheck(sanitizers codegen.Sanitizers, pos source.Pos, failure ir.Value, descriptor checkDescriptor, operands ...operand) {
	if n, isConst := f.getConstant(failure); isConst && n == 0 || !f.HasOpenBlock() {
		return
	}
	unused := f.newI32(0)
	check := ir.Inst{Op: ir.Check, Args: [3]ir.Value{failure, unused, unused}, Imm: f.addCheckSite(sanitizers, pos, descriptor)}
	if check.Imm != ir.CheckTraps && check.Imm != ir.CheckAborts {
		check.Aux = uint8(len(operands))
		for i, x := range operands {
			check.Args[1+i] = f.encodeValueHandle(x)
		}
	}
	f.Emit(check)
}

// encodeValueHandle returns x as libubsan's ValueHandle: its bits if they fit in a register, or else its address.
// The library ignores the excess bits of a signed integer, but not those of an unsigned one.
func (f *funcLowerer) encodeValueHandle(x operand) ir.Value {
	switch {
	case x.typ.Size() > 8 || x.typ.Kind == types.Float16:
		return f.emitAddress(f.spillToMemory(x))
	case x.typ.IsUnsigned():
		return f.resizeInteger(x.lo, ir.I64, false)
	}
	return f.bitcastToInteger(x)
}

// emitFoldedCompare is EmitCompare of two integers, with constant folding.
func (f *funcLowerer) emitFoldedCompare(cond ir.Cond, x, y ir.Value) ir.Value {
	a, isXConstant := f.getConstant(x)
	if b, isYConstant := f.getConstant(y); isXConstant && isYConstant {
		return f.newBoolConst(ir.FoldCompare(cond, a, b))
	}
	return f.EmitCompare(cond, x, y)
}

// lowerCheckedExpr lowers x if its own operation needs a check, and otherwise returns false.
func (f *funcLowerer) lowerCheckedExpr(x ast.Expr) (value, bool) {
	switch x := x.(type) {
	case *ast.IntConst:
		f.checkFoldedConstant(x)
	case *ast.FloatConst:
		if original, ok := x.From.(*ast.IntConst); ok {
			f.checkFoldedConstant(original)
		}
	case *ast.Ref:
		if x.Typ.IsBool() {
			return f.lowerCheckedLoad(x), true
		}
	case *ast.Member:
		return f.lowerCheckedLoad(x), true
	case *ast.Index:
		if !f.isRegisterLane(x) {
			return f.lowerCheckedLoad(x), true
		}
	case *ast.Unary:
		switch x.Op {
		case ast.Deref:
			return f.lowerCheckedLoad(x), true
		case ast.Neg:
			negated := f.lowerOperand(x.X)
			f.checkNegation(x.At, negated)
			return f.emitNegation(negated), true
		}
	case *ast.Convert:
		if x.Kind == ast.ByValue && f.needsFloatCastCheck(x.X.Type(), x.Typ) {
			converted := f.lowerOperand(x.X)
			f.checkFloatCast(x.At, converted, x.Typ)
			return f.convertValue(converted.value, converted.typ, x.Typ), true
		}
	case *ast.BuiltinCall:
		return f.lowerCheckedBuiltin(x)
	}
	return value{}, false
}

func (f *funcLowerer) lowerCheckedBuiltin(call *ast.BuiltinCall) (value, bool) {
	switch {
	case call.Op == ast.Unreachable && f.checks.Has(codegen.SanitizeUnreachable):
		f.emitCheck(codegen.SanitizeUnreachable, call.Start, f.newI32(1), checkDescriptor{handler: unreachableHandler})
	case (call.Op == ast.Clz || call.Op == ast.Ctz) && f.checks.Has(codegen.SanitizeBuiltin):
		x, descriptor := f.lowerScalar(call.Args[0]), checkDescriptor{handler: invalidBuiltinHandler}
		if call.Op == ast.Clz {
			descriptor.trailingField = 1
		}
		f.emitCheck(codegen.SanitizeBuiltin, call.Start, f.emitFoldedCompare(ir.Eq, x, f.newConstLike(x, 0)), descriptor)
		return makeScalar(f.resizeInteger(f.emitBitCount(call.Op, x), ir.I32, false)), true
	}
	return value{}, false
}

// checkFoldedConstant emits the checks of the operations that sema has folded into k.
func (f *funcLowerer) checkFoldedConstant(k *ast.IntConst) {
	if f.checks == 0 || !hasUndefinedFold(k) {
		return
	}
	if original := f.lowerOperand(k.From); f.needsFloatCastCheck(original.typ, k.Typ) {
		f.checkFloatCast(k.At, original, k.Typ)
	}
}

// hasUndefinedFold reports whether x is a constant that may have been folded from an undefined operation.
func hasUndefinedFold(x ast.Expr) bool {
	k, isConst := x.(*ast.IntConst)
	if !isConst {
		return false
	}
	switch from := k.From.(type) {
	case *ast.IntConst: // an implicit conversion, as is the next case
		return hasUndefinedFold(from)
	case *ast.FloatConst:
		return k.Is(ast.Overflowed)
	case *ast.Binary:
		return k.Is(ast.Overflowed) || isUndefinedShift(from) || hasUndefinedFold(from.X) || hasUndefinedFold(from.Y)
	case *ast.Unary:
		return from.Op == ast.Neg && k.Is(ast.Overflowed) || hasUndefinedFold(from.X)
	case *ast.Convert:
		return k.Is(ast.Overflowed) || hasUndefinedFold(from.X)
	case *ast.Conditional:
		return hasUndefinedFold(from.Cond) || hasUndefinedFold(from.Then) || hasUndefinedFold(from.Else)
	}
	return false
}

// isUndefinedShift reports whether x shifts one constant by another with an undefined result (C17 6.5.7).
func isUndefinedShift(x *ast.Binary) bool {
	base, _ := x.X.(*ast.IntConst)
	count, _ := x.Y.(*ast.IntConst)
	if x.Op != ast.Shl && x.Op != ast.Shr || base == nil || count == nil {
		return false
	}
	width := x.Typ.Width()
	return count.Value.Hi != 0 || count.Value.Lo >= uint64(width) ||
		x.Op == ast.Shl && x.Typ.IsSigned() && base.Value.BitLen()+int(count.Value.Lo) >= width
}

// getNonnullMask returns the parameters of call's callee that have the nonnull attribute, if those are checked.
func (f *funcLowerer) getNonnullMask(call *ast.Call) uint16 {
	if !f.checks.Has(codegen.SanitizeNonnullAttribute) {
		return 0
	}
	mask := call.Fun.Type().Elem.Signature.Checks.NonNull
	if sym := call.Callee(); sym != nil {
		mask |= sym.NonNull
	}
	return mask
}

// checkNonnullArguments checks the values args of call's arguments against the nonnull attribute.
func (f *funcLowerer) checkNonnullArguments(call *ast.Call, args []operand) {
	mask := f.getNonnullMask(call)
	for i, x := range args {
		if mask>>i&1 != 0 && x.typ.IsPointer() {
			descriptor := checkDescriptor{handler: nonnullArgumentHandler, trailingField: uint32(i + 1)}
			f.emitCheck(codegen.SanitizeNonnullAttribute, call.Start, f.emitNullTest(x.lo), descriptor)
		}
	}
}

func (f *funcLowerer) emitNullTest(pointer ir.Value) ir.Value {
	if f.getKnownAlignment(pointer) != 0 {
		return f.newI32(0)
	}
	return f.emitFoldedCompare(ir.Eq, pointer, f.newI64(0))
}

// lowerReturnOperand lowers the operand of a return statement, and checks the returns_nonnull attribute.
func (f *funcLowerer) lowerReturnOperand(x ast.Expr) operand {
	result := f.lowerOperand(x)
	if f.checks.Has(codegen.SanitizeReturnsNonnullAttribute) && result.typ.IsPointer() && f.def.Sym.Is(symtab.ReturnsNonNull) {
		// This handler's descriptor is the location of the attribute, and its operand that of the statement.
		location := f.emitGlobalAddress(ir.Ref{Global: f.unit.newSourceLocation(x.Pos())})
		f.emitCheck(codegen.SanitizeReturnsNonnullAttribute, f.def.At, f.emitNullTest(result.lo),
			checkDescriptor{handler: nonnullReturnHandler}, makeLongOperand(location))
	}
	return result
}

// lowerVLALength lowers the length x of a variable length array, and checks that it is positive (C17 6.7.6.2p5).
func (f *funcLowerer) lowerVLALength(x ast.Expr) value {
	if !f.checks.Has(codegen.SanitizeVLABound) {
		return f.lowerExpr(x)
	}
	written := x
	if conversion, ok := x.(*ast.Convert); ok && conversion.Is(ast.Implicit) {
		written = conversion.X
	}
	length := f.lowerOperand(written)
	failure := f.emitComparison(ast.LessEq, length, operand{length.typ, f.newArithmeticConst(length.typ, 0)})
	f.emitCheck(codegen.SanitizeVLABound, x.Pos(), failure, checkDescriptor{handler: vlaBoundHandler, types: [2]*types.Type{length.typ}}, length)
	return f.convertValue(length.value, length.typ, x.Type())
}
