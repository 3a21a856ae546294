package warn

import (
	"strings"

	"zcc/types"
)

// This file parses and types the conversion specifications of printf and scanf
// (C17 7.21.6), with the POSIX and glibc extensions.

// A directive is a conversion specification.
type directive struct {
	start, end       int // byte offsets in the format string
	argument         int // n in "%n$", or 0
	flags            string
	width, precision optionalAmount
	allocates        bool // scanf's "m"
	length           string
	verb             byte // 0 if the specification is incomplete
}

// An optionalAmount is a field width or a precision.
type optionalAmount struct {
	isPresent, isAsterisk bool
	argument              int // n in "*n$", or 0
	value                 int // of the digits, or 0
}

// maxAmount is the value at which the numbers in a directive saturate.
const maxAmount = 1 << 20

// A formatScanner holds the unread suffix of a format string.
type formatScanner struct{ remainingText string }

// consumeSpan consumes and returns the longest prefix of bytes in set.
func (c *formatScanner) consumeSpan(set string) string {
	all := c.remainingText
	c.remainingText = strings.TrimLeft(all, set)
	return all[:len(all)-len(c.remainingText)]
}

func (c *formatScanner) consumePrefix(prefix string) (found bool) {
	c.remainingText, found = strings.CutPrefix(c.remainingText, prefix)
	return found
}

const digits = "0123456789"

// parseDecimal returns the value of a string of digits.
func parseDecimal(text string) (n int) {
	for _, digit := range text {
		n = min(10*n+int(digit-'0'), maxAmount)
	}
	return n
}

// parseArgumentNumber consumes "n$" and returns n, or returns 0.
func (c *formatScanner) parseArgumentNumber() int {
	lookahead := *c
	n := parseDecimal(lookahead.consumeSpan(digits))
	if n == 0 || !lookahead.consumePrefix("$") {
		return 0
	}
	*c = lookahead
	return n
}

func (c *formatScanner) parseAmount() optionalAmount {
	if c.consumePrefix("*") {
		return optionalAmount{isPresent: true, isAsterisk: true, argument: c.parseArgumentNumber()}
	}
	text := c.consumeSpan(digits)
	return optionalAmount{isPresent: text != "", value: parseDecimal(text)}
}

// parseDirective parses the directive at format[start], which is '%'. Before
// C99, glibc's scanf accepts "a" as the allocation modifier "m".
func parseDirective(format string, start int, scanf, beforeC99 bool) directive {
	c := formatScanner{format[start+1:]}
	d := directive{start: start, argument: c.parseArgumentNumber()}
	if scanf {
		d.flags = c.consumeSpan("*'I")
		c.consumeSpan(digits)
		oldSpelling := beforeC99 && len(c.remainingText) > 1 && strings.IndexByte("sS[", c.remainingText[1]) >= 0
		d.allocates = c.consumePrefix("m") || oldSpelling && c.consumePrefix("a")
	} else {
		d.flags = c.consumeSpan("-+ #0'I")
		if d.width = c.parseAmount(); c.consumePrefix(".") {
			d.precision = c.parseAmount()
			d.precision.isPresent = true
		}
	}
	for _, length := range [...]string{"hh", "h", "ll", "l", "L", "q", "j", "z", "Z", "t"} {
		if c.consumePrefix(length) {
			d.length = length
			break
		}
	}
	if c.remainingText != "" {
		d.verb, c.remainingText = c.remainingText[0], c.remainingText[1:]
	}
	if d.verb == '[' && scanf {
		c.consumePrefix("^")
		c.consumePrefix("]")
		var closed bool
		if _, c.remainingText, closed = strings.Cut(c.remainingText, "]"); !closed {
			d.verb = 0
		}
	}
	d.end = len(format) - len(c.remainingText)
	return d
}

// A conversionClass groups the conversion specifiers that accept the same
// argument types.
type conversionClass uint8

const (
	noClass conversionClass = iota
	signedClass
	unsignedClass
	countClass
	floatClass
	charClass
	stringClass
	pointerClass
	errnoClass
)

// A conversion describes a conversion specifier.
type conversion struct {
	class  conversionClass
	flags  string // the valid flags; "." stands for a precision
	isWide bool   // implies the length modifier "l"
}

func lookupConversion(verb byte, scanf bool) conversion {
	var conv conversion
	switch verb {
	case 'd', 'i':
		conv = conversion{class: signedClass, flags: "-+ 0'I."}
	case 'u':
		conv = conversion{class: unsignedClass, flags: "-0'I."}
	case 'o', 'x', 'X', 'b', 'B':
		conv = conversion{class: unsignedClass, flags: "-0#."}
	case 'f', 'F', 'g', 'G', 'e', 'E', 'a', 'A':
		conv = conversion{class: floatClass, flags: "-+ 0#'I."}
	case 'c', 'C':
		conv = conversion{class: charClass, flags: "-", isWide: verb == 'C'}
	case 's', 'S':
		conv = conversion{class: stringClass, flags: "-.", isWide: verb == 'S'}
	case 'p':
		conv = conversion{class: pointerClass, flags: "-"}
	case 'n':
		conv = conversion{class: countClass}
	case 'm':
		if !scanf {
			conv = conversion{class: errnoClass, flags: "-#."}
		}
	case '[':
		if scanf {
			conv = conversion{class: stringClass}
		}
	}
	if scanf {
		conv.flags = "*'I"
	}
	return conv
}

