package lower

import (
	"strings"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/symtab"
	"zcc/types"
)

// Simplification of printf and fprintf calls whose result is unused (LLVM's SimplifyLibCalls).
//
//	printf("done\n")        =>   puts("done")
//	fprintf(out, "%c", c)   =>   fputc(c, out)

// A printfVariant describes the parameters of a function of the printf family.
type printfVariant struct {
	formatIndex int  // of the format parameter
	hasStream   bool // the first parameter is a FILE *
	hasVaList   bool // the arguments are passed in a va_list
}

func parsePrintfName(name string) (p printfVariant, ok bool) {
	if inner, checked := strings.CutSuffix(name, "_chk"); checked {
		name = strings.TrimPrefix(inner, "__")
		p.formatIndex++
	}
	name, p.hasVaList = strings.CutPrefix(name, "v")
	if name, p.hasStream = strings.CutPrefix(name, "f"); p.hasStream {
		p.formatIndex++
	}
	return p, name == "printf"
}

// simplifyPrintf lowers a printf-family call whose result is unused as a call of putchar, puts, fputc or fputs,
// and reports whether the format allowed that.
func (f *funcLowerer) simplifyPrintf(call *ast.Call) bool {
	sym := call.Callee()
	if sym == nil || !sym.Is(symtab.Library) || sym.Is(symtab.AlwaysInline) {
		return false
	}
	p, ok := parsePrintfName(sym.LinkName())
	if !ok || len(call.Args) <= p.formatIndex || anyHasSideEffects(call.Args[:p.formatIndex]) {
		return false
	}
	format, ok := ast.ConstantArguments(call.Args).ConstantString(p.formatIndex)
	values := call.Args[p.formatIndex+1:]
	switch {
	case !ok:
		return false
	case !strings.Contains(format, "%"):
		return (len(values) == 0 || p.hasVaList && !anyHasSideEffects(values)) && f.emitLiteralOutput(call, p, format)
	case len(values) != 1 || p.hasVaList:
		return false
	}
	x := values[0]
	switch text, isLiteral := ast.ConstantArguments(values).ConstantString(0); {
	case format == "%s" && isLiteral:
		return f.emitLiteralOutput(call, p, text)
	case format == "%c" && x.Type().Kind == types.Int && !isVaArgPack(x):
		return f.emitPutCall(call, p, "putchar", "fputc", func() operand { return f.lowerOperand(x) })
	case x.Type().IsPointer() && (format == "%s\n" && !p.hasStream || format == "%s" && p.hasStream):
		return f.emitPutCall(call, p, "puts", "fputs", func() operand { return f.lowerOperand(x) })
	}
	return false
}

func (f *funcLowerer) emitLiteralOutput(call *ast.Call, p printfVariant, text string) bool {
	switch {
	case text == "":
		return true
	case len(text) == 1:
		return f.emitPutCall(call, p, "putchar", "fputc", func() operand { return operand{intType, makeScalar(f.newI32(int64(text[0])))} })
	case !p.hasStream:
		var isLine bool
		if text, isLine = strings.CutSuffix(text, "\n"); !isLine {
			return false
		}
	}
	return f.emitPutCall(call, p, "puts", "fputs", func() operand {
		return makeLongOperand(f.emitGlobalAddress(ir.Ref{Global: f.unit.internString(text+"\x00", 1)}))
	})
}

// emitPutCall calls stdoutFunction, or streamFunction if p has a stream, with the result of argument. It reports
// false, and emits nothing, if those functions may not be called.
func (f *funcLowerer) emitPutCall(call *ast.Call, p printfVariant, stdoutFunction, streamFunction string, argument func() operand) bool {
	if !f.canEmitLibraryCall(stdoutFunction) || !f.canEmitLibraryCall(streamFunction) {
		return false
	}
	if x := argument(); p.hasStream {
		f.callLibrary(streamFunction, intType, 0, x, f.lowerOperand(call.Args[0]))
	} else {
		f.callLibrary(stdoutFunction, intType, 0, x)
	}
	return true
}
