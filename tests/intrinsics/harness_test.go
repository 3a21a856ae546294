// Package intrinsics compares zcc's intrinsics and vector operators with gcc's, by generating a
// function for each and running both compilers' code on the same operands.
package intrinsics

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"zcc/cpu"
	"zcc/driver"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"zcc": func() { os.Exit(driver.Main(os.Args[1:])) }})
}

// A testCase is the body of a function that records its results; see testdata/cases.h.
type testCase struct {
	name             string
	requiredFeatures cpu.Features
	body             string
}

func buildFeatureFlags(features cpu.Features) (flags []string) {
	for e := range (features &^ cpu.Baseline).Extensions() {
		flags = append(flags, "-m"+e.Name)
	}
	return flags
}

// generateSource returns a translation unit with the cases that host supports.
// Each function enables only the extensions that its case requires.
func generateSource(cases []testCase, host cpu.Features) string {
	var functions, table strings.Builder
	for i, c := range cases {
		if host.Has(c.requiredFeatures) {
			fmt.Fprintf(&functions, "TARGET(%q) static void case%d(void) {\n%s}\n", (c.requiredFeatures | cpu.SSE2).String(), i, c.body)
			fmt.Fprintf(&table, "{%q, case%d},\n", c.name, i)
		}
	}
	return "#include \"cases.h\"\n" + functions.String() + "const struct test_case cases[] = {\n" + table.String() + "{0}};\n"
}

func runCommand(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output[max(0, len(output)-3000):])
	}
	return string(output)
}

// compareWithGCC requires the same results from gcc and from zcc, at -O0 and -O2 with each set of extensions.
func compareWithGCC(t *testing.T, cases []testCase, extensions ...cpu.Features) {
	host, dir := cpu.DetectHost(), t.TempDir()
	file, main := filepath.Join(dir, "cases.c"), filepath.Join(dir, "main.o")
	if err := os.WriteFile(file, []byte(generateSource(cases, host)), 0o666); err != nil {
		t.Fatal(err)
	}
	runCommand(t, "gcc", "-O1", "-c", "testdata/main.c", "-o", main)
	compileAndRun := func(t *testing.T, compiler string, flags ...string) []string {
		program := filepath.Join(t.TempDir(), "cases")
		runCommand(t, compiler, append(flags, "-Itestdata", "-fwrapv", file, main, "-o", program)...)
		return strings.Split(runCommand(t, program), "\n")
	}
	expected := compileAndRun(t, "gcc", append(buildFeatureFlags(host), "-w", "-DTARGET(list)=")...)
	if len(expected) < 2 {
		t.Fatal("the reference program ran no case")
	}
	for _, features := range extensions {
		for level, assembler := range map[string]string{"-O0": "-fno-integrated-as", "-O2": "-fintegrated-as"} {
			t.Run(level+","+features.String(), func(t *testing.T) {
				if !host.Has(features) {
					t.Skip("the CPU lacks these extensions")
				}
				flags := append(buildFeatureFlags(features), level, assembler, "--verify", "-Werror", "-DTARGET(list)=__attribute__((target(list)))")
				actual := compileAndRun(t, "zcc", flags...)
				if len(actual) != len(expected) {
					t.Fatalf("the program printed %d lines, expected %d", len(actual), len(expected))
				}
				for i := range expected {
					if actual[i] != expected[i] {
						t.Errorf("actual %s, expected %s from gcc", actual[i], expected[i])
					}
				}
			})
		}
	}
}
