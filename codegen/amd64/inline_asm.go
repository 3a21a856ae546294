package amd64

import (
	"zcc/codegen/ir"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
	"zcc/internal/grow"
)

// Inline assembly selection. Each operand constraint of an asm statement becomes a register allocator constraint
// on one opAsm pseudo-instruction.
//
//	asm("inc %0" : "+a"(x))    =>    v2 = copy v1; opAsm v2 (use and def, fixed to rax)

// An asmStatement is an asm statement with the locations of its operands.
type asmStatement struct {
	*ir.InlineAsm
	locations []asmLocation // parallel to Operands
}

// An asmLocation is the register, memory operand or immediate that replaces an operand in the template.
type asmLocation struct {
	kind   operandKind
	reg    x86.Reg // as in an x86.Inst; unused for the x87 stack
	mem    x86.Mem
	value  int64      // of an immediate, added to symbol
	symbol *ir.Global // or nil
}

// flagOutputConditions lists the condition names of "=@cc" outputs. The prefix "n" negates a condition.
var flagOutputConditions = [...]struct {
	name string
	cond x86.Cond
}{
	{"o", x86.CondO}, {"b", x86.CondB}, {"c", x86.CondB}, {"ae", x86.CondAE}, {"e", x86.CondE}, {"z", x86.CondE},
	{"be", x86.CondBE}, {"a", x86.CondA}, {"s", x86.CondS}, {"p", x86.CondP},
	{"l", x86.CondL}, {"ge", x86.CondGE}, {"le", x86.CondLE}, {"g", x86.CondG},
}

func (s *selector) newAsmResults(asm *ir.InlineAsm) {
	var types []ir.Type
	for _, o := range asm.Operands {
		if o.Result >= 0 {
			types = grow.EnsureIndex(types, int(o.Result))
			types[o.Result] = o.Type
		}
	}
	for _, t := range types {
		s.newReg(t)
	}
}

// selectInlineAsm selects an Asm or an AsmGoto.
func (s *selector) selectInlineAsm(v ir.Value, in *ir.Inst) {
	asm, args, results := s.f.Asms[in.Imm], s.f.Args(in), s.getResultRegs(v)
	stmt := asmStatement{asm, make([]asmLocation, len(asm.Operands))}
	if reserved := regalloc.RegSet(asm.Clobbers) & s.frame.getReservedRegs() &^ makeRegSet(x86.RSP); reserved != 0 {
		s.reportFrameRegisterUse(asm, x86.Reg(reserved.First()))
	}
	sources := make([]operand, len(asm.Operands))
	for i := range asm.Operands {
		sources[i] = s.selectAsmOperand(&stmt, i, args, results)
	}
	s.pushX87AsmInputs(asm, args)

	s.beginInst(opAsm, 0).Imm = int64(len(s.asms))
	s.asms = append(s.asms, stmt)
	highBytes := findFreeHighByteRegs(asm) & s.machine.Allocatable
	for i := range asm.Operands {
		s.addAsmOperand(&stmt, i, &sources[i], &highBytes)
	}
	s.endInstWithClobbers(regalloc.RegSet(asm.Clobbers), regalloc.AvoidClobbers)

	count := len(s.insts)
	s.copyAsmOutputs(asm, results)
	if in.Op == ir.AsmGoto {
		if len(s.insts) > count {
			s.reportError(asm.Pos, "'asm goto' cannot have an output in the flags, on the x87 stack or in a reserved register")
		}
		s.endIRBlock()
	}
}

func (s *selector) reportFrameRegisterUse(asm *ir.InlineAsm, r x86.Reg) {
	s.reportError(asm.Pos, "'%s' cannot be used in 'asm' here: it is reserved to address the stack frame", getRegName(r))
}

// isReservedRegOperand reports whether o is constrained to a register that is not allocatable.
func (s *selector) isReservedRegOperand(o *ir.AsmOperand) bool {
	return o.Kind == ir.AsmFixed && !isX87(o.Reg) && !s.machine.Allocatable.Has(regalloc.Reg(o.Reg))
}

