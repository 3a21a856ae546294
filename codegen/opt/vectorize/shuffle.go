package vectorize

import (
	"slices"

	"zcc/codegen/ir"
)

// This file lowers a shuffle of many registers to a perfect shuffle network. Pairs of registers are
// interleaved until two are left, so that value numbering finds the steps that the rows of a matrix
// transposition have in common.
//
//	{a0, b0, c0, d0}    =>    ab = {a0, b0, a1, b1}; cd = {c0, d0, c1, d1}; {ab0, ab1, cd0, cd1}

// A registerLane is a lane of one register.
type registerLane struct {
	register ir.Value
	index    int
}

// A shuffleMask gives each lane's index in two concatenated registers, or anyIndex.
type shuffleMask []int

const anyIndex = -1

func listRegisters(lanes []registerLane) (registers []ir.Value) {
	for _, lane := range lanes {
		if !slices.Contains(registers, lane.register) {
			registers = append(registers, lane.register)
		}
	}
	return registers
}

// buildFromLanes returns a register of type t that starts with lanes, which it overwrites.
func (b *builder) buildFromLanes(t ir.Type, lanes []registerLane) ir.Value {
	isHalf := func(lane registerLane) bool { return b.TypeOf(lane.register).Size() == 16 }
	if t.Size() == 32 && slices.ContainsFunc(lanes, isHalf) {
		half := t.WithSize(16)
		low, high := b.buildFromLanes(half, lanes[:half.LaneCount()]), b.buildFromLanes(half, lanes[half.LaneCount():])
		return b.shuffleRegisters(t, low, high, t.LaneCount(), func(i int) int { return i })
	}
	for i, lane := range lanes {
		if first := lane.index / t.LaneCount() * t.LaneCount(); t.Size() == 16 && !isHalf(lane) {
			half := b.shuffleRegisters(t, lane.register, lane.register, t.LaneCount(), func(i int) int { return first + i })
			lanes[i] = registerLane{half, lane.index - first}
		}
	}
	for registers := listRegisters(lanes); len(registers) > 1; registers = listRegisters(lanes) {
		runLength := findRunLength(lanes, 8/t.LaneSize())
		for i := 0; i+1 < len(registers); i += 2 {
			isLastStep := len(registers) == 2 && len(lanes) == t.LaneCount()
			if isLastStep || !b.interleavePair(t, lanes, registers[i], registers[i+1], runLength) {
				b.mergePair(t, lanes, registers[i], registers[i+1])
			}
		}
	}
	b.mergePair(t, lanes, lanes[0].register, lanes[0].register)
	return lanes[0].register
}

// findRunLength returns the greatest power of two, up to limit, for which lanes consists of aligned runs of
// that many consecutive lanes.
func findRunLength(lanes []registerLane, limit int) int {
	length := min(limit, len(lanes))
	for i := 0; i < len(lanes) && length > 1; i++ {
		if first := lanes[i-i%length]; first.index%length != 0 || lanes[i] != (registerLane{first.register, first.index + i%length}) {
			length, i = length/2, -1
		}
	}
	return length
}

// makeUnpackMask returns the mask that interleaves runs of lanes from the low (0) or high (1) 8 bytes of each
// 16 bytes of two registers.
func makeUnpackMask(t ir.Type, runLength, half int) shuffleMask {
	mask, groupLanes := make(shuffleMask, t.LaneCount()), 16/t.LaneSize()
	for i := range mask {
		run := i % groupLanes / runLength
		mask[i] = run%2*len(mask) + i - i%groupLanes + half*groupLanes/2 + run/2*runLength + i%runLength
	}
	return mask
}

// selectPair returns the mask that puts those of lanes that are in x or y at their final indices.
func selectPair(t ir.Type, lanes []registerLane, x, y ir.Value) shuffleMask {
	mask := slices.Repeat(shuffleMask{anyIndex}, t.LaneCount())
	for i, lane := range lanes {
		switch lane.register {
		case x:
			mask[i] = lane.index
		case y:
			mask[i] = len(mask) + lane.index
		}
	}
	return mask
}

// interleavePair moves the lanes that are in x or y to one register, if a single unpack keeps them all.
func (b *builder) interleavePair(t ir.Type, lanes []registerLane, x, y ir.Value, runLength int) bool {
	needed := selectPair(t, lanes, x, y)
	for half := range 2 {
		unpack := makeUnpackMask(t, runLength, half)
		if slices.ContainsFunc(needed, func(index int) bool { return index != anyIndex && !slices.Contains(unpack, index) }) {
			continue
		}
		register := b.shuffleRegisters(t, x, y, len(unpack), func(i int) int { return unpack[i] })
		for i := range lanes {
			if needed[i] != anyIndex {
				lanes[i] = registerLane{register, slices.Index(unpack, needed[i])}
			}
		}
		return true
	}
	return false
}

// mergePair moves the lanes that are in x or y to their final indices in one register.
func (b *builder) mergePair(t ir.Type, lanes []registerLane, x, y ir.Value) {
	register, needed := x, selectPair(t, lanes, x, y)
	if !needed.isIdentity() {
		register = b.buildOp(ir.VShuffle, t, x, y, b.WideConst(ir.V256, b.completeMask(t, needed, len(lanes))))
	}
	for i := range lanes {
		if needed[i] != anyIndex {
			lanes[i] = registerLane{register, i}
		}
	}
}

func (mask shuffleMask) isIdentity() bool {
	for i, index := range mask {
		if index != anyIndex && index != i {
			return false
		}
	}
	return true
}

// completeMask chooses the unspecified indices of a mask, which include all from laneCount on: either as the identity,
// or as a repetition of the first laneCount, whichever costs less.
func (b *builder) completeMask(t ir.Type, mask shuffleMask, laneCount int) [32]byte {
	var unchanged, repeated [32]byte
	for i, index := range mask {
		if unchanged[i] = byte(index); index == anyIndex {
			unchanged[i] = byte(i)
		}
		repeated[i] = unchanged[i%laneCount]
	}
	if repeated != unchanged && b.costModel.GetShuffleCost(t, repeated[:len(mask)]) < b.costModel.GetShuffleCost(t, unchanged[:len(mask)]) {
		return repeated
	}
	return unchanged
}
