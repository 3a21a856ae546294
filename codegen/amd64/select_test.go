package amd64_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/codegen"
	"zcc/compile"
)

// These tests check which instructions are selected. tests/programs and tests/random check the behavior of the
// generated code by running it.

func compileToAssembly(source string, opts *compile.Options) (text, messages string, err error) {
	var output, diagnostics strings.Builder
	opts.Code.Verify = true
	unit := compile.Unit{Path: "test.c", Text: []byte(source), OutputKind: compile.Assembly, Output: &output, Messages: &diagnostics}
	_, err = compile.Run(&unit, opts)
	return output.String(), diagnostics.String(), err
}

var instructionPattern = regexp.MustCompile(`(?m)^\t(?:\{\w+\} )?([a-z].*)$`)

// compileInstructions compiles source and returns its instructions, separated by semicolons.
func compileInstructions(t *testing.T, source string, opts compile.Options) string {
	t.Helper()
	text, messages, err := compileToAssembly(source, &opts)
	if err != nil {
		t.Fatalf("%v\n%s", err, messages)
	}
	var list []string
	for _, match := range instructionPattern.FindAllStringSubmatch(text, -1) {
		list = append(list, match[1])
	}
	return strings.Join(list, "; ")
}

func optionsForLevel(level codegen.Level) compile.Options {
	opts := compile.DefaultOptions()
	opts.Code.Function.Level = level
	return opts
}

func TestSelectionPatterns(t *testing.T) {
	for source, expected := range map[string]string{
		"long f(long *p, long i) { return p[i + 2]; }":                      "mov",
		"long f(long x, long y) { return x + y * 4 + 7; }":                  "lea",
		"int f(int x) { return x / 2; }":                                    "mov shr add sar",
		"int f(int x) { return x * 5; }":                                    "lea",
		"void f(int *p, int x) { p[3] += x; }":                              "add",
		"void f(char *p) { *p |= 4; }":                                      "orb",
		"long f(signed char *p) { return *p; }":                             "movsbq",
		"int f(unsigned char *p) { return *p == 200; }":                     "cmpb sete movzbl",
		"long f(unsigned *p, unsigned i) { return p[i ^ 1]; }":              "xor mov",
		"double f(double x, double *p) { return x * *p; }":                  "mulsd",
		"struct s { long a, b, c; }; void f(struct s *p) { p[0] = p[1]; }":  "movups movups mov mov",
		"void g(void); void f(long x, int n) { if (x >> n & 1) g(); }":      "bt jb jmp",
		"void g(void); void f(double x, double y) { if (x == y) g(); }":     "ucomisd jp je jmp",
		"_Thread_local int t; int f(void) { return t; }":                    "mov",
		"long double f(long double x, long double y) { return x * y + x; }": "fldt fldt fmulp fldt faddp",
	} {
		var actual []string
		for in := range strings.SplitSeq(compileInstructions(t, source, optionsForLevel(codegen.O2)), "; ") {
			if mnemonic, _, _ := strings.Cut(in, " "); mnemonic != "ret" {
				actual = append(actual, mnemonic)
			}
		}
		if diff := cmp.Diff(expected, strings.Join(actual, " ")); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", source, diff)
		}
	}
}

func TestGeneratedCodeStructure(t *testing.T) {
	for _, test := range []struct {
		name             string
		level            codegen.Level
		source, expected string // a regular expression
	}{
		{"variables stay in registers", codegen.O0,
			"int f(int n) { int s = 0; while (n) s += n, n -= 2; return s; }", `^[^(]*$`},
		{"a dense switch uses a jump table", codegen.O0,
			"int g(int); int f(int x) { switch (x) { case 1: g(7); case 2: g(1); case 3: g(4); case 5: g(2); case 6: g(9); } }", `jmp \*%`},
		{"shrink-wrapping omits the prologue before an early return", codegen.O2,
			"int g(int); int f(int *p, int x) { if (!p) return 0; return g(x) + g(*p); }", `^test [^;]*; j`},
		{"a pointer is coalesced with its increment", codegen.O2,
			"void f(volatile char *p, volatile char *end) { do *p++ = 1; while (p != end); }", `^movb [^;]*; add [^;]*; cmp [^;]*; jne`},
		{"the indirect jump of computed gotos is tail-duplicated", codegen.O2,
			"void g(int); void f(char *p) { static void *to[] = {&&a, &&b}; a: g(1); goto *to[*p++]; b: g(2); goto *to[p[1]]; }", `jmp \*.*jmp \*`},
	} {
		if actual := compileInstructions(t, test.source, optionsForLevel(test.level)); !regexp.MustCompile(test.expected).MatchString(actual) {
			t.Errorf("%s: %s", test.name, actual)
		}
	}
}

func TestDebugInfoDoesNotChangeCode(t *testing.T) {
	const source = `
		int g(int *);
		int f(int n, double x) {
			int unused, cell = n
				+ 1;
			while ((n -= 2)
				!= 0) { long wide = n; cell += wide * x; }
			return g(&cell);
		}`
	for _, level := range []codegen.Level{codegen.O0, codegen.O2} {
		debug := optionsForLevel(level)
		if debug.Code.Debug = codegen.DebugFull; level == codegen.O0 {
			debug.Code.Debug = codegen.DebugLines // DebugFull moves the variables to memory
		}
		if diff := cmp.Diff(compileInstructions(t, source, optionsForLevel(level)), compileInstructions(t, source, debug)); diff != "" {
			t.Errorf("level %v (-plain +debug):\n%s", level, diff)
		}
	}
}

func TestBackendErrors(t *testing.T) {
	for source, expected := range map[string]string{
		`void f(int x) { asm("%c0" :: "r"(x)); }`:                                        "operand modifier 'c' is not valid for operand 0",
		`void f(int x, int y) { asm("" :: "a"(x), "a"(y)); }`:                            "impossible constraints",
		`void f(int n) { char a[n]; asm("" :: "r"(a) : "rbp"); }`:                        "'rbp' cannot be used in 'asm' here",
		`void g(char *, char *); void f(void) { char a[1 << 30], b[1 << 30]; g(a, b); }`: "total size of local objects exceeds the maximum of 2113929215 bytes",
	} {
		opts := optionsForLevel(codegen.O0)
		if _, messages, _ := compileToAssembly(source, &opts); !strings.Contains(messages, expected) {
			t.Errorf("%s: actual %q, expected %q", source, messages, expected)
		}
	}
}
