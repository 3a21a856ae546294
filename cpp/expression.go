package cpp

import (
	"math"
	"math/bits"

	"zcc/diag"
	"zcc/lex"
	"zcc/source"
)

// This file evaluates #if expressions by precedence climbing.

// integerValue is an intmax_t or a uintmax_t (C17 6.10.1p4).
type integerValue struct {
	bits     uint64
	unsigned bool
}

func makeBoolValue(b bool) integerValue {
	if b {
		return integerValue{bits: 1}
	}
	return integerValue{}
}

func (v integerValue) isNegative() bool { return !v.unsigned && int64(v.bits) < 0 }

// evaluator parses and evaluates an integer constant expression in one pass.
type evaluator struct {
	p                *Preprocessor
	token            lex.Token // the lookahead token
	unevaluatedDepth int       // the number of enclosing unevaluated operands
	nestingDepth     int
	hasError         bool
}

// evaluateExpression returns the value of the expression in line, or 0 after an
// error.
func (p *Preprocessor) evaluateExpression(line []lex.Token, d directive) integerValue {
	depth := p.beginLine(line)
	v := p.evaluateRestOfLine(d)
	p.endLine(depth)
	return v
}

// evaluateRestOfLine evaluates the rest of the current barrier token source.
func (p *Preprocessor) evaluateRestOfLine(d directive) integerValue {
	e := evaluator{p: p}
	if e.consumeToken(); e.token.Kind == lex.EOF {
		e.reportError(errNoExpression, e.token.Pos, d)
	}
	v := e.parseBinary(commaPrecedence)
	if e.token.Kind != lex.EOF {
		e.reportUnexpectedToken()
	}
	if e.hasError {
		return integerValue{}
	}
	return v
}

func (e *evaluator) consumeToken() {
	if !e.hasError {
		e.token = e.p.readExpandedToken()
	}
}

// reportError reports the first error and stops parsing.
func (e *evaluator) reportError(m *diag.Message, pos source.Pos, args ...any) {
	if !e.hasError {
		e.p.reportAt(m, pos, args...)
	}
	e.abortParsing()
}

func (e *evaluator) abortParsing() { e.hasError, e.token = true, lex.Token{} }

// reportUnexpectedToken reports an invalid token after a complete operand.
func (e *evaluator) reportUnexpectedToken() {
	switch t := e.token; t.Kind {
	case lex.RParen:
		e.reportError(errMissingParen, t.Pos, '(')
	case lex.Colon:
		e.reportError(errUnpaired, t.Pos, ':', '?')
	case lex.Identifier, lex.Number, lex.CharLit, lex.LParen, lex.Not, lex.Tilde:
		e.reportError(errMissingOperator, t.Pos, e.p.describeToken(t))
	default:
		e.reportError(errInvalidInExpression, t.Pos, e.p.describeToken(t))
	}
}

// enterNesting enforces the recursion limit. The caller decrements e.nestingDepth.
func (e *evaluator) enterNesting() {
	if e.nestingDepth++; e.nestingDepth > 2*maxNesting {
		e.reportError(errExpressionTooDeep, e.token.Pos, maxNesting)
	}
}

const (
	commaPrecedence       = 1
	conditionalPrecedence = 2
)

var binaryPrecedences = [lex.KindCount]uint8{
	lex.Comma: commaPrecedence, lex.Question: conditionalPrecedence, lex.OrOr: 3, lex.AndAnd: 4,
	lex.Pipe: 5, lex.Caret: 6, lex.Amp: 7, lex.Eq: 8, lex.NotEq: 8,
	lex.Less: 9, lex.Greater: 9, lex.LessEq: 9, lex.GreaterEq: 9, lex.Shl: 10, lex.Shr: 10,
	lex.Plus: 11, lex.Minus: 11, lex.Star: 12, lex.Slash: 12, lex.Percent: 12,
}

