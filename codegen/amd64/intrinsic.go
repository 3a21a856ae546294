package amd64

import (
	"math"
	"strings"

	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/cpu"
	"zcc/intrinsic"
	"zcc/source"
)

// Table-driven instruction selection for target intrinsics. Package intrinsic gives the mnemonic and the operand
// shape of each.
//
//	v3 = intrinsic pmaddwd v1, v2    =>    vpmaddwd v2, v1, v3

// A machineOp is the instruction of an intrinsic.
type machineOp struct {
	op      x86.Op
	vexOp   x86.Op // replaces op under AVX, if it differs
	size    uint8
	cond    x86.Cond
	hasCond bool
	hasImm  bool
	// partialLoadSize is the size of a memory operand that is narrower than a vector register, or 0.
	partialLoadSize int
	params          []intrinsic.Type
	imm             int64 // the immediate of the call being selected
}

func newMachineOp(id intrinsic.ID) machineOp {
	sig := id.Signature()
	name, cond := id.Operation()
	m := machineOp{size: 16, params: sig.Params}
	// The operand size is 32 if any operand is a ymm register, and otherwise that of the last integer operand, or
	// 16.
	for _, t := range append([]intrinsic.Type{sig.Result}, sig.Params...) {
		size := uint8(t.Kind.Size())
		if m.hasImm = t.IsImmediate(); !m.hasImm && !t.Pointer && m.size != 32 && size != 0 && size != 16 {
			m.size = size
		}
	}
	m.op, _ = x86.LookupOp(name, m.hasImm)
	m.partialLoadSize = getPartialLoadSize(name, int(m.size))
	m.cond, m.hasCond = x86.LookupCond(cond)
	if id.Shape() == intrinsic.ImplicitXMM0 {
		m.vexOp, _ = x86.LookupOp("v"+name, false)
	}
	return m
}

// getPartialLoadSize returns the bytes that an instruction on size-byte vectors reads from its source, if it
// reads only the low lanes, and otherwise 0.
func getPartialLoadSize(mnemonic string, size int) int {
	laneSizes := map[byte]int{'b': 1, 'w': 2, 'd': 4, 'q': 8}
	lastLaneSize := laneSizes[mnemonic[len(mnemonic)-1]]
	switch {
	case mnemonic == "movd", mnemonic == "movq", strings.HasPrefix(mnemonic, "vpbroadcast"):
		return lastLaneSize
	case mnemonic == "vbroadcastss":
		return 4
	case mnemonic == "cvtdq2pd", mnemonic == "cvtps2pd":
		return size / 2
	case strings.HasPrefix(mnemonic, "pmovsx"), strings.HasPrefix(mnemonic, "pmovzx"):
		return size / lastLaneSize * laneSizes[mnemonic[len(mnemonic)-2]]
	}
	return 0
}

func (s *selector) getMachineOp(id intrinsic.ID) machineOp {
	m, ok := s.machineOps[id]
	if !ok {
		if s.machineOps == nil {
			s.machineOps = map[intrinsic.ID]machineOp{}
		}
		m = newMachineOp(id)
		s.machineOps[id] = m
	}
	return m
}

// selectIntrinsic selects an Intrinsic or IntrinsicEffect.
func (s *selector) selectIntrinsic(dst vreg, in *ir.Inst) {
	id, args := intrinsic.ID(in.Index()), s.f.Args(in)
	m := s.getMachineOp(id)
	m.imm = int64(in.Offset())
	if last := len(args) - 1; m.hasImm && len(args) == len(m.params) {
		n, ok := s.matchIntConst(args[last])
		if t := m.params[last]; !ok || !t.IsInRange(n) {
			s.reportError(source.Pos(in.Offset()), "the last argument of this intrinsic must be %s", t.DescribeRange())
		}
		m.imm, args = n, args[:last]
	}
	switch shape := id.Shape(); shape {
	case intrinsic.Unary:
		s.beginMachineOp(&m, newDefOperand(dst), s.selectSourceOperand(&m, args[0]))
	case intrinsic.Binary, intrinsic.Commutative:
		s.selectBinaryIntrinsic(dst, &m, ir.Inst{Op: getRepresentativeOp(shape), Type: in.Type, Args: [3]ir.Value{args[0], args[1]}})
		return
	case intrinsic.Shift:
		s.selectPackedShift(dst, &m, args)
	case intrinsic.ImplicitXMM0:
		s.selectImplicitXMM0(dst, &m, args)
	case intrinsic.Fused:
		s.selectInto(dst, args[0])
		s.beginMachineOp(&m, newUseDefOperand(dst), s.selectUseOperand(args[1]), s.selectSourceOperand(&m, args[2]))
	case intrinsic.SetFlags:
		s.beginMachineOp(&m, s.selectUseOperand(args[0]), s.selectSourceOperand(&m, args[1]))
	case intrinsic.StringCompare:
		s.selectStringCompare(dst, &m, in.Type, args)
	case intrinsic.MemoryRead, intrinsic.MemoryWrite:
		s.selectMemoryIntrinsic(dst, &m, args)
	case intrinsic.MaskedByteStore:
		address := s.getReg(args[2])
		s.beginMachineOp(&m, s.selectUseOperand(args[0]), s.selectUseOperand(args[1]))
		s.addRegOperand(address, use|makeFixedConstraint(x86.RDI))
	case intrinsic.Gather:
		s.selectGather(dst, &m, args)
	case intrinsic.NoOperands:
		s.beginMachineOp(&m)
	case intrinsic.ClobberVectors:
		s.beginMachineOp(&m)
		s.endInstWithClobbers(vectorRegs, 0)
		return
	case intrinsic.ReadCounter:
		s.selectReadCounter(dst, &m, args)
		return
	}
	s.endInst()
	if m.hasCond {
		s.materializeCondition(dst, condition{code: m.cond})
	}
}