// argumentType is the type that a directive expects: kind, with pointerDepth
// levels of indirection.
type argumentType struct {
	kind         types.Kind
	name         string // of the standard's typedef for kind, if any
	pointerDepth int
	isOutput     bool // the function stores through the pointer
}

// getArgumentType returns the type that d expects, or false if its length
// modifier is invalid for conv.
func (conv conversion) getArgumentType(d *directive, scanf bool) (w argumentType, ok bool) {
	stores := scanf || conv.class == countClass
	switch conv.class {
	case signedClass, unsignedClass, countClass:
		w, ok = getIntegerType(d.length, conv.class == unsignedClass), true
		if !stores && w.kind < types.Int {
			w.kind = types.Int
		}
	case floatClass:
		w.kind, ok = types.Double, d.length == "" || d.length == "l" || d.length == "L"
		if d.length == "L" {
			w.kind = types.LongDouble
		} else if d.length == "" && scanf {
			w.kind = types.Float
		}
	case charClass, stringClass:
		w.kind, ok = types.Char, d.length == "" || d.length == "l" && !conv.isWide
		if conv.isWide || d.length == "l" {
			w.kind, w.name = types.Int, "wchar_t"
		}
		if conv.class == charClass && !scanf {
			w.kind = types.Int
		} else if d.allocates || !scanf {
			w.pointerDepth++
		}
	case pointerClass, errnoClass:
		w, ok = argumentType{kind: types.Void, pointerDepth: 1}, d.length == ""
	}
	if w.isOutput = stores; stores {
		w.pointerDepth++
	}
	return w, ok
}

func getIntegerType(length string, unsigned bool) argumentType {
	w, names := argumentType{kind: types.Long}, [2]string{}
	switch length {
	case "hh":
		w.kind = types.SChar
	case "h":
		w.kind = types.Short
	case "":
		w.kind = types.Int
	case "ll", "q", "L":
		w.kind = types.LongLong
	case "j":
		names = [2]string{"intmax_t", "uintmax_t"}
	case "z", "Z":
		names = [2]string{"ssize_t", "size_t"}
	case "t":
		names = [2]string{"ptrdiff_t", "size_t"}
	}
	if w.name = names[0]; unsigned {
		w.kind, w.name = w.kind+1, names[1]
	}
	return w
}

func (w argumentType) String() string {
	name := w.name
	if name == "" {
		name = w.kind.String()
	}
	if w.pointerDepth > 0 {
		name += " " + "**"[:w.pointerDepth]
	}
	return name
}

// matchesType reports whether an argument of type t is acceptable. As in gcc,
// signedness is ignored and any pointer matches void *.
func (w argumentType) matchesType(t *types.Type) bool {
	for range w.pointerDepth {
		if !t.IsPointer() {
			return t.Kind == types.NullPtr && w.kind == types.Void
		}
		t = t.Elem
	}
	switch expected := w.kind.Type(); {
	case expected.IsVoid():
		return true
	case expected.IsFloat():
		return t.IsFloat() && t.Format() == expected.Format()
	case t.IsBitInt():
		return t.Size() == expected.Size()
	default:
		return t.IsInteger() && t.Underlying().Rank() == expected.Rank()
	}
}

// suggestConversion returns the length modifier and specifier for an argument
// of type t, or "". It preserves verb where possible.
func suggestConversion(t *types.Type, verb byte, scanf bool) string {
	switch {
	case t.IsPointer() && t.Elem.IsChar() && !(scanf && lookupConversion(verb, scanf).class <= unsignedClass):
		return "s"
	case t.IsPointer() && !scanf:
		return "p"
	case t.IsPointer():
		t = t.Elem
	case scanf:
		return ""
	}
	length, class := getLengthModifier(t, scanf), lookupConversion(verb, scanf).class
	switch {
	case t.IsFloat() && class == floatClass, t.IsInteger() && class == unsignedClass && verb != 'u':
		return length + string(verb)
	case t.IsFloat():
		return length + "f"
	case !t.IsInteger() || t.Size() > 8 || t.IsBool():
		return ""
	case t.IsSigned():
		return length + "d"
	}
	return length + "u"
}

func getLengthModifier(t *types.Type, scanf bool) string {
	for alias := t.Typedef; alias != nil; alias = alias.Type.Typedef {
		switch alias.Name() {
		case "size_t", "ssize_t":
			return "z"
		case "ptrdiff_t":
			return "t"
		case "intmax_t", "uintmax_t":
			return "j"
		}
	}
	switch t.Underlying().Kind {
	case types.Char, types.CharU, types.SChar, types.UChar:
		return "hh"
	case types.Short, types.UShort:
		return "h"
	case types.Long, types.ULong:
		return "l"
	case types.LongLong, types.ULongLong:
		return "ll"
	case types.LongDouble:
		return "L"
	case types.Double:
		if scanf {
			return "l"
		}
	}
	return ""
}
