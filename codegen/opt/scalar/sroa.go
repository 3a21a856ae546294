package scalar

import (
	"math/bits"

	"zcc/codegen/ir"
	"zcc/codegen/opt/edit"
	"zcc/codegen/opt/transform"
	"zcc/cpu"
	"zcc/internal/grow"
)

// sroa implements scalar replacement of aggregates (SROA). It applies to a slot whose address is used
// only with constant offsets, to load, store, copy or clear. The slot is partitioned wherever an access
// begins or ends, and each partition becomes a variable, so that an access covers one partition or
// several adjacent ones.
//
//	store $0 v1
//	store $0 v2 offset=4          =>    return v2
//	v3 = load.i32 $0 offset=4
//	return v3
type sroa struct {
	*transform.Context
	slots          []slotInfo
	partitionTable []partition // for each candidate slot, an entry per byte and one for its end
	copies         []ir.Value
}

type slotInfo struct {
	start              int32 // in sroa.partitionTable
	isUsed, isRejected bool
	isCopied, isLoaded bool
	isPassedByValue    bool
}

// A partition describes the part of a slot that begins at a byte, if isBoundary is set.
type partition struct {
	variable   ir.VarID
	typ        ir.Type // of the accesses that begin here, unless hasMixedTypes is set
	size       uint8
	isBoundary bool
	// hasMixedTypes indicates that the accesses that begin here differ in type or size.
	hasMixedTypes bool
	isAccessed    bool // by a load or store, wherever that begins
}

const (
	maxSlotSize = 384
	// maxCopyOnlyPartitions bounds the partitions that are only ever copied, which is faster in memory.
	maxCopyOnlyPartitions = 6
)

// NewSROA returns the pass.
func NewSROA(c *transform.Context) transform.Pass { return &sroa{Context: c} }

func (p *sroa) Run() bool {
	if len(p.Slots) == 0 {
		return false
	}
	p.slots, p.copies = grow.Zeroed(p.slots, len(p.Slots)), p.copies[:0]
	total := int32(0)
	for i, slot := range p.Slots {
		if p.slots[i].isRejected = slot.Size > maxSlotSize || slot.Size == 0; !p.slots[i].isRejected {
			p.slots[i].start = total
			total += int32(slot.Size) + 1
		}
	}
	if total == 0 {
		return false
	}
	p.partitionTable = grow.Zeroed(p.partitionTable, int(total))
	for _, b := range p.Order {
		for _, v := range p.Blocks[b].Insts {
			p.recordUses(v)
		}
	}
	p.propagateBoundaries()
	found := false
	for i := range p.slots {
		if slot := &p.slots[i]; slot.isUsed && !slot.isRejected {
			slot.isRejected = slot.isPassedByValue && !slot.isLoaded || !p.createVariables(i)
			found = found || !slot.isRejected
		}
	}
	if !found {
		p.Vars = p.Vars[:0]
		return false
	}
	p.rejectMismatchedCopies()
	for _, b := range p.Order {
		p.BeginList(b)
		for _, v := range p.Blocks[b].Insts {
			if !p.rewriteAccess(v) {
				p.List = append(p.List, v)
			}
		}
		p.CommitList()
	}
	p.SSA.PromoteVars()
	p.RemoveUnusedSlots()
	return true
}

// getPartitions returns the entries for size bytes at an address, and one more. It returns nil if the
// address is not that of a candidate slot, and rejects the slot if the bytes are out of bounds.
func (p *sroa) getPartitions(address ir.Value, offset, size int64) []partition {
	in := &p.Insts[address]
	if in.Op != ir.SlotAddr || p.slots[in.Index()].isRejected {
		return nil
	}
	slot := &p.slots[in.Index()]
	if offset += int64(in.Offset()); offset < 0 || offset+size > p.Slots[in.Index()].Size {
		slot.isRejected = true
		return nil
	}
	return p.partitionTable[int64(slot.start)+offset:][:size+1]
}

