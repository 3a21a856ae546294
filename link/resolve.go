package link

// This file resolves global symbols: it chooses each one's definition, and then
// its version, whether it is exported, and whether it can be preempted.

import (
	"debug/elf"
	"math/bits"
	"slices"
	"strings"
)

// addSymbols enters f's global symbols in the symbol table.
func (l *linker) addSymbols(f *objectFile) {
	f.symbols = make([]*symbol, len(f.elfSymbols))
	for i := f.firstGlobal; i < len(f.elfSymbols); i++ {
		s := &f.elfSymbols[i]
		name := trimDefaultVersion(f.getString(f.symbolNames, s.Name))
		isUndefined := elf.SectionIndex(s.Shndx) == elf.SHN_UNDEF
		if isUndefined && l.wrappedSymbols != nil {
			name = l.applyWrapping(name)
		}
		if binding := elf.ST_BIND(s.Info); binding != elf.STB_GLOBAL && binding != elf.STB_WEAK && binding != stbGNUUnique {
			abortMalformed(f.name, "global symbol '%s' has the binding %v", name, binding)
		}
		sym := l.symbols.internSymbol(name)
		f.symbols[i] = sym
		l.restrictVisibility(sym, elf.ST_VISIBILITY(s.Other))
		if section := f.getSymbolSection(s); !isUndefined && (section == nil || section.isLive) {
			l.addDefinition(sym, f, uint32(i), section)
			continue
		}
		if sym.file == nil {
			sym.file = f
		}
		if sym.kind == undefinedSymbol && sym.getType() == elf.STT_NOTYPE {
			sym.info = s.Info
		}
		if elf.ST_BIND(s.Info) == elf.STB_WEAK {
			l.addReference(sym, objectReference)
		} else {
			l.addReference(sym, objectReference|strongReference)
		}
	}
}

// applyWrapping returns the name that --wrap substitutes in an undefined reference to name.
func (l *linker) applyWrapping(name string) string {
	if slices.Contains(l.wrappedSymbols, name) {
		return "__wrap_" + name
	}
	if wrapped, isReal := strings.CutPrefix(name, "__real_"); isReal && slices.Contains(l.wrappedSymbols, wrapped) {
		return wrapped
	}
	return name
}

// restrictVisibility gives sym the most constraining of its visibilities (gABI, "Symbol Visibility").
func (l *linker) restrictVisibility(sym *symbol, visibility elf.SymVis) {
	if visibility == elf.STV_DEFAULT || sym.visibility != elf.STV_DEFAULT && sym.visibility <= visibility {
		return
	}
	sym.visibility = visibility
	if sym.kind == sharedSymbol {
		sym.kind, sym.library = undefinedSymbol, nil
		l.undefinedSymbols = append(l.undefinedSymbols, sym)
		l.referenceCount++
	}
}

func (l *linker) addReference(sym *symbol, references symbolFlags) {
	isFirst, wasRequired := sym.flags == 0, sym.isRequired()
	sym.flags |= references
	if isFirst && sym.kind == undefinedSymbol && !sym.bindToLibrary(l.libraries) {
		l.undefinedSymbols = append(l.undefinedSymbols, sym)
	}
	if sym.isRequired() && !wasRequired {
		l.referenceCount++
	}
}

// bindToLibrary resolves an undefined symbol to the first of libraries that defines it, and reports whether one does.
func (sym *symbol) bindToLibrary(libraries []*sharedLibrary) bool {
	if sym.visibility != elf.STV_DEFAULT {
		return false
	}
	lib, index := findDefiningLibrary(libraries, sym)
	if lib != nil {
		s := &lib.symbols[index]
		sym.kind, sym.library, sym.elfIndex, sym.info, sym.size = sharedSymbol, lib, index, s.Info, s.Size
	}
	return lib != nil
}

// addDefinition resolves sym with f.elfSymbols[index]. A global definition takes
// precedence over a common one, that over a weak one, and that over a library's.
func (l *linker) addDefinition(sym *symbol, f *objectFile, index uint32, section *inputSection) {
	s := &f.elfSymbols[index]
	kind := definedSymbol
	if elf.SectionIndex(s.Shndx) == elf.SHN_COMMON {
		kind = commonSymbol
		if bits.OnesCount64(s.Value) != 1 || s.Value > maxAlignment || s.Size > maxSectionSize {
			abortMalformed(f.name, "common symbol '%s' has the alignment %#x and the size %#x", sym.name, s.Value, s.Size)
		}
		l.referenceCount++
	}
	switch {
	case sym.kind < commonSymbol:
	case sym.kind == commonSymbol && kind == commonSymbol:
		sym.value, sym.size = max(sym.value, s.Value), max(sym.size, s.Size)
		return
	case sym.kind == kind && sym.section == section && sym.value == s.Value:
		// ".symver f, f@@V" defines both names at one address. The versioned one is kept.
		if !strings.Contains(f.getSymbolName(index), "@") {
			return
		}
	case elf.ST_BIND(s.Info) == elf.STB_WEAK:
		return
	case sym.kind == commonSymbol || sym.getBinding() == elf.STB_WEAK:
	case kind == commonSymbol:
		return
	default:
		if !l.allowDuplicates {
			l.reportDuplicateSymbol(sym, f, index)
		}
		return
	}
	sym.kind, sym.file, sym.library, sym.elfIndex, sym.info = kind, f, nil, index, s.Info
	sym.section, sym.value, sym.size = section, s.Value, s.Size
}

