package lower

import (
	"encoding/binary"

	"zcc/codegen/ir"
	"zcc/constant"
	"zcc/types"
)

// The representation of C values as IR values, and helpers that emit instructions with constant folding.
//
//	emitIntOp(Add, 2, 3)   =>   5
//	emitIntOp(Mul, 1, x)   =>   x

// A valueKind is the representation of a C type's values in the IR, like Clang's TypeEvaluationKind.
type valueKind uint8

const (
	voidKind      valueKind = iota // void
	integerKind                    // an I32 or I64, extended as the type requires; pointers too
	floatKind                      // an F32, F64 or F80
	halfKind                       // a _Float16, as the F32 of the same value
	float128Kind                   // a _Float128, as an F128
	int128Kind                     // an integer of over 64 bits, as two I64s
	complexKind                    // the real and the imaginary part
	vectorKind                     // a vector that fills a register
	aggregateKind                  // the address of an aggregate, or of a vector that does not fill a register
)

// A value is the result of an expression (an rvalue). Only int128Kind and complexKind use hi.
type value struct{ lo, hi ir.Value }

func makeScalar(v ir.Value) value { return value{lo: v} }

// An operand is a value with its type.
type operand struct {
	typ *types.Type
	value
}

func makeLongOperand(v ir.Value) operand { return operand{longType, makeScalar(v)} }

// The predeclared types that expansions use.
var (
	voidType   = types.Void.Type()
	boolType   = types.Bool.Type()
	intType    = types.Int.Type()
	longType   = types.Long.Type()
	floatType  = types.Float.Type()
	doubleType = types.Double.Type()
)

func (f *funcLowerer) getValueKind(t *types.Type) valueKind {
	if k := t.Kind; k == types.Pointer || types.Bool <= k && k <= types.ULongLong {
		return integerKind
	}
	return f.getValueKindSlow(t)
}

func (f *funcLowerer) getValueKindSlow(t *types.Type) valueKind {
	switch t.Kind {
	case types.Void:
		return voidKind
	case types.Float16:
		return halfKind
	case types.Float128:
		return float128Kind
	case types.Complex:
		return complexKind
	case types.Array, types.Function, types.Struct, types.Union:
		return aggregateKind
	case types.Vector:
		if t.Size() == 16 || t.Size() == 32 && f.signatures.AVX {
			return vectorKind
		}
		return aggregateKind
	}
	switch {
	case t.IsFloat():
		return floatKind
	case t.Size() > 8:
		return int128Kind
	}
	return integerKind
}

// getIRType returns the type of each ir.Value that is part of a value of type t.
func (f *funcLowerer) getIRType(t *types.Type) ir.Type {
	switch f.getValueKind(t) {
	case voidKind:
		return ir.Void
	case integerKind:
		return getIntegerType(t.Size())
	case floatKind, halfKind:
		return [...]ir.Type{ir.F32, ir.F64, ir.F80}[t.Size()/8]
	case float128Kind:
		return ir.F128
	case vectorKind:
		return ir.RawVectorType(int(t.Size()))
	case complexKind:
		return f.getIRType(t.Elem)
	}
	return ir.I64
}

func getIntegerType(size int64) ir.Type {
	if size <= 4 {
		return ir.I32
	}
	return ir.I64
}

func (f *funcLowerer) getValueType(v ir.Value) ir.Type { return f.Insts[v].Type }

func (f *funcLowerer) newI32(n int64) ir.Value { return f.NewConst(ir.I32, n) }
func (f *funcLowerer) newI64(n int64) ir.Value { return f.NewConstantOperand(ir.Const, ir.I64, n) }

// newConstLike returns the constant n with the type of v.
func (f *funcLowerer) newConstLike(v ir.Value, n int64) ir.Value {
	return f.NewConst(f.getValueType(v), n)
}

// getConstant returns the Imm of v, and whether v is a Const.
func (f *funcLowerer) getConstant(v ir.Value) (int64, bool) {
	in := &f.Insts[v]
	return in.Imm, in.Op == ir.Const
}

func (f *funcLowerer) newIntConst(t *types.Type, n constant.Int) value {
	if t.Size() > 8 {
		return value{f.newI64(int64(n.Lo)), f.newI64(int64(n.Hi))}
	}
	return makeScalar(f.NewConst(getIntegerType(t.Size()), n.Int64()))
}

func (f *funcLowerer) newFloat64Const(t *types.Type, x float64) ir.Value {
	return f.newFloatConst(t, constant.FromFloat64(x).Convert(t.Format()))
}

func (f *funcLowerer) newFloatConst(t *types.Type, x constant.Float) ir.Value {
	if t.Size() > 8 {
		return f.newRepeatedWideConst(f.getIRType(t), x.Bits())
	}
	if t.Kind == types.Float16 {
		x = x.Convert(constant.Binary32)
	}
	return f.NewConstantOperand(ir.Const, f.getIRType(t), int64(x.Bits().Lo))
}

// newRepeatedWideConst returns a constant of type t with bits repeated every 16 bytes.
func (f *funcLowerer) newRepeatedWideConst(t ir.Type, bits constant.Int) ir.Value {
	var bytes [32]byte
	for i := 0; i < t.Size(); i += 16 {
		binary.LittleEndian.PutUint64(bytes[i:], bits.Lo)
		binary.LittleEndian.PutUint64(bytes[i+8:], bits.Hi)
	}
	f.WideConsts = append(f.WideConsts, bytes)
	return f.NewConstantOperand(ir.WideConst, t, int64(len(f.WideConsts)-1))
}

