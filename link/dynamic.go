package link

// This file builds the tables that the dynamic linker reads: .dynsym, .dynstr, .gnu.hash and .dynamic.

import (
	"cmp"
	"debug/elf"
	"math/bits"
	"slices"
	"strings"
)

type dynamicTables struct {
	symbols     []*symbol // .dynsym, without its null entry
	nameOffsets []uint32  // parallel to symbols
	names       stringTableBuilder
	// stringEntries are the entries of .dynamic whose values are offsets in names.
	stringEntries []elf.Dyn64
}

// isHashed reports whether the dynamic linker may resolve references to sym's .dynsym entry.
func (sym *symbol) isHashed() bool { return sym.kind == definedSymbol || !sym.isAbsolute() }

// buildDynamicTables builds what does not depend on addresses, and sizes the rest.
func (l *linker) buildDynamicTables() {
	d, s := &l.dynamicTables, &l.syntheticSections
	if l.kind != sharedObject {
		s.interp.setContents([]byte(l.interpreter + "\x00"))
	}
	l.defineVersionSymbols()
	var hashed []*symbol
	namesSize := 512
	for _, sym := range l.symbols.orderedSymbols {
		if sym.flags&inDynamicTable == 0 {
			continue
		}
		if namesSize += len(sym.name) + 1; sym.isHashed() {
			hashed = append(hashed, sym)
		} else {
			d.symbols = append(d.symbols, sym)
		}
	}
	s.gnuHash.setContents(buildGNUHashTable(hashed, len(d.symbols)+1))
	d.symbols = append(d.symbols, hashed...)

	d.names, d.nameOffsets = make(stringTableBuilder, 1, namesSize), make([]uint32, len(d.symbols))
	for i, sym := range d.symbols {
		name, _, _ := strings.Cut(sym.name, "@")
		sym.dynsymIndex, d.nameOffsets[i] = uint32(i+1), d.names.addString(name)
	}
	for _, lib := range l.libraries {
		d.addStringEntry(elf.DT_NEEDED, lib.soname)
	}
	if l.soname != "" {
		d.addStringEntry(elf.DT_SONAME, l.soname)
	}
	if paths := l.formatRunPaths(); paths != "" && l.useRPathTag {
		d.addStringEntry(elf.DT_RPATH, paths)
	} else if paths != "" {
		d.addStringEntry(elf.DT_RUNPATH, paths)
	}
	l.buildVersionTables()
	s.dynstr.setContents(d.names)
	s.dynsym.size, s.dynsym.info = uint64(len(d.symbols)+1)*elf.Sym64Size, 1
	s.dynamic.size = uint64(len(l.getDynamicEntries())) * dynamicEntrySize
	l.reportLibraryWarnings()
}

func (d *dynamicTables) addStringEntry(tag elf.DynTag, text string) {
	d.stringEntries = append(d.stringEntries, elf.Dyn64{Tag: int64(tag), Val: uint64(d.names.addString(text))})
}

// formatRunPaths joins the -rpath arguments, without duplicates.
func (l *linker) formatRunPaths() string {
	var unique []string
	for _, path := range l.runPaths {
		if !slices.Contains(unique, path) {
			unique = append(unique, path)
		}
	}
	return strings.Join(unique, ":")
}

// buildGNUHashTable sorts symbols by bucket, and returns .gnu.hash. The first of them has firstIndex in .dynsym.
func buildGNUHashTable(symbols []*symbol, firstIndex int) []byte {
	const bloomShift, bloomBitsPerSymbol, symbolsPerBucket = 26, 12, 2
	bucketCount := uint32(len(symbols)/symbolsPerBucket | 1)
	bloomCount := 1 << bits.Len(uint(len(symbols)*bloomBitsPerSymbol/64))
	slices.SortFunc(symbols, func(a, b *symbol) int {
		if order := cmp.Compare(a.hash%bucketCount, b.hash%bucketCount); order != 0 {
			return order
		}
		return strings.Compare(a.name, b.name)
	})
	words := make([]uint32, 4+2*bloomCount+int(bucketCount)+len(symbols))
	copy(words, []uint32{bucketCount, uint32(firstIndex), uint32(bloomCount), bloomShift})
	bloomFilter := castSlice[uint64](castToBytes(words[4:][:2*bloomCount]))
	buckets := words[4+2*bloomCount:]
	chains := buckets[bucketCount:]
	for i, sym := range symbols {
		bloomFilter[int(sym.hash/64)%bloomCount] |= 1<<(sym.hash%64) | 1<<(sym.hash>>bloomShift%64)
		bucket := sym.hash % bucketCount
		if buckets[bucket] == 0 {
			buckets[bucket] = uint32(firstIndex + i)
		}
		// The low bit marks the end of a chain.
		if chains[i] = sym.hash &^ 1; i+1 == len(symbols) || symbols[i+1].hash%bucketCount != bucket {
			chains[i] |= 1
		}
	}
	return castToBytes(words)
}

