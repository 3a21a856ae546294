package lower

import (
	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/internal/grow"
	"zcc/symtab"
	"zcc/types"
)

// Lowering of expressions to three-address code, by a recursive walk of the syntax tree.
//
//	x = y + g(1)   =>   v1 = call @g 1; v2 = result.i32 v1 #0
//	                    v3 = getvar.i32 #1; v4 = add.i32 nsw v3 v2; setvar v4 #0

// lowerScalar lowers an expression whose value is a single ir.Value.
func (f *funcLowerer) lowerScalar(x ast.Expr) ir.Value { return f.lowerExpr(x).lo }

func (f *funcLowerer) lowerOperand(x ast.Expr) operand { return operand{x.Type(), f.lowerExpr(x)} }

// lowerExpr lowers x as an rvalue.
func (f *funcLowerer) lowerExpr(x ast.Expr) value {
	if f.checks != 0 {
		if v, ok := f.lowerCheckedExpr(x); ok {
			return v
		}
	}
	switch x := x.(type) {
	case *ast.Ref:
		if x.Sym.Storage == symtab.Automatic {
			if h := &f.locals[x.Sym.Index]; h.constant != ir.None {
				return makeScalar(h.constant)
			} else if h.kind == inVariable {
				return makeScalar(f.EmitGetVar(h.variable))
			}
		}
		return f.loadLvalue(f.lowerSymbolLvalue(x))
	case *ast.IntConst:
		if x.From != nil && f.unit.options.TracksLocations() {
			f.describeEnumeration(x.From)
		}
		return f.newIntConst(x.Typ, x.Value)
	case *ast.Member:
		return f.loadLvalue(f.lowerMemberLvalue(x))
	case *ast.Convert:
		return f.lowerConversion(x)
	case *ast.Binary:
		return f.lowerBinary(x)
	case *ast.Call:
		return f.lowerCall(x, ir.None)
	case *ast.Unary:
		return f.lowerUnary(x)
	case *ast.Assign:
		return f.lowerAssignment(x)
	case *ast.Index:
		if f.isRegisterLane(x) {
			return f.extractLane(f.lowerOperand(x.X), getConstantArgument(x.Index))
		}
		return f.loadLvalue(f.lowerLvalue(x))
	case *ast.CompoundLit:
		if x.Sym.Storage == symtab.Automatic && f.isLaneInitializer(x.Typ, x.Init) {
			return f.lowerVectorLiteral(x.Typ, x.Init)
		}
		return f.loadLvalue(f.lowerLvalue(x))
	case *ast.StringLit:
		return f.loadLvalue(f.lowerLvalue(x))
	case *ast.Conditional:
		return f.lowerConditionalExpr(x, x.Typ)
	case *ast.FloatConst:
		return makeScalar(f.newFloatConst(x.Typ, x.Value))
	case *ast.ComplexConst:
		return value{f.lowerScalar(x.Re), f.lowerScalar(x.Im)}
	case *ast.BuiltinCall:
		return f.lowerBuiltin(x)
	case *ast.StmtExpr:
		return f.lowerStmtExpr(x)
	case *ast.LabelAddr:
		return makeScalar(f.emitGlobalAddress(ir.Ref{Global: f.unit.getLabelGlobal(x.Label)}))
	case *ast.WithBounds:
		f.lowerVLABounds(x.Bounds)
		return f.lowerExpr(x.X)
	case *ast.TypeQuery:
		if x.X != nil {
			f.lowerExpr(x.X)
		}
		return makeScalar(f.emitSizeof(x.Of))
	}
	panic("lower: invalid expression")
}

