package simplify

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
	"zcc/codegen/opt/edit"
	"zcc/codegen/opt/transform"
	"zcc/codegen/opt/valuerange"
	"zcc/internal/grow"
)

// A loadEliminator implements redundant load elimination and store-to-load forwarding. It replaces a
// load by the value of an earlier load or store of the same memory, called its source.
//
//	store v1 v2                    store v1 v2
//	v3 = load.i32 v1    =>         return v2
//	return v3
//
// It searches backwards from the load along every path, until it finds a source or a possible clobber.
// Where the paths have different sources, it inserts phis. A budget bounds each search, and a Bloom
// filter of the accessed addresses avoids most searches.
type loadEliminator struct {
	*transform.Context
	*transform.PassState
	builder      *simplifier
	reachability *reachability
	alias        *analysis.Alias
	bloomFilter  []uint64 // a bit for the hash of each address and offset that has been accessed

	// The remaining fields describe the current search.
	load           ir.Inst
	loadValue      ir.Value
	location       analysis.Location
	budget         int
	visited        transform.BlockSet
	visitOrder     []ir.BlockID
	sources        []ir.Value // by block: its last source, or None if it is transparent
	liveIn         []ir.Value // by block: the memory's value at its start, once that is built
	crossesCall    bool
	needsExtension bool
}

const (
	searchBudget = 300 // instructions and edges
	anyOffset    = -1 << 40
)

func (e *loadEliminator) reset(instCount int) {
	if e.Enabled {
		defer e.StopTimer(e.StartTimer())
		e.alias, e.bloomFilter = e.Analyses.Alias(), grow.Zeroed(e.bloomFilter, instCount/8+1)
		e.sources, e.liveIn = grow.EnsureIndex(e.sources, len(e.Blocks)), grow.EnsureIndex(e.liveIn, len(e.Blocks))
	}
}

// addInst updates the alias analysis for a new instruction.
func (e *loadEliminator) addInst(v ir.Value) {
	if e.Enabled {
		e.alias.AddInst(v)
	}
}

func (e *loadEliminator) findFilterBit(address ir.Value, offset int64) (*uint64, uint64) {
	hash := (uint64(address) + uint64(offset>>3)<<24) * edit.HashMultiplier >> 32
	return &e.bloomFilter[hash*uint64(len(e.bloomFilter))>>32], 1 << (hash % 64)
}

func (e *loadEliminator) recordAccess(address ir.Value, offset int64) {
	word, bit := e.findFilterBit(address, offset)
	*word |= bit
}

func (e *loadEliminator) mayHaveAccessed(address ir.Value, offset int64) bool {
	word, bit := e.findFilterBit(address, offset)
	return *word&bit != 0
}

// findAvailableValue returns the value that the load in, which is v or new, would read, or None.
func (e *loadEliminator) findAvailableValue(in *ir.Inst, v ir.Value) ir.Value {
	if !e.mayHaveAccessed(in.Args[0], int64(in.Offset())) && !e.mayHaveAccessed(in.Args[0], anyOffset) {
		e.recordAccess(in.Args[0], int64(in.Offset()))
		return ir.None
	}
	defer e.StopTimer(e.StartTimer())
	e.load, e.loadValue, e.location, e.budget, e.crossesCall = *in, v, e.alias.LocationOf(in), searchBudget, false
	b := e.ListBlock
	source, isTransparent := e.searchList(e.List)
	for isTransparent && b != ir.Entry {
		entryCount, backEdgeCount, from := e.reachability.countLivePreds(b)
		if e.budget -= len(e.Blocks[b].Preds); entryCount+backEdgeCount > 1 {
			return e.searchAcrossJoin(b)
		}
		b = from
		if source, isTransparent = e.searchList(e.Blocks[b].Insts); e.reachability.states[b] != visited {
			return ir.None
		}
	}
	if source == ir.None {
		return ir.None
	}
	return e.coerceValue(source)
}

