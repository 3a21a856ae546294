package vectorize

import (
	"slices"

	"zcc/codegen"
	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/transform"
	"zcc/codegen/opt/valuerange"
	"zcc/internal/grow"
)

// A loopBody is the result of the vectorizer's legality analysis: the loop after if-conversion, as one
// list of scalar instructions. The function does not change. Selects and idioms are new instructions in
// no block's list, which replace the originals.
//
//	b1: branch v1 -> b2 b3
//	b2: v3 = neg.i32 v2; jump -> b3     =>    v3 = neg.i32 v2
//	b3: v4 = phi.i32 b1:v2 b2:v3              v4 = select.i32 v1 v3 v2
type loopBody struct {
	*transform.Context
	loops *analysis.LoopInfo
	dom   *ir.DomTree
	scev  analysis.ScalarEvolution

	blocks        []ir.BlockID
	insts         []ir.Value // each after its operands; without phis and terminators
	nodes         []node
	nodeIndex     []int32 // by value: its index in nodes, if that node's value matches
	firstNewValue ir.Value
	memory        memoryModel

	tripCount   int64 // 0 unless it is a constant
	reductions  []reduction
	recurrences []ir.Value
	liveOuts    []ir.Value
	// needsScalarIteration indicates that the scalar loop must run the last iteration.
	needsScalarIteration bool
	rejectionReason      rejectionReason

	selectCache map[ir.BlockID]ir.Value
}

// A node holds the analysis results for a value that the loop defines or uses.
type node struct {
	value, replacement ir.Value
	role               valueRole
	valueRange         valuerange.Range
	// demandedBits is the number of low bits that its users need; 0 if it has no vector form.
	demandedBits uint8
	// validBits is the number of low bits of its vector form that are correct, or allBits.
	validBits    uint8
	laneSize     uint8
	access       int32    // for a Load or Store, its index in memoryModel.accesses
	hoistedValue ir.Value // for an invariant in the loop, its copy before the loop
}

type valueRole uint8

const (
	roleInvariant valueRole = iota
	roleVarying
	roleInduction
	// roleAlternating is a phi that each iteration changes by exclusive or with a constant.
	roleAlternating
	roleReduction
	// roleRecurrence is a first-order recurrence: a phi that has a value from the previous iteration.
	roleRecurrence
	// roleSource is a node of a Graph that is no lane-wise operation.
	roleSource
)

func (b *loopBody) beginFunction(c *transform.Context, loops *analysis.LoopInfo) {
	b.Context, b.loops, b.dom = c, loops, c.Analyses.Dominators()
	b.memory.body, b.memory.alias = b, c.Analyses.Alias()
	if b.selectCache == nil {
		b.selectCache = map[ir.BlockID]ir.Value{}
	}
}

// rejectLoop records the first reason for which the loop cannot be vectorized.
func (b *loopBody) rejectLoop(reason rejectionReason) {
	if b.rejectionReason == "" {
		b.rejectionReason = reason
	}
}

// analyzeLegality decides whether a loop can be vectorized, and if so describes it.
func (b *loopBody) analyzeLegality(id ir.LoopID, isLiveOut []bool) rejectionReason {
	b.blocks, b.insts, b.nodes, b.firstNewValue = b.loops.Blocks(id), b.insts[:0], b.nodes[:0], ir.Value(len(b.Insts))
	b.reductions, b.recurrences, b.liveOuts = b.reductions[:0], b.recurrences[:0], b.liveOuts[:0]
	b.rejectionReason, b.scev.IsHoistableLoad = "", b.isHoistableLoad
	if !b.scev.Reset(b.loops, id) || !b.scev.AnalyzeExitTest() {
		return "the number of iterations cannot be computed"
	}
	b.tripCount = b.scev.GetConstTripCount()
	// A 64-bit counter that missed its bound would overrun the accessed memory before it wrapped.
	b.needsScalarIteration = b.tripCount == 0 && !b.scev.IsTripCountExact() && b.TypeOf(b.scev.GetCounter()) != ir.I64
	for _, step := range [...]func(){b.linearizeBlocks, b.classifyPhis, b.memory.analyzeAccesses, func() { b.classifyLiveOuts(isLiveOut) }, b.computeWidths} {
		if step(); b.rejectionReason != "" {
			break
		}
	}
	return b.rejectionReason
}

