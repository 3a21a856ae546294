package lower

import (
	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/abi"
	"zcc/codegen/ir"
)

// Dispatch of builtin calls, and lowering of the variadic, control-flow and bit-counting builtins.
//
//	__builtin_parity(x)   =>   v2 = popcount.i32 v1; v3 = and.i32 v2 1

// getConstantArgument returns the value of an argument that sema has checked to be an integer constant.
func getConstantArgument(x ast.Expr) int64 { return x.(*ast.IntConst).Value.Int64() }

func (f *funcLowerer) lowerBuiltin(call *ast.BuiltinCall) value {
	switch op := call.Op; op {
	case ast.VaStart, ast.VaEnd, ast.VaCopy, ast.VaArg, ast.VaArgPack, ast.VaArgPackLen:
		return f.lowerVariadicBuiltin(call)
	case ast.Alloca, ast.FrameAddress, ast.ReturnAddress, ast.Setjmp, ast.Longjmp, ast.Trap, ast.Unreachable,
		ast.Expect, ast.Prefetch, ast.ConstantP, ast.ObjectSize, ast.ThreadPointer:
		return f.lowerControlBuiltin(call)
	case ast.Bswap:
		return f.emitByteSwap(f.lowerOperand(call.Args[0]))
	case ast.Clz, ast.Ctz, ast.Clrsb, ast.Ffs, ast.Popcount, ast.Parity:
		return makeScalar(f.resizeInteger(f.emitBitCount(op, f.lowerScalar(call.Args[0])), ir.I32, false))
	case ast.AddOverflow, ast.SubOverflow, ast.MulOverflow, ast.AddOverflowP, ast.SubOverflowP, ast.MulOverflowP:
		return makeScalar(f.lowerOverflowBuiltin(call))
	case ast.Fabs, ast.Copysign, ast.Signbit, ast.IsNaN, ast.IsInf, ast.IsInfSign, ast.IsFinite, ast.IsNormal, ast.FPClassify,
		ast.IsGreater, ast.IsGreaterEqual, ast.IsLess, ast.IsLessEqual, ast.IsLessGreater, ast.IsUnordered:
		return f.lowerFloatBuiltin(call)
	case ast.MakeComplex:
		return value{f.lowerScalar(call.Args[0]), f.lowerScalar(call.Args[1])}
	case ast.Shuffle:
		return f.lowerShuffle(call)
	case ast.ShuffleVector:
		return f.lowerShuffleVector(call)
	case ast.ConvertVector:
		return f.convertVector(f.lowerOperand(call.Args[0]), call.Typ)
	case ast.Intrinsic:
		return f.lowerIntrinsic(call)
	}
	return f.lowerAtomicBuiltin(call)
}

func (f *funcLowerer) lowerVariadicBuiltin(call *ast.BuiltinCall) value {
	switch args := call.Args; call.Op {
	case ast.VaStart:
		f.EmitUnary(ir.VaStart, ir.Void, f.lowerScalar(args[0]))
	case ast.VaEnd:
		f.lowerIgnoredExpr(args[0])
	case ast.VaCopy:
		f.emitCopy(f.lowerScalar(args[0]), f.lowerScalar(args[1]), abi.VaListSize, 0)
	case ast.VaArg:
		return f.emitVaArg(f.lowerScalar(args[0]), call.Typ)
	case ast.VaArgPack:
		f.reportDiagnostic(errPackMisplaced, call.At)
		return f.newUndef(call.Typ)
	case ast.VaArgPackLen:
		return makeScalar(f.newI32(int64(len(f.getArgumentPack(call)))))
	}
	return value{}
}

