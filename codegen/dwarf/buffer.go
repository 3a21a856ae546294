package dwarf

import (
	"encoding/binary"

	"zcc/codegen/ir"
	"zcc/codegen/obj"
	"zcc/internal/slab"
)

// A buffer holds a section's bytes, and the fixups for values that only the assembler can resolve.
type buffer struct {
	bytes      []byte
	fixups     slab.List[fixup]
	labelCount int32
}

type fixup struct {
	global *ir.Global
	offset int32 // byte offset in the buffer
	// from and to are marks in the code of global. For sectionOffsetFixup, to is an offset in section, and for
	// labelOffsetFixup the index of a label there.
	from, to int32
	kind     fixupKind
	size     uint8
	section  section
	addend   int8 // of a code address or a label difference
}

type fixupKind uint8

const (
	addressFixup fixupKind = iota
	codeAddressFixup
	labelDifferenceFixup
	tlsOffsetFixup
	sectionOffsetFixup
	ulebDifferenceFixup // takes no space in the buffer
	labelFixup          // likewise; defines the section's next label
	labelOffsetFixup
)

func (b *buffer) appendByte(n byte)     { b.bytes = append(b.bytes, n) }
func (b *buffer) appendUint16(n uint16) { b.bytes = binary.LittleEndian.AppendUint16(b.bytes, n) }
func (b *buffer) appendUint32(n uint32) { b.bytes = binary.LittleEndian.AppendUint32(b.bytes, n) }
func (b *buffer) appendUint64(n uint64) { b.bytes = binary.LittleEndian.AppendUint64(b.bytes, n) }
func (b *buffer) appendULEB(n uint64)   { b.bytes = binary.AppendUvarint(b.bytes, n) }
func (b *buffer) appendSLEB(n int64)    { b.bytes = appendSLEB(b.bytes, n) }
func (b *buffer) appendString(s string) { b.bytes = append(append(b.bytes, s...), 0) }

func appendSLEB(b []byte, n int64) []byte {
	for ; n < -64 || n > 63; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n)&0x7f)
}

// patchUnitLength fills in the unit_length field at the start of the buffer.
func (b *buffer) patchUnitLength() { binary.LittleEndian.PutUint32(b.bytes, uint32(len(b.bytes)-4)) }

func (b *buffer) addFixup(f fixup) {
	f.offset = int32(len(b.bytes))
	b.fixups.Add(f)
	b.bytes = append(b.bytes, make([]byte, f.size)...)
}

func (b *buffer) appendCodeAddress(fn *ir.Global, mark int32) {
	b.addFixup(fixup{kind: codeAddressFixup, size: addressSize, global: fn, to: mark})
}

func (b *buffer) appendCodeLength(fn *ir.Global, from, to int32) {
	b.addFixup(fixup{kind: labelDifferenceFixup, size: 4, global: fn, from: from, to: to})
}

func (b *buffer) appendSectionOffset(s section, offset int) {
	b.addFixup(fixup{kind: sectionOffsetFixup, size: 4, section: s, to: int32(offset)})
}

func makeCodeLocation(fn *ir.Global, mark int32) obj.Location {
	return obj.Location{Global: fn, InCode: true, Mark: mark}
}

// flushSection emits b and its fixups into section s. The sections to whose labels it refers must have been flushed.
func (w *writer) flushSection(b *buffer, s section) {
	a := w.out
	a.SwitchSection(w.getSpec(s))
	w.labels[s] = w.labels[s][:0]
	written := int32(0)
	for g := range b.fixups.All {
		a.EmitBytes(b.bytes[written:g.offset], 0)
		addend := int64(g.addend)
		switch g.kind {
		case addressFixup:
			a.EmitAddress(addressSize, obj.Location{Global: g.global}, 0)
		case codeAddressFixup:
			a.EmitAddress(addressSize, makeCodeLocation(g.global, g.to), addend)
		case labelDifferenceFixup:
			a.EmitDifference(int(g.size), makeCodeLocation(g.global, g.from), makeCodeLocation(g.global, g.to), addend)
		case tlsOffsetFixup:
			a.EmitTLSOffset(g.global)
		case sectionOffsetFixup:
			if w.inDWO {
				a.EmitBytes(binary.LittleEndian.AppendUint32(nil, uint32(g.to)), 0)
			} else {
				a.EmitSectionOffset(w.getSpec(g.section), int64(g.to))
			}
		case ulebDifferenceFixup:
			a.EmitULEBDifference(makeCodeLocation(g.global, g.from), makeCodeLocation(g.global, g.to), addend)
		case labelFixup:
			w.labels[s] = append(w.labels[s], a.DefineLabel())
		case labelOffsetFixup:
			a.EmitLabelOffset(w.getSpec(g.section), w.labels[g.section][g.to])
		}
		written = g.offset + int32(g.size)
	}
	a.EmitBytes(b.bytes[written:], 0)
}
