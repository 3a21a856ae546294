package amd64

import (
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/cpu"
)

// Call lowering for the System V ABI: parameters, returns and calls. Package lower has already classified each
// argument as an ir.ArgLocation. Here a register argument becomes an operand with a fixed register constraint.
//
//	v3 = call f, v1, v2    =>    opCall f; use v1 in rdi, use v2 in rsi, def v3 in rax

// A fixedRegOperand is a virtual register that must be in the physical register physReg.
type fixedRegOperand struct {
	value   vreg
	physReg x86.Reg
}

var argumentRegs = [...]x86.Reg{x86.RDI, x86.RSI, x86.RDX, x86.RCX, x86.R8, x86.R9}

// The register save area of a variadic function (psABI 3.5.7).
const (
	vectorArgumentRegs  = 8
	generalSaveAreaSize = len(argumentRegs) * 8
	regSaveAreaSize     = generalSaveAreaSize + vectorArgumentRegs*16
)

func isX87(r ir.Reg) bool { return r == ir.ST0 || r == ir.ST1 }

// addFixedRegOperands adds s.pendingFixedRegs to the current instruction with constraint c, and returns the
// callFlags that they imply.
func (s *selector) addFixedRegOperands(c regalloc.Constraint) (flags callFlags) {
	for _, p := range s.pendingFixedRegs {
		if !s.machine.Allocatable.Has(regalloc.Reg(p.physReg)) {
			s.reportError(s.f.Pos, "global register variable reserves '%s', which is needed to pass an argument or a result", getRegName(p.physReg))
		}
		s.addRegOperand(p.value, c|makeFixedConstraint(p.physReg))
		if s.ra.VRegs[p.value].Size == 32 {
			flags |= passesWideVector
		}
	}
	s.pendingFixedRegs = s.pendingFixedRegs[:0]
	return flags
}

func (s *selector) queueFixedReg(value vreg, in x86.Reg) {
	s.pendingFixedRegs = append(s.pendingFixedRegs, fixedRegOperand{value, in})
}

// selectParameters defines the virtual registers of the parameters in the entry block.
func (s *selector) selectParameters() {
	f := s.f
	params := f.Blocks[ir.Entry].Insts
	for i, v := range params {
		if in := &f.Insts[v]; in.Op != ir.Param {
			params = params[:i]
			break
		} else if location := &f.Sig.Params[in.Imm]; location.Reg != ir.OnStack && s.values[v].mode == selectAtDef {
			s.queueFixedReg(s.getReg(v), x86.Reg(location.Reg))
		}
	}
	named := len(s.pendingFixedRegs)
	if s.containsOp[ir.VaStart] {
		s.queueVariadicRegs()
	}
	variadic := s.pendingFixedRegs[named:]
	s.beginInst(opEntry, 0)
	s.addFixedRegOperands(def)
	s.endInst()
	s.saveVariadicRegs(variadic)
	for _, v := range params {
		if in := &f.Insts[v]; f.Sig.Params[in.Imm].Reg == ir.OnStack && s.values[v].mode == selectAtDef {
			s.emitLoad(s.getReg(v), in.Type, ir.FullWidth, s.getStackParameter(in))
		}
	}
	s.emitCanaryStore()
	s.bodyStart = int32(len(s.insts))
}

// isParameter reports whether v is a parameter, or a conversion of one to its declared type.
func (s *selector) isParameter(v ir.Value) bool {
	in := &s.f.Insts[v]
	for in.Op.NumArgs() == 1 && in.Op.Is(ir.Pure) {
		in = &s.f.Insts[in.Args[0]]
	}
	return in.Op == ir.Param
}

// queueVariadicRegs queues the argument registers that may hold variadic arguments as definitions of opEntry.
func (s *selector) queueVariadicRegs() {
	s.regSaveArea = s.newStackTemporary(int64(regSaveAreaSize))
	for _, r := range argumentRegs[s.f.Sig.IntRegs:] {
		s.queueFixedReg(s.newReg(ir.I64), r)
	}
	for i := s.f.Sig.VectorRegs; i < vectorArgumentRegs && s.hasFeatures(cpu.SSE2); i++ {
		s.queueFixedReg(s.newReg(ir.V128), x86.XMM0+x86.Reg(i))
	}
}