// lowerIgnoredExpr lowers x for its side effects only.
func (f *funcLowerer) lowerIgnoredExpr(x ast.Expr) {
	switch x := x.(type) {
	case *ast.IntConst:
		f.checkFoldedConstant(x)
		return
	case *ast.Convert:
		if x.Kind == ast.Discard {
			f.lowerIgnoredExpr(x.X)
			return
		}
	case *ast.Ref:
		if !x.Is(ast.SideEffects) && x.Typ.Quals&(types.Volatile|types.Atomic) == 0 {
			return
		}
	case *ast.Call:
		if f.isOptimized() && f.simplifyPrintf(x) {
			return
		}
	case *ast.Conditional:
		f.lowerConditionalExpr(x, voidType)
		return
	case *ast.Binary:
		switch x.Op {
		case ast.Comma:
			f.lowerIgnoredExpr(x.X)
			f.lowerIgnoredExpr(x.Y)
			return
		case ast.LogAnd, ast.LogOr:
			end := f.NewBlock()
			if f.lowerShortCircuitOperand(x, ir.Unknown, end, end) {
				f.lowerIgnoredExpr(x.Y)
			}
			f.StartBlockIfReachable(end)
			return
		}
	}
	f.lowerExpr(x)
}

func (f *funcLowerer) lowerConversion(x *ast.Convert) value {
	switch x.Kind {
	case ast.Decay:
		return makeScalar(f.lowerAddressOf(x.X, true))
	case ast.Discard:
		f.lowerIgnoredExpr(x.X)
		return value{}
	case ast.Reinterpret:
		return f.reinterpretValue(f.lowerOperand(x.X), x.Typ)
	case ast.Splat:
		return f.splatVector(x.Typ, f.lowerExpr(x.X))
	case ast.ToUnion:
		p := f.newTemporary(x.Typ)
		if x.X.Type().Size() < x.Typ.Size() {
			f.emitZeroFill(p, x.Typ.Size())
		}
		f.lowerExprInto(f.offsetLvalue(p, 0, x.X.Type().Unqualified()), x.X)
		return makeScalar(p.base)
	}
	if f.unit.options.TracksLocations() && !x.Is(ast.Implicit) {
		f.unit.describeType(x.Typ)
	}
	from := x.X.Type()
	if from.Kind == types.Float16 {
		return f.convertValue(makeScalar(f.lowerExcessPrecisionHalf(x.X)), floatType, x.Typ)
	}
	return f.convertValue(f.lowerExpr(x.X), from, x.Typ)
}

func (f *funcLowerer) lowerUnary(x *ast.Unary) value {
	switch x.Op {
	case ast.Deref:
		return f.loadLvalue(f.lowerDerefLvalue(x.X, x.Typ))
	case ast.AddrOf:
		return makeScalar(f.lowerAddressOf(x.X, false))
	case ast.Plus:
		return f.lowerExpr(x.X)
	case ast.Neg:
		return f.emitNegation(f.lowerOperand(x.X))
	case ast.BitNot:
		return f.emitComplement(f.lowerOperand(x.X))
	case ast.Not:
		return makeScalar(f.compareWithZero(ast.Equal, f.lowerOperand(x.X)))
	case ast.Real, ast.Imag:
		if x.Is(ast.Lvalue) && !x.X.Type().IsAtomic() {
			return f.loadLvalue(f.lowerLvalue(x))
		}
		z := f.lowerExpr(x.X)
		if x.Op == ast.Imag {
			return makeScalar(z.hi)
		}
		return makeScalar(z.lo)
	}
	return f.lowerIncDec(x)
}

// isInvariantOperand reports whether x is a constant, or a variable that no call can modify. Evaluating such
// operands last avoids keeping them live across calls, and matches gcc's order.
func (f *funcLowerer) isInvariantOperand(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.IntConst:
		return true
	case *ast.Ref:
		return x.Sym.Storage == symtab.Automatic && (f.locals[x.Sym.Index].kind == inVariable || f.locals[x.Sym.Index].kind == constantOnly)
	}
	return false
}

