package cpp

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"zcc/lex"
)

// This file expands the built-in macros, such as __LINE__, and the __has_
// feature-test operators.

// builtin identifies a name whose replacement is computed.
type builtin uint8

const (
	notBuiltin builtin = iota
	lineMacro
	fileMacro
	fileNameMacro
	baseFileMacro
	counterMacro
	includeLevelMacro
	dateMacro
	timeMacro
	timestampMacro
	pragmaOperator
	hasInclude
	hasIncludeNext
	hasEmbed
	hasBuiltin
	hasFeature
	hasExtension
	hasAttribute
	hasCAttribute
	hasCPPAttribute

	// These are not macros. They are stored as macros so that an ordinary
	// identifier needs only one test.
	variadicOnly // __VA_ARGS__ and __VA_OPT__
	poisoned
)

func (b builtin) isMacro() bool { return b < variadicOnly }

var builtinNames = [variadicOnly]string{
	"", "__LINE__", "__FILE__", "__FILE_NAME__", "__BASE_FILE__", "__COUNTER__", "__INCLUDE_LEVEL__",
	"__DATE__", "__TIME__", "__TIMESTAMP__", "_Pragma", "__has_include", "__has_include_next",
	"__has_embed", "__has_builtin", "__has_feature", "__has_extension",
	"__has_attribute", "__has_c_attribute", "__has_cpp_attribute",
}

type builtinState struct {
	vaArgsName, vaOptName lex.Name // __VA_ARGS__ and __VA_OPT__
	counter               int
}

func (p *Preprocessor) defineBuiltins() {
	defineBuiltin := func(name string, b builtin) lex.Name {
		n := p.names.Intern(name)
		p.names.Ident(n).Macro = uint32(p.addMacro(macro{builtin: b}))
		return n
	}
	for b := lineMacro; b.isMacro(); b++ {
		defineBuiltin(builtinNames[b], b)
	}
	p.vaArgsName = defineBuiltin("__VA_ARGS__", variadicOnly)
	p.vaOptName = defineBuiltin("__VA_OPT__", variadicOnly)
}

// expandBuiltin is the counterpart of expandMacro for a built-in macro.
func (p *Preprocessor) expandBuiltin(name lex.Token, b builtin) bool {
	switch b {
	case lineMacro:
		p.pushNumber(name, p.ctx.Files.Location(name.Pos).Line)
	case fileMacro:
		p.pushString(name, p.mapPrefix(p.ctx.Files.Location(name.Pos).File))
	case fileNameMacro:
		p.pushString(name, path.Base(p.ctx.Files.Location(name.Pos).File))
	case baseFileMacro:
		p.pushString(name, p.mapPrefix(p.files[0].file.Name))
	case counterMacro:
		p.pushNumber(name, p.counter)
		p.counter++
	case includeLevelMacro:
		p.pushNumber(name, len(p.files)-1)
	case dateMacro, timeMacro, timestampMacro:
		p.reportAt(warnDateTime, name.Pos, builtinNames[b])
		p.pushString(name, p.formatTime(b))
	case pragmaOperator:
		return p.handlePragmaOperator(name)
	case variadicOnly, poisoned:
		// A replacement list was already checked when its macro was defined.
		if len(p.outerSources) == 0 || p.topSource.isBarrier {
			p.checkNameInBody(name)
		}
		return false
	default:
		p.pushNumber(name, p.evaluateFeatureTest(name, b))
	}
	return true
}

func (p *Preprocessor) pushNumber(at lex.Token, n int) {
	p.text = strconv.AppendInt(p.text[:0], int64(n), 10)
	p.pushTokens(p.ctx.NewToken(lex.Number, at.Pos, p.text))
}

func (p *Preprocessor) pushString(at lex.Token, s string) {
	p.text = appendQuoted(p.text[:0], s)
	p.pushTokens(p.ctx.NewToken(lex.StringLit, at.Pos, p.text))
}

func appendQuoted(text []byte, s string) []byte {
	return append(appendEscaped(append(text, '"'), s), '"')
}

func (p *Preprocessor) mapPrefix(file string) string {
	for _, m := range slices.Backward(p.options.PrefixMaps) {
		if rest, ok := strings.CutPrefix(file, m.Old); ok {
			return m.New + rest
		}
	}
	return file
}

func (p *Preprocessor) formatTime(b builtin) string {
	if b == timestampMacro {
		info, err := os.Stat(p.getCurrentFile().file.Name)
		if err != nil {
			return "??? ??? ?? ??:??:?? ????"
		}
		return info.ModTime().Format(time.ANSIC)
	}
	if p.options.Now.IsZero() {
		p.options.Now = time.Now()
	}
	if b == dateMacro {
		return p.options.Now.Format("Jan _2 2006")
	}
	return p.options.Now.Format(time.TimeOnly)
}

