package x86

// An instDesc is the instruction descriptor of an Op, shared by the printer and the encoder.
//
// The opcode fields are named as in the "Op/En" column of Intel's manual: r is the operand in ModRM.reg, m the
// one in ModRM.rm, and i an immediate. An operation has the forms for which it has an opcode.
type instDesc struct {
	name  string // AT&T mnemonic, without the VEX "v", the condition and the size suffix
	fixed string // encoding of the form without operands

	m, mi, rm, mr, rmi, mri opcode

	// The widths in bytes of the operands in ModRM.reg and ModRM.rm, where they
	// do not follow Inst.Size. A general register in an operation of Size 16 or
	// 32 is 4 bytes wide.
	regWidth, rmWidth uint8

	flags descFlags
}

// An opcode is an opcode byte together with its mandatory prefix, its escape
// bytes and its extension in ModRM.reg.
type opcode uint16

const (
	x0F   opcode = 1 << 8
	x0F38 opcode = 2 << 8
	x0F3A opcode = 3 << 8

	p66 opcode = 1 << 10
	pF3 opcode = 2 << 10
	pF2 opcode = 3 << 10

	ext opcode = 1 << 12 // Intel's "/5" is 5*ext
)

// getEscape and getPrefix use the numbering of the VEX prefix.
func (o opcode) getEscape() byte    { return byte(o>>8) & 3 }
func (o opcode) getPrefix() byte    { return byte(o>>10) & 3 }
func (o opcode) getExtension() byte { return byte(o >> 12) }

type descFlags uint32

const (
	size2                 descFlags = 1 << iota // Size 2 requires the operand-size prefix
	size8                                       // Size 8 requires REX.W or VEX.W
	size1                                       // Size 1 clears the opcode's low bit
	alwaysW                                     // REX.W or VEX.W is always set
	suffixed                                    // the mnemonic takes a size suffix unless a register implies the size
	alwaysSuffixed                              // the mnemonic always takes a size suffix
	suffixedXY                                  // under VEX, the mnemonic takes x or y with a memory operand
	conditional                                 // Cond is added to the mnemonic and the opcode
	fullImm                                     // the immediate has the operand size, up to 4 bytes, rather than 1 byte
	shortImm                                    // opcode+2 takes a sign-extended byte instead
	countInCL                                   // the forms without an immediate shift by %cl
	indirect                                    // a branch, whose register or memory operand is written with *
	stackOperand                                // Imm names an x87 register, and is added to the last fixed byte
	memoryOnly                                  // ModRM.rm cannot be a register
	registerOnly                                // ModRM.rm cannot be memory
	hasDistinctMemoryForm                       // the memory form is not equivalent to the register form
	crossesRegisterFiles                        // moves between register files; the general register goes in ModRM.rm
	optionalVEX                                 // the VEX flag applies
	alwaysVEX                                   // always VEX-encoded; name is the full mnemonic
	twoSources                                  // under VEX, the first source is in VEX.vvvv
	mergesRegs                                  // like twoSources, but only without a memory operand
	vvvvLast                                    // the third operand is in VEX.vvvv, and the second in ModRM.rm
	vvvvFirst                                   // under VEX, the m and mi opcodes take a destination in VEX.vvvv
	maskOperand                                 // under VEX, a fourth register is in the immediate's high bits
	vectorIndex                                 // a gather; Index has rmWidth, and the other registers regWidth

	sized48  = size8 | suffixed
	sized248 = size2 | sized48
	anySize  = size1 | sized248
	sse      = optionalVEX              // with one source
	sse2src  = optionalVEX | twoSources // with two sources
	avx      = alwaysVEX
	avx2src  = alwaysVEX | twoSources
)

func (op Op) getDesc() *instDesc {
	switch {
	case op < firstX87Op:
		return &integerDescs[op]
	case op < firstSSEOp:
		return &x87Descs[op-firstX87Op]
	case op < firstPackedOp:
		return &sseDescs[op-firstSSEOp]
	}
	return &packedDescs[op-firstPackedOp]
}

// NumOps is one more than the last Op.
const NumOps = firstPackedOp + Op(len(packedDescs))

// String returns the operation's AT&T mnemonic, without prefix or suffix.
func (op Op) String() string { return op.getDesc().name }

// usesVEX reports whether in, an instance of r, has the VEX encoding.
func (r *instDesc) usesVEX(in *Inst) bool {
	return r.flags&alwaysVEX != 0 || r.flags&optionalVEX != 0 && (in.Flags&VEX != 0 || in.Size == 32)
}

// An operandLayout maps an instruction's operands to encoding fields. Each of reg, rm and vvvv is an index
// among the register and memory operands, or noOperand.
type operandLayout struct {
	opcode        opcode // 0 if the instruction has no such form
	reg, rm, vvvv int8
}

