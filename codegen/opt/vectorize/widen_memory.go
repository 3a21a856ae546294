package vectorize

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/edit"
	"zcc/cpu"
)

// A memoryWidener widens loads and stores: consecutive, reversed, interleaved, or lane by lane.
//
//	x = a[2*i]; y = a[2*i+1];    =>    two vector loads, and shuffles of their even and odd lanes
//
// Loads are widened on demand, but one that may overlap a store keeps its order relative to the stores. The
// instructions are therefore collected in segments, of which each but the last ends with a store.
type memoryWidener struct {
	*widener
	prefix         []ir.Value
	segments       []codeSegment
	currentSegment int
	loads          map[loadKey]ir.Value
	// rerolledChunk, if not 0, indicates that each lane is one element of an iteration's stride, and so every load is
	// consecutive. It counts from 1 the vectors of factor lanes that the elements fill.
	rerolledChunk int
}

type codeSegment struct {
	lateLoads, insts []ir.Value // lateLoads were demanded by a later segment
	position         int        // of the access that ends it
}

type loadKey struct {
	in      ir.Inst
	segment int
}

func (m *memoryWidener) beginSegments() {
	if m.loads == nil {
		m.loads = map[loadKey]ir.Value{}
	}
	clear(m.loads)
	// Every segment may use the addresses, so they come first.
	for i := range m.body.memory.groups {
		m.getGroupAddress(i)
	}
	m.prefix, m.List = append(m.prefix[:0], m.List...), m.List[:0]
	m.segments, m.currentSegment = m.segments[:0], 0
	for i, a := range m.body.memory.accesses {
		if a.isStore && a.position == i {
			m.segments = append(m.segments, codeSegment{position: i})
		}
	}
	m.segments = append(m.segments, codeSegment{position: len(m.body.memory.accesses)})
}

func (m *memoryWidener) endSegment() {
	m.segments[m.currentSegment].insts, m.List = slices.Clone(m.List), m.List[:0]
	m.currentSegment++
}

// finishSegments puts the instructions of all segments in List.
func (m *memoryWidener) finishSegments() {
	m.endSegment()
	m.List = append(m.List, m.prefix...)
	for _, s := range m.segments {
		m.List = append(append(m.List, s.lateLoads...), s.insts...)
	}
}

// getGroupAddress returns the base of a group in the iteration of the first lane.
func (m *memoryWidener) getGroupAddress(group int) ir.Value {
	g := &m.body.memory.groups[group]
	offset := m.buildOp(ir.Mul, ir.I64, m.index, m.Const(ir.I64, g.stride))
	base := g.address // during cost estimation, which has no preheader
	if g.base != ir.None {
		base = g.base
	}
	return m.buildInst(ir.Inst{Op: ir.Add, Type: ir.I64, Flags: ir.InBounds, Args: [3]ir.Value{base, offset}})
}

// findSegment returns the index of the segment in which a load is emitted.
func (m *memoryWidener) findSegment(a *access) int {
	if !a.isOrdered {
		return m.currentSegment
	}
	return slices.IndexFunc(m.segments, func(s codeSegment) bool { return s.position > a.position })
}

// emitLoad emits a load of type t that reads for the access a, at an offset from its group's base.
func (m *memoryWidener) emitLoad(a *access, t ir.Type, width ir.Access, offset int64, tag ir.TBAATag) ir.Value {
	in := ir.Inst{Op: ir.Load, Type: t, Aux: uint8(width), Args: [3]ir.Value{m.getGroupAddress(a.group)}, Imm: ir.PackImm(uint32(tag), int32(offset))}
	key := loadKey{in, m.findSegment(a)}
	if v, ok := m.loads[key]; ok {
		return v
	}
	m.isFeasible = m.isFeasible && key.segment <= m.currentSegment // A recurrence needs it before a store.
	v := m.Emit(in)
	if key.segment < m.currentSegment {
		m.List, m.segments[key.segment].lateLoads = m.List[:len(m.List)-1], append(m.segments[key.segment].lateLoads, v)
	}
	m.loads[key] = v
	m.cost++
	return v
}

