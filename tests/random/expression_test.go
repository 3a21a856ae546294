package random

import "fmt"

// Generated expressions have no side effects and no undefined behavior: signed arithmetic has
// operands too narrow to overflow, and all other arithmetic is unsigned.

var (
	integerTypes        = []string{"i8", "u8", "i16", "u16", "i32", "i32", "u32", "u32", "i64", "u64", "u64"}
	floatTypes          = []string{"f32", "f64", "f64", "f80"}
	comparisonOperators = []string{"==", "!=", "<", "<=", ">", ">="}
	integerFields       = []string{"a", "b", "c", "d", "e", "bits", "sbits", "v[1]"}
)

func (g *generator) generateLiteral() string {
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf("%#xul", g.Uint64()>>g.IntN(64))
	case 1:
		return fmt.Sprintf("%#xu", uint32(1)<<g.IntN(32)-uint32(g.IntN(2)))
	case 2:
		return g.chooseRandom("255", "256", "65535", "127", "128", "(-128)", "32767", "0x7fffffff", "0xffffffffu", "(-1)", "(-1l)")
	}
	return fmt.Sprintf("(%d)", g.IntN(20)-4)
}

// generateIndex returns an index of a 16-element array.
func (g *generator) generateIndex() string {
	switch n := g.IntN(4); {
	case n < 2 && len(g.loopCounters) > 0:
		return g.chooseRandom(g.loopCounters...) + g.chooseRandom("", "", "+1", "+3")
	case n == 2:
		return "(" + g.generateInteger(1) + ")&15"
	}
	return fmt.Sprint(g.IntN(16))
}

func (g *generator) generateIntegerLvalue() string {
	switch g.IntN(12) {
	case 0, 1:
		return fmt.Sprintf("a_%s[%s]", g.chooseRandom(integerTypes...), g.generateIndex())
	case 2, 3:
		return fmt.Sprintf("%s[%s]", g.chooseRandom("p", "q", "bytes", "local"), g.generateIndex())
	case 4:
		return g.chooseRandom("s->", "t.", "records[3].", "records["+fmt.Sprint(g.IntN(4))+"].") + g.chooseRandom(integerFields...)
	case 5:
		return g.chooseRandom("g0", "g1", "*p", "*q", "pun.w[1]", "pun.b[5]", "pun.all", "thread_variable")
	}
	return g.chooseRandom(g.integerVariables...)
}

func (g *generator) generateFloatLvalue() string {
	if g.IntN(3) == 0 {
		return fmt.Sprintf("a_%s[%s]", g.chooseRandom(floatTypes...), g.generateIndex())
	}
	return g.chooseRandom("x0", "x1", "x2", "t.f", "s->f")
}

