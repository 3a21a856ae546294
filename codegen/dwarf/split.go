// Split DWARF (DWARF 5, 7.3.2). Most entries go to sections that are moved to a .dwo file and so can have no
// relocations: they name addresses by their indices in .debug_addr. A skeleton unit stays in the object.

package dwarf

import "hash/fnv"

// addressTableHeaderSize is the offset of the first address in .debug_addr.
const addressTableHeaderSize = 8

func (w *writer) isSplit() bool { return w.SplitDWARFFile != "" }

// appendAddress appends the address that f describes, or its index if the unit is split.
func (w *writer) appendAddress(b *buffer, f fixup) {
	if f.size = addressSize; w.isSplit() {
		b.appendULEB(uint64(len(w.addresses.bytes) / addressSize))
		b = &w.addresses
	}
	b.addFixup(f)
}

func (w *writer) appendCodeAddress(b *buffer, mark int32) {
	w.appendAddress(b, fixup{kind: codeAddressFixup, global: w.fn.global, to: mark})
}

// finishSplitUnit sets the ID that pairs the finished unit in w.info with its skeleton, and returns it.
func (w *writer) finishSplitUnit() []byte {
	const idOffset = 12
	hash := fnv.New64a()
	hash.Write(w.info.bytes)
	id := hash.Sum(nil)
	copy(w.info.bytes[idOffset:], id)
	return id
}

// writeSkeleton writes the skeleton unit and the address table.
func (w *writer) writeSkeleton(id []byte) {
	w.info, w.ranges, w.inDWO = dieBuilder{}, buffer{}, false
	e := &w.info
	w.appendUnitHeader(unitSkeleton)
	e.bytes = append(e.bytes, id...)
	e.beginDIE(tagSkeletonUnit)
	e.addAttribute(atDWOName).appendString(w.RemapPath(w.SplitDWARFFile))
	e.addAttribute(atAddrBase).appendSectionOffset(addressSection, addressTableHeaderSize)
	w.addCodeAttributes()
	e.endDIE(noChildren)

	w.out.SwitchSection(w.getSpec(addressSection))
	w.out.EmitWithLength(func() {
		w.out.EmitBytes([]byte{5, 0, addressSize, 0}, 0) // the version, the address size and the segment selector size
		w.flushSection(&w.addresses, addressSection)
	})
	w.flushUnit()
}
