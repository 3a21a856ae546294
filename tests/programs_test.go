package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"zcc/cpu"
)

// buildOptions lists the options of each build of a program: every optimization level, with
// the two assemblers and -g distributed among them.
var buildOptions = [][]string{
	{"-O0"},
	{"-O1", "-g"},
	{"-O2"},
	{"-O0", "-g", "-fintegrated-as"},
	{"-Og", "-g", "-fintegrated-as"},
	{"-O3", "-fintegrated-as"},
	{"-Os", "-g", "-fintegrated-as"},
}

// TestPrograms runs the self-checking programs, which exit with status 0 on success. A program
// with a directive such as "// requires: avx2" is skipped if the CPU lacks that extension.
func TestPrograms(t *testing.T) {
	host := cpu.DetectHost()
	forEachFile(t, "programs/*/*", func(t *testing.T, f testFile) {
		for _, name := range f.parseDirective("requires") {
			if feature, ok := cpu.Lookup(name); !ok {
				t.Fatalf("unknown extension %q", name)
			} else if !host.Has(feature) {
				t.Skipf("the CPU lacks %s", name)
			}
		}
		for _, flags := range buildOptions {
			t.Run(strings.Join(flags, ""), func(t *testing.T) {
				dir := t.TempDir()
				program := filepath.Join(dir, "program")
				f.runCompiler(t, append([]string{"--verify", "-o", program, "-lm"}, flags...)...).mustSucceed(t, "compiling")
				runCommand(t, dir, program).mustSucceed(t, "running")
			})
		}
	})
}
