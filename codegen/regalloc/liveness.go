// Liveness analysis by path exploration: a backward walk from each virtual register's uses to its
// definitions. A live range is a sparse bit set of positions.
//
//	b0: def v     live from the definition to the end of b0
//	b1: ...       live throughout b1
//	b2: use v     live from the start of b2 to the use

package regalloc

import (
	"errors"
	"math/bits"
	"slices"

	"zcc/internal/grow"
)

const (
	wordBits = 64
	// Once live ranges exceed baseChunkLimit chunks, the average number of live values is limited to
	// maxPressure.
	baseChunkLimit = 1 << 18
	maxPressure    = 256
)

var errLiveRangeLimit = errors.New("live ranges exceed the chunk limit")

// A chunk is one nonzero word of a live range's sparse bit set.
type chunk struct {
	livePositions uint64
	// markedPositions holds the positions of definitions until coalescing is done, and afterwards the positions
	// to pin.
	markedPositions uint64
	word            int32
}

// makeWordMask returns the bits of word for the positions [start, end).
func makeWordMask(word int32, start, end pos) uint64 {
	mask := ^uint64(0)
	if word == start>>6 {
		mask <<= start & 63
	}
	if word == (end-1)>>6 {
		mask &= ^uint64(0) >> (-end & 63)
	}
	return mask
}

func makeBitMask(p pos) uint64 { return 1 << (p & 63) }

func (c *chunk) getFirstPos() pos {
	return c.word*wordBits + pos(bits.TrailingZeros64(c.livePositions))
}

func (c *chunk) getLastPos() pos { return c.word*wordBits + pos(bits.Len64(c.livePositions)) - 1 }

// liveRangeBuilder holds the live range of one virtual register while it is computed.
type liveRangeBuilder struct {
	words      []struct{ live, defs uint64 }
	dirtyWords []int32
	// By block: 1 + the last virtual register that was referenced in it, and that was live out of it.
	blocks   []struct{ referenced, liveOut VReg }
	worklist []int32
}

func (s *liveRangeBuilder) addRange(start, end pos) {
	for w := start >> 6; w <= (end-1)>>6; w++ {
		if s.words[w].live == 0 {
			s.dirtyWords = append(s.dirtyWords, w)
		}
		s.words[w].live |= makeWordMask(w, start, end)
	}
}

// computeLiveRanges builds the chunks of each virtual register, and finds dead definitions. Its
// cost is proportional to the total size of the ranges.
func (ga *greedyAllocator) computeLiveRanges() error {
	ga.indexOperands()
	s := &ga.rangeBuilder
	s.words = grow.Zeroed(s.words, ga.wordCount)
	s.blocks = grow.Zeroed(s.blocks, len(ga.f.Blocks))
	ga.chunks = ga.chunks[:0]
	for v := range ga.webs {
		w := &ga.webs[v]
		refs := ga.getRefs(w)
		if len(refs) == 0 {
			continue
		}
		s.dirtyWords = s.dirtyWords[:0]
		ga.propagateLiveness(VReg(v)+1, refs)
		ga.addLocalRanges(VReg(v)+1, refs)
		if len(s.dirtyWords) > 1 {
			slices.Sort(s.dirtyWords)
		}
		w.chunks.start = int32(len(ga.chunks))
		for _, word := range s.dirtyWords {
			x := &s.words[word]
			ga.chunks = grow.Append(ga.chunks, chunk{x.live, x.defs, word})
			x.live, x.defs = 0, 0
		}
		w.chunks.end = int32(len(ga.chunks))
		w.chunkCap = w.chunks.len()
		if len(ga.chunks) > baseChunkLimit+maxPressure*ga.wordCount {
			return errLiveRangeLimit
		}
	}
	return nil
}

