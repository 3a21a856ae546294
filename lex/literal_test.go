package lex

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestNumber(t *testing.T) {
	for text, expected := range map[string]NumberValue{
		"0":                      {NumberForm: NumberForm{Kind: Integer}},
		"1'234":                  {Low: 1234, NumberForm: NumberForm{Kind: Integer, Decimal: true}},
		"0777lu":                 {Low: 0o777, NumberForm: NumberForm{Kind: Integer, Suffix: SuffixLong, Unsigned: true}},
		"0b101LL":                {Low: 5, NumberForm: NumberForm{Kind: Integer, Suffix: SuffixLongLong}},
		"0x1e":                   {Low: 30, NumberForm: NumberForm{Kind: Integer}},
		"18446744073709551617wb": {Low: 1, High: 1, NumberForm: NumberForm{Kind: Integer, Suffix: SuffixBitInt, Decimal: true}},
		"09.5e-1'0f":             {Digits: "09.5e-10", NumberForm: NumberForm{Kind: Floating, Suffix: SuffixFloat, Decimal: true}},
		"0x.8p1F128":             {Digits: "0x.8p1", NumberForm: NumberForm{Kind: Floating, Suffix: SuffixFloat128}},
		"0x1p-3":                 {Digits: "0x1p-3", NumberForm: NumberForm{Kind: Floating}},
		".5iL":                   {Digits: ".5", NumberForm: NumberForm{Floating, SuffixLong, true, false, true}},
	} {
		ctx, l := newTestLexer(c23, text)
		if diff := cmp.Diff(expected, ctx.ParseNumber(l.ReadToken())); diff != "" || joinDiagnostics(ctx) != "" {
			t.Errorf("%s: %s (-expected +actual):\n%s", text, joinDiagnostics(ctx), diff)
		}
	}
}

func TestChar(t *testing.T) {
	for text, expected := range map[string]int64{
		`'a'`: 'a', `'\377'`: -1, `'\0'`: 0, `'ab'`: 0x6162, `'\e'`: 27, `u8'\xff'`: 255,
		`L'é'`: 0xe9, `L'\xffffffff'`: -1, `U'\xffffffff'`: 1<<32 - 1, `u'\u20ac'`: 0x20ac,
	} {
		ctx, l := newTestLexer(c23, text)
		if actual, _ := ctx.DecodeChar(l.ReadToken()); actual != expected {
			t.Errorf("%s = %d, expected %d", text, actual, expected)
		}
	}
}

func TestString(t *testing.T) {
	for text, expected := range map[string]string{
		`"a\n" "\x41" "1\1012"`:      "a\nA1A2",
		"\"\xe9\xb0\" u8\"\\u00e9\"": "\xe9\xb0é",
		`"é" L"\x100"`:               "\xe9\x00\x00\x00\x00\x01\x00\x00",
		`u"😀"`:                       "\x3d\xd8\x00\xde",
		`R"-(\n")-"`:                 `\n"`,
	} {
		ctx, l := newTestLexer(gnu17, text)
		if actual, _ := ctx.DecodeString(nil, readAllTokens(l)); string(actual) != expected || joinDiagnostics(ctx) != "" {
			t.Errorf("%s = %q, expected %q; %s", text, actual, expected, joinDiagnostics(ctx))
		}
	}
}

func TestInvalidTokens(t *testing.T) {
	for text, expected := range map[string]string{
		"08": "invalid digit", "1lL": "invalid suffix", "0x": "invalid suffix", "1e+": "exponent has no digits",
		"0x1.0": "require an exponent", "1.0df": "not supported", "18446744073709551616": "too large",
		`''`: "empty", `'abcde'`: "too long", `"\x"`: "no following hex", `"\400"`: "out of range",
		`"\q"`: "unknown escape", `"\u12"`: "incomplete", `"\ud800"`: "not a valid", `u"a" U"b"`: "different encoding",
		"L\"\xe9\"": "contains invalid UTF-8", "“": "smart quote", "；": "full-width", "\u00a0": "non-ASCII space",
		"\xa3": "stray byte 0xA3", `"open`: "missing terminating", "/* open": "unterminated comment",
	} {
		ctx, l := newTestLexer(gnu17, text)
		switch tokens := append(readAllTokens(l), Token{}); tokens[0].Kind {
		case Number:
			ctx.ParseNumber(tokens[0])
		case CharLit:
			ctx.DecodeChar(tokens[0])
		case StringLit:
			ctx.DecodeString(nil, tokens[:len(tokens)-1])
		case Other:
			ctx.ReportStray(tokens[0])
		}
		if actual := joinDiagnostics(ctx); !strings.Contains(actual, expected) {
			t.Errorf("%s: actual %q, expected %q", text, actual, expected)
		}
	}
}
