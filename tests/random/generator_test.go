package random

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

//go:embed testdata/prelude.c
var prelude string

// A generator writes the program of one seed. File-scope names contain the seed, so that
// many programs can share a translation unit.
type generator struct {
	*rand.Rand
	strings.Builder

	seed             int
	functionCount    int      // arithmetic functions defined so far, which later ones may call
	integerVariables []string // integer variables in scope
	loopCounters     []string // counters of the enclosing loops
	labelCount       int
}

func (g *generator) chooseRandom(choices ...string) string { return chooseElement(g.Rand, choices) }

func chooseElement[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

func (g *generator) writeLine(format string, args ...any) { fmt.Fprintf(g, format+"\n", args...) }

// generateUnit returns a translation unit that runs the program of each seed and prints one line
// for it. A program depends only on its seed and on scale, not on the other seeds.
func generateUnit(seeds []int, scale int) string {
	var unit, calls strings.Builder
	unit.WriteString(prelude)
	for _, seed := range seeds {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), seed: seed}
		g.writeProgram(scale)
		unit.WriteString(g.String())
		fmt.Fprintf(&calls, "run_program(%d, program%[1]d);\n", seed)
	}
	return unit.String() + "\nint main(void) {\n" + calls.String() + "}\n"
}

// writeProgram writes the seed's functions, whose number is proportional to scale, and an entry
// point that calls them. One seed in four has arithmetic functions, which are several times the
// size of memory functions.
func (g *generator) writeProgram(scale int) {
	g.writeLine("\n// seed %d", g.seed)
	var calls []string
	if g.seed%4 == 0 {
		for ; g.functionCount < 3*scale; g.functionCount++ {
			g.writeArithmeticFunction()
		}
		for i := range 3 * g.functionCount {
			calls = append(calls, fmt.Sprintf(
				"call_budget = 40; hash_value(f%d_%d(%s, %s, (i8)checksum, a_u32, %s, %s, records + %d, %d.5)); print_checksum();",
				g.seed, i%g.functionCount, g.generateLiteral(), g.generateLiteral(),
				g.chooseRandom("a_u32", "(u32 *)a_i32"), g.chooseRandom("a_u8", "(u8 *)a_u32"), g.IntN(4), i))
		}
	} else {
		for i := range 3 * scale {
			name := fmt.Sprintf("m%d_%d", g.seed, i)
			g.writeMemoryFunction(name)
			calls = append(calls, "call_memory_function("+name+");")
		}
	}
	g.writeLine("static void program%d(void) {\n%s\n}", g.seed, strings.Join(calls, "\n"))
}
