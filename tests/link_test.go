package tests

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestLink runs the testscripts in link/ with zcc's linker on the objects of zcc
// and of gcc. A third run links with cc, which shows that the scripts expect what
// GNU ld does. $CC is the compiler, and the condition [internal] holds for zcc's linker.
//
// The command "link -o OUTPUT ARGS..." links, fails if zcc's linker fell back
// to cc, and checks the output with elflint.
func TestLink(t *testing.T) {
	for _, run := range []struct {
		name, compiler string
		isInternal     bool
	}{{"zcc", "zcc", true}, {"gcc", "gcc", true}, {"reference", "gcc", false}} {
		t.Run(run.name, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir: "link",
				Setup: func(env *testscript.Env) error {
					env.Setenv("CC", run.compiler)
					env.Setenv("LD_LIBRARY_PATH", ".")
					return nil
				},
				Condition: func(name string) (bool, error) { return name == "internal" && run.isInternal, nil },
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"link": func(ts *testscript.TestScript, expectFailure bool, args []string) {
						runLink(ts, run.isInternal, expectFailure, args)
					},
				},
			})
		})
	}
}

// benignLintMessage matches the messages that GNU ld's output also triggers.
var benignLintMessage = regexp.MustCompile(`with non-default visibility|\(__ehdr_start\): st_value out of bounds|owner name 'stapsdt'`)

func runLink(ts *testscript.TestScript, isInternal, expectFailure bool, args []string) {
	output := args[1]
	if isInternal {
		args = slices.Concat([]string{"-v", "-fuse-ld=zcc"}, args)
	}
	if err := ts.Exec("zcc", args...); (err != nil) != expectFailure {
		ts.Fatalf("link returned %v, expected failure: %v", err, expectFailure)
	}
	if !isInternal {
		return
	}
	if strings.Contains(ts.ReadFile("stderr"), "cc links") {
		ts.Fatalf("zcc's linker fell back to cc")
	}
	if elflint, err := exec.LookPath("eu-elflint"); err == nil && !expectFailure {
		report, _ := exec.Command(elflint, "--gnu-ld", "--quiet", ts.MkAbs(output)).CombinedOutput()
		for line := range strings.Lines(string(report)) {
			if !benignLintMessage.MatchString(line) {
				ts.Fatalf("elflint: %s", report)
			}
		}
	}
}