// readOperands returns a copy of the unexpanded tokens in the parentheses after
// operator.
func (p *Preprocessor) readOperands(operator lex.Token) ([]lex.Token, bool) {
	workMark, argumentMark := len(p.argumentTokens), len(p.arguments)
	defer func() { p.argumentTokens, p.arguments = p.argumentTokens[:workMark], p.arguments[:argumentMark] }()
	if p.peekToken().Kind != lex.LParen {
		p.reportAt(errOperatorParen, operator.Pos, '(', p.ctx.Spelling(operator))
		return nil, false
	}
	p.topSource.nextIndex++
	if !p.copyArguments(0) {
		p.reportAt(errOperatorParen, operator.Pos, ')', p.ctx.Spelling(operator))
		return nil, false
	}
	tokens := p.arguments[argumentMark].unexpandedTokens
	if len(tokens) > maxOperandTokens {
		p.abortExpansion(operator, fatalExpansionTooLarge, maxOperandTokens)
		return nil, false
	}
	return slices.Clone(tokens), true
}

// expandOperands returns the macro expansion of tokens, followed by an
// EndOfLine.
func (p *Preprocessor) expandOperands(operator lex.Token, tokens []lex.Token) []lex.Token {
	workMark := len(p.argumentTokens)
	var result []lex.Token
	for _, t := range p.expandArgument(&invocation{name: operator}, &argument{unexpandedTokens: tokens}) {
		if t.Kind != lex.Placemarker {
			result = append(result, t)
		}
	}
	p.argumentTokens = p.argumentTokens[:workMark]
	return append(result, lex.Token{Pos: operator.Pos, TokenInfo: lex.TokenInfo{Kind: lex.EndOfLine}})
}

// evaluateFeatureTest parses and evaluates a __has_ operator.
func (p *Preprocessor) evaluateFeatureTest(operator lex.Token, b builtin) int {
	tokens, ok := p.readOperands(operator)
	switch {
	case !ok:
		return 0
	case b >= hasBuiltin:
		return p.evaluateHasFeature(operator, b, p.expandOperands(operator, tokens))
	case !p.inDirective:
		p.reportAt(errOutsideDirective, operator.Pos, builtinNames[b])
		return 0
	}
	// A header name in angle brackets is not macro-expanded, although it has
	// already been split into tokens.
	unexpandedCount := 0
	if len(tokens) > 0 && tokens[0].Kind == lex.Less {
		unexpandedCount = 1 + slices.IndexFunc(tokens, func(t lex.Token) bool { return t.Kind == lex.Greater })
	}
	line := append(tokens[:unexpandedCount:unexpandedCount], p.expandOperands(operator, tokens[unexpandedCount:])...)
	name, rest, ok := p.parseHeaderName(line, builtinNames[b])
	switch {
	case !ok:
		return 0
	case b == hasEmbed:
		return p.evaluateHasEmbed(name, rest)
	case rest[0].Kind != lex.EndOfLine:
		p.reportAt(errOperatorParen, rest[0].Pos, ')', builtinNames[b])
	}
	h, _ := p.findHeader(name, b == hasIncludeNext)
	return int(makeBoolValue(h != nil).bits)
}

// evaluateHasFeature evaluates __has_builtin, __has_feature, __has_extension and the __has_attribute family.
func (p *Preprocessor) evaluateHasFeature(operator lex.Token, b builtin, line []lex.Token) int {
	operands := line[:len(line)-1]
	scope, name, scoped := strings.Cut(strings.ReplaceAll(string(p.appendSpellings(nil, operands)), " ", ""), "::")
	if !scoped {
		scope, name = "", scope
	}
	features := &p.options.Features
	switch {
	case len(operands) == 0 || operands[0].Kind != lex.Identifier || operands[len(operands)-1].Kind != lex.Identifier,
		len(operands) > 1 && (!scoped || b < hasAttribute):
		p.reportAt(errQueryOperand, operator.Pos, builtinNames[b])
	case b == hasBuiltin:
		return int(makeBoolValue(features.HasBuiltin != nil && features.HasBuiltin(name)).bits)
	case b == hasFeature || b == hasExtension:
		return int(makeBoolValue(p.hasLanguageFeature(trimUnderscores(name), b == hasExtension)).bits)
	case features.HasAttribute != nil:
		return features.HasAttribute(trimUnderscores(scope), trimUnderscores(name), b == hasCAttribute)
	}
	return 0
}

// hasLanguageFeature reports whether the feature name is part of the dialect or, if
// includesExtensions is set, whether it is available at all.
func (p *Preprocessor) hasLanguageFeature(name string, includesExtensions bool) bool {
	switch name {
	case "address_sanitizer":
		return slices.Contains(p.options.Predefined, "__SANITIZE_ADDRESS__")
	case "thread_sanitizer":
		return slices.Contains(p.options.Predefined, "__SANITIZE_THREAD__")
	case "attribute_deprecated_with_message", "attribute_unavailable_with_message", "enumerator_attributes", "tls":
		return true
	case "c_alignas", "c_alignof", "c_atomic", "c_generic_selections", "c_static_assert", "c_thread_local":
		return includesExtensions || p.ctx.Dialect.Edition >= lex.C11
	case "c_countof", "c_generic_selection_with_controlling_type", "gnu_asm_goto_with_outputs":
		return includesExtensions
	}
	return false
}

// trimUnderscores turns "__name__" into "name".
func trimUnderscores(name string) string {
	if len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return name[2 : len(name)-2]
	}
	return name
}