func (f *funcLowerer) lowerBinaryOperands(x *ast.Binary) (a, b operand) {
	a.typ, b.typ = x.X.Type(), x.Y.Type()
	switch {
	case a.typ.Kind == types.Float16 && b.typ.Kind == types.Float16:
		a.lo, b.lo = f.lowerExcessPrecisionHalf(x.X), f.lowerExcessPrecisionHalf(x.Y)
	case x.Is(ast.SideEffects) && f.isInvariantOperand(x.X):
		b.value = f.lowerExpr(x.Y)
		a.value = f.lowerExpr(x.X)
	default:
		a.value = f.lowerExpr(x.X)
		b.value = f.lowerExpr(x.Y)
	}
	return a, b
}

func (f *funcLowerer) lowerBinary(x *ast.Binary) value {
	switch x.Op {
	case ast.Comma:
		f.lowerIgnoredExpr(x.X)
		return f.lowerExpr(x.Y)
	case ast.LogAnd, ast.LogOr:
		return f.lowerLogicalExpr(x)
	case ast.Equal, ast.NotEqual:
		if call, ok := x.X.(*ast.Call); ok && isZero(x.Y) {
			if difference := f.expandMemcmpEquality(call); difference != ir.None {
				return makeScalar(f.EmitCompare(getCond(x.Op, true), difference, f.newConstLike(difference, 0)))
			}
		}
	}
	if getLeftArithmetic(x) != nil {
		return f.lowerOperatorChain(x)
	}
	a, b := f.lowerBinaryOperands(x)
	return f.emitBinaryOperator(x, a, b)
}

// getLeftArithmetic returns the left operand of x if that is an integer arithmetic operation, and otherwise nil.
func getLeftArithmetic(x *ast.Binary) *ast.Binary {
	if left, ok := x.X.(*ast.Binary); ok && left.Op.IsArithmetic() && left.Typ.IsInteger() {
		return left
	}
	return nil
}

// lowerOperatorChain lowers a left-associative chain such as a + b + c + ... iteratively. Recursion would make the
// goroutine's stack grow, and be copied, repeatedly.
func (f *funcLowerer) lowerOperatorChain(x *ast.Binary) value {
	stackBase := len(f.operatorChain)
	for left := getLeftArithmetic(x); left != nil; left = getLeftArithmetic(x) {
		f.operatorChain, x = grow.Append(f.operatorChain, x), left
	}
	result := f.lowerBinary(x)
	for len(f.operatorChain) > stackBase {
		x, f.operatorChain = f.operatorChain[len(f.operatorChain)-1], f.operatorChain[:len(f.operatorChain)-1]
		result = f.emitBinaryOperator(x, operand{x.X.Type(), result}, f.lowerOperand(x.Y))
	}
	return result
}

// emitBinaryOperator applies the operator of x to the values of its operands.
func (f *funcLowerer) emitBinaryOperator(x *ast.Binary, a, b operand) value {
	switch {
	case f.checks != 0 && !x.Op.IsComparison():
		return f.emitCheckedArithmetic(x.At, x.Op, x.Typ, a, b)
	case x.Typ.IsVector():
		return f.emitVectorBinary(x.Op, x.Typ, a, b)
	case x.Op.IsComparison():
		return makeScalar(f.emitComparison(x.Op, a, b))
	}
	return f.emitArithmetic(x.Op, x.Typ, a, b)
}

func (f *funcLowerer) lowerAssignment(x *ast.Assign) value {
	if x.Op != ast.NoOp {
		y := f.lowerOperand(x.Y)
		_, updated := f.emitCompoundAssign(f.lowerUpdatedLvalue(x.X, x.At), x.Op, x.OpType, y)
		return updated
	}
	t := x.X.Type()
	if t.IsRecord() && !t.IsAtomic() {
		return f.lowerRecordAssignment(x)
	}
	v := f.lowerExpr(x.Y)
	return f.storeLvalue(f.lowerAccessedLvalue(x.X, storeAccess), v)
}

