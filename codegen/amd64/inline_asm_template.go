package amd64

import (
	"strconv"
	"strings"

	"zcc/codegen/ir"
	"zcc/codegen/obj"
	"zcc/codegen/regalloc"
	"zcc/codegen/x86"
)

// Inline assembly template expansion: the substitution of allocated operands, with GCC's operand modifiers.
//
//	"movb %b1, %0"    =>    movb %sil, 8(%rsp)

// emitInlineAsm emits the text of the asm statement that is machine instruction i. For asm goto, succs are the
// successor blocks.
func (e *emitter) emitInlineAsm(i int32, succs []int32) {
	stmt := &e.asms[e.insts[i].Imm]
	unique := e.newLabel()
	var text []byte
	for _, part := range stmt.Template {
		text = append(text, part.Text...)
		switch part.Kind {
		case ir.AsmLabel:
			text = e.code.AppendLabel(text, e.referenceLabel(e.layout[succs[part.Index]].label))
		case ir.AsmUniqueID:
			// The pair of function index and label is unique in the translation unit.
			text = strconv.AppendInt(text, int64(e.f.Global.Index+1)<<32|int64(unique), 10)
		case ir.AsmOperandRef:
			text = e.appendAsmOperand(text, stmt, i, part)
		}
	}
	e.appendInst(x86.InlineAsm, x86.FormNone, 0).Imm = e.code.AddAsmText(text, stmt.Location)
}

// modifierSizes gives the register size in bytes that each operand modifier selects.
var modifierSizes = [256]uint8{'b': 1, 'w': 2, 'k': 4, 'q': 8, 'x': 16, 't': 32}

// appendAsmOperand applies GCC's x86 operand modifiers.
func (e *emitter) appendAsmOperand(text []byte, stmt *asmStatement, i int32, part ir.AsmPart) []byte {
	o, location, modifier := &stmt.Operands[part.Index], stmt.locations[part.Index], part.Modifier
	switch {
	case modifier == 'z':
		return append(text, getSizeSuffix(o.Size)...)
	case modifier == 'A':
		text = append(text, '*')
	case modifier != 0 && modifierSizes[modifier] == 0 && !strings.Contains("acnhyHPpVX", string(modifier)):
		e.reportError(stmt.Pos, "invalid 'asm': unsupported operand modifier '%c'", modifier)
	}
	switch {
	case location.kind == immediateOperand:
		return e.appendAsmImmediate(text, &location, modifier)
	case location.kind == memoryOperand:
		e.rewriteMemoryOperand(&location.mem, e.getOperands(i))
		if modifier == 'H' {
			location.mem.Disp += 8
		}
		return e.code.AppendMem(text, location.mem)
	case o.Kind == ir.AsmFlag:
		e.reportError(stmt.Pos, "invalid 'asm': the template references operand %d, which is a flag output", part.Index)
		return text
	case o.Kind == ir.AsmFixed && isX87(o.Reg):
		return append(text, '%', 's', 't', '(', '0'+byte(o.Reg-ir.ST0), ')')
	}
	r := location.reg
	if r >= firstOperand {
		r = getPhysReg(e.getOperands(i)[r-firstOperand].Loc)
	}
	switch size := modifierSizes[modifier]; {
	case modifier == 'a':
		return e.code.AppendMem(text, x86.BaseMem(r, 0))
	case modifier == 'h' && highByteRegs.Has(regalloc.Reg(r)):
		return append(text, '%', "acdb"[r], 'h')
	case modifier == 'h' || strings.Contains("cnH", string(modifier)) || size >= 16 && !r.IsXMM():
		e.reportError(stmt.Pos, "invalid 'asm': operand modifier '%c' is not valid for operand %d", modifier, part.Index)
		return text
	case modifier == 'V':
		return append(text, getRegName(r)...)
	case size != 0:
		return x86.AppendReg(text, r, size)
	}
	return x86.AppendReg(text, r, o.Size)
}

func getSizeSuffix(size uint8) string {
	switch size {
	case 1:
		return "b"
	case 2:
		return "w"
	case 4:
		return "l"
	}
	return "q"
}

func (e *emitter) appendAsmImmediate(text []byte, location *asmLocation, modifier byte) []byte {
	value := location.value
	if modifier == 'n' {
		value = -value
	}
	if !strings.Contains("acnPpA", string(modifier)) {
		text = append(text, '$')
	}
	if location.symbol == nil {
		return strconv.AppendInt(text, value, 10)
	}
	text = obj.AppendName(text, location.symbol.Name)
	if value > 0 {
		text = append(text, '+')
	}
	if value != 0 {
		text = strconv.AppendInt(text, value, 10)
	}
	if modifier == 'a' && e.opts.PositionIndependent() {
		text = append(text, "(%rip)"...)
	}
	return text
}