// loadVector loads consecutive lanes.
func (m *memoryWidener) loadVector(a *access, s vectorShape, offset int64, tag ir.TBAATag) vector {
	return m.buildParts(s, func(t ir.Type, part int) ir.Value {
		if s.getByteSize() >= 16 {
			return m.emitLoad(a, t, ir.FullWidth, offset+int64(part*t.Size()), tag)
		}
		scalarType, width := edit.AccessOfSize(int64(s.getByteSize()))
		m.cost-- // The move is part of the load.
		return m.buildOp(ir.VFromScalar, ir.VectorType(16, scalarType.Size(), false), m.emitLoad(a, scalarType, width, offset, tag))
	})
}

// isLoadedAsPackedLanes reports whether each stride of an integer load fits in one lane, from which a shift
// and a mask then take the element.
func (m *memoryModel) isLoadedAsPackedLanes(a *access) bool {
	if a.group == noGroup {
		return false
	}
	_, ok := m.findWideLoadOffset(a)
	stride, t := m.groups[a.group].stride, m.body.TypeOf(a.inst)
	return ok && t.IsInt() && stride <= int64(t.Size()) && stride&(stride-1) == 0
}

// findWideLoadOffset returns the offset of a whole stride that holds an interleaved load, and that lies among the
// bytes that the loop accesses.
func (m *memoryModel) findWideLoadOffset(a *access) (offset int64, ok bool) {
	g := &m.groups[a.group]
	if !isInterleavedStride(g.stride, a.size) {
		return 0, false
	}
	offset = max(min(a.offset-(a.offset-g.start)%g.stride, g.end-g.stride), g.start)
	return offset, (a.offset-offset)%a.size == 0 && a.offset+a.size <= offset+g.stride
}

// widenLoad returns the lanes of a Load, extended to laneSize.
func (m *memoryWidener) widenLoad(v ir.Value, laneSize int) vector {
	model, in := &m.body.memory, m.Insts[v]
	a := &model.accesses[m.body.getNode(v).access]
	s, isSigned := m.getShape(v, int(a.size)), in.Access().IsSigned() || in.Access() == ir.FullWidth
	if m.isConsecutive(a) {
		return m.convertLoad(a, s.withLaneSize(laneSize), func(x vector) vector { return m.extendLanes(x, laneSize, isSigned) })
	}
	if laneSize > m.body.getOperandSize(v) {
		return m.extendLanes(m.getNaturalWidthVector(v), laneSize, isSigned)
	}
	if a.group == noGroup {
		return m.buildFromScalars(s, func(lane int) ir.Value {
			m.cost++
			in.Args[0] = m.getLaneAddress(m.body.getReplacement(m.Insts[v].Args[0]), lane, 0)
			return m.truncateToLaneScalar(m.Emit(in), s)
		})
	}
	stride := model.groups[a.group].stride
	window, isInterleaved := model.findWideLoadOffset(a)
	switch {
	case model.isLoadedAsPackedLanes(a):
		records := m.loadVector(a, s.withLaneSize(int(stride)), window, 0)
		return m.extractField(records, 8*(a.offset-window), 8*a.size, isSigned)
	case isInterleaved:
		return m.deinterleaveLoad(a, s, window, int(stride/a.size), int((a.offset-window)/a.size))
	}
	return m.buildFromScalars(s, func(lane int) ir.Value {
		return m.truncateToLaneScalar(m.emitLoad(a, in.Type, in.Access(), a.offset+int64(lane)*stride, in.TBAATag()), s)
	})
}

// isConsecutive reports whether the lanes of a load are adjacent in memory, in either direction.
func (m *memoryWidener) isConsecutive(a *access) bool {
	if a.group == noGroup {
		return false
	}
	stride := m.body.memory.groups[a.group].stride
	return m.rerolledChunk > 0 || stride == a.size || stride == -a.size
}