// getDynamicEntries returns the contents of .dynamic. Their number does not depend on addresses.
func (l *linker) getDynamicEntries() []elf.Dyn64 {
	s := &l.syntheticSections
	entries := append(make([]elf.Dyn64, 0, 32), l.dynamicTables.stringEntries...)
	addEntry := func(tag elf.DynTag, value uint64) { entries = append(entries, elf.Dyn64{Tag: int64(tag), Val: value}) }
	addSection := func(o *outputSection, addressTag, sizeTag elf.DynTag) bool {
		if o == nil || o.size == 0 {
			return false
		}
		addEntry(addressTag, o.address)
		if o.sectionType == elf.SHT_GNU_VERDEF || o.sectionType == elf.SHT_GNU_VERNEED {
			addEntry(sizeTag, uint64(o.info))
		} else if sizeTag != elf.DT_NULL {
			addEntry(sizeTag, o.size)
		}
		return true
	}
	addFunction := func(tag elf.DynTag, name string) {
		if sym := l.symbols.findSymbol(name); sym != nil && sym.kind == definedSymbol && !sym.isDiscarded() {
			if l.layout.isComplete {
				addEntry(tag, l.getAddress(sym, 0))
			} else {
				addEntry(tag, 0)
			}
		}
	}
	addFunction(elf.DT_INIT, "_init")
	addFunction(elf.DT_FINI, "_fini")
	if addSection(l.outputsByName[".preinit_array"], elf.DT_PREINIT_ARRAY, elf.DT_PREINIT_ARRAYSZ) && l.kind == sharedObject {
		abortf("a shared library cannot have a .preinit_array section")
	}
	addSection(l.outputsByName[".init_array"], elf.DT_INIT_ARRAY, elf.DT_INIT_ARRAYSZ)
	addSection(l.outputsByName[".fini_array"], elf.DT_FINI_ARRAY, elf.DT_FINI_ARRAYSZ)
	addSection(s.gnuHash, elf.DT_GNU_HASH, elf.DT_NULL)
	addSection(s.dynstr, elf.DT_STRTAB, elf.DT_STRSZ)
	addSection(s.dynsym, elf.DT_SYMTAB, elf.DT_NULL)
	addEntry(elf.DT_SYMENT, elf.Sym64Size)
	if l.kind != sharedObject {
		addEntry(elf.DT_DEBUG, 0)
	}
	addSection(s.gotPLT, elf.DT_PLTGOT, elf.DT_NULL)
	if addSection(s.relaPLT, elf.DT_JMPREL, elf.DT_PLTRELSZ) {
		addEntry(elf.DT_PLTREL, uint64(elf.DT_RELA))
	}
	if addSection(s.relaDyn, elf.DT_RELA, elf.DT_RELASZ) {
		addEntry(elf.DT_RELAENT, relocationSize)
		addEntry(elf.DT_RELACOUNT, uint64(len(l.indirectionTables.relativeRelocations)))
	}
	flags, flags1 := l.getDynamicFlags()
	if flags != 0 {
		addEntry(elf.DT_FLAGS, uint64(flags))
	}
	if flags1 != 0 {
		addEntry(elf.DT_FLAGS_1, uint64(flags1))
	}
	addSection(s.versionIDs, elf.DT_VERSYM, elf.DT_NULL)
	addSection(s.versionsDefined, elf.DT_VERDEF, elf.DT_VERDEFNUM)
	addSection(s.versionsUsed, elf.DT_VERNEED, elf.DT_VERNEEDNUM)
	addEntry(elf.DT_NULL, 0)
	return entries
}

func (l *linker) getDynamicFlags() (flags elf.DynFlag, flags1 elf.DynFlag1) {
	if l.bindNow {
		flags, flags1 = flags|elf.DF_BIND_NOW, flags1|elf.DF_1_NOW
	}
	if l.usesOrigin {
		flags, flags1 = flags|elf.DF_ORIGIN, flags1|elf.DF_1_ORIGIN
	}
	if l.kind == positionIndependentExecutable {
		flags1 |= elf.DF_1_PIE
	}
	if l.kind != sharedObject {
		return flags, flags1
	}
	if l.symbolicBinding == bindAll {
		flags |= elf.DF_SYMBOLIC
	}
	if l.indirectionTables.usesStaticTLS {
		flags |= elf.DF_STATIC_TLS
	}
	if l.noDelete {
		flags1 |= elf.DF_1_NODELETE
	}
	return flags, flags1
}

func (l *linker) writeDynamicTables(image []byte) {
	entries := castSlice[elf.Sym64](l.syntheticSections.dynsym.getImageRange(image))
	for i, sym := range l.dynamicTables.symbols {
		entry := l.getSymbolEntry(sym, l.dynamicTables.nameOffsets[i])
		if sym.flags&canonicalPLT != 0 {
			// Other modules must use the same address as this one.
			entry.Value, entry.Size, entry.Info = l.getPLTAddress(sym), 0, elf.ST_INFO(elf.ST_BIND(entry.Info), elf.STT_FUNC)
			if sym.kind == definedSymbol {
				entry.Shndx = l.syntheticSections.plt.index
			}
		}
		entries[i+1] = entry
	}
	copy(l.syntheticSections.dynamic.getImageRange(image), castToBytes(l.getDynamicEntries()))
}
