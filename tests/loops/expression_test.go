package loops

import "fmt"

// A value is a C expression without undefined behavior.
type value struct {
	text      string
	valueType scalarType // after the integer promotions
	// magnitudeBits is the base 2 logarithm of the maximum magnitude.
	// It is unboundedBits for a float that may be large or a NaN.
	magnitudeBits int
}

const unboundedBits = 1000

func (v value) String() string { return v.text }

// newValue returns text, which has type t and a magnitude of at most 2^bits.
func newValue(t scalarType, bits int, format string, args ...any) value {
	if !t.isFloat() {
		if bits = min(bits, t.bits); t.bits < 32 {
			t = i32
		}
	}
	return value{fmt.Sprintf(format, args...), t, bits}
}

// newConversion returns v converted to t.
func newConversion(v value, t scalarType) value {
	switch {
	case v.valueType == t:
		return v
	case t.isFloat():
		return newValue(t, v.magnitudeBits, "(%v)%v", t, v)
	case v.valueType.isFloat() && v.magnitudeBits > 30:
		return newConversion(newValue(i32, 20, "({ %v x = %v; (i32)(x > -1e6f && x < 1e6f ? x : 0); })", v.valueType, v), t)
	case v.valueType.isFloat():
		return newConversion(newValue(i32, v.magnitudeBits, "(i32)%v", v), t)
	case t.kind == 'u':
		return newValue(t, unboundedBits, "(%v)%v", t, v)
	}
	return newValue(t, v.magnitudeBits, "(%v)%v", t, v)
}

// findCommonType applies the usual arithmetic conversions.
func findCommonType(x, y scalarType) scalarType {
	switch {
	case x.isFloat() != y.isFloat():
		if x.isFloat() {
			return x
		}
	case x.bits > y.bits, x.bits == y.bits && x.kind == 'u':
		return x
	}
	return y
}

// newBinary returns "x op y", whose exact result has the given bits. It is unsigned if it could overflow.
func newBinary(x value, op string, y value, bits int) value {
	t := findCommonType(x.valueType, y.valueType)
	if t.kind == 'i' && bits >= t.bits-1 {
		t.kind = 'u'
	}
	if t.kind == 'u' {
		bits = unboundedBits
	}
	return newValue(t, bits, "(%v %s %v)", newConversion(x, t), op, newConversion(y, t))
}

func newAdditive(x value, op string, y value) value {
	return newBinary(x, op, y, max(x.magnitudeBits, y.magnitudeBits)+1)
}

func newProduct(x, y value) value { return newBinary(x, "*", y, x.magnitudeBits+y.magnitudeBits) }

func newConstant(n int) value {
	bits := 0
	for 1<<bits < max(n, -n) {
		bits++
	}
	return newValue(i32, bits, "(%d)", n)
}

// newSelect returns "condition ? x : y".
func newSelect(condition string, x, y value) value {
	t := findCommonType(x.valueType, y.valueType)
	x, y = newConversion(x, t), newConversion(y, t)
	return newValue(t, max(x.magnitudeBits, y.magnitudeBits), "(%s ? %v : %v)", condition, x, y)
}

// bindTemporary evaluates v once, and passes the temporary to buildResult.
func (g *generator) bindTemporary(v value, buildResult func(value) value) value {
	name := g.newName("t")
	result := buildResult(value{name, v.valueType, v.magnitudeBits})
	result.text = fmt.Sprintf("({ %v %s = %v; %v; })", v.valueType, name, v, result)
	return result
}

// chooseArray returns an array that the current statement may access.
func (g *generator) chooseArray() *array {
	a := &g.arrays[chooseRandom(g, 0, 1, 1, 1, 2, 2)]
	if a.isGuarded != g.isInGuard && g.arrays[2].isGuarded {
		if g.isInGuard {
			return &g.arrays[2]
		}
		return &g.arrays[1]
	}
	return a
}