// convertLoad returns a consecutive load, converted to the lanes of s, which are no narrower. It loads
// each part of the result separately, so that the load can be the operand of the conversion.
func (m *memoryWidener) convertLoad(a *access, s vectorShape, convert func(vector) vector) vector {
	const minPieceSize = 4
	piece, tag := m.getShape(a.inst, int(a.size)), m.Insts[a.inst].TBAATag()
	offset := a.offset
	if m.rerolledChunk > 0 {
		tag, offset = 0, offset+int64((m.rerolledChunk-1)*m.factor)*a.size
	}
	loadPiece := func(firstLane int) vector {
		if m.body.memory.groups[a.group].stride > 0 {
			return convert(m.loadVector(a, piece, offset+int64(firstLane)*a.size, tag))
		}
		return convert(m.reverseLanes(m.loadVector(a, piece, a.offset-int64(firstLane+piece.laneCount-1)*a.size, tag)))
	}
	// Without a widening load, SSE2 unpacks both halves of one register.
	if laneCount := m.getPartType(s).LaneCount(); laneCount >= s.laneCount || laneCount*piece.laneSize < minPieceSize ||
		!s.isFloat && !m.Features.Has(cpu.SSE41) {
		return loadPiece(0)
	}
	return m.buildParts(s, func(t ir.Type, part int) ir.Value {
		piece.laneCount = t.LaneCount()
		return loadPiece(part * t.LaneCount()).parts[0]
	})
}

// truncateToLaneScalar truncates the result of an extending load to the scalar type of a lane.
func (m *memoryWidener) truncateToLaneScalar(x ir.Value, s vectorShape) ir.Value {
	return m.EmitCast(m.getPartType(s).ScalarType(), x)
}

func (m *memoryWidener) reverseLanes(x vector) vector {
	return m.buildShuffle(x.laneCount, []vector{x}, func(lane int) (int, int) { return 0, x.laneCount - 1 - lane })
}

// extractField returns width bits of each lane from the bit with index first, extended.
func (m *memoryWidener) extractField(x vector, first, width int64, isSigned bool) vector {
	above := int64(8*x.laneSize) - first - width
	if isSigned {
		return m.buildShift(ir.VSar, m.buildShift(ir.VShl, x, m.Const(ir.I32, above)), m.Const(ir.I32, above+first))
	}
	if x = m.buildShift(ir.VShr, x, m.Const(ir.I32, first)); above == 0 {
		return x
	}
	return m.buildLanewise(ir.And, x, m.buildSplatConst(x.vectorShape, int64(constfold.LowBits(width))))
}

// deinterleaveLoad loads whole strides of count elements, and returns the element with an index from each.
func (m *memoryWidener) deinterleaveLoad(a *access, s vectorShape, window int64, count, index int) vector {
	if count&(count-1) != 0 {
		sources := make([]vector, count)
		for i := range sources {
			sources[i] = m.loadVector(a, s, window+int64(i*s.getByteSize()), 0)
		}
		return m.buildShuffle(m.factor, sources, func(lane int) (int, int) { return (lane*count + index) / m.factor, (lane*count + index) % m.factor })
	}
	// Repeated halving shares its shuffles between the members of the group.
	x := m.loadVector(a, vectorShape{m.factor * count, s.laneSize, s.isFloat}, window, 0)
	for ; x.laneCount > m.factor; index /= 2 {
		x = m.buildShuffle(x.laneCount/2, []vector{x}, func(lane int) (int, int) { return 0, 2*lane + index%2 })
	}
	return x
}

// interleaveVectors returns the lanes of members in turn, as vectors to be stored one after another.
func (m *memoryWidener) interleaveVectors(members []vector) []vector {
	count := len(members)
	if count%2 == 0 {
		pairs := make([]vector, count/2)
		for i := range pairs {
			pairs[i] = m.buildShuffle(2*members[i].laneCount, []vector{members[i], members[i+count/2]}, func(lane int) (int, int) { return lane % 2, lane / 2 })
		}
		return m.interleaveVectors(pairs)
	}
	if count == 1 {
		return members
	}
	result, laneCount := make([]vector, count), members[0].laneCount
	for i := range result {
		result[i] = m.buildShuffle(laneCount, members, func(lane int) (int, int) { return (i*laneCount + lane) % count, (i*laneCount + lane) / count })
	}
	return result
}

// getLaneAddress returns a part of a gathered address as a scalar, for one lane.
func (m *memoryWidener) getLaneAddress(v ir.Value, lane, depth int) ir.Value {
	in, n := m.body.getInst(v), *m.body.getNode(v)
	switch {
	case n.role == roleInvariant:
		return m.getInvariant(v)
	case isScalarAddressOp(&in, depth):
		for i, a := range in.Args[:in.Op.NumArgs()] {
			in.Args[i] = m.getLaneAddress(a, lane, depth+1)
		}
		return m.buildInst(ir.Inst{Op: in.Op, Type: in.Type, Flags: in.Flags, Args: in.Args})
	case n.valueRange.Min < 0:
		return m.buildExtract(m.getVector(v, in.Type.Size()), lane)
	}
	return m.EmitCast(in.Type, m.buildExtract(m.getNaturalWidthVector(v), lane))
}

