// Package random is a differential test: it compiles generated programs with zcc and with gcc -O0,
// and compares their output. The programs exercise the optimizer with loops over arrays, pointers
// that may alias, block-scoped objects, addresses computed as integers, switches, narrow and
// floating-point arithmetic, and inlining candidates. For a longer run:
//
//	go test ./tests/random -timeout 0 -first 1 -programs 20000
package random

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	firstSeed    = flag.Int("first", 1, "the first seed")
	programCount = flag.Int("programs", 200, "the number of consecutive seeds")
	batchSize    = flag.Int("batch", 50, "the number of programs in a translation unit")
	programScale = flag.Int("scale", 1, "the multiplier of the number of functions in a program")
	buildOptions = flag.String("builds", "-O0,-O1,-Og,-Os -fPIC,-O2,-O3", "the options of each build, separated by commas")
	commonFlags  = flag.String("cflags", "--verify -fintegrated-as", "the options added to every build")
	compilerPath = flag.String("cc", "", "the absolute path of the compiler under test (default: build zcc)")
	failureDir   = flag.String("failures", filepath.Join(os.TempDir(), "zcc-random"), "the directory for the sources of failing programs")
)

const commandTimeout = 5 * time.Minute

// TestMatchesGCC compiles the programs in batches, since starting
// a compiler and a linker costs more than compiling one program.
func TestMatchesGCC(t *testing.T) {
	if *firstSeed < 0 || *programCount < 1 || *batchSize < 1 || *programScale < 1 {
		t.Fatal("-programs, -batch and -scale must be positive, and -first must not be negative")
	}
	compiler := *compilerPath
	if compiler == "" {
		compiler = filepath.Join(t.TempDir(), "zcc")
		if _, err := runCommand(t, ".", "go", "build", "-o", compiler, "zcc/cmd/zcc"); err != nil {
			t.Fatal(err)
		}
	}
	seeds := make([]int, *programCount)
	for i := range seeds {
		seeds[i] = *firstSeed + i
	}
	for batch := range slices.Chunk(seeds, *batchSize) {
		t.Run(fmt.Sprintf("%d-%d", batch[0], batch[len(batch)-1]), func(t *testing.T) {
			t.Parallel()
			compareBatch(t, compiler, batch, strings.Split(*buildOptions, ","))
		})
	}
}

// compareBatch reports each seed and build for which the output of compiler differs from that of gcc.
func compareBatch(t *testing.T, compiler string, seeds []int, builds []string) {
	dir, source := t.TempDir(), generateUnit(seeds, *programScale)
	if err := os.WriteFile(filepath.Join(dir, "program.c"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	expected, err := compileAndRun(t, dir, len(seeds), "gcc", "-O0 -pipe -fno-asynchronous-unwind-tables")
	if err != nil {
		t.Fatalf("reference build of %s: %v", saveSource(t, seeds), err)
	}
	for i, line := range expected {
		if !strings.HasSuffix(line, " status=0") {
			t.Fatalf("the reference build of %s crashed or timed out: %s", saveSource(t, seeds[i:i+1]), line)
		}
	}
	for _, options := range builds {
		actual, err := compileAndRun(t, dir, len(seeds), compiler, options+" "+*commonFlags)
		if err != nil {
			t.Errorf("seeds %d to %d at %s, source %s: %v", seeds[0], seeds[len(seeds)-1], options, saveSource(t, seeds), err)
			continue
		}
		for i, seed := range seeds {
			if actual[i] != expected[i] {
				// Inlining decisions can depend on the other programs, so the batch is saved too.
				t.Errorf("seed %d at %s, source %s (batch %s):\nexpected %s\nactual   %s",
					seed, options, saveSource(t, []int{seed}), saveSource(t, seeds), expected[i], actual[i])
			}
		}
	}
}

// compileAndRun builds and runs program.c in dir, and returns its lineCount output lines.
func compileAndRun(t *testing.T, dir string, lineCount int, compiler, options string) ([]string, error) {
	if _, err := runCommand(t, dir, compiler, append(strings.Fields(options), "-w", "program.c", "-o", "program")...); err != nil {
		return nil, err
	}
	output, err := runCommand(t, dir, "./program")
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if err == nil && len(lines) != lineCount {
		err = fmt.Errorf("the program printed %d lines, expected %d", len(lines), lineCount)
	}
	return lines, err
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
	if err := os.WriteFile(path, []byte(generateUnit(seeds, *programScale)), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// runCommand returns the command's combined output, which an error also contains.
func runCommand(t *testing.T, dir, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return string(output), err
}
