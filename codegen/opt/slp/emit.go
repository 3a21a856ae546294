package slp

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/edit"
	"zcc/codegen/opt/vectorize"
	"zcc/cpu"
)

// This file is SLP code generation. It translates bundles to the nodes of a vectorize.Graph, and emits the
// code of each root, and of the bundles that it uses first, at the position of its last scalar.
//
//	store p v1; v2 = ...; store p v2 offset=8    =>    v3 = <vector of v1 and v2>; store p v3

// buildNodes gives a node to each bundle that a root needs.
func (p *planner) buildNodes() {
	for i := range p.roots {
		if r := &p.roots[i]; r.kind == phiSeed {
			t := p.TypeOf(r.values[0])
			t = ir.VectorType(len(r.values)*t.Size(), t.Size(), t.IsFloat())
			p.phis = append(p.phis, newPhi{phi: p.newPhi(t)})
			r.phis.node = p.graph.AddRegister(p.phis[len(p.phis)-1].phi, t)
		}
	}
	for i := range p.roots {
		r := &p.roots[i]
		if p.position = r.position; r.operand != nil {
			r.node = p.getNode(r.operand)
		}
		for _, term := range r.terms {
			p.getNode(term.bundle)
		}
		for _, v := range slices.Concat(r.tree.addends, r.tree.subtrahends) {
			if v != r.accumulator {
				p.useScalar(v)
			}
		}
		if r.kind == storeSeed {
			p.useScalar(p.Insts[p.scalars[r.position].value].Args[0])
		}
	}
}

func (p *planner) newPhi(t ir.Type) ir.Value {
	return p.NewInst(ir.Inst{Op: ir.Phi, Type: t, Block: p.block, Loc: p.Terminator(p.block).Loc})
}

// useScalar records that the code of the current root uses v itself.
func (p *planner) useScalar(v ir.Value) {
	if s := p.getState(v); s != nil {
		s.isGathered = true
	}
	p.isIllegal = p.isIllegal || p.getPosition(v) >= p.position
	if p.isLoop && v != ir.None && p.Insts[v].Block != p.block {
		p.graph.MarkInvariant(v)
	}
}

func (p *planner) gatherScalars(t ir.Type, lanes []ir.Value) vectorize.Node {
	for _, v := range lanes {
		p.useScalar(v)
	}
	return p.graph.AddScalars(t, lanes)
}

func (p *planner) getNode(x *bundle) vectorize.Node {
	if x.node.Value != ir.None {
		return x.node
	}
	if x.isVisiting { // A lane depends on another lane of its bundle.
		return p.gatherScalars(p.TypeOf(x.lanes[0]), x.lanes)
	}
	x.position, x.isVisiting = p.position, true
	switch x.kind {
	case gatherBundle:
		x.node = p.gatherScalars(p.TypeOf(x.lanes[0]), x.lanes)
	case loadBundle:
		x.node = p.buildLoad(x)
	case operationBundle:
		x.node = p.buildOperation(x)
	case alternationBundle:
		x.node = p.buildAlternation(x)
	case shuffleBundle:
		x.node = p.buildShuffle(x)
	}
	x.isVisiting = false
	return x.node
}

func (p *planner) buildOperation(x *bundle) vectorize.Node {
	in := x.inst
	for i, operand := range x.operands {
		if i == 1 && in.Op.Is(ir.Shift) && isUniform(operand.lanes) {
			in.Args[i] = operand.lanes[0]
			p.useScalar(in.Args[i])
		} else {
			in.Args[i] = p.getNode(operand).Value
		}
	}
	return p.graph.AddOperation(in, len(x.lanes))
}

// buildAlternation blends the sums and the differences of integers. In floating point the unused ones could
// raise exceptions, so it multiplies the subtrahends by -1, which is exact and keeps the sign of a NaN.
func (p *planner) buildAlternation(x *bundle) vectorize.Node {
	t, left, right := x.inst.Type, p.getNode(x.operands[0]), p.getNode(x.operands[1])
	buildBinary := func(op ir.Op, left, right vectorize.Node) vectorize.Node {
		return p.graph.AddOperation(ir.Inst{Op: op, Type: t, Args: [3]ir.Value{left.Value, right.Value}}, len(x.lanes))
	}
	if t.IsFloat() {
		signs := make([]ir.Value, len(x.lanes))
		for i, v := range x.lanes {
			if signs[i] = p.Const(t, constfold.FloatBits(t, 1)); p.Insts[v].Op == ir.FSub {
				signs[i] = p.Const(t, constfold.FloatBits(t, -1))
			}
		}
		return buildBinary(ir.FAdd, left, buildBinary(ir.FMul, right, p.graph.AddScalars(t, signs)))
	}
	sum, difference := buildBinary(ir.Add, left, right), buildBinary(ir.Sub, left, right)
	lanes := make([]vectorize.Lane, len(x.lanes))
	for i, v := range x.lanes {
		if lanes[i] = (vectorize.Lane{Node: sum, Index: i}); p.Insts[v].Op == ir.Sub {
			lanes[i].Node = difference
		}
	}
	return p.graph.AddShuffle(lanes)
}

