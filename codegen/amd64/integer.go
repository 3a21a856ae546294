package amd64

import (
	"math/bits"

	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/cpu"
)

// Instruction selection for integer arithmetic, with two-address lowering and strength reduction of multiplication
// and division by constants.
//
//	v2 = mul v1, 10    =>    lea (v1,v1,4), v2; shl $1, v2

// integerOps gives the machine opcode of each IR operation that has only one.
var integerOps = [ir.NumOps]x86.Op{
	ir.Add: x86.ADD, ir.Sub: x86.SUB, ir.Mul: x86.IMUL, ir.And: x86.AND, ir.Or: x86.OR, ir.Xor: x86.XOR,
	ir.Shl: x86.SHL, ir.Shr: x86.SHR, ir.Sar: x86.SAR, ir.Rotl: x86.ROL, ir.Rotr: x86.ROR,
	ir.Neg: x86.NEG, ir.Not: x86.NOT, ir.Bswap: x86.BSWAP,
	ir.SDiv: x86.IDIV, ir.SRem: x86.IDIV, ir.UDiv: x86.DIV, ir.URem: x86.DIV,
	ir.SMulHigh: x86.IMUL, ir.UMulHigh: x86.MUL,
}

// An operandRank orders the operands of a commutative operation. The higher rank is the better choice for the
// operand that is tied to the destination.
type operandRank uint8

const (
	rankConstant operandRank = iota
	rankMemory
	rankRegister
	rankSubtree // it is computed for this use only, so it can be overwritten
	rankDestination
)

func (s *selector) rankOperand(v ir.Value, dst vreg) operandRank {
	in := s.getFoldableInst(v)
	switch in.Op {
	case ir.Const, ir.WideConst:
		return rankConstant
	case ir.GetVar:
		if getVarReg(ir.VarID(in.Imm)) == dst {
			return rankDestination
		}
		return rankRegister
	case ir.Nop, ir.Result, ir.Trunc:
		return rankRegister
	case ir.Zext32:
		if s.values[v].mode == selectAtEachUse {
			return rankRegister
		}
	}
	if s.isFoldableLoad(in) {
		return rankMemory
	}
	return rankSubtree
}

// orderOperands returns the operands of in and their ranks, with the higher rank first if in is commutative.
func (s *selector) orderOperands(dst vreg, in *ir.Inst) (x, y ir.Value, first, second operandRank) {
	x, y = in.Args[0], in.Args[1]
	first, second = s.rankOperand(x, dst), s.rankOperand(y, dst)
	if second > first && in.Op.Is(ir.Commutative) {
		return y, x, second, first
	}
	return x, y, first, second
}

// selectTwoAddress selects a binary operation whose instruction overwrites its first operand.
func (s *selector) selectTwoAddress(dst vreg, op x86.Op, in *ir.Inst) {
	size := getSize(in.Type)
	x, y, first, second := s.orderOperands(dst, in)
	// The result is likely to be the next value of a phi, and to be coalesced with it.
	if s.optimize && second == rankRegister && (first == rankRegister || s.f.Insts[y].Op == ir.Phi) && in.Op.Is(ir.Commutative) {
		s.emitCommutable(op, size, dst, s.getReg(x), s.getReg(y))
		return
	}
	s.selectInto(dst, x)
	if src := s.selectOperand(y); in.Type.IsInt() && op != x86.IMUL {
		s.emitUseDef(op, size, dst, src)
	} else {
		s.emitRegOp(op, size, dst, useDef, src)
	}
}

// emitCommutable emits dst = x op y. The emitter chooses the source to tie to dst, after register allocation.
func (s *selector) emitCommutable(op x86.Op, size uint8, dst, x, y vreg) {
	in := s.beginInst(op, size)
	in.Form, in.Flags = x86.FormRRR, deferredCommute
	in.R = [4]x86.Reg{s.addRegOperand(dst, def), s.addRegOperand(x, use|hint|allowSlot), s.addRegOperand(y, use|hint|allowSlot)}
	s.endInst()
}

