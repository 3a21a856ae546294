// The live register matrix, as in LLVM's LiveRegMatrix: a bitmap of positions per physical
// register, for interference queries, with lists of the assigned segments.
//
//	busy[r0] = 00111000, range of v = 00000110   no interference
//	busy[r0] = 00111110                          after v is assigned to r0

package regalloc

import (
	"math/bits"

	"zcc/internal/grow"
)

// liveRegMatrix records which web is assigned each register at each position.
type liveRegMatrix struct {
	wordCount    int
	reserved     registerTable[uint64] // required by an instruction
	pinned       registerTable[uint64] // reserved, or assigned to a web that is referenced there
	busy         registerTable[uint64] // reserved or assigned
	segmentHeads registerTable[int32]  // the first segment of each list
	hintedRegs   []RegSet              // by word: the hints of the webs that are live in it
	segments     []segment             // index 0 is unused and terminates a list
}

// A registerTable has a row per word of positions and a column per register.
// Its rows are only as wide as the machine needs, which may be less than MaxRegs.
type registerTable[T any] struct {
	cells  []T
	stride int
}

func (table *registerTable[T]) reset(rowCount, stride int) {
	table.cells, table.stride = grow.Zeroed(table.cells, rowCount*stride+MaxRegs), stride
}

func (table *registerTable[T]) getCell(word int32, r Reg) *T {
	return &table.cells[int(word)*table.stride+int(r)]
}

func (table *registerTable[T]) copyFrom(source *registerTable[T]) {
	table.cells, table.stride = append(grow.Reserve(table.cells[:0], len(source.cells)), source.cells...), source.stride
}

// getRow returns the cells of a word. The array type avoids a bounds check per register; its
// elements from stride on belong to later rows or to padding.
func (table *registerTable[T]) getRow(word int32) *[MaxRegs]T {
	return (*[MaxRegs]T)(table.cells[int(word)*table.stride:])
}

// A segment assigns a register to a web at some positions of one word.
type segment struct {
	mask      uint64
	web       VReg
	word      int32
	next      int32 // the next segment of the same register and word
	nextInWeb int32
	reg       Reg
	isScratch bool // holds one operand while the web is in memory
}

func (matrix *liveRegMatrix) reset(instCount int, allocatable RegSet) {
	stride := bits.Len64(uint64(allocatable))
	matrix.wordCount = instCount*phaseCount/wordBits + 1
	matrix.reserved.reset(matrix.wordCount, stride)
	matrix.segmentHeads.reset(matrix.wordCount, stride)
	matrix.hintedRegs = grow.Zeroed(matrix.hintedRegs, matrix.wordCount)
	matrix.segments = append(matrix.segments[:0], segment{})
}

// reserveRegs reserves regs for the positions [start, end), which lie within one instruction.
func (matrix *liveRegMatrix) reserveRegs(regs RegSet, start, end pos) {
	row, mask := matrix.reserved.getRow(start>>6), makeWordMask(start>>6, start, end)
	for ; regs != 0; regs &= regs - 1 {
		row[regs.First()] |= mask
	}
}

// finishReservations initializes the pinned and busy bitmaps from the reservations.
func (matrix *liveRegMatrix) finishReservations() {
	matrix.pinned.copyFrom(&matrix.reserved)
	matrix.busy.copyFrom(&matrix.reserved)
}

// findOverlappingRegs returns the registers in regs whose bitmap in row intersects mask.
func findOverlappingRegs(row *[MaxRegs]uint64, regs RegSet, mask uint64) (overlapping RegSet) {
	for ; regs != 0; regs &= regs - 1 {
		// The sign of x|-x tests x for zero without an unpredictable branch.
		x := row[regs.First()] & mask
		overlapping |= regs & -regs & RegSet(int64(x|-x)>>63)
	}
	return overlapping
}

// interference holds the registers that are busy or pinned somewhere in a range.
type interference struct{ busy, pinned RegSet }

// queryInterference returns the interference of regs in the positions [start, end).
func (matrix *liveRegMatrix) queryInterference(regs RegSet, start, end pos) (found interference) {
	for w := start >> 6; start < end && w <= (end-1)>>6; w++ {
		mask := makeWordMask(w, start, end)
		found.busy |= findOverlappingRegs(matrix.busy.getRow(w), regs&^found.busy, mask)
		found.pinned |= findOverlappingRegs(matrix.pinned.getRow(w), found.busy&^found.pinned, mask)
	}
	return found
}

