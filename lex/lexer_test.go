package lex

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/diag"
	"zcc/source"
)

var (
	gnu17 = DefaultDialect()
	c89   = Dialect{Edition: C89}
	c17   = Dialect{Edition: C17}
	c23   = Dialect{Edition: C23}
)

func newTestLexer(d Dialect, text string) (*Context, *Lexer) {
	ctx := NewContext(d, diag.Policy{})
	f := &source.File{Name: "a.c", Text: text}
	ctx.AddFile(f)
	l := NewLexer(ctx)
	l.Cursor = NewCursor(f)
	return ctx, l
}

func readAllTokens(l *Lexer) (all []Token) {
	for {
		for _, t := range l.ReadTokens() {
			if t.Kind == EOF {
				return all
			}
			all = append(all, t)
		}
	}
}

func joinSpellings(ctx *Context, tokens []Token) string {
	var spellings []string
	for _, t := range tokens {
		spellings = append(spellings, ctx.Spelling(t))
	}
	return strings.Join(spellings, " ")
}

func joinDiagnostics(ctx *Context) string {
	var texts []string
	for _, d := range ctx.Diags.Diagnostics() {
		texts = append(texts, d.Text)
	}
	return strings.Join(texts, "; ")
}

var tokenCases = []struct {
	dialect        Dialect
	text, expected string
}{
	{gnu17, "a+++++b x<<=y>>=z p->q...r..s", "a ++ ++ + b x <<= y >>= z p -> q ... r . . s"},
	{gnu17, "1e+5 0xe+1 1.2.3 .5f 1+2 0x1p-3 1..e", "1e+5 0xe+1 1.2.3 .5f 1 + 2 0x1p-3 1..e"},
	{c89, "0x1p-3 u\"x\" <: a//**/b", `0x1p - 3 u "x" < : a / b`},
	{gnu17, "x <: :> <% %> %: %:%: %:% a::b", "x <: :> <% %> %: %:%: %: % a :: b"},
	{c17, "a::b ??( ??!??! \"??/\"\" x??/\ny ???-", `a : : b [ || "\"" xy ? ~`},
	{gnu17, "ab\\\ncd 1\\\r\n2 +\\\n= \"a\\\nb\" /\\\n* c *\\\n/ e", `abcd 12 += "ab" e`},
	{gnu17, "a // b \\\n c\nd /*/ e */ f // g \\\n\nh", "a d f h"},
	{gnu17, `L"a" u8"b" U'c' u8'd' "\\" '\'' x"y"`, `L"a" u8"b" U'c' u8 'd' "\\" '\'' x "y"`},
	{gnu17, "\"a\\\\\nn\" R\"x(a)\"\n)x\"", "\"a\\n\" R\"x(a)\"\n)x\""},
	{c23, "1'000'000 0x1'e+1 u8'a' 1' '", "1'000'000 0x1'e + 1 u8'a' 1 ' '"},
	{gnu17, `caf\u00e9 café a$b 名前；`, "café café a$b 名前 ；"},
	{gnu17, "it's open\nx @ \\", "it 's open x @ \\"},
	{gnu17, "a_very_long_name_of_many_words eight888 sixteen_________", "a_very_long_name_of_many_words eight888 sixteen_________"},
}

func TestTokens(t *testing.T) {
	for _, c := range tokenCases {
		// The padding allows the fast path to scan the last tokens.
		for _, padding := range []string{"", " /* some padding */"} {
			ctx, l := newTestLexer(c.dialect, c.text+padding)
			if actual := joinSpellings(ctx, readAllTokens(l)); actual != c.expected {
				t.Errorf("%q:\n  actual %s\nexpected %s", c.text+padding, actual, c.expected)
			}
		}
	}
}

func TestLongLineAndLongLiteral(t *testing.T) {
	literal := `"` + strings.Repeat("x", 100000) + `"`
	ctx, l := newTestLexer(gnu17, strings.Repeat("a ", 3*runLength)+literal+"\nnext")
	line := l.ReadLine()
	if len(line) != 3*runLength+2 || ctx.Spelling(line[3*runLength]) != literal {
		t.Errorf("the line has %d tokens, or its literal is truncated", len(line))
	}
	if actual := joinSpellings(ctx, readAllTokens(l)); actual != "next" {
		t.Errorf("the token after the line is %q", actual)
	}
}

func TestSkipToConditional(t *testing.T) {
	ctx, l := newTestLexer(c23, "x\n/*\n#if a */ \"/*\" 1'0 /*\n#if b */\ndon't \\\n#if c\n#define d\n /**/ %: /**/ endif e\n")
	if !l.SkipToConditional() {
		t.Fatal("found no directive")
	}
	if actual := joinSpellings(ctx, readAllTokens(l)); actual != "endif e" {
		t.Errorf("stopped before %q", actual)
	}
}

func TestTableGrows(t *testing.T) {
	table := NewTable(gnu17)
	first := table.Ident(table.Intern("first"))
	const count = 50000
	base := Name(table.Len())
	for range 2 {
		for i := range Name(count) {
			if text := fmt.Sprint("name", i); table.Intern(text) != base+i || table.Text(base+i) != text {
				t.Fatalf("%s is not name %d", text, base+i)
			}
		}
	}
	if first != table.Ident(table.Intern("first")) {
		t.Error("an entry has moved")
	}
	if table.LookupCount < 2*count || table.CollisionCount > table.LookupCount {
		t.Errorf("%d searches had %d collisions", table.LookupCount, table.CollisionCount)
	}
}

func TestKeywordsByDialect(t *testing.T) {
	scanKinds := func(d Dialect) (actual []Kind) {
		table := NewTable(d)
		for _, word := range []string{"inline", "__inline__", "typeof", "asm", "bool"} {
			actual = append(actual, table.Ident(table.Intern(word)).Keyword)
		}
		return actual
	}
	expected := [][]Kind{
		{Identifier, KwInline, Identifier, Identifier, Identifier},
		{KwInline, KwInline, KwTypeof, KwAsm, Identifier},
		{KwInline, KwInline, KwTypeof, Identifier, KwBool},
	}
	if diff := cmp.Diff(expected, [][]Kind{scanKinds(c89), scanKinds(gnu17), scanKinds(c23)}); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

// FuzzLexer checks that the fast and slow paths agree and that the literal
// decoders do not panic.
func FuzzLexer(f *testing.F) {
	for i, c := range tokenCases {
		f.Add(c.text+" /* some padding */", uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		dialect := []Dialect{gnu17, c89, c17, c23}[choice%4]
		ctx, l := newTestLexer(dialect, text)
		start := l.Cursor
		fastTokens := readAllTokens(l)
		l.Cursor = start
		for i := 0; ; {
			slowToken, ok := l.scanSlowPath()
			if !ok {
				continue
			} else if slowToken.Kind == EOF && i == len(fastTokens) {
				break
			} else if i == len(fastTokens) || slowToken.Pos != fastTokens[i].Pos || slowToken.TokenInfo != fastTokens[i].TokenInfo ||
				ctx.Spelling(slowToken) != ctx.Spelling(fastTokens[i]) {
				t.Fatalf("the scanners differ at token %d, %q", i, ctx.Spelling(slowToken))
			}
			i++
		}
		for _, token := range fastTokens {
			switch token.Kind {
			case Number:
				ctx.ParseNumber(token)
			case CharLit:
				ctx.DecodeChar(token)
			case StringLit:
				ctx.DecodeString(nil, []Token{token})
			case Other:
				ctx.ReportStray(token)
			}
		}
		for l.Cursor = start; l.SkipToConditional(); {
			l.ReadToken()
		}
	})
}
