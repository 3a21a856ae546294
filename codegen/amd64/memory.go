package amd64

import (
	"zcc/codegen/ir"
	"zcc/codegen/x86"
	"zcc/cpu"
)

// Instruction selection for loads, stores and atomics, with read-modify-write folding and the inline expansion of
// small memcpy and memset operations.
//
//	v1 = load p; v2 = add v1, x; store p, v2    =>    add x, (p)

// moveOps gives the instruction that loads or stores each type, at any alignment.
var moveOps = [...]x86.Op{
	ir.I32: x86.MOV, ir.I64: x86.MOV, ir.F32: x86.MOVSS, ir.F64: x86.MOVSD, ir.V128: x86.MOVUPS, ir.V256: x86.MOVUPS,
}

var extendOps = [...]x86.Op{
	ir.S8: x86.MOVSXB, ir.U8: x86.MOVZXB, ir.S16: x86.MOVSXW, ir.U16: x86.MOVZXW, ir.S32: x86.MOVSXL, ir.U32: x86.MOV,
}

// prefetchOps is indexed by locality.
var prefetchOps = [...]x86.Op{x86.PREFETCHNTA, x86.PREFETCHT2, x86.PREFETCHT1, x86.PREFETCHT0}

// emitLoad loads a value of type t from src. If src is a register, it extends that as access specifies.
func (s *selector) emitLoad(dst vreg, t ir.Type, access ir.Access, src operand) {
	switch {
	case access == ir.FullWidth || access == ir.S32 && t == ir.I32:
		s.emitDef(moveOps[t], getSize(t), dst, src)
	case access.IsSigned():
		s.emitDef(extendOps[access], getSize(t), dst, src)
	default:
		s.emitDef(extendOps[access], 4, dst, src)
	}
}

func (s *selector) selectStore(in *ir.Inst) {
	x := in.Args[1]
	if t := s.getType(x); t.IsInt() {
		size := in.Access().Size(t)
		x = s.stripConversions(x, size)
		if !s.selectReadModifyWrite(in, s.getFoldableInst(x), size) {
			src := s.selectRegOrImm(x)
			s.emitMemOp(x86.MOV, uint8(size), s.selectAccessAddress(in), src)
		}
	} else if t == ir.F80 {
		s.pushX87(x)
		s.emitUnary(x86.FSTP80, 0, s.selectAccessAddress(in))
	} else {
		op, src := s.selectStoreSource(x)
		s.emitMemOp(op, getSize(t), s.selectAccessAddress(in), src)
	}
}

// selectRegOrImm returns the integer v as the source operand of an instruction whose destination is in memory.
func (s *selector) selectRegOrImm(v ir.Value) operand {
	if n, ok := s.matchImm32(v); ok {
		return newImmOperand(n)
	}
	return newRegOperand(s.getReg(v))
}

// selectStoreSource returns the opcode and the source operand for a full-width store of v.
func (s *selector) selectStoreSource(v ir.Value) (x86.Op, operand) {
	in := &s.f.Insts[v]
	if in.Op == ir.Const && (in.Type == ir.F32 || x86.FitsInt32(in.Imm)) {
		return x86.MOV, newImmOperand(int32(in.Imm))
	}
	return moveOps[in.Type], newRegOperand(s.getReg(v))
}

// selectReadModifyWrite selects store and op, which computes the stored value, as one instruction, if an operand
// of op is loaded from the same address. It reports whether it did.
func (s *selector) selectReadModifyWrite(store, op *ir.Inst, size int) bool {
	switch op.Op {
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor:
	case ir.Shl, ir.Shr, ir.Sar:
		if n, ok := s.matchIntConst(op.Args[1]); !ok || size != op.Type.Size() || uint64(n) >= uint64(size)*8 {
			return false
		}
	default:
		return false
	}
	old, other := op.Args[0], op.Args[1]
	if op.Op.Is(ir.Commutative) && s.isLoadOfStoreAddress(other, store, size) {
		old, other = other, old
	}
	if !s.isLoadOfStoreAddress(old, store, size) {
		return false
	}
	src := s.selectRegOrImm(other)
	s.emitMemOp(integerOps[op.Op], uint8(size), s.selectAccessAddress(store), src)
	return true
}

// isLoadOfStoreAddress reports whether v is a foldable load of the size bytes that store writes.
func (s *selector) isLoadOfStoreAddress(v ir.Value, store *ir.Inst, size int) bool {
	load := s.getFoldableInst(v)
	if load.Op != ir.Load || load.Offset() != store.Offset() || load.Access().Size(load.Type) != size {
		return false
	}
	a, b := s.getFoldableInst(load.Args[0]), s.getFoldableInst(store.Args[0])
	return load.Args[0] == store.Args[0] || a.Op == b.Op && a.Imm == b.Imm && (a.Op.Is(ir.Constant) || a.Op == ir.GetVar)
}

// maxInlineMoves bounds the moves of the widest size that replace a call of memcpy or memset.
const maxInlineMoves = 16

// maxScalarCopySize is the size of the largest local that is copied in 8-byte words. Its members may just have
// been stored, and store-to-load forwarding fails for a load that spans two stores.
const maxScalarCopySize = 48

// A memoryChunk describes one move of an inline memcpy or memset.
type memoryChunk struct {
	size   int64
	typ    ir.Type
	access ir.Access
}

var memoryChunks = [...]memoryChunk{
	{16, ir.V128, ir.FullWidth}, {8, ir.I64, ir.FullWidth}, {4, ir.I32, ir.FullWidth}, {2, ir.I32, ir.U16}, {1, ir.I32, ir.U8},
}

