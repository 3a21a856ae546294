package diag

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/source"
)

var (
	testError    = &Message{Class: Error, Format: "bad %s"}
	testNote     = &Message{Class: Note, Format: "see here"}
	testUnused   = &Message{Class: Warning, Flag: WUnusedVariable, Format: "unused"}
	testParam    = &Message{Class: Warning, Flag: WUnusedParameter, Format: "parameter"}
	testPedwarn  = &Message{Class: Pedwarn, Flag: WIntConversion, Format: "conversion"}
	testPedantic = &Message{Class: Pedantic, Format: "extension"}
)

// newTestReporter returns a reporter for one file, and a function that returns
// the range of a substring.
func newTestReporter(text string, policy Policy) (*Reporter, func(string) source.Range) {
	files, f := source.NewSet(), &source.File{Name: "a.c", Text: text}
	files.Add(f)
	return NewReporter(files, policy), func(s string) source.Range {
		start := f.Base + source.Pos(strings.Index(text, s))
		return source.Range{Start: start, End: start + source.Pos(len(s))}
	}
}

func formatSeverity(d *Diagnostic) string {
	if d == nil {
		return "off"
	}
	return d.Severity.String() + " " + d.Option
}

func TestPolicy(t *testing.T) {
	for _, c := range []struct {
		policy   Policy
		options  string
		message  *Message
		expected string
	}{
		{message: testUnused, expected: "off"},
		{options: "all", message: testUnused, expected: "warning -Wunused-variable"},
		{options: "no-unused-variable all", message: testUnused, expected: "off"},
		{options: "all no-unused", message: testUnused, expected: "off"},
		{options: "error=unused", message: testUnused, expected: "error -Werror=unused-variable"},
		{options: "all error no-error=unused-variable", message: testUnused, expected: "warning -Wunused-variable"},
		{options: "no-error=unused-variable", message: testUnused, expected: "off"},
		{options: "extra", message: testParam, expected: "off"},
		{options: "extra all", message: testParam, expected: "warning -Wunused-parameter"},
		{message: testPedwarn, expected: "warning -Wint-conversion"},
		{policy: Policy{PedanticErrors: true}, message: testPedwarn, expected: "error -Wint-conversion"},
		{policy: Policy{NoWarnings: true}, options: "error", message: testPedwarn, expected: "off"},
		{message: testPedantic, expected: "off"},
		{options: "pedantic", message: testPedantic, expected: "warning -Wpedantic"},
		{policy: Policy{PedanticErrors: true}, message: testPedantic, expected: "error -Wpedantic"},
	} {
		for option := range strings.FieldsSeq(c.options) {
			c.policy.Set(option)
		}
		r, find := newTestReporter("x", c.policy)
		if actual := formatSeverity(r.Report(c.message, find("x").Start)); actual != c.expected {
			t.Errorf("%q under %q: actual %q, expected %q", c.message.Format, c.options, actual, c.expected)
		}
	}
}

func TestKnownOptions(t *testing.T) {
	for option, expected := range map[string]bool{
		"shadow": true, "format=2": true, "logical-op": true, "larger-than=100": true, "strict-aliasing=3": true,
		"no-such-thing": true, "such-thing": false, "error=such-thing": false,
	} {
		if actual := new(Policy).Set(option); actual != expected {
			t.Errorf("Set(%q) = %t", option, actual)
		}
	}
}

