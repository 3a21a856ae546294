package edit

import (
	"zcc/codegen/ir"
	"zcc/internal/grow"
)

// deadCodeState holds the results and the buffers of dead code elimination.
type deadCodeState struct {
	useCounts                 []int32 // by value
	usedSlots                 []bool  // by slot
	worklist, lifetimeMarkers []ir.Value
}

// EliminateDeadCode is mark-and-sweep dead code elimination (DCE). It marks the instructions that have
// effects and, transitively, their operands, and deletes the rest, including cycles of phis. It also
// resolves every operand and counts uses.
//
//	v2 = mul.i32 v1 v1
//	v3 = add.i32 v1 1     =>   v3 = add.i32 v1 1
//	return v3                  return v3
func (e *Editor) EliminateDeadCode() {
	e.markLiveInsts()
	insts, useCounts := e.Insts, e.dce.useCounts
	if len(e.dce.lifetimeMarkers) > 0 {
		e.findUsedSlots()
		for _, v := range e.dce.lifetimeMarkers {
			if slot := insts[v].Imm; e.dce.usedSlots[slot] && e.Slots[slot].Scoped {
				useCounts[v] = 1
			}
		}
	}
	for _, b := range e.Order {
		block, liveCount := &e.Blocks[b], 0
		for _, v := range block.Insts {
			if useCounts[v] > 0 {
				block.Insts[liveCount] = v
				liveCount++
				if insts[v].HasSideEffect() && insts[v].Type != ir.Void {
					useCounts[v]-- // the extra use of a root
				}
			}
		}
		block.Insts = block.Insts[:liveCount]
	}
}

// markLiveInsts gives each live instruction a positive use count; a root gets one extra use. It
// collects the lifetime markers, which are live only if their slots are.
func (e *Editor) markLiveInsts() {
	insts := e.Insts
	useCounts, worklist, markers := grow.Zeroed(e.dce.useCounts, len(insts)), e.dce.worklist[:0], e.dce.lifetimeMarkers[:0]
	for _, b := range e.Order {
		for _, v := range e.Blocks[b].Insts {
			if insts[v].Op.Is(ir.Lifetime) {
				markers = append(markers, v)
				continue
			}
			if !e.isRoot(&insts[v]) {
				continue
			}
			if useCounts[v]++; useCounts[v] > 1 {
				continue
			}
			for {
				args := e.Args(&insts[v])
				for i, a := range args {
					if insts[a].Op == ir.Nop {
						a = e.followReplacements(a)
						args[i] = a
					}
					if useCounts[a]++; useCounts[a] == 1 && insts[a].Block != ir.NoBlock {
						worklist = append(worklist, a)
					}
				}
				if len(worklist) == 0 {
					break
				}
				v, worklist = worklist[len(worklist)-1], worklist[:len(worklist)-1]
			}
		}
	}
	e.dce.useCounts, e.dce.worklist, e.dce.lifetimeMarkers = useCounts, worklist, markers
}

// isRoot reports whether an instruction is live even if its results are unused.
func (e *Editor) isRoot(in *ir.Inst) bool {
	return in.HasSideEffect() && (in.Op != ir.Call && in.Op != ir.Asm || !e.IsSideEffectFree(in))
}

// UseCount returns the number of uses that v had at the last EliminateDeadCode, or 0 if it is newer.
func (e *Editor) UseCount(v ir.Value) int32 {
	if int(v) >= len(e.dce.useCounts) {
		return 0
	}
	return e.dce.useCounts[v]
}

// HasOneUse reports whether the UseCount of v is at most one. It may be stale, so only heuristics may use it.
func (e *Editor) HasOneUse(v ir.Value) bool { return e.UseCount(v) <= 1 }

// AddUse increments the UseCount of v.
func (e *Editor) AddUse(v ir.Value) {
	if int(v) < len(e.dce.useCounts) {
		e.dce.useCounts[v]++
	}
}

// findUsedSlots computes usedSlots from the use counts. A lifetime marker is not a use.
func (e *Editor) findUsedSlots() {
	e.dce.usedSlots = grow.Zeroed(e.dce.usedSlots, len(e.Slots))
	for _, v := range e.constants.slots {
		if in := &e.Insts[v]; in.Op == ir.SlotAddr && (int(v) >= len(e.dce.useCounts) || e.dce.useCounts[v] > 0) {
			e.dce.usedSlots[in.Index()] = true
		}
	}
}

// RemoveUnusedSlots empties the slots that had no use at the last EliminateDeadCode.
func (e *Editor) RemoveUnusedSlots() {
	e.findUsedSlots()
	for i := range e.Slots {
		if !e.dce.usedSlots[i] {
			e.Slots[i] = ir.Slot{Align: 1}
		}
	}
	for i := range e.Locals {
		if local := &e.Locals[i]; local.Storage == ir.InSlot && !e.dce.usedSlots[local.Index] {
			local.Storage = ir.OptimizedOut
		}
	}
}
