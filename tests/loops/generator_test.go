package loops

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A scalarType is one of the typedefs in loops.h.
type scalarType struct {
	kind byte // 'i', 'u' or 'f'
	bits int
}

var (
	i8, i16, i32, i64 = scalarType{'i', 8}, scalarType{'i', 16}, scalarType{'i', 32}, scalarType{'i', 64}
	u8, u16, u32, u64 = scalarType{'u', 8}, scalarType{'u', 16}, scalarType{'u', 32}, scalarType{'u', 64}
	f32, f64          = scalarType{'f', 32}, scalarType{'f', 64}
)

func (t scalarType) String() string { return fmt.Sprintf("%c%d", t.kind, t.bits) }
func (t scalarType) isFloat() bool  { return t.kind == 'f' }

// An array is a pointer parameter. It corresponds to struct array in loops.h.
type array struct {
	name                 string
	elementType          scalarType
	stride               int // 0 for the parameter "stride"
	minOffset, maxOffset int
	isAccessed           bool
	hasNarrowValueRange  bool // the magnitude of its values is at most 2^10, so it is never written
	isReversed           bool // iteration j accesses what iteration n-1-j otherwise would
	isGuarded            bool
	mayOverlap           bool
}

// maxTripCount is the largest n that the harness passes, and tripCountBits its size.
const (
	maxTripCount  = 299
	tripCountBits = 9
)

// A generator writes the function of one seed.
type generator struct {
	*rand.Rand
	arrays [3]array
	// preferredTypes are the types that the loop uses most often. Few loops mix more than two.
	preferredTypes []scalarType
	// isAssociative allows reassociation, so every floating-point operation must be exact.
	isAssociative bool
	// hoistsLoads moves the loads to the top of the body, where they are unconditional. More such loops
	// are legal to vectorize.
	hoistsLoads  bool
	hoistedLoads []string

	counter
	*block                    // nil for a loop
	isInGuard         bool    // the statement being generated runs only in the iterations below n/2
	temporaries       []value // in scope
	nameCount         int
	declarations      []string // before the loop
	resultExpressions []string // expressions that are hashed after the loop
}

func chooseRandom[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) sampleOneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) newName(prefix string) string {
	g.nameCount++
	return fmt.Sprint(prefix, g.nameCount)
}

func (g *generator) chooseType() scalarType {
	if g.sampleOneIn(8) {
		return g.chooseIntegerType()
	}
	return chooseRandom(g, g.preferredTypes...)
}

func (g *generator) chooseIntegerType() scalarType {
	return chooseRandom(g, i8, u8, u8, u8, i16, i16, u16, i32, i32, u32, i64, u64)
}

// generateUnit returns a translation unit with the loop of each seed. A loop depends only on its seed.
func generateUnit(seeds []int) string {
	var functions, descriptors strings.Builder
	for _, seed := range seeds {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
		functions.WriteString(g.generateFunction(seed))
		descriptors.WriteString(g.generateDescriptor(seed))
	}
	return fmt.Sprintf("#include \"loops.h\"\n%s\nconst struct loop loops[] = {\n%s};\nconst int loop_count = %d;\n",
		&functions, &descriptors, len(seeds))
}

func (g *generator) generateFunction(seed int) string {
	g.isAssociative, g.hoistsLoads = g.sampleOneIn(25), !g.sampleOneIn(3)
	for range chooseRandom(g, 1, 1, 2) {
		if !g.isAssociative && g.sampleOneIn(4) {
			g.preferredTypes = append(g.preferredTypes, chooseRandom(g, f32, f32, f64))
		} else {
			g.preferredTypes = append(g.preferredTypes, g.chooseIntegerType())
		}
	}
	g.chooseCounter()
	qualifier := chooseRandom(g, "", "restrict ")
	g.chooseArrays(qualifier == "")

	var loop string
	if seed >= firstBlockSeed {
		g.isAssociative, g.hoistsLoads = false, false
		loop = g.generateBlockBody()
	} else {
		var body []string
		for range chooseRandom(g, 1, 1, 1, 2, 2, 3) {
			body = append(body, g.generateStatement(0))
		}
		loop = g.generateLoop(strings.Join(append(g.hoistedLoads, body...), "\n    "))
	}

	var w strings.Builder
	if g.isAssociative {
		w.WriteString(`__attribute__((optimize("associative-math", "no-signed-zeros", "no-trapping-math")))` + "\n")
	} else if g.hoistsLoads && g.sampleOneIn(2) {
		w.WriteString(`__attribute__((optimize("no-trapping-math")))` + "\n")
	}
	fmt.Fprintf(&w, "static u64 loop%d(void *%spa, void *%[2]spb, void *%[2]spc, long n, long stride, u64 k) {\n", seed, qualifier)
	for _, a := range g.arrays {
		fmt.Fprintf(&w, "  %v *%s = p%[2]s;\n", a.elementType, a.name)
	}
	for _, declaration := range g.declarations {
		fmt.Fprintf(&w, "  %s\n", declaration)
	}
	fmt.Fprintf(&w, "  %s\n  u64 result = 0;\n", loop)
	for _, result := range g.resultExpressions {
		fmt.Fprintf(&w, "  result = result * 1000003 + %s;\n", result)
	}
	return w.String() + "  return result;\n}\n\n"
}

func (g *generator) chooseArrays(mayAlias bool) {
	isUnitStride := g.sampleOneIn(2)
	for i := range g.arrays {
		a := &g.arrays[i]
		*a = array{name: string(rune('a' + i)), elementType: g.chooseType(), stride: g.step}
		if !isUnitStride {
			a.stride = chooseRandom(g, 1, 1, 1, 1, -1, -1, 2, 2, 3, 4, 4, 5, 6, 7, 8, -2, 0)
			if g.step > 1 {
				a.stride = chooseRandom(g, g.step, g.step, -g.step)
			}
			a.isReversed = a.stride == 1 && g.form != pointerLoop && g.sampleOneIn(6)
		}
		if i == 0 {
			continue
		}
		// The effective type rule lets only equal types and character types overlap.
		first, currentType := g.arrays[0].elementType, a.elementType
		isCompatible := first == currentType || !first.isFloat() && !currentType.isFloat() && min(first.bits, currentType.bits) == 8
		a.mayOverlap = mayAlias && isCompatible && !g.sampleOneIn(4)
		a.hasNarrowValueRange = !a.mayOverlap && g.sampleOneIn(3)
		a.isGuarded = i == 2 && !a.isReversed && g.sampleOneIn(8)
	}
}

func (g *generator) generateDescriptor(seed int) string {
	text := fmt.Sprintf("  {%d, loop%[1]d, %d, %d, {", seed, g.minTripCount, g.maxTripCount)
	for _, a := range g.arrays {
		size, class := "any", "integers"
		if a.hasNarrowValueRange {
			size = "small"
		}
		if a.elementType.isFloat() {
			class = "floats"
		}
		text += fmt.Sprintf("{%d, %s_%s, %d, %d, %d, %t, %t}, ",
			a.elementType.bits/8, size, class, a.stride, a.minOffset, a.maxOffset, a.isGuarded, a.mayOverlap)
	}
	return strings.NewReplacer("true", "1", "false", "0").Replace(text) + "}},\n"
}
