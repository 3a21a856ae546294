package link

// This file combines the .eh_frame sections, and builds the search table in
// .eh_frame_hdr (Linux Standard Base Core, "Exception Frames").
//
// A section is a sequence of records. A frame description entry (FDE) covers one
// function, and points back to a common information entry (CIE). The FDEs of
// discarded functions are dropped, and equal CIEs are shared.

import (
	"cmp"
	"debug/elf"
	"math"
	"slices"
)

type frameRecord struct {
	section                        *inputSection // the .eh_frame that holds it
	function                       *inputSection // the code that an FDE covers; nil for a CIE
	inputOffset, size              uint32
	firstRelocation, endRelocation uint32 // a range of section.relocations
	outputOffset                   uint32
	cie                            int32 // of an FDE, the index of its CIE; of a CIE, that of the equal one in the output
	previousFDE                    int32 // continues the list that starts at function.lastFDE
	isLive                         bool
}

func (r *frameRecord) getContents() []byte { return r.section.getContents()[r.inputOffset:][:r.size] }

func (r *frameRecord) getRelocations() []elf.Rela64 {
	return r.section.relocations[r.firstRelocation:r.endRelocation]
}

type frameTable struct {
	records  []frameRecord
	fdeCount int // in the output
}

const (
	ciePointerOffset      = 4
	initialLocationOffset = 8
	frameTerminatorSize   = 4

	frameIndexHeaderSize = 12
	frameIndexEntrySize  = 8
)

func (l *linker) splitFrameSections() {
	sections := l.syntheticSections.frames.members
	capacity := len(sections)
	for _, s := range sections {
		capacity += len(s.relocations)
	}
	l.frames.records = make([]frameRecord, 0, capacity)
	for _, s := range sections {
		l.splitFrameSection(s)
	}
}

func (l *linker) splitFrameSection(s *inputSection) {
	f, data, t := s.file, s.getContents(), &l.frames
	if !slices.IsSortedFunc(s.relocations, func(a, b elf.Rela64) int { return cmp.Compare(a.Off, b.Off) }) || len(data) > math.MaxInt32 {
		abortUnsupported("an .eh_frame section that exceeds 2 GB or has unsorted relocations (%s)", f.name)
	}
	first, next := len(t.records), 0
	for offset, end := 0, 0; offset < len(data); offset = end {
		if len(data)-offset < 4 {
			abortMalformed(f.name, "the .eh_frame record at offset %#x is truncated", offset)
		}
		length := int(littleEndian.Uint32(data[offset:]))
		if end = offset + 4 + length; length == 0 {
			continue // a terminator
		}
		if length < 8 || end > len(data) {
			abortMalformed(f.name, "the .eh_frame record at offset %#x has the length %#x", offset, length)
		}
		r := frameRecord{section: s, inputOffset: uint32(offset), size: uint32(end - offset), firstRelocation: uint32(next)}
		for ; next < len(s.relocations) && s.relocations[next].Off < uint64(end); next++ {
			if position := s.relocations[next].Off; position < uint64(offset+initialLocationOffset) || position+4 > uint64(end) {
				abortUnsupported("a relocation outside the body of an .eh_frame record (%s)", f.name)
			}
		}
		r.endRelocation = uint32(next)
		if displacement := int(littleEndian.Uint32(data[offset+ciePointerOffset:])); displacement != 0 {
			i, isFound := slices.BinarySearchFunc(t.records[first:], offset+ciePointerOffset-displacement, func(r frameRecord, offset int) int {
				return int(r.inputOffset) - offset
			})
			if !isFound || t.records[first+i].function != nil {
				abortMalformed(f.name, "the FDE at offset %#x of .eh_frame does not point to a CIE", offset)
			}
			if r.function = r.findFunction(); r.function == nil {
				continue
			}
			r.cie, r.previousFDE, r.function.lastFDE = int32(first+i), r.function.lastFDE, int32(len(t.records)+1)
		}
		t.records = append(t.records, r)
	}
}

// findFunction returns the section that an FDE's initial location refers to. It
// returns nil if a relocatable link has discarded that section.
func (r *frameRecord) findFunction() *inputSection {
	f, relocations := r.section.file, r.getRelocations()
	if len(relocations) > 0 && elf.R_X86_64(elf.R_TYPE64(relocations[0].Info)) == elf.R_X86_64_NONE {
		return nil
	}
	if len(relocations) > 0 && relocations[0].Off == uint64(r.inputOffset+initialLocationOffset) {
		if s := f.getSymbolSection(&f.elfSymbols[f.getSymbolIndex(&relocations[0])]); s != nil {
			return s
		}
	}
	abortUnsupported("an FDE for code outside its object (%s)", f.name)
	return nil
}

