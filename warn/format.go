package warn

import (
	"slices"
	"strings"

	"zcc/ast"
	"zcc/diag"
	"zcc/lex"
	"zcc/symtab"
	"zcc/types"
)

// This file implements format string checking (-Wformat): it matches each
// conversion specification with the type of its argument.

// A formatChecker matches one format string with the arguments of a call.
type formatChecker struct {
	c              *Checker
	literal        *ast.StringLit
	text           string
	isScanf        bool
	isStrftime     bool // the format is a strftime format
	args           []ast.Expr
	firstArgNumber int // the 1-based position of args[0] in the call, or 0 for a va_list

	nextArgIndex int    // the index in args for the next unnumbered conversion
	numberedArgs []bool // the arguments consumed by "%n$"
	isAborted    bool   // an error has made the next argument's index unknown
	byteMap      literalByteMap
}

func (c *Checker) checkFormat(x *ast.Call, format types.Format) {
	if format.Kind == types.NoFormat || format.Kind == types.Strfmon || int(format.String) > len(x.Args) {
		return
	}
	check := formatChecker{c: c, isScanf: format.Kind == types.Scanf, isStrftime: format.Kind == types.Strftime}
	if last, ok := x.Args[len(x.Args)-1].(*ast.BuiltinCall); format.FirstArg > 0 && !check.isStrftime && !(ok && last.Op == ast.VaArgPack) {
		check.firstArgNumber = int(format.FirstArg)
		check.args = x.Args[min(check.firstArgNumber-1, len(x.Args)):]
	}
	check.checkAlternatives(x.Args[format.String-1], true)
}

// checkAlternatives checks each string literal that x may evaluate to. If
// requireAllArgs is false, x is one of several alternatives and may leave
// arguments unused.
func (f formatChecker) checkAlternatives(x ast.Expr, requireAllArgs bool) {
	x = ignorePointerCasts(x)
	if array := getDecayedOperand(x); array != nil {
		x = array
	}
	switch n := x.(type) {
	case *ast.StringLit:
		if n.Typ.Elem.Size() == 1 {
			f.checkLiteral(n, requireAllArgs)
		}
		return
	case *ast.IntConst:
		return
	case *ast.Conditional:
		if n.Then != nil {
			f.checkAlternatives(n.Then, false)
			f.checkAlternatives(n.Else, false)
			return
		}
	case *ast.Binary:
		if _, literal := getDecayedOperand(n.X).(*ast.StringLit); literal && n.Op == ast.Add {
			return
		}
	case *ast.Call:
		if sym := n.Callee(); sym != nil && sym.Attrs().FormatArg > 0 && int(sym.Attrs().FormatArg) <= len(n.Args) {
			// A function such as ngettext chooses among several strings.
			f.checkAlternatives(n.Args[sym.Attrs().FormatArg-1], requireAllArgs && len(n.Args) == 1)
			return
		}
	case *ast.Ref:
		if n.Typ.IsConst() && n.Sym.Is(symtab.Initialized) {
			return
		}
	}
	switch c := f.c; {
	case f.firstArgNumber == 0:
	case len(f.args) == 0 && c.diags.Enabled(warnFormatSecurity, x.Pos()):
		if d := c.reportAt(warnFormatSecurity, x); !f.isScanf {
			d.AddNote(noteFormatSecurity, x.Pos()).AddInsertion(x.Range().Start, `"%s", `)
		}
	default:
		c.reportAt(warnFormatNonliteral, x)
	}
}

func (f *formatChecker) checkLiteral(literal *ast.StringLit, requireAllArgs bool) {
	f.literal, f.text = literal, literal.Data[:len(literal.Data)-1]
	if end := strings.IndexByte(f.text, 0); end >= 0 {
		f.reportInFormat(warnFormatNul, end, end+1)
		f.text, requireAllArgs = f.text[:end], false
	} else if f.text == "" && requireAllArgs {
		f.c.reportAt(warnFormatEmpty, literal)
	}
	for at := 0; !f.isAborted; {
		skip := strings.IndexByte(f.text[at:], '%')
		if skip < 0 {
			break
		}
		if f.isStrftime {
			at = f.checkTimeDirective(at + skip)
			continue
		}
		d := parseDirective(f.text, at+skip, f.isScanf, f.c.dialect.Edition < lex.C99)
		f.checkDirective(&d)
		at = d.end
	}
	if f.numberedArgs != nil {
		f.nextArgIndex = slices.Index(f.numberedArgs, false)
	}
	if requireAllArgs && !f.isAborted && 0 <= f.nextArgIndex && f.nextArgIndex < len(f.args) {
		firstExcessArg := f.args[f.nextArgIndex]
		f.c.diags.Report(warnFormatExtra, firstExcessArg.Range().Start, f.firstArgNumber+f.nextArgIndex).AddRange(firstExcessArg.Range())
	}
}

