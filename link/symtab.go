package link

// This file builds .symtab and .strtab, for debuggers and profilers.

import (
	"debug/elf"
	"strings"
)

// getLocation returns st_shndx and st_value for the definition at value in section, which is nil if it is absolute.
func (l *linker) getLocation(section *inputSection, value uint64, info uint8) (uint16, uint64) {
	if section == nil {
		return uint16(elf.SHN_ABS), value
	}
	if value = section.getAddress(value); elf.ST_TYPE(info) == elf.STT_TLS {
		value -= l.layout.tlsStart
	}
	return section.output.index, value
}

// getSymbolEntry returns the symbol table entry of a global symbol.
func (l *linker) getSymbolEntry(sym *symbol, nameOffset uint32) elf.Sym64 {
	entry := elf.Sym64{Name: nameOffset, Info: sym.info}
	if sym.kind == definedSymbol || sym.section != nil {
		entry.Shndx, entry.Value = l.getLocation(sym.section, sym.value, sym.info)
		entry.Size, entry.Other = sym.size, uint8(sym.visibility)
		return entry
	}
	binding, symbolType := elf.STB_WEAK, sym.getType()
	if sym.flags&strongReference != 0 {
		binding = elf.STB_GLOBAL
	}
	if symbolType == elf.STT_GNU_IFUNC {
		symbolType = elf.STT_FUNC
	}
	entry.Info = elf.ST_INFO(binding, symbolType)
	return entry
}

func (l *linker) buildSymbolTable() {
	count, namesSize := len(l.symbols.orderedSymbols)+2, 1
	for _, f := range l.objects {
		count += f.firstGlobal
		namesSize += len(f.symbolNames)
	}
	entries, names := make([]elf.Sym64, 1, count), make(stringTableBuilder, 1, namesSize)
	for _, f := range l.objects {
		for i := 1; i < f.firstGlobal; i++ {
			entry := f.elfSymbols[i]
			section, name := f.getSymbolSection(&entry), f.getString(f.symbolNames, entry.Name)
			if elf.ST_TYPE(entry.Info) == elf.STT_SECTION || name == "" || strings.HasPrefix(name, ".L") || section != nil && !section.isLive {
				continue
			}
			entry.Name = names.addString(name)
			entry.Shndx, entry.Value = l.getLocation(section, entry.Value, entry.Info)
			entries = append(entries, entry)
		}
	}
	// An unnamed file symbol separates the last object's local symbols from the hidden ones.
	entries = append(entries, elf.Sym64{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_FILE), Shndx: uint16(elf.SHN_ABS)})
	for _, sym := range l.symbols.orderedSymbols {
		if sym.kind == definedSymbol && sym.isLocalToOutput() && !sym.isDiscarded() {
			entry := l.getSymbolEntry(sym, names.addString(sym.name))
			entry.Info, entry.Other = elf.ST_INFO(elf.STB_LOCAL, sym.getType()), uint8(elf.STV_DEFAULT)
			entries = append(entries, entry)
		}
	}
	l.syntheticSections.symtab.info = uint32(len(entries))
	for _, sym := range l.symbols.orderedSymbols {
		if sym.flags&inDynamicTable != 0 || sym.kind == definedSymbol && !sym.isLocalToOutput() && !sym.isDiscarded() {
			entries = append(entries, l.getSymbolEntry(sym, names.addString(sym.name)))
		}
	}
	l.syntheticSections.symtab.setContents(castToBytes(entries))
	l.syntheticSections.strtab.setContents(names)
}

// usesGNUExtensions reports whether the output defines a symbol that requires ELFOSABI_LINUX.
func (l *linker) usesGNUExtensions() bool {
	for _, sym := range l.symbols.orderedSymbols {
		if sym.kind == definedSymbol && (sym.getType() == elf.STT_GNU_IFUNC || sym.getBinding() == stbGNUUnique) {
			return true
		}
	}
	return len(l.indirectionTables.ifuncs) > 0
}
