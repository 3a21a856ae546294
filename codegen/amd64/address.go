package amd64

import (
	"encoding/binary"

	"zcc/codegen/ir"
	"zcc/codegen/x86"
)

// Addressing mode matching. The foldable additions, shifts and constants that compute an address become the base,
// index, scale and displacement of one memory operand.
//
//	v1 = shl i, 3; v2 = add p, v1; v3 = add v2, 16; load v3    =>    mov 16(p,i,8), dst

// maxSymbolOffset bounds the addend of a relocation. The psABI's small code model leaves this margin at the end of
// the 32-bit address range.
const maxSymbolOffset = 1 << 24

// An addressMode is base + index*scale + disp. Either base or index may be ir.None.
type addressMode struct {
	base, index ir.Value
	scale       uint8
	disp        int32
	forLEA      bool // the address is computed as a value, and is not dereferenced
}

// getScale returns the constant factor by which in multiplies its first operand, if that is a valid scale, and
// otherwise 0.
func (s *selector) getScale(in *ir.Inst) uint8 {
	n, ok := s.matchIntConst(in.Args[1])
	switch {
	case ok && in.Op == ir.Shl && n >= 1 && n <= 3:
		return 1 << n
	case ok && in.Op == ir.Mul && (n == 2 || n == 4 || n == 8):
		return uint8(n)
	}
	return 0
}

// foldDisplacement adds the constant addends of v, each times scale, to a.disp, and returns the remaining value.
func (s *selector) foldDisplacement(a *addressMode, v ir.Value, scale int64) ir.Value {
	for {
		in := s.getFoldableInst(v)
		if in.Op == ir.Sext32 && s.values[v].mode == selectAtUse {
			s.foldExtendedAddend(a, in, scale)
		}
		if in.Op != ir.Add && in.Op != ir.Sub {
			if next, n := s.findPostIncrementValue(v); isSymbolOffsetInRange(int64(a.disp) - n*scale) {
				a.disp -= int32(n * scale)
				return next
			}
			return v
		}
		term, ok := s.getConstantAddend(in, scale)
		if !ok || !isSymbolOffsetInRange(int64(a.disp)+term) {
			return v
		}
		a.disp += int32(term)
		v = in.Args[0]
	}
}

// foldExtendedAddend rewrites a single-use sext(x + c) as sext(x) and adds c*scale to a.disp, if the addition has
// no signed wrap.
func (s *selector) foldExtendedAddend(a *addressMode, extension *ir.Inst, scale int64) {
	x := extension.Args[0]
	in := s.getFoldableInst(x)
	if in.Op != ir.Add && in.Op != ir.Sub || in.Flags&ir.NoSignedWrap == 0 || s.values[x].mode != selectAtUse {
		return
	}
	if term, ok := s.getConstantAddend(in, scale); ok && isSymbolOffsetInRange(int64(a.disp)+term) {
		a.disp += int32(term)
		extension.Args[0] = in.Args[0]
	}
}

// getConstantAddend returns the signed addend of an Add or Sub, times scale, if it is a 32-bit constant.
func (s *selector) getConstantAddend(in *ir.Inst, scale int64) (int64, bool) {
	n, ok := s.matchImm32(in.Args[1])
	if in.Op == ir.Sub {
		scale = -scale
	}
	return int64(n) * scale, ok
}

func isSymbolOffsetInRange(offset int64) bool {
	return -maxSymbolOffset < offset && offset < maxSymbolOffset
}

// matchBaseAndIndex sets the base, index and scale of a from x and y, the operands of an Add.
func (s *selector) matchBaseAndIndex(a *addressMode, x, y ir.Value) {
	x, y = s.foldDisplacement(a, x, 1), s.foldDisplacement(a, y, 1)
	if s.isScaledIndex(x) && !s.isScaledIndex(y) || s.f.Insts[y].Op == ir.SlotAddr || s.f.Insts[y].Op == ir.GlobalAddr {
		x, y = y, x
	}
	a.base, a.index, a.scale = x, y, 1
	if s.isScaledIndex(y) {
		in := s.getFoldableInst(y)
		a.scale = s.getScale(in)
		a.index = s.foldDisplacement(a, in.Args[0], int64(a.scale))
	}
}

func (s *selector) isScaledIndex(v ir.Value) bool {
	in := s.getFoldableInst(v)
	return (in.Op == ir.Shl || in.Op == ir.Mul) && s.getScale(in) != 0
}

// selectAddress returns the memory operand for the address v+offset.
func (s *selector) selectAddress(v ir.Value, offset int32) operand {
	a := addressMode{disp: offset}
	a.base = s.foldDisplacement(&a, v, 1)
	if in := s.getFoldableInst(a.base); in.Op == ir.Add {
		s.matchBaseAndIndex(&a, in.Args[0], in.Args[1])
	}
	return s.buildMemoryOperand(&a)
}

// selectAccessAddress returns the memory operand of in, a Load, Store or CheckAccess.
func (s *selector) selectAccessAddress(in *ir.Inst) operand {
	return s.selectAddress(in.Args[0], in.Offset())
}

// buildMemoryOperand selects the base and index of a into registers.
func (s *selector) buildMemoryOperand(a *addressMode) operand {
	o, ok := s.matchSymbolicBase(s.getFoldableInst(a.base), a)
	if !ok {
		o = newBaseOperand(s.getReg(a.base)).addOffset(a.disp)
	}
	if a.index != ir.None {
		o.index, o.mem.Scale = s.getReg(a.index), a.scale
	}
	return o
}

