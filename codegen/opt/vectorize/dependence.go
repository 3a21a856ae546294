package vectorize

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
)

// This file is the data dependence analysis. Vector code executes an access for several iterations before it
// executes the next access for any, so a dependence from a later access to an earlier one in a later
// iteration limits the factor. Between groups the distance is unknown, and is checked at run time.
//
//	a[i+4] = a[i];    the distance is 4 iterations, so the factor is at most 4
//	a[i] = a[i+1];    the load already precedes the store: any factor

// An overlapCheck is a run-time check that two groups have no dependence that vector code would violate.
type overlapCheck struct {
	first, second int
	// pairs lists the accesses of the two groups that may overlap, each pair in program order. It is nil
	// if the groups must be disjoint over the whole loop.
	pairs [][2]int
}

const maxOverlapChecks = 16

func (m *memoryModel) testDependences() {
	ignoresUnknown := m.body.Terminator(m.body.scev.Latch).LoopHints()&ir.IgnoreDependences != 0
	for j := range m.accesses {
		for i := range j {
			earlier, later := &m.accesses[i], &m.accesses[j]
			switch {
			case !earlier.isStore && !later.isStore:
			case earlier.group == later.group:
				earlier.isOrdered, later.isOrdered = true, true
				m.limitMaxSafeFactor(earlier, later)
			case !m.mayAlias(earlier, later, false):
			case m.canUseTBAA(earlier, later) && !m.mayAlias(earlier, later, true):
				// A load must still precede the store of its own iteration, which may reuse the memory.
				earlier.isOrdered = earlier.isOrdered || !earlier.isStore
			case earlier.group == noGroup || later.group == noGroup:
				m.body.rejectLoop("an indexed load may read what the loop stores")
			default:
				earlier.isOrdered, later.isOrdered = true, true
				// The pragma covers only dependences between iterations, and interleaving reorders within one.
				if !ignoresUnknown || earlier.position > later.position {
					m.addOverlapCheck(i, j)
				}
			}
		}
	}
	if m.maxSafeFactor < 2 {
		m.body.rejectLoop("an iteration depends on the previous one through memory")
	}
	if len(m.checks) > maxOverlapChecks {
		m.body.rejectLoop("too many run-time overlap checks are needed")
	}
}

// canUseTBAA reports whether TBAA may disprove a dependence between two accesses in different iterations. A
// store may not move before an access of another type, since it can change the effective type.
func (m *memoryModel) canUseTBAA(earlier, later *access) bool {
	return !earlier.isStore || !later.isStore && m.body.getNode(later.inst).role == roleInvariant
}

// mayAlias reports whether two accesses of different groups can overlap in any two iterations.
func (m *memoryModel) mayAlias(earlier, later *access, usesTBAA bool) bool {
	var locations [2]analysis.Location
	for i, a := range [...]*access{earlier, later} {
		locations[i] = m.alias.LocationOf(&m.body.Insts[a.inst])
		if !usesTBAA {
			locations[i].Tag = 0
		}
		if !a.isStore && m.alias.IsReadOnly(locations[i].Object) {
			return false
		}
	}
	return locations[0].Address == locations[1].Address || m.alias.MayAlias(&locations[0], &locations[1])
}

// limitMaxSafeFactor lowers maxSafeFactor to the least distance at which the vector code would reorder two
// overlapping accesses of one group.
func (m *memoryModel) limitMaxSafeFactor(earlier, later *access) {
	stride, isReordered := m.groups[earlier.group].stride, earlier.position > later.position
	// The later access in iteration i overlaps the earlier one in iteration i+distance if
	// distance*stride is in the open interval (low, high).
	low, high := later.offset-earlier.offset-earlier.size, later.offset-earlier.offset+later.size
	if stride < 0 {
		stride, low, high = -stride, -high, -low
	}
	for distance := low / stride; distance*stride < high; distance++ {
		isSameInterleaveGroup := earlier.position == later.position // Interleaved stores fill a stride, so they never overlap.
		if distance*stride > low && !isSameInterleaveGroup && distance > 0 != isReordered {
			m.maxSafeFactor = min(m.maxSafeFactor, int(max(distance, -distance)))
		}
	}
}

func (m *memoryModel) addOverlapCheck(i, j int) {
	first, second := m.accesses[i].group, m.accesses[j].group
	index := slices.IndexFunc(m.checks, func(c overlapCheck) bool {
		return c.first == first && c.second == second || c.first == second && c.second == first
	})
	if index < 0 {
		index, m.checks = len(m.checks), append(m.checks, overlapCheck{first: first, second: second})
	}
	if m.groups[first].stride == m.groups[second].stride {
		m.checks[index].pairs = append(m.checks[index].pairs, [2]int{i, j})
	}
}

// getConflictInterval returns the open interval of the distances from the first group's base to the
// second's at which the given factor would reorder overlapping accesses. The groups have equal strides.
func (m *memoryModel) getConflictInterval(check *overlapCheck, factor int) (low, high int64) {
	for n, pair := range check.pairs {
		earlier, later := &m.accesses[pair[0]], &m.accesses[pair[1]]
		// The iteration distances, as in limitMaxSafeFactor, whose order changes.
		firstDistance, lastDistance := int64(1), int64(factor-1)
		if earlier.position > later.position {
			firstDistance, lastDistance = 0, -lastDistance
		}
		stride, offset := m.groups[earlier.group].stride, earlier.offset-later.offset
		pairLow := offset + min(firstDistance*stride, lastDistance*stride) - later.size
		pairHigh := offset + max(firstDistance*stride, lastDistance*stride) + earlier.size
		if earlier.group != check.first {
			pairLow, pairHigh = -pairHigh, -pairLow
		}
		if n == 0 {
			low, high = pairLow, pairHigh
		}
		low, high = min(low, pairLow), max(high, pairHigh)
	}
	return low, high
}
