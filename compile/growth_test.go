package compile

import (
	"io"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"zcc/codegen"
)

// repeatTemplate repeats text n times, replacing "@" with a counter from 1 and "#" with that counter minus 1.
func repeatTemplate(n int, text string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "@", strconv.Itoa(i+1)), "#", strconv.Itoa(i)))
	}
	return b.String()
}

func compileOptimizedText(text string) (messages string, err error) {
	opts := DefaultOptions()
	opts.Code.Function.Level, opts.Code.Debug, opts.Workers = codegen.O2, codegen.DebugFull, 1
	return compileText([]byte(text), Object, io.Discard, &opts)
}

func TestDeclarationDepthLimits(t *testing.T) {
	const depthLimitMessage, aliasLimitMessage = "nesting depth exceeds the maximum of 32768", "longer than the limit of 256"
	for _, test := range []struct {
		first, step string
		limit       int
		expected    string
	}{
		{"typedef int t0;", "typedef t# t@;", 32768, depthLimitMessage},
		{"int v0;", "extern typeof(v#) *v@;", 32768, depthLimitMessage},
		{"struct s0 { int m; };", "struct s@ { struct s# m; };", 32768, depthLimitMessage},
		{"int v0 = 1;", `extern int v@ __attribute__((alias("v#")));`, 256, aliasLimitMessage},
	} {
		if messages, err := compileOptimizedText(test.first + repeatTemplate(test.limit, test.step)); err != nil {
			t.Errorf("%d of %q: %v\n%s", test.limit, test.step, err, messages)
		}
		if messages, _ := compileOptimizedText(test.first + repeatTemplate(test.limit+1, test.step)); !strings.Contains(messages, test.expected) {
			t.Errorf("%d of %q: actual %q", test.limit+1, test.step, messages)
		}
	}
}

// Each case would take 2^60 steps if fully expanded.
func TestExponentialExpansionTerminates(t *testing.T) {
	const alwaysInline = "static inline __attribute__((always_inline)) int "
	for _, test := range []struct{ first, step, last, expected string }{
		{"union u0 { int m; };", "union u@ { union u# a, b; };", "union u60 f(union u60 x) { return x; }", ""},
		{"struct s0 {};", "struct s@ { struct s# a, b; };", "struct w { struct s60 e; int a[9]; }; void f(struct w x) {}", ""},
		{"int (*v0)(int);", "int (*v@)(typeof(v#), typeof(v#));", "float f(void) { return v60; }", "(…)"},
		{"int f(int);" + alwaysInline + "f60(int); int g(int x) { return f60(x); }" + alwaysInline + "f0(int x) { return x; }",
			alwaysInline + "f@(int x) { return f#(f#(x)); }", "", "exceeds the maximum of 1048576 instructions"},
	} {
		messages, err := compileOptimizedText(test.first + repeatTemplate(60, test.step) + test.last)
		if (err != nil) != (test.expected != "") || !strings.Contains(messages, test.expected) {
			t.Errorf("%q: %v\n%.200s", test.step, err, messages)
		}
	}
}

// The dominance frontiers or the phis of these functions grow with the square of their size.
func TestMemoryIsLinearWithComplexControlFlow(t *testing.T) {
	for _, parts := range [][4]string{
		{"do { y += g(@);", "", "} while (g(y));"},
		{"for (int i@ = 0; i@ < x; i@++)", "", "y++;"},
		{"if (x == @) goto e@;", "", "e@: y = g(y);"},
		{"int v@ = 0;", "while (g(x)) switch (g(y)) {", "case @: g(v@++); continue;", "}"},
	} {
		measureAllocation := func(n int) uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			body := repeatTemplate(n, parts[0]) + parts[1] + repeatTemplate(n, parts[2]) + parts[3]
			if messages, err := compileOptimizedText("int g(int); int f(int x, int y) {" + body + "return y; }"); err != nil {
				t.Fatal(err, messages)
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := measureAllocation(1000), measureAllocation(4000); large > 6*small {
			t.Errorf("%q: %d bytes, and %d at four times the size", parts[0], small, large)
		}
	}
}
