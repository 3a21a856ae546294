package lower

import (
	"cmp"
	"math"
	"slices"

	"zcc/ast"
	"zcc/codegen/ir"
	"zcc/constant"
	"zcc/types"
)

// Lowering of switch statements to the Switch terminator, or to a jump if the value is constant. Instruction
// selection chooses between jump tables and comparisons.
//
//	switch (x) { case 1 ... 3: A; default: B; }   =>   switch v1 case=1,3,1 -> B A

// A switchState collects the successors of a Switch while its body is lowered.
type switchState struct {
	succs     []ir.BlockID // the first is the default
	caseSuccs []int32      // by Case.Index
	lastSucc  int32        // index in succs of the most recent label
	// isFolded is set if the controlling expression is constant or unreachable. Then there is no Switch, and only
	// the label with the index selectedCase is reachable, as succs[0].
	isFolded     bool
	selectedCase int
	// outerSlot is the innermost scoped slot at the switch. Its labels bypass only later declarations.
	outerSlot int32
}

func (f *funcLowerer) lowerSwitch(s *ast.Switch) {
	end, from := f.NewBlock(), ir.NoBlock
	state := switchState{succs: append(make([]ir.BlockID, 0, len(s.Cases)+1), end), isFolded: true, selectedCase: -1, outerSlot: f.lifetimes.innermostSlot}
	if s.Default != nil {
		state.succs[0] = f.NewBlock()
	}
	table := len(f.Switches)
	tag := ir.None
	if f.HasOpenBlock() {
		f.setPosition(s.At)
		tag = f.lowerSwitchValue(s)
	}
	switch n, isConstant := f.getConstant(tag); {
	case !f.HasOpenBlock():
	case isConstant && f.getValueKind(s.Tag.Type()) == integerKind:
		if state.selectedCase = selectCase(s, n); state.selectedCase < len(s.Cases) {
			state.succs[0] = f.NewBlock()
		}
		f.EmitJump(state.succs[0])
	default:
		state.isFolded, state.caseSuccs, table = false, make([]int32, len(s.Cases)+1), len(f.Switches)
		f.Switches = append(f.Switches, nil)
		f.Emit(ir.Inst{Op: ir.Switch, Args: [3]ir.Value{tag}, Imm: int64(table)})
		from = f.CurrentBlock()
		f.EndBlock(state.succs[0])
	}

	breakTarget, outer := f.breakTarget, f.currentSwitch
	f.breakTarget, f.currentSwitch = jumpTarget{end, f.getInnermostGuard()}, &state
	f.lowerStmt(s.Body)
	f.breakTarget, f.currentSwitch = breakTarget, outer

	if !state.isFolded {
		f.Blocks[from].Succs, f.Switches[table] = state.succs, buildCaseTable(s, state.caseSuccs)
	}
	f.startExitBlock(end)
}

// selectCase returns the index of the case that matches the constant n, or len(s.Cases) for the default.
func selectCase(s *ast.Switch, n int64) int {
	t := s.Tag.Type()
	signed := t.IsSigned()
	tag := constant.FromInt64(n).Wrap(8*int(t.Size()), signed)
	for i, c := range s.Cases {
		if c.Low.Value.Cmp(tag, signed) <= 0 && tag.Cmp(c.High.Value, signed) <= 0 {
			return i
		}
	}
	return len(s.Cases)
}

// lowerSwitchValue lowers the controlling expression. A 128-bit value is replaced by the index of the matching
// case.
func (f *funcLowerer) lowerSwitchValue(s *ast.Switch) ir.Value {
	t, tag := s.Tag.Type(), f.lowerExpr(s.Tag)
	if f.getValueKind(t) != int128Kind {
		return tag.lo
	}
	index := f.newI32(-1)
	for i, c := range s.Cases {
		above := f.compareInt128(ast.GreaterEq, t.IsSigned(), tag, f.lowerExpr(c.Low))
		below := f.compareInt128(ast.LessEq, t.IsSigned(), tag, f.lowerExpr(c.High))
		index = f.emitSelect(f.emitIntOp(ir.And, above, below), f.newI32(int64(i)), index)
	}
	return index
}

func (f *funcLowerer) lowerCaseLabel(c *ast.Case) {
	s := f.currentSwitch
	switch {
	case c.Index < 0:
		return
	case s.isFolded:
		if c.Index == s.selectedCase {
			f.StartBlock(s.succs[0])
			f.restartLifetimes(s.outerSlot)
		}
		return
	case c.Low == nil:
		s.lastSucc = 0
		f.StartBlock(s.succs[0])
	case !f.IsAtBlockStart() || f.CurrentBlock() != s.succs[s.lastSucc]:
		s.lastSucc = int32(len(s.succs))
		s.succs = append(s.succs, f.NewBlock())
		f.StartBlock(s.succs[s.lastSucc])
	}
	s.caseSuccs[c.Index] = s.lastSucc
	f.restartLifetimes(s.outerSlot)
}

// buildCaseTable returns the cases of s sorted as signed numbers, as the IR requires.
func buildCaseTable(s *ast.Switch, caseSuccs []int32) []ir.Case {
	t := s.Tag.Type()
	table := make([]ir.Case, 0, len(s.Cases))
	for i, c := range s.Cases {
		entry := ir.Case{Low: c.Low.Value.Int64(), High: c.High.Value.Int64(), Succ: caseSuccs[i]}
		maxValue := int64(math.MaxInt64)
		switch {
		case t.Size() > types.Long.Type().Size():
			entry.Low, entry.High = int64(i), int64(i)
		case t.Size() <= 4:
			entry.Low, entry.High, maxValue = int64(int32(entry.Low)), int64(int32(entry.High)), math.MaxInt32
		}
		if entry.Low > entry.High {
			table = append(table, ir.Case{Low: entry.Low, High: maxValue, Succ: entry.Succ})
			entry.Low = ^maxValue
		}
		table = append(table, entry)
	}
	if t.IsUnsigned() {
		slices.SortFunc(table, func(a, b ir.Case) int { return cmp.Compare(a.Low, b.Low) })
	}
	return table
}
