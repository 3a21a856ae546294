package source

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustAddFile(t *testing.T, s *Set, f *File) *File {
	t.Helper()
	if !s.Add(f) {
		t.Fatalf("cannot allocate positions for %s", f.Name)
	}
	return f
}

func findPos(f *File, text string) Pos { return f.Base + Pos(strings.Index(f.Text, text)) }

func TestLocationInAnyOrder(t *testing.T) {
	s := NewSet()
	mustAddFile(t, s, &File{Name: "first.c", Text: strings.Repeat("x", 5000)})
	f := mustAddFile(t, s, &File{Name: "a.c", Text: strings.Repeat("abc\n", 1000)})
	for _, offset := range []int{0, 3, 4, 3999, 17, 2001, 2005, 1, 4000} {
		expected := Location{"a.c", offset/4 + 1, offset%4 + 1}
		if diff := cmp.Diff(expected, s.Location(f.Base+Pos(offset))); diff != "" {
			t.Errorf("offset %d (-expected +actual):\n%s", offset, diff)
		}
	}
	if actual := s.Location(NoPos); actual != (Location{}) {
		t.Errorf("NoPos is at %v", actual)
	}
}

func TestRenumber(t *testing.T) {
	s := NewSet()
	f := mustAddFile(t, s, &File{Name: "a.c", Text: "one\r\ntwo\r\nthree\r\nfour"})
	f.SetPresumedLine(findPos(f, "two"), "b.h", 100, true)
	f.SetPresumedLine(findPos(f, "four"), "a.c", 7, false)
	type resolvedLine struct {
		Location, Line string
		System         bool
	}
	var actual []resolvedLine
	for _, word := range []string{"ne", "two", "hree", "four"} {
		line, _ := f.LineAt(findPos(f, word))
		actual = append(actual, resolvedLine{s.Location(findPos(f, word)).String(), line, s.InSystemHeader(findPos(f, word))})
	}
	expected := []resolvedLine{{"a.c:1:2", "one", false}, {"b.h:100:1", "two", true}, {"b.h:101:2", "three", true}, {"a.c:7:1", "four", false}}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func TestExpansionsAndOrder(t *testing.T) {
	s := NewSet()
	main := mustAddFile(t, s, &File{Name: "a.c", Text: "before\n#include\nOUTER after\n"})
	header := mustAddFile(t, s, &File{Name: "a.h", Text: "OUTER INNER;\nINNER body\n", IncludedAt: findPos(main, "#"), System: true})
	call := findPos(main, "OUTER")
	shift, _ := s.AddExpansion(Range{header.Base, findPos(header, ";")}, call)
	inner := findPos(header, "INNER;") + shift
	shift, _ = s.AddExpansion(Range{findPos(header, "INNER b"), findPos(header, "body") + 4}, inner)
	body := findPos(header, "body") + shift

	caller, name := s.ImmediateCaller(body)
	actual := []Pos{s.ExpansionPos(body), s.SpellingPos(body), caller, name}
	if diff := cmp.Diff([]Pos{call, findPos(header, "body"), inner, findPos(header, "INNER b")}, actual); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
	if s.InSystemHeader(body) || !s.SpelledInSystemHeader(body) {
		t.Error("the body should be spelled in a system header, and take effect outside one")
	}
	ordered := []Pos{main.Base, header.Base, call, inner, body, findPos(main, "after")}
	for i, a := range ordered {
		for j, b := range ordered {
			if s.IsBefore(a, b) != (i < j) {
				t.Errorf("Before(#%d, #%d) = %t", i, j, i >= j)
			}
		}
	}
}

func TestDebugLocation(t *testing.T) {
	s := NewSet()
	f := mustAddFile(t, s, &File{Name: "a.c", Text: "F(a); G(b,\nc] d"})
	s.RecordMacroCall(findPos(f, "F"), findPos(f, ")"))
	s.RecordMacroCall(findPos(f, "G"), findPos(f, "]"))
	for word, expected := range map[string]string{"a": "a.c:1:3", "b": "a.c:1:7", "c": "a.c:1:7", "d": "a.c:2:4"} {
		if actual := s.DebugLocation(findPos(f, word)).String(); actual != expected {
			t.Errorf("%s is at %s, expected %s", word, actual, expected)
		}
	}
}

func TestExpansionLimit(t *testing.T) {
	s, n := NewSet(), 0
	for ; n <= maxExpansions; n++ {
		if _, ok := s.AddExpansion(Range{1, 2}, 1); !ok {
			break
		}
	}
	if n != maxExpansions {
		t.Errorf("%d expansions were recorded, expected %d", n, maxExpansions)
	}
}

func TestPositionSpaceLimit(t *testing.T) {
	s := NewSet()
	if s.Reserve(&File{}, 1<<31) {
		t.Error("a file of 2 GB was allocated positions")
	}
	oversizedRange := Range{1, 1 << 30}
	if _, ok := s.AddExpansion(oversizedRange, 1); !ok {
		t.Error("the first expansion was rejected")
	}
	if _, ok := s.AddExpansion(oversizedRange, 1); ok {
		t.Error("expansions were allocated more positions than the position space holds")
	}
}
