// Call frame information (CFI): the CIE and FDEs of .eh_frame (DWARF 4, 6.4).

package dwarf

import (
	"encoding/binary"

	"zcc/codegen/obj"
	"zcc/internal/grow"
)

// Call frame instructions (DWARF 4, 7.23).
const (
	cfaNop            = 0x00
	cfaAdvanceLoc1    = 0x02
	cfaAdvanceLoc2    = 0x03
	cfaAdvanceLoc4    = 0x04
	cfaRememberState  = 0x0a
	cfaRestoreState   = 0x0b
	cfaDefCFA         = 0x0c
	cfaDefCFARegister = 0x0d
	cfaDefCFAOffset   = 0x0e
	cfaAdvanceLoc     = 0x40
	cfaOffset         = 0x80
	cfaRestore        = 0xc0

	dataAlignment = -8
)

// cieBytes is the common information entry (CIE) that functions share: on entry the canonical frame address
// (CFA) is %rsp+8, and the return address is at CFA-8.
const cieBytes = "\x14\x00\x00\x00" + // length
	"\x00\x00\x00\x00\x01zR\x00" + // CIE ID, version 1, augmentation "zR"
	"\x01\x78\x10" + // code and data alignment factors, return address column
	"\x01\x1b" + // pointer encoding DW_EH_PE_pcrel|DW_EH_PE_sdata4
	"\x0c\x07\x08\x90\x01\x00\x00" // def_cfa %rsp+8; offset %rip,-8; padding

// personalityCIEBytes is the CIE of the functions that have an LSDA.
const personalityCIEBytes = "\x1c\x00\x00\x00" + // length
	"\x00\x00\x00\x00\x01zPLR\x00" + // as cieBytes, with a personality routine and an LSDA encoding
	"\x01\x78\x10" +
	"\x07\x9b\x00\x00\x00\x00" + // the relative address of a pointer to the routine
	"\x1b\x1b" + // the encodings of the LSDA's address and of the function's
	"\x0c\x07\x08\x90\x01\x00\x00"

// ciePersonality is the offset of the routine's field in personalityCIEBytes.
const ciePersonality = 19

// Field offsets in a frame description entry (FDE).
const (
	fdeCIEPointer   = 4
	fdeStart        = 8
	fdeSize         = 12
	fdeAugmentation = 16 // augmentation data length: 0 unless an LSDA pointer follows
	fdeInstructions = 17
)

// A FrameProgram encodes the call frame instructions of one function.
type FrameProgram struct {
	bytes         []byte
	offset        int32 // code offset from the function's entry, or from the latest mark
	advanceFixups []advanceFixup
}

// Reset empties p, retaining its buffers.
func (p *FrameProgram) Reset() {
	*p = FrameProgram{bytes: grow.Zeroed(p.bytes, fdeInstructions), advanceFixups: p.advanceFixups[:0]}
}

// ReserveLSDAPointer reserves the FDE's LSDA pointer field. It must be called directly after Reset.
func (p *FrameProgram) ReserveLSDAPointer() {
	p.bytes = append(p.bytes[:fdeAugmentation], 4, 0, 0, 0, 0)
}

// AdvanceTo makes subsequent rules apply from the given code offset.
func (p *FrameProgram) AdvanceTo(offset int32) {
	switch n := offset - p.offset; {
	case n == 0:
	case n < 0x40:
		p.bytes = append(p.bytes, cfaAdvanceLoc|byte(n))
	case n <= 0xff:
		p.bytes = append(p.bytes, cfaAdvanceLoc1, byte(n))
	case n <= 0xffff:
		p.bytes = binary.LittleEndian.AppendUint16(append(p.bytes, cfaAdvanceLoc2), uint16(n))
	default:
		p.bytes = binary.LittleEndian.AppendUint32(append(p.bytes, cfaAdvanceLoc4), uint32(n))
	}
	p.offset = offset
}

// AdvanceBy advances the current code offset by size bytes.
func (p *FrameProgram) AdvanceBy(size int32) { p.AdvanceTo(p.offset + size) }

// DefCFA defines the CFA as r+offset.
func (p *FrameProgram) DefCFA(r Reg, offset int64) {
	p.bytes = binary.AppendUvarint(append(p.bytes, cfaDefCFA, byte(r)), uint64(offset))
}