// getMemoryChunks returns the available moves for size bytes, widest first, or nil if size requires a library
// call.
func (s *selector) getMemoryChunks(size int64) []memoryChunk {
	usable := memoryChunks[:]
	if !s.hasFeatures(cpu.SSE2) {
		usable = usable[1:]
	}
	if size > maxInlineMoves*usable[0].size {
		return nil
	}
	return usable
}

func (s *selector) emitMemcpy(to, from operand, size int64) {
	usable := s.getMemoryChunks(size)
	if usable == nil {
		s.emitLibraryCall(&s.f.Library.Memcpy, s.materializeAddress(to), s.materializeAddress(from), s.materializeInt(size))
		return
	}
	if from.mem.Base == frameIndexBase && size > 16 && size <= maxScalarCopySize {
		usable = memoryChunks[1:]
	}
	offset := int64(0)
	for _, p := range usable {
		for ; size-offset >= p.size; offset += p.size {
			r := s.newReg(p.typ)
			s.emitLoad(r, p.typ, p.access, from.addOffset(int32(offset)))
			s.emitMemOp(moveOps[p.typ], uint8(p.size), to.addOffset(int32(offset)), newRegOperand(r))
		}
	}
}

func (s *selector) emitMemzero(to operand, size int64) {
	usable := s.getMemoryChunks(size)
	if usable == nil {
		s.emitLibraryCall(&s.f.Library.Memset, s.materializeAddress(to), s.materializeInt(0), s.materializeInt(size))
		return
	}
	offset := int64(0)
	for _, p := range usable {
		zero := newImmOperand(0)
		if p.typ == ir.V128 && size >= p.size {
			zero = newRegOperand(s.newReg(p.typ))
			s.emitZeroVector(zero.reg)
		}
		for ; size-offset >= p.size; offset += p.size {
			s.emitMemOp(moveOps[p.typ], uint8(p.size), to.addOffset(int32(offset)), zero)
		}
	}
}

// materializeAddress returns a register that holds the address of the memory operand o.
func (s *selector) materializeAddress(o operand) vreg {
	segment := o.mem.Kind & x86.FS
	o.mem.Kind &^= segment
	r := s.newReg(ir.I64)
	s.emitLEA(r, 8, o)
	if segment != 0 {
		s.emitUseDef(x86.ADD, 8, r, newTCBOperand(0))
	}
	return r
}

// newTCBOperand returns the memory operand at offset in the thread control block. Offset 0 holds the thread
// pointer.
func newTCBOperand(offset int32) operand {
	return newMemOperand(x86.Mem{Kind: x86.FS, Base: x86.NoReg, Disp: offset})
}

func (s *selector) materializeInt(n int64) vreg {
	r := s.newReg(ir.I64)
	s.emitMoveImm(r, n)
	return r
}

func (s *selector) selectAtomicRMW(dst vreg, in *ir.Inst) {
	size, temp := uint8(in.Access().Size(in.Type)), s.newReg(in.Type)
	s.selectInto(temp, in.Args[1])
	address := s.selectAddress(in.Args[0], 0)
	var out *x86.Inst
	switch in.Op {
	case ir.AtomicCAS:
		desired := s.getReg(in.Args[2])
		out = s.beginInst(x86.CMPXCHG, size)
		out.Flags, out.R[0] = x86.Lock, s.addRegOperand(desired, use)
		s.addRegOperand(temp, useDef|makeFixedConstraint(x86.RAX))
	case ir.AtomicAdd:
		out = s.beginInst(x86.XADD, size)
		out.Flags, out.R[0] = x86.Lock, s.addRegOperand(temp, useDef)
	default:
		out = s.beginInst(x86.XCHG, size) // implicitly locked
		out.R[0] = s.addRegOperand(temp, useDef)
	}
	out.Form, out.Mem = x86.FormMR, s.addMemOperand(&address)
	s.endInst()
	if in.Access() == ir.FullWidth {
		s.emitCopy(dst, temp)
	} else {
		s.emitLoad(dst, in.Type, in.Access(), newRegOperand(temp))
	}
}

// selectAtomicCASPair uses cmpxchg16b, and writes to the expected object only if the comparison fails.
func (s *selector) selectAtomicCASPair(dst vreg, in *ir.Inst) {
	args := s.f.Args(in)
	object, expected := newBaseOperand(s.getReg(args[0])), newBaseOperand(s.getReg(args[1]))
	s.queueFixedReg(s.getReg(args[2]), x86.RBX)
	s.queueFixedReg(s.getReg(args[3]), x86.RCX)
	low, high := s.newReg(ir.I64), s.newReg(ir.I64)
	s.emitDef(x86.MOV, 8, low, expected)
	s.emitDef(x86.MOV, 8, high, expected.addOffset(8))
	out := s.beginInst(x86.CMPXCHG16B, 0)
	out.Form, out.Flags, out.Mem = x86.FormM, x86.Lock, s.addMemOperand(&object)
	s.addFixedRegOperands(use)
	s.addRegOperand(low, useDef|makeFixedConstraint(x86.RAX))
	s.addRegOperand(high, useDef|makeFixedConstraint(x86.RDX))
	s.endInst()
	s.materializeCondition(dst, condition{code: x86.CondE})

	failed, done := s.code.NewLabel(), s.code.NewLabel()
	s.emitRegReg(x86.TEST, 4, dst, use, dst)
	s.emitBranch(condition{code: x86.CondNE}, done, failed)
	s.beginBlock(failed)
	s.emitMemOp(x86.MOV, 8, expected, newRegOperand(low))
	s.emitMemOp(x86.MOV, 8, expected.addOffset(8), newRegOperand(high))
	s.emitJump(done)
	s.beginBlock(done)
}
