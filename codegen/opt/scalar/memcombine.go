package scalar

import (
	"slices"

	"zcc/codegen/ir"
	"zcc/codegen/opt/constfold"
	"zcc/codegen/opt/edit"
	"zcc/codegen/opt/transform"
	"zcc/internal/grow"
)

// memCombiner implements load combining, store merging and byte swap recognition. It tracks the
// provenance of each byte of an integer, to find words that are assembled or split byte by byte.
//
//	v2 = load.i32 u8 v1
//	v3 = load.i32 u8 v1 offset=1
//	v4 = shl.i32 v3 8               =>    v5 = load.i32 u16 v1
//	v5 = or.i32 v2 v4
type memCombiner struct {
	*transform.Context
	// memoryVersion advances at each block and each write to memory.
	memoryVersion int32
	loadVersions  []int32 // by load: memoryVersion at that point
	budget        int
}

// A byteSource identifies the byte of a value, or of memory, from which a byte is copied. The zero byteSource
// represents a byte that is zero.
type byteSource struct {
	value  ir.Value
	offset int32
}

type byteMap [8]byteSource

// NewMemCombine returns the pass.
func NewMemCombine(c *transform.Context) transform.Pass { return &memCombiner{Context: c} }

func (p *memCombiner) Run() bool {
	changed := false
	p.loadVersions, p.memoryVersion = grow.Zeroed(p.loadVersions, len(p.Insts)), 0
	for _, b := range p.Order {
		p.memoryVersion++
		p.BeginList(b)
		for _, v := range p.Blocks[b].Insts {
			in := p.Insts[v]
			p.CurrentLoc = in.Loc
			if in.Op.Is(ir.WritesMemory) || in.Flags&ir.Volatile != 0 {
				p.memoryVersion++
			} else {
				p.loadVersions[v] = p.memoryVersion
			}
			if (in.Op == ir.Or || in.Op == ir.Add || in.Op == ir.Xor) && in.Type.IsInt() && p.combineWord(v) {
				changed = true
			}
			if p.List = append(p.List, v); in.Op == ir.Store && p.mergeStores() {
				changed = true
			}
		}
		p.CommitList()
	}
	if changed {
		p.EliminateDeadCode()
	}
	return changed
}

// traceBytes returns the source of each byte of an integer.
func (p *memCombiner) traceBytes(v ir.Value) (m byteMap) {
	in := &p.Insts[v]
	size := int64(in.Type.Size())
	p.budget--
	n, hasConst := int64(0), false
	if in.Op.NumArgs() == 2 {
		n, hasConst = p.AsConst(in.Args[1])
	}
	switch e := constfold.ExtensionOf(in.Op); {
	case p.budget < 0:
	case in.Op == ir.Or, in.Op == ir.Add && !hasConst, in.Op == ir.Xor:
		if both, ok := p.traceBytes(in.Args[0]).mergeBytes(p.traceBytes(in.Args[1])); ok {
			return both
		}
	case (in.Op == ir.Shl || in.Op == ir.Shr || in.Op == ir.Rotl) && hasConst && n%8 == 0:
		return p.traceBytes(in.Args[0]).applyShift(in.Op, n/8&(size-1), size)
	case in.Op == ir.Sar && hasConst && n%8 == 0:
		m = p.traceBytes(in.Args[0]).applyShift(ir.Shr, n/8&(size-1), size)
		for i := size - n/8&(size-1); i < size; i++ {
			m[i] = byteSource{v, int32(i)}
		}
		return m
	case in.Op == ir.And && hasConst && isByteMask(n):
		return p.traceBytes(in.Args[0]).applyMask(uint64(n))
	case e.Bits != 0 && !e.Signed:
		return p.traceBytes(in.Args[0]).applyMask(constfold.LowBits(e.Bits))
	case in.Op == ir.Sext32:
		if m = p.traceBytes(in.Args[0]); m[3].value == ir.None {
			return m
		}
	case in.Op == ir.Bitcast && p.TypeOf(in.Args[0]) == in.Type:
		return p.traceBytes(in.Args[0])
	case in.Op == ir.Trunc:
		return p.traceBytes(in.Args[0]).applyMask(constfold.LowBits(32))
	case in.Op == ir.Bswap:
		m = p.traceBytes(in.Args[0])
		slices.Reverse(m[:size])
		return m
	case in.Op == ir.Load && !in.Access().IsSigned():
		size = int64(in.Access().Size(in.Type))
	}
	m = byteMap{}
	for i := range size {
		m[i] = byteSource{v, int32(i)}
	}
	return m
}