func (f *funcLowerer) lowerControlBuiltin(call *ast.BuiltinCall) value {
	switch args := call.Args; call.Op {
	case ast.Alloca:
		f.cancelStackRestores()
		return makeScalar(f.emitAlloca(f.lowerScalar(args[0]), getConstantArgument(args[1])))
	case ast.FrameAddress:
		return makeScalar(f.emitFrameAddress(getConstantArgument(args[0])))
	case ast.ReturnAddress:
		if level := getConstantArgument(args[0]); level > 0 {
			return f.loadLvalue(f.offsetLvalue(makeUntypedLvalue(f.emitFrameAddress(level), longType), 8, longType))
		}
		return makeScalar(f.Emit(ir.Inst{Op: ir.ReturnAddr, Type: ir.I64}))
	case ast.Setjmp:
		f.CallsSetjmp = true
		return makeScalar(f.EmitUnary(ir.BuiltinSetjmp, ir.I32, f.lowerScalar(args[0])))
	case ast.Longjmp:
		f.EmitUnary(ir.BuiltinLongjmp, ir.Void, f.lowerScalar(args[0]))
		f.emitUnreachable()
	case ast.Trap:
		f.Emit(ir.Inst{Op: ir.Trap})
		f.emitUnreachable()
	case ast.Unreachable:
		f.emitUnreachable()
	case ast.Expect:
		f.lowerIgnoredExpr(args[1])
		return f.lowerExpr(args[0])
	case ast.Prefetch:
		f.Emit(ir.Inst{Op: ir.Prefetch, Aux: uint8(getConstantArgument(args[2])), Args: [3]ir.Value{f.lowerScalar(args[0])}})
	case ast.ConstantP:
		if !f.isOptimized() || f.getValueKind(args[0].Type()) > floatKind {
			return makeScalar(f.newI32(0))
		}
		return makeScalar(f.EmitUnary(ir.IsConstant, ir.I32, f.lowerScalar(args[0])))
	case ast.ObjectSize:
		return makeScalar(f.lowerObjectSize(call))
	case ast.ThreadPointer:
		return makeScalar(f.Emit(ir.Inst{Op: ir.ThreadPointer, Type: ir.I64}))
	}
	return value{}
}

// isOptimized reports whether the optimizer will process the function. If so, it folds the builtins that query an
// unevaluated operand, and deletes the code for that operand.
func (f *funcLowerer) isOptimized() bool { return f.Options.Level != codegen.O0 }

func (f *funcLowerer) emitFrameAddress(level int64) ir.Value {
	frame := f.Emit(ir.Inst{Op: ir.FrameAddr, Type: ir.I64})
	for range level {
		frame = f.loadLvalue(makeUntypedLvalue(frame, longType)).lo
	}
	return frame
}

func (f *funcLowerer) emitBitCount(op ast.Builtin, x ir.Value) ir.Value {
	t := f.getValueType(x)
	switch op {
	case ast.Clz:
		return f.EmitUnary(ir.Clz, t, x)
	case ast.Ctz:
		return f.EmitUnary(ir.Ctz, t, x)
	case ast.Ffs:
		return f.emitSelect(f.EmitCompare(ir.Eq, x, f.newConstLike(x, 0)), x, f.emitIntOpImm(ir.Add, f.EmitUnary(ir.Ctz, t, x), 1))
	case ast.Clrsb:
		// The XOR turns the redundant sign bits into leading zeros. Setting bit 0 keeps the Clz operand nonzero.
		folded := f.emitIntOp(ir.Xor, x, f.emitIntOpImm(ir.Sar, x, int64(8*t.Size()-1)))
		return f.EmitUnary(ir.Clz, t, f.emitIntOpImm(ir.Or, f.emitIntOpImm(ir.Shl, folded, 1), 1))
	case ast.Parity:
		return f.emitIntOpImm(ir.And, f.EmitUnary(ir.Popcount, t, x), 1)
	}
	return f.EmitUnary(ir.Popcount, t, x)
}

func (f *funcLowerer) emitByteSwap(x operand) value {
	if x.typ.Size() == 16 {
		return value{f.EmitUnary(ir.Bswap, ir.I64, x.hi), f.EmitUnary(ir.Bswap, ir.I64, x.lo)}
	}
	swapped := f.EmitUnary(ir.Bswap, f.getValueType(x.lo), x.lo)
	if x.typ.Size() == 2 {
		swapped = f.emitIntOpImm(ir.Shr, swapped, 16)
	}
	return makeScalar(swapped)
}
