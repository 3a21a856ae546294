package cpp

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"zcc/diag"
	"zcc/lex"
)

// preprocessResult is the output of preprocessing.
type preprocessResult struct {
	Tokens   string // separated by spaces
	Messages string // "line: text", separated by newlines
}

func newUnit(d lex.Dialect, options Options) (*lex.Context, *Preprocessor) {
	options.NoStdInc = true
	ctx := lex.NewContext(d, diag.Policy{})
	return ctx, New(ctx, options)
}

func collectTokens(ctx *lex.Context, p *Preprocessor) preprocessResult {
	var spellings, messages []string
	for t := p.Next(); t.Kind != lex.EOF; t = p.Next() {
		if t.Kind == lex.Pragma || t.Kind == lex.EndOfLine {
			spellings = append(spellings, "|")
		} else if len(spellings) < 1000 {
			spellings = append(spellings, ctx.Spelling(t))
		}
	}
	for _, d := range ctx.Diags.Diagnostics() {
		messages = append(messages, fmt.Sprintf("%d: %s", ctx.Files.Location(d.Pos).Line, d.Text))
	}
	return preprocessResult{strings.Join(spellings, " "), strings.Join(messages, "\n")}
}

func preprocessText(t testing.TB, text string, options Options) preprocessResult {
	t.Helper()
	ctx, p := newUnit(lex.DefaultDialect(), options)
	if err := p.OpenText("a.c", []byte(text)); err != nil {
		t.Fatal(err)
	}
	return collectTokens(ctx, p)
}

const stringifyMacros = "#define str(...) #__VA_ARGS__\n#define xstr(...) str(__VA_ARGS__)\n"

var expansionCases = []struct{ name, text, expected string }{
	{"self-reference", "#define a a b\n#define b a\na b", "a a a b"},
	{"name stays unexpandable", "#define f(x) x\n#define g f(g\ng))", "g )"},
	{"name without call", "#define f(x) [x]\nf + f\n(1) f", "f + [ 1 ] f"},
	{"call completed outside", "#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"},
	{"argument expanded first", "#define two 1, 2\n#define g(a, b) b a\n#define f(x) g(x)\nf(two)", "2 1"},
	{"argument expanded once", "#define twice(x) x x\ntwice(__COUNTER__) __COUNTER__", "0 0 1"},
	{"call across an empty argument", "#define f(x) [x]\n#define g(m, e) m e (1) m e\ng(f,)(2)", "[ 1 ] [ 2 ]"},
	{"deferred call", "#define E\n#define f() 1\n#define id(x) x\nf E () id(f E ())", "f ( ) 1"},
	{"directive in arguments", "#define f(a, b) a b\nf(1,\n#if 0\n2\n#else\n#undef f\n3\n#endif\n) f", "1 3 f"},
	{"stringify", stringifyMacros + "str( a  +\n b /**/ \"\\n\" '\"' \\n ) str()", `"a + b \"\\n\" '\"' \n" ""`},
	{"spacing", stringifyMacros + "#define E\n#define f(x) (x)\n#define g(x) a x\nxstr(f( 1 E)f(E 2)g()b)", `"(1 )( 2)a b"`},
	{"paste", "#define c(a, b) a ## b\n#define n 1\nc(x, n) c(n,) c(,) c(<, <=) c(1, e) c(L, 'a') c(a b, c d)", "xn 1 <<= 1e L'a' a bc d"},
	{"pasted hashes", stringifyMacros + "#define h # ## #\nxstr(a h b)", `"a ## b"`},
	{"GNU comma", "#define f(a, r...) (a, ## r)\n#define g(...) (0, ##__VA_ARGS__)\nf(1) f(1,) f(1,2,3) g()", "( 1 ) ( 1 , ) ( 1 , 2 , 3 ) ( 0 )"},
	{"__VA_OPT__", "#define E\n#define f(a, ...) a __VA_OPT__(, (a) __VA_ARGS__);\nf(1) f(1, E) f(1, 2)", "1 ; 1 ; 1 , ( 1 ) 2 ;"},
	{"__VA_OPT__ operand", "#define f(x, ...) p ## __VA_OPT__(x##x q) ## r #__VA_OPT__(x  x)\nf(a) f(,1) f(a,1)", `pr "" p qr "" paa qr "a a"`},
	{"line", "#define L __LINE__\n#define f(x) x L\nf(\nL\n)\n#line 50 \"b\\\\.c\"\nL __FILE__ __BASE_FILE__", `4 3 50 "b\\.c" "a.c"`},
	{"raw string in a skipped group", "#if 0\nu8R\"x(\n#else\n/*)x\" xR\"(\" R\"\n#else\na\n#endif", "a"},
	{"groups", "#if 0\n#if 1/0\n#else x\n#endif\n#bad '\n#elifndef X\na\n#elif 1/0\nb\n#else\nc\n#endif", "a"},
	{"pragma", "#define P(x) _Pragma(#x) z\n#define pack no\nP(pack(1))\n#pragma unknown\n#pragma weak w", "| pack ( 1 ) | z | weak w |"},
	{"pragma in arguments", "#define f(x) x #x\nf(a\n#pragma weak w\nb)", `| weak w | a b "a b"`},
	{"macro stack", "#define a 1\n#pragma push_macro(\"a\")\n#undef a\na\n#pragma pop_macro(\"a\")\na", "a 1"},
	{"same definition", "#define f(a) a + 1\n#define f( a ) a  /**/ + 1 \nf(0)", "0 + 1"},
	{"assertion", "#assert p(a b)\n#if #p(a  b) && !#p(c) && #cpu\ny\n#endif\n#unassert p\n#if #p\nn\n#endif", "y"},
	{"BOM and CRLF", "\ufeff#define a 1 \\\r\n2\r\n\fa\r\n#define b 3", "1 2"},
	{"CR line endings", "#define a 1\ra\r", "1"},
	{"shebang", "#!/usr/bin/env -S zcc -run '\n__LINE__", "2"},
}

