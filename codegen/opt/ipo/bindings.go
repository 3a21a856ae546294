package ipo

import "zcc/codegen/ir"

// importBindings translates the debug value records of the callee's imported locations, and adds those of the call
// to each, for the caller's frame. mapValues must have run.
func (c *calleeCloner) importBindings(callee *ir.Func, call ir.DebugLocID, base tableOffsets) {
	callerSet, callerBindings := c.DebugLocs[call].Bindings, c.GetBindings(call)
	if callerSet == 0 && len(callee.BindingSets) == 0 {
		return
	}
	sets := []ir.BindingSetID{callerSet}
	globalIndexes := map[*ir.Global]int32{}
	for _, set := range callee.BindingSets {
		if len(c.BindingSets)*(len(callerBindings)+len(set)) > ir.MaxBindings {
			sets = append(sets, callerSet)
			continue
		}
		bindings := append(make([]ir.Binding, 0, len(callerBindings)+len(set)), callerBindings...)
		for _, b := range set {
			switch b.Local += base.locals; b.Kind {
			case ir.BoundValue:
				b.Index = int32(c.valueMap[b.Index])
			case ir.BoundArgument:
				b.Kind, b.Index = ir.BoundValue, int32(c.arguments[b.Index])
			case ir.BoundSlot:
				b.Index += int32(base.slots)
			case ir.BoundRef, ir.BoundGlobal:
				g := callee.GetBoundGlobal(b)
				if _, ok := globalIndexes[g]; !ok {
					globalIndexes[g], c.BoundGlobals = int32(len(c.BoundGlobals)), append(c.BoundGlobals, g)
				}
				b.Kind, b.Index = ir.BoundGlobal, globalIndexes[g]
			}
			bindings = append(bindings, b)
		}
		sets = append(sets, c.NewBindingSet(bindings))
	}
	for i, loc := range callee.DebugLocs {
		c.DebugLocs[int(base.site)+i].Bindings = sets[loc.Bindings]
	}
	// Instructions without a position may be anywhere in the body.
	c.DebugLocs[base.site+ir.PrologueLoc].Bindings = callerSet
}