type typedRegister struct {
	register ir.Value
	laneType ir.Type
}

func (p *planner) buildShuffle(x *bundle) vectorize.Node {
	lanes, scalars := make([]vectorize.Lane, len(x.lanes)), make([]ir.Value, len(x.lanes))
	registers := map[typedRegister]vectorize.Node{}
	for i, v := range x.lanes {
		source := p.findBundle(v)
		if x.sources != nil {
			source = x.sources[i]
		}
		switch in := p.Insts[v]; {
		case source != nil && !source.isVisiting:
			lanes[i] = vectorize.Lane{Node: p.getNode(source), Index: slices.Index(source.lanes, v)}
		case in.Op == ir.VExtract && (in.LaneType().Size() == 16 || p.Features.Has(cpu.AVX2)):
			register := p.Resolve(in.Args[0])
			key := typedRegister{register, in.LaneType()}
			if registers[key].Value == ir.None {
				p.useScalar(register)
				registers[key] = p.graph.AddRegister(register, in.LaneType())
			}
			lanes[i] = vectorize.Lane{Node: registers[key], Index: int(in.Imm)}
		default:
			scalars[i] = v
		}
	}
	if slices.Max(scalars) != ir.None {
		gather := p.gatherScalars(p.TypeOf(x.lanes[0]), scalars)
		if !slices.Contains(scalars, ir.None) {
			return gather
		}
		for i, v := range scalars {
			if v != ir.None {
				lanes[i] = vectorize.Lane{Node: gather, Index: i}
			}
		}
	}
	return p.graph.AddShuffle(lanes)
}

// buildLoad uses the address of the earliest lane, which is the first to be available.
func (p *planner) buildLoad(x *bundle) vectorize.Node {
	earliest := slices.MinFunc(x.lanes, func(a, b ir.Value) int { return p.getPosition(a) - p.getPosition(b) })
	if s := p.getState(p.Insts[earliest].Args[0]); s != nil {
		s.isGathered = true
	}
	emitted := map[ir.Inst]ir.Value{}
	return p.graph.AddLoad(p.Insts[earliest], len(x.lanes), func(t ir.Type, access ir.Access, offset int64) ir.Value {
		in := p.makeAccess(earliest, x.lanes, offset)
		in.Type, in.Aux = t, uint8(access)
		if emitted[in] == ir.None {
			first := int(offset) / p.getAccessSize(earliest)
			emitted[in] = p.scheduleLoad(in, x.lanes[first:][:access.Size(t)/p.getAccessSize(earliest)], p.getPosition(in.Args[0])+1)
		}
		return emitted[in]
	})
}

// makeAccess returns a copy of the load or store model that accesses memory at an offset from the first of lanes.
func (p *planner) makeAccess(model ir.Value, lanes []ir.Value, offset int64) ir.Inst {
	in := p.Insts[model]
	tag := in.TBAATag()
	if slices.ContainsFunc(lanes, func(v ir.Value) bool { return p.Insts[v].TBAATag() != tag }) {
		tag = 0
	}
	offset += int64(in.Offset()) + p.getAddress(lanes[0]).offset - p.getAddress(model).offset
	in.Imm, in.Flags = ir.PackImm(uint32(tag), int32(offset)), 0
	p.isIllegal = p.isIllegal || !edit.IsSmallOffset(offset)
	return in
}

func (p *planner) emitRoots() {
	for i := range p.roots {
		switch r := &p.roots[i]; r.kind {
		case storeSeed:
			r.node = p.graph.DemandLowBytes(r.node, p.getAccessSize(r.values[0]))
		case phiSeed:
			p.graph.DemandAllBits(r.node)
		case reductionSeed:
			for _, term := range r.terms {
				p.graph.DemandAllBits(term.bundle.node)
			}
		}
	}
	for _, v := range p.extractedScalars {
		p.graph.DemandAllBits(p.findBundle(v).node)
	}
	if p.graph.ChooseWidths(); !p.graph.IsFeasible() {
		return
	}
	p.emitPhiOperands()
	phiCount := 0
	for i := range p.roots {
		r := &p.roots[i]
		p.position, p.CurrentLoc = r.position, p.Insts[r.values[0]].Loc
		p.BeginList(p.block)
		switch r.kind {
		case storeSeed:
			p.emitStore(r)
		case phiSeed:
			p.phis[phiCount].next = p.graph.EmitRegister(r.node, p.TypeOf(r.values[0]).Size())
			phiCount++
		case reductionSeed:
			p.emitReduction(r)
		}
		p.endList()
	}
	p.loc, p.vectorCost = p.CurrentLoc, p.vectorCost+p.graph.GetCost()
}

