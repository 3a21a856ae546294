package compile

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"zcc/codegen"
)

// Every exit in these functions leaves the scopes of up to n guards, so copies of their exit code would
// take quadratic space.
func TestCodeSizeIsLinearInGuards(t *testing.T) {
	const cleanup = "__attribute__((cleanup(release))) int v@ = @;"
	for name, format := range map[string]struct{ prefix, guard, middle, label string }{
		"return":    {"{", cleanup + "if (test(@)) return @;", "}", ""},
		"loop":      {"while (test(0)) {", cleanup + "if (test(@)) break; if (test(-@)) continue;", "}", ""},
		"goto":      {"{", cleanup + "if (test(@)) goto exit@;", "}", "exit@: test(@);"},
		"VLA":       {"{", "int v@[size]; release(v@); if (test(@)) return @;", "}", ""},
		"VLA break": {"while (test(0)) {", "int v@[size]; release(v@); if (test(@)) break;", "}", ""},
	} {
		for _, level := range []codegen.Level{codegen.O0, codegen.O2} {
			t.Run(fmt.Sprint(name, "/", level), func(t *testing.T) {
				measureObject := func(guardCount int) int {
					var body strings.Builder
					for i := 1; i <= guardCount; i++ {
						body.WriteString(strings.ReplaceAll(format.guard, "@", fmt.Sprint(i)))
					}
					body.WriteString(format.middle)
					for i := 1; i <= guardCount; i++ {
						body.WriteString(strings.ReplaceAll(format.label, "@", fmt.Sprint(i)))
					}
					text := "void release(int *); int test(int); int run(int size) {" + format.prefix + body.String() + "return 0; }"
					opts := DefaultOptions()
					opts.Code.Function.Level, opts.Checker.Exceptions = level, true
					var object bytes.Buffer
					if messages, err := compileText([]byte(text), Object, &object, &opts); err != nil {
						t.Fatal(err, messages)
					}
					return object.Len()
				}
				if small, large := measureObject(100), measureObject(400); large > 5*small {
					t.Errorf("the object has %d bytes with 100 guards, and %d with 400", small, large)
				}
			})
		}
	}
}
