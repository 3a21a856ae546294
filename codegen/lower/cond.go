package lower

import (
	"cmp"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/types"
)

// Short-circuit evaluation: conditions are lowered to jumping code, without materializing Boolean values. This
// file also lowers comparisons and the conditional operator.
//
//	if (a && !b) S   =>   b0: branch a -> b1 b3
//	                      b1: branch b -> b3 b2
//	                      b2: S

func invertLikelihood(l ir.Likelihood) ir.Likelihood {
	return [...]ir.Likelihood{ir.Likely: ir.Unlikely, ir.Unlikely: ir.Likely}[l]
}

// lowerCondition branches to ifTrue if x is nonzero, and otherwise to ifFalse.
func (f *funcLowerer) lowerCondition(x ast.Expr, likelihood ir.Likelihood, ifTrue, ifFalse ir.BlockID) {
	switch x := x.(type) {
	case *ast.Binary:
		if f.lowerBinaryCondition(x, likelihood, ifTrue, ifFalse) {
			return
		}
	case *ast.Unary:
		if x.Op == ast.Not {
			f.lowerCondition(x.X, invertLikelihood(likelihood), ifFalse, ifTrue)
			return
		}
	case *ast.Convert:
		if x.Kind == ast.ByValue && preservesTruthValue(x.X.Type(), x.Typ) {
			f.lowerCondition(x.X, likelihood, ifTrue, ifFalse)
			return
		}
	case *ast.Conditional:
		f.lowerTernaryCondition(x, likelihood, ifTrue, ifFalse)
		return
	case *ast.BuiltinCall:
		if x.Op != ast.Expect {
			break
		}
		if expected, ok := x.Args[1].(*ast.IntConst); ok {
			if likelihood = ir.Likely; expected.Value.IsZero() {
				likelihood = ir.Unlikely
			}
			f.lowerCondition(x.Args[0], likelihood, ifTrue, ifFalse)
			return
		}
	case *ast.Call:
		if difference := f.expandMemcmpEquality(x); difference != ir.None {
			f.EmitBranch(difference, likelihood, ifTrue, ifFalse)
			return
		}
	}
	f.EmitBranch(f.emitTruthValue(f.lowerOperand(x)), likelihood, ifTrue, ifFalse)
}

// preservesTruthValue reports whether the conversion maps every nonzero value to a nonzero value.
func preservesTruthValue(from, to *types.Type) bool {
	isIntegerOrPointer := func(t *types.Type) bool { return t.IsInteger() || t.IsPointer() }
	return to.IsBool() || isIntegerOrPointer(from) && isIntegerOrPointer(to) && from.Size() <= to.Size() && !to.IsBitInt()
}

func (f *funcLowerer) lowerBinaryCondition(x *ast.Binary, likelihood ir.Likelihood, ifTrue, ifFalse ir.BlockID) bool {
	switch x.Op {
	case ast.LogAnd, ast.LogOr:
		if f.lowerShortCircuitOperand(x, likelihood, ifTrue, ifFalse) {
			f.setPosition(x.Y.Pos())
			f.lowerCondition(x.Y, likelihood, ifTrue, ifFalse)
		}
	case ast.Comma:
		f.lowerIgnoredExpr(x.X)
		f.lowerCondition(x.Y, likelihood, ifTrue, ifFalse)
	case ast.Equal, ast.NotEqual:
		if !isZero(x.Y) {
			return false
		}
		if x.Op == ast.Equal {
			likelihood, ifTrue, ifFalse = invertLikelihood(likelihood), ifFalse, ifTrue
		}
		f.lowerCondition(x.X, likelihood, ifTrue, ifFalse)
	default:
		return false
	}
	return true
}

func isZero(x ast.Expr) bool {
	n, ok := x.(*ast.IntConst)
	return ok && n.Value.IsZero()
}

// lowerShortCircuitOperand lowers the left operand of && or ||, and branches to ifTrue or ifFalse if that
// determines the result. It reports whether the right operand is reachable.
func (f *funcLowerer) lowerShortCircuitOperand(x *ast.Binary, likelihood ir.Likelihood, ifTrue, ifFalse ir.BlockID) bool {
	second := f.NewBlock()
	if x.Op == ast.LogAnd {
		f.lowerCondition(x.X, likelihood&ir.Likely, second, ifFalse)
	} else {
		f.lowerCondition(x.X, likelihood&ir.Unlikely, ifTrue, second)
	}
	return f.StartBlockIfReachable(second)
}

func (f *funcLowerer) lowerTernaryCondition(x *ast.Conditional, likelihood ir.Likelihood, ifTrue, ifFalse ir.BlockID) {
	then, otherwise := ifTrue, f.NewBlock()
	if x.Then != nil {
		then = f.NewBlock()
	}
	f.lowerCondition(x.Cond, ir.Unknown, then, otherwise)
	if x.Then != nil && f.StartBlockIfReachable(then) {
		f.lowerCondition(x.Then, likelihood, ifTrue, ifFalse)
	}
	if f.StartBlockIfReachable(otherwise) {
		f.lowerCondition(x.Else, likelihood, ifTrue, ifFalse)
	}
}

// emitTruthValue returns an integer that is zero if and only if x compares equal to zero.
func (f *funcLowerer) emitTruthValue(x operand) ir.Value {
	if f.getValueKind(x.typ) == integerKind {
		return x.lo
	}
	return f.compareWithZero(ast.NotEqual, x)
}

