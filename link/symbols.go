package link

// This file defines symbols, and the table of the global ones.

import (
	"debug/elf"
	"math/bits"
	"strings"

	"zcc/internal/slab"
)

type symbolKind uint8

const (
	undefinedSymbol symbolKind = iota
	sharedSymbol               // defined by a shared library
	commonSymbol               // a tentative definition; value is its alignment
	definedSymbol              // defined by an object or by the linker
)

type symbolFlags uint16

const (
	objectReference        symbolFlags = 1 << iota // an object has it as an undefined symbol
	strongReference                                // an object or an option requires a definition
	libraryReference                               // a shared library has it as an undefined symbol
	strongLibraryReference                         // a shared library requires a definition
	preemptible                                    // the dynamic linker chooses its definition
	inDynamicTable                                 // it is imported or exported
	canonicalPLT                                   // its address is that of its PLT entry
	inPLT
)

// A symbol is a global symbol, or a local one that a relocation refers to.
type symbol struct {
	name    string         // "NAME@VERSION" for an explicit version that is not the default
	file    *objectFile    // the defining object, or else the first object that refers to it
	library *sharedLibrary // the library that defines a sharedSymbol
	section *inputSection  // nil if it is absolute; of a sharedSymbol, the copy
	value   uint64         // the offset in section
	size    uint64
	hash    uint32 // the GNU hash of the name without its version

	elfIndex    uint32 // in the symbol table of the defining file
	dynsymIndex uint32
	pltIndex    uint32
	gotSlots    [gotEntryKindCount]uint32 // one more than each entry's index, or 0

	versionID  uint16
	flags      symbolFlags
	kind       symbolKind
	info       uint8 // st_info: the binding and the type
	visibility elf.SymVis
}

func (sym *symbol) getType() elf.SymType    { return elf.ST_TYPE(sym.info) }
func (sym *symbol) getBinding() elf.SymBind { return elf.ST_BIND(sym.info) }
func (sym *symbol) isPreemptible() bool     { return sym.flags&preemptible != 0 }

// isRequired reports whether sym is undefined, and has a reference that is not weak.
func (sym *symbol) isRequired() bool {
	return sym.kind == undefinedSymbol && sym.flags&(strongReference|strongLibraryReference) != 0
}

// isAbsolute reports whether the value of sym, which is not preemptible, is
// independent of the load address. That of an undefined weak symbol is 0.
func (sym *symbol) isAbsolute() bool { return sym.section == nil && sym.flags&canonicalPLT == 0 }

// isDiscarded reports whether sym is defined in a section that is not in the output.
func (sym *symbol) isDiscarded() bool { return sym.section != nil && !sym.section.isLive }

func (sym *symbol) isThreadLocal() bool {
	return sym.getType() == elf.STT_TLS || sym.getType() == elf.STT_SECTION && sym.section != nil && sym.section.flags&elf.SHF_TLS != 0
}

func isFunctionType(t elf.SymType) bool { return t == elf.STT_FUNC || t == elf.STT_GNU_IFUNC }

// trimDefaultVersion turns "NAME@@VERSION" into NAME, which it defines.
func trimDefaultVersion(name string) string {
	if i := strings.IndexByte(name, '@'); i >= 0 && strings.HasPrefix(name[i:], "@@") {
		return name[:i]
	}
	return name
}

// computeGNUHash returns the hash of DT_GNU_HASH for name without its version.
func computeGNUHash(name string) uint32 {
	hash := uint32(5381)
	for i := 0; i < len(name) && name[i] != '@'; i++ {
		hash = hash*33 + uint32(name[i])
	}
	return hash
}

// A symbolTable is an open-addressing hash table. It is keyed by the GNU hash,
// which then also serves to search the shared libraries and to build .gnu.hash.
type symbolTable struct {
	slots          []symbolSlot // the length is a power of two
	orderedSymbols []*symbol    // in order of insertion, which makes the output deterministic
	storage        slab.Slab[symbol]
}

type symbolSlot struct {
	hash  uint32
	index uint32 // one more than the index in orderedSymbols, or 0 for an empty slot
}

const minSymbolSlots = 256

// findSlot returns the slot that holds name, or the empty one where it belongs.
func (t *symbolTable) findSlot(name string, hash uint32) *symbolSlot {
	mask := uint32(len(t.slots) - 1)
	// Similar names have consecutive hashes, which Fibonacci hashing spreads.
	for i := hash * 0x9e3779b1 >> bits.LeadingZeros32(mask); ; i = (i + 1) & mask {
		if slot := &t.slots[i]; slot.index == 0 || slot.hash == hash && t.orderedSymbols[slot.index-1].name == name {
			return slot
		}
	}
}

// findSymbol returns the symbol called name, or nil.
func (t *symbolTable) findSymbol(name string) *symbol {
	if t.slots != nil {
		if slot := t.findSlot(name, computeGNUHash(name)); slot.index != 0 {
			return t.orderedSymbols[slot.index-1]
		}
	}
	return nil
}

// internSymbol returns the symbol called name, which it creates as undefined if there is none.
func (t *symbolTable) internSymbol(name string) *symbol {
	if 2*len(t.orderedSymbols) >= len(t.slots) {
		t.slots = make([]symbolSlot, max(minSymbolSlots, 4*len(t.slots)))
		t.orderedSymbols = append(make([]*symbol, 0, len(t.slots)/2), t.orderedSymbols...)
		for i, sym := range t.orderedSymbols {
			*t.findSlot(sym.name, sym.hash) = symbolSlot{sym.hash, uint32(i + 1)}
		}
	}
	hash := computeGNUHash(name)
	slot := t.findSlot(name, hash)
	if slot.index == 0 {
		sym := t.storage.New()
		sym.name, sym.hash, sym.versionID = name, hash, versionGlobal
		t.orderedSymbols = append(t.orderedSymbols, sym)
		*slot = symbolSlot{hash, uint32(len(t.orderedSymbols))}
	}
	return t.orderedSymbols[slot.index-1]
}
