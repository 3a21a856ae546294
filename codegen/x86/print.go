// Instruction printer for AT&T syntax.

package x86

import "zcc/codegen/obj"

var regNames = [...][16]string{
	{"%al", "%cl", "%dl", "%bl", "%spl", "%bpl", "%sil", "%dil", "%r8b", "%r9b", "%r10b", "%r11b", "%r12b", "%r13b", "%r14b", "%r15b"},
	{"%ax", "%cx", "%dx", "%bx", "%sp", "%bp", "%si", "%di", "%r8w", "%r9w", "%r10w", "%r11w", "%r12w", "%r13w", "%r14w", "%r15w"},
	{"%eax", "%ecx", "%edx", "%ebx", "%esp", "%ebp", "%esi", "%edi", "%r8d", "%r9d", "%r10d", "%r11d", "%r12d", "%r13d", "%r14d", "%r15d"},
	{"%rax", "%rcx", "%rdx", "%rbx", "%rsp", "%rbp", "%rsi", "%rdi", "%r8", "%r9", "%r10", "%r11", "%r12", "%r13", "%r14", "%r15"},
	{"%xmm0", "%xmm1", "%xmm2", "%xmm3", "%xmm4", "%xmm5", "%xmm6", "%xmm7", "%xmm8", "%xmm9", "%xmm10", "%xmm11", "%xmm12", "%xmm13", "%xmm14", "%xmm15"},
	{"%ymm0", "%ymm1", "%ymm2", "%ymm3", "%ymm4", "%ymm5", "%ymm6", "%ymm7", "%ymm8", "%ymm9", "%ymm10", "%ymm11", "%ymm12", "%ymm13", "%ymm14", "%ymm15"},
}

var condNames = [16]string{"o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"}

func (c Cond) String() string { return condNames[c] }

var sizeSuffixes = [...]byte{1: 'b', 2: 'w', 4: 'l', 8: 'q'}

// AppendReg appends the name of r at a width of size bytes.
func AppendReg(b []byte, r Reg, size uint8) []byte {
	names := 2
	switch {
	case r.IsXMM() && size == 32:
		names = 5
	case r.IsXMM():
		names = 4
	case size == 8:
		names = 3
	case size == 1 || size == 2:
		names = int(size) - 1
	}
	return append(b, regNames[names][r&15]...)
}

// AppendLabel appends the name of l.
func (c *Code) AppendLabel(b []byte, l Label) []byte {
	return obj.AppendLabel(b, c.Func.Global, int32(l))
}

// appendSym appends the name of s.
func (c *Code) appendSym(b []byte, s Sym) []byte { return obj.AppendName(b, c.Syms[s].Name) }

// getTableLabel returns the label of jump table i. Labels are numbered code first, then jump tables, then
// constants.
func (c *Code) getTableLabel(i int32) Label { return c.labels + Label(i) }
func (c *Code) getConstLabel(i int32) Label { return c.getTableLabel(int32(len(c.Tables)) + i) }

var symbolSuffixes = [...]string{TPOff: "@tpoff", GOTPCRel: "@GOTPCREL", GOTTPOff: "@gottpoff"}

// AppendMem appends the operand m.
func (c *Code) AppendMem(b []byte, m Mem) []byte { return c.appendMem(b, &m, 8) }

func (c *Code) appendMem(b []byte, m *Mem, indexWidth uint8) []byte {
	if m.Kind&FS != 0 {
		b = append(b, "%fs:"...)
	} else if m.Kind&GS != 0 {
		b = append(b, "%gs:"...)
	}
	hasRegs := m.Base != NoReg || m.Scale != 0
	kind := m.Kind.withoutSegment()
	switch kind {
	case Plain:
		if m.Disp != 0 || !hasRegs {
			b = obj.AppendInt(b, int64(m.Disp))
		}
	case LabelRef:
		b = c.AppendLabel(b, Label(m.Ref))
	case TableRef:
		b = c.AppendLabel(b, c.getTableLabel(m.Ref))
	case ConstRef:
		b = c.AppendLabel(b, c.getConstLabel(m.Ref))
	default:
		b = append(c.appendSym(b, Sym(m.Ref)), symbolSuffixes[kind]...)
	}
	if kind != Plain {
		b = obj.AppendAddend(b, int64(m.Disp))
	}
	if kind >= RIP {
		return append(b, "(%rip)"...)
	}
	if !hasRegs {
		return b
	}
	b = append(b, '(')
	if m.Base != NoReg {
		b = AppendReg(b, m.Base, 8)
	}
	if m.Scale != 0 {
		b = AppendReg(append(b, ','), m.Index, indexWidth)
		if m.Scale != 1 {
			b = append(b, ',', '0'+m.Scale)
		}
	}
	return append(b, ')')
}