func (p *sroa) recordUses(v ir.Value) {
	in := &p.Insts[v]
	for i, a := range p.Args(in) {
		if p.Insts[a].Op != ir.SlotAddr {
			continue
		}
		slot := &p.slots[p.Insts[a].Index()]
		slot.isUsed = true
		switch {
		case in.Flags&ir.Volatile != 0:
			slot.isRejected = true
		case in.Op == ir.Copy, in.Op == ir.Zero:
			if bytes := p.getPartitions(a, 0, in.Imm); bytes != nil {
				bytes[0].isBoundary, bytes[in.Imm].isBoundary = true, true
				p.copies, slot.isCopied = append(p.copies, v), slot.isCopied || in.Op == ir.Copy
			}
		case i == 0 && (in.Op == ir.Load || in.Op == ir.Store):
			t := in.Type
			if in.Op == ir.Store {
				t = p.TypeOf(in.Args[1])
			}
			size := in.Access().Size(t)
			if bytes := p.getPartitions(a, int64(in.Offset()), int64(size)); bytes != nil {
				slot.isRejected, slot.isLoaded = t == ir.F80, slot.isLoaded || in.Op == ir.Load
				recordAccess(bytes, t)
			}
		case in.Op == ir.Call && i > 0 && p.Calls[in.Imm].Sig.Params[i-1].ByValue:
			size := p.Calls[in.Imm].Sig.Params[i-1].Size
			if bytes := p.getPartitions(a, 0, size); bytes != nil {
				bytes[0].isBoundary, bytes[size].isBoundary, slot.isPassedByValue, slot.isCopied = true, true, true, true
			}
		default:
			slot.isRejected = true
		}
	}
}

func recordAccess(bytes []partition, t ir.Type) {
	first, size := &bytes[0], uint8(len(bytes)-1)
	first.hasMixedTypes = first.hasMixedTypes || first.size != 0 && (first.typ != t || first.size != size)
	if size >= first.size {
		first.typ, first.size = t, size
	}
	first.isBoundary, bytes[size].isBoundary = true, true
	for i := range size {
		bytes[i].isAccessed = true
	}
}

// propagateBoundaries gives slots that are copied to each other the same partitions, for two rounds.
func (p *sroa) propagateBoundaries() {
	for range 2 {
		for _, v := range p.copies {
			in := &p.Insts[v]
			to, from := p.getPartitions(in.Args[0], 0, in.Imm), p.getPartitions(in.Args[1], 0, in.Imm)
			for i := range min(len(to), len(from)) - 1 {
				a, b := &to[i], &from[i]
				a.isBoundary, a.isAccessed = a.isBoundary || b.isBoundary, a.isAccessed || b.isAccessed
				b.isBoundary, b.isAccessed = a.isBoundary, a.isAccessed
				if a.size == 0 {
					*a = *b
				} else if b.size == 0 {
					*b = *a
				}
			}
		}
	}
}

// createVariables gives each partition of a slot a variable, and reports whether replacing the slot is
// possible and profitable.
func (p *sroa) createVariables(slot int) bool {
	size := int(p.Slots[slot].Size)
	bytes := p.partitionTable[p.slots[slot].start:][:size+1]
	bytes[size].isBoundary = true
	copyOnlyCount := 0
	for start := 0; start < size; {
		part, length := &bytes[start], 1
		for !bytes[start+length].isBoundary {
			length++
		}
		if part.typ.IsVector() && int(part.size) != length {
			return false // Vectors are not split.
		}
		if !part.isAccessed && length >= 16 && p.Features.Has(cpu.SSE2) {
			part.typ, length = ir.V128, 16
		} else if part.hasMixedTypes && !part.typ.IsVector() || int(part.size) != length || part.typ.IsInt() {
			length = min(1<<(bits.Len(uint(length))-1), 8)
			part.typ, _ = edit.AccessOfSize(int64(length))
		}
		if !part.isAccessed {
			copyOnlyCount++
		}
		part.isBoundary, part.size = true, uint8(length)
		part.variable = p.NewVar(ir.Var{Type: part.typ})
		start += length
	}
	return copyOnlyCount <= maxCopyOnlyPartitions || !p.slots[slot].isCopied
}

// rejectMismatchedCopies rejects the source of each copy whose two sides are partitioned differently.
func (p *sroa) rejectMismatchedCopies() {
	for _, v := range p.copies {
		in := &p.Insts[v]
		to, from := p.getPartitions(in.Args[0], 0, in.Imm), p.getPartitions(in.Args[1], 0, in.Imm)
		for i := range min(len(to), len(from)) - 1 {
			if to[i].isBoundary != from[i].isBoundary {
				p.slots[p.Insts[in.Args[1]].Index()].isRejected = true
			}
		}
	}
}

