package link

// This file deduplicates the strings and constants of SHF_MERGE sections.

import (
	"bytes"
	"debug/elf"
	"hash/maphash"
	"math"
	"slices"
	"strings"
)

// A mergePiece is one string or constant of an input section.
type mergePiece struct{ inputOffset, outputOffset uint32 }

// A mergedData is the union of the mergeable members of an output section that have one format.
type mergedData struct {
	mergeFormat
	members  []*inputSection
	contents []byte
	offset   uint64 // in the output section
}

type mergeFormat struct {
	entrySize, alignment uint64
	isStrings            bool
}

// isMergeable reports whether s is split into pieces. Debug strings are many and
// are never loaded, so only -O1 merges them.
func (l *linker) isMergeable(s *inputSection) bool {
	h := s.getHeader()
	return s.flags&(elf.SHF_MERGE|elf.SHF_WRITE) == elf.SHF_MERGE && s.relocations == nil && elf.SectionType(h.Type) == elf.SHT_PROGBITS &&
		h.Entsize != 0 && h.Size != 0 && h.Size%h.Entsize == 0 && h.Addralign <= 64 &&
		(l.optimizationLevel > 0 || !strings.HasPrefix(s.name, ".debug"))
}

func (o *outputSection) addMergeable(s *inputSection) {
	format := mergeFormat{s.getHeader().Entsize, s.getAlignment(), s.flags&elf.SHF_STRINGS != 0}
	i := slices.IndexFunc(o.mergedGroups, func(m *mergedData) bool { return m.mergeFormat == format })
	if i < 0 {
		i, o.mergedGroups = len(o.mergedGroups), append(o.mergedGroups, &mergedData{mergeFormat: format})
	}
	o.mergedGroups[i].members = append(o.mergedGroups[i].members, s)
}

// allocateMergedData deduplicates the mergeable members of o, and appends the results to it.
func (o *outputSection) allocateMergedData() {
	for _, m := range o.mergedGroups {
		m.deduplicatePieces()
		m.offset = o.allocateBytes(uint64(len(m.contents)), m.alignment)
		for _, s := range m.members {
			s.offset = m.offset
		}
	}
	if !o.isAllocated() && len(o.members) > 0 && o.members[0].flags&elf.SHF_STRINGS != 0 {
		o.flags, o.entrySize = o.flags|elf.SHF_MERGE|elf.SHF_STRINGS, o.members[0].getHeader().Entsize
	}
}

// getPieceLength returns the length of the piece that data begins with, including a string's terminator.
func (m *mergedData) getPieceLength(s *inputSection, data []byte) int {
	step := int(m.entrySize)
	if !m.isStrings {
		return step
	}
	if step == 1 {
		if end := bytes.IndexByte(data, 0); end >= 0 {
			return end + 1
		}
	}
	for end := step; end <= len(data); end += step {
		if len(bytes.TrimLeft(data[end-step:end], "\x00")) == 0 {
			return end
		}
	}
	abortUnsupported("a mergeable string without a terminator (%s in %s)", s.name, s.file.name)
	return 0
}

func (m *mergedData) deduplicatePieces() {
	maxPieceCount, inputSize := 0, 0
	for _, s := range m.members {
		data := s.getContents()
		if inputSize += len(data); m.isStrings && m.entrySize == 1 {
			maxPieceCount += bytes.Count(data, []byte{0})
		} else {
			maxPieceCount += len(data) / int(m.entrySize)
		}
	}
	if inputSize+maxPieceCount*int(m.alignment) > math.MaxUint32 {
		abortUnsupported("more than 4 GB of mergeable data (%s)", m.members[0].name)
	}
	// This is an open-addressing set of ranges of m.contents.
	type slot struct{ offset, length uint32 }
	slots := make([]slot, maxPieceCount+maxPieceCount/2+1)
	pieces := make([]mergePiece, 0, maxPieceCount)
	m.contents = make([]byte, 0, inputSize)
	seed := maphash.MakeSeed()
	for _, s := range m.members {
		data, first := s.getContents(), len(pieces)
		for offset := 0; offset < len(data); {
			piece := data[offset:]
			piece = piece[:m.getPieceLength(s, piece)]
			i := int(maphash.Bytes(seed, piece) >> 32 * uint64(len(slots)) >> 32)
			for slots[i].length != 0 && !bytes.Equal(m.contents[slots[i].offset:][:slots[i].length], piece) {
				if i++; i == len(slots) {
					i = 0
				}
			}
			if slots[i].length == 0 {
				start := int(alignUp(uint64(len(m.contents)), m.alignment))
				m.contents = append(append(m.contents, make([]byte, start-len(m.contents))...), piece...)
				slots[i] = slot{uint32(start), uint32(len(piece))}
			}
			pieces = append(pieces, mergePiece{uint32(offset), slots[i].offset})
			offset += len(piece)
		}
		s.pieces = pieces[first:]
	}
}

// translateMergedOffset maps an offset in an input section to one in the merged data.
func translateMergedOffset(pieces []mergePiece, offset uint64) uint64 {
	for len(pieces) > 1 {
		half := len(pieces) / 2
		if uint64(pieces[half].inputOffset) <= offset {
			pieces = pieces[half:]
		} else {
			pieces = pieces[:half]
		}
	}
	return uint64(pieces[0].outputOffset) + offset - uint64(pieces[0].inputOffset)
}
