package link

// This file builds .gnu.version, .gnu.version_d and .gnu.version_r (Linux
// Standard Base Core, "Symbol Versioning").

import (
	"cmp"
	"debug/elf"
	"slices"
)

// A versionDefinition is Elf64_Verdef. Offsets are relative to the structure that holds them.
type versionDefinition struct {
	revision, flags, id, nameCount uint16
	hash, nameOffset, next         uint32
}

// A versionName is Elf64_Verdaux.
type versionName struct{ name, next uint32 }

// A libraryRequirement is Elf64_Verneed.
type libraryRequirement struct {
	revision, versionCount      uint16
	soname, versionOffset, next uint32
}

// A versionRequirement is Elf64_Vernaux.
type versionRequirement struct {
	hash       uint32
	_, id      uint16 // the first is vna_flags
	name, next uint32
}

const (
	versionRevision       = 1
	versionDefinitionSize = 20
	versionNameSize       = 8
	requirementSize       = 16
)

// A neededVersion is a library's version, with its ID in the output.
type neededVersion struct {
	name string
	id   uint16
}

// computeELFHash is the hash function of the System V gABI.
func computeELFHash(name string) (hash uint32) {
	for i := range len(name) {
		hash = hash<<4 + uint32(name[i])
		hash = (hash ^ hash>>24&0xf0) & 0x0fffffff
	}
	return hash
}

func appendStruct[T any](data []byte, value T) []byte {
	return append(data, castToBytes([]T{value})...)
}

// getNextOffset returns the link from element index of a list to its successor.
func getNextOffset(index, count, size int) uint32 {
	if index == count-1 {
		return 0
	}
	return uint32(size)
}

func (l *linker) definesVersions() bool { return len(l.versions) > 0 && l.versions[0].name != "" }

// defineVersionSymbols exports an absolute symbol for each version, as GNU ld
// does. Lists of a library's symbols, such as Debian's, include them.
func (l *linker) defineVersionSymbols() {
	if !l.definesVersions() {
		return
	}
	for i := range l.versions {
		if name := l.versions[i].name; l.symbols.findSymbol(name) == nil {
			sym := l.symbols.internSymbol(name)
			sym.kind, sym.info, sym.flags = definedSymbol, elf.ST_INFO(elf.STB_GLOBAL, elf.STT_OBJECT), inDynamicTable
			sym.versionID = l.getVersionID(i)
		}
	}
}

func (l *linker) buildVersionTables() {
	nextID := versionGlobal + 1
	if l.definesVersions() {
		l.buildVersionDefinitions()
		nextID += len(l.versions)
	}
	ids := make([]uint16, len(l.dynamicTables.symbols)+1)
	for i, sym := range l.dynamicTables.symbols {
		if ids[i+1] = sym.versionID; sym.kind != sharedSymbol {
			continue
		}
		lib := sym.library
		if name, _ := lib.getVersion(sym.elfIndex); name != "" {
			index := slices.IndexFunc(lib.neededVersions, func(v neededVersion) bool { return v.name == name })
			if index < 0 {
				index, lib.neededVersions = len(lib.neededVersions), append(lib.neededVersions, neededVersion{name, uint16(nextID)})
				nextID++
			}
			ids[i+1] = lib.neededVersions[index].id
		}
	}
	if nextID > versionHiddenBit {
		abortf("the output has %d symbol versions, which exceeds the maximum of %d", nextID, versionHiddenBit)
	}
	if nextID > versionGlobal+1 {
		l.syntheticSections.versionIDs.setContents(castToBytes(ids))
		l.buildVersionRequirements()
	}
}

func (l *linker) buildVersionDefinitions() {
	nodes := slices.Concat([]versionNode{{name: cmp.Or(l.soname, l.OutputName)}}, l.versions)
	var data []byte
	for i, node := range nodes {
		names := append([]string{node.name}, node.parents...)
		definition := versionDefinition{
			revision: versionRevision, id: uint16(versionGlobal + i), nameCount: uint16(len(names)), hash: computeELFHash(node.name),
			nameOffset: versionDefinitionSize, next: getNextOffset(i, len(nodes), versionDefinitionSize+len(names)*versionNameSize),
		}
		if i == 0 {
			definition.flags = uint16(elf.VER_FLG_BASE)
		}
		data = appendStruct(data, definition)
		for j, name := range names {
			data = appendStruct(data, versionName{l.dynamicTables.names.addString(name), getNextOffset(j, len(names), versionNameSize)})
		}
	}
	l.syntheticSections.versionsDefined.setContents(data)
	l.syntheticSections.versionsDefined.info = uint32(len(nodes))
}

func (l *linker) buildVersionRequirements() {
	output := l.syntheticSections.versionsUsed
	for _, lib := range l.libraries {
		if lib.neededVersions != nil {
			output.info++
		}
	}
	var data []byte
	written := 0
	for i, lib := range l.libraries {
		count := len(lib.neededVersions)
		if count == 0 {
			continue
		}
		data = appendStruct(data, libraryRequirement{
			revision: versionRevision, versionCount: uint16(count), soname: uint32(l.dynamicTables.stringEntries[i].Val), // its DT_NEEDED entry
			versionOffset: requirementSize, next: getNextOffset(written, int(output.info), (1+count)*requirementSize),
		})
		for j, version := range lib.neededVersions {
			data = appendStruct(data, versionRequirement{
				hash: computeELFHash(version.name), id: version.id,
				name: l.dynamicTables.names.addString(version.name), next: getNextOffset(j, count, requirementSize),
			})
		}
		written++
	}
	output.setContents(data)
}
