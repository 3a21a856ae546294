package cpp

import (
	"os"
	"slices"
	"strings"

	"zcc/diag"
	"zcc/lex"
	"zcc/source"
)

// This file implements #pragma and the _Pragma operator.

// handlePragmaOperator handles _Pragma("...") (C17 6.10.9). In a directive or a
// macro argument it is left unchanged, since the argument may still be dropped,
// reordered or stringified.
func (p *Preprocessor) handlePragmaOperator(operator lex.Token) bool {
	if p.inDirective || p.argumentDepth > 0 {
		return false
	}
	var tokens []lex.Token
	if p.peekToken().Kind == lex.LParen {
		tokens, _ = p.readOperands(operator)
	}
	line := p.expandOperands(operator, tokens)
	if len(line) != 2 || line[0].Kind != lex.StringLit {
		p.reportAt(errPragmaOperand, operator.Pos)
		return true
	}
	quoted := p.ctx.Spelling(line[0])
	quoted = quoted[strings.IndexByte(quoted, '"')+1 : len(quoted)-1]
	p.text = p.text[:0]
	for i := 0; i < len(quoted); i++ {
		if strings.HasPrefix(quoted[i:], `\\`) || strings.HasPrefix(quoted[i:], `\"`) {
			i++
		}
		p.text = append(p.text, quoted[i])
	}
	line = slices.Clone(p.auxLexer.Tokenize(p.text))
	for i := range line {
		line[i].Pos = operator.Pos
	}
	p.handlePragma(operator.Pos, line)
	return true
}

// findEffectivePos returns the position from which a _Pragma applies. Argument
// tokens keep positions that follow their macro's name, so a _Pragma that
// follows an argument in an expansion takes its position from that argument.
func (p *Preprocessor) findEffectivePos(at source.Pos) source.Pos {
	for depth := len(p.outerSources); depth > 0; depth-- {
		in := &p.topSource
		if depth < len(p.outerSources) {
			in = &p.outerSources[depth]
		}
		const maxLookback = 256
		for _, t := range slices.Backward(in.tokens[max(0, in.nextIndex-maxLookback):in.nextIndex]) {
			if p.ctx.Files.IsBefore(at, t.Pos) {
				return t.End()
			}
		}
	}
	return at
}

// handlePragma executes, prints or forwards to the parser the pragma in line,
// which ends with an EndOfLine.
func (p *Preprocessor) handlePragma(at source.Pos, line []lex.Token) {
	name, operands := p.ctx.Spelling(line[0]), line[min(1, len(line)-1):]
	if name == "GCC" && operands[0].Kind == lex.Identifier {
		name, operands = "GCC "+p.ctx.Spelling(operands[0]), operands[1:]
	}
	if p.handlePreprocessorPragma(name, line[0].Pos, operands) {
		return
	}
	if name == "message" || name == "redefine_extname" || name == "GCC unroll" {
		nameTokens := slices.Clone(line[:len(line)-len(operands)])
		operands = p.expandLine(operands)
		line = append(nameTokens, operands...)
	}
	if name == "GCC diagnostic" {
		p.handleDiagnosticPragma(p.findEffectivePos(at), operands)
	}
	if p.printer != nil {
		p.printer.writeDirective(line[0].Pos, p.appendSpellings([]byte("#pragma "), line))
		return
	}
	switch name {
	case "pack", "weak", "redefine_extname", "scalar_storage_order", "STDC", "GCC visibility",
		"GCC target", "GCC optimize", "GCC push_options", "GCC pop_options", "GCC reset_options":
		p.forwardPragma(lex.Pragma, at, line)
	case "GCC ivdep", "GCC novector", "GCC unroll":
		p.forwardPragma(lex.LoopPragma, at, line[1:])
	case "message":
		if text, ok := p.parsePragmaString(operands); ok {
			p.reportAt(notePragmaMessage, line[0].Pos, text)
		} else {
			p.reportAt(warnPragmaString, line[0].Pos, name)
		}
	case "", "GCC diagnostic":
	default:
		p.reportAt(warnUnknownPragma, line[0].Pos, name)
	}
}

// forwardPragma makes a token of the given kind, and then line, the next tokens.
func (p *Preprocessor) forwardPragma(kind lex.Kind, at source.Pos, line []lex.Token) {
	mark := len(p.replacements)
	p.replacements = append(p.replacements, lex.Token{Pos: at, TokenInfo: lex.TokenInfo{Kind: kind}})
	for _, t := range line {
		t.Flags |= lex.NoExpand
		p.replacements = append(p.replacements, t)
	}
	p.pushSource(mark, 0)
}