// getRepresentativeOp returns an op that is commutative if shape is.
func getRepresentativeOp(shape intrinsic.Shape) ir.Op {
	if shape == intrinsic.Commutative {
		return ir.Add
	}
	return ir.Sub
}

// A constrainedOperand is an operand of an instruction, with its constraint if it is a register.
type constrainedOperand struct {
	operand
	regalloc.Constraint
}

func newDefOperand(r vreg) constrainedOperand    { return constrainedOperand{newRegOperand(r), def} }
func newUseDefOperand(r vreg) constrainedOperand { return constrainedOperand{newRegOperand(r), useDef} }

func (s *selector) selectUseOperand(v ir.Value) constrainedOperand {
	return constrainedOperand{newRegOperand(s.getReg(v)), use}
}

func (s *selector) usesVEX(m *machineOp) bool { return m.op.UsesVEX(s.hasFeatures(cpu.AVX)) }

// selectSourceOperand returns v as the operand of m that may be in memory.
func (s *selector) selectSourceOperand(m *machineOp, v ir.Value) constrainedOperand {
	if load := s.findPartialLoad(v, m.partialLoadSize); load != nil {
		return constrainedOperand{operand: s.selectAccessAddress(load)}
	}
	in := s.getFoldableInst(v)
	misaligned := in.Op == ir.Load && in.Type == ir.V128 && in.Flags&ir.Aligned == 0
	if !m.op.CanFoldLoad() || misaligned && !s.usesVEX(m) {
		return s.selectUseOperand(v)
	}
	return constrainedOperand{s.selectRegOrMem(v), use | allowSlot}
}

// findPartialLoad returns the foldable Load that provides the low size bytes of v, or nil.
func (s *selector) findPartialLoad(v ir.Value, size int) *ir.Inst {
	for in := s.getFoldableInst(v); size > 0 && size <= in.Type.Size(); in = s.getFoldableInst(s.f.Args(in)[0]) {
		if in.Op == ir.Load && size <= in.Access().Size(in.Type) {
			return in
		}
		if in.Op != ir.Bitcast && !s.isScalarMove(in, size) {
			break
		}
	}
	return nil
}

// isScalarMove reports whether in is a movd or movq that copies at least size bytes.
func (s *selector) isScalarMove(in *ir.Inst, size int) bool {
	if in.Op != ir.Intrinsic {
		return false
	}
	m := s.getMachineOp(intrinsic.ID(in.Index()))
	return (m.op == x86.MOVD || m.op == x86.MOVQ) && size <= m.partialLoadSize
}

// beginMachineOp starts the instruction m. The caller adds any implicit operands, and ends it.
func (s *selector) beginMachineOp(m *machineOp, operands ...constrainedOperand) {
	in := s.beginInst(m.op, m.size)
	registers, memory := 0, -1
	for i := range operands {
		if o := &operands[i]; o.kind == memoryOperand {
			in.Mem, memory = s.addMemOperand(&o.operand), i
		} else {
			in.R[registers] = s.addRegOperand(o.reg, o.Constraint)
			registers++
		}
	}
	if in.Form = x86.LookupForm(len(operands), memory, m.hasImm); m.hasImm {
		in.Imm = m.imm
	}
}

// appendTiedOperands appends to buffer the operands for the destination dst and the first source x: two under VEX,
// and otherwise one tied operand.
func (s *selector) appendTiedOperands(buffer []constrainedOperand, dst vreg, m *machineOp, x ir.Value) []constrainedOperand {
	if s.usesVEX(m) {
		return append(buffer, newDefOperand(dst), constrainedOperand{newRegOperand(s.getReg(x)), use | hint})
	}
	s.selectInto(dst, x)
	return append(buffer, newUseDefOperand(dst))
}

// selectBinaryIntrinsic selects m, for the operands of in.
func (s *selector) selectBinaryIntrinsic(dst vreg, m *machineOp, in ir.Inst) {
	if in.Op.Is(ir.Commutative) && !s.usesVEX(m) {
		s.selectTwoAddress(dst, m.op, &in)
		return
	}
	x, y, _, _ := s.orderOperands(dst, &in)
	var buffer [3]constrainedOperand
	operands := s.appendTiedOperands(buffer[:0], dst, m, x)
	s.beginMachineOp(m, append(operands, s.selectSourceOperand(m, y))...)
	s.endInst()
}

