package elftest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"testing"
)

// A Frame is a function's frame description entry (FDE) in .eh_frame.
type Frame struct {
	Size uint32
	// Rules are the call frame instructions, those of the CIE first, each
	// prefixed by the code offset from which it applies.
	Rules []string
	// The targets of the augmentation "zPLR", or zero.
	Personality, LSDA Reloc
}

// Offsets of fields in an entry.
const (
	entryIDOffset  = 4
	fdeStartOffset = 8
	fdeSizeOffset  = 12
	// fdeAugmentationOffset is the size of an FDE's augmentation data, which the instructions follow.
	fdeAugmentationOffset = 16
	// cieAugmentationOffset is a CIE's augmentation string. Three one-byte fields lie between it and its data.
	cieAugmentationOffset = 9
)

func readFrames(t testing.TB, s *Section) map[Reloc]Frame {
	readUint32 := func(position int) int { return int(binary.LittleEndian.Uint32(s.Data[position:])) }
	getEntryEnd := func(position int) int { return position + 4 + readUint32(position) }
	if len(s.Data)%int(s.Align) != 0 {
		t.Errorf(".eh_frame has %d bytes, so a linker would pad it", len(s.Data))
	}
	frames := make(map[Reloc]Frame)
	for position := 0; position < len(s.Data); position = getEntryEnd(position) {
		if readUint32(position+entryIDOffset) == 0 {
			continue
		}
		cieOffset := position + entryIDOffset - readUint32(position+entryIDOffset)
		cieDataOffset := cieOffset + cieAugmentationOffset + bytes.IndexByte(s.Data[cieOffset+cieAugmentationOffset:], 0) + 1 + 3
		readProgram := func(data, entry int) []string {
			return readRules(s.Data[data+1+int(s.Data[data]) : getEntryEnd(entry)])
		}
		frame := Frame{Size: uint32(readUint32(position + fdeSizeOffset)), Rules: append(readProgram(cieDataOffset, cieOffset), readProgram(position+fdeAugmentationOffset, position)...)}
		if s.Data[position+fdeAugmentationOffset] != 0 {
			frame.Personality, frame.LSDA = s.Relocs[uint64(cieDataOffset+2)], s.Relocs[uint64(position+fdeAugmentationOffset+1)]
		}
		frames[s.Relocs[uint64(position+fdeStartOffset)]] = frame
	}
	return frames
}

// Call frame instructions (DWARF 4, 7.23).
const (
	advanceLoc1, advanceLoc4 = 0x02, 0x04
	advanceLoc, opOffset     = 0x40, 0x80
	primaryMask              = 0xc0
)

var operandCounts = map[byte]int{0x0c: 2, 0x0d: 1, 0x0e: 1}

func readRules(program []byte) (rules []string) {
	var address uint32
	for len(program) > 0 {
		op, size := program[0], 1
		switch {
		case op&primaryMask == advanceLoc:
			address += uint32(op &^ primaryMask)
		case advanceLoc1 <= op && op <= advanceLoc4:
			var delta [4]byte
			size += copy(delta[:1<<(op-advanceLoc1)], program[1:])
			address += binary.LittleEndian.Uint32(delta[:])
		case op != 0:
			operands := operandCounts[op]
			if op&primaryMask == opOffset {
				operands = 1
			}
			for range operands {
				_, n := binary.Uvarint(program[size:])
				size += n
			}
			rules = append(rules, fmt.Sprintf("%d: % x", address, program[:size]))
		}
		program = program[size:]
	}
	return rules
}