func isByteMask(n int64) bool { return uint64(n)&0x0101010101010101*0xff == uint64(n) }

func (m byteMap) applyMask(mask uint64) byteMap {
	for i := range m {
		if mask>>(8*i)&1 == 0 {
			m[i] = byteSource{}
		}
	}
	return m
}

func (m byteMap) mergeBytes(other byteMap) (byteMap, bool) {
	for i, source := range other {
		if m[i].value == ir.None {
			m[i] = source
		} else if source.value != ir.None {
			return m, false
		}
	}
	return m, true
}

func (m byteMap) applyShift(op ir.Op, n, size int64) (result byteMap) {
	if op == ir.Shr {
		copy(result[:], m[n:size])
		return result
	}
	if copy(result[n:size], m[:]); op == ir.Rotl {
		copy(result[:n], m[size-n:size])
	}
	return result
}

// findByteOrder returns 1 if bytes come from consecutive offsets of one value, -1 if they do in reverse,
// and otherwise 0.
func findByteOrder(bytes []byteSource) int32 {
	step := bytes[1].offset - bytes[0].offset
	for i, b := range bytes {
		if b.value == ir.None || b.value != bytes[0].value || b.offset != bytes[0].offset+int32(i)*step || step*step != 1 {
			return 0
		}
	}
	return step
}

// emitByteSwap emits the reversal of the low bytes of x, with zeros above them.
func (p *memCombiner) emitByteSwap(x ir.Value, size int64) ir.Value {
	t, _ := edit.AccessOfSize(size)
	if x = p.EmitOp(ir.Bswap, t, p.EmitCast(t, x)); size == 2 {
		x = p.EmitOp(ir.Shr, t, x, p.Const(ir.I32, 16))
	}
	return x
}

// combineWord rewrites v as a load or a byte swap, if it is equivalent to one.
func (p *memCombiner) combineWord(v ir.Value) bool {
	in := p.Insts[v]
	if !p.mayMoveBytes(in.Args[0]) && !p.mayMoveBytes(in.Args[1]) || p.IsConstant(in.Args[1]) {
		return false
	}
	p.budget = 48
	m := p.traceBytes(v)
	size := int64(8)
	for size > 0 && m[size-1].value == ir.None {
		size--
	}
	if size < 2 || !edit.IsWordSize(size) || m[0].value == v {
		return false
	}
	var word ir.Value
	if findByteOrder(m[:size]) == -1 && m[size-1].offset == 0 && size > 2 {
		word = p.emitByteSwap(m[0].value, size)
	} else if word = p.emitMergedLoad(m[:size]); word == ir.None {
		return false
	}
	op := ir.Bitcast // to the same type, which simplify removes
	if p.TypeOf(word) != in.Type {
		op = ir.Zext32
	}
	p.Insts[v] = ir.Inst{Op: op, Type: in.Type, Args: [3]ir.Value{word}, Block: in.Block, Loc: in.Loc}
	return true
}

// mayMoveBytes is a fast filter for values that may be shifted bytes of another.
func (p *memCombiner) mayMoveBytes(v ir.Value) bool {
	in := &p.Insts[v]
	if in.Op == ir.And || in.Op == ir.Zext8 || in.Op == ir.Zext32 || in.Op == ir.Sext32 {
		in = &p.Insts[in.Args[0]]
	}
	if in.Op == ir.Shl || in.Op == ir.Shr {
		n, ok := p.AsConst(in.Args[1])
		return ok && n%8 == 0
	}
	return in.Op == ir.Load && in.Access() == ir.U8
}

