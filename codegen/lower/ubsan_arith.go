package lower

import (
	"math"
	"math/bits"

	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/constant"
	"zcc/lex"
	"zcc/source"
	"zcc/types"
)

// Undefined behavior checks of arithmetic. A known-bits analysis of the operands drops those that cannot fail.
//
//	i + 1              =>   v2 = cmp.i32 gt v1 2147483646; check v2 v1 1; v3 = add.i32 v1 1
//	s[0] * (i & 255)   =>   no check

// checkArithmetic emits the checks of "x op y", whose result has type t and is not a pointer.
func (f *funcLowerer) checkArithmetic(pos source.Pos, op ast.Op, t *types.Type, x, y operand) {
	switch op {
	case ast.Add, ast.Sub, ast.Mul:
		if !x.typ.IsPointer() {
			f.checkOverflow(pos, op, t, x, y)
		}
	case ast.Div, ast.Rem:
		f.checkDivision(pos, t, x, y)
	case ast.Shl, ast.Shr:
		if t.IsInteger() {
			f.checkShift(pos, op, t, x, y)
		}
	}
}

// emitCheckedArithmetic is emitArithmetic, or emitVectorBinary, with the checks of the operator at pos.
func (f *funcLowerer) emitCheckedArithmetic(pos source.Pos, op ast.Op, t *types.Type, x, y operand) value {
	if t.IsPointer() {
		return makeScalar(f.emitCheckedPointerArithmetic(pos, op, x, y))
	}
	f.checkArithmetic(pos, op, t, x, y)
	if t.IsVector() {
		return f.emitVectorBinary(op, t, x, y)
	}
	return f.emitArithmetic(op, t, x, y)
}

// computeCheckedCompoundValue is computeCompoundValue with checks.
func (f *funcLowerer) computeCheckedCompoundValue(x operand, op ast.Op, t *types.Type, y operand) value {
	if t.IsVector() {
		return f.emitCheckedArithmetic(f.updatePos, op, t, x, y)
	}
	result := operand{t, f.emitCheckedArithmetic(f.updatePos, op, t, operand{t, f.convertValue(x.value, x.typ, t)}, y)}
	if f.needsFloatCastCheck(t, x.typ) {
		f.checkFloatCast(f.updatePos, result, x.typ)
	}
	return f.convertValue(result.value, t, x.typ)
}

// maxKnownBitsDepth bounds the recursion of getValueBits.
const maxKnownBitsDepth = 4

// getValueBits returns n such that the integer v, as a signed number, is in [-2^n, 2^n), and whether it is known
// not to be negative.
func (f *funcLowerer) getValueBits(v ir.Value, depth int) (n int, isNonNegative bool) {
	in := &f.Insts[v]
	unknown := 8*in.Type.Size() - 1
	switch in.Op {
	case ir.Const:
		return bits.Len64(uint64(in.Imm ^ in.Imm>>63)), in.Imm >= 0
	case ir.Cmp, ir.FCmp:
		return 1, true
	case ir.Sext8:
		return 7, false
	case ir.Zext8:
		return 8, true
	case ir.Sext16:
		return 15, false
	case ir.Zext16:
		return 16, true
	case ir.Load:
		if access := in.Access(); access.IsSigned() {
			return 8*access.Size(in.Type) - 1, false
		} else if access != ir.FullWidth {
			return 8 * access.Size(in.Type), true
		}
	}
	if depth == maxKnownBitsDepth || !in.Op.Is(ir.IntArithmetic) {
		return unknown, false
	}
	a, isXNonNegative := f.getValueBits(in.Args[0], depth+1)
	switch {
	case in.Op == ir.Sext32, in.Op == ir.Zext32 && isXNonNegative:
		return a, isXNonNegative
	case in.Op == ir.Zext32:
		return 32, true
	case in.Op.NumArgs() == 1:
		return unknown, false
	}
	b, isYNonNegative := f.getValueBits(in.Args[1], depth+1)
	count, isConstCount := f.getConstant(in.Args[1])
	isConstCount = isConstCount && 0 < count && count <= int64(unknown)
	n, isNonNegative = math.MaxInt, isXNonNegative && isYNonNegative
	switch {
	case in.Op == ir.And && isYNonNegative:
		n, isNonNegative = b, true
	case in.Op == ir.And, in.Op == ir.Or, in.Op == ir.Xor:
		n = max(a, b)
	case in.Op == ir.Add, in.Op == ir.Sub:
		n, isNonNegative = max(a, b)+1, isNonNegative && in.Op == ir.Add
	case in.Op == ir.Mul:
		n = a + b + 1
	case in.Op == ir.Shl && isConstCount:
		n = a + int(count)
	case in.Op == ir.Sar && isConstCount:
		n = max(a-int(count), 0)
	case in.Op == ir.Shr && isConstCount:
		n, isNonNegative = unknown+1-int(count), true
	}
	if n > unknown {
		return unknown, false
	}
	return n, isNonNegative
}