func (s *selector) saveVariadicRegs(regs []fixedRegOperand) {
	general := int32(s.f.Sig.IntRegs)
	for _, r := range regs {
		if r.physReg.IsXMM() {
			s.emitMemOp(x86.MOVAPS, 0, s.regSaveArea.addOffset(int32(generalSaveAreaSize)+16*int32(r.physReg-x86.XMM0)), newRegOperand(r.value))
		} else {
			s.emitMemOp(x86.MOV, 8, s.regSaveArea.addOffset(8*general), newRegOperand(r.value))
			general++
		}
	}
}

func (s *selector) selectVaStart(list operand) {
	sig := s.f.Sig
	s.emitMemOp(x86.MOV, 4, list, newImmOperand(8*int32(sig.IntRegs)))
	s.emitMemOp(x86.MOV, 4, list.addOffset(4), newImmOperand(int32(generalSaveAreaSize)+16*int32(sig.VectorRegs)))
	s.emitMemOp(x86.MOV, 8, list.addOffset(8), newRegOperand(s.materializeAddress(newMemOperand(x86.BaseMem(incomingArgsBase, int32(sig.StackSize))))))
	s.emitMemOp(x86.MOV, 8, list.addOffset(16), newRegOperand(s.materializeAddress(s.regSaveArea)))
}

func (s *selector) selectReturn(in *ir.Inst) {
	s.emitCanaryCheck()
	args := s.f.Args(in)
	for i := len(args) - 1; i >= 0; i-- { // in reverse, so that st(0) is pushed last
		if r := s.f.Sig.Results[i].Reg; isX87(r) {
			s.pushX87(args[i])
		} else if s.f.Insts[args[i]].Op != ir.Undef {
			s.queueFixedReg(s.getReg(args[i]), x86.Reg(r))
		}
	}
	if len(args) == 0 {
		for _, location := range s.f.Sig.Results {
			if isX87(location.Reg) {
				s.emitNullary(x86.FLDZ) // the caller pops the result even if it does not use it
			}
		}
	}
	s.beginInst(opReturn, 0).Imm = int64(s.addFixedRegOperands(use))
	s.endInst()
	s.endBlock()
}

// getResultRegs returns the first of the consecutive registers that hold the results of a call or asm.
func (s *selector) getResultRegs(v ir.Value) vreg {
	in, state := &s.f.Insts[v], &s.values[v]
	if state.reg != noReg {
		return state.reg
	}
	state.reg = vreg(len(s.ra.VRegs))
	if in.Op == ir.Invoke {
		s.newInvokeResults(s.f.Calls[in.Imm].Sig)
		return state.reg
	}
	if in.Op != ir.Call {
		s.newAsmResults(s.f.Asms[in.Imm])
		return state.reg
	}
	for _, location := range s.f.Calls[in.Imm].Sig.Results {
		s.newReg(location.Type)
	}
	return state.reg
}

// selectCall selects a Call as an opCall or an opTailCall, or an Invoke as an opInvoke.
func (s *selector) selectCall(v ir.Value, op x86.Op) {
	in := &s.f.Insts[v]
	info, args := &s.f.Calls[in.Imm], s.f.Args(in)
	sig := info.Sig
	if op == opTailCall {
		s.emitCanaryCheck()
	} else if info.MustTail {
		s.reportError(s.f.Pos, "cannot make a 'musttail' call in '%s': the callee needs more stack arguments than the caller has, or code must run after the call", s.f.Global.Name)
	}
	var evaluated []vreg // by operand: its register, if it was evaluated before the stack arguments were stored
	switch {
	case sig.StackSize == 0:
	case op == opTailCall:
		evaluated = s.overwriteStackArguments(sig, args)
	default:
		for i := range sig.Params {
			if location := &sig.Params[i]; location.Reg == ir.OnStack {
				s.storeStackArgument(location, args[1+i])
			}
		}
	}
	getOperandRegister := func(index int) vreg {
		if evaluated != nil {
			return evaluated[index]
		}
		return s.getReg(args[index])
	}
	// Selecting an argument never emits a call, which would consume s.pendingFixedRegs.
	for i := range sig.Params {
		if r := sig.Params[i].Reg; r != ir.OnStack {
			s.queueFixedReg(getOperandRegister(1+i), x86.Reg(r))
		}
	}
	if sig.Variadic && s.hasFeatures(cpu.SSE) {
		count := s.newReg(ir.I32)
		s.emitMoveImm(count, int64(sig.VectorRegs))
		s.queueFixedReg(count, x86.RAX)
	}
	if op == opTailCall && !s.isDirectCallee(args[0]) {
		s.queueFixedReg(getOperandRegister(0), tailCallRegister)
	}
	isUntracked := info.Traits&ir.CallNoCFCheck != 0 && s.opts.BranchTracking
	if isUntracked && s.getFoldableInst(args[0]).Op == ir.Load {
		s.getReg(args[0]) // notrack is encoded as a segment prefix, so the callee must not be a memory operand
	}
	results := s.getResultRegs(v)
	out := s.beginCall(op, args[0])
	flags := s.addFixedRegOperands(use)
	if info.Traits&ir.CallReturnsTwice != 0 {
		flags |= returnsTwice
	}
	if isUntracked && out.Form != x86.FormSym {
		out.Flags |= x86.NoTrack
	}
	out.Imm = int64(flags)
	if op == opTailCall {
		s.endInst()
		return
	}
	for i := range sig.Results {
		if r := sig.Results[i].Reg; !isX87(r) && s.values[v].useCount > 0 {
			s.addRegOperand(results+vreg(i), def|makeFixedConstraint(x86.Reg(r)))
		}
	}
	if op == opInvoke && s.values[v].useCount > 0 && s.getExceptionReg(v) == results+vreg(len(sig.Results)) {
		s.addRegOperand(s.getExceptionReg(v), def|makeFixedConstraint(x86.RAX))
	}
	if s.endCall(); op == opInvoke {
		s.endInvoke(sig, results)
	} else {
		s.popX87Results(sig, results)
	}
}

