package diag_test

import (
	"log"
	"os"

	"zcc/diag"
	"zcc/source"
)

// A message is declared once. The policy determines the severity of each
// report.
func Example() {
	unused := &diag.Message{Class: diag.Warning, Flag: diag.WUnusedVariable, Format: "unused variable '%s'"}

	files := source.NewSet()
	f := &source.File{Name: "a.c", Text: "static int count;\n"}
	files.Add(f)

	var policy diag.Policy
	policy.Set("all")
	reporter := diag.NewReporter(files, policy)
	name := source.Range{Start: f.Base + 11, End: f.Base + 16}
	reporter.Report(unused, name.Start, "count").AddRange(name)
	if err := reporter.Render(os.Stdout, diag.RenderOptions{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// a.c:1:12: warning: unused variable 'count' [-Wunused-variable]
	//     1 | static int count;
	//       |            ^~~~~
}
