// Run-time CPU dispatch (function multiversioning without indirect functions). The test precedes the
// prologue, so the selected version receives the caller's arguments and return address unchanged. It needs
// no relocation at load time and no initialization, and every racing detection stores the same value.
//
//	f:  push %rbx    =>    f:  cmpb $0, zcc.cpu_state(%rip)
//	                           jg   f.avx2
//	                           jl   1f
//	                           call zcc.detect_cpu
//	                           jmp  f
//	                       1:  push %rbx

package amd64

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/x86"
	"zcc/cpu"
)

// The values of ir.CPUDetection.State.
const (
	stateUnsupported = -1
	stateUnknown     = 0
	stateSupported   = 1
)

func (e *emitter) emitDispatch(d *ir.Dispatch) {
	retry, baseline := e.newLabel(), e.newLabel()
	e.defineLabel(retry)
	e.emitStateAccess(x86.CMP, d.CPUDetection, stateUnknown)
	jump := e.appendInst(x86.JCC, x86.FormSym, 0)
	jump.Cond, jump.Mem.Ref = x86.CondG, int32(e.code.AddSym(d.Version))
	e.emitCondJump(x86.CondL, baseline)
	e.appendInst(x86.CALL, x86.FormSym, 0).Mem.Ref = int32(e.code.AddSym(&d.Detector))
	e.emitJump(retry)
	e.defineLabel(baseline)
}

func (e *emitter) emitStateAccess(op x86.Op, d *ir.CPUDetection, value int64) {
	in := e.appendInst(op, x86.FormMI, 1)
	in.Mem, in.Imm = x86.SymMem(x86.RIP, e.code.AddSym(&d.State), 0), value
}

// BuildCPUDetector returns the code of d.Detector.
func BuildCPUDetector(d *ir.CPUDetection) *x86.Code {
	const extendedLeaf1 = 0x80000001
	e := &emitter{machineFunc: new(machineFunc)}
	e.code.Reset(&ir.Func{Global: &d.Detector})
	unsupported, done := e.newLabel(), e.newLabel()
	emitImmediate := func(op x86.Op, r x86.Reg, value uint32) {
		in := e.appendInst(op, x86.FormRI, 4)
		in.R[0], in.Imm = r, int64(int32(value))
	}
	emitQuery := func(op x86.Op, constant uint32) {
		emitImmediate(x86.MOV, x86.RAX, constant)
		e.emitRegReg(x86.XOR, 4, x86.RCX, x86.RCX)
		e.appendInst(op, x86.FormNone, 0)
	}
	requireBits := func(r x86.Reg, mask uint32) {
		e.appendInst(x86.NOT, x86.FormR, 4).R[0] = r
		emitImmediate(x86.TEST, r, mask)
		e.emitCondJump(x86.CondNE, unsupported)
	}

	clobbered, depth := []x86.Reg{x86.RBX, x86.RAX, x86.RCX, x86.RDX}, int32(8)
	for _, r := range clobbered {
		e.emitReg(x86.PUSH, r)
		depth += 8
		e.emitCFI(x86.CFIDefCFAOffset, 0, depth)
	}
	e.emitCFI(x86.CFIOffset, x86.RBX, -16)

	masks := cpu.DispatchFeatures.GetCPUIDMasks()
	emitQuery(x86.CPUID, 0)
	emitImmediate(x86.CMP, x86.RAX, 7) // the highest leaf
	e.emitCondJump(x86.CondB, unsupported)
	emitQuery(x86.CPUID, 1)
	requireBits(x86.RCX, masks.Leaf1ECX) // includes OSXSAVE, without which xgetbv faults
	emitQuery(x86.CPUID, 7)
	requireBits(x86.RBX, masks.Leaf7EBX)
	emitQuery(x86.CPUID, extendedLeaf1)
	requireBits(x86.RCX, masks.ExtendedLeaf1ECX)
	emitQuery(x86.XGETBV, 0)
	requireBits(x86.RAX, cpu.AVXStateMask)
	e.emitStateAccess(x86.MOV, d, stateSupported)
	e.emitJump(done)
	e.defineLabel(unsupported)
	e.emitStateAccess(x86.MOV, d, stateUnsupported)

	e.defineLabel(done)
	for _, r := range slices.Backward(clobbered) {
		e.emitReg(x86.POP, r)
		depth -= 8
		e.emitCFI(x86.CFIDefCFAOffset, 0, depth)
	}
	e.appendInst(x86.RET, x86.FormNone, 0)
	return &e.code
}
