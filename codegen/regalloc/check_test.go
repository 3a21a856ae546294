package regalloc

import (
	"strings"
	"testing"
)

func TestCheckRejectsInvalidAllocations(t *testing.T) {
	// v is defined in r0, spilled across a call in a loop, and used in r1.
	buildAllocation := func() (*funcBuilder, *Result) {
		fb := newFuncBuilder(5)
		v := fb.addDef(0)
		fb.addJump(1, 1)
		fb.addInst(Use|Fixed(1), v)
		fb.addCall()
		fb.addJump(8, 1, 2)
		fb.addJump(1)
		fb.Operands[0].Loc, fb.Operands[1].Loc = RegLoc(0), RegLoc(1)
		return fb, &Result{Slots: []uint8{8}, Moves: []Move{
			{Before: 1, From: RegLoc(0), To: SlotLoc(0), Size: 8},
			{Before: 2, From: SlotLoc(0), To: RegLoc(1), Size: 8},
		}}
	}
	if fb, res := buildAllocation(); Check(fb.m, &fb.Func, res) != nil {
		t.Fatal("Check rejected a valid allocation")
	}
	for _, test := range []struct {
		name, expected string
		corrupt        func(*funcBuilder, *Result)
	}{
		{"no store", "is read from r1", func(_ *funcBuilder, r *Result) { r.Moves = r.Moves[1:] }},
		{"clobbered on the back edge", "is read from r1", func(_ *funcBuilder, r *Result) { r.Moves[1].Before = 1 }},
		{"narrow move", "is read from r1", func(_ *funcBuilder, r *Result) { r.Moves[1].Size = 4 }},
		{"small slot", "smaller than 8", func(_ *funcBuilder, r *Result) { r.Slots[0] = 4 }},
		{"slot to slot", "invalid move", func(_ *funcBuilder, r *Result) { r.Moves[1].To = SlotLoc(0) }},
		{"fixed register", "not in its fixed", func(fb *funcBuilder, _ *Result) { fb.Operands[1].Loc = RegLoc(0) }},
		{"slot operand", "may not be in a slot", func(fb *funcBuilder, _ *Result) { fb.Operands[0].Loc = SlotLoc(0) }},
		{"class", "not a register of class", func(fb *funcBuilder, _ *Result) { fb.Operands[0].Loc = RegLoc(firstFloatReg) }},
		{"unsaved", "not in UsedCalleeSaved", func(fb *funcBuilder, _ *Result) { fb.Operands[0].Loc = RegLoc(4) }},
		{"omitted", "omitted", func(fb *funcBuilder, _ *Result) { fb.Insts[0].Flags |= Omit }},
		{"no frame", "no frame", func(_ *funcBuilder, r *Result) { r.NeedsFrame = []bool{true, false, false} }},
	} {
		fb, res := buildAllocation()
		test.corrupt(fb, res)
		if err := Check(fb.m, &fb.Func, res); err == nil || !strings.Contains(err.Error(), test.expected) {
			t.Errorf("%s: error is %v, expected %q", test.name, err, test.expected)
		}
	}
}
