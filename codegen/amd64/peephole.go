package amd64

import (
	"math"

	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
)

// Peephole optimization after register allocation, applied as each instruction is emitted.
//
//	mov $0, %eax                          =>    xor %eax, %eax
//	mov %rdi, %rax; add $8, %rax          =>    lea 8(%rdi), %rax
//	sub %esi, %edi; test %edi, %edi; je   =>    sub %esi, %edi; je

// applyPeepholes replaces in by an equivalent instruction with a shorter encoding. next is the index of the
// following machine instruction.
func (e *emitter) applyPeepholes(in *x86.Inst, next int32) {
	dst, mem := in.R[0], &in.Mem
	switch {
	case in.Op == x86.MOV && in.Form == x86.FormRI:
		if in.Imm == 0 && !e.areFlagsLive(next) {
			in.Op, in.Form, in.Size, in.R[1] = x86.XOR, x86.FormRR, 4, dst
		} else if uint64(in.Imm) <= math.MaxUint32 {
			in.Size = 4
		}
	case in.Op == x86.CMP && in.Form == x86.FormRI && in.Imm == 0:
		in.Op, in.Form, in.R[1] = x86.TEST, x86.FormRR, dst
	case in.Op == x86.MOVSXL && in.Form == x86.FormRR && dst == x86.RAX && in.R[1] == x86.RAX:
		in.Op, in.Form = x86.CDQE, x86.FormNone
	case (in.Op == x86.ADD || in.Op == x86.SUB) && in.Size >= 4 && !e.areFlagsLive(next) && e.canMergeWithPrevious(next-1):
		e.convertToLEA(in)
	case in.Op == x86.LEA && mem.Kind == x86.Plain && !e.areFlagsLive(next):
		switch {
		case mem.Scale == 0 && mem.Disp == 0:
			in.Op, in.Form, in.R[1] = x86.MOV, x86.FormRR, mem.Base
		case mem.Scale == 0 && mem.Base == dst:
			in.Op, in.Form, in.Imm = x86.ADD, x86.FormRI, int64(mem.Disp)
		case mem.Scale == 1 && mem.Disp == 0 && mem.Base == dst:
			in.Op, in.Form, in.R[1] = x86.ADD, x86.FormRR, mem.Index
		}
	}
}

// canMergeWithPrevious reports whether instruction i may be merged with the previously emitted instruction. In
// unoptimized code, that must define the temporary that i modifies; otherwise a debugger could stop between the
// two.
func (e *emitter) canMergeWithPrevious(i int32) bool {
	if e.optimize {
		return true
	}
	if i == 0 || e.ra.Insts[i-1].Flags&regalloc.Omit != 0 {
		return false
	}
	previous, current := e.getOperands(i-1), e.getOperands(i)
	return len(previous) > 0 && len(current) > 0 && previous[0].VReg == current[0].VReg && !e.isVar(current[0].VReg)
}

// convertToLEA merges add, the last emitted instruction, and a preceding copy to its destination into one lea.
func (e *emitter) convertToLEA(add *x86.Inst) {
	previous := &e.code.Insts[max(0, e.findPreviousInstruction(len(e.code.Insts)-1))]
	if previous.Op != x86.MOV || previous.Form != x86.FormRR || previous.R[0] != add.R[0] || previous.Size < add.Size || add.R[0] == x86.RSP {
		return
	}
	address := x86.BaseMem(previous.R[1], 0)
	switch {
	case add.Form == x86.FormRI && add.Op == x86.ADD:
		address.Disp = int32(add.Imm)
	case add.Form == x86.FormRI && add.Imm != math.MinInt32:
		address.Disp = int32(-add.Imm)
	case add.Form == x86.FormRR && add.Op == x86.ADD && add.R[1] != add.R[0]:
		address.Index, address.Scale = add.R[1], 1
	default:
		return
	}
	add.Op, add.Form, add.Mem, add.Imm, previous.Op = x86.LEA, x86.FormRM, address, 0, x86.Deleted
}

// areFlagsLive reports whether the flags are live before machine instruction i. The selector emits only copies and
// x87 pops between the instruction that sets the flags and those that read them.
func (e *emitter) areFlagsLive(i int32) bool {
	const maxDistance = 4
	for end := i + maxDistance; i < end; i++ {
		switch e.insts[i].Op {
		case opBranch, opCheck, x86.SETCC, x86.CMOVCC, x86.ADC, x86.SBB:
			return true
		case opCopy, x86.FSTP:
		default:
			return false
		}
	}
	return true
}

// eliminateRedundantTest deletes a "test r, r" if the preceding instruction has set the flags from r, and returns
// the condition code that replaces cond.
func (e *emitter) eliminateRedundantTest(branch int32, cond x86.Cond) x86.Cond {
	test := e.findPreviousInstruction(len(e.code.Insts))
	if test <= 0 || branch == 0 || !e.canMergeWithPrevious(branch-1) {
		return cond
	}
	in, previous := &e.code.Insts[test], &e.code.Insts[max(0, e.findPreviousInstruction(test))]
	if in.Op != x86.TEST || in.Form != x86.FormRR || in.R[0] != in.R[1] || previous.R[0] != in.R[0] || previous.Size != in.Size ||
		previous.Form != x86.FormRR && previous.Form != x86.FormRI && previous.Form != x86.FormRM {
		return cond
	}
	switch previous.Op {
	case x86.AND, x86.OR, x86.XOR:
	case x86.ADD, x86.SUB:
		// Unlike test, these do not clear CF and OF.
		switch cond {
		case x86.CondE, x86.CondNE:
		case x86.CondL:
			cond = x86.CondS
		case x86.CondGE:
			cond = x86.CondNS
		default:
			return cond
		}
	default:
		return cond
	}
	in.Op = x86.Deleted
	return cond
}

// findPreviousInstruction returns the index of the last instruction emitted before index end, or -1. It skips
// debug pseudo-instructions, which must not affect the generated code.
func (e *emitter) findPreviousInstruction(end int) int {
	for end--; end >= 0 && (e.code.Insts[end].Op == x86.DebugLoc || e.code.Insts[end].Op == x86.DebugValue); end-- {
	}
	return end
}
