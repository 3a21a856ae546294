package amd64

import (
	"zcc/codegen/ir"
	"zcc/codegen/x86"
)

// Selection of comparisons and their users. A comparison is folded into the branch, setcc or cmov that reads its
// flags.
//
//	v1 = cmp lt x, y; branch v1, a, b    =>    cmp y, x; jl a; jmp b

// A condition is a test of the flags register. Only floating-point equality tests two flags: an unordered result
// sets ZF, so CondE also requires PF to be clear, and CondNE also holds if PF is set.
type condition struct {
	code       x86.Cond
	withParity bool
}

var integerConds = [...]x86.Cond{
	ir.Eq: x86.CondE, ir.Ne: x86.CondNE,
	ir.Lt: x86.CondL, ir.Ge: x86.CondGE, ir.Gt: x86.CondG, ir.Le: x86.CondLE,
	ir.ULt: x86.CondB, ir.UGe: x86.CondAE, ir.UGt: x86.CondA, ir.ULe: x86.CondBE,
}

// floatConds gives the test for each predicate after comis or fcomi, which set the flags as an unsigned comparison
// does, and set both ZF and CF for unordered operands.
var floatConds = [...]struct {
	condition
	swap    bool
	signals bool // a quiet NaN raises "invalid" (C17 F.9.3)
}{
	ir.Eq:        {condition{x86.CondE, true}, false, false},
	ir.Ne:        {condition{x86.CondNE, true}, false, false},
	ir.Gt:        {condition{code: x86.CondA}, false, true},
	ir.Ge:        {condition{code: x86.CondAE}, false, true},
	ir.Lt:        {condition{code: x86.CondA}, true, true},
	ir.Le:        {condition{code: x86.CondAE}, true, true},
	ir.ULt:       {condition{code: x86.CondB}, false, false},
	ir.ULe:       {condition{code: x86.CondBE}, false, false},
	ir.UGt:       {condition{code: x86.CondB}, true, false},
	ir.UGe:       {condition{code: x86.CondBE}, true, false},
	ir.Unordered: {condition{code: x86.CondP}, false, false},
	ir.Ordered:   {condition{code: x86.CondNP}, false, false},
}

func (c condition) invertCondition() condition { return condition{c.code.Invert(), c.withParity} }

// selectCondition sets the flags, and returns the condition that holds if v is nonzero. Only copies may be emitted
// between this call and the instruction that reads the flags.
func (s *selector) selectCondition(v ir.Value) condition {
	switch in := s.getFoldableInst(v); in.Op {
	case ir.Cmp, ir.FCmp, ir.Overflows:
		return s.selectComparison(in)
	case ir.And:
		return condition{code: s.selectTest(in)}
	}
	return condition{code: s.emitCompareImm(v, 0, ir.Ne)}
}

// selectComparison sets the flags for a Cmp, FCmp or Overflows, and returns the condition that holds if its result
// is 1.
func (s *selector) selectComparison(in *ir.Inst) condition {
	x, y, cond := in.Args[0], in.Args[1], in.Cond()
	switch in.Op {
	case ir.FCmp:
		return s.emitFloatCompare(x, y, cond)
	case ir.Overflows:
		return condition{code: s.selectOverflowCheck(x, y, ir.OverflowOp(in.Aux))}
	}
	if _, ok := s.matchImm32(x); ok {
		x, y, cond = y, x, cond.Swap()
	}
	switch n, ok := s.matchImm32(y); {
	case !ok:
		return condition{code: s.emitIntCompare(x, y, cond)}
	case n == 0 && cond == ir.Ne:
		return s.selectCondition(x)
	case n == 0 && cond == ir.Eq:
		return s.selectCondition(x).invertCondition()
	default:
		return condition{code: s.emitCompareImm(x, n, cond)}
	}
}

// unsignedConds gives the equivalent predicate for operands that are known to be non-negative.
var unsignedConds = [...]ir.Cond{ir.Eq, ir.Ne, ir.ULt, ir.UGe, ir.UGt, ir.ULe, ir.ULt, ir.UGe, ir.UGt, ir.ULe}

// getNarrowCond returns the condition code that compares two values before their extension by access.
func getNarrowCond(cond ir.Cond, access ir.Access) x86.Cond {
	if access != ir.FullWidth && !access.IsSigned() {
		cond = unsignedConds[cond]
	}
	return integerConds[cond]
}