// rewriteAccess emits the replacement of v, and reports whether v is an access to a replaced slot.
func (p *sroa) rewriteAccess(v ir.Value) bool {
	in := p.Insts[v]
	if p.CurrentLoc = in.Loc; in.Op == ir.Call {
		p.materializeArguments(&in)
	}
	if len(in.AccessedAddresses()) == 0 {
		return false
	}
	t := in.Type
	if in.Op == ir.Store {
		t = p.TypeOf(in.Args[1])
	}
	size := int64(in.Access().Size(t))
	switch {
	case in.Op == ir.Copy && p.isReplaced(in.Args[1]), (in.Op == ir.Copy || in.Op == ir.Zero) && p.isReplaced(in.Args[0]):
		p.rewriteBlockAccess(&in, !p.isReplaced(in.Args[0]))
	case !p.isReplaced(in.Args[0]):
		return false
	case in.Op == ir.Store:
		p.emitWrite(in.Args[0], int64(in.Offset()), size, in.Args[1])
	case in.Access() == ir.FullWidth:
		p.Replace(v, p.emitRead(in.Args[0], int64(in.Offset()), size, t))
	default:
		p.Replace(v, p.EmitOp(in.Access().ExtensionOp(), t, p.emitRead(in.Args[0], int64(in.Offset()), size, ir.I32)))
	}
	return true
}

// materializeArguments stores each replaced slot that a call takes by value back to its memory.
func (p *sroa) materializeArguments(call *ir.Inst) {
	for i, param := range p.Calls[call.Imm].Sig.Params {
		if a := p.Args(call)[i+1]; param.ByValue && p.isReplaced(a) {
			p.rewriteBlockAccess(&ir.Inst{Op: ir.Copy, Args: [3]ir.Value{a, a}, Imm: param.Size}, true)
		}
	}
}

func (p *sroa) isReplaced(address ir.Value) bool {
	in := &p.Insts[address]
	return in.Op == ir.SlotAddr && !p.slots[in.Index()].isRejected
}

// rewriteBlockAccess copies or clears partition by partition.
func (p *sroa) rewriteBlockAccess(in *ir.Inst, toMemory bool) {
	to, from := in.Args[0], in.Args[1]
	parts := p.getPartitions(to, 0, in.Imm)
	if parts == nil {
		parts = p.getPartitions(from, 0, in.Imm)
	}
	for start := int64(0); start < in.Imm; start += int64(parts[start].size) {
		t, size, access := parts[start].typ, int64(parts[start].size), ir.FullWidth
		if t.IsInt() {
			_, access = edit.AccessOfSize(size)
		}
		var x ir.Value
		switch {
		case in.Op == ir.Zero:
			x = p.ZeroConst(t)
		case p.isReplaced(from):
			x = p.emitRead(from, start, size, t)
		default:
			x = p.Emit(ir.Inst{Op: ir.Load, Type: t, Aux: uint8(access), Args: [3]ir.Value{from}, Imm: start})
		}
		if !toMemory {
			p.emitWrite(to, start, size, x)
		} else {
			p.Emit(ir.Inst{Op: ir.Store, Aux: uint8(access), Args: [3]ir.Value{to, x}, Imm: start})
		}
	}
}

// emitZeroExtension emits x with zeros above the size of a partition.
func (p *sroa) emitZeroExtension(x ir.Value, part partition) ir.Value {
	if _, access := edit.AccessOfSize(int64(part.size)); access != ir.FullWidth {
		return p.EmitOp(access.ExtensionOp(), ir.I32, x)
	}
	return x
}

// emitRead emits the value of part of a replaced slot.
func (p *sroa) emitRead(address ir.Value, offset, size int64, t ir.Type) ir.Value {
	parts, whole := p.getPartitions(address, offset, size), ir.None
	for start := int64(0); start < size; start += int64(parts[start].size) {
		part := parts[start]
		x := p.Emit(ir.Inst{Op: ir.GetVar, Type: part.typ, Imm: int64(part.variable)})
		if int64(part.size) == size {
			return p.EmitCast(t, x)
		}
		// The undefined high bits of one partition must not propagate to adjacent partitions.
		if x = p.EmitCast(edit.IntTypeFor(t), p.emitZeroExtension(x, part)); start > 0 {
			x = p.EmitOp(ir.Or, edit.IntTypeFor(t), whole, p.EmitOp(ir.Shl, edit.IntTypeFor(t), x, p.Const(ir.I32, 8*start)))
		}
		whole = x
	}
	return p.EmitCast(t, whole)
}

// emitWrite emits the assignment of the low bits of a value to part of a replaced slot.
func (p *sroa) emitWrite(address ir.Value, offset, size int64, whole ir.Value) {
	parts := p.getPartitions(address, offset, size)
	for start := int64(0); start < size; start += int64(parts[start].size) {
		part, x := parts[start], whole
		if t := edit.IntTypeFor(p.TypeOf(x)); start > 0 {
			x = p.EmitOp(ir.Shr, t, p.EmitCast(t, x), p.Const(ir.I32, 8*start))
		}
		x = p.emitZeroExtension(p.EmitCast(part.typ, x), part)
		p.Emit(ir.Inst{Op: ir.SetVar, Args: [3]ir.Value{x}, Imm: int64(part.variable)})
	}
}
