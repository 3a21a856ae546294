package lower

import (
	"math/bits"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/symtab"
	"zcc/types"
)

// Lowering of lvalues to a base address and a constant offset, which is folded into the load or store.
//
//	p[1].y   =>   lvalue{base: p, offset: sizeof *p + offsetof(T, y)}
//	a[i]     =>   v3 = shl.i64 nsw v2 2; v4 = add.i64 inbounds v1 v3; lvalue{base: v4}

// An lvalue is the location of an object: in memory, in an IR variable or in a reserved register.
type lvalue struct {
	typ   *types.Type
	field *types.Field // set for a bit-field
	// base is an address, to which offset is added. For the other kinds it is the VarID or the Reg.
	base   ir.Value
	offset int32
	// tbaaMember is 1 plus the object's offset in the innermost structure of its access path, or 0. Accesses with
	// different offsets do not alias. The structure's type is ignored, to allow structures with a common initial
	// sequence.
	tbaaMember uint32
	kind       lvalueKind
	// mayAlias marks an object that may be accessed through any type, such as a union member.
	mayAlias bool
}

type lvalueKind uint8

const (
	memoryLvalue lvalueKind = iota
	variableLvalue
	registerLvalue // a global register variable
)

// maxFoldedOffset limits the offsets that are folded into an access or a symbol address. They must still fit in a
// 32-bit displacement after the linker adds the symbol's own offset.
const maxFoldedOffset = 1 << 24

func makeLvalue(address ir.Value, t *types.Type) lvalue { return lvalue{typ: t, base: address} }

// makeUntypedLvalue returns an lvalue that may alias an object of any type.
func makeUntypedLvalue(address ir.Value, t *types.Type) lvalue {
	return lvalue{typ: t, base: address, mayAlias: true}
}

// offsetLvalue returns the lvalue of type t at offset bytes from p.
func (f *funcLowerer) offsetLvalue(p lvalue, offset int64, t *types.Type) lvalue {
	p.typ, p.field = t, nil
	if total := int64(p.offset) + offset; -maxFoldedOffset < total && total < maxFoldedOffset {
		p.offset = int32(total)
	} else {
		p.base, p.offset = f.EmitBinary(ir.Add, p.base, f.newI64(total)), 0
	}
	return p
}

func (f *funcLowerer) emitAddress(p lvalue) ir.Value {
	if p.offset == 0 {
		return p.base
	}
	in := &f.Insts[p.base]
	if total := in.Offset() + p.offset; (in.Op == ir.SlotAddr || in.Op == ir.GlobalAddr) &&
		-maxFoldedOffset < total && total < maxFoldedOffset {
		return f.NewConstantOperand(in.Op, ir.I64, ir.PackImm(in.Index(), total))
	}
	return f.emitIntOp(ir.Add, p.base, f.newI64(int64(p.offset)))
}

func (f *funcLowerer) emitGlobalAddress(ref ir.Ref) ir.Value {
	imm := ir.PackImm(f.InternRef(ref), 0)
	if ref.Access.IsThreadLocal() {
		return f.Emit(ir.Inst{Op: ir.ThreadAddr, Type: ir.I64, Imm: imm})
	}
	return f.NewConstantOperand(ir.GlobalAddr, ir.I64, imm)
}

// lowerLvalue lowers x as an lvalue. An rvalue is materialized in a temporary.
func (f *funcLowerer) lowerLvalue(x ast.Expr) lvalue {
	switch x := x.(type) {
	case *ast.Ref:
		return f.lowerSymbolLvalue(x)
	case *ast.Member:
		return f.lowerMemberLvalue(x)
	case *ast.Index:
		return f.lowerIndexLvalue(x)
	case *ast.StringLit:
		return makeLvalue(f.emitGlobalAddress(ir.Ref{Global: f.unit.getStringLiteralGlobal(x)}), x.Typ)
	case *ast.CompoundLit:
		if x.Sym.Storage != symtab.Automatic {
			return makeLvalue(f.emitGlobalAddress(f.unit.getRef(x.Sym)), x.Typ)
		}
		f.declareLocal(x.Sym, f.scope)
		p := f.getLocalLvalue(x.Sym)
		f.lowerInitializer(p, x.Init)
		return p
	case *ast.WithBounds:
		f.lowerVLABounds(x.Bounds)
		return f.lowerLvalue(x.X)
	case *ast.Unary:
		switch x.Op {
		case ast.Deref:
			return f.lowerDerefLvalue(x.X, x.Typ)
		case ast.Real:
			return f.offsetLvalue(f.lowerLvalue(x.X), 0, x.Typ)
		case ast.Imag:
			return f.offsetLvalue(f.lowerLvalue(x.X), x.Typ.Size(), x.Typ)
		}
	}
	return f.spillToMemory(operand{x.Type(), f.lowerExpr(x)})
}

// spillToMemory returns an lvalue in memory that holds x.
func (f *funcLowerer) spillToMemory(x operand) lvalue {
	if f.getValueKind(x.typ) == aggregateKind {
		return makeUntypedLvalue(x.lo, x.typ.Unqualified())
	}
	p := f.newTemporary(x.typ)
	f.storeLvalue(p, x.value)
	return p
}