// propagateLiveness stamps the blocks that a virtual register is live out of, and adds to its
// range the blocks that it is live through without a reference.
func (ga *greedyAllocator) propagateLiveness(stamp VReg, refs []int32) {
	s := &ga.rangeBuilder
	worklist := s.worklist[:0]
	firstInst := int32(-1) // the first referencing instruction of the current block, until a use is found in it
	for _, k := range refs {
		inst := ga.operands[k].inst
		b := ga.blockOf[inst]
		if s.blocks[b].referenced != stamp {
			s.blocks[b].referenced, firstInst = stamp, inst
		}
		if inst == firstInst && ga.f.Operands[k].Constraint&Use != 0 {
			worklist, firstInst = append(worklist, b), -1
		}
	}
	for len(worklist) > 0 {
		b := worklist[len(worklist)-1]
		worklist = worklist[:len(worklist)-1]
		for _, p := range ga.getPreds(b) {
			from := &s.blocks[p.block]
			if from.liveOut == stamp {
				continue
			}
			from.liveOut = stamp
			if from.referenced != stamp {
				block := &ga.f.Blocks[p.block]
				s.addRange(makePos(block.Start, gapPhase), makePos(block.End, gapPhase))
				worklist = append(worklist, p.block)
			}
		}
	}
	s.worklist = worklist
}

// addLocalRanges adds a virtual register's range within the blocks that reference it.
func (ga *greedyAllocator) addLocalRanges(stamp VReg, refs []int32) {
	s := &ga.rangeBuilder
	for n := len(refs); n > 0; {
		b := ga.blockOf[ga.operands[refs[n-1]].inst]
		block := &ga.f.Blocks[b]
		var end pos // the end of the interval being extended backward; 0 while the register is dead
		if s.blocks[b].liveOut == stamp {
			end = makePos(block.End, gapPhase)
		}
		for n > 0 && ga.operands[refs[n-1]].inst >= block.Start {
			inst := ga.operands[refs[n-1]].inst
			var readEnd pos
			for ; n > 0 && ga.operands[refs[n-1]].inst == inst; n-- {
				k := refs[n-1]
				c := ga.f.Operands[k].Constraint
				if c&Def != 0 {
					ga.addDef(k, end, inst == block.End-1)
					end = 0
				}
				if c&Use != 0 {
					readEnd = max(readEnd, ga.getUseEnd(k))
				}
			}
			end = max(end, readEnd)
		}
		if end != 0 {
			s.addRange(makePos(block.Start, gapPhase), end)
		}
	}
}

// getUseEnd returns the position up to which use k keeps its value live.
func (ga *greedyAllocator) getUseEnd(k int32) pos {
	info := ga.operands[k]
	switch {
	case info.mode == modePrecolored:
		return makePos(info.inst, readPhase)
	case ga.f.Insts[info.inst].Flags&IsCopy != 0:
		return makePos(info.inst, writePhase) // avoids a lifetime hole when the copy is coalesced
	}
	return makePos(info.inst, clobberPhase)
}

// addDef adds the interval from definition k to end, which is 0 if the definition is dead.
func (ga *greedyAllocator) addDef(k int32, end pos, isTerminator bool) {
	op, info := &ga.f.Operands[k], &ga.operands[k]
	in := &ga.f.Insts[info.inst]
	info.isDead = end == 0
	start, next := getOperandRange(info.inst, op.Constraint)
	written := makePos(info.inst, writePhase)
	switch {
	case info.isDead && (in.Flags&IsCopy != 0 || ga.f.VRegs[op.VReg].Remat):
		in.Flags |= Omit
		return
	case info.isDead && info.mode == modePrecolored:
		if op.Constraint&Use == 0 {
			info.mode = modeIgnored
		}
		return
	case info.mode == modePrecolored && isTerminator:
		start = written // the move is inserted on the outgoing edges
	case info.mode == modePrecolored:
		start, written = next, next
	case op.Constraint&earlyClobberBit != 0:
		ga.rangeBuilder.words[start>>6].defs |= makeBitMask(start)
	}
	ga.rangeBuilder.addRange(start, max(end, next))
	ga.rangeBuilder.words[written>>6].defs |= makeBitMask(written)
}
