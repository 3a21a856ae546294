package compile

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"zcc/codegen"
)

// An interpreterStyle holds the source text around the cases of a generated interpreter.
type interpreterStyle struct {
	name, dispatchCode string
	caseFormat         string // takes the opcode and the body
	epilogue           string
}

// generateInterpreter returns a function whose variables are all live throughout its cases.
func generateInterpreter(style interpreterStyle, variableCount, caseCount int) []byte {
	var source strings.Builder
	source.WriteString("long run(const int *code, long *state) {")
	for i := range variableCount {
		fmt.Fprintf(&source, "long v%d = state[%[1]d];", i)
	}
	if strings.Contains(style.dispatchCode, "handlers") {
		source.WriteString("static void *handlers[] = {")
		for opcode := range caseCount {
			fmt.Fprintf(&source, "&&op%d,", opcode)
		}
		source.WriteString("&&done};")
	}
	source.WriteString(style.dispatchCode)
	for opcode := range caseCount {
		body := fmt.Sprintf("v%d += v%d * v%d; if (v%[1]d > %[4]d) v%[2]d ^= *code; else v%[3]d -= v%[1]d >> 3;",
			opcode%variableCount, (7*opcode+1)%variableCount, (13*opcode+2)%variableCount, opcode)
		fmt.Fprintf(&source, style.caseFormat, opcode, body)
	}
	source.WriteString(style.epilogue + "done:")
	for i := range variableCount {
		fmt.Fprintf(&source, "state[%d] = v%[1]d;", i)
	}
	return []byte(source.String() + "return v0; }")
}

func TestInterpreterMemoryIsLinear(t *testing.T) {
	// Both dimensions grow by 4, so a cost of variableCount*caseCount grows by 16.
	const maxBytesPerCase, maxGrowthFactor = 200 << 10, 10
	for _, style := range []interpreterStyle{
		{"switch", "for (;; code++) switch (*code) {", "case %d: %s break;", "default: goto done; }"},
		{"computed goto", "goto *handlers[*code++];", "op%d: %s goto *handlers[*code++];", ""},
		{"else if", "for (;; code++) {", "if (*code == %d) { %s } else ", "goto done; }"},
	} {
		measureAllocation := func(variableCount, caseCount int) uint64 {
			source, opts := generateInterpreter(style, variableCount, caseCount), DefaultOptions()
			opts.Code.Function.Level, opts.Workers = codegen.O2, 1
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if messages, err := compileText(source, Object, io.Discard, &opts); err != nil {
				t.Fatal(err, messages)
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		small, large := measureAllocation(50, 100), measureAllocation(200, 400)
		if large > maxGrowthFactor*small || large > 400*maxBytesPerCase {
			t.Errorf("%s: allocated %d bytes for 100 cases and %d bytes for 400", style.name, small, large)
		}
	}
}
