package vectorize

import (
	"slices"

	"zcc/codegen/amd64/legalize"
	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/edit"
	"zcc/codegen/opt/transform"
	"zcc/codegen/opt/valuerange"
	"zcc/cpu"
)

// A Graph is a dataflow graph of lane-wise operations, by which the SLP vectorizer uses this package's
// idiom recognition, bit width analysis and code generator. Each node is one scalar instruction, in no
// block's list, that represents all its lanes, as an instruction of a loop does for all iterations.
//
//	{a0 + b0, a1 + b1, a2 + b2, a3 + b3}    =>    add(load a, load b), with 4 lanes
//
// The client adds nodes, operands first; demands the results; calls ChooseWidths; and then emits them
// into the editor's List.
type Graph struct {
	body       loopBody
	widener    widener
	costModels map[cpu.Features]*legalize.CostModel
	sources    map[ir.Value]sourceNode
}

// A Node is a vector of a Graph. Its lanes have the scalar type of Value.
type Node struct {
	Value     ir.Value
	LaneCount int
}

// A Lane is a lane of a node.
type Lane struct {
	Node
	Index int
}

// A sourceNode is a node that is not a lane-wise operation.
type sourceNode struct {
	// buildVector returns its vector form, with lanes that are no narrower than the node's.
	buildVector func(s vectorShape) vector
	// lanes are those of a shuffle.
	lanes []Lane
}

// A LoadEmitter emits a Load with a type and an access, at an offset from the address of lane 0.
type LoadEmitter func(t ir.Type, access ir.Access, offset int64) ir.Value

// Reset empties the graph, for code that will be emitted in a block.
func (g *Graph) Reset(c *transform.Context, block ir.BlockID) {
	if g.sources == nil {
		g.sources, g.costModels = map[ir.Value]sourceNode{}, map[cpu.Features]*legalize.CostModel{}
		g.widener.widenSource = func(v ir.Value, s vectorShape) vector { return g.sources[v].buildVector(s) }
	}
	if g.costModels[c.Features] == nil {
		g.costModels[c.Features] = legalize.NewCostModel(c.Features)
	}
	b, w := &g.body, &g.widener
	b.Context, b.insts, b.nodes, b.firstNewValue, b.rejectionReason = c, b.insts[:0], b.nodes[:0], ir.Value(len(c.Insts)), ""
	b.scev.ResetWithoutLoop(&c.Editor)
	b.scev.Header = block
	w.beginLoop(b, g.costModels[c.Features])
	w.reset()
	w.isFeasible = true
	clear(w.vectors)
	clear(g.sources)
}

// GetCost returns the estimated cost of the vector operations emitted so far, without loads and stores.
func (g *Graph) GetCost() int { return g.widener.cost }

// IsFeasible reports whether every operation emitted so far has a vector form.
func (g *Graph) IsFeasible() bool { return g.widener.isFeasible && g.body.rejectionReason == "" }

// MarkInvariant records that code that depends only on the scalar v will be hoisted out of a loop.
func (g *Graph) MarkInvariant(v ir.Value) { g.widener.isInvariant[v] = true }

// EstimateScalarCost returns the cost of a scalar instruction, in the unit of GetCost.
func EstimateScalarCost(e *edit.Editor, in *ir.Inst) int {
	return e.EstimateSize(in) + int(scalarCosts[in.Op])
}

// AddOperation adds the operation in. Its operands are the values of nodes, or a scalar shift count.
func (g *Graph) AddOperation(in ir.Inst, laneCount int) Node {
	b := &g.body
	in.Block = b.scev.Header
	v := b.addInst(b.NewInst(in))
	if in.Op != ir.Select { // which addInst has matched
		if idiom := b.matchIdiom(&in); idiom != ir.None {
			v = idiom
		}
	}
	return Node{v, laneCount}
}

// addSource adds a node of type t, whose op identifies only the source of its lanes. A laneSize of 0 means that
// it can be built with lanes of any size.
func (g *Graph) addSource(op ir.Op, t ir.Type, laneCount, laneSize int, r valuerange.Range, s sourceNode) Node {
	b := &g.body
	v := b.NewInst(ir.Inst{Op: op, Type: t, Block: b.scev.Header})
	n := b.getNode(v)
	n.role, n.laneSize, n.valueRange = roleSource, uint8(laneSize), r
	b.insts, g.sources[v] = append(b.insts, v), s
	return Node{v, laneCount}
}

