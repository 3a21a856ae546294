package ir

import "zcc/internal/grow"

// Stack slot liveness from lifetime markers, by a forward reachability search, as for stack coloring.
//
//	b0: lifetime_start #0; jump -> b1        $0 is live in b0 from the marker on,
//	b1: store $0 1; lifetime_end #0     =>   and in b1 up to the marker

// SlotLiveness computes where the scoped stack slots of a function may be live: on any path from a LifetimeStart
// of the slot that passes no LifetimeEnd of it. It walks the CFG once per slot, so its cost is the total size of
// the live ranges. It does not use Preds.
type SlotLiveness struct {
	f *Func
	// Markers lists the lifetime markers of scoped slots. Those of a block are adjacent and in order.
	Markers []LifetimeMarker

	blockMarkers []markerRange // by block
	firstStart   []int32       // by slot: the head of a list linked by nextStart, plus one
	visitedBy    []int32       // by block: the latest walk that entered it
	walkNumber   int32
	worklist     []BlockID
}

// A LifetimeMarker is a LifetimeStart or LifetimeEnd instruction.
type LifetimeMarker struct {
	Slot    SlotID
	Block   BlockID
	IsStart bool

	position  int32 // in Block.Insts
	nextStart int32 // of the same slot: its index in Markers plus one, or 0
}

type markerRange struct{ start, end int32 }

// A LiveSegment is the part of one block in which a slot may be live.
type LiveSegment struct {
	Block BlockID
	// Start and End delimit the instructions, as indices of Block.Insts.
	Start, End int32
	// FirstMarker and EndMarker delimit the markers among them, as indices of SlotLiveness.Markers.
	FirstMarker, EndMarker int32
}

// CollectMarkers finds the lifetime markers of f.
func (l *SlotLiveness) CollectMarkers(f *Func) {
	l.f, l.Markers, l.walkNumber = f, l.Markers[:0], 0
	l.blockMarkers, l.visitedBy = grow.Zeroed(l.blockMarkers, len(f.Blocks)), grow.Zeroed(l.visitedBy, len(f.Blocks))
	l.firstStart = grow.Zeroed(l.firstStart, len(f.Slots))
	for _, b := range f.Order {
		start := int32(len(l.Markers))
		for i, v := range f.Blocks[b].Insts {
			in := &f.Insts[v]
			if !in.Op.Is(Lifetime) || !f.Slots[in.Imm].Scoped {
				continue
			}
			marker := LifetimeMarker{Slot: SlotID(in.Imm), Block: b, IsStart: in.Op == LifetimeStart, position: int32(i)}
			if marker.IsStart {
				marker.nextStart, l.firstStart[in.Imm] = l.firstStart[in.Imm], int32(len(l.Markers)+1)
			}
			l.Markers = append(l.Markers, marker)
		}
		l.blockMarkers[b] = markerRange{start, int32(len(l.Markers))}
	}
}

// Segments returns the live range of a scoped slot. Segments may overlap.
func (l *SlotLiveness) Segments(slot SlotID) func(yield func(LiveSegment) bool) {
	return func(yield func(LiveSegment) bool) {
		l.walkNumber++
		l.worklist = l.worklist[:0]
		for next := l.firstStart[slot]; next != 0; next = l.Markers[next-1].nextStart {
			start := &l.Markers[next-1]
			if !yield(l.extendSegment(slot, LiveSegment{Block: start.Block, Start: start.position, FirstMarker: next - 1}, next)) {
				return
			}
		}
		for len(l.worklist) > 0 {
			b := l.worklist[len(l.worklist)-1]
			l.worklist = l.worklist[:len(l.worklist)-1]
			first := l.blockMarkers[b].start
			if !yield(l.extendSegment(slot, LiveSegment{Block: b, FirstMarker: first}, first)) {
				return
			}
		}
	}
}

// extendSegment ends a segment at the slot's first marker from index next on. If the block has none, the
// slot is live into its successors, which are queued.
func (l *SlotLiveness) extendSegment(slot SlotID, segment LiveSegment, next int32) LiveSegment {
	for end := l.blockMarkers[segment.Block].end; next < end; next++ {
		if marker := &l.Markers[next]; marker.Slot == slot {
			segment.End, segment.EndMarker = marker.position, next
			return segment
		}
	}
	block := &l.f.Blocks[segment.Block]
	for _, succ := range block.Succs {
		if l.visitedBy[succ] != l.walkNumber {
			l.visitedBy[succ] = l.walkNumber
			l.worklist = append(l.worklist, succ)
		}
	}
	segment.End, segment.EndMarker = int32(len(block.Insts)), next
	return segment
}