func (f *formatChecker) checkDirective(d *directive) {
	spelling := f.text[d.start:d.end]
	if spelling == "%%" {
		return
	}
	conv := lookupConversion(d.verb, f.isScanf)
	switch {
	case d.verb == 0:
		f.reportAndAbort(warnFormatIncomplete, d, spelling)
		return
	case conv.class == noClass:
		f.reportAndAbort(warnFormatUnknown, d, spelling)
		return
	}
	f.checkFlags(d, conv)
	for _, star := range [...]optionalAmount{d.width, d.precision} {
		if !star.isAsterisk {
			continue
		}
		if arg, n := f.consumeArgument(d, star.argument, "int"); arg != nil && !(argumentType{kind: types.Int}).matchesType(arg.Type()) {
			f.reportInFormat(warnFormatStar, d.start, d.end, spelling, n, formatType(arg.Type())).AddRange(arg.Range())
		}
	}
	expected, ok := conv.getArgumentType(d, f.isScanf)
	if !ok {
		f.reportAndAbort(warnFormatLength, d, d.length, d.verb)
		return
	}
	if conv.class == errnoClass || f.isScanf && strings.Contains(d.flags, "*") {
		return
	}
	if arg, n := f.consumeArgument(d, d.argument, expected.String()); arg != nil {
		f.checkArgument(d, expected, arg, n)
	}
}

// reportAndAbort reports a directive that prevents checking the rest of the
// format.
func (f *formatChecker) reportAndAbort(m *diag.Message, d *directive, args ...any) {
	f.reportInFormat(m, d.start, d.end, args...)
	f.isAborted = true
}

func (f *formatChecker) checkFlags(d *directive, conv conversion) {
	hasFlag := func(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }
	for i, flag := range []byte(d.flags) {
		switch {
		case strings.IndexByte(d.flags, flag) < i:
			f.reportInFormat(warnFormatRepeatedFlag, d.start, d.end, flag)
		case strings.IndexByte(conv.flags, flag) < 0:
			f.reportInFormat(warnFormatFlag, d.start, d.end, "the '"+string(flag)+"' flag", d.verb)
		case flag == ' ' && hasFlag('+'):
			f.reportInFormat(warnFormatIgnoredFlag, d.start, d.end, flag, "the '+' flag")
		case flag == '0' && hasFlag('-'):
			f.reportInFormat(warnFormatIgnoredFlag, d.start, d.end, flag, "the '-' flag")
		case flag == '0' && d.precision.isPresent && conv.class <= unsignedClass:
			f.reportInFormat(warnFormatIgnoredFlag, d.start, d.end, flag, "a precision")
		default:
			continue
		}
		return
	}
	if d.precision.isPresent && !strings.Contains(conv.flags, ".") {
		f.reportInFormat(warnFormatFlag, d.start, d.end, "a precision", d.verb)
	}
}

// consumeArgument returns the argument for d and its position in the call, or
// nil. number is the 1-based n of "%n$", or 0 for the next argument.
func (f *formatChecker) consumeArgument(d *directive, number int, expectedType string) (ast.Expr, int) {
	switch {
	case f.isAborted:
		return nil, 0
	case number == 0 && f.numberedArgs != nil, number > 0 && f.nextArgIndex > 0:
		f.reportAndAbort(warnFormatMixed, d)
		return nil, 0
	case number == 0:
		f.nextArgIndex++
		number = f.nextArgIndex
	case f.numberedArgs == nil:
		f.numberedArgs = make([]bool, len(f.args))
	}
	if number > len(f.args) {
		if f.firstArgNumber > 0 {
			f.reportAndAbort(warnFormatMissing, d, f.text[d.start:d.end], expectedType)
		}
		return nil, 0
	}
	if f.numberedArgs != nil {
		f.numberedArgs[number-1] = true
	}
	return f.args[number-1], f.firstArgNumber + number - 1
}

func (f *formatChecker) checkArgument(d *directive, expected argumentType, arg ast.Expr, n int) {
	spelling, t := f.text[d.start:d.end], arg.Type()
	switch {
	case !expected.matchesType(t):
		sourceExpr := ignoreImplicitCasts(arg)
		report := f.reportInFormat(warnFormatType, d.start, d.end, spelling, expected, n, formatType(sourceExpr.Type())).AddRange(arg.Range())
		if pointee := (argumentType{kind: expected.kind}); expected.isOutput && expected.pointerDepth == 1 && ast.IsLvalue(sourceExpr) && pointee.matchesType(sourceExpr.Type()) {
			report.AddInsertion(arg.Range().Start, "&")
		} else if suggestion := suggestConversion(t, d.verb, f.isScanf); suggestion != "" && report != nil {
			if r, ok := f.byteMap.findRange(f.c, f.literal, d.end-len(d.length)-1, d.end); ok && d.verb != '[' {
				report.AddFixIt(r, suggestion)
			}
		}
	case expected.isOutput && t.Elem.IsConst():
		f.reportInFormat(warnFormatConst, d.start, d.end, spelling, n, formatType(t)).AddRange(arg.Range())
	case expected.pointerDepth > 0 && expected.kind != types.Void && isZero(arg) && f.c.deadCodeDepth == 0:
		f.reportInFormat(warnFormatNull, d.start, d.end, spelling, n).AddRange(arg.Range())
	}
}

// reportInFormat reports m at bytes [start, end) of the format, or at the whole
// literal if their source range is unknown.
func (f *formatChecker) reportInFormat(m *diag.Message, start, end int, args ...any) *diag.Diagnostic {
	r, ok := f.byteMap.findRange(f.c, f.literal, start, end)
	if !ok {
		r = f.literal.Range()
	}
	return f.c.diags.Report(m, r.Start, args...).AddRange(r)
}
