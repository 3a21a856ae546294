package sema

import (
	"strings"

	"zcc/ast"
	"zcc/symtab"
	"zcc/types"
)

// The builtins that are expressions over simpler builtins, and so need no lowering of their own.

// A builtinExpansion builds the statement expression that replaces a builtin call.
type builtinExpansion struct {
	*Checker
	call       *builtinCall
	statements []ast.Stmt
}

func (e *builtinExpansion) addStatement(x ast.Expr) {
	e.statements = append(e.statements, &ast.ExprStmt{StmtHeader: ast.StmtHeader{Loc: e.call.loc}, X: x})
}

// storeInTemporary evaluates x once, and returns a function that creates an lvalue for its value.
func (e *builtinExpansion) storeInTemporary(x ast.Expr) func() ast.Expr {
	if e.function.def == nil {
		return func() ast.Expr { return x } // nothing is evaluated outside a function
	}
	loc := e.call.loc
	sym := e.newSymbol(Name{Pos: loc.At}, symtab.Object, x.Type().Unqualified(), false)
	sym.Storage, sym.Flags = symtab.Automatic, symtab.Implicit|symtab.Defined|symtab.Initialized|symtab.Referenced
	e.addLocal(sym)
	newLvalue := func() ast.Expr {
		ref := e.newRef(sym, loc)
		ref.Flags = getLvalueFlags(sym.Type)
		return ref
	}
	e.statements = append(e.statements, &ast.Decl{StmtHeader: ast.StmtHeader{Loc: loc}, Sym: sym})
	e.addStatement(e.CheckAssignment(ast.NoOp, loc.At, newLvalue(), x))
	return newLvalue
}

// evaluateOnce is like storeInTemporary, but keeps an integer constant foldable.
func (e *builtinExpansion) evaluateOnce(x ast.Expr) func() ast.Expr {
	if k, isConstant := x.(*ast.IntConst); isConstant {
		return func() ast.Expr { return e.newIntConst(k.Value, k.Typ, e.call.loc) }
	}
	return e.storeInTemporary(x)
}

// buildResult returns result, preceded by the statements.
func (e *builtinExpansion) buildResult(result ast.Expr) ast.Expr {
	if result = e.convertToValue(result); len(e.statements) == 0 {
		return result
	}
	return &ast.StmtExpr{
		ExprHeader: ast.ExprHeader{Typ: result.Type().Unqualified(), Loc: e.call.loc, Flags: ast.SideEffects | ast.Implicit},
		Body:       &ast.Block{StmtHeader: ast.StmtHeader{Loc: e.call.loc}, Stmts: e.statements},
		Result:     result,
	}
}

func (e *builtinExpansion) newInt(n int) ast.Expr {
	return e.newInt64Const(int64(n), getIntType(), e.call.loc)
}

func (e *builtinExpansion) newCast(x ast.Expr, to *types.Type) ast.Expr {
	return e.convertScalar(e.convertToValue(x), to)
}

func (e *builtinExpansion) newOperation(op ast.Op, x, y ast.Expr) ast.Expr {
	return e.CheckBinary(op, e.call.loc.At, x, y)
}

// expandGenericBitCount expands __builtin_clzg and its family, which count in the width of their operand.
func (c *Checker) expandGenericBitCount(call *builtinCall) ast.Expr {
	args, op := c.convertToValues(call.args), call.spec.op
	t := args[0].Type()
	if needsSigned := op == ast.Ffs || op == ast.Clrsb; needsSigned && (!t.IsInteger() || !t.IsSigned()) {
		return c.rejectArgument(call, 0, "a signed integer")
	} else if !needsSigned && (!t.IsInteger() || t.IsSigned() || t.IsBool()) {
		return c.rejectArgument(call, 0, "an unsigned integer")
	}
	if len(args) == 2 && !args[1].Type().IsInteger() {
		return c.rejectArgument(call, 1, "an integer")
	}
	e := builtinExpansion{Checker: c, call: call}
	operand := e.evaluateOnce(args[0])
	var count ast.Expr
	paddedWidth := 64
	if t.Width() <= 64 {
		count = c.newBuiltinCall(call, op, getIntType(), e.newCast(operand(), types.GetIntegerOfSize(8, t.IsSigned())))
	} else {
		count, paddedWidth = e.countWideBits(op, operand, t.IsSigned()), 128
	}
	if op == ast.Clz || op == ast.Clrsb {
		count = e.newOperation(ast.Sub, count, e.newInt(paddedWidth-t.Width()))
	}
	if len(args) == 2 {
		count = c.CheckConditional(call.loc.At, operand(), count, e.evaluateOnce(e.newCast(args[1], getIntType()))())
	}
	return e.buildResult(count)
}

