package cpp

import (
	"slices"

	"zcc/lex"
)

// Assertions are an old GNU alternative to macros: "#assert cpu(x86_64)" makes
// "#if #cpu(x86_64)" true.

// handleAssertion handles #assert or #unassert.
func (p *Preprocessor) handleAssertion(d directive) {
	defer p.endLine(p.beginLine(p.lexer.ReadLine()))
	predicate, answer, ok := p.readAssertion()
	if !ok {
		return
	}
	p.checkEndOfDirective(p.peekToken(), d)
	answers := slices.DeleteFunc(p.getAssertionAnswers(predicate), func(a string) bool { return a == answer || answer == "" })
	if d == assertDirective {
		if answer == "" {
			p.reportAt(errAssertionAnswer, p.endPos)
			return
		}
		answers = append(answers, answer)
	}
	p.assertions[predicate] = answers
}

// getAssertionAnswers returns the answers asserted for predicate.
func (p *Preprocessor) getAssertionAnswers(predicate string) []string {
	if p.assertions == nil {
		p.assertions = map[string][]string{"cpu": {"x86_64"}, "machine": {"x86_64"}, "system": {"linux", "unix", "posix"}}
	}
	return p.assertions[predicate]
}

// readAssertion reads "predicate" or "predicate(answer)".
func (p *Preprocessor) readAssertion() (predicate, answer string, ok bool) {
	name := p.readUnexpandedToken()
	if name.Kind != lex.Identifier {
		p.reportAt(errAssertionPredicate, name.Pos)
		return "", "", false
	}
	if p.peekToken().Kind == lex.LParen {
		tokens, ok := p.readOperands(name)
		if !ok {
			return "", "", false
		}
		if answer = string(p.appendSpellings(nil, tokens)); answer == "" {
			p.reportAt(errAssertionAnswer, name.Pos)
			return "", "", false
		}
	}
	return p.ctx.Spelling(name), answer, true
}

// parseAssertion evaluates "#predicate" or "#predicate(answer)".
func (e *evaluator) parseAssertion(hash lex.Token) integerValue {
	e.p.reportAt(pedanticAssertion, hash.Pos)
	predicate, answer, ok := e.p.readAssertion()
	if !ok {
		e.abortParsing()
	}
	e.consumeToken()
	answers := e.p.getAssertionAnswers(predicate)
	return makeBoolValue(answer == "" && len(answers) > 0 || slices.Contains(answers, answer))
}
