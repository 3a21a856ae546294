package lower

import (
	"math"
	"strings"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/symtab"
	"zcc/types"
)

// Lowering of GNU inline assembly: constraint selection, and binding of operands to IR values.
//
//	asm("bswap %0" : "+r"(x));   =>   v1 = getvar.i32 #0; v2 = asm v1; v3 = result.i32 v2 #0; setvar v3 #0

// An asmLowerer holds the state for lowering one asm statement.
type asmLowerer struct {
	*funcLowerer
	*ast.Asm
	inlineAsm   *ir.InlineAsm
	alternative int // index of the selected alternative of every constraint

	// The operands in template order: outputs, inputs, the inputs that "+" implies, and then labels, which are
	// only in operandNames.
	operandNames   []string
	operandIndices []int32 // into inlineAsm.Operands

	args        []ir.Value
	outputs     []asmOutput
	resultCount int16
}

// An asmOutput is an output operand that is stored to its lvalue after the statement.
type asmOutput struct {
	destination lvalue
	operand     int32
	temporary   ir.Value // the address of the memory operand, if destination is not addressable
}

func (f *funcLowerer) lowerAsm(s *ast.Asm) {
	a := asmLowerer{funcLowerer: f, Asm: s, inlineAsm: &ir.InlineAsm{Pos: s.At, Volatile: s.Volatile || s.Basic}}
	if s.Basic {
		a.inlineAsm.Template, a.inlineAsm.ClobbersMemory = []ir.AsmPart{{Text: s.Template}}, true
	} else {
		a.chooseAlternative()
		a.addClobbers()
		a.addOperands()
		a.parseTemplate()
	}
	if f.unit.ctx.Diags.ErrorCount() > 0 {
		return
	}
	a.inlineAsm.Location = f.unit.ctx.Files.Location(s.At)
	f.Asms = append(f.Asms, a.inlineAsm)
	if len(s.Labels) == 0 {
		a.storeOutputs(f.EmitVariadic(ir.Asm, ir.Void, int64(len(f.Asms)-1), a.args))
		return
	}
	inst := f.EmitVariadic(ir.AsmGoto, ir.Void, int64(len(f.Asms)-1), a.args)
	succs := make([]ir.BlockID, 1+len(s.Labels))
	for i := range succs {
		succs[i] = f.NewBlock()
	}
	f.EndBlock(succs...)
	for i, label := range s.Labels {
		f.StartBlock(succs[1+i])
		a.storeOutputs(inst)
		f.emitJumpThroughCleanups(jumpTarget{f.getLabelBlock(label), label.Guard})
	}
	f.StartBlock(succs[0])
	a.storeOutputs(inst)
}

// chooseAlternative selects the first alternative that requires no non-constant input to be an immediate.
func (a *asmLowerer) chooseAlternative() {
	for _, input := range a.Inputs {
		_, isConstant := input.X.(*ast.IntConst)
		for !isConstant && a.alternative < strings.Count(input.Constraint, ",") {
			c, _ := parseConstraint(getAlternative(input.Constraint, a.alternative))
			if c.allowsGeneralReg || c.allowsHighByteReg || c.allowsVectorReg || c.allowsX87Reg || c.allowsMemory || c.hasFixedReg || c.tiedOutput != "" {
				break
			}
			a.alternative++
		}
	}
}

func (a *asmLowerer) addClobbers() {
	for _, name := range a.Clobbers {
		switch reg, ok := parseRegister(name); {
		case name == "memory":
			a.inlineAsm.ClobbersMemory = true
		case ok && reg >= ir.ST0:
			a.inlineAsm.ClobbersX87 |= 1 << (reg - ir.ST0)
		case ok:
			a.inlineAsm.Clobbers |= 1 << reg &^ (1 << ir.RSP)
		case !isNonAllocatableRegister(strings.TrimPrefix(name, "%")):
			a.reportDiagnostic(errRegisterName, a.At, name)
		}
	}
}

// isNonAllocatableRegister reports whether a clobber names a register that the register allocator never uses.
func isNonAllocatableRegister(name string) bool {
	switch strings.TrimRight(name, "0123456789") {
	case "cc", "flags", "fpsr", "dirflag", "mm", "k", "xmm", "ymm", "zmm":
		return true
	}
	return false
}