// selectAsmOperand evaluates operand i of stmt. An output is its result register, which is initialized if the
// operand is also an input.
func (s *selector) selectAsmOperand(stmt *asmStatement, i int, args []ir.Value, results vreg) operand {
	o, location := &stmt.Operands[i], &stmt.locations[i]
	if o.Kind == ir.AsmFlag || o.Kind == ir.AsmFixed && isX87(o.Reg) {
		return operand{}
	}
	if s.isReservedRegOperand(o) {
		location.reg = x86.Reg(o.Reg)
		if location.reg != x86.RSP && s.frame.getReservedRegs().Has(regalloc.Reg(o.Reg)) {
			s.reportFrameRegisterUse(stmt.InlineAsm, location.reg)
		} else if location.reg != x86.RSP && o.Arg >= 0 {
			s.emitPhysRegOp(getRegMoveOp(location.reg), location.reg, s.getReg(args[o.Arg]))
		}
		return operand{}
	}
	if o.Result >= 0 {
		if o.Arg >= 0 {
			s.emitCopy(results+vreg(o.Result), s.getReg(args[o.Arg]))
		}
		return newRegOperand(results + vreg(o.Result))
	}
	arg := args[o.Arg]
	_, isImm32 := s.matchImm32(arg)
	switch in := &s.f.Insts[arg]; {
	case o.Kind == ir.AsmMemory:
		return s.selectAddress(arg, 0)
	case o.Kind != ir.AsmImmediate && (o.Kind != ir.AsmGeneralOrImmediate || !isImm32):
		return newRegOperand(s.getReg(arg))
	case in.Op == ir.Const:
		location.kind, location.value = immediateOperand, in.Imm
	case in.Op == ir.GlobalAddr:
		location.kind, location.symbol, location.value = immediateOperand, s.f.Refs[in.Index()].Global, int64(in.Offset())
	default:
		s.reportError(stmt.Pos, "impossible constraint in 'asm': operand %d is not a constant", i)
	}
	return operand{}
}

// findFreeHighByteRegs returns those of rax, rbx, rcx and rdx that are neither clobbers nor fixed operands of asm.
func findFreeHighByteRegs(asm *ir.InlineAsm) regalloc.RegSet {
	free := highByteRegs &^ regalloc.RegSet(asm.Clobbers)
	for _, o := range asm.Operands {
		if o.Kind == ir.AsmFixed && !isX87(o.Reg) {
			free &^= regalloc.Reg(o.Reg).Set()
		}
	}
	return free
}

func (s *selector) addAsmOperand(stmt *asmStatement, i int, source *operand, highBytes *regalloc.RegSet) {
	o, location := &stmt.Operands[i], &stmt.locations[i]
	if source.kind == memoryOperand {
		location.kind, location.mem = memoryOperand, s.addMemOperand(source)
		return
	}
	if source.reg == noReg {
		return
	}
	var c regalloc.Constraint
	if o.Arg >= 0 {
		c = use
	}
	if o.Result >= 0 && o.EarlyClobber {
		c |= regalloc.EarlyClobber
	} else if o.Result >= 0 {
		c |= def
	}
	switch {
	case o.Kind == ir.AsmFixed:
		c |= makeFixedConstraint(x86.Reg(o.Reg))
	case o.Kind == ir.AsmHighByte && *highBytes == 0:
		s.reportError(stmt.Pos, "'asm' operand has impossible constraints")
	case o.Kind == ir.AsmHighByte:
		c |= regalloc.Fixed(highBytes.First())
		*highBytes &= *highBytes - 1
	}
	location.reg = s.addRegOperand(source.reg, c)
}

func (s *selector) pushX87AsmInputs(asm *ir.InlineAsm, args []ir.Value) {
	for _, r := range [...]ir.Reg{ir.ST1, ir.ST0} {
		for _, o := range asm.Operands {
			if o.Kind == ir.AsmFixed && o.Reg == r && o.Arg >= 0 {
				s.pushX87(args[o.Arg])
			}
		}
	}
}

// copyAsmOutputs copies the outputs in the flags, on the x87 stack and in reserved registers to their result
// registers.
func (s *selector) copyAsmOutputs(asm *ir.InlineAsm, results vreg) {
	type flagOutput struct{ result, flag vreg }
	var flags []flagOutput
	for _, o := range asm.Operands {
		if o.Kind == ir.AsmFlag {
			flags = append(flags, flagOutput{results + vreg(o.Result), s.emitSetCC(s.parseFlagOutput(asm, o.Flag))})
		}
	}
	for _, f := range flags {
		s.emitDef(x86.MOVZXB, 4, f.result, newRegOperand(f.flag))
	}
	leftOnX87 := 0
	for _, r := range [...]ir.Reg{ir.ST0, ir.ST1} {
		replaced, isInput := asm.ClobbersX87>>(r-ir.ST0)&1 != 0, false
		for _, o := range asm.Operands {
			if o.Kind == ir.AsmFixed && o.Reg == r {
				if isInput = isInput || o.Arg >= 0; o.Result >= 0 {
					s.emitUnary(x86.FSTP80, 0, s.getX87Slot(results+vreg(o.Result)))
					replaced = replaced || o.Arg >= 0
				}
			}
		}
		if isInput && !replaced {
			leftOnX87++
		}
	}
	for range leftOnX87 {
		s.popX87()
	}
	for i := range asm.Operands {
		if o := &asm.Operands[i]; s.isReservedRegOperand(o) && o.Result >= 0 {
			s.emitCopyFromPhysReg(results+vreg(o.Result), x86.Reg(o.Reg))
		}
	}
}

func (s *selector) parseFlagOutput(asm *ir.InlineAsm, name string) x86.Cond {
	for _, flag := range flagOutputConditions {
		switch name {
		case flag.name:
			return flag.cond
		case "n" + flag.name:
			return flag.cond.Invert()
		}
	}
	s.reportError(asm.Pos, "unknown 'asm' flag output '=@cc%s'", name)
	return 0
}