// selectAdd selects an Add, as lea if that folds more than one operation.
func (s *selector) selectAdd(dst vreg, in *ir.Inst) {
	size, a := getSize(in.Type), addressMode{forLEA: true}
	x, y, _, second := s.orderOperands(dst, in)
	switch n, ok := s.matchImm32(y); {
	case ok && isSymbolOffsetInRange(int64(n)):
		a.disp = n
		a.base = s.foldDisplacement(&a, x, 1)
		if inner := s.getFoldableInst(a.base); inner.Op == ir.Add && !s.hasMemoryOperand(inner) {
			s.matchBaseAndIndex(&a, inner.Args[0], inner.Args[1])
		} else if inner.Op != ir.SlotAddr {
			s.selectInto(dst, a.base)
			s.emitUseDef(x86.ADD, size, dst, newImmOperand(a.disp))
			return
		}
	case second != rankConstant && (s.isScaledIndex(x) || s.isScaledIndex(y) || s.getFoldableInst(x).Op == ir.SlotAddr):
		s.matchBaseAndIndex(&a, x, y)
	default:
		s.selectTwoAddress(dst, x86.ADD, in)
		return
	}
	s.emitLEA(dst, size, s.buildMemoryOperand(&a))
}

func (s *selector) hasMemoryOperand(in *ir.Inst) bool {
	return s.isFoldableLoad(s.getFoldableInst(in.Args[0])) || s.isFoldableLoad(s.getFoldableInst(in.Args[1]))
}

// selectSubOrBitwise selects Sub, And, Or and Xor.
func (s *selector) selectSubOrBitwise(dst vreg, in *ir.Inst) {
	if !in.Type.IsInt() {
		s.selectSSEBinary(dst, getVectorLogicOp(in.Op, in.Type), in)
		return
	}
	x, y := in.Args[0], in.Args[1]
	n, isConst := s.matchIntConst(y)
	switch {
	case in.Op == ir.And && isConst && n == 0xff:
		s.emitDef(x86.MOVZXB, 4, dst, s.selectTruncatedOperand(x, 1))
	case in.Op == ir.And && isConst && n == 0xffff:
		s.emitDef(x86.MOVZXW, 4, dst, s.selectTruncatedOperand(x, 2))
	case in.Op == ir.And && isConst && n == 0xffffffff:
		s.emitDef(x86.MOV, 4, dst, s.selectTruncatedOperand(x, 4))
	case in.Op == ir.And && s.hasFeatures(cpu.BMI) && s.getFoldableInst(y).Op == ir.Not && !isConst:
		s.emitThreeAddress(x86.ANDN, getSize(in.Type), dst, s.getReg(s.getFoldableInst(y).Args[0]), s.selectRegOrMem(x))
	case in.Op == ir.And && s.hasFeatures(cpu.BMI) && s.getFoldableInst(x).Op == ir.Not && !isConst:
		s.emitThreeAddress(x86.ANDN, getSize(in.Type), dst, s.getReg(s.getFoldableInst(x).Args[0]), s.selectRegOrMem(y))
	default:
		s.selectTwoAddress(dst, integerOps[in.Op], in)
	}
}

// emitThreeAddress emits "op dst, x, y".
func (s *selector) emitThreeAddress(op x86.Op, size uint8, dst, x vreg, y operand) {
	in := s.beginInst(op, size)
	in.R[0], in.R[1] = s.addRegOperand(dst, def), s.addRegOperand(x, use|hint)
	s.addSourceOperand(in, 2, &y, allowSlot)
	s.endInst()
}

