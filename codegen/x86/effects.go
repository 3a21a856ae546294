package x86

import "slices"

// emitsCode reports whether in produces executable bytes other than padding.
func (c *Code) emitsCode(in *Inst) bool {
	return in.Op >= TLSGD || in.Op == InlineAsm && !isBlank(c.Texts[in.Imm])
}

// hasInlineAsm reports whether c contains non-blank inline assembly.
func (c *Code) hasInlineAsm() bool {
	return len(c.Texts) > 0 && slices.ContainsFunc(c.Insts, func(in Inst) bool { return in.Op == InlineAsm && c.emitsCode(&in) })
}