func (g *generator) generateLoad() value {
	a, bits := g.chooseArray(), unboundedBits
	if a.hasNarrowValueRange {
		bits = 10
	}
	text := g.generateAccess(a)
	if g.hoistsLoads && !g.isInGuard {
		name := g.newName("t")
		g.hoistedLoads, text = append(g.hoistedLoads, fmt.Sprintf("%v %s = %s;", a.elementType, name, text)), name
	}
	return newValue(a.elementType, bits, "%s", text)
}

func (g *generator) generateLeaf() value {
	switch choice := g.IntN(20); {
	case choice < 2:
		// There is no 0, since gcc 12 wrongly folds 0 - fabs(x) to -fabs(x).
		return newConstant(chooseRandom(g, 1, 2, 3, 5, 16, 100, 127, 128, 255, 256, 32767, 65535, -1, -7, -128, 1000003))
	case choice < 4:
		if t := g.chooseType(); t.isFloat() {
			return newValue(t, 10, "((%v)(int)(k & 1023) / 3)", t)
		} else {
			return newValue(t, unboundedBits, "(%v)k", t)
		}
	case choice < 5:
		return newValue(g.counterType, unboundedBits, "i")
	case choice < 9 && len(g.temporaries) > 0:
		return chooseRandom(g, g.temporaries...)
	}
	return g.generateLoad()
}

func (g *generator) generateCondition(depth int) string {
	x := g.generateValue(depth)
	switch choice := g.IntN(12); {
	case choice == 0:
		return fmt.Sprintf("(%s %s %s)", g.generateCondition(0), chooseRandom(g, "&&", "||", "&", "|"), g.generateCondition(0))
	case choice == 1 && !x.valueType.isFloat():
		return fmt.Sprintf("((%v & %d) != 0)", x, chooseRandom(g, 1, 4, 128))
	}
	return fmt.Sprintf("(%v %s %v)", x, chooseRandom(g, "<", "<", ">", ">", "<=", ">=", "==", "!="), chooseRandom(g, g.generateLeaf, g.generateLeaf, func() value { return newConstant(0) })())
}

// generateValue returns an expression whose operators nest at most depth deep.
func (g *generator) generateValue(depth int) value {
	if depth == 0 || g.sampleOneIn(6) {
		return g.generateLeaf()
	}
	x := g.generateValue(depth - 1)
	switch g.IntN(14) {
	case 0, 1, 2:
		return newAdditive(x, chooseRandom(g, "+", "+", "-"), g.generateValue(depth-1))
	case 3, 4:
		return newProduct(x, g.generateValue(depth-1))
	case 5:
		return newSelect(g.generateCondition(depth-1), x, g.generateValue(depth-1))
	case 6:
		return g.generateExtremum(x, chooseRandom(g, "<", ">", "<=", ">="), g.generateValue(depth-1))
	case 7:
		return g.generateAbsolute(chooseRandom(g, x, newAdditive(x, "-", g.generateLoad())))
	case 8:
		limits := chooseRandom(g, [2]int{0, 255}, [2]int{0, 255}, [2]int{-128, 127}, [2]int{-32768, 32767}, [2]int{0, 65535}, [2]int{16, 235})
		return g.generateClamp(x, newConstant(limits[0]), newConstant(limits[1]))
	case 9:
		return newConversion(x, g.chooseType())
	}
	if x.valueType.isFloat() {
		return chooseRandom(g, newValue(x.valueType, x.magnitudeBits, "(- %v)", x), newBinary(x, "/", g.generateLeaf(), unboundedBits))
	}
	return g.generateIntegerOperation(x, depth)
}

func (g *generator) generateExtremum(x value, relation string, y value) value {
	return g.bindTemporary(x, func(x value) value {
		return g.bindTemporary(y, func(y value) value { return newSelect(fmt.Sprint(x, " ", relation, " ", y), x, y) })
	})
}

