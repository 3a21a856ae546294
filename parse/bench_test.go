package parse_test

import (
	"os"
	"path/filepath"
	"testing"

	"zcc/cpp"
	"zcc/diag"
	"zcc/lex"
	"zcc/parse"
	"zcc/sema"
)

// BenchmarkUnit parses the files that the pattern in ZCC_BENCH_FILES matches.
func BenchmarkUnit(b *testing.B) {
	files, err := filepath.Glob(os.Getenv("ZCC_BENCH_FILES"))
	if err != nil || len(files) == 0 {
		b.Skip("ZCC_BENCH_FILES matches no file")
	}
	cache := new(cpp.Cache)
	b.ReportAllocs()
	for b.Loop() {
		for _, file := range files {
			ctx := lex.NewContext(lex.DefaultDialect(), diag.Policy{})
			pp := cpp.New(ctx, cpp.Options{Cache: cache})
			if err := pp.Open(file); err != nil {
				b.Fatal(err)
			}
			if parse.ParseUnit(ctx, pp, sema.Options{}, nil); ctx.Diags.ErrorCount() > 0 {
				b.Fatalf("%s has errors", file)
			}
		}
	}
}