// searchList scans instructions backwards. It returns a source, or else whether they are transparent.
func (e *loadEliminator) searchList(list []ir.Value) (source ir.Value, isTransparent bool) {
	isReadOnly := e.alias.IsReadOnly(e.location.Object)
	for _, v := range slices.Backward(list) {
		in := &e.Insts[v]
		if e.budget--; e.budget < 0 || v == e.location.Address {
			return ir.None, false
		}
		if !in.Op.Is(ir.ReadsMemory|ir.WritesMemory) || v == e.loadValue {
			continue
		}
		if in.Flags&ir.Volatile == 0 && (in.Op == ir.Zero || (in.Op == ir.Load || in.Op == ir.Store) && in.Args[0] == e.location.Address) {
			if l := e.alias.LocationOf(in); l.Covers(&e.location) && e.canCoerce(in, &l) {
				// Keeping a value live across a call costs more than reloading it.
				if e.crossesCall && in.Op != ir.Zero && !e.IsConstant(e.getAccessedValue(v)) {
					return ir.None, false
				}
				return v, false
			}
		}
		e.crossesCall = e.crossesCall || in.Op == ir.Call
		if !isReadOnly && e.alias.MayWrite(in, &e.location) {
			return ir.None, false
		}
	}
	return ir.None, true
}

// getAccessedValue returns the value that a Load reads or a Store writes.
func (e *loadEliminator) getAccessedValue(source ir.Value) ir.Value {
	if in := &e.Insts[source]; in.Op == ir.Store {
		return e.Resolve(in.Args[1])
	}
	return source
}

// canCoerce reports whether the loaded value can be built from a source that covers it.
func (e *loadEliminator) canCoerce(source *ir.Inst, l *analysis.Location) bool {
	t := source.Type
	if source.Op == ir.Store {
		t = e.TypeOf(source.Args[1])
	}
	if source.Op == ir.Zero || t.IsCompatible(e.load.Type) && l.Size == e.location.Size {
		return true
	}
	// Extracting part of an earlier load is rarely cheaper than loading that part.
	return t.Size() <= 8 && e.load.Type.Size() <= 8 && (source.Op == ir.Store || l.Size == e.location.Size && t.IsInt() == e.load.Type.IsInt())
}

// coerceValue builds the loaded value from a source that dominates the load.
func (e *loadEliminator) coerceValue(source ir.Value) ir.Value {
	load, location := e.load, e.location
	in := e.Insts[source]
	if in.Op == ir.Zero {
		return e.ZeroConst(load.Type)
	}
	x, from := e.builder.resolveOperand(e.getAccessedValue(source)), e.alias.LocationOf(&in)
	if t := e.TypeOf(x); !t.IsCompatible(load.Type) || from.Size != location.Size {
		x = e.builder.buildWithConst(ir.Shr, e.builder.buildUnary(ir.Bitcast, edit.IntTypeFor(t), x), 8*(location.Offset-from.Offset))
		if load.Access() == ir.FullWidth {
			return e.builder.buildUnary(ir.Bitcast, load.Type, e.builder.buildResize(edit.IntTypeFor(load.Type), x))
		}
	}
	return e.builder.buildLoadExtension(&load, x)
}

// searchAcrossJoin continues a search that has reached the start of a block with several predecessors.
func (e *loadEliminator) searchAcrossJoin(join ir.BlockID) ir.Value {
	e.visited.Reset(len(e.Blocks))
	e.visitOrder, e.needsExtension = e.visitOrder[:0], false
	for _, pred := range e.Blocks[join].Preds {
		if e.reachability.isLiveEdge(pred, join) && !e.searchBlock(pred, join) {
			return ir.None
		}
	}
	unique, count := ir.None, 0
	for _, b := range e.visitOrder {
		if e.liveIn[b] = ir.None; e.sources[b] != ir.None {
			unique, count = e.sources[b], count+1
		}
	}
	if count == 1 && e.reachability.states[e.Insts[unique].Block] == visited &&
		e.reachability.dom.Dominates(e.Insts[unique].Block, join) {
		return e.coerceValue(unique)
	}
	if count == 0 || e.load.Type == ir.F80 || slices.ContainsFunc(e.visitOrder, e.needsCoercion) ||
		!slices.ContainsFunc(e.visitOrder, e.hasStoreSource) {
		return ir.None
	}
	e.liveIn[join] = ir.None
	x := e.buildLiveIn(join)
	if e.needsExtension {
		return e.builder.buildLoadExtension(&e.load, x)
	}
	e.builder.ranges.Set(x, valuerange.ComputeResultRange(&e.load, valuerange.Range{}, valuerange.Range{}))
	return x
}

