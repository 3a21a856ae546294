package amd64

import (
	"cmp"
	"math/bits"
	"slices"

	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// A stackColorer implements stack coloring: slots whose lifetimes are disjoint share their memory.
//
//	lifetime_start #0; ...; lifetime_end #0        $0 at offset 0
//	lifetime_start #1; ...; lifetime_end #1   =>   $1 at offset 0
//
// Two slots interfere if one may be live at a LifetimeStart of the other. Slots are colored greedily, the largest
// first, so a color has the size of its first slot. Each round assigns up to 64 colors.
type stackColorer struct {
	liveness ir.SlotLiveness
	// livenessBudget bounds the liveness walks of a function. Once it is exhausted, slots are not shared.
	livenessBudget int

	liveColors       []uint64 // by marker: the colors of this round that are live there
	liveStartMarkers []int32  // the LifetimeStart markers at which the current slot is live
	uncoloredSlots   []ir.SlotID
}

const colorsPerRound = 64

// reset prepares to assign the offsets of f's slots.
func (c *stackColorer) reset(f *ir.Func) {
	c.livenessBudget = 1<<16 + 32*len(f.Insts)
	if slices.ContainsFunc(f.Slots, func(s ir.Slot) bool { return s.Scoped }) {
		c.liveness.CollectMarkers(f)
	}
}

// assignOffsets assigns offsets of at least start to the slots that isSelected accepts, and returns their end
// offset.
func (c *stackColorer) assignOffsets(f *ir.Func, offsets []int64, start int64, isSelected func(ir.SlotID) bool) (end int64) {
	end = start
	allocateSlot := func(id ir.SlotID) {
		offsets[id] = alignUp(end, int64(max(f.Slots[id].Align, 1)))
		end = min(offsets[id]+f.Slots[id].Size, 2*maxFrameSize)
	}
	pending := c.uncoloredSlots[:0]
	for id := range ir.SlotID(len(f.Slots)) {
		switch {
		case !isSelected(id):
		case f.Slots[id].Scoped:
			pending = append(pending, id)
		default:
			allocateSlot(id)
		}
	}
	c.uncoloredSlots = pending
	slices.SortStableFunc(pending, func(a, b ir.SlotID) int { return cmp.Compare(f.Slots[b].Size, f.Slots[a].Size) })
	for len(pending) > 0 {
		var colorOffsets [colorsPerRound]int64
		colorCount, deferred := 0, pending[:0]
		c.liveColors = grow.Zeroed(c.liveColors, len(c.liveness.Markers))
		c.livenessBudget -= len(c.liveColors)
		for _, id := range pending {
			interfering, ok := c.findInterference(id)
			if !ok {
				allocateSlot(id)
				continue
			}
			color := bits.TrailingZeros64(^interfering)
			for color < colorCount && colorOffsets[color]%int64(max(f.Slots[id].Align, 1)) != 0 {
				interfering |= 1 << color
				color = bits.TrailingZeros64(^interfering)
			}
			switch color {
			case colorsPerRound:
				deferred = append(deferred, id)
				continue
			case colorCount:
				allocateSlot(id)
				colorOffsets[color] = offsets[id]
				colorCount++
			}
			offsets[id] = colorOffsets[color]
			for _, marker := range c.liveStartMarkers {
				c.liveColors[marker] |= 1 << color
			}
		}
		pending = deferred
	}
	return end
}

// findInterference fills c.starts for the slot id, and returns the colors that are live at any of those markers.
// ok is false if the budget is exhausted.
func (c *stackColorer) findInterference(id ir.SlotID) (colors uint64, ok bool) {
	c.liveStartMarkers = c.liveStartMarkers[:0]
	for segment := range c.liveness.Segments(id) {
		if c.livenessBudget -= 1 + int(segment.EndMarker-segment.FirstMarker); c.livenessBudget < 0 {
			break
		}
		for i := segment.FirstMarker; i < segment.EndMarker; i++ {
			if c.liveness.Markers[i].IsStart {
				c.liveStartMarkers, colors = append(c.liveStartMarkers, i), colors|c.liveColors[i]
			}
		}
	}
	return colors, c.livenessBudget >= 0
}
