// Translation validation by abstract interpretation, as in the checker of Cranelift's regalloc2.
//
// A forward data-flow analysis tracks the set of locations that hold each virtual register. Every
// use must read a member of that set.
//
//	def v1:r0     v1 in {r0}
//	s0 <- r0      v1 in {r0, s0}
//	call          v1 in {s0}
//	use v1:r0     error

package regalloc

import (
	"fmt"
	"slices"
)

// A locationSet lists the locations that hold a virtual register on every path to a program point.
// Until some path defines the register, it contains every location.
type locationSet struct {
	isDefined bool
	locs      []Loc // immutable: copied on write
}

func (set locationSet) contains(l Loc) bool { return !set.isDefined || slices.Contains(set.locs, l) }

// intersectWith intersects set with other, and reports whether set changed.
func (set *locationSet) intersectWith(other locationSet) bool {
	if !set.isDefined {
		*set = other
		return other.isDefined
	}
	isMissing := func(l Loc) bool { return !other.contains(l) }
	if !slices.ContainsFunc(set.locs, isMissing) {
		return false
	}
	set.locs = slices.DeleteFunc(slices.Clone(set.locs), isMissing)
	return true
}

// A symbolicState is the abstract state in which allocated code is executed.
type symbolicState struct {
	f         *Func
	locations map[VReg]locationSet
	contents  map[Loc][]VReg // a superset of the virtual registers whose sets contain the location
}

func (s *symbolicState) loadLocations(live []VReg, locations []locationSet) {
	s.locations, s.contents = make(map[VReg]locationSet, len(live)), make(map[Loc][]VReg)
	for i, v := range live {
		s.setLocations(v, locations[i])
	}
}

func (s *symbolicState) getLocations(live []VReg) []locationSet {
	locations := make([]locationSet, len(live))
	for i, v := range live {
		locations[i] = s.locations[v]
	}
	return locations
}

func (s *symbolicState) setLocations(v VReg, set locationSet) {
	s.locations[v] = set
	for _, l := range set.locs {
		s.contents[l] = append(s.contents[l], v)
	}
}

// readLocation returns the virtual registers that the first size bytes of l hold.
func (s *symbolicState) readLocation(l Loc, size uint8) []VReg {
	return slices.DeleteFunc(slices.Clone(s.contents[l]), func(v VReg) bool {
		return s.f.VRegs[v].Size > size || !slices.Contains(s.locations[v].locs, l)
	})
}

// writeLocation replaces the contents of l with the virtual registers vs.
func (s *symbolicState) writeLocation(l Loc, vs ...VReg) {
	for _, v := range s.contents[l] {
		set := s.locations[v]
		set.locs = slices.DeleteFunc(slices.Clone(set.locs), func(x Loc) bool { return x == l })
		s.locations[v] = set
	}
	delete(s.contents, l)
	for _, v := range vs {
		if set := s.locations[v]; !set.contains(l) {
			s.locations[v] = locationSet{true, append(slices.Clip(set.locs), l)}
			s.contents[l] = append(s.contents[l], v)
		}
	}
}

func (s *symbolicState) executeMoves(moves []Move) {
	for _, m := range moves {
		switch m.Kind {
		case Transfer:
			s.writeLocation(m.To, s.readLocation(m.From, m.Size)...)
		case Swap:
			from, to := s.readLocation(m.From, m.Size), s.readLocation(m.To, m.Size)
			s.writeLocation(m.To, from...)
			s.writeLocation(m.From, to...)
		case Remat:
			s.writeLocation(m.To, m.VReg)
		}
	}
}

func (s *symbolicState) executeInst(in *Inst) error {
	ops := s.f.getOperands(in)
	if in.Flags&Omit != 0 {
		// An omitted instruction changes virtual registers but no physical location.
		if dst := ops[0].VReg; in.Flags&IsCopy != 0 {
			s.setLocations(dst, s.locations[ops[1].VReg])
		} else {
			s.locations[dst] = locationSet{true, s.locations[dst].locs}
		}
		return nil
	}
	for _, earlyClobberPass := range [...]Constraint{earlyClobberBit, 0} {
		for _, op := range ops {
			if op.Constraint&earlyClobberBit != earlyClobberPass {
				continue
			}
			if set := s.locations[op.VReg]; op.Constraint&Use != 0 && !set.contains(op.Loc) {
				return fmt.Errorf("v%d is read from %v but is in %v", op.VReg, op.Loc, set.locs)
			}
			if earlyClobberPass != 0 {
				s.writeLocation(op.Loc)
			}
		}
	}
	if in.Flags&IsCopy != 0 {
		dst, src := ops[0], ops[1]
		set := s.locations[src.VReg]
		s.writeLocation(dst.Loc, s.readLocation(src.Loc, min(s.f.VRegs[dst.VReg].Size, s.f.VRegs[src.VReg].Size))...)
		if set.isDefined && !set.contains(dst.Loc) {
			set.locs = append(slices.Clip(set.locs), dst.Loc)
		}
		s.setLocations(dst.VReg, set)
		return nil
	}
	clobbers := in.Clobbers
	if in.Flags&IsCall != 0 && s.f.CallsSetjmp {
		clobbers = ^RegSet(0)
	}
	for ; clobbers != 0; clobbers &= clobbers - 1 {
		s.writeLocation(RegLoc(clobbers.First()))
	}
	for _, op := range ops {
		if op.Constraint&Def != 0 {
			s.writeLocation(op.Loc)
			s.setLocations(op.VReg, locationSet{true, []Loc{op.Loc}})
		}
	}
	return nil
}

