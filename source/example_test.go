package source_test

import (
	"fmt"
	"strings"

	"zcc/source"
)

// A position is an offset from its file's base. Lines and columns are computed
// on demand.
func Example() {
	files := source.NewSet()
	f := &source.File{Name: "a.c", Text: "int a;\nint b;\n"}
	files.Add(f)

	pos := f.Base + source.Pos(strings.Index(f.Text, "b"))
	location := files.Location(pos)
	fmt.Println(location.File, location.Line, location.Column, files.Text(pos, 1))
	// Output: a.c 2 5 b
}
