package tests

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// An expectedDiagnostic is an error, warning or note expected on a line of the file under test.
type expectedDiagnostic struct {
	line     int
	severity string
	text     string
}

var (
	expectationPattern = regexp.MustCompile(`/[/*] (error|warning|note): `)
	diagnosticPattern  = regexp.MustCompile(`(?m)^(.+?):(\d+):(?:\d+:)? (?:fatal )?(error|warning|note): (.*)$`)
)

// TestDiagnostics requires each error and warning to match a comment on its line, such as
// "// error: part of the text", and each such comment to match a diagnostic. A line may
// have several comments. A note needs no comment, but is checked if it has one.
func TestDiagnostics(t *testing.T) {
	forEachFile(t, "diagnostics/*", func(t *testing.T, f testFile) {
		expected := parseExpectedDiagnostics(f.text)
		if i := slices.IndexFunc(expected, func(e expectedDiagnostic) bool { return e.text == "" }); i >= 0 {
			t.Fatalf("line %d: the expected text is empty, and would match any diagnostic", expected[i].line)
		}
		expectedStatus := 0
		if slices.ContainsFunc(expected, func(m expectedDiagnostic) bool { return m.severity == "error" }) {
			expectedStatus = 1
		}
		actual := f.runCompiler(t, "-S", "-o", "-", "-fno-diagnostics-show-caret")
		if actual.state.ExitCode() != expectedStatus {
			t.Errorf("%v, expected exit status %d\n%s", actual.state, expectedStatus, actual.stderr)
		}
		for _, m := range diagnosticPattern.FindAllStringSubmatch(actual.stderr, -1) {
			line, _ := strconv.Atoi(m[2])
			i := slices.IndexFunc(expected, func(e expectedDiagnostic) bool {
				return m[1] == f.name && e.line == line && e.severity == m[3] && strings.Contains(m[4], e.text)
			})
			if i >= 0 {
				expected = slices.Delete(expected, i, i+1)
			} else if m[3] != "note" {
				t.Errorf("unexpected: %s", m[0])
			}
		}
		for _, e := range expected {
			t.Errorf("missing: %s:%d: %s: %s", f.name, e.line, e.severity, e.text)
		}
	})
}

func parseExpectedDiagnostics(source string) []expectedDiagnostic {
	var diagnostics []expectedDiagnostic
	for i, line := range strings.Split(source, "\n") {
		texts := expectationPattern.Split(line, -1)[1:]
		for j, m := range expectationPattern.FindAllStringSubmatch(line, -1) {
			text, _, _ := strings.Cut(texts[j], "*/")
			diagnostics = append(diagnostics, expectedDiagnostic{i + 1, m[1], strings.TrimSpace(text)})
		}
	}
	return diagnostics
}