// getNode returns the node of v, which is created as an invariant. The pointer is valid until the next
// node is created.
func (b *loopBody) getNode(v ir.Value) *node {
	b.nodeIndex = grow.EnsureIndex(b.nodeIndex, int(v))
	if i := b.nodeIndex[v]; int(i) < len(b.nodes) && b.nodes[i].value == v {
		return &b.nodes[i]
	}
	b.nodeIndex[v] = int32(len(b.nodes))
	n := node{value: v, validBits: allBits}
	if b.IsConstant(v) || v < b.firstNewValue && (b.Insts[v].Op == ir.Phi || b.scev.IsInvariant(v)) {
		n.valueRange = b.estimateRange(v, 0)
	}
	b.nodes = append(b.nodes, n)
	return &b.nodes[len(b.nodes)-1]
}

// getReplacement returns the value that replaces v.
func (b *loopBody) getReplacement(v ir.Value) ir.Value {
	for v != ir.None {
		replacement := b.getNode(v).replacement
		if replacement == ir.None {
			break
		}
		v = replacement
	}
	return v
}

// getInst returns the instruction v, with its operands resolved if it is a varying instruction. Any
// other has no op, so that no pattern matches it.
func (b *loopBody) getInst(v ir.Value) ir.Inst {
	in := b.Insts[v]
	if v == ir.None || b.getNode(v).role != roleVarying {
		return ir.Inst{Type: in.Type}
	}
	for i, a := range in.Args {
		in.Args[i] = b.getReplacement(a)
	}
	return in
}

// addInst appends a varying instruction to the body, and returns its replacement.
func (b *loopBody) addInst(v ir.Value) ir.Value {
	b.getNode(v).role = roleVarying
	b.insts = append(b.insts, v)
	in := b.getInst(v)
	r := b.computeRange(&in)
	b.getNode(v).valueRange = r
	if v < b.firstNewValue || in.Op == ir.Select {
		if idiom := b.matchIdiom(&in); idiom != ir.None {
			b.getNode(v).replacement = idiom
			return idiom
		}
	}
	return v
}

// addNewInst appends an instruction that the function does not have.
func (b *loopBody) addNewInst(op ir.Op, t ir.Type, args ...ir.Value) ir.Value {
	in := ir.Inst{Op: op, Type: t, Block: b.scev.Header}
	copy(in.Args[:], args)
	return b.addInst(b.NewInst(in))
}

func (b *loopBody) isUnconditional(block ir.BlockID) bool {
	return b.dom.Dominates(block, b.scev.Latch)
}

// isHoistableLoad reports whether a load from an invariant address may execute before the loop, where the
// overlap checks have not yet shown that the loop does not modify it. An address that was itself
// loaded is safe only if no store can have changed it first.
func (b *loopBody) isHoistableLoad(load ir.Value) bool {
	in := &b.Insts[load]
	if !b.isUnconditional(in.Block) {
		return false
	}
	if !b.scev.IsInLoop(in.Args[0]) {
		return true
	}
	for _, block := range b.blocks {
		for _, v := range b.Blocks[block].Insts {
			if v == load || b.Insts[v].Op == ir.Store {
				return v == load
			}
		}
	}
	return false
}

// linearizeBlocks lists the instructions of the blocks in reverse postorder, with selects in place of phis.
func (b *loopBody) linearizeBlocks() {
	for _, phi := range b.Phis(b.scev.Header) {
		b.getNode(phi).role = roleRecurrence
	}
	for _, block := range b.blocks {
		for _, succ := range b.Blocks[block].Succs {
			if block != b.scev.Latch && b.dom.RPONumber[succ] <= b.dom.RPONumber[block] {
				b.rejectLoop("the control flow is irreducible")
				return
			}
		}
	}
	for _, block := range b.blocks {
		for _, v := range b.Blocks[block].Insts {
			switch in := &b.Insts[v]; {
			case in.Op.Is(ir.Terminator), in.Op == ir.Phi && block == b.scev.Header:
			case in.Op == ir.Phi:
				clear(b.selectCache)
				replacement := b.convertPhi(v, b.dom.Idom[block])
				b.getNode(v).replacement = replacement
			case b.scev.IsInvariant(v):
				if in.Op == ir.Load {
					b.insts = append(b.insts, v)
				}
			case in.Op.Is(ir.FloatEnv) && !b.isUnconditional(block) && b.Options.Has(codegen.TrappingMath):
				b.rejectLoop("a conditional floating-point operation could raise an exception")
			default:
				b.addInst(v)
			}
		}
	}
}

