package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var errorPattern = regexp.MustCompile(`(?m)^\S+ (fatal )?error: `)

// TestGolden compares zcc's stdout and stderr for each source file with its .golden file.
// The exit status must be 1 if zcc printed an error, and 0 otherwise.
func TestGolden(t *testing.T) {
	forEachFile(t, "golden/*/*", func(t *testing.T, f testFile) {
		result := f.runCompiler(t, "-fsyntax-only")
		checkGolden(t, filepath.Join(f.dir, f.name+".golden"), result.stdout+result.stderr)
		expectedStatus := 0
		if errorPattern.MatchString(result.stderr) {
			expectedStatus = 1
		}
		if result.state.ExitCode() != expectedStatus {
			t.Errorf("%v, expected exit status %d", result.state, expectedStatus)
		}
	})
}

// checkGolden compares actual with the file at path. With -update, it first rewrites the file.
func checkGolden(t *testing.T, path, actual string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(actual), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	expected, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(expected), actual); diff != "" {
		t.Errorf("%s differs (-expected +actual); 'make generate' rewrites it:\n%s", path, diff)
	}
}