func (m *memoryWidener) getStoredVector(a *access) vector {
	return m.getVector(m.body.getNode(a.inst).replacement, int(a.size))
}

// widenInterleavedStores returns the values that interleaved stores write, as vectors to be stored one after another.
func (m *memoryWidener) widenInterleavedStores(indices []int) []vector {
	b, count := m.body, len(indices)
	isPowerOfTwo, size := count&(count-1) == 0, int(b.memory.accesses[indices[0]].size)
	if chunks := m.widenRerolledStores(indices); chunks != nil {
		return chunks
	}
	members, isWide := make([]vector, count), isPowerOfTwo && count*size <= 4
	for _, index := range indices {
		value := b.getNode(b.memory.accesses[index].inst).replacement
		isWide = isWide && (b.getOperandSize(value) >= count*size || b.getNode(value).role == roleInvariant)
	}
	if !isWide {
		for i, index := range indices {
			members[i] = m.getStoredVector(&b.memory.accesses[index])
		}
		return m.interleaveVectors(members)
	}
	// Members that are computed in lanes as wide as a stride are merged by shifts, without narrowing.
	var records vector
	for i, index := range indices {
		field := m.getVector(b.getNode(b.memory.accesses[index].inst).replacement, count*size)
		if i < count-1 {
			field = m.extractField(field, 0, int64(8*size), false)
		}
		if field = m.buildShift(ir.VShl, field, m.Const(ir.I32, int64(8*size*i))); i == 0 {
			records = field
		} else {
			records = m.buildLanewise(ir.Or, records, field)
		}
	}
	return []vector{records}
}

func (m *memoryWidener) widenStores() {
	model := &m.body.memory
	for i := range model.accesses {
		a := &model.accesses[i]
		if a.group == noGroup && a.isOrdered && m.body.getNode(a.inst).demandedBits > 0 {
			m.getNaturalWidthVector(a.inst) // A gather depends on its indices, and so cannot be a late load.
		}
		if !a.isStore || a.position != i {
			continue
		}
		in := m.Insts[a.inst]
		switch stride := model.groups[a.group].stride; {
		case a.interleavedStores != nil:
			for j, x := range m.widenInterleavedStores(a.interleavedStores) {
				m.storeVector(a, x, model.accesses[a.interleavedStores[0]].offset+int64(j*x.getByteSize()), 0)
			}
		case stride == a.size:
			m.storeVector(a, m.getStoredVector(a), a.offset, in.TBAATag())
		case stride == -a.size:
			m.storeVector(a, m.reverseLanes(m.getStoredVector(a)), a.offset+int64(m.factor-1)*stride, in.TBAATag())
		default:
			x := m.getStoredVector(a)
			m.cost += loopOverhead * m.factor // The gain from unrolling alone does not justify vectorization.
			for lane := range m.factor {
				m.emitStore(a, m.buildExtract(x, lane), a.size, a.offset+int64(lane)*stride, in.TBAATag())
			}
		}
		m.endSegment()
	}
}

func (m *memoryWidener) storeVector(a *access, x vector, offset int64, tag ir.TBAATag) {
	size := min(x.getByteSize(), m.registerSize)
	for i, part := range x.parts {
		if size < 16 {
			m.cost-- // The move is part of the store.
			part = m.buildExtract(vector{x.parts, vectorShape{1, size, false}}, 0)
		}
		m.emitStore(a, part, int64(size), offset+int64(i*size), tag)
	}
}

func (m *memoryWidener) emitStore(a *access, x ir.Value, size, offset int64, tag ir.TBAATag) {
	_, width := edit.AccessOfSize(size)
	m.Emit(ir.Inst{Op: ir.Store, Aux: uint8(width), Args: [3]ir.Value{m.getGroupAddress(a.group), x}, Imm: ir.PackImm(uint32(tag), int32(offset))})
	m.cost++
}
