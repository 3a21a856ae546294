package sema

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"

	"zcc/ast"
	"zcc/constant"
	"zcc/internal/slab"
	"zcc/types"
)

const pageSize = 256

// A page is a fixed-size block of a dataImage, allocated at its first write.
type page struct {
	number int64
	bytes  [pageSize]byte
	relocs [pageSize / 64]uint64 // bit set of the offsets at which a live relocation starts
}

// A dataImage is a sparse, paged byte buffer for the contents of a static
// object. It accepts writes in any order, at a cost proportional to their
// size.
type dataImage struct {
	alloc  *slab.Slab[page]
	pages  []*page
	index  map[int64]*page // nil as long as pages are allocated in ascending order
	relocs []ast.Reloc     // in order of writing, overwritten ones included
}

// getPage returns the page that contains offset. If there is none, it allocates
// one if create is set, and otherwise returns nil.
func (m *dataImage) getPage(offset int64, create bool) *page {
	number := offset / pageSize
	last := int64(-1)
	if n := len(m.pages); n > 0 {
		if last = m.pages[n-1].number; last == number {
			return m.pages[n-1]
		}
	}
	if m.index == nil && number < last {
		m.index = make(map[int64]*page, len(m.pages))
		for _, p := range m.pages {
			m.index[p.number] = p
		}
	}
	p := m.index[number]
	if p == nil && create {
		p = m.alloc.New()
		p.number = number
		if m.pages = append(m.pages, p); m.index != nil {
			m.index[number] = p
		}
	}
	return p
}

func writeBytes[Bytes string | []byte](m *dataImage, offset int64, bytes Bytes) {
	for len(bytes) > 0 {
		n := copy(m.getPage(offset, true).bytes[offset%pageSize:], bytes)
		offset, bytes = offset+int64(n), bytes[n:]
	}
}

func (m *dataImage) readBytes(offset int64, into []byte) {
	for len(into) > 0 {
		n := min(len(into), int(pageSize-offset%pageSize))
		if p := m.getPage(offset, false); p != nil {
			copy(into, p.bytes[offset%pageSize:])
		} else {
			clear(into[:n])
		}
		offset, into = offset+int64(n), into[n:]
	}
}

// writeInt stores the representation v of a scalar of type t.
func (m *dataImage) writeInt(offset int64, t *types.Type, v constant.Int) {
	var bytes [16]byte
	binary.LittleEndian.PutUint64(bytes[:], v.Lo)
	binary.LittleEndian.PutUint64(bytes[8:], v.Hi)
	if t.Quals&types.BigEndian != 0 {
		slices.Reverse(bytes[:t.Size()])
	}
	writeBytes(m, offset, bytes[:t.Size()])
}

// locateBit returns the byte that holds bit i of a bit-field, and the bit's index
// in that byte.
func (m *dataImage) locateBit(offset int64, f *types.Field, i uint) (*byte, uint) {
	bit := uint(f.BitOffset) + i
	shift := bit % 8
	if f.Type.Quals&types.BigEndian != 0 {
		bit = uint(f.BitOffset) + uint(f.Width) - 1 - i
		shift = 7 - bit%8
	}
	offset += int64(bit / 8)
	return &m.getPage(offset, true).bytes[offset%pageSize], shift
}

func (m *dataImage) writeBitField(offset int64, f *types.Field, v constant.Int) {
	for i := range uint(f.Width) {
		b, shift := m.locateBit(offset, f, i)
		*b = *b&^(1<<shift) | byte(v.Shr(i, false).Lo&1)<<shift
	}
}

func (m *dataImage) readBitField(offset int64, f *types.Field) (v constant.Int) {
	for i := range uint(f.Width) {
		b, shift := m.locateBit(offset, f, i)
		v = v.Or(constant.FromUint64(uint64(*b >> shift & 1)).Shl(i))
	}
	return v
}

func (m *dataImage) addRelocation(r ast.Reloc) {
	m.getPage(r.Offset, true).relocs[r.Offset%pageSize/64] |= 1 << (r.Offset % 64)
	m.relocs = append(m.relocs, r)
}

func (m *dataImage) isLiveRelocation(r ast.Reloc) bool {
	return m.getPage(r.Offset, false).relocs[r.Offset%pageSize/64]&(1<<(r.Offset%64)) != 0
}

// zeroRange clears bytes and relocations.
func (m *dataImage) zeroRange(offset, size int64) {
	zeroPage := func(p *page) {
		base := p.number * pageSize
		for i := max(offset-base, 0); i < min(offset+size-base, pageSize); i++ {
			p.bytes[i] = 0
			p.relocs[i/64] &^= 1 << (i % 64)
		}
	}
	if size/pageSize > int64(len(m.pages)) {
		for _, p := range m.pages {
			zeroPage(p)
		}
		return
	}
	for at := offset &^ (pageSize - 1); at < offset+size; at += pageSize {
		if p := m.getPage(at, false); p != nil {
			zeroPage(p)
		}
	}
}

