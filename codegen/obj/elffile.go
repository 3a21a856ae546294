// Serialization of an ELF64 relocatable file: header, sections, symbol table, relocations and section headers.

package obj

import (
	"bufio"
	"encoding/binary"
	"io"

	"zcc/codegen/ir"
)

// Sizes and values from the System V gABI, chapter 4.
const (
	fileHeaderSize    = 64
	sectionHeaderSize = 64
	symbolSize        = 24
	relocSize         = 24

	firstReservedSection = 0xff00
	commonSection        = 0xfff2
	absoluteSection      = 0xfff1
	extendedSection      = 0xffff

	bindLocal  = 0
	bindGlobal = 1
	bindWeak   = 2

	gnuABI = 3 // ELFOSABI_GNU: the file uses GNU symbol types or section flags
)

var le = binary.LittleEndian

// A sectionHeader is an Elf64_Shdr, with the section that it describes.
type sectionHeader struct {
	name       uint32
	kind       SectionType
	flags      SectionFlags
	offset     int64
	size       int64
	link, info uint32
	align      int32
	entrySize  uint8

	sourceSection *Section // the section that supplies the contents or the relocations
}

// A fileWriter lays out and writes an ELF.
type fileWriter struct {
	*ELF
	out         *bufio.Writer
	writtenSize int64

	headers     []sectionHeader
	nameTable   []byte     // string table, shared by section and symbol names
	symbolOrder []SymbolID // the symbol table, after its null and file entries
	firstGlobal uint32
}

// WriteFile writes the file. Nothing may be added afterwards.
func (e *ELF) WriteFile(w io.Writer) error {
	for i, s := range e.sections {
		s.index = uint32(i + 1)
		e.resolveRelocations(s)
	}
	f := fileWriter{ELF: e, nameTable: append(make([]byte, 0, 16*e.symbols.Len()+256), 0)}
	f.buildSymbolTable()
	end := f.layOutSections()
	f.out = bufio.NewWriterSize(w, int(min(end+sectionHeaderSize*int64(len(f.headers)), 64<<10)))

	f.writeFileHeader(end)
	for i := range f.headers {
		f.writeSection(&f.headers[i])
	}
	f.padToOffset(end)
	for i := range f.headers {
		f.writeSectionHeader(&f.headers[i])
	}
	return f.out.Flush()
}

// buildSymbolTable assigns an index to each symbol that the file needs, local symbols first.
func (f *fileWriter) buildSymbolTable() {
	const first = 2
	f.symbolOrder = make([]SymbolID, 0, f.symbols.Len())
	for _, local := range [...]bool{true, false} {
		f.firstGlobal = first + uint32(len(f.symbolOrder))
		for id := SymbolID(1); int(id) < f.symbols.Len(); id++ {
			if s := f.getSymbol(id); s.isLocal() == local && s.isInSymbolTable() {
				s.index = first + uint32(len(f.symbolOrder))
				f.symbolOrder = append(f.symbolOrder, id)
			}
		}
	}
}

func (s *symbol) isInSymbolTable() bool {
	return s.usedInReloc || s.global != nil && s.forwardTo == 0 && s.global.Linkage != ir.Private && s.global.Index >= 0
}

// getSymbolName returns the name of s in the string table.
func getSymbolName(s *symbol) string {
	if s.global == nil {
		return ""
	}
	return s.global.Name
}

func (f *fileWriter) addName(prefix, name string) uint32 {
	start := len(f.nameTable)
	f.nameTable = append(append(append(f.nameTable, prefix...), name...), 0)
	return uint32(start)
}

// layOutSections builds the section headers, and returns the file offset of the section header table.
func (f *fileWriter) layOutSections() int64 {
	// writeSymbols relies on the file name and the symbol names being first in the string table.
	f.addName("", f.sourceName)
	for _, id := range f.symbolOrder {
		f.addName("", getSymbolName(f.getSymbol(id)))
	}

	f.headers = make([]sectionHeader, 1, 2*len(f.sections)+4)
	for _, s := range f.sections {
		f.headers = append(f.headers, sectionHeader{
			name: f.addName("", s.spec.Name), kind: s.spec.Type, flags: s.spec.Flags,
			size: s.size, align: s.align, entrySize: s.spec.EntrySize, sourceSection: s,
		})
	}
	symtab, symbols := uint32(len(f.headers)), int64(len(f.symbolOrder)+2)
	f.headers = append(f.headers, sectionHeader{
		name: f.addName("", ".symtab"), kind: symbolTable, size: symbols * symbolSize,
		info: f.firstGlobal, align: 8, entrySize: symbolSize,
	})
	if symtab > firstReservedSection {
		f.headers = append(f.headers, sectionHeader{
			name: f.addName("", ".symtab_shndx"), kind: sectionIndex, size: symbols * 4, link: symtab, align: 4, entrySize: 4,
		})
	}
	for _, s := range f.sections {
		if s.relocs.Len() > 0 {
			f.headers = append(f.headers, sectionHeader{
				name: f.addName(".rela", s.spec.Name), kind: relocationSection, flags: infoLinkFlag, size: int64(s.relocs.Len()) * relocSize,
				link: symtab, info: s.index, align: 8, entrySize: relocSize, sourceSection: s,
			})
		}
	}
	strtab := sectionHeader{name: f.addName("", ".strtab"), kind: stringTable, align: 1}
	strtab.size = int64(len(f.nameTable))
	f.headers[symtab].link = uint32(len(f.headers))
	f.headers = append(f.headers, strtab)

	offset := int64(fileHeaderSize)
	for i := 1; i < len(f.headers); i++ {
		h := &f.headers[i]
		offset += -offset & int64(min(h.align, 64)-1)
		h.offset = offset
		if h.kind != noBits {
			offset += h.size
		}
	}
	return offset + -offset&7
}

