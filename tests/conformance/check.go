package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"zcc/tests/internal/shell"
)

// An expectedResult is what a correct compiler does with a test case.
type expectedResult string

const (
	expectRun    expectedResult = "run"
	expectReject expectedResult = "reject"
	expectAccept expectedResult = "accept" // the test must compile, and is not run
)

type testCase struct {
	expected expectedResult
	name     string // relative to the root of the test suite
}

var (
	optionsDirectivePattern = regexp.MustCompile(`dg-(?:additional-)?options\s+\{?\s*"([^"]*)"\s*\}?\s*\}`)

	// semanticOptionPattern matches the options that change a program's semantics. The
	// others control gcc's passes and warnings, and are dropped.
	semanticOptionPattern = regexp.MustCompile(`^(-std=.*|-ansi|-pedantic-errors|-trigraphs|-[DU].+|-f(no-)?(wrapv|strict-aliasing|` +
		`strict-overflow|gnu89-inline|common|(un)?signed-char|short-enums|short-wchar|ms-extensions|builtin|PIC|pic))$`)
)

func parseOptions(source string) []string {
	var options []string
	for _, m := range optionsDirectivePattern.FindAllStringSubmatch(source, -1) {
		options = append(options, strings.Fields(strings.ReplaceAll(m[1], "'", ""))...)
	}
	return slices.DeleteFunc(options, func(option string) bool { return !semanticOptionPattern.MatchString(option) })
}

// runWithCompiler runs the test, from the test suite at root, with the compiler command cc,
// and returns the reason for its failure, or nil.
func (t testCase) runWithCompiler(cc []string, root string) error {
	path := filepath.Join(root, t.name)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	source := string(text)
	dir, err := os.MkdirTemp("", "conformance")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	stageOptions := []string{"-c"}
	if t.expected == expectRun {
		stageOptions = []string{"-w", "-lm"}
	} else if strings.Contains(source, "dg-do preprocess") {
		stageOptions = []string{"-E"}
	}
	output, err := shell.RunCommand(dir, 30*time.Second, nil, slices.Concat(cc, parseOptions(source), []string{path, "-o", "out"}, stageOptions)...)
	exitError, _ := errors.AsType[*exec.ExitError](err)
	switch {
	case t.expected == expectReject && err == nil:
		return errors.New("compiled successfully, expected an error")
	case t.expected == expectReject && exitError != nil && exitError.ExitCode() == 1:
		return checkErrorLines(source, filepath.Base(path), output)
	case err != nil:
		return fmt.Errorf("%w: %s", err, shell.FindFirstError(output))
	case t.expected == expectRun:
		_, err = shell.RunCommand(dir, 20*time.Second, nil, "./out")
	}
	return err
}

// checkErrorLines requires an error in output for each line of source that has a dg-error directive.
func checkErrorLines(source, name, output string) error {
	var missingLines []int
	for i, line := range strings.Split(source, "\n") {
		if !strings.Contains(line, "dg-error") {
			continue
		}
		if ok, _ := regexp.MatchString(fmt.Sprintf(`%s:%d:(\d+:)? (fatal )?error`, regexp.QuoteMeta(name), i+1), output); !ok {
			missingLines = append(missingLines, i+1)
		}
	}
	if missingLines != nil {
		return fmt.Errorf("no error on lines %v", missingLines)
	}
	return nil
}
