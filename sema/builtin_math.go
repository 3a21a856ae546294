package sema

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"zcc/ast"
	"zcc/constant"
	"zcc/libc"
	"zcc/symtab"
	"zcc/types"
)

func (c *Checker) checkOverflowBuiltin(call *builtinCall) ast.Expr {
	args, op := c.convertToValues(call.args), call.spec.op
	for i, arg := range args[:2] {
		if !arg.Type().IsInteger() {
			return c.rejectArgument(call, i, "an integer")
		}
	}
	result, expected := args[2].Type(), "an integer other than '_Bool' or an enumeration"
	if op <= ast.MulOverflow {
		expected = "a pointer to a modifiable integer other than '_Bool' or an enumeration"
		if !result.IsPointer() || result.Elem.IsConst() || result.Elem.IsAtomic() {
			return c.rejectArgument(call, 2, expected)
		}
		result = result.Elem
	}
	if !result.IsInteger() || result.IsBool() || result.Kind == types.Enum {
		return c.rejectArgument(call, 2, expected)
	}
	return c.newBuiltinCall(call, op, types.Bool.Type(), args...)
}

// checkSizedOverflowBuiltin checks the forms such as __builtin_saddl_overflow.
func (c *Checker) checkSizedOverflowBuiltin(call *builtinCall) ast.Expr {
	if len(call.args) != 3 {
		c.Report(errBuiltinArguments, call.loc.At, call.name, 3)
		return c.NewBadExpr(call.loc)
	}
	c.convertArgument(call, 2, c.types.Pointer(call.args[0].Type().Unqualified()))
	return c.newBuiltinCall(call, call.spec.op, call.result, call.args...)
}

func (c *Checker) checkFloatClassification(call *builtinCall) ast.Expr {
	last := len(call.args) - 1
	for i := range last {
		c.convertArgument(call, i, getIntType())
	}
	if !c.convertToValues(call.args)[last].Type().IsFloat() {
		return c.rejectArgument(call, last, "of a real floating type")
	}
	return c.newBuiltinCall(call, call.spec.op, getIntType(), call.args...)
}

func (c *Checker) checkUnorderedCompare(call *builtinCall) ast.Expr {
	args := c.convertToValues(call.args)
	for i, arg := range args {
		if !arg.Type().IsReal() || i == 1 && !arg.Type().IsFloat() && !args[0].Type().IsFloat() {
			return c.rejectArgument(call, i, "of a real floating type")
		}
	}
	t := c.computeCommonType(args[0], args[1])
	return c.newBuiltinCall(call, call.spec.op, getIntType(), c.convertScalar(args[0], t), c.convertScalar(args[1], t))
}

func (c *Checker) checkBuiltinComplex(call *builtinCall) ast.Expr {
	args := c.convertToValues(call.args)
	part := args[0].Type().Unqualified()
	if !part.IsFloat() {
		return c.rejectArgument(call, 0, "of a real floating type")
	}
	if args[1].Type().Kind != part.Kind {
		return c.rejectArgument(call, 1, "of the same type as the first")
	}
	return c.newBuiltinCall(call, ast.MakeComplex, c.types.Complex(part), args...)
}

func (c *Checker) foldInfinity(call *builtinCall) ast.Expr {
	return newFloatConst(call.result.Format().Inf(), call.result, call.loc)
}

func (c *Checker) checkNaN(call *builtinCall) ast.Expr {
	signaling := strings.Contains(call.name, "nans")
	if a, ok := (evaluator{c: c}).evaluatePointer(call.args[0]); ok && a.String != nil && a.Addend == 0 {
		text := strings.TrimRight(a.String.Data, "\x00")
		if payload, err := strconv.ParseUint(text, 0, 64); err == nil || text == "" {
			return newFloatConst(call.result.Format().NaN(constant.FromUint64(payload), signaling), call.result, call.loc)
		}
	}
	if signaling {
		return c.rejectArgument(call, 0, "a string literal that holds a number")
	}
	return c.newExternalCall(call, c.lookupLibraryBuiltin(c.internIdent(call.name)))
}

func (c *Checker) newExternalCall(call *builtinCall, function *symtab.Symbol) ast.Expr {
	n := c.nodes.calls.New()
	n.Typ, n.Loc, n.Flags = call.result, call.loc, ast.SideEffects
	n.Fun, n.Args = c.convertToValue(c.newRef(function, call.loc)), c.nodes.exprLists.Clone(call.args)
	return n
}

