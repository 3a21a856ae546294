package diag

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// An unimplemented warning belongs in unimplementedWarnings, and an implemented
// one in the manual.
func TestFlagsAreUsedAndDocumented(t *testing.T) {
	root := os.DirFS("..")
	readFile := func(path string) string {
		text, err := fs.ReadFile(root, path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	used := map[string]bool{}
	use := regexp.MustCompile(`diag\.W\w+`)
	for _, pattern := range []string{"*/*.go", "codegen/*/*.go"} {
		paths, _ := fs.Glob(root, pattern)
		for _, path := range paths {
			if !strings.HasSuffix(path, "_test.go") {
				for _, name := range use.FindAllString(readFile(path), -1) {
					used[strings.ToLower(strings.TrimPrefix(name, "diag.W"))] = true
				}
			}
		}
	}
	// These have no messages of their own.
	groups := map[Flag]bool{WPedantic: true}
	for _, info := range flags {
		groups[info.group] = true
	}
	manual := readFile("docs/diagnostics.md")
	for flag := NoFlag + 1; flag < flagCount; flag++ {
		switch name := flags[flag].name; {
		case groups[flag]:
		case !used[strings.ReplaceAll(name, "-", "")]:
			t.Errorf("no message uses -W%s", name)
		case !strings.Contains(manual, "`"+name+"`"):
			t.Errorf("docs/diagnostics.md does not list -W%s", name)
		}
	}
}
