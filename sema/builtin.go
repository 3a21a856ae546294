package sema

import (
	"strings"

	"zcc/ast"
	"zcc/lex"
	"zcc/symtab"
	"zcc/types"
)

// A builtinCall is a call of a built-in function being checked.
type builtinCall struct {
	name   string
	loc    ast.Loc
	args   []ast.Expr
	spec   builtinSpec
	result *types.Type // from the signature, if there is one
}

// CheckBuiltinCall checks a call of the built-in function name, whose arguments are
// expressions. It may change args, and keeps no reference to them.
func (c *Checker) CheckBuiltinCall(loc ast.Loc, name Name, args []ast.Expr) ast.Expr {
	text := name.Ident.Text
	return c.checkBuiltin(&builtinCall{name: text, loc: loc, args: args, spec: lookupBuiltin(strings.TrimPrefix(text, builtinPrefix))})
}

func (c *Checker) checkBuiltin(call *builtinCall) ast.Expr {
	spec := &call.spec
	minimum, maximum := int(spec.minArgs), int(spec.maxArgs)
	letters, variadic := strings.CutSuffix(spec.signature, ".")
	if letters != "" {
		if minimum, maximum = len(letters)-1, len(letters)-1; variadic {
			maximum = unlimitedArgs
		}
	}
	if len(call.args) < minimum {
		c.Report(errTooFewArguments, call.loc.At, "'"+call.name+"'", "", minimum, len(call.args))
		return c.NewBadExpr(call.loc)
	}
	if len(call.args) > maximum && maximum != unlimitedArgs {
		c.Report(errTooManyArguments, call.loc.At, "'"+call.name+"'", maximum, len(call.args))
		return c.NewBadExpr(call.loc)
	}
	if letters != "" {
		call.result = c.decodeTypeLetter(letters[0], spec.realType)
		for i := range minimum {
			c.convertArgument(call, i, c.decodeTypeLetter(letters[i+1], spec.realType))
		}
	}
	for _, arg := range call.args {
		if arg.Type().IsInvalid() {
			return c.NewBadExpr(call.loc)
		}
	}
	if spec.check != nil {
		return spec.check(c, call)
	}
	return c.newBuiltinCall(call, spec.op, call.result, call.args...)
}

func (c *Checker) convertArgument(call *builtinCall, i int, to *types.Type) ast.Expr {
	call.args[i] = c.convertForAssignment(call.args[i], to, &assignmentContext{kind: contextArgument, argument: i + 1})
	return call.args[i]
}

// convertToValues applies convertToValue to each of args, in place.
func (c *Checker) convertToValues(args []ast.Expr) []ast.Expr {
	for i, arg := range args {
		args[i] = c.convertToValue(arg)
	}
	return args
}

func (c *Checker) rejectArgument(call *builtinCall, i int, expected string) ast.Expr {
	c.rejectExpr(errBuiltinArgument, call.args[i], i+1, call.name, expected, call.args[i].Type())
	return c.NewBadExpr(call.loc)
}

// checkConstantArgument replaces argument i with its folded value, which must be an
// integer from minimum to maximum.
func (c *Checker) checkConstantArgument(call *builtinCall, i int, minimum, maximum int64) bool {
	k, ok := evaluator{c: c, readsObjects: true}.foldExpr(call.args[i]).(*ast.IntConst)
	if !ok || !k.Typ.IsInteger() || !k.Value.Fits(k.Typ.IsSigned(), 64, true) || k.Value.Int64() < minimum || k.Value.Int64() > maximum {
		c.rejectExpr(errBuiltinConstant, call.args[i], i+1, call.name, minimum, maximum)
		return false
	}
	call.args[i] = k
	return true
}