// countWideBits applies op to operand extended to 128 bits, by applying it to the two halves.
func (e *builtinExpansion) countWideBits(op ast.Builtin, operand func() ast.Expr, isSigned bool) ast.Expr {
	halfType := types.GetIntegerOfSize(8, isSigned)
	low := func() ast.Expr { return e.newCast(operand(), halfType) }
	high := func() ast.Expr {
		return e.newCast(e.newOperation(ast.Shr, e.newCast(operand(), types.GetIntegerOfSize(16, isSigned)), e.newInt(64)), halfType)
	}
	count := func(half ast.Expr) ast.Expr { return e.newBuiltinCall(e.call, op, getIntType(), half) }
	countAfterHalf := func(half ast.Expr) ast.Expr { return e.newOperation(ast.Add, count(half), e.newInt(64)) }
	pos := e.call.loc.At
	switch op {
	case ast.Clz:
		return e.CheckConditional(pos, high(), count(high()), countAfterHalf(low()))
	case ast.Ctz:
		return e.CheckConditional(pos, low(), count(low()), countAfterHalf(high()))
	case ast.Ffs:
		return e.CheckConditional(pos, low(), count(low()), e.CheckConditional(pos, high(), countAfterHalf(high()), e.newInt(0)))
	case ast.Clrsb:
		isSignificant := e.newOperation(ast.Sub, e.newCast(high(), getSizeType()), e.newCast(e.newOperation(ast.Shr, low(), e.newInt(63)), getSizeType()))
		return e.CheckConditional(pos, isSignificant, count(high()), countAfterHalf(low()))
	case ast.Parity:
		return count(e.newOperation(ast.BitXor, low(), high()))
	}
	return e.newOperation(ast.Add, count(low()), count(high()))
}

// expandCarryArithmetic expands __builtin_addc and __builtin_subc to two overflow checks.
func (c *Checker) expandCarryArithmetic(call *builtinCall) ast.Expr {
	if len(call.args) != 4 {
		c.Report(errBuiltinArguments, call.loc.At, call.name, 4)
		return c.NewBadExpr(call.loc)
	}
	e := builtinExpansion{Checker: c, call: call}
	carryOut := e.storeInTemporary(c.convertArgument(call, 3, c.types.Pointer(call.result)))
	result := e.storeInTemporary(call.args[0])
	accumulate := func(operand ast.Expr) func() ast.Expr {
		overflow := c.newBuiltinCall(call, call.spec.op, types.Bool.Type(), c.convertToValue(result()), operand, c.checkAddressOf(call.loc, result()))
		return e.storeInTemporary(e.newCast(overflow, call.result))
	}
	first, second := accumulate(call.args[1]), accumulate(call.args[2])
	destination := c.checkDereference(call.loc, c.convertToValue(carryOut()))
	e.addStatement(c.CheckAssignment(ast.NoOp, call.loc.At, destination, e.newOperation(ast.BitOr, first(), second())))
	return e.buildResult(result())
}

// expandRoundToInteger expands __builtin_lceil and its family to the rounding function and a conversion.
func (c *Checker) expandRoundToInteger(call *builtinCall) ast.Expr {
	name := builtinPrefix + strings.TrimLeft(strings.TrimPrefix(call.name, builtinPrefix), "il")
	function := c.CheckIdentifier(Name{c.internIdent(name), call.loc.At}, true)
	return c.CheckCast(call.loc.Start, TypeName{Type: call.result}, c.CheckCall(call.loc, function, call.args))
}

// expandDwarfCFA computes the canonical frame address, which is above the saved frame pointer and the return
// address.
func (c *Checker) expandDwarfCFA(call *builtinCall) ast.Expr {
	e := builtinExpansion{Checker: c, call: call}
	frame := c.newBuiltinCall(call, ast.FrameAddress, c.types.Pointer(c.charType), e.newInt(0))
	return e.newCast(e.newOperation(ast.Add, frame, e.newInt(16)), call.result)
}