// parseBinary parses operands joined by operators with precedence of at least
// level.
func (e *evaluator) parseBinary(level uint8) integerValue {
	e.enterNesting()
	x := e.parseUnary()
	for binaryPrecedences[e.token.Kind] >= level {
		op := e.token
		rightPrecedence := binaryPrecedences[op.Kind] + 1
		e.consumeToken()
		switch op.Kind {
		case lex.Question:
			x = e.parseConditional(op, x.bits != 0)
		case lex.OrOr:
			y := e.parseOperand(rightPrecedence, x.bits == 0)
			x = makeBoolValue(x.bits != 0 || y.bits != 0)
		case lex.AndAnd:
			y := e.parseOperand(rightPrecedence, x.bits != 0)
			x = makeBoolValue(x.bits != 0 && y.bits != 0)
		default:
			x = e.applyOperator(op, x, e.parseBinary(rightPrecedence))
		}
	}
	e.nestingDepth--
	return x
}

// parseOperand is parseBinary for an operand that may be unevaluated.
func (e *evaluator) parseOperand(level uint8, evaluated bool) integerValue {
	if evaluated {
		return e.parseBinary(level)
	}
	e.unevaluatedDepth++
	v := e.parseBinary(level)
	e.unevaluatedDepth--
	return v
}

func (e *evaluator) parseConditional(question lex.Token, condition bool) integerValue {
	x := e.parseOperand(commaPrecedence, condition)
	if e.token.Kind != lex.Colon {
		e.reportError(errUnpaired, question.Pos, '?', ':')
	}
	e.consumeToken()
	y := e.parseOperand(conditionalPrecedence, !condition)
	if !condition {
		x.bits = y.bits
	}
	return integerValue{x.bits, x.unsigned || y.unsigned}
}

func (e *evaluator) parseUnary() integerValue {
	op := e.token
	if op.Kind != lex.Not && op.Kind != lex.Tilde && op.Kind != lex.Minus && op.Kind != lex.Plus {
		return e.parsePrimary()
	}
	e.enterNesting()
	e.consumeToken()
	v := e.parseUnary()
	e.nestingDepth--
	switch op.Kind {
	case lex.Not:
		return makeBoolValue(v.bits == 0)
	case lex.Tilde:
		v.bits = ^v.bits
	case lex.Minus:
		return e.applyOperator(op, integerValue{}, v)
	}
	return v
}

func (e *evaluator) parsePrimary() (v integerValue) {
	p := e.p
	switch t := e.token; t.Kind {
	case lex.Number:
		v = e.evaluateNumber(t)
	case lex.CharLit:
		char, encoding := p.ctx.DecodeChar(t)
		unsigned := encoding != lex.Plain && encoding != lex.Wide ||
			encoding == lex.Wide && p.ctx.Dialect.ShortWchar ||
			encoding == lex.Plain && p.ctx.Dialect.UnsignedChar && uint64(char) <= math.MaxUint8
		v = integerValue{uint64(char), unsigned}
	case lex.Identifier:
		v = e.evaluateIdentifier(t)
	case lex.Hash:
		return e.parseAssertion(t)
	case lex.LParen:
		e.consumeToken()
		if v = e.parseBinary(commaPrecedence); e.token.Kind == lex.EOF {
			e.reportError(errMissingParen, t.Pos, ')')
		} else if e.token.Kind != lex.RParen {
			e.reportUnexpectedToken()
		}
	default:
		if t.Kind == lex.EOF || t.Kind == lex.RParen || t.Kind == lex.Colon || binaryPrecedences[t.Kind] != 0 {
			e.reportError(errMissingOperand, t.Pos, p.describeToken(t))
		} else {
			e.reportUnexpectedToken()
		}
	}
	e.consumeToken()
	return v
}

func (e *evaluator) evaluateNumber(t lex.Token) integerValue {
	n := e.p.ctx.ParseNumber(t)
	switch {
	case n.Kind == lex.InvalidNumber:
		e.abortParsing()
	case n.Kind == lex.Floating || n.Imaginary:
		e.reportError(errNotAnInteger, t.Pos)
	case n.Low > math.MaxInt64 && !n.Unsigned && n.Decimal:
		e.p.reportAt(warnImplicitlyUnsigned, t.Pos)
	}
	return integerValue{n.Low, n.Unsigned || n.Low > math.MaxInt64}
}

func (e *evaluator) evaluateIdentifier(t lex.Token) integerValue {
	p := e.p
	switch id := p.names.Ident(t.Name()); {
	case directive(id.Reserved) == definedOperator:
		return e.parseDefined(t)
	case id.Keyword == lex.KwTrue || id.Keyword == lex.KwFalse:
		return makeBoolValue(id.Keyword == lex.KwTrue)
	case e.unevaluatedDepth == 0 && p.ctx.Diags.Enabled(warnUndefined, t.Pos):
		p.reportAt(warnUndefined, t.Pos, id.Text).AddRange(t.Range())
	}
	return integerValue{}
}

