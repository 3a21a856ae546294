package ir

import "fmt"

// checkLifetimes reports a direct access to a scoped slot at which the slot is dead on every path.
// Another slot may occupy its memory there.
func (c *verifier) checkLifetimes() error {
	type access struct {
		inst Value
		slot SlotID
	}
	var accesses []access
	accessCounts := make([]int, len(c.Slots))
	for _, b := range c.dom.RPO {
		for _, v := range c.Blocks[b].Insts {
			in := &c.Insts[v]
			if in.Op.Is(Lifetime) && uint64(in.Imm) >= uint64(len(c.Slots)) {
				return fmt.Errorf("b%d: %s: slot index is out of range", b, c.FormatInst(v))
			}
			for _, address := range in.AccessedAddresses() {
				if def := &c.Insts[address]; def.Op == SlotAddr && c.Slots[def.Index()].Scoped {
					accesses = append(accesses, access{v, SlotID(def.Index())})
					accessCounts[def.Index()]++
				}
			}
		}
	}
	if accesses == nil {
		return nil
	}
	var liveness SlotLiveness
	liveness.CollectMarkers(&c.Func)
	isLive := make(map[access]bool, len(accesses))
	for slot, count := range accessCounts {
		if count == 0 {
			continue
		}
		for segment := range liveness.Segments(SlotID(slot)) {
			for _, v := range c.Blocks[segment.Block].Insts[segment.Start:segment.End] {
				for _, address := range c.Insts[v].AccessedAddresses() {
					if def := &c.Insts[address]; def.Op == SlotAddr && int(def.Index()) == slot {
						isLive[access{v, SlotID(slot)}] = true
					}
				}
			}
		}
	}
	for _, a := range accesses {
		if !isLive[a] {
			return fmt.Errorf("b%d: %s: slot $%d is outside its lifetime", c.Insts[a.inst].Block, c.FormatInst(a.inst), a.slot)
		}
	}
	return nil
}
