package lower

import (
	"strconv"
	"strings"

	"zcc/codegen/ir"
	"zcc/symtab"
)

// Register names in asm clobbers and in explicit register variables.
//
//	"eax", "%al" or "0"   =>   ir.RAX

var legacyRegisters = [...]string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}

// getRegisterByGCCNumber returns the register that has GCC's hard register number n.
func getRegisterByGCCNumber(n int) (ir.Reg, bool) {
	switch {
	case n < 8:
		return [...]ir.Reg{ir.RAX, ir.RDX, ir.RCX, ir.RBX, ir.RSI, ir.RDI, ir.RBP, ir.RSP}[n], true
	case n < 16:
		return ir.ST0 + ir.Reg(n-8), true
	case 20 <= n && n < 28:
		return ir.XMM0 + ir.Reg(n-20), true
	}
	return ir.R8 + ir.Reg(n-36) + 8*ir.Reg(n/44), 36 <= n // r8 to r15, then xmm8 to xmm15
}

// parseRegister returns the register that a clobber or a register variable names, in any width.
func parseRegister(name string) (ir.Reg, bool) {
	name = strings.TrimLeft(name, "%#")
	parseNumberedName := func(prefix, suffixes string, first, limit int) (int, bool) {
		digits, found := strings.CutPrefix(strings.TrimRight(name, suffixes), prefix)
		n, err := strconv.Atoi(digits)
		return n, found && err == nil && first <= n && n < limit
	}
	for i, base := range legacyRegisters {
		if name == base || name == "e"+base || name == "r"+base || name == base+"l" ||
			base[1] == 'x' && (name == base[:1]+"l" || name == base[:1]+"h") {
			return ir.Reg(i), true
		}
	}
	if n, ok := parseNumberedName("", "", 0, 52); ok {
		return getRegisterByGCCNumber(n)
	}
	if n, ok := parseNumberedName("r", "bwd", 8, 16); ok {
		return ir.Reg(n), true
	}
	for _, prefix := range [...]string{"xmm", "ymm", "zmm"} {
		if n, ok := parseNumberedName(prefix, "", 0, 16); ok {
			return ir.XMM0 + ir.Reg(n), true
		}
	}
	if n, ok := parseNumberedName("st(", ")", 0, 8); ok {
		return ir.ST0 + ir.Reg(n), true
	}
	return ir.ST0, name == "st"
}

// getDeclaredRegister returns the register that the asm label of sym names, and reports an unknown name.
func (f *funcLowerer) getDeclaredRegister(sym *symtab.Symbol) ir.Reg {
	reg, ok := parseRegister(sym.Attrs().AsmName)
	if !ok {
		f.reportDiagnostic(errRegisterName, sym.Pos, sym.Attrs().AsmName)
	}
	return reg
}

// getGlobalRegister returns the register of a global register variable.
func (f *funcLowerer) getGlobalRegister(sym *symtab.Symbol) ir.Reg {
	reg := f.getDeclaredRegister(sym)
	if reg >= ir.XMM0 || f.getValueKind(sym.Type) != integerKind {
		f.reportDiagnostic(errGlobalRegister, sym.Pos, sym.Name())
		return ir.RBX
	}
	return reg
}

// captureFrameRegister initializes a local register variable in rsp or rbp with the value of that register.
// Programs read such a variable, without assigning it, to get the stack or frame pointer.
func (f *funcLowerer) captureFrameRegister(sym *symtab.Symbol) {
	reg, ok := parseRegister(sym.Attrs().AsmName)
	if ok && (reg == ir.RSP || reg == ir.RBP) && f.getValueKind(sym.Type) == integerKind {
		f.storeNonAtomic(f.getLocalLvalue(sym), f.loadLvalue(lvalue{typ: sym.Type, kind: registerLvalue, base: ir.Value(reg)}))
	}
}
