package regalloc

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A funcBuilder builds small functions over integer registers.
type funcBuilder struct {
	Func
	m *Machine
}

func newFuncBuilder(regs int) *funcBuilder { return &funcBuilder{m: newTestMachine(regs)} }

func (fb *funcBuilder) addInst(c Constraint, vs ...VReg) {
	for _, v := range vs {
		fb.AddOperand(v, c)
	}
	fb.EndInst(0, 0)
}

func (fb *funcBuilder) addDef(c Constraint) VReg {
	v := fb.NewVReg(Int, 8)
	fb.addInst(Def|c, v)
	return v
}

func (fb *funcBuilder) addDefs(n int) (vs []VReg) {
	for range n {
		vs = append(vs, fb.addDef(0))
	}
	return vs
}

func (fb *funcBuilder) addUses(vs []VReg) {
	for _, v := range vs {
		fb.addInst(Use, v)
	}
}

func (fb *funcBuilder) addCall() { fb.EndInst(fb.m.Allocatable&^fb.m.CalleeSaved, IsCall) }

func (fb *funcBuilder) addJump(freq float32, succs ...int32) {
	fb.EndInst(0, 0)
	for _, b := range succs {
		fb.AddSucc(b)
	}
	fb.EndBlock(freq)
}

// moveCounts counts the moves that allocation adds to a block, by kind.
type moveCounts struct{ Moves, Loads, Stores, Remats int }

func (c *moveCounts) countMove(from, to Loc) {
	switch {
	case from == NoLoc:
		c.Remats++
	case from.IsSlot():
		c.Loads++
	case to.IsSlot():
		c.Stores++
	default:
		c.Moves++
	}
}

// allocateAndCount allocates and verifies the function, and returns the move counts of each block.
// A trampoline's moves count toward the less frequent of its two blocks.
func (fb *funcBuilder) allocateAndCount(t *testing.T, allocatorName string) ([]moveCounts, *Result) {
	t.Helper()
	res, err := allocators[allocatorName](new(Allocator), fb.m, &fb.Func)
	if err == nil {
		err = Check(fb.m, &fb.Func, res)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, formatAllocation(&fb.Func, res))
	}
	t.Log("\n" + formatAllocation(&fb.Func, res))
	counts := make([]moveCounts, len(fb.Blocks))
	for b, block := range fb.Blocks {
		for _, m := range res.Moves {
			if block.Start <= m.Before && m.Before < block.End {
				counts[b].countMove(m.From, m.To)
			}
		}
		for _, in := range fb.Insts[block.Start:block.End] {
			if ops := fb.getOperands(&in); in.Flags&(IsCopy|Omit) == IsCopy {
				counts[b].countMove(ops[1].Loc, ops[0].Loc)
			}
		}
	}
	for _, e := range res.Edges {
		b := e.From
		if fb.Blocks[e.To].Freq < fb.Blocks[b].Freq {
			b = e.To
		}
		for _, m := range res.EdgeMoves[e.Start:e.End] {
			counts[b].countMove(m.From, m.To)
		}
	}
	return counts, res
}

