// Package vecfold is constant folding and algebraic simplification for vector operations.
//
//	v2 = vinsert.i32x4 v0 v1 #2
//	v3 = vadd.i32x4 v2 0.v128      =>   v4 is v1
//	v4 = vextract.i32 i32x4 v3 #2
//
// It depends only on the IR, and creates values through a Builder.
package vecfold

import "zcc/codegen/ir"

// A Builder creates the values that replace an instruction.
type Builder interface {
	// Build returns the value of a pure instruction, which it simplifies in turn.
	Build(in ir.Inst) ir.Value
	// Const returns the scalar constant with the given bits.
	Const(t ir.Type, bits int64) ir.Value
	// WideConst returns the vector constant with the given bytes.
	WideConst(t ir.Type, bytes [32]byte) ir.Value
}

// A Folder simplifies the vector operations of one function.
type Folder struct {
	*ir.Func
	Builder
	RoundingMath bool // the rounding mode is unknown at compile time
}

// Applies reports whether the pure instruction in has a vector result or is a vector operation.
func Applies(f *ir.Func, in *ir.Inst) bool {
	return in.Op.Is(ir.Vector) || in.Type.IsVector() || in.Op == ir.Bitcast && f.Insts[in.Args[0]].Type.IsVector()
}

// Simplify returns a simpler value for in, or None. It may canonicalize in.
func (f Folder) Simplify(in *ir.Inst) ir.Value {
	if in.Op.Is(ir.Variadic) {
		return ir.None
	}
	if in.Op == ir.Bitcast && f.Insts[in.Args[0]].Type.IsCompatible(in.Type) {
		return in.Args[0]
	}
	if bytes, ok := Fold(f.Func, in, f.RoundingMath); ok {
		if in.Type.IsVector() {
			return f.WideConst(in.Type, bytes)
		}
		return f.Const(in.Type, int64(ir.GetLane(&bytes, in.Type.Size(), 0)))
	}
	if in.Op.Is(ir.Commutative) && f.Insts[in.Args[0]].Op == ir.WideConst {
		in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
	}
	switch in.Op {
	case ir.Bitcast:
		return f.simplifyBitcast(in)
	case ir.VExtract:
		return f.findLane(in.Args[0], in.LaneType(), int(in.Imm))
	case ir.VInsert:
		return f.simplifyInsert(in)
	case ir.VShuffle:
		return f.simplifyShuffle(in)
	case ir.VPermute:
		return f.simplifyPermute(in)
	case ir.And, ir.Or, ir.Xor, ir.VAndNot:
		return f.simplifyBitwise(in)
	case ir.VSelect:
		return f.simplifySelect(in)
	case ir.VShl, ir.VShr, ir.VSar, ir.VShlLanes, ir.VShrLanes, ir.VSarLanes:
		return f.simplifyShift(in)
	}
	return f.simplifyArithmetic(in)
}

// Fold evaluates a vector operation, bitwise operation or Bitcast whose operands are all constants.
// A scalar result is in the low bytes.
func Fold(f *ir.Func, in *ir.Inst, roundingMath bool) (result [32]byte, ok bool) {
	var operands [3]Constant
	for i, a := range f.Args(in) {
		if operands[i], ok = getConstant(f, a); !ok {
			return result, false
		}
	}
	return Evaluate(in, &operands, roundingMath)
}

// getConstant returns the bits of v if it is a constant. An undefined value counts as zero.
func getConstant(f *ir.Func, v ir.Value) (c Constant, ok bool) {
	in := &f.Insts[v]
	c.Size = in.Type.Size()
	switch in.Op {
	case ir.WideConst:
		copy(c.Bytes[:c.Size], f.WideConsts[in.Imm][:])
	case ir.Const:
		ir.SetLane(&c.Bytes, c.Size, 0, uint64(in.Imm))
	case ir.Undef:
	default:
		return c, false
	}
	return c, true
}

// GetSplatBits returns the bits that every laneSize-byte lane of v has, if v is such a constant.
func GetSplatBits(f *ir.Func, v ir.Value, laneSize int) (bits uint64, ok bool) {
	in := &f.Insts[v]
	if in.Op != ir.WideConst {
		return 0, false
	}
	bytes := &f.WideConsts[in.Imm]
	for i := laneSize; i < in.Type.Size(); i++ {
		if bytes[i] != bytes[i-laneSize] {
			return 0, false
		}
	}
	return ir.GetLane(bytes, laneSize, 0), true
}

func (f Folder) isSplatOf(v ir.Value, laneSize int, expected uint64) bool {
	bits, ok := GetSplatBits(f.Func, v, laneSize)
	return ok && bits == expected
}

func (f Folder) isZero(v ir.Value) bool    { return f.isSplatOf(v, 1, 0) }
func (f Folder) isAllOnes(v ir.Value) bool { return f.isSplatOf(v, 1, 0xff) }

func (f Folder) buildZero(t ir.Type) ir.Value { return f.WideConst(t, [32]byte{}) }

func (f Folder) buildOp(op ir.Op, t ir.Type, x, y ir.Value) ir.Value {
	return f.Build(ir.Inst{Op: op, Type: t, Args: [3]ir.Value{x, y}})
}