func (a *asmLowerer) addOperands() {
	for i := range a.Outputs {
		a.operandNames = append(a.operandNames, a.Outputs[i].Name)
		a.operandIndices = append(a.operandIndices, a.addOutput(&a.Outputs[i]))
	}
	for i := range a.Inputs {
		a.operandIndices = append(a.operandIndices, a.addInput(&a.Inputs[i]))
		a.operandNames = append(a.operandNames, a.Inputs[i].Name)
	}
	for i := range a.Outputs {
		if strings.Contains(a.Outputs[i].Constraint, "+") {
			a.operandNames, a.operandIndices = append(a.operandNames, ""), append(a.operandIndices, a.operandIndices[i])
		}
	}
	for _, label := range a.Asm.Labels {
		a.operandNames = append(a.operandNames, label.Name)
	}
}

func (a *asmLowerer) getConstraint(o *ast.AsmOperand) constraint {
	c, unknown := parseConstraint(getAlternative(o.Constraint, a.alternative))
	if unknown != 0 {
		a.reportDiagnostic(errAsmConstraint, o.X.Pos(), unknown)
		return constraint{allowsGeneralReg: true, allowsMemory: true}
	}
	if ref, ok := o.X.(*ast.Ref); ok && ref.Sym.Is(symtab.Register) && ref.Sym.Attrs().AsmName != "" && (c.allowsGeneralReg || c.allowsVectorReg) {
		reg := a.getDeclaredRegister(ref.Sym)
		if reg < ir.ST0 && a.inlineAsm.Clobbers&(1<<reg) != 0 {
			a.reportDiagnostic(errAsmClobbered, o.X.Pos(), ref.Sym.Name())
		}
		return constraint{hasFixedReg: true, reg: reg, isEarlyClobber: c.isEarlyClobber}
	}
	return c
}

// appendOperand appends an operand that is not yet bound to an input or result, and returns its index.
func (a *asmLowerer) appendOperand(o ir.AsmOperand, t *types.Type) int32 {
	o.Size, o.Arg, o.Result = uint8(min(t.Size(), 64)), -1, -1
	a.inlineAsm.Operands = append(a.inlineAsm.Operands, o)
	return int32(len(a.inlineAsm.Operands) - 1)
}

func (a *asmLowerer) bindInput(index int32, v ir.Value) int32 {
	a.inlineAsm.Operands[index].Arg = int16(len(a.args))
	a.args = append(a.args, v)
	return index
}

// addRegisterOperand appends a register operand, if c allows a register that can hold type t. A register pair
// takes two operands; the index of the first is returned.
func (a *asmLowerer) addRegisterOperand(c *constraint, t *types.Type) (int32, bool) {
	o := ir.AsmOperand{EarlyClobber: c.isEarlyClobber}
	valueKind, fitsInWord := a.getValueKind(t), 0 < t.Size() && t.Size() <= 8
	switch {
	case c.flagCondition != "":
		o.Kind, o.Flag = ir.AsmFlag, c.flagCondition
	case c.allowsVectorReg && (valueKind == vectorKind || valueKind == float128Kind || valueKind == int128Kind || fitsInWord && (valueKind != integerKind || !c.allowsGeneralReg)):
		o.Kind = ir.AsmVector
	case c.allowsGeneralReg && fitsInWord && (valueKind == integerKind || !c.allowsMemory):
		o.Kind = ir.AsmGeneral
	case c.allowsHighByteReg && fitsInWord:
		o.Kind = ir.AsmHighByte
	case valueKind == int128Kind && (c.isRegisterPair || c.allowsGeneralReg && !c.allowsMemory):
		if c.isRegisterPair {
			o.Kind, o.Reg = ir.AsmFixed, ir.RAX
		}
		first := a.appendOperand(o, longType)
		o.Reg = ir.RDX
		a.appendOperand(o, longType)
		return first, true
	case c.hasFixedReg && (c.reg >= ir.ST0 && valueKind == floatKind || c.reg < ir.ST0 && fitsInWord || c.reg >= ir.XMM0 && valueKind == vectorKind):
		o.Kind, o.Reg = ir.AsmFixed, c.reg
	case c.allowsX87Reg && valueKind == floatKind:
		o.Kind, o.Reg = ir.AsmFixed, a.findFreeX87Register()
	default:
		return 0, false
	}
	return a.appendOperand(o, t), true
}

func (a *asmLowerer) findFreeX87Register() ir.Reg {
	for _, o := range a.inlineAsm.Operands {
		if o.Kind == ir.AsmFixed && o.Reg == ir.ST0 && o.Arg >= 0 {
			return ir.ST1
		}
	}
	return ir.ST0
}