const noOperand = -1

// assignOperands maps the operands of in, which has at least one register or memory operand, to encoding
// fields. If two encodings are valid, it chooses the same one as the GNU assembler.
func (r *instDesc) assignOperands(in *Inst, vex bool) operandLayout {
	s := formInfos[in.Form]
	unary, load, store := r.m, r.rm, r.mr
	if s.hasImm {
		unary, load, store = r.mi, r.rmi, r.mri
	}
	inVVVV := vex && unary != 0 && r.flags&vvvvFirst != 0
	if s.operandCount == 1 {
		if inVVVV {
			return operandLayout{unary, noOperand, 0, 0}
		}
		return operandLayout{unary, noOperand, 0, noOperand}
	}
	last := min(s.operandCount-1, 2)
	l := operandLayout{load, 0, last, noOperand}
	if s.memIndex == 0 || s.memIndex == noMemory && store != 0 && (load == 0 || r.prefersStore(in.R[0], in.R[last], vex)) {
		l = operandLayout{store, last, 0, noOperand}
	}
	if !vex {
		if s.operandCount > 2 {
			return operandLayout{}
		}
		return l
	}

	// An SSE operation that stores to memory has one source, even under VEX.
	twoSrc := r.flags&twoSources != 0 && (s.memIndex != 0 || r.flags&alwaysVEX != 0) || r.flags&mergesRegs != 0 && s.memIndex == noMemory
	switch {
	case (s.operandCount == 4) != (r.flags&maskOperand != 0):
	case inVVVV && s.operandCount == 2:
		return operandLayout{unary, noOperand, 1, 0}
	case r.flags&vvvvLast != 0:
		if s.operandCount == 3 {
			return operandLayout{load, 0, 1, 2}
		}
	case twoSrc:
		l.vvvv = last - 1
		return l
	case s.operandCount == 2:
		return l
	}
	return operandLayout{}
}

// prefersStore chooses between the two encodings of a register-to-register form.
func (r *instDesc) prefersStore(dst, src Reg, vex bool) bool {
	if r.flags&crossesRegisterFiles != 0 && dst.IsXMM() != src.IsXMM() {
		return src.IsXMM()
	}
	if !vex {
		return !dst.IsXMM()
	}
	// The two-byte VEX prefix can extend ModRM.reg but not ModRM.rm.
	return dst&8 == 0 && src&8 != 0
}

// getOperandReg returns the register of the operand with the given index.
func (in *Inst) getOperandReg(index int8) Reg {
	if index > formInfos[in.Form].memIndex {
		index--
	}
	return in.R[index&3]
}

// getOperandWidth returns the size in bytes of the operand with the given index.
func (r *instDesc) getOperandWidth(in *Inst, l operandLayout, index int8) uint8 {
	width := r.regWidth
	if in.Size == 8 && r.flags&size8 != 0 {
		width = 8 // REX.W widens it
	}
	if index == l.rm {
		width = r.rmWidth
		if l.reg == noOperand && r.flags&vvvvFirst != 0 {
			width = 0 // rmWidth applies to the shift count
		}
	}
	if width == 0 {
		return in.Size
	}
	return width
}

// truncateImmediate returns in.Imm truncated to its encoded size.
func (r *instDesc) truncateImmediate(in *Inst) int64 {
	if r.flags&fullImm == 0 {
		return int64(uint8(in.Imm))
	}
	unused := 64 - 8*in.Size
	return in.Imm << unused >> unused
}

// IsValid reports whether in.Op can be encoded with in.Form.
func (in *Inst) IsValid() bool {
	r, s := in.Op.getDesc(), formInfos[in.Form]
	switch {
	case in.Op < firstIntegerOp:
		return true
	case in.Form == FormNone:
		return r.fixed != "" && r.flags&stackOperand == 0
	case in.Form == FormI:
		return in.Op == PUSH && FitsInt32(in.Imm) || r.flags&stackOperand != 0
	case in.Form == FormLabel:
		return in.Op == JMP || in.Op == JCC
	case in.Form == FormSym:
		return in.Op == JMP || in.Op == JCC || in.Op == CALL
	case s.hasImm && in.Size == 8 && !FitsInt32(in.Imm):
		return in.Op == MOV && in.Form == FormRI
	}
	l := r.assignOperands(in, r.usesVEX(in))
	if s.memIndex == noMemory {
		return l.opcode != 0 && r.flags&memoryOnly == 0
	}
	return l.opcode != 0 && l.rm == s.memIndex && l.vvvv != s.memIndex && r.flags&registerOnly == 0 &&
		!(l.reg == noOperand && r.flags&optionalVEX != 0 && r.flags&vvvvFirst != 0)
}
