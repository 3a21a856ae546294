package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseOptions(t *testing.T) {
	source := `/* { dg-options "-std=c11 -O2 -fno-tree-dce" } */ /* { dg-additional-options "-fwrapv -DX=1" } */`
	if diff := cmp.Diff([]string{"-std=c11", "-fwrapv", "-DX=1"}, parseOptions(source)); diff != "" {
		t.Error(diff)
	}
}

func TestErrorLines(t *testing.T) {
	source := "int a;\nint b = ; /* { dg-error } */\n"
	if err := checkErrorLines(source, "t.c", "t.c:2:9: error: no"); err != nil {
		t.Error(err)
	}
	if checkErrorLines(source, "t.c", "t.c:1:1: error: no\nt.c:2:9: warning: no") == nil {
		t.Error("checkErrorLines accepted an error on the wrong line")
	}
}

func TestSelectTests(t *testing.T) {
	suites := []string{"preprocessor", "execute"}
	if selected, err := selectTests(suites, "execute/"); err != nil || len(selected["execute"]) == 0 {
		t.Errorf("a filter that matches one suite selected %d tests, error %v", len(selected["execute"]), err)
	}
	if _, err := selectTests(suites, "no-such-test"); err == nil {
		t.Error("selectTests accepted a filter that matches no test")
	}
	if _, err := selectTests([]string{"no-such-suite"}, ""); err == nil {
		t.Error("selectTests accepted an unknown suite")
	}
	if _, err := parseList("rnu a.c\n", ""); err == nil {
		t.Error("parseList accepted an unknown expected result")
	}
}
