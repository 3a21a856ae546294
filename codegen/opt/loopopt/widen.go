package loopopt

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/transform"
	"zcc/internal/grow"
)

// widener implements induction variable widening. It replaces a 32-bit induction variable that a loop
// sign-extends for indexing by a 64-bit one. The variable is a web of phis and of additions that cannot
// overflow, so the wide form equals its extension.
//
//	v1 = phi.i32 b0:0 b1:v3            v2 = phi.i64 b0:0L b1:v4
//	v2 = sext32.i64 v1           =>    v4 = add.i64 nsw v2 1L
//	v3 = add.i32 nsw v1 1
type widener struct {
	*transform.Context
	loops *analysis.LoopInfo

	wideValues     []ir.Value // by value: its extension, once there is one
	extensionFreqs []float32  // by value: how often it is extended
	webRoots       []ir.Value // by value: the phi from which its web was found
	webMembers     []ir.Value // of the current web
	deferredInsts  []ir.Value
}

const maxWebSize = 48

// NewWiden returns the pass.
func NewWiden(c *transform.Context) transform.Pass { return &widener{Context: c} }

func (p *widener) Run() bool {
	if p.loops = p.InsertPreheaders(); p.loops.IsEmpty() {
		return false
	}
	p.Analyses.Frequency()
	count := len(p.Insts)
	p.wideValues, p.extensionFreqs, p.webRoots = grow.Zeroed(p.wideValues, count), grow.Zeroed(p.extensionFreqs, count), grow.Zeroed(p.webRoots, count)
	for _, b := range p.Order {
		for _, v := range p.Blocks[b].Insts {
			if in := &p.Insts[v]; in.Op == ir.Sext32 && p.loops.BlockLoop[b] != 0 {
				p.extensionFreqs[p.findVaryingTerm(in.Args[0], b)] += p.Blocks[b].Freq
			}
		}
	}
	changed := false
	for id := ir.LoopID(len(p.loops.Loops) - 1); id > 0; id-- {
		for _, phi := range p.Phis(p.loops.Loops[id].Header) {
			if p.TypeOf(phi) == ir.I32 && p.webRoots[phi] == ir.None && p.collectWeb(id, phi) {
				p.widenWeb()
				changed = true
			}
		}
	}
	if !changed {
		return false
	}
	for _, b := range p.Order {
		p.BeginList(b)
		p.rewriteBlock(b)
		p.CommitList()
	}
	p.EliminateDeadCode()
	return true
}

// findVaryingTerm returns the one value, varying in the loop of block b, from which index is computed by
// sums and products that do not overflow. If there is none it returns index.
func (p *widener) findVaryingTerm(index ir.Value, b ir.BlockID) ir.Value {
	const maxTerms = 3
	isVarying := func(v ir.Value) bool { return p.loops.Contains(p.loops.BlockLoop[b], p.Insts[v].Block) }
	for n := 0; n < maxTerms && isVarying(index); n++ {
		in := &p.Insts[index]
		isLinear := p.HasNoSignedWrap(index) && in.Op != ir.Neg && (in.Op != ir.Shl || p.IsConstant(in.Args[1]))
		if !isLinear || !p.HasOneUse(index) || p.isWidened(index) || isVarying(in.Args[0]) == isVarying(in.Args[1]) {
			break
		}
		index = in.Args[constfold.FromBool(isVarying(in.Args[1]))]
	}
	return index
}

// collectWeb gathers the values from which a phi is computed within its loop, and reports whether
// widening them saves more extensions than it adds.
func (p *widener) collectWeb(id ir.LoopID, root ir.Value) bool {
	p.webMembers, p.webRoots[root] = append(p.webMembers[:0], root), root
	var gain float32
	for n := 0; n < len(p.webMembers); n++ {
		v := p.webMembers[n]
		in := &p.Insts[v]
		gain += p.extensionFreqs[v]
		for i, a := range p.Args(in) {
			def := &p.Insts[a]
			switch {
			case p.IsConstant(a) || p.webRoots[a] == root || p.wideValues[a] != ir.None:
			case p.loops.Contains(id, def.Block) && p.webRoots[a] == ir.None && (in.Op == ir.Phi || i == 0) &&
				(def.Op == ir.Phi || (def.Op == ir.Add || def.Op == ir.Sub) && p.HasNoSignedWrap(a)):
				p.webMembers, p.webRoots[a] = append(p.webMembers, a), root
			case def.Op != ir.Load:
				gain -= p.Blocks[def.Block].Freq
			}
		}
		if len(p.webMembers) > maxWebSize {
			return false
		}
	}
	return gain > 0
}