// AddScalars adds a constant, a splat or a gather of scalars of type t. A lane that is None is unspecified.
func (g *Graph) AddScalars(t ir.Type, lanes []ir.Value) Node {
	b, w := &g.body, &g.widener
	distinct := slices.Compact(slices.DeleteFunc(slices.Clone(lanes), func(v ir.Value) bool { return v == ir.None }))
	if len(distinct) == 1 && b.Insts[distinct[0]].Op == ir.Const {
		return Node{distinct[0], len(lanes)}
	}
	r := b.estimateRange(distinct[0], 0)
	for _, v := range distinct[1:] {
		r = r.Union(b.estimateRange(v, 0))
	}
	return g.addSource(ir.VInsert, t, len(lanes), 0, r, sourceNode{buildVector: func(s vectorShape) vector {
		if len(distinct) == 1 {
			return w.buildSplat(s, w.convertToLane(distinct[0], w.getPartType(s)))
		}
		return w.buildGather(s, lanes)
	}})
}

// convertToLane returns the scalar x in the type that holds a lane of t.
func (b *builder) convertToLane(x ir.Value, t ir.Type) ir.Value {
	switch to := t.ScalarType(); {
	case to == b.TypeOf(x):
		return x
	case to == ir.I64:
		return b.buildOp(ir.Sext32, to, x)
	}
	return b.buildOp(ir.Trunc, ir.I32, x)
}

// buildGather inserts into a constant those of lanes that are neither constants nor None.
func (b *builder) buildGather(s vectorShape, lanes []ir.Value) vector {
	constants := b.buildConst(s, func(i int) int64 {
		if i < len(lanes) && b.Insts[lanes[i]].Op == ir.Const {
			return b.Insts[lanes[i]].Imm
		}
		return 0
	})
	return b.buildParts(s, func(t ir.Type, part int) ir.Value {
		v := constants.parts[part]
		for i, x := range lanes[part*t.LaneCount():][:min(t.LaneCount(), len(lanes))] {
			switch {
			case x == ir.None || b.Insts[x].Op == ir.Const:
			case i == 0 && s.laneSize >= 4 && b.WideConsts[b.Insts[v].Imm] == [32]byte{}:
				v = b.buildOp(ir.VFromScalar, t, b.convertToLane(x, t))
			default:
				v = b.buildInst(ir.Inst{Op: ir.VInsert, Type: t, Args: [3]ir.Value{v, b.convertToLane(x, t)}, Imm: int64(i)})
			}
		}
		return v
	})
}

// AddLoad adds laneCount consecutive elements, each read as the scalar load reads one.
func (g *Graph) AddLoad(load ir.Inst, laneCount int, emitLoad LoadEmitter) Node {
	w, size := &g.widener, load.Access().Size(load.Type)
	var r valuerange.Range
	if load.Type.IsInt() {
		r = valuerange.ComputeResultRange(&load, r, r)
	}
	loadPiece := func(piece vectorShape, offset int64) vector {
		if piece.getByteSize() >= 16 {
			return vector{[]ir.Value{emitLoad(w.getPartType(piece), ir.FullWidth, offset)}, piece}
		}
		t, access := edit.AccessOfSize(int64(piece.getByteSize()))
		in, cost := ir.Inst{Op: ir.VFromScalar, Type: ir.VectorType(16, t.Size(), false), Args: [3]ir.Value{emitLoad(t, access, offset)}}, w.cost
		v := w.buildInst(in)
		w.cost = cost // The move is part of the load.
		return vector{[]ir.Value{v}, piece}
	}
	return g.addSource(ir.Load, load.Type, laneCount, size, r, sourceNode{buildVector: func(s vectorShape) vector {
		// Each part is extended as it is loaded.
		return w.buildParts(s, func(t ir.Type, part int) ir.Value {
			piece := vectorShape{min(t.LaneCount(), laneCount), size, s.isFloat}
			return w.extendLanes(loadPiece(piece, int64(part*piece.getByteSize())), s.laneSize, r.Min < 0).parts[0]
		})
	}})
}

// AddRegister adds a vector value that exists already. Its lanes are zero-extended to their scalar type.
func (g *Graph) AddRegister(register ir.Value, t ir.Type) Node {
	var r valuerange.Range
	switch {
	case t.LaneSize() < 4:
		r = valuerange.FromBits(ir.I32, constfold.LowBits(int64(8*t.LaneSize())))
	case t.HasIntLanes():
		r = valuerange.NewFullRange(t.ScalarType())
	}
	return g.addSource(ir.Param, t.ScalarType(), t.LaneCount(), t.LaneSize(), r, sourceNode{buildVector: func(s vectorShape) vector {
		return g.widener.extendLanes(vector{[]ir.Value{register}, s.withLaneSize(t.LaneSize())}, s.laneSize, r.Min < 0)
	}})
}

