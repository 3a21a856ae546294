package link

// This file reads and writes ELF structures in place. The host has the byte
// order of the target, and permits unaligned access.

import (
	"debug/elf"
	"encoding/binary"
	"strings"
	"unsafe"
)

// Values that package elf lacks.
const (
	shtX8664Unwind elf.SectionType = 0x70000001

	shfGNURetain  elf.SectionFlag = 0x200000
	shfX8664Large elf.SectionFlag = 0x10000000
	shfExclude    elf.SectionFlag = 0x80000000

	stbGNUUnique elf.SymBind = 10

	groupFlagComdat = 1

	versionLocal     = 0
	versionGlobal    = 1
	versionHiddenBit = 0x8000
)

const (
	wordSize          = 8
	pageSize          = 0x1000
	fileHeaderSize    = 64
	programHeaderSize = 56
	sectionHeaderSize = 64
	relocationSize    = 24
	dynamicEntrySize  = 16
)

var littleEndian = binary.LittleEndian

// castSlice returns data as a slice of T, which must hold no pointers.
func castSlice[T any](data []byte) []T {
	count := len(data) / int(unsafe.Sizeof(*new(T)))
	if count == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), count)
}

// castToBytes is the inverse of castSlice.
func castToBytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

// castToString returns data as a string, without copying it.
func castToString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// alignUp rounds value up to a multiple of alignment, which is a power of two.
func alignUp(value, alignment uint64) uint64 { return (value + alignment - 1) &^ (alignment - 1) }

// An elfFile holds the fields common to objects and shared libraries.
type elfFile struct {
	name         string // for messages
	data         []byte
	headers      []elf.Section64
	sectionNames string
}

func getFileHeader(data []byte) *elf.Header64 { return &castSlice[elf.Header64](data)[0] }

// parseELF validates the file header, and that every section lies within data.
func parseELF(name string, data []byte) elfFile {
	if len(data) < fileHeaderSize {
		abortMalformed(name, "the ELF header is truncated")
	}
	header := getFileHeader(data)
	if elf.Class(header.Ident[elf.EI_CLASS]) != elf.ELFCLASS64 || elf.Data(header.Ident[elf.EI_DATA]) != elf.ELFDATA2LSB ||
		elf.Machine(header.Machine) != elf.EM_X86_64 {
		abortUnsupported("an input for another architecture (%s)", name)
	}
	if header.Shnum == 0 || header.Shnum >= uint16(elf.SHN_LORESERVE) {
		abortUnsupported("a file with no section headers, or more than %d (%s)", elf.SHN_LORESERVE-1, name)
	}
	if header.Shentsize != sectionHeaderSize {
		abortMalformed(name, "e_shentsize is %d, expected %d", header.Shentsize, sectionHeaderSize)
	}
	f := elfFile{name: name, data: data}
	f.headers = castSlice[elf.Section64](f.getRange(header.Shoff, uint64(header.Shnum)*sectionHeaderSize, "the section header table"))
	for i := range f.headers {
		if h := &f.headers[i]; elf.SectionType(h.Type) != elf.SHT_NOBITS {
			f.getRange(h.Off, h.Size, "a section")
		}
	}
	f.sectionNames = f.getStringTable(uint32(header.Shstrndx))
	return f
}

func (f *elfFile) getRange(offset, size uint64, description string) []byte {
	if length := uint64(len(f.data)); offset > length || size > length-offset {
		abortMalformed(f.name, "%s (offset %#x, size %#x) extends past the end of the file", description, offset, size)
	}
	return f.data[offset : offset+size]
}

func (f *elfFile) getSectionHeader(index uint32) *elf.Section64 {
	if index >= uint32(len(f.headers)) {
		abortMalformed(f.name, "section index %d is out of range", index)
	}
	return &f.headers[index]
}

func (f *elfFile) getContents(h *elf.Section64) []byte {
	if elf.SectionType(h.Type) == elf.SHT_NOBITS {
		return nil
	}
	return f.data[h.Off : h.Off+h.Size]
}

// getStringTable returns the section with the given index, which ends in a NUL.
func (f *elfFile) getStringTable(index uint32) string {
	table := castToString(f.getContents(f.getSectionHeader(index)))
	if !strings.HasSuffix(table, "\x00") {
		abortMalformed(f.name, "the string table in section %d is not NUL-terminated", index)
	}
	return table
}

// getString returns the string at offset in a result of getStringTable.
func (f *elfFile) getString(table string, offset uint32) string {
	if uint64(offset) >= uint64(len(table)) {
		abortMalformed(f.name, "string table offset %#x is out of range", offset)
	}
	table = table[offset:]
	return table[:strings.IndexByte(table, 0)]
}

// A stringTableBuilder is the contents of an output string table.
type stringTableBuilder []byte

// addString appends text, and returns its offset.
func (b *stringTableBuilder) addString(text string) uint32 {
	offset := len(*b)
	*b = append(append(*b, text...), 0)
	return uint32(offset)
}
