package sema

import (
	"slices"

	"zcc/ast"
	"zcc/constant"
	"zcc/symtab"
	"zcc/types"
)

// Constant expression evaluation (C17 6.6): arithmetic constants, and address
// constants as a base plus an offset.

// An evaluator evaluates the expressions that eager folding left unfolded,
// where the language requires a constant. It accepts the same expressions as gcc, a superset
// of the standard's constant expressions.
type evaluator struct {
	c *Checker
	// readsObjects allows reading const objects, as gcc does in initializers.
	readsObjects bool
}

// requireIntegerConstant returns the value of x, which must be an integer constant
// expression (C17 6.6p6). Otherwise it reports an error and returns nil.
func (c *Checker) requireIntegerConstant(x ast.Expr, role string) *ast.IntConst {
	if x = c.convertToValue(x); !x.Type().IsInteger() {
		c.rejectExpr(errNotInteger, x, role, x.Type())
		return nil
	}
	k, ok := evaluator{c: c}.foldExpr(x).(*ast.IntConst)
	switch {
	case !ok:
		c.reportAt(errNotIntegerConstant, x, role)
		return nil
	case k.Is(ast.ExtensionConstant | ast.NonInteger):
		c.reportAt(extNotIntegerConstant, x, role)
	case k.Is(ast.Overflowed):
		c.reportAt(extConstantOverflow, x)
	}
	return k
}

// foldExpr returns x as a constant node if it can, and otherwise x itself.
func (e evaluator) foldExpr(x ast.Expr) ast.Expr {
	if isConstant(x) {
		return x
	}
	// Warnings were already emitted when the expression was checked.
	e.c.deadBranchDepth++
	k := e.foldNonConstant(x)
	e.c.deadBranchDepth--
	if k == nil {
		return x
	}
	return k
}

func (e evaluator) foldNonConstant(x ast.Expr) ast.Expr {
	switch n := x.(type) {
	case *ast.Convert:
		return e.foldConvert(n)
	case *ast.Binary:
		if n.Typ.Kind != types.Float16 {
			return e.foldBinary(*n)
		}
		if k := e.foldWithExcessPrecision(n); isConstant(k) {
			return e.c.convertConstant(k, n.Typ)
		}
	case *ast.Conditional:
		if arm := e.selectConditionalArm(n); arm != nil {
			if arm = e.foldExpr(arm); isConstant(arm) {
				return markExtensionConstant(e.c.convertConstant(arm, n.Typ))
			}
		}
	case *ast.BuiltinCall:
		return e.foldBuiltin(*n)
	case *ast.Call:
		return markExtensionConstant(e.foldLibraryCall(n))
	case *ast.StmtExpr:
		if len(n.Body.Stmts) == 0 && n.Result != nil && isConstant(n.Result) {
			return markExtensionConstant(e.c.convertConstant(n.Result, n.Typ))
		}
	case *ast.Unary:
		if n.Op > ast.Not && n.Op != ast.Real && n.Op != ast.Imag {
			return e.readConstObject(x)
		}
		folded := *n
		if folded.X = e.foldExpr(n.X); n.Op == ast.Not {
			folded.X = e.foldCondition(folded.X)
		}
		if isConstant(folded.X) {
			return e.c.foldUnary(&folded)
		}
	default:
		return e.readConstObject(x)
	}
	return nil
}

// foldWithExcessPrecision is like foldExpr, but returns a _Float16 value in its evaluation
// type, float.
func (e evaluator) foldWithExcessPrecision(x ast.Expr) ast.Expr {
	if x.Type().Kind != types.Float16 {
		return e.foldExpr(x)
	}
	float := types.Float.Type()
	if n, ok := x.(*ast.Binary); ok {
		wider := *n
		wider.Typ = float
		if k := e.foldBinary(wider); k != nil {
			return k
		}
	} else if n, ok := x.(*ast.Unary); ok && (n.Op == ast.Neg || n.Op == ast.Plus) {
		if k := e.foldWithExcessPrecision(n.X); isConstant(k) {
			return propagateFlags(e.c.evaluateUnaryOp(n.Op, k, float, n.Loc), k)
		}
	} else if k := e.foldExpr(x); isConstant(k) {
		return e.c.convertConstant(k, float)
	}
	return x
}

func markExtensionConstant(k ast.Expr) ast.Expr {
	if k != nil {
		k.Header().Flags |= ast.ExtensionConstant
	}
	return k
}

