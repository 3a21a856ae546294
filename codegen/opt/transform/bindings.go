package transform

import (
	"slices"

	"zcc/codegen/ir"
)

// This file maintains debug value records (ir.Binding) through SSA construction. A binding is a debug use: it
// takes its reaching definition if that exists, but never creates a phi, so it cannot change the code.
//
//	setvar v1 #0; jump -> b1    =>    jump -> b1         ; x = v1
//	b1: call @f                       b1: call @f        ; x = v1

// A debugUse is a binding that needs the value of a variable at the start of a block.
type debugUse struct {
	binding *ir.Binding
	block   ir.BlockID
}

// A localBinder gives each instruction the bindings of the locals that are in Vars and in scope.
type localBinder struct {
	*SSAUpdater
	scopeLocals [][]int32 // by scope: its locals that are in Vars
	isNamed     []bool    // by Var
	budget      int
	scratch     []ir.Binding

	// The latest set, and what it was made for. An assignment invalidates it.
	currentSet, inheritedSet ir.BindingSetID
	scope                    ir.ScopeID
	block                    ir.BlockID
}

// newLocalBinder returns nil if no local is in a Var.
func (s *SSAUpdater) newLocalBinder() *localBinder {
	var l *localBinder
	for i := range s.Locals {
		local := &s.Locals[i]
		if local.Storage != ir.InVar {
			continue
		}
		if local.Storage = ir.OptimizedOut; local.Bound != nil {
			continue
		}
		if l == nil {
			l = &localBinder{
				SSAUpdater: s, scopeLocals: make([][]int32, len(s.Scopes)), isNamed: make([]bool, len(s.Vars)),
				budget: ir.MaxBindings, block: ir.NoBlock,
			}
			s.debugUses = make([][]debugUse, len(s.Vars))
		}
		l.scopeLocals[local.Scope], l.isNamed[local.Index] = append(l.scopeLocals[local.Scope], int32(i)), true
	}
	return l
}

// visitInst must see each instruction in order, before collectVars does.
func (l *localBinder) visitInst(b ir.BlockID, v ir.Value) {
	in := &l.Insts[v]
	if in.Op == ir.SetVar && l.isNamed[in.Imm] {
		if l.block = ir.NoBlock; b == ir.Entry && in.Loc == ir.PrologueLoc {
			l.bindArgument(in)
		}
	}
	if in.Op == ir.SetVar || in.Op == ir.GetVar || in.Loc <= ir.EpilogueLoc || l.budget < 0 {
		return
	}
	if loc := l.DebugLocs[in.Loc]; b != l.block || loc.Scope != l.scope || loc.Bindings != l.inheritedSet {
		l.block, l.scope, l.inheritedSet = b, loc.Scope, loc.Bindings
		l.currentSet = l.buildSet(l.GetBindings(in.Loc))
	}
	l.SetBindings(v, l.currentSet)
}

// buildSet returns a set of inherited and the locals that are visible in the current scope.
func (l *localBinder) buildSet(inherited []ir.Binding) ir.BindingSetID {
	first, bindings := len(inherited), append(l.scratch[:0], inherited...)
	for scope := l.scope; scope != ir.NoScope; scope = l.Scopes[scope].Parent {
		l.budget--
		for _, local := range l.scopeLocals[scope] {
			bindings = append(bindings, ir.Binding{Local: local, Kind: ir.BoundValue})
		}
	}
	l.scratch, bindings = bindings, slices.Clone(bindings)
	l.budget -= len(bindings)
	for i := first; i < len(bindings); i++ {
		variable := l.Locals[bindings[i].Local].Index
		if last := l.variables[variable].defs; last != 0 && l.defs[last].block == l.block {
			bindings[i].Index = int32(l.defs[last].value)
		} else {
			l.debugUses[variable] = append(l.debugUses[variable], debugUse{&bindings[i], l.block})
		}
	}
	return l.NewBindingSet(bindings)
}