func (s *selector) popX87Results(sig *ir.Signature, results vreg) {
	for i := range sig.Results {
		if isX87(sig.Results[i].Reg) {
			s.emitUnary(x86.FSTP80, 0, s.getX87Slot(results+vreg(i)))
		}
	}
}

// storeStackArgument stores arg in the outgoing argument area, which the frame reserves for all calls.
func (s *selector) storeStackArgument(location *ir.ArgLocation, arg ir.Value) {
	s.frame.adjustsStack = true // even for a tail call: in the red zone, the area would overlap the return address
	destination := newMemOperand(x86.BaseMem(x86.RSP, int32(location.Offset)))
	switch {
	case location.ByValue:
		s.emitMemcpy(destination, s.selectAddress(arg, 0), location.Size)
	case location.Type == ir.F80:
		s.pushX87(arg)
		s.emitUnary(x86.FSTP80, 0, destination)
	default:
		op, src := s.selectStoreSource(arg)
		s.emitMemOp(op, getStackArgumentSize(location.Type), destination, src)
	}
}

// getStackArgumentSize returns the size of the store of a stack argument of type t. As in gcc, an int fills its
// 8-byte slot, which hand-written assembly relies on.
func getStackArgumentSize(t ir.Type) uint8 {
	if t == ir.I32 {
		return 8
	}
	return getSize(t)
}

// beginCall begins a call instruction whose target is callee.
func (s *selector) beginCall(op x86.Op, callee ir.Value) *x86.Inst {
	if in := &s.f.Insts[callee]; s.isDirectCallee(callee) {
		return s.beginDirectCall(op, x86.Sym(in.Index()), s.f.Refs[in.Index()])
	}
	if op == opTailCall {
		out := s.beginInst(op, 8)
		out.Form, out.R[0] = x86.FormR, tailCallRegister
		return out
	}
	target := s.selectRegOrMem(callee)
	out := s.beginInst(op, 8)
	s.addSourceOperand(out, 0, &target, allowSlot)
	return out
}

func (s *selector) beginDirectCall(op x86.Op, sym x86.Sym, ref ir.Ref) *x86.Inst {
	out := s.beginInst(op, 8)
	if (ref.NoPLT || !s.f.Options.Has(codegen.PLT)) && ref.Access != ir.Direct {
		out.Form, out.Mem = x86.FormM, x86.SymMem(x86.GOTPCRel, sym, 0)
	} else {
		out.Form, out.Mem.Ref = x86.FormSym, int32(sym)
	}
	return out
}

func (s *selector) endCall() {
	s.frame.adjustsStack = true
	clear(s.constantCache[:])
	s.endInstWithClobbers(callerSaved, regalloc.IsCall)
}

// emitLibraryCall calls routine, a C library function with integer parameters, and discards its result.
func (s *selector) emitLibraryCall(routine *ir.Global, args ...vreg) {
	for i, a := range args {
		s.queueFixedReg(a, argumentRegs[i])
	}
	s.beginDirectCall(opCall, s.code.AddSym(routine), ir.Ref{Access: ir.ViaGOT})
	s.addFixedRegOperands(use)
	s.endCall()
}
