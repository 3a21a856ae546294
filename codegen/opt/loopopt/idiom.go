package loopopt

import (
	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/transform"
)

// idiomRecognizer implements loop idiom recognition. It replaces a loop that fills or copies consecutive
// elements by a call of memset or memcpy.
//
//	for (i = 0; i < n; i++) a[i] = 0;    =>    if (n > 0) memset(a, 0, n * sizeof *a);
type idiomRecognizer struct {
	*transform.Context
	scev analysis.ScalarEvolution
}

// A memoryIdiom is a counted loop whose only effect is to store to consecutive elements.
type memoryIdiom struct {
	store, load  ir.Value // the second is None in a fill
	size         int64    // of an element
	isDescending bool
}

// NewIdiom returns the pass.
func NewIdiom(c *transform.Context) transform.Pass { return &idiomRecognizer{Context: c} }

func (p *idiomRecognizer) Run() bool {
	loops, changed := p.InsertPreheaders(), false
	for id := range loops.InnerToOuter() {
		l, ok := p.matchIdiom(loops, id)
		if ok && p.selectFunction(&l).Ref.Global != nil && (l.load == ir.None || p.isDisjointCopy(&l)) {
			p.replaceLoopWithCall(&l)
			changed = true
		}
	}
	if changed {
		p.CFG.RemoveUnreachableBlocks()
		p.CFG.Simplify()
	}
	return changed
}

func (p *idiomRecognizer) selectFunction(l *memoryIdiom) analysis.LibraryFunction {
	if l.load == ir.None {
		return p.Analyses.Unit.Memset
	}
	return p.Analyses.Unit.Memcpy
}

func (p *idiomRecognizer) matchIdiom(loops *analysis.LoopInfo, id ir.LoopID) (l memoryIdiom, ok bool) {
	header, scev := loops.Loops[id].Header, &p.scev
	if len(loops.Blocks(id)) > 1 {
		return l, false
	}
	for _, v := range p.Blocks[header].Insts {
		switch in := &p.Insts[v]; {
		case in.Flags&ir.Volatile != 0:
			return l, false
		case in.Op == ir.Store && l.store == ir.None:
			l.store = v
		case in.Op == ir.Load && l.load == ir.None:
			l.load = v
		case !in.Op.Is(ir.Pure) && in.Op != ir.Phi && in.Op != ir.Branch:
			return l, false
		}
	}
	if l.store == ir.None || !scev.Reset(loops, id) || !scev.AnalyzeExitTest() {
		return l, false
	}
	for _, phi := range p.Phis(header) {
		if _, ok := scev.GetAffine(phi); !ok {
			return l, false
		}
	}
	store := p.Insts[l.store]
	x := store.Args[1]
	l.size = int64(store.Access().Size(p.TypeOf(x)))
	target, ok := scev.GetAffine(store.Args[0])
	stride := target.Step
	if l.isDescending = stride < 0; !ok || max(stride, -stride) != l.size || l.size > 8 {
		return l, false
	}
	// A counter that is the address of the store cannot wrap past its bound.
	if counted, _ := p.SplitAddend(scev.GetCounter()); !scev.IsTripCountExact() && counted != store.Args[0] {
		return l, false
	}
	if l.load == ir.None {
		return l, len(scev.NoWraps) == 0 && !scev.IsInLoop(x) && (l.size == 1 || p.isByteSplat(x, l.size))
	}
	load := p.Insts[l.load]
	source, ok := scev.GetAffine(load.Args[0])
	return l, ok && len(scev.NoWraps) == 0 && x == l.load && source.Step == stride && int64(load.Access().Size(load.Type)) == l.size
}

// isByteSplat reports whether v is a constant whose low size bytes are all equal.
func (p *idiomRecognizer) isByteSplat(v ir.Value, size int64) bool {
	n, ok := p.AsConst(v)
	return ok && (uint64(n)^uint64(n)&0xff*0x0101010101010101)&constfold.LowBits(8*size) == 0
}

// isDisjointCopy reports whether a loop loads from one object and stores to another.
func (p *idiomRecognizer) isDisjointCopy(l *memoryIdiom) bool {
	to, from := p.Analyses.Alias().LocationOf(&p.Insts[l.store]), p.Analyses.Alias().LocationOf(&p.Insts[l.load])
	to.Tag, from.Tag = 0, 0
	return to.Object != from.Object && !p.Analyses.Alias().MayAlias(&to, &from)
}

// replaceLoopWithCall emits the call in the preheader. It leaves the last iteration of the loop, without the
// store, to compute the values that are used after the loop.
func (p *idiomRecognizer) replaceLoopWithCall(l *memoryIdiom) {
	store, function := p.Insts[l.store], p.selectFunction(l)
	scev := &p.scev
	p.BeginList(scev.Preheader)
	p.CurrentLoc = store.Loc
	backedgeCount := scev.EmitBackedgeCount()
	span := p.EmitOp(ir.Mul, ir.I64, backedgeCount, p.Const(ir.I64, l.size))
	emitLowestAddress := func(access ir.Inst) ir.Value {
		first := p.EmitOp(ir.Add, ir.I64, scev.EmitValueAt(access.Args[0], ir.None), p.Const(ir.I64, int64(access.Offset())))
		if l.isDescending {
			return p.EmitOp(ir.Sub, ir.I64, first, span)
		}
		return first
	}
	var second ir.Value
	if l.load == ir.None {
		second = p.EmitCast(ir.I32, store.Args[1])
	} else {
		second = emitLowestAddress(p.Insts[l.load])
	}
	call := ir.Inst{Op: ir.Call, Imm: int64(len(p.Calls))}
	p.Calls = append(p.Calls, ir.CallInfo{Sig: function.Sig, Traits: ir.CallLibrary})
	callee := p.Intern(ir.GlobalAddr, ir.I64, ir.PackImm(p.InternRef(function.Ref), 0))
	p.SetArgs(&call, []ir.Value{callee, emitLowestAddress(store), second, p.EmitOp(ir.Add, ir.I64, span, p.Const(ir.I64, l.size))})
	p.Emit(call)
	for _, phi := range p.Phis(scev.Header) {
		last := scev.EmitValueAt(phi, backedgeCount)
		p.Operands(phi)[scev.EntryIndex] = last
	}
	p.SetJump(scev.Header, scev.Exit)
	p.AppendList()
	p.Remove(l.store)
}
