// Labels and lengths in sections whose contents have sizes that only the assembler knows, such as DWARF 5 lists.

package obj

import "encoding/binary"

// A DataLabel is a position in a data section: a label number for Text, and an offset for ELF.
type DataLabel int32

// DefineLabel implements Assembler.
func (e *ELF) DefineLabel() DataLabel { return DataLabel(e.currentSection.size) }

// EmitLabelOffset implements Assembler.
func (e *ELF) EmitLabelOffset(s SectionSpec, label DataLabel) {
	if s.Flags&Excluded != 0 {
		e.emitInteger(4, int64(label))
	} else {
		e.EmitSectionOffset(s, int64(label))
	}
}

// EmitULEBDifference implements Assembler.
func (e *ELF) EmitULEBDifference(from, to Location, addend int64) {
	var buffer [binary.MaxVarintLen64]byte
	e.currentSection.AppendBytes(binary.AppendUvarint(buffer[:0], uint64(e.getSectionOffset(to)-e.getSectionOffset(from)+addend)))
}

// EmitWithLength implements Assembler.
func (e *ELF) EmitWithLength(emitContents func()) {
	s := e.currentSection
	e.emitInteger(4, 0)
	chunkIndex, start := len(s.chunks)-1, s.size
	emitContents()
	c := &s.chunks[chunkIndex]
	le.PutUint32(c.bytes[start-4-c.offset:], uint32(s.size-start))
}

func appendDataLabel(b []byte, label DataLabel) []byte {
	return AppendInt(append(b, ".Ldebug"...), int64(label))
}

func (t *Text) newLabel() DataLabel {
	t.labelCount++
	return t.labelCount
}

// DefineLabel implements Assembler.
func (t *Text) DefineLabel() DataLabel {
	label := t.newLabel()
	t.endLine(append(appendDataLabel(t.buf, label), ':'))
	return label
}

// EmitLabelOffset implements Assembler.
func (t *Text) EmitLabelOffset(s SectionSpec, label DataLabel) {
	b := appendDataLabel(append(t.buf, integerDirectives[4]...), label)
	if s.Flags&Excluded != 0 {
		b = AppendName(append(b, '-'), s.Name)
	}
	t.endLine(b)
}

// EmitULEBDifference implements Assembler.
func (t *Text) EmitULEBDifference(from, to Location, addend int64) {
	b := t.appendLocation(append(t.buf, "\t.uleb128 "...), to)
	t.endLine(AppendAddend(t.appendLocation(append(b, '-'), from), addend))
}

// EmitWithLength implements Assembler.
func (t *Text) EmitWithLength(emitContents func()) {
	end := t.newLabel()
	t.endLine(append(appendDataLabel(append(t.buf, integerDirectives[4]...), end), "-.-4"...))
	emitContents()
	t.endLine(append(appendDataLabel(t.buf, end), ':'))
}
