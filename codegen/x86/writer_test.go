package x86

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/internal/elftest"
)

// A testProgram is a unit and the code of its functions.
type testProgram struct {
	unit  ir.Unit
	funcs []*Code
}

func (p *testProgram) addGlobal(g ir.Global) *ir.Global {
	g.Index = int32(len(p.unit.Globals))
	p.unit.Globals = append(p.unit.Globals, &g)
	return &g
}

func (p *testProgram) addFunction(name string, linkage ir.Linkage) *Code {
	f := new(ir.Func)
	f.Reset()
	f.Global = p.addGlobal(ir.Global{Name: name, Kind: ir.Function, Linkage: linkage, Defined: true})
	c := new(Code)
	c.Reset(f)
	p.funcs = append(p.funcs, c)
	return c
}

func (p *testProgram) writeUnit(newWriter func(io.Writer, Options) Writer, o Options) ([]byte, error) {
	var out bytes.Buffer
	var fragment Fragment
	w := newWriter(&out, o)
	e := w.NewEmitter()
	for _, c := range p.funcs {
		if err := e.EmitFunc(c, &fragment); err != nil {
			return nil, err
		}
		if err := w.AddFunc(&fragment); err != nil {
			return nil, err
		}
	}
	err := w.FinishUnit(&p.unit)
	return out.Bytes(), err
}