// DefCFAOffset changes the offset of the canonical frame address.
func (p *FrameProgram) DefCFAOffset(offset int64) {
	p.bytes = binary.AppendUvarint(append(p.bytes, cfaDefCFAOffset), uint64(offset))
}

// DefCFARegister changes the register of the canonical frame address.
func (p *FrameProgram) DefCFARegister(r Reg) { p.bytes = append(p.bytes, cfaDefCFARegister, byte(r)) }

// SaveRegister records that r is saved at CFA+offset (DW_CFA_offset). offset is a negative multiple of 8.
func (p *FrameProgram) SaveRegister(r Reg, offset int64) {
	p.bytes = binary.AppendUvarint(append(p.bytes, cfaOffset|byte(r)), uint64(offset/dataAlignment))
}

// RestoreRegister resets the rule for r to the one at function entry (DW_CFA_restore).
func (p *FrameProgram) RestoreRegister(r Reg) { p.bytes = append(p.bytes, cfaRestore|byte(r)) }

// RememberState pushes the current rules on the state stack.
func (p *FrameProgram) RememberState() { p.bytes = append(p.bytes, cfaRememberState) }

// RestoreState pops the rules from the state stack.
func (p *FrameProgram) RestoreState() { p.bytes = append(p.bytes, cfaRestoreState) }

// padToAlignment keeps the section size a multiple of its alignment. Otherwise "ld -r" would pad it with
// zeros, which unwinders read as the terminator.
func (p *FrameProgram) padToAlignment() {
	for len(p.bytes)%addressSize != 0 {
		p.bytes = append(p.bytes, cfaNop)
	}
}

func makeFrameSectionSpec() obj.SectionSpec {
	return obj.SectionSpec{Name: ".eh_frame", Type: obj.ProgBits, Flags: obj.Allocated}
}

// ExceptionData locates a function's personality routine and language-specific data area (LSDA).
type ExceptionData struct {
	Personality obj.SymbolID // a pointer to the routine
	Section     *obj.Section // of the LSDA
	Offset      int64
}

// A FrameTable is a file's .eh_frame.
type FrameTable struct {
	section *obj.Section
	// The offsets of cieBytes and personalityCIEBytes, plus one. Each precedes its first user.
	plainCIE, personalityCIE int64
}

// getOrAddCIE returns the offset of the CIE for a function, and adds that CIE if it is new.
func (t *FrameTable) getOrAddCIE(exceptions *ExceptionData) int64 {
	offset, entry := &t.plainCIE, cieBytes
	if exceptions != nil {
		offset, entry = &t.personalityCIE, personalityCIEBytes
	}
	if *offset == 0 {
		start := t.section.Size()
		*offset = start + 1
		t.section.AppendBytes([]byte(entry))
		if exceptions != nil {
			t.section.AddRelocation(start+ciePersonality, obj.PC32, exceptions.Personality, 0)
		}
	}
	return *offset - 1
}

// AddFDE appends the FDE for a function of size bytes at offset in the section code. exceptions is nil
// unless p has reserved an LSDA pointer.
func (t *FrameTable) AddFDE(file *obj.ELF, p *FrameProgram, code *obj.Section, offset int64, size int, exceptions *ExceptionData) {
	if t.section == nil {
		t.section = file.GetOrCreateSection(makeFrameSectionSpec())
		t.section.RequireAlignment(addressSize)
	}
	p.padToAlignment()
	common := t.getOrAddCIE(exceptions)
	start := t.section.Size()
	binary.LittleEndian.PutUint32(p.bytes, uint32(len(p.bytes)-4))
	binary.LittleEndian.PutUint32(p.bytes[fdeCIEPointer:], uint32(start+fdeCIEPointer-common))
	binary.LittleEndian.PutUint32(p.bytes[fdeSize:], uint32(size))
	t.section.AppendBytes(p.bytes)
	t.section.AddRelocation(start+fdeStart, obj.PC32, code.Symbol(), offset)
	if exceptions != nil {
		t.section.AddRelocation(start+fdeAugmentation+1, obj.PC32, exceptions.Section.Symbol(), exceptions.Offset)
	}
}
