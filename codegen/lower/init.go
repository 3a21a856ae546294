package lower

import (
	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/constant"
	"zcc/symtab"
	"zcc/types"
)

// Lowering of the initializers of automatic objects: a zero fill followed by stores, or a copy from constant data.
//
//	int a[8] = {[2] = x};   =>   zero $0 #32; store $0 v1 offset=8

// lowerExprInto evaluates x directly into p, without a temporary. x must not access p.
func (f *funcLowerer) lowerExprInto(p lvalue, x ast.Expr) {
	if f.getValueKind(p.typ) != aggregateKind {
		f.storeNonAtomic(p, f.lowerExpr(x))
		return
	}
	var from ir.Value
	to := f.emitAddress(p)
	switch x := x.(type) {
	case *ast.Call:
		from = f.lowerCall(x, to).lo
	case *ast.CompoundLit:
		if x.Sym.Storage == symtab.Automatic {
			f.lowerInitializer(p, x.Init)
			return
		}
	}
	if from == ir.None {
		from = f.lowerScalar(x)
	}
	if from != to {
		f.emitCopy(to, from, p.typ.Size(), getVolatileFlags(p.typ)|getVolatileFlags(x.Type()))
	}
}

func (f *funcLowerer) initializeLocal(sym *symtab.Symbol, init *ast.Initializer) {
	if x := init.Value; x != nil && sym.Type.IsRecord() && f.mayInitializerAlias(x, sym) {
		v := f.lowerExpr(x)
		f.storeNonAtomic(f.getLocalLvalue(sym), v)
		return
	}
	f.lowerInitializer(f.getLocalLvalue(sym), init)
}

// mayInitializerAlias reports whether x, the initializer of sym, may have the address of sym. An address that is
// taken later in the source can reach x only through a goto.
func (f *funcLowerer) mayInitializerAlias(x ast.Expr, sym *symtab.Symbol) bool {
	if !sym.Is(symtab.AddressTaken) {
		return false
	}
	found := len(f.def.Labels) > 0
	ast.Inspect(x, func(n ast.Node) bool {
		if ref, ok := n.(*ast.Ref); ok && ref.Sym == sym {
			found = true
		}
		return !found
	})
	return found
}

func (f *funcLowerer) lowerInitializer(p lvalue, init *ast.Initializer) {
	switch {
	case init.Value != nil:
		f.lowerExprInto(p, init.Value)
		return
	case f.isLaneInitializer(p.typ, init):
		f.storeNonAtomic(p, f.lowerVectorLiteral(p.typ, init))
		return
	case p.kind == variableLvalue:
		f.storeNonAtomic(p, f.convertValue(makeScalar(f.newI32(0)), intType, p.typ))
		return
	}
	p.mayAlias = true
	size := p.typ.Size()
	if image := buildConstantImage(size, init.Entries); image != nil {
		template := f.emitGlobalAddress(ir.Ref{Global: f.unit.newConstantData(image, int32(max(p.typ.Align(), 8)))})
		f.emitCopy(f.emitAddress(p), template, size, getVolatileFlags(p.typ))
		return
	}
	// The bytes from zeroedFrom on are still zero.
	zeroedFrom := size
	if !coversObject(size, init.Entries) {
		f.emitZeroFill(p, size)
		zeroedFrom = 0
	}
	for i := range init.Entries {
		entry := &init.Entries[i]
		if entry.Offset >= zeroedFrom && entry.Value != nil && isZero(entry.Value) {
			continue
		}
		f.lowerInitEntry(p, entry)
		zeroedFrom = max(zeroedFrom, entry.Offset+entry.Copies*entry.Stride+entry.Type.Size())
	}
}

// coversObject reports whether entries write all size bytes of an object, in order.
func coversObject(size int64, entries []ast.InitEntry) bool {
	var next int64
	for i := range entries {
		e := &entries[i]
		if e.Offset != next || e.Field != nil || e.Copies > 0 {
			return false
		}
		next += e.Type.Size()
	}
	return next == size
}

// buildConstantImage returns the bytes of an object whose initializer has so many constants that a copy is cheaper
// than separate stores. Otherwise it returns nil.
func buildConstantImage(size int64, entries []ast.InitEntry) []byte {
	const minEntries, maxBytesPerEntry = 16, 32
	if len(entries) < minEntries || size > maxBytesPerEntry*int64(len(entries)) {
		return nil
	}
	image := make([]byte, size)
	for i := range entries {
		e := &entries[i]
		var bits constant.Int
		switch x := e.Value.(type) {
		case *ast.IntConst:
			bits = x.Value
		case *ast.FloatConst:
			bits = x.Value.Bits()
		default:
			return nil
		}
		if e.Field != nil || e.Copies > 0 || isByteSwapped(e.Type) {
			return nil
		}
		for j := range e.Type.Size() {
			image[e.Offset+j] = byte(bits.Shr(uint(8*j), false).Lo)
		}
	}
	return image
}

func (f *funcLowerer) lowerInitEntry(object lvalue, e *ast.InitEntry) {
	p := f.offsetLvalue(object, e.Offset, e.Type)
	p.field = e.Field
	switch {
	case e.Value == nil && e.Copies > 0:
	case e.Value == nil && e.Field != nil:
		f.storeNonAtomic(p, f.newArithmeticConst(e.Type, 0))
	case e.Value == nil:
		f.emitZeroFill(p, e.Type.Size())
	case e.Type.IsArray():
		f.initializeString(p, e.Value.(*ast.StringLit))
	case f.getValueKind(e.Type) == aggregateKind:
		// The value may read what earlier entries have stored here.
		f.storeNonAtomic(p, f.lowerExpr(e.Value))
	default:
		f.lowerExprInto(p, e.Value)
	}
	if e.Copies > 0 {
		f.emitRangeInitLoop(p, e.Copies, e.Stride)
	}
}

func (f *funcLowerer) initializeString(p lvalue, s *ast.StringLit) {
	size := p.typ.Size()
	length := min(size, int64(len(s.Data)))
	f.emitCopy(f.emitAddress(p), f.lowerLvalue(s).base, length, getVolatileFlags(p.typ))
	f.emitZeroFill(f.offsetLvalue(p, length, p.typ), size-length)
}

// emitRangeInitLoop implements a range designator: it stores the value at p copies more times, stride bytes apart.
func (f *funcLowerer) emitRangeInitLoop(p lvalue, copies, stride int64) {
	p.typ = f.unit.types.Qualified(p.typ.Unqualified(), p.typ.Quals&types.BigEndian)
	v, first := f.loadLvalue(p), f.emitAddress(p)
	cursor := f.NewVar(ir.Var{Type: ir.I64, Scope: f.scope})
	f.EmitSetVar(cursor, first)
	top, end := f.NewBlock(), f.NewBlock()
	f.StartBlock(top)
	p.base, p.offset = f.emitIntOpImm(ir.Add, f.EmitGetVar(cursor), stride), 0
	f.EmitSetVar(cursor, p.base)
	f.storeNonAtomic(p, v)
	f.EmitBranch(f.EmitCompare(ir.Ne, p.base, f.emitIntOpImm(ir.Add, first, copies*stride)), ir.Likely, top, end)
	f.StartBlock(end)
}