// emitDefWithImm emits "op dst, src, n".
func (s *selector) emitDefWithImm(op x86.Op, size uint8, dst vreg, src operand, n int64) {
	s.emitDef(op, size, dst, src)
	in := s.getLastInst()
	in.Form, in.Imm = x86.FormRRI, n
	if src.kind == memoryOperand {
		in.Form = x86.FormRMI
	}
}

func (s *selector) selectMul(dst vreg, in *ir.Inst) {
	size := getSize(in.Type)
	x, y, _, _ := s.orderOperands(dst, in)
	n, ok := s.matchImm32(y)
	if !ok {
		s.selectTwoAddress(dst, x86.IMUL, in)
		return
	}
	shift := int32(bits.TrailingZeros32(uint32(n)))
	switch odd := n >> shift; {
	case odd == 1 && shift > 0:
		s.selectShiftLeftImm(dst, size, x, shift)
	case (odd == 3 || odd == 5 || odd == 9) && (shift == 0 || s.optimize && !s.optimizeSize):
		r := s.getReg(x)
		s.emitLEA(dst, size, operand{kind: memoryOperand, reg: r, index: r, mem: x86.Mem{Scale: uint8(odd - 1)}})
		if shift > 0 {
			s.emitUseDef(x86.SHL, size, dst, newImmOperand(shift))
		}
	case n > 3 && n&(n+1) == 0 && !s.optimizeSize:
		r, temp := s.getReg(x), s.ra.NewVReg(regalloc.Int, s.ra.VRegs[dst].Size) // the size of dst, which may be zero-extended
		s.emitCopy(temp, r)
		s.emitUseDef(x86.SHL, size, temp, newImmOperand(int32(bits.Len32(uint32(n)))))
		s.emitUseDef(x86.SUB, size, temp, newRegOperand(r))
		s.emitCopy(dst, temp)
	default:
		s.emitDefWithImm(x86.IMUL, size, dst, s.selectRegOrMem(x), int64(n))
	}
}

func (s *selector) selectShiftLeftImm(dst vreg, size uint8, x ir.Value, count int32) {
	if count == 1 && s.rankOperand(x, dst) == rankRegister {
		r := s.getReg(x)
		s.emitLEA(dst, size, operand{kind: memoryOperand, reg: r, index: r, mem: x86.Mem{Scale: 1}})
		return
	}
	s.selectInto(dst, x)
	s.emitUseDef(x86.SHL, size, dst, newImmOperand(count))
}

// selectDivOrMulHigh selects division, remainder and high multiplication, whose instructions use rdx:rax.
func (s *selector) selectDivOrMulHigh(dst vreg, in *ir.Inst) {
	if n, ok := s.matchIntConst(in.Args[1]); ok && in.Op == ir.SDiv && n > 1 && n&(n-1) == 0 {
		s.expandSDivPow2(dst, in.Type, s.getReg(in.Args[0]), int32(bits.TrailingZeros64(uint64(n))))
		return
	}
	x, y := s.getReg(in.Args[0]), s.selectRegOrMem(in.Args[1])
	result := x86.RDX
	if in.Op == ir.SDiv || in.Op == ir.UDiv {
		result = x86.RAX
	}
	s.emitAccumulatorOp(integerOps[in.Op], getSize(in.Type), dst, result, x, y)
}

// expandSDivPow2 emits the signed division of x by 1<<count. An arithmetic shift rounds toward negative infinity,
// so a negative x is first biased by the divisor minus 1.
func (s *selector) expandSDivPow2(dst vreg, t ir.Type, x vreg, count int32) {
	size, temp := getSize(t), s.newReg(t)
	width := int32(size) * 8
	s.emitCopy(temp, x)
	if count > 1 {
		s.emitUseDef(x86.SAR, size, temp, newImmOperand(width-1))
	}
	s.emitUseDef(x86.SHR, size, temp, newImmOperand(width-count))
	s.emitUseDef(x86.ADD, size, temp, newRegOperand(x))
	s.emitUseDef(x86.SAR, size, temp, newImmOperand(count))
	s.emitCopy(dst, temp)
}

