package lower

import (
	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/libc"
	"zcc/symtab"
	"zcc/types"
)

// Inline expansion of C library calls (GCC's expand_builtin), with the folding rules of package libc.
//
//	memcpy(&x, p, 4)   =>   v2 = load.i32 v1; store $0 v2

// expandLibraryCall replaces a call of the C library with inline code, if that is short, and reports whether it
// did.
func (f *funcLowerer) expandLibraryCall(sym *symtab.Symbol, call *ast.Call) (value, bool) {
	args := call.Args
	if signature := sym.Type.Signature; !signature.Prototype || len(args) != len(signature.Params) {
		return value{}, false
	}
	name := sym.LinkName()
	callee, _ := libc.Lookup(name)
	switch r := libc.Fold(callee, ast.ConstantArguments(args)); r.Kind {
	case libc.NoReplacement:
	case libc.Constant:
		return makeScalar(f.NewConst(f.getIRType(call.Typ), r.Value)), true
	default:
		if f.interceptsLibraryCalls() && (r.Size > ir.ShadowGranule || r.Size&(r.Size-1) != 0) {
			return value{}, false
		}
		second, first := f.lowerScalar(args[1]), f.lowerScalar(args[0])
		return makeScalar(libc.Expand(libraryEmitter{f}, r, first, second)), true
	}
	switch callee.Operation {
	case libc.IntegerAbs:
		x := f.lowerScalar(args[0])
		f.checkNegation(call.Start, operand{call.Typ, makeScalar(x)})
		return makeScalar(f.emitSelect(f.EmitCompare(ir.Lt, x, f.newConstLike(x, 0)), f.EmitUnary(ir.Neg, f.getValueType(x), x), x)), true
	case libc.FloatAbs:
		return makeScalar(f.emitFabs(f.lowerOperand(args[0]))), true
	case libc.CopySign:
		return f.emitCopySign(f.lowerOperand(args[0]), f.lowerOperand(args[1])), true
	case libc.RealPart:
		return makeScalar(f.lowerExpr(args[0]).lo), true
	case libc.ImaginaryPart:
		return makeScalar(f.lowerExpr(args[0]).hi), true
	case libc.Conjugate:
		return f.emitComplement(f.lowerOperand(args[0])), true
	case libc.RoundToIntegral:
		// Narrow floor((double)x) to (double)floorf(x): a float rounded to an integer is exact as a float.
		if x, ok := args[0].(*ast.Convert); ok && callee.Real == types.Double && x.X.Type().Kind == types.Float && f.canEmitLibraryCall(name+"f") {
			return f.convertValue(f.callRuntime(name+"f", floatType, ir.CallLibrary|getCallTraits(sym), f.lowerOperand(x.X)), floatType, doubleType), true
		}
	case libc.SquareRoot:
		return f.expandSqrt(name, f.lowerOperand(args[0])), true
	}
	return value{}, false
}

// canEmitLibraryCall reports whether a call may be replaced by a call of the library function name. Inside the
// definition of name, that would recurse.
func (f *funcLowerer) canEmitLibraryCall(name string) bool {
	return f.isOptimized() && f.Global.Name != name
}

// A libraryEmitter implements libc.Emitter for lowering.
type libraryEmitter struct{ f *funcLowerer }

func (e libraryEmitter) Int(n int64) ir.Value            { return e.f.newI32(n) }
func (e libraryEmitter) Subtract(x, y ir.Value) ir.Value { return e.f.emitIntOp(ir.Sub, x, y) }

func (e libraryEmitter) AddOffset(address ir.Value, offset int64) ir.Value {
	return e.f.emitIntOpImm(ir.Add, address, offset)
}

func (e libraryEmitter) SplatByte(x ir.Value) ir.Value {
	return e.f.emitIntOpImm(ir.Mul, e.f.resizeInteger(e.f.extendLowBits(x, 8, false), ir.I64, false), 0x0101010101010101)
}

func (e libraryEmitter) Load(address ir.Value, offset, size int64) ir.Value {
	return e.f.loadBytes(e.f.offsetLvalue(makeUntypedLvalue(address, voidType), offset, voidType), size, getIntegerType(size))
}

func (e libraryEmitter) Store(address ir.Value, offset, size int64, x ir.Value) {
	e.f.storeBytes(e.f.offsetLvalue(makeUntypedLvalue(address, voidType), offset, voidType), size, x)
}

func (e libraryEmitter) Copy(destination, source ir.Value, size int64) {
	e.f.emitCopy(destination, source, size, 0)
}

func (e libraryEmitter) Zero(destination ir.Value, size int64) {
	e.f.emitZeroFill(makeUntypedLvalue(destination, voidType), size)
}

// expandMemcmpEquality expands a memcmp call whose result is only compared with zero. It returns an integer that
// is zero if and only if that result is, or None if it cannot expand call.
func (f *funcLowerer) expandMemcmpEquality(call *ast.Call) ir.Value {
	sym := call.Callee()
	if sym == nil || !sym.Is(symtab.Library) || len(call.Args) != 3 || !sym.Type.Signature.Prototype {
		return ir.None
	}
	callee, _ := libc.Lookup(sym.LinkName())
	size, ok := ast.ConstantArguments(call.Args).ConstantInt(2)
	if callee.Operation != libc.MemoryCompare || !ok || uint64(size) > libc.MaxInlineMove || f.interceptsLibraryCalls() {
		return ir.None
	}
	b, a := makeUntypedLvalue(f.lowerScalar(call.Args[1]), voidType), makeUntypedLvalue(f.lowerScalar(call.Args[0]), voidType)
	t := getIntegerType(getLargestAccessSize(max(size, 1)))
	difference := f.NewConst(t, 0)
	for offset, n := range libc.SplitIntoWords(size) {
		x, y := f.loadBytes(f.offsetLvalue(a, offset, voidType), n, t), f.loadBytes(f.offsetLvalue(b, offset, voidType), n, t)
		difference = f.emitIntOp(ir.Or, difference, f.emitIntOp(ir.Xor, x, y))
	}
	return difference
}

// expandSqrt emits the Sqrt instruction. With -fmath-errno, a negative operand calls the library, which sets
// errno.
func (f *funcLowerer) expandSqrt(name string, x operand) value {
	emitSqrt := func() value { return makeScalar(f.EmitUnary(ir.Sqrt, f.getValueType(x.lo), x.lo)) }
	if !f.Options.Has(codegen.MathErrno) {
		return emitSqrt()
	}
	t := x.typ.Unqualified()
	return f.emitIfElse(t, f.EmitCompare(ir.UGe, x.lo, f.newFloat64Const(t, 0)), ir.Likely,
		emitSqrt, func() value { return f.callRuntime(name, t, ir.CallCold, x) })
}
