package cpp

import (
	"slices"
	"strings"

	"zcc/lex"
	"zcc/source"
)

// This file holds the macro table, #define and #undef.

// macroID indexes macroTable.macros. Zero denotes no macro.
type macroID uint32

// macro is one macro definition. System headers define thousands that are never
// used, so those are parsed lazily, at their first invocation.
type macro struct {
	text                  source.Range // from the name to the end of the line
	bodyStart, bodyLength uint32       // the body's range in macroTable.bodies
	parameterCount        uint16       // includes the variadic parameter
	builtin               builtin
	flags                 macroFlags
	isDisabled            bool // its expansion is being rescanned (C17 6.10.3.4p2)
	isUsed                bool
}

type macroFlags uint8

const (
	macroParsed macroFlags = 1 << iota
	macroFunctionLike
	macroVariadic
)

// A body encodes __VA_OPT__(x) as a Parameter token whose Value is vaOptBase
// plus the length of x, followed by x.
const vaOptBase = 1 << 31

type macroTable struct {
	macros []macro
	bodies []lex.Token

	// The parameters of the macro being parsed. Only those after the first
	// maxLinearSearch are in the map.
	parameterIndexes map[lex.Name]int
	parameterNames   []lex.Name
}

func (t *macroTable) init() {
	t.macros = make([]macro, 1, 4096)
	t.bodies = make([]lex.Token, 0, 8192)
}

func (t *macroTable) addMacro(m macro) macroID {
	t.macros = append(t.macros, m)
	return macroID(len(t.macros) - 1)
}

func (t *macroTable) getBody(m *macro) []lex.Token { return t.bodies[m.bodyStart:][:m.bodyLength] }

func (p *Preprocessor) lookupMacro(name lex.Token) *macro {
	return &p.macros[p.names.Ident(name.Name()).Macro]
}

// isDefined evaluates #ifdef, and marks the macro as used.
func (p *Preprocessor) isDefined(name lex.Token) bool {
	id := p.names.Ident(name.Name()).Macro
	m := &p.macros[id]
	m.isUsed = true
	if m.builtin == poisoned {
		p.reportAt(errPoisoned, name.Pos, p.ctx.Spelling(name))
	}
	return id != 0 && m.builtin.isMacro()
}

// checkMacroName reports a token that cannot name a macro in the given directive.
func (p *Preprocessor) checkMacroName(name lex.Token, d directive) bool {
	switch {
	case name.Kind == lex.EndOfLine:
		p.reportAt(errNoMacroName, name.Pos, d)
	case name.Kind != lex.Identifier:
		p.reportAt(errMacroName, name.Pos).AddRange(name.Range())
	case d != defineDirective && d != undefDirective:
		return true
	case p.lookupDirective(name) == definedOperator:
		p.reportAt(errReservedMacroName, name.Pos, p.ctx.Spelling(name))
	case p.lookupMacro(name).builtin == poisoned:
		p.reportAt(errPoisoned, name.Pos, p.ctx.Spelling(name))
	default:
		return true
	}
	return false
}

// handleDefine handles the #define whose name is the next token of l. If lazy
// is set, the definition is not parsed until it is used.
func (p *Preprocessor) handleDefine(l *lex.Lexer, lazy bool) {
	name := l.ReadToken()
	if !p.checkMacroName(name, defineDirective) {
		l.SkipLine()
		return
	}
	m := macro{text: source.Range{Start: name.Pos}, isUsed: lazy}
	switch {
	case p.printer != nil && p.printer.MacroComments:
		if !p.parseDefinition(&m, p.readDefinitionWithComments(l)) {
			return
		}
	case lazy:
		l.SkipLine()
	case !p.parseDefinition(&m, l.ReadLine()):
		return
	}
	m.text.End = l.Pos()
	id := p.names.Ident(name.Name())
	if id.Macro != 0 {
		p.checkRedefinition(name, &p.macros[id.Macro], &m)
	}
	id.Macro = uint32(p.addMacro(m))
	p.recordMacroEvent(MacroEvent{Kind: MacroDefined, definition: m.text})
	if p.printer != nil {
		p.printer.writeDefine(name, &m)
	}
}