// convertPhi returns the value that a phi takes when control is at the end of block, as a decision tree
// of selects, or None if control cannot reach the phi from there.
func (b *loopBody) convertPhi(phi ir.Value, block ir.BlockID) ir.Value {
	if result, isCached := b.selectCache[block]; isCached {
		return result
	}
	join := b.Insts[phi].Block
	var arms [2]ir.Value
	for i, succ := range b.Blocks[block].Succs {
		if succ == join {
			arms[i] = b.getReplacement(b.Operands(phi)[slices.Index(b.Blocks[join].Preds, block)])
		} else if b.dom.RPONumber[succ] < b.dom.RPONumber[join] {
			arms[i] = b.convertPhi(phi, succ)
		}
	}
	result := max(arms[0], arms[1])
	if arms[0] != arms[1] && arms[0] != ir.None && arms[1] != ir.None {
		result = b.addNewInst(ir.Select, b.TypeOf(phi), b.Terminator(block).Args[0], arms[0], arms[1])
	}
	b.selectCache[block] = result
	return result
}

// classifyPhis gives each phi of the header its role.
func (b *loopBody) classifyPhis() {
	b.scev.AssumesUnitStrides = true
	for _, phi := range b.Phis(b.scev.Header) {
		_, hasConstStep := b.MatchStep(phi, b.scev.GetLatchValue(phi))
		// An index that steps by an invariant also matches a sum reduction, but has other uses.
		if x, _, isXor := b.MatchConstOperand(b.scev.GetLatchValue(phi), ir.Xor); isXor && x == phi {
			b.getNode(phi).role = roleAlternating
		} else if !hasConstStep && !b.isUsedInAddress(phi) && b.matchReduction(phi) {
			b.getNode(phi).role = roleReduction
		} else if _, isAffine := b.scev.GetAffine(phi); isAffine && b.TypeOf(phi).IsInt() {
			b.getNode(phi).role = roleInduction
		} else {
			b.recurrences = append(b.recurrences, phi)
		}
	}
}

// isUsedInAddress reports whether a phi is among the first few operands from which an address is computed.
func (b *loopBody) isUsedInAddress(phi ir.Value) bool {
	var dependsOnPhi func(v ir.Value, depth int) bool
	dependsOnPhi = func(v ir.Value, depth int) bool {
		in := &b.Insts[v]
		return v == phi || depth > 0 && in.Op.Is(ir.IntArithmetic) && (dependsOnPhi(in.Args[0], depth-1) || dependsOnPhi(in.Args[1], depth-1))
	}
	return slices.ContainsFunc(b.insts, func(v ir.Value) bool {
		in := &b.Insts[v]
		return (in.Op == ir.Load || in.Op == ir.Store) && dependsOnPhi(in.Args[0], 5)
	})
}

// classifyLiveOuts lists the values that are used after the loop. The vector code can supply the results
// of reductions and affine values. Any other comes from a final scalar iteration.
func (b *loopBody) classifyLiveOuts(isLiveOut []bool) {
	for _, block := range b.blocks {
		for _, v := range b.Blocks[block].Insts {
			if !isLiveOut[v] {
				continue
			}
			b.liveOuts = append(b.liveOuts, v)
			if b.findReductionByResult(v) != nil || b.scev.IsInvariant(v) {
				continue
			}
			if _, isAffine := b.scev.GetAffine(v); !isAffine || !b.TypeOf(v).IsInt() {
				b.needsScalarIteration = true
			}
		}
	}
}
