package analysis

import (
	"math"
	"slices"
	"strings"
	"testing"

	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
)

// parseFunction returns a manager for the one function in text, in a unit that has ended.
func parseFunction(t *testing.T, text string) (*Manager, *edit.Editor) {
	t.Helper()
	unit, funcs, err := ir.Parse("func f\n" + text)
	if err != nil {
		t.Fatal(err)
	}
	f := &edit.Editor{Func: *funcs[0]}
	f.Begin()
	for v := range ir.Value(len(f.Insts)) {
		for i, a := range f.Operands(v) {
			f.Operands(v)[i] = f.Resolve(a)
		}
	}
	m := NewManager(f)
	m.Unit = &UnitInfo{Globals: make([]GlobalInfo, len(unit.Globals))}
	for i := range m.Unit.Globals {
		m.Unit.Globals[i].Usage = Escapes
	}
	return m, f
}

func TestMayWrite(t *testing.T) {
	const prologue = `
		slot $0 16 8 scoped
		slot $1 16 8
		b0:
		  vp = param.i64 #0
		  vn = param.i64 #1
		  vq = load.i64 vp offset=64
	`
	// In each case the last two instructions are a writer and a load.
	for _, c := range []struct {
		name, body string
		expected   bool
	}{
		{"same address", "store vp 1; v = load.i32 vp", true},
		{"partial overlap", "store vp 1L; v = load.i32 vp offset=4", true},
		{"disjoint offsets", "store vp 1; v = load.i32 vp offset=4", false},
		{"unknown pointers", "store vp 1; v = load.i32 vq", true},
		{"different type tags", "store vp 1 alias=1; v = load.i32 vq alias=2", false},
		{"character type", "store vp 1 alias=1; v = load.i32 vq", true},
		{"different slots", "store $0 1; v = load.i32 $1", false},
		{"different globals", "store @a 1; v = load.i32 @b", false},
		{"global and unknown pointer", "store vp 1; v = load.i32 @a", true},
		{"non-escaping slot", "store vq 1; v = load.i32 $0", false},
		{"escaping slot", "store @a $0; store vq 1; v = load.i32 $0", true},
		{"parameter and escaping slot", "store @a $0; store vp 1; v = load.i32 $0", false},
		{"call and non-escaping slot", "call @g; v = load.i32 $0", false},
		{"call and escaping slot", "call @g $0; v = load.i32 $0", true},
		{"pure call", "call pure @g; v = load.i32 vp", false},
		{"pointer arithmetic", "va = add.i64 inbounds @a vn; store va 1; v = load.i32 @b", false},
		{"integer arithmetic", "va = add.i64 @a vn; store va 1; v = load.i32 @b", true},
		{"integer arithmetic and non-escaping slot", "va = add.i64 $1 vn; store va 1; v = load.i32 $0", false},
		{"distance between slots", "vd = sub.i64 $1 $0; va = add.i64 inbounds $0 vd; store va 1; v = load.i32 $1", true},
		{"select of slots", "vs = select.i64 vn $0 $1; store vs 1; v = load.i32 $1", true},
		{"marker of the slot", "lifetime_end #0; v = load.i32 $0", true},
		{"marker of another slot", "lifetime_end #0; v = load.i32 $1", false},
		{"marker of an escaping slot", "store @a $0; lifetime_start #0; v = load.i32 vq", true},
		{"atomic access", "vx = load.i32 volatile atomic @b; v = load.i32 @a", true},
	} {
		m, f := parseFunction(t, prologue+strings.ReplaceAll(c.body, ";", "\n")+"\nreturn v")
		insts := f.Blocks[ir.Entry].Insts
		writer, load := f.Inst(insts[len(insts)-3]), f.Inst(insts[len(insts)-2])
		location := m.Alias().LocationOf(load)
		if actual := m.Alias().MayWrite(writer, &location); actual != c.expected {
			t.Errorf("%s: MayWrite = %t, expected %t", c.name, actual, c.expected)
		}
	}
}

func TestLoopPointerUnderlyingObject(t *testing.T) {
	for step, expected := range map[string]Object{"8L": NewObject(SlotObject, 0), "vn": 0} {
		m, f := parseFunction(t, `
			slot $0 64 8
			b0:
			  vn = param.i64 #0
			  jump -> b1
			b1:
			  vp = phi.i64 b0:$0 b1:vnext
			  vx = load.i32 vp
			  vnext = add.i64 vp `+step+`
			  branch vx -> b1 b2
			b2:
			  return`)
		alias := m.Alias()
		if actual := alias.ObjectOf(f.Phis(1)[0]); actual != expected {
			t.Errorf("step %s: object = %d, expected %d", step, actual, expected)
		}
		if isLocal := alias.IsLocal(NewObject(SlotObject, 0)); isLocal != (expected != 0) {
			t.Errorf("step %s: IsLocal = %t", step, isLocal)
		}
	}
}

const loopWithColdExit = `
	b0:
	  vn = param.i32 #0
	  branch vn -> b1 b2
	b1:
	  vx = load.i32 volatile @a
	  branch vx -> b1 b3
	b2:
	  call noreturn @abort
	  unreachable
	b3:
	  return`

func TestBlockFrequency(t *testing.T) {
	m, f := parseFunction(t, loopWithColdExit)
	frequency := m.Frequency()
	if actual := f.Blocks[1].Freq; math.Abs(float64(actual)-12.5) > 0.1 {
		t.Errorf("loop frequency = %g, expected 12.5", actual)
	}
	if !frequency.IsCold(2) || frequency.IsCold(3) {
		t.Errorf("IsCold(b2), IsCold(b3) = %t, %t, expected true, false", frequency.IsCold(2), frequency.IsCold(3))
	}
}

func TestManagerInvalidatesAnalyses(t *testing.T) {
	m, f := parseFunction(t, loopWithColdExit)
	if m.Loops().IsEmpty() {
		t.Fatal("the loop was not found")
	}
	f.SplitEdge(1, slices.Index(f.Blocks[1].Preds, 1), 0)
	if m.Verify() == nil {
		t.Error("Verify accepted a stale dominator tree")
	}
	f.MarkCFGChanged()
	if count := len(m.Loops().Blocks(1)); count != 2 {
		t.Errorf("the loop has %d blocks after a CFG change, expected 2", count)
	}

	m.Frequency()
	for _, c := range []struct {
		preserved Set
		expected  float32
	}{{FrequencyAnalysis, -1}, {0, 1}} {
		f.Blocks[ir.Entry].Freq = -1
		m.Invalidate(c.preserved)
		if m.Frequency(); f.Blocks[ir.Entry].Freq != c.expected {
			t.Errorf("preserving %d: entry frequency = %g, expected %g", c.preserved, f.Blocks[ir.Entry].Freq, c.expected)
		}
	}
}
