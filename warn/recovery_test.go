package warn_test

import (
	"regexp"
	"strings"
	"testing"

	"zcc/frontend"
)

// validSource is valid C with a space around each token.
const validSource = `
int printf ( const char * , ... ) ; void * memcpy ( void * , const void * , unsigned long ) ; void free ( void * ) ;
struct s { int n ; char name [ 4 ] ; } ; enum e { A , B } ;
int * f ( struct s * p , enum e k , int n ) {
	int v [ n ] , * q = & p -> n ;
	struct s copy = { 1 , "a" } ;
	for ( int i = 0 ; i < n ; i ++ )
		v [ i ] = i ? - i : ( { int t = n ; t + 1 ; } ) ;
	memcpy ( p , & copy , sizeof copy ) ;
	switch ( k ) {
	case A : printf ( "%d %s" , v [ 0 ] , p -> name ) ; break ;
	case B : goto out ;
	}
	do free ( p ) ; while ( n -- > 0 && q != 0 ) ;
	if ( n ) return 0 ; else n = ( int ) sizeof ( struct s ) / 2 ;
	__asm__ goto ( "" : "+r" ( n ) : : : out ) ;
out :
	return q + n ;
}
`

// needsCompleteAST matches the warnings that an incomplete AST would trigger.
var needsCompleteAST = regexp.MustCompile(`unused|uninitialized|return-type|switch|fallthrough|empty-body|indentation|extra-args`)

// Deleting a token leaves the AST incomplete, which must cause neither a panic
// nor a false positive.
func TestErrorsCauseNoWarnings(t *testing.T) {
	opts := frontend.DefaultOptions()
	opts.Warnings.Set("all")
	opts.Warnings.Set("extra")
	tokens := strings.Split(validSource, " ")
	for i := range tokens {
		text := strings.Join(tokens[:i], " ") + " " + strings.Join(tokens[i+1:], " ")
		unit, err := frontend.Parse("a.c", []byte(text), &opts)
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range unit.Diagnostics {
			if unit.HasErrors() && needsCompleteAST.MatchString(d.Option) {
				t.Errorf("without %q before %q: %s %s", tokens[i], tokens[min(i+1, len(tokens)-1)], d.Text, d.Option)
			}
		}
	}
}