func TestExpansion(t *testing.T) {
	for _, c := range expansionCases {
		if actual := preprocessText(t, c.text, Options{}); actual != (preprocessResult{Tokens: c.expected}) {
			t.Errorf("%s:\n  actual %s\nexpected %s\n%s", c.name, actual.Tokens, c.expected, actual.Messages)
		}
	}
}

func TestExpressions(t *testing.T) {
	features := Features{
		HasBuiltin: func(name string) bool { return name == "known" },
		HasAttribute: func(scope, name string, standard bool) int {
			return int(makeBoolValue(name == "packed" && standard == (scope == "gnu")).bits)
		},
	}
	for _, expression := range []string{
		"1 + 2 * 3 == 7", "-1 < 0 && -1 > 0u", "-7 / 2 == -3 && -7 % 2 == -1", "(1 ? -1 : 0u) > 0",
		"-1 >> 70 == -1 && 4 << -1 == 2", "0 ? 1 / 0 : 1 || 1 / 0", "1 ? 1 : 0 ? 0 : 0", "~0u == 0xffffffffffffffff",
		"'\\377' < 0 && U'a' - 98 > 0", "!unknown && !int", "defined __FILE__ && !defined(__VA_ARGS__)",
		"__has_builtin(known) && !__has_builtin(other)", "__has_attribute(__packed__) && __has_c_attribute(__gnu__::packed)",
		"__GNUC__ == 12 && __STDC_VERSION__ == 201710 && __INT64_C(1) << 40", "(0, 1)", "-3 * -3 == 9 && (2 | 1 ^ 3 & 1) == 2",
	} {
		if actual := preprocessText(t, "#if "+expression+"\nyes\n#endif", Options{Features: features}); actual != (preprocessResult{Tokens: "yes"}) {
			t.Errorf("%s: actual %+v", expression, actual)
		}
	}
}

var messageCases = []struct{ text, expected string }{
	{"#inclde <a>", "1: invalid preprocessing directive #inclde; did you mean #include?"},
	{"#error don't  go", "1: #error don't  go"},
	{"\n#ifdef A\n", "2: unterminated #ifdef"},
	{"#if 1\n#else\n#elif 1\n#endif\n#endif", "3: #elif after #else\n5: #endif without #if"},
	{"#if (1 +)\n#elif 1 1\n#endif", "1: expected a value before ')'\n2: missing binary operator before '1'"},
	{"#if 0x7fffffffffffffff * 2\n#endif", "1: integer overflow in preprocessor expression"},
	{"#define f(a, a)", `1: duplicate macro parameter "a"`},
	{"#define f(a) #b", "1: '#' is not followed by a macro parameter"},
	{"#define a 1\n#define a 2", `2: "a" redefined`},
	{"#define f(a, b)\nf(1)\nf(1,2,3)\nf(\n", "2: macro \"f\" requires 2 arguments, but only 1 given\n" +
		"3: macro \"f\" passed 3 arguments, but takes just 2\n4: unterminated argument list invoking macro \"f\""},
	{"#define f(a)\nf(é", `2: unterminated argument list invoking macro "f"`},
	{"#define c(a, b) a ## b\nc(/, *)", `2: pasting "/" and "*" does not give a valid preprocessing token`},
	{"#define old gets\n#pragma GCC poison gets\nold\ngets", `4: attempt to use poisoned "gets"`},
	{"#include <absent.h>\n#error unseen", "1: absent.h: No such file or directory"},
	{"#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wcpp\"\n#warning a\n#pragma GCC diagnostic pop\n#warning b", "5: #warning b"},
}

func TestMessages(t *testing.T) {
	for _, c := range messageCases {
		if actual := preprocessText(t, c.text, Options{}).Messages; actual != c.expected {
			t.Errorf("%q:\n  actual %s\nexpected %s", c.text, actual, c.expected)
		}
	}
}