// endList inserts List, and the extractions from its bundles, before the current position.
func (p *planner) endList() {
	p.extractedScalars = slices.DeleteFunc(p.extractedScalars, func(v ir.Value) bool {
		x := p.findBundle(v)
		if x.position != p.position {
			return false
		}
		lane := vectorize.Lane{Node: x.node, Index: slices.Index(x.lanes, v)}
		isAfterLoop := p.isLoop && p.getScalar(v).firstUse == 0 && p.lastPosition == len(p.scalars)-1 && !p.getScalar(v).isGathered
		p.emitOutsideLoop(isAfterLoop, func() { p.replacements = append(p.replacements, replacement{v, p.graph.EmitExtract(lane)}) })
		return true
	})
	for _, v := range p.List {
		if t := p.TypeOf(v); t.IsVector() {
			p.vectorSize = max(p.vectorSize, t.Size())
		}
		if p.Insts[v].Op == ir.VShuffle && p.TypeOf(v).Size() == 32 {
			p.vectorCost++ // Most cross the 128-bit halves, which has a high latency.
		}
	}
	p.vectorSize = max(p.vectorSize, 16)
	p.insertions = append(p.insertions, insertion{p.position, slices.Clone(p.List)})
}

// emitOutsideLoop calls emit. If isOutside is set, its code executes once per loop entry, so its cost is amortized.
func (p *planner) emitOutsideLoop(isOutside bool, emit func()) {
	const assumedTripCount = 8
	cost := p.graph.GetCost()
	if emit(); isOutside {
		cost = p.graph.GetCost() - cost
		p.vectorCost -= cost - cost/assumedTripCount
	}
}

// emitPhiOperands emits the initial values of the phi seeds, and the extractions from their vector phis.
func (p *planner) emitPhiOperands() {
	if len(p.phis) == 0 {
		return
	}
	p.CurrentLoc = p.Terminator(p.block).Loc
	p.BeginList(p.block)
	phis := p.phis
	for _, r := range p.roots {
		if r.kind != phiSeed {
			continue
		}
		t, initial := p.TypeOf(r.values[0]), slices.Clone(r.values)
		for i, phi := range initial {
			initial[i] = p.getInitialValue(phi)
		}
		p.emitOutsideLoop(true, func() { phis[0].initial = p.graph.EmitRegister(p.graph.AddScalars(t, initial), t.Size()) })
		phis = phis[1:]
	}
	p.preheader, p.position = slices.Clone(p.List), 0
	p.BeginList(p.block)
	p.endList()
}

func (p *planner) emitStore(r *root) {
	size := p.getAccessSize(r.values[0])
	in := p.makeAccess(p.scalars[r.position].value, r.values, 0)
	in.Args[1], in.Aux = p.graph.EmitRegister(r.node, size), uint8(ir.FullWidth)
	if size *= len(r.values); size < 16 {
		t := ir.VectorType(16, size, false)
		in.Args[1] = p.Emit(ir.Inst{Op: ir.VExtract, Type: t.ScalarType(), Aux: uint8(t), Args: [3]ir.Value{in.Args[1]}})
	}
	p.Emit(in)
	p.vectorCost++
}

func (p *planner) emitReduction(r *root) {
	op, t, result := r.tree.op, p.TypeOf(r.values[0]), ir.None
	accumulateValue := func(x ir.Value) {
		if result != ir.None {
			x = p.graph.EmitScalarOp(op, result, x)
			p.vectorCost++
		}
		result = x
	}
	var terms []vectorize.Term
	for _, term := range r.terms {
		terms = append(terms, vectorize.Term{Node: term.bundle.node, IsSubtracted: term.isSubtracted})
	}
	for _, partial := range p.graph.EmitPartialResults(op, terms) {
		if r.accumulator != ir.None {
			phi := p.newPhi(p.graph.GetType(partial))
			partial = p.graph.EmitAccumulation(op, partial, phi)
			p.phis = append(p.phis, newPhi{phi, p.ZeroConst(p.TypeOf(phi)), partial.Register})
		}
		p.emitOutsideLoop(r.accumulator != ir.None, func() { accumulateValue(p.graph.EmitHorizontal(op, t, partial)) })
	}
	for _, v := range r.tree.addends {
		if v == r.accumulator {
			v = p.getInitialValue(v)
		}
		accumulateValue(v)
	}
	for _, v := range r.tree.subtrahends {
		if p.vectorCost++; t.IsFloat() {
			result = p.EmitOp(ir.FSub, t, result, v)
		} else {
			result = p.EmitOp(ir.Sub, t, result, v)
		}
	}
	p.replacements = append(p.replacements, replacement{r.values[0], result})
	p.hasReassociated = p.hasReassociated || t.IsFloat()
}