// lowerLogicalExpr returns the value, 0 or 1, of && or ||.
func (f *funcLowerer) lowerLogicalExpr(x *ast.Binary) value {
	j, end := f.newMergeTemporary(intType), f.NewBlock()
	shortCircuitResult := int64(0)
	if x.Op == ast.LogOr {
		shortCircuitResult = 1
	}
	f.assignMerge(j, makeScalar(f.newI32(shortCircuitResult)))
	if !f.lowerShortCircuitOperand(x, ir.Unknown, end, end) {
		f.StartBlockIfReachable(end)
		return makeScalar(f.newI32(shortCircuitResult))
	}
	second := makeScalar(f.compareWithZero(ast.NotEqual, f.lowerOperand(x.Y)))
	if !f.HasPredecessor(end) {
		return second
	}
	f.assignMerge(j, second)
	f.StartBlockIfReachable(end)
	return f.readMerge(j)
}

// lowerConditionalExpr returns the value of x if t is its type. If t is void, it lowers only the side effects.
func (f *funcLowerer) lowerConditionalExpr(x *ast.Conditional, t *types.Type) value {
	then, otherwise, end := f.NewBlock(), f.NewBlock(), f.NewBlock()
	var tested operand
	if x.Then == nil {
		tested = f.lowerOperand(x.Cond)
		f.EmitBranch(f.emitTruthValue(tested), ir.Unknown, then, otherwise)
	} else {
		f.lowerCondition(x.Cond, ir.Unknown, then, otherwise)
	}
	lowerArm := func(x ast.Expr) value {
		switch {
		case x == nil:
			return f.convertValue(tested.value, tested.typ, t)
		case t.IsVoid():
			f.lowerIgnoredExpr(x)
			return value{}
		}
		return f.lowerExpr(x)
	}
	switch {
	case !f.HasPredecessor(then):
		f.StartBlockIfReachable(otherwise)
		return lowerArm(x.Else)
	case !f.HasPredecessor(otherwise):
		f.StartBlock(then)
		return lowerArm(x.Then)
	}
	j, loc := f.newMergeTemporary(t), f.Loc
	if f.StartBlock(then); x.Then != nil {
		f.setPosition(x.Then.Pos())
	}
	f.assignMerge(j, lowerArm(x.Then))
	f.EmitJump(end)
	f.StartBlock(otherwise)
	f.setPosition(x.Else.Pos())
	f.assignMerge(j, lowerArm(x.Else))
	f.Loc = loc
	f.StartBlockIfReachable(end)
	return f.readMerge(j)
}

var integerConds = [...]struct{ signed, unsigned ir.Cond }{
	ast.Less: {ir.Lt, ir.ULt}, ast.Greater: {ir.Gt, ir.UGt},
	ast.LessEq: {ir.Le, ir.ULe}, ast.GreaterEq: {ir.Ge, ir.UGe},
	ast.Equal: {ir.Eq, ir.Eq}, ast.NotEqual: {ir.Ne, ir.Ne},
}

func getCond(op ast.Op, signed bool) ir.Cond {
	if signed {
		return integerConds[op].signed
	}
	return integerConds[op].unsigned
}

// emitComparison compares two scalars, and returns 0 or 1.
func (f *funcLowerer) emitComparison(op ast.Op, x, y operand) ir.Value {
	switch t := x.typ; f.getValueKind(t) {
	case integerKind:
		// Fold even without optimization, to remove the calls that a test of __builtin_va_arg_pack_len makes
		// unreachable.
		if a, isConst := f.getConstant(x.lo); isConst {
			if b, isConst := f.getConstant(y.lo); isConst && t.IsSigned() {
				return f.newBoolConst(op.EvaluateComparison(cmp.Compare(a, b)))
			} else if isConst {
				return f.newBoolConst(op.EvaluateComparison(cmp.Compare(uint64(a), uint64(b))))
			}
		}
		return f.EmitCompare(getCond(op, t.IsSigned()), x.lo, y.lo)
	case int128Kind:
		return f.compareInt128(op, t.IsSigned(), x.value, y.value)
	case complexKind:
		both := ir.And
		if op == ast.NotEqual {
			both = ir.Or
		}
		return f.emitIntOp(both, f.emitComparison(op, getRealPart(x), getRealPart(y)), f.emitComparison(op, getImagPart(x), getImagPart(y)))
	default:
		return f.compareFloats(getCond(op, true), t, x.lo, y.lo)
	}
}

func (f *funcLowerer) newBoolConst(isTrue bool) ir.Value {
	if isTrue {
		return f.newI32(1)
	}
	return f.newI32(0)
}

// compareWithZero returns the value of "x == 0" or "x != 0", according to op.
func (f *funcLowerer) compareWithZero(op ast.Op, x operand) ir.Value {
	if f.getValueKind(x.typ) != integerKind {
		return f.emitComparison(op, x, operand{x.typ, f.convertValue(makeScalar(f.newI32(0)), intType, x.typ)})
	}
	switch in := &f.Insts[x.lo]; {
	case in.Op == ir.Const && (in.Imm == 0) == (op == ast.Equal):
		return f.newI32(1)
	case in.Op == ir.Const:
		return f.newI32(0)
	case op == ast.NotEqual && (in.Op == ir.Cmp || in.Op == ir.FCmp):
		return x.lo
	case in.Op == ir.Cmp:
		return f.EmitCompare(in.Cond().Negate(), in.Args[0], in.Args[1])
	}
	return f.EmitCompare(getCond(op, true), x.lo, f.newConstLike(x.lo, 0))
}