// expandPowi expands __builtin_powi to a libgcc call, as gcc does.
func (c *Checker) expandPowi(call *builtinCall) ast.Expr {
	mode := [...]string{constant.Binary32: "sf", constant.Binary64: "df", constant.Extended: "xf", constant.Binary128: "tf"}
	if mode[call.result.Format()] == "" {
		return c.rejectArgument(call, 0, "at least as wide as 'float'")
	}
	id := c.internIdent(call.name)
	function := c.builtins[id]
	if function == nil {
		function = c.declareExternalFunction(id, "__powi"+mode[call.result.Format()]+"2", libc.Function{Signature: "RRi", Flags: symtab.Const, Real: call.spec.realType})
	}
	return c.newExternalCall(call, function)
}

// expandComplexFunction expands creal, cimag and conj.
func (c *Checker) expandComplexFunction(call *builtinCall) ast.Expr {
	op := ast.BitNot
	if strings.Contains(call.name, "creal") {
		op = ast.Real
	} else if strings.Contains(call.name, "cimag") {
		op = ast.Imag
	}
	return c.foldUnaryIfConstant(c.newUnary(op, call.loc, call.args[0], call.result))
}

// checkTgmath checks __builtin_tgmath, whose arguments are the candidate
// functions followed by the call arguments (C17 7.25p3).
func (c *Checker) checkTgmath(call *builtinCall) ast.Expr {
	getPrototype := func(x ast.Expr) *types.Type {
		if t := x.Type(); t.IsFunction() && t.Signature.Prototype {
			return t
		} else if t.IsPointer() && t.Elem.IsFunction() && t.Elem.Signature.Prototype {
			return t.Elem
		}
		return nil
	}
	first := getPrototype(call.args[0])
	if first == nil || len(call.args) < len(first.Signature.Params)+2 {
		return c.rejectArgument(call, 0, "a function whose arguments follow those of its family")
	}
	count := len(call.args) - len(first.Signature.Params)
	args := c.convertToValues(call.args[count:])
	family := make([]*types.Type, count)
	for i := range family {
		if family[i] = getPrototype(call.args[i]); family[i] == nil || len(family[i].Signature.Params) != len(args) {
			return c.rejectArgument(call, i, "a function with as many parameters as the first")
		}
	}
	var generic []int
	for i, p := range first.Signature.Params {
		if slices.ContainsFunc(family, func(f *types.Type) bool { return !types.AreCompatible(f.Signature.Params[i].Type, p.Type) }) {
			if generic = append(generic, i); !args[i].Type().IsArithmetic() {
				return c.rejectArgument(call, count+i, "of an arithmetic type")
			}
		}
	}
	if len(generic) > 0 {
		if i := resolveTgmathOverload(family, generic, args); i >= 0 {
			return c.CheckCall(call.loc, call.args[i], args)
		}
	}
	c.Report(errNoTgmathOverload, call.loc.At)
	return c.NewBadExpr(call.loc)
}

// resolveTgmathOverload returns the index of the candidate whose generic
// parameters match args, or -1. A function that narrows its result may have
// parameters wider than the arguments.
func resolveTgmathOverload(family []*types.Type, generic []int, args []ast.Expr) int {
	getGenericParameterType := func(f *types.Type) *types.Type { return f.Signature.Params[generic[0]].Type }
	isComplex := !slices.ContainsFunc(family, func(f *types.Type) bool { return !getGenericParameterType(f).IsComplex() })
	// Integers are treated as double, or as the corresponding _FloatN type
	// (C23 H.13).
	kind, integer := types.Invalid, types.Double
	isExtended := func(t *types.Type) bool {
		return getRealType(t).Kind == types.Float32x || getRealType(t).Kind == types.Float64x
	}
	narrows := !slices.ContainsFunc(family, func(f *types.Type) bool { return f.Elem.Kind != family[0].Elem.Kind })
	if narrows && isExtended(family[0].Elem) || slices.ContainsFunc(generic, func(i int) bool { return isExtended(args[i].Type()) }) {
		integer = types.Float32x
	} else if result := family[0].Elem.Kind; narrows && (result == types.Float16 || result == types.Float32 || result == types.Float64) {
		integer = types.Float64
	}
	for _, i := range generic {
		t := args[i].Type()
		isComplex = isComplex || t.IsComplex()
		if t = getRealType(t); t.IsFloat() {
			kind = max(kind, t.Kind)
		} else {
			kind = max(kind, integer)
		}
	}
	exact := slices.IndexFunc(family, func(f *types.Type) bool {
		return getGenericParameterType(f).IsComplex() == isComplex && getRealType(getGenericParameterType(f)).Kind == kind
	})
	if exact >= 0 || !narrows {
		return exact
	}
	return slices.IndexFunc(family, func(f *types.Type) bool {
		t := getRealType(getGenericParameterType(f))
		return getGenericParameterType(f).IsComplex() == isComplex && t.IsFloat() && t.Format() >= kind.Type().Format()
	})
}