func (p *testProgram) mustWriteUnit(t *testing.T, newWriter func(io.Writer, Options) Writer, o Options) []byte {
	t.Helper()
	o.Source = "test.c"
	out, err := p.writeUnit(newWriter, o)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// buildObjects returns the object assembled from the text output, and the directly encoded one.
func (p *testProgram) buildObjects(t *testing.T, o Options) (assembled, encoded *elftest.Object) {
	t.Helper()
	return elftest.Read(t, elftest.Assemble(t, p.mustWriteUnit(t, NewTextWriter, o))), elftest.Read(t, p.mustWriteUnit(t, NewELFWriter, o))
}

func (p *testProgram) checkSameObjects(t *testing.T, o Options) *elftest.Object {
	t.Helper()
	assembled, encoded := p.buildObjects(t, o)
	if diff := cmp.Diff(assembled, encoded, cmp.Comparer(bytes.Equal)); diff != "" {
		t.Fatalf("objects differ (-assembled +encoded):\n%.4000s", diff)
	}
	return encoded
}

func (c *Code) addInsts(insts ...Inst) { c.Insts = append(c.Insts, insts...) }

func makeLabelInst(op Op, l Label) Inst {
	return Inst{Op: op, Form: FormLabel, Cond: CondL, Mem: makeLabelMem(l)}
}

func (c *Code) makeSymInst(op Op, g *ir.Global) Inst {
	return Inst{Op: op, Form: FormSym, Cond: CondL, Mem: SymMem(RIP, c.AddSym(g), 0)}
}

func makeLoad(m Mem) Inst { return Inst{Op: MOV, Form: FormRM, Size: 8, Mem: m} }

func TestBranchRelaxationMatchesAssembler(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var p testProgram
	for i := range 200 {
		c := p.addFunction("f"+strings.Repeat("x", i), ir.External)
		c.Align = 16
		const blocks = 40
		c.NewLabels(blocks)
		for l := range Label(blocks) {
			if i%2 == 0 && random.IntN(8) == 0 {
				c.addInsts(Inst{Op: Align, Imm: 4, Size: uint8(random.IntN(2) * 10)})
			}
			c.addInsts(makeLabelInst(DefineLabel, l))
			for range random.IntN(6) {
				c.addInsts(makeLoad(BaseMem(RBP, int32(random.IntN(200)))))
			}
			c.addInsts(makeLabelInst(JMP+Op(random.IntN(2)), min(max(l+Label(random.IntN(21)-10), 0), blocks-1)))
		}
	}
	p.checkSameObjects(t, Options{FunctionSections: true})
}

// Each jump goes out of range only after the next one has been relaxed.
func TestBranchRelaxationPassLimit(t *testing.T) {
	const jumps = 4 * maxRelaxPasses
	var p testProgram
	c := p.addFunction("f", ir.External)
	c.NewLabels(jumps)
	for l := range Label(jumps) {
		c.addInsts(makeLabelInst(JMP, l))
		if l > 0 {
			c.addInsts(makeLabelInst(DefineLabel, l-1))
		}
		c.addInsts(slices.Repeat([]Inst{{Op: NOP}}, 125)...)
	}
	c.addInsts(Inst{Op: NOP}, Inst{Op: NOP}, Inst{Op: NOP}, makeLabelInst(DefineLabel, jumps-1))
	p.checkSameObjects(t, Options{})
}

func TestReferences(t *testing.T) {
	var p testProgram
	local, public, weak := p.addFunction("local", ir.Internal), p.addFunction("public", ir.External), p.addFunction("weak", ir.Weak)
	sectionFunc := p.addFunction("odd name", ir.Internal)
	sectionFunc.Func.Section, sectionFunc.Align = ".text.elsewhere", 64
	targets := []*ir.Global{
		local.Func.Global, public.Func.Global, weak.Func.Global, sectionFunc.Func.Global,
		p.addGlobal(ir.Global{Name: "undefined", Kind: ir.Function, Linkage: ir.External}),
		p.addGlobal(ir.Global{Name: "$optional", Kind: ir.Function, Linkage: ir.Weak}),
		p.addGlobal(ir.Global{Name: "chosen", Kind: ir.Function, Linkage: ir.Internal, Defined: true, Target: local.Func.Global, IndirectFunc: true}),
		p.addGlobal(ir.Global{Name: "alias", Kind: ir.Function, Linkage: ir.External, Defined: true, Target: local.Func.Global}),
		{Name: "memcpy", Index: -1, Kind: ir.Function, Linkage: ir.External},
		{Name: "local", Index: -1, Kind: ir.Function, Linkage: ir.External},
	}
	text := p.addGlobal(ir.Global{
		Name: ".L.text", Defined: true, ReadOnly: true, StringWidth: 1, Align: 1, Size: 3, Chunks: []ir.Chunk{{Bytes: []byte("hi")}},
	})
	localTLS := p.addGlobal(ir.Global{Name: "own", Linkage: ir.Internal, Defined: true, ThreadLocal: true, Align: 4, Size: 4})
	externalTLS := p.addGlobal(ir.Global{Name: "other", Linkage: ir.External, ThreadLocal: true})
	for _, c := range p.funcs {
		for _, g := range targets {
			c.addInsts(c.makeSymInst(CALL, g), c.makeSymInst(JMP, g), c.makeSymInst(JCC, g))
			for _, kind := range []MemKind{Abs, RIP, GOTPCRel} {
				c.addInsts(makeLoad(SymMem(kind, c.AddSym(g), 0)))
			}
		}
		for _, g := range []*ir.Global{localTLS, externalTLS} {
			c.addInsts(c.makeSymInst(TLSGD, g), makeLoad(SymMem(TPOff|FS, c.AddSym(g), 2)), makeLoad(SymMem(GOTTPOff, c.AddSym(g), 0)))
		}
		first, second := c.NewLabel(), c.NewLabel()
		c.addInsts(makeLabelInst(DefineLabel, first), makeLoad(SymMem(RIP, c.AddSym(text), 1)), makeLoad(makeLabelMem(second)))
		for _, size := range []int{4, 32, 8, 16, 4} {
			c.addInsts(makeLoad(c.AddConst(bytes.Repeat([]byte{byte(size + 200)}, size))))
		}
		c.addInsts(makeLoad(c.AddTable([]Label{second, first})), makeLoad(c.AddTable([]Label{first})), makeLabelInst(DefineLabel, second))
	}
	start := p.addGlobal(ir.Global{Name: ".L.start", Kind: ir.CodeLabel})
	end := p.addGlobal(ir.Global{Name: ".L.end", Kind: ir.CodeLabel})
	public.addInsts(public.makeSymInst(DefineLabel, start), makeLoad(SymMem(RIP, public.AddSym(end), 0)), public.makeSymInst(DefineLabel, end))
	p.addGlobal(ir.Global{Name: "labels", Linkage: ir.External, Defined: true, Align: 8, Size: 12, Relocs: []ir.Reloc{
		{Size: 8, Target: end}, {Offset: 8, Size: 4, Target: start, Subtrahend: end},
	}})
	p.checkSameObjects(t, Options{})
	p.checkSameObjects(t, Options{FunctionSections: true, DataSections: true, RelocationModel: codegen.PIC, NoUnwindTables: true})
}

func TestUnwindTables(t *testing.T) {
	var p testProgram
	for _, gap := range []int{1, 63, 64, 256, 1 << 16} {
		c := p.addFunction(strings.Repeat("f", len(p.funcs)+1), ir.External)
		c.addInsts(Inst{Op: PUSH, Form: FormR, R: [4]Reg{RBP}}, Inst{Op: CFIDefCFAOffset, Imm: 16}, Inst{Op: CFIOffset, R: [4]Reg{RBP}, Imm: -16})
		c.addInsts(slices.Repeat([]Inst{{Op: NOP}}, gap)...)
		c.addInsts(Inst{Op: CFIDefCFARegister, R: [4]Reg{RBP}}, Inst{Op: CFIRememberState}, Inst{Op: LEAVE})
		c.addInsts(Inst{Op: CFIDefCFA, R: [4]Reg{RSP}, Imm: 300}, Inst{Op: CFIRestore, R: [4]Reg{R12}}, Inst{Op: RET}, Inst{Op: CFIRestoreState}, Inst{Op: UD2})
	}
	expected := p.checkSameObjects(t, Options{}).Frames
	if len(expected) != len(p.funcs) {
		t.Errorf("%d entries for %d functions", len(expected), len(p.funcs))
	}
	// AssemblerOnly text has the tables as data, except in a function with inline assembly, which uses
	// directives.
	last := p.funcs[len(p.funcs)-1]
	last.addInsts(Inst{Op: InlineAsm, Imm: last.AddText(Text(".text"))})
	actual := elftest.Read(t, elftest.Assemble(t, p.mustWriteUnit(t, NewTextWriter, Options{AssemblerOnly: true}))).Frames
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("tables (-directives +data):\n%s", diff)
	}
}

