// x86-64 instruction encoding: legacy, REX and VEX prefixes, opcode, ModRM, SIB, displacement and immediate
// (Intel SDM volume 2, chapter 2).

package x86

import (
	"encoding/binary"
	"math/bits"
)

// Prefixes.
const (
	prefixSize    = 0x66
	prefixLock    = 0xf0
	prefixRep     = 0xf3
	prefixNoTrack = 0x3e
	prefixFS      = 0x64
	prefixGS      = 0x65
	prefixVEX2    = 0xc5
	prefixVEX3    = 0xc4

	rex  = 0x40
	rexW = rex | 8
	rexR = rex | 4
	rexX = rex | 2
	rexB = rex | 1
)

var mandatoryPrefixes = [4]byte{0, 0x66, 0xf3, 0xf2}

// Opcodes of special encodings that are not in the instruction tables.
const (
	opPushReg     = 0x50
	opPopReg      = 0x58
	opPushImm32   = 0x68
	opPushImm8    = 0x6a
	opJccShort    = 0x70
	opJccLong     = 0x80 // after opEscape
	opExchangeAX  = 0x90
	opTestAX      = 0xa9
	opMoveImm8    = 0xb0
	opMoveImm     = 0xb8
	opShiftByOne  = 0xd1
	opCall        = 0xe8
	opJmpLong     = 0xe9
	opJmpShort    = 0xeb
	opEscape      = 0x0f
	opImmediateAX = 0x05 // plus 8 times the operation's extension
)

// An encoding holds the fields of an encoded instruction.
type encoding struct {
	opcode     opcode
	reg, vvvv  Reg // ModRM.reg, which may be the opcode's extension, and VEX.vvvv
	rm         Reg // ModRM.rm; NoReg for memory
	rex        byte
	rmEncoding rmEncoding
	immSize    uint8
	imm        int64
}

// An rmEncoding selects where encoding.rm is encoded.
type rmEncoding uint8

const (
	inModRM  rmEncoding = iota
	inOpcode            // in the opcode's low 3 bits
	implicitOperand
)

// encodeInst appends an instruction that has a register or memory operand. It also returns the offset of the
// displacement, which is meaningful only if the operand needs a relocation.
func encodeInst(b []byte, in *Inst) (_ []byte, dispOffset int) {
	r := in.Op.getDesc()
	vex := r.usesVEX(in)
	var e encoding
	e.assignFields(in, r, vex)
	if in.Op <= XCHG {
		e.selectShortForm(in)
	}
	if in.Flags&NoTrack != 0 || e.rm == NoReg && in.Mem.Kind >= FS {
		b = append(b, getSegmentPrefix(in))
	}
	if vex {
		b = e.appendVEX(b, in.Size == 32)
	} else {
		b = e.appendPrefixes(b, in, r)
	}
	switch {
	case e.rmEncoding == implicitOperand:
		b = append(b, byte(e.opcode))
	case e.rmEncoding == inOpcode:
		b = append(b, byte(e.opcode)|byte(e.rm&7))
	case e.rm != NoReg:
		b = append(b, byte(e.opcode), modRegister|byte(e.reg&7)<<3|byte(e.rm&7))
	default:
		b = appendAddress(append(b, byte(e.opcode)), byte(e.reg&7)<<3, &in.Mem)
	}
	dispOffset = len(b) - 4
	if e.immSize != 0 {
		b = binary.LittleEndian.AppendUint64(b, uint64(e.imm))[:len(b)+int(e.immSize)]
	}
	return b, dispOffset
}

