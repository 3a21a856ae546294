package amd64

import (
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/x86"
)

// Stack protector (-fstack-protector). The entry block stores a canary above the local arrays, and each return
// compares it with the guard value.
//
//	body; ret    =>    canary = %fs:0x28; body; if canary != %fs:0x28 call __stack_chk_fail; ret

// canaryOffset is the offset of the stack guard in the thread control block of glibc and musl.
const canaryOffset = 0x28

var stackCheckFail = ir.Global{Name: "__stack_chk_fail", Index: -1, Kind: ir.Function}

// needsStackProtector reports whether the function's -fstack-protector level requires a canary.
func (s *selector) needsStackProtector() bool {
	f, level := s.f, s.f.Options.StackProtector
	switch {
	case f.Naked || level == codegen.ProtectNone:
		return false
	case level == codegen.ProtectAll:
		return true
	}
	for v := range f.Insts {
		if in := &f.Insts[v]; in.Op == ir.SlotAddr && s.values[v].useCount > 0 {
			if level == codegen.ProtectStrong || f.Slots[in.Index()].CharArray {
				return true
			}
		}
	}
	return s.containsOp[ir.Alloca]
}

// getStackGuard returns the reference value of the canary. The kernel code model addresses it through gs.
func (s *selector) getStackGuard() operand {
	if s.opts.KernelCodeModel {
		return newMemOperand(x86.Mem{Kind: x86.GS, Base: x86.NoReg, Disp: canaryOffset})
	}
	return newTCBOperand(canaryOffset)
}

func (s *selector) emitCanaryStore() {
	if !s.frame.hasCanary {
		return
	}
	s.frame.canary = s.f.NewSlot(ir.Slot{Size: 8, Align: 8})
	guard := s.newReg(ir.I64)
	s.emitDef(x86.MOV, 8, guard, s.getStackGuard())
	s.emitMemOp(x86.MOV, 8, s.getSlotOperand(s.frame.canary), newRegOperand(guard))
}

// emitCanaryCheck compares the canary with the guard value, and continues in a new block if they are equal.
func (s *selector) emitCanaryCheck() {
	if !s.frame.hasCanary {
		return
	}
	passed, failed := s.code.NewLabel(), s.code.NewLabel()
	difference := s.newReg(ir.I64) // sub leaves no copy of the guard value in a register
	s.emitDef(x86.MOV, 8, difference, s.getSlotOperand(s.frame.canary))
	s.emitUseDef(x86.SUB, 8, difference, s.getStackGuard())
	s.emitBranch(condition{code: x86.CondE}, passed, failed)

	s.beginBlock(failed)
	s.emitLibraryCall(&stackCheckFail)
	s.emitNullary(opUnreachable)
	s.ra.EndBlock(0)
	s.beginBlock(passed)
}