// isKnownBelow reports whether the integer v is known to be in [0, limit).
func (f *funcLowerer) isKnownBelow(v ir.Value, limit int64) bool {
	n, isNonNegative := f.getValueBits(v, 0)
	return isNonNegative && 1<<n <= uint64(max(limit, 0))
}

func (f *funcLowerer) checkOverflow(pos source.Pos, op ast.Op, t *types.Type, x, y operand) {
	switch {
	case !f.checks.Has(codegen.SanitizeSignedIntegerOverflow):
	case t.IsVector() && t.Elem.IsSigned():
		a, b := f.spillVector(x), f.spillVector(y)
		for i := range t.Len {
			f.checkOverflow(pos, op, t.Elem, f.loadLane(a, i), f.loadLane(b, i))
		}
	case t.IsSigned():
		handler := [...]checkHandler{ast.Add: addOverflowHandler, ast.Sub: subOverflowHandler, ast.Mul: mulOverflowHandler}[op]
		f.emitCheck(codegen.SanitizeSignedIntegerOverflow, pos, f.emitOverflowTest(op, t, x, y),
			checkDescriptor{handler: handler, types: [2]*types.Type{t}}, x, y)
	}
}

// emitOverflowTest returns 1 if the sum, difference or product of x and y does not fit in their signed type t.
func (f *funcLowerer) emitOverflowTest(op ast.Op, t *types.Type, x, y operand) ir.Value {
	width := t.Width()
	if width != 32 && width != 64 {
		_, overflows := f.emitExactOverflowTest(op, width, true, x, y)
		return overflows
	}
	a, _ := f.getValueBits(x.lo, 0)
	b, _ := f.getValueBits(y.lo, 0)
	if op == ast.Mul && a+b+1 < width || op != ast.Mul && max(a, b)+1 < width {
		return f.newI32(0)
	}
	// Comparing with a limit needs no scratch register.
	if n, isConst := f.getConstant(y.lo); isConst && op != ast.Mul && width == 32 {
		if op == ast.Sub {
			n = -n
		}
		if n > 0 {
			return f.emitFoldedCompare(ir.Gt, x.lo, f.newI32(math.MaxInt32-n))
		}
		return f.emitFoldedCompare(ir.Lt, x.lo, f.newI32(math.MinInt32-n))
	}
	test := [...]ir.OverflowOp{ast.Add: ir.SignedAdd, ast.Sub: ir.SignedSub, ast.Mul: ir.SignedMul}[op]
	return f.emitOverflows(test, x.lo, y.lo)
}

// emitEqualityTest returns 1 if the integer x equals n.
func (f *funcLowerer) emitEqualityTest(x operand, n constant.Int) ir.Value {
	y := f.newIntConst(x.typ, n)
	if x.hi != ir.None {
		return f.compareInt128(ast.Equal, true, x.value, y)
	}
	return f.emitFoldedCompare(ir.Eq, x.lo, y.lo)
}

func (f *funcLowerer) checkNegation(pos source.Pos, x operand) {
	switch t := x.typ; {
	case !f.checks.Has(codegen.SanitizeSignedIntegerOverflow):
	case t.IsVector() && t.Elem.IsSigned():
		lanes := f.spillVector(x)
		for i := range t.Len {
			f.checkNegation(pos, f.loadLane(lanes, i))
		}
	case t.IsSigned():
		f.emitCheck(codegen.SanitizeSignedIntegerOverflow, pos, f.emitEqualityTest(x, constant.MinInt(t.Width(), true)),
			checkDescriptor{handler: negateOverflowHandler, types: [2]*types.Type{t}}, x)
	}
}

func (f *funcLowerer) checkDivision(pos source.Pos, t *types.Type, x, y operand) {
	descriptor := checkDescriptor{handler: divisionHandler, types: [2]*types.Type{t}}
	if t.IsFloat() && f.checks.Has(codegen.SanitizeFloatDivideByZero) {
		f.emitCheck(codegen.SanitizeFloatDivideByZero, pos, f.compareWithZero(ast.Equal, y), descriptor, x, y)
	}
	if t.IsInteger() && f.checks.Has(codegen.SanitizeIntegerDivideByZero) {
		f.emitCheck(codegen.SanitizeIntegerDivideByZero, pos, f.emitEqualityTest(y, constant.Int{}), descriptor, x, y)
	}
	if t.IsSigned() && f.checks.Has(codegen.SanitizeSignedIntegerOverflow) {
		overflows := f.emitIntOp(ir.And, f.emitEqualityTest(x, constant.MinInt(t.Width(), true)), f.emitEqualityTest(y, constant.FromInt64(-1)))
		f.emitCheck(codegen.SanitizeSignedIntegerOverflow, pos, overflows, descriptor, x, y)
	}
}