// newBuiltinCall creates the node for a builtin call, and constant-folds it if
// possible.
func (c *Checker) newBuiltinCall(call *builtinCall, op ast.Builtin, t *types.Type, args ...ast.Expr) ast.Expr {
	n := c.nodes.builtins.New()
	n.Typ, n.Loc, n.Op, n.Name, n.Args = t, call.loc, op, call.name, c.nodes.exprLists.Clone(args)
	if !isPureBuiltin(op) {
		n.Flags = ast.SideEffects
	}
	for _, arg := range args {
		if n.Flags |= arg.Header().Flags & ast.SideEffects; arg.Type().IsInvalid() {
			return c.NewBadExpr(call.loc)
		}
	}
	if k := c.foldBuiltin(n); k != nil {
		return setOrigin(k, n)
	}
	return n
}

func isPureBuiltin(op ast.Builtin) bool {
	return op == ast.Expect || op == ast.ConstantP || op == ast.ObjectSize || ast.Clz <= op && op <= ast.Bswap ||
		ast.AddOverflowP <= op && op <= ast.MakeComplex || ast.Shuffle <= op && op <= ast.ConvertVector
}

// expandToFirstArgument expands the hint builtins that return their first argument.
func (c *Checker) expandToFirstArgument(call *builtinCall) ast.Expr {
	x := c.convertToValues(call.args)[0]
	if call.result != nil {
		x = c.CheckCast(call.loc.Start, TypeName{Type: call.result}, x)
	}
	for _, arg := range call.args[1:] {
		x = c.prependSideEffects(arg, x)
	}
	return x
}

func (c *Checker) checkAssumeAligned(call *builtinCall) ast.Expr {
	if len(call.args) > 3 {
		c.Report(errTooManyArguments, call.loc.At, "'"+call.name+"'", 3, len(call.args))
	} else if len(call.args) == 3 && !call.args[2].Type().IsInteger() {
		return c.rejectArgument(call, 2, "an integer")
	}
	return c.expandToFirstArgument(call)
}

// prependSideEffects returns x, preceded by the side effects of first.
func (c *Checker) prependSideEffects(first, x ast.Expr) ast.Expr {
	if !ast.HasSideEffects(first) {
		return x
	}
	x = c.CheckBinary(ast.Comma, x.Pos(), first, x)
	x.Header().Flags |= ast.Implicit
	return x
}

func (c *Checker) checkVaStart(call *builtinCall) ast.Expr {
	list := c.convertArgument(call, 0, c.types.Pointer(c.vaListType.Elem))
	def := c.function.def
	if def == nil || !def.Type.Signature.Variadic {
		c.Report(errVaStartFixed, call.loc.At)
		return c.NewBadExpr(call.loc)
	}
	if def.Type.Signature.Microsoft {
		c.Report(errMicrosoftVaStart, call.loc.At)
		return c.NewBadExpr(call.loc)
	}
	if len(call.args) == 1 && c.dialect.Edition < lex.C23 {
		c.Report(errTooFewArguments, call.loc.At, "'"+call.name+"'", "", 2, 1)
	}
	if len(call.args) == 2 && len(def.Params) > 0 && !isZeroConstant(call.args[1]) {
		if ref, ok := call.args[1].(*ast.Ref); !ok || ref.Sym != def.Params[len(def.Params)-1] {
			c.reportAt(warnVaStartParameter, call.args[1])
		}
	}
	return c.newBuiltinCall(call, ast.VaStart, getVoidType(), list)
}

// CheckVaArg checks __builtin_va_arg.
func (c *Checker) CheckVaArg(loc ast.Loc, list ast.Expr, name TypeName) ast.Expr {
	call := &builtinCall{name: "__builtin_va_arg", loc: loc, args: []ast.Expr{c.convertToValue(list)}}
	t, from := name.Type.Unqualified(), call.args[0].Type()
	switch {
	case t.IsInvalid():
		return c.NewBadExpr(loc)
	case !from.IsPointer() || from.Elem.Tag != c.vaListType.Elem.Tag:
		return c.rejectArgument(call, 0, "a 'va_list'")
	case !t.IsComplete() || t.IsArray():
		addForwardDeclarationNote(c.Report(errVaArgType, loc.At, t), t)
		return c.NewBadExpr(loc)
	}
	promoted := t.PromotedArgument()
	if promoted.Size() == t.Size() {
		return prependBounds(name.bounds, c.newBuiltinCall(call, ast.VaArg, t, call.args...))
	}
	c.Report(warnVaArgPromoted, loc.At, t, promoted)
	return c.convertScalar(c.newBuiltinCall(call, ast.VaArg, promoted, call.args...), t)
}