// newArithmeticConst returns n as a value of a real type.
func (f *funcLowerer) newArithmeticConst(t *types.Type, n int64) value {
	if t.IsFloat() {
		return makeScalar(f.newFloat64Const(t, float64(n)))
	}
	return f.newIntConst(t, constant.FromInt64(n))
}

// newUndef returns an undefined value of type t, for an expression whose end is unreachable.
func (f *funcLowerer) newUndef(t *types.Type) value {
	switch f.getValueKind(t) {
	case voidKind:
		return value{}
	case aggregateKind:
		return makeScalar(f.newTemporary(t).base)
	}
	v := f.NewConstantOperand(ir.Undef, f.getIRType(t), 0)
	return value{v, v}
}

// A mergeTemporary replaces a phi: it passes a value from the predecessors of a join block to that block.
type mergeTemporary struct {
	typ      *types.Type
	variable ir.VarID // if isPair is set, the next VarID holds the second value
	isPair   bool
	slot     ir.Value // used instead of variable for types that contain an F80
}

func (f *funcLowerer) newMergeTemporary(t *types.Type) mergeTemporary {
	j := mergeTemporary{typ: t.Unqualified()}
	switch irType := f.getIRType(t); irType {
	case ir.Void:
	case ir.F80:
		j.slot = f.newTemporary(t).base
	default:
		v := ir.Var{Type: irType, Temporary: true, Scope: f.scope}
		j.variable = f.NewVar(v)
		if valueKind := f.getValueKind(t); valueKind == int128Kind || valueKind == complexKind {
			j.isPair = true
			f.NewVar(v)
		}
	}
	return j
}

func (f *funcLowerer) assignMerge(j mergeTemporary, v value) {
	switch {
	case j.typ.IsVoid() || !f.HasOpenBlock():
	case j.slot != ir.None:
		f.storeLvalue(makeLvalue(j.slot, j.typ), v)
	default:
		f.EmitSetVar(j.variable, v.lo)
		if j.isPair {
			f.EmitSetVar(j.variable+1, v.hi)
		}
	}
}

func (f *funcLowerer) readMerge(j mergeTemporary) value {
	switch {
	case j.typ.IsVoid() || !f.HasOpenBlock():
		return f.newUndef(j.typ)
	case j.slot != ir.None:
		return f.loadLvalue(makeLvalue(j.slot, j.typ))
	case j.isPair:
		return value{f.EmitGetVar(j.variable), f.EmitGetVar(j.variable + 1)}
	}
	return makeScalar(f.EmitGetVar(j.variable))
}

// emitIfElse emits a diamond, and returns the value of ifTrue if cond is nonzero, and otherwise that of ifFalse.
func (f *funcLowerer) emitIfElse(t *types.Type, cond ir.Value, likelihood ir.Likelihood, ifTrue, ifFalse func() value) value {
	j := f.newMergeTemporary(t)
	first, second, end := f.NewBlock(), f.NewBlock(), f.NewBlock()
	f.EmitBranch(cond, likelihood, first, second)
	if f.StartBlockIfReachable(first) {
		f.assignMerge(j, ifTrue())
		f.EmitJump(end)
	}
	if f.StartBlockIfReachable(second) {
		f.assignMerge(j, ifFalse())
	}
	f.StartBlockIfReachable(end)
	return f.readMerge(j)
}

// emitIntOp emits a binary integer operation. It folds constants and algebraic identities.
func (f *funcLowerer) emitIntOp(op ir.Op, x, y ir.Value) ir.Value {
	a, isXConstant := f.getConstant(x)
	b, isYConstant := f.getConstant(y)
	switch {
	case isXConstant && isYConstant:
		if n, ok := ir.FoldBinary(op, f.getValueType(x), a, b); ok {
			return f.newConstLike(x, n)
		}
	case isXConstant && op.Is(ir.Commutative):
		return f.emitIntOp(op, y, x)
	case !isYConstant:
	case b == 0 && (op == ir.And || op == ir.Mul || op == ir.UMulHigh):
		return y
	case b == 0 && op != ir.SMulHigh && !op.Is(ir.MayTrap), b == 1 && (op == ir.Mul || op == ir.SDiv || op == ir.UDiv),
		b == -1 && op == ir.And:
		return x
	}
	return f.EmitBinary(op, x, y)
}

// emitIntOpImm is emitIntOp with the constant n as the second operand.
func (f *funcLowerer) emitIntOpImm(op ir.Op, x ir.Value, n int64) ir.Value {
	if op == ir.Shl || op == ir.Shr || op == ir.Sar || op == ir.Rotl {
		return f.emitIntOp(op, x, f.newI32(n))
	}
	return f.emitIntOp(op, x, f.newConstLike(x, n))
}

// emitSelect returns x if cond is nonzero, and otherwise y.
func (f *funcLowerer) emitSelect(cond, x, y ir.Value) ir.Value {
	switch n, isConst := f.getConstant(cond); {
	case isConst && n != 0:
		return x
	case isConst:
		return y
	}
	return f.Emit(ir.Inst{Op: ir.Select, Type: f.getValueType(x), Args: [3]ir.Value{cond, x, y}})
}
