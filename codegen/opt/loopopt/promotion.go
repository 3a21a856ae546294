package loopopt

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
	"zcc/internal/grow"
)

// scalarPromoter implements scalar promotion (loop store motion). It keeps in a variable a location that
// a loop stores to at an invariant address and that nothing else in the loop modifies. If that introduces no
// speculative store, the stores also sink to the exits.
//
//	for (...) *sum += a[i];    =>    t = *sum; for (...) t += a[i]; *sum = t;
type scalarPromoter struct {
	loopSafety
	exitBlocks        []ir.BlockID
	hasInvariantStore []bool // by loop
}

// NewScalarPromotion returns the pass.
func NewScalarPromotion(c *transform.Context) transform.Pass {
	return &scalarPromoter{loopSafety: loopSafety{Context: c}}
}

func (p *scalarPromoter) Run() bool {
	if !p.createDedicatedExits() {
		return false
	}
	for range p.analyzeLoops {
		if !p.hasTooManyWriters {
			p.promoteLocations()
		}
	}
	if len(p.Vars) == 0 {
		return false
	}
	p.SSA.PromoteVars()
	return true
}

func (p *scalarPromoter) promoteLocations() {
	const maxPromoted = 6
	promotedCount := 0
	for _, v := range p.writers {
		in := p.Insts[v]
		if in.Op == ir.Store && in.Flags&ir.Volatile == 0 && p.isInvariant(in.Args[0]) && promotedCount < maxPromoted &&
			p.TypeOf(in.Args[1]) != ir.F80 && len(p.readers) <= 2*maxLoopAccesses && p.promoteLocation(&in) {
			promotedCount++
		}
	}
}

// promoteLocation reports whether it has promoted the location that store writes.
func (p *scalarPromoter) promoteLocation(store *ir.Inst) bool {
	l := p.alias.LocationOf(store)
	// Stores may sink out of the loop if that introduces no speculative store.
	sinksStores := p.alias.IsLocal(l.Object)
	for _, v := range p.writers {
		if in := &p.Insts[v]; p.IsMustAlias(in, store) {
			sinksStores = sinksStores || p.isGuaranteedToExecute(in.Block)
		}
	}
	tagsDiffer := func(v ir.Value) bool {
		return p.IsMustAlias(&p.Insts[v], store) && p.Insts[v].TBAATag() != store.TBAATag()
	}
	if slices.ContainsFunc(p.writers, tagsDiffer) || slices.ContainsFunc(p.readers, tagsDiffer) {
		l.Tag = 0
	}
	if !p.canSpeculateLoad(&l) || slices.ContainsFunc(p.writers, func(v ir.Value) bool {
		return !p.IsMustAlias(&p.Insts[v], store) && p.alias.MayWrite(&p.Insts[v], &l)
	}) {
		return false
	}
	var loadFreq float32
	for _, v := range p.readers {
		if in := &p.Insts[v]; p.IsMustAlias(in, store) {
			loadFreq += p.Blocks[in.Block].Freq
		} else if p.alias.MayRead(in, &l) {
			sinksStores = false
		}
	}
	if sinksStores = sinksStores && p.canSinkPastStores(store, l) && p.collectExits(); !sinksStores && loadFreq < 2*p.Blocks[p.preheader].Freq {
		return false
	}
	p.rewriteAccesses(store, l.Tag, sinksStores)
	return true
}

// canSinkPastStores reports whether store can move to the exits past the loop's other stores. TBAA does
// not decide that, since a store may give allocated memory a new effective type (C17 6.5p6).
func (p *scalarPromoter) canSinkPastStores(store *ir.Inst, l analysis.Location) bool {
	l.Tag = 0
	for _, v := range slices.Backward(p.writers) {
		in := &p.Insts[v]
		if !p.IsMustAlias(in, store) {
			if p.alias.MayWrite(in, &l) {
				return false
			}
		} else if p.isGuaranteedToExecute(in.Block) && p.loops.BlockLoop[in.Block] == p.loop {
			break // This store follows the earlier writers in every iteration.
		}
	}
	return true
}