// computeBindings decides the version, export and preemption of each global
// symbol, and allocates the common ones.
func (l *linker) computeBindings() {
	exports := l.readExportPatterns()
	libraries := slices.Concat(l.libraries, l.indirectLibraries)
	for _, sym := range l.symbols.orderedSymbols {
		switch sym.kind {
		case undefinedSymbol:
			if strings.Contains(sym.name, "@") {
				abortUnsupported("a reference to the version '%s', which no shared library defines", sym.name)
			}
			if sym.visibility == elf.STV_DEFAULT {
				sym.flags |= preemptible
			}
			continue
		case sharedSymbol:
			sym.flags |= preemptible
			continue
		case commonSymbol:
			l.allocateCommon(sym)
		}
		if sym.file != nil && sym.file.isExcluded {
			l.restrictVisibility(sym, elf.STV_HIDDEN)
		}
		l.assignVersion(sym)
		switch {
		case sym.isLocalToOutput():
		case l.kind == sharedObject:
			sym.flags |= inDynamicTable
			if sym.visibility == elf.STV_DEFAULT && !l.isBoundSymbolically(sym) {
				sym.flags |= preemptible
			}
		case l.exportAll || sym.flags&libraryReference != 0 || exports.matchesName(sym.name):
			sym.flags |= inDynamicTable
		default:
			// The executable's definition interposes on a library's.
			if lib, _ := findDefiningLibrary(libraries, sym); lib != nil {
				sym.flags |= inDynamicTable
			}
		}
	}
}

func (l *linker) isBoundSymbolically(sym *symbol) bool {
	isData := sym.getType() == elf.STT_OBJECT || sym.getType() == elf.STT_TLS
	return sym.getBinding() != stbGNUUnique && (l.symbolicBinding == bindAll || l.symbolicBinding == bindFunctions && !isData)
}

// isLocalToOutput reports whether other modules cannot refer to the definition sym.
func (sym *symbol) isLocalToOutput() bool {
	return sym.visibility == elf.STV_HIDDEN || sym.visibility == elf.STV_INTERNAL || sym.versionID == versionLocal
}

// assignVersion gives a definition the version in its name, or else that of the version script.
func (l *linker) assignVersion(sym *symbol) {
	var name, version string
	if sym.file != nil {
		name, version, _ = strings.Cut(sym.file.getSymbolName(sym.elfIndex), "@")
	}
	if version == "" {
		if strings.HasSuffix(sym.name, "@") {
			abortUnsupported("the definition '%s' of the base version", sym.name)
		}
		if l.versions != nil {
			sym.versionID = l.matchVersion(sym.name)
		}
		return
	}
	version, isDefault := strings.CutPrefix(version, "@")
	index := l.findVersion(version)
	if index < 0 || version == "" {
		abortUnsupported("a definition of '%s' with the version '%s', which no version script defines", name, version)
	}
	sym.versionID = l.getVersionID(index)
	if node := &l.versions[index]; !node.global.matchesName(name) && node.local.matchesName(name) && !l.exportAll {
		sym.versionID = versionLocal
	} else if !isDefault {
		sym.versionID |= versionHiddenBit
	}
	if other := l.symbols.findSymbol(name); !isDefault && other != nil && other.kind == definedSymbol {
		// GNU ld hides such a definition of the unversioned name.
		isUnversioned := other.file != nil && other.file.getSymbolName(other.elfIndex) == name
		if isUnversioned && (other.section == sym.section && other.value == sym.value || l.matchVersion(name) == l.getVersionID(index)) {
			abortUnsupported("a definition of both '%s' and '%s'", name, sym.name)
		}
	}
}

// allocateCommon turns a common symbol into a definition in .bss.
func (l *linker) allocateCommon(sym *symbol) {
	if lib, index := findDefiningLibrary(l.libraries, sym); lib != nil {
		// GNU ld prefers the library's definition, or takes its size.
		if s := &lib.symbols[index]; elf.ST_BIND(s.Info) != elf.STB_WEAK && !isFunctionType(elf.ST_TYPE(s.Info)) {
			abortUnsupported("the common symbol '%s', which %s also defines", sym.name, lib.name)
		}
	}
	if sym.getType() == elf.STT_TLS {
		abortUnsupported("the thread-local common symbol '%s'", sym.name)
	}
	sym.section = l.getOutputSection(".bss", elf.SHT_NOBITS, elf.SHF_ALLOC|elf.SHF_WRITE).reserveSpace(sym.size, sym.value)
	sym.kind, sym.value, sym.info = definedSymbol, 0, elf.ST_INFO(sym.getBinding(), elf.STT_OBJECT)
}
