package amd64

import (
	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/cpu"
	"zcc/internal/grow"
)

// Operand selection: the register, immediate or memory operand that represents an IR value. A single-use load is
// folded, and a constant becomes an immediate or a rematerializable register.
//
//	v1 = load p; v2 = mul x, v1    =>    imul (p), v2

// A vreg is a virtual register. The function's variables have the first numbers, starting at 1.
type vreg = regalloc.VReg

const noReg vreg = 0

const (
	use       = regalloc.Use
	def       = regalloc.Def
	useDef    = regalloc.UseDef
	allowSlot = regalloc.Mem
	hint      = regalloc.Hint
)

// An operand is a register, immediate or memory operand whose virtual registers have been selected.
type operand struct {
	kind       operandKind
	reg, index vreg    // in a memory operand, reg is the base; either may be noReg
	mem        x86.Mem // an immediate is in Disp
}

type operandKind uint8

const (
	registerOperand operandKind = iota
	immediateOperand
	memoryOperand
)

func newRegOperand(r vreg) operand      { return operand{reg: r} }
func newImmOperand(n int32) operand     { return operand{kind: immediateOperand, mem: x86.Mem{Disp: n}} }
func newMemOperand(mem x86.Mem) operand { return operand{kind: memoryOperand, mem: mem} }
func newBaseOperand(base vreg) operand  { return operand{kind: memoryOperand, reg: base} }

// addOffset returns the memory operand o with offset added to its displacement.
func (o operand) addOffset(offset int32) operand {
	o.mem.Disp += offset
	return o
}

func getSize(t ir.Type) uint8 { return uint8(t.Size()) }

func getVarReg(v ir.VarID) vreg { return vreg(v) + 1 }

func (m *machineFunc) isVar(r vreg) bool { return int(r) <= len(m.f.Vars) }

func (s *selector) getType(v ir.Value) ir.Type { return s.f.Insts[v].Type }

func (s *selector) newReg(t ir.Type) vreg {
	if t.IsInt() {
		return s.ra.NewVReg(regalloc.Int, getSize(t))
	}
	if t != ir.F80 && !s.hasFeatures(cpu.SSE2) {
		s.reportError(s.f.Pos, "function '%s' uses an SSE register with SSE2 disabled", s.f.Global.Name)
	}
	s.usesYMM = s.usesYMM || t == ir.V256
	return s.ra.NewVReg(regalloc.Float, getSize(t))
}

// getFoldableInst returns the instruction of v if it is selected at its use, and so may be folded. It returns a
// Nop if v is already in a register.
func (s *selector) getFoldableInst(v ir.Value) *ir.Inst {
	if s.values[v].mode == selectAtDef {
		v = ir.None
	}
	return &s.f.Insts[v]
}

// matchIntConst returns the value of v, if it is an integer constant.
func (s *selector) matchIntConst(v ir.Value) (int64, bool) {
	in := &s.f.Insts[v]
	return in.Imm, in.Op == ir.Const && in.Type.IsInt()
}

// matchImm32 returns the value of v, if it is an integer constant that fits a sign-extended 32-bit immediate.
func (s *selector) matchImm32(v ir.Value) (int32, bool) {
	n, ok := s.matchIntConst(v)
	return int32(n), ok && x86.FitsInt32(n)
}

// getReg returns a register that holds v, and selects v if necessary. The caller must not modify the register.
func (s *selector) getReg(v ir.Value) vreg {
	in, state := &s.f.Insts[v], &s.values[v]
	if state.reg != noReg {
		return state.reg
	}
	if state.mode != selectAtDef {
		switch in.Op {
		case ir.GetVar:
			return getVarReg(ir.VarID(in.Imm))
		case ir.Result:
			return s.getResultReg(in)
		case ir.Trunc:
			return s.getReg(in.Args[0])
		case ir.Zext32:
			if s.values[in.Args[0]].flags&zeroExtended != 0 {
				return s.getReg(in.Args[0])
			}
		}
	}
	if s.optimize && in.Block == ir.NoBlock {
		return s.getConstantReg(v)
	}
	r := s.newReg(s.getRegType(v))
	if state.mode != selectAtDef {
		s.selectValue(r, v)
	}
	if state.mode != selectAtEachUse {
		state.reg, state.mode = r, selectAtDef
	}
	return r
}

func (s *selector) getRegType(v ir.Value) ir.Type {
	if s.values[v].flags&zeroExtended != 0 {
		return ir.I64
	}
	return s.getType(v)
}

// getConstantReg returns a rematerializable register that holds the constant v. Unless v is a 32-bit immediate,
// the register is cached until the next call or the end of the block.
func (s *selector) getConstantReg(v ir.Value) vreg {
	for _, cached := range s.constantCache {
		if cached.constant == v {
			return cached.reg
		}
	}
	r := s.newReg(s.getType(v))
	s.selectValue(r, v)
	s.markRematerializable(r)
	if _, isImm32 := s.matchImm32(v); !isImm32 {
		s.constantCache[int(r)%len(s.constantCache)] = cachedConstant{v, r}
	}
	return r
}

type cachedConstant struct {
	constant ir.Value
	reg      vreg
}

// markRematerializable marks r as rematerializable, if the last instruction defines only r and reads no virtual
// register.
func (s *selector) markRematerializable(r vreg) {
	last := len(s.insts) - 1
	in := &s.ra.Insts[last]
	if in.End-in.Start != 1 || s.ra.Operands[in.Start].Constraint&use != 0 {
		return
	}
	s.ra.Operands[in.Start].Constraint = def
	s.ra.VRegs[r].Remat = true
	s.rematDefs = grow.EnsureIndex(s.rematDefs, int(r))
	s.rematDefs[r] = int32(last)
}

// selectInto copies or computes v into dst.
func (s *selector) selectInto(dst vreg, v ir.Value) {
	if s.values[v].mode == selectAtDef {
		s.emitCopy(dst, s.getReg(v))
	} else {
		s.selectValue(dst, v)
	}
}

// selectOperand returns v as an immediate if it fits one, and otherwise as selectRegOrMem does.
func (s *selector) selectOperand(v ir.Value) operand {
	if n, ok := s.matchImm32(v); ok {
		return newImmOperand(n)
	}
	return s.selectRegOrMem(v)
}

// selectRegOrMem returns v as a memory operand if it is a foldable load or a constant pool entry, and otherwise in
// a register.
func (s *selector) selectRegOrMem(v ir.Value) operand {
	switch in := s.getFoldableInst(v); {
	case s.isFoldableLoad(in):
		return s.selectAccessAddress(in)
	case in.Op == ir.WideConst, in.Op == ir.Const && in.Type.IsFloat():
		return s.getConstantPoolOperand(in)
	}
	return newRegOperand(s.getReg(v))
}

// isFoldableLoad reports whether in is a load that can be the memory operand of any instruction of its type.
func (s *selector) isFoldableLoad(in *ir.Inst) bool {
	return in.Op == ir.Load && in.Access() == ir.FullWidth &&
		(in.Type != ir.V128 || in.Flags&ir.Aligned != 0 || s.hasFeatures(cpu.AVX))
}
