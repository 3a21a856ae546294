package random

import (
	"fmt"
	"slices"
)

// maxLoopCount bounds loop counters, so that a counter plus 3 is a valid index of a 16-element array.
const maxLoopCount = 13

// writeArithmeticFunction writes a function of random statements, which may call the seed's earlier functions.
func (g *generator) writeArithmeticFunction() {
	g.writeLine("%s %s f%d_%d(%s v0, %s v1, %s v2, u32 *p, u32 *q, u8 *bytes, struct record *s, %s x0) {",
		g.chooseRandom("", "static", "static inline"), g.chooseRandom(integerTypes...), g.seed, g.functionCount,
		g.chooseRandom(integerTypes...), g.chooseRandom(integerTypes...), g.chooseRandom(integerTypes...), g.chooseRandom(floatTypes...))
	g.writeLine("if (--call_budget < 0) return v0;")
	g.writeLine("%s x1 = v1, x2 = 1; struct record t = *s; %s local[16] = {v0, 2, 3};", g.chooseRandom(floatTypes...), g.chooseRandom(integerTypes...))
	g.integerVariables = []string{"v0", "v1", "v2"}
	for range g.IntN(12) {
		g.writeDeclaration()
	}
	g.writeBlock(g.IntN(4), 1+g.IntN(8))
	for _, v := range g.integerVariables {
		if g.IntN(3) > 0 {
			g.writeLine("hash_value(%s);", v)
		}
	}
	g.writeLine("hash_value(truncate_float(%s)); hash_value(t.%s); hash_value(local[%d]);", g.generateFloat(1), g.chooseRandom(integerFields...), g.IntN(16))
	g.writeLine("return %s;\n}", g.generateInteger(2))
}

func (g *generator) writeDeclaration() {
	name := fmt.Sprint("v", len(g.integerVariables))
	g.writeLine("%s %s = %s;", g.chooseRandom(integerTypes...), name, g.generateInteger(g.IntN(2)))
	g.integerVariables = append(g.integerVariables, name)
}

func (g *generator) writeBlock(depth, statementCount int) {
	outerCount := len(g.integerVariables)
	g.writeLine("{")
	if g.IntN(4) == 0 {
		g.writeDeclaration()
	}
	for range statementCount {
		if depth > 0 && g.IntN(2) == 0 {
			g.writeCompoundStatement(depth - 1)
		} else {
			g.writeSimpleStatement()
		}
	}
	g.writeLine("}")
	g.integerVariables = g.integerVariables[:outerCount]
}

func (g *generator) writeSimpleStatement() {
	switch n := g.IntN(24); {
	case n < 8:
		g.writeLine("%s = %s;", g.generateIntegerLvalue(), g.generateInteger(g.IntN(4)))
	case n < 13:
		g.writeLine("%s %s (u64)%s;", g.generateIntegerLvalue(), g.chooseRandom("+=", "+=", "-=", "^=", "|=", "&=", "*="), g.generateInteger(g.IntN(3)))
	case n < 15:
		g.writeLine("%s %s %s;", g.generateFloatLvalue(), g.chooseRandom("=", "+=", "*="), g.generateFloat(g.IntN(3)))
	case n == 15:
		g.writeLine("%s;", g.chooseRandom("t = *s", "*s = t", "records[1] = *s", "t = (struct record){v0, v1}", "g0++", "(*bytes)--", "p = q",
			"__builtin_memcpy(bytes, &g1, 8)", "__builtin_memcpy(&g1, bytes + 1, 4)", "__builtin_memset(q + 1, 0, 12)"))
	case n == 16:
		x, y := g.chooseRandom(g.integerVariables...), g.chooseRandom(g.integerVariables...)
		g.writeLine("{ __typeof__(%s) temporary = %[1]s; %[1]s = %[2]s; %[2]s = temporary; }", x, y)
	case n < 19 && g.functionCount > 0:
		g.writeLine("%s = f%d_%d(%s, %s, %s, %s, bytes, %s, %s);", g.chooseRandom(g.integerVariables...), g.seed, g.IntN(g.functionCount), g.generateInteger(1), g.generateInteger(0),
			g.generateLiteral(), g.chooseRandom("p, q", "q, q", "a_u32, p"), g.chooseRandom("s", "&t", "records"), g.generateFloat(0))
	case n < 21 && len(g.loopCounters) > 0:
		g.writeLine("if (%s) %s;", g.generateCondition(1), g.chooseRandom("break", "continue"))
	case n == 21:
		g.writeLine("if (%s && %s) return %s;", g.generateCondition(0), g.generateCondition(0), g.generateInteger(1))
	default:
		g.writeLine("hash_value(%s);", g.generateInteger(g.IntN(3)))
	}
}