// checkShift checks that the count y is less than the width of t, and that a signed left shift does not reach the
// sign bit (C17 6.5.7). C90 leaves the latter to the implementation.
func (f *funcLowerer) checkShift(pos source.Pos, op ast.Op, t *types.Type, x, y operand) {
	sanitizers := f.checks & (codegen.SanitizeShiftBase | codegen.SanitizeShiftExponent)
	if op != ast.Shl || !t.IsSigned() || f.unit.ctx.Dialect.Edition < lex.C99 {
		sanitizers &^= codegen.SanitizeShiftBase
	}
	if sanitizers == 0 {
		return
	}
	width, isCountInvalid := int64(t.Width()), f.newI32(0)
	if y.hi != ir.None {
		isCountInvalid = f.compareInt128(ast.GreaterEq, false, y.value, value{f.newI64(width), f.newI64(0)})
	} else if !f.isKnownBelow(y.lo, width) {
		isCountInvalid = f.emitFoldedCompare(ir.UGe, y.lo, f.newConstLike(y.lo, width))
	}
	descriptor := checkDescriptor{handler: shiftHandler, types: [2]*types.Type{t, y.typ}}
	if sanitizers == codegen.SanitizeShiftExponent {
		f.emitCheck(sanitizers, pos, isCountInvalid, descriptor, x, y)
		return
	}
	isBaseInvalid := f.emitShiftBaseTest(x, f.resizeInteger(y.lo, ir.I32, false), width)
	if sanitizers.Has(codegen.SanitizeShiftExponent) {
		if f.hasUniformRecovery(sanitizers) {
			f.emitCheck(sanitizers, pos, f.emitIntOp(ir.Or, isCountInvalid, isBaseInvalid), descriptor, x, y)
			return
		}
		f.emitCheck(codegen.SanitizeShiftExponent, pos, isCountInvalid, descriptor, x, y)
	}
	f.emitCheck(codegen.SanitizeShiftBase, pos, f.emitSelect(isCountInvalid, f.newI32(0), isBaseInvalid), descriptor, x, y)
}

// emitShiftBaseTest returns 1 if x is negative, or if x << count needs all width bits. The result is unspecified
// if count is not less than width.
func (f *funcLowerer) emitShiftBaseTest(x operand, count ir.Value, width int64) ir.Value {
	remainingBits := f.emitIntOp(ir.Sub, f.newI32(width-1), count)
	if x.hi != ir.None {
		high := f.shiftInt128(ast.Shr, false, x.value, remainingBits)
		return f.emitFoldedCompare(ir.Ne, f.emitIntOp(ir.Or, high.lo, high.hi), f.newI64(0))
	}
	n, isConst := f.getConstant(remainingBits)
	switch {
	case !isConst || n < 0 || n > 62:
		return f.emitFoldedCompare(ir.Ne, f.emitIntOp(ir.Shr, x.lo, remainingBits), f.newConstLike(x.lo, 0))
	case f.isKnownBelow(x.lo, 1<<n):
		return f.newI32(0)
	}
	return f.emitFoldedCompare(ir.UGe, x.lo, f.newConstLike(x.lo, 1<<n))
}

func (f *funcLowerer) needsFloatCastCheck(from, to *types.Type) bool {
	return f.checks.Has(codegen.SanitizeFloatCastOverflow) && from.IsFloat() && to.IsInteger() && !to.IsBool()
}

// checkFloatCast checks that the integral part of x fits in the integer type to (C17 6.3.1.4p1).
func (f *funcLowerer) checkFloatCast(pos source.Pos, x operand, to *types.Type) {
	format, width := x.typ.Format(), to.Width()
	newBound := func(bound constant.Float) operand { return operand{x.typ, makeScalar(f.newFloatConst(x.typ, bound))} }
	minimum := format.FromInt(constant.MinInt(width, to.IsSigned()), true)
	// The maximum plus 1 is a power of two, so it is exact or infinite.
	limit := minimum.Neg()
	if !to.IsSigned() {
		half := format.FromInt(constant.MinInt(width, true), true).Neg()
		limit = half.Add(half)
	}
	// Where the minimum minus 1 rounds to the minimum, no value of the format lies between them.
	lowerOp, lower := ast.Greater, minimum.Sub(format.FromInt(constant.FromInt64(1), true))
	if order, _ := lower.Cmp(minimum); order == 0 && minimum.IsFinite() {
		lowerOp = ast.GreaterEq
	}
	fits := f.emitIntOp(ir.And, f.emitComparison(lowerOp, x, newBound(lower)), f.emitComparison(ast.Less, x, newBound(limit)))
	f.emitCheck(codegen.SanitizeFloatCastOverflow, pos, f.emitFoldedCompare(ir.Eq, fits, f.newI32(0)),
		checkDescriptor{handler: floatCastHandler, types: [2]*types.Type{x.typ, to}}, x)
}
