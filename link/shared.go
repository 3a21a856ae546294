package link

// This file reads shared libraries. Their symbols are not entered in the symbol
// table: each name is looked up in a library's GNU hash table on demand.

import (
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type sharedLibrary struct {
	elfFile
	soname       string // its DT_NEEDED entry in the output
	dependencies []string
	runPaths     []string

	symbols      []elf.Sym64
	symbolNames  string
	versionIDs   []uint16 // parallel to symbols, or nil
	versionNames []string // by version ID

	bloomFilter []uint64
	bloomShift  uint32
	buckets     []uint32
	chains      []uint32 // parallel to symbols[firstHashed:]
	firstHashed uint32

	neededVersions []neededVersion // those that the output refers to
}

func isSharedLibrary(data []byte) bool {
	return len(data) >= fileHeaderSize && string(data[:len(elf.ELFMAG)]) == elf.ELFMAG && elf.Type(getFileHeader(data).Type) == elf.ET_DYN
}

// parseSharedLibrary reads a library's tables. wasSearched is set if -l found it.
func parseSharedLibrary(file *inputFile, wasSearched bool) *sharedLibrary {
	lib := &sharedLibrary{elfFile: parseELF(file.path, file.data), soname: file.path}
	if wasSearched {
		lib.soname = filepath.Base(file.path)
	}
	for i := range lib.headers {
		switch h := &lib.headers[i]; elf.SectionType(h.Type) {
		case elf.SHT_DYNSYM:
			lib.symbols, lib.symbolNames = castSlice[elf.Sym64](lib.getContents(h)), lib.getStringTable(h.Link)
		case elf.SHT_GNU_VERSYM:
			lib.versionIDs = castSlice[uint16](lib.getContents(h))
		case elf.SHT_GNU_VERDEF:
			lib.parseVersionDefinitions(h)
		case elf.SHT_GNU_HASH:
			lib.parseHashTable(lib.getContents(h))
		case elf.SHT_DYNAMIC:
			lib.parseDynamicSection(h)
		}
	}
	switch {
	case lib.buckets == nil:
		abortUnsupported("a shared library without a GNU hash table (%s)", lib.name)
	case lib.versionIDs != nil && len(lib.versionIDs) != len(lib.symbols):
		abortMalformed(lib.name, ".gnu.version has %d entries for %d symbols", len(lib.versionIDs), len(lib.symbols))
	case int(lib.firstHashed) > len(lib.symbols):
		abortMalformed(lib.name, "the first symbol of .gnu.hash, %d, is out of range", lib.firstHashed)
	}
	lib.chains = lib.chains[:min(len(lib.chains), len(lib.symbols)-int(lib.firstHashed))]
	return lib
}

func (lib *sharedLibrary) parseHashTable(data []byte) {
	words := castSlice[uint32](data)
	if len(words) < 4 || words[0] == 0 || words[2] == 0 || 4+2*int(words[2])+int(words[0]) > len(words) {
		abortMalformed(lib.name, ".gnu.hash is truncated")
	}
	bucketsStart := 4 + 2*int(words[2])
	chainsStart := bucketsStart + int(words[0])
	lib.firstHashed, lib.bloomShift = words[1], words[3]
	lib.bloomFilter = castSlice[uint64](data[16 : 4*bucketsStart])
	lib.buckets, lib.chains = words[bucketsStart:chainsStart], words[chainsStart:]
}

func (lib *sharedLibrary) parseVersionDefinitions(h *elf.Section64) {
	data, names := lib.getContents(h), lib.getStringTable(h.Link)
	lib.versionNames = make([]string, min(h.Info, versionHiddenBit)+1)
	for {
		if len(data) < versionDefinitionSize {
			abortMalformed(lib.name, ".gnu.version_d is truncated")
		}
		definition := &castSlice[versionDefinition](data)[0]
		if int(definition.nameOffset)+4 > len(data) || int(definition.next) > len(data) || int(definition.id) >= len(lib.versionNames) {
			abortMalformed(lib.name, "version definition %d is out of range", definition.id)
		}
		lib.versionNames[definition.id] = lib.getString(names, littleEndian.Uint32(data[definition.nameOffset:]))
		if definition.next == 0 {
			return
		}
		data = data[definition.next:]
	}
}

func (lib *sharedLibrary) parseDynamicSection(h *elf.Section64) {
	names := lib.getStringTable(h.Link)
	for _, entry := range castSlice[elf.Dyn64](lib.getContents(h)) {
		switch elf.DynTag(entry.Tag) {
		case elf.DT_NULL:
			return
		case elf.DT_SONAME:
			lib.soname = lib.getString(names, uint32(entry.Val))
		case elf.DT_NEEDED:
			lib.dependencies = append(lib.dependencies, lib.getString(names, uint32(entry.Val)))
		case elf.DT_RUNPATH, elf.DT_RPATH:
			origin := filepath.Dir(lib.name)
			paths := strings.ReplaceAll(lib.getString(names, uint32(entry.Val)), "${ORIGIN}", origin)
			lib.runPaths = append(lib.runPaths, strings.ReplaceAll(paths, "$ORIGIN", origin))
		case elf.DT_FLAGS_1:
			if elf.DynFlag1(entry.Val)&elf.DF_1_PIE != 0 {
				abortf("%s is an executable, and cannot be linked as a shared library", lib.name)
			}
		}
	}
}

// getVersion returns the version of the definition lib.symbols[index], or "" if it has none.
func (lib *sharedLibrary) getVersion(index uint32) (name string, isDefault bool) {
	if lib.versionIDs == nil {
		return "", true
	}
	id := lib.versionIDs[index] &^ versionHiddenBit
	isDefault = id == lib.versionIDs[index] && id != versionLocal
	if id <= versionGlobal {
		return "", isDefault
	}
	if int(id) >= len(lib.versionNames) {
		abortMalformed(lib.name, "symbol %d has the undefined version %d", index, id)
	}
	return lib.versionNames[id], isDefault
}

// findDefinition returns the index in lib.symbols of sym's definition, or 0.
// A name without a version matches the default version.
func (lib *sharedLibrary) findDefinition(sym *symbol) uint32 {
	hash := sym.hash
	word := lib.bloomFilter[int(hash/64)&(len(lib.bloomFilter)-1)]
	if word>>(hash%64)&(word>>(hash>>lib.bloomShift%64))&1 == 0 {
		return 0
	}
	name, expectedVersion, hasVersion := strings.Cut(sym.name, "@")
	index := lib.buckets[hash%uint32(len(lib.buckets))]
	for ; index != 0 && index >= lib.firstHashed && int(index-lib.firstHashed) < len(lib.chains); index++ {
		entry := lib.chains[index-lib.firstHashed]
		if s := &lib.symbols[index]; entry|1 == hash|1 && isGlobalDefinition(s) && lib.getString(lib.symbolNames, s.Name) == name {
			if version, isDefault := lib.getVersion(index); hasVersion && version == expectedVersion || !hasVersion && isDefault {
				return index
			}
		}
		if entry&1 != 0 {
			break
		}
	}
	return 0
}

func isGlobalDefinition(s *elf.Sym64) bool {
	return elf.SectionIndex(s.Shndx) != elf.SHN_UNDEF && elf.ST_BIND(s.Info) != elf.STB_LOCAL
}

// findDefiningLibrary returns the first of libraries that defines sym, and the definition's index.
func findDefiningLibrary(libraries []*sharedLibrary, sym *symbol) (*sharedLibrary, uint32) {
	for _, lib := range libraries {
		if index := lib.findDefinition(sym); index != 0 {
			return lib, index
		}
	}
	return nil, 0
}

func findBySoname(libraries []*sharedLibrary, soname string) *sharedLibrary {
	if i := slices.IndexFunc(libraries, func(lib *sharedLibrary) bool { return lib.soname == soname }); i >= 0 {
		return libraries[i]
	}
	return nil
}

// addLibrary makes lib a dependency of the output. Under --as-needed it does so
// only if lib satisfies a reference from an earlier input.
func (l *linker) addLibrary(lib *sharedLibrary, asNeeded bool) {
	if findBySoname(l.libraries, lib.soname) != nil {
		return
	}
	l.undefinedSymbols = slices.DeleteFunc(l.undefinedSymbols, func(sym *symbol) bool { return sym.kind != undefinedSymbol })
	if asNeeded && !l.isLibraryNeeded(lib) {
		if !slices.Contains(l.unneededLibraries, lib) {
			l.unneededLibraries = append(l.unneededLibraries, lib)
		}
		return
	}
	l.libraries = append(l.libraries, lib)
	for _, sym := range l.undefinedSymbols {
		sym.bindToLibrary(l.libraries[len(l.libraries)-1:])
	}
	l.addLibraryReferences(lib)
}

func (l *linker) isLibraryNeeded(lib *sharedLibrary) bool {
	references := strongReference
	if !slices.ContainsFunc(l.libraries, func(other *sharedLibrary) bool { return slices.Contains(other.dependencies, lib.soname) }) {
		references |= strongLibraryReference
	}
	return slices.ContainsFunc(l.undefinedSymbols, func(sym *symbol) bool {
		return sym.flags&references != 0 && sym.visibility == elf.STV_DEFAULT && lib.findDefinition(sym) != 0
	})
}

// addLibraryReferences enters lib's undefined symbols in the symbol table. One
// with a version is skipped: it names a definition in one of lib's dependencies.
func (l *linker) addLibraryReferences(lib *sharedLibrary) {
	for i := 1; i < len(lib.symbols); i++ {
		s := &lib.symbols[i]
		if elf.SectionIndex(s.Shndx) != elf.SHN_UNDEF {
			if i >= int(lib.firstHashed) {
				return // undefined symbols precede the hashed ones
			}
			continue
		}
		if lib.versionIDs != nil && lib.versionIDs[i] > versionGlobal {
			continue
		}
		sym := l.symbols.internSymbol(lib.getString(lib.symbolNames, s.Name))
		if elf.ST_BIND(s.Info) == elf.STB_WEAK {
			l.addReference(sym, libraryReference)
		} else {
			l.addReference(sym, libraryReference|strongLibraryReference)
			l.undefinedReferences.fromLibraries = append(l.undefinedReferences.fromLibraries, libraryImport{lib, sym})
		}
	}
}

// loadIndirectLibraries loads the transitive dependencies of the needed
// libraries. An executable must export the symbols that they refer to or define.
func (l *linker) loadIndirectLibraries() {
	loaded := slices.Clone(l.libraries)
	for i := 0; i < len(loaded); i++ {
		for _, soname := range loaded[i].dependencies {
			if findBySoname(loaded, soname) != nil {
				continue
			}
			lib := findBySoname(l.unneededLibraries, soname)
			if lib == nil {
				lib = l.openDependency(loaded[i], soname)
			}
			loaded = append(loaded, lib)
			l.addLibraryReferences(lib)
		}
	}
	l.indirectLibraries = loaded[len(l.libraries):]
}

// openDependency searches for one of parent's DT_NEEDED entries, in GNU ld's order.
func (l *linker) openDependency(parent *sharedLibrary, soname string) *sharedLibrary {
	var file *inputFile
	if strings.Contains(soname, "/") {
		file, _ = l.openFile(soname)
	} else {
		lists := slices.Concat(l.linkPaths, l.runPaths, []string{os.Getenv("LD_LIBRARY_PATH")}, parent.runPaths, l.SystemDirs)
		file = l.searchDirs(strings.FieldsFunc(strings.Join(lists, ":"), func(c rune) bool { return c == ':' }), soname)
	}
	if file == nil || !isSharedLibrary(file.data) {
		abortUnsupported("searching other directories for %s, which %s needs", soname, parent.name)
	}
	lib := parseSharedLibrary(file, true)
	lib.soname = soname
	return lib
}

// reportLibraryWarnings prints the text of each .gnu.warning.NAME section whose symbol the output imports.
func (l *linker) reportLibraryWarnings() {
	for _, lib := range l.libraries {
		for i := range lib.headers {
			h := &lib.headers[i]
			name, isWarning := strings.CutPrefix(lib.getString(lib.sectionNames, h.Name), ".gnu.warning.")
			if !isWarning {
				continue
			}
			if sym := l.symbols.findSymbol(name); sym != nil && sym.library == lib && sym.flags&inDynamicTable != 0 {
				text, _, _ := strings.Cut(castToString(lib.getContents(h)), "\x00")
				l.recordWarningf("%s: %s", sym.describeFile(), text)
			}
		}
	}
}
