package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var debugProgramCount = flag.Int("debug-programs", 2, "the number of programs that TestDebugValues generates")

// A debugProgramGenerator writes a program whose variables have unique names and are initialized on entry to their
// scopes. The program calls observe at random points.
type debugProgramGenerator struct {
	strings.Builder
	random           *rand.Rand
	variablesInScope []string // the variables in scope
	variableCount    int
	functionCount    int // the functions that the current one may call
}

func (g *debugProgramGenerator) chooseRandom(choices ...string) string {
	return choices[g.random.IntN(len(choices))]
}

// declareVariable adds a variable to the scope. Names that start with "i" are loop counters, which are not assigned.
func (g *debugProgramGenerator) declareVariable(prefix string) string {
	g.variableCount++
	g.variablesInScope = append(g.variablesInScope, fmt.Sprint(prefix, g.variableCount))
	return g.variablesInScope[len(g.variablesInScope)-1]
}

func (g *debugProgramGenerator) chooseType() string {
	return g.chooseRandom("int", "unsigned", "long", "unsigned long", "short", "unsigned char")
}

func (g *debugProgramGenerator) generateExpr(depth int) string {
	switch choice := g.random.IntN(8); {
	case choice == 0:
		return fmt.Sprint(g.random.IntN(300))
	case depth == 0 || choice == 1:
		return g.chooseRandom(g.variablesInScope...)
	case choice == 2:
		return fmt.Sprintf("table[%s & 63]", g.generateExpr(depth-1))
	case choice == 3:
		return fmt.Sprintf("(%s + %du)", g.chooseRandom(g.variablesInScope...), g.random.IntN(9))
	}
	return fmt.Sprintf("(1u * %s %s %s)", g.generateExpr(depth-1), g.chooseRandom("+", "-", "*", "^", "&", "<"), g.generateExpr(depth-1))
}

func (g *debugProgramGenerator) generateBlock(depth int) {
	outerCount := len(g.variablesInScope)
	initializer := g.generateExpr(2)
	local := g.declareVariable("v")
	fmt.Fprintf(g, "{\n%s %s = %s;\n", g.chooseType(), local, initializer)
	for range 2 + g.random.IntN(4) {
		target := g.chooseRandom(g.variablesInScope...)
		if target[0] == 'i' {
			target = local
		}
		switch choice := g.random.IntN(10); {
		case choice < 2:
			g.WriteString("observe();\n")
		case choice < 4 && depth > 0:
			fmt.Fprintf(g, "if (%s & 1) ", g.generateExpr(1))
			g.generateBlock(depth - 1)
		case choice < 6 && depth > 0:
			limit := g.chooseRandom("2", "3", "(table[64] & 3)")
			fmt.Fprintf(g, "for (int %[1]s = 0; %[1]s < %[2]s; %[1]s++) ", g.declareVariable("i"), limit)
			g.generateBlock(depth - 1)
			g.variablesInScope = g.variablesInScope[:len(g.variablesInScope)-1]
		case choice == 6 && g.functionCount > 0 && depth == 2:
			fmt.Fprintf(g, "%s = f%d(%s, %s);\n", target, g.random.IntN(g.functionCount), g.generateExpr(1), g.generateExpr(1))
		case choice == 7:
			fmt.Fprintf(g, "table[%s & 63] = %s;\n", g.generateExpr(0), g.generateExpr(2))
		default:
			fmt.Fprintf(g, "%s = %s;\n", target, g.generateExpr(2))
		}
	}
	g.WriteString("}\n")
	g.variablesInScope = g.variablesInScope[:outerCount]
}

func generateDebugProgram(seed uint64) string {
	const functionCount = 10
	g := &debugProgramGenerator{random: rand.New(rand.NewPCG(seed, 0))}
	g.WriteString("unsigned table[65] = {[64] = 3};\n")
	g.WriteString("__attribute__((noinline)) void observe(void) { __asm__ volatile(\"\" ::: \"memory\"); }\n")
	for ; g.functionCount < functionCount; g.functionCount++ {
		g.variablesInScope = g.variablesInScope[:0]
		fmt.Fprintf(g, "%s unsigned f%d(%s %s, %s %s) {\n", g.chooseRandom("static inline", "__attribute__((noinline))"),
			g.functionCount, g.chooseType(), g.declareVariable("p"), g.chooseType(), g.declareVariable("p"))
		g.generateBlock(2)
		fmt.Fprintf(g, "observe();\nreturn %s;\n}\n", g.generateExpr(2))
	}
	g.WriteString("int main(void) {\nfor (int n = 0; n < 64; n++) table[n] = n * 2654435761u;\n")
	for i := range functionCount {
		fmt.Fprintf(g, "table[0] += f%d(table[%d], %d);\n", i, i+1, g.random.IntN(100))
	}
	g.WriteString("return 0;\n}\n")
	return g.String()
}

const observeScript = `set debuginfod enabled off
set width 0
set print entry-values no
break observe
commands
bt full
continue
end
run
`

var printedValuePattern = regexp.MustCompile(`\b([ipv]\d+) ?= ?(-?\d+|<error)`)

// collectVariableValues returns, for each call of observe, the values that gdb shows in all frames, by variable name.
func collectVariableValues(t *testing.T, dir string, flags ...string) (stops []map[string]string) {
	runCommand(t, dir, "zcc", append(flags, "-g", "-w", "program.c", "-o", "program")...).mustSucceed(t, "compiling")
	output := runCommand(t, dir, "gdb", "-nx", "-batch", "-x", "observe.gdb", "./program").mustSucceed(t, "debugging")
	for _, stop := range strings.Split(output, "\n#0 ")[1:] {
		values := map[string]string{}
		stop, _, _ = strings.Cut(stop, "\nBreakpoint")
		for _, match := range printedValuePattern.FindAllStringSubmatch(stop, -1) {
			values[match[1]] = match[2]
		}
		stops = append(stops, values)
	}
	return stops
}

// TestDebugValues verifies that each value that gdb shows in optimized code is the one that it shows at -O0.
func TestDebugValues(t *testing.T) {
	requireTools(t, "gdb")
	for seed := range uint64(*debugProgramCount) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for name, text := range map[string]string{"program.c": generateDebugProgram(seed), "observe.gdb": observeScript} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			expected := collectVariableValues(t, dir, "-O0")
			for _, flags := range [][]string{{"-Og", "-gdwarf-4"}, {"-O2", "-fintegrated-as"}, {"-O3", "-gsplit-dwarf"}} {
				actual := collectVariableValues(t, dir, flags...)
				if len(actual) != len(expected) || len(actual) == 0 {
					t.Fatalf("%v: %d stops, expected %d", flags, len(actual), len(expected))
				}
				printedCount, totalCount := 0, 0
				for i, values := range actual {
					printedCount, totalCount = printedCount+len(values), totalCount+len(expected[i])
					for name, value := range values {
						if value != expected[i][name] {
							t.Fatalf("%v: stop %d: %s = %s, expected %s, in:\n%s", flags, i, name, value, expected[i][name], generateDebugProgram(seed))
						}
					}
				}
				if printedCount < totalCount/4 {
					t.Errorf("%v: gdb shows %d of %d values, expected at least a quarter", flags, printedCount, totalCount)
				}
			}
		})
	}
}
