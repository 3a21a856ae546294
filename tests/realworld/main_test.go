package main

import (
	"os/exec"
	"testing"
)

func TestScriptsAreValidBash(t *testing.T) {
	for _, p := range programs {
		if output, err := exec.Command("bash", "-n", "-c", p.buildScript+"\n"+p.testScript).CombinedOutput(); err != nil {
			t.Errorf("%s: %s", p.name, output)
		}
	}
}

func TestSelectPrograms(t *testing.T) {
	if selected, err := selectPrograms([]string{"zlib"}); err != nil || len(selected) != 1 || selected[0].name != "zlib" {
		t.Errorf("selected %v, error %v; expected only zlib", selected, err)
	}
	if _, err := selectPrograms([]string{"nothing"}); err == nil {
		t.Error("selectPrograms accepted an unknown name")
	}
}
