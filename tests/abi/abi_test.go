// Package abi checks that zcc matches gcc in how values are laid out, passed
// and returned. For a longer run:
//
//	go test ./tests/abi -signatures 5000
package abi

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var (
	firstSeed      = flag.Int("first", 1, "the seed of the first signature")
	signatureCount = flag.Int("signatures", 100, "the number of signatures")
	levels         = flag.String("levels", "-O0 -O2", "the optimization levels of the compiler under test")
	extraOptions   = flag.String("options", "", "additional options for both compilers, such as -mavx")
	compilerPath   = flag.String("cc", "", "the compiler under test (default: build it)")
)

const batchSize = 100

func TestMatchesGCC(t *testing.T) {
	if *signatureCount < 1 || strings.TrimSpace(*levels) == "" {
		t.Fatal("-signatures must be positive, and -levels must not be empty")
	}
	zcc := *compilerPath
	if zcc == "" {
		zcc = filepath.Join(t.TempDir(), "zcc")
		runCommand(t, ".", "go", "build", "-o", zcc, "zcc/cmd/zcc")
	}
	end := *firstSeed + *signatureCount
	for seed := *firstSeed; seed < end; seed += batchSize {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			testBatch(t, zcc, seed, min(batchSize, end-seed))
		})
	}
}

// testBatch links zcc's caller with gcc's callee and the reverse, for count signatures starting
// at seed. It writes the sources to the artifact directory, which go test -artifacts keeps.
func testBatch(t *testing.T, zcc string, seed, count int) {
	dir := t.ArtifactDir()
	caller, callee := generateUnits(seed, count)
	for name, text := range map[string]string{"caller.c": caller, "callee.c": callee} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	compileUnit := func(cc, level, unit string) string {
		object := unit + "-" + filepath.Base(cc) + level + ".o"
		runCommand(t, dir, cc, append(strings.Fields(*extraOptions), level, "-w", "-c", "-o", object, unit+".c")...)
		return object
	}
	gccCaller, gccCallee := compileUnit("gcc", "-O0", "caller"), compileUnit("gcc", "-O0", "callee")
	for _, level := range strings.Fields(*levels) {
		for program, objects := range map[string][2]string{
			"./zcc-calls-gcc": {compileUnit(zcc, level, "caller"), gccCallee},
			"./gcc-calls-zcc": {gccCaller, compileUnit(zcc, level, "callee")},
		} {
			runCommand(t, dir, "gcc", "-o", program+level, objects[0], objects[1])
			runCommand(t, dir, program+level)
		}
	}
}

func runCommand(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%.2000s", cmd, err, output)
	}
}