// foldBuiltin folds a call where a constant is required.
func (e evaluator) foldBuiltin(n ast.BuiltinCall) ast.Expr {
	switch n.Op {
	case ast.ConstantP:
		return e.c.newTruthConst(isConstant(e.foldExpr(n.Args[0])), n.Loc)
	case ast.ObjectSize:
		return e.c.newUnknownObjectSize(n.Args[1].(*ast.IntConst).Value.Lo, n.Loc)
	}
	n.Args = slices.Clone(n.Args)
	for i, arg := range n.Args {
		n.Args[i] = e.foldExpr(arg)
	}
	return e.c.foldBuiltin(&n)
}

// foldBuiltin returns the value of a call whose arguments are constants, or nil.
func (c *Checker) foldBuiltin(n *ast.BuiltinCall) ast.Expr {
	args := n.Args
	if n.Flags&ast.SideEffects != 0 || len(args) == 0 || !isConstant(args[0]) {
		return nil
	}
	if ast.AddOverflowP <= n.Op && n.Op <= ast.MulOverflowP || n.Op == ast.Expect {
		args = args[:len(args)-1]
	}
	var flags ast.ExprFlags
	for _, arg := range args {
		if !isConstant(arg) {
			return nil
		}
		flags |= arg.Header().Flags & ast.ExtensionConstant
	}
	var k ast.Expr
	switch op := n.Op; {
	case op == ast.Expect:
		k = c.convertConstant(args[0], n.Typ)
	case op == ast.MakeComplex:
		k = newComplexConst(args[0], args[1], n.Typ, n.Loc)
	case ast.Clz <= op && op <= ast.Bswap:
		k = c.newIntConst(foldBitOperation(op, args[0].(*ast.IntConst)), n.Typ, n.Loc)
	case ast.AddOverflowP <= op && op <= ast.MulOverflowP:
		k = c.newIntConst(constant.FromBool(foldOverflowPredicate(n)), n.Typ, n.Loc)
	case ast.Fabs <= op && op <= ast.IsUnordered:
		k = c.foldFloatBuiltin(n)
	default:
		return nil
	}
	k.Header().Flags |= flags
	return k
}

func foldBitOperation(op ast.Builtin, k *ast.IntConst) constant.Int {
	width := k.Typ.Width()
	v := k.Value.Wrap(width, false)
	var n int
	switch op {
	case ast.Clz:
		n = width - v.BitLen()
	case ast.Ctz:
		n = min(v.TrailingZeros(), width)
	case ast.Clrsb:
		if k.Value.IsNeg(true) {
			v = k.Value.Not()
		}
		n = width - 1 - v.BitLen()
	case ast.Ffs:
		if !v.IsZero() {
			n = v.TrailingZeros() + 1
		}
	case ast.Popcount:
		n = v.OnesCount()
	case ast.Parity:
		n = v.OnesCount() & 1
	case ast.Bswap:
		var swapped constant.Int
		for range width / 8 {
			swapped, v = swapped.Shl(8).Or(constant.FromUint64(v.Lo&0xff)), v.Shr(8, false)
		}
		return swapped
	}
	return constant.FromInt64(int64(n))
}

func foldOverflowPredicate(n *ast.BuiltinCall) bool {
	getOperandValue := func(i int) *big.Int {
		k := n.Args[i].(*ast.IntConst)
		return k.Value.Big(k.Typ.IsSigned())
	}
	exact, t := new(big.Int), n.Args[2].Type()
	switch n.Op {
	case ast.AddOverflowP:
		exact.Add(getOperandValue(0), getOperandValue(1))
	case ast.SubOverflowP:
		exact.Sub(getOperandValue(0), getOperandValue(1))
	default:
		exact.Mul(getOperandValue(0), getOperandValue(1))
	}
	width := t.Width()
	if f := ast.GetBitField(n.Args[2]); f != nil {
		width = int(f.Width)
	}
	return constant.FromBig(exact).Wrap(width, t.IsSigned()).Big(t.IsSigned()).Cmp(exact) != 0
}

