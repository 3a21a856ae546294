// Conformance runs tests from GCC 12's suite, which it reads from Debian's
// gcc-12-source package.
//
// Usage:
//
//	conformance [-cc 'bin/zcc -O2'] [-only TEXT] [execute|standard|preprocessor]...
//
// Each file in lists/ names the tests for which gcc 12 and clang 19 behave identically, with
// the expected result: run, accept, or reject with errors on the marked lines.
// It is an error if -only matches no test.
package main

import (
	"embed"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"zcc/tests/internal/debian"
	"zcc/tests/internal/shell"
)

//go:embed lists
var lists embed.FS

func main() {
	log.SetFlags(0)
	compilerCommand := flag.String("cc", "bin/zcc", "the compiler, with options")
	testFilter := flag.String("only", "", "run only the tests whose list entry contains `text`")
	flag.Parse()
	suites := flag.Args()
	if len(suites) == 0 {
		suites = []string{"preprocessor", "standard", "execute"}
	}
	cc, err := shell.ResolveCompiler(*compilerCommand)
	if err != nil {
		log.Fatal(err)
	}
	selected, err := selectTests(suites, *testFilter)
	if err != nil {
		log.Fatal(err)
	}
	root, err := fetchTestSuite()
	if err != nil {
		log.Fatal(err)
	}

	status := 0
	for _, suite := range suites {
		tests := selected[suite]
		if len(tests) == 0 {
			continue
		}
		failureCount := runTests(cc, root, tests)
		fmt.Printf("%s, %s: %d passed, %d failed\n", suite, *compilerCommand, len(tests)-failureCount, failureCount)
		if failureCount > 0 {
			status = 1
		}
	}
	os.Exit(status)
}

func fetchTestSuite() (string, error) {
	if err := debian.InstallPackages("gcc-12-source", "xz-utils"); err != nil {
		return "", err
	}
	return debian.PrepareDirectory("gcc-testsuite", `tar xJf /usr/src/gcc-12/gcc-12.*.tar.xz --strip-components=3 `+
		`--wildcards '*/gcc/testsuite/gcc.c-torture/execute' '*/gcc/testsuite/gcc.dg'`)
}

// selectTests returns, by suite, the tests whose list entry contains filter. At least one must match.
func selectTests(suites []string, filter string) (map[string][]testCase, error) {
	selected := make(map[string][]testCase)
	for _, suite := range suites {
		list, err := lists.ReadFile("lists/" + suite + ".txt")
		if err != nil {
			return nil, fmt.Errorf("unknown suite %q", suite)
		}
		tests, err := parseList(string(list), filter)
		if err != nil {
			return nil, fmt.Errorf("suite %s: %w", suite, err)
		}
		if len(tests) > 0 {
			selected[suite] = tests
		}
	}
	if len(selected) == 0 {
		return nil, fmt.Errorf("no test in %s matches %q", strings.Join(suites, ", "), filter)
	}
	return selected, nil
}

// parseList parses lines of the form "expected-result path", and returns the tests whose line contains filter.
func parseList(list, filter string) ([]testCase, error) {
	var tests []testCase
	for line := range strings.Lines(list) {
		result, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		expected := expectedResult(result)
		if name == "" || expected != expectRun && expected != expectAccept && expected != expectReject {
			return nil, fmt.Errorf("malformed list entry %q", line)
		}
		if strings.Contains(line, filter) {
			tests = append(tests, testCase{expected, name})
		}
	}
	return tests, nil
}

// runTests runs the tests in parallel, prints the failures in list order, and returns their count.
func runTests(cc []string, root string, tests []testCase) (failureCount int) {
	errs := make([]error, len(tests))
	var g errgroup.Group
	g.SetLimit(runtime.NumCPU())
	for i, t := range tests {
		g.Go(func() error { errs[i] = t.runWithCompiler(cc, root); return nil })
	}
	g.Wait()
	for i, err := range errs {
		if err != nil {
			fmt.Printf("FAIL %s: %v\n", tests[i].name, err)
			failureCount++
		}
	}
	return failureCount
}