func TestLineTable(t *testing.T) {
	var p testProgram
	c := p.addFunction("f", ir.External)
	p.unit.Debug.Files = []string{"a.c", `b "quoted".h`}
	c.Func.Files = p.unit.Debug.Files
	c.Func.DebugLocs = []ir.DebugLoc{{File: 1, Line: 10, Column: 1}, {File: 1, Line: 10, Column: 5}, {File: 1, Line: 10, Column: 9}, {File: 1, Line: 99}, {File: 2, Line: 2000}}
	makeDebugLoc := func(id int64) Inst { return Inst{Op: DebugLoc, Imm: id} }
	nop := Inst{Op: NOP}
	c.addInsts(makeDebugLoc(0), nop, makeDebugLoc(1), nop, makeDebugLoc(2), nop, makeDebugLoc(3), makeDebugLoc(4), Inst{Op: Align, Imm: 5}, nop, makeDebugLoc(1), nop, makeDebugLoc(3))
	expected := []elftest.Line{
		{Address: 0, File: "a.c", Line: 10, Column: 1},
		{Address: 1, File: "a.c", Line: 10, Column: 5, PrologueEnd: true},
		{Address: 32, File: `b "quoted".h`, Line: 2000},
		{Address: 33, File: "a.c", Line: 10, Column: 5},
	}
	if diff := cmp.Diff(expected, p.checkSameObjects(t, Options{Debug: codegen.DebugLines}).Lines); diff != "" {
		t.Errorf("rows (-expected +actual):\n%s", diff)
	}
}