func (p *Preprocessor) checkRedefinition(name lex.Token, old, new *macro) {
	switch {
	case !old.builtin.isMacro():
		p.reportAt(warnMisplacedVariadic, name.Pos, p.ctx.Spelling(name))
	case old.builtin != notBuiltin:
		p.reportAt(warnBuiltinRedefined, name.Pos, p.ctx.Spelling(name))
	case p.ctx.Diags.Enabled(warnRedefined, name.Pos) && !p.isSameDefinition(old, new):
		p.reportAt(warnRedefined, name.Pos, p.ctx.Spelling(name)).AddRange(name.Range()).
			AddNote(notePreviousDefinition, old.text.Start)
	}
	p.checkMacroUsed(name.Name(), old)
}

// isSameDefinition reports whether a and b are identical by C17 6.10.3p2.
func (p *Preprocessor) isSameDefinition(a, b *macro) bool {
	getText := func(m *macro) string { return p.ctx.Files.Text(m.text.Start, int(m.text.End-m.text.Start)) }
	return getText(a) == getText(b) || string(p.spellDefinition(nil, a)) == string(p.spellDefinition(nil, b))
}

// checkMacroUsed reports -Wunused-macros for a definition whose scope is ending.
func (p *Preprocessor) checkMacroUsed(name lex.Name, m *macro) {
	if !m.isUsed && m.builtin == notBuiltin && len(p.files) > 0 && p.ctx.Files.File(m.text.Start) == p.files[0].file {
		p.reportAt(warnUnusedMacro, m.text.Start, p.names.Text(name))
	}
}

// relexDefinition returns the tokens of m's definition, from its name to its
// EndOfLine.
func (p *Preprocessor) relexDefinition(m *macro) []lex.Token {
	p.auxLexer.Cursor = lex.NewCursorAt(p.ctx.Files.File(m.text.Start), m.text.Start)
	p.auxLexer.SuppressDiagnostics = true
	line := p.auxLexer.ReadLine()
	p.auxLexer.SuppressDiagnostics = false
	return line
}

// spellDefinition appends a definition in normal form: "name(a,b) body".
func (p *Preprocessor) spellDefinition(text []byte, m *macro) []byte {
	line := p.relexDefinition(m)
	headerLength := 1
	if startsParameterList(line[1]) {
		headerLength = max(headerLength, 1+slices.IndexFunc(line, func(t lex.Token) bool { return t.Kind == lex.RParen }))
	}
	for _, t := range line[:headerLength] {
		text = append(text, p.ctx.Spelling(t)...)
	}
	return p.appendSpellings(append(text, ' '), line[headerLength:len(line)-1])
}

// handleUndef handles #undef.
func (p *Preprocessor) handleUndef(line []lex.Token) {
	name := line[0]
	if !p.checkMacroName(name, undefDirective) {
		return
	}
	p.checkEndOfDirective(line[1], undefDirective)
	if id := p.names.Ident(name.Name()); id.Macro != 0 {
		m := &p.macros[id.Macro]
		if m.builtin != notBuiltin {
			p.reportAt(warnBuiltinUndefined, name.Pos, id.Text)
		}
		p.checkMacroUsed(name.Name(), m)
		id.Macro = 0
	}
	if p.recordUndef(name); p.printer != nil {
		p.printer.writeUndef(name)
	}
}

// Define defines a macro as -D does.
func (p *Preprocessor) Define(definition string) {
	if p.openSyntheticFile(commandLineFileName, convertDefineOption(definition)) {
		p.handleDefine(p.auxLexer, false)
	}
}

// Undefine removes a macro as -U does.
func (p *Preprocessor) Undefine(name string) {
	if p.openSyntheticFile(commandLineFileName, name) {
		p.handleUndef(p.auxLexer.ReadLine())
	}
}

// convertDefineOption converts the argument of -D to the text that would follow
// #define.
func convertDefineOption(definition string) string {
	name, value, found := strings.Cut(definition, "=")
	if !found {
		value = "1"
	}
	return name + " " + value
}

// The names of synthetic files.
const (
	builtinFileName     = "<built-in>"
	commandLineFileName = "<command-line>"
)

// openSyntheticFile points p.auxLexer at a new synthetic file.
func (p *Preprocessor) openSyntheticFile(name, text string) bool {
	f := &source.File{Name: name, Text: text, Synthetic: true}
	if !p.ctx.AddFile(f) {
		return false
	}
	p.auxLexer.Cursor = lex.NewCursorAt(f, f.Base)
	return true
}