// readConstObject returns the value of a constant object, or nil.
func (e evaluator) readConstObject(x ast.Expr) ast.Expr {
	if !e.readsObjects || !ast.IsLvalue(x) || !x.Type().IsScalar() {
		return nil
	}
	if ref, ok := x.(*ast.Ref); ok && ref.Sym.Is(symtab.KnownValue) {
		return markExtensionConstant(e.c.newIntConst(ref.Sym.Value, ref.Typ.Unqualified(), ref.Loc))
	}
	if lit, ok := x.(*ast.CompoundLit); ok && lit.Init.Value != nil {
		if k := e.foldExpr(lit.Init.Value); isConstant(k) {
			return markExtensionConstant(e.c.convertConstant(k, lit.Typ.Unqualified()))
		}
	}
	return markExtensionConstant(e.c.loadConstant(x))
}

// foldCondition folds a condition. The address of an object that is not weak is true.
func (e evaluator) foldCondition(x ast.Expr) ast.Expr {
	if x = e.foldExpr(x); !isConstant(x) && x.Type().IsPointer() {
		if a, ok := e.evaluatePointer(x); ok && isNonNull(a) {
			k := e.c.newTruthConst(true, x.Header().Loc)
			k.Flags = ast.NonInteger
			return k
		}
	}
	return x
}

func isNonNull(a ast.Address) bool {
	return a.String != nil || a.Label != nil && a.Base == nil || a.Sym != nil && !a.Sym.Is(symtab.Weak|symtab.WeakRef)
}

func (e evaluator) selectConditionalArm(n *ast.Conditional) ast.Expr {
	switch truthValue, known := getTruthValue(e.foldCondition(n.Cond)); {
	case !known:
		return nil
	case !truthValue:
		return n.Else
	case n.Then == nil:
		return n.Cond
	}
	return n.Then
}

func (e evaluator) foldConvert(n *ast.Convert) ast.Expr {
	if n.Kind != ast.ByValue {
		return nil
	}
	x := e.foldWithExcessPrecision(n.X)
	if n.Typ.IsBool() {
		x = e.foldCondition(x)
	}
	if !isConstant(x) {
		return nil
	}
	return e.c.convertConstant(x, n.Typ)
}

func (e evaluator) foldBinary(n ast.Binary) ast.Expr {
	if n.Op == ast.LogAnd || n.Op == ast.LogOr {
		n.X, n.Y = e.foldCondition(n.X), e.foldCondition(n.Y)
		if !isConstant(n.X) && !ast.HasSideEffects(n.X) {
			n.X, n.Y = n.Y, n.X
		}
	} else if n.X.Type().Kind == n.Y.Type().Kind {
		n.X, n.Y = e.foldWithExcessPrecision(n.X), e.foldWithExcessPrecision(n.Y)
	} else {
		n.X, n.Y = e.foldExpr(n.X), e.foldExpr(n.Y)
	}
	switch {
	case n.Op == ast.Comma:
		return nil
	case isConstant(n.X) && (isConstant(n.Y) || n.Op >= ast.LogAnd):
		return e.c.foldBinary(&n, true)
	case n.Op == ast.Sub || n.Op.IsComparison():
		return e.foldAddressRelation(&n)
	}
	return nil
}

// foldAddressRelation folds the difference or comparison of addresses in one
// object, and the comparison of an address with null.
func (e evaluator) foldAddressRelation(n *ast.Binary) ast.Expr {
	b, ok := e.evaluatePointer(n.Y)
	if !ok || n.Op == ast.Sub && isAbsolute(b) {
		return nil
	}
	a, ok := e.evaluatePointer(n.X)
	if !ok {
		return nil
	}
	if a.String != nil && b.String != nil && a.String.Data == b.String.Data {
		a.String = b.String
	}
	distance := a.Addend - b.Addend
	a.Addend = b.Addend
	var k *ast.IntConst
	switch t := n.X.Type(); {
	case a == b && n.Op.IsComparison():
		k = e.c.newTruthConst(n.Op.EvaluateComparison(int(max(-1, min(distance, 1)))), n.Loc)
	case a == b && t.IsInteger():
		k = e.c.newIntConst(constant.FromInt64(distance).Wrap(t.Width(), t.IsSigned()), n.Typ, n.Loc)
	case a == b && n.Typ.IsInteger() && t.Elem.Size() != 0:
		k = e.c.newInt64Const(distance/t.Elem.Size(), n.Typ, n.Loc)
	case (n.Op == ast.Equal || n.Op == ast.NotEqual) && (isZeroConstant(n.X) && isNonNull(b) || isZeroConstant(n.Y) && isNonNull(a)):
		k = e.c.newTruthConst(n.Op == ast.NotEqual, n.Loc)
	case (n.Op == ast.Equal || n.Op == ast.NotEqual) && distance == 0 && a.Addend == 0 && hasUniqueAddress(a.Sym) && hasUniqueAddress(b.Sym):
		k = e.c.newTruthConst(n.Op == ast.NotEqual, n.Loc)
	default:
		return nil
	}
	k.Flags = ast.NonInteger
	return k
}