func TestCommandLineMacros(t *testing.T) {
	actual := preprocessText(t, "A B f(2) C linux __FINITE_MATH_ONLY__ __DATE__ __TIME__ __FILE__", Options{
		Predefined: []string{"__FINITE_MATH_ONLY__=1"},
		Macros:     []MacroOption{{Text: "A"}, {Text: "B="}, {Text: "f(x)=x=x\nlost"}, {Text: "C"}, {"C", true}, {"linux", true}},
		Now:        time.Date(2020, 3, 4, 5, 6, 7, 0, time.UTC),
		PrefixMaps: []PrefixMap{{"a", "first"}, {"a", "last"}},
	})
	if expected := (preprocessResult{Tokens: `1 2 = 2 C linux 1 "Mar  4 2020" "05:06:07" "last.c"`}); actual != expected {
		t.Errorf("actual %+v, expected %+v", actual, expected)
	}
}

func TestLimits(t *testing.T) {
	buildNestedText := func(open, inner string, n int) string {
		return strings.Repeat(open, n) + inner + strings.Repeat(")", n)
	}
	exponentialMacros := "#define e(x)\n#define a0 e(" + strings.Repeat("x ", 1000) + ")\n"
	for i := range 30 {
		exponentialMacros += fmt.Sprintf("#define a%d a%d a%[2]d\n", i+1, i)
	}
	var parameters []string
	for i := range maxParameters + 1 {
		parameters = append(parameters, fmt.Sprint("p", i))
	}
	for _, c := range []struct {
		text  string
		limit int
	}{
		{"#define f(x) x\n" + buildNestedText("f(", "1", maxNesting+2), maxNesting},
		{"#if " + buildNestedText("(", "1", 3*maxNesting), maxNesting},
		{"#define d(x) x x x x x x x x\n" + buildNestedText("d(", "1", 20), maxLiveTokens},
		{exponentialMacros + "a30", maxExpandedTokens},
		{"#define c(x) x##x\n#define d(x) c(x)\n" + buildNestedText("d(", "a", 40), maxSpelling},
		{stringifyMacros + buildNestedText("xstr(", "a", 40), maxSpelling},
		{"#define f(" + strings.Join(parameters, ",") + ")", maxParameters},
		{buildNestedText("__has_builtin(", "a", maxOperandTokens), maxOperandTokens},
	} {
		if actual := preprocessText(t, c.text, Options{}).Messages; !strings.Contains(actual, fmt.Sprint("limit of ", c.limit)) {
			t.Errorf("%.40q: actual %.200q, expected the limit of %d", c.text, actual, c.limit)
		}
	}
}

// FuzzPreprocessor checks that no input crashes the preprocessor or the
// diagnostic renderer, and that the -E output has the tokens that the parser
// would receive.
func FuzzPreprocessor(f *testing.F) {
	for _, c := range expansionCases {
		f.Add(c.text, false)
	}
	for _, c := range messageCases {
		f.Add(c.text, true)
	}
	f.Add("#define P()\nP()#pragma", false)
	f.Add("#define f(x)#x\nf(\"0\n0)", false)
	f.Add("#if __has_include(<a.h>) || __has_embed(\"a\" limit(1) x::y())\n#endif\n#embed <a> prefix(1)", true)
	f.Fuzz(func(t *testing.T, text string, strict bool) {
		if strings.Contains(text, `"/`) || strings.Contains(text, "</") || strings.Contains(text, "../") {
			t.Skip("may name a file outside the package")
		}
		dialect := lex.Dialect{Edition: lex.C17, GNU: !strict, Pedantic: strict}
		options := Options{NoPredefined: true, Now: time.Unix(0, 0)}
		ctx, p := newUnit(dialect, options)
		if p.OpenText("a.c", []byte(text)) != nil {
			return
		}
		direct := collectTokens(ctx, p)
		ctx.Diags.Render(io.Discard, diag.RenderOptions{})
		ctx.Diags.Render(io.Discard, diag.RenderOptions{JSON: true})

		var printed strings.Builder
		_, p = newUnit(dialect, options)
		p.OpenText("a.c", []byte(text))
		p.Print(&printed, PrintOptions{})
		// In strict mode the output may form a trigraph, and # applied to a
		// stray backslash before a string yields an invalid literal (C17
		// 6.10.3.2p2).
		if direct.Messages != "" || strict || strings.Contains(direct.Tokens, `\\"`) {
			return
		}
		ctx, p = newUnit(dialect, Options{Preprocessed: true})
		if p.OpenText("a.i", []byte(printed.String())) != nil {
			return
		}
		if reparsed := collectTokens(ctx, p); reparsed.Tokens != direct.Tokens {
			t.Errorf("actual %q through -E, and %q directly", reparsed.Tokens, direct.Tokens)
		}
	})
}