func (e *evaluator) parseDefined(operator lex.Token) integerValue {
	p := e.p
	if p.topSource.macro != 0 {
		p.reportAt(warnExpansionToDefined, operator.Pos)
	}
	name := p.readUnexpandedToken()
	parenthesized := name.Kind == lex.LParen
	if parenthesized {
		name = p.readUnexpandedToken()
	}
	switch {
	case name.Kind != lex.Identifier:
		e.reportError(errDefinedOperand, name.Pos)
	case parenthesized && p.readUnexpandedToken().Kind != lex.RParen:
		e.reportError(errMissingParen, name.End(), ')')
	default:
		return makeBoolValue(p.isDefined(name))
	}
	return integerValue{}
}

// applyOperator computes x op y.
func (e *evaluator) applyOperator(op lex.Token, x, y integerValue) integerValue {
	r := integerValue{unsigned: x.unsigned || y.unsigned}
	less := r.unsigned && x.bits < y.bits || !r.unsigned && int64(x.bits) < int64(y.bits)
	overflow := false
	switch op.Kind {
	case lex.Comma:
		if e.unevaluatedDepth == 0 || e.p.ctx.Dialect.Edition < lex.C99 {
			e.p.reportAt(pedanticComma, op.Pos)
		}
		return y
	case lex.Eq, lex.NotEq:
		return makeBoolValue((x.bits == y.bits) == (op.Kind == lex.Eq))
	case lex.Less, lex.GreaterEq:
		return makeBoolValue(less == (op.Kind == lex.Less))
	case lex.LessEq, lex.Greater:
		return makeBoolValue((less || x.bits == y.bits) == (op.Kind == lex.LessEq))
	case lex.Pipe:
		r.bits = x.bits | y.bits
	case lex.Caret:
		r.bits = x.bits ^ y.bits
	case lex.Amp:
		r.bits = x.bits & y.bits
	case lex.Plus:
		r.bits = x.bits + y.bits
		overflow = int64((r.bits^x.bits)&(r.bits^y.bits)) < 0
	case lex.Minus:
		r.bits = x.bits - y.bits
		overflow = int64((x.bits^y.bits)&(r.bits^x.bits)) < 0
	case lex.Star:
		var high uint64
		high, r.bits = bits.Mul64(x.bits, y.bits)
		high -= getSignMask(x.bits)&y.bits + getSignMask(y.bits)&x.bits
		overflow = high != getSignMask(r.bits)
	case lex.Slash, lex.Percent:
		r.bits = e.evaluateDivision(op, x.bits, y.bits, r.unsigned)
		overflow = op.Kind == lex.Slash && x.bits == 1<<63 && int64(y.bits) == -1
	case lex.Shl, lex.Shr:
		r, overflow = evaluateShift(x, y, op.Kind == lex.Shl)
	}
	if overflow && !r.unsigned && e.unevaluatedDepth == 0 && !e.hasError {
		e.p.reportAt(warnOverflow, op.Pos)
	}
	return r
}

func getSignMask(x uint64) uint64 { return uint64(int64(x) >> 63) }

func (e *evaluator) evaluateDivision(op lex.Token, x, y uint64, unsigned bool) uint64 {
	switch {
	case y == 0:
		if e.unevaluatedDepth == 0 {
			e.reportError(errDivisionByZero, op.Pos)
		}
		return 0
	case op.Kind == lex.Slash && unsigned:
		return x / y
	case op.Kind == lex.Slash:
		return uint64(int64(x) / int64(y))
	case unsigned:
		return x % y
	}
	return uint64(int64(x) % int64(y))
}

// evaluateShift shifts x by count. As in gcc, a negative count reverses the
// direction.
func evaluateShift(x, count integerValue, left bool) (r integerValue, overflow bool) {
	n := count.bits
	if count.isNegative() {
		n, left = -n, !left
	}
	switch {
	case left:
		return integerValue{x.bits << n, x.unsigned}, int64(x.bits<<n)>>n != int64(x.bits)
	case x.unsigned:
		return integerValue{x.bits >> n, true}, false
	}
	return integerValue{bits: uint64(int64(x.bits) >> n)}, false
}