// getRegisterType returns the IR type of a value of type t in the register of the operand index.
func (a *asmLowerer) getRegisterType(index int32, t *types.Type) ir.Type {
	switch o := &a.inlineAsm.Operands[index]; {
	case o.Kind == ir.AsmFlag:
		return ir.I32
	case o.Kind == ir.AsmFixed && o.Reg >= ir.ST0:
		return ir.F80
	case o.Kind != ir.AsmVector && (o.Kind != ir.AsmFixed || o.Reg < ir.XMM0):
		return getIntegerType(t.Size())
	case t.Size() <= 8:
		return [...]ir.Type{ir.F32, ir.F64}[(t.Size()-1)/4]
	case t.Size() == 16:
		return ir.V128
	}
	return ir.V256
}

// bindRegisterInput makes x the input value of the register operand index.
func (a *asmLowerer) bindRegisterInput(index int32, x operand) int32 {
	o := a.inlineAsm.Operands[index]
	t := o.Type
	if o.Result < 0 {
		t = a.getRegisterType(index, x.typ)
	}
	switch {
	case a.getValueKind(x.typ) == int128Kind && t.IsInt():
		a.bindInput(index+1, x.hi)
	case a.getValueKind(x.typ) == int128Kind:
		x.value = a.reinterpretValue(x, types.Float128.Type())
	case t == ir.F80:
		x.value = a.convertValue(x.value, x.typ, types.LongDouble.Type())
	case t.IsInt():
		x.lo = a.resizeInteger(a.bitcastToInteger(x), t, x.typ.IsSigned())
	case a.getValueKind(x.typ) != floatKind && x.typ.Size() <= 8:
		x.lo = a.EmitUnary(ir.Bitcast, t, a.bitcastToInteger(x))
	case a.getValueType(x.lo) != t:
		x.lo = a.EmitUnary(ir.Bitcast, t, x.lo)
	}
	return a.bindInput(index, x.lo)
}

func (a *asmLowerer) addOutput(o *ast.AsmOperand) int32 {
	c, p := a.getConstraint(o), a.lowerLvalue(o.X)
	index, ok := a.addRegisterOperand(&c, p.typ)
	if !ok {
		if !c.allowsMemory {
			a.reportDiagnostic(errAsmImpossible, o.X.Pos(), o.Constraint)
		}
		index = a.appendOperand(ir.AsmOperand{Kind: ir.AsmMemory, IsMemoryOutput: true}, p.typ)
		if p.kind != memoryLvalue || p.field != nil {
			temporary := a.spillToMemory(operand{p.typ, a.loadLvalue(p)})
			a.outputs, p = append(a.outputs, asmOutput{p, index, temporary.base}), temporary
		}
		return a.bindInput(index, a.emitAddress(p))
	}
	for i := index; int(i) < len(a.inlineAsm.Operands); i++ {
		a.inlineAsm.Operands[i].Result, a.inlineAsm.Operands[i].Type = a.resultCount, a.getRegisterType(i, p.typ)
		a.resultCount++
	}
	a.outputs = append(a.outputs, asmOutput{destination: p, operand: index})
	if strings.Contains(o.Constraint, "+") {
		a.bindRegisterInput(index, operand{p.typ, a.loadLvalue(p)})
	}
	return index
}

