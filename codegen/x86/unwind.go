package x86

import (
	"zcc/codegen/dwarf"
	"zcc/codegen/obj"
)

// addCFI adds the rule of the CFI pseudo-instruction in to p.
func addCFI(p *dwarf.FrameProgram, in *Inst) {
	switch in.Op {
	case CFIDefCFA:
		p.DefCFA(dwarfRegs[in.R[0]], in.Imm)
	case CFIDefCFAOffset:
		p.DefCFAOffset(in.Imm)
	case CFIDefCFARegister:
		p.DefCFARegister(dwarfRegs[in.R[0]])
	case CFIOffset:
		p.SaveRegister(dwarfRegs[in.R[0]], in.Imm)
	case CFIRestore:
		p.RestoreRegister(dwarfRegs[in.R[0]])
	case CFIRememberState:
		p.RememberState()
	case CFIRestoreState:
		p.RestoreState()
	}
}

// appendCFI appends the CFI pseudo-instruction in as a .cfi directive.
func appendCFI(b []byte, in *Inst) []byte {
	b = append(append(b, '\t'), in.Op.getDesc().name...)
	switch in.Op {
	case CFIDefCFA, CFIOffset:
		b = obj.AppendInt(append(b, ' '), int64(dwarfRegs[in.R[0]]))
		b = obj.AppendInt(append(b, ','), in.Imm)
	case CFIDefCFARegister, CFIRestore:
		b = obj.AppendInt(append(b, ' '), int64(dwarfRegs[in.R[0]]))
	case CFIDefCFAOffset:
		b = obj.AppendInt(append(b, ' '), in.Imm)
	}
	return append(b, '\n')
}

// An unwindStyle selects how assembly text represents a function's unwind table.
type unwindStyle uint8

const (
	noUnwinding unwindStyle = iota
	unwindDirectives
	// unwindData emits the encoded table as data. With .cfi directives the assembler spends a fifth of its
	// time on them, mostly after the end of its input.
	unwindData
)

func (p *printer) chooseUnwindStyle() unwindStyle {
	switch {
	case !p.unwind:
		return noUnwinding
	case len(p.code.CallSites) > 0:
		return unwindDirectives // the assembler writes the common entry with the personality routine
	case !p.assemblerOnly || p.debugFrame || p.code.hasInlineAsm():
		return unwindDirectives // inline assembly may contain .cfi directives
	}
	return unwindData
}

// advanceFrame advances the frame program to instruction i. Most advances cover a few pushes of known size;
// any other needs a label.
func (p *printer) advanceFrame(b []byte, i int) []byte {
	if size, known := computeFrameCodeSize(p.code.Insts[p.frameInstIndex:i]); known {
		p.frag.frame.AdvanceBy(size)
	} else {
		var mark int32
		b, mark = p.appendMark(b)
		p.frag.frame.AdvanceToMark(mark)
	}
	p.frameInstIndex = i
	return b
}

// computeFrameCodeSize returns the size of insts if they are all prologue or epilogue instructions, whose size
// is the same with every assembler.
func computeFrameCodeSize(insts []Inst) (size int32, known bool) {
	var buffer [32]byte
	for i := range insts {
		switch in := &insts[i]; {
		case in.Op < firstIntegerOp:
			if in.Op == Align || in.Op == TLSGD {
				return 0, false
			}
		case in.Op == ENDBR64 || in.Op == LEAVE || in.Op == RET:
			size += int32(len(encodeFixed(buffer[:0], in)))
		case in.Form == FormR && (in.Op == PUSH || in.Op == POP):
			size += int32(len(encodePushOrPop(buffer[:0], in)))
		case in.Form == FormRR && in.Op == MOV, in.Form == FormRI && in.R[0] == RSP:
			code, _ := encodeInst(buffer[:0], in)
			size += int32(len(code))
		default:
			return 0, false
		}
	}
	return size, true
}