func (g *generator) generateInteger(depth int) string {
	if depth <= 0 {
		switch n := g.IntN(10); {
		case n < 2:
			return g.generateLiteral()
		case n < 4 && len(g.loopCounters) > 0:
			return g.chooseRandom(g.loopCounters...)
		}
		return g.generateIntegerLvalue()
	}
	x, y := g.generateInteger(depth-1), g.generateInteger(g.IntN(depth))
	unsigned, width := "u32", 32
	if g.IntN(2) == 0 {
		unsigned, width = "u64", 64
	}
	switch g.IntN(20) {
	case 0, 1, 2, 3:
		return fmt.Sprintf("((%s)%s %s (%[1]s)%[4]s)", unsigned, x, g.chooseRandom("+", "+", "-", "*"), y)
	case 4, 5, 6:
		return fmt.Sprintf("(%s %s %s)", x, g.chooseRandom("&", "|", "^"), y)
	case 7:
		return fmt.Sprintf("((i16)%s %s (%s)%s)", x, g.chooseRandom("+", "-", "*"), g.chooseRandom("i8", "u8", "i16"), y)
	case 8:
		return fmt.Sprintf("((%s)%s %s (%s & %d))", unsigned, x, g.chooseRandom("<<", ">>"), y, width-1)
	case 9, 10:
		return fmt.Sprintf("((%s)%s%d)", g.chooseRandom(unsigned, unsigned, "i"+unsigned[1:]), x+" >> ", g.IntN(width))
	case 11:
		return fmt.Sprintf("((%s)%s << %d)", unsigned, x, g.IntN(5)*g.IntN(8))
	case 12, 13:
		return fmt.Sprintf("((%s)%s)", g.chooseRandom(integerTypes...), x)
	case 14:
		divisor := g.chooseRandom("2", "3", "7", "10", "16", "-5", "-8", "1000", "641", "0x7fffffff", "((u8)"+y+" + 1)")
		return fmt.Sprintf("((%s)%s %s %s)", g.chooseRandom(integerTypes...), x, g.chooseRandom("/", "%"), divisor)
	case 15, 16:
		return fmt.Sprintf("(%s ? %s : %s)", g.generateCondition(depth-1), x, y)
	case 17:
		return g.generateCondition(depth - 1)
	case 18:
		return fmt.Sprintf("%s(%s)", g.chooseRandom("~", "-(u64)", "-(u32)", "__builtin_bswap32", "__builtin_bswap16",
			"__builtin_popcountl", "count_leading_zeros", "count_trailing_zeros", "abs_i16"), x)
	}
	if g.IntN(3) == 0 {
		return "truncate_float(" + g.generateFloat(depth-1) + ")"
	}
	return fmt.Sprintf("%s(%s, %s)", g.chooseRandom("rotate32", "rotate64", "min_i32", "max_u64", "multiply_high", "multiply_checked"), x, y)
}

func (g *generator) generateFloat(depth int) string {
	if depth <= 0 {
		return g.chooseRandom(g.generateFloatLvalue(), g.generateFloatLvalue(), g.chooseRandom("0.0", "(-0.0)", "1.5f", "(-2.25)", "1e3", "0.1L"))
	}
	x, y := g.generateFloat(depth-1), g.generateFloat(g.IntN(depth))
	switch g.IntN(8) {
	case 0, 1:
		return fmt.Sprintf("((%s)%s)", g.chooseRandom(floatTypes...), g.chooseRandom(x, g.generateInteger(depth-1)))
	case 2:
		return fmt.Sprintf("(%s %s %s ? %[1]s : %[3]s)", x, g.chooseRandom("<", ">", "<="), y)
	case 3:
		return g.chooseRandom("(-", "(__builtin_fabs") + "(" + x + "))"
	}
	return fmt.Sprintf("(%s %s %s)", x, g.chooseRandom("+", "+", "-", "*", "/"), y)
}

func (g *generator) generateCondition(depth int) string {
	switch n := g.IntN(10); {
	case n < 2 && depth > 0:
		return fmt.Sprintf("(%s %s %s)", g.generateCondition(depth-1), g.chooseRandom("&&", "||"), g.generateCondition(depth-1))
	case n == 2:
		return fmt.Sprintf("(%s(%s %s %s))", g.chooseRandom("", "!"), g.generateFloat(depth), g.chooseRandom(comparisonOperators...), g.generateFloat(0))
	case n == 3:
		return fmt.Sprintf("(%s(%s & %s))", g.chooseRandom("!", "!!"), g.generateInteger(depth), g.chooseRandom(g.generateLiteral(), "1u << ("+g.generateIntegerLvalue()+" & 31)"))
	case n < 7:
		// A small set of comparisons recurs, so that a dominating one often implies another.
		return fmt.Sprintf("(%s %s %d)", g.chooseRandom(g.integerVariables[:3]...), g.chooseRandom(comparisonOperators...), g.IntN(3)*50)
	}
	return fmt.Sprintf("(%s %s %s)", g.generateInteger(depth), g.chooseRandom(comparisonOperators...), g.generateInteger(0))
}