// AddShuffle adds a vector of lanes of other nodes, which have one type.
func (g *Graph) AddShuffle(lanes []Lane) Node {
	b, w := &g.body, &g.widener
	r := b.getRange(lanes[0].Value)
	for _, lane := range lanes {
		r = r.Union(b.getRange(lane.Value))
	}
	var node Node
	node = g.addSource(ir.VShuffle, b.TypeOf(lanes[0].Value), len(lanes), 0, r, sourceNode{lanes: lanes, buildVector: func(s vectorShape) vector {
		if size := b.getOperandSize(node.Value); size < s.laneSize {
			return w.extendLanes(g.getVector(node, size), s.laneSize, r.Min < 0)
		}
		return w.buildParts(s, func(t ir.Type, part int) ir.Value {
			selected := make([]registerLane, min(t.LaneCount(), len(lanes)))
			for i := range selected {
				lane := lanes[part*t.LaneCount()+i]
				x := g.getVector(lane.Node, s.laneSize)
				perPart := w.getPartType(x.vectorShape).LaneCount()
				selected[i] = registerLane{x.parts[lane.Index/perPart], lane.Index % perPart}
			}
			return w.buildFromLanes(t, selected)
		})
	}})
	return node
}

// DemandAllBits records that the whole value of each lane of n will be needed.
func (g *Graph) DemandAllBits(n Node) { g.body.demandBits(n.Value, allBits) }

// DemandLowBytes records that the low size bytes of each lane of n will be stored, and returns the node
// from which to take them.
func (g *Graph) DemandLowBytes(n Node, size int) Node {
	if saturation := g.body.matchSaturation(n.Value, int64(size), false); saturation != ir.None {
		n.Value = saturation
	}
	g.body.demandBits(n.Value, 8*size)
	return n
}

// ChooseWidths gives each node that is needed its lane size.
func (g *Graph) ChooseWidths() {
	b := &g.body
	for _, v := range slices.Backward(b.insts) {
		if count := int(b.getNode(v).demandedBits); count > 0 && b.getNode(v).role == roleSource {
			for _, lane := range g.sources[v].lanes {
				b.demandBits(lane.Value, count)
			}
		}
	}
	for _, v := range b.insts {
		var laneSize, validBits int
		switch n := b.getNode(v); {
		case n.demandedBits == 0:
			continue
		case n.role == roleVarying:
			laneSize, validBits = b.chooseLaneSize(v)
		case g.sources[v].lanes != nil:
			laneSize, validBits = g.chooseShuffleSize(v)
		default:
			continue
		}
		n := b.getNode(v)
		n.laneSize, n.validBits = uint8(laneSize), uint8(validBits)
	}
}

// chooseShuffleSize narrows an operand before the shuffle only if that reduces the shuffled bytes.
func (g *Graph) chooseShuffleSize(v ir.Value) (size, validBits int) {
	b, n := &g.body, *g.body.getNode(v)
	if t := b.TypeOf(v); t.IsFloat() {
		return t.Size(), allBits
	}
	size, validBits = min(getSizeForBits(int(n.demandedBits)), getExactSize(n.valueRange)), allBits
	for _, lane := range g.sources[v].lanes {
		size = max(size, min(b.getOperandSize(lane.Value), 16/lane.LaneCount))
		validBits = min(validBits, int(b.getNode(lane.Value).validBits))
	}
	if validBits < allBits || size < getExactSize(n.valueRange) {
		validBits = min(validBits, 8*size)
	}
	return size, validBits
}

func (g *Graph) getVector(n Node, laneSize int) vector {
	w, outerFactor := &g.widener, g.widener.factor
	w.factor = n.LaneCount
	x := w.getVector(n.Value, laneSize)
	w.factor = outerFactor
	return x
}

// EmitRegister returns the lanes of n, of laneSize bytes each, which must fit in one register.
func (g *Graph) EmitRegister(n Node, laneSize int) ir.Value { return g.getVector(n, laneSize).parts[0] }

// EmitExtract returns a lane, which must have been demanded whole, as a scalar.
func (g *Graph) EmitExtract(lane Lane) ir.Value {
	b, w, t := &g.body, &g.widener, g.body.TypeOf(lane.Value)
	size := b.getOperandSize(lane.Value)
	if size == 0 {
		size = t.Size()
	}
	return w.emitLaneExtension(t, w.buildExtract(g.getVector(lane.Node, size), lane.Index), size, b.getRange(lane.Value).Min < 0)
}
