package obj

import "zcc/internal/slab"

// A Section is the contents of one section of an ELF file.
type Section struct {
	spec   SectionSpec
	symbol SymbolID
	align  int32
	size   int64
	// chunks hold the bytes in offset order; bytes between chunks are zero. Chunks are never reallocated, so a
	// large section uses no more memory than its size.
	chunks []chunk
	relocs slab.List[reloc] // in offset order

	index uint32 // index in the section header table
}

type chunk struct {
	offset int64
	bytes  []byte
}

func (p *chunk) getEndOffset() int64 { return p.offset + int64(len(p.bytes)) }

const minChunkSize, maxChunkSize = 256, 64 << 10

// Symbol returns the section symbol of s.
func (s *Section) Symbol() SymbolID { return s.symbol }

// Size returns the offset of the next byte.
func (s *Section) Size() int64 { return s.size }

// RequireAlignment raises the alignment of s to at least align, and returns the number of padding bytes needed
// to align its current offset.
func (s *Section) RequireAlignment(align int32) int64 {
	align = max(align, 1)
	s.align = max(s.align, align)
	return -s.size & int64(align-1)
}

// AppendZeros appends n zero bytes.
func (s *Section) AppendZeros(n int64) { s.size += n }

// AppendBytes appends a copy of b, stored contiguously in one chunk.
func (s *Section) AppendBytes(b []byte) {
	if len(b) == 0 {
		return
	}
	start := s.size
	s.size += int64(len(b))
	capacity := minChunkSize
	if len(s.chunks) > 0 {
		last := &s.chunks[len(s.chunks)-1]
		if s.size <= last.offset+int64(cap(last.bytes)) {
			last.bytes = append(last.bytes[:start-last.offset], b...)
			return
		}
		capacity = min(max(capacity, 2*len(last.bytes)), maxChunkSize)
	}
	s.chunks = append(s.chunks, chunk{start, append(make([]byte, 0, max(capacity, len(b))), b...)})
}
