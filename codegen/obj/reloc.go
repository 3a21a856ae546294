package obj

import (
	"encoding/binary"

	"zcc/codegen/ir"
)

// A RelocType is one of the x86-64 psABI's relocation types.
type RelocType uint8

const (
	abs64        RelocType = 1
	PC32         RelocType = 2
	PLT32        RelocType = 4
	GOTPCRel     RelocType = 9
	Abs32        RelocType = 10
	Abs32S       RelocType = 11
	abs16        RelocType = 12
	abs8         RelocType = 14
	dtpOff64     RelocType = 17
	TLSGD        RelocType = 19
	GOTTPOff     RelocType = 22
	TPOff32      RelocType = 23
	GOTPCRelX    RelocType = 41 // the linker may relax the instruction to bypass the GOT
	REXGOTPCRelX RelocType = 42 // the same, for an instruction with a REX prefix
)

var absoluteRelocs = [...]RelocType{1: abs8, 2: abs16, 4: Abs32, 8: abs64}

func (t RelocType) isTLS() bool { return dtpOff64 <= t && t <= TPOff32 }

func (t RelocType) usesGOT() bool { return t == GOTPCRel || t >= GOTPCRelX }

type reloc struct {
	offset, addend int64
	target         SymbolID
	kind           RelocType
}

// AddRelocation adds a relocation for the field at offset. Offsets must be added in increasing order, and a
// %rip-relative field must already be appended.
func (s *Section) AddRelocation(offset int64, t RelocType, target SymbolID, addend int64) {
	s.relocs.Add(reloc{offset, addend, target, t})
}

// resolveRelocations applies the relocations of s that do not need the linker, and marks the symbols that the
// remaining ones reference.
func (e *ELF) resolveRelocations(s *Section) {
	chunks, remainingRelocs := s.chunks, 0
	for r := range s.relocs.All {
		for e.getSymbol(r.target).forwardTo != 0 {
			r.target = e.getSymbol(r.target).forwardTo
		}
		sym := e.getSymbol(r.target)
		switch {
		case r.kind.isTLS():
			sym.kind = tlsSymbol
		case !sym.bindsLocally() || r.kind.usesGOT():
		case sym.section == s && (r.kind == PC32 || r.kind == PLT32):
			for chunks[0].getEndOffset() <= r.offset {
				chunks = chunks[1:]
			}
			binary.LittleEndian.PutUint32(chunks[0].bytes[r.offset-chunks[0].offset:], uint32(sym.value+r.addend-r.offset))
			continue
		case sym.section.spec.Flags&mergeableFlag != 0 && r.addend != 0:
			// Keep the symbol: against a section symbol, the linker would use the whole addend to identify the
			// merged string.
		default:
			r.target, r.addend = sym.section.symbol, r.addend+sym.value
			if r.kind == PLT32 {
				r.kind = PC32
			}
		}
		e.getSymbol(r.target).usedInReloc = true
		*s.relocs.At(remainingRelocs) = *r
		remainingRelocs++
	}
	s.relocs.Truncate(remainingRelocs)
}

// bindsLocally reports whether the symbol resolves to the same bytes of this file in every link.
func (s *symbol) bindsLocally() bool { return s.isLocal() && s.kind != indirectSymbol }

// isLocal reports whether the symbol is defined in this file with local binding.
func (s *symbol) isLocal() bool {
	return s.section != nil && (s.global == nil || s.global.Kind == ir.CodeLabel || isLocal(s.global))
}
