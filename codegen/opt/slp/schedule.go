package slp

import (
	"math"
	"slices"

	"zcc/codegen/ir"
)

// This file is the memory dependence test. The stores of a seed sink to the last of them, and the loads of a bundle
// move to one position. Two accesses that thereby change their order must not overlap, unless both read.
//
//	a[0] = b[0]; a[1] = b[1];    =>    the load of b[1] passes the store to a[0]

// A memoryConflict is a pair of accesses that would be reordered, and that a run-time check can prove disjoint.
type memoryConflict struct{ first, second ir.Value }

type aliasQuery struct {
	op        ir.Op
	pointer   ir.Value
	tag       ir.TBAATag
	otherInst ir.Value
}

const (
	// maxAliasQueries bounds the work for one plan.
	maxAliasQueries = 1 << 16
	// storeForwardingPenalty is the cost of a load that must wait for narrower stores to retire.
	storeForwardingPenalty = 24
)

// checkStoreMotion tests the stores of the roots against the accesses that they sink past.
func (p *planner) checkStoreMotion() {
	for _, r := range p.roots {
		if r.kind != storeSeed {
			continue
		}
		first := p.getPosition(slices.MinFunc(r.values, func(x, y ir.Value) int { return p.getPosition(x) - p.getPosition(y) }))
		for position := first + 1; position <= r.position && !p.isIllegal; position++ {
			checkDependence := func(other ir.Value) {
				if !p.Insts[other].Op.Is(ir.ReadsMemory | ir.WritesMemory) {
					return
				}
				for _, store := range r.values {
					if p.getPosition(store) < position && !p.canReorder(store, other, &p.conflicts) {
						p.isIllegal = true
					}
				}
			}
			s := &p.scalars[position]
			for _, v := range s.insertedInsts {
				checkDependence(v)
			}
			if !s.isDead || s.storePosition != 0 && s.storePosition < r.position {
				checkDependence(s.value)
			}
		}
	}
}

// scheduleLoad inserts the vector load in, which replaces lanes: with the code that needs it if it can, and
// otherwise at the last or the first of them. Its address is available from the position earliest.
func (p *planner) scheduleLoad(in ir.Inst, lanes []ir.Value, earliest int) ir.Value {
	first, last := len(p.scalars), 0
	for _, v := range lanes {
		first, last = min(first, p.getPosition(v)), max(last, p.getPosition(v))
	}
	best, bestConflicts := -1, []memoryConflict(nil)
	for _, position := range [...]int{p.position, last, first} {
		if position < earliest || position > p.position || best >= 0 && len(bestConflicts) == 0 {
			continue
		}
		if conflicts, ok := p.checkLoadMotion(lanes, first, last, position); ok && (best < 0 || len(conflicts) < len(bestConflicts)) {
			best, bestConflicts = position, conflicts
		}
	}
	p.conflicts, p.isIllegal = append(p.conflicts, bestConflicts...), p.isIllegal || best < 0
	if p.vectorCost++; p.mayStall(lanes, first) {
		p.vectorCost += storeForwardingPenalty
	}
	load := p.Emit(in)
	if best >= 0 && best != p.position {
		// The code of a root at the same position is inserted already, and the load must precede it.
		p.List, p.insertions = p.List[:len(p.List)-1], slices.Insert(p.insertions, 0, insertion{best, []ir.Value{load}})
	}
	return load
}

// checkLoadMotion reports whether loads, whose positions range from first to last, may all move to target.
func (p *planner) checkLoadMotion(loads []ir.Value, first, last, target int) (conflicts []memoryConflict, ok bool) {
	ok = true
	// checkDependence takes an instruction that precedes the position before, and after the move, the position after.
	checkDependence := func(writer ir.Value, before, after int) {
		if !ok || !p.Insts[writer].Op.Is(ir.WritesMemory) {
			return
		}
		for _, load := range loads {
			ok = ok && (before <= p.getPosition(load) == (after <= target) || p.canReorder(load, writer, &conflicts))
		}
	}
	for position := min(first, target); position <= max(last, target); position++ {
		s := &p.scalars[position]
		for _, v := range s.insertedInsts {
			checkDependence(v, position, position)
		}
		if s.storePosition == 0 {
			checkDependence(s.value, position+1, position+1)
		}
	}
	for i := range p.roots {
		r := &p.roots[i]
		for _, v := range r.values {
			if r.kind == storeSeed && (p.getPosition(v) < last || r.position < target) && (p.getPosition(v) > first || r.position >= target) {
				checkDependence(v, p.getPosition(v)+1, r.position+1)
			}
		}
	}
	return conflicts, ok
}

// canReorder reports whether a scalar load or store is independent of another instruction, or would be after
// a run-time check, in which case it appends the two to conflicts.
func (p *planner) canReorder(access, other ir.Value, conflicts *[]memoryConflict) bool {
	if p.aliasQueryCount++; p.aliasQueryCount > maxAliasQueries {
		return false
	}
	in := &p.Insts[other]
	isPlain := in.Op == ir.Load || in.Op == ir.Store
	if isPlain {
		if a, b := p.getAddress(access), p.getAddress(other); a.base == b.base {
			return a.offset-b.offset >= int64(p.getAccessSize(other)) || b.offset-a.offset >= int64(p.getAccessSize(access))
		}
	}
	// Between different bases the query covers every offset, so that it applies to all the lanes of a bundle.
	own := p.Insts[access]
	// A store can change the effective type, so TBAA lets no earlier access sink past it.
	if in.Op.Is(ir.WritesMemory) && p.getPosition(access) < p.getPosition(other) {
		own.Imm = ir.PackImm(0, own.Offset())
	}
	if query := (aliasQuery{own.Op, own.Args[0], own.TBAATag(), other}); !isPlain || query != p.lastQuery {
		alias := p.Analyses.Alias()
		location := alias.LocationOf(&own)
		if p.lastQuery = query; isPlain {
			location.Offset, location.Size = math.MinInt64/4, math.MaxInt64/2
		}
		p.lastMayAlias = alias.MayWrite(&p.Insts[other], &location) || own.Op == ir.Store && alias.MayRead(&p.Insts[other], &location)
	}
	switch {
	case !p.lastMayAlias:
	case !p.versioning.isAllowed && p.versioning.checkedConflicts[memoryConflict{min(access, other), max(access, other)}]:
	case isPlain && p.versioning.isAllowed:
		*conflicts = append(*conflicts, memoryConflict{min(access, other), max(access, other)})
	default:
		return false
	}
	return true
}

// mayStall reports whether a vector load of lanes, the first of which is at position first, is likely to read bytes
// that a scalar store has just written: earlier in the region, or in the previous iteration of a loop whose
// pointers advance.
func (p *planner) mayStall(lanes []ir.Value, first int) bool {
	const maxDistance, maxStep = 64, 16
	start, size := p.getAddress(lanes[0]), int64(len(lanes)*p.getAccessSize(lanes[0]))
	low, high := max(first-maxDistance, 0), first
	isAdvancing := p.isLoop && p.Insts[p.Insts[lanes[0]].Args[0]].Block == p.block && len(p.scalars) <= 4*maxDistance
	if isAdvancing {
		low, high = 0, len(p.scalars)
	}
	for position := low; position < high; position++ {
		s := &p.scalars[position]
		if p.Insts[s.value].Op != ir.Store || s.storePosition != 0 || p.getAddress(s.value).base != start.base {
			continue
		}
		distance := p.getAddress(s.value).offset - start.offset
		if position < first && distance >= 0 && distance < size || isAdvancing && distance >= size && distance < size+maxStep {
			return true
		}
	}
	return false
}