func (c *Checker) foldFloatBuiltin(n *ast.BuiltinCall) ast.Expr {
	last := n.Args[len(n.Args)-1].(*ast.FloatConst).Value
	if n.Op == ast.FPClassify {
		class := slices.Index([]bool{last.IsNaN(), last.IsInf(), last.IsNormal(), !last.IsZero(), true}, true)
		return c.convertConstant(n.Args[class], n.Typ)
	}
	x := n.Args[0].(*ast.FloatConst).Value
	order, ordered := x.Cmp(last)
	var truthValue bool
	switch n.Op {
	case ast.Fabs:
		return newFloatConst(x.Abs(), n.Typ, n.Loc)
	case ast.Copysign:
		return newFloatConst(x.CopySign(last), n.Typ, n.Loc)
	case ast.Signbit:
		truthValue = x.SignBit()
	case ast.IsNaN:
		truthValue = x.IsNaN()
	case ast.IsInf, ast.IsInfSign:
		if truthValue = x.IsInf(); truthValue && x.SignBit() && n.Op == ast.IsInfSign {
			return c.newInt64Const(-1, n.Typ, n.Loc)
		}
	case ast.IsFinite:
		truthValue = x.IsFinite()
	case ast.IsNormal:
		truthValue = x.IsNormal()
	case ast.IsUnordered:
		truthValue = !ordered
	default:
		relation := [...]ast.Op{ast.Greater, ast.GreaterEq, ast.Less, ast.LessEq, ast.NotEqual}[n.Op-ast.IsGreater]
		truthValue = ordered && relation.EvaluateComparison(order)
	}
	return c.newTruthConst(truthValue, n.Loc)
}

// foldLibraryCall folds the functions whose results are exact, or rounded as
// IEEE 754 prescribes.
func (e evaluator) foldLibraryCall(n *ast.Call) ast.Expr {
	callee := n.Callee()
	if callee == nil || !callee.Is(symtab.Library) || len(n.Args) == 0 || len(n.Args) > 2 {
		return nil
	}
	name := strings.TrimPrefix(callee.Name(), builtinPrefix)
	first, last := e.foldExpr(n.Args[0]), e.foldExpr(n.Args[len(n.Args)-1])
	if k, ok := first.(*ast.IntConst); ok && strings.HasSuffix(name, "abs") {
		return e.c.newInt64Const(max(k.Value.Int64(), -k.Value.Int64()), n.Typ, n.Loc)
	}
	if k, ok := last.(*ast.IntConst); ok && n.Typ.IsFloat() {
		last = e.c.convertConstant(k, types.Double.Type())
	}
	a, okA := first.(*ast.FloatConst)
	b, okB := last.(*ast.FloatConst)
	if !okA || !okB || n.Typ.Kind != a.Typ.Kind || isNaN(a) || isNaN(b) {
		return nil
	}
	family, _, _ := libc.SplitFamily(name, libc.IsMathFamily)
	if v, ok := constant.EvaluateElementary(family, a.Value, b.Value); ok {
		return newFloatConst(v, n.Typ, n.Loc)
	}
	x, y := a.Value.Float64(), b.Value.Float64()
	if constant.FromFloat64(x).Convert(a.Value.Format()) != a.Value || constant.FromFloat64(y).Convert(b.Value.Format()) != b.Value {
		return nil
	}
	switch family {
	case "rint", "nearbyint", "roundeven":
		x = math.RoundToEven(x)
	case "floor":
		x = math.Floor(x)
	case "ceil":
		x = math.Ceil(x)
	case "trunc":
		x = math.Trunc(x)
	case "round":
		x = math.Round(x)
	case "fmod":
		x = math.Mod(x, y)
	case "fmin":
		x = min(x, y)
	case "fmax":
		x = max(x, y)
	default:
		return nil
	}
	if math.IsNaN(x) {
		return nil
	}
	return newFloatConst(constant.FromFloat64(x).Convert(n.Typ.Format()), n.Typ, n.Loc)
}