// A cieKey identifies equal CIEs. One has at most a relocation for its personality routine.
type cieKey struct {
	contents    string
	personality *symbol
	relocation  elf.Rela64 // with a relative offset, and no symbol index
}

// assignFrameOffsets selects the records of the output, and sizes .eh_frame and .eh_frame_hdr.
func (l *linker) assignFrameOffsets() {
	t, output := &l.frames, l.syntheticSections.frames
	for i := range t.records {
		if r := &t.records[i]; r.function != nil && r.function.isLive {
			r.isLive, t.records[r.cie].isLive = true, true
			t.fdeCount++
		}
	}
	uniqueCIEs := make(map[cieKey]int32)
	next := 0
	for _, s := range output.members {
		s.offset = output.size
		for ; next < len(t.records) && t.records[next].section == s; next++ {
			r := &t.records[next]
			if r.isLive && r.function == nil {
				r.cie = l.internCIE(uniqueCIEs, int32(next))
				r.isLive = r.cie == int32(next)
			}
			if r.isLive {
				r.outputOffset = uint32(output.allocateBytes(uint64(r.size), 1))
			}
		}
	}
	if len(output.members) > 0 {
		output.allocateBytes(frameTerminatorSize, 1)
		if l.hasFrameIndex {
			l.syntheticSections.frameIndex.size = uint64(frameIndexHeaderSize + t.fdeCount*frameIndexEntrySize)
		}
	}
}

// internCIE returns the index of the first CIE that equals l.frames.records[index].
func (l *linker) internCIE(uniqueCIEs map[cieKey]int32, index int32) int32 {
	r := &l.frames.records[index]
	key := cieKey{contents: castToString(r.getContents())}
	switch relocations := r.getRelocations(); len(relocations) {
	case 0:
	case 1:
		first := &relocations[0]
		key.personality = l.getRelocationTarget(r.section.file, first)
		key.relocation = elf.Rela64{Off: first.Off - uint64(r.inputOffset), Info: uint64(elf.R_TYPE64(first.Info)), Addend: first.Addend}
	default:
		return index
	}
	if first, exists := uniqueCIEs[key]; exists {
		return first
	}
	uniqueCIEs[key] = index
	return index
}

// The pointer encodings of .eh_frame_hdr.
const (
	encodingUnsigned4    = 0x03
	encodingSigned4      = 0x0b
	encodingPCRelative   = 0x10
	encodingDataRelative = 0x30 // to the start of .eh_frame_hdr
)

// writeFrames writes .eh_frame and .eh_frame_hdr.
func (l *linker) writeFrames(image []byte) {
	type indexEntry struct{ location, fde int32 }
	output, index, records := l.syntheticSections.frames, l.syntheticSections.frameIndex, l.frames.records
	var entries []indexEntry
	if index.size != 0 {
		data := index.getImageRange(image)
		copy(data, []byte{1, encodingPCRelative | encodingSigned4, encodingUnsigned4, encodingDataRelative | encodingSigned4})
		littleEndian.PutUint32(data[4:], uint32(output.address-(index.address+4)))
		littleEndian.PutUint32(data[8:], uint32(l.frames.fdeCount))
		entries = castSlice[indexEntry](data[frameIndexHeaderSize:])[:0]
	}
	for i := range records {
		r := &records[i]
		if !r.isLive {
			continue
		}
		data := image[output.fileOffset+uint64(r.outputOffset):]
		copy(data, r.getContents())
		l.applyRelocations(image, r.section, int(r.firstRelocation), int(r.endRelocation), uint64(r.outputOffset)-uint64(r.inputOffset))
		if r.function == nil {
			continue
		}
		cie := &records[records[r.cie].cie]
		littleEndian.PutUint32(data[ciePointerOffset:], r.outputOffset+ciePointerOffset-cie.outputOffset)
		if index.size != 0 {
			first := &r.getRelocations()[0]
			s := &r.section.file.elfSymbols[elf.R_SYM64(first.Info)]
			location := r.function.getAddress(s.Value+uint64(first.Addend)) - index.address
			entries = append(entries, indexEntry{int32(location), int32(output.address + uint64(r.outputOffset) - index.address)})
		}
	}
	// The unwinder takes the last entry at or before an address, so the FDE of an empty function must come first.
	slices.SortStableFunc(entries, func(a, b indexEntry) int { return cmp.Compare(a.location, b.location) })
}
