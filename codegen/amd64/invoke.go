package amd64

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/x86"
)

// Invoke lowering for table-based exception handling. An Invoke becomes a call that terminates its machine block,
// so the allocator puts no move between the call and its two edges. The unwinder restores the callee-saved
// registers, and passes the exception object in rax: on both edges the call clobbers the same registers and
// defines rax.
//
//	invoke f, normal, pad    =>    1: call f; 2: jmp normal    # call site table: 1 to 2 lands at pad

// getExceptionReg returns the register that holds the exception object of an Invoke in its landing pad. If
// the callee returns a value in rax, that is the same virtual register.
func (s *selector) getExceptionReg(invoke ir.Value) vreg {
	results := s.f.Calls[s.f.Insts[invoke].Imm].Sig.Results
	index := slices.IndexFunc(results, func(result ir.ArgLocation) bool { return result.Reg == ir.RAX })
	if index < 0 {
		index = len(results)
	}
	return s.getResultRegs(invoke) + vreg(index)
}

// newInvokeResults allocates the result registers of an Invoke, and one more for the exception object.
func (s *selector) newInvokeResults(sig *ir.Signature) {
	for _, result := range sig.Results {
		if result.Reg == ir.RAX {
			result.Type = ir.I64
		}
		s.newReg(result.Type)
	}
	s.newReg(ir.I64)
}

// getResultReg returns the register that holds a Result.
func (s *selector) getResultReg(result *ir.Inst) vreg {
	source := result.Args[0]
	if in := &s.f.Insts[source]; in.Op == ir.Invoke && result.Imm == s.f.Calls[in.Imm].ExceptionIndex() {
		return s.getExceptionReg(source)
	}
	return s.getResultRegs(source) + vreg(result.Imm)
}

// endInvoke ends the machine block of an Invoke whose call has just been selected.
func (s *selector) endInvoke(sig *ir.Signature, results vreg) {
	if len(sig.Results) == 0 || !isX87(sig.Results[0].Reg) {
		s.endIRBlock()
		return
	}
	// Only a normal return leaves results on the x87 stack.
	succs, returned := s.f.Blocks[s.block].Succs, s.code.NewLabel()
	s.endBlock(returned, x86.Label(succs[1]))
	s.beginBlock(returned)
	s.popX87Results(sig, results)
	s.emitJump(x86.Label(succs[0]))
}

// markLandingPads marks the blocks at which the unwinder resumes. The edges must be final.
func (e *emitter) markLandingPads() {
	for _, id := range e.order {
		if n := &e.layout[id]; e.getTerminator(n) == opInvoke {
			e.layout[n.succs[1]].isLandingPad = true
		}
	}
}

// emitInvoke emits the call that terminates n, and adds it to the call site table.
func (e *emitter) emitInvoke(n *layoutBlock) {
	debugLoc := x86.CallSite{Start: e.referenceLabel(e.newLabel()), End: e.referenceLabel(e.newLabel()), LandingPad: e.referenceLabel(e.layout[n.succs[1]].label)}
	e.defineLabel(debugLoc.Start)
	e.emitCall(n.end - 1)
	e.defineLabel(debugLoc.End)
	e.code.CallSites = append(e.code.CallSites, debugLoc)
}