// appendInst appends a machine instruction, without a newline.
func (c *Code) appendInst(b []byte, in *Inst) []byte {
	if in.hasFastPath() {
		return c.appendFastPath(b, in)
	}
	r := in.Op.getDesc()
	vex := r.usesVEX(in)
	if in.Flags&(Lock|Rep|NoTrack) != 0 {
		b = appendPrefixNames(b, in.Flags)
	}
	if in.Form == FormSym && in.Op != CALL {
		// Force rel32, as the encoder does: the offset to another function is unknown to it.
		b = append(b, "{disp32} "...)
	}
	if vex && r.flags&alwaysVEX == 0 {
		b = append(b, 'v')
	}
	b = append(b, r.name...)
	if r.flags&conditional != 0 {
		b = append(b, condNames[in.Cond]...)
	}
	if r.flags&alwaysSuffixed != 0 {
		b = append(b, sizeSuffixes[in.Size])
	}
	switch in.Form {
	case FormNone:
		return b
	case FormLabel:
		return c.AppendLabel(append(b, ' '), Label(in.Mem.Ref))
	case FormSym:
		// The assembler and the linker remove the PLT indirection where possible.
		return append(c.appendSym(append(b, ' '), Sym(in.Mem.Ref)), "@PLT"...)
	case FormI:
		if r.flags&stackOperand != 0 {
			return append(append(b, " %st("...), '0'+byte(in.Imm), ')')
		}
		return obj.AppendInt(append(b, " $"...), in.Imm)
	}
	l := r.assignOperands(in, vex)
	if in.Form.HasMem() {
		b = r.appendMemorySuffix(b, in, l, vex)
	}
	return c.appendOperands(append(b, ' '), in, r, l)
}

func appendPrefixNames(b []byte, f Flags) []byte {
	switch {
	case f&Lock != 0:
		return append(b, "lock "...)
	case f&Rep != 0:
		return append(b, "rep "...)
	}
	return append(b, "notrack "...)
}

// appendMemorySuffix appends a size suffix only if no register operand implies the size. The assembler parses
// a mnemonic faster without one.
func (r *instDesc) appendMemorySuffix(b []byte, in *Inst, l operandLayout, vex bool) []byte {
	switch {
	case r.flags&(suffixed|alwaysSuffixed) == suffixed && (l.reg == noOperand || r.regWidth != 0 || in.R[0].IsXMM()):
		return append(b, sizeSuffixes[in.Size])
	case r.flags&suffixedXY != 0 && in.Size == 32:
		return append(b, 'y')
	case r.flags&suffixedXY != 0 && vex:
		return append(b, 'x')
	}
	return b
}

// appendOperands appends the operands in AT&T's order, the reverse of Intel's.
func (c *Code) appendOperands(b []byte, in *Inst, r *instDesc, l operandLayout) []byte {
	s := formInfos[in.Form]
	switch {
	case s.hasImm:
		b = append(obj.AppendInt(append(b, '$'), r.truncateImmediate(in)), ',')
	case r.flags&countInCL != 0:
		b = append(b, "%cl,"...)
	case r.flags&indirect != 0:
		b = append(b, '*')
	}
	for i := s.operandCount - 1; i >= 0; i-- {
		if i == s.memIndex {
			indexWidth := uint8(8)
			if r.flags&vectorIndex != 0 {
				indexWidth = r.getOperandWidth(in, l, i)
			}
			b = c.appendMem(b, &in.Mem, indexWidth)
		} else {
			b = AppendReg(b, in.getOperandReg(i), r.getOperandWidth(in, l, i))
		}
		b = append(b, ',')
		if i == 1 && l.vvvv == 0 && l.reg != noOperand {
			b = append(AppendReg(b, in.R[0], r.getOperandWidth(in, l, 0)), ',')
		}
	}
	if s.operandCount == 1 && l.vvvv == 0 {
		return AppendReg(b, in.R[0], in.Size)
	}
	return b[:len(b)-1]
}