func (f *funcLowerer) lowerRecordAssignment(x *ast.Assign) value {
	// Return slot optimization: the callee can construct its result directly in a local whose address does not
	// escape.
	if ref, ok := x.X.(*ast.Ref); ok && ref.Sym.Storage == symtab.Automatic && !ref.Sym.Is(symtab.AddressTaken) && !f.CallsSetjmp {
		if call, ok := x.Y.(*ast.Call); ok {
			p := f.lowerLvalue(ref)
			f.lowerExprInto(p, call)
			return f.loadLvalue(p)
		}
	}
	from, t := f.lowerScalar(x.Y), x.X.Type()
	to := f.emitAddress(f.lowerAccessedLvalue(x.X, storeAccess))
	f.emitCopy(to, from, t.Size(), getVolatileFlags(t)|getVolatileFlags(x.Y.Type()))
	return makeScalar(to)
}

func (f *funcLowerer) lowerIncDec(x *ast.Unary) value {
	op, t := ast.Add, x.Typ.Unqualified()
	if x.Op == ast.PreDec || x.Op == ast.PostDec {
		op = ast.Sub
	}
	var step operand
	switch {
	case t.IsPointer():
		step = makeLongOperand(f.newI64(1))
	case t.IsVector():
		step = operand{t, f.splatVector(t, f.newArithmeticConst(t.Elem, 1))}
	case t.IsComplex():
		step = operand{t, value{f.newArithmeticConst(t.Elem, 1).lo, f.newArithmeticConst(t.Elem, 0).lo}}
	default:
		t = t.Promoted()
		step = operand{t, f.newArithmeticConst(t, 1)}
	}
	old, updated := f.emitCompoundAssign(f.lowerUpdatedLvalue(x.X, x.At), op, t, step)
	if x.Op == ast.PostInc || x.Op == ast.PostDec {
		return old
	}
	return updated
}

// emitCompoundAssign emits "p op= y", computed in type t, and returns the old and new values of p.
func (f *funcLowerer) emitCompoundAssign(p lvalue, op ast.Op, t *types.Type, y operand) (old, updated value) {
	if p.typ.IsAtomic() {
		return f.emitAtomicCompoundAssign(p, op, t, y)
	}
	old = f.loadLvalue(p)
	if p.typ.IsVector() {
		old = f.copyAggregateValue(operand{p.typ, old})
	}
	if f.checks != 0 {
		return old, f.storeLvalue(p, f.computeCheckedCompoundValue(operand{p.typ, old}, op, t, y))
	}
	return old, f.storeLvalue(p, f.computeCompoundValue(operand{p.typ, old}, op, t, y))
}

// computeCompoundValue returns "x op y", computed in type t and converted back to the type of x.
func (f *funcLowerer) computeCompoundValue(x operand, op ast.Op, t *types.Type, y operand) value {
	if t.IsVector() {
		return f.emitVectorBinary(op, t, x, y)
	}
	return f.convertValue(f.emitArithmetic(op, t, operand{t, f.convertValue(x.value, x.typ, t)}, y), t, x.typ)
}

// copyAggregateValue copies an aggregate to a temporary, so that later stores cannot change it. It returns other
// values unchanged.
func (f *funcLowerer) copyAggregateValue(x operand) value {
	if f.getValueKind(x.typ) != aggregateKind {
		return x.value
	}
	p := f.newTemporary(x.typ)
	f.storeNonAtomic(p, x.value)
	return makeScalar(p.base)
}

func (f *funcLowerer) lowerStmtExpr(x *ast.StmtExpr) value {
	var v value
	var result lvalue
	if f.getValueKind(x.Typ) == aggregateKind {
		result = f.newTemporary(x.Typ)
		v.lo = result.base
	}
	loc := f.Loc
	outer := f.openScope()
	f.lowerStmts(x.Body.Stmts)
	switch {
	case x.Result == nil || !f.HasOpenBlock():
		v = f.newUndef(x.Typ)
	case result.typ != nil:
		f.lowerExprInto(result, x.Result)
	default:
		f.setPosition(x.Result.Pos())
		v = f.lowerExpr(x.Result)
	}
	f.closeScope(outer, x.Body.End-1)
	f.Loc = loc
	return v
}