func TestPragmasApplyByPosition(t *testing.T) {
	r, find := newTestReporter("a b c d e", Policy{})
	r.PushPolicy()
	r.OverrideSeverity(find("b").Start, "int-conversion", SeverityError)
	r.OverrideSeverity(find("c").Start, "int-conversion", Ignored)
	r.PopPolicy(find("d").Start)
	var actual []string
	for _, word := range []string{"e", "c", "b", "a"} {
		actual = append(actual, formatSeverity(r.Report(testPedwarn, find(word).End)))
	}
	expected := []string{"warning -Wint-conversion", "off", "error -Werror=int-conversion", "warning -Wint-conversion"}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func TestMaxErrors(t *testing.T) {
	r, find := newTestReporter("x", Policy{MaxErrors: 2})
	for range 5 {
		r.Report(testError, find("x").Start, "thing")
	}
	if list := r.Diagnostics(); len(list) != 3 || list[2].Severity != SeverityFatal || !r.IsStopped() {
		t.Errorf("actual %d diagnostics, expected two errors and a fatal one", len(list))
	}
}

func TestMessagesAreLimited(t *testing.T) {
	r, find := newTestReporter("x", Policy{})
	pos := find("x").Start
	for range maxDiagnostics + 1 {
		r.Report(testPedwarn, pos)
	}
	if actual := len(r.Diagnostics()); actual != maxDiagnostics || r.IsStopped() {
		t.Errorf("actual %d warnings, expected %d and no fatal error", actual, maxDiagnostics)
	}
	for range maxDiagnostics + 1 {
		r.Report(testError, pos, "thing")
	}
	if actual, expected := r.Diagnostics()[2*maxDiagnostics].Text, "too many errors (the limit is 10000); stopping"; actual != expected {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}

func renderToString(t *testing.T, r *Reporter, options RenderOptions) string {
	t.Helper()
	var out strings.Builder
	if err := r.Render(&out, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCaretUnderTabsAndWideCharacters(t *testing.T) {
	r, find := newTestReporter("\tf(\"日本\xff\", left + rihgt);\r\n", Policy{})
	r.Report(testError, find("+").Start, "\x1b[2J").AddRange(find("left")).AddFixIt(find("rihgt"), "right").AddNote(testNote, source.NoPos)
	expected := `a.c:1:28: error: bad <U+001B>[2J
    1 |         f("日本<ff>", left + rihgt);
      |                       ~~~~ ^ ~~~~~
      |                              right
zcc: note: see here
`
	if diff := cmp.Diff(expected, renderToString(t, r, RenderOptions{Program: "zcc"})); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func TestIncludeAndMacroChains(t *testing.T) {
	r, find := newTestReporter("#include\n", Policy{})
	h := &source.File{Name: "a.h", Text: "#define M oops\nM\n", IncludedAt: find("#").Start}
	r.files.Add(h)
	shift, _ := r.files.AddExpansion(source.Range{Start: h.Base + 8, End: h.Base + 14}, h.Base+15)
	r.Report(testError, h.Base+10+shift, "word").AddRange(source.Range{Start: h.Base + 10 + shift, End: h.Base + 14 + shift})
	expected := `In file included from a.c:1:
a.h:2:1: error: bad word
    2 | M
      | ^
a.h:1:11: note: expanded from macro 'M'
    1 | #define M oops
      |           ^~~~
`
	if diff := cmp.Diff(expected, renderToString(t, r, RenderOptions{})); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func TestColor(t *testing.T) {
	r, find := newTestReporter("x", Policy{})
	r.Report(testError, find("x").Start, "x")
	expected := "\x1b[01ma.c:1:1:\x1b[m \x1b[01;31merror:\x1b[m bad x\n"
	if actual := renderToString(t, r, RenderOptions{Color: true, NoCaret: true}); actual != expected {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}

func TestJSON(t *testing.T) {
	r, find := newTestReporter("\tword\n", Policy{})
	r.Report(testError, find("word").Start, `"q"`).AddRange(find("word")).AddInsertion(find("word").End, ";")
	var actual []jsonDiagnostic
	if err := json.Unmarshal([]byte(renderToString(t, r, RenderOptions{JSON: true})), &actual); err != nil {
		t.Fatal(err)
	}
	makePoint := func(n int) jsonPoint { return jsonPoint{"a.c", 1, 9 + n, 9 + n, 2 + n} }
	expected := []jsonDiagnostic{{
		Kind: "error", Message: `bad "q"`, ColumnOrigin: 1, Children: []jsonDiagnostic{},
		Locations: []jsonRange{{makePoint(0), makePoint(0), makePoint(3)}}, Fixes: []jsonFix{{makePoint(4), makePoint(4), ";"}},
	}}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func TestFindClosest(t *testing.T) {
	candidates := []string{"length", "width", "count", "Count2", "x"}
	for name, expected := range map[string]string{"lenght": "length", "WIDTH": "width", "cont": "count", "y": "", "X": "x", "height": ""} {
		if actual := FindClosest(name, slices.Values(candidates)); actual != expected {
			t.Errorf("FindClosest(%q) = %q, expected %q", name, actual, expected)
		}
	}
}