// hasUniqueAddress reports whether no other symbol can have the address of sym.
func hasUniqueAddress(sym *symtab.Symbol) bool {
	return sym != nil && !sym.Is(symtab.Weak|symtab.WeakRef) && sym.Attrs().Alias == "" && sym.Attrs().AsmName == "" && sym.Type.Size() > 0
}

func isZeroConstant(x ast.Expr) bool {
	k, ok := x.(*ast.IntConst)
	return ok && k.Value.IsZero()
}

// evaluatePointer evaluates a pointer or integer as an address constant (C17 6.6p9).
// The base object may have automatic storage.
func (e evaluator) evaluatePointer(x ast.Expr) (ast.Address, bool) {
	switch n := x.(type) {
	case *ast.IntConst:
		return ast.Address{Addend: n.Value.Int64()}, true
	case *ast.LabelAddr:
		return ast.Address{Label: n.Label}, true
	case *ast.Convert:
		if n.Kind == ast.Decay {
			return e.evaluateLvalue(n.X)
		}
		if from := n.X.Type(); n.Kind == ast.ByValue && !n.Typ.IsBool() && (from.IsInteger() || from.IsPointer()) {
			a, ok := e.evaluatePointer(n.X)
			if ok && (n.Typ.IsInteger() || n.Typ.IsPointer()) && (n.Typ.Size() == 8 && from.Size() == 8 || a.Base != nil) {
				return a, true
			}
		}
	case *ast.Binary:
		if n.Op == ast.Add || n.Op == ast.Sub {
			if a, ok := e.evaluatePointerArithmetic(n); ok {
				return a, true
			}
		}
	case *ast.Conditional:
		if arm := e.selectConditionalArm(n); arm != nil {
			return e.evaluatePointer(arm)
		}
	case *ast.Unary:
		if n.Op == ast.AddrOf {
			return e.evaluateLvalue(n.X)
		}
	case *ast.WithBounds:
		if !slices.ContainsFunc(n.Bounds, func(b ast.Bound) bool { return ast.HasSideEffects(b.Len) }) {
			return e.evaluatePointer(n.X)
		}
	case *ast.CompoundLit:
		if n.Init.Value != nil {
			return e.evaluatePointer(n.Init.Value)
		}
	}
	if e.readsObjects && ast.IsLvalue(x) {
		return e.c.loadAddress(x)
	}
	return ast.Address{}, false
}

func (e evaluator) evaluatePointerArithmetic(n *ast.Binary) (ast.Address, bool) {
	scale := int64(1)
	if t := n.X.Type(); t.IsPointer() {
		if scale = t.Elem.Size(); t.Elem.IsVLA() {
			return ast.Address{}, false
		}
	}
	a, ok := e.evaluatePointer(n.X)
	if !ok {
		return a, false
	}
	b, ok := e.evaluatePointer(e.foldExpr(n.Y))
	switch {
	case !ok:
	case isAbsolute(b) && !n.Y.Type().IsPointer():
		if n.Op == ast.Sub {
			scale = -scale
		}
		a.Addend += b.Addend * scale
		return a, true
	case scale != 1:
	case n.Op == ast.Add && isAbsolute(a):
		b.Addend += a.Addend
		return b, true
	case n.Op == ast.Sub && isAbsolute(b):
		a.Addend -= b.Addend
		return a, true
	case n.Op == ast.Sub && a.Label != nil && b.Label != nil && a.Base == nil && b.Base == nil:
		return ast.Address{Label: a.Label, Base: b.Label, Addend: a.Addend - b.Addend}, true
	}
	return a, false
}

func isAbsolute(a ast.Address) bool { return a.Sym == nil && a.String == nil && a.Label == nil }