// findFreeRegs returns the registers of regs that are free throughout chunks.
func (matrix *liveRegMatrix) findFreeRegs(regs RegSet, chunks []chunk) RegSet {
	for i := 0; i < len(chunks) && regs != 0; i++ {
		regs &^= findOverlappingRegs(matrix.busy.getRow(chunks[i].word), regs, chunks[i].livePositions)
	}
	return regs
}

// assignSegment assigns r to v at the positions mask of the word index, and pins it at the
// positions pins. Other webs are evicted from those positions, where they must not be pinned.
func (ga *greedyAllocator) assignSegment(v VReg, r Reg, index int32, mask, pins uint64, isScratch bool) {
	busy, head, w := ga.busy.getCell(index, r), ga.segmentHeads.getCell(index, r), &ga.webs[v]
	if *busy&mask != 0 {
		ga.evictRange(*head, mask)
	}
	*busy |= mask
	*ga.pinned.getCell(index, r) |= pins
	if !isScratch {
		w.assignedRegs |= r.Set()
	}
	ga.usedCalleeSaved |= r.Set() & ga.calleeSaved
	for i := *head; i != 0 && w.wholeReg == NoLoc; i = ga.segments[i].next {
		if seg := &ga.segments[i]; seg.web == v && seg.isScratch == isScratch {
			seg.mask |= mask
			return
		}
	}
	ga.segments = grow.Append(ga.segments, segment{mask, v, index, *head, w.firstSegment, r, isScratch})
	w.firstSegment = int32(len(ga.segments) - 1)
	*head = w.firstSegment
}

// assignRange assigns r to v for the positions [start, end).
func (ga *greedyAllocator) assignRange(v VReg, r Reg, start, end pos) {
	for w := start >> 6; start < end && w <= (end-1)>>6; w++ {
		ga.assignSegment(v, r, w, makeWordMask(w, start, end), 0, false)
	}
}

// evictRange removes the positions in mask from the list of segments that starts at head.
func (ga *greedyAllocator) evictRange(head int32, mask uint64) {
	for i := head; i != 0; i = ga.segments[i].next {
		seg := &ga.segments[i]
		if seg.mask&mask == 0 {
			continue
		}
		seg.mask &^= mask
		victim := &ga.webs[seg.web]
		victim.wholeReg = NoLoc
		if !victim.isPartlyEvicted {
			victim.isPartlyEvicted = true
			ga.partlyEvictedWebs = append(ga.partlyEvictedWebs, seg.web)
		}
	}
}

// unassignWeb removes all segments of w.
func (ga *greedyAllocator) unassignWeb(w *web) {
	for i := w.firstSegment; i != 0; i = ga.segments[i].nextInWeb {
		seg := &ga.segments[i]
		*ga.busy.getCell(seg.word, seg.reg) &^= seg.mask
		*ga.pinned.getCell(seg.word, seg.reg) &^= seg.mask
		link := ga.segmentHeads.getCell(seg.word, seg.reg)
		for *link != i {
			link = &ga.segments[*link].next
		}
		*link, seg.mask = seg.next, 0
	}
	w.firstSegment, w.assignedRegs, w.wholeReg = 0, 0, NoLoc
	for _, k := range ga.getRefs(w) {
		if info := &ga.operands[k]; info.mode != modePrecolored {
			info.mode, ga.f.Operands[k].Loc = modeWeb, NoLoc
		}
	}
}

// isAssignedTo reports whether v is assigned r throughout [start, end).
func (ga *greedyAllocator) isAssignedTo(v VReg, r Reg, start, end pos) bool {
	for w := start >> 6; start < end && w <= (end-1)>>6; w++ {
		missing := makeWordMask(w, start, end)
		for i := *ga.segmentHeads.getCell(w, r); i != 0 && missing != 0; i = ga.segments[i].next {
			if seg := &ga.segments[i]; seg.web == v && !seg.isScratch {
				missing &^= seg.mask
			}
		}
		if missing != 0 {
			return false
		}
	}
	return true
}

// findLocation returns the register assigned to v throughout [start, end), or inMemory.
func (ga *greedyAllocator) findLocation(v VReg, start, end pos) Loc {
	for s := ga.webs[v].assignedRegs; s != 0; s &= s - 1 {
		if ga.isAssignedTo(v, s.First(), start, end) {
			return RegLoc(s.First())
		}
	}
	return inMemory
}
