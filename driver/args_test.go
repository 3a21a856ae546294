package driver

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var specialCharacterArgs = []string{"plain", "", "two args", `it's "so"`, `back\slash`, "$(x);`y`*", "new\nline", "é\xff"}

func TestResponseFileRoundTrip(t *testing.T) {
	if diff := cmp.Diff(specialCharacterArgs, splitResponseFile(formatResponseFile(specialCharacterArgs))); diff != "" {
		t.Error(diff)
	}
}

func TestSplitResponseFile(t *testing.T) {
	actual := splitResponseFile([]byte("-a\r\n 'b c'd\te\\ f \"'\""))
	if diff := cmp.Diff([]string{"-a", "b cd", "e f", "'"}, actual); diff != "" {
		t.Error(diff)
	}
}

func TestShellCommandRoundTrip(t *testing.T) {
	output, err := exec.Command("sh", "-c", `printf '%s\0' `+formatShellCommand(specialCharacterArgs)).Output()
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Join(specialCharacterArgs, "\x00")+"\x00", string(output)); diff != "" {
		t.Error(diff)
	}
}

func TestQuoteForMake(t *testing.T) {
	for name, expected := range map[string]string{`a\b.h`: `a\b.h`, "a b#c$d:e": `a\ b\#c$$d\:e`, `a\ b`: `a\\\ b`} {
		if actual := quoteForMake(name); actual != expected {
			t.Errorf("%q: actual %q, expected %q", name, actual, expected)
		}
	}
}