// searchBlock reports whether every path to the end of b has a source, or comes from the start of join.
func (e *loadEliminator) searchBlock(b, join ir.BlockID) bool {
	if e.visited.Has(b) {
		return true
	}
	e.visited.Add(b)
	e.visitOrder = append(e.visitOrder, b)
	source, isTransparent := e.searchList(e.Blocks[b].Insts)
	if e.sources[b] = source; !isTransparent || b == ir.Entry {
		return source != ir.None
	}
	if b == join {
		return true
	}
	for _, pred := range e.Blocks[b].Preds {
		if e.budget--; e.budget < 0 || e.reachability.isLiveEdge(pred, b) && !e.searchBlock(pred, join) {
			return false
		}
	}
	return true
}

// hasStoreSource reports whether the source of block b is a store. A phi of loads alone would save only a
// cheap load, and prevent the others from folding into their users.
func (e *loadEliminator) hasStoreSource(b ir.BlockID) bool {
	return e.Insts[e.sources[b]].Op.Is(ir.WritesMemory)
}

// needsCoercion reports whether the source of block b differs from the load in type or size.
func (e *loadEliminator) needsCoercion(b ir.BlockID) bool {
	source := e.sources[b]
	if source == ir.None || e.Insts[source].Op == ir.Zero {
		return false
	}
	in := e.Insts[source]
	e.needsExtension = e.needsExtension || in.Op == ir.Store || in.Aux != e.load.Aux
	return !e.TypeOf(e.getAccessedValue(source)).IsCompatible(e.load.Type) || e.alias.LocationOf(&in).Size != e.location.Size
}

func (e *loadEliminator) buildLiveOut(b ir.BlockID) ir.Value {
	switch source := e.sources[b]; {
	case source == ir.None:
		return e.buildLiveIn(b)
	case e.Insts[source].Op == ir.Zero:
		return e.ZeroConst(e.load.Type)
	default:
		return e.getAccessedValue(source)
	}
}

// buildLiveIn inserts a phi at every join. CFG simplification removes those that are trivial.
func (e *loadEliminator) buildLiveIn(b ir.BlockID) ir.Value {
	preds := e.Blocks[b].Preds
	if e.liveIn[b] != ir.None {
		return e.liveIn[b]
	}
	if len(preds) == 1 && e.reachability.isLiveEdge(preds[0], b) && e.reachability.dom.RPONumber[preds[0]] < e.reachability.dom.RPONumber[b] {
		e.liveIn[b] = e.buildLiveOut(preds[0])
		return e.liveIn[b]
	}
	in := ir.Inst{Op: ir.Phi, Type: e.load.Type, Block: b, Loc: e.CurrentLoc}
	e.ReserveArgs(&in, len(preds))
	phi := e.NewInst(in)
	if b == e.ListBlock {
		e.List = slices.Insert(e.List, 0, phi)
	} else {
		e.InsertInst(b, 0, phi)
	}
	e.builder.ranges.Set(phi, valuerange.NewFullRange(in.Type))
	e.liveIn[b] = phi
	for i, pred := range preds {
		x := e.Undef(in.Type)
		if e.reachability.isLiveEdge(pred, b) {
			x = e.buildLiveOut(pred)
		}
		e.Operands(phi)[i] = x
	}
	return phi
}
