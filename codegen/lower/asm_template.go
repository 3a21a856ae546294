package lower

import (
	"strings"

	"zcc/codegen/ir"
)

// Parsing of the template of a GNU extended asm statement.
//
//	"add %k1, %[sum]"   =>   {"add ", operand 1, 'k'}, {", ", operand sum}, {""}

// parseTemplate splits the template at its substitutions. Of the dialect alternatives "{att|intel}" it keeps the
// first.
func (a *asmLowerer) parseTemplate() {
	var text []byte
	appendPart := func(part ir.AsmPart) {
		part.Text, text = string(text), text[:0]
		a.inlineAsm.Template = append(a.inlineAsm.Template, part)
	}
	inBraces := false
	for rest := a.Template; rest != ""; {
		c := rest[0]
		rest = rest[1:]
		switch {
		case c == '{' && !inBraces:
			inBraces = true
		case c == '|' && inBraces:
			_, rest, _ = strings.Cut(rest, "}")
			inBraces = false
		case c == '}' && inBraces:
			inBraces = false
		case c != '%':
			text = append(text, c)
		case rest != "" && strings.IndexByte("%{|}*", rest[0]) >= 0:
			text, rest = append(text, rest[0]), rest[1:]
		case strings.HasPrefix(rest, ";"):
			rest = rest[1:]
		case strings.HasPrefix(rest, "="):
			appendPart(ir.AsmPart{Kind: ir.AsmUniqueID})
			rest = rest[1:]
		default:
			var part ir.AsmPart
			part, rest = a.parseSubstitution(rest)
			appendPart(part)
		}
	}
	appendPart(ir.AsmPart{})
}

// parseSubstitution parses what follows a %: an optional modifier, and then a number or a [name].
func (a *asmLowerer) parseSubstitution(text string) (part ir.AsmPart, rest string) {
	if text != "" && text[0] != '[' && !isDigit(text[0]) {
		part.Modifier, text = text[0], text[1:]
	}
	rest = strings.TrimLeft(text, "0123456789")
	reference := text[:len(text)-len(rest)]
	if strings.HasPrefix(text, "[") {
		reference, rest, _ = strings.Cut(text, "]")
	}
	n, ok := resolveOperandNumber(reference, a.operandNames)
	switch {
	case !ok:
		a.reportDiagnostic(errAsmOperandNumber, a.At)
	case n >= len(a.operandIndices):
		part.Kind, part.Index = ir.AsmLabel, int32(n-len(a.operandIndices)+1)
	default:
		part.Kind, part.Index = ir.AsmOperandRef, a.operandIndices[n]
		if part.Modifier == 0 {
			part.Modifier = a.getTiedWidthModifier(n)
		}
	}
	return part, rest
}

// getTiedWidthModifier returns the modifier that prints operand n in the width of its own type, if it is an input
// that is tied to an output in a general register. Otherwise it returns 0.
func (a *asmLowerer) getTiedWidthModifier(n int) byte {
	i := n - len(a.Outputs)
	if i < 0 || i >= len(a.Inputs) || !a.inlineAsm.Operands[a.operandIndices[n]].Type.IsInt() {
		return 0
	}
	return [...]byte{1: 'b', 2: 'w', 4: 'k', 8: 'q'}[min(a.Inputs[i].X.Type().Size(), 8)]
}