// repeatEntry applies an entry with Copies. The relocations of the copied subobject
// are among m.relocs[firstReloc:]. All bytes from offset zeroFrom on are zero.
func (m *dataImage) repeatEntry(e ast.InitEntry, firstReloc int, zeroFrom int64) {
	if e.Field != nil {
		v := m.readBitField(e.Offset, e.Field)
		for i := range e.Copies {
			m.writeBitField(e.Offset+(i+1)*e.Stride, e.Field, v)
		}
		return
	}
	bytes := make([]byte, e.Type.Size())
	m.readBytes(e.Offset, bytes)
	var relocs []ast.Reloc
	for _, r := range m.relocs[firstReloc:] {
		if e.Offset <= r.Offset && r.Offset < e.Offset+e.Type.Size() && m.isLiveRelocation(r) {
			relocs = append(relocs, r)
		}
	}
	isAllZero := len(trimZeros(bytes)) == 0
	for shift := e.Stride; shift <= e.Copies*e.Stride && e.Stride > 0; shift += e.Stride {
		if e.Offset+shift < zeroFrom {
			m.zeroRange(e.Offset+shift, int64(len(bytes)))
		} else if isAllZero && len(relocs) == 0 {
			return
		}
		if !isAllZero {
			writeBytes(m, e.Offset+shift, bytes)
		}
		for _, r := range relocs {
			r.Offset += shift
			m.addRelocation(r)
		}
	}
}

// copyFrom writes size bytes of data, from the given offset, at offset to.
func (m *dataImage) copyFrom(to int64, data *ast.Data, from, size int64) {
	for _, chunk := range findOverlappingChunks(data, from, size) {
		start, end := max(from, chunk.Offset), min(from+size, chunk.Offset+int64(len(chunk.Bytes)))
		writeBytes(m, to+start-from, chunk.Bytes[start-chunk.Offset:end-chunk.Offset])
	}
	for _, r := range findOverlappingRelocs(data, from, size) {
		r.Offset += to - from
		m.addRelocation(r)
	}
}

// buildData returns the finished data, and leaves m empty.
func (m *dataImage) buildData(size int64) *ast.Data {
	data := &ast.Data{Size: size}
	compareOffsets := func(a, b ast.Reloc) int { return cmp.Compare(a.Offset, b.Offset) }
	if !slices.IsSortedFunc(m.relocs, compareOffsets) {
		slices.SortStableFunc(m.relocs, compareOffsets)
	}
	live := m.relocs[:0]
	for i, r := range m.relocs {
		if (i+1 == len(m.relocs) || m.relocs[i+1].Offset != r.Offset) && m.isLiveRelocation(r) {
			live = append(live, r)
		}
	}
	data.Relocs = slices.Clone(live)

	if m.index != nil {
		slices.SortFunc(m.pages, func(a, b *page) int { return cmp.Compare(a.number, b.number) })
	}
	for rest := m.pages; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].number == rest[0].number+int64(n) {
			n++
		}
		offset := rest[0].number * pageSize
		bytes := make([]byte, max(min(int64(n)*pageSize, size-offset), 0))
		for i, p := range rest[:n] {
			copy(bytes[min(i*pageSize, len(bytes)):], p.bytes[:])
		}
		if bytes = trimZeros(bytes); len(bytes) > 0 {
			data.Chunks = append(data.Chunks, ast.Chunk{Offset: offset, Bytes: bytes})
		}
		rest = rest[n:]
	}
	m.pages, m.index, m.relocs = m.pages[:0], nil, m.relocs[:0]
	return data
}

func trimZeros(bytes []byte) []byte {
	for len(bytes) > 0 && bytes[len(bytes)-1] == 0 {
		bytes = bytes[:len(bytes)-1]
	}
	return bytes
}

// findOverlappingChunks returns the chunks that overlap size bytes at offset.
func findOverlappingChunks(data *ast.Data, offset, size int64) []ast.Chunk {
	c := data.Chunks
	c = c[sort.Search(len(c), func(i int) bool { return c[i].Offset+int64(len(c[i].Bytes)) > offset }):]
	return c[:sort.Search(len(c), func(i int) bool { return c[i].Offset >= offset+size })]
}

// findOverlappingRelocs returns the relocations that overlap size bytes at offset.
func findOverlappingRelocs(data *ast.Data, offset, size int64) []ast.Reloc {
	r := data.Relocs
	r = r[sort.Search(len(r), func(i int) bool { return r[i].Offset+r[i].Size > offset }):]
	return r[:sort.Search(len(r), func(i int) bool { return r[i].Offset >= offset+size })]
}

// readInt returns up to 16 bytes of data as an unsigned integer.
func readInt(data *ast.Data, offset, size int64) constant.Int {
	var bytes [16]byte
	for _, chunk := range findOverlappingChunks(data, offset, size) {
		at := offset - chunk.Offset
		copy(bytes[max(-at, 0):size], chunk.Bytes[max(at, 0):])
	}
	return constant.Int{Lo: binary.LittleEndian.Uint64(bytes[:]), Hi: binary.LittleEndian.Uint64(bytes[8:])}
}