// assignFields fills e with the general encoding of in.
func (e *encoding) assignFields(in *Inst, r *instDesc, vex bool) {
	if in.Op == MOVQ && in.Form == FormRR && in.R[0].IsXMM() != in.R[1].IsXMM() {
		r, e.rex = MOVD.getDesc(), rexW
	}
	l, s := r.assignOperands(in, vex), formInfos[in.Form]
	e.opcode, e.reg = l.opcode, Reg(l.opcode.getExtension())
	bytes := in.Size == 1 && r.flags&size1 != 0
	if l.reg != noOperand {
		e.reg = in.getOperandReg(l.reg)
		e.rex |= e.reg.getREXBits(rexR, bytes && r.regWidth == 0)
	}
	if l.rm == s.memIndex {
		e.rm = NoReg
		e.rex |= in.Mem.getREXBits()
	} else {
		e.rm = in.getOperandReg(l.rm)
		e.rex |= e.rm.getREXBits(rexB, bytes || r.rmWidth == 1)
	}
	if l.vvvv != noOperand {
		e.vvvv = in.getOperandReg(l.vvvv)
	}
	if in.Size == 8 && r.flags&size8 != 0 || r.flags&alwaysW != 0 {
		e.rex |= rexW
	}
	if r.flags&conditional != 0 {
		e.opcode += opcode(in.Cond)
	}
	if bytes {
		e.opcode--
	}
	switch {
	case s.operandCount == 4:
		e.imm, e.immSize = int64(in.getOperandReg(3)&15)<<4, 1
	case s.hasImm:
		e.imm, e.immSize = r.truncateImmediate(in), 1
		if r.flags&shortImm != 0 && !bytes && fitsInt8(e.imm) {
			e.opcode += 2
		} else if r.flags&fullImm != 0 {
			e.immSize = min(in.Size, 4)
		}
	}
}

// getREXBits returns the REX bits that r requires, where bit is the one that extends r's field.
func (r Reg) getREXBits(bit byte, isByte bool) byte {
	switch {
	case r&8 != 0:
		return bit
	case isByte && r >= RSP:
		return rex // without REX, these numbers select %ah to %bh
	}
	return 0
}

func (m *Mem) getREXBits() (bits byte) {
	if m.isRIPRelative() {
		return 0
	}
	if m.Base != NoReg && m.Base&8 != 0 {
		bits = rexB
	}
	if m.Scale != 0 && m.Index&8 != 0 {
		bits |= rexX
	}
	return bits
}

func fitsInt8(n int64) bool { return n == int64(int8(n)) }

// selectShortForm switches to the shorter special encoding that some integer instructions have.
func (e *encoding) selectShortForm(in *Inst) {
	wordBit := e.opcode & 1
	switch in.Op {
	case MOV:
		switch {
		case in.Form != FormRI, in.Size == 8 && FitsInt32(e.imm):
		case in.Size == 1:
			e.opcode, e.rmEncoding = opMoveImm8, inOpcode
		default:
			e.opcode, e.rmEncoding, e.immSize = opMoveImm, inOpcode, in.Size
		}
	case ADD, OR, ADC, SBB, AND, SUB, XOR, CMP:
		if in.Form == FormRI && e.rm == RAX && e.immSize == min(in.Size, 4) {
			e.opcode, e.rmEncoding = opImmediateAX&^1|opcode(e.reg)<<3|wordBit, implicitOperand
		}
	case TEST:
		if in.Form == FormRI && e.rm == RAX {
			e.opcode, e.rmEncoding = opTestAX&^1|wordBit, implicitOperand
		}
	case ROL, ROR, SHL, SHR, SAR:
		if e.imm == 1 {
			e.opcode, e.immSize = opShiftByOne&^1|wordBit, 0
		}
	case BSWAP:
		e.rmEncoding = inOpcode
	case XCHG:
		if in.Form == FormRR && in.Size > 1 && (e.reg == RAX) != (e.rm == RAX) {
			e.rm |= e.reg
			e.opcode, e.rmEncoding, e.rex = opExchangeAX, inOpcode, e.rm.getREXBits(rexB, false)
			if in.Size == 8 {
				e.rex |= rexW
			}
		}
	}
}

func getSegmentPrefix(in *Inst) byte {
	switch {
	case in.Flags&NoTrack != 0:
		return prefixNoTrack
	case in.Mem.Kind&FS != 0:
		return prefixFS
	}
	return prefixGS
}

// appendPrefixes appends the prefixes and escape bytes, in the GNU assembler's order.
func (e *encoding) appendPrefixes(b []byte, in *Inst, r *instDesc) []byte {
	if in.Size == 2 && r.flags&size2 != 0 {
		b = append(b, prefixSize)
	}
	if p := e.opcode.getPrefix(); p != 0 {
		b = append(b, mandatoryPrefixes[p])
	}
	if in.Flags&Lock != 0 {
		b = append(b, prefixLock)
	}
	if e.rex != 0 {
		b = append(b, e.rex)
	}
	switch opcode(e.opcode.getEscape()) << 8 {
	case x0F:
		b = append(b, opEscape)
	case x0F38:
		b = append(b, opEscape, 0x38)
	case x0F3A:
		b = append(b, opEscape, 0x3a)
	}
	return b
}

