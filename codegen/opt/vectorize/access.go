package vectorize

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/analysis"
)

// A memoryModel is the vectorizer's access analysis. It sorts the loads and stores of a loop into groups
// whose addresses differ by a constant, and finds the interleaved stores among them.
//
//	p[2*i] = x; p[2*i+1] = y;    one group with a stride of two elements, stored as one interleaved vector
type memoryModel struct {
	body  *loopBody
	alias *analysis.Alias

	accesses []access // in program order
	groups   []accessGroup
	checks   []overlapCheck
	// maxSafeFactor is the largest number of iterations that the known dependences allow at once.
	maxSafeFactor int
}

// An access is a Load or a Store.
type access struct {
	inst  ir.Value
	group int // or noGroup, if the address is not affine
	// offset is the distance from the group's base.
	offset, size int64
	isStore      bool
	// position is the index of the access at which this one is emitted. It is later than its own for a
	// member of interleaved stores.
	position int
	// interleavedStores lists by offset the stores that together fill one stride, on the last of them.
	interleavedStores []int
	// isOrdered indicates that the access may overlap a store, and must keep its order with the stores.
	isOrdered bool
}

const noGroup = -1

// An accessGroup is the accesses whose addresses have equal affine terms.
type accessGroup struct {
	terms  analysis.AffineTerms
	stride int64
	// address is that of the first member, and bias the constant part of its affine form.
	address ir.Value
	bias    int64
	// start and end bound the offsets of the bytes that one iteration accesses.
	start, end int64
	base       ir.Value // the value of address in the first iteration, once it has been emitted
}

// maxInterleave bounds the elements per stride of an interleaved access.
const maxInterleave = 8

func (m *memoryModel) analyzeAccesses() {
	b := m.body
	m.accesses, m.groups, m.checks, m.maxSafeFactor = m.accesses[:0], m.groups[:0], m.checks[:0], 1<<8
	for _, v := range b.insts {
		if op := b.Insts[v].Op; op == ir.Load || op == ir.Store {
			m.addAccess(v)
		}
	}
	for i := range m.accesses {
		a := &m.accesses[i]
		switch isUnconditional := b.isUnconditional(b.Insts[a.inst].Block); {
		case a.isStore && !isUnconditional:
			b.rejectLoop("a store is conditional")
		case a.isStore && (a.group == noGroup || m.groups[a.group].stride == 0):
			b.rejectLoop("the address of a store does not advance by a constant")
		case !isUnconditional && !m.isLoadedOnEveryPath(a, b.scev.Header, map[ir.BlockID]bool{}):
			b.rejectLoop("a conditional load may be out of bounds")
		case a.isStore:
			m.findInterleavedStores(i)
		case a.group != noGroup:
			// A strided load reads whole strides, which may end in bytes that only the next iteration accesses.
			g := &m.groups[a.group]
			b.needsScalarIteration = b.needsScalarIteration || isInterleavedStride(g.stride, a.size) && g.end-g.start < g.stride
		}
	}
	// A stride that is the pitch of a matrix is never one, and narrow elements are usually pixels.
	if len(b.scev.UnitStrides) > 0 && slices.ContainsFunc(m.accesses, func(a access) bool { return a.size < 4 }) {
		b.rejectLoop("the stride of an access is not a constant")
	}
	if b.rejectionReason == "" {
		m.testDependences()
	}
}

func isInterleavedStride(stride, size int64) bool {
	return stride > size && stride%size == 0 && stride <= maxInterleave*size
}

func (m *memoryModel) addAccess(v ir.Value) {
	b, in := m.body, m.body.Insts[v]
	a := access{inst: v, group: noGroup, size: m.alias.LocationOf(&in).Size, isStore: in.Op == ir.Store, position: len(m.accesses)}
	if address, ok := b.scev.GetAffine(in.Args[0]); ok {
		a.group = slices.IndexFunc(m.groups, func(g accessGroup) bool { return g.terms == address.Terms && g.stride == address.Step })
		if a.group < 0 {
			offset := int64(in.Offset())
			a.group = len(m.groups)
			m.groups = append(m.groups, accessGroup{terms: address.Terms, stride: address.Step, address: in.Args[0], bias: address.Const, start: offset, end: offset})
		}
		g := &m.groups[a.group]
		a.offset = address.Const - g.bias + int64(in.Offset())
		g.start, g.end = min(g.start, a.offset), max(g.end, a.offset+a.size)
		if !isWithinOffsetLimit(a.offset) || !isWithinOffsetLimit(g.stride) {
			b.rejectLoop("an offset or a stride is too large")
		}
	}
	b.getNode(v).access = int32(len(m.accesses))
	m.accesses = append(m.accesses, a)
}

func isWithinOffsetLimit(n int64) bool { return -1<<20 < n && n < 1<<20 }

// isLoadedOnEveryPath reports whether every path from block to the latch accesses the bytes that a loads.
func (m *memoryModel) isLoadedOnEveryPath(a *access, block ir.BlockID, visited map[ir.BlockID]bool) bool {
	b := m.body
	if visited[block] || a.group != noGroup && slices.ContainsFunc(m.accesses, func(other access) bool {
		return b.Insts[other.inst].Block == block && other.group == a.group && other.offset == a.offset && other.size >= a.size
	}) {
		return true
	}
	visited[block] = true
	return block != b.scev.Latch &&
		!slices.ContainsFunc(b.Blocks[block].Succs, func(succ ir.BlockID) bool { return !m.isLoadedOnEveryPath(a, succ, visited) })
}

// findInterleavedStores searches for stores that fill one stride, starting at the offset of a store.
func (m *memoryModel) findInterleavedStores(first int) {
	a := m.accesses[first]
	stride := m.groups[a.group].stride
	if !isInterleavedStride(stride, a.size) {
		return
	}
	var members []int
	for offset := a.offset; offset < a.offset+stride; offset += a.size {
		i := slices.IndexFunc(m.accesses, func(other access) bool {
			return other.isStore && other.group == a.group && other.offset == offset && other.size == a.size
		})
		if i < 0 || m.accesses[i].position != i || m.accesses[i].interleavedStores != nil {
			return
		}
		members = append(members, i)
	}
	last := slices.Max(members)
	for _, i := range members {
		m.accesses[i].position = last
	}
	m.accesses[last].interleavedStores = members
}