// collectExits lists the exit blocks of the loop, and reports whether they are dedicated and within maxExits.
func (p *scalarPromoter) collectExits() bool {
	const maxExits = 6
	p.exitBlocks = p.exitBlocks[:0]
	for _, b := range p.loops.Blocks(p.loop) {
		for _, succ := range p.Blocks[b].Succs {
			if p.loops.Contains(p.loop, succ) {
				continue
			}
			if len(p.Blocks[succ].Preds) > 1 || !p.CanRedirectEdges(b) || len(p.exitBlocks) == maxExits {
				return false
			}
			p.exitBlocks = append(p.exitBlocks, succ)
		}
	}
	return true
}

// rewriteAccesses turns the accesses that must alias store into accesses of a new variable.
func (p *scalarPromoter) rewriteAccesses(store *ir.Inst, tag ir.TBAATag, sinksStores bool) {
	t := p.TypeOf(store.Args[1])
	variable, tagAndOffset := int64(p.NewVar(ir.Var{Type: t})), ir.PackImm(uint32(tag), store.Offset())
	address := store.Args[0]
	p.BeginList(p.preheader)
	p.CurrentLoc = store.Loc
	initial := p.Emit(ir.Inst{Op: ir.Load, Type: t, Aux: store.Aux, Args: [3]ir.Value{address}, Imm: tagAndOffset})
	p.Emit(ir.Inst{Op: ir.SetVar, Args: [3]ir.Value{initial}, Imm: variable})
	p.AppendList()
	for _, b := range p.loops.Blocks(p.loop) {
		p.BeginList(b)
		for _, v := range p.Blocks[b].Insts {
			switch in := p.Insts[v]; {
			case !p.IsMustAlias(&in, store):
			case in.Op == ir.Store && sinksStores:
				p.Insts[v] = ir.Inst{Op: ir.SetVar, Args: [3]ir.Value{in.Args[1]}, Imm: variable, Block: b, Loc: in.Loc}
			case in.Op == ir.Store:
				p.Emit(ir.Inst{Op: ir.SetVar, Args: [3]ir.Value{in.Args[1]}, Imm: variable})
			case in.Access() == ir.FullWidth:
				p.Insts[v] = ir.Inst{Op: ir.GetVar, Type: t, Imm: variable, Block: b, Loc: in.Loc}
			default:
				raw := p.EmitCast(ir.I32, p.Emit(ir.Inst{Op: ir.GetVar, Type: t, Imm: variable}))
				p.Insts[v] = ir.Inst{Op: in.Access().ExtensionOp(), Type: t, Args: [3]ir.Value{raw}, Block: b, Loc: in.Loc}
			}
			p.List = append(p.List, v)
		}
		p.CommitList()
	}
	if !sinksStores {
		return
	}
	for _, exit := range p.exitBlocks {
		p.BeginList(exit)
		final := p.Emit(ir.Inst{Op: ir.GetVar, Type: t, Imm: variable})
		p.Emit(ir.Inst{Op: ir.Store, Aux: store.Aux, Args: [3]ir.Value{address, final}, Imm: tagAndOffset})
		for i, v := range p.List {
			p.InsertInst(exit, len(p.Phis(exit))+i, v)
		}
	}
}

// createDedicatedExits splits the exit edges of each loop that has a store to an invariant address, and
// reports whether there is such a loop.
func (p *scalarPromoter) createDedicatedExits() bool {
	loops, blockCount := p.Analyses.Loops(), len(p.Blocks)
	if loops.IsEmpty() {
		return false
	}
	p.hasInvariantStore = grow.Zeroed(p.hasInvariantStore, len(loops.Loops))
	for _, b := range p.Order {
		id := loops.BlockLoop[b]
		for _, v := range p.Blocks[b].Insts {
			if in := &p.Insts[v]; id != 0 && in.Op == ir.Store && loops.IsInvariant(id, in.Args[0]) {
				p.hasInvariantStore[id] = true
			}
		}
	}
	for _, b := range p.Order {
		for i, pred := range p.Blocks[b].Preds {
			if id := loops.BlockLoop[pred]; p.hasInvariantStore[id] && !loops.Contains(id, b) && len(p.Blocks[b].Preds) > 1 &&
				p.Terminator(pred).Op == ir.Branch {
				p.SplitEdge(b, i, slices.Index(p.Blocks[pred].Succs, b))
			}
		}
	}
	if len(p.Blocks) > blockCount {
		p.MarkCFGChanged()
	}
	return slices.Contains(p.hasInvariantStore, true)
}
