package sema

import (
	"strings"

	"zcc/codegen"
	"zcc/diag"
	"zcc/symtab"
)

var warnUnknownSanitizer = &message{Class: diag.Warning, Flag: diag.WAttributes, Format: "attribute 'no_sanitize' ignores the unknown sanitizer '%s'"}

// applyNoSanitize applies no_sanitize("NAME", ...) or no_sanitize_NAME to the function sym.
func (c *Checker) applyNoSanitize(sym *symtab.Symbol, a *Attribute) {
	attrs := sym.EditAttrs()
	if len(a.args) == 0 {
		name, ok := strings.CutPrefix(normalizeAttributeName(a.Name.Ident.Text), "no_sanitize_")
		if !ok {
			name = "address" // no_address_safety_analysis
		}
		attrs.NoSanitize = joinOptions(attrs.NoSanitize, name)
		return
	}
	for name := range strings.SplitSeq(c.joinOptionArguments(a), ",") {
		if codegen.LookupSanitizer(name) != 0 {
			attrs.NoSanitize = joinOptions(attrs.NoSanitize, name)
		} else if name != "" {
			c.Report(warnUnknownSanitizer, a.Name.Pos, name)
		}
	}
}
