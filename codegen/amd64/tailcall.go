package amd64

import (
	"zcc/codegen/ir"
	"zcc/codegen/x86"
)

// Tail call (sibling call) lowering. The stack arguments overwrite the caller's incoming arguments, and a jump
// follows the epilogue.
//
//	call f; pop %rbx; ret    =>    pop %rbx; jmp f

// tailCallRegister holds the target of an indirect tail call. It is neither an argument register nor callee-saved.
const tailCallRegister = x86.R11

// canTailCall reports whether the frame may be released before the call in. The callee inherits the caller's
// incoming stack pointer, which must therefore be aligned.
func (s *selector) canTailCall(in *ir.Inst) bool {
	return in.Op == ir.Call && s.f.Calls[in.Imm].Sig.FitsArgumentsOf(s.f.Sig) && !s.f.RealignStack
}

// overwriteStackArguments stores the stack arguments of a tail call over the function's incoming arguments. It
// first evaluates all operands, since they may read those: scalars into registers, and aggregates and F80 values
// into the outgoing argument area. It returns the registers by operand index, the callee first.
func (s *selector) overwriteStackArguments(sig *ir.Signature, operands []ir.Value) []vreg {
	registers := make([]vreg, len(operands))
	if !s.isDirectCallee(operands[0]) {
		registers[0] = s.getReg(operands[0])
	}
	isStaged := func(location *ir.ArgLocation) bool { return location.ByValue || location.Type == ir.F80 }
	for i := range sig.Params {
		switch location, arg := &sig.Params[i], operands[1+i]; {
		case s.isArgumentInPlace(location, arg):
		case isStaged(location):
			s.storeStackArgument(location, arg)
		default:
			registers[1+i] = s.getReg(arg)
		}
	}
	for i := range sig.Params {
		location := &sig.Params[i]
		if location.Reg != ir.OnStack || s.isArgumentInPlace(location, operands[1+i]) {
			continue
		}
		incoming, outgoing := newMemOperand(x86.BaseMem(incomingArgsBase, int32(location.Offset))), newMemOperand(x86.BaseMem(x86.RSP, int32(location.Offset)))
		switch {
		case location.ByValue:
			s.emitMemcpy(incoming, outgoing, location.Size)
		case isStaged(location):
			s.emitMemcpy(incoming, outgoing, int64(location.Type.Size()))
		default:
			s.emitMemOp(moveOps[location.Type], getSize(location.Type), incoming, newRegOperand(registers[1+i]))
		}
	}
	return registers
}

// isArgumentInPlace reports whether arg is an incoming stack parameter that is already at location.
func (s *selector) isArgumentInPlace(location *ir.ArgLocation, arg ir.Value) bool {
	in := &s.f.Insts[arg]
	return location.Reg == ir.OnStack && in.Op == ir.Param && s.f.Sig.Params[in.Imm] == *location
}

// isDirectCallee reports whether callee is a symbol that a call instruction can reference directly.
func (s *selector) isDirectCallee(callee ir.Value) bool {
	in := &s.f.Insts[callee]
	return in.Op == ir.GlobalAddr && in.Offset() == 0
}
