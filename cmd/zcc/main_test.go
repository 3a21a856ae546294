package main

import (
	"os"
	"os/exec"
	"testing"
)

// TestMain runs main when the test binary is invoked as "zcc".
func TestMain(m *testing.M) {
	if os.Args[0] == "zcc" {
		main()
	}
	m.Run()
}

func TestExitStatus(t *testing.T) {
	for option, expected := range map[string]int{"--version": 0, "--no-such-option": 1} {
		cmd := exec.Command(os.Args[0], option)
		cmd.Args[0] = "zcc"
		if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != expected {
			t.Errorf("%s: %v, expected %d\n%s", option, cmd.ProcessState, expected, output)
		}
	}
}
