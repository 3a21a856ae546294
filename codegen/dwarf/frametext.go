// Call frame information as data directives in assembly text, which assemble faster than .cfi directives.

package dwarf

import (
	"zcc/codegen/ir"
	"zcc/codegen/obj"
)

// An advanceFixup is the operand of a DW_CFA_advance_loc4 to a label, which the assembler resolves.
type advanceFixup struct {
	offset int32 // offset in FrameProgram.bytes
	mark   int32
	// advancedByteCount is the number of code bytes already advanced since the previous mark.
	advancedByteCount int32
}

// AdvanceToMark makes subsequent rules apply from the label mark. The program can then only be written as
// text.
func (p *FrameProgram) AdvanceToMark(mark int32) {
	p.bytes = append(p.bytes, cfaAdvanceLoc4, 0, 0, 0, 0)
	p.advanceFixups = append(p.advanceFixups, advanceFixup{int32(len(p.bytes) - 4), mark, p.offset})
	p.offset = 0
}

const cieLabel = ".Lcie"

// AppendText appends the data directives for the FDE of fn, whose code spans the labels start to end.
func (p *FrameProgram) AppendText(b []byte, fn *ir.Global, start, end int32) []byte {
	p.padToAlignment()
	b = obj.AppendInt(append(b, "\t.long "...), int64(len(p.bytes)-4))
	b = obj.AppendLabel(append(b, ",.-"+cieLabel+","...), fn, start)
	b = obj.AppendLabel(append(b, "-.,"...), fn, end)
	b = obj.AppendLabel(append(b, '-'), fn, start)
	written, previous := int32(fdeAugmentation), start
	for _, m := range p.advanceFixups {
		b = obj.AppendString(append(b, "\n\t.ascii "...), p.bytes[written:m.offset])
		b = obj.AppendLabel(append(b, "\n\t.long "...), fn, m.mark)
		b = obj.AppendAddend(obj.AppendLabel(append(b, '-'), fn, previous), -int64(m.advancedByteCount))
		written, previous = m.offset+4, m.mark
	}
	return append(obj.AppendString(append(b, "\n\t.ascii "...), p.bytes[written:]), '\n')
}

// A FrameText writes the FDEs that AppendText produces to .eh_frame.
type FrameText struct {
	bufferedText []byte
	wroteCIE     bool
}

// frameBatchSize is the number of bytes to buffer, which avoids a section switch per function.
const frameBatchSize = 2 << 10

// AddFDE appends the text of an FDE.
func (f *FrameText) AddFDE(t *obj.Text, entry []byte) {
	if f.bufferedText = append(f.bufferedText, entry...); len(f.bufferedText) >= frameBatchSize {
		f.Flush(t)
	}
}

// Flush writes the buffered FDEs.
func (f *FrameText) Flush(t *obj.Text) {
	if len(f.bufferedText) == 0 {
		return
	}
	t.SwitchSection(makeFrameSectionSpec())
	if !f.wroteCIE {
		f.wroteCIE = true
		t.EmitAlignment(addressSize)
		t.EmitLines([]byte(cieLabel + ":\n"))
		t.EmitBytes([]byte(cieBytes), 0)
	}
	t.EmitLines(f.bufferedText)
	f.bufferedText = f.bufferedText[:0]
}