// handlePreprocessorPragma handles the pragmas that are not copied to
// preprocessed output.
func (p *Preprocessor) handlePreprocessorPragma(name string, at source.Pos, operands []lex.Token) bool {
	switch name {
	case "once":
		if len(p.files) == 1 {
			p.reportAt(warnPragmaInMainFile, at, name)
		}
		p.markOnce(p.getCurrentFile().header)
	case "push_macro", "pop_macro":
		p.handleMacroStackPragma(name, at, operands)
	case "GCC poison":
		p.handlePoisonPragma(operands)
	case "GCC system_header":
		if len(p.files) == 1 {
			p.reportAt(warnPragmaInMainFile, at, "system_header")
			break
		}
		location := p.ctx.Files.Location(p.lexer.Pos())
		location.Line++
		p.setPresumedLocation(location, true, "")
	case "GCC warning", "GCC error":
		switch text, ok := p.parsePragmaString(operands); {
		case !ok:
			p.reportAt(errPragmaString, at, name)
		case name == "GCC error":
			p.reportAt(errPragmaUser, at, text)
		default:
			p.reportAt(warnPragmaUser, at, text)
		}
	case "GCC dependency":
		p.handleDependencyPragma(operands)
	default:
		return false
	}
	return true
}

// parsePragmaString parses one or more string literals, optionally
// parenthesized.
func (p *Preprocessor) parsePragmaString(operands []lex.Token) (string, bool) {
	if operands[0].Kind == lex.LParen {
		operands = operands[1:]
	}
	n := slices.IndexFunc(operands, func(t lex.Token) bool { return t.Kind != lex.StringLit })
	text, _ := p.ctx.DecodeString(nil, operands[:n])
	return string(text), n > 0
}

func (p *Preprocessor) handleMacroStackPragma(pragma string, at source.Pos, operands []lex.Token) {
	text, ok := p.parsePragmaString(operands)
	if !ok || measureParenthesized(operands) != 3 {
		p.reportAt(errPragmaString, at, pragma)
		return
	}
	if text == "" {
		return
	}
	if p.pushedMacros == nil {
		p.pushedMacros = map[lex.Name][]macroID{}
	}
	name := p.names.Intern(text)
	id, stack := p.names.Ident(name), p.pushedMacros[name]
	if pragma == "push_macro" {
		p.pushedMacros[name] = append(stack, macroID(id.Macro))
	} else if last := len(stack) - 1; last >= 0 {
		id.Macro, p.pushedMacros[name] = uint32(stack[last]), stack[:last]
	}
}

func (p *Preprocessor) handlePoisonPragma(names []lex.Token) {
	for _, t := range names[:len(names)-1] {
		if t.Kind != lex.Identifier {
			p.reportAt(errPoisonOperand, t.Pos)
			return
		}
		id := p.names.Ident(t.Name())
		if id.Macro != 0 && p.macros[id.Macro].builtin.isMacro() {
			p.reportAt(warnPoisonedMacro, t.Pos, id.Text)
		}
		id.Macro = uint32(p.addMacro(macro{builtin: poisoned}))
	}
}

func (p *Preprocessor) handleDiagnosticPragma(at source.Pos, operands []lex.Token) {
	var severity diag.Severity
	switch p.ctx.Spelling(operands[0]) {
	case "push":
		p.ctx.Diags.PushPolicy()
		return
	case "pop":
		p.ctx.Diags.PopPolicy(at)
		return
	case "ignored":
		severity = diag.Ignored
	case "warning":
		severity = diag.SeverityWarning
	case "error":
		severity = diag.SeverityError
	default:
		p.reportAt(warnDiagnosticAction, operands[0].Pos)
		return
	}
	option, _ := p.parsePragmaString(operands[1:])
	if option == "-Wpedantic" && severity != diag.Ignored {
		p.ctx.Dialect.Pedantic = true // the pedantic checks run only if this is set
	}
	if name, ok := strings.CutPrefix(option, "-W"); !ok || !p.ctx.Diags.OverrideSeverity(at, name, severity) {
		p.reportAt(warnDiagnosticOption, operands[1].Pos, option)
	}
}

// handleDependencyPragma warns if the named file is newer than the current one.
func (p *Preprocessor) handleDependencyPragma(operands []lex.Token) {
	name, _, ok := p.parseHeaderName(p.expandLine(operands), "#pragma GCC dependency")
	if !ok {
		return
	}
	h, _ := p.findHeader(name, false)
	if h == nil {
		p.reportAt(fatalCannotRead, name.pos, name.text, errNotFound)
		return
	}
	other, otherErr := os.Stat(h.path)
	currentInfo, currentErr := os.Stat(p.getCurrentFile().file.Name)
	if otherErr == nil && currentErr == nil && other.ModTime().After(currentInfo.ModTime()) {
		p.reportAt(warnStaleDependency, name.pos, name.text)
	}
}
