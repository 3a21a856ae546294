package cpp_test

import (
	"fmt"
	"log"
	"os"

	"zcc/cpp"
	"zcc/diag"
	"zcc/lex"
)

const text = `
#define SQUARE(x) ((x) * (x))
#if SIDE > 1
int area = SQUARE(SIDE);
#endif
`

// Next returns the tokens that a parser would read.
func ExamplePreprocessor_Next() {
	ctx := lex.NewContext(lex.DefaultDialect(), diag.Policy{})
	p := cpp.New(ctx, cpp.Options{Macros: []cpp.MacroOption{{Text: "SIDE=3"}}})
	if err := p.OpenText("area.c", []byte(text)); err != nil {
		log.Fatal(err)
	}
	for t := p.Next(); t.Kind != lex.EOF; t = p.Next() {
		fmt.Print(ctx.Spelling(t), " ")
	}
	// Output: int area = ( ( 3 ) * ( 3 ) ) ;
}

// Print writes the text of -E.
func ExamplePreprocessor_Print() {
	ctx := lex.NewContext(lex.DefaultDialect(), diag.Policy{})
	p := cpp.New(ctx, cpp.Options{Macros: []cpp.MacroOption{{Text: "SIDE=3"}}})
	if err := p.OpenText("area.c", []byte(text)); err != nil {
		log.Fatal(err)
	}
	if err := p.Print(os.Stdout, cpp.PrintOptions{NoLineMarkers: true}); err != nil {
		log.Fatal(err)
	}
	// Output: int area = ((3) * (3));
}