// bindArgument binds, in the prologue, the parameter that set initializes from its argument.
func (l *localBinder) bindArgument(set *ir.Inst) {
	value := &l.Insts[set.Args[0]]
	if args := l.Args(value); len(args) == 1 && value.Type == ir.I32 && l.TypeOf(args[0]) == ir.I32 {
		value = &l.Insts[args[0]] // a narrow argument is extended
	}
	for _, local := range l.scopeLocals[0] {
		if value.Op == ir.Param && int64(l.Locals[local].Index) == set.Imm {
			binding := ir.Binding{Local: local, Kind: ir.BoundArgument, Index: int32(value.Imm)}
			l.DebugLocs[ir.PrologueLoc].Bindings = l.NewBindingSet(append(slices.Clone(l.GetBindings(ir.PrologueLoc)), binding))
		}
	}
}

// getDebugUses returns the debug uses of a variable.
func (s *SSAUpdater) getDebugUses(variable int) []debugUse {
	if variable < len(s.debugUses) {
		return s.debugUses[variable]
	}
	return nil
}

// resolveDebugUses resolves uses of the current variable, whose phi blocks have been marked below region.
func (s *SSAUpdater) resolveDebugUses(uses []debugUse, region ir.BlockID) {
	for _, use := range uses {
		if s.dom.RPONumber[use.block] != 0 && use.block != region && s.dom.Dominates(region, use.block) {
			use.binding.Index = int32(s.findExistingLiveIn(use.block))
		}
	}
}

// findExistingLiveIn is findLiveIn, but returns None instead of creating a phi or an Undef.
func (s *SSAUpdater) findExistingLiveIn(b ir.BlockID) ir.Value {
	path, value := s.searchPath[:0], ir.None
	for {
		if s.cachedBlocks.Has(b) {
			value = s.liveIn[b]
			break
		}
		if path = append(path, b); s.phiBlocks.Has(b) || s.phiAtEveryJoin && len(s.Blocks[b].Preds) > 1 {
			break
		}
		if b = s.findNextDominator(b); b == ir.NoBlock {
			break
		}
		if s.defBlocks.Has(b) {
			value = s.liveOut[b]
			break
		}
	}
	for _, b := range path {
		s.cachedBlocks.Add(b)
		s.liveIn[b] = value
	}
	s.searchPath = path
	return value
}

// rebindBlock gives the instructions of b their own copies of the sets with a value for which isAffected holds,
// and calls rebind for each binding of such a value.
func (c *Cloner) rebindBlock(b ir.BlockID, isAffected func(ir.Value) bool, rebind func(*ir.Binding)) {
	isAffectedBinding := func(binding ir.Binding) bool {
		return binding.Kind == ir.BoundValue && isAffected(ir.Value(binding.Index))
	}
	var oldSet, newSet ir.BindingSetID
	for _, v := range c.Blocks[b].Insts {
		loc := c.Insts[v].Loc
		if id := c.DebugLocs[loc].Bindings; id != oldSet {
			oldSet, newSet = id, id
			if bindings := c.GetBindings(loc); slices.ContainsFunc(bindings, isAffectedBinding) {
				bindings = slices.Clone(bindings)
				for i := range bindings {
					if isAffectedBinding(bindings[i]) {
						rebind(&bindings[i])
					}
				}
				newSet = c.NewBindingSet(bindings)
			}
		}
		c.SetBindings(v, newSet)
	}
}

// rebindClone makes the bindings in a clone of b refer to the clones of the values of b.
func (c *Cloner) rebindClone(b, clone ir.BlockID) {
	c.rebindBlock(clone,
		func(v ir.Value) bool { return int(v) < len(c.variables) && c.Insts[v].Block == b },
		func(binding *ir.Binding) {
			if v := binding.Index; c.variables[v] != 0 {
				binding.Index = int32(c.lastClones[v])
			} else {
				binding.Kind = ir.Unbound
			}
		})
}

// addDebugUses lists the bindings of cloned values outside their blocks.
func (c *Cloner) addDebugUses() {
	uses := make([][]debugUse, len(c.SSA.variables))
	for _, b := range c.Order {
		c.rebindBlock(b,
			func(v ir.Value) bool {
				return int(v) < len(c.variables) && c.variables[v] != 0 && c.Insts[v].Block != b
			},
			func(binding *ir.Binding) {
				variable := c.variables[binding.Index] - 1
				binding.Index, uses[variable] = int32(ir.None), append(uses[variable], debugUse{binding, b})
			})
	}
	c.SSA.debugUses = uses
}
