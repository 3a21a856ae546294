// Range lists and location lists, in the formats of DWARF 4 (2.6.2, 2.17.3) and DWARF 5 (7.7.3, 7.25).

package dwarf

import "math"

// Kinds of DWARF 5 list entries. Range lists and location lists share the first three.
const (
	listEnd          = 0
	listStartXLength = 3
	listOffsetPair   = 4

	rangeBaseAddress    = 5
	rangeStartEnd       = 6
	locationBaseAddress = 6
)

// beginList starts a list in b, and adds attribute a, which refers to it.
func (w *writer) beginList(a attribute, b *buffer, s section) {
	b.addFixup(fixup{kind: labelFixup})
	w.info.addAttribute(a).addFixup(fixup{kind: labelOffsetFixup, size: 4, section: s, to: b.labelCount})
	b.labelCount++
}

// appendBaseAddress makes the function's entry the base of a list, so that the whole list needs one relocation. kind
// is that of the DWARF 5 entry.
func (w *writer) appendBaseAddress(b *buffer, kind byte) {
	const baseAddressFollows = math.MaxUint64
	switch {
	case w.DWARF4:
		b.appendUint64(baseAddressFollows)
	case w.isSplit():
		return // gdb 13 ignores the base address in a .dwo file
	default:
		b.appendByte(kind)
	}
	w.appendCodeAddress(b, w.fn.Start)
}

// appendOffsetPair appends an entry for the code between two marks of the function.
func (w *writer) appendOffsetPair(b *buffer, start, end LocationChange) {
	if w.isSplit() {
		b.appendByte(listStartXLength)
		w.appendAddress(b, fixup{kind: codeAddressFixup, global: w.fn.global, to: start.At, addend: start.getAddend()})
		b.addFixup(fixup{kind: ulebDifferenceFixup, global: w.fn.global, from: start.At, to: end.At, addend: end.getAddend() - start.getAddend()})
		return
	}
	kind, size := labelDifferenceFixup, uint8(addressSize)
	if !w.DWARF4 {
		b.appendByte(listOffsetPair)
		kind, size = ulebDifferenceFixup, 0
	}
	for _, mark := range [...]LocationChange{start, end} {
		b.addFixup(fixup{kind: kind, size: size, global: w.fn.global, from: w.fn.Start, to: mark.At, addend: mark.getAddend()})
	}
}

func (w *writer) endList(b *buffer) {
	if w.DWARF4 {
		b.appendUint64(0)
		b.appendUint64(0)
	} else {
		b.appendByte(listEnd)
	}
}

// flushLists emits a section of lists, unless it has none.
func (w *writer) flushLists(b *buffer, s section) {
	switch {
	case b.labelCount == 0:
	case w.DWARF4:
		w.flushSection(b, s)
	default:
		w.out.SwitchSection(w.getSpec(s))
		w.out.EmitWithLength(func() {
			// The version, the address size, the segment selector size, and an empty offset table.
			w.out.EmitBytes([]byte{5, 0, addressSize, 0, 0, 0, 0, 0}, 0)
			w.flushSection(b, s)
		})
	}
}
