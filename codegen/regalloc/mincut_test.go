package regalloc

import (
	"math/rand/v2"
	"testing"
)

// TestCutIsMinimum compares the cuts of small graphs with an exhaustive search.
func TestCutIsMinimum(t *testing.T) {
	const size = 7
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 2))
		g := webGraph{nodes: make([]webNode, size)}
		for range rng.IntN(14) {
			g.edges = append(g.edges, webEdge{from: rng.Int32N(size), to: rng.Int32N(size)})
		}
		var net flowNetwork
		net.buildArcs(&g)
		var excess [size]float32
		for i := range excess {
			excess[i] = float32(rng.IntN(19) - 9)
			net.nodes[i].excess = excess[i]
		}
		costs := make([][2]float32, len(g.edges))
		for i := range costs {
			costs[i] = [2]float32{float32(rng.IntN(6)), float32(rng.IntN(6))}
			net.setCapacities(i, costs[i][0], costs[i][1])
		}
		computeGain := func(isOnSourceSide func(int32) bool) (gain float32) {
			for i, e := range excess {
				if isOnSourceSide(int32(i)) {
					gain += e
				}
			}
			for i, l := range g.edges {
				if isOnSourceSide(l.from) && !isOnSourceSide(l.to) {
					gain -= costs[i][0]
				} else if isOnSourceSide(l.to) && !isOnSourceSide(l.from) {
					gain -= costs[i][1]
				}
			}
			return gain
		}
		var best float32
		for set := range 1 << size {
			best = max(best, computeGain(func(i int32) bool { return set>>i&1 != 0 }))
		}
		if reported, actual := net.computeMinCut(), computeGain(net.isOnSourceSide); reported != best || actual != best {
			t.Fatalf("seed %d: reported gain %g, actual gain %g, expected %g", seed, reported, actual, best)
		}
	}
}
