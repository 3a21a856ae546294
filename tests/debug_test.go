package tests

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A gdbCheck is a comment "// (gdb) command => expected". The command runs the first time that
// execution reaches the preceding line of code. In expected, "…" matches any text. Without
// "=> expected", the command runs only for its effect.
type gdbCheck struct {
	line, breakpointLine int
	command, expected    string
}

func (f testFile) parseGDBChecks() (checks []gdbCheck) {
	breakpointLine := 0
	for i, line := range strings.Split(f.text, "\n") {
		text, ok := strings.CutPrefix(strings.TrimSpace(line), "// (gdb) ")
		if !ok {
			breakpointLine = i + 1
			continue
		}
		command, expected, _ := strings.Cut(text, " => ")
		checks = append(checks, gdbCheck{i + 1, breakpointLine, command, expected})
	}
	return checks
}

var valueHistoryPattern = regexp.MustCompile(`^\$\d+ = `)

func (check gdbCheck) checkOutput(t *testing.T, output string) {
	actual := valueHistoryPattern.ReplaceAllString(strings.Join(strings.Fields(output), " "), "")
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(check.expected), "…", ".*") + "$"
	if check.expected != "" && !regexp.MustCompile(pattern).MatchString(actual) {
		t.Errorf("line %d: %s\nactual   %s\nexpected %s", check.line, check.command, actual, check.expected)
	}
}

// TestDebugger runs each program under gdb and verifies its gdbChecks.
func TestDebugger(t *testing.T) {
	requireTools(t, "gdb")
	const separator = "<output>"
	forEachFile(t, "debug/*", func(t *testing.T, f testFile) {
		dir, checks := t.TempDir(), f.parseGDBChecks()
		if !slices.ContainsFunc(checks, func(check gdbCheck) bool { return check.expected != "" }) {
			t.Fatal(`the file has no "// (gdb) command => expected" comment`)
		}
		program := filepath.Join(dir, "program")
		// Load only the program's own debug information, and nothing from the network.
		script := []string{"-nx", "-batch", "-iex", "set debuginfod enabled off", "-iex", "set debug-file-directory " + dir, program}
		for i, check := range checks {
			if i == 0 || check.breakpointLine != checks[i-1].breakpointLine {
				script = append(script, "-ex", fmt.Sprintf("tbreak %s:%d", f.name, check.breakpointLine), "-ex", "run")
			}
			script = append(script, "-ex", "echo "+separator, "-ex", check.command, "-ex", "echo "+separator)
		}
		for _, assembler := range []string{"-fno-integrated-as", "-fintegrated-as"} {
			f.runCompiler(t, "-g", assembler, "-o", program).mustSucceed(t, "compiling")
			gdb := runCommand(t, dir, "gdb", script...)
			parts := strings.Split(gdb.mustSucceed(t, "debugging"), separator)
			if len(parts) != 2*len(checks)+1 {
				t.Fatalf("gdb did not run all %d commands:\n%s%s", len(checks), gdb.stdout, gdb.stderr)
			}
			for i, check := range checks {
				check.checkOutput(t, parts[2*i+1])
			}
			if t.Failed() {
				t.Fatalf("with %s; gdb's stderr:\n%s", assembler, gdb.stderr)
			}
		}
	})
}