func TestInlineAsm(t *testing.T) {
	var p testProgram
	c := p.addFunction("f", ir.External)
	c.addInsts(Inst{Op: InlineAsm, Imm: c.AddText(Text(" \n"))}, Inst{Op: Comment, Imm: c.AddText(Text("1 \"x\"; a\n.error /*"))}, Inst{Op: RET})
	p.checkSameObjects(t, Options{VerboseAsm: true})

	// Enough to span several of the assembler's input buffers.
	const lines = 10000
	c.addInsts(Inst{Op: InlineAsm, Imm: c.AddText(Text(strings.Repeat("  push   %rax /* a */ # b\n", lines)))}, Inst{Op: RET})
	if _, err := p.writeUnit(NewELFWriter, Options{}); !errors.Is(err, ErrNeedsAssembler) {
		t.Errorf("encoding an asm statement: %v, expected ErrNeedsAssembler", err)
	}
	actual := elftest.Read(t, elftest.Assemble(t, p.mustWriteUnit(t, NewTextWriter, Options{}))).Sections[".text"].Data
	if expected := "\xc3" + strings.Repeat("\x50", lines) + "\xc3"; string(actual) != expected {
		t.Errorf("the statement encoded to %d bytes, expected %d", len(actual), len(expected))
	}
}

func TestSimpleAsmIsEncoded(t *testing.T) {
	for text, simple := range map[string]bool{
		"cpuid\n\trdtsc; syscall": true, " rep; nop # spin; ud2": true, "rep nop": true, "nop\n.p2align 4\nnop": true, "# only a comment": true,
		"nop nop": false, "rep": false, "rep; movsb": false, "fxch": false, ".p2align 7": false, ".p2align 4,,3": false, "1: nop": false, "nop /* # */; nop": false,
	} {
		var p testProgram
		c := p.addFunction("f", ir.External)
		c.Align = 16
		c.addInsts(Inst{Op: InlineAsm, Imm: c.AddText(Text(text))}, Inst{Op: RET})
		if simple {
			p.checkSameObjects(t, Options{})
		} else if _, err := p.writeUnit(NewELFWriter, Options{}); !errors.Is(err, ErrNeedsAssembler) {
			t.Errorf("%q: %v, expected ErrNeedsAssembler", text, err)
		}
	}
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriteErrorsAreReported(t *testing.T) {
	for _, w := range []Writer{NewTextWriter(failingWriter{}, Options{}), NewELFWriter(failingWriter{}, Options{})} {
		if err := w.FinishUnit(new(ir.Unit)); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%T: actual %v, expected the write error", w, err)
		}
	}
}

func BenchmarkEmit(b *testing.B) {
	var p testProgram
	c := p.addFunction("f", ir.External)
	for range 100 {
		l := c.NewLabel()
		c.addInsts(makeLoad(BaseMem(RBP, -24)), Inst{Op: MOV, Form: FormRR, Size: 8, R: [4]Reg{RDI, R12}},
			Inst{Op: MOV, Form: FormRI, Size: 4, R: [4]Reg{RSI}, Imm: 40}, c.makeSymInst(CALL, c.Func.Global),
			Inst{Op: MOV, Form: FormMR, Size: 4, Mem: BaseMem(RBX, 8)}, Inst{Op: CMP, Form: FormRI, Size: 4, Imm: 3},
			makeLabelInst(JCC, l), Inst{Op: MOVZXB, Form: FormRM, Size: 4, Mem: BaseMem(R13, 0)},
			Inst{Op: ADD, Form: FormRR, Size: 4, R: [4]Reg{RAX, RCX}}, makeLabelInst(DefineLabel, l))
	}
	for name, w := range map[string]Writer{"text": NewTextWriter(io.Discard, Options{}), "elf": NewELFWriter(io.Discard, Options{})} {
		b.Run(name, func(b *testing.B) {
			e, f := w.NewEmitter(), new(Fragment)
			for b.Loop() {
				if err := e.EmitFunc(c, f); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(c.Insts)), "ns/inst")
		})
	}
}

// makeLabelMem returns the operand label(%rip).
func makeLabelMem(l Label) Mem { return Mem{Kind: LabelRef, Ref: int32(l), Base: NoReg} }
