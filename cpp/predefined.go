package cpp

import (
	_ "embed"
	"strings"

	"zcc/lex"
	"zcc/source"
)

// targetMacros describes x86-64 Linux as gcc 12 does, one definition to a line.
//
//go:embed target_macros.txt
var targetMacros string

var stdcVersions = [...]string{
	lex.C94: "199409L", lex.C99: "199901L", lex.C11: "201112L", lex.C17: "201710L", lex.C23: "202311L",
}

// definePredefinedMacros defines the compiler's macros and then those of the
// command line.
func (p *Preprocessor) definePredefinedMacros() {
	p.defineBuiltins()
	p.defineLazily(p.getStandardMacros())
	if !p.options.NoPredefined {
		p.defineLazily(targetMacros)
		p.defineLazily(p.getDialectMacros())
		var text strings.Builder
		for _, definition := range p.options.Predefined {
			text.WriteString(convertDefineOption(definition))
			text.WriteByte('\n')
		}
		p.defineLazily(text.String())
	}
	for _, m := range p.options.Macros {
		if m.Undefine {
			p.Undefine(m.Text)
		} else {
			p.Define(m.Text)
		}
	}
}

// defineLazily defines a macro for each line of text, "NAME body" or
// "NAME(parameters) body", without parsing the bodies.
func (p *Preprocessor) defineLazily(text string) {
	if !p.openSyntheticFile(builtinFileName, text) {
		return
	}
	pos := p.auxLexer.Pos()
	for line := range strings.Lines(text) {
		m := macro{isUsed: true}
		m.text.Start, m.text.End = pos, pos+source.Pos(len(line)-1)
		pos = m.text.End + 1
		name := line[:strings.IndexByte(line, ' ')]
		if name[len(name)-1] == ')' {
			name, _, _ = strings.Cut(name, "(")
		}
		p.names.Ident(p.names.Intern(name)).Macro = uint32(p.addMacro(m))
		p.recordMacroEvent(MacroEvent{Kind: MacroDefined, definition: m.text})
	}
}

// getStandardMacros returns the definitions that -undef does not remove (C17
// 6.10.8).
func (p *Preprocessor) getStandardMacros() string {
	d := &p.ctx.Dialect
	text := "__STDC__ 1\n__STDC_HOSTED__ 1\n"
	if p.options.Freestanding {
		text = "__STDC__ 1\n__STDC_HOSTED__ 0\n"
	}
	if d.Assembler {
		return text + "__ASSEMBLER__ 1\n"
	}
	if d.Edition > lex.C89 {
		text += "__STDC_VERSION__ " + stdcVersions[d.Edition] + "\n"
	}
	if d.Edition >= lex.C11 || d.GNU && d.Edition >= lex.C99 {
		text += "__STDC_UTF_16__ 1\n__STDC_UTF_32__ 1\n"
	}
	return text + "__STDC_EMBED_NOT_FOUND__ 0\n__STDC_EMBED_FOUND__ 1\n__STDC_EMBED_EMPTY__ 2\n"
}

// getDialectMacros returns the GNU definitions that depend on the dialect.
func (p *Preprocessor) getDialectMacros() string {
	d := &p.ctx.Dialect
	selectText := func(condition bool, a, b string) string {
		if condition {
			return a
		}
		return b
	}
	const wchar16 = "__WCHAR_TYPE__ short unsigned int\n__WCHAR_MAX__ 0xffff\n__WCHAR_MIN__ 0\n" +
		"__WCHAR_WIDTH__ 16\n__SIZEOF_WCHAR_T__ 2\n__GNUC_WIDE_EXECUTION_CHARSET_NAME \"UTF-16LE\"\n"
	const wchar32 = "__WCHAR_TYPE__ int\n__WCHAR_MAX__ 0x7fffffff\n__WCHAR_MIN__ (-__WCHAR_MAX__ - 1)\n" +
		"__WCHAR_WIDTH__ 32\n__SIZEOF_WCHAR_T__ 4\n__GNUC_WIDE_EXECUTION_CHARSET_NAME \"UTF-32LE\"\n"
	return selectText(d.GNU, "linux 1\nunix 1\n", "__STRICT_ANSI__ 1\n") +
		selectText(d.GNU89Inline, "__GNUC_GNU_INLINE__ 1\n", "__GNUC_STDC_INLINE__ 1\n") +
		selectText(d.UnsignedChar, "__CHAR_UNSIGNED__ 1\n", "") +
		selectText(d.ShortWchar, wchar16, wchar32)
}
