package tests

import (
	"bytes"
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"zcc/driver"
	"zcc/internal/heap"
)

const commandTimeout = time.Minute

var update = flag.Bool("update", false, "rewrite the golden files")

// TestMain puts a copy of the test binary on PATH as "zcc"; under that name it runs the compiler.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"zcc": func() {
		os.Exit(heap.Supervise(func() int { return driver.Main(os.Args[1:]) }))
	}})
}

// A testFile is a C source file whose comments contain test directives.
type testFile struct {
	dir, name string
	text      string
}

// forEachFile runs test in parallel on each file that matches pattern+".c" or pattern+".zc".
func forEachFile(t *testing.T, pattern string, runTest func(*testing.T, testFile)) {
	cFiles, _ := filepath.Glob(pattern + ".c")
	zcFiles, _ := filepath.Glob(pattern + ".zc")
	if len(cFiles) == 0 {
		t.Fatalf("no file matches %s.c", pattern)
	}
	for _, path := range append(cFiles, zcFiles...) {
		_, name, _ := strings.Cut(path, "/")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			runTest(t, testFile{filepath.Dir(path), filepath.Base(path), string(text)})
		})
	}
}

// parseDirective returns the arguments of the comment "// name: arguments", which may also be a block comment.
func (f testFile) parseDirective(name string) []string {
	m := regexp.MustCompile(`(?m)^/[/*] ` + name + `: (.*?)(?:\*/)?$`).FindStringSubmatch(f.text)
	if m == nil {
		return nil
	}
	return strings.Fields(m[1])
}

// runCompiler runs zcc on the file, in its directory, with args followed by those of its "flags" directive.
func (f testFile) runCompiler(t *testing.T, args ...string) commandResult {
	return runCommand(t, f.dir, "zcc", append(append([]string{f.name}, args...), f.parseDirective("flags")...)...)
}

// A commandResult is the output and exit status of a command.
type commandResult struct {
	stdout, stderr string
	state          *os.ProcessState
}

func runCommand(t *testing.T, dir, program string, args ...string) commandResult {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), commandTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return commandResult{stdout.String(), stderr.String(), cmd.ProcessState}
}

// mustSucceed returns the command's stdout. If the command failed, it fails the test with description.
func (r commandResult) mustSucceed(t *testing.T, description string) string {
	t.Helper()
	if !r.state.Success() {
		t.Fatalf("%s: %v\n%s%s", description, r.state, r.stdout, r.stderr)
	}
	return r.stdout
}
