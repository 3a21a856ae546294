package amd64

import (
	"zcc/codegen/ir"
	"zcc/codegen/x86"
	"zcc/cpu"
)

// Instruction selection for scalar floating-point operations, conversions and bitcasts in SSE registers.
//
//	v2 = fneg v1    =>    v2 = copy v1; xorps sign_mask(%rip), v2

// scalarOps gives the instructions for F32 and F64.
var scalarOps = [ir.NumOps][2]x86.Op{
	ir.FAdd: {x86.ADDSS, x86.ADDSD}, ir.FSub: {x86.SUBSS, x86.SUBSD},
	ir.FMul: {x86.MULSS, x86.MULSD}, ir.FDiv: {x86.DIVSS, x86.DIVSD},
	ir.FMin: {x86.MINSS, x86.MINSD}, ir.FMax: {x86.MAXSS, x86.MAXSD},
	ir.Sqrt: {x86.SQRTSS, x86.SQRTSD},
}

func getScalarOp(op ir.Op, t ir.Type) x86.Op { return scalarOps[op][t-ir.F32] }

func chooseByPrecision(t ir.Type, single, double x86.Op) x86.Op {
	if t == ir.F32 {
		return single
	}
	return double
}

// vectorLogicOps gives the instructions for V128 and V256. AVX without AVX2 has only the floating-point forms for
// 256 bits.
var vectorLogicOps = [ir.NumOps][2]x86.Op{
	ir.And: {x86.PAND, x86.ANDPS}, ir.Or: {x86.POR, x86.ORPS}, ir.Xor: {x86.PXOR, x86.XORPS},
}

func getVectorLogicOp(op ir.Op, t ir.Type) x86.Op { return vectorLogicOps[op][t-ir.V128] }

// materializeConstant selects a Const, WideConst or Undef.
func (s *selector) materializeConstant(dst vreg, in *ir.Inst) {
	switch {
	case in.Type.IsInt():
		s.emitMoveImm(dst, in.Imm)
	case in.Op == ir.WideConst && s.f.WideConsts[in.Imm] != [32]byte{}, in.Op == ir.Const && in.Imm != 0:
		s.emitLoad(dst, in.Type, ir.FullWidth, s.getConstantPoolOperand(in))
	default:
		s.emitZeroVector(dst)
	}
}

func (s *selector) emitZeroVector(dst vreg) {
	in := s.beginInst(x86.XORPS, 0)
	r := s.addRegOperand(dst, def)
	in.Form, in.R[0], in.R[1] = x86.FormRR, r, r
	s.endInst()
}

// selectSSEBinary selects a binary operation on vector registers, in its three-operand form under AVX.
func (s *selector) selectSSEBinary(dst vreg, op x86.Op, in *ir.Inst) {
	if !s.hasFeatures(cpu.AVX) {
		s.selectTwoAddress(dst, op, in)
		return
	}
	x, y, _, _ := s.orderOperands(dst, in)
	s.emitThreeAddress(op, getSize(in.Type), dst, s.getReg(x), s.selectRegOrMem(y))
}

// selectSignBitOp selects FNeg and FAbs, which change only the sign bit, even of a NaN.
func (s *selector) selectSignBitOp(dst vreg, in *ir.Inst) {
	var sign [16]byte
	sign[in.Type.Size()-1] = 0x80
	op := x86.XORPS
	if in.Op == ir.FAbs {
		op = x86.ANDPS
		for i := range sign {
			sign[i] = ^sign[i]
		}
	}
	s.selectInto(dst, in.Args[0])
	s.emitRegOp(op, 0, dst, useDef, newMemOperand(s.code.AddConst(sign[:])))
}

// selectConversion selects IntToFloat, FloatToInt and FloatConv, for any result type except F80.
func (s *selector) selectConversion(dst vreg, in *ir.Inst) {
	x := in.Args[0]
	switch from := s.getType(x); {
	case from == ir.F80:
		s.selectConversionFromX87(dst, in.Type, x)
	case in.Op == ir.IntToFloat:
		// cvtsi2ss and cvtsi2sd merge into dst, so zero it to break the false dependency.
		src := s.selectRegOrMem(x)
		s.emitZeroVector(dst)
		s.emitRegOp(chooseByPrecision(in.Type, x86.CVTSI2SS, x86.CVTSI2SD), getSize(from), dst, useDef, src)
	case in.Op == ir.FloatToInt:
		s.emitRegOp(chooseByPrecision(from, x86.CVTTSS2SI, x86.CVTTSD2SI), getSize(in.Type), dst, def, s.selectRegOrMem(x))
	default:
		s.emitDef(chooseByPrecision(from, x86.CVTSS2SD, x86.CVTSD2SS), 0, dst, newRegOperand(s.getReg(x)))
	}
}

func (s *selector) selectBitcast(dst vreg, in *ir.Inst) {
	x := in.Args[0]
	from := s.getType(x)
	switch source := s.getFoldableInst(x); {
	case s.isFoldableLoad(source) && in.Type.Size() <= from.Size():
		s.emitLoad(dst, in.Type, ir.FullWidth, s.selectAccessAddress(source))
		return
	case source.Op.Is(ir.Constant) && from == in.Type:
		s.selectValue(dst, x)
		if s.optimize {
			s.markRematerializable(dst)
		}
		return
	}
	src := s.getReg(x)
	if from.IsInt() == in.Type.IsInt() {
		s.emitCopy(dst, src)
		return
	}
	op := x86.MOVQ
	if from == ir.I32 || in.Type == ir.I32 {
		op = x86.MOVD
	}
	s.emitRegReg(op, 0, dst, def, src)
}
