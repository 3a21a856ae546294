// Realworld builds well-known programs, unpatched, and runs their test suites.
//
// Usage, from the repository's root directory:
//
//	realworld [-cc 'bin/zcc -O2 -g'] [name...]
//
// Each build directory remains in the cache with its logs, zcc-build.log and zcc-test.log.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"zcc/tests/internal/debian"
	"zcc/tests/internal/shell"
)

func main() {
	log.SetFlags(0)
	compilerCommand := flag.String("cc", "bin/zcc", "the compiler, with options")
	flag.Parse()
	cc, err := shell.ResolveCompiler(*compilerCommand)
	if err != nil {
		log.Fatal(err)
	}
	selected, err := selectPrograms(flag.Args())
	if err != nil {
		log.Fatal(err)
	}
	failureCount := 0
	for _, p := range selected {
		start, result := time.Now(), "ok"
		if err := p.buildAndTest(cc); err != nil {
			result = err.Error()
			failureCount++
		}
		fmt.Printf("%-10s %5.0f s  %s\n", p.name, time.Since(start).Seconds(), result)
	}
	fmt.Printf("%s: %d passed, %d failed\n", *compilerCommand, len(selected)-failureCount, failureCount)
	if failureCount > 0 {
		os.Exit(1)
	}
}

// selectPrograms returns the named programs, or all programs if names is empty.
func selectPrograms(names []string) ([]program, error) {
	if len(names) == 0 {
		return programs, nil
	}
	var selected []program
	for _, name := range names {
		i := slices.IndexFunc(programs, func(p program) bool { return p.name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown program %q", name)
		}
		selected = append(selected, programs[i])
	}
	return selected, nil
}

func (p program) buildAndTest(cc []string) error {
	if err := debian.InstallPackages(p.dependencies...); err != nil {
		return err
	}
	sourceDir, err := debian.FetchSource(p.sourcePackage)
	if err != nil {
		return err
	}
	inputDir, err := filepath.Abs("tests/inputs")
	if err != nil {
		return err
	}
	buildDir := debian.CacheDir("programs", p.name)
	if err := shell.RunScript("", `rm -rf "$TO"; mkdir -p "$TO"; cp -a "$FROM"/. "$TO"`, "FROM="+sourceDir, "TO="+buildDir); err != nil {
		return err
	}
	env := []string{"CC=" + cc[0], "CFLAGS=" + strings.Join(cc[1:], " "), "INPUTS=" + inputDir, fmt.Sprint("MAKEFLAGS=-j", runtime.NumCPU())}
	for _, step := range []struct{ name, script string }{{"build", p.buildScript}, {"test", p.testScript}} {
		output, err := shell.RunCommand(buildDir, time.Hour, env, shell.BashCommand(step.script)...)
		logPath := filepath.Join(buildDir, "zcc-"+step.name+".log")
		if err := os.WriteFile(logPath, []byte(output), 0o666); err != nil {
			return err
		}
		if err != nil {
			return fmt.Errorf("%s failed (%s): %s", step.name, logPath, shell.FindFirstError(output))
		}
	}
	return nil
}