// computeLiveIn lists the virtual registers that are live on entry to each block.
func (c *checker) computeLiveIn() [][]VReg {
	type blockVReg struct {
		block int32
		v     VReg
	}
	f := c.f
	preds := make([][]int32, len(f.Blocks))
	defines := make(map[blockVReg]bool)
	upwardExposed := make([][]int32, len(f.VRegs))
	for b, block := range f.Blocks {
		for _, succ := range f.getSuccs(&block) {
			preds[succ] = append(preds[succ], int32(b))
		}
		for _, in := range f.Insts[block.Start:block.End] {
			for _, op := range f.getOperands(&in) {
				if op.Constraint&Use != 0 && !defines[blockVReg{int32(b), op.VReg}] {
					upwardExposed[op.VReg] = append(upwardExposed[op.VReg], int32(b))
				}
			}
			for _, op := range f.getOperands(&in) {
				if op.Constraint&Def != 0 {
					defines[blockVReg{int32(b), op.VReg}] = true
				}
			}
		}
	}
	live := make([][]VReg, len(f.Blocks))
	for v, worklist := range upwardExposed {
		for len(worklist) > 0 {
			b := worklist[len(worklist)-1]
			worklist = worklist[:len(worklist)-1]
			if n := len(live[b]); n > 0 && live[b][n-1] == VReg(v) {
				continue
			}
			live[b] = append(live[b], VReg(v))
			for _, p := range preds[b] {
				if !defines[blockVReg{p, VReg(v)}] {
					worklist = append(worklist, p)
				}
			}
		}
	}
	return live
}

// checkValues iterates the analysis to a fixed point. Location sets only shrink, so an error in an
// intermediate state is also an error in the final state.
func (c *checker) checkValues() error {
	f, live := c.f, c.computeLiveIn()
	edgeMoves := make(map[[2]int32][]Move)
	for _, e := range c.res.Edges {
		edgeMoves[[2]int32{e.From, e.To}] = c.res.EdgeMoves[e.Start:e.End]
	}
	// A variable is undefined when control enters its range, by a jump or by fallthrough.
	ranges, startingAt := make(map[VReg]Variable), make(map[int32][]VReg)
	for _, x := range f.Variables {
		if x.AssignedLocation != NoLoc {
			ranges[x.VReg], startingAt[x.Start] = x, append(startingAt[x.Start], x.VReg)
		}
	}
	entry := make([][]locationSet, len(f.Blocks)) // nil until the block is reached
	entry[0] = make([]locationSet, len(live[0]))
	isPending := make([]bool, len(f.Blocks))
	isPending[0] = true
	s := symbolicState{f: f}
	for slices.Contains(isPending, true) {
		for b, block := range f.Blocks {
			if !isPending[b] {
				continue
			}
			isPending[b] = false
			s.loadLocations(live[b], entry[b])
			for i := block.Start; i < block.End; i++ {
				if i > block.Start {
					for _, v := range startingAt[i] {
						delete(s.locations, v)
					}
				}
				s.executeMoves(c.getMovesBefore(i))
				if err := s.executeInst(&f.Insts[i]); err != nil {
					return fmt.Errorf("instruction %d: %w", i, err)
				}
			}
			for _, succ := range f.getSuccs(&block) {
				locations := s.getLocations(live[succ])
				for i, v := range live[succ] {
					if x, ok := ranges[v]; ok && (block.End <= x.Start || block.End > x.End) {
						locations[i] = locationSet{}
					}
				}
				if moves := edgeMoves[[2]int32{int32(b), succ}]; moves != nil {
					edge := symbolicState{f: f}
					edge.loadLocations(live[succ], locations)
					edge.executeMoves(moves)
					locations = edge.getLocations(live[succ])
				}
				if entry[succ] == nil {
					entry[succ], isPending[succ] = locations, true
				}
				for i, set := range locations {
					isPending[succ] = entry[succ][i].intersectWith(set) || isPending[succ]
				}
			}
		}
	}
	return nil
}
