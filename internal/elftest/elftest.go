// Package elftest lets tests compare ELF object files semantically, independent
// of the order of their tables.
package elftest

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// An Object is the normalized contents of a relocatable file.
type Object struct {
	Sections map[string]*Section
	Symbols  map[string]Symbol
	Frames   map[Reloc]Frame // keyed by the relocation of the function's start address
	Lines    []Line
}

// A Section is a non-empty section.
type Section struct {
	Type      elf.SectionType
	Flags     elf.SectionFlag
	Align     uint64
	EntrySize uint64
	Size      uint64
	Data      []byte
	Relocs    map[uint64]Reloc // by offset
}

// A Reloc is a relocation. A local target is normalized to its section plus an
// addend.
type Reloc struct {
	Type   elf.R_X86_64
	Target string
	Addend int64
}

// A Symbol is an entry of the symbol table.
type Symbol struct {
	Bind        elf.SymBind
	Type        elf.SymType
	Visibility  elf.SymVis
	Section     string
	Value, Size uint64
}

// A Line is a row of the line table.
type Line struct {
	Address      uint64
	File         string
	Line, Column int
	PrologueEnd  bool
}

// TryAssemble runs the GNU assembler on text, and returns its messages and, if it succeeded, the object file.
func TryAssemble(t testing.TB, text []byte) (object []byte, messages string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.o")
	as := exec.Command("as", "-o", path)
	as.Stdin = bytes.NewReader(text)
	output, err := as.CombinedOutput()
	if err != nil {
		return nil, fmt.Sprintf("%s%v", output, err)
	}
	object, err = os.ReadFile(path)
	requireNoError(t, err)
	return object, string(output)
}

// Assemble returns the object file for text. Any assembler message fails the
// test.
func Assemble(t testing.TB, text []byte) []byte {
	t.Helper()
	object, messages := TryAssemble(t, text)
	if messages != "" {
		t.Fatalf("as: %.2000s", messages)
	}
	return object
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Read parses and normalizes an object file.
func Read(t testing.TB, object []byte) *Object {
	t.Helper()
	file, err := elf.NewFile(bytes.NewReader(object))
	requireNoError(t, err)
	symbols, err := file.Symbols()
	requireNoError(t, err)
	o := &Object{Sections: make(map[string]*Section), Symbols: make(map[string]Symbol)}
	for _, s := range symbols {
		kind := elf.ST_TYPE(s.Info)
		if kind != elf.STT_SECTION && !strings.HasPrefix(s.Name, ".L") && s.Name != "_GLOBAL_OFFSET_TABLE_" {
			o.Symbols[s.Name] = Symbol{elf.ST_BIND(s.Info), kind, elf.ST_VISIBILITY(s.Other), getSectionName(file, s), s.Value, s.Size}
		}
	}
	for _, s := range file.Sections {
		if s.Size != 0 && s.Type != elf.SHT_RELA && s.Type != elf.SHT_SYMTAB && s.Type != elf.SHT_STRTAB && s.Name != ".debug_line" {
			o.Sections[s.Name] = readSection(t, s)
		}
	}
	for _, s := range file.Sections {
		if s.Type != elf.SHT_RELA {
			continue
		}
		if target := o.Sections[file.Sections[s.Info].Name]; target != nil {
			target.Relocs = readRelocs(t, file, s, symbols)
		}
	}
	if s := o.Sections[".eh_frame"]; s != nil {
		o.Frames = readFrames(t, s)
		delete(o.Sections, ".eh_frame")
	}
	if o.Sections[".debug_info"] != nil {
		o.Lines = readLines(t, file)
	}
	return o
}

func getSectionName(file *elf.File, s elf.Symbol) string {
	if s.Section == elf.SHN_UNDEF || s.Section >= elf.SHN_LORESERVE {
		return s.Section.String()
	}
	return file.Sections[s.Section].Name
}

func readSection(t testing.TB, s *elf.Section) *Section {
	section := &Section{Type: s.Type, Flags: s.Flags, Align: s.Addralign, Size: s.Size}
	if s.Flags&elf.SHF_MERGE != 0 {
		section.EntrySize = s.Entsize
	}
	if s.Type != elf.SHT_NOBITS {
		var err error
		section.Data, err = s.Data()
		requireNoError(t, err)
	}
	return section
}

func readRelocs(t testing.TB, file *elf.File, s *elf.Section, symbols []elf.Symbol) map[uint64]Reloc {
	entries := make([]elf.Rela64, s.Size/s.Entsize)
	requireNoError(t, binary.Read(s.Open(), binary.LittleEndian, entries))
	relocs := make(map[uint64]Reloc)
	for _, e := range entries {
		target := symbols[elf.R_SYM64(e.Info)-1]
		r := Reloc{elf.R_X86_64(elf.R_TYPE64(e.Info)), target.Name, e.Addend}
		if elf.ST_BIND(target.Info) == elf.STB_LOCAL && elf.ST_TYPE(target.Info) != elf.STT_GNU_IFUNC {
			r.Target, r.Addend = getSectionName(file, target), r.Addend+int64(target.Value)
			if r.Type == elf.R_X86_64_PLT32 {
				r.Type = elf.R_X86_64_PC32
			}
		}
		relocs[e.Off] = r
	}
	return relocs
}

func readLines(t testing.TB, file *elf.File) (lines []Line) {
	data, err := file.DWARF()
	requireNoError(t, err)
	unit, err := data.Reader().Next()
	requireNoError(t, err)
	reader, err := data.LineReader(unit)
	requireNoError(t, err)
	for {
		var row dwarf.LineEntry
		err := reader.Next(&row)
		if err == io.EOF {
			return lines
		}
		requireNoError(t, err)
		if !row.EndSequence {
			lines = append(lines, Line{row.Address, filepath.Base(row.File.Name), row.Line, row.Column, row.PrologueEnd})
		}
	}
}
