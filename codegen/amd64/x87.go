package amd64

import (
	"zcc/codegen/ir"
	"zcc/codegen/x86"
	"zcc/cpu"
)

// Instruction selection for long double on the x87 register stack. Each F80 expression tree is evaluated in
// postorder, and leaves the stack empty. Between trees an F80 value is in a stack slot. Its virtual register
// appears in no instruction, and is only the key of that slot.
//
//	v3 = fmul v1, v2    =>    fldt slot1; fldt slot2; fmulp; fstpt slot3

func (s *selector) getX87Slot(name vreg) operand {
	location, ok := s.x87Slots[name]
	if !ok {
		if s.x87Slots == nil {
			s.x87Slots = map[vreg]operand{}
		}
		location = s.newStackTemporary(16)
		s.x87Slots[name] = location
	}
	return location
}

// getScratchSlot returns a 16-byte stack slot for transfers between the x87 stack and other registers.
func (s *selector) getScratchSlot() operand {
	if s.scratchSlot.kind != memoryOperand {
		s.scratchSlot = s.newStackTemporary(16)
	}
	return s.scratchSlot
}

// pushX87 pushes the F80 v.
func (s *selector) pushX87(v ir.Value) {
	if in := s.getFoldableInst(v); in.Op == ir.Nop || in.Op == ir.Result {
		s.emitUnary(x86.FLD80, 0, s.getX87Slot(s.getReg(v)))
	} else {
		s.selectX87Value(in)
	}
}

var x87Ops = [ir.NumOps]x86.Op{
	ir.FAdd: x86.FADDP, ir.FSub: x86.FSUBP, ir.FMul: x86.FMULP, ir.FDiv: x86.FDIVP,
	ir.FNeg: x86.FCHS, ir.FAbs: x86.FABS, ir.Sqrt: x86.FSQRT, ir.Undef: x86.FLDZ,
}

// x87Transfers gives the x87 load and store instructions for each type other than F80.
var x87Transfers = [...]struct{ push, pop, popTruncated x86.Op }{
	ir.I32: {x86.FILD32, x86.FISTP32, x86.FISTTP32},
	ir.I64: {x86.FILD64, x86.FISTP64, x86.FISTTP64},
	ir.F32: {push: x86.FLD32, pop: x86.FSTP32},
	ir.F64: {push: x86.FLD64, pop: x86.FSTP64},
}

// selectX87Value selects an instruction of type F80, and leaves its result on the stack.
func (s *selector) selectX87Value(in *ir.Inst) {
	if !s.hasFeatures(cpu.X87) {
		s.reportError(s.f.Pos, "function '%s' uses an x87 register with x87 disabled", s.f.Global.Name)
	}
	switch in.Op {
	case ir.Load:
		s.emitUnary(x86.FLD80, 0, s.selectAccessAddress(in))
	case ir.WideConst:
		s.emitUnary(x86.FLD80, 0, s.getConstantPoolOperand(in))
	case ir.Param:
		s.emitUnary(x86.FLD80, 0, s.getStackParameter(in))
	case ir.IntToFloat, ir.FloatConv:
		from, src := s.getType(in.Args[0]), s.selectRegOrMem(in.Args[0])
		if src.kind != memoryOperand {
			s.emitMemOp(moveOps[from], getSize(from), s.getScratchSlot(), src)
			src = s.getScratchSlot()
		}
		s.emitUnary(x87Transfers[from].push, 0, src)
	default:
		for _, a := range s.f.Args(in) {
			s.pushX87(a)
		}
		s.emitNullary(x87Ops[in.Op])
	}
}

func (s *selector) selectConversionFromX87(dst vreg, to ir.Type, x ir.Value) {
	s.pushX87(x)
	result, ops := s.getScratchSlot(), x87Transfers[to]
	switch {
	case !to.IsInt():
		s.emitUnary(ops.pop, 0, result)
	case s.hasFeatures(cpu.SSE3):
		s.emitUnary(ops.popTruncated, 0, result)
	default:
		const roundTowardZero = 0xc00
		saved, changed, word := result.addOffset(8), result.addOffset(12), s.newReg(ir.I32)
		s.emitUnary(x86.FNSTCW, 0, saved)
		s.emitDef(x86.MOVZXW, 4, word, saved)
		s.emitUseDef(x86.OR, 4, word, newImmOperand(roundTowardZero))
		s.emitMemOp(x86.MOV, 2, changed, newRegOperand(word))
		s.emitUnary(x86.FLDCW, 0, changed)
		s.emitUnary(ops.pop, 0, result)
		s.emitUnary(x86.FLDCW, 0, saved)
	}
	s.emitLoad(dst, to, ir.FullWidth, result)
}

// emitX87Compare compares x with y, and sets the flags as comis does.
func (s *selector) emitX87Compare(x, y ir.Value, signals bool) {
	s.pushX87(y)
	s.pushX87(x)
	op := x86.FUCOMIP
	if signals {
		op = x86.FCOMIP
	}
	s.emitUnary(op, 0, newImmOperand(1))
	s.popX87()
}

func (s *selector) popX87() { s.emitUnary(x86.FSTP, 0, newImmOperand(0)) }
