// Branch relaxation. As in the GNU assembler, every jump starts in its short form, and out-of-range jumps are
// lengthened until a fixed point is reached. Alignment padding is recomputed in each pass.
//
//	jl .L1    # 7c rel8 if .L1 is within -128..127 bytes, otherwise 0f 8c rel32

package x86

import "slices"

// A relaxableFragment is code whose size depends on the layout: a jump to a label, or alignment padding.
type relaxableFragment struct {
	fixedOffset   int32 // offset in encoder.fixedCode
	precedingSize int32 // total size of the preceding fragments
	target        Label
	paddingCount  int32 // number of preceding padding fragments
	op            Op    // JMP, JCC or Align
	cond          Cond
	size          int32
	// For padding: the alignment minus 1, and the maximum padding.
	alignMask, maxPadding int32
}

// A position is a code location that is independent of the layout.
type position struct {
	fixedOffset   int32 // offset in encoder.fixedCode
	fragmentCount int32 // number of preceding fragments
}

const (
	shortJumpSize = 2
	longJmpSize   = 5
	longJccSize   = 6

	// maxRelaxPasses keeps the run time linear. Real code converges in a few passes, but a pathological chain
	// of jumps needs one pass per jump.
	maxRelaxPasses = 512
)

func (s *relaxableFragment) computePadding() int32 {
	if n := -(s.fixedOffset + s.precedingSize) & s.alignMask; n <= s.maxPadding {
		return n
	}
	return 0
}

func (s *relaxableFragment) relaxToLongForm() {
	if s.size = longJccSize; s.op == JMP {
		s.size = longJmpSize
	}
}

// getOffset returns the offset of p in the current layout.
func (e *encoder) getOffset(p position) int32 {
	return p.fixedOffset + e.fragments[p.fragmentCount].precedingSize
}

// relaxBranches computes the size of every fragment. The last fragment is a sentinel.
func (e *encoder) relaxBranches() {
	var total, region int32
	for i := range e.fragments {
		s := &e.fragments[i]
		s.precedingSize, s.paddingCount = total, region
		if s.op == Align {
			s.size = s.computePadding()
			region++
		}
		total += s.size
	}
	for pass := 1; e.growJumps(pass == maxRelaxPasses); pass++ {
	}
}

// growJumps lengthens the out-of-range jumps, or every jump if all is set, and reports whether any size
// changed.
func (e *encoder) growJumps(all bool) (changed bool) {
	var growth int32
	for i := range e.fragments {
		s := &e.fragments[i]
		s.precedingSize += growth
		old := s.size
		if s.op == Align {
			s.size = s.computePadding()
		} else if old == shortJumpSize && (all || !e.fitsShortJump(i, growth)) {
			s.relaxToLongForm()
		}
		growth += s.size - old
		changed = changed || s.size != old
	}
	return changed
}

// fitsShortJump reports whether fragment i can remain a short jump. The fragments after it have not yet been
// shifted by growth, part of which padding may absorb.
func (e *encoder) fitsShortJump(i int, growth int32) bool {
	s := &e.fragments[i]
	label := e.labels[s.target]
	distance := e.getOffset(label) - (s.fixedOffset + s.precedingSize + shortJumpSize)
	if int(label.fragmentCount) > i {
		if growth < 0 || e.fragments[label.fragmentCount].paddingCount == s.paddingCount {
			distance += growth
		}
		distance = max(distance, 0)
	}
	return fitsInt8(int64(distance))
}

// appendRelaxedCode appends the fixed-size code interleaved with the fragments.
func (e *encoder) appendRelaxedCode(b []byte) []byte {
	b = slices.Grow(b, len(e.fixedCode)+int(e.fragments[len(e.fragments)-1].precedingSize))
	var copied int32
	for i := range e.fragments {
		s := &e.fragments[i]
		b, copied = append(b, e.fixedCode[copied:s.fixedOffset]...), s.fixedOffset
		if s.op == Align {
			b = appendNops(b, int(s.size))
			continue
		}
		switch distance := e.getOffset(e.labels[s.target]) - (s.fixedOffset + s.precedingSize + s.size); {
		case s.size != shortJumpSize:
			b = appendLongBranch(b, s.op, s.cond, distance)
		case s.op == JMP:
			b = append(b, opJmpShort, byte(distance))
		default:
			b = append(b, opJccShort|byte(s.cond), byte(distance))
		}
	}
	return b
}

// nops are Intel's recommended multi-byte NOPs, indexed by length, plus two longer ones with prefixes.
var nops = [...]string{
	"",
	"\x90",
	"\x66\x90",
	"\x0f\x1f\x00",
	"\x0f\x1f\x40\x00",
	"\x0f\x1f\x44\x00\x00",
	"\x66\x0f\x1f\x44\x00\x00",
	"\x0f\x1f\x80\x00\x00\x00\x00",
	"\x0f\x1f\x84\x00\x00\x00\x00\x00",
	"\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
	"\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
	"\x66\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

func appendNops(b []byte, size int) []byte {
	for size > 0 {
		nop := nops[min(size, len(nops)-1)]
		b, size = append(b, nop...), size-len(nop)
	}
	return b
}