// matchSymbolicBase returns the operand base+a.disp, if base is a frame index or a symbol that needs no base
// register and can be combined with a.index.
func (s *selector) matchSymbolicBase(base *ir.Inst, a *addressMode) (operand, bool) {
	switch base.Op {
	case ir.SlotAddr, ir.Param, ir.GlobalAddr, ir.ThreadAddr:
	default:
		return operand{}, false
	}
	if base.Op == ir.Param {
		return s.getStackParameter(base).addOffset(a.disp), isSymbolOffsetInRange(int64(a.disp))
	}
	disp := int64(a.disp) + int64(base.Offset())
	if !isSymbolOffsetInRange(disp) {
		return operand{}, false
	}
	if base.Op == ir.SlotAddr {
		return s.getSlotOperand(ir.SlotID(base.Index())).addOffset(int32(disp)), true
	}
	kind := x86.RIP
	switch access := s.f.Refs[base.Index()].Access; {
	case a.forLEA && access != ir.Direct:
		return operand{}, false
	case access == ir.LocalExec:
		kind = x86.TPOff | x86.FS
	case access != ir.Direct && access != ir.CopyRelocated:
		return operand{}, false
	case a.index != ir.None && s.opts.PositionIndependent():
		return operand{}, false
	case a.index != ir.None:
		kind = x86.Abs
	}
	return newMemOperand(x86.SymMem(kind, x86.Sym(base.Index()), int32(disp))), true
}

// getSlotOperand returns the memory operand of the stack slot id, and marks the slot as used.
func (s *selector) getSlotOperand(id ir.SlotID) operand {
	s.frame.markSlotUsed(id)
	return newMemOperand(x86.Mem{Base: frameIndexBase, Ref: int32(id)})
}

// newStackTemporary creates a 16-byte aligned stack slot of size bytes, and returns its memory operand.
func (s *selector) newStackTemporary(size int64) operand {
	return s.getSlotOperand(s.f.NewSlot(ir.Slot{Size: size, Align: 16}))
}

// getStackParameter returns the memory operand of a parameter that is passed on the stack.
func (s *selector) getStackParameter(param *ir.Inst) operand {
	return newMemOperand(x86.BaseMem(incomingArgsBase, int32(s.f.Sig.Params[param.Imm].Offset)))
}

// getConstantPoolOperand returns the constant pool entry of a Const or WideConst.
func (s *selector) getConstantPoolOperand(in *ir.Inst) operand {
	var bytes [32]byte
	if in.Op == ir.WideConst {
		bytes = s.f.WideConsts[in.Imm]
	} else {
		binary.LittleEndian.PutUint64(bytes[:], uint64(in.Imm))
	}
	return newMemOperand(s.code.AddConst(bytes[:in.Type.Size()]))
}

func (s *selector) emitLEA(dst vreg, size uint8, o operand) {
	in := s.beginInst(x86.LEA, size)
	in.Form, in.R[0], in.Mem = x86.FormRM, s.addRegOperand(dst, def), s.addMemOperand(&o)
	if o.reg != noReg {
		s.ra.Operands[s.ra.Insts[len(s.ra.Insts)-1].End+1].Constraint |= hint
	}
	s.endInst()
}

// selectSymbolAddress selects a SlotAddr, GlobalAddr or ThreadAddr.
func (s *selector) selectSymbolAddress(dst vreg, in *ir.Inst) {
	sym, offset := x86.Sym(in.Index()), in.Offset()
	var folded int32
	if isSymbolOffsetInRange(int64(offset)) {
		folded = offset
	}
	if in.Op == ir.SlotAddr {
		s.emitLEA(dst, 8, s.getSlotOperand(ir.SlotID(in.Index())).addOffset(folded))
	} else if access := s.f.Refs[sym].Access; access == ir.Direct {
		s.emitLEA(dst, 8, newMemOperand(x86.SymMem(x86.RIP, sym, folded)))
	} else {
		s.emitIndirectSymbolAddress(dst, sym, access)
		folded = 0
	}
	if offset != folded {
		s.emitUseDef(x86.ADD, 8, dst, newImmOperand(offset))
	}
}

// emitIndirectSymbolAddress computes the address of sym through the GOT or a TLS access sequence, in a form that
// the linker can relax.
func (s *selector) emitIndirectSymbolAddress(dst vreg, sym x86.Sym, access ir.SymbolAccess) {
	threadPointer := newTCBOperand(0)
	switch access {
	case ir.CopyRelocated, ir.ViaGOT:
		s.emitDef(x86.MOV, 8, dst, newMemOperand(x86.SymMem(x86.GOTPCRel, sym, 0)))
	case ir.LocalExec:
		s.emitDef(x86.MOV, 8, dst, threadPointer)
		s.emitLEA(dst, 8, operand{kind: memoryOperand, reg: dst, mem: x86.SymMem(x86.TPOff, sym, 0)})
	case ir.InitialExec:
		s.emitDef(x86.MOV, 8, dst, threadPointer)
		s.emitUseDef(x86.ADD, 8, dst, newMemOperand(x86.SymMem(x86.GOTTPOff, sym, 0)))
	case ir.GeneralDynamic:
		in := s.beginInst(x86.TLSGD, 8)
		in.Form, in.Mem.Ref = x86.FormSym, int32(sym)
		s.addRegOperand(dst, def|makeFixedConstraint(x86.RAX))
		s.endCall()
	}
}
