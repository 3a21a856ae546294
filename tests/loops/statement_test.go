package loops

import (
	"fmt"
	"strings"
)

// generateStatement returns a statement of the loop's body, inside depth conditionals.
func (g *generator) generateStatement(depth int) string {
	if g.isAssociative && g.sampleOneIn(2) {
		return g.generateExactFloatSum()
	}
	if g.arrays[2].isGuarded && depth == 0 && g.sampleOneIn(2) {
		g.isInGuard = true
		defer func() { g.isInGuard = false }()
		return fmt.Sprintf("if (%s < %s / 2 * %d) %s", g.getScaledIteration(), g.bound, g.step, g.generateBlock(1))
	}
	switch choice := g.IntN(40); {
	case choice < 9:
		return g.generateReduction()
	case choice < 13 && depth < 2:
		text := fmt.Sprintf("if %s %s", g.generateCondition(1), g.generateBlock(depth+1))
		if g.sampleOneIn(2) {
			text += " else " + g.generateBlock(depth+1)
		}
		return text
	case choice < 15:
		return g.generateRecurrence(depth)
	case choice < 17:
		return g.generateInduction(depth)
	case choice < 19:
		v := g.generateValue(2)
		return fmt.Sprintf("%s = %v;", g.declareResult(v.valueType, "7"), v)
	case choice < 22:
		v, name := g.generateValue(2), g.newName("t")
		g.temporaries = append(g.temporaries, value{name, v.valueType, v.magnitudeBits})
		return fmt.Sprintf("%v %s = %v; %s", v.valueType, name, v, g.generateStatement(depth))
	case choice < 23:
		return chooseRandom(g, fmt.Sprintf("histogram[(u8)%v]++;", g.generateInteger(1)), fmt.Sprintf("if (%v == 1) break;", g.generateLoad()))
	}
	return g.generateStores()
}

func (g *generator) generateBlock(depth int) string {
	defer func(count int) { g.temporaries = g.temporaries[:count] }(len(g.temporaries))
	return "{ " + g.generateStatement(depth) + " }"
}

// generateStores returns a store, or one for each member of an interleaved group.
func (g *generator) generateStores() string {
	a := &g.arrays[0]
	if other := g.chooseArray(); !other.hasNarrowValueRange && (g.isInGuard || g.sampleOneIn(5)) {
		a = other
	}
	generateStore := func(target string, depth int) string {
		v := g.generateValue(depth)
		if g.sampleOneIn(4) {
			v = newAdditive(newValue(a.elementType, unboundedBits, "%s", target), "+", v)
		}
		return fmt.Sprintf("%s = %v;", target, newConversion(v, a.elementType))
	}
	if width := max(a.stride, -a.stride); width > 1 && g.sampleOneIn(2) {
		var stores []string
		for offset := range width {
			stores = append(stores, generateStore(g.generateAccessAt(a, offset), 1))
		}
		return strings.Join(stores, " ")
	}
	return generateStore(g.generateAccess(a), chooseRandom(g, 1, 2, 2, 3))
}

// declareResult declares a variable whose value after the loop is part of the function's result.
func (g *generator) declareResult(t scalarType, initializer string) string {
	name := g.newName("r")
	g.declarations = append(g.declarations, fmt.Sprintf("%v %s = %s;", t, name, initializer))
	if t.isFloat() {
		g.resultExpressions = append(g.resultExpressions, "get_float_bits("+name+")")
	} else {
		g.resultExpressions = append(g.resultExpressions, name)
	}
	return name
}

func (g *generator) generateReduction() string {
	term := g.generateValue(2)
	switch g.IntN(6) {
	case 0: // a dot product
		term = newProduct(g.generateLoad(), g.generateLoad())
	case 1: // a sum of absolute differences or of squares
		difference := newAdditive(g.generateLoad(), "-", g.generateLoad())
		term = chooseRandom(g, g.generateAbsolute(difference), g.bindTemporary(difference, func(d value) value { return newProduct(d, d) }))
	}
	t := chooseRandom(g, term.valueType, term.valueType, g.chooseType())
	if !t.isFloat() && term.valueType.isFloat() {
		t = term.valueType
	}
	op, initializer := chooseRandom(g, "+", "+", "+", "+", "-", "*", "&", "|", "^", "<", ">", "<", ">"), chooseRandom(g, "0", "1", "-1", "(k & 255)")
	switch {
	case op == "<" || op == ">":
		name := g.declareResult(t, initializer)
		return g.generateExtremumUpdate(newValue(t, unboundedBits, "%s", name), op, newConversion(term, t))
	case t.isFloat() && strings.Contains("&|^", op):
		op = "+"
	case op == "*" && !t.isFloat():
		term = newValue(term.valueType, unboundedBits, "(%v | 1)", term) // so that the product does not become 0
	}
	name := g.declareResult(t, initializer)
	// The outer loop may double the trip count, and a signed sum of that many terms must not overflow.
	bits := unboundedBits
	if op == "+" || op == "-" {
		bits = max(term.magnitudeBits, 8) + tripCountBits + 2
	}
	if t.bits < 32 || bits >= t.bits {
		bits = unboundedBits
	}
	return fmt.Sprintf("%s = %v;", name, newBinary(newValue(t, bits, "%s", name), op, term, bits))
}

func (g *generator) generateExtremumUpdate(extremum value, relation string, term value) string {
	if g.sampleOneIn(2) {
		return fmt.Sprintf("%v = %v;", extremum, g.generateExtremum(term, relation, extremum))
	}
	name, recordIndex := g.newName("t"), ""
	if g.sampleOneIn(4) {
		recordIndex = g.declareResult(g.counterType, "0") + " = i; "
	}
	return fmt.Sprintf("%v %s = %v; if (%[2]s %[4]s %[5]v) { %[6]s%[5]v = %[2]s; }", term.valueType, name, term, relation, extremum, recordIndex)
}

// generateExactFloatSum returns a sum of small integers, whose value does not depend on their order.
func (g *generator) generateExactFloatSum() string {
	t := chooseRandom(g, f32, f64)
	return fmt.Sprintf("%s %s= (%v)(i8)%v;", g.declareResult(t, "0.5"), chooseRandom(g, "+", "+", "-"), t, g.generateInteger(1))
}

// generateRecurrence returns statements that use a value of the previous iteration.
func (g *generator) generateRecurrence(depth int) string {
	if g.sampleOneIn(2) {
		current := g.generateValue(1)
		name := g.declareResult(current.valueType, "3")
		g.temporaries = append(g.temporaries, value{name, current.valueType, max(current.magnitudeBits, 2)})
		return fmt.Sprintf("%s %s = %v;", g.generateStatement(depth), name, current)
	}
	// The new value may depend on the old one.
	t := g.chooseType()
	name, next := g.declareResult(t, "3"), g.newName("t")
	g.temporaries = append(g.temporaries, newValue(t, unboundedBits, "%s", name))
	return fmt.Sprintf("%v %s = %v; %s %s = %[2]s;", t, next, newConversion(g.generateValue(1), t), g.generateStatement(depth), name)
}

// generateInduction returns statements that use a secondary induction variable.
func (g *generator) generateInduction(depth int) string {
	t := chooseRandom(g, u8, u16, u32, u32, u64)
	name := g.declareResult(t, chooseRandom(g, "0", "k", "-20"))
	g.temporaries = append(g.temporaries, newValue(t, unboundedBits, "%s", name))
	return fmt.Sprintf("%s %s += %s;", g.generateStatement(depth), name, chooseRandom(g, "1", "3", "-1", "stride", "k"))
}