func (a *asmLowerer) addInput(o *ast.AsmOperand) int32 {
	c, t := a.getConstraint(o), o.X.Type()
	if c.tiedOutput != "" {
		return a.addTiedInput(o, c.tiedOutput)
	}
	n, isConstant := o.X.(*ast.IntConst)
	switch {
	case isConstant && t.Size() <= 8 && (c.allowsImmediate(n.Value.Int64()) || t.Size() == 4 && c.allowsImmediate(n.Value.Wrap(32, true).Int64())):
		return a.bindInput(a.appendOperand(ir.AsmOperand{Kind: ir.AsmImmediate}, t), a.lowerScalar(n))
	case o.Address != nil && c.allowsAddressConstant && !c.allowsGeneralReg:
		symbol := a.InternRef(a.getAddressConstantRef(o.Address))
		address := a.NewConstantOperand(ir.GlobalAddr, ir.I64, ir.PackImm(symbol, int32(o.Address.Addend)))
		return a.bindInput(a.appendOperand(ir.AsmOperand{Kind: ir.AsmImmediate}, t), address)
	}
	if index, ok := a.addRegisterOperand(&c, t); ok {
		allowsAnyImmediate := t.IsInteger() && c.allowsImmediate(math.MinInt32) && c.allowsImmediate(math.MaxInt32)
		if operand := &a.inlineAsm.Operands[index]; operand.Kind == ir.AsmGeneral && allowsAnyImmediate {
			operand.Kind = ir.AsmGeneralOrImmediate
		}
		return a.bindRegisterInput(index, a.lowerOperand(o.X))
	}
	if c.allowsMemory {
		p := a.lowerLvalue(o.X)
		if p.kind != memoryLvalue || p.field != nil {
			p = a.spillToMemory(operand{t, a.loadLvalue(p)})
		}
		return a.bindInput(a.appendOperand(ir.AsmOperand{Kind: ir.AsmMemory}, t), a.emitAddress(p))
	}
	// The optimizer may still fold the operand to a constant.
	if !c.hasImmediateRange && !c.allowsAddressConstant || isConstant || a.getValueKind(t) != integerKind || !a.isOptimized() {
		a.reportDiagnostic(errAsmImpossible, o.X.Pos(), o.Constraint)
	}
	return a.bindInput(a.appendOperand(ir.AsmOperand{Kind: ir.AsmImmediate}, t), a.lowerScalar(o.X))
}

func (a *asmLowerer) getAddressConstantRef(address *ast.Address) ir.Ref {
	if address.Sym != nil {
		return a.unit.getRef(address.Sym)
	}
	return ir.Ref{Global: a.unit.getAddressBase(address)}
}

func (a *asmLowerer) addTiedInput(o *ast.AsmOperand, tie string) int32 {
	n, ok := resolveOperandNumber(tie, a.operandNames[:len(a.Outputs)])
	if !ok {
		a.reportDiagnostic(errAsmTie, o.X.Pos())
		return 0
	}
	index, x := a.operandIndices[n], a.lowerOperand(o.X)
	hasWidthMismatch := (x.typ.Size() > 8) != (a.Outputs[n].X.Type().Size() > 8)
	switch output := a.inlineAsm.Operands[index]; {
	case output.Kind == ir.AsmMemory:
		a.storeNonAtomic(makeUntypedLvalue(a.args[output.Arg], x.typ), x.value)
		return index
	case output.Arg >= 0 || output.Kind == ir.AsmFlag || hasWidthMismatch && output.Type != ir.F80:
		a.reportDiagnostic(errAsmTie, o.X.Pos())
		return index
	case x.typ.Size() > int64(output.Type.Size()):
		a.inlineAsm.Operands[index].Type = a.getRegisterType(index, x.typ) // the register must hold the wider of the two
	}
	return a.bindRegisterInput(index, x)
}

func (a *asmLowerer) storeOutputs(inst ir.Value) {
	results := make([]ir.Value, len(a.inlineAsm.Operands))
	for i, o := range a.inlineAsm.Operands {
		if o.Result >= 0 {
			results[i] = a.emitResult(inst, int(o.Result), o.Type)
		}
	}
	for _, output := range a.outputs {
		t, v, o := output.destination.typ, makeScalar(results[output.operand]), &a.inlineAsm.Operands[output.operand]
		if o.Result >= 0 {
			v.lo = a.coerceType(v.lo, a.getRegisterType(output.operand, t)) // a tied input may have been wider
		}
		switch {
		case o.Kind == ir.AsmMemory:
			v = a.loadLvalue(makeUntypedLvalue(output.temporary, t.Unqualified()))
		case o.Kind == ir.AsmFlag:
			v = a.convertValue(v, intType, t)
		case o.Type == ir.F80:
			v = a.convertValue(v, types.LongDouble.Type(), t)
		case a.getValueKind(t) == int128Kind && o.Kind == ir.AsmVector:
			v = a.reinterpretValue(operand{types.Float128.Type(), v}, t.Unqualified())
		case a.getValueKind(t) == int128Kind:
			v.hi = results[output.operand+1]
		case o.Type.IsInt():
			v = a.bitcastFromInteger(t, v.lo)
		case a.getValueKind(t) != floatKind && t.Size() <= 8:
			v = a.bitcastFromInteger(t, a.EmitUnary(ir.Bitcast, getIntegerType(t.Size()), v.lo))
		}
		a.storeLvalue(output.destination, v)
	}
}
