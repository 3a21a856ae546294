package tests

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/internal/elftest"
)

// inlineAssemblyPattern matches an asm statement or label whose text is not empty.
var inlineAssemblyPattern = regexp.MustCompile(`\b(asm|__asm__|__asm)\b[\w\s]*\(\s*("[^"]|#)`)

// externalAssemblerPattern matches the command line that zcc -v prints when it runs as.
var externalAssemblerPattern = regexp.MustCompile(`(?m)^ \S*\bas `)

// compileObject compiles the file with -c and flags, and reports whether zcc ran the external assembler.
func (f testFile) compileObject(t *testing.T, flags ...string) (object *elftest.Object, usedExternalAssembler bool) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.o")
	result := f.runCompiler(t, append([]string{"-v", "-c", "-o", path}, flags...)...)
	result.mustSucceed(t, "compiling")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return elftest.Read(t, data), externalAssemblerPattern.MatchString(result.stderr)
}

// TestObjects checks that the integrated assembler writes the same object file as the external
// one, and that -g (at -O0, -g1) adds sections without changing the others.
//
// With -fintegrated-as, zcc falls back to the external assembler for a unit that contains assembly
// text, which would make the first comparison vacuous. The fallback is therefore a failure unless
// the program has inline assembly, or a directive "// external-assembler: reason".
func TestObjects(t *testing.T) {
	forEachFile(t, "programs/*/*", func(t *testing.T, f testFile) {
		for _, flags := range [][]string{{"-O0"}, {"-O2", "-fPIC", "-ffunction-sections"}} {
			flags = slices.Clip(flags)
			integrated, usedFallback := f.compileObject(t, append(flags, "-g", "-fintegrated-as")...)
			t.Run(strings.Join(flags, "")+"/assemblers", func(t *testing.T) {
				if usedFallback {
					if !inlineAssemblyPattern.MatchString(f.text) && f.parseDirective("external-assembler") == nil {
						t.Fatal("-fintegrated-as ran the external assembler for a program without inline assembly")
					}
					t.Skip("the unit contains assembly text, which requires the external assembler")
				}
				external, usedExternalAssembler := f.compileObject(t, append(flags, "-g", "-fno-integrated-as")...)
				if !usedExternalAssembler {
					t.Fatal("-fno-integrated-as did not run the external assembler")
				}
				if diff := cmp.Diff(external, integrated, cmp.Comparer(bytes.Equal)); diff != "" {
					t.Errorf("the objects differ (-external +integrated):\n%.3000s", diff)
				}
			})
			if flags[0] == "-O0" {
				// -g moves the variables to memory.
				integrated, _ = f.compileObject(t, append(flags, "-g1", "-fintegrated-as")...)
			}
			withoutDebugInfo, _ := f.compileObject(t, append(flags, "-fintegrated-as")...)
			for name, section := range withoutDebugInfo.Sections {
				if diff := cmp.Diff(section, integrated.Sections[name], cmp.Comparer(bytes.Equal)); diff != "" {
					t.Errorf("%v: section %s differs (-without +with -g):\n%.3000s", flags, name, diff)
				}
			}
		}
	})
}