func (g *generator) writeCompoundStatement(depth int) {
	switch n := g.IntN(10); {
	case n < 4:
		g.writeLine("if (%s)", g.generateCondition(g.IntN(3)))
		g.writeBlock(depth, 1+g.IntN(2))
		if g.IntN(2) == 0 {
			g.writeLine("else")
			g.writeBlock(depth, 1+g.IntN(2))
		}
	case n < 8:
		g.writeLoop(depth)
	case n == 8:
		g.writeSwitch(depth)
	default:
		g.writeIrreducibleLoop(depth)
	}
}

func (g *generator) writeLoop(depth int) {
	i := fmt.Sprint("i", len(g.loopCounters), "_")
	limit := g.chooseRandom(fmt.Sprint(g.IntN(5)), fmt.Sprint(g.IntN(maxLoopCount)), fmt.Sprintf("(int)((u32)%s %% %d)", g.generateIntegerLvalue(), maxLoopCount))
	switch t := g.chooseRandom(integerTypes...); g.IntN(4) {
	case 0:
		g.writeLine("for (%s %s = %s; %[2]s-- > 0;)", t, i, limit)
	case 1:
		g.writeLine("for (%s %s = %s; %[2]s >= %[4]d; %[2]s -= %[4]d)", t, i, limit, 1+g.IntN(3))
	default:
		g.writeLine("for (%s %s = %d; %[2]s %[4]s %[5]s; %[2]s += %[6]d)", t, i, g.IntN(3), g.chooseRandom("<", "<="), limit, 1+g.IntN(3)/2)
	}
	g.loopCounters = append(g.loopCounters, i)
	g.writeBlock(depth, 1+g.IntN(4))
	g.loopCounters = g.loopCounters[:len(g.loopCounters)-1]
}

func (g *generator) writeSwitch(depth int) {
	base, step := []int64{0, 0, 1, -3, 97, 1 << 31, -1 << 40}[g.IntN(7)], []int64{1, 1, 2, 7, 1000}[g.IntN(5)]
	count, t := 1+g.IntN(12), g.chooseRandom("i32", "u32", "i64", "u64")
	if base != int64(int32(base)) {
		t = "i64"
	}
	g.writeLine("switch ((%s)(%dl + (u8)%s %% %d * %d)) {", t, base, g.generateInteger(1), count+3, step)
	target, onlyConstants := g.chooseRandom(g.integerVariables...), g.IntN(4) == 0
	values := g.Perm(count + 2)[:count]
	for len(values) > 0 {
		group := values[:min(len(values), 1+g.IntN(2)*g.IntN(5))]
		values = values[len(group):]
		for _, v := range slices.Sorted(slices.Values(group)) {
			if low := base + int64(v)*step; step > 2 && low >= 0 && g.IntN(4) == 0 {
				g.writeLine("case %dl ... %dl:", low, low+step-2)
			} else {
				g.writeLine("case %dl:", low)
			}
		}
		if onlyConstants {
			g.writeLine("%s = %s; break;", target, g.generateLiteral())
			continue
		}
		g.writeBlock(depth-1, 1)
		g.writeLine(g.chooseRandom("break;", "break;", ""))
	}
	g.writeLine("%s\n}", g.chooseRandom("", "default: "+target+" = 5;"))
}

// writeIrreducibleLoop writes a loop with two entry points, using plain or computed gotos.
func (g *generator) writeIrreducibleLoop(depth int) {
	g.labelCount++
	n := g.labelCount
	g.writeLine("{ int remaining%d = %d;", n, g.IntN(4))
	if g.IntN(6) == 0 {
		g.writeLine("goto *(%s ? &&top%d : &&middle%[2]d);", g.generateCondition(0), n)
	} else {
		g.writeLine("if (%s) goto middle%d;", g.generateCondition(1), n)
	}
	g.writeLine("top%d:", n)
	g.writeBlock(depth, 1)
	g.writeLine("middle%d:", n)
	g.writeBlock(depth, 1)
	g.writeLine("if (remaining%d-- > 0) goto top%[1]d; }", n)
}