func (c *Checker) checkVaArgPack(call *builtinCall) ast.Expr {
	if def := c.function.def; def == nil || !def.Type.Signature.Variadic || !def.Sym.Is(symtab.Inline|symtab.AlwaysInline) {
		c.Report(errVaArgPack, call.loc.At, call.name)
		return c.NewBadExpr(call.loc)
	}
	c.function.def.UsesVaArgPack = true
	return c.newBuiltinCall(call, call.spec.op, call.result)
}

func (c *Checker) checkAlloca(call *builtinCall) ast.Expr {
	align := c.getBiggestAlignment()
	if len(call.args) > 1 {
		if !c.checkConstantArgument(call, 1, 8, 8*types.MaxAlign) {
			return c.NewBadExpr(call.loc)
		}
		align = max(defaultAlignment, c.evaluateAlignment(c.newInt64Const(call.args[1].(*ast.IntConst).Value.Int64()/8, getSizeType(), call.loc)))
	}
	if c.function.def != nil {
		c.function.def.HasDynamicStack = true
	}
	return c.newBuiltinCall(call, ast.Alloca, call.result, call.args[0], c.newInt64Const(align, getSizeType(), call.loc))
}

func (c *Checker) checkFrameLevel(call *builtinCall) ast.Expr {
	if !c.checkConstantArgument(call, 0, 0, 0xffff) {
		return c.NewBadExpr(call.loc)
	}
	return c.newBuiltinCall(call, call.spec.op, call.result, call.args...)
}

func (c *Checker) checkSetjmp(call *builtinCall) ast.Expr {
	if c.function.def != nil {
		c.function.def.CallsReturnsTwice = true
	}
	return c.newBuiltinCall(call, ast.Setjmp, call.result, call.args...)
}

func (c *Checker) checkLongjmp(call *builtinCall) ast.Expr {
	if !c.checkConstantArgument(call, 1, 1, 1) {
		return c.NewBadExpr(call.loc)
	}
	return c.newBuiltinCall(call, ast.Longjmp, call.result, call.args[0])
}

func (c *Checker) checkExpectWithProbability(call *builtinCall) ast.Expr {
	k, ok := call.args[2].(*ast.FloatConst)
	if !ok || !(k.Value.Float64() >= 0 && k.Value.Float64() <= 1) {
		return c.rejectExpr(errProbability, call.args[2])
	}
	if k.Value.Float64() <= 0.5 {
		return c.prependSideEffects(call.args[1], call.args[0])
	}
	return c.newBuiltinCall(call, ast.Expect, call.result, call.args[:2]...)
}

func (c *Checker) checkPrefetch(call *builtinCall) ast.Expr {
	args := []ast.Expr{nil, c.newInt64Const(0, getIntType(), call.loc), c.newInt64Const(3, getIntType(), call.loc)}
	c.convertArgument(call, 0, c.types.Pointer(c.types.Qualified(getVoidType(), types.Const|types.Volatile)))
	if len(call.args) > 1 && !c.checkConstantArgument(call, 1, 0, 1) || len(call.args) > 2 && !c.checkConstantArgument(call, 2, 0, 3) {
		return c.NewBadExpr(call.loc)
	}
	copy(args, call.args)
	return c.newBuiltinCall(call, ast.Prefetch, getVoidType(), args...)
}

func (c *Checker) checkConstantP(call *builtinCall) ast.Expr {
	x := call.args[0]
	if x.Type().IsArray() || x.Type().IsScalar() {
		x = evaluator{c: c}.foldExpr(c.convertToValue(x))
	}
	a, isAddress := evaluator{c: c}.evaluatePointer(x)
	isKnownConstant := isConstant(x) || isAddress && a.String != nil && a.Addend == 0
	if isKnownConstant || !c.opts.Optimize || c.function.def == nil || ast.HasSideEffects(x) || !x.Type().IsReal() {
		return c.newTruthConst(isKnownConstant, call.loc)
	}
	return c.newBuiltinCall(call, ast.ConstantP, getIntType(), x)
}