// fitsAccess reports whether n is in the range of a value that is extended by access.
func fitsAccess(n int32, access ir.Access) bool {
	switch access {
	case ir.S8:
		return n == int32(int8(n))
	case ir.U8:
		return n == int32(uint8(n))
	case ir.S16:
		return n == int32(int16(n))
	case ir.U16:
		return n == int32(uint16(n))
	}
	return access != ir.U32 || n >= 0
}

// getExtension returns the kind of extension that in, a foldable load or extension, performs.
func getExtension(in *ir.Inst) ir.Access {
	if in.Op == ir.Load {
		return in.Access()
	}
	return extensionAccesses[in.Op]
}

func (s *selector) emitCompareImm(x ir.Value, n int32, cond ir.Cond) x86.Cond {
	if next, addend := s.findPostIncrementValue(x); (cond == ir.Eq || cond == ir.Ne) && x86.FitsInt32(int64(n)+addend) {
		x, n = next, n+int32(addend)
	}
	t := s.getType(x)
	access := getExtension(s.getFoldableInst(x))
	// A 16-bit immediate causes a length-changing prefix stall on some processors.
	if !fitsAccess(n, access) || access.Size(t) == 2 && !fitsAccess(n, ir.S8) {
		access = ir.FullWidth
	}
	size := access.Size(t)
	s.emitCompare(x86.CMP, uint8(size), s.selectTruncatedOperand(x, size), newImmOperand(n))
	return getNarrowCond(cond, access)
}

func (s *selector) emitIntCompare(x, y ir.Value, cond ir.Cond) x86.Cond {
	t := s.getType(x)
	access := getExtension(s.getFoldableInst(x))
	if access != getExtension(s.getFoldableInst(y)) {
		access = ir.FullWidth
	}
	size := access.Size(t)
	if s.rankOperand(x, noReg) == rankMemory {
		x, y, cond = y, x, cond.Swap()
	}
	left := s.getReg(x)
	s.emitCompare(x86.CMP, uint8(size), newRegOperand(left), s.selectTruncatedOperand(y, size))
	return getNarrowCond(cond, access)
}

// emitCompare emits a cmp or a test. At most one of x and y may be a memory operand.
func (s *selector) emitCompare(op x86.Op, size uint8, x, y operand) {
	switch {
	case x.kind == memoryOperand:
		s.emitMemOp(op, size, x, y)
	case y.kind == memoryOperand:
		s.emitRegOp(op, size, x.reg, use, y)
	default:
		s.emitRegOp(op, size, x.reg, use|allowSlot, y)
	}
}

// selectTest sets the flags with test or bt, and returns the condition code that holds if the result of and is
// nonzero.
func (s *selector) selectTest(and *ir.Inst) x86.Cond {
	x, y, _, _ := s.orderOperands(noReg, and)
	size := and.Type.Size()
	if word, bit := s.matchBitTest(x, y); word != ir.None {
		s.emitBitTest(uint8(size), s.getReg(word), s.getReg(s.simplifyShiftCount(bit, int32(size)*8-1)))
		return x86.CondB
	}
	n, ok := s.matchImm32(y)
	if !ok {
		left := s.getReg(x)
		if right := s.selectRegOrMem(y); right.kind == memoryOperand {
			s.emitMemOp(x86.TEST, uint8(size), right, newRegOperand(left))
		} else {
			s.emitRegReg(x86.TEST, uint8(size), left, use|allowSlot, right.reg)
		}
		return x86.CondNE
	}
	if fitsAccess(n, ir.U8) {
		size = 1
	}
	s.emitCompare(x86.TEST, uint8(size), s.selectTruncatedOperand(x, size), newImmOperand(n))
	return x86.CondNE
}

// emitBitTest copies a bit of word to the carry flag.
func (s *selector) emitBitTest(size uint8, word, bit vreg) {
	s.emitRegReg(x86.BT, size, word, use, bit)
}

// matchBitTest matches word>>bit & 1 and word & 1<<bit in x and y, the operands of an And.
func (s *selector) matchBitTest(x, y ir.Value) (word, bit ir.Value) {
	isOne := func(v ir.Value) bool { n, ok := s.matchIntConst(v); return ok && n == 1 }
	isVariable := func(v ir.Value) bool { _, ok := s.matchIntConst(v); return !ok }
	switch left, right := s.getFoldableInst(x), s.getFoldableInst(y); {
	case (left.Op == ir.Shr || left.Op == ir.Sar) && isOne(y) && isVariable(left.Args[1]):
		return left.Args[0], left.Args[1]
	case left.Op == ir.Shl && isOne(left.Args[0]):
		return y, left.Args[1]
	case right.Op == ir.Shl && isOne(right.Args[0]):
		return x, right.Args[1]
	}
	return ir.None, ir.None
}