// writeBytes writes b, which may alias f.out.AvailableBuffer(). The buffered writer defers any error to Flush.
func (f *fileWriter) writeBytes(b []byte) {
	f.out.Write(b)
	f.writtenSize += int64(len(b))
}

func (f *fileWriter) padToOffset(offset int64) {
	for f.writtenSize < offset {
		n := min(offset-f.writtenSize, int64(max(f.out.Available(), 1024)))
		f.writeBytes(append(f.out.AvailableBuffer(), make([]byte, n)...))
	}
}

func (f *fileWriter) writeFileHeader(headersOffset int64) {
	const class64, littleEndian, version, relocatable, machine = 2, 1, 1, 1, 62
	var abi byte
	for _, id := range f.symbolOrder {
		if f.getSymbol(id).kind == indirectSymbol {
			abi = gnuABI
		}
	}
	for _, s := range f.sections {
		if s.spec.Flags&retainFlag != 0 {
			abi = gnuABI
		}
	}
	// Extended section numbering: values too large for the file header go in section header 0.
	count, names := uint16(len(f.headers)), uint16(len(f.headers)-1)
	if len(f.headers) >= firstReservedSection {
		f.headers[0].size, f.headers[0].link = int64(len(f.headers)), uint32(len(f.headers)-1)
		count, names = 0, extendedSection
	}
	b := append(f.out.AvailableBuffer(), 0x7f, 'E', 'L', 'F', class64, littleEndian, version, abi, 0, 0, 0, 0, 0, 0, 0, 0)
	b = le.AppendUint32(le.AppendUint16(le.AppendUint16(b, relocatable), machine), version)
	b = append(b, make([]byte, 16)...) // no entry point and no program headers
	b = le.AppendUint32(le.AppendUint64(b, uint64(headersOffset)), 0)
	for _, half := range [...]uint16{fileHeaderSize, 0, 0, sectionHeaderSize, count, names} {
		b = le.AppendUint16(b, half)
	}
	f.writeBytes(b)
}

func (f *fileWriter) writeSectionHeader(h *sectionHeader) {
	b := le.AppendUint32(le.AppendUint32(f.out.AvailableBuffer(), h.name), uint32(h.kind))
	b = le.AppendUint64(le.AppendUint64(b, uint64(h.flags)), 0)
	b = le.AppendUint64(le.AppendUint64(b, uint64(h.offset)), uint64(h.size))
	b = le.AppendUint32(le.AppendUint32(b, h.link), h.info)
	f.writeBytes(le.AppendUint64(le.AppendUint64(b, uint64(h.align)), uint64(h.entrySize)))
}

func (f *fileWriter) writeSection(h *sectionHeader) {
	f.padToOffset(h.offset)
	switch h.kind {
	case 0, noBits:
	case symbolTable:
		f.writeSymbols()
	case sectionIndex:
		f.writeSectionIndices()
	case stringTable:
		f.writeBytes(f.nameTable)
	case relocationSection:
		for r := range h.sourceSection.relocs.All {
			b := le.AppendUint64(f.out.AvailableBuffer(), uint64(r.offset))
			b = le.AppendUint32(le.AppendUint32(b, uint32(r.kind)), f.getSymbol(r.target).index)
			f.writeBytes(le.AppendUint64(b, uint64(r.addend)))
		}
	default:
		for _, p := range h.sourceSection.chunks {
			f.padToOffset(h.offset + p.offset)
			f.writeBytes(p.bytes)
		}
	}
}

func (f *fileWriter) writeSymbols() {
	f.writeSymbol(0, 0, 0, 0, &symbol{})
	f.writeSymbol(1, byte(fileSymbol), 0, absoluteSection, &symbol{})
	name := 1 + len(f.sourceName) + 1
	for _, id := range f.symbolOrder {
		s := f.getSymbol(id)
		binding, visibility := byte(bindLocal), ir.VisibilityDefault
		if !s.isLocal() {
			binding, visibility = bindGlobal, s.global.Visibility
			if s.global.Linkage == ir.Weak {
				binding = bindWeak
			}
		}
		var section uint16
		switch {
		case s.section != nil && s.section.index >= firstReservedSection:
			section = extendedSection
		case s.section != nil:
			section = uint16(s.section.index)
		case s.global.Linkage == ir.Common:
			section = commonSection
		}
		f.writeSymbol(name, binding<<4|byte(s.kind), visibility, section, s)
		name += len(getSymbolName(s)) + 1
	}
}

func (f *fileWriter) writeSymbol(name int, info byte, v ir.Visibility, section uint16, s *symbol) {
	b := append(le.AppendUint32(f.out.AvailableBuffer(), uint32(name)), info, byte(v))
	f.writeBytes(le.AppendUint64(le.AppendUint64(le.AppendUint16(b, section), uint64(s.value)), uint64(s.size)))
}

// writeSectionIndices writes .symtab_shndx, which holds the section indices too large for st_shndx.
func (f *fileWriter) writeSectionIndices() {
	f.padToOffset(f.writtenSize + 2*4)
	for _, id := range f.symbolOrder {
		var index uint32
		if s := f.getSymbol(id).section; s != nil && s.index >= firstReservedSection {
			index = s.index
		}
		f.writeBytes(le.AppendUint32(f.out.AvailableBuffer(), index))
	}
}