func (f *funcLowerer) lowerSymbolLvalue(x *ast.Ref) lvalue {
	switch sym := x.Sym; {
	case sym.Storage == symtab.Automatic:
		return f.getLocalLvalue(sym)
	case sym.Is(symtab.Register):
		return lvalue{typ: x.Typ, kind: registerLvalue, base: ir.Value(f.getGlobalRegister(sym))}
	default:
		return makeLvalue(f.emitGlobalAddress(f.unit.getRef(sym)), x.Typ)
	}
}

// lowerDerefLvalue returns the lvalue of type t that pointer points to. A constant addend becomes its offset.
func (f *funcLowerer) lowerDerefLvalue(pointer ast.Expr, t *types.Type) lvalue {
	switch x := pointer.(type) {
	case *ast.Binary:
		if n, ok := x.Y.(*ast.IntConst); ok && (x.Op == ast.Add || x.Op == ast.Sub) && !x.Typ.Elem.IsVLA() && f.checks == 0 {
			offset := n.Value.Int64() * x.Typ.Elem.Size()
			if x.Op == ast.Sub {
				offset = -offset
			}
			return f.offsetLvalue(makeLvalue(f.lowerScalar(x.X), t), offset, t)
		}
	case *ast.Convert:
		if x.Kind == ast.ByValue && x.X.Type().IsPointer() {
			return f.lowerDerefLvalue(x.X, t)
		}
	case *ast.Unary:
		if x.Op == ast.AddrOf {
			p := f.lowerLvalue(x.X)
			// *(T *)&x is explicit type punning, so it is exempt from type-based alias analysis.
			p.typ, p.tbaaMember, p.mayAlias = t, 0, p.mayAlias || x.X.Type().Kind != t.Kind
			return p
		}
	}
	return makeLvalue(f.lowerScalar(pointer), t)
}

func (f *funcLowerer) lowerMemberLvalue(x *ast.Member) lvalue {
	var p lvalue
	isAddressOnly := f.checks != 0 && f.containsAddressOperand(x)
	if x.Arrow {
		p = f.lowerDerefLvalue(x.X, x.X.Type().Elem)
	} else {
		p = f.lowerLvalue(x.X)
	}
	if f.checks != 0 {
		f.checkMember(x, p, isAddressOnly)
	}
	if f.emitsTBAATags {
		p.mayAlias = p.mayAlias || p.typ.Kind == types.Union || p.typ.AliasesAll()
		p.tbaaMember = 0
		if x.Field.Offset < ir.MaxTBAAMember {
			p.tbaaMember = uint32(x.Field.Offset) + 1
		}
	}
	p = f.offsetLvalue(p, x.Field.Offset, x.Typ)
	if x.Field.IsBitField {
		p.field = x.Field
	}
	return p
}

func (f *funcLowerer) lowerIndexLvalue(x *ast.Index) lvalue {
	var p lvalue
	var use elementUse
	if f.checks != 0 {
		use = f.beginCheckedSubscript(x)
	}
	switch decay, _ := x.X.(*ast.Convert); {
	case x.X.Type().IsVector():
		p = f.lowerLvalue(x.X)
		p.mayAlias = true
	case decay != nil && decay.Kind == ast.Decay:
		p = f.lowerLvalue(decay.X)
		if x.Typ.IsChar() {
			p.tbaaMember = 0
		}
	default:
		p = f.lowerDerefLvalue(x.X, x.Typ)
	}
	if f.checks != 0 {
		return f.lowerCheckedSubscript(x, p, use)
	}
	if n, ok := x.Index.(*ast.IntConst); ok && !x.Typ.IsVLA() {
		return f.offsetLvalue(p, n.Value.Int64()*x.Typ.Size(), x.Typ)
	}
	p.typ, p.base = x.Typ, f.offsetPointer(ir.Add, p.base, f.scaleIndex(f.lowerScalar(x.Index), x.Typ))
	return p
}

// scaleIndex multiplies an index by the size of an element.
func (f *funcLowerer) scaleIndex(index ir.Value, element *types.Type) ir.Value {
	size := element.Size()
	switch _, isConst := f.getConstant(index); {
	case isConst || size == 0:
		return f.emitIntOp(ir.Mul, index, f.emitSizeof(element))
	case size == 1:
		return index
	case size&(size-1) == 0:
		return f.emitIntOpWithFlags(ir.Shl, f.noWrapFlags, index, f.newI32(int64(bits.TrailingZeros64(uint64(size)))))
	}
	return f.emitIntOpWithFlags(ir.Mul, f.noWrapFlags, index, f.newI64(size))
}

func (f *funcLowerer) emitIntOpWithFlags(op ir.Op, flags ir.Flags, x, y ir.Value) ir.Value {
	first := ir.Value(len(f.Insts))
	v := f.emitIntOp(op, x, y)
	if v >= first && f.Insts[v].Op == op {
		f.Insts[v].Flags = flags
	}
	return v
}