// widenWeb creates the wide form of each member. rewriteBlock inserts them in their blocks.
func (p *widener) widenWeb() {
	for _, v := range p.webMembers {
		in := p.Insts[v]
		if in.Type = ir.I64; in.Op == ir.Phi {
			p.SetArgs(&in, p.Args(&in))
		}
		extension := p.wideValues[v] // created for another web
		if p.wideValues[v] = p.NewInst(in); extension != ir.None {
			p.Replace(extension, p.wideValues[v])
		}
	}
	for _, v := range p.webMembers {
		for i := range len(p.Operands(v)) {
			x := p.getExtension(p.Operands(v)[i])
			p.Operands(p.wideValues[v])[i] = x
		}
	}
}

// getExtension returns the extension of v, which will follow v if it is new.
func (p *widener) getExtension(v ir.Value) ir.Value {
	in := p.Insts[v]
	switch {
	case in.Op == ir.Const:
		return p.Const(ir.I64, in.Imm)
	case in.Op == ir.Undef:
		return p.Undef(ir.I64)
	case p.wideValues[v] == ir.None:
		p.wideValues[v] = p.NewInst(ir.Inst{Op: ir.Sext32, Type: ir.I64, Args: [3]ir.Value{v}, Block: in.Block, Loc: in.Loc})
	}
	return p.wideValues[v]
}

func (p *widener) isWidened(v ir.Value) bool {
	wide := p.wideValues
	return int(v) < len(wide) && wide[v] != ir.None && p.Insts[wide[v]].Op != ir.Sext32
}

// rewriteBlock lists the instructions of block b with the wide forms inserted. A narrow member becomes
// the truncation of its wide form.
func (p *widener) rewriteBlock(b ir.BlockID) {
	deferred := p.deferredInsts[:0] // until the phis, parameters or results end
	for _, v := range p.Blocks[b].Insts {
		in := p.Insts[v]
		if !in.Op.Is(ir.Pinned) {
			p.List, deferred = append(p.List, deferred...), deferred[:0]
		}
		p.CurrentLoc = in.Loc
		switch {
		case p.isWidened(v):
			p.Insts[v] = ir.Inst{Op: ir.Trunc, Type: ir.I32, Args: [3]ir.Value{p.wideValues[v]}, Block: b, Loc: in.Loc}
			p.List, deferred = append(p.List, p.wideValues[v]), append(deferred, v)
			continue
		case in.Op == ir.Sext32 && p.isWidened(p.findVaryingTerm(in.Args[0], b)):
			p.Replace(v, p.emitWideIndex(in.Args[0]))
			continue
		}
		if p.List = append(p.List, v); p.wideValues[v] != ir.None {
			deferred = append(deferred, p.wideValues[v])
		}
	}
	p.deferredInsts = deferred
}

// emitWideIndex emits the extension of index as arithmetic on the wide form of its varying term.
func (p *widener) emitWideIndex(index ir.Value) ir.Value {
	in := p.Insts[index]
	switch {
	case p.isWidened(index):
		return p.wideValues[index]
	case !p.loops.Contains(p.loops.BlockLoop[p.ListBlock], in.Block):
		return p.EmitOp(ir.Sext32, ir.I64, index)
	case in.Op != ir.Shl:
		in.Args[1] = p.emitWideIndex(in.Args[1])
	}
	in.Type, in.Args[0] = ir.I64, p.emitWideIndex(in.Args[0])
	return p.Emit(in)
}
