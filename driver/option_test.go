package driver

import (
	"strings"
	"testing"

	"zcc/codegen"

	"github.com/google/go-cmp/cmp"
)

// parsedOptions is the part of a config that distinguishes the ambiguous spellings.
type parsedOptions struct {
	Stage                         stage
	Output, Inputs                string
	Tree, Symbols, Rules, Verbose bool
}

func parseAndResolveOptions(t *testing.T, line string) *config {
	t.Helper()
	c := newDefaultConfig()
	if err := parseCommandLine(&c, strings.Fields(line)); err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	if err := c.resolveOptions(); err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return &c
}

func TestAmbiguousOptionSpellings(t *testing.T) {
	t.Setenv("MAKELEVEL", "")
	for line, expected := range map[string]parsedOptions{
		"a.c -lm b.o -Wl,x -l z": {Stage: stageLink, Inputs: "a.c -lm b.o -Wl,x -lz"},
		"-c -S -c -oa.s":         {Stage: stageCompile, Output: "a.s"},
		"-vc a.c":                {Stage: stageAssemble, Verbose: true, Inputs: "a.c"},
		"-vo -c -TM":             {Stage: stageLink, Output: "-c", Verbose: true, Tree: true, Symbols: true},
		"-TS":                    {Stage: stageCompile, Tree: true},
		"-T a.c":                 {Stage: stageLink, Tree: true, Inputs: "a.c"},
		"-T x.lds -Tx.ld -T":     {Stage: stageLink, Tree: true, Inputs: "-Tx.lds -Tx.ld"},
		"-T link.x -T x.so.1":    {Stage: stageLink, Tree: true, Inputs: "-Tlink.x x.so.1"},
		"-M -o a.d":              {Stage: stagePreprocess, Output: "a.d", Rules: true},
		"-Mc":                    {Stage: stageAssemble, Symbols: true},
		"-M -E":                  {Stage: stagePreprocess, Rules: true},
		"-MT c -M":               {Stage: stagePreprocess, Rules: true},
		"-MM":                    {Stage: stagePreprocess, Rules: true},
		"-M -MD -c":              {Stage: stageAssemble, Symbols: true, Rules: true},
		"-lm -run x -o y":        {Stage: stageLink, Inputs: "x -lm"},
	} {
		c := parseAndResolveOptions(t, line)
		var inputs []string
		for _, in := range c.inputs {
			inputs = append(inputs, in.path+strings.Join(in.linkerArgs, " "))
		}
		actual := parsedOptions{c.stage, c.output, strings.Join(inputs, " "), c.unitOptions.Dump.Tree, c.unitOptions.Dump.Symbols, c.dependencyOptions.enabled, c.verbose}
		if diff := cmp.Diff(expected, actual); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", line, diff)
		}
	}
}

func TestLastRelocationModelTakesPrecedence(t *testing.T) {
	for line, expected := range map[string]codegen.RelocationModel{
		"":               codegen.PIE,
		"-fPIE -fPIC":    codegen.PIC,
		"-fPIC -fPIE":    codegen.PIE,
		"-fPIC -fno-pie": codegen.PIC,
		"-fno-pie":       codegen.Static,
		"-fPIC -fno-pic": codegen.Static,
	} {
		if actual := parseAndResolveOptions(t, line).unitOptions.Code.RelocationModel; actual != expected {
			t.Errorf("%q: actual %v, expected %v", line, actual, expected)
		}
	}
}

func TestUnsupportedOptionsAreRejected(t *testing.T) {
	for word := range strings.FieldsSeq(`-m32 -fopenmp -fno-toplevel-reorder
		-fprofile-values -fauto-profile -std=c -mcmodel=large -march=z80 -Ox -x=c -print-nothing -f -m --
		-fvisibility=secret -fexec-charset=GBK -specs=x -cE`) {
		c := newDefaultConfig()
		if err := parseCommandLine(&c, []string{word}); err == nil || !strings.Contains(err.Error(), "unrecognized") {
			t.Errorf("%s: actual %v", word, err)
		}
	}
}

func TestEveryOptionTableRowIsReachable(t *testing.T) {
	for _, g := range optionGroups {
		for i := range g.options {
			o := &g.options[i]
			word := o.name
			if o.style == joinedStyle {
				word += "?"
			}
			if a, _ := lookupOption(word); a.option != o {
				t.Errorf("%s is shadowed by another row", o.name)
			}
		}
	}
}