// emitAccumulatorOp emits "op y" with x in rax, and defines dst in the register result. For a division, the
// emitter extends the dividend into rdx.
func (s *selector) emitAccumulatorOp(op x86.Op, size uint8, dst vreg, result x86.Reg, x vreg, y operand) {
	s.addSourceOperand(s.beginInst(op, size), 0, &y, allowSlot)
	s.addRegOperand(x, use|makeFixedConstraint(x86.RAX))
	s.addRegOperand(dst, def|makeFixedConstraint(result))
	var flags regalloc.InstFlags
	if op == x86.DIV || op == x86.IDIV {
		flags = regalloc.AvoidClobbers
	}
	s.endInstWithClobbers(makeRegSet(x86.RAX)|makeRegSet(x86.RDX), flags)
}

var bmi2ShiftOps = [ir.NumOps]x86.Op{ir.Shl: x86.SHLX, ir.Shr: x86.SHRX, ir.Sar: x86.SARX}

func (s *selector) selectShift(dst vreg, in *ir.Inst) {
	size, x := getSize(in.Type), in.Args[0]
	mask := int32(size)*8 - 1
	y := s.simplifyShiftCount(in.Args[1], mask)
	n, isConst := s.matchImm32(y)
	switch {
	case isConst && n&mask == 0:
		s.emitDef(x86.MOV, size, dst, s.selectRegOrMem(x))
	case isConst && in.Op == ir.Shl:
		s.selectShiftLeftImm(dst, size, x, n&mask)
	case isConst:
		s.selectInto(dst, x)
		s.emitUseDef(integerOps[in.Op], size, dst, newImmOperand(n&mask))
	case s.hasFeatures(cpu.BMI2) && bmi2ShiftOps[in.Op] != 0:
		value, count := s.getReg(x), s.getReg(y)
		out := s.beginInst(bmi2ShiftOps[in.Op], size)
		out.Form, out.R = x86.FormRRR, [4]x86.Reg{s.addRegOperand(dst, def), s.addRegOperand(value, use|allowSlot), s.addRegOperand(count, use)}
		s.endInst()
	default:
		s.selectInto(dst, x)
		count := s.getReg(y)
		out := s.beginInst(integerOps[in.Op], size)
		out.Form, out.R[0] = x86.FormR, s.addRegOperand(dst, useDef|s.getSlotConstraint(dst, size))
		s.addRegOperand(count, use|makeFixedConstraint(x86.RCX))
		s.endInst()
	}
}

// simplifyShiftCount strips from the shift count v the extensions and masks that are redundant, because the
// instruction applies mask itself.
func (s *selector) simplifyShiftCount(v ir.Value, mask int32) ir.Value {
	for {
		switch in := s.getFoldableInst(v); in.Op {
		case ir.Trunc, ir.Zext8, ir.Zext16, ir.Zext32, ir.Sext32:
			v = in.Args[0]
		case ir.And:
			if n, ok := s.matchImm32(in.Args[1]); !ok || n&mask != mask {
				return v
			}
			v = in.Args[0]
		default:
			return v
		}
	}
}

// selectUnary selects Neg, Not and Bswap.
func (s *selector) selectUnary(dst vreg, in *ir.Inst) {
	s.selectInto(dst, in.Args[0])
	size, c := getSize(in.Type), useDef
	if in.Op != ir.Bswap {
		c |= s.getSlotConstraint(dst, size)
	}
	out := s.beginInst(integerOps[in.Op], size)
	out.Form, out.R[0] = x86.FormR, s.addRegOperand(dst, c)
	s.endInst()
}