// emitMergedLoad emits one load for bytes that several loads have read from the current version of
// memory, or returns None.
func (p *memCombiner) emitMergedLoad(bytes []byteSource) ir.Value {
	first := bytes[0].value
	if !slices.ContainsFunc(bytes, func(b byteSource) bool { return b.value != first }) {
		return ir.None
	}
	for i, b := range bytes {
		load := &p.Insts[b.value]
		if load.Op != ir.Load || p.loadVersions[b.value] != p.memoryVersion || b.offset >= int32(load.Access().Size(load.Type)) {
			return ir.None
		}
		bytes[i] = byteSource{load.Args[0], load.Offset() + b.offset}
	}
	size, step := int64(len(bytes)), findByteOrder(bytes)
	if step == 0 {
		return ir.None
	}
	t, access := edit.AccessOfSize(size)
	offset := min(bytes[0].offset, bytes[size-1].offset)
	word := p.Emit(ir.Inst{Op: ir.Load, Type: t, Aux: uint8(access), Args: [3]ir.Value{bytes[0].value}, Imm: ir.PackImm(0, offset)})
	p.loadVersions = grow.EnsureIndex(p.loadVersions, int(word))
	if p.loadVersions[word] = p.memoryVersion; step < 0 {
		return p.emitByteSwap(word, size)
	}
	return word
}

// mergeStores repeatedly merges the store that ends List with the previous one, while they have the same
// size, are adjacent, and store constants or neighboring bytes of one value.
func (p *memCombiner) mergeStores() (merged bool) {
	const maxDistance = 8
	for {
		last := len(p.List) - 1
		i := last - 1
		for i >= max(last-maxDistance, 0) && !p.Insts[p.List[i]].Op.Is(ir.ReadsMemory|ir.SideEffect) {
			i--
		}
		if i < max(last-maxDistance, 0) || p.Insts[p.List[i]].Op != ir.Store {
			return merged
		}
		earlier, v := p.List[i], p.List[last]
		low, high := p.Insts[earlier], p.Insts[v]
		if high.Offset() < low.Offset() {
			low, high = high, low
		}
		t := p.TypeOf(low.Args[1])
		size := int64(low.Access().Size(t))
		if low.Args[0] != high.Args[0] || (low.Flags|high.Flags)&ir.Volatile != 0 || size > 4 || !t.IsInt() ||
			!p.TypeOf(high.Args[1]).IsInt() || int64(high.Access().Size(p.TypeOf(high.Args[1]))) != size ||
			int64(high.Offset()-low.Offset()) != size {
			return merged
		}
		p.List = p.List[:last]
		word := p.emitConcatenation(low.Args[1], high.Args[1], size)
		if p.List = append(p.List, v); word == ir.None {
			return merged
		}
		_, access := edit.AccessOfSize(2 * size)
		low.Aux, low.Args[1], low.Imm = uint8(access), word, ir.PackImm(0, low.Offset())
		p.Insts[v], merged = low, true
		p.Remove(earlier)
	}
}

// emitConcatenation emits the value whose halves are the low size bytes of low and of high, if that is
// cheap. Otherwise it returns None.
func (p *memCombiner) emitConcatenation(low, high ir.Value, size int64) ir.Value {
	t, _ := edit.AccessOfSize(2 * size)
	x, constX := p.AsConst(low)
	if y, constY := p.AsConst(high); constX && constY {
		return p.Const(t, x&int64(constfold.LowBits(8*size))|y<<(8*size))
	}
	p.budget = 16
	m, rest := p.traceBytes(low), p.traceBytes(high)
	copy(m[size:], rest[:size])
	step := findByteOrder(m[:2*size])
	if step == 0 {
		return ir.None
	}
	word := m[0].value
	if skip := min(m[0].offset, m[2*size-1].offset); skip > 0 {
		word = p.EmitOp(ir.Shr, p.TypeOf(word), word, p.Const(ir.I32, 8*int64(skip)))
	}
	if step < 0 {
		return p.emitByteSwap(word, 2*size)
	}
	return p.EmitCast(t, word)
}
