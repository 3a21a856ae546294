package lower

import (
	"flag"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/ast"
	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/cpu"
	"zcc/frontend"
)

// These tests check the structure of the lowered IR. tests/programs checks its behavior by running it.

type collectingSink struct{ funcs []*ir.Func }

func (c *collectingSink) NewFunc() *ir.Func { return new(ir.Func) }
func (c *collectingSink) Emit(f *ir.Func)   { c.funcs = append(c.funcs, f) }

func lowerText(t *testing.T, options codegen.Options, text string) []*ir.Func {
	t.Helper()
	frontOptions := frontend.DefaultOptions()
	reader := frontend.NewReader(&frontOptions)
	if err := reader.Open("test.c", []byte(text)); err != nil {
		t.Fatal(err)
	}
	var sink collectingSink
	options.Features = cpu.Baseline
	unit := NewUnit(reader.Context, &options, &sink)
	unit.Finish(reader.Parse(unit.LowerFunction))
	if diags := reader.Context.Diags; diags.ErrorCount() > 0 {
		t.Fatal(diags.Diagnostics()[0].Text)
	}
	for _, f := range sink.funcs {
		if err := ir.Verify(f); err != nil {
			t.Fatalf("%v\n%v", err, f)
		}
	}
	return sink.funcs
}

// summarizeOps lists the opcodes of each block, except Param, GetVar and SetVar.
func summarizeOps(f *ir.Func) string {
	var blocks []string
	for _, b := range f.Order {
		var ops []string
		for _, v := range f.Blocks[b].Insts {
			if op := f.Insts[v].Op; op != ir.Param && op != ir.GetVar && op != ir.SetVar {
				ops = append(ops, op.String())
			}
		}
		blocks = append(blocks, strings.Join(ops, " "))
	}
	return strings.Join(blocks, "; ")
}

func TestNoRedundantInstructions(t *testing.T) {
	const declarations = "struct big { long a[4]; struct { int x, y; } in[2]; }; struct big make(void); void g(void);"
	for _, test := range []struct{ name, text, expected string }{
		{"constant offsets are folded", "int f(struct big *p) { return p[1].in[1].y; }", "load return"},
		{"conditions become branches", "void f(int a, int b) { if (!(a == 0 || b)) g(); }", "branch; branch; call jump; return"},
		{"loops are tested at the bottom", "void f(int n) { while (n) g(); }", "jump; call jump; branch; return"},
		{"unreachable code is skipped", "void f(void) { do { if (0) g(); } while (0); switch (1) { case 2: g(); } }", "jump; jump; return"},
		{"return slot optimization", "struct big f(void) { return make(); }", "call return"},
		{"small memcpy is expanded", "int f(void *p) { int x; __builtin_memcpy(&x, p, 4); return x; }", "load store load return"},
		{"pointer difference needs no division", "long f(struct big *p, struct big *q) { return p - q; }", "sub sar mul return"},
		{"always_inline", "static inline __attribute__((always_inline)) int h(int x) { return -x; } int f(int x) { return h(x); }", "neg return"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.expected, summarizeOps(lowerText(t, codegen.Options{}, declarations+test.text)[0])); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestInlineFunctionsAreDeferredUntilReferenced(t *testing.T) {
	const text = `
		static inline void unused(void) {}
		static inline void inner(void) {}
		static inline void outer(void) { inner(); }
		static inline void in_table(void) {}
		inline void elsewhere(void) {}
		inline void exported(void) {}
		void (*table)(void) = in_table;
		void f(void) { outer(); elsewhere(); }
		extern void exported(void);`
	var actual []string
	for _, f := range lowerText(t, codegen.Options{}, text) {
		actual = append(actual, f.Global.Name)
	}
	if diff := cmp.Diff([]string{"f", "outer", "inner", "in_table", "exported"}, actual); diff != "" {
		t.Error(diff)
	}
}

func TestSymbolAccess(t *testing.T) {
	const text = `
		int defined; extern int undefined, hidden __attribute__((visibility("hidden")));
		_Thread_local int own; extern _Thread_local int foreign; int g(void);
		int f(void) { return defined + undefined + hidden + own + foreign + g(); }`
	for model, expected := range map[codegen.RelocationModel][]ir.SymbolAccess{
		codegen.Static: {ir.Direct, ir.Direct, ir.Direct, ir.LocalExec, ir.InitialExec, ir.Direct},
		codegen.PIE:    {ir.Direct, ir.CopyRelocated, ir.Direct, ir.LocalExec, ir.InitialExec, ir.ViaGOT},
		codegen.PIC:    {ir.ViaGOT, ir.ViaGOT, ir.Direct, ir.GeneralDynamic, ir.GeneralDynamic, ir.ViaGOT},
	} {
		var actual []ir.SymbolAccess
		for _, ref := range lowerText(t, codegen.Options{RelocationModel: model}, text)[0].Refs {
			actual = append(actual, ref.Access)
		}
		if diff := cmp.Diff(expected, actual); diff != "" {
			t.Errorf("model %d:\n%s", model, diff)
		}
	}
}

func TestTBAATags(t *testing.T) {
	const declarations = `
		struct s { int a, b; char c; } *p; struct header { int a; } *h; union { int i; float f[2]; } *u;
		int *i; unsigned *n; float *x; char *c; typedef float __attribute__((may_alias)) any; any *y;`
	for _, test := range []struct {
		first, second string
		mayAlias      bool
	}{
		{"*i", "*n", true}, {"*i", "*x", false}, {"*i", "*c", true}, {"*i", "*y", true}, {"*i", "p->b", true},
		{"p->a", "p->b", false}, {"p->a", "p->c", false}, {"p->a", "h->a", true}, {"u->i", "u->f[*i]", true},
	} {
		f := lowerText(t, codegen.Options{Function: codegen.FunctionOptions{Level: codegen.O2}}, declarations+"void f(void) { "+test.first+" = 0; "+test.second+" = 0; }")[0]
		var tags []ir.TBAATag
		for i := range f.Insts {
			if in := &f.Insts[i]; in.Op == ir.Store {
				tags = append(tags, in.TBAATag())
			}
		}
		if actual := tags[0].MayAlias(tags[1]); actual != test.mayAlias {
			t.Errorf("MayAlias(%s, %s) = %v, expected %v", test.first, test.second, actual, test.mayAlias)
		}
	}
}

var benchmarkFile = flag.String("file", "../../tests/programs/control/statements.c", "the C file that BenchmarkUnit lowers")

type reusingSink struct{ f ir.Func }

func (r *reusingSink) NewFunc() *ir.Func { return &r.f }
func (r *reusingSink) Emit(*ir.Func)     {}

func BenchmarkUnit(b *testing.B) {
	options := frontend.DefaultOptions()
	options.Checker.KeepTree = true
	reader := frontend.NewReader(&options)
	if err := reader.Open(*benchmarkFile, nil); err != nil {
		b.Fatal(err)
	}
	var defs []*ast.FuncDef
	tree := reader.Parse(func(def *ast.FuncDef) { defs = append(defs, def) })
	b.ReportAllocs()
	var sink reusingSink
	for b.Loop() {
		unit := NewUnit(reader.Context, &codegen.Options{Features: cpu.Baseline}, &sink)
		for _, def := range defs {
			unit.LowerFunction(def)
		}
		unit.Finish(tree)
	}
}