func (s *selector) selectBitCount(dst vreg, in *ir.Inst) {
	size, x := getSize(in.Type), in.Args[0]
	switch {
	case in.Op == ir.Ctz:
		s.emitDef(x86.TZCNT, size, dst, s.selectRegOrMem(x)) // processors without BMI decode it as bsf
	case in.Op == ir.Clz && s.hasFeatures(cpu.LZCNT):
		s.emitDef(x86.LZCNT, size, dst, s.selectRegOrMem(x))
	case in.Op == ir.Clz:
		s.emitDef(x86.BSR, size, dst, s.selectRegOrMem(x))
		s.emitUseDef(x86.XOR, 4, dst, newImmOperand(int32(size)*8-1))
	case s.hasFeatures(cpu.POPCNT):
		s.emitDef(x86.POPCNT, size, dst, s.selectRegOrMem(x))
	default:
		s.selectInto(dst, x)
		s.expandPopcount(dst, in.Type)
	}
}

// expandPopcount replaces r by its population count, with the SWAR algorithm: it sums bit pairs, nibbles and
// bytes, and then adds the bytes with a multiplication.
func (s *selector) expandPopcount(r vreg, t ir.Type) {
	size := getSize(t)
	splatByte := func(b uint64) operand {
		n := int64(b * 0x0101010101010101)
		if t == ir.I32 {
			n = int64(int32(n))
		}
		return s.getImmOrReg(n)
	}
	for step, pattern := range [...]uint64{0x55, 0x33, 0x0f} {
		mask, high := splatByte(pattern), s.newReg(t)
		s.emitCopy(high, r)
		s.emitUseDef(x86.SHR, size, high, newImmOperand(1<<step))
		s.emitUseDef(x86.AND, size, high, mask)
		s.emitUseDef(x86.AND, size, r, mask)
		s.emitUseDef(x86.ADD, size, r, newRegOperand(high))
	}
	if ones := splatByte(1); ones.kind == immediateOperand {
		s.emitDefWithImm(x86.IMUL, size, r, newRegOperand(r), int64(ones.mem.Disp))
	} else {
		s.emitRegOp(x86.IMUL, size, r, useDef, ones)
	}
	s.emitUseDef(x86.SHR, size, r, newImmOperand(int32(size)*8-8))
}

// extensionAccesses gives the equivalent extending load of each extension operation.
var extensionAccesses = [ir.NumOps]ir.Access{
	ir.Sext8: ir.S8, ir.Zext8: ir.U8, ir.Sext16: ir.S16, ir.Zext16: ir.U16, ir.Sext32: ir.S32, ir.Zext32: ir.U32,
}

func (s *selector) selectExtension(dst vreg, in *ir.Inst) {
	x, access := in.Args[0], extensionAccesses[in.Op]
	inner := s.getFoldableInst(x)
	switch {
	case in.Op == ir.Zext32 && s.values[x].flags&zeroExtended != 0:
		s.selectInto(dst, x)
	case in.Op == ir.Sext32 && inner.Op == ir.Load && inner.Access().Size(inner.Type) < 4:
		s.emitLoad(dst, ir.I64, inner.Access(), s.selectAccessAddress(inner))
	default:
		s.emitLoad(dst, in.Type, access, s.selectTruncatedOperand(x, access.Size(in.Type)))
	}
}

// selectTruncatedOperand returns a register or memory operand whose low size bytes are those of v.
func (s *selector) selectTruncatedOperand(v ir.Value, size int) operand {
	v = s.stripConversions(v, size)
	if in := s.getFoldableInst(v); in.Op == ir.Load && in.Access().Size(in.Type) >= size {
		return s.selectAccessAddress(in)
	}
	return newRegOperand(s.getReg(v))
}

// stripConversions strips from v the truncations and extensions that preserve its low size bytes.
func (s *selector) stripConversions(v ir.Value, size int) ir.Value {
	for {
		in := s.getFoldableInst(v)
		if access := extensionAccesses[in.Op]; in.Op != ir.Trunc && (access == ir.FullWidth || access.Size(in.Type) < size) {
			return v
		}
		v = in.Args[0]
	}
}
