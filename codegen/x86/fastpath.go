// Fast path of the encoder and the printer. More than half of all instructions are 32- or 64-bit moves and ALU
// operations on registers and non-symbolic memory operands. The output is the same as the general path's.

package x86

// hasFastPath reports whether encodeFastPath and appendFastPath can handle in.
func (in *Inst) hasFastPath() bool {
	return MOV <= in.Op && in.Op <= LEA && in.Size >= 4 && in.Flags&Lock == 0 &&
		(in.Form == FormRR || (in.Form == FormRM || in.Form == FormMR) && in.Mem.Kind == Plain)
}

func encodeFastPath(b []byte, in *Inst) []byte {
	r := &integerDescs[in.Op]
	op, reg := r.mr, in.R[0]
	var prefix byte
	if in.Form == FormRR {
		reg, prefix = in.R[1], in.R[0].getREXBits(rexB, false)
	} else if prefix = in.Mem.getREXBits(); in.Form == FormRM {
		op = r.rm
	}
	if prefix |= reg.getREXBits(rexR, false); in.Size == 8 {
		prefix |= rexW
	}
	if prefix != 0 {
		b = append(b, prefix)
	}
	if in.Form == FormRR {
		return append(b, byte(op), modRegister|byte(reg&7)<<3|byte(in.R[0]&7))
	}
	return appendAddress(append(b, byte(op)), byte(reg&7)<<3, &in.Mem)
}

func (c *Code) appendFastPath(b []byte, in *Inst) []byte {
	b = append(append(b, integerDescs[in.Op].name...), ' ')
	switch in.Form {
	case FormMR:
		return c.appendMem(append(AppendReg(b, in.R[0], in.Size), ','), &in.Mem, 8)
	case FormRM:
		b = c.appendMem(b, &in.Mem, 8)
	default:
		b = AppendReg(b, in.R[1], in.Size)
	}
	return AppendReg(append(b, ','), in.R[0], in.Size)
}