func expectEqual[T any](t *testing.T, actual, expected T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func TestArgumentsAreComputedInPlace(t *testing.T) {
	for allocatorName := range allocators {
		fb := newFuncBuilder(8)
		a, b := fb.addDef(0), fb.NewVReg(Int, 8)
		fb.AddCopy(b, fb.addDef(0))
		fb.addInst(UseDef, b)
		fb.AddOperand(a, Use|Fixed(3))
		fb.AddOperand(b, Use|Fixed(2))
		fb.addCall()
		fb.addJump(1)
		actual, _ := fb.allocateAndCount(t, allocatorName)
		expectEqual(t, actual, []moveCounts{{}})
	}
}

func TestFastUpdatesVariableInPlace(t *testing.T) {
	fb := newFuncBuilder(8)
	x, sum := fb.addDef(Fixed(4)), fb.NewVReg(Int, 8)
	fb.AddCopy(sum, x)
	fb.addInst(UseDef, sum)
	fb.AddCopy(x, sum)
	fb.addJump(1)
	fb.Variables = []Variable{{VReg: x, End: int32(len(fb.Insts))}}
	actual, _ := fb.allocateAndCount(t, "Fast")
	expectEqual(t, actual, []moveCounts{{}})
	expectEqual(t, fb.Variables[0].AssignedLocation, RegLoc(4))
}

func TestFastAssignsVariableLocations(t *testing.T) {
	fb := newFuncBuilder(5) // r3 and r4 are callee-saved
	addVariable := func(uses int) {
		start, v := int32(len(fb.Insts)), fb.addDef(0)
		for range uses {
			fb.addCall()
			fb.addInst(Use, v)
		}
		fb.Variables = append(fb.Variables, Variable{VReg: v, Start: start, End: int32(len(fb.Insts))})
	}
	addVariable(9)
	addVariable(8)
	addVariable(0) // one reference does not justify a callee save
	fb.Variables[2].Start = 0
	fb.addJump(1)
	_, res := fb.allocateAndCount(t, "Fast")
	expectEqual(t, []Loc{fb.Variables[0].AssignedLocation, fb.Variables[1].AssignedLocation, fb.Variables[2].AssignedLocation}, []Loc{RegLoc(3), RegLoc(3), SlotLoc(0)})
	expectEqual(t, res.UsedCalleeSaved, Reg(3).Set())
}

func TestFastCachesVariablesInLoops(t *testing.T) {
	fb := newFuncBuilder(8)
	fb.m.CalleeSaved = 0
	x := fb.addDef(0)
	fb.addCall()
	fb.addJump(1, 1)
	fb.addInst(Use, x)
	fb.addJump(8, 2, 3)
	fb.addCall() // a failed assertion
	fb.addJump(8)
	fb.addInst(Use, x)
	fb.addJump(8, 1, 4)
	fb.addJump(1)
	fb.Variables = []Variable{{VReg: x, End: int32(len(fb.Insts))}}
	actual, _ := fb.allocateAndCount(t, "Fast")
	expectEqual(t, actual, []moveCounts{{Loads: 1, Stores: 1}, {}, {Stores: 1}, {}, {Stores: 1}})
}

func TestCopiesOfOneValueCoalesce(t *testing.T) {
	fb := newFuncBuilder(5)
	a, b, c := fb.addDef(0), fb.NewVReg(Int, 8), fb.NewVReg(Int, 8)
	fb.AddCopy(b, a)
	fb.AddCopy(c, a)
	fb.addInst(Use, a, b, c)
	fb.addJump(1)
	actual, _ := fb.allocateAndCount(t, "Greedy")
	expectEqual(t, actual, []moveCounts{{}})
}

func TestColdCallAddsNoMovesToLoop(t *testing.T) {
	fb := newFuncBuilder(5)
	vs := fb.addDefs(5)
	fb.addJump(1, 1)
	fb.addUses(vs)
	fb.addJump(1000, 2, 3)
	fb.addCall()
	fb.addJump(10, 3)
	fb.addJump(1000, 1, 4)
	fb.addJump(1)
	actual, _ := fb.allocateAndCount(t, "Greedy")
	expectEqual(t, actual, []moveCounts{{Stores: 3}, {}, {Loads: 3}, {}, {}})
}

func TestLiveRangesAreSplitAroundLoops(t *testing.T) {
	fb := newFuncBuilder(5)
	first, second := fb.addDefs(5), fb.addDefs(5)
	fb.addJump(1, 1)
	fb.addUses(first)
	fb.addJump(100, 1, 2)
	fb.addJump(1, 3)
	fb.addUses(second)
	fb.addJump(100, 3, 4)
	fb.addUses(first)
	fb.addUses(second)
	fb.addJump(1)
	actual, _ := fb.allocateAndCount(t, "Greedy")
	expectEqual(t, []moveCounts{actual[1], actual[3]}, []moveCounts{{}, {}})
}

func TestSpillIsPlacedBetweenLoops(t *testing.T) {
	fb := newFuncBuilder(5)
	fb.m.CalleeSaved = 0
	v := fb.addDef(0)
	fb.addJump(1, 1)
	fb.addInst(UseDef, v)
	fb.addJump(100, 1, 2)
	fb.addJump(1, 3)
	fb.addInst(Use, v)
	fb.addCall()
	fb.addJump(100, 3, 4)
	fb.addJump(1)
	actual, _ := fb.allocateAndCount(t, "Greedy")
	expectEqual(t, actual, []moveCounts{{}, {}, {Stores: 1}, {Loads: 1}, {}})
}

func TestRematerializationNeedsNoSlot(t *testing.T) {
	fb := newFuncBuilder(5)
	fb.m.CalleeSaved = 0
	v := fb.addDef(0)
	fb.VRegs[v].Remat = true
	fb.addCall()
	fb.addInst(Use, v)
	fb.addInst(Use, v)
	fb.addJump(1)
	actual, res := fb.allocateAndCount(t, "Greedy")
	expectEqual(t, actual, []moveCounts{{Remats: 1}})
	expectEqual(t, len(res.Slots), 0)
	expectEqual(t, fb.Insts[0].Flags, Omit)
}

func TestSlotsAreShared(t *testing.T) {
	for allocatorName := range allocators {
		for setjmp, expected := range map[bool]int{false: 1, true: 3} {
			fb := newFuncBuilder(5)
			fb.m.CalleeSaved, fb.CallsSetjmp = 0, setjmp
			for range 3 {
				v := fb.addDef(0)
				fb.addCall()
				fb.addInst(Use, v)
			}
			fb.addJump(1)
			_, res := fb.allocateAndCount(t, allocatorName)
			expectEqual(t, len(res.Slots), expected)
		}
	}
}

func TestEarlyExitNeedsNoFrame(t *testing.T) {
	fb := newFuncBuilder(8)
	p := fb.addDef(Fixed(2))
	fb.addInst(Use, p)
	fb.addJump(1, 1, 2)
	fb.addJump(0.5)
	for range 3 {
		fb.addCall()
		fb.addInst(Use, p)
	}
	fb.addJump(0.5)
	actual, res := fb.allocateAndCount(t, "Greedy")
	expectEqual(t, actual, []moveCounts{{}, {}, {Moves: 1}})
	expectEqual(t, res.NeedsFrame, []bool{false, false, true})
}

func TestImpossibleConstraints(t *testing.T) {
	for allocatorName, allocate := range allocators {
		for name, c := range map[string]Constraint{"too many": Use, "one register": Use | Fixed(1)} {
			fb := newFuncBuilder(5)
			fb.addInst(c, fb.addDefs(6)...)
			fb.addJump(1)
			_, err := allocate(new(Allocator), fb.m, &fb.Func)
			if actual, ok := errors.AsType[*ConstraintError](err); !ok || actual.Inst != 6 {
				t.Errorf("%s, %s: error is %v, expected a ConstraintError at instruction 6", allocatorName, name, err)
			}
		}
	}
}

func TestHighRegisterPressureStaysLinear(t *testing.T) {
	for _, valueCount := range []int{300, 3000} {
		fb := newFuncBuilder(5)
		vs := fb.addDefs(valueCount)
		for i, v := range vs {
			fb.addInst(Use, v)
			fb.addJump(1, int32(i+1))
		}
		fb.addJump(1)
		var a Allocator
		res, err := a.AllocateGreedy(fb.m, &fb.Func)
		if err == nil && valueCount < 1000 { // the checker is quadratic here
			err = Check(fb.m, &fb.Func, res)
		}
		if err != nil {
			t.Fatal(err)
		}
		expectEqual(t, len(res.NeedsFrame), len(fb.Blocks))
		if chunks := len(a.greedy.chunks); chunks > 2*baseChunkLimit {
			t.Errorf("%d live values need %d chunks, expected at most %d", valueCount, chunks, 2*baseChunkLimit)
		}
	}
}

func TestRedundantParameterMoveIsEliminated(t *testing.T) {
	fb := newFuncBuilder(8)
	p := fb.addDef(Fixed(2))
	for range 3 {
		fb.AddOperand(p, Use|Fixed(2))
		fb.addCall()
	}
	fb.addJump(1)
	actual, _ := fb.allocateAndCount(t, "Greedy")
	expectEqual(t, actual, []moveCounts{{Moves: 3}}) // one saves the parameter, and the first call needs none
}
