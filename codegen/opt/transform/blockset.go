package transform

import (
	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// A BlockSet is a set of blocks that can be cleared in constant time, by advancing an epoch.
type BlockSet struct {
	epochs []uint32 // by block: the epoch in which it was last added
	epoch  uint32
}

// Reset empties the set, and reserves capacity for blockCount blocks.
func (s *BlockSet) Reset(blockCount int) {
	s.epochs = grow.EnsureIndex(s.epochs, blockCount)
	if s.epoch++; s.epoch == 0 {
		clear(s.epochs)
		s.epoch = 1
	}
}

// Add inserts b.
func (s *BlockSet) Add(b ir.BlockID) { s.epochs[b] = s.epoch }

// Has reports whether b is in the set.
func (s *BlockSet) Has(b ir.BlockID) bool { return s.epochs[b] == s.epoch }