func (g *generator) generateAbsolute(x value) value {
	switch {
	case x.valueType == f32:
		return newValue(f32, x.magnitudeBits, "__builtin_fabsf(%v)", x)
	case x.valueType == f64:
		return newValue(f64, x.magnitudeBits, "__builtin_fabs(%v)", x)
	case x.valueType == i32 && x.magnitudeBits < 31 && g.sampleOneIn(2):
		return newValue(i32, x.magnitudeBits, "__builtin_abs(%v)", x)
	}
	x = newConversion(x, scalarType{'i', x.valueType.bits})
	return g.bindTemporary(x, func(x value) value {
		return newSelect(x.text+" < 0", newBinary(newConstant(0), "-", x, x.magnitudeBits), x)
	})
}

func (g *generator) generateClamp(x, low, high value) value {
	if g.sampleOneIn(2) {
		return g.generateExtremum(g.generateExtremum(x, ">", low), "<", high)
	}
	return g.bindTemporary(x, func(x value) value {
		return newSelect(fmt.Sprint(x, " < ", low), low, newSelect(fmt.Sprint(x, " > ", high), high, x))
	})
}

func (g *generator) generateInteger(depth int) value {
	v := g.generateValue(depth)
	if v.valueType.isFloat() {
		return newConversion(v, i32)
	}
	return v
}

func (g *generator) generateIntegerOperation(x value, depth int) value {
	t := x.valueType
	count := chooseRandom(g, 1, 1, 2, 4, 7, 8, 15, 16, 31, t.bits-1)
	shiftRight := func(x value, count int) value { return newValue(x.valueType, x.magnitudeBits, "(%v >> %d)", x, count) }
	switch g.IntN(14) {
	case 0, 1, 2:
		y := g.generateInteger(depth - 1)
		t = findCommonType(t, y.valueType)
		x, y = newConversion(x, t), newConversion(y, t)
		return newValue(t, max(x.magnitudeBits, y.magnitudeBits)+1, "(%v %s %v)", x, chooseRandom(g, "&", "|", "^"), y)
	case 3, 4:
		return shiftRight(x, count)
	case 5:
		return newValue(scalarType{'u', t.bits}, unboundedBits, "((u%d)%v << %d)", t.bits, x, count)
	case 6:
		amount := fmt.Sprintf("(%v & %d)", chooseRandom(g, value{text: "k"}, g.generateInteger(0)), chooseRandom(g, 7, 15, t.bits-1))
		return chooseRandom(g, newValue(t, x.magnitudeBits, "(%v >> %s)", x, amount),
			newValue(scalarType{'u', t.bits}, unboundedBits, "((u%d)%v << %s)", t.bits, x, amount))
	case 7, 8: // an average
		sum := newAdditive(x, "+", g.generateInteger(0))
		return shiftRight(chooseRandom(g, sum, newAdditive(sum, "+", newConstant(1))), 1)
	case 9: // a high product
		if g.sampleOneIn(3) {
			x = newConversion(x, chooseRandom(g, i64, u64))
		}
		return shiftRight(newProduct(x, g.generateInteger(0)), chooseRandom(g, 8, 15, 16, 16, x.valueType.bits/2))
	case 10:
		return newValue(t, x.magnitudeBits, "(%v %s %d)", x, chooseRandom(g, "/", "/", "%"), chooseRandom(g, 2, 3, 7, 16, 255))
	case 11: // a gather, whose index may wrap
		return newValue(i32, unboundedBits, "table[(u8)%v]", chooseRandom(g, x, newAdditive(newValue(g.counterType, unboundedBits, "i"), "+", newValue(u8, 8, "(u8)k"))))
	case 12: // a division that traps if it is speculated
		return g.bindTemporary(newConversion(g.generateInteger(0), u8), func(y value) value { return newSelect(y.text, newValue(t, x.magnitudeBits, "%v / %v", x, y), x) })
	}
	return chooseRandom(g, newValue(t, unboundedBits, "(~%v)", x), newValue(i32, 1, "%s", g.generateCondition(depth-1)))
}
