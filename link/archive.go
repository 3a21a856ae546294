package link

// This file reads System V archives, and extracts the members that define undefined symbols.

import (
	"debug/elf"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	archiveMagic     = "!<arch>\n"
	thinArchiveMagic = "!<thin>\n"
	memberHeaderSize = 60
)

type archive struct {
	*inputFile
	memberOffsets     []byte // a big-endian 32-bit offset for each symbol of the index
	symbolNames       string // the index's names, each NUL-terminated
	hasIndex          bool
	isThin            bool // it holds the paths of its members, and not their contents
	longNames         string
	firstMemberOffset int // the offset of the first member that is not a table

	isExcluded               bool         // by --exclude-libs
	isMemberExtracted        map[int]bool // by offset
	lastSearchReferenceCount int          // linker.referenceCount after the last search
}

type archiveMember struct {
	name       string // as in the header
	data       []byte
	nextOffset int // the offset of the following member
}

func (l *linker) parseArchive(file *inputFile) *archive {
	a := &archive{inputFile: file, firstMemberOffset: len(archiveMagic), isMemberExtracted: make(map[int]bool)}
	a.isThin = strings.HasPrefix(castToString(a.data), thinArchiveMagic)
	baseName := filepath.Base(file.path)
	a.isExcluded = slices.ContainsFunc(l.excludedLibs, func(name string) bool {
		return name == "ALL" || name == baseName || name+".a" == baseName
	})
	l.archives = append(l.archives, a)
	for a.firstMemberOffset < len(a.data) {
		member := a.readMember(a.firstMemberOffset)
		switch member.name {
		case "/":
			a.parseIndex(member.data)
		case "//":
			a.longNames = castToString(member.data)
		case "/SYM64/":
			abortUnsupported("an archive with a 64-bit index (%s)", a.path)
		default:
			return a
		}
		a.firstMemberOffset = member.nextOffset
	}
	return a
}

func (a *archive) parseIndex(data []byte) {
	if len(data) < 4 || int(binary.BigEndian.Uint32(data)) >= len(data)/4 {
		abortMalformed(a.path, "the archive index is truncated")
	}
	end := 4 + 4*int(binary.BigEndian.Uint32(data))
	a.memberOffsets, a.symbolNames, a.hasIndex = data[4:end], castToString(data[end:]), true
	if strings.Count(a.symbolNames, "\x00") < len(a.memberOffsets)/4 {
		abortMalformed(a.path, "the archive index has fewer names than entries")
	}
}

func (a *archive) readMember(offset int) archiveMember {
	start := offset + memberHeaderSize
	if start > len(a.data) {
		abortMalformed(a.path, "the member header at offset %#x extends past the end of the file", offset)
	}
	header := castToString(a.data[offset:start])
	size, err := strconv.ParseUint(strings.TrimRight(header[48:58], " "), 10, 64)
	if err != nil || header[58:] != "`\n" {
		abortMalformed(a.path, "the member header at offset %#x is invalid", offset)
	}
	name := strings.TrimRight(header[:16], " ")
	if a.isThin && name != "/" && name != "//" {
		size = 0
	}
	end := start + int(size)
	if end > len(a.data) {
		abortMalformed(a.path, "the member at offset %#x extends past the end of the file", offset)
	}
	return archiveMember{name, a.data[start:end], end + end&1}
}

func (a *archive) getMemberName(member archiveMember) string {
	name := member.name
	if digits, isLong := strings.CutPrefix(name, "/"); isLong {
		if offset, err := strconv.ParseUint(digits, 10, 31); err == nil && int(offset) < len(a.longNames) {
			name, _, _ = strings.Cut(a.longNames[offset:], "\n")
		}
	}
	return strings.TrimSuffix(name, "/")
}

// formatMemberName returns "archive(member)".
func (a *archive) formatMemberName(member archiveMember) string {
	return a.path + "(" + a.getMemberName(member) + ")"
}

// openMember returns the name for messages, and the contents, of the object at offset in a.
func (l *linker) openMember(a *archive, offset int) (name string, data []byte) {
	member := a.readMember(offset)
	name, data = a.formatMemberName(member), member.data
	if a.isThin {
		if strings.Contains(member.name, ":") {
			abortUnsupported("a nested thin archive (%s)", a.path)
		}
		path := a.getMemberName(member)
		if !filepath.IsAbs(path) {
			dir, _ := filepath.Split(a.path)
			path = dir + path
		}
		data = l.mustOpenFile(path).data
	}
	if !strings.HasPrefix(castToString(data), elf.ELFMAG) {
		abortUnsupported("an archive member that is not an ELF file (%s)", name)
	}
	return name, data
}

// iterateIndex yields each symbol name of the index, with the offset of its member.
func (a *archive) iterateIndex(yield func(string, int) bool) {
	names := a.symbolNames
	for offsets := a.memberOffsets; len(offsets) > 0; offsets = offsets[4:] {
		length := strings.IndexByte(names, 0)
		if !yield(names[:length], int(binary.BigEndian.Uint32(offsets))) {
			return
		}
		names = names[length+1:]
	}
}

// searchArchive extracts members, in index order, until none defines an undefined symbol.
func (l *linker) searchArchive(a *archive) {
	if !a.hasIndex && a.firstMemberOffset < len(a.data) {
		abortUnsupported("an archive without an index (%s)", a.path)
	}
	for a.lastSearchReferenceCount != l.referenceCount {
		a.lastSearchReferenceCount = l.referenceCount
		for name, offset := range a.iterateIndex {
			sym := l.symbols.findSymbol(trimDefaultVersion(name))
			if sym == nil || sym.kind != undefinedSymbol && sym.kind != commonSymbol || a.isMemberExtracted[offset] {
				continue
			}
			if sym.isRequired() || sym.kind == commonSymbol && l.definesData(a, offset, name) {
				l.extractMember(a, offset)
			}
		}
	}
}

// definesData reports whether the member at offset has a definition that replaces the common symbol called name.
func (l *linker) definesData(a *archive, offset int, name string) bool {
	f := objectFile{elfFile: parseELF(l.openMember(a, offset))}
	f.readSymbolTable()
	return slices.ContainsFunc(f.elfSymbols[f.firstGlobal:], func(s elf.Sym64) bool {
		index := elf.SectionIndex(s.Shndx)
		return index != elf.SHN_UNDEF && index != elf.SHN_COMMON && elf.ST_BIND(s.Info) == elf.STB_GLOBAL &&
			!isFunctionType(elf.ST_TYPE(s.Info)) && f.getString(f.symbolNames, s.Name) == name
	})
}

func (l *linker) extractAllMembers(a *archive) {
	for offset := a.firstMemberOffset; offset < len(a.data); offset = a.readMember(offset).nextOffset {
		if !a.isMemberExtracted[offset] {
			l.extractMember(a, offset)
		}
	}
}

func (l *linker) extractMember(a *archive, offset int) {
	a.isMemberExtracted[offset] = true
	name, data := l.openMember(a, offset)
	l.addObject(name, data, a.isExcluded)
}