// appendVEX appends a VEX prefix, whose register bits are inverted.
func (e *encoding) appendVEX(b []byte, ymm bool) []byte {
	last := byte(^e.vvvv&15)<<3 | e.opcode.getPrefix()
	if ymm {
		last |= 4
	}
	rxb := ^e.rex & 7 << 5
	if e.rex&(rexW|rexX|rexB)&^rex == 0 && opcode(e.opcode.getEscape())<<8 == x0F {
		return append(b, prefixVEX2, rxb&0x80|last)
	}
	return append(b, prefixVEX3, rxb|e.opcode.getEscape(), e.rex&8<<4|last)
}

// Fields of the ModRM and SIB bytes.
const (
	modDisp8    = 0x40
	modDisp32   = 0x80
	modRegister = 0xc0
	rmSIB       = 4
	rmRIP       = 5
	sibNoIndex  = 4 << 3
	sibNoBase   = 5
)

// appendAddress appends the ModRM byte, whose reg field is already set in modRM, and the SIB byte and
// displacement of m. A symbolic displacement is encoded as zero.
func appendAddress(b []byte, modRM byte, m *Mem) []byte {
	if m.isRIPRelative() {
		return append(b, modRM|rmRIP, 0, 0, 0, 0)
	}
	disp, plain := m.Disp, m.Kind.withoutSegment() == Plain
	if !plain {
		disp = 0
	}
	sib := byte(sibNoIndex)
	if m.Scale != 0 {
		sib = byte(bits.TrailingZeros8(m.Scale))<<6 | byte(m.Index&7)<<3
	}
	if m.Base == NoReg {
		return binary.LittleEndian.AppendUint32(append(b, modRM|rmSIB, sib|sibNoBase), uint32(disp))
	}
	base := byte(m.Base & 7)
	switch {
	case !plain || !fitsInt8(int64(disp)):
		modRM |= modDisp32
	case disp != 0 || base == rmRIP:
		modRM |= modDisp8
	}
	if m.Scale != 0 || base == rmSIB {
		b = append(b, modRM|rmSIB, sib|base)
	} else {
		b = append(b, modRM|base)
	}
	switch modRM & modRegister {
	case modDisp8:
		return append(b, byte(disp))
	case modDisp32:
		return binary.LittleEndian.AppendUint32(b, uint32(disp))
	}
	return b
}

// encodePushOrPop appends a PUSH or POP of a register.
func encodePushOrPop(b []byte, in *Inst) []byte {
	if in.R[0] >= R8 {
		b = append(b, rexB)
	}
	if in.Op == PUSH {
		return append(b, opPushReg|byte(in.R[0]&7))
	}
	return append(b, opPopReg|byte(in.R[0]&7))
}

// encodeFixed appends an instruction of FormNone or FormI.
func encodeFixed(b []byte, in *Inst) []byte {
	if in.Op == PUSH {
		if fitsInt8(in.Imm) {
			return append(b, opPushImm8, byte(in.Imm))
		}
		return binary.LittleEndian.AppendUint32(append(b, opPushImm32), uint32(in.Imm))
	}
	r := in.Op.getDesc()
	if in.Size == 2 && r.flags&size2 != 0 {
		b = append(b, prefixSize)
	}
	if in.Flags&Rep != 0 {
		b = append(b, prefixRep)
	}
	if in.Size == 8 && r.flags&size8 != 0 {
		b = append(b, rexW)
	}
	b = append(b, r.fixed...)
	if in.Size == 1 && r.flags&size1 != 0 {
		b[len(b)-1]--
	}
	if r.flags&stackOperand != 0 {
		b[len(b)-1] += byte(in.Imm)
	}
	return b
}

// appendLongBranch appends a call or jump with a rel32 displacement.
func appendLongBranch(b []byte, op Op, cond Cond, distance int32) []byte {
	switch op {
	case CALL:
		b = append(b, opCall)
	case JMP:
		b = append(b, opJmpLong)
	default:
		b = append(b, opEscape, opJccLong|byte(cond))
	}
	return binary.LittleEndian.AppendUint32(b, uint32(distance))
}