var overflowTests = [...]struct {
	op   x86.Op
	code x86.Cond
}{
	ir.SignedAdd: {x86.ADD, x86.CondO}, ir.UnsignedAdd: {x86.ADD, x86.CondB},
	ir.SignedSub: {x86.SUB, x86.CondO}, ir.UnsignedSub: {x86.SUB, x86.CondB},
	ir.SignedMul: {x86.IMUL, x86.CondO}, ir.UnsignedMul: {x86.MUL, x86.CondO},
}

func (s *selector) selectOverflowCheck(x, y ir.Value, kind ir.OverflowOp) x86.Cond {
	t, lowering := s.getType(x), overflowTests[kind]
	result := s.newReg(t)
	if kind == ir.UnsignedMul {
		s.emitAccumulatorOp(lowering.op, getSize(t), result, x86.RAX, s.getReg(x), s.selectRegOrMem(y))
	} else {
		s.selectInto(result, x)
		s.emitRegOp(lowering.op, getSize(t), result, useDef, s.selectRegOrMem(y))
	}
	return lowering.code
}

func (s *selector) emitFloatCompare(x, y ir.Value, cond ir.Cond) condition {
	lowering, t := floatConds[cond], s.getType(x)
	if lowering.swap {
		x, y = y, x
	}
	if t == ir.F80 {
		s.emitX87Compare(x, y, lowering.signals)
		return lowering.condition
	}
	op := chooseByPrecision(t, x86.UCOMISS, x86.UCOMISD)
	if lowering.signals {
		op = chooseByPrecision(t, x86.COMISS, x86.COMISD)
	}
	left := s.getReg(x)
	s.emitRegOp(op, 0, left, use, s.selectRegOrMem(y))
	return lowering.condition
}

// emitBranch ends the block with a conditional branch to ifTrue or ifFalse.
func (s *selector) emitBranch(c condition, ifTrue, ifFalse x86.Label) {
	if c.withParity && c.code == x86.CondE {
		c, ifTrue, ifFalse = c.invertCondition(), ifFalse, ifTrue
	}
	in := s.beginInst(opBranch, 0)
	in.Cond = c.code
	if c.withParity {
		in.Imm = branchOnParity
	}
	s.endInst()
	s.endBlock(ifTrue, ifFalse)
}

// materializeCondition sets dst to 1 if c holds, and otherwise to 0.
func (s *selector) materializeCondition(dst vreg, c condition) {
	flag := s.emitSetCC(c.code)
	if c.withParity && c.code == x86.CondE {
		s.emitUseDef(x86.AND, 1, flag, newRegOperand(s.emitSetCC(x86.CondNP)))
	} else if c.withParity {
		s.emitUseDef(x86.OR, 1, flag, newRegOperand(s.emitSetCC(x86.CondP)))
	}
	s.emitDef(x86.MOVZXB, 4, dst, newRegOperand(flag))
}

func (s *selector) emitSetCC(code x86.Cond) vreg {
	r := s.newReg(ir.I32)
	in := s.beginInst(x86.SETCC, 1)
	in.Form, in.Cond, in.R[0] = x86.FormR, code, s.addRegOperand(r, def)
	s.endInst()
	return r
}

// selectCMov selects a Select as a conditional move.
func (s *selector) selectCMov(dst vreg, in *ir.Inst) {
	size := getSize(in.Type)
	ifTrue, ifFalse := s.getReg(in.Args[1]), s.getReg(in.Args[2])
	c := s.selectCondition(in.Args[0])
	if c.withParity && c.code == x86.CondE {
		c, ifTrue, ifFalse = c.invertCondition(), ifFalse, ifTrue
	}
	s.emitCommutable(x86.CMOVCC, size, dst, ifFalse, ifTrue)
	s.getLastInst().Cond = c.code
	if c.withParity {
		s.emitRegOp(x86.CMOVCC, size, dst, useDef, newRegOperand(ifTrue))
		s.getLastInst().Cond = x86.CondP
	}
}
