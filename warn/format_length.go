package warn

import (
	"strconv"
	"strings"

	"zcc/ast"
	"zcc/diag"
)

// This file computes a lower bound on the length of printf output, for
// -Wformat-overflow and -Wformat-truncation. An unknown number counts as one
// digit and an unknown string as empty:
//
//	sprintf(text, "id-%04x%s", id, suffix)  // at least 3 + 4 + 0 + 1 bytes

// checkFormatOverflow reports a sprintf that always overflows its destination.
func (c *Checker) checkFormatOverflow(x *ast.Call) {
	if c.isAnyEnabled(diag.WFormatOverflow) {
		c.checkBufferSize(warnFormatOverflow, x, x.Args[0], memberArray, computeMinimumOutputSize(x.Args[1], x.Args[2:]))
	}
}

// checkFormatTruncation reports call, whose value is discarded, if it is a
// snprintf that always truncates its output.
func (c *Checker) checkFormatTruncation(call *ast.Call) {
	if !c.isAnyEnabled(diag.WFormatTruncation) || asLibraryCall(call, "snprintf") == nil || c.deadCodeDepth > 0 || call.At.InMacro() {
		return
	}
	if bound, size := getConstantSize(call.Args[1]), computeMinimumOutputSize(call.Args[2], call.Args[3:]); 0 < bound && bound < size {
		c.reportAt(warnFormatTruncation, call, call.Callee().Name(), size, bound)
	}
}

// computeMinimumOutputSize returns the least number of bytes, with the
// terminator, that format produces from args. It returns 0 if that is unknown.
func computeMinimumOutputSize(format ast.Expr, args []ast.Expr) uint64 {
	text, ok := getConstantString(format)
	if !ok {
		return 0
	}
	consumeArgument := func() (arg ast.Expr) {
		if len(args) > 0 {
			arg, args = args[0], args[1:]
		}
		return arg
	}
	size := 1
	for {
		start := strings.IndexByte(text, '%')
		if start < 0 {
			return uint64(size + len(text))
		}
		d := parseDirective(text, start, false, false)
		size, text = size+start, text[d.end:]
		class := lookupConversion(d.verb, false).class
		switch {
		case d.verb == '%':
			size++
			continue
		case class == noClass || d.argument != 0:
			return 0
		}
		for _, amount := range [...]*optionalAmount{&d.width, &d.precision} {
			if amount.isAsterisk {
				amount.value = int(min(getConstantSize(consumeArgument()), maxAmount))
			}
		}
		if class != errnoClass {
			size += max(d.width.value, computeMinimumLength(&d, class, consumeArgument()))
		}
	}
}

// computeMinimumLength returns the least length of the conversion d of arg,
// which may be nil, before padding to the field width.
func computeMinimumLength(d *directive, class conversionClass, arg ast.Expr) int {
	switch class {
	case signedClass, unsignedClass:
		return computeMinimumIntegerLength(d, class, arg)
	case floatClass:
		if d.precision.isPresent && d.precision.value == 0 || d.verb|0x20 == 'g' {
			return 1
		}
		return len("inf")
	case charClass, pointerClass:
		if d.length == "" && d.verb != 'C' {
			return 1
		}
	case stringClass:
		if text, _ := getConstantString(arg); d.precision.isPresent {
			return min(len(text), d.precision.value)
		} else if d.length == "" {
			return len(text)
		}
	}
	return 0
}

func computeMinimumIntegerLength(d *directive, class conversionClass, arg ast.Expr) int {
	digitCount, signLength := 1, 0
	if d.precision.isPresent {
		digitCount = d.precision.value // a precision of 0 prints no digit for 0
	}
	if class == signedClass && strings.ContainsAny(d.flags, "+ ") {
		signLength = 1
	}
	k, ok := arg.(*ast.IntConst)
	if t := getIntegerType(d.length, class == unsignedClass).kind.Type(); ok && !k.Value.IsZero() && d.length != "h" && d.length != "hh" {
		value, base := k.Value.Wrap(t.Width(), t.IsSigned()), 10
		if value.IsNeg(t.IsSigned()) {
			value, signLength = value.Neg(), 1
		}
		switch d.verb | 0x20 {
		case 'b':
			base = 2
		case 'o':
			base = 8
		case 'x':
			base = 16
		}
		digitCount = max(digitCount, len(strconv.FormatUint(value.Lo, base)))
	}
	return signLength + digitCount
}
