package warn

import "strings"

// The conversion specifiers of strftime (C17 7.27.3.5) with glibc's extensions,
// and the subsets that accept the E and O modifiers.
const (
	timeConversions = "aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%"
	eraConversions  = "cCxXyY"
	altConversions  = "bBCdegGhHIjklmMpsSuUVwWyYz"
)

// checkTimeDirective checks the strftime directive at f.text[start] and returns
// its end offset.
func (f *formatChecker) checkTimeDirective(start int) int {
	c := formatScanner{f.text[start+1:]}
	c.consumeSpan("_-0^#")
	c.consumeSpan(digits)
	modifier, validSpecifiers := "", timeConversions
	if c.consumePrefix("E") {
		modifier, validSpecifiers = "E", eraConversions
	} else if c.consumePrefix("O") {
		modifier, validSpecifiers = "O", altConversions
	}
	if c.remainingText == "" {
		f.reportInFormat(warnFormatIncomplete, start, len(f.text), f.text[start:])
		return len(f.text)
	}
	end := len(f.text) - len(c.remainingText) + 1
	switch verb := c.remainingText[0]; {
	case strings.IndexByte(timeConversions, verb) < 0:
		f.reportInFormat(warnFormatUnknown, start, end, f.text[start:end])
	case strings.IndexByte(validSpecifiers, verb) < 0:
		f.reportInFormat(warnFormatFlag, start, end, "the '"+modifier+"' modifier", verb)
	}
	return end
}
