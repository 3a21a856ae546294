package lower

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// Redundant pointer check elimination, by an available expressions analysis. A CheckPointer of a variable is
// removed if, on every path, one that would give the same message follows the variable's last assignment.
//
//	v1 = getvar #0; checkpointer v1; ...; v5 = getvar #0; checkpointer v5   =>   the second is removed

// A checkSet is a set of pointerCheck numbers. Checks beyond its capacity are kept.
type checkSet [4]uint64

const checkSetCapacity = 64 * len(checkSet{})

func (s *checkSet) add(i int)           { s[i/64] |= 1 << (i % 64) }
func (s *checkSet) remove(i int)        { s[i/64] &^= 1 << (i % 64) }
func (s *checkSet) contains(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }

func (s *checkSet) addAll(other *checkSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s *checkSet) removeAll(other *checkSet) {
	for i := range s {
		s[i] &^= other[i]
	}
}

// A pointerCheck is an equivalence class of CheckPointer instructions.
type pointerCheck struct {
	variable ir.VarID
	template uint32
	test     ir.PointerTest
}

// A checkEliminator holds the buffers of the analysis. It computes the complement of availability, so that the
// zero value is the optimistic initial state.
type checkEliminator struct {
	numbers   map[pointerCheck]int
	instCheck []int16 // by instruction: 1 plus the number of a CheckPointer, or 0
	variables []checkedVariable
	blocks    []blockChecks
}

type checkedVariable struct {
	checks  checkSet
	lastSet ir.Value
}

type blockChecks struct {
	unavailable       checkSet // at the entry
	generated, killed checkSet
}

// eliminateRedundantChecks runs the pass on f. tables is nil if every check traps.
func (e *checkEliminator) eliminateRedundantChecks(f *ir.Func, tables *checkTableBuilder) {
	// A second return from setjmp follows no edge.
	if f.CallsSetjmp || !e.numberChecks(f, tables) {
		return
	}
	e.blocks = grow.Zeroed(e.blocks, len(f.Blocks))
	for _, b := range f.Order {
		block := &e.blocks[b]
		for _, v := range f.Blocks[b].Insts {
			if in := &f.Insts[v]; in.Op == ir.SetVar {
				block.killed.addAll(&e.variables[in.Imm].checks)
				block.generated.removeAll(&e.variables[in.Imm].checks)
			} else if e.instCheck[v] != 0 {
				block.generated.add(int(e.instCheck[v] - 1))
			}
		}
	}
	for i := range e.variables {
		e.blocks[ir.Entry].unavailable.addAll(&e.variables[i].checks)
	}
	e.propagateUnavailable(f)
	for _, b := range f.Order {
		unavailable := e.blocks[b].unavailable
		f.Blocks[b].Insts = slices.DeleteFunc(f.Blocks[b].Insts, func(v ir.Value) bool {
			in, number := &f.Insts[v], int(e.instCheck[v])-1
			switch {
			case in.Op == ir.SetVar:
				unavailable.addAll(&e.variables[in.Imm].checks)
			case number < 0:
			case unavailable.contains(number):
				unavailable.remove(number)
			default:
				*in = ir.Inst{Block: ir.NoBlock}
				return true
			}
			return false
		})
	}
}

// numberChecks numbers the checks of variables' current values, and reports whether two have the same number.
func (e *checkEliminator) numberChecks(f *ir.Func, tables *checkTableBuilder) (hasDuplicate bool) {
	if e.numbers == nil {
		e.numbers = map[pointerCheck]int{}
	}
	clear(e.numbers)
	e.instCheck, e.variables = grow.Zeroed(e.instCheck, len(f.Insts)), grow.Zeroed(e.variables, len(f.Vars))
	for i := range f.Insts {
		in := &f.Insts[i]
		if in.Op == ir.SetVar {
			e.variables[in.Imm].lastSet = ir.Value(i)
		}
		if in.Op != ir.CheckPointer {
			continue
		}
		read := &f.Insts[in.Args[0]]
		if read.Op != ir.GetVar || read.Block != in.Block || e.variables[read.Imm].lastSet > in.Args[0] {
			continue
		}
		check := pointerCheck{variable: ir.VarID(read.Imm), test: ir.PointerTest(in.Aux)}
		if in.Imm != ir.CheckTraps {
			check.template = tables.getSiteTemplate(in.Imm)
		}
		number, exists := e.numbers[check]
		if !exists {
			if number = len(e.numbers); number == checkSetCapacity {
				continue
			}
			e.numbers[check] = number
			e.variables[read.Imm].checks.add(number)
		}
		e.instCheck[i], hasDuplicate = int16(number+1), hasDuplicate || exists
	}
	return hasDuplicate
}

// propagateUnavailable iterates the dataflow equations to their fixed point, with a worklist.
func (e *checkEliminator) propagateUnavailable(f *ir.Func) {
	worklist := slices.Clone(f.Order)
	for i := 0; i < len(worklist); i++ {
		block := &e.blocks[worklist[i]]
		atExit := block.unavailable
		atExit.addAll(&block.killed)
		atExit.removeAll(&block.generated)
		for _, succ := range f.Blocks[worklist[i]].Succs {
			atEntry := &e.blocks[succ].unavailable
			previous := *atEntry
			if atEntry.addAll(&atExit); *atEntry != previous {
				worklist = append(worklist, succ)
			}
		}
	}
}