// classifyType evaluates __builtin_classify_type, with the values of gcc's
// enum type_class.
func (c *Checker) classifyType(call *builtinCall) ast.Expr {
	class := int64(-1)
	switch t := c.convertToValue(call.args[0]).Type(); {
	case t.IsVoid():
		class = 0
	case t.IsInteger():
		class = 1
	case t.IsPointer():
		class = 5
	case t.IsFloat():
		class = 8
	case t.IsComplex():
		class = 9
	case t.Kind == types.Struct:
		class = 12
	case t.Kind == types.Union:
		class = 13
	}
	return c.newInt64Const(class, getIntType(), call.loc)
}

// CheckChooseExpr checks __builtin_choose_expr.
func (c *Checker) CheckChooseExpr(loc ast.Loc, cond, then, elseExpr ast.Expr) ast.Expr {
	k := c.requireIntegerConstant(cond, "the first argument of '__builtin_choose_expr'")
	if k == nil {
		return c.NewBadExpr(loc)
	}
	if k.Value.IsZero() {
		then = elseExpr
	}
	return c.MarkParenthesized(then, loc.Start, loc.End)
}

// prependAsm returns x, preceded by a volatile asm statement.
func (c *Checker) prependAsm(call *builtinCall, x ast.Expr, template string, clobbers ...string) ast.Expr {
	header := ast.StmtHeader{Loc: call.loc}
	body := &ast.Block{StmtHeader: header, Stmts: []ast.Stmt{&ast.Asm{StmtHeader: header, Template: template, Clobbers: clobbers, Volatile: true}}}
	n := &ast.StmtExpr{ExprHeader: ast.ExprHeader{Typ: getVoidType(), Loc: call.loc, Flags: ast.SideEffects | ast.Implicit}, Body: body}
	if x != nil {
		n.Typ, n.Result = x.Type().Unqualified(), x
	}
	return n
}

// expandUnwindInit makes the function save every callee-saved register in its frame,
// where a garbage collector can find them.
func (c *Checker) expandUnwindInit(call *builtinCall) ast.Expr {
	if c.function.def != nil {
		c.function.def.HasDynamicStack = true // which saves rbp as the frame pointer
	}
	return c.prependAsm(call, nil, "", "rbx", "r12", "r13", "r14", "r15")
}

func (c *Checker) expandSpeculationSafeValue(call *builtinCall) ast.Expr {
	if t := c.convertToValues(call.args)[0].Type(); !t.IsInteger() && !t.IsPointer() {
		return c.rejectArgument(call, 0, "an integer or pointer")
	}
	return c.prependAsm(call, c.expandToFirstArgument(call), "lfence", "memory")
}

func (c *Checker) expandSourceLocation(call *builtinCall) ast.Expr {
	location := c.ctx.Files.Location(call.loc.At)
	text := location.File
	switch {
	case strings.HasSuffix(call.name, "LINE"):
		return c.newInt64Const(int64(location.Line), getIntType(), call.loc)
	case strings.HasSuffix(call.name, "FILE"):
	case c.function.def != nil:
		text = c.function.def.Sym.Name()
	default:
		text = ""
	}
	return c.convertToValue(c.newStringLit(text+"\x00", c.types.Qualified(c.charType, types.Const), call.loc))
}

// NewTruthConstant returns the int constant 1 or 0.
func (c *Checker) NewTruthConstant(truthValue bool, loc ast.Loc) ast.Expr {
	return c.newTruthConst(truthValue, loc)
}

// LookupBuiltinSyntax returns the argument syntax of id if it names a builtin that
// no declaration shadows.
func (c *Checker) LookupBuiltinSyntax(id *lex.Ident) BuiltinSyntax {
	if id.Text[0] != '_' || c.scopes.Lookup(id) != nil {
		return NotBuiltin
	}
	return lookupBuiltinSyntax(id.Text)
}
