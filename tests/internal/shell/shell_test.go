package shell

import (
	"testing"
	"time"
)

func TestRunCommand(t *testing.T) {
	output, err := RunCommand("", time.Minute, []string{"X=set"}, BashCommand("echo $X; echo a: error: b >&2; false | true; echo unreachable")...)
	if expected := "set\na: error: b\n"; output != expected || err == nil {
		t.Errorf("actual %q, %v; expected %q and an error", output, err, expected)
	}
	if actual := FindFirstError(output + "more\n"); actual != "a: error: b" {
		t.Errorf("FindFirstError returned %q", actual)
	}
}

func TestTimeout(t *testing.T) {
	if _, err := RunCommand("", 10*time.Millisecond, nil, BashCommand("sleep 100 & wait")...); err == nil {
		t.Error("the timeout was not enforced")
	}
}
