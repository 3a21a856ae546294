package lex_test

import (
	"fmt"

	"zcc/diag"
	"zcc/lex"
)

// A token holds no text; the context provides its spelling.
func ExampleLexer_Tokenize() {
	ctx := lex.NewContext(lex.DefaultDialect(), diag.Policy{})
	for _, t := range lex.NewLexer(ctx).Tokenize([]byte("n <<= 0x1f; /* shift */")) {
		if t.Kind != lex.EndOfLine {
			fmt.Printf("[%s]", ctx.Spelling(t))
		}
	}
	// Output: [n][<<=][0x1f][;]
}
