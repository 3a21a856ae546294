// Register allocation verifier. This file checks operand and move constraints; check_values.go
// checks data flow.
//
//	use v1 (fixed r1), allocated to r1:   accepted
//	use v1 (fixed r1), allocated to r0:   "v1 is in r0, not in its fixed register"

package regalloc

import (
	"errors"
	"fmt"
	"slices"
)

// Check verifies that res, with the locations in f, is a valid allocation of f: every constraint
// is satisfied, and on every path each use reads the value of its virtual register. It shares no
// analysis with the allocators.
func Check(m *Machine, f *Func, res *Result) error {
	c := checker{m: m, f: f, res: res}
	if err := c.checkConstraints(); err != nil {
		return err
	}
	return c.checkValues()
}

type checker struct {
	m   *Machine
	f   *Func
	res *Result
}

// getMovesBefore returns the moves that precede instruction i.
func (c *checker) getMovesBefore(i int32) []Move {
	findFirstMove := func(i int32) int {
		n, _ := slices.BinarySearchFunc(c.res.Moves, i, func(m Move, i int32) int { return int(m.Before - i) })
		return n
	}
	return c.res.Moves[findFirstMove(i):findFirstMove(i+1)]
}

// checkConstraints checks every property that does not depend on data flow.
func (c *checker) checkConstraints() error {
	if !slices.IsSortedFunc(c.res.Moves, func(a, b Move) int { return int(a.Before - b.Before) }) ||
		!slices.IsSortedFunc(c.res.Edges, func(a, b Edge) int { return int(a.From - b.From) }) {
		return errors.New("Result.Moves or Result.Edges is not sorted")
	}
	alwaysHasFrame := len(c.res.NeedsFrame) == 0
	for b, block := range c.f.Blocks {
		hasFrame := alwaysHasFrame || c.res.NeedsFrame[b]
		for i := block.Start; i < block.End; i++ {
			if err := errors.Join(c.checkMoves(c.getMovesBefore(i), hasFrame), c.checkInst(&c.f.Insts[i], hasFrame)); err != nil {
				return fmt.Errorf("instruction %d: %w", i, err)
			}
		}
	}
	for _, e := range c.res.Edges {
		if err := c.checkMoves(c.res.EdgeMoves[e.Start:e.End], alwaysHasFrame || e.NeedsFrame); err != nil {
			return fmt.Errorf("edge from block %d to %d: %w", e.From, e.To, err)
		}
	}
	return nil
}

func (c *checker) checkMoves(moves []Move, hasFrame bool) error {
	for _, m := range moves {
		var ok bool
		switch m.Kind {
		case Transfer:
			ok = m.From.IsReg() || m.To.IsReg()
		case Swap:
			ok = m.From.IsReg() && m.To.IsReg()
		case Remat:
			ok = m.To.IsReg() && c.f.VRegs[m.VReg].Remat
			m.From = m.To
		}
		if !ok {
			return fmt.Errorf("invalid move from %v to %v", m.From, m.To)
		}
		info := VRegInfo{Class: m.Class, Size: m.Size}
		if err := errors.Join(c.checkLoc(m.From, info, hasFrame), c.checkLoc(m.To, info, hasFrame)); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) checkInst(in *Inst, hasFrame bool) error {
	ops := c.f.getOperands(in)
	if in.Flags&Omit != 0 {
		if in.Flags&IsCopy == 0 && (len(ops) != 1 || !c.f.VRegs[ops[0].VReg].Remat) {
			return errors.New("omitted instruction is neither a copy nor a rematerializable definition")
		}
		return nil
	}
	if in.Clobbers&c.m.CalleeSaved&c.m.Allocatable&^c.res.UsedCalleeSaved != 0 {
		return errors.New("clobbers a callee-saved register that is not in UsedCalleeSaved")
	}
	slots := 0
	var written RegSet
	for _, op := range ops {
		if err := c.checkLoc(op.Loc, c.f.VRegs[op.VReg], hasFrame); err != nil {
			return fmt.Errorf("v%d: %w", op.VReg, err)
		}
		constraint, r := op.Constraint, op.Loc.Reg()
		switch {
		case constraint&fixedBit != 0 && op.Loc != RegLoc(constraint.getFixedReg()):
			return fmt.Errorf("v%d is in %v, not in its fixed register", op.VReg, op.Loc)
		case op.Loc.IsSlot():
			if slots++; constraint&Mem == 0 || slots > 1 {
				return fmt.Errorf("v%d may not be in a slot", op.VReg)
			}
		case constraint&fixedBit == 0 && in.Flags&AvoidClobbers != 0 && in.Clobbers.Has(r):
			return fmt.Errorf("v%d is in clobbered register %v", op.VReg, op.Loc)
		case constraint&Def != 0:
			if written.Has(r) {
				return fmt.Errorf("%v is defined twice", op.Loc)
			}
			written |= r.Set()
		}
	}
	return nil
}

func (c *checker) checkLoc(l Loc, info VRegInfo, hasFrame bool) error {
	switch {
	case l.IsSlot():
		if l.Slot() >= len(c.res.Slots) || c.res.Slots[l.Slot()] < info.Size {
			return fmt.Errorf("slot %v is missing or smaller than %d bytes", l, info.Size)
		}
	case !l.IsReg() || !c.m.Allocatable.Has(l.Reg()) || !slices.Contains(c.m.Order[info.Class], l.Reg()):
		return fmt.Errorf("%v is not a register of class %d", l, info.Class)
	case !c.m.CalleeSaved.Has(l.Reg()):
		return nil
	case !c.res.UsedCalleeSaved.Has(l.Reg()):
		return fmt.Errorf("callee-saved %v is not in UsedCalleeSaved", l)
	}
	if !hasFrame {
		return fmt.Errorf("%v is used in a block with no frame", l)
	}
	return nil
}
