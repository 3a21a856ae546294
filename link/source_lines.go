package link

// This file finds source lines for messages in an object's DWARF line table.

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"path/filepath"
)

// getProvisionalAddress gives each section of an object an address range of its own.
func getProvisionalAddress(sectionIndex uint16, offset uint64) uint64 {
	return uint64(sectionIndex)<<32 + offset
}

// relocateDebugSection returns the contents of f's section called name, relocated to provisional addresses.
func (f *objectFile) relocateDebugSection(name string) []byte {
	for i := range f.sections {
		s := &f.sections[i]
		if s.name != name {
			continue
		}
		contents := bytes.Clone(s.getContents())
		for j := range s.relocations {
			r := &s.relocations[j]
			if r.Off > uint64(len(contents)) {
				continue
			}
			target, field := &f.elfSymbols[f.getSymbolIndex(r)], contents[r.Off:]
			switch offset := target.Value + uint64(r.Addend); {
			case getRelocationType(r) == elf.R_X86_64_32 && len(field) >= 4:
				littleEndian.PutUint32(field, uint32(offset))
			case getRelocationType(r) == elf.R_X86_64_64 && len(field) >= 8:
				littleEndian.PutUint64(field, getProvisionalAddress(target.Shndx, offset))
			}
		}
		return contents
	}
	return nil
}

// findSourceLine returns "FILE:LINE" for the code at offset in s, or "" if that is unknown.
func findSourceLine(s *inputSection, offset uint64) (location string) {
	if s.flags&elf.SHF_EXECINSTR == 0 {
		return ""
	}
	// Package dwarf documents that malformed input may make it panic. The message then has no line.
	defer func() { _ = recover() }()
	readSection := s.file.relocateDebugSection
	data, err := dwarf.New(readSection(".debug_abbrev"), nil, nil, readSection(".debug_info"), readSection(".debug_line"), nil, nil, readSection(".debug_str"))
	if err != nil {
		return ""
	}
	for _, name := range [...]string{".debug_line_str", ".debug_str_offsets", ".debug_addr", ".debug_rnglists"} {
		data.AddSection(name, readSection(name))
	}
	unit, _ := data.Reader().Next()
	if unit == nil {
		return ""
	}
	lines, _ := data.LineReader(unit)
	if lines == nil {
		return ""
	}
	address := getProvisionalAddress(s.index, offset)
	previous := dwarf.LineEntry{EndSequence: true}
	for row := previous; lines.Next(&row) == nil; previous = row {
		if !previous.EndSequence && previous.Address <= address && address < row.Address && previous.File != nil {
			path := previous.File.Name
			if dir, ok := unit.Val(dwarf.AttrCompDir).(string); ok {
				if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
					path = relative
				}
			}
			return fmt.Sprintf("%s:%d", path, previous.Line)
		}
	}
	return ""
}
