package elftest

import (
	"debug/elf"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func assembleAndRead(t *testing.T, text string) *Object { return Read(t, Assemble(t, []byte(text))) }

func TestReadReturnsBytesSymbolsAndRelocations(t *testing.T) {
	o := assembleAndRead(t, ".data\n.globl p\np: .byte 7\n.quad external+3\n")
	data := o.Sections[".data"]
	if diff := cmp.Diff(map[uint64]Reloc{1: {elf.R_X86_64_64, "external", 3}}, data.Relocs); diff != "" {
		t.Error(diff)
	}
	if p := o.Symbols["p"]; data.Size != 9 || data.Data[0] != 7 || p.Bind != elf.STB_GLOBAL || p.Section != ".data" {
		t.Errorf("actual section %+v and symbol %+v", data, p)
	}
}

func TestComparisonIgnoresSymbolOrder(t *testing.T) {
	const body = ".data\na: .long 1\nb: .long 2\n"
	base := assembleAndRead(t, ".globl a, b\n"+body)
	if diff := cmp.Diff(base, assembleAndRead(t, ".globl b, a\n"+body)); diff != "" {
		t.Errorf("symbol order affects the comparison:\n%s", diff)
	}
	if cmp.Equal(base, assembleAndRead(t, ".globl a\n.weak b\n"+body)) {
		t.Error("the comparison ignores symbol binding")
	}
}
