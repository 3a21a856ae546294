package lower

import (
	"slices"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/cpu"
	"zcc/symtab"
	"zcc/types"
)

// Lane extraction, and construction of vectors from scalars (LLVM's BUILD_VECTOR).
//
//	(v4si){x, 1, 2, 3}   =>   v2 = vinsert.i32x4 {0, 1, 2, 3} v1 #0

// hasLaneType reports whether t is a vector whose elements are lanes of an IR type.
func (f *funcLowerer) hasLaneType(t *types.Type) bool {
	if !t.IsVector() || !f.Features.Has(cpu.SSE2) {
		return false
	}
	valueKind := f.getValueKind(t.Elem)
	return valueKind == integerKind && int64(t.Elem.Width()) == 8*t.Elem.Size() || valueKind == floatKind && t.Elem.Size() <= 8
}

// isRegisterVector reports whether t has a lane type and its values are held in one register.
func (f *funcLowerer) isRegisterVector(t *types.Type) bool {
	return f.hasLaneType(t) && f.getValueKind(t) == vectorKind
}

// A spilledVector is a vector in memory, from which lanes can be loaded.
type spilledVector struct{ lvalue }

func (f *funcLowerer) spillVector(x operand) spilledVector { return spilledVector{f.spillToMemory(x)} }

func (f *funcLowerer) getLaneLvalue(v lvalue, i int64) lvalue {
	element := v.typ.Elem.Unqualified()
	return f.offsetLvalue(v, i*element.Size(), element)
}

func (f *funcLowerer) loadLane(v spilledVector, i int64) operand {
	p := f.getLaneLvalue(v.lvalue, i)
	return operand{p.typ, f.loadLvalue(p)}
}

// isRegisterLane reports whether x is a constant lane of a vector that need not be in memory.
func (f *funcLowerer) isRegisterLane(x *ast.Index) bool {
	t := x.X.Type()
	if !f.isRegisterVector(t) || !f.isOptimized() || t.IsVolatile() {
		return false
	}
	if i, ok := x.Index.(*ast.IntConst); !ok || uint64(i.Value.Int64()) >= uint64(t.Len) {
		return false
	}
	if ref, ok := x.X.(*ast.Ref); ok {
		return ref.Sym.Storage == symtab.Automatic && !ref.Sym.Is(symtab.AddressTaken)
	}
	return !ast.IsLvalue(x.X)
}

func (f *funcLowerer) extractLane(x operand, i int64) value {
	t := f.getPartType(x.typ)
	v := f.Emit(ir.Inst{Op: ir.VExtract, Type: t.ScalarType(), Aux: uint8(t), Args: [3]ir.Value{x.lo}, Imm: i})
	if element := x.typ.Elem; element.Size() < 4 && element.IsSigned() {
		v = f.wrapToType(v, element)
	}
	return makeScalar(v)
}

// buildVector returns the vector of type t whose lanes computeLane returns. Signed lanes wrap around.
func (f *funcLowerer) buildVector(t *types.Type, computeLane func(i int64) value) value {
	defer func(noWrap ir.Flags) { f.noWrapFlags = noWrap }(f.noWrapFlags)
	f.noWrapFlags = 0
	if f.isRegisterVector(t) {
		scalars := make([]ir.Value, t.Len)
		for i := range t.Len {
			scalars[i] = computeLane(i).lo
		}
		return makeScalar(f.insertLanes(f.getPartType(t), scalars))
	}
	result := f.newTemporary(t)
	for i := range t.Len {
		f.storeLvalue(f.getLaneLvalue(result, i), computeLane(i))
	}
	return f.loadLvalue(result)
}

func (f *funcLowerer) mapLanes(t *types.Type, x operand, applyOp func(operand) value) value {
	source := f.spillVector(x)
	return f.buildVector(t, func(i int64) value { return applyOp(f.loadLane(source, i)) })
}

// isLaneInitializer reports whether init only assigns scalars to lanes of a register vector of type t.
func (f *funcLowerer) isLaneInitializer(t *types.Type, init *ast.Initializer) bool {
	return f.isRegisterVector(t) && init.Value == nil && !slices.ContainsFunc(init.Entries, func(e ast.InitEntry) bool {
		return e.Value == nil || e.Copies > 0 || e.Type.IsVector()
	})
}

func (f *funcLowerer) lowerVectorLiteral(t *types.Type, init *ast.Initializer) value {
	scalars := slices.Repeat([]ir.Value{f.newArithmeticConst(t.Elem, 0).lo}, int(t.Len))
	for _, e := range init.Entries {
		scalars[e.Offset/t.Elem.Size()] = f.lowerScalar(e.Value)
	}
	return makeScalar(f.insertLanes(f.getPartType(t), scalars))
}

// insertLanes returns the vector of type t that starts with scalars. Any further lanes are undefined.
func (f *funcLowerer) insertLanes(t ir.Type, scalars []ir.Value) ir.Value {
	var constantLanes [32]byte
	hasConstant := false
	for i, scalar := range scalars {
		if n, isConst := f.getConstant(scalar); isConst {
			ir.SetLane(&constantLanes, t.LaneSize(), i, uint64(n))
			hasConstant = true
		}
	}
	v := f.NewConstantOperand(ir.Undef, t, 0)
	if hasConstant {
		v = f.NewWideConst(t, constantLanes)
	}
	for i, scalar := range scalars {
		if _, isConst := f.getConstant(scalar); !isConst {
			v = f.Emit(ir.Inst{Op: ir.VInsert, Type: t, Args: [3]ir.Value{v, scalar}, Imm: int64(i)})
		}
	}
	return v
}

// A splatRecord lets a shift detect that its count is a splat, even of a vector in memory.
type splatRecord struct{ vector, lane ir.Value }

func (f *funcLowerer) splatVector(t *types.Type, element value) (v value) {
	if f.hasLaneType(t) && t.Size() >= 16 {
		part := f.emitSplat(f.getPartType(t), element.lo)
		v = f.joinParts(t, f.getPartType(t), func(int64) ir.Value { return part })
	} else {
		v = f.buildVector(t, func(int64) value { return element })
	}
	f.lastSplat = splatRecord{v.lo, element.lo}
	return v
}

func (f *funcLowerer) emitSplat(t ir.Type, scalar ir.Value) ir.Value {
	if n, isConst := f.getConstant(scalar); isConst {
		return f.NewWideConst(t, ir.SplatBytes(t, uint64(n)))
	}
	return f.EmitUnary(ir.VSplat, t, scalar)
}
