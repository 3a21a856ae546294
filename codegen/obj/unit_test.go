package obj

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/internal/elftest"
)

func newUnit(globals ...*ir.Global) *ir.Unit {
	for i, g := range globals {
		g.Index = int32(i)
	}
	return &ir.Unit{Globals: globals}
}

func encodeELF(t *testing.T, u *ir.Unit, o *Options) []byte {
	t.Helper()
	var out bytes.Buffer
	file := NewELF(o)
	if err := WriteUnit(file, u, o); err != nil {
		t.Fatal(err)
	}
	if err := file.WriteFile(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// buildObject returns the object for u, after checking that both Assemblers produce the same one.
func buildObject(t *testing.T, u *ir.Unit, o Options) *elftest.Object {
	t.Helper()
	o.Source, o.Producer = "a \"b\".c", "zcc"
	var out bytes.Buffer
	text := NewText(&out, &o)
	if err := WriteUnit(text, u, &o); err != nil {
		t.Fatal(err)
	}
	if err := text.Flush(); err != nil {
		t.Fatal(err)
	}
	assembled, encoded := elftest.Read(t, elftest.Assemble(t, out.Bytes())), elftest.Read(t, encodeELF(t, u, &o))
	if diff := cmp.Diff(assembled, encoded); diff != "" {
		t.Fatalf("objects differ (-assembled +encoded):\n%s", diff)
	}
	return encoded
}

func newObject(name string, change func(*ir.Global)) *ir.Global {
	g := &ir.Global{Name: name, Linkage: ir.External, Defined: true, Align: 8, Size: 8, Chunks: []ir.Chunk{{Bytes: []byte{1}}}}
	change(g)
	return g
}

func TestSectionSelection(t *testing.T) {
	plain := newObject("plain", func(*ir.Global) {})
	u := newUnit(plain,
		newObject("zero", func(g *ir.Global) { g.Chunks[0].Bytes[0] = 0 }),
		newObject("constant", func(g *ir.Global) { g.ReadOnly, g.Chunks = true, nil }),
		newObject("pointer", func(g *ir.Global) { g.ReadOnly, g.Relocs = true, []ir.Reloc{{Size: 8, Target: plain}} }),
		newObject("thread", func(g *ir.Global) { g.ThreadLocal, g.Visibility = true, ir.VisibilityHidden }),
		newObject("threadZero", func(g *ir.Global) { g.ThreadLocal, g.Chunks = true, nil }),
		newObject("wide", func(g *ir.Global) { g.ReadOnly, g.StringWidth, g.Align, g.Linkage = true, 4, 4, ir.Internal }),
		newObject("common", func(g *ir.Global) { g.Linkage = ir.Common }),
		newObject("alias", func(g *ir.Global) { g.Linkage, g.Target = ir.Weak, plain }),
		newObject("setConstant", func(g *ir.Global) { g.ReadOnly, g.Section = true, "a set" }),
		newObject("setVariable", func(g *ir.Global) { g.Section = "a set" }),
		&ir.Global{Name: "unused", Linkage: ir.Weak, Visibility: ir.VisibilityHidden},
	)
	expected := map[string]string{
		"a \"b\".c": "SHN_ABS", "plain": ".data", "zero": ".bss", "constant": ".rodata", "pointer": ".data.rel.ro",
		"thread": ".tdata", "threadZero": ".tbss", "wide": ".rodata.str4.4", "common": "SHN_COMMON", "alias": ".data",
		"setConstant": "a set", "setVariable": "a set",
	}
	o, actual := buildObject(t, u, Options{RelocationModel: codegen.PIC}), make(map[string]string)
	for name, s := range o.Symbols {
		actual[name] = s.Section
	}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("sections (-expected +actual):\n%s", diff)
	}
	if flags := o.Sections["a set"].Flags; flags != elf.SHF_ALLOC|elf.SHF_WRITE {
		t.Errorf("a section of constants and variables has flags %v", flags)
	}
	if actual := buildObject(t, u, Options{DataSections: true, RelocationModel: codegen.Static}).Symbols["pointer"].Section; actual != ".rodata.pointer" {
		t.Errorf("a constant address that needs no dynamic relocation is in %s", actual)
	}
}

func TestContents(t *testing.T) {
	var allBytes []byte
	for i := range 256 {
		allBytes = append(allBytes, byte(i), '7', byte(i), byte(i))
	}
	allBytes = bytes.Repeat(allBytes, 3)
	other := &ir.Global{Name: "other", Linkage: ir.External}
	g := newObject("g", func(g *ir.Global) {
		g.Size, g.Chunks = 5000, []ir.Chunk{{Offset: 3, Bytes: allBytes}, {Offset: 4000, Bytes: []byte{9}}, {Offset: 4001, Bytes: []byte{8}}}
		g.Relocs = []ir.Reloc{{Size: 8, Target: other, Addend: -1}, {Offset: 16, Size: 4, Target: g}, {Offset: 4992, Size: 8, Target: other}}
	})
	expected := make([]byte, g.Size)
	for _, c := range g.Chunks {
		copy(expected[c.Offset:], c.Bytes)
	}
	for _, r := range g.Relocs {
		clear(expected[r.Offset:][:r.Size])
	}
	data := buildObject(t, newUnit(g, other), Options{}).Sections[".data"]
	if diff := cmp.Diff(expected, data.Data); diff != "" || len(data.Relocs) != len(g.Relocs) {
		t.Errorf("%d relocations; bytes (-expected +actual):\n%s", len(data.Relocs), diff)
	}
}

func TestInitializersAndNotes(t *testing.T) {
	f := &ir.Global{Name: "f", Kind: ir.Function, Linkage: ir.External}
	u := newUnit(f)
	u.Constructors = []ir.Initializer{{Func: f, Priority: ir.NoPriority}, {Func: f, Priority: 101}}
	u.Destructors = u.Constructors[:1]
	o := buildObject(t, u, Options{BranchTracking: true, ShadowStack: true})
	for name, kind := range map[string]elf.SectionType{
		".init_array": elf.SHT_INIT_ARRAY, ".init_array.00101": elf.SHT_INIT_ARRAY,
		".fini_array": elf.SHT_FINI_ARRAY, ".note.gnu.property": elf.SHT_NOTE,
	} {
		if s := o.Sections[name]; s == nil || s.Type != kind {
			t.Errorf("section %s is %+v, expected type %v", name, s, kind)
		}
	}
}

func TestNonzeroInitializerInNoBitsSection(t *testing.T) {
	u := newUnit(newObject("g", func(g *ir.Global) { g.Section = ".bss.mine" }))
	if err := WriteUnit(NewText(io.Discard, &Options{}), u, &Options{}); err == nil {
		t.Error("the value was dropped without an error")
	}
}

func TestExtendedSectionNumbering(t *testing.T) {
	var globals []*ir.Global
	for i := range firstReservedSection + 10 {
		globals = append(globals, newObject(fmt.Sprint("g", i), func(*ir.Global) {}))
	}
	path := filepath.Join(t.TempDir(), "many.o")
	if err := os.WriteFile(path, encodeELF(t, newUnit(globals...), &Options{DataSections: true}), 0o666); err != nil {
		t.Fatal(err)
	}
	table, err := exec.Command("objdump", "-t", path).CombinedOutput()
	if expected := ".data." + globals[len(globals)-1].Name + "\t"; err != nil || !strings.Contains(string(table), expected) {
		t.Errorf("objdump (%v) shows no symbol in %s", err, expected)
	}
}