func (s *selector) selectPackedShift(dst vreg, m *machineOp, args []ir.Value) {
	var buffer [3]constrainedOperand
	operands, count := s.appendTiedOperands(buffer[:0], dst, m, args[0]), args[len(args)-1]
	switch n, known := s.matchIntConst(count); {
	case m.hasImm:
	case known:
		// Every count beyond the width of a lane has the same effect.
		m.hasImm, m.imm = true, int64(min(uint32(n), math.MaxUint8))
	default:
		inVector := s.newReg(ir.V128)
		s.emitRegReg(x86.MOVD, 0, inVector, def, s.getReg(count))
		operands = append(operands, constrainedOperand{newRegOperand(inVector), use})
	}
	s.beginMachineOp(m, operands...)
}

func (s *selector) selectImplicitXMM0(dst vreg, m *machineOp, args []ir.Value) {
	if m.vexOp != x86.Deleted && s.hasFeatures(cpu.AVX) {
		m.op = m.vexOp
		s.beginMachineOp(m, newDefOperand(dst), s.selectUseOperand(args[0]), s.selectSourceOperand(m, args[1]), s.selectUseOperand(args[2]))
		return
	}
	s.selectInto(dst, args[0])
	source, mask := s.selectSourceOperand(m, args[1]), s.getReg(args[2])
	s.beginMachineOp(m, newUseDefOperand(dst), source)
	s.addRegOperand(mask, use|makeFixedConstraint(x86.XMM0))
}

// selectStringCompare selects pcmpistri and related instructions, which give an index in %ecx or a mask in %xmm0.
func (s *selector) selectStringCompare(dst vreg, m *machineOp, t ir.Type, args []ir.Value) {
	if m.hasCond {
		dst = s.newReg(ir.I32)
	}
	if len(args) == 2 {
		s.beginMachineOp(m, s.selectUseOperand(args[0]), s.selectSourceOperand(m, args[1]))
	} else {
		first, second := s.getReg(args[1]), s.getReg(args[3])
		s.beginMachineOp(m, s.selectUseOperand(args[0]), s.selectSourceOperand(m, args[2]))
		s.addRegOperand(first, use|makeFixedConstraint(x86.RAX))
		s.addRegOperand(second, use|makeFixedConstraint(x86.RDX))
	}
	if t == ir.V128 {
		s.addRegOperand(dst, def|makeFixedConstraint(x86.XMM0))
	} else {
		s.addRegOperand(dst, def|makeFixedConstraint(x86.RCX))
	}
}

// selectMemoryIntrinsic selects the shapes MemoryRead and MemoryWrite.
func (s *selector) selectMemoryIntrinsic(dst vreg, m *machineOp, args []ir.Value) {
	address := constrainedOperand{operand: s.selectAddress(args[0], 0)}
	operands := append(make([]constrainedOperand, 0, 3), address)
	if dst != noReg {
		operands[0] = newDefOperand(dst)
	}
	for _, v := range args[1:] {
		operands = append(operands, s.selectUseOperand(v))
	}
	if dst != noReg {
		operands = append(operands, address)
	}
	s.beginMachineOp(m, operands...)
}

// selectGather selects a gather, which clears its mask, and faults unless its three vector registers differ.
// useDef operands never share a register.
func (s *selector) selectGather(dst vreg, m *machineOp, args []ir.Value) {
	indices, mask := s.newReg(s.getType(args[2])), s.newReg(s.getType(args[3]))
	s.selectInto(dst, args[0])
	s.selectInto(indices, args[2])
	s.selectInto(mask, args[3])
	base := s.getReg(args[1])
	in := s.beginInst(m.op, m.size)
	in.Form, in.R[0], in.R[1] = x86.FormRMR, s.addRegOperand(dst, useDef), s.addRegOperand(mask, useDef)
	in.Mem = x86.Mem{Base: s.addRegOperand(base, use), Index: s.addRegOperand(indices, useDef), Scale: uint8(m.imm)}
}

// selectReadCounter selects rdtsc, rdtscp and xgetbv.
func (s *selector) selectReadCounter(dst vreg, m *machineOp, args []ir.Value) {
	high, arg := s.newReg(ir.I64), noReg
	if len(args) > 0 {
		arg = s.getReg(args[0])
	}
	s.beginMachineOp(m)
	s.addRegOperand(dst, def|makeFixedConstraint(x86.RAX))
	s.addRegOperand(high, def|makeFixedConstraint(x86.RDX))
	switch {
	case arg == noReg:
		s.endInst()
	case m.params[0].Pointer:
		processorID := s.newReg(ir.I32)
		s.addRegOperand(processorID, def|makeFixedConstraint(x86.RCX))
		s.endInst()
		s.emitMemOp(x86.MOV, 4, newBaseOperand(arg), newRegOperand(processorID))
	default:
		s.addRegOperand(arg, use|makeFixedConstraint(x86.RCX))
		s.endInst()
	}
	s.emitUseDef(x86.SHL, 8, high, newImmOperand(32))
	s.emitUseDef(x86.OR, 8, dst, newRegOperand(high))
}
