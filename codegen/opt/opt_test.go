package opt

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/cpu"
)

func newO2Options() *codegen.Options {
	return &codegen.Options{Function: codegen.FunctionOptions{Level: codegen.O2}, Verify: true}
}

// newPassOptions returns options under which the pass name runs.
func newPassOptions(name string) *codegen.Options {
	options := newO2Options()
	if name == "reg2mem" {
		options.Function.Level = codegen.O0
	}
	return options
}

// optimizeUnit runs all three stages on unit.
func optimizeUnit(unit *ir.Unit, funcs []*ir.Func, options Options, workerCount int) []*ir.Func {
	return runProgram(NewProgram(&options), unit, funcs, workerCount)
}

func runProgram(p *Program, unit *ir.Unit, funcs []*ir.Func, workerCount int) []*ir.Func {
	unit.Library = ir.NewLibraryRoutines("memcpy", "memset")
	optimizers := make([]*PassManager, workerCount)
	for i := range optimizers {
		optimizers[i] = p.NewPassManager()
	}
	for i, f := range funcs {
		f.Options, f.NeedsInliner = p.options.Function, true
		optimizers[i%workerCount].RunEarlyPasses(p.Add(f), f)
	}
	var results []*ir.Func
	for i, node := range p.Finish(unit, optimizers) {
		results = append(results, new(ir.Func))
		new(ir.Cloner).CloneFunc(results[i], optimizers[i%workerCount].RunLatePasses(node))
	}
	return results
}

func optimizeText(t *testing.T, text string, options Options, workerCount int) string {
	t.Helper()
	unit, funcs, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range funcs {
		f.Features = cpu.SSE2
		if err := ir.Verify(f); err != nil {
			t.Fatal(err)
		}
	}
	var result strings.Builder
	for _, f := range optimizeUnit(unit, funcs, options, workerCount) {
		fmt.Fprint(&result, f)
	}
	for _, g := range unit.Globals {
		if g.Kind == ir.Object && g.Defined {
			fmt.Fprintf(&result, "data %s %x\n", g.Name, g.Chunks[0].Bytes)
		}
	}
	return result.String()
}

var checkDirective = regexp.MustCompile(`(?m)^; (CHECK|CHECK-NOT): (.*)$`)

// findFailedCheck returns the first CHECK pattern of a case that result lacks, or CHECK-NOT that it has.
func findFailedCheck(text, result string) string {
	for _, e := range checkDirective.FindAllStringSubmatch(text, -1) {
		if regexp.MustCompile(e[2]).MatchString(result) != (e[1] == "CHECK") {
			return e[0]
		}
	}
	return ""
}

// TestPasses runs the cases in testdata/PASS.ir. Each begins with a line "== name". One whose name
// does not begin with "keeps" must also fail with the pass disabled, which shows that it tests that pass.
func TestPasses(t *testing.T) {
	for _, name := range PassNames(true) {
		data, err := os.ReadFile(filepath.Join("testdata", name+".ir"))
		if err != nil {
			t.Error(err)
			continue
		}
		disabled, _ := LookupPass(name)
		for _, c := range strings.Split("\n"+string(data), "\n== ")[1:] {
			title, text, _ := strings.Cut(c, "\n")
			t.Run(name+"/"+title, func(t *testing.T) {
				options := newPassOptions(name)
				// The vectorizer hoists and widens by itself, which would hide the absence of another pass.
				options.Function.Set(codegen.LoopVectorize, name == "loop-vectorize")
				var hidden PassSet
				if name == "licm" {
					hidden, _ = LookupPass("loop-unswitch") // which hoists a guarded load together with its guard
				}
				result := optimizeText(t, text, Options{Options: options, LibraryCalls: true, Disabled: hidden}, 1)
				if e := findFailedCheck(text, result); e != "" {
					t.Errorf("%s\n%s", e, result)
				}
				result = optimizeText(t, text, Options{Options: options, LibraryCalls: true, Disabled: hidden | disabled}, 1)
				if findFailedCheck(text, result) == "" && !strings.HasPrefix(title, "keeps") && slices.Contains(PassNames(false), name) {
					t.Errorf("the case also passes without %s:\n%s", name, result)
				}
			})
		}
	}
}

func TestEveryPassIsDumpedAndTimed(t *testing.T) {
	for _, name := range PassNames(true) {
		data, err := os.ReadFile(filepath.Join("testdata", name+".ir"))
		if err != nil {
			t.Fatal(err)
		}
		_, text, _ := strings.Cut(strings.Split(string(data), "\n== ")[0], "\n")
		unit, funcs, err := ir.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		var dumped []string
		options := Options{Options: newPassOptions(name), Timed: true, Dump: func(pass string, _ *ir.Func) { dumped = append(dumped, pass) }}
		options.DumpAfter, _ = LookupPass(name)
		program := NewProgram(&options)
		runProgram(program, unit, funcs, 1)
		if !slices.Equal(slices.Compact(dumped), []string{name}) {
			t.Errorf("dumping %s printed %q", name, dumped)
		}
		if !slices.ContainsFunc(program.PassTimes(), func(time PassTime) bool { return time.Name == name }) {
			t.Errorf("%s has no time", name)
		}
	}
}

func TestO0PipelineSkipsFunctionsThatNeedNoPass(t *testing.T) {
	_, funcs, err := ir.Parse("func f\nb0:\nreturn")
	if err != nil {
		t.Fatal(err)
	}
	program := NewProgram(&Options{Options: new(codegen.Options)})
	if node := program.Add(funcs[0]); node != nil || !program.IsEmpty() {
		t.Error("the function was added to the call graph")
	}
}

func TestResultDoesNotDependOnWorkers(t *testing.T) {
	const count = 60 // functions, which call each other in many cycles
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, `func f%d inline
			b0:
			  v1 = param.i32 #0
			  branch v1 -> b1 b2
			b1:
			  v2 = call @f%d v1
			  v3 = call @f%d %d
			  jump -> b2
			b2:
			  store @x v1
			  return
			`, i, (7*i+3)%count, i/2, i%3)
	}
	expected := optimizeText(t, text.String(), Options{Options: newO2Options()}, 1)
	for workerCount := 2; workerCount < 6; workerCount++ {
		if diff := cmp.Diff(expected, optimizeText(t, text.String(), Options{Options: newO2Options()}, workerCount)); diff != "" {
			t.Fatalf("with %d workers:\n%s", workerCount, diff)
		}
	}
}
