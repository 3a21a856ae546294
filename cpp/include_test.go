package cpp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/lex"
)

// chdirToTempTree changes to a new temporary directory that contains files.
func chdirToTempTree(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func openMain(t *testing.T, d lex.Dialect, options Options) (*lex.Context, *Preprocessor) {
	t.Helper()
	ctx, p := newUnit(d, options)
	if err := p.Open("main.c"); err != nil {
		t.Fatal(err)
	}
	return ctx, p
}

func TestSearchOrder(t *testing.T) {
	chdirToTempTree(t, map[string]string{
		"main.c": "#include \"x.h\"\n#define NAME <sub/y.h>\n#include NAME\n#include <stdbool.h>\ntrue M\n" +
			"#if __has_include(<linux/x.h>) && !__has_include(\"none.h\")\nhas\n#endif",
		"x.h":            "here\n#include_next \"x.h\"",
		"quote/x.h":      "quote\n#include_next <x.h>",
		"user/x.h":       "user\n#include_next <x.h>",
		"system/x.h":     "system\n#include_next <x.h>",
		"after/x.h":      "after __INCLUDE_LEVEL__",
		"user/sub/y.h":   `#include "z.h"`,
		"user/sub/z.h":   "__FILE__",
		"user/linux/x.h": "",
		"macros.h":       "#define M m\ndropped",
		"first.h":        "first M",
	})
	ctx, p := openMain(t, lex.DefaultDialect(), Options{
		QuoteDirs: []string{"quote"}, IncludeDirs: []string{"system", "none", "user", "user/"},
		SystemDirs: []string{"system", BuiltinDir}, AfterDirs: []string{"after"},
		MacroFiles: []string{"macros.h"}, IncludeFiles: []string{"first.h"},
	})
	if diff := cmp.Diff(preprocessResult{Tokens: `first m here quote user system after 5 "user/sub/z.h" 1 m has`}, collectTokens(ctx, p)); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
	expected := []Dependency{
		{"main.c", false}, {"./macros.h", false}, {"./first.h", false}, {"x.h", false}, {"quote/x.h", false}, {"user/x.h", false},
		{"system/x.h", true}, {"after/x.h", true}, {"user/sub/y.h", false}, {"user/sub/z.h", false},
	}
	if diff := cmp.Diff(expected, p.Dependencies()); diff != "" {
		t.Errorf("dependencies (-expected +actual):\n%s", diff)
	}
}

func TestGuardsAndOnce(t *testing.T) {
	includeTwice := func(name string) string { return strings.Repeat("#include \""+name+"\"\n", 2) }
	chdirToTempTree(t, map[string]string{
		"main.c":    includeTwice("guarded.h") + includeTwice("leaky.h") + includeTwice("else.h") + "#include \"once.h\"\n#include \"./once.h\"\n#undef G\n" + includeTwice("guarded.h"),
		"guarded.h": "/* c */\n#if !defined(G)\n#define G\ng\n#endif /* G */\n",
		"leaky.h":   "#ifndef L\n#define L\n#endif\nl\n",
		"else.h":    "#ifndef E\n#define E\n#else\ne\n#endif\n",
		"once.h":    "#pragma once\no\n",
	})
	ctx, p := openMain(t, lex.DefaultDialect(), Options{})
	actual := collectTokens(ctx, p)
	var tree strings.Builder
	if err := p.WriteIncludeTree(&tree); err != nil {
		t.Fatal(err)
	}
	expected := []string{"g l l e o g", "", ". guarded.h\n. leaky.h\n. leaky.h\n. else.h\n. else.h\n. once.h\n. guarded.h\n"}
	if diff := cmp.Diff(expected, []string{actual.Tokens, actual.Messages, tree.String()}); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

// Units that share a cache replay each other's tokens, even if they select
// different conditional groups.
func TestSharedHeaders(t *testing.T) {
	chdirToTempTree(t, map[string]string{
		"main.c": "#include \"a.h\"\nF(1)\n#include \"a.h\"\nend",
		"a.h": "first 1.5 \"s\" spl\\\nit \"sp\\\nlit\" 'c'\n#if N & 1\n#define F(x) odd x\none\n#elif N & 2\ntwo __LINE__\n#else\nnone\n#endif\n" +
			strings.Repeat("many names ", 200) + "\n#if N == 4\nbad \\ \n#endif\n#endif\nlast",
	})
	preprocessUnit := func(n int, cache *Cache) preprocessResult {
		ctx, p := newUnit(lex.DefaultDialect(), Options{Cache: cache, Macros: []MacroOption{{Text: fmt.Sprint("N=", n)}}})
		if err := p.Open("main.c"); err != nil {
			t.Error(err)
		}
		return collectTokens(ctx, p)
	}
	cache := new(Cache)
	var units sync.WaitGroup
	for n := range 16 {
		units.Go(func() {
			if diff := cmp.Diff(preprocessUnit(n%8, nil), preprocessUnit(n%8, cache)); diff != "" {
				t.Errorf("N=%d (-uncached +cached):\n%s", n%8, diff)
			}
		})
	}
	units.Wait()
}

func TestEmbed(t *testing.T) {
	chdirToTempTree(t, map[string]string{"data": "\x00\xffA", "empty": "", "long": strings.Repeat("\x01", 5000)})
	for text, expected := range map[string]string{
		`#embed "data"`: "0 , 255 , 65",
		"#define N 1 + 1\n#embed \"data\" limit(N) prefix(a,) __suffix__(,z) if_empty(e)":                                 "a , 0 , 255 , z",
		`#embed "empty" prefix(a) if_empty(e)`:                                                                            "e",
		"#define drop(...) end\ndrop(\n#embed \"long\"\n)":                                                                "end",
		"#if __has_embed(\"data\") == 1 && __has_embed(\"data\" limit(0)) == 2 && !__has_embed(\"data\" a::b)\ny\n#endif": "y",
	} {
		if actual := preprocessText(t, text, Options{}); actual != (preprocessResult{Tokens: expected}) {
			t.Errorf("%s: actual %+v, expected %s", text, actual, expected)
		}
	}
}

func TestNonSourceFiles(t *testing.T) {
	chdirToTempTree(t, map[string]string{
		"marked": "\xff\xfei\x00n\x00t\x00", "unmarked": "i\x00n\x00t\x00 \x00", "object": "\x7fELF\x02\x01\x01\x00\x00\x00",
		"dir/a": "", "loop": `#include "loop"`, "huge": "",
	})
	if err := os.Truncate("huge", maxFileSize); err != nil {
		t.Fatal(err)
	}
	for name, expected := range map[string]string{
		"marked": "UTF-16", "unmarked": "UTF-16", "object": "binary", "dir": "is a directory", "huge": "limit of 1 GB", "loop": "limit of 200",
	} {
		ctx, p := newUnit(lex.DefaultDialect(), Options{})
		actual := ""
		if err := p.Open(name); err != nil {
			actual = err.Error()
		} else {
			actual = collectTokens(ctx, p).Messages
		}
		if !strings.Contains(actual, expected) {
			t.Errorf("%s: actual %q, expected %q", name, actual, expected)
		}
	}
}

func TestInclusionsAreLimited(t *testing.T) {
	chdirToTempTree(t, map[string]string{"main.c": "#include \"a.h\"\n#include \"a.h\"\n#include \"a.h\"", "a.h": "a"})
	ctx, p := openMain(t, lex.DefaultDialect(), Options{})
	p.inclusionCount += maxInclusions - 2
	if diff := cmp.Diff(preprocessResult{"a a", "3: number of included files exceeds the limit of 1048576"}, collectTokens(ctx, p)); diff != "" {
		t.Error(diff)
	}
}

func TestPrint(t *testing.T) {
	const opening = "# 0 \"main.c\"\n# 0 \"<built-in>\"\n# 0 \"<command-line>\"\n# 1 \"main.c\"\n"
	assembler := lex.DefaultDialect()
	assembler.Assembler = true
	for _, c := range []struct {
		dialect        lex.Dialect
		options        PrintOptions
		text, expected string
	}{
		{lex.DefaultDialect(), PrintOptions{}, "a\n\n  b\n#include <s\"s.h>\nc" + strings.Repeat("\n", 20) + "d _Pragma(\"x y\") e",
			opening + "a\n\n  b\n# 1 \"sys/s\\\"s.h\" 1 3 4\ns\n# 5 \"main.c\" 2\nc\n# 25 \"main.c\"\nd\n# 25 \"main.c\"\n#pragma x y\n# 25 \"main.c\"\n  e\n"},
		{lex.DefaultDialect(), PrintOptions{NoLineMarkers: true}, "#define f(x) x\n#define H #\n-f(-)f(a)f(1) f(.)f(5) f(/)f(*)\n\n\nH x", "- -a 1 . 5 / *\n # x\n"},
		{lex.DefaultDialect(), PrintOptions{KeepComments: true}, "/* a\n */ x // b\n#define y /* c */ 1\ny", opening + "/* a\n */ x // b\n\n1\n"},
		{lex.DefaultDialect(), PrintOptions{NoLineMarkers: true, MacroComments: true},
			"#define f(a /* p */) a /**/ ## /**/ 1 /* b */ // c */\n#if f(1) == 11\nf(x) y\n#endif", "x1 /* b */ /* c *|*/ y\n"},
		{lex.DefaultDialect(), PrintOptions{NoLineMarkers: true, KeepIncludes: true}, "#include <s\"s.h>\n", "#include <s\"s.h>\ns\n"},
		{assembler, PrintOptions{NoLineMarkers: true}, "#define N 4\n# it's a comment\n#define m(r) mov $N, %r # r\nm(eax)", "# it's a comment\nmov $4, %eax \"eax\"\n"},
	} {
		chdirToTempTree(t, map[string]string{"main.c": c.text, "sys/s\"s.h": "s"})
		_, p := openMain(t, c.dialect, Options{SystemDirs: []string{"sys"}})
		var out strings.Builder
		if err := p.Print(&out, c.options); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.expected, out.String()); diff != "" {
			t.Errorf("%q (-expected +actual):\n%s", c.text, diff)
		}
	}
}

func TestPrintNames(t *testing.T) {
	chdirToTempTree(t, map[string]string{"main.c": "#define f(x) x\nf(1)\n#undef f\n"})
	_, p := openMain(t, lex.DefaultDialect(), Options{})
	var out strings.Builder
	if err := p.Print(&out, PrintOptions{NoLineMarkers: true, Macros: DumpNames}); err != nil {
		t.Fatal(err)
	}
	if actual := out.String(); !strings.Contains(actual, "#define __STDC__\n") || !strings.HasSuffix(actual, "#define f\n1\n#undef f\n") {
		t.Errorf("actual:\n%s", actual)
	}
}

func TestPreprocessedInput(t *testing.T) {
	chdirToTempTree(t, map[string]string{"main.c": "# 0 \"first.c\"\n#define a 1\n# 7 \"b.h\" 1\na linux\n # b\n@"})
	ctx, p := openMain(t, lex.DefaultDialect(), Options{Preprocessed: true})
	if actual := p.SourceName(); actual != "first.c" {
		t.Errorf("the source is %q", actual)
	}
	if diff := cmp.Diff(preprocessResult{"a linux # b", "9: stray '@' in program"}, collectTokens(ctx, p)); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func TestDumpMacros(t *testing.T) {
	chdirToTempTree(t, map[string]string{"main.c": "#define f( a, b... )  a  +b\n#define gone\ntext\n#undef gone\n"})
	for dump, expected := range map[MacroDump]string{
		DumpOnly:   "#define f(a,b...) a +b\n",
		DumpInline: "#define f(a,b...) a +b\n#define gone \ntext\n#undef gone\n",
	} {
		_, p := openMain(t, lex.DefaultDialect(), Options{})
		var out strings.Builder
		if err := p.Print(&out, PrintOptions{NoLineMarkers: true, Macros: dump}); err != nil {
			t.Fatal(err)
		}
		if actual := out.String(); !strings.HasSuffix(actual, expected) || !strings.Contains(actual, "#define __x86_64__ 1\n") {
			t.Errorf("dump %d ends with %q, expected %q", dump, actual[len(actual)-len(expected):], expected)
		}
	}
}
