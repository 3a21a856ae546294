package loops

import (
	"fmt"
	"strings"
)

// A loopForm is the shape of a loop's control. In each, the iteration number takes the values from 0 to n-1.
type loopForm uint8

const (
	upwardLoop loopForm = iota
	inclusiveLoop
	doLoop
	downwardLoop
	postDecrementLoop
	nearMaximumLoop // the counter ends at the maximum of its type
	wrappingLoop    // an unsigned counter wraps around
	pointerLoop     // the array pointers advance
)

// A counter describes the control of a loop.
type counter struct {
	form                       loopForm
	counterType                scalarType
	step                       int
	bound                      string // n, or a constant
	minTripCount, maxTripCount int
}

func (g *generator) chooseCounter() {
	g.counter = counter{step: 1, bound: "n", maxTripCount: maxTripCount}
	g.form = chooseRandom(g, upwardLoop, upwardLoop, upwardLoop, upwardLoop, upwardLoop, inclusiveLoop, doLoop, downwardLoop,
		postDecrementLoop, nearMaximumLoop, wrappingLoop, pointerLoop, pointerLoop)
	switch g.counterType = chooseRandom(g, i32, i32, i32, i32, u32, u32, i64, u64, u64, i32, i64, i32, i16, u8); {
	case g.form == downwardLoop:
		g.counterType.kind = 'i'
	case g.form == wrappingLoop:
		g.counterType.kind = 'u'
	case g.form == upwardLoop && g.counterType.bits > 8 && g.sampleOneIn(5):
		g.step = chooseRandom(g, 2, 3, 4, 8)
	}
	if g.counterType.bits == 8 {
		g.maxTripCount = 127
	}
	if g.sampleOneIn(4) {
		g.minTripCount = chooseRandom(g, 2, 3, 4, 4, 7, 8, 8, 12, 16, 16, 17, 31, 32, 33, 64, 100)
		g.maxTripCount, g.bound = g.minTripCount, fmt.Sprint(g.minTripCount)
	}
}

// getScaledIteration returns an expression for the iteration number times the step.
func (g *generator) getScaledIteration() string {
	if g.form == nearMaximumLoop || g.form == wrappingLoop {
		return fmt.Sprintf("(%v)(i - start)", g.counterType)
	}
	return "i"
}

// generateAccess returns an lvalue for an element of a, and extends the offsets of a to include it.
func (g *generator) generateAccess(a *array) string {
	if g.block != nil {
		return g.generateLaneAccess(a)
	}
	offset := 0
	if width := max(a.stride, -a.stride); width > 1 && !g.sampleOneIn(5) {
		offset = g.IntN(width)
	} else if g.sampleOneIn(4) {
		offset = chooseRandom(g, 1, 1, 2, 3, 4, 7, 8, 16, 33, -1, -1, -2, -4, -8)
	}
	return g.generateAccessAt(a, offset)
}

func (g *generator) generateAccessAt(a *array, offset int) string {
	if !a.isAccessed {
		a.minOffset, a.maxOffset, a.isAccessed = offset, offset, true
	}
	a.minOffset, a.maxOffset = min(a.minOffset, offset), max(a.maxOffset, offset)
	if g.form == pointerLoop {
		return fmt.Sprintf("%s[%d]", a.name, offset)
	}
	index := g.getScaledIteration()
	if g.counterType.kind == 'u' && (a.stride < 0 || offset < 0) {
		index = "(long)" + index
	}
	switch {
	case a.isReversed:
		index = fmt.Sprintf("%s - 1 - %s", g.bound, index)
	case a.stride == 0:
		index = "stride * (long)" + index
	case a.stride != g.step:
		index = fmt.Sprintf("%d * %s", a.stride/g.step, index)
	}
	if offset != 0 {
		index += fmt.Sprintf(" + %d", offset)
	}
	return fmt.Sprintf("%s[%s]", a.name, index)
}

// generateLoop returns the loop around body, and declares its counter.
func (g *generator) generateLoop(body string) string {
	t, pragma := g.counterType, ""
	if g.sampleOneIn(20) {
		pragma = fmt.Sprintf(`_Pragma("GCC unroll %d") `, chooseRandom(g, 1, 2, 3, 4, 16))
	}
	declaration := fmt.Sprintf("%v i = 0, count = %s;", t, g.bound)
	var header string
	switch g.form {
	case upwardLoop:
		header = "for (i = 0; i " + chooseRandom(g, "<", "<", "!=") + " count; i++)"
		if g.step > 1 {
			// Any limit in the last step gives the same trip count.
			declaration += fmt.Sprintf(" count = count ? count * %d - k %% %[1]d : 0;", g.step)
			header = fmt.Sprintf("for (i = 0; i < count; i += %d)", g.step)
		}
	case inclusiveLoop:
		header, pragma = "if (count) for (i = 0; i <= count - 1; i++)", ""
	case doLoop:
		header, pragma = "if (count) do", ""
	case downwardLoop:
		header = "for (i = count - 1; i >= 0; i--)"
	case postDecrementLoop:
		header = "for (i = count; i--;)"
	case nearMaximumLoop:
		maximum := ^uint64(0) >> (64 - t.bits)
		if t.kind == 'i' {
			maximum >>= 1
		}
		declaration += fmt.Sprintf(" %v end = %du - (k & 1), start = end - count;", t, maximum)
		header = "for (i = start; i < end; i++)"
	case wrappingLoop:
		declaration += fmt.Sprintf(" %v start = -(k & 63), end = start + count;", t)
		header = "for (i = start; i != end; i++)"
	case pointerLoop:
		header = g.generatePointerHeader()
	}
	g.declarations = append(g.declarations, declaration)
	loop := fmt.Sprintf("%s%s {\n    %s\n  }", pragma, header, body)
	if g.form == doLoop {
		loop += " while (++i < count);"
	}
	if g.sampleOneIn(6) {
		g.resultExpressions = append(g.resultExpressions, "i")
	}
	if g.form != pointerLoop && g.form != doLoop && !g.isAssociative && g.sampleOneIn(10) {
		loop = "for (int pass = 0; pass < (int)(k >> 63) + 1; pass++) " + loop
	}
	return loop
}

func (g *generator) generatePointerHeader() string {
	increments := []string{"i++"}
	for _, a := range g.arrays {
		if a.stride == 0 {
			increments = append(increments, a.name+" += stride")
		} else {
			increments = append(increments, fmt.Sprintf("%s += %d", a.name, a.stride))
		}
	}
	first, condition := &g.arrays[0], chooseRandom(g, "count--", "count-- > 0", "i < count")
	if first.stride != 0 && !g.sampleOneIn(3) {
		g.declarations = append(g.declarations, fmt.Sprintf("%v *end = a + %d * %s;", first.elementType, first.stride, g.bound))
		if condition = chooseRandom(g, "a != end", "a < end"); first.stride < 0 {
			condition = chooseRandom(g, "a != end", "a > end")
		}
	}
	if g.sampleOneIn(4) {
		g.resultExpressions = append(g.resultExpressions, "((char *)b - (char *)pb)")
	}
	return fmt.Sprintf("for (; %s; %s)", condition, strings.Join(increments, ", "))
}