// evaluateLvalue evaluates the address of an lvalue or function designator.
func (e evaluator) evaluateLvalue(x ast.Expr) (ast.Address, bool) {
	switch n := x.(type) {
	case *ast.Ref:
		return ast.Address{Sym: n.Sym}, true
	case *ast.CompoundLit:
		return ast.Address{Sym: n.Sym}, true
	case *ast.StringLit:
		return ast.Address{String: n}, true
	case *ast.Member:
		base := e.evaluateLvalue
		if n.Arrow {
			base = e.evaluatePointer
		}
		a, ok := base(n.X)
		a.Addend += n.Field.Offset
		return a, ok
	case *ast.Index:
		base := e.evaluatePointer
		if n.X.Type().IsVector() {
			base = e.evaluateLvalue
		}
		if a, ok := base(n.X); ok && !n.Typ.IsVLA() {
			if k, ok := e.foldExpr(n.Index).(*ast.IntConst); ok {
				a.Addend += k.Value.Int64() * n.Typ.Size()
				return a, true
			}
		}
	case *ast.Unary:
		switch n.Op {
		case ast.Deref:
			return e.evaluatePointer(n.X)
		case ast.Real:
			return e.evaluateLvalue(n.X)
		case ast.Imag:
			a, ok := e.evaluateLvalue(n.X)
			a.Addend += n.Typ.Size()
			return a, ok
		}
	}
	return ast.Address{}, false
}

// evaluateStaticAddress is like evaluatePointer, but accepts only link-time constants.
// The result refers to no node that will be recycled.
func (e evaluator) evaluateStaticAddress(x ast.Expr) (ast.Address, bool) {
	a, ok := e.evaluatePointer(x)
	if !ok || a.Sym != nil && (a.Sym.Storage != symtab.Static || a.Sym.Is(symtab.Register)) {
		return a, false
	}
	if a.String != nil {
		kept := *a.String
		a.String = &kept
	}
	return a, true
}

// foldAbsoluteAddress folds n, the address of the lvalue x, if it is a
// constant offset from an integer, as in a hand-written offsetof.
func (c *Checker) foldAbsoluteAddress(n, x ast.Expr) ast.Expr {
	offset := int64(0)
	for {
		switch part := x.(type) {
		case *ast.Member:
			x, offset = part.X, offset+part.Field.Offset
			if !part.Arrow {
				continue
			}
		case *ast.Index:
			index, ok := part.Index.(*ast.IntConst)
			if !ok || part.Typ.IsVLA() {
				return n
			}
			x, offset = part.X, offset+index.Value.Int64()*part.Typ.Size()
		case *ast.Unary:
			if x = part.X; part.Op != ast.Deref {
				return n
			}
		default:
			return n
		}
		base, ok := x.(*ast.IntConst)
		if !ok {
			return n
		}
		k := c.newIntConst(constant.FromUint64(base.Value.Lo+uint64(offset)), n.Type(), ast.Loc{})
		k.Flags = ast.NonInteger
		return setOrigin(k, n)
	}
}

// findConstantData returns the constant data that contains the lvalue x, and the
// offset of x in it.
func (c *Checker) findConstantData(x ast.Expr) (*ast.Data, int64) {
	a, ok := evaluator{c: c, readsObjects: true}.evaluateLvalue(x)
	if !ok || x.Type().Quals&(types.Volatile|types.BigEndian) != 0 {
		return nil, 0
	}
	data := c.constantData[a.Sym]
	if a.String != nil {
		data = &ast.Data{Size: int64(len(a.String.Data)), Chunks: []ast.Chunk{{Bytes: []byte(a.String.Data)}}}
	}
	if data == nil || a.Addend < 0 || a.Addend >= data.Size || ast.GetBitField(x) == nil && a.Addend+x.Type().Size() > data.Size {
		return nil, 0
	}
	return data, a.Addend
}

// loadConstant returns the value of a scalar in a constant object, or nil.
func (c *Checker) loadConstant(x ast.Expr) ast.Expr {
	data, offset := c.findConstantData(x)
	t, loc := x.Type().Unqualified(), x.Header().Loc
	if data == nil || len(findOverlappingRelocs(data, offset, t.Size())) > 0 {
		return nil
	}
	if f := ast.GetBitField(x); f != nil {
		return c.newIntConst(readInt(data, offset, 16).Shr(uint(f.BitOffset), false).Wrap(int(f.Width), t.IsSigned()), t, loc)
	}
	loadPart := func(t *types.Type, offset int64) ast.Expr {
		return c.decodeConstant(readInt(data, offset, t.Size()), t, loc)
	}
	if t.IsComplex() {
		return newComplexConst(loadPart(t.Elem, offset), loadPart(t.Elem, offset+t.Elem.Size()), t, loc)
	}
	return loadPart(t, offset)
}

// loadAddress returns the value of a pointer in a constant object.
func (c *Checker) loadAddress(x ast.Expr) (ast.Address, bool) {
	if data, offset := c.findConstantData(x); data != nil && x.Type().Size() == 8 {
		if relocs := findOverlappingRelocs(data, offset, 8); len(relocs) == 1 && relocs[0].Offset == offset {
			return relocs[0].Address, true
		}
	}
	return ast.Address{}, false
}
