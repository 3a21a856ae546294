// Control-flow analysis: predecessor lists, block and edge frequencies, and the insertion point
// for each edge's moves.
//
//	b0 -> b1, where b0 ends in a plain jump:       at the end of b0
//	b0 -> b1, where b1 has no other predecessor:   at the start of b1
//	any other edge (a critical edge):              in a trampoline block

package regalloc

import "zcc/internal/grow"

// Frequencies are relative to the entry block, and clamped so that float32 sums keep their
// precision.
const (
	minFreq = 1e-4
	maxFreq = 1e9
)

// cfgInfo holds the results of control-flow analysis.
type cfgInfo struct {
	blocks  []blockInfo
	preds   []predEdge
	blockOf []int32 // by instruction
	// freqPrefixSums[i] is the total frequency of all instructions before i, and of the calls among
	// them.
	freqPrefixSums []struct{ all, calls float64 }
}

type blockInfo struct {
	preds     span
	predCount int32 // the number of preds filled so far
	freq      float32
}

type predEdge struct {
	block          int32
	edge           int32 // the index in Func.Succs
	freq           float32
	insertionPoint moveInsertionPoint
}

// A moveInsertionPoint specifies where the moves of a control-flow edge are inserted.
type moveInsertionPoint uint8

const (
	inTrampoline moveInsertionPoint = iota
	inSource
	inTarget
)

func (cfg *cfgInfo) getPreds(b int32) []predEdge {
	s := cfg.blocks[b].preds
	return cfg.preds[s.start:s.end]
}

func (cfg *cfgInfo) getInstFreq(inst int32) float32 { return cfg.blocks[cfg.blockOf[inst]].freq }

func (cfg *cfgInfo) analyzeCFG(f *Func) {
	cfg.blocks = grow.Zeroed(cfg.blocks, len(f.Blocks))
	cfg.preds = grow.Zeroed(cfg.preds, len(f.Succs))
	cfg.blockOf = grow.Zeroed(cfg.blockOf, len(f.Insts))
	cfg.freqPrefixSums = grow.Zeroed(cfg.freqPrefixSums, len(f.Insts)+1)
	for _, succ := range f.Succs {
		cfg.blocks[succ].preds.end++
	}
	entryFreq := f.Blocks[0].Freq
	if entryFreq <= 0 {
		entryFreq = 1
	}
	var next int32
	for b, block := range f.Blocks {
		info := &cfg.blocks[b]
		info.freq = min(max(block.Freq/entryFreq, minFreq), maxFreq)
		info.preds.start, next = next, next+info.preds.end
		info.preds.end = next
		for i := block.Start; i < block.End; i++ {
			cfg.blockOf[i] = int32(b)
			sum := cfg.freqPrefixSums[i]
			sum.all += float64(info.freq)
			if f.Insts[i].Flags&IsCall != 0 {
				sum.calls += float64(info.freq)
			}
			cfg.freqPrefixSums[i+1] = sum
		}
	}
	cfg.buildPredLists(f)
}

// buildPredLists fills the predecessor lists. A noncritical edge has the frequency of the block
// whose only edge it is; critical edges divide the remaining frequency of their source.
func (cfg *cfgInfo) buildPredLists(f *Func) {
	for b := range f.Blocks {
		block := &f.Blocks[b]
		freq := cfg.blocks[b].freq
		remainingFreq, joinFreq := freq, float32(0)
		for _, succ := range f.getSuccs(block) {
			if to := &cfg.blocks[succ]; to.preds.len() == 1 {
				remainingFreq -= to.freq
			} else {
				joinFreq += min(to.freq, freq)
			}
		}
		remainingFreq = max(remainingFreq, freq/64)
		last := &f.Insts[block.End-1]
		isPlainJump := block.SuccEnd-block.SuccStart == 1 && last.Start == last.End && last.Clobbers == 0 && last.Flags&IsCall == 0
		for e := block.SuccStart; e < block.SuccEnd; e++ {
			to := &cfg.blocks[f.Succs[e]]
			p := predEdge{block: int32(b), edge: e, freq: min(to.freq, freq)}
			switch {
			case isPlainJump:
				p.freq, p.insertionPoint = freq, inSource
			case to.preds.len() == 1:
				p.freq, p.insertionPoint = to.freq, inTarget
			default:
				p.freq = min(p.freq, remainingFreq*p.freq/joinFreq) * trampolineCost
			}
			cfg.preds[to.preds.start+to.predCount] = p
			to.predCount++
		}
	}
}
