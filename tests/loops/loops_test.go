// Package loops is a differential test of the loop optimizations and the vectorizers: it compiles generated
// loops and straight-line kernels with zcc, for each level and target, and with gcc -O0,
// and compares their results. For a longer run:
//
//	go test ./tests/loops -timeout 0 -first 1 -loops 20000 -blocks 5000
package loops

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"zcc/cpu"
)

var (
	firstSeed    = flag.Int("first", 1, "the first seed")
	loopCount    = flag.Int("loops", 1000, "the number of consecutive seeds of loops")
	blockCount   = flag.Int("blocks", 200, "the number of consecutive seeds of straight-line kernels")
	batchSize    = flag.Int("batch", 500, "the number of loops in a translation unit")
	buildOptions = flag.String("builds", "-O0,-O1,-Os,-O2,-O2 -fno-cpu-dispatch,-O2 -march=x86-64-v2,-O3 -march=x86-64-v3",
		"the options of each build, separated by commas")
	commonFlags  = flag.String("cflags", "--verify -fintegrated-as", "the options added to every build")
	compilerPath = flag.String("cc", "", "the absolute path of the compiler under test (default: build zcc)")
	failureDir   = flag.String("failures", filepath.Join(os.TempDir(), "zcc-loops"), "the directory for the sources of failing loops")
)

const (
	emulator    = "qemu-x86_64"
	programPath = "./loops"
)

// A testEnvironment has the paths that all batches share.
type testEnvironment struct{ compiler, harnessObject, includeDir string }

func TestMatchesGCC(t *testing.T) {
	if *firstSeed < 0 || *loopCount < 0 || *blockCount < 0 || *batchSize < 1 {
		t.Fatal("-batch must be positive, and -first, -loops and -blocks must not be negative")
	}
	includeDir, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	s := testEnvironment{*compilerPath, filepath.Join(t.TempDir(), "harness.o"), includeDir}
	if s.compiler == "" {
		s.compiler = filepath.Join(t.TempDir(), "zcc")
		if _, err := runCommand(t, ".", "go", "build", "-o", s.compiler, "zcc/cmd/zcc"); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := runCommand(t, includeDir, "gcc", "-O2", "-fno-strict-aliasing", "-c", "harness.c", "-o", s.harnessObject); err != nil {
		t.Fatal(err)
	}
	var seeds []int
	for i := range *loopCount {
		seeds = append(seeds, *firstSeed+i)
	}
	for i := range *blockCount {
		seeds = append(seeds, firstBlockSeed+*firstSeed+i)
	}
	for batch := range slices.Chunk(seeds, *batchSize) {
		t.Run(fmt.Sprintf("%d-%d", batch[0], batch[len(batch)-1]), func(t *testing.T) {
			t.Parallel()
			s.compareBatch(t, batch)
		})
	}
}

// compareBatch reports each seed and build for which the output differs from that of gcc.
func (s *testEnvironment) compareBatch(t *testing.T, seeds []int) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "loops.c"), []byte(generateUnit(seeds)), 0o666); err != nil {
		t.Fatal(err)
	}
	buildProgram := func(compiler, options string) error {
		_, err := runCommand(t, dir, slices.Concat([]string{compiler}, strings.Fields(options),
			[]string{"-w", "-I", s.includeDir, "loops.c", s.harnessObject, "-o", programPath})...)
		return err
	}
	runProgram := func(command ...string) []string {
		output, err := runCommand(t, dir, command...)
		lines := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return line == "" })
		if err != nil || len(lines) != len(seeds) {
			t.Fatalf("%s printed %d lines, expected %d: %v", saveSource(t, seeds), len(lines), len(seeds), err)
		}
		return lines
	}

	if err := buildProgram("gcc", "-O0 -pipe -fno-asynchronous-unwind-tables"); err != nil {
		t.Fatalf("reference build of %s: %v", saveSource(t, seeds), err)
	}
	expected := runProgram(programPath)
	if i := slices.IndexFunc(expected, func(line string) bool { return !strings.Contains(line, "checksum") }); i >= 0 {
		t.Fatalf("the reference build of %s crashed or timed out: %s", saveSource(t, seeds[i:i+1]), expected[i])
	}
	for options := range strings.SplitSeq(*buildOptions, ",") {
		if err := buildProgram(s.compiler, options+" "+*commonFlags); err != nil {
			t.Errorf("%s at %s: %v", saveSource(t, seeds), options, err)
			continue
		}
		for _, command := range listRunCommands(options) {
			for i, actual := range runProgram(command...) {
				if actual != expected[i] {
					t.Errorf("%s at %s %q: expected %s, actual %s", saveSource(t, seeds[i:i+1]), options, command, expected[i], actual)
				}
			}
		}
	}
}

// listRunCommands returns the commands that run a program that was built with options. The
// fallback of run-time dispatch needs a processor without AVX2.
func listRunCommands(options string) [][]string {
	if _, arch, found := strings.Cut(options, "-march="); found {
		if features, _ := cpu.LookupArch(strings.Fields(arch)[0]); !cpu.DetectHost().Has(features) {
			return nil
		}
	} else if _, err := exec.LookPath(emulator); err == nil && (options == "-O2" || options == "-O3") {
		return [][]string{{programPath}, {emulator, "-cpu", "Nehalem", programPath, "--readable-guards"}}
	}
	return [][]string{{programPath}}
}

// saveSource writes the translation unit of seeds to the failure directory, and returns its path.
func saveSource(t *testing.T, seeds []int) string {
	name := fmt.Sprint("seed-", seeds[0])
	if len(seeds) > 1 {
		name = fmt.Sprint("seeds-", seeds[0], "-", seeds[len(seeds)-1])
	}
	path := filepath.Join(*failureDir, name+".c")
	if err := os.MkdirAll(*failureDir, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(generateUnit(seeds)), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// runCommand returns the command's combined output, which an error also contains.
func runCommand(t *testing.T, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return string(output), err
}
