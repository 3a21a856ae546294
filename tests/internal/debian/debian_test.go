package debian

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPrepareDirectoryRetriesUntilSuccess(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	if _, err := PrepareDirectory("x", "echo failed >>log; false"); err == nil {
		t.Fatal("PrepareDirectory returned no error for a failing script")
	}
	PrepareDirectory("x", "echo first >>log")
	dir, err := PrepareDirectory("x", "echo second >>log")
	if actual, _ := os.ReadFile(filepath.Join(dir, "log")); err != nil || string(actual) != "first\n" {
		t.Errorf(`log = %q, error %v; expected "first\n"`, actual, err)
	}
}
