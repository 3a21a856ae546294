package intrinsic

import (
	"strconv"
	"strings"

	"zcc/cpu"
)

// A Term is part of a formula.
type Term struct {
	Kind   TermKind
	Callee ID
	Value  int64 // a Literal, or the position of an Operand
	Args   []Term
}

// A TermKind is the kind of a Term.
type TermKind uint8

// The kinds of term.
const (
	Operand  TermKind = iota
	Literal           // as a vector operand, it is repeated in each 64-bit lane
	Apply             // Callee to Args
	Forward           // Callee to the operands
	Sequence          // Args in order, with the value of the last
)

// Formula returns the definition of an intrinsic of that shape.
//
//	formula = term {";" term}
//	term    = "a" | ... | "e" | number | callee ["(" [term {"," term}] ")"]
//
// The letters are the operands. A callee is a full name, or a stem that is resolved at the intrinsic's
// vector width. A value that is not of the expected type keeps its low bits; an integer is zero-extended,
// and the rest of a vector is undefined. An __m64 is the low half of a vector, and its upper half is
// zero.
func (id ID) Formula() Term {
	p := formulaParser{remainingText: id.getRow().text, intrinsicID: id}
	terms := p.parseList(";")
	if len(terms) == 1 {
		return terms[0]
	}
	return Term{Kind: Sequence, Args: terms}
}

type formulaParser struct {
	remainingText string
	intrinsicID   ID
}

func (p *formulaParser) consumePrefix(token string) (found bool) {
	p.remainingText, found = strings.CutPrefix(p.remainingText, token)
	return found
}

func (p *formulaParser) parseList(separator string) []Term {
	terms := []Term{p.parseTerm()}
	for p.consumePrefix(separator) {
		terms = append(terms, p.parseTerm())
	}
	return terms
}

func (p *formulaParser) parseTerm() Term {
	word := p.remainingText
	if end := strings.IndexAny(word, "(,);"); end >= 0 {
		word = word[:end]
	}
	p.remainingText = p.remainingText[len(word):]
	switch {
	case word[0] == '-':
		return Term{Kind: Literal, Value: -parseNumber(word[1:])}
	case word[0] <= '9':
		return Term{Kind: Literal, Value: parseNumber(word)}
	case len(word) == 1:
		return Term{Kind: Operand, Value: int64(word[0] - 'a')}
	}
	t := Term{Kind: Forward, Callee: p.resolveCallee(word)}
	if p.consumePrefix("(") {
		if t.Kind = Apply; !p.consumePrefix(")") {
			t.Args = p.parseList(",")
			p.consumePrefix(")")
		}
	}
	return t
}

func (p *formulaParser) resolveCallee(word string) ID {
	id, ok := Lookup(word)
	if !ok {
		id, ok = Find(word, p.intrinsicID.isWide(), cpu.Baseline.With(p.intrinsicID.RequiredFeatures()))
	}
	if !ok {
		panic("intrinsic: unknown callee in formula: " + word)
	}
	return id
}

func parseNumber(word string) int64 {
	n, err := strconv.ParseUint(word, 0, 64)
	if err != nil {
		panic(err)
	}
	return int64(n)
}
